//! The expected figures are worked out by hand from the sizes of each chip.

use amd_isa::Chip;

use super::*;
use crate::GcnFigures;
use crate::Limit::{Lds, Sgprs, Vgprs, Workgroup};
use crate::tests::machine;

fn occupancy(machine: Machine, lanes: u32, lds_bytes: u32, is_wgp_mode: bool) -> Occupancy {
    let launch = Launch {
        lanes: Some(lanes),
        most_lanes: lanes,
        lds_bytes: Some(lds_bytes),
        is_wgp_mode,
        has_xnack_mask: false,
        is_ngg: false,
    };
    Occupancy { machine, launch, has_scratch: false }
}

fn outcome(occupancy: Occupancy, vgprs: u16, sgprs: u16) -> (u16, Vec<Limit>) {
    (occupancy.waves(vgprs, sgprs), occupancy.limits(vgprs, sgprs))
}

#[test]
fn occupancy_follows_the_scarcest_resource_and_names_it() {
    let (vega, navi) = (occupancy(machine("vega10", 64), 64, 0, false), machine("navi21", 64));
    assert_eq!(outcome(vega, 24, 16), (10, vec![]));
    assert_eq!(outcome(vega, 25, 16), (9, vec![Vgprs]));
    assert_eq!(outcome(vega, 8, 95), (7, vec![Sgprs]));
    assert_eq!(outcome(vega, 36, 95), (7, vec![Vgprs, Sgprs]));
    assert_eq!(outcome(occupancy(navi, 64, 0, true), 65, 16), (7, vec![Vgprs]));
    assert_eq!(outcome(occupancy(machine("navi31", 32), 64, 0, true), 97, 16), (12, vec![Vgprs]));
    assert_eq!(outcome(occupancy(navi, 256, 32 << 10, false), 8, 16), (4, vec![Lds]));
    assert_eq!(outcome(occupancy(navi, 1024, 0, true), 65, 16), (7, vec![Vgprs, Workgroup]));
    assert_eq!(occupancy(navi, 1024, 0, true).resident_waves(65, 16), 4);
    // Sixteen barriers for workgroups of two waves.
    assert_eq!(outcome(occupancy(vega.machine, 128, 0, false), 8, 16), (10, vec![Workgroup]));
    assert_eq!(occupancy(vega.machine, 128, 0, false).resident_waves(8, 16), 8);
}

#[test]
fn lds_is_given_in_granules() {
    let waves = |chip, bytes| occupancy(machine(chip, 64), 64, bytes, false).waves(8, 16);
    assert_eq!([waves("navi21", 4096), waves("navi21", 4097), waves("navi10", 4097)], [8, 6, 7]);
    assert_eq!([waves("tahiti", 2048), waves("hawaii", 2048)], [4, 8]);
}

#[test]
fn scratch_memory_takes_sgprs_on_gfx9_alone() {
    let waves = |chip, has_scratch| {
        Occupancy { has_scratch, ..occupancy(machine(chip, 64), 64, 0, false) }.waves(8, 75)
    };
    assert_eq!([waves("vega10", false), waves("vega10", true), waves("fiji", true)], [10, 8, 10]);
}

#[test]
fn fiji_holds_more_waves_than_polaris() {
    let slots = ["fiji", "polaris10", "gfx803"]
        .map(|name| machine(name, 64))
        .map(|it| (it.chip.name, it.max_waves()));
    assert_eq!(slots, [("fiji", 10), ("gfx803", 8), ("gfx803", 8)]);
}

#[test]
fn each_step_is_the_most_vgprs_for_its_waves() {
    for chip in Chip::all() {
        for (lanes, lds_bytes) in [(64, 0), (192, 0), (256, 9000), (1024, 100)] {
            let occupancy = occupancy(Machine { chip, wave: 64 }, lanes, lds_bytes, false);
            let steps = occupancy.steps(16);
            assert_eq!(steps[0].0, u32::from(occupancy.waves(1, 16)), "{} {lanes}", chip.name);
            for (waves, vgprs) in
                steps.into_iter().map(|(waves, vgprs)| (waves as u16, vgprs as u16))
            {
                assert_eq!(
                    occupancy.waves(vgprs, occupancy.max_sgprs(waves)),
                    waves,
                    "{} {lanes}",
                    chip.name
                );
                assert!(
                    vgprs == 256 || occupancy.waves(vgprs + 1, 16) < waves,
                    "{} {lanes}",
                    chip.name
                );
            }
        }
    }
}

const USES_LDS: &str = "32 %0 = @load_vector_arg_amd (base=0)
@store_shared (%0, %0) (base=0, wrmask=x, align_mul=4, align_offset=0)";

