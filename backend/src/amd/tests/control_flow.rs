//! The shape of branches and masks that `run` cannot reach: helper lanes and lanes that end.

use expect_test::expect;

use super::check;

const INPUT: &str = "32 %0 = load_const (0x00000000)
32x2 %1 = @load_barycentric_pixel (interp_mode=1)
32 %2 = @load_interpolated_input (%1, %0) (base=0, component=0)
1 %3 = flt %2, %0";

const OUTPUT: &str = "@store_output (%9, %0) (base=0, wrmask=x, component=0, io location=FRAG_RESULT_DATA0 slots=1)";

#[test]
fn a_demoted_lane_still_helps_with_derivatives() {
    check("gfx1030", "FRAGMENT", &format!("{INPUT}\n@demote_if (%3)\n32 %9 = @ddx (%2)\n{OUTPUT}"), expect![]);
}

#[test]
fn helper_lanes_do_not_store() {
    let store = "@store_ssbo (%2, %0, %0) (wrmask=x, access=none, align_mul=4, align_offset=0)";
    check("gfx900", "FRAGMENT", &format!("{INPUT}\n{store}\n32 %9 = @ddy (%2)\n{OUTPUT}"), expect![]);
}

#[test]
fn a_terminated_lane_does_not_come_back_after_its_branch() {
    let branch = "if %3 {\nblock b1:\n@terminate\n} else {\nblock b2:\n}\nblock b3:\n32 %9 = frcp %2";
    check("gfx1030", "FRAGMENT", &format!("{INPUT}\n{branch}\n{OUTPUT}"), expect![]);
}

#[test]
fn a_loop_ends_when_its_last_lane_is_terminated() {
    let body = "loop {\nblock b1:\n32 %9 = phi b0: %2, b4: %5\n1 %4 = flt %9, %0\n@terminate_if (%4)\n1 %6 = feq %9, %0
if %6 {\nblock b2:\nbreak\n} else {\nblock b3:\n}\nblock b4:\n32 %5 = flog2 %9\n}\nblock b5:";
    check("gfx1030", "FRAGMENT", &format!("{INPUT}\n{body}\n{OUTPUT}"), expect![]);
}

#[test]
fn a_vertex_exports_its_position_before_its_varyings() {
    let body = "32 %0 = load_const (0x00000000)
32x4 %1 = @load_input (%0) (base=0, component=0, dest_type=float32, io location=VERT_ATTRIB_GENERIC0 slots=1)
@store_output (%1, %0) (base=1, wrmask=xy, component=0, io location=VARYING_SLOT_VAR0 slots=1)
@store_output (%1, %0) (base=0, wrmask=xyzw, component=0, io location=VARYING_SLOT_POS slots=1)";
    check("gfx900", "VERTEX", body, expect![]);
}
