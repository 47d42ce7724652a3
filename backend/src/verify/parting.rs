//! Finds the first value at which two runs part.
//!
//! A pass renames, reorders and rewrites, so lines cannot be paired. Values can: one that the other
//! side never computes is a stray. From the wrong result the search goes back through strays, and
//! the parting is where they begin. The steps of a sound rewrite are strays too, but they end in a
//! value that both sides have, where the search stops.

use ir_syntax::ir::{Dest, InstrId, InstrKind, Operand};
use ir_syntax::ops::{AluOp, Effect, Intrinsic};
use nir::interpreter::Prepared;
use rustc_hash::{FxHashMap, FxHashSet};
use world::{Datum, Kind};

use super::judge::{Mismatch, is_alike};
use super::trace::{Entry, Trace};
use super::{AFTER, BEFORE, twins};

/// One side's run, with where each value came from.
pub(super) struct Flow<'f> {
    pub(super) form: &'f Prepared<'f>,
    pub(super) entries: &'f [Entry],
    pub(super) operands: Vec<Vec<usize>>,
    /// By invocation, in ascending order of the floats that they are.
    values: FxHashMap<u32, Vec<Datum>>,
}

/// How many values are looked at on the way through transparent ones.
const MAX_BEHIND: usize = 64;
/// How many invocations are looked at for one in which two lines disagree.
const MAX_OTHERS: usize = 128;

pub(super) fn effect(form: &Prepared, entry: &Entry) -> Option<Effect> {
    match form.shader[entry.instr].kind {
        InstrKind::Intrinsic(Intrinsic::load_param, _) => Some(Effect::Load),
        InstrKind::Intrinsic(op, _) if op.info().dest.is_none() && op.source("value").is_some() => {
            Some(Effect::Store)
        }
        InstrKind::Intrinsic(op, _) => op.effect(),
        _ => None,
    }
}

fn order(datum: &Datum) -> f64 {
    if datum.size >= 16 { datum.to_f64() } else { datum.bits as f64 }
}

impl<'f> Flow<'f> {
    pub(super) fn new(form: &'f Prepared, trace: &'f Trace) -> Self {
        let (shader, entries) = (form.shader, &trace.entries[..]);
        let (mut latest, mut stored) = (FxHashMap::default(), FxHashMap::default());
        let mut registers = FxHashMap::<_, Vec<usize>>::default();
        let (mut operands, mut values) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        for (at, entry) in entries.iter().enumerate() {
            let mut from: Vec<usize> = Vec::new();
            for src in shader.srcs(entry.instr) {
                match src.operand {
                    Operand::Value(value) => from.extend(
                        shader[value].def.and_then(|def| latest.get(&(def, entry.invocation))),
                    ),
                    Operand::Register(it) => from.extend(
                        registers
                            .get(&(it.id, entry.invocation))
                            .into_iter()
                            .flatten()
                            .rev()
                            .take(4),
                    ),
                    _ => {}
                }
            }
            if shader[entry.instr].kind == InstrKind::Phi {
                from.retain(|&source| entries[source].data == entry.data);
            }
            // Addresses are not recorded, so a load is taken to come from the last equal store.
            match effect(form, entry) {
                Some(Effect::Load) => {
                    from.extend(entry.data.iter().filter_map(|it| stored.get(&it.bits)))
                }
                Some(Effect::Store) => stored.extend(entry.data.iter().map(|it| (it.bits, at))),
                _ => {}
            }
            if let Dest::Register(dest) = &shader[entry.instr].dest {
                registers.entry((dest.register.id, entry.invocation)).or_default().push(at);
            }
            latest.insert((entry.instr, entry.invocation), at);
            operands.push(from);
            values.entry(entry.invocation).or_default().extend(&entry.data[..]);
        }
        values
            .values_mut()
            .for_each(|all: &mut Vec<Datum>| all.sort_by(|a, b| order(a).total_cmp(&order(b))));
        Flow { form, entries, operands, values }
    }

    fn has(&self, invocation: u32, datum: Datum) -> bool {
        let all = self.values.get(&invocation).map_or(&[][..], Vec::as_slice);
        let at = all.partition_point(|it| order(it).total_cmp(&order(&datum)).is_lt());
        all[at.saturating_sub(1)..all.len().min(at + 1)].iter().any(|&it| is_alike(datum, it))
    }

    fn is_stray(&self, at: usize, other: &Flow) -> bool {
        let entry = &self.entries[at];
        entry.data.iter().any(|&it| !it.is_undefined && !other.has(entry.invocation, it))
    }

    fn is_test(&self, at: usize) -> bool {
        self.entries[at].kind(self.form, 0) == Kind::Boolean
    }

