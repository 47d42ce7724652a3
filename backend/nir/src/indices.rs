//! The constant operands of an intrinsic, decoded once from the spelling of any dialect.

use ir_syntax::ir::{Index, Shader};
use ir_syntax::ops::{AluOp, AluType, IndexKind, SamplerDim};
use smallvec::SmallVec;

use super::slots;

/// An index that the text leaves out is zero, empty or `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Indices {
    pub base: i32,
    pub component: u8,
    /// Every component of the value, for a store that prints no mask.
    pub write_mask: u16,
    pub align_mul: u32,
    pub align_offset: u32,
    pub range: u32,
    pub access: Access,
    pub atomic_op: Option<AtomicOp>,
    pub reduction_op: Option<AluOp>,
    pub cluster_size: u32,
    pub execution_scope: Scope,
    pub memory_scope: Scope,
    pub memory_modes: Modes,
    pub memory_semantics: Semantics,
    pub image_dim: Option<SamplerDim>,
    pub image_array: bool,
    /// Such as `r32_uint`; `None` for `none`.
    pub format: Option<Box<str>>,
    pub src_type: Option<AluType>,
    pub dest_type: Option<AluType>,
    /// One of the numbers in [`slots`].
    pub location: u32,
    pub slots: u32,
    pub high_16bits: bool,
    /// The next stage does not read this output.
    pub no_varying: bool,
    /// The second source of dual-source blending.
    pub dual_source: bool,
    pub interp_mode: InterpMode,
    pub swizzle_mask: u32,
    /// Of an export, also where it is spelt `base`.
    pub target: u32,
    /// Of an export, also where it is spelt `wrmask`.
    pub enabled_channels: u8,
    pub flags: u32,
    pub(super) numbers: SmallVec<[(IndexKind, i64); 2]>,
}

