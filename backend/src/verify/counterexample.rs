//! An input on which two forms differ, made as simple as it can be.

use ir_syntax::ir::InstrId;
use world::{Datum, Kind, Place, Seeded};

use super::judge::{Mismatch, NOISY_RUNS, Trial};
use super::lens::View;
use super::moves::{Classes, Surface};
use super::trace::{Observed, Trace};
use super::trials::{Pair, Setup};
use super::{AFTER, BEFORE, naming, parting};

/// In instructions of one lane.
const SIMPLIFYING_WORK: u64 = 6_000_000;
/// Enough to keep a simpler input from resting on rounding, until the last is checked in full.
const FEW_NOISY_RUNS: u64 = 2;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Counterexample {
    pub invocation: u32,
    /// Names and values. All else that the invocation reads is zero, but for textures.
    pub inputs: Vec<(String, String)>,
    pub output: String,
    /// Of the output, on each side.
    pub values: [String; 2],
    /// On each side, the first value on the way to the output that the other side does not compute.
    pub partings: [Option<(InstrId, String)>; 2],
    /// Every value of the invocation, on each side.
    pub observed: [Vec<Observed>; 2],
}

/// Two forms in a world in which they may differ.
pub(super) struct Case<'c> {
    pub(super) pair: &'c Pair<'c>,
    pub(super) later_surface: &'c Surface,
    pub(super) setups: [Setup<'c>; 2],
    pub(super) by_value: Classes,
}

pub(super) type Input = (Place, Kind, Datum);

/// Two sides that differ in a world whose inputs can be changed.
pub(super) trait Difference {
    fn world(&self) -> &Seeded;

    /// The instructions that all runs so far have taken, counted for each lane.
    fn work(&self) -> u64;

    /// What either side reads.
    fn inputs(&self) -> Vec<Input>;

    fn mismatch(&self, noisy_runs: u64) -> Option<Mismatch>;

    fn give(&self, inputs: &[Input], value: impl Fn(Kind, Datum) -> Datum) {
        for (place, kind, datum) in inputs {
            self.world().give(place, value(*kind, *datum));
        }
    }

    /// Gives as many of `inputs` their simpler value as keeps a difference, trying them by halves.
    fn simplify(
        &self,
        inputs: &[Input],
        simpler: fn(Kind, Datum) -> Datum,
        found: &Mismatch,
        deadline: u64,
    ) {
        if inputs.is_empty() || self.work() > deadline {
            return;
        }
        self.give(inputs, simpler);
        let definedness = |it: &Mismatch| it.values.map(|it| it.map(|it| it.is_undefined));
        if self.mismatch(FEW_NOISY_RUNS).is_none_or(|it| definedness(&it) != definedness(found)) {
            self.give(inputs, |_, datum| datum);
            if inputs.len() > 1 {
                let (first, second) = inputs.split_at(inputs.len() / 2);
                self.simplify(first, simpler, found, deadline);
                self.simplify(second, simpler, found, deadline);
            }
        }
    }

    /// Leaves the world as simple as it can be, and gives the mismatch that it then has.
    fn simplest(&self, found: Mismatch) -> Mismatch {
        let (original, deadline) = (self.inputs(), self.work() + SIMPLIFYING_WORK);
        for simpler in [zero, one, rounded] {
            let mut inputs = self.inputs();
            inputs.retain(|&(_, kind, datum)| simpler(kind, datum) != datum);
            self.simplify(&inputs, simpler, &found, deadline);
        }
        self.mismatch(NOISY_RUNS).unwrap_or_else(|| {
            self.give(&original, |_, datum| datum);
            found
        })
    }
}

impl Difference for Case<'_> {
    fn world(&self) -> &Seeded {
        self.setups[BEFORE].inputs
    }

    fn work(&self) -> u64 {
        self.pair.work.get()
    }

    fn mismatch(&self, noisy_runs: u64) -> Option<Mismatch> {
        let Case { pair, later_surface, setups, by_value } = *self;
        let [before, after] = setups.map(|setup| pair.run(setup, None, None));
        let runs = [&before.ok()?, &after.ok()?];
        Trial { pair, later_surface, setups, runs, by_value }.judge(noisy_runs).mismatch
    }

    fn inputs(&self) -> Vec<Input> {
        let runs = self.setups.iter().filter_map(|&setup| self.pair.run(setup, None, None).ok());
        let mut inputs: Vec<_> = runs.flat_map(|run| run.touched.inputs).collect();
        inputs.sort_by(|a, b| (&a.0, b.2.size).cmp(&(&b.0, a.2.size)));
        inputs.dedup_by(|a, b| a.0 == b.0);
        inputs
    }
}

impl Case<'_> {
    fn traces(&self, result: &Place) -> [Trace; 2] {
        self.setups.map(|setup| {
            let form = &self.pair.forms[setup.side];
            let recorded = Trace::record_with_writes(form, None, |observer, on_write| {
                let view = View { watch: Some((result, on_write)), ..setup.view };
                self.pair.run(Setup { view, ..setup }, None, Some(observer))
            });
            recorded.0
        })
    }

    pub(super) fn counterexample(&self, found: Mismatch) -> Counterexample {
        // Unlike simple inputs, these give few values that are equal by chance.
        let lines = parting::find(&self.pair.forms, &self.traces(&found.place), &found);
        let mismatch = self.simplest(found);
        let (forms, traces) = (&self.pair.forms, self.traces(&mismatch.place));
        let (invocation, partings) = parting::values(forms, &traces, lines, &mismatch);
        let mut inputs = self.inputs();
        inputs.retain(|(place, ..)| place.invocation().is_none_or(|it| it / 4 == invocation / 4));
        let kind = parting::stored_kind(forms, &traces, &mismatch);
        Counterexample {
            invocation,
            inputs: naming::listed(&forms.each_ref(), invocation, &inputs, false),
            output: naming::result(&forms.each_ref(), &mismatch.place),
            values: mismatch.values.map(|it| naming::result_value(&mismatch.place, it, kind)),
            partings,
            observed: [BEFORE, AFTER].map(|side| traces[side].observed(&forms[side], invocation)),
        }
    }
}

fn zero(_: Kind, datum: Datum) -> Datum {
    Datum::new(0, datum.size)
}

fn one(kind: Kind, datum: Datum) -> Datum {
    match kind {
        _ if datum.bits == 0 => datum,
        Kind::Float => Datum::real(1.0, datum.size),
        Kind::Integer => Datum::new(1, datum.size),
        Kind::Boolean => datum,
    }
}

/// To two significant bits.
fn rounded(kind: Kind, datum: Datum) -> Datum {
    let (significand, exponent) = world::float::split(datum.to_f64());
    match kind {
        Kind::Float => Datum::real(
            world::float::scale((significand * 4.0).round() / 4.0, exponent),
            datum.size,
        ),
        _ => datum,
    }
}
