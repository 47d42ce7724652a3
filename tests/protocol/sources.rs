//! GLSL beside its log.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;
use tower_lsp::lsp_types::Url;

use crate::support::{Client, LIGHTS, LIGHTS_LOG, SMALL, age, each, folder, list};

const SHADER: &str = "work/lights.frag";

/// An editor whose workspace is `work`, with the shader open.
struct Editor {
    client: Client,
    home: TempDir,
}

impl Editor {
    fn new(capabilities: Value) -> Editor {
        let home = folder(&[(SHADER, LIGHTS.as_bytes()), ("private/a.frag", LIGHTS.as_bytes())]);
        age(&home.path().join(SHADER));
        let root = Url::from_file_path(home.path().join("work")).unwrap();
        let client = Client::start(json!({ "capabilities": capabilities, "rootUri": root }));
        let mut editor = Editor { client, home };
        editor.open(SHADER, "glsl", LIGHTS);
        editor
    }

    fn with_log(log: &str) -> Editor {
        let mut editor = Editor::new(json!({}));
        editor.open_log(log);
        editor
    }

    fn uri(&self, name: &str) -> Url {
        Url::from_file_path(self.home.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.home.path().join("logs")).unwrap();
        fs::write(self.home.path().join(name), text).unwrap();
    }

    fn open_log(&mut self, text: &str) {
        self.write("logs/a.log", text);
        self.open("logs/a.log", "nir", text);
    }

    fn open(&mut self, name: &str, language: &str, text: &str) {
        let item =
            json!({ "uri": self.uri(name), "languageId": language, "version": 0, "text": text });
        self.client.notify("textDocument/didOpen", json!({ "textDocument": item }));
    }

