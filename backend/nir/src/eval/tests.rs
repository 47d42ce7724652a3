use ir_syntax::ops::AluOp::{self, *};
use world::float::{self, Rounding};

use super::{Alu, mask};
use crate::FloatControls;

#[test]
fn edge_cases_follow_nir() {
    let cases: &[(AluOp, u8, u8, &[u64], u64)] = &[
        (imod, 8, 8, &[0xf9, 3], 2),
        (imod, 8, 8, &[7, 0xfd], 0xfe),
        (irem, 8, 8, &[0xf9, 3], 0xff),
        (idiv, 64, 64, &[1 << 63, u64::MAX], 1 << 63),
        (iadd_sat, 16, 16, &[0x8000, 0xffff], 0x8000),
        (umul_high, 64, 64, &[u64::MAX, u64::MAX], u64::MAX - 1),
        (ishl, 8, 8, &[1, 9], 2),
        (ibfe, 32, 32, &[0x8000_0000, 28, 8], 0xffff_fff8),
        (ifind_msb_rev, 32, 32, &[0xffff_0000], 16),
        (ilt32, 32, 1, &[1, 0], 0xffff_ffff),
        (fmin, 32, 32, &[0, 0x8000_0000], 0x8000_0000),
        (fsat, 16, 16, &[0x7e00], 0),
        (f2f16_rtz, 16, 32, &[0x4f00_0000], 0x7bff),
        (f2f16, 16, 64, &[0x3ff0_0200_0000_0001], 0x3c01),
        (u2f32, 32, 64, &[0x8000_0080_0000_0001], 0x5f00_0001),
        (f2e4m3fn, 8, 32, &[0x43e0_0000], 0x7e),
        (f2e4m3fn, 8, 32, &[0xbb00_0000], 0x81),
        (e4m3fn2f, 32, 8, &[0x7e], 0x43e0_0000),
        (f2e5m2, 8, 32, &[0x4780_0000], 0x7c),
        (f2e5m2_sat, 8, 32, &[0x3fc0_0000], 0x3e),
        (byte_perm_amd, 32, 32, &[0x8877_6655, 0x4433_2211, 0x0c0b_0804], 0x00ff_0055),
        (ldexp, 64, 64, &[1, 1074], 0x3ff0_0000_0000_0000),
    ];
    for &(op, dest_bits, src_bits, srcs, expected) in cases {
        assert_eq!(
            Alu::new(op, dest_bits, src_bits).scalar(srcs),
            Some(expected),
            "{op} {srcs:x?}"
        );
    }
}

#[test]
fn packing_follows_nir() {
    let nan = u64::from(f32::NAN.to_bits());
    let pack = |op, parts: &[u64]| Alu::new(op, 32, 32).component(&[parts], 0);
    assert_eq!(pack(pack_uvec4_to_uint, &[0x1ff, 0, 0xffff_ff80, 0]), Some(0x0080_00ff));
    assert_eq!(pack(pack_snorm_2x16, &[nan, 0]), Some(0x8001));
    assert_eq!(pack(pack_unorm_2x16, &[nan, 0]), Some(0));
}

#[test]
fn the_header_decides_rounding_and_denormals() {
    let truncating = FloatControls { round_to_zero: 16 | 32 | 64, ..FloatControls::default() };
    let flushing = FloatControls { flush_denorms: 16 | 32, ..FloatControls::default() };
    let [largest, one, half, three_quarters] = [f64::MAX, 1.0, 0.5, 0.75].map(f64::to_bits);
    let cases: &[(FloatControls, AluOp, u8, &[u64], u64)] = &[
        (truncating, fadd, 64, &[largest, largest], largest),
        (truncating, fmul, 64, &[largest, largest], largest),
        (truncating, ffma, 64, &[largest, one, largest], largest),
        (truncating, fdiv, 64, &[largest, half], largest),
        (truncating, fdiv, 64, &[one, 10f64.to_bits()], 0.1f64.to_bits() - 1),
        (truncating, ldexp, 64, &[one, 5000], largest),
        (truncating, ldexp, 16, &[1, 5000], 0x7bff),
        (truncating, fmul, 64, &[1, three_quarters], 0),
        (truncating, fmul, 64, &[3, half], 1),
        (truncating, ffma, 64, &[1, half | 1 << 63, one], one - 1),
        (truncating, fmad, 64, &[one + 1, one + (1 << 51) + 1, 0], one + (1 << 51) + 2),
        (flushing, fneg, 32, &[1], 0x8000_0000),
        (flushing, fmax, 32, &[1, 0], 0),
        (flushing, fmad, 32, &[0x0080_0000, 0x3f00_0000, 0x0080_0000], 0x0080_0000),
        (flushing, unpack_half_2x16_split_x, 32, &[0x8001], 0x8000_0000),
    ];
    for &(controls, op, bits, srcs, expected) in cases {
        assert_eq!(
            Alu::new(op, bits, bits).under(controls).scalar(srcs),
            Some(expected),
            "{op} {srcs:x?}"
        );
    }
}

#[test]
fn arithmetic_agrees_with_the_host() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let [a, b, c] = [(); 3].map(|()| f32::from_bits(rng.u32(..) & 0xbfff_ffff));
        let fused = float::fused(a.into(), b.into(), c.into(), 32, Rounding::NearestEven);
        assert_eq!(fused, a.mul_add(b, c).to_bits().into());
        let rounded = |mode| float::decode(float::add(a.into(), b.into(), 32, mode), 32) as f32;
        let (down, up) = (rounded(Rounding::Down), rounded(Rounding::Up));
        assert!((down..=up).contains(&(a + b)) && up <= down.next_up());
    }
}

#[test]
fn no_operands_cause_a_panic_or_a_result_too_wide() {
    let mut rng = fastrand::Rng::with_seed(2);
    for &op in AluOp::ALL {
        for _ in 0..40 {
            let [dest_bits, src_bits] = [(); 2].map(|()| [1, 8, 16, 32, 64][rng.usize(..5)]);
            let mut source =
                |size: u8| (0..size.max(1)).map(|_| rng.u64(..) & mask(src_bits)).collect();
            let srcs: Vec<Vec<u64>> =
                op.info().inputs.iter().map(|input| source(input.size)).collect();
            let srcs: Vec<&[u64]> = srcs.iter().map(Vec::as_slice).collect();
            let result = Alu::new(op, dest_bits, src_bits).component(&srcs, 0);
            assert!(result.unwrap_or(0) <= mask(dest_bits), "{op}");
        }
    }
}
