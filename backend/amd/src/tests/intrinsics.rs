//! Every intrinsic of the tables either compiles or is reported on its line.

use expect_test::expect;
use ir_syntax::ops::{BitSizes, Components, IndexKind, Intrinsic, IntrinsicInfo};

use super::{check, compile, shader};

/// A use of the intrinsic on sources that are all divergent or all uniform, whose result is stored.
fn use_of(intrinsic: Intrinsic, signature: &IntrinsicInfo, width: u8, source: &str) -> String {
    let count = |components| if let Components::Fixed(count) = components { count } else { width };
    let ty =
        |bits: u8, count: u8| if count == 1 { bits.to_string() } else { format!("{bits}x{count}") };
    let mut text = String::from("32 %90 = @load_vector_arg_amd (base=90)\n");
    for (position, operand) in signature.sources.iter().enumerate() {
        text += &format!(
            "{} %{position} = @{source} (base={position})\n",
            ty(32, count(operand.components))
        );
    }
    let sources: Vec<_> =
        (0..signature.sources.len()).map(|position| format!("%{position}")).collect();
    let index = |kind: &IndexKind| match kind {
        IndexKind::atomic_op if intrinsic.name().contains("swap") => Some("atomic_op=cmpxchg"),
        IndexKind::atomic_op => Some("atomic_op=iadd"),
        IndexKind::reduction_op => Some("reduction_op=umin"),
        IndexKind::image_dim => Some("image_dim=2D"),
        IndexKind::format => Some("format=r8g8b8_unorm"),
        IndexKind::enabled_channels => Some("enabled_channels=1"),
        _ => None,
    };
    let indices: Vec<_> = signature.indices.iter().filter_map(index).collect();
    let call = format!("@{} ({}) ({})", intrinsic.name(), sources.join(", "), indices.join(", "));
    let Some(dest) = &signature.dest else { return text + &call };
    let bits = match dest.bit_sizes {
        BitSizes::Mask(mask) if mask & 32 == 0 => 1 << mask.trailing_zeros(),
        _ => 32,
    };
    let as_number = if bits == 1 { "b2i32" } else { "u2u32" };
    let swizzle = ["", ".x", ".a"]
        [usize::from(count(dest.components) > 1) + usize::from(count(dest.components) > 4)];
    format!(
        "{text}{} %91 = {call}\n32 %92 = {as_number} %91{swizzle}\n@store_shared (%92, %90) (base=0, wrmask=x)",
        ty(bits, count(dest.components))
    )
}

