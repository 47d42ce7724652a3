//! Loads, stores and atomics on memory that is addressed in bytes.

use ir_syntax::decode::AtomicOp;
use ir_syntax::ops::{Driver, Effect, IndexKind, Intrinsic, Memory};
use world::memory::{self, ADDRESS_MASK, MAX_SCRATCH_BYTES_PER_LANE, STORAGE};
use world::{float, lanes_of, mask};

use super::operands::{Shape, component};
use super::{Call, Result, Subgroup, Workgroup, cannot_run};
use crate::Error;
use crate::eval::Alu;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Space {
    Global,
    /// Past its size, loads give zero and stores do nothing.
    Buffer {
        address: u64,
        size: u64,
    },
    /// A uniform buffer of one vertex or fragment.
    Uniforms(u32),
    Shared,
    Scratch,
    Constant,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Address {
    pub(super) space: Space,
    pub(super) offset: u64,
}

impl Address {
    pub(super) fn plus(self, bytes: u64) -> Self {
        let width = if self.space == Space::Global { 64 } else { 32 };
        Address { offset: self.offset.wrapping_add(bytes) & mask(width), ..self }
    }
}

/// How an intrinsic's sources spell an address.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Addressing {
    /// One offset.
    Plain(Space),
    /// An address and a 32-bit offset, which is the last source.
    GlobalAndOffset,
    Storage,
    Uniform,
    UniformVec4,
    /// A descriptor, a vector offset, a scalar offset, and in later releases an index.
    Descriptor,
    PushConstant,
}

fn addressing(op: Intrinsic) -> Option<Addressing> {
    use Intrinsic::*;
    let atomic_on = op.memory().filter(|_| op.effect() == Some(Effect::Atomic));
    Some(match (op, atomic_on) {
        (load_ssbo | store_ssbo, _) | (_, Some(Memory::Ssbo)) => Addressing::Storage,
        (load_ubo, _) => Addressing::Uniform,
        (load_ubo_vec4, _) => Addressing::UniformVec4,
        (load_push_constant | load_kernel_input, _) => Addressing::PushConstant,
        (load_buffer_amd | store_buffer_amd | load_smem_buffer_amd, _) => Addressing::Descriptor,
        (load_shared | store_shared | load_shared2_amd | store_shared2_amd, _)
        | (_, Some(Memory::Shared)) => Addressing::Plain(Space::Shared),
        (load_scratch | store_scratch, _) => Addressing::Plain(Space::Scratch),
        (load_constant, _) => Addressing::Plain(Space::Constant),
        (load_global_amd | store_global_amd | load_smem_amd | load_global_constant_offset, _) => {
            Addressing::GlobalAndOffset
        }
        (_, Some(Memory::Global)) if op.driver() == Some(Driver::Amd) => {
            Addressing::GlobalAndOffset
        }
        (
            load_global | load_global_constant | load_global_2x32 | store_global
            | store_global_2x32,
            _,
        )
        | (_, Some(Memory::Global)) => Addressing::Plain(Space::Global),
        _ => return None,
    })
}

