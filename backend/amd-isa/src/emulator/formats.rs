//! The conversions of typed buffer accesses, for formats whose components have one size.

use world::float::{self, Rounding};

use super::operations::{extend, normalize};
use crate::name::{Class, Type};
use crate::{Gfx, buffer_format};

#[derive(Clone, Copy)]
enum Number {
    Normalized,
    Scaled,
    Integer,
    Float,
}

#[derive(Clone, Copy)]
pub(super) struct Texel {
    pub(super) components: usize,
    pub(super) ty: Type,
    number: Number,
}

impl Texel {
    pub(super) fn decode(format: u8, gfx: Gfx) -> Option<Texel> {
        /// The data format, its components and their bits.
        const LAYOUTS: [(u8, usize, u8); 10] = [
            (1, 1, 8),
            (2, 1, 16),
            (3, 2, 8),
            (4, 1, 32),
            (5, 2, 16),
            (10, 4, 8),
            (11, 2, 32),
            (12, 4, 16),
            (13, 3, 32),
            (14, 4, 32),
        ];
        let mut all =
            LAYOUTS.into_iter().flat_map(|layout| (0..8).map(move |number| (layout, number)));
        let ((_, components, bits), number) =
            all.find(|&((data, ..), number)| buffer_format(gfx, data, number) == Some(format))?;
        let class = if number % 2 == 1 { Class::Signed } else { Class::Unsigned };
        let number = [Number::Normalized, Number::Scaled, Number::Integer, Number::Float]
            [usize::from(number / 2)];
        Some(Texel { components, ty: Type { class, bits }, number })
    }

    /// A component as a register of `bits` bits holds it.
    pub(super) fn unpack(self, stored: u64, bits: u8) -> u64 {
        let integer = extend(stored, self.ty.bits, self.ty.class);
        let real = match self.number {
            Number::Integer => return integer as u64,
            Number::Normalized => (integer as f64 / normalize(1.0, self.ty) as f64).max(-1.0),
            Number::Scaled => integer as f64,
            Number::Float if bits == self.ty.bits => return stored,
            Number::Float => float::decode(stored, self.ty.bits),
        };
        float::encode(real, bits, Rounding::NearestEven)
    }

    /// What a load gives for a component that the format lacks.
    pub(super) fn default(self, component: usize, bits: u8) -> u64 {
        match self.number {
            _ if component < 3 => 0,
            Number::Integer => 1,
            _ => float::encode(1.0, bits, Rounding::NearestEven),
        }
    }

    pub(super) fn pack(self, register: u64, bits: u8) -> u64 {
        let real = float::decode(register, bits);
        match self.number {
            Number::Integer => extend(register, bits, self.ty.class) as u64,
            Number::Normalized => normalize(real, self.ty) as u64,
            Number::Scaled => real as i64 as u64,
            Number::Float if bits == self.ty.bits => register,
            Number::Float => float::encode(real, self.ty.bits, Rounding::NearestEven),
        }
    }
}
