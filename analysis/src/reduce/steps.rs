//! The ways in which a shader is made smaller. Each lists its changes, of which any may be made
//! together.

use ir_syntax::ir::{CfNode, DerefKind, Function, InstrId, InstrKind, Loop, Span, ValueId};
use ir_syntax::ops::{AluFact, Components, IndexKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cut::{Cut, DROPPED, Fate, Fill, Sweep};
use super::flow;
use crate::diagnostics::only_defines;

#[derive(Clone, Copy)]
pub(super) enum Change<'a> {
    Instr(InstrId, Fate),
    Once(&'a Loop),
    Function(&'a Function),
    Declaration(Span),
    Comments,
    ConstantData,
    /// The sweep is all.
    Nothing,
}

pub(super) struct Step {
    pub(super) title: &'static str,
    pub(super) sweep: Sweep,
    pub(super) changes: for<'a> fn(&Cut<'a>) -> Vec<Change<'a>>,
}

const fn step(
    title: &'static str,
    sweep: Sweep,
    changes: for<'a> fn(&Cut<'a>) -> Vec<Change<'a>>,
) -> Step {
    Step { title, sweep, changes }
}

/// What takes much away comes first.
pub(super) const STEPS: &[Step] = &[
    step("dead code", Sweep::All, |_| vec![Change::Nothing]),
    step("functions", Sweep::Orphans, functions),
    step("stores", Sweep::Orphans, effects),
    step("branches and loops", Sweep::Orphans, |cut| constructs(cut, DROPPED)),
    step("values to 0", Sweep::Orphans, |cut| values(cut, Fill::Zero)),
    step("values to 1", Sweep::Orphans, |cut| values(cut, Fill::One)),
    step("single instructions", Sweep::None, |cut| {
        [values(cut, Fill::Zero), effects(cut)].concat()
    }),
    step("`else` sides", Sweep::Orphans, |cut| constructs(cut, Fate::Side { then: true })),
    step("`then` sides", Sweep::Orphans, |cut| constructs(cut, Fate::Side { then: false })),
    step("loops to their bodies", Sweep::Orphans, loops),
    step("values to operands", Sweep::Orphans, |cut| operands(cut, 0)),
    step("values to operands", Sweep::Orphans, |cut| operands(cut, 1)),
    step("values to operands", Sweep::Orphans, |cut| operands(cut, 2)),
    step("unread components", Sweep::Orphans, |cut| vectors(cut, None)),
    step("vectors to scalars", Sweep::Orphans, |cut| vectors(cut, Some(0))),
    step("vectors to scalars", Sweep::Orphans, |cut| vectors(cut, Some(1))),
    step("vectors to scalars", Sweep::Orphans, |cut| vectors(cut, Some(2))),
    step("vectors to scalars", Sweep::Orphans, |cut| vectors(cut, Some(3))),
    step("equal constants", Sweep::None, equal_constants),
    step("variables", Sweep::None, |cut| {
        unused_variables(cut, |_| true).map(Change::Declaration).collect()
    }),
    step("the header", Sweep::None, header),
];

impl<'a> Cut<'a> {
    pub(super) fn make(&mut self, change: Change<'a>) {
        match change {
            Change::Instr(instr, fate) => self.set(instr, fate),
            Change::Once(repeat) => self.run_once(repeat),
            Change::Function(function) => {
                self.dropped.insert(function.span);
                for instr in self.instrs() {
                    if matches!(self.shader[instr].kind, InstrKind::Call(it) if Some(it) == function.name)
                    {
                        self.set(instr, DROPPED);
                    }
                }
            }
            Change::Declaration(span) => _ = self.dropped.insert(span),
            Change::Comments => self.drops_comments = true,
            Change::ConstantData => self.drops_data = true,
            Change::Nothing => {}
        }
    }
}

fn each<'a>(cut: &Cut<'a>, fate: impl Fn(InstrId) -> Option<Fate>) -> Vec<Change<'a>> {
    cut.instrs().filter_map(|instr| Some(Change::Instr(instr, fate(instr)?))).collect()
}

fn functions<'a>(cut: &Cut<'a>) -> Vec<Change<'a>> {
    let entry = cut.shader.entrypoint().map(|id| id.index());
    let others = cut.shader.functions.iter().enumerate().filter(|&(at, _)| Some(at) != entry);
    others.map(|(_, function)| Change::Function(function)).collect()
}

fn effects<'a>(cut: &Cut<'a>) -> Vec<Change<'a>> {
    each(cut, |instr| {
        let is_construct = matches!(cut.shader[instr].kind, InstrKind::If | InstrKind::Loop);
        (!is_construct && !only_defines(cut.shader, instr)).then_some(DROPPED)
    })
}

fn constructs<'a>(cut: &Cut<'a>, fate: Fate) -> Vec<Change<'a>> {
    each(cut, |instr| match cut.shader[instr].kind {
        InstrKind::If => Some(fate),
        InstrKind::Loop if fate == DROPPED => Some(fate),
        _ => None,
    })
}

