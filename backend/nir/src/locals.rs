//! Turns locals into SSA values, in one walk over the tree.
//!
//! Each `if` and each loop gets phis for the locals that are written in it. Many are trivial or
//! unused, and the passes for those remove them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::builder::Replacements;
use super::{
    BlockRef, If, InstrRef, Local, Loop, Node, Operation, Program, Srcs, Value, first_block,
    last_block, visit_nodes,
};
use crate::origin::Origin;

/// `unwritten` defines what a local holds at the start.
pub(super) fn promote(program: &mut Program, unwritten: Operation, poll: &dyn Fn()) {
    let mut reads = vec![None; program.local_count()];
    for instr in &program.instrs {
        if let Operation::ReadLocal(local) = instr.op {
            reads[local.0 as usize] = instr.dest;
        }
    }
    let body = std::mem::take(&mut program.body);
    let mut promoter = Promoter {
        current: vec![None; reads.len()],
        initial: vec![None; reads.len()],
        reads,
        program,
        poll,
        unwritten,
        prologue: Vec::new(),
        undo: Vec::new(),
        loops: Vec::new(),
        last: first_block(&body),
        phis: Vec::new(),
        replacements: Replacements::default(),
    };
    promoter.list(&body);
    let Promoter { prologue, mut replacements, .. } = promoter;
    program[first_block(&body)].instrs.splice(0..0, prologue);
    program.body = body;
    replacements.apply(program);
}

/// A block that control comes from, and what the locals in question hold there.
type Arrival = (BlockRef, Vec<Option<Value>>);

struct OpenLoop {
    written: Vec<Local>,
    breaks: Vec<Arrival>,
    continues: Vec<Arrival>,
}

struct Promoter<'a> {
    program: &'a mut Program,
    poll: &'a dyn Fn(),
    unwritten: Operation,
    /// A read of each local, for its size; `None` if nothing reads it.
    reads: Vec<Option<Value>>,
    /// `None` until a local is written.
    current: Vec<Option<Value>>,
    initial: Vec<Option<Value>>,
    prologue: Vec<InstrRef>,
    /// What each assignment replaced.
    undo: Vec<(Local, Option<Value>)>,
    loops: Vec<OpenLoop>,
    /// The block that was walked last.
    last: BlockRef,
    /// Those for the next block.
    phis: Vec<InstrRef>,
    replacements: Replacements,
}

