//! A dump reads the same however it was captured, and the text around it is left alone.

use crate::support::{SAMPLES, check_invariants, line_of, without_spans};
use ir_syntax::{log, parse};

/// Rewrites a line, given its number.
type Capture = fn(usize, &str) -> String;

const CAPTURES: &[Capture] = &[
    |_, line| format!("{line}\r\n"),
    |at, line| format!("{}{line}  \n\n", if at == 0 { "\u{feff}" } else { "" }),
    |_, line| format!("MESA: info: {line}").trim_end().to_owned() + "\n",
    |_, line| format!("MESA: error: {line}\n"),
    |_, line| format!("> > {line}\n"),
    |_, line| format!("    {line}\n"),
    |at, line| format!("03-14 09:26:53.{at:03} {:5}  4177 I MESA    : {line}\n", 9990 + at),
    |at, line| format!("I/MESA    ({:5}): {line}\n", 9990 + at),
    |at, line| format!("Mar 14 09:26:{at:02} deck gamescope-session[812]: {line}\n"),
    |at, line| format!("2026-03-14T09:26:{at:02}.1234567Z 01O {line}\n"),
    |at, line| format!("[{:5}.{at:06}] {line}\n", 995 + at),
    |at, line| format!("{at:6}\t{line}\n"),
    |_, line| format!("runner_1  | {line}\n"),
    |_, line| format!("\x1b[1;32mINFO\x1b[0m {line}\x1b[K\n"),
    |_, line| line.replace("load", "\x1b[01;31m\x1b[Kload\x1b[m\x1b[K") + "\n",
    |_, line| line.replace(' ', "\u{a0}") + "\n",
    |at, line| {
        format!("{line}\n{}", if at == 14 { "DRM_SHIM: unhandled ioctl \u{fffd}\n" } else { "" })
    },
    |at, line| {
        format!("MESA: info: {line}\n{}", if at > 8 { "another thread speaks\n" } else { "" })
    },
];

#[test]
fn every_capture_gives_the_same_ir() {
    for sample in SAMPLES {
        let expected = without_spans(&parse(sample));
        for capture in CAPTURES {
            let text: String =
                sample.lines().enumerate().map(|(at, line)| capture(at, line)).collect();
            assert_eq!(log::split(&text).len(), 1, "{text}");
            let shader = parse(&text);
            check_invariants(&shader, &text);
            assert_eq!(without_spans(&shader), expected, "{text}");
        }
    }
}

#[test]
fn spans_leave_out_colour_codes_at_their_ends() {
    let text = "32 \x1b[1m%1\x1b[0m = \x1b[33mf\x1b[4madd\x1b[0m %0, %0";
    let shader = parse(text);
    assert_eq!(&text[shader.values[0].span.range()], "%1");
    assert_eq!(&text[shader.instrs[0].op_span.range()], "f\x1b[4madd");
}

