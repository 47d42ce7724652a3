//! Multiply-add, three-way minimum and maximum, and mixed precision.

use amd_isa::{Dpp, Fields, Op};
use world::float;

use super::modifiers::{Signed, has_only_signs, with_signed};
use super::{Combiner, rewritten};
use crate::mir::{Instr, Operand, Program};

/// The multiplication that goes with an addition, and whether the addition subtracts.
fn addition(op: Op) -> Option<(Op, bool)> {
    Some(match op {
        Op::v_add_f16 | Op::v_sub_f16 => (Op::v_mul_f16, op == Op::v_sub_f16),
        Op::v_add_f32 | Op::v_sub_f32 => (Op::v_mul_f32, op == Op::v_sub_f32),
        Op::v_add_f64 => (Op::v_mul_f64, false),
        Op::v_pk_add_f16 => (Op::v_pk_mul_f16, false),
        Op::s_add_f32 => (Op::s_mul_f32, false),
        _ => return None,
    })
}

/// For each temporary, how many of its uses are additions.
pub(super) fn count_additions(program: &Program, uses: &[u32]) -> Vec<u32> {
    let mut counts = vec![0; uses.len()];
    let is_addition = |instr: &&Instr| {
        instr.op().and_then(addition).is_some()
            && instr.defined_temps().any(|temp| uses[temp.index()] > 0)
    };
    program
        .instrs()
        .filter(is_addition)
        .flat_map(Instr::used_temps)
        .for_each(|temp| counts[temp.index()] += 1);
    counts
}

impl Combiner<'_> {
    /// The multiply-add for a multiplication, and whether it rounds only once.
    fn multiply_add(&self, multiply: Op) -> Option<(Op, bool)> {
        let has_unfused = self.machine.has(Op::v_mad_f32) && !self.program.keeps_denormals;
        Some(match multiply {
            Op::v_mul_f32 if has_unfused => (Op::v_mad_f32, false),
            Op::v_mul_legacy_f32 if has_unfused => (Op::v_mad_legacy_f32, false),
            Op::v_mul_f32 if self.machine.chip.fast_fma32 => (Op::v_fma_f32, true),
            Op::v_mul_legacy_f32 => (Op::v_fma_legacy_f32, true),
            Op::v_mul_f16 => (
                if self.machine.has(Op::v_fma_f16) { Op::v_fma_f16 } else { Op::v_fma_legacy_f16 },
                true,
            ),
            Op::v_mul_f64 => (Op::v_fma_f64, true),
            Op::v_pk_mul_f16 => (Op::v_pk_fma_f16, true),
            Op::s_mul_f32 => (Op::s_fmac_f32, true),
            _ => return None,
        })
    }
}

/// Fuses a product into an addition, when that leaves no other use for the product.
pub(super) fn fuse(combiner: &Combiner, instr: &Instr, op: Op) -> Option<Instr> {
    let (multiply, subtracts) = addition(op)?;
    let candidate = |position: usize| {
        let temp = instr.operands[position].temp()?;
        let product = combiner.producer(temp.into())?;
        let found = product.op().filter(|&found| {
            found == multiply || (multiply, found) == (Op::v_mul_f32, Op::v_mul_legacy_f32)
        })?;
        let (fused, rounds_once) = combiner.multiply_add(found)?;
        let is_allowed = !rounds_once || !(instr.traits.exact || product.traits.exact);
        let dies = combiner.uses[temp.index()] <= combiner.additions[temp.index()];
        let mut new = match fused {
            _ if !is_allowed || !dies || instr.fields.dpp.is_some() => return None,
            Op::v_pk_fma_f16 => fuse_packed(instr, product, position)?,
            _ if !has_only_signs(product) => return None,
            _ => {
                let term = Signed::of(instr, position).negated(subtracts && position == 1);
                let addend = Signed::of(instr, 1 - position).negated(subtracts && position == 0);
                let factors = [
                    Signed::of(product, 0).under(term),
                    Signed::of(product, 1).under(Signed { neg: false, ..term }),
                ];
                with_signed(instr, fused, &[factors[0], factors[1], addend])
            }
        };
        new.traits.exact |= product.traits.exact;
        Some((
            combiner.uses[temp.index()],
            std::cmp::Reverse(temp.id),
            combiner.affordable_with_constant(new, &[instr, product])?,
        ))
    };
    [0, 1]
        .into_iter()
        .filter_map(candidate)
        .min_by_key(|&(uses, age, _)| (uses, age))
        .map(|(.., new)| new)
}

