//! SGPRs that are overwritten after the VALU read them, which may leave it a stale copy.

use amd_isa::{Depctr, OperandType, Reg, Unit};

use super::Issued;
use crate::finish::regs::{Ages, RegSet, is_exec, is_vcc, regs};

/// VALUMaskWriteHazard: in wave64 the VALU reads an SGPR as a lane mask, something overwrites it
/// before the VALU has read any other, and then an ALU reads it. Cure: wait for the write, by
/// `sa_sdst`, `va_sdst` or `va_vcc`.
#[derive(Clone, Default, PartialEq)]
pub(super) struct ValuMaskWriteHazard {
    lane_masks: RegSet,
    by_salu: RegSet,
    by_valu: ValuWrites,
}

impl ValuMaskWriteHazard {
    pub(super) fn join(&mut self, other: &Self) {
        self.lane_masks |= other.lane_masks;
        self.by_salu |= other.by_salu;
        self.by_valu.join(&other.by_valu);
    }

    /// `wait`, with what `reader` has to wait for.
    pub(super) fn cure(&self, reader: Unit, reads: &[Reg], mut wait: u16) -> u16 {
        if reads.iter().any(|&reg| self.by_salu.contains(reg)) {
            wait = Depctr::SA_SDST.lower(wait, 0);
        }
        self.by_valu.cure(reader, reads, wait)
    }

    pub(super) fn record(&mut self, issued: &Issued) {
        let Issued { inst, waits, .. } = *issued;
        let is_valu = issued.unit() == Unit::Valu;
        if waits.sa_sdst {
            self.by_salu.clear();
        }
        self.by_valu.retire(waits.va_sdst || waits.va_vdst, waits.va_vcc || waits.va_vdst);
        if is_valu && issued.sgprs_read().next().is_some() {
            self.lane_masks.clear();
        }
        let overwritten = issued.writes.iter().copied().filter(|&r| self.lane_masks.contains(r));
        match issued.unit() {
            Unit::Valu => self.by_valu.add(overwritten),
            Unit::Salu => self.by_salu.extend(overwritten),
            _ => {}
        }
        if is_valu && inst.op.src_types().last() == Some(&OperandType::Mask) {
            let mask = regs(&inst.srcs[inst.srcs.len() - 1..]);
            self.lane_masks.extend(mask.filter(|&reg| !is_exec(reg)));
        }
    }
}

/// After this many SALU instructions a scalar write is safe for the VALU to read,
const SALUS_BEFORE_VALU_READ: u8 = 11;
/// and after this many for the SALU. Both figures are ACO's.
const SALUS_BEFORE_SALU_READ: u8 = 10;

/// VALUReadSGPRHazard: the VALU has at any time read an SGPR of an aligned pair, something
/// overwrites either, and then an ALU reads it. Cure: wait for the write, by `sa_sdst`, `va_sdst`
/// or `va_vcc`.
#[derive(Clone, Default, PartialEq)]
pub(super) struct ValuReadSgprHazard {
    pairs_read: RegSet,
    by_salu: Ages<SALUS_BEFORE_VALU_READ>,
    by_valu: ValuWrites,
}

impl ValuReadSgprHazard {
    pub(super) fn join(&mut self, other: &Self) {
        self.pairs_read |= other.pairs_read;
        self.by_salu.join(&other.by_salu);
        self.by_valu.join(&other.by_valu);
    }

    /// `wait`, with what `reader` has to wait for.
    pub(super) fn cure(&self, reader: Unit, reads: &[Reg], mut wait: u16) -> u16 {
        let safe =
            if reader == Unit::Valu { SALUS_BEFORE_VALU_READ } else { SALUS_BEFORE_SALU_READ };
        if self.by_salu.youngest(reads.iter().copied()).is_some_and(|age| age < safe) {
            wait = Depctr::SA_SDST.lower(wait, 0);
        }
        self.by_valu.cure(reader, reads, wait)
    }

    pub(super) fn record(&mut self, issued: &Issued) {
        if issued.waits.sa_sdst {
            self.by_salu.clear();
        }
        self.by_valu.retire(issued.waits.va_sdst, issued.waits.va_vcc);
        if issued.unit() == Unit::Valu {
            let pair = |reg: Reg| [Reg(reg.0 & !1), Reg(reg.0 | 1)];
            self.pairs_read.extend(issued.sgprs_read().flat_map(pair));
        }
        let overwritten = issued.writes.iter().copied().filter(|&r| self.pairs_read.contains(r));
        match issued.unit() {
            Unit::Valu => self.by_valu.add(overwritten),
            Unit::Salu => {
                self.by_salu.advance(1);
                self.by_salu.mark(overwritten);
            }
            _ => {}
        }
    }
}

/// The SGPRs at risk that the VALU overwrote. `vcc` has a counter of its own.
#[derive(Clone, Default, PartialEq)]
struct ValuWrites {
    sgprs: RegSet,
    vcc: bool,
}

impl ValuWrites {
    fn join(&mut self, other: &Self) {
        self.sgprs |= other.sgprs;
        self.vcc |= other.vcc;
    }

    fn add(&mut self, written: impl Iterator<Item = Reg> + Clone) {
        self.vcc |= written.clone().any(is_vcc);
        self.sgprs.extend(written.filter(|&reg| !is_vcc(reg)));
    }

    fn retire(&mut self, sgprs: bool, vcc: bool) {
        if sgprs {
            self.sgprs.clear();
        }
        self.vcc &= !vcc;
    }

    fn cure(&self, reader: Unit, reads: &[Reg], mut wait: u16) -> u16 {
        // The SALU waits for these by itself.
        if reader != Unit::Valu {
            return wait;
        }
        if reads.iter().any(|&reg| self.sgprs.contains(reg)) {
            wait = Depctr::VA_SDST.lower(wait, 0);
        }
        if self.vcc && reads.iter().copied().any(is_vcc) {
            wait = Depctr::VA_VCC.lower(wait, 0);
        }
        wait
    }
}
