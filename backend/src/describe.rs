//! Facts about machine instructions and constants, for a reader rather than for the compiler.

use std::ops::Range;

use amd_isa::{Arg, Chip, Inst, Machine, OperandType, meaning};

use crate::Target;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instruction {
    /// The chip whose encoding was read.
    pub chip: &'static str,
    /// The mnemonic and what it does; two for a dual-issue pair.
    pub operations: Vec<(&'static str, String)>,
    /// Word by word, and from the top bit down.
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// The encoding's name, such as `VOP2`, stands for the bits that identify it.
    pub name: &'static str,
    /// Counted from the lowest bit of the first word.
    pub bits: Range<u32>,
    pub value: u32,
}

/// Decodes a line of a driver's disassembly.
///
/// `target` is the chip of its listing. Any other is tried only if the line does not read so there.
pub fn instruction(target: Target, printed: &str, words: &[u32]) -> Option<Instruction> {
    let chips = target.gcn_chip().into_iter().chain(Chip::all());
    let machines = chips.flat_map(|chip| [64, 32].map(|wave| Machine { chip, wave }));
    let mut readings = machines.filter_map(|machine| {
        let (inst, _) =
            amd_isa::decode(machine, words).ok().filter(|(_, length)| *length == words.len())?;
        let text = inst.text(machine);
        // Mesa prints a note in parentheses where its disassembler gave up.
        (mnemonic(&text) == mnemonic(printed) || printed.starts_with('('))
            .then_some((machine, inst))
    });
    let (machine, inst) = readings.next()?;
    let fields = amd_isa::fields_of(machine, words).ok()?.into_iter();
    let operation = |half: &Inst| (half.op.mnemonic(machine.gfx()), meaning::of(half.op));
    Some(Instruction {
        chip: machine.chip.name,
        operations: inst.halves().map(operation).collect(),
        fields: fields
            .map(|field| Field { name: field.name, bits: field.bits, value: field.value })
            .collect(),
    })
}

/// Without the suffix for the form, which only some disassemblers print.
pub(crate) fn mnemonic(text: &str) -> &str {
    let word = text.split_whitespace().next().unwrap_or("");
    word.trim_end_matches("_dpp").trim_end_matches("_e32").trim_end_matches("_e64")
}

/// Whether an operand's own field can hold a constant, so that it needs no literal and no register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inline {
    Always,
    /// Only in an operand that is a float.
    AsFloat,
    Never,
}

/// For a constant of 8, 16, 32 or 64 bits. `None` for a target whose rule we do not describe.
pub fn inline_constant(target: Target, value: u64, bits: u8) -> Option<Inline> {
    let gfx = target.gcn_chip()?.gfx;
    let (value, integer, float) = match bits {
        8 => (value as i8 as u64, OperandType::B32, OperandType::B32),
        16 => (value, OperandType::B16, OperandType::F16),
        32 => (value, OperandType::B32, OperandType::F32),
        64 => (value, OperandType::B64, OperandType::F64),
        _ => return None,
    };
    Some(match [integer, float].map(|ty| Arg::inline(value, ty, gfx).is_some()) {
        [true, _] => Inline::Always,
        [false, true] => Inline::AsFloat,
        [false, false] => Inline::Never,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chip_follows_the_printed_text() {
        let chip = |word| {
            instruction(Target::default(), "v_add_f32_e32 v0, v1, v2", &[word])
                .map(|found| found.chip)
        };
        assert_eq!(chip(0x0600_0501), Some("gfx1030"));
        assert!(chip(0x0200_0501).is_some_and(|name| name.starts_with("gfx8")));
        assert_eq!(chip(0xbf81_0000), None);
    }

    #[test]
    fn inline_constants_depend_on_the_size() {
        let inline = |value, bits| inline_constant(Target::default(), value, bits).unwrap();
        assert_eq!([inline(64, 32), inline(0xf0, 8), inline(0x3f80_0000, 32)], [Inline::Always; 3]);
        assert_eq!([inline(65, 32), inline(0xef, 8), inline(0x3f80_0000, 64)], [Inline::Never; 3]);
        assert_eq!(inline(0x3c00, 16), Inline::AsFloat);
    }
}
