//! System values and memory, which the interpreter cannot judge: the instructions that they must
//! become.

use expect_test::{Expect, expect};

use super::compiled;
use crate::Chip;

const COLOR: &str =
    "(base=0, wrmask=xy, component=0, src_type=float32, io location=FRAG_RESULT_DATA0 slots=1)";

/// `%0` is zero. The header starts with the stage.
fn assembly(chip: &str, header: &str, body: &str) -> String {
    let text = format!(
        "shader: MESA_SHADER_{header}\nimpl main {{\nblock b0:\n32 %0 = load_const (0x00000000)\n{body}\nblock b99:\n}}\n"
    );
    let code = compiled(&ir_syntax::parse(&text), Chip::by_name(chip).unwrap());
    assert_eq!(code.unsupported, []);
    code.assembly
}

/// `%9` is the colour.
fn check_fragment(body: &str, expected: Expect) {
    expected.assert_eq(&assembly(
        "cypress",
        "FRAGMENT",
        &format!("{body}\n@store_output (%9, %0) {COLOR}"),
    ));
}

#[test]
fn helper_pixels_are_found_and_do_not_count() {
    check_fragment(
        "32 %1 = @load_helper_invocation\n32 %2 = @atomic_counter_inc (%0) (base=0, range_base=0)\n32x2 %9 = vec2 %1, %2",
        expect![[r#"
            0000 ALU 2 @12
            0012     1 x: MOV R0.x, -1
            0014     1 y: MOV R0.y, 1
            0002 TEX 1 @16 VPM
            0016     VFETCH R0.0___, R0.x RID:15 MFC:16 UCF:0 FMT(DTA:35 NUM:2 COMP:1 MODE:0)
            0004 ALU 1 @20
            0020     2 z: CNDE_INT R0.z, R0.x, 0, -1
            0006 GDS 1 @24 VPM
            0024     GDS_ADD_RET R0.x___, R0.0y0 UAV:0
            0008 EXPORT_DONE PIXEL 0 R0.zx__ ES:3 EOP
        "#]],
    );
}

#[test]
fn coverage_is_narrowed_only_in_a_shader_that_runs_per_sample() {
    check_fragment(
        "32 %1 = @load_sample_mask_in\n32x2 %9 = vec2 %1, %1",
        expect![[r#"
        0000 EXPORT_DONE PIXEL 0 R0.zz__ ES:3 EOP
    "#]],
    );
    check_fragment(
        "32 %1 = @load_sample_mask_in\n32x2 %2 = @load_sample_pos\n32x2 %9 = vec2 %1, %2.y",
        expect![[r#"
            0000 ALU 2 @8
            0008     1 x: LSHL_INT __.x, 1, R1.w
            0010     2 y: AND_INT R0.y, PV.x, R0.z
            0002 VTX 1 @12
            0012     VFETCH R0.y___, R1.w RID:15 MFC:16 UCF:0 FMT(DTA:35 NUM:2 COMP:1 MODE:0)
            0004 EXPORT_DONE PIXEL 0 R0.yx__ ES:3 EOP
        "#]],
    );
}

#[test]
fn interpolation_at_a_sample_takes_its_offset_from_the_driver() {
    check_fragment(
        "32x2 %1 = @load_barycentric_at_sample (%0) (interp_mode=1)
        32 %2 = @load_interpolated_input (%1, %0) (base=0, component=0, io location=VARYING_SLOT_VAR0 slots=1)
        32x2 %9 = vec2 %2, %2",
        expect![[r#"
            0000 TEX 2 @8
            0008     GET_GRADIENTS_H R0.__xy, R0.yx__, RID:0 SID:0 CT:UUUU MOD:1
            0012     GET_GRADIENTS_V R1.xy__, R0.yx__, RID:0 SID:0 CT:UUUU MOD:1
            0002 ALU 6 @16 KC0[CB15:0-16]
            0016     1 z: MULADD T0.z, R0.z, KC0[0].z, R0.y
            0018     1 w: MULADD T0.w, R0.w, KC0[0].z, R0.x
            0020     2 x: MULADD T0.x, R1.x, KC0[0].w, PV.z
            0022     2 y: MULADD T0.y, R1.y, KC0[0].w, PV.w
            0024     3 x: INTERP_X R0.x, PV.x, Param0 BS:5
            0026     3 y: INTERP_X __.y, PV.y, Param0 BS:5
            0004 EXPORT_DONE PIXEL 0 R0.xx__ ES:3 EOP
        "#]],
    );
}

#[test]
fn a_group_reads_one_parameter() {
    check_fragment(
        "32 %1 = @load_input (%0) (base=0, component=0, io location=VARYING_SLOT_VAR0 slots=1)
        32 %2 = @load_input (%0) (base=1, component=1, io location=VARYING_SLOT_VAR1 slots=1)
        32x2 %9 = vec2 %1, %2",
        expect![[r#"
            0000 ALU 2 @4
            0004     1 x: INTERP_LOAD_P0 R0.x, Param0
            0006     2 y: INTERP_LOAD_P0 R0.y, Param1
            0002 EXPORT_DONE PIXEL 0 R0.xy__ ES:3 EOP
        "#]],
    );
}

#[test]
fn a_storage_buffer_is_read_after_its_write_has_arrived() {
    let body = "32x3 %1 = @load_num_workgroups
        64 %2 = pack_64_2x32_split %1.x, %1.z
        @store_ssbo (%2, %0, %0) (wrmask=x, align_mul=8, align_offset=0)
        64 %3 = @load_ssbo (%0, %0) (align_mul=8, align_offset=0)
        @store_shared (%3, %0) (base=0, wrmask=x, align_mul=8, align_offset=0)";
    expect![[r#"
        0000 ALU 5 @16 KC0[CB15:0-16]
        0016     1 x: MOV R0.x, 0
        0018     1 y: MOV R0.y, 0
        0020     2 x: MOV R1.x, KC0[1].x
        0022     3 x: MOV R2.x, 1
        0024     4 x: MOV R3.x, KC0[1].z
        0002 MEM_RAT WRITE_IND_ACK RAT0 STORE_TYPED 0 R1.xyzw R0.xyz ES:0 AS:0 MARK
        0004 MEM_RAT WRITE_IND_ACK RAT0 STORE_TYPED 0 R3.xyzw R2.xyz ES:0 AS:0 MARK
        0006 WAIT_ACK @0
        0008 TEX 1 @28
        0028     VFETCH R0.x_y_, R0.y RID:168 UCF:0 FMT(DTA:29 NUM:1 COMP:0 MODE:0)
        0010 ALU 1 @32
        0032     5 x: LDS_WRITE_REL __.x, 0, R0.x, R0.z
        0012 CF_END @0
    "#]]
    .assert_eq(&assembly("cayman", "COMPUTE", body));
}

#[test]
fn the_layers_of_a_cube_array_come_from_the_driver() {
    let body =
        "32x3 %1 = @image_size (%0, %0) (image_dim=Cube, image_array=true, format=r32_uint, range_base=1)
        @store_shared (%1, %0) (base=0, wrmask=z, align_mul=4, align_offset=0)";
    assert!(assembly("cayman", "COMPUTE\nnum_textures: 2", body).contains("KC0[8].w"));
}

#[test]
fn draw_parameters_the_clock_and_a_clip_vertex_are_compiled() {
    let body = "32 %1 = @load_draw_id\n32 %2 = @load_base_instance\n32x2 %3 = @shader_clock (memory_scope=SUBGROUP)
        32x4 %4 = vec4 %1, %2, %3.x, %3.y
        @store_output (%4, %0) (base=0, wrmask=xyzw, component=0, io location=VARYING_SLOT_CLIP_VERTEX slots=1)";
    let code = assembly("cypress", "VERTEX", body);
    for part in [
        "+44b RID:16",
        "+36b RID:16",
        "TIME_LO",
        "TIME_HI",
        "KC0[7].w",
        "EXPORT POS 61",
        "EXPORT_DONE POS 62",
    ] {
        assert!(code.contains(part), "{part} is not in\n{code}");
    }
}

#[test]
fn a_triangle_has_a_third_coordinate() {
    let body = "32x3 %1 = @load_tess_coord
        @store_output (%1, %0) (base=0, wrmask=xyz, component=0, io location=VARYING_SLOT_POS slots=1)";
    let additions = |mode| {
        assembly("cypress", &format!("TESS_EVAL\nprimitive_mode: {mode}"), body)
            .matches("ADD")
            .count()
    };
    assert_eq!([1, 2].map(additions), [2, 0]);
}

#[test]
fn a_comparison_is_recognised_in_the_drivers_address() {
    let operation = |op: &str, mask: u32, flags: u32, sampler: &str| {
        let body = format!(
            "32x4 %1 = @load_frag_coord\n32x4 %2 = load_const ({mask:#010x}, {flags:#010x}, 0x00000000, 0x00000000)
            32x4 %9 = (float32){op} %1 (backend1), %2 (backend2), 0 (texture), 0 (sampler)
            @store_output (%9, %0) {COLOR}"
        );
        let header = format!(
            "FRAGMENT\ndecl_var uniform INTERP_MODE_NONE none sampler{sampler} image (0, 0, 0)"
        );
        assembly("rv770", &header, &body)
            .split_whitespace()
            .find(|word| word.starts_with("SAMPLE"))
            .unwrap()
            .to_owned()
    };
    assert_eq!(
        [operation("tex", 0b1011, 0, "2DShadow"), operation("tex", 0b0111, 0, "3D")],
        ["SAMPLE_C", "SAMPLE"]
    );
    let with_level = [(0, "2DShadow"), (4, "2DArray"), (0, "3D")]
        .map(|(flags, dim)| operation("txl", 0b1111, flags, dim));
    assert_eq!(with_level, ["SAMPLE_C_L", "SAMPLE_L", "SAMPLE_L"]);
}

#[test]
fn the_base_of_a_varying_constant_buffer_counts_buffers() {
    check_fragment(
        "32 %1 = @load_sample_id\n32x2 %9 = @load_ubo_vec4 (%1, %0) (base=2, component=0)",
        expect![[r#"
            0000 ALU 3 @8
            0008     1 x: MOVA_INT __.x, R0.w
            0010     1 y: MOV R0.y, 0
            0012     2 x: SET_CF_IDX0 __.x
            0002 VTX 1 @16
            0016     VFETCH R0.x_y_, R0.y RID:2 MFC:16 SQ_CF_INDEX_0 UCF:0 FMT(DTA:35 NUM:2 COMP:1 MODE:0)
            0004 EXPORT_DONE PIXEL 0 R0.xz__ ES:3 EOP
        "#]],
    );
}

#[test]
fn the_first_class_reads_scratch_memory_without_a_fetch() {
    let body = format!(
        "32 %1 = @load_sample_id\n@store_scratch (%1, %0) (align_mul=1, align_offset=0, wrmask=x)
        32x2 %9 = @load_scratch (%1) (align_mul=1, align_offset=0)\n@store_output (%9, %0) {COLOR}"
    );
    expect![[r#"
        0000 ALU 3 @8
        0008     1 x: MOV R0.x, R0.w
        0010     1 t: MOV R1.x, 0
        0012     2 x: MOV R2.x, R0.w
        0002 MEM_SCRATCH WRITE_IND 0 R0.x___ R1.xyz ES:3 AS:99
        0004 MEM_SCRATCH READ_IND 0 R0.xyzw R2.xyz ES:3 AS:99
        0006 EXPORT_DONE PIXEL 0 R0.xy__ ES:3 EOP
    "#]]
    .assert_eq(&assembly("rv610", "FRAGMENT\nscratch: 100", &body));
}

#[test]
fn atomic_counters_are_numbered_as_they_are_declared() {
    let header = "COMPUTE\ndecl_var uniform INTERP_MODE_NONE none atomic_uint[3] a (0, 0, 1)
        decl_var uniform INTERP_MODE_NONE none atomic_uint b (1, 0, 2)";
    assert!(
        assembly("cypress", header, "32 %1 = @atomic_counter_inc (%0) (base=2, range_base=0)")
            .contains("UAV:3")
    );
}
