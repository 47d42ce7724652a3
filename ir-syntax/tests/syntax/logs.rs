//! Sections, titles, prefixes and the driver's code.

use crate::support::SAMPLES;
use ir_syntax::log;

fn first_lines(text: &str) -> Vec<(&str, bool)> {
    let first_line = |section: log::Section| {
        (text[section.range].lines().next().unwrap_or_default(), section.has_nir)
    };
    log::split(text).into_iter().map(first_line).collect()
}

#[test]
fn sections_start_at_headers() {
    let text = format!("MESA_SHADER_VERTEX prog 1 NIR:\n{}code\n{}", SAMPLES[1], SAMPLES[2]);
    let expected = [
        ("MESA_SHADER_VERTEX prog 1 NIR:", false),
        ("shader: MESA_SHADER_FRAGMENT", true),
        ("shader: MESA_SHADER_COMPUTE", true),
    ];
    assert_eq!(first_lines(&text), expected);
    assert_eq!(first_lines(""), [("", false)]);
    assert_eq!(first_lines("see:\n32 %1 = mov %0"), [("see:", true)]);
}

#[test]
fn a_second_main_is_a_second_shader() {
    let text = "impl main {\n}\nimpl helper {\n}\n\ndecl_var  INTERP_MODE_NONE int i\ndecl_function main ()\n\nimpl main {\n}\n";
    assert_eq!(
        first_lines(text),
        [("impl main {", true), ("decl_var  INTERP_MODE_NONE int i", true)]
    );
}

#[test]
fn titles() {
    let title = |before: &str, prefix: &str| {
        let text = format!("{before}{prefix}shader: MESA_SHADER_VERTEX\n");
        log::title(&text, before.len()).map(|title| (title.text, title.is_pass))
    };
    let some = |text: &str, is_pass| Some((text.to_owned(), is_pass));
    assert_eq!(title("}\n\nnir_opt_cse\nnir_opt_dce\n", ""), some("nir_opt_dce", true));
    assert_eq!(
        title("nir_opt_dce\nnir_opt_varyings (finished)\n", ""),
        some("nir_opt_varyings", true)
    );
    assert_eq!(title("[1.5] glsl_to_nir\r\n", "[10.25] "), some("glsl_to_nir", true));
    assert_eq!(
        title("NIR (SSA form) for vertex shader:\n", ""),
        some("NIR (SSA form) for vertex shader", false)
    );
    assert_eq!(title("NIR shader:\n---8<---\n", ""), some("NIR shader", false));
    assert_eq!(
        title("NIR validation failed after nir_opt_if\n2 errors:\n", ""),
        some("NIR validation failed after nir_opt_if", false)
    );
    for end in ["\n\n", "\r\r\n", "\r\n\r\n"] {
        assert_eq!(
            title(&format!("nir_opt_cse{end}nir_opt_dce{end}"), ""),
            some("nir_opt_dce", true)
        );
        assert_eq!(
            title(&format!("NIR shader:{end}---8<---{end}{end}"), ""),
            some("NIR shader", false)
        );
    }
    assert_eq!(title("Compiling\nmy_shader\n\n", ""), None);
    assert_eq!(title("my_shader\n---\n", ""), None);
    assert_eq!(title("\ts_endpgm\n\n", ""), None);
    assert_eq!(title("", ""), None);
}

#[test]
fn prefixes_and_line_ends() {
    for prefix in ["", "> ", "MESA: info: ", "03-14 09:26:53.589  4120  4177 I MESA    : "] {
        for line in
            ["    32 %1 = mov %0", "\tr0.x = mov r1", "        break", "    // succs: b1", "}"]
        {
            let text = format!("first\r\n{prefix}{line}");
            assert_eq!(log::line_prefix(&text, text.len()), prefix, "{line}");
            assert_eq!(log::line_end(&text, text.len()), "\r\n");
        }
    }
    assert_eq!(log::line_end("a\r\nb\n", 3), "\n");
    assert_eq!([0, 2].map(|offset| log::line_end("a\rb", offset)), ["\r"; 2]);
}

#[test]
fn the_target_comment() {
    let text = "nir-analyzer: no comment\n> // nir-analyzer: target=gfx1100 wave=32 fast\r\n";
    let directive = log::directive(text).unwrap();
    let (target, span) = directive.target.unwrap();
    assert_eq!((target.as_str(), &text[span.range()]), ("gfx1100", "gfx1100"));
    assert_eq!(
        (directive.wave.unwrap().0.as_str(), directive.unknown[0].0.as_str()),
        ("32", "fast")
    );
    assert_eq!(log::directive(SAMPLES[2]), None);
}

#[test]
fn the_drivers_code() {
    let text =
        "> shader: MESA_SHADER_COMPUTE\n> BB0:\n> \ts_nop 0      ; bf800000\n> \t(then repeated 2 times)
> (invalid instruction)  ; 7f101502 00000001\n> \tMAXv export0 = R0, R0\t; gl_Position\n";
    let code = log::driver_code(text);
    let lines: Vec<_> = code
        .iter()
        .map(|line| (line.label.as_deref(), &text[line.span.range()], &line.words[..]))
        .collect();
    let nop = |label| (label, "s_nop 0", &[0xbf80_0000][..]);
    assert_eq!(
        lines,
        [
            nop(Some("BB0")),
            nop(None),
            nop(None),
            (None, "(invalid instruction)", &[0x7f10_1502, 1])
        ]
    );
}
