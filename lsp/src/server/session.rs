//! The open documents and the settings, and the running of queries on them.
//!
//! Everything that changes state is a plain function: it is done before the next message is looked
//! at, and cannot hold a lock across a wait.

mod logs;
mod sources;

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use analysis::{Canceller, Document, Surroundings, TooLarge};
use dashmap::DashMap;

use super::abilities::Abilities;
use super::features::diagnostics;
use super::features::sources::Versions;
use super::heap::Sweeper;
use super::job::Findings;
use super::logs::{Address, Log};
use super::rpc::Peer;
use super::rpc::lsp::notification::PublishDiagnostics;
use super::rpc::lsp::request::{CodeLensRefresh, InlayHintRefreshRequest};
use super::rpc::lsp::{self, Url};
use super::settings::{self, Section, Settings};
use super::view::{self, Answer, Failure, View};

/// How often a query starts again after something other than an edit has cancelled it.
const ATTEMPTS: usize = 8;

pub(super) struct Session {
    peer: Peer,
    documents: DashMap<Url, Open>,
    /// GLSL and HLSL. They are kept apart, so that no feature can take them for NIR.
    sources: DashMap<Url, sources::Open>,
    /// For a source, the key in `documents` of the log that was captured from it.
    captures: DashMap<Url, Url>,
    logs: DashMap<PathBuf, Log>,
    /// Of the dumps of those logs that a client has asked for.
    surroundings: DashMap<Address, Surroundings>,
    versions: Arc<Versions>,
    configuration: Mutex<Configuration>,
    revisions: AtomicU64,
    sweeper: Sweeper,
}

struct Open {
    document: Document,
    version: i32,
    /// Names the text. The client's version cannot: it may repeat, as when a document is opened
    /// again.
    revision: u64,
    findings: Findings,
    blanks_returns: bool,
    written: Option<SystemTime>,
    /// The folder that it was captured in, which counts as the first of the workspace.
    captured_in: Option<PathBuf>,
}

struct Configuration {
    client: Abilities,
    /// The initialization options, on top of which later settings go.
    base: Settings,
    current: Settings,
    /// Counts the client's announcements, so that a late answer does not undo a newer one.
    generation: u64,
    workspace: Vec<PathBuf>,
}

struct CancelOnDrop(Canceller);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Session {
    pub(super) fn new(peer: Peer) -> Self {
        let configuration = Configuration {
            client: Abilities::of(&Default::default()),
            base: Settings::default(),
            current: Settings::default(),
            generation: 0,
            workspace: Vec::new(),
        };
        Session {
            peer,
            documents: DashMap::new(),
            sources: DashMap::new(),
            captures: DashMap::new(),
            logs: DashMap::new(),
            surroundings: DashMap::new(),
            versions: Arc::default(),
            configuration: configuration.into(),
            revisions: 0.into(),
            sweeper: Sweeper::start(),
        }
    }

    fn configuration(&self) -> MutexGuard<'_, Configuration> {
        self.configuration.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn client(&self) -> Abilities {
        self.configuration().client
    }

    pub(super) fn initialize(&self, params: lsp::InitializeParams) -> lsp::InitializeResult {
        if let Some(section) = params.initialization_options.as_ref().and_then(Section::in_message)
        {
            self.apply_settings(&section);
        }
        self.change_workspace(params.workspace_folders.as_deref().unwrap_or_default(), &[]);
        let mut configuration = self.configuration();
        configuration.base = configuration.current.clone();
        configuration.client = Abilities::of(&params);
        let version = Some(env!("CARGO_PKG_VERSION").to_owned());
        lsp::InitializeResult {
            capabilities: configuration.client.offer(),
            server_info: Some(lsp::ServerInfo { name: "nir-analyzer".to_owned(), version }),
        }
    }

    pub(super) fn settings_changed(self: &Arc<Self>, announced: Option<Section>) {
        self.configuration().generation += 1;
        match announced {
            Some(section) => self.apply_settings(&section),
            None => self.pull_settings(),
        }
    }

