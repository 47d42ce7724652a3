//! Atomic operations on buffers, global memory and the data shares.

use amd_isa::Fields;
use nir::{AtomicOp, Indices, Src, Value};

use super::{DEVICE_SCOPE, Location, Space};
use crate::mir::{Class, File, Operand, Storage};
use crate::select::emit::Operands;
use crate::select::{Selected, Selector};

/// The operation's word in the names of buffer, global and image atomics.
pub(in crate::select) fn atomic_name(indices: &Indices) -> Selected<&'static str> {
    use AtomicOp::*;
    Ok(match indices.atomic_op.ok_or("the atomic operation is not known")? {
        Iadd => "add",
        Isub => "sub",
        Imin => "smin",
        Umin => "umin",
        Imax => "smax",
        Umax => "umax",
        Iand => "and",
        Ior => "or",
        Ixor => "xor",
        Xchg => "swap",
        Fadd => "add_f32",
        Fmin => "fmin",
        Fmax => "fmax",
        Cmpxchg => "cmpswap",
        Fcmpxchg => "fcmpswap",
        IncWrap => "inc",
        DecWrap => "dec",
        OrderedAdd => "ordered_add",
    })
}

/// The operation and the type letter in the names of LDS atomics.
fn shared_name(op: AtomicOp) -> (&'static str, char) {
    use AtomicOp::*;
    match op {
        Iadd | OrderedAdd => ("add", 'u'),
        Isub => ("sub", 'u'),
        Imin => ("min", 'i'),
        Umin => ("min", 'u'),
        Imax => ("max", 'i'),
        Umax => ("max", 'u'),
        Iand => ("and", 'b'),
        Ior => ("or", 'b'),
        Ixor => ("xor", 'b'),
        Xchg => ("wrxchg", 'b'),
        Fadd => ("add", 'f'),
        Fmin => ("min", 'f'),
        Fmax => ("max", 'f'),
        Cmpxchg => ("cmpst", 'b'),
        Fcmpxchg => ("cmpst", 'f'),
        IncWrap => ("inc", 'u'),
        DecWrap => ("dec", 'u'),
    }
}

impl Selector<'_> {
    /// The data operand of a vector memory atomic. NIR names the value to compare with first, the
    /// hardware last.
    pub(in crate::select) fn atomic_data(&mut self, data: &[Src]) -> Operand {
        let pieces: Operands = data.iter().rev().map(|&src| self.scalar(src)).collect();
        self.join_in(File::Vgpr, &pieces)
    }

    /// The old value, which a buffer or image atomic returns at the start of its data registers.
    pub(in crate::select) fn define_old_value(&mut self, dest: Value, result: Operand) {
        let dwords = self.dwords(result);
        let old =
            self.join(&dwords[..usize::from(self.nir[dest].bits.div_ceil(32)).min(dwords.len())]);
        self.define(dest, old);
    }

    pub(super) fn atomic(
        &mut self,
        at: Location,
        indices: &Indices,
        data: &[Src],
        dest: Option<Value>,
    ) -> Selected {
        let bits = self.nir[data[0].value].bits;
        if bits < 32 {
            return Err(format!("the hardware has no {bits}-bit atomics"));
        }
        let dest = dest.filter(|&dest| self.survey.components_read(dest) != 0);
        if let Space::Shared = at.space {
            return self.shared_atomic(at, indices, data, dest);
        }
        let operation =
            format!("atomic_{}{}", atomic_name(indices)?, if bits == 64 { "_x2" } else { "" });
        let (data, is_in_place) = (
            self.atomic_data(data),
            matches!(at.space, Space::Buffer { .. }) || !self.gfx.has_flat_address_space(),
        );
        let result = dest
            .map(|_| self.temp(Class::vgprs(if is_in_place { data.dwords() } else { bits / 32 })));
        let instr = self.emit_vector(&operation, at, result.as_slice(), Some(data))?;
        instr.traits.tied = (is_in_place && dest.is_some()).then_some(3);
        instr.fields.cache.scope = DEVICE_SCOPE;
        self.mark_write(at);
        if let Some((dest, result)) = dest.zip(result) {
            self.define_old_value(dest, result);
        }
        Ok(())
    }

    fn shared_atomic(
        &mut self,
        at: Location,
        indices: &Indices,
        data: &[Src],
        dest: Option<Value>,
    ) -> Selected {
        let operation = indices.atomic_op.ok_or("the atomic operation is not known")?;
        let (bits, (name, ty)) = (self.nir[data[0].value].bits, shared_name(operation));
        let returns = dest.is_some() || operation == AtomicOp::Xchg;
        let op =
            self.named(&format!("ds_{name}{}_{ty}{bits}", if returns { "_rtn" } else { "" }))?;
        let mut data: Operands = data.iter().map(|&src| self.atomic_data(&[src])).collect();
        if self.gfx.has_ds_cmpstore() {
            data.reverse();
        }
        let result = returns.then(|| self.temp(Class::vgprs(bits / 32)));
        self.emit_shared(op, at, u32::from(bits / 8), result.as_slice(), &data);
        self.mark_write(at);
        if let Some((dest, result)) = dest.zip(result) {
            self.define(dest, result);
        }
        Ok(())
    }

    /// `gds_atomic_add_amd`: the value, the address, and `m0` with the bounds.
    pub(super) fn global_share_add(&mut self, instr: &nir::Instr, indices: &Indices) -> Selected {
        let [value, address, bounds] = [0, 1, 2].map(|n| self.scalar(instr.srcs[n]));
        let operands =
            [self.vgpr(address), self.vgpr(value), self.sgpr(bounds).fixed(amd_isa::Reg::M0)];
        let dest = instr.dest.filter(|&dest| self.survey.components_read(dest) != 0);
        if !self.machine.chip.has_gds() {
            return Err("GFX12 has no global data share".into());
        }
        let result = dest.map(|_| self.temp(Class::V1));
        let add = self.emit(
            self.named(if dest.is_some() { "ds_add_rtn_u32" } else { "ds_add_u32" })?,
            result.as_slice(),
            &operands,
        );
        add.fields = Fields { gds: true, offset: indices.base & 0xffff, ..Fields::default() };
        (add.traits.effect, add.traits.storage) = (true, Storage::SHARED);
        if let Some((dest, result)) = dest.zip(result) {
            self.define(dest, result);
        }
        Ok(())
    }

    /// `shared_append_amd` and `shared_consume_amd` count the active lanes up or down.
    pub(super) fn shared_counter(&mut self, op: amd_isa::Op, indices: &Indices, dest: Value) {
        let mut operands: Operands = [Operand::OFF].into_iter().collect();
        if op.reads_m0_on(self.gfx) {
            operands.push(self.sgpr(0.into()));
        }
        let result = self.temp(Class::V1);
        let count = self.emit(op, &[result], &operands);
        count.fields.offset = indices.base & 0xffff;
        (count.traits.effect, count.traits.storage) = (true, Storage::SHARED);
        self.define_loaded(dest, result);
    }
}
