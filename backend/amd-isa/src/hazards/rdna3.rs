//! The hazards of GFX11 and GFX12.

use super::facts::depctr::{SA_SDST, VA_SDST, VA_VCC, VA_VDST, VM_VSRC};
use super::facts::{Facts, Regs, is_vcc, only_if, whenever};
use super::{Hazard, Next, Threat, until};
use crate::Gfx::*;
use crate::{Format, Op, OperandType, Reg, Unit};

// The stages of a threat to an SGPR.
const READ: u8 = 0;
const WRITTEN_BY_SALU: u8 = 1;
const WRITTEN_BY_VALU: u8 = 2;

// How many instructions in between end a threat. The figures are ACO's.
const TRANS_USE_VALUS: u8 = 6;
const TRANS_USE_TRANSCENDENTALS: u8 = 2;
const FORWARDING_VALUS_BETWEEN_WRITES: u8 = 3;
const FORWARDING_VALUS_BEFORE_READ: u8 = 5;
const READ_SGPR_SALUS: u8 = 10;
const LDS_DIRECT_VALUS: u8 = 15;

/// The stage counts the transcendental instructions since.
fn trans_use(facts: &Facts, threat: Threat) -> Next {
    let stage = threat.stage + u8::from(facts.is_transcendental());
    match () {
        _ if facts.waits_for(VA_VDST) => Next::Over,
        _ if facts.is_valu() && facts.sources.contains(&threat.reg) => Next::Fires,
        _ if stage == TRANS_USE_TRANSCENDENTALS => Next::Over,
        _ => Threat { stage, ..threat }.aged(facts.is_valu(), TRANS_USE_VALUS),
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
        _ if facts.waits_for(VA_VDST) => Next::Over,
        (BOTH_WRITTEN, _)
            if facts.is_valu() && both.iter().all(|reg| facts.sources.contains(reg)) =>
        {
            Next::Fires
        }
        _ if both.iter().any(|reg| facts.writes.contains(reg)) => Next::Over,
        (BOTH_WRITTEN, _) => threat.aged(facts.is_valu(), FORWARDING_VALUS_BEFORE_READ),
        _ if facts.is_salu() && facts.writes.contains(&Reg::EXEC) => {
            Next::Goes(Threat { stage: EXEC_WRITTEN, ..threat })
        }
        (EXEC_WRITTEN, Some(other)) => {
            let pair = Threat { other, ..threat.at_stage(BOTH_WRITTEN) };
            if let Next::Goes(older) = threat.aged(1, FORWARDING_VALUS_BETWEEN_WRITES) {
                Next::Splits(older, pair)
            } else {
                Next::Goes(pair)
            }
        }
        _ => threat.aged(facts.is_valu(), FORWARDING_VALUS_BETWEEN_WRITES),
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
    facts.waits_for(if is_vcc(reg) { VA_VCC } else { VA_SDST })
}

fn mask_write(facts: &Facts, threat: Threat) -> Next {
    let reads = (facts.is_salu() || facts.is_valu()) && facts.sources.contains(&threat.reg);
    match threat.stage {
        READ if facts.is_valu() && facts.sources.iter().any(|&reg| reg < Reg::EXEC) => Next::Over,
        READ => note_write(facts, threat),
        WRITTEN_BY_SALU => until(threat, reads, facts.waits_for(SA_SDST)),
        _ if valu_write_arrived(facts, threat.reg) || facts.waits_for(VA_VDST) => Next::Over,
        _ => until(threat, reads, false),
    }
}

fn read_sgpr(facts: &Facts, threat: Threat) -> Next {
    let reads = facts.sources.contains(&threat.reg);
    match threat.stage {
        READ => note_write(facts, threat),
        WRITTEN_BY_SALU if reads && (facts.is_salu() || facts.is_valu()) => Next::Fires,
        WRITTEN_BY_SALU if facts.waits_for(SA_SDST) => Next::Over,
        WRITTEN_BY_SALU => threat.aged(facts.is_salu(), READ_SGPR_SALUS),
        _ => until(threat, reads && facts.is_valu(), valu_write_arrived(facts, threat.reg)),
    }
}

fn is_lds_direct_to(facts: &Facts, reg: Reg) -> bool {
    facts.op.family() == Format::Ldsdir && facts.writes.contains(&reg)
}

pub(super) const HAZARDS: &[Hazard] = &[
    Hazard {
        name: "VcmpxPermlaneHazard",
        rule: "v_permlane after v_cmpx needs a vector instruction between them",
        generations: Gfx11..=Gfx12,
        raise: |f| whenever(f.is_cmpx()),
        advance: |f, t| until(t, f.is_permlane(), f.is_valu()),
    },
    Hazard {
        name: "VALUTransUseHazard",
        rule: "a vector read soon after a transcendental write needs a wait for va_vdst",
        generations: Gfx11..=Gfx11,
        raise: |f| only_if(f.is_transcendental(), || f.vgprs_written()),
        advance: trans_use,
    },
    Hazard {
        name: "VALUPartialForwardingHazard",
        rule: "in wave64, reading two VGPRs just written on either side of a scalar write of \
               exec needs a wait for va_vdst",
        generations: Gfx11..=Gfx11_7,
        raise: |f| only_if(f.wave == 64 && f.is_valu(), || f.vgprs_written()),
        advance: partial_forwarding,
    },
    Hazard {
        name: "VALUMaskWriteHazard",
        rule: "in wave64, reading an SGPR that was a lane mask and then overwritten needs a wait \
               for that write",
        generations: Gfx11..=Gfx11_7,
        raise: |f| only_if(f.wave == 64, || lane_masks(f)),
        advance: mask_write,
    },
    Hazard {
        name: "VALUReadSGPRHazard",
        rule: "reading an SGPR that the vector ALU read before it was overwritten needs a wait \
               for that write",
        generations: Gfx12..=Gfx12,
        // A read puts both registers of an aligned pair under threat.
        raise: |f| {
            let sgprs = f.sources.iter().filter(|&&reg| reg < Reg::TTMP0);
            only_if(f.is_valu(), || sgprs.flat_map(|reg| [*reg, Reg(reg.0 ^ 1)]).collect())
        },
        advance: read_sgpr,
    },
    Hazard {
        name: "LdsDirectVALUHazard",
        rule: "an LDS-direct load into a VGPR that the vector ALU just used needs a wait for \
               va_vdst",
        generations: Gfx11..=Gfx12,
        raise: |f| only_if(f.is_valu(), || f.vgprs_used()),
        advance: |f, t| match f.op.family() {
            Format::Ldsdir if f.inst.fields.wait <= t.age => Next::Over,
            _ if is_lds_direct_to(f, t.reg) => Next::Fires,
            _ if f.waits_for(VA_VDST) => Next::Over,
            _ => t.aged(f.is_valu(), LDS_DIRECT_VALUS),
        },
    },
    Hazard {
        name: "LdsDirectVMEMHazard",
        rule: "an LDS-direct load into a VGPR that a memory or LDS instruction uses needs a wait \
               for vm_vsrc",
        generations: Gfx11..=Gfx12,
        raise: |f| only_if(f.is_vmem() || f.is_lds(), || f.vgprs_used()),
        advance: |f, t| {
            let waits_itself =
                f.op.family() == Format::Ldsdir && f.gfx >= Gfx12 && !f.inst.fields.wait_vsrc;
            let counts = f.op.name().starts_with("s_wait") && f.op != Op::s_waitcnt_depctr;
            let ends =
                f.is_valu() || f.op.unit() == Unit::Export || counts || f.asks_to_wait_for(VM_VSRC);
            until(t, is_lds_direct_to(f, t.reg) && !waits_itself, ends || waits_itself)
        },
    },
];
