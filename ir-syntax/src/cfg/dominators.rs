//! Dominators by Lengauer and Tarjan's algorithm with path compression, without recursion.

use super::Adjacency;
use crate::ir::BlockId;

const NONE: u32 = u32::MAX;

/// The dominator trees of any graph whose blocks are numbered from 0.
///
/// Block 0 is the entry. A block that no earlier root reaches is the root of a tree of its own, and
/// edges between trees count for nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dominators {
    parents: Vec<u32>,
    /// Each block's place in a preorder of the trees, and the size of its subtree.
    subtrees: Vec<(u32, u32)>,
    /// Of the blocks that the entry reaches.
    pub(super) postorder: Vec<u32>,
}

impl Dominators {
    /// `preds` gives the predecessors of each of `count` blocks.
    pub fn new<P: Iterator<Item = u32>>(count: usize, preds: impl Fn(u32) -> P) -> Self {
        let edges_to = |to| preds(to).map(move |from| (BlockId(from), BlockId(to)));
        let mut edges: Vec<_> = (0..count as u32).flat_map(edges_to).collect();
        let succs = Adjacency::new(0, count, &edges);
        edges.iter_mut().for_each(|edge| *edge = (edge.1, edge.0));
        Self::of_edges(0, count, &succs, &Adjacency::new(0, count, &edges))
    }

    /// The lists hold blocks numbered from `first`.
    pub(super) fn of_edges(first: u32, count: usize, succs: &Adjacency, preds: &Adjacency) -> Self {
        let search = Search::new(first, count, succs);
        let idoms = immediate_dominators(first, &search, preds);

        let mut sizes = vec![1u32; count];
        for node in (0..count).rev().filter(|&node| !search.is_root(node)) {
            sizes[idoms[node] as usize] += sizes[node];
        }
        let mut parents = vec![NONE; count];
        let mut subtrees = vec![(0, 0); count];
        let mut next_free = vec![0; count];
        for node in 0..count {
            let (block, parent) = (search.blocks[node] as usize, idoms[node] as usize);
            let mut start = node as u32;
            if !search.is_root(node) {
                parents[block] = search.blocks[parent];
                start = next_free[parent];
                next_free[parent] += sizes[node];
            }
            subtrees[block] = (start, sizes[node]);
            next_free[node] = start + 1;
        }
        Dominators { parents, subtrees, postorder: search.postorder }
    }

    /// The immediate dominator; `None` for a root.
    pub fn parent(&self, block: u32) -> Option<u32> {
        Some(self.parents[block as usize]).filter(|&parent| parent != NONE)
    }

    /// The block itself, then its dominators from the nearest.
    pub fn chain(&self, block: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(Some(block), |&child| self.parent(child))
    }

    /// A block dominates itself, and no block of another tree.
    #[inline]
    pub fn dominates(&self, dominator: u32, block: u32) -> bool {
        let (start, size) = self.subtrees[dominator as usize];
        self.subtrees[block as usize].0.wrapping_sub(start) < size
    }
}

/// A depth-first search. A node is a block's place in its preorder.
struct Search {
    blocks: Vec<u32>,
    nodes: Vec<u32>,
    parents: Vec<u32>,
    roots: Vec<u32>,
    postorder: Vec<u32>,
}

impl Search {
    fn new(first: u32, count: usize, succs: &Adjacency) -> Self {
        let room = || Vec::with_capacity(count);
        let mut search = Search {
            blocks: room(),
            nodes: vec![NONE; count],
            parents: room(),
            roots: room(),
            postorder: room(),
        };
        // Later successors go first, which puts the reverse postorder of structured code in the
        // text's order.
        let mut stack = Vec::new();
        for start in 0..count {
            if search.nodes[start] != NONE {
                continue;
            }
            let root = search.blocks.len() as u32;
            search.visit(start, root, root);
            stack.push((start, succs.of(start).iter().rev()));
            while let Some((block, pending)) = stack.last_mut() {
                let block = *block;
                let Some(next) = pending.next().map(|next| (next.0 - first) as usize) else {
                    search.postorder.extend((root == 0).then_some(block as u32));
                    stack.pop();
                    continue;
                };
                if search.nodes[next] == NONE {
                    search.visit(next, search.nodes[block], root);
                    stack.push((next, succs.of(next).iter().rev()));
                }
            }
        }
        search
    }

    fn visit(&mut self, block: usize, parent: u32, root: u32) {
        self.nodes[block] = self.blocks.len() as u32;
        self.blocks.push(block as u32);
        self.parents.push(parent);
        self.roots.push(root);
    }

    fn is_root(&self, node: usize) -> bool {
        self.roots[node] as usize == node
    }
}

fn immediate_dominators(first: u32, search: &Search, preds: &Adjacency) -> Vec<u32> {
    let count = search.blocks.len();
    let mut forest = Forest::new(count);
    let mut idoms = search.roots.clone();
    // The nodes that share a semidominator, as linked lists.
    let (mut bucket_heads, mut bucket_links) = (vec![NONE; count], vec![NONE; count]);
    for node in (0..count).rev().filter(|&node| !search.is_root(node)) {
        for pred in preds.of(search.blocks[node] as usize) {
            let pred = search.nodes[(pred.0 - first) as usize];
            if search.roots[pred as usize] == search.roots[node] {
                let least = forest.least_on_path(pred as usize);
                forest.semis[node] = forest.semis[node].min(forest.semis[least]);
            }
        }
        bucket_links[node] =
            std::mem::replace(&mut bucket_heads[forest.semis[node] as usize], node as u32);
        let parent = search.parents[node];
        forest.ancestors[node] = parent;
        let mut waiting = std::mem::replace(&mut bucket_heads[parent as usize], NONE);
        while waiting != NONE {
            let member = waiting as usize;
            let least = forest.least_on_path(member);
            idoms[member] =
                if forest.semis[least] < forest.semis[member] { least as u32 } else { parent };
            waiting = bucket_links[member];
        }
    }
    for node in 1..count {
        if idoms[node] != forest.semis[node] {
            idoms[node] = idoms[idoms[node] as usize];
        }
    }
    idoms
}

struct Forest {
    semis: Vec<u32>,
    ancestors: Vec<u32>,
    least: Vec<u32>,
    path: Vec<usize>,
}

impl Forest {
    fn new(count: usize) -> Self {
        let identity: Vec<u32> = (0..count as u32).collect();
        Forest {
            semis: identity.clone(),
            ancestors: vec![NONE; count],
            least: identity,
            path: Vec::new(),
        }
    }

    /// The node with the least semidominator between `node` and its root, the root excluded.
    fn least_on_path(&mut self, node: usize) -> usize {
        let mut at = node;
        while self.ancestors[at] != NONE && self.ancestors[self.ancestors[at] as usize] != NONE {
            self.path.push(at);
            at = self.ancestors[at] as usize;
        }
        while let Some(below) = self.path.pop() {
            let above = self.ancestors[below] as usize;
            if self.semis[self.least[above] as usize] < self.semis[self.least[below] as usize] {
                self.least[below] = self.least[above];
            }
            self.ancestors[below] = self.ancestors[above];
        }
        self.least[node] as usize
    }
}
