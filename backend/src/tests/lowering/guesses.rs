//! What the text does not settle is said on its line, and no run rests on it.

use ir_syntax::ir::InstrId;

use super::{parse, run, run_compiled, shader_text};
use crate::{Options, compile};

const TARGETS: [&str; 2] = ["gfx1030", "cypress"];

fn options(target: &str) -> Options {
    Options { target: target.parse().unwrap(), ..Options::default() }
}

/// Each remark behind the text of its line.
fn on_lines(text: &str, remarks: impl IntoIterator<Item = (InstrId, String)>) -> Vec<String> {
    let shader = parse(text);
    remarks
        .into_iter()
        .map(|(id, remark)| format!("{}: {remark}", &text[shader[id].span.range()]))
        .collect()
}

fn assumed(target: &str, text: &str) -> Vec<String> {
    on_lines(text, compile(&parse(text), &options(target), &|| ()).unwrap().assumed)
}

fn unsupported(target: &str, text: &str) -> Vec<String> {
    let compiled = compile(&parse(text), &options(target), &|| ()).unwrap();
    on_lines(text, compiled.unsupported.into_iter().map(|it| (it.instr.unwrap(), it.reason)))
}

#[track_caller]
fn assert_remarks(remarks: &[String], expected: &[(&str, &str)]) {
    let fits = |(remark, (line, words)): (&String, &(&str, &str))| {
        remark.contains(line) && remark.contains(words)
    };
    assert!(
        remarks.len() == expected.len() && remarks.iter().zip(expected).all(fits),
        "{remarks:#?}"
    );
}

#[track_caller]
fn assert_runs_refuse(text: &str, words: &str) {
    let shader = parse(text);
    for outcome in [run(&shader, &[0; 256]), run_compiled(&shader, "gfx1030", &[0; 256])] {
        let message = outcome.unwrap_err().message;
        assert!(message.contains(words), "{message}");
    }
}

fn words(bytes: Vec<u8>) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

#[test]
fn members_of_a_buffer_have_no_known_offsets() {
    let text = shader_text(
        "COMPUTE",
        "decl_var ssbo INTERP_MODE_NONE none Data data (0, 0, 0)",
        "32 %4 = deref_var &data (ssbo Data)
        32 %5 = deref_struct &%4->b (ssbo uint)
        32 %6 = @load_deref (%5) (access=none)
        32 %7 = deref_struct &%4->a (ssbo uint)
        @store_deref (%7, %6) (wrmask=x, access=none)",
    );
    for target in TARGETS {
        assert_remarks(&assumed(target, &text), &[("->b", "byte 0"), ("->a", "byte 4")]);
    }
    assert_runs_refuse(&text, "member `b`");
}

#[test]
fn members_of_an_initialized_struct_have_no_known_values() {
    let text = shader_text(
        "COMPUTE",
        "decl_var shader_temp INTERP_MODE_NONE none Pair pair = { { 0x00000001 }, { 0x00000002 } }",
        "32 %4 = deref_var &pair (shader_temp Pair)
        32 %5 = deref_struct &%4->second (shader_temp uint)
        32 %6 = deref_struct &%4->first (shader_temp uint)
        32 %7 = @load_deref (%5) (access=none)
        @store_ssbo (%7, %0, %0) (wrmask=x)",
    );
    assert_runs_refuse(&text, "initializer is `second`");
}

#[test]
fn an_array_runs_only_if_it_has_no_padding() {
    let text = |mode: &str| {
        let body = format!(
            "32 %4 = deref_var &list ({mode} uint[4])
            32 %5 = deref_array &(*%4)[1] ({mode} uint)
            32 %6 = @load_deref (%5) (access=none)
            @store_ssbo (%6, %0, %0) (wrmask=x)"
        );
        shader_text(
            "COMPUTE",
            &format!("decl_var {mode} INTERP_MODE_NONE none uint[4] list (0, 0, 0)"),
            &body,
        )
    };
    assert_runs_refuse(&text("ubo"), "stride: taken to be 16");
    assert_remarks(&assumed("gfx1030", &text("ssbo")), &[("deref_array", "4 bytes")]);
    let (shader, buffer) = (parse(&text("ssbo")), [0, 0, 0, 0, 9, 0, 0, 0]);
    for outcome in [run(&shader, &buffer), run_compiled(&shader, "gfx1030", &buffer)] {
        assert_eq!(words(outcome.unwrap()), [9, 9]);
    }
}

