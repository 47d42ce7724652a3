//! Memory instructions take effect at once here, so this keeps track of what the hardware would
//! still owe, and refuses an instruction that did not wait for it.

use std::collections::VecDeque;

use crate::{Arg, Format, Gfx, Inst, Op, Reg, Unit, Waitcnt};

/// The kinds of access. Each finishes in order, except scalar loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Queue {
    Load,
    Store,
    Lds,
    Scalar,
    /// Also the loads of attributes, and on GFX6 the data of stores, which is read late.
    Export,
    /// From GFX12; before, these count as loads.
    Sample,
    /// Likewise.
    Ray,
}

/// What the widest counter holds.
const MAX_UNDER_WAY: u8 = 63;

const QUEUES: [Queue; 7] = [
    Queue::Load,
    Queue::Store,
    Queue::Lds,
    Queue::Scalar,
    Queue::Export,
    Queue::Sample,
    Queue::Ray,
];

/// How many accesses of each kind an instruction lets stay unfinished.
pub(crate) fn waits(inst: &Inst, gfx: Gfx) -> Vec<(Queue, u16)> {
    use Queue::*;
    let imm = inst.fields.imm;
    let bits = |first: u16, count: u16| imm >> first & ((1 << count) - 1);
    let combined = |vm, exp, lgkm| vec![(Load, vm), (Export, exp), (Lds, lgkm), (Scalar, lgkm)];
    match inst.op {
        Op::s_waitcnt => match gfx {
            Gfx::Gfx6 | Gfx::Gfx7 | Gfx::Gfx8 => combined(bits(0, 4), bits(4, 3), bits(8, 4)),
            Gfx::Gfx9 => combined(bits(0, 4) | bits(14, 2) << 4, bits(4, 3), bits(8, 4)),
            Gfx::Gfx10 | Gfx::Gfx10_3 => {
                combined(bits(0, 4) | bits(14, 2) << 4, bits(4, 3), bits(8, 6))
            }
            _ => combined(bits(10, 6), bits(0, 3), bits(4, 6)),
        },
        Op::s_waitcnt_vmcnt | Op::s_wait_loadcnt => vec![(Load, imm)],
        Op::s_waitcnt_vscnt | Op::s_wait_storecnt => vec![(Store, imm)],
        Op::s_waitcnt_lgkmcnt => vec![(Lds, imm), (Scalar, imm)],
        Op::s_waitcnt_expcnt | Op::s_wait_expcnt => vec![(Export, imm)],
        Op::s_wait_samplecnt => vec![(Sample, imm)],
        Op::s_wait_bvhcnt => vec![(Ray, imm)],
        Op::s_wait_dscnt => vec![(Lds, imm)],
        Op::s_wait_kmcnt => vec![(Scalar, imm)],
        Op::s_wait_loadcnt_dscnt => vec![(Load, bits(8, 6)), (Lds, bits(0, 6))],
        Op::s_wait_storecnt_dscnt => vec![(Store, bits(8, 6)), (Lds, bits(0, 6))],
        Op::s_wait_idle => QUEUES.map(|queue| (queue, 0)).into(),
        _ => Vec::new(),
    }
}

pub(crate) fn queue(inst: &Inst, gfx: Gfx) -> Option<Queue> {
    match inst.op.unit() {
        Unit::Smem => Some(Queue::Scalar),
        Unit::Lds => Some(Queue::Lds),
        _ if matches!(inst.op, Op::exp | Op::lds_param_load) => Some(Queue::Export),
        _ if gfx >= Gfx::Gfx12 && inst.op.has_sampler() => Some(Queue::Sample),
        _ if gfx >= Gfx::Gfx12 && inst.op.is_ray_query() => Some(Queue::Ray),
        _ if inst.op == Op::global_inv => Some(Queue::Load),
        Unit::Vmem | Unit::Flat if inst.op.takes_no_operands() => None,
        Unit::Vmem | Unit::Flat if gfx.has_vscnt() && inst.defs.is_empty() => Some(Queue::Store),
        Unit::Vmem | Unit::Flat => Some(Queue::Load),
        _ => None,
    }
}

/// An access that is under way, with the registers that it has a claim on.
#[derive(Clone, Copy)]
struct Claim {
    registers: Arg,
    lanes: u64,
    in_order: bool,
    high_half: Option<bool>,
    /// Registers that it has yet to read, which others may read too.
    sources: [Arg; 4],
}

