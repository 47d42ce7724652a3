//! Between selection and allocation: fewer instructions, each of which the hardware can encode.

mod combine;
mod dead_code;
mod half_loads;
mod legalize;
mod number;
mod operands;
mod saved_masks;

use nir::Origin;

use super::mir::{BlockIndex, Instr, Operand, Place, Program};

/// What `v_perm_b32` is given to join two low halves.
const LOW_HALVES: u64 = 0x0504_0100;

/// Pairs of a line and the earlier one that computes the same.
pub(crate) type SameAs = Vec<(Origin, Origin)>;

pub(crate) fn number_values(program: &mut Program) -> SameAs {
    let same_as = number::number_values(program);
    dead_code::remove(program);
    same_as
}

pub(crate) fn combine(program: &mut Program) {
    combine::combine(program);
    dead_code::remove(program);
}

pub(crate) fn legalize(program: &mut Program) {
    // Legalising adds a copy for each use of a constant, and numbering shares them.
    if legalize::legalize(program) {
        number::number_values(program);
    }
}

pub(crate) fn reuse_saved_masks(program: &mut Program) {
    saved_masks::reuse_saved_masks(program);
    dead_code::remove(program);
}

/// Returns whether anything changed.
pub(crate) fn pair_half_loads(program: &mut Program) -> bool {
    let has_changed = half_loads::pair(program);
    if has_changed {
        dead_code::remove(program);
    }
    has_changed
}

/// For each block, the last block of the innermost loop around it.
///
/// What is computed in a loop may depend on scalars of its own iteration, so it cannot be moved or
/// reused past that.
fn loop_ends(program: &Program) -> Vec<BlockIndex> {
    let mut open: Vec<BlockIndex> = Vec::new();
    let end_of = |(block, index): (&super::mir::Block, BlockIndex)| {
        while open.pop_if(|end| *end < index).is_some() {}
        open.extend(block.loop_end);
        open.last().copied().unwrap_or(BlockIndex::MAX)
    };
    program.blocks.iter().zip(0..).map(end_of).collect()
}

/// Whether an operand reads the same wherever it is moved to.
fn is_stable(operand: Operand) -> bool {
    !operand.is_exec() && !matches!(operand.place, Place::WholeWave(..))
}

/// Where an instruction is: its block and its position in it.
type Site = (BlockIndex, u32);

fn definition_sites(program: &Program) -> Vec<Site> {
    let mut sites = vec![(0, 0); program.classes.len()];
    for (block, index) in program.blocks.iter().zip(0..) {
        for (instr, position) in block.instrs.iter().zip(0..) {
            instr.defined_temps().for_each(|temp| sites[temp.index()] = (index, position));
        }
    }
    sites
}

/// By temporary.
fn use_counts(program: &Program) -> Vec<u32> {
    let mut uses = vec![0; program.classes.len()];
    program.instrs().flat_map(Instr::used_temps).for_each(|temp| uses[temp.index()] += 1);
    uses
}
