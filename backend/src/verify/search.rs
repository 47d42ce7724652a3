//! Tries inputs until the two forms differ or the work allowed is done, and gives the verdict.

use std::collections::BTreeSet;

use ir_syntax::ir::{BlockId, InstrId};
use nir::interpreter::{self, Prepared};
use world::Seeded;

use super::counterexample::{Case, Difference};
use super::judge::{Judgement, NOISY_RUNS, Trial};
use super::lens::{Key, View};
use super::line_up::LineUp;
use super::moves::{Class, Classes};
use super::trials::{self, Pair, Run, STEP_LIMIT, Setup};
use super::{AFTER, BEFORE, Intent, Outcome, Verdict, naming};
use crate::Error;

const TRIALS: usize = 24;
/// While a block is unreached or nothing has been compared.
const MOST_TRIALS: usize = 96;
const FEWEST_TRIALS: usize = 4;
/// In instructions of one lane. It takes about a tenth of a second.
const WORK: u64 = 1_000_000;
/// It grows while no input ends.
const FIRST_STEP_LIMIT: u32 = STEP_LIMIT / 16;
/// How many trials may come to nothing, for a reason that others are likely to meet too.
const MAX_SETBACKS: usize = 8;

pub(super) struct Search<'a> {
    pair: &'a Pair<'a>,
    seed: u64,
    line_up: LineUp,
    /// The classes that some trial has lined up as moved.
    lined_up: Classes,
    /// The trials in which the two agreed.
    agreed: usize,
    has_written: bool,
    compared: usize,
    most_steps: u64,
    removed: BTreeSet<String>,
    /// By side and block.
    reached: [Vec<bool>; 2],
    /// Why the verdict cannot be `same`.
    doubts: Vec<Outcome>,
    /// Why trials have come to nothing. A few such among many that agree do not count.
    setbacks: Vec<Outcome>,
    /// The loop of the earlier form that some input kept from ending.
    endless: Option<Error>,
    endless_trials: u32,
    /// Where the earlier form first did something undefined.
    first_loss: Option<InstrId>,
}

impl<'a> Search<'a> {
    pub(super) fn new(pair: &'a Pair<'a>, intent: Intent, seed: u64) -> Self {
        Search {
            pair,
            seed,
            line_up: LineUp::new(pair, intent),
            lined_up: Classes::default(),
            agreed: 0,
            has_written: false,
            compared: 0,
            most_steps: 0,
            removed: BTreeSet::new(),
            reached: pair.forms.each_ref().map(|form| vec![false; form.shader.blocks.len()]),
            doubts: Vec::new(),
            setbacks: Vec::new(),
            endless: None,
            endless_trials: 0,
            first_loss: None,
        }
    }

    pub(super) fn run(mut self) -> Outcome {
        for trial in 0..MOST_TRIALS {
            if self.is_done(trial) {
                break;
            }
            let inputs = trials::world(self.seed, trial, &self.pair.constants);
            if let Some(outcome) = self.try_on(&inputs) {
                return outcome;
            }
        }
        self.conclude()
    }

    fn is_done(&self, trials: usize) -> bool {
        let has_compared = self.compared > 0;
        let allowed = if has_compared && trials >= FEWEST_TRIALS { WORK } else { 12 * WORK };
        has_compared && self.line_up.intent == Intent::Nothing
            || has_compared
                && trials >= TRIALS
                && [BEFORE, AFTER].iter().all(|&it| self.unreached(it).is_empty())
            || self.pair.work.get() > allowed
            || self.doubts.len() + self.setbacks.len().saturating_sub(self.agreed) >= MAX_SETBACKS
    }

    fn setup<'s>(&self, side: usize, inputs: &'s Seeded, view: View<'s>) -> Setup<'s> {
        // Once some input has ended, one that takes much longer is not worth waiting for.
        let steps = match self.most_steps {
            0 => (FIRST_STEP_LIMIT << (2 * self.endless_trials.min(4))).min(STEP_LIMIT),
            most => (most * 16 + 20_000).min(STEP_LIMIT.into()) as u32,
        };
        Setup { side, inputs, view, step_limit: if side == AFTER { 8 * steps } else { steps } }
    }

