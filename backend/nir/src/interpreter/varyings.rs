//! Inputs, outputs, interpolation, discards and the vertices that a geometry shader emits.

use std::collections::BTreeMap;

use ir_syntax::decode::slots;
use ir_syntax::ir::Stage;
use ir_syntax::ops::{Effect, Fact, IndexKind, Intrinsic, Memory};
use rustc_hash::FxHashMap;
use world::{Datum, Event, Kind, Location, Name, Part, Place, Varying, lanes_of, mix};

use super::access::Member;
use super::operands::Sources;
use super::system_values::Known;
use super::{Call, Prepared, Result, Subgroup, Workgroup, invocation_at};

/// The system value that says how fast inputs change across a pixel, along each axis.
pub const SLOPE: &str = "slope of the inputs";

/// No array of inputs or outputs has more slots, and no primitive more vertices.
const MAX_INDEX: u64 = 1 << 12;

/// What a workgroup has yet to hand to the world.
#[derive(Default)]
pub(super) struct Outputs {
    pub(super) values: BTreeMap<Varying, Datum>,
    /// By invocation and stream: how many vertices were emitted, and whether the strip has ended.
    streams: FxHashMap<(u32, u8), (u32, bool)>,
    events: FxHashMap<(Name, u32), u32>,
}

impl Outputs {
    /// Counts an event, and says how often the invocation has had it before.
    pub(super) fn count(&mut self, name: &Name, invocation: u32) -> u32 {
        let count = self.events.entry((name.clone(), invocation)).or_default();
        std::mem::replace(count, *count + 1)
    }
}

/// How far from the centre of its pixel an input is interpolated. This is what barycentrics hold
/// here, and as there is one sample, it is zero but for an offset.
#[derive(Clone, Copy, Default)]
pub(super) struct Displacement([f64; 2]);

impl Displacement {
    pub(super) fn offset(sources: &Sources, source: usize, lane: usize) -> Self {
        Displacement([0, 1].map(|axis| sources.datum(source, lane, axis).to_f64()))
    }
}

impl Known<'_> {
    pub(super) fn input(
        &self,
        varying: Varying,
        lane: usize,
        kind: Kind,
        size: u8,
    ) -> Result<Datum> {
        let system_value = match varying.location {
            _ if self.prepared.stage != Stage::Fragment => None,
            Location::Slot(slots::POS) => Some(Intrinsic::load_frag_coord),
            Location::Slot(slots::FACE) => Some(Intrinsic::load_front_face),
            _ => None,
        };
        match system_value {
            Some(op) => self.value(op, lane, varying.component.into(), size),
            None => Ok(self.world.read(&Place::Input(varying), kind, size)?),
        }
    }

    pub(super) fn interpolated(
        &self,
        varying: Varying,
        Displacement([x, y]): Displacement,
        lane: usize,
        size: u8,
    ) -> Result<Datum> {
        let centre = self.input(varying, lane, Kind::Float, size)?;
        if x == 0.0 && y == 0.0 {
            return Ok(centre);
        }
        let slope = |axis| self.given(SLOPE, None, axis, Kind::Float, 32);
        let growth = x * slope(0)?.to_f64() + y * slope(1)?.to_f64();
        let moved = Datum::real(centre.to_f64() * (1.0 + growth / 4.0), size);
        Ok(moved.undefined_if(centre.is_undefined || !moved.to_f64().is_finite()))
    }
}

