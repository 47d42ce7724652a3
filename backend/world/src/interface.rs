//! The one way in which an interpreter or an emulator reaches what is outside its shader.

use crate::Error;

/// Two forms of a shader are compared by running them in equal worlds.
///
/// A workgroup's own memory, such as LDS, scratch and the code itself, is its executor's.
pub trait World {
    /// Reads up to eight bytes of global memory.
    fn load(&self, address: u64, bytes: usize) -> Result<u64, Error>;

    fn store(&mut self, address: u64, bytes: usize, value: u64) -> Result<(), Error>;

    /// The bytes of the buffer at [`STORAGE`](crate::memory::STORAGE).
    fn storage_size(&self) -> u64;

    /// Whether it answers the questions below. If not, uniforms are in the storage buffer.
    fn has_graphics(&self) -> bool {
        false
    }

    fn input(&self, _slot: Slot, _component: u8, _kind: Kind) -> Result<u32, Error> {
        Err(lacks("inputs"))
    }

    /// The default block is buffer 0.
    fn uniform(&self, _buffer: u32, _word: u32) -> Result<u32, Error> {
        Err(lacks("uniforms"))
    }

    /// `name` only tells one value from another.
    fn system_value(&self, _name: &str, _component: u8, _kind: Kind) -> Result<u32, Error> {
        Err(lacks("system values of graphics stages"))
    }

    fn texel(&self, _fetch: &Fetch, _component: u8) -> Result<u32, Error> {
        Err(lacks("textures"))
    }
}

fn lacks(what: &str) -> Error {
    Error::new(format!("a run over one buffer has no {what}"))
}

/// How a 32-bit word is going to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Float,
    Integer,
    Boolean,
}

#[derive(Clone, Copy, Debug)]
pub struct Slot<'a> {
    /// The location's name, where the shader has one.
    pub location: Option<&'a str>,
    /// The driver's number for it.
    pub base: u32,
    /// Slots past the location.
    pub offset: u32,
}

/// What is asked of a texture.
pub struct Fetch {
    pub lookup: Lookup,
    pub texture: u32,
    pub result: Kind,
    /// The operands that are numbers, integers among them.
    pub operands: Vec<(Operand, Vec<f64>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup {
    Sample,
    SampleWithBias,
    SampleAtLevel,
    SampleWithGradients,
    Gather,
    /// One texel, by whole coordinates.
    Load,
    QueryLod,
    Size,
    Levels,
    Samples,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Coordinate,
    Offset,
    Ddx,
    Ddy,
    /// What a driver has packed for its hardware: the first and the second such operand.
    Packed(u8),
    /// Any other, by a name that tells it from the rest.
    Other(&'static str),
}
