//! ALU instructions: swizzles, modifiers and float controls around the opcodes themselves.

use ir_syntax::ir::{self, InstrId, Src};
use ir_syntax::ops::{AluFact, AluOp, Axis, BaseType, Derivative, Grain};
use smallvec::{SmallVec, smallvec};
use world::{Datum, float, lanes_of, mask, signed};

use super::latitude::Latitude;
use super::operands::{Sources, Vector};
use super::{Result, Subgroup, cannot_run};
use crate::Error;
use crate::eval::Alu;

pub(super) fn saturate(datum: Datum) -> Datum {
    Datum::real(float::saturate(datum.to_f64()), datum.size).undefined_if(datum.is_undefined)
}

fn modify(datum: Datum, src: &Src, base: BaseType) -> Datum {
    let Datum { bits, size, .. } = datum;
    let bits = match base {
        _ if !src.abs && !src.negate => return datum,
        BaseType::Float => {
            let sign_if = |present| if present { float::sign_bit(size) } else { 0 };
            bits & !sign_if(src.abs) ^ sign_if(src.negate)
        }
        _ => {
            let bits = if src.abs { signed(bits, size).unsigned_abs() } else { bits };
            (if src.negate { bits.wrapping_neg() } else { bits }) & mask(size)
        }
    };
    Datum { bits, ..datum }
}

impl Subgroup<'_> {
    pub(super) fn alu(&mut self, id: InstrId, alu: &ir::Alu, sources: &Sources) -> Result<()> {
        let (op, info) = (alu.op, alu.op.info());
        let (dest, written, srcs) = (self.dest_shape(id), self.dest_mask(id), self.shader.srcs(id));
        if srcs.len() != info.inputs.len() {
            return Err(cannot_run(op.name()));
        }
        // A written swizzle has a letter for each channel of the write mask, and none for the
        // others. Without one, a source is read in place if it has those channels, and otherwise
        // from its start.
        let selected = |source: usize, channel: usize| {
            let (input, src) = (&info.inputs[source], &srcs[source]);
            let channels = if input.size == 0 { written } else { mask(input.size) };
            let is_in_place =
                src.swizzle.is_empty() && channels >> sources.shape(source).components == 0;
            let rank = || (channels & mask(channel as u8)).count_ones() as usize;
            if is_in_place { channel } else { src.swizzle.get(rank()).into() }
        };
        let operand = |source: usize, lane: usize, channel: usize| {
            let datum = sources.datum(source, lane, selected(source, channel));
            modify(datum, &srcs[source], info.inputs[source].ty.base)
        };
        if let Some(derivative) = op.derivative() {
            return self.derivative(id, derivative, |lane, channel| operand(0, lane, channel));
        }
        let finish = |datum| if alu.saturate.is_some() { saturate(datum) } else { datum };
        let is_vector = op.is(AluFact::Vector);
        if is_vector || op == AluOp::mov {
            return self.define_data(id, |lane, channel| {
                Ok(finish(match is_vector {
                    _ if written >> channel & 1 == 0 => Datum::undefined(dest.bits),
                    true if channel < srcs.len() => operand(channel, lane, 0),
                    true => return Err(Error::new("the vector has too few sources")),
                    false => operand(0, lane, channel),
                }))
            });
        }
        let source_bits = sources.shape(0).bits;
        let evaluator = Alu::new(op, dest.bits, source_bits).under(self.float_controls);
        let latitude = Latitude::new(alu, [dest.bits, source_bits], self);
        let is_by_channel = srcs.len() <= 4 && info.inputs.iter().all(|input| input.size == 0);
        let (mut noise, mut overflows) = (self.noise.take(), false);
        // For each channel written, the source and the component of each operand.
        let mut picks: SmallVec<[(usize, usize); 16]> = SmallVec::new();
        for channel in lanes_of(written) {
            for (source, input) in info.inputs.iter().enumerate() {
                let first = if input.size == 0 { channel } else { 0 };
                for at in first..first + usize::from(input.size.max(1)) {
                    picks.push((source, selected(source, at)));
                }
            }
        }
        let count = picks.len() / (written.count_ones() as usize).max(1);
        let mut operands: SmallVec<[_; 8]> = smallvec![(BaseType::Uint, Datum::default()); count];
        let (picks, operands) = (&*picks, &mut *operands);
        let mut compute = |lane: usize, channel: usize, rank: usize| -> Option<Datum> {
            for at in 0..count {
                let (source, from) = picks[rank * count + at];
                let base = info.inputs[source].ty.base;
                operands[at] =
                    (base, modify(sources.datum(source, lane, from), &srcs[source], base));
            }
            if let Some(noise) = &mut noise {
                latitude.vary_operands(operands, noise);
            }
            let bits = if is_by_channel {
                let bits = |at: usize| if at < count { operands[at].1.bits } else { 0 };
                evaluator.of_scalars([bits(0), bits(1), bits(2), bits(3)])?
            } else {
                let mut rest = operands.iter().map(|it| it.1.bits);
                let vectors = info.inputs.iter().map(|input| match input.size {
                    0 => Vector::from_elem(rest.next().unwrap_or(0), channel + 1),
                    size => rest.by_ref().take(size.into()).collect(),
                });
                let vectors: SmallVec<[Vector; 4]> = vectors.collect();
                let slices: SmallVec<[_; 4]> = vectors.iter().map(Vector::as_slice).collect();
                evaluator.component(&slices, channel)?
            };
            let result = Datum { bits, size: dest.bits, is_undefined: false };
            let result = result.undefined_if(latitude.is_undefined(operands, result));
            overflows |= result.is_undefined && latitude.overflows(operands, result);
            Some(noise.as_mut().map_or(result, |noise| latitude.vary(operands, result, noise)))
        };
        let done = self.define_lanes(id, |lane, data| {
            for (rank, channel) in lanes_of(written).enumerate() {
                let result = compute(lane, channel, rank).ok_or_else(|| cannot_run(op.name()))?;
                data[channel] = finish(result);
            }
            Ok(())
        });
        self.noise = noise;
        self.has_overflowed |= overflows;
        done
    }

    /// The difference across a quad. It is undefined where a lane that it needs is not running.
    pub(super) fn derivative(
        &mut self,
        id: InstrId,
        Derivative { axis, grain }: Derivative,
        value: impl Fn(usize, usize) -> Datum,
    ) -> Result<()> {
        let (bits, written) = (self.dest_shape(id).bits, self.dest_mask(id));
        let running = self.active & !self.lost;
        // The distance in lanes to the neighbour.
        let step = if axis == Axis::X { 1 } else { 2 };
        let subtract = Alu::new(AluOp::fsub, bits, bits).under(self.float_controls);
        // Any derivative may be made finer than it asks.
        let is_fine = grain == Grain::Fine || self.noise.as_mut().is_some_and(|it| it.flip());
        let active = self.active;
        self.define_data(id, |lane, channel| {
            let first = lane & !if is_fine { step } else { 3 };
            let both = |lanes: u64| lanes >> first & lanes >> (first + step) & 1 == 1;
            if !both(active) || written >> channel & 1 == 0 {
                return Ok(Datum::undefined(bits));
            }
            let ends = [first + step, first].map(|lane| value(lane, channel));
            let result = Datum::new(subtract.scalar(&ends.map(|it| it.bits)).unwrap_or(0), bits);
            let is_whole = running >> (lane & !3) & 0xf == 0xf || is_fine && both(running);
            let is_undefined = ends.iter().any(|it| it.is_undefined) || !is_whole;
            Ok(result.undefined_if(is_undefined || !result.to_f64().is_finite()))
        })
    }
}
