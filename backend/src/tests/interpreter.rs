use expect_test::{Expect, expect};

use crate::Options;
use crate::run::{Dispatch, interpret, invocation};

/// Runs `body` with the invocation's index in `%0`, and shows what the first and last four leave in
/// `%99`.
#[track_caller]
fn check(declarations: &str, body: &str, expected: Expect) {
    let text = format!(
        "shader: MESA_SHADER_COMPUTE\nworkgroup_size: 72, 1, 1\n{declarations}\ndecl_function main () (entrypoint)
         impl main {{
         block b0:
         32 %0 = @load_local_invocation_index
         32 %1 = load_const (0x00000001)
         32 %2 = load_const (0x00000002)
         32 %3 = load_const (0x00000000)
         {body}
         32 %100 = ishl %0, %2
         @store_ssbo (%99, %3, %100) (wrmask=x, access=none, align_mul=4, align_offset=0)
         }}"
    );
    let (shader, mut buffer) = (ir_syntax::parse(&text), [0; 72 * 4]);
    assert_eq!(shader.errors, []);
    let outcome =
        interpret(&shader, &Dispatch::new(Options::default(), 1), &mut buffer).map(|()| {
            let words: Vec<_> =
                buffer.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
            format!("{:?} {:?}", &words[..4], &words[68..])
        });
    expected.assert_eq(&outcome.unwrap_or_else(|error| error.message));
}

#[test]
fn lanes_leave_a_loop_apart_and_meet_behind_it() {
    let body = "loop {
        block b1:
        32 %4 = phi b0: %3, b4: %7
        32 %5 = @reduce (%1) (reduction_op=iadd, cluster_size=0)
        1 %6 = ieq %4, %0
        if %6 {
            block b2:
            break
        } else {
            block b3:
        }
        block b4:
        32 %7 = iadd %4, %1
    }
    block b5:
    32 %8 = @reduce (%1) (reduction_op=iadd, cluster_size=0)
    32 %99 = imul %5, %8";
    check("", body, expect!["[4096, 4032, 3968, 3904] [32, 24, 16, 8]"]);
}

#[test]
fn a_barrier_waits_for_the_other_subgroups() {
    let body = "32 %4 = @shared_atomic (%3, %1) (base=0, atomic_op=iadd)
        @barrier (execution_scope=WORKGROUP, memory_scope=WORKGROUP, mem_semantics=ACQ|REL, mem_modes=shared)
        32 %99 = @load_shared (%3) (base=0, align_mul=4, align_offset=0)";
    check("", body, expect!["[72, 72, 72, 72] [72, 72, 72, 72]"]);
}

#[test]
fn variables_are_initialized_copied_and_passed_to_functions() {
    let declarations =
        "decl_var shader_temp INTERP_MODE_NONE none uint[2] a = { { 0x00000005 }, { 0x00000007 } }
        decl_var shader_temp INTERP_MODE_NONE none uint[2] b
        decl_function double (32)
        impl double {
        block b0:
        32 %0 = @load_param (param_idx=0)
        32 %1 = deref_cast (uint *)%0 (shader_temp uint)  (ptr_stride=0, align_mul=0, align_offset=0)
        32 %2 = @load_deref (%1) (access=none)
        32 %3 = iadd %2, %2
        @store_deref (%1, %3) (wrmask=x, access=none)
        }";
    let body = "32 %4 = deref_var &a (shader_temp uint[2])
        32 %5 = deref_var &b (shader_temp uint[2])
        @copy_deref (%5, %4) (dst_access=none, src_access=none)
        32 %6 = iand %0, %1
        32 %7 = deref_array &(*%5)[%6] (shader_temp uint)
        call double %7
        32 %99 = @load_deref (%7) (access=none)";
    check(declarations, body, expect!["[10, 14, 10, 14] [10, 14, 10, 14]"]);
}

#[test]
fn what_cannot_be_run_is_named() {
    check(
        "",
        "32 %99 = @load_scalar_arg_amd (base=3)",
        expect!["say what argument 3 holds, with `--arg 3=KIND`"],
    );
    check("", "32 %99 = @load_sample_id", expect!["the interpreter cannot run `load_sample_id`"]);
}

#[test]
fn an_endless_loop_is_stopped() {
    let shader = ir_syntax::parse("impl main {\nblock b0:\nloop {\nblock b1:\n}\nblock b2:\n}");
    assert_eq!(invocation(&shader, 0).unwrap_err().message, "this loop does not seem to end");
}

#[test]
fn registers_take_modifiers_and_write_masks() {
    let shader = ir_syntax::parse(
        "shader: MESA_SHADER_VERTEX
        impl main {
        decl_reg vec4 32 r0
        block block_0:
        vec1 32 ssa_0 = load_const (0x00000000)
        vec2 32 ssa_1 = load_const (0x3e800000, 0xc0000000)
        r0.yw = fadd.sat -ssa_1.yx, abs(ssa_1.xx)
        r0.xz = mov ssa_1.yx
        intrinsic store_output (r0, ssa_0) (base=0, wrmask=xyzw /*15*/, component=0, src_type=float32 /*160*/)
        }",
    );
    assert_eq!(shader.errors, []);
    let outputs = invocation(&shader, 0).unwrap().values;
    let values: Vec<_> = outputs.iter().map(|output| output.1.to_f64()).collect();
    assert_eq!(values, [-2.0, 1.0, 0.25, 0.0]);
}

#[test]
fn an_invocation_depends_on_its_seed_and_not_on_the_numbering_of_inputs() {
    let outputs = |base: u32, seed| {
        let text = format!(
            "32 %0 = load_const (0x00000000)
            32x2 %1 = @load_input (%0) (base={base}, component=0, dest_type=float32, io location=VARYING_SLOT_VAR0 slots=1)
            32x4 %2 = (float32)tex %1 (coord), 0 (texture), 0 (sampler)
            @store_output (%2, %0) (base=0, wrmask=xyzw, component=0, io location=FRAG_RESULT_DATA0 slots=1)"
        );
        invocation(&ir_syntax::parse(&text), seed).unwrap()
    };
    assert_eq!(outputs(0, 1).values.len(), 4);
    assert_eq!(outputs(0, 1), outputs(5, 1));
    assert_ne!(outputs(0, 1), outputs(0, 2));
}
