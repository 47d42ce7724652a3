//! Executes a compute shader of a file over one storage buffer.

use backend::run::{self, Argument, Dispatch};
use ir_syntax::ir::Span;
use ir_syntax::log;

use crate::File;
use crate::diagnostics::{Diagnostic, Severity};
use crate::targeting::Targeting;
use crate::text::shifted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Interprets the NIR.
    Nir,
    /// Emulates our machine code.
    Isa,
    /// Emulates the machine code that the driver printed, whatever errors the NIR has.
    Log,
}

#[derive(Clone, Copy, Debug)]
pub struct Run<'a> {
    pub engine: Engine,
    pub targeting: Targeting,
    /// How many workgroups run, along x.
    pub groups: u32,
    /// What each of the driver's arguments holds, by index.
    pub arguments: &'a [(u32, Argument)],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RunFailure {
    /// The shader's errors, or the file's diagnostics if it has no such shader.
    Invalid(Vec<Diagnostic>),
    /// On the line at fault, or else on the header.
    Stopped { message: String, span: Span },
}

impl File<'_> {
    /// Every binding refers to `buffer`, which a failure may leave half written.
    pub fn run(&self, index: usize, run: &Run, buffer: &mut [u8]) -> Result<(), RunFailure> {
        let Some((section, text)) = self.shader_text(index) else {
            return Err(RunFailure::Invalid(self.check().diagnostics));
        };
        if run.engine != Engine::Log {
            self.refuse_errors(section)?;
        }
        let shader = ir_syntax::parse(text);
        let mut dispatch = Dispatch::new(self.backend_options(&run.targeting), run.groups);
        dispatch.arguments = run.arguments.to_vec();
        let outcome = match run.engine {
            Engine::Nir => run::interpret(&shader, &dispatch, buffer),
            Engine::Isa => run::emulate(&shader, &dispatch, buffer),
            Engine::Log => {
                run::emulate_driver_code(&shader, &log::driver_code(text), &dispatch, buffer)
            }
        };
        outcome.map_err(|error| {
            let span = error.instr.map(|instr| shader[instr].span).or(shader.header.span);
            let span = shifted(span.unwrap_or_default(), section.start);
            RunFailure::Stopped { message: error.message, span }
        })
    }

    fn refuse_errors(&self, section: Span) -> Result<(), RunFailure> {
        let mut errors = self.check().diagnostics;
        errors
            .retain(|found| found.severity == Severity::Error && section.touches(found.span.start));
        if errors.is_empty() { Ok(()) } else { Err(RunFailure::Invalid(errors)) }
    }
}
