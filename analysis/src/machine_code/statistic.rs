//! The figures that scripts and reports know by name.

use backend::Figures;

use super::MachineCode;
use super::figures::live_peak;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Statistic {
    NirInstructions,
    Instructions,
    CodeSize,
    VgprDemand,
    SgprDemand,
    Vgprs,
    Sgprs,
    SpilledVgprs,
    SpilledSgprs,
    WavesPerSimd,
    AluGroups,
    Gprs,
    Stack,
    Dwords,
    DivergentComponents,
    UniformComponents,
    // Only drivers have these.
    LdsSize,
    ScratchSize,
    Latency,
    InverseThroughput,
    SubgroupsPerSimd,
    MaxWaves,
}

impl Statistic {
    /// As the command line has it.
    pub fn name(self) -> &'static str {
        match self {
            Statistic::NirInstructions => "nir_instructions",
            Statistic::Instructions => "instructions",
            Statistic::CodeSize => "code_size",
            Statistic::VgprDemand => "vgpr_demand",
            Statistic::SgprDemand => "sgpr_demand",
            Statistic::Vgprs => "vgprs",
            Statistic::Sgprs => "sgprs",
            Statistic::SpilledVgprs => "spilled_vgprs",
            Statistic::SpilledSgprs => "spilled_sgprs",
            Statistic::WavesPerSimd => "waves_per_simd",
            Statistic::AluGroups => "alu_groups",
            Statistic::Gprs => "gprs",
            Statistic::Stack => "stack",
            Statistic::Dwords => "dwords",
            Statistic::DivergentComponents => "divergent_components",
            Statistic::UniformComponents => "uniform_components",
            Statistic::LdsSize => "lds_size",
            Statistic::ScratchSize => "scratch_size",
            Statistic::Latency => "latency",
            Statistic::InverseThroughput => "inverse_throughput",
            Statistic::SubgroupsPerSimd => "subgroups_per_simd",
            Statistic::MaxWaves => "max_waves",
        }
    }

    pub(crate) fn more_is_better(self) -> bool {
        matches!(self, Statistic::WavesPerSimd | Statistic::SubgroupsPerSimd | Statistic::MaxWaves)
    }

    pub(crate) fn among(self, figures: &[(Statistic, u32)]) -> Option<u32> {
        figures.iter().find(|figure| figure.0 == self).map(|figure| figure.1)
    }
}

impl MachineCode {
    /// The figures that are particular to the target's family.
    pub fn statistics(&self) -> Vec<(Statistic, u32)> {
        match &self.compiled.figures {
            Figures::Gcn(gcn) => vec![
                (Statistic::VgprDemand, gcn.demand.vgprs),
                (Statistic::SgprDemand, gcn.demand.sgprs),
                (Statistic::Vgprs, gcn.allocated.vgprs),
                (Statistic::Sgprs, gcn.allocated.sgprs),
                (Statistic::SpilledVgprs, gcn.spilled.vgprs),
                (Statistic::SpilledSgprs, gcn.spilled.sgprs),
                (Statistic::WavesPerSimd, gcn.waves_per_simd),
            ],
            Figures::R600(r600) => vec![
                (Statistic::AluGroups, r600.alu_groups),
                (Statistic::Gprs, r600.gprs),
                (Statistic::Stack, r600.stack),
                (Statistic::Dwords, r600.dwords),
            ],
            Figures::Components => {
                let peak = live_peak(&self.compiled);
                vec![
                    (Statistic::DivergentComponents, peak.vgprs),
                    (Statistic::UniformComponents, peak.sgprs),
                ]
            }
            _ => Vec::new(),
        }
    }
}
