//! What the scalar and vector ALUs can do.

use crate::{Machine, Op};

capabilities! {
    has_16bit_insts: Gfx8..,
    /// 1/2π is an inline constant.
    has_inv_2pi_inline_imm: Gfx8..,
    /// `clamp` makes integer arithmetic saturate.
    has_int_clamp: Gfx8..,
    has_vop3_literal: Gfx10..,
    /// `v_cmpx` writes `exec` and no SGPRs.
    has_no_sdst_cmpx: Gfx10..,
    /// `null` reads as zero and discards what is written to it.
    has_null_sgpr: Gfx10..,
    /// VOP3 can choose the halves of its 16-bit operands.
    has_op_sel: Gfx9..,
    /// Every 16-bit result leaves the other half of its VGPR alone. With `op_sel` alone only some
    /// do, and without it none.
    always_keeps_other_half: Gfx10..,
    /// Each half of a VGPR is a 16-bit register, in the one-word encodings too.
    has_true16: Gfx11..,

    has_sdwa: Gfx8..=Gfx10_3,
    /// `v_mac` has an SDWA form.
    has_sdwa_mac: Gfx8..=Gfx8,
    /// SDWA takes SGPRs and inline constants.
    has_sdwa_scalar: Gfx9..=Gfx10_3,
    has_sdwa_omod: Gfx9..=Gfx10_3,
    /// An SDWA comparison can write other SGPRs than `vcc`.
    has_sdwa_sdst: Gfx9..=Gfx10_3,

    has_dpp: Gfx8..,
    has_dpp8: Gfx10..,
    /// `row_bcast15` and `row_bcast31`.
    has_dpp_broadcasts: Gfx8..=Gfx9,
    /// `wave_shl`, `wave_rol`, `wave_shr` and `wave_ror`.
    has_dpp_wavefront_shifts: Gfx8..=Gfx9,
    /// `row_share` and `row_xmask`.
    has_dpp_row_share: Gfx10..,
    has_dpp_fetch_inactive: Gfx10..,
    has_vop3_dpp: Gfx11..,
    /// The second source of a DPP instruction need not be a VGPR.
    has_dpp_src1_sgpr: Gfx11_5..,

    /// A second ALU for simple float work takes half of a VOPD pair, or half of a wave of 64.
    has_vopd: Gfx11..,
    /// The halves of a VOPD pair can read one VGPR through the same port.
    has_vopd_shared_source: Gfx12..,
    /// A 64-bit shift copies two VGPRs as fast as two moves do. As ACO notes, it is slow on GCN,
    /// and from GFX11 moves can issue in pairs.
    has_fast_vgpr_pair_copy: Gfx10..=Gfx10_3,
    /// Every 16 lanes hold a copy of a `v_wmma`'s factors, and a 16-bit sum takes a whole VGPR.
    has_replicated_wmma_operands: Gfx11..=Gfx11_5,

    /// `v_sin` and `v_cos` work only within 256 turns of zero.
    has_trig_reduced_range: ..=Gfx8,
    /// Minima, maxima and medians flush denormals as the mode says. Otherwise they keep them.
    has_min_max_denorm_modes: Gfx9..,
    /// `s_max` sets `scc` when its sources are equal.
    s_max_sets_scc_on_tie: Gfx11..,
    /// `s_getpc_b64` leaves the top 16 bits of the address clear, whatever its sign.
    has_getpc_zero_extension: Gfx12..,
}

impl Machine {
    pub fn has(self, op: Op) -> bool {
        op.encoding(self.gfx()).is_some()
            && self.chip.keeps(op)
            && (self.chip.dot_products || !op.name().starts_with("v_dot"))
    }

    /// How many different SGPRs and literals a vector instruction can read.
    pub fn constant_bus_limit(self, op: Op) -> usize {
        let is_wide_shift = matches!(op, Op::v_lshlrev_b64 | Op::v_lshrrev_b64 | Op::v_ashrrev_i64);
        if self.gfx().is_rdna() && !is_wide_shift { 2 } else { 1 }
    }
}
