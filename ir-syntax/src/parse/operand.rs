//! Operands: values and registers, with their modifiers, inline constants and swizzles.

use super::error::{Parsed, error, expect, expected, missing};
use super::{Parser, constant, evidence, verbatim};
use crate::ir::{BlockRef, Operand, RegisterRef, Role, Span, Src, Swizzle, ValueId};
use crate::scan::{Cursor, is_word_byte};

/// How many registers may index each other, as in `r0[0 + r1[0 + r2]]`.
const MAX_INDIRECTION: u8 = 8;

/// The component that a swizzle letter names. Vectors of more than four components use `a` to `p`.
pub(super) fn component(letter: u8) -> Option<u8> {
    match letter {
        b'x'..=b'z' => Some(letter - b'x'),
        b'w' => Some(3),
        b'a'..=b'p' => Some(letter - b'a'),
        _ => None,
    }
}

/// The letters between `start` and the cursor.
pub(super) fn swizzle(line: &Cursor, start: usize) -> Parsed<Swizzle> {
    let letters = &line.text.as_bytes()[start..line.pos];
    let is_short = |letter: &u8| (b'w'..=b'z').contains(letter);
    if letters.len() <= Swizzle::MAX_LEN
        && (letters.iter().all(is_short)
            || letters.iter().all(|letter| (b'a'..=b'p').contains(letter)))
    {
        return Ok(letters.iter().filter_map(|&letter| component(letter)).collect());
    }
    let message = "components are named `xyzw`, or `a` to `p` in a vector of more than four, and at most 16 at once";
    let from_colour = |letter| {
        b"rgba".iter().position(|colour| colour == letter).map(|at| char::from(b"xyzw"[at]))
    };
    let mistake = error(line.span_from(start), message);
    Err(match letters.iter().map(from_colour).collect::<Option<String>>() {
        Some(renamed) if renamed.len() <= 4 => mistake.repaired(line.span_from(start), renamed),
        _ => mistake,
    })
}

pub(super) fn write_mask(line: &Cursor, start: usize) -> Parsed<u16> {
    Ok(swizzle(line, start)?.iter().fold(0, |mask, component| mask | 1 << component))
}

pub(super) fn plain(operand: Operand, span: Span) -> Src {
    Src {
        operand,
        swizzle: Swizzle::default(),
        negate: false,
        abs: false,
        role: Role::Plain,
        span,
        name_span: span,
    }
}

/// What letters behind a dot can be, when the value's definition is not there to say whether it has
/// a name.
#[derive(Clone, Copy)]
enum Suffix {
    Name,
    NameInPhi,
    /// The instruction reads this many components, or with 0 a number that its opcode decides.
    NameOrSwizzle(u8),
}

