//! Makes every scalar definition dominate its uses in the linear graph too.
//!
//! NIR only promises that each lane passes the definition. The wave can also get to a use along a
//! branch that it takes when no lane is active, and on that path the value is undefined.

use ir_syntax::cfg::Dominators;
use nir::Origin;
use rustc_hash::FxHashMap;

use crate::mir::{BlockIndex, File, Instr, Opcode, Operand, Program, Temp};

pub(in crate::select) fn repair_dominance(program: &mut Program) {
    let dominators = program.dominators(File::Sgpr);
    let mut defined_in = vec![0; program.classes.len()];
    for (block, index) in program.blocks.iter().zip(0..) {
        for temp in block.instrs.iter().flat_map(Instr::defined_temps) {
            defined_in[temp.index()] = index;
        }
    }
    // For each temporary, its stranded uses: the block at whose start it is needed, and the
    // operand.
    let mut stranded: Vec<(Temp, BlockIndex, [usize; 3])> = Vec::new();
    for (index, block) in program.blocks.iter().enumerate() {
        for (position, instr) in block.instrs.iter().enumerate() {
            for (slot, operand) in instr.operands.iter().enumerate() {
                let Some(temp) = operand.temp().filter(|temp| !temp.is_vgpr()) else { continue };
                let needed_in = match instr.opcode {
                    Opcode::Phi => block.logical_preds[slot],
                    Opcode::LinearPhi => block.linear_preds[slot],
                    _ => index as BlockIndex,
                };
                if !dominators.dominates(defined_in[temp.index()], needed_in) {
                    stranded.push((temp, needed_in, [index, position, slot]));
                }
            }
        }
    }
    stranded.sort_unstable();
    let mut phis = Vec::new();
    for uses in stranded.chunk_by(|a, b| a.0 == b.0) {
        let (temp, home) = (uses[0].0, defined_in[uses[0].0.index()]);
        let mut carrier = Carrier {
            temp,
            home,
            dominators: &dominators,
            earliest: home,
            at: FxHashMap::default(),
            open: Vec::new(),
        };
        carrier.earliest = uses
            .iter()
            .map(|&(_, block, _)| carrier.first_block_to_carry(program, block))
            .min()
            .unwrap_or(home);
        for &(_, needed_in, [block, position, slot]) in uses {
            program.blocks[block].instrs[position].operands[slot].place =
                carrier.value_in(program, needed_in).place;
        }
        while let Some((block, phi)) = carrier.open.pop() {
            let preds = program.blocks[block as usize].linear_preds.clone();
            let operands: Vec<Operand> =
                preds.into_iter().map(|pred| carrier.value_in(program, pred)).collect();
            phis.push((block, Instr::new(Opcode::LinearPhi, &[phi], &operands, Origin::NONE)));
        }
    }
    for (block, phi) in phis {
        program.blocks[block as usize].instrs.insert(0, phi);
    }
}

/// Carries one temporary from its definition to its stranded uses.
struct Carrier<'a> {
    temp: Temp,
    home: BlockIndex,
    dominators: &'a Dominators,
    /// The value is undefined in blocks before this one.
    earliest: BlockIndex,
    at: FxHashMap<BlockIndex, Operand>,
    /// Phis that have no operands yet.
    open: Vec<(BlockIndex, Operand)>,
}

impl Carrier<'_> {
    /// Lanes that left a loop earlier still need the value, so it goes round every loop that the
    /// use is outside of.
    fn first_block_to_carry(&self, program: &Program, user: BlockIndex) -> BlockIndex {
        let is_left = |&header: &BlockIndex| {
            program.blocks[header as usize]
                .loop_end
                .is_some_and(|end| (self.home..user).contains(&end))
        };
        self.dominators.chain(self.home).filter(is_left).last().unwrap_or(self.home)
    }

    /// The value at the end of a block.
    fn value_in(&mut self, program: &mut Program, mut block: BlockIndex) -> Operand {
        loop {
            if self.dominators.dominates(self.home, block) {
                return self.temp.into();
            }
            match program.blocks[block as usize].linear_preds[..] {
                _ if block < self.earliest => return Operand::undef(self.temp.class),
                [] => return Operand::undef(self.temp.class),
                [only] => block = only,
                _ => break,
            }
        }
        *self.at.entry(block).or_insert_with(|| {
            let phi = program.new_temp(self.temp.class).into();
            self.open.push((block, phi));
            phi
        })
    }
}
