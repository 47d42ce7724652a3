//! Where the compute chips part from GFX9, whose instructions they otherwise share.

use crate::{Chip, Format, Op, Unit};

impl Chip {
    pub fn has_graphics(self) -> bool {
        self.cdna == 0
    }

    /// An operand of several VGPRs starts at a multiple of this.
    pub fn vgpr_tuple_alignment(self) -> u16 {
        if self.cdna >= 2 { 2 } else { 1 }
    }

    /// Error correction in the register file makes a `d16` load clear the half that it does not
    /// fill.
    pub fn loads_keep_other_half(self) -> bool {
        self.gfx.has_d16_load_store() && !self.sram_ecc
    }

    /// A load can report a missing page in one more VGPR.
    pub fn has_tfe(self) -> bool {
        self.cdna < 2
    }

    pub fn has_gds(self) -> bool {
        self.gfx.has_gds() && self.cdna < 2
    }

    /// The cache bits are `sc0`, `nt` and `sc1`, held as `glc`, `slc` and `dlc`, and a scratch
    /// instruction has a bit that says whether it has a VGPR.
    pub fn has_scope_bits(self) -> bool {
        self.cdna >= 3
    }

    /// The result of a dot product arrives late.
    pub fn has_dot_hazards(self) -> bool {
        self.cdna >= 2
    }

    pub fn has_dot_op_sel(self) -> bool {
        self.cdna < 3
    }

    /// The vector unit forwards fewer of its results to the next instructions.
    pub fn has_forwarding_hazards(self) -> bool {
        self.cdna >= 3
    }

    /// Whether it has an opcode that the table gives to its generation.
    pub(super) fn keeps(self, op: Op) -> bool {
        use Op::*;
        match op {
            buffer_inv | buffer_wbl2 => self.has_scope_bits(),
            _ if self.cdna < 2 => true,
            ds_ordered_count | v_mul_legacy_f32 | image_store_mip_pck => false,
            _ if matches!(op.unit(), Unit::Export | Unit::Interp) => false,
            buffer_wbinvl1 | v_mac_f32 | v_mad_f32 | v_mad_legacy_f32 | v_madak_f32
            | v_madmk_f32 => self.cdna < 3,
            _ if op.family() == Format::Mimg => {
                self.cdna < 3 && (!op.has_sampler() || op == image_sample)
            }
            _ => true,
        }
    }
}