impl Parser<'_> {
    /// An operand of anything but an ALU instruction.
    #[inline]
    pub(super) fn operand(&mut self, line: &mut Cursor) -> Parsed<Src> {
        self.unswizzled(line, Suffix::Name)
    }

    pub(super) fn phi_operand(&mut self, line: &mut Cursor) -> Parsed<Src> {
        self.unswizzled(line, Suffix::NameInPhi)
    }

    #[inline]
    fn unswizzled(&mut self, line: &mut Cursor, suffix: Suffix) -> Parsed<Src> {
        let src = self.reference(line, suffix, 0)?;
        if line.byte(line.pos) == b'.' {
            let span = line.span(line.pos, line.after(line.pos + 1, is_word_byte));
            return Err(error(
                span,
                "only an ALU instruction can swizzle its operands; use a `mov` first",
            ));
        }
        Ok(src)
    }

    /// `-abs(%3 (1.000000).xx)`.
    #[inline]
    pub(super) fn alu_operand(&mut self, line: &mut Cursor, channels: u8) -> Parsed<Src> {
        let start = line.token_start();
        let has_modifier = matches!(line.byte(start), b'-' | b'a');
        let (negate, abs) =
            if has_modifier { (line.eat("-"), line.eat("abs(")) } else { (false, false) };
        let mut src = self.reference(line, Suffix::NameOrSwizzle(channels), 0)?;
        if line.byte(line.pos) == b'.' {
            let letters = line.pos + 1;
            line.pos = line.after(letters, is_word_byte);
            if line.pos == letters {
                return Err(expected(line, "a swizzle such as `xy`"));
            }
            src.swizzle = swizzle(line, letters)?;
        }
        if abs {
            expect(line, ")")?;
        }
        Ok(Src { negate, abs, span: line.span_from(start), ..src })
    }

    /// Parses operands for as long as commas follow.
    #[inline]
    pub(super) fn operand_list(
        &mut self,
        line: &mut Cursor,
        mut operand: impl FnMut(&mut Self, &mut Cursor) -> Parsed<Src>,
    ) -> Parsed<()> {
        loop {
            let src = operand(self, line)?;
            self.shader.srcs.push(src);
            if !line.eat(",") {
                let continues = line.pos < line.text.len()
                    && (line.starts_operand() || { *line }.block_name().is_some());
                return if continues { Err(missing(line, ",")) } else { Ok(()) };
            }
        }
    }

    #[inline]
    fn reference(&mut self, line: &mut Cursor, suffix: Suffix, depth: u8) -> Parsed<Src> {
        let Some((number, start)) = line.value_name() else {
            return self.register_operand(line, depth);
        };
        self.spelling.ssa_names.get_or_insert(line.byte(start) == b's');
        let name_span = line.span_from(start);
        let value = self.use_value(number, name_span);
        if line.byte(line.pos) == b'.' {
            self.skip_debug_name(line, value, suffix);
        }
        let name_end = line.pos;
        skip_inline_constant(line)?;
        self.keep_inline_constant(value, &line.text[name_end..line.pos]);
        Ok(Src { span: line.span_from(start), ..plain(Operand::Value(value), name_span) })
    }

    /// `behind_name` is the rest of an operand. A value with a definition needs no second record of
    /// its number.
    #[inline(always)]
    pub(super) fn keep_inline_constant(&mut self, value: ValueId, behind_name: &str) {
        if self.shader[value].def.is_none() {
            self.keep_numbers(value, behind_name);
        }
    }

    #[cold]
    fn keep_numbers(&mut self, value: ValueId, behind_name: &str) {
        if let Some(numbers) = behind_name.split(['(', ')']).nth(1) {
            self.shader.inline_constants.push((value, numbers.into()));
        }
    }

    /// With debug information every mention of a value carries its source name: `%17.n`, or
    /// swizzled `%17.n.x`.
    fn skip_debug_name(&self, line: &mut Cursor, value: ValueId, suffix: Suffix) {
        let value = &self.shader[value];
        let start = line.pos + 1;
        if value.def.is_some() {
            let name = value.name.map(|name| &self.shader[name]);
            if let Some(name) = name.filter(|name| {
                line.has(start, name) && !is_word_byte(line.byte(start + name.len()))
            }) {
                line.pos = start + name.len();
            }
            return;
        }
        let end = match suffix {
            Suffix::NameInPhi => verbatim::phi_name_end(line.at(start)),
            _ => verbatim::unseen_name_end(line.at(start)),
        };
        // A sign behind a swizzle is a slip, not part of a name.
        let letters_end = line.after(start, |byte| (b'w'..=b'z').contains(&byte));
        let end = if letters_end > start && &line.text[letters_end.min(end)..end] == ";" {
            letters_end
        } else {
            end
        };
        let last = start + line.text[start..end].rfind('.').map_or(0, |dot| dot + 1);
        let letters = &line.text.as_bytes()[last..end];
        let all_in = |first, last| letters.iter().all(|letter| (first..=last).contains(letter));
        // The start of a function soon shows whether its dump has debug names; loose lines may not.
        let has_no_names = self.in_impl() && !self.spelling.has_debug_names;
        let is_swizzle = match suffix {
            _ if line.has(end, " (") && starts_number(line, end + 2) => false,
            Suffix::NameOrSwizzle(channels) => {
                let fits = has_no_names || letters.len() == usize::from(channels.max(1));
                all_in(b'w', b'z') || all_in(b'a', b'p') && fits
            }
            Suffix::Name | Suffix::NameInPhi => false,
        };
        line.pos = if is_swizzle { last - 1 } else { end };
    }

    fn register_operand(&mut self, line: &mut Cursor, depth: u8) -> Parsed<Src> {
        let start = line.token_start();
        let (register, name_span) = self.register(line, depth)?;
        Ok(Src { span: line.span_from(start), ..plain(Operand::Register(register), name_span) })
    }

    /// `r1`, `r1[2]` or `r1[2 + ssa_3]`, and the span of the name.
    pub(super) fn register(&mut self, line: &mut Cursor, depth: u8) -> Parsed<(RegisterRef, Span)> {
        let Some((number, start)) = line.register_name().filter(|_| depth < MAX_INDIRECTION) else {
            let example = if self.spelling.ssa_names == Some(true) { "ssa_1" } else { "%1" };
            return Err(expected(line, &format!("a value such as `{example}`")));
        };
        self.witness(evidence::REGISTERS);
        let span = line.span_from(start);
        let mut register =
            RegisterRef { id: self.use_register(number, span), base_offset: 0, indirect: None };
        if line.eat("[") {
            register.base_offset = line.unsigned().ok_or_else(|| expected(line, "an offset"))?;
            if line.eat("+") {
                let index = self.reference(line, Suffix::Name, depth + 1)?;
                register.indirect = Some(self.shader.indirects.len() as u32);
                self.shader.indirects.push(index);
            }
            expect(line, "]")?;
        }
        Ok((register, span))
    }

    /// The block is looked up when its function ends.
    pub(super) fn block_ref(&mut self, line: &mut Cursor) -> Parsed<BlockRef> {
        let (number, start) =
            line.block_name().ok_or_else(|| expected(line, "a block such as `b1`"))?;
        self.spelling.long_block_names.get_or_insert(line.has(start, "block_"));
        Ok(BlockRef { number, id: None, span: line.span_from(start) })
    }
}

#[inline]
fn starts_number(line: &Cursor, pos: usize) -> bool {
    matches!(line.byte(pos), b'0'..=b'9' | b'-' | b'+')
        || matches!(line.at(pos).word(), "true" | "false" | "nan" | "inf")
}

/// An operand may repeat its constant: `%3 (0x1)`, or before 23.2 `ssa_3 /*(0x1)*/`.
#[inline]
fn skip_inline_constant(line: &mut Cursor) -> Parsed<()> {
    let open = line.after_blanks(line.pos);
    if line.byte(open) == b'(' && starts_number(line, line.after_blanks(open + 1)) {
        line.pos = open + 1;
        return constant::skip_numbers(line);
    }
    if line.has(open, "/*(")
        && let Some((_, end)) = line.block_comment(open)
    {
        line.pos = end;
    }
    Ok(())
}
