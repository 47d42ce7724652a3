//! What NIR leaves open in the result of an opcode: where it is undefined, and how far it may be
//! off.
//!
//! The second is sampled rather than bounded. A run with [`Noise`] makes other choices, somewhat
//! coarser than a compiler may, and several such runs show how far each output can move.

use ir_syntax::ir;
use ir_syntax::ops::{AluFact, AluOp, BaseType};
use world::{Datum, Kind, float, mask, mix, signed};

use super::{Call, Result, Subgroup};
use crate::FloatControls;

/// Vulkan lets a sine or a cosine be off by this much, whatever its size.
const SINE_ERROR: f64 = 1.0 / 2048.0;

pub(super) struct Noise(fastrand::Rng);

impl Noise {
    pub(super) fn new(seed: u64, wave: u32) -> Self {
        Noise(fastrand::Rng::with_seed(mix((seed, wave))))
    }

    pub(super) fn flip(&mut self) -> bool {
        self.0.bool()
    }

    /// Moves a finite float other than zero by a few units in the last place.
    pub(super) fn round(&mut self, datum: Datum) -> Datum {
        let reach: i64 = if datum.size == 16 { 1 } else { 4 };
        let moved =
            Datum::new(datum.bits.wrapping_add_signed(self.0.i64(-reach..=reach)), datum.size);
        let is_ordinary = |datum: Datum| datum.to_f64().is_finite() && datum.to_f64() != 0.0;
        if is_ordinary(datum) && is_ordinary(moved) {
            Datum { bits: moved.bits, ..datum }
        } else {
            datum
        }
    }

    /// What was read as a 16-bit float may have been a wider one.
    pub(super) fn narrow(&mut self, datum: Datum, kind: Kind) -> Datum {
        let smallest = float::smallest_normal(16);
        match (kind, datum.size) {
            (Kind::Float, 16) if datum.to_f64().abs() < smallest => self.shift(datum, smallest),
            (Kind::Float, 16) => self.round(datum),
            _ => datum,
        }
    }

    fn shift(&mut self, datum: Datum, reach: f64) -> Datum {
        let moved = datum.to_f64() + (self.0.f64() * 2.0 - 1.0) * reach;
        Datum::real(moved, datum.size).undefined_if(datum.is_undefined)
    }
}

/// How an opcode on floats comes by its result.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Accuracy {
    /// It picks, compares or cuts, and never rounds.
    Exact,
    /// It rounds once, and `exact` forbids anything else.
    Rounded,
    /// It is approximate, or takes several steps that a compiler may spell out.
    Approximate,
    Sine,
}

fn accuracy(op: AluOp) -> Accuracy {
    use AluOp::*;
    match op {
        fadd | fsub | fmul | fmulz | fadd_rtne | fmul_rtz | f2f16_rtne | f2f16_rtz | f2f16_ru
        | f2f16_rd => Accuracy::Rounded,
        fneg | fabs | fsat | fsign | fmin | fmax | ffloor | fceil | ftrunc | fround_even
        | fsat_signed | fsat_signed_mali | fclamp_pos | fclamp_pos_mali | fcsel | fcsel_gt
        | fcsel_ge | b2f16 | b2f32 | b2f64 | slt | sge | seq | sne | f2f64 | frexp_sig
        | frexp_exp | fcanonicalize => Accuracy::Exact,
        fsin | fcos | fsin_amd | fcos_amd | fsin_r600 | fcos_r600 | fsin_mdg | fcos_mdg
        | fsin_agx | fsin_normalized_2_pi | fcos_normalized_2_pi => Accuracy::Sine,
        _ if op.is(AluFact::Converts) && op != f2f16 => Accuracy::Rounded,
        _ if op.info().output.base == BaseType::Bool => Accuracy::Exact,
        _ => Accuracy::Approximate,
    }
}

type Operands = [(BaseType, Datum)];

/// The rules for one instruction.
pub(super) struct Latitude {
    op: AluOp,
    flags: ir::AluFlags,
    controls: FloatControls,
    is_select: bool,
    gives_float: bool,
    takes_float: bool,
    /// By the header, for the sizes of this instruction.
    preserves_specials: bool,
    special_floats_are_undefined: bool,
}

impl Subgroup<'_> {
    /// Defines the result of a load from an input, a uniform or an image, whose precision a pass
    /// may have lowered.
    pub(super) fn define_given(
        &mut self,
        call: &Call,
        mut part: impl FnMut(usize, usize) -> Result<Datum>,
    ) -> Result<()> {
        let mut noise = self.noise.take();
        let done = self.define_data(call.id, |lane, index| {
            let datum = part(lane, index)?;
            Ok(noise.as_mut().map_or(datum, |noise| noise.narrow(datum, call.result_kind(index))))
        });
        self.noise = noise;
        done
    }
}

