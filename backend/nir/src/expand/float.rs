//! Float opcodes that are short formulas in others.

use std::f64::consts::{LOG2_E, TAU};

use ir_syntax::ops::AluOp::*;
use ir_syntax::ops::{BaseType, Intrinsic};
use world::float::{decode, sign_bit, smallest_normal};
use world::mask;

use super::{Scalar, at_32_bits, at_size, resize};
use crate::{Builder, Indices, Src, alu};

pub(super) fn expand(b: &mut Builder, alu: Scalar) -> Option<Src> {
    let [x, y, z, _] = alu.srcs;
    Some(match alu.op {
        fsub => alu!(b, (fadd x (fneg y))),
        ffma_weak => alu!(b, (ffma x y z)),
        fmad | fmadz => {
            // The product is rounded, so the two must not be fused again.
            b.flags.exact = true;
            alu!(b, (fadd ([if alu.op == fmad { fmul } else { fmulz }] x y) z))
        }
        // A target may have one rounding mode for 16 and 64 bits.
        fadd_rtne
            if !b.program.float_controls.truncates(if alu.bits == 32 { 32 } else { 16 | 64 }) =>
        {
            alu!(b, (fadd x y))
        }
        // No hardware has these for doubles, and a 32-bit result would pass for one.
        fexp2 | flog2 | fpow | ftanh | fsin | fcos | fsin_mdg | fcos_mdg | fsin_agx | fsin_amd
        | fcos_amd | fsin_r600 | fcos_r600 | fsin_normalized_2_pi | fcos_normalized_2_pi
            if alu.bits == 64 =>
        {
            return None;
        }
        ftanh => alu!(b, (fsub 1.0 (fdiv 2.0 (fadd (fexp2 (fmul x {2.0 * LOG2_E})) 1.0)))),
        fdiv => alu!(b, (fmul x (frcp y))),
        fmod => alu!(b, (fsub x (fmul y (ffloor (fdiv x y))))),
        frem => alu!(b, (fsub x (fmul y (ftrunc (fdiv x y))))),
        // The short form does not give exactly `y` at 1.
        flrp if b.flags.exact => alu!(b, (fadd (fmul x (fsub 1.0 z)) (fmul y z))),
        flrp => alu!(b, (fadd (fmul (fsub y x) z) x)),
        fpow if alu.bits == 32 => power(b, x, y),
        fsin => alu!(b, (fsin_normalized_2_pi (fmul x {1.0 / TAU}))),
        fcos => alu!(b, (fcos_normalized_2_pi (fmul x {1.0 / TAU}))),
        fsin_mdg => alu!(b, (fsin_normalized_2_pi (fmul x 0.5))),
        fcos_mdg => alu!(b, (fcos_normalized_2_pi (fmul x 0.5))),
        fsin_agx => alu!(b, (fsin_normalized_2_pi (fmul x 0.25))),
        fsin_amd | fsin_r600 => alu!(b, (fsin_normalized_2_pi x)),
        fcos_amd | fcos_r600 => alu!(b, (fcos_normalized_2_pi x)),
        fpow | fexp2 | flog2 | fsin_normalized_2_pi | fcos_normalized_2_pi | fmulz | ffmaz
            if alu.bits == 16 =>
        {
            at_32_bits(b, alu)
        }
        fquantize2f16 if alu.bits == 16 => at_32_bits(b, alu),
        fsat_signed | fsat_signed_mali => alu!(b, (fmin (fmax x {-1.0}) 1.0)),
        fclamp_pos | fclamp_pos_mali => alu!(b, (fmax x 0.0)),
        fmin_agx => alu!(b, (bcsel (ior (flt x y) (fneu y y)) x y)),
        fmax_agx => alu!(b, (bcsel (ior (flt y x) (fneu y y)) x y)),
        fisfinite => alu!(b, (flt (fabs x) {f64::INFINITY})),
        fisnormal => {
            alu!(b, (iand (fisfinite x) (fge (fabs x) {smallest_normal(alu.source_bits)})))
        }
        // The hardware's conversions to 32 bits clamp.
        f2i32_sat => alu!(b, (f2i32 x)),
        f2u32_sat => alu!(b, (f2u32 x)),
        f2i8_sat | f2i16_sat => {
            let largest = mask(alu.bits - 1) as i64;
            let clamped = alu!(b, (imin (imax (f2i32 x) {-largest - 1}) largest));
            resize(b, clamped, BaseType::Int, alu.bits)
        }
        f2u8_sat | f2u16_sat => {
            let clamped = alu!(b, (umin (f2u32 x) {mask(alu.bits)}));
            resize(b, clamped, BaseType::Uint, alu.bits)
        }
        f2i32_rtne => alu!(b, (f2i32 (fround_even x))),
        f2u32_rtne => alu!(b, (f2u32 (fround_even x))),
        f2f16_ru | f2f16_rd => round_outward(b, x, alu.op == f2f16_ru),
        bf2f if b.program.float_controls.flushes(32) => {
            alu!(b, (fcanonicalize (ishl (u2u32 x) 16)))
        }
        bf2f => alu!(b, (ishl (u2u32 x) 16)),
        f2fmp => alu!(b, (f2f16 x)),
        i2fmp => alu!(b, (i2f16 x)),
        u2fmp => alu!(b, (u2f16 x)),
        f2imp => alu!(b, (f2i16 x)),
        f2ump => alu!(b, (f2u16 x)),
        unpack_half_2x16_split_x_flush_to_zero => flushed_half(b, x),
        unpack_half_2x16_split_y_flush_to_zero => {
            let high = alu!(b, (ushr x 16));
            flushed_half(b, high)
        }
        fddx | fddx_must_abs_mali => derivative(b, Intrinsic::ddx, x),
        fddy | fddy_must_abs_mali => derivative(b, Intrinsic::ddy, x),
        fddx_fine => derivative(b, Intrinsic::ddx_fine, x),
        fddy_fine => derivative(b, Intrinsic::ddy_fine, x),
        fddx_coarse => derivative(b, Intrinsic::ddx_coarse, x),
        fddy_coarse => derivative(b, Intrinsic::ddy_coarse, x),
        _ => return None,
    })
}

