//! Clients that declare little, or declare odd things.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{BINARY, Client, SMALL, URI, each, list, literals, piped};

#[test]
fn no_optional_member_fails_initialize() {
    let folding =
        json!({ "foldingRangeKind": { "valueSet": ["comment", "custom"] }, "rangeLimit": -1 });
    for (member, value) in [
        ("rootUri", json!("")),
        ("rootPath", json!(7)),
        ("trace", json!("compact")),
        ("processId", json!(-1)),
        ("locale", json!([])),
        ("workDoneToken", json!(1.5)),
        ("clientInfo", json!({ "version": 9 })),
        ("workspaceFolders", json!([{ "uri": "/no/scheme" }])),
        ("initializationOptions", json!([])),
    ] {
        let mut params = json!({ "capabilities": {
            "textDocument": { "foldingRange": folding, "definition": { "linkSupport": true }, "diagnostic": null },
            "workspace": [], "window": { "workDoneProgress": "yes" }, "general": { "positionEncodings": [8, "utf-8"] },
        }});
        params[member] = value;
        let mut client = Client::start(params);
        assert_eq!(client.offered["positionEncoding"], "utf-8", "{member}");
        client.open(SMALL);
        assert_eq!(client.errors(), json!([]));
        assert_eq!(
            client.request("textDocument/definition", Client::at(7, 18))[0]["targetUri"],
            URI
        );
    }
    assert_eq!(Client::start(json!({})).offered["hoverProvider"], true);
}

#[test]
fn no_member_that_is_not_read_fails_a_request_or_loses_an_edit() {
    let mut client = Client::able(literals(), "");
    client.notify(
        "textDocument/didOpen",
        json!({ "textDocument": { "uri": URI, "languageId": null, "text": SMALL } }),
    );
    client.change(
        json!([{ "range": Client::range((7, 16), (7, 16)), "rangeLength": -1, "text": ".sat" }]),
    );
    let foreign = json!({ "range": null, "codeDescription": { "href": "" } });
    let params = json!({
        "position": { "line": 7, "character": 22 }, "workDoneToken": {}, "options": { "tabSize": null, "x": [] },
        "range": { "start": { "line": 7, "character": -1 }, "end": { "line": 7, "character": 1u64 << 53 } },
        "context": { "diagnostics": [foreign], "triggerKind": "typed" },
    });
    for method in
        ["codeAction", "completion", "signatureHelp", "references", "formatting", "rangeFormatting"]
    {
        let answer = client.ask(&format!("textDocument/{method}"), params.clone());
        assert!(!answer.is_null() && answer != json!([]), "{method}");
    }
}

/// The hover, a completion's documentation and a signature's.
fn documentation(formats: &Value) -> [Value; 3] {
    let item = json!({ "documentationFormat": formats });
    let text_document = json!({
        "hover": { "contentFormat": formats },
        "completion": { "completionItem": item },
        "signatureHelp": { "signatureInformation": item },
    });
    let mut client = Client::able(json!({ "textDocument": text_document }), SMALL);
    [
        ("hover", "/contents"),
        ("completion", "/items/9/documentation"),
        ("signatureHelp", "/signatures/0/documentation"),
    ]
    .map(|(method, path)| {
        let column = if method == "signatureHelp" { 18 } else { 15 };
        client
            .request(&format!("textDocument/{method}"), Client::at(7, column))
            .pointer(path)
            .unwrap()
            .clone()
    })
}

#[test]
fn markdown_goes_only_to_clients_that_prefer_it() {
    assert!(
        documentation(&json!(["html", "markdown", "plaintext"]))
            .iter()
            .all(|it| it["kind"] == "markdown")
    );
    let [hover, completion, signature] = documentation(&Value::Null);
    assert!(hover["kind"] == "markdown" && completion.is_string() && signature.is_string());
    for formats in [json!(["plaintext"]), json!(["plaintext", "markdown"])] {
        let [hover, completion, signature] = documentation(&formats);
        assert!(hover["kind"] == "plaintext" && completion.is_string() && signature.is_string());
        let text = hover["value"].as_str().unwrap();
        assert!(text.contains("v_mul_f32") && text.contains("code for gfx1030"), "{text}");
        assert!(
            !text.contains(['`', '\\']) && !text.contains("**") && !text.contains("|-"),
            "{text}"
        );
    }
}

