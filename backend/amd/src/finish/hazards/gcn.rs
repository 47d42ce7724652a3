//! GFX6 to GFX9: some results need a number of wait states, which any instruction or `s_nop`
//! provides.

use amd_isa::{Format, Gfx, Inst, Machine, Op, Reg, Unit};

use super::is_vcc;
use crate::finish::Placed;
use crate::finish::flow::{Output, Pass};
use crate::finish::regs::{Ages, RegSet, regs};

/// Stands for the hardware registers that `s_setreg` writes.
const MODE: Reg = Reg::NULL;

pub(super) struct Hazards {
    pub(super) machine: Machine,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Recent {
    vector_writes: Ages<5>,
    scalar_writes: Ages<4>,
    interpolated: Ages<1>,
    /// The data of a store of more than two registers is read a cycle late.
    store_data: Ages<1>,
    /// The registers of the run of scalar loads that ends here, which a page fault would replay.
    replayed: RegSet,
}

impl Recent {
    fn advance(&mut self, states: u8) {
        self.vector_writes.advance(states);
        self.scalar_writes.advance(states);
        self.interpolated.advance(states);
        self.store_data.advance(states);
    }
}

impl Pass for Hazards {
    type State = Recent;

    fn join(state: &mut Recent, other: &Recent) {
        state.vector_writes.join(&other.vector_writes);
        state.scalar_writes.join(&other.scalar_writes);
        state.interpolated.join(&other.interpolated);
        state.store_data.join(&other.store_data);
        state.replayed |= other.replayed;
    }

    fn visit(&self, state: &mut Recent, rest: &[Placed], out: &mut Output) {
        let inst = &rest[0].inst;
        let missing = self.missing_states(state, inst);
        if missing > 0 {
            out.insert(Inst::sopp(Op::s_nop, u16::from(missing) - 1));
        }
        if missing > 0 || inst.op.unit() != Unit::Smem {
            state.replayed.clear();
        }
        state.advance(
            missing + 1 + if inst.op == Op::s_nop { inst.fields.imm as u8 & 7 } else { 0 },
        );
        self.record(state, inst);
        out.insts.push(rest[0].clone());
    }
}

impl Hazards {
    fn missing_states(&self, state: &Recent, inst: &Inst) -> u8 {
        use Op::*;
        let (gfx, op, unit) = (self.machine.gfx(), inst.op, inst.op.unit());
        let source = |index: usize| inst.srcs.get(index).into_iter().flat_map(|arg| arg.regs());
        let sgprs = || regs(&inst.srcs).filter(|reg| !reg.is_vgpr());
        let mut missing = 0;
        let mut need = |states: u8, age: Option<u8>| {
            missing = missing.max(states.saturating_sub(age.unwrap_or(states)))
        };
        match op {
            v_readlane_b32 | v_writelane_b32 => need(4, state.vector_writes.youngest(source(1))),
            v_div_fmas_f32 | v_div_fmas_f64 => {
                need(4, state.vector_writes.youngest(sgprs().filter(|&r| is_vcc(r))))
            }
            s_getreg_b32 | s_setreg_b32 | s_setreg_imm32_b32 => {
                need(2, state.scalar_writes.age(MODE))
            }
            _ => {}
        }
        if gfx == Gfx::Gfx6 && matches!(op, v_readlane_b32 | v_readfirstlane_b32) {
            need(1, state.interpolated.youngest(source(0)));
        }
        if inst.fields.gds || op == s_sendmsg || (gfx == Gfx::Gfx9 && op.reads_m0()) {
            need(1, state.scalar_writes.age(Reg::M0));
        }
        if inst.fields.dpp.is_some() {
            need(2, state.vector_writes.youngest(source(0)));
            need(5, state.vector_writes.youngest([Reg::EXEC, Reg::EXEC_HI]));
        }
        match unit {
            Unit::Valu | Unit::Interp => need(1, state.store_data.youngest(regs(&inst.defs))),
            Unit::Vmem | Unit::Flat => need(5, state.vector_writes.youngest(sgprs())),
            Unit::Smem if gfx == Gfx::Gfx6 => {
                need(4, state.vector_writes.youngest(sgprs()));
                need(4, state.scalar_writes.youngest(source(0).filter(|_| op.base_dwords() == 4)));
            }
            Unit::Smem => need(1, state.replayed.meets(&RegSet::of(&inst.defs)).then_some(0)),
            _ => {}
        }
        missing
    }

    fn record(&self, state: &mut Recent, inst: &Inst) {
        let writes = inst.writes(self.machine);
        match inst.op.unit() {
            Unit::Valu => state.vector_writes.mark(regs(&writes)),
            Unit::Interp => {
                state.vector_writes.mark(regs(&writes));
                state.interpolated.mark(regs(&writes));
            }
            Unit::Salu if matches!(inst.op, Op::s_setreg_b32 | Op::s_setreg_imm32_b32) => {
                state.scalar_writes.mark([MODE]);
            }
            Unit::Salu => {
                state.vector_writes.forget(regs(&inst.defs).filter(|&reg| reg < Reg::EXEC));
                state.scalar_writes.mark(regs(&writes));
            }
            Unit::Smem if self.machine.chip.xnack => {
                state.replayed.extend(regs(&inst.srcs).chain(regs(&writes)))
            }
            Unit::Vmem | Unit::Flat if inst.data().dwords() > 2 => {
                let is_late = match inst.op.family() {
                    Format::Mubuf | Format::Mtbuf => !inst.srcs[2].is_sgpr(),
                    Format::Mimg => inst.fields.r128,
                    _ => true,
                };
                state.store_data.mark(inst.data().regs().filter(|_| is_late));
            }
            _ => {}
        }
    }
}
