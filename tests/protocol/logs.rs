//! Logs that the server reads from the disk.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Client, LIGHTS_LOG, SMALL, each, folder, list, pass_log, repository};

fn named(path: &Path) -> Value {
    json!({ "uri": tower_lsp::lsp_types::Url::from_file_path(path).unwrap() })
}

fn client() -> Client {
    let commands = ["nir-analyzer.goToPass", "nir-analyzer.showPassDiff"];
    Client::able(json!({ "experimental": { "commands": { "commands": commands } } }), SMALL)
}

fn changed(client: &mut Client, is_wanted: impl Fn(&Value) -> bool) -> Value {
    let is_it = |it: &Value| it["method"] == "nir-analyzer/logChanged" && is_wanted(&it["params"]);
    client.wait(is_it)["params"].take()
}

/// The state at the end of the reading.
fn read(client: &mut Client, log: &Value) -> Value {
    assert_eq!(client.request("nir-analyzer/openLog", log.clone())["state"], "reading");
    changed(client, |it| it["uri"] == log["uri"] && it["state"] != "reading")
}

fn passes(client: &mut Client, log: &Value) -> Value {
    let params = json!({ "uri": log["uri"], "dump": 0 });
    client.request("nir-analyzer/logPasses", params)["passes"].take()
}

fn dump(client: &mut Client, item: &Value) -> Value {
    client.request("nir-analyzer/dump", json!({ "uri": item["uri"] }))
}

fn place(item: &Value) -> Value {
    json!({ "textDocument": { "uri": item["uri"] } })
}

fn open(client: &mut Client, item: &Value, text: &Value) {
    let document = json!({ "uri": item["uri"], "languageId": "nir", "version": 1, "text": text });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
}

#[test]
fn a_log_in_any_form_has_the_passes_and_the_dumps_of_its_document() {
    let text = pass_log();
    let units = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved = |kind| fs::read(repository().join(format!("tests/logs/passes.log{kind}"))).unwrap();
    let stray = [b"\xff\xfe\xfd".as_slice(), text.as_bytes()].concat()[1..].to_vec();
    let forms = ["", ".gz", ".xz", ".zst"].map(saved).into_iter().chain([units, stray]);
    let mut client = Client::with(&text);
    let expected = client.ask("nir-analyzer/passes", json!({}))["timelines"][0].take();
    for bytes in forms {
        let folder = folder(&[("a b#.log", &bytes)]);
        let log = named(&folder.path().join("a b#.log"));
        let state = read(&mut client, &log);
        assert_eq!(
            (&state["message"], &state["percent"]),
            (&json!("1 shader, 5 dumps"), &json!(100))
        );
        let shaders = client.request("nir-analyzer/logShaders", log.clone())["shaders"].take();
        assert_eq!(each(&shaders, "/summary"), json!([expected["summary"]]));
        let passes = passes(&mut client, &log);
        assert_eq!(each(&passes, "/summary"), each(&expected["passes"], "/summary"));
        assert_eq!(each(&passes, "/logLine"), each(&expected["passes"], "/range/start/line"));
        for pass in list(&passes).iter().rev() {
            let start = pass["logLine"].as_u64().unwrap() as usize;
            let rest: String = text.split_inclusive('\n').skip(start).collect();
            let shown = dump(&mut client, pass)["text"].take();
            assert!(shown.as_str().is_some_and(|it| rest.starts_with(it) && it.contains("\n}")));
        }
        assert_eq!(client.request("nir-analyzer/closeLog", log.clone()), Value::Null);
        assert_eq!(client.request("nir-analyzer/logShaders", log), Value::Null);
    }
}

#[test]
fn a_dump_leads_to_the_others_of_its_log() {
    let (mut client, log) = (client(), named(&repository().join("tests/logs/passes.log.xz")));
    read(&mut client, &log);
    let passes = passes(&mut client, &log);
    for (which, line, index, found_line) in [
        ("previous", 0, 0, 0),
        ("next", 0, 2, 0),
        ("invalid", 0, 3, 7),
        ("introduced", 7, 1, 7),
        ("removed", 7, 2, 6),
    ] {
        let mut params = place(&passes[1]);
        params["which"] = which.into();
        params["position"] = json!({ "line": line, "character": 0 });
        let found = client.request("nir-analyzer/findPass", params);
        assert_eq!(found["uri"], passes[index]["uri"], "{which}");
        assert_eq!(found["range"]["start"]["line"], found_line, "{which}");
    }
    let diff = client.request("nir-analyzer/diff", place(&passes[1]));
    let in_document = Client::with(&pass_log()).request("nir-analyzer/diff", Client::at(35, 0));
    assert_eq!([&diff["before"], &diff["after"]], [&in_document["before"], &in_document["after"]]);

    let text = dump(&mut client, &passes[1])["text"].take();
    open(&mut client, &passes[1], &text);
    let lenses = client.request("textDocument/codeLens", place(&passes[1]));
    assert_eq!(lenses[0]["command"]["title"], "Previous: glsl_to_nir");
}

