//! A function's control-flow graph, with its divergent branches marked.

use backend::Divergent;
use ir_syntax::cfg::Cfg;
use ir_syntax::ir::{BlockId, CfNode, FunctionId, InstrId, InstrKind, Jump, Span};
use rustc_hash::FxHashMap;

use crate::parsed::{Parsed, Placed};
use crate::{Cancellable, Snapshot};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FlowGraph {
    pub function: String,
    /// In the order of the text.
    pub blocks: Vec<FlowBlock>,
    pub edges: Vec<FlowEdge>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FlowBlock {
    pub name: String,
    pub span: Span,
    pub instructions: usize,
    pub loop_depth: u32,
    /// The block ends in a branch that the lanes of a wave can take differently.
    pub divergent_branch: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FlowEdge {
    /// An index into [`FlowGraph::blocks`], as is `to`.
    pub from: usize,
    pub to: usize,
    pub kind: EdgeKind,
    pub divergent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EdgeKind {
    Next,
    Then,
    Else,
    /// To the start of a loop.
    Back,
    /// A `break`, `return` or `halt`.
    Exit,
}

impl Snapshot {
    /// The graph of the function at `offset`, or else of the nearest shader's entry point.
    pub fn control_flow(&self, offset: u32) -> Cancellable<Option<FlowGraph>> {
        self.query(|| {
            let placed = self.placed(self.shader_near(offset)?);
            let offset = placed.relative(offset);
            let around = placed
                .function_near(offset)
                .filter(|&function| placed.shader[function].span.touches(offset));
            Some(graph(&placed, around.or(placed.shader.entrypoint())?))
        })
    }
}

fn graph(placed: &Placed, id: FunctionId) -> FlowGraph {
    let (shader, function) = (&placed.shader, &placed.shader[id]);
    let (cfg, branches) = (Cfg::new(shader, id), branches(placed, id));
    let index = |block: BlockId| (block.0 - function.blocks.start) as usize;
    let mut graph = FlowGraph {
        function: placed.function_name(function).to_owned(),
        blocks: Vec::new(),
        edges: Vec::new(),
    };
    for block in function.block_ids() {
        let branch = branches.get(&block);
        let divergent = branch.is_some_and(|&(instr, _)| placed.branch_divergence(instr).is_some());
        graph.blocks.push(FlowBlock {
            name: placed.block_name(block),
            span: placed.absolute(shader[block].span),
            instructions: shader[block].instrs.len(),
            loop_depth: cfg.loop_depth(block),
            divergent_branch: divergent,
        });
        let last = shader[shader[block].instrs].last().map(|instr| &instr.kind);
        graph.edges.extend(cfg.succs(block).iter().map(|&to| {
            let kind = match (last, branch) {
                (Some(InstrKind::Jump(Jump::Break | Jump::Return | Jump::Halt)), _) => {
                    EdgeKind::Exit
                }
                _ if to <= block => EdgeKind::Back,
                (_, Some(&(_, then))) if then == Some(to) => EdgeKind::Then,
                (_, Some(_)) if cfg.succs(block).len() > 1 => EdgeKind::Else,
                _ => EdgeKind::Next,
            };
            FlowEdge { from: index(block), to: index(to), kind, divergent }
        }));
    }
    graph
}

/// For each block that ends in a branch: the `if` or `goto_if`, and where a true condition leads.
fn branches(
    parsed: &Parsed,
    function: FunctionId,
) -> FxHashMap<BlockId, (InstrId, Option<BlockId>)> {
    let shader = &parsed.shader;
    let as_block = |node: Option<&CfNode>| match node {
        Some(CfNode::Block(block)) => Some(*block),
        _ => None,
    };
    let mut found = FxHashMap::default();
    let mut lists = vec![&shader[function].body];
    while let Some(list) = lists.pop() {
        for (before, node) in list.iter().zip(list.iter().skip(1)) {
            match node {
                CfNode::If(branch) => {
                    let then = as_block(branch.then_body.first());
                    found.extend(as_block(Some(before)).map(|block| (block, (branch.instr, then))));
                    lists.extend([&branch.then_body, &branch.else_body]);
                }
                CfNode::Loop(repeat) => lists.extend([&repeat.body, &repeat.continue_body]),
                CfNode::Block(_) => {}
            }
        }
    }
    for instr in shader[function].instr_ids() {
        if let InstrKind::Jump(Jump::GotoIf { then, .. }) = shader[instr].kind {
            found.insert(shader[instr].block, (instr, then.id));
        }
    }
    found
}

impl Parsed {
    /// A condition in a register may be anything.
    pub(crate) fn branch_divergence(&self, branch: InstrId) -> Option<Divergent> {
        let mut conditions = self.shader.srcs(branch).iter();
        conditions.find_map(|src| {
            src.value().map_or(Some(Divergent::Assumed), |value| self.divergence(value))
        })
    }
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use crate::fixture::{Fixture, LOOP};

    fn check(text: &str, expected: Expect) {
        let graph = Fixture::new(text).snapshot().control_flow(0).unwrap().unwrap();
        let edges = graph.edges.iter().map(|edge| {
            let (from, to) = (&graph.blocks[edge.from], &graph.blocks[edge.to]);
            assert_eq!(edge.divergent, from.divergent_branch);
            let divergent = if edge.divergent { " divergent" } else { "" };
            format!(
                "{} (depth {}) -> {} {:?}{divergent}\n",
                from.name, from.loop_depth, to.name, edge.kind
            )
        });
        expected.assert_eq(&edges.collect::<String>());
    }

    #[test]
    fn a_loop_that_lanes_leave_one_by_one() {
        check(
            LOOP,
            expect![[r#"
            b0 (depth 0) -> b1 Next
            b1 (depth 1) -> b2 Then divergent
            b1 (depth 1) -> b3 Else divergent
            b2 (depth 1) -> b5 Exit
            b3 (depth 1) -> b4 Next
            b4 (depth 1) -> b1 Back
            b5 (depth 0) -> b6 Next
        "#]],
        );
    }

    #[test]
    fn a_loop_that_all_lanes_leave_together() {
        check(
            &LOOP.replace("ige %3, %1", "ige %3, %0"),
            expect![[r#"
            b0 (depth 0) -> b1 Next
            b1 (depth 1) -> b2 Then
            b1 (depth 1) -> b3 Else
            b2 (depth 1) -> b5 Exit
            b3 (depth 1) -> b4 Next
            b4 (depth 1) -> b1 Back
            b5 (depth 0) -> b6 Next
        "#]],
        );
    }
}
