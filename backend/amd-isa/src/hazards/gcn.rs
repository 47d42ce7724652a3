//! GFX6 to GFX9, where some results take a number of wait states to arrive.

use super::facts::{Facts, Regs, is_vcc, only_if, whenever};
use super::{Hazard, Next, Threat};
use crate::{Format, Gfx, Machine, Op, Reg, Unit};

fn is_gcn(machine: Machine) -> bool {
    machine.gfx() < Gfx::Gfx10
}

fn is_gfx6(machine: Machine) -> bool {
    machine.gfx() == Gfx::Gfx6
}

fn sgprs_from_valu(facts: &Facts) -> Regs {
    only_if(facts.is_valu(), || facts.sgprs_written())
}

fn needs_states(states: u8, facts: &Facts, threat: Threat, is_affected: bool) -> Next {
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
    facts.op == Op::s_sendmsg || facts.inst.fields.gds || facts.gfx == Gfx::Gfx9 && on_gfx9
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
        name: "a memory instruction needs 5 wait states after a vector write of its SGPR",
        affects: is_gcn,
        raise: sgprs_from_valu,
        advance: |f, t| needs_states(5, f, t, f.is_vmem() && f.sources.contains(&t.reg)),
    },
    Hazard {
        name: "a lane select needs 4 wait states after a vector write",
        affects: is_gcn,
        raise: sgprs_from_valu,
        advance: |f, t| {
            let selects = matches!(f.op, Op::v_readlane_b32 | Op::v_writelane_b32);
            needs_states(4, f, t, selects && f.source(1).contains(&t.reg))
        },
    },
    Hazard {
        name: "v_div_fmas needs 4 wait states after a vector write of vcc",
        affects: is_gcn,
        raise: sgprs_from_valu,
        advance: |f, t| {
            needs_states(
                4,
                f,
                t,
                is_vcc(t.reg) && matches!(f.op, Op::v_div_fmas_f32 | Op::v_div_fmas_f64),
            )
        },
    },
    Hazard {
        name: "DPP needs 5 wait states after a vector write of exec",
        affects: is_gcn,
        raise: sgprs_from_valu,
        advance: |f, t| needs_states(5, f, t, t.reg == Reg::EXEC && f.inst.fields.dpp.is_some()),
    },
    Hazard {
        name: "DPP needs 2 wait states after a vector write of its source",
        affects: is_gcn,
        raise: |f| only_if(f.is_valu(), || f.vgprs_written()),
        advance: |f, t| {
            needs_states(2, f, t, f.inst.fields.dpp.is_some() && f.source(0).contains(&t.reg))
        },
    },
    Hazard {
        name: "m0 needs a wait state after a scalar write",
        affects: is_gcn,
        raise: |f| whenever(f.is_salu() && f.writes.contains(&Reg::M0)),
        advance: |f, t| needs_states(1, f, t, reads_m0_early(f)),
    },
    Hazard {
        name: "a hardware register needs wait states after s_setreg",
        affects: is_gcn,
        raise: |f| whenever(f.op.name().starts_with("s_setreg")),
        advance: |f, t| {
            needs_states(
                if f.gfx < Gfx::Gfx8 { 1 } else { 2 },
                f,
                t,
                f.op.name().contains("etreg_"),
            )
        },
    },
    Hazard {
        name: "the data of a store of more than 64 bits needs a wait state before it is overwritten",
        affects: |machine| is_gcn(machine) && !is_gfx6(machine),
        raise: wide_store_data,
        advance: |f, t| needs_states(1, f, t, f.is_valu() && f.writes.contains(&t.reg)),
    },
    Hazard {
        name: "a scalar load needs 4 wait states after a vector write of its SGPR",
        affects: is_gfx6,
        raise: sgprs_from_valu,
        advance: |f, t| needs_states(4, f, t, f.is_smem() && f.sources.contains(&t.reg)),
    },
    Hazard {
        name: "a scalar load needs 4 wait states after a scalar write of its descriptor",
        affects: is_gfx6,
        raise: |f| only_if(f.is_salu(), || f.sgprs_written()),
        advance: |f, t| {
            needs_states(
                4,
                f,
                t,
                f.is_smem() && f.source(0).len() == 4 && f.source(0).contains(&t.reg),
            )
        },
    },
    Hazard {
        name: "reading a lane needs a wait state after interpolation",
        affects: is_gfx6,
        raise: |f| only_if(f.op.unit() == Unit::Interp, || f.vgprs_written()),
        advance: |f, t| {
            needs_states(1, f, t, f.op.has_scalar_result() && f.source(0).contains(&t.reg))
        },
    },
];
