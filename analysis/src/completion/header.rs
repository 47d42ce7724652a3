//! Completes what stands outside functions: a whole new shader, and the fields of its header.

use ir_syntax::ir::Stage::{self, *};
use ir_syntax::ir::{Shader, Span};
use ir_syntax::ops::Version;

use super::{Completion, CompletionKind};
use crate::parsed::Parsed;

/// The stage, further lines of the header, and a body that has an effect and so has code.
const SKELETONS: [(&str, &str, &str); 3] = [
    (
        "compute",
        "workgroup_size: ${1:64}, 1, 1\n",
        "    32    %1 = @load_local_invocation_index
    32    %2 = load_const (0x00000002)
    32    %3 = ishl %1, %2
    32    %4 = @load_ssbo (%0, %3) (access=none, align_mul=4, align_offset=0)$0
               @store_ssbo (%4, %0, %3) (wrmask=x, access=none, align_mul=4, align_offset=0)",
    ),
    (
        "fragment",
        "",
        "    32x2  %1 = @load_barycentric_pixel (interp_mode=1)
    32x4  %2 = @load_interpolated_input (%1, %0) (base=0, component=0, dest_type=float32, io location=VARYING_SLOT_VAR0 slots=1)$0
               @store_output (%2, %0) (base=0, range=1, wrmask=xyzw, component=0, src_type=float32, io location=FRAG_RESULT_DATA0 slots=1)",
    ),
    (
        "vertex",
        "",
        "    32x4  %1 = @load_input (%0) (base=0, range=1, component=0, dest_type=float32, io location=VERT_ATTRIB_GENERIC0 slots=1)$0
               @store_output (%1, %0) (base=0, range=1, wrmask=xyzw, component=0, src_type=float32, io location=VARYING_SLOT_POS slots=1)",
    ),
];

#[rustfmt::skip]
const STAGES: &[&str] = &[
    "MESA_SHADER_COMPUTE", "MESA_SHADER_FRAGMENT", "MESA_SHADER_VERTEX", "MESA_SHADER_TESS_CTRL", "MESA_SHADER_TESS_EVAL",
    "MESA_SHADER_GEOMETRY", "MESA_SHADER_TASK", "MESA_SHADER_MESH", "MESA_SHADER_RAYGEN", "MESA_SHADER_ANY_HIT",
    "MESA_SHADER_CLOSEST_HIT", "MESA_SHADER_MISS", "MESA_SHADER_INTERSECTION", "MESA_SHADER_CALLABLE", "MESA_SHADER_KERNEL",
];
const ALL: &[Stage] = &[];
const WORKGROUPS: &[Stage] = &[Compute, Kernel, Task, Mesh];
const WAVES: &[&str] = &["64", "32"];
const FLAG: &[&str] = &["true"];

/// The name, the first release that prints it, its stages, its usual values and its meaning.
type Field = (&'static str, (u8, u8), &'static [Stage], &'static [&'static str], &'static str);

