//! The edges that a function's nesting and jumps imply.

use crate::ir::{BlockId, CfNode, Function, InstrKind, Jump, Shader};

/// The edges in ascending order of their source, and the loop depth of each block.
pub(super) fn collect(shader: &Shader, function: &Function) -> (Vec<(BlockId, BlockId)>, Vec<u32>) {
    let count = function.blocks.len();
    let mut walk =
        Walk { shader, function, edges: Vec::with_capacity(2 * count), depths: vec![0; count] };
    walk.list(&function.body, function.end_block, &Enclosing::default());
    (walk.edges, walk.depths)
}

struct Walk<'a> {
    shader: &'a Shader,
    function: &'a Function,
    edges: Vec<(BlockId, BlockId)>,
    depths: Vec<u32>,
}

/// The innermost loop.
#[derive(Default)]
struct Enclosing {
    depth: u32,
    on_break: Option<BlockId>,
    on_continue: Option<BlockId>,
}

fn first_block(nodes: &[CfNode]) -> Option<BlockId> {
    match nodes.first()? {
        CfNode::Block(block) => Some(*block),
        _ => None,
    }
}

impl Walk<'_> {
    fn list(&mut self, nodes: &[CfNode], exit: Option<BlockId>, enclosing: &Enclosing) {
        for (index, node) in nodes.iter().enumerate() {
            let rest = &nodes[index + 1..];
            match node {
                CfNode::Block(block) => self.block(*block, rest.first(), exit, enclosing),
                CfNode::If(branch) => {
                    self.list(&branch.then_body, first_block(rest), enclosing);
                    self.list(&branch.else_body, first_block(rest), enclosing);
                }
                CfNode::Loop(repeat) => {
                    let header = first_block(&repeat.body);
                    let on_continue = first_block(&repeat.continue_body).or(header);
                    let inner = Enclosing {
                        depth: enclosing.depth + 1,
                        on_break: first_block(rest),
                        on_continue,
                    };
                    self.list(&repeat.body, on_continue, &inner);
                    self.list(&repeat.continue_body, header, &inner);
                }
            }
        }
    }

    fn block(
        &mut self,
        block: BlockId,
        next: Option<&CfNode>,
        exit: Option<BlockId>,
        enclosing: &Enclosing,
    ) {
        self.depths[(block.0 - self.function.blocks.start) as usize] = enclosing.depth;
        let [first, second] = self.jump_targets(block, enclosing).unwrap_or_else(|| match next {
            None => [exit, None],
            Some(CfNode::Block(next)) => [Some(*next), None],
            Some(CfNode::If(branch)) => {
                [first_block(&branch.then_body), first_block(&branch.else_body)]
            }
            Some(CfNode::Loop(repeat)) => [first_block(&repeat.body), None],
        });
        let second = second.filter(|_| second != first);
        self.edges.extend(first.into_iter().chain(second).map(|target| (block, target)));
    }

    /// A jump counts even if instructions follow it, and a `break` outside any loop does not, so
    /// that neither mistake makes the blocks around it look wrong too.
    fn jump_targets(&self, block: BlockId, enclosing: &Enclosing) -> Option<[Option<BlockId>; 2]> {
        let jump =
            self.shader[self.shader[block].instrs].iter().rev().find_map(|instr| {
                match instr.kind {
                    InstrKind::Jump(jump) => Some(jump),
                    _ => None,
                }
            })?;
        Some(match jump {
            Jump::Break => [Some(enclosing.on_break?), None],
            Jump::Continue => [Some(enclosing.on_continue?), None],
            Jump::Return | Jump::Halt => [self.function.end_block, None],
            Jump::Goto(target) => [target.id, None],
            Jump::GotoIf { then, otherwise } => [otherwise.id, then.id],
        })
    }
}
