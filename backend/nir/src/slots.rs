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

/// Reads a location as it is printed, by name or by number.
pub fn by_name(name: &str) -> Option<u32> {
    if let Some(varying) = name.strip_prefix("VARYING_SLOT_") {
        return match varying.strip_suffix("_16BIT") {
            Some(narrow) => VAR0_16BIT.checked_add(split_number(narrow).1),
            None => varying_by_name(varying),
        };
    }
    let (stem, number) = split_number(name);
    let first = match stem {
        "" if !name.is_empty() => 0,
        "FRAG_RESULT_DEPTH" => FRAG_DEPTH,
        "FRAG_RESULT_STENCIL" => FRAG_STENCIL,
        "FRAG_RESULT_COLOR" => FRAG_COLOR,
        "FRAG_RESULT_SAMPLE_MASK" => FRAG_SAMPLE_MASK,
        "FRAG_RESULT_DATA" => FRAG_DATA0,
        "FRAG_RESULT_DUAL_SRC_BLEND" => FRAG_DATA0 + 1,
        "VERT_ATTRIB_POS" => 0,
        "VERT_ATTRIB_NORMAL" => 1,
        "VERT_ATTRIB_COLOR" => 2,
        "VERT_ATTRIB_FOG" => 4,
        "VERT_ATTRIB_COLOR_INDEX" => 5,
        "VERT_ATTRIB_TEX" => 6,
        "VERT_ATTRIB_POINT_SIZE" => 14,
        "VERT_ATTRIB_GENERIC" => ATTRIB_GENERIC0,
        "VERT_ATTRIB_EDGEFLAG" => 31,
        _ => return None,
    };
    Some(first + number)
}

fn varying_by_name(name: &str) -> Option<u32> {
    let (stem, number) = split_number(name);
    let first = match stem {
        "POS" => POS,
        "COL" => 1,
        "FOGC" => 3,
        "TEX" => 4,
        "PSIZ" => PSIZ,
        "BFC" => 13,
        "EDGE" => EDGE,
        "CLIP_VERTEX" => CLIP_VERTEX,
        "CLIP_DIST" => CLIP_DIST0,
        "CULL_DIST" => CULL_DIST0,
        "PRIMITIVE_ID" => PRIMITIVE_ID,
        "LAYER" => LAYER,
        "VIEWPORT" => VIEWPORT,
        "FACE" | "PRIMITIVE_SHADING_RATE" => FACE,
        "PNTC" => PNTC,
        "TESS_LEVEL_OUTER" | "PRIMITIVE_COUNT" => TESS_LEVEL_OUTER,
        "TESS_LEVEL_INNER" | "PRIMITIVE_INDICES" => TESS_LEVEL_INNER,
        "BOUNDING_BOX" | "TASK_COUNT" | "CULL_PRIMITIVE" => 28,
        "VIEW_INDEX" => 30,
        "VIEWPORT_MASK" => 31,
        "VAR" => VAR0,
        "PATCH" => PATCH0,
        _ => return None,
    };
    Some(first + number)
}

/// `TEX3` gives `("TEX", 3)`.
fn split_number(name: &str) -> (&str, u32) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem, name[stem.len()..].parse::<u8>().map_or(0, u32::from))
}
