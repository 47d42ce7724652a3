//! Finding the constant part of an address, and fitting it into an instruction's offset field.

use amd_isa::{Op, offset_range};
use ir_syntax::ops::AluOp;
use nir::{Operation, Src};

use crate::mir::Operand;
use crate::select::Selector;
use crate::select::emit::int;

impl Selector<'_> {
    /// An offset as a register and a constant of at most `limit`. With `exact`, the hardware adds
    /// the two without wrapping, so only additions that cannot wrap are taken apart.
    pub(super) fn split_offset(
        &mut self,
        mut offset: Src,
        base: i32,
        limit: u32,
        exact: bool,
    ) -> (Operand, u32) {
        let mut constant = base as u32;
        loop {
            if let Some(bits) = self.constant_of(offset) {
                return (int(0), constant.wrapping_add(bits as u32));
            }
            let definition = self.nir.def(offset.value);
            let channel =
                |position: usize| definition.srcs[position].channel(offset.component().into());
            let Operation::Alu(AluOp::iadd, flags) = definition.op else { break };
            let Some((rest, addend)) =
                (0..2).find_map(|n| Some((channel(1 - n), self.constant_of(channel(n))?)))
            else {
                break;
            };
            let cannot_wrap = flags.no_unsigned_wrap
                || self.survey.bound(self.nir, rest).checked_add(addend as u32).is_some();
            match constant.checked_add(addend as u32) {
                Some(sum)
                    if sum <= limit
                        && (cannot_wrap || !exact)
                        && self.nir[rest.value].bits == 32 =>
                {
                    (offset, constant) = (rest, sum)
                }
                _ => break,
            }
        }
        let offset = self.scalar(offset);
        (self.dwords(offset)[0], constant)
    }

    pub(super) fn offset_limit(&self, op: Op) -> u32 {
        *offset_range(self.gfx, op).end() as u32
    }

    /// Moves what does not fit the offset field of `op` into the register.
    pub(super) fn fit_offset(&mut self, op: Op, offset: Operand, constant: u32) -> (Operand, i32) {
        let limit = self.offset_limit(op);
        let kept = match constant {
            _ if constant <= limit => constant,
            _ if (constant as i32) < 0 || limit == 0 => 0,
            _ => constant % (limit + 1),
        };
        (self.add(offset, int(constant - kept)), kept as i32)
    }
}
