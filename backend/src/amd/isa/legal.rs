//! Chooses an instruction's form, and refuses what the hardware cannot take.

use std::fmt;
use std::ops::RangeInclusive;

use smallvec::SmallVec;

use super::table::NO_ADDRESS;
use super::{Arg, Cache, Dim, Dpp, Fields, Form, Format, Inst, Op, OperandType, Reg, Sdwa, Sel, Unit};
use crate::amd::target::{Gfx, Machine};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Unencodable {
    pub(crate) op: Op,
    pub(crate) reason: &'static str,
}

impl fmt::Display for Unencodable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot encode {}: {}", self.op.name(), self.reason)
    }
}

type Check = Result<(), &'static str>;

fn require(holds: bool, reason: &'static str) -> Check {
    if holds { Ok(()) } else { Err(reason) }
}

/// The values that `fields.offset` can have. SMEM before GFX8 also needs a multiple of four, and before GFX9
/// cannot add an offset to a register offset.
pub(crate) fn offset_range(gfx: Gfx, op: Op) -> RangeInclusive<i32> {
    use Gfx::*;
    let signed = |bits: u32| -(1 << (bits - 1))..=(1 << (bits - 1)) - 1;
    match (op.family(), gfx) {
        (Format::Ds, _) if op.has_two_offsets() => 0..=0xff,
        (Format::Ds, _) => 0..=0xffff,
        (Format::Smem, Gfx6) => 0..=0x3fc,
        (Format::Smem, Gfx7) => 0..=i32::MAX,
        (Format::Smem | Format::Mubuf | Format::Mtbuf, Gfx12) => 0..=0x7f_ffff,
        (Format::Smem, _) => 0..=0xf_ffff,
        (Format::Mubuf | Format::Mtbuf, _) => 0..=0xfff,
        (Format::Flat | Format::Global | Format::Scratch, Gfx12) => signed(24),
        // A negative scratch offset is mishandled on GFX9.
        (Format::Flat, Gfx9 | Gfx11 | Gfx11_5) | (Format::Scratch, Gfx9) => 0..=0xfff,
        (Format::Global | Format::Scratch, Gfx10 | Gfx10_3) => signed(12),
        (Format::Global | Format::Scratch, _) => signed(13),
        _ => 0..=0,
    }
}

/// How many address operands an image instruction can have. Each is one register; from GFX11 the last
/// possible one may be a vector with all the rest.
pub(crate) fn max_nsa_operands(gfx: Gfx, op: Op) -> usize {
    match gfx {
        Gfx::Gfx10 | Gfx::Gfx11 | Gfx::Gfx11_5 => 5,
        Gfx::Gfx10_3 => 13,
        Gfx::Gfx12 if op.has_sampler() || op == Op::image_msaa_load => 4,
        Gfx::Gfx12 => 5,
        _ => 1,
    }
}

impl Inst {
    /// The instruction in its shortest legal form.
    ///
    /// An instruction that keeps part of its result may name the old value as one more source, at the end; it
    /// has to be the result's register and is dropped. Sources are exchanged where that saves a word.
    pub(crate) fn new(
        machine: Machine,
        op: Op,
        defs: &[Arg],
        srcs: &[Arg],
        fields: Fields,
    ) -> Result<Inst, Unencodable> {
        let mut inst = Inst::raw(op, defs, srcs, fields);
        inst.settle(machine).map_err(|reason| Unencodable { op, reason })?;
        Ok(inst)
    }

    fn settle(&mut self, machine: Machine) -> Check {
        use Format::*;
        require(machine.has(self.op), "the target has no such instruction")?;
        let format = self.op.format(machine.gfx());
        self.drop_old_value(format)?;
        for &arg in self.defs.iter().chain(&self.srcs) {
            check_operand(machine, arg)?;
        }
        match format {
            Sop1 | Sop2 | Sopk | Sopc | Sopp => self.check_scalar(machine),
            _ if matches!(self.op.unit(), Unit::Interp) || format == Vinterp => {
                self.check_interpolation(machine.gfx())
            }
            Vop1 | Vop2 | Vopc | Vop3 | Vop3p => self.settle_vector(machine),
            Exp => self.settle_export(machine.gfx()),
            _ => self.settle_memory(machine.gfx(), format),
        }
    }

