//! A compiled shader's totals, in words and as a table.

use backend::{Compiled, Figures, GcnFigures, Pressure, R600Figures};

use super::MachineCode;
use crate::markdown::{count, join};

/// `None` for a family without waves that share a register file.
pub(super) fn gcn(compiled: &Compiled) -> Option<&GcnFigures> {
    match &compiled.figures {
        Figures::Gcn(figures) => Some(figures),
        _ => None,
    }
}

/// `None` for a family without groups of slots.
fn r600(compiled: &Compiled) -> Option<&R600Figures> {
    match &compiled.figures {
        Figures::R600(figures) => Some(figures),
        _ => None,
    }
}

/// The most of each kind, which need not be live on the same line.
pub(super) fn live_peak(compiled: &Compiled) -> Pressure {
    let lines = compiled.lines.iter().filter_map(|line| line.pressure);
    let sgprs = lines.map(|live| live.sgprs).max().unwrap_or(0);
    Pressure { vgprs: compiled.peak.as_ref().map_or(0, |peak| peak.pressure.vgprs), sgprs }
}

fn slot_percentage(figures: &R600Figures) -> u32 {
    (100 * figures.used_slots)
        .checked_div(figures.alu_groups * figures.slots_per_group)
        .unwrap_or(0)
}

impl MachineCode {
    /// One line with the target and the totals, and the driver's instruction count if the log has
    /// its code.
    pub fn summary(&self) -> String {
        let compiled = self.compiled();
        if compiled.figures == Figures::Components {
            let live = format!("at most {} live", self.units().all(live_peak(compiled)));
            return join([self.target_label(), live].into_iter().chain(self.caveats()), " · ");
        }
        let driver = self
            .driver_instructions()
            .map_or(String::new(), |theirs| format!(" (driver: {theirs})"));
        let mut parts =
            vec![self.target_label(), count(compiled.instructions.len(), "instruction") + &driver];
        if let Some(figures) = gcn(compiled) {
            parts.push(format!("at most {} live", self.units().present(figures.demand)));
            parts.push(format!("{} allocated", count(figures.allocated.vgprs, "VGPR")));
            let spills = figures.spilled != Pressure::default();
            parts.push(if spills {
                format!("spills {}", self.units().present(figures.spilled))
            } else {
                "no spills".to_owned()
            });
            parts.push(self.occupancy_summary(figures));
        }
        if let Some(figures) = r600(compiled) {
            parts.extend([
                count(figures.alu_groups, "ALU group"),
                format!("{}% of slots used", slot_percentage(figures)),
                format!("at most {} live", self.units().present(live_peak(compiled))),
                format!("{} allocated", count(figures.gprs, "GPR")),
                format!("stack {}", figures.stack),
            ]);
        }
        parts.extend(self.caveats());
        parts.join(" · ")
    }

    pub(crate) fn figures(&self) -> Vec<(&'static str, u32)> {
        let compiled = self.compiled();
        if compiled.figures == Figures::Components {
            let Pressure { vgprs, sgprs } = live_peak(compiled);
            return vec![("Most divergent components", vgprs), ("Most uniform components", sgprs)];
        }
        let mut rows = vec![
            ("Instructions", compiled.instructions.len() as u32),
            (
                "Code bytes",
                compiled
                    .instructions
                    .iter()
                    .map(|machine| machine.bytes.end as u32)
                    .max()
                    .unwrap_or(0),
            ),
            (
                "Issue cycles (estimate)",
                compiled.instructions.iter().map(|machine| machine.cycles).sum(),
            ),
        ];
        if let Some(figures) = gcn(compiled) {
            rows.extend([
                ("Live VGPRs at the peak", figures.demand.vgprs),
                ("Live SGPRs at the peak", figures.demand.sgprs),
                ("Allocated VGPRs", figures.allocated.vgprs),
                ("Allocated SGPRs", figures.allocated.sgprs),
                ("Spilled VGPRs", figures.spilled.vgprs),
                ("Spilled SGPRs", figures.spilled.sgprs),
                ("Waves per SIMD", figures.waves_per_simd),
            ]);
        }
        if let Some(figures) = r600(compiled) {
            rows.extend([
                ("ALU groups", figures.alu_groups),
                ("Slots used (%)", slot_percentage(figures)),
                ("Live GPRs at the peak", live_peak(compiled).vgprs),
                ("GPRs", figures.gprs),
                ("Stack entries", figures.stack),
            ]);
        }
        rows.push(("Unsupported parts", compiled.unsupported.len() as u32));
        rows
    }
}
