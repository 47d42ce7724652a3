//! The columns in which Mesa lines up one function's instructions.

use super::divergence_mark;
use crate::ir::{Dest, Dialect, Function, Shader, Value};
use crate::ops::Version;

/// The room that a type such as `32x16` has, with the space behind it.
const TYPE_COLUMNS: usize = 6;
/// Mesa pads names to the highest number ever given out, which may be this many digits above any
/// that is left.
const MAX_SPARE_DIGITS: usize = 3;

pub(super) struct Columns {
    dialect: Dialect,
    digits: usize,
    marks_divergence: bool,
    /// Whether a bit size of one digit is padded to two. That began in 22.x for 1, and for 8 was
    /// lost in 23.2.
    pads_one_bit: bool,
    pads_eight_bits: bool,
}

pub(super) fn digits(number: u32) -> usize {
    number.checked_ilog10().unwrap_or(0) as usize + 1
}

impl Columns {
    /// Where the shader's text does not settle a choice, most of the function's lines do.
    pub(super) fn of(shader: &Shader, function: &Function, text: &str) -> Self {
        let dialect = shader.dialect;
        let values = || {
            function
                .value_ids()
                .map(|id| &shader[id])
                .filter(|value| value.def.is_some() && value.bits > 0)
        };
        let registers = shader[function.instrs].iter().filter_map(|instr| match &instr.dest {
            Dest::Register(dest) => Some(shader[dest.register.id].number),
            _ => None,
        });
        let highest = values().map(|value| value.number).chain(registers).max().unwrap_or(0);
        let shown = |value: &Value| {
            (value.span.start - value.type_span.start) as usize + digits(value.number)
        };
        let usual = |count: usize| {
            most(values().filter(|value| value.bits != 8), |value| {
                shown(value) == TYPE_COLUMNS + count
            })
        };
        let mut counts = digits(highest)..=digits(highest) + MAX_SPARE_DIGITS;
        let digits =
            counts.find(|&count| usual(count)).unwrap_or(digits(highest.saturating_add(1)));

        let is_until =
            |major, minor| dialect.at_most.is_some_and(|last| last <= Version::new(major, minor));
        let small = |bits: u8| values().filter(move |value| value.bits == bits);
        let (pads_one_bit, pads_eight_bits) = if dialect.vec_types {
            let is_tight = |value: &Value| !text[value.type_span.range()].contains("  ");
            let may_be_tight = shader.dialect.at_least.is_none() && shader.header.span.is_some();
            let is_padded =
                !(is_until(22, 1) || may_be_tight && most(small(1).chain(small(8)), is_tight));
            (is_padded, is_padded)
        } else {
            (
                true,
                !(is_until(24, 2)
                    && most(small(8), |value| shown(value) + 1 == TYPE_COLUMNS + digits)),
            )
        };
        let marks_divergence = values().any(|value| value.printed_divergent.is_some());
        Columns { dialect, digits, marks_divergence, pads_one_bit, pads_eight_bits }
    }

    pub(super) fn indent_unit(&self) -> &'static str {
        if self.dialect.vec_types { "\t" } else { "    " }
    }

    /// Everything before a value's name.
    pub(super) fn value_lead(&self, value: &Value) -> String {
        let (mark, bits, components) =
            (divergence_mark(value.printed_divergent), value.bits, value.components);
        let is_padded = if bits == 8 { self.pads_eight_bits } else { self.pads_one_bit };
        if self.dialect.vec_types {
            return format!(
                "vec{components} {bits:width$} {mark}",
                width = if is_padded { 2 } else { 1 }
            );
        }
        let ty = self.dialect.type_name(bits, components);
        let width = TYPE_COLUMNS + self.digits - digits(value.number) - usize::from(!is_padded);
        format!("{mark}{ty:width$} ", width = width - 1)
    }

    /// The spaces before a register that is written.
    pub(super) fn register_padding(&self, number: u32) -> usize {
        if self.dialect.vec_types { 0 } else { TYPE_COLUMNS + self.digits - digits(number) }
    }

    /// The column of the opcodes, in a block that defines something.
    pub(super) fn operation(&self) -> usize {
        let mark = if self.marks_divergence { "div ".len() } else { 0 };
        if self.dialect.vec_types {
            0
        } else {
            mark + TYPE_COLUMNS + "%".len() + self.digits + " = ".len()
        }
    }
}

/// Whether more than half of the values pass the test.
fn most<'a>(values: impl Iterator<Item = &'a Value>, test: impl Fn(&Value) -> bool) -> bool {
    values.map(|value| if test(value) { 1 } else { -1 }).sum::<i64>() > 0
}
