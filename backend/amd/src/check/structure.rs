//! Checks the machine IR before allocation.
//!
//! Each temporary is defined once, before its uses in its own graph. Blocks have phis first and a
//! branch last, agree with their neighbours, and touch VGPRs only if they are logical. No edge is
//! critical, and pseudo instructions have matching sizes. Whether an instruction can be encoded is
//! left to the encoder.

use nir::{Error, Origin};

use crate::liveness::{phi_count, phi_file};
use crate::mir::{Block, BlockIndex, File, Instr, Opcode, Operand, Program, Test};

type Check = Result<(), &'static str>;

fn require(holds: bool, fault: &'static str) -> Check {
    if holds { Ok(()) } else { Err(fault) }
}

/// `pass` names the pass that ran last, for the message.
pub(crate) fn structure(program: &Program, pass: &str) -> Result<(), Error> {
    let fault = |origin, index, what: String| {
        Error::at(origin, format!("internal error after {pass}, in block {index}: {what}"))
    };
    let dominators = [File::Sgpr, File::Vgpr].map(|file| program.dominators(file));
    let mut definitions = vec![None; program.classes.len()];
    for (block, index) in program.blocks.iter().zip(0..) {
        edges(program, block, index).map_err(|what| fault(Origin::NONE, index, what.into()))?;
        for (position, instr) in block.instrs.iter().enumerate() {
            let mut defs = instr.defined_temps();
            let is_first =
                defs.all(|temp| definitions[temp.index()].replace((index, position)).is_none());
            let verdict = require(is_first, "a temporary is defined twice")
                .and(shape(block, position, instr));
            verdict.map_err(|what| {
                fault(instr.origin, index, format!("{what}, at {:?}", instr.opcode))
            })?;
        }
    }
    for (block, index) in program.blocks.iter().zip(0..) {
        for (position, instr) in block.instrs.iter().enumerate() {
            for (slot, temp) in instr
                .operands
                .iter()
                .enumerate()
                .filter_map(|(slot, operand)| Some((slot, operand.temp()?)))
            {
                let user = if instr.is_phi() {
                    (block.preds(phi_file(instr))[slot], usize::MAX)
                } else {
                    (index, position)
                };
                let reaches = |def: (BlockIndex, usize)| {
                    def < user && dominators[temp.class.file as usize].dominates(def.0, user.0)
                };
                if !definitions[temp.index()].is_some_and(reaches) {
                    let what =
                        format!("the definition of %{} does not reach {:?}", temp.id, instr.opcode);
                    return Err(fault(instr.origin, index, what));
                }
            }
        }
    }
    Ok(())
}

fn edges(program: &Program, block: &Block, index: BlockIndex) -> Check {
    for file in [File::Sgpr, File::Vgpr] {
        let has_phis = block.instrs[..phi_count(block)].iter().any(|phi| phi_file(phi) == file);
        for &pred in block.preds(file) {
            let succs = program.blocks[pred as usize].succs(file);
            require(succs.contains(&index), "a predecessor does not lead here")?;
            require(
                succs.len() == 1 || (block.preds(file).len() == 1 && !has_phis),
                "an edge is critical",
            )?;
        }
    }
    let successors = match block.instrs.last().map(|last| last.opcode) {
        Some(Opcode::Branch(Test::Always)) => 1,
        Some(Opcode::Branch(_)) => 2,
        _ => 0,
    };
    require(block.linear_succs.len() == successors, "the branch does not match the successors")
}

fn shape(block: &Block, position: usize, instr: &Instr) -> Check {
    let size = |operands: &[Operand]| {
        operands.iter().map(|operand| u32::from(operand.dwords())).sum::<u32>()
    };
    let has_vgprs = instr.defined_temps().chain(instr.used_temps()).any(|temp| temp.is_vgpr());
    require(block.is_logical || !has_vgprs, "a VGPR in a scalar block")?;
    let fits = |def: &Operand, operand: &Operand| {
        def.is_vgpr() || !operand.is_vgpr() || operand.is_undef()
    };
    let copies =
        |def: &Operand, operand: &Operand| fits(def, operand) && def.dwords() == operand.dwords();
    match instr.opcode {
        Opcode::Phi | Opcode::LinearPhi => {
            require(
                position == 0 || block.instrs[position - 1].is_phi(),
                "a phi follows other code",
            )?;
            require(
                instr.operands.len() == block.preds(phi_file(instr)).len(),
                "a phi does not match the predecessors",
            )?;
            require(
                instr.operands.iter().all(|operand| copies(&instr.defs[0], operand)),
                "a phi's operand does not fit",
            )
        }
        Opcode::Copy => {
            let pairs = instr.defs.len() == instr.operands.len();
            require(
                pairs
                    && instr
                        .defs
                        .iter()
                        .zip(&instr.operands)
                        .all(|(def, operand)| copies(def, operand)),
                "a copy's operand does not fit",
            )
        }
        Opcode::Vector | Opcode::Split => {
            require(size(&instr.defs) == size(&instr.operands), "the pieces do not add up")?;
            require(
                instr
                    .defs
                    .iter()
                    .all(|def| instr.operands.iter().all(|operand| fits(def, operand))),
                "a VGPR is copied to an SGPR",
            )
        }
        Opcode::Branch(_) => require(position + 1 == block.instrs.len(), "code follows a branch"),
        _ => Ok(()),
    }
}
