//! Register pressure along a shader: its peak, and what is live there.

use std::cmp::Reverse;

use backend::{Compiled, Holder, PeakRow, Pressure};
use ir_syntax::ir::{InstrId, Span};

use super::Units;
use super::caveats::has_no_effect;
use super::figures::gcn;
use super::{MachineCode, NextWave, Occupancy};
use crate::parsed::Parsed;

const TEMPORARIES: &str = "compiler's temporaries";

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PressureChart {
    /// The lines that are reached, in the order of the text.
    pub lines: Vec<LinePressure>,
    pub peak: Option<Peak>,
    /// `None` for a target whose occupancy we do not model.
    pub occupancy: Option<Occupancy>,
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

/// The first line whose code has the most live VGPRs, and among those the most SGPRs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Peak {
    pub span: Span,
    pub vgprs: u32,
    pub sgprs: u32,
    /// The longest range first. Their registers add up to the peak's.
    pub live: Vec<LiveValue>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LiveValue {
    /// A value's name, or words for what has none.
    pub name: String,
    pub holder: Holder,
    /// Where it starts to hold its registers: for a value, its definition.
    pub span: Span,
    pub register: Option<String>,
    pub vgprs: u32,
    pub sgprs: u32,
    /// Over how many NIR instructions it is live.
    pub instructions: u32,
}

/// What inlay hints need of a compiled shader. Spans are relative to its section.
#[derive(Debug)]
pub(crate) struct PressureLines {
    pub(crate) lines: Vec<LinePressure>,
    pub(crate) peak: Option<Span>,
    pub(crate) next_wave: Option<NextWave>,
    pub(crate) unsupported: Vec<(Span, String)>,
    pub(crate) units: Units,
    /// The last line of a shader that stores nothing, whose figures would say nothing either.
    pub(crate) awaits_store: Option<Span>,
}

impl PressureLines {
    pub(crate) fn new(parsed: &Parsed, compiled: &Compiled) -> Self {
        let span = |instr: InstrId| parsed.shader[instr].span;
        let lines =
            compiled.lines.iter().zip(&parsed.shader.instrs).filter_map(|(facts, instr)| {
                let Pressure { vgprs, sgprs } = facts.pressure?;
                Some(LinePressure { span: instr.span, vgprs, sgprs, spills: facts.spills })
            });
        let unsupported = compiled.unsupported.iter().map(|part| {
            (part.instr.map_or_else(|| parsed.title_span(), span), part.reason.clone())
        });
        PressureLines {
            lines: lines.collect(),
            peak: compiled.peak.as_ref().map(|peak| span(peak.line)),
            next_wave: NextWave::of(parsed, compiled),
            unsupported: unsupported.collect(),
            units: Units::of(compiled),
            awaits_store: (parsed.shader.entrypoint())
                .filter(|_| has_no_effect(&parsed.shader, compiled))
                .and_then(|entry| parsed.shader[entry].instr_ids().next_back().map(span)),
        }
    }
}

impl MachineCode {
    pub fn pressure(&self) -> PressureChart {
        let PressureLines { mut lines, mut next_wave, .. } =
            PressureLines::new(&self.placed, self.compiled());
        lines.iter_mut().for_each(|line| line.span = self.placed.absolute(line.span));
        for value in next_wave.iter_mut().flat_map(|next| &mut next.values) {
            value.span = self.placed.absolute(value.span);
        }
        let figures = gcn(self.compiled());
        PressureChart {
            lines,
            peak: self.shader().entrypoint().filter(|_| !self.has_no_effect()).map(|_| match self
                .peak()
            {
                Some((line, Pressure { vgprs, sgprs })) => {
                    Peak { span: self.span_of(line), vgprs, sgprs, live: self.live_at_peak() }
                }
                None => self.peak_without_lines(),
            }),
            occupancy: self.occupancy_with(next_wave.as_ref()),
            occupancy_steps: figures
                .map_or_else(Vec::new, |figures| figures.occupancy_steps.clone()),
            next_wave,
        }
    }

    pub(crate) fn peak(&self) -> Option<(InstrId, Pressure)> {
        let peak = self.compiled().peak.as_ref().filter(|_| !self.has_no_effect())?;
        Some((peak.line, peak.pressure))
    }

    /// An empty function still has code, and its figures go on the shader's first line.
    fn peak_without_lines(&self) -> Peak {
        let span = self.placed.absolute(self.placed.title_span());
        let Pressure { vgprs, sgprs } =
            gcn(self.compiled()).map(|figures| figures.demand).unwrap_or_default();
        let (name, holder) = (TEMPORARIES.to_owned(), Holder::Temporary(None));
        let own = LiveValue { name, holder, span, register: None, vgprs, sgprs, instructions: 0 };
        Peak { span, vgprs, sgprs, live: Vec::from_iter((vgprs + sgprs > 0).then_some(own)) }
    }

    /// The longest range first.
    pub(crate) fn live_at_peak(&self) -> Vec<LiveValue> {
        let Some(peak) = &self.compiled().peak else { return Vec::new() };
        let mut live: Vec<_> =
            peak.rows.iter().map(|row| self.live_value(row, peak.line)).collect();
        live.sort_by_key(|value| Reverse(value.instructions));
        live
    }

    fn live_value(&self, row: &PeakRow, peak: InstrId) -> LiveValue {
        let (shader, name) = (self.shader(), |value| self.placed.value_name(value));
        let start = shader.entrypoint().and_then(|entry| shader[entry].instr_ids().next());
        let (name, line) = match row.holder {
            Holder::Value(value) => (name(value).to_owned(), shader[value].def),
            Holder::Input(Some(value)) if shader[value].def.is_none() => {
                (name(value).to_owned(), start)
            }
            Holder::Input(Some(value)) => (format!("input for {}", name(value)), start),
            Holder::Input(None) => ("inputs of the wave".to_owned(), start),
            Holder::Early(value) => (format!("{}, computed early", name(value)), None),
            Holder::Temporary(line) => (TEMPORARIES.to_owned(), line.or(start)),
            Holder::Register(register) => {
                (self.placed.source(shader[register].span).to_owned(), start)
            }
            Holder::Arrays => ("indexed arrays".to_owned(), start),
        };
        LiveValue {
            name,
            holder: row.holder,
            span: self.span_of(line.unwrap_or(peak)),
            register: row.register.as_deref().map(str::to_owned),
            vgprs: row.size.vgprs,
            sgprs: row.size.sgprs,
            instructions: row.instructions,
        }
    }
}