impl Workgroup<'_> {
    /// The buffer behind a descriptor of four words, or behind a binding.
    pub(super) fn buffer(&self, resource: &[u64]) -> Space {
        match *resource {
            [low, high, size, _] => {
                Space::Buffer { address: (low | high << 32) & ADDRESS_MASK, size }
            }
            _ => Space::Buffer { address: STORAGE, size: self.world.storage_size() },
        }
    }

    fn uniform_buffer(&self, resource: &[u64]) -> Space {
        if self.world.has_graphics() {
            Space::Uniforms(component(resource, 0) as u32)
        } else {
            self.buffer(resource)
        }
    }

    /// `first` is the source with which the address starts.
    fn address(&self, call: &Call, addressing: Addressing, first: usize, lane: usize) -> Address {
        let (head, next) = (call.sources.vector(first, lane), call.sources.scalar(first + 1, lane));
        let pointer = component(head, 0) | component(head, 1) << 32;
        let base = call.index(IndexKind::base);
        let (space, offset) = match addressing {
            Addressing::Plain(space) => (space, pointer),
            Addressing::GlobalAndOffset => (
                Space::Global,
                pointer.wrapping_add(call.sources.scalar(call.sources.len().max(1) - 1, lane)),
            ),
            Addressing::Storage => {
                (self.buffer(head), next.wrapping_shl(call.index(IndexKind::offset_shift) as u32))
            }
            Addressing::Uniform => (self.uniform_buffer(head), next),
            Addressing::UniformVec4 => {
                let words = next
                    .wrapping_add(base)
                    .wrapping_mul(4)
                    .wrapping_add(call.index(IndexKind::component));
                return Address { space: self.uniform_buffer(head), offset: 0 }
                    .plus(words.wrapping_mul(4));
            }
            Addressing::Descriptor => {
                let [scalar, index] =
                    [2, 3].map(|source| call.sources.scalar(first + source, lane));
                let record = index.wrapping_mul(component(head, 1) >> 16 & 0x3fff);
                (self.buffer(head), next.wrapping_add(scalar).wrapping_add(record))
            }
            Addressing::PushConstant => (self.uniform_buffer(&[0]), pointer),
        };
        Address { space, offset }.plus(base)
    }
}

/// All the memory that the lanes of one subgroup reach.
pub(super) struct Access<'s, 'w> {
    pub(super) workgroup: &'s mut Workgroup<'w>,
    scratch: &'s mut [Vec<u8>],
    constants: &'s [u8],
}

impl Access<'_, '_> {
    pub(super) fn load(
        &self,
        Address { space, offset }: Address,
        shape: Shape,
        lane: usize,
    ) -> Result<u64> {
        let bytes = shape.bytes();
        let from = |data| memory::read(data, offset, bytes).unwrap_or(0);
        let value = match space {
            Space::Global => self.workgroup.world.load(offset, bytes)?,
            Space::Buffer { size, .. } if offset + bytes as u64 > size => 0,
            Space::Buffer { address, .. } => self.workgroup.world.load(address + offset, bytes)?,
            Space::Uniforms(buffer) => {
                let word = |index| self.workgroup.world.uniform(buffer, index);
                let first = (offset / 4) as u32;
                (u64::from(word(first)?) | u64::from(word(first + 1)?) << 32) >> (offset % 4 * 8)
            }
            Space::Shared => from(&self.workgroup.shared),
            Space::Scratch => from(&self.scratch[lane]),
            Space::Constant if self.constants.is_empty() => {
                return Err(Error::new("the log does not have the constant data that this reads"));
            }
            Space::Constant => from(self.constants),
        };
        Ok(if shape.bits == 1 { (value as u32 != 0).into() } else { value })
    }

    pub(super) fn store(
        &mut self,
        Address { space, offset }: Address,
        shape: Shape,
        lane: usize,
        value: u64,
    ) -> Result<()> {
        let bytes = shape.bytes();
        let value = if shape.bits == 1 { value.wrapping_neg() } else { value };
        let (data, name) = match space {
            Space::Global => return Ok(self.workgroup.world.store(offset, bytes, value)?),
            Space::Buffer { size, .. } if offset + bytes as u64 > size => return Ok(()),
            Space::Buffer { address, .. } => {
                return Ok(self.workgroup.world.store(address + offset, bytes, value)?);
            }
            Space::Uniforms(_) | Space::Constant => {
                return Err(Error::new("this memory cannot be written"));
            }
            Space::Shared => (&mut self.workgroup.shared, "shared"),
            Space::Scratch => {
                let data = &mut self.scratch[lane];
                data.resize((offset as usize + 8).clamp(data.len(), MAX_SCRATCH_BYTES_PER_LANE), 0);
                (data, "scratch")
            }
        };
        let outside = || Error::new(format!("offset {offset:#x} is outside {name} memory"));
        memory::write(data, offset, bytes, value).ok_or_else(outside)
    }
}

