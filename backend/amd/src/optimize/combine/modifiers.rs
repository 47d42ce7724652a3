//! Source and output modifiers: `neg`, `abs`, `clamp` and `omod`.

use amd_isa::{Fields, Format, Op, OperandType};

use super::{Combiner, is_plain, is_vector_alu, rewritten};
use crate::mir::{Instr, Operand};

/// An operand with the modifiers that apply to it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Signed {
    pub(super) operand: Operand,
    pub(super) neg: bool,
    pub(super) abs: bool,
}

impl Signed {
    pub(super) fn of(instr: &Instr, position: usize) -> Signed {
        let bit = |mask: u8| mask >> position & 1 != 0;
        Signed {
            operand: instr.operands[position],
            neg: bit(instr.fields.neg),
            abs: bit(instr.fields.abs),
        }
    }

    pub(super) fn plain(operand: Operand) -> Signed {
        Signed { operand, neg: false, abs: false }
    }

    pub(super) fn negated(self, negate: bool) -> Signed {
        Signed { neg: self.neg != negate, ..self }
    }

    /// This operand, under the modifiers of a use of it.
    pub(super) fn under(self, outer: Signed) -> Signed {
        if outer.abs { Signed { operand: self.operand, ..outer } } else { self.negated(outer.neg) }
    }

    pub(super) fn write(self, instr: &mut Instr, position: usize) {
        let set = |mask: &mut u8, value: bool| {
            *mask = *mask & !(1 << position) | u8::from(value) << position
        };
        instr.operands[position] = self.operand;
        set(&mut instr.fields.neg, self.neg);
        set(&mut instr.fields.abs, self.abs);
    }
}

/// An instruction with these sources and the result modifiers of the one that it replaces.
pub(super) fn with_signed(instr: &Instr, op: Op, sources: &[Signed]) -> Instr {
    let operands: smallvec::SmallVec<[Operand; 3]> =
        sources.iter().map(|source| source.operand).collect();
    let mut new = rewritten(instr, op, &operands);
    (new.fields.clamp, new.fields.omod) = (instr.fields.clamp, instr.fields.omod);
    sources.iter().enumerate().for_each(|(position, source)| source.write(&mut new, position));
    new
}

/// Whether `neg` and `abs` are its only modifiers.
pub(super) fn has_only_signs(instr: &Instr) -> bool {
    Fields { neg: 0, abs: 0, ..instr.fields } == Fields::default()
}

/// The source that an instruction only changes the sign of, when its result is read as `ty`.
fn sign_change(instr: &Instr, ty: OperandType) -> Option<Signed> {
    let sign = match ty {
        OperandType::F16 => 0x8000,
        OperandType::F32 => 0x8000_0000,
        OperandType::F64
            if instr.op() == Some(Op::v_mul_f64)
                && has_only_signs(instr)
                && instr.operands[0].bits() == Some(1f64.to_bits()) =>
        {
            return Some(Signed::of(instr, 1).negated(instr.fields.neg & 1 != 0));
        }
        _ => return None,
    };
    let [operand, mask] = instr.operands[..] else { return None };
    match instr.op().filter(|_| mask.bits().is_some() && is_plain(instr))? {
        Op::v_xor_b32 | Op::s_xor_b32 if mask.bits() == Some(sign) => {
            Some(Signed { operand, neg: true, abs: false })
        }
        Op::v_and_b32 | Op::s_and_b32 if mask.bits() == Some(sign - 1) => {
            Some(Signed { operand, neg: false, abs: true })
        }
        _ => None,
    }
}

