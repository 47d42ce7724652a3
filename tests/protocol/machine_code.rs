//! Everything that needs the backend: hovers, hints, lenses, our own requests, and the settings for
//! them.

use serde_json::{Value, json};

use crate::support::{BLEND_LOG, Client, SMALL, URI, each, example, list, pipe};

fn hover(client: &mut Client) -> String {
    client.request("textDocument/hover", Client::at(7, 13))["contents"]["value"].to_string()
}

fn hints(client: &mut Client) -> Value {
    client.ask("textDocument/inlayHint", json!({ "range": Client::range((0, 0), (999, 0)) }))
}

fn chip(client: &mut Client, params: Value) -> Value {
    let answer = client.ask("nir-analyzer/shader", params);
    json!([answer["target"], answer["wave"]])
}

fn configure(client: &mut Client, settings: Value) {
    client.notify("workspace/didChangeConfiguration", json!({ "settings": settings }));
}

#[test]
fn a_hover_shows_the_code_for_the_latest_text() {
    let mut client = Client::with(SMALL);
    assert!(hover(&mut client).contains("v_mul_f32"));
    client.replace((7, 12), (7, 16), "fadd");
    let shown = hover(&mut client);
    assert!(
        shown.contains("v_add_f32") && shown.contains("gfx1030") && !shown.contains("v_mul_f32"),
        "{shown}"
    );
}

#[test]
fn a_lens_is_resolved_for_its_own_version_only() {
    let mut client = Client::with(&example("loop.nir"));
    let lens = client.ask("textDocument/codeLens", json!({}))[0].take();
    let command = client.request("codeLens/resolve", lens.clone())["command"].take();
    assert!(command["title"].as_str().unwrap().contains("VGPR"), "{command}");
    assert_eq!(
        client.request("nir-analyzer/shader", command["arguments"][0].clone())["shader"]["stage"],
        "compute"
    );
    client.replace((0, 0), (0, 0), "\n");
    assert_eq!(client.error("codeLens/resolve", lens)["code"], -32801);
}

#[test]
fn settings_change_without_a_restart() {
    let refresh = json!({ "refreshSupport": true });
    let workspace = json!({ "configuration": true, "inlayHint": refresh, "codeLens": refresh });
    let options = json!({ "target": "gfx1100", "wave": 32 });
    let mut client = Client::start(
        json!({ "capabilities": { "workspace": workspace }, "initializationOptions": options }),
    );
    client.open(SMALL);
    client.wait_for("workspace/configuration");
    assert_eq!(chip(&mut client, json!({})), json!(["gfx1100", 32]));
    assert!(list(&hints(&mut client)).len() > 1);

    client.configuration = json!({ "target": "navi21", "hints": "off", "lens": false });
    configure(&mut client, json!(null));
    client.wait_for("workspace/inlayHint/refresh");
    client.wait_for("workspace/codeLens/refresh");
    assert_eq!(chip(&mut client, json!({})), json!(["gfx1030", 32]));
    assert_eq!(
        (hints(&mut client), client.ask("textDocument/codeLens", json!({}))),
        (json!([]), json!([]))
    );

    configure(&mut client, json!({ "nir-analyzer": { "target": "gfx1", "wave": "auto" } }));
    assert!(
        client.wait_for("window/showMessage")["message"]
            .as_str()
            .unwrap()
            .contains("unknown target `gfx1`")
    );
    assert_eq!(chip(&mut client, json!({})), json!(["gfx1100", 64]));
}