/// What an atomic leaves in memory. Its operands start at source `first`.
pub(super) fn atomic(call: &Call, first: usize, lane: usize, old: u64) -> Result<u64> {
    let unknown = || cannot_run(call.op.name());
    let op = call.indices().atomic_op.or(call.op.atomic_op()).ok_or_else(unknown)?;
    let bits = call.sources.shape(first).bits;
    let [data, replacement] = [first, first + 1].map(|source| call.sources.scalar(source, lane));
    let swap_if = |equal| if equal { replacement } else { old };
    Ok(match op {
        AtomicOp::Xchg => data,
        AtomicOp::Cmpxchg => swap_if(old == data),
        AtomicOp::Fcmpxchg => swap_if(float::decode(old, bits) == float::decode(data, bits)),
        AtomicOp::IncWrap if old >= data => 0,
        AtomicOp::IncWrap => old + 1,
        AtomicOp::DecWrap if old == 0 || old > data => data,
        AtomicOp::DecWrap => old - 1,
        _ => op
            .alu_op()
            .and_then(|op| Alu::new(op, bits, bits).scalar(&[old, data]))
            .ok_or_else(unknown)?,
    })
}

impl Subgroup<'_> {
    pub(super) fn with_memory<T>(
        &mut self,
        workgroup: &mut Workgroup,
        work: impl FnOnce(&mut Self, &mut Access) -> T,
    ) -> T {
        let mut scratch = std::mem::take(&mut self.scratch);
        let constants = &self.shader.constant_data;
        let result = work(self, &mut Access { workgroup, scratch: &mut scratch, constants });
        self.scratch = scratch;
        result
    }

    pub(super) fn memory_access(
        &mut self,
        call: &Call,
        workgroup: &mut Workgroup,
    ) -> Option<Result<()>> {
        let addressing = addressing(call.op)?;
        Some(self.with_memory(workgroup, |this, access| match call.op.effect() {
            Some(Effect::Load) => this.load(call, addressing, access),
            Some(Effect::Store) => this.store(call, addressing, access),
            _ => this.atomic(call, addressing, access),
        }))
    }

    fn load(&mut self, call: &Call, addressing: Addressing, access: &Access) -> Result<()> {
        let shape = self.dest_shape(call.id);
        self.define_each(call.id, |lane, index| {
            let start = access.workgroup.address(call, addressing, 0, lane);
            access.load(start.plus(component_offset(call, shape, index)), shape, lane)
        })
    }

    fn store(&mut self, call: &Call, addressing: Addressing, access: &mut Access) -> Result<()> {
        let shape = call.sources.shape(0);
        for lane in lanes_of(self.active) {
            let start = access.workgroup.address(call, addressing, 1, lane);
            for index in call.written(0) {
                let value = component(call.sources.vector(0, lane), index);
                access.store(
                    start.plus(component_offset(call, shape, index)),
                    shape,
                    lane,
                    value,
                )?;
            }
        }
        Ok(())
    }

    fn atomic(&mut self, call: &Call, addressing: Addressing, access: &mut Access) -> Result<()> {
        let (shape, first) =
            (self.dest_shape(call.id), if addressing == Addressing::Storage { 2 } else { 1 });
        self.define_each(call.id, |lane, _| {
            let address = access.workgroup.address(call, addressing, 0, lane);
            let old = access.load(address, shape, lane)?;
            access.store(address, shape, lane, atomic(call, first, lane, old)?)?;
            Ok(old)
        })
    }
}

fn component_offset(call: &Call, shape: Shape, index: usize) -> u64 {
    let elements = match call.op {
        Intrinsic::load_shared2_amd | Intrinsic::store_shared2_amd => {
            let elements =
                call.index(if index == 0 { IndexKind::offset0 } else { IndexKind::offset1 }) & 0xff;
            if call.index(IndexKind::st64) == 0 { elements } else { elements * 64 }
        }
        _ => index as u64,
    };
    elements * shape.bytes() as u64
}
