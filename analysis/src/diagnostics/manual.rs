//! Keeps docs/diagnostics.md and the examples in it true to the rules.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::code::dedent;
use super::reading::{INTERNAL, TOO_MANY_ERRORS};
use super::testing::{assert_mends, diagnose, render};
use super::{Code, FAMILIES, Severity};

const INTRODUCTION: &str = "\
# Diagnostics

<!-- Generated from the rules in analysis/src/diagnostics. Refresh it with `UPDATE_EXPECT=1 cargo test manual`. -->

What Mesa printed from a valid shader gets no error and no warning, except for `saturate` in an old dump.
Information and hints are advice. One cause gives one diagnostic, with the other places involved as notes.
A fragment may use values, blocks and variables that it does not define; everything else in it is checked.

A fix is *safe* when it cannot change what the shader means. `nir-analyzer check --fix` and the editor's
\"Fix all\" apply only those; the editor offers the others one by one. `nir-analyzer explain CODE` prints a section
of this page.

| Code | Level | Meaning |
| --- | --- | --- |
";

fn manual() -> String {
    let mut page = INTRODUCTION.to_string();
    for code in Code::all() {
        writeln!(page, "| [`{code}`](#{code}) | {} | {} |", code.severity().name(), code.summary())
            .unwrap();
    }
    for (heading, files) in FAMILIES {
        write!(page, "\n## {heading}\n").unwrap();
        for code in files.iter().copied().flatten() {
            write!(page, "\n### {code}\n\n{}", code.explain()).unwrap();
        }
    }
    page
}

#[test]
fn the_page_is_current() {
    expect_test::expect_file!["../../../docs/diagnostics.md"].assert_eq(&manual());
}

#[test]
fn each_code_is_found_by_its_own_kebab_case_name() {
    let mut names = FxHashSet::default();
    for code in Code::all() {
        assert!(names.insert(code.name()), "{code} is declared twice");
        assert!(
            code.name().bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-'),
            "{code}"
        );
        assert_eq!(Code::from_name(code.name()), Some(code));
    }
}

/// The others are about a whole document or about us, so no short shader raises them.
fn shader_rules() -> impl Iterator<Item = Code> {
    Code::all()
        .filter(|code| ![Code::NO_NIR, Code::SETTING, TOO_MANY_ERRORS, INTERNAL].contains(code))
}

fn findings(code: Code, text: &str) -> Vec<super::Diagnostic> {
    diagnose(text)
        .into_iter()
        .filter(|it| it.severity != Severity::Hint || it.code == code)
        .collect()
}

#[test]
fn each_wrong_example_raises_its_rule_alone() {
    for code in shader_rules() {
        let text = dedent(code.0.wrong);
        let found = findings(code, &text);
        let raised: Vec<_> = found.iter().map(|it| (it.code, it.severity)).collect();
        assert_eq!(
            raised,
            [(code, code.severity())],
            "{}",
            found.iter().map(|it| render(&text, it)).collect::<String>()
        );
        found[0].fixes.iter().for_each(|fix| assert_mends(&text, &found[0], fix));
    }
}

#[test]
fn each_mended_example_is_clean() {
    for code in Code::all() {
        let text = dedent(code.0.mended);
        assert_eq!(
            findings(code, &text).iter().map(|it| render(&text, it)).collect::<String>(),
            "",
            "{code}"
        );
    }
}
