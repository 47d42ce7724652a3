//! Inputs, outputs, textures and discards of one vertex or fragment.

use std::collections::BTreeMap;

use ir_syntax::decode::{IoFlag, IoSemantics};
use ir_syntax::ir::{InstrId, Role, Tex};
use ir_syntax::ops::{AluType, BaseType, Driver, IndexKind, Intrinsic, TexOp, TexSource};
use world::float::{self, Rounding};
use world::{Fetch, Kind, Lookup, Operand, Slot, World, signed};

use super::operands::{Sources, component};
use super::{Call, Result, Subgroup, Workgroup, cannot_run, system_values};
use crate::invocation::Output;

/// Outputs by location, offset and component.
pub(super) type Written = BTreeMap<(String, u32, u8), Output>;

/// Converts a 32-bit word to another size of its type.
pub(super) fn resize(word: u32, ty: AluType) -> u64 {
    let value = match ty.base {
        BaseType::Float if ty.bits != 32 => {
            float::encode(f32::from_bits(word).into(), ty.bits, Rounding::NearestEven)
        }
        _ => word.into(),
    };
    value & world::mask(ty.bits)
}

impl<'a> Call<'a> {
    /// The location of an input or output; the last source is its offset.
    fn slot(&self) -> Slot<'a> {
        let offset = self.sources.scalar(self.sources.len().max(1) - 1, 0) as u32;
        let location =
            IoSemantics::of(self.shader, self.id).map(|io| io.location).filter(|it| !it.is_empty());
        Slot { location, base: self.index(IndexKind::base) as u32, offset }
    }

    fn output_key(&self, index: usize) -> (String, u32, u8) {
        let slot = self.slot();
        let mut location = slot.location.map_or_else(|| slot.base.to_string(), str::to_owned);
        let io = IoSemantics::of(self.shader, self.id).unwrap_or_default();
        for flag in [IoFlag::DualSource, IoFlag::High16Bits, IoFlag::HighDvec2] {
            if io.has(flag) {
                location = format!("{location} {}", flag.word());
            }
        }
        (location, slot.offset, self.component(index))
    }

    fn component(&self, index: usize) -> u8 {
        (self.index(IndexKind::component) as u8).wrapping_add(index as u8)
    }

    fn dest_type(&self, bits: u8) -> AluType {
        let printed = self.indices().dest_type;
        AluType::new(printed.map_or(BaseType::Float, |ty| ty.base), bits)
    }
}

