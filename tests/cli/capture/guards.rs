//! Captures of shader files that fail, with mocks for glslang and Vulkan.

use rspirv::binary::Assemble;
use rspirv::dr::Builder;
use rspirv::spirv::{ExecutionModel, FunctionControl};
use tempfile::TempDir;

use super::{assert_ends, read};
use crate::support::{Finished, folder, shell_in};

const EARLIER: &str = "an earlier log";

/// Notes how it was started, and finds a fault in an included file.
const GLSLANG: &str = r#"#!/bin/sh
echo "$@" > arguments
echo "ERROR: parts/light.glsl:7: 'y' : undeclared identifier "
echo "ERROR: parts/light.glsl:7: '' : compilation terminated "
echo "ERROR: 2 compilation errors.  No code generated."
echo "ERROR: Linking compute stage: Missing entry point"
exit 2
"#;

fn spirv(stages: &[ExecutionModel]) -> Vec<u8> {
    let mut builder = Builder::new();
    let void = builder.type_void();
    let signature = builder.type_function(void, []);
    for &stage in stages {
        let function = builder.begin_function(void, None, FunctionControl::NONE, signature);
        builder.begin_block(None).unwrap();
        builder.ret().unwrap();
        builder.end_function().unwrap();
        builder.entry_point(stage, function.unwrap(), format!("{stage:?}"), []);
    }
    builder.module().assemble().into_iter().flat_map(u32::to_le_bytes).collect()
}

fn workspace() -> TempDir {
    use ExecutionModel::*;
    let compute = spirv(&[GLCompute]);
    folder(&[
        ("a.log", EARLIER.as_bytes()),
        ("out/a.comp", b"#version 460\n"),
        ("a.comp", b"#version 460\n"),
        ("a.glsl", b"#version 460\n"),
        ("wide.comp", b"\xff\xfe#\0"),
        ("compute.spv", &compute),
        ("cut.spv", &compute[..30]),
        ("short.spv", &compute[..28]),
        ("control.spv", &spirv(&[TessellationControl])),
        ("both.spv", &spirv(&[GLCompute, Fragment])),
        ("mock/glslangValidator", GLSLANG.as_bytes()),
        ("mock/vulkan.c", include_bytes!("vulkan.c")),
        ("broken/libvulkan.so.1", b""),
    ])
}

/// Runs a capture that has to leave the earlier log alone.
#[track_caller]
fn capture(workspace: &TempDir, variables: &str, arguments: &str) -> Finished {
    let finished = shell_in(workspace.path(), &format!("{variables} $0 capture {arguments}"));
    assert_eq!(read(workspace, "a.log"), EARLIER);
    finished
}

#[test]
fn bad_input_is_refused_before_any_tool_is_needed() {
    let workspace = workspace();
    for (arguments, complaint) in [
        ("", "SHADER"),
        ("-DN=1 -- true", "cannot be used with"),
        ("missing.comp", "cannot read missing.comp"),
        ("a.glsl", "pass --stage"),
        ("wide.comp", "UTF-16"),
        ("cut.spv", "cut off"),
        ("short.spv", "damaged"),
        ("control.spv", "needs its tessellation evaluation shader"),
        ("compute.spv compute.spv", "capture them apart"),
        ("both.spv", "choose with --entry"),
        ("--entry other both.spv", "its entry points are GLCompute, Fragment"),
        ("--spec 7=1 compute.spv", "no shader has the specialization constant 7"),
        ("--target cypress compute.spv", "GCN and RDNA"),
    ] {
        let variables = "PATH=broken LD_LIBRARY_PATH=broken";
        assert_ends(
            &capture(&workspace, variables, &format!("-o a.log {arguments}")),
            2,
            complaint,
        );
    }
}

#[test]
fn the_log_never_takes_the_place_of_another_file() {
    let workspace = workspace();
    shell_in(workspace.path(), "ln a.comp hard.log; ln -s a.comp soft.log");
    for (arguments, complaint) in [
        ("-o ./a.comp a.comp", "one of the inputs"),
        ("-o hard.log a.comp", "one of the inputs"),
        ("-o soft.log a.comp", "one of the inputs"),
        ("-o a.log -- cat a.log", "one of the inputs"),
        ("-o a.comp compute.spv", "not a log"),
        ("-o out compute.spv", "a folder"),
        ("-o nowhere/a.log compute.spv", "does not exist"),
    ] {
        assert_ends(&capture(&workspace, "", arguments), 2, complaint);
        assert_eq!(read(&workspace, "a.comp"), "#version 460\n");
    }
}

#[test]
fn errors_of_glslang_have_a_path_from_the_current_folder() {
    let workspace = workspace();
    let variables = r#"chmod +x mock/glslangValidator; PATH="$PWD/mock""#;
    let finished = capture(&workspace, variables, "-D 'N=1; 2' -o out/a.log out/a.comp");
    assert_eq!(finished.status, 1);
    assert_eq!(finished.stderr, "out/parts/light.glsl:7: error: 'y' : undeclared identifier\n");
    // The log gets the name that glslang was given, which has to work from the log's folder.
    let arguments = read(&workspace, "out/arguments");
    assert!(arguments.contains(" -g ") && arguments.ends_with(" N=1; 2 a.comp\n"), "{arguments}");
    assert!(!workspace.path().join("out/a.log").exists());
}

#[test]
fn what_is_missing_is_named_with_its_package_and_a_crash_is_a_message() {
    let workspace = workspace();
    let built = shell_in(workspace.path(), "cc -shared -fPIC -o mock/libvulkan.so.1 mock/vulkan.c");
    assert_ends(&built, 0, "");
    for (variables, arguments, status, words) in [
        ("PATH=broken", "a.comp", 2, "install glslang-tools"),
        ("LD_LIBRARY_PATH=broken", "compute.spv", 2, "install libvulkan1"),
        ("MOCK=no-driver", "compute.spv", 2, "install mesa-vulkan-drivers"),
        ("MOCK=no-shim", "compute.spv", 2, "install mesa-drm-shim"),
        (
            "MOCK=crash",
            "compute.spv",
            1,
            "crashed (signal: 6 (SIGABRT))\n  | SPIR-V parsing FAILED",
        ),
    ] {
        let variables = format!("LD_LIBRARY_PATH=mock {variables}");
        let finished = capture(&workspace, &variables, &format!("-o a.log {arguments}"));
        assert_ends(&finished, status, words);
    }
}
