//! A shader against machine code: the driver's from the log, or our own.

use backend::verify::machine::{self, CodeOutcome, Printed};
use ir_syntax::ir::Span;
use ir_syntax::log::{self, DriverLine};

use super::{Counterpart, Verdict, Verification, placed};
use crate::File;
use crate::targeting::Targeting;
use crate::text::shifted;

impl File<'_> {
    /// `None` if there is no such shader. `poll` is called often, and may unwind to cancel the work.
    pub fn verify_code(
        &self,
        index: usize,
        code: Counterpart,
        targeting: &Targeting,
        seed: u64,
        poll: &dyn Fn(),
    ) -> Option<Verification> {
        let (form, (_, text)) = (self.form(index)?, self.shader_text(index)?);
        let unknown = |reason: String| Verification::new(index, code, Verdict::Unknown, &reason);
        if let Some((fault, span)) = form.fault() {
            let stopped_at = [Some(span), None];
            return Some(Verification { stopped_at, ..unknown(format!("the shader {fault}")) });
        }
        let (shader, options) = (&form.parsed.shader, self.backend_options(targeting));
        let mut lines = Vec::new();
        let CodeOutcome { outcome, parting } = match (code, targeting.conflict()) {
            (Counterpart::Driver, Some(conflict)) => {
                return Some(unknown(format!(
                    "the target is {}, but {conflict}",
                    targeting.name()
                )));
            }
            (Counterpart::Driver, None) => {
                // Any further listing is a prolog, an epilog or the code of another stage.
                let listing = log::driver_listings(text).into_iter().next();
                if listing.as_ref().is_some_and(|it| it.is_merged) {
                    return Some(unknown("the driver has merged two stages in this code".into()));
                }
                lines = listing.map_or(Vec::new(), |it| it.lines);
                let printed = Printed { code: &lines, listings: &log::aco_listings(text) };
                machine::against_driver(shader, printed, &options, seed, poll)
            }
            _ => machine::against_ours(shader, &options, seed, poll),
        };
        let mut verification = placed([&form; 2], code, outcome);
        if let Some((example, parting)) = verification.counterexample.as_mut().zip(parting) {
            example.instruction = Some(PartingInstruction {
                span: line_at(&lines, parting.offset).map(|span| shifted(span, form.start)),
                offset: parting.offset,
                text: parting.text,
                value: parting.value,
            });
        }
        Some(verification)
    }
}

/// Where machine code parts from its NIR.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PartingInstruction {
    /// Its line in the log, if it is the driver's.
    pub span: Option<Span>,
    /// In bytes from the start of the code.
    pub offset: usize,
    pub text: String,
    pub value: String,
}

fn line_at(lines: &[DriverLine], offset: usize) -> Option<Span> {
    let mut end = 0;
    let holds_it = |line: &&DriverLine| {
        end += 4 * line.words.len();
        end > offset
    };
    lines.iter().find(holds_it).map(|line| line.span)
}
