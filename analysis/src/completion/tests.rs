//! Completion and signature help on half-typed lines.

use expect_test::{Expect, expect};

use super::Completion;
use crate::fixture::{Fixture, LOOP, WITH_CALL, WITH_REGISTERS};

/// The loop with a new line after it.
fn typing(line: &str) -> Fixture {
    Fixture::edited(LOOP, "    32    %8 =", &format!("    {line}\n    32    %8 ="))
}

fn completions(fixture: &Fixture) -> Vec<Completion> {
    fixture.snapshot().completions(fixture.cursor)
}

fn labels(fixture: Fixture) -> String {
    completions(&fixture)
        .into_iter()
        .map(|completion| completion.label)
        .collect::<Vec<_>>()
        .join(" ")
}

/// The line after accepting a completion, if it is offered.
fn accept(fixture: Fixture, label: &str) -> Option<String> {
    let chosen = completions(&fixture).into_iter().find(|completion| completion.label == label)?;
    Some(
        fixture
            .changed_lines(&[(chosen.replace, chosen.snippet.unwrap_or(chosen.label))])
            .trim()
            .to_owned(),
    )
}

#[test]
fn opcodes_replace_the_whole_word() {
    assert_eq!(accept(typing("32 %20 = fa$0b %7, %2"), "fadd").unwrap(), "32 %20 = fadd %7, %2");
    assert_eq!(accept(typing("32 %20 = (float32)t$0"), "txl").unwrap(), "32 %20 = (float32)txl");
    assert_eq!(accept(typing("fa$0"), "fadd"), None);
}

#[test]
fn an_intrinsic_comes_with_its_sources_and_indices() {
    expect!["32 %20 = @load_shared (${1:offset}) (base=${2:0}, access=${3:none}, align_mul=${4:4}, align_offset=${5:0})"].assert_eq(&accept(typing("32 %20 = @load_sh$0"), "@load_shared").unwrap());
    expect!["@store_output (${1:value}, ${2:offset}) (base=${3:0}, range=${4:0}, wrmask=${5:x}, component=${6:0}, src_type=${7:float32}, io location=${8:VARYING_SLOT_VAR0} slots=${9:1})"].assert_eq(&accept(typing("sto$0"), "@store_output").unwrap());
    assert_eq!(
        accept(typing("32 %20 = @load_sh$0 (%0)"), "@load_shared").unwrap(),
        "32 %20 = @load_shared (%0)"
    );
    assert_eq!(accept(typing("32 %20 = @$0"), "@store_shared"), None);
}

#[test]
fn an_intrinsic_is_spelt_in_the_dialect_of_the_shader() {
    let old = |line: &str| Fixture::edited(WITH_REGISTERS, "fadd r0.x, ssa_0", line);
    expect!["vec1 32 ssa_1 = intrinsic load_frag_coord () ()"]
        .assert_eq(&accept(old("load_fr$0"), "intrinsic load_frag_coord").unwrap());
    expect!["vec1 32 ssa_1 = intrinsic load_frag_coord () ()"]
        .assert_eq(&accept(old("intrinsic $0"), "load_frag_coord").unwrap());
}

#[test]
fn indices_that_are_missing_and_their_values() {
    expect!["access= align_mul= align_offset="]
        .assert_eq(&labels(typing("32 %20 = @load_shared (%0 (0x0)) (base=0, $0")));
    let flags = labels(typing("32 %20 = @load_ssbo (%0, %0) (access=readonly|$0)"));
    assert!(flags.contains("coherent") && !flags.contains("readonly"), "{flags}");
    let line = accept(typing("32 %20 = @load_ssbo (%0, %0) (access=non-u$0)"), "non-uniform");
    assert_eq!(line.unwrap(), "32 %20 = @load_ssbo (%0, %0) (access=non-uniform)");
    assert!(labels(typing("32x4 %20 = (float32)tex %7 ($0")).starts_with("coord "));
}

#[test]
fn values_dominate_the_cursor_and_come_nearest_first() {
    assert_eq!(labels(typing("32 %20 = fadd $0")), "%7 %3 %2 %1 %0");
    assert_eq!(labels(typing("32 %20 = fadd %7, %2$0")), "%2");
}

#[test]
fn values_fit_the_operand() {
    assert_eq!(labels(typing("32 %20 = bcsel %$0")), "%4");
    assert_eq!(labels(typing("1 %20 = ieq %4, $0")), "%4");
    assert_eq!(labels(Fixture::at(LOOP, "if $0%4")), "%4");
    assert_eq!(labels(typing("32 %20 = fneg %7, $0")), "");
    assert_eq!(
        labels(Fixture::edited(WITH_CALL, "@load_deref (%2) (access=none)", "@load_deref ($0")),
        "%2 %1"
    );
}

#[test]
fn a_phi_takes_its_predecessors_and_what_reaches_their_ends() {
    assert_eq!(labels(Fixture::edited(LOOP, "b4: %6", "$0")), "b4: ");
    assert_eq!(labels(Fixture::edited(LOOP, "b4: %6", "b4: $0")), "%6 %5 %3 %2 %1 %0");
}

#[test]
fn in_a_fragment_a_phi_takes_the_predecessors_in_the_comment() {
    let fragment = "block b7:  // preds: b2 b9\n32 %5 = phi b2: %1, b9: %8\n";
    assert_eq!(labels(Fixture::edited(fragment, "b2: %1, b9: %8", "$0")), "b2:  b9: ");
    assert_eq!(labels(Fixture::edited(fragment, "b9: %8", "b$0")), "b9: ");
}

