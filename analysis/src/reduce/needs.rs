//! The instructions that one instruction depends on: through its operands, through the control
//! flow that leads to it, and through memory.

use ir_syntax::decode::{Access, Indices};
use ir_syntax::ir::{
    CfNode, DerefKind, Dest, InstrId, InstrKind, Jump, Operand, RegisterId, Span, ValueId,
    VariableId,
};
use ir_syntax::ops::{Effect, Fact, Memory};
use rustc_hash::FxHashMap;

use super::cut::Cut;
use super::flow;
use crate::diagnostics::only_defines;

/// Where something is kept, as far as it tells places apart for certain.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Variable(VariableId),
    Register(RegisterId),
    DeclaredRegister(ValueId),
    Memory(Memory),
    /// Behind a pointer.
    Anywhere,
}

/// Buffers and images can be bound to the same memory.
const DEVICE: Place = Place::Memory(Memory::Global);

struct Construct<'a> {
    span: Span,
    /// Of a loop.
    body: Option<&'a [CfNode]>,
}

struct Needs<'cut, 'a> {
    cut: &'cut Cut<'a>,
    /// The `if` or the loop that each instruction is in.
    within: Vec<Option<InstrId>>,
    /// For a phi, the construct that ends before its block.
    behind: FxHashMap<InstrId, InstrId>,
    constructs: FxHashMap<InstrId, Construct<'a>>,
    /// What writes memory or leaves the function, and is not known to be needed yet.
    effects: Vec<(InstrId, Vec<Place>)>,
    pending: Vec<InstrId>,
}

/// For each instruction, whether `root` needs it. Only its own function is looked at.
pub(super) fn needed_by(cut: &Cut, root: InstrId) -> Vec<bool> {
    let shader = cut.shader;
    let mut is_needed = vec![false; shader.instrs.len()];
    let Some(function) =
        shader.functions.iter().find(|it| it.instrs.range().contains(&root.index()))
    else {
        return is_needed;
    };
    let mut needs = Needs {
        cut,
        within: vec![None; shader.instrs.len()],
        behind: FxHashMap::default(),
        constructs: FxHashMap::default(),
        effects: Vec::new(),
        pending: vec![root],
    };
    needs.survey(&function.body);
    let effects = function.instr_ids().filter(|&instr| !only_defines(cut.shader, instr));
    needs.effects = effects.map(|instr| (instr, needs.written(instr))).collect();
    while let Some(instr) = needs.pending.pop() {
        if !std::mem::replace(&mut is_needed[instr.index()], true) {
            needs.follow(instr, instr == root);
        }
    }
    is_needed
}