impl Latitude {
    /// The sizes are those of the result and of the first source.
    pub(super) fn new(alu: &ir::Alu, [bits, source_bits]: [u8; 2], subgroup: &Subgroup) -> Self {
        let (info, controls) = (alu.op.info(), subgroup.float_controls);
        let sizes = FloatControls::sizes_in(alu.op, bits, source_bits);
        Latitude {
            op: alu.op,
            flags: alu.flags,
            controls,
            is_select: alu.op.is(AluFact::Select),
            gives_float: info.output.base == BaseType::Float,
            takes_float: info.inputs[0].ty.base == BaseType::Float,
            preserves_specials: sizes & !controls.preserve_signed_zero_inf_nan == 0,
            special_floats_are_undefined: subgroup.options.special_floats_are_undefined,
        }
    }

    pub(super) fn is_undefined(&self, operands: &Operands, result: Datum) -> bool {
        if self.is_select {
            let [(_, condition), (_, first), (_, second)] = *operands else { return true };
            let picked = if condition.bits != 0 { first } else { second };
            return condition.is_undefined || picked.is_undefined;
        }
        operands.iter().any(|(_, operand)| operand.is_undefined)
            || (self.gives_float || self.takes_float) && self.has_special_float(operands, result)
            || self.is_outside_domain(operands)
    }

    /// Whether finite floats have given an infinity, other than by a division by zero, or an
    /// integer does not fit medium precision.
    pub(super) fn overflows(&self, operands: &Operands, result: Datum) -> bool {
        let is_ordinary = |&(base, it): &(_, Datum)| {
            base != BaseType::Float || is_finite(it) && it.to_f64() != 0.0
        };
        match self.op {
            AluOp::i2imp | AluOp::f2imp | AluOp::f2ump => self.is_outside_domain(operands),
            _ => {
                self.gives_float
                    && result.to_f64().is_infinite()
                    && operands.iter().all(is_ordinary)
            }
        }
    }

    fn has_special_float(&self, operands: &Operands, result: Datum) -> bool {
        let floats = || operands.iter().filter(|it| it.0 == BaseType::Float).map(|it| it.1);
        let result = self.gives_float.then_some(result);
        if floats().chain(result).all(is_finite) {
            return false;
        }
        // What is spelt out in several steps can meet an infinity in ways of its own.
        let is_simple = matches!(accuracy(self.op), Accuracy::Exact | Accuracy::Rounded)
            && !matches!(
                self.op,
                AluOp::ffloor
                    | AluOp::fceil
                    | AluOp::ftrunc
                    | AluOp::fround_even
                    | AluOp::frexp_sig
                    | AluOp::frexp_exp
            );
        let is_kept = |datum: Datum| {
            let flag = if datum.to_f64().is_nan() {
                self.flags.preserve_nan
            } else {
                self.flags.preserve_inf
            };
            is_finite(datum) || is_simple && (flag || self.flags.exact || self.preserves_specials)
        };
        if self.special_floats_are_undefined {
            return !floats().chain(result).all(is_kept);
        }
        result.is_some_and(|result| self.overflows(operands, result) && !is_kept(result))
    }

    fn is_outside_domain(&self, operands: &Operands) -> bool {
        use AluOp::*;
        let operand = |at: usize| operands.get(at).map_or(Datum::default(), |it| it.1);
        let (a, b, size) = (operand(0), operand(1), operand(0).size);
        let int = |datum: Datum| i128::from(signed(datum.bits, size));
        let fits_signed = |value: i128, bits: u8| value == signed(value as u64, bits).into();
        let exact = |i: i128, j: i128| match self.op {
            iadd => Some(i + j),
            isub => Some(i - j),
            imul => Some(i.saturating_mul(j)),
            ishl => Some(i << (b.bits % u64::from(size))),
            ineg => Some(-i),
            _ => None,
        };
        let wraps = || {
            let is_negative_or_large = |it: i128| it != (it as u64 & mask(size)).into();
            self.flags.no_signed_wrap
                && exact(int(a), int(b)).is_some_and(|it| !fits_signed(it, size))
                || self.flags.no_unsigned_wrap
                    && exact(a.bits.into(), b.bits.into()).is_some_and(is_negative_or_large)
        };
        let output = self.op.info().output;
        match self.op {
            iadd | isub | imul | ishl | ineg => wraps(),
            udiv | umod => b.bits == 0,
            idiv | irem | imod => b.bits == 0 || int(b) == -1 && !fits_signed(-int(a), size),
            amul | imul24_relaxed | umul24_relaxed | umad24_relaxed => (a.bits | b.bits) >> 23 != 0,
            udiv_aligned_4 => a.bits % 4 != 0,
            i2imp => !fits_signed(int(a), 16),
            // The divisor's reciprocal may be flushed to zero.
            fdiv | fmod | frem => b.to_f64().abs() * float::smallest_normal(size) > 1.0,
            fpow => a.to_f64() < 0.0 || a.to_f64() == 0.0 && b.to_f64() <= 0.0,
            ldexp => (b.bits as i32).unsigned_abs() > if size == 16 { 14 } else { 126 },
            ubitfield_extract | ibitfield_extract => b.bits + operand(2).bits > size.into(),
            bitfield_insert => operand(2).bits + operand(3).bits > size.into(),
            f2i8 | f2i16 | f2i32 | f2i64 | f2imp | f2u8 | f2u16 | f2u32 | f2u64 | f2ump => {
                let (whole, limit) = (a.to_f64().trunc(), mask(output.bits) as f64 + 1.0);
                let least = if output.base == BaseType::Int { -limit / 2.0 } else { 0.0 };
                !(least..least + limit).contains(&whole)
            }
            _ => false,
        }
    }

