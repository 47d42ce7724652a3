use expect_test::{Expect, expect};

use super::*;

const FLOAT: &str = "dest_type=float32, io location=VARYING_SLOT_VAR0 slots=1";
const COLOUR: &str = "(base=0, wrmask=x, component=0, io location=FRAG_RESULT_DATA0 slots=1)";

/// `%1` to `%3` are float inputs and `%4` and `%5` integers, and `%9` is written.
fn fragment(body: &str) -> String {
    format!(
        "shader: MESA_SHADER_FRAGMENT\nimpl main {{\nblock b0:
        32 %0 = load_const (0x00000000)
        32 %1 = @load_input (%0) (base=0, component=0, {FLOAT})
        32 %2 = @load_input (%0) (base=0, component=1, {FLOAT})
        32 %3 = @load_input (%0) (base=0, component=2, {FLOAT})
        32 %4 = @load_input (%0) (base=1, component=0, dest_type=int32, io location=VARYING_SLOT_VAR1 slots=1)
        32 %5 = @load_input (%0) (base=1, component=1, dest_type=int32, io location=VARYING_SLOT_VAR1 slots=1)
        {body}\n@store_output (%9, %0) {COLOUR}\n}}"
    )
}

fn parsed(text: &str) -> Shader {
    let shader = ir_syntax::parse(text);
    assert_eq!(shader.errors, []);
    shader
}

fn outcome(texts: [&str; 2], intent: Intent, seed: u64) -> Outcome {
    compare(texts.map(parsed).each_ref(), intent, seed, &|| ())
}

#[track_caller]
fn assert_verdict(texts: [&str; 2], intent: Intent, expected: Verdict) {
    for seed in 0..4 {
        let Outcome { verdict, reason, .. } = outcome(texts, intent, seed);
        assert_eq!(verdict, expected, "seed {seed}: {reason}");
    }
}

#[track_caller]
fn assert_bodies(before: &str, after: &str, expected: Verdict) {
    assert_verdict([&fragment(before), &fragment(after)], Intent::Edit, expected);
}

fn check_reason(texts: [&str; 2], intent: Intent, expected: Expect) {
    let Outcome { verdict, reason, .. } = outcome(texts, intent, 0);
    expected.assert_eq(&format!("{}: {reason}", verdict.name()));
}

#[test]
fn inexact_floats_may_be_fused_and_exact_ones_may_not() {
    let fused = "32 %9 = ffma %1, %2, %3";
    assert_bodies("32 %6 = fmul %1, %2\n32 %9 = fadd %6, %3", fused, Verdict::Same);
    let regrouped = "32 %6 = fadd! %2, %3\n32 %9 = fadd! %1, %6";
    assert_bodies("32 %6 = fadd! %1, %2\n32 %9 = fadd! %6, %3", regrouped, Verdict::Differs);
}

#[test]
fn a_sum_that_cancels_may_be_regrouped() {
    let before = "32 %6 = load_const (0x447a0000)\n32 %7 = load_const (0x3a83126f)
        32 %8 = fadd %1, %6\n32 %9 = fadd %8, %7";
    assert_bodies(before, "32 %6 = load_const (0x447a0010)\n32 %9 = fadd %1, %6", Verdict::Same);
}

#[test]
fn special_floats_count_only_where_they_are_preserved() {
    assert_bodies("32 %9 = fmul %1, %0", "32 %9 = mov %0", Verdict::Same);
    assert_bodies("32 %9 = fmul! %1, %0", "32 %9 = mov %0", Verdict::Differs);
    let negated = |op| format!("1 %6 = {op} %1, %2\n1 %7 = inot %6\n32 %9 = b2f32 %7");
    assert_bodies(&negated("flt"), "1 %7 = fge %1, %2\n32 %9 = b2f32 %7", Verdict::Same);
    assert_bodies(&negated("flt!"), "1 %7 = fge! %1, %2\n32 %9 = b2f32 %7", Verdict::Differs);
}

#[test]
fn an_undefined_value_may_become_any_but_not_the_reverse() {
    let undefined = "32 %6 = undefined\n1 %7 = flt %1, %2\n32 %9 = bcsel %7, %3, %6";
    assert_bodies(undefined, "32 %9 = mov %3", Verdict::Same);
    assert_bodies("32 %9 = mov %3", undefined, Verdict::Differs);
}

#[test]
fn medium_precision_may_be_widened() {
    let narrow = "16 %6 = f2fmp %1\n16 %7 = f2fmp %2\n16 %8 = fmul %6, %7\n32 %9 = f2f32 %8";
    assert_bodies(narrow, "32 %9 = fmul %1, %2", Verdict::Same);
    assert_bodies(narrow, "32 %9 = fadd %1, %2", Verdict::Differs);
}

