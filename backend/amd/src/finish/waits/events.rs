//! The kinds of access that have to be waited for, and the counter of each.

use amd_isa::{Arg, Format, Gfx, Inst, Op, Unit, export};

use crate::finish::Pending;
use crate::finish::counters::Counter;

const POSITION_TARGETS: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum WaitEvent {
    Smem,
    Message,
    Lds,
    Gds,
    Load,
    Sample,
    Bvh,
    Store,
    /// A flat address may turn out to be in LDS or in memory, so a flat access counts as both.
    FlatShared,
    FlatLoad,
    FlatStore,
    LdsDirect,
    // These only read registers.
    Color,
    Position,
    Parameter,
    GdsData,
    StoreData,
}

impl WaitEvent {
    pub(super) fn counter(self, gfx: Gfx) -> Counter {
        use WaitEvent::*;
        match self {
            Smem | Message if gfx.has_extended_wait_counts() => Counter::Km,
            Sample if gfx.has_extended_wait_counts() => Counter::Sample,
            Bvh if gfx.has_extended_wait_counts() => Counter::Bvh,
            Store | FlatStore if gfx.has_vscnt() => Counter::Vs,
            Smem | Message | Lds | Gds | FlatShared => Counter::Lgkm,
            Load | Sample | Bvh | Store | FlatLoad | FlatStore => Counter::Vm,
            LdsDirect | Color | Position | Parameter | GdsData | StoreData => Counter::Exp,
        }
    }

    pub(super) fn shares_queue(self, other: WaitEvent, gfx: Gfx) -> bool {
        use WaitEvent::*;
        match (self, other) {
            (Smem | FlatShared | FlatLoad | FlatStore, _) => false,
            (Load | Sample | Bvh | Store, Load | Sample | Bvh | Store) => {
                self.counter(gfx) == other.counter(gfx)
            }
            _ => self == other,
        }
    }

    pub(super) fn writes_registers(self) -> bool {
        self <= WaitEvent::LdsDirect
    }

    pub(super) fn is_among(self, pending: Pending) -> bool {
        use WaitEvent::*;
        match self {
            Smem => pending.scalar_loads,
            Lds | Gds | FlatShared => pending.lds,
            Load | Sample | Bvh | FlatLoad => pending.loads,
            Store | FlatStore => pending.stores,
            Color | Position | Parameter => pending.exports,
            Message | LdsDirect | GdsData | StoreData => false,
        }
    }

    /// What an instruction sets under way, the access that makes its result first.
    pub(super) fn of(inst: &Inst, gfx: Gfx) -> &'static [WaitEvent] {
        use WaitEvent::*;
        let (op, returns) = (inst.op, !inst.defs.is_empty());
        match op.unit() {
            Unit::Smem => &[Smem],
            Unit::Lds if inst.fields.gds => &[Gds, GdsData],
            Unit::Lds => &[Lds],
            Unit::Flat if op.family() == Format::Flat && returns => &[FlatLoad, FlatShared],
            Unit::Flat if op.family() == Format::Flat => &[FlatStore, FlatShared],
            Unit::Vmem
                if gfx.vmem_write_needs_exp_waitcnt() && inst.data() != Arg::Off && returns =>
            {
                &[Load, StoreData]
            }
            Unit::Vmem if gfx.vmem_write_needs_exp_waitcnt() && inst.data() != Arg::Off => {
                &[Store, StoreData]
            }
            Unit::Vmem | Unit::Flat if op == Op::global_inv => &[Load],
            Unit::Vmem | Unit::Flat if !returns => &[Store],
            Unit::Vmem if op.is_ray_query() => &[Bvh],
            Unit::Vmem
                if op.has_sampler()
                    || (op == Op::image_msaa_load && gfx.has_extended_wait_counts()) =>
            {
                &[Sample]
            }
            Unit::Vmem | Unit::Flat => &[Load],
            Unit::Interp if op.family() == Format::Ldsdir => &[LdsDirect],
            Unit::Export if inst.fields.target < export::POS0 => &[Color],
            Unit::Export if inst.fields.target < export::POS0 + POSITION_TARGETS => &[Position],
            Unit::Export => &[Parameter],
            _ if matches!(op, Op::s_sendmsg | Op::s_sendmsg_rtn_b32 | Op::s_sendmsg_rtn_b64) => {
                &[Message]
            }
            _ => &[],
        }
    }
}
