//! Machine code as text, with the NIR line that each line answers for.

use backend::{LineStatus, MachineInstr};
use ir_syntax::ir::{InstrId, Span};
use rustc_hash::FxHashMap;

use super::{MachineCode, Units, origins};
use crate::markdown::{join, printable};

/// Where the encoding starts, unless the instruction is longer.
const ENCODING_COLUMN: usize = 56;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ListingStyle {
    /// The instructions in address order.
    Machine,
    /// Each line of NIR with its pressure, followed by its instructions and their addresses.
    Interleaved,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    pub text: String,
    /// For each line of `text`, the NIR instruction that it is from.
    pub sources: Vec<Option<Span>>,
}

impl Listing {
    pub(crate) fn push(&mut self, line: impl AsRef<str>, source: Option<Span>) {
        self.text.push_str(line.as_ref().trim_end());
        self.text.push('\n');
        self.sources.push(source);
    }
}

/// Little-endian words in hexadecimal, as drivers print them.
fn encoding(bytes: &[u8]) -> String {
    join(
        bytes.chunks(4).map(|word| join(word.iter().rev().map(|byte| format!("{byte:02x}")), "")),
        " ",
    )
}

/// What became of a line that has no instructions of its own. It has none of the user's text.
pub(crate) fn status_note(code: &MachineCode, line: InstrId) -> Option<String> {
    let number = |&instr: &InstrId| code.placed.line_of(instr);
    Some(match &code.compiled().lines[line.index()].status {
        LineStatus::FoldedInto(lines) if lines.len() > 4 => {
            format!(
                "folded into lines {} and {} more",
                join(lines[..3].iter().map(number), ", "),
                lines.len() - 3
            )
        }
        LineStatus::FoldedInto(lines) => {
            format!(
                "folded into line{} {}",
                if lines.len() == 1 { "" } else { "s" },
                join(lines.iter().map(number), ", ")
            )
        }
        LineStatus::SameAs(earlier) => format!("the same value as line {}", number(earlier)),
        LineStatus::Untraced => "no instruction could be traced to this line".to_owned(),
        LineStatus::Free => "needs no instruction".to_owned(),
        LineStatus::Unused => "removed, as nothing needs it".to_owned(),
        _ => return None,
    })
}

impl MachineCode {
    pub fn listing(&self, style: ListingStyle) -> Listing {
        let mut listing = Listing::default();
        listing.push(format!("; {}", self.summary()), None);
        if let Some(driver) = &self.driver {
            self.list_drivers(driver, &mut listing);
            return listing;
        }
        let maker = match self.units() {
            Units::Components => {
                "; Counted on the NIR as it stands. Choose an AMD target to get machine code."
            }
            _ => "; Compiled by nir-analyzer. The driver's code may differ.",
        };
        listing.push(maker, None);
        for part in &self.compiled().unsupported {
            let place = part
                .instr
                .map_or(String::new(), |line| format!(" on line {}", self.placed.line_of(line)));
            let source = part.instr.map(|line| self.span_of(line));
            listing.push(format!("; Unsupported{place}: {}", printable(&part.reason)), source);
        }
        match style {
            ListingStyle::Machine => self.list_in_address_order(&mut listing),
            ListingStyle::Interleaved => self.list_by_line(&mut listing),
        }
        listing
    }

    /// An instruction with its encoding as a comment at `column`.
    pub(crate) fn with_encoding(&self, machine: &MachineInstr, column: usize) -> String {
        format!(
            "{:column$} ; {}",
            machine.text,
            encoding(&self.compiled().binary[machine.bytes.clone()])
        )
    }

    /// The instructions of each line, and under `None` those of no line.
    pub(super) fn by_line(&self) -> FxHashMap<Option<InstrId>, Vec<&MachineInstr>> {
        let mut groups = FxHashMap::<_, Vec<_>>::default();
        for machine in &self.compiled().instructions {
            for origin in origins(machine).map(Some).chain(machine.origin.is_none().then_some(None))
            {
                groups.entry(origin).or_default().push(machine);
            }
        }
        groups
    }

    fn list_in_address_order(&self, listing: &mut Listing) {
        for machine in &self.compiled().instructions {
            if let Some(label) = &machine.label {
                listing.push(format!("{label}:"), None);
            }
            let source = machine.origin.map(|line| self.span_of(line));
            listing.push(format!("    {}", self.with_encoding(machine, ENCODING_COLUMN)), source);
        }
    }

    fn list_by_line(&self, listing: &mut Listing) {
        let by_line = self.by_line();
        let list_instructions = |listing: &mut Listing, line: Option<InstrId>| {
            for machine in by_line.get(&line).into_iter().flatten() {
                let label =
                    machine.label.as_ref().map_or(String::new(), |label| format!("{label}:"));
                let text = self.with_encoding(machine, ENCODING_COLUMN);
                listing.push(
                    format!("{label:>22} {:04x}  {text}", machine.bytes.start),
                    line.map(|line| self.span_of(line)),
                );
            }
        };
        let (units, assumptions) = (self.units(), self.assumptions());
        let columns = |cells: Vec<String>| {
            let widths = units.headings().iter().map(|heading| heading.len().max(5));
            join(widths.zip(cells).map(|(width, cell)| format!("{cell:>width$}")), " ")
        };
        let heading = columns(units.headings().iter().map(ToString::to_string).collect());
        listing.push(format!("  line {heading}"), None);
        let peak = self.peak().map(|(line, _)| line);
        let function =
            self.shader().entrypoint().map(|function| self.shader()[function].instrs.range());
        for (facts, line) in self.compiled().lines.iter().zip((0..).map(InstrId)) {
            let is_in_entrypoint =
                function.as_ref().is_some_and(|instrs| instrs.contains(&line.index()));
            if !is_in_entrypoint && facts.pressure.is_none() && !by_line.contains_key(&Some(line)) {
                continue;
            }
            let numbers = facts.pressure.into_iter().flat_map(|live| units.numbers(live));
            let pressure = columns(numbers.map(|number| number.to_string()).collect());
            let marks = [
                (peak == Some(line), "peak"),
                (facts.spills, "spills"),
                (facts.status == LineStatus::Unsupported, "unsupported"),
            ];
            let marks =
                marks.into_iter().filter(|(applies, _)| *applies).map(|(_, mark)| mark.to_owned());
            let assumed = assumptions[assumptions.partition_point(|(at, _)| *at < line)..].iter();
            let assumed =
                assumed.take_while(|(at, _)| *at == line).map(|(_, reason)| printable(reason));
            let notes = join(marks.chain(status_note(self, line)).chain(assumed), "; ");
            let notes = if notes.is_empty() { notes } else { format!("  // {notes}") };
            let source = printable(self.placed.source(self.shader()[line].span));
            let number = self.placed.line_of(line);
            listing.push(
                format!("{number:6} {pressure:11}  {source}{notes}"),
                Some(self.span_of(line)),
            );
            list_instructions(listing, Some(line));
        }
        if by_line.contains_key(&None) {
            listing.push(format!("{:20}(the shader as a whole)", ""), None);
            list_instructions(listing, None);
        }
    }
}
