//! The `io` and `xfb` indices of inputs and outputs, decoded from their printed words.

use std::ops::RangeInclusive;

use super::slots;
use crate::ir::{InstrId, Shader};
use crate::ops::IndexKind;

/// `location=VARYING_SLOT_VAR0 slots=1 mediump`.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub struct IoSemantics<'a> {
    /// A name, or a number where the printer has none.
    pub location: &'a str,
    pub slots: Option<u32>,
    /// The vertex stream of each component.
    pub streams: [u8; 4],
    flags: u32,
}

/// A one-word property of an input or output.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum IoFlag {
    ExplicitStrict,
    DualSource,
    FramebufferFetch,
    Coherent,
    PerView,
    MediumPrecision,
    High16Bits,
    HighDvec2,
    NoVarying,
    NoSysvalOutput,
    NoValidate,
    NoSignedZero,
}

/// In the order of the variants.
const FLAG_WORDS: [&str; 12] = [
    "explicit_strict",
    "dualsrc",
    "fbfetch",
    "coherent",
    "perview",
    "mediump",
    "high_16bits",
    "high_dvec2",
    "no_varying",
    "no_sysval_output",
    "no_validate",
    "no_signed_zero",
];

impl IoFlag {
    pub fn word(self) -> &'static str {
        FLAG_WORDS[self as usize]
    }

    /// Its bit in the raw number that old dumps print beside the words, where we know it.
    pub fn code_bit(self) -> Option<i64> {
        match self {
            Self::MediumPrecision => Some(1 << 23),
            Self::High16Bits => Some(1 << 25),
            _ => None,
        }
    }
}

/// Who can receive what is written to a slot.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Receiver {
    NextStage,
    FixedFunction,
    /// Also given to a slot that we do not know.
    Either,
}

impl<'a> IoSemantics<'a> {
    /// The bits of the location in the raw number that old dumps print beside the words.
    pub const LOCATION_BITS: i64 = 0x7f;

    /// `None` for an instruction without the words of an `io` index.
    pub fn of(shader: &'a Shader, instr: InstrId) -> Option<Self> {
        Some(Self::parse(&shader[shader.intrinsic_index(instr, IndexKind::io_semantics)?.words?]))
    }

    /// Words that we do not know are passed over.
    pub fn parse(words: &'a str) -> Self {
        let mut semantics = Self::default();
        for word in words.split([' ', ',', '(', ')']) {
            match word.split_once('=') {
                Some(("location", location)) => semantics.location = location,
                Some(("slots", count)) => semantics.slots = count.parse().ok(),
                Some(("dualsrc", index)) => {
                    semantics.flags |= u32::from(index != "0") << IoFlag::DualSource as u32
                }
                Some((component, stream)) => {
                    if let Some(at) = ["x", "y", "z", "w"].iter().position(|&it| it == component) {
                        semantics.streams[at] = stream.parse().unwrap_or(0);
                    }
                }
                None => {
                    semantics.flags |=
                        FLAG_WORDS.iter().position(|&it| it == word).map_or(0, |at| 1 << at)
                }
            }
        }
        semantics
    }

    /// The flags and the streams alone.
    pub fn qualifiers(self) -> IoSemantics<'static> {
        IoSemantics { location: "", slots: None, streams: self.streams, flags: self.flags }
    }

    /// The location as one of the numbers in [`slots`].
    pub fn slot(&self) -> Option<u32> {
        slots::by_name(self.location)
    }

    /// The word of each flag that is set, in the order that Mesa prints them.
    pub fn flag_words(self) -> impl Iterator<Item = &'static str> {
        let words = FLAG_WORDS.into_iter().enumerate();
        words.filter_map(move |(at, word)| (self.flags >> at & 1 != 0).then_some(word))
    }

    pub fn set(&mut self, flag: IoFlag, is_set: bool) {
        self.flags = self.flags & !(1 << flag as u32) | u32::from(is_set) << flag as u32;
    }

    pub fn has(&self, flag: IoFlag) -> bool {
        self.flags >> flag as u32 & 1 != 0
    }

    /// Where releases differ, the answer is `Either`.
    pub fn receiver(&self) -> Receiver {
        if self.location.parse().is_ok_and(|slot: u32| slot >= slots::VAR0) {
            return Receiver::NextStage;
        }
        let name =
            ["VARYING_SLOT_", "FRAG_RESULT_"].iter().find_map(|it| self.location.strip_prefix(it));
        match name.and_then(|name| name.split(|c: char| c.is_ascii_digit()).next()).unwrap_or("") {
            "VAR" | "PATCH" | "COL" | "BFC" | "TEX" | "FOGC" | "PNTC" | "PRIMITIVE_ID" => {
                Receiver::NextStage
            }
            // A fragment's results share their numbers with those slots.
            "DATA" | "COLOR" | "STENCIL" | "SAMPLE_MASK" => Receiver::NextStage,
            "PSIZ"
            | "EDGE"
            | "VIEWPORT_MASK"
            | "FACE"
            | "PRIMITIVE_SHADING_RATE"
            | "BOUNDING_BOX"
            | "TASK_COUNT"
            | "CULL_PRIMITIVE" => Receiver::FixedFunction,
            _ => Receiver::Either,
        }
    }
}

/// Components of an output that transform feedback captures.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct Capture {
    pub components: RangeInclusive<u8>,
    pub buffer: Option<u32>,
    /// In bytes.
    pub offset: Option<u32>,
}

/// Reads `(components=0..1 buffer=0 offset=0, component=3 buffer=1 offset=0)`.
pub fn captures(words: &str) -> impl Iterator<Item = Capture> {
    words.split("component").skip(1).filter_map(|entry| {
        let mut words = entry.split([' ', ',', '(', ')']);
        let (_, range) = words.next()?.split_once('=')?;
        let (first, last) = range.split_once("..").unwrap_or((range, range));
        let number = |name| words.clone().find_map(|word| word.strip_prefix(name)?.parse().ok());
        Some(Capture {
            components: first.parse().ok()?..=last.parse().ok()?,
            buffer: number("buffer="),
            offset: number("offset="),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn semantics() {
        let io = IoSemantics::parse(
            "location=VARYING_SLOT_VAR3_16BIT slots=2 novel no_varying gs_streams(x=0 y=2 z=0 w=1)",
        );
        assert_eq!(
            (io.slots, io.streams, io.receiver()),
            (Some(2), [0, 2, 0, 1], Receiver::NextStage)
        );
        assert!(io.has(IoFlag::NoVarying) && !io.has(IoFlag::NoSysvalOutput));
        assert_eq!(IoFlag::NoSignedZero.word(), "no_signed_zero");
    }

    #[test]
    fn captured_components() {
        let words = "(components=0..1 buffer=0 offset=0, component=3 buffer=1 offset=8)";
        let read: Vec<_> =
            captures(words).map(|it| (it.components, it.buffer, it.offset)).collect();
        assert_eq!(read, [(0..=1, Some(0), Some(0)), (3..=3, Some(1), Some(8))]);
    }
}
