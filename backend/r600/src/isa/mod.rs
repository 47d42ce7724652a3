//! Instructions as an operation and named fields, and their bits in each class.

mod decode;
mod layouts;
mod opcodes;
pub(super) mod print;

use super::Class;

pub(super) use decode::{Group, Step, decode};
pub(super) use opcodes::{Op, Relation, Role, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Flow,
    /// The control-flow instruction that starts an ALU clause.
    Clause,
    Export,
    Memory,
    Rat,
    Alu2,
    Alu3,
    Lds,
    Texture,
    Vertex,
    Scratch,
    Gds,
}

impl Format {
    pub(crate) fn dwords(self) -> usize {
        if matches!(self, Format::Texture | Format::Vertex | Format::Scratch | Format::Gds) {
            4
        } else {
            2
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(crate) enum Field {
    // Control flow.
    Address, PopCount, Constant, Condition, Count, End, ValidPixels, WholeQuad, Barrier,
    Bank0, Bank1, Lock0, Lock1, Line0, Line1,
    // Exports and memory.
    ArrayBase, ArraySize, Type, IndexGpr, ElementSize, Burst, Mask, Mark, RatOp,
    // ALU.
    Sel0, Sel1, Sel2, Rel0, Rel1, Rel2, Chan0, Chan1, Chan2, Neg0, Neg1, Neg2, Abs0, Abs1,
    IndexMode, Predicate, Last, UpdateMask, UpdatePredicate,
    Write, Scale, BankSwizzle, DstChan, Clamp,
    LdsOffset,
    // Fetches.
    SrcGpr, SrcRel, SrcX, SrcY, SrcZ, SrcW, DstGpr, DstRel, DstX, DstY, DstZ, DstW,
    Resource, ResourceIndex, Sampler, SamplerIndex, Modifier,
    LodBias, Normalized, OffsetX, OffsetY, OffsetZ,
    MegaCount, Mega, ConstFields, DataFormat, NumberFormat, Signed, NoZero, Offset, Endian,
    Uncached, Indexed, Consume,
}

impl Field {
    const COUNT: usize = Field::Consume as usize + 1;
    pub(crate) const SEL: [Field; 3] = [Field::Sel0, Field::Sel1, Field::Sel2];
    pub(crate) const REL: [Field; 3] = [Field::Rel0, Field::Rel1, Field::Rel2];
    pub(crate) const CHAN: [Field; 3] = [Field::Chan0, Field::Chan1, Field::Chan2];
    pub(crate) const NEG: [Field; 3] = [Field::Neg0, Field::Neg1, Field::Neg2];
    pub(crate) const ABS: [Field; 2] = [Field::Abs0, Field::Abs1];
    pub(crate) const SRC: [Field; 4] = [Field::SrcX, Field::SrcY, Field::SrcZ, Field::SrcW];
    pub(crate) const DST: [Field; 4] = [Field::DstX, Field::DstY, Field::DstZ, Field::DstW];
    pub(crate) const OFFSETS: [Field; 3] = [Field::OffsetX, Field::OffsetY, Field::OffsetZ];
    /// The buffer, the count of locked lines and the first line of each constant-cache set.
    pub(crate) const KCACHE: [[Field; 3]; 2] =
        [[Field::Bank0, Field::Lock0, Field::Line0], [Field::Bank1, Field::Lock1, Field::Line1]];
}

/// What the number of an ALU source means.
pub(super) mod sel {
    /// The first of the four registers that last only as long as a clause.
    pub(crate) const CLAUSE_TEMPS: u32 = 124;
    pub(crate) const KCACHE: u32 = 128;
    pub(crate) const KCACHE_END: u32 = 192;
    pub(crate) const LDS_POP: u32 = 221;
    pub(crate) const TIME_HIGH: u32 = 227;
    pub(crate) const TIME_LOW: u32 = 228;
    pub(crate) const WAVE_ID: u32 = 231;
    pub(crate) const ENGINE_ID: u32 = 233;
    pub(crate) const INLINE: u32 = 248;
    pub(crate) const INLINE_VALUES: [u32; 5] = [0, 0x3f80_0000, 1, u32::MAX, 0x3f00_0000];
    pub(crate) const LITERAL: u32 = 253;
    pub(crate) const PV: u32 = 254;
    pub(crate) const PS: u32 = 255;
    pub(crate) const PARAM: u32 = 448;
}

/// The selects of a swizzle that name no channel.
pub(super) mod swizzle {
    pub(crate) const ZERO: u32 = 4;
    pub(crate) const ONE: u32 = 5;
    pub(crate) const MASKED: u32 = 7;
}

/// The values of [`Field::Type`] in an export.
pub(super) mod export {
    pub(crate) const PIXEL: u32 = 0;
    pub(crate) const POSITION: u32 = 1;
    pub(crate) const PARAM: u32 = 2;
}

/// The operations on a random-access target, by number. With [`RAT_RETURNS`] added they return the
/// old value.
#[rustfmt::skip]
pub(super) const RAT_OPS: [&str; 20] = [
    "NOP", "STORE_TYPED", "XCHG", "XCHG_FDENORM", "CMPXCHG_INT",
    "CMPXCHG_FLT", "CMPXCHG_FDENORM", "ADD", "SUB",
    "RSUB", "MIN_INT", "MIN_UINT", "MAX_INT", "MAX_UINT", "AND",
    "OR", "XOR", "MSKOR", "INC_UINT", "DEC_UINT",
];
pub(super) const RAT_RETURNS: u32 = 32;

/// The number of an atomic operation among [`RAT_OPS`].
pub(super) fn rat_op(op: nir::AtomicOp) -> Option<u32> {
    use nir::AtomicOp::*;
    let name = match op {
        Iadd => "ADD",
        Isub => "SUB",
        Imin => "MIN_INT",
        Imax => "MAX_INT",
        Umin => "MIN_UINT",
        Umax => "MAX_UINT",
        Iand => "AND",
        Ior => "OR",
        Ixor => "XOR",
        Xchg => "XCHG",
        Cmpxchg => "CMPXCHG_INT",
        _ => return None,
    };
    RAT_OPS.iter().position(|&known| known == name).map(|number| number as u32)
}

/// The index of the t slot.
pub(super) const T: usize = 4;

/// A field that the operation's format lacks in a class is not encoded there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Instr {
    pub op: Op,
    fields: [u32; Field::COUNT],
}

impl Instr {
    pub(crate) fn new(op: Op, fields: &[(Field, u32)]) -> Self {
        let mut instr = Instr { op, fields: [0; Field::COUNT] };
        fields.iter().for_each(|&(field, value)| instr[field] = value);
        instr
    }

    pub(crate) fn has(&self, field: Field) -> bool {
        self[field] != 0
    }

    pub(crate) fn writes(&self) -> bool {
        self.op.format() == Format::Alu3 || self.has(Field::Write)
    }

    /// Appends the words; `Err` names a field whose value does not fit.
    pub(crate) fn encode(&self, class: Class, words: &mut Vec<u32>) -> Result<(), Field> {
        let layout = layouts::of(class, self.op.format());
        let mut bits = layout.marker.1 | layouts::deposit(layout.opcode, self.op.code(class));
        let mut overflow = None;
        for &(field, mask) in &layout.fields {
            if u64::from(self[field]) >> mask.count_ones() != 0 {
                overflow = Some(field);
            }
            bits |= layouts::deposit(mask, self[field]);
        }
        words.extend((0..self.op.format().dwords()).map(|nth| (bits >> (32 * nth)) as u32));
        overflow.map_or(Ok(()), Err)
    }
}

impl std::ops::Index<Field> for Instr {
    type Output = u32;

    fn index(&self, field: Field) -> &u32 {
        &self.fields[field as usize]
    }
}

impl std::ops::IndexMut<Field> for Instr {
    fn index_mut(&mut self, field: Field) -> &mut u32 {
        &mut self.fields[field as usize]
    }
}
