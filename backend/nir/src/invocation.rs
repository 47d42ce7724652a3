//! The outputs of one vertex or fragment invocation, for checks that need no more.

use ir_syntax::ir::Shader;
use world::{Choice, Datum, Floats, Grid, Place, Seeded, Varying};

use crate::Error;
use crate::interpreter::{self, Options, Prepared, SLOPE};

const STEP_LIMIT: u32 = 100_000;

/// What an invocation leaves behind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outputs {
    pub discarded: bool,
    /// The last value of each component written, in the order of their locations. Empty after a
    /// discard.
    pub values: Vec<(Varying, Datum)>,
}

/// Interprets one invocation of a shader that has no errors.
///
/// Inputs, uniforms and system values depend only on `seed` and their location, and 16 bits hold
/// them exactly. A texture is a smooth function of its coordinates. Derivatives are zero.
pub fn invocation(shader: &Shader, seed: u64) -> Result<Outputs, Error> {
    let mut world = Seeded::new(Choice::plain(seed, Floats::Coarse));
    for component in 0..2 {
        let slope = Place::SystemValue { name: SLOPE.into(), component, invocation: None };
        world.give(&slope, Datum::new(0, 32));
    }
    let discarded = run_one(&Prepared::new(shader).without_bases(), &mut world)?;
    Ok(Outputs::new(discarded, world))
}

/// Says whether the invocation discarded.
pub fn run_one(prepared: &Prepared, world: &mut dyn world::World) -> Result<bool, Error> {
    let options = Options { step_limit: STEP_LIMIT, ..Options::default() };
    let report = interpreter::run(prepared, &Grid::single_invocation(), world, &options)?;
    Ok(!report.discarded.is_empty())
}

impl Outputs {
    pub fn new(discarded: bool, world: Seeded) -> Self {
        let output = |(place, datum)| match place {
            Place::Output(varying) => Some((varying, datum)),
            _ => None,
        };
        let mut values: Vec<_> = world.into_written().into_iter().filter_map(output).collect();
        values.sort_by(|a, b| a.0.cmp(&b.0));
        Outputs { discarded, values }
    }
}