#[test]
fn a_miscompile_is_found_from_a_dump() {
    let (mut client, log) = (client(), named(&repository().join("examples/miscompiled.log")));
    read(&mut client, &log);
    let first = passes(&mut client, &log)[0].take();
    let found = client.request("nir-analyzer/verify", place(&first))["found"].take();
    let passes = passes(&mut client, &log);
    let blamed = list(&passes).iter().find(|pass| pass["verdict"]["name"] == "differs").unwrap();
    assert_eq!(found["uri"], blamed["uri"]);
    let notes = client.request("nir-analyzer/diff", place(&found))["after"]["notes"].take();
    assert!(list(&notes).iter().any(|note| note["marked"] == true), "{notes}");
}

#[test]
fn a_dump_has_the_target_of_its_log_also_after_a_restart() {
    let commented = format!("// nir-analyzer: target=gfx900\n{SMALL}");
    for (text, target) in [(commented, "gfx900"), (format!("{SMALL}{LIGHTS_LOG}"), "gfx1100")] {
        let folder = folder(&[("a.log", text.as_bytes())]);
        let (mut first, log) = (client(), named(&folder.path().join("a.log")));
        read(&mut first, &log);
        let shader = first.request("nir-analyzer/logShaders", log)["shaders"][0].take();
        assert_eq!(shader["passCount"], 1);

        let mut second = client();
        let text = dump(&mut second, &shader)["text"].take();
        open(&mut second, &shader, &text);
        assert_eq!(second.request("nir-analyzer/shader", place(&shader))["target"], target);

        let refreshes = json!({ "workspace": { "codeLens": { "refreshSupport": true } } });
        let mut third = Client::able(refreshes, SMALL);
        open(&mut third, &shader, &text);
        third.wait_for("workspace/codeLens/refresh");
        assert_eq!(third.request("nir-analyzer/shader", place(&shader))["target"], target);
    }
}

#[test]
fn a_log_that_changes_on_disk_is_read_again() {
    let folder = folder(&[("a.log", pass_log().as_bytes())]);
    let path = folder.path().join("a.log");
    let (mut client, log) = (client(), named(&path));
    read(&mut client, &log);
    let old = passes(&mut client, &log);
    let mut save = |text: String, dumps: usize| {
        fs::write(folder.path().join("new"), text).unwrap();
        fs::rename(folder.path().join("new"), &path).unwrap();
        changed(&mut client, |it| it["state"] == "complete" && it["dumps"] == dumps)["generation"]
            .take()
    };
    assert_eq!(save(pass_log() + SMALL, 6), 0);
    assert_eq!(save(pass_log().replace("nir_lower_alu", "nir_lower_other"), 5), 1);
    let refusal = client.error("nir-analyzer/dump", json!({ "uri": old[1]["uri"] })).to_string();
    assert!(refusal.contains("a.log no longer has this dump"), "{refusal}");

    // Before the server has noticed, it serves no other text in a dump's name.
    fs::write(&path, pass_log().replace("u2f32", "i2f32")).unwrap();
    let asked = client.begin("nir-analyzer/dump", json!({ "uri": old[0]["uri"] }));
    let answer = client.response(asked);
    let generation = client.request("nir-analyzer/logShaders", log)["generation"].take();
    assert!(answer["error"].is_object() || generation == 2, "{answer}");

    fs::remove_file(&path).unwrap();
    assert_eq!(changed(&mut client, |it| it["state"] == "failed")["dumps"], 5);
}

#[test]
fn reading_can_be_stopped_and_resumed() {
    let folder = folder(&[("a.log", pass_log().repeat(4000).as_bytes())]);
    let (mut client, log) = (client(), named(&folder.path().join("a.log")));
    let frames = ["openLog", "stopLog"].map(|method| {
        let method = format!("nir-analyzer/{method}");
        let body = json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": log });
        format!("Content-Length: {}\r\n\r\n{body}", body.to_string().len())
    });
    client.write(frames.concat().as_bytes());
    let stopped = client.wait(|it| it["id"] == "nir-analyzer/stopLog")["result"].take();
    assert_eq!(stopped["state"], "stopped");
    assert_eq!(client.request("nir-analyzer/logShaders", log.clone())["dumps"], stopped["dumps"]);
    client.request("nir-analyzer/openLog", log);
    assert_eq!(changed(&mut client, |it| it["state"] == "complete")["dumps"], 20_000);
}

#[test]
fn what_cannot_be_read_is_explained() {
    let whole = fs::read(repository().join("tests/logs/passes.log.gz")).unwrap();
    let folder = folder(&[("cut.gz", &[&whole[..], &whole[..20]].concat()), ("prose", b"hello")]);
    let mut client = client();
    for path in [folder.path().to_owned(), folder.path().join("absent")] {
        let refusal = client.error("nir-analyzer/openLog", named(&path)).to_string();
        assert!(refusal.contains("-32803") && refusal.contains("cannot be read"), "{refusal}");
    }
    let prose = read(&mut client, &named(&folder.path().join("prose")));
    assert_eq!(prose["message"], "prose has no NIR in it");
    let log = named(&folder.path().join("cut.gz"));
    let cut = read(&mut client, &log);
    let message = cut["message"].as_str().unwrap();
    assert!(
        message.starts_with("1 shader, 5 dumps; cut.gz cannot be read: decompressing"),
        "{cut}"
    );
    let last = passes(&mut client, &log)[3].take();
    assert_eq!(dump(&mut client, &last)["dump"], 4);
}
