//! Loads, stores, atomics and queries on images. A texel holds what was stored, in no format.

use ir_syntax::ops::{ImageOp, Naming, SamplerDim};
use world::{Datum, Fetch, Image, Kind, Lookup, Place, lanes_of, mix, signed};

use super::memory::{atomic, identity};
use super::{Call, Result, Subgroup, Workgroup};

impl Workgroup<'_> {
    fn image(&mut self, call: &Call, lane: usize) -> Result<Image> {
        let resource = call.sources.vector(0, lane);
        if call.op.naming() != Some(Naming::Deref) {
            return Ok(Image::Index(identity(resource)));
        }
        let pointer = call.sources.scalar(0, lane);
        self.paths.get(pointer)?;
        Ok(Image::Named(self.paths.name(call.shader, pointer as usize)))
    }
}

impl Call<'_> {
    /// The coordinates that the kind of image has, and whether one is undefined.
    fn coordinates(&self, lane: usize) -> ([i32; 4], bool) {
        let indices = self.indices();
        let dim = indices.image_dim.unwrap_or(SamplerDim::Dim2D);
        let count = usize::from(dim.coordinate_components() + u8::from(indices.image_array)).min(3);
        let has_samples = matches!(dim, SamplerDim::Ms | SamplerDim::SubpassMs);
        let last = self.op.source(if has_samples { "sample" } else { "lod" });
        let data: [Datum; 4] = std::array::from_fn(|at| match (at, last) {
            (3, Some(source)) => self.sources.datum(source, lane, 0),
            _ if at < count => self.sources.datum(1, lane, at),
            _ => Datum::new(0, 32),
        });
        let is_undefined = data.iter().any(|it| it.is_undefined);
        let is_undefined = is_undefined || self.sources.datum(0, lane, 0).is_undefined;
        (data.map(|it| signed(it.bits, it.size) as i32), is_undefined)
    }
}

impl Subgroup<'_> {
    pub(super) fn image_access(
        &mut self,
        call: &Call,
        workgroup: &mut Workgroup,
    ) -> Option<Result<()>> {
        let op = call.op.image_op().filter(|_| workgroup.world.has_graphics())?;
        let (id, size, team) = (call.id, self.dest_shape(call.id).bits, self.team(call));
        let texel = |workgroup: &mut Workgroup, lane: usize, component: usize| -> Result<_> {
            let (image, (coordinates, is_undefined)) =
                (workgroup.image(call, lane)?, call.coordinates(lane));
            Ok((Place::Texel { image, coordinates, component: component as u8 }, is_undefined))
        };
        if matches!(op, ImageOp::Store | ImageOp::Atomic) {
            self.lose(self.lanes_where(|lane| call.coordinates(lane).1));
        }
        let lookup = match op {
            ImageOp::Size => Lookup::Size,
            ImageOp::Samples => Lookup::Samples,
            ImageOp::Levels => Lookup::Levels,
            ImageOp::Load | ImageOp::SparseLoad => {
                return Some(self.define_given(call, |lane, index| {
                    let (place, is_undefined) = texel(workgroup, lane, index)?;
                    let datum =
                        workgroup.read(&place, call.result_kind(index), size, team.member(lane))?;
                    Ok(datum.undefined_if(is_undefined))
                }));
            }
            ImageOp::Store => {
                let (value, channels) = (call.op.source("value")?, channels(call));
                return Some(lanes_of(self.active).try_for_each(|lane| {
                    call.written(value).take(channels).try_for_each(|index| {
                        let (place, _) = texel(workgroup, lane, index)?;
                        workgroup.write(
                            &place,
                            call.sources.datum(value, lane, index),
                            team.member(lane),
                        )
                    })
                }));
            }
            ImageOp::Atomic => {
                return Some(self.define_data(id, |lane, _| {
                    let ((place, _), member) = (texel(workgroup, lane, 0)?, team.member(lane));
                    let old = workgroup.read(&place, call.result_kind(0), size, member)?;
                    workgroup.write(&place, atomic(call, 3, lane, old)?, member)?;
                    Ok(old.undefined_if(member.is_helper))
                }));
            }
            _ => return None,
        };
        Some(self.define_each(id, |lane, index| {
            let texture = mix(workgroup.image(call, lane)?) as u32;
            let fetch = Fetch { lookup, texture, result: Kind::Integer, operands: Vec::new() };
            Ok(workgroup.world.texel(&fetch, index as u8)?.into())
        }))
    }
}

/// How many channels the image has, by a format such as `r16g16_float`.
fn channels(call: &Call) -> usize {
    let layout = call.indices().format.as_deref().and_then(|format| format.split('_').next());
    layout.map_or(4, |layout| layout.matches(['r', 'g', 'b', 'a']).count())
}
