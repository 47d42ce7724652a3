//! The columns that only some ALU opcodes fill, and how to read them.

use super::AluOp;
use crate::ops::table::cell;
use crate::ops::{AluType, Axis, BaseType, Derivative, Driver, Grain};

/// Something that holds for some opcodes. Signedness is in the types of the signature.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum AluFact {
    /// It builds a vector from one scalar for each component.
    Vector,
    /// It passes on its second or its third operand, as the first is true or false.
    Select,
    /// A dot product of float vectors. If the second is longer, its last component is added.
    Dot,
    /// It gives its one result in as many components as the instruction has.
    Replicated,
    /// It tells whether two vectors are equal in every component.
    AllEqual,
    /// It tells whether two vectors differ in some component.
    AnyUnequal,
    /// A dot product of the fields of two words, plus a third: the bits in a field, and how the
    /// fields of each word are read.
    PackedDot(u8, BaseType, BaseType),
    /// A result that does not fit its type is clamped. `fsat`, which clamps to [0, 1], lacks this.
    Saturates,
    /// This other opcode does the same, but saturates.
    Saturating(AluOp),
    /// The plain conversion from the type of its operand to that of its result.
    Converts,
    /// It gives a wide boolean, and this other opcode gives the same in one bit.
    OneBit(AluOp),
    /// Its operand is an integer that holds 16-bit floats.
    UnpacksHalves,
    Derivative(Axis, Grain),
    /// It belongs to this driver.
    Of(Driver),
}

impl AluOp {
    pub fn is(self, fact: AluFact) -> bool {
        self.facts().contains(&fact)
    }

    /// The opcode that [`AluFact::Converts`] from one type to another.
    pub fn conversion(from: BaseType, to: AluType) -> Option<AluOp> {
        Self::ALL.iter().copied().find(|op| {
            op.is(AluFact::Converts)
                && op.info().output == to
                && op.info().inputs[0].ty.base == from
        })
    }

    /// The bits in a field of a [`AluFact::PackedDot`], and whether each word's are signed.
    pub fn packed_dot(self) -> Option<(u8, [bool; 2])> {
        cell!(self, AluFact::PackedDot(bits, a, b) => (bits, [a, b].map(|it| it == BaseType::Int)))
    }

    pub fn saturating_form(self) -> Option<AluOp> {
        cell!(self, AluFact::Saturating(op) => op)
    }

    pub fn one_bit_form(self) -> Option<AluOp> {
        cell!(self, AluFact::OneBit(op) => op)
    }

    pub fn derivative(self) -> Option<Derivative> {
        cell!(self, AluFact::Derivative(axis, grain) => Derivative { axis, grain })
    }

    /// The driver that it belongs to; `None` for common NIR.
    pub fn driver(self) -> Option<Driver> {
        cell!(self, AluFact::Of(driver) => driver)
    }
}
