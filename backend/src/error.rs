//! Why a shader could not be compiled or run.

use std::fmt;

use ir_syntax::ir::InstrId;

use crate::origin::Origin;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    pub message: String,
    /// The line at fault, where there is one.
    pub instr: Option<InstrId>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Error { message: message.into(), instr: None }
    }

    pub(crate) fn at(origin: Origin, message: impl Into<String>) -> Self {
        Error { message: message.into(), instr: origin.instr() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