/// Those that change how a shader is checked, compiled or run.
#[rustfmt::skip]
const FIELDS: &[Field] = &[
    ("name", (20, 3), ALL, &["example"], "The shader's name, in the outline and in reports."),
    ("workgroup_size", (24, 0), WORKGROUPS, &["64, 1, 1"], "The invocations of a workgroup along x, y and z."),
    ("shared_size", (23, 0), WORKGROUPS, &["1024"], "The bytes of shared memory (LDS) of a workgroup."),
    ("scratch", (20, 3), ALL, &["16"], "The bytes of scratch memory of an invocation."),
    ("min_subgroup_size", (25, 1), ALL, WAVES, "The smallest wave size. If it equals `max_subgroup_size`, the size is fixed."),
    ("max_subgroup_size", (25, 1), ALL, WAVES, "The largest wave size."),
    ("api_subgroup_size", (25, 1), ALL, WAVES, "The subgroup size that the application sees."),
    ("float_controls_execution_mode", (23, 0), ALL, &["0x0000"], "A mask of the modes for denormals, rounding and special values."),
    ("next_stage", (23, 0), &[Vertex, TessControl, TessEval, Geometry, Task, Mesh], &["MESA_SHADER_FRAGMENT", "MESA_SHADER_TESS_CTRL", "MESA_SHADER_TESS_EVAL", "MESA_SHADER_GEOMETRY", "MESA_SHADER_MESH"], "The stage that reads this one's outputs."),
    ("tcs_vertices_out", (23, 0), &[TessControl], &["3"], "The vertices of an output patch."),
    ("primitive_mode", (23, 0), &[TessControl, TessEval], &["1", "2", "3"], "The domain: 1 for triangles, 2 for quads, 3 for isolines."),
    ("vertices_in", (23, 0), &[Geometry], &["3"], "The vertices of an input primitive."),
    ("vertices_out", (23, 0), &[Geometry], &["3"], "The most vertices that an invocation emits."),
    ("max_vertices_out", (23, 0), &[Mesh], &["64"], "The most vertices that a workgroup writes."),
    ("max_primitives_out", (23, 0), &[Mesh], &["64"], "The most primitives that a workgroup writes."),
    ("uses_fbfetch_output", (23, 0), &[Fragment], FLAG, "Reading an output reads the framebuffer."),
];

/// `lead` is the line before the word at the cursor.
pub(super) fn complete(parsed: &Parsed, lead: &str, word: Span) -> Vec<Completion> {
    let shader = &parsed.shader;
    if let Some(before) = lead.strip_suffix(": ") {
        return values(before.rsplit(' ').next().unwrap_or(before));
    }
    if !lead.trim().is_empty() || !parsed.ends_line(word) {
        return Vec::new();
    }
    let functions = shader.functions.iter().filter(|function| !function.blocks.is_empty());
    let has_header = shader.header.span.is_some_and(|header| header.start < word.start);
    if !has_header || functions.clone().any(|function| function.span.start < word.start) {
        return SKELETONS.into_iter().map(skeleton).collect();
    }
    let function = (functions.count() == 0).then(|| {
        Completion::new(CompletionKind::Skeleton, "impl", "The entry point")
            .inserting(entrypoint("    $0"))
    });
    missing_fields(shader).chain(function).collect()
}

fn skeleton((stage, header, body): (&str, &str, &str)) -> Completion {
    let function = entrypoint(&format!("    32    %0 = load_const (0x00000000)\n{body}"));
    Completion::new(CompletionKind::Skeleton, format!("shader: {stage}"), "A new shader")
        .inserting(format!("shader: MESA_SHADER_{}\n{header}{function}", stage.to_uppercase()))
}

fn entrypoint(body: &str) -> String {
    format!("decl_function main () (entrypoint)\n\nimpl main {{\n    block b0:\n{body}\n}}\n")
}

fn missing_fields(shader: &Shader) -> impl Iterator<Item = Completion> {
    let missing = FIELDS.iter().filter(|&&(name, (major, minor), stages, ..)| {
        let has_it = |stage| stages.is_empty() || stages.contains(&stage);
        shader.header_field(name).is_none()
            && shader.header.stage.is_none_or(has_it)
            && shader.dialect.at_most.is_none_or(|newest| Version { major, minor } <= newest)
    });
    missing.map(|&(name, _, _, values, meaning)| {
        Completion::new(CompletionKind::Index, format!("{name}: "), "")
            .documented(meaning)
            .inserting(format!("{name}: ${{1:{}}}", values[0]))
    })
}

fn values(name: &str) -> Vec<Completion> {
    let values = match name {
        "shader" => STAGES,
        _ => FIELDS.iter().find(|field| field.0 == name).map_or(&[][..], |field| field.3),
    };
    let is_choice = values.len() > 1 || values == FLAG;
    let offered = values.iter().filter(|_| is_choice);
    offered.map(|&value| Completion::new(CompletionKind::EnumValue, value, name)).collect()
}
