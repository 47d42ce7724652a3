//! Images, which are known by the words of their descriptors.

use crate::{
    Datum, Error, Fetch, Image, Kind, Location, Lookup, Operand, Place, Varying, World, mix,
};

pub type ImageDescriptor = [u32; 8];

/// What a real descriptor would say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageFormat {
    /// The coordinates that have derivatives.
    pub axes: u8,
    /// With the layer, the face and the sample.
    pub coordinates: u8,
    pub kind: Kind,
}

impl ImageFormat {
    /// A channel as a register of 16 or 32 bits has it, or the other way round.
    pub fn convert(self, channel: Datum, size: u8) -> Datum {
        match self.kind {
            Kind::Float => channel.resized(Kind::Float, size),
            _ => Datum::new(channel.bits, size).undefined_if(channel.is_undefined),
        }
    }
}

/// A level goes in the place of the fourth coordinate, as no image has both.
pub fn texel(image: &ImageDescriptor, coordinates: [i32; 4], component: u8) -> Place {
    Place::Texel { image: Image::Index(mix(image) as u32), coordinates, component }
}

/// The width, the height, the depth or the layers, and the number of levels.
pub fn image_size(image: &ImageDescriptor, level: u32) -> [u32; 4] {
    let part = |key: (u32, u8)| 1 + mix((image, key)) as u32 % 8;
    // Whole cubes, should it be an array of them.
    [8 * part((level, 0)), 8 * part((level, 1)), 6 * part((level, 2)), part((0, 3))]
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// At the level that the quad's coordinates imply.
    #[default]
    Implicit,
    Explicit,
    /// Of this channel.
    Gather(u8),
    QueryLod,
}

/// A filtered lookup. An operand that it does not have is zero.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sampling {
    pub image: ImageDescriptor,
    pub sampler: [u32; 4],
    pub filter: Filter,
    pub coordinates: [f64; 4],
    pub level: f64,
    pub bias: f64,
    pub least_level: f64,
    pub reference: Option<f64>,
    /// Six bits in each byte.
    pub offset: u32,
    pub gradients: [[f64; 4]; 2],
}

impl Sampling {
    pub fn needs_quad(&self) -> bool {
        matches!(self.filter, Filter::Implicit | Filter::QueryLod)
    }

    /// The four channels.
    pub fn answer(&self, format: ImageFormat, world: &dyn World) -> Result<[Datum; 4], Error> {
        let offset = self.offset & 0x003f_3f3f;
        let key = (self.image, self.sampler, self.filter, offset, self.reference.is_some());
        let levels = [self.level, self.bias, self.least_level, self.reference.unwrap_or(0.0)];
        let vectors = [self.coordinates, levels, self.gradients[0], self.gradients[1]];
        let numbers = vectors.as_flattened();
        let used = numbers.iter().rposition(|&number| number != 0.0).map_or(0, |last| last + 1);
        let fetch = Fetch {
            lookup: Lookup::Sample,
            texture: mix(key) as u32,
            result: format.kind,
            operands: vec![(Operand::Packed(0), numbers[..used].to_vec())],
        };
        let is_undefined = numbers.iter().any(|number| !number.is_finite());
        let mut channels = [Datum::default(); 4];
        for (channel, index) in channels.iter_mut().zip(0..) {
            *channel =
                Datum::new(world.texel(&fetch, index)?.into(), 32).undefined_if(is_undefined);
        }
        Ok(channels)
    }
}

/// One number for what a fragment's lookups have found in the other lanes of its quad, which is
/// compared like an output.
///
/// A texel does not depend on those lanes, because shaders often sample in a quad that has parted,
/// and all that follows would then be undefined. Being a maximum, this stays as it is when lookups
/// are reordered or merged.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    largest: f64,
    is_undefined: bool,
}

const FOOTPRINT: &str = "the sum of the quad's texture coordinates";

pub fn is_footprint(place: &Place) -> bool {
    matches!(place, Place::Output(Varying { location: Location::Named(name), .. }) if **name == *FOOTPRINT)
}

impl Footprint {
    /// `None` stands for coordinates that are undefined.
    pub fn add(&mut self, quad: Option<[[f64; 4]; 4]>) {
        let lanes = quad.iter().flatten();
        let sum: f64 = lanes.flat_map(|it| &it[..2]).map(|it| it.abs()).sum();
        self.is_undefined |= quad.is_none() || !sum.is_finite();
        self.largest = self.largest.max(sum);
    }

    pub fn output(self, invocation: u32) -> (Varying, Datum) {
        let datum = Datum::real(self.largest, 32).undefined_if(self.is_undefined);
        (super::output(invocation, FOOTPRINT, 0), datum)
    }
}
