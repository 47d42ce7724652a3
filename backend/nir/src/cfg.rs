//! The predecessors and the dominators that a program's tree implies.

use ir_syntax::cfg::Dominators;
use smallvec::SmallVec;

use super::{BlockRef, Node, Operation, Program};

type Blocks = SmallVec<[BlockRef; 2]>;

pub(super) struct Cfg {
    /// In program order.
    pub order: Vec<BlockRef>,
    preds: Vec<Blocks>,
    /// By position in `order`.
    dominators: Dominators,
    positions: Vec<Option<u32>>,
}

#[derive(Default)]
struct Jumps {
    breaks: Blocks,
    continues: Blocks,
}

impl Cfg {
    pub(super) fn new(program: &Program) -> Self {
        let count = program.blocks.len();
        let mut cfg = Cfg {
            order: Vec::with_capacity(count),
            preds: vec![Blocks::new(); count],
            dominators: Dominators::default(),
            positions: vec![None; count],
        };
        cfg.connect(program, &program.body, Blocks::new(), &mut Jumps::default());
        cfg.find_dominators();
        cfg
    }

    /// In program order, so the one before a loop comes first.
    pub(super) fn preds(&self, block: BlockRef) -> &[BlockRef] {
        &self.preds[block.index()]
    }

    pub(super) fn dominates(&self, dominator: BlockRef, block: BlockRef) -> bool {
        let positions = self.positions[dominator.index()].zip(self.positions[block.index()]);
        positions.is_some_and(|(dominator, block)| self.dominators.dominates(dominator, block))
    }

    /// Gives the blocks that fall out of the list.
    fn connect(
        &mut self,
        program: &Program,
        list: &[Node],
        mut open: Blocks,
        jumps: &mut Jumps,
    ) -> Blocks {
        for node in list {
            match node {
                Node::Block(block) => {
                    self.order.push(*block);
                    self.preds[block.index()] = std::mem::take(&mut open);
                    match program.jump(*block).map(|jump| &jump.op) {
                        None => open.push(*block),
                        Some(Operation::Break) => jumps.breaks.push(*block),
                        Some(Operation::Continue) => jumps.continues.push(*block),
                        Some(_) => {}
                    }
                }
                Node::If(branch) => {
                    let mut ends = self.connect(program, &branch.then_body, open.clone(), jumps);
                    ends.extend(self.connect(program, &branch.else_body, open, jumps));
                    open = ends;
                }
                Node::Loop(repeat) => {
                    let mut inner = Jumps::default();
                    let end = self.connect(program, &repeat.body, open, &mut inner);
                    self.preds[super::first_block(&repeat.body).index()]
                        .extend(inner.continues.into_iter().chain(end));
                    open = inner.breaks;
                }
            }
        }
        open
    }

    fn find_dominators(&mut self) {
        for (block, position) in self.order.iter().zip(0..) {
            self.positions[block.index()] = Some(position);
        }
        self.dominators = Dominators::new(self.order.len(), |position| {
            let preds = self.preds(self.order[position as usize]);
            // The block after an endless loop has no predecessor, but still sees the loop's values.
            let previous = position.checked_sub(1).filter(|_| preds.is_empty());
            preds.iter().filter_map(|pred| self.positions[pred.index()]).chain(previous)
        });
    }
}
