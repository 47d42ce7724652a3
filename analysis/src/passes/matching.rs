//! Finds the instructions that two versions of a shader have in common.
//!
//! Evidence is used from the strongest down: an equal computation, the same place under a matched
//! user, the same operation on matched operands, and last the same operation at the same place in
//! the text. Across one pass there is stronger evidence still, unless Mesa has renumbered the
//! values: their numbers.

use ir_syntax::ir::{InstrId, InstrKind, Shader, Src, Value, ValueId};
use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::labels::{self, definition, hash, instr_ids};
use crate::parsed::Parsed;

/// One version. The vectors are by instruction.
struct Side<'a> {
    shader: &'a Shader,
    functions: Vec<u64>,
    /// The function, and all of the instruction but its operands.
    labels: Vec<u64>,
    /// What stays when a pass edits an instruction in place.
    opcodes: Vec<u64>,
    /// The label, with the computations of the operands.
    computations: Vec<u64>,
    partners: Vec<Option<InstrId>>,
}

impl<'a> Side<'a> {
    fn new(parsed: &'a Parsed) -> Self {
        let shader = &parsed.shader;
        let mut functions = vec![0; shader.instrs.len()];
        let entrypoint = shader.entrypoint().map(|id| id.index());
        for (_, function) in
            shader.functions.iter().enumerate().filter(|&(at, _)| Some(at) != entrypoint)
        {
            functions[function.instrs.range()].fill(hash(parsed.function_name(function)));
        }
        let labels: Vec<_> = instr_ids(shader)
            .map(|id| hash((functions[id.index()], labels::label(parsed, id))))
            .collect();
        let opcodes = instr_ids(shader).map(|id| match shader[id].kind {
            InstrKind::Const(_) => labels[id.index()],
            _ => hash((functions[id.index()], parsed.source(shader[id].op_span))),
        });
        // An operand that is defined further down, as those of a loop's phis are, counts by its
        // label.
        let mut computations = labels.clone();
        for id in instr_ids(shader) {
            let start = hash((labels[id.index()], labels::written(shader, id)));
            computations[id.index()] = shader.srcs(id).iter().fold(start, |so_far, src| {
                let operand = definition(shader, src).map(|def| computations[def.index()]);
                hash((so_far, operand, labels::reading(shader, src)))
            });
        }
        let (opcodes, partners) = (opcodes.collect(), vec![None; shader.instrs.len()]);
        Side { shader, functions, labels, opcodes, computations, partners }
    }

    fn is_free(&self, id: InstrId) -> bool {
        self.partners[id.index()].is_none()
    }

    fn result(&self, id: InstrId) -> Option<&Value> {
        self.shader.dest_value(id).map(|value| &self.shader[value])
    }

    /// The number of the result, with its function.
    fn number(&self, id: InstrId) -> Option<u64> {
        self.result(id).map(|value| hash((self.functions[id.index()], value.number)))
    }

    /// Whether the values count up through each function, as they do after `nir_index_ssa_defs`.
    fn is_freshly_numbered(&self) -> bool {
        let numbers = instr_ids(self.shader).filter_map(|id| Some(self.result(id)?.number));
        numbers
            .clone()
            .zip(numbers.skip(1))
            .all(|(above, number)| number == 0 || number - 1 == above)
    }

    /// The free instructions by key; `None` where several have it.
    fn by_key(&self, key: impl Fn(InstrId) -> Option<u64>) -> FxHashMap<u64, Option<InstrId>> {
        let mut found = FxHashMap::default();
        for (key, id) in instr_ids(self.shader)
            .filter(|&id| self.is_free(id))
            .filter_map(|id| Some((key(id)?, id)))
        {
            found.entry(key).and_modify(|only| *only = None).or_insert(Some(id));
        }
        found
    }

    /// The label with the operands, if it has some and `name` knows them all.
    fn application(&self, id: InstrId, name: impl Fn(InstrId) -> Option<InstrId>) -> Option<u64> {
        let srcs = Some(self.shader.srcs(id)).filter(|srcs| !srcs.is_empty())?;
        srcs.iter().try_fold(self.labels[id.index()], |so_far, src| {
            Some(hash((
                so_far,
                name(definition(self.shader, src)?)?,
                labels::reading(self.shader, src),
            )))
        })
    }
}

/// What makes a pair of two instructions that compute different things.
#[derive(Clone, Copy)]
enum Identity {
    /// Any likeness, which keeps a diff short.
    Likeness,
    /// A likeness with the same width or number. Vectorising and scalarising make new instructions.
    Width,
    /// Only the same number.
    Number,
}

pub(super) struct Matching<'a> {
    old: Side<'a>,
    new: Side<'a>,
    identity: Identity,
}

impl<'a> Matching<'a> {
    pub(super) fn new(old: &'a Parsed, new: &'a Parsed) -> Self {
        Matching { old: Side::new(old), new: Side::new(new), identity: Identity::Likeness }
            .completed()
    }

    /// For consecutive dumps of one shader. An instruction that the pass has built in place of
    /// another is new.
    pub(super) fn across_pass(old: &'a Parsed, new: &'a Parsed) -> Self {
        let mut matching =
            Matching { old: Side::new(old), new: Side::new(new), identity: Identity::Width };
        if matching.keeps_numbers() {
            matching.identity = Identity::Number;
            matching.pair_unique(|side, id| side.number(id));
        }
        matching.completed()
    }

    /// Renumbering would leave some number with another operation.
    fn keeps_numbers(&self) -> bool {
        let old = self.old.by_key(|id| self.old.number(id));
        let agrees = |new: InstrId| match self.new.number(new).and_then(|number| old.get(&number)) {
            Some(old) => old
                .is_some_and(|old| self.old.opcodes[old.index()] == self.new.opcodes[new.index()]),
            None => true,
        };
        !self.new.is_freshly_numbered() && instr_ids(self.new.shader).all(agrees)
    }

