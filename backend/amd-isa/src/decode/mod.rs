//! Words to instructions.

mod bit_fields;
mod memory;
mod vector;

use std::fmt;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::layout::{self, Field, Kind, Layout, SEGMENTS, Values};
use crate::{Arg, Format, Gfx, Inst, Machine, Op, OperandType, Reg};

pub use bit_fields::{BitField, fields_of};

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
        let layout = Layout::find(self.gfx, kind.on(self.machine.chip)).ok_or(self.unknown())?;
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
            239 | 251..=253 => Arg::reg(Reg(code as u16), 1),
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
}
