//! The data flow of finished machine code.
//!
//! As in ACO, SGPRs follow the linear CFG, which is the wave's, and VGPRs the logical one, which is
//! a lane's.

pub(crate) mod access;
mod graph;
mod lanes;
mod liveness;
mod pressure;
mod spills;
pub(crate) mod ssa;

use amd_isa::{Inst, Machine, Op, Program, Reg};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::lift::opcodes::{self, Meaning};
use access::{Accesses, Location, WHOLE};
use graph::{Graph, Successors};
use liveness::Liveness;
pub use pressure::Live;
use spills::Slot;
use ssa::{Value, ValueId};

pub struct Flow {
    program: Program,
    pub(crate) accesses: Vec<Accesses>,
    pub(crate) values: Vec<Value>,
    /// See [`lanes::Paths::resumes`].
    pub(crate) resumes: FxHashMap<usize, usize>,
    /// The locations behind the registers.
    slots: Vec<Slot>,
    scalar: File,
    vector: File,
}

/// The locations whose values follow one graph.
#[derive(Default)]
struct File {
    graph: Graph,
    liveness: Liveness,
    entries: ssa::Entries,
}

/// Where the contents of a register come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Definition {
    /// The wave starts with them.
    Input,
    Step(usize),
    Unknown,
}

impl Flow {
    /// `scratch_bytes` are those that the shader's own variables take.
    pub fn new(program: Program, scratch_bytes: u32, poll: &dyn Fn()) -> Flow {
        let successors = |step| {
            let mut next: smallvec::SmallVec<_> =
                program.successors(step).map(|step| step as u32).collect();
            next.dedup();
            next
        };
        let linear: Successors = (0..program.steps.len()).map(successors).collect();
        let entries = entries(&program, &linear);
        let accesses = program.steps.iter().map(|step| Accesses::of(&step.inst, program.machine));
        let mut flow = Flow {
            accesses: accesses.collect(),
            program,
            values: vec![Value::Undefined],
            resumes: FxHashMap::default(),
            slots: Vec::new(),
            scalar: File::default(),
            vector: File::default(),
        };
        flow.find_lane_spills();
        flow.scalar = flow.analyze(Graph::new(&linear, &entries), false);
        let lanes = lanes::follow(&flow.program, &flow.accesses, &linear, &entries, poll);
        flow.resumes = lanes.resumes;
        flow.find_scratch_spills(scratch_bytes);
        flow.vector = flow.analyze(Graph::new(&lanes.successors, &entries), true);
        flow
    }

    fn analyze(&mut self, graph: Graph, is_vector: bool) -> File {
        let count = Reg::COUNT + self.slots.len();
        let ours: Vec<bool> = (0..count).map(|it| self.is_vector(it) == is_vector).collect();
        let is_ours = |location: Location| ours[location];
        let liveness = Liveness::new(&graph, &self.accesses, count, &is_ours);
        let (steps, values) = (&mut self.accesses, &mut self.values);
        let entries = ssa::construct(&graph, &liveness, steps, values, (count, &is_ours));
        File { graph, liveness, entries }
    }

    pub fn machine(&self) -> Machine {
        self.program.machine
    }

    pub fn inst(&self, step: usize) -> &Inst {
        &self.program.steps[step].inst
    }

    pub(crate) fn len(&self) -> usize {
        self.accesses.len()
    }

    /// Where the branch at `step` goes.
    pub fn target(&self, step: usize) -> Option<usize> {
        self.program.target(step)
    }

    pub fn computes(&self, step: usize) -> bool {
        !self.is_spill(step) && self.inst(step).halves().any(opcodes::does_work)
    }

    pub fn is_spill(&self, step: usize) -> bool {
        self.accesses[step].is_spill
    }

    /// As ACO counts them: a register each time that it is stored.
    pub fn spilled(&self) -> Live {
        let stores = self.accesses.iter().flat_map(|accesses| &accesses.writes);
        let slots: Vec<Slot> = stores.filter_map(|write| self.slot(write.location)).collect();
        let lanes = slots.iter().filter(|slot| matches!(slot, Slot::Lane(..))).count();
        Live { vgprs: (slots.len() - lanes) as u32, sgprs: lanes as u32 }
    }

    /// The steps whose writes of `reg` the instruction at `step` can read.
    pub fn definitions(&self, step: usize, reg: Reg) -> Vec<Definition> {
        let location = usize::from(reg.0);
        let reads = self.accesses[step].reads.iter().filter(|read| read.location == location);
        let mut pending: Vec<_> = reads.map(|read| (read.value, read.bytes)).collect();
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some((value, bytes)) = pending.pop() {
            match &self.values[value.index()] {
                _ if bytes == 0 || !seen.insert((value, bytes)) => {}
                Value::Undefined => {}
                Value::Input(_) => found.push(Definition::Input),
                Value::Phi { operands, .. } => {
                    pending.extend(operands.iter().map(|&it| (it, bytes)))
                }
                &Value::Written { step } => {
                    let mut writes = self.accesses[step].writes.iter();
                    let written = writes.find(|it| it.value == value).map_or(WHOLE, |it| it.bytes);
                    found.extend((written & bytes != 0).then_some(Definition::Step(step)));
                    pending.push((self.read(step, reg), bytes & !written));
                }
            }
        }
        found.sort();
        found.dedup();
        found
    }

