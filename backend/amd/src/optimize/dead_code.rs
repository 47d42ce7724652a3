//! Removes what no effect depends on, cycles of phis included.

use super::definition_sites;
use crate::mir::{Instr, Program};

pub(super) fn remove(program: &mut Program) {
    let sites = definition_sites(program);
    let mut is_live = vec![false; program.classes.len()];
    let mut pending: Vec<&Instr> = program.instrs().filter(|instr| instr.is_needed()).collect();
    while let Some(instr) = pending.pop() {
        for temp in instr.used_temps() {
            if !std::mem::replace(&mut is_live[temp.index()], true) {
                let (block, position) = sites[temp.index()];
                pending.push(&program.blocks[block as usize].instrs[position as usize]);
            }
        }
    }
    for block in &mut program.blocks {
        block.instrs.retain(|instr| {
            instr.is_needed() || instr.defined_temps().any(|temp| is_live[temp.index()])
        });
    }
}
