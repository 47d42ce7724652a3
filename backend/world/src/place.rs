//! Where a shader reads and writes, and what one such place holds.

use std::sync::Arc;

use crate::float::{self, Rounding};
use crate::mask;

pub type Name = Arc<str>;

/// One scalar outside a shader. Where it has an `invocation` that is `None`, all share it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Place {
    /// The bytes from this address of global memory.
    Memory(u64),
    /// The bytes from this offset.
    Buffer(Buffer, u32),
    /// A scalar of the default uniform block, in a driver's own numbering.
    Uniform(u32),
    /// A scalar of a uniform or a buffer whose layout is not known, by its path: `lights[2].tint`.
    Member {
        path: Name,
        component: u8,
        is_storage: bool,
    },
    Input(Varying),
    Output(Varying),
    SystemValue {
        name: Name,
        component: u8,
        invocation: Option<u32>,
    },
    Texel {
        image: Image,
        /// The last is the sample or the level.
        coordinates: [i32; 4],
        component: u8,
    },
    /// Something that an invocation does. It holds zero unless it is written.
    Event {
        event: Event,
        invocation: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Buffer {
    Uniform(u32),
    Storage(u32),
    PushConstants,
    /// Atomic counters.
    Counters(u32),
    /// What a task shader hands to its mesh shaders.
    Payload,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Image {
    Index(u32),
    Named(Name),
}

/// One component of an input or an output.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Varying {
    pub invocation: Option<u32>,
    /// Of an array with one element for each vertex or primitive, or as a geometry shader emits it.
    pub vertex: Option<u32>,
    pub location: Location,
    pub part: Part,
    pub component: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Location {
    /// The number that both stages know it by.
    Slot(u32),
    /// The driver's number.
    Base(u32),
    /// The path into a variable that has no slot yet.
    Named(Name),
}

/// Tells apart what shares a location and a component.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Part {
    #[default]
    Whole,
    High16Bits,
    SecondSource,
    /// A geometry shader's stream other than the first.
    Stream(u8),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Event {
    Discard,
    /// Holds how many vertices went to the stream.
    Emit {
        stream: u8,
    },
    /// A strip ends after so many vertices, and more follow.
    Cut {
        stream: u8,
        vertices: u32,
    },
    /// An operand of an operation that acts on something that no other place stands for.
    Other {
        name: Name,
        /// How often the invocation has done it before.
        repeat: u32,
        operand: u8,
        component: u8,
    },
}

impl Place {
    /// Whether it counts bytes, so that accesses of different sizes overlap.
    pub fn address(&self) -> Option<u64> {
        match *self {
            Place::Memory(address) => Some(address),
            Place::Buffer(_, offset) => Some(offset.into()),
            _ => None,
        }
    }

    /// The same memory at another address.
    pub fn at(&self, address: u64) -> Place {
        match *self {
            Place::Buffer(buffer, _) => Place::Buffer(buffer, address as u32),
            _ => Place::Memory(address),
        }
    }

    /// The one invocation that it belongs to.
    pub fn invocation(&self) -> Option<u32> {
        match self {
            Place::Input(varying) | Place::Output(varying) => varying.invocation,
            Place::SystemValue { invocation, .. } => *invocation,
            Place::Event { invocation, .. } => Some(*invocation),
            _ => None,
        }
    }
}

/// One component of a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Datum {
    pub bits: u64,
    pub size: u8,
    /// Any other bits would be as right as these.
    pub is_undefined: bool,
}

impl Datum {
    pub fn new(bits: u64, size: u8) -> Self {
        Datum { bits: bits & mask(size), size, is_undefined: false }
    }

    pub fn undefined(size: u8) -> Self {
        Datum { bits: 0, size, is_undefined: true }
    }

    pub fn real(value: f64, size: u8) -> Self {
        Datum::new(float::encode(value, size, Rounding::NearestEven), size)
    }

    pub fn undefined_if(self, condition: bool) -> Self {
        Datum { is_undefined: self.is_undefined | condition, ..self }
    }

    pub fn to_f64(self) -> f64 {
        float::decode(self.bits, self.size)
    }

    /// The same number at another size. It is undefined if it does not fit.
    pub fn resized(self, kind: Kind, size: u8) -> Self {
        let (resized, fits) = match kind {
            _ if size == self.size => return self,
            _ if size == 1 || self.size == 1 => {
                (Datum::new(u64::from(self.bits != 0).wrapping_neg(), size), true)
            }
            Kind::Float if size >= 16 && self.size >= 16 => {
                let resized = Datum::real(self.to_f64(), size);
                (resized, resized.to_f64().is_finite() == self.to_f64().is_finite())
            }
            Kind::Boolean => (Datum::new(u64::from(self.bits != 0).wrapping_neg(), size), true),
            _ => (Datum::new(self.bits, size), self.bits <= mask(size.min(self.size) - 1)),
        };
        resized.undefined_if(self.is_undefined || !fits)
    }
}

/// How a value is going to be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Float,
    Integer,
    Boolean,
}
