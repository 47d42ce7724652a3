//! The requests and lenses of pass logs. docs/protocol.md describes their JSON.

use analysis::{Diff, History, PassLog, Span, Verification};
use serde::{Deserialize, Serialize};

use super::command;
use super::pass_source::{Logged, PassSource};
use super::place::Place;
use super::values::Note;
use super::verify::{self, PassVerdict};
use crate::server::job::Verdicts;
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
    pub(in crate::server) which: Which,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::server) enum Which {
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
struct Timeline {
    #[serde(flatten)]
    overview: Overview,
    passes: Vec<Pass>,
}

/// A timeline without its passes.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Overview {
    title: String,
    pub(super) summary: String,
    cloned_from: Option<usize>,
    first_invalid: Option<usize>,
    verdicts: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Pass {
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
    #[serde(flatten)]
    location: lsp::Location,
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

impl Overview {
    pub(super) fn of(log: &PassLog, timeline: &analysis::Timeline, verdicts: &Verdicts) -> Self {
        let own = timeline.passes.iter().filter_map(|dump| verdicts.get(dump));
        Overview {
            title: timeline.title.clone(),
            summary: log.summary(timeline),
            cloned_from: timeline.cloned_from,
            first_invalid: timeline.first_invalid,
            verdicts: own.clone().next().map(|_| verify::tally(own)),
        }
    }
}

impl Pass {
    /// The ranges are those of its first line and of its error.
    pub(super) fn of(
        dump: usize,
        pass: &analysis::Pass,
        (range, error): (lsp::Range, Option<lsp::Range>),
        verdicts: &Verdicts,
    ) -> Self {
        Pass {
            dump,
            previous: pass.previous,
            name: pass.name.clone(),
            summary: pass.summary(),
            range,
            complete: pass.is_whole,
            instructions: pass.instructions,
            instruction_change: pass.instruction_change,
            live_values: pass.live_values,
            live_value_change: pass.live_value_change,
            error: (error.zip(pass.error.clone()))
                .map(|(range, (_, message))| PassError { range, message }),
            verdict: verdicts.get(&dump).map(|it| PassVerdict::of(it)),
        }
    }
}

pub(in crate::server) fn timelines(view: &View, _: &()) -> Answer<Timelines> {
    let (log, verdicts) = (view.snapshot.passes()?.unwrap_or_default(), view.lease.all_verdicts());
    let describe = |(dump, pass): (usize, &analysis::Pass)| {
        let error = pass.error.as_ref().map(|(span, _)| view.range(*span));
        Pass::of(dump, pass, (view.range(pass.span), error), &verdicts)
    };
    let timelines = log.timelines.iter().map(|timeline| Timeline {
        overview: Overview::of(&log, timeline, &verdicts),
        passes: log.progress(timeline).map(describe).collect(),
    });
    Ok(Some(Timelines { version: view.version, timelines: timelines.collect() }))
}

pub(in crate::server) fn find(source: &dyn PassSource, which: &Which) -> Answer<FoundPass> {
    let (log, index) = (source.pass_log()?, source.dump());
    let here = &log.passes[index];
    let neighbour = |dump: Option<usize>, otherwise: &str| {
        let (dump, pass) =
            dump.map(|dump| (dump, &log.passes[dump])).ok_or_else(|| refused(otherwise))?;
        Ok((dump, pass.span, format!("{}: {}", pass.name, pass.summary())))
    };
    let history =
        || source.history()?.ok_or_else(|| refused("There is no instruction on this line."));
    let (dump, span, message) = match which {
        Which::Previous => neighbour(here.previous, "This is the first dump of its shader."),
        Which::Next => neighbour(here.next, "No later pass changes this shader."),
        Which::Invalid => first_invalid(log, index),
        Which::Introduced => history().map(|history| introduction(log, history)),
        Which::Removed => history().and_then(|history| removal(log, history)),
    }?;
    let location = source.locate(dump, span)?;
    Ok(Some(FoundPass { version: source.version(), dump, location, message }))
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

fn original(source: &dyn PassSource, dump: usize) -> Answer<Original> {
    let pass = |log: &PassLog| format!("{dump} {}", log.passes[dump].name);
    let title = source.log().map_or_else(|| source.file_name(), pass);
    Ok(source.text(dump)?.map(|(start, text)| Original { title, start, text }))
}

pub(in crate::server) fn shader_at(source: &dyn PassSource, _: &()) -> Answer<Original> {
    original(source, source.dump())
}

/// Without another version, the shader is compared with what it was before its last pass.
pub(in crate::server) fn diff(
    source: &dyn PassSource,
    other: &Option<Original>,
) -> Answer<Versions> {
    let (dump, version) = (source.dump(), source.version());
    let Some(after) = original(source, dump)? else { return Ok(None) };
    if let Some(before) = other {
        return Ok(Some(versions(version, [before, &after], None)));
    }
    let log = source.pass_log()?;
    let verification = source.lease().verdicts(|all| all.get(&dump).cloned()).flatten();
    // The values are of the very dump that was run, which may be a later copy of the previous one.
    let previous = verification.as_ref().map(|it| it.before).or(log.passes[dump].previous);
    let previous = previous.ok_or_else(|| refused("This is the first dump of its shader."))?;
    let before = original(source, previous)?;
    Ok(before.map(|before| versions(version, [&before, &after], verification.as_deref())))
}

fn versions(version: i32, sides: [&Original; 2], verification: Option<&Verification>) -> Versions {
    let diff = Diff::new(&sides[0].text, &sides[1].text);
    let [before, after] = [0, 1].map(|side| {
        let (text, notes) = match verification {
            Some(it) => verify::annotated(&diff, side, sides[side].start, it),
            None => ([&diff.before, &diff.after][side].clone(), Vec::new()),
        };
        Version { title: sides[side].title.clone(), text, notes }
    });
    Versions { version, before, after }
}

/// They need no machine code, so they come resolved.
pub(super) fn lenses(view: &View) -> Result<Vec<lsp::CodeLens>, Failure> {
    if !view.client.runs_pass_commands {
        return Ok(Vec::new());
    }
    if let Some(Logged { edition, dump, .. }) = &view.logged {
        let (log, line) = (&edition.index.log, edition.index.lines(*dump).first);
        return Ok(lenses_of(view, log, &log.passes[*dump], lsp::Position::new(line, 0)));
    }
    let log = view.snapshot.passes()?.unwrap_or_default();
    let own = |pass: &analysis::Pass| lenses_of(view, &log, pass, view.position(pass.span.start));
    Ok(log.passes.iter().flat_map(own).collect())
}

fn lenses_of(
    view: &View,
    log: &PassLog,
    pass: &analysis::Pass,
    position: lsp::Position,
) -> Vec<lsp::CodeLens> {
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
    let range = lsp::Range::new(position, position);
    let lens = |command| lsp::CodeLens { range, command: Some(command), data: None };
    commands.into_iter().flatten().map(lens).collect()
}
