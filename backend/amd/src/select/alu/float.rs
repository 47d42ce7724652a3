//! Floating-point arithmetic at each size.

use amd_isa::{Fields, Op};
use ir_syntax::ops::AluOp::{self, *};

use super::Alu;
use super::integer::clamped;
use crate::mir::Operand;
use crate::select::Selector;
use crate::select::emit::{double, float, int};
use crate::select::values::Part;

/// The vector opcodes for 16, 32 and 64 bits, then the scalar ones for 16 and 32.
type Forms = ([Option<Op>; 3], Option<[Op; 2]>);

fn forms(op: AluOp) -> Option<Forms> {
    use Op::*;
    let all = |half, single, double| [Some(half), Some(single), Some(double)];
    let narrow = |half, single| [Some(half), Some(single), None];
    Some(match op {
        fadd => (all(v_add_f16, v_add_f32, v_add_f64), Some([s_add_f16, s_add_f32])),
        fsub => (narrow(v_sub_f16, v_sub_f32), Some([s_sub_f16, s_sub_f32])),
        fmul => (all(v_mul_f16, v_mul_f32, v_mul_f64), Some([s_mul_f16, s_mul_f32])),
        ffma => (all(v_fma_f16, v_fma_f32, v_fma_f64), Some([s_fmac_f16, s_fmac_f32])),
        fmulz => ([None, Some(v_mul_legacy_f32), None], None),
        ffmaz => ([None, Some(v_fma_legacy_f32), None], None),
        fmin => (all(v_min_f16, v_min_f32, v_min_f64), Some([s_min_f16, s_min_f32])),
        fmax => (all(v_max_f16, v_max_f32, v_max_f64), Some([s_max_f16, s_max_f32])),
        ffloor => (all(v_floor_f16, v_floor_f32, v_floor_f64), Some([s_floor_f16, s_floor_f32])),
        fceil => (all(v_ceil_f16, v_ceil_f32, v_ceil_f64), Some([s_ceil_f16, s_ceil_f32])),
        ftrunc => (all(v_trunc_f16, v_trunc_f32, v_trunc_f64), Some([s_trunc_f16, s_trunc_f32])),
        fround_even => {
            (all(v_rndne_f16, v_rndne_f32, v_rndne_f64), Some([s_rndne_f16, s_rndne_f32]))
        }
        ffract => (all(v_fract_f16, v_fract_f32, v_fract_f64), None),
        frcp => (all(v_rcp_f16, v_rcp_f32, v_rcp_f64), Some([v_s_rcp_f16, v_s_rcp_f32])),
        frsq => (all(v_rsq_f16, v_rsq_f32, v_rsq_f64), Some([v_s_rsq_f16, v_s_rsq_f32])),
        fsqrt => (all(v_sqrt_f16, v_sqrt_f32, v_sqrt_f64), Some([v_s_sqrt_f16, v_s_sqrt_f32])),
        fexp2 => (narrow(v_exp_f16, v_exp_f32), Some([v_s_exp_f16, v_s_exp_f32])),
        flog2 => (narrow(v_log_f16, v_log_f32), Some([v_s_log_f16, v_s_log_f32])),
        fsin_normalized_2_pi | fsin_amd => (narrow(v_sin_f16, v_sin_f32), None),
        fcos_normalized_2_pi | fcos_amd => (narrow(v_cos_f16, v_cos_f32), None),
        ldexp => (all(v_ldexp_f16, v_ldexp_f32, v_ldexp_f64), None),
        frexp_sig => (all(v_frexp_mant_f16, v_frexp_mant_f32, v_frexp_mant_f64), None),
        frexp_exp => (all(v_frexp_exp_i16_f16, v_frexp_exp_i32_f32, v_frexp_exp_i32_f64), None),
        _ => return None,
    })
}

fn one(bits: u8) -> Operand {
    match bits {
        16 => int(0x3c00),
        32 => float(1.0),
        _ => double(1.0),
    }
}

