//! Loads, stores and atomics on memory that is addressed in bytes.

use std::fmt;

use ir_syntax::decode::AtomicOp;
use ir_syntax::ops::{Driver, Effect, IndexKind, Intrinsic, Memory};
use world::memory::{ADDRESS_MASK, MAX_SCRATCH_BYTES_PER_LANE, SHARED_BYTES, STORAGE};
use world::{Buffer, Datum, float, lanes_of, mask, mix};

use super::operands::{Shape, component};
use super::{Call, Result, Subgroup, Workgroup, cannot_run};
use crate::eval::Alu;

/// The size of each buffer of a world that makes its buffers up.
pub(super) const GIVEN_BYTES: u64 = 1 << 24;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Space {
    Global,
    /// Past its size, loads give zero and stores do nothing.
    Buffer {
        address: u64,
        size: u64,
    },
    /// A buffer that the world knows by its binding.
    Given(Buffer),
    Shared,
    Scratch,
    Constant,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Address {
    pub(super) space: Space,
    pub(super) offset: u64,
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.space {
            Space::Given(Buffer::Uniform(index)) => write!(f, "(ubo {index} + {})", self.offset),
            Space::Given(Buffer::Storage(index)) => write!(f, "(ssbo {index} + {})", self.offset),
            _ => write!(f, "({:#x})", self.offset),
        }
    }
}

impl Address {
    fn is_outside(self, shape: Shape) -> bool {
        let size = match self.space {
            Space::Given(_) => GIVEN_BYTES,
            Space::Shared => SHARED_BYTES as u64,
            Space::Scratch => MAX_SCRATCH_BYTES_PER_LANE as u64,
            _ => return false,
        };
        self.offset + shape.bytes() as u64 > size
    }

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
    Counter,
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
        (load_task_payload | store_task_payload, _) | (_, Some(Memory::TaskPayload)) => {
            Addressing::Plain(Space::Given(Buffer::Payload))
        }
        _ if op.memory() == Some(Memory::Counter) && op.naming().is_none() => Addressing::Counter,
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
    pub(super) fn buffer(&self, resource: &[u64], kind: fn(u32) -> Buffer) -> Space {
        match *resource {
            _ if self.world.has_graphics() => Space::Given(kind(identity(resource))),
            [low, high, size, _] => {
                Space::Buffer { address: (low | high << 32) & ADDRESS_MASK, size }
            }
            _ => Space::Buffer { address: STORAGE, size: self.world.storage_size() },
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
            Addressing::Storage => (
                self.buffer(head, Buffer::Storage),
                next.wrapping_shl(call.index(IndexKind::offset_shift) as u32),
            ),
            Addressing::Uniform => (self.buffer(head, Buffer::Uniform), next),
            Addressing::UniformVec4 => {
                let words = next
                    .wrapping_add(base)
                    .wrapping_mul(4)
                    .wrapping_add(call.index(IndexKind::component));
                return Address { space: self.buffer(head, Buffer::Uniform), offset: 0 }
                    .plus(words.wrapping_mul(4));
            }
            Addressing::Descriptor => {
                let [scalar, index] =
                    [2, 3].map(|source| call.sources.scalar(first + source, lane));
                let record = index.wrapping_mul(component(head, 1) >> 16 & 0x3fff);
                (self.buffer(head, Buffer::Storage), next.wrapping_add(scalar).wrapping_add(record))
            }
            Addressing::PushConstant => (self.buffer(&[0], |_| Buffer::PushConstants), pointer),
            Addressing::Counter => {
                let space = self.buffer(&[base], Buffer::Counters);
                return Address { space, offset: pointer }.plus(call.index(IndexKind::range_base));
            }
        };
        Address { space, offset }.plus(base)
    }
}

/// One number for a handle or a descriptor of any width, which for an index is that index.
pub(super) fn identity(resource: &[u64]) -> u32 {
    match resource {
        [first, rest @ ..] if first >> 32 == 0 && rest.iter().all(|&it| it == 0) => *first as u32,
        _ => mix(resource) as u32,
    }
}

