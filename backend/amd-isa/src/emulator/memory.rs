//! Memory instructions: where each lane's access goes, and moving the data.

use world::memory::{ADDRESS_MASK, CODE, SCRATCH, read, write};
use world::{Error, mask};

use super::buffer::{Buffer, Place};
use super::formats::Texel;
use super::transfer::{Action, Part, Transfer};
use super::wave::{Wave, garbage};
use super::{Result, Workgroup};
use crate::name::Class;
use crate::{Arg, Format, Gfx, Inst, Op, Reg};

/// Where up to four bytes are.
#[derive(Clone, Copy)]
enum Target {
    Global(u64),
    Lds(u64),
    /// Outside a buffer: it reads zero and is not written.
    Nowhere,
    /// Outside the wave's scratch memory, which a compiler may read but never write.
    PastScratch(u64),
}

/// The target of the bytes at a distance from the start of an access.
type Locate<'a> = &'a dyn Fn(u64) -> Target;

fn pieces(bytes: usize) -> impl Iterator<Item = (u64, usize)> {
    (0..bytes).step_by(4).map(move |start| (start as u64, bytes.min(4)))
}

impl Workgroup<'_> {
    fn load_global(&self, address: u64, bytes: usize) -> Result<u64> {
        let mut own = [(SCRATCH, &*self.scratch), (CODE, self.code)].into_iter();
        let found = own.find_map(|(base, data)| {
            read(data, (address & ADDRESS_MASK).wrapping_sub(base), bytes)
        });
        found.map_or_else(|| self.world.load(address, bytes), Ok)
    }

    fn store_global(&mut self, address: u64, bytes: usize, value: u64) -> Result<()> {
        let done =
            write(self.scratch, (address & ADDRESS_MASK).wrapping_sub(SCRATCH), bytes, value);
        done.map_or_else(|| self.world.store(address, bytes, value), Ok)
    }

    fn load(&self, locate: Locate, bytes: usize) -> Result<u128> {
        let piece = |(start, bytes)| {
            let value = match locate(start) {
                Target::Global(address) => self.load_global(address, bytes)?,
                Target::Lds(address) => read(&self.lds, address, bytes).unwrap_or(0),
                Target::Nowhere => 0,
                Target::PastScratch(offset) => {
                    u64::from(garbage(offset as usize)) & mask(bytes as u8 * 8)
                }
            };
            Ok(u128::from(value) << (start * 8))
        };
        pieces(bytes).map(piece).sum()
    }

    fn store(&mut self, locate: Locate, bytes: usize, value: u128) -> Result<()> {
        pieces(bytes).try_for_each(|(start, bytes)| {
            let piece = (value >> (start * 8)) as u64;
            match locate(start) {
                Target::Global(address) => self.store_global(address, bytes, piece),
                Target::Lds(address) => {
                    // Past the end of LDS, nothing is written.
                    write(&mut self.lds, address, bytes, piece);
                    Ok(())
                }
                Target::Nowhere => Ok(()),
                Target::PastScratch(offset) => {
                    Err(Error::new(format!("offset {offset:#x} is outside scratch memory")))
                }
            }
        })
    }

    /// Returns what was in memory, unless this is a store.
    fn transfer(
        &mut self,
        transfer: &Transfer,
        locate: Locate,
        data: u128,
        other: u128,
    ) -> Result<u128> {
        let bytes = transfer.bytes;
        match transfer.action {
            Action::Nothing => Ok(0),
            Action::Load => self.load(locate, bytes),
            Action::Store => self.store(locate, bytes, transfer.stored(data)).map(|()| 0),
            Action::Atomic(change) => {
                let old = self.load(locate, bytes)?;
                self.store(locate, bytes, change(&transfer.update(old, data, other)).into())
                    .map(|()| old)
            }
        }
    }
}

fn operand(inst: &Inst, index: usize) -> Arg {
    inst.srcs.get(index).copied().unwrap_or_default()
}

impl Wave {
    pub(super) fn access(
        &mut self,
        inst: &Inst,
        transfer: &Transfer,
        workgroup: &mut Workgroup,
    ) -> Result<()> {
        match inst.op.family() {
            _ if matches!(transfer.action, Action::Nothing) => Ok(()),
            _ if inst.fields.gds => Err(Error::new("the emulator has no global data share")),
            Format::Smem => self.scalar_load(inst, transfer, workgroup),
            Format::Ds if matches!(inst.op, Op::ds_append | Op::ds_consume) => {
                self.append(inst, transfer, workgroup)
            }
            Format::Ds => {
                self.active().try_for_each(|lane| self.lds_lane(inst, transfer, workgroup, lane))
            }
            _ if inst.op.name().contains("format") => {
                self.active().try_for_each(|lane| self.typed_lane(inst, transfer, workgroup, lane))
            }
            _ => {
                self.active().try_for_each(|lane| self.vector_lane(inst, transfer, workgroup, lane))
            }
        }
    }

