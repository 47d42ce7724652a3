//! What a logger puts before each line: `MESA: info: `, a time, a process id, a mail quote.
//!
//! No format is built in. The text before a line that is certainly NIR is taken for the prefix, and
//! the lines after it are expected to have one of the same shape.

use super::chatter::is_refusal;
use super::quotes::{closer, enclosed, opens_raw_string};
use super::{Cursor, Head, Kind, classify, starts_operation};

/// How far into a line NIR is looked for.
const MAX_PREFIX_BYTES: usize = 400;

#[derive(Default)]
pub(crate) struct Prefix {
    /// The prefix of an earlier line, without trailing spaces.
    sample: String,
    /// What ends the NIR, if the prefix opens a quotation.
    closer: Option<&'static str>,
    /// Whether this is no logger's, but part of a sentence, a comment or a patch.
    is_embedding: bool,
    /// Whether it is a message about one instruction.
    pub(crate) is_message: bool,
    /// Whether that message is a driver's, which has no code for it.
    pub(crate) is_refusal: bool,
}

impl Prefix {
    /// Takes the text before `content` as the sample.
    pub(crate) fn before(content: Cursor) -> Self {
        let sample = content.text[..content.pos].trim_end_matches("\\t").trim_ascii_end();
        let is_refusal = is_refusal(sample);
        let is_message = is_refusal
            || [" instr:", " instruction:", " intrinsic:"].iter().any(|end| sample.ends_with(end));
        let is_embedding = is_message
            || is_comment(sample)
            || ends_in_prose(sample)
            || matches!(sample, "+" | "-");
        Prefix {
            sample: sample.to_owned(),
            closer: closer(sample),
            is_embedding,
            is_message,
            is_refusal,
        }
    }

    /// The prefix to expect after `line`: none, if this one opens a string or a code span that goes
    /// on below.
    pub(crate) fn closed_in(self, line: Cursor) -> Self {
        let is_closed =
            self.strip(line).is_some_and(|content| content.text.len() < line.text.len());
        match self.closer {
            Some("|" | "**") if !is_closed => Prefix { closer: None, ..self },
            Some(_) if !is_closed => Prefix::default(),
            None if opens_raw_string(&self.sample) => Prefix::default(),
            _ => self,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.sample.is_empty()
    }

    /// Whether the rest of each line is NIR and nothing else.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.closer.is_none() && !self.is_embedding
    }

    pub(crate) fn has_words(&self) -> bool {
        self.sample.contains(char::is_alphabetic)
    }

    pub(crate) fn is_comment(&self) -> bool {
        is_comment(&self.sample)
    }

    pub(crate) fn opens_comment(&self) -> bool {
        self.sample.ends_with("/*")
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
        // Neither the end of a comment nor a longer run of backticks is this prefix.
        if self.sample.ends_with('*') && line.byte(end) == b'/'
            || self.closer == Some("`") && line.byte(end) == b'`'
        {
            return None;
        }
        Some(self.closer.map_or(behind(line, end), |closer| enclosed(behind(line, end), closer)))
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
    *pos =
        line.after(start, |byte| byte.is_ascii_alphanumeric()).max(start + 1).min(line.text.len());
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
    search(line, |prefix, kind, content| {
        let starts_dump = kind == Kind::Stage || content.has(content.pos, "impl main {");
        (starts_dump || !ends_in_prose(prefix)) && accept(kind, content)
    })
}

/// Like [`find_nir`], for what is certainly NIR even in a comment or the middle of a sentence.
pub(crate) fn find_mentioned(line: Cursor<'_>) -> Option<(Kind, Cursor<'_>)> {
    search(line, |prefix, kind, content| {
        let is_whole_definition = || {
            Head::scan(content).is_some_and(|head| {
                let mut rest = content.at(head.end);
                rest.eat("=") && starts_operation(rest)
            })
        };
        kind.is_certain(content)
            && (!ends_in_prose(prefix)
                || prefix.ends_with("//")
                || prefix.ends_with("/*")
                || !is_cut_mark(prefix) && is_whole_definition()
                || kind == Kind::Statement && is_refusal(prefix))
    })
}

fn search<'a>(
    line: Cursor<'a>,
    accept: impl Fn(&str, Kind, Cursor) -> bool,
) -> Option<(Kind, Cursor<'a>)> {
    let mut starts = (line.pos..line.text.len().min(line.pos + MAX_PREFIX_BYTES)).filter(|&pos| {
        let byte = line.byte(pos);
        byte.is_ascii_graphic()
            && match if pos == 0 { b' ' } else { line.byte(pos - 1) } {
                b' ' | b'\t' | b'>' | b']' | b'|' | b'`' | b'"' | b'\'' => true,
                b':' => !byte.is_ascii_digit(),
                b'+' | b'-' => pos == 1,
                b'*' | b'/' => line.text[..pos].ends_with("**") || line.text[..pos].ends_with("//"),
                b'(' => opens_raw_string(&line.text[..pos]),
                _ => false,
            }
    });
    starts.find_map(|pos| {
        let prefix = line.text[..pos].trim_ascii_end();
        let within = |content| closer(prefix).map_or(content, |closer| enclosed(content, closer));
        let content = within(line.at(pos));
        let kind = classify(content);
        (kind != Kind::Other && accept(prefix, kind, content))
            .then(|| (kind, within(behind(line, prefix.len()))))
    })
}

/// Whether the word is what a cut has left of `con` or `div`.
fn is_cut_mark(word: &str) -> bool {
    "con".ends_with(word) || "div".ends_with(word)
}

fn is_comment(prefix: &str) -> bool {
    prefix.trim_ascii_start() == "*"
        || prefix.contains("/*")
        || prefix.split(' ').any(|word| word.starts_with("//"))
}

/// Whether NIR behind this text is quoted in a sentence or a comment, rather than logged.
fn ends_in_prose(prefix: &str) -> bool {
    let last = prefix.rsplit([' ', '\t']).next().unwrap_or_default();
    let is_word = last.contains(char::is_lowercase)
        && last.chars().all(|c| c.is_alphabetic() || ",.;'".contains(c));
    is_word || last.ends_with("//") || last == "/*"
}
