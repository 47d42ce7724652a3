//! The figures of each shader that has any, as a table and as JSON.

use std::collections::{BTreeMap, BTreeSet};

use analysis::{CodeStats, ShaderFacts, Statistic, Stats};
use anyhow::Result;
use serde::Serialize;

use crate::cli::output;
use crate::cli::table::{Cell, Table};
use crate::json;

const SHADER_COLUMNS: [&str; 6] = ["file", "shader", "stage", "name", "target", "wave"];

struct Row<'a> {
    file: &'a str,
    index: usize,
    facts: &'a ShaderFacts,
    code: &'a CodeStats,
}

impl Row<'_> {
    fn stage(&self) -> &'static str {
        self.facts.stage.map_or("other", json::stage_name)
    }
}

fn rows(stats: &Stats) -> impl Iterator<Item = Row<'_>> {
    stats.files.iter().flat_map(|file| {
        file.shaders.iter().filter_map(|shader| {
            let code = shader.code.as_ref().ok()?;
            Some(Row { file: &file.name, index: shader.index, facts: &shader.facts, code })
        })
    })
}

/// One line for each way in which a file contradicts the target that it was given.
pub(super) fn conflicts(stats: &Stats) -> String {
    let conflicting = rows(stats).filter_map(|row| {
        let (targeting, file) = (row.code.targeting, output::printable(row.file));
        Some(format!(
            "note: {file} is compiled for {}, but {}\n",
            targeting.name(),
            targeting.conflict()?
        ))
    });
    conflicting.collect::<BTreeSet<_>>().into_iter().collect()
}

/// Where the columns of the driver's figures go, if any log has some.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum DriverColumns {
    BeforeOurs,
    /// So that they move no other column.
    Last,
}

pub(super) fn table(stats: &Stats, place: DriverColumns) -> Table<String> {
    let mut table = our_table(stats);
    let statistics = stats.driver_statistics();
    if statistics.is_empty() {
        return table;
    }
    let at = if place == DriverColumns::Last { table.heading.len() } else { SHADER_COLUMNS.len() };
    let names = ["driver", "driver_includes"].map(String::from).into_iter();
    table.heading.splice(at..at, names.chain(statistics.iter().map(|&it| driver_column(it))));
    for (cells, row) in table.rows.iter_mut().zip(rows(stats)) {
        let theirs = row.code.driver.as_ref();
        let words = [theirs.map(|it| it.driver), theirs.and_then(|it| it.includes)];
        let words = words.into_iter().map(|word| Cell::text(word.unwrap_or_default()));
        cells.splice(
            at..at,
            words.chain(
                statistics.iter().map(|&it| cell(theirs.and_then(|theirs| theirs.figure(it)))),
            ),
        );
    }
    table
}

pub(super) fn driver_column(statistic: Statistic) -> String {
    format!("driver_{}", statistic.name())
}

fn cell(figure: Option<u32>) -> Cell {
    figure.map_or(Cell::number(""), Cell::number)
}

fn our_table(stats: &Stats) -> Table<String> {
    let statistics = stats.statistics();
    let rows = rows(stats).map(|row| {
        let targeting = &row.code.targeting;
        let mut cells = vec![
            Cell::text(row.file),
            Cell::number(row.index),
            Cell::text(row.stage()),
            Cell::text(row.facts.name.as_deref().unwrap_or_default()),
            Cell::text(targeting.target.name()),
            Cell::number(targeting.wave),
        ];
        let figures = statistics.iter().map(|&statistic| row.code.figure(statistic));
        cells.extend(figures.map(cell));
        cells.push(Cell::number(row.code.unsupported));
        cells.push(Cell::text(targeting.target_origin.name()));
        cells.push(Cell::text(targeting.wave_origin.name()));
        cells
    });
    let mut heading = SHADER_COLUMNS.to_vec();
    heading.extend(statistics.iter().map(|statistic| statistic.name()));
    heading.extend(["unsupported", "target_source", "wave_source"]);
    Table { heading: heading.into_iter().map(String::from).collect(), rows: rows.collect() }
}

#[derive(Serialize)]
struct JsonShader<'a> {
    file: &'a str,
    shader: usize,
    stage: &'a str,
    name: Option<&'a str>,
    target: &'a str,
    wave: u8,
    target_source: &'a str,
    wave_source: &'a str,
    target_conflict: Option<String>,
    #[serde(flatten)]
    figures: BTreeMap<&'a str, u32>,
    unsupported: usize,
    driver: Option<JsonDriver<'a>>,
}

#[derive(Serialize)]
struct JsonDriver<'a> {
    name: &'a str,
    includes: Option<&'a str>,
    #[serde(flatten)]
    figures: BTreeMap<&'a str, u32>,
}

pub(super) fn json(stats: &Stats) -> Result<String> {
    let line = |row: Row| {
        let targeting = &row.code.targeting;
        json::sorted_line(&JsonShader {
            file: row.file,
            shader: row.index,
            stage: row.stage(),
            name: row.facts.name.as_deref(),
            target: targeting.target.name(),
            wave: targeting.wave,
            target_source: targeting.target_origin.name(),
            wave_source: targeting.wave_origin.name(),
            target_conflict: targeting.conflict(),
            figures: json::by_name(&row.code.figures),
            unsupported: row.code.unsupported,
            driver: row.code.driver.as_ref().map(|theirs| JsonDriver {
                name: theirs.driver,
                includes: theirs.includes,
                figures: json::by_name(&theirs.figures),
            }),
        })
    };
    rows(stats).map(line).collect()
}
