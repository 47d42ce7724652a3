//! The chips, and what limits a program on each: instructions, register files and occupancy.

use super::isa::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Gfx {
    Gfx6,
    Gfx7,
    Gfx8,
    Gfx9,
    Gfx10,
    Gfx10_3,
    Gfx11,
    Gfx11_5,
    Gfx12,
}

impl Gfx {
    pub(crate) const ALL: [Gfx; 9] = {
        use Gfx::*;
        [Gfx6, Gfx7, Gfx8, Gfx9, Gfx10, Gfx10_3, Gfx11, Gfx11_5, Gfx12]
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Chip {
    /// LLVM's name for it.
    pub(crate) name: &'static str,
    pub(crate) gfx: Gfx,
    /// `v_dot2_*`, `v_dot4_*` and `v_dot8_*`.
    pub(crate) dot_products: bool,
    /// Whether `v_fma_mix*` is fused. Early GFX9 has the unfused `v_mad_mix*` under the same opcodes.
    pub(crate) fma_mix: bool,
    pub(crate) fast_fma32: bool,
    /// Half as many VGPRs again.
    pub(crate) large_vgpr_file: bool,
    /// With 16 banks of LDS, `v_interp_p1_f32` must not overwrite its coordinate.
    pub(crate) lds_16_banks: bool,
    /// Memory instructions may be replayed, which takes two more SGPRs.
    pub(crate) xnack: bool,
    /// Every wave has to allocate 96 SGPRs.
    fixed_sgprs: bool,
    max_waves: u8,
}

const DOT: u8 = 1 << 0;
const MIX: u8 = 1 << 1;
const FMA: u8 = 1 << 2;
const LARGE: u8 = 1 << 3;
const BANKS16: u8 = 1 << 4;
const XNACK: u8 = 1 << 5;
const SGPRS96: u8 = 1 << 6;
const WAVES8: u8 = 1 << 7;

/// Name, generation, features beyond the generation's own, and aliases.
const CHIPS: &[(&str, Gfx, u8, &[&str])] = &[
    ("gfx600", Gfx::Gfx6, FMA, &["tahiti"]),
    ("gfx601", Gfx::Gfx6, 0, &["pitcairn", "verde"]),
    ("gfx602", Gfx::Gfx6, 0, &["oland", "hainan"]),
    ("gfx700", Gfx::Gfx7, 0, &["kaveri"]),
    ("gfx701", Gfx::Gfx7, FMA, &["hawaii"]),
    ("gfx702", Gfx::Gfx7, FMA | BANKS16, &[]),
    ("gfx703", Gfx::Gfx7, BANKS16, &["kabini", "mullins"]),
    ("gfx704", Gfx::Gfx7, 0, &["bonaire"]),
    ("gfx705", Gfx::Gfx7, BANKS16, &[]),
    ("gfx801", Gfx::Gfx8, FMA | XNACK, &["carrizo"]),
    ("gfx802", Gfx::Gfx8, SGPRS96, &["tonga", "iceland"]),
    ("gfx803", Gfx::Gfx8, WAVES8, &["polaris10", "polaris11", "polaris12", "vegam", "fiji"]),
    ("gfx805", Gfx::Gfx8, SGPRS96, &["tongapro"]),
    ("gfx810", Gfx::Gfx8, BANKS16 | XNACK, &["stoney"]),
    ("gfx900", Gfx::Gfx9, 0, &["vega10"]),
    ("gfx902", Gfx::Gfx9, XNACK, &["raven"]),
    ("gfx904", Gfx::Gfx9, MIX, &["vega12"]),
    ("gfx906", Gfx::Gfx9, MIX | DOT, &["vega20"]),
    ("gfx909", Gfx::Gfx9, XNACK, &["raven2"]),
    ("gfx90c", Gfx::Gfx9, XNACK, &["renoir"]),
    ("gfx1010", Gfx::Gfx10, 0, &["navi10"]),
    ("gfx1011", Gfx::Gfx10, DOT, &["navi12"]),
    ("gfx1012", Gfx::Gfx10, DOT, &["navi14"]),
    ("gfx1013", Gfx::Gfx10, 0, &[]),
    ("gfx1030", Gfx::Gfx10_3, 0, &["navi21", "sienna_cichlid"]),
    ("gfx1031", Gfx::Gfx10_3, 0, &["navi22", "navy_flounder"]),
    ("gfx1032", Gfx::Gfx10_3, 0, &["navi23", "dimgrey_cavefish"]),
    ("gfx1033", Gfx::Gfx10_3, 0, &["vangogh"]),
    ("gfx1034", Gfx::Gfx10_3, 0, &["navi24", "beige_goby"]),
    ("gfx1035", Gfx::Gfx10_3, 0, &["rembrandt", "yellow_carp"]),
    ("gfx1036", Gfx::Gfx10_3, 0, &["raphael_mendocino", "raphael", "mendocino"]),
    ("gfx1100", Gfx::Gfx11, LARGE, &["navi31"]),
    ("gfx1101", Gfx::Gfx11, LARGE, &["navi32"]),
    ("gfx1102", Gfx::Gfx11, 0, &["navi33"]),
    ("gfx1103", Gfx::Gfx11, 0, &["phoenix", "phoenix2"]),
    ("gfx1150", Gfx::Gfx11_5, 0, &["strix1"]),
    ("gfx1151", Gfx::Gfx11_5, LARGE, &["strix_halo"]),
    ("gfx1152", Gfx::Gfx11_5, 0, &["krackan1"]),
    ("gfx1153", Gfx::Gfx11_5, 0, &[]),
    ("gfx1200", Gfx::Gfx12, LARGE, &["navi44"]),
    ("gfx1201", Gfx::Gfx12, LARGE, &["navi48"]),
];

impl Chip {
    pub(crate) fn all() -> impl Iterator<Item = Chip> {
        CHIPS.iter().map(|&(name, gfx, features, _)| Chip {
            name,
            gfx,
            dot_products: features & DOT != 0 || gfx >= Gfx::Gfx10_3,
            fma_mix: features & MIX != 0 || gfx >= Gfx::Gfx10,
            fast_fma32: features & FMA != 0 || gfx >= Gfx::Gfx9,
            large_vgpr_file: features & LARGE != 0,
            lds_16_banks: features & BANKS16 != 0,
            xnack: features & XNACK != 0,
            fixed_sgprs: features & SGPRS96 != 0,
            max_waves: match gfx {
                _ if features & WAVES8 != 0 => 8,
                Gfx::Gfx6 | Gfx::Gfx7 | Gfx::Gfx8 | Gfx::Gfx9 => 10,
                Gfx::Gfx10 => 20,
                _ => 16,
            },
        })
    }

    /// Finds a chip by LLVM's name or an alias, in either case.
    pub(crate) fn by_name(name: &str) -> Option<Chip> {
        let is_it = |known: &&str| known.eq_ignore_ascii_case(name);
        let index = CHIPS.iter().position(|(own, _, _, aliases)| is_it(own) || aliases.iter().any(is_it))?;
        Chip::all().nth(index)
    }
}

/// A chip running waves of one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Machine {
    pub(crate) chip: Chip,
    pub(crate) wave: u8,
}

impl Machine {
    pub(crate) fn gfx(self) -> Gfx {
        self.chip.gfx
    }

