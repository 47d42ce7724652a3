//! The opcodes that work on single integers and on bits.

use ir_syntax::ops::AluOp;
use world::{mask, signed};

use super::Alu;

/// What the searches for a bit give when there is none.
const NOT_FOUND: u64 = u64::MAX;

impl Alu {
    pub(super) fn integer(self, srcs: [u64; 4]) -> Option<u64> {
        self.arithmetic(srcs).map(|exact| exact as u64).or_else(|| self.bitwise(srcs))
    }

    fn arithmetic(self, [a, b, c, _]: [u64; 4]) -> Option<i128> {
        use AluOp::*;
        let size = self.src_bits;
        let int = |value, bits| i128::from(signed(value, bits));
        let (i, j, u, v, w) =
            (int(a, size), int(b, size), i128::from(a), i128::from(b), i128::from(c));
        let largest = i128::from(mask(size));
        let clamp_signed = |value: i128| value.clamp(-largest / 2 - 1, largest / 2);
        let dot = |bits, a_signed, b_signed| -> i128 {
            let pairs = fields(a, bits, a_signed).zip(fields(b, bits, b_signed));
            pairs.map(|(left, right)| left * right).sum()
        };
        let byte_pairs = || fields(a, 8, false).zip(fields(b, 8, false));
        let bytewise = |combine: fn(i128, i128) -> i128| {
            let bytes = byte_pairs().map(|(left, right)| combine(left, right).clamp(0, 255));
            bytes.enumerate().map(|(index, byte)| byte << (index * 8)).sum()
        };
        Some(match self.op {
            i2i1 | i2i8 | i2i16 | i2i32 | i2i64 | i2imp => i,
            b2i1 | b2i8 | b2i16 | b2i32 | b2i64 => (a != 0).into(),
            ineg => -i,
            iabs => i.abs(),
            isign => i.signum(),
            iadd => i + j,
            iadd3 => i + j + w,
            isub => i - j,
            iadd_sat => clamp_signed(i + j),
            isub_sat => clamp_signed(i - j),
            uadd_sat => (u + v).min(largest),
            usub_sat => (u - v).max(0),
            uadd_carry => (u + v) >> size,
            usub_borrow => (u < v).into(),
            uabs_isub => (i - j).abs(),
            uabs_usub => (u - v).abs(),
            ihadd => (i + j) >> 1,
            uhadd => (u + v) >> 1,
            irhadd => (i + j + 1) >> 1,
            urhadd => (u + v + 1) >> 1,
            imin => i.min(j),
            imax => i.max(j),
            umin => u.min(v),
            umax => u.max(v),
            imul | amul | imul_2x32_64 | imul24_relaxed | umul24_relaxed => i * j,
            imad | umad24_relaxed => i * j + w,
            umul_2x32_64 | umad_2x32_64 => u.wrapping_mul(v).wrapping_add(w),
            imul_high => (i * j) >> size,
            umul_high => u.wrapping_mul(v) >> size,
            umul_low | umul_16x16 => (u & 0xffff) * (v & 0xffff),
            imul_32x16 => i * int(b, 16),
            umul_32x16 => u * (v & 0xffff),
            imul24 | imad24_ir3 => int(a, 24) * int(b, 24) + w,
            umul24 | umad24 => (u & 0xff_ffff) * (v & 0xff_ffff) + w,
            imadsh_mix16 => (u & 0xffff) * (v & 0xffff_0000) + w,
            idiv => i.checked_div(j).unwrap_or(0),
            udiv => u.checked_div(v).unwrap_or(0),
            irem => i.checked_rem(j).unwrap_or(0),
            umod => u.checked_rem(v).unwrap_or(0),
            imod => i.checked_rem(j).map_or(0, |rest| (rest + j) % j),
            udiv_aligned_4 => u / 4,
            icsel_eqz => (if a == 0 { b } else { c }).into(),
            umin_4x8 | umin_4x8_vc4 => bytewise(Ord::min),
            umax_4x8 | umax_4x8_vc4 => bytewise(Ord::max),
            usadd_4x8 | usadd_4x8_vc4 => bytewise(|left, right| left + right),
            ussub_4x8 | ussub_4x8_vc4 => bytewise(|left, right| left - right),
            umul_unorm_4x8 | umul_unorm_4x8_vc4 => bytewise(|left, right| left * right / 255),
            i32csel_gt => (if i > 0 { b } else { c }).into(),
            i32csel_ge => (if i >= 0 { b } else { c }).into(),
            sdot_4x8_iadd => dot(8, true, true) + w,
            udot_4x8_uadd => dot(8, false, false) + w,
            sudot_4x8_iadd => dot(8, true, false) + w,
            sdot_2x16_iadd => dot(16, true, true) + w,
            udot_2x16_uadd => dot(16, false, false) + w,
            sdot_4x8_iadd_sat => clamp_signed(dot(8, true, true) + int(c, 32)),
            sudot_4x8_iadd_sat => clamp_signed(dot(8, true, false) + int(c, 32)),
            sdot_2x16_iadd_sat => clamp_signed(dot(16, true, true) + int(c, 32)),
            udot_4x8_uadd_sat => (dot(8, false, false) + w).min(largest),
            udot_2x16_uadd_sat => (dot(16, false, false) + w).min(largest),
            sad_u8x4 => byte_pairs().map(|(left, right)| (left - right).abs()).sum::<i128>() + w,
            msad_4x8 => {
                let unmasked = byte_pairs().filter(|&(reference, _)| reference != 0);
                unmasked.map(|(left, right)| (left - right).abs()).sum::<i128>() + w
            }
            _ => return None,
        })
    }