#[test]
fn variables_that_share_a_block_have_no_known_offsets() {
    let declarations =
        ["a", "b"].map(|name| format!("decl_var ssbo INTERP_MODE_NONE none uint {name} (0, 0, 0)"));
    let body = "32 %4 = deref_var &b (ssbo uint)\n@store_deref (%4, %1) (wrmask=x, access=none)";
    assert_runs_refuse(&shader_text("COMPUTE", &declarations.join("\n"), body), "where `b` lies");
}

#[test]
fn a_matrix_follows_the_stride_and_order_in_its_name() {
    let buffer: Vec<u8> = (0..16u32).flat_map(u32::to_le_bytes).collect();
    for (matrix, column, expected) in
        [("mat2x32a0B", "vec2", [8, 9]), ("mat2x32a0BRM", "vec2x32a0B", [1, 9])]
    {
        let body = format!(
            "32 %4 = deref_var &m (ssbo {matrix})
            32 %5 = deref_array &(*%4)[1] (ssbo {column})
            32x2 %6 = @load_deref (%5) (access=none)
            @store_ssbo (%6, %0, %0) (wrmask=xy)"
        );
        let text = shader_text(
            "COMPUTE",
            &format!("decl_var ssbo INTERP_MODE_NONE none {matrix} m (0, 0, 0)"),
            &body,
        );
        assert_eq!(words(run_compiled(&parse(&text), "gfx1030", &buffer).unwrap())[..2], expected);
        assert_remarks(&assumed("gfx1030", &text), &[]);
    }
}

#[test]
fn a_struct_cannot_be_copied_to_a_buffer() {
    let text = shader_text(
        "COMPUTE",
        "decl_var ssbo INTERP_MODE_NONE none Data a (0, 0, 0)\ndecl_var ssbo INTERP_MODE_NONE none Data b (0, 0, 1)",
        "32 %4 = deref_var &a (ssbo Data)\n32 %5 = deref_var &b (ssbo Data)\n@copy_deref (%4, %5)",
    );
    for target in TARGETS {
        assert_remarks(&unsupported(target, &text), &[("copy_deref", "members of `Data`")]);
    }
}

#[test]
fn a_private_variable_cannot_be_cut_differently() {
    let text = shader_text(
        "COMPUTE",
        "decl_var shader_temp INTERP_MODE_NONE none uint64_t wide",
        "32 %4 = deref_var &wide (shader_temp uint64_t)\n32 %5 = deref_cast (uvec2 *)%4 (shader_temp uvec2)",
    );
    assert_remarks(&unsupported("gfx1030", &text), &[("deref_cast", "64-bit")]);
}

