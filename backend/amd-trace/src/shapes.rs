//! What a term looks like, for pairing terms before their inputs are paired.

use smallvec::SmallVec;

use crate::fingerprint::{Fingerprint, mix};
use crate::terms::{TermId, Terms};

/// How many levels of operands the finest shape takes in.
pub(crate) const DEPTH: usize = 6;
/// The longest chain that is taken as one operation.
const MAX_FLATTENED: usize = 6;

/// The terms without their modifiers, and with chains such as `a + b + c` flattened.
pub(crate) struct Skeleton<'a> {
    pub(crate) terms: &'a Terms,
    operands: Vec<SmallVec<[TermId; 3]>>,
    /// By depth and term.
    shapes: [Vec<u64>; DEPTH + 1],
    /// The terms without a partner, when the shapes were last made.
    pub(crate) open: Vec<TermId>,
}

impl<'a> Skeleton<'a> {
    pub(crate) fn new(terms: &'a Terms) -> Self {
        let mut all: Vec<SmallVec<[TermId; 3]>> = Vec::with_capacity(terms.all.len());
        for term in &terms.all {
            let mut own = SmallVec::new();
            for operand in term.operands.iter().map(|&operand| bare(terms, operand)) {
                let is_link = term.label.associates() && terms[operand].label == term.label;
                match all.get(operand.index()).filter(|_| is_link) {
                    Some(inner) if inner.len() < MAX_FLATTENED => own.extend_from_slice(inner),
                    _ => own.push(operand),
                }
            }
            all.push(own);
        }
        let shapes = std::array::from_fn(|_| vec![0; all.len()]);
        Skeleton { terms, operands: all, shapes, open: terms.ids().collect() }
    }

    pub(crate) fn operands(&self, term: TermId) -> &[TermId] {
        &self.operands[term.index()]
    }

    pub(crate) fn shape(&self, depth: usize, term: TermId) -> u64 {
        self.shapes[depth][term.index()]
    }

    /// A term with a partner looks like its value, and any other like its label and operands.
    pub(crate) fn update(&mut self, settled: impl Fn(TermId) -> Option<Fingerprint>) {
        let (terms, shapes) = (self.terms, &mut self.shapes);
        self.open.retain(|&term| match settled(term) {
            Some(value) => {
                shapes.iter_mut().for_each(|it| it[term.index()] = mix(value.magnitude()));
                false
            }
            None => !terms[term].label.is_modifier(),
        });
        self.open.iter().for_each(|&term| shapes[0][term.index()] = mix(terms[term].label));
        for depth in 1..=DEPTH {
            for &term in &self.open {
                let coarser = &shapes[depth - 1];
                let operands = self.operands[term.index()].iter().map(|it| coarser[it.index()]);
                let below = match terms[term].label.commutes() {
                    true => operands.fold(0, u64::wrapping_add),
                    false => operands.fold(0, |hash, shape| mix((hash, shape))),
                };
                shapes[depth][term.index()] = mix((shapes[0][term.index()], below));
            }
        }
    }
}

fn bare(terms: &Terms, mut term: TermId) -> TermId {
    while terms[term].label.is_modifier() {
        term = terms[term].operands[0];
    }
    term
}
