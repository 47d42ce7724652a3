//! The comment that chooses a target: `// nir-analyzer: target=gfx1100 wave=32`.

use crate::ir::Span;
use crate::scan::{Lines, line_range};

const MARK: &str = "nir-analyzer:";

/// The settings as written, each with the span of its value. Whether they are valid is for the
/// caller to say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Directive {
    pub target: Option<(String, Span)>,
    pub wave: Option<(String, Span)>,
    /// Words that are neither setting.
    pub unknown: Vec<(String, Span)>,
    /// From the mark to the end of the line.
    pub span: Span,
}

/// The first such comment in `text`.
pub fn directive(text: &str) -> Option<Directive> {
    let at = memchr::memmem::find_iter(text.as_bytes(), MARK).find(|&at| {
        let before = text[..at].trim_end_matches([' ', '\t']);
        before.ends_with("//") || before.ends_with("/*")
    })?;
    let mut lines = Lines::new(&text[..line_range(text, at).end], at);
    let (mut line, _) = lines.next()?;
    let mut directive = Directive { span: line.rest_span(), ..Directive::default() };
    line.eat(MARK);
    loop {
        line.eat(",");
        let word = line.take(|byte| !b" \t,*".contains(&byte));
        let (name, value) = word.split_once('=').unwrap_or_default();
        let ending_here = |text: &str| (text.to_owned(), line.span_from(line.pos - text.len()));
        match name {
            _ if word.is_empty() => return Some(directive),
            "target" => directive.target = Some(ending_here(value)),
            "wave" => directive.wave = Some(ending_here(value)),
            _ => directive.unknown.push(ending_here(word)),
        }
    }
}
