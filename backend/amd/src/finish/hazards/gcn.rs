//! GFX6 to GFX9: the cure for every hazard is a number of wait states, which any instruction or
//! `s_nop` provides. The names are those of LLVM's `GCNHazardRecognizer`, unless they say ACO.

use amd_isa::{Format, Inst, Machine, Op, Rate, Reg, Sel, Unit};

use crate::finish::Placed;
use crate::finish::flow::{Output, Pass};
use crate::finish::regs::{Ages, RegSet, is_vcc, regs};

/// VMEMReadSGPRVALUDefHazard: a VMEM instruction reads an SGPR that the VALU wrote.
const VMEM_SGPR_WAIT_STATES: u8 = 5;
/// SMRDReadVALUDefHazard: a scalar load reads an SGPR that the VALU wrote, or a descriptor that the
/// SALU wrote.
const SMRD_SGPR_WAIT_STATES: u8 = 4;
/// RWLaneHazards: `v_readlane` or `v_writelane` takes its lane from an SGPR that the VALU wrote.
const RW_LANE_WAIT_STATES: u8 = 4;
/// DivFMasHazards: `v_div_fmas` reads a `vcc` that the VALU wrote.
const DIV_FMAS_WAIT_STATES: u8 = 4;
/// DPPHazards: a DPP instruction reads a VGPR that the VALU wrote,
const DPP_VGPR_WAIT_STATES: u8 = 2;
/// or runs under an `exec` that the VALU wrote.
const DPP_EXEC_WAIT_STATES: u8 = 5;
/// GetRegHazards and SetRegHazards: `s_getreg` or `s_setreg` follows `s_setreg`.
const SET_REG_WAIT_STATES: u8 = 2;
/// ReadM0Hazards: a message, a GDS access, or on GFX9 any implicit reader of `m0` follows a scalar
/// write of it.
const READ_M0_WAIT_STATES: u8 = 1;
/// 12DWordStoreHazard: the VALU overwrites the data of a store of more than two dwords, which is
/// read a cycle late.
const STORE_DATA_WAIT_STATES: u8 = 1;
/// SoftClauseHazards: a scalar load overwrites a register of the run of such loads that it is in,
/// which a page fault would replay. Anything else ends the run.
const SOFT_CLAUSE_WAIT_STATES: u8 = 1;
/// ACO's VINTRP hazard: `v_readlane` or `v_readfirstlane` reads the result of an interpolation.
const VINTRP_READLANE_WAIT_STATES: u8 = 1;
/// From gfx90a, anything but the same dot product's addend uses a dot product's result.
const DOT_WAIT_STATES: u8 = 3;
/// On gfx942, the VALU reads a transcendental result or a VGPR that was written in part, or one
/// lane of any new VGPR,
const FORWARDING_WAIT_STATES: u8 = 1;
/// or an SGPR that it wrote itself; store data is read as late;
const SGPR_FORWARDING_WAIT_STATES: u8 = 2;
/// or it reaches for a lane after writing `exec`.
const LANE_EXEC_WAIT_STATES: u8 = 4;

/// Stands for the hardware registers that `s_setreg` writes.
const MODE: Reg = Reg::NULL;

pub(super) struct Hazards {
    pub(super) machine: Machine,
}

/// Ages count wait states, up to the most that any reader needs.
#[derive(Clone, Default, PartialEq)]
pub(super) struct State {
    valu_writes: Ages<VMEM_SGPR_WAIT_STATES>,
    salu_writes: Ages<SMRD_SGPR_WAIT_STATES>,
    interpolated: Ages<VINTRP_READLANE_WAIT_STATES>,
    store_data: Ages<SGPR_FORWARDING_WAIT_STATES>,
    dot_results: Ages<DOT_WAIT_STATES>,
    /// The last dot product, where all paths agree.
    last_dot: Option<Op>,
    unforwarded: Ages<FORWARDING_WAIT_STATES>,
    /// The registers of the run of scalar loads that ends here.
    soft_clause: RegSet,
}

impl State {
    fn advance(&mut self, states: u8) {
        self.valu_writes.advance(states);
        self.salu_writes.advance(states);
        self.interpolated.advance(states);
        self.store_data.advance(states);
        self.dot_results.advance(states);
        self.unforwarded.advance(states);
    }
}

impl Pass for Hazards {
    type State = State;

    fn join(state: &mut State, other: &State) {
        state.valu_writes.join(&other.valu_writes);
        state.salu_writes.join(&other.salu_writes);
        state.interpolated.join(&other.interpolated);
        state.store_data.join(&other.store_data);
        state.dot_results.join(&other.dot_results);
        state.last_dot = state.last_dot.filter(|_| state.last_dot == other.last_dot);
        state.unforwarded.join(&other.unforwarded);
        state.soft_clause |= other.soft_clause;
    }

    fn visit(&self, state: &mut State, rest: &[Placed], out: &mut Output) {
        let inst = &rest[0].inst;
        let missing = self.missing_wait_states(state, inst);
        if missing > 0 {
            out.insert(Inst::sopp(Op::s_nop, u16::from(missing) - 1));
        }
        if missing > 0 || inst.op.unit() != Unit::Smem {
            state.soft_clause.clear();
        }
        state.advance(
            missing + 1 + if inst.op == Op::s_nop { inst.fields.imm as u8 & 7 } else { 0 },
        );
        self.record(state, inst);
        out.insts.push(rest[0].clone());
    }
}

