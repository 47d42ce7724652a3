//! Which instructions matter, and whether each component is a float, an integer or a boolean.

use ir_syntax::decode::Indices;
use ir_syntax::ir::{Dest, InstrId, InstrKind, Operand, Role, Shader, Src, ValueId};
use ir_syntax::ops::{AluFact, AluOp, BaseType, Effect, Fact, Intrinsic, Memory};
use world::{Kind, lanes_of};

use super::operands::MAX_COMPONENTS;
use super::{kind, paths, textures};

pub(super) struct Usage {
    /// By instruction.
    live: Vec<bool>,
    /// For each value and then each register, where its components start in `kinds`.
    starts: Vec<usize>,
    kinds: Vec<Option<Kind>>,
}

/// A value or a register, by its position in `starts`.
type Holder = usize;

fn holder(shader: &Shader, src: &Src) -> Option<Holder> {
    match src.operand {
        Operand::Value(value) => Some(value.index()),
        Operand::Register(register) => Some(shader.values.len() + register.id.index()),
        _ => None,
    }
}

fn dest_holder(shader: &Shader, instr: InstrId) -> Option<Holder> {
    match &shader[instr].dest {
        Dest::Value(value) => Some(value.index()),
        Dest::Register(dest) => Some(shader.values.len() + dest.register.id.index()),
        _ => None,
    }
}

impl Usage {
    pub(super) fn new(shader: &Shader) -> Self {
        // The handle of a `decl_reg` stands for the register's components.
        let values = shader.values.iter().map(|value| usize::from(value.components).max(4));
        let widths = values.chain(shader.registers.iter().map(|_| MAX_COMPONENTS));
        let mut starts = vec![0];
        widths.for_each(|width| starts.push(starts[starts.len() - 1] + width));
        let kinds = vec![None; starts[starts.len() - 1]];
        let mut usage = Usage { live: live(shader), starts, kinds };
        let mut copies = Vec::new();
        for id in (0..shader.instrs.len() as u32).map(InstrId) {
            usage.learn(shader, id, &mut copies);
        }
        usage.spread(&copies);
        for id in (0..shader.instrs.len() as u32).map(InstrId).filter(|&id| is_vague(shader, id)) {
            usage.note_all(dest_holder(shader, id), Kind::Float);
        }
        usage.spread(&copies);
        usage
    }

    fn spread(&mut self, copies: &[(usize, usize)]) {
        // Uses come after definitions but for phis, so few rounds are needed.
        for _ in 0..4 {
            for &(to, from) in copies.iter().rev().chain(copies) {
                let known = self.kinds[to].or(self.kinds[from]);
                self.kinds[to] = known;
                self.kinds[from] = self.kinds[from].or(known);
            }
        }
    }

    pub(super) fn is_live(&self, instr: InstrId) -> bool {
        self.live[instr.index()]
    }

    pub(super) fn kind(&self, value: ValueId, component: usize) -> Option<Kind> {
        self.kinds[self.cell(Some(value.index()), component)?]
    }

    pub(super) fn result_kind(&self, shader: &Shader, id: InstrId, at: usize) -> Option<Kind> {
        self.kinds[self.cell(dest_holder(shader, id), at)?]
    }

    fn cell(&self, holder: Option<Holder>, component: usize) -> Option<usize> {
        let holder = holder?;
        Some(self.starts[holder] + component).filter(|&at| at < self.starts[holder + 1])
    }

    fn note(&mut self, holder: Option<Holder>, component: usize, kind: Kind) {
        if let Some(cell) = self.cell(holder, component) {
            self.kinds[cell].get_or_insert(kind);
        }
    }

    fn note_all(&mut self, holder: Option<Holder>, kind: Kind) {
        let Some(holder) = holder else { return };
        for cell in &mut self.kinds[self.starts[holder]..self.starts[holder + 1]] {
            cell.get_or_insert(kind);
        }
    }

