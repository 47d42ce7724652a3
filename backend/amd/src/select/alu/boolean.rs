//! Comparisons, logic on booleans, and selection by a boolean.

use amd_isa::Op;
use ir_syntax::ops::AluOp::{self, *};

use super::Alu;
use crate::mir::Operand;
use crate::select::Selector;
use crate::select::emit::int;
use crate::select::values::Part;

fn float_condition(op: AluOp) -> Option<&'static str> {
    Some(match op {
        flt => "lt",
        fge => "ge",
        feq => "eq",
        fneu => "neq",
        fltu => "nge",
        fgeu => "nlt",
        fequ => "nlg",
        fneo => "lg",
        ford => "o",
        funord => "u",
        _ => return None,
    })
}

impl Selector<'_> {
    pub(super) fn boolean(&mut self, alu: Alu) -> Option<Part> {
        if alu.source_bits == 1 {
            return self.logic(alu);
        }
        if let Some(condition) = float_condition(alu.op) {
            let sources = self.sources(alu);
            return Some(self.compare(
                condition,
                &format!("f{}", alu.source_bits),
                sources[0],
                sources[1],
            ));
        }
        Some(match alu.op {
            ieq => self.compare_integers(alu, "eq", false),
            ine => self.compare_integers(alu, "lg", false),
            ilt | ult => self.compare_integers(alu, "lt", alu.op == ilt),
            ige | uge => self.compare_integers(alu, "ge", alu.op == ige),
            bitz | bitnz => self.test_bit(alu),
            b2b1 => {
                let value = self.extended(alu, 0, false);
                self.compare("lg", "u32", value, int(0))
            }
            _ => return None,
        })
    }

    fn compare_integers(&mut self, alu: Alu, condition: &str, signed: bool) -> Part {
        let is_native = alu.source_bits >= 32
            || (alu.source_bits == 16 && self.gfx.has_16bit_insts() && self.in_vgprs(alu));
        let [a, b] = [0, 1]
            .map(|n| if is_native { self.source(alu, n) } else { self.extended(alu, n, signed) });
        let bits = if is_native { alu.source_bits } else { 32 };
        // Either type tests equality. ACO takes the signed one, which the scalar unit lacks for 64
        // bits.
        let is_signed = signed || (matches!(alu.op, ieq | ine) && bits < 64);
        self.compare(condition, &format!("{}{bits}", if is_signed { 'i' } else { 'u' }), a, b)
    }

    fn test_bit(&mut self, alu: Alu) -> Part {
        let (value, position) = (self.source(alu, 0), self.shift_amount(alu, false));
        let is_set = alu.op == bitnz;
        if !self.in_vgprs(alu) {
            let ops =
                [[Op::s_bitcmp0_b32, Op::s_bitcmp1_b32], [Op::s_bitcmp0_b64, Op::s_bitcmp1_b64]];
            return self
                .op(
                    ops[usize::from(alu.source_bits == 64)][usize::from(is_set)],
                    &[value, position],
                )
                .into();
        }
        let bit = match position.bits() {
            Some(31) if alu.source_bits == 32 => {
                return self.compare(if is_set { "lt" } else { "ge" }, "i32", value, int(0));
            }
            Some(position) => {
                let dword = self.dwords(value)[position as usize / 32];
                self.and(dword, int(1 << (position % 32)))
            }
            None if alu.source_bits == 64 => {
                let shifted = self.shift64(ushr, value, position);
                let low = self.halves(shifted)[0];
                self.and(low, int(1))
            }
            None => self.op(Op::v_bfe_u32, &[value, position, int(1)]),
        };
        self.compare(if is_set { "lg" } else { "eq" }, "u32", bit, int(0))
    }

    fn logic(&mut self, alu: Alu) -> Option<Part> {
        let parts: smallvec::SmallVec<[Part; 3]> =
            alu.srcs.iter().map(|&src| self.part(src)).collect();
        if alu.op == bcsel {
            return Some(self.select_boolean(alu, parts[0], parts[1], parts[2]));
        }
        let by_lane = parts.iter().any(|part| part.is_mask);
        self.traits.is_mask_logic = by_lane;
        let (narrow, wide) = match alu.op {
            b2b1 | i2i1 | u2u1 => return Some(parts[0]),
            inot if by_lane => {
                return Some(Part::mask(
                    self.op(self.by_wave(Op::s_not_b32, Op::s_not_b64), &[parts[0].operand]),
                ));
            }
            inot => return Some(self.xor(parts[0].operand, int(1)).into()),
            ieq if !by_lane => {
                return Some(self.compare("eq", "u32", parts[0].operand, parts[1].operand));
            }
            iand | imul | umin | imax => (Op::s_and_b32, Op::s_and_b64),
            ior | umax | imin => (Op::s_or_b32, Op::s_or_b64),
            ixor | ine | iadd | isub => (Op::s_xor_b32, Op::s_xor_b64),
            ieq => (Op::s_xnor_b32, Op::s_xnor_b64),
            _ => return None,
        };
        if !by_lane {
            return Some(self.op(narrow, &[parts[0].operand, parts[1].operand]).into());
        }
        let masks = [self.mask_of(parts[0]), self.mask_of(parts[1])];
        Some(Part::mask(self.op(self.by_wave(narrow, wide), &masks)))
    }

    fn select_boolean(&mut self, alu: Alu, condition: Part, then: Part, otherwise: Part) -> Part {
        let is_uniform = !self.nir[alu.srcs[0].value].divergent;
        if is_uniform && !then.is_mask && !otherwise.is_mask {
            let flag = self.flag_of(condition);
            return self.choose(flag.into(), then.operand, otherwise.operand).into();
        }
        let (then, otherwise) = (self.mask_of(then), self.mask_of(otherwise));
        if !condition.is_mask {
            return Part::mask(self.choose(condition, then, otherwise));
        }
        let (taken, others) = (
            self.mask_and(condition.operand, then),
            self.mask_without(otherwise, condition.operand).0,
        );
        Part::mask(self.mask_or(taken, others))
    }

    /// `bcsel`, and the conversions from a boolean.
    pub(super) fn selection(&mut self, alu: Alu) -> Option<Operand> {
        let constant = |bits: u64| Operand::constant(bits, alu.bits.div_ceil(32));
        let (then, otherwise) = match alu.op {
            bcsel => (self.source(alu, 1), self.source(alu, 2)),
            b2i8 | b2i16 | b2i32 | b2i64 => (constant(1), constant(0)),
            b2b8 | b2b16 | b2b32 => (constant(u64::MAX >> (64 - alu.bits)), constant(0)),
            b2f16 => (constant(0x3c00), constant(0)),
            b2f32 => (constant(1f32.to_bits().into()), constant(0)),
            b2f64 => (constant(1f64.to_bits()), constant(0)),
            _ => return None,
        };
        let mut condition = self.part(alu.srcs[0]);
        if alu.source_bits > 1 {
            let wide = self.extended(alu, 0, false);
            condition = self.compare("lg", "u32", wide, int(0));
        }
        if !alu.is_divergent && !then.is_vgpr() && !otherwise.is_vgpr() {
            condition = self.flag_of(condition).into();
        }
        if !condition.is_mask && (then, otherwise) == (int(1), int(0)) {
            return Some(condition.operand);
        }
        Some(self.choose(condition, then, otherwise))
    }
}
