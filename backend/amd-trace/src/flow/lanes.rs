//! Recovers the logical CFG: the paths that one lane takes.
//!
//! A wave runs both sides of a divergent `if`, but a lane's VGPRs see only one. So we follow one
//! lane's bit in `exec` and in the saved masks. A write of `exec` that can switch the lane off gets
//! an edge to behind each write that can switch it on again.

use std::collections::{BTreeMap, BTreeSet};

use amd_isa::{Arg, Format, Inst, Op, OperandType, Program, Reg, Unit};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::access::{Accesses, Location};
use super::graph::Successors;
use crate::lift::opcodes::{self, Logic, Meaning};

/// The lane's bit in a register, where it is known.
type Bit = Option<bool>;

/// The lane's bit in each of 128 places.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Bits {
    ones: u128,
    zeros: u128,
}

impl Bits {
    fn get(self, place: usize) -> Bit {
        let has = |bits: u128| place < 128 && bits >> place & 1 == 1;
        (has(self.ones) || has(self.zeros)).then(|| has(self.ones))
    }

    fn set(&mut self, place: usize, bit: Bit) {
        if place < 128 {
            let with = |bits: u128, is_set| bits & !(1 << place) | u128::from(is_set) << place;
            self.ones = with(self.ones, bit == Some(true));
            self.zeros = with(self.zeros, bit == Some(false));
        }
    }

    fn join(self, other: Bits) -> Bits {
        Bits { ones: self.ones & other.ones, zeros: self.zeros & other.zeros }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Masks {
    /// `scc` stands in the place of `null`.
    registers: Bits,
    /// The first slots of spilled SGPRs.
    slots: Bits,
    /// `exec` is set aside for work on all lanes, which changes no lane's path.
    is_whole_wave: bool,
}

const SCC: Reg = Reg::NULL;

impl Masks {
    fn get(self, reg: Reg) -> Bit {
        self.registers.get(reg.0.into())
    }

    fn set(&mut self, reg: Reg, bit: Bit) {
        self.registers.set(reg.0.into(), bit);
    }

    fn copy(mut self, from: Location, to: Location) -> Masks {
        match to.checked_sub(Reg::COUNT) {
            Some(slot) => self.slots.set(slot, self.registers.get(from)),
            None => self.registers.set(to, self.slots.get(from - Reg::COUNT)),
        }
        self
    }

    fn read(self, arg: Arg) -> Bit {
        match (arg.first(), arg.value(OperandType::B32)) {
            (Some(Reg::NULL), _) | (_, Some(0)) => Some(false),
            (Some(reg), _) => self.get(reg),
            (_, bits) => (bits == Some(u32::MAX.into())).then_some(true),
        }
    }

    fn is_active(self) -> bool {
        self.get(Reg::EXEC) == Some(true)
    }

    fn join(self, other: Masks) -> Masks {
        Masks {
            registers: self.registers.join(other.registers),
            slots: self.slots.join(other.slots),
            is_whole_wave: self.is_whole_wave && other.is_whole_wave,
        }
    }

    /// Whether that changed `known`.
    fn join_into(self, known: &mut Option<Masks>) -> bool {
        let joined = known.map_or(self, |known| known.join(self));
        known.replace(joined) != Some(joined)
    }
}

/// What a step does to the masks.
struct Effect {
    /// Scalar registers that it overwrites.
    clobbers: u128,
    writes_exec: bool,
}

pub(super) struct Paths {
    /// Empty for a step that runs only while every lane that could reach it is off.
    pub(super) successors: Successors,
    /// For a write of `exec` that switches lanes back on, the first write that switched them off.
    pub(super) resumes: FxHashMap<usize, usize>,
}

/// Of the spills, `accesses` must have only those of SGPRs.
pub(super) fn follow(
    program: &Program,
    accesses: &[Accesses],
    linear: &Successors,
    entries: &[usize],
    poll: &dyn Fn(),
) -> Paths {
    let walker = Walker::new(program, accesses, linear);
    let mut paths =
        Paths { successors: vec![SmallVec::new(); linear.len()], resumes: FxHashMap::default() };
    let (mut active, mut switched_off) = (vec![None; linear.len()], FxHashMap::default());
    let mut start = Masks::default();
    start.set(Reg::EXEC, Some(true));
    entries.iter().for_each(|&entry| active[entry] = Some(start));
    let mut pending: BTreeSet<usize> = entries.iter().copied().collect();
    while let Some(step) = pending.pop_first() {
        let Some(masks) = active[step] else { continue };
        let [off, on] = walker.execute(step, masks);
        let stays = on.into_iter().flat_map(|on| walker.next(step, on).map(move |to| (to, on)));
        let mut arrivals: SmallVec<[(usize, Masks); 2]> = stays.collect();
        if let Some(off) = off
            && off.join_into(switched_off.entry(step).or_default())
        {
            poll();
            for (write, on) in walker.wait(step, switched_off[&step].unwrap_or(off)) {
                let first = paths.resumes.entry(write).or_insert(step);
                *first = step.min(*first);
                arrivals.extend(walker.next(write, on).map(|to| (to, on)));
            }
        }
        for (to, masks) in arrivals {
            if !paths.successors[step].contains(&(to as u32)) {
                paths.successors[step].push(to as u32);
            }
            if masks.join_into(&mut active[to]) {
                pending.insert(to);
            }
        }
    }
    paths
}

struct Walker<'a> {
    program: &'a Program,
    accesses: &'a [Accesses],
    linear: &'a Successors,
    effects: Vec<Effect>,
    is_target: Vec<bool>,
}

impl<'a> Walker<'a> {
    fn new(program: &'a Program, accesses: &'a [Accesses], linear: &'a Successors) -> Self {
        let effect = |inst: &Inst| {
            let written = inst.writes(program.machine).into_iter().flat_map(Arg::regs);
            let scalar = written.map(|reg| if reg == Reg::SCC { SCC } else { reg });
            let clobbers =
                scalar.filter(|reg| reg.is_scalar_file()).fold(0, |set, reg| set | 1u128 << reg.0);
            Effect { clobbers, writes_exec: clobbers >> Reg::EXEC.0 & 1 == 1 }
        };
        let mut is_target = vec![false; linear.len()];
        for target in (0..linear.len()).filter_map(|step| program.target(step)) {
            is_target[target] = true;
        }
        let effects = program.steps.iter().map(|step| effect(&step.inst)).collect();
        Walker { program, accesses, linear, effects, is_target }
    }

