//! Works out a GLSL type's shape from its name.

use super::Parser;
use crate::ir::{Shape, Type, TypeId};
use crate::ops::{AluType, BaseType, SamplerDim};

/// An array with more dimensions is taken as opaque.
const MAX_DIMENSIONS: usize = 32;

impl Parser<'_> {
    pub(super) fn glsl_type(&mut self, printed: &str) -> TypeId {
        let printed = without_serial(printed);
        let name = self.intern(printed);
        if let Some(&known) = self.types.get(&name) {
            return known;
        }
        let shape = match split_array(printed) {
            Some((element, length)) => Shape::Array { element: self.glsl_type(&element), length },
            None => builtin(printed).unwrap_or(Shape::Opaque),
        };
        let id = TypeId(self.shader.types.len() as u32);
        self.shader.types.push(Type { name, shape });
        self.types.insert(name, id);
        id
    }
}

/// Mesa appends `#N` to tell apart types that differ only in what it does not print, such as a
/// stride. The number of an array says nothing about that of its element, so it cannot be checked.
fn without_serial(name: &str) -> &str {
    let base = name.trim_end_matches(|last: char| last.is_ascii_digit()).strip_suffix('#');
    base.filter(|base| !base.is_empty()).unwrap_or(name)
}

/// The outermost dimension is written first: `int[3][2]` is three `int[2]`.
fn split_array(name: &str) -> Option<(String, u32)> {
    // Brackets that other text follows are part of a struct's name.
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '[' || c == ']').len();
    let (base, rest) = name.split_at(stem + name[stem..].find('[')?);
    let rest = &rest[1..];
    let (length, inner) = rest.split_once(']')?;
    if inner.matches('[').count() >= MAX_DIMENSIONS
        || !length.bytes().all(|byte| byte.is_ascii_digit())
    {
        return None;
    }
    let length = if length.is_empty() { 0 } else { length.parse().unwrap_or(u32::MAX) };
    if !(inner.is_empty() || inner.starts_with('[') && inner.ends_with(']')) {
        return None;
    }
    // By itself, a struct without a name is printed as `type#N`.
    let base = if base.is_empty() && inner.is_empty() { "type" } else { base };
    Some((format!("{base}{inner}"), length))
}

pub(super) fn is_builtin(printed: &str) -> bool {
    printed.split(['[', '#']).next().and_then(builtin).is_some()
}

fn builtin(name: &str) -> Option<Shape> {
    numeric(without_layout(name)).or_else(|| resource(name))
}

/// Drops an explicit stride, alignment and row-major mark, as in `mat4x16a0BRM`.
fn without_layout(name: &str) -> &str {
    let laid_out = name.strip_suffix("RM").unwrap_or(name).strip_suffix('B');
    laid_out.and_then(|name| name.rsplit_once('x')).map_or(name, |(base, _)| base)
}

/// The scalar's name, the prefix of its vectors and matrices, and the type.
const SCALARS: &[(&str, &str, BaseType, u8)] = &[
    ("float", "", BaseType::Float, 32),
    ("int", "i", BaseType::Int, 32),
    ("uint", "u", BaseType::Uint, 32),
    ("bool", "b", BaseType::Bool, 1),
    ("double", "d", BaseType::Float, 64),
    ("float16_t", "f16", BaseType::Float, 16),
    ("int8_t", "i8", BaseType::Int, 8),
    ("uint8_t", "u8", BaseType::Uint, 8),
    ("int16_t", "i16", BaseType::Int, 16),
    ("uint16_t", "u16", BaseType::Uint, 16),
    ("int64_t", "i64", BaseType::Int, 64),
    ("uint64_t", "u64", BaseType::Uint, 64),
];

fn numeric(name: &str) -> Option<Shape> {
    let count = |digits: &str| digits.parse::<u8>().ok().filter(|count| (2..=16).contains(count));
    SCALARS.iter().find_map(|&(scalar, prefix, base, bits)| {
        let (rows, columns) = if name == scalar {
            (1, 1)
        } else if let Some(rows) = name.strip_prefix(prefix)?.strip_prefix("vec") {
            (count(rows)?, 1)
        } else {
            let size = name.strip_prefix(prefix)?.strip_prefix("mat")?;
            let (columns, rows) = size.split_once('x').unwrap_or((size, size));
            (count(rows)?, count(columns)?)
        };
        Some(Shape::Numeric { scalar: AluType::new(base, bits), rows, columns })
    })
}

fn resource(name: &str) -> Option<Shape> {
    let (class, rest) =
        ["sampler", "texture", "image", "subpassInput"].into_iter().find_map(|class| {
            let mut prefixes = ["", "i", "u", "v", "i64", "u64"].into_iter();
            Some((
                class,
                prefixes.find_map(|prefix| name.strip_prefix(prefix)?.strip_prefix(class))?,
            ))
        })?;
    let (rest, shadow) = rest.strip_suffix("Shadow").map_or((rest, false), |rest| (rest, true));
    let (rest, arrayed) = rest.strip_suffix("Array").map_or((rest, false), |rest| (rest, true));
    let dim = match (class, rest) {
        ("sampler", "") => None,
        ("subpassInput", "") => Some(SamplerDim::Subpass),
        ("subpassInput", "MS") => Some(SamplerDim::SubpassMs),
        (_, "2DRect") => Some(SamplerDim::Rect),
        (_, "2DMS") => Some(SamplerDim::Ms),
        (_, "Buffer") => Some(SamplerDim::Buf),
        (_, "ExternalOES") => Some(SamplerDim::External),
        _ => Some(SamplerDim::from_name(rest)?),
    };
    Some(Shape::Resource { dim, arrayed, shadow })
}