    fn drop_old_value(&mut self, format: Format) -> Check {
        let data = self.op.src_types().len();
        let expected = match format {
            Format::Mimg => return require(self.srcs.len() > 3, "it has no address"),
            Format::Mubuf | Format::Mtbuf | Format::Smem | Format::Global if self.op.takes_no_operands() => 0,
            Format::Mubuf | Format::Mtbuf => 3 + data,
            Format::Smem | Format::Flat | Format::Global | Format::Scratch => 2 + data,
            Format::Ds => 1 + data,
            _ => data,
        };
        if self.srcs.len() == expected + 1 && self.srcs.last() == self.defs.first() {
            self.srcs.pop();
        }
        require(self.srcs.len() == expected, "wrong number of sources")
    }

    fn check_signature(&self, machine: Machine) -> Check {
        require(self.defs.len() == self.op.def_types().len(), "wrong number of results")?;
        require(self.defs.iter().all(|def| def.first().is_some()), "a result is not a register")?;
        let types = self.op.def_types().iter().chain(self.op.src_types());
        for (&arg, &ty) in self.defs.iter().chain(&self.srcs).zip(types) {
            require(arg != Arg::Off, "an operand is missing")?;
            let dwords = if ty == OperandType::Mask { Some(machine.lane_mask_dwords()) } else { ty.dwords() };
            let is_sized = arg.first().is_some_and(|reg| reg != Reg::NULL && reg != Reg::SCC);
            require(!is_sized || dwords.is_none_or(|n| n == arg.dwords()), "an operand has the wrong size")?;
        }
        require(
            !self.op.is_tied() || self.srcs.last() == self.defs.first(),
            "the old value is not in the result",
        )?;
        let mut literals = self.srcs.iter().filter(|arg| arg.is_literal());
        let first = literals.next();
        require(literals.all(|arg| Some(arg) == first), "two different literals")
    }

    /// `fmaak` and its kin carry their constant as a literal even if it could be inline.
    fn force_literal(&mut self) -> Check {
        if let Some(index) = self.op.literal_source() {
            let bits = self.srcs[index].value(self.src_type(index)).ok_or("the constant is missing")?;
            self.srcs[index] = Arg::Literal(bits as u32);
        }
        Ok(())
    }

    fn check_scalar(&mut self, machine: Machine) -> Check {
        self.force_literal()?;
        self.check_signature(machine)?;
        require(
            !self.defs.iter().chain(&self.srcs).any(|arg| arg.is_vgpr()),
            "a VGPR in a scalar instruction",
        )?;
        require(
            self.defs.iter().all(|def| def.first() <= Some(Reg::EXEC_HI)),
            "the result cannot be written",
        )?;
        if self.op == Op::s_barrier_signal {
            let names_barrier =
                matches!(self.srcs[0], Arg::Inline(..240)) || self.srcs[0].first() == Some(Reg::M0);
            return require(names_barrier, "the barrier is neither a number nor m0");
        }
        if self.op.unit() == Unit::Control && self.op.family() == Format::Sopk {
            return require(self.srcs[0].first() == Some(Reg::NULL), "the source is not null");
        }
        let needs_register = (self.op.family() == Format::Sopk && self.op.literal_source().is_none())
            || matches!(self.op, Op::s_movrels_b32 | Op::s_movrels_b64 | Op::s_setpc_b64);
        require(!needs_register || self.srcs.iter().all(|arg| arg.is_sgpr()), "the source is not a register")
    }

