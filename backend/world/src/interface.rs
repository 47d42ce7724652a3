//! The one way in which an interpreter or an emulator reaches what is outside its shader.

use crate::device::Descriptors;
use crate::{Datum, Error, Kind, Place, Varying};

/// Two forms of a shader are compared by running them in equal worlds.
///
/// A workgroup's own memory, such as LDS, scratch and the code itself, is its executor's.
pub trait World {
    /// Reads up to eight bytes of global memory.
    fn load(&self, address: u64, bytes: usize) -> Result<u64, Error>;

    fn store(&mut self, address: u64, bytes: usize, value: u64) -> Result<(), Error>;

    /// The bytes of the buffer at [`STORAGE`](crate::memory::STORAGE), if every binding is that.
    fn storage_size(&self) -> u64 {
        0
    }

    /// Whether it has places other than global memory. If not, uniforms are in the storage buffer.
    fn has_graphics(&self) -> bool {
        false
    }

    /// Only a [`Device`](crate::device::Device) has them.
    fn descriptors(&self) -> Option<&Descriptors> {
        None
    }

    /// Hears of each store to an output, which is written only when the shader hands it over.
    fn note_output(&self, _output: &Varying) {}

    /// A scalar of `size` bits.
    fn read(&self, place: &Place, _kind: Kind, size: u8) -> Result<Datum, Error> {
        let &Place::Memory(address) = place else { return Err(lacks("inputs")) };
        let datum = |size| Ok(Datum::new(self.load(address, usize::from(size / 8))?, size));
        if size == 1 { datum(32).map(|it| it.resized(Kind::Boolean, 1)) } else { datum(size) }
    }

    fn write(&mut self, place: &Place, datum: Datum) -> Result<(), Error> {
        let &Place::Memory(address) = place else { return Err(lacks("outputs")) };
        let datum = if datum.size == 1 { datum.resized(Kind::Boolean, 32) } else { datum };
        self.store(address, usize::from(datum.size / 8), datum.bits)
    }

    fn texel(&self, _fetch: &Fetch, _component: u8) -> Result<u32, Error> {
        Err(lacks("textures"))
    }
}

fn lacks(what: &str) -> Error {
    Error::new(format!("a run over one buffer has no {what}"))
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
