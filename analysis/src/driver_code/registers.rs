//! The registers in a line of disassembly.

use std::ops::Range;

use backend::driver::{Flow, Reg};
use ir_syntax::ir::Span;
use ir_syntax::log::DriverLine;

#[derive(Clone)]
pub(crate) struct Operand {
    /// Relative to the section.
    pub(crate) span: Span,
    registers: Range<u16>,
    pub(crate) is_written: bool,
}

impl Operand {
    pub(crate) fn registers(&self) -> impl Iterator<Item = Reg> + use<> {
        self.registers.clone().map(Reg)
    }

    pub(crate) fn has(&self, reg: Reg) -> bool {
        self.registers.contains(&reg.0)
    }
}

/// The words of a line with their spans. A range such as `v[2:3]` is one word.
pub(super) fn words(line: &DriverLine) -> impl Iterator<Item = (Span, &str)> {
    let (text, mut next) = (line.text.as_str(), 0);
    std::iter::from_fn(move || {
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.';
        let start = next + text[next..].find(is_word)?;
        next = text[start..].find(|c| !is_word(c)).map_or(text.len(), |length| start + length);
        if matches!(&text[start..next], "v" | "s") && text[next..].starts_with('[') {
            next += text[next..].find(']').map_or(0, |length| length + 1);
        }
        let offset = line.span.start as usize;
        Some((Span::new(offset + start, offset + next), &text[start..next]))
    })
}

/// Those that the line spells out, in order.
pub(super) fn operands(line: &DriverLine, flow: &Flow, step: usize) -> Vec<Operand> {
    let (mut halves, mut results, mut found) = (flow.inst(step).halves(), &[][..], Vec::new());
    for (index, (span, word)) in words(line).enumerate() {
        if index == 0 || word.starts_with("v_dual_") {
            results = halves.next().map_or(&[][..], |half| &half.defs[..]);
        } else if let Some(registers) = registers(word) {
            let is_written =
                results.first().and_then(|it| it.first()) == Some(Reg(registers.start));
            results = if is_written { &results[1..] } else { &[] };
            found.push(Operand { span, registers, is_written });
        }
    }
    found
}

fn registers(word: &str) -> Option<Range<u16>> {
    let (first, count) = match word {
        "vcc" => (Reg::VCC, 2),
        "vcc_lo" => (Reg::VCC, 1),
        "vcc_hi" => (Reg::VCC_HI, 1),
        "exec" => (Reg::EXEC, 2),
        "exec_lo" => (Reg::EXEC, 1),
        "exec_hi" => (Reg::EXEC_HI, 1),
        "m0" => (Reg::M0, 1),
        "scc" | "src_scc" => (Reg::SCC, 1),
        _ => {
            let (file, numbers) = word.split_at_checked(1)?;
            let numbers = numbers.trim_end_matches([']', '.', 'l', 'h']).trim_start_matches('[');
            let (first, last) = numbers.split_once(':').unwrap_or((numbers, numbers));
            let [first, last] = [first, last].map(|it| it.parse::<u8>().ok().map(u16::from));
            let count = last?.checked_sub(first?)? + 1;
            match file {
                "v" => (Reg::vgpr(first?), count),
                "s" => (Reg::sgpr(first?), count),
                _ => return None,
            }
        }
    };
    Some(first.0..first.0 + count)
}
