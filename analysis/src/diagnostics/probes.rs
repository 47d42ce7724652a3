//! Puts a few lines into a whole shader of today's Mesa, for tests that give each rule a row.

use super::testing::{assert_mends, diagnose, render};

/// Values for the lines to use: a zero, and others whose number hints at their size.
const PRELUDE: &str = "\
32 %0 = load_const (0x00000000)
32 %1 = undefined
32x2 %2 = undefined
32x3 %3 = undefined
32x4 %4 = undefined
1 %5 = undefined
64 %6 = undefined
";

/// `lines` are parted by `; `. Those that start with `decl_var` go before the function.
pub(super) fn shader(stage: &str, lines: &str) -> String {
    let part = |is_global| {
        let chosen = lines.split("; ").filter(|line| line.starts_with("decl_var") == is_global);
        chosen.flat_map(|line| [line, "\n"]).collect::<String>()
    };
    format!(
        "shader: MESA_SHADER_{stage}\nmax_subgroup_size: 128\nmin_subgroup_size: 1\n{}\
         decl_function main () (entrypoint)\nimpl main {{\nblock b0:\n{PRELUDE}{}block b1:\n}}\n",
        part(true),
        part(false),
    )
}

/// The text has one error or warning, on a line with `place` in it, and its message has `words`.
/// Empty `words` ask for none.
#[track_caller]
pub(super) fn expect_fault(text: &str, place: &str, words: &str) {
    let found: Vec<_> = diagnose(text).into_iter().filter(|it| !it.severity.is_advice()).collect();
    let shown: String = found.iter().map(|it| render(text, it)).collect();
    assert_eq!(found.len(), usize::from(!words.is_empty()), "{text}\n{shown}");
    for fault in &found {
        let line = text.lines().nth(text[..fault.span.start as usize].matches('\n').count());
        assert!(fault.message.contains(words) && line.unwrap().contains(place), "{text}\n{shown}");
        fault.fixes.iter().for_each(|fix| assert_mends(text, fault, fix));
    }
}

/// Each row has lines, and the words of the fault on the last of them.
#[track_caller]
pub(super) fn expect_rows(stage: &str, rows: &[(&str, &str)]) {
    for (lines, words) in rows {
        expect_fault(&shader(stage, lines), lines.rsplit("; ").next().unwrap(), words);
    }
}
