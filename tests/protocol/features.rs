//! Navigation and help with writing. What they find is tested in `analysis`; here, how it is told.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Client, SMALL, URI, each, example, list};

#[test]
fn definition_and_references() {
    let mut client = Client::with(SMALL);
    let definition = Client::range((6, 7), (6, 9));
    assert_eq!(
        client.request("textDocument/definition", Client::at(7, 18)),
        json!({ "uri": URI, "range": definition })
    );
    for (with_declaration, lines) in [(true, json!([6, 7, 7])), (false, json!([7, 7]))] {
        let mut params = Client::at(7, 18);
        params["context"] = json!({ "includeDeclaration": with_declaration });
        assert_eq!(
            each(&client.request("textDocument/references", params), "/range/start/line"),
            lines
        );
    }
    assert_eq!(
        each(&client.request("textDocument/documentHighlight", Client::at(6, 8)), "/kind"),
        json!([3, 2, 2])
    );

    let mut client =
        Client::able(json!({ "textDocument": { "definition": { "linkSupport": true } } }), SMALL);
    assert_eq!(
        client.request("textDocument/definition", Client::at(7, 18))[0]["targetSelectionRange"],
        definition
    );
}

#[test]
fn rename_edits_every_use_and_refuses_a_name_in_use() {
    let mut client = Client::with(SMALL);
    assert_eq!(client.request("textDocument/prepareRename", Client::at(6, 8))["start"]["line"], 6);
    let mut params = Client::at(6, 8);
    params["newName"] = json!("%1");
    assert_eq!(client.error("textDocument/rename", params.clone())["code"], -32803);
    params["newName"] = json!("%70");
    let edits = client.request("textDocument/rename", params)["changes"][URI].take();
    assert_eq!(each(&edits, "/range/start/line"), json!([6, 7, 7]));
    client.apply(&edits);
    assert_eq!(client.errors(), json!([]));
}

