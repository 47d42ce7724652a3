//! The dominator tree of the logical or the linear graph.

use ir_syntax::cfg::Dominators;

use super::{File, Program};

impl Program {
    /// Of the graph that the values of a register file flow along.
    pub(crate) fn dominators(&self, file: File) -> Dominators {
        let preds = |block| self.blocks[block as usize].preds(file).iter().copied();
        Dominators::new(self.blocks.len(), preds)
    }
}
