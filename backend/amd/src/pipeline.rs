//! The passes, in order. The order is ACO's (`aco_interface.cpp`), so that our figures predict its.

use std::fmt::Display;

use ir_syntax::ir::{InstrId, Shader, Stage};
use nir::{Error, Origin};

use crate::assumptions::left_to_driver;
use crate::finish::{Assembled, finish};
use crate::launch::Launch;
use crate::liveness::{self, Demand, Liveness};
use crate::mir::Program;
use crate::report::LiveRanges;
use crate::{Options, allocate, budget, check, lower, lowering, optimize};
use crate::{schedule, select, spill, subregisters};

/// The names under which [`run`] shows the program.
pub const PASSES: &[&str] = &[
    "nir",
    "select",
    "value-numbering",
    "combine",
    "legalize",
    "saved-masks",
    "subregisters",
    "spill",
    "schedule",
    "half-loads",
    "allocate",
    "lower",
    "finish",
];

pub(crate) struct Generated {
    /// With its registers allocated.
    pub(crate) program: Program,
    pub(crate) assembled: Assembled,
    pub(crate) live_ranges: LiveRanges,
    /// One past the highest register of each file.
    pub(crate) used: Demand,
    pub(crate) spilled: Demand,
    /// How much of the peak of `live_ranges` could stay in registers.
    pub(crate) room: Demand,
    pub(crate) unsupported: Vec<(Origin, String)>,
    pub(crate) assumed: Vec<(InstrId, String)>,
    pub(crate) same_as: optimize::SameAs,
}

/// Is given the name of each pass, and the program after it.
pub(crate) type Observer<'a> = &'a mut dyn FnMut(&str, &dyn Display);

pub(crate) fn run(
    shader: &Shader,
    options: &Options,
    poll: &dyn Fn(),
    observe: Observer,
) -> Result<Generated, Error> {
    run_passes(shader, options, true, poll, observe)
}

/// Code in which no instruction does the work of several lines.
pub(crate) fn run_unfused(
    shader: &Shader,
    options: &Options,
    poll: &dyn Fn(),
) -> Result<Generated, Error> {
    run_passes(shader, options, false, poll, &mut |_, _| ())
}

fn run_passes(
    shader: &Shader,
    options: &Options,
    optimizes: bool,
    poll: &dyn Fn(),
    observe: Observer,
) -> Result<Generated, Error> {
    let Options { machine, force_spilling } = *options;
    let lowered = nir::lower(shader, &lowering(machine.chip), poll)?;
    if !machine.chip.has_graphics() && !matches!(lowered.stage, Stage::Compute | Stage::Kernel) {
        let reason = format!("{} runs only compute shaders", machine.chip.name);
        return Err(Error::at(Origin::NONE, reason));
    }
    observe("nir", &lowered);
    let assumed = nir::assumed(&lowered, |it| left_to_driver(shader, &lowered, it, machine.chip));
    let (program, unsupported) = select::select(lowered, machine, shader, poll);
    observe("select", &program);

    let mut p = Pipeline { program, poll, observe };
    let same_as = p.pass("value-numbering", optimize::number_values);
    if optimizes {
        p.pass("combine", optimize::combine);
    }
    p.pass("legalize", optimize::legalize);
    p.pass("saved-masks", optimize::reuse_saved_masks);
    p.check("optimization")?;

    p.program.launch = Launch::of(shader, &p.program)?;
    let live = &mut liveness::analyze(&mut p.program, poll)?;
    let live_ranges = LiveRanges::new(shader, &p.program, live);

    p.pass("subregisters", |program| read_subregisters(program, live, poll))?;
    let whole_wave = Demand { sgprs: 0, vgprs: p.program.whole_wave_vgprs.into() };
    let spilled = p.pass("spill", |program| spill::spill(program, live, force_spilling, poll))?;
    p.check("spilling")?;
    let room = spill::limit(&p.program) + whole_wave;
    let unscheduled = live.peak;
    if optimizes {
        p.pass("schedule", |program| schedule_loads(shader, program, live, poll))?;
    }
    let bound = register_bound(&p.program, unscheduled, live.peak, force_spilling);
    if optimizes && p.pass("half-loads", optimize::pair_half_loads) {
        *live = liveness::analyze(&mut p.program, poll)?;
    }
    p.check("scheduling")?;
    p.pass("allocate", |program| allocate_registers(program, live, bound, poll))?;

    let Pipeline { program, observe, .. } = p;
    let (code, used) = lower::lower(&program, poll)?;
    observe("lower", &code);
    poll();
    let assembled = finish(code)?;
    observe("finish", &assembled.assembly);
    Ok(Generated {
        program,
        assembled,
        live_ranges,
        used,
        spilled,
        room,
        unsupported,
        assumed,
        same_as,
    })
}

struct Pipeline<'a> {
    program: Program,
    poll: &'a dyn Fn(),
    observe: Observer<'a>,
}

impl Pipeline<'_> {
    fn pass<T>(&mut self, name: &str, pass: impl FnOnce(&mut Program) -> T) -> T {
        (self.poll)();
        let result = pass(&mut self.program);
        (self.observe)(name, &self.program);
        result
    }

    fn check(&self, after: &str) -> Result<(), Error> {
        if cfg!(debug_assertions) { check::structure(&self.program, after) } else { Ok(()) }
    }
}

fn read_subregisters(
    program: &mut Program,
    live: &mut Liveness,
    poll: &dyn Fn(),
) -> Result<(), Error> {
    if subregisters::read_in_place(program, live) {
        *live = liveness::analyze(program, poll)?;
    }
    Ok(())
}

fn schedule_loads(
    shader: &Shader,
    program: &mut Program,
    live: &mut Liveness,
    poll: &dyn Fn(),
) -> Result<(), Error> {
    if schedule::schedule(shader, program, live, poll) {
        *live = liveness::analyze(program, poll)?;
    }
    Ok(())
}

/// The registers that the allocator may spread over, by the demand before and after scheduling.
fn register_bound(
    program: &Program,
    unscheduled: Demand,
    peak: Demand,
    force_spilling: bool,
) -> Demand {
    // No two schedulers fill exactly as many registers. Where one more would cost a quarter of the
    // waves, the lower figure is the safer one.
    let (waves, one_more) = (budget::waves(program, peak), Demand { sgprs: 0, vgprs: 1 });
    let fewer = budget::waves(program, peak + one_more);
    let is_close = peak.vgprs > unscheduled.vgprs && 4 * fewer <= 3 * waves;
    match force_spilling && !peak.exceeds(budget::limit(program)) {
        true => peak,
        false => budget::for_waves(program, if is_close { fewer } else { waves }),
    }
}

fn allocate_registers(
    program: &mut Program,
    live: &Liveness,
    bound: Demand,
    poll: &dyn Fn(),
) -> Result<(), Error> {
    allocate::allocate(program, live, bound, budget::limit(program), poll)?;
    if cfg!(debug_assertions) { check::allocation(program) } else { Ok(()) }
}
