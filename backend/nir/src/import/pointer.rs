//! Follows chains of derefs to a place and an offset in it, and sends loads and stores where they
//! belong.

use std::rc::Rc;

use ir_syntax::ir::{self, Deref, DerefKind, InstrId, Shape, TypeId, VariableId};
use ir_syntax::ops::{AluOp, BaseType, IndexKind, Intrinsic};
use smallvec::SmallVec;
use world::mask;

use super::bindings::{Class, is_block_array};
use super::layout::{Leaf, MAX_LEAVES, Packing};
use super::temporaries::Storage;
use super::{Importer, Meaning, Refusal, Size};
use crate::{Access, Indices, Src, Value, alu};

#[derive(Clone)]
pub(super) struct Pointer {
    pub class: Class,
    pub root: Root,
    pub ty: Option<TypeId>,
    /// The next index chooses a vertex or a block, not a part of the variable.
    pub expects_outer: bool,
    pub outer: Option<Value>,
    /// In the unit of the class's packing.
    pub offset: u32,
    pub terms: SmallVec<[Term; 2]>,
    /// For `ptr_as_array`; 0 where the type decides.
    pub cast_stride: u32,
    /// A fragment does not show what it points to, which may be more than a private variable.
    pub is_unseen: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Root {
    Storage(Storage),
    /// What a cast was applied to.
    Address(Value),
}

/// An index that is not a constant.
#[derive(Clone, Copy)]
pub(super) struct Term {
    /// `None` for a wildcard.
    pub index: Option<Value>,
    pub stride: u32,
    pub count: u32,
}

/// An offset that a pointer can have, and when it does; the first one also stands for an index out
/// of range.
pub(super) type Candidate = (Option<Src>, u32);

impl Pointer {
    pub(super) fn new(class: Class, root: Root, ty: Option<TypeId>) -> Self {
        Pointer {
            class,
            root,
            ty,
            expects_outer: false,
            outer: None,
            offset: 0,
            terms: SmallVec::new(),
            cast_stride: 0,
            is_unseen: false,
        }
    }

    pub(super) fn variable(&self) -> Option<VariableId> {
        match self.root {
            Root::Storage(Storage::Variable(variable)) => Some(variable),
            _ => None,
        }
    }

    pub(super) fn at(&self, offset: u32) -> Pointer {
        Pointer { offset: self.offset.wrapping_add(offset), ..self.clone() }
    }
}

impl Importer<'_> {
    pub(super) fn deref(&mut self, id: InstrId, deref: &Deref) -> Result<Pointer, Refusal> {
        self.lowered = true;
        let ty = deref.ty.map(|(ty, _)| ty);
        let class =
            deref.modes.map_or(Class::Other, |(modes, _)| Class::of_mode(&self.shader[modes]));
        if let DerefKind::Var { variable, name, .. } = deref.kind {
            return match variable {
                Some(variable) => {
                    self.note_variable(variable);
                    Ok(self.variable_pointer(variable))
                }
                None => Ok(self.undeclared_pointer(class, name, ty)),
            };
        }
        let src = *self.nth_src(id, 0)?;
        let is_from_outside = src.value().is_some_and(|parent| self.shader[parent].def.is_none());
        let mut pointer = match self.meaning(&src)? {
            Meaning::Pointer(parent) => Rc::unwrap_or_clone(parent),
            _ if is_from_outside && class.packing() != Packing::Std430 => {
                let parent = Rc::unwrap_or_clone(self.pointer_operand(id, 0)?);
                Pointer { is_unseen: class != Class::Temporary, ..parent }
            }
            _ => Pointer::new(class, Root::Address(self.operand(&src)?), None),
        };
        let packing = pointer.class.packing();
        match deref.kind {
            DerefKind::Cast { stride, .. } => {
                self.check_cast(&pointer, ty)?;
                pointer.cast_stride = stride;
            }
            DerefKind::Struct { field } => {
                let offset =
                    pointer.ty.and_then(|owner| self.layouts.member_offset(owner, field, packing));
                self.note_member(&pointer, field, offset.unwrap_or(0));
                pointer.offset = pointer.offset.wrapping_add(offset.unwrap_or(0));
            }
            DerefKind::Array if pointer.expects_outer => {
                pointer.outer = Some(self.index_operand(id, 1)?);
                pointer.expects_outer = false;
            }
            DerefKind::Array | DerefKind::ArrayWildcard | DerefKind::PtrAsArray => {
                let index = (deref.kind != DerefKind::ArrayWildcard)
                    .then(|| self.index_operand(id, 1))
                    .transpose()?;
                let (stride, count) = match (deref.kind, pointer.cast_stride) {
                    (DerefKind::PtrAsArray, stride @ 1..) => (stride, 0),
                    (DerefKind::PtrAsArray, _) => {
                        (ty.map_or(0, |ty| self.layouts.stride(ty, packing)), 0)
                    }
                    _ => self
                        .elements(&pointer)
                        .unwrap_or((ty.map_or(0, |ty| self.layouts.stride(ty, packing)), 0)),
                };
                let is_first = index.is_some_and(|index| self.b.as_constant(index) == Some(0));
                if !is_first && (deref.kind != DerefKind::PtrAsArray || pointer.cast_stride == 0) {
                    self.note_stride(&pointer, ty, stride);
                }
                self.add_term(&mut pointer, Term { index, stride, count })?;
            }
            _ => return Err("this kind of deref cannot be compiled".into()),
        }
        pointer.ty = ty;
        Ok(pointer)
    }

