//! Reorders instructions within a small window, now that their registers are known: memory accesses
//! go early and together, independent work fills the latency of results, and on GFX11 and later
//! pairs become VOPD.
//!
//! The design is that of ACO's `aco_scheduler_ilp.cpp`: a list scheduler over a sliding window with
//! a mask of dependencies for each node, in which ALU instructions move freely, memory accesses
//! keep their order, and what the next clause needs goes first. ACO pairs in a pass of its own;
//! here an instruction looks for a partner as it is chosen.

use std::collections::VecDeque;

use amd_isa::{Arg, Inst, Machine, Op, Reg, Unit};
use smallvec::SmallVec;

use super::regs::{RegSet, regs};
use super::{Code, CodeBlock, Mark, Placed, clauses};

/// As large as ACO's.
const WINDOW: usize = 16;
/// What markers leave of it, on average.
const WINDOW_AMONG_MARKERS: usize = 6;
/// A result's own slot, and the two wait states of DPPHazards.
const HAZARD_DISTANCE: u32 = 3;

/// A set of the window's nodes, by position.
type Nodes = u32;

pub(super) fn schedule(code: &mut Code) {
    let originals: Vec<_> = code.blocks.iter_mut().map(CodeBlock::take).collect();
    let mut scheduler = Scheduler {
        machine: code.machine,
        window: VecDeque::new(),
        // ACO takes each marker for an instruction that fills a latency.
        fills_latencies: !code.has_markers,
        now: 0,
        ready: vec![0; Reg::COUNT],
    };
    let window = if code.has_markers { WINDOW_AMONG_MARKERS } else { WINDOW };
    for (block, original) in code.blocks.iter_mut().zip(&originals) {
        let mut waiting = original.iter();
        loop {
            for placed in waiting.by_ref().take(window - scheduler.window.len()) {
                scheduler.admit(placed);
            }
            let Some(position) = scheduler.choose(block.insts.last()) else { break };
            let node = scheduler.take(position);
            let pair = scheduler.pair(node.placed);
            match &pair {
                Some(pair) => scheduler.issue(&Node::new(code.machine, pair)),
                None => scheduler.issue(&node),
            }
            let placed = pair.unwrap_or_else(|| node.placed.clone());
            block.insts.push(placed);
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reordering {
    /// Bound by its registers alone.
    Free,
    /// Also keeps its place among the others of this kind.
    InOrder,
    /// Nothing moves past it.
    Fixed,
}

fn reordering(placed: &Placed) -> Reordering {
    use Op::*;
    match (placed.inst.op, placed.inst.op.unit()) {
        _ if matches!(placed.mark, Mark::Wait(_) | Mark::Order(_)) => Reordering::InOrder,
        _ if placed.mark != Mark::None => Reordering::Fixed,
        (s_barrier | s_barrier_signal | s_barrier_wait | s_sendmsg, _) => Reordering::InOrder,
        (
            s_getpc_b64 | s_setpc_b64 | s_swappc_b64 | s_getreg_b32 | s_setreg_b32
            | s_setreg_imm32_b32,
            _,
        )
        | (s_sendmsg_rtn_b32 | s_sendmsg_rtn_b64 | s_memtime | s_memrealtime | v_nop, _)
        | (_, Unit::Branch | Unit::Control) => Reordering::Fixed,
        // These index the register file with `m0`.
        (op, Unit::Salu | Unit::Valu) if op.reads_m0() => Reordering::Fixed,
        (op, Unit::Interp) if op.src_types().is_empty() => Reordering::InOrder,
        (_, Unit::Salu | Unit::Valu | Unit::Interp) => Reordering::Free,
        _ => Reordering::InOrder,
    }
}

struct Node<'a> {
    placed: &'a Placed,
    reordering: Reordering,
    sources: SmallVec<[Arg; 8]>,
    results: SmallVec<[Arg; 4]>,
    reads: RegSet,
    writes: RegSet,
    /// The nodes that have to go first, directly or not.
    dependencies: Nodes,
}

impl<'a> Node<'a> {
    fn new(machine: Machine, placed: &'a Placed) -> Self {
        let (sources, results) = (placed.inst.reads(machine), placed.inst.writes(machine));
        let (reads, writes) = (RegSet::of(&sources), RegSet::of(&results));
        let reordering = reordering(placed);
        Node { placed, reordering, sources, results, reads, writes, dependencies: 0 }
    }
}

struct Scheduler<'a> {
    machine: Machine,
    /// In the original order.
    window: VecDeque<Node<'a>>,
    fills_latencies: bool,
    now: u32,
    /// When each register's value is expected.
    ready: Vec<u32>,
}

impl<'a> Scheduler<'a> {
    fn admit(&mut self, placed: &'a Placed) {
        let mut node = Node::new(self.machine, placed);
        for (position, earlier) in self.window.iter().enumerate().rev() {
            if node.dependencies >> position & 1 != 0 {
                continue;
            }
            let is_bound = match (earlier.reordering, node.reordering) {
                (Reordering::Fixed, _)
                | (_, Reordering::Fixed)
                | (Reordering::InOrder, Reordering::InOrder) => true,
                _ => {
                    earlier.writes.meets(&node.reads)
                        || earlier.writes.meets(&node.writes)
                        || earlier.reads.meets(&node.writes)
                }
            };
            if is_bound {
                node.dependencies |= 1 << position | earlier.dependencies;
            }
        }
        self.window.push_back(node);
    }

    fn take(&mut self, position: usize) -> Node<'a> {
        let below = (1 << position) - 1;
        for node in self.window.range_mut(position..) {
            node.dependencies = node.dependencies & below | node.dependencies >> 1 & !below;
        }
        self.window.remove(position).expect("it is in the window")
    }

    fn issue(&mut self, node: &Node) {
        let (op, start) = (node.placed.inst.op, self.now + self.stall(&node.sources));
        let ready = start.saturating_add(self.distance(op));
        regs(&node.results).for_each(|reg| self.ready[usize::from(reg.0)] = ready);
        self.now = start.saturating_add(op.pass_cycles(self.machine));
    }

    /// How long to keep a result's readers away. GCN never stalls for one, but needs `s_nop` before
    /// some readers.
    fn distance(&self, op: Op) -> u32 {
        let is_hazard = self.machine.gfx().has_manual_wait_states()
            && matches!(op.unit(), Unit::Valu | Unit::Interp | Unit::Salu);
        op.latency(self.machine).max(if is_hazard {
            HAZARD_DISTANCE * Op::v_mov_b32.pass_cycles(self.machine)
        } else {
            0
        })
    }

    fn stall(&self, sources: &[Arg]) -> u32 {
        regs(sources).map(|reg| self.ready[usize::from(reg.0)]).fold(self.now, u32::max) - self.now
    }

    fn candidates(&self) -> impl Iterator<Item = (usize, &Node<'a>)> {
        self.window.iter().enumerate().filter(|(_, node)| node.dependencies == 0)
    }

    fn choose(&self, previous: Option<&Placed>) -> Option<usize> {
        let mut urgent: Nodes = 0;
        if let Some(position) =
            self.window.iter().position(|node| node.reordering == Reordering::InOrder)
        {
            let next = &self.window[position];
            let continues = previous
                .is_some_and(|last| clauses::belong_together(&last.inst, &next.placed.inst));
            urgent = self.needed_by_clause(position);
            if next.dependencies == 0 && (continues || urgent == 0) {
                return Some(position);
            }
        }
        // The nearest access is served first, unless that means waiting for memory while there is
        // other work.
        let priority = |&(position, node): &(usize, &Node)| {
            let stall = if self.fills_latencies { self.stall(&node.sources) } else { 0 };
            (node.reordering == Reordering::InOrder, stall, urgent >> position & 1 == 0, position)
        };
        let mut best = None;
        for key in self.candidates().map(|candidate| priority(&candidate)) {
            best = Some(best.map_or(key, |best| key.min(best)));
            // No later one can do better.
            if let (false, 0, is_idle, _) = key
                && (!is_idle || urgent == 0)
            {
                break;
            }
        }
        best.map(|(.., position)| position)
    }

    /// The other nodes that have to go before the access at `first` and those that could follow it
    /// directly.
    fn needed_by_clause(&self, first: usize) -> Nodes {
        let leader = &self.window[first];
        let (mut members, mut needed): (Nodes, _) = (1 << first, leader.dependencies);
        let later = self
            .window
            .iter()
            .enumerate()
            .skip(first + 1)
            .filter(|(_, node)| node.reordering != Reordering::Free);
        for (position, node) in later {
            let more = node.dependencies & !members;
            let waits_for_member = (0..position).any(|other| {
                more >> other & 1 != 0 && self.window[other].dependencies & members != 0
            });
            if waits_for_member || !clauses::belong_together(&leader.placed.inst, &node.placed.inst)
            {
                break;
            }
            members |= 1 << position;
            needed |= more;
        }
        needed
    }

    /// `placed` as a VOPD pair, if it has a partner that is not waiting for memory.
    fn pair(&mut self, placed: &Placed) -> Option<Placed> {
        if !placed.inst.can_pair(self.machine) {
            return None;
        }
        let tolerated = self.stall(&placed.inst.srcs) + Op::v_rcp_f32.latency(self.machine);
        let (position, pair) = self
            .candidates()
            .filter(|(_, node)| self.stall(&node.sources) <= tolerated)
            .find_map(|(position, node)| {
                Some((position, Inst::pair(self.machine, &placed.inst, &node.placed.inst)?))
            })?;
        let mut origins = [placed.origin, self.take(position).placed.origin];
        if pair.defs != placed.inst.defs {
            origins.reverse();
        }
        Some(Placed { dual_origin: Some(origins[1]), ..Placed::new(pair, origins[0]) })
    }
}
