//! Cuts a document into sections, one for each shader.

mod fragments;
mod stream;

use std::ops::Range;

use crate::scan::{Kind, Lines, find_mentioned, find_nir, is_escaped_dump, line_range};
use memchr::memmem;

pub use stream::{Sections, StreamedSection, line_ends};

/// A part of a document that holds at most one shader, and the text from there to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Section {
    pub range: Range<usize>,
    pub has_nir: bool,
}

/// Cuts a document into sections that tile it. There is always at least one.
///
/// A section starts at a `shader:` line, where a second `impl main` follows without one, or at a
/// further fragment. Whether it does depends on nothing before the previous section, so splitting
/// the text from any section's start gives the same sections again.
pub fn split(text: &str) -> Vec<Section> {
    let starts = dump_starts(text);
    let first = starts.first().copied().unwrap_or(text.len());
    let mut sections = Vec::with_capacity(starts.len() + 1);
    if first > 0 || starts.is_empty() {
        match has_nir(&text[..first]) {
            true => push_shaders(&mut sections, text, 0..first),
            false => sections.push(Section { range: 0..first, has_nir: false }),
        }
    }
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    starts.iter().zip(ends).for_each(|(&start, end)| push_shaders(&mut sections, text, start..end));
    sections
}

/// Where a header or a second `impl main` starts a dump. Fragments are looked for between these.
fn dump_starts(text: &str) -> Vec<usize> {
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
    starts
}

fn push_shaders(sections: &mut Vec<Section>, text: &str, mut range: Range<usize>) {
    while let Some(second) = fragments::second_shader(&text[range.clone()]) {
        let second = start_of_declarations(text, range.start, range.start + second);
        sections.push(Section { range: range.start..second, has_nir: true });
        range.start = second;
    }
    sections.push(Section { range, has_nir: true });
}

/// The starts of the lines of one kind, found through a string that each of them holds.
fn anchors<'a>(
    text: &'a str,
    needle: &'static str,
    kind: Kind,
) -> impl Iterator<Item = usize> + 'a {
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
        } else if !line.trim_ascii().is_empty()
            && !text[impl_line..].starts_with(line.trim_ascii_end())
        {
            break;
        }
    }
    start
}

fn has_nir(text: &str) -> bool {
    has_line(text, |_| true)
}

/// Whether some line is certainly NIR of such a kind, if only in a comment or a string.
fn has_line(text: &str, accept: impl Fn(Kind) -> bool) -> bool {
    // Every line that can start a shader holds one of these, and most chatter holds none.
    const MARKS: [&str; 7] = ["impl ", "%", "ssa_", "decl_", "block", "@", "intrinsic"];
    MARKS.iter().any(|mark| {
        let finder = memmem::Finder::new(mark);
        let mut from = 0;
        while let Some(found) = finder.find(&text.as_bytes()[from..]) {
            let line = line_range(text, from + found);
            from = line.end;
            let mut lines = Lines::new(&text[line.clone()], 0);
            let kind =
                lines.next().and_then(|(line, _)| find_mentioned(line)).map(|(kind, _)| kind);
            if kind
                .or_else(|| is_escaped_dump(&text[line]).then_some(Kind::Stage))
                .is_some_and(&accept)
            {
                return true;
            }
        }
        false
    })
}
