//! A small LSP client with one document.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use super::BINARY;

pub(crate) const URI: &str = "untitled:Untitled-1";

/// Turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(120);

/// The capabilities of a client that takes code actions with their edits.
pub(crate) fn literals() -> Value {
    let kinds = json!({ "codeActionKind": { "valueSet": [] } });
    json!({ "textDocument": { "codeAction": { "codeActionLiteralSupport": kinds } } })
}

pub(crate) struct Client {
    server: Child,
    incoming: Receiver<Value>,
    last_id: u64,
    /// What has arrived and was not waited for yet, in order.
    pub(crate) backlog: Vec<Value>,
    /// The answer to `workspace/configuration`.
    pub(crate) configuration: Value,
    pub(crate) offered: Value,
    pub(crate) version: i64,
}

impl Client {
    pub(crate) fn spawn(arguments: &[&str]) -> Client {
        let _starting = super::STARTING.read();
        let mut command = Command::new(BINARY);
        let mut server =
            command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, incoming) = mpsc::channel();
        thread::spawn(move || {
            std::iter::from_fn(|| read(&mut output)).try_for_each(|it| sender.send(it).ok())
        });
        let (configuration, offered) = Default::default();
        Client {
            server,
            incoming,
            last_id: 0,
            backlog: Vec::new(),
            configuration,
            offered,
            version: 0,
        }
    }

    pub(crate) fn start(initialize: Value) -> Client {
        let mut client = Client::spawn(&[]);
        client.offered = client.request("initialize", initialize)["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    /// A client without optional abilities, and with this text open.
    pub(crate) fn with(text: &str) -> Client {
        Client::able(json!({}), text)
    }

    pub(crate) fn able(capabilities: Value, text: &str) -> Client {
        let mut client = Client::start(json!({ "capabilities": capabilities }));
        client.open(text);
        client
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub(crate) fn send_body(&mut self, body: &str) {
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub(crate) fn notify(&mut self, method: &str, params: Value) {
        self.send_body(
            &json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string(),
        );
    }

    /// Sends a request, and returns its id.
    pub(crate) fn begin(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        let request =
            json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params });
        self.send_body(&request.to_string());
        self.last_id
    }

    pub(crate) fn response(&mut self, id: u64) -> Value {
        self.wait(|message| message["id"] == id && message["method"].is_null())
    }

    #[track_caller]
    pub(crate) fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        let mut response = self.response(id);
        assert!(response["error"].is_null(), "{method}: {response}");
        response["result"].take()
    }

    pub(crate) fn error(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        self.response(id)["error"].take()
    }

    /// Parameters that name the document.
    pub(crate) fn about(mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": URI });
        params
    }

    pub(crate) fn at(line: u32, character: u32) -> Value {
        Client::about(json!({ "position": { "line": line, "character": character } }))
    }

    pub(crate) fn range(start: (u32, u32), end: (u32, u32)) -> Value {
        json!({ "start": { "line": start.0, "character": start.1 }, "end": { "line": end.0, "character": end.1 } })
    }

    /// A request about the document.
    #[track_caller]
    pub(crate) fn ask(&mut self, method: &str, params: Value) -> Value {
        self.request(method, Client::about(params))
    }

    pub(crate) fn open(&mut self, text: &str) {
        let document =
            json!({ "uri": URI, "languageId": "nir", "version": self.version, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub(crate) fn change(&mut self, changes: Value) {
        self.version += 1;
        let document = json!({ "uri": URI, "version": self.version });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
    }

    pub(crate) fn replace(&mut self, start: (u32, u32), end: (u32, u32), text: &str) {
        self.change(json!([{ "range": Client::range(start, end), "text": text }]));
    }

    /// Applies text edits as an editor does: the last first, so that the positions of the others
    /// hold.
    pub(crate) fn apply(&mut self, edits: &Value) {
        let changes = super::list(edits)
            .iter()
            .rev()
            .map(|it| json!({ "range": it["range"], "text": it["newText"] }));
        self.change(changes.collect());
    }

    /// The errors that are pushed for the current version.
    pub(crate) fn errors(&mut self) -> Value {
        let version = self.version;
        let pushed = self.wait(|message| {
            message["method"] == "textDocument/publishDiagnostics"
                && message["params"]["version"] == version
        });
        super::list(&pushed["params"]["diagnostics"])
            .iter()
            .filter(|it| it["severity"] == 1)
            .cloned()
            .collect()
    }

    pub(crate) fn wait_for(&mut self, method: &str) -> Value {
        self.wait(|message| message["method"] == method)["params"].take()
    }

    pub(crate) fn wait(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.backlog.iter().position(&wanted) {
            return self.backlog.remove(index);
        }
        loop {
            let message =
                self.incoming.recv_timeout(PATIENCE).expect("the server stopped or did not answer");
            if message["method"].is_string() && !message["id"].is_null() {
                let result = match message["method"].as_str() {
                    Some("workspace/configuration") => json!([self.configuration]),
                    Some("workspace/applyEdit") => json!({ "applied": true }),
                    _ => Value::Null,
                };
                self.send_body(
                    &json!({ "jsonrpc": "2.0", "id": message["id"], "result": result }).to_string(),
                );
            }
            if wanted(&message) {
                return message;
            }
            self.backlog.push(message);
        }
    }

    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    pub(crate) fn process_id(&self) -> u32 {
        self.server.id()
    }

    pub(crate) fn close_input(&mut self) {
        self.server.stdin.take();
    }

    /// Waits for the server to end by itself.
    pub(crate) fn exit_status(&mut self) -> Option<i32> {
        loop {
            match self.incoming.recv_timeout(PATIENCE) {
                Ok(message) => self.backlog.push(message),
                Err(RecvTimeoutError::Timeout) => panic!("the server goes on"),
                Err(RecvTimeoutError::Disconnected) => return self.server.wait().unwrap().code(),
            }
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn read(output: &mut BufReader<impl Read>) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        output.read_line(&mut header).ok().filter(|&read| read > 0)?;
    }
    let mut body = vec![0; header.strip_prefix("Content-Length: ")?.trim().parse().ok()?];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}
