//! The driver's code as text: each instruction with its live registers and its NIR.

use backend::driver::{Relation, Step};

use super::DriverCode;
use crate::machine_code::{Listing, MachineCode};
use crate::markdown::{join, printable};

/// Where the NIR starts, unless the instruction is longer.
const NIR_COLUMN: usize = 52;

impl MachineCode {
    pub(crate) fn list_drivers(&self, driver: &DriverCode, listing: &mut Listing) {
        listing.push(
            "; Printed by the driver. nir-analyzer has traced it and counted its registers.",
            None,
        );
        listing.push("  line VGPRs SGPRs", None);
        let steps = driver.steps();
        let rank = |step: &Step| (step.live.vgprs, step.live.sgprs);
        let peak = steps
            .iter()
            .map(rank)
            .max()
            .and_then(|it| steps.iter().position(|step| rank(step) == it));
        for (index, (machine, step)) in self.compiled().instructions.iter().zip(steps).enumerate() {
            if let Some(label) = &machine.label {
                listing.push(format!("{:20}{}:", "", printable(label)), None);
            }
            let mark = if peak == Some(index) { "peak" } else { "" };
            let note = self.describe_trace(step).map_or(String::new(), |note| format!(" ; {note}"));
            let (line, (vgprs, sgprs)) = (driver.line_of(index), rank(step));
            let text = printable(&machine.text);
            listing.push(
                format!("{line:6} {vgprs:5} {sgprs:5} {mark:4} {text:NIR_COLUMN$}{note}"),
                machine.origin.map(|line| self.span_of(line)),
            );
        }
    }

    fn describe_trace(&self, step: &Step) -> Option<String> {
        let Some((&first, others)) = step.lines.split_first() else {
            return match step.relation {
                Relation::Untraced => Some("not traced".to_owned()),
                Relation::OtherStage => Some("of the other stage".to_owned()),
                _ => None,
            };
        };
        let (line, nir) =
            (self.placed.line_of(first), self.placed.compact(self.shader()[first].span));
        let others =
            join(others.iter().map(|&line| format!(", {}", self.placed.line_of(line))), "");
        Some(match step.relation {
            Relation::Serves => format!("for {line}"),
            Relation::Probably => format!("probably {line}{others}: {nir}"),
            _ => format!("{line}{others}: {nir}"),
        })
    }
}
