//! Where the outputs of NIR that no driver has lowered go.

use expect_test::expect;

use super::{check, compile, shader};

const INPUTS: &str = "32 %0 = load_const (0x00000000)\n32 %1 = @load_vector_arg_amd (base=0)
    32 %2 = @load_vector_arg_amd (base=1)";

fn store(value: &str, location: &str) -> String {
    format!("\n@store_output ({value}, %0) (base=0, component=0, io location={location})")
}

#[test]
fn the_viewport_joins_the_layer_from_gfx9() {
    let body = [
        INPUTS,
        &store("%1", "VARYING_SLOT_LAYER slots=1"),
        &store("%2", "VARYING_SLOT_VIEWPORT slots=1"),
    ]
    .concat();
    check(
        "gfx803",
        "VERTEX",
        &body,
        expect![[r#"
            s_setprio 3
            v_mov_b32_e32 v2, 0
            exp pos0 v2, v2, v2, v2
            exp pos1 off, off, v0, v1 done
            exp param0 v0, off, off, off
            exp param1 v1, off, off, off
            s_endpgm
        "#]],
    );
    check(
        "gfx900",
        "VERTEX",
        &body,
        expect![[r#"
            s_setprio 3
            v_mov_b32_e32 v2, 0
            v_lshl_or_b32 v3, v1, 16, v0
            exp pos0 v2, v2, v2, v2
            exp pos1 off, off, v3, off done
            exp param0 v0, off, off, off
            exp param1 v1, off, off, off
            s_endpgm
        "#]],
    );
}

#[test]
fn gfx11_interleaves_the_two_sources_of_a_blend() {
    let body = [
        INPUTS,
        &store("%1", "FRAG_RESULT_DATA0 slots=1"),
        &store("%2", "FRAG_RESULT_DATA0 slots=1 dualsrc"),
    ]
    .concat();
    check(
        "gfx1100",
        "FRAGMENT",
        &body,
        expect![[r#"
            s_mov_b32 s0, 0x55555555
            s_mov_b32 s1, 0x55555555
            s_mov_b32 s2, 0xaaaaaaaa
            s_mov_b32 s3, 0xaaaaaaaa
            s_mov_b64 s[4:5], exec
            s_wqm_b64 exec, exec
            v_cndmask_b32_e64_dpp v40, v1, v0, s[0:1] row_xmask:1 row_mask:0xf bank_mask:0xf bound_ctrl:1 fi:1
            v_cndmask_b32_e64_dpp v41, v0, v1, s[2:3] row_xmask:1 row_mask:0xf bank_mask:0xf bound_ctrl:1 fi:1
            s_mov_b64 exec, s[4:5]
            exp dual_src_blend0 v40, off, off, off
            exp dual_src_blend1 v41, off, off, off done
            s_endpgm
        "#]],
    );
}

#[test]
fn each_16_bit_component_of_a_patch_has_its_own_dword() {
    let load = "\n16x2 %3 = @load_output (%0) (base=0, component=0, io location=VARYING_SLOT_PATCH0 slots=1)";
    let body = [INPUTS, load, &store("%3", "VARYING_SLOT_PATCH1 slots=1 high_16bits")].concat();
    check(
        "gfx1030",
        "TESS_CTRL",
        &body,
        expect![[r#"
        s_load_dwordx4 s[0:3], s[2:3], 0x0
        buffer_load_ushort v1, v0, s[0:3], 0 offen offset:512 glc dlc
        buffer_load_ushort v2, v0, s[0:3], 0 offen offset:516 glc dlc
        buffer_store_short v1, v0, s[0:3], 0 offen offset:530 glc
        buffer_store_short v2, v0, s[0:3], 0 offen offset:534 glc
        s_endpgm
    "#]],
    );
}

#[test]
fn an_emitted_slot_is_placed_by_its_location() {
    let body = [INPUTS, &store("%1", "VARYING_SLOT_VAR0 slots=1"), "\n@emit_vertex (stream_id=0)"]
        .concat();
    let assembly = compile("gfx1030", &shader("GEOMETRY", &body)).unwrap().assembly;
    assert!(assembly.contains("idxen offset:512"), "{assembly}");
}

#[test]
fn a_halt_that_would_lose_outputs_is_reported() {
    let halt = "\n1 %3 = ieq %1, %0\nif %3 {\nblock b1:\nhalt\n} else {\nblock b2:\n}\nblock b3:";
    let body = [INPUTS, &store("%1", "VARYING_SLOT_POS slots=1"), halt].concat();
    assert_eq!(compile("gfx1030", &shader("VERTEX", &body)).unwrap().unsupported.len(), 1);
}

#[test]
fn helpers_skip_a_lookup_that_decides_a_demotion_but_not_one_that_decides_their_end() {
    let lanes_at_lookup = |discard: &str| {
        let body = format!(
            "32x2 %0 = @load_vector_arg_amd (base=0)\n32x4 %1 = (float32)tex %0 (coord), 0 (texture), 0 (sampler), 2D
            1 %2 = flt %1.x, %1.y\n@{discard} (%2)"
        );
        let code = compile("gfx1030", &shader("FRAGMENT", &body)).unwrap().assembly;
        let before = code.split_once("image_sample").unwrap().0;
        before
            .lines()
            .rfind(|line| line.contains(" exec,"))
            .unwrap()
            .split_whitespace()
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(["demote_if", "terminate_if"].map(lanes_at_lookup), ["s_mov_b64", "s_wqm_b64"]);
}
