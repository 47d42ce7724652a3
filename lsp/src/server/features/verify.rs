//! The search for the pass that changed a result, and what its verdicts add to timelines and
//! diffs. docs/protocol.md describes their JSON.

use std::num::NonZero;
use std::sync::Arc;
use std::thread;

use analysis::{Diff, File, PassCheck, PassLog, Span, Verdict, Verification};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::pass_source::{InDocument, Logged, OnDisk, PassSource};
use super::place::Place;
use super::values::{Note, listed};
use crate::limits::STACK_BYTES;
use crate::server::job::{Job, Lease, Verdicts};
use crate::server::logs::Phase;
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
    uri: lsp::Url,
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
pub(in crate::server) enum Search {
    InDocument { uri: lsp::Url, version: i32, text: String, log: PassLog, dump: usize },
    OnDisk(Logged, Place),
}

pub(in crate::server) fn prepare(view: &View, place: &Place) -> Answer<(Lease, Search)> {
    let source = InDocument::new(view, place)?;
    let search = Search::InDocument {
        uri: view.uri.clone(),
        version: view.version,
        log: source.pass_log()?.clone(),
        dump: source.dump(),
        text: view.snapshot.text().to_string(),
    };
    Ok(Some((view.lease.clone(), search)))
}

impl Search {
    pub(in crate::server) fn run(&self, job: &Job) -> Answer<Outcome> {
        let poll = || job.poll();
        match self {
            Search::InDocument { uri, version, text, log, dump } => {
                let file = File::new(text)?;
                let verify = |check| Ok(file.verify_pass(log, check, SEED, &poll));
                let locate =
                    |dump: usize| (uri.clone(), file.text().line(log.passes[dump].span.start));
                Ok(Some(outcome(*version, log, &search(log, *dump, job, &verify)?, locate)))
            }
            Search::OnDisk(logged @ Logged { edition, dump, .. }, place) => {
                let source = OnDisk { logged, place, job };
                let verify = |check| {
                    let done = edition.index.verify_pass(check, SEED, &edition.fetch(&poll), &poll);
                    done.map_err(|error| edition.unreadable(error))
                };
                let locate = |dump| (edition.address(dump).uri(), edition.index.lines(dump).first);
                let log = source.pass_log()?;
                let verdicts = search(log, *dump, job, &verify)?;
                let mut outcome = outcome(source.version(), log, &verdicts, locate);
                if outcome.found.is_none() && edition.phase != Phase::Complete {
                    outcome.message += " Only a part of the log had been read.";
                }
                Ok(Some(outcome))
            }
        }
    }
}

type Verify<'a> = &'a (dyn Fn(PassCheck) -> Answer<Verification> + Sync);

/// Starts with the shader of a dump, and ends with the first in which a pass differs.
fn search(log: &PassLog, dump: usize, job: &Job, verify: Verify) -> Result<Verdicts, Failure> {
    let mut shaders = vec![Vec::new(); log.timelines.len()];
    for check in log.checks() {
        let pass = &log.passes[check.after];
        if pass.made_progress {
            shaders[pass.timeline].push(check);
        }
    }
    shaders[..=log.passes[dump].timeline].rotate_right(1);
    // Diagnostics keep the common pool, and a core.
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(cores.max(2) - 1).stack_size(STACK_BYTES);
    let pool = pool.build().map_err(|error| Failure::Refused(error.to_string()))?;
    job.progress.send_modify(|it| it.total = shaders.iter().map(Vec::len).sum());
    let mut verdicts = Verdicts::new();
    for checks in shaders {
        // In the order of the text, which is the cheap one in a compressed log.
        let own = checks.into_iter().par_bridge();
        let own = own.filter_map(|check| verdict(check, job, verify).transpose());
        let own = pool.install(|| own.collect::<Result<Verdicts, _>>())?;
        let differs = own.values().any(|it| it.verdict == Verdict::Differs);
        verdicts.extend(own);
        if differs {
            break;
        }
    }
    Ok(verdicts)
}

/// A search that was cancelled goes on from where it was.
fn verdict(check: PassCheck, job: &Job, verify: Verify) -> Answer<(usize, Arc<Verification>)> {
    job.poll();
    let known = job.lease.verdicts(|all| all.get(&check.after).cloned()).flatten();
    let found = if known.is_some() { known } else { verify(check)?.map(Arc::new) };
    let Some(verification) = found else { return Ok(None) };
    job.lease.verdicts(|all| all.insert(check.after, verification.clone()));
    job.progress.send_modify(|it| it.done += 1);
    Ok(Some((check.after, verification)))
}

/// `locate` gives the document and the line of a dump.
fn outcome(
    version: i32,
    log: &PassLog,
    verdicts: &Verdicts,
    locate: impl Fn(usize) -> (lsp::Url, u32),
) -> Outcome {
    let Some((&dump, it)) = verdicts.iter().find(|it| it.1.verdict == Verdict::Differs) else {
        return Outcome { version, message: nothing_found(verdicts), found: None };
    };
    let (pass, (uri, line)) = (&log.passes[dump], locate(dump));
    let shader = &log.timelines[pass.timeline].title;
    Outcome {
        version,
        message: format!("{} changes a result of {shader}: {}.", pass.name, it.reason),
        found: Some(Culprit { dump, uri, position: lsp::Position::new(line, 0) }),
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
        Some(format!("The first value that differs is on line {number}: {}", it.value))
    }));
    let line = |span| Some(in_diff(span)? + comments.len() as u32);
    let mut notes = Vec::new();
    if let Some(example) = &verification.counterexample {
        let others =
            example.lines[side].iter().filter(|it| Some(it.span) != parting.map(|it| it.span));
        notes.extend(others.filter_map(|it| Some(Note::of_values(line(it.span)?, it))));
        notes.extend(parting.and_then(|it| {
            Some(Note::marked(line(it.span)?, format!("=> {}  (first to differ)", it.value)))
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
