//! Operand sizes and forms that follow from an opcode together with its fields.

use smallvec::SmallVec;

use super::{Fields, Format, Inst, Op, OperandType, Rate, max_nsa_operands};
use crate::{Gfx, Machine};

impl Op {
    /// Cache controls and clocks, which are in a memory format but have no address.
    pub(crate) fn takes_no_operands(self) -> bool {
        matches!(self, Op::s_memtime | Op::s_memrealtime)
            || (self.def_types().is_empty() && self.src_types().is_empty())
    }

    /// The size of a scalar load's base: a descriptor or an address.
    pub fn base_dwords(self) -> u8 {
        if self.name().starts_with("s_buffer") { 4 } else { 2 }
    }

    /// Whether its own format is one of the one-word vector formats.
    pub(crate) fn is_short(self, gfx: Gfx) -> bool {
        matches!(self.format(gfx), Format::Vop1 | Format::Vop2 | Format::Vopc)
    }

    pub fn is_ray_query(self) -> bool {
        matches!(
            self,
            Op::image_bvh_intersect_ray
                | Op::image_bvh64_intersect_ray
                | Op::image_bvh8_intersect_ray
        )
    }

    /// The size of a `v_wmma` source. The result is as large as source 2.
    pub fn matrix_dwords(self, machine: Machine, source: usize) -> Option<u8> {
        let name = self.name().strip_prefix("v_wmma_")?;
        let (result, input) = name.split_once("_16x16x16_")?;
        let is_dense = !machine.gfx().has_replicated_wmma_operands();
        let lanes = if is_dense || source == 2 { machine.wave } else { 16 };
        let bits = match (source, input) {
            (2, _) if is_dense && result.ends_with("16") => 16,
            (2, _) => 32,
            (_, "iu4") => 4,
            (_, "iu8" | "fp8_fp8" | "fp8_bf8" | "bf8_fp8" | "bf8_bf8") => 8,
            _ => 16,
        };
        Some((8 * bits / u16::from(lanes)).max(1) as u8)
    }

    /// The size of a transposing load's result: a wave's share of a 16 by 16 matrix.
    pub fn transposed_dwords(self, machine: Machine) -> Option<u8> {
        let by_half_wave = match self {
            Op::global_load_tr_b128 => 4,
            Op::global_load_tr_b64 => 2,
            _ => return None,
        };
        Some(by_half_wave / machine.lane_mask_dwords())
    }

    fn has_narrow_operands(self) -> bool {
        let mut types = self.def_types().iter().chain(self.src_types());
        !self.src_types().is_empty()
            && types.all(|ty| *ty == OperandType::Mask || ty.dwords() == Some(1))
    }

    fn moves_between_lanes(self) -> bool {
        use Op::*;
        self.has_scalar_result()
            || matches!(
                self,
                v_writelane_b32 | v_permlane16_b32 | v_permlanex16_b32 | v_permlane64_b32
            )
    }

    pub fn has_sdwa(self, gfx: Gfx) -> bool {
        gfx.has_sdwa()
            && self.is_short(gfx)
            && self.has_narrow_operands()
            && self.has_long_form()
            && !self.reads_m0()
            && self != Op::v_cvt_pkrtz_f16_f32
            && (!self.is_tied() || gfx.has_sdwa_mac())
    }

    /// Before GFX11, only together with the short form.
    pub fn has_dpp(self, gfx: Gfx) -> bool {
        let format_has_it = match self.format(gfx) {
            Format::Vop1 | Format::Vop2 => gfx.has_dpp(),
            // The hardware takes it from GFX8, but LLVM has no syntax for it until GFX11.
            Format::Vopc => gfx >= Gfx::Gfx11,
            Format::Vop3 => gfx.has_vop3_dpp() && self.rate() != Rate::Quarter,
            Format::Vop3p => gfx.has_vop3_dpp() && (self.is_mix() || self == Op::v_dot2_f32_f16),
            _ => false,
        };
        format_has_it
            && self.has_narrow_operands()
            && !self.moves_between_lanes()
            && !self.reads_m0()
            && self.literal_source().is_none()
            && !matches!(self, Op::v_swap_b32 | Op::v_swap_b16 | Op::v_pk_fmac_f16)
            && !matches!(self, Op::v_fma_legacy_f32 | Op::v_fmac_legacy_f32 | Op::v_mac_legacy_f32)
            && !self.name().starts_with("v_div_")
    }

    /// The mask of the sources that take `neg` and `abs`.
    pub fn signed_sources(self) -> u8 {
        match self {
            Op::v_cndmask_b32 | Op::v_cndmask_b16 => 0b11,
            _ if self.rate() == Rate::Matrix => match self.name().rsplit('_').next() {
                Some("f16" | "bf16") => 0b111,
                Some("fp8" | "bf8") => 0b100,
                _ => 0,
            },
            _ if !self.has_input_modifiers() => 0,
            _ => {
                mask_of(self.src_types(), OperandType::is_float)
                    & if self.is_tied() { 0b11 } else { 0b111 }
            }
        }
    }

