//! Estimates of how long instructions take.
//!
//! The figures are ACO's estimates, from `aco_statistics.cpp`, and not AMD's or measured. Only the
//! latency of a scalar load is our own choice.

use super::{Inst, Op, Rate, Unit};
use crate::Machine;

const VMEM_LATENCY: u32 = 320;
/// Between ACO's 30 for a load that is likely to hit the cache and its 200 for any other.
const SMEM_LATENCY: u32 = 60;
const LDS_LATENCY: u32 = 20;
const LDS_DIRECT_LATENCY: u32 = 13;

impl Op {
    /// The cycles for which one pass of it keeps its unit busy. From GFX10 a pass is 32 lanes.
    pub fn pass_cycles(self, machine: Machine) -> u32 {
        use Rate::*;
        if !machine.gfx().is_rdna() {
            return match self.rate() {
                Fma if !machine.chip.fast_fma32 => 16,
                Wide => 8,
                Quarter | Trans | DoubleConvert | Export => 16,
                DoubleAdd => 32,
                Double | DoubleTrans => 64,
                _ => 4,
            };
        }
        match self.rate() {
            Wait | Control => 0,
            Wide => 2,
            Branch => 3,
            Quarter | Trans => 4,
            Double | DoubleAdd | DoubleConvert | DoubleTrans => 16,
            Matrix => 32,
            _ => 1,
        }
    }

    /// The cycles from its start until another instruction can use its result. For memory, a
    /// typical figure.
    pub fn latency(self, machine: Machine) -> u32 {
        use Rate::*;
        match (self.unit(), self.rate()) {
            (Unit::Vmem | Unit::Flat, _) => VMEM_LATENCY,
            (Unit::Smem, _) => SMEM_LATENCY,
            (Unit::Lds, _) => LDS_LATENCY,
            (Unit::Interp, Memory) => LDS_DIRECT_LATENCY,
            _ if !machine.gfx().is_rdna() => self.pass_cycles(machine),
            (_, Scalar) => 2,
            (_, ScalarFloat) => 4,
            (_, Full | Fma) => 5,
            (_, Wide) => 6,
            (_, ScalarTrans) => 7,
            (_, Quarter) => 8,
            (_, Trans) => 10,
            (_, Double | DoubleAdd | DoubleConvert) => 22,
            (_, DoubleTrans) => 24,
            (_, Matrix) => 32,
            _ => 0,
        }
    }

    /// Whether it runs in the transcendental unit, beside the other vector instructions.
    pub fn is_transcendental(self) -> bool {
        matches!(self.rate(), Rate::Trans | Rate::DoubleTrans | Rate::ScalarTrans)
    }
}

impl Inst {
    /// The cycles that it takes to issue for a whole wave, leaving out any wait for its sources.
    pub fn cycles(&self, machine: Machine) -> u32 {
        let (op, gfx) = (self.op, machine.gfx());
        let once = op.pass_cycles(machine).max(1);
        if op == Op::s_nop {
            return once * (u32::from(self.fields.imm & 15) + 1);
        }
        // GFX11 has a second ALU for simple float work, which takes the other half of a wave64.
        let is_simple_float = op == Op::v_fma_f32 || op.can_be_opx();
        let in_one_pass =
            !gfx.is_rdna() || (gfx.has_vopd() && is_simple_float && self.fields.dpp.is_none());
        let is_per_lane = matches!(op.unit(), Unit::Valu | Unit::Interp) && !op.has_scalar_result();
        if is_per_lane && !in_one_pass {
            once * u32::from(machine.lane_mask_dwords())
        } else {
            once
        }
    }
}
