//! ALU operations with several results: two 16-bit lanes in one register, and cube-map coordinates.

use amd_isa::{Fields, Op};
use ir_syntax::ops::AluFact;
use ir_syntax::ops::AluOp::*;
use nir::Src;

use super::Alu;
use crate::mir::Operand;
use crate::select::Selector;
use crate::select::bytes::Bytes;
use crate::select::emit::{Operands, int};

impl Selector<'_> {
    pub(super) fn vector_result(&mut self, alu: Alu, components: u8) -> Option<Operand> {
        if alu.op == cube_amd {
            let direction = [0, 1, 2].map(|channel| self.scalar(alu.srcs[0].channel(channel)));
            let results = [Op::v_cubetc_f32, Op::v_cubesc_f32, Op::v_cubema_f32, Op::v_cubeid_f32]
                .map(|op| self.op(op, &direction));
            return Some(self.join(&results));
        }
        if (alu.bits, alu.source_bits, components) == (16, 16, 2)
            && let Some(result) = self.packed(alu)
        {
            return Some(result);
        }
        let mut bytes = Bytes::default();
        for channel in 0..components.into() {
            let srcs: Vec<Src> = alu.srcs.iter().map(|src| src.channel(channel)).collect();
            let is_by_component = alu.op.info().output_size == 0 && alu.bits > 1;
            let part =
                is_by_component.then(|| self.scalar_result(Alu { srcs: &srcs, ..alu }))??;
            self.push_part(&mut bytes, part, alu.bits);
        }
        let dwords = self.pack_dwords(&bytes, 0, bytes.len());
        Some(self.join(&dwords))
    }

    fn packed(&mut self, alu: Alu) -> Option<Operand> {
        let op = match alu.op {
            fadd | fsub => Op::v_pk_add_f16,
            fmul | fsat | fneg => Op::v_pk_mul_f16,
            ffma => Op::v_pk_fma_f16,
            fmin => Op::v_pk_min_f16,
            fmax => Op::v_pk_max_f16,
            iadd | uadd_sat => Op::v_pk_add_u16,
            isub | usub_sat => Op::v_pk_sub_u16,
            iadd_sat => Op::v_pk_add_i16,
            isub_sat => Op::v_pk_sub_i16,
            imul => Op::v_pk_mul_lo_u16,
            imin => Op::v_pk_min_i16,
            imax => Op::v_pk_max_i16,
            umin => Op::v_pk_min_u16,
            umax => Op::v_pk_max_u16,
            ishl => Op::v_pk_lshlrev_b16,
            ishr => Op::v_pk_ashrrev_i16,
            ushr => Op::v_pk_lshrrev_b16,
            iand | ior | ixor | inot | fabs => return Some(self.packed_bitwise(alu)),
            _ => return None,
        };
        if !self.machine.has(op) {
            return None;
        }
        let clamp = alu.op == fsat || alu.op.is(AluFact::Saturates);
        let mut fields = Fields { clamp, ..Fields::default() };
        let mut operands = Operands::new();
        for (position, &src) in alu.srcs.iter().enumerate() {
            let (operand, [low, high]) = self.packed_source(src);
            operands.push(operand);
            fields.opsel |= low << position;
            fields.opsel_hi |= high << position;
        }
        match alu.op {
            fsat | fneg => operands.push(int(0x3c00)),
            ishl | ishr | ushr => {
                operands.swap(0, 1);
                fields.swap_sources(0, 1);
            }
            _ => {}
        }
        fields.neg = u8::from(alu.op == fneg) | u8::from(alu.op == fsub) << 1;
        fields.neg_hi = fields.neg;
        Some(self.op_with(op, &operands, fields))
    }

    /// A register with both channels of a source, and the half that each is in.
    fn packed_source(&mut self, src: Src) -> (Operand, [u8; 2]) {
        let [low, high] = [0, 1].map(|channel| self.part(src.channel(channel)));
        if low.operand == high.operand {
            (low.operand, [low.byte / 2, high.byte / 2])
        } else {
            (self.in_order(src), [0, 1])
        }
    }

    fn in_order(&mut self, src: Src) -> Operand {
        let mut bytes = Bytes::default();
        for channel in 0..2 {
            bytes.push(self.part(src.channel(channel)), 2);
        }
        self.pack_dwords(&bytes, 0, 4)[0]
    }

    fn packed_bitwise(&mut self, alu: Alu) -> Operand {
        let sources: Operands = alu.srcs.iter().map(|&src| self.in_order(src)).collect();
        match alu.op {
            iand => self.and(sources[0], sources[1]),
            ior => self.or(sources[0], sources[1]),
            ixor => self.xor(sources[0], sources[1]),
            inot => self.either(Op::s_not_b32, Op::v_not_b32, &sources),
            _ => self.and(sources[0], int(0x7fff_7fff)),
        }
    }
}
