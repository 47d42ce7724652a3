//! Divergence of the values in the text, with a cause for each, however broken or partial the
//! shader is.

use ir_syntax::ir::{
    BlockId, CfNode, DerefKind, Dest, InstrId, InstrKind, Jump, Operand, RegisterId, RegisterRef,
    Role, Shader, Src, ValueId, VariableId,
};
use ir_syntax::ops::Intrinsic;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::graph::{Cause, Graph, Invariance, Join, Node};
use super::rules::{self, Rule};
use crate::import::system_value;
use crate::{Divergent, Indices};

/// For each value of a shader, by [`ValueId::index`], why it is divergent, or `None` if it is
/// uniform.
///
/// The `con` and `div` marks in the text are ignored. A register or a private variable counts as
/// divergent everywhere if any assignment to it is.
pub fn divergence(shader: &Shader) -> Vec<Option<Divergent>> {
    let mut walker = Walker {
        shader,
        graph: Graph::new(shader.values.len()),
        cells: FxHashMap::default(),
        roots: FxHashMap::default(),
    };
    let constants: FxHashSet<_> = shader.inline_constants.iter().map(|(value, _)| *value).collect();
    for (_, value) in shader.values.iter().zip(0..).filter(|(value, _)| value.def.is_none()) {
        if !constants.contains(&ValueId(value)) {
            walker.graph.seed(value, Cause::Assumed);
        }
    }
    for function in &shader.functions {
        walker.list(&function.body, Join::Straight);
    }
    walker.assume_unseen_assignments();
    walker.graph.solve();
    let public = |cause| match cause {
        Cause::Inherently => Divergent::Inherently,
        Cause::Assumed => Divergent::Assumed,
        Cause::Source(value) => Divergent::Source(ValueId(value)),
        Cause::Branch(origin) => origin.instr().map_or(Divergent::Assumed, Divergent::Branch),
    };
    (0..shader.values.len() as Node).map(|value| walker.graph.cause(value).map(public)).collect()
}

/// The line is still being written.
fn lacks_sources(shader: &Shader, id: InstrId) -> bool {
    let written = shader.srcs(id).len();
    match &shader[id].kind {
        InstrKind::Alu(alu) => written < alu.op.info().inputs.len(),
        InstrKind::Intrinsic(op, _) => {
            op.signatures().iter().all(|info| written < info.sources.len())
        }
        _ => false,
    }
}

/// Something that can be assigned more than once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cell {
    Register(RegisterId),
    Declared(ValueId),
    Variable(VariableId),
}

struct Walker<'a> {
    shader: &'a Shader,
    graph: Graph,
    cells: FxHashMap<Cell, Node>,
    /// The variable that each deref leads into.
    roots: FxHashMap<ValueId, VariableId>,
}

type Sources = SmallVec<[(Node, bool); 4]>;