    fn deliver(&mut self, inst: &Inst, transfer: &Transfer, lane: usize, value: u128) {
        if let Some(&dest) = inst.defs.first() {
            self.write(dest, lane, transfer.loaded(value, self.dword(dest, 0, lane)));
        }
    }

    fn scalar_load(
        &mut self,
        inst: &Inst,
        transfer: &Transfer,
        workgroup: &Workgroup,
    ) -> Result<()> {
        let (base, bytes) = (self.wide(inst.srcs[0], 0), transfer.bytes.min(4));
        let offset = self.number(operand(inst, 1), 0).wrapping_add(inst.fields.offset as u64);
        let aligned = |address: u64| address & !(bytes as u64 - 1);
        for (reg, distance) in inst.defs[0].regs().zip((0..).step_by(4)) {
            let offset = offset.wrapping_add(distance);
            let target = if inst.srcs[0].dwords() == 4 {
                Buffer::new(base, self.machine.gfx())
                    .scalar_address(aligned(offset) & mask(32), bytes)
            } else {
                Some((base as u64).wrapping_add(offset))
            };
            let value = workgroup
                .load(&|_| target.map(aligned).map_or(Target::Nowhere, Target::Global), bytes)?;
            self.set_word(reg, 0, transfer.loaded(value, 0) as u32);
        }
        Ok(())
    }

    fn lds_target(&self, address: u32) -> impl Fn(u64) -> Target + use<> {
        let limit = if self.machine.gfx() < Gfx::Gfx9 { self.word(Reg::M0, 0) } else { u32::MAX };
        move |distance| {
            if address < limit {
                Target::Lds(u64::from(address) + distance)
            } else {
                Target::Nowhere
            }
        }
    }

    fn append(
        &mut self,
        inst: &Inst,
        transfer: &Transfer,
        workgroup: &mut Workgroup,
    ) -> Result<()> {
        let target = self.lds_target(inst.fields.offset as u32);
        let old = workgroup.transfer(transfer, &target, self.exec().count_ones().into(), 0)?;
        self.active().for_each(|lane| self.deliver(inst, transfer, lane, old));
        Ok(())
    }

    fn lds_lane(
        &mut self,
        inst: &Inst,
        transfer: &Transfer,
        workgroup: &mut Workgroup,
        lane: usize,
    ) -> Result<()> {
        let (name, gfx, bytes) = (inst.op.name(), self.machine.gfx(), transfer.bytes as u32);
        let base = match operand(inst, 0) {
            Arg::Off => (self.word(Reg::M0, 0) & 0xffff) + lane as u32 * 4,
            address => self.dword(address, 0, lane),
        };
        let [first, second] = [1, 2].map(|index| self.wide(operand(inst, index), lane));
        let mut at = |offset: u32, data, other| {
            let address = base.wrapping_add(offset);
            if gfx < Gfx::Gfx9 && address % bytes.next_power_of_two() != 0 {
                return Err(Error::new(format!("LDS address {address:#x} is not aligned")));
            }
            // GFX6 checks the bounds before it adds the offset.
            let address = if gfx == Gfx::Gfx6 && (base as i32) < 0 { base } else { address };
            workgroup.transfer(transfer, &self.lds_target(address), data, other)
        };
        let offset = inst.fields.offset as u32;
        let value = if inst.op.has_two_offsets() {
            let step = if name.contains("st64") { bytes * 64 } else { bytes };
            at(offset * step, first, 0)?
                | at(u32::from(inst.fields.offset1) * step, second, 0)? << (bytes * 8)
        } else if name.contains("cmpst") && gfx < Gfx::Gfx11 {
            at(offset, second, first)?
        } else {
            at(offset, first, second)?
        };
        self.deliver(inst, transfer, lane, value);
        Ok(())
    }

