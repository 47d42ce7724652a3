//! `stats`: figures for each shader of files and folders, or how they changed.

mod listing;
mod measure;
mod report;

use std::path::PathBuf;

use analysis::{ShaderFilter, Stats, StatsReport};
use anyhow::{Context, Result, anyhow, ensure};

use self::listing::DriverColumns;
use self::report::JsonReport;
use super::choice::FilterFlags;
use super::target::TargetFlags;
use super::{Status, output, source};
use crate::json;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    target: TargetFlags,
    #[command(flatten)]
    filter: FilterFlags,
    /// Report how the figures changed since this older file or folder
    #[arg(long, value_name = "PATH")]
    against: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
    /// Files, folders, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Aligned text
    Table,
    /// For a spreadsheet
    Csv,
    /// One line for each shader, or one for the report
    Json,
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    let choice = arguments.target.choice()?;
    let piped =
        arguments.paths.iter().chain(&arguments.against).filter(|path| source::is_stdin(path));
    ensure!(piped.count() <= 1, "only one path can be standard input");
    let filter = arguments.filter.filter();
    let [after, before] =
        measure::all([&arguments.paths, arguments.against.as_slice()], &filter, choice);
    let status = after.status.max(before.status);
    if after.is_empty() || arguments.against.is_some() && before.is_empty() {
        if status == Status::Fine && filter != ShaderFilter::default() {
            let reason = if after.is_empty() { after.no_match } else { before.no_match };
            return Err(reason.unwrap_or_else(|| anyhow!("no shader there matches")));
        }
        if status == Status::Fine {
            output::note("error: no file there has NIR in it\n");
        }
        return Ok(status.max(Status::Faulty));
    }
    output::note(&(listing::conflicts(&before.stats) + &listing::conflicts(&after.stats)));
    let shown = match arguments.against {
        Some(_) => comparison(&before.stats, &after.stats, arguments.format)?,
        None => each_shader(&after.stats, arguments.format)?,
    };
    output::data(&shown).context(output::Interrupted(status))?;
    Ok(status)
}

fn comparison(before: &Stats, after: &Stats, format: Format) -> Result<Vec<u8>> {
    let changes = StatsReport::new(before, after).context(
        "no shader is on both sides; they are paired by their source's hash, or by file, stage \
         and name",
    )?;
    output::note(&report::target_remark(&changes));
    Ok(match format {
        Format::Table => report::text(&changes).into_bytes(),
        Format::Csv => report::table(&changes).csv(),
        Format::Json => json::line(&JsonReport::new(&changes))?.into_bytes(),
    })
}

fn each_shader(stats: &Stats, format: Format) -> Result<Vec<u8>> {
    Ok(match format {
        Format::Table => listing::table(stats, DriverColumns::BeforeOurs).aligned().into_bytes(),
        Format::Csv => listing::table(stats, DriverColumns::Last).csv(),
        Format::Json => listing::json(stats)?.into_bytes(),
    })
}
