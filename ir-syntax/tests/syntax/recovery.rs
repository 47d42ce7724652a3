//! One mistake costs one error, on its own line.

use crate::support::{SAMPLES, check_invariants, line_of};
use expect_test::expect;
use ir_syntax::{limits, parse};

/// The one error of a line, and the line as its repair leaves it.
fn diagnose(line: &str) -> String {
    let text = format!("impl main {{\n    32 %0 = undefined\n    {line}\n    32 %9 = mov %0\n}}\n");
    let shader = parse(&text);
    check_invariants(&shader, &text);
    let [error] = &shader.errors[..] else { panic!("{line}: {:?}", shader.errors) };
    assert_eq!(line_of(&text, error.span), 3);
    assert!(shader.values.iter().all(|value| value.def.is_some()), "{line}");
    let mended = error.repair.as_ref().map(|(span, new)| {
        let mut text = text.clone();
        text.replace_range(span.range(), new);
        assert_eq!(parse(&text).errors, [], "{text}");
        format!(" => {}", text.lines().nth(2).unwrap().trim())
    });
    format!("[{}] {}{}\n", &text[error.span.range()], error.message, mended.unwrap_or_default())
}

#[test]
fn messages_and_repairs() {
    let lines = [
        "32 %1 = fadd %0 %0",
        "32 %1 = fadd %77,",
        "32 %1 = fadd %0, 1.0",
        "32 %1 = fadd %0, %0;",
        "32 %1 = fadd %0 (0x1, %0",
        "32 %1 fadd %0, %0",
        "32 %1 =",
        "%1 = fadd %0, %0",
        "f32 %1 = fadd %0, %0",
        "32x?? %1 = mov %0.",
        "32x2 %1 = mov %0.rg",
        "32 %1 = mov %0.xa",
        "32 %1 = load_const (0x1",
        "32 %1 = load_const (one)",
        "32 %1 = load_vertex_id",
        "32 %1 = phi b0 %0",
        "32 %1 = @load_shared (%0 (base=0)",
        "32 %1 = @load_shared (%0.x) (base=0)",
        "32 %1 = @load_shared (%0) (base=0 align_mul=4)",
        "32 %1 = @load_shared (%0) (base=)",
        "32 %1 = (float32)tex %0, 0 (texture)",
        "32 %1 = (flaot32)tex %0 (coord)",
        "32 %1 = deref_var &x (uniform float",
        "fadd %0, %0",
        "store_shared (%0, %0) (base=0)",
        "retrun",
        "block b1",
        "decl_var float",
        "größe 😀",
    ];
    expect![[r#"
        [%0] expected `,`, found `%0` => 32 %1 = fadd %0, %0
        [,] expected a value such as `%1` before the end of the line
        [1] expected a value such as `%1`, found `1`
        [;] expected the end of the line, found `;` => 32 %1 = fadd %0, %0
        [,] expected `)`, found `,`
        [fadd] expected `=`, found `fadd` => 32 %1 = fadd %0, %0
        [=] expected an operation before the end of the line
        [%1] a definition starts with its type, such as `32x4`
        [f32] a definition starts with its type, such as `32x4`
        [32x??] a value has 1, 2, 3, 4, 5, 8 or 16 components
        [rg] components are named `xyzw`, or `a` to `p` in a vector of more than four, and at most 16 at once => 32x2 %1 = mov %0.xy
        [xa] components are named `xyzw`, or `a` to `p` in a vector of more than four, and at most 16 at once
        [1] expected `)` before the end of the line => 32 %1 = load_const (0x1)
        [one] this is not a number that fits in 32 bits
        [load_vertex_id] an intrinsic is written with `@` before its name => 32 %1 = @load_vertex_id
        [%0] expected `:`, found `%0` => 32 %1 = phi b0: %0
        [(] expected `)`, found `(` => 32 %1 = @load_shared (%0) (base=0)
        [.x] only an ALU instruction can swizzle its operands; use a `mov` first
        [align_mul] expected `,`, found `align_mul` => 32 %1 = @load_shared (%0) (base=0, align_mul=4)
        [base=] `base` needs a value
        [,] expected a role such as `(coord)`, found `,`
        [flaot32] expected a result type such as `float32`, found `flaot32`
        [t] expected `)` before the end of the line => 32 %1 = deref_var &x (uniform float)
        [fadd] `fadd` needs a destination, such as `32 %1 =`
        [store_shared] an intrinsic is written with `@` before its name => @store_shared (%0, %0) (base=0)
        [retrun] expected `return`, found `retrun` => return
        [1] expected `:` before the end of the line => block b1:
        [decl_var float] a variable needs a type and a name
        [größe 😀] this line is not an instruction, a block label or control flow
    "#]].assert_eq(&lines.map(diagnose).concat());
}

#[test]
fn a_broken_line_keeps_its_value_and_its_uses() {
    let shader = parse("impl main {\n32 %0 = undefined\n16x2 %1 = fadd ?? %0\n}");
    let broken = ir_syntax::ir::InstrId(1);
    assert_eq!(
        shader.dest_value(broken).map(|value| (shader[value].bits, shader[value].components)),
        Some((16, 2))
    );
    assert_eq!(
        shader.srcs(broken).iter().map(|src| src.value()).collect::<Vec<_>>(),
        [Some(ir_syntax::ir::ValueId(0))]
    );
}

/// The sample with one line replaced: the lines of its errors. Nothing may be lost.
fn error_lines(line: usize, new: &str) -> Vec<usize> {
    let mut lines: Vec<_> = SAMPLES[2].lines().collect();
    lines[line - 1] = new;
    let text = lines.join("\n") + "\n";
    let shader = parse(&text);
    check_invariants(&shader, &text);
    assert_eq!((shader.functions.len(), shader.values.len()), (1, 13), "{text}");
    shader.errors.iter().map(|error| line_of(&text, error.span)).collect()
}

#[test]
fn braces_do_not_cascade() {
    let (impl_line, loop_line, if_line, else_line, end_if, end_loop) = (11, 21, 26, 30, 32, 39);
    assert_eq!(error_lines(end_if, ""), [if_line]);
    assert_eq!(error_lines(end_loop, ""), [loop_line]);
    assert_eq!(error_lines(loop_line, ""), [end_loop]);
    assert_eq!(error_lines(if_line, ""), [else_line]);
    assert_eq!(error_lines(end_if, "        }\n        }"), [end_if + 1]);
    assert_eq!(error_lines(end_loop, "    }\n    }"), [end_loop + 1]);
    assert_eq!(error_lines(end_if, "}\n        }"), [end_if]);
    assert_eq!(error_lines(loop_line, "}\n    loop {"), [loop_line]);
    for (line, broken) in [
        (if_line, "        if %7"),
        (if_line, "        if {"),
        (if_line, "        fi %7 {"),
        (else_line, "        } else"),
        (else_line, "        else {"),
        (else_line, "        } esle {"),
        (loop_line, "    lop {"),
        (impl_line, "impl main"),
        (impl_line, "imp main {"),
    ] {
        assert_eq!(error_lines(line, broken), [line], "{broken}");
    }
}

#[test]
fn a_lost_brace_is_put_back() {
    let quoted: String = SAMPLES[2].lines().map(|line| format!("> {line}\r\n")).collect();
    for brace in [">         }\r\n", ">     }\r\n"] {
        let mut text = quoted.replace(brace, "");
        let (span, new) = parse(&text).errors.remove(0).repair.unwrap();
        text.replace_range(span.range(), &new);
        assert_eq!(text, quoted);
    }
}

#[test]
fn matching_braces_need_no_indentation() {
    let shader = parse(
        "impl main {\n  1 %0 = undefined\n  loop {\n    if %0 {\nbreak\n}\n/* two\nlines */\n}\nreturn\n   }\n",
    );
    assert_eq!(shader.errors, []);
    assert!(shader.functions[0].is_whole);
    assert_eq!(shader.blocks.len(), 6);
}

#[test]
fn limits_give_one_error() {
    let nested =
        |depth| format!("impl main {{\n{}{}}}\n", "loop {\n".repeat(depth), "}\n".repeat(depth));
    assert_eq!(parse(&nested(limits::MAX_DEPTH)).errors, []);
    let long =
        format!("impl main {{\n32 %1 = vec4 {}\n}}\n", "%0, ".repeat(limits::MAX_LINE_BYTES / 4));
    let messages = [nested(50 * limits::MAX_DEPTH), long].map(|text| {
        let [error] = &parse(&text).errors[..] else { panic!("expected one error") };
        format!("{}\n", error.message)
    });
    expect![[r#"
        this nesting is over the limit of 1000 levels; the rest of the shader is not read
        this line is over the limit of 4194304 bytes; the rest of the shader is not read
    "#]]
    .assert_eq(&messages.concat());
}
