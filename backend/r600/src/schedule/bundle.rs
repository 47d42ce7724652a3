//! Fits operations into one group. Slots stay open to change until the group is closed.

use nir::Origin;
use smallvec::SmallVec;

use super::ports::{self, Reader, Swizzles};
use crate::Class;
use crate::isa::{T, Unit, sel};
use crate::mir::{Alu, Placing, Source, Storage, admit};

/// The lines of a constant buffer that a clause locks: two at most, of sixteen vectors each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lock {
    pub buffer: u32,
    pub first: u32,
    pub last: u32,
}

pub(crate) type Locks = SmallVec<[Lock; 2]>;

/// One slot of a closed group: an operation with a single lane.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub slot: usize,
    pub channel: usize,
    pub alu: Alu,
    pub swizzle: u32,
    pub origin: Origin,
}

#[derive(Clone, Copy)]
struct Place {
    /// As bits.
    slots: u8,
    channel: usize,
}

/// What operands take besides read ports.
#[derive(Clone, Default)]
pub(super) struct Supplies {
    pub locks: Locks,
    pub literals: SmallVec<[u32; 4]>,
    constants: SmallVec<[(u32, u32); 4]>,
    param: Option<u32>,
}

impl Supplies {
    fn admit(&mut self, source: Source, class: Class) -> bool {
        if let Source::Special(param @ sel::PARAM.., _) = source {
            return *self.param.get_or_insert(param) == param;
        }
        let Source::Constant { buffer, word } = source else {
            return source.literal().is_none_or(|bits| admit(&mut self.literals, bits, 4));
        };
        let (width, limit) = if class == Class::R600 { (1, 4) } else { (2, 2) };
        let line = word / 64;
        let reaches = |lock: &&mut Lock| {
            lock.buffer == buffer && lock.last.max(line) - lock.first.min(line) < 2
        };
        match self.locks.iter_mut().find(reaches) {
            Some(lock) => (lock.first, lock.last) = (lock.first.min(line), lock.last.max(line)),
            None => self.locks.push(Lock { buffer, first: line, last: line }),
        }
        self.locks.len() <= 2 && admit(&mut self.constants, (buffer, word / width), limit)
    }
}

pub(super) struct Bundle {
    class: Class,
    /// The channels, least crowded first.
    preference: [usize; 4],
    members: Vec<(Alu, Origin)>,
    places: SmallVec<[Place; 5]>,
    swizzles: Swizzles,
    pub supplies: Supplies,
}

/// The swizzles for each choice of the member in the t slot, or of none, once they have been looked
/// for.
type Solved = [Option<Option<Swizzles>>; 6];

