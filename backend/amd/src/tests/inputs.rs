//! Varyings and system values.

use expect_test::expect;

use super::{check, compile, shader};

fn flat_loads(inputs: &[(u32, u32)]) -> String {
    let load = |(&(base, var), id): (&(u32, u32), u32)| {
        format!(
            "32 %{id} = @load_input (%0) (base={base}, component=0, dest_type=float32, io location=VARYING_SLOT_VAR{var} slots=1)
            @use (%{id})\n"
        )
    };
    let loads: String = inputs.iter().zip(1..).map(load).collect();
    shader("FRAGMENT", &format!("32 %0 = load_const (0x00000000)\n{loads}"))
}

/// The numbers behind `prefix` in the code, ascending.
fn numbers(target: &str, text: &str, prefix: &str) -> Vec<u32> {
    let compiled = compile(target, text).unwrap();
    assert_eq!(compiled.unsupported, []);
    let number = |rest: &str| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
    let found: std::collections::BTreeSet<_> =
        compiled.assembly.split(prefix).skip(1).filter_map(number).collect();
    Vec::from_iter(found)
}

#[test]
fn varyings_keep_the_numbers_of_a_driver_and_get_others_by_rank() {
    for target in ["gfx900", "gfx1100"] {
        assert_eq!(numbers(target, &flat_loads(&[(2, 1), (5, 7)]), "attr"), [2, 5]);
        assert_eq!(numbers(target, &flat_loads(&[(33, 1), (39, 7)]), "attr"), [0, 1]);
        assert_eq!(numbers(target, &flat_loads(&[(0, 1), (0, 7)]), "attr"), [0, 1]);
    }
    let variable = "shader: MESA_SHADER_FRAGMENT
        decl_var shader_in INTERP_MODE_NONE none vec4 tint (VARYING_SLOT_VAR1.xyzw, 0, 0)
        impl main {\nblock b0:\n32 %0 = deref_var &tint (shader_in vec4)\n32x4 %1 = @load_deref (%0)\n@use (%1)\n}";
    assert_eq!(numbers("gfx1030", variable, "attr"), [0]);
}

#[test]
fn a_thirty_third_varying_is_reported() {
    let inputs: Vec<_> = (0..33).map(|number| (number, number)).collect();
    assert_eq!(compile("gfx1030", &flat_loads(&inputs)).unwrap().unsupported.len(), 1);
}

#[test]
fn outputs_without_a_location_stay_apart() {
    let body = "32 %0 = load_const (0x00000000)
        @store_output (%0, %0) (base=0, wrmask=x)\n@store_output (%0, %0) (base=1, wrmask=x)";
    assert_eq!(numbers("gfx1030", &shader("FRAGMENT", body), "mrt"), [0, 1]);
    assert_eq!(numbers("gfx1030", &shader("VERTEX", body), "param"), [0]);
}

