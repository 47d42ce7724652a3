//! The requests about logs on disk. docs/protocol.md describes their JSON.

use analysis::Timeline;
use serde::{Deserialize, Serialize};

use super::pass_source::Logged;
use super::passes::{Overview, Pass};
use crate::server::job::Job;
use crate::server::logs::{Edition, Phase};
use crate::server::rpc::lsp::notification::Notification;
use crate::server::rpc::lsp::{self, Url};
use crate::server::view::Answer;

#[derive(Deserialize)]
pub(in crate::server) struct PassesParams {
    pub(in crate::server) uri: Url,
    pub(in crate::server) dump: usize,
}

pub(in crate::server) enum LogChanged {}

impl Notification for LogChanged {
    type Params = LogState;
    const METHOD: &'static str = "nir-analyzer/logChanged";
}

#[derive(Deserialize, Serialize)]
pub(in crate::server) struct LogState {
    uri: Url,
    state: Phase,
    percent: u8,
    dumps: usize,
    generation: u64,
    message: String,
}

#[derive(Serialize)]
pub(in crate::server) struct Shaders {
    #[serde(flatten)]
    state: LogState,
    shaders: Vec<Shader>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Shader {
    dump: usize,
    uri: Url,
    pass_count: usize,
    #[serde(flatten)]
    overview: Overview,
}

#[derive(Serialize)]
pub(in crate::server) struct Passes {
    passes: Vec<LoggedPass>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct LoggedPass {
    uri: Url,
    log_line: u64,
    #[serde(flatten)]
    pass: Pass,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::server) struct Dump {
    text: String,
    title: String,
    log: Url,
    dump: usize,
    shader: usize,
    log_line: u64,
}

impl LogState {
    pub(in crate::server) fn of(edition: &Edition) -> Self {
        let Edition { uri, index, phase, percent, generation, .. } = edition;
        let (shaders, dumps) = (index.log.timelines.len(), index.log.passes.len());
        let count = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let found = match index.is_pass_log {
            true => format!("{}, {}", count(shaders, "shader"), count(dumps, "dump")),
            false => count(shaders, "shader"),
        };
        let failure = edition.failure.as_deref().unwrap_or_default();
        let message = match phase {
            Phase::Reading => format!("Reading: {found}"),
            Phase::Complete if dumps == 0 => format!("{} has no NIR in it", edition.name()),
            Phase::Complete => found,
            Phase::Stopped => format!("{found}; stopped at {percent}%"),
            Phase::Failed => format!("{found}; {} cannot be read: {failure}", edition.name()),
        };
        let (uri, state, percent, generation) = (uri.clone(), *phase, *percent, *generation);
        LogState { uri, state, percent, dumps, generation, message }
    }
}

pub(in crate::server) fn shaders(edition: &Edition) -> Option<Shaders> {
    let (log, verdicts) = (&edition.index.log, edition.findings.lease().all_verdicts());
    let shader = |timeline: &Timeline| {
        let dump = timeline.passes[0];
        let mut overview = Overview::of(log, timeline, &verdicts);
        if !edition.index.is_pass_log {
            overview.summary = log.passes[dump].summary();
        }
        let (uri, pass_count) = (edition.address(dump).uri(), log.progress(timeline).count());
        Shader { dump, uri, pass_count, overview }
    };
    let shaders = log.timelines.iter().map(shader).collect();
    Some(Shaders { state: LogState::of(edition), shaders })
}

pub(in crate::server) fn passes(edition: &Edition, dump: usize) -> Option<Passes> {
    let (log, verdicts) = (&edition.index.log, edition.findings.lease().all_verdicts());
    let whole =
        |line| lsp::Range::new(lsp::Position::new(line, 0), lsp::Position::new(line + 1, 0));
    let describe = |(dump, pass)| {
        let lines = edition.index.lines(dump);
        let ranges = (whole(lines.first), lines.error.map(whole));
        let pass = Pass::of(dump, pass, ranges, &verdicts);
        LoggedPass { uri: edition.address(dump).uri(), log_line: lines.start, pass }
    };
    let timeline = &log.timelines[log.passes.get(dump)?.timeline];
    Some(Passes { passes: log.progress(timeline).map(describe).collect() })
}

pub(in crate::server) fn dump(logged: &Logged, job: &Job) -> Answer<Dump> {
    let (edition, dump) = (&logged.edition, logged.dump);
    let pass = &edition.index.log.passes[dump];
    let timeline = &edition.index.log.timelines[pass.timeline];
    Ok(Some(Dump {
        text: edition.text(dump, &|| job.poll())?,
        title: format!("{}: {}, {dump} {}", edition.name(), timeline.title, pass.name),
        log: edition.uri.clone(),
        dump,
        shader: timeline.passes[0],
        log_line: edition.index.lines(dump).start,
    }))
}
