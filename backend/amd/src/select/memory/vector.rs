//! Buffer, global and scratch memory through the vector memory unit.

use amd_isa::{Fields, Op};

use super::{Location, Space, cache_policy};
use crate::abi::Input;
use crate::mir::{Class, File, Instr, Operand};
use crate::select::bytes::Bytes;
use crate::select::emit::{Operands, int};
use crate::select::{Selected, Selector};

/// An address as one family of instructions takes it.
struct Addressing {
    operands: Operands,
    fields: Fields,
}

impl Selector<'_> {
    /// The first word of the names of the instructions that reach a space.
    fn family(&self, space: Space) -> &'static str {
        match space {
            Space::Global(_) if self.gfx.has_flat_global_insts() => "global",
            Space::Global(_) if self.gfx.has_flat_address_space() => "flat",
            Space::Scratch if self.gfx.has_flat_scratch_insts() => "scratch",
            _ => "buffer",
        }
    }

    fn piece_size(&self, at: Location, left: u32) -> u32 {
        let interleaves_dwords = !self.gfx.has_wide_swizzle_elements()
            && matches!(at.space, Space::Scratch | Space::Buffer { is_swizzled: true, .. });
        match left.min(16) & !3 {
            _ if at.alignment() == 1 || left == 1 => 1,
            _ if at.alignment() == 2 || left < 4 => 2,
            _ if interleaves_dwords => 4,
            12 if !self.gfx.has_dwordx3_load_stores() => 8,
            size => size,
        }
    }

    /// Adds the instruction of the space's family whose name ends in `operation`.
    pub(super) fn emit_vector(
        &mut self,
        operation: &str,
        at: Location,
        defs: &[Operand],
        data: Option<Operand>,
    ) -> Selected<&mut Instr> {
        let op = self.named(&format!("{}_{operation}", self.family(at.space)))?;
        Ok(self.emit_at(op, at, defs, data))
    }

    pub(super) fn emit_at(
        &mut self,
        op: Op,
        at: Location,
        defs: &[Operand],
        data: Option<Operand>,
    ) -> &mut Instr {
        let Addressing { mut operands, mut fields } = self.addressing(op, at);
        operands.extend(data);
        fields.cache = cache_policy(self.machine.chip, at.access, data.is_some());
        let instr = self.emit(op, defs, &operands);
        instr.fields = fields;
        instr
    }

    fn addressing(&mut self, op: Op, at: Location) -> Addressing {
        let (offset, constant) = match at.offset.bits() {
            Some(bits) => self.fit_offset(op, int(0), at.constant.wrapping_add(bits as u32)),
            None => self.fit_offset(op, at.offset, at.constant),
        };
        let mut addressing = match at.space {
            Space::Buffer { descriptor, index, scalar_offset, is_swizzled } => {
                let is_indexed = index != int(0)
                    || at.access.has(nir::Access::USES_FORMAT)
                    || (is_swizzled && self.gfx.swizzle_needs_idxen());
                self.buffer_addressing(
                    descriptor,
                    is_indexed.then_some(index),
                    offset,
                    scalar_offset,
                    is_swizzled,
                )
            }
            Space::Global(address) => self.global_addressing(address, offset),
            Space::Scratch if !self.gfx.has_flat_scratch_insts() => {
                let descriptor = self.input(Input::ScratchDescriptor, Class::sgprs(4));
                let wave_offset = self.input(Input::ScratchOffset, Class::S1);
                self.buffer_addressing(descriptor, None, offset, wave_offset, true)
            }
            _ => {
                let offset = self.stack_pointer().map_or(offset, |frame| self.add(frame, offset));
                let operands = match offset {
                    _ if offset.is_vgpr() => [offset, Operand::OFF],
                    _ if offset == int(0) && self.gfx.has_flat_scratch_st_mode() => {
                        [Operand::OFF; 2]
                    }
                    _ => [Operand::OFF, self.sgpr(offset)],
                };
                Addressing { operands: operands.into_iter().collect(), fields: Fields::default() }
            }
        };
        addressing.fields.offset = constant;
        addressing
    }

    fn buffer_addressing(
        &mut self,
        descriptor: Operand,
        index: Option<Operand>,
        mut offset: Operand,
        mut scalar_offset: Operand,
        is_swizzled: bool,
    ) -> Addressing {
        // The scalar offset is not swizzled, and before GFX8 not checked against the bounds.
        if !offset.is_vgpr()
            && scalar_offset == int(0)
            && !is_swizzled
            && self.gfx.checks_soffset_bounds()
        {
            std::mem::swap(&mut offset, &mut scalar_offset);
        }
        let offset = (offset != int(0)).then_some(offset);
        let address: Operands = index.into_iter().chain(offset).collect();
        let address =
            if address.is_empty() { Operand::OFF } else { self.join_in(File::Vgpr, &address) };
        let scalar_offset =
            if scalar_offset == int(0) { scalar_offset } else { self.sgpr(scalar_offset) };
        let fields =
            Fields { idxen: index.is_some(), offen: offset.is_some(), ..Fields::default() };
        Addressing { operands: [descriptor, address, scalar_offset].into_iter().collect(), fields }
    }

    fn global_addressing(&mut self, address: Operand, offset: Operand) -> Addressing {
        let mut fields = Fields::default();
        if self.gfx.has_flat_global_insts() && !address.is_vgpr() {
            return Addressing {
                operands: [self.vgpr(offset), self.sgpr(address)].into_iter().collect(),
                fields,
            };
        }
        let address = self.add64(address, offset);
        let address = self.vgpr(address);
        if self.gfx.has_flat_address_space() {
            return Addressing { operands: [address, Operand::OFF].into_iter().collect(), fields };
        }
        // GFX6 has no flat addressing: the address goes into a buffer that starts at zero.
        let descriptor = self.join_in(
            File::Sgpr,
            &[int(0), int(0), int(u32::MAX), int(self.gfx.raw_buffer_descriptor_word())],
        );
        fields.addr64 = true;
        Addressing { operands: [descriptor, address, int(0)].into_iter().collect(), fields }
    }

    pub(super) fn load_vector_piece(
        &mut self,
        at: Location,
        left: u32,
    ) -> Selected<(Operand, u32)> {
        let size = self.piece_size(at, left);
        let operation = [
            "load_ubyte",
            "load_ushort",
            "load_dword",
            "load_dwordx2",
            "load_dwordx3",
            "load_dwordx4",
        ][size_class(size)];
        let result = self.temp(Class::vgprs(size.div_ceil(4) as u8));
        self.emit_vector(operation, at, &[result], None)?;
        Ok((result, size))
    }

    pub(super) fn store_vector_piece(
        &mut self,
        at: Location,
        bytes: &Bytes,
        start: u32,
        left: u32,
    ) -> Selected<u32> {
        let size = self.piece_size(at, left);
        let (data, is_high) = self.store_data(bytes, start, size);
        let operation = match is_high {
            true => ["store_byte_d16_hi", "store_short_d16_hi"][size_class(size)],
            false => [
                "store_byte",
                "store_short",
                "store_dword",
                "store_dwordx2",
                "store_dwordx3",
                "store_dwordx4",
            ][size_class(size)],
        };
        self.emit_vector(operation, at, &[], Some(data))?;
        Ok(size)
    }

    /// A load that the descriptor's format converts. Returns `components` results of `bits` bits
    /// each.
    pub(super) fn load_formatted(
        &mut self,
        at: Location,
        components: u8,
        bits: u8,
    ) -> Selected<Operand> {
        let channels =
            "xyzw".get(..components.into()).ok_or("a format has at most four channels")?;
        let result = self.temp(Class::vgprs((components * (bits / 16)).div_ceil(2)));
        let operation = format!("load_format_{}{channels}", if bits == 16 { "d16_" } else { "" });
        self.emit_vector(&operation, at, &[result], None)?.traits.storage = at.storage(false);
        Ok(result)
    }

    pub(super) fn store_formatted(&mut self, at: Location, value: nir::Value) -> Selected {
        let info = self.nir[value];
        // A 64-bit format has one channel, which the hardware takes as two.
        let (count, data) = if info.bits == 64 {
            (2, self.scalar(value.channel(0)))
        } else if info.components > 4 || info.bits < 16 {
            (info.components, self.whole(value))
        } else {
            let count = self.channels_to_store(value).ilog2() + 1;
            let bytes = self.bytes_of(value);
            let dwords = self.pack_dwords(&bytes, 0, count * u32::from(info.bits / 8));
            (count as u8, self.join(&dwords))
        };
        let channels = "xyzw".get(..count.into()).ok_or("a format has at most four channels")?;
        let (data, operation) = (
            self.vgpr(data),
            format!("store_format_{}{channels}", if info.bits == 16 { "d16_" } else { "" }),
        );
        self.emit_vector(&operation, at, &[], Some(data))?;
        self.mark_write(at);
        Ok(())
    }
}

/// Numbers the sizes 1, 2, 4, 8, 12 and 16.
fn size_class(size: u32) -> usize {
    if size < 4 { size as usize - 1 } else { size as usize / 4 + 1 }
}
