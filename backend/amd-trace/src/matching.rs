//! Pairs the driver's terms with the guide's.
//!
//! Once their inputs are paired, two terms are partners if their fingerprints are equal. The inputs
//! and the phis of loops have to be guessed: from two terms with a shape that no other has, we walk
//! down both graphs together, and pair what we arrive at. The same gets past an operation that the
//! two compilers expand differently. The steps alternate until neither finds more.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::fingerprint::{Fingerprint, mix};
use crate::lift::Lifted;
use crate::shapes::{DEPTH, Skeleton};
use crate::terms::{Label, TermId, Terms};

const MAX_ROUNDS: usize = 48;

/// A term of the driver's and one of the guide's.
type Pair = (TermId, TermId);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Evidence {
    Equal,
    /// The two only have the same place among their neighbours.
    Place,
}

pub(crate) struct Matches {
    /// By the driver's term.
    pub(crate) evidence: Vec<Option<Evidence>>,
    pub(crate) theirs: Vec<Fingerprint>,
    pub(crate) ours: Vec<Fingerprint>,
    /// The guide's terms by the magnitude of their values.
    by_value: FxHashMap<Fingerprint, SmallVec<[TermId; 2]>>,
    /// By the guide's term.
    is_taken: Vec<bool>,
}

impl Matches {
    /// The guide's terms that equal one of the driver's, or its negative.
    pub(crate) fn partners(&self, term: TermId) -> &[TermId] {
        self.by_value.get(&self.theirs[term.index()].magnitude()).map_or(&[], |terms| terms)
    }

    fn settle(&mut self, term: TermId, evidence: Evidence) {
        self.evidence[term.index()] = Some(evidence);
        let partners = self.by_value.get(&self.theirs[term.index()].magnitude());
        for partner in partners.into_iter().flatten() {
            if std::mem::replace(&mut self.is_taken[partner.index()], true) {
                break;
            }
        }
    }

    /// A guess is borne out if the inputs that were paired since make the two terms equal.
    fn confirm(&mut self, terms: &Terms) {
        for (term, evidence) in terms.ids().zip(&mut self.evidence) {
            if *evidence == Some(Evidence::Place)
                && Fingerprint::of(terms, term, &self.theirs) == Some(self.theirs[term.index()])
            {
                *evidence = Some(Evidence::Equal);
            }
        }
    }

    fn propagate(&mut self, terms: &Terms) {
        for term in terms.ids() {
            if self.evidence[term.index()].is_none() {
                let value = Fingerprint::of(terms, term, &self.theirs);
                self.theirs[term.index()] = value.unwrap_or(Fingerprint::random((term, "theirs")));
                if terms[term].label.is_fixed() || !self.partners(term).is_empty() {
                    self.settle(term, Evidence::Equal);
                }
            }
        }
    }
}

pub(crate) fn pair(theirs: &Lifted, ours: &Lifted, poll: &dyn Fn()) -> Matches {
    let mut matches = Matches {
        evidence: vec![None; theirs.terms.all.len()],
        theirs: vec![Fingerprint::default(); theirs.terms.all.len()],
        ours: Vec::new(),
        by_value: FxHashMap::default(),
        is_taken: Vec::new(),
    };
    for term in ours.terms.ids() {
        let value = Fingerprint::of(&ours.terms, term, &matches.ours);
        let value = value.unwrap_or(Fingerprint::random((term, "ours")));
        matches.ours.push(value);
        matches.is_taken.push(false);
        matches.by_value.entry(value.magnitude()).or_default().push(term);
    }
    let mut search = Search {
        sides: [Skeleton::new(&theirs.terms), Skeleton::new(&ours.terms)],
        is_result: [theirs, ours].map(results),
        matches,
        guessed: Vec::new(),
    };
    search.matches.propagate(&theirs.terms);
    for _ in 0..MAX_ROUNDS {
        poll();
        if !search.guess() {
            break;
        }
        search.matches.propagate(&theirs.terms);
    }
    search.matches.confirm(&theirs.terms);
    search.matches
}

/// By term: whether some instruction is there for its sake.
fn results(lifted: &Lifted) -> Vec<bool> {
    let mut is_result = vec![false; lifted.terms.all.len()];
    for operation in lifted.operations.iter().filter(|operation| !operation.serves) {
        for mut term in operation.results.iter().copied() {
            while lifted.terms[term].label.is_modifier() {
                term = lifted.terms[term].operands[0];
            }
            is_result[term.index()] = true;
        }
    }
    is_result
}

/// Why a walk ended at a pair, from the best reason to believe in it to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stop {
    Inputs,
    SameOperation,
    OtherOperation,
}

