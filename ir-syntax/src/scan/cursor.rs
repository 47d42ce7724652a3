//! Reads the tokens of one line. The position always stands just behind the last token taken.
//!
//! The small methods must be inlined, so that comparing with a literal token costs no call.

use super::{PrintedType, closes_at};
use crate::ir::Span;

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub(crate) text: &'a str,
    pub(crate) pos: usize,
    base: usize,
    /// Empty unless `text` is a cleaned copy of the line.
    origins: &'a [(u32, u32)],
}

const WORD_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = (byte as u8).is_ascii_alphanumeric() || byte as u8 == b'_';
        byte += 1;
    }
    table
};

/// What can stand between two tokens.
const STARTS_GAP: [bool; 256] = {
    let mut table = [false; 256];
    (table[b' ' as usize], table[b'\t' as usize], table[b'/' as usize]) = (true, true, true);
    table
};

#[inline]
pub(crate) fn is_word_byte(byte: u8) -> bool {
    WORD_BYTES[usize::from(byte)]
}

/// Mesa indents and aligns with long runs of spaces, so this takes eight at a time.
fn after_indent(text: &str, mut pos: usize) -> usize {
    let bytes = text.as_bytes();
    while let Some(eight) = bytes[pos..].first_chunk() {
        let others = u64::from_le_bytes(*eight) ^ u64::from_le_bytes([b' '; 8]);
        pos += others.trailing_zeros() as usize / 8;
        if others != 0 {
            break;
        }
    }
    while matches!(bytes.get(pos), Some(b' ' | b'\t')) {
        pos += 1;
    }
    pos
}

#[inline(never)]
fn after_gap(text: &str, pos: usize) -> usize {
    let (line, pos) = (Cursor::new(text, 0, &[]), after_indent(text, pos));
    if line.byte(pos) == b'/' { line.after_comments(pos) } else { pos }
}

