//! GFX10.1: pairs of instructions that need a particular instruction between them. GFX10.3 mends
//! them all.
//!
//! Offset3fBug is left to `branches` and NSAClauseBug to `clauses`. NSAToVMEMBug takes an image
//! instruction of four words, and `max_nsa_operands` allows only three.

use amd_isa::{Arg, Depctr, Fields, Format, Gfx, Inst, Machine, Op, Reg, Unit};

use super::{is_permlane, nop};
use crate::finish::Placed;
use crate::finish::counters::{Counter, Counts, wait_on};
use crate::finish::flow::{Output, Pass};
use crate::finish::regs::{RegSet, is_exec, regs};

pub(super) struct Hazards {
    pub(super) machine: Machine,
}

/// The first half of each hazard, where nothing has cured it yet.
#[derive(Clone, Default, PartialEq)]
pub(super) struct State {
    /// VMEMtoScalarWriteHazard: the SALU or a scalar load overwrites an SGPR that a VMEM or DS
    /// instruction may not have read yet. Cure: a wait for `vm_vsrc`, any VALU instruction, or the
    /// end of the access. There is a set for each of [`VMEM_COUNTERS`].
    read_by_vmem: [RegSet; 3],
    /// SMEMtoVectorWriteHazard: the VALU overwrites an SGPR that a scalar load may not have read
    /// yet. Cure: a SALU instruction with a result, or the end of the load.
    read_by_smem: RegSet,
    /// VcmpxPermlaneHazard: a `v_permlane` is the next VALU instruction after a `v_cmpx`. Cure: a
    /// VALU instruction between them, but not `v_nop`, which never reaches the ALU.
    last_valu_wrote_exec: bool,
    /// VcmpxExecWARHazard: the VALU overwrites `exec` after the SALU read it. Cure: a wait for
    /// `sa_sdst`, or a VALU instruction that writes an SGPR.
    salu_read_exec: bool,
    /// LdsBranchVmemWARHazard: a branch lies between a DS and a VMEM instruction, in either order.
    /// Cure: a wait for `vscnt`, even after a load.
    since_branch: Accesses,
    before_branch: Accesses,
    /// waNsaCannotFollowWritelane: an image instruction with separate addresses comes right after
    /// `v_writelane`. Cure: any instruction between them.
    follows_writelane: bool,
}

const VMEM_COUNTERS: [Counter; 3] = [Counter::Vm, Counter::Vs, Counter::Lgkm];

#[derive(Clone, Copy, Default, PartialEq)]
struct Accesses {
    lds: bool,
    vmem: bool,
}

impl Accesses {
    fn join(&mut self, other: Accesses) {
        self.lds |= other.lds;
        self.vmem |= other.vmem;
    }
}

impl State {
    fn read_by(&mut self, counter: Counter) -> &mut RegSet {
        let index = VMEM_COUNTERS.iter().position(|&other| other == counter);
        &mut self.read_by_vmem[index.expect("VMEM and DS count in one of these")]
    }

    fn restart_accesses(&mut self, first: Accesses) {
        (self.before_branch, self.since_branch) = (Accesses::default(), first);
    }
}

impl Pass for Hazards {
    type State = State;

    fn join(state: &mut State, other: &State) {
        for (ours, theirs) in state.read_by_vmem.iter_mut().zip(other.read_by_vmem) {
            *ours |= theirs;
        }
        state.read_by_smem |= other.read_by_smem;
        state.last_valu_wrote_exec |= other.last_valu_wrote_exec;
        state.salu_read_exec |= other.salu_read_exec;
        state.since_branch.join(other.since_branch);
        state.before_branch.join(other.before_branch);
        state.follows_writelane |= other.follows_writelane;
    }

    fn visit(&self, state: &mut State, rest: &[Placed], out: &mut Output) {
        while let Some(cure) = self.cure(state, &rest[0].inst) {
            self.record(state, &cure);
            out.insert(cure);
        }
        self.record(state, &rest[0].inst);
        out.insts.push(rest[0].clone());
    }
}

