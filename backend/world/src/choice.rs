//! How the numbers that a shader is given are made up.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use crate::float::{self, Rounding};
use crate::{Datum, Kind, mask};

/// Every number follows from this and from what is asked.
#[derive(Clone, Debug)]
pub struct Choice {
    pub seed: u64,
    pub floats: Floats,
    /// Ordinary integers are less than this, as they often count loops and index arrays.
    pub integers_below: u64,
    /// This is added to them, so that one which divides or bounds a loop need not be zero.
    pub least_integer: u64,
    /// They are then multiplied by this.
    pub integer_step: u64,
    /// How many of 256 numbers are at or near one of the constants.
    pub constant_share: u8,
    /// How many of 256 are zeros, denormals, infinities, NaNs or the limits of integers.
    pub special_share: u8,
    pub constants: Arc<Constants>,
}

/// The range of ordinary floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Floats {
    /// Multiples of 1/64 from -2 to 2, other than zero. 16 bits hold them exactly.
    Coarse,
    /// From 0 to 1, where roots, powers and logarithms are defined.
    Unit,
    /// From -2 to 2.
    Signed,
    /// Of either sign, from 1/64 to 256.
    Wide,
    /// From 1/64 to 256.
    WidePositive,
    /// All the same, so that `<` and `<=` part.
    Tied,
}

/// The numbers that a shader has in its text.
#[derive(Clone, Debug, Default)]
pub struct Constants {
    pub floats: Vec<f64>,
    pub integers: Vec<u64>,
}

/// A well-mixed number that depends on nothing but `key`.
pub fn mix(key: impl Hash) -> u64 {
    let stir = |number: u64| (number ^ number >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    let number = stir(stir(FxBuildHasher.hash_one(key)));
    number ^ number >> 32
}

impl Choice {
    /// Ordinary numbers only.
    pub fn plain(seed: u64, floats: Floats) -> Self {
        Choice {
            seed,
            floats,
            integers_below: 8,
            least_integer: 0,
            integer_step: 1,
            constant_share: 0,
            special_share: 0,
            constants: Arc::default(),
        }
    }

    pub fn number(&self, key: impl Hash, kind: Kind, size: u8) -> Datum {
        let dice = mix((self.seed, key));
        let (share, dice) = (dice as u8, dice >> 8);
        let is_special = share < self.special_share;
        let is_constant = !share < self.constant_share;
        let bits = match kind {
            Kind::Boolean => (dice & 1).wrapping_neg(),
            _ if size == 1 => dice,
            Kind::Float if size >= 16 => match pick(&self.constants.floats, dice) {
                _ if is_special => special_float(dice, size),
                Some(constant) if is_constant => near_float(constant, dice >> 24, size),
                _ => float::encode(self.real(dice), size, Rounding::NearestEven),
            },
            _ => match pick(&self.constants.integers, dice) {
                _ if is_special => special_integer(dice, size),
                Some(constant) if is_constant => {
                    constant.wrapping_add([0, 0, 1, u64::MAX][(dice >> 24) as usize % 4])
                }
                _ => (self.least_integer + dice % self.integers_below.max(1)) * self.integer_step,
            },
        };
        Datum::new(bits, size)
    }

    fn real(&self, dice: u64) -> f64 {
        let fraction = ((dice >> 8 & mask(40)) + 1) as f64 / (1u64 << 40) as f64;
        let sign = if dice & 1 == 0 { 1.0 } else { -1.0 };
        match self.floats {
            Floats::Coarse => sign * (fraction * 128.0).ceil() / 64.0,
            Floats::Unit => fraction,
            Floats::Signed => sign * fraction * 2.0,
            Floats::Wide => sign * (fraction * 14.0 - 6.0).exp2(),
            Floats::Tied => (self.seed % 63 + 1) as f64 / 64.0,
            Floats::WidePositive => (fraction * 14.0 - 6.0).exp2(),
        }
    }
}

fn pick<T: Copy>(from: &[T], dice: u64) -> Option<T> {
    from.get((dice & mask(24)).checked_rem(from.len() as u64)? as usize).copied()
}

fn special_float(dice: u64, size: u8) -> u64 {
    let encode = |value| float::encode(value, size, Rounding::NearestEven);
    let (infinity, normal) = (encode(f64::INFINITY), encode(float::smallest_normal(size)));
    let (one, nan) = (encode(1.0), encode(f64::NAN));
    // Most wrong rewrites show on the last two, and only where one meets the right operand.
    let magnitudes =
        [0, 0, 1, normal - 1, normal, one, infinity - 1, infinity, infinity, nan, nan, nan];
    let sign = if dice >> 32 & 1 == 0 { 0 } else { float::sign_bit(size) };
    pick(&magnitudes, dice).unwrap_or(0) | sign
}

fn near_float(constant: f64, dice: u64, size: u8) -> u64 {
    let encode = |value| float::encode(value, size, Rounding::NearestEven);
    let scale = if constant == 0.0 { 1.0 } else { constant.abs() };
    match dice % 8 {
        0 | 1 => encode(constant),
        2 => encode(constant) + 1,
        3 => encode(constant).saturating_sub(1),
        4 => encode(constant + scale / 16.0),
        5 => encode(constant - scale / 16.0),
        6 => encode(constant + scale),
        _ => encode(-constant),
    }
}

fn special_integer(dice: u64, size: u8) -> u64 {
    let largest = mask(size - 1);
    let half = mask(size / 2);
    let limits = [0, u64::MAX, largest, largest + 1, largest + 2, half, half + 1, size.into()];
    // Any bits at all, for masks and hashes.
    if dice >> 32 & 1 == 0 { mix(dice) } else { pick(&limits, dice).unwrap_or(0) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn special_floats_include_every_class() {
        let choice = Choice { special_share: 128, ..Choice::plain(1, Floats::Unit) };
        let made: Vec<_> =
            (0..2000).map(|key| choice.number(key, Kind::Float, 32).bits as u32).collect();
        for wanted in [0.0, -0.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN, 1e-45, f32::MAX] {
            assert!(made.contains(&wanted.to_bits()), "{wanted}");
        }
    }

    #[test]
    fn integers_fall_on_both_sides_of_a_constant() {
        let constants = Arc::new(Constants { floats: Vec::new(), integers: vec![1000] });
        let choice = Choice { constant_share: 128, constants, ..Choice::plain(1, Floats::Unit) };
        let made: Vec<_> = (0..200).map(|key| choice.number(key, Kind::Integer, 32).bits).collect();
        assert!([999, 1000, 1001, 3].iter().all(|wanted| made.contains(wanted)));
    }
}
