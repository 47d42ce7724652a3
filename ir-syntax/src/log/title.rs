//! What the line before a shader says about it.

use std::ops::Range;

use crate::scan::{Lines, Prefix, find_nir, is_word_byte, line_range};

/// How many rules and blank lines may stand between a title and its shader.
const MAX_DISTANCE: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Title {
    /// Without log prefix, decoration or final colon.
    pub text: String,
    /// Where the title's line is in the text that was given.
    pub range: Range<usize>,
    /// Whether this is the name of the pass that has just changed the shader, as `NIR_DEBUG=print` writes it.
    pub is_pass: bool,
}

/// The title of the shader whose section starts at `start`: a pass name, or a driver's line such as
/// `NIR (final form) for fragment shader`.
///
/// `text` needs to hold only the few lines before `start` and the one at it. Without the line at `start`, a log
/// prefix is recognised only if it ends in `: ` or `] `.
pub fn title(text: &str, start: usize) -> Option<Title> {
    let mut lines = Lines::new(text, start);
    let first = lines.next().and_then(|(line, _)| find_nir(line, |kind, content| kind.is_certain(content)));
    let prefix = first.map(|(_, content)| Prefix::before(content));
    let mut at = start.min(text.len());
    for distance in 0..MAX_DISTANCE {
        let range = line_range(text, at.checked_sub(if text[..at].ends_with("\r\n") { 2 } else { 1 })?);
        at = range.start;
        let mut lines = Lines::new(&text[..range.end], range.start);
        let Some((line, _)) = lines.next() else { continue };
        let content = match &prefix {
            Some(prefix) => prefix.strip(line).unwrap_or(line).rest(),
            None => [": ", "] "].iter().fold(line.text, |rest, end| rest.rsplit(end).next().unwrap_or(rest)),
        };
        // A pass that has run others is named again, with this ending, above its own dump.
        let content = content.trim_ascii_end().strip_suffix(" (finished)").unwrap_or(content);
        let words = content.trim_matches([' ', '\t', '-', '=', '*', ':']);
        if words.is_empty() || words == "8<" || words.ends_with(" errors") || words.ends_with(" error") {
            continue;
        }
        let is_pass = distance == 0 && words == content.trim_ascii() && is_pass_name(words);
        let is_title = is_pass || words.contains("NIR") || words.starts_with("dump nir");
        return is_title.then(|| Title { text: words.to_owned(), range, is_pass });
    }
    None
}

/// Passes are C functions, and a driver's own may lack `nir` in their name.
fn is_pass_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_lowercase())
        && word.contains('_')
        && word.bytes().all(|byte| is_word_byte(byte) || byte == b':')
}
