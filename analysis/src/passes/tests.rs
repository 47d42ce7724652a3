//! Timelines, diffs and histories of small logs.

use expect_test::expect;

use super::*;
use crate::File;
use crate::fixture::{Fixture, LOOP, WITH_CALL, WITH_REGISTERS};

/// Adds `by` to the number of every value and block.
fn renumbered(text: &str, by: u32) -> String {
    let mut out = String::new();
    let mut rest = text;
    while let Some(at) = rest.find(|c: char| c.is_ascii_digit()) {
        let (before, from) = rest.split_at(at);
        let (digits, after) =
            from.split_at(from.find(|c: char| !c.is_ascii_digit()).unwrap_or(from.len()));
        let is_name = ["%", " b", "ssa_", "block_"].iter().any(|mark| before.ends_with(mark));
        out += before;
        out += &if is_name {
            (digits.parse::<u32>().unwrap() + by).to_string()
        } else {
            digits.to_owned()
        };
        rest = after;
    }
    out + rest
}

/// A chain of operations, each on the result of the one before.
fn chain(header: &str, operations: &[&str]) -> String {
    let lines = operations.iter().zip(1..).map(|(op, n)| format!("32 %{} = {op} %{n}\n", n + 1));
    format!(
        "shader: MESA_SHADER_COMPUTE\n{header}impl main {{\nblock b0:\n32 %0 = load_const (0x00000000)\n\
         32 %1 = @load_local_invocation_index\n{}\
         @store_shared (%{}, %0) (base=0, wrmask=x, align_mul=4, align_offset=0)\nblock b1:\n}}\n",
        lines.collect::<String>(),
        operations.len() + 1
    )
}

fn log(dumps: &[(&str, &str)]) -> String {
    dumps.iter().map(|(pass, dump)| format!("nir_did_nothing\n{pass}\n{dump}\n")).collect()
}

fn timelines(text: &str) -> Vec<Vec<usize>> {
    let log = File::new(text).unwrap().passes().unwrap();
    assert_eq!(Fixture::new(text).snapshot().passes().unwrap().as_ref(), Some(&log));
    log.timelines.into_iter().map(|timeline| timeline.passes).collect()
}

fn changes(before: &str, after: &str) -> String {
    let all = Diff::new(before, after).unified(["a", "b"], 0);
    all.lines()
        .skip(2)
        .filter(|line| !line.starts_with("@@"))
        .map(|line| format!("{line}\n"))
        .collect()
}

#[test]
fn numbering_alone_is_no_change() {
    for shader in [LOOP, WITH_CALL, WITH_REGISTERS] {
        let other = renumbered(shader, 97);
        assert_ne!(other, shader);
        assert_eq!(changes(shader, &other), "");
        let log =
            File::new(&log(&[("nir_a", shader), ("nir_b", &other)])).unwrap().passes().unwrap();
        assert!(!log.passes[1].made_progress);
    }
}

#[test]
fn one_inserted_instruction_changes_itself_and_its_user() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..50 {
        let old: Vec<_> = (0..40).map(|_| ["fsin", "fcos", "fneg"][rng.usize(..3)]).collect();
        let mut new = old.clone();
        new.insert(rng.usize(..=old.len()), "fabs");
        let (old, new) = (chain("", &old), chain("", &new));
        for found in [changes(&old, &new), changes(&new, &old)] {
            assert_eq!(found.lines().count(), 3, "{found}");
        }
    }
}

#[test]
fn no_edit_is_hidden() {
    for (old, new) in [
        ("fmul %8, %2", "fmul %2, %8"),
        ("fmul %8, %2", "fmul %7, %2"),
        ("fmul %8", "fmul! %8"),
        ("base=0", "base=4"),
        ("b0: %0 (0x0), b4: %6", "b4: %0 (0x0), b0: %6"),
        ("if %4", "if %3"),
        ("break", "continue"),
        ("shared_size: 256", "shared_size: 512"),
    ] {
        let edited = renumbered(&LOOP.replace(old, new), 5);
        assert_eq!(changes(LOOP, &edited).lines().count(), 2, "{new}");
        let log =
            File::new(&log(&[("nir_a", LOOP), ("nir_b", &edited)])).unwrap().passes().unwrap();
        assert!(log.passes[1].made_progress, "{new}");
    }
}

