//! What gfx90a and gfx942 add to the wait states of GFX9.

use super::Hazard;
use super::facts::{Facts, Regs, only_if};
use super::gcn::needs_wait_states;
use crate::Gfx::Gfx9;
use crate::{Op, Rate, Reg, Sel};

fn is_dot(facts: &Facts) -> bool {
    facts.op.name().starts_with("v_dot")
}

fn written_on_gfx942(facts: &Facts, counts: bool) -> Regs {
    only_if(facts.cdna >= 3 && facts.is_valu() && counts, || facts.writes.clone())
}

fn writes_part(facts: &Facts) -> bool {
    let fields = &facts.inst.fields;
    fields.sdwa.is_some_and(|sdwa| sdwa.dst != Sel::Dword) || fields.opsel & 0b1000 != 0
}

fn reads_lane(facts: &Facts) -> bool {
    matches!(facts.op, Op::v_readlane_b32 | Op::v_readfirstlane_b32)
}

pub(super) const HAZARDS: &[Hazard] = &[
    Hazard {
        name: "DotWriteHazard",
        rule: "the result of a dot product needs 3 wait states, except as the next one's addend",
        generations: Gfx9..=Gfx9,
        raise: |f| only_if(f.cdna >= 2 && is_dot(f), || f.vgprs_written()),
        advance: |f, t| {
            let is_factor = f.source(0).contains(&t.reg) || f.source(1).contains(&t.reg);
            let uses = if is_dot(f) { is_factor } else { f.vgprs_used().contains(&t.reg) };
            needs_wait_states(3, f, t, uses)
        },
    },
    Hazard {
        name: "TransForwardingHazard",
        rule: "a transcendental result needs a wait state before other arithmetic reads it",
        generations: Gfx9..=Gfx9,
        raise: |f| written_on_gfx942(f, f.op.rate() == Rate::Trans),
        advance: |f, t| {
            let reads = f.is_valu() && f.op.rate() != Rate::Trans && f.sources.contains(&t.reg);
            needs_wait_states(1, f, t, reads)
        },
    },
    Hazard {
        name: "DstSelForwardingHazard",
        rule: "a VGPR that was written in part needs a wait state before arithmetic reads it",
        generations: Gfx9..=Gfx9,
        raise: |f| written_on_gfx942(f, writes_part(f)),
        advance: |f, t| needs_wait_states(1, f, t, f.is_valu() && f.sources.contains(&t.reg)),
    },
    Hazard {
        name: "VDecCoExecHazard",
        rule: "arithmetic needs 2 wait states after a vector write of its SGPR",
        generations: Gfx9..=Gfx9,
        raise: |f| written_on_gfx942(f, true),
        advance: |f, t| {
            let reads = f.is_valu() && !t.reg.is_vgpr() && f.sources.contains(&t.reg);
            needs_wait_states(2, f, t, reads)
        },
    },
    Hazard {
        name: "VDecCoExecHazard",
        rule: "a lane is read a wait state after its VGPR is written",
        generations: Gfx9..=Gfx9,
        raise: |f| written_on_gfx942(f, true),
        advance: |f, t| needs_wait_states(1, f, t, reads_lane(f) && f.source(0).contains(&t.reg)),
    },
    Hazard {
        name: "VDecCoExecHazard",
        rule: "a lane is read or written 4 wait states after a vector write of exec",
        generations: Gfx9..=Gfx9,
        raise: |f| written_on_gfx942(f, f.is_cmpx()),
        advance: |f, t| {
            let touches_lane = reads_lane(f) || f.op == Op::v_writelane_b32;
            needs_wait_states(4, f, t, t.reg == Reg::EXEC && touches_lane)
        },
    },
];
