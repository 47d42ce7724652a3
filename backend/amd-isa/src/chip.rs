//! The chips. Each is one row, and all else about it follows from its generation.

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
    Gfx11_7,
    Gfx12,
}

impl Gfx {
    pub(crate) const ALL: [Gfx; 10] = {
        use Gfx::*;
        [Gfx6, Gfx7, Gfx8, Gfx9, Gfx10, Gfx10_3, Gfx11, Gfx11_5, Gfx11_7, Gfx12]
    };

    /// Mesa's name for it.
    pub fn name(self) -> &'static str {
        match self {
            Gfx::Gfx6 => "GFX6",
            Gfx::Gfx7 => "GFX7",
            Gfx::Gfx8 => "GFX8",
            Gfx::Gfx9 => "GFX9",
            Gfx::Gfx10 => "GFX10",
            Gfx::Gfx10_3 => "GFX10.3",
            Gfx::Gfx11 => "GFX11",
            Gfx::Gfx11_5 => "GFX11.5",
            Gfx::Gfx11_7 => "GFX11.7",
            Gfx::Gfx12 => "GFX12",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chip {
    /// As LLVM's `-mcpu` takes it.
    pub name: &'static str,
    pub gfx: Gfx,
    /// `v_dot2_*`, `v_dot4_*` and `v_dot8_*`.
    pub dot_products: bool,
    /// Whether `v_fma_mix*` is fused. Early GFX9 has the unfused `v_mad_mix*` under the same
    /// opcodes.
    pub fma_mix: bool,
    pub fast_fma32: bool,
    /// Half as many VGPRs again.
    pub(super) large_vgpr_file: bool,
    /// With 16 banks of LDS, `v_interp_p1_f32` must not overwrite its coordinate.
    pub lds_16_banks: bool,
    /// Memory instructions may be replayed, which takes two more SGPRs.
    pub xnack: bool,
    /// Every wave has to allocate 96 SGPRs.
    pub(super) sgpr_init_bug: bool,
    /// The wave slots of a SIMD.
    pub(super) max_waves: u8,
    /// Its registers have error correction.
    pub(super) sram_ecc: bool,
    /// Which generation of the compute chips it is, or 0.
    pub cdna: u8,
}

const DOT_PRODUCTS: u16 = 1 << 0;
const FMA_MIX: u16 = 1 << 1;
const FAST_FMA32: u16 = 1 << 2;
const LARGE_VGPR_FILE: u16 = 1 << 3;
const LDS_16_BANKS: u16 = 1 << 4;
const XNACK: u16 = 1 << 5;
const SGPR_INIT_BUG: u16 = 1 << 6;
const EIGHT_WAVES: u16 = 1 << 7;
const SRAM_ECC: u16 = 1 << 8;
/// One step in the generations of the compute chips.
const CDNA: u16 = 1 << 9;
const INSTINCT: u16 = FMA_MIX | DOT_PRODUCTS | SRAM_ECC;

/// Name, generation, features beyond the generation's own, and aliases.
type Row = (&'static str, Gfx, u16, &'static [&'static str]);

const CHIPS: &[Row] = &[
    ("gfx600", Gfx::Gfx6, FAST_FMA32, &["tahiti"]),
    ("gfx601", Gfx::Gfx6, 0, &["pitcairn", "verde"]),
    ("gfx602", Gfx::Gfx6, 0, &["oland", "hainan"]),
    ("gfx700", Gfx::Gfx7, 0, &["kaveri"]),
    ("gfx701", Gfx::Gfx7, FAST_FMA32, &["hawaii"]),
    ("gfx702", Gfx::Gfx7, FAST_FMA32 | LDS_16_BANKS, &[]),
    ("gfx703", Gfx::Gfx7, LDS_16_BANKS, &["kabini", "mullins"]),
    ("gfx704", Gfx::Gfx7, 0, &["bonaire"]),
    ("gfx705", Gfx::Gfx7, LDS_16_BANKS, &[]),
    ("gfx801", Gfx::Gfx8, FAST_FMA32 | XNACK, &["carrizo"]),
    ("gfx802", Gfx::Gfx8, SGPR_INIT_BUG, &["tonga", "iceland"]),
    ("gfx803", Gfx::Gfx8, EIGHT_WAVES, &["polaris10", "polaris11", "polaris12", "vegam"]),
    // LLVM counts it as gfx803, but it has two more wave slots than those.
    ("fiji", Gfx::Gfx8, 0, &[]),
    ("gfx805", Gfx::Gfx8, SGPR_INIT_BUG, &["tongapro"]),
    ("gfx810", Gfx::Gfx8, LDS_16_BANKS | XNACK, &["stoney"]),
    ("gfx900", Gfx::Gfx9, 0, &["vega10"]),
    ("gfx902", Gfx::Gfx9, XNACK, &["raven"]),
    ("gfx904", Gfx::Gfx9, FMA_MIX, &["vega12"]),
    ("gfx906", Gfx::Gfx9, INSTINCT, &["vega20"]),
    ("gfx908", Gfx::Gfx9, INSTINCT | CDNA, &["mi100", "arcturus"]),
    ("gfx909", Gfx::Gfx9, XNACK, &["raven2"]),
    ("gfx90a", Gfx::Gfx9, INSTINCT | EIGHT_WAVES | (2 * CDNA), &["mi200", "aldebaran"]),
    ("gfx90c", Gfx::Gfx9, XNACK, &["renoir"]),
    ("gfx942", Gfx::Gfx9, INSTINCT | EIGHT_WAVES | (3 * CDNA), &["gfx940", "mi300"]),
    ("gfx1010", Gfx::Gfx10, 0, &["navi10"]),
    ("gfx1011", Gfx::Gfx10, DOT_PRODUCTS, &["navi12"]),
    ("gfx1012", Gfx::Gfx10, DOT_PRODUCTS, &["navi14"]),
    ("gfx1013", Gfx::Gfx10, 0, &[]),
    ("gfx1030", Gfx::Gfx10_3, 0, &["navi21", "sienna_cichlid"]),
    ("gfx1031", Gfx::Gfx10_3, 0, &["navi22", "navy_flounder"]),
    ("gfx1032", Gfx::Gfx10_3, 0, &["navi23", "dimgrey_cavefish"]),
    ("gfx1033", Gfx::Gfx10_3, 0, &["vangogh"]),
    ("gfx1034", Gfx::Gfx10_3, 0, &["navi24", "beige_goby"]),
    ("gfx1035", Gfx::Gfx10_3, 0, &["rembrandt", "yellow_carp"]),
    ("gfx1036", Gfx::Gfx10_3, 0, &["raphael_mendocino", "raphael", "mendocino"]),
    ("gfx1100", Gfx::Gfx11, LARGE_VGPR_FILE, &["navi31"]),
    ("gfx1101", Gfx::Gfx11, LARGE_VGPR_FILE, &["navi32"]),
    ("gfx1102", Gfx::Gfx11, 0, &["navi33"]),
    ("gfx1103", Gfx::Gfx11, 0, &["phoenix", "phoenix2", "gfx1103_r1", "gfx1103_r2"]),
    ("gfx1150", Gfx::Gfx11_5, 0, &["strix1"]),
    ("gfx1151", Gfx::Gfx11_5, LARGE_VGPR_FILE, &["strix_halo"]),
    ("gfx1152", Gfx::Gfx11_5, 0, &["krackan1"]),
    ("gfx1153", Gfx::Gfx11_5, 0, &["gfx1156"]),
    ("gfx1170", Gfx::Gfx11_7, 0, &[]),
    ("gfx1171", Gfx::Gfx11_7, 0, &[]),
    ("gfx1200", Gfx::Gfx12, LARGE_VGPR_FILE, &["navi44"]),
    ("gfx1201", Gfx::Gfx12, LARGE_VGPR_FILE, &["navi48"]),
];

impl Chip {
    pub fn all() -> impl Iterator<Item = Chip> {
        CHIPS.iter().map(Chip::new)
    }

    fn new(&(name, gfx, features, _): &Row) -> Chip {
        Chip {
            name,
            gfx,
            dot_products: features & DOT_PRODUCTS != 0 || gfx >= Gfx::Gfx10_3,
            fma_mix: features & FMA_MIX != 0 || gfx >= Gfx::Gfx10,
            fast_fma32: features & FAST_FMA32 != 0 || gfx >= Gfx::Gfx9,
            large_vgpr_file: features & LARGE_VGPR_FILE != 0,
            lds_16_banks: features & LDS_16_BANKS != 0,
            xnack: features & XNACK != 0,
            sgpr_init_bug: features & SGPR_INIT_BUG != 0,
            sram_ecc: features & SRAM_ECC != 0,
            cdna: (features / CDNA) as u8,
            max_waves: match gfx {
                _ if features & EIGHT_WAVES != 0 => 8,
                Gfx::Gfx6 | Gfx::Gfx7 | Gfx::Gfx8 | Gfx::Gfx9 => 10,
                Gfx::Gfx10 => 20,
                _ => 16,
            },
        }
    }

    /// Mesa's names for it, past and present.
    pub fn aliases(self) -> &'static [&'static str] {
        CHIPS.iter().find(|row| row.0 == self.name).map_or(&[], |row| row.3)
    }

    /// Finds a chip by its name or an alias, in either case.
    pub fn by_name(name: &str) -> Option<Chip> {
        let is_it = |known: &&str| known.eq_ignore_ascii_case(name);
        CHIPS
            .iter()
            .find(|(own, _, _, aliases)| is_it(own) || aliases.iter().any(is_it))
            .map(Chip::new)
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
}
