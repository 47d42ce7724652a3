//! Waits for memory results before they are used, and for memory to read registers before they are
//! overwritten.
//!
//! Accesses in one queue finish in order, so an access with `n` younger ones in its queue is done
//! once its counter is down to `n`, whatever other queues share that counter.
//!
//! The scheme is that of ACO's `aco_insert_waitcnt.cpp`: events that each raise a counter, an entry
//! for each register that one holds, and a wait for a whole clause before its start.

mod events;

use std::collections::BTreeMap;

use amd_isa::{Arg, Depctr, Format, Inst, Machine, Op, Reg, Unit, Waitcnt};
use smallvec::SmallVec;

use super::counters::{Counter, Counts};
use super::flow::{self, Output, Pass};
use super::regs::{RegSet, regs};
use super::{Code, Mark, Pending, Placed, clauses};
use events::WaitEvent;

/// As many accesses as the longest `s_clause` holds.
const CLAUSE_LOOKAHEAD: usize = 63;
/// How far a barrier is looked for behind a row of fences. The bound only keeps the pass linear.
const FENCE_LOOKAHEAD: usize = 8;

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
        format => format == Format::Exp && machine.gfx().has_required_export_priority(),
    };
    machine.gfx().has_dealloc_vgprs()
        && code.insts().any(|inst| regs(&inst.defs).any(|reg| reg >= first_costly))
        && !code.insts().any(forbids)
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct WaitEntry {
    younger: u8,
    /// Bit 0 for the low half of the register, bit 1 for the high half.
    halves: u8,
}

/// Stands for the access as such, apart from any register.
const ITSELF: Reg = Reg::NULL;

#[derive(Clone, Default, PartialEq)]
struct Scoreboard {
    accesses: BTreeMap<(Reg, WaitEvent), WaitEntry>,
    /// Whether a vector memory or LDS instruction may not even have left the wave yet.
    unsent: bool,
}

impl Scoreboard {
    fn on(&self, reg: Reg) -> impl Iterator<Item = (WaitEvent, WaitEntry)> {
        let all = self.accesses.range((reg, WaitEvent::Smem)..=(reg, WaitEvent::StoreData));
        all.map(|(&(_, access), &entry)| (access, entry))
    }

    fn add(&mut self, key: (Reg, WaitEvent), new: WaitEntry) {
        let old = self.accesses.entry(key).or_insert(new);
        *old = WaitEntry { younger: old.younger.min(new.younger), halves: old.halves | new.halves };
    }
}

struct Waits {
    machine: Machine,
    frees_vgprs: bool,
}

impl Pass for Waits {
    type State = Scoreboard;

    fn join(state: &mut Scoreboard, other: &Scoreboard) {
        state.unsent |= other.unsent;
        for (&key, &entry) in &other.accesses {
            state.add(key, entry);
        }
    }

    fn visit(&self, state: &mut Scoreboard, rest: &[Placed], out: &mut Output) {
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
            placed.inst.fields.wait = counts.take(Counter::Exp).unwrap_or(Waitcnt::limits(gfx).exp);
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
        let mut results = RegSet::of(&first.results());
        let followers = rest[1..].iter().take(CLAUSE_LOOKAHEAD).take_while(|next| {
            let joins = clauses::belong_together(first, &next.inst)
                && !results.meets(&RegSet::of(&next.inst.srcs));
            results.extend(regs(&next.inst.results()));
            joins
        });
        &rest[..=followers.count()]
    }

    fn require(&self, state: &Scoreboard, inst: &Inst, counts: &mut Counts) {
        let gfx = self.machine.gfx();
        let own = WaitEvent::of(inst, gfx).first().copied();
        // What a partial load keeps of its register is left to the rule for writes.
        let reads: SmallVec<[Arg; 8]> = if inst.op.is_half_load() || inst.fields.d16 {
            inst.srcs.as_slice().into()
        } else {
            inst.reads(self.machine)
        };
        for (access, entry) in regs(&reads).flat_map(|reg| state.on(reg)) {
            if access.writes_registers() {
                counts.lower(access.counter(gfx), entry.younger);
            }
        }
        for (access, entry) in regs(&inst.writes(self.machine)).flat_map(|reg| state.on(reg)) {
            // Results of one kind land in order, except that GFX12 only counts those of memory in
            // order.
            let lands_later = match access {
                WaitEvent::Lds | WaitEvent::Gds => true,
                WaitEvent::Load | WaitEvent::Sample | WaitEvent::Bvh => {
                    gfx.has_vmem_write_vgpr_in_order() || entry.halves & halves(inst) == 0
                }
                _ => false,
            };
            if own != Some(access) || !lands_later {
                counts.lower(access.counter(gfx), entry.younger);
            }
        }
    }

    fn retire(&self, state: &mut Scoreboard, counts: Counts) {
        if counts != Counts::default() {
            let count = |access: WaitEvent| counts.get(access.counter(self.machine.gfx()));
            state
                .accesses
                .retain(|&(_, access), entry| count(access).is_none_or(|n| entry.younger < n));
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

    fn start(&self, state: &mut Scoreboard, inst: &Inst) {
        let gfx = self.machine.gfx();
        for &access in WaitEvent::of(inst, gfx) {
            let highest = access.counter(gfx).highest(gfx);
            for (_, entry) in
                state.accesses.iter_mut().filter(|((_, older), _)| older.shares_queue(access, gfx))
            {
                entry.younger = highest.min(entry.younger + 1);
            }
            let held: SmallVec<[Arg; 8]> = match access {
                WaitEvent::StoreData => SmallVec::from_slice(&[inst.data()]),
                _ if access.writes_registers() => inst.results().as_slice().into(),
                _ => inst.reads(self.machine),
            };
            for reg in regs(&held).chain([ITSELF]) {
                state.add((reg, access), WaitEntry { younger: 0, halves: halves(inst) });
            }
            state.unsent |= matches!(
                access,
                WaitEvent::Lds | WaitEvent::Load | WaitEvent::Sample | WaitEvent::Store
            );
        }
    }

    fn fence(&self, state: &mut Scoreboard, pending: Pending, rest: &[Placed], out: &mut Output) {
        let gfx = self.machine.gfx();
        let next = rest
            .iter()
            .take(FENCE_LOOKAHEAD)
            .find(|next| !matches!(next.mark, Mark::Wait(_) | Mark::Order(_)));
        let at_barrier =
            next.is_some_and(|next| matches!(next.inst.op, Op::s_barrier | Op::s_barrier_signal));
        let (mut counts, mut must_send) = (Counts::default(), false);
        for (access, entry) in state.on(ITSELF).filter(|(access, _)| access.is_among(pending)) {
            let stays_in_order = match access {
                WaitEvent::Lds => gfx.has_depctr(),
                WaitEvent::Load | WaitEvent::Store => matches!(rest[0].mark, Mark::Order(_)),
                _ => false,
            };
            if at_barrier && stays_in_order {
                must_send = gfx.has_depctr();
            } else {
                counts.lower(access.counter(gfx), entry.younger);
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

    fn free_vgprs(&self, state: &Scoreboard, out: &mut Output) {
        const MSG_DEALLOC_VGPRS: u16 = 3;
        let draining = Pending { stores: true, exports: true, ..Pending::default() };
        if state.on(ITSELF).any(|(access, _)| access.is_among(draining)) {
            // The hardware needs a cycle between the last instruction and the message.
            out.insert(Inst::sopp(Op::s_nop, 0));
            out.insert(Inst::sopp(Op::s_sendmsg, MSG_DEALLOC_VGPRS));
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