impl Workgroup<'_> {
    /// What an output holds. A fragment's colour starts as what is in the framebuffer.
    pub(super) fn output(
        &self,
        prepared: &Prepared,
        varying: &Varying,
        kind: Kind,
        size: u8,
    ) -> Result<Option<Datum>> {
        if let Some(stored) = self.outputs.values.get(varying) {
            return Ok(Some(stored.resized(kind, size)));
        }
        let header = prepared.shader.header_field("uses_fbfetch_output");
        if prepared.stage != Stage::Fragment || header.is_none() {
            return Ok(None);
        }
        let name = format!("framebuffer {:x}", mix(&varying.location) as u16).into();
        let Varying { component, invocation, .. } = *varying;
        Ok(Some(self.world.read(
            &Place::SystemValue { name, component, invocation },
            kind,
            size,
        )?))
    }

    pub(super) fn set_output(&mut self, varying: Varying, datum: Datum, member: Member) {
        let is_shared = varying.invocation.is_none();
        let datum = if is_shared { self.memory.as_written(&varying, datum, member) } else { datum };
        self.world.note_output(&varying);
        self.outputs.values.insert(varying, datum);
    }

    /// Ends the workgroup. A geometry shader has emitted all that counts.
    pub(super) fn hand_over_outputs(&mut self, prepared: &Prepared) -> Result<()> {
        if !self.world.has_graphics() {
            return Ok(());
        }
        for &invocation in &self.report.discarded {
            self.world
                .write(&Place::Event { event: Event::Discard, invocation }, Datum::new(1, 1))?;
        }
        for (varying, datum) in std::mem::take(&mut self.outputs.values) {
            let is_discarded =
                varying.invocation.is_some_and(|it| self.report.discarded.contains(&it));
            if !is_discarded && prepared.stage != Stage::Geometry {
                self.world.write(&Place::Output(varying), datum)?;
            }
        }
        Ok(())
    }

    /// Gives the number of the vertex.
    fn emit(&mut self, invocation: u32, stream: u8) -> Result<u32> {
        let state = self.outputs.streams.entry((invocation, stream)).or_default();
        let (vertices, has_ended) = std::mem::replace(state, (state.0 + 1, false));
        let mut record =
            |event, datum| self.world.write(&Place::Event { event, invocation }, datum);
        record(Event::Emit { stream }, Datum::new(u64::from(vertices) + 1, 32))?;
        if has_ended && vertices > 0 {
            record(Event::Cut { stream, vertices }, Datum::new(1, 1))?;
        }
        let own = self.outputs.values.iter_mut().filter(|it| it.0.invocation == Some(invocation));
        for (varying, datum) in own {
            let part = if stream == 0 { varying.part } else { Part::Stream(stream) };
            let emitted = Varying { vertex: Some(vertices), part, ..varying.clone() };
            self.world.write(&Place::Output(emitted), *datum)?;
            datum.is_undefined = true;
        }
        Ok(vertices)
    }
}

impl Call<'_> {
    /// The input or output that is component `index` of the access. `None` if it is out of range.
    fn varying(&self, first: &Varying, lane: usize, index: usize, size: u8) -> Option<Varying> {
        let operand = |role| self.op.source(role).map(|source| self.sources.scalar(source, lane));
        let vertex = ["vertex", "primitive", "view"].into_iter().find_map(operand);
        let offset = operand("offset").unwrap_or(0);
        if offset.max(vertex.unwrap_or(0)) >= MAX_INDEX {
            return None;
        }
        let component = usize::from(first.component) + index * if size == 64 { 2 } else { 1 };
        let step = offset as u32 + component as u32 / 4;
        let location = match first.location {
            Location::Base(base) => Location::Base(base.wrapping_add(step)),
            Location::Slot(slot) => Location::Slot(slot + step),
            Location::Named(_) => return None,
        };
        let (vertex, component) = (vertex.map(|it| it as u32), component as u8 % 4);
        Some(Varying { vertex, location, component, ..*first })
    }
}

