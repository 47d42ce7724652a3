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

/// How many steps with the same operands are looked at.
const MAX_TWINS: usize = 8;

/// One instruction, as the lanes of a subgroup take it together.
struct Step<'s> {
    /// The position of its first entry in the trace.
    start: usize,
    entries: &'s [Entry],
    /// Of each component, over all lanes.
    hashes: Vec<u64>,
    operands: Vec<usize>,
    /// Of the values of the operands, in any order and before their modifiers.
    operand_hash: u64,
}

impl Step<'_> {
    fn computation(&self) -> (u64, u64) {
        (self.operand_hash, mix(&self.hashes))
    }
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
        let unmodified = |&at: &usize| {
            let operand: &Step = &steps[at];
            if flow.is_modifier(operand.start) {
                operand.operand_hash
            } else {
                mix(&operand.hashes)
            }
        };
        let operand_hash = FxHashSet::from_iter(operands.iter().map(unmodified))
            .into_iter()
            .fold(0, u64::wrapping_add);
        steps.push(Step { start, entries, hashes, operands, operand_hash });
    }
    steps
}

/// One side's steps, with what the other side asks of them.
struct Side<'s> {
    flow: &'s Flow<'s>,
    steps: Vec<Step<'s>>,
    results: FxHashSet<u64>,
    /// The operands and the result of each step.
    computations: FxHashSet<(u64, u64)>,
}

impl<'s> Side<'s> {
    fn new(flow: &'s Flow<'s>) -> Self {
        let steps = steps(flow);
        let results = steps.iter().flat_map(|step| step.hashes.iter().copied()).collect();
        let computations = steps.iter().map(Step::computation).collect();
        Side { flow, steps, results, computations }
    }

    /// The operations that lead to an end, through steps that the other side lacks, in order.
    fn leading_to(&self, is_end: IsEnd, is_lacking: IsLacking, other: &Side) -> Vec<&Step<'s>> {
        let (mut matters, mut found) = (vec![false; self.steps.len()], Vec::new());
        for (at, step) in self.steps.iter().enumerate().rev() {
            let entry = &step.entries[0];
            if (matters[at] || is_end(self.flow, entry)) && is_lacking(step, other) {
                step.operands.iter().for_each(|&operand| matters[operand] = true);
                // A load is wrong only because a store was, and a phi because a branch was.
                let is_echo = effect(self.flow.form, entry).is_some()
                    || self.flow.form.shader[entry.instr].kind == InstrKind::Phi;
                if !is_echo && !self.flow.is_modifier(step.start) {
                    found.push(step);
                }
            }
        }
        found.reverse();
        found
    }
}

type IsEnd = fn(&Flow, &Entry) -> bool;
type IsLacking = fn(&Step, &Side) -> bool;

/// The entry on each side.
pub(super) fn find(flows: &[Flow; 2]) -> Option<[Option<usize>; 2]> {
    let [before, after] = flows.each_ref().map(Side::new);
    let is_store: IsEnd = |flow, entry| effect(flow.form, entry) == Some(Effect::Store);
    let is_branch: IsEnd = |flow, entry| flow.form.shader[entry.instr].kind == InstrKind::If;
    let is_stray: IsLacking =
        |step, other| step.hashes.iter().any(|it| !other.results.contains(it));
    // A wrong result can be a value that the other side has too, as zero often is.
    let is_new: IsLacking = |step, other| !other.computations.contains(&step.computation());
    let searches = [(is_store, is_stray), (is_store, is_new), (is_branch, is_stray)];
    searches.into_iter().find_map(|(is_end, is_lacking)| {
        let mut earlier = FxHashMap::<_, Vec<_>>::default();
        for step in before.leading_to(is_end, is_lacking, &after) {
            earlier.entry(step.operand_hash).or_default().push(step);
        }
        after.leading_to(is_end, is_lacking, &before).into_iter().find_map(|step| {
            let mut twins = earlier.get(&step.operand_hash)?.iter().take(MAX_TWINS);
            let twin = twins.find(|twin| disagree(after.flow, twin, step))?;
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