    pub(super) fn variable_pointer(&self, id: VariableId) -> Pointer {
        let (variable, class) = (&self.shader[id], self.bindings.of(id).class);
        let mut pointer =
            Pointer::new(class, Root::Storage(Storage::Variable(id)), Some(variable.ty));
        pointer.expects_outer = is_block_array(self.shader, variable) || self.is_per_vertex(id);
        pointer
    }

    /// A fragment may use a variable without its declaration. It then holds what came from outside.
    fn undeclared_pointer(
        &mut self,
        class: Class,
        name: ir::Symbol,
        ty: Option<TypeId>,
    ) -> Pointer {
        match class {
            Class::Shared | Class::Ubo | Class::Ssbo | Class::Image => {
                let name = &self.shader[name];
                self.b
                    .guess(format!("`{name}` is not declared: taken to be the first of its mode"));
                Pointer::new(class, Root::Address(self.b.constant(0, 32)), ty)
            }
            _ => Pointer {
                is_unseen: class != Class::Temporary,
                ..Pointer::new(Class::Temporary, Root::Storage(Storage::Undeclared(name)), ty)
            },
        }
    }

    fn elements(&self, pointer: &Pointer) -> Option<(u32, u32)> {
        let (stride, count) = self.layouts.elements(pointer.ty?, pointer.class.packing())?;
        Some((if self.is_compact(pointer) { 1 } else { stride }, count))
    }

    /// A source as one 32-bit index.
    pub(super) fn index_operand(&mut self, id: InstrId, position: usize) -> Result<Value, Refusal> {
        let value = self.nth_operand(id, position)?;
        Ok(self.as_index(value))
    }

    pub(super) fn as_index(&mut self, value: Value) -> Value {
        let (b, first) = (&mut self.b, value.channel(0));
        match b.as_constant(first) {
            Some(number) if b.bits(value) == 64 => b.constant(number, 32),
            _ if b.bits(value) == 32 => b.scalar(first),
            _ => alu!(b, (i2i32 first)).value,
        }
    }

    pub(super) fn add_term(&self, pointer: &mut Pointer, term: Term) -> Result<(), Refusal> {
        match term.index.and_then(|index| self.b.as_constant(index)) {
            Some(index) => {
                pointer.offset =
                    pointer.offset.wrapping_add((index as u32).wrapping_mul(term.stride))
            }
            None if pointer.terms.len() < 16 => pointer.terms.push(term),
            None => return Err("the deref has too many indices".into()),
        }
        Ok(())
    }

    /// The offset as a value, in units of `1 / scale` of the pointer's own, plus `base`.
    pub(super) fn offset_value(&mut self, pointer: &Pointer, scale: u32, base: u32) -> Value {
        let b = &mut self.b;
        let mut sum = b.constant(pointer.offset.wrapping_mul(scale).wrapping_add(base).into(), 32);
        let constant = sum;
        for (index, stride) in
            pointer.terms.iter().filter_map(|term| Some((term.index?, term.stride)))
        {
            let product = alu!(b, (imul index {stride.wrapping_mul(scale)})).value;
            sum = if sum == constant { product } else { alu!(b, (iadd sum product)).value };
        }
        // The constant comes last, where selection can fold it into the instruction.
        if sum == constant { sum } else { alu!(b, (iadd sum constant)).value }
    }

