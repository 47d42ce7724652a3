//! Lowering is checked by reading its output, and by interpreting a shader before and after.

mod behaviour;
mod corpus;
mod damage;
mod divergent;
mod editing;
mod guesses;
mod listings;
mod opcodes;
mod printing;

use amd_isa::Chip;
use ir_syntax::ir::Shader;
use nir::{Lowering, Program, lower};

use crate::Options;
use crate::run::{Dispatch, emulate, interpret};

fn for_chip(name: &str) -> Lowering {
    amd::lowering(Chip::by_name(name).unwrap())
}

#[track_caller]
fn parse(text: &str) -> Shader {
    let shader = ir_syntax::parse(text);
    assert_eq!(shader.errors, [], "in\n{text}");
    shader
}

/// The program as a shader again, for the interpreter. It must read back the same.
#[track_caller]
fn reparse(program: &Program) -> Shader {
    let shader = parse(&program.to_string());
    assert_eq!(program.difference(&nir::copy(&shader).unwrap()), None, "in\n{program}");
    shader
}

/// What one workgroup makes of a buffer.
fn run(shader: &Shader, buffer: &[u8]) -> Result<Vec<u8>, crate::Error> {
    let mut buffer = buffer.to_vec();
    interpret(shader, &Dispatch::new(Options::default(), 1), &mut buffer).map(|()| buffer)
}

/// The same, from the machine code for a chip.
fn run_compiled(shader: &Shader, chip: &str, buffer: &[u8]) -> Result<Vec<u8>, crate::Error> {
    let (mut buffer, options) =
        (buffer.to_vec(), Options { target: chip.parse()?, ..Options::default() });
    emulate(shader, &Dispatch::new(options, 1), &mut buffer).map(|()| buffer)
}

#[track_caller]
fn lowered(shader: &Shader, options: &Lowering) -> Program {
    lower(shader, options, &|| {}).unwrap()
}

/// A shader of this stage around `body`. Constants `%0` to `%3` hold their own numbers.
fn shader_text(stage: &str, declarations: &str, body: &str) -> String {
    let constants: String =
        (0..4).map(|number| format!("32 %{number} = load_const ({number:#010x})\n")).collect();
    format!(
        "shader: MESA_SHADER_{stage}\nworkgroup_size: 16, 1, 1\n{declarations}\ndecl_function main () (entrypoint)
        impl main {{\nblock b0:\n{constants}{body}\n}}"
    )
}
