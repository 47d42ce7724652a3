//! An encoded instruction, broken down into its fields for a reader.

use std::ops::Range;

use super::{DecodeError, Decoder};
use crate::{Format, Machine, layout};

/// One field of an encoded instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BitField {
    /// The encoding's name, such as `VOP2`, stands for the bits that identify it.
    pub name: &'static str,
    /// Counted from the lowest bit of the first word.
    pub bits: Range<u32>,
    pub value: u32,
}

/// The fields of the instruction at the start of `words`, word by word and from the top bit down.
pub fn fields_of(machine: Machine, words: &[u32]) -> Result<Vec<BitField>, DecodeError> {
    let mut decoder = Decoder::new(machine, words);
    let inst = decoder.instruction()?;
    let mut fields = Vec::new();
    let mut start = 0;
    for layout in &decoder.layouts {
        let prefix = layout.prefix.len() as u8;
        let slots = layout.slots.iter().map(|&(field, low, width)| (field.name(), low, width));
        for (name, low, width) in
            slots.chain((prefix > 0).then_some((layout.name, 32 - prefix, prefix)))
        {
            let first = 32 * start as u32 + u32::from(low);
            let value = layout::extract(&words[start..], low, width);
            fields.push(BitField { name, bits: first..first + u32::from(width), value });
        }
        start += layout.words;
    }
    let name = if inst.op.family() == Format::Mimg { "more addresses" } else { "literal" };
    let rest = (start..decoder.used).map(|word| (32 * word as u32, words[word]));
    fields.extend(rest.map(|(first, value)| BitField { name, bits: first..first + 32, value }));
    fields.sort_by_key(|field| (field.bits.start / 32, std::cmp::Reverse(field.bits.start)));
    Ok(fields)
}
