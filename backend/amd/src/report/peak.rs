//! The temporaries that are live at the peak, each under the name of what it holds.

use std::cmp::Reverse;

use amd_isa::Reg;
use ir_syntax::ir::{InstrId, Shader};
use nir::{Holder, PeakFacts, PeakRow, ValueFacts, Viewpoint};
use rustc_hash::FxHashSet;

use super::live_ranges::{LiveRanges, ProgramPoint};
use super::{merged, register_names};
use crate::liveness::{Demand, Liveness, is_late, late_operands, phi_count};
use crate::mir::{File, Instr, Opcode, Program, Temp};

/// How far a register without a name is traced through copies.
const MAX_COPIES: usize = 16;

pub(super) struct LiveSet {
    line: InstrId,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    holder: Holder,
    /// `None` for registers that are only set aside.
    temp: Option<Temp>,
    size: Demand,
}

impl LiveSet {
    /// Each file is counted at the instruction of `line` where it is fullest, as the line's
    /// pressure is.
    pub(super) fn take(
        shader: &Shader,
        program: &Program,
        liveness: &Liveness,
        points: &[ProgramPoint],
        line: InstrId,
    ) -> LiveSet {
        let (mut temps, mut uncounted) = (Vec::new(), Demand::default());
        for file in [File::Vgpr, File::Sgpr] {
            let own = points.iter().filter(|point| point.line == line);
            let Some(fullest) = own.min_by_key(|point| Reverse(point.during[file])) else {
                continue;
            };
            let live = live_during(program, liveness, fullest, file);
            let rest = fullest.during[file] - dwords(&live);
            *(if file == File::Vgpr { &mut uncounted.vgprs } else { &mut uncounted.sgprs }) = rest;
            let known = temps.len();
            temps.extend(live);
            temps[known..].sort_unstable();
        }
        let holders = holders(&Viewpoint::new(shader, line), program, &temps);
        let mut entries: Vec<_> = holders
            .into_iter()
            .zip(temps)
            .map(|(holder, temp)| Entry { holder, temp: Some(temp), size: temp.into() })
            .collect();
        let whole_wave = Demand { sgprs: 0, vgprs: program.whole_wave_vgprs.into() };
        // The rest is the copy of an operand that the instruction overwrites.
        let set_aside = [(None, whole_wave), (Some(line), uncounted - whole_wave)];
        for (made_for, size) in set_aside.into_iter().filter(|(_, size)| *size != Demand::default())
        {
            entries.push(Entry { holder: Holder::Temporary(made_for), temp: None, size });
        }
        LiveSet { line, entries }
    }

    pub(super) fn temps(&self) -> impl Iterator<Item = Temp> {
        self.entries.iter().filter_map(|entry| entry.temp)
    }

    /// `registers` is by temporary.
    pub(super) fn facts(
        &self,
        ranges: &LiveRanges,
        registers: &[Option<Reg>],
        values: &[ValueFacts],
    ) -> PeakFacts {
        let length = |entries: &[Entry]| {
            let segments = entries
                .iter()
                .filter_map(|entry| entry.temp)
                .flat_map(|temp| ranges.segments(temp));
            // A vector goes on as its components, which are other temporaries.
            let of_value = match entries[0].holder {
                Holder::Value(value) | Holder::Input(Some(value)) | Holder::Early(value) => {
                    &values[value.index()].live[..]
                }
                _ => &[],
            };
            merged(segments.chain(of_value).copied().collect())
                .iter()
                .map(|(first, last)| last.0 - first.0 + 1)
                .sum::<u32>()
                .max(1)
        };
        let row = |entries: &[Entry]| {
            let temps = || entries.iter().filter_map(|entry| entry.temp);
            let mut places: Vec<_> = temps()
                .filter_map(|temp| Some((registers[temp.index()]?, temp.class.dwords)))
                .collect();
            places.sort_by_key(|&(reg, _)| (!reg.is_vgpr(), reg));
            PeakRow {
                holder: entries[0].holder,
                register: register_names(places.into_iter()),
                size: entries.iter().map(|entry| entry.size.into()).sum(),
                instructions: length(entries),
            }
        };
        // A line's temporaries have nothing else in common, and one that lives long must stand out.
        let key = |entry: &Entry| {
            (entry.holder, matches!(entry.holder, Holder::Temporary(_)).then(|| length(&[*entry])))
        };
        let mut entries = self.entries.clone();
        entries.sort_by_cached_key(key);
        PeakFacts {
            line: self.line,
            pressure: ranges.pressure[self.line.index()].unwrap_or_default().into(),
            rows: entries.chunk_by(|a, b| key(a) == key(b)).map(row).collect(),
        }
    }
}

