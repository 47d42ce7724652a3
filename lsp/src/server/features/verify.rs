//! The search for the pass that changed a result, and what its verdicts add to timelines and
//! diffs. docs/protocol.md describes their JSON.

use std::num::NonZero;
use std::sync::Arc;
use std::thread;

use analysis::{Diff, File, PassCheck, PassLog, Span, Verdict, Verification};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::passes::pass_log;
use super::place::Place;
use super::values::{Note, listed};
use crate::limits::STACK_BYTES;
use crate::server::job::{Job, Lease, Verdicts};
use crate::server::rpc::lsp;
use crate::server::view::{Answer, Failure, View};

/// That of the command line, so that `verify` repeats what an editor shows.
const SEED: u64 = 0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::server) struct Params {
    #[serde(flatten)]
    pub(in crate::server) place: Place,
    pub(in crate::server) work_done_token: Option<lsp::ProgressToken>,
}

#[derive(Serialize)]
pub(in crate::server) struct Outcome {
    version: i32,
    message: String,
    found: Option<Culprit>,
}

#[derive(Serialize)]
struct Culprit {
    dump: usize,
    position: lsp::Position,
}

#[derive(Serialize)]
pub(super) struct PassVerdict {
    name: &'static str,
    reason: String,
}

impl PassVerdict {
    pub(super) fn of(verification: &Verification) -> Self {
        let unreached = match verification.unreached.len() {
            0 => String::new(),
            1 => "; no input reached 1 block".to_owned(),
            count => format!("; no input reached {count} blocks"),
        };
        let reason = verification.reason.clone() + &unreached;
        PassVerdict { name: verification.verdict.name(), reason }
    }
}

/// Such as `5 same, 1 different, 0 unknown`. Without a difference it has the other two alone.
pub(super) fn tally<'a>(all: impl Iterator<Item = &'a Arc<Verification>> + Clone) -> String {
    let count = |verdict| all.clone().filter(|it| it.verdict == verdict).count();
    match [Verdict::Same, Verdict::Differs, Verdict::Unknown].map(count) {
        [same, 0, unknown] => format!("{same} same, {unknown} unknown"),
        [same, differs, unknown] => format!("{same} same, {differs} different, {unknown} unknown"),
    }
}

/// A pass log, apart from its document.
pub(in crate::server) struct Search {
    version: i32,
    text: String,
    log: PassLog,
    /// For each shader, those of its passes that its timeline lists. The cursor's comes first.
    checks: Vec<Vec<PassCheck>>,
}

pub(in crate::server) fn prepare(view: &View, place: &Place) -> Answer<(Lease, Search)> {
    let log = pass_log(view)?;
    let mut checks = vec![Vec::new(); log.timelines.len()];
    for check in log.checks() {
        let pass = &log.passes[check.after];
        if pass.made_progress {
            checks[pass.timeline].push(check);
        }
    }
    checks[..=log.passes[place.dump(view)].timeline].rotate_right(1);
    let text = view.snapshot.text().to_string();
    Ok(Some((view.lease.clone(), Search { version: view.version, text, log, checks })))
}

impl Search {
    /// Ends with the first shader in which a pass differs.
    pub(in crate::server) fn run(&self, job: &Job) -> Answer<Outcome> {
        let file = File::new(&self.text)?;
        // Diagnostics keep the common pool, and a core.
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(cores.max(2) - 1).stack_size(STACK_BYTES);
        let pool = pool.build().map_err(|error| Failure::Refused(error.to_string()))?;
        job.progress.send_modify(|it| it.total = self.checks.iter().map(Vec::len).sum());
        let mut verdicts = Verdicts::new();
        for checks in &self.checks {
            let verify = |check: &PassCheck| Some((check.after, self.verify(&file, *check, job)?));
            let own: Verdicts = pool.install(|| checks.par_iter().filter_map(verify).collect());
            if let Some((&dump, it)) = own.iter().find(|it| it.1.verdict == Verdict::Differs) {
                return Ok(Some(self.blame(&file, dump, it)));
            }
            verdicts.extend(own);
        }
        Ok(Some(Outcome { version: self.version, message: nothing_found(&verdicts), found: None }))
    }

