//! A traced listing in the form that our own code has, so that every view can show either.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use amd_isa::{Arg, Reg};
use ir_syntax::ir::{InstrId, Shader};
use ir_syntax::log::DriverLine;
use nir::{Holder, LineFacts, LineStatus, MachineInstr, PeakFacts, PeakRow, Pressure};
use nir::{ValueFacts, line_status};
use rustc_hash::FxHashSet;

use super::{Definition, Tracing};
use crate::Compiled;
use crate::liveness::Demand;
use crate::pipeline::Generated;
use crate::report::{figures_for, register_names};

/// `worked` are the lines for which our code computes something.
pub(super) fn report(
    shader: &Shader,
    printed: &[DriverLine],
    guide: &Generated,
    worked: &FxHashSet<InstrId>,
    tracing: &Tracing,
) -> Compiled {
    let (flow, mut binary) = (&tracing.flow, Vec::new());
    let (mut instructions, mut assembly) = (Vec::new(), String::new());
    for (index, (line, step)) in printed.iter().zip(&tracing.steps).enumerate() {
        let (start, inst) = (binary.len(), flow.inst(index));
        binary.extend(line.words.iter().flat_map(|word| word.to_le_bytes()));
        // Mesa prints a note in parentheses where its disassembler gave up.
        let is_decoded =
            line.text.starts_with('(') && inst.encode(flow.machine())[..] == line.words;
        let text = if is_decoded { inst.text(flow.machine()) } else { line.text.clone() };
        assembly.extend(line.label.iter().map(|label| format!("{label}:\n")));
        let words: Vec<_> = line.words.iter().map(|word| format!("{word:#010x}")).collect();
        assembly += &format!("\t.long {} ; {text}\n", words.join(", "));
        instructions.push(MachineInstr {
            label: line.label.clone(),
            text: text.into(),
            bytes: start..binary.len(),
            origin: step.lines.first().copied(),
            second_origin: step.results[1].filter(|line| step.lines.first() != Some(line)),
            cycles: inst.cycles(flow.machine()),
            clause: None,
            group: None,
        });
    }
    let most = |part: fn(&Pressure) -> u32| {
        tracing.steps.iter().map(|step| part(&step.live) as i32).max().unwrap_or(0)
    };
    let demand = Demand { vgprs: most(|live| live.vgprs), sgprs: most(|live| live.sgprs) };
    let spilled = Pressure { vgprs: flow.spilled().vgprs, sgprs: flow.spilled().sgprs };
    Compiled {
        wave: flow.machine().wave,
        stage: guide.program.stage,
        figures: figures_for(&guide.program, demand, used(tracing), spilled),
        lines: lines(shader, &instructions, guide, worked, tracing),
        values: values(shader, tracing),
        peak: peak(shader, tracing),
        unsupported: Vec::new(),
        assumed: Vec::new(),
        instructions,
        assembly,
        binary,
    }
}

/// One past the highest register of each file.
fn used(tracing: &Tracing) -> Demand {
    let halves = (0..tracing.steps.len()).flat_map(|step| tracing.flow.inst(step).halves());
    let registers = halves.flat_map(|inst| inst.defs.iter().chain(&inst.srcs)).copied();
    registers.flat_map(Arg::regs).fold(Demand::default(), |mut used, reg| {
        let count = i32::from(reg.index()) + 1;
        match reg {
            _ if reg.is_vgpr() => used.vgprs = used.vgprs.max(count),
            _ if reg < Reg::VCC => used.sgprs = used.sgprs.max(count),
            _ => {}
        }
        used
    })
}

