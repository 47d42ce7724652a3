//! The operands and forms of vector ALU instructions.

use super::{Decoded, Decoder};
use crate::layout::{self, Field, Kind};
use crate::op::DUAL;
use crate::{Arg, Dpp, Fields, Form, Format, Inst, Op, OperandType, Reg, Sdwa, Sel, Unused};

impl Decoder<'_> {
    pub(super) fn vector(&mut self, inst: &mut Inst, format: Format) -> Decoded<()> {
        let op = inst.op;
        let is_short = matches!(format, Format::Vop1 | Format::Vop2 | Format::Vopc);
        if format == Format::Vop3 && op.long_kind() != Kind::Of(Format::Vop3) {
            *self = Decoder::new(self.machine, self.words);
            self.read(op.long_kind())?;
            inst.fields = self.values.fields();
        }
        if format != op.format(self.gfx) {
            inst.form = Form::Long;
        }
        let mut codes = [Field::Src0, Field::Src1, Field::Src2].map(|field| self.values[field]);
        match format {
            Format::Vintrp if op == Op::v_interp_mov_f32 => codes[0] = 128 + (codes[0] & 3),
            Format::Vintrp => codes[0] += 256,
            Format::Vop3p if op.is_mix() => {
                inst.fields.abs = std::mem::take(&mut inst.fields.neg_hi)
            }
            Format::Vop3p => inst.fields.opsel_hi &= (1 << op.src_types().len()) - 1,
            _ if is_short && !matches!(op, Op::v_readlane_b32 | Op::v_writelane_b32) => {
                codes[1] += 256;
                codes[2] = Reg::VCC.0.into();
            }
            _ => {}
        }
        match codes[0] {
            _ if op.src_types().is_empty() => {}
            layout::SDWA if is_short => self.sdwa(inst, &mut codes)?,
            layout::DPP16 | layout::DPP8 | layout::DPP8_FETCH_INACTIVE => {
                self.dpp(inst, &mut codes, is_short)?
            }
            _ => {}
        }
        if is_short && self.gfx.has_true16() {
            self.take_halves(inst, &mut codes);
        }
        self.vector_results(inst, is_short);
        self.sources(inst, codes)?;
        if matches!(op, Op::v_swap_b32 | Op::v_swap_b16) {
            inst.defs[1] = inst.srcs[0];
        }
        Ok(())
    }

    /// Moves the top bits of 16-bit register fields into `opsel`.
    fn take_halves(&mut self, inst: &mut Inst, codes: &mut [u32; 3]) {
        for (index, code) in inst.op.encoded_source_indices().zip(codes) {
            if inst.op.src_types()[index].is_16bit() && *code >= 256 + 128 {
                *code -= 128;
                inst.fields.opsel |= 1 << index;
            }
        }
        if inst.op.def_types().first().is_some_and(|ty| ty.is_16bit())
            && self.values[Field::Dst] >= 128
        {
            self.values[Field::Dst] -= 128;
            inst.fields.opsel |= 8;
        }
    }

    fn vector_results(&self, inst: &mut Inst, is_short: bool) {
        let op = inst.op;
        for (index, &ty) in op.def_types().iter().enumerate() {
            let dwords = op.matrix_dwords(self.machine, 2).unwrap_or(self.dwords(ty));
            inst.defs.push(match ty {
                OperandType::Mask if op.writes_exec() && self.gfx.has_no_sdst_cmpx() => {
                    Arg::reg(Reg::EXEC, dwords)
                }
                OperandType::Mask if is_short && self.values[Field::HasSdst] == 0 => {
                    Arg::reg(Reg::VCC, dwords)
                }
                OperandType::Mask if is_short || index > 0 => {
                    self.register(self.values[Field::Sdst], dwords)
                }
                _ if ty == OperandType::Mask || op.has_scalar_result() => {
                    self.register(self.values[Field::Dst] & 0x7f, dwords)
                }
                _ => self.vgprs(Field::Dst, dwords),
            });
        }
    }

    fn sdwa(&mut self, inst: &mut Inst, codes: &mut [u32; 3]) -> Decoded<()> {
        if !inst.op.has_sdwa(self.gfx) {
            return Err(self.unknown());
        }
        let is_compare = inst.op.family() == Format::Vopc;
        self.read(if is_compare { Kind::SdwaCompare } else { Kind::Sdwa })?;
        let values = &self.values;
        let sel = |field| Sel::ALL.get(values[field] as usize).copied().ok_or(self.unknown());
        let mut sdwa = Sdwa::default();
        codes[0] = 256 + values[Field::RealSrc0];
        for index in inst.op.encoded_source_indices().take(2) {
            sdwa.src[index] = sel([Field::Src0Sel, Field::Src1Sel][index])?;
            sdwa.sext[index] = values[Field::Sext] >> index & 1 != 0;
            codes[index] &= if values[Field::Scalar] >> index & 1 != 0 { 0xff } else { 0x1ff };
        }
        if !is_compare {
            sdwa.dst = sel(Field::DstSel)?;
            let unused = [Unused::Pad, Unused::Sext, Unused::Preserve]
                .get(values[Field::DstUnused] as usize);
            sdwa.unused = *unused.ok_or(self.unknown())?;
        }
        inst.fields = Fields { sdwa: Some(sdwa), ..values.fields() };
        inst.form = Form::Sdwa;
        Ok(())
    }

    fn dpp(&mut self, inst: &mut Inst, codes: &mut [u32; 3], is_short: bool) -> Decoded<()> {
        self.read(if codes[0] == layout::DPP16 { Kind::Dpp16 } else { Kind::Dpp8 })?;
        let values = &self.values;
        if is_short {
            inst.fields = values.fields();
        }
        inst.fields.dpp = Some(match codes[0] {
            layout::DPP16 => Dpp::Row {
                ctrl: values[Field::Ctrl] as u16,
                row_mask: values[Field::RowMask] as u8,
                bank_mask: values[Field::BankMask] as u8,
                bound_ctrl: values[Field::BoundCtrl] != 0,
                fetch_inactive: values[Field::FetchInactive] != 0,
            },
            code => {
                Dpp::Eight { lanes: values[Field::Lanes], fetch_inactive: code != layout::DPP8 }
            }
        });
        inst.form = if inst.form == Form::Long { Form::LongDpp } else { Form::Dpp };
        codes[0] = 256 + values[Field::RealSrc0];
        Ok(())
    }

    pub(super) fn pair(&mut self) -> Decoded<Inst> {
        let dst = self.values[Field::Dst];
        let mut first = self.half(dst, [Field::Op, Field::Src0, Field::Src1])?;
        let other = self.values[Field::DstY] << 1 | !dst & 1;
        first.dual = Some(Box::new(self.half(other, [Field::OpY, Field::Src0Y, Field::Src1Y])?));
        Ok(first)
    }

    fn half(&mut self, dst: u32, fields: [Field; 3]) -> Decoded<Inst> {
        let [number, src0, src1] = fields.map(|field| self.values[field]);
        let &(op, _) =
            DUAL.iter().find(|dual| u32::from(dual.1) == number).ok_or(self.unknown())?;
        let mut inst = Inst::raw(op, &[self.register(256 + dst, 1)], &[], Fields::default());
        inst.form = Form::Dual;
        self.sources(&mut inst, [src0, 256 + src1, Reg::VCC.0.into()])?;
        Ok(inst)
    }
}
