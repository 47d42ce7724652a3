//! Instructions to words.

use smallvec::SmallVec;

use super::layout::{self, ADDRESSES, Field, Kind, Layout, SEGMENTS, SOURCES, Values};
use super::{Arg, Dpp, Format, Inst, Op, Reg, Sdwa};
use crate::{Chip, Gfx, Machine};

pub type Words = SmallVec<[u32; 5]>;

impl Inst {
    /// The encoding of an instruction that [`Inst::new`] or the decoder made for this machine.
    pub fn encode(&self, machine: Machine) -> Words {
        let gfx = machine.gfx();
        let mut encoder = Encoder {
            chip: machine.chip,
            gfx,
            inst: self,
            values: Values::of(&self.fields),
            words: Words::new(),
        };
        let (native, number) = self.op.encoding(gfx).unwrap_or((Format::Gone, 0));
        encoder.values[Field::Op] = number.into();
        encoder.values[Field::Offset] = self.fields.offset as u32;
        encoder.values[Field::Dst] = encoder.code(self.defs.first().copied().unwrap_or_default());
        match native {
            Format::Sop1 | Format::Sop2 | Format::Sopk | Format::Sopc | Format::Sopp => {
                encoder.scalar(native)
            }
            Format::Smem => encoder.scalar_memory(),
            Format::Ds => encoder.shared_memory(),
            Format::Mubuf | Format::Mtbuf => encoder.buffer(native),
            Format::Mimg => encoder.image(),
            Format::Flat | Format::Global | Format::Scratch => encoder.flat(native),
            Format::Exp => {
                encoder.set_all(&SOURCES, &self.srcs);
                encoder.emit(Kind::Of(native));
            }
            _ => encoder.vector(native),
        }
        encoder.words.extend(self.literal());
        encoder.words
    }

    /// The sources of an ALU instruction that have a field of their own, in the order of the
    /// fields.
    pub(super) fn encoded_sources(&self) -> SmallVec<[Arg; 4]> {
        let mut sources = SmallVec::new();
        self.op.encoded_source_indices().for_each(|index| sources.push(self.srcs[index]));
        sources
    }
}

impl Op {
    pub(super) fn encoded_source_indices(self) -> impl Iterator<Item = usize> {
        let is_swap = matches!(self, Op::v_swap_b32 | Op::v_swap_b16);
        let count = self.src_types().len().min(3) - usize::from(self.is_tied() || is_swap);
        (0..count).filter(move |&index| Some(index) != self.literal_source())
    }

    /// The layout of its VOP3 form.
    pub(super) fn long_kind(self) -> Kind {
        match self.def_types().len() {
            2 => Kind::Vop3Carry,
            _ if self.reads_m0() && self.family() == Format::Vop3 => Kind::Vop3Interp,
            _ => Kind::Of(Format::Vop3),
        }
    }

    pub(super) fn is_sendmsg_rtn(self) -> bool {
        matches!(self, Op::s_sendmsg_rtn_b32 | Op::s_sendmsg_rtn_b64)
    }
}

struct Encoder<'a> {
    chip: Chip,
    gfx: Gfx,
    inst: &'a Inst,
    values: Values,
    words: Words,
}

