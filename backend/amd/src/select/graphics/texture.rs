//! Texture operations.

use amd_isa::{Dim, Fields, Op};
use ir_syntax::ops::{BaseType, SamplerDim, TexOp, TexSource};
use nir::{Instr, Tex, Value};

use super::mimg::{Access, shape};
use crate::abi::{Input, SAMPLER_OFFSET, Table};
use crate::mir::{Class, Opcode, Operand, Place};
use crate::select::emit::{Operands, float, int};
use crate::select::values::Part;
use crate::select::{Selected, Selector};

const ADDRESS_SOURCES: [TexSource; 9] = {
    use TexSource::{bias, comparator, coord, ddx, ddy, lod, min_lod, ms_index, offset};
    [coord, comparator, offset, bias, lod, min_lod, ms_index, ddx, ddy]
};

#[derive(Clone, Copy)]
struct Lookup<'a> {
    tex: &'a Tex,
    instr: &'a Instr,
    dest: Value,
    descriptor: Operand,
}

impl Lookup<'_> {
    /// Whether its coordinates are floats.
    fn is_filtered(self) -> bool {
        !matches!(
            self.tex.op,
            TexOp::txf | TexOp::txf_ms | TexOp::fragment_fetch_amd | TexOp::fragment_mask_fetch_amd
        )
    }

    fn source(self, role: TexSource) -> Option<Value> {
        Some(self.instr.srcs[self.tex.position(role)?].value)
    }
}

