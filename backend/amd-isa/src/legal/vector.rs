//! The forms and limits of vector ALU instructions.

use smallvec::SmallVec;

use super::{Check, require};
use crate::{Arg, Dpp, Form, Format, Gfx, Inst, Machine, Op, OperandType, Reg, Sdwa, Sel};

impl Inst {
    pub(super) fn legalize_vector(&mut self, machine: Machine) -> Check {
        let gfx = machine.gfx();
        if self.op.writes_exec() && (gfx.has_no_sdst_cmpx() || self.defs.is_empty()) {
            let mask = if gfx.has_no_sdst_cmpx() { Reg::EXEC } else { Reg::VCC };
            require(
                self.defs.iter().all(|def| def.first() == Some(mask)),
                "v_cmpx writes only exec",
            )?;
            self.defs = SmallVec::from_slice(&[Arg::reg(mask, machine.lane_mask_dwords())]);
        }
        self.force_literal()?;
        self.check_signature(machine)?;
        self.check_register_files()?;
        self.check_constant_bus(machine)?;
        self.canonicalize_modifiers();
        self.check_modifiers(gfx)?;
        let selects_dot_halves = self.op.name().starts_with("v_dot")
            && (self.fields.opsel != 0 || self.fields.opsel_hi != 0b111);
        require(!selects_dot_halves || machine.chip.has_dot_op_sel(), "it takes no op_sel")?;
        self.commute_if_shorter(machine);
        self.form = self.choose_form(gfx)?;
        let is_short = self.form == Form::Native
            && !matches!(self.op.format(gfx), Format::Vop3 | Format::Vop3p);
        let takes_literal =
            is_short || (gfx.has_vop3_literal() && matches!(self.form, Form::Native | Form::Long));
        require(takes_literal || self.literal().is_none(), "this form takes no literal")
    }

    /// Clears what the encoding has no place for, so that equal instructions compare equal.
    fn canonicalize_modifiers(&mut self) {
        let (op, fields) = (self.op, &mut self.fields);
        let sources = (1 << self.srcs.len()) - 1;
        fields.opsel_hi = match op.family() {
            Format::Vop3p if op.is_mix() || op.src_types()[0].is_packed() => {
                fields.opsel_hi & sources
            }
            Format::Vop3p => sources,
            _ => 0,
        };
        if op.is_tied() || op == Op::v_swap_b16 {
            fields.opsel &= !(1 << (self.srcs.len() - 1));
        }
        if let Some(sdwa) = &mut fields.sdwa {
            if self.srcs.len() < 2 {
                (sdwa.src[1], sdwa.sext[1]) = Default::default();
            }
            if op.family() == Format::Vopc {
                (sdwa.dst, sdwa.unused) = Default::default();
            }
        }
    }

    fn commute_if_shorter(&mut self, machine: Machine) {
        let is_short = matches!(self.op.format(machine.gfx()), Format::Vop2 | Format::Vopc);
        if !is_short
            || self.fields.dpp.is_some()
            || !self.srcs[0].is_vgpr()
            || self.srcs[1].is_vgpr()
        {
            return;
        }
        if let Some(op) = self.op.swapped().filter(|&op| machine.has(op)) {
            let mut swapped = Inst { op, ..self.clone() };
            swapped.srcs.swap(0, 1);
            swapped.fields.swap_sources(0, 1);
            if swapped.fields.sdwa.is_none()
                && swapped.choose_form(machine.gfx()) == Ok(Form::Native)
            {
                *self = swapped;
            }
        }
    }

    fn check_register_files(&self) -> Check {
        use Op::*;
        for (def, &ty) in self.defs.iter().zip(self.op.def_types()) {
            let is_scalar = ty == OperandType::Mask || self.op.has_scalar_result();
            require(def.is_vgpr() != is_scalar, "the result is in the wrong register file")?;
        }
        for (src, &ty) in self.srcs.iter().zip(self.op.src_types()) {
            require(ty != OperandType::Mask || src.is_sgpr(), "a lane mask is not in SGPRs")?;
        }
        let srcs = &self.srcs;
        let is_right = match self.op {
            v_readlane_b32 => srcs[0].is_vgpr() && !srcs[1].is_vgpr() && !srcs[1].is_literal(),
            v_writelane_b32 => !srcs[0].is_vgpr() && !srcs[1].is_vgpr() && !srcs[1].is_literal(),
            v_permlane16_b32 | v_permlanex16_b32 => {
                srcs[0].is_vgpr() && !srcs[1].is_vgpr() && !srcs[2].is_vgpr()
            }
            v_readfirstlane_b32 | v_permlane64_b32 | v_movrels_b32 => srcs[0].is_vgpr(),
            v_swap_b32 | v_swap_b16 => srcs[0] == self.defs[1] && srcs[1] == self.defs[0],
            v_alignbit_b32 | v_alignbyte_b32 => !matches!(srcs[2], Arg::Literal(0x100..)),
            v_pk_fmac_f16 => srcs[..2].iter().all(|src| !matches!(src, Arg::Inline(240..))),
            v_mqsad_u32_u8 => srcs[2].is_vgpr(),

            v_div_fmas_f32 | v_div_fmas_f64 => {
                srcs[3].first() == Some(Reg::VCC) && !srcs[..3].contains(&srcs[3])
            }
            _ => !self.op.has_scalar_result() || !srcs[0].is_vgpr(),
        };
        require(is_right, "a source is in the wrong register")
    }

