//! Lays the blocks out in a line and makes every branch reach its target.

use std::collections::BTreeMap;

use amd_isa::{Gfx, Inst, Machine, Op, Unit};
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
    Inst(Placed, usize),
}

impl Item {
    pub(super) fn words(&self) -> usize {
        if let Item::Inst(_, words) = self { *words } else { 0 }
    }
}

pub(super) struct Line {
    pub(super) machine: Machine,
    /// Instructions come with their size in words.
    pub(super) items: Vec<Item>,
    pub(super) labels: usize,
}

/// The program in address order, with the distance filled into each branch.
pub(super) fn lay_out(code: Code) -> Result<Line, Error> {
    let mut line = Line { machine: code.machine, items: Vec::new(), labels: code.blocks.len() };
    for (index, block) in code.blocks.into_iter().enumerate() {
        line.items.push(Item::Label(index));
        for placed in block.insts {
            line.push(placed);
        }
    }
    if code.machine.gfx() >= Gfx::Gfx10 {
        line.align_loops();
    }
    // The margin is for the `s_nop`s that may follow.
    if line.distances().any(|(_, distance)| distance.abs() > 28_000) {
        line.relay_far_branches();
    }
    if code.machine.gfx() == Gfx::Gfx10 {
        line.avoid_distance_63();
    }
    for (position, distance) in line.distances().collect::<Vec<_>>() {
        let distance = i16::try_from(distance)
            .map_err(|_| Error::new("too many branches span the whole shader"))?;
        if let Item::Inst(branch, _) = &mut line.items[position] {
            branch.inst.fields.imm = distance as u16;
        }
    }
    Ok(line)
}

/// The words between two relay stations. A branch can cross two such stretches and a station.
const STRETCH: usize = 12_000;

impl Line {
    fn push(&mut self, placed: Placed) {
        let words = placed.inst.encode(self.machine).len();
        self.items.push(Item::Inst(placed, words));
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

    /// GFX10.1 mishandles a branch over exactly 63 words.
    fn avoid_distance_63(&mut self) {
        loop {
            let faulty: Vec<_> = self
                .distances()
                .filter(|(_, distance)| *distance == 63)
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

    /// Sends far branches through chains of `s_branch`, which needs no registers. Station `n`
    /// stands before stretch `n`.
    fn relay_far_branches(&mut self) {
        let stretches = self.stretches();
        let mut homes = vec![0; self.labels];
        for (item, &stretch) in self.items.iter().zip(&stretches) {
            if let Item::Label(label) = item {
                homes[*label] = stretch;
            }
        }
        // By station and final target: the relay's own label, and the label that it jumps to.
        let mut relays: BTreeMap<(usize, usize), (usize, usize)> = BTreeMap::new();
        for (item, &from) in self.items.iter_mut().zip(&stretches) {
            let Item::Inst(Placed { mark: Mark::Branch(label), .. }, _) = item else { continue };
            let (target, to) = (*label, homes[*label]);
            // From the station nearest to the target back to the one nearest to the branch.
            let stations: Vec<_> =
                if from < to { (from + 2..=to).rev().collect() } else { (to + 1..from).collect() };
            for station in stations {
                let fresh = self.labels + relays.len();
                *label = relays.entry((station, target)).or_insert((fresh, *label)).0;
            }
        }
        self.labels += relays.len();
        let mut current = 0;
        for (item, stretch) in std::mem::take(&mut self.items).into_iter().zip(stretches) {
            if stretch != std::mem::replace(&mut current, stretch) {
                self.push_station(
                    relays.range((stretch, 0)..(stretch + 1, 0)).map(|(_, &relay)| relay).collect(),
                );
            }
            self.items.push(item);
        }
    }

    fn push_station(&mut self, relays: Vec<(usize, usize)>) {
        if relays.is_empty() {
            return;
        }
        if self.machine.gfx() == Gfx::Gfx10 {
            // The new branch might separate an access to LDS from one to memory, which is a hazard
            // there.
            self.push(Placed::new(wait_on(Op::s_waitcnt_vscnt, 0), Origin::NONE));
        }
        let beyond = self.labels;
        self.labels += 1;
        self.push(Placed::branch(Op::s_branch, beyond, Origin::NONE));
        for (label, next) in relays {
            self.items.push(Item::Label(label));
            self.push(Placed::branch(Op::s_branch, next, Origin::NONE));
        }
        self.items.push(Item::Label(beyond));
    }
}