impl Hazards {
    /// The cure for one hazard that `inst` would trigger.
    fn cure(&self, state: &State, inst: &Inst) -> Option<Inst> {
        let writes = RegSet::of(&inst.writes(self.machine));
        let wait = |counter: Depctr| {
            Inst::sopp(Op::s_waitcnt_depctr, counter.lower(Depctr::none(self.machine.gfx()), 0))
        };
        let copy = |op, to, from| Inst::raw(op, &[to], &[from], Fields::default());
        Some(match inst.op.unit() {
            Unit::Salu | Unit::Smem
                if state.read_by_vmem.iter().any(|read| read.meets(&writes)) =>
            {
                wait(Depctr::VM_VSRC)
            }
            Unit::Valu if state.last_valu_wrote_exec && is_permlane(inst.op) => {
                copy(Op::v_mov_b32, inst.srcs[0], inst.srcs[0])
            }
            Unit::Valu if state.salu_read_exec && writes.contains(Reg::EXEC) => {
                wait(Depctr::SA_SDST)
            }
            Unit::Valu if state.read_by_smem.meets(&writes) => {
                copy(Op::s_mov_b32, Arg::reg(Reg::NULL, 1), Arg::ZERO)
            }
            Unit::Vmem | Unit::Flat if state.before_branch.lds => wait_on(Op::s_waitcnt_vscnt, 0),
            Unit::Lds if state.before_branch.vmem => wait_on(Op::s_waitcnt_vscnt, 0),
            Unit::Vmem if state.follows_writelane && inst.is_nsa() => nop(),
            _ => return None,
        })
    }

    fn record(&self, state: &mut State, inst: &Inst) {
        let (op, reads) = (inst.op, inst.reads(self.machine));
        let sgprs = || regs(&reads).filter(|reg| !reg.is_vgpr());
        state.follows_writelane = op == Op::v_writelane_b32;
        match op.unit() {
            Unit::Valu if op != Op::v_nop => {
                state.read_by_vmem = Default::default();
                state.salu_read_exec &= !inst.defs.iter().any(|def| def.is_sgpr());
                state.last_valu_wrote_exec = regs(&inst.defs).any(is_exec);
            }
            Unit::Salu => {
                state.salu_read_exec |= sgprs().any(is_exec);
                if !inst.defs.is_empty() || op.writes_scc() {
                    state.read_by_smem.clear();
                }
            }
            Unit::Smem => state.read_by_smem.extend(sgprs()),
            Unit::Vmem | Unit::Flat => {
                let counter = if inst.defs.is_empty() { Counter::Vs } else { Counter::Vm };
                state.read_by(counter).extend(sgprs());
                if op.family() == Format::Flat {
                    state.read_by(Counter::Lgkm).extend(sgprs());
                }
                state.restart_accesses(Accesses { lds: false, vmem: true });
            }
            Unit::Lds => {
                state.read_by(Counter::Lgkm).extend(sgprs());
                state.restart_accesses(Accesses { lds: true, vmem: false });
            }
            Unit::Branch => state.before_branch.join(std::mem::take(&mut state.since_branch)),
            Unit::Control => record_wait(self.machine.gfx(), state, inst),
            _ => {}
        }
    }
}

fn record_wait(gfx: Gfx, state: &mut State, inst: &Inst) {
    let counts = Counts::of(gfx, inst);
    let drains = |counter: Depctr| {
        inst.op == Op::s_waitcnt_depctr && counter.get(inst.fields.imm) == Some(0)
    };
    for (read, counter) in state.read_by_vmem.iter_mut().zip(VMEM_COUNTERS) {
        if counts.drains(counter) || drains(Depctr::VM_VSRC) {
            read.clear();
        }
    }
    if counts.drains(Counter::Lgkm) {
        state.read_by_smem.clear();
    }
    if counts.drains(Counter::Vs) {
        state.restart_accesses(Accesses::default());
    }
    state.salu_read_exec &= !drains(Depctr::SA_SDST);
}
