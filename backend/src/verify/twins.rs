//! Finds two operations, one on each side, that have the same operands and another result.
//!
//! In one invocation small integers are often equal by chance. Here a value is what all lanes hold,
//! which leaves no doubt, but finds nothing once a pass has changed rounding or control flow.

use ir_syntax::ir::InstrKind;
use ir_syntax::ops::Effect;
use rustc_hash::{FxHashMap, FxHashSet};
use world::{Kind, mix};

use super::judge::is_alike;
use super::parting::{Flow, effect};
use super::trace::Entry;
use super::{AFTER, BEFORE};

/// One instruction, as the lanes of a subgroup take it together.
struct Step<'s> {
    /// The position of its first entry in the trace.
    start: usize,
    entries: &'s [Entry],
    /// Of each component, over all lanes.
    hashes: Vec<u64>,
    operands: Vec<usize>,
}

fn steps<'s>(flow: &Flow<'s>) -> Vec<Step<'s>> {
    let (mut steps, mut step_of) = (Vec::new(), Vec::new());
    for entries in flow.entries.chunk_by(|a, b| a.instr == b.instr && a.invocation < b.invocation) {
        let start = step_of.len();
        step_of.resize(start + entries.len(), steps.len());
        let hash = |at: usize| {
            entries.iter().fold(0, |all, it| mix((all, it.invocation, it.data[at].bits)))
        };
        let hashes = (0..entries[0].data.len()).map(hash).collect();
        let sources = flow.operands[start..start + entries.len()].iter().flatten();
        let mut operands: Vec<_> = sources.map(|&entry| step_of[entry]).collect();
        operands.sort_unstable();
        operands.dedup();
        steps.push(Step { start, entries, hashes, operands });
    }
    steps
}

/// The entry on each side.
pub(super) fn find(flows: &[Flow; 2]) -> Option<[Option<usize>; 2]> {
    let steps = flows.each_ref().map(steps);
    let known =
        steps.each_ref().map(|all| FxHashSet::from_iter(all.iter().flat_map(|it| &it.hashes)));
    let is_stray = |side: usize, at: usize| {
        steps[side][at].hashes.iter().any(|it| !known[1 - side].contains(it))
    };
    // The strays that lead to one of the chosen kind, by the hashes of their operands.
    let leading_to = |side: usize, is_end: fn(&Flow, &Entry) -> bool| {
        let (flow, all) = (&flows[side], &steps[side]);
        let mut matters = vec![false; all.len()];
        let mut found = Vec::new();
        for (at, step) in all.iter().enumerate().rev() {
            if (matters[at] || is_end(flow, &step.entries[0])) && is_stray(side, at) {
                step.operands.iter().for_each(|&operand| matters[operand] = true);
                let hashes = step.operands.iter().flat_map(|&operand| &all[operand].hashes);
                // A load is wrong only because a store was.
                if effect(flow.form, &step.entries[0]).is_none() {
                    found.push((hashes.fold(0, |sum: u64, &it| sum.wrapping_add(it)), at));
                }
            }
        }
        found
    };
    let is_store = |flow: &Flow, entry: &Entry| effect(flow.form, entry) == Some(Effect::Store);
    let is_branch =
        |flow: &Flow, entry: &Entry| flow.form.shader[entry.instr].kind == InstrKind::If;
    [is_store, is_branch].into_iter().find_map(|is_end| {
        let mut earlier = FxHashMap::<_, Vec<_>>::default();
        for (operands, at) in leading_to(BEFORE, is_end).into_iter().rev() {
            earlier.entry(operands).or_default().push(&steps[BEFORE][at]);
        }
        leading_to(AFTER, is_end).into_iter().rev().find_map(|(operands, at)| {
            let step = &steps[AFTER][at];
            let twin = earlier
                .get(&operands)?
                .first()
                .filter(|twin| disagree(&flows[AFTER], twin, step))?;
            Some([Some(twin.start), Some(step.start)])
        })
    })
}

/// Whether they give results that rounding does not explain, in a lane that takes both.
fn disagree(later: &Flow, before: &Step, after: &Step) -> bool {
    before.entries.iter().any(|old| {
        let new = after.entries.iter().find(|new| new.invocation == old.invocation);
        new.is_some_and(|new| {
            old.data.iter().zip(&new.data).enumerate().any(|(at, (&a, &b))| {
                match new.kind(later.form, at) {
                    _ if a.is_undefined => false,
                    Kind::Float => !is_alike(a, b),
                    _ => a.bits != b.bits,
                }
            })
        })
    })
}
