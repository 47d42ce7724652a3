//! Pressure and live ranges by line, taken from the program before it is scheduled.

use std::cmp::Reverse;

use ir_syntax::ir::{InstrId, InstrKind, Shader};
use nir::LineRuns;

use super::peak::LiveSet;
use crate::liveness::{Demand, Liveness};
use crate::mir::{Program, Temp};

pub(crate) struct LiveRanges {
    pub(super) peak: Demand,
    /// By line. Every instruction counts toward some line, so the most here is `peak`.
    pub(super) pressure: Vec<Option<Demand>>,
    pub(super) live_set: Option<LiveSet>,
    /// By temporary that is the home of a value or live at the peak: the runs of lines over which
    /// it is live.
    segments: Vec<LineRuns>,
}

/// The registers in use at one instruction of the program.
#[derive(Clone, Copy)]
pub(super) struct ProgramPoint {
    pub(super) block: usize,
    pub(super) index: usize,
    /// The line that they count toward.
    pub(super) line: InstrId,
    pub(super) during: Demand,
}

/// An instruction whose line is in step with its position. Copies for phis and inlined code are
/// not.
#[derive(Clone, Copy)]
struct Anchor {
    position: u32,
    line: InstrId,
    before: Demand,
    after: Demand,
}

impl LiveRanges {
    pub(crate) fn new(shader: &Shader, program: &Program, liveness: &Liveness) -> LiveRanges {
        let entry = shader.entrypoint().map_or(0..0, |entry| shader[entry].instrs.range());
        let (mut points, candidates) =
            measure(shader, program, liveness, InstrId(entry.start as u32));
        let is_in_entry = |line: InstrId| entry.contains(&line.index());
        let in_entry: Vec<_> =
            candidates.iter().copied().filter(|anchor| is_in_entry(anchor.line)).collect();
        let anchors = longest_ascending(in_entry);
        keep_in_step(&mut points, &anchors, InstrId(entry.start as u32), is_in_entry);
        // A function without lines has nowhere to show its code.
        points.retain(|_| !entry.is_empty());

        let mut pressure: Vec<Option<Demand>> = vec![None; shader.instrs.len()];
        for point in &points {
            let most = &mut pressure[point.line.index()];
            *most = Some(most.unwrap_or_default().max(point.during));
        }
        let measured =
            pressure.iter().zip(0..).filter_map(|(most, line)| Some((InstrId(line), (*most)?)));
        let highest = measured.min_by_key(|(_, most)| Reverse((most.vgprs, most.sgprs)));
        let live_set =
            highest.map(|(line, _)| LiveSet::take(shader, program, liveness, &points, line));
        for line in entry {
            pressure[line]
                .get_or_insert_with(|| pressure_at(shader, &anchors, InstrId(line as u32)));
        }

        let mut is_followed = vec![false; program.classes.len()];
        let counted = live_set.iter().flat_map(LiveSet::temps);
        program
            .homes
            .iter()
            .map(|&(_, temp)| temp)
            .chain(counted)
            .for_each(|temp| is_followed[temp.index()] = true);
        let segments =
            segments(shader, program, liveness, &longest_ascending(candidates), &is_followed);
        LiveRanges { peak: liveness.peak + whole_wave(program), pressure, live_set, segments }
    }

    pub(super) fn segments(&self, temp: Temp) -> &[(InstrId, InstrId)] {
        &self.segments[temp.index()]
    }
}

fn whole_wave(program: &Program) -> Demand {
    Demand { sgprs: 0, vgprs: program.whole_wave_vgprs.into() }
}

/// A point for each instruction, on the line that it came from, and the instructions that could be
/// anchors.
fn measure(
    shader: &Shader,
    program: &Program,
    liveness: &Liveness,
    first: InstrId,
) -> (Vec<ProgramPoint>, Vec<Anchor>) {
    let (whole_wave, mut vgprs) = (whole_wave(program), 0);
    let count = program.blocks.iter().map(|block| block.instrs.len()).sum();
    let (mut points, mut candidates) = (Vec::with_capacity(count), Vec::with_capacity(count));
    for (at, (block, sets)) in program.blocks.iter().zip(&liveness.blocks).enumerate() {
        // The lanes' values wait in their registers while the wave runs scalar blocks.
        let waiting =
            Demand { sgprs: 0, vgprs: if block.is_logical { 0 } else { vgprs } } + whole_wave;
        let mut before = sets.live_in.iter().fold(waiting, |sum, &temp| sum + temp.into());
        for (index, (instr, usage)) in block.instrs.iter().zip(&sets.usage).enumerate() {
            let (origin, after) = (instr.origin.instr(), usage.after + waiting);
            if let Some(line) = origin.filter(|&line| !is_construct(shader, line)) {
                candidates.push(Anchor { position: points.len() as u32, line, before, after });
            }
            points.push(ProgramPoint {
                block: at,
                index,
                line: origin.unwrap_or(first),
                during: usage.during + waiting,
            });
            (before, vgprs) = (after, after.vgprs - whole_wave.vgprs);
        }
    }
    (points, candidates)
}

