//! `reduce`, and the manual's page from a bad pass to a test in Mesa.
#![cfg(unix)]

use std::fs;
use std::path::Path;

use crate::support::{SMALL, example, folder, pipe, repository, run_in, shell_in};

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

/// A line of three dots in the manual stands for any lines.
#[test]
fn the_manual_shows_what_its_commands_print() {
    let manual = fs::read_to_string(repository().join("docs/mesa-test.md")).unwrap();
    let folder = folder(&[]);
    std::os::unix::fs::symlink(repository().join("examples"), folder.path().join("examples"))
        .unwrap();
    let blocks = manual.split("```console").skip(1).filter_map(|it| it.split("```").next());
    let sessions: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(sessions.len() >= 8);
    for session in sessions {
        let (command, shown) = session.split_once('\n').unwrap_or((session, ""));
        let script = format!("PATH=$(dirname \"$0\"):$PATH; exec 2>&1; {command}");
        let printed = shell_in(folder.path(), &script).stdout;
        let parts: Vec<_> = shown.trim_end().split("...").map(|it| it.trim_matches('\n')).collect();
        let rest = parts[1..]
            .iter()
            .fold(printed.strip_prefix(parts[0]), |rest, part| Some(rest?.split_once(part)?.1));
        let is_open = parts.len() > 1 && parts.last() == Some(&"");
        assert!(rest.is_some_and(|it| is_open || it.trim().is_empty()), "{command}\n{printed}");
    }
}

