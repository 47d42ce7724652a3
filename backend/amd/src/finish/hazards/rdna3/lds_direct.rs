//! An LDS-direct load, such as that of an attribute, overtakes whatever still uses its VGPR.

use amd_isa::{Depctr, Format, Gfx, Inst, Op, Reg, Unit};

use super::Issued;
use crate::finish::counters::{Counter, Counts};
use crate::finish::regs::{Ages, RegSet, regs};

/// The highest value of the load's `wait_vdst` field, which waits for nothing.
const NO_WAIT: u8 = 15;

/// LdsDirectVALUHazard: the load writes a VGPR that a recent VALU instruction reads or writes.
/// Cure: the load's own `wait_vdst`.
///
/// Ages count VALU instructions.
#[derive(Clone, Default, PartialEq)]
pub(super) struct LdsDirectValuHazard {
    used: Ages<NO_WAIT>,
    /// Has one mark, for the last transcendental instruction. Those finish out of turn.
    transcendental: Ages<NO_WAIT>,
}

impl LdsDirectValuHazard {
    pub(super) fn join(&mut self, other: &Self) {
        self.used.join(&other.used);
        self.transcendental.join(&other.transcendental);
    }

    pub(super) fn cure(&self, load: &mut Inst) {
        load.fields.wait = match self.used.youngest(regs(&load.defs)) {
            Some(age) if self.transcendental.any_younger_than(age + 1) => 0,
            age => age.unwrap_or(NO_WAIT),
        };
    }

    pub(super) fn record(&mut self, issued: &Issued) {
        if issued.waits.va_vdst {
            self.used.clear();
        }
        if issued.unit() == Unit::Valu {
            self.used.advance(1);
            self.used.mark(issued.vgprs_used());
            self.transcendental.advance(1);
            self.transcendental.mark(issued.inst.op.is_transcendental().then_some(Reg::NULL));
        }
    }
}

/// LdsDirectVMEMHazard: the load writes a VGPR that a VMEM or DS instruction uses, with no VALU
/// instruction or export between them. Cure: wait for `vm_vsrc`.
#[derive(Clone, Default, PartialEq)]
pub(super) struct LdsDirectVmemHazard {
    /// These are safe too once `vmcnt` has drained.
    used_by_loads: RegSet,
    used_by_others: RegSet,
}

impl LdsDirectVmemHazard {
    pub(super) fn join(&mut self, other: &Self) {
        self.used_by_loads |= other.used_by_loads;
        self.used_by_others |= other.used_by_others;
    }

    /// Has the load wait by itself where it can, and otherwise adds to `wait`.
    pub(super) fn cure(&self, gfx: Gfx, load: &mut Inst, wait: u16) -> u16 {
        let (target, has_field) = (RegSet::of(&load.defs), gfx.has_lds_wait_vm_vsrc());
        let is_in_use = self.used_by_loads.meets(&target) || self.used_by_others.meets(&target);
        load.fields.wait_vsrc = has_field && !is_in_use;
        if is_in_use && !has_field { Depctr::VM_VSRC.lower(wait, 0) } else { wait }
    }

    pub(super) fn record(&mut self, gfx: Gfx, issued: &Issued) {
        let (inst, op) = (issued.inst, issued.inst.op);
        let all_are_read = match op.unit() {
            Unit::Valu | Unit::Export => true,
            Unit::Interp => gfx.has_lds_wait_vm_vsrc() && !inst.fields.wait_vsrc,
            _ => op == Op::s_waitcnt_depctr && Depctr::VM_VSRC.get(inst.fields.imm) == Some(0),
        };
        if all_are_read {
            self.used_by_others.clear();
        }
        if all_are_read || Counts::of(gfx, inst).drains(Counter::Vm) {
            self.used_by_loads.clear();
        }
        let may_count_elsewhere = gfx.has_extended_wait_counts() && op.family() == Format::Mimg;
        match op.unit() {
            Unit::Vmem if !inst.defs.is_empty() && !may_count_elsewhere => {
                self.used_by_loads.extend(issued.vgprs_used())
            }
            Unit::Vmem | Unit::Flat | Unit::Lds => self.used_by_others.extend(issued.vgprs_used()),
            _ => {}
        }
    }
}