    fn check_interpolation(&self, gfx: Gfx) -> Check {
        require(self.defs.len() == 1 && self.defs[0].is_vgpr(), "the result is not a VGPR")?;
        require(
            !self.op.is_tied() || self.srcs.last() == self.defs.first(),
            "the old value is not in the result",
        )?;
        require(self.fields.sdwa.is_none() && self.fields.dpp.is_none(), "it has no SDWA or DPP form")?;
        let fields = &self.fields;
        let is_long = matches!(self.op.family(), Format::Vop3 | Format::Vinterp);
        require(fields.neg == 0 || (is_long && fields.neg >> self.srcs.len() == 0), "it takes no such neg")?;
        require(fields.abs | fields.omod == 0 && (is_long || !fields.clamp), "it takes no such modifier")?;
        require(fields.opsel == 0 || self.op.takes_opsel(gfx, fields.opsel), "it takes no such op_sel")?;
        require(self.fields.attribute < 64 && self.fields.channel < 4, "no such attribute")?;
        if self.op == Op::v_interp_mov_f32 {
            return require(
                matches!(self.srcs[0], Arg::Inline(128..=130)),
                "the source is not P10, P20 or P0",
            );
        }
        require(self.srcs.iter().all(|arg| arg.is_vgpr()), "a source is not a VGPR")
    }

    fn settle_vector(&mut self, machine: Machine) -> Check {
        let gfx = machine.gfx();
        if self.op.writes_exec() && (gfx >= Gfx::Gfx10 || self.defs.is_empty()) {
            let mask = if gfx >= Gfx::Gfx10 { Reg::EXEC } else { Reg::VCC };
            require(self.defs.iter().all(|def| def.first() == Some(mask)), "v_cmpx writes only exec")?;
            self.defs = SmallVec::from_slice(&[Arg::reg(mask, machine.lane_mask_dwords())]);
        }
        self.force_literal()?;
        self.check_signature(machine)?;
        self.check_register_files()?;
        self.check_constant_bus(machine)?;
        self.tidy_modifiers();
        self.check_modifiers(gfx)?;
        self.exchange_sources_if_shorter(machine);
        self.form = self.choose_form(gfx)?;
        let is_short =
            self.form == Form::Native && !matches!(self.op.format(gfx), Format::Vop3 | Format::Vop3p);
        let takes_literal = is_short || (gfx >= Gfx::Gfx10 && matches!(self.form, Form::Native | Form::Long));
        require(takes_literal || self.literal().is_none(), "this form takes no literal")
    }

