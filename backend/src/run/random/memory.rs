//! Random memory accesses that never race.

use super::generator::{
    APPROXIMATE, ARRAY_LENGTH, Generator, INPUT_BYTES, INTEGER_SIZES, LOCAL_BYTES, OWN_BYTES,
    Value, WORKGROUP_SIZE,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Space {
    Ssbo,
    Ubo,
    Shared,
    Scratch,
}

#[derive(Clone, Copy)]
struct Place {
    space: Space,
    offset: Value,
    alignment: u32,
}

impl Generator {
    /// The intrinsic's suffix, its address operands and its first indices.
    fn spell(&mut self, place: Place) -> (&'static str, String, &'static str) {
        let offset = place.offset;
        match place.space {
            Space::Ssbo => ("ssbo", format!("{}, {offset}", self.constant(32, 0)), "access=none, "),
            Space::Ubo => (
                "ubo",
                format!("{}, {offset}", self.constant(32, 0)),
                "access=none, range_base=0, range=-1, ",
            ),
            Space::Shared => ("shared", offset.to_string(), "base=0, "),
            Space::Scratch => ("scratch", offset.to_string(), ""),
        }
    }

    fn load(&mut self, place: Place, bits: u8, components: usize) {
        let ((name, address, indices), alignment) = (self.spell(place), place.alignment);
        let text =
            format!("@load_{name} ({address}) ({indices}align_mul={alignment}, align_offset=0)");
        let loaded = self.vector(
            bits,
            components,
            place.offset.uniform && place.space != Space::Scratch,
            text,
        );
        self.keep_components(loaded, components);
    }

    fn store(&mut self, place: Place, value: Value, letters: &str) {
        let ((name, address, indices), alignment) = (self.spell(place), place.alignment);
        self.line(format!("@store_{name} ({value}, {address}) ({indices}wrmask={letters}, align_mul={alignment}, align_offset=0)"));
    }

    pub(super) fn load_input(&mut self, index: Value, bits: u8) {
        let offset = self.with_constant("imul", index, bits.into());
        let offset = self.with_constant("iand", offset, (INPUT_BYTES - 8).into());
        self.load(Place { space: Space::Ssbo, offset, alignment: 8 }, bits, 1);
    }

    /// Stores a value in the second half of the invocation's bytes, which nothing else writes.
    pub(super) fn observe(&mut self, slot: u32) {
        let count = self.scope.len();
        let value = self.scope[if self.rng.bool() {
            count - 1 - slot as usize % count
        } else {
            self.rng.usize(..count)
        }];
        let value = self.convert(value, if value.bits == 1 { 32 } else { value.bits });
        let offset = self.with_constant("iadd", self.own_offset, (OWN_BYTES / 2 + slot * 8).into());
        self.store(Place { space: Space::Ssbo, offset, alignment: 8 }, value, "x");
    }

    pub(super) fn observe_approximately(&mut self, value: Value) {
        let within = self.rng.u32(APPROXIMATE) & !3;
        let offset = self.with_constant("iadd", self.own_offset, within.into());
        self.store(Place { space: Space::Ssbo, offset, alignment: 4 }, value, "x");
    }

    fn element(&mut self, index: Value) -> Value {
        let array =
            self.define(32, true, format!("deref_var &a (function_temp uint[{ARRAY_LENGTH}])"));
        self.define(32, false, format!("deref_array &(*{array})[{index}] (function_temp uint)"))
    }

    fn store_element(&mut self, index: Value) {
        let (element, value) = (self.element(index), self.pick(32));
        self.line(format!("@store_deref ({element}, {value}) (wrmask=x, access=none)"));
    }

    pub(super) fn initialize_array(&mut self) {
        self.has_array = self.rng.u8(..3) == 0;
        for index in 0..ARRAY_LENGTH * u32::from(self.has_array) {
            let index = self.constant(32, index.into());
            self.store_element(index);
        }
    }

    pub(super) fn array(&mut self) {
        let index = self.pick_masked(ARRAY_LENGTH - 1);
        if self.rng.bool() {
            return self.store_element(index);
        }
        let element = self.element(index);
        let value = self.define(32, false, format!("@load_deref ({element}) (access=none)"));
        self.scope.push(value);
    }

    fn own(&mut self, space: Space, within: Value, alignment: u32) -> Place {
        let start = match space {
            Space::Ssbo => self.own_offset,
            Space::Shared => self.with_constant("imul", self.local_index, LOCAL_BYTES.into()),
            Space::Ubo | Space::Scratch => return Place { space, offset: within, alignment },
        };
        Place { space, offset: self.alu("iadd", 32, &[start, within]), alignment }
    }

    pub(super) fn initialize_local_memory(&mut self) {
        self.has_local_memory = self.rng.bool();
        for space in
            [Space::Shared, Space::Scratch].into_iter().take(2 * usize::from(self.has_local_memory))
        {
            for start in (0..LOCAL_BYTES).step_by(16) {
                let (value, start) = (self.pick_vector(32, 4), self.constant(32, start.into()));
                let place = self.own(space, start, 16);
                self.store(place, value, "xyzw");
            }
        }
    }

    pub(super) fn memory(&mut self) {
        let bits = self.choose(&INTEGER_SIZES);
        let components = self.choose(&[1, 1, 1, 2, 3, 4]).min(128 / usize::from(bits));
        let alignment = u32::from(bits / 8).max(self.choose(&[1, 4, 16]));
        let spaces = [Space::Ssbo, Space::Ubo, Space::Shared, Space::Scratch];
        let space = self.choose(&spaces[..if self.has_local_memory { 4 } else { 2 }]);
        let size = match space {
            Space::Ssbo => OWN_BYTES / 2,
            Space::Ubo => INPUT_BYTES,
            Space::Shared | Space::Scratch => LOCAL_BYTES,
        };
        let within = self.pick_masked((size / 2 - 1) & !(alignment - 1));
        let place = self.own(space, within, alignment);
        match (self.rng.u8(..6), space) {
            (0, Space::Ssbo) => self.load(Place { offset: within, ..place }, bits, components),
            (0, Space::Shared) if self.depth == 0 => self.read_neighbour(within, alignment, bits),
            (1, Space::Ssbo | Space::Shared) if bits >= 32 => self.atomic(place, bits),
            (..3, _) | (_, Space::Ubo) => self.load(place, bits, components),
            _ => {
                let (value, written) =
                    (self.pick_vector(bits, components), self.rng.u8(1..1 << components));
                let letters =
                    "xyzw".chars().enumerate().filter(|(index, _)| written >> index & 1 == 1);
                self.store(place, value, &letters.map(|(_, letter)| letter).collect::<String>());
            }
        }
    }

    fn read_neighbour(&mut self, within: Value, alignment: u32, bits: u8) {
        const BARRIER: &str = "@barrier (execution_scope=WORKGROUP, memory_scope=WORKGROUP, mem_semantics=ACQ|REL, mem_modes=shared)";
        let neighbour = self.pick_masked(WORKGROUP_SIZE - 1);
        let start = self.with_constant("imul", neighbour, LOCAL_BYTES.into());
        let offset = self.alu("iadd", 32, &[start, within]);
        self.line(BARRIER.to_owned());
        self.load(Place { space: Space::Shared, offset, alignment }, bits, 1);
        self.line(BARRIER.to_owned());
    }

    fn atomic(&mut self, place: Place, bits: u8) {
        let op = self.choose(&[
            "iadd", "imin", "umin", "imax", "umax", "iand", "ior", "ixor", "xchg", "cmpxchg",
        ]);
        let ((name, address, indices), data) = (self.spell(place), self.pick(bits));
        let (suffix, more) = if op == "cmpxchg" {
            ("_swap", format!(", {}", self.pick(bits)))
        } else {
            ("", String::new())
        };
        let old = self.define(
            bits,
            false,
            format!("@{name}_atomic{suffix} ({address}, {data}{more}) ({indices}atomic_op={op})"),
        );
        self.scope.push(old);
    }
}
