//! From paired terms to the lines of each instruction.

use amd_isa::Reg;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::flow::ssa::Value;
use crate::lift::Lifted;
use crate::lift::opcodes::{self, Meaning};
use crate::matching::{Evidence, Matches};
use crate::terms::{Label, TermId};
use crate::{Flow, Relation, Trace};

/// A longer chain of instructions without partners is more than the expansion of one line.
const MAX_GUESSES: u8 = 3;

/// Places in [`Lifted::operations`].
type Operations = SmallVec<[usize; 2]>;

/// The guide's operations that one of the driver's could be, for one of its terms.
struct Claim {
    operation: usize,
    is_result: bool,
    candidates: Operations,
    relation: Relation,
}

pub(crate) fn attribute<Line: Copy + Eq>(
    driver: &Flow,
    theirs: &Lifted,
    ours: &Lifted,
    matches: &Matches,
    origins: &[[Option<Line>; 2]],
) -> Vec<Trace<Line>> {
    let line_of = |operation: usize| {
        let operation = &ours.operations[operation];
        origins[operation.step][operation.half]
    };
    let mut claims = claims(driver, theirs, ours, matches);
    choose(&mut claims, theirs, ours, |a, b| line_of(a) == line_of(b));
    let results = claims.iter().filter(|claim| claim.is_result);
    let taken: FxHashSet<usize> = results.map(|claim| claim.candidates[0]).collect();
    let mut traces =
        vec![
            Trace { relation: Relation::Untraced, lines: SmallVec::new(), results: [None; 2] };
            driver.len()
        ];
    claims.retain(|claim| claim.is_result || !taken.contains(&claim.candidates[0]));
    claims.sort_by_key(|claim| (!claim.is_result, claim.relation as u8));
    for claim in claims {
        let (operation, line) = (&theirs.operations[claim.operation], line_of(claim.candidates[0]));
        let trace = &mut traces[operation.step];
        if claim.is_result && claim.relation == Relation::Computes {
            trace.results[operation.half] = trace.results[operation.half].or(line);
        }
        if trace.lines.is_empty() {
            trace.relation = match (line, claim.relation) {
                (None, _) if claim.is_result => Relation::Shader,
                (None, _) => trace.relation,
                (_, Relation::Computes) if !claim.is_result => Relation::Probably,
                (_, relation) => relation,
            };
        }
        trace.lines.extend(line.filter(|line| !trace.lines.contains(line)));
    }
    follow_uses(driver, theirs, &mut traces);
    traces
}

fn claims(driver: &Flow, theirs: &Lifted, ours: &Lifted, matches: &Matches) -> Vec<Claim> {
    let mut makers = FxHashMap::<TermId, [Operations; 2]>::default();
    for (index, operation) in ours.operations.iter().enumerate() {
        for (kind, terms) in [&operation.results, &operation.parts].into_iter().enumerate() {
            for &term in terms {
                let known = &mut makers.entry(term).or_default()[kind];
                known.extend((known.last() != Some(&index)).then_some(index));
            }
        }
    }
    let mut claims = Vec::new();
    for (index, operation) in theirs.operations.iter().enumerate() {
        let results = operation.results.iter().map(|&term| (term, true));
        for (term, is_result) in results.chain(operation.parts.iter().map(|&it| (it, false))) {
            let Some(evidence) = matches.evidence[term.index()] else { continue };
            let label = theirs.terms[term].label;
            let is_recast = |label: Label| matches!(label, Label::Same(_));
            let rank = |(partner, kind): (TermId, usize)| {
                let other = ours.terms[partner].label;
                let is_negated = matches.ours[partner.index()] != matches.theirs[term.index()];
                (is_negated, is_recast(other) != is_recast(label), kind, other != label)
            };
            // A part is not worth a line unless the guide has an instruction for it.
            let kinds = 0..1 + usize::from(is_result);
            let found = (matches.partners(term).iter())
                .flat_map(|&partner| kinds.clone().map(move |kind| (partner, kind)))
                .filter(|(partner, kind)| {
                    makers.get(partner).is_some_and(|it| !it[*kind].is_empty())
                });
            let Some(best) = found.clone().min_by_key(|&it| rank(it)) else { continue };
            let mut candidates: Operations = (found.filter(|&it| rank(it) == rank(best)))
                .flat_map(|(partner, kind)| makers[&partner][kind].iter().copied())
                .collect();
            candidates.sort_unstable();
            candidates.dedup();
            let only_recasts = is_recast(label) && ours.terms[best.0].label != label;
            // The guide's `v_cmpx` is on the line of a comparison that this one does not make.
            let only_switches = label == Label::function("exec")
                && operation.results.len() < ours.operations[candidates[0]].results.len();
            let relation = match evidence {
                _ if only_switches => Relation::Serves,
                _ if operation.serves || only_recasts || !driver.computes(operation.step) => {
                    Relation::Serves
                }
                Evidence::Equal if !rank(best).0 => Relation::Computes,
                _ => Relation::Probably,
            };
            claims.push(Claim { operation: index, is_result, candidates, relation });
        }
    }
    claims
}

