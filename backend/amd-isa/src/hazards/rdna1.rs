//! The hazards of GFX10.1.

use super::facts::{Facts, depctr, only_if, whenever};
use super::{Hazard, Next, Threat, until};
use crate::Gfx::*;
use crate::emulator::counters::{self, Queue};
use crate::{Format, Op, Reg, Unit};

fn vmem_to_scalar_write(facts: &Facts, threat: Threat, queue: Queue) -> Next {
    let ends = facts.is_valu() || facts.empties(queue) || facts.asks_to_wait_for(depctr::VM_VSRC);
    until(threat, (facts.is_salu() || facts.is_smem()) && facts.writes.contains(&threat.reg), ends)
}

macro_rules! vmem_to_scalar_write {
    ($queue:expr) => {
        Hazard {
            name: "VMEMtoScalarWriteHazard",
        rule: "a scalar write of an SGPR that a memory or LDS instruction reads needs a wait or \
               a vector instruction before it",
        generations: Gfx10..=Gfx10,
            raise: |f| {
                let sgprs = || f.reads.iter().copied().filter(|reg| !reg.is_vgpr()).collect();
                only_if(counters::queue(f.inst, f.gfx) == Some($queue), sgprs)
            },
            advance: |f, t| vmem_to_scalar_write(f, t, $queue),
        }
    };
}

/// An access to one kind of memory, a branch, then an access to the other kind.
fn across_branch(facts: &Facts, threat: Threat, is_same: bool, is_other: bool) -> Next {
    if facts.op.unit() == Unit::Branch {
        return Next::Goes(threat.at_stage(1));
    }
    until(threat, is_other && threat.stage == 1, is_same || is_other || facts.empties(Queue::Store))
}

fn is_segmented(facts: &Facts) -> bool {
    facts.is_vmem() && facts.op.family() != Format::Flat
}

/// An image instruction of at least this length. Each word after the second holds addresses.
fn is_image_of(facts: &Facts, words: usize) -> bool {
    facts.op.family() == Format::Mimg && facts.words >= words
}

pub(super) const HAZARDS: &[Hazard] = &[
    vmem_to_scalar_write!(Queue::Load),
    vmem_to_scalar_write!(Queue::Store),
    vmem_to_scalar_write!(Queue::Lds),
    Hazard {
        name: "SMEMtoVectorWriteHazard",
        rule: "a vector write of an SGPR that a scalar load reads needs a scalar instruction or \
               a wait before it",
        generations: Gfx10..=Gfx10,
        raise: |f| only_if(f.is_smem(), || f.sources.clone()),
        advance: |f, t| {
            until(
                t,
                f.is_valu() && f.writes.contains(&t.reg),
                f.is_salu() || f.empties(Queue::Scalar),
            )
        },
    },
    Hazard {
        name: "VcmpxPermlaneHazard",
        rule: "v_permlane after v_cmpx needs a vector instruction other than v_nop between them",
        generations: Gfx10..=Gfx10,
        raise: |f| whenever(f.is_cmpx()),
        advance: |f, t| until(t, f.is_permlane(), f.is_valu() && f.op != Op::v_nop),
    },
    Hazard {
        name: "VcmpxExecWARHazard",
        rule: "a vector write of exec after a scalar read of it needs a wait for sa_sdst",
        generations: Gfx10..=Gfx10,
        raise: |f| whenever(f.is_salu() && f.sources.contains(&Reg::EXEC)),
        advance: |f, t| {
            let ends =
                f.is_valu() && !f.sgprs_written().is_empty() || f.asks_to_wait_for(depctr::SA_SDST);
            until(t, f.is_valu() && f.writes.contains(&Reg::EXEC), ends)
        },
    },
    Hazard {
        name: "LdsBranchVmemWARHazard",
        rule: "a branch between an access to LDS and one to memory needs s_waitcnt_vscnt 0",
        generations: Gfx10..=Gfx10,
        raise: |f| whenever(f.is_lds()),
        advance: |f, t| across_branch(f, t, f.is_lds(), is_segmented(f)),
    },
    Hazard {
        name: "LdsBranchVmemWARHazard",
        rule: "a branch between an access to LDS and one to memory needs s_waitcnt_vscnt 0",
        generations: Gfx10..=Gfx10,
        raise: |f| whenever(is_segmented(f)),
        advance: |f, t| across_branch(f, t, is_segmented(f), f.is_lds()),
    },
    Hazard {
        name: "NSAToVMEMBug",
        rule: "a buffer instruction with bit 1 or 2 set in its offset cannot directly follow an \
               image instruction of four words or more",
        generations: Gfx10..=Gfx10,
        raise: |f| whenever(is_image_of(f, 4)),
        advance: |f, t| {
            until(
                t,
                matches!(f.op.family(), Format::Mubuf | Format::Mtbuf)
                    && f.inst.fields.offset & 0b110 != 0,
                true,
            )
        },
    },
    Hazard {
        name: "waNsaCannotFollowWritelane",
        rule: "an image instruction with separate addresses cannot directly follow v_writelane",
        generations: Gfx10..=Gfx10,
        raise: |f| whenever(f.op == Op::v_writelane_b32),
        advance: |f, t| until(t, is_image_of(f, 3), true),
    },
    Hazard {
        name: "Offset3fBug",
        rule: "a branch over exactly 0x3f words needs an s_nop to lengthen it",
        generations: Gfx10..=Gfx10,
        raise: |f| whenever(f.op.unit() == Unit::Branch && f.inst.fields.imm == 0x3f),
        advance: |_, _| Next::Fires,
    },
];
