//! Textures and images behind descriptors, with the coordinates that the hardware takes.

use ir_syntax::ir::{InstrId, Role as SrcRole, Tex};
use ir_syntax::ops::{BaseType, ImageOp, Naming, SamplerDim, TexFact, TexOp, TexSource};
use world::device::{self, Filter, ImageDescriptor, ImageFormat, Sampling};
use world::memory::{SAMPLER_OFFSET, Table};
use world::{Datum, Kind, World, lanes_of, signed};

use super::memory::{Element, Spot};
use super::roles::Role;
use super::{Hardware, cannot_compare};
use crate::Error;
use crate::interpreter::memory::atomic;
use crate::interpreter::operands::{Sources, Vector};
use crate::interpreter::{Call, Result, Subgroup, Workgroup, kind};

fn opaque() -> [Role; 8] {
    [0, 1, 2, 3, 4, 5, 6, 7].map(Role::Opaque)
}

fn axes(dim: SamplerDim) -> u8 {
    if dim == SamplerDim::Cube { 2 } else { dim.coordinate_components() }
}

/// A component of `txs` or `image_size`.
fn size(image: &ImageDescriptor, level: u64, dim: SamplerDim, index: usize) -> u64 {
    let part = u64::from(device::image_size(image, level as u32)[index.min(2)]);
    if dim == SamplerDim::Cube && index == 2 { part / 6 } else { part }
}

impl Hardware {
    /// The format that an image has, given what a use takes it for.
    fn format(
        &self,
        world: &dyn World,
        image: ImageDescriptor,
        used_as: ImageFormat,
    ) -> Result<ImageFormat> {
        let descriptors = world.descriptors().ok_or_else(|| Error::new("there is no device"))?;
        let format = descriptors.declare_image(image, used_as);
        let used_as = ImageFormat { kind: format.kind, ..used_as };
        if used_as == format || self.abi.names_dimensions {
            Ok(used_as)
        } else {
            Err(Error::new("one image is used with different dimensions"))
        }
    }
}

/// A texture instruction with the values of its sources.
struct Lookup<'a> {
    hardware: &'a Hardware,
    tex: &'a Tex,
    roles: Vec<TexSource>,
    sources: &'a Sources,
}

