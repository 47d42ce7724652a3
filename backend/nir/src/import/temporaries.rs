//! Registers and private variables: a local for each scalar, or memory for large arrays with
//! varying indices.

use ir_syntax::ir::{
    DerefKind, FunctionId, InstrId, InstrKind, Operand, RegisterDest, RegisterId, RegisterRef,
    Shader, Symbol, ValueId, VariableId,
};
use ir_syntax::ops::{AluOp, IndexKind, Intrinsic};
use rustc_hash::{FxHashMap, FxHashSet};

use super::bindings::Class;
use super::layout::{Packing, align_up};
use super::pointer::{Pointer, Root, Term};
use super::{Importer, Meaning, Refusal, Size};
use crate::builder::plain;
use crate::origin::Origin;
use crate::{Access, Indices, Local, Operation, Src, Value, alu};

/// The most scratch memory that one invocation gets.
const MAX_SCRATCH: u32 = 1 << 17;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Storage {
    Variable(VariableId),
    Register(RegisterId),
    /// What a `decl_reg` declares, or what a deref from outside a fragment points to.
    Named(ValueId),
    Undeclared(Symbol),
}

/// An array that lives in memory.
#[derive(Clone, Copy)]
struct Spilled {
    load: Intrinsic,
    start: u32,
    /// The bytes that each scalar takes.
    unit: u32,
}

#[derive(Default)]
pub(super) struct Temporaries {
    /// By offset and bit size.
    locals: FxHashMap<(Storage, u32, u8), Local>,
    /// Those that some instruction indexes with a value.
    indexed: FxHashSet<Storage>,
    /// The last line that writes each.
    written: FxHashMap<Storage, Origin>,
    /// The components, the count and the bits of the elements of each `decl_reg`.
    declared: FxHashMap<ValueId, (u32, u32, u8)>,
    spilled: FxHashMap<Storage, Option<Spilled>>,
}

impl Temporaries {
    pub(super) fn new(shader: &Shader) -> Self {
        let mut found = Temporaries::default();
        let mut roots: FxHashMap<ValueId, Storage> = FxHashMap::default();
        for (instr, id) in shader.instrs.iter().zip((0..).map(InstrId)) {
            let srcs = shader.srcs(id);
            let value = |position: usize| srcs.get(position)?.value();
            let root = |position| roots.get(&value(position)?).copied();
            match instr.kind {
                InstrKind::Deref(deref) => {
                    let storage = match deref.kind {
                        DerefKind::Var { variable, .. } => variable.map(Storage::Variable),
                        _ => root(0),
                    };
                    let varies = |operand| match operand {
                        Operand::Value(index) => shader.constant(index).is_none(),
                        other => matches!(other, Operand::Register(_)),
                    };
                    found.indexed.extend(
                        storage.filter(|_| srcs.get(1).is_some_and(|src| varies(src.operand))),
                    );
                    roots.extend(shader.dest_value(id).zip(storage));
                }
                InstrKind::Intrinsic(Intrinsic::store_deref | Intrinsic::copy_deref, _) => {
                    found.written.extend(root(0).map(|storage| (storage, id.into())));
                }
                InstrKind::Call(_) => found
                    .written
                    .extend((0..srcs.len()).filter_map(root).map(|root| (root, id.into()))),
                InstrKind::Intrinsic(Intrinsic::load_reg_indirect, _) => {
                    found.indexed.extend(value(0).map(Storage::Named))
                }
                InstrKind::Intrinsic(Intrinsic::store_reg_indirect, _) => {
                    found.indexed.extend(value(1).map(Storage::Named))
                }
                _ => {}
            }
        }
        let arrays =
            shader.registers.iter().zip(0..).filter(|(register, _)| register.array_length > 0);
        found.indexed.extend(arrays.map(|(_, id)| Storage::Register(RegisterId(id))));
        found
    }

    pub(super) fn stored_bits(&self, variable: VariableId, offset: u32) -> Option<u8> {
        let is_used =
            |&bits: &u8| self.locals.contains_key(&(Storage::Variable(variable), offset, bits));
        [32, 16, 64, 8, 1].into_iter().find(is_used)
    }

    pub(super) fn last_write(&self, variable: VariableId) -> Option<Origin> {
        self.written.get(&Storage::Variable(variable)).copied()
    }
}

fn storage(pointer: &Pointer) -> Result<Storage, Refusal> {
    match pointer.root {
        Root::Storage(storage) => Ok(storage),
        Root::Address(_) => Err("the deref does not lead to a variable".into()),
    }
}

