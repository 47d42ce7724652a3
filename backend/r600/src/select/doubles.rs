//! Doubles. An operation takes several slots: the last reads the low words, and the others the high
//! ones.

use ir_syntax::ops::AluOp::{self, *};
use nir::AluShape;
use smallvec::smallvec;

use super::{Selection, Selector, Words};
use crate::isa::Op;
use crate::mir::Operand;

/// The high word of 1.0.
const ONE_HIGH: u32 = 0x3ff0_0000;

pub(super) fn takes(AluShape { op, bits, source_bits, .. }: AluShape) -> bool {
    match op {
        f2f64 | i2f64 | u2f64 => source_bits == 32,
        b2f64 => matches!(source_bits, 1 | 32),
        f2f32 | feq | fneu | flt | fge | feq32 | fneu32 | flt32 | fge32 => source_bits == 64,
        fneg | fabs | fsat | fcanonicalize | fadd | fmul | ffma | fmin | fmax | ffract => {
            bits == 64
        }
        frcp | frsq | fsqrt => bits == 64,
        _ => false,
    }
}

impl Selector<'_> {
    pub(super) fn double(&mut self, op: AluOp, srcs: &[Words]) -> Selection {
        let first = srcs[0][0];
        match op {
            f2f64 => return Ok(self.widened(first)),
            i2f64 | u2f64 => return self.integer_to_double(first, op == i2f64),
            b2f64 => {
                return Ok(smallvec![0.into(), self.op(Op::AND_INT, &[first, ONE_HIGH.into()])]);
            }
            fcanonicalize => {
                return self.double(fmul, &[srcs[0].clone(), smallvec![0.into(), ONE_HIGH.into()]]);
            }
            fsat => return self.clamped_double(&srcs[0]),
            _ => {}
        }
        // A modifier would act on the whole number, and not on the word that has it.
        let mut plain =
            |word: Operand| if word.is_plain() { word } else { self.register(word).into() };
        let mut low: Words = srcs.iter().map(|words| plain(words[0])).collect();
        let mut high: Words = srcs.iter().map(|words| plain(words[words.len() - 1])).collect();
        if matches!(op, flt | flt32) {
            low.reverse();
            high.reverse();
        }
        let (machine, slots, results) = match op {
            fneg => {
                return Ok(smallvec![low[0], self.op(Op::XOR_INT, &[high[0], (1 << 31).into()])]);
            }
            fabs => {
                return Ok(smallvec![
                    low[0],
                    self.op(Op::AND_INT, &[high[0], (u32::MAX >> 1).into()])
                ]);
            }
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
        let lane = |slot| {
            (if slot + 1 < slots { &high[..] } else { &low[..] }, slot < results || op == ffma)
        };
        Ok(self.lanes(machine, 0, &(0..slots).map(lane).collect::<Vec<_>>())[..results].into())
    }

    fn widened(&mut self, single: Operand) -> Words {
        self.lanes(Op::FLT32_TO_FLT64, 0, &[(&[single], true), (&[0.into()], true)])
    }

    /// Each half of the integer is exact as a float.
    fn integer_to_double(&mut self, integer: Operand, is_signed: bool) -> Selection {
        let convert = if is_signed { Op::INT_TO_FLT } else { Op::UINT_TO_FLT };
        let halves = [0xffff_0000, 0xffff].map(|mask| {
            let half = self.then(Op::AND_INT, &[integer, mask.into()], convert, &[]);
            self.widened(half)
        });
        self.double(fadd, &halves)
    }

    /// There is no move of a double to clamp.
    fn clamped_double(&mut self, number: &Words) -> Selection {
        let sum = self.double(fadd, &[number.clone(), smallvec![0.into(); 2]])?;
        self.clamp(self.block.tasks.len() - 1);
        Ok(sum)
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
