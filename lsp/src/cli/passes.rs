//! `passes`: the timelines of a pass log, and the history of one instruction.

use std::path::PathBuf;

use analysis::{Encoding, File, LineCol, LogIndex, Pass, PassLog, Sighting, Timeline};
use anyhow::{Context, Result, anyhow};
use serde::Serialize;

use super::choice::FilterFlags;
use super::source::{self, Source};
use super::table::{Cell, Table};
use super::{Status, output};
use crate::json;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Also list the passes after which the shader was printed unchanged
    #[arg(long)]
    all: bool,
    /// Name the passes that introduced and removed the instruction on this line
    #[arg(long, value_name = "N", conflicts_with_all = ["all", "shader", "stage"])]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    line: Option<u32>,
    #[command(flatten)]
    filter: FilterFlags,
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// What a driver printed with NIR_DEBUG=print, or - for standard input
    file: PathBuf,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A table for each shader
    Human,
    /// One line for each shader
    Json,
}

const NO_PASSES: &str = "no dump there follows the name of a pass; a debug build of Mesa prints \
    such a log to standard output with NIR_DEBUG=print";

pub(super) fn lacks_passes(source: &Source, file: &File) -> anyhow::Error {
    if file.shader_count() == 0 { source.lacks_nir() } else { anyhow!(NO_PASSES) }
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    let answer = match arguments.line {
        Some(line) => follow_line(arguments, line)?,
        None => list(arguments)?,
    };
    let (shown, status) = match answer {
        Ok(answer) => answer,
        Err(lack) => {
            output::note(&output::describe(&lack));
            return Ok(Status::Faulty);
        }
    };
    let shown = if arguments.format == Format::Json { shown } else { output::printable(&shown) };
    output::data(shown.as_bytes()).context(output::Interrupted(status))?;
    Ok(status)
}

/// What to print, or why a file that could be read is no pass log.
type Answer = Result<(String, Status)>;

fn status<'a>(mut timelines: impl Iterator<Item = &'a Timeline>) -> Status {
    Status::faulty_if(timelines.any(|timeline| timeline.first_invalid.is_some()))
}

fn list(arguments: &Arguments) -> Result<Answer> {
    let index = source::index(&arguments.file)?;
    let log = &index.log;
    if log.passes.is_empty() {
        return Ok(Err(source::lacks_nir(&arguments.file.to_string_lossy(), index.is_binary())));
    } else if !index.is_pass_log {
        return Ok(Err(anyhow!(NO_PASSES)));
    }
    let chosen = log.chosen_timelines(&arguments.filter.filter())?;
    let timelines = chosen.iter().map(|&timeline| &log.timelines[timeline]);
    let (report, status) = (Report { index: &index, log, arguments }, status(timelines.clone()));
    let shown = match arguments.format {
        Format::Json => timelines.map(|it| report.json(it)).collect::<Result<_>>()?,
        Format::Human => timelines.map(|it| report.table(it)).collect::<Vec<_>>().join("\n"),
    };
    Ok(Ok((shown, status)))
}

fn follow_line(arguments: &Arguments, line: u32) -> Result<Answer> {
    let source = Source::read(&arguments.file)?;
    let text = source.text();
    let file = source.split(&text)?;
    let Some(log) = file.passes() else { return Ok(Err(lacks_passes(&source, &file))) };
    Ok(Ok((history(&file, &log, line, arguments.format)?, status(log.timelines.iter()))))
}

struct Report<'a> {
    index: &'a LogIndex,
    log: &'a PassLog,
    arguments: &'a Arguments,
}

