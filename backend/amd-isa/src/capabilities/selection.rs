//! The capabilities that only instruction selection and the optimiser ask about.

use crate::{Gfx, Machine};

capabilities! {
    /// VOP3P, which works on two 16-bit values at once.
    has_vop3p_insts: Gfx9..,
    /// `v_add_u32` and `v_sub_u32`, which write no carry.
    has_add_no_carry: Gfx9..,
    /// The scalar unit has 16 and 32-bit float arithmetic.
    has_salu_float_insts: Gfx11_5..,
    /// `v_s_rcp` and its kin: transcendental functions from an SGPR to an SGPR.
    has_pseudo_scalar_trans: Gfx12..,
    /// ACO reckons `v_mul_lo_u32` at two other instructions. Before, it takes the time of four.
    has_cheap_int_multiply: Gfx10..,
    /// The result of `v_mad_u64_u32` must not overlap its factors.
    has_mad_intra_fwd_bug: Gfx11..=Gfx11,

    /// An LDS offset can be added to a negative address. GFX6 checks the bounds first.
    has_usable_ds_offset: Gfx7..,
    /// `ds_cmpstore` takes the new value first, where `ds_cmpst` takes the one to compare with.
    has_ds_cmpstore: Gfx11..,
    has_flat_address_space: Gfx7..,
    has_flat_global_insts: Gfx9..,
    /// Vector loads and stores of three dwords, without a format.
    has_dwordx3_load_stores: Gfx7..,
    /// A store can take its byte or its short from the upper half of a VGPR.
    has_d16_load_store: Gfx9..,
    /// Scalar loads of a byte or a short, at offsets that are no multiple of four.
    has_scalar_subword_loads: Gfx12..,
    /// A buffer's bounds check includes the scalar offset.
    checks_soffset_bounds: Gfx8..,
    /// A swizzled buffer is interleaved in elements of 16 bytes. Otherwise they have four.
    has_wide_swizzle_elements: Gfx9..,
    /// A buffer access is swizzled only if it has an index.
    swizzle_needs_idxen: Gfx11..,
    /// A typed fetch of several channels need not be aligned to their total size.
    has_unaligned_typed_fetch: Gfx7..=Gfx9,
    /// `glc` makes a store coherent. Later stores always are.
    has_store_glc: ..=Gfx10_3,
    /// A coherent load needs `dlc` too, to pass the cache of its shader array.
    coherent_load_needs_dlc: Gfx10..=Gfx10_3,

    /// 16-bit gradients, whatever the size of the coordinates.
    has_g16: Gfx10..,
    /// A one-dimensional image is kept, and addressed, as a two-dimensional one.
    stores_1d_images_as_2d: Gfx9..=Gfx9,
    /// A three-dimensional storage image is addressed as an array.
    image_3d_needs_da: ..=Gfx8,
    /// A gather from an integer texture picks its texels as if it did not filter.
    has_integer_gather_bug: ..=Gfx8,
    /// The channels that an image store leaves out get the first one. Otherwise they get zero.
    image_store_repeats_first_channel: Gfx12..,
    /// A multisampled image can be compressed, with an FMASK that says where each sample is.
    has_fmask: ..=Gfx10_3,

    /// Two stages can share a wave: vertex with control, and vertex or evaluation with geometry.
    has_merged_shaders: Gfx9..,
    /// Attributes are loaded by `lds_param_load` and interpolated in VGPRs. Otherwise `v_interp`
    /// reads them from LDS.
    has_lds_param_load: Gfx11..,
    /// Varyings go to the fragment shader through memory, and not by exports.
    has_attribute_ring: Gfx11..,
    has_null_export_target: ..=Gfx10_3,
    /// A fragment shader has to export even if it writes nothing and ends no lane.
    requires_fragment_export: ..=Gfx9,
    /// The two sources of a blend are exported with those of neighbouring lanes interleaved.
    has_dual_source_swizzle: Gfx11..,
    /// The viewport's index is exported in the upper half of the layer's.
    packs_viewport_with_layer: Gfx9..,

    /// `s_memtime` gives way to the SHADER_CYCLES register.
    has_shader_cycles_register: Gfx10_3..,
    /// That register has 64 bits, in two halves. Otherwise it has 20.
    has_shader_cycles_hi_lo_registers: Gfx12..,
}

/// The fields and values below are those of Mesa's register tables, in `src/amd/registers`.
impl Gfx {
    /// The last word of a descriptor for raw 32-bit data with bounds in bytes.
    pub fn raw_buffer_descriptor_word(self) -> u32 {
        const DST_SEL_XYZW: u32 = 0xfac;
        const NUM_FORMAT_FLOAT: u32 = 7 << 12;
        const DATA_FORMAT_32: u32 = 4 << 15;
        const FORMAT_32_FLOAT: u32 = 22 << 12;
        const RESOURCE_LEVEL: u32 = 1 << 24;
        const OOB_SELECT_RAW: u32 = 3 << 28;
        DST_SEL_XYZW
            | match self {
                Gfx::Gfx10 | Gfx::Gfx10_3 => FORMAT_32_FLOAT | RESOURCE_LEVEL | OOB_SELECT_RAW,
                _ if self.has_unified_buffer_format() => FORMAT_32_FLOAT | OOB_SELECT_RAW,
                _ => NUM_FORMAT_FLOAT | DATA_FORMAT_32,
            }
    }

    /// The offset and the width of LAST_LEVEL in the fourth word of an image's descriptor.
    pub fn last_level_field(self) -> (u32, u32) {
        if self >= Gfx::Gfx12 { (15, 5) } else { (16, 4) }
    }

    /// The offset and the width of a compute wave's index in the SGPR that describes its workgroup.
    pub fn wave_index_field(self) -> (u32, u32) {
        if self >= Gfx::Gfx10_3 { (20, 5) } else { (6, 6) }
    }
}

impl Machine {
    /// A vector instruction runs once for each half of the wave.
    pub fn runs_in_two_halves(self) -> bool {
        self.wave == 64 && self.gfx().is_rdna()
    }
}
