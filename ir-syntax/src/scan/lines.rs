//! Cuts text into lines, and takes out what a terminal or a browser put into them.

use std::ops::Range;

use super::Cursor;

const ESCAPE: u8 = 0x1b;
const NO_BREAK_SPACE: char = '\u{a0}';
const NO_BREAK_SPACE_LEAD: u8 = 0xc2;
const BYTE_ORDER_MARK: &str = "\u{feff}";
const ENTITIES: [(&str, char); 6] = [
    ("&amp;", '&'),
    ("&gt;", '>'),
    ("&lt;", '<'),
    ("&quot;", '"'),
    ("&#39;", '\''),
    ("&nbsp;", ' '),
];

/// The HTML entity that the text starts with, and the character that it stands for.
fn entity(text: &str) -> Option<(&'static str, char)> {
    ENTITIES.into_iter().find(|(name, _)| text.starts_with(name))
}

pub(crate) fn has_entity(text: &str) -> bool {
    memchr::memchr_iter(b'&', text.as_bytes()).any(|at| entity(&text[at..]).is_some())
}

/// The line that holds `offset`, without its line end.
pub(crate) fn line_range(text: &str, offset: usize) -> Range<usize> {
    let (before, after) = text.as_bytes().split_at(offset.min(text.len()));
    let start = memchr::memrchr2(b'\n', b'\r', before).map_or(0, |end| end + 1);
    start..before.len() + memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len())
}

pub(crate) struct Lines<'a> {
    text: &'a str,
    offset: usize,
    /// Up to here the text is known to need no cleaning.
    plain_until: usize,
    is_html: bool,
    cleaned: String,
    /// Where each byte of `cleaned` starts and ends in the text.
    origins: Vec<(u32, u32)>,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(text: &'a str, offset: usize) -> Self {
        Lines {
            text,
            offset,
            plain_until: offset,
            is_html: false,
            cleaned: String::new(),
            origins: Vec::new(),
        }
    }

    /// Whether to read HTML entities as their characters, which is slow.
    pub(crate) fn html(self, is_html: bool) -> Self {
        Lines { is_html, ..self }
    }

    /// The next line without its line end, and the offset of the line after it.
    #[inline]
    pub(crate) fn next(&mut self) -> Option<(Cursor<'_>, usize)> {
        let bytes = self.text.as_bytes();
        let mut start = self.offset;
        let rest = bytes.get(start..).filter(|rest| !rest.is_empty())?;
        let end = start + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        self.offset =
            (end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 }).min(bytes.len());
        if rest.starts_with(BYTE_ORDER_MARK.as_bytes()) {
            start += BYTE_ORDER_MARK.len();
        }
        if self.plain_until < end {
            let window = &bytes[start..bytes.len().min(end + 1024)];
            let plain =
                memchr::memchr2(ESCAPE, NO_BREAK_SPACE_LEAD, window).unwrap_or(window.len());
            self.plain_until = if self.is_html { start } else { start + plain };
        }
        if self.plain_until >= end || end - start > crate::limits::MAX_LINE_BYTES {
            return Some((Cursor::new(&self.text[start..end], start, &[]), self.offset));
        }
        self.clean(start..end);
        Some((Cursor::new(&self.cleaned, start, &self.origins), self.offset))
    }

    #[cold]
    fn clean(&mut self, line: Range<usize>) {
        self.cleaned.clear();
        self.origins.clear();
        let mut at = line.start;
        while let Some(character) = self.text[at..line.end].chars().next() {
            if character == char::from(ESCAPE) {
                at += escape_length(&self.text.as_bytes()[at..line.end]);
                continue;
            }
            let entity = self.is_html.then(|| entity(&self.text[at..line.end])).flatten();
            let end = at + entity.map_or(character.len_utf8(), |(name, _)| name.len());
            let character = entity.map_or(character, |(_, meant)| meant);
            self.cleaned.push(if character == NO_BREAK_SPACE { ' ' } else { character });
            self.origins.resize(self.cleaned.len(), (at as u32, end as u32));
            at = end;
        }
    }
}

/// The length of a terminal's escape sequence, as ECMA-48 lays them out.
fn escape_length(bytes: &[u8]) -> usize {
    let (start, inner) =
        if bytes.get(1) == Some(&b'[') { (2, 0x20..0x40) } else { (1, 0x20..0x30) };
    let last = start + bytes[start..].iter().take_while(|byte| inner.contains(*byte)).count();
    last + usize::from(bytes.get(last).is_some_and(u8::is_ascii_graphic))
}
