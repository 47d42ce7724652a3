//! Turns machine code into terms.

mod arithmetic;
mod memory;
pub(crate) mod opcodes;
mod operands;

use amd_isa::{Arg, Inst, Op, OperandType, Reg};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::Flow;
use crate::flow::ssa::{Value, ValueId};
use crate::terms::{Label, TermId, Terms};
use opcodes::Meaning;

/// Each round sees through the phis of one more level of loops that only carry copies around.
const MAX_ROUNDS: usize = 4;

pub(crate) struct Lifted {
    pub(crate) terms: Terms,
    /// In the order of execution.
    pub(crate) operations: Vec<Operation>,
}

/// An instruction, or one half of a pair.
pub(crate) struct Operation {
    pub(crate) step: usize,
    pub(crate) half: usize,
    /// Counts the labels, barriers and writes of `exec` before it, across which nothing is moved.
    pub(crate) region: u32,
    /// What it computes or does. Empty if it only serves others.
    pub(crate) results: SmallVec<[TermId; 2]>,
    /// The terms on the way there, last first.
    pub(crate) parts: SmallVec<[TermId; 2]>,
    /// It puts a value where a phi expects it, or follows up a branch.
    pub(crate) serves: bool,
}

/// If it `numbers_loops`, the phis of one loop look different from those of any other.
pub(crate) fn lift(flow: &Flow, numbers_loops: bool, poll: &dyn Fn()) -> Lifted {
    let headers = if numbers_loops { flow.loop_headers() } else { FxHashSet::default() };
    let mut invariant = FxHashSet::default();
    for round in 1.. {
        poll();
        let mut lifter = Lifter::new(flow);
        let operations = lifter.run(&invariant, &headers);
        let known = invariant.len();
        invariant.extend(lifter.close_loops());
        if invariant.len() == known || round == MAX_ROUNDS {
            return lifter.finish(operations);
        }
    }
    unreachable!("the last round returns")
}

struct Lifter<'a> {
    flow: &'a Flow,
    terms: Terms,
    /// By value.
    known: Vec<Option<TermId>>,
    loop_phis: Vec<(ValueId, TermId)>,
    /// The one being lifted.
    step: usize,
    /// How many have begun so far.
    loops: u32,
    results: SmallVec<[TermId; 2]>,
    /// By the step that writes `exec`: which side of which branch begins there.
    sides: FxHashMap<usize, TermId>,
}

impl<'a> Lifter<'a> {
    fn new(flow: &'a Flow) -> Self {
        let mut terms = Terms::default();
        let input = |value: &Value| match *value {
            Value::Undefined => Some(terms.make(Label::Undefined, &[])),
            Value::Input(location) => {
                Some(terms.fresh(Label::Input { is_vector: flow.is_vector(location) }))
            }
            _ => None,
        };
        let known = flow.values.iter().map(input).collect();
        Lifter {
            flow,
            terms,
            known,
            loop_phis: Vec::new(),
            step: 0,
            loops: 0,
            results: SmallVec::new(),
            sides: FxHashMap::default(),
        }
    }

    fn run(
        &mut self,
        invariant: &FxHashSet<ValueId>,
        headers: &FxHashSet<usize>,
    ) -> Vec<Operation> {
        let flow = self.flow;
        let mut phis = FxHashMap::<usize, Vec<_>>::default();
        for (value, id) in flow.values.iter().zip((0..).map(ValueId)) {
            if let Value::Phi { step, operands } = value {
                phis.entry(*step).or_default().push((id, operands));
            }
        }
        let (mut operations, mut region) = (Vec::with_capacity(flow.len()), 0);
        for (step, starts_block) in flow.order() {
            self.step = step;
            self.loops += u32::from(headers.contains(&step));
            for &(id, operands) in phis.get(&step).into_iter().flatten() {
                self.phi(id, operands, invariant.contains(&id));
            }
            region += u32::from(starts_block);
            for (half, inst) in flow.inst(step).halves().enumerate() {
                self.terms.recent.clear();
                self.instruction(inst);
                let serves = self.results.is_empty() && self.follow_branch(inst);
                let results = std::mem::take(&mut self.results);
                let recent = self.terms.recent.iter().rev().copied();
                let parts = recent.filter(|part| !results.contains(part)).collect();
                operations.push(Operation { step, half, region, results, parts, serves });
            }
            let mut writes = flow.accesses[step].writes.iter();
            let is_signal = opcodes::meaning(flow.inst(step).op) == Meaning::Signal;
            region += u32::from(is_signal || writes.any(|it| it.location == Reg::EXEC.0.into()));
        }
        operations
    }