impl Importer<'_> {
    pub(super) fn load_temporary(
        &mut self,
        pointer: &Pointer,
        (bits, components): Size,
    ) -> Result<Value, Refusal> {
        let storage = storage(pointer)?;
        if let Some((row, indices)) = self.array_row(storage, pointer) {
            return Ok(self.b.load(
                Intrinsic::load_reg_indirect,
                &[row, row],
                indices,
                (bits, components),
            ));
        }
        if let Some(spilled) = self.spilled(storage) {
            return Ok(self.read_widened((bits, components), |importer, size| {
                importer.load_spilled(pointer, spilled, size)
            }));
        }
        let unit = pointer.class.packing().unit(bits);
        self.select(pointer, |importer, offset| {
            let read = |component| {
                let local = importer.local(storage, offset.wrapping_add(component * unit), bits);
                Src::from(importer.b.read_local(local, bits))
            };
            let parts: Vec<_> = (0..components.into()).map(read).collect();
            Ok(importer.b.vec(&parts))
        })
    }

    pub(super) fn store_temporary(
        &mut self,
        pointer: &Pointer,
        value: Value,
        write_mask: u16,
    ) -> Result<(), Refusal> {
        let storage = storage(pointer)?;
        if let Some((row, mut indices)) = self.array_row(storage, pointer) {
            indices.write_mask = write_mask;
            self.b.store(Intrinsic::store_reg_indirect, &[value, row, row], indices);
            return Ok(());
        }
        if let Some(spilled) = self.spilled(storage) {
            let value = self.widened(value);
            self.store_spilled(pointer, spilled, value, write_mask);
            return Ok(());
        }
        let bits = self.b.bits(value);
        let unit = pointer.class.packing().unit(bits);
        for (condition, offset) in self.candidates(pointer)? {
            for component in
                (0..self.b.components(value)).filter(|component| write_mask >> component & 1 != 0)
            {
                let local =
                    self.local(storage, offset.wrapping_add(u32::from(component) * unit), bits);
                self.b.write_local_if(condition, local, value.channel(component));
            }
        }
        if self.outside.is_fragment()
            && !matches!(storage, Storage::Register(_))
            && pointer.class == Class::Temporary
        {
            self.b.effect(Operation::Opaque, plain(&[value]));
        }
        Ok(())
    }

    fn local(&mut self, storage: Storage, offset: u32, bits: u8) -> Local {
        let known = self.temporaries.locals.get(&(storage, offset, bits)).copied();
        let local = known.unwrap_or_else(|| self.new_local());
        self.temporaries.locals.insert((storage, offset, bits), local);
        local
    }

    /// The element of a register array that stays one. The row also stands in for the register's
    /// handle; the indices name the array by `base`, and give its length as `range` and its
    /// components as `slots`.
    fn array_row(&mut self, storage: Storage, pointer: &Pointer) -> Option<(Value, Indices)> {
        let Storage::Named(id) = storage else { return None };
        let &(components @ 1..=4, count, 32) = self.temporaries.declared.get(&id)? else {
            return None;
        };
        let fits = (1..=self.options.longest_register_array).contains(&count);
        (fits && self.temporaries.indexed.contains(&storage)).then_some(())?;
        let index = pointer.terms.first().and_then(|term| term.index);
        let row =
            index.unwrap_or_else(|| self.b.constant((pointer.offset / components).into(), 32));
        Some((
            row,
            Indices::with(|it| (it.base, it.range, it.slots) = (id.0 as i32, count, components)),
        ))
    }

    fn spilled(&mut self, storage: Storage) -> Option<Spilled> {
        if !self.temporaries.indexed.contains(&storage) {
            return None;
        }
        let known = self.temporaries.spilled.get(&storage).copied();
        let spilled = known.unwrap_or_else(|| self.spill(storage));
        self.temporaries.spilled.insert(storage, spilled);
        spilled
    }

    fn spill(&mut self, storage: Storage) -> Option<Spilled> {
        let (scalars, widest) = match storage {
            Storage::Variable(id) if self.bindings.of(id).class == Class::Temporary => {
                let extent = self.layouts.extent(self.shader[id].ty, Packing::Scalars);
                (extent.size, extent.widest)
            }
            Storage::Register(id) => {
                let (bits, components) = self.register_size(id);
                (self.shader[id].array_length.saturating_mul(components.into()), bits)
            }
            Storage::Named(id) => {
                let &(components, count, bits) = self.temporaries.declared.get(&id)?;
                (count.saturating_mul(components), bits)
            }
            _ => return None,
        };
        let unit = if widest == 64 { 8 } else { 4 };
        let bytes = scalars.checked_mul(unit).filter(|&bytes| bytes <= MAX_SCRATCH)?;
        if let Some(table) = self
            .constant_table(storage, scalars)
            .filter(|_| bytes > self.options.largest_selected_table)
        {
            let data = &mut self.b.program.constant_data;
            let start = data.len().next_multiple_of(16);
            data.resize(start, 0);
            data.extend(
                table.iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(unit as usize)),
            );
            return Some(Spilled { load: Intrinsic::load_constant, start: start as u32, unit });
        }
        let start = align_up(self.b.program.scratch_size, unit);
        let end = start
            .checked_add(bytes)
            .filter(|&end| end <= MAX_SCRATCH && bytes > self.options.largest_selected_array)?;
        self.b.program.scratch_size = end;
        Some(Spilled { load: Intrinsic::load_scratch, start, unit })
    }

    /// The initializer of a variable that is never written.
    fn constant_table(&self, storage: Storage, scalars: u32) -> Option<Vec<u64>> {
        let Storage::Variable(id) = storage else { return None };
        let table =
            self.shader[id].initializer.as_ref().filter(|table| table.len() == scalars as usize)?;
        self.temporaries.last_write(id).is_none().then(|| table.clone())
    }

    fn spilled_indices(&self, spilled: Spilled) -> Indices {
        Indices::with(|indices| {
            indices.align_mul = spilled.unit;
            if spilled.load == Intrinsic::load_constant {
                indices.range = self.b.program.constant_data.len() as u32;
            }
        })
    }

    fn load_spilled(
        &mut self,
        pointer: &Pointer,
        spilled: Spilled,
        (bits, components): Size,
    ) -> Value {
        let run = if u32::from(bits) == 8 * spilled.unit { components } else { 1 };
        let mut parts = Vec::new();
        for first in (0..components).step_by(run.into()) {
            let offset = self.offset_value(&pointer.at(first.into()), spilled.unit, spilled.start);
            let value =
                self.b.load(spilled.load, &[offset], self.spilled_indices(spilled), (bits, run));
            parts.extend(self.b.channels(value));
        }
        self.b.vec(&parts)
    }

    fn store_spilled(
        &mut self,
        pointer: &Pointer,
        spilled: Spilled,
        value: Value,
        write_mask: u16,
    ) {
        let store = |importer: &mut Self, first: u8, value: Value, write_mask: u16| {
            let offset =
                importer.offset_value(&pointer.at(first.into()), spilled.unit, spilled.start);
            let mut indices = importer.spilled_indices(spilled);
            indices.write_mask = write_mask;
            importer.b.store(Intrinsic::store_scratch, &[value, offset], indices);
        };
        if u32::from(self.b.bits(value)) == 8 * spilled.unit {
            return store(self, 0, value, write_mask);
        }
        for component in
            (0..self.b.components(value)).filter(|component| write_mask >> component & 1 != 0)
        {
            let part = self.b.scalar(value.channel(component));
            store(self, component, part, 1);
        }
    }

    /// Stores the initializers of a function's variables, or of those outside any function.
    pub(super) fn initialize_variables(&mut self, function: Option<FunctionId>) {
        for id in self.bindings.initialized.get(&function).cloned().unwrap_or_default() {
            let is_table = self
                .spilled(Storage::Variable(id))
                .is_some_and(|array| array.load == Intrinsic::load_constant);
            let is_private = matches!(
                self.bindings.of(id).class,
                Class::Temporary | Class::Output | Class::Shared
            );
            if is_private
                && !is_table
                && let Err(reason) = self.initialize(id)
            {
                self.b.report(reason);
            }
        }
    }

    fn initialize(&mut self, id: VariableId) -> Result<(), Refusal> {
        let printed = self.shader[id].initializer.as_deref().unwrap_or_default();
        let parts = self.parts(&self.variable_pointer(id))?;
        let scalars: usize = parts.iter().map(|(_, leaf)| usize::from(leaf.components)).sum();
        if scalars != printed.len() && printed.iter().any(|&bits| bits != 0) {
            let name = &self.shader[self.shader[id].name];
            return Err(format!(
                "the dump does not say which members the initializer of `{name}` sets"
            ));
        }
        let mut numbers = printed.iter().copied();
        for (pointer, leaf) in parts {
            let constant = |_| Src::from(self.b.constant(numbers.next().unwrap_or(0), leaf.bits));
            let components: Vec<_> = (0..leaf.components).map(constant).collect();
            let value = self.b.vec(&components);
            self.store(&pointer, value, u16::MAX, Access::default())?;
        }
        Ok(())
    }

    pub(super) fn register_size(&self, register: RegisterId) -> Size {
        self.outside.register_size(self.shader, register)
    }

    fn register_pointer(&mut self, register: RegisterRef) -> Result<Pointer, Refusal> {
        let stride = u32::from(self.register_size(register.id).1);
        let index = match register
            .indirect
            .and_then(|position| self.shader.indirects.get(position as usize))
        {
            Some(src) if matches!(src.operand, Operand::Register(inner) if inner.indirect.is_some()) =>
            {
                return Err("a register's index cannot itself be indexed".into());
            }
            Some(src) => Some(self.operand(src)?),
            None => None,
        };
        let count = self.shader[register.id].array_length;
        self.element_pointer(
            Storage::Register(register.id),
            (stride, count),
            register.base_offset,
            index,
        )
    }

    fn element_pointer(
        &mut self,
        storage: Storage,
        (stride, count): (u32, u32),
        base: u32,
        index: Option<Value>,
    ) -> Result<Pointer, Refusal> {
        let mut pointer = Pointer::new(Class::Temporary, Root::Storage(storage), None);
        let Some(index) = index else { return Ok(pointer.at(base.wrapping_mul(stride))) };
        let (index, b) = (self.as_index(index), &mut self.b);
        let index = if base == 0 { index } else { alu!(b, (iadd index base)).value };
        self.add_term(&mut pointer, Term { index: Some(index), stride, count })?;
        Ok(pointer)
    }

    pub(super) fn read_register(&mut self, register: RegisterRef) -> Result<Value, Refusal> {
        let pointer = self.register_pointer(register)?;
        self.load_temporary(&pointer, self.register_size(register.id))
    }

    /// `value` has one component for each letter of the write mask.
    pub(super) fn write_register(
        &mut self,
        dest: &RegisterDest,
        value: Value,
    ) -> Result<(), Refusal> {
        let pointer = self.register_pointer(dest.register)?;
        let write_mask = dest.write_mask.map_or(u16::MAX, |(mask, _)| mask);
        let channels = (0..16u32).filter(|channel| write_mask >> channel & 1 != 0);
        for (channel, part) in channels.zip(self.b.channels(value)) {
            let part = self.b.scalar(part);
            self.store_temporary(&pointer.at(channel), part, 1)?;
        }
        Ok(())
    }

    pub(super) fn declare_register(
        &mut self,
        id: InstrId,
        indices: &Indices,
    ) -> Result<(), Refusal> {
        let name = self.shader.dest_value(id).ok_or("`decl_reg` defines no value")?;
        let number = |kind| indices.number(kind).unwrap_or(0) as u32;
        let components = number(IndexKind::num_components).clamp(1, 16);
        let declared =
            (components, number(IndexKind::num_array_elems), number(IndexKind::bit_size) as u8);
        self.temporaries.declared.insert(name, declared);
        let pointer = Pointer::new(Class::Temporary, Root::Storage(Storage::Named(name)), None);
        self.define(id, Meaning::Pointer(pointer.into()))
    }

    /// The element that a `load_reg` or a `store_reg` names, given where its handle stands.
    fn declared_pointer(
        &mut self,
        id: InstrId,
        position: usize,
        indices: &Indices,
    ) -> Result<Pointer, Refusal> {
        let name = self.nth_src(id, position)?.value().ok_or("the register is not a `decl_reg`")?;
        let (stride, count, _) =
            self.temporaries.declared.get(&name).copied().unwrap_or((16, 0, 0));
        let index = self.nth_operand(id, position + 1).ok();
        self.element_pointer(Storage::Named(name), (stride, count), indices.base as u32, index)
    }

    pub(super) fn load_reg(&mut self, id: InstrId, indices: &Indices) -> Result<Value, Refusal> {
        let pointer = self.declared_pointer(id, 0, indices)?;
        let value = self.load_temporary(&pointer, self.dest_size(id))?;
        let value = self.modify_if(indices, IndexKind::legacy_fabs, AluOp::fabs, value)?;
        self.modify_if(indices, IndexKind::legacy_fneg, AluOp::fneg, value)
    }

    pub(super) fn store_reg(&mut self, id: InstrId, indices: &Indices) -> Result<(), Refusal> {
        let (value, pointer) = (self.nth_operand(id, 0)?, self.declared_pointer(id, 1, indices)?);
        let value = self.modify_if(indices, IndexKind::legacy_fsat, AluOp::fsat, value)?;
        self.store(&pointer, value, indices.write_mask, Access::default())
    }

    fn modify_if(
        &mut self,
        indices: &Indices,
        flag: IndexKind,
        op: AluOp,
        value: Value,
    ) -> Result<Value, Refusal> {
        match indices.number(flag) {
            None | Some(0) => Ok(value),
            Some(_) => self.modify(op, value.into(), self.b.components(value)),
        }
    }
}
