//! The backend's own copy of a shader, lowered to what instruction selection takes.

mod builder;
mod indices;
mod program;
pub(crate) mod slots;

pub(crate) use builder::{Builder, Operand, Rewrite, alu, rewrite};
pub(crate) use indices::{Access, AtomicOp, Indices, InterpMode, Modes, Scope, Semantics};
pub(crate) use program::*;
