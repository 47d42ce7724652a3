//! One vertex or fragment invocation on made-up inputs, to compare two forms of a shader.

use std::hash::{DefaultHasher, Hash, Hasher};

use ir_syntax::ir::Shader;
use ir_syntax::ops::{BaseType, Intrinsic, TexOp, TexSource};

use super::interpreter;
use crate::Error;

/// What an invocation leaves behind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outputs {
    pub discarded: bool,
    /// The last value of each component written, in the order of their locations. Empty after a
    /// discard.
    pub values: Vec<Output>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// The `location` as printed, the name of a variable, or failing those the `base`.
    pub location: String,
    /// The driver's number for the location.
    pub base: u32,
    /// Slots past the location.
    pub offset: u32,
    pub component: u8,
    pub bit_size: u8,
    pub bits: u64,
}

/// Interprets one invocation of a shader that has no errors.
///
/// Inputs, uniforms and system values depend only on `seed` and their location, and 16 bits hold
/// them exactly. A texture is a smooth function of its coordinates. Derivatives are zero.
pub fn invocation(shader: &Shader, seed: u64) -> Result<Outputs, Error> {
    invocation_with(shader, &Seeded(seed))
}

pub fn invocation_with(shader: &Shader, inputs: &dyn Inputs) -> Result<Outputs, Error> {
    interpreter::invocation(shader, inputs)
}

#[derive(Clone, Copy, Debug)]
pub struct Slot<'a> {
    pub location: Option<&'a str>,
    pub base: u32,
    pub offset: u32,
}

pub struct Fetch {
    pub op: TexOp,
    pub texture: u32,
    pub result: BaseType,
    /// The sources that are numbers, integers among them.
    pub sources: Vec<(TexSource, Vec<f64>)>,
}

/// The world around an invocation, as 32-bit words.
pub trait Inputs {
    fn input(&self, slot: Slot, component: u8, ty: BaseType) -> u32;
    /// `load_uniform` reads buffer 0, in units of four words.
    fn uniform(&self, buffer: u32, word: u32) -> u32;
    fn system_value(&self, intrinsic: Intrinsic, component: u8) -> u32;
    fn texel(&self, fetch: &Fetch, component: u8) -> u32;
}

pub struct Seeded(pub u64);

impl Seeded {
    fn number(&self, key: impl Hash) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.0, key).hash(&mut hasher);
        hasher.finish()
    }

    /// A multiple of 1/64 from -2 to 2, other than zero.
    fn real(&self, key: impl Hash) -> f32 {
        let steps = (self.number(key) % 256) as f32 - 128.0;
        (if steps < 0.0 { steps } else { steps + 1.0 }) / 64.0
    }

    fn word(&self, key: impl Hash, ty: BaseType) -> u32 {
        match ty {
            BaseType::Float => self.real(key).to_bits(),
            BaseType::Bool => (self.number(key) as u32 & 1).wrapping_neg(),
            BaseType::Int | BaseType::Uint => self.number(key) as u32 % 8,
        }
    }
}

impl Inputs for Seeded {
    fn input(&self, slot: Slot, component: u8, ty: BaseType) -> u32 {
        self.word((slot.location.ok_or(slot.base), slot.offset, component), ty)
    }

    /// A load does not say whether it reads floats or counts, so every fourth seed gives counts.
    fn uniform(&self, buffer: u32, word: u32) -> u32 {
        self.word((buffer, word), if self.0 % 4 == 3 { BaseType::Uint } else { BaseType::Float })
    }

    fn system_value(&self, intrinsic: Intrinsic, component: u8) -> u32 {
        let name = intrinsic.name();
        let is_float = [
            "coord",
            "_pos",
            "barycentric",
            "color",
            "viewport",
            "plane",
            "level",
            "width",
            "fsign",
        ];
        let ty = match intrinsic {
            Intrinsic::load_front_face => BaseType::Bool,
            Intrinsic::load_pixel_coord => BaseType::Uint,
            _ if is_float.iter().any(|part| name.contains(part)) => BaseType::Float,
            _ => BaseType::Uint,
        };
        self.word((name, component), ty)
    }

    fn texel(&self, fetch: &Fetch, component: u8) -> u32 {
        let key = (fetch.texture, component);
        let terms = fetch.sources.iter().flat_map(|(role, values)| {
            let weight = move |index: usize| f64::from(self.real((key, role.name(), index)));
            values.iter().enumerate().map(move |(index, value)| value * weight(index))
        });
        let phase = terms.filter(|term| term.is_finite()).sum::<f64>() + f64::from(self.real(key));
        let wave = (0.5 + 0.5 * phase.sin()) as f32;
        match (fetch.op, fetch.result) {
            (TexOp::txs | TexOp::query_levels | TexOp::texture_samples, _) => {
                1 + self.word(key, BaseType::Uint)
            }
            (_, BaseType::Float) => wave.to_bits(),
            _ => (wave * 255.0) as u32,
        }
    }
}
