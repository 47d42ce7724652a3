//! Tries inputs until the code and its NIR differ or the work allowed is done.

use std::sync::Arc;

use ir_syntax::ir::{InstrId, Stage};
use nir::interpreter;
use world::{Choice, Constants, Datum, Kind, Place, Seeded, mix};

use super::CodeOutcome;
use super::registers::HOW_TO_GET_IR;
use super::rig::{Conditions, Rig};
use super::trial::Trial;
use crate::Error;
use crate::verify::judge::NOISY_RUNS;
use crate::verify::{Outcome, Verdict, search, trials};

const TRIALS: usize = 12;
/// While a block is unreached or too little has been compared.
const MOST_TRIALS: usize = 256;
/// In instructions of one lane.
const WORK: u64 = 3_000_000;
const FEWEST_COMPARED: usize = 3;
/// Where a mismatch would not be reported anyway.
const FEW_NOISY_RUNS: u64 = 12;
/// Lanes that start as helpers: some of each of the first four quads.
const HELPERS: u64 = 0x7e81;
/// Sizes and strides are often divisors or bounds, so most inputs have no integer below these.
const LEAST_INTEGERS: [u64; 7] = [1, 0, 256, 1, 64, 0, 8];
/// How many of the first integers that a shader reads are taken to steer it.
const STEERING_INPUTS: usize = 48;

pub(super) fn search(rig: &Rig, seed: u64) -> CodeOutcome {
    let mut search = Search {
        rig,
        seed,
        constants: Arc::new(rig.form.constants()),
        float_mode: rig.code.float_modes[0],
        tried: 0,
        reached: vec![false; rig.form.shader.blocks.len()],
        furthest: (0, Vec::new()),
        failure: None,
        has_doubt: false,
        is_literal: false,
        has_ended: false,
        first_loss: None,
        strays: 0,
    };
    for is_literal in [false, true] {
        if search.tried > 0 || search.has_doubt {
            break;
        }
        search.is_literal = is_literal;
        rig.work.set(0);
        for trial in 0..MOST_TRIALS {
            if rig.work.get() >= search.allowed_work() {
                break;
            }
            if let Some(outcome) = search.try_on(trial) {
                return outcome;
            }
        }
    }
    search.conclude()
}

struct Search<'a> {
    rig: &'a Rig<'a>,
    seed: u64,
    constants: Arc<Constants>,
    float_mode: u32,
    /// The inputs on which something was compared.
    tried: usize,
    /// By the same inputs.
    reached: Vec<bool>,
    /// The most blocks that one input has reached, and the integers that took it there.
    furthest: (usize, Vec<(Place, Datum)>),
    /// Why the NIR could not be run on some input.
    failure: Option<Error>,
    /// There was a difference that rounding has a say in, and no second input has confirmed it.
    has_doubt: bool,
    /// No input has kept the NIR defined, and the rest are run as [`Conditions::is_literal`] says.
    is_literal: bool,
    /// Whether the NIR has run to its end on any input.
    has_ended: bool,
    /// Where it first branched on an undefined value or stored through one.
    first_loss: Option<InstrId>,
    /// The literal runs that did not agree.
    strays: usize,
}

