//! How the figures changed, as text, as a table and as JSON.

use analysis::{Statistic, StatisticChange, StatsReport};
use serde::Serialize;

use super::listing::driver_column;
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
    let mut text = String::new();
    for theirs in &report.drivers {
        text += &format!("{}'s statistics: ", theirs.driver);
        text += &compared(theirs.shaders, theirs.affected);
        text += &changes(&theirs.changes, driver_column);
        text.push('\n');
    }
    if !text.is_empty() {
        text += "Our prediction: ";
    }
    text += &compared(report.shaders, report.affected);
    let left_out = [
        (report.only_before, "only before"),
        (report.only_after, "only after"),
        (report.not_compiled, "not compiled"),
    ];
    for (count, reason) in left_out.into_iter().filter(|&(count, _)| count > 0) {
        text += &format!("{} left out: {reason}\n", counted(count, "shader"));
    }
    text + &changes(&report.changes, our_column)
}

fn our_column(statistic: Statistic) -> String {
    statistic.name().to_owned()
}

fn compared(shaders: usize, affected: usize) -> String {
    format!("{} compared, {affected} affected\n", counted(shaders, "shader"))
}

fn changes(changes: &[StatisticChange], name: fn(Statistic) -> String) -> String {
    let mut text = String::new();
    // That the instructions did not change is a result too.
    let is_shown =
        |it: &&StatisticChange| it.helped + it.hurt > 0 || it.statistic == Statistic::Instructions;
    for it in changes.iter().filter(is_shown) {
        let name = name(it.statistic);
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
    let row = |name: String, it: &StatisticChange| {
        let sums = [it.before, it.after, it.affected_before, it.affected_after].map(Cell::number);
        let counts = [it.helped, it.hurt].map(Cell::number);
        Vec::from_iter([Cell::text(name)].into_iter().chain(sums).chain(counts))
    };
    let mut heading =
        vec!["figure", "before", "after", "affected_before", "affected_after", "helped", "hurt"];
    let mut rows: Vec<_> =
        report.changes.iter().map(|it| row(our_column(it.statistic), it)).collect();
    if !report.drivers.is_empty() {
        heading.push("driver");
        rows.iter_mut().for_each(|ours| ours.push(Cell::text("")));
    }
    for theirs in &report.drivers {
        let named = |it: &StatisticChange| {
            [row(driver_column(it.statistic), it), vec![Cell::text(theirs.driver)]].concat()
        };
        rows.extend(theirs.changes.iter().map(named));
    }
    Table { heading, rows }
}

#[derive(Serialize)]
pub(super) struct JsonReport {
    shaders: usize,
    affected: usize,
    only_before: usize,
    only_after: usize,
    not_compiled: usize,
    figures: Vec<JsonFigure>,
    drivers: Vec<JsonDriver>,
}

#[derive(Serialize)]
struct JsonDriver {
    name: &'static str,
    shaders: usize,
    affected: usize,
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

impl JsonFigure {
    fn new(change: &StatisticChange) -> Self {
        JsonFigure {
            name: change.statistic.name(),
            before: change.before,
            after: change.after,
            affected_before: change.affected_before,
            affected_after: change.affected_after,
            helped: change.helped,
            hurt: change.hurt,
        }
    }
}

impl JsonReport {
    pub(super) fn new(report: &StatsReport) -> Self {
        let drivers = report.drivers.iter().map(|theirs| JsonDriver {
            name: theirs.driver,
            shaders: theirs.shaders,
            affected: theirs.affected,
            figures: theirs.changes.iter().map(JsonFigure::new).collect(),
        });
        JsonReport {
            shaders: report.shaders,
            affected: report.affected,
            only_before: report.only_before,
            only_after: report.only_after,
            not_compiled: report.not_compiled,
            figures: report.changes.iter().map(JsonFigure::new).collect(),
            drivers: drivers.collect(),
        }
    }
}