    /// Gives an outcome only if there is no use in going on.
    fn try_on(&mut self, inputs: &Seeded) -> Option<Outcome> {
        let earlier = self.setup(BEFORE, inputs, View::default());
        let before = match self.pair.run(earlier, None, None) {
            Ok(run) => run,
            Err(error) => {
                match interpreter::is_endless(&error) {
                    true => {
                        (self.endless, self.endless_trials) = (Some(error), self.endless_trials + 1)
                    }
                    false => self.setbacks.push(stopped(BEFORE, &error)),
                }
                return None;
            }
        };
        self.reached[BEFORE]
            .iter_mut()
            .zip(&before.report.reached)
            .for_each(|(all, now)| *all |= now);
        self.first_loss = self.first_loss.or(before.report.first_loss);
        self.has_written |= !before.written.is_empty();
        self.most_steps = self.most_steps.max(before.report.steps);
        let later = self.setup(AFTER, inputs, View::default());
        let after = self.pair.run(later, None, None);
        let displaced =
            self.line_up.displaced(&before.touched, after.as_ref().ok().map(|it| &it.touched));
        for way in self.line_up.ways(displaced, self.lined_up) {
            let by_order = way.without(displaced.outputs);
            let view = View { by_order: Some((by_order, &before.touched)), ..View::default() };
            let setups = [earlier, Setup { view, ..later }];
            let replayed = (!by_order.is_empty()).then(|| self.pair.run(setups[AFTER], None, None));
            let Ok(run) = replayed.as_ref().unwrap_or(&after) else { continue };
            let (later_surface, by_value) = (&self.line_up.surfaces[AFTER], way.without(by_order));
            let trial =
                Trial { pair: self.pair, later_surface, setups, runs: [&before, run], by_value };
            let judgement = trial.judge(NOISY_RUNS);
            // An output that has only moved is not to be taken for removed.
            let may_hide_move = by_value.is_empty()
                && self.line_up.moved.has(Class::Outputs)
                && !judgement.removed.is_empty();
            if judgement.mismatch.is_none() && !may_hide_move {
                self.accept(judgement, way, run);
                return None;
            }
        }
        match after {
            Ok(_) => return self.look_into(inputs, self.line_up.flat(displaced)),
            Err(error) if before.report.lost.is_empty() => self.doubts.push(stopped(AFTER, &error)),
            Err(_) => {}
        }
        None
    }

    fn accept(&mut self, judgement: Judgement, way: Classes, after: &Run) {
        let unexplained = way.without(self.line_up.moved);
        if !unexplained.is_empty() && self.line_up.intent != Intent::Adapts {
            return self.doubts.push(unknown(format!(
                "they agree only if the {} have changed places, which a pass that the log does not show may have done",
                unexplained.names()
            )));
        }
        if judgement.is_replaced {
            return self.doubts.push(not_lined_up("outputs"));
        }
        self.agreed += 1;
        self.compared += judgement.compared;
        self.lined_up = self.lined_up.with(way);
        let earlier = &self.pair.forms[BEFORE];
        self.removed.extend(judgement.removed.iter().map(|it| naming::whole_output(earlier, it)));
        self.reached[AFTER]
            .iter_mut()
            .zip(&after.report.reached)
            .for_each(|(all, now)| *all |= now);
    }

    /// No way of lining the two up makes them agree. That is a difference if it stays when all that
    /// may have moved holds one value, and what only one side reads is taken for undefined.
    fn look_into(&mut self, inputs: &Seeded, flat: Classes) -> Option<Outcome> {
        let (line_up, view) = (&self.line_up, View { flat, ..View::default() });
        let runs =
            [BEFORE, AFTER].map(|side| self.pair.run(self.setup(side, inputs, view), None, None));
        let withheld = match &runs {
            [Ok(before), Ok(after)] => line_up.one_sided([&before.touched, &after.touched], flat),
            _ => Default::default(),
        };
        let view = View { withheld: Some(&withheld).filter(|it| !it.is_empty()), ..view };
        let by_value =
            flat.with(Classes::matching(|it| it == Class::Outputs && line_up.moved.has(it)));
        let setups = [BEFORE, AFTER].map(|side| self.setup(side, inputs, view));
        let case =
            Case { pair: self.pair, later_surface: &line_up.surfaces[AFTER], setups, by_value };
        let Some(mismatch) = case.mismatch(NOISY_RUNS) else {
            let name = |key: &Key| match key {
                Key::Scalar(place) if !flat.has(key.class()) => {
                    Some(naming::whole_input(&self.pair.forms, place))
                }
                _ => None,
            };
            match withheld.iter().filter_map(name).min() {
                Some(name) => self.doubts.push(unknown(format!(
                    "the results may depend on {name}, which only one side reads"
                ))),
                None if by_value.is_empty() => self.doubts.push(not_lined_up("inputs or outputs")),
                // An index past the end of an array is enough to upset the order.
                None if by_value.without(self.lined_up).is_empty() || self.agreed == 0 => {
                    self.setbacks.push(not_lined_up(&by_value.names()))
                }
                None => self.doubts.push(not_lined_up(&by_value.names())),
            }
            return None;
        };
        let example = case.counterexample(mismatch);
        let [before, after] = &example.values;
        let difference = format!("{} is {before} before and {after} after", example.output);
        let outcome = match line_up.may_be_meant() {
            true => unknown(format!("the results change, perhaps by design: {difference}")),
            false => Outcome::new(Verdict::Differs, difference),
        };
        Some(Outcome { counterexample: Some(example), ..outcome })
    }

