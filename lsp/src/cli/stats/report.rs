//! How the figures changed between two sets of shaders, in the terms that Mesa's commit messages
//! use.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::measure::{Code, Measured, Shader};
use super::pairs;
use crate::cli::output::counted;
use crate::cli::table::{Cell, Table};

#[derive(Serialize)]
pub(super) struct Report {
    /// Those that compile fully on both sides.
    shaders: usize,
    /// Those of which any figure changed.
    affected: usize,
    only_before: usize,
    only_after: usize,
    /// Those on both sides that are cut off, or have errors or unsupported parts, on either.
    not_compiled: usize,
    figures: Vec<Figure>,
    /// The pairs of targets that were compared, where the two differ.
    #[serde(skip)]
    across: BTreeSet<(String, String)>,
}

#[derive(Default, Serialize)]
struct Figure {
    name: &'static str,
    before: u64,
    after: u64,
    /// The sums over the shaders in which this figure changed.
    affected_before: u64,
    affected_after: u64,
    helped: usize,
    hurt: usize,
}

fn whole(shader: &Shader) -> Option<&Code> {
    shader.code.as_ref().filter(|code| code.unsupported == 0)
}

impl Report {
    pub(super) fn new(before: &Measured, after: &Measured) -> Result<Report> {
        let paired = pairs::find(before, after);
        ensure!(
            !paired.is_empty(),
            "no shader is on both sides; they are paired by their source's hash, or by file, stage and name"
        );
        let codes: Vec<_> =
            paired.iter().filter_map(|(old, new)| whole(old).zip(whole(new))).collect();
        Ok(Report {
            shaders: codes.len(),
            affected: codes.iter().filter(|(old, new)| old.figures != new.figures).count(),
            only_before: before.shaders.len() - paired.len(),
            only_after: after.shaders.len() - paired.len(),
            not_compiled: paired.len() - codes.len(),
            figures: after
                .figure_names()
                .into_iter()
                .map(|name| Figure::new(name, &codes))
                .collect(),
            across: (codes.iter().map(|(old, new)| (old.targeting.name(), new.targeting.name())))
                .filter(|(old, new)| old != new)
                .collect(),
        })
    }

    /// Each side has its own log's target, and a change of target is no change of the shader.
    pub(super) fn target_remark(&self) -> String {
        let remark = |(old, new): &(String, String)| {
            format!(
                "note: this compares {old} with {new}; `--target` and `--wave` give both sides the same\n"
            )
        };
        self.across.iter().map(remark).collect()
    }

    pub(super) fn text(&self) -> String {
        let mut text =
            format!("{} compared, {} affected\n", counted(self.shaders, "shader"), self.affected);
        let left_out = [
            (self.only_before, "only before"),
            (self.only_after, "only after"),
            (self.not_compiled, "not compiled"),
        ];
        for (count, reason) in left_out.into_iter().filter(|&(count, _)| count > 0) {
            text += &format!("{} left out: {reason}\n", counted(count, "shader"));
        }
        // That the instructions did not change is a result too.
        for figure in
            self.figures.iter().filter(|it| it.helped + it.hurt > 0 || it.name == "instructions")
        {
            let Figure { name, helped, hurt, .. } = figure;
            text += &format!("\ntotal {name}: {}\n", change(figure.before, figure.after));
            text += &format!(
                "{name} in affected shaders: {}\n",
                change(figure.affected_before, figure.affected_after)
            );
            text += &format!("helped: {helped}\nhurt: {hurt}\n");
        }
        text
    }

    pub(super) fn table(&self) -> Table {
        let row = |it: &Figure| {
            let numbers = [
                it.before,
                it.after,
                it.affected_before,
                it.affected_after,
                it.helped as u64,
                it.hurt as u64,
            ];
            [Cell::text(it.name)].into_iter().chain(numbers.map(Cell::number)).collect()
        };
        let heading = vec![
            "figure",
            "before",
            "after",
            "affected_before",
            "affected_after",
            "helped",
            "hurt",
        ];
        Table { heading, rows: self.figures.iter().map(row).collect() }
    }
}

impl Figure {
    fn new(name: &'static str, codes: &[(&Code, &Code)]) -> Figure {
        let more_is_better = name == "waves_per_simd";
        let mut figure = Figure { name, ..Figure::default() };
        for (old, new) in
            codes.iter().filter_map(|(old, new)| old.figure(name).zip(new.figure(name)))
        {
            figure.before += u64::from(old);
            figure.after += u64::from(new);
            if old != new {
                figure.affected_before += u64::from(old);
                figure.affected_after += u64::from(new);
                *(if (new > old) == more_is_better {
                    &mut figure.helped
                } else {
                    &mut figure.hurt
                }) += 1;
            }
        }
        figure
    }
}

fn change(before: u64, after: u64) -> String {
    if before == 0 {
        return format!("{before} -> {after}");
    }
    format!("{before} -> {after} ({:+.2}%)", (after as f64 / before as f64 - 1.0) * 100.0)
}
