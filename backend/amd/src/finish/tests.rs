//! Small programs through `finish`.

use std::process::Command;

use amd_isa::{Arg, Dpp, Fields, Inst, Machine, Op, Reg, decode};
use expect_test::{Expect, expect};
use nir::Origin;

use super::*;
use crate::tests::machine;

/// `v3`, `s4:4` (four registers), `vcc`, `exec`, `off` or an integer.
fn operand(machine: Machine, text: &str) -> Arg {
    let (name, dwords) =
        text.split_once(':').map_or((text, 1), |(name, n)| (name, n.parse().unwrap()));
    match (name, name[1..].parse()) {
        ("off", _) => Arg::Off,
        ("vcc", _) => Arg::reg(Reg::VCC, machine.lane_mask_dwords()),
        ("exec", _) => Arg::reg(Reg::EXEC, machine.lane_mask_dwords()),
        (_, Ok(n)) if name.starts_with('v') => Arg::reg(Reg::vgpr(n), dwords),
        (_, Ok(n)) if name.starts_with('s') => Arg::reg(Reg::sgpr(n), dwords),
        _ => Arg::Inline(128 + name.parse::<u8>().unwrap()),
    }
}

/// Lines of `opcode results = sources [dpp|data]`, `branch block` or `fence`; an empty line starts
/// a block.
fn program(machine: Machine, text: &str) -> Code {
    let line = |line: &str| {
        let mut words: Vec<_> = line.split_whitespace().collect();
        let Some(op) = Op::from_name(words.remove(0)) else {
            return Placed::wait_for(
                Pending { lds: true, stores: true, ..Pending::default() },
                Origin::NONE,
            );
        };
        if op.name().contains("branch") {
            return Placed::branch(op, words[0].parse().unwrap(), Origin::NONE);
        }
        let dpp = words.pop_if(|word| *word == "dpp").map(|_| Dpp::row(Dpp::ROW_MIRROR, false));
        let mark = words.pop_if(|word| *word == "data").map_or(Mark::None, |_| Mark::ConstantData);
        let mut sides = words
            .split(|&word| word == "=")
            .map(|side| side.iter().map(|word| operand(machine, word)));
        let [defs, srcs] = [0; 2].map(|_| sides.next().into_iter().flatten().collect::<Vec<_>>());
        let inst =
            Inst::new(machine, op, &defs, &srcs, Fields { dpp, ..Fields::default() }).unwrap();
        Placed { mark, ..Placed::new(inst, Origin::NONE) }
    };
    let block = |text: &str| CodeBlock { insts: text.lines().map(line).collect() };
    Code {
        has_markers: false,
        machine,
        blocks: text.trim().split("\n\n").map(block).collect(),
        constant_data: Vec::new(),
    }
}

fn check(chips: &[&str], wave: u8, text: &str, expected: Expect) {
    let listing = |chip: &&str| {
        let lines = finish(program(machine(chip, wave), text)).unwrap().instructions.into_iter();
        let lines =
            lines.map(|line| format!("{:5}{}\n", line.label.unwrap_or_default(), line.text));
        format!("{chip}\n{}", lines.collect::<String>())
    };
    expected.assert_eq(&chips.iter().map(listing).collect::<String>());
}

