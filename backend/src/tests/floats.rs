//! Rounding, denormals and NaNs where the plain instruction would not do, run against the
//! interpreter.

use crate::Options;
use crate::run::{Dispatch, emulate, interpret};

const TRUNCATES_HALVES: &str = "float_controls_execution_mode: 0x00040000";
const FLUSHES_FLOATS: &str = "float_controls_execution_mode: 0x00002000";

/// Each lane reads two dwords as `%10`, and writes `%20` over the first. Returns the results.
#[track_caller]
fn results(header: &str, lines: &str, inputs: &[u64]) -> Vec<u32> {
    let text = format!(
        "shader: MESA_SHADER_COMPUTE\nworkgroup_size: {}, 1, 1\n{header}\nimpl main {{\nblock b0:
        32 %0 = load_const (0x00000000)\n32 %1 = load_const (0x00000003)
        32 %2 = @load_local_invocation_index\n32 %3 = ishl %2, %1
        32x2 %10 = @load_ssbo (%0, %3) (align_mul=8, align_offset=0)\n{lines}
        @store_ssbo (%20, %0, %3) (wrmask=x, align_mul=8, align_offset=0)\nblock b1:\n}}",
        inputs.len()
    );
    let shader = ir_syntax::parse(&text);
    assert_eq!(shader.errors, []);
    let buffer: Vec<u8> = inputs.iter().flat_map(|input| input.to_le_bytes()).collect();
    let mut expected = buffer.clone();
    interpret(&shader, &Dispatch::new(Options::default(), 1), &mut expected).unwrap();
    for target in ["gfx601", "gfx803", "gfx900", "gfx1030", "gfx1150", "gfx1201"] {
        let (mut found, options) =
            (buffer.clone(), Options { target: target.parse().unwrap(), ..Options::default() });
        emulate(&shader, &Dispatch::new(options, 1), &mut found).unwrap();
        assert_eq!(found, expected, "on {target}");
    }
    expected.chunks(8).map(|pair| u32::from_le_bytes(pair[..4].try_into().unwrap())).collect()
}

#[test]
fn fmad_rounds_its_product() {
    // The square of 1 + 2^-12 is 1 + 2^-11 + 2^-24, whose last term rounding loses.
    let input = u64::from((-1.0 - 1f32 / 2048.0).to_bits()) << 32
        | u64::from((1.0 + 1f32 / 4096.0).to_bits());
    assert_eq!(results("", "32 %20 = fmad %10.x, %10.x, %10.y", &[input; 2]), [0; 2]);
}

#[test]
fn rounds_to_the_nearest_half_while_the_mode_truncates() {
    let (step, tiny) = (1f32 / 2048.0, 2f32.powi(-25));
    let floats = [
        1.0 + step,
        1.0 + 3.0 * step,
        -1.0 - 1.01 * step,
        65519.0,
        65520.0,
        -1e9,
        f32::INFINITY,
        tiny,
        3.0 * tiny,
        -0.0,
    ];
    let found = results(
        TRUNCATES_HALVES,
        "16 %11 = f2f16_rtne %10.x\n32 %20 = u2u32 %11",
        &floats.map(|float| float.to_bits().into()),
    );
    assert_eq!(found, floats.map(|float| u32::from(half::f16::from_f32(float).to_bits())));
}

#[test]
fn a_double_is_rounded_to_a_half_only_once() {
    let inputs = [1.0 + 2f64.powi(-11) + 2f64.powi(-40), 1.0 - 2f64.powi(-40)].map(f64::to_bits);
    for (op, expected) in [("f2f16_rtne", [0x3c01, 0x3c00]), ("f2f16_rtz", [0x3c00, 0x3bff])] {
        let lines = format!("64 %11 = pack_64_2x32 %10\n16 %12 = {op} %11\n32 %20 = u2u32 %12");
        for header in ["", TRUNCATES_HALVES] {
            assert_eq!(results(header, &lines, &inputs), expected, "{op} {header}");
        }
    }
}

#[test]
fn a_phi_of_pairs_is_not_bounded_by_its_first_component() {
    let lines = "16x2 %11 = load_const (0x0001, 0x0014)\n16x2 %12 = load_const (0x0002, 0x0015)
        1 %13 = ieq %10.x, %0\nif %13 {\nblock b2:\n} else {\nblock b3:\n}\nblock b4:
        16x2 %14 = phi b2: %11, b3: %12\n32 %15 = u2u32 %14.y\n32 %16 = ishl %15, %15\n32 %20 = imul %16, %15";
    assert_eq!(results("", lines, &[0, 1]), [400 << 20, 441 << 21]);
}

