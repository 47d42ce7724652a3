//! The lines whose code is complete, but rests on something that the text does not say.

use ir_syntax::ir::{Shader, Variable};
use ir_syntax::ops::{TexOp, TexSource};
use nir::{Instr, Operation, Program};

/// In an address that R600's driver has packed, a reference beside a level looks like a volume's
/// depth.
pub(crate) fn unprinted_comparison(
    shader: &Shader,
    program: &Program,
    instr: &Instr,
) -> Option<String> {
    let (Operation::Tex(tex), Some(dest)) = (&instr.op, instr.dest) else { return None };
    let is_packed =
        matches!(tex.op, TexOp::txl | TexOp::txb) && tex.position(TexSource::backend1).is_some();
    let declares = |variable: &Variable| {
        variable.binding.is_some_and(|first| first <= tex.texture_index)
            && shader[shader[variable.ty].name].contains("sampler")
    };
    let kind = if program[dest].components == 1 {
        "a shadow sampler"
    } else {
        "one that does not compare"
    };
    (is_packed && !shader.variables.iter().any(declares))
        .then(|| format!("the sampler is not declared: taken to be {kind}"))
}
