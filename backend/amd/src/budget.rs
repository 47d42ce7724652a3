//! How many registers a program may use.

use super::liveness::Demand;
use super::mir::Program;
use super::occupancy::Occupancy;

/// One SGPR above the others is kept to break cycles of copies without touching `scc`.
const SPARE_SGPRS: i32 = 1;

/// The registers for temporaries that leave room for `waves` waves on a SIMD.
pub(crate) fn for_waves(program: &Program, waves: u16) -> Demand {
    let alignment = program.machine.chip.vgpr_tuple_alignment();
    let whole_wave = u16::from(program.whole_wave_vgprs).next_multiple_of(alignment);
    Demand {
        sgprs: i32::from(Occupancy::of(program).max_sgprs(waves)) - SPARE_SGPRS,
        vgprs: i32::from(program.machine.max_vgprs(waves)) - i32::from(whole_wave),
    }
}

/// The most with which a workgroup can still start.
pub(crate) fn limit(program: &Program) -> Demand {
    for_waves(program, Occupancy::of(program).fewest_waves())
}

/// The SGPRs that a wave needs for this many live ones.
pub(crate) fn sgprs_for(program: &Program, live: i32) -> u16 {
    (live + SPARE_SGPRS).min(program.machine.addressable_sgprs().into()) as u16
}

/// The occupancy that `demand` allows.
pub(crate) fn waves(program: &Program, demand: Demand) -> u16 {
    let (occupancy, vgprs) =
        (Occupancy::of(program), demand.vgprs + i32::from(program.whole_wave_vgprs));
    let vgprs = vgprs.min(program.machine.addressable_vgprs().into()) as u16;
    occupancy.resident_waves(vgprs, sgprs_for(program, demand.sgprs)).max(occupancy.fewest_waves())
}

/// The most waves, up to `wanted`, that `demand` allows and that make whole workgroups.
pub(crate) fn at_most_waves(program: &Program, demand: Demand, wanted: u16) -> u16 {
    let occupancy = Occupancy::of(program);
    occupancy.in_workgroups(wanted.min(waves(program, demand))).max(occupancy.fewest_waves())
}