    pub(super) fn pull_settings(self: &Arc<Self>) {
        if !self.client().has_configuration {
            return;
        }
        let (session, generation) = (self.clone(), self.configuration().generation);
        tokio::spawn(async move {
            let answer = session.peer.configuration(settings::SECTION).await;
            let is_latest = session.configuration().generation == generation;
            if let (Some(section), true) = (answer, is_latest) {
                session.apply_settings(&section);
            }
        });
    }

    fn apply_settings(&self, section: &Section) {
        let (settings, complaints) = self.configuration().base.with(section);
        complaints.into_iter().for_each(|complaint| self.peer.warn(complaint));
        if std::mem::replace(&mut self.configuration().current, settings.clone()) != settings {
            self.pass_on_settings();
        }
    }

    fn settings_of(&self, uri: &Url) -> analysis::Settings {
        let mut settings = self.configuration().current.of_document(uri);
        settings.surroundings = self.surroundings_of(uri);
        settings
    }

    fn pass_on_settings(&self) {
        for mut open in self.documents.iter_mut() {
            let own = self.settings_of(open.key());
            open.document.set_settings(own);
        }
        if self.client().refreshes_hints {
            self.peer.prompt::<InlayHintRefreshRequest>();
        }
        if self.client().refreshes_lenses {
            self.peer.prompt::<CodeLensRefresh>();
        }
    }

    pub(super) fn open(self: &Arc<Self>, item: lsp::TextDocumentItem) {
        if sources::is_source(&item) {
            return self.open_source(item);
        }
        let settings = self.settings_of(&item.uri);
        if let (Some(address), None) = (Address::of(&item.uri), settings.surroundings) {
            self.surround_in_background(address);
        }
        // With Neovim's `fileformat=mac` they do end the lines, the last one too.
        let blanks_returns = self.client().keeps_returns_in_lines && !item.text.ends_with('\r');
        let text = if blanks_returns { blank_lone_returns(item.text) } else { item.text };
        let opened = Document::open(text, settings).map(|document| {
            let open = Open {
                document,
                version: item.version,
                revision: self.next_revision(),
                findings: Findings::default(),
                blanks_returns,
                written: sources::written(&item.uri),
                captured_in: None,
            };
            self.documents.insert(item.uri.clone(), open);
        });
        self.text_changed(item.uri, opened);
    }

    pub(super) fn change(self: &Arc<Self>, params: lsp::DidChangeTextDocumentParams) {
        let encoding = self.client().encoding;
        let Some(mut open) = self.documents.get_mut(&params.text_document.uri) else {
            return self.change_source(params);
        };
        self.sweeper.expect_edits();
        open.written = sources::written(&params.text_document.uri);
        open.version = params.text_document.version;
        open.revision = self.next_revision();
        open.findings = Findings::default();
        let edited = params.content_changes.into_iter().try_for_each(|change| {
            let text = open.document.text();
            let span = change.range.map_or(text.span(), |range| view::span(text, range, encoding));
            let new =
                if open.blanks_returns { blank_lone_returns(change.text) } else { change.text };
            open.document.edit(span, &new)
        });
        drop(open);
        self.text_changed(params.text_document.uri, edited);
    }

    pub(super) async fn close(&self, uri: Url) {
        let Some((uri, open)) = self.documents.remove(&uri) else { return self.close_source(&uri) };
        self.refresh_sources();
        self.sweeper.expect_closing();
        // Freeing a large log takes long enough to hold up other documents.
        let freed = tokio::task::spawn_blocking(move || drop(open));
        if !self.client().pulls_diagnostics {
            self.peer
                .notify::<PublishDiagnostics>(lsp::PublishDiagnosticsParams::new(
                    uri,
                    Vec::new(),
                    None,
                ))
                .await;
        }
        let _ = freed.await;
        self.sweeper.wake();
    }

