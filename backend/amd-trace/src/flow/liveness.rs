//! Which bytes of which locations are still to be read.

use super::access::{Access, Accesses, Location, WHOLE};
use super::graph::Graph;

const PER_WORD: usize = 16;

/// Four bits for each location.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct LiveSet(Vec<u64>);

impl LiveSet {
    fn update(&mut self, access: &Access, is_live: bool) {
        let bits = u64::from(access.bytes) << (access.location % PER_WORD * 4);
        let word = &mut self.0[access.location / PER_WORD];
        *word = if is_live { *word | bits } else { *word & !bits };
    }

    pub(super) fn contains(&self, location: Location) -> bool {
        self.0[location / PER_WORD] >> (location % PER_WORD * 4) & u64::from(WHOLE) != 0
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Location> {
        let words = self.0.iter().enumerate().filter(|&(_, &word)| word != 0);
        let locations = words.flat_map(|(index, _)| index * PER_WORD..(index + 1) * PER_WORD);
        locations.filter(|&location| self.contains(location))
    }

    /// From behind a step to before it.
    pub(super) fn step_back(&mut self, step: &Accesses, is_ours: &impl Fn(Location) -> bool) {
        let writes = step.writes.iter().filter(|write| is_ours(write.location));
        writes.for_each(|write| self.update(write, false));
        let reads = step.reads.iter().filter(|read| is_ours(read.location));
        reads.for_each(|read| self.update(read, true));
    }
}

#[derive(Default)]
pub(super) struct Liveness {
    /// By block.
    pub(super) live_in: Vec<LiveSet>,
    empty: LiveSet,
}

impl Liveness {
    /// Of those among `count` locations whose values follow the edges of `graph`.
    pub(super) fn new(
        graph: &Graph,
        steps: &[Accesses],
        count: usize,
        is_ours: &impl Fn(Location) -> bool,
    ) -> Liveness {
        let empty = LiveSet(vec![0; count.div_ceil(PER_WORD)]);
        let mut liveness = Liveness { live_in: vec![empty.clone(); graph.blocks.len()], empty };
        let mut is_stale = vec![true; graph.blocks.len()];
        while graph.order.iter().any(|&block| is_stale[block]) {
            for &block in graph.order.iter().rev() {
                if !std::mem::take(&mut is_stale[block]) {
                    continue;
                }
                let mut live = liveness.live_out(graph, block);
                let own = &steps[graph.blocks[block].steps.clone()];
                own.iter().rev().for_each(|step| live.step_back(step, is_ours));
                if live != liveness.live_in[block] {
                    liveness.live_in[block] = live;
                    graph.blocks[block].predecessors.iter().for_each(|&it| is_stale[it] = true);
                }
            }
        }
        liveness
    }

    pub(super) fn live_out(&self, graph: &Graph, block: usize) -> LiveSet {
        let mut live = self.empty.clone();
        for &next in &graph.blocks[block].successors {
            live.0.iter_mut().zip(&self.live_in[next].0).for_each(|(word, more)| *word |= more);
        }
        live
    }
}
