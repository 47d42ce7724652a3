//! What the optimiser merges, and what it must leave apart.

use expect_test::expect;
use ir_syntax::ir::InstrId;
use nir::LineStatus;

use super::{check, compile, shader};

/// Three divergent values and a uniform one, and a store of `%20`.
fn with_inputs(lines: &str) -> String {
    let inputs: String =
        (1..=3).map(|n| format!("32 %{n} = @load_vector_arg_amd (base={n})\n")).collect();
    shader(
        "COMPUTE",
        &format!(
            "{inputs}32 %4 = @load_scalar_arg_amd (base=4)\n{lines}\n@store_shared (%20, %1) (base=0, wrmask=x)"
        ),
    )
}

#[track_caller]
fn assert_selects(target: &str, lines: &str, expected: &[&str]) {
    let compiled = compile(target, &with_inputs(lines)).unwrap();
    let vector =
        compiled.instructions.iter().filter(|instruction| instruction.text.starts_with("v_"));
    let mnemonics: Vec<_> =
        vector.map(|instruction| instruction.text.split(' ').next().unwrap()).collect();
    assert_eq!(mnemonics, expected, "{}", compiled.assembly);
}

const PRODUCT_AND_SUM: &str = "32 %10 = fmul %1, %2\n32 %20 = fadd %10, %3";

#[test]
fn fuses_a_product_into_its_sum() {
    assert_selects("gfx1030", PRODUCT_AND_SUM, &["v_fmac_f32_e32"]);
    assert_selects("gfx803", PRODUCT_AND_SUM, &["v_mac_f32_e32"]);
}

#[test]
fn the_product_is_reported_as_folded_into_the_sum() {
    let compiled = compile("gfx1030", &with_inputs(PRODUCT_AND_SUM)).unwrap();
    assert_eq!(compiled.lines[4].status, LineStatus::FoldedInto(smallvec::smallvec![InstrId(5)]));
    assert_eq!(compiled.lines[5].status, LineStatus::Emitted);
}

#[test]
fn an_exact_product_is_still_rounded() {
    let exact = "32 %10 = fmul! %1, %2\n32 %20 = fadd %10, %3";
    assert_selects("gfx1030", exact, &["v_mul_f32_e32", "v_add_f32_e32"]);
    assert_selects("gfx803", exact, &["v_mac_f32_e32"]);
}

#[test]
fn a_product_with_another_use_stays() {
    let lines = "32 %10 = fmul %1, %2\n32 %11 = fadd %10, %3\n32 %20 = fmax %10, %11";
    assert_selects("gfx1030", lines, &["v_mul_f32_e32", "v_add_f32_e32", "v_max_f32_e32"]);
}

#[test]
fn signs_and_saturation_become_modifiers() {
    let lines = "32 %10 = fabs %2\n32 %11 = fneg %10\n32 %12 = fmax %11, %3\n32 %20 = fsat %12";
    let compiled = compile("gfx1030", &with_inputs(lines)).unwrap();
    let (mnemonic, operands) = compiled.instructions[0].text.split_once(' ').unwrap();
    let (_result, sources) = operands.split_once(", ").unwrap();
    assert_eq!((mnemonic, sources), ("v_max_f32_e64", "-|v1|, v2 clamp"));
}

#[test]
fn an_output_modifier_would_lose_the_sign_of_zero() {
    let doubled = |flags: &str| {
        format!(
            "32 %10 = fmax %2, %3\n32 %11 = load_const (0x40000000)\n32 %20 = fmul %10, %11{flags}"
        )
    };
    assert_selects("gfx1030", &doubled(""), &["v_max_f32_e64"]);
    assert_selects("gfx1030", &doubled(" // preserve:sz"), &["v_max_f32_e32", "v_mul_f32_e32"]);
}

#[test]
fn three_operand_forms_depend_on_the_generation() {
    let lines = "32 %10 = ishl %2, %4\n32 %20 = iadd %10, %3";
    assert_selects("gfx900", lines, &["v_lshl_add_u32"]);
    assert_selects("gfx803", lines, &["v_lshlrev_b32_e32", "v_add_u32_e32"]);
}

#[test]
fn constant_bounds_make_a_median() {
    let lines = "32 %10 = load_const (0x00000003)\n32 %11 = load_const (0x00000009)\n32 %12 = imax %2, %10\n32 %20 = imin %12, %11";
    assert_selects("gfx900", lines, &["v_med3_i32"]);
    assert_selects(
        "gfx900",
        &lines.replace("0x00000009", "0x00000001"),
        &["v_max_i32_e32", "v_min_i32_e32"],
    );
}

#[test]
fn a_byte_is_read_in_place_where_there_is_sdwa() {
    let lines =
        "32 %10 = load_const (0x00000001)\n32 %11 = extract_u8 %2, %10\n32 %20 = umax %11, %3";
    assert_selects("gfx1030", lines, &["v_max_u32_sdwa"]);
    assert_selects("gfx1100", lines, &["v_bfe_u32", "v_max_u32_e32"]);
}

#[test]
fn a_second_scalar_needs_a_copy_before_gfx10() {
    let lines = "32 %5 = @load_scalar_arg_amd (base=5)\n32 %20 = fmax %4, %5";
    assert_selects("gfx1030", lines, &["v_max_f32_e64"]);
    assert_selects("gfx900", lines, &["v_mov_b32_e32", "v_max_f32_e32"]);
}

#[test]
fn a_repeated_line_names_the_first() {
    let compiled = compile(
        "gfx1030",
        &with_inputs("32 %10 = frcp %2\n32 %11 = frcp %2\n32 %20 = fmax %10, %11"),
    )
    .unwrap();
    assert_eq!(compiled.lines[5].status, LineStatus::SameAs(InstrId(4)));
}

#[test]
fn scalar_masks_and_shifts_lose_their_literals_and_scc() {
    check(
        "gfx1030",
        "COMPUTE",
        "32 %0 = @load_scalar_arg_amd (base=1)\n32 %1 = load_const (0x00000010)\n32 %2 = ushr %0, %1
        32 %3 = load_const (0x0000ffff)\n32 %4 = iand %0, %3\n32 %5 = imul %2, %4
        32 %6 = load_const (0x00200000)\n32 %7 = ior %5, %6\n@store_shared (%7, %0)",
        expect![[r#"
            s_pack_hh_b32_b16 s0, s2, 0
            s_pack_ll_b32_b16 s1, s2, 0
            v_mov_b32_e32 v1, s2
            s_mul_i32 s0, s0, s1
            s_bitset1_b32 s0, 21
            v_mov_b32_e32 v0, s0
            ds_write_b32 v1, v0
            s_endpgm
        "#]],
    );
}

#[test]
fn two_halves_are_loaded_into_one_register_where_the_chip_keeps_the_other() {
    let lines = "16 %3 = @load_shared (%2) (base=0, align_mul=2, align_offset=0)
        16 %4 = @load_shared (%2) (base=64, align_mul=2, align_offset=0)
        16x2 %5 = vec2 %4, %3
        @store_shared (%5, %2) (base=8, wrmask=xy, align_mul=4, align_offset=0)";
    let loads = |chip| super::lines_with(chip, lines, "ds_read").join("; ");
    for chip in ["gfx900", "gfx1030"] {
        assert_eq!(loads(chip), "ds_read_u16_d16_hi v1, v0; ds_read_u16_d16 v1, v0 offset:64");
    }
    assert!(!loads("gfx906").contains("d16") && !loads("gfx803").contains("d16"));
}
