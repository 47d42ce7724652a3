//! The text of vector ALU and interpolation instructions.

use std::borrow::Cow;

use super::Printer;
use crate::{Arg, Dpp, Form, Format, Gfx, Op, OperandType, Sdwa, Sel, Unit};

impl Printer<'_> {
    pub(super) fn vector(&mut self) {
        let (inst, op) = (self.inst, self.inst.op);
        self.complete_mnemonic();
        let is_swap = matches!(op, Op::v_swap_b32 | Op::v_swap_b16);
        let hidden_defs = usize::from(is_swap || (op.writes_exec() && self.gfx.has_no_sdst_cmpx()));
        for (&def, &ty) in inst.defs.iter().zip(op.def_types()).take(inst.defs.len() - hidden_defs)
        {
            self.operand(&(def.register_text(self.gfx) + self.half(def, ty, 3)));
        }
        let hides_mask = matches!(op, Op::v_div_fmas_f32 | Op::v_div_fmas_f64)
            || (op == Op::v_cndmask_b32 && inst.form == Form::Dual);
        for index in 0..inst.srcs.len() - usize::from(op.is_tied() || is_swap || hides_mask) {
            self.operand(&self.modified_source(index));
            if index == 0 && op.unit() == Unit::Interp {
                self.attribute();
            }
        }
        self.flags(&[(inst.fields.high, "high")]);
        match inst.format(self.gfx) {
            Format::Vop3p => self.packed_modifiers(),
            Format::Vop3 | Format::Vinterp => self.opsel(),
            _ => {}
        }
        let omod = inst.fields.omod;
        self.flags(&[
            (inst.fields.clamp, "clamp"),
            (omod == 1, "mul:2"),
            (omod == 2, "mul:4"),
            (omod == 3, "div:2"),
        ]);
        if op.family() == Format::Vinterp {
            self.modifier(&format!("wait_exp:{}", inst.fields.wait));
        }
        if let Some(sdwa) = inst.fields.sdwa {
            self.sdwa(sdwa);
        }
        if let Some(dpp) = inst.fields.dpp {
            self.dpp(dpp);
        }
    }

    fn complete_mnemonic(&mut self) {
        let op = self.inst.op;
        let mnemonic = op.mnemonic(self.gfx);
        let start = self.text.len() - mnemonic.len();
        if op.is_mix() && !self.machine.chip.fma_mix {
            self.text.replace_range(start.., &mnemonic.replace("fma", "mad"));
        }
        let has_one_form = !op.has_long_form()
            || matches!(op, Op::v_readlane_b32 | Op::v_writelane_b32 | Op::v_nop);
        let suffix = match self.inst.form {
            Form::Native if op.is_short(self.gfx) && !has_one_form => "_e32",
            Form::Native if op.family() == Format::Vintrp && self.gfx >= Gfx::Gfx8 => "_e32",
            Form::Native => "",
            Form::Long => "_e64",
            Form::Sdwa => "_sdwa",
            Form::Dpp if op.is_short(self.gfx) => "_dpp",
            Form::Dpp | Form::LongDpp => "_e64_dpp",
            Form::Dual => return self.text.insert_str(start + "v_".len(), "dual_"),
        };
        self.text.push_str(suffix);
    }

    /// The `.l` or `.h` of the operand that has this bit of `opsel`.
    fn half(&self, arg: Arg, ty: OperandType, bit: usize) -> &'static str {
        let op = self.inst.op;
        let names_halves = match self.gfx {
            Gfx::Gfx11 | Gfx::Gfx11_5 | Gfx::Gfx11_7 => op.family() != Format::Vop3p,
            Gfx::Gfx12 => self.inst.needs_named_halves(self.gfx),
            _ => false,
        };
        match names_halves && ty.is_16bit() && arg.is_vgpr() {
            true if self.inst.fields.opsel >> bit & 1 != 0 => ".h",
            true => ".l",
            false => "",
        }
    }

    fn modified_source(&self, index: usize) -> Cow<'static, str> {
        let (inst, arg) = (self.inst, self.inst.srcs[index]);
        if inst.op == Op::v_interp_mov_f32 {
            return ["p10", "p20", "p0", "invalid"]
                [arg.value(OperandType::B32).unwrap_or(0) as usize & 3]
                .into();
        }
        let mut text = self.source_text(index) + self.half(arg, inst.op.src_types()[index], index);
        if inst.op.family() == Format::Vop3p && !inst.op.is_mix() {
            return text;
        }
        let [neg, abs] = [inst.fields.neg, inst.fields.abs].map(|mask| mask >> index & 1 != 0);
        if inst.fields.sdwa.is_some_and(|sdwa| sdwa.sext.get(index) == Some(&true)) {
            text = format!("sext({text})").into();
        }
        match (neg, abs) {
            (true, true) => format!("-|{text}|").into(),
            (false, true) => format!("|{text}|").into(),
            (true, false) if arg.is_constant() => format!("neg({text})").into(),
            (true, false) => format!("-{text}").into(),
            (false, false) => text,
        }
    }

    fn bit_list(&mut self, name: &str, mask: u8, bits: impl Iterator<Item = usize>) {
        let digits: Vec<_> = bits.map(|bit| (mask >> bit & 1).to_string()).collect();
        self.modifier(&format!("{name}:[{}]", digits.join(",")));
    }

    fn opsel(&mut self) {
        let (inst, op, opsel) = (self.inst, self.inst.op, self.inst.fields.opsel);
        let result = inst.defs.first().zip(op.def_types().first()).map(|operand| (3, operand));
        let operands = inst.srcs.iter().zip(op.src_types()).enumerate().chain(result);
        let named = operands.fold(0, |mask, (bit, (&arg, &ty))| {
            mask | u8::from(self.half(arg, ty, bit) == ".h") << bit
        });
        match op {
            _ if opsel & !named == 0 => {}
            Op::v_permlane16_b32 | Op::v_permlanex16_b32 => self.bit_list("op_sel", opsel, 0..2),
            _ if op.unit() == Unit::Interp => self.bit_list("op_sel", opsel, 0..4),
            _ => self.bit_list("op_sel", opsel, (0..self.inst.srcs.len()).chain([3])),
        }
    }

    fn packed_modifiers(&mut self) {
        let (fields, count) = (self.inst.fields, self.inst.srcs.len());
        let is_mix = self.inst.op.is_mix();
        let lists = [
            ("op_sel", fields.opsel, 0),
            ("op_sel_hi", fields.opsel_hi, if is_mix { 0 } else { (1 << count) - 1 }),
            ("neg_lo", if is_mix { 0 } else { fields.neg }, 0),
            ("neg_hi", fields.neg_hi, 0),
        ];
        for (name, mask, _) in lists.into_iter().filter(|(_, mask, default)| mask != default) {
            self.bit_list(name, mask, 0..count);
        }
    }

    fn sdwa(&mut self, sdwa: Sdwa) {
        let name = |sel: Sel| {
            ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"][sel as usize]
        };
        if self.inst.op.family() != Format::Vopc {
            let unused = ["PAD", "SEXT", "PRESERVE"][sdwa.unused as usize];
            self.modifier(&format!("dst_sel:{} dst_unused:UNUSED_{unused}", name(sdwa.dst)));
        }
        for (index, &sel) in sdwa.src.iter().enumerate().take(self.inst.srcs.len()) {
            self.modifier(&format!("src{index}_sel:{}", name(sel)));
        }
    }

    fn dpp(&mut self, dpp: Dpp) {
        match dpp {
            Dpp::Eight { lanes, fetch_inactive } => {
                self.modifier(&format!("dpp8:{}", lane_list(lanes, 3, 8)));
                self.flags(&[(fetch_inactive, "fi:1")]);
            }
            Dpp::Row { ctrl, row_mask, bank_mask, bound_ctrl, fetch_inactive } => {
                self.modifier(&format!(
                    "{} row_mask:{row_mask:#x} bank_mask:{bank_mask:#x}",
                    dpp_control(ctrl)
                ));
                self.flags(&[(bound_ctrl, "bound_ctrl:1"), (fetch_inactive, "fi:1")]);
            }
        }
    }
}