    fn phi(&mut self, id: ValueId, operands: &[ValueId], is_invariant: bool) {
        let is_loop = operands.iter().any(|operand| self.known[operand.index()].is_none());
        let term = match self.distinct(operands)[..] {
            _ if is_loop && !is_invariant => {
                let term = self.terms.fresh(Label::LoopPhi(self.loops));
                self.loop_phis.push((id, term));
                term
            }
            [] => self.terms.make(Label::Undefined, &[]),
            [only] => only,
            ref several => self.terms.make(Label::Phi, several),
        };
        self.known[id.index()] = Some(term);
    }

    fn distinct(&self, operands: &[ValueId]) -> SmallVec<[TermId; 3]> {
        let terms = operands.iter().filter_map(|operand| self.known[operand.index()]);
        let mut terms: SmallVec<_> =
            terms.filter(|&term| self.terms[term].label != Label::Undefined).collect();
        terms.sort();
        terms.dedup();
        terms
    }

    /// Gives the loops' phis their operands, and names those that turn out to have only one.
    fn close_loops(&mut self) -> Vec<ValueId> {
        let mut invariant = Vec::new();
        for &(id, term) in &self.loop_phis {
            let Value::Phi { operands, .. } = &self.flow.values[id.index()] else { continue };
            let mut operands = self.distinct(operands);
            operands.retain(|operand| *operand != term);
            invariant.extend(matches!(operands[..], [only] if only < term).then_some(id));
            self.terms.all[term.index()].operands = operands;
        }
        invariant
    }

    /// Gives each copy into a phi a term, so that it can be matched too.
    fn finish(mut self, mut operations: Vec<Operation>) -> Lifted {
        let mut phi_of = FxHashMap::default();
        for (value, &term) in self.flow.values.iter().zip(&self.known) {
            if let (Value::Phi { operands, .. }, Some(term)) = (value, term)
                && self.terms[term].label.is_phi()
            {
                for &operand in operands {
                    phi_of.entry(operand).or_insert(term);
                }
            }
        }
        for operation in operations.iter_mut().filter(|operation| operation.results.is_empty()) {
            let inst = self.flow.inst(operation.step).halves().nth(operation.half);
            let dest = inst.and_then(|inst| inst.defs.first()?.first());
            let mut writes = self.flow.accesses[operation.step].writes.iter();
            let written = writes.find(|it| dest.is_some_and(|reg| it.location == reg.0.into()));
            if let Some(value) = written.map(|write| write.value)
                && let (Some(&phi), Some(term)) = (phi_of.get(&value), self.known[value.index()])
                && phi != term
                && !self.flow.is_spill(operation.step)
            {
                operation.results.push(self.terms.make(Label::function("move"), &[phi, term]));
                operation.serves = true;
            }
        }
        Lifted { terms: self.terms, operations }
    }

