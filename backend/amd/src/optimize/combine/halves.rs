//! Two 16-bit results in one register, written there directly instead of being packed afterwards.

use amd_isa::{Fields, Format, Op, OperandType, Sdwa, Sel, Unused};
use ir_syntax::ir::Stage;

use super::float::as_mix;
use super::modifiers::{Signed, with_signed};
use super::subdword::as_sdwa;
use super::{Combiner, is_plain, is_vector_alu};
use crate::mir::{Instr, Opcode, Operand, Program};
use crate::optimize::LOW_HALVES;

/// A fragment shader that only rounds to half precision for its exports is started in the mode that
/// they want.
pub(super) fn choose_rounding(program: &mut Program) {
    let depends_on_mode = |op: Op| {
        let is_rounded = matches!(
            op.def_types().first(),
            Some(OperandType::F16 | OperandType::PkF16 | OperandType::F64)
        );
        is_rounded && !matches!(op, Op::v_cvt_pkrtz_f16_f32 | Op::s_cvt_pk_rtz_f16_f32)
    };
    let mut ops = program.instrs().chain(program.sequences.iter().flatten()).filter_map(Instr::op);
    let is_free = program.stage == Stage::Fragment && !ops.any(depends_on_mode);
    drop(ops);
    program.rounds_halves_to_zero |= is_free;
}

/// Lets an instruction write into the register of `low`, whose other half it keeps.
fn into_high_half(mut instr: Instr, low: Operand, packing: &Instr) -> Instr {
    instr.traits.tied = Some(instr.operands.len() as u8);
    instr.operands.push(low);
    Instr { defs: packing.defs.clone(), origin: packing.origin, ..instr }
}

impl Combiner<'_> {
    pub(super) fn write_halves_in_place(&mut self) {
        let instr = self.at(self.here);
        match instr
            .op()
            .filter(|op| matches!(op, Op::v_cvt_pkrtz_f16_f32 | Op::v_perm_b32) && is_plain(instr))
        {
            Some(Op::v_cvt_pkrtz_f16_f32)
                if self.program.rounds_halves_to_zero && !instr.traits.exact =>
            {
                let (low, high) = (instr.operands[0], instr.operands[1]);
                let Some((first, second)) = self
                    .rounding(low, Op::v_fma_mixlo_f16)
                    .zip(self.rounding(high, Op::v_fma_mixhi_f16))
                else {
                    return;
                };
                let (second, site) = (
                    into_high_half(second, low, instr),
                    low.temp().map_or(self.here, |temp| self.sites[temp.index()]),
                );
                self.replace(site, first);
                self.replace(self.here, second);
            }
            Some(Op::v_perm_b32)
                if instr.operands[2].bits() == Some(LOW_HALVES) && instr.operands[1].is_vgpr() =>
            {
                if let Some(new) = self.converted_pair(instr).or_else(|| self.high_half(instr)) {
                    self.replace(self.here, new);
                }
            }
            _ => {}
        }
    }

    /// The producer of a float as a mixed-precision instruction that rounds it to a half.
    fn rounding(&self, operand: Operand, op: Op) -> Option<Instr> {
        let producer =
            self.sole_producer_across_lanes(operand).filter(|producer| !producer.traits.exact)?;
        self.affordable(
            Instr { opcode: Opcode::Machine(op), ..as_mix(self, producer)? },
            &[producer],
        )
    }

    fn converted_pair(&self, packing: &Instr) -> Option<Instr> {
        let source = |position: usize| {
            let conversion = self
                .sole_producer(packing.operands[position])
                .filter(|conversion| conversion.op() == Some(Op::v_cvt_f16_f32))?;
            super::modifiers::has_only_signs(conversion).then(|| Signed::of(conversion, 0))
        };
        let pair = self.program.rounds_halves_to_zero.then(|| source(1).zip(source(0)))??;
        self.affordable(
            with_signed(packing, Op::v_cvt_pkrtz_f16_f32, &[pair.0, pair.1]),
            &[packing],
        )
    }

    fn high_half(&self, packing: &Instr) -> Option<Instr> {
        let producer = self.sole_producer_across_lanes(packing.operands[0]).filter(|producer| {
            (is_vector_alu(producer) || producer.op() == Some(Op::v_fma_mixlo_f16))
                && producer.traits.tied.is_none()
        })?;
        let (op, mut new) = (
            producer.op().filter(|op| op.def_types().len() == 1 && op.family() != Format::Vopc)?,
            producer.clone(),
        );
        let opsel = producer.fields.opsel | 0b1000;
        if op == Op::v_fma_mixlo_f16 {
            new.opcode = Opcode::Machine(Op::v_fma_mixhi_f16);
        } else if op.family() != Format::Vop3p
            && producer.fields.sdwa.is_none()
            && op.takes_opsel(self.gfx, opsel)
        {
            new.fields.opsel = opsel;
        } else {
            let fits = op.def_types()[0].is_16bit() || op.def_types()[0] == OperandType::B32;
            let sdwa =
                as_sdwa(producer, op, self.gfx).filter(|sdwa| fits && sdwa.dst == Sel::Dword)?;
            new.fields = Fields {
                sdwa: Some(Sdwa { dst: Sel::Word1, unused: Unused::Preserve, ..sdwa }),
                ..new.fields
            };
        }
        self.affordable(into_high_half(new, packing.operands[1], packing), &[producer, packing])
    }
}