impl Bundle {
    pub(super) fn new(class: Class, locks: Locks, preference: [usize; 4]) -> Self {
        let supplies = Supplies { locks, ..Supplies::default() };
        Bundle {
            class,
            preference,
            members: Vec::new(),
            places: SmallVec::new(),
            swizzles: Swizzles::new(),
            supplies,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub(super) fn room(&self) -> usize {
        self.class.slots().saturating_sub(self.members.iter().map(|(alu, _)| alu.lanes.len()).sum())
    }

    pub(super) fn add(&mut self, alu: Alu, origin: Origin, storage: &Storage) -> bool {
        let mut supplies = self.supplies.clone();
        if !alu.operands().all(|operand| supplies.admit(operand.source, self.class)) {
            return false;
        }
        self.members.push((alu, origin));
        let mut options: Vec<_> =
            self.members.iter().map(|(alu, _)| self.options(alu, storage)).collect();
        if self.members.iter().any(|(alu, _)| alu.uses_lds()) {
            options.iter_mut().for_each(|places| places.retain(|place| place.slots != 1 << T));
        }
        let mut places = SmallVec::new();
        match self.assign(&options, &mut places, &mut Solved::default(), storage) {
            Some(swizzles) => {
                (self.places, self.swizzles, self.supplies) = (places, swizzles, supplies)
            }
            None => {
                self.members.pop();
                return false;
            }
        }
        true
    }

    fn options(&self, alu: &Alu, storage: &Storage) -> SmallVec<[Place; 8]> {
        let lanes = (1 << alu.lanes.len()) - 1;
        let open = alu.lanes[0].dest.map_or(0xf, |dest| storage.open_channels(dest));
        let channels = self.preference.into_iter().filter(|channel| open >> channel & 1 != 0);
        let in_vector = channels.clone().map(|channel| Place { slots: lanes << channel, channel });
        let in_scalar = channels.clone().map(|channel| Place { slots: 1 << T, channel });
        match (alu.placing, alu.op.unit(self.class)) {
            (Placing::From(first), _) => {
                [Place { slots: lanes << first, channel: first }].into_iter().collect()
            }
            (Placing::Spread, _) => {
                channels.map(|channel| Place { slots: lanes | 1 << channel, channel }).collect()
            }
            (_, Unit::Any) => in_vector.chain(in_scalar).collect(),
            (_, Unit::Transcendental) => in_scalar.collect(),
            _ => in_vector.collect(),
        }
    }

    fn assign(
        &self,
        options: &[SmallVec<[Place; 8]>],
        places: &mut SmallVec<[Place; 5]>,
        solved: &mut Solved,
        storage: &Storage,
    ) -> Option<Swizzles> {
        let used = places.iter().fold(0, |used, place| used | place.slots);
        let Some(choices) = options.get(places.len()) else {
            let scalar = places.iter().position(|place| place.slots == 1 << T);
            // The hardware sends an operation to t only if its own slot is taken, or if it runs
            // nowhere else.
            let is_sent = |nth: usize| {
                used >> places[nth].channel & 1 != 0
                    || self.members[nth].0.op.unit(self.class) != Unit::Any
            };
            let solution = &mut solved[scalar.unwrap_or(5)];
            return scalar
                .is_none_or(is_sent)
                .then(|| solution.get_or_insert_with(|| self.solve(scalar, storage)).clone())?;
        };
        let vector = |nth: usize| storage.temps[self.members[nth].0.lanes[0].dest?.0].vector;
        let own = vector(places.len());
        for &place in choices.iter().filter(|place| place.slots & used == 0) {
            let is_hopeless = place.slots == 1 << T && solved[places.len()] == Some(None);
            let collides = |(nth, other): (usize, &Place)| {
                other.channel == place.channel && vector(nth) == own
            };
            if is_hopeless || own.is_some() && places.iter().enumerate().any(collides) {
                continue;
            }
            places.push(place);
            if let Some(swizzles) = self.assign(options, places, solved, storage) {
                return Some(swizzles);
            }
            places.pop();
        }
        None
    }

    fn solve(&self, scalar: Option<usize>, storage: &Storage) -> Option<Swizzles> {
        let readers = self.members.iter().enumerate().flat_map(|(nth, (alu, _))| {
            let (is_scalar, interpolates) = (scalar == Some(nth), alu.op.interpolates());
            alu.lanes.iter().map(move |lane| Reader { lane, is_scalar, interpolates })
        });
        ports::solve(&readers.collect::<SmallVec<[_; 5]>>(), storage)
    }

    /// Gives each result its channel.
    pub(super) fn close(self, storage: &mut Storage) -> Vec<Slot> {
        let (mut slots, mut swizzles) = (Vec::new(), &self.swizzles[..]);
        for ((alu, origin), place) in self.members.iter().zip(self.places) {
            for (nth, slot) in (0..=T).filter(|slot| place.slots >> slot & 1 != 0).enumerate() {
                // A spread operation that writes w repeats its last lane there.
                let nth = nth.min(alu.lanes.len() - 1);
                let mut lane = alu.lanes[nth].clone();
                if alu.placing == Placing::Spread {
                    lane.dest = alu.lanes[0].dest.filter(|_| slot == place.channel);
                }
                let channel = if slot == T { place.channel } else { slot };
                lane.dest
                    .into_iter()
                    .for_each(|dest| storage.temps[dest.0].channel = Some(channel));
                let alu = Alu { op: alu.op_of_lane(nth), lanes: vec![lane], ..*alu };
                slots.push(Slot { slot, channel, alu, swizzle: swizzles[nth], origin: *origin });
            }
            swizzles = &swizzles[alu.lanes.len()..];
        }
        slots.sort_by_key(|slot| slot.slot);
        slots
    }
}