    fn may_flush(&self, datum: Datum, noise: &mut Noise) -> Datum {
        let is_free = self.controls.preserve_denorms & datum.size == 0;
        let flushed = Datum { bits: float::flush(datum.bits, datum.size), ..datum };
        if flushed != datum && is_free && noise.flip() { flushed } else { datum }
    }

    /// Whole numbers that any order of operations computes exactly, as it does a loop's counter.
    fn is_counting(operands: &Operands) -> bool {
        let is_small = |value: f64| value.fract() == 0.0 && value.abs() <= 1024.0;
        operands.iter().all(|&(base, it)| base == BaseType::Float && is_small(it.to_f64()))
    }

    pub(super) fn vary_operands(&self, operands: &mut Operands, noise: &mut Noise) {
        let is_approximate = match accuracy(self.op) {
            Accuracy::Exact => false,
            // Once a sum is regrouped, its error goes by its terms.
            Accuracy::Rounded => {
                let is_sum = matches!(self.op, AluOp::fadd | AluOp::fsub);
                is_sum && !self.flags.exact && !Self::is_counting(operands)
            }
            Accuracy::Approximate | Accuracy::Sine => true,
        };
        for (_, operand) in operands.iter_mut().filter(|it| it.0 == BaseType::Float) {
            *operand = self.may_flush(*operand, noise);
            if is_approximate {
                *operand = noise.round(*operand);
                // Packing may round to 16 bits in either direction.
                if !self.gives_float && is_finite(*operand) {
                    *operand = noise.shift(*operand, operand.to_f64().abs() / 1024.0);
                }
            }
        }
    }

    pub(super) fn vary(&self, operands: &Operands, result: Datum, noise: &mut Noise) -> Datum {
        if !self.gives_float || result.size < 16 {
            return result;
        }
        let (value, size) = (result.to_f64(), result.size);
        let is_free = match accuracy(self.op) {
            Accuracy::Exact => false,
            // Widening is exact, and so is a conversion of a small integer.
            Accuracy::Rounded if self.op.is(AluFact::Converts) => {
                let (base, from) = operands[0];
                if base == BaseType::Float { from.size > size } else { value.abs() > 2048.0 }
            }
            Accuracy::Rounded => {
                !self.flags.exact && (!Self::is_counting(operands) || value.abs() > 2048.0)
            }
            Accuracy::Approximate => true,
            Accuracy::Sine => return noise.shift(result, SINE_ERROR),
        };
        let has_zero = operands.iter().any(|(_, it)| it.bits & !float::sign_bit(it.size) == 0);
        let smallest = float::smallest_normal(size);
        let keeps_sign = self.flags.preserve_signed_zero || self.preserves_specials;
        let varied = match () {
            _ if value.is_nan() => Datum {
                bits: result.bits ^ noise.0.u64(..) & (float::sign_bit(size) | 0xff),
                ..result
            },
            // It may have underflowed, where a wider float or another order would not.
            _ if is_free && value.abs() < smallest && !has_zero => noise.shift(result, smallest),
            _ if value == 0.0 && !keeps_sign && noise.flip() => {
                Datum { bits: result.bits ^ float::sign_bit(size), ..result }
            }
            _ if is_free => noise.round(result),
            _ => result,
        };
        self.may_flush(varied, noise)
    }
}

fn is_finite(datum: Datum) -> bool {
    let exponent: u64 = match datum.size {
        16 => 0x7c00,
        32 => 0x7f80_0000,
        _ => 0x7ff << 52,
    };
    datum.bits & exponent != exponent
}
