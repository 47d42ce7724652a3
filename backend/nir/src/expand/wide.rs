//! 64-bit operations that have no instruction, from 32-bit pieces and estimates.

use ir_syntax::ops::AluOp::*;
use ir_syntax::ops::BaseType;

use super::{Scalar, resize};
use crate::{Builder, Src, alu};

const TWO_TO_32: f64 = 4_294_967_296.0;

pub(super) fn expand(b: &mut Builder, alu: Scalar) -> Option<Src> {
    let [x, y, ..] = alu.srcs;
    Some(match alu.op {
        f2u64 | f2i64 => float_to_integer(b, x, alu.op == f2i64),
        _ if alu.source_bits != 64 => return None,
        umul_high => high_product(b, x, y),
        imul_high => {
            alu!(b, (isub (isub (umul_high x y) (iand (ishr x 63) y)) (iand (ishr y 63) x)))
        }
        bitfield_reverse => {
            let (low, high) = halves(b, x);
            alu!(b, (pack_64_2x32_split (bitfield_reverse high) (bitfield_reverse low)))
        }
        u2f64 | i2f64 => {
            let (low, high) = halves(b, x);
            alu!(b, (ffma ([alu.op] high) TWO_TO_32 (u2f64 low)))
        }
        u2f32 => unsigned_to_float(b, x),
        i2f32 => {
            let magnitude = alu!(b, (u2f32 (iabs x)));
            alu!(b, (bcsel (ilt x 0) (fneg magnitude) magnitude))
        }
        u2f16 => alu!(b, (f2f16 (u2f32 x))),
        i2f16 => alu!(b, (f2f16 (i2f32 x))),
        frcp => alu!(b, (fdiv {Src::from(b.float(1.0, 64))} x)),
        fdiv => divide(b, x, y),
        fsqrt | frsq => root(b, x, alu.op == frsq),
        _ => return None,
    })
}

fn halves(b: &mut Builder, x: Src) -> (Src, Src) {
    (alu!(b, (unpack_64_2x32_split_x x)), alu!(b, (unpack_64_2x32_split_y x)))
}

/// Long multiplication in base 2^32. No step can overflow 64 bits.
fn high_product(b: &mut Builder, x: Src, y: Src) -> Src {
    let ((x0, x1), (y0, y1)) = (halves(b, x), halves(b, y));
    let first = alu!(b, (iadd (umul_2x32_64 x1 y0) (u2u64 (umul_high x0 y0))));
    let (middle, carried) = halves(b, first);
    let second = alu!(b, (unpack_64_2x32_split_y (iadd (umul_2x32_64 x0 y1) (u2u64 middle))));
    alu!(b, (iadd (iadd (umul_2x32_64 x1 y1) (u2u64 carried)) (u2u64 second)))
}

/// Converts the leading 32 bits, with the lowest set if any below them is, so that they round as
/// the whole would.
fn unsigned_to_float(b: &mut Builder, x: Src) -> Src {
    let dropped = alu!(b, (iadd (ufind_msb (unpack_64_2x32_split_y x)) 1));
    let leading = alu!(b, (ushr x dropped));
    let sticky = alu!(b, (b2i32 (ine (ishl leading dropped) x)));
    alu!(b, (ldexp (u2f32 (ior (unpack_64_2x32_split_x leading) sticky)) dropped))
}

fn float_to_integer(b: &mut Builder, x: Src, is_signed: bool) -> Src {
    let x = resize(b, x, BaseType::Float, b.bits(x).max(32));
    let magnitude = if is_signed { alu!(b, (fabs x)) } else { x };
    let high = alu!(b, (ftrunc (fmul magnitude {1.0 / TWO_TO_32})));
    let low = alu!(b, (fsub magnitude (fmul high TWO_TO_32)));
    let whole = alu!(b, (pack_64_2x32_split (f2u32 low) (f2u32 high)));
    if is_signed { alu!(b, (bcsel (flt x 0.0) (ineg whole) whole)) } else { whole }
}

/// Whether a 32-bit estimate is neither zero, infinite nor NaN. If it is one of them, it is the
/// answer.
fn is_ordinary(b: &mut Builder, estimate: Src) -> Src {
    alu!(b, (iand (fisfinite estimate) (fneu estimate 0.0)))
}

/// Divides the significands, so that the estimate is within the range of a 32-bit float.
fn divide(b: &mut Builder, x: Src, y: Src) -> Src {
    let (n, d) = (alu!(b, (frexp_sig x)), alu!(b, (frexp_sig y)));
    let estimate = alu!(b, (frcp (f2f32 d)));
    let (mut inverse, negated) = (alu!(b, (f2f64 estimate)), alu!(b, (fneg d)));
    for _ in 0..2 {
        inverse = alu!(b, (ffma (ffma negated inverse 1.0) inverse inverse));
    }
    let quotient = alu!(b, (fmul n inverse));
    let quotient = alu!(b, (ffma (ffma negated quotient n) inverse quotient));
    let scaled = alu!(b, (ldexp quotient (isub (frexp_exp x) (frexp_exp y))));
    let rough = alu!(b, (fmul (f2f32 n) estimate));
    let is_ordinary = is_ordinary(b, rough);
    alu!(b, (bcsel is_ordinary scaled (f2f64 rough)))
}

/// Newton's method for the reciprocal root of a number that an even power of two has brought near
/// 1.
fn root(b: &mut Builder, x: Src, reciprocal: bool) -> Src {
    let half_exponent = alu!(b, (ishr (frexp_exp x) 1));
    let near_one = alu!(b, (ldexp x (imul half_exponent {-2})));
    let estimate = alu!(b, (frsq (f2f32 near_one)));
    let mut inverse = alu!(b, (f2f64 estimate));
    for _ in 0..2 {
        let error = alu!(b, (ffma (fneg (fmul near_one inverse)) inverse 1.0));
        inverse = alu!(b, (ffma (fmul inverse 0.5) error inverse));
    }
    let is_ordinary = is_ordinary(b, estimate);
    if reciprocal {
        return alu!(b, (bcsel is_ordinary (ldexp inverse (ineg half_exponent)) (f2f64 estimate)));
    }
    let root = alu!(b, (fmul near_one inverse));
    let root = alu!(b, (ffma (ffma (fneg root) root near_one) (fmul inverse 0.5) root));
    alu!(b, (bcsel is_ordinary (ldexp root half_exponent) (f2f64 (fsqrt (f2f32 near_one)))))
}
