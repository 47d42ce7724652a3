//! Temporaries, and the places where instructions read and write them.

use amd_isa::Reg;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum File {
    Sgpr,
    Vgpr,
}

/// A temporary takes whole dwords: an 8 or 16-bit value sits in the low bits, under undefined ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Class {
    pub(crate) file: File,
    pub(crate) dwords: u8,
}

impl Class {
    pub(crate) const S1: Class = Class::sgprs(1);
    pub(crate) const S2: Class = Class::sgprs(2);
    pub(crate) const V1: Class = Class::vgprs(1);
    pub(crate) const V2: Class = Class::vgprs(2);

    pub(crate) const fn sgprs(dwords: u8) -> Class {
        Class { file: File::Sgpr, dwords }
    }

    pub(crate) const fn vgprs(dwords: u8) -> Class {
        Class { file: File::Vgpr, dwords }
    }

    /// Its first register is a multiple of this.
    pub(crate) fn alignment(self, chip: amd_isa::Chip) -> u16 {
        let most = if self.file == File::Vgpr { chip.vgpr_tuple_alignment() } else { 4 };
        u16::from(self.dwords).next_power_of_two().min(most)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Temp {
    pub(crate) id: u32,
    pub(crate) class: Class,
}

impl Temp {
    pub(crate) fn index(self) -> usize {
        self.id as usize
    }

    pub(crate) fn is_vgpr(self) -> bool {
        self.class.file == File::Vgpr
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Temp(Temp),
    /// Bits, which the opcode's operand type interprets, and their size in dwords.
    Const(u64, u8),
    /// Any content will do, and no register is kept for it.
    Undef(Class),
    /// An operand that the instruction goes without.
    Off,
    /// A register that is never allocated, such as `exec`, and its size in dwords.
    Special(Reg, u8),
    /// The first and the count of some of the program's whole-wave VGPRs.
    WholeWave(u8, u8),
    /// In a sequence: the operand of the enclosing instruction at this position.
    OuterOperand(u8),
    /// In a sequence: the definition of the enclosing instruction at this position.
    OuterDef(u8),
}

/// A source or a destination of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Operand {
    pub(crate) place: Place,
    /// Before allocation the register that a temporary must be in, if any; afterwards the one that
    /// it is in.
    pub(crate) reg: Option<Reg>,
    /// Set by liveness: the temporary is dead after this instruction.
    pub(crate) kill: bool,
    /// The first and the count of the dwords that are read, if not all. Set just before scheduling.
    pub(crate) subregister: Option<(u8, u8)>,
}

impl Operand {
    pub(crate) const OFF: Operand = Operand::new(Place::Off);

    pub(crate) const fn new(place: Place) -> Self {
        Operand { place, reg: None, kill: false, subregister: None }
    }

    pub(crate) const fn constant(bits: u64, dwords: u8) -> Self {
        Operand::new(Place::Const(bits, dwords))
    }

    pub(crate) const fn undef(class: Class) -> Self {
        Operand::new(Place::Undef(class))
    }

    pub(crate) fn fixed(self, reg: Reg) -> Self {
        Operand { reg: Some(reg), ..self }
    }

    pub(crate) fn temp(self) -> Option<Temp> {
        match self.place {
            Place::Temp(temp) => Some(temp),
            _ => None,
        }
    }

    pub(crate) fn bits(self) -> Option<u64> {
        match self.place {
            Place::Const(bits, _) => Some(bits),
            _ => None,
        }
    }

    pub(crate) fn is_undef(self) -> bool {
        matches!(self.place, Place::Undef(_))
    }

    pub(crate) fn is_vgpr(self) -> bool {
        match self.place {
            Place::Temp(Temp { class, .. }) | Place::Undef(class) => class.file == File::Vgpr,
            Place::WholeWave(..) => true,
            _ => false,
        }
    }

    pub(crate) fn is_exec(self) -> bool {
        matches!(self.place, Place::Special(Reg::EXEC | Reg::EXEC_HI, _))
    }

    pub(crate) fn first_dword(self) -> u8 {
        self.subregister.map_or(0, |(first, _)| first)
    }

    pub(crate) fn dwords(self) -> u8 {
        if let Some((_, dwords)) = self.subregister {
            return dwords;
        }
        match self.place {
            Place::Temp(Temp { class, .. }) | Place::Undef(class) => class.dwords,
            Place::Const(_, dwords) | Place::Special(_, dwords) | Place::WholeWave(_, dwords) => {
                dwords
            }
            Place::Off | Place::OuterOperand(_) | Place::OuterDef(_) => 0,
        }
    }
}

impl From<Temp> for Operand {
    fn from(temp: Temp) -> Self {
        Operand::new(Place::Temp(temp))
    }
}

impl From<u32> for Operand {
    fn from(bits: u32) -> Self {
        Operand::constant(bits.into(), 1)
    }
}
