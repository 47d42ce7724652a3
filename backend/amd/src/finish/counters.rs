//! The hardware's counters of unfinished memory work, and the instructions that wait on them.

use amd_isa::{Arg, Fields, Gfx, Inst, Op, Reg, Waitcnt};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Counter {
    /// Vector memory. GFX12 calls it `loadcnt`.
    Vm,
    /// LDS, GDS, scalar memory and messages. GFX12 keeps it for the first, as `dscnt`.
    Lgkm,
    Exp,
    /// Vector stores, from GFX10. GFX12 calls it `storecnt`.
    Vs,
    // These three are split off on GFX12.
    Sample,
    Bvh,
    /// Scalar memory and messages.
    Km,
}

/// In the order of [`Counter`].
const GFX12_WAITS: [Op; 7] = [
    Op::s_wait_loadcnt,
    Op::s_wait_dscnt,
    Op::s_wait_expcnt,
    Op::s_wait_storecnt,
    Op::s_wait_samplecnt,
    Op::s_wait_bvhcnt,
    Op::s_wait_kmcnt,
];
const GFX12_PAIRS: [(Counter, Op); 2] =
    [(Counter::Vm, Op::s_wait_loadcnt_dscnt), (Counter::Vs, Op::s_wait_storecnt_dscnt)];

/// It has five bits.
const KMCNT_LIMIT: u8 = 31;

impl Counter {
    /// The highest count that still waits.
    pub(super) fn highest(self, gfx: Gfx) -> u8 {
        let limits = Waitcnt::limits(gfx);
        let limit = match self {
            Counter::Vm | Counter::Vs | Counter::Sample => limits.vm,
            Counter::Lgkm => limits.lgkm,
            Counter::Exp | Counter::Bvh => limits.exp,
            Counter::Km => KMCNT_LIMIT,
        };
        limit - 1
    }
}

/// For each counter, the count to wait for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Counts([Option<u8>; 7]);

impl Counts {
    pub(super) fn get(&self, counter: Counter) -> Option<u8> {
        self.0[counter as usize]
    }

    pub(super) fn take(&mut self, counter: Counter) -> Option<u8> {
        self.0[counter as usize].take()
    }

    pub(super) fn drains(&self, counter: Counter) -> bool {
        self.get(counter) == Some(0)
    }

    pub(super) fn lower(&mut self, counter: Counter, count: u8) {
        self.0[counter as usize] = Some(self.get(counter).map_or(count, |old| old.min(count)));
    }

    pub(super) fn include(&mut self, other: Counts) {
        for (ours, theirs) in self.0.iter_mut().zip(other.0) {
            *ours = ours.iter().copied().chain(theirs).min();
        }
    }

    /// What a wait instruction waits for.
    pub(super) fn of(gfx: Gfx, inst: &Inst) -> Counts {
        let mut counts = Counts::default();
        let [low, high] = inst.fields.imm.to_le_bytes();
        if inst.op == Op::s_waitcnt {
            let Waitcnt { vm, exp, lgkm } = Waitcnt::unpack(gfx, inst.fields.imm);
            for (counter, count) in [(Counter::Vm, vm), (Counter::Exp, exp), (Counter::Lgkm, lgkm)]
            {
                counts.0[counter as usize] = (count <= counter.highest(gfx)).then_some(count);
            }
        } else if inst.op == Op::s_waitcnt_vscnt {
            counts.lower(Counter::Vs, low);
        } else if let Some(index) = GFX12_WAITS.iter().position(|&op| op == inst.op) {
            counts.0[index] = Some(low);
        } else if let Some(&(counter, _)) = GFX12_PAIRS.iter().find(|pair| pair.1 == inst.op) {
            counts.lower(counter, high);
            counts.lower(Counter::Lgkm, low);
        }
        counts
    }

    pub(super) fn instructions(mut self, gfx: Gfx) -> SmallVec<[Inst; 2]> {
        let mut insts = SmallVec::new();
        if gfx.has_extended_wait_counts() {
            for (counter, op) in GFX12_PAIRS {
                if let (Some(high), Some(low)) = (self.get(counter), self.get(Counter::Lgkm)) {
                    insts.push(Inst::sopp(op, u16::from_le_bytes([low, high])));
                    (self.0[counter as usize], self.0[Counter::Lgkm as usize]) = (None, None);
                }
            }
            let singles = GFX12_WAITS.into_iter().zip(self.0);
            insts.extend(singles.filter_map(|(op, count)| Some(Inst::sopp(op, count?.into()))));
            return insts;
        }
        insts.extend(self.take(Counter::Vs).map(|count| wait_on(Op::s_waitcnt_vscnt, count)));
        if self != Counts::default() {
            let [vm, lgkm, exp] = [Counter::Vm, Counter::Lgkm, Counter::Exp]
                .map(|counter| self.get(counter).unwrap_or(u8::MAX));
            insts.push(Inst::sopp(Op::s_waitcnt, Waitcnt { vm, exp, lgkm }.pack(gfx)));
        }
        insts
    }
}

/// One of GFX10's waits for a single counter.
pub(super) fn wait_on(op: Op, count: u8) -> Inst {
    Inst::raw(op, &[], &[Arg::reg(Reg::NULL, 1)], Fields::imm(count.into()))
}
