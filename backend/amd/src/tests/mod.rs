//! The whole compiler, with NIR text in and machine code out.

mod calls;
mod combining;
mod compute_chips;
mod control_flow;
mod graphics;
mod inputs;
mod intrinsics;
mod odd_sizes;
mod outputs;
mod pipeline;
mod rays;
mod resources;

use amd_isa::{Chip, Gfx, Machine};
use expect_test::Expect;
use ir_syntax::ir::Shader;

use crate::{Compiled, Options};

pub(crate) fn machine(name: &str, wave: u8) -> Machine {
    Machine { chip: Chip::by_name(name).unwrap(), wave }
}

/// In waves of the header's size, or else of 64.
pub(crate) fn compile_shader(target: &str, shader: &Shader) -> Result<Compiled, nir::Error> {
    let wave = shader
        .header
        .subgroup_size
        .filter(|&size| size == 32 && machine(target, 64).gfx() >= Gfx::Gfx10);
    let machine = machine(target, wave.map_or(64, |size| size as u8));
    crate::compile(shader, &Options { machine, force_spilling: false }, &|| ())
}

fn compile(target: &str, text: &str) -> Result<Compiled, nir::Error> {
    let shader = ir_syntax::parse(text);
    assert_eq!(shader.errors, [], "{text}");
    compile_shader(target, &shader)
}

fn shader(stage: &str, body: &str) -> String {
    format!(
        "shader: MESA_SHADER_{stage}\nworkgroup_size: 64, 1, 1\nimpl main {{\nblock b0:\n{body}\nblock b99:\n}}\n"
    )
}

/// The code without waits and hints, which have their own tests.
#[track_caller]
fn check(target: &str, stage: &str, body: &str, expected: Expect) {
    let compiled = compile(target, &shader(stage, body)).unwrap();
    assert_eq!(compiled.unsupported, []);
    let is_hint = |text: &str| {
        ["s_wait", "s_clause", "s_delay", "s_nop", "s_inst_pre"]
            .iter()
            .any(|hint| text.starts_with(hint))
    };
    let mut listing = String::new();
    for instruction in &compiled.instructions {
        listing.extend(instruction.label.iter().map(|label| format!("{label}:\n")));
        listing.extend((!is_hint(&instruction.text)).then(|| format!("{}\n", instruction.text)));
    }
    expected.assert_eq(&listing);
}

/// `%0` is zero, `%1` four divergent dwords and `%2` the first of them.
const OPERANDS: &str =
    "32 %0 = load_const (0x00000000)\n32x4 %1 = @load_vector_arg_amd (base=0)\n32 %2 = mov %1.x";

/// The instructions that have `word` in them, for `lines` behind [`OPERANDS`].
fn lines_with(target: &str, lines: &str, word: &str) -> Vec<String> {
    let text = format!("{OPERANDS}\n{lines}");
    let compiled = compile(target, &shader("COMPUTE", &text)).unwrap();
    assert_eq!(compiled.unsupported, []);
    compiled
        .instructions
        .into_iter()
        .map(|it| it.text.into_string())
        .filter(|text| text.contains(word))
        .collect()
}
