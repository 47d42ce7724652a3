//! Shaders that must leave the same buffer behind before and after lowering.

use nir::{Lowering, lower};

use super::{for_chip, lowered, parse, reparse, run, run_compiled, shader_text};

/// `%4` is the invocation's index, and `%5` where in the buffer it may write four words.
const PROLOGUE: &str =
    "32 %4 = @load_local_invocation_index\n32 %6 = ishl %4, %2\n32 %5 = ishl %6, %2\n";

#[track_caller]
fn check_text(text: &str) {
    super::damage::check(text);
    let shader = parse(text);
    let expected = run(&shader, &[0; 256]).unwrap();
    assert!(expected.iter().any(|&byte| byte != 0), "the shader writes nothing");
    for chip in ["gfx601", "gfx1030"] {
        assert_eq!(run_compiled(&shader, chip, &[0; 256]).unwrap(), expected, "on {chip}");
    }
    let in_memory =
        Lowering { largest_selected_array: 0, largest_selected_table: 0, ..for_chip("gfx601") };
    let in_registers = Lowering { largest_selected_table: 256, ..for_chip("gfx1030") };
    for options in [in_registers, in_memory] {
        let program = lowered(&shader, &options);
        assert_eq!(program.unsupported, []);
        assert_eq!(run(&reparse(&program), &[0; 256]).unwrap(), expected, "{program}");
    }
}

#[track_caller]
fn check(declarations: &str, body: &str) {
    check_text(&shader_text("COMPUTE", declarations, &format!("{PROLOGUE}{body}")));
}

#[test]
fn returns_leave_nested_loops_and_skip_the_rest() {
    check(
        "",
        "1 %10 = ieq %4, %1
        if %10 {\nblock b1:\nreturn\n} else {\nblock b2:\n}
        block b3:
        loop {
            block b4:
            32 %11 = phi b3: %0, b13: %17
            loop {
                block b5:
                1 %12 = ieq %11, %4
                if %12 {\nblock b6:\n@store_ssbo (%11, %0, %5) (wrmask=x)\nreturn\n} else {\nblock b7:\n}
                block b8:
                32 %13 = imul %11, %3
                break
            }
            block b10:
            1 %16 = ult %4, %13
            if %16 {\nblock b11:\nbreak\n} else {\nblock b12:\n}
            block b13:
            32 %17 = iadd %11, %1
        }
        block b14:
        32 %18 = phi b11: %13
        @store_ssbo (%18, %0, %5) (wrmask=x)",
    );
}

#[test]
fn a_continue_construct_sees_the_values_of_its_iteration() {
    check(
        "",
        "loop {
            block b1:
            32 %10 = phi b0: %0, b8: %15
            32 %11 = phi b0: %1, b8: %14
            1 %12 = uge %10, %4
            if %12 {\nblock b2:\nbreak\n} else {\nblock b3:\n}
            block b4:
            1 %13 = ieq %10, %2
            if %13 {\nblock b5:\ncontinue\n} else {\nblock b6:\n}
            block b7:
            32 %16 = imul %11, %3
        } continue {
            block b8:
            32 %14 = phi b5: %11, b7: %16
            32 %15 = iadd %10, %1
        }
        block b9:
        @store_ssbo (%11, %0, %5) (wrmask=x)",
    );
}

#[test]
fn both_sides_of_an_if_may_jump() {
    check(
        "",
        "loop {
            block b1:
            32 %10 = phi b0: %0, b3: %12, b4: %3
            1 %11 = uge %10, %4
            if %11 {\nblock b2:\nbreak\n} else {\nblock b3:\n32 %12 = iadd %10, %3\ncontinue\n}
            block b4:
            @store_ssbo (%1, %0, %0) (wrmask=x)
        }
        block b5:
        @store_ssbo (%10, %0, %5) (wrmask=x)",
    );
}

