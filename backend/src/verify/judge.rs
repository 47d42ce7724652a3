//! Whether what the later form wrote is among the results that the earlier form allows.

use std::collections::BTreeSet;

use world::{Datum, Event, Kind, Place, Varying, mask, signed};

use super::moves::{Class, Classes, Surface};
use super::trials::{Pair, Run, Setup};
use super::{AFTER, BEFORE};

/// A result may be off by this many times what noise was seen to move it.
const MARGIN: f64 = 4.0;
/// A tie that rounding has broken one way is broken the other in a third of the noisy runs.
pub(super) const NOISY_RUNS: u64 = 48;

#[derive(Clone, Debug)]
pub(super) struct Mismatch {
    pub(super) place: Place,
    /// `None` where a side did not write it.
    pub(super) values: [Option<Datum>; 2],
}

#[derive(Default)]
pub(super) struct Judgement {
    /// How many results were defined, and agreed closely.
    pub(super) compared: usize,
    pub(super) mismatch: Option<Mismatch>,
    /// Outputs that the later form does not have any more.
    pub(super) removed: Vec<Varying>,
    /// An output is gone, and another has come that holds something else or means what we cannot
    /// tell.
    pub(super) is_replaced: bool,
}

/// Two runs on the same inputs.
pub(super) struct Trial<'t> {
    pub(super) pair: &'t Pair<'t>,
    pub(super) later_surface: &'t Surface,
    pub(super) setups: [Setup<'t>; 2],
    pub(super) runs: [&'t Run; 2],
    /// In these classes a result may be anywhere.
    pub(super) by_value: Classes,
}

/// A mismatch, with how far noise has moved each side.
pub(super) struct Suspect {
    pub(super) mismatch: Mismatch,
    spreads: [f64; 2],
    pub(super) has_varied: bool,
}

/// A stored word does not say what it holds, and is read as a float. That orders integers and
/// packed fields well enough, as only what noise can move is excused at all.
fn magnitude(datum: Datum) -> f64 {
    if datum.size >= 16 { datum.to_f64() } else { signed(datum.bits, datum.size) as f64 }
}

fn distance(a: f64, b: f64) -> f64 {
    match (a - b).abs() {
        _ if a == b || a.is_nan() && b.is_nan() => 0.0,
        distance if distance.is_nan() => f64::INFINITY,
        distance => distance,
    }
}

/// Whether an output has only gone from 32 bits to 16 or back, as one of medium precision may.
fn is_resized(a: Datum, b: Datum) -> bool {
    let (narrow, wide) = if a.size < b.size { (a, b) } else { (b, a) };
    let close = |(x, y): (f64, f64)| distance(x, y) <= x.abs() / 512.0 + 1.0 / 16384.0;
    narrow.size != wide.size
        && (wide.bits & mask(narrow.size) == narrow.bits
            && signed(wide.bits, wide.size).abs() <= 1 << 16
            || narrow.size == 16 && close((wide.to_f64(), narrow.to_f64()))
            || narrow.size == 16 && wide.resized(Kind::Float, 16).is_undefined)
}

/// Whether two results are so alike that one is the other, moved.
pub(super) fn is_alike(a: Datum, b: Datum) -> bool {
    let (x, y) = (a.to_f64(), b.to_f64());
    let precision = if a.size == 16 { 1.0 / 128.0 } else { 1.0 / 8192.0 };
    match a.size == b.size {
        true => {
            a.bits == b.bits
                || a.size >= 16 && x.abs() > 1e-30 && distance(x, y) <= x.abs() * precision
        }
        false => is_resized(a, b) && a.to_f64().abs().max(b.to_f64().abs()) < 65536.0,
    }
}

impl Suspect {
    pub(super) fn new(mismatch: Mismatch) -> Self {
        Suspect { mismatch, spreads: Default::default(), has_varied: false }
    }

    pub(super) fn note(&mut self, side: usize, varied: Datum) {
        let Some(base) = self.mismatch.values[side] else { return };
        self.has_varied |= varied.bits != base.bits;
        self.spreads[side] = self.spreads[side].max(distance(magnitude(base), magnitude(varied)));
    }

    pub(super) fn is_excused(&self) -> bool {
        let [Some(before), Some(after)] = self.mismatch.values else { return false };
        let narrowing =
            if before.size == after.size { 0.0 } else { magnitude(before).abs() / 512.0 };
        let allowed = narrowing + MARGIN * (self.spreads[BEFORE] + self.spreads[AFTER]);
        self.has_varied && distance(magnitude(before), magnitude(after)) <= allowed
    }

    /// Whether the two are close, rather than both all over the place.
    pub(super) fn is_close(&self) -> bool {
        let [Some(before), Some(after)] = self.mismatch.values else { return false };
        distance(before.to_f64(), after.to_f64()) <= before.to_f64().abs() / 16.0
    }
}

impl Trial<'_> {
    /// What a place holds after a run of one side.
    fn value(&self, run: &Run, place: &Place) -> Option<Datum> {
        run.written.get(place).copied().or_else(|| match place {
            Place::Output(_) => None,
            Place::Event { .. } => Some(Datum::new(0, 32)),
            _ => Some(self.setups[BEFORE].inputs.initial(place)),
        })
    }

    /// Whether a run could have left anything in a place.
    fn is_open(&self, side: usize, run: &Run, place: &Place) -> bool {
        // The later form has no right to undefined results, but inexact steps may overflow.
        let has_overflowed = run.report.has_overflowed || run.touched.has_overflowed;
        if side == AFTER && !has_overflowed && self.setups[AFTER].view.withheld.is_none() {
            return false;
        }
        let lost = &run.report.lost;
        place.invocation().map_or(!lost.is_empty(), |invocation| lost.contains(&invocation))
            || run.written.get(place).is_some_and(|datum| datum.is_undefined)
    }

    fn is_elsewhere(&self, place: &Place, datum: Datum, side: usize) -> bool {
        let vertex = |place: &Place| match place {
            Place::Output(varying) => varying.vertex,
            _ => None,
        };
        self.runs[side].written.iter().any(|(other, &held)| {
            Class::of(other) == Class::of(place)
                && (other.invocation(), vertex(other)) == (place.invocation(), vertex(place))
                && is_alike(datum, held)
        })
    }

    fn mismatches(&self, judgement: &mut Judgement) -> Vec<Mismatch> {
        let places: BTreeSet<_> = self.runs.iter().flat_map(|run| run.written.keys()).collect();
        let later = &self.pair.forms[AFTER];
        let (mut mismatches, mut has_new_output) = (Vec::new(), false);
        for place in places {
            if [BEFORE, AFTER].iter().any(|&side| self.is_open(side, self.runs[side], place)) {
                continue;
            }
            let is_loose =
                self.by_value.has(Class::of(place)) && !matches!(place, Place::Event { .. });
            let values = self.runs.map(|run| self.value(run, place));
            let is_written = self.runs.map(|run| run.written.contains_key(place));
            let has_come = |after| is_loose && !self.is_elsewhere(place, after, BEFORE);
            match (values, place) {
                ([Some(before), Some(after)], _)
                    if before.bits == after.bits && before.size == after.size
                        || is_resized(before, after) =>
                {
                    let is_discard = matches!(place, Place::Event { event: Event::Discard, .. });
                    judgement.compared +=
                        usize::from(!is_discard || !self.later_surface.has_outputs());
                }
                // An output that was not written could hold anything.
                ([None, after], _) => has_new_output |= after.is_some_and(has_come),
                ([Some(before), _], _)
                    if is_loose
                        && is_written[BEFORE]
                        && self.is_elsewhere(place, before, AFTER) =>
                {
                    judgement.compared += 1
                }
                ([_, None], Place::Output(output))
                    if self.later_surface.has_lost(later, output) =>
                {
                    judgement.removed.push(output.clone())
                }
                // Another result has moved here.
                ([_, Some(after)], _) if is_loose && is_written[AFTER] && !has_come(after) => {}
                _ => mismatches.push(Mismatch { place: place.clone(), values }),
            }
        }
        // What a driver's intrinsic does with other indices or operands is not known.
        let is_opaque =
            |it: &Mismatch| matches!(it.place, Place::Event { event: Event::Other { .. }, .. });
        let is_one_sided =
            |it: &Mismatch| self.runs.iter().any(|run| !run.written.contains_key(&it.place));
        let is_recast = mismatches.iter().any(|it| is_opaque(it) && is_one_sided(it));
        mismatches.retain(|it| !(is_recast && is_opaque(it)));
        judgement.is_replaced = is_recast || has_new_output && !judgement.removed.is_empty();
        mismatches
    }

    pub(super) fn judge(&self, noisy_runs: u64) -> Judgement {
        let mut judgement = Judgement::default();
        let mut suspects: Vec<_> =
            self.mismatches(&mut judgement).into_iter().map(Suspect::new).collect();
        for (noise, side) in (0..noisy_runs).flat_map(|noise| [(noise, BEFORE), (noise, AFTER)]) {
            if suspects.is_empty() {
                break;
            }
            let steps = self.runs[side].report.steps.saturating_mul(4) + 1000;
            let step_limit = steps.try_into().unwrap_or(u32::MAX);
            // If rounding can keep a loop from ending, it can do anything.
            let Ok(run) =
                self.pair.run(Setup { step_limit, ..self.setups[side] }, Some(noise), None)
            else {
                return judgement;
            };
            suspects.retain_mut(|suspect| {
                let place = &suspect.mismatch.place;
                let is_written = |run: &Run| run.written.contains_key(place);
                if self.is_open(side, &run, place)
                    || is_written(&run) != is_written(self.runs[side])
                {
                    return false;
                }
                if let Some(varied) = self.value(&run, place) {
                    suspect.note(side, varied);
                }
                let is_excused = suspect.is_excused();
                judgement.compared += usize::from(is_excused && suspect.is_close());
                !is_excused
            });
        }
        // What was written on both sides makes the best example.
        let rank =
            |it: &Mismatch| (!matches!(it.place, Place::Event { .. }), it.values.contains(&None));
        judgement.mismatch = suspects.into_iter().map(|it| it.mismatch).min_by_key(rank);
        judgement
    }
}
