//! Reorders instructions within a small window, now that their registers are known: memory accesses
//! go early and together, independent work fills the latency of results, and on GFX11 and later
//! pairs become VOPD.
//!
//! The design is that of ACO's `aco_scheduler_ilp.cpp`: a list scheduler over a sliding window with
//! a mask of dependencies for each node, in which ALU instructions move freely, memory accesses
//! keep their order, and what the next clause needs goes first. ACO pairs in a pass of its own;
//! here an instruction looks for a partner as it is chosen.

use std::collections::VecDeque;

use amd_isa::{Inst, Machine, Op, Reg, Unit};
use smallvec::SmallVec;

use super::regs::{RegSet, regs};
use super::{Code, Mark, Placed, clauses};

/// As large as ACO's.
const WINDOW: usize = 16;
/// What markers leave of it, on average.
const WINDOW_AMONG_MARKERS: usize = 6;
/// A result's own slot, and the two wait states of DPPHazards.
const HAZARD_DISTANCE: u32 = 3;

/// A set of the window's nodes, by position.
type Nodes = u32;

pub(super) fn schedule(code: &mut Code) {
    let mut scheduler = Scheduler {
        machine: code.machine,
        window: VecDeque::new(),
        // ACO takes each marker for an instruction that fills a latency.
        fills_latencies: !code.has_markers,
        now: 0,
        ready: vec![0; Reg::COUNT],
    };
    let window = if code.has_markers { WINDOW_AMONG_MARKERS } else { WINDOW };
    for block in &mut code.blocks {
        let mut waiting = block.take().into_iter();
        loop {
            for placed in waiting.by_ref().take(window - scheduler.window.len()) {
                scheduler.admit(placed);
            }
            let Some(position) = scheduler.choose(block.insts.last()) else { break };
            let mut placed = scheduler.take(position);
            scheduler.pair(&mut placed);
            scheduler.issue(&placed.inst);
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

struct Node {
    placed: Placed,
    reordering: Reordering,
    sources: SmallVec<[Reg; 8]>,
    reads: RegSet,
    writes: RegSet,
    /// The nodes that have to go first, directly or not.
    dependencies: Nodes,
}

struct Scheduler {
    machine: Machine,
    /// In the original order.
    window: VecDeque<Node>,
    fills_latencies: bool,
    now: u32,
    /// When each register's value is expected.
    ready: Vec<u32>,
}

impl Scheduler {
    fn admit(&mut self, placed: Placed) {
        let sources: SmallVec<[Reg; 8]> = regs(&placed.inst.reads(self.machine)).collect();
        let (reads, writes) =
            (sources.iter().copied().collect(), RegSet::of(&placed.inst.writes(self.machine)));
        let mut node = Node {
            reordering: reordering(&placed),
            placed,
            sources,
            reads,
            writes,
            dependencies: 0,
        };
        for (position, earlier) in self.window.iter().enumerate().rev() {
            if node.dependencies >> position & 1 != 0 {
                continue;
            }
            let is_bound = match (earlier.reordering, node.reordering) {
                (Reordering::Fixed, _)
                | (_, Reordering::Fixed)
                | (Reordering::InOrder, Reordering::InOrder) => true,
                _ => {
                    earlier.writes.meets(&reads)
                        || earlier.writes.meets(&writes)
                        || earlier.reads.meets(&writes)
                }
            };
            if is_bound {
                node.dependencies |= 1 << position | earlier.dependencies;
            }
        }
        self.window.push_back(node);
    }

    fn take(&mut self, position: usize) -> Placed {
        let below = (1 << position) - 1;
        for node in self.window.range_mut(position..) {
            node.dependencies = node.dependencies & below | node.dependencies >> 1 & !below;
        }
        self.window.remove(position).expect("it is in the window").placed
    }

    fn issue(&mut self, inst: &Inst) {
        let start = regs(&inst.reads(self.machine))
            .map(|reg| self.ready[usize::from(reg.0)])
            .fold(self.now, u32::max);
        for reg in regs(&inst.writes(self.machine)) {
            self.ready[usize::from(reg.0)] = start.saturating_add(self.distance(inst.op));
        }
        self.now = start.saturating_add(inst.op.pass_cycles(self.machine));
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

    fn stall(&self, node: &Node) -> u32 {
        node.sources
            .iter()
            .map(|reg| self.ready[usize::from(reg.0)].saturating_sub(self.now))
            .max()
            .unwrap_or(0)
    }

    fn candidates(&self) -> impl Iterator<Item = (usize, &Node)> {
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
            let stall = if self.fills_latencies { self.stall(node) } else { 0 };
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

    /// Makes `placed` a VOPD pair if it has a partner that is not waiting for memory.
    fn pair(&mut self, placed: &mut Placed) {
        if !placed.inst.can_pair(self.machine) {
            return;
        }
        let own_stall = regs(&placed.inst.srcs)
            .map(|reg| self.ready[usize::from(reg.0)].saturating_sub(self.now))
            .max();
        let tolerated = own_stall.unwrap_or(0) + Op::v_rcp_f32.latency(self.machine);
        let found = self.candidates().filter(|(_, node)| self.stall(node) <= tolerated).find_map(
            |(position, node)| {
                Some((position, Inst::pair(self.machine, &placed.inst, &node.placed.inst)?))
            },
        );
        if let Some((position, pair)) = found {
            let mut origins = [placed.origin, self.take(position).origin];
            if pair.defs != placed.inst.defs {
                origins.reverse();
            }
            *placed = Placed { dual_origin: Some(origins[1]), ..Placed::new(pair, origins[0]) };
        }
    }
}
