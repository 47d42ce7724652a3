//! Source locations, and the lines that they hold for.

use ir_syntax::parse;

/// The source line of each instruction, or 0.
fn lines(stage: &str, body: &str) -> Vec<u32> {
    let shader = parse(&format!("shader: MESA_SHADER_{stage}\nimpl main {{\n{body}\n}}\n"));
    assert_eq!(shader.errors, []);
    let located = shader.instr_locations().into_iter();
    located.map(|at| at.and_then(|at| at.source).map_or(0, |(_, line)| line)).collect()
}

#[test]
fn every_form_of_the_comment_is_read() {
    for (comment, expected) in [
        ("// 0xcb4 lights.frag:11:0", Some(Some(("lights.frag", 11)))),
        (r"// 0xcb4 C:\my shaders\a.hlsl:7:12 nir:40", Some(Some((r"C:\my shaders\a.hlsl", 7)))),
        ("// 0xcb4", Some(None)),
        ("// 0xcb4 nir:40", Some(None)),
        ("// 0xcb4 a.frag:0:0", Some(None)),
        ("// 0xcb4 :3:0", Some(None)),
        ("// 0xff is the mask", None),
    ] {
        for (prefix, end) in [("", "\n"), ("MESA: info: ", "\r\n")] {
            let text = ["impl main {", "block b0:", comment, "32 %0 = undefined", "}"];
            let shader = parse(&text.map(|line| format!("{prefix}{line}{end}")).concat());
            let at = shader.instr_locations()[0];
            let found = at.map(|at| at.source.map(|(file, line)| (&shader[file], line)));
            assert_eq!(found, expected, "{prefix}{comment}");
        }
    }
}

#[test]
fn a_location_ends_with_its_block_or_at_a_gap() {
    let body = "32 %0 = @load_subgroup_invocation
        // 0x10 a.comp:3:0
        32 %1 = iadd %0, %0
        1 %2 = ieq %1, %0
        if %2 {
            32 %3 = imul %1, %1
            // 0x20 a.comp:4:0
            32 %4 = imul %3, %3
            ...
            @store_shared (%4, %0) (base=0)
        }";
    assert_eq!(lines("COMPUTE", body), [0, 3, 3, 0, 0, 4, 0]);
}

#[test]
fn a_repeated_location_shows_that_lines_between_have_none() {
    let body = "// 0x10 a.comp:3:0
        32 %1 = fneg %0
        32 %2 = fabs %1
        32 %3 = fsqrt %2
        // 0x10 a.comp:3:0
        32 %4 = fneg %3
        32 %5 = fabs %4";
    assert_eq!(lines("COMPUTE", body), [3, 0, 0, 3, 3]);
}

#[test]
fn inputs_and_outputs_belong_to_no_line_unless_mesa_says_so() {
    let body = "// 0x10 a.frag:3:0
        32 %1 = fneg %0
        32 %2 = @load_input (%9) (base=0)
        // 0x20 a.frag:4:0
        32 %3 = fmul %1, %2
        32 %4 = fadd %3, %2
        32 %5 = pack_half_2x16_rtz_split %3, %4
        32x4 %6 = vec4 %5, %5, %5, %5
        @export_amd (%6) (target=0, enabled_channels=3, flags=6)
        // 0x30 a.frag:5:0
        32 %7 = @load_input (%9) (base=1)
        32 %8 = @load_input (%9) (base=2)";
    assert_eq!(lines("FRAGMENT", body), [3, 0, 4, 4, 0, 0, 0, 5, 5]);

    let body =
        "// 0x10 a:3:0\n32 %1 = fneg %0\n32 %2 = iadd %9, %9\n@store_shared (%1, %2) (base=0)";
    assert_eq!([lines("GEOMETRY", body), lines("COMPUTE", body)], [[3, 0, 0], [3, 3, 3]]);
}
