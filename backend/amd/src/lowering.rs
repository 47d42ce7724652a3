//! What selection asks of NIR's lowering.

use amd_isa::Chip;
use ir_syntax::ops::AluOp;
use nir::{AluShape, Lowering};

pub fn lowering(chip: Chip) -> Lowering {
    Lowering {
        takes,
        keeps: |_| false,
        calls: true,
        float16: chip.gfx.has_16bit_insts(),
        packed_16bit: chip.gfx.has_vop3p_insts(),
        dot_products: chip.dot_products,
        texture_coordinates: true,
        largest_selected_array: 256,
        largest_selected_table: 32,
        longest_register_array: 0,
    }
}

fn takes(options: &Lowering, shape: AluShape) -> bool {
    use AluOp::*;
    let AluShape { op, bits, source_bits, .. } = shape;
    match op {
        f2f16 | f2f16_rtne | f2f16_rtz | f2f32 => true,
        _ if !options.float16 && shape.has_float16() => false,
        b2i8 | b2i16 | b2i32 | b2i64 | b2f16 | b2f32 | b2f64 => source_bits == 1,
        iand | ior | ixor | inot | ieq | ine | bcsel => true,
        _ if source_bits == 1 => false,
        fadd | fsub | fmul | ffma | fmin | fmax | fneg | fabs | fsat | fsign | ffloor | fceil
        | ftrunc | fround_even | ffract | ldexp | frexp_sig | frexp_exp | flt | fge | feq
        | fneu | fltu | fgeu | fequ | fneo | ford | funord | fcanonicalize | f2f64 | f2i8
        | f2i16 | f2i32 | f2u8 | f2u16 | f2u32 => true,
        frcp | frsq | fsqrt | fexp2 | flog2 | fsin_normalized_2_pi | fcos_normalized_2_pi
        | fsin_amd | fcos_amd | i2f16 | i2f32 | i2f64 | u2f16 | u2f32 | u2f64 => source_bits < 64,
        iadd | isub | ineg | iabs | isign | imul | imin | imax | umin | umax | ishl | ishr
        | ushr | uadd_sat | usub_sat | ilt | ige | ult | uge | bitz | bitnz | u2u8 | u2u16
        | u2u32 | u2u64 | i2i8 | i2i16 | i2i32 | i2i64 => true,
        iadd_sat | isub_sat => matches!(bits, 16 | 32),
        extract_u8 | extract_i8 | extract_u16 | extract_i16 | insert_u8 | insert_u16 => {
            matches!(bits, 16 | 32) && shape.last_source_is_constant
        }
        bit_count | find_lsb | ufind_msb | ifind_msb | uadd_carry | usub_borrow => {
            source_bits >= 32
        }
        umul_high | imul_high | bitfield_reverse | bitfield_select | ufind_msb_rev
        | ifind_msb_rev | uclz | fmulz | ffmaz | fquantize2f16 => source_bits == 32,
        bfm | ubfe | ibfe | shfr | alignbyte_amd | byte_perm_amd | msad_4x8 | umul24 | imul24
        | umad24 | umul24_relaxed | imul24_relaxed | umad24_relaxed | umul_2x32_64
        | imul_2x32_64 | cube_amd => true,
        sdot_4x8_iadd | sdot_4x8_iadd_sat | udot_4x8_uadd | udot_4x8_uadd_sat => {
            options.dot_products
        }
        pack_64_2x32_split
        | pack_32_2x16_split
        | pack_32_4x8
        | unpack_64_2x32
        | unpack_64_4x16
        | unpack_32_2x16
        | unpack_32_4x8
        | unpack_64_2x32_split_x
        | unpack_64_2x32_split_y
        | unpack_32_2x16_split_x
        | unpack_32_2x16_split_y
        | pack_half_2x16_split
        | pack_half_2x16_rtz_split
        | unpack_half_2x16_split_x
        | unpack_half_2x16_split_y
        | pack_unorm_2x16
        | pack_snorm_2x16
        | pack_uint_2x16
        | pack_sint_2x16 => true,
        _ => false,
    }
}
