//! ALU opcodes for arithmetic and bit manipulation.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)*
        amul "" (I, I) -> I [COMMUTES ASSOCIATES] {..};
        bfi "" (U32, U32, U32) -> U32 [] {..};
        bfm "" (I32, I32) -> U32 [] {..};
        bit_count "" (U) -> U32 [] {..};
        bitfield_insert "" (U32, U32, I32, I32) -> U32 [] {..};
        bitfield_reverse "" (U32) -> U32 [] {..};
        bitfield_select "" (U, U, U) -> U [] {..};
        cube_face_coord "" (F32*3) -> F32*2 [] {..21.2};
        cube_face_index "" (F32*3) -> F32*1 [] {..21.2};
        fabs "" (F) -> F [] {..};
        fadd "" (F, F) -> F [COMMUTES ASSOCIATES] {..};
        fceil "" (F) -> F [] {..};
        fclamp_pos "" (F) -> F [] {..};
        fcos "" (F) -> F [] {..};
        fcos_mdg "" (F) -> F [] {23.0..};
        fcos_normalized_2_pi "" (F) -> F [] {25.0..};
        fddx "" (F) -> F [] {..24.2};
        fddx_coarse "" (F) -> F [] {..24.2};
        fddx_fine "" (F) -> F [] {..24.2};
        fddy "" (F) -> F [] {..24.2};
        fddy_coarse "" (F) -> F [] {..24.2};
        fddy_fine "" (F) -> F [] {..24.2};
        fdiv "" (F, F) -> F [] {..};
        fdot2 "" (F*2, F*2) -> F*1 [COMMUTES] {..};
        fdot2_replicated ""
            (F*2, F*2) -> F [COMMUTES] {22.0..}
            (F*2, F*2) -> F*4 [COMMUTES] {..22.1};
        fdot3 "" (F*3, F*3) -> F*1 [COMMUTES] {..};
        fdot3_replicated ""
            (F*3, F*3) -> F [COMMUTES] {22.0..}
            (F*3, F*3) -> F*4 [COMMUTES] {..22.1};
        fdot4 "" (F*4, F*4) -> F*1 [COMMUTES] {..};
        fdot4_replicated ""
            (F*4, F*4) -> F [COMMUTES] {22.0..}
            (F*4, F*4) -> F*4 [COMMUTES] {..22.1};
        fdot5 "" (F*5, F*5) -> F*1 [COMMUTES] {21.0..};
        fdot5_replicated ""
            (F*5, F*5) -> F [COMMUTES] {22.0..}
            (F*5, F*5) -> F*4 [COMMUTES] {21.0..22.1};
        fdot8 "" (F*8, F*8) -> F*1 [COMMUTES] {..};
        fdot8_replicated ""
            (F*8, F*8) -> F [COMMUTES] {22.0..}
            (F*8, F*8) -> F*4 [COMMUTES] {..22.1};
        fdot16 "" (F*16, F*16) -> F*1 [COMMUTES] {..};
        fdot16_replicated ""
            (F*16, F*16) -> F [COMMUTES] {22.0..}
            (F*16, F*16) -> F*4 [COMMUTES] {..22.1};
        fdph "" (F*3, F*4) -> F*1 [] {..};
        fdph_replicated ""
            (F*3, F*4) -> F [] {22.0..}
            (F*3, F*4) -> F*4 [] {..22.1};
        fexp2 "" (F) -> F [] {..};
        ffloor "" (F) -> F [] {..};
        ffma "" (F, F, F) -> F [COMMUTES] {..};
        ffmaz "" (F32, F32, F32) -> F32 [COMMUTES] {22.0..};
        ffract "" (F) -> F [] {..};
        find_lsb "" (I) -> I32 [] {..};
        flog2 "" (F) -> F [] {..};
        flrp "" (F, F, F) -> F [] {..};
        fmax "" (F, F) -> F [COMMUTES ASSOCIATES] {..};
        fmin "" (F, F) -> F [COMMUTES ASSOCIATES] {..};
        fmod "" (F, F) -> F [] {..};
        fmul "" (F, F) -> F [COMMUTES ASSOCIATES] {..};
        fmulz "" (F32, F32) -> F32 [COMMUTES ASSOCIATES] {22.0..};
        fneg "" (F) -> F [] {..};
        fpow "" (F, F) -> F [] {..};
        frcp "" (F) -> F [] {..};
        frem "" (F, F) -> F [] {..};
        frexp_exp "" (F) -> I32 [] {..};
        frexp_sig "" (F) -> F [] {..};
        fround_even "" (F) -> F [] {..};
        frsq "" (F) -> F [] {..};
        fsat "" (F) -> F [] {..};
        fsat_signed "" (F) -> F [] {..};
        fsign "" (F) -> F [] {..};
        fsin "" (F) -> F [] {..};
        fsin_mdg "" (F) -> F [] {23.0..};
        fsin_normalized_2_pi "" (F) -> F [] {25.0..};
        fsqrt "" (F) -> F [] {..};
        fsub "" (F, F) -> F [] {..};
        fsum2 "" (F*2) -> F*1 [] {..};
        fsum3 "" (F*3) -> F*1 [] {..};
        fsum4 "" (F*4) -> F*1 [] {..};
        ftrunc "" (F) -> F [] {..};
        iabs "" (I) -> I [] {..};
        iadd "" (I, I) -> I [COMMUTES ASSOCIATES] {..};
        iadd3 "" (I, I, I) -> I [COMMUTES ASSOCIATES] {21.0..};
        iadd_sat "" (I, I) -> I [COMMUTES] {..};
        iand "" (U, U) -> U [COMMUTES ASSOCIATES] {..};
        ibfe "" (I32, U32, U32) -> I32 [] {..};
        ibitfield_extract "" (I32, I32, I32) -> I32 [] {..};
        idiv "" (I, I) -> I [] {..};
        ifind_msb "" (I32) -> I32 [] {..};
        ifind_msb_rev ""
            (I32) -> I32 [] {23.0..}
            (I) -> I32 [] {21.0..23.0};
        ihadd "" (I, I) -> I [COMMUTES] {..};
        imad "" (I, I, I) -> I [COMMUTES ASSOCIATES] {24.0..};
        imadsh_mix16 "" (I32, I32, I32) -> I32 [] {..};
        imax "" (I, I) -> I [COMMUTES ASSOCIATES] {..};
        imin "" (I, I) -> I [COMMUTES ASSOCIATES] {..};
        imod "" (I, I) -> I [] {..};
        imul "" (I, I) -> I [COMMUTES ASSOCIATES] {..};
        imul24 "" (I32, I32) -> I32 [COMMUTES ASSOCIATES] {..};
        imul24_relaxed "" (I32, I32) -> I32 [COMMUTES ASSOCIATES] {21.0..};
        imul_2x32_64 "" (I32, I32) -> I64 [COMMUTES] {..};
        imul_32x16 "" (I32, I32) -> I32 [] {..};
        imul_high "" (I, I) -> I [COMMUTES] {..};
        ineg "" (I) -> I [] {..};
        inot "" (I) -> I [] {..};
        ior "" (U, U) -> U [COMMUTES ASSOCIATES] {..};
        irem "" (I, I) -> I [] {..};
        irhadd "" (I, I) -> I [COMMUTES] {..};
        ishl "" (I, U32) -> I [] {..};
        ishr "" (I, U32) -> I [] {..};
        isign "" (I) -> I [] {..};
        isub "" (I, I) -> I [] {..};
        isub_sat "" (I, I) -> I [] {..};
        ixor "" (U, U) -> U [COMMUTES ASSOCIATES] {..};
        ldexp "" (F, I32) -> F [] {..};
        mqsad_4x8 "" (U32*1, U32*2, U32*4) -> U32*4 [] {24.0..};
        msad_4x8 "" (U32, U32, U32) -> U32 [] {24.0..};
        sad_u8x4 "" (U*1, U*1, U*1) -> U*1 [] {21.0..24.2};
        sdot_2x16_iadd "" (U32, U32, I32) -> I32 [COMMUTES] {21.0..};
        sdot_2x16_iadd_sat "" (U32, U32, I32) -> I32 [COMMUTES] {21.0..};
        sdot_4x8_iadd "" (U32, U32, I32) -> I32 [COMMUTES] {21.0..};
        sdot_4x8_iadd_sat "" (U32, U32, I32) -> I32 [COMMUTES] {21.0..};
        shfr "" (U32, U32, U32) -> U32 [] {24.0..};
        sudot_4x8_iadd "" (U32, U32, I32) -> I32 [] {21.0..};
        sudot_4x8_iadd_sat "" (U32, U32, I32) -> I32 [] {21.0..};
        uabs_isub "" (I, I) -> U [] {..};
        uabs_usub "" (U, U) -> U [] {..};
        uadd_carry "" (U, U) -> U [COMMUTES] {..};
        uadd_sat "" (U, U) -> U [COMMUTES] {..};
        ubfe "" (U32, U32, U32) -> U32 [] {..};
        ubitfield_extract "" (U32, I32, I32) -> U32 [] {..};
        uclz "" (U32) -> U32 [] {..};
        udiv "" (U, U) -> U [] {..};
        udot_2x16_uadd "" (U32, U32, U32) -> U32 [COMMUTES] {21.0..};
        udot_2x16_uadd_sat "" (U32, U32, I32) -> I32 [COMMUTES] {21.0..};
        udot_4x8_uadd "" (U32, U32, U32) -> U32 [COMMUTES] {21.0..};
        udot_4x8_uadd_sat "" (U32, U32, I32) -> I32 [COMMUTES] {21.0..};
        ufind_msb "" (U) -> I32 [] {..};
        ufind_msb_rev "" (U) -> I32 [] {21.0..};
        uhadd "" (U, U) -> U [COMMUTES] {..};
        umad24 "" (U32, U32, U32) -> U32 [COMMUTES] {..};
        umad24_relaxed "" (U32, U32, U32) -> U32 [COMMUTES] {21.0..};
        umax "" (U, U) -> U [COMMUTES ASSOCIATES] {..};
        umax_4x8 "" (I32, I32) -> I32 [COMMUTES ASSOCIATES] {..21.2};
        umin "" (U, U) -> U [COMMUTES ASSOCIATES] {..};
        umin_4x8 "" (I32, I32) -> I32 [COMMUTES ASSOCIATES] {..21.2};
        umod "" (U, U) -> U [] {..};
        umul24 "" (I32, I32) -> I32 [COMMUTES ASSOCIATES] {..};
        umul24_relaxed "" (U32, U32) -> U32 [COMMUTES ASSOCIATES] {21.0..};
        umul_2x32_64 "" (U32, U32) -> U64 [COMMUTES] {..};
        umul_16x16 "" (U32, U32) -> U32 [] {25.0..};
        umul_32x16 "" (U32, U32) -> U32 [] {..};
        umul_high "" (U, U) -> U [COMMUTES] {..};
        umul_low "" (U32, U32) -> U32 [COMMUTES] {..};
        umul_unorm_4x8 "" (I32, I32) -> I32 [COMMUTES ASSOCIATES] {..21.2};
        urhadd "" (U, U) -> U [COMMUTES] {..};
        urol "" (U, U32) -> U [] {..};
        uror "" (U, U32) -> U [] {..};
        usadd_4x8 "" (I32, I32) -> I32 [COMMUTES ASSOCIATES] {..21.2};
        ushr "" (U, U32) -> U [] {..};
        ussub_4x8 "" (I32, I32) -> I32 [] {..21.2};
        usub_borrow "" (U, U) -> U [] {..};
        usub_sat "" (U, U) -> U [] {..};
    } };
}

pub(super) use rows;
