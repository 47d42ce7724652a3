//! How the figures changed between two sets of shaders, in the terms that Mesa's commit messages
//! use.

use std::collections::BTreeSet;

use super::{CodeStats, ShaderStats, Stats, pairs};
use crate::machine_code::Statistic;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StatsReport {
    /// Those that compile fully on both sides.
    pub shaders: usize,
    /// Those of which any figure changed.
    pub affected: usize,
    pub only_before: usize,
    pub only_after: usize,
    /// Those on both sides that are cut off, or have errors or unsupported parts, on either.
    pub not_compiled: usize,
    pub changes: Vec<StatisticChange>,
    /// The pairs of targets that were compared, where the two differ.
    pub across: BTreeSet<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StatisticChange {
    pub statistic: Statistic,
    pub before: u64,
    pub after: u64,
    /// The sums over the shaders in which this figure changed.
    pub affected_before: u64,
    pub affected_after: u64,
    pub helped: usize,
    pub hurt: usize,
}

impl StatsReport {
    /// `None` if no shader is on both sides.
    pub fn new(before: &Stats, after: &Stats) -> Option<Self> {
        let paired = pairs::find(before, after);
        if paired.is_empty() {
            return None;
        }
        let codes: Vec<_> =
            paired.iter().filter_map(|(old, new)| whole(old).zip(whole(new))).collect();
        let changes = after.statistics().into_iter().map(|it| StatisticChange::new(it, &codes));
        let targets = codes.iter().map(|(old, new)| (old.targeting.name(), new.targeting.name()));
        Some(StatsReport {
            shaders: codes.len(),
            affected: codes.iter().filter(|(old, new)| old.figures != new.figures).count(),
            only_before: before.shaders().count() - paired.len(),
            only_after: after.shaders().count() - paired.len(),
            not_compiled: paired.len() - codes.len(),
            changes: changes.collect(),
            across: targets.filter(|(old, new)| old != new).collect(),
        })
    }
}

fn whole(shader: &ShaderStats) -> Option<&CodeStats> {
    shader.code.as_ref().ok().filter(|code| code.unsupported == 0)
}

impl StatisticChange {
    fn new(statistic: Statistic, codes: &[(&CodeStats, &CodeStats)]) -> Self {
        let all =
            codes.iter().filter_map(|(old, new)| old.figure(statistic).zip(new.figure(statistic)));
        let all = all.map(|(old, new)| (u64::from(old), u64::from(new)));
        let affected = all.clone().filter(|(old, new)| old != new);
        let is_helped = |&(old, new): &(u64, u64)| (new > old) == statistic.more_is_better();
        let helped = affected.clone().filter(is_helped).count();
        let add = |sum: (u64, u64), (old, new)| (sum.0 + old, sum.1 + new);
        let (before, after) = all.fold((0, 0), add);
        let (affected_before, affected_after) = affected.clone().fold((0, 0), add);
        let hurt = affected.count() - helped;
        StatisticChange { statistic, before, after, affected_before, affected_after, helped, hurt }
    }
}
