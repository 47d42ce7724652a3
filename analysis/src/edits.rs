//! Turns a rewritten text into small edits, so that an editor keeps its cursors, marks and folds.

use std::time::{Duration, Instant};

use ir_syntax::ir::Span;
use similar::{Algorithm, DiffOp, DiffTag};

use crate::Edit;

/// After this long the search for the fewest changed lines settles for larger edits.
const DIFF_TIME: Duration = Duration::from_millis(500);

/// The edits that turn `old`, which starts at `start` in its document, into `new`.
pub(crate) fn between(old: &str, new: &str, start: u32) -> Vec<Edit> {
    let (old_lines, new_lines) = (lines(old), lines(new));
    let offset = |line: usize| {
        old_lines.get(line).map_or(old.len(), |text| text.as_ptr().addr() - old.as_ptr().addr())
    };
    let mut edits = Vec::new();
    let mut replace = |old_range: std::ops::Range<usize>, new: &str| {
        let (from, to) = (offset(old_range.start), offset(old_range.end));
        edits.extend(around_stray_bytes(&old[from..to], new, start as usize + from));
    };
    for change in changes(&old_lines, &new_lines) {
        match change.as_tag_tuple() {
            (DiffTag::Equal, ..) => {}
            (_, old_range, new_range) if old_range.len() == new_range.len() => {
                old_range
                    .zip(new_range)
                    .for_each(|(old, new)| replace(old..old + 1, new_lines[new]));
            }
            (_, old_range, new_range) => replace(old_range, &new_lines[new_range].concat()),
        }
    }
    edits
}

/// Formatting can change every line, which is the worst case of a search, but it never adds or
/// drops one.
fn changes(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    if old.len() == new.len() {
        return vec![DiffOp::Replace {
            old_index: 0,
            old_len: old.len(),
            new_index: 0,
            new_len: new.len(),
        }];
    }
    similar::capture_diff_slices_deadline(
        Algorithm::Myers,
        old,
        new,
        Some(Instant::now() + DIFF_TIME),
    )
}

fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// A replacement character stands for bytes of the file that are not UTF-8, which no edit could
/// write back.
fn around_stray_bytes(old: &str, new: &str, start: usize) -> Vec<Edit> {
    const STRAY: char = char::REPLACEMENT_CHARACTER;
    if old.matches(STRAY).count() != new.matches(STRAY).count() {
        return Vec::from_iter(trimmed(old, new, start));
    }
    let start_of = |part: &str| start + (part.as_ptr().addr() - old.as_ptr().addr());
    old.split(STRAY)
        .zip(new.split(STRAY))
        .filter_map(|(old, new)| trimmed(old, new, start_of(old)))
        .collect()
}

/// One edit without what both texts start and end with. It never ends between a CR and its LF.
fn trimmed(old: &str, new: &str, start: usize) -> Option<Edit> {
    let same = |(old, new): (char, char)| (old == new).then_some(old.len_utf8());
    let mut prefix: usize = old.chars().zip(new.chars()).map_while(same).sum();
    prefix -= usize::from(old[..prefix].ends_with('\r'));
    let mut suffix: usize =
        old[prefix..].chars().rev().zip(new[prefix..].chars().rev()).map_while(same).sum();
    suffix -= usize::from(suffix > 0 && old[..old.len() - suffix].ends_with('\r'));
    let span = Span::new(start + prefix, start + old.len() - suffix);
    (old != new).then(|| (span, new[prefix..new.len() - suffix].to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Fixture;

    #[test]
    fn only_what_differs_is_replaced() {
        let edits = between("a\n  b = c\nd\n", "a\n  b  = c\nd\ne\n", 100);
        assert_eq!(
            edits,
            [(Span::new(106, 106), " ".to_owned()), (Span::new(112, 112), "e\n".to_owned())]
        );
    }

    #[test]
    fn the_edits_give_the_new_text() {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut text = || {
            (0..rng.usize(..12))
                .map(|_| ["a", "\u{e9}", "\n", "\r\n"][rng.usize(..4)])
                .collect::<String>()
        };
        for _ in 0..500 {
            let (old, new) = (text(), text());
            let edits = between(&old, &new, 0);
            let splits_line_end = |offset: u32| old[..offset as usize].ends_with('\r');
            assert!(
                edits
                    .iter()
                    .all(|(span, _)| !splits_line_end(span.start) && !splits_line_end(span.end))
            );
            assert_eq!(Fixture::new(&old).applied(&edits), new);
        }
    }

    #[test]
    fn stray_bytes_on_a_changed_line_are_not_replaced() {
        let edits = between("a.sat // \u{fffd}\nz\n", "a // \u{fffd}\nb\nz\n", 0);
        assert_eq!(
            edits,
            [(Span::new(1, 5), String::new()), (Span::new(13, 13), "b\n".to_owned())]
        );
    }
}
