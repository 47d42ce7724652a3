//! The opcodes on bfloat16 and on 8-bit floats, which NIR keeps in integers.

use half::bf16;
use ir_syntax::ops::AluOp;

use super::{Alu, float};

const E4M3_NAN: u64 = 0x7f;

fn from_bfloat(bits: u64) -> f32 {
    bf16::from_bits(bits as u16).to_f32()
}

fn to_bfloat(value: f32) -> u64 {
    bf16::from_f32(value).to_bits().into()
}

/// E5M2 is the high byte of a 16-bit float.
fn from_e5m2(bits: u64) -> f32 {
    float::decode((bits & 0xff) << 8, 16) as f32
}

fn from_e4m3(bits: u64) -> f32 {
    if bits & 0x7f == E4M3_NAN {
        f32::NAN
    } else {
        float::decode((bits & 0x80) << 8 | (bits & 0x7f) << 7, 16) as f32 * 256.0
    }
}

/// The code of the nearest 8-bit float, or `overflow` if that is beyond code `largest`.
fn to_byte(value: f64, fraction_bits: i32, largest: u64, overflow: u64) -> u64 {
    let least_exponent = 2 - (1 << (6 - fraction_bits));
    let magnitude = value.abs().min(f32::MAX.into());
    let exponent = float::split(magnitude.max(float::scale(1.0, least_exponent))).1 - 1;
    let units = float::scale(magnitude, fraction_bits - exponent).round_ties_even() as u64;
    let code = (((exponent - least_exponent) as u64) << fraction_bits) + units;
    let code = if value.is_nan() {
        E4M3_NAN
    } else if code > largest {
        overflow
    } else {
        code
    };
    code | u64::from(value.is_sign_negative()) << 7
}

impl Alu {
    pub(super) fn narrow(self, [a, b, c, _]: [u64; 4]) -> Option<u64> {
        use AluOp::*;
        let x = self.decode(a);
        Some(match self.op {
            bf2f => from_bfloat(a).to_bits().into(),
            f2bf => to_bfloat(x as f32),
            bfmul => to_bfloat(from_bfloat(a) * from_bfloat(b)),
            bffma => to_bfloat(from_bfloat(a).mul_add(from_bfloat(b), from_bfloat(c))),
            e4m3fn2f => from_e4m3(a).to_bits().into(),
            e5m22f => from_e5m2(a).to_bits().into(),
            f2e4m3fn_satfn if x.is_infinite() => E4M3_NAN,
            f2e4m3fn => to_byte(x, 3, 0x7e, E4M3_NAN),
            f2e4m3fn_sat | f2e4m3fn_satfn => to_byte(x, 3, 0x7e, 0x7e),
            f2e5m2 => to_byte(x, 2, 0x7b, 0x7c),
            f2e5m2_sat => to_byte(x, 2, 0x7b, 0x7b),
            _ => return None,
        })
    }

    pub(super) fn narrow_dot(self, srcs: &[&[u64]]) -> Option<u64> {
        use AluOp::*;
        let addend = srcs.get(2).map_or(0, |src| src[0]);
        let sum = |start: f32, decode: fn(u64) -> f32| {
            srcs[0]
                .iter()
                .zip(srcs[1])
                .fold(start, |sum, (&a, &b)| decode(a).mul_add(decode(b), sum))
        };
        let bytes = |left: fn(u64) -> f32, right: fn(u64) -> f32| {
            let add = |sum, shift: u32| {
                left(srcs[0][0] >> shift).mul_add(right(srcs[1][0] >> shift), sum)
            };
            self.encode((0..32).step_by(8).fold(f32::from_bits(addend as u32), add).into())
        };
        let accumulator = || self.read(addend, self.dest_bits) as f32;
        Some(match self.op {
            bfdot2 | bfdot3 | bfdot4 | bfdot5 | bfdot8 | bfdot16 | bfdot2_bfadd => {
                to_bfloat(sum(from_bfloat(addend), from_bfloat))
            }
            bfdot2_fadd => self.encode(sum(accumulator(), from_bfloat).into()),
            f16dot2_fadd => {
                let rounding = Alu::new(ffma, 32, 32).under(self.controls).rounding;
                let step = |sum, (&a, &b): (&u64, &u64)| {
                    let (x, y) = (self.read(a, 16), self.read(b, 16));
                    float::fused(x, y, self.read(sum, 32), 32, rounding)
                };
                let start = float::encode(self.read(addend, self.dest_bits), 32, rounding);
                self.encode(self.read(srcs[0].iter().zip(srcs[1]).fold(start, step), 32))
            }
            e4m3fn_dot4_fadd => bytes(from_e4m3, from_e4m3),
            e5m2_dot4_fadd => bytes(from_e5m2, from_e5m2),
            e4m3fn_e5m2_dot4_fadd => bytes(from_e4m3, from_e5m2),
            _ => return None,
        })
    }
}