#[test]
fn calls_are_inlined_with_their_pointers_and_returns() {
    let callee = "decl_function limit (2 params)
        impl limit {
        block b0:
        32 %0 = @load_param (param_idx=0)
        32 %1 = deref_cast (uint *)%0 (function_temp uint) (ptr_stride=0, align_mul=0, align_offset=0)
        32 %2 = @load_param (param_idx=1)
        32 %3 = @load_deref (%1) (access=none)
        1 %4 = ult %3, %2
        if %4 {\nblock b1:\nreturn\n} else {\nblock b2:\n}
        block b3:
        32 %5 = isub %3, %2
        @store_deref (%1, %5) (wrmask=x, access=none)
        }";
    check(
        &format!("decl_var shader_temp INTERP_MODE_NONE none uint x\n{callee}"),
        "32 %10 = deref_var &x (shader_temp uint)
        @store_deref (%10, %4) (wrmask=x, access=none)
        call limit %10, %3
        call limit %10, %2
        32 %11 = @load_deref (%10) (access=none)
        @store_ssbo (%11, %0, %5) (wrmask=x)",
    );
}

#[test]
fn arrays_are_initialized_copied_and_indexed() {
    check(
        "decl_var shader_temp INTERP_MODE_NONE none uvec2[4] table = { { 0x00000001, 0x00000002 }, { 0x00000003, 0x00000004 }, { 0x00000005, 0x00000006 }, { 0x00000007, 0x00000008 } }
        decl_var shader_temp INTERP_MODE_NONE none uvec2[4] copy",
        "32 %10 = deref_var &table (shader_temp uvec2[4])
        32 %11 = deref_var &copy (shader_temp uvec2[4])
        @copy_deref (%11, %10) (dst_access=none, src_access=none)
        32 %12 = iand %4, %3
        32 %13 = ushr %4, %2
        32 %14 = deref_array &(*%11)[%12] (shader_temp uvec2)
        32x2 %15 = vec2 %0, %5
        @store_deref (%14, %15) (wrmask=y, access=none)
        32 %16 = deref_array &(*%11)[%13] (shader_temp uvec2)
        32x2 %17 = @load_deref (%16) (access=none)
        32 %18 = deref_array &(*%10)[%12] (shader_temp uvec2)
        32 %19 = iand %13, %1
        32 %20 = deref_array &(*%18)[%19] (shader_temp uint)
        32 %21 = @load_deref (%20) (access=none)
        32x3 %22 = vec3 %17.x, %17.y, %21
        @store_ssbo (%22, %0, %5) (wrmask=xyz)",
    );
}

#[test]
fn members_of_shared_structs_do_not_overlap() {
    check(
        "decl_var shared INTERP_MODE_NONE none uint total\ndecl_var shared INTERP_MODE_NONE none S[16] cells",
        "32 %10 = deref_var &cells (shared S[16])
        32 %11 = deref_array &(*%10)[%4] (shared S)
        32 %12 = deref_struct &%11->odd (shared bool)
        32 %13 = deref_struct &%11->pair (shared uvec2)
        32 %14 = deref_var &total (shared uint)
        32 %15 = iand %4, %1
        1 %16 = ine %15, %0
        32x2 %17 = vec2 %4, %5
        @store_deref (%14, %0) (wrmask=x, access=none)
        @store_deref (%12, %16) (wrmask=x, access=none)
        @store_deref (%13, %17) (wrmask=xy, access=none)
        32 %18 = @deref_atomic (%14, %4) (access=none, atomic_op=iadd)
        32 %19 = ixor %4, %1
        32 %20 = deref_array &(*%10)[%19] (shared S)
        32 %21 = deref_struct &%20->odd (shared bool)
        32 %22 = deref_struct &%20->pair (shared uvec2)
        1 %23 = @load_deref (%21) (access=none)
        32x2 %24 = @load_deref (%22) (access=none)
        32 %25 = @load_deref (%14) (access=none)
        32 %26 = b2i32 %23
        32x4 %27 = vec4 %24.x, %24.y, %25, %26
        @store_ssbo (%27, %0, %5) (wrmask=xyzw)",
    );
}

