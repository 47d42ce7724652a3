//! Memory behind addresses, descriptors and the tables of our own code.

use ir_syntax::ops::{Driver, Effect, IndexKind, Intrinsic, Memory};
use world::float::{self, Rounding};
use world::memory::{ADDRESS_MASK, BINDING_BYTES, Table};
use world::{Datum, Kind, Place, World, lanes_of, mask, signed};

use super::roles::Role;
use super::{Hardware, cannot_compare};
use crate::interpreter::memory::{Address, Space, atomic};
use crate::interpreter::operands::component;
use crate::interpreter::{Call, Result, Subgroup, Workgroup};
use crate::{Access, Error};

/// Where one lane's access starts.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) address: u64,
    /// The bytes that may be touched from there.
    room: u64,
}

impl Spot {
    fn global(address: u64) -> Spot {
        Spot { address, room: u64::MAX }
    }

    /// Drivers differ in what they allow outside a buffer, so nothing is defined there.
    pub(super) fn in_buffer(descriptor: &[u32], index: u64, offset: u64) -> Result<Spot> {
        const ADDS_LANE: u32 = 1 << 23;
        let [low, high, size, flags] = [0, 1, 2, 3].map(|word| descriptor[word]);
        if high >> 30 != 0 || flags & ADDS_LANE != 0 {
            return Err(cannot_compare("a swizzled buffer"));
        }
        let offset = (index & mask(32)) * u64::from(high >> 16) + offset;
        let base = (u64::from(high) << 32 | u64::from(low)) & ADDRESS_MASK;
        Ok(Spot { address: base + offset, room: u64::from(size).saturating_sub(offset) })
    }

    /// `None` past the end.
    fn element(self, index: usize, size: u8) -> Option<Address> {
        let [start, end] = [index, index + 1].map(|it| it as u64 * u64::from(size.max(8) / 8));
        let offset = self.address.wrapping_add(start) & ADDRESS_MASK;
        (end <= self.room).then_some(Address { space: Space::Global, offset })
    }
}

