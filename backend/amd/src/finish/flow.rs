//! Runs a pass that inserts instructions depending on what may have run before, along every path.

use std::collections::BTreeSet;

use amd_isa::Inst;
use nir::Origin;

use super::{Code, Placed};

pub(super) trait Pass {
    /// The default is the state at the start of the program.
    type State: Clone + Default + PartialEq;

    /// Makes `state` cover `other` too.
    fn join(state: &mut Self::State, other: &Self::State);

    /// Emits `rest[0]` and whatever it needs. `rest` runs to the end of the block.
    fn visit(&self, state: &mut Self::State, rest: &[Placed], out: &mut Output);
}

#[derive(Default)]
pub(super) struct Output {
    pub(super) insts: Vec<Placed>,
    origin: Origin,
}

impl Output {
    /// Adds an instruction on behalf of the one being visited.
    pub(super) fn insert(&mut self, inst: Inst) {
        self.insts.push(Placed::new(inst, self.origin));
    }
}

/// The state at a block's entry only grows, so this ends; and each block is last visited with its
/// final state.
pub(super) fn run<P: Pass>(code: &mut Code, pass: &P) {
    let count = code.blocks.len();
    let mut entries = vec![P::State::default(); count];
    let mut results = vec![Vec::new(); count];
    let mut pending: BTreeSet<usize> = (0..count).collect();
    while let Some(index) = pending.pop_first() {
        let block = &code.blocks[index];
        let (mut state, mut out) = (entries[index].clone(), Output::default());
        out.insts.reserve(block.room());
        let mut flow_to = |target: usize, state: &P::State| {
            let before = entries[target].clone();
            P::join(&mut entries[target], state);
            if entries[target] != before {
                pending.insert(target);
            }
        };
        for (position, placed) in block.insts.iter().enumerate() {
            out.origin = placed.origin;
            pass.visit(&mut state, &block.insts[position..], &mut out);
            if let Some(target) = placed.target() {
                flow_to(target, &state);
            }
        }
        if block.falls_through() && index + 1 < count {
            flow_to(index + 1, &state);
        }
        results[index] = out.insts;
    }
    for (block, insts) in code.blocks.iter_mut().zip(results) {
        block.insts = insts;
    }
}
