//! `extract`, and the flags that choose shaders.

use crate::support::{SMALL, example, folder, pass_log, pipe, repository, run, run_in};

/// The compute shader's five dumps, and then the four of `fog`, which gets its hash late.
fn two_shaders() -> String {
    let hash = "source_blake3: {0x84328ff9, 0xcd8af82d}\n";
    let header = "algebraic_late\nshader: MESA_SHADER_FRAGMENT\n";
    let fog = example("miscompiled.log").replace(header, &format!("{header}{hash}"));
    let header = "dce\nshader: MESA_SHADER_FRAGMENT\n";
    pass_log() + &fog.replace(header, &format!("{header}{hash}"))
}

#[test]
fn a_dump_comes_out_the_same_however_it_was_logged() {
    let log = example("miscompiled.log");
    let plain = pipe("extract --pass 2 -", &log).stdout;
    let printed = log.split("\n\n").nth(2).unwrap().split_once('\n').unwrap().1;
    assert_eq!(plain, printed.replace("impl", "\nimpl") + "\n");
    let line = |(at, line)| format!("[{at}.5] \x1b[1mMESA\x1b[0m: info: {line}\r\n");
    let logged: String = log.lines().enumerate().map(line).collect();
    assert_eq!(pipe("extract --pass 2 -", logged).stdout, plain);
}

#[test]
fn a_dump_keeps_its_constant_data_and_its_target() {
    let path = "tests/kernels/array-constant.log";
    let dump = run(&format!("extract {path}")).stdout;
    let log = std::fs::read_to_string(repository().join(path)).unwrap();
    let first_row = log.lines().find(|line| line.starts_with("[000000]")).unwrap();
    assert!(dump.contains(&first_row.replace("  ", " ")) && !dump.contains("s_endpgm"), "{dump}");
    let [extracted, original] = [&dump, &log].map(|text| pipe("compile --emit asm -", text));
    let code = |text: &str| text.lines().filter(|it| !it.contains(';')).collect::<String>();
    assert_eq!(code(&extracted.stdout), code(&original.stdout));
    assert!(extracted.stderr.contains("from the file's comment"), "{}", extracted.stderr);
}

#[test]
fn a_dump_keeps_its_mistakes() {
    let broken =
        SMALL.replace("%2, %2", "%2 %% 4").replace("    block b1", "    what %3\n    block b1");
    let codes = |text: &str| {
        crate::support::each(
            &pipe("check --format json -", text).records()[0]["diagnostics"],
            "/message",
        )
    };
    assert_eq!(codes(&pipe("extract -", &broken).stdout), codes(&broken));
}

#[test]
fn a_dump_is_chosen_by_number_name_hash_stage_or_pass() {
    let dump = |flags: &str| pipe(&format!("extract {flags} -"), two_shaders()).stdout;
    assert!(dump("--shader 8").contains("fsub") && !dump("--shader 8").contains("fneg"));
    for flags in [
        "--shader fog",
        "--shader 0x84328ff9",
        "--shader 84328F",
        "--shader f98f32842df8",
        "--stage fragment",
        "--pass 8",
        "--shader fog --pass nir_opt_dce",
    ] {
        assert_eq!(dump(flags), dump("--shader 8"), "{flags}");
    }
    assert_eq!(dump("--pass nir_opt_algebraic_late --before"), dump("--shader 6"));
}

#[test]
fn a_choice_that_fits_no_one_dump_says_what_there_is() {
    for (flags, complaint) in [
        (
            "",
            "2 shaders; choose one with `--shader`:\n  4: compute\n  8: fragment `fog`, hash 84328ff9",
        ),
        ("--shader mist", "no shader matches; the file has:\n  4: compute"),
        ("--shader 9", "there is no shader 9"),
        ("--shader fog --pass 2", "that shader has no dump 2"),
        ("--pass glsl_to_nir", "2 dumps after `glsl_to_nir`"),
        ("--pass 5 --before", "precedes dump 5"),
    ] {
        let finished = pipe(&format!("extract {flags} -"), two_shaders());
        assert_eq!((finished.status, finished.stdout.as_str()), (2, ""), "{flags}");
        assert!(finished.stderr.contains(complaint), "{flags}: {}", finished.stderr);
    }
}

#[test]
fn commands_are_limited_to_the_chosen_shader() {
    for filter in ["--shader fog", "--shader 84328ff9", "--stage fragment"] {
        let numbers = |command: &str, field: &str| {
            let records = pipe(&format!("{command} {filter} -"), two_shaders()).records();
            Vec::from_iter(records.iter().map(|it| it.pointer(field).unwrap().as_u64().unwrap()))
        };
        assert_eq!(numbers("passes --format json", "/passes/0/dump"), [5]);
        assert_eq!(numbers("stats --format json", "/shader"), [5, 6, 7, 8]);
        assert_eq!(numbers("compile --emit json", "/shader"), [5, 6, 7, 8]);
        assert_eq!(numbers("verify --format json", "/after"), [6, 7, 8]);
    }
    // The other shader's invalid dump does not count.
    assert_eq!(pipe("passes --shader 6 -", two_shaders()).status, 0);
    let finished = pipe("stats --shader mist -", two_shaders());
    assert!(finished.status == 2 && finished.stderr.contains("`fog`"), "{}", finished.stderr);
}

#[test]
fn two_single_shaders_are_compared_whatever_they_are_called() {
    let named = |name: &str| SMALL.replace("decl_f", &format!("name: {name}\ndecl_f"));
    let (old, new) = (named("one"), named("other").replace("fmul %2, %2", "fsin %2"));
    let folder = folder(&[("old.nir", old.as_bytes()), ("new.txt", new.as_bytes())]);
    let finished = run_in(folder.path(), "stats new.txt --against old.nir", b"");
    assert!(finished.stdout.starts_with("1 shader compared, 1 affected"), "{}", finished.stdout);
}

#[test]
fn diff_takes_the_before_and_after_of_one_paste() {
    let paste = "Before:\n```\n32 %4 = fneg %1\n32 %5 = fadd %2, %4\n```\nAfter:\n```\n32 %5 = fsub %2, %1\n```\n";
    let finished = pipe("diff -", paste);
    let changed = "-    32 %4 = fneg %1\n-    32 %5 = fadd %2, %4\n+    32 %5 = fsub %2, %1\n";
    assert!(finished.stdout.contains(changed) && finished.status == 0, "{}", finished.stdout);
    let swapped = "```\n32 %5 = fsub %1, %2\n```\n```\n32 %5 = fsub %2, %1\n```\n";
    assert!(pipe("diff -", swapped).stdout.contains("-    32 %5 = fsub %1, %2\n"));
    assert!(pipe("diff -", SMALL).stderr.contains("has 1 shader"));
    let three = format!("{paste}Or:\n```\n32 %5 = fmin %2, %1\n```\n");
    assert!(pipe("diff --pass 2 --since 1 -", three).stdout.contains("+    32 %5 = fmin"));
}