    fn check_constant_bus(&self, machine: Machine) -> Check {
        let mut values: SmallVec<[Arg; 4]> = SmallVec::new();
        if self.op.reads_m0() {
            values.push(Arg::reg(Reg::M0, 1));
        }
        for (index, &arg) in self.srcs.iter().enumerate() {
            let is_lane_in_m0 =
                self.op == Op::v_writelane_b32 && index == 1 && arg.first() == Some(Reg::M0);
            let is_on_bus = arg.is_literal() || (arg.is_sgpr() && arg.first() != Some(Reg::NULL));
            if is_on_bus && !is_lane_in_m0 && !values.contains(&arg) {
                values.push(arg);
            }
        }
        require(values.len() <= machine.constant_bus_limit(self.op), "too many scalar sources")
    }

    fn check_modifiers(&self, gfx: Gfx) -> Check {
        let (fields, op) = (&self.fields, self.op);
        let is_packed = op.format(gfx) == Format::Vop3p;
        let signs = fields.neg | fields.abs | fields.neg_hi;

        // These use `neg` to say which sources are signed.
        let marks_signed =
            if fields.neg != 0 && op.name().contains("_iu") { fields.neg & 0b11 } else { 0 };
        require(
            signs & !(op.signed_sources() | marks_signed) == 0,
            "a modifier on a source that takes none",
        )?;
        let is_double_literal =
            |i: usize| self.srcs[i].is_literal() && op.src_types()[i] == OperandType::F64;
        let changes_literal =
            (0..self.srcs.len()).any(|i| signs >> i & 1 != 0 && is_double_literal(i));
        let halves_scalar =
            (0..self.srcs.len()).any(|i| fields.opsel >> i & 1 != 0 && !self.srcs[i].is_vgpr());
        let needs_vgpr_halves = op.is_tied() || op == Op::v_cndmask_b16;
        require(!needs_vgpr_halves || !halves_scalar, "op_sel on a scalar source")?;
        require(!changes_literal, "the sign of a double literal belongs in the literal")?;
        require(fields.neg_hi == 0 || (is_packed && !op.is_mix()), "neg_hi needs packed sources")?;
        require(fields.neg_hi & marks_signed == 0, "a mark of signedness has no high half")?;
        require(!fields.clamp || op.takes_clamp(gfx), "it takes no clamp")?;

        require(fields.abs == 0 || !is_packed || op.is_mix(), "packed sources take no abs")?;
        let writes_carry = op.def_types().len() == 2;
        require(fields.abs == 0 || !writes_carry, "abs shares its bits with the carry")?;

        require(
            fields.omod == 0 || (fields.omod < 4 && op.has_output_modifiers()),
            "it takes no output modifier",
        )?;
        require(fields.opsel == 0 || op.takes_opsel(gfx, fields.opsel), "it takes no such op_sel")
    }

