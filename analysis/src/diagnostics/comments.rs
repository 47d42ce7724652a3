//! The `preds` and `succs` comments against the control flow.

use ir_syntax::ir::{BlockList, Span};

use super::checker::{Checker, Scope};
use super::code::rules;
use super::phis::{Numbers, labels, sorted};
use super::{Diagnostic, Fix};

rules! {
    STALE_COMMENT = "stale-comment", Warning, "A `preds` or `succs` comment disagrees with the control flow",
    "
    Mesa prints the edges that it has recorded. If they differ from those that the `if`s, loops and jumps imply,
    then either the text was edited or a pass forgot to update them. One change affects several comments, so a
    function gets one diagnostic, and its safe fix refreshes them all. Fragments are not checked.
    ",
    wrong: "
        impl main {
            block b0:  // preds: , succs: b2
            block b1:
        }
    ",
    mended: "
        impl main {
            block b0:  // preds: , succs: b1
            block b1:
        }
    ";
}

struct Stale<'a> {
    kind: &'static str,
    printed: &'a BlockList,
    actual: Numbers,
}

pub(super) fn check(cx: &Checker, scope: &Scope) {
    if !scope.knows_edges() {
        return;
    }
    let mut stale = Vec::new();
    for id in scope.function.block_ids() {
        let block = &cx.shader[id];
        let sides = [
            ("preds", &block.printed_preds, scope.cfg.preds(id)),
            ("succs", &block.printed_succs, scope.cfg.succs(id)),
        ];
        for (kind, printed, actual) in sides {
            let Some((printed, actual)) = printed.as_ref().zip(labels(cx, actual)) else {
                continue;
            };
            if sorted(cx.shader[printed.blocks].iter().map(|it| it.number))
                != sorted(actual.iter().copied())
            {
                stale.push(Stale { kind, printed, actual });
            }
        }
    }
    let Some((first, others)) = stale.split_first() else { return };
    let fix =
        Fix::new("Refresh the `preds` and `succs` comments", stale.iter().map(|it| it.refresh(cx)))
            .safe_if(true);
    let notes = others.iter().map(|other| (other.printed.span, other.describe(cx)));
    cx.report(
        Diagnostic::new(STALE_COMMENT, first.printed.span, first.describe(cx))
            .with_note(notes)
            .with_fix([fix]),
    );
}

impl Stale<'_> {
    fn names(&self, cx: &Checker) -> String {
        self.actual.iter().map(|&number| cx.block_name(number)).collect::<Vec<_>>().join(" ")
    }

    fn describe(&self, cx: &Checker) -> String {
        match self.names(cx) {
            names if names.is_empty() => {
                format!("by the control flow, this block has no `{}`", self.kind)
            }
            names => {
                format!("by the control flow, the `{}` of this block are `{names}`", self.kind)
            }
        }
    }

    /// Replaces the names alone, and keeps the spaces around them.
    fn refresh(&self, cx: &Checker) -> (Span, String) {
        if let Some(names) =
            cx.shader[self.printed.blocks].iter().map(|it| it.span).reduce(Span::cover)
        {
            return (names, self.names(cx));
        }
        let before = cx.text[..self.printed.span.start as usize].trim_end_matches(' ').len();
        let is_last = !cx.text[before..].trim_start_matches(' ').starts_with("*/");
        let spaces = usize::from(is_last && cx.text[before..].starts_with(' '));
        (Span::new(before, before + spaces), format!(" {}", self.names(cx)))
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::check;

    #[test]
    fn a_removed_break_is_one_mistake() {
        check(
            "
            impl main {
                block b0:  // preds: , succs: b1
                loop {
                    block b1:  // preds: b0, succs: b2
                }
                block b2:  // preds: b1, succs: b3
                block b3:
            }
            ",
            expect![[r#"
                warning[stale-comment]: by the control flow, the `preds` of this block are `b0 b1`
                            block b1:  // preds: b0, succs: b2
                                                ^^^
                  line 4: by the control flow, the `succs` of this block are `b1`
                  line 6: by the control flow, this block has no `preds`
                  safe fix: Refresh the `preds` and `succs` comments
                  -         block b1:  // preds: b0, succs: b2
                  +         block b1:  // preds: b0 b1, succs: b1
                  -     block b2:  // preds: b1, succs: b3
                  +     block b2:  // preds: , succs: b3
            "#]],
        );
    }

    #[test]
    fn old_comments_are_filled_in() {
        check(
            "
            impl main {
                block block_0:
                /* preds: */
                /* succs: */
                block block_1:
            }
            ",
            expect![[r#"
                warning[stale-comment]: by the control flow, the `succs` of this block are `block_1`
                        /* succs: */
                                 ^
                  safe fix: Refresh the `preds` and `succs` comments
                  -     /* succs: */
                  +     /* succs: block_1 */
            "#]],
        );
    }
}
