//! Exports, stream output, the geometry ring, tessellation factors and kills.

use std::collections::BTreeMap;

use ir_syntax::decode::{Capture, captures};
use ir_syntax::ir::{InstrId, Stage};
use ir_syntax::ops::IndexKind;
use ir_syntax::ops::Intrinsic::*;
use nir::{Origin, slots};
use rustc_hash::FxHashSet;

use super::build::{Parts, parts};
use super::memory::DRIVER_CONSTANTS;
use super::{Call, Selection, Selector, Words};
use crate::Class;
use crate::interface::misc_channel;
use crate::isa::{Field, Op, Role, export};
use crate::mir::{Alu, Operand, Order, Placing, Source, Temp, Transfer};

const RINGS: [Op; 4] = [Op::MEM_RING, Op::MEM_RING1, Op::MEM_RING2, Op::MEM_RING3];
const POSITION: u32 = 60;
/// The pixel export of depth, stencil and sample mask.
const DEPTH: u32 = 61;

#[derive(Default)]
pub(super) struct Outputs {
    /// By the type of export and its number.
    pending: BTreeMap<(u32, u32), Pending>,
    /// What each base holds, for stream output.
    by_base: BTreeMap<u32, Parts>,
    clip_vertex: Option<Pending>,
    /// Where the next vertex of each stream goes.
    ring_offsets: Vec<Temp>,
}

#[derive(Clone, Copy, Default)]
struct Pending {
    parts: Parts,
    origin: Origin,
    /// It was stored under control flow, so its values do not reach a later vertex.
    is_nested: bool,
}