    fn may_be_same(&self, old: InstrId, new: InstrId) -> bool {
        let Some((before, after)) = self.old.result(old).zip(self.new.result(new)) else {
            return true;
        };
        let is_equal = self.old.computations[old.index()] == self.new.computations[new.index()];
        match self.identity {
            Identity::Likeness => true,
            Identity::Width => {
                before.number == after.number || before.components == after.components
            }
            Identity::Number => before.number == after.number || is_equal,
        }
    }

    fn completed(mut self) -> Self {
        self.pair_unique_computations();
        self.pair_operands(|side, id| side.computations[id.index()]);
        self.align(|side, id| side.computations[id.index()]);
        self.pair_users();
        self.pair_unique_effects();
        self.pair_operands(|side, id| side.labels[id.index()]);
        self.pair_users();
        self.align(|side, id| side.labels[id.index()]);
        self.pair_operands(|side, id| side.opcodes[id.index()]);
        self.pair_unique_computations();
        // Arithmetic of another size at the same place is more often a replacement, as after
        // scalarising.
        self.align(|side, id| match side.shader[id].kind {
            InstrKind::Alu(_) if side.shader.dest_value(id).is_some() => side.labels[id.index()],
            _ => side.opcodes[id.index()],
        });
        self
    }

    pub(super) fn in_new(&self, old: InstrId) -> Option<InstrId> {
        self.old.partners[old.index()]
    }

    pub(super) fn in_old(&self, new: InstrId) -> Option<InstrId> {
        self.new.partners[new.index()]
    }

    /// Old and new, in the order of the new text.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (InstrId, InstrId)> {
        instr_ids(self.new.shader).filter_map(|new| Some((self.in_old(new)?, new)))
    }

    /// The old and the new value of each operand of each pair.
    pub(super) fn operand_values(&self) -> impl Iterator<Item = (ValueId, ValueId)> {
        let operands = self.pairs().flat_map(|(old, new)| self.operands(old, new));
        operands.filter_map(|(old, new)| old.value().zip(new.value()))
    }

    fn operands(
        &self,
        old: InstrId,
        new: InstrId,
    ) -> impl Iterator<Item = (&'a Src, &'a Src)> + use<'a> {
        self.old.shader.srcs(old).iter().zip(self.new.shader.srcs(new))
    }

    fn pair(&mut self, old: InstrId, new: InstrId) {
        if self.old.is_free(old) && self.new.is_free(new) && self.may_be_same(old, new) {
            self.old.partners[old.index()] = Some(new);
            self.new.partners[new.index()] = Some(old);
        }
    }

    /// Pairs the instructions whose key occurs once on each side, wherever they moved.
    fn pair_unique(&mut self, key: impl Fn(&Side, InstrId) -> Option<u64>) {
        let old = self.old.by_key(|id| key(&self.old, id));
        for (key, new) in self.new.by_key(|id| key(&self.new, id)) {
            if let (Some(&Some(old)), Some(new)) = (old.get(&key), new) {
                self.pair(old, new);
            }
        }
    }

    fn pair_unique_computations(&mut self) {
        self.pair_unique(|side, id| Some(side.computations[id.index()]));
    }

    /// Stores and branches end the chains of operands, so matching can go up from them.
    fn pair_unique_effects(&mut self) {
        self.pair_unique(|side, id| {
            side.shader.dest_value(id).is_none().then(|| side.labels[id.index()])
        });
    }

    /// Goes up from each pair to its operands. Of several that were merged into one, the first
    /// survives.
    fn pair_operands(&mut self, key: impl Fn(&Side, InstrId) -> u64) {
        let mut wanted: Vec<Option<InstrId>> = vec![None; self.new.partners.len()];
        for new in instr_ids(self.new.shader).rev() {
            if let Some(old) = wanted[new.index()] {
                self.pair(old, new);
            }
            let Some(old) = self.in_old(new) else { continue };
            for (old, new) in self.operands(old, new) {
                let defs = definition(self.old.shader, old).zip(definition(self.new.shader, new));
                let Some((old, new)) = defs else { continue };
                if self.old.is_free(old) && key(&self.old, old) == key(&self.new, new) {
                    wanted[new.index()] =
                        Some(wanted[new.index()].map_or(old, |other| other.min(old)));
                }
            }
        }
    }

    /// Goes down from the pairs to the instructions that do the same with them.
    fn pair_users(&mut self) {
        let candidates = self.old.by_key(|id| self.old.application(id, Some));
        for new in instr_ids(self.new.shader) {
            let key = self.new.application(new, |def| self.in_old(def));
            if let Some(&Some(old)) = key.and_then(|key| candidates.get(&key)) {
                self.pair(old, new);
            }
        }
    }

    /// Pairs equal keys that stand between the same pairs in the text.
    fn align(&mut self, key: impl Fn(&Side, InstrId) -> u64) {
        let token = |side: &Side, id, pair: Option<InstrId>| pair.ok_or_else(|| key(side, id));
        let old: Vec<_> = instr_ids(self.old.shader)
            .map(|id| token(&self.old, id, self.in_new(id).map(|_| id)))
            .collect();
        let new: Vec<_> =
            instr_ids(self.new.shader).map(|id| token(&self.new, id, self.in_old(id))).collect();
        for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
            if let DiffOp::Equal { old_index, new_index, len } = operation {
                (0..len).for_each(|n| {
                    self.pair(InstrId((old_index + n) as u32), InstrId((new_index + n) as u32))
                });
            }
        }
    }
}
