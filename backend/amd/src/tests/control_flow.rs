//! The shape of branches and masks that `run` cannot reach: helper lanes and lanes that end.

use expect_test::expect;

use super::check;

const INPUT: &str = "32 %0 = load_const (0x00000000)
32x2 %1 = @load_barycentric_pixel (interp_mode=1)
32 %2 = @load_interpolated_input (%1, %0) (base=0, component=0)
1 %3 = flt %2, %0";

const OUTPUT: &str =
    "@store_output (%9, %0) (base=0, wrmask=x, component=0, io location=FRAG_RESULT_DATA0 slots=1)";

#[test]
fn a_demoted_lane_still_helps_with_derivatives() {
    check(
        "gfx1030",
        "FRAGMENT",
        &format!("{INPUT}\n@demote_if (%3)\n32 %9 = @ddx (%2)\n{OUTPUT}"),
        expect![[r#"
        s_mov_b64 s[0:1], exec
        s_wqm_b64 exec, exec
        s_mov_b32 m0, s2
        v_interp_p1_f32_e32 v0, v0, attr0.x
        v_interp_p2_f32_e32 v0, v1, attr0.x
        v_cmp_gt_f32_e32 vcc, 0, v0
        s_andn2_b64 s[0:1], s[0:1], vcc
        s_wqm_b64 exec, s[0:1]
        s_cbranch_execz BB1
        v_subrev_f32_dpp v0, v0, v0 quad_perm:[0,0,0,0] row_mask:0xf bank_mask:0xf bound_ctrl:1 fi:1
        v_mov_b32_dpp v0, v0 quad_perm:[1,1,1,1] row_mask:0xf bank_mask:0xf bound_ctrl:1 fi:1
        s_mov_b64 exec, s[0:1]
        exp mrt0 v0, off, off, off done vm
        s_endpgm
        BB1:
        exp null off, off, off, off done vm
        s_endpgm
    "#]],
    );
}

#[test]
fn helper_lanes_do_not_store() {
    let store = "@store_ssbo (%2, %0, %0) (wrmask=x, access=none, align_mul=4, align_offset=0)";
    check(
        "gfx900",
        "FRAGMENT",
        &format!("{INPUT}\n{store}\n32 %9 = @ddy (%2)\n{OUTPUT}"),
        expect![[r#"
            s_load_dwordx4 s[0:3], s[2:3], 0x0
            s_mov_b64 s[6:7], exec
            s_wqm_b64 exec, exec
            s_mov_b32 m0, s4
            s_mov_b64 s[4:5], exec
            v_interp_p1_f32_e32 v0, v0, attr0.x
            v_interp_p2_f32_e32 v0, v1, attr0.x
            s_mov_b64 exec, s[6:7]
            buffer_store_dword v0, off, s[0:3], 0
            s_mov_b64 exec, s[4:5]
            v_subrev_f32_dpp v0, v0, v0 quad_perm:[0,0,0,0] row_mask:0xf bank_mask:0xf bound_ctrl:1
            v_mov_b32_dpp v0, v0 quad_perm:[2,2,2,2] row_mask:0xf bank_mask:0xf bound_ctrl:1
            s_mov_b64 exec, s[6:7]
            exp mrt0 v0, off, off, off done vm
            s_endpgm
        "#]],
    );
}

#[test]
fn a_terminated_lane_does_not_come_back_after_its_branch() {
    let branch =
        "if %3 {\nblock b1:\n@terminate\n} else {\nblock b2:\n}\nblock b3:\n32 %9 = frcp %2";
    check(
        "gfx1030",
        "FRAGMENT",
        &format!("{INPUT}\n{branch}\n{OUTPUT}"),
        expect![[r#"
        s_mov_b32 m0, s2
        s_mov_b64 s[0:1], exec
        v_interp_p1_f32_e32 v0, v0, attr0.x
        v_interp_p2_f32_e32 v0, v1, attr0.x
        v_cmpx_gt_f32_e32 0, v0
        s_cbranch_execz BB1
        s_andn2_b64 s[2:3], -1, exec
        s_branch BB2
        BB1:
        s_mov_b64 s[2:3], -1
        BB2:
        s_and_b64 exec, s[0:1], s[2:3]
        s_cbranch_execz BB3
        v_rcp_f32_e32 v0, v0
        exp mrt0 v0, off, off, off done vm
        s_endpgm
        BB3:
        exp null off, off, off, off done vm
        s_endpgm
    "#]],
    );
}

#[test]
fn a_loop_ends_when_its_last_lane_is_terminated() {
    let body = "loop {\nblock b1:\n32 %9 = phi b0: %2, b4: %5\n1 %4 = flt %9, %0\n@terminate_if (%4)\n1 %6 = feq %9, %0
if %6 {\nblock b2:\nbreak\n} else {\nblock b3:\n}\nblock b4:\n32 %5 = flog2 %9\n}\nblock b5:";
    check(
        "gfx1030",
        "FRAGMENT",
        &format!("{INPUT}\n{body}\n{OUTPUT}"),
        expect![[r#"
        s_mov_b64 s[0:1], exec
        s_mov_b32 m0, s2
        s_mov_b64 s[2:3], s[0:1]
        v_interp_p1_f32_e32 v0, v0, attr0.x
        s_mov_b64 s[4:5], -1
        v_interp_p2_f32_e32 v0, v1, attr0.x
        BB1:
        v_cmp_gt_f32_e32 vcc, 0, v0
        s_andn2_b64 s[4:5], s[4:5], vcc
        s_andn2_b64 exec, exec, vcc
        s_cbranch_execz BB2
        v_cmpx_eq_f32_e32 0, v0
        s_andn2_b64 s[2:3], s[2:3], exec
        s_cbranch_scc0 BB3
        s_and_b64 exec, s[2:3], s[4:5]
        v_log_f32_e32 v0, v0
        BB2:
        s_and_b64 exec, s[2:3], s[4:5]
        s_cbranch_execnz BB1
        BB3:
        s_and_b64 exec, s[0:1], s[4:5]
        s_cbranch_execz BB4
        exp mrt0 v0, off, off, off done vm
        s_endpgm
        BB4:
        exp null off, off, off, off done vm
        s_endpgm
    "#]],
    );
}

#[test]
fn a_vertex_exports_its_position_before_its_varyings() {
    let body = "32 %0 = load_const (0x00000000)
32x4 %1 = @load_input (%0) (base=0, component=0, dest_type=float32, io location=VERT_ATTRIB_GENERIC0 slots=1)
@store_output (%1, %0) (base=1, wrmask=xy, component=0, io location=VARYING_SLOT_VAR0 slots=1)
@store_output (%1, %0) (base=0, wrmask=xyzw, component=0, io location=VARYING_SLOT_POS slots=1)";
    check(
        "gfx900",
        "VERTEX",
        body,
        expect![[r#"
            s_setprio 3
            s_load_dwordx4 s[0:3], s[2:3], 0x0
            v_add_u32_e32 v0, s4, v0
            buffer_load_format_xyzw v[0:3], v0, s[0:3], 0 idxen
            exp pos0 v0, v1, v2, v3 done
            exp param0 v0, v1, off, off
            s_endpgm
        "#]],
    );
}
