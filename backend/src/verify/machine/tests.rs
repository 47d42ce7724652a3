use ir_syntax::log;
use nir::interpreter::Prepared;

use super::*;

const CHIPS: [&str; 7] = ["gfx601", "gfx700", "gfx803", "gfx900", "gfx1030", "gfx1100", "gfx1201"];

/// RADV's log for gfx1100 of a fragment shader that samples, discards and takes derivatives.
const CUTOUT: &str = include_str!("../../../../examples/cutout.log");

const FRAGMENT: &str = "shader: MESA_SHADER_FRAGMENT
decl_var shader_in INTERP_MODE_SMOOTH vec2 uv (VARYING_SLOT_VAR0.xy, 0, 0)
decl_var shader_out INTERP_MODE_NONE vec4 colour (FRAG_RESULT_DATA0.xyzw, 0, 0)
decl_var uniform INTERP_MODE_NONE sampler2D leaves (0, 0, 1)
impl main {
block b0:
    32 %0 = deref_var &uv (shader_in vec2)
    32x2 %1 = @load_deref (%0) (access=none)
    32 %2 = load_const (0x3f000000)
    1 %3 = flt %1.y, %2
    @demote_if (%3)
    32x2 %4 = fmul %1, %1.yx
    32 %5 = deref_var &leaves (uniform sampler2D)
    32x4 %6 = (float32)tex %5 (texture_deref), %5 (sampler_deref), %4 (coord)
    32 %10 = mov %6.x
    32 %7 = @ddx_fine (%10)
    32x4 %8 = fadd %6, %7.xxxx
    32 %9 = deref_var &colour (shader_out vec4)
    @store_deref (%9, %8) (wrmask=xyzw, access=none)
}";

const VERTEX: &str = "shader: MESA_SHADER_VERTEX
impl main {
block b0:
    32 %0 = load_const (0x00000000)
    32x4 %1 = @load_input (%0) (base=0, component=0, dest_type=float32, io location=VERT_ATTRIB_GENERIC0 slots=1)
    32x4 %2 = @load_ubo (%0, %0) (access=none, align_mul=16, align_offset=0, range_base=0, range=16)
    32x4 %3 = fmul %1, %2
    32x4 %4 = fadd %3, %1
    @store_output (%3, %0) (base=0, wrmask=xyzw, component=0, src_type=float32, io location=VARYING_SLOT_POS slots=1)
    @store_output (%4, %0) (base=1, wrmask=xyzw, component=0, src_type=float32, io location=VARYING_SLOT_VAR0 slots=1)
}";

const COMPUTE: &str = "shader: MESA_SHADER_COMPUTE
workgroup_size: 8, 8, 2
impl main {
block b0:
    32 %0 = load_const (0x00000000)
    32 %1 = load_const (0x00000001)
    32x3 %2 = @load_local_invocation_id
    32x4 %3 = vec4 %2.x, %2.y, %2.z, %0
    32x4 %4 = @image_load (%0, %3, %0, %0) (image_dim=3D, image_array=false, format=none, access=none, dest_type=float32)
    32x4 %5 = fadd %4, %4.wzyx
    @image_store (%1, %3, %0, %5, %0) (image_dim=2D, image_array=true, format=none, access=none, src_type=float32)
}";

/// Overlapping fragments take turns at adding to a word.
const INTERLOCK: &str = "shader: MESA_SHADER_FRAGMENT
impl main {
block b0:
    32 %0 = load_const (0x00000000)
    @begin_invocation_interlock
    32 %1 = @load_ssbo (%0, %0) (access=coherent, align_mul=4, align_offset=0)
    @end_invocation_interlock
    32x4 %2 = u2f32 %1.xxxx
    @store_output (%2, %0) (base=0, wrmask=xyzw, component=0, src_type=float32, io location=FRAG_RESULT_DATA0 slots=1)
}";

/// Stores what `query` makes of a ray in `%9`.
fn ray_shader(query: &str) -> String {
    format!(
        "shader: MESA_SHADER_COMPUTE
workgroup_size: 32, 1, 1
impl main {{
block b0:
    32 %0 = load_const (0x00000000)
    32 %1 = @load_local_invocation_index
    32 %2 = load_const (0x00000006)
    32 %3 = ishl %1, %2
    32x4 %4 = @load_ubo (%0, %0) (access=none, align_mul=16, align_offset=0, range_base=0, range=16)
    32x4 %5 = @load_ssbo (%2, %3) (access=none, align_mul=16, align_offset=0)
    32x3 %6 = fabs %5.xyz
    32x3 %7 = fneg %5.yzw
    32x2 %8 = vec2 %1, %2
    {query}
    @store_ssbo (%9, %0, %3) (wrmask=xyzw, access=none, align_mul=16, align_offset=0)
}}"
    )
}

fn on(chip: &str) -> Options {
    Options { target: chip.parse().unwrap(), ..Options::default() }
}

/// Compares `text` with our code for `compiled`.
fn against_code_of(text: &str, compiled: &str, chip: &str) -> Outcome {
    let (shader, options) = (ir_syntax::parse(text), on(chip));
    let code = Code::ours(&ir_syntax::parse(compiled), &options).unwrap();
    let resolved = Resolved::of(&shader, &options, &|| ()).unwrap();
    let form = Prepared::new(resolved.as_ref().map_or(&shader, |it| &it.shader));
    search::search(&Rig::new(&form, code, &|| ()).unwrap(), 0).outcome
}

fn of_log(text: &str) -> CodeOutcome {
    let printed = Printed { code: &log::driver_code(text), listings: &log::aco_listings(text) };
    against_driver(&ir_syntax::parse(text), printed, &on("gfx1100"), 0, &|| ())
}

