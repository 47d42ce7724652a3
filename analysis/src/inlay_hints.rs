//! Live registers at the end of each line, with marks for the peak, spills and what cannot be
//! compiled.

use backend::Pressure;
use ir_syntax::ir::Span;

use crate::machine_code::{LinePressure, NO_EFFECT, PressureLines, is_error};
use crate::markdown::{join, printable};
use crate::settings::{HintAmount, TargetChoice};
use crate::{Cancellable, Snapshot, db};

/// Some editors ask for a whole log. They get the shaders nearest the last edit, up to this much
/// text.
const MAX_COMPILED_BYTES: usize = 2 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InlayHint {
    /// The end of a line.
    pub offset: u32,
    pub label: String,
    /// Plain text.
    pub tooltip: Option<String>,
}

impl Snapshot {
    pub fn hint_amount(&self) -> HintAmount {
        self.state.settings.hints
    }

    /// Ascending. Runs the backend on the shaders in `range`.
    pub fn inlay_hints(&self, range: Span) -> Cancellable<Vec<InlayHint>> {
        let amount = self.hint_amount();
        let mut sections: Vec<_> =
            self.shaders_in(range).filter(|_| amount != HintAmount::Off).collect();
        let focus = self.state.last_edit;
        sections.sort_by_key(|section| {
            focus.abs_diff(focus.clamp(section.span.start, section.span.end))
        });
        let text = self.text();
        let visible = text.whole_lines(range);
        self.query(|| {
            let (mut hints, mut compiled_bytes) = (Vec::new(), 0);
            for section in sections {
                let options = self.targeting(section, TargetChoice::default()).options();
                if let Some(lines) = db::pressure_lines(&self.db, section.source, options) {
                    let placed = shader_hints(&lines, amount)
                        .map(|hint| InlayHint { offset: hint.offset + section.span.start, ..hint });
                    hints.extend(placed.filter(|hint| visible.touches(hint.offset)));
                }
                compiled_bytes += section.span.range().len();
                if compiled_bytes > MAX_COMPILED_BYTES {
                    break;
                }
            }
            hints
                .iter_mut()
                .for_each(|hint| hint.offset = text.line_span(text.line(hint.offset)).end);
            hints.sort_by_key(|hint| hint.offset);
            hints.dedup();
            hints
        })
    }
}

/// Each hint's offset is still the end of its instruction.
fn shader_hints(shader: &PressureLines, amount: HintAmount) -> impl Iterator<Item = InlayHint> {
    let previous =
        [None].into_iter().chain(shader.lines.iter().map(|line| Some((line.vgprs, line.sgprs))));
    let lines = shader.lines.iter().filter(|_| shader.awaits_store.is_none());
    let pressure = lines.zip(previous).filter_map(move |(line, previous)| {
        let is_peak = shader.peak == Some(line.span);
        let is_wanted = match amount {
            HintAmount::All => true,
            HintAmount::Changes => previous != Some((line.vgprs, line.sgprs)),
            HintAmount::Peak | HintAmount::Off => false,
        };
        (is_wanted || is_peak || line.spills).then(|| pressure_hint(line, is_peak, shader))
    });
    // An error has its underline, and a hint there would stand in the way of typing.
    let unsupported = shader.unsupported.iter().filter(|(_, reason)| !is_error(reason));
    let reason = shader.awaits_store.map(|last| InlayHint {
        offset: last.end,
        label: NO_EFFECT.to_owned(),
        tooltip: Some("Store a result, with @store_ssbo or @store_output for example.".to_owned()),
    });
    pressure.chain(reason).chain(unsupported.map(|(span, reason)| InlayHint {
        offset: span.end,
        label: "unsupported".to_owned(),
        tooltip: Some(format!(
            "nir-analyzer cannot compile this, so its figures leave it out: {}",
            printable(reason)
        )),
    }))
}

fn pressure_hint(line: &LinePressure, is_peak: bool, shader: &PressureLines) -> InlayHint {
    let spills = if line.spills { " · spills" } else { "" };
    let numbers = shader.units.numbers(Pressure { vgprs: line.vgprs, sgprs: line.sgprs });
    let live = join(
        numbers.zip(shader.units.labels()).map(|(number, kind)| format!("{number} {kind}")),
        " · ",
    );
    let kind = shader.units.nouns()[0];
    let mark = match (is_peak, shader.unsupported.is_empty()) {
        (true, true) => " ◀ peak",
        (true, false) => " ◀ peak (incomplete)",
        (false, _) => "",
    };
    let label = format!("{live}{spills}{mark}");
    let tooltip = is_peak.then(|| {
        let advice =
            shader.next_wave.as_ref().map_or(String::new(), |next| format!(" {}", next.advice()));
        format!("No line has more live {kind}s. Hover it to see which values hold them.{advice}")
    });
    InlayHint { offset: line.span.end, label, tooltip }
}
