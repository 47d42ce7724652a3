//! `stats`

use serde_json::{Value, json};

use super::passes::longer;
use crate::support::{SMALL, folder, pipe, run_in};

#[test]
fn stats_agree_with_compile_and_go_on_after_an_invalid_shader() {
    let finished = pipe("stats --format json -", SMALL.replace("%2, %2", "%2, %9") + SMALL);
    assert!(
        finished.status == 1 && finished.stderr.contains("-:1: shader 0 is left out"),
        "{}",
        finished.stderr
    );
    let (stats, compiled) =
        (&finished.records()[0], &pipe("compile --emit json -", SMALL).records()[0]);
    assert_eq!((&stats["shader"], &stats["nir_instructions"]), (&json!(1), &json!(5)));
    assert_eq!(stats["instructions"], compiled["instructions"].as_array().unwrap().len());
    assert_eq!(stats["vgpr_demand"], compiled["vgpr_demand"]);
}

#[test]
fn names_stay_text_in_csv() {
    let named = SMALL.replace("decl_function", "name: =SUM(1,2);\"x\"\ndecl_function");
    let folder = folder(&[("@a", named.as_bytes())]);
    let shown = run_in(folder.path(), "stats --format csv @a", b"").stdout;
    assert!(
        shown.contains("\n\"'@a\",0,\"compute\",\"'=SUM(1,2);\"\"x\"\"\",\"gfx1030\",64,5,"),
        "{shown}"
    );
    let numbered = SMALL.replace("decl_function", "name: 007\ndecl_function");
    let shown = pipe("stats --format csv -", &numbered).stdout;
    assert!(shown.contains(",0,\"compute\",\"007\",\"gfx1030\",64,5,"), "{shown}");
}

#[test]
fn a_report_counts_helped_and_hurt_shaders() {
    let (short, long) = (SMALL.as_bytes(), longer().into_bytes());
    let old = [
        ("old/a", short),
        ("old/b", &long),
        ("old/c", &long),
        ("old/d", short),
        ("old/gone", short),
    ];
    let new = [
        ("new/a", &*long),
        ("new/b", short),
        ("new/c", short),
        ("new/d", short),
        ("new/notes", b"no NIR"),
    ];
    let folder = folder(&[old, new].concat());
    let shown = run_in(folder.path(), "stats new --against old", b"").stdout;
    let expected = "4 shaders compared, 3 affected\n1 shader left out: only before\n\n\
        total nir_instructions: 22 -> 21 (-4.55%)\nnir_instructions in affected shaders: 17 -> 16 (-5.88%)\n\
        helped: 2\nhurt: 1\n";
    assert!(shown.starts_with(expected), "{shown}");
    let same = run_in(folder.path(), "stats new/d --against old/d", b"").stdout;
    assert!(
        same.contains("\ntotal instructions: ") && same.ends_with("helped: 0\nhurt: 0\n"),
        "{same}"
    );
    let report =
        &run_in(folder.path(), "stats new/a --against old/d --format json", b"").records()[0];
    assert_eq!((&report["shaders"], &report["figures"][1]["hurt"]), (&json!(1), &json!(1)));
}

/// A shader with `length` more instructions than [`SMALL`], and with a hash unless that is 0.
fn shader(hash: u32, opcode: &str, length: usize) -> String {
    let chain: String =
        (4..4 + length).map(|n| format!("    32 %{n} = {opcode} %{}\n", n - 1)).collect();
    SMALL
        .replace("    @store_ssbo (%3", &format!("{chain}    @store_ssbo (%{}", 3 + length))
        .replace(
            "decl_function",
            &format!("source_blake3: {{{hash:#010x}, 0x00000000}}\ndecl_function"),
        )
}

/// The shaders compared, those only before and only after, and the helped and hurt in NIR
/// instructions.
fn compared(files: &[(&str, String)]) -> Value {
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
    let report =
        &run_in(folder(&files).path(), "stats --format json new --against old", b"").records()[0];
    let figure = &report["figures"][0];
    json!([
        report["shaders"],
        report["only_before"],
        report["only_after"],
        figure["helped"],
        figure["hurt"]
    ])
}

#[test]
fn shaders_are_paired_by_hash_before_likeness_order_or_file() {
    let (a, b) = (|length| shader(1, "fsqrt", length), |length| shader(2, "fsqrt", length));
    assert_eq!(compared(&[("old", a(2) + &b(9)), ("new", b(9) + &a(2))]), json!([2, 0, 0, 0, 0]));
    assert_eq!(compared(&[("old", a(2) + &b(9)), ("new", b(2) + &a(9))]), json!([2, 0, 0, 1, 1]));
    let renamed = [("old/1", a(2)), ("old/2", b(9)), ("new/1", b(8)), ("new/2", a(2))];
    assert_eq!(compared(&renamed), json!([2, 0, 0, 1, 0]));
}