fn figures(target: &str, header: &str, body: &str) -> Result<GcnFigures, String> {
    let shader = ir_syntax::parse(&format!(
        "shader: MESA_SHADER_{header}\nimpl main {{\nblock b0:\n{body}\nblock b1:\n}}\n"
    ));
    assert_eq!(shader.errors, []);
    Ok(crate::tests::compile_shader(target, &shader).map_err(|error| error.message)?.figures)
}

#[test]
fn lds_puts_a_workgroup_on_one_compute_unit_except_in_older_releases() {
    let launch = |header: &str, body| {
        let figures =
            figures("gfx1030", &format!("COMPUTE\nworkgroup_size: 256, 1, 1{header}"), body)
                .unwrap();
        (figures.is_wgp_mode, figures.waves_per_simd)
    };
    assert_eq!(launch("", ""), (true, 16));
    assert_eq!(launch("\nshared_size: 40960", USES_LDS), (false, 2));
    assert_eq!(launch("\nshared_size: 40960\nsubgroup_size: 2", USES_LDS), (true, 3));
}

#[test]
fn a_large_workgroup_on_one_compute_unit_caps_the_vgprs() {
    let cap = |header: &str, body| {
        let figures =
            figures("gfx1030", &format!("COMPUTE\nworkgroup_size: 1024, 1, 1{header}"), body)
                .unwrap();
        figures.occupancy_steps.last().copied()
    };
    assert_eq!((cap("", ""), cap("\nshared_size: 4", USES_LDS)), (Some((4, 128)), Some((8, 64))));
}

#[test]
fn more_lds_than_the_chip_has_is_refused() {
    let needing = |target, bytes| {
        figures(
            target,
            &format!("COMPUTE\nworkgroup_size: 64, 1, 1\nshared_size: {bytes}"),
            USES_LDS,
        )
    };
    assert_eq!(needing("gfx900", 65536).unwrap().waves_per_simd, 1);
    assert!(needing("gfx1100", 65537).is_err());
    assert_eq!(
        needing("gfx600", 32769).unwrap_err(),
        "the shader needs 32769 bytes of LDS, and a workgroup on gfx600 can have 32768"
    );
}

#[test]
fn geometry_stages_have_the_workgroups_that_drivers_give_them() {
    let launch = |target, header| {
        let figures = figures(target, header, USES_LDS).unwrap();
        (figures.workgroup_lanes, figures.lds_bytes, figures.waves_per_simd)
    };
    let mesh = "MESH\nworkgroup_size: 64, 1, 1\nshared_size: 4556\n\
        max_vertices_out: 64\nmax_primitives_out: 124";
    assert_eq!(launch("gfx1030", mesh), (Some(124), Some(4556), 12));
    assert_eq!(launch("gfx1100", mesh), (Some(64), Some(4556), 6));
    assert_eq!(launch("gfx1100", "VERTEX\nshared_size: 5000"), (Some(128), Some(5000), 12));
    assert_eq!(launch("gfx1100", "VERTEX"), (Some(128), None, 16));
    assert_eq!(launch("gfx900", "TESS_CTRL"), (None, None, 10));
}

#[test]
fn the_inputs_of_a_fragment_shader_take_lds() {
    let input = |n: u32| {
        let io = format!("base={n}, component=0");
        format!(
            "32 %{0} = @load_input (%0) ({io}, dest_type=float32, \
                io location=VARYING_SLOT_VAR{n} slots=1)
@store_ssbo (%{0}, %0, %0) (wrmask=x, access=none, align_mul=4, align_offset=0)\n",
            n + 1
        )
    };
    let body =
        format!("32 %0 = load_const (0x00000000)\n{}", (0..17).map(input).collect::<String>());
    let figures = figures("gfx600", "FRAGMENT", &body).unwrap();
    assert_eq!((figures.lds_bytes, figures.waves_per_simd), (Some(17 * 48), 8));
    assert!(figures.limits.contains(&Lds));
}

#[test]
fn no_more_vgprs_are_reported_than_a_wave_can_name() {
    let loads = (1..=63).map(|n| format!("32x4 %{n} = @load_vector_arg_amd (base={n})\n"));
    let uses = (1..=63).map(|n| format!("@use (%{n})\n"));
    let body: String = loads.chain(uses).collect();
    let header = "COMPUTE\nworkgroup_size: 32, 1, 1\nsubgroup_size: 32";
    assert_eq!(figures("gfx1100", header, &body).unwrap().allocated.vgprs, 256);
}
