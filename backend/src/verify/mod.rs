//! Whether a later form of a shader computes what an earlier one did, by running both.
//!
//! The question is one of refinement: the later form may give any result that the earlier allows.
//! It is asked in three steps, each only where the one before finds a mismatch:
//!
//! 1. Both run on the same inputs, and what NIR leaves undefined or inexact is excused (`judge`).
//! 2. Inputs and outputs that may have moved are lined up in other ways (`line_up`).
//! 3. The mismatch must stay in a world in which no move could matter, and the pass must not be
//!    one that changes results by design (`intent`).

mod counterexample;
mod intent;
mod judge;
mod lens;
mod line_up;
pub mod machine;
mod moves;
mod naming;
mod parting;
mod search;
#[cfg(test)]
mod tests;
mod trace;
mod trials;
mod twins;
mod watch;

use ir_syntax::ir::{BlockId, InstrId, Shader};

pub use counterexample::Counterexample;
pub use intent::Intent;
pub use trace::Observed;
pub use watch::{Watch, Watched, watch};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// No difference on the inputs tried, which proves nothing about others.
    Same,
    Differs,
    Unknown,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Same => "same",
            Verdict::Differs => "differs",
            Verdict::Unknown => "unknown",
        }
    }
}

/// Indexes the pairs of things that the two forms have.
pub const BEFORE: usize = 0;
pub const AFTER: usize = 1;

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub verdict: Verdict,
    pub reason: String,
    /// The side and the line that could not be run.
    pub stopped_at: Option<(usize, InstrId)>,
    /// The blocks of the later form that have code and that no input reached.
    pub unreached: Vec<BlockId>,
    /// Also for an unknown verdict, where the results differ and may be meant to.
    pub counterexample: Option<Counterexample>,
}

impl Outcome {
    fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        let (stopped_at, unreached, counterexample) = Default::default();
        Outcome { verdict, reason: reason.into(), stopped_at, unreached, counterexample }
    }
}

/// Compares two shaders that have no errors. The same `seed` gives the same outcome.
///
/// `poll` is called often, and may unwind to cancel the work.
pub fn compare(shaders: [&Shader; 2], intent: Intent, seed: u64, poll: &dyn Fn()) -> Outcome {
    match trials::Pair::new(shaders, poll) {
        Ok(pair) => search::Search::new(&pair, intent, seed).run(),
        Err(reason) => Outcome::new(Verdict::Unknown, reason),
    }
}
