//! Real instructions in blocks with explicit edges, and the liveness of their scalar registers.

use amd_isa::{Arg, Inst, Machine, Op, Reg};
use nir::Origin;

use crate::finish::{CodeBlock, Placed};

/// A set of scalar registers. `scc` has the bit of `null`.
pub(super) type Scalars = u128;

pub(super) const SCC: Scalars = 1 << Reg::NULL.0;
pub(super) const EXEC: Scalars = 0b11 << Reg::EXEC.0;

pub(super) fn scalars(arg: Arg) -> Scalars {
    match arg {
        Arg::Reg { reg: Reg::SCC, .. } => SCC,
        Arg::Reg { reg, dwords } if reg.is_scalar_file() && reg != Reg::NULL => {
            ((1 << dwords) - 1) << reg.0
        }
        _ => 0,
    }
}

pub(super) fn members(set: Scalars) -> impl Iterator<Item = usize> {
    let without_lowest = |&rest: &Scalars| Some(rest & rest.wrapping_sub(1));
    std::iter::successors(Some(set), without_lowest)
        .take_while(|&rest| rest != 0)
        .map(|rest| rest.trailing_zeros() as usize)
}

pub(super) struct Item {
    pub(super) placed: Placed,
    pub(super) reads: Scalars,
    pub(super) writes: Scalars,
}

impl Item {
    pub(super) fn new(machine: Machine, placed: Placed) -> Item {
        let all = |args: &[Arg]| args.iter().fold(0, |set, &arg| set | scalars(arg));
        // A message speaks for the active lanes.
        let lanes = if placed.inst.op == Op::s_sendmsg { EXEC } else { 0 };
        Item {
            reads: all(&placed.inst.reads(machine)) | lanes,
            writes: all(&placed.inst.writes(machine)),
            placed,
        }
    }

    pub(super) fn inst(&self) -> &Inst {
        &self.placed.inst
    }
}

#[derive(Default)]
pub(super) struct Node {
    pub(super) items: Vec<Item>,
    /// A conditional branch at the end, and its target.
    pub(super) branch: Option<(Op, usize)>,
    /// Where it goes otherwise.
    pub(super) next: Option<usize>,
    /// What its branches answer for.
    pub(super) origin: Origin,
    pub(super) loop_depth: u16,
}

impl Node {
    pub(super) fn successors(&self) -> impl Iterator<Item = usize> + use<> {
        self.next.into_iter().chain(self.branch.map(|(_, target)| target))
    }

    /// What is live after the branch has decided.
    pub(super) fn live_out(&self, live_in: &[Scalars]) -> Scalars {
        self.successors().fold(0, |live, successor| live | live_in[successor])
    }

    pub(super) fn branch_reads(&self) -> Scalars {
        match self.branch {
            Some((Op::s_cbranch_scc0 | Op::s_cbranch_scc1, _)) => SCC,
            Some((Op::s_cbranch_vccz | Op::s_cbranch_vccnz, _)) => scalars(Arg::reg(Reg::VCC, 2)),
            Some(_) => EXEC,
            None => 0,
        }
    }
}

pub(super) fn live_in(nodes: &[Node]) -> Vec<Scalars> {
    let summary = |node: &Node| {
        let through = |(reads, writes): (Scalars, Scalars), item: &Item| {
            (reads & !item.writes | item.reads, writes | item.writes)
        };
        node.items.iter().rev().fold((node.branch_reads(), 0), through)
    };
    let summaries: Vec<_> = nodes.iter().map(summary).collect();
    let mut live_in = vec![0; nodes.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (index, (node, (reads, writes))) in nodes.iter().zip(&summaries).enumerate().rev() {
            let live = node.live_out(&live_in) & !writes | reads;
            changed |= std::mem::replace(&mut live_in[index], live) != live;
        }
    }
    live_in
}

pub(super) fn opposite(branch: Op) -> Op {
    use Op::*;
    let pairs = [
        (s_cbranch_scc0, s_cbranch_scc1),
        (s_cbranch_vccz, s_cbranch_vccnz),
        (s_cbranch_execz, s_cbranch_execnz),
    ];
    let both_ways = pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    both_ways.into_iter().find(|&(from, _)| from == branch).expect("it is a conditional branch").1
}

/// Writes out the branches that the order of the blocks makes necessary.
pub(super) fn lay_out(nodes: Vec<Node>) -> Vec<CodeBlock> {
    let block = |(index, node): (usize, Node)| {
        let (branch, next) = match (node.branch, node.next) {
            (Some((op, target)), Some(next))
                if target == index + 1 || (next <= index && target > index) =>
            {
                (Some((opposite(op), next)), Some(target))
            }
            unchanged => unchanged,
        };
        let jump = next.filter(|&next| next != index + 1).map(|next| (Op::s_branch, next));
        let branches = branch
            .into_iter()
            .chain(jump)
            .map(|(op, target)| Placed::branch(op, target, node.origin));
        CodeBlock {
            insts: node.items.into_iter().map(|item| item.placed).chain(branches).collect(),
        }
    };
    nodes.into_iter().enumerate().map(block).collect()
}
