//! The command line, and what all its commands share.

mod archives;
#[cfg(target_os = "linux")]
mod capture;
mod check;
mod compile;
mod driver_code;
mod extract;
mod forms;
mod limits;
mod passes;
mod reduce;
mod rewrite;
mod rewriting;
mod run;
mod safety;
mod sources;
mod stats;
mod verify;

use std::io::Write;
use std::process::Command;

use crate::support::{BINARY, SMALL, pipe, piped, run};

#[test]
fn wrong_usage_is_status_2() {
    for (arguments, complaint) in [
        ("check", "PATH"),
        ("frobnicate", "frobnicate"),
        ("check missing.nir", "cannot read missing.nir"),
        ("compile examples", "cannot read examples"),
        ("compile --target gfx1 examples/loop.nir", "unknown target"),
        ("compile --wave 48 examples/loop.nir", "32, 64"),
        ("compile --shader 1 examples/loop.nir", "there is no shader 1"),
        ("explain nonsense", "there is no code `nonsense`"),
    ] {
        let finished = run(arguments);
        assert_eq!((finished.status, finished.stdout.as_str()), (2, ""), "{arguments}");
        assert!(finished.stderr.contains(complaint), "{arguments}: {}", finished.stderr);
    }
}

#[test]
fn every_listed_code_has_an_explanation() {
    let listed = run("explain").stdout;
    let codes: Vec<_> = listed.lines().filter_map(|line| line.split(' ').next()).collect();
    assert!(codes.contains(&"saturate"), "{listed}");
    let mut without_example = Vec::new();
    for code in codes {
        let finished = run(&format!("explain {code}"));
        assert!(finished.status == 0 && finished.stdout.lines().count() > 2, "{code}");
        if !finished.stdout.contains("Mended:") {
            without_example.push(code);
        }
    }
    // No short shader raises these.
    assert_eq!(without_example, ["too-many-errors", "internal-error"]);
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(run(&format!("completions {shell}")).stdout.contains("wave"), "{shell}");
    }
}

#[test]
fn a_closed_pipe_ends_a_command_quietly_with_the_status_so_far() {
    let mut child = piped(Command::new(BINARY).args(["check", "-"]));
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(SMALL.replace("%2, %2", "%2, %9").as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[test]
fn control_characters_are_shown_and_not_sent() {
    let text = SMALL.replace("%2, %2", "%2, %9 // \x1b]0;title\x07 \u{9b}2J \u{202e}");
    for command in ["check -", "compile -"] {
        let finished = pipe(command, &text);
        let shown = finished.stdout + &finished.stderr;
        assert!(shown.contains("␛]0;title␇"), "{shown}");
        assert!(!shown.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']), "{shown:?}");
    }
}