fn loops<'a>(cut: &Cut<'a>) -> Vec<Change<'a>> {
    let mut changes = Vec::new();
    for function in &cut.shader.functions {
        flow::visit(&function.body, None, &mut |node, _| {
            if let CfNode::Loop(repeat) = node {
                changes.push(Change::Once(repeat));
            }
        });
    }
    changes
}

/// A constant only ever becomes 0, so that the steps cannot undo each other.
fn values<'a>(cut: &Cut<'a>, fill: Fill) -> Vec<Change<'a>> {
    each(cut, |instr| {
        let value = cut.shader.dest_value(instr).filter(|_| only_defines(cut.shader, instr))?;
        let (constant, is_read) = (cut.shader.constant(value), !cut.cx.uses(value).is_empty());
        let changes = match fill {
            Fill::Zero => !is_read || constant.is_none_or(|it| it.iter().any(|&bits| bits != 0)),
            Fill::One => is_read && constant.is_none() && !cut.is_handle(instr),
        };
        changes.then_some(Fate::Dropped(fill))
    })
}

fn operands<'a>(cut: &Cut<'a>, position: usize) -> Vec<Change<'a>> {
    let shader = cut.shader;
    let size = |value: ValueId| (shader[value].bits, shader[value].components);
    each(cut, |instr| {
        let (value, operand) =
            (shader.dest_value(instr)?, shader.srcs(instr).get(position)?.value()?);
        let is_handle =
            cut.is_handle(instr) || shader[operand].def.is_some_and(|it| cut.is_handle(it));
        (size(value) == size(operand) && value != operand && !is_handle)
            .then_some(Fate::Forwarded(operand))
    })
}

/// Down to one component, or with `None` to those that are read.
fn vectors<'a>(cut: &Cut<'a>, only: Option<u8>) -> Vec<Change<'a>> {
    let shader = cut.shader;
    each(cut, |instr| {
        let value = shader.dest_value(instr)?;
        let width = shader[value].components;
        let keeps_start = match shader[instr].kind {
            InstrKind::Const(_) | InstrKind::Undef => false,
            InstrKind::Alu(alu) if alu.op.info().output_size == 0 || alu.op.is(AluFact::Vector) => {
                false
            }
            InstrKind::Intrinsic(it, _) if it.info().dest?.components == Components::Variable => {
                true
            }
            _ => return None,
        };
        let mut read = Vec::new();
        for user in cut.cx.uses(value) {
            match shader[user.instr].kind {
                InstrKind::Alu(_) if !user.src.swizzle.is_empty() => {
                    read.extend(user.src.swizzle.iter())
                }
                InstrKind::Alu(_) => read.extend(0..width),
                _ => read.extend(
                    shader.intrinsic_index(user.instr, IndexKind::write_mask).map(|_| 0..width)?,
                ),
            }
        }
        let (first, last) = only
            .map_or((read.iter().copied().min(), read.iter().copied().max()), |it| {
                (Some(it), Some(it))
            });
        let first = if keeps_start && only.is_none() { 0 } else { first.unwrap_or(0) };
        let count = last.unwrap_or(0) + 1 - first;
        let is_possible = count < width && first + count <= width && !(keeps_start && first > 0);
        is_possible.then_some(Fate::Narrowed { first, count })
    })
}

/// Those of a function's first block dominate the others.
fn equal_constants<'a>(cut: &Cut<'a>) -> Vec<Change<'a>> {
    let shader = cut.shader;
    let mut changes = Vec::new();
    for function in &shader.functions {
        let mut seen = FxHashMap::default();
        for instr in function.instr_ids() {
            let Some(value) = shader.dest_value(instr) else { continue };
            let Some(key) = shader.constant(value).map(|it| (shader[value].bits, it)) else {
                continue;
            };
            if let Some(&first) = seen.get(&key) {
                changes.push(Change::Instr(instr, Fate::Forwarded(first)));
            } else if function.block_ids().next() == Some(shader[instr].block) {
                seen.insert(key, value);
            }
        }
    }
    changes
}

/// The declarations of the variables that no instruction that stays refers to.
pub(super) fn unused_variables(
    cut: &Cut,
    stays: impl Fn(InstrId) -> bool,
) -> impl Iterator<Item = Span> {
    let variable = |instr: InstrId| match cut.shader[instr].kind {
        InstrKind::Deref(deref) => match deref.kind {
            DerefKind::Var { variable, .. } => Some(variable?.index()),
            _ => None,
        },
        _ => None,
    };
    let used: FxHashSet<_> = cut.instrs().filter(|&it| stays(it)).filter_map(variable).collect();
    let variables = cut.shader.variables.iter().enumerate();
    variables.filter(move |(at, _)| !used.contains(at)).map(|(_, variable)| variable.span)
}

fn header<'a>(cut: &Cut<'a>) -> Vec<Change<'a>> {
    let header = &cut.shader.header;
    let fields = header.fields.iter().filter(|field| Some(field.span) != header.span);
    let fields = fields.map(|field| Change::Declaration(field.span));
    [Change::Comments, Change::ConstantData].into_iter().chain(fields).collect()
}
