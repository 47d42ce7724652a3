//! A set of targets.

use std::fmt;
use std::ops::BitAnd;

use amd_isa::Chip;

use crate::Target;
use crate::target::Family;

/// One bit for each of [`Target::all`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Targets(u128);

/// The chip that stands for its kind where a log fits several: the common ones, and the likelier
/// first.
const TYPICAL: [&str; 12] = [
    "gfx1030", "gfx1100", "gfx1201", "gfx1150", "gfx1010", "gfx900", "gfx803", "gfx601", "gfx700",
    "cypress", "rv770", "cayman",
];

impl Targets {
    fn such_that(mut fits: impl FnMut(Target) -> bool) -> Self {
        Targets(Target::all().zip(0..).map(|(target, bit)| u128::from(fits(target)) << bit).sum())
    }

    pub(super) fn all() -> Self {
        Targets(u128::MAX)
    }

    pub(super) fn gcn(mut fits: impl FnMut(Chip) -> bool) -> Self {
        Targets::such_that(|target| matches!(target.0, Family::Gcn(chip) if fits(chip)))
    }

    pub(super) fn r600(fits: impl Fn(r600::Class) -> bool) -> Self {
        Targets::such_that(|target| matches!(target.0, Family::R600(chip) if fits(chip.class)))
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Target> {
        Target::all()
            .zip(0..)
            .filter(move |(_, bit)| self.0 >> bit & 1 != 0)
            .map(|(target, _)| target)
    }

    pub fn contains(self, target: Target) -> bool {
        self.iter().any(|member| member.name() == target.name())
    }

    /// The member to compile for.
    pub fn typical(self) -> Target {
        let rank = |target: &Target| TYPICAL.iter().position(|name| *name == target.name());
        self.iter().min_by_key(|target| rank(target).unwrap_or(TYPICAL.len())).unwrap_or_default()
    }
}

impl BitAnd for Targets {
    type Output = Targets;

    fn bitand(self, other: Targets) -> Targets {
        Targets(self.0 & other.0)
    }
}

impl FromIterator<Target> for Targets {
    fn from_iter<I: IntoIterator<Item = Target>>(targets: I) -> Self {
        let names: Vec<_> = targets.into_iter().map(Target::name).collect();
        Targets::such_that(|target| names.contains(&target.name()))
    }
}

/// One chip by its name, and more by their generations: `GFX11 or GFX11.5`.
impl fmt::Display for Targets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut generations: Vec<_> = self.iter().map(Target::generation).collect();
        generations.dedup();
        match generations[..] {
            _ if self.0.count_ones() == 1 => self.typical().fmt(f),
            [first, _, .., last] => write!(f, "{first} to {last}"),
            _ => f.write_str(&generations.join(" or ")),
        }
    }
}
