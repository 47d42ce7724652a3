use super::check;
use crate::sketch::program;

/// The code has the hazard as it stands, and not with `cure` in place of the `|`.
#[track_caller]
fn needs(chip: &str, code: &str, cure: &str, hazard: &str) {
    let verdict =
        |filler: &str| check(&program(chip, 64, &code.replace('|', &format!(";{filler};"))));
    let message = verdict("").unwrap_err().message;
    assert!(message.contains(hazard), "{message}");
    assert_eq!(verdict(cure), Ok(()));
}

#[test]
fn wait_states_are_counted_exactly() {
    let load = "v_readfirstlane_b32 s8 = v0; s_nop imm:3 | buffer_load_dword v1 = s0x4 off s8";
    needs("gfx900", load, "s_nop", "5 wait states");
    needs(
        "gfx803",
        "v_mov_b32 v1 = v0; s_nop | v_mov_b32 v2 = v1 dpp:0x111",
        "s_nop",
        "DPP needs 2",
    );
    needs(
        "gfx601",
        "s_mov_b32 s2 = 4 | s_buffer_load_dword s8 = s0x4 off",
        "s_nop imm:3",
        "its descriptor",
    );
    needs(
        "gfx803",
        "buffer_store_dwordx4 s0x4 off 0 v0x4 | v_mov_b32 v3 = 0",
        "s_nop",
        "more than 64 bits",
    );
}

#[test]
fn a_threat_follows_a_back_edge() {
    let code = "| v_readlane_b32 s1 = v1 s0; v_readfirstlane_b32 s0 = v0; s_cbranch_scc0 imm:-5";
    needs("gfx900", &format!("s_nop; {code}"), "s_nop imm:3", "lane select");
}

#[test]
fn rdna_hazards_end_with_their_cures() {
    let depctr = |imm: u16| format!("s_waitcnt_depctr imm:{imm}");
    needs(
        "gfx1010",
        "buffer_load_dword v1 = s0x4 off 0 | s_mov_b32 s1 = 0",
        &depctr(0xffe3),
        "VMEMtoScalar",
    );
    needs(
        "gfx1010",
        "s_load_dword s4 = s0x2 off | v_readfirstlane_b32 s0 = v0",
        "s_mov_b32 s9 = 0",
        "SMEMto",
    );
    needs(
        "gfx1100",
        "v_cmpx_eq_u32 exec = 0 v0 | v_permlane64_b32 v1 = v0",
        "v_nop",
        "VcmpxPermlane",
    );
    needs("gfx1100", "v_rcp_f32 v1 = v0 | v_add_f32 v2 = v1 v1", &depctr(0x0fff), "TransUse");
    let forwarding =
        "v_mov_b32 v0 = 0; s_mov_b64 exec = -1; v_mov_b32 v1 = 0 | v_add_f32 v2 = v0 v1";
    needs("gfx1100", forwarding, &depctr(0x0fff), "PartialForwarding");
    let rewritten = "v_cndmask_b32 v0 = v1 v2 s0x2; s_mov_b32 s1 = 0 | s_mov_b32 s2 = s1";
    needs("gfx1100", rewritten, &depctr(0xfffe), "MaskWrite");
    needs("gfx1201", rewritten, &depctr(0xfffe), "ReadSGPR");
}

/// The generations, each by one of its chips, on which the checker finds `hazard` in the code.
fn affected(wave: u8, code: &str, hazard: &str) -> Vec<&'static str> {
    let has_it = |chip: &&str| {
        check(&program(chip, wave, code)).is_err_and(|error| error.message.contains(hazard))
    };
    ["gfx1010", "gfx1030", "gfx1100", "gfx1150", "gfx1201"].into_iter().filter(has_it).collect()
}

#[test]
fn a_hazard_keeps_to_its_generations_and_wave_size() {
    let permute = "v_cmpx_eq_u32 exec = 0 v0; v_permlane16_b32 v1 = v0 s0 s1";
    assert_eq!(
        affected(32, permute, "VcmpxPermlane"),
        ["gfx1010", "gfx1100", "gfx1150", "gfx1201"]
    );
    assert_eq!(affected(32, &permute.replace(';', "; v_nop;"), "VcmpxPermlane"), ["gfx1010"]);
    assert_eq!(affected(32, "v_rcp_f32 v1 = v0; v_add_f32 v2 = v1 v1", "TransUse"), ["gfx1100"]);
    let forwarding =
        "v_mov_b32 v0 = 0; s_wqm_b32 exec_lo = s1; v_mov_b32 v1 = 0; v_add_f32 v2 = v0 v1";
    assert_eq!(affected(64, forwarding, "PartialForwarding"), ["gfx1100", "gfx1150"]);
    assert!(affected(32, forwarding, "PartialForwarding").is_empty());
    let mask =
        |regs| format!("v_cndmask_b32 v0 = v1 v2 {regs}; s_mov_b32 s0 = 0; s_not_b32 s2 = s0");
    assert_eq!(affected(64, &mask("s0x2"), "MaskWrite"), ["gfx1100", "gfx1150"]);
    assert!(affected(32, &mask("s0"), "MaskWrite").is_empty());
    assert_eq!(affected(32, &mask("s0"), "ReadSGPR"), ["gfx1201"]);
}