#[test]
fn a_shader_of_one_run_only_is_not_compared_with_a_stranger() {
    let run = |hash, length| shader(1, "fsin", 3) + &shader(hash, "fsqrt", length);
    assert_eq!(compared(&[("old", run(2, 9)), ("new", run(3, 8))]), json!([1, 1, 1, 0, 0]));
}

#[test]
fn variants_and_shaders_without_a_common_hash_are_paired_by_their_code() {
    for [a, b, c, d] in [[0; 4], [7; 4], [1, 2, 3, 4]] {
        let old = shader(a, "fsqrt", 5) + &shader(b, "fsin", 20);
        let new = shader(c, "fsin", 19) + &shader(d, "fsqrt", 4);
        assert_eq!(compared(&[("old", old), ("new", new)]), json!([2, 0, 0, 2, 0]), "{a}");
    }
}

#[test]
fn a_dump_that_is_cut_off_anywhere_has_no_figures() {
    let whole = shader(1, "fsqrt", 2);
    let folder = folder(&[("old", whole.as_bytes())]);
    for cut in whole
        .match_indices('\n')
        .flat_map(|(end, _)| [end - 1, end + 1])
        .filter(|&cut| cut < whole.len())
    {
        let finished = run_in(folder.path(), "stats - --against old", &whole.as_bytes()[..cut]);
        assert!(
            finished.status != 0 && !finished.stdout.contains("helped: 1"),
            "{cut}: {}",
            finished.stdout
        );
    }
    let listed = pipe(
        "stats --format json -",
        whole.split("    @store").next().unwrap().to_owned() + &whole,
    );
    assert_eq!((listed.status, listed.records().len()), (1, 1));
    assert!(
        listed.stderr.contains("shader 0 is left out: its dump is cut off"),
        "{}",
        listed.stderr
    );
}

fn with_statistics(vgprs: u32) -> String {
    format!("{SMALL}Shader Stats: SGPRS: 108 VGPRS: {vgprs} Max Waves: {} (CS, W64)\n", 512 / vgprs)
}

#[test]
fn the_drivers_figures_stand_beside_ours() {
    let log = with_statistics(64);
    let mut shown = pipe("stats --format json -", &log).records().remove(0);
    assert_eq!(
        shown["driver"].take(),
        json!({"name": "radeonsi", "includes": null, "sgprs": 108, "vgprs": 64, "max_waves": 8,
               "waves_per_simd": 8})
    );
    assert_eq!(shown["vgprs"], pipe("stats --format json -", SMALL).records()[0]["vgprs"]);
    let table = pipe("stats -", &log).stdout;
    assert!(table.find("driver_vgprs").unwrap() < table.find("nir_instructions").unwrap());
    let csv = pipe("stats --format csv -", &log).stdout;
    assert!(csv.ends_with(",\"radeonsi\",\"\",64,108,8,8\n"), "{csv}");
    assert!(!pipe("stats --target gfx900 -", &log).stdout.contains("driver"));
}

#[test]
fn a_report_has_the_drivers_figures_where_both_sides_do() {
    let (old, new) = (with_statistics(64), with_statistics(32));
    let files = [("old", old.as_bytes()), ("new", new.as_bytes()), ("bare", SMALL.as_bytes())];
    let folder = folder(&files);
    let run = |command| run_in(folder.path(), command, b"");
    let text = run("stats new --against old").stdout;
    let start = "radeonsi's statistics: 1 shader compared, 1 affected\n\n\
                 total driver_vgprs: 64 -> 32 (-50.00%)\n";
    assert!(text.starts_with(start), "{text}");
    assert!(text.contains("\nOur prediction: 1 shader compared, 0 affected\n"), "{text}");
    let csv = run("stats new --against old --format csv").stdout;
    assert!(csv.contains("\n\"driver_max_waves\",8,16,8,16,1,0,\"radeonsi\"\n"), "{csv}");
    let report = &run("stats new --against old --format json").records()[0];
    assert_eq!((&report["affected"], &report["drivers"][0]["affected"]), (&json!(0), &json!(1)));
    assert!(run("stats new --against bare").stdout.starts_with("1 shader compared"));
}