    fn next_revision(&self) -> u64 {
        self.revisions.fetch_add(1, Ordering::Relaxed)
    }

    fn revision(&self, uri: &Url) -> Option<u64> {
        self.documents.get(uri).map(|open| open.revision)
    }

    fn text_changed(self: &Arc<Self>, uri: Url, outcome: Result<(), TooLarge>) {
        self.refresh_sources();
        if let Err(too_large) = outcome {
            self.documents.remove(&uri);
            self.peer.warn(format!("{uri} is not analysed: {too_large}"));
        } else if !self.client().pulls_diagnostics {
            tokio::spawn(self.clone().publish_diagnostics(self.revision(&uri), uri));
        }
    }

    async fn publish_diagnostics(self: Arc<Self>, revision: Option<u64>, uri: Url) {
        if self.revision(&uri) != revision {
            return;
        }
        let found = match self.query(&uri, "Reading NIR", diagnostics::all).await {
            Ok(Some(found)) => found,
            Err(Failure::Panicked(message)) => {
                self.peer.warn(message);
                Vec::new()
            }
            _ => return,
        };
        let version = self.documents.get(&uri).map(|open| open.version);
        self.peer
            .notify::<PublishDiagnostics>(lsp::PublishDiagnosticsParams::new(uri, found, version))
            .await;
    }

    pub(super) fn uris(&self) -> Vec<Url> {
        let mut uris: Vec<_> = self.documents.iter().map(|open| open.key().clone()).collect();
        uris.retain(|uri| self.captures.iter().all(|log| log.value() != uri));
        uris.sort();
        uris
    }

    /// Runs a feature on the pool, on the text as it is now. Dropping the future cancels it.
    pub(super) async fn query<T: Send + 'static>(
        &self,
        uri: &Url,
        title: &'static str,
        feature: impl Fn(&View) -> Answer<T> + Send + Sync + 'static,
    ) -> Answer<T> {
        let revision = self.revision(uri);
        let _working = self.client().shows_progress.then(|| self.peer.working(title));
        let feature = Arc::new(feature);
        for _ in 0..ATTEMPTS {
            let Some(view) = self.view(uri) else { return Ok(None) };
            let _cancel = CancelOnDrop(view.snapshot.canceller());
            let feature = feature.clone();
            let answer = tokio::task::spawn_blocking(move || feature(&view)).await;
            self.sweeper.wake();
            match answer {
                _ if self.revision(uri) != revision => break,
                Ok(Err(Failure::Outdated)) => {}
                Ok(answer) => return answer,
                Err(panic) => return Err(panic.into()),
            }
        }
        Err(Failure::Outdated)
    }

    /// Answers for the text as it is now, also if further keys have changed it by then.
    pub(super) async fn query_while_typing<T: Send + 'static>(
        &self,
        uri: &Url,
        feature: impl FnOnce(&View) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let Some(view) = self.view(uri) else { return Ok(None) };
        tokio::task::spawn_blocking(move || feature(&view)).await?
    }

    fn view(&self, uri: &Url) -> Option<View> {
        let (open, logged) = (self.documents.get(uri)?, self.logged_now(uri));
        let configuration = self.configuration();
        Some(View {
            snapshot: open.document.snapshot(),
            uri: uri.clone(),
            version: open.version,
            lease: open.findings.lease(),
            logged,
            client: configuration.client,
            wants_lenses: configuration.current.lens,
            written: open.written,
            workspace: open.captured_in.iter().chain(&configuration.workspace).cloned().collect(),
            source_dirs: configuration.current.source_dirs.clone(),
        })
    }
}

/// Progress meters leave these in logs. As spaces they keep our lines and columns the same as the
/// client's.
fn blank_lone_returns(mut text: String) -> String {
    let mut rest = 0;
    while let Some(at) = text[rest..].find('\r').map(|found| rest + found) {
        rest = at + 1;
        if !text[rest..].starts_with('\n') {
            text.replace_range(at..rest, " ");
        }
    }
    text
}
