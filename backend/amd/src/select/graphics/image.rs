//! Storage images, by descriptor or by binding.

use amd_isa::{Dim, Fields, Op};
use ir_syntax::ops::{ImageOp, Intrinsic, Naming, SamplerDim};
use nir::{Indices, Instr, Src, Value};

use super::mimg::{Access, shape};
use crate::abi::{Input, Table};
use crate::mir::{Class, File, Operand, Storage};
use crate::select::emit::int;
use crate::select::memory::{DEVICE_SCOPE, atomic_name, cache_policy};
use crate::select::values::Part;
use crate::select::{Selected, Selector};

impl Selector<'_> {
    /// `None` for an intrinsic that is not an image operation.
    pub(in crate::select) fn image(
        &mut self,
        intrinsic: Intrinsic,
        indices: &Indices,
        instr: &Instr,
    ) -> Option<Selected> {
        let operation = intrinsic
            .image_op()
            .filter(|_| matches!(intrinsic.naming(), Some(Naming::Index | Naming::Handle)))?;
        let (srcs, dim) = (&instr.srcs[..], indices.image_dim.unwrap_or(SamplerDim::Dim2D));
        let is_buffer = dim == SamplerDim::Buf;
        let descriptor = self.descriptor(
            srcs.first()?.value,
            Input::Table(Table::Images),
            0,
            if is_buffer { 4 } else { 8 },
        );
        let index = srcs
            .get(1)
            .filter(|_| is_buffer)
            .map(|coordinate| self.address_parts(coordinate.value, 32, false)[0].operand);
        Some(match (operation, instr.dest, index) {
            (ImageOp::Size, Some(dest), _) => {
                self.query_size(descriptor, dim, srcs.get(1).map(|level| level.value), dest)
            }
            (ImageOp::Samples, Some(dest), _) => {
                self.query_samples(descriptor, dest);
                Ok(())
            }
            (ImageOp::Descriptor, Some(dest), _) => {
                self.define_whole(dest, descriptor, false);
                Ok(())
            }
            (ImageOp::Load, Some(dest), Some(index)) => {
                self.access_element(descriptor, index, indices.access, dest, false)
            }
            (ImageOp::Store, _, Some(index)) => {
                self.access_element(descriptor, index, indices.access, srcs[3].value, true)
            }
            (ImageOp::Atomic, dest, Some(index)) => {
                self.element_atomic(descriptor, index, indices, &srcs[3..], dest)
            }
            (ImageOp::Load | ImageOp::SparseLoad | ImageOp::FragmentMask, Some(dest), None) => {
                self.load_image(descriptor, indices, srcs, dest, operation)
            }
            (ImageOp::Store, _, None) => self.store_image(descriptor, indices, srcs),
            (ImageOp::Atomic, dest, None) => self.image_atomic(descriptor, indices, srcs, dest),
            _ => return None,
        })
    }

    /// `ops` are the opcodes without and with a level. The sources are the image, the coordinates
    /// and the sample.
    fn image_access(
        &mut self,
        ops: [Op; 2],
        descriptor: Operand,
        indices: &Indices,
        srcs: &[Src],
        level: Option<&Src>,
    ) -> Access {
        let mut dim = indices.image_dim.unwrap_or(SamplerDim::Dim2D);
        if srcs.len() < 3 {
            dim = SamplerDim::Dim2D;
        }
        // To a storage image a cube is an array of faces.
        let mut fields = if dim == SamplerDim::Cube {
            shape(SamplerDim::Dim2D, true)
        } else {
            shape(dim, indices.image_array)
        };
        let is_multisampled = matches!(fields.dim, Dim::D2Msaa | Dim::D2MsaaArray);
        let last = if is_multisampled { srcs.get(2) } else { level }.map(|src| src.value);
        let bits = self.address_bits([srcs[1].value].into_iter().chain(last));
        let mut parts = self.address_parts(srcs[1].value, bits, false);
        parts.resize(
            usize::from(fields.dim.coordinates() - u8::from(is_multisampled)),
            int(0).into(),
        );
        if dim == SamplerDim::Dim1D && self.gfx.stores_1d_images_as_2d() {
            parts.insert(1, int(0).into());
        }
        let last = last.map(|last| self.address_parts(last, bits, false)[0]);
        let level = last.filter(|level| {
            !is_multisampled && level.operand != int(0) && !level.operand.is_undef()
        });
        parts.extend(if is_multisampled { last } else { level });
        fields.da |= fields.dim == Dim::D3 && self.gfx.image_3d_needs_da();
        fields = Fields {
            unrm: true,
            a16: bits == 16,
            cache: cache_policy(self.machine.chip, indices.access, ops[0] != Op::image_load),
            ..fields
        };
        let address = self.address_dwords(&parts, bits);
        Access {
            op: ops[usize::from(level.is_some())],
            descriptor,
            sampler: Operand::OFF,
            data: Operand::OFF,
            address,
            fields,
        }
    }

    fn load_image(
        &mut self,
        descriptor: Operand,
        indices: &Indices,
        srcs: &[Src],
        dest: Value,
        operation: ImageOp,
    ) -> Selected {
        let mut access = self.image_access(
            [Op::image_load, Op::image_load_mip],
            descriptor,
            indices,
            srcs,
            srcs.get(3),
        );
        let sparse = operation == ImageOp::SparseLoad;
        let dmask = self.channel_mask(dest, sparse);
        (access.fields.dmask, access.fields.tfe) = (dmask, sparse);
        let parts = self.fetch(access, dmask, self.nir[dest].bits, |this| {
            let traits = &mut this.last().traits;
            traits.storage = if indices.access.has(nir::Access::REORDERABLE) {
                Storage::NONE
            } else {
                Storage::GLOBAL
            };
            traits.effect = indices.access.has(nir::Access::VOLATILE);
        })?;
        self.define_texel(dest, parts, sparse);
        Ok(())
    }

    fn store_image(&mut self, descriptor: Operand, indices: &Indices, srcs: &[Src]) -> Selected {
        let mut access = self.image_access(
            [Op::image_store, Op::image_store_mip],
            descriptor,
            indices,
            srcs,
            srcs.get(4),
        );
        let (mut parts, bits) = (self.parts_of(srcs[3].value), self.nir[srcs[3].value].bits);
        self.check_image_data(bits)?;
        if bits == 64 {
            parts = self.dwords(parts[0].operand).into_iter().map(Into::into).collect();
        }
        let dmask = if bits == 64 { 0b11 } else { self.channels_to_store(srcs[3].value) };
        let parts: Vec<_> = parts
            .into_iter()
            .zip(0..)
            .filter(|(_, n)| dmask >> n & 1 != 0)
            .map(|it| it.0)
            .collect();
        let dwords = self.address_dwords(&parts, bits);
        access.data = self.join_in(File::Vgpr, &dwords);
        (access.fields.dmask, access.fields.d16) = (dmask, bits == 16);
        self.write_image(access, None);
        Ok(())
    }

    /// A channel that a store leaves out is written as zero, and from GFX12 as a copy of the first.
    pub(in crate::select) fn channels_to_store(&self, texel: Value) -> u8 {
        let parts = self.parts_of(texel);
        let filler =
            if self.gfx.image_store_repeats_first_channel() { parts[0] } else { int(0).into() };
        let is_implied = |part: Part| {
            part.operand.is_undef() || (part.operand, part.byte) == (filler.operand, filler.byte)
        };
        let is_needed = |&n: &usize| {
            (n == 0 && self.gfx.image_store_repeats_first_channel()) || !is_implied(parts[n])
        };
        (0..parts.len().min(4)).filter(is_needed).fold(0, |mask, n| mask | 1 << n).max(1)
    }

    fn write_image(&mut self, access: Access, result: Option<Operand>) {
        let traits = &mut self.emit_image(access, result).traits;
        (traits.storage, traits.effect) = (Storage::GLOBAL, true);
        self.without_helpers();
    }

    fn image_atomic(
        &mut self,
        descriptor: Operand,
        indices: &Indices,
        srcs: &[Src],
        dest: Option<Value>,
    ) -> Selected {
        let op =
            self.named(&format!("image_atomic_{}", atomic_name(indices)?.replace("_f32", "_flt")))?;
        let mut access = self.image_access([op; 2], descriptor, indices, srcs, None);
        access.data = self.atomic_data(&srcs[3..]);
        (access.fields.dmask, access.fields.cache.scope) =
            ((1 << access.data.dwords()) - 1, DEVICE_SCOPE);
        let dest = dest.filter(|&dest| self.survey.components_read(dest) != 0);
        let result = dest.map(|_| self.temp(Class::vgprs(access.data.dwords())));
        self.write_image(access, result);
        if let Some((dest, result)) = dest.zip(result) {
            self.define_old_value(dest, result);
        }
        Ok(())
    }
}
