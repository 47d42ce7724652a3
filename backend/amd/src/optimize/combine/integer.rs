//! Vector integer instructions that do the work of two.

use amd_isa::Op::{self, *};

use super::{Combiner, is_plain, rewritten};
use crate::mir::{Instr, Operand};

/// The outer and the inner opcode, what does both, and the order in which it takes the inner's two
/// sources and the outer's other one. An outer shift has its amount first.
const PAIRS: [(Op, Op, Op, [usize; 3]); 21] = [
    (v_add_u32, v_mul_u32_u24, v_mad_u32_u24, [0, 1, 2]),
    (v_add_u32, v_mul_i32_i24, v_mad_i32_i24, [0, 1, 2]),
    (v_add_u32, v_xor_b32, v_xad_u32, [0, 1, 2]),
    (v_add_u32, s_xor_b32, v_xad_u32, [0, 1, 2]),
    (v_add_u32, v_add_u32, v_add3_u32, [0, 1, 2]),
    (v_add_u32, s_add_u32, v_add3_u32, [0, 1, 2]),
    (v_add_u32, v_lshlrev_b32, v_lshl_add_u32, [1, 0, 2]),
    (v_add_u32, s_lshl_b32, v_lshl_add_u32, [0, 1, 2]),
    (v_add_u16, v_mul_lo_u16, v_mad_u16, [0, 1, 2]),
    (v_or_b32, v_or_b32, v_or3_b32, [0, 1, 2]),
    (v_or_b32, s_or_b32, v_or3_b32, [0, 1, 2]),
    (v_or_b32, v_and_b32, v_and_or_b32, [0, 1, 2]),
    (v_or_b32, s_and_b32, v_and_or_b32, [0, 1, 2]),
    (v_or_b32, v_lshlrev_b32, v_lshl_or_b32, [1, 0, 2]),
    (v_or_b32, s_lshl_b32, v_lshl_or_b32, [0, 1, 2]),
    (v_xor_b32, v_xor_b32, v_xor3_b32, [0, 1, 2]),
    (v_xor_b32, s_xor_b32, v_xor3_b32, [0, 1, 2]),
    (v_lshlrev_b32, v_add_u32, v_add_lshl_u32, [0, 1, 2]),
    (v_lshlrev_b32, s_add_u32, v_add_lshl_u32, [0, 1, 2]),
    (v_add_co_u32, v_mul_u32_u24, v_mad_u32_u24, [0, 1, 2]),
    (v_add_co_u32, v_mul_i32_i24, v_mad_i32_i24, [0, 1, 2]),
];

pub(super) fn three_operands(combiner: &Combiner, instr: &Instr, op: Op) -> Option<Instr> {
    let is_candidate = matches!(
        op,
        v_add_u32
            | v_add_co_u32
            | v_sub_u32
            | v_sub_co_u32
            | v_add_u16
            | v_or_b32
            | v_xor_b32
            | v_and_b32
            | v_not_b32
            | v_lshlrev_b32
    );
    if !is_candidate || !is_plain(instr) || !combiner.only_first_result_is_used(instr) {
        return None;
    }
    let candidate = |position: usize| {
        let inner =
            combiner.sole_producer(instr.operands[position]).filter(|inner| is_plain(inner))?;
        let other = instr.operands[instr.operands.len() - 1 - position];
        let listed =
            PAIRS.iter().position(|&(outer, wanted, ..)| outer == op && inner.op() == Some(wanted));
        let new = match listed.map(|index| PAIRS[index]) {
            Some((_, _, both, order)) => rewritten(
                instr,
                both,
                &order.map(|index| [inner.operands[0], inner.operands[1], other][index]),
            ),
            None => unlisted(combiner, instr, inner, other)?,
        };
        Some((listed, combiner.affordable(new, &[instr, inner])?))
    };
    (usize::from(matches!(op, v_lshlrev_b32 | v_sub_u32 | v_sub_co_u32))..instr.operands.len())
        .filter_map(candidate)
        .min_by_key(|(rank, _)| *rank)
        .map(|(_, new)| new)
}

fn unlisted(combiner: &Combiner, instr: &Instr, inner: &Instr, other: Operand) -> Option<Instr> {
    let (zero, ones) = (Operand::from(0), Operand::from(u32::MAX));
    let source = *inner.operands.first()?;
    Some(match (instr.op()?, inner.op()?) {
        (v_add_u32 | v_add_co_u32, counts @ (v_bcnt_u32_b32 | v_mbcnt_lo_u32_b32))
            if inner.operands[1] == zero =>
        {
            rewritten(instr, counts, &[source, other])
        }
        (v_add_co_u32, v_lshlrev_b32)
            if inner.traits.has_24bit_source && !combiner.machine.has(Op::v_lshl_add_u32) =>
        {
            let factor = 1u32 << source.bits().filter(|&amount| amount < 24)?;
            rewritten(instr, v_mad_u32_u24, &[inner.operands[1], factor.into(), other])
        }
        (v_sub_u32 | v_sub_co_u32, v_lshlrev_b32) if inner.traits.has_24bit_source => {
            let factor = -1i32 << source.bits().filter(|&amount| amount < 24)?;
            rewritten(instr, v_mad_i32_i24, &[inner.operands[1], (factor as u32).into(), other])
        }
        (v_and_b32, v_not_b32 | s_not_b32) => rewritten(instr, v_bfi_b32, &[source, zero, other]),
        (v_or_b32, v_not_b32 | s_not_b32) => rewritten(instr, v_bfi_b32, &[source, other, ones]),
        (v_xor_b32, v_not_b32 | s_not_b32) => rewritten(instr, v_xnor_b32, &[source, other]),
        (v_not_b32, v_xor_b32) => rewritten(instr, v_xnor_b32, &inner.operands),
        _ => return None,
    })
}

/// Adds or subtracts a boolean as a carry.
pub(super) fn carry_in(combiner: &Combiner, instr: &Instr, op: Op) -> Option<Instr> {
    let (with_carry, first) = match op {
        v_add_u32 | v_add_co_u32 => (v_addc_co_u32, 0),
        v_sub_u32 | v_sub_co_u32 => (v_subb_co_u32, 1),
        _ => return None,
    };
    (first..2).filter(|_| is_plain(instr) && combiner.only_first_result_is_used(instr)).find_map(
        |position| {
            let select = combiner
                .sole_producer(instr.operands[position])
                .filter(|select| select.op() == Some(v_cndmask_b32) && is_plain(select))?;
            let new = rewritten(
                instr,
                with_carry,
                &[instr.operands[1 - position], 0.into(), select.operands[2]],
            );
            combiner
                .affordable(new, &[instr])
                .filter(|_| select.operands[..2] == [0.into(), 1.into()])
        },
    )
}
