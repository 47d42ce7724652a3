//! `capture -- PROGRAM`, with shell scripts for programs.

use std::fs;

use tempfile::TempDir;

use super::{assert_ends, read};
use crate::support::{Finished, SMALL, folder, run_in, shell_in};

fn workspace(script: &str) -> TempDir {
    folder(&[("game", script.as_bytes()), ("dump", SMALL.as_bytes()), ("libvulkan.so.1", b"")])
}

/// Without Vulkan, so that the machine's GPU does not matter.
fn capture(workspace: &TempDir, variables: &str, arguments: &str) -> Finished {
    let command =
        format!("LD_LIBRARY_PATH=. {variables} $0 capture -o a.log -- sh game {arguments}");
    shell_in(workspace.path(), &command)
}

fn files(workspace: &TempDir) -> Vec<String> {
    let entries = fs::read_dir(workspace).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn the_variables_are_added_to_the_users_own_and_arguments_stay_text() {
    let workspace = workspace(r#"cat dump >&2; env; echo "got $1""#);
    let own = "RADV_DEBUG=nongg AMD_DEBUG=ps GALLIUM_THREAD=1";
    assert_ends(&capture(&workspace, own, "'$(touch x); *'"), 0, "is in a.log");
    let log = read(&workspace, "a.log");
    for line in [
        "RADV_DEBUG=nongg,shaders,vs,tcs,tes,gs,ps,task,mesh,cs,shaderstats,nirdebuginfo,nocache",
        "AMD_DEBUG=ps,nir,aco,asm,stats",
        "GALLIUM_THREAD=1",
        "MESA_SHADER_CACHE_DISABLE=true",
        "radeonsi_sync_compile=true",
        "ST_DEBUG=nir",
        "got $(touch x); *",
    ] {
        assert!(log.lines().any(|found| found == line), "{line}");
    }
    assert!(log.starts_with("// Captured from sh\n"));
    assert_eq!(files(&workspace), ["a.log", "dump", "game", "libvulkan.so.1"]);
}

#[test]
fn the_two_streams_do_not_cut_into_each_other() {
    let script = r#"while IFS= read -r line; do
        printf %s "$line"; printf %s "$line" >&2; echo; echo >&2
    done < dump"#;
    let workspace = workspace(script);
    assert_ends(&capture(&workspace, "", ""), 0, "");
    assert_eq!(read(&workspace, "a.log"), format!("// Captured from sh\n{SMALL}\n{SMALL}"));
    assert_ends(&run_in(workspace.path(), "check a.log", b""), 0, "");
}

#[test]
fn a_crash_loses_neither_the_earlier_log_nor_buffered_output() {
    let source = r#"#include <stdio.h>
        #include <signal.h>
        int main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); raise(SIGKILL); }"#;
    let workspace = workspace("exec ./crash < dump");
    fs::write(workspace.path().join("crash.c"), source).unwrap();
    assert_ends(&shell_in(workspace.path(), "cc -o crash crash.c"), 0, "");
    assert_ends(&capture(&workspace, "", ""), 1, "SIGKILL");
    assert!(read(&workspace, "a.log").ends_with(SMALL));

    fs::write(workspace.path().join("a.log"), "earlier").unwrap();
    for name in ["a.failed-1.log", "a.failed-2.log"] {
        assert_ends(&capture(&workspace, "", ""), 1, &format!("{name}; a.log is unchanged"));
        assert!(read(&workspace, name).ends_with(SMALL));
    }
    assert_eq!(read(&workspace, "a.log"), "earlier");
}

#[test]
fn a_program_that_prints_no_nir_or_does_not_start_leaves_the_log() {
    let workspace = workspace("echo no display >&2");
    fs::write(workspace.path().join("a.log"), "earlier").unwrap();
    assert_ends(&capture(&workspace, "", ""), 1, "printed no NIR");
    assert!(read(&workspace, "a.failed-1.log").contains("no display"));
    let missing = shell_in(workspace.path(), "LD_LIBRARY_PATH=. $0 capture -o a.log -- ./missing");
    assert_ends(&missing, 2, "cannot run ./missing");
    assert_eq!(read(&workspace, "a.log"), "earlier");
    assert_eq!(files(&workspace), ["a.failed-1.log", "a.log", "dump", "game", "libvulkan.so.1"]);
}

#[test]
fn stopping_a_capture_ends_the_program_and_writes_the_log() {
    let workspace = workspace("cat dump >&2; kill -TERM $PPID; exec sleep 600");
    assert_ends(&capture(&workspace, "", ""), 0, "is in a.log");
    assert!(read(&workspace, "a.log").contains(SMALL));
}

#[test]
fn what_a_launcher_starts_is_waited_for() {
    let workspace = workspace("(sleep 0.3; cat dump >&2) &");
    assert_ends(&capture(&workspace, "", ""), 0, "");
    assert!(read(&workspace, "a.log").contains(SMALL));
}
