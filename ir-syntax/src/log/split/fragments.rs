//! Finds the fragments in a section, each of which is a shader by itself.

use super::{anchors, certain_kind, has_line};
use crate::parse::next_fragment;
use crate::scan::{Cursor, Kind, classify, line_range};

/// Where the next shader starts, if the text has a fragment and another one or a dump.
///
/// Only the parser knows where a fragment ends, so it is asked unless a quick look shows a dump and
/// no more.
pub(super) fn second_shader(text: &str) -> Option<usize> {
    may_have_fragment(text).then(|| next_fragment(text)).flatten()
}

fn may_have_fragment(text: &str) -> bool {
    let first_line = &text[line_range(text, 0)];
    if has_line(first_line, Kind::is_body) {
        return true;
    }
    let has_header = certain_kind(first_line) == Some(Kind::Stage);
    let before_dump = || &text[..anchors(text, "impl", Kind::Impl).next().unwrap_or(text.len())];
    if !has_header && has_line(before_dump(), Kind::is_body) {
        return true;
    }
    let bytes = text.as_bytes();
    let last_end = memchr::memrchr_iter(b'}', bytes).find(|&at| bytes[..at].ends_with(b"\n"));
    let behind = last_end.map_or("", |brace| &text[brace + 1..]);
    let starts_behind = || {
        let mut lines =
            behind.lines().map(|line| Cursor::new(line, 0, &[])).map(|line| (classify(line), line));
        let first =
            lines.find(|(kind, _)| !matches!(kind, Kind::Blank | Kind::Comment | Kind::Elision));
        first.is_some_and(|(kind, line)| kind.is_body() && kind.is_certain(line))
    };
    (if has_header { starts_behind() } else { has_line(behind, Kind::is_body) })
        || memchr::memchr2_iter(b'`', b'~', bytes)
            .any(|at| bytes[at..].starts_with(&[bytes[at]; 3]))
}