impl<'a> Needs<'_, 'a> {
    fn survey(&mut self, body: &'a [CfNode]) {
        let shader = self.cut.shader;
        let mut last = FxHashMap::default();
        flow::visit(body, None, &mut |node, within| {
            let (instr, construct) = match node {
                CfNode::Block(block) => {
                    let before = last.remove(&within);
                    for instr in shader[*block].instr_ids() {
                        self.within[instr.index()] = within;
                        let is_phi = shader[instr].kind == InstrKind::Phi;
                        self.behind.extend(before.filter(|_| is_phi).map(|it| (instr, it)));
                    }
                    return;
                }
                CfNode::If(it) => (it.instr, Construct { span: it.span, body: None }),
                CfNode::Loop(it) => (it.instr, Construct { span: it.span, body: Some(&it.body) }),
            };
            self.within[instr.index()] = within;
            self.constructs.insert(instr, construct);
            last.insert(within, instr);
        });
    }

    fn follow(&mut self, instr: InstrId, is_root: bool) {
        let (cut, shader) = (self.cut, self.cut.shader);
        cut.cx.each_operand(instr, |src| {
            self.pending.extend(src.value().and_then(|it| shader[it].def))
        });
        self.pending.extend(self.within[instr.index()].iter().chain(self.behind.get(&instr)));
        let body = self.constructs.get(&instr).and_then(|it| it.body);
        self.pending.extend(flow::own_jumps(shader, body.unwrap_or_default()));

        let read = self.read(instr);
        if read.is_empty() && !is_root && body.is_none() {
            return;
        }
        // In a loop, what stands below an instruction also runs before it.
        let around = std::iter::successors(Some(instr), |it| self.within[it.index()]);
        let loops = around.filter_map(|it| self.constructs.get(&it)).filter(|it| it.body.is_some());
        let end = loops.last().map_or(shader[instr].span.start, |it| it.span.end);
        let is_needed = |(effect, written): &mut (InstrId, Vec<Place>)| {
            let leaves = matches!(
                shader[*effect].kind,
                InstrKind::Jump(Jump::Return | Jump::Halt | Jump::Goto(_) | Jump::GotoIf { .. })
            );
            let overlaps =
                |a: &Place| read.iter().any(|b| a == b || [a, b].contains(&&Place::Anywhere));
            shader[*effect].span.start < end && (leaves || written.iter().any(overlaps))
        };
        self.pending.extend(self.effects.extract_if(.., is_needed).map(|(effect, _)| effect));
    }

    fn read(&self, instr: InstrId) -> Vec<Place> {
        let shader = self.cut.shader;
        let mut places = Vec::new();
        self.cut.cx.each_operand(instr, |src| {
            if let Operand::Register(register) = src.operand {
                places.push(Place::Register(register.id));
            }
        });
        match shader[instr].kind {
            InstrKind::Intrinsic(intrinsic, _) => {
                let is_fixed = intrinsic.info().can_reorder
                    || intrinsic.is(Fact::Barrier)
                    || Indices::of(shader, instr).access.has(Access::REORDERABLE);
                if !is_fixed && intrinsic.effect() != Some(Effect::Store) {
                    places.extend(self.accessed(instr));
                }
            }
            InstrKind::Call(_) => places.extend(self.accessed(instr)),
            _ => {}
        }
        places
    }

    fn written(&self, instr: InstrId) -> Vec<Place> {
        let mut places = self.accessed(instr);
        if let Dest::Register(dest) = &self.cut.shader[instr].dest {
            places.push(Place::Register(dest.register.id));
        }
        places
    }

    fn accessed(&self, instr: InstrId) -> Vec<Place> {
        let shader = self.cut.shader;
        let intrinsic = match shader[instr].kind {
            InstrKind::Intrinsic(intrinsic, _) => intrinsic,
            InstrKind::Call(_) | InstrKind::Unknown { .. } => return vec![Place::Anywhere],
            _ => return Vec::new(),
        };
        // A barrier shows what the other invocations have written.
        if intrinsic.is(Fact::Barrier) {
            return vec![DEVICE, Place::Memory(Memory::Shared), Place::Memory(Memory::Output)];
        }
        let mut places: Vec<_> =
            shader.srcs(instr).iter().filter_map(|it| self.named(it.value()?)).collect();
        places.extend(match intrinsic.memory() {
            Some(Memory::Ssbo | Memory::Global | Memory::Buffer | Memory::Image) => Some(DEVICE),
            Some(Memory::Variable | Memory::Register) | None => None,
            Some(other) => Some(Place::Memory(other)),
        });
        places
    }

    /// What a deref or the handle of a register stands for.
    fn named(&self, value: ValueId) -> Option<Place> {
        let shader = self.cut.shader;
        let mut def = shader[value].def.filter(|&def| self.cut.is_handle(def))?;
        while let InstrKind::Deref(deref) = shader[def].kind {
            let parent = shader.srcs(def).first().and_then(|src| shader[src.value()?].def);
            match (deref.modes.map(|(modes, _)| &shader[modes]), deref.kind, parent) {
                (Some("ssbo" | "global" | "image"), ..) => return Some(DEVICE),
                (Some("shared"), ..) => return Some(Place::Memory(Memory::Shared)),
                (Some("ubo" | "push_const"), ..) => return None,
                (_, DerefKind::Var { variable: Some(it), .. }, _) => {
                    return Some(Place::Variable(it));
                }
                (.., Some(parent)) if parent < def && self.cut.is_handle(parent) => def = parent,
                _ => return Some(Place::Anywhere),
            }
        }
        Some(Place::DeclaredRegister(value))
    }
}
