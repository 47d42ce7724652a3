//! The registers and the LDS that a SIMD has, and the steps in which it hands them out.
//!
//! The sizes are those of Mesa's `ac_gpu_info.c` and of ACO's `init_program`.

use crate::{Gfx, Machine, Reg};

/// The most SGPRs that the hardware gives one wave.
pub const MAX_ALLOCATED_SGPRS: u16 = 128;

/// Numbers from here on are special registers.
const GENERAL_SGPRS: u16 = Reg::VCC.0;

capabilities! {
    /// `vcc`, `xnack_mask` and `flat_scratch` come out of a wave's SGPRs.
    allocates_special_sgprs: ..=Gfx9,
}

impl Gfx {
    /// The first of the two operand codes that name `flat_scratch`.
    pub(crate) fn flat_scratch_code(self) -> Option<u16> {
        match self {
            Gfx::Gfx7 => Some(104),
            Gfx::Gfx8 | Gfx::Gfx9 => Some(102),
            _ => None,
        }
    }
}

impl Machine {
    /// Not counting `vcc`.
    pub fn addressable_sgprs(self) -> u16 {
        match self.gfx() {
            Gfx::Gfx6 | Gfx::Gfx7 => 104,
            Gfx::Gfx8 | Gfx::Gfx9 => 102,
            _ => GENERAL_SGPRS,
        }
    }

    /// Where an operand that starts in the general SGPRs has to end: RDNA's can run on into `vcc`,
    /// and those of GFX8 and GFX9 into `flat_scratch`.
    pub(crate) fn encodable_sgprs(self) -> u16 {
        if self.gfx().is_rdna() { GENERAL_SGPRS + 2 } else { 104 }
    }

    pub fn addressable_vgprs(self) -> u16 {
        256
    }

    pub fn max_waves(self) -> u16 {
        self.chip.max_waves.into()
    }

    pub fn simds_per_unit(self) -> u32 {
        if self.gfx().is_rdna() { 2 } else { 4 }
    }

    /// The LDS of a compute unit, which is also the most for one workgroup. GFX6 has 64 KiB, but
    /// gives a workgroup only half, and Mesa reckons with that half.
    pub fn lds_bytes(self) -> u32 {
        if self.gfx() == Gfx::Gfx6 { 32 << 10 } else { 64 << 10 }
    }

    pub fn lds_granule(self) -> u32 {
        match self.gfx() {
            Gfx::Gfx6 => 256,
            Gfx::Gfx7 | Gfx::Gfx8 | Gfx::Gfx9 | Gfx::Gfx10 => 512,
            _ => 1024,
        }
    }

    pub fn physical_sgprs(self) -> u16 {
        match self.gfx() {
            Gfx::Gfx6 | Gfx::Gfx7 => 512,
            Gfx::Gfx8 | Gfx::Gfx9 => 800,
            _ => MAX_ALLOCATED_SGPRS * self.max_waves(),
        }
    }

    pub fn sgpr_granule(self) -> u16 {
        match self.gfx() {
            _ if self.chip.sgpr_init_bug => 96,
            Gfx::Gfx6 | Gfx::Gfx7 => 8,
            Gfx::Gfx8 | Gfx::Gfx9 => 16,
            _ => MAX_ALLOCATED_SGPRS,
        }
    }

    pub fn physical_vgprs(self) -> u16 {
        match self.gfx() {
            // The accumulation registers are in the same file, and we use none.
            _ if self.chip.cdna >= 2 => 512,
            Gfx::Gfx6 | Gfx::Gfx7 | Gfx::Gfx8 | Gfx::Gfx9 => 256,
            _ => {
                (if self.chip.large_vgpr_file { 1536 } else { 1024 })
                    / u16::from(self.lane_mask_dwords())
            }
        }
    }

    pub fn vgpr_granule(self) -> u16 {
        self.physical_vgprs() / if self.gfx() == Gfx::Gfx10 { 128 } else { 64 }
    }

    /// What a wave that uses `vgprs` is given.
    pub fn allocated_vgprs(self, vgprs: u16) -> u16 {
        vgprs.max(1).next_multiple_of(self.vgpr_granule())
    }

    /// The most VGPRs that leave room for `waves` waves on a SIMD.
    pub fn max_vgprs(self, waves: u16) -> u16 {
        let share = self.physical_vgprs() / waves.clamp(1, self.max_waves());
        (share - share % self.vgpr_granule()).min(self.addressable_vgprs())
    }
}
