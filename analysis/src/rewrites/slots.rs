//! The names and numbers of the locations of inputs and outputs.

use std::str::FromStr;

pub(super) const VAR0: u32 = 32;
pub(super) const PATCH0: u32 = 64;
pub(super) const VAR0_16BIT: u32 = 96;
pub(super) const FRAG_RESULT_COLOR: u32 = 2;
pub(super) const FRAG_RESULT_DATA0: u32 = 4;

/// Each has its own numbering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Space {
    Attribute,
    Varying,
    FragmentResult,
}

/// A first number, a name in which `#` counts from 0, and how many there are. Of two names the
/// first is printed.
type Names = &'static [(u32, &'static str, u32)];

const ATTRIBUTES: Names = &[
    (0, "POS", 1),
    (1, "NORMAL", 1),
    (2, "COLOR#", 2),
    (4, "FOG", 1),
    (5, "COLOR_INDEX", 1),
    (6, "TEX#", 8),
    (14, "POINT_SIZE", 1),
    (15, "GENERIC#", 16),
    (31, "EDGEFLAG", 1),
];

const VARYINGS: Names = &[
    (0, "POS", 1),
    (1, "COL#", 2),
    (3, "FOGC", 1),
    (4, "TEX#", 8),
    (12, "PSIZ", 1),
    (13, "BFC#", 2),
    (15, "EDGE", 1),
    (16, "CLIP_VERTEX", 1),
    (17, "CLIP_DIST#", 2),
    (19, "CULL_DIST#", 2),
    (21, "PRIMITIVE_ID", 1),
    (22, "LAYER", 1),
    (23, "VIEWPORT", 1),
    (24, "FACE", 1),
    (24, "PRIMITIVE_SHADING_RATE", 1),
    (25, "PNTC", 1),
    (26, "TESS_LEVEL_OUTER", 1),
    (26, "PRIMITIVE_COUNT", 1),
    (27, "TESS_LEVEL_INNER", 1),
    (27, "PRIMITIVE_INDICES", 1),
    (28, "BOUNDING_BOX#", 2),
    (28, "TASK_COUNT", 1),
    (28, "CULL_PRIMITIVE", 1),
    (30, "VIEW_INDEX", 1),
    (31, "VIEWPORT_MASK", 1),
    (VAR0, "VAR#", 32),
    (PATCH0, "PATCH#", 32),
    (VAR0_16BIT, "VAR#_16BIT", 16),
];

const FRAGMENT_RESULTS: Names = &[
    (0, "DEPTH", 1),
    (1, "STENCIL", 1),
    (FRAG_RESULT_COLOR, "COLOR", 1),
    (3, "SAMPLE_MASK", 1),
    (FRAG_RESULT_DATA0, "DATA#", 8),
];

impl Space {
    fn names(self) -> (&'static str, Names) {
        match self {
            Space::Attribute => ("VERT_ATTRIB_", ATTRIBUTES),
            Space::Varying => ("VARYING_SLOT_", VARYINGS),
            Space::FragmentResult => ("FRAG_RESULT_", FRAGMENT_RESULTS),
        }
    }

    pub(super) fn of_name(name: &str) -> Option<Space> {
        let spaces = [Space::Attribute, Space::Varying, Space::FragmentResult];
        spaces.into_iter().find(|space| name.starts_with(space.names().0))
    }

    /// Reads a number, or a name with or without its prefix.
    pub(super) fn number(self, name: &str) -> Option<u32> {
        let (prefix, names) = self.names();
        let name = name.strip_prefix(prefix).unwrap_or(name);
        let named = |&(first, pattern, count): &(u32, &str, u32)| {
            let Some((stem, ending)) = pattern.split_once('#') else {
                return (pattern == name).then_some(first);
            };
            let index: u32 = name.strip_prefix(stem)?.strip_suffix(ending)?.parse().ok()?;
            (index < count).then(|| first + index)
        };
        name.parse::<u8>().ok().map(u32::from).or_else(|| names.iter().find_map(named))
    }

    pub(super) fn name(self, number: u32) -> Option<String> {
        let (prefix, names) = self.names();
        let (first, pattern, _) =
            names.iter().find(|(first, _, count)| (*first..first + count).contains(&number))?;
        Some(format!("{prefix}{}", pattern.replace('#', &(number - first).to_string())))
    }
}

/// A set of varying slots up to `VAR31`, read from a list such as `VAR0,VAR2`. The default has them
/// all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Varyings(u64);

impl Varyings {
    /// Patch varyings and 16-bit slots are in every set.
    pub(super) fn contains(self, slot: u32) -> bool {
        slot >= PATCH0 || self.0 >> slot & 1 != 0
    }
}

impl Default for Varyings {
    fn default() -> Self {
        Varyings(u64::MAX)
    }
}

impl FromStr for Varyings {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        list.split(',').map(str::trim).filter(|name| !name.is_empty()).try_fold(Varyings(0), |set, name| {
            let slot = Space::Varying.number(&name.to_ascii_uppercase()).filter(|&slot| slot < PATCH0);
            slot.map(|slot| Varyings(set.0 | 1 << slot)).ok_or_else(|| {
                format!("`{name}` is no varying slot from POS to VAR31; write VAR2, VARYING_SLOT_VAR2 or 34")
            })
        })
    }
}
