//! Waves per SIMD in words: what limits them, what would add one, and how drivers count them.

use backend::{GcnFigures, Limit};

use super::figures::gcn;
use super::{MachineCode, NextWave};
use crate::markdown::{count, enumerate};

/// The names under which RADV and radeonsi print their figure.
const RADV_STATISTIC: &str = "Subgroups per SIMD";
const RADEONSI_STATISTIC: &str = "Max Waves";
/// The most that an instruction can name.
const MAX_VGPRS: u32 = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Occupancy {
    pub waves: u32,
    /// The text leaves out something that could lower `waves`.
    pub is_upper_bound: bool,
    pub limits: Vec<Limit>,
    /// A few sentences of plain text.
    pub explanation: String,
}

fn is_upper_bound(figures: &GcnFigures) -> bool {
    figures.workgroup_lanes.is_none() || figures.lds_bytes.is_none()
}

/// Such as `4 waves per SIMD, limited by VGPRs and LDS`.
fn headline(figures: &GcnFigures) -> String {
    let name = |limit: &Limit| match limit {
        Limit::Vgprs => Some("VGPRs"),
        Limit::Sgprs => Some("SGPRs"),
        Limit::Lds => Some("LDS"),
        Limit::Workgroup => None,
    };
    let names: Vec<_> = figures.limits.iter().filter_map(name).map(str::to_owned).collect();
    let resident = match figures.resident_waves {
        waves if waves < figures.waves_per_simd => format!(" ({waves} in whole workgroups)"),
        _ => String::new(),
    };
    let cause = if names.is_empty() {
        String::new()
    } else {
        format!(", limited by {}", enumerate(&names))
    };
    let bound = if is_upper_bound(figures) { "up to " } else { "" };
    format!("{bound}{} per SIMD{resident}{cause}", count(figures.waves_per_simd, "wave"))
}

fn launch_note(figures: &GcnFigures) -> Option<String> {
    let place = if figures.is_wgp_mode { "a pair of compute units" } else { "one compute unit" };
    let is_limit = |limit| figures.limits.contains(&limit);
    Some(match (figures.workgroup_lanes, figures.lds_bytes) {
        (None, None) => "The text does not give the size of a workgroup or of its LDS.".to_owned(),
        (None, _) => "The text does not give the size of a workgroup.".to_owned(),
        (_, None) => "The text does not say how much LDS the shader takes.".to_owned(),
        (Some(lanes), Some(bytes)) if is_limit(Limit::Lds) => {
            format!(
                "Each workgroup of {} takes {} of LDS on {place}.",
                count(lanes, "lane"),
                count(bytes, "byte")
            )
        }
        (Some(lanes), _) if is_limit(Limit::Workgroup) => format!(
            "Whole workgroups of {} on {place} leave a SIMD with at most {}; RADV's statistics \
             leave that out.",
            count(lanes, "lane"),
            count(figures.resident_waves, "wave")
        ),
        _ => return None,
    })
}

fn spill_note(figures: &GcnFigures) -> Option<String> {
    let &(_, most) = figures.occupancy_steps.last()?;
    let excess = figures.demand.vgprs.checked_sub(most).filter(|&excess| excess > 0)?;
    let cause = if most < MAX_VGPRS { "For a whole workgroup to start, a" } else { "A" };
    Some(format!("{cause} wave can have at most {most} VGPRs; the peak is {excess} above that."))
}

fn advice(figures: &GcnFigures, next_wave: Option<&NextWave>) -> Option<String> {
    let by_peak = figures.occupancy_steps.iter().find(|&&(_, most)| most >= figures.demand.vgprs);
    match (next_wave, by_peak) {
        (Some(next), _) => Some(next.advice()),
        (None, Some(&(waves, _))) if waves > figures.waves_per_simd => Some(format!(
            "The peak alone would allow {}; scheduling and allocation take further registers.",
            count(waves, "wave")
        )),
        _ if figures.limits.is_empty() => None,
        _ => Some("Freeing VGPRs alone would not add a wave.".to_owned()),
    }
}

impl MachineCode {
    /// What has to give way for another wave. `None` for a target whose occupancy we do not model.
    pub fn wave_limits(&self) -> Option<&[Limit]> {
        gcn(self.compiled()).map(|figures| &figures.limits[..])
    }

    /// The summary's part. It converts to the driver's unit when the log has a figure in that unit.
    pub(super) fn occupancy_summary(&self, figures: &GcnFigures) -> String {
        let converted =
            self.in_radv_units(figures).filter(|_| self.placed.text.contains(RADV_STATISTIC));
        headline(figures)
            + &converted.map_or(String::new(), |waves| format!(" ({waves} in RADV's wave32 units)"))
    }

    pub(crate) fn occupancy(&self) -> Option<Occupancy> {
        self.occupancy_with(NextWave::of(&self.placed, self.compiled()).as_ref())
    }

    pub(super) fn occupancy_with(&self, next_wave: Option<&NextWave>) -> Option<Occupancy> {
        let figures = gcn(self.compiled())?;
        let full = if figures.limits.is_empty() { ", the most that the chip holds" } else { "" };
        let headline = format!("Occupancy: {}{full}.", headline(figures));
        let sentences = [
            Some(headline),
            launch_note(figures),
            spill_note(figures),
            self.total_spill_cost(figures),
            advice(figures, next_wave),
            self.unit_note(figures),
        ];
        Some(Occupancy {
            waves: figures.waves_per_simd,
            is_upper_bound: is_upper_bound(figures),
            limits: figures.limits.clone(),
            explanation: sentences.into_iter().flatten().collect::<Vec<_>>().join(" "),
        })
    }

    /// `None` where RADV's unit is ours.
    fn in_radv_units(&self, figures: &GcnFigures) -> Option<u32> {
        (self.compiled().wave == 64 && self.targeting.target.wave_sizes().contains(&32))
            .then_some(2 * figures.waves_per_simd)
    }

    fn unit_note(&self, figures: &GcnFigures) -> Option<String> {
        if self.placed.text.contains(RADEONSI_STATISTIC) {
            return (self.compiled().wave == 32).then(|| {
                format!("radeonsi's \"{RADEONSI_STATISTIC}\" counts as if each wave had 64 lanes.")
            });
        }
        let waves = self.in_radv_units(figures)?;
        Some(format!(
            "RADV's \"{RADV_STATISTIC}\" counts waves of 32 lanes; in that unit this is {waves}."
        ))
    }
}
