//! Gives each write of a location a value, and each read the value that reaches it.

use smallvec::SmallVec;

use super::access::{Accesses, Location};
use super::graph::Graph;
use super::liveness::Liveness;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ValueId(pub(crate) u32);

impl ValueId {
    pub(crate) const UNDEFINED: ValueId = ValueId(0);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

pub(crate) enum Value {
    Undefined,
    /// What the location holds when the wave starts.
    Input(Location),
    Written {
        step: usize,
    },
    /// Paths with different values meet before `step`.
    Phi {
        step: usize,
        operands: SmallVec<[ValueId; 2]>,
    },
}

/// For each block, the values of its live locations as it starts, by location.
pub(super) type Entries = Vec<Vec<(Location, ValueId)>>;

pub(super) fn construct(
    graph: &Graph,
    liveness: &Liveness,
    steps: &mut [Accesses],
    values: &mut Vec<Value>,
    (count, is_ours): (usize, &impl Fn(Location) -> bool),
) -> Entries {
    let mut entries: Entries = vec![Vec::new(); graph.blocks.len()];
    let mut exits: Entries = entries.clone();
    let first_new = values.len();
    let mut add = |value: Value| {
        values.push(value);
        ValueId(values.len() as u32 - 1)
    };
    let mut current = vec![ValueId::UNDEFINED; count];
    for &index in &graph.order {
        let block = &graph.blocks[index];
        current.fill(ValueId::UNDEFINED);
        for location in liveness.live_in[index].iter() {
            let input = block.is_entry.then(|| add(Value::Input(location)));
            current[location] = match (&block.predecessors[..], input) {
                ([], Some(input)) => input,
                (&[only], None) => value_at(&exits[only], location),
                _ => add(Value::Phi {
                    step: block.steps.start,
                    operands: input.into_iter().collect(),
                }),
            };
            entries[index].push((location, current[location]));
        }
        for step in block.steps.clone() {
            for read in steps[step].reads.iter_mut().filter(|read| is_ours(read.location)) {
                read.value = current[read.location];
            }
            for write in steps[step].writes.iter_mut().filter(|write| is_ours(write.location)) {
                write.value = add(Value::Written { step });
                current[write.location] = write.value;
            }
        }
        let live_out = liveness.live_out(graph, index);
        exits[index] = live_out.iter().map(|location| (location, current[location])).collect();
    }
    for (block, entry) in graph.blocks.iter().zip(&entries) {
        for &(location, value) in entry {
            if let Value::Phi { step, operands } = &mut values[value.index()]
                && *step == block.steps.start
            {
                operands
                    .extend(block.predecessors.iter().map(|&it| value_at(&exits[it], location)));
            }
        }
    }
    let replacements = remove_trivial_phis(values, first_new);
    let reads = steps.iter_mut().flat_map(|step| &mut step.reads).map(|read| &mut read.value);
    for value in reads.chain(entries.iter_mut().flatten().map(|(_, value)| value)) {
        *value = replacements[value.index()];
    }
    entries
}

fn value_at(values: &[(Location, ValueId)], location: Location) -> ValueId {
    let found = values.binary_search_by_key(&location, |&(location, _)| location);
    found.map_or(ValueId::UNDEFINED, |index| values[index].1)
}

/// Gives what stands for each value afterwards.
fn remove_trivial_phis(values: &mut [Value], first: usize) -> Vec<ValueId> {
    let mut replacements: Vec<ValueId> = (0..values.len() as u32).map(ValueId).collect();
    let resolve = |replacements: &[ValueId], mut value: ValueId| {
        while replacements[value.index()] != value {
            value = replacements[value.index()];
        }
        value
    };
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for index in first..values.len() {
            let Value::Phi { operands, .. } = &mut values[index] else { continue };
            let mut distinct = SmallVec::<[ValueId; 2]>::new();
            for operand in operands.iter().map(|&operand| resolve(&replacements, operand)) {
                if operand.index() != index && !distinct.contains(&operand) {
                    distinct.push(operand);
                }
            }
            if distinct.len() > 1 {
                *operands = distinct;
            } else {
                replacements[index] = distinct.first().copied().unwrap_or(ValueId::UNDEFINED);
                (values[index], has_changed) = (Value::Undefined, true);
            }
        }
    }
    replacements.iter().map(|&value| resolve(&replacements, value)).collect()
}
