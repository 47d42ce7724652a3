//! NIR to machine code for any target, and runs of either. The crates in the folders beside this
//! one do the work; this one knows them all, and so holds the tests that set one against another.

pub mod describe;
pub mod driver;
pub mod evidence;
mod products;
pub mod run;
mod target;
#[cfg(test)]
mod tests;
pub mod verify;

use ir_syntax::ir::Shader;

pub use amd::{GcnFigures, Limit, Spill};
pub use nir::{
    Divergent, Error, Holder, LineFacts, LineStatus, MachineInstr, PeakFacts, PeakRow, Pressure,
    TextureShape, Unsupported, ValueFacts, divergence, texture_shapes,
};
pub use r600::R600Figures;
pub use target::Target;

pub type Compiled = nir::Compiled<Figures>;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Figures {
    Gcn(GcnFigures),
    R600(R600Figures),
    /// There is no code, and a [`Pressure`] counts divergent and uniform 32-bit components.
    Components,
}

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
    fn for_amd(&self, shader: &Shader) -> Result<amd::Options, Error> {
        Ok(amd::Options { machine: self.machine(shader)?, force_spilling: self.force_spilling })
    }

    fn machine(&self, shader: &Shader) -> Result<amd_isa::Machine, Error> {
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
            wave if runs(&wave) => Ok(amd_isa::Machine { chip, wave }),
            wave => Err(Error::new(format!("{} has no waves of {wave} lanes", self.target))),
        }
    }
}

/// Compiles the entry point of a shader that has no errors.
///
/// `poll` is called often, and may unwind to cancel the work.
pub fn compile(shader: &Shader, options: &Options, poll: &dyn Fn()) -> Result<Compiled, Error> {
    match options.target.0 {
        target::Family::Gcn(_) => {
            Ok(amd::compile(shader, &options.for_amd(shader)?, poll)?.map_figures(Figures::Gcn))
        }
        target::Family::R600(chip) => {
            Ok(r600::compile(shader, chip, poll)?.map_figures(Figures::R600))
        }
        target::Family::None => {
            Ok(nir::components::measure(shader, poll).map_figures(|()| Figures::Components))
        }
    }
}

/// The passes after which [`print_after`] can show a shader, in order.
pub fn passes(target: Target) -> &'static [&'static str] {
    match target.0 {
        target::Family::Gcn(_) => amd::PASSES,
        target::Family::R600(_) => &["nir"],
        target::Family::None => &[],
    }
}

/// The compiler's own form of a shader as one of its [`passes`] leaves it. The text is for people
/// to read, and may change in any release.
pub fn print_after(shader: &Shader, options: &Options, pass: &str) -> Result<String, Error> {
    let (target, known) = (options.target, passes(options.target));
    match target.0 {
        target::Family::None => Err(Error::new("the target `none` has no passes to print")),
        _ if !known.contains(&pass) => Err(Error::new(format!(
            "unknown pass `{pass}`; the passes for {target} are {}",
            known.join(", ")
        ))),
        target::Family::Gcn(_) => amd::print_after(shader, &options.for_amd(shader)?, pass),
        target::Family::R600(chip) => {
            Ok(nir::lower(shader, &r600::lowering(chip), &|| ())?.to_string())
        }
    }
}
