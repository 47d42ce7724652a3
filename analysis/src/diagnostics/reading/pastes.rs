//! NIR in the shapes that reports, notes and programs give it, from the text to its diagnostics.

use crate::diagnostics::apply;
use crate::{File, Severity};

/// A paste, its shaders and its values.
const SOUND: &[(&str, usize, usize)] = &[
    // Backticks, cells, tags and strings.
    (
        "- before\n  - `32x2 %1 = undefined`\n  - `32 %2 = fmul %1.x, %1.y`\n  - `@store_ssbo (%2, %7, %8)`\n",
        1,
        2,
    ),
    (
        "1. `vec1 32 ssa_1 = deref_var &n (uniform int)` names it\n2. ``vec1 32 ssa_2 = mov ssa_9.y``\n",
        2,
        2,
    ),
    ("It gets `vec1 32 ssa_0 = deref_var &counter`, where `counter` is in a buffer.\n", 1, 1),
    ("`impl main {`\n`  block b0:`\n\n`  32 %0 = undefined`\n`  block b1:`\n`}`\n", 1, 1),
    (
        "- `32 %1 = undefined`\n- `@load_ubo` and `break` are not used\n- `@load_ubo (%1, %1)` is\n",
        1,
        1,
    ),
    ("| before | after |\n|---|---|\n| `32 %1 = fneg %0` | `16 %1 = fneg %0` |\n", 1, 2),
    (
        "| 32 %1 = @load_ssbo (%2, %3) (access=readonly|restrict) | reads |\n| 32 %4 = fneg %1 | negates |\n",
        1,
        2,
    ),
    ("<code>32 %1 = fneg %0</code><br>\n<code>32 %2 = fneg %1</code>\n", 1, 2),
    ("32 %1 = fneg %0\n**32 %2 = fneg %1**\n--> 32 %3 = fneg %2\n32 %4 = fneg %3\n", 1, 4),
    (
        "s = \"impl main {\\n\"\n    \"\\tvec1 32 ssa_0 = undefined\\n\"\n    \"}\\n\";\nreturn s;\n",
        1,
        1,
    ),
    ("lines = ['con 32 %0 = undefined',\n         'con 32 %1 = fneg %0']\n", 2, 2),
    (
        "{\"level\":\"info\",\"msg\":\"  32 %0 = undefined\",\"n\":1}\n{\"level\":\"info\",\"msg\":\"  32 %1 = fneg %0\",\"n\":2}\n",
        1,
        2,
    ),
    ("auto s = R\"(shader: MESA_SHADER_COMPUTE\nimpl main {\n    32 %0 = undefined\n})\";\n", 1, 1),
    ("check(R\"nir(\nimpl main {\n    32 %0 = undefined\n})nir\");\nif (x) {\n}\n", 1, 1),
    ("text = \"\"\"32 %0 = undefined\n32 %1 = fneg %0\"\"\"\nif x:\n", 1, 2),
    ("| `32 %5 = undefined` | none |\n| `@load_ubo (%0, %1)` | `s_load` |\n", 1, 1),
    // Messages.
    (
        "Unknown intrinsic: 32 %7 = @load_scratch (%6)\nUnknown intrinsic: 16x4 %7 = @load_scratch (%6)\n",
        2,
        2,
    ),
    (
        "`Unknown intrinsic: intrinsic demote_if (ssa_7) ()`\n`Unknown NIR ALU instr: vec1 32 ssa_7 = fsin ssa_1`\n",
        2,
        1,
    ),
    ("lowering: 32 %7 = fneg %6\nlowering: 16 %7 = fneg %6\nlowering: 16 %8 = fneg %7\n", 2, 3),
    ("Unhandled sysvalue access 32 %1 = @load_vertex_id\n", 1, 1),
    ("bad instr: 32 %4 = fneg %3\nbad instr: 16 %5 = fneg %3\n", 2, 2),
    // Patches.
    ("-vec4 32 ssa_1 = undefined\n+vec3 32 ssa_2 = undefined\n", 1, 2),
    (
        "@@ -1,3 +1,3 @@\n 32 %4 = undefined\n-32 %5 = fneg %4\n+16 %5 = f2f16 %4\n 16 %6 = fneg %5\n",
        1,
        4,
    ),
    ("- 32 %5 = fneg %4\n- 32 %6 = fneg %5\n+ 16 %5 = undefined\n+ 16 %6 = fneg %5\n", 1, 4),
    (
        " impl main {\n-    32 %0 = undefined\n-    @use (%0)\n+    16 %0 = undefined\n     16 %1 = fneg %0\n }\n",
        1,
        3,
    ),
    ("+impl main {\n+    32 %0 = undefined\n+}\n", 1, 1),
    // Declarations without their function.
    (
        "\tdecl_var  INTERP_MODE_NONE int i\n...\n\tvec1 32 ssa_8 = deref_var &i (function_temp int)\n",
        1,
        1,
    ),
    // Crashes and words behind an instruction.
    ("$ ./a\nvec1 8 ssa_4 = mov ssa_1.zSegmentation fault\n$\n", 1, 1),
    ("32 %4 = fadd %1, %23Aborted (core dumped)\n", 1, 1),
    ("32x2 %1 = undefined\n32 %4 = mov %1.yvkcube: ../a.c:9: f: Assertion `x' failed.\n", 1, 2),
    ("32 %4 = @load_scratch (%1) (align_mul=4)[1]    812 abort      ./a\n", 1, 1),
    ("32 %4 = @load_vertex_idIllegal instruction\n", 1, 1),
    ("32 %3 = undefined\n32 %4 = fadd %3, %Bus error\n", 1, 2),
    (
        "32 %1 = fneg %0 → sign\n32 %2 = fneg %1 -> back\n   ↑ here\n32 %3 = fneg %2 ← why?\n32 %4 = fneg %3 => 1.0\n",
        1,
        4,
    ),
    (
        "- Fixed: unhandled instruction: vec1 32 ssa_9 = ufind_msb ssa_8 in the bloom shader (twice)\n",
        1,
        1,
    ),
    ("It fails on 32 %9 = fsin %8.x, which is odd.\n", 1, 1),
    ("Note: 32 %9 = fsin %8.\n", 1, 1),
    ("impl main {\n    32 %0 = undefined\n    32 %1 = fneg %0 this is wrong\n}\n", 1, 2),
    (
        "32 %1 = fneg %0 --->sign\n32 %2 = fneg %1 ; back\n32 %3 = fneg %2 [odd]\n32 %4 = fneg %3 (uses %3 once)\n",
        1,
        4,
    ),
    // Comments of a program.
    (
        "//! ```text\n//! Unimplemented NIR instr bit size: con 64 %4 = fsqrt %2\n//! ```\nfn probe() {}\n",
        1,
        1,
    ),
    ("   // 32 %1 = fneg %0\n   // 32 %2 = fneg %1\n   if (x) {\n      break;\n   }\n", 1, 2),
    (
        "nir_foreach_block(b, impl) {\n   /* Like:\n    *   32 %1 = fneg %0\n    */\n   if (x)\n      return false;\n}\n",
        1,
        1,
    ),
    ("/* 32 %1 = fneg %0\n   32 %2 = fneg %1 */\n} else if (x) {\n", 1, 2),
    ("fold(b); /* 32 %1 = fneg %0 */\nfold(c); // 32 %1 = fabs %0\n", 2, 2),
    ("/*\n * impl main {\n *    32 %0 = undefined\n */\nif (x) {\n   return false;\n}\n", 1, 1),
    ("// 32 %1 = fneg\n32 %1 = fabs %0\n// 32 %2 = fneg\n", 1, 1),
    // Wrapped lines.
    (
        "   vec2 32 ssa_9 = intrinsic load_ubo (ssa_3, ssa_8) (access=0,\n   align_mul=8, align_offset=0,\n   range=8)\n",
        1,
        1,
    ),
    (
        "> 32 %9 = @load_shared (%3)\n> (base=0, align_mul=4,\n> align_offset=0)\n> 32 %10 = fneg %9\n",
        1,
        2,
    ),
    (
        "32 %9 = @load_input (%3) (base=0, component=0, dest_type=float32, io\nlocation=VARYING_SLOT_VAR0 slots=1)\n",
        1,
        1,
    ),
    ("32x4 %9 = (float32)txl %3 (coord), %4 (lod),\n    0 (texture), 0 (sampler)\n", 1, 1),
    (
        "32 %9 = @load_input (%3) (base=0, component=0, dest_type=float32, io location=4 slots=1\nmediump)\n",
        1,
        1,
    ),
    ("32x2 %9 = load_const (0x3f800000, 0x3f800000) =\n(1.000000, 1.000000)\n", 1, 1),
    // Several fragments.
    ("Before:\n\n32 %6 = fadd %5, %3\n\nand after:\n\n32 %6 = fmin %1, %2\n", 2, 2),
    ("32 %6 = fadd %5, %3\n\n16 %6 = fmin %1, %2\n16 %7 = fneg %6\n", 2, 3),
    (
        "```\nshader: MESA_SHADER_COMPUTE\nimpl main {\n    32 %0 = undefined\n}\n```\nthen\n```\n32 %0 = fneg %1\n```\n",
        2,
        2,
    ),
    (
        "32 %6 = fadd %5, %3\nin all:\nimpl main {\n    32 %0 = undefined\n}\nor\n32 %0 = fneg %1\n",
        3,
        3,
    ),
    ("32 %1 = fneg %0\n0024:fixme:ntdll:f stub\n32 %2 = fneg %1\n", 1, 2),
];

