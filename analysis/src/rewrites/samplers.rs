//! What a target's texture unit takes in 16 bits, and the rewrite that holds a shader to it.

use backend::Target;
use ir_syntax::ir::{InstrId, InstrKind, Role, Src};
use ir_syntax::ops::{AluOp, AluType, BaseType, TexFact, TexOp, TexSource};

use super::Rounding;
use super::editor::Editor;
use crate::diagnostics::Checker;

#[derive(Clone, Copy)]
pub(super) struct Sampler {
    /// Addresses and data may have 16 bits (A16 and D16).
    pub(super) has_16_bits: bool,
    /// Derivatives have a size of their own (G16).
    has_separate_derivatives: bool,
    pub(super) rounding: Option<Rounding>,
}

impl Sampler {
    pub(super) fn new(target: Target, rounding: Option<Rounding>) -> Self {
        Sampler {
            has_16_bits: target.has_packed_image_operands(),
            has_separate_derivatives: target.has_g16(),
            rounding,
        }
    }

    /// The source whose size one of this role has to share, which may be itself.
    pub(super) fn leader(self, role: TexSource) -> Option<TexSource> {
        use TexSource::{bias, coord, ddx, ddy, lod, min_lod, ms_index};
        match role {
            _ if !self.has_16_bits => None,
            ddx | ddy if self.has_separate_derivatives => Some(ddx),
            coord | lod | bias | min_lod | ms_index | ddx | ddy => Some(coord),
            _ => None,
        }
    }
}

/// The sources that are numbers for the texture unit, with their roles and types.
pub(super) fn numeric_sources<'a>(
    cx: &Checker<'a>,
    instr: InstrId,
    op: TexOp,
) -> impl Iterator<Item = (&'a Src, TexSource, BaseType)> + Clone + use<'a> {
    use TexSource::{bias, comparator, coord, ddx, ddy, lod, min_lod, ms_index, offset, projector};
    let counts_texels = op.is(TexFact::CountsTexels);
    cx.shader.srcs(instr).iter().filter_map(move |src| {
        let Role::Tex(role) = src.role else { return None };
        let base = match role {
            coord | lod if counts_texels => BaseType::Int,
            offset | ms_index => BaseType::Int,
            coord | lod | projector | comparator | bias | min_lod | ddx | ddy => BaseType::Float,
            _ => return None,
        };
        Some((src, role, base))
    })
}

/// The opcode that takes a float or an integer to 16 or 32 bits.
pub(super) fn conversion(base: BaseType, bits: u8) -> AluOp {
    AluOp::conversion(base, AluType::new(base, bits)).expect("the table has each conversion")
}

pub(super) fn legalize(editor: &Editor, sampler: Sampler) {
    for instr in editor.instrs() {
        let InstrKind::Tex(tex) = &editor.shader[instr].kind else { continue };
        let sources = numeric_sources(editor, instr, tex.op);
        let bits_of =
            |role| sources.clone().find(|it| it.1 == role).map(|(src, ..)| editor.size(src).bits);
        for (src, role, base) in sources.clone() {
            let wanted = sampler.leader(role).map_or(Some(32), bits_of);
            if let (16, Some(bits @ 32)) | (32, Some(bits @ 16)) = (editor.size(src).bits, wanted) {
                editor.convert_source(instr, src, conversion(base, bits), bits);
            }
        }
    }
}
