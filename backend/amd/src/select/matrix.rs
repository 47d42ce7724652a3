//! The multiply-add of cooperative matrices, which are spread over the lanes of a wave.

use amd_isa::Op;
use ir_syntax::ops::{IndexKind, Version};
use nir::{Indices, Src, Value};

use super::emit::Operands;
use super::{Selected, Selector};
use crate::mir::Class;

/// Numbers of `glsl_base_type`. Those of the integers moved up by two when 8-bit floats came before
/// them.
const BFLOAT16: i64 = 4;
const FLOAT8: [i64; 2] = [5, 6];
const FLOAT8_RELEASE: Version = Version::new(25, 2);
/// By the position of each factor's type in [`FLOAT8`].
const FLOAT8_PRODUCTS: [[Op; 2]; 2] = [
    [Op::v_wmma_f32_16x16x16_fp8_fp8, Op::v_wmma_f32_16x16x16_fp8_bf8],
    [Op::v_wmma_f32_16x16x16_bf8_fp8, Op::v_wmma_f32_16x16x16_bf8_bf8],
];
const INT8: [i64; 2] = [7, 9];

impl Selector<'_> {
    pub(super) fn multiply_matrices(
        &mut self,
        indices: &Indices,
        srcs: &[Src],
        dest: Value,
    ) -> Selected {
        let number = |kind| indices.number(kind).unwrap_or(0);
        let types = [IndexKind::src_base_type, IndexKind::src_base_type2].map(number);
        let op = match (self.nir[srcs[0].value].bits, self.nir[dest].bits, types[0]) {
            (16, 32, BFLOAT16) => Op::v_wmma_f32_16x16x16_bf16,
            (16, 16, BFLOAT16) => Op::v_wmma_bf16_16x16x16_bf16,
            (16, 32, _) => Op::v_wmma_f32_16x16x16_f16,
            (16, 16, _) => Op::v_wmma_f16_16x16x16_f16,
            (8, 32, _) => match types.map(|ty| FLOAT8.iter().position(|&it| it == ty)) {
                // Before there were 8-bit floats, the second number was that of unsigned bytes.
                _ if self.shader.dialect.at_most.is_some_and(|it| it < FLOAT8_RELEASE) => {
                    Op::v_wmma_i32_16x16x16_iu8
                }
                [Some(a), Some(b)] => FLOAT8_PRODUCTS[a][b],
                _ => Op::v_wmma_i32_16x16x16_iu8,
            },
            _ => return Err("matrices of this type are not supported".into()),
        };
        let modifiers = [IndexKind::neg_lo_amd, IndexKind::neg_hi_amd].map(|it| number(it) as u8);
        // Bytes have no sign to flip, and of the addend the second modifier takes the magnitude.
        let allowed = match self.nir[srcs[0].value].bits {
            _ if op == Op::v_wmma_i32_16x16x16_iu8 => 0,
            8 => 0b100,
            _ => 0b111,
        };
        if modifiers.iter().any(|modifier| modifier & !allowed != 0) {
            return Err("matrices of this type take no such modifier".into());
        }
        let values = srcs[..3].iter().map(|src| src.value).chain([dest]);
        let sizes = values.map(|value| Some(self.class_of(value, true).dwords));
        if self.machine.has(op)
            && !sizes.eq([0, 1, 2, 2].map(|source| op.matrix_dwords(self.machine, source)))
        {
            return Err("the matrices are laid out for another target or wave size".into());
        }
        let mut operands = Operands::new();
        for src in &srcs[..3] {
            let matrix = self.whole(src.value);
            operands.push(self.vgpr(matrix));
        }
        let result = self.temp(Class::vgprs(operands[2].dwords()));
        let instr = self.emit(op, &[result], &operands);
        // It writes while it still reads, so the result may share registers with the addend alone.
        (instr.traits.tied, instr.traits.early_clobber, instr.traits.cross_lane) =
            (Some(2), true, true);
        [instr.fields.neg, instr.fields.neg_hi] = modifiers;
        if op == Op::v_wmma_i32_16x16x16_iu8 {
            let [a, b] = types.map(|ty| u8::from(INT8.contains(&ty)));
            instr.fields.neg = a | b << 1 | number(IndexKind::cmat_signed_mask) as u8 & 0b11;
            instr.fields.clamp = number(IndexKind::saturate) != 0;
        }
        self.define_whole(dest, result, false);
        Ok(())
    }
}
