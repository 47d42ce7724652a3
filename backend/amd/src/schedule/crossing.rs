//! The order of a block with its register demand, and the one way to change it: some instructions
//! cross others that stay.

use smallvec::SmallVec;

use super::footprint::Footprint;
use crate::liveness::{Demand, Usage};
use crate::mir::{Instr, Temp};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Obstacle {
    /// Nothing beyond it can move either.
    Wall,
    /// An access to the same memory.
    Memory,
    /// Anything else that has to keep its order.
    Order,
    /// One side reads what the other computes.
    Result,
    /// Both sides read a temporary, which would live longer.
    Operand,
    Registers,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Down,
    Up,
}

const MARKER: u32 = u32::MAX - 1;
/// Between two instructions. Inlining can put far more lines between them.
const MAX_MARKERS: u32 = 16;

#[derive(Clone, Copy, Default)]
struct Slot {
    /// The instruction's first position in the block.
    id: u32,
    footprint: Footprint,
    /// How many more registers are live behind it than before it.
    growth: Demand,
    /// How many more it takes while it runs than behind it.
    excess: Demand,
    after: Demand,
}

/// What is known of each temporary. It serves all blocks, so that none pays for the whole program.
pub(super) struct Temps {
    /// The instruction at which it dies.
    last_users: Vec<u32>,
    /// The last crossing in which a stayer read it, ended it, or defined it.
    marks: Vec<[u32; 3]>,
    crossings: u32,
}

const READ: usize = 0;
const ENDED: usize = 1;
const DEFINED: usize = 2;

impl Temps {
    pub(super) fn new(count: usize) -> Temps {
        Temps { last_users: vec![u32::MAX; count], marks: vec![[0; 3]; count], crossings: 0 }
    }

    fn mark(&mut self, temp: Temp, how: usize) {
        self.marks[temp.index()][how] = self.crossings;
    }

    fn is(&self, temp: Temp, how: usize) -> bool {
        self.marks[temp.index()][how] == self.crossings
    }
}

pub(super) struct Order<'a> {
    instrs: &'a [Instr],
    marker: Option<&'a Instr>,
    slots: Vec<Slot>,
    temps: &'a mut Temps,
    budget: Demand,
}

impl<'a> Order<'a> {
    pub(super) fn new(
        instrs: &'a [Instr],
        usage: &[Usage],
        marker: Option<&'a Instr>,
        temps: &'a mut Temps,
        budget: Demand,
    ) -> Order<'a> {
        let (mut slots, mut line) = (Vec::with_capacity(instrs.len()), None);
        for ((instr, &Usage { during, after }), id) in instrs.iter().zip(usage).zip(0..) {
            let results = instr.defs.iter().filter(|def| !def.kill).filter_map(|def| def.temp());
            let mut growth = results.fold(Demand::default(), |sum, temp| sum + temp.into());
            instr.used_temps().for_each(|temp| temps.last_users[temp.index()] = u32::MAX);
            for temp in instr.operands.iter().filter(|it| it.kill).filter_map(|it| it.temp()) {
                if std::mem::replace(&mut temps.last_users[temp.index()], id) != id {
                    growth -= temp.into();
                }
            }
            if let Some(next) = instr.origin.instr().filter(|_| marker.is_some() && !instr.is_phi())
            {
                let lines = line.replace(next.0).map_or(0, |line| next.0.saturating_sub(line));
                let marker = Slot { id: MARKER, after: after - growth, ..Slot::default() };
                slots.extend((0..lines.min(MAX_MARKERS)).map(|_| marker));
            }
            let footprint = Footprint::of(instr);
            slots.push(Slot { id, footprint, growth, excess: during - after, after });
        }
        Order { instrs, marker, slots, temps, budget }
    }

    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn instr(&self, position: usize) -> &'a Instr {
        let instr = self.instrs.get(self.slots[position].id as usize);
        instr.or(self.marker).expect("a slot holds an instruction or a marker")
    }

    /// Where each instruction was at first.
    pub(super) fn into_positions(self) -> Vec<usize> {
        self.slots.iter().filter(|slot| slot.id != MARKER).map(|slot| slot.id as usize).collect()
    }
}

/// Looks at one instruction after another, away from the first stayer. Each either stays too, or
/// crosses all that stay. Nothing changes before [`Crossing::finish`].
pub(super) struct Crossing<'o, 'a> {
    order: &'o mut Order<'a>,
    start: usize,
    direction: Direction,
    /// Both in the order in which they were looked at.
    stayers: Vec<Slot>,
    movers: Vec<Slot>,
    footprint: Footprint,
    /// The highest demand among the stayers, and what is live where the next mover would land.
    peak: Demand,
    edge: Demand,
    /// A mover may read what a stayer reads, as long as it dies at the same instruction as before.
    pub(super) shares_operands: bool,
    /// How many temporaries may die later than before.
    pub(super) may_outlive: usize,
    /// Those, each with its new last user.
    outliving: SmallVec<[(Temp, u32); 1]>,
}

