//! Checks an allocation by following what each register holds, without regard to how it was chosen.
//!
//! Every operand must find its value on all paths, results must not overlap each other or operands
//! that are read late, and a tied result must be where its operand is. Alignment is left to the
//! encoder.

use amd_isa::Reg;
use nir::Error;

use crate::convention::STACK_POINTER;
use crate::liveness::{late_operands, phi_count, phi_file};
use crate::mir::{File, Instr, Opcode, Operand, Place, Program};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Content {
    Unknown,
    /// A temporary's id, and which of its dwords.
    Part(u32, u8),
    Bits(u32),
}

type Contents = Vec<Content>;

pub(crate) fn allocation(program: &Program) -> Result<(), Error> {
    let mut exits: Vec<Option<Contents>> = vec![None; program.blocks.len()];
    // Contents only ever get less known, so what is wrong in an early round is wrong in the end.
    let mut is_stale = vec![true; program.blocks.len()];
    while is_stale.contains(&true) {
        for (index, block) in program.blocks.iter().enumerate() {
            if !std::mem::take(&mut is_stale[index]) {
                continue;
            }
            let mut contents = entry(program, index, &exits)?;
            for instr in &block.instrs[phi_count(block)..] {
                step(program, instr, &mut contents)?;
            }
            if exits[index].as_ref() != Some(&contents) {
                block
                    .linear_succs
                    .iter()
                    .chain(&block.logical_succs)
                    .for_each(|&succ| is_stale[succ as usize] = true);
                exits[index] = Some(contents);
            }
        }
    }
    Ok(())
}

fn entry(program: &Program, index: usize, exits: &[Option<Contents>]) -> Result<Contents, Error> {
    let block = &program.blocks[index];
    let mut contents = vec![Content::Unknown; Reg::COUNT];
    for (file, regs) in [(File::Sgpr, 0..256), (File::Vgpr, 256..Reg::COUNT)] {
        let mut known = block.preds(file).iter().filter_map(|&pred| exits[pred as usize].as_ref());
        let Some(first) = known.next() else { continue };
        contents[regs.clone()].copy_from_slice(&first[regs.clone()]);
        for other in known {
            regs.clone()
                .filter(|&reg| other[reg] != first[reg])
                .for_each(|reg| contents[reg] = Content::Unknown);
        }
    }
    for phi in &block.instrs[..phi_count(block)] {
        let def = phi.defs[0];
        for (operand, &pred) in phi.operands.iter().zip(block.preds(phi_file(phi))) {
            if let Some(exit) = &exits[pred as usize] {
                expect(phi, Operand { reg: def.reg, ..*operand }, exit)?;
            }
        }
        define(def, &mut contents);
    }
    Ok(contents)
}

fn registers(operand: Operand) -> std::ops::Range<usize> {
    let first = match operand.place {
        Place::Special(reg, _) => Some(reg),
        Place::Undef(_) => None,
        _ => operand.reg,
    };
    first.map_or(0..0, |reg| usize::from(reg.0)..usize::from(reg.0) + usize::from(operand.dwords()))
}

fn content_of(operand: Operand, dword: usize) -> Content {
    match operand.place {
        Place::Temp(temp) => Content::Part(temp.id, operand.first_dword() + dword as u8),
        Place::Const(bits, _) => {
            Content::Bits(bits.checked_shr(32 * dword as u32).unwrap_or(0) as u32)
        }
        _ => Content::Unknown,
    }
}

fn define(def: Operand, contents: &mut Contents) {
    registers(def).enumerate().for_each(|(dword, reg)| contents[reg] = content_of(def, dword));
}

fn expect(instr: &Instr, operand: Operand, contents: &Contents) -> Result<(), Error> {
    for (dword, reg) in registers(operand).enumerate() {
        let wanted = content_of(operand, dword);
        if wanted != Content::Unknown && contents[reg] != wanted {
            return Err(fault(
                instr,
                &format!("{:?} holds {:?}, not {wanted:?}", Reg(reg as u16), contents[reg]),
            ));
        }
    }
    Ok(())
}

fn step(program: &Program, instr: &Instr, contents: &mut Contents) -> Result<(), Error> {
    let overlap = |a: Operand, b: Operand| registers(a).any(|reg| registers(b).contains(&reg));
    let late = late_operands(program.machine, instr);
    for (position, &operand) in instr.operands.iter().enumerate() {
        if operand.temp().is_some() && operand.reg.is_none() {
            return Err(fault(instr, "an operand has no register"));
        }
        expect(instr, operand, contents)?;
        let is_late = late >> position.min(63) & 1 != 0
            && operand.temp().is_some()
            && operand.reg != Some(Reg::SCC);
        if is_late && instr.defs.iter().any(|&def| overlap(def, operand)) {
            return Err(fault(instr, "a result overwrites an operand that is still to be read"));
        }
    }
    for (position, &def) in instr.defs.iter().enumerate() {
        if instr.defs[..position].iter().any(|&earlier| overlap(earlier, def)) {
            return Err(fault(instr, "two results overlap"));
        }
    }
    if instr
        .traits
        .tied
        .zip(instr.defs.first())
        .is_some_and(|(tied, def)| instr.operands[usize::from(tied)].reg != def.reg)
    {
        return Err(fault(instr, "the result is not where its tied operand is"));
    }
    let mut moved = Vec::new();
    if instr.opcode == Opcode::Copy {
        for (&def, &source) in
            instr.defs.iter().zip(&instr.operands).filter(|(def, _)| def.temp().is_none())
        {
            let read = |dword| {
                registers(source).nth(dword).map_or(content_of(source, dword), |reg| contents[reg])
            };
            moved.extend(registers(def).enumerate().map(|(dword, reg)| (reg, read(dword))));
        }
    }
    if instr.opcode == Opcode::Call {
        let kept = contents[usize::from(STACK_POINTER.0)];
        contents.fill(Content::Unknown);
        contents[usize::from(STACK_POINTER.0)] = kept;
    }
    instr.defs.iter().for_each(|&def| define(def, contents));
    moved.into_iter().for_each(|(reg, content)| contents[reg] = content);
    Ok(())
}

fn fault(instr: &Instr, what: &str) -> Error {
    Error::at(
        instr.origin,
        format!("internal error in register allocation: {what}, at {:?}", instr.opcode),
    )
}
