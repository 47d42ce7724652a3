//! The lines whose code is complete, but leaves out what a driver would add.

use amd_isa::Chip;
use ir_syntax::ir::Shader;
use ir_syntax::ops::{Intrinsic, SamplerDim, Supply, TexOp, TexSource};
use nir::{Callee, Instr, Operation, Program};

use crate::convention::DRIVER_REGISTERS;

/// The work that a driver would add to an instruction that it has not lowered yet.
pub(crate) fn left_to_driver(
    shader: &Shader,
    program: &Program,
    instr: &Instr,
    chip: Chip,
) -> Option<String> {
    let is_multisampled = |dim| matches!(dim, SamplerDim::Ms | SamplerDim::SubpassMs);
    let skips_fmask = match &instr.op {
        Operation::Call(callee) => return call(callee),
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

fn call(callee: &Callee) -> Option<String> {
    let by_lane = callee.params.iter().filter(|param| !param.is_uniform && param.bits > 1);
    let vgprs: u16 =
        by_lane.map(|it| (u16::from(it.bits) * u16::from(it.components)).div_ceil(32)).sum();
    if callee.params.iter().any(|param| param.bits == 1) {
        Some(
            "all live registers are saved: RADV leaves that to an any-hit or intersection shader"
                .into(),
        )
    } else {
        (vgprs > DRIVER_REGISTERS).then(|| {
            format!("all parameters are in registers: RADV passes those past {DRIVER_REGISTERS} VGPRs on the stack")
        })
    }
}
