//! The control-flow graph of a function, with dominance.

mod dominators;
mod edges;

use crate::ir::{BlockId, FunctionId, Shader};
pub use dominators::Dominators;

/// Every method takes blocks of the function that the graph was built for.
///
/// In a fragment, the graph shows only what the text does: blocks whose `if` or `loop` line was cut
/// off simply follow each other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cfg {
    first: u32,
    succs: Adjacency,
    preds: Adjacency,
    loop_depths: Vec<u32>,
    dominators: Dominators,
}

impl Cfg {
    pub fn new(shader: &Shader, function: FunctionId) -> Self {
        let function = &shader[function];
        let (first, count) = (function.blocks.start, function.blocks.len());
        let (mut edges, loop_depths) = edges::collect(shader, function);
        let succs = Adjacency::new(first, count, &edges);
        edges.iter_mut().for_each(|edge| *edge = (edge.1, edge.0));
        let preds = Adjacency::new(first, count, &edges);
        let dominators = Dominators::of_edges(first, count, &succs, &preds);
        Cfg { first, succs, preds, loop_depths, dominators }
    }

    fn local(&self, block: BlockId) -> usize {
        (block.0 - self.first) as usize
    }

    /// In ascending order, as Mesa prints them.
    pub fn preds(&self, block: BlockId) -> &[BlockId] {
        self.preds.of(self.local(block))
    }

    /// In Mesa's order: the `then` side of an `if` first, but the `else` side of a `goto` first.
    pub fn succs(&self, block: BlockId) -> &[BlockId] {
        self.succs.of(self.local(block))
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.dominators.dominates(0, block.0 - self.first)
    }

    /// `None` for the first block and for unreachable ones.
    pub fn immediate_dominator(&self, block: BlockId) -> Option<BlockId> {
        let parent = self.dominators.parent(block.0 - self.first)?;
        self.is_reachable(block).then_some(BlockId(self.first + parent))
    }

    /// Whether every path to `block` passes through `dominator`. That holds for the block itself,
    /// and for any `dominator` if there is no such path.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        self.dominators.dominates(dominator.0 - self.first, block.0 - self.first)
            || !self.is_reachable(block)
    }

    /// How many `loop` constructs enclose the block. Cycles made of `goto` do not count.
    pub fn loop_depth(&self, block: BlockId) -> u32 {
        self.loop_depths[self.local(block)]
    }

    /// The reachable blocks, each after its dominators.
    pub fn reverse_postorder(&self) -> impl DoubleEndedIterator<Item = BlockId> + '_ {
        self.dominators.postorder.iter().rev().map(|local| BlockId(self.first + local))
    }
}

/// One list of blocks for each block, in a single vector.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Adjacency {
    starts: Vec<u32>,
    targets: Vec<BlockId>,
}

impl Adjacency {
    /// Keeps the order that each block's edges have in `edges`.
    fn new(first: u32, count: usize, edges: &[(BlockId, BlockId)]) -> Self {
        let mut starts = vec![0u32; count + 1];
        for (from, _) in edges {
            starts[(from.0 - first) as usize] += 1;
        }
        for index in 1..=count {
            starts[index] += starts[index - 1];
        }
        let mut targets = vec![BlockId(0); edges.len()];
        for &(from, to) in edges.iter().rev() {
            let start = &mut starts[(from.0 - first) as usize];
            *start -= 1;
            targets[*start as usize] = to;
        }
        Adjacency { starts, targets }
    }

    fn of(&self, local: usize) -> &[BlockId] {
        &self.targets[self.starts[local] as usize..self.starts[local + 1] as usize]
    }
}
