//! Expressions over a shader's inputs. The constructors give one form to what compilers spell in
//! several ways.

use std::hash::{BuildHasher, Hash};
use std::ops::Index;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TermId(pub(crate) u32);

impl TermId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Number {
    Integer,
    Float,
}

/// Some bits of a dword, extended to a dword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Field {
    pub(crate) offset: u8,
    pub(crate) bits: u8,
    pub(crate) is_signed: bool,
}

impl Field {
    pub(crate) const fn unsigned(offset: u8, bits: u8) -> Field {
        Field { offset, bits, is_signed: false }
    }
}

/// A change of form that leaves a value or a condition what it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Recast {
    /// From a number to a condition.
    NonZero,
    /// From a condition to a number or a lane mask.
    Selected,
    /// `exec` applied to a lane mask.
    Active,
    /// From a VGPR to an SGPR.
    Uniform,
    /// An operation that does nothing, or undoes another.
    Canonical,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Label {
    Constant(u32),
    /// The condition that always holds, which is how a lane sees `exec`.
    True,
    Undefined,
    ProgramCounter,
    Input {
        is_vector: bool,
    },
    /// With the number of its loop. Its operands may come after it.
    LoopPhi(u32),
    Phi,
    Same(Recast),
    Neg,
    Abs,
    Not,
    Add(Number),
    Mul(Number),
    And,
    Or,
    Xor,
    /// A condition, the value if it holds, and the value if not.
    Select,
    /// Any operation that is associative and commutative, by the hash of its name.
    Fold(u64),
    /// Any that is only commutative.
    Symmetric(u64),
    /// Any other.
    Function(u64),
    Field(Field),
    /// Of a low and a high half.
    Pack,
}

impl Label {
    pub(crate) fn function(name: impl Hash) -> Label {
        Label::Function(FxBuildHasher.hash_one(name))
    }

    pub(crate) fn symmetric(name: impl Hash) -> Label {
        Label::Symmetric(FxBuildHasher.hash_one(name))
    }

    pub(crate) fn fold(name: impl Hash) -> Label {
        Label::Fold(FxBuildHasher.hash_one(name))
    }

    pub(crate) fn is_fixed(self) -> bool {
        matches!(self, Label::Constant(_) | Label::True | Label::Undefined)
    }

    /// Whether its value does not follow from earlier terms.
    pub(crate) fn is_free(self) -> bool {
        matches!(self, Label::Input { .. } | Label::LoopPhi(_))
    }

    pub(crate) fn is_phi(self) -> bool {
        matches!(self, Label::Phi | Label::LoopPhi(_))
    }

    /// Whether compilers move it freely from one instruction into another.
    pub(crate) fn is_modifier(self) -> bool {
        matches!(self, Label::Same(_) | Label::Neg | Label::Not)
    }

    /// Whether a compiler may regroup a chain of them.
    pub(crate) fn associates(self) -> bool {
        use Label::*;
        matches!(self, Add(Number::Integer) | And | Or | Xor | Fold(_))
    }

