//! Hover on a line of the driver's disassembly: what it does, and its encoding field by field.

use backend::describe::{self, Field};
use ir_syntax::ir::Span;

use super::Page;
use crate::markdown::code;

impl Page<'_> {
    pub(super) fn disassembly(&mut self, offset: u32) -> Option<Span> {
        let line = self.placed.line_around(offset);
        let mut printed = self.placed.driver_listings().iter().flat_map(|listing| &listing.lines);
        let printed = printed.find(|found| line.touches(found.span.start))?;
        let register = (self.spot)().and_then(|spot| self.traced_instruction(&spot, offset));
        // Whatever the user compiles for, the listing is for the log's chip.
        let target = self
            .targeting
            .log
            .targets
            .map_or(self.targeting.target, |(targets, _)| targets.typical());
        let is_chosen = self.targeting.log.possible.contains(self.targeting.target);
        let target = if is_chosen { self.targeting.target } else { target };
        let span = Some(register.unwrap_or(printed.span));
        let Some(instruction) = describe::instruction(target, &printed.text, &printed.words) else {
            self.markdown.paragraph("nir-analyzer does not know this encoding.");
            return span;
        };
        for (mnemonic, meaning) in &instruction.operations {
            self.markdown.paragraph(format!("{}: {meaning}", code(mnemonic)));
        }
        self.markdown.paragraph(format!(
            "The driver's instruction, decoded as on **{}**:",
            instruction.chip
        ));
        let is_scalar =
            instruction.operations.iter().any(|(mnemonic, _)| mnemonic.starts_with("s_"));
        let operands = printed_operands(&printed.text);
        let rows = instruction.fields.iter().map(|field| {
            let (low, high) = (field.bits.start, field.bits.end - 1);
            let bits = if low == high { low.to_string() } else { format!("{high}:{low}") };
            let value = if field.value < 10 {
                field.value.to_string()
            } else {
                format!("{0} ({0:#x})", field.value)
            };
            let operand =
                operand(field, is_scalar, &operands).map(|name| code(&name)).unwrap_or_default();
            vec![bits, code(field.name), value, operand]
        });
        self.markdown.table(&["Bits", "Field", "Value", "Operand"], rows);
        span
    }
}

/// In the operand codes that all encodings share, the VGPRs start here.
const FIRST_VGPR: u32 = 256;

/// The words behind the mnemonic, without the signs and brackets around registers.
fn printed_operands(text: &str) -> Vec<&str> {
    let words = text.split([' ', '\t', ',', '|', '(', ')']).filter(|word| !word.is_empty()).skip(1);
    let bare = words.map(|word| word.trim_start_matches(['-', '[']));
    bare.map(|word| if word.contains('[') { word } else { word.trim_end_matches(']') }).collect()
}

/// What a field selects. A register is named only as the line prints it, which also gives its
/// width.
fn operand(field: &Field, is_scalar: bool, printed: &[&str]) -> Option<String> {
    let find = |code, among: &[&str]| {
        among.iter().find(|word| is_register(word, code)).map(|word| word.to_string())
    };
    let (value, vector) = (field.value, FIRST_VGPR + field.value);
    let is_source = field.name.starts_with("src") && !field.name.ends_with("_sel");
    match field.name {
        "dst" => find(value, printed.get(..1)?).or_else(|| find(vector, printed.get(..1)?)),
        "sdst" | "saddr" => find(value, printed),
        "sbase" => find(2 * value, printed),
        "rsrc" | "sampler" => find(4 * value, printed),
        name if name == "soffset" || is_source && (is_scalar || field.bits.len() == 9) => {
            constant(value).or_else(|| find(value, printed))
        }
        name if is_source || name.starts_with("data") || name.starts_with("vaddr") => {
            find(vector, printed)
        }
        "literal" => Some(format!("{value:#x}")),
        _ => None,
    }
}

fn is_register(word: &str, code: u32) -> bool {
    let first_of = |file| {
        let digits = word.strip_prefix(file)?.trim_start_matches('[');
        digits.split([':', '.']).next()?.parse::<u32>().ok()
    };
    match word {
        "vcc" | "vcc_lo" => code == 106,
        "vcc_hi" => code == 107,
        // GFX11 swapped the two.
        "m0" | "null" => matches!(code, 124 | 125),
        "exec" | "exec_lo" => code == 126,
        "exec_hi" => code == 127,
        "scc" | "src_scc" => code == 253,
        _ => {
            first_of('s') == Some(code)
                || first_of('v').is_some_and(|index| code.checked_sub(FIRST_VGPR) == Some(index))
        }
    }
}

/// The codes that are no register.
fn constant(code: u32) -> Option<String> {
    const FLOATS: [&str; 9] =
        ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "1/(2π)"];
    Some(match code {
        128..=192 => (code - 128).to_string(),
        193..=208 => format!("-{}", code - 192),
        233 | 234 => "DPP8".into(),
        240..=248 => FLOATS[code as usize - 240].into(),
        249 => "SDWA".into(),
        250 => "DPP16".into(),
        255 => "literal".into(),
        _ => return None,
    })
}