#[test]
fn the_limits_of_integers_and_the_constants_are_tried() {
    let test = |op, a, b| format!("1 %7 = {op} {a}, {b}\n32 %9 = b2i32 %7");
    assert_bodies(&test("ilt", "%4", "%5"), &test("ult", "%4", "%5"), Verdict::Differs);
    let below = |bound| format!("32 %6 = load_const ({bound:#010x})\n{}", test("ilt", "%4", "%6"));
    assert_bodies(&below(77777), &below(77778), Verdict::Differs);
}

#[test]
fn a_counterexample_is_small_and_names_the_first_wrong_value() {
    let body =
        |op| format!("32 %6 = frcp %3\n32 %7 = {op} %1, %2\n32 %8 = fmul %7, %6\n32 %9 = fneg %8");
    let texts = [fragment(&body("fadd")), fragment(&body("fsub"))];
    let example = outcome([&texts[0], &texts[1]], Intent::Edit, 0).counterexample.unwrap();
    let parting = |side: usize| {
        let (instr, value) = example.partings[side].clone().unwrap();
        format!("{} => {value}", &texts[side][parsed(&texts[side])[instr].span.range()])
    };
    let Counterexample { inputs, output, values, .. } = &example;
    expect![[r#"
        [("VARYING_SLOT_VAR0.yz", "(1.0, 1.0)")]
        FRAG_RESULT_DATA0.x ["-1.0", "1.0"]
        32 %7 = fadd %1, %2 => 1.0
        32 %7 = fsub %1, %2 => -1.0
    "#]]
    .assert_eq(&format!("{inputs:?}\n{output} {values:?}\n{}\n{}\n", parting(0), parting(1)));
}

#[test]
fn a_wrong_branch_is_traced_to_its_test() {
    let body = |op| {
        fragment(&format!(
            "1 %6 = {op} %1, %2\nif %6 {{\nblock b1:\n32 %7 = fneg %3\n}} else {{\nblock b2:\n}}
            block b3:\n32 %9 = phi b1: %7, b2: %3"
        ))
    };
    let texts = [body("flt"), body("fge")];
    let example = outcome([&texts[0], &texts[1]], Intent::Edit, 0).counterexample.unwrap();
    let (instr, _) = example.partings[AFTER].clone().unwrap();
    assert_eq!(&texts[1][parsed(&texts[1])[instr].span.range()], "1 %6 = fge %1, %2");
}

#[test]
fn equal_inputs_tell_less_from_less_or_equal() {
    let body = |test| format!("1 %6 = {test}\n32 %7 = fneg %3\n32 %9 = bcsel %6, %3, %7");
    assert_bodies(&body("flt %1, %2"), &body("fge %2, %1"), Verdict::Differs);
}

#[test]
fn derivatives_are_taken_across_a_quad_and_helpers_take_part() {
    assert_bodies("32 %9 = @ddx (%1)", "32 %9 = @ddx_fine (%1)", Verdict::Same);
    assert_bodies("32 %9 = @ddx (%1)", "32 %9 = @ddy (%1)", Verdict::Differs);
    let after = |kill| format!("1 %6 = flt %2, %3\n@{kill} (%6)\n32 %9 = @ddx (%1)");
    assert_bodies(&after("terminate_if"), &after("demote_if"), Verdict::Same);
    assert_bodies(&after("demote_if"), &after("terminate_if"), Verdict::Differs);
    assert_bodies(&after("demote_if"), "32 %9 = @ddx (%1)", Verdict::Differs);
}

#[test]
fn what_was_not_compared_is_unknown() {
    let endless = fragment("loop {\nblock b1:\n}\nblock b2:\n32 %9 = mov %1");
    check_reason(
        [&endless, &endless],
        Intent::Edit,
        expect!["unknown: a loop of the earlier form does not end within the step limit"],
    );
    let undefined = fragment("32 %9 = undefined");
    check_reason(
        [&undefined, &undefined],
        Intent::Edit,
        expect!["unknown: no input gave an output that is defined and that both write"],
    );
}

#[test]
fn blocks_that_no_input_reached_are_reported() {
    let text = fragment(
        "1 %6 = ilt %4, %4\nif %6 {\nblock b1:\n32 %7 = fneg %1\n} else {\nblock b2:\n}
        block b3:\n32 %9 = phi b1: %7, b2: %1",
    );
    assert_eq!(outcome([&text, &text], Intent::Edit, 0).unreached, [BlockId(1)]);
}

const VARIABLES: &str = "shader: MESA_SHADER_VERTEX
    decl_var uniform INTERP_MODE_NONE none float scale (0, 0, 0)
    decl_var uniform INTERP_MODE_NONE none float bias (1, 0, 0)
    decl_var shader_in INTERP_MODE_NONE none float weight (VERT_ATTRIB_GENERIC0.x, 0, 0)
    decl_var shader_out INTERP_MODE_NONE none float size (VARYING_SLOT_PSIZ.x, 0, 0)
    decl_var shader_out INTERP_MODE_NONE none float fog (VARYING_SLOT_VAR3.x, 0, 0)
    impl main {
    block b0:
    32 %0 = deref_var &scale (uniform float)
    32 %1 = @load_deref (%0) (access=none)
    32 %2 = deref_var &bias (uniform float)
    32 %3 = @load_deref (%2) (access=none)
    32 %4 = deref_var &weight (shader_in float)
    32 %5 = @load_deref (%4) (access=none)
    32 %6 = ffma %5, %1, %3
    32 %7 = deref_var &size (shader_out float)
    @store_deref (%7, %6) (wrmask=x, access=none)
    32 %8 = deref_var &fog (shader_out float)
    @store_deref (%8, %5) (wrmask=x, access=none)
    }";

const FOG: &str =
    "@store_output (%5, %0) (base=1, wrmask=x, component=0, io location=VARYING_SLOT_VAR3 slots=1)";

fn lowered(work: &str, fog: &str) -> String {
    format!(
        "shader: MESA_SHADER_VERTEX\nimpl main {{\nblock b0:
        32 %0 = load_const (0x00000000)
        32 %1 = @load_uniform (%0) (base=7, range=1, dest_type=float32)
        32 %3 = @load_uniform (%0) (base=2, range=1, dest_type=float32)
        32 %5 = @load_input (%0) (base=0, component=0, dest_type=float32, io location=VERT_ATTRIB_GENERIC0 slots=1)
        {work}
        @store_output (%6, %0) (base=0, wrmask=x, component=0, io location=VARYING_SLOT_PSIZ slots=1)
        {fog}\n}}"
    )
}

