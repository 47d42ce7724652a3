use expect_test::expect;

use super::super::probes::expect_rows;
use super::super::testing::check;

#[test]
fn the_raw_mask_counts_and_is_mended_too() {
    check(
        "
        vec3 32 ssa_1 = undefined
        intrinsic store_shared (ssa_1, ssa_0) (base=0, wrmask=xyz /*15*/, align_mul=4, align_offset=0)
        intrinsic store_deref (ssa_2, ssa_1) (15, 0) /* wrmask=xyz */ /* access=0 */
        ",
        expect![[r#"
            error[write-mask]: the write mask is `xyzw`, but `ssa_1` has 3 components
                intrinsic store_shared (ssa_1, ssa_0) (base=0, wrmask=xyz /*15*/, align_mul=4, align_offset=0)
                                                               ^^^^^^^^^^^^^^^^^
              line 1: `ssa_1` is defined here
              safe fix: Trim the write mask to `xyz`
              - intrinsic store_shared (ssa_1, ssa_0) (base=0, wrmask=xyz /*15*/, align_mul=4, align_offset=0)
              + intrinsic store_shared (ssa_1, ssa_0) (base=0, wrmask=xyz /*7*/, align_mul=4, align_offset=0)
            error[write-mask]: the write mask is `xyzw`, but `ssa_1` has 3 components
                intrinsic store_deref (ssa_2, ssa_1) (15, 0) /* wrmask=xyz */ /* access=0 */
                                                                ^^^^^^^^^^
              line 1: `ssa_1` is defined here
              safe fix: Trim the write mask to `xyz`
              - intrinsic store_deref (ssa_2, ssa_1) (15, 0) /* wrmask=xyz */ /* access=0 */
              + intrinsic store_deref (ssa_2, ssa_1) (7, 0) /* wrmask=xyz */ /* access=0 */
        "#]],
    );
}

#[test]
fn a_load_may_differ_from_its_type_but_an_output_may_not() {
    check(
        "
        shader: MESA_SHADER_FRAGMENT
        source_blake3: {0x1, 0x2, 0x3, 0x4, 0x5, 0x6, 0x7, 0x8}
        prev_stage: MESA_SHADER_VERTEX
        api_subgroup_size: 64
        num_textures: 1
        16 %1 = @load_input (%0) (base=0, dest_type=float32)
        @store_output (%1, %0) (base=0, wrmask=x, src_type=float32)
        ",
        expect![[r#"
            info[declared-type]: the type is `float32`, but the result has 16 bits
                16 %1 = @load_input (%0) (base=0, dest_type=float32)
                                                  ^^^^^^^^^^^^^^^^^
              fix: Change the type to `float16`
              - 16 %1 = @load_input (%0) (base=0, dest_type=float32)
              + 16 %1 = @load_input (%0) (base=0, dest_type=float16)
            error[declared-type]: the type is `float32`, but `%1` has 16 bits
                @store_output (%1, %0) (base=0, wrmask=x, src_type=float32)
                                                          ^^^^^^^^^^^^^^^^
              line 6: `%1` is defined here
              fix: Change the type to `float16`
              - @store_output (%1, %0) (base=0, wrmask=x, src_type=float32)
              + @store_output (%1, %0) (base=0, wrmask=x, src_type=float16)
        "#]],
    );
}

#[test]
fn limits() {
    check(
        "
        shader: MESA_SHADER_FRAGMENT
        source_blake3: {0x1, 0x2, 0x3, 0x4, 0x5, 0x6, 0x7, 0x8}
        prev_stage: MESA_SHADER_VERTEX
        api_subgroup_size: 64
        num_textures: 1
        32 %1 = @load_ubo (%0, %0) (align_mul=4, align_offset=6, range=4)
        32 %2 = @image_atomic (%0, %9, %0, %0) (format=r32_uint, atomic_op=fadd)
        32x2 %3 = @load_barycentric_pixel (interp_mode=INTERP_MODE_FLAT)
        ",
        expect![[r#"
            error[alignment]: `align_offset` must be less than `align_mul`, which is 4
                32 %1 = @load_ubo (%0, %0) (align_mul=4, align_offset=6, range=4)
                                                         ^^^^^^^^^^^^^^
              fix: Use `align_mul=4, align_offset=2`
              - 32 %1 = @load_ubo (%0, %0) (align_mul=4, align_offset=6, range=4)
              + 32 %1 = @load_ubo (%0, %0) (align_mul=4, align_offset=2, range=4)
            error[intrinsic-index]: an image of format `r32_uint` has no atomic `fadd`
                32 %2 = @image_atomic (%0, %9, %0, %0) (format=r32_uint, atomic_op=fadd)
                                                                         ^^^^^^^^^^^^^^
            error[intrinsic-index]: an input that is not interpolated has no barycentrics
                32x2 %3 = @load_barycentric_pixel (interp_mode=INTERP_MODE_FLAT)
                                                   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^
        "#]],
    );
}

#[test]
fn types_need_a_size_where_mesa_reads_them() {
    expect_rows(
        "VERTEX",
        &[
            ("32 %9 = @convert_alu_types (%1) (src_type=float, dest_type=int32)", "with a size"),
            (
                "32 %9 = @convert_alu_types (%1) (src_type=float32, dest_type=invalid)",
                "with a size",
            ),
            ("@store_output (%1, %0) (wrmask=x, src_type=invalid)", "with a size"),
            ("32 %9 = @load_uniform (%0) (base=0, dest_type=invalid)", ""),
            ("1 %9 = @load_attr_pan (%0, %0, %0)", "8, 16, 32 or 64"),
        ],
    );
}

#[test]
fn alignments_and_modes() {
    expect_rows(
        "COMPUTE",
        &[
            ("32 %9 = @load_push_constant (%0) (align_mul=4, align_offset=4)", ""),
            ("32 %9 = @load_ssbo (%0, %0) (align_mul=16, align_offset=0, offset_shift=4)", ""),
            (
                "32 %9 = @load_ssbo (%0, %0) (align_mul=16, align_offset=12, offset_shift=3)",
                "alignment of 4",
            ),
            ("1 %9 = @addr_mode_is (%6) (mem_modes=shared)", ""),
            ("1 %9 = @addr_mode_is (%6) (mem_modes=0)", "exactly one"),
            ("1 %9 = @addr_mode_is (%6) (mem_modes=shared|global)", "exactly one"),
        ],
    );
}

#[test]
fn split_barriers() {
    for (scope, semantics, words) in [
        ("NONE", "ACQ|REL", ""),
        ("NONE", "NONE|WAIT", "needs an `execution_scope`"),
        ("WORKGROUP", "REL|ARRIVE", ""),
        ("WORKGROUP", "ACQ|REL|ARRIVE|WAIT", ""),
        ("WORKGROUP", "ACQ|ARRIVE", "cannot acquire"),
        ("WORKGROUP", "REL|WAIT", "cannot release"),
    ] {
        expect_rows(
            "COMPUTE",
            &[(&format!("@barrier (execution_scope={scope}, mem_semantics={semantics})"), words)],
        );
    }
}
