//! `run`.

use crate::support::{SMALL, folder, pipe, repository, run, run_in};

const FLAGS: &str = "--groups 2 --buffer tests/kernels/input.bin --out -";

#[test]
fn every_engine_gives_the_result_of_lavapipe() {
    let usual =
        |local_id| format!("--arg 1=descriptor-set --arg 2=workgroup-id --arg {local_id}=local-id");
    for (kernel, target, arguments) in [
        ("subgroup-quad", "gfx1030 --wave 64", usual(4)),
        ("loop-swap", "gfx803", usual(4)),
        ("array-constant", "gfx1100 --wave 32", usual(3)),
        ("subgroup-scan", "gfx1201", "--arg 0=descriptor-set --arg 2=local-id".to_owned()),
    ] {
        let expected =
            std::fs::read(repository().join(format!("tests/kernels/{kernel}.bin"))).unwrap();
        for engine in ["nir", "isa", "log"] {
            let finished = run(&format!(
                "run --engine {engine} --target {target} {FLAGS} tests/kernels/{kernel}.log {arguments}"
            ));
            assert!(
                finished.status == 0 && finished.bytes == expected,
                "{kernel} {engine}: {}",
                finished.stderr
            );
        }
    }
}

#[test]
fn what_cannot_run_is_reported_and_nothing_is_written() {
    let kernel = std::fs::read_to_string(repository().join("tests/kernels/loop-swap.log")).unwrap();
    for (flags, text, status, complaint) in [
        ("nir", kernel.clone(), 1, "--arg 2=KIND"),
        ("log", kernel.clone(), 1, "at byte"),
        ("log", SMALL.to_owned(), 1, "no disassembly"),
        ("nir", SMALL.replace("%2, %2", "%2, %9"), 1, "%9"),
        ("isa", SMALL.replace("COMPUTE", "VERTEX"), 1, "error"),
        ("nir", "hello".to_owned(), 1, "NIR"),
        ("nir", SMALL.repeat(2), 2, "--shader"),
        ("nir --arg 1=colour", kernel, 2, "descriptor-set"),
    ] {
        let finished = pipe(&format!("run --engine {flags} {FLAGS} -"), text);
        assert_eq!((finished.status, finished.stdout.as_str()), (status, ""), "{complaint}");
        assert!(finished.stderr.contains(complaint), "{complaint}: {}", finished.stderr);
    }
}

const RUN_SMALL: &str = "run --engine nir --groups 1 --buffer in";

#[test]
fn the_result_never_replaces_a_dump() {
    let folder =
        folder(&[("a.nir", SMALL.as_bytes()), ("b.nir", SMALL.as_bytes()), ("in", b"1234")]);
    for files in ["--out a.nir a.nir", "--out ./a.nir -", "--out a.nir b.nir"] {
        let finished = run_in(folder.path(), &format!("{RUN_SMALL} {files}"), SMALL.as_bytes());
        assert!(
            finished.status == 2 && finished.stderr.contains("has NIR in it"),
            "{}",
            finished.stderr
        );
        assert_eq!(std::fs::read_to_string(folder.path().join("a.nir")).unwrap(), SMALL);
    }
}

#[test]
fn a_buffer_is_data_whatever_it_starts_with() {
    for start in [b"\x1f\x8b\x08\x00", b"\xff\xfea\x00"] {
        let folder = folder(&[("in", &[start as &[u8], b"rest"].concat())]);
        assert_eq!(
            run_in(folder.path(), &format!("{RUN_SMALL} --out in -"), SMALL.as_bytes()).status,
            0
        );
        assert_eq!(std::fs::read(folder.path().join("in")).unwrap(), b"\0\0\0\0rest");
    }
}

#[cfg(unix)]
#[test]
fn the_result_is_written_whole_or_not_at_all() {
    use crate::support::shell_in;

    let folder = folder(&[("a.nir", SMALL.as_bytes()), ("in", &[1; 9000]), ("out", b"earlier")]);
    let read = |name| std::fs::read(folder.path().join(name)).unwrap();
    let full = shell_in(
        folder.path(),
        &format!("trap '' XFSZ; ulimit -f 1; \"$0\" {RUN_SMALL} --out out a.nir"),
    );
    assert_eq!((full.status, read("out")), (2, b"earlier".to_vec()));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 3);

    let run = format!("\"$0\" {RUN_SMALL} a.nir --out");
    let script = format!("umask 022; {run} new && {run} /dev/stdout > streamed && ls -l new");
    assert!(shell_in(folder.path(), &script).stdout.starts_with("-rw-r--r--"));
    assert_eq!((read("new").len(), read("streamed")), (9000, read("new")));
}
