//! Loads through the scalar cache.

use amd_isa::Op;
use nir::Access;

use super::{Location, Space, cache_policy};
use crate::mir::{Class, Operand};
use crate::select::Selector;
use crate::select::emit::int;

/// Bytes, then the opcodes that load them from an address and from a buffer.
const LOADS: [(u32, Op, Op); 8] = [
    (1, Op::s_load_ubyte, Op::s_buffer_load_ubyte),
    (2, Op::s_load_ushort, Op::s_buffer_load_ushort),
    (4, Op::s_load_dword, Op::s_buffer_load_dword),
    (8, Op::s_load_dwordx2, Op::s_buffer_load_dwordx2),
    (12, Op::s_load_dwordx3, Op::s_buffer_load_dwordx3),
    (16, Op::s_load_dwordx4, Op::s_buffer_load_dwordx4),
    (32, Op::s_load_dwordx8, Op::s_buffer_load_dwordx8),
    (64, Op::s_load_dwordx16, Op::s_buffer_load_dwordx16),
];

impl Selector<'_> {
    /// The scalar cache does not see vector stores, so it only serves memory that nothing writes.
    pub(super) fn suits_scalar_load(&self, location: Location, bytes: u32) -> bool {
        let is_plain = match location.space {
            Space::Buffer { index, scalar_offset, is_swizzled, .. } => {
                index == int(0) && scalar_offset == int(0) && !is_swizzled
            }
            Space::Global(_) => true,
            Space::Shared | Space::Scratch => false,
        };
        let is_aligned = location.alignment() >= 4
            || (self.gfx.has_scalar_subword_loads() && bytes <= location.alignment());
        is_plain && is_aligned && location.access.has(Access::SMEM | Access::REORDERABLE)
    }

    /// Loads as much of `left` bytes as one instruction can. Returns the result and its size, which
    /// may be more.
    pub(super) fn scalar_piece(&mut self, at: Location, left: u32) -> (Operand, u32) {
        let (base, is_buffer) = match at.space {
            Space::Buffer { descriptor, .. } => (descriptor, true),
            Space::Global(address) => (self.sgpr(address), false),
            _ => unreachable!("only buffers and global memory suit a scalar load"),
        };
        let is_subdword = at.alignment() < 4;
        let machine = self.machine;
        let loads = || {
            LOADS.into_iter().filter(|&(size, op, _)| machine.has(op) && (size < 4) == is_subdword)
        };
        // Reading past the end is harmless in a buffer, and within the same aligned block.
        let covering = loads()
            .find(|&(size, ..)| size >= left)
            .filter(|&(size, ..)| is_buffer || size - left < 4 || at.alignment() >= size);
        let (size, from_address, from_buffer) =
            covering.or(loads().rfind(|&(size, ..)| size <= left)).unwrap_or(LOADS[2]);
        let offset = self.uniform(at.offset);
        let result = self.emit_scalar_load(
            if is_buffer { from_buffer } else { from_address },
            base,
            offset,
            at.constant,
        );
        self.last().fields.cache =
            amd_isa::Cache { th: 0, ..cache_policy(self.machine.chip, at.access, false) };
        (result, size)
    }

    /// Loads a descriptor or other constant dwords from an address.
    pub(in crate::select) fn scalar_load(
        &mut self,
        address: Operand,
        offset: Operand,
        constant: u32,
        dwords: u8,
    ) -> Operand {
        let (_, op, _) = LOADS
            .into_iter()
            .find(|&(size, ..)| size == 4 * u32::from(dwords))
            .expect("a descriptor has a size that loads");
        self.emit_scalar_load(op, address, offset, constant)
    }

    fn emit_scalar_load(
        &mut self,
        op: Op,
        base: Operand,
        mut offset: Operand,
        mut constant: u32,
    ) -> Operand {
        if let Some(bits) = offset.bits() {
            (offset, constant) = (int(0), constant.wrapping_add(bits as u32));
        }
        let takes_both = self.gfx.has_smem_sgpr_imm_offset() && constant.is_multiple_of(4);
        let is_aligned = constant.is_multiple_of(4) || self.gfx.has_scalar_subword_loads();
        if constant > self.offset_limit(op) || !is_aligned || (offset != int(0) && !takes_both) {
            (offset, constant) = (self.add(offset, int(constant)), 0);
        }
        let offset = if offset == int(0) { Operand::OFF } else { self.sgpr(offset) };
        let result = self.temp(Class::sgprs(op.def_types()[0].dwords().unwrap_or(1)));
        self.emit(op, &[result], &[base, offset]).fields.offset = constant as i32;
        result
    }
}