/// For a load into one half of a register, whether that is the upper one.
fn high_half(inst: &Inst) -> Option<bool> {
    let is_one_register = inst.defs.first().is_some_and(|def| def.dwords() == 1);
    (inst.op.is_half_load() && is_one_register).then(|| inst.op.name().contains("_hi"))
}

#[derive(Default)]
pub(super) struct Counters([VecDeque<Claim>; QUEUES.len()]);

impl Counters {
    pub(super) fn wait(&mut self, queue: Queue, allowed: u16) {
        let claims = &mut self.0[queue as usize];
        let finished = claims.len().saturating_sub(allowed.into());
        if allowed == 0 || claims.iter().all(|claim| claim.in_order) {
            claims.drain(..finished);
        }
    }

    /// The first register that the instruction may not touch yet.
    pub(super) fn conflict(&self, inst: &Inst, gfx: Gfx, exec: u64) -> Option<Reg> {
        if self.0.iter().all(VecDeque::is_empty) {
            return None;
        }
        let stays_in_lane = gfx.loads_leave_inactive_lanes_free()
            && inst.fields.dpp.is_none()
            && (!super::lanes::is_exchange(inst.op) || inst.op == Op::v_readfirstlane_b32);
        let own = queue(inst, gfx);
        for (queue, claims) in QUEUES.into_iter().zip(&self.0) {
            let writes_in_order = own == Some(queue)
                && (matches!(queue, Queue::Lds | Queue::Export | Queue::Sample)
                    || queue == Queue::Load && gfx.has_vmem_write_vgpr_in_order());
            for claim in claims
                .iter()
                .filter(|claim| !stays_in_lane || claim.lanes & exec != 0 || queue == Queue::Scalar)
            {
                let reads = inst.halves().flat_map(|half| &half.srcs);
                let fills_other_half = own == Some(queue)
                    && claim.high_half.is_some_and(|high| high_half(inst) == Some(!high));
                let writes = inst
                    .halves()
                    .flat_map(|half| &half.defs)
                    .filter(|_| !((writes_in_order || fills_other_half) && claim.in_order));
                let overwrites =
                    |&def| claim.sources.iter().find_map(|&source| common_register(def, source));
                let early =
                    reads.chain(writes).find_map(|&it| common_register(it, claim.registers));
                let defs = || inst.halves().flat_map(|half| &half.defs);
                if let Some(reg) = early.or_else(|| defs().find_map(overwrites)) {
                    return Some(reg);
                }
            }
        }
        None
    }

    pub(super) fn issue(&mut self, inst: &Inst, gfx: Gfx, lanes: u64) {
        let Some(queue) = queue(inst, gfx) else { return };
        let registers = inst.defs.first().copied().unwrap_or_default();
        let is_flat = inst.op.family() == Format::Flat;
        let limits = Waitcnt::limits(gfx);
        let capacity = match queue {
            Queue::Load | Queue::Store | Queue::Sample | Queue::Ray => limits.vm,
            Queue::Lds => limits.lgkm,
            Queue::Export => limits.exp,
            Queue::Scalar => MAX_UNDER_WAY,
        };
        let in_order = queue != Queue::Scalar && !is_flat;
        let source = |index| inst.srcs.get(index).copied().unwrap_or_default();
        let sources = if inst.op == Op::exp { [0, 1, 2, 3].map(source) } else { [Arg::Off; 4] };
        let claim = Claim { registers, lanes, in_order, high_half: high_half(inst), sources };
        self.push(queue, capacity, claim);
        if is_flat {
            self.push(Queue::Lds, capacity, Claim { high_half: None, ..claim });
        }
        let data = source(if inst.op.family() == Format::Mimg { 2 } else { 3 });
        if gfx.vmem_write_needs_exp_waitcnt() && inst.op.unit() == Unit::Vmem && data != Arg::Off {
            let (registers, sources) = (Arg::Off, [data; 4]);
            self.push(Queue::Export, limits.exp, Claim { registers, sources, ..claim });
        }
    }

    /// The hardware holds an instruction back while its counter is full.
    fn push(&mut self, queue: Queue, capacity: u8, claim: Claim) {
        let claims = &mut self.0[queue as usize];
        claims.push_back(claim);
        if claims.len() > capacity.into() {
            claims.pop_front();
        }
    }
}

fn common_register(a: Arg, b: Arg) -> Option<Reg> {
    let (first, second) = (a.regs().next()?, b.regs().next()?);
    let start = first.max(second);
    (start < first.offset(a.dwords().into()).min(second.offset(b.dwords().into()))).then_some(start)
}
