//! How many registers a program may use.

use super::liveness::Demand;
use super::mir::Program;

/// One SGPR above the others is kept to break cycles of copies without touching `scc`.
const SPARE_SGPRS: i32 = 1;

/// The registers for temporaries that leave room for `waves` waves on a SIMD.
pub(crate) fn for_waves(program: &Program, waves: u16) -> Demand {
    Demand {
        sgprs: i32::from(program.machine.max_sgprs(waves)) - SPARE_SGPRS,
        vgprs: i32::from(program.machine.max_vgprs(waves)) - i32::from(program.whole_wave_vgprs),
    }
}

/// The most with which a workgroup can still start.
pub(crate) fn limit(program: &Program) -> Demand {
    for_waves(program, fewest_waves(program))
}

pub(crate) fn fewest_waves(program: &Program) -> u16 {
    program.machine.min_waves(program.workgroup_size)
}

/// The occupancy that `demand` allows.
pub(crate) fn waves(program: &Program, demand: Demand) -> u16 {
    let vgprs = demand.vgprs + i32::from(program.whole_wave_vgprs);
    let (vgprs, sgprs) = (vgprs.min(256) as u16, (demand.sgprs + SPARE_SGPRS).min(106) as u16);
    let waves = program.machine.waves_per_simd(vgprs, sgprs, program.shared_bytes, program.workgroup_size);
    waves.max(fewest_waves(program))
}
