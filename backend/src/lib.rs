//! NIR to machine code, register pressure and a map back to the NIR.

mod amd;
mod compiled;
pub mod describe;
mod error;
mod nir;
mod origin;
pub mod run;
mod target;

pub use compiled::*;
pub use error::Error;
pub use nir::divergence;
pub use target::Target;

use ir_syntax::ir::Shader;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Options {
    pub target: Target,
    /// The wave size; the shader's header decides without it, and then 64.
    pub wave: Option<u8>,
    /// Leaves the allocator so few registers that small shaders spill.
    pub force_spilling: bool,
}

/// Compiles the entry point of a shader that has no errors.
///
/// `poll` is called often, and may unwind to cancel the work.
pub fn compile(shader: &Shader, options: &Options, poll: &dyn Fn()) -> Result<Compiled, Error> {
    amd::compile(shader, options, poll)
}
mod eval;