impl Encoder<'_> {
    /// The nine-bit source code of an operand. Narrower fields take its low bits.
    fn code(&self, arg: Arg) -> u32 {
        match arg {
            Arg::Off => 0,
            Arg::Reg { reg, .. } => layout::renumber(self.gfx, reg.0.into()),
            Arg::Inline(code) => code.into(),
            Arg::Literal(_) => layout::LITERAL,
        }
    }

    fn null(&self) -> u32 {
        self.code(Arg::reg(Reg::NULL, 1))
    }

    fn set_all(&mut self, fields: &[Field], args: &[Arg]) {
        for (&field, &arg) in fields.iter().zip(args) {
            self.values[field] = self.code(arg);
        }
    }

    fn emit(&mut self, kind: Kind) {
        let layout = Layout::find(self.gfx, kind.on(self.chip))
            .expect("the instruction was checked for this generation");
        self.words.extend(layout.pack(&self.values));
    }

    fn scalar(&mut self, format: Format) {
        let sources = self.inst.encoded_sources();
        self.set_all(if format == Format::Sopk { &[Field::Dst] } else { &SOURCES }, &sources);
        if self.inst.op.is_sendmsg_rtn() {
            self.values[Field::Src0] = self.values[Field::Simm];
        }
        self.emit(Kind::Of(format));
    }

    fn scalar_memory(&mut self) {
        let offset = self.values[Field::Offset];
        let [base, soffset] = self.inst.srcs[..] else {
            return self.emit(Kind::Of(Format::Smem));
        };
        let register = (soffset != Arg::Off).then(|| self.code(soffset));
        self.values[Field::Base] = self.code(base) >> 1;
        let mut literal = None;
        match register {
            _ if self.gfx >= Gfx::Gfx10 => {
                self.values[Field::Soffset] = register.unwrap_or(self.null())
            }
            Some(register) if offset == 0 => self.values[Field::Offset] = register,
            Some(register) => {
                self.values[Field::Soffset] = register;
                self.values[Field::HasSoffset] = 1;
                self.values[Field::HasOffset] = 1;
            }
            None if !self.gfx.has_smem_byte_offset() && offset >= 0x400 => {
                self.values[Field::Offset] = layout::LITERAL;
                literal = Some(offset / 4);
            }
            None => {
                self.values[Field::Offset] =
                    if self.gfx.has_smem_byte_offset() { offset } else { offset / 4 };
                self.values[Field::HasOffset] = 1;
            }
        }
        self.emit(Kind::Of(Format::Smem));
        self.words.extend(literal);
    }

    fn vector(&mut self, native: Format) {
        let inst = self.inst;
        self.set_all(&SOURCES, &inst.encoded_sources());
        if let Some(second) = &inst.dual {
            return self.pair(second);
        }
        let format = inst.format(self.gfx);
        let mut kind = Kind::Of(format);
        match format {
            Format::Vop3 => {
                kind = inst.op.long_kind();
                self.values[Field::Op] += u32::from(layout::long_form_base(self.gfx, native));
                self.set_all(&[Field::Dst, Field::Sdst], &inst.defs);
            }
            Format::Vop3p => {
                self.values[Field::NegHi] |= self.values[Field::Abs];
                // A missing third source counts as taking its high half.
                self.values[Field::OpselHi] |= u32::from(inst.srcs.len() < 3) << 2;
            }
            Format::Vintrp if inst.op == Op::v_interp_mov_f32 => self.values[Field::Src0] &= 3,
            Format::Vop1 | Format::Vop2 | Format::Vopc => self.choose_halves(),
            _ => {}
        }
        self.values[Field::RealSrc0] = self.values[Field::Src0];
        match (inst.fields.sdwa, inst.fields.dpp) {
            (Some(sdwa), _) => self.sdwa(kind, sdwa),
            (_, Some(dpp)) => self.dpp(kind, dpp),
            _ => self.emit(kind),
        }
    }

    /// A short form has `opsel` in the top bits of its register fields.
    fn choose_halves(&mut self) {
        let opsel = self.values[Field::Opsel];
        for (index, field) in
            self.inst.op.encoded_source_indices().zip(SOURCES).chain([(3, Field::Dst)])
        {
            self.values[field] |= (opsel >> index & 1) << 7;
        }
    }

    fn pair(&mut self, second: &Inst) {
        self.set_all(&[Field::Src0Y, Field::Src1Y], &second.encoded_sources());
        self.values[Field::Op] = self.inst.op.dual_number().unwrap_or(0).into();
        self.values[Field::OpY] = second.op.dual_number().unwrap_or(0).into();
        self.values[Field::DstY] = self.code(second.defs[0]) >> 1;
        self.emit(Kind::Vopd);
    }

    fn sdwa(&mut self, kind: Kind, sdwa: Sdwa) {
        self.values[Field::Src0] = layout::SDWA;
        self.emit(kind);
        for (index, &arg) in self.inst.encoded_sources().iter().take(2).enumerate() {
            self.values[[Field::Src0Sel, Field::Src1Sel][index]] = sdwa.src[index] as u32;
            self.values[Field::Sext] |= u32::from(sdwa.sext[index]) << index;
            self.values[Field::Scalar] |= u32::from(!arg.is_vgpr()) << index;
        }
        self.values[Field::DstSel] = sdwa.dst as u32;
        self.values[Field::DstUnused] = sdwa.unused as u32;
        if kind != Kind::Of(Format::Vopc) {
            return self.emit(Kind::Sdwa);
        }
        let is_implied = self.inst.op.writes_exec() && self.gfx.has_no_sdst_cmpx();
        if !is_implied && self.inst.defs[0].first() != Some(Reg::VCC) {
            self.values[Field::Sdst] = self.values[Field::Dst];
            self.values[Field::HasSdst] = 1;
        }
        self.emit(Kind::SdwaCompare);
    }

    fn dpp(&mut self, kind: Kind, dpp: Dpp) {
        match dpp {
            Dpp::Eight { lanes, fetch_inactive } => {
                self.values[Field::Src0] =
                    if fetch_inactive { layout::DPP8_FETCH_INACTIVE } else { layout::DPP8 };
                self.values[Field::Lanes] = lanes;
                self.emit(kind);
                self.emit(Kind::Dpp8);
            }
            Dpp::Row { ctrl, row_mask, bank_mask, bound_ctrl, fetch_inactive } => {
                self.values[Field::Src0] = layout::DPP16;
                self.emit(kind);
                if self.words.len() > 1 {
                    self.values[Field::Neg] = 0;
                    self.values[Field::Abs] = 0;
                }
                self.values[Field::Ctrl] = ctrl.into();
                self.values[Field::RowMask] = row_mask.into();
                self.values[Field::BankMask] = bank_mask.into();
                self.values[Field::BoundCtrl] = bound_ctrl.into();
                self.values[Field::FetchInactive] = fetch_inactive.into();
                self.emit(Kind::Dpp16);
            }
        }
    }

    fn shared_memory(&mut self) {
        self.set_all(&[Field::Vaddr, Field::Data, Field::Data1], &self.inst.srcs);
        if !self.inst.op.has_two_offsets() {
            self.values[Field::Offset1] = self.values[Field::Offset] >> 8;
        }
        self.emit(Kind::Of(Format::Ds));
    }

    fn buffer(&mut self, mut format: Format) {
        self.values[Field::Data] = self.values[Field::Dst];
        self.set_all(&[Field::Rsrc, Field::Vaddr, Field::Soffset, Field::Data], &self.inst.srcs);
        self.values[Field::Rsrc] >>= 2;
        if self.gfx >= Gfx::Gfx12 {
            match format {
                Format::Mtbuf => self.values[Field::Op] += layout::TYPED_BUFFER,
                // The hardware ignores it, and assemblers write 1.
                _ => self.values[Field::BufferFormat] = 1,
            }
            format = Format::Mubuf;
        }
        self.emit(Kind::Of(format));
    }

    fn image(&mut self) {
        let inst = self.inst;
        self.set_all(&[Field::Rsrc, Field::Sampler, Field::Data], &inst.srcs);
        self.set_all(&[Field::Data], &inst.defs);
        self.set_all(&ADDRESSES, &inst.srcs[3..]);
        self.values[Field::Rsrc] >>= 2;
        self.values[Field::Sampler] >>= 2;
        self.values[Field::Dim] = inst.fields.dim as u32;
        if self.gfx.has_vimage_encoding() {
            let is_sample = inst.op.has_sampler() || inst.op == Op::image_msaa_load;
            return self.emit(if is_sample { Kind::Vsample } else { Kind::Of(Format::Mimg) });
        }
        let more = inst.srcs[4..].chunks(4);
        self.values[Field::Nsa] = more.len() as u32;
        self.emit(Kind::Of(Format::Mimg));
        for four in more {
            let word = four.iter().rev().fold(0, |word, &arg| word << 8 | self.code(arg) & 0xff);
            self.words.push(word);
        }
    }

    fn flat(&mut self, format: Format) {
        let srcs = &self.inst.srcs;
        self.set_all(&[Field::Vaddr, Field::Saddr, Field::Data], srcs);
        self.values[Field::Segment] =
            SEGMENTS.iter().position(|&segment| segment == format).unwrap_or(0) as u32;
        let has_vaddr = srcs.first().is_some_and(|arg| arg.is_vgpr());
        self.values[Field::HasVaddr] = u32::from(has_vaddr && format == Format::Scratch);
        if !srcs.get(1).is_some_and(|arg| arg.is_sgpr()) {
            self.values[Field::Saddr] = match self.gfx {
                Gfx::Gfx9 if format == Format::Flat => 0,
                Gfx::Gfx9 => layout::NO_SADDR,
                Gfx::Gfx10_3 if !has_vaddr => layout::NO_SADDR,
                _ => self.null(),
            };
        }
        self.emit(Kind::Of(Format::Flat));
    }
}