#[test]
fn a_repeated_name_needs_its_parameters_to_tell_the_callee() {
    let text = |name: &str, params: &str| {
        let callee = |params: &str, number: u32| {
            format!(
                "\ndecl_function {name} ({params})\nimpl {name} {{\nblock b0:\n32 %0 = load_const (0x0)
                32 %1 = load_const ({number:#x})\n@store_ssbo (%1, %0, %0) (wrmask=x)\nblock b1:\n}}"
            )
        };
        shader_text("COMPUTE", "", &format!("call {name}"))
            + &callee("0 params", 1)
            + &callee(params, 2)
    };
    for name in ["(null)", "twin"] {
        for target in TARGETS {
            assert_remarks(&unsupported(target, &text(name, "0 params")), &[("call", "ambiguous")]);
        }
        assert_runs_refuse(&text(name, "0 params"), "ambiguous");
        let shader = parse(&text(name, "1 params"));
        for outcome in [run(&shader, &[0; 4]), run_compiled(&shader, "gfx1030", &[0; 4])] {
            assert_eq!(words(outcome.unwrap()), [1]);
        }
    }
}

#[test]
fn a_store_through_an_unseen_pointer_is_reported() {
    let store = "@store_deref (%1, %2) (wrmask=x, access=none)";
    for target in TARGETS {
        for pointer in [
            "",
            "32 %1 = deref_var &v (shader_out float)",
            "32 %1 = deref_array &(*%0)[1] (shader_out float)",
        ] {
            assert_remarks(
                &unsupported(target, &format!("{pointer}\n{store}")),
                &[("store_deref", "does not show")],
            );
        }
        assert_remarks(
            &unsupported(target, &format!("32 %1 = deref_var &v (function_temp float)\n{store}")),
            &[],
        );
        assert_remarks(
            &assumed(target, "32 %2 = @load_deref (%1) (access=none)"),
            &[("load_deref", "does not show")],
        );
    }
}

#[test]
fn a_texture_without_a_printed_shape_says_what_it_is_taken_for() {
    let text = |third: &str, dim: &str| {
        let body = format!(
            "32x4 %4 = @load_frag_coord\n32 %5 = {third} %4.z\n32x3 %6 = vec3 %4.x, %4.y, %5
            32x4 %7 = (float32)tex %6 (coord), 0 (texture), 0 (sampler){dim}\n@use (%7)"
        );
        shader_text("FRAGMENT", "", &body)
    };
    for target in TARGETS {
        assert_remarks(&assumed(target, &text("fround_even", "")), &[(")tex", "2D array")]);
        assert_remarks(&assumed(target, &text("fsat", "")), &[(")tex", "3D")]);
        assert_remarks(&assumed(target, &text("fround_even", ", 3D")), &[]);
    }
    let compiled = compile(&parse(&text("fround_even", "")), &options("gfx1030"), &|| ()).unwrap();
    assert!(compiled.assembly.contains("2D_ARRAY"), "{}", compiled.assembly);
}

#[test]
fn a_sample_is_read_without_an_fmask_on_chips_that_have_one() {
    let body = "32x2 %4 = vec2 %0, %1
        32x4 %5 = (float32)txf_ms %4 (coord), %1 (ms_index), 0 (texture)\n@use (%5)";
    let text = shader_text("FRAGMENT", "", body);
    assert_remarks(&assumed("gfx1030", &text), &[("txf_ms", "FMASK")]);
    assert_remarks(&assumed("gfx1100", &text), &[]);
}

#[test]
fn an_unknown_location_is_not_the_position() {
    let body = "@store_output (%1, %0) (base=1, wrmask=x, io location=VARYING_SLOT_GS_VERTEX_FLAGS_IR3 slots=1)";
    for target in TARGETS {
        assert_remarks(
            &unsupported(target, &shader_text("VERTEX", "", body)),
            &[("store_output", "known location")],
        );
    }
}

#[test]
fn r600_needs_a_declaration_to_know_whether_a_packed_sample_compares() {
    let body = "32x4 %4 = undefined\n32x4 %5 = (float32)txl %4 (backend1), %4 (backend2), 0 (texture), 0 (sampler)";
    let declaration = "decl_var uniform INTERP_MODE_NONE none sampler3D volume (0, 0, 0)";
    assert_remarks(
        &assumed("cypress", &shader_text("FRAGMENT", "", body)),
        &[("txl", "does not compare")],
    );
    assert_remarks(&assumed("cypress", &shader_text("FRAGMENT", declaration, body)), &[]);
}

#[test]
fn only_known_system_values_arrive_in_registers() {
    let text = |load: &str| shader_text("FRAGMENT", "", &format!("32 %4 = @{load}\n@use (%4)"));
    for load in ["load_ray_t_max", "load_preamble (base=0)", "load_core_id"] {
        for target in TARGETS {
            assert_remarks(&unsupported(target, &text(load)), &[(load, "not supported")]);
        }
    }
    assert_remarks(
        &assumed("gfx1030", &text("load_line_width")),
        &[("load_line_width", "a driver adds")],
    );
    assert_remarks(&assumed("gfx1030", &text("load_sample_mask_in")), &[]);
}

#[test]
fn the_intrinsics_of_compiler_tests_keep_code_alive() {
    for (input, sink) in [("uniform", "use (%5)"), ("divergent", "unit_test_output (%5) (base=0)")]
    {
        let body =
            format!("32 %4 = @unit_test_{input}_input (base=0)\n32 %5 = fmul %4, %4\n@{sink}");
        let shader = parse(&shader_text("COMPUTE", "", &body));
        for (target, product) in [
            ("gfx1030", if input == "uniform" { "v0, s2, s2" } else { "v0, v0, v0" }),
            ("cypress", "MUL_IEEE"),
        ] {
            let compiled = compile(&shader, &options(target), &|| ()).unwrap();
            assert_eq!(compiled.unsupported, []);
            assert!(compiled.assembly.contains(product), "{}", compiled.assembly);
        }
    }
}

#[test]
fn a_fragment_uses_the_constants_that_it_prints() {
    let code = |target, text| compile(&parse(text), &options(target), &|| ()).unwrap().assembly;
    for (text, literal, is_rounded) in [
        ("32 %2 = iand %1, %7 (0xff0)", "ff0", false),
        ("vec1 32 ssa_2 = iand ssa_1, ssa_7 /*(0x00000ff0)*/", "ff0", false),
        ("32 %2 = fmul %1, %7 (1.000000, 3.000000).y", "40400000", true),
        ("32 %2 = fmul %1, %7 (0.000000)\n32 %3 = ixor %2, %7 (0x322bcc77)", "322bcc77", false),
    ] {
        for target in TARGETS {
            assert!(code(target, text).to_lowercase().contains(literal), "{}", code(target, text));
            assert_eq!(assumed(target, text).len(), usize::from(is_rounded));
        }
    }
}