impl Walker<'_> {
    fn list(&mut self, list: &[CfNode], mut join: Join) {
        for node in list {
            let outer = self.graph.place;
            match node {
                CfNode::Block(block) => {
                    self.shader[*block].instr_ids().for_each(|id| self.instr(id, *block, join))
                }
                CfNode::If(branch) => {
                    let sources = self.sources(branch.instr, |_, _| true);
                    let condition =
                        sources.first().map_or_else(|| self.unknown(), |&(node, _)| node);
                    join = Join::If(self.graph.enter_if(condition, branch.instr.into()));
                    self.list(&branch.then_body, Join::Straight);
                    self.list(&branch.else_body, Join::Straight);
                    self.graph.place = outer;
                }
                CfNode::Loop(repeat) => {
                    join = Join::Exit(self.graph.enter_loop());
                    self.list(&repeat.body, Join::Header);
                    self.list(&repeat.continue_body, Join::Header);
                    self.graph.leave_loop(outer);
                }
            }
        }
    }

    fn unknown(&mut self) -> Node {
        let node = self.graph.add(None);
        self.graph.seed(node, Cause::Assumed);
        node
    }

    fn cell(&mut self, cell: Cell) -> Node {
        *self.cells.entry(cell).or_insert_with(|| self.graph.add(None))
    }

    /// A fragment does not show all that is assigned, and a function does not show what its callers
    /// assign.
    fn assume_unseen_assignments(&mut self) {
        if self
            .shader
            .functions
            .iter()
            .any(|function| !function.is_whole && !function.body.is_empty())
        {
            let mut cells: Vec<Node> = self.cells.values().copied().collect();
            cells.sort_unstable();
            cells.into_iter().for_each(|cell| self.graph.seed(cell, Cause::Assumed));
        }
    }

    fn sources(&mut self, id: InstrId, counts: impl Fn(usize, &Src) -> bool) -> Sources {
        let mut sources = Sources::new();
        for (position, src) in self.shader.srcs(id).iter().enumerate() {
            match src.operand {
                Operand::Value(value) => sources.push((value.0, counts(position, src))),
                Operand::Register(register) => {
                    sources.push((self.cell(Cell::Register(register.id)), counts(position, src)));
                    sources.extend(self.index_of(register));
                }
                _ => {}
            }
        }
        sources
    }

    fn index_of(&mut self, register: RegisterRef) -> Option<(Node, bool)> {
        match self.shader.indirects.get(register.indirect? as usize)?.operand {
            Operand::Value(value) => Some((value.0, true)),
            Operand::Register(inner) => Some((self.cell(Cell::Register(inner.id)), true)),
            _ => None,
        }
    }

    fn instr(&mut self, id: InstrId, block: BlockId, join: Join) {
        let shader = self.shader;
        let all = |_, _: &Src| true;
        let (rule, invariance, mut sources) = match &shader[id].kind {
            InstrKind::Phi => return self.phi(id, block, join),
            InstrKind::Jump(jump @ (Jump::Break | Jump::Continue)) => {
                return self.graph.jump(*jump == Jump::Break, id.into());
            }
            InstrKind::Const(_) | InstrKind::Undef => {
                (Rule::Uniform, Invariance::All, Sources::new())
            }
            _ if lacks_sources(shader, id) => (Rule::Unknown, Invariance::None, Sources::new()),
            InstrKind::Alu(_) | InstrKind::ParallelCopy { .. } => {
                (Rule::AnySource, Invariance::Innermost, self.sources(id, all))
            }
            InstrKind::Deref(deref) => {
                (self.deref(id, deref.kind), Invariance::Innermost, self.sources(id, all))
            }
            InstrKind::Tex(tex) => {
                let counts = |_, src: &Src| match src.role {
                    Role::Tex(role) => rules::tex_source_counts(
                        role,
                        tex.texture_non_uniform,
                        tex.sampler_non_uniform,
                    ),
                    _ => true,
                };
                (Rule::AnySource, Invariance::Innermost, self.sources(id, counts))
            }
            InstrKind::Intrinsic(intrinsic, printed) => {
                self.intrinsic(id, *intrinsic, &Indices::decode(shader, &shader[*printed]))
            }
            _ => {
                for position in 0..shader.srcs(id).len() {
                    if let Some(cell) = self.private_variable(id, position) {
                        self.graph.seed(cell, Cause::Assumed);
                    }
                }
                (Rule::Unknown, Invariance::None, Sources::new())
            }
        };
        match &shader[id].dest {
            Dest::Value(value) => self.graph.define(value.0, rule, invariance, sources.into_iter()),
            Dest::Register(dest) => {
                let (result, cell) =
                    (self.graph.add(None), self.cell(Cell::Register(dest.register.id)));
                self.graph.define(result, rule, invariance, sources.drain(..));
                sources.extend(self.index_of(dest.register));
                sources
                    .iter()
                    .map(|&(node, _)| node)
                    .chain([result])
                    .for_each(|node| self.graph.assign(cell, node));
            }
            _ => {}
        }
    }

    fn phi(&mut self, id: InstrId, block: BlockId, join: Join) {
        let shader = self.shader;
        let Some(dest) = shader.dest_value(id) else { return };
        let is_defined = |&value: &ValueId| {
            shader[value].def.is_none_or(|def| shader[def].kind != InstrKind::Undef)
        };
        let sources = shader.srcs(id).iter().filter_map(|src| {
            let is_earlier =
                matches!(src.role, Role::Pred(pred) if pred.id.is_none_or(|pred| pred < block));
            Some((src.value().filter(is_defined)?.0, is_earlier && matches!(join, Join::Header)))
        });
        self.graph.define_phi(dest.0, join, sources.clone());
        // The branch that a fragment's first phis depend on is not shown.
        if matches!(join, Join::Straight) && sources.count() > 1 {
            self.graph.seed(dest.0, Cause::Assumed);
        }
    }

    /// A deref is as divergent as its address; what is loaded through it is decided at the load.
    fn deref(&mut self, id: InstrId, kind: DerefKind) -> Rule {
        let root = match kind {
            DerefKind::Var { variable, .. } => variable,
            _ => self.root(id, 0),
        };
        self.roots.extend(self.shader.dest_value(id).zip(root));
        Rule::AnySource
    }

    fn root(&self, id: InstrId, position: usize) -> Option<VariableId> {
        self.roots.get(&self.shader.srcs(id).get(position)?.value()?).copied()
    }

    fn private_variable(&mut self, id: InstrId, position: usize) -> Option<Node> {
        let variable = self.root(id, position)?;
        self.shader[self.shader[variable].mode]
            .ends_with("_temp")
            .then(|| self.cell(Cell::Variable(variable)))
    }

    fn declared_register(&mut self, id: InstrId, position: usize) -> Option<Node> {
        Some(self.cell(Cell::Declared(self.shader.srcs(id).get(position)?.value()?)))
    }

    fn intrinsic(
        &mut self,
        id: InstrId,
        intrinsic: Intrinsic,
        indices: &Indices,
    ) -> (Rule, Invariance, Sources) {
        use Intrinsic::*;
        let mut sources = self.sources(id, |position, _| {
            rules::intrinsic_source_counts(intrinsic, indices, position)
        });
        let (rule, assigned) = match intrinsic {
            decl_reg => (Rule::Uniform, None),
            load_reg | load_reg_indirect => {
                sources.extend(self.declared_register(id, 0).map(|cell| (cell, true)));
                (Rule::AnySource, None)
            }
            store_reg | store_reg_indirect => (Rule::AnySource, self.declared_register(id, 1)),
            load_deref => (self.load_through(id, 0, &mut sources), None),
            store_deref => (Rule::AnySource, self.private_variable(id, 0)),
            copy_deref | memcpy_deref => {
                (self.load_through(id, 1, &mut sources), self.private_variable(id, 0))
            }
            _ => (rules::intrinsic_rule(intrinsic, indices), None),
        };
        if let Some(cell) = assigned {
            let stored = self.graph.add(None);
            self.graph.define(stored, rule, Invariance::None, sources.iter().copied());
            self.graph.assign(cell, stored);
        }
        (rule, rules::intrinsic_invariance(intrinsic, indices), sources)
    }

    /// The rule for reading through the deref at `position`, whose variable may add to the sources.
    fn load_through(&mut self, id: InstrId, position: usize, sources: &mut Sources) -> Rule {
        let shader = self.shader;
        if let Some(cell) = self.private_variable(id, position) {
            sources.push((cell, true));
            return Rule::AnySource;
        }
        let deref = shader.srcs(id).get(position).and_then(|src| shader[src.value()?].def);
        let modes = deref.and_then(|def| match shader[def].kind {
            InstrKind::Deref(deref) => deref.modes,
            _ => None,
        });
        match modes.map_or("", |(modes, _)| &shader[modes]) {
            "uniform" | "ubo" | "ssbo" | "shared" | "global" | "push_const" | "constant"
            | "image" | "task_payload" => Rule::AnySource,
            "shader_in" | "shader_out" => Rule::Divergent,
            "system" => {
                let intrinsic = self
                    .root(id, position)
                    .and_then(|variable| system_value(shader, &shader[variable]));
                intrinsic.map_or(Rule::Unknown, |intrinsic| {
                    rules::intrinsic_rule(intrinsic, &Indices::default())
                })
            }
            _ => Rule::Unknown,
        }
    }
}
