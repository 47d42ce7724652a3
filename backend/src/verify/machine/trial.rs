//! One input: what the NIR has written, and whether the code writes what that allows.

use std::cell::{OnceCell, RefCell};

use amd_isa::emulator::Products;
use ir_syntax::ir::{InstrId, InstrKind};
use ir_syntax::ops::{AluOp, Effect, Memory};
use nir::interpreter::Report;
use rustc_hash::FxHashMap;
use world::{Datum, Event, Place, Seeded};

use super::rig::{Conditions, Rig};
use crate::Error;
use crate::verify::BEFORE;
use crate::verify::counterexample::Input;
use crate::verify::judge::{Mismatch, Suspect};
use crate::verify::lens::{Lens, View};

/// In instructions of one lane. A large shader gets fewer noisy runs, and needs a second input.
const NOISE_WORK: u64 = 12_000_000;
const FEWEST_NOISY_RUNS: u64 = 12;

/// One world, and what the NIR has done in it.
pub(super) struct Trial<'t> {
    pub(super) rig: &'t Rig<'t>,
    pub(super) inputs: &'t Seeded,
    pub(super) conditions: Conditions,
    run: Run,
    fusible: OnceCell<Products>,
}

struct Run {
    written: FxHashMap<Place, Datum>,
    report: Report,
    /// An invocation that is lost can have misled the others.
    is_void: bool,
}

#[derive(Default)]
pub(super) struct Judgement {
    /// How many results were defined, and agreed closely.
    pub(super) compared: usize,
    pub(super) mismatch: Option<Mismatch>,
    /// Rounding may have a say in the result that does not match.
    pub(super) is_inexact: bool,
}

/// A result that does not match, or one half of it. Read as one float, two packed halves would let
/// the rounding of the high one excuse anything in the low one.
struct Part {
    whole: Mismatch,
    shift: Option<u8>,
    suspect: Suspect,
}

impl Part {
    fn all(is_packed: bool, whole: Mismatch) -> Vec<Part> {
        let shifts: &[_] = if is_packed { &[Some(0), Some(16)] } else { &[None] };
        let part = |&shift: &Option<u8>| {
            let values = whole.values.map(|value| value.map(|it| half(it, shift)));
            let suspect = Suspect::new(Mismatch { place: whole.place.clone(), values });
            (values[0] != values[1]).then(|| Part { whole: whole.clone(), shift, suspect })
        };
        shifts.iter().filter_map(part).collect()
    }
}

fn half(word: Datum, shift: Option<u8>) -> Datum {
    shift.map_or(word, |shift| Datum::new(word.bits >> shift, 16))
}

impl Run {
    fn new(
        rig: &Rig,
        inputs: &Seeded,
        conditions: Conditions,
        noise: Option<u64>,
    ) -> Result<Run, Error> {
        let mut world = inputs.fresh();
        let mut report = rig.interpret(&mut world, conditions, noise, None)?;
        if conditions.is_literal {
            report.lost.clear();
        }
        let tells_others = |instr: &ir_syntax::ir::Instr| {
            matches!(instr.kind, InstrKind::Intrinsic(op, _) if op.effect() == Some(Effect::Atomic)
                || op.effect() == Some(Effect::Store) && op.memory() == Some(Memory::Shared))
        };
        let is_void = !report.lost.is_empty() && rig.form.shader.instrs.iter().any(tells_others);
        Ok(Run { written: world.into_written(), report, is_void })
    }

    /// Whether it could have left anything in a place.
    fn is_open(&self, place: &Place) -> bool {
        let lost = &self.report.lost;
        self.is_void
            || place.invocation().map_or(!lost.is_empty(), |invocation| lost.contains(&invocation))
            || self.written.get(place).is_some_and(|datum| datum.is_undefined)
    }
}

impl<'t> Trial<'t> {
    pub(super) fn new(
        rig: &'t Rig,
        inputs: &'t Seeded,
        conditions: Conditions,
    ) -> Result<Self, Error> {
        let run = Run::new(rig, inputs, conditions, None)?;
        Ok(Trial { rig, inputs, conditions, run, fusible: OnceCell::new() })
    }

    pub(super) fn report(&self) -> &Report {
        &self.run.report
    }

    /// The inputs that the NIR reads, in order, and then perhaps those of the code.
    pub(super) fn read(&self, with_code: bool) -> Vec<Input> {
        let mut lens = Lens::new(self.inputs.fresh(), View::default());
        let report = self.rig.interpret(&mut lens, self.conditions, None, None);
        if let Some(report) = report.ok().filter(|_| with_code) {
            // What it has read until it stops still counts.
            self.rig.emulate(&mut lens, self.conditions, &report, None, None).ok();
        }
        lens.finish().1.inputs
    }

    /// Whether the NIR has gone astray, and left nothing to compare.
    pub(super) fn is_wasted(&self) -> bool {
        !self.run.report.lost.is_empty() && self.run.written.keys().all(|it| self.run.is_open(it))
    }

    fn value(&self, written: &FxHashMap<Place, Datum>, place: &Place) -> Option<Datum> {
        written.get(place).copied().or_else(|| match place {
            Place::Event { event: Event::Discard, .. } => Some(Datum::new(0, 1)),
            Place::Output(_) | Place::Event { .. } => None,
            _ => Some(self.inputs.initial(place)),
        })
    }

