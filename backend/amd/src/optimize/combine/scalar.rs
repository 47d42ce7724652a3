//! Scalar logic, and the round trips between lane masks and `scc`.

use amd_isa::Op::{self, *};
use amd_isa::{Format, Reg};

use super::{Combiner, is_plain, rewritten};
use crate::mir::{Instr, Opcode, Operand};

/// For each size: not, then and, or and xor, each followed by its forms with an inverted source and
/// result.
const LOGIC: [(Op, [[Op; 3]; 3]); 2] = [
    (
        s_not_b32,
        [
            [s_and_b32, s_andn2_b32, s_nand_b32],
            [s_or_b32, s_orn2_b32, s_nor_b32],
            [s_xor_b32, s_xnor_b32, s_xnor_b32],
        ],
    ),
    (
        s_not_b64,
        [
            [s_and_b64, s_andn2_b64, s_nand_b64],
            [s_or_b64, s_orn2_b64, s_nor_b64],
            [s_xor_b64, s_xnor_b64, s_xnor_b64],
        ],
    ),
];

fn copy(instr: &Instr, def: Operand, source: Operand) -> Instr {
    Instr::new(
        Opcode::Copy,
        &[Operand::new(def.place)],
        &[Operand::new(source.place)],
        instr.origin,
    )
}

impl Combiner<'_> {
    /// Whether a mask has no bit for a lane that is inactive here.
    fn is_within_exec(&self, mask: Operand, depth: u8) -> bool {
        let Some(producer) = self
            .producer(mask)
            .filter(|producer| self.has_same_exec(mask) && producer.defs[0].place == mask.place)
        else {
            return mask.is_exec();
        };
        let within = |position: usize| {
            depth > 0 && self.is_within_exec(producer.operands[position], depth - 1)
        };
        match producer.op() {
            Some(s_and_b32 | s_and_b64) => within(0) || within(1),
            Some(s_or_b32 | s_or_b64 | s_xor_b32 | s_xor_b64) => within(0) && within(1),
            Some(s_andn2_b32 | s_andn2_b64) => within(0),
            op => op.is_some_and(|op| op.family() == Format::Vopc),
        }
    }

    /// The boolean of 0 or 1 that this one is the opposite of.
    fn inverted_flag(&self, flag: Operand) -> Option<Operand> {
        let producer = self.producer(flag).filter(|producer| {
            producer.op() == Some(s_xor_b32) && producer.defs[0].place == flag.place
        })?;
        (producer.operands[1] == 1.into()).then_some(producer.operands[0])
    }

    /// The comparison with the opposite result, if only `instr` needs this one.
    fn opposite(&self, instr: &Instr, result: Operand, family: Format) -> Option<Instr> {
        let compare = self
            .sole_producer(result)
            .filter(|compare| compare.op().is_some_and(|op| op.family() == family))?;
        let inverse = compare
            .op()?
            .inverse()
            .filter(|&op| self.machine.has(op) && self.only_first_result_is_used(instr))?;
        let def = Operand { place: instr.defs[0].place, ..compare.defs[0] };
        Some(Instr {
            opcode: Opcode::Machine(inverse),
            defs: [def].into_iter().collect(),
            origin: instr.origin,
            ..compare.clone()
        })
    }
}

pub(super) fn simplify(combiner: &Combiner, instr: &Instr, op: Op) -> Option<Instr> {
    let operands = &instr.operands[..];
    match op {
        s_and_b32 | s_and_b64 if operands[1].is_exec() && !instr.writes_exec() => {
            if combiner.only_first_result_is_used(instr) {
                return combiner
                    .is_within_exec(operands[0], 3)
                    .then(|| copy(instr, instr.defs[0], operands[0]));
            }
            let select = combiner
                .producer(operands[0])
                .filter(|select| matches!(select.op(), Some(s_cselect_b32 | s_cselect_b64)))?;
            let is_spread = select.operands[0].bits()
                == Some(u64::MAX >> (64 - combiner.machine.wave))
                && select.operands[1].bits() == Some(0);
            (is_spread && combiner.use_count(instr.defs[0]) == 0)
                .then(|| copy(instr, instr.defs[1], select.operands[2]))
        }
        // A mask only tells about the lanes that were active when it was made.
        s_not_b32 | s_not_b64 if instr.traits.is_mask_logic => {
            combiner.opposite(instr, operands[0], Format::Vopc)
        }
        s_xor_b32 if operands[1] == 1.into() => combiner.opposite(instr, operands[0], Format::Sopc),
        s_cselect_b32 | s_cselect_b64 => {
            let flag = combiner.inverted_flag(operands[2])?;
            Some(rewritten(instr, op, &[operands[1], operands[0], flag.fixed(Reg::SCC)]))
        }
        v_cndmask_b32 => {
            let not = combiner
                .producer(operands[2])
                .filter(|not| matches!(not.op(), Some(s_not_b32 | s_not_b64)))?;
            let mut new = instr.clone();
            new.operands = [operands[1], operands[0], not.operands[0]].into();
            new.fields.swap_sources(0, 1);
            not.operands[0].temp().map(|_| new)
        }
        _ => None,
    }
}

pub(super) fn fuse(combiner: &Combiner, instr: &Instr, op: Op) -> Option<Instr> {
    if !op.writes_scc() || !is_plain(instr) {
        return None;
    }
    (0..instr.operands.len().min(2)).find_map(|position| {
        let inner = combiner.sole_producer(instr.operands[position])?;
        let other = instr.operands[instr.operands.len().min(2) - 1 - position];
        let new = match (op, inner.op()?) {
            (s_add_u32, s_lshl_b32) if combiner.only_first_result_is_used(instr) => {
                let shifts = [s_lshl1_add_u32, s_lshl2_add_u32, s_lshl3_add_u32, s_lshl4_add_u32];
                rewritten(
                    instr,
                    *shifts.get((inner.operands[1].bits()? as usize).checked_sub(1)?)?,
                    &[inner.operands[0], other],
                )
            }
            (s_abs_i32, s_sub_i32) => rewritten(instr, s_absdiff_i32, &inner.operands),
            (_, inner_op) => LOGIC
                .iter()
                .flat_map(|(not, forms)| forms.map(|forms| (*not, forms)))
                .find_map(|(not, [plain, of_source, of_result])| match (op, inner_op) {
                    pair if pair == (plain, not) => {
                        Some(rewritten(instr, of_source, &[other, inner.operands[0]]))
                    }
                    pair if pair == (not, plain) => {
                        Some(rewritten(instr, of_result, &inner.operands))
                    }
                    _ => None,
                })?,
        };
        combiner.affordable(new, &[instr, inner])
    })
}
