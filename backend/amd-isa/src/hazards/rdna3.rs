//! The hazards of GFX11 and GFX12, under the names that LLVM and ACO give them.

use super::facts::dependency::{MEMORY_SOURCES, SALU_SGPR, VALU_SGPR, VALU_VCC, VALU_VGPR};
use super::facts::{Facts, Regs, is_vcc, only_if};
use super::rdna::until;
use super::{Hazard, Next, Threat};
use crate::{Format, Gfx, Machine, Op, OperandType, Reg, Unit};

const READ: u8 = 0;
const WRITTEN_BY_SALU: u8 = 1;
const WRITTEN_BY_VALU: u8 = 2;

fn is_gfx11_wave64(machine: Machine) -> bool {
    (Gfx::Gfx11..Gfx::Gfx12).contains(&machine.gfx()) && machine.wave == 64
}

/// The stage counts the transcendental instructions since.
fn trans_use(facts: &Facts, threat: Threat) -> Next {
    let stage = threat.stage + u8::from(facts.is_transcendental());
    match () {
        _ if facts.waits_for(VALU_VGPR) => Next::Over,
        _ if facts.is_valu() && facts.sources.contains(&threat.reg) => Next::Fires,
        _ if stage == 2 => Next::Over,
        _ => Threat { stage, ..threat }.aged(facts.is_valu(), 6),
    }
}

/// One VGPR is written, then `exec`, then soon a second VGPR, and soon after that both are read
/// together.
fn partial_forwarding(facts: &Facts, threat: Threat) -> Next {
    const EXEC_WRITTEN: u8 = 1;
    const BOTH_WRITTEN: u8 = 2;
    let both = [threat.reg, threat.other];
    let second = facts.vgprs_written().first().copied().filter(|_| facts.is_valu());
    match (threat.stage, second) {
        _ if facts.waits_for(VALU_VGPR) => Next::Over,
        (BOTH_WRITTEN, _)
            if facts.is_valu() && both.iter().all(|reg| facts.sources.contains(reg)) =>
        {
            Next::Fires
        }
        _ if both.iter().any(|reg| facts.writes.contains(reg)) => Next::Over,
        (BOTH_WRITTEN, _) => threat.aged(facts.is_valu(), 5),
        _ if facts.is_salu() && facts.writes.contains(&Reg::EXEC) => {
            Next::Goes(Threat { stage: EXEC_WRITTEN, ..threat })
        }
        (EXEC_WRITTEN, Some(other)) => {
            let pair = Threat { other, ..threat.at_stage(BOTH_WRITTEN) };
            if let Next::Goes(older) = threat.aged(1, 3) {
                Next::Splits(older, pair)
            } else {
                Next::Goes(pair)
            }
        }
        _ => threat.aged(facts.is_valu(), 3),
    }
}

fn lane_masks(facts: &Facts) -> Regs {
    let index =
        (0..facts.inst.srcs.len()).find(|&index| facts.inst.src_type(index) == OperandType::Mask);
    index
        .map(|index| facts.source(index))
        .filter(|regs| !regs.contains(&Reg::EXEC))
        .unwrap_or_default()
}

/// The write of an SGPR that a vector instruction read earlier.
fn note_write(facts: &Facts, threat: Threat) -> Next {
    let stage = if facts.is_salu() { WRITTEN_BY_SALU } else { WRITTEN_BY_VALU };
    if (facts.is_salu() || facts.is_valu()) && facts.writes.contains(&threat.reg) {
        Next::Splits(threat, threat.at_stage(stage))
    } else {
        Next::Goes(threat)
    }
}

fn valu_write_arrived(facts: &Facts, reg: Reg) -> bool {
    facts.waits_for(if is_vcc(reg) { VALU_VCC } else { VALU_SGPR })
}

fn mask_write(facts: &Facts, threat: Threat) -> Next {
    let reads = (facts.is_salu() || facts.is_valu()) && facts.sources.contains(&threat.reg);
    match threat.stage {
        READ if facts.is_valu() && facts.sources.iter().any(|&reg| reg < Reg::EXEC) => Next::Over,
        READ => note_write(facts, threat),
        WRITTEN_BY_SALU => until(threat, reads, facts.waits_for(SALU_SGPR)),
        _ if valu_write_arrived(facts, threat.reg) || facts.waits_for(VALU_VGPR) => Next::Over,
        _ => until(threat, reads, false),
    }
}

fn read_sgpr(facts: &Facts, threat: Threat) -> Next {
    let reads = facts.sources.contains(&threat.reg);
    match threat.stage {
        READ => note_write(facts, threat),
        WRITTEN_BY_SALU if reads && (facts.is_salu() || facts.is_valu()) => Next::Fires,
        WRITTEN_BY_SALU if facts.waits_for(SALU_SGPR) => Next::Over,
        WRITTEN_BY_SALU => threat.aged(facts.is_salu(), 10),
        _ => until(threat, reads && facts.is_valu(), valu_write_arrived(facts, threat.reg)),
    }
}

fn is_lds_direct_to(facts: &Facts, reg: Reg) -> bool {
    facts.op.family() == Format::Ldsdir && facts.writes.contains(&reg)
}

pub(super) const HAZARDS: &[Hazard] = &[
    Hazard {
        name: "VALUTransUseHazard",
        affects: |machine| machine.gfx() == Gfx::Gfx11,
        raise: |f| only_if(f.is_transcendental(), || f.vgprs_written()),
        advance: trans_use,
    },
    Hazard {
        name: "VALUPartialForwardingHazard",
        affects: is_gfx11_wave64,
        raise: |f| only_if(f.is_valu(), || f.vgprs_written()),
        advance: partial_forwarding,
    },
    Hazard {
        name: "VALUMaskWriteHazard",
        affects: is_gfx11_wave64,
        raise: lane_masks,
        advance: mask_write,
    },
    Hazard {
        name: "VALUReadSGPRHazard",
        affects: |machine| machine.gfx() == Gfx::Gfx12,
        // A read puts both registers of an aligned pair under threat.
        raise: |f| {
            let sgprs = f.sources.iter().filter(|&&reg| reg < Reg::TTMP0);
            only_if(f.is_valu(), || sgprs.flat_map(|reg| [*reg, Reg(reg.0 ^ 1)]).collect())
        },
        advance: read_sgpr,
    },
    Hazard {
        name: "LdsDirectVALUHazard",
        affects: |machine| machine.gfx() >= Gfx::Gfx11,
        raise: |f| only_if(f.is_valu(), || f.vgprs_used()),
        advance: |f, t| match f.op.family() {
            Format::Ldsdir if f.inst.fields.wait <= t.age => Next::Over,
            _ if is_lds_direct_to(f, t.reg) => Next::Fires,
            _ if f.waits_for(VALU_VGPR) => Next::Over,
            _ => t.aged(f.is_valu(), 15),
        },
    },
    Hazard {
        name: "LdsDirectVMEMHazard",
        affects: |machine| machine.gfx() >= Gfx::Gfx11,
        raise: |f| only_if(f.is_vmem() || f.is_lds(), || f.vgprs_used()),
        advance: |f, t| {
            let waits_itself =
                f.op.family() == Format::Ldsdir && f.gfx >= Gfx::Gfx12 && !f.inst.fields.wait_vsrc;
            let counts = f.op.name().starts_with("s_wait") && f.op != Op::s_waitcnt_depctr;
            let ends = f.is_valu()
                || f.op.unit() == Unit::Export
                || counts
                || f.asks_to_wait_for(MEMORY_SOURCES);
            until(t, is_lds_direct_to(f, t.reg) && !waits_itself, ends || waits_itself)
        },
    },
];
