//! The code that a driver printed, traced to the lines of its NIR. Our own code for the shader is
//! the guide.

mod aco_ir;
mod decode;
mod merged;
mod report;
#[cfg(test)]
mod tests;

use amd_isa::{Machine, Program};
use amd_trace::Live;
use ir_syntax::ir::{InstrId, InstrKind, Shader, Span};
use ir_syntax::log::{AcoListing, DriverListing};
use nir::{Error, Pressure};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::pipeline::{self, Generated};
use crate::{Compiled, Options};

pub use amd_isa::Reg;
pub use amd_trace::{Definition, Flow, Relation, does_work};
pub use decode::flow_of;

/// Code that computes a smaller share of a shader's lines is taken to be another shader's.
const LEAST_FIT: f64 = 0.3;

/// One listing of a log.
#[derive(Clone, Copy)]
pub struct Printed<'a> {
    pub listing: &'a DriverListing,
    /// The last of ACO's listings before it.
    pub aco_ir: Option<&'a AcoListing>,
    /// The log leaves little doubt that it is the shader's.
    pub is_adjacent: bool,
}

/// What is known of a driver's code beyond what [`Compiled`] holds.
pub struct Tracing {
    /// Which of the listings it is.
    pub listing: usize,
    /// One for each instruction.
    pub steps: Vec<Step>,
    pub flow: Flow,
    /// The first instruction whose use of registers we cannot follow.
    pub first_opaque: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub relation: Relation,
    /// The likeliest first.
    pub lines: SmallVec<[InstrId; 2]>,
    /// The line whose value each half of a pair is known to compute.
    pub results: [Option<InstrId>; 2],
    pub live: Pressure,
    /// The instructions of ACO's IR that it is.
    pub aco_ir: SmallVec<[Span; 1]>,
}

impl Step {
    fn of_other_stage(live: Live) -> Step {
        let (lines, results, aco_ir) = Default::default();
        let live = Pressure { vgprs: live.vgprs, sgprs: live.sgprs };
        Step { relation: Relation::OtherStage, lines, results, live, aco_ir }
    }
}

/// Finds the one of `listings` that is the shader's code, if any is, and traces it.
pub fn trace<'a>(
    shader: &Shader,
    listings: &[Printed<'a>],
    machine: Machine,
    poll: &dyn Fn(),
) -> Result<Option<(Compiled, Tracing)>, Error> {
    let guide = pipeline::run_unfused(shader, &Options { machine, force_spilling: false }, poll)?;
    let (flow, origins) = guide_flow(&guide, shader, poll);
    let worked: FxHashSet<InstrId> = (0..origins.len())
        .filter(|&step| flow.computes(step))
        .flat_map(|step| origins[step].into_iter().flatten())
        .collect();
    let flow_of = |lines| {
        let (mut program, first_opaque) = decode::decode(lines, machine);
        decode::size_image_addresses(&mut program, &guide.program);
        (Flow::new(program, shader.header.scratch_size, poll), first_opaque)
    };
    let attempt = |(index, printed): (usize, &Printed<'a>)| {
        let (lines, is_merged) = (&printed.listing.lines, printed.listing.is_merged);
        let (whole, first_opaque) = flow_of(&lines[..]);
        let own = merged::part(&whole, lines.len(), guide.program.stage).filter(|_| is_merged);
        let part = own.clone().map(|own| flow_of(&lines[own]).0);
        let traces = amd_trace::trace(part.as_ref().unwrap_or(&whole), &flow, &origins, poll);
        let certain = traces.iter().filter(|trace| trace.relation == Relation::Computes);
        let found: FxHashSet<_> = certain.flat_map(|trace| trace.lines.iter().copied()).collect();
        let fit = found.intersection(&worked).count() as f64 / worked.len().max(1) as f64;
        let mut steps: Vec<Step> = whole.pressure().into_iter().map(Step::of_other_stage).collect();
        let first = own.as_ref().map_or(0, |own| own.start);
        for (step, trace) in steps[first..].iter_mut().zip(traces) {
            (step.relation, step.lines, step.results) =
                (trace.relation, trace.lines, trace.results);
            // The other stage may do the same to other inputs.
            if is_merged && own.is_none() && step.relation == Relation::Computes {
                (step.relation, step.results) = (Relation::Probably, [None; 2]);
            }
        }
        (fit, Tracing { listing: index, steps, flow: whole, first_opaque })
    };
    let attempts = listings.iter().enumerate().map(attempt);
    let Some((fit, mut tracing)) = attempts.reduce(|a, b| if b.0 > a.0 { b } else { a }) else {
        return Ok(None);
    };
    let printed = listings[tracing.listing];
    if fit < LEAST_FIT {
        // A guide with few lines or with holes cannot speak against the log, nor can half a listing.
        let is_weak =
            worked.len() < 4 || !guide.unsupported.is_empty() || !printed.listing.is_whole;
        if !printed.is_adjacent || !is_weak {
            return Ok(None);
        }
        for step in tracing.steps.iter_mut().filter(|step| step.relation == Relation::Probably) {
            (step.relation, step.lines) = (Relation::Untraced, SmallVec::new());
        }
    }
    if let Some(aco_ir) = printed.aco_ir {
        aco_ir::consult(aco_ir, shader, &mut tracing);
    }
    Ok(Some((report::report(shader, &printed.listing.lines, &guide, &worked, &tracing), tracing)))
}

fn guide_flow(
    guide: &Generated,
    shader: &Shader,
    poll: &dyn Fn(),
) -> (Flow, Vec<[Option<InstrId>; 2]>) {
    let (instructions, machine) = (&guide.assembled.instructions, guide.program.machine);
    let end = instructions.last().map_or(0, |last| last.bytes.end);
    let mut program = Program::decode(guide.assembled.binary[..end].to_vec(), machine);
    decode::size_image_addresses(&mut program, &guide.program);
    // A switch between helper lanes and exact ones has the line of whatever comes next.
    let branches = |line: &InstrId| {
        matches!(shader[*line].kind, InstrKind::If | InstrKind::Loop | InstrKind::Jump(_))
    };
    let origins = instructions.iter().zip(&program.steps).map(|(it, step)| {
        let sets_exec = step.inst.defs.first().and_then(|def| def.first()) == Some(Reg::EXEC);
        let origin = it.origin.filter(|line| !sets_exec || does_work(&step.inst) || branches(line));
        [origin, it.second_origin.or(origin)]
    });
    let origins = origins.collect();
    (Flow::new(program, shader.header.scratch_size, poll), origins)
}
