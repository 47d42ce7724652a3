//! The local data share.

use amd_isa::{Fields, Op};
use ir_syntax::ops::IndexKind;
use nir::Indices;

use super::Location;
use crate::mir::{Class, Instr, Operand};
use crate::select::bytes::Bytes;
use crate::select::emit::{Operands, int};
use crate::select::{Selected, Selector};

/// Bytes, the alignment that they need, and the opcodes that read and write them.
const ACCESSES: [(u32, u32, Op, Op); 8] = [
    (16, 16, Op::ds_read_b128, Op::ds_write_b128),
    (16, 8, Op::ds_read2_b64, Op::ds_write2_b64),
    (12, 16, Op::ds_read_b96, Op::ds_write_b96),
    (8, 8, Op::ds_read_b64, Op::ds_write_b64),
    (8, 4, Op::ds_read2_b32, Op::ds_write2_b32),
    (4, 4, Op::ds_read_b32, Op::ds_write_b32),
    (2, 2, Op::ds_read_u16, Op::ds_write_b16),
    (1, 1, Op::ds_read_u8, Op::ds_write_b8),
];

impl Selector<'_> {
    fn shared_access(&self, at: Location, left: u32) -> (u32, Op, Op) {
        let fits = |&(size, alignment, read, _): &(u32, u32, Op, Op)| {
            let takes_offsets = !read.has_two_offsets()
                || (self.gfx.has_usable_ds_offset() && at.constant.is_multiple_of(alignment));
            size <= left && alignment <= at.alignment() && self.machine.has(read) && takes_offsets
        };
        let (size, _, read, write) = ACCESSES.into_iter().find(fits).unwrap_or(ACCESSES[7]);
        (size, read, write)
    }

    /// Adds an LDS instruction that moves `size` bytes.
    pub(super) fn emit_shared(
        &mut self,
        op: Op,
        at: Location,
        size: u32,
        defs: &[Operand],
        data: &[Operand],
    ) -> &mut Instr {
        let element = if op.has_two_offsets() { size / 2 } else { 1 };
        let limit = (self.offset_limit(op) - u32::from(op.has_two_offsets())) * element;
        let kept = if at.constant <= limit { at.constant } else { 0 };
        let address = self.add(at.offset, int(at.constant - kept));
        let offset = kept / element;
        let offset1 = if op.has_two_offsets() { offset as u8 + 1 } else { 0 };
        self.emit_ds(
            op,
            defs,
            address,
            data,
            Fields { offset: offset as i32, offset1, ..Fields::default() },
        )
    }

    fn emit_ds(
        &mut self,
        op: Op,
        defs: &[Operand],
        address: Operand,
        data: &[Operand],
        fields: Fields,
    ) -> &mut Instr {
        let mut operands: Operands =
            [self.vgpr(address)].into_iter().chain(data.iter().copied()).collect();
        if op.reads_m0_on(self.gfx) {
            operands.push(self.sgpr(int(u32::MAX)));
        }
        let instr = self.emit(op, defs, &operands);
        instr.fields = fields;
        instr
    }

    pub(super) fn load_shared_piece(&mut self, at: Location, left: u32) -> (Operand, u32) {
        let (size, op, _) = self.shared_access(at, left);
        let result = self.temp(Class::vgprs(size.div_ceil(4) as u8));
        self.emit_shared(op, at, size, &[result], &[]);
        (result, size)
    }

    pub(super) fn store_shared_piece(
        &mut self,
        at: Location,
        bytes: &Bytes,
        start: u32,
        left: u32,
    ) -> u32 {
        let (size, _, op) = self.shared_access(at, left);
        if op.has_two_offsets() {
            let data = [0, size / 2].map(|half| self.store_data(bytes, start + half, size / 2).0);
            self.emit_shared(op, at, size, &[], &data);
        } else {
            let (data, is_high) = self.store_data(bytes, start, size);
            let high = if size == 1 { Op::ds_write_b8_d16_hi } else { Op::ds_write_b16_d16_hi };
            self.emit_shared(if is_high { high } else { op }, at, size, &[], &[data]);
        }
        size
    }

    /// `load_shared2_amd` and `store_shared2_amd`.
    pub(super) fn shared_pair(&mut self, instr: &nir::Instr, indices: &Indices) -> Selected {
        let number = |kind| indices.number(kind).unwrap_or(0);
        let value = instr.dest.unwrap_or(instr.srcs[0].value);
        let (bits, strided) = (self.nir[value].bits, number(IndexKind::st64) != 0);
        let verb = if instr.dest.is_some() { "read" } else { "write" };
        let op = self.named(&format!("ds_{verb}2{}_b{bits}", if strided { "st64" } else { "" }))?;
        let address = self.scalar(instr.srcs[instr.srcs.len() - 1]);
        let fields = Fields {
            offset: number(IndexKind::offset0) as u8 as i32,
            offset1: number(IndexKind::offset1) as u8,
            ..Fields::default()
        };
        let location = Location::new(super::Space::Shared, (address, 0), indices, bits);
        let Some(dest) = instr.dest else {
            let data: Operands =
                self.components(value).into_iter().map(|component| self.vgpr(component)).collect();
            self.emit_ds(op, &[], address, &data, fields);
            self.mark_write(location);
            return Ok(());
        };
        let result = self.temp(self.class_of(dest, true));
        self.emit_ds(op, &[result], address, &[], fields).traits.storage = location.storage(false);
        self.define_loaded(dest, result);
        Ok(())
    }

    /// Defines a value from the VGPRs that a load wrote. A uniform one is offered in SGPRs.
    pub(in crate::select) fn define_loaded(&mut self, dest: nir::Value, result: Operand) {
        let result = if self.nir[dest].divergent { result } else { self.uniform(result) };
        self.define_whole(dest, result, false);
    }
}
