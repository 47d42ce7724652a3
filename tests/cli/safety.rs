//! What `check --fix` and `fmt` must leave alone, and what they must not leave undone.

use std::fs;
use std::io::Write;
use std::process::Command;

use super::rewriting::saturating;
use crate::support::{BINARY, folder, piped, run_in};

const CHANGING: [(&str, &str); 2] = [("check --fix", "Fixed"), ("fmt", "Formatted")];

/// Both commands change it.
fn untidy() -> String {
    saturating().replace("    32 %2", "32 %2")
}

#[test]
fn a_folders_dumps_are_changed_and_named() {
    let (nir, log) = (untidy(), format!("Starting\n{}Done\n", untidy()));
    let files = [
        ("a.nir", &nir),
        ("b.LOG", &log),
        ("c.log.1", &log),
        ("d.txt", &log),
        ("e", &log),
        ("f.before", &nir),
    ];
    for (command, verb) in CHANGING {
        let folder = folder(&files.map(|(name, text)| (name, text.as_bytes())));
        let said = run_in(folder.path(), &format!("{command} ."), b"").stderr.replace('\\', "/");
        for (name, text) in files {
            assert_ne!(
                fs::read_to_string(folder.path().join(name)).unwrap(),
                *text,
                "{command} {name}"
            );
            assert!(said.contains(&format!("{verb} ./{name}\n")), "{said}");
        }
        assert!(!run_in(folder.path(), &format!("{command} ."), b"").stderr.contains(verb));
    }
}

#[test]
fn text_that_only_quotes_nir_is_changed_only_by_name() {
    let nir = untidy();
    let context: String = nir.lines().map(|line| format!(" {line}\n")).collect();
    let patch = format!("--- a/a.nir\n+++ b/a.nir\n@@ -1,11 +1,12 @@\n{context}+\n");
    for (name, text) in [
        ("a.patch", patch.clone()),
        ("history.log", patch),
        ("test.cpp", format!("const char *text = R\"(\n{nir})\";\n")),
        ("pass.c", format!("/*\n{nir}*/\n")),
        ("script", format!("#!/bin/sh\ncat <<END\n{nir}END\n")),
        ("test.py", format!("NIR = \"\"\"\n{nir}\"\"\"\n")),
        ("notes.md", format!("It fails:\n\n{nir}")),
        ("report.txt", format!("It fails:\n```\n{nir}```\n")),
        ("index.rst", format!("Example::\n\n{context}")),
    ] {
        for (command, verb) in CHANGING {
            let folder = folder(&[(name, text.as_bytes())]);
            let read = || fs::read_to_string(folder.path().join(name)).unwrap();
            let said = run_in(folder.path(), &format!("{command} ."), b"").stderr;
            assert!(
                read() == text && said.contains("name it to change it"),
                "{command} {name}: {said}"
            );
            assert_eq!(run_in(folder.path(), "fmt --check .", b"").status, 0);
            let said = run_in(folder.path(), &format!("{command} . {name} {name}"), b"").stderr;
            assert!(read() != text && said.matches(verb).count() == 1, "{command} {name}: {said}");
            assert!(!said.contains("left as it was"), "{said}");
        }
    }
}

#[test]
fn a_binary_file_is_never_changed() {
    for start in
        ["\x7fELF\x02\x01\x01\0\n", "PK\x03\x04\n", "!<arch>\n", "%PDF-1.4\n", "a.nir\0\0\0\n"]
    {
        let content = start.to_owned() + &untidy();
        let folder = folder(&[("a.nir", content.as_bytes())]);
        for (command, _) in CHANGING {
            run_in(folder.path(), &format!("{command} ."), b"");
            let named = run_in(folder.path(), &format!("{command} a.nir"), b"");
            assert!(
                named.status == 2 && named.stderr.contains("not a text file"),
                "{start}: {}",
                named.stderr
            );
            assert_eq!(fs::read_to_string(folder.path().join("a.nir")).unwrap(), content);
        }
    }
}

#[test]
fn a_log_is_not_changed_while_its_program_has_it_open() {
    for appends in [true, false] {
        let folder = folder(&[("a.log", b"")]);
        let path = folder.path().join("a.log");
        let mut program = fs::File::options().write(true).append(appends).open(&path).unwrap();
        program.write_all(untidy().as_bytes()).unwrap();
        for (command, _) in CHANGING {
            let finished = run_in(folder.path(), &format!("{command} ."), b"");
            assert!(
                finished.status == 2 && finished.stderr.contains("open for writing"),
                "{}",
                finished.stderr
            );
        }
        program.write_all(b"later\n").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), untidy() + "later\n");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[cfg(unix)]
#[test]
fn a_reader_does_not_hold_up_a_change() {
    let folder = folder(&[("a.log", untidy().as_bytes())]);
    let _pager = fs::File::open(folder.path().join("a.log")).unwrap();
    assert_eq!(run_in(folder.path(), "fmt a.log", b"").stderr, "Formatted a.log\n");
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_part_way_leaves_the_file_whole() {
    let text = untidy().repeat(20);
    let folder = folder(&[("a.nir", text.as_bytes())]);
    let finished =
        crate::support::shell_in(folder.path(), "trap '' XFSZ; ulimit -f 1; \"$0\" fmt a.nir");
    assert!(
        finished.status == 2 && finished.stderr.contains("left as it was"),
        "{}",
        finished.stderr
    );
    assert_eq!(fs::read_to_string(folder.path().join("a.nir")).unwrap(), text);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn every_file_is_fixed_and_named_when_nobody_reads_the_results() {
    let (names, text): (Vec<_>, _) = ((0..70).map(|n| format!("{n}.nir")).collect(), saturating());
    let folder =
        folder(&names.iter().map(|name| (name.as_str(), text.as_bytes())).collect::<Vec<_>>());
    let mut command = Command::new(BINARY);
    command.args(["check", "--fix", "--format", "json", "-", "."]).env("RAYON_NUM_THREADS", "1");
    let mut child = piped(command.current_dir(folder.path()));
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr).matches("Fixed ").count(), names.len());
    assert!(
        names
            .iter()
            .all(|name| fs::read_to_string(folder.path().join(name)).unwrap().contains("fsat"))
    );
}

#[cfg(unix)]
#[test]
fn linked_folders_are_read_once_and_nothing_outside_is_changed() {
    let text = untidy();
    let folder = folder(&[("d/own/a.nir", text.as_bytes()), ("elsewhere/b.nir", text.as_bytes())]);
    let links =
        [("again", "own"), ("dead", "gone"), ("loop", "."), ("out", "../elsewhere"), ("up", "..")];
    for (name, target) in links {
        std::os::unix::fs::symlink(target, folder.path().join("d").join(name)).unwrap();
    }
    let finished = run_in(folder.path(), "check --format json d", b"");
    let files: Vec<_> = finished.records().iter().map(|record| record["file"].clone()).collect();
    assert_eq!(files, ["d/out/b.nir", "d/own/a.nir"]);
    assert!(
        ["d/dead is passed over", "d/up is passed over"]
            .iter()
            .all(|it| finished.stderr.contains(it))
    );

    let outside = || fs::read_to_string(folder.path().join("elsewhere/b.nir")).unwrap();
    let finished = run_in(folder.path(), "fmt d", b"");
    assert!(finished.status == 0 && finished.stderr.contains("d/out/b.nir is left as it was"));
    assert_eq!(outside(), text);
    assert_eq!(run_in(folder.path(), "fmt d/out", b"").status, 0);
    assert_ne!(outside(), text);
}
