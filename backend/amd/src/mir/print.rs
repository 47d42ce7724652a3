//! The machine IR as text, which `print_after` shows.

use std::fmt::{Display, Formatter, Result};

use amd_isa::Fields;

use super::{Class, File, Instr, Opcode, Operand, Place, Program};
use crate::finish::{Code, Mark};

impl Display for Class {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "{}{}", if self.file == File::Sgpr { 's' } else { 'v' }, self.dwords)
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self.place {
            Place::Temp(temp) => write!(f, "%{}:{}", temp.id, temp.class),
            Place::Const(bits, _) => write!(f, "{bits:#x}"),
            Place::Undef(class) => write!(f, "undef:{class}"),
            Place::Off => write!(f, "off"),
            Place::Special(reg, dwords) => write!(f, "{reg:?}*{dwords}"),
            Place::WholeWave(first, dwords) => write!(f, "whole{first}*{dwords}"),
            Place::OuterOperand(position) => write!(f, "operand{position}"),
            Place::OuterDef(position) => write!(f, "def{position}"),
        }?;
        if let Some((first, dwords)) = self.subregister {
            write!(f, "[{first}:{}]", first + dwords - 1)?;
        }
        self.reg.map_or(Ok(()), |reg| write!(f, "@{reg:?}"))
    }
}

fn list(operands: &[Operand]) -> String {
    operands.iter().map(Operand::to_string).collect::<Vec<_>>().join(", ")
}

/// The members in what `Debug` prints for a struct, each in one piece.
fn members(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let pieces = text.split(move |c| {
        depth += i32::from("{([".contains(c)) - i32::from("})]".contains(c));
        matches!((c, depth), ('{' | ',', 1) | ('}', 0))
    });
    pieces.map(str::trim)
}

impl Display for Instr {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        if !self.defs.is_empty() {
            write!(f, "{} = ", list(&self.defs))?;
        }
        match self.opcode {
            Opcode::Machine(op) => write!(f, "{op:?}"),
            pseudo => write!(f, "{pseudo:?}"),
        }?;
        if !self.operands.is_empty() {
            write!(f, " {}", list(&self.operands))?;
        }
        let [fields, plain] = [self.fields, Fields::default()].map(|it| format!("{it:?}"));
        let mut changed = members(&fields).zip(members(&plain)).filter(|(own, usual)| own != usual);
        changed.try_for_each(|(member, _)| write!(f, " {member}"))
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        for (index, block) in self.blocks.iter().enumerate() {
            write!(f, "BB{index}: linear {:?} -> {:?}", block.linear_preds, block.linear_succs)?;
            if block.is_logical {
                write!(f, ", logical {:?} -> {:?}", block.logical_preds, block.logical_succs)?;
            }
            writeln!(f)?;
            for instr in &block.instrs {
                writeln!(f, "    {instr}")?;
                if let Opcode::Sequence(index) = instr.opcode {
                    let mut body = self.sequences[index as usize].iter();
                    body.try_for_each(|inner| writeln!(f, "        {}", inner.within(instr)))?;
                }
            }
        }
        Ok(())
    }
}

impl Display for Code {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        for (index, block) in self.blocks.iter().enumerate() {
            writeln!(f, "BB{index}:")?;
            for placed in &block.insts {
                match placed.mark {
                    Mark::Branch(target) => writeln!(f, "    {:?} BB{target}", placed.inst.op),
                    Mark::Wait(_) | Mark::Order(_) => writeln!(f, "    {:?}", placed.mark),
                    _ => writeln!(f, "    {}", placed.inst.text(self.machine)),
                }?;
            }
        }
        Ok(())
    }
}