/// What an atomic leaves in memory. Its operands start at source `first`.
pub(super) fn atomic(call: &Call, first: usize, lane: usize, old: Datum) -> Result<Datum> {
    use Intrinsic::*;
    let unknown = || cannot_run(call.op.name());
    let [data, replacement] = [first, first + 1].map(|source| call.sources.datum(source, lane, 0));
    let is_undefined = old.is_undefined || data.is_undefined || replacement.is_undefined;
    let (size, old, data) = (old.size, old.bits, data.bits);
    let swap_if = |equal| if equal { replacement.bits } else { old };
    let new = match call.indices().atomic_op.or(call.op.atomic_op()) {
        Some(AtomicOp::Xchg) => data,
        Some(AtomicOp::Cmpxchg) => swap_if(old == data),
        Some(AtomicOp::Fcmpxchg) => swap_if(float::decode(old, size) == float::decode(data, size)),
        Some(AtomicOp::IncWrap) if old >= data => 0,
        Some(AtomicOp::IncWrap) => old + 1,
        Some(AtomicOp::DecWrap) if old == 0 || old > data => data,
        Some(AtomicOp::DecWrap) => old - 1,
        Some(op) => op
            .alu_op()
            .and_then(|op| Alu::new(op, size, size).scalar(&[old, data]))
            .ok_or_else(unknown)?,
        None => match call.op.lowered().unwrap_or(call.op) {
            atomic_counter_inc => old + 1,
            atomic_counter_pre_dec | atomic_counter_post_dec => old.wrapping_sub(1),
            _ => return Err(unknown()),
        },
    };
    Ok(Datum::new(new, size).undefined_if(is_undefined))
}

/// What an atomic gives, which is the old value but for one operation on counters.
pub(super) fn atomic_result(call: &Call, old: Datum, new: Datum) -> Datum {
    if call.op.lowered().unwrap_or(call.op) == Intrinsic::atomic_counter_pre_dec {
        new
    } else {
        old
    }
}

impl Subgroup<'_> {
    pub(super) fn memory_access(
        &mut self,
        call: &Call,
        workgroup: &mut Workgroup,
    ) -> Option<Result<()>> {
        let addressing = addressing(call.op)?;
        let (id, shape, team) = (call.id, self.dest_shape(call.id), self.team(call));
        let suspect = self.suspect;
        Some(match call.op.effect() {
            Some(Effect::Load) => self.define_data(id, |lane, index| {
                let start = workgroup.address(call, addressing, 0, lane);
                let address = start.plus(component_offset(call, shape, index));
                let datum = workgroup.load(
                    address,
                    call.result_kind(index),
                    shape.bits,
                    team.member(lane),
                )?;
                Ok(datum.undefined_if(suspect >> lane & 1 == 1 || is_misaligned(call, start)))
            }),
            Some(Effect::Store) => self.store(call, addressing, workgroup),
            _ => {
                let first = if addressing == Addressing::Storage { 2 } else { 1 };
                self.lose(call.sources.undefined_lanes_but(first) & !self.helpers);
                self.define_data(id, |lane, _| {
                    let (address, member) =
                        (workgroup.address(call, addressing, 0, lane), team.member(lane));
                    let old = workgroup.load(address, call.result_kind(0), shape.bits, member)?;
                    let new = atomic(call, first, lane, old)?;
                    workgroup.store(address, new, member)?;
                    Ok(atomic_result(call, old, new).undefined_if(member.is_helper))
                })
            }
        })
    }

    fn store(
        &mut self,
        call: &Call,
        addressing: Addressing,
        workgroup: &mut Workgroup,
    ) -> Result<()> {
        let (shape, team) = (call.sources.shape(0), self.team(call));
        self.lose(call.sources.undefined_lanes_but(0));
        for lane in lanes_of(self.active) {
            let start = workgroup.address(call, addressing, 1, lane);
            if is_misaligned(call, start) {
                self.lose(1 << lane);
            }
            for index in call.written(0) {
                let address = start.plus(component_offset(call, shape, index));
                // Made-up inputs can send a store anywhere, which is no fault of the shader.
                if address.is_outside(shape) && workgroup.world.has_graphics() {
                    self.lose(1 << lane);
                    continue;
                }
                workgroup.store(address, call.sources.datum(0, lane, index), team.member(lane))?;
            }
        }
        Ok(())
    }
}

/// Whether an address breaks what the instruction promises of it.
fn is_misaligned(call: &Call, address: Address) -> bool {
    // A larger alignment may count from another start.
    let multiple = call.index(IndexKind::align_mul).clamp(1, 16);
    address.offset % multiple != call.index(IndexKind::align_offset) % multiple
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