/// How the elements in memory become components.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Element {
    Plain,
    /// By the descriptor's format, which here is always four floats of 32 bits.
    Texel,
    /// By a format in the instruction.
    Typed {
        size: u8,
        number: Number,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Number {
    Float,
    Integer { is_signed: bool },
    Scaled { is_signed: bool, is_normalized: bool },
}

impl Element {
    /// For a name such as `r16g16_snorm`, if all its channels have one size.
    fn named(format: &str) -> Option<Element> {
        let (channels, number) = format.split_once('_')?;
        let mut sizes = channels.split(char::is_alphabetic).filter_map(|it| it.parse::<u8>().ok());
        let size = sizes.next().filter(|size| matches!(size, 8 | 16 | 32))?;
        let is_signed = number.starts_with('s');
        let number = match number.get(1..)? {
            _ if !channels.starts_with('r') || sizes.any(|other| other != size) => return None,
            "loat" => Number::Float,
            "int" => Number::Integer { is_signed },
            "norm" => Number::Scaled { is_signed, is_normalized: true },
            "scaled" => Number::Scaled { is_signed, is_normalized: false },
            _ => return None,
        };
        Some(Element::Typed { size, number })
    }

    /// The size and the kind of what is in memory, given those of the component.
    fn stored_as(self, size: u8, kind: Kind) -> (u8, Kind) {
        match self {
            Element::Plain => (size, kind),
            Element::Texel => (32, if size == 32 { kind } else { Kind::Float }),
            Element::Typed { size, number: Number::Float } => (size, Kind::Float),
            Element::Typed { size, .. } => (size, Kind::Integer),
        }
    }

    fn convert(self, datum: Datum, size: u8) -> Datum {
        let whole = |is_signed| match is_signed {
            true => signed(datum.bits, datum.size),
            false => datum.bits as i64,
        };
        let bits = match self {
            Element::Plain => return datum,
            Element::Texel | Element::Typed { number: Number::Float, .. } => {
                return datum.resized(Kind::Float, size);
            }
            Element::Typed { number: Number::Integer { is_signed }, .. } => whole(is_signed) as u64,
            Element::Typed { number: Number::Scaled { is_signed, is_normalized }, .. } => {
                let steps = if is_normalized { mask(datum.size - u8::from(is_signed)) } else { 1 };
                let real = whole(is_signed) as f64 / steps as f64;
                let real = if is_normalized { real.max(-1.0) } else { real };
                float::encode(real, size, Rounding::NearestEven)
            }
        };
        Datum::new(bits, size).undefined_if(datum.is_undefined)
    }
}

impl Hardware {
    /// Has the word at an address suit a role, and returns what it then holds.
    fn declare(&self, world: &dyn World, address: u64, role: Role) -> Result<u32> {
        let descriptors = world.descriptors().ok_or_else(|| Error::new("there is no device"))?;
        let address = address & ADDRESS_MASK;
        descriptors.declare_word(address, role.word(address, self.abi.buffer_flags));
        Ok(world.read(&Place::Memory(address), Kind::Integer, 32)?.bits as u32)
    }

    /// A descriptor that is given whole, or else by the index of its binding in the table at an
    /// address. Words past the last role are zero.
    pub(super) fn descriptor(
        &self,
        world: &dyn World,
        resource: &[u64],
        table: u64,
        roles: &[Role],
    ) -> Result<[u32; 8]> {
        let mut words = [0; 8];
        let binding =
            table + (component(resource, 0).wrapping_mul(BINDING_BYTES.into()) & mask(32));
        for (index, (word, &role)) in words.iter_mut().zip(roles).enumerate() {
            *word = match resource.len() {
                4.. => component(resource, index) as u32,
                _ if self.abi.own.is_none() => {
                    return Err(Error::new(
                        "the log does not say where the driver keeps a binding",
                    ));
                }
                _ => self.declare(world, binding + 4 * index as u64, role)?,
            };
        }
        Ok(words)
    }

    /// `first` is the source with which the address starts.
    fn spot(&self, call: &Call, first: usize, lane: usize, world: &dyn World) -> Result<Spot> {
        let (head, base) = (call.sources.vector(first, lane), call.indices().base);
        let next = |distance: usize| call.sources.scalar(first + distance, lane);
        let in_buffer = |table: Table, index, offset: u64| {
            let roles = Role::of_buffer(table == Table::Rings);
            Spot::in_buffer(&self.descriptor(world, head, table.address(), &roles)?, index, offset)
        };
        let with_base = |offset: u64| offset.wrapping_add_signed(base.into()) & mask(32);
        match call.op.memory() {
            Some(Memory::Ubo) => in_buffer(Table::UniformBuffers, 0, with_base(next(1))),
            Some(Memory::Ssbo) => {
                let shift = call.index(IndexKind::offset_shift) as u32;
                in_buffer(Table::StorageBuffers, 0, with_base(next(1).wrapping_shl(shift)))
            }
            Some(Memory::Buffer) => in_buffer(Table::Rings, next(3), with_base(next(1)) + next(2)),
            Some(Memory::Global) => {
                let last = call.sources.scalar(call.sources.len().max(1) - 1, lane);
                let offset = if call.op.driver() == Some(Driver::Amd) { last } else { 0 };
                let pointer = component(head, 0) | component(head, 1) << 32;
                Ok(Spot::global(pointer.wrapping_add(offset).wrapping_add((base as u32).into())))
            }
            _ => {
                self.own(call)?;
                let offset = with_base(component(head, 0));
                let room = (1u64 << 16).saturating_sub(offset);
                Ok(Spot { address: Table::PushConstants.address() + offset, room })
            }
        }
    }
}

/// The lanes' spots, by lane.
pub(super) type Spots = [Spot; 64];

impl Subgroup<'_> {
    pub(super) fn amd_memory(
        &mut self,
        hardware: &Hardware,
        call: &Call,
        workgroup: &mut Workgroup,
    ) -> Option<Result<()>> {
        use Intrinsic::*;
        match (call.op, call.op.memory()) {
            (shared_append_amd | shared_consume_amd, _) => Some(self.append(call, workgroup)),
            (get_ssbo_size, _) => Some(self.define_each(call.id, |lane, _| {
                let (given, table) =
                    (call.sources.vector(0, lane), Table::StorageBuffers.address());
                let roles = Role::of_buffer(false);
                Ok(hardware.descriptor(workgroup.world, given, table, &roles)?[2].into())
            })),
            (load_ubo_vec4, _) => None,
            (op, _) if op.driver().is_some_and(|driver| driver != Driver::Amd) => None,
            (_, Some(Memory::Ubo | Memory::Ssbo | Memory::Buffer | Memory::Global))
            | (_, Some(Memory::PushConstant | Memory::KernelInput | Memory::Uniform)) => {
                Some(self.addressed(hardware, call, workgroup))
            }
            _ => None,
        }
    }

    pub(super) fn spots(&self, mut spot: impl FnMut(usize) -> Result<Spot>) -> Result<Spots> {
        let mut spots = [Spot { address: 0, room: 0 }; 64];
        lanes_of(self.active).try_for_each(|lane| spot(lane).map(|it| spots[lane] = it))?;
        Ok(spots)
    }

    fn addressed(
        &mut self,
        hardware: &Hardware,
        call: &Call,
        workgroup: &mut Workgroup,
    ) -> Result<()> {
        let (indices, is_store) = (call.indices(), call.op.effect() == Some(Effect::Store));
        let element = match call.op {
            Intrinsic::load_typed_buffer_amd => {
                let format = indices.format.as_deref().unwrap_or("none");
                Element::named(format).ok_or_else(|| cannot_compare(format))?
            }
            _ if indices.access.has(Access::USES_FORMAT) => Element::Texel,
            _ => Element::Plain,
        };
        let size = if is_store { call.sources.shape(0) } else { self.dest_shape(call.id) }.bytes();
        // The hardware drops the low bits of some addresses, which NIR promises are zero.
        let (multiple, rest) = match indices.align_mul {
            0 if element == Element::Plain => (size as u64, 0),
            stated => (u64::from(stated.clamp(1, 4)), u64::from(indices.align_offset)),
        };
        let spots = self.spots(|lane| {
            let spot = hardware.spot(call, is_store.into(), lane, workgroup.world)?;
            let is_aligned = spot.address % multiple == rest % multiple;
            Ok(Spot { room: if is_aligned { spot.room } else { 0 }, ..spot })
        })?;
        let value = match call.op.memory() {
            _ if is_store => 0,
            Some(Memory::Ssbo) => 2,
            _ => 1,
        };
        self.transfer(hardware, call, &spots, element, value, workgroup)
    }

    /// Does what the intrinsic does at each lane's spot. `value` is its first source of data.
    pub(super) fn transfer(
        &mut self,
        hardware: &Hardware,
        call: &Call,
        spots: &Spots,
        element: Element,
        value: usize,
        workgroup: &mut Workgroup,
    ) -> Result<()> {
        let (team, size, suspect) = (self.team(call), self.dest_shape(call.id).bits, self.suspect);
        if call.op.effect() == Some(Effect::Load) {
            let dest = self.shader.dest_value(call.id);
            let count = self.dest_shape(call.id).components;
            return self.define_data(call.id, |lane, index| {
                let (stored, kind) = element.stored_as(size, call.result_kind(index));
                let address =
                    spots[lane].element(count - 1, stored).and(spots[lane].element(index, stored));
                let Some(address) = address.filter(|_| suspect >> lane & 1 == 0) else {
                    return Ok(Datum::undefined(size));
                };
                if let Some(role) = hardware.roles.of(dest, index).filter(|_| stored >= 32) {
                    for (role, at) in
                        [(role, 0), (Role::HIGH, 4)].into_iter().take(usize::from(stored / 32))
                    {
                        hardware.declare(workgroup.world, address.offset + at, role)?;
                    }
                }
                Ok(element.convert(workgroup.load(address, kind, stored, team.member(lane))?, size))
            });
        }
        let shape = call.sources.shape(value);
        let (stored, kind) = element.stored_as(shape.bits, call.result_kind(0));
        let count = if element == Element::Texel { 4 } else { shape.components };
        let outside = self.lanes_where(|lane| spots[lane].element(count - 1, stored).is_none());
        self.lose((call.sources.undefined_lanes_but(value) | outside) & !self.helpers);
        if call.op.effect() == Some(Effect::Atomic) {
            return self.define_data(call.id, |lane, _| {
                let (Some(address), member) = (spots[lane].element(0, size), team.member(lane))
                else {
                    return Ok(Datum::undefined(size));
                };
                let old = workgroup.load(address, kind, size, member)?;
                hardware.note_write(&Place::Memory(address.offset), (call.id, member.invocation));
                workgroup.store(address, atomic(call, value, lane, old)?, member)?;
                Ok(old.undefined_if(member.is_helper))
            });
        }
        for lane in lanes_of(self.active & !outside) {
            let given = call.written(value).map(|it| (it, call.sources.datum(value, lane, it)));
            let rest = (shape.components..count).map(|it| (it, Datum::undefined(stored)));
            for (index, datum) in given.chain(rest) {
                let Some(address) = spots[lane].element(index, stored) else { continue };
                for word in
                    (0..u64::from(stored.div_ceil(32))).map(|it| (address.offset & !3) + 4 * it)
                {
                    hardware.note_write(&Place::Memory(word), (call.id, self.invocation(lane)));
                }
                workgroup.store(address, element.convert(datum, stored), team.member(lane))?;
            }
        }
        Ok(())
    }

    fn append(&mut self, call: &Call, workgroup: &mut Workgroup) -> Result<()> {
        let address = Address { space: Space::Shared, offset: call.index(IndexKind::base) };
        let member = self.team(call).atomically().member(0);
        let count = u64::from(self.active.count_ones());
        let step =
            if call.op == Intrinsic::shared_append_amd { count } else { count.wrapping_neg() };
        let old = workgroup.load(address, Kind::Integer, 32, member)?.undefined_if(self.lost != 0);
        let new = Datum::new(old.bits.wrapping_add(step), 32).undefined_if(old.is_undefined);
        workgroup.store(address, new, member)?;
        self.define_data(call.id, |_, _| Ok(old))
    }

    /// Reads one element of a buffer of texels or vertices in each lane.
    pub(super) fn fetch_elements(
        &mut self,
        id: ir_syntax::ir::InstrId,
        spots: &Spots,
        first: usize,
        world: &dyn World,
    ) -> Result<()> {
        let (size, suspect, prepared) = (self.dest_shape(id).bits, self.suspect, self.prepared);
        self.define_data(id, |lane, index| {
            let (stored, kind) = Element::Texel.stored_as(size, prepared.result_kind(id, index));
            let address = spots[lane].element(first + index, stored);
            let Some(address) = address.filter(|_| first + index < 4 && suspect >> lane & 1 == 0)
            else {
                return Ok(Datum::undefined(size));
            };
            let datum = world.read(&Place::Memory(address.offset), kind, stored)?;
            Ok(Element::Texel.convert(datum, size))
        })
    }
}
