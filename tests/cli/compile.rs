//! `compile`

use serde_json::{Value, json};

use crate::support::{SMALL, each, example, list, pipe, run};

fn record(flags: &str, text: &str) -> Value {
    let finished = pipe(&format!("compile --emit json {flags} -"), text);
    assert_eq!(finished.status, 0, "{}", finished.stderr);
    finished.records().remove(0)
}

#[test]
fn the_listing_sets_instructions_under_their_lines() {
    let listing = pipe("compile -", SMALL).stdout;
    let places = [
        "gfx1030",
        "u2f32",
        "v_cvt_f32_u32",
        "fmul",
        "v_mul_f32",
        "@store_ssbo",
        "buffer_store_dword",
    ]
    .map(|word| listing.find(word).unwrap_or_else(|| panic!("no {word} in {listing}")));
    assert!(places.is_sorted(), "{listing}");
}

#[test]
fn json_asm_and_bin_agree_on_the_examples() {
    for (name, stage) in [("loop.nir", "compute"), ("shadow.nir", "fragment")] {
        let record = record("", &example(name));
        assert_eq!((&record["stage"], &record["unsupported"]), (&json!(stage), &json!([])));
        assert!(
            (1..=record["vgprs"].as_u64().unwrap())
                .contains(&record["vgpr_demand"].as_u64().unwrap())
        );

        let strings = |pointer| {
            serde_json::from_value::<Vec<String>>(each(&record["instructions"], pointer)).unwrap()
        };
        let assembly = run(&format!("compile --emit asm examples/{name}")).stdout;
        let mut lines = assembly.lines();
        assert!(
            strings("/text").iter().all(|text| lines.any(|line| line.contains(text))),
            "{assembly}"
        );
        let binary = run(&format!("compile --emit bin examples/{name}")).bytes;
        let hex: String = binary.iter().map(|byte| format!("{byte:02x}")).collect();
        assert!(hex.len() > 100 && hex.starts_with(&strings("/bytes").concat()));
    }
}

#[test]
fn flags_beat_the_comment_which_beats_the_defaults() {
    let commented = format!("// nir-analyzer: target=gfx1100 wave=32\n{SMALL}");
    for (flags, text, expected) in [
        ("", SMALL, json!(["gfx1030", 64])),
        ("", &commented, json!(["gfx1100", 32])),
        ("--target navi21 --wave 64", &commented, json!(["gfx1030", 64])),
    ] {
        let record = record(flags, text);
        assert_eq!(json!([record["target"], record["wave"]]), expected);
    }
    assert_eq!(pipe("compile --target gfx900 --wave 32 -", SMALL).status, 2);
}

#[test]
fn an_invalid_shader_spares_the_others_of_its_log() {
    let log = format!("{SMALL}{}{SMALL}", SMALL.replace("%2, %2", "%2, %9"));
    let finished = pipe("compile --emit json -", &log);
    assert_eq!(finished.status, 1);
    assert!(finished.stderr.contains("-:19:22"), "{}", finished.stderr);
    assert_eq!(each(&json!(finished.records()), "/shader"), json!([0, 1, 2]));
    assert_eq!(each(&finished.records()[1]["unsupported"], "/line"), json!([19]));

    let third = record("--shader 2", &log);
    let is_product =
        |instruction: &&Value| instruction["text"].as_str().unwrap().starts_with("v_mul_f32");
    assert_eq!(list(&third["instructions"]).iter().find(is_product).unwrap()["line"], 30);
    let several = pipe("compile --emit bin -", &log);
    assert!(
        several.status == 2 && several.stderr.contains("`--shader` takes 0 to 2"),
        "{}",
        several.stderr
    );
}

#[test]
fn an_unsupported_line_is_reported_and_the_rest_compiles() {
    let finished =
        pipe("compile --emit json -", SMALL.replace("u2f32 %1", "@frobnicate_widget (%1)"));
    assert_eq!(finished.status, 1);
    assert!(
        finished.stderr.contains("not compiled") && finished.stderr.contains("-:7:"),
        "{}",
        finished.stderr
    );
    assert_eq!(each(&finished.records()[0]["unsupported"], "/line"), json!([7]));
    assert!(finished.stdout.contains("buffer_store_dword"));
}

#[test]
fn another_vendor_s_nir_gets_components_and_amd_code_only_on_request() {
    let nvk = SMALL.replace("u2f32 %1", "@load_sysval_nv (base=33, divergent=1)");
    let plain = record("", &nvk);
    assert_eq!((&plain["target"], &plain["target_source"]), (&json!("none"), &json!("vendor")));
    assert!(plain["divergent_components"] == 2 && plain.get("waves_per_simd").is_none(), "{plain}");
    let asked = pipe("compile --emit json --target gfx1100 -", &nvk);
    assert_eq!(asked.records()[0]["target_conflict"], "this NIR is for NVIDIA");
    assert!(pipe("compile --emit asm -", &nvk).stdout.contains("s_endpgm"));
}

#[test]
fn json_names_what_limits_the_waves() {
    let with_lds = |bytes: u32| {
        SMALL.replace("decl_", &format!("workgroup_size: 64, 1, 1\nshared_size: {bytes}\ndecl_"))
    };
    assert_eq!(record("", &with_lds(0))["waves_limited_by"], json!([]));
    assert_eq!(record("", &with_lds(32768))["waves_limited_by"], json!(["lds"]));
    for flags in ["--target cypress", "--target none"] {
        let finished = pipe(&format!("compile --emit json {flags} -"), SMALL);
        assert_eq!(finished.records()[0].get("waves_limited_by"), None);
    }
}

#[test]
fn uniform_components_are_counted_where_most_are_live() {
    let text = "32x3 %1 = @load_num_workgroups\n32 %2 = fdot3 %1, %1\n32 %3 = @load_sample_id\n\
                @store_shared (%2, %3)\n32x2 %4 = @load_point_coord\n@store_shared (%4, %3)";
    let counted = record("--target none", text);
    assert_eq!([&counted["divergent_components"], &counted["uniform_components"]], [3, 3]);
}

#[test]
fn a_fragment_s_results_are_live_to_its_end() {
    let text = "32 %2 = fmul %0, %1\n32 %3 = fadd %0, %1\n32 %4 = fmin %0, %1\n32 %5 = fmax %0, %1";
    assert_eq!(record("", text)["vgpr_demand"], 5);
    assert_eq!(record("--target none", text)["divergent_components"], 5);
    let packed = pipe("compile -", format!("{text}\n32x2 %6 = vec2 %4, %5")).stdout;
    assert!(!packed.contains("nothing needs it"), "{packed}");
}

#[test]
fn the_ir_can_be_printed_after_a_pass() {
    let printed = |pass: &str| pipe(&format!("compile --print-after {pass} -"), SMALL);
    let unknown = printed("polish");
    assert!(unknown.status == 2 && unknown.stderr.contains("select"), "{}", unknown.stderr);
    assert!(printed("select").stdout.contains("v_mul_f32"));
}
