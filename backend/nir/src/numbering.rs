//! Numbers for a program's values and blocks that follow its text, not the history of its arenas.

use crate::{BlockRef, InstrRef, Operation, Program, Value};

pub(crate) struct Numbering {
    /// They come first, wherever the program lists them.
    pub arguments: Vec<InstrRef>,
    pub order: Vec<BlockRef>,
    values: Vec<Option<u32>>,
    blocks: Vec<Option<u32>>,
}

impl Numbering {
    pub(crate) fn new(program: &Program) -> Self {
        let (arguments, others): (Vec<_>, Vec<_>) =
            program.instr_order().partition(|&instr| program[instr].op == Operation::Argument);
        let mut values = vec![None; program.values.len()];
        let dests = arguments.iter().chain(&others).filter_map(|&instr| program[instr].dest);
        dests.zip(0..).for_each(|(dest, number)| values[dest.index()] = Some(number));
        let (order, mut blocks) = (program.block_order(), vec![None; program.blocks.len()]);
        order.iter().zip(0..).for_each(|(block, number)| blocks[block.index()] = Some(number));
        Numbering { arguments, order, values, blocks }
    }

    /// A value that no listed instruction defines has a number beyond those of the others.
    pub(crate) fn value(&self, value: Value) -> u32 {
        self.values[value.index()].unwrap_or(self.values.len() as u32 + value.0)
    }

    pub(crate) fn block(&self, block: BlockRef) -> u32 {
        self.blocks[block.index()].unwrap_or(self.blocks.len() as u32 + 1 + block.0)
    }
}

/// The instructions of a block without the arguments.
pub(crate) fn body_of(program: &Program, block: BlockRef) -> impl Iterator<Item = InstrRef> {
    let instrs = program[block].instrs.iter().copied();
    instrs.filter(|&instr| program[instr].op != Operation::Argument)
}