/// Code that runs away from its own line, such as an export or the end of an `if`, counts toward
/// the line where it runs. Inlined code stays with the callee's lines.
fn keep_in_step(
    points: &mut [ProgramPoint],
    anchors: &[Anchor],
    first: InstrId,
    is_in_entry: impl Fn(InstrId) -> bool,
) {
    let (mut so_far, mut anchors) = (first, anchors.iter().peekable());
    for (point, position) in points.iter_mut().zip(0..).filter(|(point, _)| is_in_entry(point.line))
    {
        if anchors.peek().is_none_or(|next| point.line <= next.line) {
            so_far = so_far.max(point.line);
        }
        anchors.next_if(|next| next.position == position);
        point.line = so_far;
    }
}

/// An `if` or a `loop` has code after its body as well as before.
fn is_construct(shader: &Shader, line: InstrId) -> bool {
    matches!(shader[line].kind, InstrKind::If | InstrKind::Loop)
}

fn longest_ascending(candidates: Vec<Anchor>) -> Vec<Anchor> {
    if candidates.is_sorted_by_key(|candidate| candidate.line) {
        return candidates;
    }
    // `tails[n]` ends the best sequence of `n + 1` so far.
    let (mut tails, mut previous): (Vec<usize>, Vec<Option<usize>>) = Default::default();
    for (index, candidate) in candidates.iter().enumerate() {
        let fits = |&tail: &usize| candidates[tail].line <= candidate.line;
        let length =
            if tails.last().is_none_or(fits) { tails.len() } else { tails.partition_point(fits) };
        previous.push(length.checked_sub(1).map(|shorter| tails[shorter]));
        match tails.get_mut(length) {
            Some(tail) => *tail = index,
            None => tails.push(index),
        }
    }
    let mut anchors: Vec<Anchor> =
        std::iter::successors(tails.last().copied(), |&index| previous[index])
            .map(|index| candidates[index])
            .collect();
    anchors.reverse();
    anchors
}

/// What is live where a line without instructions would be.
fn pressure_at(shader: &Shader, anchors: &[Anchor], line: InstrId) -> Demand {
    let next = anchors.partition_point(|anchor| anchor.line < line);
    match (next.checked_sub(1).map(|previous| anchors[previous]), anchors.get(next)) {
        (Some(previous), Some(next)) if shader[next.line].block != shader[line].block => {
            previous.after
        }
        (_, Some(next)) => next.before,
        (previous, None) => previous.map_or(Demand::default(), |previous| previous.after),
    }
}

fn segments(
    shader: &Shader,
    program: &Program,
    liveness: &Liveness,
    anchors: &[Anchor],
    is_followed: &[bool],
) -> Vec<LineRuns> {
    let mut segments: Vec<LineRuns> =
        Vec::from_iter(program.classes.iter().map(|_| LineRuns::new()));
    // By temporary: the last block at whose end it was live.
    let mut left = vec![usize::MAX; program.classes.len()];
    let (mut position, mut passed, mut last_logical) = (0, 0, 0);
    let entry = || shader.entrypoint().into_iter().flat_map(|entry| shader[entry].instr_ids());
    let [first_line, last_line] =
        [entry().next(), entry().next_back()].map(|line| line.unwrap_or(InstrId(0)));
    let line_so_far =
        |passed: usize| passed.checked_sub(1).map_or(first_line, |last| anchors[last].line);
    for (index, (block, sets)) in program.blocks.iter().zip(&liveness.blocks).enumerate() {
        let next = anchors.get(passed).map_or(line_so_far(passed), |anchor| anchor.line);
        let start = shader
            .instrs
            .get(next.index())
            .map_or(next, |instr| InstrId(shader[instr.block].instrs.start).min(next));
        for temp in sets.live_in.iter().filter(|temp| is_followed[temp.index()]) {
            if left[temp.index()] != if temp.is_vgpr() { last_logical } else { index - 1 } {
                segments[temp.index()].push((start, start));
            }
        }
        let extend = |segments: &mut Vec<LineRuns>, temp: Temp, line: InstrId| {
            segments[temp.index()].last_mut().into_iter().for_each(|run| run.1 = run.1.max(line));
        };
        let mut line = line_so_far(passed);
        for instr in &block.instrs {
            // Exports, and the results that a fragment hands on, wait for lines that have no code.
            let at_least = if passed == anchors.len() { last_line } else { first_line };
            passed +=
                usize::from(anchors.get(passed).is_some_and(|anchor| anchor.position == position));
            position += 1;
            let construct = instr.origin.instr().filter(|&line| is_construct(shader, line));
            line = line_so_far(passed).max(construct.unwrap_or(at_least));
            instr
                .used_temps()
                .filter(|_| !instr.is_phi())
                .for_each(|temp| extend(&mut segments, temp, line));
            instr
                .defined_temps()
                .filter(|temp| is_followed[temp.index()])
                .for_each(|temp| segments[temp.index()].push((line, line)));
        }
        for &temp in &sets.live_out {
            extend(&mut segments, temp, line);
            left[temp.index()] = index;
        }
        last_logical = if block.is_logical { index } else { last_logical };
    }
    segments
}
