//! The chips that we compile for, by name.

use std::fmt;
use std::str::FromStr;

use amd_isa::Chip;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target(pub(crate) Family);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    Gcn(Chip),
    R600(r600::Chip),
    None,
}

impl Target {
    /// No chip, and so no code: only pressure, in components.
    pub const NONE: Target = Target(Family::None);

    /// The chips.
    pub fn all() -> impl Iterator<Item = Target> {
        Chip::all().map(Family::Gcn).chain(r600::Chip::all().map(Family::R600)).map(Target)
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Family::Gcn(chip) => chip.name,
            Family::R600(chip) => chip.name,
            Family::None => "none",
        }
    }

    /// Mesa's names for a GCN or RDNA chip.
    pub fn aliases(self) -> &'static [&'static str] {
        self.gcn_chip().map_or(&[], Chip::aliases)
    }

    /// Whether its samplers take 16-bit addresses and give 16-bit data.
    pub fn has_packed_image_operands(self) -> bool {
        self.gcn_chip().is_some_and(|chip| chip.gfx.has_packed_image_operands())
    }

    /// Whether gradients may have 16 bits whatever the coordinates have.
    pub fn has_g16(self) -> bool {
        self.gcn_chip().is_some_and(|chip| chip.gfx.has_g16())
    }

    /// GCN or RDNA.
    pub fn is_gcn(self) -> bool {
        self.gcn_chip().is_some()
    }

    pub(crate) fn gcn_chip(self) -> Option<Chip> {
        match self.0 {
            Family::Gcn(chip) => Some(chip),
            Family::R600(_) | Family::None => None,
        }
    }

    /// Mesa's name for the chips that share its instruction set.
    pub fn generation(self) -> &'static str {
        match self.0 {
            Family::Gcn(chip) => chip.gfx.name(),
            Family::R600(chip) => match chip.class {
                r600::Class::R600 => "R600",
                r600::Class::R700 => "R700",
                r600::Class::Evergreen => "Evergreen",
                r600::Class::Cayman => "Cayman",
            },
            Family::None => "none",
        }
    }

    /// The wave sizes that the chip runs.
    pub fn wave_sizes(self) -> &'static [u8] {
        match self.0 {
            Family::Gcn(chip) => chip.gfx.wave_sizes(),
            Family::R600(chip) => chip.wave_sizes(),
            Family::None => &[],
        }
    }
}

impl Default for Target {
    fn default() -> Self {
        "gfx1030".parse().expect("the default target is in the table")
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Target {
    type Err = crate::Error;

    fn from_str(name: &str) -> Result<Self, crate::Error> {
        match Chip::by_name(name)
            .map(Family::Gcn)
            .or_else(|| r600::Chip::by_name(name).map(Family::R600))
        {
            Some(family) => Ok(Target(family)),
            None if name == Target::NONE.name() => Ok(Target::NONE),
            None => {
                let known: Vec<_> = Target::all().map(Target::name).collect();
                Err(crate::Error::new(format!(
                    "unknown target `{name}`; the targets are {}",
                    known.join(", ")
                )))
            }
        }
    }
}
