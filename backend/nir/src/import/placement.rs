//! Notes where the place of a variable or of a part of it is a guess, and refuses what no guess can
//! stand in for.

use ir_syntax::decode::IoSemantics;
use ir_syntax::ir::{InstrId, Shape, Stage, Symbol, TypeId, VariableId};
use ir_syntax::ops::Intrinsic;

use super::bindings::Class;
use super::layout::{Packing, explicit_stride};
use super::pointer::Pointer;
use super::{Importer, Refusal};
use crate::{Indices, bases, slots};

impl Importer<'_> {
    /// Whether something other than the shader's derefs sees where things are in this class.
    fn has_outer_layout(&self, class: Class) -> bool {
        match class {
            Class::Uniform | Class::Ubo | Class::Ssbo | Class::Global | Class::AtomicCounter => {
                true
            }
            Class::Shared => {
                self.shader.header_field("shared_memory_explicit_layout") == Some("true")
            }
            _ => false,
        }
    }

    fn type_name(&self, ty: TypeId) -> &str {
        &self.shader[self.shader[ty].name]
    }

    pub(super) fn note_variable(&mut self, variable: VariableId) {
        let (binding, name) =
            (self.bindings.of(variable), &self.shader[self.shader[variable].name]);
        if binding.offset != 0 && self.has_outer_layout(binding.class) {
            self.b.guess(format!(
                "the dump does not say where `{name}` lies in its block: taken to be at byte {}, behind the \
                 variables declared before it",
                binding.offset
            ));
        } else if binding.is_invented {
            let place =
                if binding.class.packing() == Packing::Channels { "slot" } else { "binding" };
            self.b.assume(format!(
                "`{name}` has no {place} of its own in the dump: given {}",
                binding.index
            ));
        }
    }

    pub(super) fn note_member(&mut self, parent: &Pointer, field: Symbol, offset: u32) {
        let name = &self.shader[field];
        let initializer =
            parent.variable().and_then(|variable| self.shader[variable].initializer.as_ref());
        if self.has_outer_layout(parent.class) {
            self.b.guess(format!(
                "the dump does not say where the member `{name}` lies in memory: taken to be at byte {offset}, \
                 by the order in which members are used"
            ));
        } else if initializer.is_some_and(|numbers| numbers.iter().any(|&bits| bits != 0)) {
            self.b.guess(format!(
                "the dump does not say which part of the initializer is `{name}`: members are taken to be \
                 declared in the order of their use"
            ));
        } else if parent.class.packing() == Packing::Channels {
            self.b.assume(format!(
                "the dump does not say which slot the member `{name}` has: taken to be {} behind the first, \
                 by the order in which members are used",
                offset / 4
            ));
        }
    }

    /// `element` is what the index chooses.
    pub(super) fn note_stride(&mut self, parent: &Pointer, element: Option<TypeId>, stride: u32) {
        let is_settled = |ty: TypeId| {
            let is_vector = matches!(self.shader[ty].shape, Shape::Numeric { columns: ..=1, .. });
            is_vector || explicit_stride(self.shader, ty).is_some()
        };
        if !self.has_outer_layout(parent.class) || parent.ty.is_some_and(is_settled) {
            return;
        }
        let reason =
            format!("the dump does not print the array's stride: taken to be {stride} bytes");
        match element.and_then(|element| self.layouts.unpadded_bytes(element)) {
            Some(bytes) if bytes == stride => self.b.assume(reason),
            _ => self.b.guess(reason),
        }
    }

    /// Each scalar of a private variable is a value of its own, so its bytes cannot be cut
    /// differently.
    pub(super) fn check_cast(&self, parent: &Pointer, to: Option<TypeId>) -> Result<(), Refusal> {
        let bits = |ty: Option<TypeId>| match self.shader[self.layouts.innermost(ty?)].shape {
            Shape::Numeric { scalar, .. } => Some(scalar.bits),
            _ => None,
        };
        match (parent.class.packing(), bits(parent.ty), bits(to)) {
            (Packing::Scalars | Packing::Channels, Some(from), Some(to)) if from != to => Err(
                format!("a private variable of {from}-bit numbers cannot be read as {to}-bit ones"),
            ),
            _ => Ok(()),
        }
    }

    /// Only the members that some deref names are copied, which is enough if nothing else reads the
    /// copy.
    pub(super) fn check_copy(&mut self, to: &Pointer, from: &Pointer) -> Result<(), Refusal> {
        let Some(ty) = to.ty.map(|ty| self.layouts.innermost(ty)) else { return Ok(()) };
        let is_struct = self.shader[ty].shape == Shape::Opaque;
        let is_seen =
            |class| self.has_outer_layout(class) || matches!(class, Class::Input | Class::Output);
        let unlisted = || format!("the dump does not list the members of `{}`", self.type_name(ty));
        if is_struct && is_seen(to.class) {
            return Err(format!("{}, so they cannot all be copied", unlisted()));
        }
        if is_struct && is_seen(from.class) {
            let reason = format!("{}: taken to be those that are used, in that order", unlisted());
            self.b.guess(reason);
        }
        for side in [to, from] {
            let Some(whole) = side.ty else { continue };
            if explicit_stride(self.shader, self.layouts.innermost(whole))
                .is_some_and(|it| it.is_across)
            {
                return Err("a row-major matrix cannot be copied whole".into());
            }
            if let Some((stride, _)) = self.layouts.elements(whole, side.class.packing()) {
                self.note_stride(side, self.layouts.element(whole), stride);
            }
        }
        Ok(())
    }

    /// Supplies the location of an input or output that has only a `base`, as old dumps and written
    /// tests do.
    pub(super) fn locate(
        &mut self,
        id: InstrId,
        intrinsic: Intrinsic,
        indices: &mut Indices,
    ) -> Result<(), Refusal> {
        let class = match intrinsic {
            Intrinsic::store_output | Intrinsic::load_output => Class::Output,
            Intrinsic::store_per_vertex_output | Intrinsic::load_per_vertex_output => Class::Output,
            Intrinsic::load_per_vertex_input => Class::Input,
            _ if bases::reads_attribute(intrinsic) => Class::Input,
            _ => return Ok(()),
        };
        let location = IoSemantics::of(self.shader, id).map(|io| io.location);
        match location.filter(|name| !name.is_empty()) {
            Some(name) if slots::by_name(name).is_some() => return Ok(()),
            Some(name) if class == Class::Output => {
                return Err(format!("`{name}` is not a known location"));
            }
            _ => {}
        }
        let base = indices.base as u32;
        indices.location = self.bindings.location_at(class, base).unwrap_or_else(|| {
            let (first, taken) = match (self.b.program.stage, class) {
                (Stage::Vertex, Class::Input) => return slots::ATTRIB_GENERIC0.wrapping_add(base),
                (Stage::Fragment, Class::Output) => (slots::FRAG_DATA0, "a colour"),
                (Stage::Vertex | Stage::TessEval | Stage::Geometry, Class::Output) if base == 0 => {
                    (slots::POS, "the position")
                }
                _ => (slots::VAR0, "a generic varying"),
            };
            self.b.assume(format!("the line has no known `io location`: taken to be {taken}"));
            first.wrapping_add(base)
        });
        Ok(())
    }
}