impl Hazards {
    fn missing_wait_states(&self, state: &State, inst: &Inst) -> u8 {
        use Op::*;
        let (gfx, op, unit) = (self.machine.gfx(), inst.op, inst.op.unit());
        let source = |index: usize| inst.srcs.get(index).into_iter().flat_map(|arg| arg.regs());
        let sgprs = || regs(&inst.srcs).filter(|reg| !reg.is_vgpr());
        let mut missing = 0;
        let mut need = |states: u8, age: Option<u8>| {
            missing = missing.max(states.saturating_sub(age.unwrap_or(states)))
        };
        match op {
            v_readlane_b32 | v_writelane_b32 => {
                need(RW_LANE_WAIT_STATES, state.valu_writes.youngest(source(1)))
            }
            v_div_fmas_f32 | v_div_fmas_f64 => need(
                DIV_FMAS_WAIT_STATES,
                state.valu_writes.youngest(sgprs().filter(|&r| is_vcc(r))),
            ),
            s_getreg_b32 | s_setreg_b32 | s_setreg_imm32_b32 => {
                need(SET_REG_WAIT_STATES, state.salu_writes.age(MODE))
            }
            _ => {}
        }
        if gfx.has_vintrp_readlane_hazard() && matches!(op, v_readlane_b32 | v_readfirstlane_b32) {
            need(VINTRP_READLANE_WAIT_STATES, state.interpolated.youngest(source(0)));
        }
        if inst.fields.gds
            || op == s_sendmsg
            || (gfx.has_read_m0_movrel_interp_hazard() && op.reads_m0())
        {
            need(READ_M0_WAIT_STATES, state.salu_writes.age(Reg::M0));
        }
        if inst.fields.dpp.is_some() {
            need(DPP_VGPR_WAIT_STATES, state.valu_writes.youngest(source(0)));
            need(DPP_EXEC_WAIT_STATES, state.valu_writes.youngest([Reg::EXEC, Reg::EXEC_HI]));
        }
        match unit {
            Unit::Valu | Unit::Interp => {
                let states = match self.machine.chip.has_forwarding_hazards() {
                    true => SGPR_FORWARDING_WAIT_STATES,
                    false => STORE_DATA_WAIT_STATES,
                };
                need(states, state.store_data.youngest(regs(&inst.defs)))
            }
            Unit::Vmem | Unit::Flat => {
                need(VMEM_SGPR_WAIT_STATES, state.valu_writes.youngest(sgprs()))
            }
            Unit::Smem if gfx.has_smrd_read_valu_def_hazard() => {
                need(SMRD_SGPR_WAIT_STATES, state.valu_writes.youngest(sgprs()));
                need(
                    SMRD_SGPR_WAIT_STATES,
                    state.salu_writes.youngest(source(0).filter(|_| op.base_dwords() == 4)),
                );
            }
            Unit::Smem => need(
                SOFT_CLAUSE_WAIT_STATES,
                state.soft_clause.meets(&RegSet::of(&inst.defs)).then_some(0),
            ),
            _ => {}
        }
        if self.machine.chip.has_dot_hazards() {
            self.compute_chip_needs(state, inst, need);
        }
        missing
    }

    fn compute_chip_needs(&self, state: &State, inst: &Inst, mut need: impl FnMut(u8, Option<u8>)) {
        let op = inst.op;
        let (sources, results) = match state.last_dot == Some(op) {
            true => (&inst.srcs[..2], &[][..]),
            false => (&inst.srcs[..], &inst.defs[..]),
        };
        need(DOT_WAIT_STATES, state.dot_results.youngest(regs(sources).chain(regs(results))));
        if !self.machine.chip.has_forwarding_hazards() || op.unit() != Unit::Valu {
            return;
        }
        // A write in part reads the rest.
        let used = regs(&inst.srcs).chain(regs(&inst.defs).filter(|_| writes_part(inst)));
        need(FORWARDING_WAIT_STATES, state.unforwarded.youngest(used));
        let sgprs = regs(&inst.srcs).filter(|reg| !reg.is_vgpr());
        need(SGPR_FORWARDING_WAIT_STATES, state.valu_writes.youngest(sgprs));
        if op.has_scalar_result() {
            need(FORWARDING_WAIT_STATES, state.valu_writes.youngest(inst.srcs[0].regs()));
        }
        if op.has_scalar_result() || op == Op::v_writelane_b32 {
            need(LANE_EXEC_WAIT_STATES, state.valu_writes.age(Reg::EXEC));
        }
    }

    fn record(&self, state: &mut State, inst: &Inst) {
        let writes = inst.writes(self.machine);
        if self.machine.chip.has_dot_hazards() {
            if inst.op.name().starts_with("v_dot") {
                state.dot_results.mark(regs(&writes));
                state.last_dot = Some(inst.op);
            } else if inst.op.rate() == Rate::Trans || writes_part(inst) {
                state.unforwarded.mark(regs(&writes));
            }
        }
        match inst.op.unit() {
            Unit::Valu => state.valu_writes.mark(regs(&writes)),
            Unit::Interp => {
                state.valu_writes.mark(regs(&writes));
                state.interpolated.mark(regs(&writes));
            }
            Unit::Salu if matches!(inst.op, Op::s_setreg_b32 | Op::s_setreg_imm32_b32) => {
                state.salu_writes.mark([MODE]);
            }
            Unit::Salu => {
                state.valu_writes.forget(regs(&inst.defs).filter(|&reg| reg < Reg::EXEC));
                state.salu_writes.mark(regs(&writes));
            }
            Unit::Smem if self.machine.chip.xnack => {
                state.soft_clause.extend(regs(&inst.srcs).chain(regs(&writes)))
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

fn writes_part(inst: &Inst) -> bool {
    const RESULT: u8 = 1 << 3;
    inst.fields.sdwa.is_some_and(|sdwa| sdwa.dst != Sel::Dword)
        || inst.fields.opsel & RESULT != 0
        || inst.op == Op::v_fma_mixhi_f16
}
