//! Fewer blocks and branches: jumps are threaded, and skips over cheap and harmless code are
//! dropped.
//!
//! The costs that decide whether a skip is worth keeping are ACO's, from `lower_to_hw_instr`.

use amd_isa::{Arg, Format, Machine, Op, OperandType, Reg, Unit};
use smallvec::SmallVec;

use super::graph::{EXEC, Item, Node, SCC, Scalars, live_in, members, scalars};
use crate::finish::Mark;

/// About what a branch that is taken costs, in cycles.
const BRANCH_CYCLES: u32 = 16;
const GCN_ALU_CYCLES: u32 = 4;
const RDNA_VALU_CYCLES: u32 = 1;
/// Also added for a VALU instruction that writes SGPRs.
const RDNA_SALU_CYCLES: u32 = 2;
/// Only a bound on the search.
const MAX_SKIPPED_BLOCKS: u32 = 16;

/// Leads edges past empty blocks, removes what is never reached, and joins blocks that always run
/// together.
pub(super) fn thread_jumps(nodes: &mut Vec<Node>) {
    let mut destinations: Vec<usize> = (0..nodes.len()).collect();
    for (index, node) in nodes.iter_mut().enumerate().rev() {
        retarget(node, &destinations);
        if let (true, None, Some(next)) = (node.items.is_empty(), node.branch, node.next) {
            destinations[index] = next;
        }
    }
    let mut entries = vec![0u32; nodes.len()];
    let mut pending = vec![0];
    while let Some(index) = pending.pop() {
        entries[index] += 1;
        if entries[index] == 1 {
            pending.extend(nodes[index].successors());
        }
    }
    let mut kept: Vec<Node> = Vec::with_capacity(nodes.len());
    for (index, mut node) in std::mem::take(nodes).into_iter().enumerate() {
        match kept.last_mut() {
            _ if entries[index] == 0 => {}
            Some(last)
                if entries[index] == 1 && last.branch.is_none() && last.next == Some(index) =>
            {
                last.items.append(&mut node.items);
                (last.branch, last.next, last.origin) = (node.branch, node.next, node.origin);
            }
            _ => {
                destinations[index] = kept.len();
                kept.push(node);
            }
        }
    }
    kept.iter_mut().for_each(|node| retarget(node, &destinations));
    *nodes = kept;
}

fn retarget(node: &mut Node, destinations: &[usize]) {
    node.next = node.next.map(|next| destinations[next]);
    node.branch = node
        .branch
        .map(|(op, target)| (op, destinations[target]))
        .filter(|&(_, target)| Some(target) != node.next);
}

/// Drops each branch for an empty `exec` where running on without lanes soon gets to its target
/// unchanged.
pub(super) fn remove_exec_skips(machine: Machine, nodes: &mut [Node]) {
    let live_in = live_in(nodes);
    for index in (0..nodes.len()).rev() {
        if let (Some((Op::s_cbranch_execz, target)), Some(next)) =
            (nodes[index].branch, nodes[index].next)
        {
            let run = EmptyRun::new(machine).to(nodes, index, next, target);
            if run.is_some_and(|run| run.changed() & live_in[target] == 0) {
                nodes[index].branch = None;
            }
        }
    }
}

/// What a scalar register holds while no lane is active.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Known {
    /// What this register held at the branch.
    Initial(u8),
    Zero,
    Nothing,
}

/// Interprets code abstractly, under an empty `exec`.
struct EmptyRun {
    machine: Machine,
    registers: [Known; Scalars::BITS as usize],
    written: Scalars,
    /// `scc` says whether a loop has lanes left, and none have gone.
    lanes_remain: bool,
    cycles: u32,
    blocks: u32,
}

impl EmptyRun {
    fn new(machine: Machine) -> EmptyRun {
        EmptyRun {
            machine,
            registers: std::array::from_fn(initial),
            written: 0,
            lanes_remain: false,
            cycles: 0,
            blocks: 0,
        }
    }

    fn has_no_lanes(&self) -> bool {
        self.registers[Reg::EXEC.0.into()..] == [Known::Zero; 2]
    }

    fn changed(&self) -> Scalars {
        members(self.written)
            .filter(|&reg| self.registers[reg] != initial(reg))
            .fold(0, |set, reg| set | 1 << reg)
    }

