//! Puts Mesa's spaces between the tokens of an operation, and changes nothing else.

use crate::ir::{Instr, InstrKind, Shader, Src};

/// Appends the text from `start` to the end of the instruction.
pub(super) fn respace(out: &mut String, shader: &Shader, instr: &Instr, text: &str, start: usize) {
    let operation = &text[start..instr.span.end as usize];
    let srcs = &shader[instr.srcs];
    // Names can hold any sign, and in these few places Mesa's own spacing is irregular.
    let is_free_form = match instr.kind {
        InstrKind::Alu(_) | InstrKind::Intrinsic(..) | InstrKind::Phi | InstrKind::Jump(_) => false,
        InstrKind::Tex(_) => srcs.is_empty(),
        InstrKind::Const(_) => operation.contains("0x "),
        _ => true,
    };
    let has_name = |src: &Src| {
        let suffix = &text[src.name_span.end as usize..src.span.end as usize];
        suffix.starts_with('.') && suffix.len() > 1 + src.swizzle.len() + usize::from(src.abs)
    };
    if is_free_form || srcs.iter().any(has_name) {
        return out.push_str(operation);
    }
    let ends_name = |at: usize| {
        let at = (start + at) as u32;
        at == instr.op_span.end || srcs.binary_search_by_key(&at, |src| src.name_span.end).is_ok()
    };
    let (mut at, mut previous) = (0, '(');
    while let Some(next) = operation[at..].trim_start_matches([' ', '\t']).chars().next() {
        let token = operation.len() - operation[at..].trim_start_matches([' ', '\t']).len();
        let wants_space = match (previous, next) {
            ('(', _) | (_, ',' | ')') => false,
            (',', _) => {
                token > at
                    || !["inf", "nan"].iter().any(|flag| is_listed_flag(operation, token, flag))
            }
            (')', '(' | '=') => true,
            (':', _) | (_, ':') if instr.kind == InstrKind::Phi => previous == ':',
            (_, '(') if ends_name(at) => true,
            _ => token > at,
        };
        let comment = operation[token..].strip_prefix("/*").and_then(|rest| rest.find("*/"));
        at = token + comment.map_or(next.len_utf8(), |length| length + "/**/".len());
        out.push_str(if wants_space { " " } else { "" });
        out.push_str(&operation[token..at]);
        previous = next;
    }
}

/// Mesa lists what is preserved without spaces: `preserve:sz,inf,nan`.
fn is_listed_flag(operation: &str, at: usize, flag: &str) -> bool {
    operation[at..].starts_with(flag)
        && ["sz,", ":inf,", "sz,inf,"].iter().any(|end| operation[..at].ends_with(end))
}
