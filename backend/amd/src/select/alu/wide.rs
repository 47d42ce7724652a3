//! 64-bit integers, mostly as pairs of 32-bit instructions.

use amd_isa::Op;
use ir_syntax::ops::AluOp::{self, *};

use super::Alu;
use crate::mir::Operand;
use crate::select::Selector;
use crate::select::emit::{any_vgpr, int};

fn wide(bits: u64) -> Operand {
    Operand::constant(bits, 2)
}

impl Selector<'_> {
    pub(super) fn wide_integer(&mut self, alu: Alu) -> Option<Operand> {
        if alu.source_bits == 1 || !is_integer_operation(alu.op) {
            return None;
        }
        let sources = self.sources(alu);
        let (a, b) = (sources[0], sources.get(1).copied().unwrap_or(wide(0)));
        Some(match alu.op {
            iadd if self.fits_scalar(Op::s_add_u64, &sources) => self.op(Op::s_add_u64, &sources),
            isub if self.fits_scalar(Op::s_sub_u64, &sources) => self.op(Op::s_sub_u64, &sources),
            iadd | isub => self.with_carry64(alu.op == isub, a, b).0,
            ineg => self.with_carry64(true, wide(0), a).0,
            iand => self.bitwise64(Op::s_and_b64, Self::and, a, b),
            ior => self.bitwise64(Op::s_or_b64, Self::or, a, b),
            ixor => self.bitwise64(Op::s_xor_b64, Self::xor, a, b),
            inot if a.is_vgpr() => {
                self.each_dword(a, |this, dword| this.op(Op::v_not_b32, &[dword]))
            }
            inot => self.op(Op::s_not_b64, &[a]),
            ishl | ishr | ushr => {
                let amount = self.shift_amount(alu, true);
                self.shift64(alu.op, a, amount)
            }
            imul => self.multiply64(a, b),
            umul_2x32_64 | imul_2x32_64 => self.widening_multiply(alu.op == imul_2x32_64, a, b),
            imin | imax | umin | umax => {
                let condition = if matches!(alu.op, imin | umin) { "lt" } else { "gt" };
                let first_wins = self.compare(
                    condition,
                    if matches!(alu.op, imin | imax) { "i64" } else { "u64" },
                    a,
                    b,
                );
                self.choose(first_wins, a, b)
            }
            iabs => {
                let sign = self.sign_dword(a);
                let sign = self.join(&[sign, sign]);
                let flipped = self.bitwise64(Op::s_xor_b64, Self::xor, a, sign);
                self.with_carry64(true, flipped, sign).0
            }
            isign => {
                let (sign, is_positive) =
                    (self.sign_dword(a), self.compare("gt", "i64", a, wide(0)));
                let low = self.choose(is_positive, int(1), sign);
                self.join(&[low, sign])
            }
            uadd_carry | usub_borrow => {
                let carry = self.with_carry64(alu.op == usub_borrow, a, b).1;
                self.choose(carry, wide(1), wide(0))
            }
            uadd_sat | usub_sat => {
                let (result, carry) = self.with_carry64(alu.op == usub_sat, a, b);
                self.choose(carry, wide(if alu.op == usub_sat { 0 } else { u64::MAX }), result)
            }
            _ => self.signed_saturating64(alu.op == isub_sat, a, b),
        })
    }

    fn sign_dword(&mut self, value: Operand) -> Operand {
        let high = self.halves(value)[1];
        self.shift_right(high, int(31), true)
    }

    fn bitwise64(
        &mut self,
        scalar: Op,
        by_dword: fn(&mut Self, Operand, Operand) -> Operand,
        a: Operand,
        b: Operand,
    ) -> Operand {
        if !any_vgpr(&[a, b]) {
            return self.op(scalar, &[a, b]);
        }
        let (a, b) = (self.halves(a), self.halves(b));
        let halves = [0, 1].map(|n| by_dword(self, a[n], b[n]));
        self.join(&halves)
    }

    pub(in crate::select) fn shift64(
        &mut self,
        op: AluOp,
        value: Operand,
        amount: Operand,
    ) -> Operand {
        let [scalar, forward, reversed] = match op {
            ishl => [Op::s_lshl_b64, Op::v_lshl_b64, Op::v_lshlrev_b64],
            ishr => [Op::s_ashr_i64, Op::v_ashr_i64, Op::v_ashrrev_i64],
            _ => [Op::s_lshr_b64, Op::v_lshr_b64, Op::v_lshrrev_b64],
        };
        match self.machine.has(reversed) && any_vgpr(&[value, amount]) {
            true => self.op(reversed, &[amount, value]),
            false => self.either(scalar, forward, &[value, amount]),
        }
    }

    fn widening_multiply(&mut self, signed: bool, a: Operand, b: Operand) -> Operand {
        let [fused, scalar_high, high] = match signed {
            true => [Op::v_mad_i64_i32, Op::s_mul_hi_i32, Op::v_mul_hi_i32],
            false => [Op::v_mad_u64_u32, Op::s_mul_hi_u32, Op::v_mul_hi_u32],
        };
        if any_vgpr(&[a, b]) && self.machine.has(fused) {
            return self.op(fused, &[a, b, wide(0)]);
        }
        let halves = [
            self.either(Op::s_mul_i32, Op::v_mul_lo_u32, &[a, b]),
            self.either(scalar_high, high, &[a, b]),
        ];
        self.join(&halves)
    }

    fn multiply64(&mut self, a: Operand, b: Operand) -> Operand {
        if self.fits_scalar(Op::s_mul_u64, &[a, b]) {
            return self.op(Op::s_mul_u64, &[a, b]);
        }
        let ([a_low, a_high], [b_low, b_high]) = (self.halves(a), self.halves(b));
        let product = self.widening_multiply(false, a_low, b_low);
        let [low, mut high] = self.halves(product);
        for factors in [[a_low, b_high], [a_high, b_low]]
            .into_iter()
            .filter(|factors| !factors.contains(&int(0)))
        {
            let cross = self.either(Op::s_mul_i32, Op::v_mul_lo_u32, &factors);
            high = self.add(high, cross);
        }
        self.join(&[low, high])
    }

    fn signed_saturating64(&mut self, subtract: bool, a: Operand, b: Operand) -> Operand {
        let result = self.with_carry64(subtract, a, b).0;
        let [a_high, b_high, result_high] = [a, b, result].map(|value| self.halves(value)[1]);
        let (overflow, sign) =
            (self.signed_overflow(subtract, a_high, b_high, result_high), self.sign_dword(a));
        let limit = [self.xor(sign, int(u32::MAX)), self.xor(sign, int(i32::MAX as u32))];
        let limit = self.join(&limit);
        self.choose(overflow, limit, result)
    }
}

fn is_integer_operation(op: AluOp) -> bool {
    matches!(
        op,
        iadd | isub
            | ineg
            | iand
            | ior
            | ixor
            | inot
            | ishl
            | ishr
            | ushr
            | imul
            | umul_2x32_64
            | imul_2x32_64
    ) || matches!(op, imin | imax | umin | umax | iabs | isign)
        || matches!(op, uadd_carry | usub_borrow | uadd_sat | usub_sat | iadd_sat | isub_sat)
}
