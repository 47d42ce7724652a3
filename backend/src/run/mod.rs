//! Executes shaders: as NIR, as our machine code, or as the machine code that a driver printed.
//!
//! The interpreter and the emulator are what the compiler is checked against, so they take nothing
//! from it but the decoder.

mod dispatch;
mod interpreter;
pub(crate) mod invocation;
mod memory;

pub use dispatch::{Argument, Dispatch};
pub use invocation::{Output, Outputs, invocation};

use ir_syntax::ir::Shader;

use crate::Error;
use dispatch::Grid;
use memory::Memory;

/// Interprets a compute shader that has no errors. Every binding refers to `buffer`.
pub fn interpret(shader: &Shader, dispatch: &Dispatch, buffer: &mut [u8]) -> Result<(), Error> {
    let grid = Grid::new(shader, dispatch)?;
    interpreter::dispatch(shader, &grid, &mut Memory::new(buffer))
}
