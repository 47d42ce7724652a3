//! How the figures changed, as text, as a table and as JSON.

use analysis::{Statistic, StatisticChange, StatsReport};
use serde::Serialize;

use crate::cli::output::counted;
use crate::cli::table::{Cell, Table};

/// Each side has its own log's target, and a change of target is no change of the shader.
pub(super) fn target_remark(report: &StatsReport) -> String {
    let remark = |(old, new): &(String, String)| {
        format!(
            "note: this compares {old} with {new}; `--target` and `--wave` give both sides the \
             same\n"
        )
    };
    report.across.iter().map(remark).collect()
}

pub(super) fn text(report: &StatsReport) -> String {
    let mut text =
        format!("{} compared, {} affected\n", counted(report.shaders, "shader"), report.affected);
    let left_out = [
        (report.only_before, "only before"),
        (report.only_after, "only after"),
        (report.not_compiled, "not compiled"),
    ];
    for (count, reason) in left_out.into_iter().filter(|&(count, _)| count > 0) {
        text += &format!("{} left out: {reason}\n", counted(count, "shader"));
    }
    // That the instructions did not change is a result too.
    let is_shown =
        |it: &&StatisticChange| it.helped + it.hurt > 0 || it.statistic == Statistic::Instructions;
    for it in report.changes.iter().filter(is_shown) {
        let name = it.statistic.name();
        let affected = change(it.affected_before, it.affected_after);
        text += &format!("\ntotal {name}: {}\n", change(it.before, it.after));
        text += &format!("{name} in affected shaders: {affected}\n");
        text += &format!("helped: {}\nhurt: {}\n", it.helped, it.hurt);
    }
    text
}

fn change(before: u64, after: u64) -> String {
    if before == 0 {
        return format!("{before} -> {after}");
    }
    format!("{before} -> {after} ({:+.2}%)", (after as f64 / before as f64 - 1.0) * 100.0)
}

pub(super) fn table(report: &StatsReport) -> Table {
    let row = |it: &StatisticChange| {
        let sums = [it.before, it.after, it.affected_before, it.affected_after].map(Cell::number);
        let counts = [it.helped, it.hurt].map(Cell::number);
        [Cell::text(it.statistic.name())].into_iter().chain(sums).chain(counts).collect()
    };
    let heading =
        vec!["figure", "before", "after", "affected_before", "affected_after", "helped", "hurt"];
    Table { heading, rows: report.changes.iter().map(row).collect() }
}

#[derive(Serialize)]
pub(super) struct JsonReport {
    shaders: usize,
    affected: usize,
    only_before: usize,
    only_after: usize,
    not_compiled: usize,
    figures: Vec<JsonFigure>,
}

#[derive(Serialize)]
struct JsonFigure {
    name: &'static str,
    before: u64,
    after: u64,
    affected_before: u64,
    affected_after: u64,
    helped: usize,
    hurt: usize,
}

impl JsonReport {
    pub(super) fn new(report: &StatsReport) -> Self {
        let figures = report.changes.iter().map(|change| JsonFigure {
            name: change.statistic.name(),
            before: change.before,
            after: change.after,
            affected_before: change.affected_before,
            affected_after: change.affected_after,
            helped: change.helped,
            hurt: change.hurt,
        });
        JsonReport {
            shaders: report.shaders,
            affected: report.affected,
            only_before: report.only_before,
            only_after: report.only_after,
            not_compiled: report.not_compiled,
            figures: figures.collect(),
        }
    }
}
