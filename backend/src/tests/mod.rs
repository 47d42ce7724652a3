//! Tests that need several of the crates below.

mod floats;
mod interpreter;
mod lowering;
mod peak;
mod targets;
