//! Ray queries, and the rows that mesh shaders export.

use expect_test::expect;

use super::{OPERANDS, check, compile, shader};

const RAY: &str = "32x4 %3 = @load_scalar_arg_amd (base=1)
32x2 %4 = @load_vector_arg_amd (base=2)
32x3 %5 = @load_vector_arg_amd (base=3)
32x3 %6 = @load_vector_arg_amd (base=4)";

const INTERSECT: &str = "32x4 %7 = @bvh64_intersect_ray_amd (%3, %4, %2, %5, %6, %6)";

fn store(value: &str) -> String {
    format!("@store_shared ({value}, %0) (base=0, wrmask=x, align_mul=4, align_offset=0)")
}

#[test]
fn a_ray_meets_a_node_in_each_generations_form() {
    let body = format!("{OPERANDS}\n{RAY}\n{INTERSECT}\n32 %8 = mov %7.w\n{}", store("%8"));
    check(
        "gfx1030",
        "COMPUTE",
        &body,
        expect![[r#"
        image_bvh64_intersect_ray v[0:3], [v4, v5, v0, v6, v7, v8, v9, v10, v11, v9, v10, v11], s[4:7]
        v_mov_b32_e32 v4, 0
        ds_write_b32 v4, v3
        s_endpgm
    "#]],
    );
    check(
        "gfx1100",
        "COMPUTE",
        &body,
        expect![[r#"
        image_bvh64_intersect_ray v[0:3], [v[4:5], v0, v[6:8], v[9:11], v[9:11]], s[4:7]
        v_mov_b32_e32 v4, 0
        ds_store_b32 v4, v3
        s_endpgm
    "#]],
    );
    let refusal = compile("gfx1010", &shader("COMPUTE", &body)).unwrap().unsupported.remove(0);
    assert_eq!(refusal.reason, "it needs image_bvh64_intersect_ray, which gfx1010 lacks");
}

#[test]
fn the_stack_updates_a_copy_of_an_address_that_is_still_needed() {
    let pop = "32x2 %3 = @bvh_stack_rtn_amd (%2, %0, %1) (stack_size=16)";
    let body =
        format!("{OPERANDS}\n{pop}\n32 %4 = isub %3.x, %2\n32 %5 = ixor %4, %3.y\n{}", store("%5"));
    check(
        "gfx1100",
        "COMPUTE",
        &body,
        expect![[r#"
            v_mov_b32_e32 v4, v0
            v_mov_b32_e32 v5, 0
            v_mov_b32_e32 v6, v4
            ds_bvh_stack_rtn_b32 v7, v6, v5, v[0:3] offset:4096
            v_sub_nc_u32_e32 v6, v6, v4
            v_xor_b32_e32 v6, v6, v7
            ds_store_b32 v5, v6
            s_endpgm
        "#]],
    );
    check(
        "gfx1201",
        "COMPUTE",
        &body,
        expect![[r#"
            v_mov_b32_e32 v4, v0
            v_mov_b32_e32 v5, 0
            v_mov_b32_e32 v6, v4
            ds_bvh_stack_push4_pop1_rtn_b32 v7, v6, v5, v[0:3] offset:16
            v_sub_nc_u32_e32 v6, v6, v4
            v_xor_b32_e32 v6, v6, v7
            ds_store_b32 v5, v6
            s_endpgm
        "#]],
    );
}

#[test]
fn the_ray_that_an_instance_changes_is_waited_for() {
    let query = "32x16 %7 = @bvh8_intersect_ray_amd (%3, %4, %0, %2, %5, %6, %2)";
    let body = format!("{OPERANDS}\n{RAY}\n{query}\n32 %8 = fadd %7.k, %5.x\n{}", store("%8"));
    let code = compile("gfx1201", &shader("COMPUTE", &body)).unwrap();
    assert_eq!(code.unsupported, []);
    let from_query =
        code.instructions.iter().map(|it| &it.text[..]).skip_while(|it| !it.starts_with("image"));
    expect![[r#"
        image_bvh8_intersect_ray v[12:21], [v[4:5], v[2:3], v[6:8], v[9:11], v0], s[4:7]
        v_mov_b32_e32 v2, 0
        s_wait_bvhcnt 0x0"#]]
    .assert_eq(&from_query.take(3).collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_row_is_exported_through_m0() {
    let row = "32 %3 = @load_scalar_arg_amd (base=1)";
    let export = "@export_row_amd (%1, %3) (target=12, enabled_channels=15, flags=2)";
    check(
        "gfx1100",
        "MESH",
        &format!("{OPERANDS}\n{row}\n{export}"),
        expect![[r#"
        s_mov_b32 m0, s2
        exp pos0 v0, v1, v2, v3 done row_en
        s_endpgm
    "#]],
    );
}