    pub(super) fn candidates(&mut self, pointer: &Pointer) -> Result<Vec<Candidate>, Refusal> {
        let mut candidates = vec![(None, pointer.offset)];
        for term in &pointer.terms {
            let total = candidates.len() * term.count as usize;
            let (Some(index), 1..=MAX_LEAVES) = (term.index, total) else {
                return Err(
                    "the array is too large, or of unknown size, to be indexed in registers".into(),
                );
            };
            let b = &mut self.b;
            let mut expanded = Vec::with_capacity(total);
            for element in 0..term.count {
                let chosen = alu!(b, (ieq index element));
                for &(outer, offset) in &candidates {
                    let condition = outer.map_or(chosen, |outer: Src| alu!(b, (iand outer chosen)));
                    expanded.push((
                        Some(condition),
                        offset.wrapping_add(element.wrapping_mul(term.stride)),
                    ));
                }
            }
            candidates = expanded;
        }
        Ok(candidates)
    }

    /// Reads every place that the pointer can mean, and selects among them.
    pub(super) fn select(
        &mut self,
        pointer: &Pointer,
        mut read: impl FnMut(&mut Self, u32) -> Result<Value, Refusal>,
    ) -> Result<Value, Refusal> {
        let mut result = None;
        for (condition, offset) in self.candidates(pointer)? {
            let value = read(self, offset)?;
            result = Some(self.b.choose(condition, value, result));
        }
        Ok(result.expect("a pointer has a candidate"))
    }

    pub(super) fn pointer_operand(
        &mut self,
        id: InstrId,
        position: usize,
    ) -> Result<Rc<Pointer>, Refusal> {
        let src = *self.nth_src(id, position)?;
        match (self.meaning(&src)?, src.value()) {
            (Meaning::Pointer(pointer), _) => Ok(pointer),
            (_, Some(value)) if self.shader[value].def.is_none() => {
                let root = Root::Storage(Storage::Named(value));
                Ok(Pointer { is_unseen: true, ..Pointer::new(Class::Temporary, root, None) }.into())
            }
            _ => Err("the deref does not lead to a variable".into()),
        }
    }

    pub(super) fn load_deref(
        &mut self,
        id: InstrId,
        intrinsic: Intrinsic,
        indices: &Indices,
    ) -> Result<Value, Refusal> {
        let (pointer, size) = (self.pointer_operand(id, 0)?, self.dest_size(id));
        if intrinsic != Intrinsic::load_deref && pointer.class == Class::Input {
            let argument = self.nth_operand(id, 1).ok();
            return self.load_input(&pointer, size, Some((intrinsic, argument)));
        }
        self.load(&pointer, size, indices.access)
    }

    pub(super) fn load(
        &mut self,
        pointer: &Pointer,
        size: Size,
        access: Access,
    ) -> Result<Value, Refusal> {
        if pointer.is_unseen {
            self.b.assume(
                "the text does not show the variable: its value is taken to be in registers".into(),
            );
        }
        match pointer.class {
            Class::Input => self.load_input(pointer, size, None),
            Class::Output if self.outputs_are_shared() => self.load_shared_output(pointer, size),
            Class::Temporary | Class::Output => self.load_temporary(pointer, size),
            Class::System => self.load_system_value(pointer, size, access),
            Class::Texture | Class::Image => {
                let index = self.resource_index(pointer)?;
                let b = &mut self.b;
                Ok(if size.0 == 64 { alu!(b, (u2u64 index)).value } else { index })
            }
            _ => self.load_memory(pointer, size, access),
        }
    }

    pub(super) fn store_deref(&mut self, id: InstrId, indices: &Indices) -> Result<(), Refusal> {
        let (pointer, value) = (self.pointer_operand(id, 0)?, self.nth_operand(id, 1)?);
        let printed = self.shader.intrinsic_index(id, IndexKind::write_mask).is_some();
        self.store(
            &pointer,
            value,
            if printed { indices.write_mask } else { u16::MAX },
            indices.access,
        )
    }

