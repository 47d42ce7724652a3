//! The value of a term on random inputs, in arithmetic modulo a prime.
//!
//! There sums and products are exact, so regrouping and fusing change nothing, and conditions are
//! polynomials. Other operations are hashed. This is the random interpretation of Gulwani and
//! Necula (POPL 2003 and 2004), except that a branch is not weighted.

use std::hash::{BuildHasher, Hash};
use std::ops::{Add, Mul, Neg, Sub};

use rustc_hash::FxBuildHasher;

use crate::terms::{Label, Term, TermId, Terms};

const BITS: u32 = 61;
const PRIME: u64 = (1 << BITS) - 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Fingerprint(u64);

const ZERO: Fingerprint = Fingerprint(0);
const ONE: Fingerprint = Fingerprint(1);

/// A hash in which no sum of results is the result for a sum, as it would be with FxHash alone.
pub(crate) fn mix(key: impl Hash) -> u64 {
    let hash = FxBuildHasher.hash_one(key);
    let product = u128::from(hash ^ hash >> 29) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

impl Fingerprint {
    pub(crate) fn random(key: impl Hash) -> Fingerprint {
        Fingerprint(mix(key) % PRIME)
    }

    /// The same for a value and its negative.
    pub(crate) fn magnitude(self) -> Fingerprint {
        self.min(-self)
    }

    /// A constant has no type. Few integers look like normal floats, and those few are not summed.
    fn constant(bits: u32) -> Fingerprint {
        let (exponent, is_negative) = ((bits >> 23 & 0xff) as i32, bits >> 31 == 1);
        let size = match exponent {
            0 => Fingerprint((bits << 1 >> 1).into()),
            0xff => Fingerprint((bits as i32).unsigned_abs().into()),
            _ => {
                let scale = 1 << (exponent - 150).rem_euclid(BITS as i32);
                Fingerprint((bits & 0x7f_ffff | 1 << 23).into()) * Fingerprint(scale)
            }
        };
        if is_negative { -size } else { size }
    }

    /// `known` has those of the earlier terms. A free term has none of its own.
    pub(crate) fn of(terms: &Terms, term: TermId, known: &[Fingerprint]) -> Option<Fingerprint> {
        let Term { label, operands } = &terms[term];
        let value = |index: usize| known[operands[index].index()];
        let all = || operands.iter().map(|operand| known[operand.index()]);
        // The opposite of a mask has to be one minus the mask.
        let mask = |index: usize| match terms.value(operands[index]) {
            Some(0) => ZERO,
            Some(u32::MAX) => ONE,
            Some(bits) if bits >> 31 == 1 => ONE - Fingerprint::random(!bits),
            Some(bits) => Fingerprint::random(bits),
            None => value(index),
        };
        Some(match *label {
            Label::Input { .. } | Label::LoopPhi(_) => return None,
            Label::Constant(bits) => Fingerprint::constant(bits),
            Label::True => ONE,
            Label::Same(_) => value(0),
            Label::Neg => -value(0),
            Label::Abs => Fingerprint::random((label, value(0).magnitude())),
            Label::Not => ONE - value(0),
            Label::Add(_) => value(0) + value(1),
            Label::Mul(_) => value(0) * value(1),
            Label::And => mask(0) * mask(1),
            Label::Or => mask(0) + mask(1) - mask(0) * mask(1),
            Label::Xor => mask(0) + mask(1) - Fingerprint(2) * mask(0) * mask(1),
            Label::Select => value(0) * value(1) + (ONE - value(0)) * value(2),
            Label::Fold(name) => {
                let shift = Fingerprint::random(name);
                (value(0) + shift) * (value(1) + shift) - shift
            }
            Label::Phi | Label::Symmetric(_) => {
                Fingerprint::random((label, all().map(Fingerprint::random).fold(ZERO, Add::add)))
            }
            Label::Undefined
            | Label::ProgramCounter
            | Label::Function(_)
            | Label::Field(_)
            | Label::Pack => {
                all().fold(Fingerprint::random(label), |hash, it| Fingerprint::random((hash, it)))
            }
        })
    }
}

impl Add for Fingerprint {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Fingerprint((self.0 + other.0) % PRIME)
    }
}

impl Neg for Fingerprint {
    type Output = Self;

    fn neg(self) -> Self {
        Fingerprint((PRIME - self.0) % PRIME)
    }
}

impl Sub for Fingerprint {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(-other)
    }
}

impl Mul for Fingerprint {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Fingerprint((u128::from(self.0) * u128::from(other.0) % u128::from(PRIME)) as u64)
    }
}
