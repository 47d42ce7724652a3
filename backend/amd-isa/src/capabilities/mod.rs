//! What a chip can do, as named questions, so that other code need not compare generations.
//!
//! A question is asked of the least that settles it: a `Gfx`, a `Chip` or a `Machine`. Where LLVM's
//! `GCNSubtarget.h` or ACO has a name for the feature, it is theirs. Whether an opcode exists is a
//! column of the opcode table: ask `Machine::has`.

/// Makes each row a method of `Gfx` that is true of the generations in the row's range.
macro_rules! capabilities {
    ($($(#[$doc:meta])* $name:ident: $generations:expr,)*) => {
        impl $crate::Gfx {
            $($(#[$doc])*
            #[inline]
            pub fn $name(self) -> bool {
                use $crate::Gfx::*;
                ($generations).contains(&self)
            })*
        }
    };
}

mod alu;
mod cdna;
mod hazards;
mod memory;
mod resources;
mod selection;
mod sequencer;

pub use memory::{max_nsa_operands, offset_range};
pub use resources::MAX_ALLOCATED_SGPRS;
