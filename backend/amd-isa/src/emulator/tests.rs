use expect_test::expect;
use world::memory::{DESCRIPTORS, OneBuffer};
use world::{Choice, Floats, Grid, Place, Seeded};

use super::effect::Effect;
use super::scalar::Scc;
use super::{Launch, dispatch};
use crate::program::Program;
use crate::sketch::program;
use crate::{Arg, Chip, Fields, Inst, Op, Reg, Unit};

/// Runs one wave of 64 with the buffer's descriptor in `s0x4` and the lane in `v0`, and gives each
/// lane's `v1`.
fn run(chip: &str, code: &str) -> Result<Vec<u32>, String> {
    let text = format!(
        "s_load_dwordx4 s0x4 = s0x2 off; s_waitcnt; v_lshlrev_b32 v9 = 2 v0; {code}
         buffer_store_dword s0x4 v9 0 v1 offen:1"
    );
    execute(&program(chip, 64, &text))
}

fn execute(program: &Program) -> Result<Vec<u32>, String> {
    let grid =
        Grid { lanes: 64, groups: 1, workgroup_size: [64, 1, 1], convention: Default::default() };
    let launch = Launch {
        inputs: vec![
            (Arg::reg(Reg::sgpr(0), 2), Box::new(|_, _, _, _| Ok(DESCRIPTORS.into()))),
            (Arg::reg(Reg::vgpr(0), 1), Box::new(|_, _, lane, _| Ok(lane as u128))),
        ],
        shared_bytes: 256,
        scratch_bytes_per_lane: 8,
        float_mode: 0xc0,
        ..Launch::default()
    };
    let mut buffer: Vec<u8> = (0..=255).collect();
    dispatch(program, &launch, &grid, &mut OneBuffer::new(&mut buffer))
        .map_err(|error| error.message)?;
    Ok(buffer.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}

#[track_caller]
fn lane(chip: &str, code: &str, lane: usize) -> u32 {
    run(chip, code).unwrap()[lane]
}

#[test]
fn every_opcode_but_these_has_a_meaning() {
    let chip = Chip::by_name("gfx1201").unwrap();
    let unknown = Op::all().filter(|op| !op.name().contains("wmma"));
    let unknown = unknown
        .filter(|&op| Effect::of(&Inst::raw(op, &[], &[], Fields::default()), chip).is_none());
    expect![[r#"
        v_div_fmas_f32
        v_div_fmas_f64
        v_div_scale_f32
        v_div_scale_f64
        v_dot2_bf16_bf16
        v_mqsad_pk_u16_u8
        v_qsad_pk_u16_u8
        v_trig_preop_f64
        ds_add_gs_reg_rtn
        ds_ordered_count
        ds_sub_gs_reg_rtn
        lds_direct_load
        image_bvh_intersect_ray
        image_load_mip_pck
        image_load_mip_pck_sgn
        image_load_pck
        image_load_pck_sgn
        image_msaa_load
        image_store_mip_pck
        image_store_pck
        global_atomic_ordered_add_x2
    "#]]
    .assert_eq(&unknown.map(|op| format!("{op:?}\n")).collect::<String>());
}

#[test]
fn the_opcode_table_agrees_on_which_opcodes_set_scc() {
    let scalar = Op::all().filter(|op| op.unit() == Unit::Salu);
    let differing: Vec<_> =
        scalar.filter(|&op| op.writes_scc() != (Scc::of(op) != Scc::Unchanged)).collect();
    assert_eq!(differing, []);
}

#[test]
fn a_16_bit_result_treats_the_other_half_as_its_generation_does() {
    let after = |chip, code| lane(chip, &format!("v_mov_b32 v1 = -1; {code}"), 3);
    assert_eq!(after("gfx900", "v_add_u16 v1 = 1 v0"), 4);
    assert_eq!(after("gfx900", "v_mad_u16 v1 = v0 v0 1"), 0xffff_000a);
    assert_eq!(after("gfx1030", "v_add_u16 v1 = 1 v0"), 0xffff_0004);
    assert_eq!(after("gfx1030", "v_mad_u16 v1 = v0 v0 1 opsel:8"), 0x000a_ffff);
    assert_eq!(after("gfx803", "v_mov_b32 v1 = v0 into_byte:2"), 0xff03_ffff);
}

#[test]
fn modifiers_apply() {
    assert_eq!(lane("gfx1030", "v_sub_u32 v1 = 2 v0 clamp:1", 5), 0);
    assert_eq!(lane("gfx1030", "v_pk_add_u16 v1 = v0 0x00100020 opsel:2", 1), 0x0021_0011);
    assert_eq!(
        lane(
            "gfx1030",
            "v_mov_b32 v2 = 0x40003c00; v_fma_mix_f32 v1 = v2 v2 0 opsel:1 opsel_hi:3 neg:1",
            0
        ),
        0xc000_0000
    );
    assert_eq!(run("gfx900", "v_add_u32 v1 = v0 v0 dpp:0x111").unwrap()[15..18], [29, 16, 33]);
}

#[test]
fn the_mode_decides_rounding_and_denormals() {
    let sum = "v_mov_b32 v1 = 0x3f800000; v_add_f32 v1 = 0x30000000 v1";
    assert_eq!(lane("gfx1030", sum, 0), 0x3f80_0000);
    assert_eq!(lane("gfx1030", &format!("s_round_mode imm:1; {sum}"), 0), 0x3f80_0001);
    assert_eq!(lane("gfx900", "v_add_f32 v1 = v0 v0", 2), 0);
    assert_eq!(lane("gfx900", "s_setreg_imm32_b32 0xf0 imm:0x3801; v_add_f32 v1 = v0 v0", 2), 4);
}

#[test]
fn a_permute_stays_in_its_half_on_gfx10() {
    let code = "v_mov_b32 v2 = 160; ds_bpermute_b32 v1 = v2 v0; s_waitcnt";
    assert_eq!((lane("gfx900", code, 0), lane("gfx1030", code, 0)), (40, 8));
}

#[test]
fn buffers_have_bounds_and_formats() {
    assert_eq!(
        run("gfx900", "buffer_load_dword v1 = s0x4 v9 0 offen:1 offset:4; s_waitcnt").unwrap()
            [62..],
        [0xfffe_fdfc, 0]
    );
    assert_eq!(
        lane("gfx900", "tbuffer_load_format_x v1 = s0x4 off 0 offset:255 format:1; s_waitcnt", 0),
        0x3f80_0000
    );
    assert!(
        run("gfx1100", "scratch_store_dword off off v0 offset:8")
            .unwrap_err()
            .contains("outside scratch")
    );
}

#[test]
fn a_load_has_to_be_waited_for() {
    let loads =
        "buffer_load_dword v1 = s0x4 off 0; buffer_load_dword v2 = s0x4 off 0; s_waitcnt imm:0xf71";
    assert_eq!(lane("gfx900", loads, 0), 0x0302_0100);
    expect![
        "`v_mov_b32_e32 v2, 0` at byte 0x24: v2 is used before the memory access that has it was waited for"
    ]
    .assert_eq(&run("gfx900", &format!("{loads}; v_mov_b32 v2 = 0")).unwrap_err());
    let scalar =
        "s_buffer_load_dword s8 = s0x4 off; s_buffer_load_dword s9 = s0x4 off; s_waitcnt imm:0x17f";
    assert!(
        run("gfx900", &format!("{scalar}; v_mov_b32 v1 = s8"))
            .unwrap_err()
            .contains("s8 is used before")
    );
}

#[test]
fn no_instruction_in_a_log_causes_a_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    for chip in ["gfx601", "gfx803", "gfx900", "gfx1030", "gfx1100", "gfx1201"] {
        let (machine, mut tried) =
            (program(chip, 64, "").machine, std::collections::HashSet::new());
        for _ in 0..30_000 {
            // Sparse words are the likelier to decode.
            let words = [
                rng.u32(..) & (rng.u32(..) | 0xffff_0000),
                rng.u32(..) & rng.u32(..),
                rng.u8(..).into(),
            ];
            let mut program =
                Program::decode(words.into_iter().flat_map(u32::to_le_bytes).collect(), machine);
            program.steps.truncate(1);
            let op = program
                .steps
                .first()
                .map(|step| step.inst.op)
                .filter(|op| op.unit() != Unit::Branch);
            if op.is_some_and(|op| tried.insert(op)) {
                assert_eq!(execute(&program).is_ok(), op == Some(Op::s_endpgm), "{op:?}");
            }
        }
        assert!(tried.len() > 200, "{chip}: {}", tried.len());
    }
}

#[test]
fn an_endless_shader_is_stopped() {
    assert!(run("gfx900", "s_branch imm:-1").unwrap_err().contains("does not seem to end"));
}

#[test]
fn packing_halves_keeps_the_bits_of_a_nan() {
    assert_eq!(lane("gfx1030", "v_mov_b32 v2 = 0xfd23; v_pack_b32_f16 v1 = v2 v0", 1), 0x0001_fd23);
}

#[test]
fn gfx12_loads_the_two_halves_of_a_register_without_a_wait() {
    let second = |op: &str| {
        let text = format!(
            "s_load_dwordx4 s0x4 = s0x2 off; s_wait_kmcnt
             buffer_load_short_d16 v1 = s0x4 off 0; {op} v1 = s0x4 off 0; s_wait_loadcnt"
        );
        execute(&program("gfx1201", 64, &text))
    };
    assert!(second("buffer_load_short_d16_hi").is_ok());
    assert!(second("buffer_load_short_d16").unwrap_err().contains("waited for"));
}

#[test]
fn an_export_keeps_its_registers_until_it_is_waited_for() {
    let run = |wait: &str| {
        let text = format!("exp v0 off off off target:12 enable:1; {wait} v_mov_b32 v0 = 1");
        let mut world = Seeded::new(Choice::plain(0, Floats::Unit));
        let (program, grid) = (program("gfx1030", 64, &text), Grid::single_invocation());
        dispatch(&program, &Launch::default(), &grid, &mut world).map(|()| world.into_written())
    };
    let position = Place::Output(world::device::export(0, 12, 0));
    assert_eq!(Vec::from_iter(run("s_waitcnt;").unwrap().into_keys()), [position]);
    assert!(run("").unwrap_err().message.contains("v0 is used before"));
}