#[test]
fn old_registers_keep_their_masks_modifiers_and_indices() {
    check_text(
        "shader: MESA_SHADER_COMPUTE\nworkgroup-size: 16, 1, 1\ndecl_function main (0 params)
        impl main {
        decl_reg vec4 32 r0
        decl_reg vec1 32 r1
        decl_reg vec1 32 r2[5]
        block block_0:
        vec1 32 ssa_0 = intrinsic load_local_invocation_index () ()
        vec4 32 ssa_1 = load_const (0x3f000000, 0xbe800000, 0x00000004, 0x00000001)
        vec1 32 ssa_2 = load_const (0x00000000)
        vec1 32 ssa_3 = load_const (0x00000003)
        r0 = mov ssa_1.xyxy
        r1 = mov ssa_2
        loop {
            block block_1:
            vec1 32 ssa_4 = uge32 r1, ssa_1.z
            vec1 32 ssa_5 = ult32 ssa_0, r1
            vec1 32 ssa_6 = inot ssa_4
            vec1 32 ssa_7 = ixor ssa_6, ssa_5
            r2[1 + r1] = mov r0.y
            r0.yw = fadd -r0.wy, abs(ssa_1.yx)
            r0.z = fmul.sat r0.w, ssa_1.x
            r0.x = b32csel ssa_7, r0.x, r0.z
            r1 = iadd r1, ssa_1.w
            vec1 32 ssa_8 = ieq32 r1, ssa_1.z
            if ssa_8 {\nblock block_2:\nbreak\n} else {\nblock block_3:\n}
            block block_4:
        }
        block block_5:
        vec1 32 ssa_9 = iand ssa_0, ssa_3
        r0.w = mov r2[1 + ssa_9].x
        vec1 32 ssa_10 = ishl ssa_0, ssa_1.z
        intrinsic store_ssbo (r0, ssa_2, ssa_10) (wrmask=xyzw /*15*/, access=0, align_mul=4, align_offset=0)
        }",
    );
}

#[test]
fn vector_phis_and_float_booleans_become_scalar() {
    check(
        "",
        "32 %10 = u2f32 %4
        32x3 %11 = load_const (0x40000000, 0x40a00000, 0x41000000)
        32x3 %12 = slt %10.xxx, %11
        loop {
            block b1:
            32x3 %13 = phi b0: %11, b4: %16
            32 %14 = fdot3 %13, %12
            1 %15 = flt %10, %13.x
            if %15 {\nblock b2:\nbreak\n} else {\nblock b3:\n}
            block b4:
            32x3 %16 = fadd %13.yzx, %11
        }
        block b5:
        32 %17 = fmul %12.y, %12.z
        32x3 %18 = fcsel %17.xxx, %13, %14.xxx
        @store_ssbo (%18, %0, %5) (wrmask=xyz)",
    );
}

#[test]
fn ballots_are_counted_and_searched() {
    check(
        "",
        "32 %10 = iand %4, %3
        1 %11 = ieq %10, %2
        32x4 %12 = @ballot (%11)
        32 %13 = @ballot_bit_count_exclusive (%12)
        32 %14 = @ballot_bit_count_inclusive (%12)
        32 %15 = @ballot_bit_count_reduce (%12)
        32 %16 = @ballot_find_msb (%12)
        32 %17 = @ballot_find_lsb (%12)
        32 %18 = @load_global_invocation_index
        1 %19 = @ballot_bitfield_extract (%12, %18)
        32 %20 = bcsel %19, %16, %17
        32x4 %21 = vec4 %13, %14, %15, %20
        @store_ssbo (%21, %0, %5) (wrmask=xyzw)",
    );
}

#[test]
fn runaway_inlining_and_nesting_are_errors() {
    let function = |nth: usize| {
        format!(
            "decl_function f{nth} (0 params)\nimpl f{nth} {{\nblock b0:\ncall f{0}\ncall f{0}\n}}\n",
            nth + 1
        )
    };
    let doubling: String = (0..40).map(function).collect();
    let nested = format!("{}{}", "loop {\n".repeat(600), "}\n".repeat(600));
    let message =
        |text: String| lower(&parse(&text), &for_chip("gfx1030"), &|| {}).unwrap_err().message;
    assert_eq!(
        message(shader_text("COMPUTE", "", &nested)),
        "control flow is nested more than 500 deep"
    );
    assert!(
        message(shader_text("COMPUTE", &doubling, "call f0"))
            .starts_with("the shader grows too large")
    );
}
