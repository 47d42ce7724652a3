//! Completion, and the signature help that shares its reading of the line.

mod context;
mod directive;
mod header;
mod operands;
mod operations;
mod signature_help;

use std::sync::Arc;

use ir_syntax::ir::Span;

use self::context::{Context, Place};
use crate::Snapshot;
use crate::parsed::{Parsed, Placed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CompletionKind {
    Opcode,
    Intrinsic,
    Keyword,
    Index,
    EnumValue,
    Value,
    Register,
    Block,
    Variable,
    Function,
    /// Several lines, which only its snippet has.
    Skeleton,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// Plain text.
    pub detail: String,
    /// In Markdown.
    pub documentation: Option<String>,
    pub replace: Span,
    /// What to insert in place of the label, with `${1:placeholders}`.
    pub snippet: Option<String>,
}

impl Completion {
    fn new(kind: CompletionKind, label: impl Into<String>, detail: impl Into<String>) -> Self {
        let (label, detail) = (label.into(), detail.into());
        Completion {
            label,
            kind,
            detail,
            documentation: None,
            replace: Span::default(),
            snippet: None,
        }
    }

    fn documented(self, markdown: impl Into<String>) -> Self {
        Completion { documentation: Some(markdown.into()), ..self }
    }

    fn inserting(self, snippet: impl Into<String>) -> Self {
        Completion { snippet: Some(snippet.into()), ..self }
    }
}

impl Snapshot {
    /// The best first. Only the nearest values that match what is typed are listed, so ask again
    /// after each key.
    pub fn completions(&self, offset: u32) -> Vec<Completion> {
        let placed = self.being_typed(offset);
        let (word, mut found) = complete(&placed, placed.relative(offset)).unwrap_or_default();
        found.iter_mut().for_each(|completion| completion.replace = placed.absolute(word));
        found
    }

    /// The section at `offset`, even if the next key has cancelled this snapshot's queries: editors
    /// ask once for a word, and narrow that answer as it grows.
    fn being_typed(&self, offset: u32) -> Placed {
        let section = self.section_at(offset);
        let cached = section.and_then(|section| self.query(|| self.placed(section)).ok());
        cached.unwrap_or_else(|| {
            let span = section.map(|section| section.span).unwrap_or_default();
            let parsed = Arc::new(Parsed::new(self.text().slice(span).into_owned()));
            Placed { parsed, start: span.start, document: self.text().clone() }
        })
    }
}

/// The word to replace, and what with.
fn complete(parsed: &Parsed, offset: u32) -> Option<(Span, Vec<Completion>)> {
    let word = context::word_at(parsed, offset, false);
    let lead = parsed.source(Span { start: parsed.line_around(offset).start, end: word.start });
    if let Some(found) = directive::complete(lead) {
        return Some((word, found));
    }
    let line = parsed.source(Span { end: offset, ..parsed.line_around(offset) });
    if !is_in_body(parsed, offset) && !line.contains(['=', '@']) {
        return Some((word, header::complete(parsed, lead, word)));
    }
    let context = Context::read(parsed, offset)?;
    let found = match &context.place {
        // VS Code would keep this list for the next word, and put that word in place of the space.
        Place::Operation(_) if lead.ends_with('=') && word.is_empty() => Vec::new(),
        Place::Operation(lead) => operations::names(parsed, &context, *lead),
        Place::Operand(operation, list) => operands::complete(parsed, &context, *operation, list),
        Place::Index(op, list) => operations::indices(parsed, *op, list),
        Place::TextureRole(_) => operations::texture_roles(parsed),
    };
    Some((context.word, found))
}

fn is_in_body(parsed: &Parsed, offset: u32) -> bool {
    let function = parsed.function_near(offset).map(|function| &parsed.shader[function]);
    function.is_some_and(|function| !function.is_whole || offset < function.span.end)
}

#[cfg(test)]
mod tests;
