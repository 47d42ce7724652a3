//! The hardware's counters of unfinished memory work, and the instructions that wait on them.

use amd_isa::{Arg, Fields, Gfx, Inst, Op, Reg, Waitcnt};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Counter {
    /// `vmcnt`, or `loadcnt` on GFX12.
    Load,
    /// `lgkmcnt`, or `dscnt` on GFX12.
    Shared,
    Export,
    /// From GFX10.
    Store,
    // These three are split off on GFX12.
    Sample,
    Ray,
    Scalar,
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
    [(Counter::Load, Op::s_wait_loadcnt_dscnt), (Counter::Store, Op::s_wait_storecnt_dscnt)];

impl Counter {
    /// The highest count that still waits.
    pub(super) fn highest(self, gfx: Gfx) -> u8 {
        let limits = Waitcnt::limits(gfx);
        let limit = match self {
            Counter::Load | Counter::Store | Counter::Sample => limits.vm,
            Counter::Shared => limits.lgkm,
            Counter::Export | Counter::Ray => limits.exp,
            Counter::Scalar => 31,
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
            for (counter, count) in
                [(Counter::Load, vm), (Counter::Export, exp), (Counter::Shared, lgkm)]
            {
                counts.0[counter as usize] = (count <= counter.highest(gfx)).then_some(count);
            }
        } else if inst.op == Op::s_waitcnt_vscnt {
            counts.lower(Counter::Store, low);
        } else if let Some(index) = GFX12_WAITS.iter().position(|&op| op == inst.op) {
            counts.0[index] = Some(low);
        } else if let Some(&(counter, _)) = GFX12_PAIRS.iter().find(|pair| pair.1 == inst.op) {
            counts.lower(counter, high);
            counts.lower(Counter::Shared, low);
        }
        counts
    }

    pub(super) fn instructions(mut self, gfx: Gfx) -> SmallVec<[Inst; 2]> {
        let mut insts = SmallVec::new();
        if gfx >= Gfx::Gfx12 {
            for (counter, op) in GFX12_PAIRS {
                if let (Some(high), Some(low)) = (self.get(counter), self.get(Counter::Shared)) {
                    insts.push(Inst::sopp(op, u16::from_le_bytes([low, high])));
                    (self.0[counter as usize], self.0[Counter::Shared as usize]) = (None, None);
                }
            }
            let singles = GFX12_WAITS.into_iter().zip(self.0);
            insts.extend(singles.filter_map(|(op, count)| Some(Inst::sopp(op, count?.into()))));
            return insts;
        }
        insts.extend(self.take(Counter::Store).map(|count| wait_on(Op::s_waitcnt_vscnt, count)));
        if self != Counts::default() {
            let [vm, lgkm, exp] = [0, 1, 2].map(|index| self.0[index].unwrap_or(u8::MAX));
            insts.push(Inst::sopp(Op::s_waitcnt, Waitcnt { vm, exp, lgkm }.pack(gfx)));
        }
        insts
    }
}

/// One of GFX10's waits for a single counter.
pub(super) fn wait_on(op: Op, count: u8) -> Inst {
    Inst::raw(op, &[], &[Arg::reg(Reg::NULL, 1)], Fields::imm(count.into()))
}
