//! Conversions between sizes and types, and packing that converts.

use amd_isa::Op;
use ir_syntax::ops::AluOp::*;
use ir_syntax::ops::BaseType;

use super::Alu;
use crate::mir::Operand;
use crate::select::Selector;
use crate::select::bytes::Bytes;
use crate::select::emit::{float, int};
use crate::select::values::Part;

const SMALLEST_NORMAL_HALF: f32 = 1.0 / 16384.0;

impl Selector<'_> {
    pub(super) fn convert(&mut self, alu: Alu) -> Option<Operand> {
        Some(match alu.op {
            _ if alu.source_bits == 1 => return None,
            f2f16 | f2f16_rtne | f2f16_rtz if alu.source_bits > 16 => {
                let truncates =
                    alu.op == f2f16_rtz || alu.op == f2f16 && self.program.rounds_halves_to_zero;
                let source = self.source(alu, 0);
                let single = if alu.source_bits == 64 {
                    self.narrow_to_odd(source, truncates)
                } else {
                    source
                };
                if truncates {
                    self.resize_float(single, 32, 16, !self.program.rounds_halves_to_zero)
                } else {
                    self.nearest_half(single)
                }
            }
            u2u16 | u2u32 | u2u64 | i2i16 | i2i32 | i2i64 => {
                let signed = matches!(alu.op, i2i16 | i2i32 | i2i64);
                let dword = self.extended(alu, 0, signed);
                if alu.bits == 64 { self.widen(dword, signed) } else { dword }
            }
            f2f16 | f2f16_rtne | f2f16_rtz | f2fmp | f2f32 | f2f64 => {
                let source = self.source(alu, 0);
                self.resize_float(source, alu.source_bits, alu.bits, false)
            }
            i2f16 | i2f32 | i2f64 | i2fmp | u2f16 | u2f32 | u2f64 | u2fmp
                if alu.source_bits < 64 =>
            {
                self.integer_to_float(alu)
            }
            f2i8 | f2i16 | f2i32 | f2imp | f2u8 | f2u16 | f2u32 | f2ump => {
                // Integer code is cheaper on the scalar unit.
                let integer = self.float_to_integer(alu);
                if alu.is_divergent { integer } else { self.uniform(integer) }
            }
            unpack_half_2x16_split_x | unpack_half_2x16_split_y => {
                let part = Part {
                    byte: if alu.op == unpack_half_2x16_split_y { 2 } else { 0 },
                    ..self.part(alu.srcs[0])
                };
                let half = self.low(part, 16);
                self.resize_float(half, 16, 32, false)
            }
            pack_half_2x16_rtz_split => {
                let sources = self.sources(alu);
                self.either(Op::s_cvt_pk_rtz_f16_f32, Op::v_cvt_pkrtz_f16_f32, &sources)
            }
            pack_half_2x16_split => {
                let mut bytes = Bytes::default();
                for source in self.sources(alu) {
                    bytes.push(self.nearest_half(source).into(), 2);
                }
                self.pack_dwords(&bytes, 0, 4)[0]
            }
            pack_unorm_2x16 | pack_snorm_2x16 | pack_uint_2x16 | pack_sint_2x16 => {
                self.pack_pair(alu)
            }
            fquantize2f16 => {
                let source = self.source(alu, 0);
                self.quantize(source)
            }
            _ => return None,
        })
    }

    pub(super) fn widen(&mut self, dword: Operand, signed: bool) -> Operand {
        let high = if signed { self.shift_right(dword, int(31), true) } else { int(0) };
        self.join(&[dword, high])
    }

    pub(in crate::select) fn resize_float(
        &mut self,
        source: Operand,
        from: u8,
        to: u8,
        toward_zero: bool,
    ) -> Operand {
        let single = match from {
            _ if from == to => return source,
            16 => self.either(Op::s_cvt_f32_f16, Op::v_cvt_f32_f16, &[source]),
            64 => self.op(Op::v_cvt_f32_f64, &[source]),
            _ => source,
        };
        match to {
            16 if toward_zero => {
                self.either(Op::s_cvt_pk_rtz_f16_f32, Op::v_cvt_pkrtz_f16_f32, &[single, int(0)])
            }
            16 => self.either(Op::s_cvt_f16_f32, Op::v_cvt_f16_f32, &[single]),
            64 => self.op(Op::v_cvt_f64_f32, &[single]),
            _ => single,
        }
    }

    /// A double as a float whose last bit tells whether any was lost, so that it can be rounded a
    /// second time.
    fn narrow_to_odd(&mut self, double: Operand, stays_finite: bool) -> Operand {
        const LOST_BITS: u32 = (1 << 29) - 1;
        let [low, high] = self.halves(double);
        let lost = self.and(low, int(LOST_BITS));
        let sticky = self.add(lost, int(LOST_BITS));
        let low = self.or(low, sticky);
        let low = self.and(low, int(!LOST_BITS));
        let exact = self.join(&[low, high]);
        let single = self.resize_float(exact, 64, 32, false);
        if !stays_finite {
            return single;
        }
        let exponent = self.and(high, int(0x7ff0_0000));
        let is_finite = self.compare("lg", "u32", exponent, int(0x7ff0_0000));
        let clamped = self.op(Op::v_med3_f32, &[float(f32::MIN), single, float(f32::MAX)]);
        self.choose(is_finite, clamped, single)
    }

    fn nearest_half(&mut self, single: Operand) -> Operand {
        if self.program.rounds_halves_to_zero {
            self.nearest_half_by_truncating(single)
        } else {
            self.resize_float(single, 32, 16, false)
        }
    }

    /// Rounds to the nearest half where conversions round toward zero: the next one is right beyond
    /// the midpoint.
    fn nearest_half_by_truncating(&mut self, single: Operand) -> Operand {
        let (below, magnitude) =
            (self.resize_float(single, 32, 16, false), self.and(single, int(0x7fff_ffff)));
        let above = self.add(below, int(1));
        let [low, high] = [below, above].map(|half| {
            let half = self.and(half, int(0x7fff));
            self.resize_float(half, 16, 32, false)
        });
        // For rounding, infinity is one step past the largest half.
        let high = self.op(Op::v_min_f32, &[float(65536.0), high]);
        let sum = self.op(Op::v_add_f32, &[low, high]);
        let midpoint = self.op(Op::v_mul_f32, &[float(0.5), sum]);
        // A tie goes up from an odd half, so for those the limit is the float just before the
        // midpoint.
        let is_odd = self.and(below, int(1));
        let limit = self.sub(midpoint, is_odd);
        let rounds_up = self.compare("gt", "f32", magnitude, limit);
        let nearest = self.choose(rounds_up, above, below);
        if !self.nir.float_controls.flushes(16 | 64) {
            return nearest;
        }
        // Flushed halves have no neighbours. From the last midpoint on, they round to the smallest
        // normal one.
        let (sign, is_tiny) = (
            self.and(below, int(0x8000)),
            self.compare("lt", "f32", magnitude, float(SMALLEST_NORMAL_HALF)),
        );
        let is_near = self.compare(
            "ge",
            "f32",
            magnitude,
            float(SMALLEST_NORMAL_HALF * (1.0 - 1.0 / 2048.0)),
        );
        let least = self.choose(is_near, int(0x400), int(0));
        let tiny = self.or(sign, least);
        self.choose(is_tiny, tiny, nearest)
    }

    fn integer_to_float(&mut self, alu: Alu) -> Operand {
        let signed = alu.op.info().inputs[0].ty.base == BaseType::Int;
        let pick = |signed_op: Op, unsigned_op: Op| if signed { signed_op } else { unsigned_op };
        let short = pick(Op::v_cvt_f16_i16, Op::v_cvt_f16_u16);
        if alu.bits == 16 && alu.source_bits <= 16 && self.machine.has(short) && self.in_vgprs(alu)
        {
            let source = if alu.source_bits == 16 {
                self.source(alu, 0)
            } else {
                self.extended(alu, 0, signed)
            };
            return self.op(short, &[source]);
        }
        let source = self.extended(alu, 0, signed);
        if alu.bits == 64 {
            return self.op(pick(Op::v_cvt_f64_i32, Op::v_cvt_f64_u32), &[source]);
        }
        let single = self.either(
            pick(Op::s_cvt_f32_i32, Op::s_cvt_f32_u32),
            pick(Op::v_cvt_f32_i32, Op::v_cvt_f32_u32),
            &[source],
        );
        self.resize_float(single, 32, alu.bits, false)
    }

    fn float_to_integer(&mut self, alu: Alu) -> Operand {
        let signed = alu.op.info().output.base == BaseType::Int;
        let pick = |signed_op: Op, unsigned_op: Op| if signed { signed_op } else { unsigned_op };
        let (source, short) = (self.source(alu, 0), pick(Op::v_cvt_i16_f16, Op::v_cvt_u16_f16));
        match alu.source_bits {
            16 if alu.bits <= 16 && self.machine.has(short) && source.is_vgpr() => {
                self.op(short, &[source])
            }
            64 => self.op(pick(Op::v_cvt_i32_f64, Op::v_cvt_u32_f64), &[source]),
            bits => {
                let single = self.resize_float(source, bits, 32, false);
                self.either(
                    pick(Op::s_cvt_i32_f32, Op::s_cvt_u32_f32),
                    pick(Op::v_cvt_i32_f32, Op::v_cvt_u32_f32),
                    &[single],
                )
            }
        }
    }

    fn pack_pair(&mut self, alu: Alu) -> Operand {
        let op = match alu.op {
            pack_unorm_2x16 => Op::v_cvt_pknorm_u16_f32,
            pack_snorm_2x16 => Op::v_cvt_pknorm_i16_f32,
            pack_uint_2x16 => Op::v_cvt_pk_u16_u32,
            _ => Op::v_cvt_pk_i16_i32,
        };
        let pair = [0, 1].map(|channel| {
            let source = self.scalar(alu.srcs[0].channel(channel));
            let single = self.resize_float(source, alu.source_bits, 32, false);
            // NIR clamps a NaN to -1, where the instruction gives 0.
            let clamps_nan = alu.op == pack_snorm_2x16 && self.traits.keeps_inf_and_nan;
            if clamps_nan {
                self.either(Op::s_max_f32, Op::v_max_f32, &[float(-1.0), single])
            } else {
                single
            }
        });
        self.op(op, &pair)
    }

    /// Rounds to half precision, and flushes what would be a denormal there to a zero of the same
    /// sign.
    fn quantize(&mut self, source: Operand) -> Operand {
        let half = self.nearest_half(source);
        let rounded = self.resize_float(half, 16, 32, false);
        let (magnitude, zero) =
            (self.and(source, int(0x7fff_ffff)), self.and(source, int(0x8000_0000)));
        let is_tiny = self.compare("lt", "f32", magnitude, float(SMALLEST_NORMAL_HALF));
        self.choose(is_tiny, zero, rounded)
    }
}