#[test]
fn lowered_inputs_and_outputs_line_up_with_variables() {
    let right = lowered("32 %6 = ffma %5, %1, %3", FOG);
    check_reason(
        [VARIABLES, &right],
        Intent::Moves,
        expect!["same: no difference on the 24 inputs tried, taking the uniforms to have moved"],
    );
    assert_verdict(
        [VARIABLES, &lowered("32 %6 = flrp %5, %1, %3", FOG)],
        Intent::Moves,
        Verdict::Differs,
    );
}

#[test]
fn a_mismatch_that_another_layout_would_explain_is_unknown() {
    let swapped = lowered("32 %6 = ffma %5, %3, %1", FOG);
    check_reason(
        [VARIABLES, &swapped],
        Intent::Moves,
        expect!["unknown: the uniforms and outputs have changed, and could not be lined up"],
    );
}

#[test]
fn linking_may_remove_or_move_an_output() {
    let with = |fog: &str| lowered("32 %6 = ffma %5, %1, %3", fog);
    check_reason(
        [&with(FOG), &with("")],
        Intent::Tidies,
        expect!["same: no difference on the 24 inputs tried; no longer written: VARYING_SLOT_VAR3"],
    );
    check_reason(
        [&with(FOG), &with(&FOG.replace("VAR3", "VAR0"))],
        Intent::Moves,
        expect!["same: no difference on the 24 inputs tried, taking the outputs to have moved"],
    );
    let unwritten = VARIABLES.replace("@store_deref (%8, %5) (wrmask=x, access=none)", "");
    check_reason(
        [VARIABLES, &unwritten],
        Intent::Tidies,
        expect!["differs: fog is 0.0 before and not written after"],
    );
}

#[test]
fn a_pass_that_builds_state_in_is_not_blamed() {
    let [plain, clamped] = ["32 %6 = ffma %5, %1, %3", "32 %7 = ffma %5, %1, %3\n32 %6 = fsat %7"]
        .map(|work| lowered(work, FOG));
    for (pass, expected) in [
        ("nir_lower_point_size", Verdict::Unknown),
        ("acme_nir_lower_outputs", Verdict::Unknown),
        // It adds nothing, so a pass that the log does not show has.
        ("nir_opt_dce", Verdict::Unknown),
        ("nir_opt_algebraic", Verdict::Differs),
        ("acme_nir_opt_peephole", Verdict::Differs),
    ] {
        assert_verdict([&plain, &clamped], Intent::of_pass(pass), expected);
    }
}

fn compute(body: &str) -> String {
    format!(
        "shader: MESA_SHADER_COMPUTE\nworkgroup_size: 8, 1, 1\nimpl main {{\nblock b0:
        32 %0 = load_const (0x00000000)\n32 %1 = load_const (0x00000002)
        32 %2 = @load_local_invocation_index\n32 %3 = ishl %2, %1\n{body}\n}}"
    )
}

