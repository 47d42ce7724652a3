//! Why a shader could not be compiled or run.

use std::fmt;

use ir_syntax::ir::InstrId;

use crate::origin::Origin;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub message: String,
    /// The line at fault, where there is one.
    pub instr: Option<InstrId>,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Error { message: message.into(), instr: None }
    }

    pub fn at(origin: Origin, message: impl Into<String>) -> Self {
        Error { instr: origin.instr(), ..Error::new(message) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<world::Error> for Error {
    fn from(error: world::Error) -> Self {
        Error::new(error.message)
    }
}
