//! What the printed words of an index mean. Inputs and outputs have a file of their own.

/// A set such as `readonly|reorderable`, `ACQ|REL` or `shared|global`.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct Flags<'a>(pub &'a str);

impl<'a> Flags<'a> {
    pub fn iter(self) -> impl Iterator<Item = &'a str> {
        self.0.split('|').filter(|flag| !matches!(*flag, "" | "none" | "NONE"))
    }

    pub fn has(self, flag: &str) -> bool {
        self.iter().any(|it| it == flag)
    }
}

/// The atomic operations, as far as image formats tell them apart.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum AtomicClass {
    Integer,
    Exchange,
    FloatMinMax,
    OtherFloat,
}

impl AtomicClass {
    /// Reads the value of `atomic_op`; `None` for one that we do not know.
    pub fn of(op: &str) -> Option<Self> {
        Some(match op {
            "xchg" => Self::Exchange,
            "fmin" | "fmax" => Self::FloatMinMax,
            "fadd" | "fcmpxchg" => Self::OtherFloat,
            "iadd" | "isub" | "imin" | "umin" | "imax" | "umax" | "iand" | "ior" | "ixor"
            | "cmpxchg" | "inc_wrap" | "dec_wrap" | "ordered_add" => Self::Integer,
            _ => return None,
        })
    }

    /// The bits in a channel of an image format, if the format has these operations.
    pub fn channel_bits(self, format: &str) -> Option<u8> {
        match (format, self) {
            ("r32_uint" | "r32_sint", Self::Integer | Self::Exchange) => Some(32),
            ("r64_uint" | "r64_sint", Self::Integer | Self::Exchange) => Some(64),
            (_, Self::Integer) => None,
            ("r32_float", _) => Some(32),
            ("r16g16_float" | "r16g16b16a16_float", _) | ("r16_float", Self::FloatMinMax) => {
                Some(16)
            }
            ("r64_float", Self::FloatMinMax) => Some(64),
            _ => None,
        }
    }
}

/// Whether a word names an image format, as `b8g8r8a8_unorm` does.
pub fn is_image_format(word: &str) -> bool {
    word.rsplit_once('_').is_some_and(|(_, encoding)| {
        matches!(
            encoding,
            "unorm" | "snorm" | "uint" | "sint" | "float" | "srgb" | "uscaled" | "sscaled"
        )
    })
}

/// Whether an `interp_mode`, printed as a word or as a number, is one that has no barycentrics.
pub fn is_uninterpolated(mode: &str) -> bool {
    matches!(mode, "INTERP_MODE_FLAT" | "INTERP_MODE_EXPLICIT" | "flat" | "explicit" | "2" | "4")
}