    fn vector_lane(
        &mut self,
        inst: &Inst,
        transfer: &Transfer,
        workgroup: &mut Workgroup,
        lane: usize,
    ) -> Result<()> {
        let family = inst.op.family();
        if family == Format::Mubuf && self.buffer(inst).is_foreign_scratch() {
            return Err(Error::new("the emulator does not know where this code keeps its scratch"));
        }
        let data = self.wide(operand(inst, if family == Format::Mubuf { 3 } else { 2 }), lane);
        let flat = || {
            let parts = [0, 1].map(|index| self.number(operand(inst, index), lane));
            parts[0].wrapping_add(parts[1]).wrapping_add(inst.fields.offset as u64)
        };
        let locate = |distance: u64| match family {
            Format::Mubuf => self.buffer_target(inst, lane, distance, transfer.bytes.min(4)),
            Format::Scratch => self.scratch_target(flat().wrapping_add(distance) & mask(32), lane),
            _ => Target::Global(flat().wrapping_add(distance)),
        };
        let compared = data.checked_shr(transfer.bytes as u32 * 8).unwrap_or(0);
        let value = workgroup.transfer(transfer, &locate, data, compared)?;
        self.deliver(inst, transfer, lane, value);
        Ok(())
    }

    /// The lanes of a wave interleave their scratch memory by dwords.
    fn scratch_target(&self, offset: u64, lane: usize) -> Target {
        let address =
            self.scratch.start + (offset / 4 * self.lanes() as u64 + lane as u64) * 4 + offset % 4;
        if self.scratch.contains(&address) {
            Target::Global(address)
        } else {
            Target::PastScratch(offset)
        }
    }

    fn buffer(&self, inst: &Inst) -> Buffer {
        Buffer::new(self.wide(inst.srcs[0], 0), self.machine.gfx())
    }

    fn buffer_target(&self, inst: &Inst, lane: usize, distance: u64, bytes: usize) -> Target {
        let (fields, address) = (&inst.fields, operand(inst, 1));
        let in_register =
            if fields.offen { self.dword(address, fields.idxen.into(), lane) } else { 0 };
        let place = Place {
            index: fields.idxen.then(|| self.dword(address, 0, lane)),
            offset: in_register.wrapping_add(fields.offset as u32).wrapping_add(distance as u32),
            scalar_offset: self.number(operand(inst, 2), 0) as u32,
            address: fields.addr64.then(|| self.number(address, lane)),
        };
        self.buffer(inst).address(place, bytes, lane).map_or(Target::Nowhere, Target::Global)
    }

    fn typed_lane(
        &mut self,
        inst: &Inst,
        transfer: &Transfer,
        workgroup: &mut Workgroup,
        lane: usize,
    ) -> Result<()> {
        let format = if inst.op.family() == Format::Mtbuf {
            inst.fields.format
        } else {
            self.buffer(inst).format()
        };
        let texel = Texel::decode(format, self.machine.gfx());
        let texel = texel.ok_or_else(|| {
            Error::new(format!("the emulator does not convert buffer format {format}"))
        })?;
        let count = inst.op.name().rsplit('_').next().map_or(1, str::len);
        let (bits, bytes) =
            (if transfer.part == Part::Whole { 32 } else { 16 }, usize::from(texel.ty.bits / 8));
        let plain = Transfer { bytes, class: Class::Unsigned, part: Part::Whole, ..*transfer };
        let mut registers = self.wide(inst.defs.first().copied().unwrap_or(operand(inst, 3)), lane);
        // A store gives the channels that it lacks zero, and from GFX12 a copy of the first.
        let fills = inst.defs.is_empty() && transfer.part != Part::High;
        if fills {
            let first = if self.machine.gfx() >= Gfx::Gfx12 { registers as u64 } else { 0 };
            for shift in (count..4).map(|component| component * usize::from(bits)) {
                registers = registers & !(u128::from(mask(bits)) << shift)
                    | u128::from(first & mask(bits)) << shift;
            }
        }
        for component in 0..if fills { texel.components } else { count } {
            let shift = (component + usize::from(transfer.part == Part::High)) * usize::from(bits);
            let locate = |_| self.buffer_target(inst, lane, (component * bytes) as u64, bytes);
            let value = if component < texel.components {
                let data = texel.pack((registers >> shift) as u64, bits);
                texel.unpack(workgroup.transfer(&plain, &locate, data.into(), 0)? as u64, bits)
            } else {
                texel.default(component, bits)
            };
            registers = registers & !(u128::from(mask(bits)) << shift)
                | u128::from(value & mask(bits)) << shift;
        }
        inst.defs.iter().for_each(|&dest| self.write(dest, lane, registers));
        Ok(())
    }
}