#[test]
fn a_new_branch_leaves_the_names_of_other_blocks_alone() {
    let branch =
        "1 %20 = ieq %1, %0\nif %20 {\nblock b7:\n} else {\nblock b8:\n}\nblock b9:\nloop {";
    let new = LOOP.replace("loop {", branch).replace("phi b0", "phi b9");
    expect![[r#"
        +    1 %20 = ieq %1, %0 (0x0)
        +    if %20 {
        +        block b7:
        +    } else {
        +        block b8:
        +    }
        +    block b9:
        -        32 %3 = phi b0: %0 (0x0), b4: %6
        +        32 %3 = phi b9: %0 (0x0), b4: %6
    "#]]
    .assert_eq(&changes(&renumbered(LOOP, 3), &new));
}

#[test]
fn the_body_of_a_flattened_branch_does_not_differ() {
    let flat = chain("", &["fsin"]);
    let store = flat.lines().find(|line| line.starts_with("@store")).unwrap();
    let branch = format!(
        "1 %9 = ieq %1, %0\nif %9 {{\nblock b2:\n{store}\n}} else {{\nblock b3:\n}}\nblock b4:"
    );
    expect![[r#"
        -    1 %9 = ieq %1, %0 (0x0)
        -    if %9 {
        -        block b2:
        -    } else {
        -        block b3:
        -    }
        -    block b4:
    "#]]
    .assert_eq(&changes(&flat.replace(store, &branch), &flat));
}

#[test]
fn shaders_with_equal_names_are_told_apart() {
    let name = "name: twin\n";
    let [a, b] = [["fsin"; 12], ["inot"; 12]];
    let dumps = [
        chain(name, &a),
        chain(name, &b),
        chain(name, &a[1..]),
        chain(name, &b[1..]),
        chain(name, &a[2..]),
    ];
    let passes = ["spirv_to_nir", "spirv_to_nir", "nir_opt_dce", "nir_opt_dce", "nir_opt_cse"];
    let dumps: Vec<_> = passes.into_iter().zip(dumps.iter().map(String::as_str)).collect();
    assert_eq!(timelines(&log(&dumps)), [vec![0, 2, 4], vec![1, 3]]);
}

#[test]
fn a_shader_keeps_its_timeline_when_it_gets_a_name_and_a_hash() {
    let dump = |header| chain(header, &["fsin"]);
    let (blank, one) =
        (dump("source_sha1: {0x00000000}\n"), dump("source_sha1: {0x00000001}\nname: GLSL1\n"));
    let two = dump("source_sha1: {0x00000002}\nname: GLSL1\n");
    let start = ("glsl_to_nir", &*blank);
    let text =
        log(&[start, ("nir_a", &one), start, ("nir_a", &two), ("nir_b", &one), ("nir_b", &two)]);
    assert_eq!(timelines(&text), [[0, 1, 4], [2, 3, 5]]);
}

#[test]
fn a_shader_without_a_hash_keeps_its_timeline_when_it_is_multiplied() {
    let (unrolled, other) = (chain("", &["fsin"; 100]), chain("", &["inot"; 100]));
    let text = log(&[
        ("nir_a", &chain("", &["fsin"; 4])),
        ("nir_opt_loop_unroll", &unrolled),
        ("nir_a", &other),
    ]);
    assert_eq!(timelines(&text), [vec![0, 1], vec![2]]);
    let text = log(&[("nir_a", WITH_CALL), ("nir_inline_functions", &chain("", &["fsin"; 30]))]);
    assert_eq!(timelines(&text), [[0, 1]]);
}

#[test]
fn a_variant_branches_from_the_dump_that_it_was_cloned_from() {
    let lowered = |count: usize| [vec!["inot"; count], vec!["fsin"; 20 - count]].concat();
    let mut dumps = [0, 8, 13, 14, 15, 16, 17, 18, 19]
        .map(|count| chain("name: a\n", &lowered(count)))
        .to_vec();
    dumps.extend([chain("name: a\n", &["fsin"; 19]), chain("name: a\n", &["fsin"; 18])]);
    let names: Vec<_> = (0..dumps.len()).map(|n| format!("nir_pass_{n}")).collect();
    let text =
        log(&Vec::from_iter(names.iter().zip(&dumps).map(|(name, dump)| (&**name, &**dump))));
    let log = File::new(&text).unwrap().passes().unwrap();
    let variant = &log.timelines[1];
    assert_eq!((&*variant.title, &variant.passes[..]), ("compute shader a (2)", &[9, 10][..]));
    assert_eq!((variant.cloned_from, log.passes[9].instruction_change), (Some(0), Some(-1)));
}

#[test]
fn the_outline_is_the_timeline() {
    let shorter = LOOP.replace("    32    %8 = fneg %7\n", "").replace("fmul %8", "fmul %7");
    let broken = shorter.replace("fmul %7", "fmul %70");
    let cut_off = &LOOP[..LOOP.find("    block b5").unwrap()];
    let failure = "NIR validation failed after nir_opt_if in ../src/a.c\n1 errors:";
    let dumps = [
        ("nir_a", LOOP),
        ("nir_same", LOOP),
        ("nir_b", &shorter),
        (failure, &broken),
        ("nir_c", cut_off),
    ];
    let outline = Fixture::new(&log(&dumps)).snapshot().outline().unwrap();
    let items = outline.iter().chain(&outline[0].children);
    expect![[r#"
        compute shader count: 4 passes, invalid after nir_opt_if
        nir_a: 12 instructions, 4 live
        nir_same: no change
        nir_b: 11 instructions (-1), 4 live
        nir_opt_if: 11 instructions, 4 live, invalid
        nir_c: incomplete
    "#]]
    .assert_eq(&items.map(|item| format!("{}: {}\n", item.name, item.detail)).collect::<String>());
}

#[test]
fn each_line_of_interleaved_shaders_is_under_its_own_pass() {
    let other = LOOP.replace("COMPUTE", "KERNEL").replace("count", "other");
    let dumps = [("nir_a", LOOP), ("nir_b", &other), ("nir_c", LOOP), ("nir_d", &other)];
    let text = log(&dumps);
    let outline = Fixture::new(&text).snapshot().outline().unwrap();
    for (name, _) in dumps {
        let title = text.find(&format!("{name}\n")).unwrap();
        for offset in [title, title + 300] {
            let has_it = |item: &&crate::OutlineItem| item.span.touches(offset as u32);
            let timeline = outline.iter().find(has_it).unwrap();
            assert_eq!(timeline.children.iter().find(has_it).unwrap().name, name);
        }
    }
}

#[test]
fn a_value_that_a_loop_reads_lives_to_its_end() {
    let live = |text: &str| File::new(text).unwrap().shader_facts(0).unwrap().live_values;
    assert_eq!(live(&chain("", &["fsin"; 9])), 1);
    // %1, %2, %3 and the condition; %1 is last read where the condition is made, but the loop comes
    // back.
    assert_eq!(live(LOOP), 4);
}

#[test]
fn an_instruction_is_followed_through_changes_to_its_operands() {
    let dumps =
        [&["fsin"][..], &["fsin", "fabs"], &["fcos", "fsin", "fabs"], &["fcos", "fsin", "fneg"]];
    let dumps = dumps.map(|operations| chain("", operations));
    let text = log(&[
        ("nir_a", &dumps[0]),
        ("nir_b", &dumps[1]),
        ("nir_c", &dumps[2]),
        ("nir_d", &dumps[3]),
    ]);
    let (file, fixture) = (File::new(&text).unwrap(), Fixture::new(&text));
    let passes = file.passes().unwrap();
    let history = |line: &str| {
        let offset = text.find(line).unwrap() as u32;
        let history = file.history(&passes, offset).unwrap();
        assert_eq!(fixture.snapshot().history(&passes, offset), Ok(Some(history)));
        let seen = [history.first, history.last].into_iter().chain(history.removed);
        seen.map(|seen| format!("{}: {}", seen.pass, fixture.source(seen.span))).collect::<Vec<_>>()
    };
    assert_eq!(
        history("%4 = fabs"),
        ["1: 32 %3 = fabs %2", "2: 32 %4 = fabs %3", "3: 32 %4 = fneg %3"]
    );
    assert_eq!(history("%3 = fsin"), ["0: 32 %2 = fsin %1", "3: 32 %3 = fsin %2"]);
}

/// The pass that introduced the instruction at `marked`, which is in the second dump.
fn origin(before: &str, after: &str, marked: &str) -> usize {
    let text = log(&[("nir_a", before), ("nir_b", after)]);
    let file = File::new(&text).unwrap();
    file.history(&file.passes().unwrap(), text.rfind(marked).unwrap() as u32).unwrap().first.pass
}

#[test]
fn numbers_that_a_pass_has_kept_say_what_it_built() {
    let before = chain("", &["fsin", "fabs"]);
    let rebuilt = before.replace("%3 = fabs %2", "%7 = fabs %1").replace("(%3", "(%7");
    assert_eq!(origin(&before, &rebuilt, "fabs"), 1);
    assert_eq!(
        origin(&before, &rebuilt.replace("%7 = fabs %1", "%3 = fabs %1\n32 %7 = fneg %3"), "fabs"),
        0
    );
    assert_eq!(origin(&before, &renumbered(&rebuilt, 1), "fabs"), 0);
}

#[test]
fn a_vectorised_instruction_is_new() {
    let before = renumbered(&chain("", &["fsin"]), 1);
    let after = chain("", &["fsin"]).replace("32 %2 = fsin %1", "32x2 %2 = fsin %1.xx");
    assert_eq!(origin(&before, &after, "fsin"), 1);
}

#[test]
fn damaged_dumps_have_diffs_and_histories() {
    let mut rng = fastrand::Rng::with_seed(2);
    for round in 0..150 {
        let shader = [LOOP, WITH_CALL, WITH_REGISTERS][round % 3];
        let mut damaged = || {
            let mut text = shader.to_owned();
            let start = rng.usize(28..text.len());
            text.replace_range(start..text.len().min(start + rng.usize(..90)), "");
            text
        };
        let (old, new) = (damaged(), damaged());
        assert_eq!(changes(&old, &old), "", "{old}");
        assert!(Diff::new(&old, &new).after.starts_with("shader: "));
        let text = log(&[("nir_a", &old), ("nir_b", shader), ("nir_c", &new)]);
        let file = File::new(&text).unwrap();
        let history = file.history(&file.passes().unwrap(), rng.u32(..text.len() as u32));
        assert!(history.is_none_or(|history| history.first.pass <= history.last.pass));
    }
}

/// Every pass log of a corpus: a dump is unchanged exactly if its diff is empty.
#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_passes_made_progress_exactly_if_their_diff_has_lines() {
    let corpus =
        std::path::PathBuf::from(std::env::var_os("NIR_CORPUS").expect("NIR_CORPUS is not set"));
    let folders = std::fs::read_dir(corpus.join("gl"))
        .unwrap()
        .map(|entry| entry.unwrap().path().join("passes"));
    let paths = folders.flat_map(std::fs::read_dir).flatten().map(|entry| entry.unwrap().path());
    let mut compared = 0;
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "log")) {
        let text = std::fs::read_to_string(&path).unwrap();
        let file = File::new(&text).unwrap();
        for (index, pass) in
            file.passes().unwrap().passes.iter().enumerate().filter(|(_, pass)| pass.is_whole)
        {
            let Some(previous) = pass.previous else { continue };
            let [before, after] = [previous, index].map(|dump| file.shader_text(dump).unwrap().1);
            let diff = Diff::new(before, after);
            assert_eq!(
                diff.before != diff.after,
                pass.made_progress,
                "{}, dump {index}",
                path.display()
            );
            compared += 1;
        }
    }
    assert!(compared > 0);
}
