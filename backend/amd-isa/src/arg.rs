//! Registers, constants and the types that opcodes read them as.

use std::fmt;

use crate::Gfx;

/// A register, numbered as GFX10 numbers source operands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg(pub u16);

impl Reg {
    pub const VCC: Reg = Reg(106);
    pub const VCC_HI: Reg = Reg(107);
    pub const TTMP0: Reg = Reg(108);
    pub const M0: Reg = Reg(124);
    pub const NULL: Reg = Reg(125);
    pub const EXEC: Reg = Reg(126);
    pub const EXEC_HI: Reg = Reg(127);
    /// On GFX9 and GFX10, the overlapping wave that leaves its ordered section next.
    pub const POPS_EXITING_WAVE_ID: Reg = Reg(239);
    pub const VCCZ: Reg = Reg(251);
    pub(crate) const EXECZ: Reg = Reg(252);
    pub const SCC: Reg = Reg(253);
    /// One more than the highest register number.
    pub const COUNT: usize = 512;

    pub const fn sgpr(n: u16) -> Reg {
        Reg(n)
    }

    pub const fn vgpr(n: u16) -> Reg {
        Reg(256 + n)
    }

    pub const fn is_vgpr(self) -> bool {
        self.0 >= 256
    }

    /// An SGPR or a special register up to `exec`: what a seven-bit field can name.
    pub const fn is_scalar_file(self) -> bool {
        self.0 <= Reg::EXEC_HI.0
    }

    pub const fn offset(self, n: u16) -> Reg {
        Reg(self.0 + n)
    }

    /// The number within its own register file.
    pub const fn index(self) -> u16 {
        self.0 & 255
    }
}

impl fmt::Debug for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Reg::VCC => f.write_str("vcc_lo"),
            Reg::VCC_HI => f.write_str("vcc_hi"),
            Reg::M0 => f.write_str("m0"),
            Reg::NULL => f.write_str("null"),
            Reg::EXEC => f.write_str("exec_lo"),
            Reg::EXEC_HI => f.write_str("exec_hi"),
            Reg::POPS_EXITING_WAVE_ID => f.write_str("src_pops_exiting_wave_id"),
            Reg::VCCZ => f.write_str("src_vccz"),
            Reg::EXECZ => f.write_str("src_execz"),
            Reg::SCC => f.write_str("src_scc"),
            Reg(n @ 108..=123) => write!(f, "ttmp{}", n - 108),
            Reg(n @ 256..) => write!(f, "v{}", n - 256),
            Reg(n) => write!(f, "s{n}"),
        }
    }
}

/// How an opcode reads or writes an operand. `B` types are integers or plain bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandType {
    B16,
    F16,
    PkB16,
    PkF16,
    B32,
    F32,
    B64,
    /// Like `B64`, but a literal is sign-extended.
    I64,
    F64,
    /// One bit per lane: one or two SGPRs, by wave size.
    Mask,
    B96,
    B128,
    B256,
    B512,
    /// The size depends on the instruction's fields or on the machine.
    Any,
}

impl OperandType {
    /// `None` for `Mask` and `Any`.
    pub fn bits(self) -> Option<u32> {
        use OperandType::*;
        Some(match self {
            B16 | F16 => 16,
            PkB16 | PkF16 | B32 | F32 => 32,
            B64 | I64 | F64 => 64,
            B96 => 96,
            B128 => 128,
            B256 => 256,
            B512 => 512,
            Mask | Any => return None,
        })
    }

    pub fn dwords(self) -> Option<u8> {
        self.bits().map(|bits| bits.div_ceil(32) as u8)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::PkF16 | Self::F32 | Self::F64)
    }

    pub fn is_packed(self) -> bool {
        matches!(self, Self::PkB16 | Self::PkF16)
    }

    pub fn is_16bit(self) -> bool {
        matches!(self, Self::B16 | Self::F16)
    }

    fn truncate(self, bits: u64) -> u64 {
        match self.bits() {
            Some(width @ ..64) => bits & ((1 << width) - 1),
            _ => bits,
        }
    }
}

/// An operand of a machine instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Arg {
    #[default]
    Off,
    Reg {
        reg: Reg,
        dwords: u8,
    },
    /// The operand code of an inline constant: 128..=208 are integers, 240..=248 floats.
    Inline(u8),
    Literal(u32),
}

