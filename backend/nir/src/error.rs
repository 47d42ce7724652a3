//! Why a shader could not be compiled or run.

use std::fmt;

use ir_syntax::ir::InstrId;

use crate::origin::Origin;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub message: String,
    /// The line at fault, where there is one.
    pub instr: Option<InstrId>,
    /// Only that line's instruction has no encoding, so the shader may compile without it.
    pub is_unencodable: bool,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Error { message: message.into(), instr: None, is_unencodable: false }
    }

    pub fn at(origin: Origin, message: impl Into<String>) -> Self {
        Error { instr: origin.instr(), ..Error::new(message) }
    }

    pub fn unencodable(origin: Origin, message: impl Into<String>) -> Self {
        Error { is_unencodable: origin.instr().is_some(), ..Error::at(origin, message) }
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
