//! What the interpreter cannot judge: interfaces, textures, fragments and refusals.

use expect_test::{Expect, expect};
use nir::{Operation, Program};

use super::{for_chip, lowered, shader_text};

/// The printed body, without the lines of blocks and constants.
fn listing(program: &Program) -> String {
    let text = program.to_string();
    let body = text.lines().filter_map(|line| line.strip_prefix("    "));
    let is_shown =
        |line: &&str| !["preds:", "succs:", "load_const "].iter().any(|it| line.contains(it));
    body.filter(is_shown).flat_map(|line| [line, "\n"]).collect()
}

#[track_caller]
fn check_text(text: &str, expected: Expect) {
    super::damage::check(text);
    let shader = ir_syntax::parse(text);
    let program = lowered(&shader, &for_chip("gfx1030"));
    let mut listing = listing(&program);
    for (origin, reason) in &program.unsupported {
        listing +=
            &format!("{}: {reason}\n", &text[shader[origin.instr().unwrap()].op_span.range()]);
    }
    expected.assert_eq(&listing);
}

#[track_caller]
fn check(stage: &str, declarations: &str, body: &str, expected: Expect) {
    check_text(&shader_text(stage, declarations, body), expected);
}

#[test]
fn fragment_variables_become_slots_and_bindings() {
    check(
        "FRAGMENT",
        "decl_var centroid shader_in INTERP_MODE_NOPERSPECTIVE none vec2 uv (VARYING_SLOT_VAR1.zw, 0, 0)
        decl_var shader_in INTERP_MODE_FLAT none int which (VARYING_SLOT_VAR2.x, 1, 0)
        decl_var uniform INTERP_MODE_NONE none float unused (0, 0, 0)
        decl_var uniform INTERP_MODE_NONE none float[4] scales (1, 1, 0)
        decl_var uniform INTERP_MODE_NONE none sampler1DArray[2] maps (2, 0, 3)
        decl_var shader_out INTERP_MODE_NONE none vec4 color (FRAG_RESULT_DATA0.xyzw, 0, 0)",
        "32 %10 = deref_var &uv (shader_in vec2)
        32x2 %11 = @load_deref (%10) (access=none)
        32 %12 = deref_var &which (shader_in int)
        32 %13 = @load_deref (%12) (access=none)
        32 %14 = deref_var &scales (uniform float[4])
        32 %15 = deref_array &(*%14)[%13] (uniform float)
        32 %16 = @load_deref (%15) (access=none)
        32 %17 = deref_var &maps (uniform sampler1DArray[2])
        32 %18 = deref_array &(*%17)[1] (uniform sampler1DArray)
        32x4 %19 = (float32)tex %18 (texture_deref), %18 (sampler_deref), %11 (coord), %16 (projector)
        32 %20 = deref_var &color (shader_out vec4)
        @store_deref (%20, %19) (wrmask=xyw, access=none)",
        expect![[r#"
            con 32 %0 = undefined
            div 32x2 %1 = @load_barycentric_centroid (interp_mode=INTERP_MODE_NOPERSPECTIVE)
            div 32x2 %3 = @load_interpolated_input (%1, %2 (0x0)) (base=33, component=2, dest_type=float32, io location=VARYING_SLOT_VAR1 slots=1)
            div 32 %4 = @load_input (%2 (0x0)) (base=34, component=0, dest_type=int32, io location=VARYING_SLOT_VAR2 slots=1)
            div 32 %7 = ishl %4, %6 (0x4)
            div 32 %8 = iadd %7, %5 (0x10)
            div 32 %9 = @load_uniform (%8) (access=none, base=0, range=-1, align_mul=16, align_offset=0, offset_shift=0)
            div 32 %10 = frcp %9
            div 32 %11 = fmul %3.x, %10
            div 32 %12 = fround_even %3.y
            div 32x2 %13 = vec2 %11, %12
            div 32x4 %14 = (float32)tex %13 (coord), 4 (texture), 4 (sampler), 1D
            div 32x4 %15 = vec4 %14.x, %14.y, %0, %14.w
            @store_output (%15, %2 (0x0)) (base=4, wrmask=xyw, component=0, src_type=float32, io location=FRAG_RESULT_DATA0 slots=1)
        "#]],
    );
}

#[test]
fn clip_distances_share_a_slot_and_are_stored_before_each_vertex() {
    check(
        "GEOMETRY",
        "decl_var shader_in INTERP_MODE_NONE none float[3] depth (VARYING_SLOT_VAR0.x, 0, 0)
        decl_var shader_out INTERP_MODE_NONE none float[6] gl_ClipDistance (VARYING_SLOT_CLIP_DIST0, 0, 0) compact",
        "32 %10 = deref_var &depth (shader_in float[3])
        32 %11 = deref_array &(*%10)[2] (shader_in float)
        32 %12 = @load_deref (%11) (access=none)
        32 %13 = deref_var &gl_ClipDistance (shader_out float[6])
        32 %14 = deref_array &(*%13)[5] (shader_out float)
        @store_deref (%14, %12) (wrmask=x, access=none)
        @emit_vertex (stream_id=0)",
        expect![[r#"
            div 32 %2 = @load_per_vertex_input (%0 (0x2), %1 (0x0)) (base=32, component=0, dest_type=float32, io location=VARYING_SLOT_VAR0 slots=1)
            @store_output (%2, %1 (0x0)) (base=18, wrmask=x, component=1, src_type=float32, io location=VARYING_SLOT_CLIP_DIST1 slots=1)
            @emit_vertex (stream_id=0)
        "#]],
    );
}

#[test]
fn stores_to_outputs_leave_control_flow() {
    check(
        "VERTEX",
        "",
        "32 %10 = @load_vertex_id
        1 %11 = ieq %10, %0
        @store_output (%1, %0) (base=0, wrmask=x, component=1, src_type=uint32, io location=VARYING_SLOT_VAR0 slots=1)
        if %11 {
            block b1:
            @store_output (%2, %0) (base=0, wrmask=x, component=1, src_type=uint32, io location=VARYING_SLOT_VAR0 slots=1)
        } else {\nblock b2:\n}
        block b3:",
        expect![[r#"
            div 32 %3 = @load_vertex_id
            div 1 %4 = ieq %3, %0 (0x0)
            if %4 {
            } else {
            }
            div 32 %5 = phi b1: %2 (0x2), b2: %1 (0x1)
            con 32 %6 = undefined
            con 32 %7 = undefined
            con 32 %8 = undefined
            div 32x4 %9 = vec4 %6, %5, %7, %8
            @store_output (%9, %0 (0x0)) (base=0, wrmask=y, component=0, src_type=uint32, io location=VARYING_SLOT_VAR0 slots=1)
        "#]],
    );
}

#[test]
fn a_cube_array_is_addressed_by_face() {
    check_text(
        "32x4 %1 = @load_frag_coord\n32x4 %2 = (float32)tex %1 (coord), 0 (texture), 0 (sampler), Cube",
        expect![[r#"
            div 32x4 %0 = @load_frag_coord
            div 32 %1 = fround_even %0.w
            div 32x4 %2 = cube_amd %0.xyz
            div 32 %3 = fabs %2.z
            div 32 %4 = frcp %3
            div 32 %5 = fmul %2.y, %4
            div 32 %6 = fmul %2.x, %4
            div 32 %8 = fadd %5, %7 (0x3fc00000)
            div 32 %9 = fadd %6, %7 (0x3fc00000)
            div 32 %11 = fmax %1, %10 (0x0)
            div 32 %13 = fmul %11, %12 (0x41000000)
            div 32 %14 = fadd %13, %2.w
            div 32x3 %15 = vec3 %8, %9, %14
            div 32x4 %16 = (float32)tex %15 (coord), 0 (texture), 0 (sampler), Cube, array
            @use (%16)
        "#]],
    );
}

/// The lowered coordinate and gradient of a `txd` on constants.
fn on_cube(direction: [f32; 3], gradient: [f32; 3]) -> [[f32; 2]; 2] {
    let constant =
        |vector: [f32; 3]| vector.map(|number| format!("{:#010x}", number.to_bits())).join(", ");
    let text = format!(
        "32x3 %1 = load_const ({})\n32x3 %2 = load_const ({})
        32x4 %3 = (float32)txd %1 (coord), %2 (ddx), %2 (ddy), 0 (texture), 0 (sampler), Cube",
        constant(direction),
        constant(gradient)
    );
    let program = lowered(&ir_syntax::parse(&text), &for_chip("gfx1030"));
    let tex = program
        .instr_order()
        .find(|&instr| matches!(program[instr].op, Operation::Tex(_)))
        .unwrap();
    let number = |src: usize, axis| program.constant(program[tex].srcs[src].value, axis).unwrap();
    [0, 1].map(|src| [0, 1].map(|axis| f32::from_bits(number(src, axis) as u32)))
}

#[test]
fn cube_gradients_are_the_slope_of_the_coordinate_on_every_face() {
    let (gradient, step) = ([0.3, -0.7, 0.5], 0.01);
    for face in 0..6 {
        let mut direction = [0.4, 0.9, -0.6];
        direction[face / 2] = if face % 2 == 0 { 2.0 } else { -2.0 };
        let [here, slope] = on_cube(direction, gradient);
        let [there, _] =
            on_cube([0, 1, 2].map(|axis| direction[axis] + step * gradient[axis]), gradient);
        for axis in 0..2 {
            assert!(
                ((there[axis] - here[axis]) / step - slope[axis]).abs() < 0.002,
                "face {face}, axis {axis}"
            );
        }
    }
}

#[test]
fn old_intrinsics_get_their_new_names() {
    check_text(
        "vec1 32 ssa_2 = intrinsic ssbo_atomic_comp_swap (ssa_0, ssa_0, ssa_1, ssa_0) (access=0)
        vec1 32 ssa_3 = fddx ssa_2
        vec1 32 ssa_4 = flt32 ssa_3, ssa_1
        intrinsic control_barrier () ()
        intrinsic discard_if (ssa_4) ()",
        expect![[r#"
            div 32 %0 = @load_param (param_idx=0)
            div 32 %1 = @load_param (param_idx=1)
            div 32 %2 = @ssbo_atomic_swap (%0, %0, %1, %0) (access=none, atomic_op=cmpxchg)
            div 32 %3 = @ddx (%2)
            div 1 %4 = flt %3, %1
            @barrier (execution_scope=WORKGROUP, memory_scope=NONE, mem_semantics=NONE, mem_modes=0)
            @terminate_if (%4)
        "#]],
    );
}

#[test]
fn a_fragment_takes_arguments_and_keeps_its_results() {
    check_text(
        "32 %41 = fmul %12.y, %40\n1 %43 = flt %41, %40\n32 %44 = bcsel %9, %41, %12.x",
        expect![[r#"
            div 32x2 %0 = @load_param (param_idx=0)
            div 32 %1 = @load_param (param_idx=1)
            div 1 %2 = @load_param (param_idx=2)
            div 32 %3 = fmul %0.y, %1
            div 1 %4 = flt %3, %1
            div 32 %5 = bcsel %2, %3, %0.x
            @use (%4)
            @use (%5)
        "#]],
    );
}

#[test]
fn what_cannot_be_lowered_is_opaque_and_the_rest_stays() {
    check(
        "COMPUTE",
        "decl_function again (0 params)\nimpl again {\nblock b0:\ncall again\n}",
        "32 %10 = frobnicate %1
        32 %11 = f2snorm_16_v3d %10
        32 %12 = fadd %11.y, %1
        32 %13 = imul %12, %2
        call again
        @store_ssbo (%13, %0, %0) (wrmask=x)",
        expect![[r#"
            div 32 %2 = @opaque (%1 (0x1))
            div 32 %3 = @opaque (%2)
            div 32 %4 = @opaque (%3, %1 (0x1))
            div 32 %5 = ishl %4, %1 (0x1)
            @opaque
            @store_ssbo (%5, %0 (0x0), %0 (0x0)) (wrmask=x, access=none)
            frobnicate: `frobnicate` is not a known opcode
            fadd: the operands do not fit `fadd`
            call: `again` is recursive, and calls are compiled by inlining
            f2snorm_16_v3d: `f2snorm_16_v3d` on 32-bit sources is not supported
        "#]],
    );
}

#[test]
fn values_that_leave_a_divergent_loop_get_phis_unless_they_are_invariant() {
    check(
        "COMPUTE",
        "",
        "32 %10 = @load_local_invocation_index
        32 %11 = @load_num_subgroups
        loop {
            block b1:
            32 %12 = phi b0: %0, b4: %16
            32 %13 = iadd %11, %1
            1 %14 = ieq %11, %1
            1 %15 = ieq %12, %10
            if %15 {\nblock b2:\nbreak\n} else {\nblock b3:\n}
            block b4:
            32 %16 = iadd %12, %1
        }
        block b5:
        32 %17 = bcsel %14, %12, %13
        @store_ssbo (%17, %0, %13) (wrmask=x)",
        expect![[r#"
            div 32 %2 = @load_local_invocation_index
            con 32 %3 = @load_num_subgroups
            loop { // divergent break
                con 32 %4 = phi b0: %0 (0x0), b4: %8
                con 32 %5 = iadd %3, %1 (0x1)
                con 1 %6 = ieq %3, %1 (0x1)
                div 1 %7 = ieq %4, %2
                if %7 {
                    break
                } else {
                }
                con 32 %8 = iadd %4, %1 (0x1)
            }
            div 1 %9 = phi b2: %6
            div 32 %10 = phi b2: %4
            div 32 %11 = bcsel %9, %10, %5
            @store_ssbo (%11, %0 (0x0), %5) (wrmask=x, access=none)
        "#]],
    );
}