    fn instruction(&mut self, inst: &Inst) {
        let accesses = &self.flow.accesses[self.step];
        if accesses.is_spill {
            for (read, write) in accesses.reads.iter().zip(&accesses.writes) {
                self.known[write.value.index()] = Some(self.term_of(read.value));
            }
            return;
        }
        match opcodes::meaning(inst.op) {
            Meaning::Swap => self.swap(inst),
            Meaning::Copy | Meaning::Logic(_) | Meaning::Arithmetic => self.arithmetic(inst),
            Meaning::Load(part) => self.load(inst, part),
            Meaning::Store(part) => self.store(inst, part),
            Meaning::Access => self.access(inst),
            Meaning::Branch => self.branch(inst),
            Meaning::Signal => {
                let signal = self.terms.make(Label::function((inst.op, inst.fields.imm)), &[]);
                self.results.push(signal);
            }
            Meaning::Wait | Meaning::Frame => {}
        }
    }

    /// Gives a term to what skips a side of a divergent branch, or goes on to the next.
    fn follow_branch(&mut self, inst: &Inst) -> bool {
        let skips = matches!(inst.op, Op::s_cbranch_execz | Op::s_cbranch_execnz);
        let cause = match self.flow.values[self.flow.read(self.step, Reg::EXEC).index()] {
            Value::Written { step } if skips => Some(step),
            _ => self.flow.resumes.get(&self.step).copied(),
        };
        let Some(&side) = cause.and_then(|cause| self.sides.get(&cause)) else { return false };
        let term = self.terms.make(Label::function(("follow", skips)), &[side]);
        self.sides.insert(self.step, term);
        self.results.push(term);
        true
    }

    fn branch(&mut self, inst: &Inst) {
        let tested = match inst.op {
            Op::s_cbranch_scc0 | Op::s_cbranch_scc1 => Reg::SCC,
            Op::s_cbranch_vccz | Op::s_cbranch_vccnz => Reg::VCC,
            _ => return,
        };
        let condition = self.register(tested);
        let sides = [condition, self.terms.not(condition)];
        self.results.push(self.terms.make(Label::symmetric("branch"), &sides));
        self.terms.recent.clear();
    }

    fn term_of(&mut self, value: ValueId) -> TermId {
        self.known[value.index()].unwrap_or_else(|| self.terms.make(Label::Undefined, &[]))
    }

    fn register(&mut self, reg: Reg) -> TermId {
        match reg {
            Reg::EXEC | Reg::EXEC_HI => self.terms.make(Label::True, &[]),
            Reg::NULL => self.terms.constant(0),
            _ => self.term_of(self.flow.read(self.step, reg)),
        }
    }

    /// One dword of an operand, as it stands.
    fn dword(&mut self, arg: Arg, ty: OperandType, index: u8) -> TermId {
        match (arg.first(), arg.value(ty)) {
            (Some(Reg::NULL), _) => self.terms.constant(0),
            (Some(reg), _) => self.register(reg.offset(index.min(arg.dwords() - 1).into())),
            // Either half of a literal can be read.
            (_, Some(_)) if arg.is_literal() && ty.is_16bit() => {
                self.dword(arg, OperandType::B32, 0)
            }
            (_, bits) => self.terms.constant((bits.unwrap_or(0) >> (32 * index.min(1))) as u32),
        }
    }

    fn dwords(&mut self, arg: Arg, ty: OperandType) -> SmallVec<[TermId; 4]> {
        let count = arg.dwords().max(if arg == Arg::Off { 0 } else { ty.dwords().unwrap_or(1) });
        (0..count).map(|index| self.dword(arg, ty, index)).collect()
    }

    fn write(&mut self, reg: Reg, term: TermId) {
        let term = self.terms.plain(term);
        let mut writes = self.flow.accesses[self.step].writes.iter();
        if let Some(write) = writes.find(|write| write.location == reg.0.into())
            && write.value != ValueId::UNDEFINED
        {
            self.known[write.value.index()] = Some(term);
        }
    }

    /// Notes a result of the instruction, unless it is one that was there before.
    fn yields(&mut self, term: TermId) {
        if self.terms.recent.contains(&term) && !self.results.contains(&term) {
            self.results.push(term);
        }
    }
}
