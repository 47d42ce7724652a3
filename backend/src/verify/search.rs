//! Tries inputs until the two forms differ or the work allowed is done, and gives the verdict.

use std::collections::BTreeSet;

use ir_syntax::ir::{BlockId, InstrId, Stage};
use nir::interpreter::{self, Prepared};
use rustc_hash::FxHashSet;
use world::{Buffer, Place, Seeded};

use super::counterexample::{Case, Difference};
use super::judge::{Judgement, NOISY_RUNS, Trial};
use super::lens::{Key, Touched, View};
use super::moves::{Class, Classes, Surface};
use super::trials::{self, Pair, Run, STEP_LIMIT, Setup};
use super::{AFTER, BEFORE, Intent, Outcome, Verdict, naming};
use crate::Error;

const TRIALS: usize = 24;
/// While a block is unreached or nothing has been compared.
const MOST_TRIALS: usize = 96;
const FEWEST_TRIALS: usize = 2;
/// In instructions of one lane. It takes about a tenth of a second.
const WORK: u64 = 1_500_000;
/// How many mismatches are looked into before the verdict stays unknown.
const MAX_DOUBTS: usize = 4;

pub(super) struct Search<'a> {
    pair: &'a Pair<'a>,
    intent: Intent,
    seed: u64,
    surfaces: [Surface; 2],
    /// What the texts show to have moved.
    moved: Classes,
    /// The classes that were lined up by order in some trial.
    lined_up: Classes,
    tried: usize,
    compared: usize,
    most_steps: u64,
    removed: BTreeSet<String>,
    reached: Vec<bool>,
    /// Why the verdict cannot be `same`.
    doubts: Vec<Outcome>,
    /// Why the earlier form could not be run on some input.
    failure: Option<Error>,
}

impl<'a> Search<'a> {
    pub(super) fn new(pair: &'a Pair<'a>, intent: Intent, seed: u64) -> Self {
        let surfaces = pair.forms.each_ref().map(Surface::of);
        let moved = surfaces[BEFORE].moved_in(&surfaces[AFTER]);
        // A log does not show every pass. What this one cannot have done is another's work.
        let has_grown = surfaces[AFTER].instructions > surfaces[BEFORE].instructions;
        let is_redeclared =
            [Class::Inputs, Class::Outputs, Class::Uniforms].iter().any(|&it| moved.has(it));
        let intent = match intent {
            Intent::Tidies if has_grown => Intent::Adapts,
            Intent::Tidies | Intent::Rewrites if is_redeclared => Intent::Adapts,
            _ => intent,
        };
        Search {
            pair,
            intent,
            seed,
            surfaces,
            moved,
            lined_up: Classes::default(),
            tried: 0,
            compared: 0,
            most_steps: 0,
            removed: BTreeSet::new(),
            reached: vec![false; pair.forms[AFTER].shader.blocks.len()],
            doubts: Vec::new(),
            failure: None,
        }
    }

    pub(super) fn run(mut self) -> Outcome {
        for trial in 0..MOST_TRIALS {
            let is_satisfied = self.compared > 0 && self.unreached().is_empty();
            let allowed = if self.compared > 0 && trial >= FEWEST_TRIALS { WORK } else { 8 * WORK };
            if trial >= TRIALS && is_satisfied
                || self.pair.work.get() > allowed
                || self.doubts.len() >= MAX_DOUBTS
            {
                break;
            }
            let inputs = Seeded::new(trials::choice(self.seed, trial, &self.pair.constants));
            if let Some(outcome) = self.try_on(&inputs) {
                return outcome;
            }
        }
        self.conclude()
    }

    fn setup<'s>(&self, side: usize, inputs: &'s Seeded, view: View<'s>) -> Setup<'s> {
        // Once some input has ended, one that takes much longer is not worth waiting for.
        let steps =
            if self.most_steps == 0 { STEP_LIMIT.into() } else { 16 * self.most_steps + 4000 };
        let step_limit =
            if side == AFTER { 4 * steps } else { steps }.min(4 * u64::from(STEP_LIMIT)) as u32;
        Setup { side, inputs, view, step_limit }
    }

    fn judge(
        &self,
        setups: [Setup; 2],
        runs: [&Run; 2],
        by_value: Classes,
        noisy_runs: u64,
    ) -> Judgement {
        Trial { pair: self.pair, later_surface: &self.surfaces[AFTER], setups, runs, by_value }
            .judge(noisy_runs)
    }