    pub(super) fn store(
        &mut self,
        pointer: &Pointer,
        value: Value,
        write_mask: u16,
        access: Access,
    ) -> Result<(), Refusal> {
        let write_mask = write_mask & mask(self.b.components(value)) as u16;
        match pointer.class {
            _ if pointer.is_unseen => {
                Err("the text does not show the variable that this writes to".into())
            }
            Class::Output if self.outputs_are_shared() => {
                self.store_shared_output(pointer, value, write_mask)
            }
            Class::Temporary | Class::Output => self.store_temporary(pointer, value, write_mask),
            _ => self.store_memory(pointer, value, write_mask, access),
        }
    }

    pub(super) fn copy_deref(&mut self, id: InstrId, indices: &Indices) -> Result<(), Refusal> {
        let (to, from) = (self.pointer_operand(id, 0)?, self.pointer_operand(id, 1)?);
        self.check_copy(&to, &from)?;
        let (to, from) = (self.parts(&to)?, self.parts(&from)?);
        if to.len() != from.len() {
            return Err("the two sides of the copy have different types".into());
        }
        for ((to, _), (from, leaf)) in to.iter().zip(&from) {
            let value = self.load(from, (leaf.bits, leaf.components), indices.access)?;
            self.store(to, value, u16::MAX, indices.access)?;
        }
        Ok(())
    }

    /// A pointer to each vector that a pointer covers, with its wildcards and its vertices spelt
    /// out.
    pub(super) fn parts(&mut self, pointer: &Pointer) -> Result<Vec<(Pointer, Leaf)>, Refusal> {
        let mut ty = pointer.ty.ok_or("the type of the deref is not known")?;
        let mut whole = pointer.clone();
        whole.terms.retain(|term| term.index.is_some());
        let mut starts = vec![whole];
        let too_many = |count: usize| {
            if count > MAX_LEAVES { Err("the copy is too large to unroll") } else { Ok(()) }
        };
        if let (true, Shape::Array { element, length }) =
            (pointer.expects_outer, self.shader[ty].shape)
        {
            too_many(length as usize)?;
            let vertex = |index: u32| Pointer {
                outer: Some(self.b.constant(index.into(), 32)),
                ..starts[0].clone()
            };
            (starts, ty) = ((0..length).map(vertex).collect(), element);
        }
        for term in pointer.terms.iter().filter(|term| term.index.is_none()) {
            too_many(starts.len() * term.count as usize)?;
            let steps = (0..term.count).map(|index| index.wrapping_mul(term.stride));
            starts =
                starts.iter().flat_map(|start| steps.clone().map(|step| start.at(step))).collect();
        }
        let mut leaves = self.layouts.leaves(ty, pointer.class.packing())?;
        if self.is_compact(pointer) {
            leaves.iter_mut().for_each(|leaf| leaf.offset /= 4);
        }
        too_many(starts.len() * leaves.len())?;
        let part =
            |start: &Pointer, leaf: &Leaf| (Pointer { ty: None, ..start.at(leaf.offset) }, *leaf);
        Ok(starts
            .iter()
            .flat_map(|start| leaves.iter().map(move |leaf| part(start, leaf)))
            .collect())
    }

    /// The kind of number that a pointer leads to.
    pub(super) fn base_type(&self, pointer: &Pointer) -> BaseType {
        let ty = pointer.ty.or_else(|| Some(self.shader[pointer.variable()?].ty));
        match ty.map(|ty| self.shader[self.layouts.innermost(ty)].shape) {
            Some(Shape::Numeric { scalar, .. }) => scalar.base,
            _ => BaseType::Float,
        }
    }

    /// Reads through `read`, which knows no 1-bit booleans.
    pub(super) fn read_widened(
        &mut self,
        (bits, components): Size,
        read: impl FnOnce(&mut Self, Size) -> Value,
    ) -> Value {
        let value = read(self, (if bits == 1 { 32 } else { bits }, components));
        if bits == 1 { self.b.map(AluOp::b2b1, value) } else { value }
    }

    /// Turns 1-bit booleans into the 32-bit ones that memory holds.
    pub(super) fn widened(&mut self, value: Value) -> Value {
        if self.b.bits(value) == 1 { self.b.map(AluOp::b2b32, value) } else { value }
    }
}
