//! Completion, and the signature help that shares its reading of the line.

mod context;
mod operands;
mod operations;
mod signature_help;

use ir_syntax::ir::Span;

use self::context::{Context, Place};
use crate::{Cancellable, Snapshot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CompletionKind {
    Opcode,
    Intrinsic,
    Keyword,
    Index,
    EnumValue,
    Value,
    Register,
    Block,
    Variable,
    Function,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// Plain text.
    pub detail: String,
    /// In Markdown.
    pub documentation: Option<String>,
    pub replace: Span,
    /// What to insert in place of the label, with `${1:placeholders}`.
    pub snippet: Option<String>,
}

impl Completion {
    fn new(kind: CompletionKind, label: impl Into<String>, detail: impl Into<String>) -> Self {
        let (label, detail) = (label.into(), detail.into());
        Completion {
            label,
            kind,
            detail,
            documentation: None,
            replace: Span::default(),
            snippet: None,
        }
    }

    fn documented(self, markdown: impl Into<String>) -> Self {
        Completion { documentation: Some(markdown.into()), ..self }
    }
}

impl Snapshot {
    /// The best first. Only the nearest values that match what is typed are listed, so ask again
    /// after each key.
    pub fn completions(&self, offset: u32) -> Cancellable<Vec<Completion>> {
        self.at(offset, |placed, offset| {
            let Some(context) = Context::read(placed, offset) else { return Vec::new() };
            let mut found = match &context.place {
                Place::Operation(lead) => operations::names(placed, &context, *lead),
                Place::Operand(operation, list) => {
                    operands::complete(placed, &context, *operation, list)
                }
                Place::Index(op, list) => operations::indices(placed, *op, list),
                Place::TextureRole(_) => operations::texture_roles(placed),
            };
            found
                .iter_mut()
                .for_each(|completion| completion.replace = placed.absolute(context.word));
            found
        })
    }
}

#[cfg(test)]
mod tests;