#[test]
fn no_intrinsic_fails_its_shader() {
    const SETTINGS: [(&str, &str, u8, &str); 5] = [
        ("gfx1030", "FRAGMENT", 1, "load_vector_arg_amd"),
        ("gfx1100", "GEOMETRY", 4, "load_vector_arg_amd"),
        ("gfx601", "VERTEX", 4, "load_vector_arg_amd"),
        ("gfx1201", "COMPUTE", 2, "load_scalar_arg_amd"),
        ("gfx900", "TESS_CTRL", 3, "load_scalar_arg_amd"),
    ];
    let mut failures = Vec::new();
    for &intrinsic in Intrinsic::ALL {
        for signature in intrinsic.signatures() {
            for (target, stage, width, source) in SETTINGS {
                let text = shader(stage, &use_of(intrinsic, signature, width, source));
                let outcome = std::panic::catch_unwind(|| {
                    compile(target, &text).map(drop).map_err(|error| error.message)
                });
                failures.extend(
                    outcome
                        .unwrap_or(Err("panic".into()))
                        .err()
                        .map(|why| format!("{} on {target}: {why}", intrinsic.name())),
                );
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn another_vendors_intrinsic_is_reported_and_the_rest_compiles() {
    let body = "32 %0 = load_const (0x00000000)\n32 %1 = @load_const_ir3 (%0) (base=0)\n32 %2 = frcp %1\n@store_shared (%2, %0) (base=0, wrmask=x)";
    let compiled = compile("gfx1030", &shader("COMPUTE", body)).unwrap();
    let lines: Vec<_> = compiled.unsupported.iter().map(|line| line.instr.unwrap().0).collect();
    assert_eq!(lines, [1]);
    assert!(compiled.assembly.contains("v_rcp_f32"), "{}", compiled.assembly);
}

const DESCRIPTOR: &str = "32x4 %0 = @load_scalar_arg_amd (base=0)\n32 %1 = @load_vector_arg_amd (base=1)\n32 %2 = load_const (0x00000000)";

#[test]
fn a_format_without_three_channels_is_fetched_in_two_parts() {
    let body = format!(
        "{DESCRIPTOR}\n32x3 %3 = @load_typed_buffer_amd (%0, %2, %2, %1) (base=4, format=r16g16b16_snorm, align_mul=4, align_offset=0)
@store_shared (%3, %1) (base=0, wrmask=xyz, align_mul=16, align_offset=0)"
    );
    check(
        "gfx1030",
        "VERTEX",
        &body,
        expect![[r#"
            s_setprio 3
            tbuffer_load_format_xy v[1:2], v0, s[4:7], 0 format:[BUF_FMT_16_16_SNORM] idxen offset:4
            tbuffer_load_format_x v3, v0, s[4:7], 0 format:[BUF_FMT_16_SNORM] idxen offset:8
            ds_write_b96 v0, v[1:3]
            s_endpgm
        "#]],
    );
}

#[test]
fn stream_offsets_advance_within_the_ordered_section() {
    let body = format!(
        "{DESCRIPTOR}\n32x4 %3 = vec4 %1, %2, %1, %2\n32 %4 = mov %0.x\n32x4 %5 = @ordered_xfb_counter_add_gfx11_amd (%4, %3) (wrmask=xz)
32 %6 = iadd %5.x, %5.z\n@store_shared (%6, %1) (base=0, wrmask=x)"
    );
    check(
        "gfx1100",
        "VERTEX",
        &body,
        expect![[r#"
            s_setprio 3
            v_mov_b32_e32 v1, 0
            s_mov_b32 m0, s4
            ds_ordered_count v2, v1 gds
            ds_add_gs_reg_rtn v[2:3], v0 gds
            ds_add_gs_reg_rtn v[4:5], v0 offset:8 gds
            ds_ordered_count v1, v1 offset:768 gds
            v_add_nc_u32_e32 v2, v2, v4
            ds_store_b32 v0, v2
            s_endpgm
        "#]],
    );
}

#[test]
fn two_blend_sources_are_interleaved_from_gfx11() {
    let body = "32x4 %0 = @load_vector_arg_amd (base=0)\n32x4 %1 = @load_vector_arg_amd (base=1)
@export_dual_src_blend_amd (%0, %1) (enabled_channels=1)";
    check(
        "gfx1100",
        "FRAGMENT",
        body,
        expect![[r#"
            s_mov_b32 s0, 0x55555555
            s_mov_b32 s1, 0x55555555
            s_mov_b32 s2, 0xaaaaaaaa
            s_mov_b32 s3, 0xaaaaaaaa
            s_mov_b64 s[4:5], exec
            s_wqm_b64 exec, exec
            v_cndmask_b32_e64_dpp v40, v4, v0, s[0:1] row_xmask:1 row_mask:0xf bank_mask:0xf bound_ctrl:1 fi:1
            v_cndmask_b32_e64_dpp v41, v0, v4, s[2:3] row_xmask:1 row_mask:0xf bank_mask:0xf bound_ctrl:1 fi:1
            s_mov_b64 exec, s[4:5]
            exp dual_src_blend0 v40, off, off, off
            exp dual_src_blend1 v41, off, off, off done
            s_endpgm
        "#]],
    );
}

#[test]
fn a_large_base_carries_into_the_high_half_of_a_global_address() {
    let body = "64 %0 = @load_scalar_arg_amd (base=0)\n32 %1 = @load_vector_arg_amd (base=1)
@store_global_amd (%1, %0, %1) (base=1073741824, access=none, wrmask=x, align_mul=4, align_offset=0)";
    let assembly = compile("gfx1030", &shader("COMPUTE", body)).unwrap().assembly;
    assert!(assembly.contains("s_addc_u32") && !assembly.contains("v_add"), "{assembly}");
}

#[test]
fn a_clock_is_that_of_its_scope() {
    let reads = |target, scope: &str, word| {
        let lines = format!(
            "32x2 %3 = @shader_clock (memory_scope={scope})\n@store_shared (%3, %2) (align_mul=8, align_offset=0)"
        );
        super::lines_with(target, &lines, word).len()
    };
    assert_eq!(
        [reads("gfx900", "SUBGROUP", "s_memtime"), reads("gfx900", "DEVICE", "s_memrealtime")],
        [1, 1]
    );
    assert_eq!(
        [reads("gfx1100", "SUBGROUP", "s_getreg"), reads("gfx1100", "DEVICE", "REALTIME")],
        [1, 1]
    );
    assert_eq!(reads("gfx1201", "SUBGROUP", "s_getreg"), 3);
}

#[test]
fn the_sum_of_a_uniform_value_is_a_product() {
    let body = "32 %0 = @load_scalar_arg_amd (base=0)\n32 %1 = @load_vector_arg_amd (base=1)
        32 %2 = @reduce (%0) (reduction_op=fadd, cluster_size=0)
        32 %3 = @exclusive_scan (%0) (reduction_op=iadd)
        @store_shared (%2, %3) (align_mul=4, align_offset=0)";
    check(
        "gfx900",
        "COMPUTE",
        body,
        expect![[r#"
        s_mov_b64 s[0:1], -1
        s_bcnt1_i32_b64 s3, -1
        v_mbcnt_lo_u32_b32 v1, s0, 0
        v_cvt_f32_u32_e32 v0, s3
        v_mbcnt_hi_u32_b32 v1, s1, v1
        v_mul_f32_e32 v0, s2, v0
        v_mul_lo_u32 v1, v1, s2
        ds_write_b32 v1, v0
        s_endpgm
    "#]],
    );
}

#[test]
fn matrices_are_multiplied_into_their_addend() {
    let multiply = |bits: u8, indices: &str| {
        let lines = format!(
            "{bits}x16 %3 = @load_shared (%2) (base=0, align_mul=16, align_offset=0)
            32x4 %4 = @cmat_muladd_amd (%3, %3, %1) ({indices})
            @store_shared (%4, %2) (align_mul=16, align_offset=0)"
        );
        super::lines_with("gfx1100", &lines, "wmma").concat()
    };
    let all = [
        multiply(16, "saturate=0, src_base_type=3, src_base_type2=3"),
        multiply(16, "saturate=0, src_base_type=4, src_base_type2=4"),
        multiply(16, "saturate=0, neg_lo_amd=5, neg_hi_amd=1, src_base_type=3, src_base_type2=3"),
        multiply(8, "saturate=1, src_base_type=8, src_base_type2=9"),
        multiply(8, "saturate=0, cmat_signed=A|C|Result"),
    ];
    expect![[r#"
        v_wmma_f32_16x16x16_f16 v[0:3], v[8:15], v[8:15], v[0:3]
        v_wmma_f32_16x16x16_bf16 v[0:3], v[8:15], v[8:15], v[0:3]
        v_wmma_f32_16x16x16_f16 v[0:3], v[8:15], v[8:15], v[0:3] neg_lo:[1,0,1] neg_hi:[1,0,0]
        v_wmma_i32_16x16x16_iu8 v[0:3], v[4:7], v[4:7], v[0:3] neg_lo:[0,1,0] clamp
        v_wmma_i32_16x16x16_iu8 v[0:3], v[4:7], v[4:7], v[0:3] neg_lo:[1,0,0]"#]]
    .assert_eq(&all.join("\n"));
}

#[test]
fn an_attribute_is_loaded_in_a_branch_without_changing_exec() {
    let body =
        "32 %0 = load_const (0x00000000)\n32 %1 = @load_vector_arg_amd (base=0)\n1 %2 = ieq %1, %0
        if %2 {\nblock b1:\n32 %3 = @load_input (%0) (base=0, component=0)
        @store_shared (%3, %1) (align_mul=4, align_offset=0)\n} else {\nblock b2:\n}\nblock b3:";
    check(
        "gfx1100",
        "FRAGMENT",
        body,
        expect![[r#"
            s_mov_b64 s[0:1], exec
            s_wqm_b64 exec, exec
            v_cmpx_eq_i32_e32 0, v0
            s_cbranch_execz BB1
            s_mov_b32 m0, s2
            lds_param_load v47, attr0.x wait_vdst:15
            v_mov_b32_dpp v1, v47 quad_perm:[0,0,0,0] row_mask:0xf bank_mask:0xf bound_ctrl:1 fi:1
            s_and_b64 exec, s[0:1], exec
            ds_store_b32 v0, v1
            BB1:
            s_endpgm
        "#]],
    );
}

#[test]
fn a_byte_index_out_of_range_wraps() {
    for op in ["insert_u8", "extract_u8"] {
        let code = |index: &str| {
            let body = format!("32 %1 = load_const ({index})\n32 %2 = {op} %0, %1");
            compile("gfx1030", &body).unwrap().binary
        };
        assert_eq!(code("0xfffffffb"), code("0x00000003"), "{op}");
    }
}

#[test]
fn gfx12_multiplies_8_bit_floats_and_loads_matrices_transposed() {
    let lines = "64 %3 = pack_64_2x32_split %1.x, %1.y
        8x4 %4 = @load_global_tr_amd (%3, %0) (base=0, access=none, align_mul=16, align_offset=0)
        32x4 %5 = @cmat_muladd_amd (%4, %4, %1) (saturate=0, src_base_type=5, src_base_type2=6)
        @store_shared (%5, %2) (align_mul=16, align_offset=0)";
    let found = ["_tr_", "wmma"].map(|word| super::lines_with("gfx1201", lines, word).concat());
    expect![[r#"
        global_load_tr_b64 v5, v[6:7], off
        v_wmma_f32_16x16x16_fp8_bf8 v[0:3], v5, v5, v[0:3]"#]]
    .assert_eq(&found.join("\n"));
}