/// The inline floats from code 240 on, as half, single and double.
const FLOATS: [(u16, u32, u64); 9] = [
    (0x3800, 0x3f00_0000, 0x3fe0 << 48),
    (0xb800, 0xbf00_0000, 0xbfe0 << 48),
    (0x3c00, 0x3f80_0000, 0x3ff0 << 48),
    (0xbc00, 0xbf80_0000, 0xbff0 << 48),
    (0x4000, 0x4000_0000, 0x4000 << 48),
    (0xc000, 0xc000_0000, 0xc000 << 48),
    (0x4400, 0x4080_0000, 0x4010 << 48),
    (0xc400, 0xc080_0000, 0xc010 << 48),
    (0x3118, 0x3e22_f983, 0x3fc4_5f30_6dc9_c882),
];

impl Arg {
    pub const ZERO: Arg = Arg::Inline(128);
    pub(crate) const INV_2PI: Arg = Arg::Inline(248);

    pub fn constant32(bits: u32, gfx: Gfx) -> Arg {
        Arg::inline(bits.into(), OperandType::B32, gfx).unwrap_or(Arg::Literal(bits))
    }

    pub const fn reg(reg: Reg, dwords: u8) -> Arg {
        Arg::Reg { reg, dwords }
    }

    /// The inline constant for a number up to 64.
    pub const fn small(number: u8) -> Arg {
        Arg::Inline(128 + number)
    }

    /// The operand that reads as `bits`: inline if possible, else a literal.
    pub fn constant(bits: u64, ty: OperandType, gfx: Gfx) -> Option<Arg> {
        let bits = ty.truncate(bits);
        let literal = Arg::Literal(if ty == OperandType::F64 { bits >> 32 } else { bits } as u32);
        Arg::inline(bits, ty, gfx).or((literal.value(ty) == Some(bits)).then_some(literal))
    }

    pub fn inline(bits: u64, ty: OperandType, gfx: Gfx) -> Option<Arg> {
        let bits = ty.truncate(bits);
        let unused = 64 - ty.bits().unwrap_or(64).min(64);
        match (bits << unused) as i64 >> unused {
            _ if ty == OperandType::F16 && !gfx.has_16bit_insts() => None,
            n @ 0..=64 => Some(Arg::Inline(128 + n as u8)),
            n @ -16..0 => Some(Arg::Inline((192 - n) as u8)),
            // Generations disagree on what a float constant is to a 16-bit integer operand.
            _ if matches!(ty, OperandType::B16 | OperandType::PkB16 | OperandType::Mask) => None,
            _ => {
                let last = if gfx.has_inv_2pi_inline_imm() { 248 } else { 247 };
                (240..=last).map(Arg::Inline).find(|arg| arg.value(ty) == Some(bits))
            }
        }
    }

    /// The bits of a constant when read as `ty`.
    pub fn value(self, ty: OperandType) -> Option<u64> {
        use OperandType::*;
        let bits = match self {
            Arg::Inline(code @ 128..=192) => u64::from(code - 128),
            Arg::Inline(code @ 193..=208) => (192 - i64::from(code)) as u64,
            Arg::Inline(code @ 240..=248) => {
                let (half, single, double) = FLOATS[usize::from(code - 240)];
                match ty {
                    F16 | PkF16 => half.into(),
                    B64 | I64 | F64 => double,
                    _ => single.into(),
                }
            }
            Arg::Literal(bits) if ty == F64 => u64::from(bits) << 32,
            Arg::Literal(bits) if ty == I64 => i64::from(bits as i32) as u64,
            Arg::Literal(bits) => bits.into(),
            _ => return None,
        };
        Some(ty.truncate(bits))
    }

    /// The first register.
    pub fn first(self) -> Option<Reg> {
        match self {
            Arg::Reg { reg, .. } => Some(reg),
            _ => None,
        }
    }

    /// How many registers it names: none for a constant.
    pub fn dwords(self) -> u8 {
        match self {
            Arg::Reg { dwords, .. } => dwords,
            _ => 0,
        }
    }

    /// Every register that it names. `null` is none.
    pub fn regs(self) -> impl Iterator<Item = Reg> + Clone {
        let first = self.first().filter(|&reg| reg != Reg::NULL);
        first.map_or(0..0, |reg| reg.0..reg.0 + u16::from(self.dwords())).map(Reg)
    }

    pub fn overlaps(self, other: Arg) -> bool {
        self.regs().any(|reg| other.regs().any(|theirs| theirs == reg))
    }

    pub fn is_vgpr(self) -> bool {
        self.first().is_some_and(Reg::is_vgpr)
    }

    /// Any scalar register, special ones included.
    pub fn is_sgpr(self) -> bool {
        self.first().is_some_and(|reg| !reg.is_vgpr())
    }

    pub fn is_constant(self) -> bool {
        matches!(self, Arg::Inline(_) | Arg::Literal(_))
    }

    pub fn is_literal(self) -> bool {
        matches!(self, Arg::Literal(_))
    }
}
