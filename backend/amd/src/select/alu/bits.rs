//! Bit fields, bit counts and searches for a bit.

use amd_isa::Op;
use ir_syntax::ops::AluOp::*;

use super::Alu;
use crate::mir::Operand;
use crate::select::Selector;
use crate::select::emit::{any_vgpr, int};

impl Selector<'_> {
    pub(super) fn bit_operation(&mut self, alu: Alu) -> Option<Operand> {
        let simple = |this: &mut Self, scalar: Op, vector: Op| {
            let sources = this.sources(alu);
            this.either(scalar, vector, &sources)
        };
        Some(match alu.op {
            bit_count => self.count_bits(alu),
            find_lsb | ufind_msb | ifind_msb | ufind_msb_rev | ifind_msb_rev | uclz => {
                self.find_bit(alu)
            }
            extract_u8 | extract_i8 | extract_u16 | extract_i16 => self.extract(alu)?,
            bitfield_reverse if alu.bits == 64 => {
                let source = self.source(alu, 0);
                let [low, high] = self
                    .halves(source)
                    .map(|half| self.either(Op::s_brev_b32, Op::v_bfrev_b32, &[half]));
                self.join(&[high, low])
            }
            _ if alu.bits == 64 => return None,
            bitfield_reverse => {
                let reversed = simple(self, Op::s_brev_b32, Op::v_bfrev_b32);
                self.shift_right(reversed, int(32 - u32::from(alu.bits)), false)
            }
            insert_u8 | insert_u16 => {
                let width = if alu.op == insert_u8 { 8 } else { 16 };
                let (source, offset) =
                    (self.source(alu, 0), width * (self.constant_of(alu.srcs[1])? % 4) as u32 % 32);
                let field = if offset + width >= alu.bits.into() {
                    source
                } else {
                    self.bit_field(source, 0, width, false)
                };
                self.shift_left(field, int(offset))
            }
            bfm => simple(self, Op::s_bfm_b32, Op::v_bfm_b32),
            ubfe | ibfe => self.extract_field(alu),
            bitfield_select => self.select_bits(alu),
            shfr | alignbyte_amd => {
                let sources = self.sources(alu);
                if alu.op == alignbyte_amd || any_vgpr(&sources) {
                    return Some(self.op(
                        if alu.op == shfr { Op::v_alignbit_b32 } else { Op::v_alignbyte_b32 },
                        &sources,
                    ));
                }
                let (both, amount) =
                    (self.join(&[sources[1], sources[0]]), self.and(sources[2], int(31)));
                let shifted = self.shift64(ushr, both, amount);
                self.halves(shifted)[0]
            }
            byte_perm_amd => {
                let sources = self.sources(alu);
                self.op(Op::v_perm_b32, &sources)
            }
            _ => return None,
        })
    }

    fn extract(&mut self, alu: Alu) -> Option<Operand> {
        let width = if matches!(alu.op, extract_u8 | extract_i8) { 8 } else { 16 };
        let (part, signed) = (self.part(alu.srcs[0]), matches!(alu.op, extract_i8 | extract_i16));
        let offset = 8 * u32::from(part.byte)
            + (self.constant_of(alu.srcs[1])? as u32).wrapping_mul(width) % u32::from(alu.bits);
        let dword = self.dwords(part.operand)[offset as usize / 32];
        let field = self.bit_field(dword, offset % 32, width.min(alu.bits.into()), signed);
        Some(if alu.bits == 64 { self.widen(field, signed) } else { field })
    }

    fn extract_field(&mut self, alu: Alu) -> Operand {
        let (sources, signed) = (self.sources(alu), alu.op == ibfe);
        if any_vgpr(&sources) {
            return self.op(if signed { Op::v_bfe_i32 } else { Op::v_bfe_u32 }, &sources);
        }
        // The scalar form has the offset in bits 0-4 and a width of seven bits from bit 16.
        let mut five_bits = |n: usize| {
            if self.source_bound(alu, n) < 32 { sources[n] } else { self.and(sources[n], int(31)) }
        };
        let (offset, width) = (five_bits(1), five_bits(2));
        let width = self.shift_left(width, int(16));
        let field = self.or(offset, width);
        self.op(if signed { Op::s_bfe_i32 } else { Op::s_bfe_u32 }, &[sources[0], field])
    }

    fn select_bits(&mut self, alu: Alu) -> Operand {
        let sources = self.sources(alu);
        if any_vgpr(&sources) {
            return self.op(Op::v_bfi_b32, &sources);
        }
        let (inserted, kept) =
            (self.and(sources[0], sources[1]), self.op(Op::s_andn2_b32, &[sources[2], sources[0]]));
        self.or(inserted, kept)
    }

    fn count_bits(&mut self, alu: Alu) -> Operand {
        let source = self.extended(alu, 0, false);
        if !source.is_vgpr() {
            return self.op(
                if alu.source_bits == 64 { Op::s_bcnt1_i32_b64 } else { Op::s_bcnt1_i32_b32 },
                &[source],
            );
        }
        self.dwords(source)
            .into_iter()
            .fold(int(0), |sum, dword| self.op(Op::v_bcnt_u32_b32, &[dword, sum]))
    }

    fn find_bit(&mut self, alu: Alu) -> Operand {
        let signed = matches!(alu.op, ifind_msb | ifind_msb_rev);
        let source = self.extended(alu, 0, signed);
        let found = self.distance_to_bit(source, alu.op == find_lsb, signed);
        let top = 32 * u32::from(source.dwords()) - 1;
        match alu.op {
            ufind_msb | ifind_msb => {
                let (position, none) = self.with_carry(true, int(top), found, false);
                self.choose(none, int(u32::MAX), position)
            }
            uclz => self.either(Op::s_min_u32, Op::v_min_u32, &[found, int(32)]),
            _ => found,
        }
    }

    /// How far the first set bit is from the bottom or the top, or -1. A signed search skips copies
    /// of the sign.
    fn distance_to_bit(&mut self, source: Operand, from_bottom: bool, signed: bool) -> Operand {
        let [narrow, wide, vector] = match (from_bottom, signed) {
            (true, _) => [Op::s_ff1_i32_b32, Op::s_ff1_i32_b64, Op::v_ffbl_b32],
            (_, false) => [Op::s_flbit_i32_b32, Op::s_flbit_i32_b64, Op::v_ffbh_u32],
            (_, true) => [Op::s_flbit_i32, Op::s_flbit_i32_i64, Op::v_ffbh_i32],
        };
        if source.dwords() == 1 || !source.is_vgpr() {
            return self.either(
                if source.dwords() == 1 { narrow } else { wide },
                vector,
                &[source],
            );
        }
        let mut halves = self.halves(source);
        if signed {
            let sign = self.shift_right(halves[1], int(31), true);
            halves = halves.map(|half| self.xor(half, sign));
        }
        let [low, high] =
            halves.map(|half| self.op(if from_bottom { vector } else { Op::v_ffbh_u32 }, &[half]));
        let (near, far) = if from_bottom { (low, high) } else { (high, low) };
        let far = self.or(far, int(32));
        self.op(Op::v_min_u32, &[near, far])
    }
}
