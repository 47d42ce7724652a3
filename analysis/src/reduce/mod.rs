//! Makes a shader smaller: while a test holds, or down to what one line needs.
//!
//! Both describe a cut of the syntax IR, which unlike the back ends' form still has the header, the
//! functions, the variables and the mistakes. A cut keeps every value's size and mends the phis, and
//! its result is validated before anyone sees it.

mod cut;
mod flow;
mod needs;
mod slice;
mod steps;
#[cfg(test)]
mod tests;
mod text;

use std::hash::{BuildHasher, RandomState};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::cut::Cut;
pub(crate) use self::flow::{own_jumps, visit};
use self::steps::{STEPS, Step};
use crate::diagnostics::{self, Code, Severity};
use crate::parsed::Parsed;
use crate::{File, Rewrite, RewriteOptions};

/// Says which candidates still show what is being looked for.
pub trait Judge: Sync {
    type Error: Send;

    /// Called on several threads at once. An error ends the reduction.
    fn accepts(&self, candidate: &str) -> Result<bool, Self::Error>;

    /// Called after each batch of candidates.
    fn progress(
        &self,
        reduction: &Reduction,
        step: &str,
        is_smaller: bool,
    ) -> Result<(), Self::Error>;
}

/// The search is delta debugging, as in llvm-reduce: each step tries all its changes at once, then
/// halves of them, and so on. The result does not depend on the number of threads.
pub struct Reduction {
    best: Parsed,
    /// What is wrong with the original. A candidate may have these faults and no other.
    faults: Vec<Fault>,
    /// The hashes of texts that need no further try.
    tried: FxHashSet<u64>,
    hasher: RandomState,
}

impl Reduction {
    /// `dump` is one shader without a log around it, which the judge accepts.
    pub fn new(dump: String) -> Self {
        let best = Parsed::new(dump);
        Reduction {
            faults: faults(&best),
            best,
            tried: FxHashSet::default(),
            hasher: RandomState::new(),
        }
    }

    /// The smallest text so far.
    pub fn text(&self) -> &str {
        &self.best.text
    }

    /// With the first lines of `if`s and loops.
    pub fn instructions(&self) -> usize {
        self.best.shader.instrs.len()
    }

    /// Goes on until no step finds anything.
    pub fn run<J: Judge>(&mut self, judge: &J) -> Result<(), J::Error> {
        let mut idle = 0;
        for step in STEPS.iter().cycle() {
            idle = if self.step(step, judge)? { 0 } else { idle + 1 };
            if idle == STEPS.len() {
                break;
            }
        }
        if let Some(renumbered) = self.renumbered()
            && judge.accepts(&renumbered)?
        {
            self.best = Parsed::new(renumbered);
            judge.progress(self, "numbers", true)?;
        }
        Ok(())
    }

    /// Works from the end, so that readers go before what they read. Returns whether it did anything.
    fn step<J: Judge>(&mut self, step: &Step, judge: &J) -> Result<bool, J::Error> {
        let count = |best: &Parsed| (step.changes)(&Cut::new(best)).len();
        let mut left = count(&self.best);
        let (mut size, mut has_shrunk) = (left, false);
        // How many changes at the end have been tried in chunks of this size.
        let mut done = 0;
        while size > 0 {
            if done >= left {
                (size, done) = (if size == 1 { 0 } else { size.div_ceil(2).min(left) }, 0);
                continue;
            }
            let ends = (1..=left - done).rev().step_by(size).take(rayon::current_num_threads());
            let ends: Vec<_> = ends.collect();
            let attempt = |&end: &usize| self.attempt(step, end.saturating_sub(size)..end, judge);
            let outcomes: Vec<_> = ends.par_iter().map(attempt).collect::<Result<_, _>>()?;
            let mut is_smaller = false;
            for (hash, accepted) in outcomes {
                self.tried.extend(hash);
                if let Some(smaller) = accepted {
                    (left, is_smaller) = (count(&smaller), true);
                    self.best = smaller;
                    break;
                }
                done += size;
            }
            has_shrunk |= is_smaller;
            judge.progress(self, step.title, is_smaller)?;
        }
        Ok(has_shrunk)
    }

    /// The hash of the candidate if it is new, and the candidate if it is accepted.
    fn attempt<J: Judge>(
        &self,
        step: &Step,
        chunk: std::ops::Range<usize>,
        judge: &J,
    ) -> Result<(Option<u64>, Option<Parsed>), J::Error> {
        let mut cut = Cut::new(&self.best);
        cut.sweep = step.sweep;
        (step.changes)(&cut)[chunk].iter().for_each(|&change| cut.make(change));
        let text = cut.settle().map(|settled| settled.file(None));
        let hashed = text.map(|text| (self.hasher.hash_one(&text), text));
        let is_new =
            |(hash, text): &(u64, String)| !self.tried.contains(hash) && text != self.text();
        let Some((hash, text)) = hashed.filter(is_new) else { return Ok((None, None)) };
        let candidate = Parsed::new(text);
        // A fragment can vanish whole, and a file without NIR is a fault of its own.
        let has_nir = File::new(&candidate.text).is_ok_and(|file| file.shader_count() > 0);
        let is_accepted =
            has_nir && has_only(&candidate, &self.faults) && judge.accepts(&candidate.text)?;
        Ok((Some(hash), is_accepted.then_some(candidate)))
    }

    fn renumbered(&self) -> Option<String> {
        let file = File::new(self.text()).ok()?;
        let edits = file.rewrite(0, Rewrite::Renumber, &RewriteOptions::default()).ok()?;
        (!edits.is_empty()).then(|| diagnostics::apply(self.text(), &edits))
    }
}

/// An error or a warning. A cut keeps the names of values and blocks, so a fault keeps its message.
/// A warning can become an error when the header no longer tells the release, and is then another.
type Fault = (Code, Severity, String);

fn faults(parsed: &Parsed) -> Vec<Fault> {
    let found = parsed.validate(0).into_iter().filter(|it| !it.severity.is_advice());
    found.map(|it| (it.code, it.severity, it.message)).collect()
}

fn has_only(parsed: &Parsed, allowed: &[Fault]) -> bool {
    let found = faults(parsed);
    found.len() <= allowed.len() && found.iter().all(|fault| allowed.contains(fault))
}
