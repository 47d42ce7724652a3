//! `verify`, and `run` without a buffer.

use serde_json::json;

use crate::support::{example, folder, pass_log, pipe, repository, run, run_in};

/// The output under each command of the manual's page.
#[test]
fn the_manual_shows_what_the_commands_print() {
    let manual = std::fs::read_to_string(repository().join("docs/verify.md")).unwrap();
    let sessions = manual.split("```console\n$ nir-analyzer ").skip(1);
    let on_example = sessions.filter_map(|it| it.split("```").next()?.split_once('\n'));
    let on_example: Vec<_> = on_example.filter(|it| it.0.contains("miscompiled.log")).collect();
    assert_eq!(on_example.len(), 2);
    for (command, shown) in on_example {
        assert_eq!(run(command).stdout, shown, "{command}");
    }
}

#[test]
fn json_has_a_line_for_each_pass_and_the_status_tells_of_a_difference() {
    let finished = run("verify --format json examples/miscompiled.log");
    let brief =
        |it: &serde_json::Value| json!([it["before"], it["after"], it["verdict"], it["line"]]);
    let expected =
        [json!([0, 1, "same", null]), json!([1, 2, "differs", 56]), json!([2, 3, "same", null])];
    assert_eq!(finished.records().iter().map(brief).collect::<Vec<_>>(), expected);
    assert_eq!(finished.status, 1);
    let mended = example("miscompiled.log").replace("fsub %1.y, %1.x", "fsub %1.x, %1.y");
    assert_eq!(pipe("verify -", mended).status, 0);
}

#[test]
fn an_invalid_dump_is_unknown_on_its_line() {
    let last = pipe("verify --format json -", pass_log()).records().pop().unwrap();
    assert_eq!((&last["verdict"], &last["stopped_at"]), (&json!("unknown"), &json!(63)));
}

#[test]
fn a_seed_repeats_a_run_and_another_changes_the_inputs() {
    let values = |seed| {
        run(&format!("run --seed {seed} examples/loop.nir"))
            .stdout
            .replace(&format!("seed {seed}"), "")
    };
    assert_eq!(values(1), values(1));
    assert_ne!(values(1), values(2));
}

#[test]
fn a_rewrite_agrees_with_its_original() {
    let modern = run("rewrite modernize examples/registers.nir").stdout;
    let finished = pipe("verify examples/registers.nir -", modern);
    assert!(finished.stdout.starts_with("same: no difference on the "), "{}", finished.stdout);
}

#[test]
fn wrong_usage_names_its_cause() {
    let [one, four] = ["loop.nir", "miscompiled.log"].map(example);
    let folder = folder(&[("one.nir", one.as_bytes()), ("four.log", four.as_bytes())]);
    for (arguments, status, complaint) in [
        ("verify one.nir", 2, "name a pass log or two files"),
        ("verify one.nir four.log", 2, "one.nir has 1 and four.log has 4"),
        ("verify - -", 1, "NIR"),
        ("run --shader 0 --input mist=1 four.log", 1, "no input named `mist`"),
        ("run --shader 0 --input density=thick four.log", 1, "`thick` is not a value"),
        ("run --shader 0 --invocation 4 four.log", 1, "4 invocations"),
        ("run --groups 1 one.nir", 2, "--buffer"),
    ] {
        let finished = run_in(folder.path(), arguments, b"");
        assert_eq!((finished.status, finished.stdout.as_str()), (status, ""), "{arguments}");
        assert!(finished.stderr.contains(complaint), "{arguments}: {}", finished.stderr);
    }
}

#[test]
fn the_drivers_code_and_ours_agree_with_their_nir() {
    for code in ["driver", "ours"] {
        let finished = run(&format!("verify --format json --code {code} examples/cutout.log"));
        let record = &finished.records()[0];
        assert_eq!(json!([record["after"], record["verdict"]]), json!([code, "same"]));
        assert_eq!(finished.status, 0);
    }
}

#[test]
fn the_manual_shows_a_difference_from_the_drivers_code() {
    let edited = example("cutout.log").replace("fadd %17", "fmul %17");
    let manual = std::fs::read_to_string(repository().join("docs/verify.md")).unwrap();
    let finished = pipe("verify --code driver -", edited.clone());
    assert!(finished.status == 1 && manual.contains(&finished.stdout), "{}", finished.stdout);
    let record = &pipe("verify --format json --code driver -", edited.clone()).records()[0];
    let line = |number: &serde_json::Value| {
        edited.lines().nth(number.as_u64().unwrap() as usize - 1).unwrap()
    };
    assert!(line(&record["line"]).contains("fmul %17"));
    assert!(line(&record["counterexample"]["instruction"]["log_line"]).contains("v_fma_mixlo_f16"));
}
