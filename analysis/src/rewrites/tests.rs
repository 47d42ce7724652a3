//! Each rewrite as text in and text out.

use expect_test::{Expect, expect};
use similar::{ChangeTag, TextDiff};

use super::{Refusal, Rewrite, RewriteOptions, Rounding};
use crate::fixture::Fixture;
use crate::{File, diagnostics};

fn shader(stage: &str, body: &str) -> String {
    let body: String = body.trim().lines().map(|line| format!("    {}\n", line.trim())).collect();
    format!(
        "shader: MESA_SHADER_{stage}\ndecl_function main () (entrypoint)\nimpl main {{\n    block b0:\n{body}    block b9:\n}}\n"
    )
}

fn rewritten(text: &str, rewrite: Rewrite, options: &RewriteOptions) -> Result<String, Refusal> {
    let once = |text: &str| File::new(text).unwrap().rewrite(0, rewrite, options);
    let after = diagnostics::apply(text, &once(text)?);
    assert_eq!(once(&after), Ok(Vec::new()), "a second run changes\n{after}");
    Ok(after)
}

/// Compares the lines that are new, or for `dce` those that are gone.
#[track_caller]
fn check_with(text: &str, rewrite: Rewrite, options: RewriteOptions, expected: Expect) -> String {
    let after = rewritten(text, rewrite, &options).unwrap();
    let diff = TextDiff::from_lines(text, &after);
    let shown = if rewrite == Rewrite::Dce { ChangeTag::Delete } else { ChangeTag::Insert };
    let changes = diff.iter_all_changes().filter(|change| change.tag() == shown);
    expected.assert_eq(
        &changes.map(|it| format!("{shown} {}\n", it.value().trim())).collect::<String>(),
    );
    after
}

#[track_caller]
fn check(text: &str, rewrite: Rewrite, expected: Expect) -> String {
    check_with(text, rewrite, RewriteOptions::default(), expected)
}

fn on(target: &str) -> RewriteOptions {
    let mut options = RewriteOptions::default();
    options.target.target = Some(target.parse().unwrap());
    options
}

const OLD: &str = "\
shader: MESA_SHADER_VERTEX
decl_function main (0 params)
impl main {
	decl_reg vec4 32 r0
	decl_reg vec1 32 r1[2]
	decl_reg vec1 1 r2
	block block_0:
	/* preds: */
	vec1 32 ssa_0 = load_const (0x00000001 /* 0.000000 */)
	vec2 32 ssa_1 = load_const (0xbf000000 /* -0.500000 */, 0x3fc00000 /* 1.500000 */)
	r0 = mov ssa_1.xxxx
	r0.yw = fmul.sat -abs(ssa_1.xy), r0.zx
	r1[0 + ssa_0] = fdot2 r0.yw, ssa_1
	r2 = flt ssa_1.x, r1[1]
	/* succs: block_1 block_2 */
	if r2 {
		block block_1:
		/* preds: block_0 */
		intrinsic store_output (r0, ssa_0) (0, 15, 0, 160, 8388768) /* base=0 */ /* wrmask=xyzw */ /* component=0 */ /* src_type=float32 */ /* location=32 slots=1 */	/* colour */
		/* succs: block_3 */
	} else {
		block block_2:
		/* preds: block_0 */
		/* succs: block_3 */
	}
	block block_3:
	/* preds: block_1 block_2 */
	/* succs: block_4 */
	block block_4:
}
";

