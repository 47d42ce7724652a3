//! A shader's machine code, tied to the lines of its document.

mod broken;
mod caveats;
mod comparison;
mod figures;
mod instructions;
mod listing;
mod next_wave;
mod occupancy;
mod pressure;
mod spills;
mod statistic;
mod units;

use std::any::Any;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use backend::{Compiled, MachineInstr, evidence};
use ir_syntax::ir::{InstrId, Shader, Span, Stage};

pub(crate) use broken::is_error;
pub(crate) use caveats::NO_EFFECT;
pub use comparison::{ComparedLine, Comparison};
pub use instructions::{Assumption, Instruction, Unsupported};
pub(crate) use listing::status_note;
pub use listing::{Listing, ListingStyle};
pub use next_wave::{IdleValue, NextWave};
pub use occupancy::Occupancy;
pub use pressure::*;
pub use statistic::Statistic;
pub(crate) use units::Units;

use crate::check::moved;
use crate::diagnostics::{Diagnostic, Severity};
use crate::document::Section;
use crate::driver_code::DriverCode;
use crate::markdown::count;
use crate::parsed::{Parsed, Placed};
use crate::settings::{Surroundings, TargetChoice};
use crate::targeting::{self, Origin, Targeting};
use crate::{Cancellable, Snapshot, db};

/// Why there is no machine code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoCode {
    NoShader,
    /// The shader's errors, which leave too little to compile.
    Invalid(Vec<Diagnostic>),
    /// The backend gave up, on this line if there is one.
    Failed {
        message: String,
        span: Option<Span>,
    },
    /// The log has no disassembly for the shader.
    NotPrinted,
    /// The disassembly behind the shader does not compute what its NIR does.
    DoesNotFit,
    /// The NIR has been edited since the driver compiled it.
    OutOfDate,
    /// The driver's code is for another target than the chosen one, as these words say.
    OtherTarget(String),
}

impl fmt::Display for NoCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            NoCode::NoShader => f.write_str("there is no shader"),
            NoCode::Invalid(errors) => write!(f, "the shader has {}", count(errors.len(), "error")),
            NoCode::Failed { message, .. } => f.write_str(message),
            NoCode::NotPrinted => f.write_str(
                "the log has no AMD disassembly for this shader; `nir-analyzer capture` gets one",
            ),
            NoCode::DoesNotFit => {
                f.write_str("the disassembly behind this shader seems to be another shader's")
            }
            NoCode::OutOfDate => {
                f.write_str("the NIR has been edited since the driver compiled it")
            }
            NoCode::OtherTarget(conflict) => write!(f, "another target is chosen, but {conflict}"),
        }
    }
}

impl std::error::Error for NoCode {}

/// It holds no snapshot, so keeping it delays no edit.
#[derive(Clone, Debug)]
pub struct MachineCode {
    pub(crate) placed: Placed,
    compiled: Arc<Compiled>,
    targeting: Targeting,
    /// Those that it was compiled around.
    errors: Vec<Diagnostic>,
    /// `None` for our own code.
    pub(crate) driver: Option<DriverCode>,
    /// Set where an edit has put the driver's output out of date: how our figures have changed.
    pub(crate) change: Option<String>,
}

impl Snapshot {
    /// The code of the shader at or before `offset`. `choice` overrides the file's comment and the
    /// settings.
    pub fn machine_code(
        &self,
        offset: u32,
        choice: TargetChoice,
    ) -> Cancellable<Result<MachineCode, NoCode>> {
        self.query(|| self.code_of(self.shader_near(offset).ok_or(NoCode::NoShader)?, choice))
    }

    pub(crate) fn code_of(
        &self,
        section: &Section,
        choice: TargetChoice,
    ) -> Result<MachineCode, NoCode> {
        let targeting = self.targeting(section, choice);
        let compiled = db::compiled(&self.db, section.source, targeting.options());
        let diagnostics = &self.checked(section).diagnostics;
        let mut code = MachineCode::new(self.placed(section), targeting, diagnostics, compiled)?;
        code.change = self.change_since_edit(section, &code);
        Ok(code)
    }

    /// For the shader at or before `offset`, or for one that is yet to be written. This does not run
    /// the backend.
    pub fn targeting_at(&self, offset: u32) -> Cancellable<Targeting> {
        self.query(|| match self.shader_near(offset).or(self.section_at(offset)) {
            Some(section) => self.targeting(section, TargetChoice::default()),
            None => {
                let no_log = || evidence::infer(&Default::default(), std::iter::empty());
                self.chosen(TargetChoice::default(), no_log)
            }
        })
    }

    pub(crate) fn targeting(&self, section: &Section, choice: TargetChoice) -> Targeting {
        let sections = &self.state.sections;
        let evidence =
            |index: usize| db::evidence(&self.db, sections[index].source, sections[index].has_nir);
        let own = self.state.section_index(section.span.start);
        let others =
            targeting::neighbours(own, sections.len(), |index| sections[index].span.range().len());
        let others: Vec<_> = others.into_iter().map(evidence).collect();
        self.chosen(choice, || evidence::infer(evidence(own), others.into_iter()))
    }

