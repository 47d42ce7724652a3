//! Input, output and system variables: the intrinsics that name a slot.
//!
//! Outputs that only their own invocation sees are temporaries, stored when the shader ends or
//! emits a vertex.

use ir_syntax::ir::{Shape, Stage, VariableId};
use ir_syntax::ops::{AluOp, AluType, BaseType, Components, Intrinsic};
use world::mask;

use super::bindings::Class;
use super::pointer::Pointer;
use super::{Importer, Refusal, Size, system_value};
use crate::{Access, Indices, InterpMode, Src, Value, alu, slots};

/// An `interp_deref_at_*` and its second source.
type Interpolation = Option<(Intrinsic, Option<Value>)>;

fn declared(pointer: &Pointer) -> Result<VariableId, Refusal> {
    pointer.variable().ok_or_else(|| "the deref does not lead to a variable".into())
}

impl Importer<'_> {
    fn has_qualifier(&self, variable: VariableId, word: &str) -> bool {
        self.shader[variable].qualifiers.iter().any(|&qualifier| &self.shader[qualifier] == word)
    }

    pub(super) fn outputs_are_shared(&self) -> bool {
        matches!(self.b.program.stage, Stage::TessControl | Stage::Mesh)
    }

    pub(super) fn is_per_vertex(&self, variable: VariableId) -> bool {
        let is_arrayed = match (self.bindings.of(variable).class, self.b.program.stage) {
            (Class::Input, Stage::Geometry | Stage::TessControl | Stage::TessEval) => true,
            (Class::Input, Stage::Fragment) => self.has_qualifier(variable, "per_vertex"),
            (Class::Output, _) => self.outputs_are_shared(),
            _ => false,
        };
        is_arrayed
            && !self.has_qualifier(variable, "patch")
            && matches!(self.shader[self.shader[variable].ty].shape, Shape::Array { .. })
    }

    /// Clip distances and tessellation levels are arrays of floats that fill each slot.
    pub(super) fn is_compact(&self, pointer: &Pointer) -> bool {
        let (Some(variable), Some(ty)) = (pointer.variable(), pointer.ty) else { return false };
        let is_varying = !matches!(
            (pointer.class, self.b.program.stage),
            (Class::Input, Stage::Vertex) | (Class::Output, Stage::Fragment)
        );
        let location = self.bindings.of(variable).index;
        matches!(pointer.class, Class::Input | Class::Output)
            && is_varying
            && matches!(
                location,
                slots::CLIP_DIST0
                    ..=slots::CULL_DIST1 | slots::TESS_LEVEL_OUTER | slots::TESS_LEVEL_INNER
            )
            && matches!(
                self.shader[self.layouts.innermost(ty)].shape,
                Shape::Numeric { rows: 1, .. }
            )
    }

    /// The indices for the channel at `offset` in a variable.
    fn slot(&self, pointer: &Pointer, variable: VariableId, offset: u32, bits: u8) -> Indices {
        let channel = offset.wrapping_add(self.shader[variable].first_component.into());
        let base = Some(self.base_type(pointer)).filter(|&base| base != BaseType::Bool);
        let ty = Some(AluType::new(base.unwrap_or(BaseType::Uint), bits));
        Indices::with(|indices| {
            indices.location = self.bindings.of(variable).index.wrapping_add(channel / 4) & 0xff;
            indices.base = indices.location as i32;
            indices.component = (channel % 4) as u8;
            indices.slots = 1;
            indices.dest_type = ty;
        })
    }

    pub(super) fn load_input(
        &mut self,
        pointer: &Pointer,
        size: Size,
        at: Interpolation,
    ) -> Result<Value, Refusal> {
        let variable = declared(pointer)?;
        let builtin = match (self.b.program.stage, self.bindings.of(variable).index) {
            (Stage::Fragment, slots::POS) => Some(Intrinsic::load_frag_coord),
            (Stage::Fragment, slots::FACE) => Some(Intrinsic::load_front_face),
            (Stage::Geometry, slots::PRIMITIVE_ID) => Some(Intrinsic::load_primitive_id),
            _ => None,
        };
        if let Some(intrinsic) = builtin {
            return self.load_builtin(pointer, intrinsic, size);
        }
        let (intrinsic, first) = match (pointer.outer, at) {
            (Some(vertex), _) if self.b.program.stage != Stage::Fragment => {
                (Intrinsic::load_per_vertex_input, Some(vertex))
            }
            (Some(vertex), _) | (_, Some((Intrinsic::interp_deref_at_vertex, Some(vertex)))) => {
                (Intrinsic::load_input_vertex, Some(vertex))
            }
            _ => match self.barycentrics(pointer, variable, size.0, at) {
                Some(weights) => (Intrinsic::load_interpolated_input, Some(weights)),
                None => (Intrinsic::load_input, None),
            },
        };
        self.load_slots(pointer, intrinsic, first, size)
    }

    fn load_slots(
        &mut self,
        pointer: &Pointer,
        intrinsic: Intrinsic,
        first: Option<Value>,
        size: Size,
    ) -> Result<Value, Refusal> {
        let variable = declared(pointer)?;
        let srcs: Vec<_> = first.into_iter().chain([self.b.constant(0, 32)]).collect();
        self.select(pointer, |importer, offset| {
            Ok(importer.read_widened(size, |importer, size| {
                importer.b.load(
                    intrinsic,
                    &srcs,
                    importer.slot(pointer, variable, offset, size.0),
                    size,
                )
            }))
        })
    }

    /// `None` for an input that is not interpolated.
    fn barycentrics(
        &mut self,
        pointer: &Pointer,
        variable: VariableId,
        bits: u8,
        at: Interpolation,
    ) -> Option<Value> {
        let mut qualifiers =
            self.shader[variable].qualifiers.iter().map(|&word| &self.shader[word]);
        let mode = qualifiers
            .find(|word| word.starts_with("INTERP_MODE_"))
            .and_then(InterpMode::from_name);
        let is_real = self.base_type(pointer) == BaseType::Float && matches!(bits, 16 | 32);
        if self.b.program.stage != Stage::Fragment || !is_real || mode == Some(InterpMode::Flat) {
            return None;
        }
        let intrinsic = match at.map(|(intrinsic, _)| intrinsic) {
            Some(Intrinsic::interp_deref_at_offset) => Intrinsic::load_barycentric_at_offset,
            Some(Intrinsic::interp_deref_at_sample) => Intrinsic::load_barycentric_at_sample,
            Some(_) => Intrinsic::load_barycentric_centroid,
            None if self.has_qualifier(variable, "sample") => Intrinsic::load_barycentric_sample,
            None if self.has_qualifier(variable, "centroid") => {
                Intrinsic::load_barycentric_centroid
            }
            None => Intrinsic::load_barycentric_pixel,
        };
        let argument = at.and_then(|(_, argument)| argument);
        let mode = mode.filter(|&mode| mode != InterpMode::None).unwrap_or(InterpMode::Smooth);
        let indices = Indices::with(|indices| indices.interp_mode = mode);
        let fits = argument.iter().len() == intrinsic.info().sources.len();
        fits.then(|| self.b.load(intrinsic, argument.as_slice(), indices, (32, 2)))
    }

    pub(super) fn load_system_value(
        &mut self,
        pointer: &Pointer,
        size: Size,
        access: Access,
    ) -> Result<Value, Refusal> {
        let variable = &self.shader[declared(pointer)?];
        let intrinsic = system_value(self.shader, variable).ok_or_else(|| {
            format!("`{}` is not a known system value", &self.shader[variable.name])
        })?;
        let name = &self.shader[variable.location.unwrap_or(variable.name)];
        match intrinsic {
            Intrinsic::load_helper_invocation if access.has(Access::VOLATILE) => {
                self.load_builtin(pointer, Intrinsic::is_helper_invocation, size)
            }
            // Vulkan's index counts from the draw's first instance, and OpenGL's id from zero.
            Intrinsic::load_instance_id if name.to_ascii_lowercase().contains("index") => {
                let id = self.load_builtin(pointer, intrinsic, size)?;
                let first = self.load_builtin(pointer, Intrinsic::load_base_instance, size)?;
                let b = &mut self.b;
                Ok(alu!(b, (iadd id first)).value)
            }
            _ => self.load_builtin(pointer, intrinsic, size),
        }
    }

    /// Loads a whole system value, and takes from it what the pointer means.
    fn load_builtin(
        &mut self,
        pointer: &Pointer,
        intrinsic: Intrinsic,
        (bits, components): Size,
    ) -> Result<Value, Refusal> {
        let is_boolean = matches!(
            intrinsic,
            Intrinsic::load_front_face
                | Intrinsic::load_helper_invocation
                | Intrinsic::is_helper_invocation
        );
        let count = match intrinsic.info().dest.map(|dest| dest.components) {
            Some(Components::Fixed(count)) => count,
            _ => components,
        };
        let natural_bits = if is_boolean {
            1
        } else if bits == 64 {
            64
        } else {
            32
        };
        let mut whole = self.b.load(intrinsic, &[], Indices::default(), (natural_bits, count));
        let is_float = self.base_type(pointer) == BaseType::Float;
        if is_boolean && is_float {
            let b = &mut self.b;
            whole = alu!(b, (bcsel whole 1.0 {-1.0})).value;
        }
        let conversion = match (self.b.bits(whole), bits) {
            (1, 32) => Some(AluOp::b2b32),
            (32, 1) => Some(AluOp::b2b1),
            (32, 16) => Some(if is_float { AluOp::f2f16 } else { AluOp::u2u16 }),
            (from, to) if from == to => None,
            _ => return Err(format!("`{intrinsic}` has no {bits}-bit form")),
        };
        let whole = conversion.map_or(whole, |op| self.b.map(op, whole));
        self.select(pointer, |importer, offset| {
            let part = |component: u32| {
                whole.channel(offset.saturating_add(component).min(u32::from(count) - 1) as u8)
            };
            Ok(importer.b.vec(&(0..components.into()).map(part).collect::<Vec<Src>>()))
        })
    }

    pub(super) fn load_shared_output(
        &mut self,
        pointer: &Pointer,
        size: Size,
    ) -> Result<Value, Refusal> {
        let intrinsic = if pointer.outer.is_some() {
            Intrinsic::load_per_vertex_output
        } else {
            Intrinsic::load_output
        };
        self.load_slots(pointer, intrinsic, pointer.outer, size)
    }

    pub(super) fn store_shared_output(
        &mut self,
        pointer: &Pointer,
        value: Value,
        write_mask: u16,
    ) -> Result<(), Refusal> {
        let variable = declared(pointer)?;
        for (condition, offset) in self.candidates(pointer)? {
            let store = |importer: &mut Self| {
                importer.store_slot(pointer, variable, offset, value, write_mask);
                Ok(())
            };
            let stored = match condition {
                Some(condition) => self.only_if(condition.value, store),
                None => store(self),
            };
            stored.map_err(|error| error.message)?;
        }
        Ok(())
    }

    fn store_slot(
        &mut self,
        pointer: &Pointer,
        variable: VariableId,
        offset: u32,
        value: Value,
        write_mask: u16,
    ) {
        let value = self.widened(value);
        let mut indices = self.slot(pointer, variable, offset, self.b.bits(value));
        (indices.write_mask, indices.src_type) = (write_mask, indices.dest_type.take());
        let zero = self.b.constant(0, 32);
        match pointer.outer {
            Some(vertex) => {
                self.b.store(Intrinsic::store_per_vertex_output, &[value, vertex, zero], indices)
            }
            None => self.b.store(Intrinsic::store_output, &[value, zero], indices),
        }
    }

    fn outputs(&self) -> Vec<VariableId> {
        let variables = (0..self.shader.variables.len() as u32).map(VariableId);
        variables.filter(|&variable| self.bindings.of(variable).class == Class::Output).collect()
    }

    /// Stores each output on behalf of the last line that writes it.
    pub(super) fn flush_outputs(&mut self) {
        let current = self.b.origin;
        for variable in self.outputs() {
            let initialized = self.shader[variable].initializer.as_ref().map(|_| current);
            let Some(origin) = self.temporaries.last_write(variable).or(initialized) else {
                continue;
            };
            self.b.origin = origin;
            if !self.outputs_are_shared()
                && let Err(reason) = self.flush_output(variable)
            {
                self.b.report(reason);
            }
        }
        self.b.origin = current;
    }

    fn flush_output(&mut self, variable: VariableId) -> Result<(), Refusal> {
        for (part, leaf) in self.parts(&self.variable_pointer(variable))? {
            // Where booleans have become 32 bits wide, their variables still say `bool`.
            let bits = self.temporaries.stored_bits(variable, part.offset).unwrap_or(leaf.bits);
            let value = self.load_temporary(&part, (bits, leaf.components))?;
            self.store_slot(&part, variable, part.offset, value, mask(leaf.components) as u16);
        }
        Ok(())
    }

    /// Gives a fragment shader's outputs the framebuffer's values, if the header says that it reads
    /// them.
    pub(super) fn fetch_framebuffer(&mut self) {
        if self.shader.header_field("uses_fbfetch_output") != Some("true") {
            return;
        }
        for variable in self.outputs() {
            let fetched = self.parts(&self.variable_pointer(variable)).and_then(|parts| {
                parts.iter().try_for_each(|(part, leaf)| {
                    let value = self.load_shared_output(part, (leaf.bits, leaf.components))?;
                    self.store_temporary(part, value, u16::MAX)
                })
            });
            if let Err(reason) = fetched {
                self.b.report(reason);
            }
        }
    }
}
