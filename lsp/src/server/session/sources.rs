//! The open GLSL and HLSL files, and the logs that they are shown with.

use std::cmp::Reverse;
use std::fs;
use std::time::SystemTime;

use analysis::{Document, SourceAnnotations, Text};
use serde_json::json;

use super::Session;
use crate::server::features::sources::{self, Buffer, Captured, CapturedParams};
use crate::server::logs::Address;
use crate::server::rpc::lsp::request::InlayHintRefreshRequest;
use crate::server::rpc::lsp::{self, Url};
use crate::server::view::{self, Answer, Failure, View};
use crate::source_files;

const LANGUAGES: [&str; 4] = ["glsl", "hlsl", "slang", "shaderslang"];
/// For editors that know no language for them.
const EXTENSIONS: [&str; 18] = [
    "glsl", "vert", "tesc", "tese", "geom", "frag", "comp", "task", "mesh", "rgen", "rint",
    "rahit", "rchit", "rmiss", "rcall", "hlsl", "hlsli", "slang",
];

const TITLE: &str = "Compiling NIR";

pub(super) struct Open {
    buffer: Buffer,
    revision: u64,
}

pub(super) fn is_source(item: &lsp::TextDocumentItem) -> bool {
    let extension = item.uri.path().rsplit_once('.').map_or("", |(_, extension)| extension);
    let language = item.language_id.as_str();
    LANGUAGES.contains(&language) || language != "nir" && EXTENSIONS.contains(&extension)
}

pub(super) fn written(uri: &Url) -> Option<SystemTime> {
    source_files::modified(&view::file_path(uri).or_else(|| Some(Address::of(uri)?.log))?)
}

impl Session {
    /// Asks for these files with hints and hovers alone, which leaves the rest to their own server.
    pub(in crate::server) fn ask_for_sources(&self) {
        if !self.client().registers_documents {
            return;
        }
        let pattern = format!("**/*.{{{}}}", EXTENSIONS.join(","));
        let by_language = LANGUAGES.map(|it| json!({ "scheme": "file", "language": it }));
        let selector = [&by_language[..], &[json!({ "scheme": "file", "pattern": pattern })]];
        let options = json!({
            "documentSelector": selector.concat(),
            "syncKind": lsp::TextDocumentSyncKind::INCREMENTAL,
        });
        let registration = |method| lsp::Registration {
            id: format!("sources/{method}"),
            method: format!("textDocument/{method}"),
            register_options: Some(options.clone()),
        };
        let methods = ["didOpen", "didChange", "didClose", "hover", "inlayHint"];
        self.peer.register(methods.map(registration).into());
    }

    pub(in crate::server) fn change_workspace(
        &self,
        added: &[lsp::WorkspaceFolder],
        removed: &[lsp::WorkspaceFolder],
    ) {
        let paths = |folders: &[lsp::WorkspaceFolder]| {
            Vec::from_iter(folders.iter().filter_map(|folder| view::file_path(&folder.uri)))
        };
        let removed = paths(removed);
        self.configuration().workspace.retain(|folder| !removed.contains(folder));
        self.configuration().workspace.extend(paths(added));
        self.refresh_sources();
    }

    pub(super) fn open_source(&self, item: lsp::TextDocumentItem) {
        let buffer = Buffer::new(item.uri.clone(), Text::new(&item.text), self.versions.clone());
        self.sources.insert(item.uri, Open { buffer, revision: self.next_revision() });
        // The client may have asked before it sent the text.
        if !self.documents.is_empty() {
            self.refresh_sources();
        }
    }

    pub(super) fn change_source(&self, params: lsp::DidChangeTextDocumentParams) {
        let encoding = self.client().encoding;
        let Some(mut open) = self.sources.get_mut(&params.text_document.uri) else { return };
        open.revision = self.next_revision();
        let text = &mut open.buffer.text;
        for change in params.content_changes {
            let span = change.range.map_or(text.span(), |range| view::span(text, range, encoding));
            text.replace(span, &change.text);
        }
    }

    pub(super) fn close_source(&self, uri: &Url) {
        self.sources.remove(uri);
        if let Some((_, log)) = self.captures.remove(uri) {
            self.documents.remove(&log);
            self.refresh_sources();
        }
    }

    /// A client cannot know that their hints depend on another document.
    pub(super) fn refresh_sources(&self) {
        if !self.sources.is_empty() && self.client().refreshes_hints {
            self.peer.prompt::<InlayHintRefreshRequest>();
        }
    }

    pub(in crate::server) fn is_source(&self, uri: &Url) -> bool {
        self.sources.contains_key(uri)
    }

    /// Runs a feature with the log that names the file and was opened or changed last.
    pub(in crate::server) async fn query_source<T: Send + 'static>(
        &self,
        uri: &Url,
        feature: impl Fn(&View, &Buffer, &SourceAnnotations) -> T + Copy + Send + Sync + 'static,
    ) -> Answer<T> {
        let state = || self.sources.get(uri).map(|open| (open.buffer.clone(), open.revision));
        let Some((buffer, revision)) = state() else { return Ok(None) };
        let mut logs: Vec<_> =
            self.documents.iter().map(|log| (Reverse(log.revision), log.key().clone())).collect();
        logs.sort();
        for (_, log) in logs {
            let buffer = buffer.clone();
            let work = move |view: &View| sources::annotate(view, &buffer, feature);
            let answer = self.query(&log, TITLE, work).await?;
            if state().map(|(_, revision)| revision) != Some(revision) {
                return Err(Failure::Outdated);
            } else if answer.is_some() {
                return Ok(answer);
            }
        }
        Ok(None)
    }

    /// Keeps a log from the disk open for as long as its source is.
    pub(in crate::server) async fn captured(&self, params: CapturedParams) -> Answer<Captured> {
        let (source, mut log) = (params.text_document.uri, params.log);
        let path = view::file_path(&log).filter(|path| path.is_file());
        let path = path.ok_or_else(|| Failure::BadParams(format!("{log} is not a file")))?;
        // The editor may have the same file open, with another text.
        log.set_fragment(Some("captured"));
        let (settings, revision) =
            (self.configuration().current.of_document(&log), self.next_revision());
        let written = written(&log);
        let read = tokio::task::spawn_blocking(move || {
            anyhow::Ok(Document::open(String::from_utf8_lossy(&fs::read(path)?), settings)?)
        });
        let document = (read.await.map_err(anyhow::Error::from).flatten())
            .map_err(|error| Failure::Refused(format!("The log cannot be read: {error}")))?;
        let buffer = self.sources.get(&source).map(|open| open.buffer.clone());
        let buffer = buffer
            .ok_or_else(|| Failure::Refused("This file is not open as GLSL or HLSL.".to_owned()))?;
        if let Some(earlier) = self.captures.insert(source.clone(), log.clone()) {
            self.documents.remove(&earlier);
        }
        let captured_in = params.folder.as_ref().and_then(view::file_path);
        let open = super::Open {
            document,
            version: 0,
            revision,
            findings: Default::default(),
            blanks_returns: false,
            written,
            captured_in,
        };
        self.documents.insert(log.clone(), open);
        self.refresh_sources();
        self.query(&log, TITLE, move |view| sources::captured(view, &buffer)).await
    }
}