    fn chosen(&self, choice: TargetChoice, log: impl FnOnce() -> evidence::Inference) -> Targeting {
        let settings = self.state.settings;
        let Surroundings { comment, log } = settings.surroundings.unwrap_or_else(|| Surroundings {
            comment: self.state.directive().map(|(_, it)| it.choice).unwrap_or_default(),
            log: log(),
        });
        let choices = [
            (Origin::Request, choice),
            (Origin::Comment, comment),
            (Origin::File, settings.file_target),
            (Origin::Setting, settings.target),
        ];
        Targeting::new(&choices, log)
    }
}

/// Runs the backend, leaving out the lines that have errors.
pub(crate) fn compile(
    parsed: &Parsed,
    diagnostics: &[Diagnostic],
    options: &backend::Options,
    poll: &dyn Fn(),
) -> Result<Arc<Compiled>, NoCode> {
    let backend = |shader: &Shader| backend::compile(shader, options, poll);
    compile_with(parsed, diagnostics, backend).map(Arc::new)
}

pub(crate) fn compile_with(
    parsed: &Parsed,
    diagnostics: &[Diagnostic],
    backend: impl FnOnce(&Shader) -> Result<Compiled, backend::Error>,
) -> Result<Compiled, NoCode> {
    let errors: Vec<_> = errors(diagnostics).cloned().collect();
    if errors.is_empty() {
        return contained(&broken::with_unfinished_lines(&parsed.shader), backend);
    }
    let compiled = broken::compile_around(parsed, &errors, |rest| contained(rest, backend).ok());
    compiled.ok_or(NoCode::Invalid(errors))
}

fn errors(diagnostics: &[Diagnostic]) -> impl Iterator<Item = &Diagnostic> {
    diagnostics.iter().filter(|found| found.severity == Severity::Error)
}

/// A panic in the backend becomes [`NoCode::Failed`].
fn contained(
    shader: &Shader,
    backend: impl FnOnce(&Shader) -> Result<Compiled, backend::Error>,
) -> Result<Compiled, NoCode> {
    match panic::catch_unwind(AssertUnwindSafe(|| backend(shader))) {
        Ok(Ok(compiled)) => Ok(compiled),
        Ok(Err(error)) => Err(NoCode::Failed {
            message: error.message,
            span: error.instr.map(|instr| shader[instr].span),
        }),
        Err(payload) if payload.is::<salsa::Cancelled>() => panic::resume_unwind(payload),
        Err(payload) => {
            let message =
                format!("a bug in nir-analyzer stopped the backend: {}", panic_message(&*payload));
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
    pub(crate) fn new(
        placed: Placed,
        targeting: Targeting,
        diagnostics: &[Diagnostic],
        compiled: Result<Arc<Compiled>, NoCode>,
    ) -> Result<Self, NoCode> {
        match compiled {
            Ok(compiled) => {
                let errors =
                    errors(diagnostics).map(|error| moved(error.clone(), placed.start)).collect();
                Ok(MachineCode { placed, compiled, targeting, errors, driver: None, change: None })
            }
            Err(NoCode::Invalid(errors)) => Err(NoCode::Invalid(
                errors.into_iter().map(|error| moved(error, placed.start)).collect(),
            )),
            Err(NoCode::Failed { message, span }) => {
                Err(NoCode::Failed { message, span: span.map(|span| placed.absolute(span)) })
            }
            Err(other) => Err(other),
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

    /// From the header, or guessed from the operations when there is none.
    pub fn stage(&self) -> Stage {
        self.compiled.stage
    }

    /// The size of the waves that the code is for, or 0 without a target.
    pub fn wave(&self) -> u8 {
        self.compiled.wave
    }

    /// Such as `gfx1030 wave64`, or `cypress`.
    pub fn target_name(&self) -> String {
        self.targeting.name()
    }

    pub(crate) fn units(&self) -> Units {
        Units::of(&self.compiled)
    }

    /// The lines whose code rests on something that the text does not say, each with what is taken
    /// for granted.
    pub(crate) fn assumptions(&self) -> Vec<(InstrId, String)> {
        if self.errors.is_empty() { self.compiled.assumed.clone() } else { Vec::new() }
    }

    pub fn targeting(&self) -> &Targeting {
        &self.targeting
    }

    /// The errors that the code leaves out. Each is among the unsupported parts too.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }

    pub(crate) fn instructions_of(&self, line: InstrId) -> impl Iterator<Item = &MachineInstr> {
        self.compiled
            .instructions
            .iter()
            .filter(move |machine| origins(machine).any(|origin| origin == line))
    }

    pub(crate) fn unsupported_reason(&self, line: InstrId) -> Option<&str> {
        let found =
            self.compiled.unsupported.iter().find(|unsupported| unsupported.instr == Some(line));
        found.map(|unsupported| unsupported.reason.as_str())
    }
}

fn origins(machine: &MachineInstr) -> impl Iterator<Item = InstrId> {
    machine
        .origin
        .into_iter()
        .chain(machine.second_origin.filter(|&second| Some(second) != machine.origin))
}

#[cfg(test)]
mod tests;
