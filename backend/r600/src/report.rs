//! What compiling found out, by line and by value of the shader.

mod pressure;

use ir_syntax::ir::{InstrId, Shader, ValueId};
use nir::{
    LineFacts, LineStatus, MachineInstr, Origin, Pressure, Unsupported, ValueFacts, line_status,
};

use super::Class;
use super::allocate::Allocation;
use super::assemble::Assembled;
use super::isa::{Step, print};
use super::mir::{Storage, Temp};
use super::select::Selected;
use crate::R600Figures;

pub(super) use pressure::peak;

/// In the order of the driver's disassembly: each control-flow instruction, then its clause.
pub(super) fn instructions(
    class: Class,
    steps: &[Step],
    assembled: &Assembled,
) -> Vec<MachineInstr> {
    let mut last_group = None;
    let instruction = |line: print::Line| {
        let is_control = line.words.start == 2 * line.step;
        let shares_cycle =
            line.group.is_some() && std::mem::replace(&mut last_group, line.group) == line.group;
        MachineInstr {
            label: None,
            text: line.text.into(),
            bytes: 4 * line.words.start..4 * line.words.end,
            origin: assembled.origins.get(&line.words.start).and_then(|origin| origin.instr()),
            second_origin: None,
            cycles: if shares_cycle { 0 } else { 4 },
            clause: (!is_control).then_some(line.step as u32),
            group: line.group,
        }
    };
    print::lines(class, steps).into_iter().map(instruction).collect()
}

pub(super) fn assembly(instructions: &[MachineInstr]) -> String {
    let line = |instr: &MachineInstr| {
        format!(
            "{:04} {}{}\n",
            instr.bytes.start / 4,
            if instr.clause.is_some() { "    " } else { "" },
            instr.text
        )
    };
    instructions.iter().map(line).collect()
}

pub(super) fn figures(
    class: Class,
    steps: &[Step],
    assembled: &Assembled,
    allocation: &Allocation,
) -> R600Figures {
    let groups = || steps.iter().flat_map(|step| &step.groups);
    R600Figures {
        alu_groups: groups().count() as u32,
        used_slots: groups().map(|group| group.slots.len() as u32).sum(),
        slots_per_group: class.slots() as u32,
        gprs: allocation.count,
        stack: assembled.stack,
        dwords: assembled.words.len() as u32,
    }
}

fn gprs(count: u32) -> Pressure {
    Pressure { vgprs: count, sgprs: 0 }
}

fn is_input(storage: &Storage, temp: Temp) -> bool {
    storage.temps[temp.0].vector.is_some_and(|vector| storage.vectors[vector].input.is_some())
}

pub(super) fn lines(
    shader: &Shader,
    selected: &Selected,
    (storage, allocation): (&Storage, &Allocation),
    instructions: &[MachineInstr],
    unsupported: &[Unsupported],
) -> Vec<LineFacts> {
    let mut statuses = vec![LineStatus::Unused; shader.instrs.len()];
    let inputs = selected
        .homes
        .iter()
        .filter(|&&(_, temp)| is_input(storage, temp))
        .filter_map(|&(value, _)| shader[value].def);
    let is_load =
        |line: &InstrId| matches!(shader[*line].kind, ir_syntax::ir::InstrKind::Intrinsic(..));
    inputs.filter(is_load).for_each(|line| statuses[line.index()] = LineStatus::Free);
    instructions
        .iter()
        .filter_map(|instr| instr.origin)
        .for_each(|line| statuses[line.index()] = LineStatus::Emitted);
    unsupported
        .iter()
        .filter_map(|part| part.instr)
        .for_each(|line| statuses[line.index()] = LineStatus::Unsupported);
    line_status::settle(shader, &mut statuses);

    let facts = |(status, live): (LineStatus, Option<u32>)| LineFacts {
        status,
        pressure: live.map(gprs),
        spills: false,
    };
    statuses.into_iter().zip(pressure::by_line(shader, storage, allocation)).map(facts).collect()
}

pub(super) fn values(
    shader: &Shader,
    selected: &Selected,
    storage: &Storage,
    allocation: &Allocation,
) -> Vec<ValueFacts> {
    let mut homes: Vec<(ValueId, Temp)> = selected.homes.clone();
    homes.retain(|(_, temp)| allocation.registers[temp.0].is_some());
    homes.sort_by_key(|&(value, _)| value);
    let mut values = vec![ValueFacts::default(); shader.values.len()];
    for homes in homes.chunk_by(|a, b| a.0 == b.0) {
        let places = homes
            .iter()
            .filter_map(|&(_, temp)| Some((allocation.registers[temp.0]?, storage.channel(temp))));
        let places: Vec<_> = places.collect();
        let name = |run: &[(u32, usize)]| {
            let channels: String = run.iter().map(|place| print::channel(place.1 as u32)).collect();
            format!("{}.{channels}", print::register(run[0].0))
        };
        let names: Vec<_> = places.chunk_by(|a, b| a.0 == b.0).map(name).collect();
        let value = homes[0].0;
        let last = homes
            .iter()
            .filter_map(|(_, temp)| allocation.live_ranges[temp.0]?.last_line)
            .max()
            .and_then(Origin::instr);
        let live = shader[value].def.zip(last).map(|(first, last)| (first, last.max(first)));
        values[value.index()] = ValueFacts {
            register: Some(names.join(", ").into()),
            size: gprs(names.len() as u32),
            live: live.into_iter().collect(),
        };
    }
    values
}
