use super::*;

const EXPORTS: &str =
    "impl main {\n    32x4 %0 = undefined\n    @export_amd (%0) (target=20, flags=2)\n}\n";

fn evidence(section: &str) -> Evidence {
    Evidence::in_log(section).with(&Evidence::in_nir(&ir_syntax::parse(section)))
}

/// The typical chip, the generations, the witness and the wave size for the first of some sections.
fn shown(sections: &[&str]) -> String {
    let all: Vec<_> = sections.iter().map(|section| evidence(section)).collect();
    let found = infer(&all[0], all[1..].iter());
    let targets = found
        .targets
        .map(|(targets, witness)| format!("{} of {targets} {witness:?}", targets.typical()));
    let wave = found.wave.map(|(wave, _)| format!("wave{wave}"));
    let vendor = found.other_vendor.map(|vendor| vendor.to_string());
    [targets, wave, vendor].into_iter().flatten().collect::<Vec<_>>().join(", ")
}

#[test]
fn each_target_s_own_code_fits_it() {
    let shader = ir_syntax::parse(include_str!("../../../examples/loop.nir"));
    for target in Target::all().filter(|target| target.is_gcn()) {
        for &wave in target.wave_sizes() {
            let options = crate::Options { target, wave: Some(wave), ..Default::default() };
            let compiled = crate::compile(&shader, &options, &|| ()).unwrap();
            let lines = compiled.instructions.iter().map(|line| {
                let words = compiled.binary[line.bytes.clone()].chunks(4);
                let words = words
                    .map(|word| format!(" {:08x}", u32::from_le_bytes(word.try_into().unwrap())));
                format!("\t{} ;{}\n", line.text, words.collect::<String>())
            });
            let found = infer(&evidence(&lines.collect::<String>()), [].iter());
            let (targets, _) = found.targets.unwrap();
            assert!(targets.contains(target), "{target} is taken for {targets}");
            assert!(targets.iter().count() <= 11, "{target} is taken for {targets}");
            assert_eq!(found.wave, Some((wave, Witness::Disassembly)), "{target}");
        }
    }
}

#[test]
fn other_sections_narrow_but_never_overrule() {
    let ends = "s_endpgm ; bf810000\n";
    let gfx9 = "v_add_u32_e32 v0, v1, v2 ; 68000501\n";
    assert_eq!(shown(&[ends]), "gfx1030 of GFX6 to GFX10.3 Disassembly");
    assert_eq!(shown(&[ends, gfx9]), "gfx900 of GFX9 Disassembly");
    assert_eq!(shown(&["s_endpgm ; bfb00000\n", gfx9]), "gfx1100 of GFX11 to GFX12 Disassembly");
    assert_eq!(
        shown(&[gfx9, "GPU 0: (RADV NAVI31)\nGPU 1: (RADV RENOIR)"]),
        "gfx90c of gfx90c DeviceName"
    );
    assert_eq!(shown(&["size ; 00001000\n"]), "");
}

#[test]
fn aco_s_ir_stands_in_for_disassembly() {
    let ir = "ACO shader stage: SW (CS)\n\t v1: %2:v[0] = v_mac_f32 %1:v[0]\n\t s2: %0:exec = s_mov_b64 -1\n";
    let fallback =
        format!("Shader disassembly is not supported in the current configuration\n{ir}");
    assert_eq!(shown(&[&fallback]), "gfx601 of GFX6 or GFX7 AcoIr, wave64");
    assert_eq!(
        shown(&[&format!("{fallback}\ts_clause imm:1\n")]),
        "gfx1010 of GFX10 AcoIr, wave64"
    );
    let narrow = fallback.replace("s2: %0:exec = s_mov_b64", "s1: %0:exec = s_mov_b32");
    assert_eq!(shown(&[&format!("{narrow}\ts_clause imm:1\n")]), "gfx1010 of GFX10 AcoIr, wave32");
}

#[test]
fn intrinsics_count_where_they_rule_the_default_out() {
    assert_eq!(shown(&[EXPORTS]), "");
    assert_eq!(
        shown(&[&EXPORTS.replace("export_amd", "export_row_amd")]),
        "gfx1100 of GFX11 to GFX12 Intrinsics"
    );
    assert_eq!(shown(&["32 %1 = fsin_r600 %0\n"]), "cypress of R600 to Cayman Intrinsics");
}

#[test]
fn dumps_of_one_shader_share_its_wave_size() {
    let dump =
        |hash: &str| format!("shader: MESA_SHADER_VERTEX\nsource_blake3: {{{hash}}}\n{EXPORTS}");
    let last = dump("0x12") + "Shader Stats: SGPRS: 108 (VS, W32)\n";
    assert_eq!([shown(&[&dump("0x12"), &last]), shown(&[&dump("0x13"), &last])], ["wave32", ""]);
}

#[test]
fn another_vendor_is_known_by_operations_and_then_by_titles() {
    let (plain, title) = ("32 %1 = fneg %0\n", "NIR (SSA form) for vertex shader:\n");
    assert_eq!(shown(&["32 %1 = @load_next_year_nv\n"]), "NVIDIA");
    assert_eq!(shown(&[plain, title]), "Intel");
    assert_eq!(shown(&[&format!("{EXPORTS}{title}")]), "");
}

#[test]
fn a_neighbour_from_another_log_does_not_overrule_a_shader() {
    let r600 = "bytecode 4 dw -- 1 gprs -- 0 nstack ---\nshader 0 -- E\n";
    assert_eq!(shown(&[EXPORTS, r600]), "");
    assert_eq!(shown(&["Shader Stats: SGPRS: 108 (VS, W32)\n", r600]), "wave32");
    assert_eq!(shown(&["32 %1 = @load_scalar_arg_amd (base=1)\n", r600]), "");
    let intel = "shader: MESA_SHADER_VERTEX\n0:0 spills:fills\n-- NIR ----------\n";
    assert_eq!(shown(&[intel, r600]), "Intel");
}

#[test]
fn mnemonics_tell_the_chip_where_the_encodings_are_cut_away() {
    let listing =
        "disasm:\nBB0:\n\ts_wait_kmcnt 0x0\n\tv_cmp_ge_f32_e32 vcc_lo, 0, v1\n\ts_endpgm\n";
    assert_eq!(shown(&[listing]), "gfx1201 of GFX12 Disassembly, wave32");
}

#[test]
fn a_device_name_picks_among_chips_with_the_same_code() {
    assert_eq!(shown(&["(RADV FIJI)"]), "fiji of fiji DeviceName");
    assert_eq!(shown(&["(radeonsi, gfx1103_r1, LLVM 19)"]), "gfx1103 of gfx1103 DeviceName");
}

#[test]
fn a_missing_wait_state_rules_a_generation_out() {
    let (set, interpolate) =
        ("s_mov_b32 m0, s2 ; befc0002\n", "v_interp_p1_f32_e32 v2, v0, attr0.y ; d4080100\n");
    assert_eq!(shown(&[&format!("{set}{interpolate}")]), "gfx803 of GFX8 Disassembly");
    let waiting = format!("{set}s_nop 0 ; bf800000\n{interpolate}");
    assert_eq!(shown(&[&waiting]), "gfx900 of GFX8 or GFX9 Disassembly");
}
