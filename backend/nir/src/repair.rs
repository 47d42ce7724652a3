//! Sends through locals what control flow no longer delivers: phis that do not match their block's
//! predecessors, and uses that their definition does not dominate.

use rustc_hash::FxHashMap;

use super::cfg::Cfg;
use super::{
    BlockRef, Builder, InstrRef, Local, Node, Operation, Program, Srcs, Value, visit_nodes_mut,
};

pub(super) fn repair(program: &mut Program) {
    let cfg = Cfg::new(program);
    for &block in &cfg.order {
        repair_phis(program, &cfg, block);
    }
    let mut homes = vec![BlockRef(0); program.values.len()];
    for &block in &cfg.order {
        for dest in program[block].instrs.iter().filter_map(|&instr| program[instr].dest) {
            homes[dest.index()] = block;
        }
    }
    let mut body = std::mem::take(&mut program.body);
    let mut uses =
        Uses { b: Builder::new(program), cfg: &cfg, homes, locals: FxHashMap::default() };
    let mut previous = BlockRef(0);
    visit_nodes_mut(&mut body, &mut |node| match node {
        Node::Block(block) => {
            uses.repair_block(*block);
            previous = *block;
        }
        Node::If(branch) => branch.condition = uses.reach_end(branch.condition, previous),
        Node::Loop(_) => {}
    });
    program.body = body;
}

fn repair_phis(program: &mut Program, cfg: &Cfg, block: BlockRef) {
    let is_phi =
        |program: &Program, instr: InstrRef| matches!(program[instr].op, Operation::Phi(_));
    let phis: Vec<_> =
        program[block].instrs.iter().copied().filter(|&instr| is_phi(program, instr)).collect();
    if phis.is_empty() {
        return;
    }
    for phi in phis {
        if !sort_sources(program, phi, cfg.preds(block)) {
            demote(program, phi);
        }
    }
    let mut instrs = std::mem::take(&mut program[block].instrs);
    instrs.sort_by_key(|&instr| !is_phi(program, instr));
    program[block].instrs = instrs;
}

/// Puts a phi's sources in the order of `preds`, if it has one for each.
fn sort_sources(program: &mut Program, phi: InstrRef, preds: &[BlockRef]) -> bool {
    let instr = &mut program[phi];
    let Operation::Phi(printed) = &mut instr.op else { return false };
    if printed[..] != *preds {
        let by_block: FxHashMap<_, _> = printed.iter().zip(&instr.srcs).collect();
        let sorted: Option<Srcs> =
            preds.iter().map(|pred| by_block.get(pred).map(|&&src| src)).collect();
        let Some(sorted) = sorted.filter(|_| printed.len() == preds.len()) else { return false };
        (*printed, instr.srcs) = (preds.into(), sorted);
    }
    !preds.is_empty()
}

fn demote(program: &mut Program, phi: InstrRef) {
    let local = program.add_local();
    let Operation::Phi(preds) =
        std::mem::replace(&mut program[phi].op, Operation::ReadLocal(local))
    else {
        return;
    };
    for (pred, src) in preds.into_iter().zip(std::mem::take(&mut program[phi].srcs)) {
        write_at_end(program, pred, local, src.value);
    }
}

fn write_at_end(program: &mut Program, block: BlockRef, local: Local, value: Value) {
    let write = program.add_instr(
        Operation::WriteLocal(local),
        super::builder::plain(&[value]),
        program.def(value).origin,
    );
    program.append(block, [write]);
}

struct Uses<'a> {
    b: Builder<'a>,
    cfg: &'a Cfg,
    /// The block that defines each value.
    homes: Vec<BlockRef>,
    locals: FxHashMap<Value, Local>,
}

impl Uses<'_> {
    fn repair_block(&mut self, block: BlockRef) {
        for position in 0..self.b.program[block].instrs.len() {
            let instr = self.b.program[block].instrs[position];
            for nth in 0..self.b.program[instr].srcs.len() {
                let value = self.b.program[instr].srcs[nth].value;
                self.b.program[instr].srcs[nth].value = match &self.b.program[instr].op {
                    Operation::Phi(preds) => self.reach_end(value, preds[nth]),
                    _ => self.reach(value, block),
                };
            }
        }
        // The locals are written in other blocks, so they can all be read first.
        if !self.b.emitted.is_empty() {
            let start = self.b.program.phis(block).len();
            self.b.program[block].instrs.splice(start..start, self.b.emitted.drain(..));
        }
    }

    fn reach_end(&mut self, value: Value, block: BlockRef) -> Value {
        let earlier = self.b.emitted.len();
        let value = self.reach(value, block);
        if self.b.emitted.len() > earlier {
            self.b.program.append(block, self.b.emitted.pop());
        }
        value
    }

    /// The value, or a read of it that `block` can use once it is placed there.
    fn reach(&mut self, value: Value, block: BlockRef) -> Value {
        let Some(&home) =
            self.homes.get(value.index()).filter(|&&home| !self.cfg.dominates(home, block))
        else {
            return value;
        };
        let local = *self.locals.entry(value).or_insert_with(|| {
            let local = self.b.program.add_local();
            write_at_end(self.b.program, home, local, value);
            local
        });
        let info = self.b.program[value];
        self.b.origin = self.b.program.def(value).origin;
        self.b.define(Operation::ReadLocal(local), Srcs::new(), info.bits, info.components)
    }
}