    /// The steps that can read what one of `definitions` put into `reg`.
    pub fn readers(&self, reg: Reg, definitions: &[Definition]) -> Vec<usize> {
        let reaches = |&step: &usize| {
            self.definitions(step, reg).iter().any(|found| definitions.contains(found))
        };
        (0..self.len()).filter(reaches).collect()
    }

    /// The steps that can be reached, each behind those that dominate it, and for each whether a
    /// block starts with it.
    pub(crate) fn order(&self) -> impl Iterator<Item = (usize, bool)> {
        let graph = &self.scalar.graph;
        let blocks = graph.order.iter().map(|&block| graph.blocks[block].steps.clone());
        blocks.flat_map(|steps| steps.clone().map(move |step| (step, step == steps.start)))
    }

    pub(crate) fn loop_headers(&self) -> FxHashSet<usize> {
        let Graph { blocks, order } = &self.scalar.graph;
        let (mut is_passed, mut headers) = (vec![false; blocks.len()], FxHashSet::default());
        for &block in order {
            is_passed[block] = true;
            let earlier = blocks[block].successors.iter().filter(|&&next| is_passed[next]);
            headers.extend(earlier.map(|&header| blocks[header].steps.start));
        }
        headers
    }

    pub(crate) fn read(&self, step: usize, reg: Reg) -> ValueId {
        let found = self.accesses[step].reads.iter().find(|read| read.location == reg.0.into());
        found.map_or(ValueId::UNDEFINED, |read| read.value)
    }

    fn slot(&self, location: Location) -> Option<Slot> {
        location.checked_sub(Reg::COUNT).map(|index| self.slots[index])
    }

    pub(crate) fn is_vector(&self, location: Location) -> bool {
        match self.slot(location) {
            Some(slot) => matches!(slot, Slot::Scratch(_)),
            None => Reg(location as u16).is_vgpr(),
        }
    }

    /// The instruction that computed a value. Of several, that which is not just a constant.
    fn source_of(&self, value: ValueId) -> Definition {
        let (mut pending, mut seen) = (vec![value], FxHashSet::default());
        let mut fallback = Definition::Unknown;
        while let Some(value) = pending.pop() {
            match &self.values[value.index()] {
                _ if !seen.insert(value) => {}
                Value::Undefined => {}
                Value::Input(_) => fallback = fallback.min(Definition::Input),
                Value::Phi { operands, .. } => pending.extend(operands),
                &Value::Written { step } => match self.copied_by(step, value) {
                    Some(ValueId::UNDEFINED) => fallback = Definition::Step(step),
                    Some(original) => pending.push(original),
                    None => return Definition::Step(step),
                },
            }
        }
        fallback
    }

    /// The value of which `written` is a copy, or an undefined one for a constant.
    fn copied_by(&self, step: usize, written: ValueId) -> Option<ValueId> {
        let accesses = &self.accesses[step];
        let position = accesses.writes.iter().position(|write| write.value == written)?;
        if accesses.is_spill {
            return Some(accesses.reads[position].value);
        }
        let reg = Reg(accesses.writes[position].location as u16);
        self.inst(step).halves().find_map(|half| {
            let dword = half.defs.iter().flat_map(|def| def.regs()).position(|it| it == reg)?;
            let source = match opcodes::meaning(half.op) {
                Meaning::Copy if half.fields.dpp.is_none() => half.srcs.first(),
                Meaning::Swap => half.defs.get(1 - dword),
                _ => return None,
            };
            let from = source.and_then(|src| src.regs().nth(dword).or(src.regs().next()));
            Some(from.map_or(ValueId::UNDEFINED, |reg| self.read(step, reg)))
        })
    }
}

/// The first step, and any that begins a further part of the code, as behind a call.
fn entries(program: &Program, linear: &Successors) -> Vec<usize> {
    let mut is_reached = vec![false; linear.len()];
    linear.iter().flatten().for_each(|&step| is_reached[step as usize] = true);
    let op = |step: usize| program.steps[step].inst.op;
    // Padding before a loop is not reached either, but nothing starts there.
    let begins_part = |step: usize| !is_reached[step] && op(step - 1) != Op::s_branch;
    (0..linear.len()).filter(|&step| step == 0 || begins_part(step)).collect()
}