fn lane_list(lanes: u32, bits: u32, count: u32) -> String {
    let lanes: Vec<_> =
        (0..count).map(|lane| (lanes >> (lane * bits) & ((1 << bits) - 1)).to_string()).collect();
    format!("[{}]", lanes.join(","))
}

fn dpp_control(ctrl: u16) -> String {
    let name = match (ctrl, ctrl & !15) {
        (0..=0xff, _) => return format!("quad_perm:{}", lane_list(ctrl.into(), 2, 4)),
        (Dpp::WAVE_SHL1, _) => return "wave_shl:1".into(),
        (Dpp::WAVE_ROL1, _) => return "wave_rol:1".into(),
        (Dpp::WAVE_SHR1, _) => return "wave_shr:1".into(),
        (Dpp::WAVE_ROR1, _) => return "wave_ror:1".into(),
        (Dpp::ROW_MIRROR, _) => return "row_mirror".into(),
        (Dpp::ROW_HALF_MIRROR, _) => return "row_half_mirror".into(),
        (Dpp::ROW_BCAST15, _) => return "row_bcast:15".into(),
        (Dpp::ROW_BCAST31, _) => return "row_bcast:31".into(),
        (_, Dpp::ROW_SHL) => "row_shl",
        (_, Dpp::ROW_SHR) => "row_shr",
        (_, Dpp::ROW_ROR) => "row_ror",
        (_, Dpp::ROW_SHARE) => "row_share",
        (_, Dpp::ROW_XMASK) => "row_xmask",
        _ => return format!("dpp_ctrl:{ctrl:#x}"),
    };
    format!("{name}:{}", ctrl & 15)
}
