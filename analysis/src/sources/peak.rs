//! The registers at the peak, by the source lines that computed what they hold.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use backend::{Holder, Pressure};
use ir_syntax::ir::{InstrId, InstrKind};

use super::{BySource, SourceLine, is_constant};
use crate::machine_code::MachineCode;
use crate::markdown::{count, join};

/// A sentence names the fewest lines that hold this many tenths of the peak, if they are few.
const MOST_TENTHS: u32 = 8;
const MAX_NAMED_SHARES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourcePeak {
    /// Where the peak is, if that NIR has a location.
    pub at: Option<SourceLine>,
    /// The largest first. They add up to the peak.
    pub shares: Vec<PeakShare>,
    /// Such as `Lines 11 and 12 of lights.frag hold 128 of the 145 VGPRs at the peak.`
    pub summary: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PeakShare {
    /// None for inputs, temporaries and values without a location. Several for a variable that
    /// holds the result of one or another, by the path taken.
    pub lines: Vec<SourceLine>,
    pub vgprs: u32,
    pub sgprs: u32,
}

impl PeakShare {
    /// `lights.frag:11`, `lights.frag:14 or 20`.
    pub fn name(&self) -> String {
        let before = [None].into_iter().chain(self.lines.iter().map(|line| Some(&line.file)));
        let names = self.lines.iter().zip(before).map(|(line, before)| {
            if before == Some(&line.file) { line.line.to_string() } else { line.brief() }
        });
        if self.lines.is_empty() { "no source line".to_owned() } else { join(names, " or ") }
    }

    pub(super) fn size(&self) -> Pressure {
        Pressure { vgprs: self.vgprs, sgprs: self.sgprs }
    }
}

impl MachineCode {
    /// `None` for a shader without source lines.
    pub fn source_peak(&self) -> Option<SourcePeak> {
        BySource::new(self).peak()
    }
}

impl BySource<'_> {
    pub(super) fn peak(&self) -> Option<SourcePeak> {
        let peak = self.code.compiled().peak.as_ref().filter(|_| !self.lines.is_empty())?;
        let mut sizes = BTreeMap::<_, Vec<_>>::new();
        for row in &peak.rows {
            let line = match row.holder {
                Holder::Value(value) | Holder::Early(value) => self.code.shader()[value].def,
                Holder::Temporary(line) => line,
                Holder::Input(_) | Holder::Arrays | Holder::Register(_) => None,
            };
            let lines = line.map_or_else(Vec::new, |line| self.producers(line));
            sizes.entry(lines).or_default().push(row.size);
        }
        let share = |(lines, sizes): (_, Vec<_>)| {
            let Pressure { vgprs, sgprs } = sizes.into_iter().sum();
            PeakShare { lines, vgprs, sgprs }
        };
        let mut shares: Vec<_> = sizes.into_iter().map(share).collect();
        shares.sort_by_key(|share| Reverse((share.vgprs, share.sgprs)));
        let summary = self.summary(&shares, peak.pressure.vgprs);
        let at = self.sources[peak.line.index()].clone();
        let at = at.filter(|_| !is_constant(self.code.shader(), peak.line));
        Some(SourcePeak { at, shares, summary })
    }

    /// The lines that may have computed a value, or none if one of them is unknown. A phi computes
    /// nothing, so it stands for its sources, without the constant that a sum starts from.
    fn producers(&self, definition: InstrId) -> Vec<SourceLine> {
        let shader = self.code.shader();
        let (mut lines, mut seen) = (BTreeSet::new(), BTreeSet::from([definition]));
        let mut pending = vec![definition];
        while let Some(nir) = pending.pop() {
            match (&shader[nir].kind, &self.sources[nir.index()]) {
                (InstrKind::Phi, _) => {
                    let sources = shader.srcs(nir).iter().filter_map(|it| shader[it.value()?].def);
                    pending.extend(sources.filter(|&source| seen.insert(source)));
                }
                (InstrKind::Const(_) | InstrKind::Undef, _) if nir != definition => {}
                (_, Some(line)) => _ = lines.insert(line),
                (_, None) => return Vec::new(),
            }
        }
        lines.into_iter().cloned().collect()
    }

    fn summary(&self, shares: &[PeakShare], all: u32) -> String {
        let total = count(all, self.code.units().nouns()[0]);
        let (mut lines, mut held) = (BTreeSet::new(), 0);
        let located = shares.iter().filter(|share| !share.lines.is_empty() && share.vgprs > 0);
        for share in located.take(MAX_NAMED_SHARES) {
            if held * 10 < all * MOST_TENTHS {
                held += share.vgprs;
                lines.extend(&share.lines);
            }
        }
        let Some(first) = lines.first() else {
            return format!("The peak is {total}, which no source line accounts for.");
        };
        let (noun, verb) = if lines.len() == 1 { ("Line", "holds") } else { ("Lines", "hold") };
        let names = match lines.iter().all(|line| line.file == first.file) {
            true => format!("{} of {}", listed(lines.iter().map(|it| it.line)), first.base_name()),
            false => listed(lines.iter().map(|line| line.brief())),
        };
        format!("{noun} {names} {verb} {held} of the {total} at the peak.")
    }
}

/// `1, 2 and 3`.
fn listed(mut items: impl DoubleEndedIterator<Item = impl ToString>) -> String {
    let last = items.next_back().map_or(String::new(), |last| last.to_string());
    match join(items, ", ") {
        others if others.is_empty() => last,
        others => format!("{others} and {last}"),
    }
}
