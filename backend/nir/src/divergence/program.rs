//! Marks a program's divergent values and loops, and gives a phi to each value that leaves a
//! divergent loop.
//!
//! Such a value may be uniform within the loop, but after it each lane has that of its own last
//! iteration.

use rustc_hash::FxHashMap;

use super::graph::{Graph, Invariance, Join, Scope};
use super::rules::{self, Rule};
use crate::origin::Origin;
use crate::{BlockRef, Instr, InstrRef, Node, Operation, Program, Value, visit_nodes_mut};

/// Says whether it added phis.
pub(crate) fn analyze(program: &mut Program) -> bool {
    let mut body = std::mem::take(&mut program.body);
    let function =
        Exit { origin: Origin::NONE, breaks: Vec::new(), block: BlockRef(0), phis: Vec::new() };
    let mut walker = Walker {
        graph: Graph::new(program.values.len()),
        scopes: vec![0; program.blocks.len()],
        exits: vec![function],
        closed: FxHashMap::default(),
        program,
    };
    walker.list(&body, Join::Straight);
    walker.graph.solve();
    for (info, value) in walker.program.values.iter_mut().zip(0..) {
        info.divergent = walker.graph.cause(value).is_some();
    }
    walker.close_loops(&mut body);
    let Walker { exits, closed, .. } = walker;
    for exit in exits {
        program[exit.block].instrs.splice(0..0, exit.phis);
    }
    program.body = body;
    !closed.is_empty()
}

/// The way out of a loop.
struct Exit {
    origin: Origin,
    breaks: Vec<BlockRef>,
    block: BlockRef,
    phis: Vec<InstrRef>,
}

struct Walker<'a> {
    program: &'a mut Program,
    graph: Graph,
    /// By block.
    scopes: Vec<Scope>,
    /// By scope.
    exits: Vec<Exit>,
    /// The phi that a value has after a loop.
    closed: FxHashMap<(Value, Scope), Value>,
}

impl Walker<'_> {
    fn list(&mut self, list: &[Node], mut join: Join) {
        for node in list {
            let outer = self.graph.place;
            match node {
                Node::Block(block) => self.block(*block, join),
                Node::If(branch) => {
                    join = Join::If(self.graph.enter_if(branch.condition.0, branch.origin));
                    self.list(&branch.then_body, Join::Straight);
                    self.list(&branch.else_body, Join::Straight);
                    self.graph.place = outer;
                }
                Node::Loop(repeat) => {
                    join = Join::Exit(self.graph.enter_loop());
                    self.exits.push(Exit {
                        origin: repeat.origin,
                        breaks: Vec::new(),
                        block: BlockRef(0),
                        phis: Vec::new(),
                    });
                    self.list(&repeat.body, Join::Header);
                    self.graph.leave_loop(outer);
                }
            }
        }
    }

    fn block(&mut self, block: BlockRef, join: Join) {
        let scope = self.graph.place.scope;
        self.scopes[block.index()] = scope;
        if let Join::Exit(left) = join {
            self.exits[left as usize].block = block;
        }
        for &instr in &self.program[block].instrs {
            let instr = &self.program[instr];
            match (&instr.op, instr.dest) {
                (Operation::Break, _) => {
                    self.graph.jump(true, instr.origin);
                    self.exits[scope as usize].breaks.push(block);
                }
                (Operation::Continue, _) => self.graph.jump(false, instr.origin),
                (_, Some(dest)) => define(&mut self.graph, self.program, instr, dest, join),
                _ => {}
            }
        }
    }

    fn close_loops(&mut self, body: &mut [Node]) {
        let any_diverges =
            (1..self.exits.len() as Scope).any(|scope| self.graph.breaks_diverge(scope));
        let (mut previous, mut scope) = (BlockRef(0), 0);
        visit_nodes_mut(body, &mut |node| match node {
            Node::Block(block) if any_diverges => {
                self.close_uses(*block);
                previous = *block;
            }
            Node::If(branch) if any_diverges => {
                branch.condition = self.seen_from(branch.condition, previous)
            }
            Node::Loop(repeat) => {
                scope += 1;
                repeat.divergent_break = self.graph.breaks_diverge(scope);
                repeat.divergent_continue = self.graph.continues_diverge(scope);
            }
            _ => {}
        });
    }

    fn close_uses(&mut self, block: BlockRef) {
        for position in 0..self.program[block].instrs.len() {
            let instr = self.program[block].instrs[position];
            for nth in 0..self.program[instr].srcs.len() {
                let from = if let Operation::Phi(preds) = &self.program[instr].op {
                    preds[nth]
                } else {
                    block
                };
                self.program[instr].srcs[nth].value =
                    self.seen_from(self.program[instr].srcs[nth].value, from);
            }
        }
    }

    fn seen_from(&mut self, mut value: Value, block: BlockRef) -> Value {
        let left = self.graph.loops_left(value.0, self.scopes[block.index()]);
        for scope in left.filter(|&scope| self.graph.breaks_diverge(scope)) {
            let exit = &mut self.exits[scope as usize];
            value = *self.closed.entry((value, scope)).or_insert_with(|| {
                let srcs = exit.breaks.iter().map(|_| value.into()).collect();
                let phi = self.program.add_instr(
                    Operation::Phi(exit.breaks[..].into()),
                    srcs,
                    exit.origin,
                );
                exit.phis.push(phi);
                let info = self.program[value];
                let result = self.program.add_dest(phi, info.bits, info.components);
                (self.program[result].divergent, self.program[result].source) = (true, info.source);
                result
            });
        }
        value
    }
}

fn define(graph: &mut Graph, program: &Program, instr: &Instr, dest: Value, join: Join) {
    let sources = instr.srcs.iter().map(|src| src.value).enumerate();
    let (rule, invariance) = match &instr.op {
        Operation::Phi(_) => {
            let defined = sources.filter(|&(_, value)| program.def(value).op != Operation::Undef);
            let is_header = matches!(join, Join::Header);
            return graph.define_phi(
                dest.0,
                join,
                defined.map(|(nth, value)| (value.0, is_header && nth == 0)),
            );
        }
        Operation::Const(_) | Operation::Undef => (Rule::Uniform, Invariance::All),
        Operation::Alu(..) | Operation::Tex(_) => (Rule::AnySource, Invariance::Innermost),
        Operation::Intrinsic(intrinsic, indices) => (
            rules::intrinsic_rule(*intrinsic, indices),
            rules::intrinsic_invariance(*intrinsic, indices),
        ),
        _ => (Rule::Unknown, Invariance::None),
    };
    let counts = |nth: usize| match &instr.op {
        Operation::Intrinsic(intrinsic, indices) => {
            rules::intrinsic_source_counts(*intrinsic, indices, nth)
        }
        Operation::Tex(tex) => rules::tex_source_counts(
            tex.sources[nth],
            tex.texture_non_uniform,
            tex.sampler_non_uniform,
        ),
        _ => true,
    };
    // A boolean is a mask that covers only the lanes of the last iteration.
    let is_mask = program[dest].bits == 1 && invariance != Invariance::All;
    let invariance = if is_mask { Invariance::None } else { invariance };
    graph.define(dest.0, rule, invariance, sources.map(|(nth, value)| (value.0, counts(nth))));
}
