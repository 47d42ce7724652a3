//! A difference between NIR and code, as a simple input and the line on each side where they part.
//!
//! Lines cannot be paired, but values can. The search goes back from the wrong result through the
//! values that the code never has. A sound rewrite leaves such values too, so it prefers the line for
//! which an instruction has the same operands and another result.

use std::cell::RefCell;
use std::collections::BTreeSet;

use amd_isa::Op;
use amd_isa::emulator::Watch;
use ir_syntax::ir::{InstrId, InstrKind, Shader};
use rustc_hash::FxHashSet;
use world::{Datum, Kind, Place, Seeded};

use super::trial::Trial;
use super::{CodeOutcome, CodeParting};
use crate::verify::counterexample::{Difference, Input};
use crate::verify::judge::{Mismatch, NOISY_RUNS, is_alike};
use crate::verify::parting::{self, Flow};
use crate::verify::trace::{Entry, Trace};
use crate::verify::{BEFORE, Counterexample, Outcome, Verdict, naming};

/// A longer run is recorded up to here.
const MAX_STEPS: usize = 1 << 16;

/// One instruction as an invocation has run it.
struct Step {
    index: usize,
    sources: Vec<u32>,
    results: Vec<u32>,
    /// What a multiply-add has on its way, and no register holds.
    inner: Vec<u32>,
}

impl Step {
    fn new(index: usize, op: Op, sources: &[u32], results: &[u32]) -> Step {
        let is_fused = ["fma", "mad", "mac"].iter().any(|stem| op.name().contains(stem));
        let inner = match *sources {
            [a, b, c] if is_fused => {
                let [a, b, c] = [a, b, c].map(f32::from_bits);
                // The sums are rounded again if the result is a half.
                let sums = [a.mul_add(b, c), a.mul_add(b, -c)].into_iter().filter(|_| op.is_mix());
                sums.chain([a * b]).map(f32::to_bits).collect()
            }
            _ => Vec::new(),
        };
        Step { index, sources: sources.to_vec(), results: results.to_vec(), inner }
    }

    fn takes(&self, datum: Datum) -> bool {
        self.sources.iter().chain(&self.inner).any(|&word| holds(word, datum))
    }
}

/// Both runs of the invocation that has a wrong result.
struct Runs {
    invocation: u32,
    trace: Trace,
    /// The entry that writes the result.
    end: Option<usize>,
    steps: Vec<Step>,
}

impl Difference for Trial<'_> {
    fn world(&self) -> &Seeded {
        self.inputs
    }

    fn work(&self) -> u64 {
        self.rig.work.get()
    }

    fn inputs(&self) -> Vec<Input> {
        let mut inputs = self.read(true);
        inputs.sort_by(|a, b| a.0.cmp(&b.0));
        inputs
    }

    fn mismatch(&self, noisy_runs: u64) -> Option<Mismatch> {
        let mut trial = Trial::new(self.rig, self.inputs, self.conditions).ok()?;
        trial.judge(noisy_runs, noisy_runs == NOISY_RUNS).ok()?.mismatch
    }
}

/// Whether a register holds a value, in whole or in one half, or its negation as a float.
fn holds(word: u32, datum: Datum) -> bool {
    let is_it = |bits: u32, size| {
        let held = Datum::new(bits.into(), size);
        let negated = Datum::new(held.bits ^ 1 << (size - 1), size);
        is_alike(held, datum)
            || size >= 16 && held.to_f64().abs() > 1e-30 && is_alike(negated, datum)
    };
    match datum.size {
        64 => word == datum.bits as u32 || word == (datum.bits >> 32) as u32,
        32 => is_it(word, 32),
        size => is_it(word, size) || is_it(word >> 16, size),
    }
}

impl Runs {
    fn in_code(&self, datum: Datum) -> bool {
        let has =
            |step: &Step| step.takes(datum) || step.results.iter().any(|&it| holds(it, datum));
        datum.is_undefined || datum.size == 1 || self.steps.iter().any(has)
    }

    fn in_nir(&self, word: u32) -> bool {
        self.trace
            .entries
            .iter()
            .flat_map(|entry| &entry.data)
            .any(|&it| it.size >= 16 && holds(word, it))
    }

    /// The entries behind `start` that the code does not compute, the earliest first.
    fn strays(&self, flow: &Flow, start: usize) -> BTreeSet<usize> {
        let (mut pending, mut seen, mut strays) =
            (vec![start], FxHashSet::default(), BTreeSet::new());
        while let Some(at) = pending.pop().filter(|_| seen.len() < 4096) {
            let data = &self.trace.entries[at].data;
            let is_stray = !data.iter().all(|&datum| self.in_code(datum));
            strays.extend(is_stray.then_some(at));
            // No register holds a truth by itself.
            if is_stray || at == start || data.iter().any(|datum| datum.size == 1) {
                pending.extend(flow.operands[at].iter().filter(|&&it| seen.insert(it)));
            }
        }
        strays
    }

    /// The step that takes the operands of an entry's arithmetic, and gives what NIR never has.
    fn twin(&self, shader: &Shader, flow: &Flow, at: usize) -> Option<&Step> {
        let instr = self.trace.entries[at].instr;
        let (srcs, defs) = (shader.srcs(instr), &flow.operands[at]);
        if !matches!(shader[instr].kind, InstrKind::Alu(_)) || srcs.len() != defs.len() {
            return None;
        }
        let operands = srcs.iter().zip(defs).map(|(src, &def)| {
            self.trace.entries[def].data.get(usize::from(src.swizzle.get(0))).copied()
        });
        let operands: Vec<Datum> = operands.collect::<Option<_>>()?;
        let takes_all =
            |step: &&Step| operands.iter().all(|&it| !it.is_undefined && step.takes(it));
        let is_stray = |step: &&Step| step.results.iter().any(|&word| !self.in_nir(word));
        self.steps.iter().filter(takes_all).find(is_stray)
    }
}

