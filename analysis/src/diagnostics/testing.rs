//! Shows diagnostics and their fixes as text, for tests to compare.

use std::fmt::Write;

use expect_test::Expect;
use ir_syntax::ir::Span;
use similar::{ChangeTag, TextDiff};

use super::code::dedent;
use super::fix_all::apply;
use super::{Diagnostic, Fix, Options, Severity, validate};

pub(super) fn diagnose(text: &str) -> Vec<Diagnostic> {
    validate(&ir_syntax::parse(text), text, Options { max_advice: usize::MAX })
}

/// Errors and warnings.
pub(super) fn problems(text: &str) -> Vec<Diagnostic> {
    diagnose(text).into_iter().filter(|diagnostic| !diagnostic.severity.is_advice()).collect()
}

/// A function whose `if` defines `%1` on one side, with lines for the other side and for the block
/// after it.
pub(super) fn branch(otherwise: &[&str], after: &[&str]) -> String {
    let indented = |lines: &[&str], margin: &str| {
        lines.iter().flat_map(|&line| [margin, line, "\n"]).collect::<String>()
    };
    [
        "impl main {\n    block b0:\n    1  %0 = @load_front_face\n    if %0 {\n",
        "        block b1:\n        32 %1 = b2f32 %0\n    } else {\n        block b2:\n",
        &indented(otherwise, "        "),
        "    }\n    block b3:\n",
        &indented(after, "    "),
        "    block b4:\n}\n",
    ]
    .concat()
}

/// Compares everything but hints, and holds each fix to its promise.
#[track_caller]
pub(super) fn check(fixture: &str, expected: Expect) {
    check_down_to(Severity::Info, fixture, expected);
}

#[track_caller]
pub(super) fn check_down_to(lowest: Severity, fixture: &str, expected: Expect) {
    let text = dedent(fixture);
    let shown: Vec<_> = diagnose(&text).into_iter().filter(|it| it.severity <= lowest).collect();
    expected
        .assert_eq(&shown.iter().map(|diagnostic| render(&text, diagnostic)).collect::<String>());
    for diagnostic in &shown {
        diagnostic.fixes.iter().for_each(|fix| assert_mends(&text, diagnostic, fix));
    }
}

#[track_caller]
pub(super) fn check_clean(fixture: &str) {
    check(fixture, expect_test::expect![""]);
}

/// After the fix there are fewer diagnostics of its code, and no more errors or warnings of any
/// other.
#[track_caller]
pub(super) fn assert_mends(text: &str, diagnostic: &Diagnostic, fix: &Fix) {
    let fixed = apply(text, &fix.edits);
    let (before, after) = (diagnose(text), diagnose(&fixed));
    let count = |all: &[Diagnostic], like: &Diagnostic| {
        all.iter().filter(|it| (it.code, it.severity) == (like.code, like.severity)).count()
    };
    let added =
        after.iter().find(|it| !it.severity.is_advice() && count(&after, it) > count(&before, it));
    assert!(
        count(&after, diagnostic) < count(&before, diagnostic) && added.is_none(),
        "`{}` does not mend\n{}\nin\n{text}\nwhich then has\n{}",
        fix.title,
        render(text, diagnostic),
        problems(&fixed).iter().map(|it| render(&fixed, it)).collect::<String>(),
    );
}

pub(super) fn render(text: &str, diagnostic: &Diagnostic) -> String {
    let Diagnostic { code, severity, span, message, .. } = diagnostic;
    let mut out = format!("{}[{code}]: {message}\n{}", severity.name(), underlined(text, *span));
    for (span, note) in &diagnostic.related {
        let line = text[..span.start as usize].matches('\n').count() + 1;
        writeln!(out, "  line {line}: {note}").unwrap();
    }
    for fix in &diagnostic.fixes {
        writeln!(out, "  {}: {}", if fix.safe { "safe fix" } else { "fix" }, fix.title).unwrap();
        let fixed = apply(text, &fix.edits);
        let diff = TextDiff::from_lines(text, &fixed);
        for change in diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal) {
            writeln!(out, "  {} {}", change.tag(), change.value().trim_end()).unwrap();
        }
    }
    out
}

fn underlined(text: &str, span: Span) -> String {
    let start = text[..span.start as usize].rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[start..].lines().next().unwrap_or("");
    format!(
        "    {line}\n    {}{}\n",
        " ".repeat(span.start as usize - start),
        "^".repeat(span.range().len().max(1))
    )
}
