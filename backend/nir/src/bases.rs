//! Keeps inputs and outputs apart that a driver has not numbered yet: until it does, all have
//! `base=0`.

use ir_syntax::ir::Stage;
use ir_syntax::ops::Intrinsic::{self, *};
use rustc_hash::FxHashMap;

use super::{Indices, Operation, Program, slots};

pub(super) fn separate(program: &mut Program) {
    if matches!(program.stage, Stage::Vertex | Stage::Fragment) {
        separate_among(program, reads_attribute);
    }
    if matches!(program.stage, Stage::Vertex | Stage::TessEval | Stage::Geometry) {
        separate_among(program, |intrinsic| intrinsic == store_output);
    }
}

pub fn reads_attribute(intrinsic: Intrinsic) -> bool {
    matches!(
        intrinsic,
        load_input | load_interpolated_input | load_input_vertex | load_per_primitive_input
    )
}

/// If two locations share a base, each location becomes its own.
fn separate_among(program: &mut Program, is_member: fn(Intrinsic) -> bool) {
    let has_varyings = program.stage != Stage::Vertex || is_member(store_output);
    let mut members: Vec<&mut Indices> = Vec::new();
    for instr in &mut program.instrs {
        if let Operation::Intrinsic(intrinsic, indices) = &mut instr.op
            && is_member(*intrinsic)
        {
            members.push(indices);
        }
    }
    // Drivers need not number what only fixed hardware reads or writes.
    let is_numbered = |indices: &Indices| {
        let fixed = [slots::POS, slots::PSIZ, slots::EDGE, slots::CLIP_VERTEX, slots::FACE];
        !(indices.no_varying || has_varyings && fixed.contains(&indices.location))
    };
    let mut locations = FxHashMap::default();
    let mut collides =
        |it: &Indices| *locations.entry(it.base).or_insert(it.location) != it.location;
    if members.iter().any(|indices| is_numbered(indices) && collides(indices)) {
        members.into_iter().for_each(|indices| indices.base = indices.location as i32);
    }
}
