//! Which input or output each stage's I/O intrinsics mean.
//!
//! Between the geometry stages each slot takes 16 bytes. Inputs of the control and geometry stages
//! are in LDS, and patches are in a ring buffer.

use ir_syntax::ir::Stage;
use ir_syntax::ops::Intrinsic::{self, *};
use nir::{Indices, Instr, Src, Value, slots};

use crate::abi::{Input, Table};
use crate::mir::{Class, Operand};
use crate::select::emit::int;
use crate::select::values::{Held, Part};
use crate::select::{Selected, Selector};

const SLOT_BYTES: u32 = 16;
const VERTEX_BYTES: u32 = 64 * SLOT_BYTES;
const PATCH_RING: u32 = 0;

impl Selector<'_> {
    /// `None` for an intrinsic that has nothing to do with a stage's inputs and outputs.
    pub(in crate::select) fn stage_interface(
        &mut self,
        intrinsic: Intrinsic,
        indices: &Indices,
        instr: &Instr,
    ) -> Option<Selected> {
        let (srcs, stage) = (&instr.srcs[..], self.nir.stage);
        let Some(dest) = instr.dest else {
            return match (intrinsic, stage) {
                (store_output, Stage::TessControl) => {
                    Some(self.patch_data(indices, None, srcs[1], srcs[0].value, true))
                }
                (store_per_vertex_output, Stage::TessControl) => {
                    Some(self.patch_data(indices, Some(srcs[1]), srcs[2], srcs[0].value, true))
                }
                _ => self.output(intrinsic, indices, srcs),
            };
        };
        Some(match (intrinsic, stage) {
            (load_interpolated_input, _) => self.interpolate(indices, srcs, dest),
            (load_input | load_per_primitive_input, Stage::Fragment) => {
                self.flat_input(indices, 0, srcs[0], dest)
            }
            (load_input_vertex, _) => {
                self.flat_input(indices, (self.constant_of(srcs[0])? % 3) as u8, srcs[1], dest)
            }
            (load_input | load_output, _) if indices.component > 3 => {
                Err("a slot has four components".into())
            }
            (load_input, Stage::Vertex) => self.vertex_attribute(indices, srcs[0], dest),
            (load_input, Stage::TessEval) | (load_output, Stage::TessControl) => {
                self.patch_data(indices, None, srcs[0], dest, false)
            }
            (load_per_vertex_input, Stage::TessEval) | (load_per_vertex_output, _) => {
                self.patch_data(indices, Some(srcs[0]), srcs[1], dest, false)
            }
            (load_per_vertex_input, _) => {
                self.earlier_stage_output(indices, srcs[0], srcs[1], dest)
            }
            (load_output, Stage::Fragment) => self.fetch_framebuffer(
                indices.location.saturating_sub(slots::FRAG_DATA0),
                indices.component,
                dest,
            ),
            (
                load_barycentric_pixel
                | load_barycentric_centroid
                | load_barycentric_sample
                | load_barycentric_model,
                _,
            )
            | (load_barycentric_at_offset | load_barycentric_at_sample, _) => {
                self.barycentric(intrinsic, indices, instr, dest)
            }
            (ordered_xfb_counter_add_amd | ordered_xfb_counter_add_gfx11_amd, _) => {
                self.advance_stream_offsets(srcs[0], srcs[1].value, indices.write_mask, dest);
                Ok(())
            }
            (load_sample_pos_from_id | load_sample_positions_amd, _) => self
                .sample_position(srcs[0])
                .map(|position| self.define_whole(dest, position, false)),
            (strict_wqm_coord_amd, _) => self.hold_coordinates(srcs[0].value, indices.base, dest),
            (ddx | ddx_fine | ddx_coarse | ddy | ddy_fine | ddy_coarse, _) => {
                let bits = self.nir[dest].bits;
                let parts = self
                    .components(srcs[0].value)
                    .into_iter()
                    .map(|value| self.derivative(intrinsic, value, bits).into())
                    .collect();
                self.define_parts(dest, parts);
                Ok(())
            }
            (load_helper_invocation | is_helper_invocation, _) => {
                let real = if intrinsic == is_helper_invocation {
                    self.real_lanes()
                } else {
                    self.real_lanes_at_start()
                };
                let helpers = self.mask_without(self.exec(), real).0;
                self.define(dest, Part::mask(helpers));
                Ok(())
            }
            _ => return None,
        })
    }

    fn vertex_attribute(&mut self, indices: &Indices, offset: Src, dest: Value) -> Selected {
        let (info, offset) = (self.nir[dest], self.scalar(offset));
        let size = info.bits.div_ceil(32);
        let used = (16 - self.survey.components_read(dest).leading_zeros()).max(1) as u8;
        let (index, end) = (
            self.derived_value(load_vertex_id, 0).unwrap_or(int(0)),
            indices.component + used * size,
        );
        let mut dwords = Vec::new();
        for first in (0..end).step_by(4) {
            let buffer = self.binding(
                Input::Table(Table::VertexBuffers),
                (indices.base as u32).wrapping_add(u32::from(first / 4)),
                offset,
                0,
                4,
            );
            let fetched = self.fetch_element(buffer, index, (end - first).min(4))?;
            dwords.extend(self.dwords(fetched));
        }
        let is_half = info.bits == 16
            && indices.dest_type.is_none_or(|ty| ty.base == ir_syntax::ops::BaseType::Float);
        let component = |pieces: &[Operand]| {
            let whole = self.join(pieces);
            Part::from(if is_half { self.resize_float(whole, 32, 16, false) } else { whole })
        };
        let parts: Held =
            dwords[usize::from(indices.component)..].chunks(size.into()).map(component).collect();
        self.define_parts(dest, parts);
        Ok(())
    }

    /// The offset of a slot from `start`, as a register and a constant.
    fn slot_offset(
        &mut self,
        start: Operand,
        indices: &Indices,
        vertex: Option<Src>,
        offset: Src,
    ) -> (Operand, u32) {
        let slot = if indices.location >= slots::PATCH0 {
            indices.location - slots::PATCH0 + slots::VAR0
        } else {
            indices.location
        };
        let (mut register, mut constant) = (
            start,
            slot * SLOT_BYTES
                + 4 * u32::from(indices.component)
                + 2 * u32::from(indices.high_16bits),
        );
        for (index, stride) in
            vertex.map(|vertex| (vertex, VERTEX_BYTES)).into_iter().chain([(offset, SLOT_BYTES)])
        {
            let index = self.scalar(index);
            let bytes = self.scale(index, stride);
            match bytes.bits() {
                Some(bytes) => constant = constant.wrapping_add(bytes as u32),
                None => register = self.add(register, bytes),
            }
        }
        (register, constant)
    }

    /// A patch holds its own slots first, then those of each vertex.
    fn patch_data(
        &mut self,
        indices: &Indices,
        vertex: Option<Src>,
        offset: Src,
        value: Value,
        is_store: bool,
    ) -> Selected {
        let start = self.input(Input::PatchOffset, Class::V1);
        let (register, constant) = self.slot_offset(start, indices, vertex, offset);
        let constant = constant.wrapping_add(if vertex.is_some() { VERTEX_BYTES } else { 0 });
        self.access_ring(
            Some(PATCH_RING),
            (register, constant),
            value,
            is_store.then_some(indices.write_mask),
        )
    }

    fn earlier_stage_output(
        &mut self,
        indices: &Indices,
        vertex: Src,
        offset: Src,
        dest: Value,
    ) -> Selected {
        // A driver leaves this intrinsic only for what the vertex shader hands over in VGPRs.
        if self.survey.is_driver_lowered {
            let slot = indices.location.wrapping_add(self.constant_of(offset).unwrap_or(0) as u32);
            self.define_input(dest, Input::Handover(slot, indices.component), true);
            return Ok(());
        }
        let start = self.input(Input::PrimitiveOffset, Class::V1);
        let offset = self.slot_offset(start, indices, Some(vertex), offset);
        self.access_ring(None, offset, dest, None)
    }
}
