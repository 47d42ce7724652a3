//! ALU opcodes that mirror one vendor's instructions.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)*
        alignbyte_amd +Of(Amd) "AMD: joins a high and a low word, shifts them right by 0 to 3 bytes, and keeps the low word." (U32, U32, U32) -> U32 [] {25.0..};
        andg_ir3 +Of(Qualcomm) "Adreno: `a` AND `b`, then OR `c`." (U, U, U) -> U [COMMUTES] {25.0..};
        arshift_and_pan +Of(Arm) "Mali: `a` shifted right with its sign by `b`, then AND `c`." (I, U8, U) -> I [] {26.2..};
        arshift_or_pan +Of(Arm) "Mali: `a` shifted right with its sign by `b`, then OR `c`." (I, U8, U) -> I [] {26.2..};
        arshift_xor_pan +Of(Arm) "Mali: `a` shifted right with its sign by `b`, then XOR `c`." (I, U8, U) -> I [] {26.2..};
        b32fcsel_mdg +Of(Arm) "Mali: `b` if condition `a` is true, otherwise `c`." (B32, F, F) -> U [] {23.2..};
        bcsel_pan +Of(Arm) "Mali: `b` if `a`, a boolean of the same size, is true, otherwise `c`." (U, U, U) -> U [] {26.2..};
        bffma_mixed_intel +Of(Intel) "Intel: a `bffma` whose first operand is a 32-bit float." (F32, U16, U16) -> U16 [] {26.2..};
        bfmul_mixed_intel +Of(Intel) "Intel: multiplies a bfloat16 by a 32-bit float, giving a bfloat16." (U16, F32) -> U16 [] {26.2..};
        bitfield_insert_etna +Of(Vivante) "Vivante: a `bitfield_insert` whose offset and width come as one vec2." (U, U, I32*2) -> U [] {26.2..};
        bounds_agx +Of(Apple) "Apple: `a` if offset `b` is at most bound `c`, otherwise 0." (I, I, I) -> I [] {24.3..};
        byte_perm_amd +Of(Amd) "AMD: picks four bytes out of a high and a low word, by the selector bytes of the third operand (`v_perm_b32`)." (U32, U32, U32) -> U32 [] {25.1..};
        cube_amd +Of(Amd) "AMD: for a cube map direction: two unscaled face coordinates, twice the major axis, and the face." (F32*3) -> F32*4 [] {23.2..};
        cube_face_coord_amd +Of(Amd) "AMD: the position on the cube map face that a direction points at." (F32*3) -> F32*2 [] {21.2..23.1};
        cube_face_index_amd +Of(Amd) "AMD: which cube map face a direction points at, as a float." (F32*3) -> F32*1 [] {21.2..23.1};
        cube_r600 +Of(R600) "R600: for a cube map direction: two unscaled face coordinates, twice the major axis, and the face." (F32*3) -> F32*4 [] {21.1..23.1};
        extr_agx +Of(Apple) "Apple: extracts `d` bits from bit `c` up out of a low and a high word." (U32, U32, U32, U32) -> U32 [] {23.1..};
        f2snorm_16_v3d +Of(Broadcom) "Broadcom: converts a float to 16-bit signed normalised form." (U32) -> U32 [] {24.0..};
        f2unorm_16_v3d +Of(Broadcom) "Broadcom: converts a float to 16-bit unsigned normalised form." (U32) -> U32 [] {24.0..};
        fclamp_pos_mali +Of(Arm) "Mali: replaces a negative float with 0." (F) -> F [] {21.2..24.2};
        fcopysign_pco +Of(Imagination) "PowerVR: the first float with the sign of the second." (F, F) -> F [] {25.3..};
        fcos_amd +Of(Amd) "AMD: the cosine of an angle in whole turns." (F) -> F [] {22.2..26.0};
        fcos_mdg +Of(Arm) "Mali: the cosine of an angle in half turns." (F) -> F [] {23.1..};
        fcos_r600 +Of(R600) "R600: the cosine of an angle in whole turns." (F32) -> F32 [] {21.1..22.1};
        fddx_must_abs_mali +Derivative(X, Either) +Of(Arm) "Mali: a derivative along x whose sign is unreliable." (F) -> F [] {21.3..24.2};
        fddy_must_abs_mali +Derivative(Y, Either) +Of(Arm) "Mali: a derivative along y whose sign is unreliable." (F) -> F [] {21.3..24.2};
        feq_pan +Of(Arm) "Mali: `a == b` on floats; false if either is NaN. The result has the size of the operands." (F, F) -> U [COMMUTES NO_EXACT NO_SZ] {26.2..};
        fequ_pan +Of(Arm) "Mali: `a == b` on floats; true if either is NaN. The result has the size of the operands." (F, F) -> U [COMMUTES NO_EXACT NO_SZ] {26.2..};
        fge_pan +Of(Arm) "Mali: `a >= b` on floats; false if either is NaN. The result has the size of the operands." (F, F) -> U [NO_EXACT NO_SZ] {26.2..};
        fgeu_pan +Of(Arm) "Mali: `a >= b` on floats; true if either is NaN. The result has the size of the operands." (F, F) -> U [NO_EXACT NO_SZ] {26.2..};
        flt_pan +Of(Arm) "Mali: `a < b` on floats; false if either is NaN. The result has the size of the operands." (F, F) -> U [NO_EXACT NO_SZ] {26.2..};
        fltu_pan +Of(Arm) "Mali: `a < b` on floats; true if either is NaN. The result has the size of the operands." (F, F) -> U [NO_EXACT NO_SZ] {26.2..};
        fma_rscale_pan +Of(Arm) "Mali: a fused `a * b + c`, multiplied by 2 to the power of `d`." (F32, F32, F32, I32) -> F32 [COMMUTES] {26.2..};
        fmax_agx +Of(Apple) "Apple: an `fmax` that leaves denormals as they are."
            (U32, U32) -> U32 [COMMUTES ASSOCIATES FLOAT_IN_BITS NO_EXACT NO_SZ] {25.3..}
            (F32, F32) -> U32 [COMMUTES ASSOCIATES] {24.3..26.0};
        fmin_agx +Of(Apple) "Apple: an `fmin` that leaves denormals as they are."
            (U32, U32) -> U32 [COMMUTES ASSOCIATES FLOAT_IN_BITS NO_EXACT NO_SZ] {25.3..}
            (F32, F32) -> U32 [COMMUTES ASSOCIATES] {24.3..26.0};
        fneo_pan +Of(Arm) "Mali: `a != b` on floats; false if either is NaN. The result has the size of the operands." (F, F) -> U [COMMUTES NO_EXACT NO_SZ] {26.2..};
        fneu_pan +Of(Arm) "Mali: `a != b` on floats; true if either is NaN. The result has the size of the operands." (F, F) -> U [COMMUTES NO_EXACT NO_SZ] {26.2..};
        ford_pan +Of(Arm) "Mali: whether neither float is NaN. The result has the size of the operands." (F, F) -> U [COMMUTES NO_EXACT NO_SZ] {26.2..};
        fsat_signed_mali +Of(Arm) "Mali: clamps a float to [-1, 1]." (F) -> F [] {21.2..24.2};
        fsin_agx +Of(Apple) "Apple: the sine of an angle in quarter turns." (F) -> F [] {21.2..};
        fsin_amd +Of(Amd) "AMD: the sine of an angle in whole turns." (F) -> F [] {22.2..26.0};
        fsin_mdg +Of(Arm) "Mali: the sine of an angle in half turns." (F) -> F [] {23.1..};
        fsin_r600 +Of(R600) "R600: the sine of an angle in whole turns." (F32) -> F32 [] {21.1..22.1};
        funord_pan +Of(Arm) "Mali: whether either float is NaN. The result has the size of the operands." (F, F) -> U [COMMUTES NO_EXACT NO_SZ] {26.2..};
        ieq_pan +Of(Arm) "Mali: whether two integers are equal. The result has the size of the operands." (I, I) -> U [COMMUTES] {26.2..};
        ige_pan +Of(Arm) "Mali: `a >= b` on signed integers. The result has the size of the operands." (I, I) -> U [] {26.2..};
        ilea_agx +Of(Apple) "Apple: a 64-bit address plus a signed index shifted left." (U64, I32, U32) -> U64 [] {25.0..};
        ilt_pan +Of(Arm) "Mali: `a < b` on signed integers. The result has the size of the operands." (I, I) -> U [] {26.2..};
        imad24_ir3 +Of(Qualcomm) "Adreno: an `imul24` plus a third operand." (I32, I32, I32) -> I32 [COMMUTES] {..};
        imad_32x16_intel +Of(Intel) "Intel: an `imul_32x16` plus a third operand." (I32, I32, I32) -> I32 [] {26.2..};
        imadshl_agx +Of(Apple) "Apple: `a * b`, plus `c` shifted left by `d`." (I, I, I, I) -> I [] {23.2..};
        imsubshl_agx +Of(Apple) "Apple: `a * b`, minus `c` shifted left by `d`." (I, I, I, I) -> I [] {23.2..};
        ine_pan +Of(Arm) "Mali: whether two integers differ. The result has the size of the operands." (I, I) -> U [COMMUTES] {26.2..};
        interleave_agx +Of(Apple) "Apple: alternates the bits of two 16-bit integers, giving a Morton code." (U16, U16) -> U32 [] {23.2..26.0};
        isub_sat_intel +Of(Intel) "Intel: an `isub_sat` whose second operand must not be the most negative integer." (I, I) -> I [] {26.2..};
        ldexp16_pan +Of(Arm) "Mali: multiplies a float by 2 to the power of an integer." (F16, I16) -> F16 [] {25.1..};
        lea_nv +Of(Nvidia) "NVIDIA: `a`, plus `b` shifted left by `c`." (U, U, U32) -> U [] {25.1..};
        lrot_and_pan +Of(Arm) "Mali: `a` rotated left by `b`, then AND `c`." (U, U8, U) -> U [] {26.2..};
        lrot_or_pan +Of(Arm) "Mali: `a` rotated left by `b`, then OR `c`." (U, U8, U) -> U [] {26.2..};
        lrot_xor_pan +Of(Arm) "Mali: `a` rotated left by `b`, then XOR `c`." (U, U8, U) -> U [] {26.2..};
        lshift_and_pan +Of(Arm) "Mali: `a` shifted left by `b`, then AND `c`." (U, U8, U) -> U [] {26.2..};
        lshift_or_pan +Of(Arm) "Mali: `a` shifted left by `b`, then OR `c`." (U, U8, U) -> U [] {26.2..};
        lshift_xor_pan +Of(Arm) "Mali: `a` shifted left by `b`, then XOR `c`." (U, U8, U) -> U [] {26.2..};
        pack_2x16_to_snorm_2x8_v3d +Of(Broadcom) "Broadcom: converts two packed 16-bit floats to signed normalised bytes." (U32) -> U32 [] {24.0..};
        pack_2x16_to_unorm_2x8_v3d +Of(Broadcom) "Broadcom: converts two packed 16-bit floats to unsigned normalised bytes." (U32) -> U32 [] {24.0..};
        pack_2x16_to_unorm_2x10_v3d +Of(Broadcom) "Broadcom: converts two packed 16-bit floats to 10-bit unsigned normalised form." (U32) -> U32 [] {24.0..};
        pack_2x16_to_unorm_10_2_v3d +Of(Broadcom) "Broadcom: converts two packed 16-bit floats to unsigned normalised form of 10 and 2 bits." (U32) -> U32 [] {24.0..};
        pack_2x32_to_2x16_v3d +Of(Broadcom) "Broadcom: packs the low 16 bits of two integers, the first lowest." (U32*1, U32*1) -> U32*1 [] {24.0..};
        pack_4x16_to_4x8_v3d +Of(Broadcom) "Broadcom: packs the low bytes of two pairs of 16-bit integers." (U32, U32) -> U32 [] {24.0..};
        pack_32_to_r11g11b10_v3d +Of(Broadcom) "Broadcom: packs three 16-bit floats as R11G11B10." (U32, U32) -> U32 [] {24.0..};
        pack_double_2x32_dxil +Of(Portable) "DXIL: makes a double from its low and high words." (U32*2) -> U64*1 [] {21.1..};
        pack_uint_32_to_r10g10b10a2_v3d +Of(Broadcom) "Broadcom: packs two pairs of 16-bit integers as R10G10B10A2." (U32, U32) -> U32 [] {24.0..};
        prmt_nv +Of(Nvidia) "NVIDIA: picks four bytes out of the last two operands, by the selector nibbles of the first." (U32, U32, U32) -> U32 [] {24.2..};
        rrot_and_pan +Of(Arm) "Mali: `a` rotated right by `b`, then AND `c`." (U, U8, U) -> U [] {26.2..};
        rrot_or_pan +Of(Arm) "Mali: `a` rotated right by `b`, then OR `c`." (U, U8, U) -> U [] {26.2..};
        rrot_xor_pan +Of(Arm) "Mali: `a` rotated right by `b`, then XOR `c`." (U, U8, U) -> U [] {26.2..};
        rshift_and_pan +Of(Arm) "Mali: `a` shifted right by `b`, then AND `c`." (U, U8, U) -> U [] {26.2..};
        rshift_or_pan +Of(Arm) "Mali: `a` shifted right by `b`, then OR `c`." (U, U8, U) -> U [] {26.2..};
        rshift_xor_pan +Of(Arm) "Mali: `a` shifted right by `b`, then XOR `c`." (U, U8, U) -> U [] {26.2..};
        shlg_ir3 +Of(Qualcomm) "Adreno: `a` shifted left by `b`, then OR `c`." (U, U32, U) -> U [] {25.0..};
        shlm_ir3 +Of(Qualcomm) "Adreno: `a` shifted left by `b`, then AND `c`." (U, U32, U) -> U [] {25.0..};
        shrg_ir3 +Of(Qualcomm) "Adreno: `a` shifted right by `b`, then OR `c`." (U, U32, U) -> U [] {25.0..};
        shrm_ir3 +Of(Qualcomm) "Adreno: `a` shifted right by `b`, then AND `c`." (U, U32, U) -> U [] {25.0..};
        snorm2f_16_v3d +Of(Broadcom) "Broadcom: converts 16-bit signed normalised form to a float." (U32) -> U32 [] {25.3..};
        uge_pan +Of(Arm) "Mali: `a >= b` on unsigned integers. The result has the size of the operands." (U, U) -> U [] {26.2..};
        ulea_agx +Of(Apple) "Apple: a 64-bit address plus an unsigned index shifted left." (U64, U32, U32) -> U64 [] {25.0..};
        ult_pan +Of(Arm) "Mali: `a < b` on unsigned integers. The result has the size of the operands." (U, U) -> U [] {26.2..};
        umad_32x16_intel +Of(Intel) "Intel: a `umul_32x16` plus a third operand." (U32, U32, U32) -> U32 [] {26.2..};
        umax_4x8_vc4 +Of(Broadcom) "Broadcom: the larger of each pair of packed unsigned bytes." (I32, I32) -> I32 [COMMUTES ASSOCIATES] {21.2..};
        umin_4x8_vc4 +Of(Broadcom) "Broadcom: the smaller of each pair of packed unsigned bytes." (I32, I32) -> I32 [COMMUTES ASSOCIATES] {21.2..};
        umul_unorm_4x8_vc4 +Of(Broadcom) "Broadcom: multiplies four packed bytes as fractions of 255."
            (U32, U32) -> U32 [COMMUTES ASSOCIATES] {24.2..}
            (I32, I32) -> I32 [COMMUTES ASSOCIATES] {21.2..24.1};
        unorm2f_16_v3d +Of(Broadcom) "Broadcom: converts 16-bit unsigned normalised form to a float." (U32) -> U32 [] {25.3..};
        unpack_double_2x32_dxil +Of(Portable) "DXIL: splits a double into its low and high words." (U64*1) -> U32*2 [] {21.1..};
        unpack_half_x_dxil +UnpacksHalves +Of(Portable) "DXIL: converts the 16-bit float in the low half of a word to 32 bits." (U32) -> F32 [] {25.3..};
        usadd_4x8_vc4 +Of(Broadcom) "Broadcom: adds four packed unsigned bytes, clamping each." (I32, I32) -> I32 [COMMUTES ASSOCIATES] {21.2..};
        ussub_4x8_vc4 +Of(Broadcom) "Broadcom: subtracts four packed unsigned bytes, stopping each at 0." (I32, I32) -> I32 [] {21.2..};
    } };
}

pub(super) use rows;
