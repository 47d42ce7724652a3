//! The figures that the driver printed for a shader, under our names.

use backend::evidence::Witness;
use ir_syntax::log::{Company, Driver, Statistics};

use super::owners::{self, Dump};
use crate::document::Section;
use crate::machine_code::Statistic;
use crate::markdown::{count, join};
use crate::targeting::{Origin, Targeting};
use crate::{Snapshot, db};

/// With the names that either driver has for each. Waves are apart, as their units differ.
const FIGURES: [(Statistic, &[&str]); 14] = [
    (Statistic::Instructions, &["Instructions"]),
    (Statistic::CodeSize, &["Code size"]),
    (Statistic::VgprDemand, &["Pre-Sched VGPRs"]),
    (Statistic::SgprDemand, &["Pre-Sched SGPRs"]),
    (Statistic::Vgprs, &["VGPRs"]),
    (Statistic::Sgprs, &["SGPRs"]),
    (Statistic::SpilledVgprs, &["Spilled VGPRs"]),
    (Statistic::SpilledSgprs, &["Spilled SGPRs"]),
    (Statistic::LdsSize, &["LDS size", "LDS"]),
    (Statistic::ScratchSize, &["Scratch size", "Scratch"]),
    (Statistic::Latency, &["Latency"]),
    (Statistic::InverseThroughput, &["Inverse Throughput"]),
    (Statistic::SubgroupsPerSimd, &["Subgroups per SIMD"]),
    (Statistic::MaxWaves, &["Max Waves"]),
];

/// No chip with waves of 32 lanes holds fewer. Some releases of RADV count on to twice as many.
const SURE_WAVE32_SLOTS: u32 = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DriverStats {
    /// `RADV` or `radeonsi`.
    pub driver: &'static str,
    /// What the figures cover besides the shader, in words.
    pub includes: Option<&'static str>,
    pub figures: Vec<(Statistic, u32)>,
}

impl DriverStats {
    /// `None` if the user has chosen a target that the log is not known to be for.
    pub(super) fn new(printed: &Statistics, targeting: &Targeting) -> Option<Self> {
        is_the_logs(targeting).then_some(())?;
        let read = |&(statistic, names): &(Statistic, &[&str])| {
            Some((statistic, names.iter().find_map(|name| printed.figure(name))?))
        };
        let mut stats = DriverStats {
            driver: printed.driver.name(),
            includes: printed.company.map(|company| match company {
                Company::PrologOrEpilog => "a prolog or epilog",
                Company::PreviousStage => "the previous stage",
            }),
            figures: FIGURES.iter().filter_map(read).collect(),
        };
        let waves = stats.waves_per_simd(printed.driver, targeting);
        stats.figures.extend(waves.map(|waves| (Statistic::WavesPerSimd, waves)));
        (!stats.figures.is_empty()).then_some(stats)
    }

    pub fn figure(&self, statistic: Statistic) -> Option<u32> {
        statistic.among(&self.figures)
    }

    /// In waves of the shader's own size, where the log says enough to convert to that.
    fn waves_per_simd(&self, driver: Driver, targeting: &Targeting) -> Option<u32> {
        let wave = targeting.log.wave.map(|(wave, _)| wave);
        if driver == Driver::Radeonsi {
            return self.figure(Statistic::MaxWaves).filter(|_| wave == Some(64));
        }
        let subgroups = self.figure(Statistic::SubgroupsPerSimd)?;
        let mut chips = targeting.log.targets.map_or(targeting.log.possible, |it| it.0).iter();
        let has_wave32 = chips.next()?.wave_sizes().contains(&32);
        let is_settled = chips.all(|chip| chip.wave_sizes().contains(&32) == has_wave32);
        // The release that began to count in waves of 32 lanes also added the latency.
        let counts_wave32 = self.figure(Statistic::Latency).is_some();
        match wave {
            _ if is_settled && !has_wave32 => Some(subgroups),
            Some(64) if is_settled && counts_wave32 => Some(subgroups / 2),
            Some(32) if counts_wave32 && subgroups <= SURE_WAVE32_SLOTS => Some(subgroups),
            _ => None,
        }
    }

    /// Such as `RADV: 30 instructions, 12 VGPRs, no spills, 16 waves per SIMD`.
    pub(crate) fn summary(&self) -> String {
        let counted = |statistic, noun| Some(count(self.figure(statistic)?, noun));
        let size = counted(Statistic::Instructions, "instruction")
            .or_else(|| counted(Statistic::CodeSize, "byte"));
        let spilled = [(Statistic::SpilledVgprs, "VGPR"), (Statistic::SpilledSgprs, "SGPR")];
        let spilled = spilled.into_iter().filter(|&(it, _)| self.figure(it) != Some(0));
        let spilled: Option<Vec<_>> = spilled.map(|(it, noun)| counted(it, noun)).collect();
        let spills = spilled.map(|spilled| match spilled.is_empty() {
            true => "no spills".to_owned(),
            false => format!("spills {}", spilled.join(" and ")),
        });
        let as_printed = |statistic, name| Some(format!("\"{name}\" {}", self.figure(statistic)?));
        let waves = counted(Statistic::WavesPerSimd, "wave")
            .map(|waves| waves + " per SIMD")
            .or_else(|| as_printed(Statistic::SubgroupsPerSimd, "Subgroups per SIMD"))
            .or_else(|| as_printed(Statistic::MaxWaves, "Max Waves"));
        let parts = [size, counted(Statistic::Vgprs, "VGPR"), spills, waves];
        let with = self.includes.map_or(String::new(), |company| format!(", with {company}"));
        format!("{}{with}: {}", self.driver, join(parts.into_iter().flatten(), ", "))
    }
}

fn is_the_logs(targeting: &Targeting) -> bool {
    let is_chosen = |origin| origin <= Origin::Setting;
    let log = targeting.log;
    let is_its_chip = log.targets.is_some_and(|(targets, witness)| {
        (witness.is_code() || witness == Witness::DeviceName) && targets.contains(targeting.target)
    });
    let is_its_wave = log.wave.is_some_and(|(wave, _)| wave == targeting.wave)
        || targeting.target.wave_sizes().len() == 1;
    (is_its_chip || !is_chosen(targeting.target_origin))
        && (is_its_wave || !is_chosen(targeting.wave_origin))
}

impl Snapshot {
    pub(crate) fn driver_stats(
        &self,
        section: &Section,
        targeting: &Targeting,
    ) -> Option<DriverStats> {
        let printed = self.shaders().map(|it| &db::statistics(&self.db, it.source)[..]);
        let dumps =
            || self.shaders().map(|it| Dump::clone(db::dump(&self.db, it.source))).collect();
        let owned = owners::assign(&printed.collect::<Vec<_>>(), dumps);
        let own = self.shaders().position(|other| other.span == section.span)?;
        DriverStats::new(owned[own].as_ref()?, targeting)
    }
}
