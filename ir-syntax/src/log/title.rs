//! What the line before a shader says about it.

use std::ops::Range;

use crate::scan::{Lines, Prefix, find_nir, is_word_byte, line_range};

/// How many rules and blank lines may stand between a title and its shader, in a log that is
/// double-spaced.
const MAX_DISTANCE: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Title {
    /// Without log prefix, decoration or final colon.
    pub text: String,
    /// Where the title's line is in the text that was given.
    pub range: Range<usize>,
    /// Whether this is the name of the pass that has just changed the shader, as `NIR_DEBUG=print`
    /// writes it.
    pub is_pass: bool,
}

/// The title of the shader whose section starts at `start`: a pass name, or a driver's line such as
/// `NIR (final form) for fragment shader`.
///
/// `text` needs to hold only the few lines before `start` and the one at it. Without the line at
/// `start`, a log prefix is recognised only if it ends in `: ` or `] `.
pub fn title(text: &str, start: usize) -> Option<Title> {
    let mut lines = Lines::new(text, start);
    let first =
        lines.next().and_then(|(line, _)| find_nir(line, |kind, content| kind.is_certain(content)));
    let prefix = first.map(|(_, content)| Prefix::before(content));
    let mut above = lines_above(text, start, prefix.as_ref()).peekable();
    let mut is_adjacent = true;
    for distance in 0..MAX_DISTANCE {
        let (range, content) = above.next()?;
        // A pass that has run others is named again, with this ending, above its own dump.
        let content = content.trim_ascii_end().strip_suffix(" (finished)").unwrap_or(&content);
        let words = content.trim_matches([' ', '\t', '-', '=', '*', ':']);
        if words.is_empty()
            || words == "8<"
            || words.ends_with(" errors")
            || words.ends_with(" error")
        {
            is_adjacent &= content.trim_ascii().is_empty();
            continue;
        }
        // Double spacing and CR CR LF both put one blank line on each side of the name.
        let is_spaced = distance == 1
            && is_adjacent
            && !content.starts_with('\t')
            && above.peek().is_none_or(|(_, line)| line.trim_ascii().is_empty());
        let is_pass =
            (distance == 0 || is_spaced) && words == content.trim_ascii() && is_pass_name(words);
        let is_title = is_pass || words.contains("NIR") || words.starts_with("dump nir");
        return is_title.then(|| Title { text: words.to_owned(), range, is_pass });
    }
    None
}

/// Each line before `start`, the nearest first: where it is, and what follows its prefix.
fn lines_above(
    text: &str,
    start: usize,
    prefix: Option<&Prefix>,
) -> impl Iterator<Item = (Range<usize>, String)> {
    let mut at = start.min(text.len());
    std::iter::from_fn(move || {
        let range =
            line_range(text, at.checked_sub(if text[..at].ends_with("\r\n") { 2 } else { 1 })?);
        at = range.start;
        let mut lines = Lines::new(&text[..range.end], range.start);
        let content = lines.next().map_or("", |(line, _)| match prefix {
            Some(prefix) => prefix.strip(line).unwrap_or(line).rest(),
            None => [": ", "] "]
                .iter()
                .fold(line.text, |rest, end| rest.rsplit(end).next().unwrap_or(rest)),
        });
        Some((range, content.to_owned()))
    })
}

/// Passes are C functions, and a driver's own may lack `nir` in their name.
fn is_pass_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_lowercase())
        && word.contains('_')
        && word.bytes().all(|byte| is_word_byte(byte) || byte == b':')
}
