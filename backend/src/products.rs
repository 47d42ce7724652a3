//! What the chips are sold as, for people who know their card but not its chip.

use crate::Target;

/// By Mesa's name for the generation, or by the chip where that is not enough.
#[rustfmt::skip]
const FAMILIES: &[(&[&str], &str)] = &[
    (&["R600", "R700"], "TeraScale 1"),
    (&["Evergreen"], "TeraScale 2"),
    (&["barts", "turks", "caicos"], "TeraScale 2, Northern Islands"),
    (&["Cayman"], "TeraScale 3, Northern Islands"),
    (&["GFX6"], "GCN 1, Southern Islands"),
    (&["GFX7"], "GCN 2, Sea Islands"),
    (&["GFX8"], "GCN 3, Volcanic Islands"),
    (&["gfx803"], "GCN 4, Polaris"),
    (&["GFX9"], "GCN 5, Vega"),
    (&["gfx908"], "CDNA 1"),
    (&["gfx90a"], "CDNA 2"),
    (&["gfx942"], "CDNA 3"),
    (&["GFX10"], "RDNA 1"),
    (&["GFX10.3"], "RDNA 2"),
    (&["GFX11"], "RDNA 3"),
    (&["GFX11.5"], "RDNA 3.5"),
    (&["GFX11.7"], "RDNA 4m"),
    (&["GFX12"], "RDNA 4"),
];

/// The best known of each chip.
#[rustfmt::skip]
const PRODUCTS: &[(&str, &str)] = &[
    ("gfx600", "Radeon HD 7970, HD 7950, R9 280"),
    ("gfx601", "Radeon HD 7870, HD 7850, HD 7770, R7 370"),
    ("gfx602", "Radeon R7 240, R5 M330"),
    ("gfx700", "A10-7850K, A8-7600"),
    ("gfx701", "FirePro W9100, W8100"),
    ("gfx703", "A4-5000, E1-2100"),
    ("gfx704", "Radeon HD 7790, R7 260, R7 360"),
    ("gfx801", "A10-8700P, FX-8800P"),
    ("gfx802", "Radeon R9 285, R9 380"),
    ("gfx803", "Radeon RX 580, RX 570, RX 560, RX 550, RX 480, RX 470, RX 460"),
    ("fiji", "Radeon R9 Fury, R9 Nano"),
    ("gfx805", "FirePro S7150, W7100"),
    ("gfx900", "Radeon RX Vega 64, RX Vega 56, Instinct MI25"),
    ("gfx902", "Ryzen 5 2400G, Ryzen 3 2200G"),
    ("gfx904", "Radeon Pro Vega 20, Pro Vega 16"),
    ("gfx906", "Radeon VII, Instinct MI50, MI60"),
    ("gfx908", "Instinct MI100"),
    ("gfx90a", "Instinct MI250, MI210"),
    ("gfx90c", "Ryzen 7 4700G, Ryzen 5 5600G"),
    ("gfx942", "Instinct MI300"),
    ("gfx1010", "Radeon RX 5700, RX 5600"),
    ("gfx1011", "Radeon Pro V520, Pro 5600M"),
    ("gfx1012", "Radeon RX 5500, RX 5300"),
    ("gfx1013", "BC-250"),
    ("gfx1030", "Radeon RX 6950, RX 6900, RX 6800"),
    ("gfx1031", "Radeon RX 6750, RX 6700"),
    ("gfx1032", "Radeon RX 6650, RX 6600"),
    ("gfx1033", "Steam Deck"),
    ("gfx1034", "Radeon RX 6500, RX 6400"),
    ("gfx1035", "Radeon 680M, 660M"),
    ("gfx1036", "Radeon 610M, Ryzen 7000"),
    ("gfx1100", "Radeon RX 7900"),
    ("gfx1101", "Radeon RX 7800, RX 7700"),
    ("gfx1102", "Radeon RX 7600"),
    ("gfx1103", "Radeon 780M, 760M, 740M"),
    ("gfx1150", "Radeon 890M, 880M"),
    ("gfx1151", "Radeon 8060S, 8050S"),
    ("gfx1152", "Radeon 860M, 840M"),
    ("gfx1200", "Radeon RX 9060"),
    ("gfx1201", "Radeon RX 9070"),
    ("r600", "Radeon HD 2900"),
    ("rv610", "Radeon HD 2400"),
    ("rv630", "Radeon HD 2600"),
    ("rv620", "Radeon HD 3450, HD 3470"),
    ("rv635", "Radeon HD 3650"),
    ("rv670", "Radeon HD 3870, HD 3850"),
    ("rs780", "Radeon HD 3200, HD 3300"),
    ("rs880", "Radeon HD 4200, HD 4250"),
    ("rv710", "Radeon HD 4350, HD 4550"),
    ("rv730", "Radeon HD 4670, HD 4650"),
    ("rv740", "Radeon HD 4770"),
    ("rv770", "Radeon HD 4870, HD 4850"),
    ("cedar", "Radeon HD 5450"),
    ("redwood", "Radeon HD 5670, HD 5570"),
    ("juniper", "Radeon HD 5770, HD 5750"),
    ("cypress", "Radeon HD 5870, HD 5850"),
    ("hemlock", "Radeon HD 5970"),
    ("palm", "Radeon HD 6310, HD 6250"),
    ("sumo", "Radeon HD 6550D, HD 6620G"),
    ("sumo2", "Radeon HD 6410D, HD 6370D"),
    ("barts", "Radeon HD 6870, HD 6850"),
    ("turks", "Radeon HD 6670, HD 6570"),
    ("caicos", "Radeon HD 6450"),
    ("cayman", "Radeon HD 6970, HD 6950"),
    ("aruba", "Radeon HD 7660D, HD 8670D"),
];

impl Target {
    /// The generation with AMD's names for it, such as `GFX10.3, RDNA 2`.
    pub fn family(self) -> String {
        let of = |key| FAMILIES.iter().find(|(keys, _)| keys.contains(&key));
        match of(self.name()).or_else(|| of(self.generation())) {
            Some((_, family)) => format!("{}, {family}", self.generation()),
            None => self.generation().to_owned(),
        }
    }

    pub fn products(self) -> Option<&'static str> {
        PRODUCTS.iter().find(|(chip, _)| *chip == self.name()).map(|&(_, products)| products)
    }

    /// Its family and its products, as one line.
    pub fn description(self) -> String {
        self.products().map_or_else(|| self.family(), |sold| format!("{}: {sold}", self.family()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chip_has_its_own_family_or_its_generations() {
        let of = |name: &str| name.parse::<Target>().unwrap().description();
        assert_eq!(of("vangogh"), "GFX10.3, RDNA 2: Steam Deck");
        assert_eq!(of("caicos"), "Evergreen, TeraScale 2, Northern Islands: Radeon HD 6450");
        assert_eq!(of("gfx705"), "GFX7, GCN 2, Sea Islands");
    }
}