    pub(crate) fn commutes(self) -> bool {
        use Label::*;
        self.associates() || self.is_phi() || matches!(self, Add(_) | Mul(_) | Symmetric(_))
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Term {
    pub(crate) label: Label,
    pub(crate) operands: SmallVec<[TermId; 3]>,
}

/// Equal terms are one.
#[derive(Default)]
pub(crate) struct Terms {
    pub(crate) all: Vec<Term>,
    ids: FxHashMap<Term, TermId>,
    /// What was asked for since this was last emptied, in order.
    pub(crate) recent: Vec<TermId>,
}

impl Index<TermId> for Terms {
    type Output = Term;

    fn index(&self, id: TermId) -> &Term {
        &self.all[id.index()]
    }
}

const SIGN: u32 = 1 << 31;
pub(crate) const ONE: u32 = 1f32.to_bits();

impl Terms {
    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = TermId> + use<> {
        (0..self.all.len() as u32).map(TermId)
    }

    /// A term that equals no other.
    pub(crate) fn fresh(&mut self, label: Label) -> TermId {
        self.all.push(Term { label, operands: SmallVec::new() });
        TermId(self.all.len() as u32 - 1)
    }

    pub(crate) fn make(&mut self, label: Label, operands: &[TermId]) -> TermId {
        let mut term = Term { label, operands: operands.into() };
        if label.commutes() {
            term.operands.sort();
        }
        let id = *self.ids.entry(term).or_insert_with_key(|term| {
            self.all.push(term.clone());
            TermId(self.all.len() as u32 - 1)
        });
        self.recent.extend((!label.is_fixed()).then_some(id));
        id
    }

    pub(crate) fn constant(&mut self, bits: u32) -> TermId {
        self.make(Label::Constant(bits), &[])
    }

    pub(crate) fn value(&self, term: TermId) -> Option<u32> {
        if let Label::Constant(bits) = self[term].label { Some(bits) } else { None }
    }

    fn operand_of(&self, term: TermId, label: Label) -> Option<TermId> {
        (self[term].label == label).then(|| self[term].operands[0])
    }

    /// Splits a pair into a term and a constant.
    fn with_constant(&self, a: TermId, b: TermId) -> Option<(TermId, u32)> {
        self.value(b).map(|bits| (a, bits)).or_else(|| self.value(a).map(|bits| (b, bits)))
    }

    fn split(&self, term: TermId, label: Label) -> Option<(TermId, u32)> {
        match self[term].operands[..] {
            [a, b] if self[term].label == label => self.with_constant(a, b),
            _ => None,
        }
    }

    /// The term without changes of form.
    pub(crate) fn plain(&self, mut term: TermId) -> TermId {
        while let Label::Same(_) = self[term].label {
            term = self[term].operands[0];
        }
        term
    }

    pub(crate) fn recast(&mut self, recast: Recast, term: TermId) -> TermId {
        if self[term].label.is_fixed() { term } else { self.make(Label::Same(recast), &[term]) }
    }

    pub(crate) fn neg(&mut self, number: Number, term: TermId) -> TermId {
        match (self.value(term), number) {
            (Some(bits), Number::Float) => self.constant(bits ^ SIGN),
            (Some(bits), Number::Integer) => self.constant(bits.wrapping_neg()),
            _ => {
                self.operand_of(term, Label::Neg).unwrap_or_else(|| self.make(Label::Neg, &[term]))
            }
        }
    }

    pub(crate) fn not(&mut self, term: TermId) -> TermId {
        match self[term].label {
            Label::Constant(bits) => self.constant(!bits),
            Label::True => self.constant(0),
            Label::Not => self[term].operands[0],
            _ => self.make(Label::Not, &[term]),
        }
    }

    pub(crate) fn abs(&mut self, term: TermId) -> TermId {
        match self.value(term) {
            Some(bits) => self.constant(bits & !SIGN),
            None => {
                let positive = self.operand_of(term, Label::Neg).unwrap_or(term);
                self.make(Label::Abs, &[positive])
            }
        }
    }

    pub(crate) fn add(&mut self, number: Number, a: TermId, b: TermId) -> TermId {
        let label = Label::Add(number);
        match (number, self.with_constant(a, b)) {
            (Number::Float, Some((term, 0 | SIGN))) => self.recast(Recast::Canonical, term),
            (Number::Integer, Some((term, 0))) => term,
            // The distance to the constant data is not the same in any two binaries.
            (_, Some((term, _))) if self[term].label == Label::ProgramCounter => term,
            (Number::Integer, Some((term, bits))) => {
                if let Some(first) = self.value(term) {
                    return self.constant(first.wrapping_add(bits));
                }
                let (term, first) = self.split(term, label).unwrap_or((term, 0));
                match first.wrapping_add(bits) {
                    0 => term,
                    sum => {
                        let sum = self.constant(sum);
                        self.make(label, &[term, sum])
                    }
                }
            }
            _ if a == b => {
                let two = self.constant(if number == Number::Float { 2f32.to_bits() } else { 2 });
                self.mul(number, a, two)
            }
            _ => self.make(label, &[a, b]),
        }
    }

    pub(crate) fn sub(&mut self, number: Number, a: TermId, b: TermId) -> TermId {
        let negated = self.neg(number, b);
        self.add(number, a, negated)
    }

    pub(crate) fn mul(&mut self, number: Number, a: TermId, b: TermId) -> TermId {
        const MINUS_ONE: u32 = ONE | SIGN;
        match (number, self.with_constant(a, b)) {
            (Number::Float, Some((term, ONE))) => self.recast(Recast::Canonical, term),
            (Number::Float, Some((term, MINUS_ONE))) => self.neg(number, term),
            (Number::Integer, Some((term, 1))) => term,
            (Number::Integer, Some((term, bits))) if self[term].label.is_fixed() => {
                self.constant(self.value(term).unwrap_or(1).wrapping_mul(bits))
            }
            _ => self.make(Label::Mul(number), &[a, b]),
        }
    }

    pub(crate) fn and(&mut self, a: TermId, b: TermId) -> TermId {
        if let Some(mask) = [a, b].iter().position(|&term| self[term].label == Label::True) {
            return self.recast(Recast::Active, [b, a][mask]);
        }
        match self.with_constant(a, b) {
            _ if a == b => a,
            Some((term, u32::MAX)) => term,
            Some((_, 0)) => self.constant(0),
            Some((term, bits)) if bits == !SIGN => self.abs(term),
            Some((term, bits)) if (bits + 1).is_power_of_two() => {
                self.field(term, Field::unsigned(0, bits.count_ones() as u8))
            }
            _ => self.make(Label::And, &[a, b]),
        }
    }

    pub(crate) fn or(&mut self, a: TermId, b: TermId) -> TermId {
        match self.with_constant(a, b) {
            _ if a == b => a,
            Some((term, 0)) => term,
            Some((_, u32::MAX)) => self.constant(u32::MAX),
            _ => self.make(Label::Or, &[a, b]),
        }
    }

    /// Three of these are how older chips swap registers.
    pub(crate) fn xor(&mut self, a: TermId, b: TermId) -> TermId {
        for (outer, other) in [(a, b), (b, a)] {
            match (self[outer].label, &self[outer].operands[..]) {
                (Label::Xor, &[kept, cancelled] | &[cancelled, kept]) if cancelled == other => {
                    return kept;
                }
                (Label::True | Label::Constant(u32::MAX), _) => return self.not(other),
                (Label::Constant(SIGN), _) => return self.neg(Number::Float, other),
                _ => {}
            }
        }
        self.make(Label::Xor, &[a, b])
    }

    pub(crate) fn select(&mut self, condition: TermId, then: TermId, otherwise: TermId) -> TermId {
        let is_true =
            |term: TermId| matches!(self[term].label, Label::True | Label::Constant(1 | u32::MAX));
        if is_true(then) && self.value(otherwise) == Some(0) {
            return self.recast(Recast::Selected, condition);
        }
        if is_true(otherwise) && self.value(then) == Some(0) {
            let opposite = self.not(condition);
            return self.recast(Recast::Selected, opposite);
        }
        match self.operand_of(condition, Label::Not) {
            Some(opposite) => self.make(Label::Select, &[opposite, otherwise, then]),
            None => self.make(Label::Select, &[condition, then, otherwise]),
        }
    }

    pub(crate) fn equal(&mut self, number: Number, a: TermId, b: TermId) -> TermId {
        match self.with_constant(a, b) {
            Some((term, 0)) if number == Number::Integer => self.not(term),
            _ => self.make(Label::symmetric(("equal", number)), &[a, b]),
        }
    }

    pub(crate) fn field(&mut self, term: TermId, field: Field) -> TermId {
        let Field { offset, bits, is_signed } = field;
        let bits = bits.min(32 - offset);
        let within = |offset| Field { offset, bits, is_signed };
        match (self[term].label, &self[term].operands[..]) {
            _ if bits == 32 => term,
            _ if bits == 0 => self.constant(0),
            (Label::Constant(value), _) => {
                let top = value << (32 - offset - bits);
                let shift = 32 - bits;
                self.constant(if is_signed { (top as i32 >> shift) as u32 } else { top >> shift })
            }
            (Label::Pack, &[_, high]) if offset >= 16 => self.field(high, within(offset - 16)),
            (Label::Pack, &[low, _]) if offset + bits <= 16 => self.field(low, within(offset)),
            (Label::Field(inner), &[whole]) if offset + bits <= inner.bits => {
                self.field(whole, within(inner.offset + offset))
            }
            (Label::Field(inner), &[whole]) if offset < inner.bits && !inner.is_signed => {
                self.field(whole, Field::unsigned(inner.offset + offset, inner.bits - offset))
            }
            _ => self.make(Label::Field(within(offset)), &[term]),
        }
    }

    /// A half of a register as a 16-bit value. Such a value is any term whose low half it is.
    pub(crate) fn half(&mut self, term: TermId, is_high: bool) -> TermId {
        match (self[term].label, &self[term].operands[..]) {
            (Label::Pack, &[low, high]) => [low, high][usize::from(is_high)],
            (Label::Field(Field { offset: 0, bits: 16.., .. }), &[whole]) if !is_high => {
                self.half(whole, false)
            }
            (Label::Constant(_) | Label::Field(_), _) if !is_high => {
                self.field(term, Field::unsigned(0, 16))
            }
            (Label::Undefined, _) => term,
            _ if is_high => self.field(term, Field::unsigned(16, 16)),
            _ => term,
        }
    }

    pub(crate) fn pack(&mut self, low: TermId, high: TermId) -> TermId {
        let is_its_high_half = self[high].label == Label::Field(Field::unsigned(16, 16))
            && self[high].operands[0] == low;
        match (self.value(low), self.value(high)) {
            (Some(low), Some(high)) => self.constant(high << 16 | low & 0xffff),
            (_, Some(0)) => self.field(low, Field::unsigned(0, 16)),
            _ if is_its_high_half || self[high].label == Label::Undefined => low,
            _ => self.make(Label::Pack, &[low, high]),
        }
    }
}