/// How the pairs that walks start from are found, from the most telling way to the least.
#[derive(Clone, Copy)]
enum Anchors {
    /// Each is alone with its shape at this depth.
    Unique(usize),
    /// Earlier guesses, whose operands may have been paired since.
    Guessed,
    /// Each is the only one of its kind to use some settled value.
    SharedOperand,
    /// As many on both sides have one shape, and are taken in order.
    InOrder(usize),
    /// Each is alone with its operands.
    SameOperands,
}

const ANCHORS: [Anchors; 11] = [
    Anchors::Unique(DEPTH),
    Anchors::Guessed,
    Anchors::Unique(3),
    Anchors::Unique(2),
    Anchors::InOrder(DEPTH),
    Anchors::Unique(1),
    Anchors::SharedOperand,
    Anchors::InOrder(2),
    Anchors::InOrder(1),
    Anchors::SameOperands,
    Anchors::InOrder(0),
];

struct Search<'a> {
    /// The driver's, then the guide's.
    sides: [Skeleton<'a>; 2],
    is_result: [Vec<bool>; 2],
    matches: Matches,
    guessed: Vec<Pair>,
}

impl Search<'_> {
    fn settled(&self, side: usize, term: TermId) -> Option<Fingerprint> {
        settled(&self.matches, side, self.sides[side].terms, term)
    }

    /// Whether it paired anything.
    fn guess(&mut self) -> bool {
        for (side, skeleton) in self.sides.iter_mut().enumerate() {
            let terms = skeleton.terms;
            skeleton.update(|term| settled(&self.matches, side, terms, term));
        }
        let accepted = ANCHORS.into_iter().find_map(|anchors| {
            let takes_order = matches!(anchors, Anchors::InOrder(_));
            let votes = self.walk(self.anchors(anchors), takes_order);
            [Stop::Inputs, Stop::SameOperation, Stop::OtherOperation]
                .into_iter()
                .map(|stop| undisputed(&votes, stop, takes_order))
                .find(|pairs| !pairs.is_empty())
        });
        for &(theirs, ours) in accepted.iter().flatten() {
            let label = self.sides[0].terms[theirs].label;
            let is_input = label.is_free() || label.is_phi();
            self.matches.theirs[theirs.index()] = self.matches.ours[ours.index()];
            self.matches.settle(theirs, if is_input { Evidence::Equal } else { Evidence::Place });
            self.guessed.push((theirs, ours));
        }
        accepted.is_some()
    }

    fn anchors(&self, anchors: Anchors) -> Vec<Pair> {
        let mut groups = FxHashMap::<u64, [SmallVec<[TermId; 2]>; 2]>::default();
        for (side, skeleton) in self.sides.iter().enumerate() {
            for &term in skeleton.open.iter().filter(|term| self.is_result[side][term.index()]) {
                let mut add = |key: u64| {
                    let group = &mut groups.entry(key).or_default()[side];
                    group.extend((group.last() != Some(&term)).then_some(term));
                };
                let varying = (skeleton.operands(term).iter().copied())
                    .filter(|&operand| !skeleton.terms[operand].label.is_fixed());
                let values = varying.map(|operand| Some(self.settled(side, operand)?.magnitude()));
                match anchors {
                    Anchors::Guessed => return self.guessed.clone(),
                    Anchors::Unique(depth) | Anchors::InOrder(depth) => {
                        add(skeleton.shape(depth, term))
                    }
                    Anchors::SharedOperand => {
                        values.flatten().for_each(|it| add(mix((skeleton.shape(0, term), it))))
                    }
                    Anchors::SameOperands => {
                        let mut values = values.map(|value| value.map(mix));
                        let sum = values.try_fold(0, |sum: u64, it| Some(sum.wrapping_add(it?)));
                        sum.filter(|&sum| sum != 0).into_iter().for_each(add);
                    }
                }
            }
        }
        let most = if matches!(anchors, Anchors::InOrder(_)) { usize::MAX } else { 1 };
        let even = groups.into_values().filter(|[a, b]| a.len() == b.len() && a.len() <= most);
        even.flat_map(|[theirs, ours]| theirs.into_iter().zip(ours)).collect()
    }

    /// Counts how often the walks from `pending` arrive at each pair that could be made partners.
    fn walk(&self, mut pending: Vec<Pair>, takes_order: bool) -> BTreeMap<Pair, (Stop, u32)> {
        let (mut votes, mut seen) = (BTreeMap::new(), FxHashSet::default());
        while let Some(pair @ (theirs, ours)) = pending.pop() {
            if !seen.insert(pair) {
                votes.entry(pair).and_modify(|(_, count): &mut (Stop, u32)| *count += 1);
                continue;
            }
            let labels = [self.sides[0].terms[theirs].label, self.sides[1].terms[ours].label];
            let are_inputs = match labels {
                [Label::LoopPhi(a), Label::LoopPhi(b)] if a != b => continue,
                [Label::Input { .. }, Label::Input { .. }] => true,
                _ => labels.iter().all(|label| label.is_phi()),
            };
            let walked = pending.len();
            if labels[0] == labels[1] || are_inputs {
                let below = self.operand_pairs(pair, takes_order).into_iter();
                pending.extend(below.filter(|&(theirs, ours)| {
                    self.settled(0, theirs).is_none() && !self.sides[1].terms[ours].label.is_fixed()
                }));
            }
            let stop = match () {
                _ if self.settled(0, theirs).is_some() => continue,
                _ if are_inputs => Stop::Inputs,
                _ if labels[0] != labels[1] => Stop::OtherOperation,
                _ if pending.len() == walked => Stop::SameOperation,
                _ => continue,
            };
            votes.insert(pair, (stop, 1));
        }
        votes
    }

    /// The operands that correspond, as far as that is clear.
    fn operand_pairs(&self, (theirs, ours): Pair, takes_order: bool) -> SmallVec<[Pair; 4]> {
        let mut left: [SmallVec<[TermId; 4]>; 2] =
            [self.sides[0].operands(theirs).into(), self.sides[1].operands(ours).into()];
        if !self.sides[0].terms[theirs].label.commutes() {
            return left[0].iter().copied().zip(left[1].iter().copied()).collect();
        }
        let mut pairs = SmallVec::new();
        for depth in (0..=DEPTH).rev() {
            let mut index = 0;
            while let Some(&operand) = left[0].get(index) {
                let shape = self.sides[0].shape(depth, operand);
                let alike = |side: usize| {
                    let all = left[side].iter().enumerate();
                    all.filter(move |&(_, &it)| self.sides[side].shape(depth, it) == shape)
                };
                let is_clear = [0, 1].into_iter().all(|side| {
                    let mut terms = alike(side).map(|(_, term)| term);
                    terms.next().is_some_and(|first| takes_order || terms.all(|it| it == first))
                });
                let partner = alike(1).next().map(|(index, _)| index).filter(|_| is_clear);
                match partner {
                    Some(partner) => pairs.push((left[0].remove(index), left[1].remove(partner))),
                    None => index += 1,
                }
            }
        }
        let are_inputs = |side: usize| {
            left[side].iter().all(|&operand| self.sides[side].terms[operand].label.is_free())
        };
        // Of two inputs either may be the first, and their other uses have to tell.
        if left.iter().all(|it| it.len() == 1) || (are_inputs(0) && are_inputs(1)) {
            pairs.extend(left[0].iter().flat_map(|&a| left[1].iter().map(move |&b| (a, b))));
        }
        pairs
    }
}

