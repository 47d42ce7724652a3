//! Live registers by line, and what holds them at the peak.
//!
//! Each channel of a register is used on its own, so the fullest channel decides how many registers
//! are needed.

use std::cmp::Reverse;

use ir_syntax::ir::{InstrId, Shader};
use nir::{Holder, Origin, PeakFacts, PeakRow, Viewpoint};

use super::{gprs, is_input};
use crate::allocate::{Allocation, LiveRange};
use crate::isa::{print, sel};
use crate::mir::{Storage, Temp};
use crate::select::Selected;

/// The fullest channel at a moment of the code.
#[derive(Clone, Copy)]
struct Level {
    live: u32,
    channel: usize,
    moment: u32,
}

/// Those in clause temporaries cost no register.
fn live_ranges(allocation: &Allocation) -> impl Iterator<Item = (Temp, LiveRange)> {
    let all = allocation
        .live_ranges
        .iter()
        .zip(0..)
        .filter_map(|(range, temp)| Some((Temp(temp), (*range)?)));
    all.filter(|(temp, _)| allocation.registers[temp.0] < Some(sel::CLAUSE_TEMPS))
}

fn array_rows(storage: &Storage, channel: usize) -> u32 {
    storage.arrays.iter().filter(|array| channel < array.channels).map(|array| array.rows).sum()
}

/// One for each moment.
fn levels(storage: &Storage, allocation: &Allocation) -> Vec<Level> {
    let ends = live_ranges(allocation).map(|(_, range)| range.end);
    let last = ends.chain(allocation.moments.iter().map(|moment| moment.1)).max();
    let mut changes = vec![[0i32; 4]; last.unwrap_or(0) as usize + 2];
    for (temp, range) in live_ranges(allocation) {
        changes[range.start as usize][storage.channel(temp)] += 1;
        changes[range.end as usize + 1][storage.channel(temp)] -= 1;
    }
    let mut live: [i32; 4] = std::array::from_fn(|channel| array_rows(storage, channel) as i32);
    let fullest = |(change, moment): (&[i32; 4], u32)| {
        live = std::array::from_fn(|channel| live[channel] + change[channel]);
        let channel = (0..4).min_by_key(|&channel| Reverse(live[channel])).unwrap_or(0);
        Level { live: live[channel] as u32, channel, moment }
    };
    changes.iter().zip(0..).map(fullest).collect()
}

/// By line: the highest level under its own code. Code of no line counts toward the line before it.
fn highest(shader: &Shader, levels: &[Level], allocation: &Allocation) -> Vec<Option<Level>> {
    let mut highest: Vec<Option<Level>> = vec![None; shader.instrs.len()];
    let mut line = first_line(shader);
    let mut raise = |line: Option<InstrId>, level: Level| {
        if let Some(most) = line.map(|line| &mut highest[line.index()]) {
            *most = most.filter(|most| most.live >= level.live).or(Some(level));
        }
    };
    raise(line, levels[1]);
    for &(origin, moment) in &allocation.moments {
        line = origin.instr().or(line);
        levels[moment as usize..][..2].iter().for_each(|&level| raise(line, level));
    }
    highest
}

fn first_line(shader: &Shader) -> Option<InstrId> {
    shader[shader.entrypoint()?].instr_ids().next()
}

/// A line without code has what the line before it has.
pub(super) fn by_line(
    shader: &Shader,
    storage: &Storage,
    allocation: &Allocation,
) -> Vec<Option<u32>> {
    let entry = shader.entrypoint().map_or(0..0, |entry| shader[entry].instrs.range());
    let mut current = 0;
    let live = |(line, own): (usize, Option<Level>)| {
        current = own.map_or(current, |own| own.live);
        (own.is_some() || entry.contains(&line)).then_some(current)
    };
    highest(shader, &levels(storage, allocation), allocation)
        .into_iter()
        .enumerate()
        .map(live)
        .collect()
}

/// Its rows are what is in the fullest channel.
pub(crate) fn peak(
    shader: &Shader,
    selected: &Selected,
    storage: &Storage,
    allocation: &Allocation,
) -> Option<PeakFacts> {
    let highest = highest(shader, &levels(storage, allocation), allocation);
    let measured =
        highest.into_iter().zip(0..).filter_map(|(level, line)| Some((InstrId(line), level?)));
    let (line, Level { live, channel, moment }) =
        measured.min_by_key(|(_, level)| Reverse(level.live))?;
    let (viewpoint, mut names) = (Viewpoint::new(shader, line), vec![None; storage.temps.len()]);
    selected.homes.iter().for_each(|&(value, temp)| viewpoint.offer(&mut names[temp.0], value));

    let is_counted = |(temp, range): &(Temp, LiveRange)| {
        storage.channel(*temp) == channel && (range.start..=range.end).contains(&moment)
    };
    let row = |(temp, range): (Temp, LiveRange)| {
        let (name, is_input) = (names[temp.0], is_input(storage, temp));
        let defined = name.and_then(|value| shader[value].def);
        // A temporary of the compiler's has no line of its own, so it starts with the group that
        // writes it.
        let writer = allocation.moments.partition_point(|&(_, read)| read + 1 < range.start);
        let written = allocation.moments.get(writer).and_then(|(origin, _)| origin.instr());
        let holder = viewpoint.holder(name, is_input, written);
        let first = if is_input { first_line(shader) } else { defined.or(written) }
            .map_or(line, |first| first.min(line));
        let last = range.last_line.and_then(Origin::instr).map_or(line, |last| last.max(line));
        let place = |gpr| format!("{}.{}", print::register(gpr), print::channel(channel as u32));
        PeakRow {
            holder,
            register: allocation.registers[temp.0].map(|gpr| place(gpr).into()),
            size: gprs(1),
            instructions: last.0 - first.0 + 1,
        }
    };
    let mut rows: Vec<_> = live_ranges(allocation).filter(is_counted).map(row).collect();
    rows.sort_by_key(|row| row.holder);
    rows.dedup_by(|next, row| {
        let is_same = next.holder == row.holder;
        if is_same {
            row.size.vgprs += next.size.vgprs;
            row.instructions = row.instructions.max(next.instructions);
            row.register = row
                .register
                .take()
                .into_iter()
                .chain(next.register.take())
                .reduce(|a, b| format!("{a}, {b}").into());
        }
        is_same
    });
    if let indexed @ 1.. = array_rows(storage, channel) {
        let instructions =
            shader.entrypoint().map_or(0, |entry| shader[entry].instrs.range().len() as u32);
        rows.push(PeakRow {
            holder: Holder::Arrays,
            register: None,
            size: gprs(indexed),
            instructions,
        });
    }
    Some(PeakFacts { line, pressure: gprs(live), rows })
}
