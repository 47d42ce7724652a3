//! The machine IR as text, for tests and debugging.

use std::fmt::{Display, Formatter, Result};

use amd_isa::Fields;

use super::{Class, File, Instr, Opcode, Operand, Place, Program};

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
        self.reg.map_or(Ok(()), |reg| write!(f, "@{reg:?}"))
    }
}

fn list(operands: &[Operand]) -> String {
    operands.iter().map(Operand::to_string).collect::<Vec<_>>().join(", ")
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
        write!(f, " {}", list(&self.operands))?;
        let (fields, plain) = (format!("{:#?}", self.fields), format!("{:#?}", Fields::default()));
        let mut changed = fields.lines().filter(|line| !plain.lines().any(|usual| usual == *line));
        changed.try_for_each(|line| write!(f, " {}", line.trim().trim_end_matches(',')))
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
            block.instrs.iter().try_for_each(|instr| writeln!(f, "    {instr}"))?;
        }
        Ok(())
    }
}