fn lines(
    shader: &Shader,
    instructions: &[MachineInstr],
    guide: &Generated,
    worked: &FxHashSet<InstrId>,
    tracing: &Tracing,
) -> Vec<LineFacts> {
    let mut statuses = vec![LineStatus::Unused; shader.instrs.len()];
    let unsupported = guide.unsupported.iter().filter_map(|(line, _)| line.instr());
    for line in worked.iter().copied().chain(unsupported) {
        statuses[line.index()] = LineStatus::Untraced;
    }
    for (line, earlier) in &guide.same_as {
        if let Some((line, earlier)) = line.instr().zip(earlier.instr()).filter(|(a, b)| a != b) {
            statuses[line.index()] = LineStatus::SameAs(earlier);
        }
    }
    for (&host, guests) in tracing.steps.iter().filter_map(|step| step.lines.split_first()) {
        for guest in guests {
            match &mut statuses[guest.index()] {
                LineStatus::FoldedInto(hosts) => {
                    hosts.extend((!hosts.contains(&host)).then_some(host))
                }
                status => *status = LineStatus::FoldedInto(smallvec::smallvec![host]),
            }
        }
    }
    let mut facts = vec![LineFacts::default(); shader.instrs.len()];
    for (index, (machine, step)) in instructions.iter().zip(&tracing.steps).enumerate() {
        for line in machine.origin.into_iter().chain(machine.second_origin) {
            statuses[line.index()] = LineStatus::Emitted;
            facts[line.index()].spills |= tracing.flow.is_spill(index);
        }
        for line in &step.lines {
            let known = &mut facts[line.index()].pressure;
            *known = [step.live].into_iter().chain(*known).max_by_key(rank);
        }
    }
    line_status::settle(shader, &mut statuses);
    facts.into_iter().zip(statuses).map(|(facts, status)| LineFacts { status, ..facts }).collect()
}

fn rank(live: &Pressure) -> (u32, u32) {
    (live.vgprs, live.sgprs)
}

fn size_of(registers: &[Reg]) -> Pressure {
    let vgprs = registers.iter().filter(|reg| reg.is_vgpr()).count() as u32;
    let sgprs = registers.iter().filter(|&&reg| reg <= Reg::VCC_HI).count() as u32;
    Pressure { vgprs, sgprs }
}

fn names(registers: &[Reg]) -> Option<nir::RegisterNames> {
    register_names(registers.iter().map(|&reg| (reg, 1)))
}

/// A line with several instructions leaves its value in the registers of the last.
fn values(shader: &Shader, tracing: &Tracing) -> Vec<ValueFacts> {
    let mut values = vec![ValueFacts::default(); shader.values.len()];
    for (index, step) in tracing.steps.iter().enumerate() {
        for (inst, line) in tracing.flow.inst(index).halves().zip(step.results) {
            let value = line.and_then(|line| shader.dest_value(line));
            let Some((value, dest)) = value.zip(inst.defs.first()) else { continue };
            let registers: Vec<Reg> = dest.regs().collect();
            let bits = u32::from(shader[value].bits) * u32::from(shader[value].components);
            if 32 * registers.len() as u32 >= bits {
                let (register, size) = (names(&registers), size_of(&registers));
                values[value.index()] = ValueFacts { register, size, ..ValueFacts::default() };
            }
        }
    }
    values
}

fn peak(shader: &Shader, tracing: &Tracing) -> Option<PeakFacts> {
    let steps = &tracing.steps;
    let at = (0..steps.len())
        .max_by_key(|&at| (rank(&steps[at].live), !steps[at].lines.is_empty(), Reverse(at)))?;
    // An instruction of no line stands among those of some line.
    let nearby = steps[at..].iter().chain(steps[..at].iter().rev());
    let line = nearby.flat_map(|step| &step.lines).copied().next()?;
    let mut holders = BTreeMap::<Holder, (Vec<Reg>, u32)>::new();
    for (reg, definition) in tracing.flow.live_at(at) {
        let holder = match definition {
            Definition::Input => Holder::Input(None),
            Definition::Unknown => Holder::Temporary(None),
            Definition::Step(step) => {
                let second = tracing.flow.inst(step).dual.as_ref();
                let half = second.is_some_and(|second| second.defs[0].first() == Some(reg));
                let result = steps[step].results[usize::from(half)];
                (result.and_then(|line| shader.dest_value(line)))
                    .map_or(Holder::Temporary(steps[step].lines.first().copied()), Holder::Value)
            }
        };
        let (registers, length) = holders.entry(holder).or_default();
        registers.push(reg);
        *length = tracing.flow.live_length(at, reg).max(*length);
    }
    let row = |(holder, (registers, instructions)): (Holder, (Vec<Reg>, u32))| PeakRow {
        holder,
        register: names(&registers),
        size: size_of(&registers),
        instructions,
    };
    let rows: Vec<PeakRow> = holders.into_iter().map(row).collect();
    Some(PeakFacts { line, pressure: rows.iter().map(|row| row.size).sum(), rows })
}
