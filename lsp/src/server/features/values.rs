//! The values of one invocation, as notes on lines. docs/protocol.md describes their JSON.

use analysis::{File, Invocation, LineValues, RunFailure, Text, Watch};
use serde::{Deserialize, Serialize};

use super::place::Place;
use crate::server::job::{Job, Lease};
use crate::server::view::{Answer, Failure, View};

const MAX_LISTED: usize = 24;

#[derive(Deserialize)]
pub(in crate::server) struct Params {
    #[serde(flatten)]
    pub(in crate::server) place: Place,
    choice: Option<String>,
}

#[derive(Serialize)]
pub(in crate::server) struct Values {
    version: i32,
    message: String,
    notes: Vec<Note>,
}

/// Text for the end of a line.
#[derive(Serialize)]
pub(super) struct Note {
    pub(super) line: u32,
    pub(super) text: String,
    pub(super) marked: bool,
    details: Vec<String>,
}

impl Note {
    pub(super) fn of_values(line: u32, values: &LineValues) -> Note {
        Note::new(line, format!("=> {}", values.summary()))
    }

    pub(super) fn marked(line: u32, text: String) -> Note {
        Note { marked: true, ..Note::new(line, text) }
    }

    fn new(line: u32, text: String) -> Note {
        Note { line, text, marked: false, details: Vec::new() }
    }
}

/// A title, and under it a line for each name and value.
pub(super) fn listed(title: &str, pairs: &[(String, String)]) -> Vec<String> {
    let rows = pairs.iter().take(MAX_LISTED).map(|(name, value)| format!("  {name} = {value}"));
    let more =
        (pairs.len() > MAX_LISTED).then(|| format!("  and {} more", pairs.len() - MAX_LISTED));
    (!pairs.is_empty()).then(|| title.to_owned()).into_iter().chain(rows).chain(more).collect()
}

/// One shader, apart from its document.
pub(in crate::server) struct Run {
    version: i32,
    first_line: u32,
    text: String,
    watch: Watch,
}

pub(in crate::server) fn prepare(view: &View, params: &Params) -> Answer<(Lease, Run)> {
    let watch = chosen(params.choice.as_deref().unwrap_or_default())?;
    Ok(view.snapshot.shader_text(params.place.dump(view)).map(|(span, text)| {
        let run = Run { version: view.version, first_line: view.line(span.start), text, watch };
        (view.lease.clone(), run)
    }))
}

/// Reads what the user typed, such as `2; seed 1; uv.xy = 0.5, 1`.
fn chosen(choice: &str) -> Result<Watch, Failure> {
    let mut watch = Watch::default();
    for part in choice.split(';').map(str::trim).filter(|part| !part.is_empty()) {
        let wrong = |_| {
            let expected = "the number of an invocation, `seed N` or `NAME = VALUE`";
            Failure::BadParams(format!("`{part}` is not {expected}. Put `;` between them."))
        };
        match (part.rsplit_once('='), part.strip_prefix("seed")) {
            (Some((name, value)), _) => {
                watch.inputs.push((name.trim().into(), value.trim().into()))
            }
            (None, Some(seed)) => watch.seed = seed.trim().parse().map_err(wrong)?,
            (None, None) => watch.invocation = part.parse().map_err(wrong)?,
        }
    }
    Ok(watch)
}

impl Run {
    pub(in crate::server) fn values(&self, job: &Job) -> Answer<Values> {
        let file = File::new(&self.text)?;
        match file.watch(0, &self.watch, &|| job.poll()) {
            Ok(invocation) => Ok(Some(self.describe(file.text(), &invocation))),
            Err(RunFailure::Invalid(_)) => Ok(None),
            Err(RunFailure::Stopped { message, span }) => {
                let line = self.first_line + file.text().line(span.start) + 1;
                Err(Failure::Refused(format!("Not run: {message} (line {line}).")))
            }
        }
    }

    fn describe(&self, text: &Text, invocation: &Invocation) -> Values {
        let line = |offset| self.first_line + text.line(offset);
        let title = format!(
            "Invocation {} of {}, on inputs and textures made up from seed {}{}.",
            self.watch.invocation,
            invocation.invocations,
            self.watch.seed,
            if self.watch.inputs.is_empty() { "" } else { ", but for those that you gave" },
        );
        let details =
            [listed("Inputs:", &invocation.inputs), listed("Outputs:", &invocation.outputs)];
        let mut notes =
            vec![Note { details: details.concat(), ..Note::new(self.first_line, title.clone()) }];
        notes.extend(invocation.lines.iter().map(|it| Note::of_values(line(it.span.start), it)));
        let mut message = title;
        if invocation.is_lost {
            message +=
                " It branched on an undefined value or stored through one, so a GPU may differ.";
        }
        if let Some((reason, span)) = &invocation.stopped {
            message += &format!(" It stopped at line {}: {reason}.", line(span.start) + 1);
            notes.push(Note::marked(line(span.start), format!("stopped here: {reason}")));
        }
        Values { version: self.version, message, notes }
    }
}