    /// Gives an outcome only if there is no use in going on.
    fn try_on(&mut self, inputs: &Seeded) -> Option<Outcome> {
        let earlier = self.setup(BEFORE, inputs, View::default());
        let before = match self.pair.run(earlier, None, None) {
            Ok(run) => run,
            Err(error) => {
                self.failure.get_or_insert(error);
                return None;
            }
        };
        self.most_steps = self.most_steps.max(before.report.steps);
        let later = self.setup(AFTER, inputs, View::default());
        let after = self.pair.run(later, None, None);
        let suspected = after.as_ref().map_or(self.moved, |after| self.suspected([&before, after]));
        let displaced = |is_displaced: fn(&Touched, &Touched, Class) -> bool| {
            Classes::matching(|class| {
                let touched = |after: &Run| is_displaced(&before.touched, &after.touched, class);
                suspected.has(class)
                    && class != Class::Outputs
                    && after.as_ref().map_or(true, touched)
            })
        };
        let unshared =
            displaced(|before, after, class| after.beyond(before, class).next().is_some());
        let reordered = displaced(|before, after, class| before.keys(class) != after.keys(class));
        let outputs = Classes::matching(|class| class == Class::Outputs && suspected.has(class));
        let mut ways = vec![
            Classes::default(),
            unshared,
            reordered,
            unshared.with(outputs),
            reordered.with(outputs),
        ];
        // What lined the last trial up goes first.
        ways.sort_by_key(|&way| way != self.lined_up);
        let mut tried = Vec::new();
        for way in ways {
            if tried.contains(&way) {
                continue;
            }
            tried.push(way);
            let view = View { by_order: Some((way, &before.touched)), ..View::default() };
            let (setup, replayed) = (Setup { view, ..later }, !way.without(outputs).is_empty());
            let replayed = replayed.then(|| self.pair.run(setup, None, None));
            let Ok(run) = replayed.as_ref().unwrap_or(&after) else { continue };
            let by_value = way.without(reordered.with(unshared));
            let judgement = self.judge([earlier, setup], [&before, run], by_value, NOISY_RUNS);
            // An output that has only moved is not to be taken for removed.
            let hides_a_move =
                way.without(outputs) == way && !outputs.is_empty() && !judgement.removed.is_empty();
            if judgement.mismatch.is_none() && !hides_a_move {
                self.accept(judgement, way, run);
                return None;
            }
        }
        match after {
            Ok(_) => self.look_into(inputs, suspected, reordered),
            Err(_) if !before.report.lost.is_empty() => None,
            Err(error) => {
                self.doubts.push(stopped(AFTER, &error));
                None
            }
        }
    }

    /// The classes in which something may have moved, whether or not the texts show it.
    fn suspected(&self, [before, after]: [&Run; 2]) -> Classes {
        let is_linked = |class| match (class, self.pair.forms[AFTER].stage) {
            (Class::Inputs, Stage::Vertex) | (Class::Outputs, Stage::Fragment) => false,
            (Class::Inputs, _) => self.surfaces[AFTER].has_lowered_inputs,
            (Class::Outputs, _) => self.surfaces[AFTER].has_lowered_outputs(),
            _ => false,
        };
        let has_new_resource = |class| {
            let known: FxHashSet<_> =
                before.touched.keys(class).iter().filter_map(resource).collect();
            after.touched.beyond(&before.touched, class).any(|key| {
                // The unit of these offsets is the driver's secret.
                matches!(key, Key::Scalar(Place::Uniform(_)))
                    || resource(key).is_some_and(|it| !known.contains(&it))
            })
        };
        let has_new_input = after.touched.beyond(&before.touched, Class::Inputs).next().is_some();
        Classes::matching(|class| match self.intent {
            _ if self.moved.has(class) => true,
            Intent::Edit => false,
            Intent::Adapts => class != Class::SystemValues,
            _ => {
                has_new_resource(class)
                    || is_linked(class) && (class == Class::Outputs || has_new_input)
            }
        })
    }

    fn accept(&mut self, judgement: Judgement, way: Classes, after: &Run) {
        let unexplained = way.without(self.moved);
        if !unexplained.is_empty() && self.intent != Intent::Adapts {
            let reason = format!(
                "they agree only if the {} have changed places, which a pass that the log does not show may have done",
                unexplained.names()
            );
            self.doubts.push(Outcome::new(Verdict::Unknown, reason));
        } else if judgement.is_replaced {
            self.doubts.push(Outcome::new(
                Verdict::Unknown,
                "the outputs have changed, and could not be lined up",
            ));
        }
        self.tried += 1;
        self.compared += judgement.compared;
        self.lined_up = self.lined_up.with(way);
        let earlier = &self.pair.forms[BEFORE];
        self.removed.extend(judgement.removed.iter().map(|it| naming::whole_output(earlier, it)));
        self.reached.iter_mut().zip(&after.report.reached).for_each(|(all, now)| *all |= now);
    }