    /// The products that the NIR has computed and that a compiler may fuse with a sum.
    fn fusible(&self) -> Products {
        let (shader, products) = (self.rig.form.shader, RefCell::new(Products::default()));
        let observer = |instr: InstrId, _, data: &mut [Datum]| {
            if let InstrKind::Alu(alu) = shader[instr].kind
                && matches!(alu.op, AluOp::fmul | AluOp::fmulz)
                && !alu.flags.exact
            {
                products.borrow_mut().extend(data.iter().map(|it| it.to_f64().abs().to_bits()));
            }
        };
        self.rig.interpret(&mut self.inputs.fresh(), self.conditions, None, Some(&observer)).ok();
        products.into_inner()
    }

    /// How many results are equal, and those that are not. Noise cannot stand in for fusing where
    /// a shader hashes floats, as it seldom hits the one rounding that the code has made.
    fn mismatches(&self, float_mode: u32) -> Result<(usize, Vec<Mismatch>), Error> {
        let fused = self.compare(float_mode, None)?;
        if fused.1.is_empty() {
            return Ok(fused);
        }
        let unfused = self.compare(float_mode, Some(self.fusible.get_or_init(|| self.fusible())));
        Ok(unfused.ok().filter(|it| it.1.len() <= fused.1.len()).unwrap_or(fused))
    }

    fn compare(
        &self,
        float_mode: u32,
        rounded: Option<&Products>,
    ) -> Result<(usize, Vec<Mismatch>), Error> {
        let mut world = self.inputs.fresh();
        let conditions = Conditions { float_mode, ..self.conditions };
        self.rig.emulate(&mut world, conditions, &self.run.report, rounded, None)?;
        let (expected, actual) = (&self.run.written, &world.into_written());
        let extra = actual.keys().filter(|place| !expected.contains_key(place));
        let (mut equal, mut mismatches) = (0, Vec::new());
        for place in expected.keys().chain(extra).filter(|place| !self.run.is_open(place)) {
            match [expected, actual].map(|written| self.value(written, place)) {
                [Some(a), Some(b)] if a.bits == b.bits => equal += usize::from(is_result(place)),
                // An output that NIR does not write could hold anything.
                [None, _] if matches!(place, Place::Output(_)) => {}
                values => mismatches.push(Mismatch { place: place.clone(), values }),
            }
        }
        Ok((equal, mismatches))
    }

    /// The code is right if it is so in any mode that it may start in. The best is kept.
    pub(super) fn judge(&mut self, noisy_runs: u64, tries_modes: bool) -> Result<Judgement, Error> {
        let (mut compared, mut mismatches) = self.mismatches(self.conditions.float_mode)?;
        let first = self.conditions.float_mode;
        for &mode in self.rig.code.float_modes.iter().filter(|&&mode| tries_modes && mode != first)
        {
            if mismatches.is_empty() {
                break;
            }
            let Ok((equal, found)) = self.mismatches(mode) else { continue };
            if found.len() < mismatches.len() {
                (compared, mismatches, self.conditions.float_mode) = (equal, found, mode);
            }
        }
        let in_parts =
            |whole: Mismatch| Part::all(self.rig.hardware.is_packed(&whole.place), whole);
        let mut suspects: Vec<_> = mismatches.into_iter().flat_map(in_parts).collect();
        let (start, mut is_cut_short) = (self.rig.work.get(), false);
        let step_limit = (self.run.report.steps * 4 + 1000).try_into().unwrap_or(u32::MAX);
        for noise in 0..noisy_runs {
            is_cut_short = noise >= FEWEST_NOISY_RUNS && self.rig.work.get() - start > NOISE_WORK;
            if suspects.is_empty() || is_cut_short {
                break;
            }
            // If rounding can keep a loop from ending, it can do anything.
            let conditions = Conditions { step_limit, ..self.conditions };
            let Ok(run) = Run::new(self.rig, self.inputs, conditions, Some(noise)) else {
                return Ok(Judgement { compared, ..Judgement::default() });
            };
            suspects.retain_mut(|Part { suspect, shift, .. }| {
                let place = &suspect.mismatch.place;
                let is_written = |run: &Run| run.written.contains_key(place);
                if run.is_open(place) || is_written(&run) != is_written(&self.run) {
                    return false;
                }
                if let Some(varied) = self.value(&run.written, place) {
                    suspect.note(BEFORE, half(varied, *shift));
                }
                let is_excused = suspect.is_excused();
                compared += usize::from(is_excused && suspect.is_close());
                !is_excused
            });
        }
        // What was written on both sides makes the best example.
        let rank = |it: &Part| {
            let Mismatch { place, values } = &it.whole;
            (
                !is_result(place),
                !matches!(place, Place::Event { .. }),
                values.contains(&None),
                place.clone(),
            )
        };
        let worst = suspects.into_iter().min_by_key(rank);
        let is_inexact = worst.as_ref().is_some_and(|it| it.suspect.has_varied || is_cut_short);
        Ok(Judgement { compared, mismatch: worst.map(|it| it.whole), is_inexact })
    }
}

/// Whether agreeing on it says something of what the shader is for.
fn is_result(place: &Place) -> bool {
    !world::device::is_footprint(place)
}
