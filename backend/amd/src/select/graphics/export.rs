//! Outputs: collected as they are stored, and exported when a vertex or the shader ends.

use std::collections::BTreeMap;

use amd_isa::{Fields, Op, Reg, export};
use ir_syntax::ir::Stage;
use ir_syntax::ops::{IndexKind, Intrinsic};
use nir::{Indices, Origin, Src, slots};

use crate::abi::{ATTRIBUTE_RING, Input, Table};
use crate::mir::{Class, File, Instr, Opcode, Operand, Place, Storage};
use crate::select::bytes::Bytes;
use crate::select::emit::{Operands, int};
use crate::select::values::Part;
use crate::select::{Selected, Selector};

const GEOMETRY_RING: u32 = 1;
const MAX_PARAMETERS: u8 = 32;

#[derive(Default)]
pub(in crate::select) struct Outputs {
    slots: BTreeMap<u32, Slot>,
    has_exported: bool,
    /// The first two colours are the two sources of one blend.
    blends_two_sources: bool,
    /// The whole-wave VGPR that counts a geometry shader's vertices.
    vertex_counter: Option<Operand>,
    /// System values that the shader has given new contents, by component.
    pub(in crate::select) replaced_arguments: BTreeMap<(Intrinsic, u8), Operand>,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// The low and the high half of each channel; 32 bits count as the low one.
    channels: [[Option<Part>; 2]; 4],
    is_16bit: bool,
    no_varying: bool,
    origin: Origin,
}

type Channels = [Option<Operand>; 4];

