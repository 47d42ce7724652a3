//! Removes what no effect depends on, cycles of phis included.

use crate::mir::{Instr, Program};

pub(super) fn remove(program: &mut Program) {
    let mut is_live = vec![false; program.classes.len()];
    let is_kept = |instr: &Instr, is_live: &[bool]| {
        instr.defined_temps().any(|temp| is_live[temp.index()]) || instr.is_needed()
    };
    // Going backwards reads memory in order, and leaves only what a loop's phi needs to be revisited.
    let mut passed_over: Vec<Option<&Instr>> = vec![None; program.classes.len()];
    let (mut pending, mut has_dead) = (Vec::new(), false);
    for instr in program.blocks.iter().flat_map(|block| &block.instrs).rev() {
        if is_kept(instr, &is_live) {
            pending.push(instr);
        } else {
            has_dead = true;
            instr.defined_temps().for_each(|temp| passed_over[temp.index()] = Some(instr));
        }
        while let Some(instr) = pending.pop() {
            for temp in instr.used_temps() {
                is_live[temp.index()] = true;
                pending.extend(passed_over[temp.index()].take());
            }
        }
    }
    for block in program.blocks.iter_mut().filter(|_| has_dead) {
        block.instrs.retain(|instr| is_kept(instr, &is_live));
    }
}
