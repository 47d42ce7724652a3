//! Dominators by Lengauer and Tarjan's algorithm with path compression, without recursion.

use super::Adjacency;

const NONE: u32 = u32::MAX;

/// Blocks are numbered from the function's first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Dominators {
    parents: Vec<u32>,
    /// Each block's place in a preorder of the dominator tree, and the size of its subtree.
    subtrees: Vec<(u32, u32)>,
    pub(super) postorder: Vec<u32>,
}

impl Dominators {
    pub(super) fn new(first: u32, count: usize, succs: &Adjacency, preds: &Adjacency) -> Self {
        if count == 0 {
            return Dominators::default();
        }
        let search = Search::new(first, count, succs);
        let idoms = immediate_dominators(first, &search, preds);

        let mut sizes = vec![1u32; idoms.len()];
        for node in (1..idoms.len()).rev() {
            sizes[idoms[node] as usize] += sizes[node];
        }
        let mut parents = vec![NONE; count];
        let mut subtrees = vec![(NONE, 0); count];
        subtrees[0] = (0, sizes[0]);
        let mut next_free = vec![1u32; idoms.len()];
        for node in 1..idoms.len() {
            let (block, parent) = (search.blocks[node] as usize, idoms[node] as usize);
            parents[block] = search.blocks[parent];
            subtrees[block] = (next_free[parent], sizes[node]);
            next_free[node] = next_free[parent] + 1;
            next_free[parent] += sizes[node];
        }
        Dominators { parents, subtrees, postorder: search.postorder }
    }

    pub(super) fn is_reachable(&self, block: usize) -> bool {
        self.subtrees[block].0 != NONE
    }

    pub(super) fn parent(&self, block: usize) -> Option<u32> {
        Some(self.parents[block]).filter(|&parent| parent != NONE)
    }

    pub(super) fn dominates(&self, dominator: usize, block: usize) -> bool {
        let ((start, size), (place, _)) = (self.subtrees[dominator], self.subtrees[block]);
        place == NONE || place.wrapping_sub(start) < size
    }
}

/// A depth-first search. A node is a reachable block's place in its preorder.
struct Search {
    blocks: Vec<u32>,
    nodes: Vec<u32>,
    parents: Vec<u32>,
    postorder: Vec<u32>,
}

impl Search {
    fn new(first: u32, count: usize, succs: &Adjacency) -> Self {
        let mut search = Search {
            blocks: vec![0],
            nodes: vec![NONE; count],
            parents: vec![0],
            postorder: Vec::new(),
        };
        search.nodes[0] = 0;
        // Later successors go first, which puts the reverse postorder of structured code in the
        // text's order.
        let mut stack = vec![(0, succs.of(0).iter().rev())];
        while let Some((block, pending)) = stack.last_mut() {
            let block = *block;
            let Some(next) = pending.next().map(|next| (next.0 - first) as usize) else {
                search.postorder.push(block as u32);
                stack.pop();
                continue;
            };
            if search.nodes[next] == NONE {
                search.nodes[next] = search.blocks.len() as u32;
                search.blocks.push(next as u32);
                search.parents.push(search.nodes[block]);
                stack.push((next, succs.of(next).iter().rev()));
            }
        }
        search
    }
}

fn immediate_dominators(first: u32, search: &Search, preds: &Adjacency) -> Vec<u32> {
    let count = search.blocks.len();
    let mut forest = Forest::new(count);
    let mut idoms = vec![0u32; count];
    // The nodes that share a semidominator, as linked lists.
    let (mut bucket_heads, mut bucket_links) = (vec![NONE; count], vec![NONE; count]);
    for node in (1..count).rev() {
        for pred in preds.of(search.blocks[node] as usize) {
            let pred = search.nodes[(pred.0 - first) as usize];
            if pred != NONE {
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
