//! What texture and image instructions share: their shape, their address operands and their
//! results.

use amd_isa::{Dim, Fields, Op, max_nsa_operands};
use ir_syntax::ops::SamplerDim;
use nir::Value;

use crate::mir::{Class, File, Instr, Operand, Place};
use crate::select::bytes::Bytes;
use crate::select::emit::{Operands, int};
use crate::select::values::Part;
use crate::select::{Selected, Selector};

pub(super) struct Access {
    pub(super) op: Op,
    pub(super) descriptor: Operand,
    pub(super) sampler: Operand,
    pub(super) data: Operand,
    pub(super) address: Operands,
    pub(super) fields: Fields,
}

pub(super) fn shape(dim: SamplerDim, is_array: bool) -> Fields {
    let dim = match (dim, is_array) {
        (SamplerDim::Dim1D, false) => Dim::D1,
        (SamplerDim::Dim1D, true) => Dim::D1Array,
        (SamplerDim::Dim3D, _) => Dim::D3,
        (SamplerDim::Cube, _) => Dim::Cube,
        (SamplerDim::Ms | SamplerDim::SubpassMs, false) => Dim::D2Msaa,
        (SamplerDim::Ms | SamplerDim::SubpassMs, true) => Dim::D2MsaaArray,
        (_, false) => Dim::D2,
        (_, true) => Dim::D2Array,
    };
    Fields {
        dim,
        da: matches!(dim, Dim::Cube | Dim::D1Array | Dim::D2Array | Dim::D2MsaaArray),
        ..Fields::default()
    }
}

