//! Words to instructions, and to a breakdown of their fields.

use std::fmt;
use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::layout::{self, ADDRESSES, Field, Kind, Layout, SEGMENTS, SOURCES, Values};
use super::op::DUAL;
use super::table::NO_ADDRESS;
use super::{Arg, Dim, Dpp, Fields, Form, Format, Inst, Op, OperandType, Reg, Sdwa, Sel, Unused};
use crate::{Gfx, Machine};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecodeError {
    Truncated,
    /// Holds the first word.
    Unknown(u32),
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            DecodeError::Truncated => f.write_str("the code ends in the middle of an instruction"),
            DecodeError::Unknown(word) => {
                write!(f, "{word:08x} does not start a known instruction")
            }
        }
    }
}

/// The instruction at the start of `words`, and how many words it takes.
///
/// Before GFX10 the size of an image address is not encoded; the smallest that the opcode allows is
/// assumed.
pub fn decode(machine: Machine, words: &[u32]) -> Result<(Inst, usize), DecodeError> {
    let mut decoder = Decoder::new(machine, words);
    let inst = decoder.instruction()?;
    Ok((inst, decoder.used))
}

/// One field of an encoded instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BitField {
    /// The encoding's name, such as `VOP2`, stands for the bits that identify it.
    pub name: &'static str,
    /// Counted from the lowest bit of the first word.
    pub bits: Range<u32>,
    pub value: u32,
}

/// The fields of the instruction at the start of `words`, word by word and from the top bit down.
pub fn fields_of(machine: Machine, words: &[u32]) -> Result<Vec<BitField>, DecodeError> {
    let mut decoder = Decoder::new(machine, words);
    let inst = decoder.instruction()?;
    let mut fields = Vec::new();
    let mut start = 0;
    for layout in &decoder.layouts {
        let prefix = layout.prefix.len() as u8;
        let slots = layout.slots.iter().map(|&(field, low, width)| (field.name(), low, width));
        for (name, low, width) in
            slots.chain((prefix > 0).then_some((layout.name, 32 - prefix, prefix)))
        {
            let first = 32 * start as u32 + u32::from(low);
            let value = layout::extract(&words[start..], low, width);
            fields.push(BitField { name, bits: first..first + u32::from(width), value });
        }
        start += layout.words;
    }
    let name = if inst.op.family() == Format::Mimg { "more addresses" } else { "literal" };
    let rest = (start..decoder.used).map(|word| (32 * word as u32, words[word]));
    fields.extend(rest.map(|(first, value)| BitField { name, bits: first..first + 32, value }));
    fields.sort_by_key(|field| (field.bits.start / 32, std::cmp::Reverse(field.bits.start)));
    Ok(fields)
}

fn lookup(gfx: Gfx, format: Format, number: u32) -> Option<Op> {
    static OPS: LazyLock<FxHashMap<(Gfx, Format, u16), Op>> = LazyLock::new(|| {
        let mut ops = FxHashMap::default();
        for (gfx, op) in Gfx::ALL.into_iter().flat_map(|gfx| Op::all().map(move |op| (gfx, op))) {
            let Some((format, number)) = op.encoding(gfx) else { continue };
            ops.insert((gfx, format, number), op);
            if matches!(format, Format::Vop1 | Format::Vop2 | Format::Vopc) && op.has_long_form() {
                ops.insert((gfx, Format::Vop3, number + layout::long_form_base(gfx, format)), op);
            }
        }
        ops
    });
    OPS.get(&(gfx, format, number as u16)).copied()
}

type Decoded<T> = Result<T, DecodeError>;

struct Decoder<'a> {
    machine: Machine,
    gfx: Gfx,
    words: &'a [u32],
    used: usize,
    values: Values,
    layouts: SmallVec<[&'static Layout; 2]>,
    literal: Option<u32>,
}

impl<'a> Decoder<'a> {
    fn new(machine: Machine, words: &'a [u32]) -> Self {
        let (gfx, values) = (machine.gfx(), Values::default());
        Decoder { machine, gfx, words, used: 0, values, layouts: SmallVec::new(), literal: None }
    }