#[test]
fn variables_functions_and_registers() {
    assert_eq!(labels(Fixture::edited(WITH_CALL, "&weights (uniform float[4])", "&$0")), "weights");
    assert_eq!(labels(Fixture::edited(WITH_CALL, "call scale %3", "call $0")), "scale main");
    assert_eq!(labels(Fixture::edited(WITH_REGISTERS, "r0.x, ssa_0", "$0")), "ssa_0 r0");
}

#[test]
fn a_line_prefix_changes_nothing() {
    let line = "    32 %20 = bcsel $0\n    32    %8 =";
    let log: String = LOOP
        .replace("    32    %8 =", line)
        .lines()
        .map(|line| format!("MESA: info: {line}\r\n"))
        .collect();
    assert_eq!(labels(Fixture::new(&log)), "%4");
}

#[test]
fn nothing_is_offered_in_comments_swizzles_or_the_header() {
    assert_eq!(labels(typing("// 32 %20 = $0")), "");
    assert_eq!(labels(typing("32 %20 = mov %7.$0")), "");
    assert_eq!(labels(Fixture::at(LOOP, "na$0me: count")), "");
}

#[test]
fn keywords_come_first_and_with_their_punctuation() {
    assert!(labels(typing("bl$0")).starts_with("block "));
    assert_eq!(accept(typing("bl$0"), "block").unwrap(), "block b${1:7}:");
    for (dest, values) in [
        ("32 %20", "${1:0x00000000}"),
        ("1 %20", "${1:false}"),
        ("16x2 %20", "${1:0x0000}, ${2:0x0000}"),
        ("vec2 8 ssa_20", "${1:0x00}, ${2:0x00}"),
    ] {
        let line = accept(typing(&format!("{dest} = load_c$0")), "load_const");
        assert_eq!(line.unwrap(), format!("{dest} = load_const ({values})"));
    }
    assert_eq!(
        accept(typing("32 %20 = lo$0 (1)"), "load_const").unwrap(),
        "32 %20 = load_const (1)"
    );
    assert_eq!(labels(typing("32 %20 =$0")), "");
}

#[test]
fn a_drivers_intrinsics_come_last_until_the_shader_has_one() {
    let first = |before: &str, ends: [&str; 3]| {
        let all = labels(typing(&format!("{before}\n32 %21 = @$0")));
        ends.map(|end| all.find(end).unwrap()).is_sorted()
    };
    assert!(first("", ["@ddx ", "_amd ", "_intel "]));
    assert!(first("32 %20 = @load_simd_width_intel", ["@ddx ", "_intel ", "_amd "]));
}

#[test]
fn a_skeleton_is_a_shader_with_code() {
    let skeletons = completions(&Fixture::new("$0"));
    assert_eq!(skeletons.len(), 3);
    assert_eq!(labels(Fixture::new(&format!("{LOOP}\nsh$0"))), labels(Fixture::new("sh$0")));
    for skeleton in skeletons {
        let text = skeleton.snippet.unwrap().replace("${1:64}", "64").replace("$0", "");
        let snapshot = Fixture::new(&text).snapshot();
        assert_eq!(snapshot.diagnostics().unwrap(), [], "{text}");
        let code = snapshot.machine_code(0, Default::default()).unwrap().unwrap();
        assert!(code.summary().ends_with("per SIMD"), "{}", code.summary());
    }
}

#[test]
fn the_header_takes_the_missing_fields_of_its_stage() {
    let in_header = |line: &str| Fixture::edited(LOOP, "shared_size: 256", line);
    let offered = labels(in_header("s$0"));
    assert!(offered.starts_with("shared_size:  scratch: ") && !offered.contains("vertices"));
    assert_eq!(accept(in_header("scr$0"), "scratch: ").unwrap(), "scratch: ${1:16}");
    assert_eq!(labels(in_header("max_subgroup_size: $0")), "64 32");
    assert!(labels(Fixture::new("shader: ME$0")).starts_with("MESA_SHADER_COMPUTE "));
    assert!(labels(Fixture::new("shader: MESA_SHADER_VERTEX\n$0")).ends_with(" impl"));
    assert!(
        !labels(Fixture::new("shader: MESA_SHADER_VERTEX\nsource_sha1: {0x0}\n$0"))
            .contains("subgroup")
    );
}

#[test]
fn the_target_comment_takes_chips_and_their_wave_sizes() {
    let comment = |words: &str| labels(Fixture::new(&format!("// nir-analyzer: {words}\n{LOOP}")));
    assert!(comment("target=na$0").contains(" gfx1030 navi21 "));
    assert_eq!(comment("target=gfx900 $0"), "wave=");
    assert_eq!(comment("target=gfx900 wave=$0"), "64");
}

fn check_signature(line: &str, expected: Expect) {
    let fixture = typing(line);
    let signature = fixture.snapshot().signature_help(fixture.cursor).unwrap();
    let active = signature
        .active
        .map_or("", |active| &signature.label[signature.parameters[active].clone()]);
    expected.assert_eq(&format!("{} [{active}]", signature.label));
}

#[test]
fn signature_help_follows_the_cursor() {
    check_signature(
        "32 %20 = bcsel %4, $0",
        expect!["bcsel a: bool1, b: uint, c: uint -> uint [b: uint]"],
    );
    check_signature(
        "@store_shared (%0 (0x0), $0",
        expect![
            "@store_shared (value: vecN, offset: scalar) (base, access, wrmask, align_mul, align_offset) [offset: scalar]"
        ],
    );
    check_signature(
        "@store_shared (%7, %0) (align_mul=$0",
        expect![
            "@store_shared (value: vecN, offset: scalar) (base, access, wrmask, align_mul, align_offset) [align_mul]"
        ],
    );
    check_signature("32 %20 = fneg %7, $0", expect!["fneg a: float -> float []"]);
}
