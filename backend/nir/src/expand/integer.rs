//! Integer and bit-field opcodes that are short formulas in others.

use ir_syntax::ops::AluOp::{self, *};
use ir_syntax::ops::{AluFact, BaseType};
use world::mask;

use super::{Scalar, at_32_bits, fold, resize};
use crate::{Builder, Src, alu};

pub(super) fn expand(b: &mut Builder, alu: Scalar) -> Option<Src> {
    arithmetic(b, alu)
        .or_else(|| bit_fields(b, alu))
        .or_else(|| fields_summed(b, alu))
        .or_else(|| fused(b, alu))
}

fn arithmetic(b: &mut Builder, alu: Scalar) -> Option<Src> {
    let [x, y, z, _] = alu.srcs;
    let top = alu.bits - 1;
    Some(match alu.op {
        amul => alu!(b, (imul x y)),
        imad => alu!(b, (iadd (imul x y) z)),
        umad_2x32_64 => alu!(b, (iadd (umul_2x32_64 x y) z)),
        udiv_aligned_4 => alu!(b, (ushr x 2)),
        iadd3 => alu!(b, (iadd (iadd x y) z)),
        uhadd => alu!(b, (iadd (iand x y) (ushr (ixor x y) 1))),
        ihadd => alu!(b, (iadd (iand x y) (ishr (ixor x y) 1))),
        urhadd => alu!(b, (isub (ior x y) (ushr (ixor x y) 1))),
        irhadd => alu!(b, (isub (ior x y) (ishr (ixor x y) 1))),
        uabs_isub => alu!(b, (isub (imax x y) (imin x y))),
        uabs_usub => alu!(b, (isub (umax x y) (umin x y))),
        uadd_carry | usub_borrow => {
            let wraps =
                if alu.op == uadd_carry { alu!(b, (ult (iadd x y) x)) } else { alu!(b, (ult x y)) };
            alu!(b, (bcsel wraps {Src::from(b.constant(1, alu.bits))} 0))
        }
        iadd_sat | isub_sat => {
            let adds = alu.op == iadd_sat;
            let result = alu!(b, ([if adds { iadd } else { isub }] x y));
            let other = if adds { alu!(b, (ixor y result)) } else { alu!(b, (ixor x y)) };
            alu!(b, (bcsel (ilt (iand (ixor x result) other) 0) (ixor (ishr x top) {mask(top)}) result))
        }
        umul_high | imul_high if alu.bits < 32 => {
            let [x, y] = [x, y].map(|src| resize(b, src, alu.op.info().output.base, 32));
            let high = alu!(b, (ushr (imul x y) {alu.bits}));
            resize(b, high, BaseType::Uint, alu.bits)
        }
        umul_low | umul_16x16 => alu!(b, (imul (iand x 0xffff) (iand y 0xffff))),
        umul_32x16 => alu!(b, (imul x (iand y 0xffff))),
        imul_32x16 => alu!(b, (imul x (extract_i16 y 0))),
        i2imp => alu!(b, (i2i16 x)),
        _ => return None,
    })
}

fn bit_fields(b: &mut Builder, alu: Scalar) -> Option<Src> {
    let [x, y, z, w] = alu.srcs;
    let bits = alu.source_bits;
    Some(match alu.op {
        urol => alu!(b, (ior (ishl x y) (ushr x (ineg y)))),
        uror => alu!(b, (ior (ushr x y) (ishl x (ineg y)))),
        bit_count | find_lsb | ufind_msb | ifind_msb if bits < 32 => at_32_bits(b, alu),
        bitfield_reverse if bits < 32 => {
            let reversed = alu!(b, (ushr (bitfield_reverse (u2u32 x)) {32 - bits}));
            resize(b, reversed, BaseType::Uint, bits)
        }
        ufind_msb_rev | ifind_msb_rev => {
            let position =
                alu!(b, ([if alu.op == ufind_msb_rev { ufind_msb } else { ifind_msb }] x));
            alu!(b, (bcsel (ilt position 0) position (isub {bits - 1} position)))
        }
        uclz => alu!(b, (isub {bits - 1} (ufind_msb x))),
        bitfield_select => alu!(b, (ixor (iand x (ixor y z)) z)),
        bfi => alu!(b, (bitfield_select x (ishl y (find_lsb x)) z)),
        // The hardware's forms take the width modulo 32.
        bitfield_insert if bits == 32 => {
            alu!(b, (bcsel (ult 31 w) y (bitfield_select (bfm w z) (ishl y z) x)))
        }
        ubitfield_extract if bits == 32 => alu!(b, (bcsel (ult 31 z) x (ubfe x y z))),
        ibitfield_extract if bits == 32 => alu!(b, (bcsel (ult 31 z) x (ibfe x y z))),
        bitfield_insert | ubitfield_extract | ibitfield_extract if bits < 32 => at_32_bits(b, alu),
        bitfield_insert => {
            let field = alu!(b, (ishl (ushr {Src::from(b.constant(u64::MAX, 64))} (ineg w)) z));
            alu!(b, (bcsel (ieq w 0) x (bitfield_select field (ishl y z) x)))
        }
        ubitfield_extract | ibitfield_extract => {
            let shift = if alu.op == ubitfield_extract { ushr } else { ishr };
            alu!(b, (bcsel (ieq z 0) 0 ([shift] (ishl x (ineg (iadd y z))) (ineg z))))
        }
        extract_u8 | extract_i8 | extract_u16 | extract_i16 => {
            let width = if matches!(alu.op, extract_u8 | extract_i8) { 8 } else { bits.min(16) };
            let shift = if matches!(alu.op, extract_u8 | extract_u16) { ushr } else { ishr };
            alu!(b, ([shift] (ishl x (isub {bits - width} (imul (u2u32 y) width))) {bits - width}))
        }
        insert_u8 => alu!(b, (ishl (iand x 0xff) (imul (u2u32 y) 8))),
        insert_u16 => alu!(b, (ishl (iand x 0xffff) (imul (u2u32 y) 16))),
        pack_32_4x8_split => alu!(b, (pack_32_4x8 {Src::from(b.vec(&alu.srcs))})),
        _ => return None,
    })
}

