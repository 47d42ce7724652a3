//! Reads the line up to the cursor. It is half typed, so the parser has only called it broken.

use ir_syntax::ir::{InstrKind, Span};
use ir_syntax::ops::{AluOp, Intrinsic, TexOp};

use crate::parsed::Parsed;
use crate::signatures::intrinsic_info;

pub(super) struct Context<'a> {
    /// The word around the cursor, which a completion replaces.
    pub(super) word: Span,
    /// The part of it before the cursor.
    pub(super) typed: &'a str,
    /// The destination's bits, 0 if they are not given; `None` without a destination.
    pub(super) dest_bits: Option<u8>,
    /// 1 if they are not given.
    pub(super) dest_components: u8,
    pub(super) place: Place<'a>,
}

pub(super) enum Place<'a> {
    /// Where the name of the operation goes, after the old keyword `intrinsic` or a texture's type,
    /// or neither.
    Operation(Lead),
    /// Among the operands.
    Operand(Operation, List<'a>),
    /// Among an intrinsic's indices.
    Index(Intrinsic, List<'a>),
    /// In the parentheses after a texture's operand.
    TextureRole(TexOp),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lead {
    Nothing,
    IntrinsicKeyword,
    TextureType,
}

#[derive(Clone, Copy)]
pub(super) enum Operation {
    Alu(AluOp),
    Intrinsic(Intrinsic),
    Texture(TexOp),
    Phi,
    If,
    Goto,
    Call,
    DerefVar,
    DerefPath,
    Other,
}

/// A list with commas, up to the word at the cursor.
#[derive(Default)]
pub(super) struct List<'a> {
    pub(super) finished: Vec<&'a str>,
    pub(super) current: &'a str,
    /// How many parentheses are open in `current`.
    depth: usize,
}

impl<'a> List<'a> {
    /// The list that `text` starts with, and what follows if a parenthesis closes it.
    fn read(text: &'a str) -> (Self, Option<&'a str>) {
        let (mut list, mut start) = (List::default(), 0);
        for (at, c) in text.char_indices() {
            match (c, list.depth) {
                (')', 0) => return (list, Some(&text[at + 1..])),
                (',', 0) => {
                    list.finished.push(text[start..at].trim());
                    start = at + 1;
                }
                ('(', _) => list.depth += 1,
                (')', _) => list.depth -= 1,
                _ => {}
            }
        }
        list.current = text[start..].trim();
        (list, None)
    }
}

fn is_word_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_%@#".contains(byte)
}

pub(super) fn word_at(parsed: &Parsed, offset: u32, takes_hyphens: bool) -> Span {
    let in_word = |byte: &&u8| is_word_byte(byte) || (takes_hyphens && **byte == b'-');
    let (before, after) = parsed.text.as_bytes().split_at(offset as usize);
    let start = before.len() - before.iter().rev().take_while(in_word).count();
    Span::new(start, before.len() + after.iter().take_while(in_word).count())
}

impl<'a> Context<'a> {
    pub(super) fn read(parsed: &'a Parsed, offset: u32) -> Option<Self> {
        let line = parsed.line_around(offset);
        let before = parsed.source(Span { start: code_start(parsed, line, offset), end: offset });
        // A hyphen joins the words of an index's value, and elsewhere negates an operand.
        let in_index = before.contains('@')
            && before.rsplit([',', '(']).next().is_some_and(|piece| piece.contains('='));
        let word = word_at(parsed, offset, in_index);
        let typed = parsed.source(Span { end: offset, ..word });
        let lead = before.strip_suffix(typed).unwrap_or_default();
        let in_comment = lead.contains("//") || lead.rfind("/*") > lead.rfind("*/");
        if in_comment || lead.ends_with('.') {
            return None;
        }
        let (dest, operation) = match lead.split_once('=') {
            Some((dest, operation)) if !dest.contains('(') => (Some(dest), operation),
            _ => (None, lead),
        };
        Some(Context {
            word,
            typed,
            dest_bits: dest.map(dest_bits),
            dest_components: dest.and_then(dest_components).unwrap_or(1),
            place: place(parsed, operation.trim_start())?,
        })
    }
}

/// Where the line starts after the log's prefix.
fn code_start(parsed: &Parsed, line: Span, offset: u32) -> u32 {
    let instr = parsed.instrs_in(line).next().map(|instr| &parsed.shader[instr]);
    let is_first_copy =
        |kind: &InstrKind| !matches!(kind, InstrKind::ParallelCopy { first: false });
    instr
        .filter(|instr| is_first_copy(&instr.kind))
        .map_or(line.start, |instr| instr.span.start.min(offset))
}

/// From `32x4 %1` or `vec4 32 ssa_1`.
fn dest_bits(dest: &str) -> u8 {
    dest.split_whitespace().find_map(|word| word.split('x').next()?.parse().ok()).unwrap_or(0)
}

fn dest_components(dest: &str) -> Option<u8> {
    let count = |word: &str| word.strip_prefix("vec").or(word.split('x').nth(1))?.parse().ok();
    dest.split_whitespace().find_map(count).filter(|count| (1..=16).contains(count))
}

fn place<'a>(parsed: &Parsed, text: &'a str) -> Option<Place<'a>> {
    let (lead, text) = match (text.strip_prefix("intrinsic "), text.strip_prefix('(')) {
        (Some(rest), _) => (Lead::IntrinsicKeyword, rest.trim_start()),
        (_, Some(rest)) => (Lead::TextureType, rest.split_once(')')?.1.trim_start()),
        _ => (Lead::Nothing, text),
    };
    if text.is_empty() {
        return Some(Place::Operation(lead));
    }
    let (name, rest) = text.split_at(text.bytes().take_while(is_word_byte).count());
    if lead == Lead::IntrinsicKeyword || name.starts_with('@') {
        return intrinsic_place(
            parsed,
            Intrinsic::from_name(name.trim_start_matches('@'))?,
            lead,
            rest,
        );
    }
    let operands = rest.split_once([' ', '\t'])?.1;
    let operation = match name {
        "phi" => Operation::Phi,
        "if" => Operation::If,
        "goto" | "goto_if" => Operation::Goto,
        "call" => Operation::Call,
        "deref_var" => Operation::DerefVar,
        "load_const" | "undefined" => return None,
        _ if name.starts_with("deref_") => Operation::DerefPath,
        _ => match (TexOp::from_name(name), AluOp::from_name(name)) {
            (Some(op), _) => Operation::Texture(op),
            (_, Some(op)) => Operation::Alu(op),
            _ if name == "parallel_copy" => Operation::Other,
            _ => return None,
        },
    };
    let list = List::read(operands).0;
    match operation {
        Operation::Texture(op) if list.depth > 0 => Some(Place::TextureRole(op)),
        _ => Some(Place::Operand(operation, list)),
    }
}

fn intrinsic_place<'a>(
    parsed: &Parsed,
    op: Intrinsic,
    lead: Lead,
    text: &'a str,
) -> Option<Place<'a>> {
    let (first, rest) = List::read(text.trim_start().strip_prefix('(')?);
    // Today's printer leaves out an empty list of sources.
    let has_sources = lead == Lead::IntrinsicKeyword
        || !intrinsic_info(op, parsed.shader.dialect).sources.is_empty();
    match rest {
        None if has_sources => Some(Place::Operand(Operation::Intrinsic(op), first)),
        None => Some(Place::Index(op, first)),
        Some(rest) => match List::read(rest.trim_start().strip_prefix('(')?) {
            (indices, None) => Some(Place::Index(op, indices)),
            (_, Some(_)) => None,
        },
    }
}
