//! Each value of one invocation of any shader, on made-up inputs.

use backend::verify::{self, Watch};
use ir_syntax::ir::Span;

use super::{LineValues, printable_pairs};
use crate::markdown::printable;
use crate::text::shifted;
use crate::{File, RunFailure};

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Invocation {
    /// How many ran together with it.
    pub invocations: u32,
    /// Names and values.
    pub inputs: Vec<(String, String)>,
    /// In the order of the text. A line that did not run has none.
    pub lines: Vec<LineValues>,
    pub outputs: Vec<(String, String)>,
    /// It branched on an undefined value or stored through one, so a GPU may do something else.
    pub is_lost: bool,
    /// Why the run ended early, and where.
    pub stopped: Option<(String, Span)>,
}

impl File<'_> {
    /// `poll` is called often, and may unwind to cancel the work.
    pub fn watch(
        &self,
        index: usize,
        watch: &Watch,
        poll: &dyn Fn(),
    ) -> Result<Invocation, RunFailure> {
        let form = self.form(index).ok_or_else(|| RunFailure::Invalid(self.check().diagnostics))?;
        let placed = |error: backend::Error| {
            let title = || shifted(form.parsed.title_span(), form.start);
            (printable(&error.message), error.instr.map_or_else(title, |instr| form.span(instr)))
        };
        if let Some((fault, span)) = form.fault() {
            return Err(RunFailure::Stopped { message: format!("the shader {fault}"), span });
        }
        let watched = verify::watch(&form.parsed.shader, watch, poll).map_err(|error| {
            let (message, span) = placed(error);
            RunFailure::Stopped { message, span }
        })?;
        Ok(Invocation {
            invocations: watched.invocations,
            inputs: printable_pairs(watched.inputs),
            lines: form.line_values(watched.observed),
            outputs: printable_pairs(watched.outputs),
            is_lost: watched.is_lost,
            stopped: watched.stopped.map(placed),
        })
    }
}
