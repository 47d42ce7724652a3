//! One flat IR for every dialect. Ids are unique within a shader, across its functions.

mod declarations;
mod function;
mod ids;
mod instr;
mod location;

pub use declarations::*;
pub use function::*;
pub use ids::*;
pub use instr::*;
pub use location::Location;

use crate::ops::{IndexKind, Version};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shader {
    pub dialect: Dialect,
    pub header: Header,
    pub variables: Vec<Variable>,
    pub types: Vec<Type>,
    pub functions: Vec<Function>,
    pub blocks: Vec<Block>,
    pub instrs: Vec<Instr>,
    pub values: Vec<Value>,
    pub registers: Vec<Register>,
    pub srcs: Vec<Src>,
    /// The sources that index register arrays.
    pub indirects: Vec<Src>,
    pub indices: Vec<Index>,
    pub constants: Vec<u64>,
    /// The numbers that a use prints for a value that no line defines: the `0xff0` of `%7 (0xff0)`.
    pub inline_constants: Vec<(ValueId, Box<str>)>,
    pub block_refs: Vec<BlockRef>,
    /// The bytes behind `load_constant`, where the log has them.
    pub constant_data: Vec<u8>,
    /// The `if`s that Mesa marked `divergent always taken`: some lane enters their first side.
    /// Ascending.
    pub always_taken: Vec<InstrId>,
    /// The instructions that a driver quotes to say that it has no code for them. Ascending.
    pub refused: Vec<InstrId>,
    /// In the order of the text.
    pub locations: Vec<Location>,
    pub errors: Vec<SyntaxError>,
    pub mesa_errors: Vec<MesaError>,
    pub(crate) names: Vec<Box<str>>,
}

/// How the text is spelt, and what that says about the Mesa that printed it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dialect {
    /// `ssa_1` rather than `%1`.
    pub ssa_names: bool,
    /// `vec4 32` rather than `32x4`.
    pub vec_types: bool,
    /// `block_1` rather than `b1`.
    pub long_block_names: bool,
    /// The oldest release that the header and syntax allow, when they rule any out.
    pub at_least: Option<Version>,
    /// The newest release that they allow.
    pub at_most: Option<Version>,
}

/// What made one line unreadable.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    /// The edit that mends the line, where there is only one.
    pub repair: Option<(Span, String)>,
}

/// An `error:` line from Mesa's own validator.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MesaError {
    /// The text after `error: `.
    pub assertion: String,
    pub span: Span,
    /// The instruction, declaration or block label that the line follows.
    pub subject: Option<Span>,
}

impl Shader {
    pub fn srcs(&self, instr: InstrId) -> &[Src] {
        &self[self[instr].srcs]
    }

    pub fn dest_value(&self, instr: InstrId) -> Option<ValueId> {
        match self[instr].dest {
            Dest::Value(value) => Some(value),
            _ => None,
        }
    }

    /// The components of a value that `load_const` defines.
    pub fn constant(&self, value: ValueId) -> Option<&[u64]> {
        match self[self[value].def?].kind {
            InstrKind::Const(bits) => Some(&self[bits]),
            _ => None,
        }
    }

    pub fn intrinsic_index(&self, instr: InstrId, kind: IndexKind) -> Option<&Index> {
        match self[instr].kind {
            InstrKind::Intrinsic(_, indices) => {
                self[indices].iter().find(|index| index.kind == Some(kind))
            }
            _ => None,
        }
    }

    pub fn header_field(&self, name: &str) -> Option<&str> {
        self.header
            .fields
            .iter()
            .find(|field| &self[field.name] == name)
            .map(|field| &self[field.value])
    }

    /// The function that runs: the one marked so, else `main`, else the first with a body.
    pub fn entrypoint(&self) -> Option<FunctionId> {
        let with_body =
            self.functions.iter().zip(0..).filter(|(function, _)| !function.body.is_empty());
        let rank = |function: &Function| {
            (!function.is_entrypoint, function.name.is_none_or(|name| &self[name] != "main"))
        };
        with_body.min_by_key(|(function, _)| rank(function)).map(|(_, id)| FunctionId(id))
    }
}

macro_rules! index_by {
    ($($key:ty => $field:ident: $item:ty, $method:ident;)*) => {$(
        impl std::ops::Index<$key> for Shader {
            type Output = $item;

            fn index(&self, key: $key) -> &$item {
                &self.$field[key.$method()]
            }
        }
    )*};
}

index_by! {
    ValueId => values: Value, index;
    InstrId => instrs: Instr, index;
    BlockId => blocks: Block, index;
    RegisterId => registers: Register, index;
    VariableId => variables: Variable, index;
    FunctionId => functions: Function, index;
    TypeId => types: Type, index;
    Symbol => names: str, index;
    Run<Src> => srcs: [Src], range;
    Run<Instr> => instrs: [Instr], range;
    Run<Index> => indices: [Index], range;
    Run<u64> => constants: [u64], range;
    Run<BlockRef> => block_refs: [BlockRef], range;
}
