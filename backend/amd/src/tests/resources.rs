//! The operands of textures, images and buffers in NIR that no driver has prepared.

use expect_test::{Expect, expect};

use super::{OPERANDS, check, compile, lines_with};

/// Besides [`OPERANDS`], `%3` is the first two dwords. `%20` is kept.
#[track_caller]
fn check_access(target: &str, lines: &str, expected: Expect) {
    let keep = if lines.contains("%20") {
        "@store_shared (%20, %2) (align_mul=16, align_offset=0)"
    } else {
        ""
    };
    check(
        target,
        "COMPUTE",
        &format!("{OPERANDS}\n32x2 %3 = mov %1.xy\n{lines}\n{keep}"),
        expected,
    );
}

#[test]
fn a_non_uniform_resource_is_served_one_index_at_a_time() {
    check_access(
        "gfx1030",
        "32 %20 = @load_ssbo (%2, %0) (access=non-uniform)",
        expect![[r#"
            s_mov_b64 s[0:1], -1
            BB1:
            v_readfirstlane_b32 s4, v0
            v_cmpx_eq_i32_e32 s4, v0
            s_cbranch_execz BB2
            s_lshl_b32 s4, s4, 6
            s_load_dwordx4 s[8:11], s[2:3], s4
            buffer_load_dword v1, off, s[8:11], 0
            s_andn2_b64 s[0:1], s[0:1], exec
            v_readfirstlane_b32 s4, v1
            v_mov_b32_e32 v1, s4
            s_cbranch_scc0 BB3
            BB2:
            s_mov_b64 exec, s[0:1]
            s_branch BB1
            BB3:
            s_mov_b64 exec, -1
            ds_write_b32 v0, v1
            s_endpgm
        "#]],
    );
    check_access(
        "gfx1030",
        "@store_ssbo (%3, %2, %0) (access=non-uniform)",
        expect![[r#"
            s_mov_b64 s[0:1], -1
            BB1:
            v_readfirstlane_b32 s4, v0
            v_cmpx_eq_i32_e32 s4, v0
            s_cbranch_execz BB2
            s_lshl_b32 s4, s4, 6
            s_load_dwordx4 s[8:11], s[2:3], s4
            buffer_store_dwordx2 v[0:1], off, s[8:11], 0
            s_andn2_b64 s[0:1], s[0:1], exec
            s_cbranch_scc0 BB3
            BB2:
            s_mov_b64 exec, s[0:1]
            s_branch BB1
            BB3:
            s_endpgm
        "#]],
    );
    check_access(
        "gfx1030",
        "32x4 %20 = (float32)txl %3 (coord), %0 (lod), %2 (texture_offset), 0 (texture), 0 (sampler), texture non-uniform",
        expect![[r#"
            s_mov_b64 s[0:1], -1
            BB1:
            v_readfirstlane_b32 s4, v0
            v_cmpx_eq_i32_e32 s4, v0
            s_cbranch_execz BB2
            s_lshl_b32 s4, s4, 6
            s_load_dwordx8 s[8:15], s[2:3], s4
            s_load_dwordx4 s[16:19], s[2:3], 0x20
            image_sample_lz v[4:7], v[0:1], s[8:15], s[16:19] dmask:0xf dim:SQ_RSRC_IMG_2D
            s_andn2_b64 s[0:1], s[0:1], exec
            s_cbranch_scc0 BB3
            BB2:
            s_mov_b64 exec, s[0:1]
            s_branch BB1
            BB3:
            s_mov_b64 exec, -1
            ds_write_b128 v0, v[4:7]
            s_endpgm
        "#]],
    );
}

#[test]
fn an_address_of_mixed_sizes_is_widened() {
    let halves = "16x2 %4 = unpack_32_2x16 %2";
    check_access(
        "gfx1030",
        &format!(
            "{halves}\n32x4 %20 = (float32)txl %4 (coord), %2 (lod), 0 (texture), 0 (sampler)"
        ),
        expect![[r#"
            s_load_dwordx8 s[8:15], s[2:3], 0x0
            s_load_dwordx4 s[0:3], s[2:3], 0x20
            v_cvt_f32_f16_e32 v1, v0
            v_cvt_f32_f16_sdwa v2, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
            image_sample_l v[4:7], [v1, v2, v0], s[8:15], s[0:3] dmask:0xf dim:SQ_RSRC_IMG_2D
            ds_write_b128 v0, v[4:7]
            s_endpgm
        "#]],
    );
    check_access(
        "gfx900",
        &format!(
            "{halves}\n32x4 %20 = (float32)txd %3 (coord), %4 (ddx), %4 (ddy), 0 (texture), 0 (sampler)"
        ),
        expect![[r#"
            s_load_dwordx8 s[8:15], s[2:3], 0x0
            s_load_dwordx4 s[0:3], s[2:3], 0x20
            v_cvt_f32_f16_e32 v2, v0
            v_cvt_f32_f16_sdwa v3, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
            v_mov_b32_e32 v6, v0
            v_mov_b32_e32 v4, v2
            v_mov_b32_e32 v5, v3
            v_mov_b32_e32 v7, v1
            image_sample_d v[4:7], v[2:7], s[8:15], s[0:3] dmask:0xf
            ds_write_b128 v0, v[4:7]
            s_endpgm
        "#]],
    );
    check_access(
        "gfx803",
        &format!(
            "{halves}\n16x4 %5 = mov %4.xyxy\n32 %20 = @image_load (%0, %5, %0, %0) (image_dim=2D)"
        ),
        expect![[r#"
            s_load_dwordx8 s[0:7], s[2:3], 0x0
            v_bfe_i32 v2, v0, 0, 16
            v_ashrrev_i32_e32 v3, 16, v0
            image_load v1, v[2:3], s[0:7] dmask:0x1 unorm
            s_mov_b32 m0, -1
            ds_write_b32 v0, v1
            s_endpgm
        "#]],
    );
}

#[test]
fn a_64_bit_texel_is_two_channels() {
    for (dim, expected) in [
        (
            "2D",
            expect![[r#"
                s_load_dwordx8 s[0:7], s[2:3], 0x0
                image_load v[4:7], v[0:1], s[0:7] dmask:0xf dim:SQ_RSRC_IMG_2D unorm
                image_store v[6:7], v[0:1], s[0:7] dmask:0x3 dim:SQ_RSRC_IMG_2D unorm
                s_endpgm
            "#]],
        ),
        (
            "Buf",
            expect![[r#"
                s_load_dwordx4 s[0:3], s[2:3], 0x0
                buffer_load_format_xyzw v[4:7], v0, s[0:3], 0 idxen
                buffer_store_format_xy v[6:7], v0, s[0:3], 0 idxen
                s_endpgm
            "#]],
        ),
    ] {
        let lines = format!(
            "64x4 %4 = @image_load (%0, %1, %0, %0) (image_dim={dim})\n64x4 %5 = mov %4.wwww
            @image_store (%0, %1, %0, %5, %0) (image_dim={dim})"
        );
        check_access("gfx1030", &lines, expected);
    }
}

#[test]
fn residency_codes_combine() {
    check_access(
        "gfx1030",
        "32 %4 = mov %1.y\n32 %5 = @sparse_residency_code_and (%2, %4)
        1 %6 = @is_sparse_texels_resident (%5)\n32 %20 = b2i32 %6",
        expect![[r#"
            v_or_b32_e32 v1, v0, v1
            v_cmp_eq_u32_e32 vcc, 0, v1
            v_cndmask_b32_e64 v1, 0, 1, vcc
            ds_write_b32 v0, v1
            s_endpgm
        "#]],
    );
}

#[test]
fn gfx8_divides_the_size_of_a_texel_buffer_by_its_stride() {
    check_access(
        "gfx803",
        "32 %20 = @image_size (%0, %0) (image_dim=Buf)",
        expect![[r#"
            s_load_dwordx4 s[0:3], s[2:3], 0x0
            s_mov_b32 m0, -1
            s_bfe_u32 s1, s1, 0xe0010
            s_ff1_i32_b32 s5, s1
            s_lshr_b32 s2, s2, s5
            s_cmp_eq_u32 s1, 12
            s_mul_i32 s6, s2, 0xaaaaaaab
            s_cselect_b32 s6, s6, s2
            v_mov_b32_e32 v1, s6
            ds_write_b32 v0, v1
            s_endpgm
        "#]],
    );
}

#[test]
fn a_scalar_offset_that_may_wrap_keeps_its_addition() {
    check_access(
        "gfx1030",
        "32 %4 = @load_scalar_arg_amd (base=1)\n32 %5 = load_const (0x00000010)\n32 %6 = iadd %4, %5
        @store_ssbo (%2, %0, %6) (align_mul=4, align_offset=0)",
        expect![[r#"
            s_load_dwordx4 s[0:3], s[2:3], 0x0
            s_add_u32 s4, s4, 16
            buffer_store_dword v0, off, s[0:3], s4
            s_endpgm
        "#]],
    );
}

#[test]
fn an_ordered_addition_is_retried_until_its_turn() {
    check_access(
        "gfx1201",
        "64 %4 = @load_scalar_arg_amd (base=1)\n32 %5 = @load_scalar_arg_amd (base=2)\n64 %6 = pack_64_2x32 %3
        32 %20 = @ordered_add_loop_gfx12_amd (%4, %2, %5, %6)",
        expect![[r#"
            v_mov_b32_e32 v2, v0
            BB1:
            global_atomic_ordered_add_b64 v[4:5], v2, v[0:1], s[2:3] th:TH_ATOMIC_RETURN scope:SCOPE_DEV
            v_cmp_eq_i32_e32 vcc, s4, v4
            s_cbranch_vccz BB1
            ds_store_b32 v2, v5
            s_endpgm
        "#]],
    );
}

#[test]
fn a_workgroup_size_of_zero_is_unknown() {
    let text = "shader: MESA_SHADER_COMPUTE\nworkgroup_size: 0, 0, 0\nimpl main {\nblock b0:
        @barrier (execution_scope=WORKGROUP, memory_scope=NONE)\nblock b1:\n}";
    assert!(compile("gfx1030", text).unwrap().assembly.contains("s_barrier"));
}

#[test]
fn a_lookup_that_no_instruction_does_is_reported_and_the_rest_compiles() {
    for (lookup, reason) in [
        ("txl %1 (coord), %2 (lod), 2D", "the texture unit takes a `lod` of 16 or 32 bits"),
        ("tex %1 (coord), 2D-MSAA", "a multisampled texture cannot be filtered"),
        ("tex %1 (coord), Buf", "a buffer texture can only be fetched from"),
    ] {
        let body = format!(
            "32x2 %1 = @load_vector_arg_amd (base=0)\n64 %2 = u2f64 %1.x\n32x4 %3 = (float32){lookup}"
        );
        let compiled = compile("gfx1030", &body).unwrap();
        assert_eq!(
            compiled.unsupported.iter().map(|line| &line.reason).collect::<Vec<_>>(),
            [reason]
        );
    }
}

#[test]
fn an_over_wide_address_is_cut_to_64_bits() {
    let body = "32x8 %0 = @load_vector_arg_amd (base=0)\n32 %1 = @load_global (%0)";
    assert!(compile("gfx803", body).unwrap().assembly.contains("flat_load_dword v"));
}

#[test]
fn a_store_leaves_out_the_channels_that_the_hardware_fills_in() {
    let store = |target, dim: &str, texel: &str| {
        let lines =
            format!("32x4 %3 = vec4 {texel}\n@image_store (%0, %1, %0, %3, %0) (image_dim={dim})");
        lines_with(target, &lines, "_store").concat()
    };
    assert!(store("gfx1030", "2D", "%1.x, %1.y, %0, %1.w").contains("dmask:0xb"));
    assert!(store("gfx1030", "2D", "%2, %2, %2, %2").contains("dmask:0xf"));
    assert!(store("gfx1201", "2D", "%2, %2, %0, %2").contains("dmask:0x5"));
    assert!(store("gfx1030", "Buf", "%0, %1.y, %0, %0").starts_with("buffer_store_format_xy "));
}

#[test]
fn a_load_in_a_loop_fetches_only_what_is_read_after_it() {
    let lines = "32x4 %3 = @image_load (%2, %1, %0, %0) (image_dim=2D, access=non-uniform)
        32 %4 = fadd %3.y, %3.w\n@store_shared (%4, %2) (align_mul=4, align_offset=0)";
    assert!(lines_with("gfx1030", lines, "image_load").concat().contains("dmask:0xa"));
}

#[test]
fn a_typed_fetch_is_no_wider_than_its_alignment() {
    let fetches = |target, align: u32| {
        let lines = format!(
            "32x4 %3 = @load_scalar_arg_amd (base=1)
            32x4 %4 = @load_typed_buffer_amd (%3, %0, %0, %2) (format=r16g16b16a16_float, align_mul={align})
            @store_shared (%4, %2) (align_mul=16, align_offset=0)"
        );
        lines_with(target, &lines, "tbuffer").len()
    };
    assert_eq!([fetches("gfx1030", 8), fetches("gfx1030", 4), fetches("gfx900", 4)], [1, 2, 1]);
}

#[test]
fn three_bytes_are_fetched_with_the_format_of_four() {
    let lines = "32x4 %3 = @load_scalar_arg_amd (base=1)
        32x3 %4 = @load_typed_buffer_amd (%3, %0, %0, %2) (format=r8g8b8a8_snorm, align_mul=4)
        @store_shared (%4, %2) (align_mul=16, align_offset=0)";
    let fetches = lines_with("gfx1030", lines, "tbuffer");
    assert!(
        matches!(&fetches[..], [only] if only.contains("_xyz ") && only.contains("8_8_8_8")),
        "{fetches:?}"
    );
}

#[test]
fn gfx8_gathers_the_bytes_of_a_cube_as_floats() {
    let lines = "32x8 %3 = @load_scalar_arg_amd (base=1)\n32x4 %4 = @load_scalar_arg_amd (base=2)
        32x3 %5 = mov %1.xyz
        32x4 %6 = (int32)tg4 %3 (texture_handle), %4 (sampler_handle), %5 (coord), 0 (gather_component), 0 (texture), 0 (sampler), Cube
        @store_shared (%6, %2) (align_mul=16, align_offset=0)";
    let count = |target, word| lines_with(target, lines, word).len();
    assert_eq!([count("gfx803", "image_get_resinfo"), count("gfx803", "v_cvt_i32_f32")], [1, 4]);
    assert_eq!([count("gfx900", "image_get_resinfo"), count("gfx900", "v_cvt_i32_f32")], [0, 0]);
}

#[test]
fn operands_that_no_instruction_takes_cost_their_line_alone() {
    for (stage, line) in [
        ("TESS_CTRL", "64 %3 = u2u64 %0\n@store_per_vertex_output (%0, %3, %0) (base=0, wrmask=x)"),
        (
            "COMPUTE",
            "64 %1 = @shared_atomic_imin (%0, %0)\n64 %2 = fsub %1, %1\n@store_shared (%2, %0)",
        ),
        ("COMPUTE", "8 %2 = @load_ssbo (%0, %0) (access=uses-format-amd)\n@store_shared (%2, %0)"),
        ("VERTEX", "32x4 %2 = @load_input (%0) (base=0, component=255)\n@store_shared (%2, %0)"),
        ("FRAGMENT", "32x4 %2 = @load_output (%0) (base=0, component=16)\n@store_shared (%2, %0)"),
    ] {
        let body = format!(
            "32 %0 = @load_subgroup_invocation\n{line}\n32 %5 = frcp %0\n@store_shared (%5, %0)"
        );
        let compiled = compile("gfx1030", &super::shader(stage, &body)).unwrap();
        assert_eq!(compiled.unsupported.len(), 1, "{line}");
        assert!(compiled.assembly.contains("v_rcp_f32"), "{line}");
    }
}
