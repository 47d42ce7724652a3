//! The figures of each shader that has any, as a table and as JSON.

use std::collections::{BTreeMap, BTreeSet};

use analysis::{CodeStats, ShaderFacts, Stats};
use anyhow::Result;
use serde::Serialize;

use crate::cli::output;
use crate::cli::table::{Cell, Table};
use crate::json;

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
        file.shaders.iter().enumerate().filter_map(|(index, shader)| {
            let code = shader.code.as_ref().ok()?;
            Some(Row { file: &file.name, index, facts: &shader.facts, code })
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

pub(super) fn table(stats: &Stats) -> Table {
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
        cells.extend(figures.map(|figure| figure.map_or(Cell::number(""), Cell::number)));
        cells.push(Cell::number(row.code.unsupported));
        cells.push(Cell::text(targeting.target_origin.name()));
        cells.push(Cell::text(targeting.wave_origin.name()));
        cells
    });
    let mut heading = vec!["file", "shader", "stage", "name", "target", "wave"];
    heading.extend(statistics.iter().map(|statistic| statistic.name()));
    heading.extend(["unsupported", "target_source", "wave_source"]);
    Table { heading, rows: rows.collect() }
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
        })
    };
    rows(stats).map(line).collect()
}