    fn unknown(&self) -> DecodeError {
        DecodeError::Unknown(self.words[0])
    }

    fn read(&mut self, kind: Kind) -> Decoded<()> {
        let layout = Layout::find(self.gfx, kind).ok_or(self.unknown())?;
        layout.unpack(&self.words[self.used..], &mut self.values).ok_or(DecodeError::Truncated)?;
        self.used += layout.words;
        self.layouts.push(layout);
        Ok(())
    }

    fn next_word(&mut self) -> Decoded<u32> {
        self.used += 1;
        self.words.get(self.used - 1).copied().ok_or(DecodeError::Truncated)
    }

    fn instruction(&mut self) -> Decoded<Inst> {
        let &first = self.words.first().ok_or(DecodeError::Truncated)?;
        let kind = Layout::identify(self.gfx, first).ok_or(self.unknown())?.kind;
        self.read(kind)?;
        let mut number = self.values[Field::Op];
        let format = match kind {
            Kind::Of(Format::Flat) => {
                *SEGMENTS.get(self.values[Field::Segment] as usize).ok_or(self.unknown())?
            }
            Kind::Of(Format::Mubuf) if self.gfx >= Gfx::Gfx12 && number >= layout::TYPED_BUFFER => {
                number -= layout::TYPED_BUFFER;
                Format::Mtbuf
            }
            Kind::Of(format) => format,
            Kind::Vsample => Format::Mimg,
            _ => return self.pair(),
        };
        let op = lookup(self.gfx, format, number).ok_or(self.unknown())?;
        let mut inst = Inst::raw(op, &[], &[], self.values.fields());
        match format {
            Format::Sop1 | Format::Sop2 | Format::Sopk | Format::Sopc | Format::Sopp => {
                self.scalar(&mut inst)?
            }
            Format::Smem => self.scalar_memory(&mut inst)?,
            Format::Ds => self.shared_memory(&mut inst),
            Format::Mubuf | Format::Mtbuf => self.buffer(&mut inst)?,
            Format::Mimg => self.image(&mut inst)?,
            Format::Flat | Format::Global | Format::Scratch => self.flat(&mut inst, format),
            Format::Exp => self.export(&mut inst),
            _ => self.vector(&mut inst, format)?,
        }
        let fits = |arg: &Arg| arg.regs().all(|reg| usize::from(reg.0) < Reg::COUNT);
        if inst.defs.iter().chain(&inst.srcs).all(fits) { Ok(inst) } else { Err(self.unknown()) }
    }

    fn dwords(&self, ty: OperandType) -> u8 {
        ty.dwords().unwrap_or(self.machine.lane_mask_dwords())
    }

    fn operand(&mut self, code: u32, dwords: u8) -> Decoded<Arg> {
        Ok(match code {
            128..=208 | 240..=248 => Arg::Inline(code as u8),
            layout::LITERAL => {
                if self.literal.is_none() {
                    self.literal = Some(self.next_word()?);
                }
                Arg::Literal(self.literal.unwrap_or_default())
            }
            251..=253 => Arg::reg(Reg(code as u16), 1),
            209..=254 => return Err(self.unknown()),
            _ => self.register(code, dwords),
        })
    }

    fn register(&self, code: u32, dwords: u8) -> Arg {
        if dwords == 0 {
            Arg::Off
        } else {
            Arg::reg(Reg(layout::renumber(self.gfx, code) as u16), dwords)
        }
    }

    fn vgprs(&self, field: Field, dwords: u8) -> Arg {
        self.register(256 + self.values[field], dwords)
    }

    /// The sources of an ALU instruction, from the codes of those that have a field.
    fn sources(&mut self, inst: &mut Inst, codes: [u32; 3]) -> Decoded<()> {
        let op = inst.op;
        let mut fields = op.encoded_source_indices().zip(codes).peekable();
        for (index, &ty) in op.src_types().iter().enumerate() {
            let dwords = op.matrix_dwords(self.machine, index).unwrap_or(self.dwords(ty));
            let arg = match fields.next_if(|field| field.0 == index) {
                Some((_, code)) => self.operand(code, dwords)?,
                None if op.literal_source() == Some(index) => {
                    self.operand(layout::LITERAL, dwords)?
                }
                None if ty == OperandType::Mask => Arg::reg(Reg::VCC, dwords),
                None => inst.defs[0],
            };
            inst.srcs.push(arg);
        }
        Ok(())
    }

