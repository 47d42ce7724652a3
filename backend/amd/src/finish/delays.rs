//! `s_delay_alu` on GFX11 and later: says which earlier ALU result an instruction would stall on,
//! so that the hardware runs another wave meanwhile. It is only a hint, so the pass follows the
//! code as it is laid out.
//!
//! As in ACO's `aco_insert_delay_alu.cpp`, hints are inserted from estimated latencies and then
//! merged in pairs.

use amd_isa::{Inst, Machine, Op, OperandType, Reg, Unit};

use super::depctr::DepctrWait;
use super::regs::{is_exec, is_vcc, regs};
use super::{Code, Placed};

pub(super) fn insert(code: &mut Code) {
    if !code.machine.gfx().has_delay_alu() {
        return;
    }
    let mut pipeline =
        Pipeline { machine: code.machine, now: 0, issued: [0; 2], results: Vec::new() };
    for block in &mut code.blocks {
        for placed in block.take() {
            if let Some(imm) = pipeline.wait_for_sources(&placed.inst) {
                block.insts.push(Placed::new(Inst::sopp(Op::s_delay_alu, imm), placed.origin));
            }
            pipeline.issue(&placed.inst);
            block.insts.push(placed);
        }
        if !block.falls_through() {
            pipeline.results.clear();
        }
    }
}

/// Moves a hint into the free half of one that is at most five instructions earlier.
pub(super) fn merge(code: &mut Code) {
    if !code.machine.gfx().has_delay_alu() {
        return;
    }
    for block in &mut code.blocks {
        let mut open: Option<usize> = None;
        for placed in block.take() {
            let imm = placed.inst.fields.imm;
            if placed.inst.op == Op::s_delay_alu && imm >> INSTID1 == 0 {
                let here = block.insts.len();
                if let Some(earlier) = open.take().filter(|earlier| here - earlier <= MAX_SKIP + 1)
                {
                    block.insts[earlier].inst.fields.imm |=
                        ((here - earlier - 1) as u16) << INSTSKIP | imm << INSTID1;
                    continue;
                }
                open = Some(here);
            }
            block.insts.push(placed);
        }
    }
}

// Where these fields start in the constant, after `instid0`.
const INSTSKIP: u16 = 4;
const INSTID1: u16 = 7;
/// The most instructions that `instskip` can move on from the first that a hint is for.
const MAX_SKIP: usize = 5;

// An `instid` is one of these plus a distance or a number of cycles, from 1 to its maximum.
const VALU_DEP: u32 = 0;
const MAX_VALU_DEP: u32 = 4;
const TRANS32_DEP: u32 = 4;
const MAX_TRANS32_DEP: u32 = 3;
const SALU_CYCLE: u32 = 8;
const MAX_SALU_CYCLE: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Alu {
    Vector,
    Transcendental,
    Scalar,
}

/// A result that is not ready yet.
struct InFlight {
    reg: Reg,
    alu: Alu,
    /// How many instructions its ALU had issued before it.
    turn: u32,
    ready: u32,
    is_lane_mask: bool,
}

struct Pipeline {
    machine: Machine,
    now: u32,
    /// The counts of vector and of transcendental instructions. The first includes the second.
    issued: [u32; 2],
    results: Vec<InFlight>,
}

impl Pipeline {
    /// How many instructions back a vector result was issued, counting itself.
    fn distance(&self, result: &InFlight) -> Option<u32> {
        Some(self.issued.get(result.alu as usize)? - result.turn)
    }

    fn pass_time_until(&mut self, time: u32) {
        self.now = self.now.max(time);
        let mut results = std::mem::take(&mut self.results);
        // The hint cannot name anything further back.
        let reach = |result: &InFlight| {
            if result.alu == Alu::Vector { MAX_VALU_DEP } else { MAX_TRANS32_DEP }
        };
        results.retain(|result| {
            result.ready > self.now && self.distance(result).is_none_or(|n| n <= reach(result))
        });
        self.results = results;
    }

