//! What a program prints, and what tells two programs apart.

use expect_test::expect;
use nir::{FloatControls, Program};

use super::{parse, reparse};

const FRAGMENT: &str = "\
shader: MESA_SHADER_FRAGMENT
float_controls_execution_mode: 0x00000202
scratch: 16
decl_function main () (entrypoint)
impl main {
block b0:
32 %10 = load_const (0x00000000)
32x2 %11 = @load_barycentric_pixel (interp_mode=INTERP_MODE_NOPERSPECTIVE)
32x2 %12 = @load_interpolated_input (%11, %10) (base=1, component=2, dest_type=float32, \
    io location=VARYING_SLOT_VAR1 slots=1)
32x2 %13 = fmul %12.yx, %12 // exact, preserve:sz,nan
32 %14 = iadd.nuw %12.y, %10
32 %15 = @load_constant (%14) (base=4, range=-1, access=reorderable, align_mul=4, align_offset=0)
1 %16 = flt %15, %10
if %16 {
block b1:
32x4 %17 = (float32)tg4 %13 (coord), 2 (gather_component), \
    { (-1, 0), (0, 1), (1, 0), (0, -1) } (offsets), 3 (texture), 1 (sampler), \
    texture non-uniform, 2D
} else {
block b2:
32x4 %18 = undefined
}
block b3:
32x4 %19 = phi b2: %18, b1: %17
@store_output (%19, %10) (base=0, wrmask=xz, component=0, src_type=float32, \
    io location=FRAG_RESULT_DATA0 slots=1 dualsrc)
}
/* constant data */
[000000] 04030201 000000ff
";

fn copy(text: &str) -> Program {
    nir::copy(&parse(text)).unwrap()
}

