//! The constant operands of an intrinsic, decoded once from the spelling of any dialect.

use crate::ir::{Index, InstrId, InstrKind, Shader};
use crate::ops::{AluOp, AluType, IndexKind, SamplerDim};
use smallvec::SmallVec;

use super::{Access, AtomicOp, InterpMode, IoFlag, IoSemantics, Modes, Scope, Semantics};

/// Words in the place of one of these are damage.
const NUMBER_FIELDS: &[IndexKind] = {
    use IndexKind::*;
    &[
        base,
        component,
        write_mask,
        align_mul,
        align_offset,
        range,
        cluster_size,
        image_array,
        swizzle_mask,
        target,
        enabled_channels,
        flags,
    ]
};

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
    /// One of the numbers in [`super::slots`].
    pub location: u32,
    pub slots: u32,
    pub high_16bits: bool,
    /// The next stage does not read this output.
    pub no_varying: bool,
    /// The second source of dual-source blending.
    pub dual_source: bool,
    /// The vertex streams, and the flags but for the three above.
    pub io_qualifiers: IoSemantics<'static>,
    pub interp_mode: InterpMode,
    pub swizzle_mask: u32,
    /// Of an export, also where it is spelt `base`.
    pub target: u32,
    /// Of an export, also where it is spelt `wrmask`.
    pub enabled_channels: u8,
    pub flags: u32,
    /// The indices that have no field of their own.
    pub numbers: SmallVec<[(IndexKind, i64); 2]>,
    /// Those of them that are words, as printed: `xfb`, `desc_type`, `rounding_mode`.
    pub words: Vec<(IndexKind, Box<str>)>,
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

    /// Empty for an instruction that is no intrinsic.
    pub fn of(shader: &Shader, instr: InstrId) -> Self {
        match shader[instr].kind {
            InstrKind::Intrinsic(_, printed) => Self::decode(shader, &shader[printed]),
            _ => Self::default(),
        }
    }

    pub fn decode(shader: &Shader, printed: &[Index]) -> Self {
        let mut indices = Indices::default();
        for index in printed {
            let Some(kind) = index.kind else { continue };
            let known_words =
                index.words.is_some_and(|words| indices.read_words(kind, &shader[words]));
            match (known_words, index.number, index.words) {
                (false, Some(number), _) => indices.read_number(kind, number),
                (false, None, Some(words)) if !NUMBER_FIELDS.contains(&kind) => {
                    indices.words.push((kind, shader[words].into()));
                }
                _ => {}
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
            IndexKind::io_semantics => self.read_io(IoSemantics::parse(text)),
            _ => return false,
        }
        true
    }

    fn read_io(&mut self, io: IoSemantics) {
        self.location = io.slot().unwrap_or(0);
        self.slots = io.slots.unwrap_or(0);
        self.high_16bits = io.has(IoFlag::High16Bits);
        self.no_varying = io.has(IoFlag::NoVarying);
        self.dual_source = io.has(IoFlag::DualSource);
        self.io_qualifiers = io.qualifiers();
        for flag in [IoFlag::High16Bits, IoFlag::NoVarying, IoFlag::DualSource] {
            self.io_qualifiers.set(flag, false);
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
            IndexKind::execution_scope | IndexKind::memory_scope | IndexKind::memory_modes => {}
            _ => self.set_number(kind, number),
        }
    }
}
