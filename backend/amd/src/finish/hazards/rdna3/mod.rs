//! GFX11 and GFX12. Most of their hazards are cured by `s_waitcnt_depctr`, and one such wait serves
//! all that an instruction runs into.

mod forwarding;
mod lds_direct;
mod sgprs;

use amd_isa::{Depctr, Fields, Format, Inst, Machine, Op, Rate, Reg, Unit};

use super::is_permlane;
use crate::finish::Placed;
use crate::finish::depctr::DepctrWait;
use crate::finish::flow::{Output, Pass};
use crate::finish::regs::{RegSet, regs};
use forwarding::{ValuPartialForwardingHazard, ValuTransUseHazard};
use lds_direct::{LdsDirectValuHazard, LdsDirectVmemHazard};
use sgprs::{ValuMaskWriteHazard, ValuReadSgprHazard};

pub(super) struct Hazards {
    pub(super) machine: Machine,
    pub(super) has_lds_direct_loads: bool,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct State {
    trans_use: ValuTransUseHazard,
    partial_forwarding: ValuPartialForwardingHazard,
    mask_write: ValuMaskWriteHazard,
    read_sgpr: ValuReadSgprHazard,
    lds_direct_valu: LdsDirectValuHazard,
    lds_direct_vmem: LdsDirectVmemHazard,
    /// VcmpxPermlaneHazard: a `v_permlane` is the next VALU instruction after a `v_cmpx`.
    /// Cure: a `v_nop` between them.
    last_valu_wrote_exec: bool,
    /// WMMAHazards: a `v_wmma` is the next VALU instruction after another, whose result is one of
    /// its factors. Cure: a `v_nop` between them.
    last_wmma_result: RegSet,
}

/// What an instruction does that bears on these hazards.
struct Issued<'a> {
    inst: &'a Inst,
    waits: DepctrWait,
    reads: &'a [Reg],
    writes: &'a [Reg],
}

impl Issued<'_> {
    fn unit(&self) -> Unit {
        self.inst.op.unit()
    }

    fn vgprs_written(&self) -> impl Iterator<Item = Reg> {
        self.writes.iter().copied().filter(|reg| reg.is_vgpr())
    }

    fn vgprs_used(&self) -> impl Iterator<Item = Reg> {
        self.reads.iter().chain(self.writes).copied().filter(|reg| reg.is_vgpr())
    }

    fn sgprs_read(&self) -> impl Iterator<Item = Reg> {
        self.reads.iter().copied().filter(|reg| !reg.is_vgpr())
    }
}

impl Pass for Hazards {
    type State = State;

    fn join(state: &mut State, other: &State) {
        state.trans_use.join(&other.trans_use);
        state.partial_forwarding.join(&other.partial_forwarding);
        state.mask_write.join(&other.mask_write);
        state.read_sgpr.join(&other.read_sgpr);
        state.lds_direct_valu.join(&other.lds_direct_valu);
        state.lds_direct_vmem.join(&other.lds_direct_vmem);
        state.last_valu_wrote_exec |= other.last_valu_wrote_exec;
        state.last_wmma_result |= other.last_wmma_result;
    }

    fn visit(&self, state: &mut State, rest: &[Placed], out: &mut Output) {
        let gfx = self.machine.gfx();
        let mut placed = rest[0].clone();
        let inst = &mut placed.inst;
        let unit = inst.op.unit();
        let chains_wmma = inst.op.rate() == Rate::Matrix
            && state.last_wmma_result.meets(&RegSet::of(&inst.srcs[..2]));
        if chains_wmma || (state.last_valu_wrote_exec && is_permlane(inst.op)) {
            out.insert(Inst::raw(Op::v_nop, &[], &[], Fields::default()));
        }
        let mut wait = Depctr::none(gfx);
        let reads = self.named_reads(inst);
        if unit == Unit::Valu
            && (state.trans_use.is_triggered(&reads)
                || state.partial_forwarding.is_triggered(&reads))
        {
            wait = Depctr::VA_VDST.lower(wait, 0);
        }
        if matches!(unit, Unit::Valu | Unit::Salu) {
            wait = state.mask_write.cure(unit, &reads, wait);
            wait = state.read_sgpr.cure(unit, &reads, wait);
        }
        if inst.op.family() == Format::Ldsdir {
            state.lds_direct_valu.cure(inst);
            wait = state.lds_direct_vmem.cure(gfx, inst, wait);
        }
        if wait != Depctr::none(gfx) {
            let wait = Inst::sopp(Op::s_waitcnt_depctr, wait);
            self.record(state, &wait, &[]);
            out.insert(wait);
        }
        self.record(state, inst, &reads);
        out.insts.push(placed);
    }
}

impl Hazards {
    /// What it reads, apart from `exec`, `m0` and `scc`, which take no part in these hazards.
    fn named_reads(&self, inst: &Inst) -> Vec<Reg> {
        regs(&inst.reads(self.machine)).filter(|&reg| reg.is_vgpr() || reg < Reg::M0).collect()
    }

    /// A hazard that the chip lacks records nothing, and so is never triggered.
    fn record(&self, state: &mut State, inst: &Inst, reads: &[Reg]) {
        let (machine, gfx) = (self.machine, self.machine.gfx());
        let writes: Vec<Reg> = regs(&inst.writes(machine)).collect();
        let issued = Issued { inst, waits: DepctrWait::before(inst), reads, writes: &writes };
        if gfx.has_valu_trans_use_hazard() {
            state.trans_use.record(&issued);
        }
        if machine.has_valu_partial_forwarding_hazard() {
            state.partial_forwarding.record(&issued);
        }
        if machine.has_valu_mask_write_hazard() {
            state.mask_write.record(&issued);
        }
        if gfx.has_valu_read_sgpr_hazard() {
            state.read_sgpr.record(&issued);
        }
        if self.has_lds_direct_loads {
            state.lds_direct_valu.record(&issued);
            state.lds_direct_vmem.record(gfx, &issued);
        }
        if issued.unit() == Unit::Valu {
            state.last_valu_wrote_exec = writes.contains(&Reg::EXEC);
            state.last_wmma_result =
                writes.iter().copied().filter(|_| inst.op.rate() == Rate::Matrix).collect();
        }
    }
}
