//! One version of one document as a feature sees it, with the conversions between offsets and
//! positions.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::SystemTime;

use analysis::{Cancelled, Edit, Encoding, LineCol, Snapshot, Span, Text, TooLarge};
use tokio::task::JoinError;

use super::abilities::Abilities;
use super::features::pass_source::Logged;
use super::job::Lease;
use super::rpc::lsp;
use crate::source_files::SourceFiles;

pub(super) struct View {
    pub(super) snapshot: Snapshot,
    pub(super) uri: lsp::Url,
    pub(super) version: i32,
    pub(super) lease: Lease,
    /// If the document shows a dump of a log on disk.
    pub(super) logged: Option<Logged>,
    pub(super) client: Abilities,
    pub(super) wants_lenses: bool,
    /// When its file was last written, as of the last change of its text.
    pub(super) written: Option<SystemTime>,
    pub(super) workspace: Vec<PathBuf>,
    pub(super) source_dirs: Vec<PathBuf>,
}

/// `None` is the protocol's `null`: there is nothing to show.
pub(super) type Answer<T> = Result<Option<T>, Failure>;

#[derive(Debug, PartialEq)]
pub(super) enum Failure {
    /// The document changed after the request was made.
    Outdated,
    BadParams(String),
    /// The request is sound but cannot be met, for a reason that the user should see.
    Refused(String),
    Panicked(String),
}

impl From<Cancelled> for Failure {
    fn from(_: Cancelled) -> Self {
        Failure::Outdated
    }
}

impl From<JoinError> for Failure {
    fn from(panic: JoinError) -> Self {
        Failure::Panicked(format!("internal error, please report it: {panic}"))
    }
}

impl From<TooLarge> for Failure {
    fn from(too_large: TooLarge) -> Self {
        Failure::Refused(too_large.to_string())
    }
}

/// Positions beyond a line or the text count as its end, and a reversed range is turned round.
pub(super) fn span(text: &Text, range: lsp::Range, encoding: Encoding) -> Span {
    let [start, end] = [range.start, range.end]
        .map(|at| text.offset(LineCol { line: at.line, column: at.character }, encoding));
    Span { start: start.min(end), end: start.max(end) }
}

fn position(text: &Text, offset: u32, encoding: Encoding) -> lsp::Position {
    let at = text.line_col(offset, encoding);
    lsp::Position::new(at.line, at.column)
}

pub(super) fn range(text: &Text, span: Span, encoding: Encoding) -> lsp::Range {
    lsp::Range::new(position(text, span.start, encoding), position(text, span.end, encoding))
}

pub(super) fn file_path(uri: &lsp::Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file")
}

impl View {
    /// Where the GLSL or HLSL that this log names may be. A relative source folder lies in the
    /// workspace.
    pub(super) fn source_files(&self) -> SourceFiles {
        let placed = |dir: &PathBuf| match dir.is_absolute() {
            true => vec![dir.clone()],
            false => self.workspace.iter().map(|folder| folder.join(dir)).collect(),
        };
        let dirs: Vec<_> = self.source_dirs.iter().flat_map(placed).collect();
        let log = self.logged.as_ref().map_or(&self.uri, |it| &it.edition.uri);
        SourceFiles::new(file_path(log).as_deref(), self.written, &self.workspace, &dirs)
    }

    pub(super) fn offset(&self, position: lsp::Position) -> u32 {
        self.span(lsp::Range::new(position, position)).start
    }

    pub(super) fn span(&self, range: lsp::Range) -> Span {
        span(self.snapshot.text(), range, self.client.encoding)
    }

    pub(super) fn span_or_all(&self, range: Option<lsp::Range>) -> Span {
        range.map_or(self.snapshot.text().span(), |range| self.span(range))
    }

    pub(super) fn line(&self, offset: u32) -> u32 {
        self.snapshot.text().line(offset)
    }

    pub(super) fn position(&self, offset: u32) -> lsp::Position {
        position(self.snapshot.text(), offset, self.client.encoding)
    }

    pub(super) fn range(&self, span: Span) -> lsp::Range {
        range(self.snapshot.text(), span, self.client.encoding)
    }

    pub(super) fn location(&self, span: Span) -> lsp::Location {
        lsp::Location::new(self.uri.clone(), self.range(span))
    }

    pub(super) fn text_edits(&self, edits: Vec<Edit>) -> Vec<lsp::TextEdit> {
        edits.into_iter().map(|(span, text)| lsp::TextEdit::new(self.range(span), text)).collect()
    }

    /// Carries the version where the client can check it, so that the edit never lands on other
    /// text.
    pub(super) fn workspace_edit(&self, edits: Vec<Edit>) -> lsp::WorkspaceEdit {
        let edits = self.text_edits(edits);
        if !self.client.versioned_edits {
            return lsp::WorkspaceEdit::new(HashMap::from([(self.uri.clone(), edits)]));
        }
        let edit = lsp::TextDocumentEdit {
            text_document: lsp::OptionalVersionedTextDocumentIdentifier::new(
                self.uri.clone(),
                self.version,
            ),
            edits: edits.into_iter().map(lsp::OneOf::Left).collect(),
        };
        lsp::WorkspaceEdit {
            document_changes: Some(lsp::DocumentChanges::Edits(vec![edit])),
            ..Default::default()
        }
    }
}
