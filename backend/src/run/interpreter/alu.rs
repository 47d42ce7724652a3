//! ALU instructions: swizzles, modifiers and float controls around the opcodes themselves.

use ir_syntax::ir::{self, InstrId, Src};
use ir_syntax::ops::{AluOp, BaseType};
use smallvec::{SmallVec, smallvec};

use super::operands::{Sources, Vector, component};
use super::{Result, Subgroup, cannot_run};
use crate::eval::float::{self, Rounding};
use crate::eval::{Alu, mask, signed};
use crate::run::dispatch::lanes_of;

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
        let flush = |value, base, bits| {
            if base == BaseType::Float && controls.flushes(bits) { float::flush(value, bits) } else { value }
        };
        // A written swizzle has a letter for each channel of the write mask, and none for the others.
        let operand = |source: usize, lane: usize| -> Vector {
            let (Some(input), src) = (info.inputs.get(source), &srcs[source]) else { return Vector::new() };
            let bits = sources.shape(source).bits;
            let channels = if input.size == 0 { written } else { mask(input.size) };
            let mut vector: Vector = smallvec![0; 64 - channels.leading_zeros() as usize];
            for (rank, channel) in lanes_of(channels).enumerate() {
                let from = if src.swizzle.is_empty() { channel } else { src.swizzle.get(rank).into() };
                let value = modify(component(sources.vector(source, lane), from), src, input.ty.base, bits);
                vector[channel] = flush(value, input.ty.base, bits);
            }
            vector
        };
        if let Some(derivative) = derivative(alu.op) {
            let values = self.gather(|lane| operand(0, lane));
            return self.derivative(id, derivative, |lane| &values[lane]);
        }
        let rounding =
            if controls.truncates(dest.bits) { Rounding::TowardZero } else { Rounding::NearestEven };
        let evaluator = Alu::new(alu.op, dest.bits, sources.shape(0).bits).rounding(rounding);
        self.define(id, |lane| {
            let operands: SmallVec<[Vector; 4]> =
                (0..srcs.len()).map(|source| operand(source, lane)).collect();
            let operands: SmallVec<[&[u64]; 4]> = operands.iter().map(Vector::as_slice).collect();
            let mut result: Vector = smallvec![0; dest.components];
            for channel in lanes_of(written) {
                let value =
                    evaluator.component(&operands, channel).ok_or_else(|| cannot_run(alu.op.name()))?;
                let value = if alu.saturate.is_some() { saturate(value, dest.bits) } else { value };
                result[channel] = flush(value, info.output.base, dest.bits);
            }
            Ok(result)
        })
    }

    /// The difference across a quad; zero where a lane that it needs is not running.
    pub(super) fn derivative<'v>(
        &mut self,
        id: InstrId,
        Derivative { step, fine }: Derivative,
        value: impl Fn(usize) -> &'v [u64],
    ) -> Result<()> {
        let (bits, active) = (self.dest_shape(id).bits, self.active);
        self.define_each(id, |lane, index| {
            let first = lane & !if fine { step } else { 3 };
            let at = |lane| float::decode(component(value(lane), index), bits);
            let both_run = active >> first & active >> (first + step) & 1 == 1;
            Ok(if both_run {
                float::add(at(first + step), -at(first), bits, Rounding::NearestEven)
            } else {
                0
            })
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Derivative {
    /// The distance in lanes to the neighbour: 1 along x, 2 along y.
    step: usize,
    fine: bool,
}

impl Derivative {
    /// Reads names such as `ddy_fine`.
    pub(super) fn named(name: &str) -> Option<Self> {
        let step = [("ddx", 1), ("ddy", 2)].into_iter().find(|(axis, _)| name.starts_with(axis))?.1;
        Some(Derivative { step, fine: name.ends_with("fine") })
    }
}

fn derivative(op: AluOp) -> Option<Derivative> {
    Derivative::named(op.name().strip_prefix('f')?)
}
