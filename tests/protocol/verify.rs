//! The search for the pass that changed a result, and the values of an invocation.

use serde_json::{Value, json};

use crate::support::{Client, SMALL, each, example, list};

const VERIFY: &str = "nir-analyzer/verify";
const VALUES: &str = "nir-analyzer/values";
const CONTENT_MODIFIED: i64 = -32801;

fn timeline(client: &mut Client, index: usize) -> Value {
    client.ask("nir-analyzer/passes", json!({}))["timelines"][index].take()
}

fn verdicts(client: &mut Client, index: usize) -> Vec<Value> {
    let timeline = timeline(client, index);
    list(&timeline["passes"]).iter().map(|pass| pass["verdict"]["name"].clone()).collect()
}

/// Each note, after the line that it is on.
fn noted(text: &str, notes: &Value) -> Vec<String> {
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    let shown = |note: &Value| {
        let line = lines[note["line"].as_u64().unwrap() as usize];
        let mark = if note["marked"] == true { "!" } else { "" };
        format!("{mark}{line} {}", note["text"].as_str().unwrap())
    };
    list(notes).iter().map(shown).collect()
}

#[track_caller]
fn assert_has(lines: &[String], wanted: &str) {
    assert!(lines.iter().any(|line| line.ends_with(wanted)), "{wanted} in {lines:#?}");
}

fn mended() -> String {
    example("miscompiled.log").replace("fsub %1.y, %1.x", "fsub %1.x, %1.y")
}

/// Each pass changes a constant before a loop that never ends.
fn slow_log() -> String {
    let dump = include_str!("../logs/endless.log");
    (1..2000).map(|pass| dump.replace("00000001", &format!("{pass:08x}"))).collect()
}

#[test]
fn the_guilty_pass_is_found_and_its_diff_has_the_values() {
    // A pass that did nothing stands before the guilty one, and the lines end as on Windows.
    let log = example("miscompiled.log");
    let mut dumps: Vec<_> = log.split("\n\n").collect();
    dumps.insert(1, dumps[1]);
    let mut client = Client::with(&dumps.join("\n\n").replace('\n', "\r\n"));
    let outcome = client.ask(VERIFY, json!({}));
    let message = outcome["message"].as_str().unwrap();
    assert!(
        message
            .starts_with("nir_opt_algebraic_late changes a result of fragment shader fog: fog is")
    );
    assert_eq!(outcome["found"]["dump"], 3);
    assert_eq!(json!(verdicts(&mut client, 0)), json!([null, "same", "differs", "same"]));

    let diff = client.ask("nir-analyzer/diff", json!({ "position": outcome["found"]["position"] }));
    let results = ["before", "after"].map(|side| {
        let text = diff[side]["text"].as_str().unwrap();
        assert!(text.starts_with("// differs: fog is ") && text.contains("//   depth."), "{text}");
        let result = text.lines().find_map(|it| it.strip_prefix("// Result: fog = ")).unwrap();
        let notes = noted(text, &diff[side]["notes"]);
        assert_has(&notes, &format!("= fsat %6 => {result}"));
        let marked = list(&diff[side]["notes"]).iter().filter(|it| it["marked"] == true);
        let [parting] = Vec::from_iter(marked)[..] else { panic!("{notes:#?}") };
        let number = parting["line"].as_u64().unwrap() + 1;
        assert!(
            text.contains(&format!("// The first value that differs is on line {number}:")),
            "{text}"
        );
        result
    });
    assert_ne!(results[0], results[1]);
}

#[test]
fn an_edit_takes_the_verdicts_with_it() {
    let mut client = Client::with(&example("miscompiled.log"));
    client.ask(VERIFY, json!({}));
    assert_eq!(timeline(&mut client, 0)["verdicts"], "2 same, 1 different, 0 unknown");
    client.replace((55, 0), (56, 0), "32 %5 = fsub %1.x, %1.y\n");
    assert_eq!(verdicts(&mut client, 0), vec![Value::Null; 4]);
    let diff = client.request("nir-analyzer/diff", Client::at(55, 0));
    assert_eq!(diff["after"]["notes"], json!([]));
    // The next dump still has the mistake, so now its pass has made it.
    assert_eq!(client.ask(VERIFY, json!({}))["found"]["dump"], 3);
}

