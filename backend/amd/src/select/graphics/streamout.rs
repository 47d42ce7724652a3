//! GFX11's transform feedback offsets, which are registers that waves update in the order of their
//! primitives.

use amd_isa::{Fields, Op};
use nir::{Src, Value};

use crate::mir::{Class, Operand, Storage};
use crate::select::Selector;
use crate::select::emit::int;
use crate::select::values::Held;

/// In `ds_ordered_count`: let the next wave go on, and this one is done.
const RELEASE_AND_DONE: i32 = 0x300;

impl Selector<'_> {
    fn global_share(&mut self, op: Op, operands: &[Operand], offset: i32) -> Operand {
        let result = self.temp(Class::vgprs(op.def_types()[0].dwords().unwrap_or(1)));
        let instr = self.emit(op, &[result], operands);
        instr.fields = Fields { gds: true, offset, ..Fields::default() };
        (instr.traits.effect, instr.traits.storage) = (true, Storage::SHARED);
        result
    }

    /// Adds to or subtracts from the offset of each buffer in the mask, and returns the old
    /// offsets.
    pub(super) fn update_stream_offsets(&mut self, op: Op, amounts: Value, buffers: u16) -> Held {
        let amounts: Vec<_> =
            (0..4).map(|buffer| self.part(amounts.channel(buffer)).operand).collect();
        let update = |(amount, buffer): (Operand, i32)| {
            if buffers >> buffer & 1 == 0 {
                return int(0).into();
            }
            let amount = self.vgpr(amount);
            let old = self.global_share(op, &[Operand::OFF, amount], 4 * buffer);
            self.halves(old)[0].into()
        };
        amounts.into_iter().zip(0..).map(update).collect()
    }

    pub(super) fn advance_stream_offsets(
        &mut self,
        turn: Src,
        amounts: Value,
        buffers: u16,
        dest: Value,
    ) {
        let turn = self.scalar(turn);
        let operands = [self.vgpr(int(0)), self.sgpr(turn)];
        self.global_share(Op::ds_ordered_count, &operands, 0);
        let old = self.update_stream_offsets(Op::ds_add_gs_reg_rtn, amounts, buffers);
        self.global_share(Op::ds_ordered_count, &operands, RELEASE_AND_DONE);
        self.define_parts(dest, old);
    }
}
