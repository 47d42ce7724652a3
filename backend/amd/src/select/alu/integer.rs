//! Integer arithmetic on up to 32 bits. Without a 16-bit instruction, sources are extended where it
//! matters.

use amd_isa::{Fields, Op};
use ir_syntax::ops::AluFact;
use ir_syntax::ops::AluOp::{self, *};

use super::Alu;
use crate::mir::Operand;
use crate::select::Selector;
use crate::select::emit::{any_vgpr, int};

const MAX_U24: u32 = 0xff_ffff;

pub(super) fn clamped() -> Fields {
    Fields { clamp: true, ..Fields::default() }
}

impl Selector<'_> {
    pub(super) fn integer(&mut self, alu: Alu) -> Option<Operand> {
        if alu.bits == 64 {
            return self.wide_integer(alu);
        }
        if alu.bits == 16
            && self.in_vgprs(alu)
            && let Some(result) = self.short_integer(alu)
        {
            return Some(result);
        }
        let binary = |this: &mut Self, operation: fn(&mut Self, Operand, Operand) -> Operand| {
            let sources = this.sources(alu);
            operation(this, sources[0], sources[1])
        };
        Some(match alu.op {
            iadd => binary(self, Self::add),
            isub => binary(self, Self::sub),
            iand => binary(self, Self::and),
            ior => binary(self, Self::or),
            ixor => binary(self, Self::xor),
            inot => {
                let source = self.source(alu, 0);
                self.either(Op::s_not_b32, Op::v_not_b32, &[source])
            }
            ineg => {
                let source = self.source(alu, 0);
                self.sub(int(0), source)
            }
            ishl | ishr | ushr => self.narrow_shift(alu),
            imul => self.multiply(alu),
            umul_high | imul_high => self.multiply_high(alu),
            imin | imax | umin | umax => {
                let [a, b] = [0, 1].map(|n| self.extended(alu, n, matches!(alu.op, imin | imax)));
                self.extremum(alu.op, a, b)
            }
            iabs | isign => self.magnitude(alu),
            uadd_carry | usub_borrow => {
                let [a, b] = [0, 1].map(|n| self.top_aligned(alu, n));
                let carry = self.with_carry(alu.op == usub_borrow, a, b, false).1;
                if carry.is_mask { self.choose(carry, int(1), int(0)) } else { carry.operand }
            }
            uadd_sat | usub_sat | iadd_sat | isub_sat => {
                let [a, b] = [0, 1].map(|n| self.top_aligned(alu, n));
                let result = self.saturating(alu.op, a, b);
                self.shift_right(result, int(32 - u32::from(alu.bits)), false)
            }
            _ => return self.special_multiply(alu),
        })
    }

    /// A source shifted to the top of a dword, so that it overflows where 32 bits do.
    fn top_aligned(&mut self, alu: Alu, position: usize) -> Operand {
        let source = self.source(alu, position);
        self.shift_left(source, int(32 - u32::from(alu.bits)))
    }

    fn short_integer(&mut self, alu: Alu) -> Option<Operand> {
        let (op, clamp) = match alu.op {
            iadd | uadd_sat => (Op::v_add_u16, alu.op == uadd_sat),
            isub | usub_sat => (Op::v_sub_u16, alu.op == usub_sat),
            iadd_sat => (Op::v_add_i16, true),
            isub_sat => (Op::v_sub_i16, true),
            imul => (Op::v_mul_lo_u16, false),
            imin => (Op::v_min_i16, false),
            imax => (Op::v_max_i16, false),
            umin => (Op::v_min_u16, false),
            umax => (Op::v_max_u16, false),
            ishl => (Op::v_lshlrev_b16, false),
            ishr => (Op::v_ashrrev_i16, false),
            ushr => (Op::v_lshrrev_b16, false),
            _ => return None,
        };
        if !self.machine.has(op) {
            return None;
        }
        let sources = match alu.op {
            ishl | ishr | ushr => [self.shift_amount(alu, true), self.source(alu, 0)],
            _ => [self.source(alu, 0), self.source(alu, 1)],
        };
        Some(self.op_with(op, &sources, Fields { clamp, ..Fields::default() }))
    }

    /// The second source modulo the size of the first, which an instruction of that size does by
    /// itself.
    pub(super) fn shift_amount(&mut self, alu: Alu, has_own_size: bool) -> Operand {
        let (amount, limit) = (self.source(alu, 1), u32::from(alu.source_bits) - 1);
        let is_in_range =
            has_own_size || alu.source_bits >= 32 || self.source_bound(alu, 1) <= limit;
        if is_in_range && amount.bits().is_none() { amount } else { self.and(amount, int(limit)) }
    }

    fn narrow_shift(&mut self, alu: Alu) -> Operand {
        let amount = self.shift_amount(alu, false);
        if alu.op == ishl {
            let value = self.source(alu, 0);
            self.traits.has_24bit_source = self.source_bound(alu, 0) <= MAX_U24 / 2;
            return self.shift_left(value, amount);
        }
        let value = self.extended(alu, 0, alu.op == ishr);
        self.shift_right(value, amount, alu.op == ishr)
    }

    fn extremum(&mut self, op: AluOp, a: Operand, b: Operand) -> Operand {
        let (scalar, vector) = match op {
            imin => (Op::s_min_i32, Op::v_min_i32),
            imax => (Op::s_max_i32, Op::v_max_i32),
            umin => (Op::s_min_u32, Op::v_min_u32),
            _ => (Op::s_max_u32, Op::v_max_u32),
        };
        self.either(scalar, vector, &[a, b])
    }

    fn magnitude(&mut self, alu: Alu) -> Operand {
        let value = self.extended(alu, 0, true);
        match (alu.op, value.is_vgpr()) {
            (iabs, false) => self.op(Op::s_abs_i32, &[value]),
            (iabs, true) => {
                let negated = self.sub(int(0), value);
                self.extremum(imax, value, negated)
            }
            (_, true) => self.op(Op::v_med3_i32, &[int(u32::MAX), value, int(1)]),
            (_, false) => {
                let at_least = self.extremum(imax, value, int(u32::MAX));
                self.extremum(imin, at_least, int(1))
            }
        }
    }

    fn multiply(&mut self, alu: Alu) -> Operand {
        let sources = self.sources(alu);
        if !any_vgpr(&sources) {
            return self.op(Op::s_mul_i32, &sources);
        }
        // The low bits of a product depend on the low bits of its factors alone.
        if alu.bits < 32 || self.source_bound(alu, 0).max(self.source_bound(alu, 1)) <= MAX_U24 {
            return self.op(Op::v_mul_u32_u24, &sources);
        }
        let by_constant = [(0, 1), (1, 0)].into_iter().find_map(|(value, factor)| {
            let factor = sources[factor].bits()? as u32;
            let fits_i24 =
                self.source_bound(alu, value) < 1 << 23 && (factor as i32).unsigned_abs() < 1 << 23;
            if fits_i24 {
                Some(self.op(Op::v_mul_i32_i24, &sources))
            } else {
                self.multiply_by_shifts(sources[value], factor)
            }
        });
        by_constant.unwrap_or_else(|| self.op(Op::v_mul_lo_u32, &sources))
    }

    /// A full multiplication runs at a quarter of the rate, so a few shifts and additions beat it.
    fn multiply_by_shifts(&mut self, value: Operand, factor: u32) -> Option<Operand> {
        let is_fast_multiplier = self.gfx.has_cheap_int_multiply();
        if factor.wrapping_add(1).is_power_of_two() && factor > 1 && !is_fast_multiplier {
            let shifted = self.shift_left(value, int(factor.count_ones()));
            return Some(self.sub(shifted, value));
        }
        let (terms, shifts) = (factor.count_ones(), (factor & !1).count_ones());
        let instructions = if self.machine.has(Op::v_lshl_add_u32) {
            shifts
        } else {
            shifts + terms.saturating_sub(1)
        };
        if instructions > if is_fast_multiplier { 1 } else { 3 } {
            return None;
        }
        Some((0..32).filter(|bit| factor >> bit & 1 != 0).fold(int(0), |sum, bit| {
            let term = self.shift_left(value, int(bit));
            self.add(term, sum)
        }))
    }

    fn multiply_high(&mut self, alu: Alu) -> Operand {
        let signed = alu.op == imul_high;
        let sources = [0, 1].map(|n| self.extended(alu, n, signed));
        if alu.bits < 32 {
            let product = self.either(
                Op::s_mul_i32,
                if signed { Op::v_mul_i32_i24 } else { Op::v_mul_u32_u24 },
                &sources,
            );
            return self.shift_right(product, int(alu.bits.into()), false);
        }
        let fits_u24 = self.source_bound(alu, 0).max(self.source_bound(alu, 1)) <= MAX_U24;
        let result = match signed {
            true => self.either(Op::s_mul_hi_i32, Op::v_mul_hi_i32, &sources),
            false => self.either(
                Op::s_mul_hi_u32,
                if fits_u24 { Op::v_mul_hi_u32_u24 } else { Op::v_mul_hi_u32 },
                &sources,
            ),
        };
        if any_vgpr(&sources) { result } else { self.uniform(result) }
    }

    fn saturating(&mut self, op: AluOp, a: Operand, b: Operand) -> Operand {
        let subtract = matches!(op, usub_sat | isub_sat);
        let by_lane = any_vgpr(&[a, b]);
        let clamps_with_carry = self.gfx.has_int_clamp() && !self.gfx.has_add_no_carry();
        let clamping = match op {
            uadd_sat if clamps_with_carry => Op::v_add_co_u32,
            usub_sat if clamps_with_carry => Op::v_sub_co_u32,
            uadd_sat => Op::v_add_u32,
            usub_sat => Op::v_sub_u32,
            iadd_sat => Op::v_add_i32,
            _ => Op::v_sub_i32,
        };
        if by_lane && self.machine.has(clamping) {
            return self.op_with(clamping, &[a, b], clamped());
        }
        if matches!(op, uadd_sat | usub_sat) {
            let (result, carry) = self.with_carry(subtract, a, b, false);
            return self.choose(carry, int(if subtract { 0 } else { u32::MAX }), result);
        }
        // A signed result can only overflow away from the sign of its first operand.
        let sign = self.shift_right(a, int(31), true);
        let limit = self.xor(sign, int(i32::MAX as u32));
        if !by_lane {
            let (result, overflow) =
                self.op_with_flag(if subtract { Op::s_sub_i32 } else { Op::s_add_i32 }, &[a, b]);
            return self.choose(overflow.into(), limit, result);
        }
        let result = if subtract { self.sub(a, b) } else { self.add(a, b) };
        let overflow = self.signed_overflow(subtract, a, b, result);
        self.choose(overflow, limit, result)
    }

    /// From the dwords that hold the signs of the operands and of the result.
    pub(super) fn signed_overflow(
        &mut self,
        subtract: bool,
        a: Operand,
        b: Operand,
        result: Operand,
    ) -> crate::select::values::Part {
        let (flipped, other) =
            (self.xor(a, result), self.xor(b, if subtract { a } else { result }));
        let both = self.and(flipped, other);
        self.compare("lt", "i32", both, int(0))
    }

    /// 24-bit products and packed dot products.
    fn special_multiply(&mut self, alu: Alu) -> Option<Operand> {
        let has_mixed_signs = self.machine.has(Op::v_dot4_i32_iu8);
        let (op, signed_sources) = match alu.op {
            umul24 | umul24_relaxed => (Op::v_mul_u32_u24, None),
            imul24 | imul24_relaxed => (Op::v_mul_i32_i24, None),
            umad24 | umad24_relaxed => (Op::v_mad_u32_u24, None),
            msad_4x8 => (Op::v_msad_u8, None),
            udot_4x8_uadd | udot_4x8_uadd_sat => (Op::v_dot4_u32_u8, Some(0)),
            sdot_4x8_iadd | sdot_4x8_iadd_sat if has_mixed_signs => {
                (Op::v_dot4_i32_iu8, Some(0b11))
            }
            sdot_4x8_iadd | sdot_4x8_iadd_sat => (Op::v_dot4_i32_i8, Some(0)),
            sudot_4x8_iadd | sudot_4x8_iadd_sat => (Op::v_dot4_i32_iu8, Some(0b01)),
            udot_2x16_uadd | udot_2x16_uadd_sat => (Op::v_dot2_u32_u16, Some(0)),
            sdot_2x16_iadd | sdot_2x16_iadd_sat => (Op::v_dot2_i32_i16, Some(0)),
            _ => return None,
        };
        let mut sources = self.sources(alu);
        if alu.op == msad_4x8 {
            // NIR names the reference first, and the hardware second.
            sources.swap(0, 1);
        }
        let Some(neg) = signed_sources else { return Some(self.op(op, &sources)) };
        if !self.machine.has(op) {
            return Some(self.dot_product_by_parts(alu.op, &sources));
        }
        Some(self.op_with(
            op,
            &sources,
            Fields { neg, clamp: alu.op.is(AluFact::Saturates), ..Fields::packed() },
        ))
    }

    fn dot_product_by_parts(&mut self, op: AluOp, sources: &[Operand]) -> Operand {
        let (width, signed) = op.packed_dot().expect("only packed dot products get here");
        let (width, saturates) = (u32::from(width), op.is(AluFact::Saturates));
        let multiply_add = if signed[0] { Op::v_mad_i32_i24 } else { Op::v_mad_u32_u24 };
        let sum = (0..32).step_by(width as usize).fold(
            if saturates { int(0) } else { sources[2] },
            |sum, offset| {
                let [a, b] = [0, 1].map(|n| self.bit_field(sources[n], offset, width, signed[n]));
                self.op(multiply_add, &[a, b, sum])
            },
        );
        if saturates {
            self.saturating(if signed[0] { iadd_sat } else { uadd_sat }, sum, sources[2])
        } else {
            sum
        }
    }
}