    fn to(
        mut self,
        nodes: &[Node],
        mut previous: usize,
        mut index: usize,
        target: usize,
    ) -> Option<EmptyRun> {
        while index != target {
            let node = nodes.get(index).filter(|node| {
                index > previous
                    && self.blocks < MAX_SKIPPED_BLOCKS
                    && node.loop_depth <= nodes[previous].loop_depth
            })?;
            node.items.iter().try_for_each(|item| self.item(item))?;
            previous = index;
            index = match node.branch {
                None => node.next?,
                Some((Op::s_cbranch_scc0, _)) if self.lanes_remain => node.next?,
                Some((Op::s_cbranch_execz, skip)) if skip == target && self.has_no_lanes() => skip,
                Some(_) => return None,
            };
            self.blocks += 1;
        }
        Some(self)
    }

    fn item(&mut self, item: &Item) -> Option<()> {
        use Op::*;
        let (inst, is_rdna) = (item.inst(), self.machine.gfx().is_rdna());
        let has_no_lanes = self.has_no_lanes();
        let cycles = match inst.op.unit() {
            _ if item.placed.mark != Mark::None || item.writes == 0 && inst.defs.is_empty() => {
                return None;
            }
            Unit::Salu if matches!(inst.op, s_sendmsg_rtn_b32 | s_sendmsg_rtn_b64) => return None,
            Unit::Salu if is_rdna => RDNA_SALU_CYCLES,
            Unit::Valu | Unit::Interp
                if inst.op == v_writelane_b32
                    || !has_no_lanes
                    || inst.op.family() == Format::Ldsdir =>
            {
                return None;
            }
            Unit::Valu | Unit::Interp if is_rdna => {
                RDNA_VALU_CYCLES + RDNA_SALU_CYCLES * u32::from(item.writes != 0)
            }
            Unit::Salu | Unit::Valu | Unit::Interp => GCN_ALU_CYCLES,
            _ => return None,
        };
        let results: SmallVec<[Known; 2]> = (0..inst.defs.first().map_or(0, |def| def.dwords()))
            .map(|dword| self.result(item, dword))
            .collect();
        let keeps_exec_empty = has_no_lanes
            && (matches!(inst.op, s_and_saveexec_b32 | s_and_saveexec_b64)
                || inst.op.unit() == Unit::Valu);
        self.written |= item.writes;
        members(item.writes & !if keeps_exec_empty { EXEC } else { 0 })
            .for_each(|reg| self.registers[reg] = Known::Nothing);
        if let Some(first) =
            inst.defs.first().and_then(|def| def.first()).filter(|reg| reg.is_scalar_file())
        {
            self.registers[first.0.into()..][..results.len()].copy_from_slice(&results);
        }
        if item.writes & SCC != 0 {
            self.lanes_remain = has_no_lanes
                && matches!(inst.op, s_andn2_b32 | s_andn2_b64)
                && inst.srcs[1].first() == Some(Reg::EXEC);
        }
        self.cycles += cycles;
        (self.cycles <= BRANCH_CYCLES).then_some(())
    }

    /// One dword of the first result.
    fn result(&self, item: &Item, dword: u8) -> Known {
        use Known::*;
        use Op::*;
        let read = |arg: Arg| match arg.first() {
            Some(reg) if scalars(arg) & !SCC != 0 && dword < arg.dwords() => {
                self.registers[usize::from(reg.0) + usize::from(dword)]
            }
            _ if arg == Arg::ZERO => Zero,
            _ => Nothing,
        };
        let inst = item.inst();
        let [a, b] =
            [0, 1].map(|position| inst.srcs.get(position).map_or(Nothing, |&arg| read(arg)));
        match (inst.op, a, b) {
            (s_mov_b32 | s_mov_b64, value, _) => value,
            (s_and_b32 | s_and_b64, Zero, _)
            | (s_and_b32 | s_and_b64, _, Zero)
            | (s_andn2_b32 | s_andn2_b64, Zero, _) => Zero,
            (s_or_b32 | s_or_b64, Zero, value)
            | (s_or_b32 | s_or_b64 | s_andn2_b32 | s_andn2_b64, value, Zero) => value,
            (s_and_saveexec_b32 | s_and_saveexec_b64, ..) => read(Arg::reg(Reg::EXEC, 2)),
            (op, ..) if op.def_types() == [OperandType::Mask] => Zero,
            _ => Nothing,
        }
    }
}

fn initial(reg: usize) -> Known {
    if EXEC >> reg & 1 != 0 { Known::Zero } else { Known::Initial(reg as u8) }
}
