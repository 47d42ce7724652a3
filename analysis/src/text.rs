//! A document's text, and the conversion between byte offsets and lines and columns.

use std::borrow::Cow;
use std::fmt;

use ir_syntax::ir::Span;
use ropey::{Rope, RopeSlice};

/// A range of a text and what replaces it. The edits of one list ascend and never overlap.
pub type Edit = (Span, String);

/// Offsets are 32 bits wide, and a fix has to have room to lengthen the text.
const MAX_LEN: usize = 2 << 30;

/// A text longer than 2 GiB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TooLarge;

impl TooLarge {
    pub(crate) fn check(len: usize) -> Result<(), TooLarge> {
        if len <= MAX_LEN { Ok(()) } else { Err(TooLarge) }
    }
}

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the text is longer than the limit of {} GiB", MAX_LEN >> 30)
    }
}

impl std::error::Error for TooLarge {}

/// The unit that columns count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
    Utf32,
}

/// Both count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineCol {
    pub line: u32,
    pub column: u32,
}

/// Lines end at LF, CRLF or CR. Clones share their storage. Positions out of bounds are clamped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text(Rope);

impl Text {
    pub fn new(text: &str) -> Self {
        Text(Rope::from_str(text))
    }

    /// Frees `text` from its end as it goes, so that a log is never in memory twice.
    pub(crate) fn take(mut text: String) -> Self {
        let step = (text.len() / 16).max(1 << 20);
        let mut rope = Rope::new();
        while let Some(cut) = (0..=text.len().saturating_sub(step))
            .rfind(|&cut| cut < text.len() && text.is_char_boundary(cut))
        {
            let later = std::mem::replace(&mut rope, Rope::from_str(&text[cut..]));
            rope.append(later);
            text.truncate(cut);
            text.shrink_to_fit();
        }
        Text(rope)
    }

    /// All of the text.
    pub fn span(&self) -> Span {
        Span::new(0, self.0.len_bytes())
    }

    pub fn slice(&self, span: Span) -> Cow<'_, str> {
        self.rope_slice(span).into()
    }

    /// The line of an offset, from 0.
    pub fn line(&self, offset: u32) -> u32 {
        self.0.byte_to_line(self.0.len_bytes().min(offset as usize)) as u32
    }

    pub fn line_col(&self, offset: u32, encoding: Encoding) -> LineCol {
        let line = self.line(offset);
        let before =
            self.rope_slice(Span::new(self.0.line_to_byte(line as usize), offset as usize));
        let column = match encoding {
            Encoding::Utf8 => before.len_bytes(),
            Encoding::Utf16 => before.len_utf16_cu(),
            Encoding::Utf32 => before.len_chars(),
        };
        LineCol { line, column: column as u32 }
    }

    pub fn offset(&self, position: LineCol, encoding: Encoding) -> u32 {
        let span = self.line_span(position.line);
        let (line, column) = (self.rope_slice(span), position.column as usize);
        let chars = match encoding {
            Encoding::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
            Encoding::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
            Encoding::Utf32 => column.min(line.len_chars()),
        };
        span.start + line.char_to_byte(chars) as u32
    }

    /// A line without its line end.
    pub(crate) fn line_span(&self, line: u32) -> Span {
        let Some(slice) = self.0.get_line(line as usize) else {
            return Span::new(self.0.len_bytes(), self.0.len_bytes());
        };
        let start = self.0.line_to_byte(line as usize);
        let line_end =
            slice.bytes_at(slice.len_bytes()).reversed().take_while(|byte| b"\r\n".contains(byte));
        Span::new(start, start + slice.len_bytes() - line_end.count())
    }

    /// From the start of the first line of `span` to the end of its last.
    pub(crate) fn whole_lines(&self, span: Span) -> Span {
        self.line_span(self.line(span.start)).cover(self.line_span(self.line(span.end)))
    }

    /// A part that shares its storage with the whole.
    pub(crate) fn part(&self, span: Span) -> Text {
        Text(self.rope_slice(span).into())
    }

    /// The nearest span that is in bounds and splits no character.
    pub(crate) fn clamp(&self, span: Span) -> Span {
        let chars = self.chars(span);
        Span::new(self.0.char_to_byte(chars.start), self.0.char_to_byte(chars.end))
    }

    pub fn replace(&mut self, span: Span, new: &str) {
        let chars = self.chars(span);
        self.0.remove(chars.clone());
        self.0.insert(chars.start, new);
    }

    fn rope_slice(&self, span: Span) -> RopeSlice<'_> {
        self.0.slice(self.chars(span))
    }

    fn chars(&self, span: Span) -> std::ops::Range<usize> {
        let char_at = |offset: u32| self.0.byte_to_char(self.0.len_bytes().min(offset as usize));
        char_at(span.start)..char_at(span.end.max(span.start))
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// `span`, which is relative to `start`, in the coordinates of `start`.
pub(crate) fn shifted(span: Span, start: u32) -> Span {
    Span { start: span.start + start, end: span.end + start }
}

/// The line around `offset`, without its line end.
pub(crate) fn line_around(text: &str, offset: u32) -> Span {
    let line = ir_syntax::log::line_range(text, offset as usize);
    Span::new(line.start, line.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = "a\u{e9}\u{1f600}b\r\nc\u{2028}d\re\n";

    #[test]
    fn columns_count_the_units_of_the_encoding() {
        let text = Text::new(SAMPLE);
        for (encoding, column) in [(Encoding::Utf8, 7), (Encoding::Utf16, 4), (Encoding::Utf32, 3)]
        {
            assert_eq!(text.line_col(7, encoding), LineCol { line: 0, column });
            assert_eq!(text.offset(LineCol { line: 0, column }, encoding), 7);
        }
    }

    #[test]
    fn a_text_that_is_taken_keeps_the_characters_and_line_ends_at_its_seams() {
        for margin in 0..SAMPLE.len() {
            let whole = SAMPLE.repeat(70_000) + &" ".repeat(margin);
            let taken = Text::take(whole.clone());
            assert!(taken == Text::new(&whole));
            assert_eq!(taken.line(u32::MAX), 3 * 70_000);
        }
        assert_eq!(Text::take(String::new()), Text::default());
    }

    #[test]
    fn only_lf_and_cr_end_lines() {
        let text = Text::new(SAMPLE);
        let lines: Vec<_> = (0..4).map(|line| text.slice(text.line_span(line))).collect();
        assert_eq!(lines, ["a\u{e9}\u{1f600}b", "c\u{2028}d", "e", ""]);
    }

    #[test]
    fn positions_out_of_bounds_or_inside_a_character_are_clamped() {
        let text = Text::new(SAMPLE);
        let offset = |line, column| text.offset(LineCol { line, column }, Encoding::Utf16);
        assert_eq!([offset(0, 99), offset(0, 3), offset(99, 0)], [8, 3, SAMPLE.len() as u32]);
        assert_eq!(text.line_col(999, Encoding::Utf8), LineCol { line: 3, column: 0 });
        assert_eq!(text.clamp(Span::new(5, 2)), Span::new(3, 3));
    }
}