fn fuse_packed(instr: &Instr, product: &Instr, position: usize) -> Option<Instr> {
    let (outer, inner) = (instr.fields, product.fields);
    let bit = |mask: u8, position: usize| mask >> position & 1;
    if inner.clamp || (bit(outer.opsel, position), bit(outer.opsel_hi, position)) != (0, 1) {
        return None;
    }
    let mut new = rewritten(
        instr,
        Op::v_pk_fma_f16,
        &[product.operands[0], product.operands[1], instr.operands[1 - position]],
    );
    let joined = |inner: u8, outer: u8| inner & 3 | bit(outer, 1 - position) << 2;
    new.fields = Fields {
        neg: joined(inner.neg, outer.neg) ^ bit(outer.neg, position),
        neg_hi: joined(inner.neg_hi, outer.neg_hi) ^ bit(outer.neg_hi, position),
        opsel: joined(inner.opsel, outer.opsel),
        opsel_hi: joined(inner.opsel_hi, outer.opsel_hi),
        ..outer
    };
    Some(new)
}

/// A minimum and a maximum, then the three-way forms: both of the first, both of the second, their
/// median, and the first inside the second and the second inside the first.
const EXTREMA: [[Op; 7]; 4] = {
    use Op::*;
    [
        [v_min_f32, v_max_f32, v_min3_f32, v_max3_f32, v_med3_f32, v_minmax_f32, v_maxmin_f32],
        [v_min_f16, v_max_f16, v_min3_f16, v_max3_f16, v_med3_f16, v_minmax_f16, v_maxmin_f16],
        [v_min_i32, v_max_i32, v_min3_i32, v_max3_i32, v_med3_i32, v_minmax_i32, v_maxmin_i32],
        [v_min_u32, v_max_u32, v_min3_u32, v_max3_u32, v_med3_u32, v_minmax_u32, v_maxmin_u32],
    ]
};

fn is_at_most(family: usize, a: u64, b: u64) -> bool {
    match family {
        0 | 1 => {
            let [a, b] = [a, b].map(|bits| float::decode(bits, 32 >> family));
            // +0 is more than -0.
            a <= b && a.total_cmp(&b).is_le()
        }
        2 => a as i32 <= b as i32,
        _ => a <= b,
    }
}

/// Merges nested minima and maxima, of floats and of integers.
pub(super) fn clamp_between(combiner: &Combiner, instr: &Instr, op: Op) -> Option<Instr> {
    let (family, ops) = EXTREMA.iter().enumerate().find(|(_, ops)| ops[..2].contains(&op))?;
    let is_max = op == ops[1];
    (0..2).find_map(|position| {
        let (used, other) = (Signed::of(instr, position), Signed::of(instr, 1 - position));
        let inner = combiner
            .sole_producer(used.operand)
            .filter(|inner| has_only_signs(inner) && !used.abs)?;
        // Negation turns a minimum into a maximum.
        let is_inner_max = (inner.op().filter(|op| ops[..2].contains(op))? == ops[1]) != used.neg;
        let [a, b] = [0, 1].map(|n| Signed::of(inner, n).negated(used.neg));
        let constant =
            |source: Signed| source.operand.bits().filter(|_| !source.neg && !source.abs);
        let is_ordered =
            constant(other).zip(constant(a).or(constant(b))).is_some_and(|(outer, inner)| {
                if is_max {
                    is_at_most(family, outer, inner)
                } else {
                    is_at_most(family, inner, outer)
                }
            });
        // For NaN the median is the lower bound, as it is when the maximum comes first.
        let is_median = is_ordered
            && (family > 1
                || !is_max
                || !(instr.traits.keeps_inf_and_nan || inner.traits.keeps_inf_and_nan));
        let merged = match () {
            _ if is_inner_max == is_max => ops[2 + usize::from(is_max)],
            _ if is_median => ops[4],
            _ => ops[5 + usize::from(is_inner_max)],
        };
        combiner.affordable(with_signed(instr, merged, &[a, b, other]), &[instr, inner])
    })
}

