//! Which values can differ between the lanes of a wave.
//!
//! [`graph`] holds the rules of control flow and [`rules`] those of operations. Two walkers feed
//! them: one over a lowered program, for selection, and one over the text's own IR, for the editor.

mod graph;
mod program;
mod rules;
mod shader;

pub(super) use program::analyze;
pub use shader::divergence;