impl Report<'_> {
    fn line(&self, dump: usize) -> u64 {
        let lines = self.index.lines(dump);
        lines.start + u64::from(lines.first) + 1
    }

    fn error(&self, dump: usize) -> Option<LineError<'_>> {
        let (lines, (_, message)) = (self.index.lines(dump), self.log.passes[dump].error.as_ref()?);
        Some(LineError { line: lines.start + u64::from(lines.error?) + 1, message })
    }

    fn listed<'a>(&'a self, timeline: &'a Timeline) -> Vec<(usize, &'a Pass)> {
        match self.arguments.all {
            true => timeline.passes.iter().map(|&index| (index, &self.log.passes[index])).collect(),
            false => self.log.progress(timeline).collect(),
        }
    }

    fn table(&self, timeline: &Timeline) -> String {
        let rows = self.listed(timeline).into_iter().map(|(index, pass)| self.row(index, pass));
        let heading = vec!["dump", "line", "pass", "instructions", "", "live", "", ""];
        let table = Table { heading, rows: rows.collect() }.aligned();
        let error = timeline.first_invalid.and_then(|dump| {
            let (name, LineError { line, message }) =
                (&self.log.passes[dump].name, self.error(dump)?);
            Some(format!("First invalid after {name}, at line {line}: {message}\n"))
        });
        format!(
            "{}: {}\n{table}{}",
            timeline.title,
            self.log.summary(timeline),
            error.unwrap_or_default()
        )
    }

    fn row(&self, index: usize, pass: &Pass) -> Vec<Cell> {
        let change = |by: Option<i64>| {
            by.filter(|&by| by != 0).map_or(String::new(), |by| format!("{by:+}"))
        };
        let notes = [
            (pass.error.is_some(), "invalid"),
            (!pass.is_whole, "incomplete"),
            (!pass.made_progress, "unchanged"),
        ];
        let notes: Vec<_> =
            notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect();
        vec![
            Cell::number(index),
            Cell::number(self.line(index)),
            Cell::text(&pass.name),
            Cell::number(pass.instructions),
            Cell::number(change(pass.instruction_change)),
            Cell::number(pass.live_values),
            Cell::number(change(pass.live_value_change)),
            Cell::text(notes.join(", ")),
        ]
    }

    fn json(&self, timeline: &Timeline) -> Result<String> {
        let passes = self.listed(timeline).into_iter().map(|(dump, pass)| JsonPass {
            dump,
            line: self.line(dump),
            pass: &pass.name,
            progress: pass.made_progress,
            complete: pass.is_whole,
            instructions: pass.instructions,
            instruction_change: pass.instruction_change,
            live_values: pass.live_values,
            live_value_change: pass.live_value_change,
            error: self.error(dump),
        });
        json::sorted_line(&JsonTimeline {
            title: &timeline.title,
            stage: timeline.stage.map(json::stage_name),
            cloned_from: timeline.cloned_from,
            first_invalid: timeline.first_invalid,
            passes: passes.collect(),
        })
    }
}

fn history(file: &File, log: &PassLog, line: u32, format: Format) -> Result<String> {
    let text = file.text();
    let offset = text.offset(LineCol { line: line - 1, column: 0 }, Encoding::Utf8);
    let history = file.history(log, offset).filter(|_| text.line(offset) == line - 1);
    let history = history.with_context(|| format!("there is no instruction on line {line}"))?;
    let line_of = |seen: Sighting| text.line(seen.span.start) + 1;
    let name = |seen: Sighting| &log.passes[seen.pass].name;
    if format == Format::Json {
        let place = |seen: Sighting| JsonSighting {
            dump: seen.pass,
            pass: name(seen),
            line: line_of(seen),
        };
        return json::sorted_line(&JsonHistory {
            first: place(history.first),
            original: history.is_original,
            last: place(history.last),
            removed: history.removed.map(place),
        });
    }
    let mention = |what: &str, seen: Sighting| {
        format!("{what} {} (dump {}, line {})\n", name(seen), seen.pass, line_of(seen))
    };
    let quote = |what: &str, seen: Sighting| {
        let code = text.slice(seen.span).split_whitespace().collect::<Vec<_>>().join(" ");
        format!("{}    {code}\n", mention(what, seen))
    };
    let arrival = if history.is_original { "Already there after" } else { "Introduced by" };
    let first = quote(arrival, history.first);
    Ok(match history.removed {
        Some(removed) => {
            first + &quote("Last seen after", history.last) + &mention("Removed by", removed)
        }
        None => first + &quote("Still there after", history.last),
    })
}

#[derive(Serialize)]
struct JsonTimeline<'a> {
    title: &'a str,
    stage: Option<&'a str>,
    cloned_from: Option<usize>,
    first_invalid: Option<usize>,
    passes: Vec<JsonPass<'a>>,
}

#[derive(Serialize)]
struct JsonPass<'a> {
    dump: usize,
    line: u64,
    pass: &'a str,
    progress: bool,
    complete: bool,
    instructions: u32,
    instruction_change: Option<i64>,
    live_values: u32,
    live_value_change: Option<i64>,
    error: Option<LineError<'a>>,
}

#[derive(Serialize)]
struct LineError<'a> {
    line: u64,
    message: &'a str,
}

#[derive(Serialize)]
struct JsonHistory<'a> {
    first: JsonSighting<'a>,
    original: bool,
    last: JsonSighting<'a>,
    removed: Option<JsonSighting<'a>>,
}

#[derive(Serialize)]
struct JsonSighting<'a> {
    dump: usize,
    pass: &'a str,
    line: u32,
}