/// Dot products and sums of differences over the bytes or halves of two words.
fn fields_summed(b: &mut Builder, alu: Scalar) -> Option<Src> {
    let [x, y, z, _] = alu.srcs;
    let (left, right, count): (AluOp, AluOp, u8) = match alu.op {
        _ if alu.bits != 32 => return None,
        udot_4x8_uadd | udot_4x8_uadd_sat | sad_u8x4 => (extract_u8, extract_u8, 4),
        sdot_4x8_iadd | sdot_4x8_iadd_sat => (extract_i8, extract_i8, 4),
        sudot_4x8_iadd | sudot_4x8_iadd_sat => (extract_i8, extract_u8, 4),
        udot_2x16_uadd | udot_2x16_uadd_sat => (extract_u16, extract_u16, 2),
        sdot_2x16_iadd | sdot_2x16_iadd_sat => (extract_i16, extract_i16, 2),
        _ => return None,
    };
    let combine = if alu.op == sad_u8x4 { uabs_usub } else { imul };
    let terms: Vec<_> =
        (0..count).map(|field| alu!(b, ([combine] ([left] x field) ([right] y field)))).collect();
    Some(match alu.op {
        udot_4x8_uadd_sat | udot_2x16_uadd_sat => fold(b, uadd_sat, terms.into_iter().chain([z]))?,
        // Two products of halves can add up to 2^31.
        sdot_2x16_iadd_sat => {
            let sum = alu!(b, (iadd (iadd (i2i64 {terms[0]}) (i2i64 {terms[1]})) (i2i64 z)));
            alu!(b, (u2u32 (imin (imax sum {i32::MIN}) {i32::MAX})))
        }
        _ => {
            let sum = fold(b, iadd, terms)?;
            alu!(b, ([if alu.op.is(AluFact::Saturates) { iadd_sat } else { iadd }] sum z))
        }
    })
}

/// Other vendors' instructions that do two or three plain steps.
fn fused(b: &mut Builder, alu: Scalar) -> Option<Src> {
    let [x, y, z, w] = alu.srcs;
    Some(match alu.op {
        imad24_ir3 => alu!(b, (iadd (imul24 x y) z)),
        imadsh_mix16 => alu!(b, (iadd (imul (iand x 0xffff) (iand y 0xffff_0000u32)) z)),
        andg_ir3 => alu!(b, (ior (iand x y) z)),
        shlg_ir3 => alu!(b, (ior (ishl x (u2u32 y)) z)),
        shlm_ir3 => alu!(b, (iand (ishl x (u2u32 y)) z)),
        shrg_ir3 => alu!(b, (ior (ushr x (u2u32 y)) z)),
        shrm_ir3 => alu!(b, (iand (ushr x (u2u32 y)) z)),
        extr_agx => {
            let shifted = alu!(b, (u2u32 (ushr (pack_64_2x32_split x y) z)));
            let shifted = alu!(b, (bcsel (ieq (iand z 64) 0) shifted 0));
            alu!(b, (bcsel (ieq w 0) shifted (ubitfield_extract shifted 0 w)))
        }
        imadshl_agx => alu!(b, (iadd (imul x y) (ishl z (u2u32 w)))),
        imsubshl_agx => alu!(b, (isub (imul x y) (ishl z (u2u32 w)))),
        _ => return None,
    })
}
