//! Texture instructions, as questions to the world.

use ir_syntax::ir::{InstrId, Role, Shader, Shape, Tex, TypeId};
use ir_syntax::ops::{BaseType, TexFact, TexOp, TexSource};
use world::{Datum, Fetch, Kind, Lookup, Operand, mix, signed};

use super::memory::identity;
use super::operands::Sources;
use super::{Result, Subgroup, Workgroup, cannot_run, kind};

impl Workgroup<'_> {
    /// The binding of the variable that a deref names, counting the elements of an array. Until
    /// bindings are given out, the name has to tell textures apart.
    fn binding(&self, shader: &Shader, pointer: u64) -> Result<u32> {
        let path = self.paths.get(pointer)?;
        let is_resource = |mut ty: TypeId| loop {
            match shader[ty].shape {
                Shape::Array { element, .. } => ty = element,
                shape => break matches!(shape, Shape::Resource { .. }),
            }
        };
        let binding = path.root.and_then(|root| shader[root].binding);
        let sharing = shader.variables.iter().filter(|it| {
            it.binding == binding && &shader[it.mode] == "uniform" && is_resource(it.ty)
        });
        Ok(match (binding, path.position) {
            (Some(binding), Some(element)) if sharing.count() <= 1 => binding.wrapping_add(element),
            _ => mix(self.paths.spell(shader, &self.paths.chain(pointer as usize))) as u32,
        })
    }

    /// What one lane asks, and whether the answer is undefined.
    fn fetch(
        &self,
        shader: &Shader,
        id: InstrId,
        tex: &Tex,
        sources: &Sources,
        lane: usize,
    ) -> Result<(Fetch, bool)> {
        let mut fetch = Fetch {
            lookup: lookup(tex.op),
            texture: tex.texture_index.unwrap_or(0),
            result: kind(tex.dest_type.map_or(BaseType::Float, |(ty, _)| ty.base)),
            operands: Vec::new(),
        };
        let (mut projector, mut is_undefined) = (1.0, false);
        for (source, src) in shader.srcs(id).iter().enumerate() {
            let Role::Tex(role) = src.role else { return Err(cannot_run(tex.op.name())) };
            let vector = sources.vector(source, lane);
            let mut data: Vec<_> =
                (0..vector.len()).map(|at| sources.datum(source, lane, at)).collect();
            if matches!(role, TexSource::backend1 | TexSource::backend2) {
                // Drivers pad what they pack.
                data.iter_mut()
                    .filter(|it| it.is_undefined && it.bits == 0)
                    .for_each(|it| it.is_undefined = false);
            }
            is_undefined |= data.iter().any(|it| it.is_undefined);
            match role {
                TexSource::texture_deref | TexSource::texture_deref_intrinsic => {
                    fetch.texture = self.binding(shader, data[0].bits)?;
                    is_undefined |= self.paths.get(data[0].bits)?.is_outside;
                }
                TexSource::texture_offset
                | TexSource::texture_handle
                | TexSource::texture_heap_offset => {
                    fetch.texture = fetch.texture.wrapping_add(identity(vector))
                }
                TexSource::projector => projector = data[0].to_f64(),
                _ if is_resource(role) => {}
                _ => {
                    let number = |it: &Datum| match kind_of(tex.op, role) {
                        Kind::Float => it.to_f64(),
                        _ => signed(it.bits, it.size) as f64,
                    };
                    fetch.operands.push((operand(role), data.iter().map(number).collect()));
                }
            }
        }
        for (role, numbers) in &mut fetch.operands {
            if [Operand::Coordinate, operand(TexSource::comparator)].contains(role) {
                numbers.iter_mut().for_each(|number| *number /= projector);
            }
            is_undefined |= numbers.iter().any(|number| !number.is_finite());
        }
        let gathered = tex.gather_component.map(f64::from);
        let offsets = tex.gather_offsets.iter().flatten().flatten().map(|&it| f64::from(it));
        fetch
            .operands
            .push((Operand::Other("gather"), gathered.into_iter().chain(offsets).collect()));
        Ok((fetch, is_undefined))
    }
}

impl Subgroup<'_> {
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
        let (shader, size) = (self.shader, self.dest_shape(id).bits);
        let mut noise = self.noise.take();
        let done = self.define_lanes(id, |lane, result| {
            let (fetch, is_undefined) = workgroup.fetch(shader, id, tex, sources, lane)?;
            for (index, datum) in result.iter_mut().enumerate() {
                let texel = Datum::new(workgroup.world.texel(&fetch, index as u8)?.into(), 32);
                *datum = texel.resized(fetch.result, size).undefined_if(is_undefined);
                if let Some(noise) = noise.as_mut().filter(|_| fetch.result == Kind::Float) {
                    *datum = noise.round(*datum);
                }
            }
            Ok(())
        });
        self.noise = noise;
        done
    }
}

/// Whether a source says which texture or sampler is meant.
fn is_resource(role: TexSource) -> bool {
    use TexSource::*;
    role.is(TexFact::Deref)
        || matches!(
            role,
            texture_offset
                | texture_handle
                | texture_heap_offset
                | sampler_offset
                | sampler_handle
                | sampler_heap_offset
        )
}

pub(super) fn kind_of(op: TexOp, role: TexSource) -> Kind {
    let is_integer = match role {
        TexSource::coord | TexSource::lod | TexSource::backend1 => op.is(TexFact::CountsTexels),
        TexSource::offset | TexSource::ms_index | TexSource::plane | TexSource::backend2 => true,
        _ => is_resource(role),
    };
    if is_integer { Kind::Integer } else { Kind::Float }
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
