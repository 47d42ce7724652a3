//! Cuts a document into sections, one for each shader.

use std::ops::Range;

use crate::scan::{Kind, Lines, find_nir, line_range};
use memchr::memmem;

/// A part of a document that holds at most one shader, and the text from there to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Section {
    pub range: Range<usize>,
    pub has_nir: bool,
}

/// Cuts a document into sections that tile it. There is always at least one.
///
/// A section starts at a `shader:` line, or where a second `impl main` follows without one. Whether it does
/// depends on nothing before the previous section, so splitting the text from any section's start gives the
/// same sections again.
pub fn split(text: &str) -> Vec<Section> {
    let mut stages = anchors(text, "MESA_SHADER_", Kind::Stage).peekable();
    let mut starts = Vec::new();
    let mut previous_main = None;
    for main in anchors(text, "impl main {", Kind::Impl) {
        while let Some(stage) = stages.next_if(|&stage| stage < main) {
            starts.push(stage);
            previous_main = None;
        }
        if let Some(previous) = previous_main.replace(main) {
            starts.push(start_of_declarations(text, previous, main));
        }
    }
    starts.extend(stages);

    let first = starts.first().copied().unwrap_or(text.len());
    let mut sections = Vec::with_capacity(starts.len() + 1);
    if first > 0 || starts.is_empty() {
        sections.push(Section { range: 0..first, has_nir: has_nir(&text[..first]) });
    }
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    sections
        .extend(starts.iter().zip(ends).map(|(&start, end)| Section { range: start..end, has_nir: true }));
    sections
}

/// The starts of the lines of one kind, found through a string that each of them holds.
fn anchors<'a>(text: &'a str, needle: &'static str, kind: Kind) -> impl Iterator<Item = usize> + 'a {
    let finder = memmem::Finder::new(needle);
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let line = line_range(text, from + finder.find(&text.as_bytes()[from..])?);
            from = line.end;
            if certain_kind(&text[line.clone()]) == Some(kind) {
                return Some(line.start);
            }
        }
    })
}

fn certain_kind(line: &str) -> Option<Kind> {
    let mut lines = Lines::new(line, 0);
    find_nir(lines.next()?.0, |kind, content| kind.is_certain(content)).map(|(kind, _)| kind)
}

/// Goes back from an `impl` line over the declarations that belong to it.
fn start_of_declarations(text: &str, previous_impl: usize, impl_line: usize) -> usize {
    let (mut start, mut at) = (impl_line, impl_line);
    while line_range(text, at - 1).start > previous_impl {
        let line = line_range(text, at - 1);
        at = line.start;
        let line = &text[line];
        if matches!(certain_kind(line), Some(Kind::Variable | Kind::Function)) {
            start = at;
        } else if !line.trim_ascii().is_empty() && !text[impl_line..].starts_with(line.trim_ascii_end()) {
            break;
        }
    }
    start
}

fn has_nir(text: &str) -> bool {
    // Every line that can start a shader holds one of these, and most chatter holds none.
    const MARKS: [&str; 7] = ["impl ", "%", "ssa_", "decl_", "block", "@", "intrinsic"];
    MARKS.iter().any(|mark| {
        let finder = memmem::Finder::new(mark);
        let mut from = 0;
        while let Some(found) = finder.find(&text.as_bytes()[from..]) {
            let line = line_range(text, from + found);
            from = line.end;
            if certain_kind(&text[line]).is_some() {
                return true;
            }
        }
        false
    })
}