    /// No way of lining the two up makes them agree. That is a difference if it stays when all that
    /// may have moved holds one value, and what only one side reads is taken for undefined.
    fn look_into(
        &mut self,
        inputs: &Seeded,
        suspected: Classes,
        reordered: Classes,
    ) -> Option<Outcome> {
        let resampled = Classes::matching(|it| it == Class::Textures && self.moved.has(it));
        let flat = reordered.with(resampled);
        let view = View { flat, ..View::default() };
        let run = |side| self.pair.run(self.setup(side, inputs, view), None, None);
        let mut withheld = FxHashSet::default();
        if let [Ok(before), Ok(after)] = [BEFORE, AFTER].map(run) {
            for class in Class::ALL {
                let one_sided = [[&before, &after], [&after, &before]].map(|[own, other]| {
                    Vec::from_iter(own.touched.beyond(&other.touched, class).cloned())
                });
                let has_only_moved =
                    flat.has(class) && one_sided[BEFORE].len() == one_sided[AFTER].len();
                if !has_only_moved && (flat.has(class) || self.may_be_replaced(class)) {
                    withheld.extend(one_sided.into_iter().flatten());
                }
            }
        }
        let view =
            View { flat, withheld: Some(&withheld).filter(|it| !it.is_empty()), by_order: None };
        let by_value = Classes::matching(|class| match class {
            Class::Outputs => self.moved.has(class),
            _ => flat.has(class),
        });
        let setups = [BEFORE, AFTER].map(|side| self.setup(side, inputs, view));
        let case = Case { pair: self.pair, later_surface: &self.surfaces[AFTER], setups, by_value };
        let Some(mismatch) = case.mismatch(NOISY_RUNS) else {
            let reason = self.why_not_lined_up(&withheld, flat.with(by_value), suspected);
            self.doubts.push(Outcome::new(Verdict::Unknown, reason));
            return None;
        };
        let example = case.counterexample(mismatch);
        let [before, after] = &example.values;
        let difference = format!("{} is {before} before and {after} after", example.output);
        let is_meant = self.intent == Intent::Adapts
            && !self.surfaces[BEFORE].has_the_shape_of(&self.surfaces[AFTER]);
        let outcome = match is_meant {
            true => Outcome::new(
                Verdict::Unknown,
                format!("the results change, perhaps by design: {difference}"),
            ),
            false => Outcome::new(Verdict::Differs, difference),
        };
        Some(Outcome { counterexample: Some(example), ..outcome })
    }

    /// Whether a driver or the linker can put something that it knows in the place of such a read.
    fn may_be_replaced(&self, class: Class) -> bool {
        self.intent != Intent::Edit
            && match class {
                Class::SystemValues => true,
                Class::Inputs => self.pair.forms[AFTER].stage != Stage::Vertex,
                _ => false,
            }
    }

    fn why_not_lined_up(
        &self,
        withheld: &FxHashSet<Key>,
        flat: Classes,
        suspected: Classes,
    ) -> String {
        let is_moved = |key: &&Key| flat.has(key.class());
        let name = |key: &Key| match key {
            Key::Scalar(place) => Some(naming::whole_input(&self.pair.forms, place)),
            _ => None,
        };
        match withheld.iter().filter(|key| !is_moved(key)).filter_map(name).min() {
            Some(name) => format!("the results depend on {name}, which only one side reads"),
            None => {
                let classes = if flat.is_empty() { suspected } else { flat };
                format!("the {} have changed, and could not be lined up", classes.names())
            }
        }
    }

    fn unreached(&self) -> Vec<BlockId> {
        unreached(&self.pair.forms[AFTER], &self.reached)
    }

    fn conclude(self) -> Outcome {
        let unreached = self.unreached();
        let outcome = match (self.doubts.first().cloned(), &self.failure) {
            (Some(doubt), _) => doubt,
            // Only a loop's length depends on the input by design.
            (None, Some(error))
                if self.compared == 0
                    || !interpreter::is_endless(error) && self.tried < TRIALS / 2 =>
            {
                stopped(BEFORE, error)
            }
            (None, _) if self.compared == 0 => Outcome::new(
                Verdict::Unknown,
                "no input gave an output that is defined and that both write",
            ),
            (None, _) => Outcome::new(Verdict::Same, self.agreement()),
        };
        Outcome { unreached, ..outcome }
    }

    fn agreement(&self) -> String {
        let mut text = no_difference(self.tried);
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

/// The buffer, image or texture that a key is in, where it has a number.
fn resource(key: &Key) -> Option<Key> {
    match key {
        &Key::Scalar(Place::Buffer(buffer @ (Buffer::Uniform(_) | Buffer::Storage(_)), _)) => {
            Some(Key::Scalar(Place::Buffer(buffer, 0)))
        }
        Key::Scalar(_) => None,
        _ => Some(key.clone()),
    }
}

fn stopped(side: usize, error: &Error) -> Outcome {
    let which = if side == BEFORE { "earlier" } else { "later" };
    let reason = match interpreter::is_endless(error) {
        true => format!("a loop of the {which} form does not end within the step limit"),
        false => format!("in the {which} form, {}", error.message),
    };
    let stopped_at = error.instr.map(|instr: InstrId| (side, instr));
    Outcome { stopped_at, ..Outcome::new(Verdict::Unknown, reason) }
}
