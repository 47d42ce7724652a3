//! `passes`: the timelines of a pass log, and the history of one instruction.

use std::path::PathBuf;

use analysis::{Encoding, File, LineCol, Pass, PassLog, Sighting, Span, Timeline};
use anyhow::{Context, Result};
use serde::Serialize;

use super::source::Source;
use super::table::{Cell, Table};
use super::{Status, output};
use crate::json;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Also list the passes after which the shader was printed unchanged
    #[arg(long)]
    all: bool,
    /// Name the passes that introduced and removed the instruction on this line
    #[arg(long, value_name = "N", conflicts_with = "all")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    line: Option<u32>,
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

pub(super) fn lacks_passes(source: &Source, file: &File) -> anyhow::Error {
    const NO_PASSES: &str = "no dump there follows the name of a pass; a debug build of Mesa \
        prints such a log to standard output with NIR_DEBUG=print";
    if file.shader_count() == 0 { source.lacks_nir() } else { anyhow::anyhow!(NO_PASSES) }
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    let source = Source::read(&arguments.file)?;
    let text = source.text();
    let file = source.split(&text)?;
    let Some(log) = file.passes() else {
        output::note(&output::describe(&lacks_passes(&source, &file)));
        return Ok(Status::Faulty);
    };
    let status =
        Status::faulty_if(log.timelines.iter().any(|timeline| timeline.first_invalid.is_some()));
    let report = Report { file: &file, log: &log, arguments };
    let shown = match arguments.line {
        Some(line) => report.history(line)?,
        None if arguments.format == Format::Json => {
            log.timelines.iter().map(|it| report.json(it)).collect::<Result<_>>()?
        }
        None => log.timelines.iter().map(|it| report.table(it)).collect::<Vec<_>>().join("\n"),
    };
    let shown = if arguments.format == Format::Json { shown } else { output::printable(&shown) };
    output::data(shown.as_bytes()).context(output::Interrupted(status))?;
    Ok(status)
}

struct Report<'a> {
    file: &'a File<'a>,
    log: &'a PassLog,
    arguments: &'a Arguments,
}

impl Report<'_> {
    fn line(&self, span: Span) -> u32 {
        self.file.text().line(span.start) + 1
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
        let error = timeline.first_invalid.map(|index| &self.log.passes[index]).and_then(|pass| {
            let (span, message) = pass.error.as_ref()?;
            Some(format!(
                "First invalid after {}, at line {}: {message}\n",
                pass.name,
                self.line(*span)
            ))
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
            Cell::number(self.line(pass.span)),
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
            line: self.line(pass.span),
            pass: &pass.name,
            progress: pass.made_progress,
            complete: pass.is_whole,
            instructions: pass.instructions,
            instruction_change: pass.instruction_change,
            live_values: pass.live_values,
            live_value_change: pass.live_value_change,
            error: (pass.error.as_ref())
                .map(|(span, message)| JsonError { line: self.line(*span), message }),
        });
        json::sorted_line(&JsonTimeline {
            title: &timeline.title,
            stage: timeline.stage.map(json::stage_name),
            cloned_from: timeline.cloned_from,
            first_invalid: timeline.first_invalid,
            passes: passes.collect(),
        })
    }

    fn history(&self, line: u32) -> Result<String> {
        let text = self.file.text();
        let offset = text.offset(LineCol { line: line - 1, column: 0 }, Encoding::Utf8);
        let history = self.file.history(self.log, offset).filter(|_| text.line(offset) == line - 1);
        let history = history.with_context(|| format!("there is no instruction on line {line}"))?;
        let name = |seen: Sighting| &self.log.passes[seen.pass].name;
        if self.arguments.format == Format::Json {
            let place = |seen: Sighting| JsonSighting {
                dump: seen.pass,
                pass: name(seen),
                line: self.line(seen.span),
            };
            return json::sorted_line(&JsonHistory {
                first: place(history.first),
                original: history.is_original,
                last: place(history.last),
                removed: history.removed.map(place),
            });
        }
        let mention = |what: &str, seen: Sighting| {
            format!("{what} {} (dump {}, line {})\n", name(seen), seen.pass, self.line(seen.span))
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
    line: u32,
    pass: &'a str,
    progress: bool,
    complete: bool,
    instructions: u32,
    instruction_change: Option<i64>,
    live_values: u32,
    live_value_change: Option<i64>,
    error: Option<JsonError<'a>>,
}

#[derive(Serialize)]
struct JsonError<'a> {
    line: u32,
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
