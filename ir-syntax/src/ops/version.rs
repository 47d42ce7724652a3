//! Mesa release numbers and spans of them.

use std::fmt;

/// A Mesa release series, such as 23.1.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Version {
    pub major: u8,
    pub minor: u8,
}

impl Version {
    /// The oldest release that the tables describe.
    pub const OLDEST: Self = Self::new(20, 3);

    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor }
    }

    /// Lets a table write a release as `23.1`. A year has at most four releases, so one digit is
    /// enough.
    pub(super) const fn from_decimal(release: f32) -> Self {
        let tenths = (release * 10.0 + 0.5) as u16;
        Self::new((tenths / 10) as u8, (tenths % 10) as u8)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// The releases that may have something, both ends included.
///
/// Spans are exact up to 25.0. Later ones are outer bounds: where the release of a change is not
/// known, the span covers every candidate, so the spans of an operation's successive signatures can
/// overlap.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct Versions {
    pub first: Version,
    /// `None` if the newest release may still have it.
    pub last: Option<Version>,
}

impl Versions {
    pub fn contains(self, version: Version) -> bool {
        self.first <= version && self.last.is_none_or(|last| version <= last)
    }

    /// The smallest span that covers both.
    pub(super) fn union(self, other: Self) -> Self {
        Self {
            first: self.first.min(other.first),
            last: self.last.zip(other.last).map(|(a, b)| a.max(b)),
        }
    }
}

/// Reads `..`, `23.2..`, `..23.1` or `21.0..23.1`.
macro_rules! versions {
    (..) => {
        $crate::ops::Versions { first: $crate::ops::Version::OLDEST, last: None }
    };
    (.. $last:literal) => {
        $crate::ops::version::versions!(20.3..$last)
    };
    ($first:literal ..) => {
        $crate::ops::Versions { first: $crate::ops::Version::from_decimal($first), last: None }
    };
    ($first:literal .. $last:literal) => {
        $crate::ops::Versions {
            first: $crate::ops::Version::from_decimal($first),
            last: Some($crate::ops::Version::from_decimal($last)),
        }
    };
}

pub(super) use versions;