    /// Notes what the instruction says of its operands, and which of them it only copies.
    fn learn(&mut self, shader: &Shader, id: InstrId, copies: &mut Vec<(usize, usize)>) {
        let (srcs, dest) = (shader.srcs(id), dest_holder(shader, id));
        let source = |at: usize| holder(shader, srcs.get(at)?);
        let mut copy_all = |usage: &Self, to, from| {
            let cells = |at| usage.cell(to, at).zip(usage.cell(from, at));
            copies.extend((0..MAX_COMPONENTS).map_while(cells));
        };
        match &shader[id].kind {
            InstrKind::Alu(alu) => self.learn_alu(shader, id, alu.op, copies),
            InstrKind::Phi | InstrKind::ParallelCopy { .. } => {
                (0..srcs.len()).for_each(|at| copy_all(self, dest, source(at)))
            }
            InstrKind::If => self.note_all(source(0), Kind::Boolean),
            InstrKind::Deref(_) => [dest, source(0), source(1)]
                .into_iter()
                .for_each(|it| self.note_all(it, Kind::Integer)),
            InstrKind::Tex(tex) => {
                self.note_all(dest, tex.dest_type.map_or(Kind::Float, |it| kind(it.0.base)));
                for src in srcs {
                    let Role::Tex(role) = src.role else { continue };
                    self.note_all(holder(shader, src), textures::kind_of(tex.op, role));
                }
            }
            &InstrKind::Intrinsic(op, _) if op.memory() == Some(Memory::Register) => {
                match op.effect() {
                    Some(Effect::Load) => copy_all(self, dest, source(0)),
                    _ => copy_all(self, source(1), source(0)),
                }
            }
            &InstrKind::Intrinsic(op, _) => {
                let declared = declared_type(shader, id, op).map(kind);
                if op.is(Fact::CrossLane) {
                    copy_all(self, dest, source(0));
                }
                if let Some(kind) = declared.filter(|_| !is_vague(shader, id)) {
                    self.note_all(dest, kind);
                }
                for (at, role) in op.info().sources.iter().enumerate() {
                    let kind = match role.name {
                        "value" | "compare" => declared,
                        "condition" => Some(Kind::Boolean),
                        _ if op.is(Fact::ReadsQuad) || role.name == "barycentrics" => None,
                        _ => Some(Kind::Integer),
                    };
                    kind.into_iter().for_each(|kind| self.note_all(source(at), kind));
                }
            }
            _ => {}
        }
    }

    fn learn_alu(
        &mut self,
        shader: &Shader,
        id: InstrId,
        op: AluOp,
        copies: &mut Vec<(usize, usize)>,
    ) {
        let (info, dest) = (op.info(), dest_holder(shader, id));
        let written = match &shader[id].dest {
            Dest::Register(dest) => dest.write_mask.map_or(0xf, |(mask, _)| mask.into()),
            &Dest::Value(value) => world::mask(shader[value].components.clamp(1, 16)),
            _ => 0,
        };
        let (is_vector, is_select) = (op.is(AluFact::Vector), op.is(AluFact::Select));
        let is_copy = is_vector || is_select || op == AluOp::mov;
        for (at, (src, input)) in shader.srcs(id).iter().zip(info.inputs).enumerate() {
            let channels = if input.size == 0 { written } else { world::mask(input.size) };
            for (rank, channel) in lanes_of(channels).enumerate() {
                let (from, read) = (holder(shader, src), usize::from(src.swizzle.get(rank)));
                if is_copy && !(is_select && at == 0) {
                    let to = self.cell(dest, if is_vector { at } else { channel });
                    copies.extend(to.zip(self.cell(from, read)));
                } else {
                    self.note(from, read, kind(input.ty.base));
                }
            }
        }
        if !is_copy {
            lanes_of(written).for_each(|channel| self.note(dest, channel, kind(info.output.base)));
        }
    }
}

/// Drivers call every flat input a float, so its uses count for more.
fn is_vague(shader: &Shader, id: InstrId) -> bool {
    matches!(shader[id].kind, InstrKind::Intrinsic(op @ Intrinsic::load_input, _)
        if declared_type(shader, id, op) == Some(BaseType::Float))
}

/// The type of what an intrinsic gives or stores, where the text has it.
fn declared_type(shader: &Shader, id: InstrId, op: Intrinsic) -> Option<BaseType> {
    if op.memory() == Some(Memory::Variable) {
        let InstrKind::Deref(deref) = &shader[shader[shader.srcs(id).first()?.value()?].def?].kind
        else {
            return None;
        };
        return Some(paths::scalars(shader, deref.ty.map(|it| it.0))?.0.base);
    }
    let indices = Indices::of(shader, id);
    let applied = indices.atomic_op.or(op.atomic_op()).and_then(|it| it.alu_op());
    let computed = applied.or(indices.reduction_op).map(|op| op.info().output);
    let derived = op.derivative().map(|_| BaseType::Float);
    let printed = indices.dest_type.or(indices.src_type).or(computed);
    printed.map(|ty| ty.base).or(op.system_value()).or(derived)
}

fn live(shader: &Shader) -> Vec<bool> {
    let has_effect = |instr: &ir_syntax::ir::Instr| match instr.kind {
        InstrKind::Intrinsic(op, _) if !op.info().can_eliminate => true,
        _ => !matches!(instr.dest, Dest::Value(_)),
    };
    let mut live: Vec<_> = shader.instrs.iter().map(has_effect).collect();
    let roots = shader.instrs.iter().filter(|instr| has_effect(instr));
    let mut pending: Vec<_> =
        roots.flat_map(|instr| &shader[instr.srcs]).chain(&shader.indirects).collect();
    while let Some(src) = pending.pop() {
        if let Some(def) = src.value().and_then(|value| shader[value].def)
            && !std::mem::replace(&mut live[def.index()], true)
        {
            pending.extend(shader.srcs(def));
        }
    }
    live
}