impl Selector<'_> {
    pub(super) fn emit_image(&mut self, access: Access, result: Option<Operand>) -> &mut Instr {
        let Access { op, descriptor, sampler, data, address, fields } = access;
        let mut operands: Operands = [descriptor, sampler, data].into_iter().collect();
        let limit = max_nsa_operands(self.gfx, op);
        let separate = match address.len() {
            _ if matches!(address[..], [Operand { place: Place::WholeWave(..), .. }]) => 1,
            count if count <= limit => count,
            _ if self.gfx.has_partial_nsa_encoding() => limit - 1,
            _ => 0,
        };
        for &dword in &address[..separate] {
            operands.push(self.vgpr(if dword.is_undef() { int(0) } else { dword }));
        }
        if separate < address.len() {
            operands.push(self.join_in(File::Vgpr, &address[separate..]));
        }
        let instr = self.emit(op, result.as_slice(), &operands);
        instr.fields = fields;
        instr.traits.tied = (result.is_some() && data != Operand::OFF).then_some(2);
        instr
    }

    /// Components of `bits` bits as dwords, two to a dword if they are 16-bit.
    pub(super) fn address_dwords(&mut self, components: &[Part], bits: u8) -> Operands {
        let mut bytes = Bytes::default();
        components.iter().for_each(|&part| bytes.push(part, bits.min(32) / 8));
        self.pack_dwords(&bytes, 0, bytes.len())
    }

    /// The size of an address's components: 16 bits only if the target can take that and all
    /// sources have it.
    pub(super) fn address_bits(&self, sources: impl IntoIterator<Item = Value>) -> u8 {
        let mut sources = sources.into_iter().filter(|&source| {
            let first = self.component(source, 0).operand;
            self.nir[source].components > 1 || !(first.is_undef() || first == int(0))
        });
        if self.gfx.has_packed_image_operands() && sources.all(|source| self.nir[source].bits == 16)
        {
            16
        } else {
            32
        }
    }

    /// The components of a source, widened if the address has `bits` bits and they have fewer.
    pub(super) fn address_parts(&mut self, source: Value, bits: u8, is_float: bool) -> Vec<Part> {
        let (own_bits, parts) = (self.nir[source].bits, self.parts_of(source));
        let widen = |part: Part| match () {
            _ if own_bits >= bits || part.operand.is_undef() || part.operand == int(0) => part,
            _ if is_float => {
                let half = self.low(part, own_bits);
                self.resize_float(half, own_bits, bits, false).into()
            }
            _ => self.extend(part, own_bits, true).into(),
        };
        parts.into_iter().map(widen).collect()
    }

    pub(super) fn parts_of(&self, value: Value) -> Vec<Part> {
        (0..self.nir[value].components).map(|component| self.component(value, component)).collect()
    }

    /// The channels that something reads, or the first if nothing does.
    pub(super) fn channel_mask(&self, dest: Value, sparse: bool) -> u8 {
        let channels = self.nir[dest].components - u8::from(sparse);
        (self.survey.components_read(dest) as u8 & ((1 << channels.min(4)) - 1)).max(1)
    }

    /// Runs a load or a sample, and returns the channels in `mask`, the others undefined, then any
    /// residency code.
    pub(super) fn fetch(
        &mut self,
        mut access: Access,
        mask: u8,
        bits: u8,
        finish: impl FnOnce(&mut Self),
    ) -> Selected<Vec<Part>> {
        if bits == 64 {
            access.fields.dmask = if mask & 0b1000 == 0 { 0b11 } else { 0b1111 };
            let mask = access.fields.dmask;
            let channels = self.fetch(access, mask, 32, finish)?;
            let mut texel = self.wide_texel(&channels);
            texel
                .extend(channels.get(4).map(|code| Part::from(self.join(&[code.operand, int(0)]))));
            return Ok(texel);
        }
        self.check_image_data(bits)?;
        let (size, sparse) = (u32::from(bits / 8), access.fields.tfe);
        let data_dwords = (mask.count_ones() * size).div_ceil(4) as u8;
        let result = self.temp(Class::vgprs(data_dwords + u8::from(sparse)));
        access.fields.d16 = bits == 16;
        if sparse {
            // A miss leaves the data as it was.
            access.data = self.join_in(File::Vgpr, &vec![int(0); result.dwords().into()]);
        }
        self.emit_image(access, Some(result));
        finish(self);
        let bytes = self.bytes_in(result, 4 * u32::from(result.dwords()));
        let channel = |channel: u8| match mask >> channel & 1 {
            0 => Operand::undef(Class::V1).into(),
            _ => self.gather(&bytes, (mask & ((1 << channel) - 1)).count_ones() * size, size),
        };
        let mut parts: Vec<Part> = (0..4).map(channel).collect();
        if sparse {
            parts.push(self.gather(&bytes, 4 * u32::from(data_dwords), 4));
        }
        Ok(parts)
    }

    pub(super) fn check_image_data(&self, bits: u8) -> Selected {
        match bits >= 32 || (bits == 16 && self.gfx.has_packed_image_operands()) {
            true => Ok(()),
            false => Err(format!("{bits}-bit image data is not supported on this target")),
        }
    }

    /// A 64-bit format has one channel. The hardware returns it as x and y, and the fourth as z and
    /// w.
    pub(in crate::select) fn wide_texel(&mut self, channels: &[Part]) -> Vec<Part> {
        let [first, last] = [0, 2].map(|start| match channels.get(start..start + 2) {
            Some([low, high]) if !low.operand.is_undef() => self.join(&[low.operand, high.operand]),
            _ => Operand::undef(Class::V2),
        });
        [first, Operand::constant(0, 2), Operand::constant(0, 2), last].map(Part::from).into()
    }

    pub(in crate::select) fn define_texel(
        &mut self,
        dest: Value,
        mut parts: Vec<Part>,
        sparse: bool,
    ) {
        let info = self.nir[dest];
        let residency = parts.pop_if(|_| sparse);
        parts.truncate(usize::from(info.components) - residency.iter().len());
        parts.extend(residency);
        for part in parts.iter_mut().filter(|_| !info.divergent) {
            part.operand = self.uniform(part.operand);
        }
        self.define_parts(dest, parts.into());
    }

    /// The size of one level of an image, or of a texel buffer.
    pub(super) fn query_size(
        &mut self,
        descriptor: Operand,
        dim: SamplerDim,
        level: Option<Value>,
        dest: Value,
    ) -> Selected {
        if dim == SamplerDim::Buf {
            let elements = self.element_count(descriptor);
            self.define(dest, elements);
            return Ok(());
        }
        let level = level.map_or(int(0), |level| self.address_parts(level, 32, false)[0].operand);
        let count = self.nir[dest].components.min(3);
        let is_array =
            count > if dim == SamplerDim::Cube { 2 } else { dim.coordinate_components() };
        let has_layers_in_z =
            dim == SamplerDim::Dim1D && is_array && self.gfx.stores_1d_images_as_2d();
        let mask = if has_layers_in_z { 0b101 } else { (1 << count) - 1 };
        let mut parts = self.resource_info(descriptor, shape(dim, is_array), level, mask)?;
        if has_layers_in_z {
            parts.swap(1, 2);
        }
        if dim == SamplerDim::Cube && is_array {
            // Six faces to a layer: this is 2^32 / 6, rounded up.
            parts[2] = self.op(Op::v_mul_hi_u32, &[parts[2].operand, int(0x2aaa_aaab)]).into();
        }
        self.define_texel(dest, parts, false);
        Ok(())
    }

    /// GFX8 alone counts a texel buffer in bytes. An element takes a power of two of them, or
    /// twelve.
    fn element_count(&mut self, descriptor: Operand) -> Operand {
        let words = self.dwords(descriptor);
        if !self.gfx.has_num_records_in_bytes() {
            return words[2];
        }
        let stride = self.bit_field(words[1], 16, 14, false);
        let twos = self.op(Op::s_ff1_i32_b32, &[stride]);
        let (count, has_three) =
            (self.shift_right(words[2], twos, false), self.compare("eq", "u32", stride, int(12)));
        // A multiple of three times the inverse of three, modulo 2^32.
        let third = self.op(Op::s_mul_i32, &[count, int(0xaaaa_aaab)]);
        self.choose(has_three, third, count)
    }

    /// Width, height, depth and the number of levels.
    pub(super) fn resource_info(
        &mut self,
        descriptor: Operand,
        shape: Fields,
        level: Operand,
        dmask: u8,
    ) -> Selected<Vec<Part>> {
        let (fields, address) = (Fields { dmask, ..shape }, [level].into_iter().collect());
        let access = Access {
            op: Op::image_get_resinfo,
            descriptor,
            sampler: Operand::OFF,
            data: Operand::OFF,
            address,
            fields,
        };
        self.fetch(access, dmask, 32, |_| {})
    }

    /// A multisampled image keeps the logarithm of its sample count in the place of its last level.
    pub(super) fn query_samples(&mut self, descriptor: Operand, dest: Value) {
        let word = self.dwords(descriptor)[3];
        let (offset, width) = self.gfx.last_level_field();
        let logarithm = self.bit_field(word, offset, width, false);
        let samples = self.shift_left(int(1), logarithm);
        self.define(dest, samples);
    }
}
