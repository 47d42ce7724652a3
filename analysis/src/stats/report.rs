//! How the figures changed between two sets of shaders, in the terms that Mesa's commit messages
//! use.

use std::collections::{BTreeMap, BTreeSet};

use super::{CodeStats, ShaderStats, Stats, named_in, pairs};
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
    pub drivers: Vec<DriverReport>,
}

/// How one driver's own figures changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DriverReport {
    pub driver: &'static str,
    /// Those for which it printed statistics that cover the same parts on both sides.
    pub shaders: usize,
    pub affected: usize,
    pub changes: Vec<StatisticChange>,
}

/// One shader's figures, before and after.
type Pair<'a> = [&'a [(Statistic, u32)]; 2];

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
        let figures: Vec<Pair> =
            codes.iter().map(|(old, new)| [&old.figures[..], &new.figures]).collect();
        let changes = after.statistics().into_iter().map(|it| StatisticChange::new(it, &figures));
        let mut compared = codes.clone();
        let mut by_driver = BTreeMap::<_, Vec<Pair>>::new();
        for (old, new) in &paired {
            if let (Some(before), Some(after)) = (old.driver(), new.driver())
                && (before.driver, before.includes) == (after.driver, after.includes)
            {
                by_driver.entry(after.driver).or_default().push([&before.figures, &after.figures]);
                compared.extend(old.code.iter().zip(&new.code));
            }
        }
        let targets =
            compared.iter().map(|(old, new)| (old.targeting.name(), new.targeting.name()));
        Some(StatsReport {
            shaders: codes.len(),
            affected: codes.iter().filter(|(old, new)| old.figures != new.figures).count(),
            only_before: before.shaders().count() - paired.len(),
            only_after: after.shaders().count() - paired.len(),
            not_compiled: paired.len() - codes.len(),
            changes: changes.collect(),
            across: targets.filter(|(old, new)| old != new).collect(),
            drivers: by_driver.iter().map(|(name, pairs)| DriverReport::new(name, pairs)).collect(),
        })
    }
}

impl DriverReport {
    /// Releases print different figures, so only those on both sides count.
    fn new(driver: &'static str, pairs: &[Pair]) -> Self {
        let shared =
            pairs.iter().flat_map(|[old, new]| new.iter().filter(|it| it.0.among(old).is_some()));
        let is_affected = |[old, new]: &&Pair| {
            new.iter().any(|&(it, figure)| it.among(old).is_some_and(|old| old != figure))
        };
        DriverReport {
            driver,
            shaders: pairs.len(),
            affected: pairs.iter().filter(is_affected).count(),
            changes: named_in(shared)
                .into_iter()
                .map(|it| StatisticChange::new(it, pairs))
                .collect(),
        }
    }
}

fn whole(shader: &ShaderStats) -> Option<&CodeStats> {
    shader.code.as_ref().ok().filter(|code| code.unsupported == 0)
}

impl StatisticChange {
    fn new(statistic: Statistic, pairs: &[Pair]) -> Self {
        let all =
            pairs.iter().filter_map(|[old, new]| statistic.among(old).zip(statistic.among(new)));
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
