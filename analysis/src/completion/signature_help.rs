//! The signature of the operation whose operands are being typed.

use super::context::{Context, Operation, Place};
use super::operations::index_named;
use crate::Snapshot;
use crate::signatures::{Signature, intrinsic_info};

impl Snapshot {
    pub fn signature_help(&self, offset: u32) -> Option<Signature> {
        let placed = self.being_typed(offset);
        let dialect = placed.shader.dialect;
        let context = Context::read(&placed, placed.relative(offset))?;
        let (signature, active) = match context.place {
            Place::Operand(Operation::Alu(op), list) => {
                (Signature::of_alu(op, dialect), Some(list.finished.len()))
            }
            Place::Operand(Operation::Intrinsic(op), list) => {
                let source = Some(list.finished.len())
                    .filter(|&source| source < intrinsic_info(op, dialect).sources.len());
                (Signature::of_intrinsic(op, dialect), source)
            }
            Place::Index(op, list) => {
                let info = intrinsic_info(op, dialect);
                let name = if list.current.is_empty() {
                    placed.source(context.word)
                } else {
                    list.current
                };
                let index = index_named(info, name).unwrap_or(list.finished.len());
                (Signature::of_intrinsic(op, dialect), Some(info.sources.len() + index))
            }
            Place::Operand(Operation::Texture(op), _) | Place::TextureRole(op) => {
                (Signature::of_texture(op), None)
            }
            Place::Operand(..) | Place::Operation(_) => return None,
        };
        Some(Signature {
            active: active.filter(|&active| active < signature.parameters.len()),
            ..signature
        })
    }
}