fn problems(text: &str) -> Vec<(usize, String)> {
    let found = File::new(text).unwrap().check().diagnostics.into_iter();
    let line = |offset: u32| 1 + text[..offset as usize].matches('\n').count();
    found
        .filter(|it| it.severity <= Severity::Warning)
        .map(|it| (line(it.span.start), it.message))
        .collect()
}

#[test]
fn sound_pastes_have_their_values_and_no_problem() {
    let wrong = SOUND.iter().filter_map(|&(text, shaders, values)| {
        let report = File::new(text).unwrap().check();
        let found = (report.shaders, report.values, problems(text));
        (found != (shaders, values, vec![])).then(|| format!("{found:?} in\n{text}\n"))
    });
    assert_eq!(wrong.collect::<String>(), "");
}

#[test]
fn formatting_keeps_the_words_and_the_reading_of_a_paste() {
    for &(text, _, values) in SOUND {
        let formatted = apply(text, &File::new(text).unwrap().format());
        assert!(
            formatted.split_ascii_whitespace().eq(text.split_ascii_whitespace()),
            "{formatted}"
        );
        assert_eq!(
            (File::new(&formatted).unwrap().check().values, problems(&formatted)),
            (values, vec![])
        );
    }
}

/// Each has `@` for an instruction.
const SETTINGS: &[&str] = &[
    "- `@`\n",
    "| a | @ | b |\n",
    "\"@\\n\"\n",
    "/* @ */\n",
    "// @\nint x;\n",
    "+@\n",
    "Unknown NIR ALU instr: @\n",
];