/// Dashes, arrows, shapes and emoji.
fn is_pointer(sign: char) -> bool {
    matches!(sign, '–' | '—' | '\u{2190}'..='\u{21ff}' | '\u{25a0}'..='\u{27ff}' | '\u{2b00}'..='\u{2bff}' | '\u{1f300}'..='\u{1faff}')
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(text: &'a str, base: usize, origins: &'a [(u32, u32)]) -> Self {
        Cursor { text, pos: 0, base, origins }
    }

    #[inline(always)]
    pub(crate) fn at(self, pos: usize) -> Self {
        Cursor { pos, ..self }
    }

    /// The same line, cut off at `end`.
    pub(crate) fn until(self, end: usize) -> Self {
        Cursor { text: &self.text[..end], ..self }
    }

    /// Where a range of this line lies in the shader's text.
    #[inline(always)]
    pub(crate) fn span(&self, start: usize, end: usize) -> Span {
        if self.origins.is_empty() {
            Span::new(self.base + start, self.base + end)
        } else {
            self.original_span(start, end)
        }
    }

    #[cold]
    fn original_span(&self, start: usize, end: usize) -> Span {
        let last = end.checked_sub(1).map_or(self.origins[0].0, |last| self.origins[last].1);
        Span { start: if start < end { self.origins[start].0 } else { last }, end: last }
    }

    #[inline(always)]
    pub(crate) fn span_from(&self, start: usize) -> Span {
        self.span(start, self.pos)
    }

    /// The rest of the line, without the spaces around it.
    #[inline]
    pub(crate) fn rest_span(&self) -> Span {
        let start = self.after_blanks(self.pos);
        self.span(start, self.text.trim_ascii_end().len().max(start))
    }

    #[inline(always)]
    pub(crate) fn rest(&self) -> &'a str {
        &self.text[self.pos..]
    }

    /// 0 past the end of the line.
    #[inline(always)]
    pub(crate) fn byte(&self, pos: usize) -> u8 {
        self.text.as_bytes().get(pos).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub(crate) fn has(&self, pos: usize, text: &str) -> bool {
        self.text.as_bytes().get(pos..).is_some_and(|rest| rest.starts_with(text.as_bytes()))
    }

    #[inline(always)]
    pub(crate) fn after(&self, mut pos: usize, skip: impl Fn(u8) -> bool) -> usize {
        let bytes = self.text.as_bytes();
        while pos < bytes.len() && skip(bytes[pos]) {
            pos += 1;
        }
        pos
    }

    #[inline(always)]
    pub(crate) fn after_blanks(&self, pos: usize) -> usize {
        let pos = pos + usize::from(self.byte(pos) == b' ');
        if matches!(self.byte(pos), b' ' | b'\t') { after_indent(self.text, pos) } else { pos }
    }

    /// Where the next token starts, past spaces and `/* */` comments.
    #[inline(always)]
    pub(crate) fn token_start(&self) -> usize {
        let pos = self.pos + usize::from(self.byte(self.pos) == b' ');
        if STARTS_GAP[usize::from(self.byte(pos))] { after_gap(self.text, pos) } else { pos }
    }

    #[cold]
    fn after_comments(&self, mut pos: usize) -> usize {
        while let Some((_, end)) = self.block_comment(pos) {
            pos = self.after_blanks(end);
        }
        pos
    }

    /// The inside and the end of the `/* */` comment that starts at `pos`.
    pub(crate) fn block_comment(&self, pos: usize) -> Option<(Self, usize)> {
        if !self.has(pos, "/*") {
            return None;
        }
        let close =
            pos + 2 + self.text.as_bytes()[pos + 2..].windows(2).position(|pair| pair == b"*/")?;
        Some((self.until(close).at(pos + 2), close + 2))
    }

    #[inline(always)]
    pub(crate) fn peek(&self) -> u8 {
        self.byte(self.token_start())
    }

    /// Whether nothing but comments is left. A report's `<-- here` or `# here` counts as one, but
    /// `#0` is a name.
    #[inline(always)]
    pub(crate) fn is_done(&self) -> bool {
        let pos = self.token_start();
        pos >= self.text.len() || !is_word_byte(self.byte(pos)) && self.starts_remark(pos)
    }

    fn starts_remark(&self, pos: usize) -> bool {
        match self.text.as_bytes()[pos..] {
            [b'/', b'/', ..] | [b'<', b'-' | b'<' | b'=', ..] => true,
            [b'#'] | [b'#', b' ' | b'#' | b'A'..=b'z', ..] => true,
            [b'-', b'-', b' ', ..] | [b'>', b'>', ..] | [b'^', ..] | [b'!', b'!', ..] => true,
            // Without a space before it, `->` names a member.
            [b'-' | b'=' | b'~', ..] => {
                (pos == 0 || self.byte(pos - 1).is_ascii_whitespace())
                    && self.byte(self.after(pos, |byte| b"-=~".contains(&byte))) == b'>'
            }
            [0x80..=0xff, ..] => self.text[pos..].starts_with(is_pointer),
            _ => closes_at(self, pos),
        }
    }

    #[inline(always)]
    pub(crate) fn eat(&mut self, text: &str) -> bool {
        let pos = self.token_start();
        let found = self.has(pos, text);
        if found {
            self.pos = pos + text.len();
        }
        found
    }

    #[inline(always)]
    pub(crate) fn eat_word(&mut self, word: &str) -> bool {
        let pos = self.token_start();
        let found = self.has(pos, word) && !is_word_byte(self.byte(pos + word.len()));
        if found {
            self.pos = pos + word.len();
        }
        found
    }

    /// Takes the next run of bytes that `accept`, which must treat all bytes beyond ASCII alike.
    #[inline(always)]
    pub(crate) fn take(&mut self, accept: impl Fn(u8) -> bool) -> &'a str {
        let start = self.token_start();
        let end = self.after(start, accept);
        if end > start {
            self.pos = end;
        }
        &self.text[start..end]
    }

    #[inline(always)]
    pub(crate) fn word(&mut self) -> &'a str {
        self.take(is_word_byte)
    }

    /// The decimal number at `pos`, at most `u64::MAX`, and its end.
    #[inline(always)]
    pub(crate) fn digits(&self, pos: usize) -> Option<(u64, usize)> {
        let (mut number, mut end) = (0u64, pos);
        while let digit @ b'0'..=b'9' = self.byte(end) {
            number = number.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            end += 1;
        }
        match end - pos {
            0 => None,
            1..20 => Some((number, end)),
            _ => Some((u64::MAX, end)),
        }
    }

    /// A decimal or hexadecimal integer with an optional sign.
    pub(crate) fn integer(&mut self) -> Option<i64> {
        let start = self.token_start();
        let digits = start + usize::from(matches!(self.byte(start), b'-' | b'+'));
        let (magnitude, end) = if self.has(digits, "0x") {
            let end = self.after(digits + 2, |byte| byte.is_ascii_hexdigit());
            (u64::from_str_radix(&self.text[digits + 2..end], 16).ok()?, end)
        } else {
            self.digits(digits)?
        };
        if is_word_byte(self.byte(end)) {
            return None;
        }
        self.pos = end;
        Some(if self.byte(start) == b'-' {
            (magnitude as i64).wrapping_neg()
        } else {
            magnitude as i64
        })
    }

    pub(crate) fn unsigned(&mut self) -> Option<u32> {
        let mut ahead = *self;
        let number = u32::try_from(ahead.integer()?).ok()?;
        *self = ahead;
        Some(number)
    }

    /// Takes a name made of `sigil` and a number; returns the number and where the name starts.
    #[inline(always)]
    fn numbered(&mut self, start: usize, sigil: &str) -> Option<(u32, usize)> {
        if !self.has(start, sigil) {
            return None;
        }
        let (number, end) = self.digits(start + sigil.len())?;
        let number = u32::try_from(number).ok().filter(|_| !is_word_byte(self.byte(end)))?;
        self.pos = end;
        Some((number, start))
    }

    #[inline(always)]
    pub(crate) fn value_name(&mut self) -> Option<(u32, usize)> {
        let start = self.token_start();
        if self.byte(start) == b'%' {
            self.numbered(start, "%")
        } else {
            self.numbered(start, "ssa_")
        }
    }

    #[inline]
    pub(crate) fn register_name(&mut self) -> Option<(u32, usize)> {
        self.numbered(self.token_start(), "r")
    }

    pub(crate) fn block_name(&mut self) -> Option<(u32, usize)> {
        let start = self.token_start();
        if self.byte(start + 1) == b'l' {
            self.numbered(start, "block_")
        } else {
            self.numbered(start, "b")
        }
    }

    /// Where `needle` next stands. On a line's few bytes, this beats setting up a proper search.
    #[inline]
    pub(crate) fn find(&self, needle: &str) -> Option<usize> {
        let first = *needle.as_bytes().first()?;
        let mut rest = self.text.as_bytes().get(self.pos..)?.windows(needle.len());
        Some(self.pos + rest.position(|bytes| bytes[0] == first && bytes == needle.as_bytes())?)
    }

    /// Every value name in the rest of the line, whatever surrounds it: its number, start and end.
    pub(crate) fn value_names(self) -> impl Iterator<Item = (u32, usize, usize)> + use<'a> {
        let starts = (self.pos..self.text.len()).filter(move |&pos| {
            matches!(self.byte(pos), b'%' | b's') && (pos == 0 || !is_word_byte(self.byte(pos - 1)))
        });
        starts.filter_map(move |pos| {
            let mut name = self.at(pos);
            name.value_name().map(|(number, start)| (number, start, name.pos))
        })
    }

    pub(crate) fn starts_operand(mut self) -> bool {
        self.value_name().is_some() || self.register_name().is_some()
    }

    /// The end of the parenthesised group that starts at `open`.
    pub(crate) fn group_end(&self, open: usize) -> Option<usize> {
        let mut depth = 0usize;
        let length = self.text.as_bytes()[open..].iter().position(|&byte| {
            depth = (depth + usize::from(byte == b'(')).saturating_sub(usize::from(byte == b')'));
            depth == 0
        })?;
        Some(open + length + 1)
    }

    /// Where the space before the parameters of a `decl_function` is, whatever the function's name
    /// holds.
    pub(crate) fn parameter_list(&self) -> Option<usize> {
        (self.pos..self.text.len()).filter(|&pos| self.has(pos, " (")).find(|&pos| {
            let mut list = self.at(pos + 2);
            let first = PrintedType::scan(&mut list);
            list.eat("params)")
                || match first {
                    Some(ty) => ty.has_known_bit_size() && b" ,)".contains(&list.byte(list.pos)),
                    None => list.eat(")"),
                }
        })
    }

    /// Takes `con` or `div`; true for `div`.
    #[inline(always)]
    pub(crate) fn divergence(&mut self) -> Option<bool> {
        match self.peek() {
            b'c' => self.eat_word("con").then_some(false),
            b'd' => self.eat_word("div").then_some(true),
            _ => None,
        }
    }
}