#[test]
fn parameters_are_named_by_text_unless_the_client_takes_offsets() {
    let labels = |offsets: bool| {
        let information = json!({ "parameterInformation": { "labelOffsetSupport": offsets } });
        let capabilities =
            json!({ "textDocument": { "signatureHelp": { "signatureInformation": information } } });
        let help = Client::able(capabilities, SMALL)
            .request("textDocument/signatureHelp", Client::at(7, 18));
        each(&help["signatures"][0]["parameters"], "/label")
    };
    assert_eq!(labels(false), json!(["a: float", "b: float"]));
    assert_eq!(labels(true), json!([[5, 13], [15, 23]]));
}

fn actions_on_the_product(client: &mut Client) -> Value {
    let params =
        json!({ "range": Client::range((7, 17), (7, 17)), "context": { "diagnostics": [] } });
    client.ask("textDocument/codeAction", params)
}

#[test]
fn a_client_without_literals_gets_its_fix_through_a_command() {
    let mut client = Client::able(
        json!({ "workspace": { "applyEdit": true } }),
        &SMALL.replace("fmul", "fmul.sat"),
    );
    assert_eq!(list(&client.errors()).len(), 1);
    let command = actions_on_the_product(&mut client)[0].take();
    assert_eq!(client.offered["codeActionProvider"], true);
    assert_eq!(client.offered["executeCommandProvider"]["commands"], json!([command["command"]]));
    assert!(command["edit"].is_null());

    client.request("workspace/executeCommand", command.clone());
    let asked = client.wait_for("workspace/applyEdit");
    client.apply(&asked["edit"]["changes"][URI]);
    assert_eq!(client.errors(), json!([]));

    assert_eq!(client.error("workspace/executeCommand", command)["code"], -32801);
    assert_eq!(
        client.error("workspace/executeCommand", json!({ "command": "other" }))["code"],
        -32602
    );
    assert!(client.backlog.iter().all(|message| message["method"] != "workspace/applyEdit"));
}

#[test]
fn a_client_gets_nothing_newer_than_it_declares() {
    let text = SMALL
        .replace("32 %3 = fmul", "16 %3 = fmul")
        .replace("    block b1", "32 %4 = fneg %2\nblock b1");
    let mut plain = Client::with(&text);
    assert_eq!(
        (&plain.offered["renameProvider"], &plain.offered["codeActionProvider"]),
        (&json!(true), &json!(false))
    );
    assert_eq!(actions_on_the_product(&mut plain), json!([]));
    let kinds =
        each(&plain.request("textDocument/completion", Client::at(7, 14))["items"], "/kind");
    assert!(!list(&kinds).is_empty() && list(&kinds).iter().all(|kind| kind.as_u64() <= Some(18)));

    let extras = |declared: Value, text: &str| {
        let mut client =
            Client::able(json!({ "textDocument": { "publishDiagnostics": declared } }), text);
        let pushed = client.wait_for("textDocument/publishDiagnostics").to_string();
        [pushed.contains("relatedInformation"), pushed.contains("\"tags\"")]
    };
    let (all, text) = (
        json!({ "relatedInformation": true, "tagSupport": { "valueSet": [1] } }),
        text + &SMALL.replace("(%3,", "(%2,"),
    );
    assert_eq!([extras(json!({}), &text), extras(all, &text)], [[false; 2], [true; 2]]);
}

#[test]
fn the_server_ends_with_the_editors_process() {
    // Any program that waits stands in for the editor.
    let mut editor = piped(&mut Command::new(BINARY));
    let id = editor.id().to_string();
    let by_flag =
        [&[&*format!("--clientProcessId={id}"), "--stdio"][..], &["lsp", "--clientProcessId", &id]]
            .map(|arguments| (Client::spawn(arguments), None));
    let mut clients =
        Vec::from_iter(by_flag.into_iter().chain([(Client::spawn(&[]), Some(editor.id()))]));
    for (client, id) in &mut clients {
        client.request("initialize", json!({ "processId": id, "capabilities": {} }));
    }
    // An editor outside the server's container has a number that means nothing inside.
    let mut remote = Client::start(json!({ "processId": i32::MAX, "capabilities": {} }));
    std::thread::sleep(std::time::Duration::from_millis(1500));
    clients
        .iter_mut()
        .for_each(|(client, _)| drop(client.request("nir-analyzer/targets", json!({}))));

    editor.kill().unwrap();
    clients.iter_mut().for_each(|(client, _)| assert_eq!(client.exit_status(), Some(1)));
    editor.wait().unwrap();
    assert!(remote.request("nir-analyzer/targets", json!({}))["targets"].is_array());
}
