//! Saves `exec` only where no temporary or constant is known to hold the same mask.

use amd_isa::{Format, Op};
use rustc_hash::FxHashMap;

use crate::mir::{Instr, Opcode, Operand, Place, Program, Temp, insert_before};

/// How often it is assumed anew that loops come back with the `exec` that they were entered with.
const ATTEMPTS: usize = 3;

/// For each temporary that is a copy of `exec`: an older place with the same mask.
type Twins = FxHashMap<Temp, Place>;

pub(super) fn reuse_saved_masks(program: &mut Program) {
    let mut changes_exec = vec![false; program.blocks.len()];
    let twins = (0..ATTEMPTS).find_map(|_| find_twins(program, &mut changes_exec));
    let Some(twins) = twins.or_else(|| find_twins(program, &mut vec![true; changes_exec.len()]))
    else {
        return;
    };
    for block in &mut program.blocks {
        let mut copies = Vec::new();
        for (position, instr) in block.instrs.iter_mut().enumerate() {
            replace_operands(instr, &twins);
            let Some(saved) = saved_mask(instr) else { continue };
            let Some(&twin) = twins.get(&saved) else { continue };
            let copy =
                Instr::new(Opcode::Copy, &[saved.into()], &[Operand::new(twin)], instr.origin);
            if instr.opcode == Opcode::Copy {
                *instr = copy;
            } else if let Some(lanes) = whole_condition(instr, twin) {
                *instr = Instr::new(
                    Opcode::Copy,
                    &instr.defs[instr.defs.len() - 1..],
                    &[lanes],
                    instr.origin,
                );
                copies.push((position, copy));
            } else {
                instr.opcode = Opcode::Machine(if saved.class.dwords == 1 {
                    Op::s_and_b32
                } else {
                    Op::s_and_b64
                });
                instr.defs.swap_remove(0);
                copies.push((position, copy));
            }
        }
        block.instrs = insert_before(std::mem::take(&mut block.instrs), copies);
    }
    for (_, temp) in &mut program.homes {
        if let Some(&Place::Temp(twin)) = twins.get(temp) {
            *temp = twin;
        }
    }
}

/// What `exec` becomes at a `saveexec` that starts from all lanes. Selection never reads its `scc`.
fn whole_condition(instr: &Instr, exec: Place) -> Option<Operand> {
    Some(instr.operands[0]).filter(|_| matches!(exec, Place::Const(..)))
}

/// The scalar that an instruction copies `exec` to.
fn saved_mask(instr: &Instr) -> Option<Temp> {
    let saves = match instr.opcode {
        Opcode::Copy => instr.operands.len() == 1 && instr.operands[0].is_exec(),
        opcode => {
            matches!(opcode, Opcode::Machine(Op::s_and_saveexec_b32 | Op::s_and_saveexec_b64))
        }
    };
    instr.defs.first()?.temp().filter(|temp| saves && !temp.is_vgpr())
}

/// Fails if a loop that is not marked in `changes_exec` turns out to, and marks it.
fn find_twins(program: &Program, changes_exec: &mut [bool]) -> Option<Twins> {
    let (machine, dwords) = (program.machine, program.machine.lane_mask_dwords());
    let (mut twins, mut holds) = (Twins::default(), true);
    // What `exec` is known to equal at the start and the end of each block.
    let mut known: Vec<[Option<Place>; 2]> = Vec::with_capacity(program.blocks.len());
    for (index, block) in program.blocks.iter().enumerate() {
        let mut earlier = block
            .linear_preds
            .iter()
            .filter_map(|&pred| known.get(pred as usize))
            .map(|&[_, exit]| exit);
        let entry = match earlier.next() {
            None => {
                program.starts_full.then_some(Place::Const(u64::MAX >> (64 - machine.wave), dwords))
            }
            Some(first) => {
                first.filter(|_| !changes_exec[index] && earlier.all(|other| other == first))
            }
        };
        let mut exec = entry;
        for instr in &block.instrs {
            if let Some(saved) = saved_mask(instr).filter(|saved| saved.class.dwords == dwords) {
                twins.extend(exec.map(|twin| (saved, twin)));
                exec = exec.or(Some(Place::Temp(saved)));
            }
            if instr.writes_exec() {
                let source = instr
                    .operands
                    .first()
                    .filter(|source| instr.opcode == Opcode::Copy && source.dwords() == dwords);
                exec = source.and_then(|source| match source.place {
                    Place::Temp(temp) => Some(twins.get(&temp).copied().unwrap_or(source.place)),
                    Place::Const(bits, _) if bits.count_ones() == machine.wave.into() => {
                        Some(source.place)
                    }
                    _ => None,
                });
            }
        }
        known.push([entry, exec]);
        for header in
            block.linear_succs.iter().map(|&succ| succ as usize).filter(|&succ| succ <= index)
        {
            if known[header][0].is_some_and(|assumed| Some(assumed) != exec) {
                (changes_exec[header], holds) = (true, false);
            }
        }
    }
    holds.then_some(twins)
}

fn replace_operands(instr: &mut Instr, twins: &Twins) {
    let takes_constants = match instr.opcode {
        Opcode::Machine(op) => {
            matches!(op.family(), Format::Sop1 | Format::Sop2 | Format::Sopc) && !op.is_tied()
        }
        opcode => matches!(opcode, Opcode::Copy | Opcode::LinearPhi),
    };
    for operand in &mut instr.operands {
        match operand.temp().and_then(|temp| twins.get(&temp)) {
            Some(Place::Const(..)) if !takes_constants => {}
            Some(&twin) => operand.place = twin,
            None => {}
        }
    }
}
