//! Integer division and remainders, as multiplications by a reciprocal.

use ir_syntax::ops::AluOp::*;
use world::{mask, signed};

use super::{Scalar, at_32_bits};
use crate::{Builder, Src, alu};

pub(super) fn expand(b: &mut Builder, alu: Scalar) -> Option<Src> {
    let [n, d, ..] = alu.srcs;
    Some(match alu.op {
        udiv | umod | idiv | irem | imod if alu.bits < 32 => at_32_bits(b, alu),
        udiv => unsigned(b, n, d).0,
        umod => unsigned(b, n, d).1,
        idiv | irem | imod => {
            let magnitude = match b.as_constant(d) {
                Some(bits) => b.constant(signed(bits, alu.bits).unsigned_abs(), alu.bits).into(),
                None => alu!(b, (iabs d)),
            };
            let dividend = alu!(b, (iabs n));
            let (quotient, rest) = unsigned(b, dividend, magnitude);
            let signs_differ = alu!(b, (ilt (ixor n d) 0));
            let rest = alu!(b, (bcsel (ilt n 0) (ineg rest) rest));
            match alu.op {
                idiv => alu!(b, (bcsel signs_differ (ineg quotient) quotient)),
                irem => rest,
                _ => alu!(b, (bcsel (iand signs_differ (ine rest 0)) (iadd rest d) rest)),
            }
        }
        _ => return None,
    })
}

/// The quotient and the remainder.
fn unsigned(b: &mut Builder, n: Src, d: Src) -> (Src, Src) {
    match b.as_constant(d) {
        Some(divisor) if divisor.is_power_of_two() => {
            (alu!(b, (ushr n {divisor.ilog2()})), alu!(b, (iand n {divisor - 1})))
        }
        Some(divisor @ 1..) => {
            let quotient = by_constant(b, n, divisor);
            (quotient, alu!(b, (isub n (imul quotient d))))
        }
        _ => by_variable(b, n, d),
    }
}

/// Granlund and Montgomery, "Division by invariant integers using multiplication" (1994).
fn by_constant(b: &mut Builder, n: Src, divisor: u64) -> Src {
    let (bits, log, divisor) = (u32::from(b.bits(n)), divisor.ilog2(), u128::from(divisor));
    // A multiplier that is rounded up is exact if its excess, times the largest dividend, stays
    // below one step.
    for shift in 0..=log {
        let scale = 1u128 << (bits + shift);
        let multiplier = scale.div_ceil(divisor);
        if multiplier * divisor - scale <= 1 << shift {
            return alu!(b, (ushr (umul_high n {multiplier as u64}) shift));
        }
    }
    // The multiplier needs one more bit, which is added back without overflow.
    let multiplier = (((2u128 << log) - divisor) << bits) / divisor + 1;
    let product = alu!(b, (umul_high n {multiplier as u64}));
    alu!(b, (ushr (iadd (ushr (isub n product) 1) product) log))
}

/// Rodeheffer, "Software integer division" (2008), with the first estimate taken from a float.
fn by_variable(b: &mut Builder, n: Src, d: Src) -> (Src, Src) {
    let bits = b.bits(n);
    // The estimate of 2^bits / d must not be too high, whatever the three roundings do.
    let (margin, to_integer) =
        if bits == 64 { (2f64.powi(-21), f2u64) } else { (2f64.powi(-23), f2u32) };
    let scale = (mask(bits) as f64 + 1.0) * (1.0 - margin);
    let mut inverse = alu!(b, ([to_integer] (fmul (frcp (u2f32 d)) scale)));
    let negated = alu!(b, (ineg d));
    for _ in 0..bits / 32 {
        inverse = alu!(b, (iadd inverse (umul_high inverse (imul negated inverse))));
    }
    let mut quotient = alu!(b, (umul_high n inverse));
    let mut rest = alu!(b, (isub n (imul quotient d)));
    // The quotient is now at most 2 too low.
    for _ in 0..2 {
        let is_low = alu!(b, (uge rest d));
        quotient = alu!(b, (bcsel is_low (iadd quotient 1) quotient));
        rest = alu!(b, (bcsel is_low (isub rest d) rest));
    }
    (quotient, rest)
}