#[test]
fn memory_is_a_result_and_a_race_for_it_is_undefined() {
    let store = |value, offset| {
        format!("@store_ssbo ({value}, %0, {offset}) (wrmask=x, align_mul=4, align_offset=0)\n")
    };
    assert_verdict(
        [&compute(&store("%2", "%3")), &compute(&store("%2", "%0"))],
        Intent::Edit,
        Verdict::Differs,
    );
    let shared = "@store_shared (%2, %0) (base=0, wrmask=x, align_mul=4, align_offset=0)
        32 %4 = @load_shared (%0) (base=0, align_mul=4, align_offset=0)
        32 %5 = @ssbo_atomic (%1, %0, %2) (atomic_op=iadd)\n";
    let [loaded, forwarded] =
        ["%4", "%2"].map(|value| compute(&(shared.to_owned() + &store(value, "%3"))));
    assert_verdict([&loaded, &forwarded], Intent::Edit, Verdict::Same);
}

#[test]
fn each_vertex_that_is_emitted_counts() {
    let geometry = |middle: &str| {
        let store = |value| {
            format!(
                "@store_output ({value}, %0) (base=0, wrmask=x, component=0, io location=VARYING_SLOT_POS slots=1)"
            )
        };
        format!(
            "shader: MESA_SHADER_GEOMETRY\nimpl main {{\nblock b0:
            32 %0 = load_const (0x00000000)\n32 %1 = load_const (0x00000001)
            32 %2 = @load_per_vertex_input (%0, %0) (base=0, component=0, {FLOAT})
            32 %3 = @load_per_vertex_input (%1, %0) (base=0, component=0, {FLOAT})
            {}\n@emit_vertex (stream_id=0)\n{middle}\n{}\n@emit_vertex (stream_id=0)\n}}",
            store("%2"),
            store("%3")
        )
    };
    check_reason(
        [&geometry(""), &geometry("@end_primitive (stream_id=0)")],
        Intent::Edit,
        expect!["differs: whether a strip ends after vertex 0 is false before and true after"],
    );
    check_reason(
        [&geometry(""), &geometry("").replace("(%1, %0) (base", "(%0, %0) (base")],
        Intent::Edit,
        expect!["differs: (vertex 1) VARYING_SLOT_POS.x is 1.0 before and 0.0 after"],
    );
}

#[test]
fn a_watched_invocation_takes_given_inputs() {
    let inputs = vec![("VARYING_SLOT_VAR0.xy".to_owned(), "3, 0.5".to_owned())];
    let shader = parsed(&fragment("32 %9 = fmul %1, %2"));
    let watched = watch(&shader, &Watch { seed: 0, invocation: 2, inputs }, &|| ()).unwrap();
    assert_eq!(watched.outputs, [("FRAG_RESULT_DATA0.x".to_owned(), "1.5".to_owned())]);
    assert_eq!(watched.observed[6].values, ["1.5"]);
}

#[test]
fn a_result_of_zero_excuses_only_its_sign() {
    let clamped = |a, b| format!("32 %6 = fsub {a}, {b}\n32 %9 = fsat %6");
    assert_bodies(&clamped("%1", "%2"), &clamped("%2", "%1"), Verdict::Differs);
    assert_bodies("32 %9 = fsub %0, %1", "32 %9 = fneg %1", Verdict::Same);
}

#[test]
fn inputs_may_be_read_with_16_bits() {
    let narrow = |slot, ty, widen| {
        format!(
            "16 %6 = @load_input (%0) (base={slot}, component=0, dest_type={ty}, io location=VARYING_SLOT_VAR{slot} slots=1 mediump)\n32 %7 = {widen} %6\n"
        )
    };
    assert_bodies(
        "32 %9 = ffloor %1",
        &(narrow(0, "float16", "f2f32") + "32 %9 = ffloor %7"),
        Verdict::Same,
    );
    assert_bodies(
        "32 %9 = iadd %4, %5",
        &(narrow(1, "int16", "i2i32") + "32 %9 = iadd %7, %5"),
        Verdict::Same,
    );
}

#[test]
fn of_two_stores_of_one_value_that_of_the_wrong_result_is_named() {
    let second = "(base=1, wrmask=x, component=0, io location=FRAG_RESULT_DATA1 slots=1)";
    let text = |value: &str| {
        let body = format!(
            "32 %8 = load_const (0x40000000)\n32 %9 = mov %8\n32 %7 = load_const ({value})"
        );
        let first = format!("@store_output (%7, %0) {second}\n@store_output (%9");
        fragment(&body).replace("@store_output (%9", &first)
    };
    let texts = [text("0x40000000"), text("0x40400000")];
    let example = outcome([&texts[0], &texts[1]], Intent::Edit, 0).counterexample.unwrap();
    let (instr, _) = example.partings[BEFORE].clone().unwrap();
    let line = &texts[BEFORE][parsed(&texts[BEFORE])[instr].span.range()];
    assert!(line.contains("%7"), "{line}");
}
