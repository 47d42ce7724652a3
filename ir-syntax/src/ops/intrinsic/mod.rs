//! Intrinsics and their signatures.
//!
//! A file starts with the driver that its rows belong to. A row reads `name divergence +fact...
//! "description" signature...;`, newest signature first; [`Fact`] lists the facts. A signature
//! reads `(sources) -> dest [indices] freedom {releases}`:
//!
//! - A source is its name and its components: a number, `N` for the instruction's own count, or `_`
//!   for any.
//! - The destination is its components, then its bit sizes in parentheses if they are limited:
//!   `(16 32)`, or `(like 0)` for that of source 0.
//! - The indices are in the order that Mesa declares them.
//! - The freedom is `KEEP`, `DROP` (may be removed if unused), `MOVE` (may be reordered) or `PURE`
//!   (both).

mod adreno;
mod amd;
mod apple;
mod arm;
mod atomic;
mod compute;
mod facts;
mod graphics;
mod image;
mod intel;
mod memory;
mod nvidia;
mod ray;
mod subgroup;
mod vendor;

pub use facts::{Effect, Fact, ImageOp, Memory, Naming, Supply};

use super::table::{cell, gather, named_enum};
use super::version::versions;
use super::{Driver, IndexKind, Versions};

/// The signature of an intrinsic.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct IntrinsicInfo {
    pub sources: &'static [Source],
    pub dest: Option<Dest>,
    /// In the order that Mesa declares them.
    pub indices: &'static [IndexKind],
    /// It has no effect other than its result.
    pub can_eliminate: bool,
    /// Its result does not depend on where it stands.
    pub can_reorder: bool,
    pub versions: Versions,
}

/// One operand of an intrinsic.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Source {
    /// Our name for its role; Mesa only numbers them. What a store writes is always `value`.
    pub name: &'static str,
    pub components: Components,
}

/// The result of an intrinsic.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Dest {
    pub components: Components,
    pub bit_sizes: BitSizes,
}

/// How many components an operand or a result has.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Components {
    Fixed(u8),
    /// The instruction's `num_components`, which all its variable operands and its result share.
    Variable,
    /// Any number, whatever the others have.
    Any,
}

/// The bit sizes that a result may have.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum BitSizes {
    /// The allowed sizes ORed together, such as `16 | 32`.
    Mask(u8),
    /// That of the source with this index.
    SameAsSource(u8),
}

impl BitSizes {
    pub const ANY: Self = Self::Mask(1 | 8 | 16 | 32 | 64);
}

/// When the result of an intrinsic can differ between the invocations of a subgroup.
///
/// Two access flags overrule this: `smem-amd` makes a result uniform, and otherwise `skip-helpers`
/// divergent.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Divergence {
    /// Never. Also given to intrinsics that have no result.
    Uniform,
    /// Always. Also given where nothing better is known, since it is the safe answer.
    Divergent,
    /// When any source does.
    FromSources,
    /// When any source does, except that the resource in source 0 counts only if `access` has
    /// `non-uniform`.
    FromResourceAccess,
    /// Only when all sources do, as in a shuffle, where a uniform value or a uniform lane gives one
    /// answer.
    FromAllSources,
    /// Never over the whole subgroup (`cluster_size=0`). In clusters, as for
    /// [`Self::InclusiveScan`].
    Reduction,
    /// Always, unless the source is uniform and repeating `reduction_op` changes nothing (min, max,
    /// and, or).
    InclusiveScan,
    /// When any source does, and otherwise as the stage, the variable or the hardware's packing of
    /// primitives, patches and views into subgroups decides.
    ByStage,
    /// As its `divergent` index says, or for `load_param` as the parameter is declared.
    Declared,
    /// When the source does, if `fetch_inactive` is set. Otherwise always, since an inactive lane
    /// reads as zero.
    FromSourcesIfFetchInactive,
}

