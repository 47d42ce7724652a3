//! The causes that the editor shows.

use expect_test::{Expect, expect};
use ir_syntax::ir::Shader;

use super::shader_text;
use crate::{Divergent, divergence};

fn describe(text: &str, shader: &Shader, cause: Divergent) -> String {
    match cause {
        Divergent::Source(value) => format!("from %{}", shader[value].number),
        Divergent::Branch(instr) => {
            format!("by `{}`", text[shader[instr].span.range()].trim_end_matches([' ', '{']))
        }
        other => format!("{other:?}"),
    }
}

/// Lists the divergent values.
#[track_caller]
fn check(text: &str, expected: Expect) {
    let shader = ir_syntax::parse(text);
    let causes = shader.values.iter().zip(divergence(&shader));
    let lines = causes.filter_map(|(value, cause)| {
        Some(format!("%{} {}\n", value.number, describe(text, &shader, cause?)))
    });
    expected.assert_eq(&lines.collect::<String>());
}

#[test]
fn a_phi_diverges_with_its_branch_unless_it_has_no_choice() {
    let body = "con 32 %10 = @load_local_invocation_index
        div 32 %11 = undefined
        1 %12 = ieq %10, %0
        if %12 {\nblock b1:\n} else {\nblock b2:\n}
        block b3:
        32 %13 = phi b1: %1, b2: %2
        32 %14 = phi b1: %1, b2: %11
        32 %15 = @read_first_invocation (%13)
        32 %16 = @shuffle (%13, %15)
        32 %17 = @load_ssbo (%13, %0) (access=none)
        32 %18 = @load_ssbo (%13, %0) (access=non-uniform)";
    check(
        &shader_text("COMPUTE", "", body),
        expect![[r#"
        %10 Inherently
        %12 from %10
        %13 by `if %12`
        %18 from %13
    "#]],
    );
}

#[test]
fn a_divergent_continue_makes_later_breaks_divergent() {
    let body = "32 %10 = @load_local_invocation_index
        loop {
            block b1:
            32 %11 = phi b0: %0, b2: %13, b7: %13
            32 %12 = phi b0: %0, b2: %1, b7: %2
            32 %13 = iadd %11, %1
            1 %14 = ieq %10, %13
            if %14 {\nblock b2:\ncontinue\n} else {\nblock b3:\n}
            block b4:
            1 %15 = ult %3, %13
            if %15 {\nblock b5:\nbreak\n} else {\nblock b6:\n}
            block b7:
        }
        block b8:
        32 %16 = iadd %13, %1";
    check(
        &shader_text("COMPUTE", "", body),
        expect![[r#"
        %10 Inherently
        %12 by `continue`
        %14 from %10
        %16 by `break`
    "#]],
    );
}

#[test]
fn a_variable_is_as_divergent_as_what_is_stored_in_it() {
    let declarations = "decl_var shader_temp INTERP_MODE_NONE none uint same
        decl_var shader_temp INTERP_MODE_NONE none uint own
        decl_var system INTERP_MODE_NONE none uint gl_LocalInvocationIndex
        decl_var system INTERP_MODE_NONE none uvec3 gl_WorkGroupID";
    let body = "32 %10 = deref_var &same (shader_temp uint)
        32 %11 = deref_var &own (shader_temp uint)
        32 %12 = deref_var &gl_LocalInvocationIndex (system uint)
        32 %13 = deref_var &gl_WorkGroupID (system uvec3)
        32 %14 = @load_deref (%12) (access=none)
        32x3 %15 = @load_deref (%13) (access=none)
        32 %16 = mov %15.x
        @store_deref (%10, %16) (wrmask=x, access=none)
        @store_deref (%11, %14) (wrmask=x, access=none)
        32 %17 = @load_deref (%10) (access=none)
        32 %18 = @load_deref (%11) (access=none)";
    check(
        &shader_text("COMPUTE", declarations, body),
        expect![[r#"
        %14 Inherently
        %18 from %14
    "#]],
    );
}

#[test]
fn what_a_fragment_does_not_show_is_assumed_to_diverge() {
    check(
        "32 %1 = load_const (0x00000001)\n32 %2 = iadd %1, %9\n32 %3 = frobnicate %1\n32 %4 = iadd %1,\nbreak",
        expect![[r#"
            %2 Assumed
            %9 Assumed
            %3 Assumed
            %4 Assumed
        "#]],
    );
}
