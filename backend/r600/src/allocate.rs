//! Gives registers to temporaries whose channels are known. Each channel of a register is used on
//! its own.
//!
//! A life is one interval of the code's order. An instruction reads at an even moment and writes at
//! the next.

use std::collections::BTreeMap;

use nir::Origin;

use super::isa::{Format, sel};
use super::mir::{Flow, Operand, Storage, Temp};
use super::schedule::{Clause, Scheduled};

#[derive(Clone, Copy, Debug)]
pub(super) struct LiveRange {
    pub start: u32,
    pub end: u32,
    /// The latest line that reads it.
    pub last_line: Option<Origin>,
    /// The ALU clause that holds all of its life, if one does.
    clause: Option<usize>,
    /// The outermost loop that uses it and does not define it.
    outlives: Option<usize>,
    /// It is read other than through `PV` and `PS`, or its writer has no write mask.
    needs_register: bool,
}

pub(super) struct Allocation {
    pub live_ranges: Vec<Option<LiveRange>>,
    /// `None` for a temporary that is only forwarded.
    pub registers: Vec<Option<u32>>,
    /// The first register of each array.
    pub arrays: Vec<u32>,
    /// Without the clause temporaries. It can be more than the chip has.
    pub count: u32,
    /// The moment at which each instruction reads.
    pub moments: Vec<(Origin, u32)>,
}

#[derive(Default)]
struct Walk {
    live_ranges: Vec<Option<LiveRange>>,
    moments: Vec<(Origin, u32)>,
    now: u32,
    /// The start and the end of each loop.
    loops: Vec<(u32, u32)>,
    open_loops: Vec<usize>,
}

impl Walk {
    fn touch(&mut self, temp: Temp, moment: u32, clause: Option<usize>) -> &mut LiveRange {
        let new = LiveRange {
            start: moment,
            end: moment,
            last_line: None,
            clause,
            outlives: None,
            needs_register: false,
        };
        let range = self.live_ranges[temp.0].get_or_insert(new);
        let outer = self.open_loops.partition_point(|&open| self.loops[open].0 <= range.start);
        range.outlives = self.open_loops.get(outer).copied().or(range.outlives);
        (range.end, range.clause) =
            (range.end.max(moment), range.clause.filter(|_| range.clause == clause));
        range
    }

    fn instruction(
        &mut self,
        origin: Origin,
        clause: Option<usize>,
        reads: impl Iterator<Item = Temp>,
        writes: impl Iterator<Item = (Temp, bool)>,
    ) {
        self.moments.push((origin, self.now));
        for temp in reads {
            let range = self.touch(temp, self.now, clause);
            range.needs_register = true;
            range.last_line = range.last_line.max(origin.instr().map(Origin::from));
        }
        for (temp, is_unmasked) in writes {
            self.touch(temp, self.now + 1, clause).needs_register |= is_unmasked;
        }
    }

    fn clause(&mut self, index: usize, clause: &Clause) {
        self.now += 2;
        match clause {
            Clause::Alu(alu) => {
                for group in &alu.groups {
                    for slot in group {
                        let is_unmasked =
                            slot.alu.op.format() == Format::Alu3 || slot.alu.op.is_double();
                        let writes = slot.alu.lanes[0].dest.map(|dest| (dest, is_unmasked));
                        self.instruction(
                            slot.origin,
                            Some(index),
                            slot.alu.operands().filter_map(Operand::temp),
                            writes.into_iter(),
                        );
                    }
                    self.now += 2;
                }
            }
            Clause::Fetch(_, fetches) => {
                for (fetch, origin) in fetches {
                    self.instruction(
                        *origin,
                        None,
                        fetch.reads(),
                        fetch.writes().map(|temp| (temp, false)),
                    );
                    self.now += 2;
                }
            }
            Clause::Control(transfer, origin) => self.instruction(
                *origin,
                None,
                transfer.reads(),
                transfer.writes().map(|temp| (temp, true)),
            ),
            Clause::Flow(Flow::Loop, _) => {
                self.open_loops.push(self.loops.len());
                self.loops.push((self.now, 0));
            }
            Clause::Flow(Flow::EndLoop, _) => {
                self.open_loops.pop().into_iter().for_each(|ended| self.loops[ended].1 = self.now)
            }
            Clause::Flow(..) => {}
        }
    }
}