#[test]
fn each_bad_setting_has_its_own_message_and_spares_the_others() {
    let mut client = Client::with(SMALL);
    let files = json!({ "file:///a": { "wave": 16 }, URI: { "target": "gfx1100" } });
    configure(
        &mut client,
        json!({ "files": files, "hints": [], "lens": "no", "target": 5, "wave": 32, "trace": 1 }),
    );
    for (name, reason) in [
        ("files", r#"for file:///a, a wave size is 32, 64 or "auto""#),
        ("hints", r#"it takes "off", "peak", "changes" or "all""#),
        ("lens", "it takes true or false"),
        ("target", r#"a target is "auto" or a name such as "gfx1030""#),
    ] {
        assert_eq!(
            client.wait_for("window/showMessage")["message"],
            format!("The setting nir-analyzer.{name} is ignored: {reason}")
        );
    }
    assert_eq!(chip(&mut client, json!({})), json!(["gfx1100", 32]));
    // A section that only has a null still replaces the last one.
    configure(&mut client, json!({ "wave": null }));
    assert_eq!(chip(&mut client, json!({})), json!(["gfx1030", 64]));
}

#[test]
fn a_request_beats_the_comment_which_beats_the_settings() {
    let mut client = Client::with(&format!("// nir-analyzer: target=gfx1100\n{SMALL}"));
    configure(&mut client, json!({ "target": "gfx1010", "wave": "32" }));
    assert_eq!(chip(&mut client, json!({})), json!(["gfx1100", 32]));
    assert_eq!(chip(&mut client, json!({ "target": "gfx900", "wave": 64 })), json!(["gfx900", 64]));
    assert_eq!(
        client.error("nir-analyzer/shader", Client::about(json!({ "target": "gfx1" })))["code"],
        -32602
    );

    let targets = client.request("nir-analyzer/targets", json!({}));
    assert_eq!(targets["default"], "gfx1030");
    let vega = json!({
        "name": "gfx900", "waveSizes": [64], "aliases": ["vega10"], "family": "GFX9, GCN 5, Vega",
        "products": "Radeon RX Vega 64, RX Vega 56, Instinct MI25",
    });
    assert!(list(&targets["targets"]).contains(&vega));
}

#[test]
fn the_target_is_known_with_nothing_to_compile() {
    let comment = "// nir-analyzer: target=gfx900\n";
    for (text, target) in [
        ("", "gfx1030"),
        (comment, "gfx900"),
        (&format!("{comment}impl main {{\n}} else"), "gfx900"),
    ] {
        let found = Client::with(text).request("nir-analyzer/target", Client::at(0, 0));
        assert_eq!((&found["target"], &found["wave"]), (&json!(target), &json!(64)));
    }
}

#[test]
fn machine_code_maps_to_the_lines_of_the_shader_at_the_position() {
    let second =
        SMALL.replace("fmul %2, %2", "fneg %2\n    32 %4 = fmul %3, %2").replace("(%3,", "(%4,");
    let code = Client::with(&format!("{SMALL}{second}"))
        .request("nir-analyzer/machineCode", Client::at(15, 0));
    let is_product =
        |instruction: &&Value| instruction["text"].as_str().unwrap().starts_with("v_mul_f32");
    assert_eq!(
        list(&code["instructions"]).iter().find(is_product).unwrap()["lines"],
        json!([19, 18])
    );
    assert_eq!(code["figures"]["instructions"], list(&code["instructions"]).len());
    assert_eq!(
        (&code["shader"]["range"]["start"]["line"], &code["unsupported"]),
        (&json!(11), &json!([]))
    );
}

#[test]
fn machine_code_has_the_assumptions_of_the_command_line() {
    let assumed =
        |text| Client::with(text).ask("nir-analyzer/machineCode", json!({}))["assumed"].take();
    assert_eq!(assumed(SMALL), json!([]));
    let text = SMALL.replace("u2f32 %1", "@load_tcs_num_patches_amd");
    let printed = pipe("compile --emit json -", &text).records()[0]["assumed"].take();
    assert_eq!(each(&printed, "/line"), json!([7]));
    assert_eq!(assumed(&text), json!([{ "line": 6, "reason": printed[0]["reason"] }]));
}

#[test]
fn pressure_has_its_peak_and_the_steps_of_occupancy() {
    let pressure = Client::with(&example("shadow.nir")).ask("nir-analyzer/pressure", json!({}));
    let numbers =
        |array: &Value, pointer| serde_json::from_value::<Vec<u64>>(each(array, pointer)).unwrap();
    assert_eq!(
        json!(numbers(&pressure["lines"], "/vgprs").iter().max()),
        pressure["peak"]["vgprs"]
    );
    assert!(numbers(&pressure["lines"], "/line").is_sorted());
    let lengths = numbers(&pressure["peak"]["live"], "/length");
    assert!(lengths.len() > 1 && lengths.iter().rev().is_sorted());
    assert!(numbers(&pressure["occupancySteps"], "/maxVgprs").is_sorted());
    assert_eq!(pressure["occupancySteps"][0]["waves"], pressure["figures"]["wavesPerSimd"]);
}

#[test]
fn two_targets_are_compared_line_by_line() {
    let params = json!({ "target": "gfx1030", "other": { "target": "gfx1100" } });
    let comparison = Client::with(SMALL).ask("nir-analyzer/compareTargets", params);
    let store = list(&comparison["lines"]).iter().find(|line| line["line"] == 8).unwrap();
    assert!(store["code"][0].to_string().contains("buffer_store_dword"), "{store}");
    assert!(store["code"][1].to_string().contains("buffer_store_b32"), "{store}");
    assert!(comparison["names"][1].as_str().unwrap().contains("gfx1100"));
}

#[test]
fn the_drivers_code_is_preferred_until_the_nir_is_edited() {
    let mut client = Client::with(BLEND_LOG);
    let ask = |client: &mut Client, params| client.ask("nir-analyzer/machineCode", params);
    assert_eq!(ask(&mut client, json!({}))["code"], "ours");
    let theirs = ask(&mut client, json!({ "code": "preferred" }));
    let sqrt = &theirs["instructions"][13];
    assert_eq!(theirs["code"], "driver");
    assert_eq!(json!([sqrt["logLine"], sqrt["lines"], sqrt["liveVgprs"]]), json!([167, [62], 3]));

    client.replace((62, 22), (62, 27), "fsign");
    let ours = ask(&mut client, json!({ "code": "preferred" }));
    assert_eq!(ours["code"], "ours");
    assert!(ours["summary"].as_str().unwrap().contains("the driver's code is out of date"));
}