fn power(b: &mut Builder, x: Src, y: Src) -> Src {
    let exponent =
        b.as_constant(y).map(|bits| f32::from_bits(bits as u32)).filter(|_| !b.flags.exact);
    match exponent {
        Some(1.0) => x,
        Some(2.0) => alu!(b, (fmul x x)),
        Some(3.0) => alu!(b, (fmul (fmul x x) x)),
        Some(4.0) => alu!(b, (fmul (fmul x x) (fmul x x))),
        _ if b.as_constant(x) == Some(2f32.to_bits().into()) => alu!(b, (fexp2 y)),
        _ => alu!(b, (fexp2 (fmul (flog2 x) y))),
    }
}

/// Rounds towards zero, and goes one step further from it if that was the wrong way.
fn round_outward(b: &mut Builder, x: Src, upward: bool) -> Src {
    let truncated = alu!(b, (f2f16_rtz x));
    let back = resize(b, truncated, BaseType::Float, b.bits(x));
    let (low, high) = if upward { (back, x) } else { (x, back) };
    let rounded = alu!(b, (iadd truncated (b2i16 (flt low high))));
    if !b.program.float_controls.flushes(16) {
        return rounded;
    }
    // What lies just below the smallest normal half was flushed before the step, so it is told
    // apart here.
    let largest_denormal = decode(0x3ff, 16);
    let is_near = if upward {
        alu!(b, (flt largest_denormal x))
    } else {
        alu!(b, (flt x {-largest_denormal}))
    };
    let least = alu!(b, (ior (iand truncated {sign_bit(16)}) 0x400));
    alu!(b, (bcsel is_near (umax rounded least) (fcanonicalize rounded)))
}

fn flushed_half(b: &mut Builder, x: Src) -> Src {
    alu!(b, (unpack_half_2x16_split_x (bcsel (ieq (iand x 0x7c00) 0) (iand x 0x8000) x)))
}

fn derivative(b: &mut Builder, intrinsic: Intrinsic, x: Src) -> Src {
    let (x, bits) = (b.scalar(x), b.bits(x));
    b.load(intrinsic, &[x], Indices::default(), (bits, 1)).into()
}

/// For chips that can only convert 16-bit floats.
pub(super) fn widen_float16(b: &mut Builder, alu: Scalar, has_doubles: bool) -> Option<Src> {
    let x = alu.srcs[0];
    let truncates = b.program.float_controls.truncates(16 | 32);
    Some(match alu.op {
        fneg => alu!(b, (ixor x {sign_bit(16)})),
        fabs => alu!(b, (iand x {sign_bit(16) - 1})),
        i2f16 => alu!(b, (f2f16 (i2f32 x))),
        u2f16 => alu!(b, (f2f16 (u2f32 x))),
        f2f32 | f2fmp | i2fmp | u2fmp | fmad | flrp | fmod | frem | fisnormal | f2f16_ru
        | f2f16_rd => {
            return None;
        }
        // An infinity at 32 bits would stay one, where truncation gives the largest half.
        ldexp if truncates => alu!(b, (f2f16 (ldexp (f2f32 x) (imin {alu.srcs[1]} 64)))),
        // At 32 bits, these sums would be rounded in a way that shows in the half.
        ffma if has_doubles => at_size(b, alu, 64),
        fadd | fsub | ffract if has_doubles && truncates => at_size(b, alu, 64),
        _ if alu.op.info().output.bits == 0 => at_32_bits(b, alu),
        _ => {
            let [x, y] = [x, alu.srcs[1]].map(|src| resize(b, src, BaseType::Float, 32));
            (alu.source_bits == 16 && alu.op.info().inputs[0].ty.bits == 0)
                .then(|| alu!(b, ([alu.op] x y)))?
        }
    })
}
