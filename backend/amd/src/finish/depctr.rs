//! The dependency counters that an instruction waits for on GFX11 and later, at its request or by
//! its nature. ACO keeps this knowledge in `parse_depctr_wait`.

use amd_isa::{Depctr, Inst, Op, Reg, Unit};

use super::regs::{is_exec, is_vcc};

/// The ALU writes that are certain to be over when an instruction issues: `va` for those of the
/// VALU, and `sa` for those of the SALU.
#[derive(Clone, Copy, Default)]
pub(super) struct DepctrWait {
    /// Every write of the vector ALU.
    pub(super) va_vdst: bool,
    pub(super) va_sdst: bool,
    pub(super) va_vcc: bool,
    pub(super) va_exec: bool,
    /// Includes `vcc` and `scc`.
    pub(super) sa_sdst: bool,
    pub(super) sa_exec: bool,
}

impl DepctrWait {
    pub(super) fn before(inst: &Inst) -> DepctrWait {
        let (op, unit) = (inst.op, inst.op.unit());
        if op == Op::s_waitcnt_depctr {
            let drains = |counter: Depctr| counter.get(inst.fields.imm) == Some(0);
            return DepctrWait {
                va_vdst: drains(Depctr::VA_VDST),
                va_sdst: drains(Depctr::VA_SDST),
                va_vcc: drains(Depctr::VA_VCC),
                sa_sdst: drains(Depctr::SA_SDST),
                ..DepctrWait::default()
            };
        }
        let names = |test: fn(Reg) -> bool| {
            unit == Unit::Salu
                && inst.defs.iter().chain(&inst.srcs).any(|arg| arg.first().is_some_and(test))
        };
        let takes_sgprs = matches!(unit, Unit::Smem | Unit::Vmem | Unit::Flat);
        let takes_vgprs = matches!(unit, Unit::Vmem | Unit::Flat | Unit::Lds | Unit::Export);
        let takes_exec =
            takes_vgprs || matches!(unit, Unit::Interp | Unit::Branch) || op == Op::s_sendmsg;
        let tests_vcc = matches!(op, Op::s_cbranch_vccz | Op::s_cbranch_vccnz);
        let writes_sgpr = unit == Unit::Valu && inst.defs.iter().any(|def| def.is_sgpr());
        DepctrWait {
            va_vdst: takes_vgprs || (unit == Unit::Interp && inst.fields.wait == 0),
            va_sdst: takes_sgprs || names(|reg| reg < Reg::VCC),
            va_vcc: takes_sgprs || tests_vcc || names(is_vcc),
            va_exec: takes_exec
                || names(is_exec)
                || op == Op::v_readfirstlane_b32
                || (unit == Unit::Salu && op.writes_exec()),
            sa_sdst: takes_sgprs
                || tests_vcc
                || writes_sgpr
                || (unit == Unit::Branch && op.reads_scc()),
            sa_exec: takes_exec || unit == Unit::Valu,
        }
    }
}