    /// A search that was cancelled goes on from where it was.
    fn verify(&self, file: &File, check: PassCheck, job: &Job) -> Option<Arc<Verification>> {
        job.poll();
        let known = job.lease.verdicts(|all| all.get(&check.after).cloned()).flatten();
        let verification = known
            .or_else(|| file.verify_pass(&self.log, check, SEED, &|| job.poll()).map(Arc::new))?;
        job.lease.verdicts(|all| all.insert(check.after, verification.clone()));
        job.progress.send_modify(|it| it.done += 1);
        Some(verification)
    }

    fn blame(&self, file: &File, dump: usize, verification: &Verification) -> Outcome {
        let pass = &self.log.passes[dump];
        let shader = &self.log.timelines[pass.timeline].title;
        let position = lsp::Position::new(file.text().line(pass.span.start), 0);
        Outcome {
            version: self.version,
            message: format!(
                "{} changes a result of {shader}: {}.",
                pass.name, verification.reason
            ),
            found: Some(Culprit { dump, position }),
        }
    }
}

fn nothing_found(verdicts: &Verdicts) -> String {
    if verdicts.is_empty() {
        return "There is nothing to compare: no pass of this log changes its shader.".to_owned();
    }
    format!(
        "No difference found: {}. \"Same\" means no difference on the inputs tried.",
        tally(verdicts.values())
    )
}

/// One side of a pass's diff, under comments with the verdict, and with notes on its lines.
/// `start` is where that side's text is in the document.
pub(super) fn annotated(
    diff: &Diff,
    side: usize,
    start: u32,
    verification: &Verification,
) -> (String, Vec<Note>) {
    let mut comments = comments(side, verification);
    let parting = verification.counterexample.as_ref().and_then(|it| it.partings[side].as_ref());
    let in_diff = |span: Span| diff.line(side, span.start.checked_sub(start)?);
    // The line itself may be far down, or too long for its note to show.
    comments.extend(parting.and_then(|it| {
        let number = in_diff(it.span)? as usize + comments.len() + 2;
        Some(format!("They first part at line {number}, which gives {}", it.value))
    }));
    let line = |span| Some(in_diff(span)? + comments.len() as u32);
    let mut notes = Vec::new();
    if let Some(example) = &verification.counterexample {
        let others =
            example.lines[side].iter().filter(|it| Some(it.span) != parting.map(|it| it.span));
        notes.extend(others.filter_map(|it| Some(Note::of_values(line(it.span)?, it))));
        notes.extend(parting.and_then(|it| {
            Some(Note::marked(line(it.span)?, format!("=> {}  (first to part)", it.value)))
        }));
    }
    let stop = verification.stopped_at[side].and_then(line);
    notes.extend(stop.map(|line| Note::marked(line, "stopped here".to_owned())));
    notes.sort_by_key(|note| note.line);
    let header: String = comments.iter().map(|comment| format!("// {comment}\n")).collect();
    (header + [&diff.before, &diff.after][side], notes)
}

/// The same on both sides, but for the output's value, which a diff thus shows as changed.
fn comments(side: usize, verification: &Verification) -> Vec<String> {
    let PassVerdict { name, reason } = PassVerdict::of(verification);
    let mut lines = vec![format!("{name}: {reason}")];
    if let Some(example) = &verification.counterexample {
        let title = |inputs| format!("In invocation {}, with {inputs}", example.invocation);
        lines.extend(match example.inputs.is_empty() {
            true => vec![title("all inputs zero.")],
            false => listed(&title("these inputs and all others zero:"), &example.inputs),
        });
        lines.push(format!("Result: {} = {}", example.output, example.values[side]));
    }
    lines
}