#[test]
fn each_index_of_a_system_value_has_its_own_register() {
    let body =
        "32x4 %0 = @load_user_clip_plane (ucp_id=0)\n32x4 %1 = @load_user_clip_plane (ucp_id=1)
        32 %2 = fmul %0.x, %1.x\n@use (%2)";
    check(
        "gfx1030",
        "VERTEX",
        body,
        expect![[r#"
        s_setprio 3
        v_mul_f32_e64 v0, s2, s3
        s_endpgm
    "#]],
    );
}

#[test]
fn the_instance_index_counts_from_the_first_instance() {
    let text = |location: &str| {
        format!(
            "shader: MESA_SHADER_VERTEX\ndecl_var system INTERP_MODE_NONE none int i (SYSTEM_VALUE_{location})
            impl main {{\nblock b0:\n32 %0 = deref_var &i (system int)\n32 %1 = @load_deref (%0)\n@use (%1)\n}}"
        )
    };
    let adds = |location| compile("gfx1030", &text(location)).unwrap().assembly.contains("v_add");
    assert_eq!([adds("INSTANCE_INDEX"), adds("INSTANCE_ID")], [true, false]);
}

#[test]
fn some_system_values_are_computed_from_others() {
    check(
        "gfx1030",
        "FRAGMENT",
        "32x2 %0 = @load_sample_pos\n32 %1 = @load_frag_coord_w\n@use (%0)\n@use (%1)",
        expect![[r#"
            v_fract_f32_e32 v0, v0
            v_fract_f32_e32 v1, v1
            v_rcp_f32_e32 v2, v2
            s_endpgm
        "#]],
    );
    check(
        "gfx1030",
        "TESS_EVAL\nprimitive_mode: 1",
        "32x3 %0 = @load_tess_coord\n@use (%0)",
        expect![[r#"
        s_setprio 3
        v_add_f32_e32 v2, v0, v1
        v_sub_f32_e32 v2, 1.0, v2
        s_endpgm
    "#]],
    );
}

#[test]
fn a_demoted_lane_did_not_start_as_a_helper() {
    let body = |query: &str| {
        format!(
            "32 %0 = @load_sample_mask_in\n32 %2 = load_const (0x00000000)\n1 %1 = ine %0, %2\n@demote_if (%1)\n1 %3 = @{query}
            32 %4 = b2f32 %3\n32 %5 = @ddx (%4)\n@use (%5)"
        )
    };
    check(
        "gfx1030",
        "FRAGMENT",
        &body("load_helper_invocation"),
        expect![[r#"
        s_mov_b64 s[0:1], exec
        s_wqm_b64 exec, exec
        v_cmp_ne_i32_e32 vcc, 0, v0
        s_andn2_b64 s[2:3], s[0:1], vcc
        s_wqm_b64 exec, s[2:3]
        s_cbranch_execz BB1
        s_andn2_b64 vcc, exec, s[0:1]
        v_cndmask_b32_e64 v0, 0, 1.0, vcc
        v_subrev_f32_dpp v0, v0, v0 quad_perm:[0,0,0,0] row_mask:0xf bank_mask:0xf bound_ctrl:1 fi:1
        v_mov_b32_dpp v0, v0 quad_perm:[1,1,1,1] row_mask:0xf bank_mask:0xf bound_ctrl:1 fi:1
        s_mov_b64 exec, s[2:3]
        exp null off, off, off, off done vm
        s_endpgm
        BB1:
        exp null off, off, off, off done vm
        s_endpgm
    "#]],
    );
    check(
        "gfx1030",
        "FRAGMENT",
        &body("is_helper_invocation"),
        expect![[r#"
        s_mov_b64 s[0:1], exec
        s_wqm_b64 exec, exec
        v_cmp_ne_i32_e32 vcc, 0, v0
        s_andn2_b64 s[0:1], s[0:1], vcc
        s_wqm_b64 exec, s[0:1]
        s_cbranch_execz BB1
        s_andn2_b64 vcc, exec, s[0:1]
        v_cndmask_b32_e64 v0, 0, 1.0, vcc
        v_subrev_f32_dpp v0, v0, v0 quad_perm:[0,0,0,0] row_mask:0xf bank_mask:0xf bound_ctrl:1 fi:1
        v_mov_b32_dpp v0, v0 quad_perm:[1,1,1,1] row_mask:0xf bank_mask:0xf bound_ctrl:1 fi:1
        s_mov_b64 exec, s[0:1]
        exp null off, off, off, off done vm
        s_endpgm
        BB1:
        exp null off, off, off, off done vm
        s_endpgm
    "#]],
    );
}

#[test]
fn assembly_starts_with_the_command_that_assembles_it() {
    let first_line = |target| {
        compile(target, &shader("COMPUTE", "")).unwrap().assembly.lines().next().map(String::from)
    };
    let command = |flags: &str| {
        Some(format!("; llvm-mc -triple=amdgcn-- {flags} -filetype=obj -o shader.o shader.s"))
    };
    assert_eq!(first_line("navi21"), command("-mcpu=gfx1030 -mattr=+wavefrontsize64"));
    assert_eq!(first_line("gfx900"), command("-mcpu=gfx900"));
}

#[test]
fn scalar_results_and_comparisons_survive_if_only_a_line_without_code_reads_them() {
    let code = |text: &str| compile("gfx1030", text).unwrap().assembly;
    let kept = "32 %0 = @unit_test_uniform_input (base=0)\n32 %1 = imul %0, %0\n@use (%1)";
    assert!(code(&shader("COMPUTE", kept)).contains("s_mul_i32"));
    assert!(code("1 %3 = flt %1, %2").contains("v_cmp_lt_f32"));
}
