//! A shortcut for the commonest line of all: an ALU instruction on plain values, spaced as Mesa
//! spaces it.
//!
//! It gives exactly what the general path in `instr` gives, and declines at the first byte that it
//! does not expect.

use super::instr::float_controls;
use super::{Parser, evidence, operand};
use crate::ir::{Alu, AluFlags, BlockId, Dest, Instr, InstrKind, Operand, Run, Src, Swizzle};
use crate::ops::AluOp;
use crate::scan::{Cursor, Head, is_word_byte};

const MAX_OPERANDS: usize = 4;

/// Positions are within the line.
#[derive(Clone, Copy, Default)]
struct PlainOperand {
    number: u32,
    start: usize,
    name_end: usize,
    end: usize,
    swizzle: Swizzle,
}

impl Parser<'_> {
    /// Whether the line was taken. If not, nothing has changed.
    #[inline]
    pub(super) fn plain_alu(&mut self, line: &Cursor, head: &Head) -> bool {
        let Head { ty, number, name_start, end: name_end, divergent } = *head;
        let is_sized = ty.has_known_bit_size() && (1..=16).contains(&ty.components);
        // The general path notes the spelling of the first definition.
        if !is_sized
            || !line.has(name_end, " = ")
            || self.spelling.vec_types.is_none()
            || self.spelling.has_debug_names
        {
            return false;
        }
        let op_start = name_end + " = ".len();
        let op_end = line.after(op_start, is_word_byte);
        let mut operands = [PlainOperand::default(); MAX_OPERANDS];
        let Some((count, end)) = scan_operands(line, op_end, &mut operands) else { return false };
        let Some(op) = AluOp::from_name(&line.text[op_start..op_end]) else { return false };
        let mut flags = AluFlags::default();
        if end < line.text.len() {
            let comment =
                line.has(end, " // ").then(|| float_controls(line.at(end + " // ".len()), flags));
            let Some(controls) = comment.flatten() else { return false };
            flags = controls;
            self.witness(evidence::FLOAT_CONTROL_COMMENT);
        }

        let dest = self.define_value(number, line.span(name_start, name_end));
        let value = &mut self.shader.values[dest.index()];
        (value.bits, value.components) = (ty.bits as u8, ty.components as u8);
        (value.printed_divergent, value.type_span) = (divergent, line.span(ty.start, ty.end));
        let first = self.shader.srcs.len();
        for plain in &operands[..count] {
            let name_span = line.span(plain.start, plain.name_end);
            let value = self.use_value(plain.number, name_span);
            self.keep_inline_constant(value, &line.text[plain.name_end..plain.end]);
            let src = operand::plain(Operand::Value(value), name_span);
            self.shader.srcs.push(Src {
                swizzle: plain.swizzle,
                span: line.span(plain.start, plain.end),
                ..src
            });
        }
        let span = line.span(line.after_blanks(line.pos), end);
        self.subject = Some(span);
        self.shader.instrs.push(Instr {
            kind: InstrKind::Alu(Alu { op, flags, saturate: None }),
            dest: Dest::Value(dest),
            srcs: Run::new(first, first + count),
            block: BlockId(0),
            span,
            op_span: line.span(op_start, op_end),
        });
        true
    }
}

/// How many operands follow the opcode, and where they end.
#[inline]
fn scan_operands(
    line: &Cursor,
    mut pos: usize,
    operands: &mut [PlainOperand],
) -> Option<(usize, usize)> {
    for (at, operand) in operands.iter_mut().enumerate() {
        if line.byte(pos) != b' ' {
            return None;
        }
        *operand = scan_operand(line, pos + 1)?;
        if line.byte(operand.end) != b',' {
            return Some((at + 1, operand.end));
        }
        pos = operand.end + 1;
    }
    None
}

/// `%3`, `%3.xy` or `%3 (0x1).xx`.
#[inline]
fn scan_operand(line: &Cursor, start: usize) -> Option<PlainOperand> {
    let sigil =
        if line.byte(start) == b'%' { "%" } else { line.has(start, "ssa_").then_some("ssa_")? };
    let (number, name_end) = line.digits(start + sigil.len())?;
    let mut end = name_end;
    if line.has(end, " (") && line.byte(end + 2).is_ascii_digit() {
        end = line.after(end + 2, |byte| is_word_byte(byte) || byte == b'.');
        end += (line.byte(end) == b')').then_some(1)?;
    }
    let mut swizzle = Swizzle::default();
    if line.byte(end) == b'.' {
        let letters = end + 1;
        end = line.after(letters, |byte| (b'w'..=b'z').contains(&byte));
        let letters = line
            .text
            .as_bytes()
            .get(letters..end)
            .filter(|letters| (1..=4).contains(&letters.len()))?;
        swizzle = letters.iter().filter_map(|&letter| operand::component(letter)).collect();
    }
    Some(PlainOperand { number: number.try_into().ok()?, start, name_end, end, swizzle })
}
