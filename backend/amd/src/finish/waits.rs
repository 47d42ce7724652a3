//! Waits for memory results before they are used, and for memory to read registers before they are
//! overwritten.
//!
//! Accesses in one queue finish in order, so an access with `n` younger ones in its queue is done
//! once its counter is down to `n`, whatever other queues share that counter.

use std::collections::BTreeMap;

use amd_isa::{Arg, Depctr, Format, Gfx, Inst, Machine, Op, Reg, Unit, export};
use smallvec::SmallVec;

use super::counters::{Counter, Counts};
use super::flow::{self, Output, Pass};
use super::regs::{RegSet, regs};
use super::{Code, Mark, Pending, Placed, clauses};

pub(super) fn insert(code: &mut Code) {
    let pass = Waits { machine: code.machine, frees_vgprs: should_free_vgprs(code) };
    flow::run(code, &pass);
}

/// From GFX11 a wave can give up its VGPRs while its stores drain, which helps if they limit
/// occupancy.
fn should_free_vgprs(code: &Code) -> bool {
    let machine = code.machine;
    let first_costly = Reg::vgpr(machine.max_vgprs(machine.max_waves()));
    // The message frees scratch memory too, and on GFX11.5 it would need a wait for the exports.
    let forbids = |inst: &Inst| match inst.op.family() {
        Format::Scratch => true,
        format => format == Format::Exp && machine.gfx() == Gfx::Gfx11_5,
    };
    machine.gfx() >= Gfx::Gfx11
        && code.insts().any(|inst| regs(&inst.defs).any(|reg| reg >= first_costly))
        && !code.insts().any(forbids)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Access {
    Scalar,
    Message,
    Lds,
    Gds,
    Load,
    Sample,
    Ray,
    Store,
    /// A flat address may turn out to be in LDS or in memory, so a flat access counts as both.
    FlatShared,
    FlatLoad,
    FlatStore,
    Attribute,
    // These only read registers.
    Color,
    Position,
    Parameter,
    GdsData,
    StoreData,
}

impl Access {
    fn counter(self, gfx: Gfx) -> Counter {
        use Access::*;
        match self {
            Scalar | Message if gfx >= Gfx::Gfx12 => Counter::Scalar,
            Sample if gfx >= Gfx::Gfx12 => Counter::Sample,
            Ray if gfx >= Gfx::Gfx12 => Counter::Ray,
            Store | FlatStore if gfx >= Gfx::Gfx10 => Counter::Store,
            Scalar | Message | Lds | Gds | FlatShared => Counter::Shared,
            Load | Sample | Ray | Store | FlatLoad | FlatStore => Counter::Load,
            Attribute | Color | Position | Parameter | GdsData | StoreData => Counter::Export,
        }
    }

    fn shares_queue(self, other: Access, gfx: Gfx) -> bool {
        use Access::*;
        match (self, other) {
            (Scalar | FlatShared | FlatLoad | FlatStore, _) => false,
            (Load | Sample | Ray | Store, Load | Sample | Ray | Store) => {
                self.counter(gfx) == other.counter(gfx)
            }
            _ => self == other,
        }
    }

    fn writes_registers(self) -> bool {
        self <= Access::Attribute
    }

    fn is_among(self, pending: Pending) -> bool {
        use Access::*;
        match self {
            Scalar => pending.scalar_loads,
            Lds | Gds | FlatShared => pending.lds,
            Load | Sample | Ray | FlatLoad => pending.loads,
            Store | FlatStore => pending.stores,
            Color | Position | Parameter => pending.exports,
            Message | Attribute | GdsData | StoreData => false,
        }
    }

    /// What an instruction sets under way, the access that makes its result first.
    fn of(inst: &Inst, gfx: Gfx) -> &'static [Access] {
        use Access::*;
        let (op, returns) = (inst.op, !inst.defs.is_empty());
        match op.unit() {
            Unit::Smem => &[Scalar],
            Unit::Lds if inst.fields.gds => &[Gds, GdsData],
            Unit::Lds => &[Lds],
            Unit::Flat if op.family() == Format::Flat && returns => &[FlatLoad, FlatShared],
            Unit::Flat if op.family() == Format::Flat => &[FlatStore, FlatShared],
            Unit::Vmem if gfx == Gfx::Gfx6 && inst.data() != Arg::Off && returns => {
                &[Load, StoreData]
            }
            Unit::Vmem if gfx == Gfx::Gfx6 && inst.data() != Arg::Off => &[Store, StoreData],
            Unit::Vmem | Unit::Flat if op == Op::global_inv => &[Load],
            Unit::Vmem | Unit::Flat if !returns => &[Store],
            Unit::Vmem if op.is_ray_query() => &[Ray],
            Unit::Vmem if op.has_sampler() || (op == Op::image_msaa_load && gfx >= Gfx::Gfx12) => {
                &[Sample]
            }
            Unit::Vmem | Unit::Flat => &[Load],
            Unit::Interp if op.family() == Format::Ldsdir => &[Attribute],
            Unit::Export if inst.fields.target < export::POS0 => &[Color],
            Unit::Export if inst.fields.target < export::POS0 + 4 => &[Position],
            Unit::Export => &[Parameter],
            _ if matches!(op, Op::s_sendmsg | Op::s_sendmsg_rtn_b32 | Op::s_sendmsg_rtn_b64) => {
                &[Message]
            }
            _ => &[],
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Progress {
    younger: u8,
    /// Bit 0 for the low half of the register, bit 1 for the high half.
    halves: u8,
}

/// Stands for the access as such, apart from any register.
const ITSELF: Reg = Reg::NULL;

#[derive(Clone, Default, PartialEq)]
struct UnderWay {
    accesses: BTreeMap<(Reg, Access), Progress>,
    /// Whether a vector memory or LDS instruction may not even have left the wave yet.
    unsent: bool,
}

impl UnderWay {
    fn on(&self, reg: Reg) -> impl Iterator<Item = (Access, Progress)> {
        let all = self.accesses.range((reg, Access::Scalar)..=(reg, Access::StoreData));
        all.map(|(&(_, access), &progress)| (access, progress))
    }

    fn add(&mut self, key: (Reg, Access), new: Progress) {
        let old = self.accesses.entry(key).or_insert(new);
        *old = Progress { younger: old.younger.min(new.younger), halves: old.halves | new.halves };
    }
}

struct Waits {
    machine: Machine,
    frees_vgprs: bool,
}

impl Pass for Waits {
    type State = UnderWay;

    fn join(state: &mut UnderWay, other: &UnderWay) {
        state.unsent |= other.unsent;
        for (&key, &progress) in &other.accesses {
            state.add(key, progress);
        }
    }

    fn visit(&self, state: &mut UnderWay, rest: &[Placed], out: &mut Output) {
        let gfx = self.machine.gfx();
        if let Mark::Wait(pending) | Mark::Order(pending) = rest[0].mark {
            return self.fence(state, pending, rest, out);
        }
        let mut placed = rest[0].clone();
        let mut counts = Counts::default();
        if !state.accesses.is_empty() {
            for member in self.clause_from(rest, out) {
                self.require(state, &member.inst, &mut counts);
            }
        }
        self.retire(state, counts);
        if placed.inst.op.family() == Format::Vinterp {
            placed.inst.fields.wait = counts.take(Counter::Export).unwrap_or(7);
        }
        self.emit(counts, out);
        if placed.inst.op == Op::s_endpgm && self.frees_vgprs {
            self.free_vgprs(state, out);
        }
        self.retire(state, Counts::of(gfx, &placed.inst));
        self.start(state, &placed.inst);
        out.insts.push(placed);
    }
}

impl Waits {
    /// The instructions to wait for now: at the start of a clause all of it, so that no wait splits
    /// it.
    fn clause_from<'a>(&self, rest: &'a [Placed], out: &Output) -> &'a [Placed] {
        let first = &rest[0].inst;
        let continues = |last: &Placed| {
            clauses::belong_together(&last.inst, first) && !feeds(&last.inst, first)
        };
        if first.op.unit() == Unit::Lds || out.insts.last().is_some_and(continues) {
            return &rest[..1];
        }
        let mut results = RegSet::of(&first.defs);
        let followers = rest[1..].iter().take(clauses::LONGEST).take_while(|next| {
            let joins = clauses::belong_together(first, &next.inst)
                && !results.meets(&RegSet::of(&next.inst.srcs));
            results.extend(regs(&next.inst.defs));
            joins
        });
        &rest[..=followers.count()]
    }

    fn require(&self, state: &UnderWay, inst: &Inst, counts: &mut Counts) {
        let gfx = self.machine.gfx();
        let own = Access::of(inst, gfx).first().copied();
        // What a partial load keeps of its register is left to the rule for writes.
        let reads: SmallVec<[Arg; 8]> = if inst.op.is_half_load() || inst.fields.d16 {
            inst.srcs.as_slice().into()
        } else {
            inst.reads(self.machine)
        };
        for (access, progress) in regs(&reads).flat_map(|reg| state.on(reg)) {
            if access.writes_registers() {
                counts.lower(access.counter(gfx), progress.younger);
            }
        }
        for (access, progress) in regs(&inst.writes(self.machine)).flat_map(|reg| state.on(reg)) {
            // Results of one kind land in order, except that GFX12 only counts those of memory in
            // order.
            let lands_later = match access {
                Access::Lds | Access::Gds => true,
                Access::Load | Access::Sample | Access::Ray => {
                    gfx < Gfx::Gfx12 || progress.halves & halves(inst) == 0
                }
                _ => false,
            };
            if own != Some(access) || !lands_later {
                counts.lower(access.counter(gfx), progress.younger);
            }
        }
    }

    fn retire(&self, state: &mut UnderWay, counts: Counts) {
        if counts != Counts::default() {
            let count = |access: Access| counts.get(access.counter(self.machine.gfx()));
            state.accesses.retain(|&(_, access), progress| {
                count(access).is_none_or(|n| progress.younger < n)
            });
        }
    }

    /// Waits for `counts`, in the wait instructions that were just emitted if there are any.
    fn emit(&self, mut counts: Counts, out: &mut Output) {
        let gfx = self.machine.gfx();
        if counts == Counts::default() {
            return;
        }
        while let Some(earlier) =
            out.insts.pop_if(|last| Counts::of(gfx, &last.inst) != Counts::default())
        {
            counts.include(Counts::of(gfx, &earlier.inst));
        }
        for inst in counts.instructions(gfx) {
            out.insert(inst);
        }
    }

    fn start(&self, state: &mut UnderWay, inst: &Inst) {
        let gfx = self.machine.gfx();
        for &access in Access::of(inst, gfx) {
            let highest = access.counter(gfx).highest(gfx);
            for (_, progress) in
                state.accesses.iter_mut().filter(|((_, older), _)| older.shares_queue(access, gfx))
            {
                progress.younger = highest.min(progress.younger + 1);
            }
            let held: SmallVec<[Arg; 8]> = match access {
                Access::StoreData => SmallVec::from_slice(&[inst.data()]),
                _ if access.writes_registers() => inst.defs.as_slice().into(),
                _ => inst.reads(self.machine),
            };
            for reg in regs(&held).chain([ITSELF]) {
                state.add((reg, access), Progress { younger: 0, halves: halves(inst) });
            }
            state.unsent |=
                matches!(access, Access::Lds | Access::Load | Access::Sample | Access::Store);
        }
    }

    fn fence(&self, state: &mut UnderWay, pending: Pending, rest: &[Placed], out: &mut Output) {
        let gfx = self.machine.gfx();
        let next =
            rest.iter().take(8).find(|next| !matches!(next.mark, Mark::Wait(_) | Mark::Order(_)));
        let at_barrier =
            next.is_some_and(|next| matches!(next.inst.op, Op::s_barrier | Op::s_barrier_signal));
        let (mut counts, mut must_send) = (Counts::default(), false);
        for (access, progress) in state.on(ITSELF).filter(|(access, _)| access.is_among(pending)) {
            let stays_in_order = match access {
                Access::Lds => gfx >= Gfx::Gfx10,
                Access::Load | Access::Store => matches!(rest[0].mark, Mark::Order(_)),
                _ => false,
            };
            if at_barrier && stays_in_order {
                must_send = gfx >= Gfx::Gfx10;
            } else {
                counts.lower(access.counter(gfx), progress.younger);
            }
        }
        self.retire(state, counts);
        self.emit(counts, out);
        if must_send && std::mem::take(&mut state.unsent) {
            out.insert(Inst::sopp(
                Op::s_waitcnt_depctr,
                Depctr::VM_VSRC.lower(Depctr::none(gfx), 0),
            ));
        }
    }

    fn free_vgprs(&self, state: &UnderWay, out: &mut Output) {
        const DEALLOC_VGPRS: u16 = 3;
        let draining = Pending { stores: true, exports: true, ..Pending::default() };
        if state.on(ITSELF).any(|(access, _)| access.is_among(draining)) {
            // The hardware needs a cycle between the last instruction and the message.
            out.insert(Inst::sopp(Op::s_nop, 0));
            out.insert(Inst::sopp(Op::s_sendmsg, DEALLOC_VGPRS));
        }
    }
}

fn feeds(earlier: &Inst, later: &Inst) -> bool {
    RegSet::of(&earlier.defs).meets(&RegSet::of(&later.srcs))
}

fn halves(inst: &Inst) -> u8 {
    match inst.defs.first() {
        Some(def) if inst.op.is_half_load() && def.dwords() == 1 => {
            1 << u8::from(inst.op.name().contains("_hi"))
        }
        _ => 0b11,
    }
}
