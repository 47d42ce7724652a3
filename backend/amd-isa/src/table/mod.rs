//! The opcode table, from which [`Op`] and its rows are generated.
//!
//! A row reads `name (results; sources) Rate FLAGS [history]`. Each step of the history gives the
//! generation from which it holds, the native format, the number and, where it changes, the
//! mnemonic. `Gone` ends an opcode. The sources of a memory opcode list its data only: addresses
//! are the same for a whole format.

mod compare;
mod memory;
mod scalar;
mod vector;

use super::{Format, OperandType, Rate};
use crate::Gfx;
use compare::compare_rows;
use memory::memory_rows;
use scalar::scalar_rows;
use vector::vector_rows;

pub(super) const SETS_SCC: u16 = 1 << 0;
pub(super) const USES_SCC: u16 = 1 << 1;
pub(super) const USES_M0: u16 = 1 << 2;
pub(super) const SETS_EXEC: u16 = 1 << 3;
/// The last source is the old value of the result, and has no field of its own.
pub(super) const TIED: u16 = 1 << 4;
pub(super) const IMOD: u16 = 1 << 5;
pub(super) const OMOD: u16 = 1 << 6;
pub(super) const COMMUTES: u16 = 1 << 7;
pub(super) const SCALAR_DST: u16 = 1 << 8;
/// Has no VOP3 form.
pub(super) const SHORT_ONLY: u16 = 1 << 9;
pub(super) const ATOMIC: u16 = 1 << 10;
/// Leaves one half of its last result register as it was.
pub(super) const HALF_LOAD: u16 = 1 << 11;
pub(super) const TWO_OFFSETS: u16 = 1 << 12;
pub(super) const NO_ADDRESS: u16 = 1 << 13;
pub(super) const SAMPLER: u16 = 1 << 14;
/// Writes back to some of its address registers.
pub(super) const UPDATES: u16 = 1 << 15;

pub(super) struct Row {
    pub(super) name: &'static str,
    pub(super) defs: &'static [OperandType],
    pub(super) srcs: &'static [OperandType],
    pub(super) rate: Rate,
    pub(super) flags: u16,
    pub(super) history: &'static [Step],
}

pub(super) struct Step {
    pub(super) since: Gfx,
    pub(super) format: Format,
    pub(super) number: u16,
    /// Empty while the mnemonic stays as it was.
    pub(super) mnemonic: &'static str,
}

macro_rules! define {
    ([] $($name:ident ($($def:ident)*; $($src:ident)*) $rate:ident $($flag:ident)*
        [$($since:ident $format:ident $number:literal $($mnemonic:literal)?),*])*) => {
        /// A machine operation, under one name for all generations.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u16)]
        pub enum Op { $($name),* }

        pub(super) static OPS: &[Op] = &[$(Op::$name),*];

        pub(super) static ROWS: &[Row] = &[$(Row {
            name: stringify!($name),
            defs: &[$(OperandType::$def),*],
            srcs: &[$(OperandType::$src),*],
            rate: Rate::$rate,
            flags: 0 $(| $flag)*,
            history: &[$(Step {
                since: Gfx::$since,
                format: Format::$format,
                number: $number,
                mnemonic: concat!($($mnemonic)?),
            }),*],
        }),*];
    };
}

scalar_rows! { [vector_rows compare_rows memory_rows define] }
