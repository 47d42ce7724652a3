//! The requests and lenses of pass logs.

use serde_json::{Value, json};

use crate::support::{Client, SMALL, URI, each, list, pass_log};

fn find(line: u32, which: &str) -> Value {
    let mut params = Client::at(line, 0);
    params["which"] = which.into();
    params
}

#[test]
fn timelines_follow_edits() {
    let mut client = Client::with(&pass_log());
    let timeline = client.ask("nir-analyzer/passes", json!({}))["timelines"][0].take();
    assert_eq!(
        (each(&timeline["passes"], "/dump"), &timeline["firstInvalid"]),
        (json!([0, 2, 3, 4]), &json!(4))
    );
    client.replace((62, 0), (63, 0), "32 %3 = fmul %2, %2\n");
    assert_eq!(
        client.ask("nir-analyzer/passes", json!({}))["timelines"][0]["firstInvalid"],
        Value::Null
    );
    assert_eq!(Client::with(SMALL).ask("nir-analyzer/passes", json!({}))["timelines"], json!([]));
}

#[test]
fn a_pass_is_found_from_a_line() {
    let mut client = Client::with(&pass_log());
    for (line, which, dump) in [
        (35, "previous", 0),
        (27, "next", 3),
        (0, "invalid", 4),
        (35, "introduced", 2),
        (35, "removed", 3),
    ] {
        assert_eq!(
            client.request("nir-analyzer/findPass", find(line, which))["dump"],
            dump,
            "{which}"
        );
    }
    let refusal = client.error("nir-analyzer/findPass", find(0, "previous")).to_string();
    assert!(refusal.contains("-32803"), "{refusal}");
}

#[test]
fn a_diff_is_against_the_previous_dump_or_any_other() {
    let mut client = Client::with(&pass_log());
    let diff = client.request("nir-analyzer/diff", Client::at(35, 0));
    assert_eq!(
        [&diff["before"]["title"], &diff["after"]["title"]],
        ["0 glsl_to_nir", "2 nir_lower_alu"]
    );
    assert!(diff["after"]["text"].as_str().unwrap().contains("fsqrt"));
    let mut params = Client::at(45, 0);
    params["against"] = json!({ "textDocument": { "uri": URI } });
    let diff = client.request("nir-analyzer/diff", params);
    assert_eq!(
        (&diff["before"]["text"], &diff["after"]["title"]),
        (&diff["after"]["text"], &json!("3 nir_opt_algebraic"))
    );
}

#[test]
fn only_a_client_with_the_commands_gets_their_lenses() {
    let titles = |commands: Value| {
        let mut client = Client::able(
            json!({ "experimental": { "commands": { "commands": commands } } }),
            &pass_log(),
        );
        let titles = each(&client.ask("textDocument/codeLens", json!({})), "/command/title");
        list(&titles)
            .iter()
            .filter_map(|title| Some(title.as_str()?.to_owned()))
            .collect::<Vec<_>>()
    };
    assert!(titles(json!([])).is_empty());
    let offered = titles(json!(["nir-analyzer.goToPass", "nir-analyzer.showPassDiff"]));
    assert_eq!(
        offered[3..6],
        [
            "Previous: glsl_to_nir",
            "Next: nir_opt_algebraic",
            "Diff: 6 instructions (+1), 3 live (+1)"
        ]
    );
}