#[test]
fn the_program_gets_its_words_as_they_are_and_the_input_stays() {
    let script = "#!/bin/sh\n[ \"$1\" = '$(touch x);*' ] && grep -q u2f32 \"$2\"";
    let folder = folder(&[("a.nir", SMALL.as_bytes()), ("test.sh", script.as_bytes())]);
    let finished = shell_in(
        folder.path(),
        "\"$0\" reduce a.nir -o b.nir --timeout 600 -- sh test.sh '$(touch x);*'",
    );
    assert!(finished.stderr.contains("2 of 5 instructions left"), "{}", finished.stderr);
    assert_eq!((finished.status, read(folder.path(), "a.nir").as_str()), (0, SMALL));
    assert!(read(folder.path(), "b.nir").contains("%1 = u2f32 %0"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn a_run_that_cannot_start_leaves_every_file_alone() {
    let folder = folder(&[("a.nir", SMALL.as_bytes()), ("b.nir", b"earlier")]);
    std::os::unix::fs::symlink("a.nir", folder.path().join("link.nir")).unwrap();
    for (arguments, complaint) in [
        ("a.nir -o link.nir -- true", "never changed"),
        ("- -o a.nir -- true < a.nir", "never changed"),
        ("a.nir -o b.nir -- false", "ends with status 1, and not 0"),
        ("a.nir -o b.nir -- ./missing", "cannot start ./missing"),
        ("a.nir -o b.nir --timeout 0.1 -- sh -c 'sleep 9999'", "takes more than 0.1 s"),
        ("a.nir -o missing/b.nir -- true", "cannot write missing/b.nir"),
    ] {
        let finished = shell_in(folder.path(), &format!("\"$0\" reduce {arguments}"));
        assert!(
            finished.status == 2 && finished.stderr.contains(complaint),
            "{arguments}: {}",
            finished.stderr
        );
        assert_eq!(
            [read(folder.path(), "a.nir"), read(folder.path(), "b.nir")],
            [SMALL, "earlier"]
        );
    }
}

#[test]
fn a_crash_is_a_status_and_an_empty_result_is_remarked_on() {
    let folder = folder(&[("a.nir", SMALL.as_bytes())]);
    let finished =
        shell_in(folder.path(), "\"$0\" reduce a.nir -o - --status 137 -- sh -c 'kill -9 $$'");
    assert!(finished.stdout.contains("impl main") && !finished.stdout.contains('%'));
    assert!(finished.stderr.contains("satisfied without any instruction"), "{}", finished.stderr);
}

/// The program's own child holds the pipe to `cat`, which would wait for it.
#[test]
fn a_candidate_that_hangs_fails_and_is_ended_with_its_children() {
    let test = "grep -q store \"$0\" || [ -e hung ] && exec grep -q fmul \"$0\"; touch hung; sleep 9999 >&3";
    let script = format!("\"$0\" reduce a.nir -o b.nir -j 1 -- sh -c '{test}' 3>&1 | cat");
    let folder = folder(&[("a.nir", SMALL.as_bytes())]);
    let finished = shell_in(folder.path(), &script);
    assert!(finished.stderr.contains(" of them took more than "), "{}", finished.stderr);
    assert!(read(folder.path(), "b.nir").contains("fmul"));
}

/// Here too, `cat` would wait for them.
#[test]
fn what_a_run_leaves_in_the_background_is_ended() {
    let script =
        "\"$0\" reduce a.nir -o b.nir -- sh -c 'sleep 9999 >&3 & grep -q fmul \"$0\"' 3>&1 | cat";
    let folder = folder(&[("a.nir", SMALL.as_bytes())]);
    shell_in(folder.path(), script);
    let best = read(folder.path(), "b.nir");
    assert!(best.contains("fmul") && !best.contains("store"), "{best}");
}

#[test]
fn under_nohup_a_hangup_changes_nothing() {
    let script = "nohup \"$0\" reduce a.nir -o - -- sh -c 'kill -HUP $PPID; grep -q fmul \"$0\"'";
    let finished = shell_in(folder(&[("a.nir", SMALL.as_bytes())]).path(), script);
    assert!(finished.status == 0 && !finished.stdout.contains("store"), "{}", finished.stderr);
}

#[test]
fn an_interruption_keeps_the_best_so_far_and_no_other_file() {
    // It interrupts as soon as something has been saved that lacks the store.
    let test = "[ -e b.nir ] && ! grep -q store b.nir && kill -INT $PPID && sleep 9999; grep -q fmul \"$0\"";
    let script = format!(
        "mkdir tmp; TMPDIR=$PWD/tmp \"$0\" reduce a.nir -o b.nir --timeout 600 -- sh -c '{test}'"
    );
    let folder = folder(&[("a.nir", SMALL.as_bytes())]);
    let finished = shell_in(folder.path(), &script);
    assert!(finished.status == 2 && finished.stderr.contains("interrupted"), "{}", finished.stderr);
    let best = read(folder.path(), "b.nir");
    assert!(best.contains("fmul") && !best.contains("store"), "{best}");
    assert_eq!(run_in(folder.path(), "check b.nir", b"").status, 0);
    assert_eq!(fs::read_dir(folder.path().join("tmp")).unwrap().count(), 0);
}

#[test]
fn a_cut_still_shows_its_difference_and_a_sound_log_has_none() {
    let cut = pipe("verify --cut -", example("miscompiled.log"));
    assert!(cut.status == 1 && !cut.stdout.contains("fmul"), "{}", cut.stdout);
    assert!(pipe("verify -", &cut.stdout).stdout.contains("is nir_opt_algebraic_late;"));
    let mended = example("miscompiled.log").replace("fsub %1.y, %1.x", "fsub %1.x, %1.y");
    let finished = pipe("verify --cut -", mended);
    assert_eq!((finished.status, finished.stdout.as_str()), (0, ""));
    assert!(finished.stderr.contains("nothing to cut"));
}

#[test]
fn export_prints_nothing_for_a_shader_with_a_line_that_it_cannot_express() {
    let finished = pipe("export -", SMALL.replace("load_local_invocation_index", "load_novelty"));
    assert_eq!((finished.status, finished.stdout.as_str()), (1, ""));
    assert!(
        finished.stderr.contains("`load_novelty` is not known\n --> -:6:"),
        "{}",
        finished.stderr
    );
}
