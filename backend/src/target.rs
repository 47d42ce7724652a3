//! The chips that we compile for, by name.

use std::fmt;
use std::str::FromStr;

use crate::amd::target::Chip;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target(pub(crate) Family);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    Gcn(Chip),
}

impl Target {
    pub fn all() -> impl Iterator<Item = Target> {
        Chip::all().map(|chip| Target(Family::Gcn(chip)))
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Family::Gcn(chip) => chip.name,
        }
    }

    /// The wave sizes that the chip runs.
    pub fn wave_sizes(self) -> &'static [u8] {
        match self.0 {
            Family::Gcn(chip) if chip.gfx >= crate::amd::target::Gfx::Gfx10 => &[32, 64],
            Family::Gcn(_) => &[64],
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
        match Chip::by_name(name) {
            Some(chip) => Ok(Target(Family::Gcn(chip))),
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