/// The instruction as `v_fma_mix_f32`, with every source still read as 32 bits.
pub(super) fn as_mix(combiner: &Combiner, instr: &Instr) -> Option<Instr> {
    let source = |position: usize| Signed::of(instr, position);
    let (one, negative_zero) =
        (Signed::plain(1f32.to_bits().into()), Signed::plain(0.into()).negated(true));
    // Early GFX9 rounds twice and flushes 16-bit denormals.
    let is_usable = combiner.machine.chip.fma_mix && !combiner.program.keeps_denormals;
    let sources = match instr.op().filter(|_| is_usable)? {
        Op::v_fma_mix_f32 => return Some(instr.clone()),
        _ if (Fields { neg: 0, abs: 0, clamp: false, ..instr.fields }) != Fields::default() => {
            return None;
        }
        Op::v_interp_p2_f32_inreg => {
            // The second step of interpolation is a multiply-add whose first source is in the
            // quad's third lane.
            let mut mixed =
                with_signed(instr, Op::v_fma_mix_f32, &[source(0), source(1), source(2)]);
            mixed.fields.dpp = Some(Dpp::row(Dpp::quad_perm([2; 4]), true));
            return Some(mixed);
        }
        Op::v_mul_f32 => [source(0), source(1), negative_zero],
        Op::v_add_f32 => [one, source(0), source(1)],
        Op::v_sub_f32 => [one, source(0), source(1).negated(true)],
        Op::v_fma_f32 => [source(0), source(1), source(2)],
        Op::v_mad_f32 if !instr.traits.exact => [source(0), source(1), source(2)],
        _ => return None,
    };
    Some(with_signed(instr, Op::v_fma_mix_f32, &sources))
}

/// Reads a half-precision source directly, in the place of its conversion.
pub(super) fn mix_precisions(combiner: &Combiner, instr: &Instr, _: Op) -> Option<Instr> {
    let conversion = |operand: Operand| {
        combiner.producer_with(operand, |conversion| conversion.op() == Some(Op::v_cvt_f32_f16))
    };
    instr
        .operands
        .iter()
        .filter(|_| !instr.traits.cross_lane)
        .find_map(|&operand| conversion(operand))?;
    let mixed = as_mix(combiner, instr)?;
    (0..3).find_map(|position| {
        let conversion = conversion(mixed.operands[position])
            .filter(|_| mixed.fields.opsel_hi >> position & 1 == 0)?;
        let is_high = super::subdword::half_read_by(conversion, 0)?;
        let mut new = mixed.clone();
        Signed::of(conversion, 0).under(Signed::of(&mixed, position)).write(&mut new, position);
        new.fields.opsel_hi |= 1 << position;
        new.fields.opsel |= u8::from(is_high) << position;
        conversion.operands[0].temp().and(combiner.affordable(new, &[instr]))
    })
}

/// Lets a multiplication or an addition round its result to half precision itself.
pub(super) fn round_result_to_half(
    combiner: &Combiner,
    instr: &Instr,
    op: Op,
) -> Option<(Operand, Instr)> {
    let operand = *instr
        .operands
        .first()
        .filter(|_| op == Op::v_cvt_f16_f32 && super::is_plain(instr) && !instr.traits.exact)?;
    let producer =
        combiner.sole_producer_across_lanes(operand).filter(|producer| !producer.traits.exact)?;
    let mut merged = as_mix(combiner, producer)?;
    merged.opcode = crate::mir::Opcode::Machine(Op::v_fma_mixlo_f16);
    Some((operand, combiner.affordable(merged, &[producer])?))
}