impl Trial<'_> {
    fn runs(&self, mismatch: &Mismatch) -> Runs {
        let (rig, form) = (self.rig, self.rig.form);
        let run =
            |observer| rig.interpret(&mut self.inputs.fresh(), self.conditions, None, observer);
        let writer = rig.hardware.last_writer(&mismatch.place, || drop(run(None)));
        let invocation = mismatch.place.invocation().or(writer.map(|it| it.1)).unwrap_or(0);
        let (trace, report) = Trace::record(form, Some(invocation), |observer| {
            rig.interpret(&mut self.inputs.fresh(), self.conditions, None, Some(observer))
        });
        let is_last_word = |entry: &Entry| match (writer, &form.shader[entry.instr].kind) {
            (Some((instr, _)), _) => entry.instr == instr,
            (None, &InstrKind::Intrinsic(op, _)) if op.info().dest.is_none() => {
                op.source("condition").is_some() && matches!(mismatch.place, Place::Event { .. })
            }
            _ => false,
        };
        let end = trace.entries.iter().rposition(is_last_word);
        let end = end.or_else(|| parting::store(form, &trace, mismatch, BEFORE));
        let steps = RefCell::new(Vec::new());
        let observer = |index: usize, sources: &[u32], results: &[u32]| {
            let mut steps = steps.borrow_mut();
            if steps.len() < MAX_STEPS {
                steps.push(Step::new(
                    index,
                    rig.code.program.steps[index].inst.op,
                    sources,
                    results,
                ));
            }
        };
        if let Ok(report) = report {
            let watch = Some(Watch { invocation, observer: &observer });
            rig.emulate(&mut self.inputs.fresh(), self.conditions, &report, None, watch).ok();
        }
        Runs { invocation, trace, end, steps: steps.into_inner() }
    }

    /// The line of NIR, and the index of the instruction.
    fn parting(&self, mismatch: &Mismatch) -> Option<(InstrId, Option<usize>)> {
        const MAX_CANDIDATES: usize = 32;
        let (form, runs) = (self.rig.form, self.runs(mismatch));
        let (flow, store) = (Flow::new(form, &runs.trace), runs.end?);
        let strays = runs.strays(&flow, store);
        let paired = |&at: &usize| Some((at, Some(runs.twin(form.shader, &flow, at)?)));
        let earliest = (strays.first().copied().unwrap_or(store), None);
        let (at, twin) = strays.iter().take(MAX_CANDIDATES).find_map(paired).unwrap_or(earliest);
        Some((runs.trace.entries[at].instr, twin.map(|step| step.index)))
    }

    pub(super) fn outcome(&self, found: Mismatch) -> CodeOutcome {
        // Unlike simple inputs, these give few values that are equal by chance.
        let lines = self.parting(&found);
        let mismatch = self.simplest(found);
        let (form, program, runs) = (self.rig.form, &self.rig.code.program, self.runs(&mismatch));
        let entries = runs.trace.entries.iter().filter(|it| Some(it.instr) == lines.map(|it| it.0));
        let time = entries.clone().position(|it| !it.data.iter().all(|&datum| runs.in_code(datum)));
        let entry = entries.clone().nth(time.unwrap_or(0));
        let steps = runs.steps.iter().filter(|it| Some(it.index) == lines.and_then(|it| it.1));
        let parting = steps.clone().nth(time.unwrap_or(0)).map(|step| {
            let at = &program.steps[step.index];
            let kind = entry.map_or(Kind::Integer, |it| it.kind(form, 0));
            let is_half = at.inst.op.def_types().first().is_some_and(|ty| ty.is_16bit());
            let is_high = at.inst.op == Op::v_fma_mixhi_f16 || at.inst.fields.opsel & 8 != 0;
            let words = step.results.iter().map(|&word| {
                let result = match is_half {
                    true => Datum::new((word >> (16 * u8::from(is_high))).into(), 16),
                    false => Datum::new(word.into(), 32),
                };
                naming::number(result, kind)
            });
            CodeParting {
                offset: at.start,
                text: at.inst.text(program.machine),
                value: naming::vector(words.collect()),
            }
        });
        let kind =
            parting::kind_stored(form, &runs.trace, &mismatch, BEFORE).unwrap_or(Kind::Integer);
        let mut inputs = self.inputs();
        inputs.retain(|(place, ..)| {
            place.invocation().is_none_or(|it| it / 4 == runs.invocation / 4)
        });
        let output = match &mismatch.place {
            Place::Event { event: world::Event::Other { name, .. }, .. } => name.to_string(),
            place => naming::result(&[form], place),
        };
        let values = mismatch.values.map(|value| match value {
            Some(word) if self.rig.hardware.is_packed(&mismatch.place) => {
                let half = |shift| naming::number(Datum::new(word.bits >> shift, 16), Kind::Float);
                format!("{:#010x} (as halves: {}, {})", word.bits, half(0), half(16))
            }
            _ => naming::result_value(&mismatch.place, value, kind),
        });
        let reason = format!("{output} is {} in the NIR and {} in the code", values[0], values[1]);
        let counterexample = Some(Counterexample {
            invocation: runs.invocation,
            inputs: naming::listed(&[form], runs.invocation, &inputs, false),
            output,
            values,
            partings: [entry.map(|it| (it.instr, it.describe(form))), None],
            observed: [runs.trace.observed(form, runs.invocation), Vec::new()],
        });
        CodeOutcome {
            outcome: Outcome { counterexample, ..Outcome::new(Verdict::Differs, reason) },
            parting,
        }
    }
}
