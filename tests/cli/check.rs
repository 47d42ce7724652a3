//! `check`

use serde_json::{Value, json};

use crate::support::{SMALL, each, example, folder, pipe, run, run_in};

#[test]
fn the_valid_examples_pass() {
    let finished = run("check examples/loop.nir examples/shadow.nir");
    assert_eq!((finished.status, finished.stdout.as_str()), (0, ""));
    assert_eq!(finished.stderr, "2 shaders in 2 files: 0 errors, 0 warnings\n");
}

#[test]
fn saturate_in_an_old_dump_is_a_warning() {
    let finished = run("check examples/registers.nir");
    assert_eq!(finished.status, 0);
    assert_eq!(
        finished.stdout.matches("warning[saturate]").count(),
        example("registers.nir").matches(".sat").count()
    );
}

#[test]
fn mistakes_are_shown_with_their_lines() {
    let finished = run("check examples/mistakes.nir");
    assert_eq!(finished.status, 1);
    let places = finished
        .stdout
        .lines()
        .filter_map(|line| line.strip_prefix("  --> examples/mistakes.nir:"));
    assert_eq!(places.collect::<Vec<_>>(), ["13:5", "14:21", "15:17", "16:5", "18:49"]);
    let excerpt = "\n14 |     32     %6 = fadd.sat %4.x, %4.y\n   |                     ^^^^\n";
    assert!(finished.stdout.contains(excerpt), "{}", finished.stdout);
}

#[test]
fn json_counts_columns_in_characters() {
    let text = SMALL.replace("    32 %3 = fmul %2, %2", "    32 %3 = fmul /* é😀 */ %2, %9");
    let mut record = pipe("check --format json -", text).records().remove(0);
    let diagnostic = record["diagnostics"].take()[0].take();
    assert_eq!(
        record,
        json!({ "file": "-", "shaders": 1, "functions": 1, "values": 4, "diagnostics": null })
    );
    let members = ["line", "column", "end_line", "end_column", "severity"]
        .map(|name| diagnostic[name].clone());
    assert_eq!(json!(members), json!([8, 31, 8, 33, "error"]));
    assert!(
        diagnostic["code"].is_string()
            && diagnostic["message"].is_string()
            && diagnostic["fixes"].is_array()
    );
}

#[test]
fn a_file_saved_on_windows_gives_the_same_messages() {
    for text in [example("mistakes.nir"), "32 %1 = fadd.sat %0, %0\n".to_owned()] {
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for command in ["check -", "check --format json -"] {
            assert_eq!(pipe(command, &saved).stdout, pipe(command, &text).stdout);
        }
    }
}

#[test]
fn hints_are_printed_on_request() {
    let text = SMALL.replace("(%3, %0", "(%2, %0");
    assert_eq!(pipe("check -", &text).stdout, "");
    assert!(pipe("check --hints -", &text).stdout.starts_with("hint["));
}

#[test]
fn folders_go_by_name_and_pass_over_what_is_not_nir() {
    let names: Vec<_> = (0..300).map(|n| format!("d/{}/{n:03}.txt", n / 100)).collect();
    let mut files: Vec<_> =
        names.iter().rev().map(|name| (name.as_str(), SMALL.as_bytes())).collect();
    files.extend([
        ("d/notes.md", b"no NIR" as &[u8]),
        ("d/image", b"\x89PNG\0\xff"),
        ("d/.git/a", SMALL.as_bytes()),
    ]);
    let finished = run_in(folder(&files).path(), "check --format json d", b"");
    assert_eq!(finished.status, 0);
    let listed = each(&Value::from(finished.records()), "/file").to_string().replace("\\\\", "/");
    assert_eq!(listed, json!(names).to_string());
}

#[test]
fn an_unreadable_file_spares_the_others() {
    let finished = run("check --format json missing examples/loop.nir");
    assert_eq!((finished.status, finished.records().len()), (2, 1));
}

#[test]
fn input_without_nir_says_how_to_get_some() {
    for input in [b"" as &[u8], b"hello\n", b"\0\xff\xfe"] {
        let finished = pipe("check -", input);
        assert!(
            finished.status == 1 && finished.stdout.contains("RADV_DEBUG"),
            "{}",
            finished.stdout
        );
    }
    assert_eq!(run_in(folder(&[("notes", b"hello")]).path(), "check .", b"").status, 1);
}
