//! The requests and lenses of pass logs. docs/protocol.md describes their JSON.

use analysis::{Diff, History, Pass, PassLog, Span};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::server::rpc::lsp;
use crate::server::view::{Answer, Failure, View};

const GO_TO_PASS: &str = "nir-analyzer.goToPass";
const SHOW_DIFF: &str = "nir-analyzer.showPassDiff";
/// A client gets the lenses if it says that it has these.
pub(in crate::server) const LENS_COMMANDS: [&str; 2] = [GO_TO_PASS, SHOW_DIFF];

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::server) struct Place {
    pub(in crate::server) text_document: lsp::TextDocumentIdentifier,
    position: Option<lsp::Position>,
}

#[derive(Deserialize)]
pub(in crate::server) struct FindParams {
    #[serde(flatten)]
    pub(in crate::server) place: Place,
    which: Which,
}

#[derive(Clone, Copy, Deserialize)]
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

/// One side of a diff, before it is renumbered.
pub(in crate::server) struct Version {
    title: String,
    text: String,
}

impl Place {
    fn offset(&self, view: &View) -> u32 {
        view.offset(self.position.unwrap_or_default())
    }

    fn dump(&self, view: &View) -> usize {
        view.snapshot.shader_index(self.offset(view))
    }
}

fn refused(message: &str) -> Failure {
    Failure::Refused(message.to_owned())
}

fn pass_log(view: &View) -> Result<PassLog, Failure> {
    view.snapshot
        .passes()?
        .ok_or_else(|| refused("This is not a pass log. Mesa prints one with NIR_DEBUG=print."))
}

pub(in crate::server) fn timelines(view: &View, _: &()) -> Answer<Value> {
    let log = view.snapshot.passes()?.unwrap_or_default();
    let describe = |(index, pass): (usize, &Pass)| {
        let error = pass
            .error
            .as_ref()
            .map(|(span, message)| json!({ "range": view.range(*span), "message": message }));
        json!({
            "dump": index,
            "name": pass.name,
            "range": view.range(pass.span),
            "summary": pass.summary(),
            "complete": pass.is_whole,
            "instructions": pass.instructions,
            "instructionChange": pass.instruction_change,
            "liveValues": pass.live_values,
            "liveValueChange": pass.live_value_change,
            "previous": pass.previous,
            "error": error,
        })
    };
    let timelines = log.timelines.iter().map(|timeline| {
        json!({
            "title": timeline.title,
            "summary": log.summary(timeline),
            "clonedFrom": timeline.cloned_from,
            "firstInvalid": timeline.first_invalid,
            "passes": log.progress(timeline).map(describe).collect::<Value>(),
        })
    });
    Ok(Some(json!({ "version": view.version, "timelines": timelines.collect::<Value>() })))
}

pub(in crate::server) fn find(view: &View, params: &FindParams) -> Answer<Value> {
    let log = pass_log(view)?;
    let here = &log.passes[params.place.dump(view)];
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
        Which::Invalid => first_invalid(&log, here),
        Which::Introduced => history().map(|history| introduction(&log, history)),
        Which::Removed => history().and_then(|history| removal(&log, history)),
    }?;
    Ok(Some(
        json!({ "version": view.version, "dump": dump, "range": view.range(span), "message": message }),
    ))
}

/// A dump, a place in it, and what to tell the user.
type Found = (usize, Span, String);

/// Of this shader, or else of any.
fn first_invalid(log: &PassLog, here: &Pass) -> Result<Found, Failure> {
    let anywhere = || log.passes.iter().position(|pass| pass.error.is_some());
    let found = log.timelines[here.timeline].first_invalid.or_else(anywhere).and_then(|dump| {
        let (span, message) = log.passes[dump].error.as_ref()?;
        Some((dump, *span, format!("First invalid after {}: {message}", log.passes[dump].name)))
    });
    found.ok_or_else(|| refused("No dump of this log is invalid."))
}

fn introduction(log: &PassLog, History { first, .. }: History) -> Found {
    let pass = &log.passes[first.pass];
    let what = if pass.previous.is_some() { "Introduced by" } else { "Already there after" };
    (first.pass, first.span, format!("{what} {}", pass.name))
}

fn removal(log: &PassLog, history: History) -> Result<Found, Failure> {
    let removed = history.removed.ok_or_else(|| refused("No pass removes this instruction."))?;
    Ok((removed.pass, removed.span, format!("Removed by {}", log.passes[removed.pass].name)))
}

fn version(view: &View, log: Option<&PassLog>, dump: usize) -> Option<Version> {
    let file = || view.uri.path().rsplit('/').next().unwrap_or_default().to_owned();
    let title = log.map_or_else(file, |log| format!("{dump} {}", log.passes[dump].name));
    Some(Version { title, text: view.snapshot.shader_text(dump)? })
}

pub(in crate::server) fn shader_at(view: &View, place: &Place) -> Answer<Version> {
    Ok(version(view, view.snapshot.passes()?.as_ref(), place.dump(view)))
}

fn before_pass(view: &View, place: &Place) -> Answer<Version> {
    let log = pass_log(view)?;
    let previous = log.passes[place.dump(view)].previous;
    Ok(version(
        view,
        Some(&log),
        previous.ok_or_else(|| refused("This is the first dump of its shader."))?,
    ))
}

/// Without another version, the shader is compared with what it was before its last pass.
pub(in crate::server) fn diff(
    view: &View,
    (place, other): &(Place, Option<Version>),
) -> Answer<Value> {
    let Some(after) = shader_at(view, place)? else { return Ok(None) };
    let previous = if other.is_none() { before_pass(view, place)? } else { None };
    Ok(other.as_ref().or(previous.as_ref()).map(|before| {
        let diff = Diff::new(&before.text, &after.text);
        json!({
            "version": view.version,
            "before": { "title": before.title, "text": diff.before },
            "after": { "title": after.title, "text": diff.after },
        })
    }))
}

/// They need no machine code, so they come resolved.
pub(super) fn lenses(view: &View) -> Result<Vec<lsp::CodeLens>, Failure> {
    let log = if view.client.runs_pass_commands { view.snapshot.passes()? } else { None }
        .unwrap_or_default();
    let mut lenses = Vec::new();
    for pass in &log.passes {
        let position = view.position(pass.span.start);
        let mut add = |title: String, command: &str, which: Option<&str>| {
            let mut argument = json!({ "textDocument": { "uri": view.uri }, "position": position });
            which.into_iter().for_each(|which| argument["which"] = which.into());
            let command = lsp::Command::new(title, command.to_owned(), Some(vec![argument]));
            lenses.push(lsp::CodeLens {
                range: lsp::Range::new(position, position),
                command: Some(command),
                data: None,
            });
        };
        if let Some(previous) = pass.previous {
            add(format!("Previous: {}", log.passes[previous].name), GO_TO_PASS, Some("previous"));
        }
        if let Some(next) = pass.next {
            add(format!("Next: {}", log.passes[next].name), GO_TO_PASS, Some("next"));
        }
        if pass.made_progress && pass.previous.is_some() {
            add(format!("Diff: {}", pass.summary()), SHOW_DIFF, None);
        }
    }
    Ok(lenses)
}
