//! `passes` and `diff`.

use expect_test::expect;
use serde_json::json;

use crate::support::{SMALL, folder, pass_log, pipe, run_in};

pub(super) fn longer() -> String {
    SMALL.replace("32 %3 = fmul %2, %2", "32 %7 = fsqrt %2\n    32 %3 = fmul %7, %2")
}

#[test]
fn a_timeline_ends_with_the_first_invalid_pass() {
    let finished = pipe("passes -", pass_log());
    assert_eq!(finished.status, 1);
    expect![[r#"
        compute shader: 4 passes, invalid after nir_opt_cse
        dump  line  pass               instructions      live
           0     2  glsl_to_nir                   5         2
           2    29  nir_lower_alu                 6  +1     3  +1
           3    43  nir_opt_algebraic             5  -1     2  -1
           4    56  nir_opt_cse                   5         2      invalid
        First invalid after nir_opt_cse, at line 63: `%9` is not defined in this function
    "#]]
    .assert_eq(&finished.stdout);
    assert!(pipe("passes --all -", pass_log()).stdout.contains("unchanged"));
    let record = &pipe("passes --format json -", pass_log()).records()[0];
    assert_eq!(
        (&record["first_invalid"], &record["passes"][1]["instruction_change"]),
        (&json!(4), &json!(1))
    );
}

#[test]
fn a_log_reads_the_same_with_prefixes_and_crlf() {
    let pasted: String = pass_log().lines().map(|line| format!("MESA: info: {line}\r\n")).collect();
    for command in ["passes -", "diff --pass 2 -", "passes --line 36 -"] {
        assert_eq!(pipe(command, &pasted).stdout, pipe(command, pass_log()).stdout, "{command}");
    }
}

#[test]
fn a_log_with_blank_lines_between_its_own_has_the_same_timeline() {
    let without_lines = |log: &str| {
        let shown = pipe("passes -", log).stdout;
        let rows = shown
            .lines()
            .filter(|row| row.starts_with(' '))
            .map(|row| row.split_whitespace().skip(2));
        rows.flatten().collect::<Vec<_>>().join(" ")
    };
    assert!(without_lines(&pass_log()).contains("nir_"));
    for end in ["\n\n", "\r\r\n"] {
        assert_eq!(without_lines(&pass_log().replace('\n', end)), without_lines(&pass_log()));
    }
}

#[test]
fn every_command_says_that_a_dump_is_utf8() {
    let wide: String = SMALL.chars().flat_map(|letter| [letter, '\0']).collect();
    for command in
        ["passes -", "diff --pass 1 -", "diff - examples/loop.nir", "stats -", "compile -", "fmt -"]
    {
        let finished = pipe(command, &wide);
        assert!(
            finished.status != 0 && finished.stderr.contains("UTF-8"),
            "{command}: {}",
            finished.stderr
        );
    }
}

#[test]
fn a_line_has_a_history() {
    expect![[r#"
        Introduced by nir_lower_alu (dump 2, line 36)
            32 %3 = fsqrt %2
        Last seen after nir_lower_alu (dump 2, line 36)
            32 %3 = fsqrt %2
        Removed by nir_opt_algebraic (dump 3, line 49)
    "#]]
    .assert_eq(&pipe("passes --line 36 -", pass_log()).stdout);
}

#[test]
fn the_diff_of_a_pass_shares_its_names() {
    let finished = pipe("diff --pass 2 -U 1 -", pass_log());
    assert_eq!(finished.status, 0);
    expect![[r#"
        --- -:2 (dump 0, after glsl_to_nir)
        +++ -:29 (dump 2, after nir_lower_alu)
        @@ -7,3 +7,4 @@
             32 %2 = u2f32 %1
        -    32 %4 = fmul %2, %2
        +    32 %3 = fsqrt %2
        +    32 %4 = fmul %3, %2
             @store_ssbo (%4, %0 (0x0), %1) (wrmask=x, access=none, align_mul=4, align_offset=0)
    "#]]
    .assert_eq(&finished.stdout);
    assert_eq!(pipe("diff --pass 3 --since 0 -", pass_log()).stdout, "");
}

#[test]
fn files_are_compared_shader_by_shader() {
    let (old, new) = (SMALL.repeat(2), [SMALL, &longer(), &SMALL.replace("%2", "%20")].concat());
    let folder = folder(&[("old", old.as_bytes()), ("new", new.as_bytes())]);
    let finished = run_in(folder.path(), "diff old new", b"");
    let titles: Vec<_> = finished
        .stdout
        .lines()
        .filter(|line| line.starts_with("---") || line.starts_with("+++"))
        .collect();
    assert_eq!(
        (finished.status, titles),
        (0, vec!["--- old (no such shader)", "+++ new:12 (shader 1)"])
    );
}

#[test]
fn what_cannot_be_answered_is_explained() {
    for (command, input, status, complaint) in [
        ("passes -", SMALL, 1, "NIR_DEBUG=print"),
        ("passes --line 1 -", &pass_log(), 2, "no instruction on line 1"),
        ("diff --pass 0 -", &pass_log(), 2, "first of its shader"),
        ("diff --pass 9 -", &pass_log(), 2, "there is no dump 9"),
        ("diff - -", SMALL, 2, "only one"),
        ("diff - examples/loop.nir", "hello", 1, "no NIR"),
        ("stats -", "hello", 1, "no NIR"),
        ("stats missing", "", 2, "cannot read missing"),
    ] {
        let finished = pipe(command, input);
        assert_eq!((finished.status, &*finished.stdout), (status, ""), "{command}");
        assert!(finished.stderr.contains(complaint), "{command}: {}", finished.stderr);
    }
}