    fn bitwise(self, [a, b, c, d]: [u64; 4]) -> Option<u64> {
        use AluOp::*;
        let size = self.src_bits;
        let top = u64::from(size) - 1;
        let shift = b & top;
        let highest = |value: u64| value.checked_ilog2().map(u64::from);
        let magnitude = if signed(a, size) < 0 { !a & mask(size) } else { a };
        let part = |width: u64| a >> (b.wrapping_mul(width) & top);
        let place = |width: u8| (a & mask(width)) << (b.wrapping_mul(width.into()) & top);
        let fits = |offset: u64, width: u64| offset.saturating_add(width) <= size.into();
        let field_width = (c & 31).min(32 - (b & 31)) as u8;
        Some(match self.op {
            mov | u2u1 | u2u8 | u2u16 | u2u32 | u2u64 => a,
            inot => !a,
            iand => a & b,
            ior => a | b,
            ixor => a ^ b,
            bcsel | b8csel | b16csel | b32csel | b32fcsel_mdg if a != 0 => b,
            bcsel | b8csel | b16csel | b32csel | b32fcsel_mdg => c,
            ishl => a << shift,
            ishr => (signed(a, size) >> shift) as u64,
            ushr => a >> shift,
            urol => a << shift | a >> (shift.wrapping_neg() & top),
            uror => a >> shift | a << (shift.wrapping_neg() & top),
            andg_ir3 => a & b | c,
            shlg_ir3 => a << shift | c,
            shlm_ir3 => a << shift & c,
            shrg_ir3 => a >> shift | c,
            shrm_ir3 => a >> shift & c,
            imadshl_agx => a.wrapping_mul(b).wrapping_add(c << (d & top)),
            imsubshl_agx => a.wrapping_mul(b).wrapping_sub(c << (d & top)),
            extr_agx => {
                let width = if d == 0 { 32 } else { d.min(32) as u8 };
                (b << 32 | a).checked_shr(c as u32 & 0x7f).unwrap_or(0) & mask(width)
            }
            shfr => (a << 32 | b) >> (c & 31),
            alignbyte_amd => (a << 32 | b) >> ((c & 3) * 8),
            byte_perm_amd => (0..32)
                .step_by(8)
                .map(|shift| selected_byte(a << 32 | b, (c >> shift) as u8) << shift)
                .sum(),
            interleave | interleave_agx => {
                (0..16).map(|bit| (a >> bit & 1 | (b >> bit & 1) << 1) << (2 * bit)).sum()
            }
            bit_count => a.count_ones().into(),
            bitfield_reverse => a.reverse_bits() >> (64 - size),
            find_lsb if a == 0 => NOT_FOUND,
            find_lsb => a.trailing_zeros().into(),
            ufind_msb => highest(a).unwrap_or(NOT_FOUND),
            ifind_msb => highest(magnitude).unwrap_or(NOT_FOUND),
            ufind_msb_rev => highest(a).map_or(NOT_FOUND, |bit| top - bit),
            ifind_msb_rev => highest(magnitude).map_or(NOT_FOUND, |bit| top - bit),
            uclz => highest(a).map_or(size.into(), |bit| top - bit),
            bfm => mask(a as u8 & 31) << (b & 31),
            bfi => b.wrapping_shl(a.trailing_zeros()) & a | c & !a,
            bitfield_select => a & b | !a & c,
            ubfe => a >> (b & 31) & mask(field_width),
            ibfe => signed(a >> (b & 31), field_width) as u64,
            ubitfield_extract | ibitfield_extract if c == 0 || !fits(b, c) => 0,
            ubitfield_extract => a >> b & mask(c as u8),
            ibitfield_extract => signed(a >> b, c as u8) as u64,
            bitfield_insert if d == 0 => a,
            bitfield_insert if !fits(c, d) => 0,
            bitfield_insert => a & !(mask(d as u8) << c) | (b & mask(d as u8)) << c,
            extract_u8 => part(8) & 0xff,
            extract_u16 => part(16) & 0xffff,
            extract_i8 => signed(part(8), 8) as u64,
            extract_i16 => signed(part(16), 16) as u64,
            insert_u8 => place(8),
            insert_u16 => place(16),
            pack_32_2x16_split => a | b << 16,
            pack_64_2x32_split => a | b << 32,
            pack_32_4x8_split => a | b << 8 | c << 16 | d << 24,
            unpack_32_2x16_split_x | unpack_64_2x32_split_x => a,
            unpack_32_2x16_split_y => a >> 16,
            unpack_64_2x32_split_y => a >> 32,
            _ => return None,
        })
    }
}

fn selected_byte(bytes: u64, selector: u8) -> u64 {
    let bytes = bytes.to_le_bytes();
    match usize::from(selector) {
        index @ ..8 => bytes[index].into(),
        half @ 8..12 if bytes[half * 2 - 15] < 0x80 => 0,
        12 => 0,
        _ => 0xff,
    }
}

/// The bytes or halves of a 32-bit word.
fn fields(word: u64, bits: u8, is_signed: bool) -> impl Iterator<Item = i128> {
    (0..32).step_by(bits.into()).map(move |shift: u32| {
        if is_signed {
            signed(word >> shift, bits).into()
        } else {
            (word >> shift & mask(bits)).into()
        }
    })
}
