//! Writes a random compute shader whose result NIR defines exactly.
//!
//! Every statement draws from a generator of its own, so that leaving one out changes little else.

use std::collections::BTreeSet;
use std::fmt;

use fastrand::Rng;
use world::mask;

pub(super) const WORKGROUP_SIZE: u32 = 128;
/// The buffer starts with input, which is only read. Each invocation has its own bytes behind that.
pub(super) const INPUT_BYTES: u32 = 4096;
pub(super) const OWN_BYTES: u32 = 256;
/// Those of its bytes that hold floats which need only be close.
pub(super) const APPROXIMATE: std::ops::Range<u32> = 96..128;
pub(super) const BUFFER_BYTES: u32 = INPUT_BYTES + WORKGROUP_SIZE * OWN_BYTES;
/// Each invocation's part of shared memory, and its scratch memory.
pub(super) const LOCAL_BYTES: u32 = 32;
pub(super) const ARRAY_LENGTH: u32 = 4;
pub(super) const INTEGER_SIZES: [u8; 7] = [8, 16, 32, 32, 32, 32, 64];

#[derive(Clone, Copy, Default)]
pub(super) struct Value {
    pub(super) number: u32,
    pub(super) bits: u8,
    /// A guess, good enough to keep a share of the work on the scalar unit.
    pub(super) uniform: bool,
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.number)
    }
}

pub(super) struct Generated {
    pub(super) text: String,
    pub(super) statements: Vec<u64>,
}

#[derive(Default)]
pub(super) struct Generator {
    pub(super) rng: Rng,
    pub(super) lines: Vec<String>,
    pub(super) block: u32,
    pub(super) depth: usize,
    /// The scalars that statements may use.
    pub(super) scope: Vec<Value>,
    pub(super) loops: Vec<super::control::Loop>,
    pub(super) local_index: Value,
    pub(super) own_offset: Value,
    /// Whether the current statement uses uniform values only.
    pub(super) prefers_uniform: bool,
    pub(super) has_local_memory: bool,
    pub(super) has_array: bool,
    pub(super) float_mode: u32,
    next_number: u32,
    omitted: BTreeSet<u64>,
    statements: Vec<u64>,
}

pub(super) fn generate(seed: u64, omitted: &BTreeSet<u64>) -> Generated {
    let mut generator =
        Generator { rng: Rng::with_seed(seed), omitted: omitted.clone(), ..Generator::default() };
    if generator.rng.bool() {
        generator.float_mode = generator.choose(&super::FLOAT_MODES);
    }
    generator.prologue();
    let length = generator.rng.usize(5..50);
    generator.statements(length);
    for slot in 0..OWN_BYTES / 16 {
        generator.optional(|this| this.observe(slot));
    }
    let text = format!(
        "shader: MESA_SHADER_COMPUTE\nworkgroup_size: {WORKGROUP_SIZE}, 1, 1\nshared_size: {}\nscratch: {LOCAL_BYTES}\n\
         float_controls_execution_mode: {:#010x}\n\
         decl_function main () (entrypoint)\n\nimpl main {{\n    decl_var none uint[{ARRAY_LENGTH}] a\n    block b0:\n{}\n    block b{}:\n}}\n",
        WORKGROUP_SIZE * LOCAL_BYTES,
        generator.float_mode,
        generator.lines.join("\n"),
        generator.block + 1,
    );
    Generated { text, statements: generator.statements }
}

impl Generator {
    fn prologue(&mut self) {
        let workgroup = self.vector(32, 3, true, "@load_workgroup_id".to_owned());
        let workgroup = self.component(workgroup, 0);
        self.local_index = self.define(32, false, "@load_local_invocation_index".to_owned());
        let (index, any) = (self.local_index, self.rng.u64(..));
        let workgroup = self.with_constant("iadd", workgroup, any);
        let offset = self.with_constant("imul", index, OWN_BYTES.into());
        self.own_offset = self.with_constant("iadd", offset, INPUT_BYTES.into());
        self.scope = vec![workgroup, index];
        for (index, bits) in [(workgroup, 32), (index, 32), (workgroup, 64), (index, 64)] {
            self.optional(|this| this.load_input(index, bits));
        }
        self.optional(Self::initialize_local_memory);
        self.optional(Self::initialize_array);
    }

    /// Writes something that shrinking may leave out.
    pub(super) fn optional(&mut self, write: impl FnOnce(&mut Self)) {
        let seed = self.rng.u64(..);
        if !self.omitted.contains(&seed) {
            self.statements.push(seed);
            let outer = std::mem::replace(&mut self.rng, Rng::with_seed(seed));
            write(self);
            self.rng = outer;
        }
    }

    pub(super) fn statements(&mut self, count: usize) {
        (0..count).for_each(|_| self.optional(Self::statement));
    }

    fn statement(&mut self) {
        self.prefers_uniform = self.rng.u8(..3) == 0;
        match self.rng.u8(..100) {
            0..8 if self.depth < 4 => self.branch(),
            8..12 if self.depth < 3 => self.repeat(),
            12..19 if !self.loops.is_empty() => self.jump(),
            19..23 if self.has_array => self.array(),
            19..31 => self.memory(),
            31..38 => self.subgroup(),
            38..50 => self.floats(),
            50..56 => self.vectors(),
            56..64 => self.conversion(),
            64..74 => self.boolean(),
            _ => self.integers(),
        }
        self.prefers_uniform = false;
    }

