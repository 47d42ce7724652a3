//! What a shader meets once it speaks to AMD's hardware: descriptors, attributes, exports and
//! messages. NIR and machine code name these by the same places, and so can be compared.

mod image;
mod matrix;
mod rays;

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::memory::ADDRESS_MASK;
use crate::{Datum, Error, Event, Fetch, Kind, Location, Part, Place, Varying, World};

pub use image::{
    Filter, Footprint, ImageDescriptor, ImageFormat, Sampling, image_size, is_footprint, texel,
};
pub use matrix::MatrixLayout;
pub use rays::{Ray, next_node};

/// A fragment wave covers several primitives, of this many lanes each.
const PRIMITIVE_LANES: usize = 16;

/// The words of memory that hold descriptors and addresses.
///
/// Bytes do not say what they are for. So NIR runs first and fills this in as it loads them, and
/// machine code then finds the same.
#[derive(Default)]
pub struct Descriptors {
    words: RefCell<FxHashMap<u64, u32>>,
    formats: RefCell<FxHashMap<ImageDescriptor, ImageFormat>>,
}

impl Descriptors {
    /// Sets the word at an address, unless it is set.
    pub fn declare_word(&self, address: u64, word: u32) {
        self.words.borrow_mut().entry(address & ADDRESS_MASK).or_insert(word);
    }

    /// Sets an image's format, unless it is set, and returns the one that it has.
    pub fn declare_image(&self, image: ImageDescriptor, format: ImageFormat) -> ImageFormat {
        *self.formats.borrow_mut().entry(image).or_insert(format)
    }

    pub fn image_format(&self, image: &ImageDescriptor) -> Option<ImageFormat> {
        self.formats.borrow().get(image).copied()
    }
}

/// A world with descriptors in its memory.
pub struct Device<'a> {
    pub descriptors: &'a Descriptors,
    pub world: &'a mut dyn World,
}

impl World for Device<'_> {
    fn load(&self, address: u64, bytes: usize) -> Result<u64, Error> {
        Ok(self.read(&Place::Memory(address), Kind::Integer, 8 * bytes as u8)?.bits)
    }

    fn store(&mut self, address: u64, bytes: usize, value: u64) -> Result<(), Error> {
        self.write(&Place::Memory(address), Datum::new(value, 8 * bytes as u8))
    }

    fn has_graphics(&self) -> bool {
        true
    }

    fn descriptors(&self) -> Option<&Descriptors> {
        Some(self.descriptors)
    }

    fn read(&self, place: &Place, kind: Kind, size: u8) -> Result<Datum, Error> {
        let &Place::Memory(address) = place else { return self.world.read(place, kind, size) };
        if size == 64 && self.is_declared(address) | self.is_declared(address.wrapping_add(4)) {
            let half = |at: u64| self.read(&Place::Memory(address.wrapping_add(at)), kind, 32);
            let (low, high) = (half(0)?, half(4)?);
            let whole = Datum::new(low.bits | high.bits << 32, 64);
            return Ok(whole.undefined_if(low.is_undefined || high.is_undefined));
        }
        let word = self.descriptors.words.borrow().get(&(address & ADDRESS_MASK & !3)).copied();
        match word {
            Some(word) => Ok(Datum::new(u64::from(word) >> (address % 4 * 8), size)),
            None => self.world.read(place, kind, size),
        }
    }

    fn write(&mut self, place: &Place, datum: Datum) -> Result<(), Error> {
        self.world.write(place, datum)
    }

    fn texel(&self, fetch: &Fetch, component: u8) -> Result<u32, Error> {
        self.world.texel(fetch, component)
    }
}

impl Device<'_> {
    fn is_declared(&self, address: u64) -> bool {
        self.descriptors.words.borrow().contains_key(&(address & ADDRESS_MASK & !3))
    }
}

/// Parameter 0 of an attribute is its value at the first vertex, and 1 and 2 are what the
/// barycentric weights multiply.
pub fn attribute(lane: usize, slot: u8, component: u8, parameter: u8) -> Place {
    let vertex = Some((lane / PRIMITIVE_LANES * 3) as u32 + u32::from(parameter));
    let location = Location::Base(slot.into());
    Place::Input(Varying { invocation: None, vertex, location, part: Part::Whole, component })
}

/// Targets are numbered as the hardware does.
pub fn export(invocation: u32, target: u8, component: u8) -> Varying {
    let name = match target {
        ..8 => format!("mrt{target}"),
        8 => "mrtz".into(),
        12..=16 => format!("pos{}", target - 12),
        20 => "prim".into(),
        32.. => format!("param{}", target - 32),
        _ => format!("export target {target}"),
    };
    output(invocation, &name, component)
}

fn output(invocation: u32, name: &str, component: u8) -> Varying {
    let location = Location::Named(name.into());
    Varying { invocation: Some(invocation), vertex: None, location, part: Part::Whole, component }
}

/// The payload of a message, which belongs to the first invocation of the wave that sends it.
pub fn message(invocation: u32, message: u16, repeat: u32) -> Place {
    let name = format!("message {message}").into();
    Place::Event { event: Event::Other { name, repeat, operand: 0, component: 0 }, invocation }
}
