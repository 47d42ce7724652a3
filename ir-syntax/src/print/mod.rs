//! Writes NIR: new text from the IR in any dialect, and Mesa's layout for text that exists.

mod bare;
mod constant;
mod format;
mod function;
mod layout;
mod operation;
mod spacing;

use crate::ir::{
    BlockId, BlockRef, Dest, Dialect, InstrId, Operand, RegisterRef, Shader, Src, ValueId,
};

pub use bare::{bare, constant_data};
pub use constant::constant;
pub use format::format;

impl Dialect {
    /// `%1` or `ssa_1`.
    pub fn value_name(self, number: u32) -> String {
        format!("{}{number}", if self.ssa_names { "ssa_" } else { "%" })
    }

    /// `b1` or `block_1`.
    pub fn block_name(self, number: u32) -> String {
        format!("{}{number}", if self.long_block_names { "block_" } else { "b" })
    }

    /// `32`, `32x4` or `vec4 32`.
    pub fn type_name(self, bits: u8, components: u8) -> String {
        match components {
            _ if self.vec_types => format!("vec{components} {bits}"),
            1 => bits.to_string(),
            _ => format!("{bits}x{components}"),
        }
    }

    /// A destination without padding: `div 32x4 %1` or `vec4 32 div ssa_1`.
    pub fn definition(
        self,
        number: u32,
        bits: u8,
        components: u8,
        divergent: Option<bool>,
    ) -> String {
        let (mark, ty, name) =
            (divergence_mark(divergent), self.type_name(bits, components), self.value_name(number));
        if self.vec_types { format!("{ty} {mark}{name}") } else { format!("{mark}{ty} {name}") }
    }
}

fn divergence_mark(divergent: Option<bool>) -> &'static str {
    divergent.map_or("", |divergent| if divergent { "div " } else { "con " })
}

/// Names components of a vector that has `width` of them: `xyzw` up to four, and `a` to `p` beyond.
pub fn component_letters(components: impl IntoIterator<Item = u8>, width: u8) -> String {
    let components: Vec<u8> = components.into_iter().collect();
    let is_wide = width > 4 || components.iter().any(|&component| component >= 4);
    let letters: &[u8] = if is_wide { b"abcdefghijklmnop" } else { b"xyzw" };
    components
        .iter()
        .filter_map(|&component| letters.get(usize::from(component)))
        .map(|&b| char::from(b))
        .collect()
}

/// The letters of a write mask on a vector that has `width` components.
pub fn mask_letters(mask: u16, width: u8) -> String {
    component_letters((0..16).filter(|component| mask >> component & 1 != 0), width)
}

/// Writes parts of a shader. Declarations, and the parts of unknown or broken instructions that the
/// IR does not hold, are copied from the text. Registers and modifiers are written in any dialect,
/// as they are.
#[derive(Clone, Debug)]
pub struct Printer<'a> {
    shader: &'a Shader,
    text: &'a str,
    dialect: Dialect,
    value_numbers: Vec<u32>,
    block_numbers: Vec<u32>,
}

impl<'a> Printer<'a> {
    /// `text` is what `shader` was parsed from. `Dialect::default()` is today's spelling.
    pub fn new(shader: &'a Shader, text: &'a str, dialect: Dialect) -> Self {
        Printer { shader, text, dialect, value_numbers: Vec::new(), block_numbers: Vec::new() }
    }

    /// Numbers each function's blocks and values from 0 in the order of the text; undefined values
    /// come last.
    pub fn renumbered(mut self) -> Self {
        let shader = self.shader;
        self.value_numbers = vec![0; shader.values.len()];
        self.block_numbers = vec![0; shader.blocks.len()];
        for function in &shader.functions {
            let defined = function.instr_ids().filter_map(|instr| shader.dest_value(instr));
            let undefined = function.value_ids().filter(|&value| shader[value].def.is_none());
            for (value, number) in defined.chain(undefined).zip(0..) {
                self.value_numbers[value.index()] = number;
            }
            for (block, number) in function.block_ids().zip(0..) {
                self.block_numbers[block.index()] = number;
            }
        }
        self
    }

    /// Gives each value the number at its id.
    pub fn with_value_numbers(self, value_numbers: Vec<u32>) -> Self {
        Printer { value_numbers, ..self }
    }

    /// Gives each block the number at its id.
    pub fn with_block_numbers(self, block_numbers: Vec<u32>) -> Self {
        Printer { block_numbers, ..self }
    }

    fn value_number(&self, value: ValueId) -> u32 {
        self.value_numbers.get(value.index()).copied().unwrap_or(self.shader[value].number)
    }

    pub fn value(&self, value: ValueId) -> String {
        self.dialect.value_name(self.value_number(value))
    }

    /// `None` for a block that has no label, unless the blocks were renumbered.
    pub fn block(&self, block: BlockId) -> Option<String> {
        let label = self.shader[block].label.map(|(number, _)| number);
        Some(self.dialect.block_name(self.block_numbers.get(block.index()).copied().or(label)?))
    }

    fn block_ref(&self, block: BlockRef) -> String {
        block
            .id
            .and_then(|id| self.block(id))
            .unwrap_or_else(|| self.dialect.block_name(block.number))
    }

    /// An operand with its modifiers and swizzle, and without an inline constant.
    pub fn src(&self, src: &Src) -> String {
        self.src_with(src, "")
    }

    fn src_with(&self, src: &Src, inline_constant: &str) -> String {
        let (mut text, width) = match src.operand {
            Operand::Value(value) => (self.value(value), self.shader[value].components),
            Operand::Register(register) => {
                (self.register(register), self.shader[register.id].components)
            }
            Operand::Literal(number) => (number.to_string(), 1),
        };
        text += inline_constant;
        if !src.swizzle.is_empty() {
            text = format!("{text}.{}", component_letters(src.swizzle.iter(), width));
        }
        if src.abs {
            text = format!("abs({text})");
        }
        if src.negate { format!("-{text}") } else { text }
    }

    fn register(&self, register: RegisterRef) -> String {
        let (declared, offset) = (&self.shader[register.id], register.base_offset);
        let number = declared.number;
        match register.indirect {
            Some(index) => {
                format!(
                    "r{number}[{offset} + {}]",
                    self.src(&self.shader.indirects[index as usize])
                )
            }
            None if declared.array_length > 0 || offset > 0 => format!("r{number}[{offset}]"),
            None => format!("r{number}"),
        }
    }

    /// What stands before the `=`, without padding.
    pub fn dest(&self, instr: InstrId) -> Option<String> {
        match &self.shader[instr].dest {
            Dest::None => None,
            Dest::Value(id) => {
                let (value, number) = (&self.shader[*id], self.value_number(*id));
                Some(self.dialect.definition(
                    number,
                    value.bits,
                    value.components,
                    value.printed_divergent,
                ))
            }
            Dest::Register(dest) => {
                let width = self.shader[dest.register.id].components;
                let mask =
                    dest.write_mask.map(|(mask, _)| format!(".{}", mask_letters(mask, width)));
                Some(self.register(dest.register) + &mask.unwrap_or_default())
            }
        }
    }

    /// A whole instruction on one line, without indentation or padding.
    pub fn instr(&self, instr: InstrId) -> String {
        match self.dest(instr) {
            Some(dest) => format!("{dest} = {}", self.operation(instr)),
            None => self.operation(instr),
        }
    }
}
