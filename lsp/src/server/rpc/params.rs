//! Reduces parameters to what the server reads.
//!
//! tower-lsp's types are stricter than the protocol and its clients, and one odd member fails a
//! whole message.

use serde_json::{Value, json};

use super::lsp::Url;
use super::service;

pub(super) fn readable(method: &str, mut params: Value) -> Option<Value> {
    match method {
        // Clients write "no parameters" as nothing, `null`, `{}` or `[]`, while tower-lsp takes one
        // for each method.
        "shutdown" | service::TARGETS => return None,
        "initialized" => return Some(json!({})),
        "initialize" => return Some(initialize(&params)),
        "workspace/didChangeConfiguration" => {
            return Some(json!({ "settings": params["settings"] }));
        }
        _ => {}
    }
    let Some(members) = params.as_object_mut() else { return Some(params) };
    let token = members.remove("workDoneToken").filter(|it| it.is_string() || it.is_i64());
    let context = members.remove("context").unwrap_or_default();
    for unread in ["partialResultToken", "identifier", "previousResultId"] {
        members.remove(unread);
    }
    match method {
        "textDocument/codeAction" => {
            let only = context["only"]
                .as_array()
                .map(|kinds| Vec::from_iter(kinds.iter().filter(|it| it.is_string())));
            let trigger = context["triggerKind"].as_i64().filter(|kind| matches!(kind, 1 | 2));
            params["context"] = json!({ "diagnostics": [], "only": only, "triggerKind": trigger });
        }
        "textDocument/references" => {
            params["context"] =
                json!({ "includeDeclaration": context["includeDeclaration"] != false });
        }
        "textDocument/formatting" | "textDocument/rangeFormatting" => {
            params["options"] = json!({ "tabSize": 4, "insertSpaces": true });
        }
        service::VERIFY => params["workDoneToken"] = token.into(),
        "textDocument/didOpen" | "textDocument/didChange" => mend_edit(&mut params),
        _ => {}
    }
    clamp_positions(&mut params);
    Some(params)
}

/// The capabilities travel in the one member that has no type, for `Abilities` to read.
fn initialize(params: &Value) -> Value {
    json!({
        "processId": params["processId"].as_u64().and_then(|id| u32::try_from(id).ok()),
        "clientInfo": params["clientInfo"]["name"].as_str().map(|name| json!({ "name": name })),
        "workspaceFolders": workspace_folders(params),
        "initializationOptions": params["initializationOptions"],
        "capabilities": { "experimental": params["capabilities"] },
    })
}

/// Older clients name their one folder in `rootUri`.
fn workspace_folders(params: &Value) -> Value {
    let listed = params["workspaceFolders"].as_array().into_iter().flatten().map(|it| &it["uri"]);
    let uris = listed.chain(params["workspaceFolders"].is_null().then(|| &params["rootUri"]));
    let sound = uris.filter_map(|uri| Url::parse(uri.as_str()?).ok());
    sound.map(|uri| json!({ "uri": uri, "name": "" })).collect()
}

/// After a dropped edit, every later answer would be for other text.
fn mend_edit(params: &mut Value) {
    if let Some(document) = params.get_mut("textDocument").filter(|it| it.is_object()) {
        document["version"] = (document["version"].as_f64().unwrap_or_default() as i32).into();
        document["languageId"] = document["languageId"].as_str().unwrap_or("nir").into();
    }
    for change in
        params.get_mut("contentChanges").and_then(Value::as_array_mut).into_iter().flatten()
    {
        change.as_object_mut().and_then(|change| change.remove("rangeLength"));
        clamp_positions(change);
    }
}

/// Clients say "the end" with numbers that do not fit 32 bits.
fn clamp_positions(holder: &mut Value) {
    for position in ["/position", "/range/start", "/range/end"] {
        for member in ["line", "character"] {
            if let Some(number) = holder.pointer_mut(position).and_then(|it| it.get_mut(member)) {
                *number = number.as_f64().map(|number| number as u32).into();
            }
        }
    }
}
