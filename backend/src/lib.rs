//! NIR to machine code, register pressure and a map back to the NIR.

mod amd;
mod compiled;
mod components;
pub mod describe;
mod error;
mod eval;
pub mod evidence;
mod fates;
mod nir;
mod origin;
mod r600;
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
    /// The wave size; the shader's header decides without it, and then 64. An R600 chip has only
    /// its own.
    pub wave: Option<u8>,
    /// Leaves the allocator so few registers that small shaders spill.
    pub force_spilling: bool,
}

impl Options {
    fn machine(&self, shader: &Shader) -> Result<amd::target::Machine, Error> {
        let target::Family::Gcn(chip) = self.target.0 else {
            return Err(Error::new(format!(
                "shaders can be run for GCN and RDNA targets, not for {}",
                self.target
            )));
        };
        let runs = |wave: &u8| self.target.wave_sizes().contains(wave);
        let from_header =
            shader.header.subgroup_size.and_then(|size| size.try_into().ok()).filter(runs);
        match self.wave.or(from_header).unwrap_or(64) {
            wave if runs(&wave) => Ok(amd::target::Machine { chip, wave }),
            wave => Err(Error::new(format!("{} has no waves of {wave} lanes", self.target))),
        }
    }
}

/// Compiles the entry point of a shader that has no errors.
///
/// `poll` is called often, and may unwind to cancel the work.
pub fn compile(shader: &Shader, options: &Options, poll: &dyn Fn()) -> Result<Compiled, Error> {
    match options.target.0 {
        target::Family::Gcn(_) => amd::compile(shader, options, poll),
        target::Family::R600(chip) => r600::compile(shader, chip, poll),
        target::Family::None => Ok(components::measure(shader, poll)),
    }
}
