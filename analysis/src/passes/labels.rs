//! Hashes of instructions that do not depend on the numbering of values and blocks.

use std::hash::{Hash, Hasher};

use ir_syntax::ir::{Dest, InstrId, InstrKind, Operand, Shader, Span, Src};
use rustc_hash::FxHasher;

use crate::parsed::Parsed;

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    // The hasher is linear in its last word, which would make sums and minima of hashes collide.
    let mixed = hasher.finish();
    (mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

pub(super) fn instr_ids(
    shader: &Shader,
) -> impl DoubleEndedIterator<Item = InstrId> + Clone + use<> {
    (0..shader.instrs.len() as u32).map(InstrId)
}

pub(super) fn definition(shader: &Shader, src: &Src) -> Option<InstrId> {
    shader[src.value()?].def
}

/// Everything about an instruction but its operands: opcode, size, indices, constants.
pub(super) fn label(parsed: &Parsed, id: InstrId) -> u64 {
    let (shader, instr) = (&parsed.shader, &parsed.shader[id]);
    let size = shader.dest_value(id).map(|value| (shader[value].bits, shader[value].components));
    let details = match &instr.kind {
        InstrKind::Const(bits) => hash(&shader[*bits]),
        InstrKind::Alu(alu) => hash((alu.flags, alu.saturate.is_some())),
        InstrKind::Phi | InstrKind::Jump(_) | InstrKind::If | InstrKind::Loop => 0,
        _ => text_between_operands(parsed, id),
    };
    hash((parsed.source(instr.op_span), size, details))
}

fn text_between_operands(parsed: &Parsed, id: InstrId) -> u64 {
    let (shader, instr) = (&parsed.shader, &parsed.shader[id]);
    let mut start = shader.dest_value(id).map_or(instr.span.start, |value| shader[value].span.end);
    let mut so_far = 0;
    let end = Span { start: instr.span.end, end: instr.span.end };
    for operand in shader.srcs(id).iter().map(|src| src.span).chain([end]) {
        so_far = hash((so_far, parsed.source(Span { start, end: operand.start }).trim_ascii()));
        start = start.max(operand.end);
    }
    so_far
}

/// How an operand is read, without the value that it names.
pub(super) fn reading(shader: &Shader, src: &Src) -> u64 {
    let place = match src.operand {
        Operand::Register(register) => hash((shader[register.id].number, register.base_offset)),
        Operand::Literal(number) => hash(number),
        _ => 0,
    };
    hash((src.swizzle, src.negate, src.abs, place))
}

/// The register that an instruction writes, with the mask.
pub(super) fn written(shader: &Shader, id: InstrId) -> Option<(u32, u32, Option<u16>)> {
    let Dest::Register(dest) = &shader[id].dest else { return None };
    Some((
        shader[dest.register.id].number,
        dest.register.base_offset,
        dest.write_mask.map(|(mask, _)| mask),
    ))
}
