//! Which chips have which hazards and bugs, under the names of ACO's `README-ISA.md` and LLVM's
//! `GCNHazardRecognizer`.
//!
//! The compiler's pass describes the hazards that it cures. The checker in `crate::hazards` does
//! not ask these questions, so that a mistake here cannot hide itself.

use crate::{Gfx, Machine};

capabilities! {
    /// Some results must not be read for a number of wait states, which the hardware does not
    /// count by itself.
    has_manual_wait_states: ..=Gfx9,
    has_smrd_read_valu_def_hazard: Gfx6..=Gfx6,
    has_vintrp_readlane_hazard: Gfx6..=Gfx6,
    has_read_m0_movrel_interp_hazard: Gfx9..=Gfx9,
    /// A scalar load can leave `vccz` at odds with `vcc`.
    has_read_vccz_bug: ..=Gfx7,

    /// VMEMtoScalarWriteHazard and the others that only GFX10.1 has.
    has_rdna1_hazards: Gfx10..=Gfx10,
    has_lds_branch_vmem_war_hazard: Gfx10..=Gfx10,
    /// A branch over exactly 0x3f words goes wrong.
    has_offset_3f_bug: Gfx10..=Gfx10,
    /// An image instruction with separate addresses goes wrong in an `s_clause`.
    has_nsa_clause_bug: Gfx10..=Gfx10,

    /// VcmpxPermlaneHazard, WMMAHazards, the two of LDS-direct loads, and those of the next rows.
    has_rdna3_hazards: Gfx11..,
    has_valu_trans_use_hazard: Gfx11..=Gfx11,
    has_valu_read_sgpr_hazard: Gfx12..=Gfx12,
    /// An LDS-direct load has a field that waits for `vm_vsrc`.
    has_lds_wait_vm_vsrc: Gfx12..,
    has_required_export_priority: Gfx11_5..=Gfx11_5,
}

impl Machine {
    pub fn has_valu_partial_forwarding_hazard(self) -> bool {
        self.wave == 64 && matches!(self.gfx(), Gfx::Gfx11 | Gfx::Gfx11_5 | Gfx::Gfx11_7)
    }

    pub fn has_valu_mask_write_hazard(self) -> bool {
        self.wave == 64 && matches!(self.gfx(), Gfx::Gfx11 | Gfx::Gfx11_5 | Gfx::Gfx11_7)
    }
}
