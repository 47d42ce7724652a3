//! GFX11 and GFX12: results that are forwarded wrongly unless a dependency counter is waited for.

use amd_isa::{Depctr, Fields, Format, Gfx, Inst, Machine, Op, OperandType, Rate, Reg, Unit};

use super::{Settled, is_exec, is_permlane, is_vcc};
use crate::finish::Placed;
use crate::finish::counters::{Counter, Counts};
use crate::finish::flow::{Output, Pass};
use crate::finish::regs::{Ages, RegSet, regs};

pub(super) struct Hazards {
    pub(super) machine: Machine,
    pub(super) loads_attributes: bool,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Open {
    vgprs: VectorResults,
    sgprs: Overwritten,
    attributes: AttributeTargets,
    /// The last vector instruction compared into `exec`.
    exec_compared: bool,
    /// The result of the last vector instruction, if that was `v_wmma`.
    matrix: RegSet,
}

impl Pass for Hazards {
    type State = Open;

    fn join(state: &mut Open, other: &Open) {
        state.vgprs.join(&other.vgprs);
        state.sgprs.join(&other.sgprs);
        state.attributes.join(&other.attributes);
        state.exec_compared |= other.exec_compared;
        state.matrix |= other.matrix;
    }

    fn visit(&self, state: &mut Open, rest: &[Placed], out: &mut Output) {
        let gfx = self.machine.gfx();
        let mut placed = rest[0].clone();
        let inst = &mut placed.inst;
        let feeds_matrix =
            inst.op.rate() == Rate::Matrix && state.matrix.meets(&RegSet::of(&inst.srcs[..2]));
        if feeds_matrix || (state.exec_compared && is_permlane(inst.op)) {
            out.insert(Inst::raw(Op::v_nop, &[], &[], Fields::default()));
        }
        let mut wait = Depctr::none(gfx);
        let reads: Vec<Reg> = self.named_reads(inst);
        if inst.op.unit() == Unit::Valu && state.vgprs.is_too_early(self.machine, &reads) {
            wait = Depctr::VA_VDST.lower(wait, 0);
        }
        if matches!(inst.op.unit(), Unit::Valu | Unit::Salu) {
            wait = state.sgprs.wait_for(gfx, inst, &reads, wait);
        }
        if inst.op.family() == Format::Ldsdir {
            wait = state.attributes.protect(gfx, inst, wait);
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

    fn record(&self, open: &mut Open, inst: &Inst, reads: &[Reg]) {
        let writes: Vec<Reg> = regs(&inst.writes(self.machine)).collect();
        let settled = Settled::before(inst);
        if settled.vector {
            open.vgprs = VectorResults::default();
        }
        if self.machine.gfx() < Gfx::Gfx12 {
            open.vgprs.record(self.machine, inst, &writes);
        }
        open.sgprs.record(self.machine, inst, settled, reads, &writes);
        if self.loads_attributes {
            open.attributes.record(
                self.machine.gfx(),
                inst,
                settled,
                reads.iter().chain(&writes).copied(),
            );
        }
        if inst.op.unit() == Unit::Valu {
            open.exec_compared = writes.contains(&Reg::EXEC);
            open.matrix =
                writes.iter().copied().filter(|_| inst.op.rate() == Rate::Matrix).collect();
        }
    }
}

/// VGPRs whose values GFX11 may still be forwarding. Ages count vector instructions.
#[derive(Clone, Default, PartialEq)]
struct VectorResults {
    transcendental: Ages<6>,
    /// The same writes, aged by transcendental instructions alone.
    last_transcendentals: Ages<2>,
    /// In wave64, one instruction cannot take forwarded values from both sides of a scalar write to
    /// `exec`.
    written: Ages<8>,
    before_exec: Ages<8>,
    after_exec: Ages<5>,
}

impl VectorResults {
    fn join(&mut self, other: &Self) {
        self.transcendental.join(&other.transcendental);
        self.last_transcendentals.join(&other.last_transcendentals);
        self.written.join(&other.written);
        self.before_exec.join(&other.before_exec);
        self.after_exec.join(&other.after_exec);
    }

    fn is_too_early(&self, machine: Machine, reads: &[Reg]) -> bool {
        let is_fresh = |&reg: &Reg| {
            self.transcendental.age(reg).and(self.last_transcendentals.age(reg)).is_some()
        };
        let has_partner = |&late: &Reg| {
            reads.iter().any(|&early| early != late && self.before_exec.age(early).is_some())
        };
        (machine.gfx() == Gfx::Gfx11 && reads.iter().any(is_fresh))
            || reads.iter().filter(|&&reg| self.after_exec.age(reg).is_some()).any(has_partner)
    }

    fn record(&mut self, machine: Machine, inst: &Inst, writes: &[Reg]) {
        let vgprs = || writes.iter().copied().filter(|reg| reg.is_vgpr());
        if inst.op.unit() == Unit::Salu && writes.iter().copied().any(is_exec) {
            self.before_exec.join(&self.written);
        }
        if inst.op.unit() != Unit::Valu {
            return;
        }
        self.transcendental.advance(1);
        if inst.op.is_transcendental() {
            self.last_transcendentals.advance(1);
            self.transcendental.mark(vgprs());
            self.last_transcendentals.mark(vgprs());
        }
        if machine.wave == 64 {
            // The late write has to come within three instructions of the early one.
            let follows_closely = self.before_exec.any_younger_than(3);
            self.written.advance(1);
            self.before_exec.advance(1);
            self.after_exec.advance(1);
            self.written.mark(vgprs());
            self.before_exec.forget(vgprs());
            self.after_exec.forget(vgprs());
            self.after_exec.mark(vgprs().filter(|_| follows_closely));
        }
    }
}

/// SGPRs that were overwritten after the vector ALU read them, which may leave it a stale copy. On
/// GFX11 only a lane mask of wave64 is at risk; on GFX12 any pair that it has ever read.
#[derive(Clone, Default, PartialEq)]
struct Overwritten {
    at_risk: RegSet,
    /// Ages count scalar instructions, and only on GFX12.
    by_scalar: Ages<11>,
    by_vector: RegSet,
    vcc_by_vector: bool,
}

impl Overwritten {
    fn join(&mut self, other: &Self) {
        self.at_risk |= other.at_risk;
        self.by_scalar.join(&other.by_scalar);
        self.by_vector |= other.by_vector;
        self.vcc_by_vector |= other.vcc_by_vector;
    }

    fn wait_for(&self, gfx: Gfx, inst: &Inst, reads: &[Reg], mut wait: u16) -> u16 {
        let is_vector = inst.op.unit() == Unit::Valu;
        let life = if is_vector || gfx < Gfx::Gfx12 { 11 } else { 10 };
        for &reg in reads {
            if self.by_scalar.age(reg).is_some_and(|age| age < life) {
                wait = Depctr::SA_SDST.lower(wait, 0);
            }
            // The scalar ALU waits for these by itself.
            if is_vector && self.by_vector.contains(reg) {
                wait = Depctr::VA_SDST.lower(wait, 0);
            }
            if is_vector && self.vcc_by_vector && is_vcc(reg) {
                wait = Depctr::VA_VCC.lower(wait, 0);
            }
        }
        wait
    }

    fn record(
        &mut self,
        machine: Machine,
        inst: &Inst,
        settled: Settled,
        reads: &[Reg],
        writes: &[Reg],
    ) {
        let is_gfx12 = machine.gfx() >= Gfx::Gfx12;
        let settles_all = settled.vector && !is_gfx12;
        if settled.scalar_to_sgpr {
            self.by_scalar.clear();
        }
        if settled.vector_to_sgpr || settles_all {
            self.by_vector.clear();
        }
        self.vcc_by_vector &= !(settled.vector_to_vcc || settles_all);
        let sgprs = reads.iter().copied().filter(|reg| !reg.is_vgpr());
        let is_vector = inst.op.unit() == Unit::Valu;
        if is_vector && is_gfx12 {
            self.at_risk.extend(sgprs.flat_map(|reg| [Reg(reg.0 & !1), Reg(reg.0 | 1)]));
        } else if is_vector && sgprs.count() > 0 {
            self.at_risk.clear();
        }
        let at_risk = self.at_risk;
        let overwritten = writes.iter().copied().filter(|&reg| at_risk.contains(reg));
        if is_vector {
            self.vcc_by_vector |= overwritten.clone().any(is_vcc);
            self.by_vector.extend(overwritten.filter(|&reg| !is_vcc(reg)));
        } else if inst.op.unit() == Unit::Salu {
            self.by_scalar.advance(is_gfx12.into());
            self.by_scalar.mark(overwritten);
        }
        if is_vector
            && !is_gfx12
            && machine.wave == 64
            && inst.op.src_types().last() == Some(&OperandType::Mask)
        {
            self.at_risk
                .extend(regs(&inst.srcs[inst.srcs.len() - 1..]).filter(|&reg| !is_exec(reg)));
        }
    }
}

/// An attribute load overtakes whatever still uses its VGPR.
#[derive(Clone, Default, PartialEq)]
struct AttributeTargets {
    /// Ages count vector instructions.
    used_by_alu: Ages<15>,
    /// Has one mark, for the last transcendental instruction. Those finish out of turn.
    transcendental: Ages<15>,
    used_by_loads: RegSet,
    used_by_others: RegSet,
}

impl AttributeTargets {
    fn join(&mut self, other: &Self) {
        self.used_by_alu.join(&other.used_by_alu);
        self.transcendental.join(&other.transcendental);
        self.used_by_loads |= other.used_by_loads;
        self.used_by_others |= other.used_by_others;
    }

    /// Sets the waits that are built into the load, and returns `wait` with any that is not.
    fn protect(&self, gfx: Gfx, load: &mut Inst, wait: u16) -> u16 {
        let target = RegSet::of(&load.defs);
        load.fields.wait = match self.used_by_alu.youngest(regs(&load.defs)) {
            Some(age) if self.transcendental.any_younger_than(age + 1) => 0,
            age => age.unwrap_or(15),
        };
        let is_in_use = self.used_by_loads.meets(&target) || self.used_by_others.meets(&target);
        load.fields.wait_vsrc = gfx >= Gfx::Gfx12 && !is_in_use;
        if is_in_use && gfx < Gfx::Gfx12 { Depctr::VM_VSRC.lower(wait, 0) } else { wait }
    }

    fn record(&mut self, gfx: Gfx, inst: &Inst, settled: Settled, used: impl Iterator<Item = Reg>) {
        let (op, vgprs) = (inst.op, used.filter(|reg| reg.is_vgpr()));
        if settled.vector {
            self.used_by_alu.clear();
        }
        let all_are_read = match op.unit() {
            Unit::Valu | Unit::Export => true,
            Unit::Interp => gfx >= Gfx::Gfx12 && !inst.fields.wait_vsrc,
            _ => op == Op::s_waitcnt_depctr && Depctr::VM_VSRC.get(inst.fields.imm) == Some(0),
        };
        if all_are_read {
            self.used_by_others.clear();
        }
        if all_are_read || Counts::of(gfx, inst).drains(Counter::Load) {
            self.used_by_loads.clear();
        }
        let counts_as_load =
            !inst.defs.is_empty() && (gfx < Gfx::Gfx12 || op.family() != Format::Mimg);
        match op.unit() {
            Unit::Valu => {
                self.used_by_alu.advance(1);
                self.used_by_alu.mark(vgprs);
                self.transcendental.advance(1);
                self.transcendental.mark(op.is_transcendental().then_some(Reg::NULL));
            }
            Unit::Vmem if counts_as_load => self.used_by_loads.extend(vgprs),
            Unit::Vmem | Unit::Flat | Unit::Lds => self.used_by_others.extend(vgprs),
            _ => {}
        }
    }
}