impl<'o, 'a> Crossing<'o, 'a> {
    pub(super) fn new(order: &'o mut Order<'a>, start: usize, direction: Direction) -> Self {
        order.temps.crossings += 1;
        let Slot { after, growth, .. } = order.slots[start];
        let mut crossing = Crossing {
            order,
            start,
            direction,
            stayers: Vec::new(),
            movers: Vec::new(),
            footprint: Footprint::default(),
            peak: Demand::default(),
            edge: if direction == Direction::Down { after } else { after - growth },
            shares_operands: false,
            may_outlive: 0,
            outliving: SmallVec::new(),
        };
        crossing.stay();
        crossing
    }

    pub(super) fn stayers(&self) -> usize {
        self.stayers.len()
    }

    /// How many instructions it has looked at.
    pub(super) fn span(&self) -> usize {
        self.stayers.len() + self.movers.len()
    }

    fn position(&self) -> usize {
        match self.direction {
            Direction::Down => self.start.wrapping_sub(self.span()),
            Direction::Up => self.start + self.span(),
        }
    }

    pub(super) fn next(&self) -> Option<&'a Instr> {
        (self.position() < self.order.len()).then(|| self.order.instr(self.position()))
    }

    /// Leaves the next instruction where it is.
    pub(super) fn stay(&mut self) {
        let (slot, instr) = (self.order.slots[self.position()], self.order.instr(self.position()));
        for temp in instr.used_temps() {
            self.order.temps.mark(temp, READ);
            if self.order.temps.last_users[temp.index()] == slot.id {
                self.order.temps.mark(temp, ENDED);
            }
        }
        self.hold_uses_of(instr);
        self.footprint.add(slot.footprint);
        self.peak = self.peak.max(slot.after + slot.excess);
        self.stayers.push(slot);
    }

    pub(super) fn hold_uses_of(&mut self, instr: &Instr) {
        instr.defined_temps().for_each(|temp| self.order.temps.mark(temp, DEFINED));
    }

    /// What, other than its temporaries, keeps the next instruction from crossing.
    pub(super) fn conflict(&self) -> Option<Obstacle> {
        self.footprint.stops(self.order.slots[self.position()].footprint)
    }

    /// Takes the next instruction across, if nothing is in its way.
    pub(super) fn pass(&mut self) -> Result<(), Obstacle> {
        self.conflict().map_or(Ok(()), Err)?;
        let (mut slot, instr) =
            (self.order.slots[self.position()], self.order.instr(self.position()));
        let (temps, is_down) = (&*self.order.temps, self.direction == Direction::Down);
        let depends = match is_down {
            true => instr.defined_temps().any(|temp| temps.is(temp, READ)),
            false => instr.used_temps().any(|temp| temps.is(temp, DEFINED)),
        };
        if depends {
            return Err(Obstacle::Result);
        }
        let mut outliving = self.outliving.clone();
        for temp in instr.used_temps().filter(|&temp| temps.is(temp, READ)) {
            let moves_its_end = match is_down {
                true => temps.is(temp, ENDED) && !outliving.iter().any(|&(other, _)| other == temp),
                false => temps.last_users[temp.index()] == slot.id,
            };
            if !self.shares_operands || (moves_its_end && outliving.len() == self.may_outlive) {
                return Err(Obstacle::Operand);
            }
            if moves_its_end {
                outliving.push((temp, slot.id));
                slot.growth -= temp.into();
            }
        }
        let (peak, edge, landing) = match is_down {
            true => (self.peak - slot.growth, self.edge - slot.growth, self.edge),
            false => (self.peak + slot.growth, self.edge + slot.growth, self.edge + slot.growth),
        };
        if peak.max(landing + slot.excess).exceeds(self.order.budget) {
            return Err(Obstacle::Registers);
        }
        (self.peak, self.edge, self.outliving) = (peak, edge, outliving);
        self.movers.push(slot);
        Ok(())
    }

    pub(super) fn finish(self) {
        let (span, order) = (self.span(), self.order);
        if self.movers.is_empty() {
            return;
        }
        let mut slots = self.movers;
        slots.extend(self.stayers);
        let first =
            if self.direction == Direction::Up { self.start } else { self.start + 1 - span };
        if self.direction == Direction::Down {
            slots.reverse();
        }
        for (temp, user) in self.outliving {
            let before = std::mem::replace(&mut order.temps.last_users[temp.index()], user);
            for slot in slots.iter_mut().filter(|slot| slot.id == before) {
                slot.growth += temp.into();
            }
        }
        let mut live = order.slots[first].after - order.slots[first].growth;
        for (place, slot) in order.slots[first..].iter_mut().zip(slots) {
            live += slot.growth;
            *place = Slot { after: live, ..slot };
        }
    }
}
