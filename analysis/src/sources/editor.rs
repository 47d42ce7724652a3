//! Hints and hovers for a GLSL or HLSL file that is open beside its log.

use std::time::{Duration, Instant};

use backend::Pressure;
use similar::{Algorithm, DiffOp};

use super::{BySource, LineCode, NEWER, SourceFile, SourceLine, SourcePeak, source_lines};
use crate::machine_code::MachineCode;
use crate::markdown::{self, Markdown, count, escape, escape_punctuation, join, link};
use crate::text::Text;
use crate::{HintAmount, Hover, InlayHint};

const MAX_INSTRUCTIONS: usize = 48;
const MAX_SHARES: usize = 12;
/// A comparison that takes longer pairs fewer lines.
const COMPARISON_TIME: Duration = Duration::from_millis(200);

/// A source file in an editor.
pub struct OpenSource<'a> {
    /// What the log calls it.
    pub name: &'a str,
    /// The text whose lines the log's numbers are taken to count.
    pub compiled: &'a SourceFile,
    /// The text now.
    pub text: &'a Text,
    pub log_name: &'a str,
    pub log_url: &'a str,
    /// How many shaders of the log have lines from it.
    pub shaders: usize,
}

/// One shader's code on the present lines of one file.
pub struct SourceAnnotations<'a> {
    source: OpenSource<'a>,
    map: BySource<'a>,
    peak: Option<SourcePeak>,
    is_edited: bool,
}

/// For each line of `old`, the line of `new` that it has become, unless it was changed. From 0.
fn moved_lines(old: &Text, new: &Text) -> (Vec<Option<u32>>, bool) {
    let lines = |text: &Text| {
        let line = |number| text.slice(text.line_span(number)).trim().to_owned();
        let mut lines: Vec<_> = (0..=text.line(text.span().end)).map(line).collect();
        // Editors differ on whether the last line has an end.
        lines.pop_if(|last| last.is_empty());
        lines
    };
    let (old, new, deadline) = (lines(old), lines(new), Some(Instant::now() + COMPARISON_TIME));
    let mut moved = vec![None; old.len()];
    for step in similar::capture_diff_slices_deadline(Algorithm::Patience, &old, &new, deadline) {
        if let DiffOp::Equal { old_index, new_index, len } = step {
            (0..len).for_each(|line| moved[old_index + line] = Some((new_index + line) as u32));
        }
    }
    (moved, old != new)
}

impl<'a> SourceAnnotations<'a> {
    pub fn new(code: &'a MachineCode, source: OpenSource<'a>) -> Self {
        let (moved, is_edited) = moved_lines(&source.compiled.text, source.text);
        let renumber = |at: SourceLine| match at.file == source.name {
            true => Some(SourceLine { line: (*moved.get(at.line as usize - 1)?)? + 1, ..at }),
            false => Some(at),
        };
        let sources = source_lines(code.shader()).into_iter().map(|at| renumber(at?));
        let map = BySource::with_sources(code, sources.collect());
        SourceAnnotations { peak: map.peak(), source, map, is_edited }
    }

    /// One line of plain text on the whole shader.
    pub fn summary(&self) -> String {
        let code = self.map.code;
        let made = format!("{} for {}", self.map.code.maker(), code.target_name());
        let state = match (self.source.compiled.is_newer, self.is_edited) {
            (true, _) => Some(format!("this file {NEWER}")),
            (_, true) => Some("from before the edit".to_owned()),
            _ => None,
        };
        let parts = (state.into_iter().chain([made]))
            .chain(code.gaps().map(|_| "incomplete".to_owned()))
            .chain([count(code.instruction_count(), "instruction")])
            .chain(self.peak.as_ref().map(|peak| markdown::printable(&peak.summary)));
        join(parts, " · ")
    }

    /// Ascending. The first line has the summary.
    pub fn hints(&self, amount: HintAmount) -> Vec<InlayHint> {
        let tooltip = format!("From {} in {}.", self.map.code.maker(), self.source.log_name);
        let hint = |line: u32, label| InlayHint {
            offset: self.source.text.line_span(line - 1).end,
            label,
            tooltip: Some(markdown::printable(&tooltip)),
        };
        let own = self.map.lines.iter().filter(|(at, _)| at.file == self.source.name);
        let lines = own.filter_map(|(at, code)| Some(hint(at.line, self.label(at, code, amount)?)));
        let all = [hint(1, self.summary())].into_iter().chain(lines);
        all.filter(|_| amount != HintAmount::Off).collect()
    }

    fn label(&self, at: &SourceLine, code: &LineCode, amount: HintAmount) -> Option<String> {
        let units = self.map.code.units();
        let held = self.held_by(at).filter(|held| held.vgprs > 0);
        let is_peak = self.is_peak(at);
        let is_marked = is_peak || held.is_some() || code.spills || code.is_incomplete;
        if !is_marked && (amount == HintAmount::Peak || code.is_idle()) {
            return None;
        }
        let has_code = self.map.code.instruction_count() > 0;
        let marks = [
            (code.spills, "spills"),
            (code.is_incomplete, "unsupported"),
            (!self.map.code.is_drivers(), "predicted"),
            (self.source.compiled.is_newer, "older log"),
        ];
        let parts = (has_code.then(|| format!("{} instr", code.own.len())).into_iter())
            .chain(code.pressure.map(|live| format!("{} {}", live.vgprs, units.labels()[0])))
            .chain(held.map(|held| format!("holds {} at peak", held.vgprs)))
            .chain(marks.iter().filter(|(applies, _)| *applies).map(|(_, it)| it.to_string()));
        Some(join(parts, " · ") + if is_peak { " ◀ peak" } else { "" })
    }