#[test]
fn modernize_makes_registers_and_modifiers_explicit() {
    let after = rewritten(OLD, Rewrite::Modernize, &RewriteOptions::default()).unwrap();
    expect![[r#"
        shader: MESA_SHADER_VERTEX
        decl_function main (0 params)
        impl main {
            block b0:   // preds:
            32     %2 = @decl_reg (num_components=4, num_array_elems=0, bit_size=32, divergent=1)
            32     %3 = @decl_reg (num_components=1, num_array_elems=2, bit_size=32, divergent=1)
            32     %4 = @decl_reg (num_components=1, num_array_elems=0, bit_size=1, divergent=1)
            32     %0 = load_const (0x00000001 = 0.000000)
            32x2   %1 = load_const (0xbf000000, 0x3fc00000) = (-0.500000, 1.500000) = (-1090519040, +1069547520) = (3204448256, 1069547520)
            32x4   %5 = mov %1 (0xbf000000, 0x3fc00000).xxxx
                        @store_reg (%5, %2) (base=0, wrmask=xyzw, legacy_fsat=0)
            32x4   %6 = @load_reg (%2) (base=0, legacy_fabs=0, legacy_fneg=0)
            32x2  %15 = fabs %1 (-0.500000, 1.500000).xy
            32x2  %16 = fneg %15
            32x2  %17 = fmul %16, %6.zx
            32x2   %7 = fsat %17
            32x4   %8 = mov %7.xxyy
                        @store_reg (%8, %2) (base=0, wrmask=yw, legacy_fsat=0)
            32x4   %9 = @load_reg (%2) (base=0, legacy_fabs=0, legacy_fneg=0)
            32    %10 = fdot2 %9.yw, %1 (-0.500000, 1.500000)
                        @store_reg_indirect (%10, %3, %0 (0x1)) (base=0, wrmask=x, legacy_fsat=0)
            32    %11 = @load_reg (%3) (base=1, legacy_fabs=0, legacy_fneg=0)
            1     %12 = flt %1 (-0.500000, 1.500000).x, %11
                        @store_reg (%12, %4) (base=0, wrmask=x, legacy_fsat=0)
            1     %13 = @load_reg (%4) (base=0, legacy_fabs=0, legacy_fneg=0)
                        // succs: b1 b2
            if %13 {
                block b1:   // preds: b0
                32x4  %14 = @load_reg (%2) (base=0, legacy_fabs=0, legacy_fneg=0)
                            @store_output (%14, %0 (0x1)) (base=0, wrmask=xyzw, component=0, src_type=float32, io location=VARYING_SLOT_VAR0 slots=1 mediump)  // colour
                            // succs: b3
            } else {
                block b2:  // preds: b0, succs: b3
            }
            block b3:  // preds: b1 b2, succs: b4
            block b4:
        }
    "#]].assert_eq(&after.replace(" \n", "\n"));
    let written = |text: &str| {
        let outputs = backend::run::invocation(&ir_syntax::parse(text), 0).unwrap().values;
        outputs.iter().map(|output| output.1.to_f64()).collect::<Vec<_>>()
    };
    assert_eq!(written(OLD), [-0.5, 0.25, -0.5, 0.75]);
    assert_eq!(written(&after), written(OLD));
}

#[test]
fn an_old_tex_with_a_level_becomes_txl() {
    let tex = "vec4 32 ssa_2 = (float)tex ssa_1 (coord), ssa_0 (lod), 0 (texture), 0 (sampler)\n\tr0 = mov";
    let after =
        rewritten(&OLD.replace("r0 = mov", tex), Rewrite::Modernize, &RewriteOptions::default());
    assert!(after.as_ref().is_ok_and(|text| text.contains("(float32)txl %1")), "{after:?}");
}

#[test]
fn prefixes_and_line_ends_change_nothing() {
    let logged =
        |text: &str| text.lines().map(|line| format!("MESA: info: {line}\r\n")).collect::<String>();
    for rewrite in Rewrite::all() {
        let after = |text: &str| rewritten(text, rewrite, &RewriteOptions::default()).unwrap();
        assert_eq!(after(&logged(OLD)), logged(&after(OLD)), "{rewrite:?}");
    }
}

#[test]
fn a_fragment_without_its_declarations_is_refused() {
    let refusal =
        rewritten("r0 = mov ssa_1\n", Rewrite::Modernize, &RewriteOptions::default()).unwrap_err();
    assert_eq!(refusal.to_string(), "a register has no `decl_reg` line, so its size is not known");
}

#[test]
fn renumber_follows_values_into_the_paths_of_derefs() {
    let body = "
        decl_var  INTERP_MODE_NONE none vec4[4] a
        32 %7 = undefined
        32 %30 = deref_var &a (function_temp vec4[4])
        32 %0 = deref_array &(*%30)[%7] (function_temp vec4)  // &a[%7]";
    check(
        &shader("COMPUTE", body),
        Rewrite::Renumber,
        expect![[r#"
        + 32 %0 = undefined
        + 32 %1 = deref_var &a (function_temp vec4[4])
        + 32 %2 = deref_array &(*%1)[%0] (function_temp vec4)  // &a[%0]
        + block b1:
    "#]],
    );
}

#[test]
fn dce_removes_cycles_and_keeps_effects() {
    let body = "
        32 %0 = load_const (0x00000000)
        32 %1 = @load_ssbo (%0, %0) (access=volatile, align_mul=4, align_offset=0)
        32 %2 = @load_ssbo (%0, %0) (access=4, align_mul=4, align_offset=0)
        32 %3 = @load_ssbo (%0, %0) (access=none, align_mul=4, align_offset=0)
        loop {
        block b1:
        32 %4 = phi b0: %3, b1: %5
        32 %5 = iadd %4, %4
        32 %6 = @shared_atomic (%0, %0) (base=0, atomic_op=iadd)
        }
        block b2:";
    check(
        &shader("COMPUTE", body),
        Rewrite::Dce,
        expect![[r#"
        - 32 %3 = @load_ssbo (%0, %0) (access=none, align_mul=4, align_offset=0)
        - 32 %4 = phi b0: %3, b1: %5
        - 32 %5 = iadd %4, %4
    "#]],
    );
    check("32 %1 = fneg %0\n", Rewrite::Dce, expect![""]);
}

fn with_varyings() -> String {
    let body = "
        32    %0 = load_const (0x00000000)
        32x2  %1 = @load_input (%0) (base=7, component=0, dest_type=float32, io location=VARYING_SLOT_VAR2 slots=1 mediump)  // uv
        32    %2 = @load_input (%0) (base=8, component=0, dest_type=uint32, io location=VARYING_SLOT_VAR3 slots=1 mediump)
        32    %3 = @load_input (%0) (base=9, component=0, dest_type=float32, io location=VARYING_SLOT_VAR5 slots=1 no_validate)
        32    %4 = @load_input (%0) (base=3, component=0, dest_type=float32, io location=VARYING_SLOT_FOGC slots=1)
        @store_output (%2, %0) (base=4, wrmask=x, component=0, src_type=uint32, io location=FRAG_RESULT_DATA0 slots=1 mediump)
        @store_output (%3, %0) (base=4, wrmask=x, component=0, src_type=float32, io location=FRAG_RESULT_DATA0 slots=1 dualsrc)
        @store_output (%4, %0) (base=5, wrmask=x, component=0, src_type=float32, io location=FRAG_RESULT_DEPTH slots=1)";
    shader("FRAGMENT", body)
}

#[test]
fn the_list_of_varyings_does_not_limit_results() {
    let options = RewriteOptions { varyings: "var2".parse().unwrap(), ..Default::default() };
    check_with(
        &with_varyings(),
        Rewrite::MediumpIo,
        options,
        expect![[r#"
        + 16x2  %5 = @load_input (%0) (base=7, component=0, dest_type=float16, io location=VARYING_SLOT_VAR2 slots=1 mediump)  // uv
        + 32x2  %1 = f2f32 %5
        + 16    %6 = i2imp %2
        + @store_output (%6, %0) (base=4, wrmask=x, component=0, src_type=uint16, io location=FRAG_RESULT_DATA0 slots=1 mediump)
    "#]],
    );
}

#[test]
fn packed_varyings_share_a_slot_until_they_are_unpacked() {
    let options = RewriteOptions { pack: true, ..Default::default() };
    let packed = check_with(
        &with_varyings(),
        Rewrite::MediumpIo,
        options,
        expect![[r#"
        + 16x2  %5 = @load_input (%0) (base=2, component=0, dest_type=float16, io location=VARYING_SLOT_VAR1_16BIT slots=1 mediump)  // uv
        + 32x2  %1 = f2f32 %5
        + 16    %6 = @load_input (%0) (base=2, component=0, dest_type=uint16, io location=VARYING_SLOT_VAR1_16BIT slots=1 mediump high_16bits)
        + 32    %2 = u2u32 %6
        + 32    %3 = @load_input (%0) (base=1, component=0, dest_type=float32, io location=VARYING_SLOT_VAR5 slots=1 no_validate)
        + 32    %4 = @load_input (%0) (base=0, component=0, dest_type=float32, io location=VARYING_SLOT_FOGC slots=1)
        + 16    %7 = i2imp %2
        + @store_output (%7, %0) (base=1, wrmask=x, component=0, src_type=uint16, io location=FRAG_RESULT_DATA0 slots=1 mediump)
        + @store_output (%3, %0) (base=2, wrmask=x, component=0, src_type=float32, io location=FRAG_RESULT_DATA0 slots=1 dualsrc)
        + @store_output (%4, %0) (base=0, wrmask=x, component=0, src_type=float32, io location=FRAG_RESULT_DEPTH slots=1)
    "#]],
    );
    check(
        &packed,
        Rewrite::Unpack16BitVaryings,
        expect![[r#"
        + 16x2  %5 = @load_input (%0) (base=1, component=0, dest_type=float16, io location=VARYING_SLOT_VAR2 slots=1 mediump)  // uv
        + 16    %6 = @load_input (%0) (base=2, component=0, dest_type=uint16, io location=VARYING_SLOT_VAR3 slots=1 mediump)
        + 32    %3 = @load_input (%0) (base=3, component=0, dest_type=float32, io location=VARYING_SLOT_VAR5 slots=1 no_validate)
    "#]],
    );
}

#[test]
fn the_numbers_of_old_indices_follow_their_words() {
    let options = RewriteOptions { pack: true, ..Default::default() };
    check_with(
        &OLD.replace("(0, 15, 0", "(6, 15, 0").replace("base=0", "base=6"),
        Rewrite::MediumpIo,
        options,
        expect![[r#"
        + vec4 16 ssa_2 = f2fmp r0
        + intrinsic store_output (ssa_2, ssa_0) (0, 15, 0, 144, 8388832) /* base=0 */ /* wrmask=xyzw */ /* component=0 */ /* src_type=float16 */ /* location=96 slots=1 mediump */	/* colour */
    "#]],
    );
    let named = "vec1 32 ssa_1 = intrinsic load_input (ssa_0) (base=0, component=0, dest_type=int32 /*34*/, io location=33 slots=1 mediump /*8388769*/)\n";
    check_with(
        named,
        Rewrite::MediumpIo,
        options,
        expect![[r#"
        + vec1 16 ssa_2 = intrinsic load_input (ssa_0) (base=0, component=0, dest_type=int16 /*18*/, io location=96 slots=1 mediump high_16bits /*41943264*/)
        + vec1 32 ssa_1 = i2i32 ssa_2
    "#]],
    );
}

#[test]
fn only_generic_varyings_and_colours_are_forced() {
    check(
        &with_varyings(),
        Rewrite::ForceMediumpIo,
        expect![[r#"
        + 32    %3 = @load_input (%0) (base=9, component=0, dest_type=float32, io location=VARYING_SLOT_VAR5 slots=1 mediump no_validate)
        + @store_output (%3, %0) (base=4, wrmask=x, component=0, src_type=float32, io location=FRAG_RESULT_DATA0 slots=1 dualsrc mediump)
    "#]],
    );
}

#[test]
fn a_second_source_gets_the_base_after_all_outputs() {
    check(
        &with_varyings(),
        Rewrite::RecomputeIoBases,
        expect![[r#"
        + 32x2  %1 = @load_input (%0) (base=1, component=0, dest_type=float32, io location=VARYING_SLOT_VAR2 slots=1 mediump)  // uv
        + 32    %2 = @load_input (%0) (base=2, component=0, dest_type=uint32, io location=VARYING_SLOT_VAR3 slots=1 mediump)
        + 32    %3 = @load_input (%0) (base=3, component=0, dest_type=float32, io location=VARYING_SLOT_VAR5 slots=1 no_validate)
        + 32    %4 = @load_input (%0) (base=0, component=0, dest_type=float32, io location=VARYING_SLOT_FOGC slots=1)
        + @store_output (%2, %0) (base=1, wrmask=x, component=0, src_type=uint32, io location=FRAG_RESULT_DATA0 slots=1 mediump)
        + @store_output (%3, %0) (base=2, wrmask=x, component=0, src_type=float32, io location=FRAG_RESULT_DATA0 slots=1 dualsrc)
        + @store_output (%4, %0) (base=0, wrmask=x, component=0, src_type=float32, io location=FRAG_RESULT_DEPTH slots=1)
    "#]],
    );
}

#[test]
fn legal_sizes_depend_on_the_target() {
    let body = "
        16x2 %0 = undefined
        32x2 %1 = undefined
        16   %2 = undefined
        32   %3 = undefined
        32x4 %4 = (float32)txd %0 (coord), %1 (ddx), %0 (ddy), %2 (comparator), 0 (texture), 0 (sampler)
        32x4 %5 = (float32)txf %0 (coord), %3 (lod), 0 (texture)";
    let (text, legalize) = (shader("FRAGMENT", body), Rewrite::Legalize16BitSamplers);
    check_with(
        &text,
        legalize,
        on("gfx1030"),
        expect![[r#"
        + 32x2 %6 = f2f32 %0
        + 32   %7 = f2f32 %2
        + 32x4 %4 = (float32)txd %0 (coord), %1 (ddx), %6 (ddy), %7 (comparator), 0 (texture), 0 (sampler)
        + 16   %8 = i2i16 %3
        + 32x4 %5 = (float32)txf %0 (coord), %8 (lod), 0 (texture)
    "#]],
    );
    check_with(
        &text,
        legalize,
        on("gfx900"),
        expect![[r#"
        + 16x2 %6 = f2f16 %1
        + 32   %7 = f2f32 %2
        + 32x4 %4 = (float32)txd %0 (coord), %6 (ddx), %0 (ddy), %7 (comparator), 0 (texture), 0 (sampler)
        + 16   %8 = i2i16 %3
        + 32x4 %5 = (float32)txf %0 (coord), %8 (lod), 0 (texture)
    "#]],
    );
    check_with(
        &text,
        legalize,
        on("gfx803"),
        expect![[r#"
        + 32x2 %6 = f2f32 %0
        + 32x2 %7 = f2f32 %0
        + 32   %8 = f2f32 %2
        + 32x4 %4 = (float32)txd %6 (coord), %1 (ddx), %7 (ddy), %8 (comparator), 0 (texture), 0 (sampler)
        + 32x2 %9 = i2i32 %0
        + 32x4 %5 = (float32)txf %9 (coord), %3 (lod), 0 (texture)
    "#]],
    );
}

fn sampling() -> String {
    let body = "
        32    %0 = load_const (0x00000000)
        16x2  %1 = @load_input (%0) (base=0, component=0, dest_type=float16, io location=VARYING_SLOT_VAR0 slots=1)
        32x2  %2 = f2f32 %1
        32    %3 = load_const (0x3f000000)
        32x2  %4 = vec2 %2.y, %3
        32x4  %5 = (float32)txl %4 (coord), %3 (lod), 0 (texture), 0 (sampler), 2D
        16x4  %6 = f2f16 %5.wzyx
        @store_output (%6, %0) (base=0, wrmask=xyzw, component=0, src_type=float16, io location=FRAG_RESULT_DATA0 slots=1)";
    shader("FRAGMENT", body)
}

#[test]
fn sources_and_results_are_folded() {
    check(
        &sampling(),
        Rewrite::Fold16BitTexImage,
        expect![[r#"
        + 16    %7 = load_const (0x3800 = 0.500000 = 14336)
        + 16x2  %8 = vec2 %1.y, %7
        + 16    %9 = load_const (0x3800 = 0.500000 = 14336)
        + 16x4  %5 = (float16)txl %8 (coord), %9 (lod), 0 (texture), 0 (sampler), 2D
        + 16x4  %6 = mov %5.wzyx
    "#]],
    );
    check_with(&sampling(), Rewrite::Fold16BitTexImage, on("gfx803"), expect![""]);
}

#[test]
fn a_fold_needs_every_condition() {
    let folded = |old: &str, new: &str, texture_rounding| {
        let options = RewriteOptions { texture_rounding, ..Default::default() };
        let after =
            rewritten(&sampling().replacen(old, new, 1), Rewrite::Fold16BitTexImage, &options)
                .unwrap();
        (!after.contains("%4 (coord)"), after.contains("(float16)"))
    };
    let truncating = "float_controls_execution_mode: 0x00040000\ndecl_function";
    assert_eq!(folded("0x3f000000", "0x3f000001", None), (false, true));
    assert_eq!(folded("2D", "Buf", None), (false, true));
    assert_eq!(folded("    @store", "    32 %7 = fneg %5.x\n    @store", None), (true, false));
    assert_eq!(folded("f2f16", "f2f16_rtz", None), (true, false));
    assert_eq!(folded("f2f16", "f2f16_rtz", Some(Rounding::TowardZero)), (true, true));
    assert_eq!(folded("f2f16", "f2f16_rtne", Some(Rounding::TowardZero)), (true, false));
    assert_eq!(folded("decl_function", truncating, Some(Rounding::NearestEven)), (true, false));
    assert_eq!(folded("decl_function", truncating, Some(Rounding::TowardZero)), (true, true));
}

#[test]
fn a_fold_reads_the_float_mode_as_the_dumps_release_does() {
    let folds = |release: &str, texture_rounding| {
        let header = format!("{release}\nfloat_controls_execution_mode: 0x00000200\ndecl_function");
        let text = sampling().replacen("decl_function", &header, 1);
        let options = RewriteOptions { texture_rounding, ..Default::default() };
        rewritten(&text, Rewrite::Fold16BitTexImage, &options).unwrap().contains("(float16)")
    };
    // Today the bit rounds halves toward zero. Up to Mesa 25 it preserves their denormals.
    assert!(!folds("api_subgroup_size: 64", None));
    assert!(!folds("api_subgroup_size: 64", Some(Rounding::NearestEven)));
    assert!(folds("api_subgroup_size: 64", Some(Rounding::TowardZero)));
    assert!(folds("subgroup_size: 0", None));
}

#[test]
fn stored_integers_must_be_extended_as_their_type_says() {
    let body = "
        32    %0 = load_const (0x00000000)
        16x4  %1 = undefined
        32x4  %2 = u2u32 %1
        @image_store (%0, %2, %0, %2, %0) (image_dim=2D, image_array=false, format=none, access=none, src_type=int32)
        @image_store (%0, %2, %0, %2, %0) (image_dim=Buf, image_array=false, format=none, access=none, src_type=uint32)
        32x4  %3 = @image_load (%0, %2, %0, %0) (image_dim=Buf, image_array=false, format=none, access=none, dest_type=int32)
        16x4  %4 = i2i16 %3";
    check(
        &shader("COMPUTE", body),
        Rewrite::Fold16BitTexImage,
        expect![[r#"
        + 16    %5 = load_const (0x0000 = 0.000000)
        + @image_store (%0, %1, %0, %2, %5) (image_dim=2D, image_array=false, format=none, access=none, src_type=int32)
        + @image_store (%0, %2, %0, %1, %0) (image_dim=Buf, image_array=false, format=none, access=none, src_type=uint16)
        + 16x4  %3 = @image_load (%0, %2, %0, %0) (image_dim=Buf, image_array=false, format=none, access=none, dest_type=int16)
        + 16x4  %4 = mov %3
    "#]],
    );
}

#[test]
fn actions_are_offered_where_they_apply() {
    let titles = |text: &str, marked: &str| {
        let fixture = Fixture::at(text, marked);
        let actions = fixture.snapshot().rewrite_actions(fixture.selection(), false).unwrap();
        let name =
            |title: &str| Rewrite::all().find(|rewrite| rewrite.title() == title).unwrap().name();
        actions.iter().map(|action| name(&action.title)).collect::<Vec<_>>()
    };
    assert_eq!(titles(&sampling(), "$0txl"), ["fold-16bit-tex-image"]);
    assert_eq!(titles(&sampling(), "$0vec2"), [""; 0]);
    assert_eq!(
        titles(&sampling(), "$0impl"),
        ["renumber", "force-mediump-io", "fold-16bit-tex-image"]
    );
    assert_eq!(titles(&sampling().replace("%5.wzyx", "%50"), "$0impl"), [""; 0]);
    assert_eq!(titles(OLD, "$0fmul"), ["modernize"]);
}

#[test]
fn an_action_says_what_it_saves() {
    let log = format!("{}{}", with_varyings(), sampling());
    let fixture = Fixture::at(&log, "$0txl");
    let action = fixture.snapshot().rewrite_actions(fixture.selection(), true).unwrap().remove(0);
    let instructions = |text: &str| {
        File::new(text)
            .unwrap()
            .machine_code(1, Default::default())
            .unwrap()
            .compiled()
            .instructions
            .len()
    };
    let saved = instructions(&log) - instructions(&fixture.applied(&action.edits));
    assert!(
        action.title.contains(&format!("(gfx1030: saves {saved} instruction")),
        "{}",
        action.title
    );
}
