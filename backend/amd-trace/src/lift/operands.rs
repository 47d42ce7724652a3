//! How the operands of an ALU instruction reach its operation, and its result the register.

use amd_isa::{Arg, Dpp, Format, Inst, OperandType, Reg, Sdwa, Sel, Unused};
use half::f16;

use super::Lifter;
use crate::flow::access::{reads_high_half, writes_high_half};
use crate::terms::{Field, Label, Number, TermId};

impl Lifter<'_> {
    /// A source of 32 bits or fewer, with its modifiers. `part` is the half of a packed operation.
    pub(super) fn source(&mut self, inst: &Inst, index: usize, part: Option<bool>) -> TermId {
        let (fields, ty) = (&inst.fields, inst.src_type(index));
        let is_set = |mask: u8| index < 3 && mask >> index & 1 == 1;
        let mut term = self.dword(inst.srcs[index], ty, 0);
        if let (0, Some(dpp)) = (index, fields.dpp) {
            let lanes = match dpp {
                Dpp::Row { ctrl, .. } => u32::from(ctrl),
                Dpp::Eight { lanes, .. } => !lanes,
            };
            term = self.terms.make(Label::function(("dpp", lanes)), &[term]);
        }
        term = match (fields.sdwa, part) {
            (Some(sdwa), _) if index < 2 => {
                let (first, bytes) = sdwa.src[index].span();
                let is_half = bytes == 2 && sdwa.dst.span().1 == 2;
                if is_half || (ty.is_16bit() && bytes >= 2) {
                    self.terms.half(term, first > 0)
                } else {
                    let is_signed = sdwa.sext[index];
                    self.terms.field(term, Field { offset: first * 8, bits: bytes * 8, is_signed })
                }
            }
            (_, Some(is_high)) => {
                self.terms.half(term, is_set(if is_high { fields.opsel_hi } else { fields.opsel }))
            }
            _ if ty.is_16bit() => self.terms.half(term, reads_high_half(inst, index)),
            _ => term,
        };
        let is_half = ty == OperandType::F16 || (ty == OperandType::PkF16 && part.is_some());
        match self.terms.value(term) {
            Some(bits) if is_half => {
                term = self.terms.constant(f16::from_bits(bits as u16).to_f32().to_bits())
            }
            None if is_half && inst.op.is_mix() => term = self.convert_float(term, 16, 32),
            _ => {}
        }
        let has_signs = inst.op.has_input_modifiers() || inst.op.signed_sources() != 0;
        if has_signs && is_set(fields.abs) {
            term = self.terms.abs(term);
        }
        if has_signs && is_set(if part == Some(true) { fields.neg_hi } else { fields.neg }) {
            term = self.terms.neg(Number::Float, term);
        }
        term
    }

    /// Applies the output modifiers.
    pub(super) fn modified(&mut self, inst: &Inst, mut term: TermId) -> TermId {
        let ty = inst.op.def_types().first();
        let is_float = ty.is_some_and(|ty| ty.is_float());
        if inst.fields.omod != 0 {
            let factor = [1f32, 2.0, 4.0, 0.5][usize::from(inst.fields.omod & 3)];
            let factor = self.terms.constant(factor.to_bits());
            term = self.terms.mul(Number::Float, self.terms.plain(term), factor);
        }
        match inst.fields.clamp && inst.op.family() != Format::Vopc {
            true if is_float => self.saturate(self.terms.plain(term)),
            true => self.terms.make(Label::function("saturating"), &[term]),
            false => term,
        }
    }

    pub(super) fn saturate(&mut self, term: TermId) -> TermId {
        self.terms.make(Label::function("saturate"), &[term])
    }

    pub(super) fn convert_float(&mut self, term: TermId, from: u8, to: u8) -> TermId {
        let term = self.terms.plain(term);
        // A sign means the same before and after.
        if let (Label::Neg, &[positive]) = (self.terms[term].label, &self.terms[term].operands[..])
        {
            let converted = self.convert_float(positive, from, to);
            return self.terms.neg(Number::Float, converted);
        }
        self.terms.make(Label::function(("float", from, to)), &[term])
    }

    /// Puts a result of 32 bits or fewer into the part of `dest` that the instruction writes.
    pub(super) fn place(&mut self, inst: &Inst, dest: Reg, term: TermId) {
        let is_half = dest.is_vgpr() && inst.op.def_types()[0].is_16bit();
        // An extension or an insertion that follows the operation can be folded into it.
        let clears_rest = |sdwa: &Sdwa| sdwa.unused != Unused::Preserve && !is_half;
        if let Some(sdwa) = inst.fields.sdwa.filter(clears_rest) {
            let ((first, bytes), is_signed) = (sdwa.dst.span(), sdwa.unused == Unused::Sext);
            let part = self.terms.field(term, Field { offset: 0, bits: bytes * 8, is_signed });
            let factor = self.terms.constant(1 << (first * 8));
            let whole = self.terms.mul(Number::Integer, part, factor);
            self.yields(whole);
            return self.write(dest, whole);
        }
        self.yields(term);
        let term = self.terms.plain(term);
        let (sel, keeps_rest) = match inst.fields.sdwa {
            Some(sdwa) if dest.is_vgpr() => (sdwa.dst, sdwa.unused == Unused::Preserve),
            _ if is_half && writes_high_half(inst) => (Sel::Word1, true),
            _ if is_half => (Sel::Word0, inst.keeps_old_value(self.flow.machine().gfx())),
            _ => (Sel::Dword, false),
        };
        self.insert(dest, sel, keeps_rest, term);
    }

    pub(super) fn insert(&mut self, dest: Reg, sel: Sel, keeps_rest: bool, term: TermId) {
        let asked = self.terms.recent.len();
        let old = if keeps_rest { self.register(dest) } else { self.terms.constant(0) };
        let whole = match sel {
            Sel::Dword => term,
            Sel::Word0 if !keeps_rest => term,
            Sel::Word0 | Sel::Byte0 => {
                let high = self.terms.half(old, true);
                self.terms.pack(term, high)
            }
            Sel::Word1 | Sel::Byte2 => {
                let low = self.terms.half(old, false);
                self.terms.pack(low, term)
            }
            Sel::Byte1 | Sel::Byte3 => self.terms.make(Label::function(sel), &[old, term]),
        };
        self.terms.recent.truncate(asked);
        self.write(dest, whole);
    }

    pub(super) fn swap(&mut self, inst: &Inst) {
        let [Some(a), Some(b)] = [0, 1].map(|index| inst.defs.get(index).and_then(|it| it.first()))
        else {
            return;
        };
        let [first, second] = [a, b].map(|reg| self.dword(Arg::reg(reg, 1), OperandType::B32, 0));
        if !inst.op.def_types()[0].is_16bit() {
            self.write(a, second);
            return self.write(b, first);
        }
        let sides = [writes_high_half(inst), inst.fields.opsel & 1 == 1];
        let halves = [self.terms.half(first, sides[0]), self.terms.half(second, sides[1])];
        for (reg, is_high, term) in [(a, sides[0], halves[1]), (b, sides[1], halves[0])] {
            self.insert(reg, if is_high { Sel::Word1 } else { Sel::Word0 }, true, term);
        }
    }
}
