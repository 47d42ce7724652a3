//! The numbers of `load_const` and of initializers.

use super::Parser;
use super::error::{Parsed, error, expect, expected};
use crate::ir::{InstrKind, Run};
use crate::scan::{Cursor, is_word_byte};

impl Parser<'_> {
    /// `(0x3f800000 = 1.000000)` or `(0x1, 0xa) = (1, 10)`: the first spelling counts, and the
    /// others repeat it.
    pub(super) fn load_const(&mut self, line: &mut Cursor, bits: u8) -> Parsed<InstrKind> {
        let first = self.shader.constants.len();
        expect(line, " (")?;
        loop {
            self.shader.constants.push(scalar(line, bits)?);
            while line.eat("=") {
                if line.take(is_number_byte).is_empty() {
                    return Err(expected(line, "a number"));
                }
            }
            if !line.eat(",") {
                break;
            }
        }
        expect(line, ")")?;
        while line.eat("=") {
            expect(line, " (")?;
            skip_numbers(line)?;
        }
        Ok(InstrKind::Const(Run::new(first, self.shader.constants.len())))
    }
}

#[inline]
fn is_number_byte(byte: u8) -> bool {
    is_word_byte(byte) || matches!(byte, b'.' | b'-' | b'+')
}

/// Passes over a list of numbers and its closing parenthesis.
#[inline]
pub(super) fn skip_numbers(line: &mut Cursor) -> Parsed<()> {
    loop {
        if line.take(is_number_byte).is_empty() {
            return Err(expected(line, "a number"));
        }
        if line.eat(")") {
            return Ok(());
        }
        let mut ahead = *line;
        if !(ahead.eat(",") || ahead.eat("=")) || ahead.starts_operand() {
            return expect(line, ")");
        }
        *line = ahead;
    }
}

/// The bits of one number. Hexadecimal digits are kept even if the type has no room for them.
pub(super) fn scalar(line: &mut Cursor, bits: u8) -> Parsed<u64> {
    let (before, start) = (*line, line.token_start());
    let mut text = line.take(is_number_byte);
    let mask = if (1..64).contains(&bits) { (1 << bits) - 1 } else { u64::MAX };
    let value = if let Some(mut digits) = text.strip_prefix("0x") {
        // Mesa 20.3 pads 64-bit numbers with spaces.
        if digits.is_empty() {
            digits = line.word();
            text = &line.text[start..line.pos];
        }
        u64::from_str_radix(digits, 16).ok()
    } else {
        match (text, text.parse::<i128>()) {
            ("true", _) => Some(mask),
            ("false", _) => Some(0),
            (_, Ok(negative @ ..0)) => {
                i64::try_from(negative).ok().map(|negative| negative as u64 & mask)
            }
            (_, Ok(positive)) => u64::try_from(positive).ok(),
            _ => float(text, bits),
        }
    };
    value.ok_or_else(|| match text {
        "" => expected(&before, "a number"),
        _ => error(line.span_from(start), format!("this is not a number that fits in {bits} bits")),
    })
}

fn float(text: &str, bits: u8) -> Option<u64> {
    match bits {
        16 => text.parse().ok().map(|value| half::f16::from_f64(value).to_bits().into()),
        32 => text.parse().ok().map(|value: f32| value.to_bits().into()),
        64 => text.parse().ok().map(f64::to_bits),
        _ => None,
    }
}