/// Leaves each claim one candidate. There are several where a shader computes one thing twice, as
/// on both sides of an `if`.
fn choose(
    claims: &mut [Claim],
    theirs: &Lifted,
    ours: &Lifted,
    have_one_line: impl Fn(usize, usize) -> bool,
) {
    let is_landmark = |claim: &&Claim| {
        claim.is_result && claim.candidates.len() == 1 && claim.relation == Relation::Computes
    };
    let landmarks: Vec<(usize, usize)> =
        claims.iter().filter(is_landmark).map(|it| (it.operation, it.candidates[0])).collect();
    let regions = |(a, b): (usize, usize)| (theirs.operations[a].region, ours.operations[b].region);
    let linked: FxHashSet<(u32, u32)> = landmarks.iter().copied().map(regions).collect();
    let mut all_rivals = FxHashMap::<(Operations, bool), Operations>::default();
    for claim in claims.iter().filter(|claim| claim.candidates.len() > 1) {
        let known = all_rivals.entry((claim.candidates.clone(), claim.is_result)).or_default();
        known.extend((known.last() != Some(&claim.operation)).then_some(claim.operation));
    }
    for claim in claims.iter_mut().filter(|claim| claim.candidates.len() > 1) {
        let own = claim.operation;
        let mut rivals = all_rivals[&(claim.candidates.clone(), claim.is_result)].clone();
        let is_near = |&candidate: &usize| linked.contains(&regions((own, candidate)));
        let mut candidates = std::mem::take(&mut claim.candidates);
        let is_placed = candidates.iter().any(is_near);
        if rivals.len() != candidates.len() && is_placed {
            candidates.retain(|candidate| is_near(candidate));
            rivals
                .retain(|rival| theirs.operations[*rival].region == theirs.operations[own].region);
        }
        let chosen = if rivals.len() == candidates.len() {
            candidates[rivals.partition_point(|&rival| rival < own)]
        } else {
            let next = landmarks.partition_point(|&(at, _)| at < own);
            let around = &landmarks[next.saturating_sub(1)..landmarks.len().min(next + 1)];
            let distance = |&to: &usize| around.iter().map(|&(_, at)| at.abs_diff(to)).min();
            let chosen = candidates.iter().copied().min_by_key(distance).unwrap_or(candidates[0]);
            let is_open = candidates.iter().any(|&other| !have_one_line(other, chosen));
            if claim.relation == Relation::Computes && is_open {
                claim.relation = Relation::Probably;
            }
            chosen
        };
        claim.candidates.push(chosen);
    }
}

/// Gives the instructions that have no partner the line that they work for.
fn follow_uses<Line: Copy>(driver: &Flow, theirs: &Lifted, traces: &mut [Trace<Line>]) {
    let is_data = |location: usize| location != usize::from(Reg::EXEC.0);
    let mut computes = vec![false; driver.len()];
    for operation in theirs.operations.iter().filter(|operation| !operation.serves) {
        let is_work = |&term: &TermId| !matches!(theirs.terms[term].label, Label::Same(_));
        let sets_exec =
            driver.accesses[operation.step].writes.iter().any(|it| !is_data(it.location));
        computes[operation.step] |=
            driver.computes(operation.step) && !sets_exec && operation.results.iter().any(is_work);
    }
    let give = |traces: &mut [Trace<Line>], step: usize, line: Option<Line>| {
        if let Some(line) = line.filter(|_| traces[step].relation == Relation::Untraced) {
            let relation = if computes[step] { Relation::Probably } else { Relation::Serves };
            traces[step].relation = relation;
            traces[step].lines.push(line);
        }
    };
    let line = |traces: &[Trace<Line>], step: usize| traces[step].lines.first().copied();
    let order: Vec<usize> = driver.order().map(|(step, _)| step).collect();
    for &step in &order {
        let is_branch = opcodes::meaning(driver.inst(step).op) == Meaning::Branch;
        let tested = driver.accesses[step].reads.first().filter(|_| is_branch);
        let tested_by = tested.and_then(|read| match driver.values[read.value.index()] {
            Value::Written { step } => Some(step),
            _ => None,
        });
        let cause = driver.resumes.get(&step).copied().or(tested_by);
        give(traces, step, cause.and_then(|cause| line(traces, cause)));
    }
    // The line of each value's first reader, and over how many guesses it has come. A second sweep
    // carries it around loops.
    let mut wanted_by: Vec<Option<(Line, u8)>> = vec![None; driver.values.len()];
    let mut guesses = vec![0; driver.len()];
    for &step in order.iter().rev().chain(order.iter().rev()) {
        let accesses = &driver.accesses[step];
        let mut writes = accesses.writes.iter().filter(|write| is_data(write.location));
        let wanted = writes.find_map(|write| wanted_by[write.value.index()]);
        if let Some((line, so_far)) = wanted.filter(|_| traces[step].relation == Relation::Untraced)
        {
            guesses[step] = so_far + u8::from(computes[step]);
            give(traces, step, (guesses[step] <= MAX_GUESSES).then_some(line));
        }
        let Some(own) = line(traces, step) else { continue };
        let mut pending: SmallVec<[_; 8]> = accesses.reads.iter().map(|read| read.value).collect();
        while let Some(value) = pending.pop() {
            let is_new = wanted_by[value.index()].replace((own, guesses[step])).is_none();
            if let (true, Value::Phi { operands, .. }) = (is_new, &driver.values[value.index()]) {
                pending.extend_from_slice(operands);
            }
        }
    }
    let mut next = None;
    for step in (0..driver.len()).rev() {
        let meaning = opcodes::meaning(driver.inst(step).op);
        give(traces, step, next.filter(|_| meaning == Meaning::Wait));
        next = line(traces, step);
        let is_housekeeping = !computes[step] || meaning == Meaning::Signal;
        if traces[step].relation == Relation::Untraced && is_housekeeping {
            traces[step].relation = Relation::Shader;
        }
    }
}
