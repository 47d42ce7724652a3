//! A shader's machine code, tied to the lines of its document.

mod caveats;
mod comparison;
mod figures;
mod listing;
mod pressure;

use std::any::Any;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use backend::{Compiled, MachineInstr};
use ir_syntax::ir::{InstrId, Shader, Span};

pub use comparison::{ComparedLine, Comparison};
pub(crate) use figures::{r600, registers};
pub(crate) use listing::fate_note;
pub use listing::{Listing, ListingStyle};
pub use pressure::*;

use crate::check::moved;
use crate::diagnostics::{Diagnostic, Severity};
use crate::document::Section;
use crate::markdown::count;
use crate::parsed::{Parsed, Placed};
use crate::settings::{self, TargetChoice};
use crate::{Cancellable, Snapshot, db};

/// Why there is no machine code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoCode {
    NoShader,
    /// The shader's errors.
    Invalid(Vec<Diagnostic>),
    /// The backend gave up, on this line if there is one.
    Failed {
        message: String,
        span: Option<Span>,
    },
}

impl fmt::Display for NoCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            NoCode::NoShader => f.write_str("there is no shader"),
            NoCode::Invalid(errors) => write!(f, "the shader has {}", count(errors.len(), "error")),
            NoCode::Failed { message, .. } => f.write_str(message),
        }
    }
}

impl std::error::Error for NoCode {}

/// It holds no snapshot, so keeping it delays no edit.
#[derive(Clone, Debug)]
pub struct MachineCode {
    pub(crate) placed: Placed,
    compiled: Arc<Compiled>,
}

impl Snapshot {
    /// The code of the shader at or before `offset`. `choice` overrides the file's comment and the settings.
    pub fn machine_code(
        &self,
        offset: u32,
        choice: TargetChoice,
    ) -> Cancellable<Result<MachineCode, NoCode>> {
        self.query(|| self.code_of(self.shader_near(offset).ok_or(NoCode::NoShader)?, choice))
    }

    pub(crate) fn code_of(&self, section: &Section, choice: TargetChoice) -> Result<MachineCode, NoCode> {
        let compiled = db::compiled(&self.db, section.source, self.backend_options(choice));
        MachineCode::new(self.placed(section), compiled)
    }

    pub(crate) fn backend_options(&self, choice: TargetChoice) -> backend::Options {
        let comment = self.state.directive().map(|(_, directive)| directive.choice).unwrap_or_default();
        settings::backend_options([choice, comment, self.state.settings.target])
    }
}

/// Runs the backend on a shader without errors. A panic in it becomes [`NoCode::Failed`].
pub(crate) fn compile(
    parsed: &Parsed,
    diagnostics: &[Diagnostic],
    options: &backend::Options,
    poll: &dyn Fn(),
) -> Result<Arc<Compiled>, NoCode> {
    let errors: Vec<_> =
        diagnostics.iter().filter(|found| found.severity == Severity::Error).cloned().collect();
    if !errors.is_empty() {
        return Err(NoCode::Invalid(errors));
    }
    match panic::catch_unwind(AssertUnwindSafe(|| backend::compile(&parsed.shader, options, poll))) {
        Ok(Ok(compiled)) => Ok(Arc::new(compiled)),
        Ok(Err(error)) => Err(NoCode::Failed {
            message: error.message,
            span: error.instr.map(|instr| parsed.shader[instr].span),
        }),
        Err(payload) if payload.is::<salsa::Cancelled>() => panic::resume_unwind(payload),
        Err(payload) => {
            let message = format!("a bug in nir-analyzer stopped the backend: {}", panic_message(&*payload));
            Err(NoCode::Failed { message, span: None })
        }
    }
}

pub(crate) fn panic_message(payload: &(dyn Any + Send)) -> &str {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

impl MachineCode {
    /// Moves the result of [`compile`] into the document.
    pub(crate) fn new(placed: Placed, compiled: Result<Arc<Compiled>, NoCode>) -> Result<Self, NoCode> {
        match compiled {
            Ok(compiled) => Ok(MachineCode { placed, compiled }),
            Err(NoCode::Invalid(errors)) => {
                Err(NoCode::Invalid(errors.into_iter().map(|error| moved(error, placed.start)).collect()))
            }
            Err(NoCode::Failed { message, span }) => {
                Err(NoCode::Failed { message, span: span.map(|span| placed.absolute(span)) })
            }
            Err(NoCode::NoShader) => Err(NoCode::NoShader),
        }
    }

    pub fn compiled(&self) -> &Compiled {
        &self.compiled
    }

    /// Its spans are relative to its section; [`Self::span_of`] gives the document's.
    pub fn shader(&self) -> &Shader {
        &self.placed.shader
    }

    /// The shader's NIR in the document.
    pub fn span(&self) -> Span {
        self.placed.absolute(self.placed.extent())
    }

    pub fn span_of(&self, instr: InstrId) -> Span {
        self.placed.absolute(self.shader()[instr].span)
    }

    /// Such as `gfx1030 wave64`, or `cypress`.
    pub fn target_name(&self) -> String {
        match r600(&self.compiled) {
            Some(_) => self.compiled.target.to_string(),
            None => format!("{} wave{}", self.compiled.target, self.compiled.wave),
        }
    }

    pub(crate) fn instructions_of(&self, line: InstrId) -> impl Iterator<Item = &MachineInstr> {
        self.compiled.instructions.iter().filter(move |machine| origins(machine).any(|origin| origin == line))
    }

    pub(crate) fn unsupported_reason(&self, line: InstrId) -> Option<&str> {
        let found = self.compiled.unsupported.iter().find(|unsupported| unsupported.instr == Some(line));
        found.map(|unsupported| unsupported.reason.as_str())
    }
}

fn origins(machine: &MachineInstr) -> impl Iterator<Item = InstrId> {
    machine.origin.into_iter().chain(machine.second_origin.filter(|&second| Some(second) != machine.origin))
}

#[cfg(test)]
mod tests;
