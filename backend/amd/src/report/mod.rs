//! What compiling found out, by line and by value of the shader.

mod live_ranges;
mod peak;
#[cfg(test)]
mod tests;

use amd_isa::Reg;
use ir_syntax::ir::{InstrId, Shader};
use nir::{
    LineFacts, LineRuns, LineStatus, Pressure, RegisterNames, Unsupported, ValueFacts, line_status,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::liveness::Demand;
use super::mir::{Opcode, Program, Temp};
use super::occupancy::Occupancy;
use crate::pipeline::Generated;
use crate::{Compiled, GcnFigures, Spill, budget, spill};

pub(crate) use live_ranges::LiveRanges;

pub(super) fn report(shader: &Shader, generated: Generated) -> Compiled {
    let (program, ranges) = (&generated.program, &generated.live_ranges);
    let registers = registers(program);
    let values = values(shader, program, ranges, &registers);
    let (figures, lines) = (figures(&generated), lines(shader, &generated));
    let mut unsupported = generated.unsupported;
    unsupported.sort();
    unsupported.dedup();
    Compiled {
        wave: program.machine.wave,
        stage: program.stage,
        figures,
        lines,
        peak: ranges.live_set.as_ref().map(|live| live.facts(ranges, &registers, &values)),
        values,
        unsupported: unsupported
            .into_iter()
            .map(|(origin, reason)| Unsupported { instr: origin.instr(), reason })
            .collect(),
        assumed: generated.assumed,
        instructions: generated.assembled.instructions,
        assembly: generated.assembled.assembly,
        binary: generated.assembled.binary,
    }
}

impl From<Demand> for Pressure {
    fn from(demand: Demand) -> Pressure {
        Pressure { vgprs: demand.vgprs as u32, sgprs: demand.sgprs as u32 }
    }
}

fn figures(generated: &Generated) -> GcnFigures {
    let Generated { program, live_ranges, used, spilled, .. } = generated;
    GcnFigures {
        room: generated.room.into(),
        spills: spills(program),
        ..figures_for(program, live_ranges.peak, *used, (*spilled).into())
    }
}

fn spills(program: &Program) -> Vec<Spill> {
    let blocks = program.blocks.iter();
    let instrs = blocks.flat_map(|block| block.instrs.iter().map(move |instr| (block, instr)));
    let mut spills =
        instrs.filter_map(|(block, it)| Some((block, it, it.traits.spill?))).peekable();
    if spills.peek().is_none() {
        return Vec::new();
    }
    // The first name is the value's own, and later ones are of its copies.
    let names: FxHashMap<_, _> =
        program.homes.iter().rev().map(|&(value, it)| (it.id, value)).collect();
    spills
        .map(|(block, instr, owner)| Spill {
            line: instr.origin.instr(),
            value: names.get(&owner).copied(),
            size: Demand::from(Temp { id: owner, class: program.classes[owner as usize] }).into(),
            is_reload: matches!(instr.opcode, Opcode::Reload(_)),
            is_in_loop: block.loop_depth > 0,
        })
        .collect()
}

/// For code that is launched as `program` is.
pub(crate) fn figures_for(
    program: &Program,
    peak: Demand,
    used: Demand,
    spilled: Pressure,
) -> GcnFigures {
    let (vgprs, sgprs) = (used.vgprs as u16, used.sgprs as u16);
    let (machine, occupancy) = (program.machine, Occupancy::of(program));
    // Scheduling takes more SGPRs only where they cost no wave.
    let fewest_sgprs = sgprs.min(budget::sgprs_for(program, peak.sgprs));
    GcnFigures {
        demand: peak.into(),
        allocated: Pressure {
            // A granule of 24 reaches past the last register, which drivers do not count.
            vgprs: machine.allocated_vgprs(vgprs).min(machine.addressable_vgprs()).into(),
            sgprs: occupancy.allocated_sgprs(sgprs).into(),
        },
        spilled,
        room: spill::limit(program).into(),
        spills: Vec::new(),
        waves_per_simd: occupancy.waves(vgprs, sgprs).into(),
        resident_waves: occupancy.resident_waves(vgprs, sgprs).into(),
        limits: occupancy.limits(vgprs, sgprs),
        workgroup_lanes: program.launch.lanes,
        lds_bytes: program.launch.lds_bytes,
        is_wgp_mode: program.launch.is_wgp_mode,
        occupancy_steps: occupancy.steps(fewest_sgprs),
        next_step: occupancy.next_step(fewest_sgprs, occupancy.resident_waves(vgprs, sgprs)),
    }
}

fn lines(shader: &Shader, generated: &Generated) -> Vec<LineFacts> {
    let mut statuses = vec![LineStatus::Unused; shader.instrs.len()];
    let mut set = |line: Option<InstrId>, status: LineStatus| {
        line.into_iter().for_each(|line| statuses[line.index()] = status.clone())
    };
    for &(line, earlier) in generated.same_as.iter().filter(|(line, earlier)| line != earlier) {
        earlier
            .instr()
            .into_iter()
            .for_each(|earlier| set(line.instr(), LineStatus::SameAs(earlier)));
    }
    let program = &generated.program;
    let mut is_given = vec![false; program.classes.len()];
    for instr in program.instrs() {
        let is_piece = instr.opcode == Opcode::Split
            && instr.used_temps().any(|whole| is_given[whole.index()]);
        if is_piece || instr.opcode == Opcode::Start {
            instr.defined_temps().for_each(|temp| is_given[temp.index()] = true);
        } else if instr.is_phi() {
            set(instr.origin.instr(), LineStatus::Free);
        }
    }
    let inputs = program
        .homes
        .iter()
        .filter(|(_, temp)| is_given[temp.index()])
        .filter_map(|&(value, _)| shader[value].def);
    inputs
        .filter(|&line| shader.srcs(line).is_empty())
        .for_each(|line| set(Some(line), LineStatus::Free));
    for instr in &generated.assembled.instructions {
        set(instr.origin, LineStatus::Emitted);
        set(instr.second_origin, LineStatus::Emitted);
    }
    generated.unsupported.iter().for_each(|(line, _)| set(line.instr(), LineStatus::Unsupported));
    line_status::settle(shader, &mut statuses);

    let facts = |(status, pressure): (LineStatus, &Option<Demand>)| LineFacts {
        status,
        pressure: pressure.map(Pressure::from),
        spills: false,
    };
    let mut lines: Vec<LineFacts> =
        statuses.into_iter().zip(&generated.live_ranges.pressure).map(facts).collect();
    for line in program
        .instrs()
        .filter(|instr| instr.traits.spill.is_some())
        .filter_map(|instr| instr.origin.instr())
    {
        lines[line.index()].spills = true;
    }
    lines
}

/// By temporary: where it is when it is defined.
fn registers(program: &Program) -> Vec<Option<Reg>> {
    let mut registers = vec![None; program.classes.len()];
    for def in program.instrs().flat_map(|instr| &instr.defs) {
        def.temp().into_iter().for_each(|temp| registers[temp.index()] = def.reg);
    }
    // A piece that is only read within its vector has no register of its own.
    for split in program.instrs().filter(|instr| instr.opcode == Opcode::Split) {
        let mut within = split.operands[0].reg;
        for piece in split.defined_temps() {
            registers[piece.index()] = registers[piece.index()].or(within);
            within = within.map(|reg| reg.offset(piece.class.dwords.into()));
        }
    }
    registers
}

fn values(
    shader: &Shader,
    program: &Program,
    ranges: &LiveRanges,
    registers: &[Option<Reg>],
) -> Vec<ValueFacts> {
    let mut homes = program.homes.clone();
    homes.sort_by_key(|&(value, _)| value);
    let mut values = vec![ValueFacts::default(); shader.values.len()];
    let mut temps: Vec<Temp> = Vec::new();
    for homes in homes.chunk_by(|a, b| a.0 == b.0) {
        temps.clear();
        for &(_, temp) in
            homes.iter().take(MAX_PIECES).filter(|(_, temp)| !ranges.segments(*temp).is_empty())
        {
            temps.extend((!temps.contains(&temp)).then_some(temp));
        }
        let live = merged(temps.iter().flat_map(|&temp| ranges.segments(temp)).copied().collect());
        // A whole vector comes before its pieces, and stands for them.
        if temps.first().is_some_and(|whole| {
            temps[1..].iter().all(|piece| piece.class.dwords < whole.class.dwords)
        }) {
            temps.truncate(1);
        }
        values[homes[0].0.index()] = ValueFacts {
            register: register_names(
                temps.iter().filter_map(|temp| Some((registers[temp.index()]?, temp.class.dwords))),
            ),
            size: temps.iter().fold(Demand::default(), |size, &temp| size + temp.into()).into(),
            live,
        };
    }
    values
}

/// A vector and its components, though a function that is inlined many times has a home for each
/// call.
const MAX_PIECES: usize = 17;

fn merged(mut segments: LineRuns) -> LineRuns {
    segments.sort_unstable();
    segments.dedup_by(|next, run| {
        let adjoins = next.0.0 <= run.1.0 + 1;
        run.1 = if adjoins { run.1.max(next.1) } else { run.1 };
        adjoins
    });
    segments
}

/// Neighbouring pieces are named together: `v[4:7]`, or `v2, v5`.
pub(crate) fn register_names(pieces: impl Iterator<Item = (Reg, u8)>) -> Option<RegisterNames> {
    let mut pieces: SmallVec<[(Reg, u16); 4]> =
        pieces.map(|(reg, dwords)| (reg, dwords.into())).collect();
    pieces.dedup_by(|next, run| {
        let adjoins = next.0 == run.0.offset(run.1) && (run.0.is_vgpr() || next.0 < Reg::VCC);
        run.1 += if adjoins { next.1 } else { 0 };
        adjoins
    });
    let name = |(reg, dwords): (Reg, u16)| match (reg, dwords) {
        (Reg::SCC, _) => RegisterNames::from("scc"),
        (Reg::VCC, 2) => "vcc".into(),
        (_, 1) => reg.name().into(),
        _ => {
            let file = if reg.is_vgpr() { 'v' } else { 's' };
            format!("{file}[{}:{}]", reg.index(), reg.index() + dwords - 1).into()
        }
    };
    pieces.into_iter().map(name).reduce(|names, next| format!("{names}, {next}").into())
}
