//! The chips that we compile for, by name.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target(&'static str);

impl Target {
    pub fn all() -> impl Iterator<Item = Target> {
        [Target::default()].into_iter()
    }

    pub fn name(self) -> &'static str {
        self.0
    }

    /// The wave sizes that the chip runs.
    pub fn wave_sizes(self) -> &'static [u8] {
        &[32, 64]
    }
}

impl Default for Target {
    fn default() -> Self {
        Target("gfx1030")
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
        Target::all().find(|target| target.0 == name).ok_or_else(|| crate::Error::new(format!("unknown target `{name}`")))
    }
}
