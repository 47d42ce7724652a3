//! The predecessors and the dominators that a program's tree implies.

use smallvec::SmallVec;

use super::{BlockRef, Node, Operation, Program};

type Blocks = SmallVec<[BlockRef; 2]>;

pub(super) struct Cfg {
    /// In program order.
    pub order: Vec<BlockRef>,
    preds: Vec<Blocks>,
    /// The range that each block's descendants take in a preorder of the dominator tree.
    subtrees: Vec<std::ops::Range<u32>>,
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
            subtrees: Vec::new(),
        };
        cfg.connect(program, &program.body, Blocks::new(), &mut Jumps::default());
        cfg.number_dominator_tree(count);
        cfg
    }

    /// In program order, so the one before a loop comes first.
    pub(super) fn preds(&self, block: BlockRef) -> &[BlockRef] {
        &self.preds[block.index()]
    }

    pub(super) fn dominates(&self, dominator: BlockRef, block: BlockRef) -> bool {
        self.subtrees[dominator.index()].contains(&self.subtrees[block.index()].start)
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

    fn number_dominator_tree(&mut self, count: usize) {
        let mut positions = vec![0; count];
        for (position, block) in self.order.iter().enumerate() {
            positions[block.index()] = position;
        }
        // By position. Back edges decide nothing in structured control flow.
        let mut parents = vec![0; self.order.len()];
        for (position, &block) in self.order.iter().enumerate().skip(1) {
            let forward = self
                .preds(block)
                .iter()
                .map(|pred| positions[pred.index()])
                .filter(|&pred| pred < position);
            let common = forward.rev().reduce(|mut a, mut b| {
                while a != b {
                    (a, b) = (parents[a.max(b)], a.min(b));
                }
                a
            });
            // Only the block after an endless loop has no predecessor.
            parents[position] = common.unwrap_or(position - 1);
        }
        let mut sizes = vec![1; parents.len()];
        for position in (1..parents.len()).rev() {
            sizes[parents[position]] += sizes[position];
        }
        self.subtrees = vec![0..0; count];
        let mut next = vec![0; parents.len()];
        for (position, block) in self.order.iter().enumerate() {
            let start = next[parents[position]];
            next[parents[position]] += sizes[position];
            next[position] = start + 1;
            self.subtrees[block.index()] = start..start + sizes[position];
        }
    }
}
