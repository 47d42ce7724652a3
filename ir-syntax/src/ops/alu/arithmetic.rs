//! ALU opcodes for arithmetic and bit manipulation.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)*
        amul "Multiplies for an address. The result need only be right in bounds, so a narrower multiplier may do." (I, I) -> I [COMMUTES ASSOCIATES] {..};
        bfdot2 "The dot product of two vectors of two bfloat16 values." (U16*2, U16*2) -> U16*1 [COMMUTES FLOAT_IN_BITS] {25.1..};
        bfdot2_bfadd "The dot product of two bfloat16 pairs, plus a bfloat16." (I16*2, I16*2, I16*1) -> I16*1 [COMMUTES FLOAT_IN_BITS] {25.1..};
        bfdot2_fadd "The dot product of two bfloat16 pairs, plus a 32-bit float." (I16*2, I16*2, F32*1) -> F32*1 [COMMUTES] {25.3..};
        bfdot3 "The dot product of two vectors of three bfloat16 values." (U16*3, U16*3) -> U16*1 [COMMUTES FLOAT_IN_BITS] {25.1..};
        bfdot4 "The dot product of two vectors of four bfloat16 values." (U16*4, U16*4) -> U16*1 [COMMUTES FLOAT_IN_BITS] {25.1..};
        bfdot5 "The dot product of two vectors of five bfloat16 values." (U16*5, U16*5) -> U16*1 [COMMUTES FLOAT_IN_BITS] {25.1..};
        bfdot8 "The dot product of two vectors of eight bfloat16 values." (U16*8, U16*8) -> U16*1 [COMMUTES FLOAT_IN_BITS] {25.1..};
        bfdot16 "The dot product of two vectors of sixteen bfloat16 values." (U16*16, U16*16) -> U16*1 [COMMUTES FLOAT_IN_BITS] {25.1..};
        bffma "A fused `a * b + c` on bfloat16 values." (U16, U16, U16) -> U16 [COMMUTES FLOAT_IN_BITS] {25.1..};
        bfi "Shifts `b` up to the lowest set bit of mask `a`, and puts it into `c` under that mask." (U32, U32, U32) -> U32 [] {..};
        bfm "A mask of `a` ones that starts at bit `b`. Both are taken modulo 32." (I32, I32) -> U32 [] {..};
        bfmul "Multiplies two bfloat16 values." (U16, U16) -> U16 [COMMUTES ASSOCIATES FLOAT_IN_BITS] {25.1..};
        bit_count "How many bits are set." (U) -> U32 [] {..};
        bitfield_insert "Replaces `d` bits of `a`, from bit `c` up, with the low bits of `b`."
            (U, U, I32, I32) -> U [] {25.1..}
            (U32, U32, I32, I32) -> U32 [] {..25.1};
        bitfield_reverse "Reverses the order of the bits."
            (U) -> U [] {25.1..}
            (U32) -> U32 [] {..25.1};
        bitfield_select "The bits of `b` where mask `a` is set, and of `c` elsewhere." (U, U, U) -> U [] {..};
        cube_face_coord "The position on the cube map face that a direction points at." (F32*3) -> F32*2 [] {..21.1};
        cube_face_index "Which cube map face a direction points at, as a float." (F32*3) -> F32*1 [] {..21.1};
        e4m3fn2f "Converts an 8-bit E4M3 float to 32 bits." (U8) -> F32 [] {25.1..};
        e4m3fn_dot4_fadd "The dot product of two words of four E4M3 floats, plus a 32-bit float." (U32*1, U32*1, F32*1) -> F32*1 [COMMUTES] {25.3..};
        e4m3fn_e5m2_dot4_fadd "The dot product of four packed E4M3 floats and four packed E5M2 floats, plus a 32-bit float." (U32*1, U32*1, F32*1) -> F32*1 [] {25.3..};
        e5m2_dot4_fadd "The dot product of two words of four E5M2 floats, plus a 32-bit float." (U32*1, U32*1, F32*1) -> F32*1 [COMMUTES] {25.3..};
        e5m22f "Converts an 8-bit E5M2 float to 32 bits." (U8) -> F32 [] {25.1..};
        f16dot2_fadd "The dot product of two pairs of 16-bit floats, plus a float." (F16*2, F16*2, F*1) -> F*1 [COMMUTES] {25.3..};
        fabs "The absolute value of a float." (F) -> F [] {..};
        fadd "Adds two floats." (F, F) -> F [COMMUTES ASSOCIATES] {..};
        fadd_rtne "Adds two floats, rounding to nearest even whatever the shader's mode." (F, F) -> F [COMMUTES ASSOCIATES] {26.2..};
        fcanonicalize "Passes a float through, flushing a denormal if the shader's float mode asks for it." (F) -> F [] {25.3..};
        fceil "Rounds a float up to a whole number." (F) -> F [] {..};
        fclamp_pos "Replaces a negative float with 0." (F) -> F [] {..};
        fcos "The cosine of an angle in radians." (F) -> F [] {..};
        fcos_normalized_2_pi "The cosine of an angle in whole turns." (F) -> F [] {25.3..};
        fddx +Derivative(X, Either) "How fast a value changes along the screen's x axis." (F) -> F [] {..24.2};
        fddx_coarse +Derivative(X, Coarse) "How fast a value changes along the screen's x axis, one answer for the whole quad." (F) -> F [] {..24.2};
        fddx_fine +Derivative(X, Fine) "How fast a value changes along the screen's x axis, within this pixel's row of the quad." (F) -> F [] {..24.2};
        fddy +Derivative(Y, Either) "How fast a value changes along the screen's y axis." (F) -> F [] {..24.2};
        fddy_coarse +Derivative(Y, Coarse) "How fast a value changes along the screen's y axis, one answer for the whole quad." (F) -> F [] {..24.2};
        fddy_fine +Derivative(Y, Fine) "How fast a value changes along the screen's y axis, within this pixel's column of the quad." (F) -> F [] {..24.2};
        fdiv "Divides the first float by the second." (F, F) -> F [] {..};
        fdot2 +Dot "The dot product of two vectors of two floats." (F*2, F*2) -> F*1 [COMMUTES] {..};
        fdot2_replicated +Dot +Replicated "The dot product of two vectors of two floats, in every component."
            (F*2, F*2) -> F [COMMUTES] {22.1..}
            (F*2, F*2) -> F*4 [COMMUTES] {..22.0};
        fdot3 +Dot "The dot product of two vectors of three floats." (F*3, F*3) -> F*1 [COMMUTES] {..};
        fdot3_replicated +Dot +Replicated "The dot product of two vectors of three floats, in every component."
            (F*3, F*3) -> F [COMMUTES] {22.1..}
            (F*3, F*3) -> F*4 [COMMUTES] {..22.0};
        fdot4 +Dot "The dot product of two vectors of four floats." (F*4, F*4) -> F*1 [COMMUTES] {..};
        fdot4_replicated +Dot +Replicated "The dot product of two vectors of four floats, in every component."
            (F*4, F*4) -> F [COMMUTES] {22.1..}
            (F*4, F*4) -> F*4 [COMMUTES] {..22.0};
        fdot5 +Dot "The dot product of two vectors of five floats." (F*5, F*5) -> F*1 [COMMUTES] {21.0..};
        fdot5_replicated +Dot +Replicated "The dot product of two vectors of five floats, in every component."
            (F*5, F*5) -> F [COMMUTES] {22.1..}
            (F*5, F*5) -> F*4 [COMMUTES] {21.0..22.0};
        fdot8 +Dot "The dot product of two vectors of eight floats." (F*8, F*8) -> F*1 [COMMUTES] {..};
        fdot8_replicated +Dot +Replicated "The dot product of two vectors of eight floats, in every component."
            (F*8, F*8) -> F [COMMUTES] {22.1..}
            (F*8, F*8) -> F*4 [COMMUTES] {..22.0};
        fdot16 +Dot "The dot product of two vectors of sixteen floats." (F*16, F*16) -> F*1 [COMMUTES] {..};
        fdot16_replicated +Dot +Replicated "The dot product of two vectors of sixteen floats, in every component."
            (F*16, F*16) -> F [COMMUTES] {22.1..}
            (F*16, F*16) -> F*4 [COMMUTES] {..22.0};
        fdph +Dot "The dot product of a vec3, extended with 1.0, and a vec4." (F*3, F*4) -> F*1 [] {..};
        fdph_replicated +Dot +Replicated "An `fdph` whose result fills every component."
            (F*3, F*4) -> F [] {22.1..}
            (F*3, F*4) -> F*4 [] {..22.0};
        fexp2 "2 to the power of a float." (F) -> F [] {..};
        ffloor "Rounds a float down to a whole number." (F) -> F [] {..};
        ffma "`a * b + c` on floats, normally with a single rounding." (F, F, F) -> F [COMMUTES] {..};
        ffma_weak "`a * b + c` on floats, fused or not as the driver prefers." (F, F, F) -> F [COMMUTES] {26.2..};
        ffmaz "An `ffma` in which zero times anything is zero, even infinity or NaN." (F32, F32, F32) -> F32 [COMMUTES] {22.0..};
        ffract "How far a float is above its floor." (F) -> F [] {..};
        find_lsb "The position of the lowest set bit, or -1 for zero." (I) -> I32 [] {..};
        flog2 "The base-2 logarithm." (F) -> F [] {..};
        flrp "Blends linearly from `a` to `b` as `c` goes from 0 to 1." (F, F, F) -> F [] {..};
        fmad "`a * b + c` on floats, rounding the product first." (F, F, F) -> F [COMMUTES] {26.2..};
        fmadz "An `fmad` in which zero times anything is zero, even infinity or NaN." (F32, F32, F32) -> F32 [COMMUTES] {26.2..};
        fmax "The larger of two floats. If one is NaN, the other." (F, F) -> F [COMMUTES ASSOCIATES NO_EXACT] {..};
        fmin "The smaller of two floats. If one is NaN, the other." (F, F) -> F [COMMUTES ASSOCIATES NO_EXACT] {..};
        fmod "The remainder of a float division, with the sign of the divisor." (F, F) -> F [] {..};
        fmul "Multiplies two floats." (F, F) -> F [COMMUTES ASSOCIATES] {..};
        fmul_rtz "Multiplies two floats, rounding towards zero." (F32, F32) -> F32 [COMMUTES ASSOCIATES] {25.3..};
        fmulz "Multiplies two floats, but zero times anything is zero, even infinity or NaN." (F32, F32) -> F32 [COMMUTES ASSOCIATES] {22.0..};
        fneg "Negates a float." (F) -> F [] {..};
        fpow "The first float to the power of the second." (F, F) -> F [] {..};
        frcp "The reciprocal of a float." (F) -> F [] {..};
        frem "The remainder of a float division, with the sign of the dividend." (F, F) -> F [] {..};
        frexp_exp "The power of two that goes with `frexp_sig`." (F) -> I32 [NO_SZ] {..};
        frexp_sig "A float scaled by a power of two to a magnitude in [0.5, 1)." (F) -> F [] {..};
        fround_even "Rounds a float to the nearest whole number, ties to even." (F) -> F [] {..};
        frsq "The reciprocal of the square root." (F) -> F [] {..};
        fsat "Clamps a float to [0, 1]. NaN becomes 0." (F) -> F [] {..};
        fsat_signed "Clamps a float to [-1, 1]." (F) -> F [] {..};
        fsign "1.0 for a positive float, -1.0 for a negative one, and zero for zero." (F) -> F [] {..};
        fsin "The sine of an angle in radians." (F) -> F [] {..};
        fsin_normalized_2_pi "The sine of an angle in whole turns." (F) -> F [] {25.3..};
        fsqrt "The square root." (F) -> F [] {..};
        fsub "Subtracts the second float from the first." (F, F) -> F [] {..};
        fsum2 "Adds up the two components of a float vector." (F*2) -> F*1 [] {..};
        fsum3 "Adds up the three components of a float vector." (F*3) -> F*1 [] {..};
        fsum4 "Adds up the four components of a float vector." (F*4) -> F*1 [] {..};
        ftanh "The hyperbolic tangent." (F) -> F [] {26.2..};
        ftrunc "Rounds a float towards zero to a whole number." (F) -> F [] {..};
        iabs "The absolute value of a signed integer." (I) -> I [] {..};
        iadd +Saturating(iadd_sat) "Adds two integers, wrapping on overflow." (I, I) -> I [COMMUTES ASSOCIATES] {..};
        iadd3 "Adds three integers, wrapping on overflow."
            (I, I, I) -> I [COMMUTES] {25.3..}
            (I, I, I) -> I [COMMUTES ASSOCIATES] {21.3..26.0};
        iadd_sat +Saturates "Adds signed integers, clamping on overflow." (I, I) -> I [COMMUTES] {..};
        iand "Bitwise AND, which is also the AND of booleans." (U, U) -> U [COMMUTES ASSOCIATES] {..};
        ibfe "Extracts `c` bits of `a` from bit `b` up, sign-extended. Offset and width are taken modulo 32." (I32, U32, U32) -> I32 [] {..};
        ibitfield_extract "Extracts `c` bits of `a` from bit `b` up, sign-extended. Undefined if the field does not fit."
            (I, I32, I32) -> I [] {25.1..}
            (I32, I32, I32) -> I32 [] {..25.1};
        idiv "Divides signed integers, rounding towards zero." (I, I) -> I [] {..};
        ifind_msb "The position of the highest bit that differs from the sign, or -1 if none does." (I32) -> I32 [] {..};
        ifind_msb_rev "The position of the highest bit that differs from the sign, counted from the top, or -1 if none does."
            (I32) -> I32 [] {23.1..}
            (I) -> I32 [] {21.2..23.0}
            (U) -> I32 [] {21.1..21.1};
        ihadd "The average of two signed integers, rounded down, without overflow." (I, I) -> I [COMMUTES] {..};
        imad "`a * b + c` on integers, wrapping on overflow."
            (I, I, I) -> I [COMMUTES] {25.3..}
            (I, I, I) -> I [COMMUTES ASSOCIATES] {24.1..26.0};
        imadsh_mix16 "Multiplies one operand's low half by the other's high half, shifts that left by 16, and adds a third." (I32, I32, I32) -> I32 [] {..};
        imax "The larger of two signed integers." (I, I) -> I [COMMUTES ASSOCIATES] {..};
        imin "The smaller of two signed integers." (I, I) -> I [COMMUTES ASSOCIATES] {..};
        imod "The remainder of a signed division, with the sign of the divisor." (I, I) -> I [] {..};
        imul "The low half of the product of two integers." (I, I) -> I [COMMUTES ASSOCIATES] {..};
        imul24 "Multiplies the signed low 24 bits of each operand."
            (I32, I32) -> I32 [COMMUTES] {25.3..}
            (I32, I32) -> I32 [COMMUTES ASSOCIATES] {..26.0};
        imul24_relaxed "Multiplies signed integers that are known to fit in 24 bits."
            (I32, I32) -> I32 [COMMUTES] {25.3..}
            (I32, I32) -> I32 [COMMUTES ASSOCIATES] {21.2..26.0};
        imul_2x32_64 "The 64-bit product of two signed 32-bit integers." (I32, I32) -> I64 [COMMUTES] {..};
        imul_32x16 "Multiplies by the signed low 16 bits of the second operand." (I32, I32) -> I32 [] {..};
        imul_high "The high half of the product of two signed integers." (I, I) -> I [COMMUTES] {..};
        ineg "Negates an integer." (I) -> I [] {..};
        inot "Flips every bit, which also negates a boolean." (I) -> I [] {..};
        interleave "Alternates the bits of two 16-bit integers, giving a Morton code."
            (U, U) -> U32 [] {26.2..}
            (U16, U16) -> U32 [] {25.3..26.2};
        ior "Bitwise OR, which is also the OR of booleans." (U, U) -> U [COMMUTES ASSOCIATES] {..};
        irem "The remainder of a signed division, with the sign of the dividend." (I, I) -> I [] {..};
        irhadd "The average of two signed integers, rounded up, without overflow." (I, I) -> I [COMMUTES] {..};
        ishl "Shifts left. The count is taken modulo the bit size." (I, U32) -> I [] {..};
        ishr "Shifts right, copying the sign bit. The count is taken modulo the bit size." (I, U32) -> I [] {..};
        isign "1, 0 or -1, by the sign of an integer." (I) -> I [] {..};
        isub +Saturating(isub_sat) "Subtracts the second integer from the first, wrapping on overflow." (I, I) -> I [] {..};
        isub_sat +Saturates "Subtracts signed integers, clamping on overflow." (I, I) -> I [] {..};
        ixor "Bitwise XOR, which is also the XOR of booleans." (U, U) -> U [COMMUTES ASSOCIATES] {..};
        ldexp "Multiplies a float by 2 to the power of an integer." (F, I32) -> F [] {..};
        mqsad_4x8 "Four `msad_4x8` at once, with the second operand moved on by a byte each time." (U32*1, U32*2, U32*4) -> U32*4 [] {24.1..};
        msad_4x8 "Sums the distances between the bytes of `a` and of `b`, skipping zero bytes of `a`, and adds `c`." (U32, U32, U32) -> U32 [] {24.0..};
        sad_u8x4 "Sums the distances between the four bytes of `a` and of `b`, and adds `c`." (U*1, U*1, U*1) -> U*1 [] {21.2..23.3};
        sdot_2x16_iadd +PackedDot(16, Int, Int) +Saturating(sdot_2x16_iadd_sat) "The dot product of two words of two 16-bit integers, signed, plus `c`." (U32, U32, I32) -> I32 [COMMUTES] {21.3..};
        sdot_2x16_iadd_sat +PackedDot(16, Int, Int) +Saturates "The dot product of two words of two 16-bit integers, signed, plus `c`, clamping on overflow." (U32, U32, I32) -> I32 [COMMUTES] {21.3..};
        sdot_4x8_iadd +PackedDot(8, Int, Int) +Saturating(sdot_4x8_iadd_sat) "The dot product of two words of four bytes, signed, plus `c`." (U32, U32, I32) -> I32 [COMMUTES] {21.3..};
        sdot_4x8_iadd_sat +PackedDot(8, Int, Int) +Saturates "The dot product of two words of four bytes, signed, plus `c`, clamping on overflow." (U32, U32, I32) -> I32 [COMMUTES] {21.3..};
        shfr "Joins a high and a low word, shifts them right by the count modulo 32, and keeps the low word." (U32, U32, U32) -> U32 [] {24.1..};
        sudot_4x8_iadd +PackedDot(8, Int, Uint) +Saturating(sudot_4x8_iadd_sat) "The dot product of two words of four bytes, signed in `a` and unsigned in `b`, plus `c`." (U32, U32, I32) -> I32 [] {21.3..};
        sudot_4x8_iadd_sat +PackedDot(8, Int, Uint) +Saturates "The dot product of two words of four bytes, signed in `a` and unsigned in `b`, plus `c`, clamping on overflow." (U32, U32, I32) -> I32 [] {21.3..};
        uabs_isub "The distance between two signed integers." (I, I) -> U [] {..};
        uabs_usub "The distance between two unsigned integers." (U, U) -> U [] {..};
        uadd64_32 "Adds a 32-bit integer to a 64-bit one given as its low and high halves. The result is two halves too." (U32*1, U32*1, U32*1) -> U32*2 [] {25.3..};
        uadd_carry "1 if adding two unsigned integers overflows, otherwise 0." (U, U) -> U [COMMUTES] {..};
        uadd_sat +Saturates "Adds unsigned integers, clamping on overflow." (U, U) -> U [COMMUTES] {..};
        uadd_with_carry_out "The sum of two unsigned integers in x, and the carry in y." (U*1, U*1) -> U*2 [COMMUTES] {26.2..};
        ubfe "Extracts `c` bits of `a` from bit `b` up, zero-extended. Offset and width are taken modulo 32." (U32, U32, U32) -> U32 [] {..};
        ubitfield_extract "Extracts `c` bits of `a` from bit `b` up, zero-extended. Undefined if the field does not fit."
            (U, I32, I32) -> U [] {25.1..}
            (U32, I32, I32) -> U32 [] {..25.1};
        uclz "How many zeros lead the highest set bit; 32 for zero." (U32) -> U32 [] {..};
        udiv "Divides unsigned integers." (U, U) -> U [] {..};
        udiv_aligned_4 "Divides by 4 an integer that is known to be a multiple of it." (U) -> U [] {25.0..};
        udot_2x16_uadd +PackedDot(16, Uint, Uint) +Saturating(udot_2x16_uadd_sat) "The dot product of two words of two 16-bit integers, unsigned, plus `c`." (U32, U32, U32) -> U32 [COMMUTES] {21.3..};
        udot_2x16_uadd_sat +PackedDot(16, Uint, Uint) +Saturates "The dot product of two words of two 16-bit integers, unsigned, plus `c`, clamping on overflow."
            (U32, U32, U32) -> U32 [COMMUTES] {25.3..}
            (U32, U32, I32) -> I32 [COMMUTES] {21.3..26.0};
        udot_4x8_uadd +PackedDot(8, Uint, Uint) +Saturating(udot_4x8_uadd_sat) "The dot product of two words of four bytes, unsigned, plus `c`." (U32, U32, U32) -> U32 [COMMUTES] {21.3..};
        udot_4x8_uadd_sat +PackedDot(8, Uint, Uint) +Saturates "The dot product of two words of four bytes, unsigned, plus `c`, clamping on overflow."
            (U32, U32, U32) -> I32 [COMMUTES] {25.3..}
            (U32, U32, I32) -> I32 [COMMUTES] {21.3..26.0};
        ufind_msb "The position of the highest set bit, or -1 for zero." (U) -> I32 [] {..};
        ufind_msb_rev "The position of the highest set bit counted from the top, or -1 for zero." (U) -> I32 [] {21.1..};
        uhadd "The average of two unsigned integers, rounded down, without overflow." (U, U) -> U [COMMUTES] {..};
        umad24 "A `umul24` plus a third operand." (U32, U32, U32) -> U32 [COMMUTES] {..};
        umad24_relaxed "Multiplies unsigned integers that are known to fit in 24 bits, and adds a third operand." (U32, U32, U32) -> U32 [COMMUTES] {21.2..};
        umad64_32 "Adds the full product of two 32-bit integers to a 64-bit one given as halves. The result is two halves too." (U32*1, U32*1, U32*1, U32*1) -> U32*2 [] {25.3..};
        umad_2x32_64 "The 64-bit product of two unsigned 32-bit integers, plus a 64-bit one." (U32, U32, U64) -> U64 [COMMUTES] {26.2..};
        umax "The larger of two unsigned integers." (U, U) -> U [COMMUTES ASSOCIATES] {..};
        umax_4x8 "The larger of each pair of packed unsigned bytes." (I32, I32) -> I32 [COMMUTES ASSOCIATES] {..21.1};
        umin "The smaller of two unsigned integers." (U, U) -> U [COMMUTES ASSOCIATES] {..};
        umin_4x8 "The smaller of each pair of packed unsigned bytes." (I32, I32) -> I32 [COMMUTES ASSOCIATES] {..21.1};
        umod "The remainder of an unsigned division." (U, U) -> U [] {..};
        umul24 "Multiplies the unsigned low 24 bits of each operand."
            (I32, I32) -> I32 [COMMUTES] {25.3..}
            (I32, I32) -> I32 [COMMUTES ASSOCIATES] {..26.0};
        umul24_relaxed "Multiplies unsigned integers that are known to fit in 24 bits."
            (U32, U32) -> U32 [COMMUTES] {25.3..}
            (U32, U32) -> U32 [COMMUTES ASSOCIATES] {21.2..26.0};
        umul_2x32_64 "The 64-bit product of two unsigned 32-bit integers." (U32, U32) -> U64 [COMMUTES] {..};
        umul_16x16 "The 32-bit product of the unsigned low 16 bits of each operand." (U32, U32) -> U32 [COMMUTES] {25.3..};
        umul_32x16 "Multiplies by the unsigned low 16 bits of the second operand." (U32, U32) -> U32 [] {..};
        umul_high "The high half of the product of two unsigned integers." (U, U) -> U [COMMUTES] {..};
        umul_low "The 32-bit product of the unsigned low 16 bits of each operand." (U32, U32) -> U32 [COMMUTES] {..26.0};
        umul_unorm_4x8 "Multiplies four packed bytes as fractions of 255." (I32, I32) -> I32 [COMMUTES ASSOCIATES] {..21.1};
        urhadd "The average of two unsigned integers, rounded up, without overflow." (U, U) -> U [COMMUTES] {..};
        urol "Rotates the bits left." (U, U32) -> U [] {..};
        uror "Rotates the bits right." (U, U32) -> U [] {..};
        usadd_4x8 "Adds four packed unsigned bytes, clamping each." (I32, I32) -> I32 [COMMUTES ASSOCIATES] {..21.1};
        ushr "Shifts right, filling with zeros. The count is taken modulo the bit size." (U, U32) -> U [] {..};
        ussub_4x8 "Subtracts four packed unsigned bytes, stopping each at 0." (I32, I32) -> I32 [] {..21.1};
        usub_borrow "1 if subtracting two unsigned integers goes below zero, otherwise 0." (U, U) -> U [] {..};
        usub_sat +Saturates "Subtracts unsigned integers, stopping at 0." (U, U) -> U [] {..};
        usub_with_borrow_out "The difference of two unsigned integers in x, and the borrow in y." (U*1, U*1) -> U*2 [] {26.2..};
    } };
}

pub(super) use rows;