    fn is_peak(&self, line: &SourceLine) -> bool {
        self.peak.as_ref().is_some_and(|peak| peak.at.as_ref() == Some(line))
    }

    /// The registers at the peak that only this line's results can be in.
    fn held_by(&self, line: &SourceLine) -> Option<Pressure> {
        let mut shares = self.peak.iter().flat_map(|peak| &peak.shares);
        shares.find(|share| share.lines == std::slice::from_ref(line)).map(|share| share.size())
    }

    /// A line's machine code, or on the first line the shader's figures.
    pub fn hover(&self, offset: u32) -> Option<Hover> {
        let number = self.source.text.line(offset);
        let at = SourceLine { file: self.source.name.to_owned(), line: number + 1 };
        let code = self.map.lines.get(&at).filter(|code| !code.is_idle());
        let mut page = Markdown::default();
        match code {
            Some(code) => self.describe_line(&mut page, &at, code),
            None if number == 0 => {
                let figures = escape(&self.map.code.summary());
                page.paragraph(format!("In {}: {figures}", self.map.code.maker()));
            }
            None => return None,
        }
        if number == 0 || self.is_peak(&at) {
            self.describe_peak(&mut page);
        }
        page.rule();
        page.paragraph(self.provenance(code));
        Some(Hover { span: self.source.text.line_span(number), markdown: page.finish() })
    }

    fn describe_line(&self, page: &mut Markdown, at: &SourceLine, line: &LineCode) {
        let (code, units) = (self.map.code, self.map.code.units());
        let own = count(line.own.len(), "instruction");
        page.paragraph(format!(
            "{own} in {} for **{}**",
            self.map.code.maker(),
            code.target_name()
        ));
        let is_peak = if self.is_peak(at) { " This is the **peak**." } else { "" };
        let facts = [
            line.pressure.map(|live| format!("Live here: up to {}.{is_peak}", units.all(live))),
            self.held_by(at)
                .map(|held| format!("Its results hold {} at the peak.", units.present(held))),
            line.spills.then(|| {
                code.explain_spills(|nir| self.map.sources[nir.index()].as_ref() == Some(at))
            }),
            line.is_incomplete.then(|| "Part of it is **unsupported**, and left out.".to_owned()),
        ];
        page.list(facts.into_iter().flatten());
        self.list_instructions(page, &line.own);
        if !line.shared.is_empty() {
            page.paragraph("These do some of its work, and are counted elsewhere:");
            self.list_instructions(page, &line.shared);
        }
    }

    fn list_instructions(&self, page: &mut Markdown, indices: &[usize]) {
        let (shown, hidden) = indices.split_at(indices.len().min(MAX_INSTRUCTIONS));
        let all = &self.map.code.compiled().instructions;
        let more = (!hidden.is_empty()).then(|| format!("; and {} more", hidden.len()));
        if !shown.is_empty() {
            let lines = shown.iter().map(|&index| all[index].text.to_string()).chain(more);
            page.code_block("asm", &join(lines, "\n"));
        }
    }

    fn describe_peak(&self, page: &mut Markdown) {
        let Some(peak) = &self.peak else { return };
        let units = self.map.code.units();
        let row = |name: String, size: Pressure| {
            [name].into_iter().chain(units.numbers(size).map(|it| it.to_string())).collect()
        };
        let (shown, hidden) = peak.shares.split_at(peak.shares.len().min(MAX_SHARES));
        let rest = (!hidden.is_empty()).then(|| {
            row(format!("{} more", hidden.len()), hidden.iter().map(|it| it.size()).sum())
        });
        let rows = shown.iter().map(|share| row(escape_punctuation(&share.name()), share.size()));
        page.paragraph(escape_punctuation(&peak.summary));
        page.table(&[&["Computed by"], units.headings()].concat(), rows.chain(rest));
        let occupancy = self.map.code.occupancy();
        page.paragraph(occupancy.map(|occupancy| occupancy.explanation).unwrap_or_default());
    }

    /// Where the figures are from, and how far they can be trusted.
    fn provenance(&self, line: Option<&LineCode>) -> String {
        let (code, source) = (self.map.code, &self.source);
        let number = match line.and_then(|line| line.first_nir) {
            Some(nir) => code.placed.line_of(nir),
            None => code.placed.line_number(code.placed.title_span()),
        };
        let log = link(&format!("{}:{number}", source.log_name), source.log_url, number);
        let others = match source.shaders {
            0 | 1 => String::new(),
            all => format!(", in the last of {all} shaders that have lines of this file"),
        };
        let remarks = [
            code.gaps().map(|gaps| format!("The figures are **incomplete**: {gaps}.")),
            source.compiled.is_newer.then(|| format!("This file **{NEWER}**.")),
            self.is_edited.then(|| {
                "This file was **edited** since; a changed line counts as no source line.".into()
            }),
        ];
        let from = format!("The NIR is at {log}{others}.");
        join([from].into_iter().chain(remarks.into_iter().flatten()), " ")
    }
}