    pub(crate) fn lane_mask_dwords(self) -> u8 {
        self.wave / 32
    }

    pub(crate) fn has(self, op: Op) -> bool {
        op.encoding(self.gfx()).is_some() && (self.chip.dot_products || !op.name().starts_with("v_dot"))
    }

    /// How many different SGPRs and literals a vector instruction can read.
    pub(crate) fn constant_bus_limit(self, op: Op) -> usize {
        let is_wide_shift = matches!(op, Op::v_lshlrev_b64 | Op::v_lshrrev_b64 | Op::v_ashrrev_i64);
        if self.gfx() >= Gfx::Gfx10 && !is_wide_shift { 2 } else { 1 }
    }

    /// Not counting `vcc`.
    pub(crate) fn addressable_sgprs(self) -> u16 {
        match self.gfx() {
            Gfx::Gfx6 | Gfx::Gfx7 => 104,
            Gfx::Gfx8 | Gfx::Gfx9 => 102,
            _ => 106,
        }
    }

    pub(crate) fn addressable_vgprs(self) -> u16 {
        256
    }

    pub(crate) fn sgpr_granule(self) -> u16 {
        match self.gfx() {
            _ if self.chip.fixed_sgprs => 96,
            Gfx::Gfx6 | Gfx::Gfx7 => 8,
            Gfx::Gfx8 | Gfx::Gfx9 => 16,
            _ => 128,
        }
    }

    pub(crate) fn vgpr_granule(self) -> u16 {
        self.physical_vgprs() / if self.gfx() == Gfx::Gfx10 { 128 } else { 64 }
    }

    fn physical_sgprs(self) -> u16 {
        match self.gfx() {
            Gfx::Gfx6 | Gfx::Gfx7 => 512,
            Gfx::Gfx8 | Gfx::Gfx9 => 800,
            _ => 128 * self.max_waves(),
        }
    }