    /// The writes of `exec` that can switch on a lane that `start` has switched off.
    fn wait(&self, start: usize, masks: Masks) -> BTreeMap<usize, Masks> {
        let (mut resumed, mut at_targets) = (BTreeMap::new(), FxHashMap::default());
        let mut pending: BTreeMap<usize, Masks> =
            self.next(start, masks).map(|step| (step, masks)).collect();
        while let Some((mut step, mut masks)) = pending.pop_first() {
            loop {
                if self.is_target[step] {
                    let known = at_targets.entry(step).or_default();
                    if !masks.join_into(known) {
                        break;
                    }
                    masks = known.unwrap_or(masks);
                }
                let [off, on] = self.execute(step, masks);
                if let Some(on) = on {
                    let known = resumed.entry(step).or_insert(on);
                    *known = known.join(on);
                }
                let Some(off) = off else { break };
                let is_straight = self.linear[step][..] == [step as u32 + 1];
                if is_straight && !self.is_target[step + 1] {
                    (step, masks) = (step + 1, off);
                    continue;
                }
                for to in self.next(step, off) {
                    let known = pending.entry(to).or_insert(off);
                    *known = known.join(off);
                }
                break;
            }
        }
        resumed
    }

    /// Where the wave can go from `step`, given what is known of one lane.
    fn next(&self, step: usize, masks: Masks) -> impl Iterator<Item = usize> {
        let is_set = |reg| masks.get(reg) == Some(true);
        let is_taken = match self.program.steps[step].inst.op {
            Op::s_cbranch_execz if masks.is_active() => Some(false),
            Op::s_cbranch_execnz if masks.is_active() => Some(true),
            Op::s_cbranch_scc0 if is_set(SCC) => Some(false),
            Op::s_cbranch_scc1 if is_set(SCC) => Some(true),
            _ => None,
        };
        let all = &self.linear[step];
        let is_possible = move |&to: &usize| {
            all.len() < 2 || is_taken.is_none_or(|is_taken| is_taken == (to != step + 1))
        };
        all.iter().map(|&to| to as usize).filter(is_possible)
    }

