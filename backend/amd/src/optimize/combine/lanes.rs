//! Reading another lane as part of the instruction that uses its value.

use amd_isa::{Fields, Op, OperandType};

use super::super::operands::has_short_form;
use super::{Combiner, is_vector_alu};
use crate::mir::{Instr, Opcode};

pub(super) fn fold_permutation(combiner: &Combiner, instr: &Instr, op: Op) -> Option<Instr> {
    (0..instr.operands.len().min(2)).find_map(|position| {
        let mov = combiner
            .producer_with(instr.operands[position], |mov| mov.op() == Some(Op::v_mov_b32))?;
        let dpp = mov.fields.dpp.filter(|dpp| {
            !dpp.skips_lanes() && is_vector_alu(instr) && instr.fields.sdwa.is_none()
        })?;
        let op = if position == 0 { op } else { op.swapped()? };
        let mut new = Instr {
            opcode: Opcode::Machine(op),
            fields: Fields { dpp: Some(dpp), ..instr.fields },
            ..instr.clone()
        };
        new.operands.swap(0, position);
        new.fields.swap_sources(0, position);
        new.operands[0] = mov.operands[0];
        new.traits.cross_lane = true;
        let has_form = combiner.gfx.has_vop3_dpp()
            || (has_short_form(&new, op, combiner.gfx)
                && !op.src_types().contains(&OperandType::Mask));
        combiner.affordable(new, &[]).filter(|_| has_form && op.has_dpp(combiner.gfx))
    })
}