impl Lookup<'_> {
    fn position(&self, role: TexSource) -> Option<usize> {
        let packed = match role {
            TexSource::coord => TexSource::backend1,
            TexSource::offset => TexSource::backend2,
            _ => role,
        };
        self.roles.iter().position(|&it| it == role || it == packed)
    }

    /// The components of a source that mean something.
    fn data(&self, role: TexSource, lane: usize) -> impl Iterator<Item = Datum> {
        let source = self.position(role);
        let count = source.map_or(0, |source| self.sources.shape(source).components);
        let has_filler = self.hardware.abi.has_1d_filler && self.tex.dim == Some(SamplerDim::Dim1D);
        let kept = (0..count).filter(move |&index| !(has_filler && index == 1));
        kept.map(move |index| self.sources.datum(source.unwrap_or(0), lane, index))
    }

    fn reals(&self, role: TexSource, lane: usize) -> [f64; 4] {
        let mut data = self.data(role, lane);
        [(); 4].map(|()| data.next().map_or(0.0, Datum::to_f64))
    }

    fn integers(&self, role: TexSource, lane: usize) -> [i32; 4] {
        let mut data = self.data(role, lane);
        [(); 4].map(|()| data.next().map_or(0, |it| signed(it.bits, it.size) as i32))
    }

    /// A handle, or else the index of a binding.
    fn resource(&self, [handle, added]: [TexSource; 2], index: Option<u32>, lane: usize) -> Vector {
        let added = self.data(added, lane).next().map_or(0, |it| it.bits);
        match self.position(handle) {
            Some(source) => self.sources.vector(source, lane).into(),
            None => Vector::from_elem(u64::from(index.unwrap_or(0)) + added, 1),
        }
    }

    fn texture(&self, lane: usize, roles: &[Role], world: &dyn World) -> Result<ImageDescriptor> {
        let sources = [TexSource::texture_handle, TexSource::texture_offset];
        let resource = self.resource(sources, self.tex.texture_index, lane);
        self.hardware.descriptor(world, &resource, Table::Textures.address(), roles)
    }

    fn format(&self, image: ImageDescriptor, world: &dyn World) -> Result<ImageFormat> {
        let count = |role| self.data(role, 0).count() as u8;
        let coordinates = count(TexSource::coord) + count(TexSource::ms_index);
        let axes = self.tex.dim.map_or(count(TexSource::ddx).max(coordinates.min(2)), axes);
        let kind = kind(self.tex.dest_type.map_or(BaseType::Float, |(ty, _)| ty.base));
        let used_as = ImageFormat { axes, coordinates: coordinates.min(4), kind };
        match world.descriptors().and_then(|known| known.image_format(&image)) {
            // It has no layer, whatever the image has.
            Some(format) if self.tex.op == TexOp::lod => Ok(ImageFormat { axes, ..format }),
            _ => self.hardware.format(world, image, used_as),
        }
    }

    fn sampling(&self, image: ImageDescriptor, lane: usize, world: &dyn World) -> Result<Sampling> {
        use TexSource::*;
        let resource =
            self.resource([sampler_handle, sampler_offset], self.tex.sampler_index, lane);
        let table = Table::Textures.address() + u64::from(SAMPLER_OFFSET);
        let [a, b, c, d, ..] = self.hardware.descriptor(world, &resource, table, &opaque()[..4])?;
        let reference = self.data(comparator, lane).next().map(Datum::to_f64);
        let steps = self.integers(offset, lane).map(|step| step as u8 & 0x3f);
        Ok(Sampling {
            image,
            sampler: [a, b, c, d],
            filter: match self.tex.op {
                TexOp::tg4 if reference.is_some() => Filter::Gather(0),
                TexOp::tg4 => Filter::Gather(self.tex.gather_component.unwrap_or(0)),
                TexOp::lod => Filter::QueryLod,
                TexOp::txl | TexOp::txd => Filter::Explicit,
                _ => Filter::Implicit,
            },
            coordinates: self.reals(coord, lane),
            level: self.reals(lod, lane)[0],
            bias: self.reals(bias, lane)[0],
            least_level: self.reals(min_lod, lane)[0],
            reference,
            offset: u32::from_le_bytes(steps),
            gradients: [ddx, ddy].map(|role| self.reals(role, lane)),
        })
    }

    fn texel_coordinates(&self, lane: usize) -> [i32; 4] {
        let mut coordinates = self.integers(TexSource::coord, lane);
        for (coordinate, step) in coordinates.iter_mut().zip(self.integers(TexSource::offset, lane))
        {
            *coordinate = coordinate.wrapping_add(step);
        }
        match self.position(TexSource::ms_index) {
            Some(_) => {
                let place = self.data(TexSource::coord, lane).count().min(3);
                coordinates[place] = self.integers(TexSource::ms_index, lane)[0];
            }
            None => coordinates[3] = self.integers(TexSource::lod, lane)[0],
        }
        coordinates
    }

    /// The coordinates of the lane's quad, if all of it is running and has them defined.
    fn quad(&self, lane: usize, running: u64) -> Option<[[f64; 4]; 4]> {
        let lanes = [0, 1, 2, 3].map(|n| lane & !3 | n);
        let is_defined = |lane| self.data(TexSource::coord, lane).all(|it| !it.is_undefined);
        let is_whole = lanes.iter().all(|&lane| running >> lane & 1 == 1 && is_defined(lane));
        is_whole.then(|| lanes.map(|lane| self.reals(TexSource::coord, lane)))
    }
}

