//! What ACO's IR adds to a trace.
//!
//! ACO numbers its first temporaries after the NIR values, at some distance. It renumbers the NIR
//! behind loops and its own temporaries in some releases, so the distance is not taken on trust: a
//! temporary names a value only if many traced neighbours, on both sides, agree on it.

use amd_isa::{Op, Reg};
use ir_syntax::ir::{InstrId, Shader};
use ir_syntax::log::{AcoInstruction, AcoListing, AcoOperand, AcoPlace};
use rustc_hash::FxHashMap;

use super::{Relation, Tracing};

/// A few of the temporaries that ACO adds can be in step with the NIR by chance.
const WITNESSES_PER_SIDE: usize = 4;

pub(super) fn consult(listing: &AcoListing, shader: &Shader, tracing: &mut Tracing) {
    let mut temporaries = Vec::new();
    for (step, instruction) in pair_up(listing, tracing) {
        tracing.steps[step].aco_ir.push(instruction.span);
        let temporary = instruction.definitions.first().and_then(|def| def.temporary);
        let is_single = tracing.flow.inst(step).dual.is_none() && tracing.flow.computes(step);
        temporaries.extend(temporary.filter(|_| is_single).map(|it| (i64::from(it.number), step)));
    }
    temporaries.sort_unstable();
    let lines = shader.entrypoint().into_iter().flat_map(|entry| shader[entry].instr_ids());
    let number = |line: InstrId| Some(i64::from(shader[shader.dest_value(line)?].number));
    let by_number: FxHashMap<i64, InstrId> =
        lines.filter_map(|line| Some((number(line)?, line))).collect();
    let distance = |&(temporary, step): &(i64, usize)| {
        let step = Some(&tracing.steps[step]).filter(|it| it.relation == Relation::Computes)?;
        Some((temporary, temporary - number(*step.lines.first()?)?))
    };
    let traced: Vec<(i64, i64)> = temporaries.iter().filter_map(distance).collect();
    for &(temporary, step) in &temporaries {
        let (below, above) = traced.split_at(traced.partition_point(|it| it.0 < temporary));
        let (below, above) =
            (below.iter().rev().take(WITNESSES_PER_SIDE), above.iter().take(WITNESSES_PER_SIDE));
        let distances: Vec<i64> = below.chain(above).map(|&(_, distance)| distance).collect();
        let step = &mut tracing.steps[step];
        if step.relation == Relation::Probably
            && distances.len() == 2 * WITNESSES_PER_SIDE
            && distances.iter().all(|&distance| distance == distances[0])
            && let Some(&line) = by_number.get(&(temporary - distances[0]))
        {
            (step.relation, step.results[0]) = (Relation::Computes, Some(line));
            step.lines = [line][..].into();
        }
    }
}

/// Instructions with one opcode and one register keep their order from the IR to the binary, so
/// they pair up wherever both have equally many.
fn pair_up<'a>(listing: &'a AcoListing, tracing: &Tracing) -> Vec<(usize, &'a AcoInstruction)> {
    let mut groups = FxHashMap::<_, (Vec<_>, Vec<_>)>::default();
    for step in 0..tracing.steps.len() {
        for half in tracing.flow.inst(step).halves() {
            let dest = half.defs.first().and_then(|def| def.first());
            let dest = dest.filter(|&reg| reg.is_vgpr() || reg < Reg::VCC);
            groups.entry((half.op, dest)).or_default().0.push(step);
        }
    }
    for instruction in &listing.instructions {
        if let Some(op) = Op::from_name(&instruction.opcode) {
            let dest = instruction.definitions.first().and_then(first_register);
            groups.entry((op, dest)).or_default().1.push(instruction);
        }
    }
    let even =
        groups.into_values().filter(|(steps, instructions)| steps.len() == instructions.len());
    even.flat_map(|(steps, instructions)| steps.into_iter().zip(instructions)).collect()
}

fn first_register(operand: &AcoOperand) -> Option<Reg> {
    match &operand.register.as_ref()?.place {
        AcoPlace::Sgprs(range) => Some(Reg::sgpr(u8::try_from(range.start).ok()?.into())),
        AcoPlace::Vgprs(range) => Some(Reg::vgpr(u8::try_from(range.start).ok()?.into())),
        AcoPlace::Named(_) => None,
    }
}
