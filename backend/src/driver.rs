//! The code that a driver printed, traced to the lines of its NIR.

use amd_isa::Program;
use ir_syntax::ir::Shader;
use ir_syntax::log::DriverLine;

use crate::{Compiled, Error, Figures, Options};

pub use amd::driver::{Definition, Flow, Printed, Reg, Relation, Step, Tracing};

/// `None` if none of `listings` is the code of this shader. `options` name the listings' chip.
pub fn trace(
    shader: &Shader,
    listings: &[Printed],
    options: &Options,
    poll: &dyn Fn(),
) -> Result<Option<(Compiled, Tracing)>, Error> {
    let traced = amd::driver::trace(shader, listings, options.machine(shader)?, poll)?;
    Ok(traced.map(|(compiled, tracing)| (compiled.map_figures(Figures::Gcn), tracing)))
}

/// The data flow of a listing whose NIR is not at hand.
pub fn flow(lines: &[DriverLine], options: &Options, poll: &dyn Fn()) -> Result<Flow, Error> {
    Ok(amd::driver::flow_of(lines, options.machine(&Shader::default())?, poll))
}

/// The opcode of one half of an encoded instruction, unless it only copies, waits or branches.
pub fn work(options: &Options, bytes: &[u8], half: usize) -> Option<&'static str> {
    let program = Program::decode(bytes.to_vec(), options.machine(&Shader::default()).ok()?);
    let inst = program.steps.first()?.inst.halves().nth(half)?;
    amd::driver::does_work(inst).then(|| inst.op.name())
}
