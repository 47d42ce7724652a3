//! Variables in memory that other invocations or the host can see: explicit loads, stores and
//! atomics.

use ir_syntax::ir::InstrId;
use ir_syntax::ops::Intrinsic;
use smallvec::{SmallVec, smallvec};

use super::bindings::Class;
use super::pointer::{Pointer, Root};
use super::{Importer, Refusal, Size};
use crate::{Access, Indices, Src, Value, alu};

/// The sources that say where an access goes, and its indices.
struct Address {
    srcs: SmallVec<[Value; 3]>,
    indices: Indices,
}

impl Importer<'_> {
    pub(super) fn load_memory(
        &mut self,
        pointer: &Pointer,
        size: Size,
        access: Access,
    ) -> Result<Value, Refusal> {
        let intrinsic = match pointer.class {
            Class::Shared => Intrinsic::load_shared,
            Class::Uniform => Intrinsic::load_uniform,
            Class::Ubo => Intrinsic::load_ubo,
            Class::Ssbo => Intrinsic::load_ssbo,
            Class::Global => Intrinsic::load_global,
            _ => return Err("variables of this mode cannot be compiled".into()),
        };
        if let Some(components) = self.scattered(pointer, size.1) {
            let load = |at: &Pointer| self.load_memory(at, (size.0, 1), access).map(Src::from);
            let parts = components.iter().map(load).collect::<Result<Vec<_>, _>>()?;
            return Ok(self.b.vec(&parts));
        }
        let Address { srcs, indices } = self.address(pointer, access);
        Ok(self
            .read_widened(size, |importer, size| importer.b.load(intrinsic, &srcs, indices, size)))
    }

    pub(super) fn store_memory(
        &mut self,
        pointer: &Pointer,
        value: Value,
        write_mask: u16,
        access: Access,
    ) -> Result<(), Refusal> {
        let intrinsic = match pointer.class {
            Class::Shared => Intrinsic::store_shared,
            Class::Ssbo => Intrinsic::store_ssbo,
            Class::Global => Intrinsic::store_global,
            _ => return Err("variables of this mode cannot be written".into()),
        };
        if let Some(components) = self.scattered(pointer, self.b.components(value)) {
            for (at, nth) in
                components.iter().zip(0..).filter(|(_, nth)| write_mask >> nth & 1 != 0)
            {
                let part = self.b.scalar(value.channel(nth));
                self.store_memory(at, part, 1, access)?;
            }
            return Ok(());
        }
        let Address { mut srcs, mut indices } = self.address(pointer, access);
        srcs.insert(0, self.widened(value));
        indices.write_mask = write_mask;
        self.b.store(intrinsic, &srcs, indices);
        Ok(())
    }

    /// A pointer to each component of a column of a row-major matrix.
    fn scattered(&self, pointer: &Pointer, components: u8) -> Option<Vec<Pointer>> {
        let stride = self
            .layouts
            .explicit(pointer.ty?, pointer.class.packing())
            .filter(|it| it.is_across)?;
        let component =
            |nth: u32| Pointer { ty: None, ..pointer.at(nth.wrapping_mul(stride.bytes)) };
        Some((0..components.into()).map(component).collect())
    }

    pub(super) fn memory_atomic(
        &mut self,
        id: InstrId,
        pointer: &Pointer,
        on_deref: Intrinsic,
        printed: Indices,
    ) -> Result<Option<Value>, Refusal> {
        use Intrinsic::*;
        let (plain, swap) = match pointer.class {
            Class::Shared => (shared_atomic, shared_atomic_swap),
            Class::Ssbo => (ssbo_atomic, ssbo_atomic_swap),
            Class::Global => (global_atomic, global_atomic_swap),
            _ => return Err("variables of this mode have no atomics".into()),
        };
        let intrinsic = if on_deref.source("compare").is_some() { swap } else { plain };
        let Address { srcs, mut indices } = self.address(pointer, printed.access);
        indices.atomic_op = on_deref.atomic_op().or(printed.atomic_op);
        self.copy_intrinsic(id, intrinsic, indices, &srcs)
    }

    pub(super) fn atomic_counter(
        &mut self,
        id: InstrId,
        pointer: &Pointer,
        intrinsic: Intrinsic,
    ) -> Result<Option<Value>, Refusal> {
        let binding = pointer
            .variable()
            .map(|variable| self.bindings.of(variable))
            .ok_or("the counter is not declared")?;
        let offset = self.offset_value(pointer, 1, binding.offset);
        self.copy_intrinsic(
            id,
            intrinsic,
            Indices::with(|indices| indices.base = binding.index as i32),
            &[offset],
        )
    }

    /// The elements that fit between the start of an unsized array and the end of its buffer.
    pub(super) fn array_length(&mut self, pointer: &Pointer) -> Result<Value, Refusal> {
        let elements = pointer.ty.and_then(|ty| self.layouts.elements(ty, pointer.class.packing()));
        let (&[buffer, start], Some((stride, _))) =
            (&self.address(pointer, Access::default()).srcs[..], elements)
        else {
            return Err("the deref is not an array in a buffer".into());
        };
        self.note_stride(pointer, pointer.ty.and_then(|ty| self.layouts.element(ty)), stride);
        let b = &mut self.b;
        let size = b.load(Intrinsic::get_ssbo_size, &[buffer], Indices::default(), (32, 1));
        Ok(alu!(b, (udiv (usub_sat size start) stride)).value)
    }

    pub(super) fn pointer_as_value(&mut self, pointer: &Pointer) -> Result<Value, Refusal> {
        match pointer.class {
            Class::Global => Ok(self.address(pointer, Access::default()).srcs[0]),
            _ => Err("only a pointer to global memory can be used as a number".into()),
        }
    }

    fn address(&mut self, pointer: &Pointer, access: Access) -> Address {
        let binding = pointer.variable().map(|variable| self.bindings.of(variable));
        let start = binding.map_or(0, |binding| binding.offset);
        let mut offset = self.offset_value(pointer, 1, start);
        let mut indices =
            Indices::with(|indices| (indices.access, indices.range) = (access, u32::MAX));
        let strides = pointer.terms.iter().fold(16, |bits, term| bits | term.stride);
        indices.align_mul = 1 << strides.trailing_zeros();
        let b = &mut self.b;
        let mut buffer = b.constant(binding.map_or(0, |binding| binding.index).into(), 32);
        if let Root::Address(address) = pointer.root {
            let (first, last) = (address.channel(0), address.channel(b.components(address) - 1));
            let has_buffer = matches!(pointer.class, Class::Ubo | Class::Ssbo);
            buffer = alu!(b, (u2u32 first)).value;
            if pointer.class == Class::Global {
                offset = alu!(b, (iadd (u2u64 first) (i2i64 offset))).value;
            } else if !has_buffer || b.components(address) > 1 {
                offset = alu!(b, (iadd (u2u32 last) offset)).value;
            }
            // Nothing is known about the address, so selection assumes the alignment of a
            // component.
            indices.align_mul = 0;
        }
        indices.align_offset =
            start.wrapping_add(pointer.offset).checked_rem(indices.align_mul).unwrap_or(0);
        if let Some(block) = pointer.outer {
            buffer = alu!(b, (iadd block buffer)).value;
        }
        let srcs = match pointer.class {
            Class::Ubo | Class::Ssbo => smallvec![buffer, offset],
            _ => smallvec![offset],
        };
        Address { srcs, indices }
    }
}
