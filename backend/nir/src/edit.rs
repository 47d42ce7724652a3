//! Edits one place of a program at a time. Each edit walks the program, so a pass over all of it
//! uses [`rewrite`](crate::rewrite) instead.
//!
//! ```
//! use ir_syntax::ir::Stage;
//! use nir::{Cursor, Program, alu, first_block};
//!
//! let mut program = Program::empty(Stage::Compute);
//! let end = Cursor::End(first_block(&program.body));
//! let sum = program.insert(end, |b| alu!(b, (iadd 1 2)).value);
//! assert!(program.to_string().contains("32 %2 = iadd %0 (0x1), %1 (0x2)"));
//! program.remove(program[sum].def);
//! program.remove_dead_code();
//! assert_eq!(program.instr_order().count(), 0);
//! ```

use ir_syntax::ir::Stage;

use crate::cfg::Cfg;
use crate::{
    BlockRef, Builder, InstrRef, Node, Operation, Program, Srcs, Value, dead_code, locals, phis,
    repair, validate, visit_nodes, visit_nodes_mut,
};

/// Where new instructions go. They never go among the phis of a block or after its jump, but to
/// the nearest place that is allowed.
#[derive(Clone, Copy, Debug)]
pub enum Cursor {
    Before(InstrRef),
    After(InstrRef),
    Start(BlockRef),
    End(BlockRef),
}

impl Program {
    /// A program of one block without instructions.
    pub fn empty(stage: Stage) -> Self {
        let mut program = Program::new(stage);
        program.body = vec![Node::Block(program.add_block())];
        program
    }

    /// Places what `build` emits. Beside an instruction, it answers for the same line.
    ///
    /// # Panics
    ///
    /// If the cursor names an instruction that has been removed.
    pub fn insert<T>(&mut self, cursor: Cursor, build: impl FnOnce(&mut Builder) -> T) -> T {
        let (block, position, neighbour) = match cursor {
            Cursor::Before(instr) | Cursor::After(instr) => {
                let (block, position) = self.place(instr).expect("the instruction is listed");
                (block, position + usize::from(matches!(cursor, Cursor::After(_))), Some(instr))
            }
            Cursor::Start(block) => (block, 0, None),
            Cursor::End(block) => (block, usize::MAX, None),
        };
        let end = self[block].instrs.len() - usize::from(self.jump(block).is_some());
        let position = position.clamp(self.phis(block).len(), end);
        let mut b = Builder::new(self);
        b.origin = neighbour.map(|instr| b.program[instr].origin).unwrap_or_default();
        let result = build(&mut b);
        let emitted = b.emitted;
        self[block].instrs.splice(position..position, emitted);
        result
    }

    /// Makes the uses of `old` read `new`, which has the same size, wherever the definition of
    /// `new` dominates them. So `new` may be computed from `old`.
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        let size = |value: Value| (self[value].bits, self[value].components);
        assert_eq!(size(old), size(new), "a value is replaced by one of its size");
        let (home, defined) = self.place(self[new].def).expect("the new value is listed");
        let cfg = Cfg::new(self);
        let reaches = |block, position| match block == home {
            true => defined < position,
            false => cfg.dominates(home, block),
        };
        for &block in &cfg.order {
            for (position, &instr) in self.blocks[block.index()].instrs.iter().enumerate() {
                let instr = &mut self.instrs[instr.index()];
                for (nth, src) in instr.srcs.iter_mut().enumerate() {
                    let (block, position) = match &instr.op {
                        Operation::Phi(preds) => (preds[nth], usize::MAX),
                        _ => (block, position),
                    };
                    if src.value == old && reaches(block, position) {
                        src.value = new;
                    }
                }
            }
        }
        let mut previous = home;
        visit_nodes_mut(&mut self.body, &mut |node| match node {
            Node::Block(block) => previous = *block,
            Node::If(branch) if branch.condition == old && reaches(previous, usize::MAX) => {
                branch.condition = new;
            }
            _ => {}
        });
    }

    /// Removes an instruction. A result that is still used becomes undefined. After removing a
    /// jump, call [`Program::restore_ssa`].
    pub fn remove(&mut self, instr: InstrRef) {
        let Some((block, position)) = self.place(instr) else { return };
        self[block].instrs.remove(position);
        if self[instr].dest.is_some_and(|dest| self.is_used(dest)) {
            (self[instr].op, self[instr].srcs) = (Operation::Undef, Srcs::new());
            let position = position.max(self.phis(block).len());
            self[block].instrs.insert(position, instr);
        }
    }

    /// Removes the instructions that no effect depends on, and each `if` that this leaves empty.
    pub fn remove_dead_code(&mut self) {
        dead_code::remove(self);
        while dead_code::remove_empty_ifs(self) {
            dead_code::remove(self);
        }
    }

    /// Turns locals into values, and mends the phis and uses that a change to `body` or to a jump
    /// has parted from their sources. What no path defines is undefined.
    pub fn restore_ssa(&mut self) {
        self.restore_ssa_with(Operation::Undef);
    }

    /// `unwritten` is what a local holds at first. Without locals, every phi stays.
    pub(crate) fn restore_ssa_with(&mut self, unwritten: Operation) {
        repair::repair(self);
        let is_access = |instr: InstrRef| {
            matches!(self[instr].op, Operation::ReadLocal(_) | Operation::WriteLocal(_))
        };
        if self.instr_order().any(is_access) {
            locals::promote(self, unwritten, &|| ());
            phis::remove_trivial(self);
        }
    }

    /// What makes the program invalid; nothing after the edits above.
    pub fn problems(&self) -> Vec<String> {
        validate::problems(self)
    }

    /// The block that lists an instruction, and its position there.
    pub fn place(&self, instr: InstrRef) -> Option<(BlockRef, usize)> {
        let position = |block: BlockRef| self[block].instrs.iter().position(|&it| it == instr);
        self.block_order().into_iter().find_map(|block| Some((block, position(block)?)))
    }

    fn is_used(&self, value: Value) -> bool {
        let mut is_used =
            self.instr_order().any(|instr| self[instr].srcs.iter().any(|src| src.value == value));
        visit_nodes(&self.body, &mut |node| {
            is_used |= matches!(node, Node::If(branch) if branch.condition == value);
        });
        is_used
    }
}
