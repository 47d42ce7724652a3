//! Booleans that are integers or floats become 1-bit ones, with a select where the wide form is
//! needed.

use ir_syntax::ops::AluOp::{self, *};
use ir_syntax::ops::BaseType;

use super::Scalar;
use crate::{Builder, Src, alu};

pub(super) fn expand(b: &mut Builder, alu: Scalar) -> Option<Src> {
    let [x, y, z, _] = alu.srcs;
    let truth = match alu.op {
        slt => alu!(b, (flt x y)),
        sge => alu!(b, (fge x y)),
        seq => alu!(b, (feq x y)),
        sne => alu!(b, (fneu x y)),
        b2b1 | b2b8 | b2b16 | b2b32 | i2b1 | i2b8 | i2b16 | i2b32 | b2i1 => is_true(b, x),
        f2b1 | f2b8 | f2b16 | f2b32 => alu!(b, (fneu x 0.0)),
        i2i1 | u2u1 => alu!(b, (ine (iand x 1) 0)),
        f2i1 | f2u1 => alu!(b, (u2u1 (f2i32 x))),
        b8csel | b16csel | b32csel | b32fcsel_mdg => return Some(alu!(b, (bcsel (ine x 0) y z))),
        fcsel => return Some(alu!(b, (bcsel (fneu x 0.0) y z))),
        fcsel_gt => return Some(alu!(b, (bcsel (flt 0.0 x) y z))),
        fcsel_ge => return Some(alu!(b, (bcsel (fge x 0.0) y z))),
        i32csel_gt => return Some(alu!(b, (bcsel (ilt 0 x) y z))),
        i32csel_ge => return Some(alu!(b, (bcsel (ige x 0) y z))),
        icsel_eqz => return Some(alu!(b, (bcsel (ieq x 0) y z))),
        _ if alu.op.info().output.base == BaseType::Bool && alu.bits > 1 => {
            let narrow = alu.op.one_bit_form()?;
            alu!(b, ([narrow] x y))
        }
        b2i8 | b2i16 | b2i32 | b2i64 | b2f16 | b2f32 | b2f64 if alu.source_bits > 1 => {
            return Some(alu!(b, ([alu.op] (ine x 0))));
        }
        _ if alu.source_bits == 1 => return one_bit_number(b, alu),
        _ => return None,
    };
    Some(widen(b, truth, alu.op, alu.bits))
}

fn is_true(b: &mut Builder, x: Src) -> Src {
    if b.bits(x) == 1 { x } else { alu!(b, (ine x 0)) }
}

/// A 1-bit boolean in the form that `op` gives: 1.0 in a float, and otherwise all ones.
pub(super) fn widen(b: &mut Builder, truth: Src, op: AluOp, bits: u8) -> Src {
    if bits == 1 {
        return truth;
    }
    let yes = if op.info().output.base == BaseType::Float {
        b.float(1.0, bits)
    } else {
        b.constant(u64::MAX, bits)
    };
    alu!(b, (bcsel truth yes 0))
}

/// As a signed number, a true bit is -1.
fn one_bit_number(b: &mut Builder, alu: Scalar) -> Option<Src> {
    let [x, y, ..] = alu.srcs;
    let mut either = |bits: u64| {
        let yes = b.constant(bits, alu.bits);
        alu!(b, (bcsel x yes 0))
    };
    Some(match alu.op {
        u2u8 | u2u16 | u2u32 | u2u64 | b2i8 | b2i16 | b2i32 | b2i64 | bit_count => either(1),
        i2i8 | i2i16 | i2i32 | i2i64 => either(u64::MAX),
        b2f16 | b2f32 | b2f64 | u2f16 | u2f32 | u2f64 => widen(b, x, alu.op, alu.bits),
        i2f16 | i2f32 | i2f64 => alu!(b, ([alu.op] (i2i32 x))),
        ineg | iabs | isign | ishl | ishr | ushr => x,
        iadd | isub => alu!(b, (ixor x y)),
        imul | umin | imax => alu!(b, (iand x y)),
        umax | imin => alu!(b, (ior x y)),
        ult => alu!(b, (iand (inot x) y)),
        ilt => alu!(b, (iand x (inot y))),
        uge => alu!(b, (ior x (inot y))),
        ige => alu!(b, (ior (inot x) y)),
        _ => return None,
    })
}
