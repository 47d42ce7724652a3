//! Opcodes that combine the components of a vector, or produce several.

use ir_syntax::ops::AluOp::*;
use ir_syntax::ops::{AluFact, BaseType};
use smallvec::smallvec;
use world::mask;

use super::{Parts, booleans, fold, resize};
use crate::{AluShape, Builder, Src, alu};

pub(super) fn expand(
    b: &mut Builder,
    shape: AluShape,
    srcs: &[Src],
    components: u8,
) -> Option<Parts> {
    let spread = |nth: usize| -> Parts {
        let size = shape.op.info().inputs.get(nth).map_or(0, |input| input.size);
        (0..size.into()).map(|channel| srcs[nth].channel(channel)).collect()
    };
    let (xs, ys) = (spread(0), spread(1));
    match combine(b, shape, &xs, &ys) {
        Some(one) => Some(smallvec![one; components.into()]),
        None => (0..components).map(|channel| produce(b, shape, srcs, channel)).collect(),
    }
}

fn combine(
    b: &mut Builder,
    AluShape { op, bits, .. }: AluShape,
    xs: &[Src],
    ys: &[Src],
) -> Option<Src> {
    if op.is(AluFact::Dot) {
        let products: Parts = xs.iter().zip(ys).map(|(&x, &y)| alu!(b, (fmul x y))).collect();
        return match ys.get(xs.len()) {
            Some(&last) => fold(b, fadd, products.into_iter().chain([last])),
            None => fold(b, fadd, products.into_iter().rev()),
        };
    }
    if op.is(AluFact::AllEqual) || op.is(AluFact::AnyUnequal) {
        let are_floats = op.info().inputs[0].ty.base == BaseType::Float;
        let (compare, join) = match (op.is(AluFact::AllEqual), are_floats) {
            (true, true) => (feq, iand),
            (true, false) => (ieq, iand),
            (false, true) => (fneu, ior),
            (false, false) => (ine, ior),
        };
        let tests: Parts = xs.iter().zip(ys).map(|(&x, &y)| alu!(b, ([compare] x y))).collect();
        return fold(b, join, tests).map(|truth| booleans::widen(b, truth, op, bits));
    }
    let bytes = |b: &mut Builder, byte: &dyn Fn(&mut Builder, Src) -> Src| {
        let placed = xs.iter().zip(0..).map(|(&x, nth)| alu!(b, (ishl {byte(b, x)} {8 * nth})));
        let placed: Parts = placed.collect();
        fold(b, ior, placed)
    };
    Some(match (op, xs) {
        (fsum2 | fsum3 | fsum4, _) => fold(b, fadd, xs.iter().copied())?,
        (pack_32_2x16, &[x, y]) => alu!(b, (pack_32_2x16_split x y)),
        (pack_64_2x32 | pack_double_2x32_dxil, &[x, y]) => alu!(b, (pack_64_2x32_split x y)),
        (pack_64_4x16, &[x, y, z, w]) => {
            alu!(b, (pack_64_2x32_split (pack_32_2x16_split x y) (pack_32_2x16_split z w)))
        }
        (pack_half_2x16, &[x, y]) => alu!(b, (pack_half_2x16_split x y)),
        (pack_unorm_2x16 | pack_snorm_2x16, &[x, y]) if b.bits(x) != 32 => {
            let pair = [x, y].map(|part| resize(b, part, BaseType::Float, 32));
            alu!(b, ([op] {b.vec(&pair)}))
        }
        (pack_uvec2_to_uint, &[x, y]) => alu!(b, (ior (iand x 0xffff) (ishl y 16))),
        (pack_uvec4_to_uint, _) => bytes(b, &|b, x| alu!(b, (iand x 0xff)))?,
        (pack_unorm_4x8, _) => {
            bytes(b, &|b, x| alu!(b, (f2u32 (fround_even (fmul (fsat x) 255.0)))))?
        }
        (pack_snorm_4x8, _) => bytes(
            b,
            &|b, x| alu!(b, (iand (f2i32 (fround_even (fmul (fsat_signed x) 127.0))) 0xff)),
        )?,
        _ => return None,
    })
}

fn produce(
    b: &mut Builder,
    AluShape { op, bits, .. }: AluShape,
    srcs: &[Src],
    channel: u8,
) -> Option<Src> {
    let (whole, x) = (srcs[0], srcs[0].channel(0));
    let by_channel = |ops: [_; 2]| ops[usize::from(channel % 2)];
    let step = |bits: u8| 1.0 / mask(bits) as f64;
    Some(match op {
        unpack_half_2x16 => {
            alu!(b, ([by_channel([unpack_half_2x16_split_x, unpack_half_2x16_split_y])] x))
        }
        unpack_half_2x16_flush_to_zero => {
            alu!(b, ([by_channel([unpack_half_2x16_split_x_flush_to_zero, unpack_half_2x16_split_y_flush_to_zero])] x))
        }
        unpack_64_2x32 | unpack_double_2x32_dxil => {
            alu!(b, ([by_channel([unpack_64_2x32_split_x, unpack_64_2x32_split_y])] x))
        }
        unpack_32_2x16 | unpack_32_4x8 | unpack_64_4x16 => {
            let shifted = alu!(b, (ushr x {channel * bits}));
            resize(b, shifted, BaseType::Uint, bits)
        }
        unpack_unorm_2x16 => alu!(b, (fmul (u2f32 (extract_u16 x channel)) {step(16)})),
        unpack_unorm_4x8 => alu!(b, (fmul (u2f32 (extract_u8 x channel)) {step(8)})),
        unpack_snorm_2x16 => {
            alu!(b, (fmax (fmul (i2f32 (extract_i16 x channel)) {step(15)}) {-1.0}))
        }
        unpack_snorm_4x8 => alu!(b, (fmax (fmul (i2f32 (extract_i8 x channel)) {step(7)}) {-1.0})),
        uadd_with_carry_out => alu!(b, ([by_channel([iadd, uadd_carry])] x {srcs[1]})),
        usub_with_borrow_out => alu!(b, ([by_channel([isub, usub_borrow])] x {srcs[1]})),
        f16dot2_fadd => {
            let mut sum = resize(b, srcs[2], BaseType::Float, 32);
            for nth in 0..2 {
                let [x, y] =
                    [whole, srcs[1]].map(|src| resize(b, src.channel(nth), BaseType::Float, 32));
                sum = alu!(b, (ffma x y sum));
            }
            resize(b, sum, BaseType::Float, bits)
        }
        mqsad_4x8 => {
            let window = alu!(b, (shfr {srcs[1].channel(1)} {srcs[1].channel(0)} {8 * channel}));
            alu!(b, (msad_4x8 x window {srcs[2].channel(channel.into())}))
        }
        cube_r600 => alu!(b, (cube_amd whole)).channel(channel.into()),
        cube_face_index | cube_face_index_amd => alu!(b, (cube_amd whole)).channel(3),
        cube_face_coord | cube_face_coord_amd => {
            let cube = alu!(b, (cube_amd whole));
            alu!(b, (fadd (fmul {cube.channel(usize::from(channel == 0))} (frcp {cube.channel(2)})) 0.5))
        }
        _ => return None,
    })
}