    pub(super) fn line(&mut self, text: String) {
        self.lines.push(format!("{}{text}", "    ".repeat(self.depth + 1)));
    }

    pub(super) fn fresh(&mut self, bits: u8, uniform: bool) -> Value {
        self.next_number += 1;
        Value { number: self.next_number - 1, bits, uniform }
    }

    pub(super) fn vector(
        &mut self,
        bits: u8,
        components: usize,
        uniform: bool,
        text: String,
    ) -> Value {
        let value = self.fresh(bits, uniform);
        let width = if components > 1 { format!("x{components}") } else { String::new() };
        self.line(format!("{bits}{width} {value} = {text}"));
        value
    }

    pub(super) fn define(&mut self, bits: u8, uniform: bool, text: String) -> Value {
        self.vector(bits, 1, uniform, text)
    }

    pub(super) fn wide_alu(
        &mut self,
        op: &str,
        bits: u8,
        components: usize,
        sources: &[Value],
    ) -> Value {
        let list: Vec<_> = sources.iter().map(Value::to_string).collect();
        self.vector(
            bits,
            components,
            sources.iter().all(|source| source.uniform),
            format!("{op} {}", list.join(", ")),
        )
    }

    pub(super) fn alu(&mut self, op: &str, bits: u8, sources: &[Value]) -> Value {
        self.wide_alu(op, bits, 1, sources)
    }

    pub(super) fn component(&mut self, vector: Value, index: usize) -> Value {
        self.define(vector.bits, vector.uniform, format!("mov {vector}.{}", &"xyzw"[index..=index]))
    }

    /// Brings each component of a value into scope.
    pub(super) fn keep_components(&mut self, vector: Value, components: usize) {
        for index in 0..components {
            let part = if components == 1 { vector } else { self.component(vector, index) };
            self.scope.push(part);
        }
    }

    pub(super) fn pick_vector(&mut self, bits: u8, components: usize) -> Value {
        let parts: Vec<_> = (0..components).map(|_| self.pick(bits)).collect();
        if components == 1 {
            parts[0]
        } else {
            self.wide_alu(&format!("vec{components}"), bits, components, &parts)
        }
    }

    pub(super) fn constant(&mut self, bits: u8, value: u64) -> Value {
        let text = match bits {
            1 => (value & 1 == 1).to_string(),
            _ => format!("{:#0width$x}", value & mask(bits), width = usize::from(bits / 4 + 2)),
        };
        self.define(bits, true, format!("load_const ({text})"))
    }

    pub(super) fn with_constant(&mut self, op: &str, value: Value, constant: u64) -> Value {
        let constant = self.constant(value.bits, constant);
        self.alu(op, value.bits, &[value, constant])
    }

    /// A 32-bit value with no bits outside `allowed`.
    pub(super) fn pick_masked(&mut self, allowed: u32) -> Value {
        if self.rng.u8(..3) == 0 {
            let constant = self.rng.u32(..) & allowed;
            return self.constant(32, constant.into());
        }
        let value = self.pick(32);
        self.with_constant("iand", value, allowed.into())
    }

    pub(super) fn choose<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    fn random_constant(&mut self, bits: u8) -> Value {
        let (any, shift) = (self.rng.u64(..), self.rng.u8(..bits));
        let float = if bits == 64 { 0x3ff0 << 48 } else { 0x3f80_0000 };
        let value = self.choose(&[
            any,
            any % 8,
            any % 70,
            (any % 20).wrapping_neg(),
            1 << shift,
            mask(shift),
            any >> 32,
            float,
        ]);
        self.constant(bits, value)
    }

    /// A value in scope, recent more often than not, or else a constant or a conversion.
    pub(super) fn pick(&mut self, bits: u8) -> Value {
        if self.rng.u8(..if bits == 1 { 20 } else { 6 }) == 0 {
            return self.random_constant(bits);
        }
        let usable =
            || self.scope.iter().copied().filter(|value| value.uniform || !self.prefers_uniform);
        let (fitting, others): (Vec<_>, Vec<_>) = usable().partition(|value| value.bits == bits);
        let is_fitting = self.rng.usize(..=fitting.len() * 2) > 0;
        let pool = if is_fitting || others.is_empty() { fitting } else { others };
        let value = pool[self.rng.usize(..pool.len()).max(self.rng.usize(..pool.len()))];
        self.convert(value, bits)
    }

    pub(super) fn convert(&mut self, value: Value, bits: u8) -> Value {
        match (value.bits, bits) {
            (from, to) if from == to => value,
            (_, 1) => {
                let bit = 1 << self.rng.u8(..6);
                let (masked, zero) =
                    (self.with_constant("iand", value, bit), self.constant(value.bits, 0));
                self.alu("ine", 1, &[masked, zero])
            }
            (1, _) => self.alu(&format!("b2i{bits}"), bits, &[value]),
            _ => {
                let kind = self.choose(&["i2i", "u2u"]);
                self.alu(&format!("{kind}{bits}"), bits, &[value])
            }
        }
    }

    pub(super) fn any_size(&mut self) -> u8 {
        if self.rng.u8(..6) == 0 { 1 } else { self.choose(&INTEGER_SIZES) }
    }
}
