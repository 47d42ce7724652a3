//! Source lines: hints and hovers in GLSL or HLSL, and the ways there from NIR.

use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path};
use std::sync::Arc;
use std::time::SystemTime;

use analysis::{
    MESA_WITH_LINES, MachineCode, NamedFile, OpenSource, SourceAnnotations, SourceFile, SourceLine,
    Span, Text,
};
use dashmap::DashMap;
use serde::{Deserialize, Serialize};

use super::annotations;
use crate::server::rpc::lsp::{self, Url};
use crate::server::view::{self, Answer, Failure, View};
use crate::source_files::SourceFiles;

const HEADING_BYTES: usize = 256;

/// A source file as the editor has it.
#[derive(Clone)]
pub(in crate::server) struct Buffer {
    uri: Url,
    pub(in crate::server) text: Text,
    versions: Arc<Versions>,
}

/// By source, log and the log's time: the source as it was saved when the two were first shown
/// together. It outlasts a save and the closing of either, so that hints still follow their lines.
#[derive(Default)]
pub(in crate::server) struct Versions(DashMap<(Url, Url, Option<SystemTime>), SourceFile>);

/// Without the mark that sets a captured log apart from the same file in the editor.
fn address(log: &View) -> Url {
    let mut url = log.uri.clone();
    url.set_fragment(None);
    url
}

impl Buffer {
    pub(in crate::server) fn new(uri: Url, text: Text, versions: Arc<Versions>) -> Self {
        Buffer { uri, text, versions }
    }

    fn compiled(&self, log: &View, files: &SourceFiles, path: &Path) -> Option<SourceFile> {
        let (all, key) = (&self.versions.0, (self.uri.clone(), address(log), log.written));
        let known = all.get(&key).map(|known| known.clone());
        known.or_else(|| {
            let file = files.read_found(path, path).ok()?;
            all.insert(key, file.clone());
            Some(file)
        })
    }

    fn position(&self, log: &View, offset: u32) -> lsp::Position {
        let at = self.text.line_col(offset, log.client.encoding);
        lsp::Position::new(at.line, at.column)
    }
}

/// The mentions of a file in a log. A name in full needs no search, and shows nothing that the user
/// has not opened.
fn mentions(all: Vec<NamedFile>, files: &SourceFiles, path: &Path) -> Vec<NamedFile> {
    let real = fs::canonicalize(path).ok();
    let base = path.file_name().unwrap_or_default().to_string_lossy();
    let mut verdicts = HashMap::new();
    let is_it = |named: &NamedFile| {
        let name = &named.name;
        *verdicts.entry(name.clone()).or_insert_with(|| {
            let is_found = || files.find(name).is_some_and(|(_, it)| Some(it) == real);
            name.ends_with(&*base) && (Path::new(name) == path || is_found())
        })
    };
    all.into_iter().filter(is_it).collect()
}

/// Runs a feature with the last shader of the log that has lines of the buffer's file.
pub(in crate::server) fn annotate<T>(
    log: &View,
    buffer: &Buffer,
    feature: impl Fn(&View, &Buffer, &SourceAnnotations) -> T,
) -> Answer<T> {
    let Some(path) = view::file_path(&buffer.uri) else { return Ok(None) };
    let files = log.source_files();
    let mentions = mentions(log.snapshot.named_files()?, &files, &path);
    let Some(last) = mentions.last() else { return Ok(None) };
    let Some(compiled) = buffer.compiled(log, &files, &path) else { return Ok(None) };
    let Ok(code) = log.snapshot.code_for(last)? else { return Ok(None) };
    let log_url = address(log);
    let log_path = view::file_path(&log_url).unwrap_or_else(|| log_url.path().into());
    let source = OpenSource {
        name: &last.name,
        compiled: &compiled,
        text: &buffer.text,
        log_name: &log_path.file_name().unwrap_or_default().to_string_lossy(),
        log_url: log_url.as_str(),
        shaders: mentions.len(),
    };
    Ok(Some(feature(log, buffer, &SourceAnnotations::new(&code, source))))
}

pub(in crate::server) fn hints(
    log: &View,
    buffer: &Buffer,
    notes: &SourceAnnotations,
    range: lsp::Range,
) -> Vec<lsp::InlayHint> {
    let hints = notes.hints(log.snapshot.hint_amount()).into_iter();
    let placed = hints.map(|hint| annotations::inlay_hint(buffer.position(log, hint.offset), hint));
    placed
        .filter(|hint| (range.start.line..=range.end.line).contains(&hint.position.line))
        .collect()
}