impl Search<'_> {
    fn allowed_work(&self) -> u64 {
        match self.tried {
            _ if self.has_doubt => 32 * WORK,
            0 => 6 * WORK,
            1..FEWEST_COMPARED => 4 * WORK,
            _ if !self.is_covered() && !self.is_literal => 2 * WORK,
            TRIALS.. => 0,
            _ => WORK,
        }
    }

    fn is_covered(&self) -> bool {
        search::unreached(self.rig.form, &self.reached).is_empty()
    }

    fn choice(&self, trial: usize) -> Choice {
        let least_integer = LEAST_INTEGERS[trial % LEAST_INTEGERS.len()];
        let choice = trials::choice(self.seed, trial / 2 + trial % 2 * 5, &self.constants);
        Choice { seed: mix((self.seed, trial)), least_integer, ..choice }
    }

    /// While blocks are unreached, every other input is a variation on the one that went furthest.
    fn inputs(&self, trial: usize) -> Seeded {
        let inputs = Seeded::new(self.choice(trial));
        if trial % 2 == 1 && !self.is_covered() {
            let kept = self.furthest.1.iter().filter(|(place, _)| mix((trial, place)) % 4 != 0);
            kept.for_each(|(place, datum)| inputs.give(place, *datum));
        }
        inputs
    }

    fn conditions(&self, trial: usize) -> Conditions {
        let (form, waves) = (self.rig.form, self.rig.grid.wave_count());
        let has_helpers = form.stage == Stage::Fragment && trial % 3 == 1;
        Conditions {
            helpers: if has_helpers { HELPERS } else { 0 },
            // Long loops get their time only once short ones have failed.
            step_limit: (8000 + 6 * form.shader.instrs.len() as u32 * waves) << (trial / 8).min(3),
            float_mode: self.float_mode,
            is_literal: self.is_literal,
        }
    }

    /// Gives an outcome only if there is no use in going on.
    fn try_on(&mut self, number: usize) -> Option<CodeOutcome> {
        let inputs = self.inputs(number);
        let mut trial = match Trial::new(self.rig, &inputs, self.conditions(number)) {
            Ok(trial) => trial,
            Err(error) => {
                self.failure.get_or_insert(error);
                return None;
            }
        };
        self.has_ended = true;
        self.first_loss = self.first_loss.or(trial.report().first_loss);
        if trial.is_wasted() {
            return None;
        }
        let noisy_runs = if self.is_literal || self.has_guessed_registers() {
            FEW_NOISY_RUNS
        } else {
            NOISY_RUNS
        };
        let judgement = match trial.judge(noisy_runs, true) {
            Ok(judgement) => judgement,
            Err(_) if self.is_literal || !trial.report().lost.is_empty() => return None,
            Err(error) => return Some(Error::new(format!("in the code, {error}")).into()),
        };
        self.float_mode = trial.conditions.float_mode;
        match judgement.mismatch {
            Some(_) if self.is_literal => self.strays += 1,
            // Near the limits of floats, rounding has more of a say than noise shows.
            Some(_) if judgement.is_inexact && self.choice(number).special_share > 0 => {}
            Some(_) if judgement.is_inexact && !self.has_doubt => self.has_doubt = true,
            Some(_) if self.has_guessed_registers() => return Some(unsettled()),
            Some(mismatch) => return Some(trial.outcome(mismatch)),
            None => self.accept(&trial, judgement.compared > 0),
        }
        None
    }

    fn accept(&mut self, trial: &Trial, has_compared: bool) {
        let reached = &trial.report().reached;
        let is_new = reached.iter().zip(&self.reached).any(|(now, before)| now > before);
        if has_compared {
            self.tried += 1;
            self.reached.iter_mut().zip(reached).for_each(|(all, now)| *all |= now);
        }
        let count = reached.iter().filter(|&&it| it).count();
        if (count > self.furthest.0 || is_new && has_compared) && !self.is_covered() {
            let steers = |(place, kind, _): &(Place, Kind, Datum)| {
                *kind != Kind::Float && place.invocation().is_none()
            };
            let steering = trial.read(false).into_iter().filter(steers).take(STEERING_INPUTS);
            self.furthest = (count, steering.map(|(place, _, datum)| (place, datum)).collect());
        }
    }

    fn has_guessed_registers(&self) -> bool {
        self.rig.code.has_inferred_inputs && !self.rig.code.inputs.is_empty()
    }

    fn conclude(self) -> CodeOutcome {
        // A loop that does not end may be all that stands before the outputs.
        let failure =
            self.failure.clone().filter(|it| !self.has_ended || interpreter::is_endless(it));
        let mut found: CodeOutcome = match (self.tried, failure) {
            _ if self.has_doubt && self.has_guessed_registers() => unsettled(),
            _ if self.has_doubt => {
                let reason =
                    "one input gave a result that rounding does not explain, and no other did";
                Error::new(reason).into()
            }
            _ if self.strays > self.tried => {
                let message = "every input led the NIR into a race or an undefined value".into();
                Error { message, instr: self.first_loss }.into()
            }
            (0, Some(error)) if interpreter::is_endless(&error) => Error {
                message: "no input gave an output that is defined before a loop met the step limit"
                    .into(),
                ..error
            }
            .into(),
            (0, Some(error)) => error.into(),
            (0, None) => {
                let message = "no input gave an output that is defined".into();
                Error { message, instr: self.first_loss }.into()
            }
            (tried, _) => {
                let mut reason = search::no_difference(tried);
                if self.is_literal {
                    reason +=
                        ", though each has a race or an undefined value, which could hide one";
                }
                let outcome = Outcome::new(Verdict::Same, reason);
                CodeOutcome { outcome, parting: None }
            }
        };
        if self.tried > 0 {
            found.outcome.unreached = search::unreached(self.rig.form, &self.reached);
        }
        found
    }
}

/// Only agreement confirms where the arguments were taken to be.
fn unsettled() -> CodeOutcome {
    let reason = "they do not agree, but only ACO's IR says which registers hold the arguments";
    Error::new(format!("{reason}; {HOW_TO_GET_IR}")).into()
}