#[test]
fn other_text_is_not_nir() {
    let text =
        "It used to be 100% fine: if x = y then 32 %5 = 7 is what I would call a block b0: of code.
        @alice (and others), could you take a look?
        impl Display for Shader {
        impl Shader {
            fn main() { loop { break } }
        }
        loop {
        %5 = fadd float %3, %4
        %12 = OpFAdd %float %10 %11
        v1: %5:v[0] = v_add_f32 %3:v[1], %4:v[2]
        12:00:32 %7 = OpLoad %int %6
        r0 = fadd r1, r2
        block0 {
        if (x > 0) {
        shader: 12 dwords
        error: expected `;`";
    assert!(!log::split(text)[0].has_nir);
    let shader = parse(text);
    assert_eq!((shader.errors, shader.functions), (vec![], vec![]));
}

#[test]
fn prose_parts_snippets() {
    let text = "Before:\n```\n32 %1 = fadd %0, %0\n```\nif you look closely, after:\n\n16 %1 = fadd %0, %0\nbreak it is not.\nNote: 32 %2 = fneg %1 is new\n";
    let shader = parse(text);
    assert_eq!((shader.errors.len(), shader.functions.len()), (0, 3));
    assert!(shader.values.iter().all(|value| value.redefines.is_none()));
    assert!(shader.functions.iter().all(|function| function.name.is_none() && !function.is_whole));
}

#[test]
fn instructions_quoted_behind_a_dump_are_not_counted() {
    let text = format!("{}\nUnimplemented: 32 %8 = u2f32 %6\n    32 %8 = u2f32 %6\n", SAMPLES[2]);
    let mut shader = parse(&text);
    assert_eq!(std::mem::take(&mut shader.refused).len(), 1);
    assert_eq!(without_spans(&shader), without_spans(&parse(SAMPLES[2])));
}

#[test]
fn a_dump_cut_anywhere_is_a_fragment_without_errors() {
    for sample in SAMPLES {
        for cut in 0..sample.trim_end().len() {
            let shader = parse(&sample[..cut]);
            assert_eq!(shader.errors, [], "{}", &sample[..cut]);
            assert!(
                shader.functions.iter().all(|function| !function.is_whole),
                "{}",
                &sample[..cut]
            );
        }
        for (start, _) in sample.match_indices('\n') {
            assert_eq!(parse(&sample[start..]).errors, [], "{}", &sample[start..]);
        }
    }
}

#[test]
fn lines_left_out_make_a_fragment() {
    for gap in [
        "...",
        "[...]",
        "// ...",
        "<snip>",
        "… 40 more lines",
        "32 %1 = fadd %0, ...",
        "@store_ssbo (...)",
    ] {
        let shader =
            parse(&format!("impl main {{\n    loop {{\n    {gap}\n    32 %2 = fneg %1\n}}\n"));
        assert_eq!(shader.errors, [], "{gap}");
        assert_eq!(
            (shader.functions[0].is_whole, shader.functions[0].elisions.len()),
            (false, 1),
            "{gap}"
        );
    }
}

#[test]
fn mesas_errors_point_at_the_line_before() {
    let text = "shader: MESA_SHADER_VERTEX\nimpl main {\n    16 %1 = fneg %0
error: first (../src/compiler/nir/nir_validate.c:288)\n
    16 %2 = fneg %0 error: second (../src/compiler/nir/nir_validate.c:288)\n}\n\n1 additional errors:
error: third (../src/compiler/nir/nir_validate.c:1667)\n";
    let shader = parse(text);
    assert_eq!(shader.errors, []);
    let found = shader.mesa_errors.iter().map(|error| {
        (
            error.assertion.split(' ').next().unwrap(),
            line_of(text, error.span),
            error.subject.map(|span| &text[span.range()]),
        )
    });
    let expected = [
        ("first", 4, Some("16 %1 = fneg %0")),
        ("second", 6, Some("16 %2 = fneg %0")),
        ("third", 10, None),
    ];
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[test]
fn constant_data_follows_the_disassembly() {
    let tail = "\ts_endpgm ; bf810000\n\n/* constant data */\n[000000] 00000003 a0b0c0d0\n[000008] 00000001\n\n[000000] 00000009\n";
    assert_eq!(
        parse(&format!("{}{tail}", SAMPLES[2])).constant_data,
        [3, 0, 0, 0, 0xd0, 0xc0, 0xb0, 0xa0, 1, 0, 0, 0]
    );
}

/// The newest sample with a line put into its first block.
fn with_line(line: &str) -> String {
    SAMPLES[2].replacen("    32     %1 =", &format!("{line}\n    32     %1 ="), 1)
}

#[test]
fn chatter_and_underlining_inside_a_function_are_passed_over() {
    for line in [
        "Fossilize INFO: done",
        "0024:fixme:ntdll:NtQuery stub",
        "Compiling shader 12",
        "     ^^^^ here",
    ] {
        assert_eq!(
            without_spans(&parse(&with_line(line))),
            without_spans(&parse(SAMPLES[2])),
            "{line}"
        );
    }
    for slip in ["brek", "blok b7:", "fneg %0", "    some words"] {
        assert_eq!(parse(&with_line(slip)).errors.len(), 1, "{slip}");
    }
}

#[test]
fn an_arrow_starts_a_remark() {
    let text = SAMPLES[2]
        .replace("u2f32 %6", "u2f32 %6   <-- this one")
        .replace("break", "break <<< taken");
    assert_eq!(without_spans(&parse(&text)), without_spans(&parse(SAMPLES[2])));
}

#[test]
fn remarks_on_a_gap_and_the_lines_of_a_patch_make_a_fragment() {
    let patch = "-    32 %90 = fneg %0\n+    32 %90 = fabs %0";
    for gap in
        ["    ..", "    (snipped 200 lines)", "[12 lines omitted]", "@@ -10,7 +10,7 @@", patch]
    {
        let shader = parse(&with_line(gap));
        assert_eq!((&shader.errors[..], shader.functions[0].is_whole), (&[][..], false), "{gap}");
    }
}

#[test]
fn instructions_right_behind_a_dump_or_in_a_fence_are_a_fragment() {
    for between in ["\n// mine\n", "```\nAfter my pass:\n```\n"] {
        let shader = parse(&format!("{}{between}32 %8 = fadd %6 %6\n", SAMPLES[2]));
        assert_eq!((shader.functions.len(), shader.errors.len()), (2, 1), "{between}");
        assert!(shader.functions[0].is_whole);
    }
}

#[test]
fn the_name_of_a_parameter_may_have_spaces() {
    let shader =
        parse("impl main {\n    32 %0 = undefined\n    call shade base colour %0, %0\n}\n");
    assert_eq!((shader.errors.len(), shader.srcs.len()), (0, 2));
}