#[test]
fn the_outline_is_nested_or_flat() {
    let nested = json!({ "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } } });
    let outline = Client::able(nested, SMALL).ask("textDocument/documentSymbol", json!({}));
    assert_eq!(each(&outline[0]["children"][0]["children"], "/name"), json!(["b0", "b1"]));

    let mut client = Client::with(SMALL);
    let flat = client.ask("textDocument/documentSymbol", json!({}));
    assert_eq!((&flat[2]["name"], &flat[2]["containerName"]), (&json!("b0"), &json!("main")));
    let found = client.request("workspace/symbol", json!({ "query": "main" }));
    assert_eq!(each(&found, "/location/uri"), json!([URI]));
}

#[test]
fn folds_and_selections() {
    let text = example("loop.nir");
    let start = text.lines().position(|line| line == "    loop {").unwrap();
    let mut client = Client::with(&text);
    assert!(
        list(&each(&client.ask("textDocument/foldingRange", json!({})), "/startLine"))
            .contains(&json!(start))
    );

    let positions =
        json!({ "positions": [{ "line": 7, "character": 18 }, { "line": 99, "character": 0 }] });
    let chains = Client::with(SMALL).ask("textDocument/selectionRange", positions);
    assert_eq!(list(&chains).len(), 2);
    assert_eq!(chains[0]["range"], Client::range((7, 17), (7, 19)));
    assert!(chains[0]["parent"]["parent"].is_object());
}

#[test]
fn tokens_decode_to_the_words_of_a_line() {
    let mut client = Client::with(SMALL);
    let legend = client.offered["semanticTokensProvider"]["legend"].take();
    let mut tokens = client.ask(
        "textDocument/semanticTokens/range",
        json!({ "range": Client::range((6, 0), (7, 23)) }),
    );
    let data: Vec<usize> = serde_json::from_value(tokens["data"].take()).unwrap();
    let (mut line, mut column, mut decoded) = (0, 0, String::new());
    for token in data.chunks(5) {
        (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
        let word = &SMALL.lines().nth(line).unwrap()[column..][..token[2]];
        let modifiers = list(&legend["tokenModifiers"])
            .iter()
            .enumerate()
            .filter(|(bit, _)| token[4] >> bit & 1 == 1);
        let modifiers: Value = modifiers.map(|(_, name)| name.clone()).collect();
        decoded +=
            &format!("{word} {} {modifiers}\n", legend["tokenTypes"][token[3]]).replace('"', "");
    }
    expect![[r#"
        32 type []
        %2 variable [declaration,divergent]
        u2f32 function []
        %1 variable [divergent]
        32 type []
        %3 variable [declaration,divergent]
        fmul function []
        %2 variable [divergent]
        %2 variable [divergent]
    "#]]
    .assert_eq(&decoded);
    assert!(
        list(&client.ask("textDocument/semanticTokens/full", json!({}))["data"]).len() > data.len()
    );
}

#[test]
fn snippets_go_only_to_clients_that_take_them() {
    let text = SMALL.replace("u2f32 %1", "@load_ssb");
    for takes_snippets in [true, false] {
        let able = json!({ "textDocument": { "completion": { "completionItem": { "snippetSupport": takes_snippets } } } });
        let offered =
            Client::able(able, &text).request("textDocument/completion", Client::at(6, 21));
        let is_load = |item: &&Value| item["label"].as_str().unwrap().ends_with("load_ssbo");
        let item = list(&offered["items"]).iter().find(is_load).unwrap();
        assert_eq!(
            item["textEdit"]["newText"].as_str().unwrap().contains("${1"),
            takes_snippets,
            "{item}"
        );
    }
}

#[test]
fn signature_help_marks_the_operand() {
    let help = Client::with(SMALL).request("textDocument/signatureHelp", Client::at(8, 22));
    assert!(help["signatures"][0]["label"].as_str().unwrap().contains("store_ssbo"));
    assert_eq!(help["activeParameter"], 1);
}

#[test]
fn a_shader_with_errors_has_hovers_a_graph_and_the_code_of_its_other_lines() {
    let mut client = Client::with(&example("loop.nir").replace("iadd %3, %1", "iadd %3, %99"));
    let hover = client.request("textDocument/hover", Client::at(20, 17));
    assert!(hover["contents"]["value"].as_str().unwrap().contains("ishl"), "{hover}");

    let graph = client.ask("nir-analyzer/controlFlow", json!({}));
    assert_eq!(list(&graph["blocks"]).len(), 13);
    assert!(
        list(&graph["edges"])
            .iter()
            .any(|edge| edge["kind"] == "back" && edge["from"] == 10 && edge["to"] == 1)
    );
    assert_eq!(
        (&graph["blocks"][1]["divergentBranch"], &graph["blocks"][1]["loopDepth"]),
        (&json!(true), &json!(1))
    );
    let code = client.ask("nir-analyzer/machineCode", json!({}));
    assert!(
        list(&code["instructions"]).len() > 20 && list(&code["unsupported"]).len() == 1,
        "{code}"
    );
    assert!(code["summary"].as_str().unwrap().ends_with("incomplete: 1 error"), "{code}");
}

#[test]
fn formatting_keeps_to_its_range() {
    let untidy = example("loop.nir")
        .replace("    32     %3 =", "32 %3 =")
        .replace("    32    %37 =", "32 %37 =");
    let mut client = Client::with(&untidy);
    let mut params = json!({ "options": { "tabSize": 4, "insertSpaces": true } });
    params["range"] = Client::range((19, 0), (22, 0));
    let edits = client.ask("textDocument/rangeFormatting", params.clone());
    assert_eq!(each(&edits, "/range/start/line"), json!([20]));
    client.apply(&edits);
    assert_eq!(list(&client.ask("textDocument/formatting", params)).len(), 1);
}

#[test]
fn keeping_only_what_a_line_needs_is_offered_when_asked_for() {
    let mut client = Client::able(crate::support::literals(), crate::support::SMALL);
    let params = |trigger: u8| {
        let context = json!({ "diagnostics": [], "triggerKind": trigger });
        json!({ "range": Client::range((6, 0), (6, 0)), "context": context })
    };
    assert_eq!(client.ask("textDocument/codeAction", params(2)), json!([]));
    let actions = client.ask("textDocument/codeAction", params(1));
    assert_eq!(each(&actions, "/title"), json!(["Keep only what this line needs"]));
    client.apply(&actions[0]["edit"]["changes"][crate::support::URI]);
    assert_eq!(client.errors(), json!([]));
    let code = client.ask("nir-analyzer/machineCode", json!({}));
    assert_eq!(each(&code["instructions"], "/text"), json!(["s_endpgm"]));
}
