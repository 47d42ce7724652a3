use expect_test::expect;

use super::*;

fn shader(declarations: &str, body: &str) -> String {
    format!(
        "shader: MESA_SHADER_FRAGMENT\n{declarations}decl_function main () (entrypoint)\n\
         impl main {{\nblock b0:\n{body}block b99:\n}}\n"
    )
}

fn exported(text: &str) -> Export {
    File::new(text).unwrap().export(0, None, None).unwrap()
}

/// Between the header and the validation.
fn body(text: &str) -> String {
    let code = exported(text).code;
    let (_, body) = code.split_once("MESA_SHADER_FRAGMENT;\n").unwrap();
    body.split("   nir_validate_shader").next().unwrap().trim_matches('\n').to_owned()
}

#[test]
fn control_flow_and_phis() {
    let text = shader(
        "",
        "\
32 %0 = load_const (0x00000000)
1 %1 = @load_front_face
loop {
    block b1:
    32 %2 = phi b0: %0, b5: %5, b7: %2
    if %1 {
        block b2:
        break
    } else {
        block b3:
    }
    block b4:
    32 %5 = iadd.nuw %2, %2
    if %1  // flatten {
        block b5:
        continue
    } else {
        block b6:
    }
    block b7:
}
block b8:
if %1 {
    block b9:
    32 %6 = undefined
} else {
    block b10:
}
block b11:
32 %7 = phi b10: %2, b9: %6
",
    );
    expect![[""]].assert_eq(&body(&text));
}

#[test]
fn variables_derefs_and_textures() {
    let declarations = "\
decl_var uniform INTERP_MODE_NONE none isampler2DArray[2] maps (3, 0, 1)
decl_var shader_in INTERP_MODE_FLAT none mediump vec3 at (VARYING_SLOT_VAR1.yzw, 2, 0)
decl_var ssbo INTERP_MODE_NONE restrict writeonly Data data (~0, 0, 4)
";
    let text = shader(
        declarations,
        "\
32 %0 = load_const (0x00000001)
32 %1 = deref_var &maps (uniform isampler2DArray[2])
32 %2 = deref_array &(*%1)[1] (uniform isampler2DArray)
32 %3 = deref_var &at (shader_in vec3)
32x3 %4 = @load_deref (%3) (access=none)
32x4 %5 = (int32)tg4 %2 (texture_deref), %2 (sampler_deref), %4 (coord), 2 (gather_component)
32x2 %6 = imax %5.wx, %5.yy
32 %7 = deref_var &data (ssbo Data)
32 %8 = deref_struct &%7->most (ssbo ivec2)
@store_deref (%8, %6) (wrmask=xy, access=coherent|writeonly)
",
    );
    expect![[""]].assert_eq(&body(&text));
    assert_eq!(exported(&text).assumed.len(), 1);
}

#[test]
fn indices_and_float_controls() {
    let text = shader("", "\
32 %0 = load_const (0x00000000)
32 %1 = @load_input (%0) (base=0, range=1, component=2, dest_type=float32, io location=VARYING_SLOT_VAR0 slots=1 mediump)
32 %2 = load_const (0xbfc00000)
1 %3 = flt! %1, %2
32 %4 = fmul %1, %2 // exact, preserve:nan
32 %5 = f2f32 %4
@barrier (execution_scope=NONE, memory_scope=DEVICE, mem_semantics=ACQ|REL, mem_modes=ssbo|image)
");
    expect![[""]].assert_eq(&body(&text));
}

#[test]
fn names_stay_text() {
    let name = "*/ \"; exit(1); ??/ \u{202e}é1\\";
    let declarations =
        format!("name: {name}\ndecl_var uniform INTERP_MODE_NONE none S*/{{}} x\"); (0, 0, 0)\n");
    let text = shader(&declarations, "");
    let code = File::new(&text).unwrap().export(0, None, Some("*/ evil(); \\")).unwrap().code;
    expect![[""]].assert_eq(code.split_once("TEST_F").unwrap().1);
}

#[test]
fn what_cannot_be_expressed_is_refused_on_its_line() {
    let reasons = |text: &str| match File::new(text).unwrap().export(0, None, None) {
        Err(NoExport::Inexpressible(parts)) => Vec::from_iter(
            parts.iter().map(|(span, reason)| format!("{}: {reason}", &text[span.range()])),
        ),
        other => panic!("{other:?}"),
    };
    let novel = shader("", "32 %0 = @load_novelty\n32 %1 = fddx %0\n32 %2 = fabs %0\n");
    expect![[""]].assert_debug_eq(&reasons(&novel));
    assert_eq!(reasons("32 %1 = fabs %0\n"), ["32 %1 = fabs %0: `%0` is not defined here"]);
    let old = "impl main {\nblock block_0:\nvec1 32 ssa_0 = undefined\nvec1 32 ssa_1 = fabs -ssa_0\nblock block_1:\n}\n";
    assert!(reasons(old)[0].contains("`rewrite modernize`"));
    let invalid = shader("", "32 %1 = fabs %0\n");
    assert!(matches!(
        File::new(&invalid).unwrap().export(0, None, None),
        Err(NoExport::Invalid(_))
    ));
}

#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_shaders_of_recent_releases_are_exported() {
    let (mut tried, mut refused) = (0, Vec::new());
    for (path, text) in crate::corpus::logs(3) {
        let (file, place) = (File::new(&text).unwrap(), path.display().to_string());
        let outcome = file.export(file.shader_count().saturating_sub(1), None, None);
        if place.contains("/26.") {
            tried += 1;
            refused.extend(outcome.err().map(|it| format!("{place}: {:.200}", format!("{it:?}"))));
        }
    }
    assert!(tried > 0 && refused.len() * 10 <= tried, "of {tried}: {refused:#?}");
}
