//! Attributes, varyings, system values and the rings and parameters of the geometry and tessellation stages.

use ir_syntax::ir::Stage;
use ir_syntax::ops::Intrinsic::*;
use smallvec::smallvec;

use super::build::{Binding, parts, real};
use super::memory::{FOUR_FLOATS, FOUR_WORDS};
use super::{Call, Selection, Selector, Words};
use crate::nir::slots;
use crate::r600::interface::barycentric_kind;
use crate::r600::isa::{Field, Op, sel};
use crate::r600::mir::{Operand, Order, Source, Transfer};

/// The layout of patches, followed by the first vertex of the draw.
const DRAW_CONSTANTS: u32 = 16;
const GEOMETRY_RING: u32 = 17;
/// Where a geometry shader finds the ring offset of each vertex, as register and channel.
const VERTEX_OFFSETS: [(u32, usize); 6] = [(0, 0), (0, 1), (0, 3), (1, 0), (1, 1), (1, 2)];
/// The most parameters that a source can name.
const PARAMS: usize = 32;

impl Selector<'_> {
    pub(super) fn input(&mut self, call: &Call) -> Option<Selection> {
        let (stage, count) = (self.nir.stage, call.wanted.len());
        let is_compute = matches!(stage, Stage::Compute | Stage::Kernel);
        let (gpr, first) = match (call.intrinsic, stage) {
            (load_vertex_id | load_vertex_id_zero_base, Stage::Vertex)
            | (load_primitive_id, Stage::TessControl) => (0, 0),
            (load_tess_coord_xy, Stage::TessEval) => (0, 0),
            (load_tcs_rel_patch_id_r600, Stage::TessControl | Stage::Vertex) => (0, 1),
            (load_primitive_id, Stage::Vertex | Stage::Geometry) => (0, 2),
            (load_invocation_id, Stage::TessControl) | (load_tcs_rel_patch_id_r600, Stage::TessEval) => {
                (0, 2)
            }
            (load_instance_id, Stage::Vertex) | (load_primitive_id, Stage::TessEval) => (0, 3),
            (load_tcs_tess_factor_base_r600, Stage::TessControl) => (0, 3),
            (load_invocation_id, Stage::Geometry) => (1, 3),
            (load_local_invocation_id, _) if is_compute => (0, 0),
            (load_workgroup_id, _) if is_compute => (1, 0),
            (load_sample_id, Stage::Fragment) => (self.interface.sample, 3),
            _ => return self.computed_input(call),
        };
        Some(self.delivered_words(gpr, first, count))
    }

    fn computed_input(&mut self, call: &Call) -> Option<Selection> {
        let is_fragment = self.nir.stage == Stage::Fragment;
        Some(match call.intrinsic {
            load_input if self.nir.stage == Stage::Vertex => self.base(call).and_then(|base| {
                self.delivered_words(base + 1, call.indices.component.into(), call.wanted.len())
            }),
            load_input | load_interpolated_input if is_fragment => self.varying(call),
            load_frag_coord if is_fragment => Ok(self.fragment_position(0, call.wanted.len())),
            load_front_face if is_fragment => Ok(self.front_face()),
            load_sample_mask_in if is_fragment => {
                let (mask, sample) =
                    (self.delivered(self.interface.face, 2), self.delivered(self.interface.sample, 3));
                Ok(smallvec![self.then(Op::LSHL_INT, &[1.into(), sample], Op::AND_INT, &[mask])])
            }
            load_barycentric_pixel
            | load_barycentric_centroid
            | load_barycentric_sample
            | load_barycentric_at_offset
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
            load_tcs_in_param_base_r600 | load_tcs_out_param_base_r600 | load_first_vertex => {
                let mut read = self.buffer_read(Binding::fixed(DRAW_CONSTANTS), 0.into(), &FOUR_WORDS);
                read.instr[Field::Offset] = match call.intrinsic {
                    load_tcs_in_param_base_r600 => 0,
                    load_tcs_out_param_base_r600 => 16,
                    _ => 32,
                };
                Ok(self.fetch(read, 0, &call.wanted, Order::Free))
            }
            r600_indirect_vertex_at_index => Ok(smallvec![self.vertex_offset(call.word(0, 0))]),
            load_r600_per_vertex_input => {
                Ok(self.ring_input(call, call.word(0, 0), call.indices.base as u32))
            }
            load_per_vertex_input if self.nir.stage == Stage::Geometry => self.base(call).map(|base| {
                let offset = self.vertex_offset(call.word(0, 0));
                self.ring_input(call, offset, base)
            }),
            _ => return None,
        })
    }

    /// The base of an input or output plus its offset, which is the last source.
    pub(super) fn base(&self, call: &Call) -> Selection<u32> {
        let offset =
            call.word(call.srcs.len().saturating_sub(1), 0).bits().ok_or("the offset is not constant")?;
        let base = (call.indices.base as u32).wrapping_add(offset);
        (base < 96).then_some(base).ok_or_else(|| format!("there is no slot {base}"))
    }

    /// What the hardware leaves in a channel.
    fn delivered(&mut self, gpr: u32, channel: usize) -> Operand {
        let storage = &mut self.program.storage;
        let vector = *self.input_vectors.entry(gpr).or_insert_with(|| storage.vector(Some(gpr)));
        let known =
            storage.vectors[vector].members.iter().copied().find(|&temp| storage.channel(temp) == channel);
        let temp = known.unwrap_or_else(|| storage.temp(Some(channel)));
        storage.join(vector, temp);
        temp.into()
    }

    fn delivered_words(&mut self, gpr: u32, first: usize, count: usize) -> Selection {
        if first + count > 4 {
            return Err("the components do not fit one register".into());
        }
        Ok((first..first + count).map(|channel| self.delivered(gpr, channel)).collect())
    }

    fn fragment_position(&mut self, first: usize, count: usize) -> Words {
        let channel = |channel| {
            let delivered = self.delivered(self.interface.position, channel);
            if channel == 3 { self.op(Op::RECIP_IEEE, &[delivered]) } else { delivered }
        };
        (first..4).take(count).map(channel).collect()
    }

    fn front_face(&mut self) -> Words {
        let face = self.delivered(self.interface.face, 0);
        smallvec![self.compare((Op::SETGT_DX10, face, real(0.0)))]
    }

    fn barycentric(&mut self, call: &Call) -> Selection {
        let is_moved = call.intrinsic == load_barycentric_at_offset;
        if !self.is_evergreen() && !is_moved {
            return Ok(smallvec![0.into(); 2]);
        }
        self.needs_evergreen("interpolation in the shader")?;
        let (gpr, j) =
            self.interface.barycentric(barycentric_kind(call.intrinsic, call.indices).unwrap_or(0));
        let mut pair: Words = smallvec![self.delivered(gpr, j + 1), self.delivered(gpr, j)];
        if is_moved {
            let centre = parts(&pair);
            for (axis, op) in [Op::GET_GRADIENTS_H, Op::GET_GRADIENTS_V].into_iter().enumerate() {
                let mut gradient = Transfer::new(op, &[(Field::Modifier, 1)]);
                self.swizzled(&mut gradient, centre);
                for (slope, value) in
                    self.fetch(gradient, 0, &[true; 2], Order::Free).into_iter().zip(&mut pair)
                {
                    *value = self.op(Op::MULADD, &[slope, call.word(0, axis), *value]);
                }
            }
        }
        Ok(pair)
    }

    fn varying(&mut self, call: &Call) -> Selection {
        let (base, first, count) = (self.base(call)?, usize::from(call.indices.component), call.wanted.len());
        let rank = self.interface.varyings.partition_point(|&other| other < base as i32);
        match call.indices.location {
            slots::POS => {
                return Ok((first..4)
                    .take(count)
                    .map(|channel| self.delivered(self.interface.position, channel))
                    .collect());
            }
            slots::FACE => return Ok(self.front_face()),
            _ if rank >= PARAMS || first + count > 4 => return Err("there is no such parameter".into()),
            _ if !self.is_evergreen() => return self.delivered_words(rank as u32, first, count),
            _ => {}
        }
        let param = |channel| Operand::from(Source::Special(sel::PARAM + rank as u32, channel));
        if call.intrinsic == load_input {
            let load = |channel| self.lanes(Op::INTERP_LOAD_P0, channel, &[(&[param(channel)], true)])[0];
            return Ok((first..first + count).map(load).collect());
        }
        let is_wanted =
            |channel: usize| channel.checked_sub(first).and_then(|nth| call.wanted.get(nth)) == Some(&true);
        let pair = [0, 1].map(|nth| Operand::from(self.register(call.word(0, nth))));
        let srcs = [0, 1, 2, 3].map(|slot| [pair[slot % 2], param(slot)]);
        let mut words = [Operand::from(0); 4];
        for (half, both, one) in [(0, Op::INTERP_XY, Op::INTERP_X), (2, Op::INTERP_ZW, Op::INTERP_Z)] {
            let (op, slots) = if is_wanted(half + 1) { (both, 0..4) } else { (one, half..half + 2) };
            let lanes: Vec<_> =
                slots.clone().map(|slot| (&srcs[slot][..], slot & 2 == half && is_wanted(slot))).collect();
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
