//! Gathers stores to outputs where the hardware sends them: at the end, or at each emitted vertex.

use std::collections::BTreeMap;

use ir_syntax::ir::Stage;
use ir_syntax::ops::Intrinsic;

use super::{
    Builder, Indices, InstrRef, Local, Node, Operation, Program, Rewrite, Src, Value, alu,
    last_block, rewrite,
};
use crate::origin::Origin;

/// More than any array of outputs has.
const MAX_SLOTS: u32 = 64;

/// A slot: its location, its base, whether it is the high half or the second source, and its bit
/// size.
type Key = (u32, i32, bool, bool, u8);

struct Slot {
    indices: Indices,
    components: [Option<Local>; 4],
    /// The last store to it.
    origin: Origin,
}

/// Says whether the stores had to move.
pub(super) fn gather(program: &mut Program) -> bool {
    let is_private = matches!(
        program.stage,
        Stage::Vertex | Stage::TessEval | Stage::Geometry | Stage::Fragment
    );
    if !is_private || is_gathered(program) {
        return false;
    }
    let mut slots = BTreeMap::new();
    rewrite(program, |b, instr| match &b.program[instr].op {
        Operation::Intrinsic(Intrinsic::store_output, indices) => {
            store(b, &mut slots, instr, &indices.clone())
        }
        _ => Rewrite::Keep,
    });
    let mut flushes_at_end = true;
    rewrite(program, |b, instr| match &b.program[instr].op {
        Operation::Intrinsic(Intrinsic::load_output, indices)
            if b.program.stage != Stage::Fragment =>
        {
            load(b, &slots, instr, &indices.clone())
        }
        Operation::Intrinsic(intrinsic, _) if sends_outputs(*intrinsic) => {
            flushes_at_end = false;
            flush(b, &slots);
            Rewrite::Keep
        }
        _ => Rewrite::Keep,
    });
    if flushes_at_end {
        let mut b = Builder::new(program);
        flush(&mut b, &slots);
        let Builder { emitted, .. } = b;
        program.append(last_block(&program.body), emitted);
    }
    true
}

fn sends_outputs(intrinsic: Intrinsic) -> bool {
    matches!(
        intrinsic,
        Intrinsic::emit_vertex | Intrinsic::emit_vertex_with_counter | Intrinsic::export_vertex_amd
    )
}

/// Whether each store names its slot, and runs in every lane that sends it.
fn is_gathered(program: &Program) -> bool {
    let mut is_top_level = vec![false; program.blocks.len()];
    for node in &program.body {
        if let Node::Block(block) = node {
            is_top_level[block.index()] = true;
        }
    }
    program.blocks.iter().zip(is_top_level).all(|(block, mut is_sent)| {
        block.instrs.iter().rev().all(|&instr| match program[instr].op {
            Operation::Intrinsic(Intrinsic::store_output, _) => {
                is_sent && program.constant(program[instr].srcs[1].value, 0).is_some()
            }
            Operation::Intrinsic(Intrinsic::load_output, _) => program.stage == Stage::Fragment,
            Operation::Intrinsic(intrinsic, _) => {
                is_sent |= sends_outputs(intrinsic);
                true
            }
            _ => true,
        })
    })
}

/// The indices of each slot that an offset can mean, and the condition under which it does.
pub(super) fn slots_at(
    b: &mut Builder,
    indices: &Indices,
    offset: Value,
) -> Vec<(Option<Src>, Indices)> {
    let at = |slot: u32| {
        let mut indices = indices.clone();
        (indices.location, indices.base, indices.slots) =
            (indices.location.wrapping_add(slot), indices.base.wrapping_add(slot as i32), 1);
        indices
    };
    match b.as_constant(offset) {
        Some(slot) => vec![(None, at(slot as u32))],
        None => (0..indices.slots.clamp(1, MAX_SLOTS))
            .map(|slot| (Some(alu!(b, (ieq {offset.channel(0)} slot))), at(slot)))
            .collect(),
    }
}

/// The slot and the place in it of a value's component.
fn place(indices: &Indices, component: u8, bits: u8) -> (Key, usize) {
    let channel =
        u32::from(indices.component) + u32::from(component) * if bits == 64 { 2 } else { 1 };
    let (location, base) =
        (indices.location.wrapping_add(channel / 4), indices.base.wrapping_add(channel as i32 / 4));
    ((location, base, indices.high_16bits, indices.dual_source, bits), channel as usize % 4)
}

fn store(
    b: &mut Builder,
    slots: &mut BTreeMap<Key, Slot>,
    instr: InstrRef,
    indices: &Indices,
) -> Rewrite {
    let (value, offset) = (b.program[instr].srcs[0].value, b.program[instr].srcs[1].value);
    let bits = b.bits(value);
    for (condition, indices) in slots_at(b, indices, offset) {
        for component in
            (0..b.components(value)).filter(|component| indices.write_mask >> component & 1 != 0)
        {
            let (key, channel) = place(&indices, component, bits);
            let slot = slots.entry(key).or_insert_with(|| Slot {
                indices: indices.clone(),
                components: [None; 4],
                origin: b.origin,
            });
            slot.origin = b.origin;
            let local = *slot.components[channel].get_or_insert_with(|| b.program.add_local());
            b.write_local_if(condition, local, value.channel(component));
        }
    }
    Rewrite::Remove
}

fn load(
    b: &mut Builder,
    slots: &BTreeMap<Key, Slot>,
    instr: InstrRef,
    indices: &Indices,
) -> Rewrite {
    let Some(dest) = b.program[instr].dest else { return Rewrite::Keep };
    let (bits, components) = (b.bits(dest), b.components(dest));
    let mut result = None;
    for (condition, indices) in slots_at(b, indices, b.program[instr].srcs[0].value) {
        let read = |component| {
            let (key, channel) = place(&indices, component, bits);
            read(b, slots.get(&key).and_then(|slot| slot.components[channel]), bits)
        };
        let parts: Vec<_> = (0..components).map(read).collect();
        let value = b.vec(&parts);
        result = Some(b.choose(condition, value, result));
    }
    result.map_or(Rewrite::Keep, Rewrite::Replace)
}

fn read(b: &mut Builder, local: Option<Local>, bits: u8) -> Src {
    match local {
        Some(local) => b.read_local(local, bits).into(),
        None => b.undef(bits, 1).into(),
    }
}

fn flush(b: &mut Builder, slots: &BTreeMap<Key, Slot>) {
    for (&(location, base, .., bits), slot) in slots {
        b.origin = slot.origin;
        let locals = slot.components.iter().copied().step_by(if bits == 64 { 2 } else { 1 });
        let parts: Vec<_> = locals.clone().map(|local| read(b, local, bits)).collect();
        let mut indices = slot.indices.clone();
        (indices.location, indices.base, indices.component) = (location, base, 0);
        indices.write_mask =
            locals.enumerate().map(|(nth, local)| u16::from(local.is_some()) << nth).sum();
        let srcs = [b.vec(&parts), b.constant(0, 32)];
        b.store(Intrinsic::store_output, &srcs, indices);
    }
}