#[test]
fn a_quotation_is_checked_but_never_changed_unasked() {
    for setting in SETTINGS {
        let text = setting.replace('@', "32  %5 = fadd.sat %4,%3");
        let file = File::new(&text).unwrap();
        assert_eq!(
            (problems(&text).len(), file.fix_all(), file.format()),
            (1, vec![], vec![]),
            "{text}"
        );
    }
}

#[test]
fn a_line_that_is_half_typed_is_an_error_and_defines_its_value() {
    for setting in
        SETTINGS.iter().chain(&["@\n32 %6 = fneg %5\n", "impl main {\n32 %4 = undefined\n@\n}\n"])
    {
        for line in
            ["32 %5 = fadd %4,", "32 %5 =", "32 %5 = fadd %4", "32 %5 = @load_shared (%4) (base=0,"]
        {
            let text = setting.replace('@', line);
            let values = File::new(&text).unwrap().check().values;
            assert_eq!((problems(&text).len(), values), (1, text.matches(" =").count()), "{text}");
        }
    }
    for slip in [
        "fneg %4 x",
        "fadd %4 and more",
        "fneg %4 fneg %4",
        "fneg %4 32 %6 = fneg %4",
        "fneg %4.xq or so",
    ] {
        assert_eq!(problems(&format!("32 %4 = undefined\n32 %5 = {slip}\n")).len(), 1, "{slip}");
    }
}

#[test]
fn chatter_in_a_dump_is_passed_over() {
    let dump = include_str!("../../../../examples/loop.nir");
    for chatter in [
        "812.044:00d4:00d8:warn:vkd3d:create: {%1} not implemented.",
        "warn:  D3D11: 100% of heap used",
        "  Pass (Pass)",
        "  NotSupported (no format at a.cpp:12)",
        "Test case 'dEQP-VK.a.b'..",
        "[       OK ] nir_test.fold (0 ms)",
        "PIGLIT: {\"result\": \"pass\" }",
        "  Passed:        1/1 (100.0%)",
        "DONE!",
    ] {
        let text: String = dump.lines().map(|line| format!("{line}\n{chatter}\n")).collect();
        assert_eq!(problems(&text), [], "{chatter}");
        assert_eq!(
            File::new(&text).unwrap().check().values,
            File::new(dump).unwrap().check().values
        );
    }
}

#[test]
fn a_dump_in_a_string_is_called_so() {
    let dump = include_str!("../../../../examples/loop.nir").replace('\n', "\\n");
    for text in [
        format!("{{\"log\": \"{dump}\"}}\n"),
        format!("{dump}\n"),
        "32 %1 = fneg %0\\n32 %2 = fneg %1\n".into(),
    ] {
        assert!(
            matches!(&problems(&text)[..], [(1, only)] if only.contains("inside a string")),
            "{:?}",
            problems(&text)
        );
    }
}

#[test]
fn bad_declarations_are_not_blamed_on_threads() {
    let declarations = "decl_var ssbo INTERP_MODE_NONE uint[] a (set=2, binding=3)\n".repeat(3);
    let text = format!(
        "shader: MESA_SHADER_COMPUTE\n{declarations}impl main {{\nblock b0:  // preds:\n}}\n"
    );
    assert_eq!(problems(&text).iter().map(|(line, _)| *line).collect::<Vec<_>>(), [2, 3, 4]);
}
