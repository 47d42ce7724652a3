//! Clients that are hasty, confused or gone.

use serde_json::{Value, json};

use crate::support::{Client, SMALL, each, example, list, literals};

const REQUESTS: [&str; 26] = [
    "textDocument/hover",
    "textDocument/definition",
    "textDocument/references",
    "textDocument/documentHighlight",
    "textDocument/documentSymbol",
    "textDocument/foldingRange",
    "textDocument/selectionRange",
    "textDocument/completion",
    "textDocument/signatureHelp",
    "textDocument/prepareRename",
    "textDocument/rename",
    "textDocument/formatting",
    "textDocument/rangeFormatting",
    "textDocument/codeAction",
    "textDocument/codeLens",
    "textDocument/inlayHint",
    "textDocument/diagnostic",
    "textDocument/semanticTokens/full",
    "textDocument/semanticTokens/range",
    "workspace/symbol",
    "nir-analyzer/target",
    "nir-analyzer/shader",
    "nir-analyzer/machineCode",
    "nir-analyzer/pressure",
    "nir-analyzer/controlFlow",
    "nir-analyzer/compareTargets",
];

const REQUEST_CANCELLED: i64 = -32800;
const CONTENT_MODIFIED: i64 = -32801;
const SERVER_CANCELLED: i64 = -32802;
const REQUEST_FAILED: i64 = -32803;

/// Parameters that suit every one of the requests.
fn params_for_all(start: (u32, u32), end: (u32, u32)) -> Value {
    let range = Client::range(start, end);
    Client::about(json!({
        "position": range["start"], "positions": [range["start"]], "range": range,
        "newName": "%777", "query": "", "other": { "wave": 32 }, "options": { "tabSize": 4, "insertSpaces": true },
        "context": { "diagnostics": [], "includeDeclaration": true, "triggerKind": 1, "isRetrigger": false },
    }))
}

#[track_caller]
fn assert_serves(client: &mut Client) {
    assert_eq!(
        client.request("textDocument/definition", Client::at(7, 18))["range"]["start"]["line"],
        6
    );
}

#[test]
fn exit_ends_the_server_while_its_input_is_open() {
    for (arguments, shuts_down, status) in [(["lsp"], true, 0), (["--stdio"], false, 1)] {
        let mut client = Client::spawn(&arguments);
        client.request("initialize", json!({ "capabilities": {} }));
        if shuts_down {
            client.request("shutdown", json!({}));
        }
        client.notify("exit", json!(null));
        assert_eq!(client.exit_status(), Some(status));
    }
}

#[test]
fn the_end_of_the_input_ends_the_server() {
    let mut client = Client::with(SMALL);
    client.write(b"Content-Length: 500\r\n\r\n{");
    client.close_input();
    assert_eq!(client.exit_status(), Some(0));
}

#[test]
fn a_request_before_initialize_is_refused() {
    assert_eq!(Client::spawn(&[]).error("textDocument/hover", Client::at(0, 0))["code"], -32002);
}