pub(super) fn fold_signs(combiner: &Combiner, instr: &Instr, op: Op) -> Option<Instr> {
    if !is_vector_alu(instr) || !op.has_input_modifiers() || instr.fields.opsel != 0 {
        return None;
    }
    let mut new = None;
    for (position, &ty) in op
        .src_types()
        .iter()
        .enumerate()
        .filter(|&(position, _)| instr.traits.tied != Some(position as u8))
    {
        let ty = if op == Op::v_cndmask_b32 && position < 2 { OperandType::F32 } else { ty };
        let operand = instr.operands[position];
        let producer = combiner.producer_with(operand, |it| {
            sign_change(it, ty).is_some() && it.defs[0].place == operand.place
        });
        // Before GFX9, a minimum or a maximum relies on a multiplication by one to flush its
        // operand.
        let keeps_denormals =
            !combiner.gfx.has_min_max_denorm_modes() && matches!(op, Op::v_min_f64 | Op::v_max_f64);
        let producer =
            producer.filter(|producer| !keeps_denormals || producer.traits.is_float_sign);
        if let Some(inner) = producer.and_then(|producer| sign_change(producer, ty)) {
            inner
                .under(Signed::of(instr, position))
                .write(new.get_or_insert_with(|| instr.clone()), position);
        }
    }
    new
}

/// A negated product or sum is one of negated terms. A sum of zero changes its sign that way.
pub(super) fn negate_result(combiner: &Combiner, instr: &Instr, op: Op) -> Option<Instr> {
    let outer = (op == Op::v_xor_b32 && instr.traits.is_float_sign)
        .then(|| sign_change(instr, OperandType::F32))??;
    let inner = combiner.sole_producer(outer.operand).filter(|inner| has_only_signs(inner))?;
    let terms = match inner.op()? {
        Op::v_mul_f32 => 0b001,
        _ if instr.traits.keeps_signed_zero || inner.traits.keeps_signed_zero => return None,
        Op::v_add_f32 | Op::v_sub_f32 => 0b011,
        Op::v_fma_f32 | Op::v_mad_f32 => 0b101,
        _ => return None,
    };
    let mut new = Instr { defs: instr.defs.clone(), origin: instr.origin, ..inner.clone() };
    new.fields.neg ^= terms;
    combiner.affordable(new, &[inner])
}

/// A multiplication by one that clamps, or by 2, 4 or 0.5, becomes a modifier of the instruction
/// before it.
pub(super) fn scale_or_clamp_result(
    combiner: &Combiner,
    instr: &Instr,
    op: Op,
) -> Option<(Operand, Instr)> {
    let (ty, one) = match op {
        Op::v_mul_f16 => (OperandType::F16, 0x3c00),
        Op::v_mul_f32 => (OperandType::F32, 1f32.to_bits().into()),
        Op::v_mul_f64 => (OperandType::F64, 1f64.to_bits()),
        Op::v_pk_mul_f16 => (OperandType::PkF16, 0x3c00),
        _ => return None,
    };
    let (operand, factor) =
        (0..2).find_map(|n| Some((instr.operands[1 - n], instr.operands[n].bits()?)))?;
    let plain = Fields { opsel_hi: ty.is_packed().into(), ..Fields::default() };
    let producer = combiner
        .sole_producer(operand)
        .filter(|_| Fields { clamp: false, ..instr.fields } == plain)?;
    let is_packed_or_mixed = |op: Op| op.family() == Format::Vop3p && op != Op::v_fma_mixhi_f16;
    let takes_clamp = producer.op().is_some_and(|op| {
        (op.has_output_modifiers() || is_packed_or_mixed(op)) && op.def_types() == [ty]
    });
    if !takes_clamp
        || producer.traits.tied.is_some()
        || !is_vector_alu(producer)
        || producer.fields.dpp.is_some()
        || producer.fields.sdwa.is_some()
    {
        return None;
    }
    let mut merged = producer.clone();
    if factor != one {
        // An output modifier flushes denormals and turns -0 into +0.
        let is_allowed = ty == OperandType::F32
            && !combiner.program.keeps_denormals
            && !instr.traits.keeps_signed_zero;
        let is_free = !merged.fields.clamp
            && merged.fields.omod == 0
            && merged.op().is_some_and(Op::has_output_modifiers);
        let omod = [2f32, 4.0, 0.5]
            .iter()
            .position(|scale| u64::from(scale.to_bits()) == factor)
            .filter(|_| is_allowed && is_free)?;
        merged.fields.omod = omod as u8 + 1;
    } else if !instr.fields.clamp {
        return None;
    }
    merged.fields.clamp |= instr.fields.clamp;
    Some((operand, combiner.affordable(merged, &[producer, instr])?))
}