    fn about(&self, name: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri(name), "version": 1 });
        params
    }

    fn tell(&mut self, method: &str, name: &str, params: Value) {
        let params = self.about(name, params);
        self.client.notify(&format!("textDocument/{method}"), params);
    }

    fn ask(&mut self, method: &str, name: &str, line: usize) -> Value {
        let range = Client::range((0, 0), (999, 0));
        let params = json!({ "position": { "line": line, "character": 6 }, "range": range });
        let params = self.about(name, params);
        self.client.request(method, params)
    }

    fn hover(&mut self, name: &str, line: usize) -> String {
        let hover = self.ask("textDocument/hover", name, line);
        hover["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    /// The hint on a line, from 1.
    fn hint(&mut self, line: u32) -> Option<String> {
        let hints = self.ask("textDocument/inlayHint", SHADER, 0);
        let hint = hints.as_array()?.iter().find(|it| it["position"]["line"] == line - 1)?;
        Some(hint["label"].as_str()?.to_owned())
    }
}

fn line_of(text: &str) -> usize {
    LIGHTS_LOG.lines().position(|line| line.contains(text)).unwrap()
}

#[test]
fn a_shader_has_hints_and_hovers_while_its_log_is_open() {
    let mut editor =
        Editor::new(json!({ "workspace": { "inlayHint": { "refreshSupport": true } } }));
    assert_eq!(editor.hint(11), None);
    editor.open_log(LIGHTS_LOG);
    editor.client.wait_for("workspace/inlayHint/refresh");
    let summary = editor.hint(1).unwrap();
    assert!(summary.contains("code for gfx1100") && summary.contains("Lines 11 and 12"));
    assert!(editor.hint(11).unwrap().contains("holds 3"));
    assert_eq!(editor.hint(13), None);
    assert!(editor.hover(SHADER, 10).contains("image_sample"));
    assert!(editor.hover(SHADER, 0).contains("| Computed by |"));
    assert_eq!(editor.hover(SHADER, 2), "");

    editor.tell("didClose", "logs/a.log", json!({}));
    editor.client.wait_for("workspace/inlayHint/refresh");
    assert_eq!(editor.hint(11), None);
}

#[test]
fn hints_are_of_the_drivers_code_until_the_nir_is_edited() {
    let mut editor = Editor::with_log(LIGHTS_LOG);
    let said = |editor: &mut Editor| {
        [editor.hint(1).unwrap(), editor.hover(SHADER, 10), editor.hint(11).unwrap()]
    };
    let [summary, hover, hint] = said(&mut editor);
    assert!(summary.contains("driver's code") && summary.contains("322 instr"), "{summary}");
    assert!(hover.contains("driver's code") && !hint.contains("predicted"), "{hover}{hint}");

    let edited = LIGHTS_LOG.replacen("= fadd", "= fmax", 1);
    editor.tell("didChange", "logs/a.log", json!({ "contentChanges": [{ "text": edited }] }));
    let [summary, hover, hint] = said(&mut editor);
    assert!(summary.contains("nir-analyzer's code"), "{summary}");
    assert!(hover.contains("nir-analyzer's code") && hint.contains("predicted"), "{hover}{hint}");
}

#[test]
fn a_files_name_stays_text() {
    let name = "`[x](command:y)|`.frag";
    let log = LIGHTS_LOG.replace(" lights.frag:12", &format!(" {name}:12"));
    let hover = Editor::with_log(&log).hover(SHADER, 0);
    assert!(hover.contains(r"\[x\]") && !hover.contains("[x]("), "{hover}");
}

#[test]
fn a_shader_is_never_read_as_nir() {
    let mut editor = Editor::with_log(LIGHTS_LOG);
    let misspelt = SMALL.replace("fmul", "fmlu");
    for (name, language) in [("work/b.txt", "hlsl"), ("work/b.comp", "plaintext")] {
        editor.open(name, language, &misspelt);
        for method in ["formatting", "completion", "documentSymbol", "codeLens", "codeAction"] {
            assert_eq!(editor.ask(&format!("textDocument/{method}"), name, 7), Value::Null);
        }
        assert_eq!(editor.ask("textDocument/diagnostic", name, 0)["items"], json!([]));
    }
    editor.open("work/c.comp", "nir", &misspelt);
    assert_ne!(editor.ask("textDocument/diagnostic", "work/c.comp", 0)["items"], json!([]));
}

#[test]
fn a_client_that_can_is_asked_for_shaders_with_hints_and_hovers_alone() {
    let dynamic = json!({ "dynamicRegistration": true });
    let able = json!({ "synchronization": dynamic, "hover": dynamic, "inlayHint": dynamic });
    let mut editor = Editor::new(json!({ "textDocument": able }));
    let asked = editor.client.wait_for("client/registerCapability");
    let methods = ["didOpen", "didChange", "didClose", "hover", "inlayHint"];
    let methods = json!(methods.map(|method| format!("textDocument/{method}")));
    assert_eq!(each(&asked["registrations"], "/method"), methods);
}

#[test]
fn hints_follow_their_lines_through_edits_and_saves() {
    let mut editor = Editor::with_log(LIGHTS_LOG);
    let (eleven, twelve) = (editor.hint(11), editor.hint(12));
    assert!(eleven.is_some() && eleven != twelve);
    let edited = format!("\n\n{}", LIGHTS.replace("> lights[2 * l].w", "> 4.0"));
    editor.tell("didChange", SHADER, json!({ "contentChanges": [{ "text": edited }] }));
    for is_saved in [false, true] {
        if is_saved {
            editor.write(SHADER, &edited);
            editor.tell("didClose", SHADER, json!({}));
            editor.open(SHADER, "glsl", &edited);
        }
        assert_eq!([editor.hint(11), editor.hint(19)], [None, None]);
        assert_eq!([editor.hint(13), editor.hint(14)], [eleven.clone(), twelve.clone()]);
        let summary = editor.hint(1).unwrap();
        assert!(summary.contains("before the edit") && summary.contains("Lines 13 and 14"));
        assert!(editor.hover(SHADER, 12).contains("**edited**"));
    }
}

#[test]
fn a_shader_that_is_newer_than_its_log_says_so_everywhere() {
    let mut editor = Editor::new(json!({}));
    editor.write("logs/a.log", LIGHTS_LOG);
    age(&editor.home.path().join("logs/a.log"));
    editor.write(SHADER, LIGHTS);
    editor.open("logs/a.log", "nir", LIGHTS_LOG);
    let peak = editor.ask("nir-analyzer/pressure", "logs/a.log", 0)["sourcePeak"].take();
    for said in [
        editor.hint(1).unwrap(),
        editor.hover(SHADER, 10),
        editor.hover("logs/a.log", line_of(")tex ")),
        peak["warnings"].to_string(),
    ] {
        assert!(said.contains("newer than the log"), "{said}");
    }
    assert!(editor.hint(11).unwrap().contains("older log"));
}

#[test]
fn nir_leads_to_its_source_line() {
    let mut editor = Editor::with_log(LIGHTS_LOG);
    let (uri, tex) = (editor.uri(SHADER), line_of(")tex "));
    let hover = editor.hover("logs/a.log", tex);
    assert!(hover.starts_with(&format!("From [`lights.frag:11`]({uri}#L11): `albedo")), "{hover}");
    assert!(!editor.hover("logs/a.log", line_of("@export_amd")).contains("lights.frag"));
    let line_11 = json!({ "uri": uri, "range": Client::range((10, 0), (10, 0)) });
    assert_eq!(editor.ask("textDocument/definition", "logs/a.log", tex - 1), line_11);

    let chart = editor.ask("nir-analyzer/pressure", "logs/a.log", 0);
    let shares = list(&chart["sourcePeak"]["shares"]);
    assert!(shares[..2].iter().any(|share| share["location"] == line_11), "{shares:?}");
    for kind in ["vgprs", "sgprs"] {
        let sum: u64 = shares.iter().map(|share| share[kind].as_u64().unwrap()).sum();
        assert_eq!(sum, chart["peak"][kind]);
    }
}

#[test]
fn a_file_elsewhere_is_shown_only_once_its_folder_is_chosen() {
    let mut editor = Editor::with_log(&LIGHTS_LOG.replace(" lights.frag:", " ../private/a.frag:"));
    let shown = |editor: &mut Editor| {
        let chart = editor.ask("nir-analyzer/pressure", "logs/a.log", 0);
        [editor.hover("logs/a.log", line_of(")tex ")), chart["sourcePeak"].to_string()]
            .map(|answer| answer.contains("albedo") || answer.contains("file:"))
    };
    assert_eq!(shown(&mut editor), [false; 2]);
    let settings = json!({ "sourceDirs": [editor.home.path().join("private")] });
    editor.client.notify("workspace/didChangeConfiguration", json!({ "settings": settings }));
    assert_eq!(shown(&mut editor), [true; 2]);
}

#[test]
fn a_captured_log_serves_its_shader_without_being_open() {
    let mut editor = Editor::new(json!({}));
    let params = json!({ "log": editor.uri("logs/a.log"), "folder": editor.uri("") });
    let params = editor.about(SHADER, params);
    editor.write("logs/a.log", &LIGHTS_LOG.replace(" lights.frag:", " work/lights.frag:"));
    let answer = editor.client.request("nir-analyzer/captured", params.clone());
    assert_eq!(answer["summary"].as_str(), editor.hint(1).as_deref());
    assert!(editor.hover(SHADER, 10).contains(&format!("({}#L", editor.uri("logs/a.log"))));
    assert_eq!(editor.client.request("workspace/symbol", json!({ "query": "" })), json!([]));

    let (eleven, edited) = (editor.hint(11), format!("\n{LIGHTS}"));
    editor.tell("didChange", SHADER, json!({ "contentChanges": [{ "text": edited }] }));
    editor.write(SHADER, &edited);
    editor.open("logs/a.log", "nir", LIGHTS_LOG);
    assert_eq!([editor.hint(11), editor.hint(12)], [None, eleven]);
    editor.tell("didClose", "logs/a.log", json!({}));

    for (release, reason) in [("22.3.6", "Mesa 22.3.6 is too old"), ("26.2.6-1", "No code")] {
        let heading = format!("// Captured from RADV of Mesa {release} for navi21\n");
        editor.write("logs/a.log", &(heading + SMALL));
        let refusal = editor.client.error("nir-analyzer/captured", params.clone());
        assert!(refusal["message"].as_str().unwrap().starts_with(reason), "{refusal}");
    }
    assert_eq!(editor.hint(11), None);
}
