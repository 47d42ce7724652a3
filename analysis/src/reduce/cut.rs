//! What is to be taken out of a shader, and what follows from that for its values.

use ir_syntax::ir::{BlockId, CfNode, InstrId, InstrKind, Loop, Role, Shader, Span, Src, ValueId};
use ir_syntax::ops::{BaseType, Intrinsic};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::{self, Flow};
use crate::diagnostics::{Checker, only_defines};
use crate::parsed::Parsed;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Fate {
    #[default]
    Kept,
    /// An `if` or a loop goes with all that is in it. A value that is still read becomes a constant.
    Dropped(Fill),
    /// Its readers read this value, which has the same size.
    Forwarded(ValueId),
    /// A vector keeps so many components.
    Narrowed { first: u8, count: u8 },
    /// An `if` gives way to one of its sides.
    Side { then: bool },
    /// A loop gives way to its body.
    Once,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fill {
    Zero,
    One,
}

pub(super) const DROPPED: Fate = Fate::Dropped(Fill::Zero);

/// Which of the values that nothing reads go too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Sweep {
    #[default]
    None,
    /// Those whose readers the cut removes.
    Orphans,
    All,
}

pub(super) struct Cut<'a> {
    pub(super) parsed: &'a Parsed,
    pub(super) shader: &'a Shader,
    pub(super) cx: Checker<'a>,
    pub(super) fates: Vec<Fate>,
    pub(super) sweep: Sweep,
    /// Of header fields, variables and functions.
    pub(super) dropped: FxHashSet<Span>,
    pub(super) drops_comments: bool,
    pub(super) drops_data: bool,
}

/// A cut with its consequences.
pub(super) struct Settled<'a> {
    pub(super) cut: Cut<'a>,
    /// For each function.
    pub(super) flows: Vec<Flow>,
    pub(super) stays: Vec<bool>,
    /// The values that have lost their definitions, with the bits of each component.
    pub(super) constants: FxHashMap<ValueId, u64>,
    /// A phi's source for each predecessor, with the number of its label.
    pub(super) phis: FxHashMap<InstrId, Vec<(u32, Src)>>,
}

impl<'a> Cut<'a> {
    pub(super) fn new(parsed: &'a Parsed) -> Self {
        let shader = &parsed.shader;
        Cut {
            parsed,
            shader,
            cx: Checker::new(shader, &parsed.text, 0),
            fates: vec![Fate::Kept; shader.instrs.len()],
            sweep: Sweep::None,
            dropped: FxHashSet::default(),
            drops_comments: false,
            drops_data: false,
        }
    }

    pub(super) fn instrs(&self) -> impl DoubleEndedIterator<Item = InstrId> + use<> {
        (0..self.shader.instrs.len() as u32).map(InstrId)
    }

    pub(super) fn fate(&self, instr: InstrId) -> Fate {
        self.fates[instr.index()]
    }

    pub(super) fn set(&mut self, instr: InstrId, fate: Fate) {
        self.fates[instr.index()] = fate;
    }

    /// Leaves one run of the body, on the path that does not leave it early.
    pub(super) fn run_once(&mut self, repeat: &Loop) {
        self.set(repeat.instr, Fate::Once);
        self.avoid_jumps(&repeat.body);
        flow::own_jumps(self.shader, &repeat.body).into_iter().for_each(|it| self.set(it, DROPPED));
    }

    fn avoid_jumps(&mut self, list: &[CfNode]) {
        for node in list {
            let CfNode::If(branch) = node else { continue };
            let sides = [&branch.then_body, &branch.else_body];
            let leaves = |side: &&Vec<CfNode>| {
                !flow::own_jumps(self.shader, &side[side.len().saturating_sub(1)..]).is_empty()
            };
            if let Some(leaving) = sides.iter().position(leaves) {
                self.set(branch.instr, Fate::Side { then: leaving == 1 });
            }
            sides.into_iter().for_each(|side| self.avoid_jumps(side));
        }
    }

    /// A deref or a register has no constant to stand for it, so its readers go with it.
    pub(super) fn is_handle(&self, instr: InstrId) -> bool {
        matches!(
            self.shader[instr].kind,
            InstrKind::Deref(_) | InstrKind::Intrinsic(Intrinsic::decl_reg, _)
        )
    }

    /// `None` if a loop would lose its last way out.
    pub(super) fn settle(self) -> Option<Settled<'a>> {
        let flows = self.shader.functions.iter().map(|function| Flow::new(&self, function));
        let mut settled = Settled {
            flows: flows.collect::<Option<_>>()?,
            stays: vec![false; self.fates.len()],
            constants: FxHashMap::default(),
            phis: FxHashMap::default(),
            cut: self,
        };
        settled.place();
        settled.mend_phis();
        settled.sweep();
        settled.make_constants();
        Some(settled)
    }
}

