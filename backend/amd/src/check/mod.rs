//! Checks of the machine IR, which debug builds run between passes.

mod registers;
mod structure;

pub(crate) use registers::allocation;
pub(crate) use structure::structure;
