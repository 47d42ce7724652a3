//! The lines whose code is complete, but leaves out what a driver would add.

use amd_isa::Chip;
use ir_syntax::ir::Shader;
use ir_syntax::ops::{Intrinsic, SamplerDim, Supply, TexOp, TexSource};
use nir::{Instr, Operation, Program};

/// The work that a driver would add to an instruction that it has not lowered yet.
pub(crate) fn left_to_driver(
    shader: &Shader,
    program: &Program,
    instr: &Instr,
    chip: Chip,
) -> Option<String> {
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