impl Subgroup<'_> {
    pub(in crate::interpreter) fn amd_texture(
        &mut self,
        hardware: &Hardware,
        id: InstrId,
        tex: &Tex,
        sources: &Sources,
        workgroup: &mut Workgroup,
    ) -> Result<()> {
        use TexOp::{
            fragment_fetch_amd, fragment_mask_fetch_amd, lod, query_levels, tg4, txb, txd, txf,
            txf_ms, txl, txs,
        };
        let refusal = || cannot_compare(tex.op.name());
        let roles = self.shader.srcs(id).iter().map(|src| match src.role {
            SrcRole::Tex(role) if !role.is(TexFact::Deref) => Ok(role),
            _ => Err(refusal()),
        });
        let lookup = Lookup { hardware, tex, roles: roles.collect::<Result<_>>()?, sources };
        let (world, handle) = (&*workgroup.world, lookup.position(TexSource::texture_handle));
        let is_buffer = tex.dim == Some(SamplerDim::Buf)
            || handle.is_some_and(|source| sources.shape(source).components == 4);
        let has_descriptor = handle.is_some_and(|source| sources.shape(source).components >= 4);
        let is_integer = tex.dest_type.is_some_and(|(ty, _)| ty.base != BaseType::Float);
        match tex.op {
            _ if tex.gather_offsets.is_some() || self.dest_shape(id).bits > 32 => Err(refusal()),
            // Another driver has packed the operands in its own way.
            _ if !has_descriptor && lookup.roles.contains(&TexSource::backend1) => Err(refusal()),
            txf if is_buffer => {
                let spots = self.spots(|lane| {
                    let descriptor = lookup.texture(lane, &Role::of_buffer(true), world)?;
                    Spot::in_buffer(
                        &descriptor,
                        lookup.integers(TexSource::coord, lane)[0] as u64,
                        0,
                    )
                })?;
                self.fetch_elements(id, &spots, 0, world)
            }
            _ if is_buffer => Err(refusal()),
            tg4 if is_integer && hardware.abi.has_integer_gather_bug => {
                Err(cannot_compare("a gather of integers before GFX9"))
            }
            txs | query_levels => self.define_each(id, |lane, index| {
                let image = lookup.texture(lane, &opaque(), world)?;
                let level = lookup.integers(TexSource::lod, lane)[0] as u64;
                Ok(match tex.op {
                    txs => size(&image, level, tex.dim.ok_or_else(refusal)?, index),
                    _ => device::image_size(&image, 0)[3].into(),
                })
            }),
            txf | txf_ms | fragment_fetch_amd | fragment_mask_fetch_amd => {
                self.look_up(id, &lookup, workgroup)
            }
            TexOp::tex | txb | txl | txd | tg4 | lod => self.look_up(id, &lookup, workgroup),
            _ => Err(refusal()),
        }
    }

    fn look_up(&mut self, id: InstrId, lookup: &Lookup, workgroup: &mut Workgroup) -> Result<()> {
        let (world, size) = (&*workgroup.world, self.dest_shape(id).bits);
        let (suspect, running) = (self.suspect, self.active & !self.lost);
        let (mut footprints, mut noise) =
            (std::mem::take(&mut self.amd.footprints), self.noise.take());
        let done = self.define_lanes(id, |lane, result| {
            let is_suspect = suspect >> lane & 1 == 1;
            let image = lookup.texture(lane, &opaque(), world)?;
            let format = lookup.format(image, world)?;
            let mut channels = [Datum::default(); 4];
            if lookup.tex.op.is(TexFact::CountsTexels) {
                let coordinates = lookup.texel_coordinates(lane);
                for (channel, index) in channels.iter_mut().zip(0..).take(result.len()) {
                    *channel =
                        world.read(&device::texel(&image, coordinates, index), format.kind, 32)?;
                }
            } else {
                let sampling = lookup.sampling(image, lane, world)?;
                if sampling.needs_quad() {
                    footprints.entry(lane).or_default().add(lookup.quad(lane, running));
                }
                channels = sampling.answer(format, world)?;
            }
            for (datum, channel) in result.iter_mut().zip(channels) {
                *datum = format.convert(channel, size).undefined_if(is_suspect);
                if let Some(noise) =
                    noise.as_mut().filter(|_| format.kind == Kind::Float && size < 32)
                {
                    *datum = noise.round(*datum);
                }
            }
            // Every texel is resident.
            if let Some(code) = result.last_mut().filter(|_| lookup.tex.sparse) {
                *code = Datum::new(0, size);
            }
            Ok(())
        });
        for lane in lanes_of(self.active & !self.options.helpers) {
            if let Some(footprint) = footprints.get(&lane) {
                let (varying, datum) = footprint.output(self.invocation(lane));
                self.set_own_output(varying, datum, workgroup)?;
            }
        }
        (self.amd.footprints, self.noise) = (footprints, noise);
        done
    }

    pub(super) fn amd_image(
        &mut self,
        hardware: &Hardware,
        call: &Call,
        workgroup: &mut Workgroup,
    ) -> Option<Result<()>> {
        let op = call.op.image_op().filter(|_| call.op.naming() != Some(Naming::Deref))?;
        let dim = call.indices().image_dim.unwrap_or(SamplerDim::Dim2D);
        let descriptor = |lane, roles: &[Role], world: &dyn World| {
            hardware.descriptor(world, call.sources.vector(0, lane), Table::Images.address(), roles)
        };
        let has_texel = matches!(op, ImageOp::Load | ImageOp::Store | ImageOp::Atomic);
        Some(match (op, dim) {
            _ if self.dest_shape(call.id).bits > 32 || call.sources.shape(3).bits > 32 => {
                return None;
            }
            (_, SamplerDim::Buf) if has_texel => self
                .spots(|lane| {
                    let buffer = descriptor(lane, &Role::of_buffer(true), workgroup.world)?;
                    Spot::in_buffer(&buffer, call.sources.scalar(1, lane), 0)
                })
                .and_then(|spots| {
                    self.transfer(hardware, call, &spots, Element::Texel, 3, workgroup)
                }),
            (_, SamplerDim::Buf) => return None,
            (ImageOp::Size, _) => self.define_each(call.id, |lane, index| {
                let image = descriptor(lane, &opaque(), workgroup.world)?;
                Ok(size(&image, call.sources.scalar(1, lane), dim, index))
            }),
            _ if has_texel => self.access_texels(hardware, call, op, dim, workgroup),
            _ => return None,
        })
    }

    fn access_texels(
        &mut self,
        hardware: &Hardware,
        call: &Call,
        op: ImageOp,
        dim: SamplerDim,
        workgroup: &mut Workgroup,
    ) -> Result<()> {
        let (indices, sources, team) = (call.indices(), &call.sources, self.team(call));
        let count = (dim.coordinate_components() + u8::from(indices.image_array)).min(3);
        let has_samples = matches!(dim, SamplerDim::Ms | SamplerDim::SubpassMs);
        let kind = indices.src_type.map_or(call.result_kind(0), |ty| kind(ty.base));
        let used_as =
            ImageFormat { axes: axes(dim), coordinates: count + u8::from(has_samples), kind };
        let last = match op {
            _ if has_samples => Some((usize::from(count), 2)),
            ImageOp::Load => Some((3, 3)),
            ImageOp::Store => Some((3, 4)),
            _ => None,
        };
        // The image, its format, the coordinates, and whether one of these is undefined.
        let texel = |lane: usize, world: &dyn World| -> Result<_> {
            let resource = sources.vector(0, lane);
            let image = hardware.descriptor(world, resource, Table::Images.address(), &opaque())?;
            let data: [Datum; 4] = std::array::from_fn(|index| match last {
                Some((place, source)) if index == place => sources.datum(source, lane, 0),
                _ if index < count.into() => sources.datum(1, lane, index),
                _ => Datum::new(0, 32),
            });
            let given = (0..resource.len()).map(|index| sources.datum(0, lane, index));
            let is_undefined = given.chain(data).any(|it| it.is_undefined);
            let coordinates = data.map(|it| signed(it.bits, it.size) as i32);
            Ok((image, hardware.format(world, image, used_as)?, coordinates, is_undefined))
        };
        let (size, mut astray) = (self.dest_shape(call.id).bits, 0);
        let done = self.define_lanes(call.id, |lane, result| {
            let (image, format, coordinates, is_undefined) = texel(lane, workgroup.world)?;
            let (place, member) =
                (|index| device::texel(&image, coordinates, index), team.member(lane));
            astray |= u64::from(is_undefined && op != ImageOp::Load) << lane;
            for index in (0..4).filter(|_| op != ImageOp::Load) {
                hardware.note_write(&place(index), (call.id, member.invocation));
            }
            if op == ImageOp::Store {
                return (0..4).try_for_each(|index| {
                    let datum = sources.datum(3, lane, index.into());
                    let is_given = usize::from(index) < sources.shape(3).components;
                    workgroup.write(
                        &place(index),
                        format.convert(datum, 32).undefined_if(!is_given),
                        member,
                    )
                });
            }
            for (datum, index) in result.iter_mut().zip(0..4) {
                let old = workgroup.read(&place(index), format.kind, 32, member)?;
                if op == ImageOp::Atomic {
                    workgroup.write(&place(0), atomic(call, 3, lane, old)?, member)?;
                }
                let is_skipped = op == ImageOp::Atomic && member.is_helper;
                *datum = format.convert(old, size).undefined_if(is_undefined || is_skipped);
            }
            Ok(())
        });
        self.lose(astray & !self.helpers);
        done
    }
}
