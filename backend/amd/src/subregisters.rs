//! Reads a piece of a vector in the vector's own registers while that is live, which saves copying
//! it out.

use amd_isa::Chip;

use super::liveness::Liveness;
use super::mir::{Instr, Opcode, Operand, Program, Temp};

/// Returns whether anything changed, which makes `liveness` stale.
pub(crate) fn read_in_place(program: &mut Program, liveness: &Liveness) -> bool {
    // By temporary: a vector that holds it too, and where.
    let mut wholes: Vec<Option<(Temp, u8)>> = vec![None; program.classes.len()];
    let mut live_in_block = vec![usize::MAX; program.classes.len()];
    let mut has_changed = false;
    for (index, (block, sets)) in program.blocks.iter_mut().zip(&liveness.blocks).enumerate() {
        sets.live_in.iter().for_each(|temp| live_in_block[temp.index()] = index);
        for instr in block.instrs.iter_mut() {
            let tied = instr.traits.tied.map(usize::from);
            let takes_subregisters = instr.op().is_some() && !instr.traits.masked;
            for (position, operand) in
                instr.operands.iter_mut().enumerate().filter(|_| takes_subregisters)
            {
                let whole = operand
                    .temp()
                    .and_then(|piece| wholes[piece.index()])
                    .filter(|(whole, _)| live_in_block[whole.index()] == index);
                if let Some((whole, offset)) =
                    whole.filter(|_| operand.reg.is_none() && tied != Some(position))
                {
                    *operand =
                        Operand { subregister: Some((offset, operand.dwords())), ..whole.into() };
                    has_changed = true;
                }
            }
            note_pieces(program.machine.chip, instr, &mut wholes);
            for temp in instr
                .operands
                .iter()
                .filter(|operand| operand.kill)
                .filter_map(|operand| operand.temp())
            {
                live_in_block[temp.index()] = usize::MAX;
            }
            for temp in instr.defs.iter().filter(|def| !def.kill).filter_map(|def| def.temp()) {
                live_in_block[temp.index()] = index;
            }
        }
    }
    has_changed
}

fn note_pieces(chip: Chip, instr: &Instr, wholes: &mut [Option<(Temp, u8)>]) {
    let (whole, pieces) = match instr.opcode {
        Opcode::Split => (instr.operands[0], &instr.defs[..]),
        // Drivers do copy a VGPR that outlives the vector made from it.
        Opcode::Vector if !instr.defs[0].is_vgpr() => (instr.defs[0], &instr.operands[..]),
        _ => return,
    };
    let Some(whole) = whole.temp().filter(|_| !whole.kill) else { return };
    let mut offset = 0u8;
    for piece in pieces {
        if let Some(piece) = piece.temp().filter(|piece| {
            u16::from(offset).is_multiple_of(piece.class.alignment(chip))
                && piece.class.file == whole.class.file
                && piece.class != whole.class
        }) {
            wholes[piece.index()] = Some((whole, offset));
        }
        offset += piece.dwords();
    }
}
