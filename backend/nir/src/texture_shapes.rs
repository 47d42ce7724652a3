//! The shapes of a shader's textures, which a dump prints in part or not at all.

use ir_syntax::ir::{InstrId, Shader};
use ir_syntax::ops::SamplerDim;
use rustc_hash::FxHashMap;

use crate::{Instr, Operation};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextureShape {
    pub dim: SamplerDim,
    pub is_array: bool,
    /// What was assumed, if the text does not settle it.
    pub assumption: Option<String>,
}

/// For the texture instructions of the entry point and of what it calls.
pub fn texture_shapes(shader: &Shader) -> FxHashMap<InstrId, TextureShape> {
    let Ok(program) = crate::copy(shader) else { return FxHashMap::default() };
    let assumed: FxHashMap<_, _> =
        program.assumed.iter().map(|it| (it.origin, &it.reason)).collect();
    let shape = |instr: &Instr| {
        let Operation::Tex(tex) = &instr.op else { return None };
        let assumption = assumed.get(&instr.origin).map(|&reason| reason.clone());
        Some((
            instr.origin.instr()?,
            TextureShape { dim: tex.dim, is_array: tex.is_array, assumption },
        ))
    };
    program.instrs.iter().filter_map(shape).collect()
}
