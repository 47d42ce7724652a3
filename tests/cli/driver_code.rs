//! `compile --code driver`.

use serde_json::json;

use crate::support::{BLEND_LOG, LIGHTS, LIGHTS_LOG, SMALL, folder, list, pipe, run_in};

#[test]
fn each_instruction_has_its_place_in_the_log_and_its_lines() {
    let record = pipe("compile --code driver --emit json -", BLEND_LOG).records().remove(0);
    let lines: Vec<&str> = BLEND_LOG.lines().collect();
    let at = |number: &serde_json::Value| lines[number.as_u64().unwrap() as usize - 1];
    let instructions = list(&record["instructions"]);
    assert_eq!((&record["code"], instructions.len()), (&json!("driver"), 18));
    for instruction in instructions {
        assert!(at(&instruction["log_line"]).contains(instruction["text"].as_str().unwrap()));
    }
    let fused = instructions.iter().find(|it| at(&it["log_line"]).contains("v_fmaak")).unwrap();
    assert!(at(&fused["lines"][0]).contains("fadd") && at(&fused["lines"][1]).contains("fmul"));
    assert_eq!(fused["source"], json!({ "file": "blend.comp", "line": 9 }));
    assert_eq!((&fused["trace"], &fused["live_vgprs"]), (&json!("computes"), &json!(3)));
    let end = &instructions[17];
    assert_eq!((&end["trace"], &end["lines"]), (&json!("shader"), &json!([])));
}

#[test]
fn source_lines_get_the_drivers_instructions() {
    let home = folder(&[("lights.frag", LIGHTS.as_bytes()), ("a.log", LIGHTS_LOG.as_bytes())]);
    let listing = run_in(home.path(), "compile --code driver --emit source a.log", b"").stdout;
    assert!(listing.contains("; Lines 11 and 12 of lights.frag hold "), "{listing}");
    assert!(listing.contains("driver's code"), "{listing}");
}

#[test]
fn an_earlier_dump_without_code_is_no_fault() {
    let log = format!("{}{BLEND_LOG}", &BLEND_LOG[..BLEND_LOG.find("After RA").unwrap()]);
    let done = pipe("compile --code driver --emit json -", log);
    assert_eq!((done.status, done.records().len()), (0, 1), "{}", done.stderr);
}

#[test]
fn disassembly_that_is_cut_off_says_so() {
    for last in ["\tv_sqrt_f32_e32", "\tv_lshlrev_b32_e32"] {
        let log = &BLEND_LOG[..BLEND_LOG.find(last).unwrap()];
        assert_eq!(pipe("compile --code driver --emit json -", log).records()[0]["cut_off"], true);
        assert!(pipe("compile --code driver -", log).stdout.contains("incomplete"));
        assert!(!pipe("compile -", log).stdout.contains("(driver: "));
    }
}

#[test]
fn merged_stages_are_each_traced_to_their_own_part() {
    let log = include_str!("../logs/merged.log");
    let records = pipe("compile --code driver --emit json -", log).records();
    let [vertex, geometry] = [0, 1].map(|shader| list(&records[shader]["instructions"]));
    let is_foreign = |it: &serde_json::Value| it["trace"] == "other-stage";
    assert!(vertex.iter().zip(geometry).all(|(a, b)| is_foreign(a) != is_foreign(b)));
    for (code, line) in [(vertex, 5), (geometry, 7)] {
        let mut roots = code.iter().filter(|it| it["text"].as_str().unwrap().starts_with("v_sqrt"));
        let own = roots.find(|it| !is_foreign(it)).unwrap();
        assert_eq!((&own["trace"], &own["source"]["line"]), (&json!("computes"), &json!(line)));
    }
}

#[test]
fn our_code_is_never_passed_off_as_the_drivers() {
    for (command, log, cause) in [
        ("compile --code driver -", SMALL, "no AMD disassembly"),
        ("compile --code driver --target gfx900 -", BLEND_LOG, "another target is chosen"),
    ] {
        let done = pipe(command, log);
        assert!(done.stderr.contains(cause), "{}", done.stderr);
        assert_eq!((done.status, &done.stdout[..]), (1, ""));
    }
}
