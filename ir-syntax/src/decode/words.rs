//! The sets and choices that indices hold, with their printed words.

use crate::ops::{AluOp, IndexKind};

/// The words of a set such as `readonly|reorderable`, known or not, for messages that quote them.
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

macro_rules! flag_set {
    ($(#[$doc:meta])* $set:ident { $($flag:ident = $bit:literal $name:literal $($alias:literal)*,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $set(pub(super) u32);

        impl $set {
            $(pub const $flag: Self = Self(1 << $bit);)*

            /// Whether any of `flags` is set.
            pub fn has(self, flags: Self) -> bool {
                self.0 & flags.0 != 0
            }

            /// The word of each flag that is set, as today's Mesa prints it.
            pub fn words(self) -> impl Iterator<Item = &'static str> {
                let flags = [$((Self::$flag, $name)),*].into_iter();
                flags.filter_map(move |(flag, word)| self.has(flag).then_some(word))
            }

            /// Words that we do not know are passed over.
            pub fn from_words<'a>(words: impl Iterator<Item = &'a str>) -> Self {
                words.fold(Self(0), |set, word| match word {
                    $($name $(| $alias)* => set | Self::$flag,)*
                    _ => set,
                })
            }
        }

        impl std::ops::BitOr for $set {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }
    };
}

flag_set! {
    /// The first thirteen bits are those of the dumps that print a number.
    Access {
        COHERENT = 0 "coherent",
        RESTRICT = 1 "restrict",
        VOLATILE = 2 "volatile",
        WRITEONLY = 3 "writeonly",
        READONLY = 4 "readonly",
        NON_UNIFORM = 5 "non-uniform",
        REORDERABLE = 6 "reorderable",
        NON_TEMPORAL = 7 "non-temporal",
        INCLUDE_HELPERS = 8 "include-helpers",
        SWIZZLED = 9 "is-swizzled-amd",
        USES_FORMAT = 10 "uses-format-amd",
        FMASK_LOWERED = 11 "fmask-lowered-amd",
        SPECULATABLE = 12 "speculatable",
        CP_GE_COHERENT = 13 "cp-ge-coherent-amd",
        SMEM = 16 "smem-amd",
        ATOMIC = 17 "atomic",
        SKIP_HELPERS = 18 "skip-helpers",
    }
}

flag_set! {
    /// Kinds of memory and of variables.
    Modes {
        SHADER_IN = 0 "shader_in",
        SHADER_OUT = 1 "shader_out",
        UNIFORM = 2 "uniform",
        UBO = 3 "ubo",
        SSBO = 4 "ssbo",
        SHARED = 5 "shared",
        GLOBAL = 6 "global",
        IMAGE = 7 "image",
        PUSH_CONST = 8 "push_const",
        CONSTANT = 9 "constant",
        TASK_PAYLOAD = 10 "task_payload",
        TEMP = 11 "shader_temp" "function_temp",
        SYSTEM = 12 "system" "system_value",
    }
}