    /// Whether it only changes a sign or a size, which is often folded into the next operation.
    pub(super) fn is_modifier(&self, at: usize) -> bool {
        use AluOp::{f2f16, f2f32, f2fmp, fabs, fneg, ineg};
        let InstrKind::Alu(alu) = self.form.shader[self.entries[at].instr].kind else {
            return false;
        };
        matches!(alu.op, fneg | fabs | ineg | f2f16 | f2fmp | f2f32)
    }

    /// Whether it says nothing by itself. Both sides have true, false, 0 and 1.
    fn is_transparent(&self, at: usize) -> bool {
        let is_common = |it: &Datum| it.size >= 16 && [0.0, 1.0].contains(&it.to_f64().abs());
        self.is_test(at) || self.is_modifier(at) || self.entries[at].data.iter().all(is_common)
    }

    /// The nearest values behind one that are not transparent.
    fn behind(&self, at: usize) -> Vec<usize> {
        let (mut pending, mut seen) = (vec![at], Vec::new());
        while let Some(at) = pending.pop().filter(|_| seen.len() < MAX_BEHIND) {
            for &operand in &self.operands[at] {
                if !seen.contains(&operand) {
                    seen.push(operand);
                    pending.extend(self.is_transparent(operand).then_some(operand));
                }
            }
        }
        seen.retain(|&it| !self.is_transparent(it));
        seen
    }

    /// The strays behind `start` that have none behind them, the earliest first.
    fn origins(&self, start: usize, other: &Flow) -> Vec<usize> {
        let (mut pending, mut seen, mut origins) = (vec![start], FxHashSet::default(), Vec::new());
        while let Some(at) = pending.pop() {
            let mut strays = self.behind(at);
            strays.retain(|&it| self.is_stray(it, other));
            if strays.is_empty() && self.is_stray(at, other) {
                origins.push(at);
            }
            pending.extend(strays.into_iter().filter(|&it| seen.insert(it)));
        }
        origins.sort_unstable();
        origins
    }

    /// The operation that has the operands of one on the other side, and another result.
    fn twin(&self, other: &Flow, theirs: usize) -> Option<usize> {
        let (wanted, entry) = (other.operand_bits(theirs), &other.entries[theirs]);
        (0..self.entries.len()).filter(|_| !wanted.is_empty()).find(|&at| {
            self.entries[at].invocation == entry.invocation
                && self.entries[at].data != entry.data
                && (self.is_transparent(at) || self.is_stray(at, other))
                && self.operand_bits(at) == wanted
        })
    }

    fn operand_bits(&self, at: usize) -> Vec<u64> {
        let data = self.operands[at].iter().flat_map(|&it| &self.entries[it].data[..]);
        let mut bits: Vec<_> = data.map(|it| it.bits).collect();
        bits.sort_unstable();
        bits
    }

    /// The comparisons of one invocation.
    fn comparisons(&self, invocation: u32) -> impl Iterator<Item = usize> {
        (0..self.entries.len()).filter(move |&at| {
            self.entries[at].invocation == invocation
                && matches!(self.form.shader[self.entries[at].instr].kind, InstrKind::Alu(_))
                && self.is_test(at)
                && self.operands[at].iter().any(|&it| !self.is_test(it))
        })
    }
}

/// The last store that can have given one side its result.
pub(super) fn store(
    form: &Prepared,
    trace: &Trace,
    mismatch: &Mismatch,
    side: usize,
) -> Option<usize> {
    let wanted = mismatch.values[side]?;
    // Memory is compared by words, whatever the size of the store.
    let is_part = |it: &Datum| match it.size {
        16 if wanted.size == 32 => [wanted.bits & 0xffff, wanted.bits >> 16].contains(&it.bits),
        64 if wanted.size == 32 => [it.bits & 0xffff_ffff, it.bits >> 32].contains(&wanted.bits),
        _ => it.bits == wanted.bits,
    };
    let so_far = &trace.entries[..trace.written_after.unwrap_or(trace.entries.len())];
    so_far.iter().rposition(|entry| {
        effect(form, entry) == Some(Effect::Store)
            && mismatch.place.invocation().is_none_or(|it| it == entry.invocation)
            && entry.data.iter().any(is_part)
    })
}

fn invocation(forms: &[Prepared; 2], traces: &[Trace; 2], mismatch: &Mismatch) -> u32 {
    let of_store = |side: usize| {
        Some(traces[side].entries[store(&forms[side], &traces[side], mismatch, side)?].invocation)
    };
    mismatch
        .place
        .invocation()
        .or_else(|| of_store(AFTER))
        .or_else(|| of_store(BEFORE))
        .unwrap_or(0)
}

/// What the result is, by the store that wrote it.
pub(super) fn stored_kind(forms: &[Prepared; 2], traces: &[Trace; 2], mismatch: &Mismatch) -> Kind {
    let of_side = |side: usize| kind_stored(&forms[side], &traces[side], mismatch, side);
    of_side(BEFORE).or_else(|| of_side(AFTER)).unwrap_or(Kind::Integer)
}