impl Subgroup<'_> {
    pub(super) fn varying_access(
        &mut self,
        call: &Call,
        workgroup: &mut Workgroup,
    ) -> Option<Result<()>> {
        use Intrinsic::*;
        let (id, sources) = (call.id, &call.sources);
        if !workgroup.world.has_graphics() {
            return None;
        }
        let stream = call.index(IndexKind::stream_id) as u8;
        Some(match call.op {
            load_uniform => self.load_uniform(call, workgroup),
            discard | demote | terminate | discard_if | demote_if | terminate_if => {
                self.show(id, sources, 0);
                self.lose(self.suspect);
                let lanes =
                    self.lanes_where(|lane| sources.len() == 0 || sources.scalar(0, lane) != 0);
                self.discarded |= lanes;
                self.helpers |= lanes;
                if !matches!(call.op, demote | demote_if) {
                    self.active &= !lanes;
                }
                Ok(())
            }
            emit_vertex | emit_vertex_with_counter => {
                let most = self.shader.header_field("vertices_out").and_then(|it| it.parse().ok());
                lanes_of(self.active).try_for_each(|lane| {
                    if workgroup.emit(self.invocation(lane), stream)? >= most.unwrap_or(1024) {
                        self.lose(1 << lane);
                    }
                    Ok(())
                })
            }
            end_primitive | end_primitive_with_counter => {
                for lane in lanes_of(self.active) {
                    workgroup
                        .outputs
                        .streams
                        .entry((self.invocation(lane), stream))
                        .or_default()
                        .1 = true;
                }
                Ok(())
            }
            // It repeats what was emitted.
            set_vertex_and_primitive_count if self.prepared.stage == Stage::Geometry => Ok(()),
            load_barycentric_at_offset => self.define_data(id, |lane, index| {
                Ok(sources.datum(0, lane, index).resized(Kind::Float, 32))
            }),
            op if op.is(Fact::Barycentrics) => self.define_scalar(id, |_| 0),
            _ => {
                let first = self.prepared.interface.of_intrinsic(self.shader, id, 0)?;
                self.input_or_output(call, &first, workgroup)
            }
        })
    }

    fn input_or_output(
        &mut self,
        call: &Call,
        first: &Varying,
        workgroup: &mut Workgroup,
    ) -> Result<()> {
        let (prepared, at, sources) = (self.prepared, self.position, &call.sources);
        let varying = |lane, index, size| {
            let invocation = first.invocation.map(|_| invocation_at(at, lane));
            Some(Varying { invocation, ..call.varying(first, lane, index, size)? })
        };
        if call.op.effect() == Some(Effect::Store) {
            let team = self.team(call);
            self.lose(sources.undefined_lanes_but(0));
            for (lane, index) in
                lanes_of(self.active).flat_map(|lane| call.written(0).map(move |it| (lane, it)))
            {
                let datum = sources.datum(0, lane, index);
                match varying(lane, index, datum.size) {
                    Some(varying) => workgroup.set_output(varying, datum, team.member(lane)),
                    None => self.lose(1 << lane),
                }
            }
            return Ok(());
        }
        let (size, suspect) = (self.dest_shape(call.id).bits, self.suspect);
        let known = Known { prepared, at, world: &*workgroup.world };
        self.define_given(call, |lane, index| {
            let Some(varying) = varying(lane, index, size) else {
                return Ok(Datum::undefined(size));
            };
            let kind = call.result_kind(index);
            let datum = match call.op.source("barycentrics") {
                _ if call.op.memory() == Some(Memory::Output) => workgroup
                    .output(prepared, &varying, kind, size)?
                    .unwrap_or(Datum::undefined(size)),
                Some(source) => known.interpolated(
                    varying,
                    Displacement::offset(sources, source, lane),
                    lane,
                    size,
                )?,
                None => known.input(varying, lane, kind, size)?,
            };
            Ok(datum.undefined_if(suspect >> lane & 1 == 1))
        })
    }

    /// The text does not say what an offset counts. Taking it for vectors keeps all apart.
    fn load_uniform(&mut self, call: &Call, workgroup: &Workgroup) -> Result<()> {
        let (size, suspect) = (self.dest_shape(call.id).bits, self.suspect);
        let is_in_bytes = call.number(IndexKind::offset_shift) == Some(0);
        self.define_given(call, |lane, index| {
            let offset =
                call.index(IndexKind::base).wrapping_add(call.sources.scalar(0, lane)) as u32;
            let first = if is_in_bytes { offset / 4 } else { offset.wrapping_mul(4) };
            let word = first.wrapping_add(index as u32 * if size == 64 { 2 } else { 1 });
            let datum =
                workgroup.world.read(&Place::Uniform(word), call.result_kind(index), size)?;
            Ok(datum.undefined_if(suspect >> lane & 1 == 1 || offset >> 20 != 0))
        })
    }
}
