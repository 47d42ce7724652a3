//! GFX6 to GFX9, where some results take a number of wait states to arrive.

use super::facts::{Facts, Regs, is_vcc, only_if, whenever};
use super::{Hazard, Next, Threat};
use crate::Gfx::*;
use crate::{Format, Op, Reg, Unit};

fn sgprs_from_valu(facts: &Facts) -> Regs {
    only_if(facts.is_valu(), || facts.sgprs_written())
}

pub(super) fn needs_wait_states(
    states: u8,
    facts: &Facts,
    threat: Threat,
    is_affected: bool,
) -> Next {
    match is_affected {
        true => Next::Fires,
        false if facts.writes.contains(&threat.reg) => Next::Over,
        false => threat.aged(facts.wait_states(), states),
    }
}

fn reads_m0_early(facts: &Facts) -> bool {
    let name = facts.op.name();
    let on_gfx9 =
        facts.op.unit() == Unit::Interp || name.starts_with("s_movrel") || name.contains("addtid");
    facts.op == Op::s_sendmsg || facts.inst.fields.gds || facts.gfx == Gfx9 && on_gfx9
}

fn wide_store_data(facts: &Facts) -> Regs {
    let data = match facts.op.family() {
        Format::Mubuf | Format::Mtbuf if facts.source(2).is_empty() => facts.source(3),
        Format::Flat | Format::Global | Format::Scratch => facts.source(2),
        _ => Regs::new(),
    };
    only_if(data.len() > 2, || data)
}

pub(super) const HAZARDS: &[Hazard] = &[
    Hazard {
        name: "VMEMReadSGPRVALUDefHazard",
        rule: "a memory instruction needs 5 wait states after a vector write of its SGPR",
        generations: Gfx6..=Gfx9,
        raise: sgprs_from_valu,
        advance: |f, t| needs_wait_states(5, f, t, f.is_vmem() && f.sources.contains(&t.reg)),
    },
    Hazard {
        name: "RWLaneHazards",
        rule: "a lane select needs 4 wait states after a vector write",
        generations: Gfx6..=Gfx9,
        raise: sgprs_from_valu,
        advance: |f, t| {
            let selects = matches!(f.op, Op::v_readlane_b32 | Op::v_writelane_b32);
            needs_wait_states(4, f, t, selects && f.source(1).contains(&t.reg))
        },
    },
    Hazard {
        name: "DivFMasHazards",
        rule: "v_div_fmas needs 4 wait states after a vector write of vcc",
        generations: Gfx6..=Gfx9,
        raise: sgprs_from_valu,
        advance: |f, t| {
            needs_wait_states(
                4,
                f,
                t,
                is_vcc(t.reg) && matches!(f.op, Op::v_div_fmas_f32 | Op::v_div_fmas_f64),
            )
        },
    },
    Hazard {
        name: "DPPHazards",
        rule: "DPP needs 5 wait states after a vector write of exec",
        generations: Gfx6..=Gfx9,
        raise: sgprs_from_valu,
        advance: |f, t| {
            needs_wait_states(5, f, t, t.reg == Reg::EXEC && f.inst.fields.dpp.is_some())
        },
    },
    Hazard {
        name: "DPPHazards",
        rule: "DPP needs 2 wait states after a vector write of its source",
        generations: Gfx6..=Gfx9,
        raise: |f| only_if(f.is_valu(), || f.vgprs_written()),
        advance: |f, t| {
            needs_wait_states(2, f, t, f.inst.fields.dpp.is_some() && f.source(0).contains(&t.reg))
        },
    },
    Hazard {
        name: "ReadM0Hazards",
        rule: "m0 needs a wait state after a scalar write",
        generations: Gfx6..=Gfx9,
        raise: |f| whenever(f.is_salu() && f.writes.contains(&Reg::M0)),
        advance: |f, t| needs_wait_states(1, f, t, reads_m0_early(f)),
    },
    Hazard {
        name: "SetRegHazards",
        rule: "a hardware register needs wait states after s_setreg",
        generations: Gfx6..=Gfx9,
        raise: |f| whenever(f.op.name().starts_with("s_setreg")),
        advance: |f, t| {
            needs_wait_states(
                if f.gfx < Gfx8 { 1 } else { 2 },
                f,
                t,
                f.op.name().contains("etreg_"),
            )
        },
    },
    Hazard {
        name: "12DWordStoreHazard",
        rule: "the data of a store of more than 64 bits needs a wait state before it is \
               overwritten",
        generations: Gfx7..=Gfx9,
        raise: wide_store_data,
        advance: |f, t| {
            let states = if f.cdna >= 3 { 2 } else { 1 };
            needs_wait_states(states, f, t, f.is_valu() && f.writes.contains(&t.reg))
        },
    },
    Hazard {
        name: "SMRDReadVALUDefHazard",
        rule: "a scalar load needs 4 wait states after a vector write of its SGPR",
        generations: Gfx6..=Gfx6,
        raise: sgprs_from_valu,
        advance: |f, t| needs_wait_states(4, f, t, f.is_smem() && f.sources.contains(&t.reg)),
    },
    Hazard {
        name: "SMRDReadVALUDefHazard",
        rule: "a scalar load needs 4 wait states after a scalar write of its descriptor",
        generations: Gfx6..=Gfx6,
        raise: |f| only_if(f.is_salu(), || f.sgprs_written()),
        advance: |f, t| {
            needs_wait_states(
                4,
                f,
                t,
                f.is_smem() && f.source(0).len() == 4 && f.source(0).contains(&t.reg),
            )
        },
    },
    Hazard {
        name: "VINTRP hazard",
        rule: "reading a lane needs a wait state after interpolation",
        generations: Gfx6..=Gfx6,
        raise: |f| only_if(f.op.unit() == Unit::Interp, || f.vgprs_written()),
        advance: |f, t| {
            needs_wait_states(1, f, t, f.op.has_scalar_result() && f.source(0).contains(&t.reg))
        },
    },
];
