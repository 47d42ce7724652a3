//! The bytes of registers that an instruction reads and writes.

use amd_isa::{Arg, Format, Inst, Machine, Op, Reg, Unit, Unused};
use smallvec::SmallVec;

use super::ssa::ValueId;
use crate::lift::opcodes::{self, Meaning};

/// A register by its number, or a spill slot behind those.
pub(crate) type Location = usize;

/// A bit for each byte of a dword.
pub(super) const WHOLE: u8 = 0xf;
const HALVES: [u8; 2] = [0x3, 0xc];

#[derive(Clone, Copy)]
pub(crate) struct Access {
    pub(crate) location: Location,
    /// None for a read of what a partial write leaves alone.
    pub(super) bytes: u8,
    pub(crate) value: ValueId,
}

#[derive(Clone, Default)]
pub(crate) struct Accesses {
    pub(crate) reads: SmallVec<[Access; 4]>,
    pub(crate) writes: SmallVec<[Access; 2]>,
    /// It moves values between registers and spill slots. Its first reads go to its writes.
    pub(crate) is_spill: bool,
}

impl Access {
    pub(super) fn new(location: Location, bytes: u8) -> Access {
        Access { location, bytes, value: ValueId::UNDEFINED }
    }

    pub(super) fn whole(reg: Reg) -> Access {
        Access::new(reg.0.into(), WHOLE)
    }
}

impl Accesses {
    pub(super) fn of(inst: &Inst, machine: Machine) -> Accesses {
        let mut found = Accesses::default();
        for half in inst.halves() {
            for (index, &src) in half.srcs.iter().enumerate() {
                let bytes = if src.is_vgpr() { bytes_read(half, index) } else { WHOLE };
                src.regs().for_each(|reg| found.read(reg, bytes));
            }
            let kept = half.defs.first().filter(|_| half.keeps_old_value(machine.gfx()));
            if let Some(last) = kept.and_then(|def| def.regs().last()) {
                found.read(last, 0);
                found.writes.push(Access::new(last.0.into(), bytes_written(half)));
            }
        }
        let is_listed =
            |list: &[Access], reg: Reg| list.iter().any(|it| it.location == reg.0.into());
        for reg in inst.reads(machine).into_iter().flat_map(Arg::regs) {
            if !is_listed(&found.reads, reg) {
                found.read(reg, WHOLE);
            }
        }
        for reg in inst.writes(machine).into_iter().flat_map(Arg::regs) {
            if !is_listed(&found.writes, reg) {
                found.writes.push(Access::whole(reg));
            }
        }
        found
    }

    fn read(&mut self, reg: Reg, bytes: u8) {
        match self.reads.iter_mut().find(|read| read.location == reg.0.into()) {
            Some(read) => read.bytes |= bytes,
            None => self.reads.push(Access::new(reg.0.into(), bytes)),
        }
    }
}

fn span((first, count): (u8, u8)) -> u8 {
    ((1 << count) - 1) << first
}

fn bytes_read(inst: &Inst, index: usize) -> u8 {
    let (fields, ty) = (&inst.fields, inst.src_type(index));
    let half = |mask: u8| HALVES[usize::from(mask >> index & 1)];
    match (opcodes::meaning(inst.op), fields.sdwa) {
        (Meaning::Store(Some(part)), _) if index + 1 == inst.srcs.len() => {
            span((part.offset / 8, part.bits / 8))
        }
        _ if inst.op.unit() != Unit::Valu || index > 2 => WHOLE,
        (_, Some(sdwa)) if index < 2 => span(sdwa.src[index].span()),
        _ if ty.is_packed() && inst.op.family() == Format::Vop3p => {
            half(fields.opsel) | half(fields.opsel_hi)
        }
        _ if ty.is_16bit() => HALVES[usize::from(reads_high_half(inst, index))],
        _ => WHOLE,
    }
}

/// For an instruction that keeps some of its result's old value.
fn bytes_written(inst: &Inst) -> u8 {
    match (opcodes::meaning(inst.op), inst.fields.sdwa) {
        (_, Some(sdwa)) if sdwa.unused == Unused::Preserve => span(sdwa.dst.span()),
        (Meaning::Load(Some(part)), _) => HALVES[usize::from(part.offset > 0)],
        _ if inst.op.is_half_load() || inst.fields.d16 => HALVES[0],
        _ if inst.op.def_types()[0].is_16bit() => HALVES[usize::from(writes_high_half(inst))],
        _ => WHOLE,
    }
}

/// For a 16-bit source.
pub(crate) fn reads_high_half(inst: &Inst, index: usize) -> bool {
    let is_accumulator = index == 2 && inst.op.is_tied();
    inst.fields.opsel >> index & 1 == 1 || (is_accumulator && writes_high_half(inst))
}

/// For a 16-bit result.
pub(crate) fn writes_high_half(inst: &Inst) -> bool {
    inst.op == Op::v_fma_mixhi_f16 || (inst.fields.opsel & 8 != 0 && !inst.op.is_mix())
}
