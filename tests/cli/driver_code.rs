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
