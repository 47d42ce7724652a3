//! The constants of wait instructions, which pack several counters.

use crate::Gfx;

/// The operand of `s_waitcnt`. A count at or above its limit does not wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Waitcnt {
    pub vm: u8,
    pub exp: u8,
    pub lgkm: u8,
}

impl Waitcnt {
    pub fn limits(gfx: Gfx) -> Waitcnt {
        Waitcnt {
            vm: if gfx >= Gfx::Gfx9 { 63 } else { 15 },
            exp: 7,
            lgkm: if gfx >= Gfx::Gfx10 { 63 } else { 15 },
        }
    }

    pub fn pack(self, gfx: Gfx) -> u16 {
        let limits = Waitcnt::limits(gfx);
        let [vm, exp, lgkm] =
            [self.vm.min(limits.vm), self.exp.min(limits.exp), self.lgkm.min(limits.lgkm)]
                .map(u16::from);
        if gfx >= Gfx::Gfx11 {
            vm << 10 | lgkm << 4 | exp
        } else {
            vm >> 4 << 14 | lgkm << 8 | exp << 4 | vm & 15
        }
    }

    pub fn unpack(gfx: Gfx, imm: u16) -> Waitcnt {
        let limits = Waitcnt::limits(gfx);
        let [vm, exp, lgkm] = if gfx >= Gfx::Gfx11 {
            [imm >> 10, imm, imm >> 4]
        } else {
            [imm >> 14 << 4 | imm & 15, imm >> 4, imm >> 8]
        };
        Waitcnt {
            vm: vm as u8 & limits.vm,
            exp: exp as u8 & limits.exp,
            lgkm: lgkm as u8 & limits.lgkm,
        }
    }
}

/// One counter of `s_waitcnt_depctr`, which GFX12 calls `s_wait_alu`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Depctr {
    pub name: &'static str,
    low: u8,
    limit: u16,
}

impl Depctr {
    /// Scalar instructions that have yet to write an SGPR.
    pub const SA_SDST: Depctr = Depctr { name: "sa_sdst", low: 0, limit: 1 };
    /// Vector instructions that have yet to write a VGPR.
    pub const VA_VDST: Depctr = Depctr { name: "va_vdst", low: 12, limit: 15 };
    /// Vector instructions that have yet to write an SGPR.
    pub const VA_SDST: Depctr = Depctr { name: "va_sdst", low: 9, limit: 7 };
    /// Vector instructions that have yet to read an SGPR.
    pub(crate) const VA_SSRC: Depctr = Depctr { name: "va_ssrc", low: 8, limit: 1 };
    /// Vector instructions that have yet to write `vcc`.
    pub const VA_VCC: Depctr = Depctr { name: "va_vcc", low: 1, limit: 1 };
    /// Memory instructions that have yet to read their registers.
    pub const VM_VSRC: Depctr = Depctr { name: "vm_vsrc", low: 2, limit: 7 };
    pub(crate) const ALL: [Depctr; 6] =
        [Self::SA_SDST, Self::VA_VDST, Self::VA_SDST, Self::VA_SSRC, Self::VA_VCC, Self::VM_VSRC];

    /// The constant that waits for nothing.
    pub fn none(gfx: Gfx) -> u16 {
        if gfx >= Gfx::Gfx10_3 { 0xff9f } else { 0xff1f }
    }

    /// The count that `imm` waits for, if it waits.
    pub fn get(self, imm: u16) -> Option<u16> {
        Some(imm >> self.low & self.limit).filter(|&count| count < self.limit)
    }

    /// `imm`, also waiting until this counter is at most `count`.
    pub fn lower(self, imm: u16, count: u16) -> u16 {
        let count = count.min(imm >> self.low & self.limit);
        imm & !(self.limit << self.low) | count << self.low
    }
}