#[test]
fn malformed_messages_get_errors() {
    let mut client = Client::with(SMALL);
    let nested = "[".repeat(100_000);
    let nested = format!("{{\"method\":\"x\",\"params\":{nested}");
    let bodies = [
        ("{", -32700),
        ("", -32700),
        (&nested, -32700),
        ("7", -32600),
        ("{}", -32600),
        (r#"{"id":[]}"#, -32600),
    ];
    for (body, code) in bodies {
        client.send_body(body);
        assert_eq!(
            client.wait(|message| message["error"].is_object())["error"]["code"],
            code,
            "{body}"
        );
    }
    client.write(b"\xff\xfe junk\r\nContent-Length: many\r\n\r\n");
    client.send_body(r#"{"jsonrpc":"2.0","id":12345,"result":null}"#);
    assert_serves(&mut client);
}

#[test]
fn missing_parameters_and_unknown_methods_get_errors() {
    let mut client = Client::with(SMALL);
    for method in REQUESTS.into_iter().chain(["codeLens/resolve"]) {
        assert_eq!(client.error(method, json!(null))["code"], -32602, "{method}");
    }
    for method in [
        "textDocument/didOpen",
        "textDocument/didChange",
        "workspace/didChangeConfiguration",
        "$/x",
    ] {
        client.notify(method, json!(null));
    }
    for method in ["nonsense", "$/nonsense"] {
        assert_eq!(client.error(method, json!({}))["code"], -32601);
    }
    assert_serves(&mut client);
}

#[test]
fn an_unknown_document_has_no_results() {
    let mut client = Client::start(json!({ "capabilities": {} }));
    client.replace((0, 0), (0, 0), "x");
    client.notify("textDocument/didClose", Client::about(json!({})));
    for method in REQUESTS {
        let expected = match method {
            "textDocument/diagnostic" => json!({ "kind": "full", "items": [] }),
            "workspace/symbol" => json!([]),
            _ => json!(null),
        };
        assert_eq!(client.request(method, params_for_all((0, 0), (0, 0))), expected, "{method}");
    }
}

#[test]
fn positions_outside_the_text_or_inside_a_character_do_no_harm() {
    const FAR: u32 = u32::MAX;
    for text in ["", "😀", SMALL] {
        let mut client = Client::able(literals(), text);
        for (start, end) in [((0, 1), (0, 1)), ((7, FAR), (FAR, FAR)), ((FAR, 0), (0, 0))] {
            for method in REQUESTS {
                let error = client.error(method, params_for_all(start, end));
                assert!(
                    error.is_null() || error["code"] == REQUEST_FAILED,
                    "{method} at {start:?}: {error}"
                );
            }
        }
        client.replace((FAR, FAR), (0, 0), SMALL);
        assert_serves(&mut client);
    }
}

#[test]
fn an_edit_without_a_version_or_with_half_a_character_is_not_lost() {
    for (version, text) in [(json!(null), r"\n"), (json!(2), r"\ud83d\n")] {
        let mut client = Client::with(SMALL);
        let change = json!({ "range": Client::range((0, 0), (0, 0)), "text": "TEXT" });
        let mut params = Client::about(json!({ "contentChanges": [change] }));
        params["textDocument"]["version"] = version;
        let message =
            json!({ "jsonrpc": "2.0", "method": "textDocument/didChange", "params": params });
        // A `Value` cannot hold half of a surrogate pair.
        client.send_body(&message.to_string().replace("TEXT", text));
        let definition = client.request("textDocument/definition", Client::at(8, 22));
        assert_eq!(definition["range"]["start"]["line"], 7, "{text}");
    }
}

#[test]
fn completion_survives_the_next_key() {
    let mut client = Client::with(SMALL);
    client.replace((7, 0), (7, 0), "32 %70 = \n");
    let mut asked = Vec::new();
    for column in 9..29 {
        client.replace((7, column), (7, column), "i");
        asked
            .push((client.begin("textDocument/completion", Client::at(7, column + 1)), column + 1));
    }
    for (id, end) in asked {
        let first = client.response(id)["result"]["items"][0].take();
        assert_eq!(first["textEdit"]["range"], Client::range((7, 9), (7, end)));
    }
}

#[test]
fn an_answer_is_for_the_text_at_its_request() {
    let mut client = Client::with(SMALL);
    let mut asked = Vec::new();
    for _ in 0..200 {
        client.replace((0, 0), (0, 0), "\n");
        let added = client.version as u32;
        asked.push((client.begin("textDocument/definition", Client::at(7 + added, 18)), 6 + added));
    }
    let (last, _) = asked[asked.len() - 1];
    for (id, line) in asked {
        let response = client.response(id);
        let is_overtaken = response["error"]["code"] == CONTENT_MODIFIED && id != last;
        assert!(is_overtaken || response["result"]["range"]["start"]["line"] == line, "{response}");
    }
}

#[test]
fn a_burst_of_edits_requests_and_cancellations_is_answered_in_full() {
    let text = example("loop.nir");
    let mut client = Client::able(literals(), &text);
    let mut random = fastrand::Rng::with_seed(1);
    let mut ids = Vec::new();
    for _ in 0..600 {
        let at = (random.u32(..120), random.u32(..40));
        match random.u8(..10) {
            0 => client.replace(
                at,
                (at.0, at.1 + random.u32(..4)),
                ["", "%", "}\n", "😀", "1"][random.usize(..5)],
            ),
            1 => client.notify("$/cancelRequest", json!({ "id": ids.last().unwrap_or(&0) })),
            2 => {
                let settings = json!({ "settings": { "wave": ([32, 64][random.usize(..2)]) } });
                client.notify("workspace/didChangeConfiguration", settings);
            }
            _ => ids.push(client.begin(
                REQUESTS[random.usize(..REQUESTS.len())],
                params_for_all(at, (at.0 + 9, 0)),
            )),
        }
    }
    client.change(json!([{ "text": text }]));
    let last = client.version;
    client.wait(|message| {
        message["params"]["version"] == last && message["params"]["diagnostics"] == json!([])
    });
    for id in ids {
        let error = client.response(id)["error"].take();
        let expected = [REQUEST_CANCELLED, CONTENT_MODIFIED, SERVER_CANCELLED, REQUEST_FAILED];
        assert!(error["code"].as_i64().is_none_or(|code| expected.contains(&code)), "{error}");
    }
    let versions = each(&json!(client.backlog), "/params/version");
    assert!(list(&versions).iter().map(Value::as_i64).is_sorted(), "{versions}");
}
