//! `compile` on NIR with source locations.

use serde_json::json;

use crate::support::{LIGHTS, LIGHTS_LOG, SMALL, age, folder, list, pipe, run_in};

const LINE_11: &str = "albedo[i] = texture(layers";

fn naming(name: &str) -> String {
    LIGHTS_LOG.replace(" lights.frag:", &format!(" {name}:"))
}

#[test]
fn an_instruction_has_the_line_above_its_nir() {
    let text = SMALL.replace("    32 %2", "    // 0x40 my shader.comp:7:3\n    32 %2");
    let record = pipe("compile --emit json -", text).records().remove(0);
    let source = |opcode: &str| {
        let mut all = list(&record["instructions"]).iter();
        all.find(|it| it["text"].as_str().unwrap().starts_with(opcode)).unwrap().get("source")
    };
    assert_eq!(source("v_cvt_f32_u32"), Some(&json!({ "file": "my shader.comp", "line": 7 })));
    assert_eq!(source("s_endpgm"), None);
}

#[test]
fn the_listing_names_the_lines_that_hold_the_peak_and_its_figures_add_up() {
    let home = folder(&[("lights.frag", LIGHTS.as_bytes()), ("a.log", LIGHTS_LOG.as_bytes())]);
    age(&home.path().join("lights.frag"));
    let listing = run_in(home.path(), "compile --emit source a.log", b"").stdout;
    let record = run_in(home.path(), "compile --emit json a.log", b"").records().remove(0);
    let head: Vec<_> = listing.lines().take_while(|line| !line.is_empty()).collect();
    assert!(head[2].starts_with("; Lines 11 and 12 of lights.frag hold "), "{listing}");
    assert!(listing.contains(LINE_11) && !listing.contains("newer"), "{listing}");

    let column = |line: &str, n| line.split_whitespace().nth(n).unwrap().parse::<u64>().unwrap();
    assert_eq!(head[4..].iter().map(|row| column(row, 1)).sum::<u64>(), record["vgpr_demand"]);
    let is_own = |row: &&str| row.starts_with(&" ".repeat(20)) && !row.contains("elsewhere");
    assert_eq!(listing.lines().filter(is_own).count(), list(&record["instructions"]).len());

    age(&home.path().join("a.log"));
    std::fs::write(home.path().join("lights.frag"), "\u{feff}one line\r\n").unwrap();
    let listing = run_in(home.path(), "compile --emit source a.log", b"").stdout;
    assert!(listing.contains("lights.frag is newer than the log"), "{listing}");
    assert!(listing.contains("(the file has no such line)"), "{listing}");
}

#[test]
fn registers_in_a_loop_belong_to_the_line_that_fills_them() {
    let listing = pipe("compile --emit source -", LIGHTS_LOG).stdout;
    let share = listing.lines().skip(4).find(|row| row.contains("lights.frag:20")).unwrap();
    assert!(share.split_whitespace().nth(1).unwrap().parse::<u32>().unwrap() >= 3, "{listing}");
}

#[test]
fn a_shader_without_lines_is_told_how_to_get_them() {
    let offsets = SMALL.replace("    32 %2", "    // 0x40\n    32 %2");
    for (text, advice) in [(SMALL, "nirdebuginfo"), (&offsets, "glslang -g")] {
        let finished = pipe("compile --emit source -", text);
        assert_eq!((finished.status, finished.stdout.as_str()), (1, ""));
        assert!(finished.stderr.contains(advice), "{}", finished.stderr);
    }
}

#[cfg(unix)]
#[test]
fn a_name_leads_only_to_a_plain_file_in_a_chosen_folder() {
    let shader = LIGHTS.as_bytes();
    let home = folder(&[
        ("logs/beside.frag", shader),
        ("work/sub/here.frag", shader),
        ("work-private/other.frag", shader),
    ]);
    let (root, work) = (home.path().display(), home.path().join("work"));
    let made = crate::support::shell_in(
        &work,
        "ln -s ../work-private/other.frag out.frag && ln -s ../work-private out && \
         ln -s sub/here.frag in.frag && mkfifo pipe.frag",
    );
    assert_eq!(made.status, 0, "{}", made.stderr);
    let chosen = "--source-dir ../work-private";
    for (name, flags, is_shown) in [
        ("beside.frag", "", true),
        ("sub/here.frag", "", true),
        ("sub/../sub/here.frag", "", true),
        ("in.frag", "", true),
        (&format!("{root}/work/sub/here.frag"), "", true),
        ("other.frag", chosen, true),
        ("/build/shaders/other.frag", chosen, true),
        (r"C:\shaders\other.frag", chosen, true),
        ("/build/shaders/beside.frag", "", false),
        ("../work-private/other.frag", "", false),
        (&format!("{root}/work-private/other.frag"), "", false),
        (&format!("{root}/work/../work-private/other.frag"), "", false),
        ("out.frag", "", false),
        ("out/other.frag", "", false),
        ("pipe.frag", "", false),
        ("sub", "", false),
    ] {
        std::fs::write(home.path().join("logs/a.log"), naming(name)).unwrap();
        let finished = run_in(&work, &format!("compile --emit source {flags} ../logs/a.log"), b"");
        assert_eq!(finished.status, 0, "{name}: {}", finished.stderr);
        assert_eq!(finished.stdout.contains(LINE_11), is_shown, "{name}");
        assert_eq!(finished.stdout.contains("is not shown"), !is_shown, "{name}");
    }
}
