//! The requests and lenses of pass logs. docs/protocol.md describes their JSON.

use analysis::{Diff, History, PassLog, Span, Verification};
use serde::{Deserialize, Serialize};

use super::command;
use super::place::Place;
use super::values::Note;
use super::verify::{self, PassVerdict};
use crate::server::rpc::lsp;
use crate::server::view::{Answer, Failure, View};

const GO_TO_PASS: &str = "nir-analyzer.goToPass";
const SHOW_DIFF: &str = "nir-analyzer.showPassDiff";
/// A client gets the lenses if it says that it has these.
pub(in crate::server) const LENS_COMMANDS: [&str; 2] = [GO_TO_PASS, SHOW_DIFF];

#[derive(Deserialize, Serialize)]
pub(in crate::server) struct FindParams {
    #[serde(flatten)]
    pub(in crate::server) place: Place,
    which: Which,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
enum Which {
    Previous,
    Next,
    Invalid,
    Introduced,
    Removed,
}

#[derive(Deserialize)]
pub(in crate::server) struct DiffParams {
    #[serde(flatten)]
    pub(in crate::server) place: Place,
    pub(in crate::server) against: Option<Place>,
}

#[derive(Serialize)]
pub(in crate::server) struct Timelines {
    version: i32,
    timelines: Vec<Timeline>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Timeline {
    title: String,
    summary: String,
    cloned_from: Option<usize>,
    first_invalid: Option<usize>,
    verdicts: Option<String>,
    passes: Vec<Pass>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Pass {
    dump: usize,
    previous: Option<usize>,
    name: String,
    summary: String,
    range: lsp::Range,
    complete: bool,
    instructions: u32,
    instruction_change: Option<i64>,
    live_values: u32,
    live_value_change: Option<i64>,
    error: Option<PassError>,
    verdict: Option<PassVerdict>,
}

#[derive(Serialize)]
struct PassError {
    range: lsp::Range,
    message: String,
}

#[derive(Serialize)]
pub(in crate::server) struct FoundPass {
    version: i32,
    dump: usize,
    range: lsp::Range,
    message: String,
}

#[derive(Serialize)]
pub(in crate::server) struct Versions {
    version: i32,
    before: Version,
    after: Version,
}

/// One side of a diff.
#[derive(Serialize)]
struct Version {
    title: String,
    text: String,
    notes: Vec<Note>,
}

/// A shader as its document has it.
pub(in crate::server) struct Original {
    title: String,
    start: u32,
    text: String,
}

fn refused(message: &str) -> Failure {
    Failure::Refused(message.to_owned())
}

pub(super) fn pass_log(view: &View) -> Result<PassLog, Failure> {
    view.snapshot
        .passes()?
        .ok_or_else(|| refused("This is not a pass log. Mesa prints one with NIR_DEBUG=print."))
}

pub(in crate::server) fn timelines(view: &View, _: &()) -> Answer<Timelines> {
    let log = view.snapshot.passes()?.unwrap_or_default();
    let verdicts = view.lease.verdicts(|all| all.clone()).unwrap_or_default();
    let describe = |(dump, pass): (usize, &analysis::Pass)| Pass {
        dump,
        previous: pass.previous,
        name: pass.name.clone(),
        summary: pass.summary(),
        range: view.range(pass.span),
        complete: pass.is_whole,
        instructions: pass.instructions,
        instruction_change: pass.instruction_change,
        live_values: pass.live_values,
        live_value_change: pass.live_value_change,
        error: (pass.error.clone())
            .map(|(span, message)| PassError { range: view.range(span), message }),
        verdict: verdicts.get(&dump).map(|it| PassVerdict::of(it)),
    };
    let tally = |timeline: &analysis::Timeline| {
        let own = timeline.passes.iter().filter_map(|dump| verdicts.get(dump));
        own.clone().next().map(|_| verify::tally(own))
    };
    let timelines = log.timelines.iter().map(|timeline| Timeline {
        title: timeline.title.clone(),
        summary: log.summary(timeline),
        cloned_from: timeline.cloned_from,
        first_invalid: timeline.first_invalid,
        verdicts: tally(timeline),
        passes: log.progress(timeline).map(describe).collect(),
    });
    Ok(Some(Timelines { version: view.version, timelines: timelines.collect() }))
}

pub(in crate::server) fn find(view: &View, params: &FindParams) -> Answer<FoundPass> {
    let log = pass_log(view)?;
    let index = params.place.dump(view);
    let here = &log.passes[index];
    let neighbour = |dump: Option<usize>, otherwise: &str| {
        let (dump, pass) =
            dump.map(|dump| (dump, &log.passes[dump])).ok_or_else(|| refused(otherwise))?;
        Ok((dump, pass.span, format!("{}: {}", pass.name, pass.summary())))
    };
    let history = || {
        let found = view.snapshot.history(&log, params.place.offset(view))?;
        found.ok_or_else(|| refused("There is no instruction on this line."))
    };
    let (dump, span, message) = match params.which {
        Which::Previous => neighbour(here.previous, "This is the first dump of its shader."),
        Which::Next => neighbour(here.next, "No later pass changes this shader."),
        Which::Invalid => first_invalid(&log, index),
        Which::Introduced => history().map(|history| introduction(&log, history)),
        Which::Removed => history().and_then(|history| removal(&log, history)),
    }?;
    Ok(Some(FoundPass { version: view.version, dump, range: view.range(span), message }))
}

/// A dump, a place in it, and what to tell the user.
type Found = (usize, Span, String);

fn first_invalid(log: &PassLog, here: usize) -> Result<Found, Failure> {
    let found = log.first_invalid(here).and_then(|dump| {
        let (span, message) = log.passes[dump].error.as_ref()?;
        Some((dump, *span, format!("First invalid after {}: {message}", log.passes[dump].name)))
    });
    found.ok_or_else(|| refused("No dump of this log is invalid."))
}

fn introduction(log: &PassLog, History { first, is_original, .. }: History) -> Found {
    let what = if is_original { "Already there after" } else { "Introduced by" };
    (first.pass, first.span, format!("{what} {}", log.passes[first.pass].name))
}

fn removal(log: &PassLog, history: History) -> Result<Found, Failure> {
    let removed = history.removed.ok_or_else(|| refused("No pass removes this instruction."))?;
    Ok((removed.pass, removed.span, format!("Removed by {}", log.passes[removed.pass].name)))
}

fn original(view: &View, log: Option<&PassLog>, dump: usize) -> Option<Original> {
    let file = || view.uri.path().rsplit('/').next().unwrap_or_default().to_owned();
    let title = log.map_or_else(file, |log| format!("{dump} {}", log.passes[dump].name));
    let (span, text) = view.snapshot.shader_text(dump)?;
    Some(Original { title, start: span.start, text })
}

pub(in crate::server) fn shader_at(view: &View, place: &Place) -> Answer<Original> {
    Ok(original(view, view.snapshot.passes()?.as_ref(), place.dump(view)))
}

/// Without another version, the shader is compared with what it was before its last pass.
pub(in crate::server) fn diff(
    view: &View,
    (place, other): &(Place, Option<Original>),
) -> Answer<Versions> {
    let Some(after) = shader_at(view, place)? else { return Ok(None) };
    if let Some(before) = other {
        return Ok(Some(versions(view, [before, &after], None)));
    }
    let (log, dump) = (pass_log(view)?, place.dump(view));
    let verification = view.lease.verdicts(|all| all.get(&dump).cloned()).flatten();
    // The values are of the very dump that was run, which may be a later copy of the previous one.
    let previous = verification.as_ref().map(|it| it.before).or(log.passes[dump].previous);
    let previous = previous.ok_or_else(|| refused("This is the first dump of its shader."))?;
    let before = original(view, Some(&log), previous);
    Ok(before.map(|before| versions(view, [&before, &after], verification.as_deref())))
}

fn versions(view: &View, sides: [&Original; 2], verification: Option<&Verification>) -> Versions {
    let diff = Diff::new(&sides[0].text, &sides[1].text);
    let [before, after] = [0, 1].map(|side| {
        let (text, notes) = match verification {
            Some(it) => verify::annotated(&diff, side, sides[side].start, it),
            None => ([&diff.before, &diff.after][side].clone(), Vec::new()),
        };
        Version { title: sides[side].title.clone(), text, notes }
    });
    Versions { version: view.version, before, after }
}

/// They need no machine code, so they come resolved.
pub(super) fn lenses(view: &View) -> Result<Vec<lsp::CodeLens>, Failure> {
    let log = if view.client.runs_pass_commands { view.snapshot.passes()? } else { None }
        .unwrap_or_default();
    let mut lenses = Vec::new();
    for pass in &log.passes {
        let position = view.position(pass.span.start);
        let place = || Place::new(view, position);
        let go_to = |direction: &str, dump: usize, which| {
            let title = format!("{direction}: {}", log.passes[dump].name);
            command(title, GO_TO_PASS, FindParams { place: place(), which })
        };
        let commands = [
            pass.previous.map(|dump| go_to("Previous", dump, Which::Previous)),
            pass.next.map(|dump| go_to("Next", dump, Which::Next)),
            (pass.made_progress && pass.previous.is_some())
                .then(|| command(format!("Diff: {}", pass.summary()), SHOW_DIFF, place())),
        ];
        lenses.extend(commands.into_iter().flatten().map(|command| lsp::CodeLens {
            range: lsp::Range::new(position, position),
            command: Some(command),
            data: None,
        }));
    }
    Ok(lenses)
}
