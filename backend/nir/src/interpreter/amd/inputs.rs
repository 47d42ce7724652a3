//! Attributes, and the system values that our own code is launched with.

use ir_syntax::ir::Stage;
use ir_syntax::ops::{IndexKind, Intrinsic};
use world::float::{self, Rounding};
use world::memory::Table;
use world::{Datum, Kind, Place, Position, World, device, lanes_of};

use super::memory::Spot;
use super::roles::Role;
use super::{Hardware, cannot_compare};
use crate::InterpMode;
use crate::interpreter::system_values::Known;
use crate::interpreter::{Call, Prepared, Result, Subgroup, Workgroup, invocation_at};

impl Hardware {
    /// A word that our own code starts with. For a fragment's position, the last is the hardware's
    /// `w`, of which NIR has the reciprocal.
    pub fn system_value(
        prepared: &Prepared,
        op: Intrinsic,
        component: usize,
        (at, lane): (Position, usize),
        world: &dyn World,
    ) -> Result<Datum> {
        Known { prepared, at, world }.value(op, lane, component, 32)
    }

    pub fn barycentric(
        op: Intrinsic,
        is_linear: bool,
        component: usize,
        (at, lane): (Position, usize),
        world: &dyn World,
    ) -> Result<Datum> {
        let name = format!("{}{}", op.name(), if is_linear { " (linear)" } else { "" }).into();
        let invocation = Some(invocation_at(at, lane));
        let place = Place::SystemValue { name, component: component as u8, invocation };
        Ok(world.read(&place, Kind::Float, 32)?)
    }

    /// Reads one parameter of the attribute that holds a dword of the input.
    fn attribute(
        &self,
        call: &Call,
        (lane, dword): (usize, usize),
        parameter: u8,
        kind: Kind,
        world: &dyn World,
    ) -> Result<Datum> {
        let offset = call.sources.scalar(call.sources.len().max(1) - 1, lane) as u32;
        let position = u32::from(call.indices().component) + dword as u32;
        let base = (call.indices().base as u32).wrapping_add(offset).wrapping_add(position / 4);
        let ours = self.abi.own.iter().flat_map(|own| &own.attributes).find(|it| it.0 == base);
        let slot = ours.map_or(base as u8, |it| it.1);
        Ok(world.read(&device::attribute(lane, slot, position as u8 % 4, parameter), kind, 32)?)
    }
}

fn half(word: Datum, call: &Call) -> Datum {
    let bits = if call.indices().high_16bits { word.bits >> 16 } else { word.bits };
    Datum::new(bits, 16).undefined_if(word.is_undefined)
}

/// `a * b + c`. Whether denormals count is the hardware's affair, so they make it undefined.
fn multiply_add(a: Datum, b: Datum, c: Datum, size: u8) -> Datum {
    let bits = float::fused(a.to_f64(), b.to_f64(), c.to_f64(), size, Rounding::NearestEven);
    let result = Datum::new(bits, size);
    let is_odd = |it: &Datum| {
        it.is_undefined || !it.to_f64().is_finite() || float::flush(it.bits, it.size) != it.bits
    };
    result.undefined_if([a, b, c, result].iter().any(is_odd))
}

