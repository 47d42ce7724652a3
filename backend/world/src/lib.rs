//! What surrounds a running shader, whether it is interpreted or emulated. It knows neither NIR nor
//! any instruction set.

mod bits;
mod choice;
pub mod device;
pub mod float;
mod grid;
mod interface;
pub mod memory;
mod place;
mod seeded;

use std::fmt;

pub use bits::{lanes_of, mask, signed};
pub use choice::{Choice, Constants, Floats, mix};
pub use grid::{Argument, Convention, Grid, Position};
pub use interface::{Fetch, Lookup, Operand, World};
pub use place::{Buffer, Datum, Event, Image, Kind, Location, Name, Part, Place, Varying};
pub use seeded::Seeded;

/// Why a run cannot go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub message: String,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Error { message: message.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
