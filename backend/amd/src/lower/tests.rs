//! Parallel copies, run on a model of the few instructions that they turn into.

use amd_isa::{Arg, Chip, Inst, Machine, Op, Reg};
use fastrand::Rng;
use ir_syntax::ir::Stage;
use nir::Origin;

use super::Lowering;
use crate::mir::{Instr, Opcode, Operand, Place, Program};

fn execute(inst: &Inst, registers: &mut [u32]) {
    let read = |position: usize| match inst.srcs[position] {
        Arg::Reg { .. } => {
            inst.srcs[position]
                .regs()
                .fold((0, 0), |(bits, shift), reg| {
                    (bits | u64::from(registers[usize::from(reg.0)]) << shift, shift + 32)
                })
                .0
        }
        constant => constant.value(inst.src_type(position)).unwrap(),
    };
    let bits = match inst.op {
        Op::s_mov_b32 | Op::s_mov_b64 | Op::v_mov_b32 => read(0),
        Op::s_movk_i32 => inst.fields.imm as i16 as u64,
        Op::s_brev_b32 | Op::v_bfrev_b32 => read(0).reverse_bits() >> 32,
        Op::s_brev_b64 => read(0).reverse_bits(),
        Op::s_bfm_b32 | Op::s_bfm_b64 => ((1 << read(0)) - 1) << read(1),
        Op::v_lshrrev_b64 => read(1) >> read(0),
        Op::v_xor_b32 => read(0) ^ read(1),
        Op::v_swap_b32 => read(0) | read(1) << 32,
        op => panic!("{op:?} in a copy"),
    };
    for (reg, shift) in inst.defs.iter().flat_map(|def| def.regs()).zip([0, 32]) {
        registers[usize::from(reg.0)] = (bits >> shift) as u32;
    }
}

#[test]
fn parallel_copies_read_before_they_write() {
    const CONSTANTS: [u32; 8] =
        [0, 0, u32::MAX, 0x8000_0000, 0xffff_8000, 0x00ff_0000, 0x3ff0_0000, 0x1234_5678];
    for seed in 0..1000 {
        let mut rng = Rng::with_seed(seed);
        let chip = Chip::by_name(["gfx601", "gfx900", "gfx1030"][rng.usize(..3)]).unwrap();
        let program = Program::new(Machine { chip, wave: 64 }, Stage::Compute);
        let mut registers: Vec<u32> = (0..Reg::COUNT).map(|_| rng.u32(..)).collect();
        let (mut expected, mut copy) =
            (registers.clone(), Instr::new(Opcode::Copy, &[], &[], Origin::NONE));
        for to in (0..6).flat_map(|n| [Reg::sgpr(n), Reg::vgpr(n)]) {
            let from = Reg(rng.u16(..6) + if to.is_vgpr() && rng.u8(..4) > 0 { 256 } else { 0 });
            let constant = (rng.u8(..4) == 0).then(|| CONSTANTS[rng.usize(..CONSTANTS.len())]);
            expected[usize::from(to.0)] = constant.unwrap_or(registers[usize::from(from.0)]);
            copy.defs.push(Operand::new(Place::Special(to, 1)));
            copy.operands
                .push(constant.map_or(Operand::new(Place::Special(from, 1)), Operand::from));
        }
        let mut lowering = Lowering { spare_sgpr: Reg::sgpr(6), ..Lowering::new(&program) };
        lowering.parallel_copy(&copy).unwrap();
        lowering.items.iter().for_each(|item| execute(item.inst(), &mut registers));
        expected[6] = registers[6];
        assert_eq!(registers, expected, "seed {seed}");
    }
}