flag_set! {
    Semantics {
        ACQUIRE = 0 "ACQ",
        RELEASE = 1 "REL",
        MAKE_AVAILABLE = 2 "AVAILABLE",
        MAKE_VISIBLE = 3 "VISIBLE",
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scope {
    #[default]
    None,
    Invocation,
    Subgroup,
    ShaderCall,
    Workgroup,
    QueueFamily,
    Device,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum InterpMode {
    /// Smooth, unless the API's state makes colours flat.
    #[default]
    None,
    Smooth,
    Flat,
    NoPerspective,
    Explicit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Iadd,
    Isub,
    Imin,
    Umin,
    Imax,
    Umax,
    Iand,
    Ior,
    Ixor,
    Xchg,
    Fadd,
    Fmin,
    Fmax,
    Cmpxchg,
    Fcmpxchg,
    IncWrap,
    DecWrap,
    OrderedAdd,
}

impl AtomicOp {
    const NAMES: [(Self, &str); 18] = [
        (Self::Iadd, "iadd"),
        (Self::Isub, "isub"),
        (Self::Imin, "imin"),
        (Self::Umin, "umin"),
        (Self::Imax, "imax"),
        (Self::Umax, "umax"),
        (Self::Iand, "iand"),
        (Self::Ior, "ior"),
        (Self::Ixor, "ixor"),
        (Self::Xchg, "xchg"),
        (Self::Fadd, "fadd"),
        (Self::Fmin, "fmin"),
        (Self::Fmax, "fmax"),
        (Self::Cmpxchg, "cmpxchg"),
        (Self::Fcmpxchg, "fcmpxchg"),
        (Self::IncWrap, "inc_wrap"),
        (Self::DecWrap, "dec_wrap"),
        (Self::OrderedAdd, "ordered_add"),
    ];

    /// Reads the value of `atomic_op`.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::NAMES.into_iter().find_map(|(op, known)| (known == name).then_some(op))
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    /// The opcode that combines the old value with the operand, where one does.
    pub fn alu_op(self) -> Option<AluOp> {
        Some(match self {
            Self::Iadd => AluOp::iadd,
            Self::Isub => AluOp::isub,
            Self::Imin => AluOp::imin,
            Self::Umin => AluOp::umin,
            Self::Imax => AluOp::imax,
            Self::Umax => AluOp::umax,
            Self::Iand => AluOp::iand,
            Self::Ior => AluOp::ior,
            Self::Ixor => AluOp::ixor,
            Self::Fadd => AluOp::fadd,
            Self::Fmin => AluOp::fmin,
            Self::Fmax => AluOp::fmax,
            _ => return None,
        })
    }

    /// The bits in a channel of an image format, if the format has this operation.
    pub fn channel_bits(self, format: &str) -> Option<u8> {
        let is_min_max = matches!(self, Self::Fmin | Self::Fmax);
        let is_float = is_min_max || matches!(self, Self::Fadd | Self::Fcmpxchg);
        match format {
            "r32_uint" | "r32_sint" if !is_float => Some(32),
            "r64_uint" | "r64_sint" if !is_float => Some(64),
            _ if !is_float && self != Self::Xchg => None,
            "r32_float" => Some(32),
            "r16g16_float" | "r16g16b16a16_float" => Some(16),
            "r16_float" if is_min_max => Some(16),
            "r64_float" if is_min_max => Some(64),
            _ => None,
        }
    }
}

impl Scope {
    const NAMES: [(Self, &str); 7] = [
        (Self::None, "NONE"),
        (Self::Invocation, "INVOCATION"),
        (Self::Subgroup, "SUBGROUP"),
        (Self::ShaderCall, "SHADER_CALL"),
        (Self::Workgroup, "WORKGROUP"),
        (Self::QueueFamily, "QUEUE_FAMILY"),
        (Self::Device, "DEVICE"),
    ];

    /// A word that we do not know is taken for the widest scope.
    pub fn from_name(name: &str) -> Self {
        Self::NAMES.into_iter().find(|it| it.1 == name).map_or(Self::Device, |it| it.0)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }
}

impl InterpMode {
    pub fn name(self) -> &'static str {
        IndexKind::interp_mode.values()[self as usize]
    }

    /// Whether it has no barycentrics.
    pub fn is_uninterpolated(self) -> bool {
        matches!(self, Self::Flat | Self::Explicit)
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name.trim_start_matches("INTERP_MODE_").to_ascii_lowercase().as_str() {
            "none" => Self::None,
            "smooth" => Self::Smooth,
            "flat" => Self::Flat,
            "noperspective" => Self::NoPerspective,
            "explicit" => Self::Explicit,
            _ => return None,
        })
    }

    pub(super) fn from_number(number: i64) -> Self {
        match number {
            1 => Self::Smooth,
            2 => Self::Flat,
            3 => Self::NoPerspective,
            4 => Self::Explicit,
            _ => Self::None,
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
