//! A world with no set-up: all that it holds follows from a seed and from what is asked.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::memory::ADDRESS_MASK;
use crate::{Choice, Datum, Error, Fetch, Floats, Kind, Lookup, Operand, Place, World, mask, mix};

/// A place is made up when it is first read, to suit that reader, and then keeps its value. A
/// texture is a smooth function of its operands.
pub struct Seeded {
    choice: Choice,
    /// Memory is here by aligned words.
    given: Rc<RefCell<FxHashMap<Place, Datum>>>,
    written: FxHashMap<Place, Datum>,
}

impl Seeded {
    pub fn new(choice: Choice) -> Self {
        Seeded { choice, given: Rc::default(), written: FxHashMap::default() }
    }

    /// A world with the same inputs, also those yet to be made up, in which nothing is written.
    pub fn fresh(&self) -> Self {
        Seeded { given: self.given.clone(), ..Seeded::new(self.choice.clone()) }
    }

    /// Sets an input, for this world and those that share its inputs.
    pub fn give(&self, place: &Place, datum: Datum) {
        for (place, datum) in self.cells(place, datum, |word| self.initial(word)) {
            self.given.borrow_mut().insert(place, datum);
        }
    }

    /// The last value of each place written. Memory is there by aligned words.
    pub fn into_written(self) -> FxHashMap<Place, Datum> {
        self.written
    }

    /// What a word of memory, or another place that can be written, holds before a run.
    pub fn initial(&self, place: &Place) -> Datum {
        self.made_up(place, Kind::Float, 32)
    }

    fn made_up(&self, place: &Place, kind: Kind, size: u8) -> Datum {
        if let Some(&known) = self.given.borrow().get(place) {
            return known;
        }
        let datum = match (place.address(), size) {
            (None, _) => self.choice.number(place, kind, size.max(32)),
            (Some(address), 64) => {
                let whole = self.choice.number(place.at(address & !7), kind, 64);
                Datum::new(whole.bits >> (address % 8 * 8), 32)
            }
            (Some(_), 8 | 16) => {
                let part = |shift: u8| self.choice.number((place, shift), kind, size).bits << shift;
                Datum::new((0..32).step_by(size.into()).map(part).sum(), 32)
            }
            (Some(_), _) => self.choice.number(place, kind, 32),
        };
        self.given.borrow_mut().insert(place.clone(), datum);
        datum
    }

    fn current(&self, place: &Place, kind: Kind, size: u8) -> Datum {
        self.written.get(place).copied().unwrap_or_else(|| self.made_up(place, kind, size))
    }

    /// What to keep so that `place` holds `datum`. `old` gives a word that is only partly replaced.
    fn cells(
        &self,
        place: &Place,
        datum: Datum,
        old: impl Fn(&Place) -> Datum,
    ) -> Vec<(Place, Datum)> {
        let Some(address) = place.address() else { return vec![(place.clone(), datum)] };
        let datum = if datum.size == 1 { datum.resized(Kind::Boolean, 32) } else { datum };
        let shift = address % 4 * 8;
        let [bits, covered] = [datum.bits, mask(datum.size)].map(|it| u128::from(it) << shift);
        let cell = |(word, shift): (Place, u32)| {
            let (bits, covered) = ((bits >> shift) as u32, (covered >> shift) as u32);
            let kept = if covered == u32::MAX { Datum::default() } else { old(&word) };
            let merged = Datum::new((kept.bits as u32 & !covered | bits).into(), 32);
            (word, merged.undefined_if(datum.is_undefined || kept.is_undefined))
        };
        words(place, address, datum.size).map(cell).collect()
    }
}

/// The aligned words that an access touches, each with its distance in bits from the first.
fn words(place: &Place, address: u64, size: u8) -> impl Iterator<Item = (Place, u32)> {
    let count = (address % 4 * 8 + u64::from(size)).div_ceil(32) as u32;
    let word = move |index: u32| (address & !3).wrapping_add(4 * u64::from(index)) & ADDRESS_MASK;
    (0..count).map(move |index| (place.at(word(index)), 32 * index))
}

impl World for Seeded {
    fn load(&self, address: u64, bytes: usize) -> Result<u64, Error> {
        Ok(self.read(&Place::Memory(address), Kind::Integer, 8 * bytes as u8)?.bits)
    }

    fn store(&mut self, address: u64, bytes: usize, value: u64) -> Result<(), Error> {
        self.write(&Place::Memory(address), Datum::new(value, 8 * bytes as u8))
    }

    fn has_graphics(&self) -> bool {
        true
    }

    fn read(&self, place: &Place, kind: Kind, size: u8) -> Result<Datum, Error> {
        let Some(address) = place.address() else {
            return Ok(self.current(place, kind, size).resized(kind, size));
        };
        let stored = if size == 1 { 32 } else { size };
        let (mut bits, mut is_undefined) = (0, false);
        for (word, shift) in words(place, address, stored) {
            let word = self.current(&word, kind, stored);
            bits |= u128::from(word.bits) << shift;
            is_undefined |= word.is_undefined;
        }
        let datum = Datum::new((bits >> (address % 4 * 8)) as u64, stored);
        Ok(datum.resized(kind, size).undefined_if(is_undefined))
    }

    fn write(&mut self, place: &Place, datum: Datum) -> Result<(), Error> {
        let cells = self.cells(place, datum, |word| self.current(word, Kind::Float, 32));
        self.written.extend(cells);
        Ok(())
    }

    fn texel(&self, fetch: &Fetch, component: u8) -> Result<u32, Error> {
        let weights = Choice::plain(self.choice.seed, Floats::Coarse);
        let key = (fetch.texture, component, fetch.lookup == Lookup::Gather);
        let weight = |of: u64| weights.number((key, of), Kind::Float, 32).to_f64();
        let terms = fetch.operands.iter().flat_map(|(role, values)| {
            // What a driver packs starts with the coordinate.
            let role = if *role == Operand::Packed(0) { Operand::Coordinate } else { *role };
            values.iter().enumerate().map(move |(index, value)| value * weight(mix((role, index))))
        });
        let phase = terms.filter(|term| term.is_finite()).sum::<f64>() + 2.0 * weight(0);
        let wave = (0.5 + 0.5 * phase.sin()) as f32;
        Ok(match (fetch.lookup, fetch.result) {
            (Lookup::Size, _) => 4 << weights.number(key, Kind::Integer, 32).bits,
            (Lookup::Levels | Lookup::Samples, _) => 1 << (mix((weights.seed, key)) % 3),
            (_, Kind::Float) => wave.to_bits(),
            _ => (wave * 255.0) as u32,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Buffer;

    fn world() -> Seeded {
        Seeded::new(Choice::plain(7, Floats::Unit))
    }

    #[test]
    fn the_first_reader_decides_what_a_word_is_for_every_later_run() {
        let (first, place) = (world(), Place::Buffer(Buffer::Uniform(0), 8));
        let count = first.read(&place, Kind::Integer, 32).unwrap();
        assert!(count.bits < 8);
        assert_eq!(first.fresh().read(&place, Kind::Float, 32).unwrap(), count);
    }

    #[test]
    fn accesses_of_different_sizes_overlap() {
        let mut world = world();
        world.store(0x1002, 8, 0x8877_6655_4433_2211).unwrap();
        world.store(0x1005, 1, 0xff).unwrap();
        assert_eq!(world.load(0x1004, 4).unwrap(), 0x6655_ff33);
        assert_eq!(world.load(0x1000, 2).unwrap(), world.fresh().load(0x1000, 2).unwrap());
        assert_eq!(world.into_written().len(), 3);
    }
}