impl Selector<'_> {
    pub(super) fn float(&mut self, alu: Alu) -> Option<Operand> {
        let bits = alu.source_bits;
        if !matches!(bits, 16 | 32 | 64)
            || (forms(alu.op).is_none()
                && !matches!(alu.op, fneg | fabs | fsat | fsign | fcanonicalize))
        {
            return None;
        }
        let mut sources = self.sources(alu);
        let x = sources[0];
        let keeps_denormals = bits == 32 && self.nir.float_controls.preserve_denorms & 32 != 0;
        match alu.op {
            fneg | fabs => return Some(self.change_sign(x, bits, alu.op == fabs)),
            fsat => return self.saturate(x, bits),
            fsign if self.traits.keeps_signed_zero || self.traits.keeps_inf_and_nan => {
                return Some(self.strict_sign(x, bits));
            }
            fsign => return self.sign(x, bits),
            fcanonicalize => return self.float_operation(fmul, bits, &[one(bits), x]),
            fsub if bits == 64 => {
                return Some(self.op_with(
                    Op::v_add_f64,
                    &sources,
                    Fields { neg: 0b10, ..Fields::default() },
                ));
            }
            ffma if bits == 16 && !self.machine.has(Op::v_fma_f16) => {
                return Some(self.op(Op::v_fma_legacy_f16, &sources));
            }
            ffmaz if !self.machine.has(Op::v_fma_legacy_f32) => {
                // `v_mad_legacy_f32` would round the product.
                let has_zero =
                    [x, sources[1]].map(|factor| self.compare("eq", "f32", factor, int(0)));
                let [first, second] = has_zero.map(|test| self.mask_of(test));
                let has_zero = Part::mask(self.mask_or(first, second));
                let [x, y] = [x, sources[1]].map(|factor| self.choose(has_zero, int(0), factor));
                return self.float_operation(ffma, bits, &[x, y, sources[2]]);
            }
            // Before GFX9 these ignore the denormal mode.
            fmin | fmax if !self.gfx.has_min_max_denorm_modes() => {
                for (source, &src) in sources.iter_mut().zip(alu.srcs) {
                    if self.nir.needs_flushing(src) {
                        *source = self.float_operation(fmul, bits, &[one(bits), *source])?;
                    }
                }
            }
            ffloor | fceil | ftrunc | fround_even | ffract
                if bits == 64 && !self.machine.has(Op::v_floor_f64) =>
            {
                return Some(self.round_double(alu.op, x));
            }
            frcp | frsq | fsqrt | flog2 if keeps_denormals => {
                return self.with_denormal_input(alu.op, x);
            }
            // Before GFX9 these only take a few hundred turns.
            fsin_normalized_2_pi | fcos_normalized_2_pi | fsin_amd | fcos_amd
                if self.gfx.has_trig_reduced_range() =>
            {
                sources[0] = self.float_operation(ffract, bits, &[x])?;
            }
            ldexp if bits == 16 => {
                sources[1] = self.op(Op::v_med3_i32, &[int(-0x40i32 as u32), sources[1], int(0x40)])
            }
            _ => {}
        }
        let result = self.float_operation(alu.op, bits, &sources)?;
        Some(if alu.op == frexp_exp && bits == 16 {
            self.bit_field(result, 0, 16, true)
        } else {
            result
        })
    }

    pub(in crate::select) fn float_operation(
        &mut self,
        op: AluOp,
        bits: u8,
        sources: &[Operand],
    ) -> Option<Operand> {
        let (size, (vector, scalar)) = (usize::from(bits / 32), forms(op)?);
        let scalar = scalar
            .and_then(|scalar| scalar.get(size).copied())
            .filter(|&scalar| self.fits_scalar(scalar, sources));
        Some(self.op(scalar.or(vector[size])?, sources))
    }

    /// The optimiser turns these into source modifiers wherever it can.
    fn change_sign(&mut self, x: Operand, bits: u8, clear: bool) -> Operand {
        self.traits.is_float_sign = true;
        if bits == 64 {
            let fields = Fields {
                neg: u8::from(!clear) << 1,
                abs: u8::from(clear) << 1,
                ..Fields::default()
            };
            return self.op_with(Op::v_mul_f64, &[one(64), x], fields);
        }
        let sign = 1 << (bits - 1);
        if clear { self.and(x, int(sign - 1)) } else { self.xor(x, int(sign)) }
    }

    fn saturate(&mut self, x: Operand, bits: u8) -> Option<Operand> {
        if bits < 64 && self.fits_scalar(Op::s_max_f32, &[x]) {
            let at_least = self.float_operation(fmax, bits, &[x, int(0)])?;
            return self.float_operation(fmin, bits, &[at_least, one(bits)]);
        }
        Some(self.op_with(forms(fmul)?.0[usize::from(bits / 32)]?, &[one(bits), x], clamped()))
    }

    /// A zero keeps its sign, and a NaN gives +0.
    fn strict_sign(&mut self, x: Operand, bits: u8) -> Operand {
        let (ty, top) = (format!("f{bits}"), usize::from(bits == 64));
        let (high, unit) = (self.dwords(x)[top], self.dwords(one(bits))[top]);
        let is_nonzero = self.compare("lg", &ty, x, Operand::constant(0, x.dwords()));
        let magnitude = self.choose(is_nonzero, unit, int(0));
        let sign = self.and(high, int(1 << (bits.min(32) - 1)));
        let (signed, is_number) = (self.or(magnitude, sign), self.compare("o", &ty, x, x));
        let high = self.choose(is_number, signed, int(0));
        if bits == 64 { self.join(&[int(0), high]) } else { high }
    }

    /// NIR only prefers the results of `strict_sign`, and asks no more of a NaN than that it gives
    /// a number.
    fn sign(&mut self, x: Operand, bits: u8) -> Option<Operand> {
        if bits == 64 {
            let high = self.halves(x)[1];
            let signed_one = self.op(Op::v_bfi_b32, &[int(0x7fff_ffff), int(0x3ff0_0000), high]);
            let is_number = self.compare("lg", "f64", x, double(0.0));
            let high = self.choose(is_number, signed_one, int(0));
            return Some(self.join(&[int(0), high]));
        }
        // Adding zero turns -0 into +0, after which the bits order as an integer does.
        let x = self.float_operation(fadd, bits, &[x, int(0)])?;
        let x = if bits == 16 { self.bit_field(x, 0, 16, true) } else { x };
        let sign = self.op(Op::v_med3_i32, &[int(u32::MAX), x, int(1)]);
        Some(self.op(if bits == 16 { Op::v_cvt_f16_i16 } else { Op::v_cvt_f32_i32 }, &[sign]))
    }

    /// The transcendental unit flushes denormal inputs, so they go through it scaled by 2^24.
    fn with_denormal_input(&mut self, op: AluOp, x: Operand) -> Option<Operand> {
        const DENORMAL_CLASSES: u32 = 1 << 4 | 1 << 7;
        let is_denormal = Part::mask(self.op(Op::v_cmp_class_f32, &[x, int(DENORMAL_CLASSES)]));
        let scaled = self.float_operation(fmul, 32, &[x, float(16_777_216.0)])?;
        let input = self.choose(is_denormal, scaled, x);
        let result = self.float_operation(op, 32, &[input])?;
        let (undo, amount) = match op {
            frcp => (fmul, 16_777_216.0),
            frsq => (fmul, 4096.0),
            fsqrt => (fmul, 1.0 / 4096.0),
            _ => (fadd, -24.0),
        };
        let corrected = self.float_operation(undo, 32, &[result, float(amount)])?;
        Some(self.choose(is_denormal, corrected, result))
    }

    /// GFX6 cannot round doubles. Adding and subtracting 2^52 rounds to even, and the other modes
    /// correct that.
    fn round_double(&mut self, op: AluOp, x: Operand) -> Operand {
        let negated = |sources: u8| Fields { neg: sources, ..Fields::default() };
        if op == ffract {
            let floor = self.round_double(ffloor, x);
            return self.op_with(Op::v_add_f64, &[x, floor], negated(0b10));
        }
        let two_to_52 = double(4_503_599_627_370_496.0);
        let (high, magnitude) = (self.halves(x)[1], self.change_sign(x, 64, true));
        self.traits.is_float_sign = false;
        let input = if matches!(op, ffloor | fceil) { x } else { magnitude };
        let input_high = self.halves(input)[1];
        let shift = self.with_sign_of(two_to_52, input_high);
        let shifted = self.op(Op::v_add_f64, &[input, shift]);
        let mut rounded = self.op_with(Op::v_add_f64, &[shifted, shift], negated(0b10));
        if op != fround_even {
            let (overshoot, step) = if op == fceil { ("lt", 1.0) } else { ("gt", -1.0) };
            let went_past = self.compare(overshoot, "f64", rounded, input);
            let correction = self.choose(went_past, double(step), double(0.0));
            rounded = self.op(Op::v_add_f64, &[rounded, correction]);
        } else if self.program.rounds_halves_to_zero {
            // The sum was truncated. A tie goes up from an odd number, whose limit is therefore
            // just below a half.
            let low = self.halves(shifted)[0];
            let parity = self.and(low, int(1));
            let is_odd = self.compare("lg", "u32", parity, int(0));
            let limit = self.choose(is_odd, double(0.5f64.next_down()), double(0.5));
            let fraction = self.op_with(Op::v_add_f64, &[input, rounded], negated(0b10));
            let rounds_up = self.compare("gt", "f64", fraction, limit);
            let correction = self.choose(rounds_up, double(1.0), double(0.0));
            rounded = self.op(Op::v_add_f64, &[rounded, correction]);
        }
        let (rounded, has_fraction) =
            (self.with_sign_of(rounded, high), self.compare("lt", "f64", magnitude, two_to_52));
        self.choose(has_fraction, rounded, x)
    }

    fn with_sign_of(&mut self, magnitude: Operand, sign_dword: Operand) -> Operand {
        let [low, high] = self.halves(magnitude);
        let high = self.op(Op::v_bfi_b32, &[int(0x7fff_ffff), high, sign_dword]);
        self.join(&[low, high])
    }
}
