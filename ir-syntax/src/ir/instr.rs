//! Instructions, their operands and the values that they define.

use super::{BlockId, InstrId, RegisterId, Run, Span, Symbol, TypeId, ValueId, VariableId};
use crate::ops::{AluOp, AluType, IndexKind, Intrinsic, SamplerDim, TexOp, TexSource};

/// An SSA value. A name that is used but never defined gets one too, without `def`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Value {
    /// The `N` of `%N` or `ssa_N`.
    pub number: u32,
    /// 0 when the text does not say.
    pub bits: u8,
    /// 0 when the text does not say.
    pub components: u8,
    pub def: Option<InstrId>,
    /// The earlier definition of the same name in the function, if this one repeats it.
    pub redefines: Option<ValueId>,
    /// `div` or `con` as printed, which may be stale.
    pub printed_divergent: Option<bool>,
    /// The source variable's name in a dump with debug information: the `n` of `%17.n`.
    pub name: Option<Symbol>,
    /// The name in the definition, or in the first use when there is no definition.
    pub span: Span,
    /// `32x4` or `vec4 32`.
    pub type_span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instr {
    pub kind: InstrKind,
    pub dest: Dest,
    pub srcs: Run<Src>,
    pub block: BlockId,
    /// The instruction without line prefix, indentation or trailing comment.
    pub span: Span,
    /// The opcode's name alone.
    pub op_span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InstrKind {
    Alu(Alu),
    /// The bits of each component.
    Const(Run<u64>),
    Undef,
    Intrinsic(Intrinsic, Run<Index>),
    Tex(Box<Tex>),
    Deref(Deref),
    /// Each source has a [`Role::Pred`].
    Phi,
    Jump(Jump),
    /// The pointer of an indirect call is its last source. A cooperative matrix call has its
    /// operation in the name, as in `cmat_call_reduce add`.
    Call(Symbol),
    /// One pair of a parallel copy; the pairs of a line follow each other and `first` starts the
    /// line.
    ParallelCopy {
        first: bool,
    },
    /// The `if` line, with the condition as its source. It is outside its block's `instrs`.
    /// A condition that could not be read is the literal 0.
    If,
    /// The `loop` line. It is outside its block's `instrs`.
    Loop,
    /// An operation that the tables lack. It still defines its value and uses its sources.
    Unknown {
        name: Symbol,
        class: UnknownClass,
    },
    /// A line with a syntax error. It keeps the destination and sources that could be read.
    Broken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnknownClass {
    Alu,
    Intrinsic,
    Tex,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Alu {
    pub op: AluOp,
    pub flags: AluFlags,
    /// Where `.sat` stands.
    pub saturate: Option<Span>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct AluFlags {
    pub exact: bool,
    pub no_signed_wrap: bool,
    pub no_unsigned_wrap: bool,
    pub preserve_signed_zero: bool,
    pub preserve_inf: bool,
    pub preserve_nan: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dest {
    None,
    Value(ValueId),
    Register(Box<RegisterDest>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RegisterDest {
    pub register: RegisterRef,
    /// The letters after the name; none are written when every component is.
    pub write_mask: Option<(u16, Span)>,
    pub span: Span,
}

/// `r1`, `r1[2]` or `r1[2 + ssa_3]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RegisterRef {
    pub id: RegisterId,
    pub base_offset: u32,
    /// Index into [`Shader::indirects`](super::Shader::indirects).
    pub indirect: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Src {
    pub operand: Operand,
    pub swizzle: Swizzle,
    pub negate: bool,
    pub abs: bool,
    pub role: Role,
    /// The whole operand, with modifiers, swizzle and inline constant.
    pub span: Span,
    /// `%12`, `ssa_12` or `r3`.
    pub name_span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operand {
    Value(ValueId),
    Register(RegisterRef),
    /// An array index that the printer wrote as a number, without the value's name.
    Literal(i64),
}

impl Src {
    pub fn value(&self) -> Option<ValueId> {
        match self.operand {
            Operand::Value(value) => Some(value),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    Plain,
    Tex(TexSource),
    /// A texture source whose label the tables lack.
    UnknownTex(Symbol),
    Pred(BlockRef),
}

/// A block named in a phi, a `goto` or a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockRef {
    pub number: u32,
    /// `None` when the function has no such block.
    pub id: Option<BlockId>,
    pub span: Span,
}

/// Up to 16 component numbers. An empty swizzle was not written, and reads each component in place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
// Packed, since every operand holds one.
#[repr(Rust, packed)]
pub struct Swizzle {
    nibbles: u64,
    len: u8,
}

impl Swizzle {
    pub const MAX_LEN: usize = 16;

    pub fn len(self) -> usize {
        usize::from(self.len)
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The component that channel `channel` reads.
    pub fn get(self, channel: usize) -> u8 {
        if channel < self.len() {
            (self.nibbles >> (4 * channel)) as u8 & 15
        } else {
            channel as u8
        }
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = u8> {
        (0..self.len()).map(move |channel| self.get(channel))
    }
}

impl FromIterator<u8> for Swizzle {
    fn from_iter<I: IntoIterator<Item = u8>>(components: I) -> Self {
        components.into_iter().take(Self::MAX_LEN).fold(Swizzle::default(), |so_far, component| {
            Swizzle {
                nibbles: so_far.nibbles | u64::from(component & 15) << (4 * so_far.len),
                len: so_far.len + 1,
            }
        })
    }
}

/// One `name=value` of an intrinsic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Index {
    /// `None` for a name that the tables lack.
    pub kind: Option<IndexKind>,
    /// The value when it is a number, a boolean or a write mask; for a mask the raw number wins
    /// over the letters. A `swizzle_mask` has both the mask that its words stand for and the words.
    pub number: Option<i64>,
    /// The value when it is words, as printed: `readonly|reorderable`, `float32`,
    /// `location=VARYING_SLOT_VAR0 slots=1`.
    pub words: Option<Symbol>,
    pub span: Span,
    pub value_span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tex {
    pub op: TexOp,
    pub dest_type: Option<(AluType, Span)>,
    /// Printed by recent releases only.
    pub dim: Option<SamplerDim>,
    /// `array` or `no array`. Mesa prints neither, and leaves it to the width of the coordinate.
    pub is_array: Option<bool>,
    pub texture_index: Option<u32>,
    pub sampler_index: Option<u32>,
    pub gather_component: Option<u8>,
    pub gather_offsets: Option<[[i8; 2]; 4]>,
    pub backend_flags: u32,
    pub sparse: bool,
    pub implicit_lod: bool,
    pub texture_non_uniform: bool,
    pub sampler_non_uniform: bool,
}

/// The sources are the parent, unless this is a variable, and then the index of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deref {
    pub kind: DerefKind,
    /// As printed: `function_temp`, `shared|global`.
    pub modes: Option<(Symbol, Span)>,
    pub ty: Option<(TypeId, Span)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DerefKind {
    Var { name: Symbol, span: Span, variable: Option<VariableId> },
    Array,
    PtrAsArray,
    ArrayWildcard,
    Struct { field: Symbol },
    Cast { stride: u32, align_mul: u32, align_offset: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Jump {
    Break,
    Continue,
    Return,
    Halt,
    Goto(BlockRef),
    /// The condition is the instruction's source.
    GotoIf {
        then: BlockRef,
        otherwise: BlockRef,
    },
}
