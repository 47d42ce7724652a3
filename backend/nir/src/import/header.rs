//! What a shader says about itself, and what its names and operations imply where it says nothing.

use ir_syntax::ir::{InstrKind, Shader, Stage, Variable};
use ir_syntax::ops::{Intrinsic, TexOp};

use crate::{FloatControls, Program};

pub(super) fn empty_program(shader: &Shader) -> Program {
    let mut program = Program::new(stage(shader));
    program.workgroup_size = shader.header.workgroup_size.filter(|size| !size.contains(&0));
    program.shared_size = shader.header.shared_size;
    program.scratch_size = shader.header.scratch_size;
    program.constant_data = shader.constant_data.clone();
    program.float_controls = FloatControls::of(shader);
    program
}

pub fn stage(shader: &Shader) -> Stage {
    let by_variable =
        || shader.variables.iter().find_map(|variable| stage_of_variable(shader, variable));
    let by_instr = || shader.instrs.iter().find_map(|instr| stage_of_instr(shader, &instr.kind));
    let has_io = || {
        let mut kinds = shader.instrs.iter().map(|instr| &instr.kind);
        shader
            .variables
            .iter()
            .any(|variable| matches!(&shader[variable.mode], "shader_in" | "shader_out"))
            || kinds.any(|kind| {
                matches!(
                    kind,
                    InstrKind::Intrinsic(Intrinsic::load_input | Intrinsic::store_output, _)
                )
            })
    };
    let by_io = || if has_io() { Stage::Vertex } else { Stage::Compute };
    shader.header.stage.or_else(by_instr).or_else(by_variable).unwrap_or_else(by_io)
}

fn stage_of_variable(shader: &Shader, variable: &Variable) -> Option<Stage> {
    shader[variable.location?].starts_with("FRAG_RESULT").then_some(Stage::Fragment)
}

fn stage_of_instr(shader: &Shader, kind: &InstrKind) -> Option<Stage> {
    const FRAGMENT_NAMES: &[&str] = &[
        "ddx",
        "ddy",
        "fdd",
        "demote",
        "discard",
        "terminate",
        "interp_deref",
        "load_barycentric",
        "load_frag_",
        "load_front_face",
        "load_helper",
        "load_interpolated",
        "load_sample_",
        "strict_wqm",
    ];
    let name = match kind {
        InstrKind::Alu(alu) => alu.op.name(),
        InstrKind::Tex(tex) => {
            return matches!(tex.op, TexOp::tex | TexOp::txb | TexOp::lod)
                .then_some(Stage::Fragment);
        }
        InstrKind::Intrinsic(intrinsic, indices) => {
            let mut words = shader[*indices].iter().filter_map(|index| index.words);
            if words.any(|words| shader[words].contains("FRAG_RESULT")) {
                return Some(Stage::Fragment);
            }
            intrinsic.name()
        }
        _ => return None,
    };
    match name {
        "emit_vertex" | "emit_vertex_with_counter" => Some(Stage::Geometry),
        "load_tess_coord" | "load_tess_coord_xy" => Some(Stage::TessEval),
        "store_per_vertex_output" => Some(Stage::TessControl),
        "load_vertex_id" | "load_vertex_id_zero_base" | "load_instance_id" => Some(Stage::Vertex),
        _ => FRAGMENT_NAMES.iter().any(|start| name.starts_with(start)).then_some(Stage::Fragment),
    }
}

/// The intrinsic that loads a `system` variable. Dumps name it in the location, or only in GLSL.
pub(crate) fn system_value(shader: &Shader, variable: &Variable) -> Option<Intrinsic> {
    let location =
        variable.location.and_then(|location| shader[location].strip_prefix("SYSTEM_VALUE_"));
    let name = location.unwrap_or_else(|| shader[variable.name].trim_start_matches("gl_"));
    let name = name
        .split(['@', '#'])
        .next()
        .unwrap_or(name)
        .trim_end_matches("ARB")
        .trim_end_matches("MESA");
    let squeeze = |name: &str| name.replace('_', "").to_ascii_lowercase();
    let name = squeeze(name);
    let name = match name.as_str() {
        "vertexindex" => "vertexid",
        "frontfacing" => "frontface",
        "sampleposition" => "samplepos",
        "subgroupinvocationid" => "subgroupinvocation",
        "localgroupsize" => "workgroupsize",
        "verticesin" => "patchverticesin",
        "layer" => "layerid",
        "instanceindex" => "instanceid",
        other => other,
    };
    let loads_it = |intrinsic: &Intrinsic| {
        intrinsic.info().sources.is_empty()
            && intrinsic.name().strip_prefix("load_").map(squeeze).as_deref() == Some(name)
    };
    // Of two spellings such as `work_group_id` and `workgroup_id`, the shorter is today's.
    Intrinsic::ALL.iter().copied().filter(loads_it).min_by_key(|intrinsic| intrinsic.name().len())
}
