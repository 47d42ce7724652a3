//! Register pressure along a shader: its peak, what is live there, and what another wave would take.

use std::cmp::Reverse;

use backend::{Compiled, Pressure};
use ir_syntax::ir::{InstrId, Span, ValueId};

use super::MachineCode;
use super::figures::{gcn, r600};
use crate::markdown::count;
use crate::parsed::Parsed;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PressureChart {
    /// The lines that are reached, in the order of the text.
    pub lines: Vec<LinePressure>,
    pub peak: Option<Peak>,
    /// 0 for a target whose occupancy we do not model.
    pub waves_per_simd: u32,
    /// Pairs of a wave count and the most VGPRs that allow it, from the most waves down.
    pub occupancy_steps: Vec<(u32, u32)>,
    /// `None` unless fewer VGPRs would allow more waves.
    pub next_wave: Option<NextWave>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinePressure {
    pub span: Span,
    pub vgprs: u32,
    pub sgprs: u32,
    pub spills: bool,
}

/// The first line with the most live VGPRs, and among those the most SGPRs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Peak {
    pub span: Span,
    pub vgprs: u32,
    pub sgprs: u32,
    /// The longest range first.
    pub live: Vec<LiveValue>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LiveValue {
    pub name: String,
    /// The instruction that defines it.
    pub span: Span,
    pub register: Option<String>,
    pub vgprs: u32,
    pub sgprs: u32,
    /// Over how many instructions it is live.
    pub lines: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NextWave {
    pub waves: u32,
    /// How many fewer VGPRs must be live at the peak.
    pub shed_vgprs: u32,
}

/// What inlay hints need of a compiled shader. Spans are relative to its section.
#[derive(Debug)]
pub(crate) struct PressureLines {
    pub(crate) lines: Vec<LinePressure>,
    pub(crate) peak: Option<Span>,
    pub(crate) next_wave: Option<NextWave>,
    pub(crate) unsupported: Vec<(Span, String)>,
    /// The target has one kind of register, which `vgprs` counts.
    pub(crate) has_only_gprs: bool,
}

impl PressureLines {
    pub(crate) fn new(parsed: &Parsed, compiled: &Compiled) -> Self {
        let span = |instr: InstrId| parsed.shader[instr].span;
        let lines = compiled.lines.iter().zip(&parsed.shader.instrs).filter_map(|(facts, instr)| {
            let Pressure { vgprs, sgprs } = facts.pressure?;
            Some(LinePressure { span: instr.span, vgprs, sgprs, spills: facts.spills })
        });
        let unsupported = compiled
            .unsupported
            .iter()
            .map(|part| (part.instr.map_or_else(|| parsed.title_span(), span), part.reason.clone()));
        PressureLines {
            lines: lines.collect(),
            peak: peak(compiled).map(|(instr, _)| span(instr)),
            next_wave: next_wave(compiled),
            unsupported: unsupported.collect(),
            has_only_gprs: r600(compiled).is_some(),
        }
    }
}

fn peak(compiled: &Compiled) -> Option<(InstrId, Pressure)> {
    let reached =
        compiled.lines.iter().zip(0..).filter_map(|(facts, id)| Some((InstrId(id), facts.pressure?)));
    reached.min_by_key(|(_, pressure)| Reverse((pressure.vgprs, pressure.sgprs)))
}

/// When the peak would already fit the next step, something else limits the waves, such as shared memory.
fn next_wave(compiled: &Compiled) -> Option<NextWave> {
    let figures = gcn(compiled)?;
    let &(waves, most) =
        figures.occupancy_steps.iter().rfind(|(waves, _)| *waves > figures.waves_per_simd)?;
    let shed_vgprs = figures.demand.vgprs.checked_sub(most).filter(|&excess| excess > 0)?;
    Some(NextWave { waves, shed_vgprs })
}

pub(crate) fn next_wave_advice(next: NextWave) -> String {
    format!(
        "With {} fewer at the peak, registers would allow {} per SIMD.",
        count(next.shed_vgprs, "VGPR"),
        count(next.waves, "wave")
    )
}

impl MachineCode {
    pub fn pressure(&self) -> PressureChart {
        let PressureLines { mut lines, next_wave, .. } = PressureLines::new(&self.placed, self.compiled());
        lines.iter_mut().for_each(|line| line.span = self.placed.absolute(line.span));
        let figures = gcn(self.compiled());
        PressureChart {
            lines,
            peak: self.peak().map(|(instr, Pressure { vgprs, sgprs })| Peak {
                span: self.span_of(instr),
                vgprs,
                sgprs,
                live: self.live_at(instr),
            }),
            waves_per_simd: figures.map_or(0, |figures| figures.waves_per_simd),
            occupancy_steps: figures.map_or_else(Vec::new, |figures| figures.occupancy_steps.clone()),
            next_wave,
        }
    }

    pub(crate) fn peak(&self) -> Option<(InstrId, Pressure)> {
        peak(self.compiled())
    }

    pub(crate) fn next_wave(&self) -> Option<NextWave> {
        next_wave(self.compiled())
    }

    /// The values that hold registers on a line, the longest range first.
    pub(crate) fn live_at(&self, line: InstrId) -> Vec<LiveValue> {
        let values = self.compiled().values.iter().zip((0..).map(ValueId));
        let live =
            values.filter(|(facts, _)| facts.live.iter().any(|&(first, last)| first <= line && line <= last));
        let mut live: Vec<_> = live
            .map(|(facts, value)| LiveValue {
                name: self.placed.value_name(value).to_owned(),
                span: match self.shader()[value].def {
                    Some(def) => self.span_of(def),
                    None => self.placed.absolute(self.shader()[value].span),
                },
                register: facts.register.clone(),
                vgprs: facts.size.vgprs,
                sgprs: facts.size.sgprs,
                lines: facts.live.iter().map(|(first, last)| last.0.abs_diff(first.0) + 1).sum(),
            })
            .collect();
        live.sort_by_key(|value| Reverse(value.lines));
        live
    }
}