impl Intrinsic {
    pub fn facts(self) -> &'static [Fact] {
        FACTS[self as usize]
    }

    /// The position of the source with this role in the newest signature, such as `offset`,
    /// `buffer`, `image`, `condition`, `compare` or `value`.
    pub fn source(self, role: &str) -> Option<usize> {
        self.info().sources.iter().position(|source| source.name == role)
    }

    /// The driver that it belongs to; `None` for common NIR.
    pub fn driver(self) -> Option<Driver> {
        cell!(self, Fact::Of(driver) => driver).or(FILE_DRIVERS[self as usize])
    }

    /// The newest signature.
    pub fn info(self) -> &'static IntrinsicInfo {
        &self.signatures()[0]
    }

    /// Each signature that the intrinsic has had, newest first.
    pub fn signatures(self) -> &'static [IntrinsicInfo] {
        SIGNATURES[self as usize]
    }

    /// The releases that may have the intrinsic.
    pub fn versions(self) -> Versions {
        self.signatures()
            .iter()
            .map(|info| info.versions)
            .fold(self.info().versions, Versions::union)
    }

    pub fn divergence(self) -> Divergence {
        DIVERGENCE[self as usize]
    }
}

struct Freedom {
    eliminate: bool,
    reorder: bool,
}

const KEEP: Freedom = Freedom { eliminate: false, reorder: false };
const DROP: Freedom = Freedom { eliminate: true, reorder: false };
const MOVE: Freedom = Freedom { eliminate: false, reorder: true };
const PURE: Freedom = Freedom { eliminate: true, reorder: true };

macro_rules! components {
    (N) => {
        Components::Variable
    };
    (_) => {
        Components::Any
    };
    ($count:literal) => {
        Components::Fixed($count)
    };
}

macro_rules! dest {
    () => {
        None
    };
    ($components:tt) => {
        Some(Dest { components: components!($components), bit_sizes: BitSizes::ANY })
    };
    ($components:tt like $source:literal) => {
        Some(Dest {
            components: components!($components),
            bit_sizes: BitSizes::SameAsSource($source),
        })
    };
    ($components:tt $($bits:literal)+) => {
        Some(Dest { components: components!($components), bit_sizes: BitSizes::Mask($($bits)|+) })
    };
}

/// Repeats a file's default once for each of its rows.
macro_rules! first {
    ($default:expr, $row:ident) => {
        $default
    };
}

macro_rules! declare {
    ($([$driver:expr] {$(
        $name:ident $(= $spelling:literal)? $divergence:ident
        $(+ $fact:ident $(($($detail:expr),*))?)*
        $description:literal $(
            ($($source:ident $components:tt),*) $(-> $dest:tt $(($($bits:tt)*))?)?
            [$($index:ident)*] $freedom:ident {$($versions:tt)*}
        )+;
    )*})*) => {
        named_enum! {
            /// An intrinsic.
            Intrinsic $($($name $(= $spelling)?: $description;)*)*
        }

        static DIVERGENCE: &[Divergence] = &[$($(Divergence::$divergence,)*)*];

        static FILE_DRIVERS: &[Option<Driver>] = {
            use Driver::*;
            &[$($(first!($driver, $name),)*)*]
        };

        static FACTS: &[&[Fact]] = {
            use super::{Axis::*, BaseType::*, Grain::*};
            use crate::{decode::AtomicOp::*, ir::Stage::*};
            use {Driver::*, ImageOp::*, Intrinsic::*, Memory::*, Naming::*, Supply::*};
            &[$($(&[$(Fact::$fact $(($($detail),*))?),*],)*)*]
        };

        static SIGNATURES: &[&[IntrinsicInfo]] = &[$($(&[$(IntrinsicInfo {
            sources: &[$(Source {
                name: stringify!($source),
                components: components!($components),
            }),*],
            dest: dest!($($dest $($($bits)*)?)?),
            indices: &[$(IndexKind::$index),*],
            can_eliminate: $freedom.eliminate,
            can_reorder: $freedom.reorder,
            versions: versions!($($versions)*),
        }),+],)*)*];
    };
}

gather!(declare [
    memory atomic image subgroup compute graphics ray amd adreno apple arm intel nvidia vendor
]);