    fn wait_for_sources(&mut self, inst: &Inst) -> Option<u16> {
        let waits = DepctrWait::before(inst);
        let by_hardware = self.results.iter().filter(|result| is_awaited(result, waits));
        self.pass_time_until(by_hardware.map(|result| result.ready).max().unwrap_or(0));
        if !matches!(inst.op.unit(), Unit::Valu | Unit::Salu) {
            return None;
        }
        let needed = || self.results.iter().filter(|result| depends_on(inst, result));
        let until = needed().map(|result| result.ready).max()?;
        let nearest = |alu| {
            needed().filter(|result| result.alu == alu).filter_map(|r| self.distance(r)).min()
        };
        let nearest = [nearest(Alu::Vector), nearest(Alu::Transcendental)];
        let scalar = needed()
            .filter(|result| result.alu == Alu::Scalar)
            .map(|result| result.ready - self.now)
            .max();
        let ids = [
            nearest[1].map(|n| TRANS32_DEP + n),
            nearest[0].map(|n| VALU_DEP + n),
            scalar.map(|cycles| SALU_CYCLE + cycles.min(MAX_SALU_CYCLE)),
        ];
        let imm = ids
            .into_iter()
            .flatten()
            .zip([0, INSTID1])
            .fold(0, |imm, (id, shift)| imm | (id as u16) << shift);
        // Each vector ALU finishes in order, so what is older than the awaited result is done too.
        let oldest_open = [0, 1].map(|alu| nearest[alu].map_or(0, |n| self.issued[alu] - n + 1));
        self.results.retain(|result| {
            oldest_open.get(result.alu as usize).is_none_or(|&turn| result.turn >= turn)
        });
        self.pass_time_until(until);
        Some(imm)
    }

    fn issue(&mut self, inst: &Inst) {
        let op = inst.op;
        let alu = match op.unit() {
            Unit::Valu if op.is_transcendental() => Some(Alu::Transcendental),
            Unit::Valu => Some(Alu::Vector),
            Unit::Salu => Some(Alu::Scalar),
            _ => None,
        };
        if let Some(alu) = alu {
            let (turn, ready) =
                (*self.issued.get(alu as usize).unwrap_or(&0), self.now + op.latency(self.machine));
            let is_lane_mask = op.def_types().last() == Some(&OperandType::Mask);
            let writes = inst.writes(self.machine);
            self.results.extend(regs(&writes).map(|reg| InFlight {
                reg,
                alu,
                turn,
                ready,
                is_lane_mask,
            }));
            self.issued[0] += u32::from(alu != Alu::Scalar);
            self.issued[1] += u32::from(alu == Alu::Transcendental);
        }
        self.pass_time_until(self.now + op.pass_cycles(self.machine));
    }
}

fn is_awaited(result: &InFlight, waits: DepctrWait) -> bool {
    match (result.alu, result.reg) {
        (Alu::Scalar, reg) if is_exec(reg) => waits.sa_exec,
        (Alu::Scalar, reg) => waits.sa_sdst && reg != Reg::M0,
        _ if waits.va_vdst => true,
        (_, reg) if is_exec(reg) => waits.va_exec,
        (_, reg) if is_vcc(reg) => waits.va_vcc,
        (_, reg) => waits.va_sdst && !reg.is_vgpr(),
    }
}

fn depends_on(inst: &Inst, result: &InFlight) -> bool {
    let reads = |half: &Inst| {
        // A comparison's mask reaches a select without delay.
        let is_select = matches!(half.op, Op::v_cndmask_b32 | Op::v_cndmask_b16);
        let count = if is_select && result.is_lane_mask { 2 } else { half.srcs.len() };
        regs(&half.srcs[..count]).any(|reg| reg == result.reg)
    };
    let reads_exec = inst.op.unit() == Unit::Salu && inst.op.writes_exec();
    inst.halves().any(reads)
        || (result.reg == Reg::SCC && inst.op.reads_scc())
        || (reads_exec && is_exec(result.reg))
}
