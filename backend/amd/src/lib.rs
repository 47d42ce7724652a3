//! The back end for GCN and RDNA. `pipeline.rs` lists its passes.

pub mod abi;
mod allocate;
mod assumptions;
mod budget;
mod check;
mod convention;
#[cfg(test)]
#[path = "../../amd-isa/src/corpus.rs"]
mod corpus;
pub mod driver;
mod figures;
mod finish;
mod float_mode;
mod launch;
mod liveness;
mod lower;
mod lowering;
mod mir;
mod occupancy;
mod optimize;
mod pipeline;
mod report;
mod schedule;
mod select;
mod spill;
mod subregisters;
#[cfg(test)]
mod tests;

use ir_syntax::ir::Shader;
use nir::Error;

use pipeline::Generated;

pub use figures::{GcnFigures, Limit, Spill};
pub use float_mode::FloatMode;
pub use lowering::lowering;
pub use pipeline::PASSES;

pub type Compiled = nir::Compiled<GcnFigures>;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub machine: amd_isa::Machine,
    /// Leaves the allocator so few registers that small shaders spill.
    pub force_spilling: bool,
}

/// Machine code, and what it takes to start it.
pub struct Runnable {
    pub binary: Vec<u8>,
    pub inputs: Vec<(abi::Input, amd_isa::Arg)>,
    pub interface: abi::Interface,
    /// The `MODE` register that it needs.
    pub float_mode: u32,
    pub shared_bytes: u32,
    /// For each lane.
    pub scratch_bytes: u32,
}

pub fn compile(shader: &Shader, options: &Options, poll: &dyn Fn()) -> Result<Compiled, Error> {
    Ok(report::report(shader, pipeline::run(shader, options, poll, &mut |_, _| ())?))
}

/// The program as one of [`PASSES`] leaves it, even if a later one fails.
pub fn print_after(shader: &Shader, options: &Options, pass: &str) -> Result<String, Error> {
    let mut text = None;
    let outcome = pipeline::run(shader, options, &|| (), &mut |name, program| {
        if name == pass {
            text = Some(program.to_string());
        }
    });
    text.ok_or_else(|| outcome.err().unwrap_or(Error::new(format!("there is no pass `{pass}`"))))
}

/// Refuses a shader with an unsupported line, whose code would not do what it says.
pub fn compile_for_run(shader: &Shader, options: &Options) -> Result<Runnable, Error> {
    let Generated { program, assembled, unsupported, .. } =
        pipeline::run(shader, options, &|| (), &mut |_, _| ())?;
    if let Some((origin, reason)) = unsupported.into_iter().next() {
        return Err(Error::at(origin, reason));
    }
    let start = &program.blocks[0].instrs[0];
    let register = |temp| start.defs.iter().find(|def| def.temp() == Some(temp))?.reg;
    let inputs = program.inputs.iter().filter_map(|&(input, temp)| {
        Some((input, amd_isa::Arg::reg(register(temp)?, temp.class.dwords)))
    });
    let (shared_bytes, scratch_bytes) = (program.shared_bytes, program.frame_bytes());
    // Where nothing else rounds a half, the optimizer may have chosen to truncate them.
    let mut controls = nir::FloatControls::of(shader);
    controls.round_to_zero |= if program.rounds_halves_to_zero { 16 } else { 0 };
    let float_mode = controls.hardware_mode();
    let (binary, inputs) = (assembled.binary, inputs.collect());
    Ok(Runnable {
        binary,
        inputs,
        interface: program.interface,
        float_mode,
        shared_bytes,
        scratch_bytes,
    })
}
