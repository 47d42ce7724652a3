//! What the hazards ask about an instruction.

use smallvec::SmallVec;

use crate::emulator::counters::{self, Queue};
use crate::program::Step;
use crate::{Arg, Format, Gfx, Inst, Machine, Op, Rate, Reg, Unit};

pub(super) type Regs = SmallVec<[Reg; 8]>;

/// The fields of `s_waitcnt_depctr`, each of which waits for everything when it is zero.
pub(super) mod depctr {
    pub(in super::super) const VA_VDST: u16 = 0xf000;
    pub(in super::super) const VA_SDST: u16 = 0x0e00;
    pub(in super::super) const VM_VSRC: u16 = 0x001c;
    pub(in super::super) const VA_VCC: u16 = 0x0002;
    pub(in super::super) const SA_SDST: u16 = 0x0001;
}

pub(super) struct Facts<'a> {
    pub(super) inst: &'a Inst,
    pub(super) op: Op,
    pub(super) gfx: Gfx,
    pub(super) cdna: u8,
    pub(super) wave: u8,
    pub(super) words: usize,
    /// The registers that operands name.
    pub(super) sources: Regs,
    /// Those and the implicit ones.
    pub(super) reads: Regs,
    pub(super) writes: Regs,
}

impl<'a> Facts<'a> {
    pub(super) fn new(step: &'a Step, machine: Machine) -> Self {
        let inst = &step.inst;
        Facts {
            inst,
            op: inst.op,
            gfx: machine.gfx(),
            cdna: machine.chip.cdna,
            wave: machine.wave,
            words: (step.end - step.start) / 4,
            sources: inst.halves().flat_map(|half| &half.srcs).flat_map(|arg| arg.regs()).collect(),
            reads: inst.reads(machine).into_iter().flat_map(Arg::regs).collect(),
            writes: inst.writes(machine).into_iter().flat_map(Arg::regs).collect(),
        }
    }

    pub(super) fn is_valu(&self) -> bool {
        self.op.unit() == Unit::Valu
    }

    pub(super) fn is_salu(&self) -> bool {
        self.op.unit() == Unit::Salu
    }

    pub(super) fn is_smem(&self) -> bool {
        self.op.unit() == Unit::Smem
    }

    pub(super) fn is_lds(&self) -> bool {
        self.op.unit() == Unit::Lds
    }

    pub(super) fn is_vmem(&self) -> bool {
        matches!(self.op.unit(), Unit::Vmem | Unit::Flat)
    }

    pub(super) fn is_transcendental(&self) -> bool {
        matches!(self.op.rate(), Rate::Trans | Rate::DoubleTrans | Rate::ScalarTrans)
    }

    pub(super) fn is_cmpx(&self) -> bool {
        self.op.family() == Format::Vopc && self.writes.contains(&Reg::EXEC)
    }

    pub(super) fn is_permlane(&self) -> bool {
        self.op.name().starts_with("v_permlane")
    }

    pub(super) fn source(&self, index: usize) -> Regs {
        self.inst.srcs.get(index).into_iter().flat_map(|arg| arg.regs()).collect()
    }

    pub(super) fn sgprs_written(&self) -> Regs {
        self.writes.iter().copied().filter(|&reg| reg < Reg::VCCZ).collect()
    }

    pub(super) fn vgprs_written(&self) -> Regs {
        self.writes.iter().copied().filter(|reg| reg.is_vgpr()).collect()
    }

    pub(super) fn vgprs_used(&self) -> Regs {
        self.sources.iter().chain(&self.writes).copied().filter(|reg| reg.is_vgpr()).collect()
    }

    pub(super) fn wait_states(&self) -> u8 {
        if self.op == Op::s_nop { (self.inst.fields.imm & 15) as u8 + 1 } else { 1 }
    }

    pub(super) fn empties(&self, queue: Queue) -> bool {
        self.op.unit() == Unit::Control
            && counters::waits(self.inst, self.gfx).contains(&(queue, 0))
    }

    pub(super) fn asks_to_wait_for(&self, field: u16) -> bool {
        self.op == Op::s_waitcnt_depctr && self.inst.fields.imm & field == 0
    }

    /// Whether a dependency is settled before the instruction issues, at its request or by its
    /// nature.
    pub(super) fn waits_for(&self, field: u16) -> bool {
        use depctr::*;
        let salu_touches = |wanted: fn(&Reg) -> bool| {
            self.is_salu() && self.sources.iter().chain(&self.writes).any(wanted)
        };
        let tests_vcc = matches!(self.op, Op::s_cbranch_vccz | Op::s_cbranch_vccnz);
        let is_memory = self.is_vmem() || self.is_smem();
        self.asks_to_wait_for(field)
            || match field {
                VA_VDST if self.op.family() == Format::Ldsdir => self.inst.fields.wait == 0,
                VA_VDST => self.is_vmem() || self.is_lds() || self.op.unit() == Unit::Export,
                VA_SDST => is_memory || salu_touches(|&reg| reg < Reg::VCC),
                VA_VCC => is_memory || tests_vcc || salu_touches(|&reg| is_vcc(reg)),
                SA_SDST => {
                    let tests_scc = matches!(self.op, Op::s_cbranch_scc0 | Op::s_cbranch_scc1);
                    is_memory
                        || tests_vcc
                        || tests_scc
                        || self.is_valu() && !self.sgprs_written().is_empty()
                }
                _ => false,
            }
    }
}

pub(super) fn is_vcc(reg: Reg) -> bool {
    reg == Reg::VCC || reg == Reg::VCC_HI
}

pub(super) fn only_if(condition: bool, regs: impl FnOnce() -> Regs) -> Regs {
    if condition { regs() } else { Regs::new() }
}

/// Raises a threat that is about no register.
pub(super) fn whenever(condition: bool) -> Regs {
    only_if(condition, || Regs::from_slice(&[Reg::NULL]))
}
