//! Our finished code stands in for a driver's here, because the line of each instruction is known.

use amd_isa::{Chip, Machine};
use ir_syntax::ir::Shader;
use ir_syntax::log;

use super::{Definition, Printed, Reg, Relation, Tracing, flow_of, trace};
use crate::{Compiled, Options};

const SHADERS: [&str; 4] = [
    include_str!("../../../../tests/logs/blend.log"),
    include_str!("../../../../tests/logs/lights.log"),
    include_str!("../../../../tests/kernels/loop-swap.log"),
    include_str!("../../../../examples/loop.nir"),
];

fn machine(chip: &str, wave: u8) -> Machine {
    Machine { chip: Chip::by_name(chip).unwrap(), wave }
}

fn traced(shader: &Shader, ours: &Compiled, machine: Machine) -> (Compiled, Tracing) {
    let print = |it: &nir::MachineInstr| {
        let words = ours.binary[it.bytes.clone()].as_chunks().0.iter();
        let words: String =
            words.map(|&word| format!(" {:08x}", u32::from_le_bytes(word))).collect();
        format!("\t{} ;{words}\n", it.text)
    };
    let listings = log::driver_listings(&ours.instructions.iter().map(print).collect::<String>());
    let printed = Printed { listing: &listings[0], aco_ir: None, is_adjacent: false };
    trace(shader, &[printed], machine, &|| ()).unwrap().expect("its own code fits a shader")
}

#[test]
fn fused_scheduled_and_spilled_code_is_traced_to_the_lines_that_it_came_from() {
    for (chip, wave) in [("gfx900", 64), ("gfx1030", 64), ("gfx1100", 32), ("gfx1201", 64)] {
        for (text, force_spilling) in SHADERS.into_iter().flat_map(|it| [(it, false), (it, true)]) {
            let (shader, machine) = (ir_syntax::parse(text), machine(chip, wave));
            let ours =
                crate::compile(&shader, &Options { machine, force_spilling }, &|| ()).unwrap();
            let (theirs, tracing) = traced(&shader, &ours, machine);
            let case = format!("{chip}, spilling {force_spilling}");
            let work = (0..tracing.steps.len()).filter(|&step| tracing.flow.computes(step));
            let work: Vec<_> =
                work.map(|it| (&tracing.steps[it], &ours.instructions[it])).collect();
            let certain = work.iter().filter(|(step, _)| step.relation == Relation::Computes);
            let wrong: Vec<_> = (certain.clone())
                .filter(|(step, own)| {
                    let mut origins = own.origin.iter().chain(&own.second_origin);
                    own.origin.is_some() && !origins.any(|line| step.lines.contains(line))
                })
                .map(|(step, own)| format!("{} of {:?}: {step:?}", own.text, own.origin))
                .collect();
            assert!(wrong.is_empty(), "{case}:\n{}", wrong.join("\n"));
            // The rest mostly keeps the lane masks of loops, which only serves a line.
            assert!(4 * certain.count() >= 3 * work.len(), "{case}: {work:#?}");
            let spills = |code: &Compiled| code.figures.spilled.vgprs > 0;
            assert_eq!(spills(&theirs), spills(&ours), "{case}");
            assert!(theirs.figures.demand.vgprs <= ours.figures.allocated.vgprs, "{case}");
        }
    }
}

/// The two sides of a divergent `if` use `v1` for different values, and a lane takes only one.
const BOTH_SIDES: &str = "
v_mov_b32 v1, 1 ; 7e020281
v_cmp_eq_u32 vcc, 0, v0 ; 7d840080
s_and_saveexec_b64 s[0:1], vcc ; be80246a
v_mov_b32 v1, 2 ; 7e020282
v_mov_b32 v2, v1 ; 7e040301
s_andn2_b64 exec, s[0:1], exec ; 8afe7e00
v_mov_b32 v2, v1 ; 7e040301
s_mov_b64 exec, s[0:1] ; befe0400
v_mov_b32 v0, v2 ; 7e000302
s_endpgm ; bf810000
";

#[test]
fn a_lane_sees_only_its_own_side_of_a_branch() {
    let flow = flow_of(&log::driver_code(BOTH_SIDES), machine("gfx1030", 64), &|| ());
    let steps = |steps: &[usize]| steps.iter().copied().map(Definition::Step).collect::<Vec<_>>();
    assert_eq!(flow.definitions(4, Reg::vgpr(1)), steps(&[3]));
    assert_eq!(flow.definitions(6, Reg::vgpr(1)), steps(&[0]));
    assert_eq!(flow.definitions(8, Reg::vgpr(2)), steps(&[4, 6]));
    assert_eq!(flow.definitions(1, Reg::vgpr(0)), [Definition::Input]);
    let live: Vec<u32> = flow.pressure().iter().map(|live| live.vgprs).collect();
    assert_eq!(live, [2, 2, 1, 1, 1, 1, 1, 1, 1, 0]);
}

#[test]
fn a_spill_is_found_behind_a_base_that_is_made_without_a_literal() {
    let store = "scratch_store_b32 off, v6, s6 offset:-8388608 ; ed068006 03000000 80000000\n";
    let lines = log::driver_code(&format!("s_bfm_b32 s6, 1, 23 ; 95069781\n{store}{store}"));
    assert_eq!(flow_of(&lines, machine("gfx1201", 64), &|| ()).spilled().vgprs, 2);
}

#[test]
fn a_discard_keeps_no_old_value_alive() {
    let code = "s_mov_b64 s[0:1], exec ; be80047e\ns_wqm_b64 exec, exec ; befe0a7e
        s_andn2_b64 s[0:1], s[0:1], vcc ; 8a806a00\ns_wqm_b64 exec, s[0:1] ; befe0a00
        s_mov_b64 s[2:3], exec ; be82047e\ns_mov_b64 exec, s[0:1] ; befe0400
        v_mov_b32 v1, 1 ; 7e020281\ns_mov_b64 exec, s[2:3] ; befe0402
        v_mov_b32 v2, v1 ; 7e040301\n";
    let flow = flow_of(&log::driver_code(code), machine("gfx1030", 64), &|| ());
    assert_eq!(flow.definitions(8, Reg::vgpr(1)), [Definition::Step(6)]);
}

#[test]
fn any_order_of_instructions_has_a_flow() {
    let machine = machine("gfx1100", 64);
    let shader = ir_syntax::parse(SHADERS[0]);
    let pool: Vec<_> = SHADERS.into_iter().flat_map(log::driver_code).collect();
    let mut listing = log::driver_listings(SHADERS[0]).remove(0);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let lines: Vec<_> = (0..60).map(|_| pool[random.usize(..pool.len())].clone()).collect();
        listing.lines.clone_from(&lines);
        let printed = Printed { listing: &listing, aco_ir: None, is_adjacent: true };
        let traced = trace(&shader, &[printed], machine, &|| ()).unwrap();
        assert!(traced.is_none_or(|(_, tracing)| tracing.steps.len() == lines.len()));
        assert_eq!(flow_of(&lines, machine, &|| ()).pressure().len(), lines.len());
    }
}
