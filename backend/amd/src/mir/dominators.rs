//! The dominator tree of the logical or the linear graph.

use super::{BlockIndex, File, Program};

pub(crate) struct Dominators {
    /// A block without predecessors is its own parent.
    parents: Vec<BlockIndex>,
    /// Each block's subtree, as a range of preorder numbers.
    subtrees: Vec<std::ops::Range<u32>>,
}

impl Dominators {
    /// One pass is enough, since back edges only lead to a block that dominates their source.
    pub(crate) fn new(program: &Program, file: File) -> Dominators {
        let mut parents: Vec<BlockIndex> = Vec::with_capacity(program.blocks.len());
        for (block, index) in program.blocks.iter().zip(0..) {
            let common = |mut a: BlockIndex, mut b: BlockIndex| {
                while a != b {
                    (a, b) = (a.max(b), a.min(b));
                    a = if parents[a as usize] == a { b } else { parents[a as usize] };
                }
                a
            };
            let parent =
                block.preds(file).iter().rev().copied().filter(|&pred| pred < index).reduce(common);
            parents.push(parent.unwrap_or(index));
        }
        let mut sizes = vec![1; parents.len()];
        for (index, &parent) in
            parents.iter().enumerate().rev().filter(|&(index, &parent)| parent as usize != index)
        {
            sizes[parent as usize] += sizes[index];
        }
        let (mut subtrees, mut next_free, mut next_root) = (Vec::new(), vec![0; parents.len()], 0);
        for (index, &parent) in parents.iter().enumerate() {
            let next = if parent as usize == index {
                &mut next_root
            } else {
                &mut next_free[parent as usize]
            };
            let start = std::mem::replace(next, *next + sizes[index]);
            next_free[index] = start + 1;
            subtrees.push(start..start + sizes[index]);
        }
        Dominators { parents, subtrees }
    }

    pub(crate) fn dominates(&self, a: BlockIndex, b: BlockIndex) -> bool {
        self.subtrees[a as usize].contains(&self.subtrees[b as usize].start)
    }

    /// The block itself, then its dominators from the nearest.
    pub(crate) fn chain(&self, block: BlockIndex) -> impl Iterator<Item = BlockIndex> + '_ {
        std::iter::successors(Some(block), |&child| {
            Some(self.parents[child as usize]).filter(|&parent| parent != child)
        })
    }
}