#[test]
fn the_search_starts_at_the_cursor_and_goes_on_to_other_shaders() {
    let wrong = example("miscompiled.log");
    let right = mended();
    let log = [&wrong, &right, &wrong].map(String::as_str).join("\n");
    let stride = wrong.lines().count() as u32 + 1;
    for (shader, dump) in [(0, 2), (1, 2), (2, 10)] {
        let outcome = Client::with(&log).request(VERIFY, Client::at(shader * stride + 3, 0));
        assert_eq!(outcome["found"]["dump"], dump, "from shader {shader}");
    }
}

#[test]
fn without_a_difference_the_verdicts_are_counted_and_explained() {
    let mut client = Client::with(&mended());
    client.replace((75, 0), (76, 0), "32 %6 = fmul %5, %99\n");
    let outcome = client.ask(VERIFY, json!({}));
    let message = outcome["message"].as_str().unwrap();
    assert!(message.contains("2 same, 1 unknown"), "{message}");
    assert!(message.contains("no difference on the inputs tried") && outcome["found"].is_null());
    let passes = timeline(&mut client, 0)["passes"].take();
    let reason = |pass: usize| passes[pass]["verdict"]["reason"].as_str().unwrap();
    assert!(reason(1).starts_with("no difference on the "), "{passes}");
    assert!(reason(3).starts_with("the later form has an error"), "{passes}");
    assert_eq!(Client::with(SMALL).error(VERIFY, Client::at(0, 0))["code"], -32803);
}

#[test]
fn a_long_search_reports_progress_and_yields_to_edits_and_cancellation() {
    let mut client = Client::with(&slow_log());
    let step = |client: &mut Client, token: &str, kind: &str| {
        let is_it =
            |it: &Value| it["params"]["token"] == token && it["params"]["value"]["kind"] == kind;
        client.wait(is_it)["params"]["value"].take()
    };
    let id = client.begin(VERIFY, Client::about(json!({ "workDoneToken": "first" })));
    assert!(
        step(&mut client, "first", "report")["message"].as_str().unwrap().ends_with(" of 1998")
    );
    assert!(client.request("textDocument/hover", Client::at(4, 9)).is_object());
    client.notify("$/cancelRequest", json!({ "id": id }));
    assert_eq!(client.response(id)["error"]["code"], -32800);
    step(&mut client, "first", "end");

    let id = client.begin(VERIFY, Client::about(json!({ "workDoneToken": "second" })));
    step(&mut client, "second", "report");
    client.replace((7, 14), (7, 15), "9");
    assert!(!list(&client.errors()).is_empty());
    assert_eq!(client.response(id)["error"]["code"], CONTENT_MODIFIED);
    step(&mut client, "second", "end");
}

fn values(line: u32, choice: &str) -> Value {
    let mut params = Client::at(line, 0);
    params["choice"] = choice.into();
    params
}

#[test]
fn a_chosen_invocation_has_its_values_on_its_lines() {
    let log = example("miscompiled.log");
    let mut client = Client::with(&log);
    let shown =
        client.request(VALUES, values(50, "2; seed 7; depth.xy = (0.25, 1); uniform[0].x=0.5"));
    let notes = noted(&log, &shown["notes"]);
    assert!(notes[0].contains("Invocation 2 of 4") && notes[0].contains("seed 7"), "{notes:#?}");
    assert_has(&notes, "%5 = fsub %1.y, %1.x => 0.75");
    assert_has(&notes, "%7 = fsat %6 => 0.375");
    assert!(list(&shown["notes"][0]["details"]).contains(&json!("  fog = 0.375")), "{shown}");
    let lines = each(&shown["notes"], "/line");
    assert!(list(&lines).iter().all(|it| (42..61).contains(&it.as_u64().unwrap())), "{lines}");

    for (choice, complaint) in
        [("4", "4 invocations"), ("mist=1", "no input named `mist`"), ("two", "`two` is not")]
    {
        let error = client.error(VALUES, values(0, choice)).to_string();
        assert!(error.contains(complaint), "{error}");
    }
    assert_eq!(Client::with("no shader").request(VALUES, values(0, "")), Value::Null);
}

#[test]
fn a_run_that_does_not_end_says_where_it_stopped() {
    let shown = Client::with(&slow_log()).request(VALUES, values(3, ""));
    assert!(shown["message"].as_str().unwrap().contains("It stopped at line"), "{shown}");
    assert!(list(&shown["notes"]).iter().any(|note| note["marked"] == true));
}
