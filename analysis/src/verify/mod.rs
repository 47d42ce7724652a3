//! Whether two forms of a shader compute the same, and the values of one invocation.

mod code;
mod passes;
mod watch;

use backend::verify::{self, Intent, Observed, Outcome};
use ir_syntax::ir::{BlockId, InstrId, Span};

use crate::File;
use crate::diagnostics::Severity;
use crate::markdown::printable;
use crate::parsed::Parsed;
use crate::text::shifted;

pub use backend::verify::{Verdict, Watch};
pub use code::PartingInstruction;
pub use passes::PassCheck;
pub use watch::Invocation;

/// What a shader was compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counterpart {
    /// By its number in its file.
    Dump(usize),
    Driver,
    Ours,
}

/// Pairs are of the earlier side and the later. A span is in the file of its side.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verification {
    pub before: usize,
    pub after: Counterpart,
    pub verdict: Verdict,
    /// What was tried, what differs, or why there is no answer.
    pub reason: String,
    /// The line on either side that kept it from being run.
    pub stopped_at: [Option<Span>; 2],
    /// The first line of each block of the later side that has code and that no input reached.
    pub unreached: Vec<Span>,
    /// Also for an unknown verdict, where the results differ and may be meant to.
    pub counterexample: Option<Counterexample>,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Counterexample {
    pub invocation: u32,
    /// Names and values. All else that the invocation reads is zero, but for textures.
    pub inputs: Vec<(String, String)>,
    pub output: String,
    /// Of the output.
    pub values: [String; 2],
    /// The first value on the way to the output that the other side does not compute.
    pub partings: [Option<Parting>; 2],
    /// In the place of the later parting, where that side is machine code.
    pub instruction: Option<PartingInstruction>,
    /// Every value of the invocation, in the order of the text.
    pub lines: [Vec<LineValues>; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parting {
    pub span: Span,
    pub value: String,
}

/// What an instruction gave, stored or tested in one invocation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LineValues {
    pub span: Span,
    /// The first few times that it ran.
    pub values: Vec<String>,
    pub times: usize,
}

impl LineValues {
    /// Such as `0, 1, 2, ... (12 times)`.
    pub fn summary(&self) -> String {
        let is_constant = self.values.iter().all(|value| *value == self.values[0]);
        match self.times {
            1 => self.values.concat(),
            times if times > self.values.len() => {
                format!("{}, ... ({times} times)", self.values.join(", "))
            }
            times if is_constant => format!("{} ({times} times)", self.values[0]),
            _ => self.values.join(", "),
        }
    }
}

impl Verification {
    pub(crate) fn new(before: usize, after: Counterpart, verdict: Verdict, reason: &str) -> Self {
        let (stopped_at, unreached, counterexample) = Default::default();
        Verification {
            before,
            after,
            verdict,
            reason: printable(reason),
            stopped_at,
            unreached,
            counterexample,
        }
    }
}

/// One shader of a file.
struct Form {
    index: usize,
    start: u32,
    parsed: Parsed,
}

impl Form {
    fn span(&self, instr: InstrId) -> Span {
        shifted(self.parsed.shader[instr].span, self.start)
    }

    fn line_values(&self, observed: Vec<Observed>) -> Vec<LineValues> {
        let line = |it: Observed| LineValues {
            span: self.span(it.instr),
            values: it.values,
            times: it.times,
        };
        observed.into_iter().map(line).collect()
    }

    /// Why it cannot be run, and where.
    fn fault(&self) -> Option<(String, Span)> {
        let found = self.parsed.validate(0);
        let error = found.iter().find(|it| it.severity == Severity::Error);
        let error = error.map(|it| (format!("has an error: {}", it.message), it.span));
        let cut = crate::passes::is_cut_off(&self.parsed.shader);
        let cut = cut.then(|| ("is cut off".to_owned(), self.parsed.title_span()));
        cut.or(error).map(|(message, span)| (message, shifted(span, self.start)))
    }
}

impl File<'_> {
    fn form(&self, index: usize) -> Option<Form> {
        let (span, text) = self.shader_text(index)?;
        Some(Form { index, start: span.start, parsed: Parsed::new(text.to_owned()) })
    }

    /// Compares a shader of this file with one of a later file, which may be the same. `None` if
    /// either is missing. `poll` is called often, and may unwind to cancel the work.
    pub fn verify_against(
        &self,
        [own, theirs]: [usize; 2],
        later: &File,
        seed: u64,
        poll: &dyn Fn(),
    ) -> Option<Verification> {
        let forms = [self.form(own)?, later.form(theirs)?];
        Some(
            refusal(&forms, [true; 2]).unwrap_or_else(|| compare(&forms, Intent::Edit, seed, poll)),
        )
    }
}

/// An unknown verdict, if one of the forms that are suspected has a fault.
fn refusal(forms: &[Form; 2], is_suspected: [bool; 2]) -> Option<Verification> {
    let faulty = |side: usize| Some((side, is_suspected[side].then(|| forms[side].fault())??));
    let (side, (fault, span)) = faulty(0).or_else(|| faulty(1))?;
    let reason = format!("the {} form {fault}", ["earlier", "later"][side]);
    let after = Counterpart::Dump(forms[1].index);
    let mut comparison = Verification::new(forms[0].index, after, Verdict::Unknown, &reason);
    comparison.stopped_at[side] = Some(span);
    Some(comparison)
}

fn compare(forms: &[Form; 2], intent: Intent, seed: u64, poll: &dyn Fn()) -> Verification {
    let shaders = forms.each_ref().map(|form| &form.parsed.shader);
    let outcome = verify::compare(shaders, intent, seed, poll);
    placed(forms.each_ref(), Counterpart::Dump(forms[1].index), outcome)
}

/// An outcome with the spans of its lines.
fn placed(forms: [&Form; 2], after: Counterpart, outcome: Outcome) -> Verification {
    let Outcome { verdict, reason, stopped_at, unreached, counterexample } = outcome;
    let mut comparison = Verification::new(forms[0].index, after, verdict, &reason);
    if let Some((side, instr)) = stopped_at {
        comparison.stopped_at[side] = Some(forms[side].span(instr));
    }
    let first_line = |block: BlockId| {
        let block = &forms[1].parsed.shader[block];
        let label = block.label.map(|(_, span)| shifted(span, forms[1].start));
        label.or(block.instr_ids().next().map(|instr| forms[1].span(instr)))
    };
    comparison.unreached = unreached.into_iter().filter_map(first_line).collect();
    comparison.counterexample = counterexample.map(|mut it| Counterexample {
        invocation: it.invocation,
        inputs: printable_pairs(it.inputs),
        output: printable(&it.output),
        values: it.values,
        partings: [0, 1].map(|side| {
            let (instr, value) = it.partings[side].take()?;
            Some(Parting { span: forms[side].span(instr), value })
        }),
        instruction: None,
        lines: [0, 1].map(|side| forms[side].line_values(std::mem::take(&mut it.observed[side]))),
    });
    comparison
}

fn printable_pairs(pairs: Vec<(String, String)>) -> Vec<(String, String)> {
    pairs.into_iter().map(|(name, value)| (printable(&name), value)).collect()
}
