//! The lines whose code is complete, but rests on something that the text does not say.

use amd_isa::Chip;
use ir_syntax::ir::{InstrId, Shader, Variable};
use ir_syntax::ops::{Intrinsic, SamplerDim, Supply, TexOp, TexSource};
use nir::{Instr, Operation, Program};

use crate::target::Family;
use crate::{Error, Options};

/// What compiling takes for granted, in the order of the lines. A line can have several entries.
///
/// This costs a copy of the shader, and no compilation. It is empty for a shader that cannot be
/// compiled.
pub fn assumptions(shader: &Shader, options: &Options) -> Vec<(InstrId, String)> {
    let Ok(program) = nir::copy(shader) else { return Vec::new() };
    let mut found: Vec<_> =
        program.assumed.iter().map(|it| (it.origin, it.reason.clone())).collect();
    let of_instr = |instr: &Instr| match options.target.0 {
        Family::Gcn(chip) => left_to_driver(shader, &program, instr, chip),
        Family::R600(_) => unprinted_comparison(shader, &program, instr),
        Family::None => None,
    };
    found.extend(program.instrs.iter().filter_map(|instr| Some((instr.origin, of_instr(instr)?))));
    found.sort();
    found.dedup();
    found.into_iter().filter_map(|(origin, reason)| Some((origin.instr()?, reason))).collect()
}

/// The work that a driver would add to an instruction that it has not lowered yet.
fn left_to_driver(shader: &Shader, program: &Program, instr: &Instr, chip: Chip) -> Option<String> {
    let is_multisampled = |dim| matches!(dim, SamplerDim::Ms | SamplerDim::SubpassMs);
    let skips_fmask = match &instr.op {
        Operation::Intrinsic(intrinsic, _) if intrinsic.supply() == Some(Supply::ByDriver) => {
            return Some(
                "taken to be in registers from the start: a driver adds code that gets it".into(),
            );
        }
        Operation::Intrinsic(Intrinsic::load_tess_coord, _)
            if shader.header_field("primitive_mode").is_none() =>
        {
            return Some(
                "the header lacks `primitive_mode`: a third coordinate is taken to be in a register".into(),
            );
        }
        Operation::Intrinsic(Intrinsic::image_load | Intrinsic::bindless_image_load, indices) => {
            let has_descriptor = program[instr.srcs[0].value].components >= 4;
            indices.image_dim.is_some_and(is_multisampled) && !has_descriptor
        }
        Operation::Tex(tex) => {
            let handle =
                tex.position(TexSource::texture_handle).map(|position| instr.srcs[position].value);
            tex.op == TexOp::txf_ms && handle.is_none_or(|handle| program[handle].components < 4)
        }
        _ => false,
    };
    (skips_fmask && chip.gfx.has_fmask()).then(|| {
        "the image is taken to be uncompressed: its samples are read without an FMASK".into()
    })
}

/// In an address that R600's driver has packed, a reference beside a level looks like a volume's
/// depth.
fn unprinted_comparison(shader: &Shader, program: &Program, instr: &Instr) -> Option<String> {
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

/// Refuses a shader whose result would depend on a guess.
pub(super) fn refuse_guesses(shader: &Shader) -> Result<(), Error> {
    // The interpreter runs some shaders that cannot be compiled, and the compiler reports those
    // itself.
    let assumed = nir::copy(shader).map_or(Vec::new(), |program| program.assumed);
    match assumed.into_iter().find(|it| it.decides_result) {
        Some(guess) => Err(Error::at(
            guess.origin,
            format!("the result would be a guess, as {}", guess.reason),
        )),
        None => Ok(()),
    }
}
