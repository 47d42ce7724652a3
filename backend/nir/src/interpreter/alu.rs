//! ALU instructions: swizzles, modifiers and float controls around the opcodes themselves.

use ir_syntax::ir::{self, InstrId, Src};
use ir_syntax::ops::{AluOp, Axis, BaseType, Derivative, Grain};
use smallvec::{SmallVec, smallvec};
use world::float::{self, Rounding};
use world::{lanes_of, mask, signed};

use super::operands::{Shape, Sources, Vector, component};
use super::{Result, Subgroup, cannot_run};
use crate::eval::Alu;

pub(super) fn saturate(value: u64, bits: u8) -> u64 {
    float::encode(float::saturate(float::decode(value, bits)), bits, Rounding::NearestEven)
}

fn modify(value: u64, src: &Src, base: BaseType, bits: u8) -> u64 {
    if base == BaseType::Float {
        let sign_if = |present| if present { float::sign_bit(bits) } else { 0 };
        return value & !sign_if(src.abs) ^ sign_if(src.negate);
    }
    let value = if src.abs { signed(value, bits).unsigned_abs() } else { value };
    (if src.negate { value.wrapping_neg() } else { value }) & mask(bits)
}

impl Subgroup<'_> {
    pub(super) fn alu(&mut self, id: InstrId, alu: &ir::Alu, sources: &Sources) -> Result<()> {
        let (info, controls) = (alu.op.info(), self.float_controls);
        let (dest, written, srcs) = (self.dest_shape(id), self.dest_mask(id), self.shader.srcs(id));
        // A written swizzle has a letter for each channel of the write mask, and none for the
        // others.
        let operand = |source: usize, lane: usize| -> Vector {
            let (Some(input), src) = (info.inputs.get(source), &srcs[source]) else {
                return Vector::new();
            };
            let Shape { bits, components } = sources.shape(source);
            let channels = if input.size == 0 { written } else { mask(input.size) };
            let mut vector: Vector = smallvec![0; 64 - channels.leading_zeros() as usize];
            // Without one, a source is read in place if it has those channels, and otherwise from
            // its start.
            let is_in_place = src.swizzle.is_empty() && channels >> components == 0;
            for (rank, channel) in lanes_of(channels).enumerate() {
                let from = if is_in_place { channel } else { src.swizzle.get(rank).into() };
                vector[channel] =
                    modify(component(sources.vector(source, lane), from), src, input.ty.base, bits);
            }
            vector
        };
        if let Some(derivative) = alu.op.derivative() {
            let values = self.gather(|lane| operand(0, lane));
            return self.derivative(id, derivative, |lane| &values[lane]);
        }
        let evaluator = Alu::new(alu.op, dest.bits, sources.shape(0).bits).under(controls);
        self.define(id, |lane| {
            let operands: SmallVec<[Vector; 4]> =
                (0..srcs.len()).map(|source| operand(source, lane)).collect();
            let operands: SmallVec<[&[u64]; 4]> = operands.iter().map(Vector::as_slice).collect();
            let mut result: Vector = smallvec![0; dest.components];
            for channel in lanes_of(written) {
                let value = evaluator
                    .component(&operands, channel)
                    .ok_or_else(|| cannot_run(alu.op.name()))?;
                result[channel] =
                    if alu.saturate.is_some() { saturate(value, dest.bits) } else { value };
            }
            Ok(result)
        })
    }

    /// The difference across a quad; zero where a lane that it needs is not running.
    pub(super) fn derivative<'v>(
        &mut self,
        id: InstrId,
        Derivative { axis, grain }: Derivative,
        value: impl Fn(usize) -> &'v [u64],
    ) -> Result<()> {
        let (bits, active) = (self.dest_shape(id).bits, self.active);
        // The distance in lanes to the neighbour.
        let step = if axis == Axis::X { 1 } else { 2 };
        let subtract = Alu::new(AluOp::fsub, bits, bits).under(self.float_controls);
        self.define_each(id, |lane, index| {
            let first = lane & !if grain == Grain::Fine { step } else { 3 };
            let ends = [first + step, first].map(|lane| component(value(lane), index));
            let both_run = active >> first & active >> (first + step) & 1 == 1;
            Ok(subtract.scalar(&ends).filter(|_| both_run).unwrap_or(0))
        })
    }
}