pub(in crate::server) fn hover(
    log: &View,
    buffer: &Buffer,
    notes: &SourceAnnotations,
    at: lsp::Position,
) -> Option<lsp::Hover> {
    let offset = view::span(&buffer.text, lsp::Range::new(at, at), log.client.encoding).start;
    let hover = notes.hover(offset)?;
    let [start, end] = [hover.span.start, hover.span.end].map(|at| buffer.position(log, at));
    Some(lsp::Hover {
        contents: lsp::HoverContents::Markup(log.client.hover_markup.content(hover.markdown)),
        range: Some(lsp::Range::new(start, end)),
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::server) struct CapturedParams {
    pub(in crate::server) text_document: lsp::TextDocumentIdentifier,
    pub(in crate::server) log: Url,
    /// Where `capture` ran, which its names start from.
    pub(in crate::server) folder: Option<Url>,
}

#[derive(Serialize)]
pub(in crate::server) struct Captured {
    summary: String,
}

pub(in crate::server) fn captured(log: &View, buffer: &Buffer) -> Answer<Captured> {
    match annotate(log, buffer, |_, _, notes| notes.summary())? {
        Some(summary) => Ok(Some(Captured { summary })),
        None => Err(Failure::Refused(match old_mesa(log.snapshot.text()) {
            Some(release) => format!(
                "Mesa {release} is too old for hints: source lines take a newer one, such as \
                 {MESA_WITH_LINES}. The log has the NIR and the driver's code."
            ),
            None => "No code in the log comes from this file, so there are no hints.".to_owned(),
        })),
    }
}

/// The release that a capture names at its start, if that one prints no source locations.
fn old_mesa(log: &Text) -> Option<String> {
    let heading = log.slice(Span::new(0, HEADING_BYTES));
    let release = heading.split_once(" of Mesa ")?.1.split_whitespace().next()?;
    let mut numbers = release.split('.').map(|number| number.parse::<u32>().ok());
    ((numbers.next()??, numbers.next()??) <= (25, 0)).then(|| release.to_owned())
}

/// The file that a line is in, if it may be shown.
fn open(files: &SourceFiles, line: &SourceLine) -> Option<(SourceFile, Url)> {
    let (shown, real) = files.find(&line.file)?;
    // An editor knows a file by the path that it was opened under, and Windows has two spellings.
    let has_detour = shown.components().any(|part| part == Component::ParentDir);
    let url = Url::from_file_path(if has_detour { &real } else { &shown }).ok()?;
    Some((files.read_found(&real, Path::new(real.file_name()?)).ok()?, url))
}

fn location(url: Url, line: &SourceLine) -> lsp::Location {
    let start = lsp::Position::new(line.line - 1, 0);
    lsp::Location::new(url, lsp::Range::new(start, start))
}

/// Markdown on the source line behind the NIR or the comment at an offset.
pub(super) fn place(log: &View, offset: u32) -> Answer<String> {
    let comment = log.snapshot.location_at(offset)?;
    let Some(line) = comment.or(log.snapshot.source_at(offset)?) else { return Ok(None) };
    let found = open(&log.source_files(), &line);
    Ok(Some(line.markdown(found.as_ref().map(|(file, url)| (file, url.as_str())))))
}

/// The line that the comment at an offset names.
pub(super) fn definition(log: &View, offset: u32) -> Answer<lsp::GotoDefinitionResponse> {
    let Some(line) = log.snapshot.location_at(offset)? else { return Ok(None) };
    Ok(open(&log.source_files(), &line).map(|(_, url)| location(url, &line).into()))
}

#[derive(Serialize)]
pub(super) struct Peak {
    summary: String,
    warnings: Vec<String>,
    shares: Vec<Share>,
}

#[derive(Serialize)]
struct Share {
    name: String,
    vgprs: u32,
    sgprs: u32,
    location: Option<lsp::Location>,
    text: Option<String>,
}

pub(super) fn peak(log: &View, code: &MachineCode) -> Option<Peak> {
    let peak = code.source_peak()?;
    let (files, mut opened) = (log.source_files(), HashMap::new());
    let share = |share: &analysis::PeakShare| {
        let line = share.lines.last();
        let found = line.and_then(|line| {
            let found = opened.entry(line.file.clone()).or_insert_with(|| open(&files, line));
            let (file, url) = found.as_ref()?;
            Some((location(url.clone(), line), file.quote(line.line)?))
        });
        let (location, text) = found.unzip();
        let text = text.filter(|_| share.lines.len() == 1);
        Share { name: share.name(), vgprs: share.vgprs, sgprs: share.sgprs, location, text }
    };
    let shares = peak.shares.iter().map(share).collect();
    let mut warnings: Vec<_> = opened.values().flatten().filter_map(|it| it.0.warning()).collect();
    warnings.sort();
    Some(Peak { summary: peak.summary, warnings, shares })
}
