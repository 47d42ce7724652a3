//! Numbers behind a use, as in `%7 (0xff0)`, whose value has no `load_const` in the text.

use ir_syntax::ir::{InstrId, InstrKind, Span, Src, ValueId};
use rustc_hash::FxHashMap;

use super::checker::{Checker, Scope};
use super::constants::{STALE_CONSTANT, behind_name};
use super::readings::readings;
use super::{Diagnostic, Fix};

#[derive(Default)]
pub(super) struct Unbacked {
    /// For a value from outside a fragment, its first spelling in hexadecimal and its first in any
    /// other form. Mesa chooses the form by the use, and without a size the two cannot be compared.
    first: FxHashMap<(ValueId, bool), (InstrId, Span)>,
}

impl Unbacked {
    pub(super) fn examine(
        &mut self,
        cx: &Checker,
        scope: &Scope,
        value: ValueId,
        instr: InstrId,
        src: &Src,
    ) {
        let def = cx.shader[value].def;
        let is_computed = |def: InstrId| {
            matches!(
                cx.shader[def].kind,
                InstrKind::Alu(_) | InstrKind::Intrinsic(..) | InstrKind::Tex(_) | InstrKind::Phi
            )
        };
        if !def.is_none_or(is_computed) || cx.is_doubted(value) {
            return;
        }
        let span = behind_name(cx, src);
        let (text, name) = (cx.slice(span), cx.name(value));
        if readings(text, span.start).next().is_none() {
            return;
        }
        let Some(def) = def else {
            let (user, first) =
                *self.first.entry((value, text.contains("0x"))).or_insert((instr, span));
            let (ours, theirs) = (text.trim_ascii(), cx.slice(first).trim_ascii());
            if ours != theirs && !scope.may_be_unrelated(cx, user, instr) {
                let message = format!(
                    "this reads {ours}, but `{name}` is {theirs} at its first use, which counts"
                );
                cx.report(
                    Diagnostic::new(STALE_CONSTANT, span, message)
                        .with_note([(first, "the first use".into())])
                        .with_fix([Fix::new(
                            format!("Change `{name}` to {ours}"),
                            [(first, text.into())],
                        )])
                        .with_fix([Fix::new(
                            format!("Keep `{name}` at {theirs}"),
                            [(span, cx.slice(first).into())],
                        )]),
                );
            }
            return;
        };
        if !scope.may_be_unrelated(cx, def, instr) {
            cx.report(
                Diagnostic::new(
                    STALE_CONSTANT,
                    span,
                    format!("`{name}` is no constant, so this number changes nothing"),
                )
                .with_note([(cx.shader[def].span, format!("`{name}` is computed here"))])
                .with_fix([Fix::new("Remove the number", [(span, String::new())])]),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::check;

    #[test]
    fn a_number_that_counts_for_nothing_is_reported() {
        check(
            "
            32 %5 = iand %4, %7 (0xff0)
            32 %6 = iadd %5 (0x8), %7 (0xff1)
            32 %8 = fadd %6, %7 (0.000000)
            ",
            expect![[r#"
                warning[stale-constant]: `%5` is no constant, so this number changes nothing
                    32 %6 = iadd %5 (0x8), %7 (0xff1)
                                   ^^^^^^
                  line 1: `%5` is computed here
                  fix: Remove the number
                  - 32 %6 = iadd %5 (0x8), %7 (0xff1)
                  + 32 %6 = iadd %5, %7 (0xff1)
                warning[stale-constant]: this reads (0xff1), but `%7` is (0xff0) at its first use, which counts
                    32 %6 = iadd %5 (0x8), %7 (0xff1)
                                             ^^^^^^^^
                  line 1: the first use
                  fix: Change `%7` to (0xff1)
                  - 32 %5 = iand %4, %7 (0xff0)
                  + 32 %5 = iand %4, %7 (0xff1)
                  fix: Keep `%7` at (0xff0)
                  - 32 %6 = iadd %5 (0x8), %7 (0xff1)
                  + 32 %6 = iadd %5 (0x8), %7 (0xff0)
            "#]],
        );
    }
}
