//! Functions, their blocks and their structured control flow.

use super::{BlockId, BlockRef, Instr, InstrId, Run, Span, Symbol, Value, ValueId};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function {
    /// `None` for loose lines outside any `impl`.
    pub name: Option<Symbol>,
    pub is_entrypoint: bool,
    /// Components and bits of each parameter; both 0 where only the count was printed.
    pub params: Vec<(u8, u8)>,
    /// The name in `decl_function`.
    pub declaration: Option<Span>,
    /// The name in `impl`; `None` for a function that is only declared, and for loose lines.
    pub impl_name: Option<Span>,
    /// From `impl` to its closing brace, or over the loose lines.
    pub span: Span,
    /// False for a fragment: no `impl` line, no closing brace, or lines left out with `...`. Also
    /// false when a syntax error leaves the control flow in doubt.
    pub is_whole: bool,
    /// Whether its lines share their place with other text: quotes, a table, a comment, a patch, a
    /// sentence. To add, move or lay out a line would damage that.
    pub is_quoted: bool,
    /// Where lines were left out.
    pub elisions: Vec<Span>,
    pub values: Run<Value>,
    pub instrs: Run<Instr>,
    pub blocks: Run<Block>,
    /// Each list starts and ends with a block, and has one between any two other nodes.
    pub body: Vec<CfNode>,
    /// The empty block that Mesa prints last, which `return` reaches. It is not in `body`.
    pub end_block: Option<BlockId>,
}

impl Function {
    pub fn instr_ids(&self) -> impl DoubleEndedIterator<Item = InstrId> + use<> {
        (self.instrs.start..self.instrs.end).map(InstrId)
    }

    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        (self.blocks.start..self.blocks.end).map(BlockId)
    }

    pub fn value_ids(&self) -> impl DoubleEndedIterator<Item = ValueId> + use<> {
        (self.values.start..self.values.end).map(ValueId)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// The number and span of the label; `None` where the text has no `block` line and the parser
    /// supplied one.
    pub label: Option<(u32, Span)>,
    pub span: Span,
    pub instrs: Run<Instr>,
    pub printed_preds: Option<BlockList>,
    pub printed_succs: Option<BlockList>,
}

impl Block {
    pub fn instr_ids(&self) -> impl DoubleEndedIterator<Item = InstrId> + use<> {
        (self.instrs.start..self.instrs.end).map(InstrId)
    }
}

/// A `preds:` or `succs:` comment.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockList {
    pub blocks: Run<BlockRef>,
    /// What follows the colon.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CfNode {
    Block(BlockId),
    If(If),
    Loop(Loop),
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct If {
    /// The [`InstrKind::If`](super::InstrKind::If) that holds the condition.
    pub instr: InstrId,
    pub then_body: Vec<CfNode>,
    pub else_body: Vec<CfNode>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loop {
    pub instr: InstrId,
    pub body: Vec<CfNode>,
    /// Empty without a `continue` construct.
    pub continue_body: Vec<CfNode>,
    pub span: Span,
}
