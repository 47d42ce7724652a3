//! The numbers of input and output locations. Varyings, fragment results and attributes each count
//! from 0.

pub const POS: u32 = 0;
pub const PSIZ: u32 = 12;
pub const EDGE: u32 = 15;
pub const CLIP_VERTEX: u32 = 16;
pub const CLIP_DIST0: u32 = 17;
pub const CLIP_DIST1: u32 = 18;
pub const CULL_DIST0: u32 = 19;
pub const CULL_DIST1: u32 = 20;
pub const PRIMITIVE_ID: u32 = 21;
pub const LAYER: u32 = 22;
pub const VIEWPORT: u32 = 23;
pub const FACE: u32 = 24;
pub const PNTC: u32 = 25;
pub const TESS_LEVEL_OUTER: u32 = 26;
pub const TESS_LEVEL_INNER: u32 = 27;
pub const VAR0: u32 = 32;
pub const PATCH0: u32 = 64;
pub const VAR0_16BIT: u32 = 96;

pub const FRAG_DEPTH: u32 = 0;
pub const FRAG_STENCIL: u32 = 1;
pub const FRAG_COLOR: u32 = 2;
pub const FRAG_SAMPLE_MASK: u32 = 3;
pub const FRAG_DATA0: u32 = 4;

pub const ATTRIB_GENERIC0: u32 = 15;

/// Reads a location as it is printed, by its full name or by number.
pub fn by_name(name: &str) -> Option<u32> {
    match Space::of_name(name) {
        Some(space) => space.number(name),
        None => name.parse::<u8>().ok().map(u32::from),
    }
}

/// Each has its own numbering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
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
    (ATTRIB_GENERIC0, "GENERIC#", 16),
    (31, "EDGEFLAG", 1),
];

const VARYINGS: Names = &[
    (POS, "POS", 1),
    (1, "COL#", 2),
    (3, "FOGC", 1),
    (4, "TEX#", 8),
    (PSIZ, "PSIZ", 1),
    (13, "BFC#", 2),
    (EDGE, "EDGE", 1),
    (CLIP_VERTEX, "CLIP_VERTEX", 1),
    (CLIP_DIST0, "CLIP_DIST#", 2),
    (CULL_DIST0, "CULL_DIST#", 2),
    (PRIMITIVE_ID, "PRIMITIVE_ID", 1),
    (LAYER, "LAYER", 1),
    (VIEWPORT, "VIEWPORT", 1),
    (FACE, "FACE", 1),
    (FACE, "PRIMITIVE_SHADING_RATE", 1),
    (PNTC, "PNTC", 1),
    (TESS_LEVEL_OUTER, "TESS_LEVEL_OUTER", 1),
    (TESS_LEVEL_OUTER, "PRIMITIVE_COUNT", 1),
    (TESS_LEVEL_INNER, "TESS_LEVEL_INNER", 1),
    (TESS_LEVEL_INNER, "PRIMITIVE_INDICES", 1),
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
    (FRAG_DEPTH, "DEPTH", 1),
    (FRAG_STENCIL, "STENCIL", 1),
    (FRAG_COLOR, "COLOR", 1),
    (FRAG_SAMPLE_MASK, "SAMPLE_MASK", 1),
    (FRAG_DATA0, "DATA#", 8),
    (FRAG_DATA0 + 1, "DUAL_SRC_BLEND", 1),
];

impl Space {
    fn names(self) -> (&'static str, Names) {
        match self {
            Space::Attribute => ("VERT_ATTRIB_", ATTRIBUTES),
            Space::Varying => ("VARYING_SLOT_", VARYINGS),
            Space::FragmentResult => ("FRAG_RESULT_", FRAGMENT_RESULTS),
        }
    }

    pub fn of_name(name: &str) -> Option<Space> {
        let spaces = [Space::Attribute, Space::Varying, Space::FragmentResult];
        spaces.into_iter().find(|space| name.starts_with(space.names().0))
    }

    /// Reads a number, or a name with or without its prefix.
    pub fn number(self, name: &str) -> Option<u32> {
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

    pub fn name(self, number: u32) -> Option<String> {
        let (prefix, names) = self.names();
        let (first, pattern, _) =
            names.iter().find(|(first, _, count)| (*first..first + count).contains(&number))?;
        Some(format!("{prefix}{}", pattern.replace('#', &(number - first).to_string())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_reads_back() {
        for space in [Space::Attribute, Space::Varying, Space::FragmentResult] {
            for number in (0..).take_while(|&number| space.name(number).is_some()) {
                assert_eq!(by_name(&space.name(number).unwrap()), Some(number));
            }
        }
        assert_eq!(by_name("VARYING_SLOT_VAR3_16BIT"), Some(99));
        assert_eq!(by_name("33"), Some(VAR0 + 1));
        assert_eq!((by_name("POS"), by_name("VARYING_SLOT_VAR32")), (None, None));
    }
}
