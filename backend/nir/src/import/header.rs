//! What a shader says about itself, and what its names and operations imply where it says nothing.

use ir_syntax::decode::IoSemantics;
use ir_syntax::decode::slots::Space;
use ir_syntax::ir::{InstrKind, Shader, Stage, Variable};
use ir_syntax::ops::{Intrinsic, TexFact};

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
    stage_of_location(&shader[variable.location?])
}

fn stage_of_location(name: &str) -> Option<Stage> {
    (Space::of_name(name)? == Space::FragmentResult).then_some(Stage::Fragment)
}

fn stage_of_instr(shader: &Shader, kind: &InstrKind) -> Option<Stage> {
    match kind {
        InstrKind::Alu(alu) => alu.op.derivative().map(|_| Stage::Fragment),
        InstrKind::Tex(tex) => tex.op.is(TexFact::ImplicitLod).then_some(Stage::Fragment),
        InstrKind::Intrinsic(intrinsic, indices) => shader[*indices]
            .iter()
            .find_map(|it| stage_of_location(IoSemantics::parse(&shader[it.words?]).location))
            .or(intrinsic.suggested_stage()),
        _ => None,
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
    // Mesa names the intrinsic after the value.
    let loads_it = |intrinsic: &Intrinsic| {
        intrinsic.system_value().is_some()
            && intrinsic.info().sources.is_empty()
            && squeeze(intrinsic.name()).strip_prefix("load") == Some(name)
    };
    let found = Intrinsic::ALL.iter().copied().find(loads_it)?;
    Some(found.successor().unwrap_or(found))
}
