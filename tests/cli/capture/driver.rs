//! Captures with the installed RADV and glslang.

use std::fs;

use tempfile::TempDir;

use super::{assert_ends, read};
use crate::support::{folder, repository, run_in, shell_in};

fn workspace() -> TempDir {
    let workspace = folder(&[]);
    for entry in fs::read_dir(repository().join("tests/shaders")).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), workspace.path().join(entry.file_name())).unwrap();
    }
    workspace
}

/// The log, which `check` has passed.
#[track_caller]
fn capture(workspace: &TempDir, arguments: &str) -> String {
    let target = if arguments.contains("--target") { "" } else { "--target gfx1030" };
    let finished = run_in(workspace.path(), &format!("capture -o a.log {target} {arguments}"), b"");
    assert_ends(&finished, 0, "");
    let checked = run_in(workspace.path(), "check a.log", b"");
    let report = checked.stdout + &checked.stderr;
    assert!(report.contains(" 0 errors, 0 warnings"), "{arguments}: {report}");
    read(workspace, "a.log")
}

/// The stages in order, with a word for each kind of section between them.
fn outline(log: &str) -> String {
    let word = |line| match line {
        "After RA:" => Some("ir"),
        "disasm:" => Some("code"),
        "*** SHADER STATS ***" => Some("figures"),
        _ => str::strip_prefix(line, "shader: MESA_SHADER_"),
    };
    log.lines().filter_map(word).collect::<Vec<_>>().join(" ").replace("ir code figures", "+")
}

fn code(log: &str) -> Vec<&str> {
    log.lines().skip_while(|line| *line != "disasm:").take_while(|line| !line.is_empty()).collect()
}

#[test]
#[ignore = "needs RADV and glslang"]
fn each_stage_is_followed_by_its_own_code_and_partners_are_left_out() {
    let workspace = workspace();
    for (arguments, expected) in [
        ("scale.comp", "COMPUTE +"),
        ("-DV=0 query.comp", "COMPUTE +"),
        ("-DV=0 -DN=3 lights.frag", "FRAGMENT +"),
        ("--entry shade tint.frag.hlsl", "FRAGMENT +"),
        ("varyings.vert", "VERTEX +"),
        ("varyings.frag varyings.vert", "VERTEX + FRAGMENT +"),
        // The hardware runs the partner as part of the next stage.
        ("lines.geom", "VERTEX GEOMETRY +"),
        ("patch.tesc patch.tese", "VERTEX TESS_CTRL + TESS_EVAL +"),
        ("--target polaris10 patch.tesc patch.tese", "TESS_CTRL + TESS_EVAL +"),
    ] {
        assert_eq!(outline(&capture(&workspace, arguments)), expected, "{arguments}");
    }
    let rays = capture(&workspace, "-DV=0 -DN=1 trace.rgen trace.rchit trace.rmiss");
    assert!(rays.contains("image_bvh64_intersect_ray"));
}

#[test]
#[ignore = "needs RADV and glslang"]
fn a_partner_keeps_every_input_and_output_alive() {
    let workspace = workspace();
    for shader in ["varyings.vert", "varyings.frag"] {
        let log = capture(&workspace, shader);
        for factor in 101..=108 {
            assert!(log.contains(&format!("= {factor}.000000")), "{shader} lost {factor}");
        }
    }
}

#[test]
#[ignore = "needs RADV and glslang"]
fn the_first_line_names_the_chip_and_the_wave_size_of_the_code() {
    let workspace = workspace();
    let commented = "// nir-analyzer: target=gfx1010 wave=32\n".to_owned();
    fs::write(workspace.path().join("b.comp"), commented + &read(&workspace, "scale.comp"))
        .unwrap();
    for (arguments, expected) in [
        ("--target vega10 scale.comp", "gfx900 wave=64"),
        ("--target navi31 --wave 32 scale.comp", "gfx1100 wave=32"),
        ("--wave 32 varyings.vert varyings.frag", "gfx1030 wave=32"),
        ("b.comp", "gfx1030 wave=64"),
    ] {
        let log = capture(&workspace, arguments);
        assert!(log.starts_with(&format!("// nir-analyzer: target={expected}\n")), "{arguments}");
        let compiled = run_in(workspace.path(), "compile --emit json a.log", b"");
        assert!(compiled.records()[0]["target_conflict"].is_null(), "{arguments}");
    }
    let own_choice = run_in(workspace.path(), "capture -o - b.comp", b"");
    assert!(own_choice.stdout.starts_with("// nir-analyzer: target=gfx1010 wave=32\n"));
    let unknown = run_in(workspace.path(), "capture --target gfx705 -o a.log b.comp", b"");
    assert_ends(&unknown, 2, "has no gfx705; of GFX7 it has");
}

#[test]
#[ignore = "needs RADV and glslang"]
fn spirv_needs_no_glslang_and_gives_the_same_code() {
    let workspace = workspace();
    let script = "glslangValidator --target-env vulkan1.2 -o a.spv varyings.frag &&
        PATH=/nowhere $0 capture --target gfx1030 -o b.log a.spv";
    assert_ends(&shell_in(workspace.path(), script), 0, "no source lines");
    let (from_spirv, from_glsl) = (read(&workspace, "b.log"), capture(&workspace, "varyings.frag"));
    assert!(code(&from_glsl).len() > 20);
    assert_eq!(code(&from_spirv), code(&from_glsl));
}

#[test]
#[ignore = "needs RADV and glslang"]
fn specialization_constants_reach_the_code() {
    let workspace = workspace();
    assert!(capture(&workspace, "--spec 3=7.5 --spec 4=9 scale.comp").contains("= 7.500000"));
    let wrong = run_in(workspace.path(), "capture --spec 4=1.5 -o a.log scale.comp", b"");
    assert_ends(&wrong, 2, "takes a signed integer of 32 bits");
}

#[test]
#[ignore = "needs RADV and glslang"]
fn faults_in_the_source_have_their_place() {
    let workspace = workspace();
    let undefined = run_in(workspace.path(), "capture -o a.log lights.frag", b"");
    assert_ends(&undefined, 1, "lights.frag:9: error: 'N' : undeclared identifier");
    let source = read(&workspace, "scale.comp").replace("set = 2, binding = 7", "binding = 0");
    fs::write(workspace.path().join("b.comp"), source).unwrap();
    let clash = run_in(workspace.path(), "capture -o a.log b.comp", b"");
    assert_ends(&clash, 2, "b.comp uses binding 0 of set 0 as");
}

#[test]
#[ignore = "needs RADV and glslang"]
fn a_programs_log_names_the_chip_only_if_its_code_fits() {
    let workspace = workspace();
    let log = capture(&workspace, "scale.comp");
    fs::write(workspace.path().join("dump"), log.split_once('\n').unwrap().1).unwrap();
    assert!(capture(&workspace, "-- cat dump").starts_with("// nir-analyzer: target=gfx1030\n"));
    assert!(capture(&workspace, "--target vega10 -- cat dump").starts_with("// Captured"));
}
