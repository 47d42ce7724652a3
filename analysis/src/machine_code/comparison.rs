//! One shader on two targets, side by side.

use ir_syntax::ir::{InstrId, Span};

use super::MachineCode;
use crate::markdown::printable;

/// An instruction longer than this pushes its own line's right column out, and no other's.
const MAX_COLUMN_WIDTH: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comparison {
    /// The targets, with their wave sizes.
    pub names: [String; 2],
    /// The totals that both have.
    pub rows: Vec<(String, [u32; 2])>,
    /// The lines that have instructions on either target.
    pub lines: Vec<ComparedLine>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ComparedLine {
    pub span: Span,
    pub source: String,
    pub code: [Vec<String>; 2],
}

impl MachineCode {
    /// `other` must be the same shader, compiled for another target or wave size.
    pub fn compare(&self, other: &MachineCode) -> Comparison {
        let theirs = other.figures();
        let rows = self.figures().into_iter().filter_map(|(name, left)| {
            let (_, right) = theirs.iter().find(|(their_name, _)| *their_name == name)?;
            Some((name.to_owned(), [left, *right]))
        });
        let sides = [self.by_line(), other.by_line()];
        let lines =
            self.shader().instrs.iter().zip((0..).map(InstrId)).filter_map(|(instr, line)| {
                let code: [Vec<_>; 2] = sides.each_ref().map(|side| {
                    side.get(&Some(line))
                        .into_iter()
                        .flatten()
                        .map(|machine| machine.text.to_string())
                        .collect()
                });
                let source = printable(self.placed.source(instr.span));
                code.iter().any(|side| !side.is_empty()).then(|| ComparedLine {
                    span: self.span_of(line),
                    source,
                    code,
                })
            });
        Comparison {
            names: [self.target_name(), other.target_name()],
            rows: rows.collect(),
            lines: lines.collect(),
        }
    }
}

impl Comparison {
    /// The totals, then each line of NIR above its instructions in two columns.
    pub fn to_text(&self) -> String {
        let [left, right] = &self.names;
        let mut lines = vec![format!("; {:24} {left:>16} {right:>16}", "Compiled by nir-analyzer")];
        lines.extend(
            self.rows
                .iter()
                .map(|(name, [left, right])| format!("; {name:24} {left:16} {right:16}")),
        );
        let widths = self.lines.iter().flat_map(|line| &line.code[0]).map(String::len);
        let width = widths.filter(|&width| width <= MAX_COLUMN_WIDTH).max().unwrap_or(0);
        for ComparedLine { source, code, .. } in &self.lines {
            lines.push(format!("\n; {source}"));
            lines.extend((0..code[0].len().max(code[1].len())).map(|row| {
                let [left, right] =
                    code.each_ref().map(|side| side.get(row).map_or("", String::as_str));
                format!("    {left:width$} | {right}").trim_end().to_owned()
            }));
        }
        lines.join("\n") + "\n"
    }
}