impl Selector<'_> {
    pub(in crate::select) fn texture(&mut self, tex: &Tex, instr: &Instr, dest: Value) -> Selected {
        use TexOp::{
            descriptor_amd, fragment_fetch_amd, fragment_mask_fetch_amd, lod, query_levels,
            sampler_descriptor_amd, texture_samples, tg4, txb, txd, txf, txf_ms, txl, txs,
        };
        let lookup = Lookup { tex, instr, dest, descriptor: Operand::OFF };
        let has_odd_size =
            |role| lookup.source(role).is_some_and(|it| !matches!(self.nir[it].bits, 16 | 32));
        if let Some(role) = ADDRESS_SOURCES.into_iter().find(|&role| has_odd_size(role)) {
            return Err(format!("the texture unit takes a `{role}` of 16 or 32 bits"));
        }
        let dwords = if tex.dim == SamplerDim::Buf { 4 } else { 8 };
        let descriptor = self.resource(
            lookup,
            [TexSource::texture_handle, TexSource::texture_offset],
            tex.texture_index,
            0,
            dwords,
        );
        let lookup = Lookup { descriptor, ..lookup };
        let parts = match tex.op {
            txs => {
                return self.query_size(descriptor, tex.dim, lookup.source(TexSource::lod), dest);
            }
            texture_samples => {
                self.query_samples(descriptor, dest);
                return Ok(());
            }
            descriptor_amd => {
                self.define_whole(dest, descriptor, false);
                return Ok(());
            }
            sampler_descriptor_amd => {
                let sampler = self.sampler(lookup);
                self.define_whole(dest, sampler, false);
                return Ok(());
            }
            txf if tex.dim == SamplerDim::Buf => {
                let coord = lookup.source(TexSource::coord).ok_or("the fetch has no coordinate")?;
                let index = self.address_parts(coord, 32, false)[0].operand;
                return self.access_element(
                    descriptor,
                    index,
                    nir::Access::REORDERABLE,
                    dest,
                    false,
                );
            }
            _ if tex.dim == SamplerDim::Buf => {
                return Err("a buffer texture can only be fetched from".into());
            }
            TexOp::tex | txb | txl | txd | tg4 | lod
                if matches!(tex.dim, SamplerDim::Ms | SamplerDim::SubpassMs) =>
            {
                return Err("a multisampled texture cannot be filtered".into());
            }
            query_levels => self
                .resource_info(descriptor, shape(tex.dim, tex.is_array), int(0), 0b1000)?
                .split_off(3),
            txf | txf_ms | fragment_fetch_amd | fragment_mask_fetch_amd => {
                self.load_texel(lookup)?
            }
            tg4 if tex.gather_offsets.is_some() => self.gather_separately(lookup)?,
            TexOp::tex | txb | txl | txd | tg4 | lod => {
                let offset = self.texel_offset(lookup);
                self.sample(lookup, offset)?
            }
            _ => return Err(format!("`{}` is not supported", tex.op.name())),
        };
        self.define_texel(dest, parts, tex.sparse);
        Ok(())
    }

    /// A descriptor from its handle, or from its index and the source that adds to it.
    fn resource(
        &mut self,
        lookup: Lookup,
        [handle, added]: [TexSource; 2],
        index: u32,
        offset: u32,
        dwords: u8,
    ) -> Operand {
        let table = Input::Table(Table::Textures);
        if let Some(handle) = lookup.source(handle) {
            return self.descriptor(handle, table, offset, dwords);
        }
        let added = lookup.source(added).map_or(int(0), |added| self.scalar(added.into()));
        self.binding(table, index, added, offset, dwords)
    }

    fn sampler(&mut self, lookup: Lookup) -> Operand {
        self.resource(
            lookup,
            [TexSource::sampler_handle, TexSource::sampler_offset],
            lookup.tex.sampler_index,
            SAMPLER_OFFSET,
            4,
        )
    }

    /// A source of one component, at the size of the address.
    fn address_source(&mut self, lookup: Lookup, role: TexSource, bits: u8) -> Option<Part> {
        Some(self.address_parts(lookup.source(role)?, bits, lookup.is_filtered())[0])
    }

    /// The level of detail, unless it is absent or zero.
    fn level(&mut self, lookup: Lookup, bits: u8) -> Option<Part> {
        self.address_source(lookup, TexSource::lod, bits)
            .filter(|level| level.operand != int(0) && !level.operand.is_undef())
    }

    /// The coordinates that the hardware wants, their size in bits, and the shape that goes with
    /// them.
    fn coordinates(&mut self, lookup: Lookup, filler: f32) -> Selected<(Vec<Part>, u8, Fields)> {
        let coord = lookup
            .source(TexSource::coord)
            .or(lookup.source(TexSource::backend1))
            .ok_or("the lookup has no coordinate")?;
        // Gradients have a size of their own from GFX10.
        let gradients =
            [TexSource::ddx, TexSource::ddy].into_iter().filter(|_| !self.gfx.has_g16());
        let roles = [TexSource::lod, TexSource::bias, TexSource::min_lod, TexSource::ms_index]
            .into_iter()
            .chain(gradients);
        let bits = self
            .address_bits(roles.filter_map(|role| lookup.source(role)).chain([coord]))
            .max(self.nir[coord].bits.min(32));
        let (mut parts, dim) =
            (self.address_parts(coord, bits, lookup.is_filtered()), lookup.tex.dim);
        let mut plain = usize::from(dim.coordinate_components());
        // GFX9 keeps one-dimensional textures as two-dimensional ones.
        if dim == SamplerDim::Dim1D && self.gfx.stores_1d_images_as_2d() {
            plain = 2;
            if !self.survey.is_driver_lowered || parts.len() < 2 + usize::from(lookup.tex.is_array)
            {
                let filler = if bits == 16 {
                    half::f16::from_f32(filler).to_bits().into()
                } else {
                    filler.to_bits()
                };
                parts.insert(1, int(filler).into());
            }
        }

        let fields =
            Fields { a16: bits == 16, tfe: lookup.tex.sparse, ..shape(dim, parts.len() > plain) };
        let is_multisampled = matches!(fields.dim, Dim::D2Msaa | Dim::D2MsaaArray);
        if !self.gfx.stores_1d_images_as_2d() {
            parts.resize(
                usize::from(fields.dim.coordinates() - u8::from(is_multisampled)),
                int(0).into(),
            );
        }
        Ok((parts, bits, fields))
    }

    fn load_texel(&mut self, lookup: Lookup) -> Selected<Vec<Part>> {
        let (mut parts, bits, mut fields) = self.coordinates(lookup, 0.0)?;
        if let Some(offset) = lookup.source(TexSource::offset) {
            for (part, step) in parts.iter_mut().zip(self.address_parts(offset, bits, false)) {
                let (coordinate, step) = (self.low(*part, bits), self.low(step, bits));
                *part = self.add(coordinate, step).into();
            }
        }
        let (is_mask, sample) =
            (lookup.tex.op == TexOp::fragment_mask_fetch_amd, lookup.source(TexSource::ms_index));
        let dim = if sample.is_some() { SamplerDim::Ms } else { SamplerDim::Dim2D };
        if is_mask || sample.is_some() || matches!(fields.dim, Dim::D2Msaa | Dim::D2MsaaArray) {
            parts.resize(parts.len().max(2), int(0).into());
            fields.dim = shape(dim, parts.len() > 2).dim;
        }
        let level = self.level(lookup, bits).filter(|_| sample.is_none());
        parts.extend(self.address_source(lookup, TexSource::ms_index, bits).or(level));
        let dmask = self.channel_mask(lookup.dest, fields.tfe);
        let access = Access {
            op: if level.is_some() { Op::image_load_mip } else { Op::image_load },
            descriptor: lookup.descriptor,
            sampler: Operand::OFF,
            data: Operand::OFF,
            address: self.address_dwords(&parts, bits),
            fields: Fields { dmask, unrm: true, ..fields },
        };
        let mut texel = self.run_lookup(lookup, access, dmask)?;
        if is_mask {
            // Without an FMASK each sample is its own fragment.
            let word = self.dwords(lookup.descriptor)[1];
            let has_mask = self.compare("lg", "u32", word, int(0));
            texel[0] = self.choose(has_mask, texel[0].operand, int(0x7654_3210)).into();
        }
        Ok(texel)
    }

    fn run_lookup(&mut self, lookup: Lookup, access: Access, mask: u8) -> Selected<Vec<Part>> {
        self.fetch(access, mask, self.nir[lookup.dest].bits, |this| {
            if this.skips_helpers(lookup.instr) {
                this.without_helpers();
            }
        })
    }

    /// The offset as the hardware takes it: six bits in each byte.
    fn texel_offset(&mut self, lookup: Lookup) -> Option<Operand> {
        let steps = self
            .components(lookup.source(TexSource::offset).or(lookup.source(TexSource::backend2))?);
        Some(self.pack_offset(&steps))
    }

    fn pack_offset(&mut self, steps: &[Operand]) -> Operand {
        steps.iter().zip(0..).fold(int(0), |packed, (&step, axis)| {
            let field = self.and(step, int(0x3f));
            let field = self.shift_left(field, int(8 * axis));
            self.or(field, packed)
        })
    }

    /// With an offset for each texel, each comes from its own gather, as the texel at the offset
    /// itself.
    fn gather_separately(&mut self, lookup: Lookup) -> Selected<Vec<Part>> {
        let mut texels = Vec::new();
        let mut residency = None;
        for steps in lookup.tex.gather_offsets.into_iter().flatten() {
            let offset = self.pack_offset(&steps.map(|step| int(step as u32)));
            let gathered = self.sample(lookup, Some(offset))?;
            texels.push(gathered[3]);
            residency =
                gathered.get(4).map(|code| self.or(residency.unwrap_or(int(0)), code.operand));
        }
        texels.extend(residency.map(Part::from));
        Ok(texels)
    }

    fn sample(&mut self, lookup: Lookup, offset: Option<Operand>) -> Selected<Vec<Part>> {
        let tex = lookup.tex;
        let sampler = self.sampler(lookup);
        let (mut parts, bits, mut fields) = self.coordinates(lookup, 0.5)?;
        let is_gather = tex.op == TexOp::tg4;
        let (mut descriptor, mut as_floats) = (lookup.descriptor, None);
        if is_gather && tex.dest_type.base != BaseType::Float && self.gfx.has_integer_gather_bug() {
            if tex.dim == SamplerDim::Cube {
                as_floats = Some(self.view_bytes_as_floats(&mut descriptor, tex.dest_type.base));
            }
            self.centre_integer_gather(lookup, sampler, fields, as_floats, &mut parts)?;
        }
        let [bias, comparator, min_level] =
            [(TexSource::bias, bits), (TexSource::comparator, 32), (TexSource::min_lod, bits)].map(
                |(role, bits)| {
                    self.address_source(lookup, role, bits).map(|part| self.low(part, bits))
                },
            );
        let (level, (gradients, gradient_bits)) =
            (self.level(lookup, bits), self.gradients(lookup, fields.dim, bits));
        let is_level_zero =
            level.is_none() && bias.is_none() && (is_gather || tex.op == TexOp::txl);
        let suffixes = [
            (comparator.is_some(), "_c"),
            (!gradients.is_empty(), "_d"),
            (bias.is_some(), "_b"),
            (level.is_some(), "_l"),
            (is_level_zero, "_lz"),
            (min_level.is_some(), "_cl"),
            (offset.is_some(), "_o"),
            (gradient_bits == 16 && self.gfx.has_g16(), "_g16"),
        ];
        let stem = if is_gather { "image_gather4" } else { "image_sample" };
        let name: String = suffixes
            .into_iter()
            .filter_map(|(wanted, suffix)| wanted.then_some(suffix))
            .fold(stem.into(), |name, suffix| name + suffix);
        let op = if tex.op == TexOp::lod { Op::image_get_lod } else { self.named(&name)? };

        let mut address: Operands = [offset, bias, comparator].into_iter().flatten().collect();
        address.extend(gradients);
        if let Some(Place::WholeWave(first, _)) = parts.first().map(|part| part.operand.place) {
            address = self.prepend_in_place(&address, first, parts.len() as u8)?;
        } else {
            parts.extend(level.or(min_level.map(Part::from)));
            address.extend(self.address_dwords(&parts, bits));
        }
        let mask = if is_gather { 0xf } else { self.channel_mask(lookup.dest, tex.sparse) };
        fields.dmask = if is_gather {
            1 << if comparator.is_some() { 0 } else { tex.component & 3 }
        } else {
            mask
        };
        fields.unrm = tex.dim == SamplerDim::Rect;
        let access = Access { op, descriptor, sampler, data: Operand::OFF, address, fields };
        let mut texel = self.run_lookup(lookup, access, mask)?;
        let Some(as_floats) = as_floats else { return Ok(texel) };
        let convert =
            if tex.dest_type.base == BaseType::Int { Op::v_cvt_i32_f32 } else { Op::v_cvt_u32_f32 };
        for channel in texel.iter_mut().take(4) {
            let integer = self.op(convert, &[channel.operand]);
            *channel = self.choose(as_floats, integer, channel.operand).into();
        }
        Ok(texel)
    }

    fn gradients(&mut self, lookup: Lookup, dim: Dim, coordinate_bits: u8) -> (Operands, u8) {
        let sources = [TexSource::ddx, TexSource::ddy].map(|role| lookup.source(role));
        let bits = match sources {
            [Some(x), Some(y)] if self.gfx.has_g16() => self.nir[x].bits.max(self.nir[y].bits),
            [None, None] => 0,
            _ => coordinate_bits,
        };
        let mut dwords = Operands::new();
        for gradient in sources.into_iter().flatten() {
            let mut parts = self.address_parts(gradient, bits, true);
            parts.resize(
                dim.gradients().max(if self.gfx.stores_1d_images_as_2d() { 2 } else { 1 }).into(),
                int(0).into(),
            );

            dwords.extend(self.address_dwords(&parts, bits));
        }
        (dwords, bits)
    }

    /// Moving the coordinates goes wrong at the edges of a cube's faces, so a cube with four 8-bit
    /// channels is gathered from as scaled floats. Returns whether this is one.
    fn view_bytes_as_floats(&mut self, descriptor: &mut Operand, ty: BaseType) -> Part {
        const FOUR_BYTES: u32 = 10;
        const NUMBER_FORMAT: u32 = 26;
        let mut words = self.dwords(*descriptor);
        let layout = self.bit_field(words[1], 20, 6, false);
        let has_bytes = self.compare("eq", "u32", layout, int(FOUR_BYTES));
        let scaled = 2 + u32::from(ty == BaseType::Int);
        let rest = self.and(words[1], int(!(0xf << NUMBER_FORMAT)));
        let changed = self.or(rest, int(scaled << NUMBER_FORMAT));
        words[1] = self.choose(has_bytes, changed, words[1]);
        *descriptor = self.join(&words);
        has_bytes
    }

    /// Up to GFX8 an integer gather picks its texels as a nearest filter would, half a texel off.
    fn centre_integer_gather(
        &mut self,
        lookup: Lookup,
        sampler: Operand,
        shape: Fields,
        unless: Option<Part>,
        coordinates: &mut [Part],
    ) -> Selected {
        let size = match lookup.tex.dim {
            SamplerDim::Rect => None,
            _ => Some(self.resource_info(
                lookup.descriptor,
                Fields { tfe: false, ..shape },
                int(0),
                0b11,
            )?),
        };
        // A Vulkan sampler can ask for coordinates in texels.
        const UNNORMALIZED_BIT: u32 = 15;
        let flags = self.dwords(sampler)[0];
        let is_normalized = self.op(Op::s_bitcmp0_b32, &[flags, int(UNNORMALIZED_BIT)]);
        for (axis, coordinate) in coordinates.iter_mut().take(2).enumerate() {
            let texel = size.as_ref().map_or(float(1.0), |size| {
                let texels = self.op(Op::v_cvt_f32_i32, &[size[axis].operand]);
                self.op(Op::v_rcp_iflag_f32, &[texels])
            });
            let step = self.op(Op::v_mul_f32, &[float(-0.5), texel]);
            let step = self.choose(is_normalized.into(), step, float(-0.5));
            let step = unless.map_or(step, |is_exempt| self.choose(is_exempt, int(0), step));
            *coordinate = self.op(Op::v_add_f32, &[coordinate.operand, step]).into();
        }
        Ok(())
    }

    /// `strict_wqm_coord_amd`: coordinates that stay valid in the quad's inactive lanes, behind
    /// room for `base` bytes.
    pub(super) fn hold_coordinates(&mut self, source: Value, base: i32, dest: Value) -> Selected {
        let (room, components) = ((base / 4).clamp(0, 4) as u8, self.components(source));
        let first = self.reserve_whole_wave(room + components.len() as u8)? + room;
        let held: Operands = (first..)
            .take(components.len())
            .map(|index| Operand::new(Place::WholeWave(index, 1)))
            .collect();
        self.pseudo(Opcode::Copy, &held, &components);
        self.define_parts(dest, held.into_iter().map(Part::from).collect());
        Ok(())
    }

    fn prepend_in_place(
        &mut self,
        leading: &[Operand],
        coordinates: u8,
        count: u8,
    ) -> Selected<Operands> {
        let first = coordinates
            .checked_sub(leading.len() as u8)
            .ok_or("the held coordinates leave no room for the other sources")?;
        for (&source, index) in leading.iter().zip(first..) {
            self.pseudo(Opcode::Copy, &[Operand::new(Place::WholeWave(index, 1))], &[source]);
        }
        Ok([Operand::new(Place::WholeWave(first, coordinates - first + count))]
            .into_iter()
            .collect())
    }

    /// Reads the pixel that this fragment is about to replace.
    pub(super) fn fetch_framebuffer(
        &mut self,
        attachment: u32,
        first_channel: u8,
        dest: Value,
    ) -> Selected {
        let descriptor = self.binding(Input::Table(Table::Images), attachment, int(0), 0, 8);
        let position = self
            .input(Input::SystemValue(ir_syntax::ops::Intrinsic::load_pixel_coord, 0), Class::V1);
        let address =
            [0, 16].map(|offset| self.bit_field(position, offset, 16, false)).into_iter().collect();
        let dmask = (self.channel_mask(dest, false) << first_channel & 0xf).max(1);
        let fields = Fields { dmask, unrm: true, ..shape(SamplerDim::Dim2D, false) };
        let access = Access {
            op: Op::image_load,
            descriptor,
            sampler: Operand::OFF,
            data: Operand::OFF,
            address,
            fields,
        };
        let parts = self
            .fetch(access, dmask, self.nir[dest].bits, |_| {})?
            .split_off(usize::from(first_channel & 3));
        self.define_texel(dest, parts, false);
        Ok(())
    }
}
