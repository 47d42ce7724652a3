//! Lays the blocks out in a line and makes every branch reach its target.

use std::collections::BTreeMap;

use amd_isa::{Inst, Machine, Op, Unit, Words};
use nir::{Error, Origin};

use super::counters::wait_on;
use super::{Code, Mark, Placed};

/// Removes branches that lead where execution would go anyway.
pub(super) fn drop_jumps_to_next(code: &mut Code) {
    let mut next_with_code = code.blocks.len();
    for (index, block) in code.blocks.iter_mut().enumerate().rev() {
        let is_next = |target| index < target && target <= next_with_code;
        while block.insts.pop_if(|last| last.target().is_some_and(is_next)).is_some() {}
        if !block.insts.is_empty() {
            next_with_code = index;
        }
    }
}

pub(super) enum Item {
    /// Blocks keep their indices as labels.
    Label(usize),
    /// With its encoding, which leaves out what its mark stands for.
    Inst(Placed, Words),
}

impl Item {
    pub(super) fn new(machine: Machine, placed: Placed) -> Item {
        let words = placed.inst.encode(machine);
        Item::Inst(placed, words)
    }

    pub(super) fn words(&self) -> usize {
        if let Item::Inst(_, words) = self { words.len() } else { 0 }
    }
}

pub(super) struct Layout {
    pub(super) machine: Machine,
    pub(super) items: Vec<Item>,
    pub(super) labels: usize,
}

/// The program in address order, with the distance filled into each branch.
pub(super) fn lay_out(code: Code) -> Result<Layout, Error> {
    let mut layout = Layout { machine: code.machine, items: Vec::new(), labels: code.blocks.len() };
    for (index, block) in code.blocks.into_iter().enumerate() {
        layout.items.reserve(1 + block.insts.len());
        layout.items.push(Item::Label(index));
        for placed in block.insts {
            layout.push(placed);
        }
    }
    if code.machine.gfx().has_inst_prefetch() {
        layout.align_loops();
    }
    if layout.distances().any(|(_, distance)| distance.abs() > SAFE_DISTANCE) {
        layout.chain_far_branches();
    }
    if code.machine.gfx().has_offset_3f_bug() {
        layout.avoid_offset_3f();
    }
    for (position, distance) in layout.distances().collect::<Vec<_>>() {
        let distance = i16::try_from(distance)
            .map_err(|_| Error::new("too many branches span the whole shader"))?;
        if let Item::Inst(branch, _) = &mut layout.items[position] {
            branch.inst.fields.imm = distance as u16;
        }
    }
    Ok(layout)
}

/// A branch reaches 32,767 words. The margin is for the `s_nop`s of Offset3fBug, which come later.
const SAFE_DISTANCE: isize = 28_000;
/// The words between two branch islands. A branch can cross two such stretches and an island.
const STRETCH: usize = 12_000;

impl Layout {
    fn push(&mut self, placed: Placed) {
        self.items.push(Item::new(self.machine, placed));
    }

    /// Each item with its offset in words.
    pub(super) fn offsets(&self) -> impl Iterator<Item = (usize, &Item)> {
        self.items.iter().scan(0, |offset, item| {
            let start = *offset;
            *offset += item.words();
            Some((start, item))
        })
    }

    /// The position of each branch among the items, and the words from its end to its target.
    fn distances(&self) -> impl Iterator<Item = (usize, isize)> {
        let mut labels = vec![0; self.labels];
        for (offset, item) in self.offsets() {
            if let Item::Label(label) = item {
                labels[*label] = offset as isize;
            }
        }
        self.offsets().enumerate().filter_map(move |(position, (offset, item))| match item {
            Item::Inst(placed, _) => {
                Some((position, labels[placed.target()?] - offset as isize - 1))
            }
            Item::Label(_) => None,
        })
    }

    /// Offset3fBug: a branch over exactly 0x3f words goes wrong. Cure: an `s_nop` behind it.
    fn avoid_offset_3f(&mut self) {
        loop {
            let faulty: Vec<_> = self
                .distances()
                .filter(|(_, distance)| *distance == 0x3f)
                .map(|(at, _)| at)
                .collect();
            if faulty.is_empty() {
                return;
            }
            for (position, item) in std::mem::take(&mut self.items).into_iter().enumerate() {
                self.items.push(item);
                if faulty.binary_search(&position).is_ok() {
                    self.push(Placed::new(Inst::sopp(Op::s_nop, 0), Origin::NONE));
                }
            }
        }
    }

    /// The stretch that each item is in. None starts inside a clause.
    fn stretches(&self) -> Vec<usize> {
        let (mut stretch, mut start, mut in_clause) = (0, 0, 0);
        let stretches = self.offsets().map(|(offset, item)| {
            if offset - start >= STRETCH && in_clause == 0 {
                (stretch, start) = (stretch + 1, offset);
            }
            match item {
                Item::Inst(placed, _) if placed.inst.op == Op::s_clause => {
                    in_clause = placed.inst.fields.imm + 1
                }
                Item::Inst(placed, _) if placed.inst.op.unit() != Unit::Control => {
                    in_clause = in_clause.saturating_sub(1)
                }
                _ => {}
            }
            stretch
        });
        stretches.collect()
    }

    /// Sends far branches through chains of `s_branch`, which needs no registers. Island `n`
    /// stands before stretch `n`.
    fn chain_far_branches(&mut self) {
        let stretches = self.stretches();
        let mut homes = vec![0; self.labels];
        for (item, &stretch) in self.items.iter().zip(&stretches) {
            if let Item::Label(label) = item {
                homes[*label] = stretch;
            }
        }
        // By island and final target: the hop's own label, and the label that it jumps to.
        let mut hops: BTreeMap<(usize, usize), (usize, usize)> = BTreeMap::new();
        for (item, &from) in self.items.iter_mut().zip(&stretches) {
            let Item::Inst(Placed { mark: Mark::Branch(label), .. }, _) = item else { continue };
            let (target, to) = (*label, homes[*label]);
            // From the island nearest to the target back to the one nearest to the branch.
            let islands: Vec<_> =
                if from < to { (from + 2..=to).rev().collect() } else { (to + 1..from).collect() };
            for island in islands {
                let fresh = self.labels + hops.len();
                *label = hops.entry((island, target)).or_insert((fresh, *label)).0;
            }
        }
        self.labels += hops.len();
        let mut current = 0;
        for (item, stretch) in std::mem::take(&mut self.items).into_iter().zip(stretches) {
            if stretch != std::mem::replace(&mut current, stretch) {
                self.push_island(
                    hops.range((stretch, 0)..(stretch + 1, 0)).map(|(_, &hop)| hop).collect(),
                );
            }
            self.items.push(item);
        }
    }

    fn push_island(&mut self, hops: Vec<(usize, usize)>) {
        if hops.is_empty() {
            return;
        }
        if self.machine.gfx().has_lds_branch_vmem_war_hazard() {
            // The new branch might come between an access to LDS and one to memory.
            self.push(Placed::new(wait_on(Op::s_waitcnt_vscnt, 0), Origin::NONE));
        }
        let beyond = self.labels;
        self.labels += 1;
        self.push(Placed::branch(Op::s_branch, beyond, Origin::NONE));
        for (label, next) in hops {
            self.items.push(Item::Label(label));
            self.push(Placed::branch(Op::s_branch, next, Origin::NONE));
        }
        self.items.push(Item::Label(beyond));
    }
}
