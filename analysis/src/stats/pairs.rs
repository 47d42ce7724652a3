//! Finds each shader of an older run in a newer one. Threads print in any order, so order only
//! breaks ties.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::Path;

use super::{ShaderStats, Stats};

/// Without a hash to go by, shaders that are less alike than this are different ones.
const UNRELATED: f32 = 0.1;
/// How far from its own place in a group a shader's partner is looked for, which bounds the work.
const MAX_DISTANCE: usize = 1024;

#[derive(Clone, Copy)]
struct Shader<'a> {
    /// `None` where the names of files do not count.
    file: Option<&'a Path>,
    stats: &'a ShaderStats,
}

/// The older and the newer of each pair.
pub(super) fn find<'a>(
    before: &'a Stats,
    after: &'a Stats,
) -> Vec<(&'a ShaderStats, &'a ShaderStats)> {
    let by_file = !(before.is_one_file && after.is_one_file);
    if !by_file
        && let ([old], [new]) =
            (&Vec::from_iter(before.shaders())[..], &Vec::from_iter(after.shaders())[..])
    {
        return vec![(old, new)];
    }
    let title =
        |Shader { file, stats }: Shader<'a>| (file, stats.facts.stage, stats.facts.name.as_deref());
    let source = |Shader { stats, .. }| Some((stats.facts.stage, stats.facts.source_hash?));
    let sides = [before, after].map(|side| shaders(side, by_file).map(Some).collect());
    let titles = groups(&sides, |shader| Some(title(shader)));
    let alone: Vec<_> =
        titles.into_iter().filter(|group| group.iter().all(|side| side.len() == 1)).collect();
    let mut pairing = Pairing { left: sides, pairs: Vec::new() };

    // One source can have several variants, each with the same hash.
    pairing.in_order(|shader| Some((title(shader), shader.stats.facts.fingerprint)));
    pairing.by_likeness(0.0, |shader| Some((shader.file, source(shader)?)));
    pairing.in_order(|shader| Some((source(shader)?, shader.stats.facts.fingerprint)));
    pairing.by_likeness(0.0, source);
    // The only one of its kind is the same shader, even if its source was edited.
    alone.iter().for_each(|[old, new]| pairing.join(old[0], new[0]));
    // Mesa's releases hash differently. If no hash is on both sides, one that differs says nothing.
    let hashes_agree =
        pairing.pairs.iter().any(|&(old, new)| source(old).is_some() && source(old) == source(new));
    let lacks_hash = |shader| !hashes_agree || source(shader).is_none();
    pairing.by_likeness(UNRELATED, |shader| lacks_hash(shader).then(|| title(shader)));
    pairing.pairs.into_iter().map(|(old, new)| (old.stats, new.stats)).collect()
}

fn shaders(side: &Stats, by_file: bool) -> impl Iterator<Item = Shader<'_>> {
    side.files.iter().flat_map(move |file| {
        let path = by_file.then_some(&*file.relative);
        file.shaders.iter().map(move |stats| Shader { file: path, stats })
    })
}

/// Where the shaders with one key are on each side.
fn groups<'a, K: Eq + Hash>(
    sides: &[Vec<Option<Shader<'a>>>; 2],
    key: impl Fn(Shader<'a>) -> Option<K>,
) -> Vec<[Vec<usize>; 2]> {
    let mut groups = HashMap::<K, [Vec<usize>; 2]>::new();
    for (side, shaders) in sides.iter().enumerate() {
        for (index, &shader) in shaders.iter().enumerate() {
            if let Some(key) = shader.and_then(&key) {
                groups.entry(key).or_default()[side].push(index);
            }
        }
    }
    groups.into_values().collect()
}

struct Pairing<'a> {
    /// The shaders of each side, until they are paired.
    left: [Vec<Option<Shader<'a>>>; 2],
    pairs: Vec<(Shader<'a>, Shader<'a>)>,
}

impl<'a> Pairing<'a> {
    fn join(&mut self, old: usize, new: usize) {
        if let Some(pair) = self.left[0][old].zip(self.left[1][new]) {
            self.pairs.push(pair);
            (self.left[0][old], self.left[1][new]) = (None, None);
        }
    }

    fn in_order<K: Eq + Hash>(&mut self, key: impl Fn(Shader<'a>) -> Option<K>) {
        for [old, new] in groups(&self.left, key) {
            old.into_iter().zip(new).for_each(|(old, new)| self.join(old, new));
        }
    }

    /// The most alike first, and of equals the nearest in order.
    fn by_likeness<K: Eq + Hash>(&mut self, least: f32, key: impl Fn(Shader<'a>) -> Option<K>) {
        for [olds, news] in groups(&self.left, key) {
            let mut candidates = Vec::new();
            for (place, &old) in olds.iter().enumerate() {
                let near = news.iter().enumerate().take(place + MAX_DISTANCE);
                candidates.extend(near.skip(place.saturating_sub(MAX_DISTANCE)).filter_map(
                    |(other, &new)| {
                        let (before, after) = (self.left[0][old]?.stats, self.left[1][new]?.stats);
                        let likeness = before.facts.likeness(&after.facts);
                        (likeness >= least).then_some((likeness, place.abs_diff(other), old, new))
                    },
                ));
            }
            candidates.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            candidates.into_iter().for_each(|(.., old, new)| self.join(old, new));
        }
    }
}
