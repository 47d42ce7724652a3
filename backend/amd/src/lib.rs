//! The back end for GCN and RDNA.

pub mod abi;
mod allocate;
mod budget;
mod check;
#[cfg(test)]
#[path = "../../amd-isa/src/corpus.rs"]
mod corpus;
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
mod report;
mod schedule;
mod select;
mod spill;
#[cfg(test)]
mod tests;
mod views;

use ir_syntax::ir::Shader;
use nir::Error;

use launch::Launch;
use liveness::{Demand, Liveness};
use mir::Program;
use report::{Lives, Remarks};

pub use figures::{GcnFigures, Limit};
pub use float_mode::FloatMode;
pub use lowering::lowering;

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
    pub shared_bytes: u32,
    /// For each lane.
    pub scratch_bytes: u32,
}

struct Generated {
    /// With its registers allocated.
    program: Program,
    assembled: finish::Assembled,
    /// One past the highest register of each file.
    used: Demand,
    spilled: Demand,
}

/// Each line that the encoder refuses costs another compilation.
const MAX_UNENCODABLE_LINES: usize = 8;

/// NIR allows operands of sizes that no instruction takes, such as a 64-bit offset. Selection does
/// not look for each of them: the encoder finds it, and its line is then left out as unsupported.
pub fn compile(shader: &Shader, options: &Options, poll: &dyn Fn()) -> Result<Compiled, Error> {
    let mut left_out = Vec::new();
    loop {
        match compile_without(shader, options, &left_out, poll) {
            Err(error) if error.is_unencodable && left_out.len() < MAX_UNENCODABLE_LINES => {
                left_out.push(error)
            }
            outcome => return outcome,
        }
    }
}

fn compile_without(
    shader: &Shader,
    options: &Options,
    left_out: &[Error],
    poll: &dyn Fn(),
) -> Result<Compiled, Error> {
    let (mut program, remarks) = select_and_optimize(shader, options, left_out, poll)?;
    let liveness = liveness::analyze(&mut program, poll)?;
    let lives = Lives::new(shader, &program, &liveness);
    let generated = generate(program, liveness, options, poll)?;
    Ok(report::report(shader, generated, &lives, remarks))
}

/// Refuses a shader with an unsupported line, whose code would not do what it says.
pub fn compile_for_run(shader: &Shader, options: &Options) -> Result<Runnable, Error> {
    let (mut program, remarks) = select_and_optimize(shader, options, &[], &|| ())?;
    if let Some((origin, reason)) = remarks.unsupported.into_iter().next() {
        return Err(Error::at(origin, reason));
    }
    let liveness = liveness::analyze(&mut program, &|| ())?;
    let Generated { program, assembled, .. } = generate(program, liveness, options, &|| ())?;
    let start = &program.blocks[0].instrs[0];
    let register = |temp| start.defs.iter().find(|def| def.temp() == Some(temp))?.reg;
    let inputs = program.inputs.iter().filter_map(|&(input, temp)| {
        Some((input, amd_isa::Arg::reg(register(temp)?, temp.class.dwords)))
    });
    let (shared_bytes, scratch_bytes) = (program.shared_bytes, program.scratch_bytes);
    Ok(Runnable { binary: assembled.binary, inputs: inputs.collect(), shared_bytes, scratch_bytes })
}

fn select_and_optimize(
    shader: &Shader,
    options: &Options,
    left_out: &[Error],
    poll: &dyn Fn(),
) -> Result<(Program, Remarks), Error> {
    let machine = options.machine;
    let mut lowered = nir::lower(shader, &lowering(machine.chip), poll)?;
    let (mut program, refused) = select::select(&lowered, machine, shader, left_out, poll);
    lowered.unsupported.extend(refused);
    let same_as = optimize::optimize(&mut program, poll).same_as;
    program.launch = Launch::of(shader, &program)?;
    Ok((program, Remarks { unsupported: lowered.unsupported, same_as }))
}

fn generate(
    mut program: Program,
    mut liveness: Liveness,
    options: &Options,
    poll: &dyn Fn(),
) -> Result<Generated, Error> {
    checked(&program, "optimization")?;
    if views::read_in_place(&mut program, &liveness) {
        liveness = liveness::analyze(&mut program, poll)?;
    }
    let has_room = !options.force_spilling && !liveness.peak.exceeds(spill::limit(&program));
    if has_room && schedule::schedule(&mut program, &liveness, poll) {
        checked(&program, "scheduling")?;
        liveness = liveness::analyze(&mut program, poll)?;
    }
    let spilled = spill::spill(&mut program, &mut liveness, options.force_spilling, poll)?;
    checked(&program, "spilling")?;

    let limit = budget::limit(&program);
    let bound = match options.force_spilling && !liveness.peak.exceeds(limit) {
        true => liveness.peak,
        false => budget::for_waves(&program, budget::waves(&program, liveness.peak)),
    };
    allocate::allocate(&mut program, &liveness, bound, limit, poll)?;
    if cfg!(debug_assertions) {
        check::allocation(&program)?;
    }
    let (code, used) = lower::lower(&program, poll)?;
    poll();
    Ok(Generated { assembled: finish::finish(code)?, program, used, spilled })
}

fn checked(program: &Program, pass: &str) -> Result<(), Error> {
    if cfg!(debug_assertions) { check::structure(program, pass) } else { Ok(()) }
}
