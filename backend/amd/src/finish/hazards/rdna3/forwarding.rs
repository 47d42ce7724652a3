//! VGPRs that GFX11 forwards wrongly from one VALU instruction to another. The distances are those
//! of ACO's `README-ISA.md`.

use amd_isa::{Reg, Unit};

use super::Issued;
use crate::finish::regs::{Ages, is_exec};

/// Either this many VALU instructions between the write and the read make it safe,
const TRANS_USE_VALUS: u8 = 6;
/// or this many transcendental ones.
const TRANS_USE_TRANSCENDENTALS: u8 = 2;

/// VALUTransUseHazard: the VALU reads a VGPR soon after a transcendental instruction wrote it.
/// Cure: wait for `va_vdst`.
#[derive(Clone, Default, PartialEq)]
pub(super) struct ValuTransUseHazard {
    valus_since: Ages<TRANS_USE_VALUS>,
    transcendentals_since: Ages<TRANS_USE_TRANSCENDENTALS>,
}

impl ValuTransUseHazard {
    pub(super) fn join(&mut self, other: &Self) {
        self.valus_since.join(&other.valus_since);
        self.transcendentals_since.join(&other.transcendentals_since);
    }

    pub(super) fn is_triggered(&self, reads: &[Reg]) -> bool {
        reads.iter().any(|&reg| {
            self.valus_since.age(reg).and(self.transcendentals_since.age(reg)).is_some()
        })
    }

    pub(super) fn record(&mut self, issued: &Issued) {
        if issued.waits.va_vdst {
            *self = Self::default();
        }
        if issued.unit() != Unit::Valu {
            return;
        }
        self.valus_since.advance(1);
        if issued.inst.op.is_transcendental() {
            self.transcendentals_since.advance(1);
            self.valus_since.mark(issued.vgprs_written());
            self.transcendentals_since.mark(issued.vgprs_written());
        }
    }
}

/// This many VALU instructions between the two writes make it safe,
const BETWEEN_WRITES: u8 = 3;
/// and so do this many between the second write and the read.
const BEFORE_READ: u8 = 5;
const WHOLE_SPAN: u8 = BETWEEN_WRITES + BEFORE_READ;

/// VALUPartialForwardingHazard: in wave64 the VALU reads two VGPRs that it wrote a moment ago, one
/// on each side of a scalar write to `exec`. Cure: wait for `va_vdst`.
///
/// Ages count VALU instructions.
#[derive(Clone, Default, PartialEq)]
pub(super) struct ValuPartialForwardingHazard {
    written: Ages<WHOLE_SPAN>,
    before_exec: Ages<WHOLE_SPAN>,
    after_exec: Ages<BEFORE_READ>,
}

impl ValuPartialForwardingHazard {
    pub(super) fn join(&mut self, other: &Self) {
        self.written.join(&other.written);
        self.before_exec.join(&other.before_exec);
        self.after_exec.join(&other.after_exec);
    }

    pub(super) fn is_triggered(&self, reads: &[Reg]) -> bool {
        let has_partner = |&late: &Reg| {
            reads.iter().any(|&early| early != late && self.before_exec.age(early).is_some())
        };
        reads.iter().filter(|&&reg| self.after_exec.age(reg).is_some()).any(has_partner)
    }

    pub(super) fn record(&mut self, issued: &Issued) {
        if issued.waits.va_vdst {
            *self = Self::default();
        }
        if issued.unit() == Unit::Salu && issued.writes.iter().copied().any(is_exec) {
            self.before_exec.join(&self.written);
        }
        if issued.unit() != Unit::Valu {
            return;
        }
        let follows_closely = self.before_exec.any_younger_than(BETWEEN_WRITES);
        self.written.advance(1);
        self.before_exec.advance(1);
        self.after_exec.advance(1);
        self.written.mark(issued.vgprs_written());
        self.before_exec.forget(issued.vgprs_written());
        self.after_exec.forget(issued.vgprs_written());
        self.after_exec.mark(issued.vgprs_written().filter(|_| follows_closely));
    }
}