#[test]
fn a_plain_conversion_rounds_a_double_once_too() {
    let lines = "64 %11 = pack_64_2x32 %10\n16 %12 = f2f16 %11\n32 %20 = u2u32 %12";
    let inputs = [1.0 + 2f64.powi(-11) + 2f64.powi(-40), 1e300].map(f64::to_bits);
    assert_eq!(results("", lines, &inputs), [0x3c01, 0x7c00]);
    assert_eq!(results("", &lines.replace("f2f16", "f2f16_rtz"), &inputs), [0x3c00, 0x7bff]);
}

#[test]
fn preserved_nans_and_zeros_give_what_nir_defines() {
    let inputs = [f32::NAN, -f32::NAN, -0.0, -3.0].map(|float| float.to_bits().into());
    let signs = results("", "32 %20 = fsign %10.x // preserve:sz,inf,nan", &inputs);
    assert_eq!(signs, [0.0, 0.0, -0.0, -1f32].map(f32::to_bits));
    let packed = results("", "32 %20 = pack_snorm_2x16 %10 // preserve:inf,nan", &inputs);
    assert_eq!(packed, [0x8001, 0x8001, 0, 0x8001]);
}

#[test]
fn ffmaz_is_fused_on_every_chip() {
    let pair = |x: f32, y: f32| u64::from(y.to_bits()) << 32 | u64::from(x.to_bits());
    let inputs = [pair(1.0 + 1.0 / 4096.0, -1.0 - 1.0 / 2048.0), pair(0.0, 2.0)];
    let found = results("", "32 %20 = ffmaz %10.x, %10.x, %10.y", &inputs);
    assert_eq!(found, [2f32.powi(-24), 2.0].map(f32::to_bits));
}

#[test]
fn signs_and_extremes_flush_where_the_header_asks() {
    for (operation, expected) in [
        ("fneg %10.x", [0x8000_0000, 0]),
        ("fabs %10.x", [0, 0]),
        ("fmin %10.x, %10.y", [0, 0x8000_0000]),
        ("fmax %10.x, %10.y", [0, 0]),
    ] {
        assert_eq!(
            results(FLUSHES_FLOATS, &format!("32 %20 = {operation}"), &[1, 0x8000_0001]),
            expected
        );
    }
}

fn compiled_under(header: &str, lines: &str) -> crate::Compiled {
    let shader = ir_syntax::parse(&format!(
        "shader: MESA_SHADER_COMPUTE\n{header}\nworkgroup_size: 64, 1, 1\nimpl main {{\nblock b0:
        32 %0 = load_const (0x00000000)\n32x4 %1 = @load_vector_arg_amd (base=0)\n32 %2 = mov %1.x
        {lines}\n@store_shared (%20, %0)\nblock b99:\n}}\n"
    ));
    assert_eq!(shader.errors, []);
    crate::compile(&shader, &Options::default(), &|| ()).unwrap()
}

#[test]
fn a_sign_that_only_arithmetic_reads_is_flushed_for_free() {
    let lines = "32 %3 = fneg %2\n32 %4 = fabs %1.y\n32 %5 = fadd %3, %4\n32 %20 = fabs %5";
    assert_eq!(compiled_under(FLUSHES_FLOATS, lines).binary, compiled_under("", lines).binary);
}

#[test]
fn what_would_be_less_precise_than_asked_is_reported() {
    let reasons = |header, op: &str| {
        let code = compiled_under(header, &format!("64 %3 = pack_64_2x32 %1.xy\n64 %20 = {op}"));
        code.unsupported.into_iter().map(|part| part.reason).collect::<Vec<_>>()
    };
    for op in ["fexp2", "flog2", "fsin", "fcos", "ftanh", "fpow"] {
        let operation = format!("{op} %3{}", if op == "fpow" { ", %3" } else { "" });
        assert_eq!(reasons("", &operation), [format!("`{op}` on 64-bit sources is not supported")]);
    }
    assert_eq!(
        reasons("float_controls_execution_mode: 0x00060000", "fadd %3, %3"),
        ["the header's float controls differ for 16 and 64 bits, which share one mode"]
    );
}

#[test]
fn a_scalar_goes_to_the_channel_that_a_write_mask_names() {
    let shader = ir_syntax::parse(
        "shader: MESA_SHADER_COMPUTE\nworkgroup-size: 1, 1, 1\nimpl main {\ndecl_reg vec2 32 r0\nblock block_0:
        vec1 32 ssa_0 = load_const (0x00000000)\nvec1 32 ssa_1 = load_const (0x00000007)
        r0.x = mov ssa_0\nr0.y = mov ssa_1
        intrinsic store_ssbo (r0, ssa_0, ssa_0) (wrmask=xy /*3*/, access=0, align_mul=4, align_offset=0)\n}",
    );
    for engine in [interpret, emulate] {
        let mut buffer = [0xff; 8];
        engine(&shader, &Dispatch::new(Options::default(), 1), &mut buffer).unwrap();
        assert_eq!(u64::from_le_bytes(buffer), 7 << 32);
    }
}