    fn unreached(&self, side: usize) -> Vec<BlockId> {
        unreached(&self.pair.forms[side], &self.reached[side])
    }

    /// Code that never ran and is gone in the later form may have been needed.
    fn untried_and_gone(&self) -> &'static str {
        let is_gone = self.unreached(BEFORE).len() > self.unreached(AFTER).len();
        if is_gone { "; the earlier form has code that no input reached" } else { "" }
    }

    fn conclude(self) -> Outcome {
        // Setbacks do not count against a pass that others show to have moved things and no more.
        let is_excused = |setback: &Outcome| {
            self.compared > 0
                && self.setbacks.len() <= self.agreed
                && (setback.stopped_at.is_some() || !self.lined_up.is_empty())
        };
        let setback = self.setbacks.iter().find(|it| !is_excused(it));
        let outcome = match (self.doubts.first().or(setback), &self.endless) {
            (Some(doubt), _) => doubt.clone(),
            (None, Some(error)) if self.compared == 0 => stopped(BEFORE, error),
            (None, _) if self.compared == 0 && self.first_loss.is_some() => Outcome {
                stopped_at: self.first_loss.map(|instr| (BEFORE, instr)),
                ..unknown(
                    "the earlier form branches on an undefined value, or stores to a wrong address, on every input",
                )
            },
            (None, _) if !self.has_written => {
                unknown("the earlier form wrote nothing on any input")
            }
            (None, _) if self.compared == 0 => {
                unknown("no input gave an output that is defined and that both write")
            }
            (None, _) => Outcome::new(Verdict::Same, self.agreement() + self.untried_and_gone()),
        };
        let is_searched = self.line_up.intent != Intent::Nothing;
        Outcome {
            unreached: if is_searched { self.unreached(AFTER) } else { Vec::new() },
            ..outcome
        }
    }

    fn agreement(&self) -> String {
        let mut text = no_difference(self.agreed);
        if self.line_up.intent == Intent::Nothing {
            text += ", and none in the code";
        }
        if !self.lined_up.is_empty() {
            text += &format!(", taking the {} to have moved", self.lined_up.names());
        }
        if !self.removed.is_empty() {
            text += &format!(
                "; no longer written: {}",
                Vec::from_iter(self.removed.iter().cloned()).join(", ")
            );
        }
        text
    }
}

/// The blocks that have code and were not reached.
pub(super) fn unreached(form: &Prepared, reached: &[bool]) -> Vec<BlockId> {
    let blocks = form.shader.functions.iter().flat_map(|function| {
        // A function that is never called is one that was inlined.
        let is_called = function.block_ids().any(|block| reached[block.index()]);
        function.block_ids().filter(move |_| is_called)
    });
    let has_code = |block: BlockId| form.shader[block].instr_ids().any(|id| form.is_live(id));
    blocks.filter(|&block| !reached[block.index()] && has_code(block)).collect()
}

pub(super) fn no_difference(tried: usize) -> String {
    let inputs = if tried == 1 { "1 input".to_owned() } else { format!("{tried} inputs") };
    format!("no difference on the {inputs} tried")
}

fn unknown(reason: impl Into<String>) -> Outcome {
    Outcome::new(Verdict::Unknown, reason)
}

fn not_lined_up(what: &str) -> Outcome {
    unknown(format!("the {what} have changed, and could not be lined up"))
}

fn stopped(side: usize, error: &Error) -> Outcome {
    let which = if side == BEFORE { "earlier" } else { "later" };
    let reason = match interpreter::is_endless(error) {
        true => format!("a loop of the {which} form does not end within the step limit"),
        false => format!("in the {which} form, {}", error.message),
    };
    Outcome { stopped_at: error.instr.map(|instr| (side, instr)), ..unknown(reason) }
}