fn dwords(temps: &FxHashSet<Temp>) -> i32 {
    temps.iter().map(|temp| i32::from(temp.class.dwords)).sum()
}

/// The temporaries of one file that liveness counted at a point.
fn live_during(
    program: &Program,
    liveness: &Liveness,
    point: &ProgramPoint,
    file: File,
) -> FxHashSet<Temp> {
    let is_of_file = |temp: &Temp| temp.class.file == file;
    let live_out =
        |block: usize| liveness.blocks[block].live_out.iter().copied().filter(is_of_file).collect();
    let block = &program.blocks[point.block];
    if file == File::Vgpr && !block.is_logical {
        let waiting = program.blocks[..point.block].iter().rposition(|block| block.is_logical);
        return waiting.map(live_out).unwrap_or_default();
    }
    let step_back = |live: &mut FxHashSet<Temp>, instr: &Instr| {
        instr.defined_temps().filter(is_of_file).for_each(|temp| _ = live.remove(&temp));
        live.extend(instr.used_temps().filter(is_of_file));
    };
    let mut after = live_out(point.block);
    let later = &block.instrs[phi_count(block).max(point.index + 1)..];
    later.iter().rev().for_each(|instr| step_back(&mut after, instr));
    let instr = &block.instrs[point.index];
    if instr.is_phi() {
        return after;
    }
    let mut reading = after.clone();
    step_back(&mut reading, instr);
    let late = late_operands(program.machine, instr);
    let results = instr.defined_temps().filter(|_| instr.opcode != Opcode::Split);
    let mut writing = after;
    writing.extend(
        results
            .chain(instr.used_temps().filter(|&temp| is_late(instr, late, temp)))
            .filter(is_of_file),
    );
    let whole_wave = if file == File::Vgpr { program.whole_wave_vgprs.into() } else { 0 };
    if dwords(&writing) + whole_wave == point.during[file] { writing } else { reading }
}

fn holders(viewpoint: &Viewpoint, program: &Program, temps: &[Temp]) -> Vec<Holder> {
    let mut names = vec![None; program.classes.len()];
    program
        .homes
        .iter()
        .for_each(|&(value, temp)| viewpoint.offer(&mut names[temp.index()], value));
    let mut definers: Vec<Option<&Instr>> = vec![None; program.classes.len()];
    for instr in program.instrs() {
        instr.defined_temps().for_each(|temp| definers[temp.index()] = Some(instr));
    }
    let holder = |&temp: &Temp| {
        let copies = std::iter::successors(Some(temp), |temp| copied_from(definers[temp.index()]?));
        let copies = copies.take(MAX_COPIES).map(Temp::index);
        let value = copies
            .clone()
            .filter_map(|temp| names[temp])
            .min_by_key(|&value| viewpoint.is_ahead(value));
        let is_input =
            copies.filter_map(|temp| definers[temp]).any(|instr| instr.opcode == Opcode::Start);
        viewpoint.holder(
            value,
            is_input,
            definers[temp.index()].and_then(|instr| instr.origin.instr()),
        )
    };
    temps.iter().map(holder).collect()
}

/// The one temporary whose contents an instruction passes on, whole or in pieces.
fn copied_from(instr: &Instr) -> Option<Temp> {
    let source = instr.used_temps().next()?;
    let passes_on = instr.is_phi() || matches!(instr.opcode, Opcode::Copy | Opcode::Split);
    let is_alone =
        instr.operands.iter().all(|operand| operand.is_undef() || operand.temp() == Some(source));
    (passes_on && is_alone).then_some(source)
}