    /// The masks after a step if the lane is then off, and if it is on.
    fn execute(&self, step: usize, before: Masks) -> [Option<Masks>; 2] {
        let (inst, effect) = (&self.program.steps[step].inst, &self.effects[step]);
        let mut outcomes = [None; 2];
        let mut record = |after: Masks| after.join_into(&mut outcomes[after.is_active() as usize]);
        if let Accesses { reads, writes, is_spill: true } = &self.accesses[step] {
            record(before.copy(reads[0].location, writes[0].location));
            return outcomes;
        }
        if effect.clobbers == 0 {
            record(before);
            return outcomes;
        }
        let logic = match opcodes::meaning(inst.op) {
            _ if inst.op.unit() != Unit::Salu => None,
            Meaning::Copy => Some(Logic::FIRST),
            Meaning::Logic(logic) => Some(logic),
            _ => None,
        };
        let Some((logic, &first)) = logic.zip(inst.srcs.first()) else {
            // We follow a lane that is not discarded, and helper lanes take the paths of those.
            if matches!(inst.op, Op::s_wqm_b32 | Op::s_wqm_b64) {
                let bit = before.read(inst.srcs[0]).unwrap_or(true);
                record(self.write(step, assume(before, inst.srcs[0], bit), bit));
                return outcomes;
            }
            let is_off = inst.op.family() == Format::Vopc && !before.is_active();
            let result = is_off.then_some(false);
            for bit in cases(result) {
                record(self.write(step, before, bit));
            }
            return outcomes;
        };
        let exec = Arg::reg(Reg::EXEC, 1);
        let second = if inst.op.writes_exec() { exec } else { *inst.srcs.get(1).unwrap_or(&first) };
        for a in cases(before.read(first)) {
            let with_first = assume(before, first, a);
            for b in cases(with_first.read(second)) {
                record(self.write(step, assume(with_first, second, b), logic.apply(a, b)));
            }
        }
        outcomes
    }

    fn write(&self, step: usize, before: Masks, result: bool) -> Masks {
        let (inst, effect) = (&self.program.steps[step].inst, &self.effects[step]);
        let others = Bits { ones: !effect.clobbers, zeros: !effect.clobbers };
        let mut after = Masks { registers: before.registers.join(others), ..before };
        let saves_exec = opcodes::saves_exec(inst.op);
        if let Some(reg) = inst.defs.first().and_then(|def| def.first()).filter(|&reg| reg != SCC) {
            after.set(reg, Some(if saves_exec { before.is_active() } else { result }));
        }
        let tests_result = matches!(opcodes::meaning(inst.op), Meaning::Logic(_));
        if inst.op.writes_scc() && tests_result && result {
            after.set(SCC, Some(true));
        }
        if effect.writes_exec {
            let is_from_constants = inst.srcs.iter().all(|src| src.is_constant());
            let takes_all = matches!(inst.op, Op::s_or_saveexec_b32 | Op::s_or_saveexec_b64);
            let is_flipped = matches!(inst.op, Op::s_not_b32 | Op::s_not_b64);
            after.is_whole_wave = (takes_all && is_from_constants)
                || (before.is_whole_wave && (is_from_constants || is_flipped));
            let is_active = if after.is_whole_wave { before.is_active() } else { result };
            after.set(Reg::EXEC, Some(is_active));
        }
        after
    }
}

fn cases(bit: Bit) -> impl Iterator<Item = bool> {
    [false, true].into_iter().filter(move |&case| bit.is_none_or(|known| known == case))
}

fn assume(mut masks: Masks, arg: Arg, bit: bool) -> Masks {
    arg.regs().take(1).for_each(|reg| masks.set(reg, Some(bit)));
    masks
}
