//! Integer building blocks that choose their own unit and fold constants.

use amd_isa::Op;

use super::Selector;
use super::emit::{any_vgpr, int};
use super::values::Part;
use crate::mir::Operand;

fn fold(a: Operand, b: Operand, operation: impl FnOnce(u32, u32) -> u32) -> Option<Operand> {
    Some(int(operation(a.bits()? as u32, b.bits()? as u32)))
}

/// The other operand, if one is the operation's neutral element.
fn skip(a: Operand, b: Operand, neutral: u32) -> Option<Operand> {
    (b == int(neutral)).then_some(a).or((a == int(neutral)).then_some(b))
}

impl Selector<'_> {
    pub(super) fn add(&mut self, a: Operand, b: Operand) -> Operand {
        let vector = if self.gfx.has_add_no_carry() { Op::v_add_u32 } else { Op::v_add_co_u32 };
        fold(a, b, u32::wrapping_add)
            .or(skip(a, b, 0))
            .unwrap_or_else(|| self.either(Op::s_add_u32, vector, &[a, b]))
    }

    pub(super) fn sub(&mut self, a: Operand, b: Operand) -> Operand {
        let vector = if self.gfx.has_add_no_carry() { Op::v_sub_u32 } else { Op::v_sub_co_u32 };
        fold(a, b, u32::wrapping_sub).unwrap_or_else(|| self.either(Op::s_sub_i32, vector, &[a, b]))
    }

    pub(super) fn and(&mut self, a: Operand, b: Operand) -> Operand {
        let known = fold(a, b, |a, b| a & b).or(skip(a, b, u32::MAX));
        known.unwrap_or_else(|| self.either(Op::s_and_b32, Op::v_and_b32, &[a, b]))
    }

    pub(super) fn or(&mut self, a: Operand, b: Operand) -> Operand {
        fold(a, b, |a, b| a | b)
            .or(skip(a, b, 0))
            .unwrap_or_else(|| self.either(Op::s_or_b32, Op::v_or_b32, &[a, b]))
    }

    pub(super) fn xor(&mut self, a: Operand, b: Operand) -> Operand {
        fold(a, b, |a, b| a ^ b)
            .or(skip(a, b, 0))
            .unwrap_or_else(|| self.either(Op::s_xor_b32, Op::v_xor_b32, &[a, b]))
    }

    fn shift(&mut self, scalar: Op, vector: Op, value: Operand, amount: Operand) -> Operand {
        match any_vgpr(&[value, amount]) {
            _ if amount == int(0) => value,
            true => self.op(vector, &[amount, value]),
            false => self.op(scalar, &[value, amount]),
        }
    }

    pub(super) fn shift_left(&mut self, value: Operand, amount: Operand) -> Operand {
        fold(value, amount, u32::wrapping_shl)
            .unwrap_or_else(|| self.shift(Op::s_lshl_b32, Op::v_lshlrev_b32, value, amount))
    }

    pub(super) fn shift_right(&mut self, value: Operand, amount: Operand, signed: bool) -> Operand {
        if signed {
            return self.shift(Op::s_ashr_i32, Op::v_ashrrev_i32, value, amount);
        }
        fold(value, amount, u32::wrapping_shr)
            .unwrap_or_else(|| self.shift(Op::s_lshr_b32, Op::v_lshrrev_b32, value, amount))
    }

    /// `value * factor` for a value below 2^24, as in an address.
    pub(super) fn scale(&mut self, value: Operand, factor: u32) -> Operand {
        if factor.is_power_of_two() {
            return self.shift_left(value, int(factor.trailing_zeros()));
        }
        let known = fold(value, int(factor), u32::wrapping_mul);
        known
            .unwrap_or_else(|| self.either(Op::s_mul_i32, Op::v_mul_u32_u24, &[value, int(factor)]))
    }

    /// Adds or subtracts 32 bits, and returns the carry or borrow too.
    pub(super) fn with_carry(
        &mut self,
        subtract: bool,
        a: Operand,
        b: Operand,
        by_lane: bool,
    ) -> (Operand, Part) {
        let by_lane = by_lane || any_vgpr(&[a, b]);
        let op = [[Op::s_add_u32, Op::s_sub_u32], [Op::v_add_co_u32, Op::v_sub_co_u32]];
        let (result, carry) =
            self.op_with_flag(op[usize::from(by_lane)][usize::from(subtract)], &[a, b]);
        (result, Part { is_mask: by_lane, ..carry.into() })
    }

    /// The same for 64 bits. A 32-bit operand is zero-extended.
    pub(super) fn with_carry64(
        &mut self,
        subtract: bool,
        a: Operand,
        b: Operand,
    ) -> (Operand, Part) {
        let ([a_low, a_high], [b_low, b_high]) = (self.halves(a), self.halves(b));
        let (low, carry) = self.with_carry(subtract, a_low, b_low, any_vgpr(&[a, b]));
        let op = [[Op::s_addc_u32, Op::s_subb_u32], [Op::v_addc_co_u32, Op::v_subb_co_u32]];
        let op = op[usize::from(carry.is_mask)][usize::from(subtract)];
        let (high, carry_out) = self.op_with_flag(op, &[a_high, b_high, carry.operand]);
        (self.join(&[low, high]), Part { operand: carry_out, ..carry })
    }

    pub(super) fn add64(&mut self, a: Operand, b: Operand) -> Operand {
        if b.bits() == Some(0) { a } else { self.with_carry64(false, a, b).0 }
    }

    /// Compares by a condition such as `lt` and a type such as `u32`.
    pub(super) fn compare(&mut self, condition: &str, ty: &str, a: Operand, b: Operand) -> Part {
        let by_name = |unit: char| Op::from_name(&format!("{unit}_cmp_{condition}_{ty}"));
        if !any_vgpr(&[a, b])
            && let Some(scalar) = by_name('s').filter(|&op| self.machine.has(op))
        {
            return self.op(scalar, &[a, b]).into();
        }
        Part::mask(self.op(by_name('v').expect("every comparison has a vector form"), &[a, b]))
    }

    /// `if condition { then } else { otherwise }`, on one or two dwords.
    pub(super) fn choose(&mut self, condition: Part, then: Operand, otherwise: Operand) -> Operand {
        if let Some(bit) = condition.operand.bits().filter(|_| !condition.is_mask) {
            return if bit == 0 { otherwise } else { then };
        }
        if !condition.is_mask && !any_vgpr(&[then, otherwise]) {
            let op = if then.dwords() == 2 { Op::s_cselect_b64 } else { Op::s_cselect_b32 };
            return self.op(op, &[then, otherwise, condition.operand]);
        }
        let mask = self.mask_of(condition);
        let mut others = self.dwords(otherwise).into_iter();
        self.each_dword(then, |this, then| {
            this.op(Op::v_cndmask_b32, &[others.next().unwrap_or(int(0)), then, mask])
        })
    }
}
