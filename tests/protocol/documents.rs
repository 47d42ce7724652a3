//! Edits, positions, diagnostics and fixes.

use serde_json::json;

use crate::support::{Client, SMALL, URI, each, example, list, literals};

#[test]
fn diagnostics_follow_edits_and_go_with_the_document() {
    let mut client = Client::with(SMALL);
    assert_eq!(client.errors(), json!([]));
    client.replace((7, 22), (7, 23), "9");
    assert_eq!(each(&client.errors(), "/range"), json!([Client::range((7, 21), (7, 23))]));
    client
        .change(json!([{ "text": "" }, { "range": Client::range((0, 0), (0, 0)), "text": SMALL }]));
    assert_eq!(client.errors(), json!([]));

    client.notify("textDocument/didClose", Client::about(json!({})));
    assert_eq!(
        client.wait_for("textDocument/publishDiagnostics"),
        json!({ "uri": URI, "diagnostics": [] })
    );
    assert_eq!(client.request("textDocument/definition", Client::at(7, 18)), json!(null));
}

#[test]
fn a_client_that_pulls_is_not_pushed_to() {
    let mut client = Client::able(json!({ "textDocument": { "diagnostic": {} } }), SMALL);
    assert!(client.offered["diagnosticProvider"].is_object());
    client.replace((7, 22), (7, 23), "9");
    let report = client.ask("textDocument/diagnostic", json!({}));
    assert_eq!(
        (&report["kind"], each(&report["items"], "/range/start/line")),
        (&json!("full"), json!([7]))
    );
    client.request("shutdown", json!(null));
    assert_eq!(json!(client.backlog), json!([]));
}

#[test]
fn columns_count_the_agreed_unit() {
    let text = SMALL.replace("%2, %2", "/* é😀 */ %2, %9");
    for (offered, agreed, column) in
        [(json!(["utf-16"]), "utf-16", 31), (json!(["utf-16", "utf-8"]), "utf-8", 34)]
    {
        let mut client =
            Client::able(json!({ "general": { "positionEncodings": offered } }), &text);
        assert_eq!(client.offered["positionEncoding"], agreed);
        assert_eq!(
            each(&client.errors(), "/range"),
            json!([Client::range((7, column), (7, column + 2))])
        );
        client.replace((7, column), (7, column + 2), "%2");
        assert_eq!(client.errors(), json!([]));
    }
}

#[test]
fn lines_break_only_where_the_protocol_says() {
    let text =
        format!("a\u{2028}b\u{85}c\x0bd\x0ce\r\nf\rg\n{}", SMALL.replace("%2, %2", "%2, %9"));
    assert_eq!(each(&Client::with(&text).errors(), "/range/start/line"), json!([10]));
}

#[test]
fn a_lone_carriage_return_ends_no_line_for_editors_that_keep_it() {
    let broken = SMALL.replace("%2, %2", "%2, %9");
    for name in ["Neovim", "helix"] {
        let mut client =
            Client::start(json!({ "capabilities": {}, "clientInfo": { "name": name } }));
        client.open(&format!("10%\r20%\r\n{broken}"));
        assert_eq!(each(&client.errors(), "/range/start/line"), json!([8]));
        client.replace((0, 0), (0, 0), "0%\r");
        client.replace((8, 22), (8, 23), "2");
        assert_eq!(client.errors(), json!([]));

        client.version += 1;
        client.open(&broken.replace('\n', "\r"));
        assert_eq!(each(&client.errors(), "/range/start/line"), json!([7]));
    }
}

#[test]
fn an_edit_with_positions_beyond_32_bits_is_not_lost() {
    let mut client = Client::with(SMALL);
    let range = json!({ "start": { "line": 7, "character": -1 }, "end": { "line": 7, "character": 1u64 << 53 } });
    client.change(json!([{ "range": range, "text": "32 %3 = fmul %2, %9" }]));
    assert_eq!(each(&client.errors(), "/range"), json!([Client::range((7, 17), (7, 19))]));
}

#[test]
fn quick_fixes_mend_the_example() {
    let mut client = Client::able(literals(), &example("mistakes.nir"));
    let mut applied = 0;
    loop {
        let version = client.version;
        let pushed = client.wait(|message| message["params"]["version"] == version);
        let mut faults = list(&pushed["params"]["diagnostics"])
            .iter()
            .filter(|it| it["severity"].as_u64() < Some(3));
        let Some(fault) = faults.next() else { break };
        let params = json!({ "range": fault["range"], "context": { "diagnostics": [fault] } });
        let actions = client.ask("textDocument/codeAction", params);
        assert_eq!(actions[0]["diagnostics"][0]["code"], fault["code"], "{fault}");
        client.apply(&actions[0]["edit"]["changes"][URI]);
        applied += 1;
        assert!(applied <= 5, "{fault}");
    }
    assert_eq!(applied, 5);
}

#[test]
fn fix_all_is_offered_by_kind_with_the_version() {
    let mut capabilities = literals();
    capabilities["workspace"] = json!({ "workspaceEdit": { "documentChanges": true } });
    let mut client = Client::able(capabilities, &example("registers.nir"));
    let params = json!({ "range": Client::range((0, 0), (0, 0)), "context": { "diagnostics": [], "only": ["source"] } });
    let actions = client.ask("textDocument/codeAction", params.clone());
    assert_eq!(each(&actions, "/kind"), json!(["source.fixAll"]));
    let edit = &actions[0]["edit"]["documentChanges"][0];
    assert_eq!(edit["textDocument"], json!({ "uri": URI, "version": 0 }));
    client.apply(&edit["edits"]);
    assert_eq!(client.errors(), json!([]));
    assert_eq!(client.ask("textDocument/codeAction", params), json!([]));
}