/// The value of a term that has a partner or needs none.
fn settled(matches: &Matches, side: usize, terms: &Terms, term: TermId) -> Option<Fingerprint> {
    let index = term.index();
    match side {
        0 => matches.evidence[index].map(|_| matches.theirs[index]),
        _ => (matches.is_taken[index] || terms[term].label.is_fixed()).then(|| matches.ours[index]),
    }
}

/// The pairs of one kind in which each term has more votes for the other than for any rival.
fn undisputed(votes: &BTreeMap<Pair, (Stop, u32)>, stop: Stop, takes_order: bool) -> Vec<Pair> {
    let mut ranked: Vec<(Pair, u32)> =
        votes.iter().filter(|(_, it)| it.0 == stop).map(|(&pair, it)| (pair, it.1)).collect();
    ranked.sort_by_key(|&(_, count)| Reverse(count));
    let mut taken = [FxHashSet::default(), FxHashSet::default()];
    let mut accepted = Vec::new();
    for level in ranked.chunk_by(|a, b| a.1 == b.1 && !takes_order) {
        let mut rivals = FxHashMap::<_, u32>::default();
        for &((theirs, ours), _) in level {
            [(0, theirs), (1, ours)].into_iter().for_each(|it| *rivals.entry(it).or_default() += 1);
        }
        for &(pair, _) in level {
            let is_first = [taken[0].insert(pair.0), taken[1].insert(pair.1)] == [true; 2];
            if is_first && rivals[&(0, pair.0)] + rivals[&(1, pair.1)] == 2 {
                accepted.push(pair);
            }
        }
    }
    accepted
}
