//! Pressure and live ranges by line, taken from the program before it is scheduled.

use ir_syntax::ir::{InstrId, InstrKind, Shader};

use crate::amd::liveness::{Demand, Liveness};
use crate::amd::mir::{Program, Temp};

pub(crate) struct Lives {
    pub(super) peak: Demand,
    /// By line.
    pub(super) pressure: Vec<Option<Demand>>,
    /// By temporary that is the home of a value: the runs of lines over which it is live.
    runs: Vec<Vec<(InstrId, InstrId)>>,
}

/// An instruction whose line is in step with its position. Copies for phis and inlined code are not.
#[derive(Clone, Copy)]
struct Anchor {
    position: u32,
    line: InstrId,
    before: Demand,
    after: Demand,
}

impl Lives {
    pub(crate) fn new(shader: &Shader, program: &Program, liveness: &Liveness) -> Lives {
        let whole_wave = Demand { sgprs: 0, vgprs: program.whole_wave_vgprs.into() };
        let (mut pressure, mut candidates) = (vec![None; shader.instrs.len()], Vec::new());
        let (mut position, mut vgprs) = (0, 0);
        for (index, (block, sets)) in program.blocks.iter().zip(&liveness.blocks).enumerate() {
            // The lanes' values wait in their registers while the wave runs scalar blocks.
            let waiting = Demand { sgprs: 0, vgprs: if block.is_logical { 0 } else { vgprs } } + whole_wave;
            let mut before =
                liveness.blocks[index].live_in.iter().fold(waiting, |sum, &temp| sum + temp.into());
            for (instr, usage) in block.instrs.iter().zip(&sets.usage) {
                let after = usage.after + waiting;
                if let Some(line) = instr.origin.instr() {
                    let most: &mut Option<Demand> = &mut pressure[line.index()];
                    *most = Some(most.unwrap_or_default().max(usage.during + waiting));
                    candidates.extend((!is_construct(shader, line)).then_some(Anchor {
                        position,
                        line,
                        before,
                        after,
                    }));
                }
                (position, before, vgprs) = (position + 1, after, after.vgprs - whole_wave.vgprs);
            }
        }
        let anchors = longest_ascending(&candidates);
        for line in shader.entrypoint().into_iter().flat_map(|entry| shader[entry].instr_ids()) {
            pressure[line.index()].get_or_insert_with(|| pressure_at(shader, &anchors, line));
        }
        Lives { peak: liveness.peak + whole_wave, pressure, runs: runs(shader, program, liveness, &anchors) }
    }

    pub(super) fn runs(&self, temp: Temp) -> &[(InstrId, InstrId)] {
        &self.runs[temp.index()]
    }
}

/// An `if` or a `loop` has code after its body as well as before.
fn is_construct(shader: &Shader, line: InstrId) -> bool {
    matches!(shader[line].kind, InstrKind::If | InstrKind::Loop)
}

fn longest_ascending(candidates: &[Anchor]) -> Vec<Anchor> {
    // `tails[n]` ends the best sequence of `n + 1` so far.
    let (mut tails, mut previous): (Vec<usize>, Vec<Option<usize>>) = Default::default();
    for (index, candidate) in candidates.iter().enumerate() {
        let fits = |&tail: &usize| candidates[tail].line <= candidate.line;
        let length = if tails.last().is_none_or(fits) { tails.len() } else { tails.partition_point(fits) };
        previous.push(length.checked_sub(1).map(|shorter| tails[shorter]));
        match tails.get_mut(length) {
            Some(tail) => *tail = index,
            None => tails.push(index),
        }
    }
    let mut anchors: Vec<Anchor> = std::iter::successors(tails.last().copied(), |&index| previous[index])
        .map(|index| candidates[index])
        .collect();
    anchors.reverse();
    anchors
}

/// What is live where a line without instructions would be.
fn pressure_at(shader: &Shader, anchors: &[Anchor], line: InstrId) -> Demand {
    let next = anchors.partition_point(|anchor| anchor.line < line);
    match (next.checked_sub(1).map(|previous| anchors[previous]), anchors.get(next)) {
        (Some(previous), Some(next)) if shader[next.line].block != shader[line].block => previous.after,
        (_, Some(next)) => next.before,
        (previous, None) => previous.map_or(Demand::default(), |previous| previous.after),
    }
}

fn runs(
    shader: &Shader,
    program: &Program,
    liveness: &Liveness,
    anchors: &[Anchor],
) -> Vec<Vec<(InstrId, InstrId)>> {
    let mut is_home = vec![false; program.classes.len()];
    program.homes.iter().for_each(|(_, temp)| is_home[temp.index()] = true);
    let mut runs: Vec<Vec<(InstrId, InstrId)>> = vec![Vec::new(); program.classes.len()];
    // By temporary: the last block at whose end it was live.
    let mut left = vec![usize::MAX; program.classes.len()];
    let (mut position, mut passed, mut last_logical) = (0, 0, 0);
    let first_line =
        shader.entrypoint().and_then(|entry| shader[entry].instr_ids().next()).unwrap_or(InstrId(0));
    let line_so_far = |passed: usize| passed.checked_sub(1).map_or(first_line, |last| anchors[last].line);
    for (index, (block, sets)) in program.blocks.iter().zip(&liveness.blocks).enumerate() {
        let next = anchors.get(passed).map_or(line_so_far(passed), |anchor| anchor.line);
        let start = shader
            .instrs
            .get(next.index())
            .map_or(next, |instr| InstrId(shader[instr.block].instrs.start).min(next));
        for temp in sets.live_in.iter().filter(|temp| is_home[temp.index()]) {
            if left[temp.index()] != if temp.is_vgpr() { last_logical } else { index - 1 } {
                runs[temp.index()].push((start, start));
            }
        }
        let extend = |runs: &mut Vec<Vec<(InstrId, InstrId)>>, temp: Temp, line: InstrId| {
            runs[temp.index()].last_mut().into_iter().for_each(|run| run.1 = run.1.max(line));
        };
        let mut line = line_so_far(passed);
        for instr in &block.instrs {
            passed += usize::from(anchors.get(passed).is_some_and(|anchor| anchor.position == position));
            position += 1;
            let construct = instr.origin.instr().filter(|&line| is_construct(shader, line));
            line = line_so_far(passed).max(construct.unwrap_or(first_line));
            instr.used_temps().filter(|_| !instr.is_phi()).for_each(|temp| extend(&mut runs, temp, line));
            instr
                .defined_temps()
                .filter(|temp| is_home[temp.index()])
                .for_each(|temp| runs[temp.index()].push((line, line)));
        }
        for &temp in &sets.live_out {
            extend(&mut runs, temp, line);
            left[temp.index()] = index;
        }
        last_logical = if block.is_logical { index } else { last_logical };
    }
    runs
}
