//! What NIR's ALU opcodes compute. Every value is the bits of one component, zero-extended.
//!
//! Where NIR leaves a result undefined, such as a division by zero, this still gives one.

pub mod edges;
mod floating;
mod horizontal;
mod integer;
mod narrow;
#[cfg(test)]
mod tests;

use ir_syntax::ops::{AluOp, BaseType};
use world::float::{self, Rounding};
use world::{mask, signed};

use crate::FloatControls;

/// An opcode at its bit sizes.
#[derive(Clone, Copy, Debug)]
pub struct Alu {
    op: AluOp,
    dest_bits: u8,
    src_bits: u8,
    rounding: Rounding,
    controls: FloatControls,
}

impl Alu {
    /// `src_bits` is the size of the first source.
    pub fn new(op: AluOp, dest_bits: u8, src_bits: u8) -> Self {
        Alu {
            op,
            dest_bits,
            src_bits,
            rounding: Rounding::NearestEven,
            controls: FloatControls::default(),
        }
    }

    /// Rounds and treats denormals as a shader's header asks.
    pub fn under(self, controls: FloatControls) -> Self {
        let rounding = if controls.truncates(self.dest_bits) {
            Rounding::TowardZero
        } else {
            Rounding::NearestEven
        };
        Alu { rounding, controls, ..self }
    }

    /// The result of an opcode whose sources and result are all single components.
    ///
    /// `None` for any other opcode, for derivatives, and for most that belong to other vendors.
    pub fn scalar(self, srcs: &[u64]) -> Option<u64> {
        if srcs.len() > 4 || !self.accepts(srcs.len()) {
            return None;
        }
        self.of_scalars(std::array::from_fn(|index| srcs.get(index).copied().unwrap_or(0)))
    }

    /// The same for a caller that has checked the sizes. The sources that it lacks are zero.
    pub(crate) fn of_scalars(self, srcs: [u64; 4]) -> Option<u64> {
        if let Some(result) = self.native(srcs) {
            return Some(result.into());
        }
        let result =
            self.integer(srcs).or_else(|| self.floating(srcs)).or_else(|| self.narrow(srcs));
        Some(self.finish(result.or_else(|| self.test(srcs).map(|holds| self.truth(holds)))?))
    }

    /// Component `channel` of any opcode's result, from sources that are already swizzled.
    pub fn component(self, srcs: &[&[u64]], channel: usize) -> Option<u64> {
        if !self.accepts(srcs.len()) {
            return None;
        }
        let inputs = self.op.info().inputs;
        if inputs.iter().all(|input| input.size == 0) {
            let mut scalars = [0; 4];
            for (scalar, src) in scalars.iter_mut().zip(srcs) {
                *scalar = *src.get(channel)?;
            }
            return self.scalar(scalars.get(..srcs.len())?);
        }
        let whole =
            inputs.iter().zip(srcs).all(|(input, src)| src.len() == usize::from(input.size));
        whole.then(|| self.horizontal(srcs, channel))?.map(|result| self.finish(result))
    }

    /// The commonest opcodes, where the host's own arithmetic is theirs.
    fn native(self, [a, b, ..]: [u64; 4]) -> Option<u32> {
        let is_plain = self.rounding == Rounding::NearestEven && !self.controls.flushes(32);
        let (a, b) = (a as u32, b as u32);
        let (x, y) = (f32::from_bits(a), f32::from_bits(b));
        Some(match self.op {
            _ if self.dest_bits != 32 || !is_plain => return None,
            AluOp::fadd => (x + y).to_bits(),
            AluOp::fsub => (x + -y).to_bits(),
            AluOp::fmul => (x * y).to_bits(),
            AluOp::iadd => a.wrapping_add(b),
            AluOp::imul => a.wrapping_mul(b),
            AluOp::ixor => a ^ b,
            AluOp::ushr => a.wrapping_shr(b),
            _ => return None,
        })
    }

    fn accepts(self, sources: usize) -> bool {
        let sized = |bits| matches!(bits, 1 | 8 | 16 | 32 | 64);
        sources == self.op.info().inputs.len() && sized(self.dest_bits) && sized(self.src_bits)
    }

    /// True is all ones in a boolean of any size, and 1.0 for the opcodes that answer in a float.
    fn truth(self, holds: bool) -> u64 {
        match self.op.info().output.base {
            BaseType::Float => self.encode(f64::from(u8::from(holds))),
            _ => u64::from(holds).wrapping_neg(),
        }
    }

    fn finish(self, result: u64) -> u64 {
        let is_float = self.op.info().output.base == BaseType::Float;
        (if is_float { self.flush(result, self.dest_bits) } else { result }) & mask(self.dest_bits)
    }

    fn flush(self, bits: u64, size: u8) -> u64 {
        if self.controls.flushes(size) { float::flush(bits, size) } else { bits }
    }

    fn read(self, bits: u64, size: u8) -> f64 {
        float::decode(self.flush(bits, size), size)
    }

    fn decode(self, bits: u64) -> f64 {
        self.read(bits, self.src_bits)
    }

    fn encode(self, value: f64) -> u64 {
        float::encode(value, self.dest_bits, self.rounding)
    }

    fn test(self, [a, b, ..]: [u64; 4]) -> Option<bool> {
        use AluOp::*;
        let (x, y) = (self.decode(a), self.decode(b));
        let (i, j) = (signed(a, self.src_bits), signed(b, self.src_bits));
        let unordered = x.is_nan() || y.is_nan();
        let bit = a >> (b % u64::from(self.src_bits)) & 1;
        Some(match self.op {
            flt | flt8 | flt16 | flt32 | slt => x < y,
            fge | fge8 | fge16 | fge32 | sge => x >= y,
            feq | feq8 | feq16 | feq32 | seq => x == y,
            fneu | fneu8 | fneu16 | fneu32 | sne => x != y,
            fltu | fltu8 | fltu16 | fltu32 => unordered || x < y,
            fgeu | fgeu8 | fgeu16 | fgeu32 => unordered || x >= y,
            fequ | fequ8 | fequ16 | fequ32 => unordered || x == y,
            fneo | fneo8 | fneo16 | fneo32 => !unordered && x != y,
            funord | funord8 | funord16 | funord32 => unordered,
            ford | ford8 | ford16 | ford32 => !unordered,
            ilt | ilt8 | ilt16 | ilt32 => i < j,
            ige | ige8 | ige16 | ige32 => i >= j,
            ieq | ieq8 | ieq16 | ieq32 => a == b,
            ine | ine8 | ine16 | ine32 => a != b,
            ult | ult8 | ult16 | ult32 => a < b,
            uge | uge8 | uge16 | uge32 => a >= b,
            bitnz | bitnz8 | bitnz16 | bitnz32 => bit == 1,
            bitz | bitz8 | bitz16 | bitz32 => bit == 0,
            b2b1 | b2b8 | b2b16 | b2b32 | i2b1 | i2b8 | i2b16 | i2b32 | b2f16 | b2f32 | b2f64 => {
                a != 0
            }
            f2b1 | f2b8 | f2b16 | f2b32 => x != 0.0,
            fisfinite | fisfinite32 => x.is_finite(),
            fisnormal => x.is_finite() && x.abs() >= float::smallest_normal(self.src_bits),
            _ => return None,
        })
    }
}
