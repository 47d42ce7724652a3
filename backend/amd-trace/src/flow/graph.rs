//! Basic blocks over the steps of a program.

use std::cmp::Reverse;
use std::ops::Range;

use smallvec::SmallVec;

/// The steps that can follow each step.
pub(super) type Successors = Vec<SmallVec<[u32; 2]>>;

#[derive(Default)]
pub(super) struct Block {
    pub(super) steps: Range<usize>,
    pub(super) predecessors: SmallVec<[usize; 2]>,
    pub(super) successors: SmallVec<[usize; 2]>,
    /// Execution can start here.
    pub(super) is_entry: bool,
}

#[derive(Default)]
pub(super) struct Graph {
    pub(super) blocks: Vec<Block>,
    /// The blocks that can be reached, in reverse postorder.
    pub(super) order: Vec<usize>,
}

impl Graph {
    pub(super) fn new(successors: &Successors, entries: &[usize]) -> Graph {
        let mut leads = vec![false; successors.len() + 1];
        (leads[0], leads[successors.len()]) = (true, true);
        for (step, next) in successors.iter().enumerate() {
            if next[..] != [step as u32 + 1] {
                leads[step + 1] = true;
                next.iter().for_each(|&target| leads[target as usize] = true);
            }
        }
        let starts: Vec<usize> = (0..leads.len()).filter(|&step| leads[step]).collect();
        let block_at = |step: usize| starts.partition_point(|&start| start <= step) - 1;
        let block = |bounds: &[usize]| {
            let next = successors[bounds[1] - 1].iter().map(|&step| block_at(step as usize));
            Block { steps: bounds[0]..bounds[1], successors: next.collect(), ..Block::default() }
        };
        let mut blocks: Vec<Block> = starts.windows(2).map(block).collect();
        entries.iter().for_each(|&step| blocks[block_at(step)].is_entry = true);
        let order = reverse_postorder(&mut blocks);
        for &from in &order {
            for to in blocks[from].successors.clone() {
                blocks[to].predecessors.push(from);
            }
        }
        Graph { blocks, order }
    }
}

/// It keeps to the order of addresses wherever the edges allow.
fn reverse_postorder(blocks: &mut [Block]) -> Vec<usize> {
    blocks.iter_mut().for_each(|block| block.successors.sort_by_key(|&next| Reverse(next)));
    let (mut order, mut is_seen) = (Vec::new(), vec![false; blocks.len()]);
    for entry in (0..blocks.len()).filter(|&block| blocks[block].is_entry) {
        let (start, mut stack) = (order.len(), Vec::new());
        if !std::mem::replace(&mut is_seen[entry], true) {
            stack.push((entry, 0));
        }
        while let Some((block, visited)) = stack.pop() {
            let Some(&next) = blocks[block].successors.get(visited) else {
                order.push(block);
                continue;
            };
            stack.push((block, visited + 1));
            if !std::mem::replace(&mut is_seen[next], true) {
                stack.push((next, 0));
            }
        }
        order[start..].reverse();
    }
    order
}
