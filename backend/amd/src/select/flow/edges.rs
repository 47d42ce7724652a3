//! Opening and linking blocks, and scalar variables that become linear phis where paths meet.

use amd_isa::Reg;

use crate::mir::{Block, BlockIndex, Class, Opcode, Operand, Test};
use crate::select::Selector;

/// A scalar that control flow assigns more than once: a lane mask of a loop, or a NIR phi that is
/// not in VGPRs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Variable(pub(super) usize);

/// A linear edge whose target is not open yet.
pub(super) struct Edge {
    from: BlockIndex,
    /// Which successor of `from` it is.
    slot: usize,
    variables: Vec<Operand>,
}

impl Selector<'_> {
    pub(super) fn current(&self) -> BlockIndex {
        self.program.blocks.len() as BlockIndex - 1
    }

    pub(super) fn declare(&mut self, initial: Operand) -> Variable {
        self.flow.variables.push((initial, Class::sgprs(initial.dwords())));
        Variable(self.flow.variables.len() - 1)
    }

    pub(super) fn variable(&self, variable: Variable) -> Operand {
        self.flow.variables[variable.0].0
    }

    pub(super) fn assign(&mut self, variable: Variable, value: Operand) {
        self.flow.variables[variable.0].0 = value;
    }

    fn edge(&mut self) -> Edge {
        let (from, slot) = (self.current(), self.block().linear_succs.len());
        self.block().linear_succs.push(from);
        self.flow.reachable = false;
        Edge {
            from,
            slot,
            variables: self.flow.variables.iter().map(|&(value, _)| value).collect(),
        }
    }

    /// Ends the current block with a jump, unless the wave never gets here.
    pub(super) fn leave(&mut self) -> Option<Edge> {
        self.flow.reachable.then(|| {
            self.pseudo(Opcode::Branch(Test::Always), &[], &[]);
            self.edge()
        })
    }

    /// Ends the current block with a branch that takes the second edge when the test holds.
    pub(super) fn fork(&mut self, test: Test, flag: Option<Operand>) -> [Edge; 2] {
        let flag = flag.map(|flag| self.sgpr(flag).fixed(Reg::SCC));
        self.pseudo(Opcode::Branch(test), &[], flag.as_slice());
        [self.edge(), self.edge()]
    }

    /// Goes on in a block that is in the linear graph only.
    pub(super) fn open_scalar_block(&mut self) {
        let edge = self.leave();
        self.open(edge.into_iter().collect(), None);
    }

    /// Opens a block, which is logical if it is given logical predecessors.
    pub(super) fn open(&mut self, mut edges: Vec<Edge>, logical_preds: Option<&[BlockIndex]>) {
        if edges.len() > 1 {
            edges = edges.into_iter().map(|edge| self.split_if_critical(edge)).collect();
        }
        let loop_depth = self.flow.loops.len() as u16;
        self.program.blocks.push(Block {
            is_logical: logical_preds.is_some(),
            loop_depth,
            ..Block::default()
        });
        let block = self.current();
        self.flow.reachable = true;
        if let Some(preds) = logical_preds {
            self.link_logical(preds, block);
            self.flow.logical_tail = Some(block);
        }
        for edge in &edges {
            self.link_linear(edge, block);
        }
        if !edges.is_empty() {
            self.merge_variables(&edges);
        }
    }

    fn split_if_critical(&mut self, edge: Edge) -> Edge {
        if self.program.blocks[edge.from as usize].linear_succs.len() == 1 {
            return edge;
        }
        self.open(vec![edge], None);
        self.leave().expect("the block was just opened")
    }

    fn link_linear(&mut self, edge: &Edge, to: BlockIndex) {
        self.program.blocks[edge.from as usize].linear_succs[edge.slot] = to;
        self.program.blocks[to as usize].linear_preds.push(edge.from);
    }

    fn link_logical(&mut self, preds: &[BlockIndex], to: BlockIndex) {
        for &pred in preds {
            self.program.blocks[pred as usize].logical_succs.push(to);
            self.program.blocks[to as usize].logical_preds.push(pred);
        }
    }

    fn merge_variables(&mut self, edges: &[Edge]) {
        for index in 0..self.flow.variables.len() {
            let class = self.flow.variables[index].1;
            let value_on =
                |edge: &Edge| edge.variables.get(index).copied().unwrap_or(Operand::undef(class));
            let mut merged = value_on(&edges[0]);
            if edges.iter().any(|edge| value_on(edge) != merged) {
                merged = self.temp(class);
                self.pseudo(
                    Opcode::LinearPhi,
                    &[merged],
                    &edges.iter().map(value_on).collect::<Vec<_>>(),
                );
            }
            self.assign(Variable(index), merged);
        }
    }

    /// Opens a loop's first block, with a phi for each variable that the loop may assign.
    pub(super) fn open_header(&mut self, carried: &[Variable]) -> BlockIndex {
        let (tail, edge) = (self.current(), self.leave());
        self.open(edge.into_iter().collect(), Some(&[tail]));
        for &variable in carried {
            let phi = self.temp(self.flow.variables[variable.0].1);
            self.pseudo(Opcode::LinearPhi, &[phi], &[self.variable(variable)]);
            self.assign(variable, phi);
        }
        self.current()
    }

    pub(super) fn close_header(
        &mut self,
        header: BlockIndex,
        carried: &[Variable],
        back: Option<Edge>,
        logical: &[BlockIndex],
    ) {
        self.link_logical(logical, header);
        let Some(back) = back else { return };
        self.link_linear(&back, header);
        let header = &mut self.program.blocks[header as usize];
        header.loop_end = Some(back.from);
        for (phi, variable) in header.instrs.iter_mut().zip(carried) {
            phi.operands.push(back.variables[variable.0]);
        }
    }
}
