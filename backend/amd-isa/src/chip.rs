//! The chips, and the instructions and registers that a program can use on each.

use crate::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Gfx {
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
    pub const ALL: [Gfx; 9] = {
        use Gfx::*;
        [Gfx6, Gfx7, Gfx8, Gfx9, Gfx10, Gfx10_3, Gfx11, Gfx11_5, Gfx12]
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chip {
    /// LLVM's name for it.
    pub name: &'static str,
    pub gfx: Gfx,
    /// `v_dot2_*`, `v_dot4_*` and `v_dot8_*`.
    pub dot_products: bool,
    /// Whether `v_fma_mix*` is fused. Early GFX9 has the unfused `v_mad_mix*` under the same
    /// opcodes.
    pub fma_mix: bool,
    pub fast_fma32: bool,
    /// Half as many VGPRs again.
    pub large_vgpr_file: bool,
    /// With 16 banks of LDS, `v_interp_p1_f32` must not overwrite its coordinate.
    pub lds_16_banks: bool,
    /// Memory instructions may be replayed, which takes two more SGPRs.
    pub xnack: bool,
    /// Every wave has to allocate 96 SGPRs.
    pub(super) fixed_sgprs: bool,
    /// The wave slots of a SIMD.
    pub(super) max_waves: u8,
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
type Row = (&'static str, Gfx, u8, &'static [&'static str]);

const CHIPS: &[Row] = &[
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
    ("gfx803", Gfx::Gfx8, WAVES8, &["polaris10", "polaris11", "polaris12", "vegam"]),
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

/// Chips that differ from the others of their name, and so are found by their alias alone.
const VARIANTS: &[Row] = &[("gfx803", Gfx::Gfx8, 0, &["fiji"])];

impl Chip {
    /// One for each of LLVM's names.
    pub fn all() -> impl Iterator<Item = Chip> {
        CHIPS.iter().map(Chip::new)
    }

    fn new(&(name, gfx, features, _): &Row) -> Chip {
        Chip {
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
        }
    }

    /// Finds a chip by LLVM's name or an alias, in either case.
    pub fn by_name(name: &str) -> Option<Chip> {
        let is_it = |known: &&str| known.eq_ignore_ascii_case(name);
        let mut rows = CHIPS.iter().chain(VARIANTS);
        rows.find(|(own, _, _, aliases)| is_it(own) || aliases.iter().any(is_it)).map(Chip::new)
    }
}

/// A chip running waves of one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Machine {
    pub chip: Chip,
    pub wave: u8,
}

impl Machine {
    pub fn gfx(self) -> Gfx {
        self.chip.gfx
    }

    pub fn lane_mask_dwords(self) -> u8 {
        self.wave / 32
    }

    pub fn has(self, op: Op) -> bool {
        op.encoding(self.gfx()).is_some()
            && (self.chip.dot_products || !op.name().starts_with("v_dot"))
    }

    /// How many different SGPRs and literals a vector instruction can read.
    pub fn constant_bus_limit(self, op: Op) -> usize {
        let is_wide_shift = matches!(op, Op::v_lshlrev_b64 | Op::v_lshrrev_b64 | Op::v_ashrrev_i64);
        if self.gfx() >= Gfx::Gfx10 && !is_wide_shift { 2 } else { 1 }
    }

    /// Not counting `vcc`.
    pub fn addressable_sgprs(self) -> u16 {
        match self.gfx() {
            Gfx::Gfx6 | Gfx::Gfx7 => 104,
            Gfx::Gfx8 | Gfx::Gfx9 => 102,
            _ => 106,
        }
    }

    pub fn addressable_vgprs(self) -> u16 {
        256
    }
}