    fn scalar(&mut self, inst: &mut Inst) -> Decoded<()> {
        let (op, dst) = (inst.op, self.values[Field::Dst]);
        inst.defs.extend(op.def_types().iter().map(|&ty| self.register(dst, self.dwords(ty))));
        if op.is_sendmsg_rtn() {
            inst.fields.imm = self.values[Field::Src0] as u16;
        }
        let first = if op.family() == Format::Sopk { dst } else { self.values[Field::Src0] };
        self.sources(inst, [first, self.values[Field::Src1], 0])
    }

    fn signed_offset(&self) -> i32 {
        let unused = (32 - self.layouts[0].width(Field::Offset)) % 32;
        (self.values[Field::Offset] << unused) as i32 >> unused
    }

    fn scalar_memory(&mut self, inst: &mut Inst) -> Decoded<()> {
        let op = inst.op;
        inst.defs.extend(
            op.def_types()
                .iter()
                .map(|&ty| self.register(self.values[Field::Dst], self.dwords(ty))),
        );
        if op.takes_no_operands() {
            return Ok(());
        }
        let offset = self.values[Field::Offset];
        let mut register =
            (self.values[Field::HasSoffset] != 0).then_some(self.values[Field::Soffset]);
        match self.gfx {
            Gfx::Gfx6 | Gfx::Gfx7 if self.values[Field::HasOffset] != 0 => {
                inst.fields.offset = offset as i32 * 4
            }
            Gfx::Gfx7 if offset == layout::LITERAL => {
                inst.fields.offset = (self.next_word()? << 2) as i32
            }
            Gfx::Gfx8 if self.values[Field::HasOffset] != 0 => inst.fields.offset = offset as i32,
            Gfx::Gfx9 if self.values[Field::HasOffset] != 0 => {
                inst.fields.offset = self.signed_offset()
            }
            Gfx::Gfx6 | Gfx::Gfx7 | Gfx::Gfx8 | Gfx::Gfx9 => {
                register = register.or(Some(offset & 0x7f))
            }
            _ => {
                inst.fields.offset = self.signed_offset();
                register = Some(self.values[Field::Soffset]);
            }
        }
        let soffset = register
            .map(|code| self.register(code, 1))
            .filter(|arg| arg.first() != Some(Reg::NULL));
        inst.srcs = smallvec![
            self.register(self.values[Field::Base] << 1, op.base_dwords()),
            soffset.unwrap_or_default()
        ];
        Ok(())
    }

