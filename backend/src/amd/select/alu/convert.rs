//! Conversions between sizes and types, and packing that converts.

use ir_syntax::ops::AluOp::*;

use super::Alu;
use crate::amd::isa::Op;
use crate::amd::mir::Operand;
use crate::amd::select::Selector;
use crate::amd::select::bytes::Bytes;
use crate::amd::select::emit::{float, int};
use crate::amd::select::values::Part;

impl Selector<'_> {
    pub(super) fn convert(&mut self, alu: Alu) -> Option<Operand> {
        Some(match alu.op {
            _ if alu.source_bits == 1 => return None,
            f2f16_rtne if self.program.rounds_halves_to_zero => return None,
            u2u16 | u2u32 | u2u64 | i2i16 | i2i32 | i2i64 => {
                let signed = matches!(alu.op, i2i16 | i2i32 | i2i64);
                let dword = self.extended(alu, 0, signed);
                if alu.bits == 64 { self.widen(dword, signed) } else { dword }
            }
            f2f16 | f2f16_rtne | f2f16_rtz | f2fmp | f2f32 | f2f64 => {
                let toward_zero = alu.op == f2f16_rtz && !self.program.rounds_halves_to_zero;
                let source = self.source(alu, 0);
                self.resize_float(source, alu.source_bits, alu.bits, toward_zero)
            }
            i2f16 | i2f32 | i2f64 | i2fmp | u2f16 | u2f32 | u2f64 | u2fmp if alu.source_bits < 64 => {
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
                    bytes.push(self.resize_float(source, 32, 16, false).into(), 2);
                }
                self.pack_dwords(&bytes, 0, 4)[0]
            }
            pack_unorm_2x16 | pack_snorm_2x16 | pack_uint_2x16 | pack_sint_2x16 => self.pack_pair(alu),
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

    pub(in crate::amd::select) fn resize_float(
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

    fn integer_to_float(&mut self, alu: Alu) -> Operand {
        let signed = alu.op.name().starts_with('i');
        let pick = |signed_op: Op, unsigned_op: Op| if signed { signed_op } else { unsigned_op };
        let short = pick(Op::v_cvt_f16_i16, Op::v_cvt_f16_u16);
        if alu.bits == 16 && alu.source_bits <= 16 && self.machine.has(short) && self.in_vgprs(alu) {
            let source =
                if alu.source_bits == 16 { self.source(alu, 0) } else { self.extended(alu, 0, signed) };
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
        let signed = alu.op.name().starts_with("f2i");
        let pick = |signed_op: Op, unsigned_op: Op| if signed { signed_op } else { unsigned_op };
        let (source, short) = (self.source(alu, 0), pick(Op::v_cvt_i16_f16, Op::v_cvt_u16_f16));
        match alu.source_bits {
            16 if alu.bits <= 16 && self.machine.has(short) && source.is_vgpr() => self.op(short, &[source]),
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
            self.resize_float(source, alu.source_bits, 32, false)
        });
        self.op(op, &pair)
    }

    /// Rounds to half precision, and flushes what would be a denormal there to a zero of the same sign.
    fn quantize(&mut self, source: Operand) -> Operand {
        let half = self.resize_float(source, 32, 16, false);
        let rounded = self.resize_float(half, 16, 32, false);
        let (magnitude, zero) = (self.and(source, int(0x7fff_ffff)), self.and(source, int(0x8000_0000)));
        let is_tiny = self.compare("lt", "f32", magnitude, float(1.0 / 16384.0));
        self.choose(is_tiny, zero, rounded)
    }
}
