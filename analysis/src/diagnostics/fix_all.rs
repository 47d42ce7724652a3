//! Applies every safe fix to one shader.

use std::collections::BTreeMap;

use ir_syntax::ir::{Shader, Span};

use super::edit::Edit;
use super::{Fix, Options, validate};
use crate::parsed::definitions;

/// Each round applies all the fixes that do not touch each other, so a few rounds reach the fixed
/// point of any real shader. The bound keeps a long chain of fixes that uncover each other from
/// being quadratic.
const MAX_ROUNDS: usize = 32;

/// One shader's text after every safe fix, or `None` if there is none to apply.
pub(crate) fn fix_all(text: &str) -> Option<String> {
    let first = fix_once(text, &ir_syntax::parse(text));
    let rounds = std::iter::successors(first, |(text, shader)| fix_once(text, shader));
    rounds.take(MAX_ROUNDS).last().map(|(text, _)| text)
}

fn fix_once(text: &str, shader: &Shader) -> Option<(String, Shader)> {
    let diagnostics = validate(shader, text, Options { max_advice: 0 });
    let mut claimed = Claimed::default();
    let safe =
        diagnostics.iter().filter_map(|diagnostic| diagnostic.fixes.iter().find(|fix| fix.safe));
    let mut edits: Vec<_> =
        safe.filter(|fix| claimed.claim(fix)).flat_map(|fix| &fix.edits).collect();
    edits.sort_by_key(|(span, _)| *span);
    let fixed = (!edits.is_empty()).then(|| apply(text, edits))?;
    let reread = ir_syntax::parse(&fixed);
    // A malformed line that is moved to the top of a fragment passes for chatter, which would hide
    // its error.
    (definitions(&reread) >= definitions(shader)).then_some((fixed, reread))
}

/// `edits` are in the order of the text and do not overlap.
pub(crate) fn apply<'e>(text: &str, edits: impl IntoIterator<Item = &'e Edit>) -> String {
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for (span, replacement) in edits {
        result += &text[copied..span.start as usize];
        result += replacement;
        copied = span.end as usize;
    }
    result + &text[copied..]
}

/// The ends of the spans that accepted fixes edit, by their starts.
#[derive(Default)]
struct Claimed(BTreeMap<u32, u32>);

impl Claimed {
    /// Accepts a fix unless it overlaps an accepted one, or inserts at the same place.
    fn claim(&mut self, fix: &Fix) -> bool {
        let is_free = |span: &Span| {
            let last_before_end = self.0.range(..span.end).next_back();
            !self.0.contains_key(&span.start)
                && last_before_end.is_none_or(|(_, &end)| end <= span.start)
        };
        let accepted = fix.edits.iter().all(|(span, _)| is_free(span));
        if accepted {
            self.0.extend(fix.edits.iter().map(|(span, _)| (span.start, span.end)));
        }
        accepted
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::problems;
    use super::fix_all;

    #[test]
    fn does_not_move_a_line_to_where_it_is_not_read() {
        let fragment = |bits| format!("@store_reg (%25, %21)\n{bits} %25 = mov %19\n");
        assert_eq!(
            fix_all(&fragment(32)).as_deref(),
            Some("32 %25 = mov %19\n@store_reg (%25, %21)\n")
        );
        assert_eq!(fix_all(&fragment(3)), None);
    }

    #[test]
    fn keeps_prefixes_line_ends_and_stray_bytes() {
        let before = "\u{feff}MESA: info: 32 %1 = fneg.sat %0 // \u{fffd}\r\nchatter \u{fffd}\r\nMESA: info: 32 %2 = fabs.sat %1";
        let after = [
            "\u{feff}MESA: info: 32 %3 = fneg %0 // \u{fffd}",
            "MESA: info: 32 %1 = fsat %3",
            "chatter \u{fffd}",
            "MESA: info: 32 %4 = fabs %1",
            "MESA: info: 32 %2 = fsat %4",
        ];
        assert_eq!(fix_all(before), Some(after.join("\r\n")));
    }

    #[test]
    fn leaves_guesses_alone() {
        assert_eq!(fix_all("32 %2 = iadd.sat %0, %1\n32 %3 = fmull %2, %2\n"), None);
    }

    #[test]
    fn fixes_that_touch_the_same_text_take_turns() {
        let before = "32 %0 = undefined\n32 %2 = fabs %1\n32 %1 = fneg.sat %0\n";
        let after = fix_all(before).unwrap();
        assert_eq!(problems(&after), [], "{after}");
        assert_eq!(fix_all(&after), None);
    }

    #[test]
    fn thousands_of_fixes_get_distinct_numbers() {
        let lines: String = (1..3000).map(|n| format!("32 %{n} = fneg.sat %{}\n", n - 1)).collect();
        let after = fix_all(&format!("32 %4294967295 = undefined\n{lines}")).unwrap();
        assert_eq!((after.matches("= fsat").count(), problems(&after)), (2999, vec![]));
    }
}
