//! What another wave would take, and the values that stand in its way.

use std::cmp::Reverse;

use backend::{Compiled, Holder};
use ir_syntax::ir::{InstrId, Span, ValueId};

use super::figures::gcn;
use crate::markdown::{count, enumerate};
use crate::parsed::Parsed;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NextWave {
    pub waves: u32,
    /// How many fewer VGPRs must be live at the peak.
    pub shed_vgprs: u32,
    /// Values that only pass through the peak and hold that many between them. Empty if there are
    /// too few such.
    pub values: Vec<IdleValue>,
    /// The lines that would still be above the limit without them.
    pub lines_left: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IdleValue {
    pub name: String,
    pub span: Span,
    pub vgprs: u32,
}

impl NextWave {
    /// The steps allow for SGPRs, LDS and the workgroup, so there is a higher one only if VGPRs
    /// alone are in the way.
    pub(super) fn of(parsed: &Parsed, compiled: &Compiled) -> Option<NextWave> {
        let figures = gcn(compiled)?;
        let (waves, most) = figures.next_step?;
        let shed_vgprs = figures.demand.vgprs.checked_sub(most).filter(|&excess| excess > 0)?;
        let (values, lines_left) = relieve(parsed, compiled, most).unwrap_or_default();
        Some(NextWave { waves, shed_vgprs, values, lines_left })
    }

    /// Plain text.
    pub(crate) fn advice(&self) -> String {
        let (shed, waves) = (count(self.shed_vgprs, "VGPR"), count(self.waves, "wave"));
        let goal =
            format!("With {shed} fewer at the peak, registers would allow {waves} per SIMD.");
        let names: Vec<_> = self.values.iter().map(|value| value.name.clone()).collect();
        let (verb, pronoun) = if names.len() == 1 { ("is", "it") } else { ("are", "them") };
        let left = match self.lines_left {
            0 => "no line".to_owned(),
            left => count(left, "other line"),
        };
        match names.is_empty() {
            true => goal,
            false => format!(
                "{goal} {} {verb} live there but not used, and without {pronoun} {left} would be \
                 too high. Computing a value later helps only if its operands are live by then \
                 anyway.",
                enumerate(&names)
            ),
        }
    }
}

/// Takes the values that are idle at the peak, first those that are so on the most lines above
/// `most`, until the peak is down to that.
fn relieve(parsed: &Parsed, compiled: &Compiled, most: u32) -> Option<(Vec<IdleValue>, usize)> {
    let (shader, peak) = (&parsed.shader, compiled.peak.as_ref()?);
    let mut excess: Vec<(InstrId, u32)> = ((0..).map(InstrId).zip(&compiled.lines))
        .filter_map(|(line, facts)| Some((line, facts.pressure?.vgprs.checked_sub(most + 1)? + 1)))
        .collect();
    let is_idle = |value: ValueId, line: InstrId| {
        let runs = &compiled.values[value.index()].live;
        runs.iter().any(|&(first, last)| first < line && line < last)
            && shader.srcs(line).iter().all(|src| src.value() != Some(value))
    };
    let mut idle: Vec<_> = (peak.rows.iter())
        .filter_map(|row| match row.holder {
            Holder::Value(value) if row.size.vgprs > 0 => Some((value, shader[value].def?, row)),
            _ => None,
        })
        .filter(|&(value, ..)| is_idle(value, peak.line))
        .collect();
    idle.sort_by_cached_key(|&(value, _, row)| {
        let relieved = excess.iter().filter(|&&(line, _)| is_idle(value, line)).count();
        Reverse((relieved, row.instructions))
    });
    let mut values = Vec::new();
    for (value, def, row) in idle {
        let (name, vgprs) = (parsed.value_name(value).to_owned(), row.size.vgprs);
        values.push(IdleValue { name, span: shader[def].span, vgprs });
        excess.retain_mut(|(line, above)| {
            *above = above.saturating_sub(if is_idle(value, *line) { vgprs } else { 0 });
            *above > 0
        });
        if excess.iter().all(|&(line, _)| line != peak.line) {
            return Some((values, excess.len()));
        }
    }
    None
}
