//! Textures and images: a binding's number in the place of each deref, and the shape that a dump
//! leaves out.

use ir_syntax::ir::{self, InstrId, Role, Shape, TypeId, VariableId};
use ir_syntax::ops::{AluType, BaseType, Fact, Intrinsic, Memory, SamplerDim, TexOp, TexSource};
use smallvec::SmallVec;

use super::bindings::Class;
use super::pointer::{Pointer, Root};
use super::{Importer, Meaning, Refusal};
use crate::texture::{axes_before_layer, is_cube_projection};
use crate::{Access, Indices, Operation, Srcs, Tex, Value};

/// A resource's dimension, and whether it has layers.
type Form = (SamplerDim, bool);

impl Importer<'_> {
    /// An intrinsic whose first source is a deref.
    pub(super) fn resource_intrinsic(
        &mut self,
        id: InstrId,
        intrinsic: Intrinsic,
        mut indices: Indices,
    ) -> Result<Option<Value>, Refusal> {
        let pointer = self.pointer_operand(id, 0)?;
        match intrinsic.lowered() {
            Some(lowered) if lowered.image_op().is_some() => {
                if let (None, Some((dim, is_array))) =
                    (indices.image_dim, pointer.ty.and_then(|ty| self.form(ty)))
                {
                    (indices.image_dim, indices.image_array) = (Some(dim), is_array);
                }
                let index = self.resource_index(&pointer)?;
                self.copy_intrinsic(id, lowered, indices, &[index])
            }
            Some(lowered) => self.atomic_counter(id, &pointer, lowered),
            None if intrinsic.is(Fact::Atomic(Memory::Variable)) => {
                self.memory_atomic(id, &pointer, intrinsic, indices)
            }
            None if intrinsic == Intrinsic::deref_buffer_array_length => {
                self.array_length(&pointer).map(Some)
            }
            None => Err(format!("`{intrinsic}` cannot be compiled")),
        }
    }

    /// The binding that a deref names, or the handle that it points to.
    pub(super) fn resource_index(&mut self, pointer: &Pointer) -> Result<Value, Refusal> {
        let handle = match (pointer.class, pointer.root, pointer.variable()) {
            (Class::Texture | Class::Image, _, Some(variable)) => {
                return Ok(self.offset_value(pointer, 1, self.bindings.of(variable).index));
            }
            (_, Root::Address(handle), _) => handle,
            (_, Root::Storage(_), variable) => {
                let bits = variable
                    .and_then(|variable| self.temporaries.stored_bits(variable, pointer.offset));
                self.load(pointer, (bits.unwrap_or(32), 1), Access::default())?
            }
        };
        Ok(self.as_index(handle))
    }

    fn form(&self, ty: TypeId) -> Option<Form> {
        match self.shader[self.layouts.innermost(ty)].shape {
            Shape::Resource { dim: Some(dim), arrayed, .. } => Some((dim, arrayed)),
            _ => None,
        }
    }

    pub(super) fn tex(&mut self, id: InstrId, printed: &ir::Tex) -> Result<Value, Refusal> {
        let (bits, components) = self.dest_size(id);
        let mut tex = Tex {
            op: printed.op,
            dim: SamplerDim::Dim2D,
            is_array: false,
            is_shadow: false,
            dest_type: printed.dest_type.map_or(AluType::new(BaseType::Float, bits), |(ty, _)| ty),
            sources: SmallVec::new(),
            component: printed.gather_component.unwrap_or(0),
            gather_offsets: printed.gather_offsets,
            texture_index: printed.texture_index.unwrap_or(0),
            sampler_index: printed.sampler_index.unwrap_or(0),
            backend_flags: printed.backend_flags,
            sparse: printed.sparse,
            texture_non_uniform: printed.texture_non_uniform,
            sampler_non_uniform: printed.sampler_non_uniform,
        };
        let (mut srcs, mut declared) = (Srcs::new(), None);
        for src in self.shader.srcs(id) {
            let Role::Tex(role) = src.role else {
                return Err("a source of the texture instruction is not known".into());
            };
            let named = match role {
                TexSource::texture_deref | TexSource::texture_deref_intrinsic => {
                    let (offset, ty) = self.binding_source(src, &mut tex.texture_index)?;
                    declared = ty.and_then(|ty| self.form(ty));
                    offset.map(|offset| (TexSource::texture_offset, offset))
                }
                TexSource::sampler_deref | TexSource::sampler_deref_intrinsic => {
                    let (offset, _) = self.binding_source(src, &mut tex.sampler_index)?;
                    offset.map(|offset| (TexSource::sampler_offset, offset))
                }
                _ => Some((role, self.operand(src)?)),
            };
            if let Some((role, value)) = named {
                tex.sources.push(role);
                srcs.push(value.into());
            }
        }
        tex.is_shadow = tex.position(TexSource::comparator).is_some();
        let is_known;
        ((tex.dim, tex.is_array), is_known) =
            self.infer_form(&tex, &srcs, components, printed.dim, declared);
        tex.is_array = printed.is_array.unwrap_or(tex.is_array);
        if !is_known {
            let (dim, array) = (tex.dim.name(), if tex.is_array { " array" } else { "" });
            self.b.assume(format!(
                "the dump does not give the texture's shape: taken to be {dim}{array}"
            ));
        }
        Ok(self.b.define(Operation::Tex(Box::new(tex)), srcs, bits, components))
    }

    /// Sets `index` to the constant part of a deref's binding, and gives the rest and the deref's
    /// type.
    fn binding_source(
        &mut self,
        src: &ir::Src,
        index: &mut u32,
    ) -> Result<(Option<Value>, Option<TypeId>), Refusal> {
        let Meaning::Pointer(pointer) = self.meaning(src)? else {
            let handle = self.operand(src)?;
            return Ok((Some(self.as_index(handle)), None));
        };
        let binding = self.resource_index(&pointer)?;
        let constant = self.b.as_constant(binding);
        *index = constant.unwrap_or(0) as u32;
        Ok((constant.is_none().then_some(binding), pointer.ty))
    }

    /// Also says whether the text settles the form, as far as the instruction depends on it.
    fn infer_form(
        &self,
        tex: &Tex,
        srcs: &Srcs,
        results: u8,
        printed: Option<SamplerDim>,
        declared: Option<Form>,
    ) -> (Form, bool) {
        let source = |role| tex.position(role).map(|position| srcs[position].value);
        let width_of = |role| source(role).map(|value| self.b.components(value));
        let coord = source(TexSource::coord).or(source(TexSource::backend1));
        let width = if tex.op == TexOp::txs {
            Some(results)
        } else {
            coord.map(|value| self.b.components(value))
        };
        let needs = |dim: SamplerDim| {
            dim.coordinate_components() - u8::from(dim == SamplerDim::Cube && tex.op == TexOp::txs)
        };
        let is_multisampled =
            source(TexSource::ms_index).is_some() || tex.op == TexOp::fragment_mask_fetch_amd;
        let spatial = width_of(TexSource::offset).or(width_of(TexSource::ddx));
        let fits = |&(dim, is_array): &Form| {
            let layers = u8::from(is_array && tex.op != TexOp::lod);
            width.is_none_or(|width| width == needs(dim) + layers)
                && spatial.is_none_or(|spatial| spatial == dim.coordinate_components())
                && (tex.op == TexOp::txs
                    || is_multisampled == matches!(dim, SamplerDim::Ms | SamplerDim::SubpassMs))
        };
        let with_layers = |dim| (dim, width.is_some_and(|width| width > needs(dim)));
        if let Some(dim) = printed {
            let layered = || (dim, declared.is_some_and(|form| form.1));
            return (if width.is_some() { with_layers(dim) } else { layered() }, true);
        }
        if coord.is_some_and(|coord| is_cube_projection(self.b.program, coord)) {
            return ((SamplerDim::Cube, false), true);
        }
        let has_handle = source(TexSource::texture_handle).is_some();
        let declared = declared
            .or_else(|| self.declared_form((!has_handle).then_some(tex.texture_index), fits));
        if let Some(form) = declared.filter(fits) {
            return (form, true);
        }
        let descriptor = width_of(TexSource::texture_handle);
        let is_fetch = tex.op == TexOp::txf && source(TexSource::lod).is_none();
        let unlayered = coord.and_then(|coord| axes_before_layer(self.b.program, coord));
        let dim = match spatial.or(unlayered).or(width) {
            _ if is_multisampled => SamplerDim::Ms,
            Some(1) if descriptor == Some(4) || descriptor.is_none() && is_fetch => SamplerDim::Buf,
            Some(1) => SamplerDim::Dim1D,
            Some(3) if width == Some(4) && source(TexSource::coord).is_some() => SamplerDim::Cube,
            Some(3) if !tex.is_shadow && tex.op != TexOp::tg4 => SamplerDim::Dim3D,
            Some(4) if source(TexSource::coord).is_some() => SamplerDim::Cube,
            _ => SamplerDim::Dim2D,
        };
        // R600's driver has already put the shape into the address and the flags.
        let is_addressed = !has_handle && source(TexSource::backend1).is_some();
        let is_buffer = dim == SamplerDim::Buf && descriptor.is_some();
        let is_known = is_multisampled || is_buffer || matches!(spatial, Some(1 | 2));
        (with_layers(dim), is_known || is_addressed || width.is_none())
    }

    /// The form of the texture with this binding, or else the only declared form that fits.
    fn declared_form(&self, binding: Option<u32>, fits: impl Fn(&Form) -> bool) -> Option<Form> {
        // More than any API allows, and few enough to search for each instruction.
        const MAX_TEXTURES: usize = 128;
        let form_of = |variable: VariableId| self.form(self.shader[variable].ty).filter(&fits);
        let textures = self.bindings.textures.iter().copied().take(MAX_TEXTURES);
        let bound = textures
            .clone()
            .filter(|&variable| self.shader[variable].binding == binding && binding.is_some());
        bound.filter_map(form_of).next().or_else(|| {
            let mut forms = textures.filter_map(form_of);
            forms.next().filter(|&first| forms.all(|form| form == first))
        })
    }
}
