//! Removes the phis that choose nothing, and splits those of vectors.

use rustc_hash::FxHashMap;

use super::builder::Replacements;
use super::{Builder, InstrRef, Lowering, Operation, Program, Src, Srcs, Value};

/// Replaces each phi whose sources are one value, apart from itself, by that value.
pub(super) fn remove_trivial(program: &mut Program) {
    let order = program.block_order();
    let mut pending: Vec<InstrRef> =
        order.iter().flat_map(|&block| program.phis(block)).copied().collect();
    pending.reverse();
    let mut replacements = Replacements::default();
    // A phi is looked at again when one of the two sources that told it apart is replaced.
    let mut watchers: FxHashMap<Value, Vec<InstrRef>> = FxHashMap::default();
    let mut removed = false;
    while let Some(phi) = pending.pop() {
        let Some(dest) = program[phi].dest.filter(|&dest| replacements.resolve(dest) == dest)
        else {
            continue;
        };
        let mut others = program[phi]
            .srcs
            .iter()
            .map(|src| replacements.resolve(src.value))
            .filter(|&value| value != dest);
        let Some(first) = others.next() else { continue };
        let is_same =
            |value: Value| value == first || is_undef(program, value) && is_undef(program, first);
        if let Some(second) = others.find(|&value| !is_same(value)) {
            for value in [first, second]
                .into_iter()
                .filter(|&value| matches!(program.def(value).op, Operation::Phi(_)))
            {
                watchers.entry(value).or_default().push(phi);
            }
            continue;
        }
        if is_undef(program, first) {
            (program[phi].op, program[phi].srcs) = (Operation::Undef, Srcs::new());
        } else {
            replacements.insert(program, dest, first);
        }
        removed = true;
        pending.extend(watchers.remove(&dest).unwrap_or_default());
    }
    if !removed {
        return;
    }
    for block in order {
        let mut instrs = std::mem::take(&mut program[block].instrs);
        instrs.retain(|&instr| {
            program[instr].dest.is_none_or(|dest| replacements.resolve(dest) == dest)
        });
        instrs.sort_by_key(|&instr| !matches!(program[instr].op, Operation::Phi(_)));
        program[block].instrs = instrs;
    }
    replacements.apply(program);
}

fn is_undef(program: &Program, value: Value) -> bool {
    program.def(value).op == Operation::Undef
}

/// Says whether any phi was split. The new values are as divergent as those they come from.
pub(super) fn split_vectors(program: &mut Program, options: &Lowering) -> bool {
    let mut changed = false;
    for block in program.block_order() {
        let is_vector = |&phi: &InstrRef| {
            let size = program[phi].dest.map(|dest| (program[dest].bits, program[dest].components));
            size.is_some_and(|(bits, components)| {
                components > 1 && !options.packs(bits, components)
            })
        };
        if !program.phis(block).iter().any(is_vector) {
            continue;
        }
        let count = program.phis(block).len();
        let (vectors, mut phis): (Vec<_>, Vec<_>) =
            program.phis(block).iter().copied().partition(is_vector);
        let mut b = Builder::new(program);
        for &phi in &vectors {
            split(&mut b, phi, &mut phis);
        }
        let Builder { emitted, .. } = b;
        program[block].instrs.splice(..count, phis.into_iter().chain(emitted));
        changed = true;
    }
    changed
}

/// Adds a phi for each component to `phis`, and emits the `vecN` that takes over the old result.
fn split(b: &mut Builder, phi: InstrRef, phis: &mut Vec<InstrRef>) {
    let old = b.program[phi].clone();
    let (Operation::Phi(preds), Some(dest)) = (&old.op, old.dest) else { return };
    let info = b.program[dest];
    b.origin = old.origin;
    let mut parts: Vec<Src> = Vec::new();
    for component in 0..info.components {
        let mut srcs = Srcs::new();
        for (&pred, src) in preds.iter().zip(&old.srcs) {
            let part = if is_undef(b.program, src.value) {
                b.undef(info.bits, 1)
            } else {
                b.scalar(src.value.channel(component))
            };
            b.program[part].divergent = b.program[src.value].divergent;
            b.program.append(pred, b.emitted.pop());
            srcs.push(part.into());
        }
        let part = b.define(old.op.clone(), srcs, info.bits, 1);
        (b.program[part].divergent, b.program[part].source) = (info.divergent, info.source);
        phis.extend(b.emitted.pop());
        parts.push(part.into());
    }
    let whole = b.vec(&parts);
    let def = b.program[whole].def;
    (b.program[def].dest, b.program[dest].def) = (Some(dest), def);
}