    /// Whether `clamp` limits a float result to [0, 1] or makes an integer one saturate.
    pub fn takes_clamp(self, gfx: Gfx) -> bool {
        const SATURATING: [&str; 13] = [
            "add", "addc", "sub", "subrev", "subb", "subbrev", "mad", "sad", "msad", "qsad",
            "mqsad", "dot4", "dot8",
        ];
        let mut words = self.name().split('_');
        let is_packed_float = self.family() == Format::Vop3p && self.def_types()[0].is_float();
        let saturates = words.any(|word| SATURATING.contains(&word))
            && !self.name().contains("lshl")
            || matches!(
                self,
                Op::v_mul_u32_u24
                    | Op::v_mul_i32_i24
                    | Op::v_dot2_i32_i16
                    | Op::v_dot2_u32_u16
                    | Op::v_wmma_i32_16x16x16_iu8
            );
        (self.has_output_modifiers() && (gfx.has_int_clamp() || self.def_types().len() == 1))
            || (gfx.has_int_clamp() && (is_packed_float || saturates))
    }

    /// Whether it returns one component of four texels.
    pub(super) fn gathers(self, gfx: Gfx) -> bool {
        self.name().starts_with("image_gather4")
            || (self == Op::image_msaa_load && gfx.msaa_load_gathers())
    }

    /// Whether these bits of `opsel` can be set.
    pub fn takes_opsel(self, gfx: Gfx, opsel: u8) -> bool {
        if matches!(self, Op::v_permlane16_b32 | Op::v_permlanex16_b32) {
            return opsel < 4;
        }
        if self.family() == Format::Vop3p {
            return opsel >> self.src_types().len() == 0
                && (self.is_mix() || self.src_types()[0].is_packed());
        }
        let halves = |types| mask_of(types, OperandType::is_16bit);
        let possible = halves(self.src_types()) | (halves(self.def_types()) & 1) << 3;
        let is_enabled = match gfx {
            _ if gfx.has_true16() => self.rate() != Rate::ScalarTrans,
            _ if !gfx.has_op_sel() => false,
            Gfx::Gfx10 | Gfx::Gfx10_3 if self.is_short(Gfx::Gfx9) => {
                matches!(self, Op::v_add_u16 | Op::v_sub_u16)
            }
            _ => self.format(gfx) == Format::Vop3 && !self.name().contains("legacy"),
        };
        is_enabled && opsel & !possible == 0
    }
}

impl Fields {
    /// The bits of `enable` that stand for source `index` of an export.
    pub(super) fn export_bits(&self, index: usize) -> u8 {
        (if self.compr { 0b11 << (2 * index) } else { 1 << index }) & 0xf
    }

    pub(crate) fn buffer_address_dwords(&self) -> u8 {
        u8::from(self.offen) + u8::from(self.idxen) + 2 * u8::from(self.addr64)
    }
}

impl Inst {
    /// Whether it is an image instruction whose addresses are separate operands.
    pub fn is_nsa(&self) -> bool {
        self.op.family() == Format::Mimg && self.srcs.len() > 4
    }

    /// The size of an image instruction's result or data.
    pub(crate) fn image_data_dwords(&self, gfx: Gfx) -> u8 {
        // Eight children, an instance and a primitive.
        if self.op == Op::image_bvh8_intersect_ray {
            return 10;
        }
        let fields = &self.fields;
        let components =
            if self.op.gathers(gfx) { 4 } else { fields.dmask.count_ones().max(1) as u8 };
        components.div_ceil(1 + u8::from(fields.d16)) + u8::from(fields.tfe || fields.lwe)
    }

    /// How many address registers an image instruction reads, given its `dim`.
    pub(crate) fn image_address_dwords(&self) -> u8 {
        let Fields { dim, a16, .. } = self.fields;
        match self.op {
            Op::image_get_resinfo => return 1,
            Op::image_bvh_intersect_ray => return if a16 { 8 } else { 11 },
            Op::image_bvh8_intersect_ray => return 11,
            Op::image_bvh64_intersect_ray => return if a16 { 9 } else { 12 },
            _ => {}
        }
        let count = |wanted: &[&str]| {
            self.op.name().split('_').filter(|word| wanted.contains(word)).count() as u8
        };
        let per_direction = dim.gradients().div_ceil(1 + count(&["g16"]));
        let coordinates = dim.coordinates() + count(&["l", "cl", "mip"]);
        count(&["o", "b", "c"])
            + count(&["d"]) * 2 * per_direction
            + coordinates.div_ceil(1 + u8::from(a16))
    }

    /// The sizes of the operands that `dwords` address registers make when they are not one vector.
    pub(super) fn image_address_pieces(&self, gfx: Gfx, dwords: u8) -> SmallVec<[u8; 16]> {
        if self.op == Op::image_bvh8_intersect_ray {
            return [2, 2, 3, 3, 1][..].into();
        }
        if gfx.has_partial_nsa_encoding() && self.op.is_ray_query() {
            let node = if self.op == Op::image_bvh64_intersect_ray { 2 } else { 1 };
            return [node, 1, 3, 3, 3][..if self.fields.a16 { 4 } else { 5 }].into();
        }
        let singles = dwords.min(max_nsa_operands(gfx, self.op) as u8) - 1;
        std::iter::repeat_n(1, singles.into()).chain([dwords - singles]).collect()
    }
}

fn mask_of(types: &[OperandType], test: fn(OperandType) -> bool) -> u8 {
    types.iter().rev().fold(0, |mask, &ty| mask << 1 | u8::from(test(ty)))
}