#[test]
fn loads_are_waited_for_in_order_and_scalar_ones_all_at_once() {
    let text = "s_load_dword s8 = s0:2 off
        buffer_load_dword v1 = s4:4 off 0
        buffer_load_dword v2 = s4:4 off 0
        v_add_f32 v1 = s8 v1
        v_add_f32 v1 = v1 v2
        s_endpgm";
    check(
        &["gfx601", "gfx1030", "gfx1201"],
        64,
        text,
        expect![[r#"
        gfx601
             s_load_dword s8, s[0:1], 0x0
             buffer_load_dword v1, off, s[4:7], 0
             buffer_load_dword v2, off, s[4:7], 0
             s_waitcnt vmcnt(1) lgkmcnt(0)
             v_add_f32_e32 v1, s8, v1
             s_waitcnt vmcnt(0)
             v_add_f32_e32 v1, v1, v2
             s_endpgm
        gfx1030
             s_load_dword s8, s[0:1], 0x0
             s_clause 0x1
             buffer_load_dword v1, off, s[4:7], 0
             buffer_load_dword v2, off, s[4:7], 0
             s_waitcnt vmcnt(1) lgkmcnt(0)
             v_add_f32_e32 v1, s8, v1
             s_waitcnt vmcnt(0)
             v_add_f32_e32 v1, v1, v2
             s_endpgm
        gfx1201
             s_load_b32 s8, s[0:1], 0x0
             s_clause 0x1
             buffer_load_b32 v1, off, s[4:7], null
             buffer_load_b32 v2, off, s[4:7], null
             s_wait_loadcnt 0x1
             s_wait_kmcnt 0x0
             v_add_f32_e32 v1, s8, v1
             s_wait_loadcnt 0x0
             s_delay_alu instid0(VALU_DEP_1)
             v_add_f32_e32 v1, v1, v2
             s_endpgm
    "#]],
    );
}

#[test]
fn a_load_is_followed_around_a_loop() {
    let text = "v_mov_b32 v1 = 0

        v_add_f32 v2 = v1 v2
        ds_read_b32 v1 = v0
        ds_read_b32 v3 = v0
        s_cbranch_scc1 1
        s_branch 2

        v_mov_b32 v3 = 0
        s_endpgm";
    check(
        &["gfx900"],
        64,
        text,
        expect![[r#"
        gfx900
             v_mov_b32_e32 v1, 0
        BB1  s_waitcnt lgkmcnt(1)
             v_add_f32_e32 v2, v1, v2
             ds_read_b32 v1, v0
             ds_read_b32 v3, v0
             s_cbranch_scc1 BB1
             s_waitcnt lgkmcnt(0)
             v_mov_b32_e32 v3, 0
             s_endpgm
    "#]],
    );
}

#[test]
fn a_fence_waits_only_for_what_is_under_way() {
    let text = "fence
        ds_write_b32 = v0 v1
        fence
        s_barrier
        buffer_store_dword = s4:4 off 0 v1
        fence
        v_mov_b32 v1 = 0
        s_endpgm";
    check(
        &["gfx601", "gfx1030"],
        64,
        text,
        expect![[r#"
        gfx601
             ds_write_b32 v0, v1
             s_waitcnt lgkmcnt(0)
             s_barrier
             buffer_store_dword v1, off, s[4:7], 0
             s_waitcnt vmcnt(0) expcnt(0)
             v_mov_b32_e32 v1, 0
             s_endpgm
        gfx1030
             ds_write_b32 v0, v1
             s_waitcnt_depctr depctr_vm_vsrc(0)
             s_barrier
             buffer_store_dword v1, off, s[4:7], 0
             s_waitcnt_vscnt null, 0x0
             s_waitcnt lgkmcnt(0)
             v_mov_b32_e32 v1, 0
             s_endpgm
    "#]],
    );
}

const HAZARDS: &str = "v_rcp_f32 v1 = v0
    v_mov_b32 v2 = v1 dpp
    v_readfirstlane_b32 s8 = v2
    buffer_load_dword v3 = s4:4 off s8
    s_mov_b32 s8 = 1
    v_add_f32 v3 = s8 v3
    s_endpgm";

#[test]
fn each_generation_has_its_own_hazards() {
    check(
        &["gfx803", "gfx1010", "gfx1100"],
        64,
        HAZARDS,
        expect![[r#"
        gfx803
             v_rcp_f32_e32 v1, v0
             s_nop 1
             v_mov_b32_dpp v2, v1 row_mirror row_mask:0xf bank_mask:0xf bound_ctrl:1
             v_readfirstlane_b32 s8, v2
             s_nop 4
             buffer_load_dword v3, off, s[4:7], s8
             s_mov_b32 s8, 1
             s_waitcnt vmcnt(0)
             v_add_f32_e32 v3, s8, v3
             s_endpgm
        gfx1010
             v_rcp_f32_e32 v1, v0
             v_mov_b32_dpp v2, v1 row_mirror row_mask:0xf bank_mask:0xf bound_ctrl:1
             v_readfirstlane_b32 s8, v2
             buffer_load_dword v3, off, s[4:7], s8
             s_waitcnt_depctr depctr_vm_vsrc(0)
             s_mov_b32 s8, 1
             s_waitcnt vmcnt(0)
             v_add_f32_e32 v3, s8, v3
             s_endpgm
        gfx1100
             v_rcp_f32_e32 v1, v0
             s_waitcnt_depctr depctr_va_vdst(0)
             v_mov_b32_dpp v2, v1 row_mirror row_mask:0xf bank_mask:0xf bound_ctrl:1
             s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_3) | instid1(SALU_CYCLE_1)
             v_readfirstlane_b32 s8, v2
             buffer_load_b32 v3, off, s[4:7], s8
             s_mov_b32 s8, 1
             s_waitcnt vmcnt(0)
             v_add_f32_e32 v3, s8, v3
             s_endpgm
    "#]],
    );
    let text = "v_cndmask_b32 v0 = v1 v2 vcc
        v_cmp_lt_f32 vcc = v0 v1
        v_cndmask_b32 v0 = s0 v2 vcc
        s_mov_b32 s0 = 1
        v_add_f32 v0 = s0 v0";
    check(
        &["gfx1201"],
        64,
        text,
        expect![[r#"
        gfx1201
             v_cndmask_b32_e32 v0, v1, v2, vcc
             s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_4) | instid1(VALU_DEP_1)
             v_cmp_lt_f32_e32 vcc, v0, v1
             s_wait_alu depctr_va_vcc(0)
             v_cndmask_b32_e32 v0, s0, v2, vcc
             s_mov_b32 s0, 1
             s_wait_alu depctr_sa_sdst(0)
             v_add_f32_e32 v0, s0, v0
    "#]],
    );
}

#[test]
fn independent_instructions_pair_in_wave32() {
    let text = "v_mul_f32 v4 = v0 v1
        v_add_f32 v5 = v4 v1
        v_sub_f32 v7 = v0 v2
        v_and_b32 v8 = 3 v6
        s_endpgm";
    check(
        &["gfx1100"],
        32,
        text,
        expect![[r#"
        gfx1100
             v_dual_mul_f32 v4, v0, v1 :: v_dual_subrev_f32 v7, v2, v0
             s_delay_alu instid0(VALU_DEP_1)
             v_dual_add_f32 v5, v4, v1 :: v_dual_and_b32 v8, 3, v6
             s_endpgm
    "#]],
    );
}

fn with_constant_data(chip: &str) -> Assembled {
    let text = "s_getpc_b64 s0:2 =
        s_add_u32 s0 = s0 4 data
        s_cbranch_execz 2

        s_load_dword s2 = s0:2 off

        s_endpgm";
    finish(Code { constant_data: vec![1, 2, 3, 4, 5], ..program(machine(chip, 64), text) }).unwrap()
}

#[test]
fn constant_data_is_addressed_from_the_program_counter() {
    expect![[r#"
        ; llvm-mc -triple=amdgcn-- -mcpu=gfx900 -filetype=obj -o shader.o shader.s
            .text
            s_getpc_b64 s[0:1]
            s_add_u32 s0, s0, lit(0x1c)
            s_cbranch_execz BB1
            s_load_dword s2, s[0:1], 0x0
        BB1:
            s_endpgm
        constant_data:
            .long 0x04030201, 0x00000005
    "#]]
    .assert_eq(&with_constant_data("gfx900").assembly.replace('\t', "    "));
}

/// A loop around `size` words, with an exit from its top.
fn long_loop(chip: &str, size: usize) -> Assembled {
    let mut code = program(machine(chip, 64), "s_cbranch_scc0 2\n\ns_cbranch_scc1 0\n\ns_endpgm");
    let filler = Placed::new(Inst::sopp(Op::s_sleep, 0), Origin::NONE);
    code.blocks[0].insts.extend(std::iter::repeat_n(filler, size));
    assemble::assemble(code).unwrap()
}

#[test]
fn far_branches_reach_their_targets() {
    let assembled = long_loop("gfx900", 70_000);
    let words: Vec<_> =
        assembled.binary.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect();
    let inst = |at: usize| decode(machine("gfx900", 64), &words[at..]).unwrap().0;
    let jump = |at: usize| (at + 1).wrapping_add_signed((inst(at).fields.imm as i16).into());
    let follow = |at| {
        std::iter::successors(Some(jump(at)), |&at| (inst(at).op == Op::s_branch).then(|| jump(at)))
            .last()
    };
    assert_eq!((follow(0), follow(words.len() - 2)), (Some(words.len() - 1), Some(0)));
}

#[test]
fn gfx10_never_branches_over_63_words() {
    let distance = |chip| long_loop(chip, 62).binary[0];
    assert_eq!((distance("gfx1010"), distance("gfx1030")), (64, 63));
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn llvm_assembles_the_file_to_the_binary() {
    let object = std::env::temp_dir().join(format!("nir-analyzer-finish-{}.o", std::process::id()));
    let source = object.with_extension("s");
    for chip in ["gfx601", "gfx900", "gfx1010", "gfx1201"] {
        for assembled in [with_constant_data(chip), long_loop(chip, 62), long_loop(chip, 40_000)] {
            std::fs::write(&source, &assembled.assembly).unwrap();
            let mut llvm = Command::new("llvm-mc-22");
            llvm.args(["-triple=amdgcn--", "-filetype=obj", &format!("-mcpu={chip}"), "-o"])
                .args([&object, &source]);
            assert!(llvm.status().unwrap().success());
            let mut objcopy = Command::new("llvm-objcopy-22");
            let theirs = objcopy
                .args(["-O", "binary", "-j", ".text"])
                .arg(&object)
                .arg("-")
                .output()
                .unwrap()
                .stdout;
            assert!(theirs == assembled.binary, "on {chip}");
        }
    }
    for file in [object, source] {
        std::fs::remove_file(file).unwrap();
    }
}