pub(super) fn kind_stored(
    form: &Prepared,
    trace: &Trace,
    mismatch: &Mismatch,
    side: usize,
) -> Option<Kind> {
    let (entry, wanted) =
        (&trace.entries[store(form, trace, mismatch, side)?], mismatch.values[side]?);
    Some(entry.kind(form, entry.data.iter().position(|it| it.bits == wanted.bits)?))
}

/// The line on each side.
pub(super) fn find(
    forms: &[Prepared; 2],
    traces: &[Trace; 2],
    mismatch: &Mismatch,
) -> [Option<InstrId>; 2] {
    let flows = [BEFORE, AFTER].map(|side| Flow::new(&forms[side], &traces[side]));
    let stores = [BEFORE, AFTER].map(|side| store(&forms[side], &traces[side], mismatch, side));
    let origins = |starts: [Option<usize>; 2]| {
        [BEFORE, AFTER].map(|side| {
            starts[side].map_or(Vec::new(), |it| flows[side].origins(it, &flows[1 - side]))
        })
    };
    // The same operands with another result are the surest sign.
    let same_operands = |[before, after]: &[Vec<usize>; 2]| {
        let by_operands: FxHashMap<_, _> =
            before.iter().rev().map(|&at| (flows[BEFORE].operand_bits(at), at)).collect();
        after.iter().find_map(|&at| {
            let twin = *by_operands.get(&flows[AFTER].operand_bits(at))?;
            let mut results =
                flows[BEFORE].entries[twin].data.iter().zip(&flows[AFTER].entries[at].data);
            results.any(|(&a, &b)| !is_alike(a, b)).then_some([Some(twin), Some(at)])
        })
    };
    let earliest = |origins: &[Vec<usize>; 2]| {
        Some(origins.each_ref().map(|it| it.first().copied())).filter(|it| *it != [None; 2])
    };
    let invocation = invocation(forms, traces, mismatch);
    let truths = |side: usize, at: usize| {
        Vec::from_iter(flows[side].entries[at].data.iter().map(|it| it.bits != 0))
    };
    let mut tests = flows[BEFORE].comparisons(invocation).zip(flows[AFTER].comparisons(invocation));
    let turn = tests.find(|&(before, after)| truths(BEFORE, before) != truths(AFTER, after));
    let is_retested =
        turn.is_some_and(|(a, b)| flows[BEFORE].operand_bits(a) == flows[AFTER].operand_bits(b));
    let turn = turn.map(|(before, after)| [Some(before), Some(after)]);
    let [by_data, by_control] = [stores, turn.unwrap_or_default()].map(origins);
    let found = twins::find(&flows)
        .or_else(|| same_operands(&by_control))
        .or(turn.filter(|_| is_retested))
        .or_else(|| same_operands(&by_data))
        .or_else(|| earliest(&by_data))
        .or_else(|| earliest(&by_control))
        .or(turn)
        .unwrap_or(stores);
    let twin = |side: usize| flows[side].twin(&flows[1 - side], found[1 - side]?);
    [BEFORE, AFTER].map(|side| {
        found[side].or_else(|| twin(side)).or(stores[side]).map(|at| traces[side].entries[at].instr)
    })
}

/// The invocation to show, and what the two lines give in it the first time that they disagree.
pub(super) fn values(
    forms: &[Prepared; 2],
    traces: &[Trace; 2],
    lines: [Option<InstrId>; 2],
    mismatch: &Mismatch,
) -> (u32, [Option<(InstrId, String)>; 2]) {
    let results_in = |invocation| {
        [BEFORE, AFTER].map(|side| {
            let is_it = |it: &&Entry| Some(it.instr) == lines[side] && it.invocation == invocation;
            Vec::from_iter(traces[side].entries.iter().filter(is_it))
        })
    };
    let time_in = |invocation| {
        let [before, after] = results_in(invocation);
        before.iter().zip(&after).position(|(a, b)| a.data != b.data)
    };
    // A value that is stored may have come from another invocation.
    let storing = invocation(forms, traces, mismatch);
    let running = traces[AFTER].entries.iter().filter(|it| Some(it.instr) == lines[AFTER]);
    let others = running
        .take(MAX_OTHERS)
        .map(|it| it.invocation)
        .filter(|_| mismatch.place.invocation().is_none());
    let invocation =
        [storing].into_iter().chain(others).find(|&it| time_in(it).is_some()).unwrap_or(storing);
    let (results, time) = (results_in(invocation), time_in(invocation));
    let describe = |side: usize| {
        let entry = results[side].get(time.unwrap_or(0))?;
        Some((entry.instr, entry.describe(&forms[side])))
    };
    (invocation, [BEFORE, AFTER].map(describe))
}
