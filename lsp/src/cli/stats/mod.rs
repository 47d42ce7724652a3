//! `stats`: figures for each shader of files and folders, or how they changed.

mod measure;
mod pairs;
mod report;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use self::measure::{Measured, Shader};
use self::report::Report;
use super::table::{Cell, Table};
use super::target::TargetFlags;
use super::{Status, output, source};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    target: TargetFlags,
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
    let [after, before] = measure::all([&arguments.paths, arguments.against.as_slice()], choice);
    let status = after.status.max(before.status);
    if after.shaders.is_empty() || arguments.against.is_some() && before.shaders.is_empty() {
        if status == Status::Fine {
            output::note("error: no file there has NIR in it\n");
        }
        return Ok(status.max(Status::Faulty));
    }
    let shown = match arguments.against {
        Some(_) => comparison(&before, &after, arguments.format)?,
        None => listing(&after, arguments.format),
    };
    output::data(&shown).context(output::Interrupted(status))?;
    Ok(status)
}

fn comparison(before: &Measured, after: &Measured, format: Format) -> Result<Vec<u8>> {
    let report = Report::new(before, after)?;
    output::note(&report.target_remark());
    Ok(match format {
        Format::Table => report.text().into_bytes(),
        Format::Csv => report.table().csv(),
        Format::Json => (serde_json::to_string(&report)? + "\n").into_bytes(),
    })
}

fn listing(measured: &Measured, format: Format) -> Vec<u8> {
    match format {
        Format::Table => table(measured).aligned().into_bytes(),
        Format::Csv => table(measured).csv(),
        Format::Json => measured.shaders.iter().filter_map(json).collect::<String>().into_bytes(),
    }
}

fn table(measured: &Measured) -> Table {
    let names = measured.figure_names();
    let rows = measured.shaders.iter().filter_map(|shader| {
        let code = shader.code.as_ref()?;
        let figure = |name| {
            Cell::number(code.figure(name).map_or(String::new(), |figure| figure.to_string()))
        };
        let mut row = vec![
            Cell::text(&shader.file),
            Cell::number(shader.index),
            Cell::text(shader.stage()),
            Cell::text(shader.facts.name.as_deref().unwrap_or_default()),
            Cell::text(code.targeting.target.name()),
            Cell::number(code.targeting.wave),
        ];
        row.extend(names.iter().copied().map(figure).chain([
            Cell::number(code.unsupported),
            Cell::text(code.targeting.target_origin.name()),
        ]));
        Some(row)
    });
    let heading = [
        &["file", "shader", "stage", "name", "target", "wave"][..],
        &names,
        &["unsupported", "target_source"],
    ]
    .concat();
    Table { heading, rows: rows.collect() }
}

fn json(shader: &Shader) -> Option<String> {
    let code = shader.code.as_ref()?;
    let mut record = json!({
        "file": shader.file,
        "shader": shader.index,
        "stage": shader.stage(),
        "name": shader.facts.name,
        "target": code.targeting.target.name(),
        "wave": code.targeting.wave,
        "target_source": code.targeting.target_origin.name(),
        "wave_source": code.targeting.wave_origin.name(),
        "target_conflict": code.targeting.conflict(),
        "unsupported": code.unsupported,
    });
    code.figures.iter().for_each(|&(name, figure)| record[name] = figure.into());
    Some(format!("{record}\n"))
}