impl Selector<'_> {
    /// `None` for an intrinsic that is not an output.
    pub(super) fn output(
        &mut self,
        intrinsic: Intrinsic,
        indices: &Indices,
        srcs: &[Src],
    ) -> Option<Selected> {
        use Intrinsic::*;
        const ALLOCATE: u16 = 9;
        let stream = indices.number(IndexKind::stream_id).unwrap_or(0) as u16 & 3;
        match intrinsic {
            store_output => return Some(self.collect_output(indices, srcs)),
            export_amd => self.driver_export(indices, srcs[0]),
            export_row_amd => return Some(self.export_row(indices, srcs)),
            export_vertex_amd => self.export_vertex(),
            export_primitive_amd => {
                let primitive = self.scalar(srcs[0]);
                self.export(export::PRIM, [Some(primitive), None, None, None]).done = true;
            }
            alloc_vertices_and_primitives_amd => {
                let (vertices, primitives) = (self.scalar(srcs[0]), self.scalar(srcs[1]));
                let primitives = self.shift_left(primitives, int(12));
                let counts = self.or(primitives, vertices);
                self.send_message(ALLOCATE, counts);
            }
            overwrite_vs_arguments_amd => self
                .replace_arguments(&[(load_vertex_id_zero_base, 0), (load_instance_id, 0)], srcs),
            overwrite_tes_arguments_amd => {
                self.replace_arguments(
                    &[
                        (load_tess_coord, 0),
                        (load_tess_coord, 1),
                        (load_tess_rel_patch_id_amd, 0),
                        (load_primitive_id, 0),
                    ],
                    srcs,
                );
            }
            emit_vertex | emit_vertex_with_counter => {
                return Some(self.emit_vertex(srcs.first().copied(), stream));
            }
            end_primitive | end_primitive_with_counter => self.geometry_message(1, stream),
            xfb_counter_sub_amd | xfb_counter_sub_gfx11_amd => {
                self.update_stream_offsets(
                    Op::ds_sub_gs_reg_rtn,
                    srcs[0].value,
                    indices.write_mask,
                );
            }
            export_dual_src_blend_amd if self.gfx.has_dual_source_swizzle() => {
                self.export_dual_source(indices, srcs)
            }
            set_vertex_and_primitive_count => {}
            _ => return None,
        }
        Some(Ok(()))
    }

    fn replace_arguments(&mut self, arguments: &[(Intrinsic, u8)], srcs: &[Src]) {
        for (&argument, &src) in arguments.iter().zip(srcs) {
            let value = self.scalar(src);
            self.outputs.replaced_arguments.insert(argument, value);
        }
    }

    fn collect_output(&mut self, indices: &Indices, srcs: &[Src]) -> Selected {
        let offset =
            self.constant_of(srcs[1]).ok_or("this stage cannot index its outputs by a variable")?;
        let location =
            indices.location.wrapping_add(offset as u32).wrapping_add(indices.dual_source.into());
        let bits = self.nir[srcs[0].value].bits;
        self.outputs.blends_two_sources |= indices.dual_source;
        for (part, component) in self.parts_of(srcs[0].value).into_iter().zip(0..) {
            if indices.write_mask >> component & 1 == 0 || part.operand.is_undef() {
                continue;
            }
            let part =
                if bits == 1 { self.choose(part, int(u32::MAX), int(0)).into() } else { part };
            for (dword, position) in self
                .dwords(part.operand)
                .into_iter()
                .zip(u32::from(indices.component) + component * u32::from(bits.div_ceil(32))..)
            {
                let slot =
                    self.outputs.slots.entry(location.wrapping_add(position / 4)).or_default();
                slot.channels[position as usize % 4][usize::from(indices.high_16bits)] =
                    Some(Part { operand: dword, ..part });
                (slot.is_16bit, slot.no_varying, slot.origin) =
                    (bits == 16, indices.no_varying, self.origin);
            }
        }
        Ok(())
    }

    fn join_halves(&mut self, halves: [Option<Part>; 2]) -> Option<Operand> {
        let mut bytes = Bytes::default();
        halves
            .iter()
            .for_each(|half| bytes.push(half.unwrap_or(Operand::undef(Class::V1).into()), 2));
        halves[0].or(halves[1]).map(|_| self.pack_dwords(&bytes, 0, 4)[0])
    }

    fn channels(&mut self, slot: &Slot) -> Channels {
        self.origin = slot.origin;
        slot.channels.map(|halves| {
            if slot.is_16bit {
                self.join_halves(halves)
            } else {
                halves[0].map(|part| part.operand)
            }
        })
    }

    fn export(&mut self, target: u8, channels: Channels) -> &mut Fields {
        let operands = channels.map(|channel| {
            channel.filter(|value| !value.is_undef()).map_or(Operand::OFF, |value| self.vgpr(value))
        });
        self.outputs.has_exported = true;
        let instr: &mut Instr = self.effect(Op::exp, &operands);
        instr.traits.storage = Storage::OUTPUT;
        let enable = operands
            .iter()
            .rev()
            .fold(0, |mask, &operand| mask << 1 | u8::from(operand != Operand::OFF));
        instr.fields = Fields { target, enable, ..Fields::default() };
        &mut instr.fields
    }

    /// Exports two registers that hold four 16-bit channels.
    fn export_packed(
        &mut self,
        target: u8,
        low: Option<Operand>,
        high: Option<Operand>,
    ) -> &mut Fields {
        let is_compressed = self.gfx.has_compressed_export();
        let fields = self.export(target, [low, high, None, None]);
        if is_compressed {
            (fields.compr, fields.enable) =
                (true, (fields.enable & 1) * 0b11 + (fields.enable & 2) * 0b110);
        }
        fields
    }

    fn driver_export(&mut self, indices: &Indices, value: Src) {
        const COMPRESSED: u32 = 1;
        const DONE: u32 = 2;
        const VALID_MASK: u32 = 4;
        let (components, enabled) = (self.components(value.value), indices.enabled_channels);
        let channel =
            |index: usize, bits: u8| components.get(index).copied().filter(|_| enabled & bits != 0);
        let target = match indices.target as u8 {
            export::NULL if !self.gfx.has_null_export_target() => export::MRT0,
            target => target,
        };
        if target >= export::PARAM0 {
            return self.export_parameter(
                target - export::PARAM0,
                [0, 1, 2, 3].map(|index| channel(index, 1 << index)),
            );
        }
        let fields = match indices.flags & COMPRESSED {
            0 => self.export(target, [0, 1, 2, 3].map(|index| channel(index, 1 << index))),
            _ => self.export_packed(target, channel(0, 0b11), channel(1, 0b1100)),
        };
        (fields.done, fields.vm) = (indices.flags & DONE != 0, indices.flags & VALID_MASK != 0);
    }

    /// From GFX11 a mesh shader's wave exports a row of vertices or primitives at a time.
    fn export_row(&mut self, indices: &Indices, srcs: &[Src]) -> Selected {
        if !self.gfx.has_mesh_fast_launch_2() || indices.target as u8 >= export::PARAM0 {
            return Err("only positions and primitives have rows, and only from GFX11".into());
        }
        let row = self.scalar(srcs[1]);
        let row = self.sgpr(row).fixed(Reg::M0);
        self.driver_export(indices, srcs[0]);
        let export = self.last();
        export.operands.push(row);
        export.fields.row_en = true;
        Ok(())
    }

    fn export_dual_source(&mut self, indices: &Indices, srcs: &[Src]) {
        let enabled = indices.enabled_channels | indices.write_mask as u8;
        self.export_two_sources([0, 1].map(|colour| {
            [0, 1, 2, 3].map(|channel| {
                (enabled >> channel & 1 != 0)
                    .then(|| self.part(srcs[colour].value.channel(channel)).operand)
            })
        }));
    }

    /// From GFX11 each of the two exports carries both colours of every other lane.
    fn export_two_sources(&mut self, [first, second]: [Channels; 2]) {
        let pairs = [0, 1, 2, 3].map(|channel| {
            let pair = [first[channel], second[channel]];
            pair[0].or(pair[1]).map(|_| pair.map(|value| self.vgpr(value.unwrap_or(int(0)))))
        });
        let interleaved = self.interleave_lane_pairs(pairs);
        for half in 0..2 {
            self.export(
                export::DUAL_SRC0 + half as u8,
                interleaved.map(|pair| Some(pair?[half])),
            )
            .done = half == 1;
        }
    }

    /// A fragment shader that writes nothing still has to export, before GFX10 or to say which
    /// lanes are left.
    pub(in crate::select) fn null_export(&mut self) {
        let fields = self.export(
            if self.gfx.has_null_export_target() { export::NULL } else { export::MRT0 },
            [None; 4],
        );
        (fields.done, fields.vm) = (true, true);
    }

    pub(in crate::select) fn finish_outputs(&mut self) {
        let hands_over = self.survey.is_driver_lowered
            && (self.outputs.has_exported || !self.outputs.slots.contains_key(&slots::POS));
        match self.nir.stage {
            Stage::Fragment => self.export_fragment(),
            Stage::Geometry if !self.survey.is_driver_lowered => {
                self.origin = Origin::NONE;
                self.geometry_message(0, 0);
            }
            Stage::Vertex | Stage::TessEval if !hands_over && !self.outputs.slots.is_empty() => {
                self.export_vertex()
            }
            _ => {
                for slot in std::mem::take(&mut self.outputs.slots).into_values() {
                    let values: Operands = self
                        .channels(&slot)
                        .into_iter()
                        .flatten()
                        .map(|value| self.vgpr(value))
                        .collect();
                    self.pseudo(Opcode::Opaque, &[], &values).traits.effect = true;
                }
            }
        }
    }

    fn export_fragment(&mut self) {
        let mut slots = std::mem::take(&mut self.outputs.slots);
        let depth = [slots::FRAG_DEPTH, slots::FRAG_STENCIL, slots::FRAG_SAMPLE_MASK]
            .map(|slot| self.channels(&slots.remove(&slot)?)[0]);
        let has_depth = depth.iter().any(Option::is_some);
        if has_depth {
            self.export(export::MRTZ, [depth[0], depth[1], depth[2], None]);
        }
        if self.outputs.blends_two_sources && self.gfx.has_dual_source_swizzle() {
            let mut colours = slots.values().map(|slot| self.colour(slot));
            let colours = [(); 2].map(|()| colours.next().unwrap_or_default());
            return self.export_two_sources(colours);
        }
        for (location, slot) in &slots {
            let (target, channels) = (
                export::MRT0 + (location.saturating_sub(slots::FRAG_DATA0) % 8) as u8,
                self.colour(slot),
            );
            match slot.is_16bit {
                true => self.export_packed(target, channels[0], channels[1]),
                false => self.export(target, channels),
            };
        }
        if has_depth || !slots.is_empty() {
            let fields = &mut self.last().fields;
            (fields.done, fields.vm) = (true, true);
        } else if !self.outputs.has_exported
            && !self.survey.is_driver_lowered
            && (self.gfx.requires_fragment_export() || self.ends_lanes(&self.nir.body))
        {
            self.origin = Origin::NONE;
            self.null_export();
        }
    }

    /// 16-bit channels go two to a register.
    fn colour(&mut self, slot: &Slot) -> Channels {
        if !slot.is_16bit {
            return self.channels(slot);
        }
        self.origin = slot.origin;
        let [low, high] = [0, 2]
            .map(|first| self.join_halves([slot.channels[first][0], slot.channels[first + 1][0]]));
        [low, high, None, None]
    }

    fn export_vertex(&mut self) {
        let slots = std::mem::take(&mut self.outputs.slots);
        let mut channels_of =
            |location: u32| slots.get(&location).map(|slot| (self.channels(slot), slot.origin));
        let [position, clip0, clip1] =
            [slots::POS, slots::CLIP_DIST0, slots::CLIP_DIST1].map(&mut channels_of);
        let extras = [slots::PSIZ, slots::EDGE, slots::LAYER, slots::VIEWPORT].map(channels_of);
        let miscellany = extras.iter().flatten().next().map(|&(_, origin)| {
            self.origin = origin;
            (self.miscellany(extras.map(|extra| extra?.0[0])), origin)
        });
        let positions =
            [Some(position.unwrap_or(([Some(int(0)); 4], Origin::NONE))), miscellany, clip0, clip1];
        let count = positions.iter().flatten().count() as u8;
        let locations = [slots::POS, slots::PSIZ, slots::CLIP_DIST0, slots::CLIP_DIST1];
        let present = positions.into_iter().zip(locations).filter_map(|(it, at)| Some((it?, at)));
        for (((channels, origin), location), index) in present.zip(0..) {
            self.origin = origin;
            self.program.interface.exports.push((location, export::POS0 + index));
            self.export(export::POS0 + index, channels).done = index + 1 == count;
        }
        let is_varying = |(location, slot): &(&u32, &Slot)| {
            !slot.no_varying
                && ![slots::POS, slots::PSIZ, slots::EDGE, slots::CLIP_VERTEX].contains(location)
        };
        for ((&location, slot), index) in slots.iter().filter(is_varying).zip(0..) {
            let channels = self.channels(slot);
            if index >= MAX_PARAMETERS {
                self.unsupported.push((
                    slot.origin,
                    format!("a vertex has only {MAX_PARAMETERS} slots of varyings"),
                ));
                break;
            }
            self.program.interface.exports.push((location, export::PARAM0 + index));
            self.export_parameter(index, channels);
        }
    }

    /// The second position. From GFX9 the viewport shares a channel with the layer.
    fn miscellany(&mut self, [size, edge, layer, viewport]: Channels) -> Channels {
        let edge = edge.map(|flag| self.either(Op::s_min_u32, Op::v_min_u32, &[flag, int(1)]));
        let Some(viewport) = viewport.filter(|_| self.gfx.packs_viewport_with_layer()) else {
            return [size, edge, layer, viewport];
        };
        let viewport = self.shift_left(viewport, int(16));
        [size, edge, Some(self.or(viewport, layer.unwrap_or(int(0)))), None]
    }

    /// From GFX11 parameters go through memory.
    fn export_parameter(&mut self, index: u8, channels: Channels) {
        if !self.gfx.has_attribute_ring() {
            self.export(export::PARAM0 + index % 32, channels);
        } else {
            let vertex =
                self.derived_value(Intrinsic::load_local_invocation_index, 0).unwrap_or(int(0));
            self.store_slot(ATTRIBUTE_RING, vertex, index.into(), channels);
        }
    }

    /// Writes a slot into the element of a ring that belongs to a vertex.
    fn store_slot(&mut self, ring: u32, vertex: Operand, slot: u32, channels: Channels) {
        let (descriptor, vertex) =
            (self.binding(Input::Table(Table::Rings), ring, int(0), 0, 4), self.vgpr(vertex));
        let data = self.join_in(
            File::Vgpr,
            &channels.map(|channel| channel.unwrap_or(Operand::undef(Class::V1))),
        );
        let store = self.effect(Op::buffer_store_dwordx4, &[descriptor, vertex, int(0), data]);
        store.fields =
            Fields { idxen: true, offset: 16 * (slot % 256) as i32, ..Fields::default() };
        store.traits.storage = Storage::GLOBAL;
    }

    fn emit_vertex(&mut self, counter: Option<Src>, stream: u16) -> Selected {
        let origin = self.origin;
        let vertex = match counter {
            Some(counter) => self.scalar(counter),
            None => self.count_vertex()?,
        };
        for (location, slot) in std::mem::take(&mut self.outputs.slots) {
            let channels = self.channels(&slot);
            self.store_slot(GEOMETRY_RING, vertex, location, channels);
        }
        self.origin = origin;
        self.geometry_message(2, stream);
        Ok(())
    }

    /// Returns how many vertices the lane has emitted, and counts one more.
    fn count_vertex(&mut self) -> Selected<Operand> {
        let counter = match self.outputs.vertex_counter {
            Some(counter) => counter,
            None => {
                let counter = Operand::new(Place::WholeWave(self.reserve_whole_wave(1)?, 1));
                self.prologue.push(Instr::new(Opcode::Copy, &[counter], &[int(0)], self.origin));
                *self.outputs.vertex_counter.insert(counter)
            }
        };
        let count = self.copy(File::Vgpr, counter);
        let next = self.add(count, int(1));
        self.pseudo(Opcode::Copy, &[counter], &[next]);
        Ok(count)
    }

    /// Tells the hardware that the wave is done (0), a primitive is cut (1) or a vertex is ready
    /// (2). GFX11 needs no telling.
    fn geometry_message(&mut self, event: u16, stream: u16) {
        if self.gfx.has_legacy_geometry() {
            let wave = self.input(Input::WaveInfo, Class::S1);
            self.pseudo(Opcode::Fence(Storage::GLOBAL), &[], &[]).traits.storage = Storage::ALL;
            self.send_message(if event == 0 { 3 } else { 2 | event << 4 | stream << 8 }, wave);
        }
    }
}