impl Subgroup<'_> {
    pub(super) fn graphics(
        &mut self,
        call: &Call,
        workgroup: &mut Workgroup,
    ) -> Option<Result<()>> {
        use Intrinsic::*;
        if !workgroup.world.has_graphics() {
            return None;
        }
        let (id, sources, bits) = (call.id, &call.sources, self.dest_shape(call.id).bits);
        Some(match call.op {
            load_input | load_interpolated_input | load_per_primitive_input | load_input_vertex => {
                let ty = call.dest_type(bits);
                self.define_each(id, |_, index| {
                    Ok(resize(
                        workgroup.world.input(call.slot(), call.component(index), kind(ty.base))?,
                        ty,
                    ))
                })
            }
            load_uniform => self.load_uniform(call, workgroup.world),
            load_output => self.define_each(id, |_, index| {
                Ok(workgroup.outputs.get(&call.output_key(index)).map_or(0, |out| out.bits))
            }),
            store_output => {
                workgroup.outputs.extend(call.written(0).map(|index| output(call, index)));
                Ok(())
            }
            discard | demote | terminate | discard_if | demote_if | terminate_if => {
                if sources.len() == 0 || sources.scalar(0, 0) != 0 {
                    (workgroup.discarded, self.active) = (true, 0);
                }
                Ok(())
            }
            load_helper_invocation | is_helper_invocation => self.define_scalar(id, |_| 0),
            op => {
                let kind = kind(op.system_value().filter(|_| !self.follows_from_grid(op))?);
                self.define_each(id, |_, index| {
                    Ok(workgroup.world.system_value(op.name(), index as u8, kind)?.into())
                })
            }
        })
    }

    fn follows_from_grid(&self, op: Intrinsic) -> bool {
        use Intrinsic::*;
        let is_lane_mask = matches!(
            op,
            load_subgroup_eq_mask
                | load_subgroup_lt_mask
                | load_subgroup_le_mask
                | load_subgroup_gt_mask
                | load_subgroup_ge_mask
        );
        is_lane_mask
            || op.driver() == Some(Driver::Amd)
            || system_values::coordinates(op, self.position, 0).is_some()
    }

    fn load_uniform(&mut self, call: &Call, world: &dyn World) -> Result<()> {
        let (slot, ty) = (call.slot(), call.dest_type(self.dest_shape(call.id).bits));
        let offset = slot.base.wrapping_add(slot.offset);
        let is_in_bytes = call.indices().number(IndexKind::offset_shift) == Some(0);
        let first = if is_in_bytes { offset / 4 } else { offset.wrapping_mul(4) };
        let word = |index: usize| world.uniform(0, first.wrapping_add(index as u32));
        self.define_each(call.id, |_, index| match ty.bits {
            64 => Ok(u64::from(word(2 * index)?) | u64::from(word(2 * index + 1)?) << 32),
            _ => Ok(resize(word(index)?, ty)),
        })
    }

    pub(super) fn texture(
        &mut self,
        id: InstrId,
        tex: &Tex,
        sources: &Sources,
        workgroup: &Workgroup,
    ) -> Result<()> {
        if !workgroup.world.has_graphics() {
            return Err(cannot_run(tex.op.name()));
        }
        let result = tex.dest_type.map_or(BaseType::Float, |(ty, _)| ty.base);
        let mut fetch = Fetch {
            lookup: lookup(tex.op),
            texture: tex.texture_index.unwrap_or(0),
            result: kind(result),
            operands: Vec::new(),
        };
        for (source, src) in self.shader.srcs(id).iter().enumerate() {
            let Role::Tex(role) = src.role else { continue };
            let (vector, bits) = (sources.vector(source, 0), sources.shape(source).bits);
            let numbers = match role {
                TexSource::texture_deref | TexSource::texture_deref_intrinsic => {
                    fetch.texture = workgroup.binding(self.shader, component(vector, 0))?;
                    continue;
                }
                TexSource::texture_offset | TexSource::texture_handle => {
                    fetch.texture = fetch.texture.wrapping_add(component(vector, 0) as u32);
                    continue;
                }
                TexSource::sampler_deref
                | TexSource::sampler_deref_intrinsic
                | TexSource::sampler_offset
                | TexSource::sampler_handle => continue,
                _ if is_integer(tex.op, role) => {
                    vector.iter().map(|&part| signed(part, bits) as f64).collect()
                }
                _ => vector.iter().map(|&part| float::decode(part, bits)).collect(),
            };
            fetch.operands.push((operand(role), numbers));
        }
        let ty = AluType::new(result, self.dest_shape(id).bits);
        self.define_each(id, |_, index| Ok(resize(workgroup.world.texel(&fetch, index as u8)?, ty)))
    }
}

fn output(call: &Call, index: usize) -> ((String, u32, u8), Output) {
    let key = call.output_key(index);
    let (location, offset, number) = key.clone();
    let (bit_size, bits) =
        (call.sources.shape(0).bits, component(call.sources.vector(0, 0), index));
    (key, Output { location, base: call.slot().base, offset, component: number, bit_size, bits })
}

fn is_integer(op: TexOp, role: TexSource) -> bool {
    use TexOp::*;
    let fetches = matches!(
        op,
        txf | txf_ms | txs | samples_identical | fragment_fetch_amd | fragment_mask_fetch_amd
    );
    match role {
        TexSource::coord | TexSource::lod | TexSource::backend1 => fetches,
        TexSource::offset | TexSource::ms_index | TexSource::plane | TexSource::backend2 => true,
        _ => false,
    }
}

pub fn kind(ty: BaseType) -> Kind {
    match ty {
        BaseType::Float => Kind::Float,
        BaseType::Bool => Kind::Boolean,
        BaseType::Int | BaseType::Uint => Kind::Integer,
    }
}

fn lookup(op: TexOp) -> Lookup {
    match op {
        TexOp::txb => Lookup::SampleWithBias,
        TexOp::txl => Lookup::SampleAtLevel,
        TexOp::txd => Lookup::SampleWithGradients,
        TexOp::tg4 => Lookup::Gather,
        TexOp::txf => Lookup::Load,
        TexOp::lod => Lookup::QueryLod,
        TexOp::txs => Lookup::Size,
        TexOp::query_levels => Lookup::Levels,
        TexOp::texture_samples => Lookup::Samples,
        _ => Lookup::Sample,
    }
}

fn operand(role: TexSource) -> Operand {
    match role {
        TexSource::coord => Operand::Coordinate,
        TexSource::offset => Operand::Offset,
        TexSource::ddx => Operand::Ddx,
        TexSource::ddy => Operand::Ddy,
        TexSource::backend1 => Operand::Packed(0),
        TexSource::backend2 => Operand::Packed(1),
        other => Operand::Other(other.name()),
    }
}
