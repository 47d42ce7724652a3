//! What a logger puts before each line: `MESA: info: `, a time, a process id, a mail quote.
//!
//! No format is built in. The text before a line that is certainly NIR is taken for the prefix, and the lines
//! after it are expected to have one of the same shape.

use super::{Cursor, Kind, classify};

/// How far into a line NIR is looked for.
const MAX_PREFIX_BYTES: usize = 400;

#[derive(Default)]
pub(crate) struct Prefix {
    /// The prefix of an earlier line, without trailing spaces.
    sample: String,
}

impl Prefix {
    /// Takes the text before `content` as the sample.
    pub(crate) fn before(content: Cursor) -> Self {
        Prefix { sample: content.text[..content.pos].trim_ascii_end().to_owned() }
    }

    /// The line behind its prefix, if that has the sample's shape: numbers and padding may differ.
    #[inline]
    pub(crate) fn strip<'a>(&self, line: Cursor<'a>) -> Option<Cursor<'a>> {
        if self.sample.is_empty() { Some(line) } else { self.strip_sample(line) }
    }

    fn strip_sample<'a>(&self, line: Cursor<'a>) -> Option<Cursor<'a>> {
        let ends_in_word = self.sample.ends_with(|last: char| last.is_ascii_alphanumeric());
        let end = match line.text.starts_with(&self.sample) && !ends_in_word {
            true => self.sample.len(),
            false => self.match_shape(line)?,
        };
        Some(behind(line, end))
    }

    fn match_shape(&self, line: Cursor) -> Option<usize> {
        let sample = Cursor::new(&self.sample, 0, &[]);
        let (mut in_sample, mut in_line) = (0, 0);
        while in_sample < self.sample.len() {
            let (expected, found) = (token(sample, &mut in_sample), token(line, &mut in_line));
            let is_number = |token: &[u8]| token.iter().any(u8::is_ascii_digit);
            if expected != found && !(is_number(expected) && is_number(found)) {
                return None;
            }
        }
        Some(in_line)
    }
}

/// A run of letters and digits, or one other byte.
fn token<'a>(line: Cursor<'a>, pos: &mut usize) -> &'a [u8] {
    let start = line.after_blanks(*pos);
    *pos = line.after(start, |byte| byte.is_ascii_alphanumeric()).max(start + 1).min(line.text.len());
    &line.text.as_bytes()[start..*pos]
}

/// One space belongs to a prefix, and the rest to the indentation.
fn behind(line: Cursor, prefix_end: usize) -> Cursor {
    line.at(prefix_end + usize::from(prefix_end > 0 && line.byte(prefix_end) == b' '))
}

/// The first place in a line where NIR that `accept` likes begins, with its indentation.
pub(crate) fn find_nir<'a>(
    line: Cursor<'a>,
    accept: impl Fn(Kind, Cursor) -> bool,
) -> Option<(Kind, Cursor<'a>)> {
    let starts = (0..line.text.len().min(MAX_PREFIX_BYTES)).filter(|&pos| {
        let (before, byte) = (if pos == 0 { b' ' } else { line.byte(pos - 1) }, line.byte(pos));
        byte.is_ascii_graphic() && (b" \t>]|".contains(&before) || before == b':' && !byte.is_ascii_digit())
    });
    starts.map(|pos| line.at(pos)).find_map(|content| {
        let kind = classify(content);
        let prefix = line.text[..content.pos].trim_ascii_end();
        let starts_dump = kind == Kind::Stage || content.has(content.pos, "impl main {");
        (kind != Kind::Other && (starts_dump || !ends_in_prose(prefix)) && accept(kind, content))
            .then(|| (kind, behind(line, prefix.len())))
    })
}

/// Whether NIR behind this text is quoted in a sentence or a comment, rather than logged.
fn ends_in_prose(prefix: &str) -> bool {
    let last = prefix.rsplit([' ', '\t']).next().unwrap_or_default();
    let is_word =
        last.contains(char::is_lowercase) && last.chars().all(|c| c.is_alphabetic() || ",.;'".contains(c));
    is_word || matches!(last, "//" | "/*")
}