macro_rules! flag_set {
    ($(#[$doc:meta])* $set:ident { $($flag:ident = $bit:literal $($word:literal)*,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $set(u32);

        impl $set {
            $(pub const $flag: Self = Self(1 << $bit);)*

            /// Whether any of `flags` is set.
            pub fn has(self, flags: Self) -> bool {
                self.0 & flags.0 != 0
            }

            pub(super) fn from_words<'a>(words: impl Iterator<Item = &'a str>) -> Self {
                words.fold(Self(0), |set, word| match word {
                    $($($word => set | Self::$flag,)*)*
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
    /// Reads `atomic_op=`, or the end of a name such as `ssbo_atomic_comp_swap`.
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "iadd" | "add" => Self::Iadd,
            "isub" => Self::Isub,
            "imin" => Self::Imin,
            "umin" | "min" => Self::Umin,
            "imax" => Self::Imax,
            "umax" | "max" => Self::Umax,
            "iand" | "and" => Self::Iand,
            "ior" | "or" => Self::Ior,
            "ixor" | "xor" => Self::Ixor,
            "xchg" | "exchange" => Self::Xchg,
            "fadd" => Self::Fadd,
            "fmin" => Self::Fmin,
            "fmax" => Self::Fmax,
            "cmpxchg" | "comp_swap" => Self::Cmpxchg,
            "fcmpxchg" | "fcomp_swap" => Self::Fcmpxchg,
            "inc_wrap" => Self::IncWrap,
            "dec_wrap" => Self::DecWrap,
            "ordered_add" => Self::OrderedAdd,
            _ => return None,
        })
    }
}

impl Scope {
    fn from_name(name: &str) -> Self {
        match name {
            "NONE" => Self::None,
            "INVOCATION" => Self::Invocation,
            "SUBGROUP" => Self::Subgroup,
            "SHADER_CALL" => Self::ShaderCall,
            "WORKGROUP" => Self::Workgroup,
            "QUEUE_FAMILY" => Self::QueueFamily,
            _ => Self::Device,
        }
    }
}

impl InterpMode {
    pub(super) fn from_name(name: &str) -> Option<Self> {
        Some(match name.trim_start_matches("INTERP_MODE_").to_ascii_lowercase().as_str() {
            "none" => Self::None,
            "smooth" => Self::Smooth,
            "flat" => Self::Flat,
            "noperspective" => Self::NoPerspective,
            "explicit" => Self::Explicit,
            _ => return None,
        })
    }

    fn from_number(number: i64) -> Self {
        match number {
            1 => Self::Smooth,
            2 => Self::Flat,
            3 => Self::NoPerspective,
            4 => Self::Explicit,
            _ => Self::None,
        }
    }
}

impl Indices {
    /// An index that has no field of its own.
    pub fn number(&self, kind: IndexKind) -> Option<i64> {
        self.numbers.iter().find(|(known, _)| *known == kind).map(|&(_, number)| number)
    }

    pub fn set_number(&mut self, kind: IndexKind, number: i64) {
        self.numbers.retain(|(known, _)| *known != kind);
        self.numbers.push((kind, number));
    }

    /// Empty indices, changed by `fill`.
    pub fn with(fill: impl FnOnce(&mut Indices)) -> Self {
        let mut indices = Indices::default();
        fill(&mut indices);
        indices
    }

    pub(super) fn decode(shader: &Shader, printed: &[Index]) -> Self {
        let mut indices = Indices::default();
        for index in printed {
            let Some(kind) = index.kind else { continue };
            let known_words =
                index.words.is_some_and(|words| indices.read_words(kind, &shader[words]));
            if let (false, Some(number)) = (known_words, index.number) {
                indices.read_number(kind, number);
            }
        }
        indices
    }

    fn read_words(&mut self, kind: IndexKind, text: &str) -> bool {
        let words = text.split(['|', ' ', ',']);
        match kind {
            IndexKind::access | IndexKind::src_access | IndexKind::dst_access => {
                self.access = self.access | Access::from_words(words);
            }
            IndexKind::atomic_op => self.atomic_op = AtomicOp::from_name(text),
            IndexKind::reduction_op | IndexKind::alu_op => {
                self.reduction_op = AluOp::from_name(text)
            }
            IndexKind::execution_scope => self.execution_scope = Scope::from_name(text),
            IndexKind::memory_scope => self.memory_scope = Scope::from_name(text),
            IndexKind::memory_modes => self.memory_modes = Modes::from_words(words),
            IndexKind::memory_semantics => self.memory_semantics = Semantics::from_words(words),
            IndexKind::image_dim => self.image_dim = SamplerDim::from_name(text),
            IndexKind::format => self.format = (text != "none").then(|| text.into()),
            IndexKind::src_type => self.src_type = AluType::from_name(text),
            IndexKind::dest_type => self.dest_type = AluType::from_name(text),
            IndexKind::interp_mode => {
                self.interp_mode = InterpMode::from_name(text).unwrap_or_default()
            }
            IndexKind::cmat_signed_mask => {
                let bit = |word| ["A", "B", "C", "Result"].iter().position(|&known| known == word);
                self.set_number(kind, words.filter_map(bit).fold(0, |mask, bit| mask | 1 << bit));
            }
            IndexKind::io_semantics => words.for_each(|word| self.read_io_word(word)),
            _ => return false,
        }
        true
    }

    fn read_io_word(&mut self, word: &str) {
        match word.split_once('=').unwrap_or((word, "")) {
            ("location", name) => self.location = slots::by_name(name).unwrap_or(0),
            ("slots", count) => self.slots = count.parse().unwrap_or(1),
            ("high_16bits", _) => self.high_16bits = true,
            ("no_varying", _) => self.no_varying = true,
            ("dualsrc", value) => self.dual_source = value != "0",
            _ => {}
        }
    }

    fn read_number(&mut self, kind: IndexKind, number: i64) {
        match kind {
            IndexKind::base => self.base = number as i32,
            IndexKind::component => self.component = number as u8,
            IndexKind::write_mask => self.write_mask = number as u16,
            IndexKind::align_mul => self.align_mul = number as u32,
            IndexKind::align_offset => self.align_offset = number as u32,
            IndexKind::range => self.range = number as u32,
            IndexKind::access | IndexKind::src_access | IndexKind::dst_access => {
                self.access = self.access | Access(number as u32 & 0x3fff);
            }
            IndexKind::is_swizzled if number != 0 => self.access = self.access | Access::SWIZZLED,
            IndexKind::slc_amd if number != 0 => self.access = self.access | Access::NON_TEMPORAL,
            IndexKind::cluster_size => self.cluster_size = number as u32,
            IndexKind::image_array => self.image_array = number != 0,
            IndexKind::interp_mode => self.interp_mode = InterpMode::from_number(number),
            IndexKind::swizzle_mask => self.swizzle_mask = number as u32,
            IndexKind::target => self.target = number as u32,
            IndexKind::enabled_channels => self.enabled_channels = number as u8,
            IndexKind::flags => self.flags = number as u32,
            // The numbers of scopes and modes changed between releases, so assume the widest.
            IndexKind::execution_scope if number != 0 => self.execution_scope = Scope::Workgroup,
            IndexKind::memory_scope if number != 0 => self.memory_scope = Scope::Device,
            IndexKind::memory_semantics => self.memory_semantics = Semantics(number as u32 & 0xf),
            IndexKind::memory_modes if number != 0 => {
                self.memory_modes = Modes::SSBO | Modes::SHARED | Modes::GLOBAL | Modes::IMAGE;
            }
            _ => self.set_number(kind, number),
        }
    }
}