/// `text` with the lines that have `part` passed through `change`.
fn edited(text: &str, part: &str, change: impl Fn(&str) -> String) -> String {
    assert!(text.contains(part), "{part}");
    let line = |line: &str| if line.contains(part) { change(line) } else { line.to_owned() } + "\n";
    text.lines().map(line).collect()
}

fn with_a_nop_for(part: &str) -> String {
    edited(CUTOUT, part, |line| {
        if line.contains(';') { "\ts_nop 0 ; bf800000" } else { line }.into()
    })
}

#[test]
fn our_code_agrees_in_each_stage_on_each_generation() {
    for (chip, text) in
        CHIPS.iter().flat_map(|chip| [FRAGMENT, VERTEX, COMPUTE].map(|it| (chip, it)))
    {
        let found = against_ours(&ir_syntax::parse(text), &on(chip), 0, &|| ()).outcome;
        assert_eq!(found.verdict, Verdict::Same, "{chip}: {}\n{text}", found.reason);
    }
}

#[test]
fn the_code_of_another_shader_differs() {
    let changes = [
        (FRAGMENT, "ddx_fine", "ddy_fine"),
        (FRAGMENT, "flt %1.y", "flt %1.x"),
        (FRAGMENT, "fmul %1, %1.yx", "fmul %1, %1"),
        (FRAGMENT, "leaves (0, 0, 1)", "leaves (0, 0, 2)"),
        (VERTEX, "fadd %3, %1", "fadd %3, %2"),
        (COMPUTE, "@image_store (%1", "@image_store (%0"),
        (COMPUTE, "%2.y, %2.z", "%2.z, %2.y"),
    ];
    for chip in ["gfx803", "gfx1201"] {
        for (text, old, new) in changes {
            let found = against_code_of(text, &text.replace(old, new), chip);
            assert_eq!(found.verdict, Verdict::Differs, "{chip}: {new}: {}", found.reason);
        }
    }
}

#[test]
fn the_drivers_code_agrees() {
    assert_eq!(of_log(CUTOUT).outcome.verdict, Verdict::Same);
}

#[test]
fn a_difference_names_the_line_and_the_instruction() {
    let text = CUTOUT.replace("= fadd %18", "= fmul %18");
    let CodeOutcome { outcome, parting } = of_log(&text);
    let (line, _) = outcome.counterexample.unwrap().partings[BEFORE].clone().unwrap();
    let start = ir_syntax::parse(&text)[line].op_span.start as usize;
    assert_eq!(start, CUTOUT.find("= fadd %18").unwrap() + 2);
    assert!(parting.unwrap().text.starts_with("v_fma_mixhi_f16"));
}

#[test]
fn code_that_leaves_out_the_helpers_differs() {
    assert_eq!(of_log(&with_a_nop_for("s_wqm_b64")).outcome.verdict, Verdict::Differs);
}

#[test]
fn code_that_does_not_wait_for_a_texel_is_refused() {
    let found = of_log(&with_a_nop_for("vmcnt(0)")).outcome;
    assert!(found.reason.contains("was waited for"), "{}", found.reason);
}

#[test]
fn without_acos_ir_only_agreement_is_an_answer() {
    let text = edited(CUTOUT, "p_startpgm", |_| String::new());
    assert_eq!(of_log(&text).outcome.verdict, Verdict::Same);
    let found = of_log(&text.replacen("= fadd", "= fmul", 1)).outcome;
    assert_eq!(found.verdict, Verdict::Unknown);
    assert!(found.reason.contains("RADV_DEBUG"), "{}", found.reason);
}

#[test]
fn code_for_another_chip_is_not_judged() {
    let printed = Printed { code: &log::driver_code(CUTOUT), listings: &log::aco_listings(CUTOUT) };
    let found = against_driver(&ir_syntax::parse(CUTOUT), printed, &on("gfx1030"), 0, &|| ());
    assert_eq!(found.outcome.verdict, Verdict::Unknown);
    assert!(found.outcome.reason.contains("gfx1030"), "{}", found.outcome.reason);
}

#[test]
fn a_wait_for_overlapping_fragments_ends() {
    for chip in ["gfx900", "gfx1030", "gfx1100", "gfx1201"] {
        let found = against_code_of(INTERLOCK, INTERLOCK, chip);
        assert_eq!(found.verdict, Verdict::Same, "{chip}: {}", found.reason);
    }
}

#[test]
fn each_operand_of_a_ray_counts() {
    let four = "32 %10 = fabs %5.w\n32x4 %9 = @bvh64_intersect_ray_amd (%4, %8, %10, %6, %7, %6)";
    let eight =
        "32 %10 = fabs %5.w\n32x16 %11 = @bvh8_intersect_ray_amd (%4, %8, %2, %10, %6, %7, %1)
        32x4 %9 = mov %11.abkp";
    let stack = "32x4 %10 = iadd %4, %1.xxxx
        32x2 %11 = @bvh_stack_rtn_amd (%3, %1, %10) (stack_size=16)\n32x4 %9 = mov %11.xyxy";
    let cases = [
        ("gfx1030", four, "%6, %7, %6", "%6, %6, %7"),
        ("gfx1100", four, "%6, %7, %6", "%7, %6, %6"),
        ("gfx1201", eight, "%8, %2", "%8, %0"),
        ("gfx1100", stack, "size=16", "size=8"),
        ("gfx1201", stack, "%3, %1, %10", "%1, %3, %10"),
    ];
    for (chip, query, old, new) in cases {
        let text = ray_shader(query);
        let found = [&text, &text.replace(old, new)].map(|it| against_code_of(&text, it, chip));
        let reasons = found.each_ref().map(|it| it.reason.clone());
        assert_eq!(found.map(|it| it.verdict), [Verdict::Same, Verdict::Differs], "{reasons:?}");
    }
}
