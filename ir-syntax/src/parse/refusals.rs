//! Finds the instructions of a dump that a driver quotes behind it, to say that it has no code for
//! them.

use crate::ir::{InstrId, InstrKind, Shader};
use crate::scan::{Lines, Prefix, find_nir, is_word_byte, lines_with_a_lack};

/// A driver stops at its first refusal or soon after, and each costs a walk over the shader.
const MAX_REFUSALS: usize = 64;

pub(super) fn note_refusals_behind(shader: &mut Shader, text: &str) {
    let Some(last) = shader.instrs.last() else { return };
    let behind = &text[last.span.end as usize..];
    for quote in lines_with_a_lack(behind).filter_map(refused_text).take(MAX_REFUSALS) {
        let mut alike = shader.instrs.iter().zip(0..).filter(|(instr, _)| {
            let operation = &text[instr.op_span.range()];
            let whole = &text[instr.span.range()];
            instr.kind != InstrKind::Broken
                && words(&quote).any(|word| word == operation.trim_start_matches('@'))
                && values(&quote).eq(values(whole))
        });
        if let (Some((_, index)), None) = (alike.next(), alike.next()) {
            shader.refused.push(InstrId(index));
        }
    }
    shader.refused.sort();
    shader.refused.dedup();
}

fn refused_text(line: &str) -> Option<String> {
    let mut lines = Lines::new(line, 0);
    let (line, _) = lines.next()?;
    let (_, content) = find_nir(line, |kind, content| kind.is_body() && kind.is_certain(content))?;
    Prefix::before(content).is_refusal.then(|| content.rest().to_owned())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c != '%' && !u8::try_from(c).is_ok_and(is_word_byte))
}

/// An instruction that is printed by itself has other padding, and may spell constants otherwise.
fn values(text: &str) -> impl Iterator<Item = &str> {
    words(text).filter(|word| word.starts_with('%') || word.starts_with("ssa_"))
}