impl Promoter<'_> {
    fn list(&mut self, list: &[Node]) {
        for node in list {
            match node {
                Node::Block(block) => self.block(*block),
                Node::If(branch) => self.branch(branch),
                Node::Loop(repeat) => self.repeat(repeat),
            }
        }
    }

    fn block(&mut self, block: BlockRef) {
        let mut kept = std::mem::take(&mut self.phis);
        for instr in std::mem::take(&mut self.program[block].instrs) {
            match (&self.program[instr].op, self.program[instr].dest) {
                (&Operation::ReadLocal(local), Some(dest)) => {
                    let value = self.or_initial(local, self.current[local.0 as usize]);
                    self.replacements.insert(self.program, dest, value);
                }
                (&Operation::WriteLocal(local), _) => {
                    let value = self.replacements.resolve(self.program[instr].srcs[0].value);
                    self.assign(local, Some(value));
                }
                _ => kept.push(instr),
            }
        }
        self.program[block].instrs = kept;
        self.last = block;
        let (Some(jump), Some(open)) = (self.program.jump(block), self.loops.last_mut()) else {
            return;
        };
        let arrival =
            (block, open.written.iter().map(|local| self.current[local.0 as usize]).collect());
        match jump.op {
            Operation::Break => open.breaks.push(arrival),
            Operation::Continue => open.continues.push(arrival),
            _ => {}
        }
    }

    fn assign(&mut self, local: Local, value: Option<Value>) {
        if self.reads[local.0 as usize].is_some() {
            self.undo.push((local, std::mem::replace(&mut self.current[local.0 as usize], value)));
        }
    }

    /// Walks a list, takes back its assignments, and gives their last values if control falls out
    /// of it.
    fn tentatively(
        &mut self,
        list: &[Node],
    ) -> Option<(BlockRef, FxHashMap<Local, Option<Value>>)> {
        let start = self.undo.len();
        self.list(list);
        let mut assigned = FxHashMap::default();
        for (local, old) in self.undo.drain(start..).rev() {
            let last = std::mem::replace(&mut self.current[local.0 as usize], old);
            assigned.entry(local).or_insert(last);
        }
        let end = last_block(list);
        self.program.jump(end).is_none().then_some((end, assigned))
    }

    fn branch(&mut self, branch: &If) {
        let sides = [self.tentatively(&branch.then_body), self.tentatively(&branch.else_body)];
        let mut written: Vec<Local> =
            sides.iter().flatten().flat_map(|(_, assigned)| assigned.keys().copied()).collect();
        written.sort_unstable();
        written.dedup();
        let arrivals: Vec<_> =
            sides.into_iter().flatten().map(|side| self.arrival(side, &written)).collect();
        self.merge(&written, &arrivals, branch.origin);
    }

    fn arrival(
        &self,
        (block, assigned): (BlockRef, FxHashMap<Local, Option<Value>>),
        locals: &[Local],
    ) -> Arrival {
        let value =
            |local: &Local| assigned.get(local).copied().unwrap_or(self.current[local.0 as usize]);
        (block, locals.iter().map(value).collect())
    }

    fn repeat(&mut self, repeat: &Loop) {
        (self.poll)();
        let written = self.written_in(&repeat.body);
        let before = self.arrival((self.last, FxHashMap::default()), &written);
        let header: Vec<_> =
            written.iter().map(|&local| self.new_phi(local, repeat.origin)).collect();
        self.loops.push(OpenLoop { written, breaks: Vec::new(), continues: vec![before] });
        let end = self.tentatively(&repeat.body);
        let OpenLoop { written, breaks, mut continues } = self.loops.pop().expect("pushed above");
        continues.extend(end.map(|end| self.arrival(end, &written)));
        for (position, (&local, phi)) in written.iter().zip(header).enumerate() {
            self.fill_phi(phi, local, position, &continues);
        }
        self.merge(&written, &breaks, repeat.origin);
    }

    fn written_in(&self, list: &[Node]) -> Vec<Local> {
        let mut written = Vec::new();
        visit_nodes(list, &mut |node| {
            let Node::Block(block) = node else { return };
            written.extend(self.program[*block].instrs.iter().filter_map(|&instr| {
                match self.program[instr].op {
                    Operation::WriteLocal(local) => self.reads[local.0 as usize].map(|_| local),
                    _ => None,
                }
            }));
        });
        written.sort_unstable();
        written.dedup();
        written
    }

    fn merge(&mut self, locals: &[Local], arrivals: &[Arrival], origin: Origin) {
        for (position, &local) in locals.iter().enumerate() {
            let first = arrivals.first().and_then(|(_, values)| values[position]);
            if arrivals.iter().all(|(_, values)| values[position] == first) {
                self.assign(local, first);
            } else {
                let phi = self.new_phi(local, origin);
                self.fill_phi(phi, local, position, arrivals);
            }
        }
    }

    fn new_phi(&mut self, local: Local, origin: Origin) -> InstrRef {
        let value = self.define(local, Operation::Phi(SmallVec::new()), origin);
        self.assign(local, Some(value));
        self.phis.push(self.program[value].def);
        self.program[value].def
    }

    fn fill_phi(&mut self, phi: InstrRef, local: Local, position: usize, arrivals: &[Arrival]) {
        let srcs = arrivals
            .iter()
            .map(|(_, values)| self.or_initial(local, values[position]).into())
            .collect();
        self.program[phi].srcs = srcs;
        self.program[phi].op = Operation::Phi(arrivals.iter().map(|&(block, _)| block).collect());
    }

    fn or_initial(&mut self, local: Local, value: Option<Value>) -> Value {
        value.or(self.initial[local.0 as usize]).unwrap_or_else(|| {
            let value = self.define(local, self.unwritten.clone(), Origin::NONE);
            self.prologue.push(self.program[value].def);
            *self.initial[local.0 as usize].insert(value)
        })
    }

    fn define(&mut self, local: Local, op: Operation, origin: Origin) -> Value {
        let size = self.program
            [self.reads[local.0 as usize].expect("locals that are never read are ignored")];
        let instr = self.program.add_instr(op, Srcs::new(), origin);
        self.program.add_dest(instr, size.bits, size.components)
    }
}
