//! Removes the instructions that nothing with an effect depends on.

use super::{Access, BlockRef, Instr, InstrRef, Node, Operation, Program, visit_nodes};

pub(super) fn remove(program: &mut Program) {
    let mut pending: Vec<InstrRef> = Vec::new();
    visit_nodes(&program.body, &mut |node| match node {
        Node::Block(block) => pending
            .extend(program[*block].instrs.iter().filter(|&&instr| has_effect(&program[instr]))),
        Node::If(branch) => pending.push(program[branch.condition].def),
        Node::Loop(_) => {}
    });
    let mut is_live = vec![false; program.instrs.len()];
    while let Some(instr) = pending.pop() {
        if !std::mem::replace(&mut is_live[instr.index()], true) {
            pending.extend(program[instr].srcs.iter().map(|src| program[src.value].def));
        }
    }
    for block in &mut program.blocks {
        block.instrs.retain(|instr| is_live[instr.index()]);
    }
}

/// Removes each `if` that has nothing in it and no phi after it, and says whether there was one.
pub(super) fn remove_empty_ifs(program: &mut Program) -> bool {
    let mut body = std::mem::take(&mut program.body);
    let mut heirs = Vec::new();
    prune(program, &mut body, &mut heirs);
    program.body = body;
    let mut names: Vec<_> = (0..program.blocks.len() as u32).map(BlockRef).collect();
    for &(gone, heir) in &heirs {
        names[gone.index()] = heir;
    }
    for instr in &mut program.instrs {
        if let Operation::Phi(preds) = &mut instr.op {
            preds.iter_mut().for_each(|pred| *pred = names[pred.index()]);
        }
    }
    !heirs.is_empty()
}

/// Notes in `heirs` each block that is joined to an earlier one.
fn prune(program: &mut Program, list: &mut Vec<Node>, heirs: &mut Vec<(BlockRef, BlockRef)>) {
    for mut node in std::mem::take(list) {
        match &mut node {
            Node::If(branch) => {
                prune(program, &mut branch.then_body, heirs);
                prune(program, &mut branch.else_body, heirs);
            }
            Node::Loop(repeat) => prune(program, &mut repeat.body, heirs),
            Node::Block(block) => {
                let is_empty = |side: &[Node]| matches!(side, [Node::Block(only)] if program[*only].instrs.is_empty());
                if let [.., Node::Block(before), Node::If(branch)] = &list[..]
                    && is_empty(&branch.then_body)
                    && is_empty(&branch.else_body)
                    && program.phis(*block).is_empty()
                {
                    let instrs = std::mem::take(&mut program[*block].instrs);
                    program[*before].instrs.extend(instrs);
                    heirs.push((*block, *before));
                    list.pop();
                    continue;
                }
            }
        }
        list.push(node);
    }
}

fn has_effect(instr: &Instr) -> bool {
    match &instr.op {
        Operation::Intrinsic(intrinsic, indices) => {
            !intrinsic.info().can_eliminate || indices.access.has(Access::VOLATILE)
        }
        Operation::Opaque => true,
        _ => instr.dest.is_none(),
    }
}