/// The intervals in which each channel of each register is taken, by their start.
struct File(Vec<[BTreeMap<u32, u32>; 4]>);

/// A channel, and the first and last moment for which it is needed.
type Claim = (usize, u32, u32);

impl File {
    fn is_free(&self, gpr: u32, claims: &[Claim]) -> bool {
        claims.iter().all(|&(channel, start, end)| {
            self.0[gpr as usize][channel]
                .range(..=end)
                .next_back()
                .is_none_or(|(_, &taken_until)| taken_until < start)
        })
    }

    fn take(&mut self, gpr: u32, claims: &[Claim]) {
        for &(channel, start, end) in claims {
            self.0[gpr as usize][channel].insert(start, end);
        }
    }
}

pub(super) fn allocate(code: &Scheduled, input_registers: u32) -> Allocation {
    let storage = &code.storage;
    let mut walk = Walk { live_ranges: vec![None; storage.temps.len()], ..Walk::default() };
    let inputs = storage.vectors.iter().filter(|vector| vector.input.is_some());
    inputs.flat_map(|vector| &vector.members).for_each(|&temp| _ = walk.touch(temp, 0, None));
    code.clauses.iter().enumerate().for_each(|(index, clause)| walk.clause(index, clause));
    for range in &mut walk.live_ranges {
        *range = range.filter(|range| range.needs_register).map(|range| match range.outlives {
            Some(outer) => {
                LiveRange { end: range.end.max(walk.loops[outer].1), clause: None, ..range }
            }
            None => range,
        });
    }
    let registers = vec![None; storage.temps.len()];
    let mut allocation = Allocation {
        live_ranges: walk.live_ranges,
        registers,
        arrays: Vec::new(),
        count: input_registers.max(1),
        moments: walk.moments,
    };
    allocation.place(storage);
    allocation
}

impl Allocation {
    fn place(&mut self, storage: &Storage) {
        let mut file = File(vec![Default::default(); sel::KCACHE as usize]);
        let mut next_row = self.count;
        for array in &storage.arrays {
            self.arrays.push(next_row);
            let claims: Vec<_> =
                (0..array.channels).map(|channel| (channel, 0, u32::MAX)).collect();
            (next_row..sel::CLAUSE_TEMPS)
                .take(array.rows as usize)
                .for_each(|gpr| file.take(gpr, &claims));
            next_row += array.rows;
        }
        self.count = next_row;
        for (input, members) in self.units(storage) {
            let live_ranges =
                || members.iter().filter_map(|&temp| Some((temp, self.live_ranges[temp.0]?)));
            let claims: Vec<_> = live_ranges()
                .map(|(temp, range)| (storage.channel(temp), range.start, range.end))
                .collect();
            let is_local = live_ranges().all(|(_, range)| range.clause.is_some());
            let mut choices =
                (sel::CLAUSE_TEMPS..sel::KCACHE).filter(|_| is_local).chain(0..sel::CLAUSE_TEMPS);
            let found = input.or_else(|| choices.find(|&gpr| file.is_free(gpr, &claims)));
            match found {
                Some(gpr) if gpr < sel::CLAUSE_TEMPS => self.count = self.count.max(gpr + 1),
                Some(_) => {}
                None => self.count = self.count.max(sel::CLAUSE_TEMPS + 1),
            }
            found.into_iter().for_each(|gpr| file.take(gpr, &claims));
            live_ranges().for_each(|(temp, _)| self.registers[temp.0] = found.or(Some(0)));
        }
    }

    /// The sets of temporaries that share a register: inputs, then vectors, then scalars, each as
    /// they start.
    fn units(&self, storage: &Storage) -> Vec<(Option<u32>, Vec<Temp>)> {
        let vectors = storage.vectors.iter().map(|vector| (vector.input, vector.members.to_vec()));
        let scalars = (0..storage.temps.len()).filter(|&temp| storage.temps[temp].vector.is_none());
        let mut units: Vec<_> =
            vectors.chain(scalars.map(|temp| (None, vec![Temp(temp)]))).collect();
        let start = |members: &[Temp]| {
            members.iter().filter_map(|temp| Some(self.live_ranges[temp.0]?.start)).min()
        };
        units.retain(|(_, members)| start(members).is_some());
        units.sort_by_cached_key(|(input, members)| {
            (input.is_none(), members.len() == 1, start(members))
        });
        units
    }
}
