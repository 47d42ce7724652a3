//! Decides which earlier dump each dump of a log was made from.
//!
//! Mesa prints nothing that identifies a shader. The stage never changes, but the name and the hash
//! of the source arrive only after the first passes, many shaders have neither, and the variants
//! that a driver clones share both. So the header narrows the choice, and the likeness of the code
//! makes it.

use ir_syntax::ir::Stage;
use rustc_hash::{FxHashMap, FxHashSet};

use super::labels::hash;
use super::timeline::Dump;

/// How many shaders with one header can be under way at once.
const MAX_OPEN: usize = 16;
/// Mesa mostly stays with a shader, so another must be this much more alike to be chosen.
const MARGIN: f32 = 0.25;
/// Without a hash of the source, a dump that is less alike than this to all others is a new shader.
const UNRELATED: f32 = 0.1;
/// The share of a dump that is still there after a pass has multiplied it.
const KEPT_BY_GROWTH: f32 = 0.5;
/// A clone is at least this alike to its original, one pass later.
const CLONED: f32 = 0.5;
/// A return to one of the last few states is a pass undoing another, and not a clone.
const UNDO_DISTANCE: usize = 6;
/// How far back a clone's original is looked for.
const MAX_CLONE_DISTANCE: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Parent {
    None,
    /// The last dump of a timeline, which goes on.
    Continues(usize),
    /// An earlier dump, from which a second timeline starts.
    ClonedFrom(usize),
}

impl Parent {
    pub(super) fn dump(self) -> Option<usize> {
        match self {
            Parent::None => None,
            Parent::Continues(dump) | Parent::ClonedFrom(dump) => Some(dump),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity {
    Source(u64),
    Name(u64),
    Unknown,
}

type Key = (Option<Stage>, Identity);

/// What a dump's header says, and then what it may have said earlier.
fn keys(dump: &Dump) -> impl Iterator<Item = Key> + use<> {
    let (facts, source) = (&dump.summary.facts, dump.summary.facts.source_hash);
    let name = facts.name.as_ref().map(|name| Identity::Name(hash(name)));
    let stage = facts.stage;
    let known = [source.map(Identity::Source), name, Some(Identity::Unknown)];
    known.into_iter().flatten().map(move |identity| (stage, identity))
}

struct Lineage<'a> {
    dumps: &'a [Dump],
    parents: Vec<Parent>,
    /// The last dump of each timeline, oldest first.
    open: FxHashMap<Key, Vec<usize>>,
    /// The fingerprints before and after each pass so far.
    steps: FxHashSet<(u64, u64)>,
}

pub(super) fn parents(dumps: &[Dump]) -> Vec<Parent> {
    let mut lineage = Lineage {
        dumps,
        parents: Vec::new(),
        open: FxHashMap::default(),
        steps: FxHashSet::default(),
    };
    for (index, dump) in dumps.iter().enumerate() {
        // The variants of an archive follow each other, and none is taken up again.
        if dump.archived_variant().is_some() {
            lineage.open.clear();
        }
        let parent = lineage.parent_of(dump);
        lineage.record(index, parent);
    }
    lineage.parents
}

impl Lineage<'_> {
    fn parent_of(&self, dump: &Dump) -> Parent {
        let mut open: Vec<_> =
            keys(dump).filter_map(|key| self.open.get(&key)).flatten().copied().collect();
        open.sort_unstable();
        let Some(&latest) = open.last().filter(|_| !dump.is_translation()) else {
            return Parent::None;
        };
        // A shader that is compiled twice takes the same steps twice.
        if !dump.summary.is_whole || self.steps.contains(&self.step(latest, dump)) {
            return Parent::Continues(latest);
        }
        let staying = (latest, self.likeness(latest, dump));
        let other =
            self.most_alike(open.into_iter(), dump).filter(|other| other.1 > staying.1 + MARGIN);
        let (last, likeness) = other.unwrap_or(staying);
        if let Some(original) = self.original(last, dump, CLONED.max(likeness + MARGIN)) {
            // Variants start with the same pass, so the most alike may be a sibling.
            let is_sibling = self.dumps[original].pass_name() == dump.pass_name();
            let original = if is_sibling { self.parents[original].dump() } else { Some(original) };
            return original.map_or(Parent::None, Parent::ClonedFrom);
        }
        if self.may_become(last, dump, likeness) { Parent::Continues(last) } else { Parent::None }
    }

    /// Inlining and unrolling multiply the code, so little of the result is in the dump before.
    fn may_become(&self, last: usize, dump: &Dump, likeness: f32) -> bool {
        let (old, new) = (&self.dumps[last].summary, &dump.summary);
        let growth = new.facts.instructions.max(1) as f32 / old.facts.instructions.max(1) as f32;
        let is_inlined = old.has_calls && !new.has_calls && likeness > 0.0;
        old.facts.source_hash.is_some()
            || is_inlined
            || likeness >= UNRELATED.min(KEPT_BY_GROWTH / growth)
    }

    /// The dump before `last` that `dump` was cloned from, if one is more alike than `least`.
    fn original(&self, last: usize, dump: &Dump, least: f32) -> Option<usize> {
        if least >= 1.0 {
            return None;
        }
        let earlier = std::iter::successors(Some(last), |&at| self.parents[at].dump());
        let (found, _) = self
            .most_alike(earlier.clone().take(MAX_CLONE_DISTANCE), dump)
            .filter(|it| it.1 > least)?;
        let is_undone = |at| self.likeness(at, dump) > least;
        (!earlier.take(UNDO_DISTANCE).any(is_undone)).then_some(found)
    }

    /// Of equals, the last that `candidates` yields.
    fn most_alike(
        &self,
        candidates: impl Iterator<Item = usize>,
        dump: &Dump,
    ) -> Option<(usize, f32)> {
        candidates.map(|at| (at, self.likeness(at, dump))).max_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn likeness(&self, earlier: usize, dump: &Dump) -> f32 {
        self.dumps[earlier].summary.facts.likeness(&dump.summary.facts)
    }

    fn step(&self, earlier: usize, dump: &Dump) -> (u64, u64) {
        (self.dumps[earlier].summary.facts.fingerprint, dump.summary.facts.fingerprint)
    }

    fn record(&mut self, index: usize, parent: Parent) {
        self.parents.push(parent);
        if let Parent::Continues(last) = parent {
            self.steps.insert(self.step(last, &self.dumps[index]));
            self.open_like(last).retain(|&open| open != last);
        }
        let open = self.open_like(index);
        if open.len() == MAX_OPEN {
            open.remove(0);
        }
        open.push(index);
    }

    fn open_like(&mut self, dump: usize) -> &mut Vec<usize> {
        let key = keys(&self.dumps[dump]).next().expect("the last key is always there");
        self.open.entry(key).or_default()
    }
}