    fn vector(&mut self, inst: &mut Inst, format: Format) -> Decoded<()> {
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
        if inst.op.has_sdwa(self.gfx) { Ok(()) } else { Err(self.unknown()) }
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

    fn pair(&mut self) -> Decoded<Inst> {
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

    fn shared_memory(&self, inst: &mut Inst) {
        let op = inst.op;
        inst.fields.offset = self.values[Field::Offset] as i32;
        if !op.has_two_offsets() {
            inst.fields.offset |= i32::from(std::mem::take(&mut inst.fields.offset1)) << 8;
        }
        inst.defs.extend(op.def_types().iter().map(|&ty| self.vgprs(Field::Dst, self.dwords(ty))));
        inst.srcs.push(self.vgprs(Field::Vaddr, u8::from(!op.is(NO_ADDRESS))));
        let data = op.src_types().iter().zip([Field::Data, Field::Data1]);
        inst.srcs.extend(data.map(|(&ty, field)| self.vgprs(field, self.dwords(ty))));
    }

    /// Adds the result, if it returns one, and the data.
    fn result_and_data(&self, inst: &mut Inst, result: Field) {
        let (op, fields) = (inst.op, inst.fields);
        let results = op.def_types().iter().filter(|_| returns(op, &fields));
        inst.defs
            .extend(results.map(|&ty| self.vgprs(result, self.dwords(ty) + u8::from(fields.tfe))));
        inst.srcs.extend(op.src_types().iter().map(|&ty| self.vgprs(Field::Data, self.dwords(ty))));
    }

    fn buffer(&mut self, inst: &mut Inst) -> Decoded<()> {
        if inst.op.family() == Format::Mubuf {
            inst.fields.format = 0;
        }
        if !inst.op.takes_no_operands() {
            inst.fields.offset = self.values[Field::Offset] as i32;
            inst.srcs.push(self.register(self.values[Field::Rsrc] << 2, 4));
            inst.srcs.push(self.vgprs(Field::Vaddr, inst.fields.buffer_address_dwords()));
            inst.srcs.push(self.operand(self.values[Field::Soffset], 1)?);
            self.result_and_data(inst, Field::Data);
        }
        Ok(())
    }

    fn image(&mut self, inst: &mut Inst) -> Decoded<()> {
        let op = inst.op;
        inst.fields.dim = Dim::ALL[self.values[Field::Dim] as usize];
        let data = inst.image_data_dwords(self.gfx);
        if !op.def_types().is_empty() && returns(op, &inst.fields) {
            let halved = matches!(op, Op::image_atomic_cmpswap | Op::image_atomic_fcmpswap);
            inst.defs.push(self.vgprs(Field::Data, data.div_ceil(1 + u8::from(halved))));
        }
        inst.srcs.push(
            self.register(self.values[Field::Rsrc] << 2, if inst.fields.r128 { 4 } else { 8 }),
        );
        inst.srcs.push(
            self.register(self.values[Field::Sampler] << 2, if op.has_sampler() { 4 } else { 0 }),
        );
        inst.srcs.push(self.vgprs(Field::Data, data * op.src_types().len() as u8));

        let count = if self.gfx.has_vimage_encoding() { ADDRESSES.len() } else { 1 };
        let mut firsts: SmallVec<[u8; 16]> =
            ADDRESSES[..count].iter().map(|&f| self.values[f] as u8).collect();
        for _ in 0..self.values[Field::Nsa] {
            firsts.extend(self.next_word()?.to_le_bytes());
        }
        let dwords = inst.image_address_dwords();
        let pieces = match self.gfx {
            _ if firsts.len() == 1 => smallvec![dwords],
            Gfx::Gfx10 => smallvec![1; dwords.into()],
            _ => inst.image_address_pieces(self.gfx, dwords),
        };
        inst.srcs.extend(
            firsts.iter().zip(pieces).map(|(&first, n)| Arg::reg(Reg::vgpr(first.into()), n)),
        );
        Ok(())
    }

    fn flat(&self, inst: &mut Inst, format: Format) {
        if inst.op.takes_no_operands() {
            return;
        }
        inst.fields.offset = self.signed_offset();
        let code = self.values[Field::Saddr];
        let is_null =
            self.gfx.has_null_sgpr() && layout::renumber(self.gfx, code) == u32::from(Reg::NULL.0);
        let has_saddr = format != Format::Flat && code != layout::NO_SADDR && !is_null;
        let (vaddr, saddr) = match format {
            Format::Scratch if self.gfx.has_flat_scratch_svs_mode() => {
                (self.values[Field::HasVaddr] as u8, has_saddr.into())
            }
            Format::Scratch if self.gfx.has_null_sgpr() => (is_null.into(), has_saddr.into()),
            Format::Scratch => ((!has_saddr).into(), has_saddr.into()),
            _ if has_saddr => (1, 2),
            _ => (2, 0),
        };
        inst.srcs = smallvec![self.vgprs(Field::Vaddr, vaddr), self.register(code, saddr)];
        self.result_and_data(inst, Field::Dst);
    }

    fn export(&self, inst: &mut Inst) {
        let fields = inst.fields;
        let present =
            SOURCES.iter().enumerate().map(|(index, &field)| (field, fields.export_bits(index)));
        inst.srcs.extend(
            present.map(|(field, bits)| self.vgprs(field, u8::from(fields.enable & bits != 0))),
        );
    }
}

fn returns(op: Op, fields: &Fields) -> bool {
    !op.is_atomic() || fields.cache.glc || fields.cache.th & 1 != 0
}
