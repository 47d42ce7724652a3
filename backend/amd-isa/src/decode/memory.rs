//! The operands of memory instructions and exports.

use smallvec::{SmallVec, smallvec};

use super::{Decoded, Decoder};
use crate::layout::{self, ADDRESSES, Field, SOURCES};
use crate::table::NO_ADDRESS;
use crate::{Arg, Dim, Fields, Format, Gfx, Inst, Op, Reg};

impl Decoder<'_> {
    fn signed_offset(&self) -> i32 {
        let unused = (32 - self.layouts[0].width(Field::Offset)) % 32;
        (self.values[Field::Offset] << unused) as i32 >> unused
    }

    pub(super) fn scalar_memory(&mut self, inst: &mut Inst) -> Decoded<()> {
        let op = inst.op;
        inst.defs.extend(
            op.def_types()
                .iter()
                .map(|&ty| self.register(self.values[Field::Dst], self.dwords(ty))),
        );
        if op.takes_no_operands() {
            return Ok(());
        }
        let offset = self.values[Field::Offset];
        let mut register =
            (self.values[Field::HasSoffset] != 0).then_some(self.values[Field::Soffset]);
        match self.gfx {
            Gfx::Gfx6 | Gfx::Gfx7 if self.values[Field::HasOffset] != 0 => {
                inst.fields.offset = offset as i32 * 4
            }
            Gfx::Gfx7 if offset == layout::LITERAL => {
                inst.fields.offset = (self.next_word()? << 2) as i32
            }
            Gfx::Gfx8 if self.values[Field::HasOffset] != 0 => inst.fields.offset = offset as i32,
            Gfx::Gfx9 if self.values[Field::HasOffset] != 0 => {
                inst.fields.offset = self.signed_offset()
            }
            Gfx::Gfx6 | Gfx::Gfx7 | Gfx::Gfx8 | Gfx::Gfx9 => {
                register = register.or(Some(offset & 0x7f))
            }
            _ => {
                inst.fields.offset = self.signed_offset();
                register = Some(self.values[Field::Soffset]);
            }
        }
        let soffset = register
            .map(|code| self.register(code, 1))
            .filter(|arg| arg.first() != Some(Reg::NULL));
        inst.srcs = smallvec![
            self.register(self.values[Field::Base] << 1, op.base_dwords()),
            soffset.unwrap_or_default()
        ];
        Ok(())
    }

    pub(super) fn shared_memory(&self, inst: &mut Inst) {
        let op = inst.op;
        inst.fields.offset = self.values[Field::Offset] as i32;
        if !op.has_two_offsets() {
            inst.fields.offset |= i32::from(std::mem::take(&mut inst.fields.offset1)) << 8;
        }
        inst.defs.extend(op.def_types().iter().map(|&ty| self.vgprs(Field::Dst, self.dwords(ty))));
        inst.srcs.push(self.vgprs(Field::Vaddr, u8::from(!op.is(NO_ADDRESS))));
        let data = op.src_types().iter().zip([Field::Data, Field::Data1]);
        inst.srcs.extend(data.map(|(&ty, field)| self.vgprs(field, self.dwords(ty))));
    }

    /// Adds the result, if it returns one, and the data.
    fn result_and_data(&self, inst: &mut Inst, result: Field) {
        let (op, fields) = (inst.op, inst.fields);
        let results = op.def_types().iter().filter(|_| returns(op, &fields));
        let dwords = |ty| op.transposed_dwords(self.machine).unwrap_or(self.dwords(ty));
        inst.defs.extend(results.map(|&ty| self.vgprs(result, dwords(ty) + u8::from(fields.tfe))));
        inst.srcs.extend(op.src_types().iter().map(|&ty| self.vgprs(Field::Data, self.dwords(ty))));
    }

    pub(super) fn buffer(&mut self, inst: &mut Inst) -> Decoded<()> {
        if inst.op.family() == Format::Mubuf {
            inst.fields.format = 0;
        }
        if !inst.op.takes_no_operands() {
            inst.fields.offset = self.values[Field::Offset] as i32;
            inst.srcs.push(self.register(self.values[Field::Rsrc] << 2, 4));
            inst.srcs.push(self.vgprs(Field::Vaddr, inst.fields.buffer_address_dwords()));
            inst.srcs.push(self.operand(self.values[Field::Soffset], 1)?);
            self.result_and_data(inst, Field::Data);
        }
        Ok(())
    }

    pub(super) fn image(&mut self, inst: &mut Inst) -> Decoded<()> {
        let op = inst.op;
        inst.fields.dim = Dim::ALL[self.values[Field::Dim] as usize];
        let data = inst.image_data_dwords(self.gfx);
        if !op.def_types().is_empty() && returns(op, &inst.fields) {
            let halved = matches!(op, Op::image_atomic_cmpswap | Op::image_atomic_fcmpswap);
            inst.defs.push(self.vgprs(Field::Data, data.div_ceil(1 + u8::from(halved))));
        }
        inst.srcs.push(
            self.register(self.values[Field::Rsrc] << 2, if inst.fields.r128 { 4 } else { 8 }),
        );
        inst.srcs.push(
            self.register(self.values[Field::Sampler] << 2, if op.has_sampler() { 4 } else { 0 }),
        );
        inst.srcs.push(self.vgprs(Field::Data, data * op.src_types().len() as u8));

        let count = if self.gfx.has_vimage_encoding() { ADDRESSES.len() } else { 1 };
        let mut firsts: SmallVec<[u8; 16]> =
            ADDRESSES[..count].iter().map(|&f| self.values[f] as u8).collect();
        for _ in 0..self.values[Field::Nsa] {
            firsts.extend(self.next_word()?.to_le_bytes());
        }
        let dwords = inst.image_address_dwords();
        let pieces = match self.gfx {
            _ if firsts.len() == 1 => smallvec![dwords],
            Gfx::Gfx10 => smallvec![1; dwords.into()],
            _ => inst.image_address_pieces(self.gfx, dwords),
        };
        inst.srcs.extend(
            firsts.iter().zip(pieces).map(|(&first, n)| Arg::reg(Reg::vgpr(first.into()), n)),
        );
        Ok(())
    }

    pub(super) fn flat(&self, inst: &mut Inst, format: Format) {
        if inst.op.takes_no_operands() {
            return;
        }
        inst.fields.offset = self.signed_offset();
        let code = self.values[Field::Saddr];
        let is_null =
            self.gfx.has_null_sgpr() && layout::renumber(self.gfx, code) == u32::from(Reg::NULL.0);
        let has_saddr = format != Format::Flat && code != layout::NO_SADDR && !is_null;
        let (vaddr, saddr) = match format {
            Format::Scratch
                if self.gfx.has_flat_scratch_svs_mode() || self.machine.chip.has_scope_bits() =>
            {
                (self.values[Field::HasVaddr] as u8, has_saddr.into())
            }
            Format::Scratch if self.gfx.has_null_sgpr() => (is_null.into(), has_saddr.into()),
            Format::Scratch => ((!has_saddr).into(), has_saddr.into()),
            _ if has_saddr => (1, 2),
            _ => (2, 0),
        };
        inst.srcs = smallvec![self.vgprs(Field::Vaddr, vaddr), self.register(code, saddr)];
        self.result_and_data(inst, Field::Dst);
    }

    pub(super) fn export(&self, inst: &mut Inst) {
        let fields = inst.fields;
        let present =
            SOURCES.iter().enumerate().map(|(index, &field)| (field, fields.export_bits(index)));
        inst.srcs.extend(
            present.map(|(field, bits)| self.vgprs(field, u8::from(fields.enable & bits != 0))),
        );
    }
}

fn returns(op: Op, fields: &Fields) -> bool {
    !op.is_atomic() || fields.cache.glc || fields.cache.th & 1 != 0
}
