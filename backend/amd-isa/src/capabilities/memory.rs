//! What memory instructions and exports can do, and how they are waited for.

use std::ops::RangeInclusive;

use crate::{Format, Gfx, Op};

capabilities! {
    /// Stores have a counter of their own.
    has_vscnt: Gfx10..,
    /// Samples, ray queries and scalar loads have counters of their own, and each counter has its
    /// own `s_wait_*`.
    has_extended_wait_counts: Gfx12..,
    /// Vector loads of one kind write their VGPRs in order. Otherwise they are only counted in
    /// order.
    has_vmem_write_vgpr_in_order: ..=Gfx11_7,
    /// A store reads its data late, and `expcnt` tells when it has.
    vmem_write_needs_exp_waitcnt: Gfx6..=Gfx6,
    /// While a load is under way, the lanes of its VGPRs that it leaves out are free for other use.
    loads_leave_inactive_lanes_free: ..=Gfx10_3,

    /// `s_clause`.
    has_hard_clauses: Gfx10..,
    /// A clause can be of stores.
    has_store_clauses: Gfx11..,
    /// Loads, samples, ray queries and atomics cannot share a clause.
    has_typed_clauses: Gfx11..,

    has_dlc: Gfx10..,
    has_atomic_dlc: Gfx11..,
    /// A temporal hint and a scope take the place of `glc`, `slc` and `dlc`.
    has_cache_scopes: Gfx12..,

    has_smem_glc: Gfx8..,
    /// A scalar load's constant offset counts bytes. Otherwise it counts dwords.
    has_smem_byte_offset: Gfx8..,
    /// A scalar load can add both an SGPR and a constant to its base.
    has_smem_sgpr_imm_offset: Gfx9..,

    /// `m0` bounds every access to LDS.
    lds_requires_m0_init: ..=Gfx8,
    has_gds: ..=Gfx11_7,
    /// `ds_permute` and `ds_bpermute` stay within 32 lanes.
    has_half_wave_bpermute: Gfx10..=Gfx11_7,

    /// A buffer instruction can take a 64-bit address.
    has_addr64: ..=Gfx7,
    /// A buffer instruction's scalar offset has to be a register.
    has_restricted_soffset: Gfx12..,
    /// One number stands for a buffer's data format and number format together.
    has_unified_buffer_format: Gfx10..,
    /// A buffer's descriptor chooses how its bounds are checked.
    has_oob_select: Gfx10..,
    /// A buffer's `num_records` counts bytes even when it has a stride.
    has_num_records_in_bytes: Gfx8..=Gfx8,

    /// `scratch_*`. Otherwise scratch memory is reached through a buffer descriptor.
    has_flat_scratch_insts: Gfx9..,
    /// A scratch address can be a constant alone.
    has_flat_scratch_st_mode: Gfx10_3..,
    /// A scratch address can have both an SGPR and a VGPR.
    has_flat_scratch_svs_mode: Gfx11..,

    /// 16-bit image addresses and data, two to a VGPR.
    has_packed_image_operands: Gfx9..,
    /// An image instruction names the image's dimension. Otherwise it has only `da`, for arrays.
    has_mimg_dim: Gfx10..,
    /// The last of an image instruction's separate addresses can be a vector.
    has_partial_nsa_encoding: Gfx11..,
    /// VIMAGE and VSAMPLE take the place of MIMG, and their addresses are always separate.
    has_vimage_encoding: Gfx12..,
    /// `image_msaa_load` returns one component of four samples.
    msaa_load_gathers: Gfx11..,

    /// An export can hold two 16-bit values in each VGPR, by its `compr` bit.
    has_compressed_export: ..=Gfx10_3,
    /// An export's `vm` bit says that `exec` holds the live pixels.
    has_export_valid_mask: ..=Gfx10_3,
}

impl Gfx {
    /// The most instructions in an `s_clause`. LLVM and ACO keep to 32 from GFX11, where longer
    /// clauses meet hardware bugs.
    pub fn max_hard_clause_length(self) -> usize {
        if self >= Gfx::Gfx11 { 32 } else { 63 }
    }
}

/// The values that `fields.offset` can have. SMEM before GFX8 also needs a multiple of four, and
/// before GFX9 cannot add an offset to a register offset.
pub fn offset_range(gfx: Gfx, op: Op) -> RangeInclusive<i32> {
    use Gfx::*;
    let signed = |bits: u32| -(1 << (bits - 1))..=(1 << (bits - 1)) - 1;
    match (op.family(), gfx) {
        (Format::Ds, _) if op.has_two_offsets() => 0..=0xff,
        (Format::Ds, _) => 0..=0xffff,
        (Format::Smem, Gfx6) => 0..=0x3fc,
        (Format::Smem, Gfx7) => 0..=i32::MAX,
        (Format::Smem | Format::Mubuf | Format::Mtbuf, Gfx12) => 0..=0x7f_ffff,
        (Format::Smem, _) => 0..=0xf_ffff,
        (Format::Mubuf | Format::Mtbuf, _) => 0..=0xfff,
        (Format::Flat | Format::Global | Format::Scratch, Gfx12) => signed(24),
        // A negative scratch offset is mishandled on GFX9.
        (Format::Flat, Gfx9 | Gfx11 | Gfx11_5 | Gfx11_7) | (Format::Scratch, Gfx9) => 0..=0xfff,
        (Format::Global | Format::Scratch, Gfx10 | Gfx10_3) => signed(12),
        (Format::Global | Format::Scratch, _) => signed(13),
        _ => 0..=0,
    }
}

/// How many address operands an image instruction can have. Each is one register; from GFX11 the
/// last possible one may be a vector with all the rest.
pub fn max_nsa_operands(gfx: Gfx, op: Op) -> usize {
    match gfx {
        Gfx::Gfx10 | Gfx::Gfx11 | Gfx::Gfx11_5 | Gfx::Gfx11_7 => 5,
        Gfx::Gfx10_3 => 13,
        Gfx::Gfx12 if op.has_sampler() || op == Op::image_msaa_load => 4,
        Gfx::Gfx12 => 5,
        _ => 1,
    }
}
