//! Doubles. An operation takes several slots: the last reads the low words, and the others the high ones.

use ir_syntax::ops::AluOp::{self, *};
use smallvec::smallvec;

use super::{Selection, Selector, Words};
use crate::nir::AluShape;
use crate::r600::isa::Op;
use crate::r600::mir::Operand;

pub(super) fn takes(AluShape { op, bits, source_bits, .. }: AluShape) -> bool {
    match op {
        f2f64 => source_bits == 32,
        f2f32 | feq | fneu | flt | fge | feq32 | fneu32 | flt32 | fge32 => source_bits == 64,
        fneg | fabs | fadd | fmul | ffma | fmin | fmax | ffract | frcp | frsq | fsqrt => bits == 64,
        _ => false,
    }
}

impl Selector<'_> {
    pub(super) fn double(&mut self, op: AluOp, srcs: &[Words]) -> Selection {
        let mut low: Words = srcs.iter().map(|words| words[0]).collect();
        let mut high: Words = srcs.iter().map(|words| words[words.len() - 1]).collect();
        if matches!(op, flt | flt32) {
            low.reverse();
            high.reverse();
        }
        let (machine, slots, results) = match op {
            fneg => return Ok(smallvec![low[0], self.op(Op::XOR_INT, &[high[0], (1 << 31).into()])]),
            fabs => return Ok(smallvec![low[0], self.op(Op::AND_INT, &[high[0], (u32::MAX >> 1).into()])]),
            f2f64 => return Ok(self.lanes(Op::FLT32_TO_FLT64, 0, &[(&low, true), (&[0.into()], true)])),
            frcp | frsq | fsqrt => return Ok(self.double_root(op, [high[0], low[0]])),
            fadd => (Op::ADD_64, 2, 2),
            fmin => (Op::MIN_64, 2, 2),
            fmax => (Op::MAX_64, 2, 2),
            ffract => (Op::FRACT_64, 2, 2),
            fmul => (Op::MUL_64, 4, 2),
            ffma => (Op::FMA_64, 4, 2),
            f2f32 => (Op::FLT64_TO_FLT32, 2, 1),
            feq | feq32 => (Op::SETE_64, 2, 1),
            fneu | fneu32 => (Op::SETNE_64, 2, 1),
            flt | flt32 => (Op::SETGT_64, 2, 1),
            fge | fge32 => (Op::SETGE_64, 2, 1),
            _ => return Err(format!("`{op}` on 64 bits is not supported")),
        };
        // An operation with three sources has no write mask.
        let lane = |slot| (if slot + 1 < slots { &high[..] } else { &low[..] }, slot < results || op == ffma);
        Ok(self.lanes(machine, 0, &(0..slots).map(lane).collect::<Vec<_>>())[..results].into())
    }

    /// These take both words in each of three slots.
    fn double_root(&mut self, op: AluOp, words: [Operand; 2]) -> Words {
        let machine = match op {
            frcp => Op::RECIP_64,
            frsq => Op::RECIPSQRT_64,
            _ => Op::SQRT_64,
        };
        self.lanes(machine, 0, &[(&words, true), (&words, true), (&words, false)])[..2].into()
    }
}
