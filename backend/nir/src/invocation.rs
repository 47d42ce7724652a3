//! One vertex or fragment invocation on made-up inputs, to compare two forms of a shader.

use ir_syntax::ir::Shader;
use world::{Seeded, World};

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
    invocation_in(shader, &mut Seeded::new(seed))
}

pub fn invocation_in(shader: &Shader, world: &mut dyn World) -> Result<Outputs, Error> {
    interpreter::invocation(shader, world)
}