    /// Clears what the encoding has no place for, so that equal instructions compare equal.
    fn tidy_modifiers(&mut self) {
        let (op, fields) = (self.op, &mut self.fields);
        let sources = (1 << self.srcs.len()) - 1;
        fields.opsel_hi = match op.family() {
            Format::Vop3p if op.is_mix() || op.src_types()[0].is_packed() => fields.opsel_hi & sources,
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

    fn exchange_sources_if_shorter(&mut self, machine: Machine) {
        let is_short = matches!(self.op.format(machine.gfx()), Format::Vop2 | Format::Vopc);
        if !is_short || self.fields.dpp.is_some() || !self.srcs[0].is_vgpr() || self.srcs[1].is_vgpr() {
            return;
        }
        if let Some(op) = self.op.swapped().filter(|&op| machine.has(op)) {
            let mut swapped = Inst { op, ..self.clone() };
            swapped.srcs.swap(0, 1);
            swapped.fields.swap_sources(0, 1);
            if swapped.fields.sdwa.is_none() && swapped.choose_form(machine.gfx()) == Ok(Form::Native) {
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
            let is_lane_in_m0 = self.op == Op::v_writelane_b32 && index == 1 && arg.first() == Some(Reg::M0);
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

        require(signs & !op.signed_sources() == 0, "a modifier on a source that takes none")?;
        let is_double_literal = |i: usize| self.srcs[i].is_literal() && op.src_types()[i] == OperandType::F64;
        let changes_literal = (0..self.srcs.len()).any(|i| signs >> i & 1 != 0 && is_double_literal(i));
        let halves_scalar =
            (0..self.srcs.len()).any(|i| fields.opsel >> i & 1 != 0 && !self.srcs[i].is_vgpr());
        let needs_vgpr_halves = op.is_tied() || op == Op::v_cndmask_b16;
        require(!needs_vgpr_halves || !halves_scalar, "op_sel on a scalar source")?;
        require(!changes_literal, "the sign of a double literal belongs in the literal")?;
        require(fields.neg_hi == 0 || (is_packed && !op.is_mix()), "neg_hi needs packed sources")?;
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
        let fits_short = !is_long && self.fits_short_operands(gfx) && !fields.clamp && fields.omod == 0;
        let has_signs = fields.neg | fields.abs != 0;
        if let Some(dpp) = fields.dpp {
            self.check_dpp(gfx, dpp)?;
            if fits_short && (!has_signs || matches!(dpp, Dpp::Row { .. })) {
                return Ok(Form::Dpp);
            }
            require(gfx >= Gfx::Gfx11 && self.op.has_long_form(), "DPP needs the short form")?;
            return Ok(if is_long { Form::Dpp } else { Form::LongDpp });
        }
        if is_long || (fits_short && !has_signs) {
            return Ok(Form::Native);
        }
        require(self.op.has_long_form(), "it has no VOP3 form").map(|()| Form::Long)
    }

    fn masks_are_vcc(&self) -> bool {
        let types = self.op.def_types().iter().chain(self.op.src_types());
        let mut masks =
            self.defs.iter().chain(&self.srcs).zip(types).filter(|(_, ty)| **ty == OperandType::Mask);
        masks.all(|(arg, _)| arg.first() == Some(Reg::VCC))
    }

    fn fits_short_operands(&self, gfx: Gfx) -> bool {
        let second = if self.op.literal_source() == Some(1) { 2 } else { 1 };
        let is_lane_access = matches!(self.op, Op::v_readlane_b32 | Op::v_writelane_b32);
        let writes_only_exec = self.op.writes_exec() && gfx >= Gfx::Gfx10;
        (is_lane_access || self.srcs.get(second).is_none_or(|arg| arg.is_vgpr()))
            && (writes_only_exec || self.masks_are_vcc())
            && if gfx >= Gfx::Gfx11 { self.fits_true16() } else { self.fields.opsel == 0 }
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
                && (!matches!(self.op, Op::v_cndmask_b32 | Op::v_ldexp_f16) || sdwa.sext == [false; 2]),
            "it takes no sext",
        )?;
        require(!self.op.is_tied() || sdwa.dst == Sel::Dword, "an accumulator is a whole register")?;
        require(self.op.has_sdwa(gfx), "it has no SDWA form")?;
        require(self.fields.opsel == 0, "SDWA takes no op_sel")?;
        let is_compare = self.op.family() == Format::Vopc;
        require(self.masks_are_vcc() || (is_compare && gfx > Gfx::Gfx8), "SDWA needs the mask in vcc")?;
        if gfx == Gfx::Gfx8 {
            require(self.srcs.iter().take(2).all(|arg| arg.is_vgpr()), "SDWA needs VGPRs on GFX8")?;
            return require(self.fields.omod == 0, "SDWA has no output modifier on GFX8");
        }
        Ok(())
    }

    fn check_dpp(&self, gfx: Gfx, dpp: Dpp) -> Check {
        require(self.op.has_dpp(gfx), "it has no DPP form")?;
        require(self.srcs[0].is_vgpr(), "DPP needs a VGPR as first source")?;
        let second_is_legal =
            self.srcs.get(1).is_none_or(|arg| arg.is_vgpr() || (gfx >= Gfx::Gfx11_5 && !self.op.is_mix()));
        require(second_is_legal, "DPP needs a VGPR as second source")?;
        let is_rdna = gfx >= Gfx::Gfx10;
        let exists = match dpp {
            Dpp::Eight { .. } => is_rdna,
            Dpp::Row { fetch_inactive: true, .. } if !is_rdna => false,
            Dpp::Row { ctrl, .. } => match ctrl {
                0..=0xff | 0x101..=0x10f | 0x111..=0x11f | 0x121..=0x12f | 0x140 | 0x141 => true,
                0x130 | 0x134 | 0x138 | 0x13c | 0x142 | 0x143 => !is_rdna,
                0x150..=0x16f => is_rdna,
                _ => false,
            },
        };
        require(exists, "the target has no such DPP control")
    }

    fn settle_export(&mut self, gfx: Gfx) -> Check {
        let fields = &mut self.fields;
        require(!fields.compr || gfx < Gfx::Gfx11, "exports are not compressed from GFX11")?;
        fields.vm &= gfx < Gfx::Gfx11;
        // The syntax derives the enable mask from the operands, so the two have to agree.
        let mut enable = 0;
        for (index, arg) in self.srcs.iter_mut().enumerate() {
            let bits = fields.export_bits(index);
            if fields.enable & bits == 0 || *arg == Arg::Off {
                *arg = Arg::Off;
            } else {
                require(arg.is_vgpr(), "an exported value is not a VGPR")?;
                enable |= bits;
            }
        }
        fields.enable = enable;
        Ok(())
    }

    fn settle_memory(&mut self, gfx: Gfx, format: Format) -> Check {
        self.settle_cache(gfx, format);
        if self.op.takes_no_operands() {
            return Ok(());
        }
        require(offset_range(gfx, self.op).contains(&self.fields.offset), "the offset is out of range")?;
        let may_omit_result = self.op.is_atomic() && format != Format::Ds && self.defs.is_empty();
        require(may_omit_result || self.defs.len() == self.op.def_types().len(), "wrong number of results")?;
        if format == Format::Smem {
            return self.check_scalar_load(gfx);
        }
        require(self.defs.iter().all(|def| def.is_vgpr()), "the result is not in VGPRs")?;
        let returns_in_place = self.op.is_atomic() && matches!(format, Format::Mubuf | Format::Mimg);
        if let Some(def) = self.defs.first().filter(|_| returns_in_place) {
            require(def.first() == self.data().first(), "an atomic returns its result in its data")?;
        }
        if format == Format::Mimg {
            return self.settle_image(gfx);
        }
        let data = &self.srcs[self.srcs.len() - self.op.src_types().len()..];
        for (arg, ty) in data.iter().zip(self.op.src_types()) {
            require(
                arg.is_vgpr() && Some(arg.dwords()) == ty.dwords(),
                "the data is not VGPRs of the right size",
            )?;
        }
        for (def, ty) in self.defs.iter().zip(self.op.def_types()) {
            let dwords = ty.dwords().map(|n| n + u8::from(self.fields.tfe));
            require(Some(def.dwords()) == dwords, "the result has the wrong size")?;
        }
        match format {
            Format::Ds => self.check_shared(gfx),
            Format::Mubuf | Format::Mtbuf => self.settle_buffer(gfx),
            _ => self.check_flat(gfx, format),
        }
    }

    /// The data that a buffer, image or flat instruction stores, or `Off`.
    pub(crate) fn data(&self) -> Arg {
        let index = if matches!(self.op.family(), Format::Mubuf | Format::Mtbuf) { 3 } else { 2 };
        self.srcs.get(index).copied().unwrap_or_default()
    }

    fn settle_cache(&mut self, gfx: Gfx, format: Format) {
        let Cache { mut glc, mut slc, mut dlc, mut th, scope } = self.fields.cache;
        if self.op.is_atomic() {
            glc = !self.defs.is_empty();
            th = th & !1 | u8::from(glc);
        }
        slc &= format != Format::Smem;
        glc &= format != Format::Smem || gfx >= Gfx::Gfx8;
        dlc &= gfx >= if self.op.is_atomic() { Gfx::Gfx11 } else { Gfx::Gfx10 };
        self.fields.cache = match gfx {
            _ if format == Format::Ds => Cache::default(),
            Gfx::Gfx12 if self.op == Op::s_dcache_inv => Cache::default(),
            Gfx::Gfx12 => Cache { th, scope, ..Cache::default() },
            _ if self.op.takes_no_operands() => Cache::default(),
            _ => Cache { glc, slc, dlc, ..Cache::default() },
        };
    }

    fn check_scalar_load(&mut self, gfx: Gfx) -> Check {
        let result = self.op.def_types()[0].dwords();
        require(self.defs[0].is_sgpr() && Some(self.defs[0].dwords()) == result, "wrong result")?;
        require(sgprs(self.srcs[0], self.op.base_dwords()), "wrong base")?;
        if self.srcs[1] == Arg::ZERO || self.srcs[1].first() == Some(Reg::NULL) {
            self.srcs[1] = Arg::Off;
        }
        let has_register = self.srcs[1] != Arg::Off;
        require(!has_register || sgprs(self.srcs[1], 1), "the offset is not an SGPR")?;
        require(gfx >= Gfx::Gfx9 || !has_register || self.fields.offset == 0, "two offsets before GFX9")?;
        require(gfx >= Gfx::Gfx8 || self.fields.offset % 4 == 0, "the offset is not a multiple of four")
    }

    fn settle_buffer(&mut self, gfx: Gfx) -> Check {
        let fields = &self.fields;
        require(sgprs(self.srcs[0], 4), "the descriptor is not four SGPRs")?;
        require(
            !fields.addr64 || (gfx <= Gfx::Gfx7 && !fields.offen && !fields.idxen),
            "addr64 is not available",
        )?;
        require(
            vgprs(self.srcs[1], fields.buffer_address_dwords()),
            "the address does not match offen and idxen",
        )?;
        if self.srcs[2] == Arg::Off || self.srcs[2] == Arg::ZERO {
            self.srcs[2] = if gfx >= Gfx::Gfx12 { Arg::reg(Reg::NULL, 1) } else { Arg::ZERO };
        }
        let is_inline = matches!(self.srcs[2], Arg::Inline(_)) && gfx < Gfx::Gfx12;
        require(is_inline || sgprs(self.srcs[2], 1), "the scalar offset is not encodable")
    }

    fn check_shared(&self, gfx: Gfx) -> Check {
        let needs_gds =
            matches!(self.op, Op::ds_ordered_count | Op::ds_add_gs_reg_rtn | Op::ds_sub_gs_reg_rtn);
        let has_gds = gfx < Gfx::Gfx12 && !self.op.is_lane_exchange();
        require(if self.fields.gds { has_gds } else { !needs_gds }, "it does not work on that memory")?;
        require(vgprs(self.srcs[0], u8::from(!self.op.is(NO_ADDRESS))), "wrong address")
    }

    fn check_flat(&self, gfx: Gfx, format: Format) -> Check {
        let (vaddr, saddr) = (self.srcs[0], self.srcs[1]);
        let is_legal = match (format, vaddr.dwords(), saddr.dwords()) {
            (Format::Flat | Format::Global, 2, 0) | (Format::Global, 1, 2) => true,
            (Format::Scratch, 1, 0) | (Format::Scratch, 0, 1) => true,
            (Format::Scratch, 0, 0) => gfx >= Gfx::Gfx10_3,
            (Format::Scratch, 1, 1) => gfx >= Gfx::Gfx11,
            _ => false,
        };
        require(is_legal && vgprs(vaddr, vaddr.dwords()) && sgprs(saddr, saddr.dwords()), "wrong address")
    }

    fn settle_image(&mut self, gfx: Gfx) -> Check {
        let fields = &mut self.fields;
        require(sgprs(self.srcs[0], if fields.r128 { 4 } else { 8 }), "the descriptor has the wrong size")?;
        require(sgprs(self.srcs[1], if self.op.has_sampler() { 4 } else { 0 }), "wrong sampler")?;
        require(gfx >= Gfx::Gfx9 || !(fields.a16 || fields.d16), "16-bit image operands need GFX9")?;
        if gfx >= Gfx::Gfx10 {
            fields.da = false;
        } else {
            fields.dim = Default::default();
        }
        fields.unrm &= gfx < Gfx::Gfx12 || self.op.has_sampler();
        if self.op.is_ray_query() {
            *fields = Fields {
                dmask: 0xf,
                unrm: gfx < Gfx::Gfx12,
                r128: true,
                a16: fields.a16,
                ..Fields::default()
            };
        }
        self.check_image_fields(gfx)?;
        if self.op.src_types().is_empty() {
            require(
                self.srcs[2] == Arg::Off || self.srcs[2] == self.defs[0],
                "the old value is not in the result",
            )?;
            self.srcs[2] = Arg::Off;
            require(self.defs[0].dwords() == self.image_data_dwords(gfx), "the result does not match dmask")?;
        } else {
            require(vgprs(self.srcs[2], self.image_data_dwords(gfx)), "the data does not match dmask")?;
        }
        require(self.srcs[3..].iter().all(|arg| arg.is_vgpr()), "an address is not in VGPRs")?;
        let registers: SmallVec<[Reg; 16]> = self.srcs[3..].iter().flat_map(|arg| arg.regs()).collect();
        let is_complete = gfx < Gfx::Gfx10 || registers.len() == usize::from(self.image_address_dwords());
        require(is_complete, "the number of addresses does not match the opcode and dim")?;
        self.srcs.truncate(3);
        self.srcs.extend(self.split_addresses(gfx, &registers)?);
        Ok(())
    }

    fn check_image_fields(&self, gfx: Gfx) -> Check {
        let (op, fields) = (self.op, &self.fields);
        let name = op.name();
        let dmask_fits = match fields.dmask {
            dmask if op.gathers(gfx) => dmask.count_ones() == 1,
            dmask if name.ends_with("cmpswap") => matches!(dmask, 0x3 | 0xf),
            dmask if op.is_atomic() => matches!(dmask, 0x1 | 0x3),
            dmask => (1..16).contains(&dmask),
        };
        require(dmask_fits, "it takes no such dmask")?;
        let converts = !op.is_atomic() && !name.contains("_pck") && !name.starts_with("image_get");
        require(converts || !fields.d16, "it takes no d16")?;
        require(
            !fields.tfe || (op.src_types().is_empty() && !(fields.d16 && op.gathers(gfx))),
            "it takes no tfe",
        )?;
        let is_msaa = matches!(fields.dim, Dim::D2Msaa | Dim::D2MsaaArray);
        let takes_dim =
            if is_msaa { !op.has_sampler() && !name.contains("_mip") } else { op != Op::image_msaa_load };
        require(takes_dim, "it takes no such dim")
    }

    /// One vector where the registers allow it, and otherwise as many pieces as the encoding has fields.
    fn split_addresses(&self, gfx: Gfx, registers: &[Reg]) -> Result<SmallVec<[Arg; 8]>, &'static str> {
        let is_run = |regs: &[Reg]| regs.windows(2).all(|pair| pair[1] == pair[0].offset(1));
        if gfx < Gfx::Gfx12 && is_run(registers) {
            return Ok(SmallVec::from_slice(&[Arg::reg(registers[0], registers.len() as u8)]));
        }
        let mut rest = registers;
        let mut pieces = SmallVec::new();
        for dwords in self.image_address_pieces(gfx, registers.len() as u8) {
            let (piece, after) = rest.split_at(usize::from(dwords));
            require(is_run(piece) && (dwords == 1 || gfx >= Gfx::Gfx11), "too many separate addresses")?;
            pieces.push(Arg::reg(piece[0], dwords));
            rest = after;
        }
        Ok(pieces)
    }
}

fn vgprs(arg: Arg, dwords: u8) -> bool {
    if dwords == 0 { arg == Arg::Off } else { arg.is_vgpr() && arg.dwords() == dwords }
}

fn sgprs(arg: Arg, dwords: u8) -> bool {
    if dwords == 0 { arg == Arg::Off } else { arg.is_sgpr() && arg.dwords() == dwords }
}

fn check_operand(machine: Machine, arg: Arg) -> Check {
    let Arg::Reg { reg, dwords } = arg else {
        return require(
            arg != Arg::Inline(248) || machine.gfx() >= Gfx::Gfx8,
            "1/2π is not inline before GFX8",
        );
    };
    let end = reg.0 + u16::from(dwords);
    match reg {
        Reg::NULL => require(machine.gfx() >= Gfx::Gfx10, "there is no null register before GFX10"),
        Reg(256..) => require(dwords > 0 && end <= 512, "no such VGPR"),
        Reg(128..) => require(matches!(reg, Reg::VCCZ | Reg::EXECZ | Reg::SCC), "no such register"),
        _ => {
            let alignment = u16::from(dwords).next_power_of_two().min(4);
            require(reg.0 % alignment == 0, "SGPRs are not aligned")?;
            // GFX8 and GFX9 keep the flat scratch base right after their last SGPR.
            let limit = if machine.gfx() >= Gfx::Gfx10 { 108 } else { 104 };
            require(dwords > 0 && (reg >= Reg::VCC || end <= limit), "no such SGPR")
        }
    }
}
