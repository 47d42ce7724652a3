//! Attributes, varyings, derivatives, and the ring that a geometry shader reads.

use ir_syntax::ir::Stage;
use ir_syntax::ops::Intrinsic::*;
use nir::slots;
use smallvec::smallvec;

use super::build::{Binding, parts};
use super::memory::{DRIVER_CONSTANTS, FOUR_FLOATS};
use super::{Call, Selection, Selector, Words};
use crate::interface::barycentric_kind;
use crate::isa::{Field, Op, sel};
use crate::mir::{Operand, Order, Source, Transfer};

const GEOMETRY_RING: u32 = 17;
/// Where a geometry shader finds the ring offset of each vertex, as register and channel.
const VERTEX_OFFSETS: [(u32, usize); 6] = [(0, 0), (0, 1), (0, 3), (1, 0), (1, 1), (1, 2)];
/// The most parameters that a source can name.
const PARAMS: usize = 32;

impl Selector<'_> {
    pub(super) fn input(&mut self, call: &Call) -> Option<Selection> {
        let is_fragment = self.nir.stage == Stage::Fragment;
        Some(match call.intrinsic {
            load_input if self.nir.stage == Stage::Vertex => self.base(call).and_then(|base| {
                self.delivered_words(
                    self.interface.attribute(base),
                    call.indices.component.into(),
                    call.wanted.len(),
                )
            }),
            load_input | load_interpolated_input if is_fragment => self.varying(call),
            load_barycentric_pixel
            | load_barycentric_centroid
            | load_barycentric_sample
            | load_barycentric_at_offset
            | load_barycentric_at_sample
                if is_fragment =>
            {
                self.barycentric(call)
            }
            ddx | ddx_coarse | ddx_fine => {
                Ok(self.derivative(call, Op::GET_GRADIENTS_H, call.intrinsic == ddx_fine))
            }
            ddy | ddy_coarse | ddy_fine => {
                Ok(self.derivative(call, Op::GET_GRADIENTS_V, call.intrinsic == ddy_fine))
            }
            r600_indirect_vertex_at_index => Ok(smallvec![self.vertex_offset(call.word(0, 0))]),
            load_r600_per_vertex_input | load_r600_indirect_per_vertex_input => {
                Ok(self.ring_input(call, call.word(0, 0), call.indices.base as u32))
            }
            load_per_vertex_input if self.nir.stage == Stage::Geometry => {
                let (vertex, slot) = (self.vertex_offset(call.word(0, 0)), call.word(1, 0));
                // The ring is indexed in words.
                let offset = match slot.bits() {
                    Some(_) => vertex,
                    None => self.then(Op::LSHL_INT, &[slot, 2.into()], Op::ADD_INT, &[vertex]),
                };
                let base = (call.indices.base as u32).wrapping_add(slot.bits().unwrap_or(0));
                Ok(self.ring_input(call, offset, base))
            }
            _ => return None,
        })
    }

    /// The base of an input or output plus its offset, which is the last source.
    pub(super) fn base(&self, call: &Call) -> Selection<u32> {
        let offset = call
            .word(call.srcs.len().saturating_sub(1), 0)
            .bits()
            .ok_or("the offset is not constant")?;
        let base = (call.indices.base as u32).wrapping_add(offset);
        (base < 96).then_some(base).ok_or_else(|| format!("there is no slot {base}"))
    }

    /// What the hardware leaves in a channel.
    pub(super) fn delivered(&mut self, gpr: u32, channel: usize) -> Operand {
        let storage = &mut self.program.storage;
        let vector = *self.input_vectors.entry(gpr).or_insert_with(|| storage.vector(Some(gpr)));
        let known = storage.vectors[vector]
            .members
            .iter()
            .copied()
            .find(|&temp| storage.channel(temp) == channel);
        let temp = known.unwrap_or_else(|| storage.temp(Some(channel)));
        storage.join(vector, temp);
        temp.into()
    }

    pub(super) fn delivered_words(&mut self, gpr: u32, first: usize, count: usize) -> Selection {
        if first + count > 4 {
            return Err("the components do not fit one register".into());
        }
        Ok((first..first + count).map(|channel| self.delivered(gpr, channel)).collect())
    }

    fn barycentric(&mut self, call: &Call) -> Selection {
        let is_moved =
            matches!(call.intrinsic, load_barycentric_at_offset | load_barycentric_at_sample);
        if !self.is_evergreen() && !is_moved {
            return Ok(smallvec![0.into(); 2]);
        }
        self.needs_evergreen("interpolation in the shader")?;
        let (gpr, j) =
            self.interface.barycentric(barycentric_kind(call.intrinsic, call.indices).unwrap_or(0));
        let mut pair: Words = smallvec![self.delivered(gpr, j + 1), self.delivered(gpr, j)];
        if is_moved {
            let centre = parts(&pair);
            // After each sample's position, the driver keeps its distance from the centre.
            let offset = match call.intrinsic {
                load_barycentric_at_sample => {
                    self.constants(Binding::fixed(DRIVER_CONSTANTS), call.word(0, 0), 2, &[true; 2])
                }
                _ => smallvec![call.word(0, 0), call.word(0, 1)],
            };
            for (axis, op) in [Op::GET_GRADIENTS_H, Op::GET_GRADIENTS_V].into_iter().enumerate() {
                let mut gradient = Transfer::new(op, &[(Field::Modifier, 1)]);
                self.swizzled(&mut gradient, centre);
                for (slope, value) in
                    self.fetch(gradient, 0, &[true; 2], Order::Free).into_iter().zip(&mut pair)
                {
                    *value = self.op(Op::MULADD, &[slope, offset[axis], *value]);
                }
            }
        }
        Ok(pair)
    }

    fn varying(&mut self, call: &Call) -> Selection {
        let (base, first, count) =
            (self.base(call)?, usize::from(call.indices.component), call.wanted.len());
        let rank = self.interface.varyings.partition_point(|&other| other < base as i32);
        match call.indices.location {
            slots::POS => {
                return Ok((first..4)
                    .take(count)
                    .map(|channel| self.delivered(self.interface.position, channel))
                    .collect());
            }
            slots::FACE => return Ok(self.front_face()),
            _ if rank >= PARAMS || first + count > 4 => {
                return Err("there is no such parameter".into());
            }
            _ if !self.is_evergreen() => return self.delivered_words(rank as u32, first, count),
            _ => {}
        }
        let param = |channel| Operand::from(Source::Special(sel::PARAM + rank as u32, channel));
        if call.intrinsic == load_input {
            let load =
                |channel| self.lanes(Op::INTERP_LOAD_P0, channel, &[(&[param(channel)], true)])[0];
            return Ok((first..first + count).map(load).collect());
        }
        let is_wanted = |channel: usize| {
            channel.checked_sub(first).and_then(|nth| call.wanted.get(nth)) == Some(&true)
        };
        let pair = [0, 1].map(|nth| Operand::from(self.register(call.word(0, nth))));
        let srcs = [0, 1, 2, 3].map(|slot| [pair[slot % 2], param(slot)]);
        let mut words = [Operand::from(0); 4];
        for (half, both, one) in
            [(0, Op::INTERP_XY, Op::INTERP_X), (2, Op::INTERP_ZW, Op::INTERP_Z)]
        {
            let (op, slots) =
                if is_wanted(half + 1) { (both, 0..4) } else { (one, half..half + 2) };
            let lanes: Vec<_> = slots
                .clone()
                .map(|slot| (&srcs[slot][..], slot & 2 == half && is_wanted(slot)))
                .collect();
            let results = self.lanes(op, slots.start, &lanes);
            words[half..half + 2].copy_from_slice(&results[half - slots.start..][..2]);
        }
        Ok(words[first..first + count].into())
    }

    fn vertex_offset(&mut self, vertex: Operand) -> Operand {
        let offsets = VERTEX_OFFSETS.map(|(gpr, channel)| self.delivered(gpr, channel));
        if let Some(&offset) = vertex.bits().and_then(|vertex| offsets.get(vertex as usize)) {
            return offset;
        }
        (1..offsets.len()).fold(offsets[0], |so_far, nth| {
            let is_this = self.compare((Op::SETE_INT, vertex, (nth as u32).into()));
            self.choose(is_this, offsets[nth], so_far)
        })
    }

    fn ring_input(&mut self, call: &Call, offset: Operand, base: u32) -> Words {
        let format = if self.is_evergreen() { &[] } else { &FOUR_FLOATS[..1] };
        let mut read = self.buffer_read(Binding::fixed(GEOMETRY_RING), offset, format);
        read.instr[Field::Offset] = base.saturating_mul(16);
        self.fetch(read, call.indices.component.into(), &call.wanted, Order::Free)
    }
}