impl Selector<'_> {
    pub(super) fn output(&mut self, call: &Call) -> Option<Selection> {
        let stage = self.nir.stage;
        let done = match call.intrinsic {
            store_output
                if matches!(
                    stage,
                    Stage::Vertex | Stage::TessEval | Stage::Geometry | Stage::Fragment
                ) =>
            {
                self.store_output(call)
            }
            emit_vertex | emit_vertex_with_counter if stage == Stage::Geometry => {
                self.emit_vertex(call, Op::EMIT_VERTEX)
            }
            end_primitive | end_primitive_with_counter if stage == Stage::Geometry => {
                self.emit_vertex(call, Op::CUT_VERTEX)
            }
            set_vertex_and_primitive_count => Ok(()),
            store_tf_r600 => self.tessellation_factors(call),
            terminate | terminate_if if stage == Stage::Fragment => {
                let condition =
                    if call.srcs.is_empty() { u32::MAX.into() } else { call.word(0, 0) };
                let (op, srcs) = self.fused_test(Role::Kills, condition);
                self.emit(Alu::single(op, Placing::Single, None, &srcs), Order::Kept);
                Ok(())
            }
            _ => return None,
        };
        Some(done.map(|()| Words::new()))
    }

    fn store_output(&mut self, call: &Call) -> Selection<()> {
        let (base, first) = (self.base(call)?, usize::from(call.indices.component));
        let location =
            call.indices.location.wrapping_add(base.wrapping_sub(call.indices.base as u32));
        let param = self.interface.params.binary_search(&(base as i32)).ok();
        let param = param.map(|rank| (export::PARAM, rank as u32, first));
        let fixed = match (self.nir.stage, location) {
            (Stage::Geometry, _) => None,
            (Stage::Fragment, slots::FRAG_DEPTH) => Some((export::PIXEL, DEPTH, 0)),
            (Stage::Fragment, slots::FRAG_STENCIL) => Some((export::PIXEL, DEPTH, 1)),
            (Stage::Fragment, slots::FRAG_SAMPLE_MASK) => Some((export::PIXEL, DEPTH, 2)),
            (Stage::Fragment, _) => {
                let target = location.saturating_sub(slots::FRAG_DATA0).min(7)
                    + u32::from(call.indices.dual_source);
                Some((export::PIXEL, target, first))
            }
            (_, slots::POS) => Some((export::POSITION, POSITION, first)),
            (_, slots::CLIP_DIST0 | slots::CLIP_DIST1) => {
                Some((export::POSITION, self.interface.clip_export(location), first))
            }
            _ => misc_channel(location).map(|channel| (export::POSITION, POSITION + 1, channel)),
        };
        for (nth, mut word) in call.stored(0).filter(|(nth, _)| first + nth < 4) {
            self.outputs.by_base.entry(base).or_default()[first + nth] = Some(word);
            if location == slots::EDGE && self.nir.stage == Stage::Vertex {
                let is_set = self.op(Op::SETGE_DX10, &[word, super::build::real(1.0)]);
                word = self.op(Op::AND_INT, &[is_set, 1.into()]);
            }
            for (kind, number, first) in
                [fixed, param].into_iter().flatten().filter(|target| target.2 + nth < 4)
            {
                let pending = self.outputs.pending.entry((kind, number)).or_default();
                (pending.parts[first + nth], pending.origin, pending.is_nested) =
                    (Some(word), self.origin, self.depth > 0);
            }
        }
        if location == slots::CLIP_VERTEX && self.nir.stage != Stage::Fragment {
            let parts = self.outputs.by_base.get(&base).copied().unwrap_or_default();
            self.outputs.clip_vertex =
                Some(Pending { parts, origin: self.origin, is_nested: false });
        }
        Ok(())
    }

    /// The driver's first constants are the eight clip planes.
    fn clip_against_planes(&mut self) {
        let Some(vertex) = self.outputs.clip_vertex.filter(|_| !self.interface.has_clip_distances)
        else {
            return;
        };
        self.origin = vertex.origin;
        for half in 0..2 {
            let distance = |plane: u32| {
                let factor = |nth| Source::Constant {
                    buffer: DRIVER_CONSTANTS,
                    word: 4 * (4 * half + plane) + nth,
                };
                let lanes = [0, 1, 2, 3].map(|nth| {
                    [vertex.parts[nth as usize].unwrap_or(0.into()), factor(nth).into()]
                });
                Some(self.sum_of_products(lanes))
            };
            let parts = [0, 1, 2, 3].map(distance);
            let number = self.interface.clip_export(slots::CLIP_DIST0 + half);
            self.outputs.pending.insert((export::POSITION, number), Pending { parts, ..vertex });
        }
    }

    /// Follows the `xfb` indices of the text's stores, which lowering may have merged.
    fn stream_out(&mut self) {
        let (shader, mut seen) = (self.shader, FxHashSet::default());
        let lines = shader.entrypoint().map_or(0..0, |entry| shader[entry].instrs.range());
        for line in lines.map(|line| InstrId(line as u32)) {
            let indices = [IndexKind::io_xfb, IndexKind::io_xfb2]
                .map(|kind| shader.intrinsic_index(line, kind)?.words);
            let base = shader
                .intrinsic_index(line, IndexKind::base)
                .and_then(|base| base.number)
                .unwrap_or(0);
            for capture in indices.into_iter().flatten().flat_map(|words| captures(&shader[words]))
            {
                self.origin = line.into();
                if seen.insert((base, capture.clone()))
                    && let Err(reason) = self.capture(base as u32, capture)
                {
                    self.unsupported.push((self.origin, reason));
                }
            }
        }
    }

    fn capture(&mut self, base: u32, capture: Capture) -> Selection<()> {
        let (buffer, offset) =
            capture.buffer.zip(capture.offset).ok_or("the `xfb` index cannot be read")?;
        let [first, last] = [*capture.components.start(), *capture.components.end()].map(u32::from);
        let streams = if self.is_evergreen() {
            [Op::MEM_STREAM0_BUF0, Op::MEM_STREAM0_BUF1, Op::MEM_STREAM0_BUF2, Op::MEM_STREAM0_BUF3]
        } else {
            [Op::MEM_STREAM0, Op::MEM_STREAM1, Op::MEM_STREAM2, Op::MEM_STREAM3]
        };
        let op = *streams.get(buffer as usize).ok_or("there is no such stream-output buffer")?;
        let stored = self.outputs.by_base.get(&base).copied().unwrap_or_default();
        let captured =
            stored.get(first as usize..=last as usize).ok_or("`xfb` names no components")?;
        // There are no elements of three words.
        let size = if captured.len() == 3 { 3 } else { last.saturating_sub(first) };
        let mut write = self.memory_write(
            op,
            std::array::from_fn(|nth| captured.get(nth).copied().flatten()),
            None,
        );
        (write.instr[Field::ArrayBase], write.instr[Field::ElementSize]) = (offset / 4, size);
        self.control(write);
        Ok(())
    }

    /// A write of elements of four words, at an index if there is one.
    pub(super) fn memory_write(&mut self, op: Op, data: Parts, index: Option<Operand>) -> Transfer {
        let mask = data.iter().zip(0..).map(|(part, nth)| u32::from(part.is_some()) << nth).sum();
        let fields = [(Field::Mask, mask), (Field::ElementSize, 3), (Field::ArraySize, 0xfff)];
        let mut write = Transfer::new(op, &fields);
        write.instr[Field::Type] = u32::from(index.is_some());
        (write.data, write.index) =
            (self.gather(data, true), self.gather([index, None, None, None], true));
        write
    }

    /// The hardware waits for one export of each type that the stage has.
    pub(super) fn export_outputs(&mut self) {
        let required: &[(u32, u32)] = match self.nir.stage {
            Stage::Vertex | Stage::TessEval => &[(export::POSITION, POSITION), (export::PARAM, 0)],
            Stage::Fragment => &[(export::PIXEL, 0)],
            // After a geometry shader, the driver's copy shader streams out and exports.
            _ => return,
        };
        self.clip_against_planes();
        self.stream_out();
        let mut pending = std::mem::take(&mut self.outputs.pending);
        for &(kind, number) in required {
            if pending.range((kind, 0)..(kind, DEPTH)).next().is_none() {
                pending.insert((kind, number), Pending::default());
            }
        }
        for (&(kind, number), output) in &pending {
            let is_last = pending.range((kind, number + 1)..(kind + 1, 0)).next().is_none();
            let fields = [(Field::Type, kind), (Field::ArrayBase, number), (Field::ElementSize, 3)];
            let mut transfer =
                Transfer::new(if is_last { Op::EXPORT_DONE } else { Op::EXPORT }, &fields);
            self.origin = output.origin;
            self.swizzled(&mut transfer, output.parts);
            self.control(transfer);
        }
    }

    pub(super) fn start_rings(&mut self) {
        for _ in RINGS {
            let offset = self.program.storage.temp(Some(0));
            self.op_to(offset, Op::MOV, &[0.into()]);
            self.outputs.ring_offsets.push(offset);
        }
        // The first class hangs when a geometry shader emits nothing.
        if self.class == Class::R600 {
            self.control(Transfer::new(Op::CUT_VERTEX, &[]));
        }
    }

    fn emit_vertex(&mut self, call: &Call, op: Op) -> Selection<()> {
        let stream = call.indices.number(IndexKind::stream_id).unwrap_or(0) as usize;
        let ring = RINGS
            .get(stream)
            .filter(|ring| ring.exists(self.class))
            .ok_or("there is no such stream")?;
        let (offset, origin) = (self.outputs.ring_offsets[stream], self.origin);
        if op == Op::EMIT_VERTEX {
            for ((_, number), output) in self.outputs.pending.clone() {
                self.origin = output.origin;
                let mut write = self.memory_write(*ring, output.parts, Some(offset.into()));
                write.instr[Field::ArrayBase] = 4 * number;
                self.control(write);
            }
            self.outputs.pending.retain(|_, output| !output.is_nested);
            self.origin = origin;
        }
        self.control(Transfer::new(op, &[(Field::Count, stream as u32)]));
        if op == Op::EMIT_VERTEX {
            let srcs = [offset.into(), (self.interface.params.len() as u32).into()];
            self.emit(Alu::single(Op::ADD_INT, Placing::Single, Some(offset), &srcs), Order::Kept);
        }
        Ok(())
    }

    /// The source holds pairs of an address and a factor.
    fn tessellation_factors(&mut self, call: &Call) -> Selection<()> {
        self.needs_evergreen("tessellator")?;
        for pair in call.srcs.iter().flat_map(|words| words.chunks_exact(2)) {
            let mut write = Transfer::new(Op::TF_WRITE, &[]);
            self.swizzled(&mut write, parts(&[pair[0], pair[1], 0.into()]));
            self.fetch(write, 0, &[], Order::Kept);
        }
        Ok(())
    }
}
