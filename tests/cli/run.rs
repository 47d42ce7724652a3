//! `run`.

use crate::support::{SMALL, pipe, repository, run};

const FLAGS: &str = "--groups 2 --buffer tests/kernels/input.bin --out -";

#[test]
fn every_engine_gives_the_result_of_lavapipe() {
    let usual = |local_id| format!("--arg 1=descriptor-set --arg 2=workgroup-id --arg {local_id}=local-id");
    for (kernel, target, arguments) in [
        ("subgroup-quad", "gfx1030 --wave 64", usual(4)),
        ("loop-swap", "gfx803", usual(4)),
        ("array-constant", "gfx1100 --wave 32", usual(3)),
        ("subgroup-scan", "gfx1201", "--arg 0=descriptor-set --arg 2=local-id".to_owned()),
    ] {
        let expected = std::fs::read(repository().join(format!("tests/kernels/{kernel}.bin"))).unwrap();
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
