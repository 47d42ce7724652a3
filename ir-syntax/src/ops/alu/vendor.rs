//! ALU opcodes that mirror one vendor's instructions.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)*
        alignbyte_amd "" (U, U, U) -> U [] {25.0..};
        andg_ir3 "" (U, U, U) -> U [] {25.0..};
        bounds_agx "" (I, I, I) -> I [] {24.0..};
        cube_amd "" (F32*3) -> F32*4 [] {23.2..};
        cube_face_coord_amd "" (F32*3) -> F32*2 [] {21.0..23.1};
        cube_face_index_amd "" (F32*3) -> F32*1 [] {21.0..23.1};
        cube_r600 "" (F32*3) -> F32*4 [] {21.0..23.1};
        extr_agx "" (U32, U32, U32, U32) -> U32 [] {23.0..};
        f2snorm_16_v3d "" (U32) -> U32 [] {24.0..};
        f2unorm_16_v3d "" (U32) -> U32 [] {24.0..};
        fclamp_pos_mali "" (F) -> F [] {21.0..24.2};
        fcos_amd "" (F) -> F [] {22.0..};
        fcos_r600 "" (F32) -> F32 [] {21.0..22.1};
        fddx_must_abs_mali "" (F) -> F [] {21.0..24.2};
        fddy_must_abs_mali "" (F) -> F [] {21.0..24.2};
        fmax_agx "" (F32, F32) -> U32 [COMMUTES ASSOCIATES] {24.0..};
        fmin_agx "" (F32, F32) -> U32 [COMMUTES ASSOCIATES] {24.0..};
        fsat_signed_mali "" (F) -> F [] {21.0..24.2};
        fsin_agx "" (F) -> F [] {21.0..};
        fsin_amd "" (F) -> F [] {22.0..};
        fsin_r600 "" (F32) -> F32 [] {21.0..22.1};
        imad24_ir3 "" (I32, I32, I32) -> I32 [COMMUTES] {..};
        imadshl_agx "" (I, I, I, I) -> I [] {23.2..};
        imsubshl_agx "" (I, I, I, I) -> I [] {23.2..};
        interleave_agx "" (U16, U16) -> U32 [] {23.2..};
        pack_2x16_to_snorm_2x8_v3d "" (U32) -> U32 [] {24.0..};
        pack_2x16_to_unorm_2x8_v3d "" (U32) -> U32 [] {24.0..};
        pack_2x16_to_unorm_2x10_v3d "" (U32) -> U32 [] {24.0..};
        pack_2x16_to_unorm_10_2_v3d "" (U32) -> U32 [] {24.0..};
        pack_2x32_to_2x16_v3d "" (U32*1, U32*1) -> U32*1 [] {24.0..};
        pack_4x16_to_4x8_v3d "" (U32, U32) -> U32 [] {24.0..};
        pack_32_to_r11g11b10_v3d "" (U32, U32) -> U32 [] {24.0..};
        pack_double_2x32_dxil "" (U32*2) -> U64*1 [] {21.0..};
        pack_uint_32_to_r10g10b10a2_v3d "" (U32, U32) -> U32 [] {24.0..};
        prmt_nv "" (U32, U32, U32) -> U32 [] {24.0..};
        shlg_ir3 "" (U, U, U) -> U [] {25.0..};
        shlm_ir3 "" (U, U, U) -> U [] {25.0..};
        shrg_ir3 "" (U, U, U) -> U [] {25.0..};
        shrm_ir3 "" (U, U, U) -> U [] {25.0..};
        umax_4x8_vc4 "" (I32, I32) -> I32 [COMMUTES ASSOCIATES] {21.0..};
        umin_4x8_vc4 "" (I32, I32) -> I32 [COMMUTES ASSOCIATES] {21.0..};
        umul_unorm_4x8_vc4 ""
            (U32, U32) -> U32 [COMMUTES ASSOCIATES] {24.0..}
            (I32, I32) -> I32 [COMMUTES ASSOCIATES] {21.0..24.2};
        unpack_double_2x32_dxil "" (U64*1) -> U32*2 [] {21.0..};
        usadd_4x8_vc4 "" (I32, I32) -> I32 [COMMUTES ASSOCIATES] {21.0..};
        ussub_4x8_vc4 "" (I32, I32) -> I32 [] {21.0..};
    } };
}

pub(super) use rows;
