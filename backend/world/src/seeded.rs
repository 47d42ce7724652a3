//! A world with no set-up: all that it holds follows from a seed and from what is asked.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::memory::OneBuffer;
use crate::{Error, Fetch, Kind, Lookup, Slot, World};

const STORAGE_WORDS: u32 = 1024;

/// 16 bits hold each of its numbers exactly, and a texture is a smooth function of its operands.
pub struct Seeded {
    numbers: Numbers,
    memory: OneBuffer<Vec<u8>>,
}

impl Seeded {
    pub fn new(seed: u64) -> Self {
        let numbers = Numbers(seed);
        let storage =
            (0..STORAGE_WORDS).flat_map(|word| numbers.uniform(u32::MAX, word).to_le_bytes());
        Seeded { memory: OneBuffer::new(storage.collect()), numbers }
    }
}

#[derive(Clone, Copy)]
struct Numbers(u64);

impl Numbers {
    fn number(self, key: impl Hash) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.0, key).hash(&mut hasher);
        hasher.finish()
    }

    /// A multiple of 1/64 from -2 to 2, other than zero.
    fn real(self, key: impl Hash) -> f32 {
        let steps = (self.number(key) % 256) as f32 - 128.0;
        (if steps < 0.0 { steps } else { steps + 1.0 }) / 64.0
    }

    fn word(self, key: impl Hash, kind: Kind) -> u32 {
        match kind {
            Kind::Float => self.real(key).to_bits(),
            Kind::Boolean => (self.number(key) as u32 & 1).wrapping_neg(),
            Kind::Integer => self.number(key) as u32 % 8,
        }
    }

    /// A load does not say whether it reads floats or counts, so every fourth seed gives counts.
    fn uniform(self, buffer: u32, word: u32) -> u32 {
        self.word((buffer, word), if self.0 % 4 == 3 { Kind::Integer } else { Kind::Float })
    }
}

impl World for Seeded {
    fn load(&self, address: u64, bytes: usize) -> Result<u64, Error> {
        self.memory.load(address, bytes)
    }

    fn store(&mut self, address: u64, bytes: usize, value: u64) -> Result<(), Error> {
        self.memory.store(address, bytes, value)
    }

    fn storage_size(&self) -> u64 {
        self.memory.storage_size()
    }

    fn has_graphics(&self) -> bool {
        true
    }

    fn input(&self, slot: Slot, component: u8, kind: Kind) -> Result<u32, Error> {
        Ok(self.numbers.word((slot.location.ok_or(slot.base), slot.offset, component), kind))
    }

    fn uniform(&self, buffer: u32, word: u32) -> Result<u32, Error> {
        Ok(self.numbers.uniform(buffer, word))
    }

    fn system_value(&self, name: &str, component: u8, kind: Kind) -> Result<u32, Error> {
        Ok(self.numbers.word((name, component), kind))
    }

    fn texel(&self, fetch: &Fetch, component: u8) -> Result<u32, Error> {
        let (numbers, key) = (self.numbers, (fetch.texture, component));
        let terms = fetch.operands.iter().flat_map(|(role, values)| {
            let weight = move |index: usize| f64::from(numbers.real((key, role, index)));
            values.iter().enumerate().map(move |(index, value)| value * weight(index))
        });
        let phase =
            terms.filter(|term| term.is_finite()).sum::<f64>() + f64::from(numbers.real(key));
        let wave = (0.5 + 0.5 * phase.sin()) as f32;
        Ok(match (fetch.lookup, fetch.result) {
            (Lookup::Size | Lookup::Levels | Lookup::Samples, _) => {
                1 + numbers.word(key, Kind::Integer)
            }
            (_, Kind::Float) => wave.to_bits(),
            _ => (wave * 255.0) as u32,
        })
    }
}
