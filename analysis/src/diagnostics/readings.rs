//! The numbers in the text of a constant, each in the form that it was written in.

use half::f16;
use ir_syntax::ir::{Dialect, Span};

/// One spelling of one component.
pub(super) struct Reading<'a> {
    pub(super) text: &'a str,
    pub(super) span: Span,
    pub(super) component: usize,
    /// No spelling of the component comes before it.
    pub(super) is_first: bool,
    form: Form,
}

#[derive(Clone, Copy)]
enum Form {
    Bool(bool),
    Hex(u64),
    Integer(i128),
    Float(f64),
}

/// Reads `(a = b)`, `(a, a) = (b, b)` and `(a /* b */, a /* b */)`, which start at `offset` in the
/// shader. What is no number is passed over.
pub(super) fn readings(text: &str, offset: u32) -> impl Iterator<Item = Reading<'_>> {
    let bytes = text.as_bytes();
    let (mut at, mut component, mut spelt) = (0, 0, 0);
    std::iter::from_fn(move || {
        while at < bytes.len() {
            let (start, mut end) = (at, at);
            at += 1;
            match bytes[start] {
                b'(' => component = 0,
                b',' => component += 1,
                b')' | b'=' | b'*' | b'/' | b' ' | b'\t' => {}
                _ => {
                    at = start;
                    while at < bytes.len()
                        && !matches!(bytes[at], b'(' | b',' | b')' | b'=' | b'*' | b'/')
                    {
                        at += 1;
                        if bytes[at - 1] > b' ' {
                            end = at;
                        }
                    }
                    let text = &text[start..end];
                    let Some(form) = Form::of(text) else { continue };
                    let span = Span { start: offset + start as u32, end: offset + end as u32 };
                    let is_first = component >= spelt;
                    spelt = spelt.max(component + 1);
                    return Some(Reading { text, span, component, is_first, form });
                }
            }
        }
        None
    })
}

impl Form {
    fn of(text: &str) -> Option<Form> {
        match text.as_bytes() {
            // Mesa 20.3 pads 64-bit numbers with spaces.
            [b'0', b'x', ..] => {
                u64::from_str_radix(text[2..].trim_ascii_start(), 16).ok().map(Form::Hex)
            }
            b"true" => Some(Form::Bool(true)),
            b"false" => Some(Form::Bool(false)),
            _ => text.parse().map(Form::Integer).or_else(|_| text.parse().map(Form::Float)).ok(),
        }
    }
}

impl Reading<'_> {
    /// Whether this is a way to write `number`, to the digits that it has.
    pub(super) fn shows(&self, number: u64, bits: u8) -> bool {
        match self.form {
            // Of a wider value that is used as a condition, Mesa looks only at the lowest byte.
            Form::Bool(true) => number != 0,
            Form::Bool(false) => number & 1 == 0,
            Form::Hex(written) => written == number,
            Form::Integer(written) => {
                integer_bits(written, bits) == Some(number)
                    || float_value(number, bits) == Some(written as f64)
            }
            Form::Float(written) => float_value(number, bits).is_some_and(|actual| {
                let is_rounded = || {
                    (written - actual).abs()
                        <= self.last_place() * 0.500001 + actual.abs() * f64::EPSILON
                        && actual.is_finite()
                        && written.is_sign_negative() == actual.is_sign_negative()
                };
                float_bits(written, bits) == Some(number)
                    || written.is_nan() && actual.is_nan()
                    || is_rounded()
            }),
        }
    }

    /// What a 1 in the last digit of a float is worth.
    fn last_place(&self) -> f64 {
        let (mantissa, exponent) = self.text.split_once(['e', 'E']).unwrap_or((self.text, "0"));
        let decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        10f64.powi(exponent.parse::<i32>().unwrap_or(0).saturating_sub(decimals as i32))
    }

    /// The old dialects show a constant in no decimal form but the float.
    fn is_float(&self, dialect: Dialect, bits: u8) -> bool {
        let is_meant = matches!(self.form, Form::Float(_))
            || dialect.vec_types && matches!(self.form, Form::Integer(_));
        is_meant && matches!(bits, 16 | 32 | 64)
    }

    /// The bits that it stands for, if a value of this size can hold them.
    pub(super) fn number(&self, dialect: Dialect, bits: u8) -> Option<u64> {
        match self.form {
            Form::Bool(is_set) => integer_bits(-i128::from(is_set), bits),
            Form::Hex(written) => integer_bits(written.into(), bits),
            Form::Integer(written) if self.is_float(dialect, bits) => {
                float_bits(written as f64, bits)
            }
            Form::Integer(written) => integer_bits(written, bits),
            Form::Float(written) => float_bits(written, bits),
        }
    }

    /// Another number in the same form.
    pub(super) fn respelt(&self, dialect: Dialect, number: u64, bits: u8) -> String {
        match self.form {
            _ if self.is_float(dialect, bits) => {
                let all = ir_syntax::print::constant(dialect, &[number], bits);
                all.trim_end_matches(')').split(" = ").nth(1).unwrap_or_default().into()
            }
            Form::Bool(_) => (number != 0).to_string(),
            Form::Integer(_) if self.text.starts_with(['+', '-']) => {
                format!("{:+}", (number << (64 - bits)) as i64 >> (64 - bits))
            }
            Form::Integer(_) => number.to_string(),
            _ if self.text.len() == 2 + usize::from(bits / 4) => {
                format!("0x{number:0digits$x}", digits = usize::from(bits / 4))
            }
            _ => format!("{number:#x}"),
        }
    }
}

/// Takes a number with or without a sign.
fn integer_bits(value: i128, bits: u8) -> Option<u64> {
    (-(1 << (bits - 1))..1 << bits).contains(&value).then(|| value as u64 & u64::MAX >> (64 - bits))
}

fn float_value(number: u64, bits: u8) -> Option<f64> {
    match bits {
        16 => Some(f16::from_bits(number as u16).to_f64()),
        32 => Some(f32::from_bits(number as u32).into()),
        64 => Some(f64::from_bits(number)),
        _ => None,
    }
}

fn float_bits(value: f64, bits: u8) -> Option<u64> {
    match bits {
        16 => Some(f16::from_f64(value).to_bits().into()),
        32 => Some((value as f32).to_bits().into()),
        64 => Some(value.to_bits()),
        _ => None,
    }
}