    fn choose_form(&self, gfx: Gfx) -> Result<Form, &'static str> {
        let fields = &self.fields;
        let is_long = matches!(self.op.format(gfx), Format::Vop3 | Format::Vop3p);
        if let Some(sdwa) = fields.sdwa {
            require(!is_long && fields.dpp.is_none(), "it has no SDWA form")?;
            return self.check_sdwa(gfx, sdwa).map(|()| Form::Sdwa);
        }
        let fits_short =
            !is_long && self.fits_short_operands(gfx) && !fields.clamp && fields.omod == 0;
        let has_signs = fields.neg | fields.abs != 0;
        if let Some(dpp) = fields.dpp {
            self.check_dpp(gfx, dpp)?;
            if fits_short && (!has_signs || matches!(dpp, Dpp::Row { .. })) {
                return Ok(Form::Dpp);
            }
            require(gfx.has_vop3_dpp() && self.op.has_long_form(), "DPP needs the short form")?;
            return Ok(if is_long { Form::Dpp } else { Form::LongDpp });
        }
        if is_long || (fits_short && !has_signs) {
            return Ok(Form::Native);
        }
        require(self.op.has_long_form(), "it has no VOP3 form").map(|()| Form::Long)
    }

    fn masks_are_vcc(&self) -> bool {
        let types = self.op.def_types().iter().chain(self.op.src_types());
        let mut masks = self
            .defs
            .iter()
            .chain(&self.srcs)
            .zip(types)
            .filter(|(_, ty)| **ty == OperandType::Mask);
        masks.all(|(arg, _)| arg.first() == Some(Reg::VCC))
    }

    fn fits_short_operands(&self, gfx: Gfx) -> bool {
        let second = if self.op.literal_source() == Some(1) { 2 } else { 1 };
        let is_lane_access = matches!(self.op, Op::v_readlane_b32 | Op::v_writelane_b32);
        let writes_only_exec = self.op.writes_exec() && gfx.has_no_sdst_cmpx();
        (is_lane_access || self.srcs.get(second).is_none_or(|arg| arg.is_vgpr()))
            && (writes_only_exec || self.masks_are_vcc())
            && if gfx.has_true16() { self.fits_true16() } else { self.fields.opsel == 0 }
    }

    /// From GFX11 the top bit of a 16-bit operand's VGPR field chooses the half.
    fn fits_true16(&self) -> bool {
        let def = self.defs.first().zip(self.op.def_types().first()).map(|operand| (3, operand));
        self.srcs.iter().zip(self.op.src_types()).enumerate().chain(def).all(|(bit, (arg, ty))| {
            if ty.is_16bit() && arg.is_vgpr() {
                arg.first() < Some(Reg::vgpr(128))
            } else {
                self.fields.opsel >> bit & 1 == 0
            }
        })
    }

    fn check_sdwa(&self, gfx: Gfx, sdwa: Sdwa) -> Check {
        let extends_float =
            sdwa.sext.iter().zip(self.op.src_types()).any(|(&sext, ty)| sext && ty.is_float());
        require(
            !extends_float
                && (!matches!(self.op, Op::v_cndmask_b32 | Op::v_ldexp_f16)
                    || sdwa.sext == [false; 2]),
            "it takes no sext",
        )?;
        require(
            !self.op.is_tied() || sdwa.dst == Sel::Dword,
            "an accumulator is a whole register",
        )?;
        require(self.op.has_sdwa(gfx), "it has no SDWA form")?;
        require(self.fields.opsel == 0, "SDWA takes no op_sel")?;
        let is_compare = self.op.family() == Format::Vopc;
        require(
            self.masks_are_vcc() || (is_compare && gfx.has_sdwa_sdst()),
            "SDWA needs the mask in vcc",
        )?;
        require(
            gfx.has_sdwa_scalar() || self.srcs.iter().take(2).all(|arg| arg.is_vgpr()),
            "SDWA needs VGPRs on GFX8",
        )?;
        require(gfx.has_sdwa_omod() || self.fields.omod == 0, "SDWA has no output modifier on GFX8")
    }

    fn check_dpp(&self, gfx: Gfx, dpp: Dpp) -> Check {
        require(self.op.has_dpp(gfx), "it has no DPP form")?;
        require(self.srcs[0].is_vgpr(), "DPP needs a VGPR as first source")?;
        let second_is_legal = self
            .srcs
            .get(1)
            .is_none_or(|arg| arg.is_vgpr() || (gfx.has_dpp_src1_sgpr() && !self.op.is_mix()));
        require(second_is_legal, "DPP needs a VGPR as second source")?;
        let exists = match dpp {
            Dpp::Eight { .. } => gfx.has_dpp8(),
            Dpp::Row { fetch_inactive: true, .. } if !gfx.has_dpp_fetch_inactive() => false,
            Dpp::Row { ctrl, .. } => match ctrl {
                // The controls below the shifts are `quad_perm`.
                ..Dpp::ROW_SHL | Dpp::ROW_MIRROR | Dpp::ROW_HALF_MIRROR => true,
                Dpp::WAVE_SHL1 | Dpp::WAVE_ROL1 | Dpp::WAVE_SHR1 | Dpp::WAVE_ROR1 => {
                    gfx.has_dpp_wavefront_shifts()
                }
                Dpp::ROW_BCAST15 | Dpp::ROW_BCAST31 => gfx.has_dpp_broadcasts(),
                _ => match (ctrl & !15, ctrl & 15) {
                    (Dpp::ROW_SHL | Dpp::ROW_SHR | Dpp::ROW_ROR, lanes) => lanes != 0,
                    (Dpp::ROW_SHARE | Dpp::ROW_XMASK, _) => gfx.has_dpp_row_share(),
                    _ => false,
                },
            },
        };
        require(exists, "the target has no such DPP control")
    }
}