    fn physical_vgprs(self) -> u16 {
        match self.gfx() {
            Gfx::Gfx6 | Gfx::Gfx7 | Gfx::Gfx8 | Gfx::Gfx9 => 256,
            _ => (if self.chip.large_vgpr_file { 1536 } else { 1024 }) / u16::from(self.lane_mask_dwords()),
        }
    }

    /// Before GFX10, `vcc` and the replay mask come out of a wave's allocation.
    fn reserved_sgprs(self) -> u16 {
        if self.gfx() >= Gfx::Gfx10 { 0 } else { 2 + 2 * u16::from(self.chip.xnack) }
    }

    /// What a wave that uses `sgprs` is given.
    pub(crate) fn allocated_sgprs(self, sgprs: u16) -> u16 {
        (sgprs + self.reserved_sgprs()).max(1).next_multiple_of(self.sgpr_granule())
    }

    /// What a wave that uses `vgprs` is given.
    pub(crate) fn allocated_vgprs(self, vgprs: u16) -> u16 {
        vgprs.max(1).next_multiple_of(self.vgpr_granule())
    }

    pub(crate) fn max_waves(self) -> u16 {
        self.chip.max_waves.into()
    }

    /// The most VGPRs that leave room for `waves` waves on a SIMD.
    pub(crate) fn max_vgprs(self, waves: u16) -> u16 {
        let share = self.physical_vgprs() / waves.clamp(1, self.max_waves());
        (share - share % self.vgpr_granule()).min(self.addressable_vgprs())
    }

    /// The most SGPRs, not counting `vcc`, that leave room for `waves` waves on a SIMD.
    pub(crate) fn max_sgprs(self, waves: u16) -> u16 {
        let share =
            (self.physical_sgprs() / waves.clamp(1, self.max_waves())).clamp(self.sgpr_granule(), 128);
        (share - share % self.sgpr_granule() - self.reserved_sgprs()).min(self.addressable_sgprs())
    }

    /// How many waves of one workgroup a SIMD has to hold, since a workgroup starts all at once.
    pub(crate) fn min_waves(self, workgroup_size: u32) -> u16 {
        workgroup_size.div_ceil(self.wave.into()).div_ceil(SIMDS).clamp(1, self.max_waves().into()) as u16
    }

    /// Occupancy, in waves of this machine's size.
    pub(crate) fn waves_per_simd(self, vgprs: u16, sgprs: u16, lds_bytes: u32, workgroup_size: u32) -> u16 {
        let by_registers = (self.physical_vgprs() / self.allocated_vgprs(vgprs))
            .min(self.physical_sgprs() / self.allocated_sgprs(sgprs))
            .min(self.max_waves());
        let (lds_size, lds_granule, barriers) = match self.gfx() {
            Gfx::Gfx6 => (64 << 10, 256, 16),
            Gfx::Gfx7 | Gfx::Gfx8 | Gfx::Gfx9 => (64 << 10, 512, 16),
            Gfx::Gfx10 => (128 << 10, 512, 32),
            _ => (128 << 10, 1024, 32),
        };
        let waves_per_group = workgroup_size.div_ceil(self.wave.into()).max(1);
        let mut groups = u32::from(by_registers) * SIMDS / waves_per_group;
        if lds_bytes > 0 {
            groups = groups.min(lds_size / lds_granule / lds_bytes.div_ceil(lds_granule));
        }
        if waves_per_group > 1 {
            groups = groups.min(barriers);
        }
        (groups * waves_per_group).div_ceil(SIMDS) as u16
    }
}

/// The SIMDs that share LDS: those of a compute unit, or from GFX10 of a workgroup processor.
const SIMDS: u32 = 4;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::amd::isa::tests::machine;

    #[test]
    fn occupancy_follows_the_scarcest_resource() {
        assert_eq!(machine("vega10", 64).waves_per_simd(25, 16, 0, 64), 9);
        assert_eq!(machine("vega10", 64).waves_per_simd(8, 95, 0, 64), 7);
        assert_eq!(machine("navi21", 64).waves_per_simd(65, 16, 0, 64), 7);
        assert_eq!(machine("navi31", 32).waves_per_simd(97, 16, 0, 64), 12);
        assert_eq!(machine("navi21", 64).waves_per_simd(8, 16, 32 << 10, 256), 4);
    }

    #[test]
    fn register_limits_give_their_occupancy() {
        for machine in Chip::all().map(|chip| Machine { chip, wave: 64 }) {
            for waves in 1..=8 {
                let reached =
                    machine.waves_per_simd(machine.max_vgprs(waves), machine.max_sgprs(waves), 0, 64);
                assert!(reached >= waves, "{} with {waves} waves", machine.chip.name);
            }
        }
    }
}