impl Subgroup<'_> {
    pub(super) fn amd_input(
        &mut self,
        hardware: &Hardware,
        call: &Call,
        workgroup: &mut Workgroup,
    ) -> Option<Result<()>> {
        use Intrinsic::*;
        let (id, world) = (call.id, &*workgroup.world);
        Some(match (call.op, self.prepared.stage) {
            (load_interpolated_input, _) => self.interpolate(hardware, call, world),
            (load_input | load_per_primitive_input | load_input_vertex, Stage::Fragment) => {
                self.flat_input(hardware, call, world)
            }
            (load_helper_invocation, _) => {
                // It may or may not change when the invocation is demoted.
                let (helpers, demoted) = (self.options.helpers, self.discarded);
                self.define_data(id, |lane, _| {
                    Ok(Datum::new(helpers >> lane & 1, 1).undefined_if(demoted >> lane & 1 == 1))
                })
            }
            (is_helper_invocation | load_subgroup_invocation | load_subgroup_size, _) => {
                return self.system_value(call, workgroup);
            }
            (overwrite_vs_arguments_amd, _) => hardware.own(call).map(|_| {
                let replaced = [load_vertex_id_zero_base, load_instance_id].into_iter().enumerate();
                for (source, op) in replaced {
                    let data = lanes_of(self.active)
                        .map(|it| ((op, it), call.sources.datum(source, it, 0)));
                    self.amd.replaced.extend(data);
                }
            }),
            (load_input, Stage::Vertex) => {
                hardware.own(call).and_then(|_| self.vertex_attribute(hardware, call, world))
            }
            (load_barycentric_pixel | load_barycentric_centroid | load_barycentric_sample, _)
            | (load_barycentric_at_offset, _) => {
                hardware.own(call).and_then(|_| self.barycentrics(call, world))
            }
            (load_tess_coord | load_frag_coord_zw | load_frag_coord_w_rcp, _) => return None,
            (op, _) => {
                op.system_value()
                    .filter(|_| op.info().indices.is_empty() && call.sources.len() == 0)?;
                let size = self.dest_shape(id).bits;
                let values = |this: &mut Self| {
                    let mut data = Vec::new();
                    for lane in 0..this.width {
                        for index in 0..this.dest_shape(id).components {
                            data.push(this.launched_with(op, lane, index, size, world)?);
                        }
                    }
                    let count = this.dest_shape(id).components;
                    this.define_data(id, |lane, index| Ok(data[lane * count + index]))
                };
                hardware.own(call).and_then(|_| values(self))
            }
        })
    }

    fn launched_with(
        &self,
        op: Intrinsic,
        lane: usize,
        index: usize,
        size: u8,
        world: &dyn World,
    ) -> Result<Datum> {
        use Intrinsic::*;
        let known = Known { prepared: self.prepared, at: self.position, world };
        Ok(match (op, index, self.amd.replaced.get(&(op, lane))) {
            (_, _, Some(&replaced)) => replaced,
            (load_vertex_id, ..) => {
                let rank = self.launched_with(load_vertex_id_zero_base, lane, 0, 32, world)?;
                let first = known.value(load_first_vertex, lane, 0, 32)?;
                Datum::new(rank.bits + first.bits, 32).undefined_if(rank.is_undefined)
            }
            (load_frag_coord, 3, _) | (load_frag_coord_w, ..) => {
                let w = known.value(load_frag_coord, lane, 3, 32)?.to_f64();
                Datum::real(w.recip(), 32).undefined_if(!(1e-30..1e30).contains(&w.abs()))
            }
            (load_sample_pos | load_sample_pos_or_center, ..) => Datum::real(0.5, 32),
            _ if size == 64 && op.supply().is_some() => return Err(cannot_compare(op.name())),
            _ => known.value(op, lane, index, size)?,
        })
    }

    fn interpolate(&mut self, hardware: &Hardware, call: &Call, world: &dyn World) -> Result<()> {
        let (size, mut noise) = (self.dest_shape(call.id).bits, self.noise.take());
        let done = self.define_data(call.id, |lane, index| {
            let parameter = |which| -> Result<Datum> {
                let word = hardware.attribute(call, (lane, index), which, Kind::Float, world)?;
                Ok(if size == 16 { half(word, call) } else { word })
            };
            let [i, j] = [0, 1].map(|weight| call.sources.datum(0, lane, weight));
            let partial = multiply_add(parameter(1)?, i, parameter(0)?, 32);
            let result = multiply_add(parameter(2)?, j, partial, size);
            Ok(noise.as_mut().map_or(result, |noise| noise.round(result)))
        });
        self.noise = noise;
        done
    }

    fn flat_input(&mut self, hardware: &Hardware, call: &Call, world: &dyn World) -> Result<()> {
        let size = self.dest_shape(call.id).bits;
        self.define_data(call.id, |lane, index| {
            let is_chosen = call.op == Intrinsic::load_input_vertex;
            let vertex = if is_chosen { call.sources.scalar(0, lane) as u8 % 3 } else { 0 };
            let word = |dword| {
                hardware.attribute(
                    call,
                    (lane, dword),
                    vertex,
                    call.prepared.result_kind(call.id, index),
                    world,
                )
            };
            Ok(match size {
                64 => Datum::new(word(2 * index)?.bits | word(2 * index + 1)?.bits << 32, 64),
                16 => half(word(index)?, call),
                _ => word(index)?,
            })
        })
    }

    fn barycentrics(&mut self, call: &Call, world: &dyn World) -> Result<()> {
        let (at, running) = (self.position, self.active & !self.lost);
        let is_linear = call.indices().interp_mode == InterpMode::NoPerspective;
        self.define_data(call.id, |lane, index| {
            let weight = |op, lane| Hardware::barycentric(op, is_linear, index, (at, lane), world);
            if call.op != Intrinsic::load_barycentric_at_offset {
                return weight(call.op, lane);
            }
            let centre = |lane| weight(Intrinsic::load_barycentric_pixel, lane);
            let (quad, mut moved) = (lane & !3, centre(lane)?);
            for axis in 0..2 {
                let slope =
                    Datum::real(centre(quad + 1 + axis)?.to_f64() - centre(quad)?.to_f64(), 32);
                moved = multiply_add(slope, call.sources.datum(0, lane, axis), moved, 32);
            }
            Ok(moved.undefined_if(running >> quad & 0xf != 0xf))
        })
    }

    fn vertex_attribute(
        &mut self,
        hardware: &Hardware,
        call: &Call,
        world: &dyn World,
    ) -> Result<()> {
        let size = self.dest_shape(call.id).bits;
        if size != 32 && (size != 16 || call.result_kind(0) != Kind::Float) {
            return Err(cannot_compare(&format!("a vertex attribute of {size} bits")));
        }
        let mut undefined = 0;
        let spots = self.spots(|lane| {
            let binding = [call.index(IndexKind::base).wrapping_add(call.sources.scalar(0, lane))];
            let (table, roles) = (Table::VertexBuffers.address(), Role::of_buffer(true));
            let vertex = self.launched_with(Intrinsic::load_vertex_id, lane, 0, 32, world)?;
            undefined |= u64::from(vertex.is_undefined) << lane;
            Spot::in_buffer(&hardware.descriptor(world, &binding, table, &roles)?, vertex.bits, 0)
        })?;
        self.suspect |= undefined;
        self.fetch_elements(call.id, &spots, call.indices().component.into(), world)
    }
}
