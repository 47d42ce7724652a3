//! The opcodes that work on single floats.

use std::f64::consts::{PI, TAU};

use ir_syntax::ops::AluOp;
use world::float::{self, Rounding};
use world::{mask, signed};

use super::Alu;

impl Alu {
    pub(super) fn floating(self, [a, b, c, _]: [u64; 4]) -> Option<u64> {
        use AluOp::*;
        let Alu { dest_bits: size, rounding, .. } = self;
        let (x, y, z) = (self.decode(a), self.decode(b), self.decode(c));
        let has_zero = x == 0.0 || y == 0.0;
        let choose = |first| if first { b } else { c };
        let half = |bits| self.encode(self.read(bits, 16));
        Some(match self.op {
            fneg => a ^ float::sign_bit(size),
            fabs => a & !float::sign_bit(size),
            fadd => float::add(x, y, size, rounding),
            fadd_rtne => float::add(x, y, size, Rounding::NearestEven),
            fmul_rtz => float::multiply(x, y, size, Rounding::TowardZero),
            fsub => float::add(x, -y, size, rounding),
            fmulz if has_zero => 0,
            fmul | fmulz => float::multiply(x, y, size, rounding),
            ffmaz | fmadz if has_zero => self.encode(z + 0.0),
            fmad | fmadz => float::add(self.product(x, y), z, size, rounding),
            ffma | ffmaz | ffma_weak => float::fused(x, y, z, size, rounding),
            fmin_agx => {
                if x < y || y.is_nan() {
                    a
                } else {
                    b
                }
            }
            fmax_agx => {
                if x > y || y.is_nan() {
                    a
                } else {
                    b
                }
            }
            fcsel => choose(x != 0.0),
            fcsel_gt => choose(x > 0.0),
            fcsel_ge => choose(x >= 0.0),
            f2f16_rtne => float::encode(x, 16, Rounding::NearestEven),
            f2f16_rtz => float::encode(x, 16, Rounding::TowardZero),
            f2i1 | f2i8 | f2i16 | f2i32 | f2imp => x as i32 as u64,
            f2u1 | f2u8 | f2u16 | f2u32 | f2ump => u64::from(x as u32),
            f2f16_ru => float::encode(x, 16, Rounding::Up),
            f2f16_rd => float::encode(x, 16, Rounding::Down),
            f2i32_rtne => x.round_ties_even() as i32 as u64,
            f2u32_rtne => u64::from(x.round_ties_even() as u32),
            f2i8_sat | f2i16_sat | f2i32_sat => {
                (x as i64).clamp(!(mask(size - 1) as i64), mask(size - 1) as i64) as u64
            }
            f2u8_sat | f2u16_sat | f2u32_sat => (x as u64).min(mask(size)),
            f2i64 => x as i64 as u64,
            f2u64 => x as u64,
            i2f16 | i2f32 | i2f64 | i2fmp => {
                float::from_integer(signed(a, self.src_bits).into(), size, rounding)
            }
            u2f16 | u2f32 | u2f64 | u2fmp => float::from_integer(a.into(), size, rounding),
            frexp_exp => float::split(x).1 as u64,
            ldexp => float::encode_scaled(x, b as i32, size, rounding),
            pack_half_2x16_split => pack_halves(x, y, Rounding::NearestEven),
            pack_half_2x16_rtz_split => pack_halves(x, y, Rounding::TowardZero),
            unpack_half_2x16_split_x => half(a),
            unpack_half_2x16_split_y => half(a >> 16),
            unpack_half_2x16_split_x_flush_to_zero => half(float::flush(a, 16)),
            unpack_half_2x16_split_y_flush_to_zero => half(float::flush(a >> 16, 16)),
            _ => self.encode(self.real(x, y, z)?),
        })
    }

    /// Rounds a step of an opcode that is defined as several.
    pub(super) fn round(self, value: f64) -> f64 {
        self.read(self.encode(value), self.dest_bits)
    }

    pub(super) fn product(self, x: f64, y: f64) -> f64 {
        self.read(float::multiply(x, y, self.dest_bits, self.rounding), self.dest_bits)
    }

    fn quotient(self, x: f64, y: f64) -> f64 {
        self.read(float::divide(x, y, self.dest_bits, self.rounding), self.dest_bits)
    }

    pub(super) fn total(self, x: f64, y: f64) -> f64 {
        self.read(float::add(x, y, self.dest_bits, self.rounding), self.dest_bits)
    }

    fn real(self, x: f64, y: f64, z: f64) -> Option<f64> {
        use AluOp::*;
        Some(match self.op {
            f2f16 | f2f32 | f2f64 | f2fmp | fcanonicalize => x,
            fsign if x.is_nan() => 0.0,
            fsign if x == 0.0 => x,
            fsign => x.signum(),
            fsat => float::saturate(x),
            fsat_signed | fsat_signed_mali => float::least(float::greatest(x, -1.0), 1.0),
            fclamp_pos | fclamp_pos_mali => float::greatest(x, 0.0),
            fmin => float::least(x, y),
            fmax => float::greatest(x, y),
            fdiv => self.quotient(x, y),
            frcp => x.recip(),
            frsq => x.sqrt().recip(),
            fsqrt => x.sqrt(),
            fexp2 => x.exp2(),
            flog2 => x.log2(),
            fpow => x.powf(y),
            ftrunc => x.trunc(),
            fceil => x.ceil(),
            ffloor => x.floor(),
            ffract => self.total(x, -x.floor()),
            fround_even => x.round_ties_even(),
            fmod => self.total(x, -self.product(y, self.quotient(x, y).floor())),
            frem => self.total(x, -self.product(y, self.quotient(x, y).trunc())),
            flrp => self.total(self.product(x, self.total(1.0, -z)), self.product(y, z)),
            frexp_sig => float::split(x).0,
            fquantize2f16 if x.abs() < float::smallest_normal(16) => 0f64.copysign(x),
            fquantize2f16 => float::decode(float::encode(x, 16, Rounding::NearestEven), 16),
            ftanh => x.tanh(),
            fsin => x.sin(),
            fcos => x.cos(),
            fsin_amd | fsin_r600 | fsin_normalized_2_pi => (x.fract() * TAU).sin(),
            fcos_amd | fcos_r600 | fcos_normalized_2_pi => (x.fract() * TAU).cos(),
            fsin_mdg => (x * PI).sin(),
            fcos_mdg => (x * PI).cos(),
            fsin_agx => (x * PI / 2.0).sin(),
            _ => return None,
        })
    }
}

pub(super) fn pack_halves(low: f64, high: f64, rounding: Rounding) -> u64 {
    float::encode(low, 16, rounding) | float::encode(high, 16, rounding) << 16
}
