//! Diagnostics as a compiler prints them, with their source lines.

use analysis::{Code, Diagnostic, Encoding, LineCol, Severity, Span, Text};
use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};

use super::output::printable;

/// Related places this close to the diagnostic share its excerpt.
const NEAR_LINES: u32 = 8;
/// An excerpt longer than this would not help anyone.
const MAX_EXCERPT_BYTES: usize = 16 << 10;
const WIDTH: usize = 160;

/// A file as messages refer to it.
pub(super) struct Messages<'a> {
    name: String,
    text: &'a Text,
    renderer: Renderer,
}

#[derive(Clone, Copy)]
struct Mark<'a> {
    span: Span,
    /// The primary mark has none.
    label: Option<&'a str>,
}

/// The line and the column in characters, from 1. A byte-order mark takes no column.
pub(super) fn position(text: &Text, offset: u32) -> (u32, u32) {
    let at = text.line_col(offset, Encoding::Utf32);
    let after_mark = at.line == 0 && at.column > 0 && {
        let first = text.offset(LineCol { line: 0, column: 1 }, Encoding::Utf32);
        text.slice(Span { start: 0, end: first }) == "\u{feff}"
    };
    (at.line + 1, at.column + 1 - u32::from(after_mark))
}

impl<'a> Messages<'a> {
    pub(super) fn new(name: &str, text: &'a Text, colour: bool) -> Self {
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        Messages { name: printable(name), text, renderer: renderer.term_width(WIDTH) }
    }

    pub(super) fn diagnostic(&self, diagnostic: &Diagnostic) -> String {
        let title = level(diagnostic.severity).primary_title(printable(&diagnostic.message));
        let places = match diagnostic.code == Code::NO_NIR {
            true => vec![Origin::path(&self.name).into()],
            false => self.places(diagnostic.span, &diagnostic.related),
        };
        let help = diagnostic.fixes.iter().map(|fix| {
            let automatic = if fix.safe { " (`check --fix` does this)" } else { "" };
            Level::HELP.message(format!("{}{automatic}", printable(&fix.title)))
        });
        self.renderer.render(&[title.id(diagnostic.code.name()).elements(places).elements(help)])
            + "\n\n"
    }

    /// An error that is not one of the validator's.
    pub(super) fn error(&self, message: &str, span: Span) -> String {
        let title = Level::ERROR.primary_title(printable(message));
        self.renderer.render(&[title.elements(self.places(span, &[]))]) + "\n\n"
    }

    fn places(&self, span: Span, related: &[(Span, String)]) -> Vec<Element<'_>> {
        let line = self.text.line(span.start);
        let related = related.iter().map(|(span, label)| Mark { span: *span, label: Some(label) });
        let (near, far): (Vec<_>, Vec<_>) = std::iter::once(Mark { span, label: None })
            .chain(related)
            .partition(|mark| self.text.line(mark.span.start).abs_diff(line) <= NEAR_LINES);
        std::iter::once(&near[..]).chain(far.chunks(1)).map(|marks| self.excerpt(marks)).collect()
    }

    fn excerpt(&self, marks: &[Mark]) -> Element<'_> {
        let covered = marks.iter().fold(marks[0].span, |covered, mark| covered.cover(mark.span));
        let (first, last) = (self.text.line(covered.start), self.text.line(covered.end));
        let edge = |line, column| self.text.offset(LineCol { line, column }, Encoding::Utf8);
        let lines = Span { start: edge(first, 0), end: edge(last, u32::MAX) }.cover(covered);
        if lines.range().len() > MAX_EXCERPT_BYTES {
            let (line, column) = position(self.text, marks[0].span.start);
            return Origin::path(&self.name)
                .line(line as usize)
                .char_column(column as usize)
                .into();
        }
        let shown = |end| {
            printable(
                self.text.slice(Span { start: lines.start, end }).trim_start_matches('\u{feff}'),
            )
        };
        let annotations = marks.iter().map(|mark| {
            let kind = if mark.label.is_some() {
                AnnotationKind::Context
            } else {
                AnnotationKind::Primary
            };
            kind.span(shown(mark.span.start).len()..shown(mark.span.end).len())
                .label(mark.label.map(printable))
        });
        Snippet::source(shown(lines.end))
            .path(&self.name)
            .line_start(first as usize + 1)
            .annotations(annotations)
            .into()
    }
}

fn level(severity: Severity) -> Level<'static> {
    match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
        Severity::Hint => Level::HELP.with_name("hint"),
    }
}
