//! Numbers the values and blocks of an old version as they are numbered in the new one.

use ir_syntax::ir::{BlockId, CfNode, Function, InstrId, Shader, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::Matching;

/// For each old item, the new one whose number it takes. The first offer for either counts.
struct Namesakes {
    of_old: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Namesakes {
    fn new(old: usize, new: usize) -> Self {
        Namesakes { of_old: vec![None; old], is_taken: vec![false; new] }
    }

    fn offer(&mut self, old: usize, new: usize) {
        if self.of_old[old].is_none() && !self.is_taken[new] {
            self.of_old[old] = Some(new);
            self.is_taken[new] = true;
        }
    }

    /// An item without a namesake keeps its number, unless the new version uses that for something
    /// else.
    fn numbers(&self, old: &[u32], new: &[u32]) -> Vec<u32> {
        let in_new: FxHashSet<_> = new.iter().copied().collect();
        let in_old: FxHashSet<_> = old.iter().copied().collect();
        let mut unused =
            (0..).filter(|number| !in_new.contains(number) && !in_old.contains(number));
        let number = |(&own, namesake): (&u32, &Option<usize>)| match namesake {
            Some(namesake) => new[*namesake],
            None if in_new.contains(&own) => unused.next().unwrap_or(own),
            None => own,
        };
        old.iter().zip(&self.of_old).map(number).collect()
    }
}

/// A value that took over the uses of a removed one shares its name too, so that the users do not
/// differ.
pub(super) fn old_value_numbers(old: &Shader, new: &Shader, matching: &Matching) -> Vec<u32> {
    let mut namesakes = Namesakes::new(old.values.len(), new.values.len());
    let results = matching
        .pairs()
        .filter_map(|(before, after)| old.dest_value(before).zip(new.dest_value(after)));
    // What a fragment reads from the lines around it, or gives to them, has only its name to go by.
    let same_names = same_names_in_fragments(old, new);
    let from_outside = same_names.iter().filter(|&&(a, b)| old[a].def.or(new[b].def).is_none());
    let matched = from_outside.copied().chain(results).chain(matching.operand_values());
    for (before, after) in matched.chain(same_names.iter().copied()) {
        namesakes.offer(before.index(), after.index());
    }
    let numbers =
        |shader: &Shader| shader.values.iter().map(|value| value.number).collect::<Vec<_>>();
    namesakes.numbers(&numbers(old), &numbers(new))
}

fn same_names_in_fragments(old: &Shader, new: &Shader) -> Vec<(ValueId, ValueId)> {
    let values = |shader: &Shader| {
        let fragments = shader.functions.iter().filter(|function| !function.is_whole);
        Vec::from_iter(fragments.flat_map(Function::value_ids))
    };
    let in_new: FxHashMap<_, _> = values(new).into_iter().map(|it| (new[it].number, it)).collect();
    values(old).into_iter().filter_map(|it| Some((it, *in_new.get(&old[it].number)?))).collect()
}

/// As printed, with unused numbers for the blocks that have no label.
pub(super) fn block_numbers(shader: &Shader) -> Vec<u32> {
    let labels = || shader.blocks.iter().map(|block| block.label.map(|(number, _)| number));
    let used: FxHashSet<_> = labels().flatten().collect();
    let mut unused = (0..).filter(|number| !used.contains(number));
    labels().map(|label| label.or_else(|| unused.next()).unwrap_or(0)).collect()
}

pub(super) fn old_block_numbers(old: &Shader, new: &Shader, matching: &Matching) -> Vec<u32> {
    let mut namesakes = Namesakes::new(old.blocks.len(), new.blocks.len());
    let in_new: FxHashMap<_, _> = places(new).into_iter().collect();
    for (place, before) in places(old) {
        let place = match place {
            Place::Beside(instr, part) => {
                matching.in_new(instr).map(|instr| Place::Beside(instr, part))
            }
            other => Some(other),
        };
        if let Some(after) = place.and_then(|place| in_new.get(&place)) {
            namesakes.offer(before.index(), after.index());
        }
    }
    // Unstructured code has only its contents and its order to go by.
    for (before, after) in matching.pairs() {
        namesakes.offer(old[before].block.index(), new[after].block.index());
    }
    for before in 1..old.blocks.len() {
        if let Some(above) =
            namesakes.of_old[before - 1].filter(|above| above + 1 < new.blocks.len())
        {
            namesakes.offer(before, above + 1);
        }
    }
    namesakes.numbers(&block_numbers(old), &block_numbers(new))
}

/// Where a block stands in structured control flow.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place<'a> {
    /// Of a function, by its name and by how many before it have that name, as loose fragments do.
    Start(&'a str, u32),
    End(&'a str, u32),
    /// By an `if` or a loop.
    Beside(InstrId, Part),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    FirstBody,
    SecondBody,
    After,
}

fn places(shader: &Shader) -> Vec<(Place<'_>, BlockId)> {
    let (mut places, mut pending) = (Vec::new(), Vec::new());
    let mut seen = FxHashMap::default();
    for function in &shader.functions {
        let name = function.name.map_or("", |name| &shader[name]);
        let repeat = *seen.entry(name).and_modify(|count| *count += 1).or_insert(0);
        places.extend(function.end_block.map(|block| (Place::End(name, repeat), block)));
        pending.push((Place::Start(name, repeat), &function.body));
    }
    while let Some((start, nodes)) = pending.pop() {
        let mut place = Some(start);
        for node in nodes {
            let (instr, first, second) = match node {
                CfNode::Block(block) => {
                    places.extend(place.take().map(|place| (place, *block)));
                    continue;
                }
                CfNode::If(branch) => (branch.instr, &branch.then_body, &branch.else_body),
                CfNode::Loop(repeat) => (repeat.instr, &repeat.body, &repeat.continue_body),
            };
            let beside = |part| Place::Beside(instr, part);
            pending.extend([(beside(Part::FirstBody), first), (beside(Part::SecondBody), second)]);
            place = Some(beside(Part::After));
        }
    }
    places
}