#[test]
fn a_program_prints_in_todays_syntax() {
    let program = copy(FRAGMENT);
    reparse(&program);
    expect![[r#"
        shader: MESA_SHADER_FRAGMENT
        float_controls_execution_mode: 0x00000202
        scratch: 16
        constants: 8
        decl_function main () (entrypoint)

        impl main {
            block b0:  // preds:
            32 %0 = load_const (0x00000000 = 0.000000)
            32x2 %1 = @load_barycentric_pixel (interp_mode=INTERP_MODE_NOPERSPECTIVE)
            32x2 %2 = @load_interpolated_input (%1, %0 (0x0)) (base=1, component=2, dest_type=float32, io location=VARYING_SLOT_VAR1 slots=1)
            32x2 %3 = fmul %2.yx, %2 // exact, preserve:sz,nan
            32 %4 = iadd.nuw %2.y, %0 (0x0)
            32 %5 = @load_constant (%4) (base=4, range=-1, access=reorderable, align_mul=4, align_offset=0)
            1 %6 = flt %5, %0 (0x0)
            // succs: b1 b2
            if %6 {
                block b1:  // preds: b0
                32x4 %7 = (float32)tg4 %3 (coord), 2 (gather_component), { (-1, 0), (0, 1), (1, 0), (0, -1) } (offsets), 3 (texture), 1 (sampler), texture non-uniform, 2D
                // succs: b3
            } else {
                block b2:  // preds: b0
                32x4 %8 = undefined
                // succs: b3
            }
            block b3:  // preds: b1 b2
            32x4 %9 = phi b1: %7, b2: %8
            @store_output (%9, %0 (0x0)) (base=0, wrmask=xz, component=0, src_type=float32, io location=FRAG_RESULT_DATA0 slots=1 dualsrc)
            // succs: b4
            block b4:  // preds: b3
        }

        /* constant data */
        [000000] 04030201 000000ff
    "#]].assert_eq(&program.to_string());
}

#[test]
fn a_fragment_prints_its_arguments_and_what_is_opaque() {
    let program = copy("32 %5 = iadd %3 (0x7), %4\n32 %6 = @novel (%5, %4)\n16 %7 = f2f16 %2.y");
    reparse(&program);
    expect![[r#"
        shader: MESA_SHADER_COMPUTE
        decl_function main (32, 32x2) (entrypoint)

        impl main {
            block b0:  // preds:
            32 %0 = @load_param (param_idx=0)
            32x2 %1 = @load_param (param_idx=1)
            32 %2 = load_const (0x00000007 = 0.000000)
            32 %3 = iadd %2 (0x7), %0
            32 %4 = @opaque (%3, %0)
            16 %5 = f2f16 %1.y
            @use (%4)
            @use (%5)
            // succs: b1
            block b1:  // preds: b0
        }
    "#]]
    .assert_eq(&program.to_string());
}

#[test]
fn indices_that_no_back_end_reads_are_kept() {
    let lines = [
        "32x3 %1 = @vulkan_resource_index (%0) (desc_set=1, binding=2, desc_type=SSBO)",
        "@store_output (%0, %0) (base=0, wrmask=x, component=0, src_type=float32, \
         io location=VARYING_SLOT_VAR0 slots=1 mediump no_varying gs_streams(x=1 y=0 z=0 w=0), \
         xfb(component=0 buffer=1 offset=4))",
    ];
    let text = format!(
        "shader: MESA_SHADER_GEOMETRY\nimpl main {{\n32 %0 = undefined\n{}\n}}",
        lines.join("\n")
    );
    let program = copy(&text);
    reparse(&program);
    assert!(lines.iter().all(|line| program.to_string().contains(line)), "{program}");
}

#[test]
fn uniforms_are_read_from_the_same_place_after_printing() {
    let shader = parse(&super::shader_text(
        "FRAGMENT",
        "",
        "32x2 %4 = @load_uniform (%2) (base=3, range=4, dest_type=float32)
        @store_output (%4, %0) (base=0, wrmask=xy, io location=FRAG_RESULT_DATA0 slots=1)",
    ));
    let printed = reparse(&nir::copy(&shader).unwrap());
    let outputs = |shader| format!("{:?}", crate::run::invocation(shader, 1).unwrap());
    assert_eq!(outputs(&printed), outputs(&shader));
}

#[test]
fn numbers_make_no_difference_and_all_else_does() {
    let program = copy(FRAGMENT);
    let renumbered = FRAGMENT.replace("%1", "%7").replace(" b1:", " b8:");
    assert_eq!(program.difference(&copy(&renumbered)), None);
    for (old, new) in [
        ("_FRAGMENT", "_VERTEX"),
        ("0x00000202", "0x00000002"),
        ("scratch: 16", "scratch: 32"),
        ("scratch: 16", "scratch: 16\nshared_size: 4"),
        ("scratch: 16", "scratch: 16\nworkgroup_size: 1, 1, 1"),
        ("000000ff", "000000fe"),
        ("(0x00000000)", "(0x80000000)"),
        ("VAR1", "VAR2"),
        ("%12.yx", "%12.yy"),
        ("%12.yx, %12", "%12.yx, %11"),
        ("sz,nan", "nan"),
        (".nuw", ""),
        ("flt", "fge"),
        ("b2: %18, b1: %17", "b2: %18, b1: %18"),
        ("if %16", "if %15"),
        ("(0, -1)", "(0, -2)"),
        ("32x4 %18 = undefined", "32x4 %18 = undefined\n32 %20 = undefined"),
        ("dualsrc)", "dualsrc)\nloop {\nbreak\n}"),
    ] {
        let changed = copy(&FRAGMENT.replacen(old, new, 1));
        assert_ne!(program.difference(&changed), None, "{new}");
        assert_ne!(changed.difference(&program), None, "{new}");
    }
}

#[test]
fn every_float_mode_reads_back() {
    let mut program = copy(FRAGMENT);
    let mut rng = fastrand::Rng::with_seed(0);
    for _ in 0..200 {
        let [flush, preserve, even, zero, special] = [(); 5].map(|()| 16 * rng.u8(..8));
        program.float_controls = FloatControls {
            preserve_denorms: preserve & !flush,
            flush_denorms: flush,
            round_to_even: even & !zero,
            round_to_zero: zero,
            preserve_signed_zero_inf_nan: special,
        };
        reparse(&program);
    }
}
