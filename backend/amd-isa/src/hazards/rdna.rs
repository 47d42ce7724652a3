//! The hazards of GFX10.1, under the names that LLVM and ACO give them.

use super::facts::{Facts, dependency, only_if, whenever};
use super::{Hazard, Next, Threat};
use crate::emulator::counters::{self, Queue};
use crate::{Format, Gfx, Machine, Op, Reg, Unit};

fn is_gfx10(machine: Machine) -> bool {
    machine.gfx() == Gfx::Gfx10
}

/// A threat that lasts until something ends it.
pub(super) fn until(threat: Threat, fires: bool, ends: bool) -> Next {
    match (fires, ends) {
        (true, _) => Next::Fires,
        (_, true) => Next::Over,
        _ => Next::Goes(threat),
    }
}

fn vmem_to_scalar_write(facts: &Facts, threat: Threat, queue: Queue) -> Next {
    let ends = facts.is_valu()
        || facts.empties(queue)
        || facts.asks_to_wait_for(dependency::MEMORY_SOURCES);
    until(threat, (facts.is_salu() || facts.is_smem()) && facts.writes.contains(&threat.reg), ends)
}

macro_rules! vmem_to_scalar_write {
    ($queue:expr) => {
        Hazard {
            name: "VMEMtoScalarWriteHazard",
            affects: is_gfx10,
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

/// An image instruction with more address words than its base encoding holds.
fn is_image_of(facts: &Facts, bytes: usize) -> bool {
    facts.op.family() == Format::Mimg && facts.bytes >= bytes
}

pub(super) const HAZARDS: &[Hazard] = &[
    vmem_to_scalar_write!(Queue::Load),
    vmem_to_scalar_write!(Queue::Store),
    vmem_to_scalar_write!(Queue::Lds),
    Hazard {
        name: "SMEMtoVectorWriteHazard",
        affects: is_gfx10,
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
        affects: |machine| is_gfx10(machine) || machine.gfx() >= Gfx::Gfx11,
        raise: |f| whenever(f.op.family() == Format::Vopc && f.writes.contains(&Reg::EXEC)),
        advance: |f, t| {
            let is_dropped = f.op == Op::v_nop && f.gfx == Gfx::Gfx10;
            until(t, f.op.name().starts_with("v_permlane"), f.is_valu() && !is_dropped)
        },
    },
    Hazard {
        name: "VcmpxExecWARHazard",
        affects: is_gfx10,
        raise: |f| whenever(f.is_salu() && f.sources.contains(&Reg::EXEC)),
        advance: |f, t| {
            let ends = f.is_valu() && !f.sgprs_written().is_empty()
                || f.asks_to_wait_for(dependency::SALU_SGPR);
            until(t, f.is_valu() && f.writes.contains(&Reg::EXEC), ends)
        },
    },
    Hazard {
        name: "LdsBranchVmemWARHazard",
        affects: is_gfx10,
        raise: |f| whenever(f.is_lds()),
        advance: |f, t| across_branch(f, t, f.is_lds(), is_segmented(f)),
    },
    Hazard {
        name: "LdsBranchVmemWARHazard",
        affects: is_gfx10,
        raise: |f| whenever(is_segmented(f)),
        advance: |f, t| across_branch(f, t, is_segmented(f), f.is_lds()),
    },
    Hazard {
        name: "NSAToVMEMBug",
        affects: is_gfx10,
        raise: |f| whenever(is_image_of(f, 16)),
        advance: |f, t| {
            until(
                t,
                matches!(f.op.family(), Format::Mubuf | Format::Mtbuf)
                    && f.inst.fields.offset & 6 != 0,
                true,
            )
        },
    },
    Hazard {
        name: "an NSA image instruction cannot follow v_writelane",
        affects: is_gfx10,
        raise: |f| whenever(f.op == Op::v_writelane_b32),
        advance: |f, t| until(t, is_image_of(f, 12), true),
    },
    Hazard {
        name: "Offset3fBug",
        affects: is_gfx10,
        raise: |f| whenever(f.op.unit() == Unit::Branch && f.inst.fields.imm == 0x3f),
        advance: |_, _| Next::Fires,
    },
];
