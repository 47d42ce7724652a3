//! ALU opcodes and their signatures.
//!
//! A row reads `name +fact... "description" signature...;`, newest signature first; [`AluFact`]
//! lists the facts. A signature reads `(inputs) -> output [properties] {releases}`. A type is `F`,
//! `I`, `U` or `B` (float, int, uint, bool), then its bit size if that is fixed, then `*n` if it
//! has a fixed number of components. Descriptions call the operands `a`, `b`, `c` and `d`. The
//! properties `NO_…` name the float controls that mean nothing to an opcode.

mod arithmetic;
mod comparison;
mod conversion;
mod facts;
mod vendor;

pub use facts::AluFact;

use super::table::{gather, named_enum};
use super::version::versions;
use super::{AluType, BaseType, Versions};

/// The signature of an ALU opcode. All of its types whose size is open have the same size in one
/// instruction.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct AluInfo {
    pub output: AluType,
    /// The number of components, or 0 if the opcode works on each component separately.
    pub output_size: u8,
    pub inputs: &'static [AluInput],
    /// The first two inputs may be swapped.
    pub commutative: bool,
    /// May be regrouped, which for floats can change the rounding.
    pub associative: bool,
    /// Those that an instruction may carry.
    pub float_controls: InstrControls,
    /// It may only keep or raise the bit size, since another opcode lowers it.
    pub only_widens: bool,
    pub versions: Versions,
}

/// What a float instruction can be told to keep.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct InstrControls {
    pub exact: bool,
    pub signed_zero: bool,
    pub inf: bool,
    pub nan: bool,
}

impl InstrControls {
    const fn of(inputs: &[AluType], output: AluType, properties: u8) -> Self {
        let mut is_float =
            properties & FLOAT_IN_BITS != 0 || matches!(output.base, BaseType::Float);
        let mut at = 0;
        while at < inputs.len() {
            is_float |= matches!(inputs[at].base, BaseType::Float);
            at += 1;
        }
        let lacks = match output.base {
            _ if !is_float => u8::MAX,
            BaseType::Bool => NO_EXACT | NO_SZ,
            _ => properties,
        };
        Self {
            exact: lacks & NO_EXACT == 0,
            signed_zero: lacks & NO_SZ == 0,
            inf: lacks & NO_INF == 0,
            nan: lacks & NO_NAN == 0,
        }
    }
}

/// One operand of an ALU opcode.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct AluInput {
    pub ty: AluType,
    /// The number of components read, or 0 for as many as the destination has.
    pub size: u8,
}

impl AluOp {
    pub fn facts(self) -> &'static [AluFact] {
        FACTS[self as usize]
    }

    /// The newest signature.
    pub fn info(self) -> &'static AluInfo {
        &self.signatures()[0]
    }

    /// Each signature that the opcode has had, newest first.
    pub fn signatures(self) -> &'static [AluInfo] {
        SIGNATURES[self as usize]
    }

    /// The releases that may have the opcode.
    pub fn versions(self) -> Versions {
        self.signatures()
            .iter()
            .map(|info| info.versions)
            .fold(self.info().versions, Versions::union)
    }
}

macro_rules! type_names {
    ($($base:ident: $($name:ident $bits:literal)*;)*) => {
        $($(const $name: AluType = AluType::new(BaseType::$base, $bits);)*)*
    };
}

type_names! {
    Float: F 0 F16 16 F32 32 F64 64;
    Int: I 0 I1 1 I8 8 I16 16 I32 32 I64 64;
    Uint: U 0 U1 1 U8 8 U16 16 U32 32 U64 64;
    Bool: B 0 B1 1 B8 8 B16 16 B32 32;
}

const COMMUTES: u8 = 1;
const ASSOCIATES: u8 = 2;
const NO_EXACT: u8 = 4;
const NO_SZ: u8 = 8;
const NO_INF: u8 = 16;
const NO_NAN: u8 = 32;
/// It computes on floats, though its types are integers.
const FLOAT_IN_BITS: u8 = 64;
const WIDENS: u8 = 128;

macro_rules! declare {
    ($(
        $name:ident $(+ $fact:ident $(($($detail:expr),*))?)* $description:literal $(
            ($($input:ident $(* $input_size:literal)?),*)
            -> $output:ident $(* $output_size:literal)?
            [$($property:ident)*] {$($versions:tt)*}
        )+;
    )*) => {
        named_enum! {
            /// An ALU opcode.
            AluOp $($name: $description;)*
        }

        static FACTS: &[&[AluFact]] = {
            use super::{Axis::*, Driver::*, Grain::*};
            use {AluOp::*, BaseType::*};
            &[$(&[$(AluFact::$fact $(($($detail),*))?),*]),*]
        };

        static SIGNATURES: &[&[AluInfo]] = &[$(&[$(AluInfo {
            output: $output,
            output_size: 0 $(| $output_size)?,
            inputs: &[$(AluInput { ty: $input, size: 0 $(| $input_size)? }),*],
            commutative: (0 $(| $property)*) & COMMUTES != 0,
            associative: (0 $(| $property)*) & ASSOCIATES != 0,
            float_controls: InstrControls::of(&[$($input),*], $output, 0 $(| $property)*),
            only_widens: (0 $(| $property)*) & WIDENS != 0,
            versions: versions!($($versions)*),
        }),+]),*];
    };
}

gather!(declare [arithmetic comparison conversion vendor]);