impl Settled<'_> {
    fn place(&mut self) {
        let cut = &self.cut;
        for instr in self.flows.iter().flat_map(Flow::instrs) {
            let mut defs =
                cut.shader.srcs(instr).iter().filter_map(|it| cut.shader[it.value()?].def);
            let lacks_handle =
                defs.any(|def| def < instr && cut.is_handle(def) && !self.stays[def.index()]);
            self.stays[instr.index()] =
                !lacks_handle && matches!(cut.fate(instr), Fate::Kept | Fate::Narrowed { .. });
        }
    }

    fn mend_phis(&mut self) {
        let shader = self.cut.shader;
        let uncut = Cut::new(self.cut.parsed);
        for (flow, function) in
            self.flows.iter().zip(&shader.functions).filter(|it| it.0.knows_edges)
        {
            let Some(original) = Flow::new(&uncut, function) else { continue };
            for phi in flow.instrs().filter(|&it| shader[it].kind == InstrKind::Phi) {
                if !self.stays[phi.index()] {
                    continue;
                }
                let (block, srcs) = (shader[phi].block, shader.srcs(phi));
                let pred = |src: &Src| if let Role::Pred(pred) = src.role { pred.id } else { None };
                if let Some(before) = flow.merged_behind(block) {
                    let is_placed = |src: &&Src| {
                        let def = src.value().and_then(|value| shader[value].def);
                        def.is_some_and(|def| flow.home(shader[def].block).is_some())
                    };
                    let only = srcs.iter().find(|src| pred(src) == Some(before));
                    let only = only.or(srcs.iter().find(is_placed)).and_then(Src::value);
                    self.cut.set(phi, only.map_or(DROPPED, Fate::Forwarded));
                    self.stays[phi.index()] = false;
                    continue;
                }
                // A phi whose sources do not fit its block may be the fault that is being reduced.
                let had = original.preds(block);
                let has_source = |it: &BlockId| srcs.iter().any(|src| pred(src) == Some(*it));
                if srcs.is_empty() || srcs.len() != had.len() || !had.iter().all(has_source) {
                    continue;
                }
                let source = |&new_pred| {
                    let is_from =
                        |src: &&Src| pred(src).and_then(|it| flow.home(it)) == Some(new_pred);
                    Some((shader[new_pred].label?.0, *srcs.iter().rfind(is_from)?))
                };
                match flow.preds(block).iter().map(source).collect::<Option<Vec<_>>>() {
                    Some(mut sources) if !sources.is_empty() => {
                        sources.sort_by_key(|(_, src)| src.span);
                        self.phis.insert(phi, sources);
                    }
                    _ => self.stays[phi.index()] = false,
                }
            }
        }
    }

    /// The value that is read in the place of another.
    pub(super) fn resolve(&self, mut value: ValueId) -> ValueId {
        // Phis can be forwarded to each other in a ring.
        for _ in 0..self.stays.len() {
            match self.cut.shader[value].def.map(|def| self.cut.fate(def)) {
                Some(Fate::Forwarded(next)) => value = next,
                _ => break,
            }
        }
        value
    }

    fn reads(&self, instr: InstrId) -> Vec<ValueId> {
        let mut values = Vec::new();
        let mut read = |src: &Src| values.extend(src.value().map(|value| self.resolve(value)));
        match self.phis.get(&instr) {
            Some(sources) => sources.iter().for_each(|(_, src)| read(src)),
            None => self.cut.cx.each_operand(instr, read),
        }
        values
    }

    fn sweep(&mut self) {
        let cut = &self.cut;
        let is_root = |&instr: &InstrId| {
            let was_unread =
                || cut.shader.dest_value(instr).is_some_and(|it| cut.cx.uses(it).is_empty());
            match cut.sweep {
                Sweep::None => true,
                Sweep::Orphans => !only_defines(cut.shader, instr) || was_unread(),
                Sweep::All => !only_defines(cut.shader, instr),
            }
        };
        let mut pending: Vec<_> = cut.instrs().filter(is_root).collect();
        let mut is_live = vec![false; self.stays.len()];
        while let Some(instr) = pending.pop() {
            if self.stays[instr.index()] && !std::mem::replace(&mut is_live[instr.index()], true) {
                pending.extend(self.reads(instr).iter().filter_map(|&value| cut.shader[value].def));
            }
        }
        self.stays = is_live;
    }

    /// Equal ones of a function are one value.
    fn make_constants(&mut self) {
        let shader = self.cut.shader;
        for function in &shader.functions {
            let mut made = FxHashMap::default();
            let staying = function.instr_ids().filter(|instr| self.stays[instr.index()]);
            for value in staying.flat_map(|instr| self.reads(instr)).collect::<Vec<_>>() {
                let value = self.resolve(value);
                let Some(def) = shader[value].def.filter(|def| !self.stays[def.index()]) else {
                    continue;
                };
                if self.constants.contains_key(&value) {
                    continue;
                }
                let bits = if self.cut.fate(def) == Fate::Dropped(Fill::One) {
                    self.one(value)
                } else {
                    0
                };
                let first = *made
                    .entry((shader[value].bits, shader[value].components, bits))
                    .or_insert(value);
                self.cut.set(def, if first == value { DROPPED } else { Fate::Forwarded(first) });
                self.constants.insert(first, bits);
            }
        }
    }

    fn one(&self, value: ValueId) -> u64 {
        let shader = self.cut.shader;
        let reads_floats = |instr: InstrId| match shader[instr].kind {
            InstrKind::Alu(alu) => {
                alu.op.info().inputs.iter().any(|it| it.ty.base == BaseType::Float)
            }
            InstrKind::Tex(_) => true,
            _ => false,
        };
        match shader[value].bits {
            _ if !self.cut.cx.uses(value).iter().any(|it| reads_floats(it.instr)) => 1,
            16 => half::f16::ONE.to_bits().into(),
            32 => 1f32.to_bits().into(),
            64 => 1f64.to_bits(),
            _ => 1,
        }
    }
}
