//! NIR that stands inside something else: backticks, a table cell, a string.

use super::{Cursor, find_nir};

/// What can open a quotation on one line, and what then closes it.
const PAIRS: [(&str, &str); 9] = [
    ("`", "`"),
    ("\"", "\""),
    ("'", "'"),
    ("|", "|"),
    ("**", "**"),
    ("<code>", "</"),
    ("<pre>", "</"),
    ("<td>", "</"),
    ("<b>", "</"),
];

/// What would close a quotation that starts behind `prefix`.
pub(super) fn closer(prefix: &str) -> Option<&'static str> {
    PAIRS.iter().find(|(opener, _)| prefix.ends_with(opener)).map(|&(_, closer)| closer)
}

/// Whether `prefix` ends in the `R"(` or `R"tag(` of C++.
pub(super) fn opens_raw_string(prefix: &str) -> bool {
    let tag = prefix
        .strip_suffix('(')
        .map(|rest| rest.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_'));
    tag.is_some_and(|rest| rest.ends_with("R\""))
}

/// The line up to `closer`, if that comes, without a string's escaped indentation and line end.
pub(super) fn enclosed<'a>(mut line: Cursor<'a>, closer: &str) -> Cursor<'a> {
    let mut depth = 0usize;
    let end = (line.pos..line.text.len()).find(|&pos| {
        depth = (depth + usize::from(line.byte(pos) == b'('))
            .saturating_sub(usize::from(line.byte(pos) == b')'));
        // Flags are joined by bars.
        line.has(pos, closer) && (depth == 0 || closer != "|")
    });
    let Some(end) = end else { return line };
    let inside = &line.text[line.pos..end];
    line = line.until(line.pos + inside.trim_end_matches("\\n").trim_end_matches("\\r").len());
    while line.has(line.pos, "\\t") {
        line.pos += "\\t".len();
    }
    line
}

/// Whether a quotation or a comment that began on an earlier line ends at `pos`.
#[inline]
pub(crate) fn closes_at(line: &Cursor, pos: usize) -> bool {
    match line.byte(pos) {
        b'`' | b'"' => true,
        b'\'' => line.has(pos, "'''"),
        b'*' => line.byte(pos + 1) == b'/',
        b'<' => line.byte(pos + 1) == b'/' || line.has(pos, "<br"),
        b'\\' => line.has(pos, "\\n\""),
        b')' => line.byte(line.after(pos + 1, super::is_word_byte)) == b'"',
        _ => false,
    }
}

/// Whether the line is a string that holds several lines of NIR, with `\n` between them.
pub(crate) fn is_escaped_dump(line: &str) -> bool {
    const MAX_PIECES: usize = 256;
    let is_nir = |piece: &&str| {
        let piece = piece.trim_start_matches("\\t").trim_end_matches('\\').trim_end_matches("\\r");
        find_nir(Cursor::new(piece, 0, &[]), |kind, content| kind.is_certain(content)).is_some()
    };
    memchr::memchr(b'\\', line.as_bytes()).is_some()
        && line.split("\\n").take(MAX_PIECES).filter(is_nir).nth(1).is_some()
}
