//! Puts what RADV printed for a pipeline in the order of its stages.
//!
//! RADV prints the statistics of all stages last, and older releases all NIR first, where a reader
//! takes whatever follows a shader's NIR to be that shader's.

use rspirv::spirv::ExecutionModel as Stage;

use super::pipeline::Pipeline;

/// The graphics stages in order, with their names in NIR and in RADV's titles.
const STAGES: [(Stage, &str, &str); 7] = [
    (Stage::TaskEXT, "TASK", "Task Shader"),
    (Stage::MeshEXT, "MESH", "Mesh Shader"),
    (Stage::Vertex, "VERTEX", "Vertex Shader"),
    (Stage::TessellationControl, "TESS_CTRL", "Tessellation Control Shader"),
    (Stage::TessellationEvaluation, "TESS_EVAL", "Tessellation Evaluation Shader"),
    (Stage::Geometry, "GEOMETRY", "Geometry Shader"),
    (Stage::Fragment, "FRAGMENT", "Pixel Shader"),
];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Nir,
    /// ACO's IR, whose stage only the title of the disassembly behind it tells.
    Ir,
    Disassembly,
    Statistics,
}

struct Section {
    kind: Kind,
    /// A row of [`STAGES`]. Of stages that the hardware runs as one, it is the last.
    stage: Option<usize>,
    is_merged: bool,
    text: String,
}

/// Leaves out the partners that we supplied, but for one whose code is part of a user's shader.
pub(super) fn arrange(printed: &str, pipeline: &Pipeline) -> String {
    let (preamble, mut sections) = split(printed);
    if sections.iter().all(|section| section.stage.is_some()) {
        let merges = sections.iter().any(|section| section.is_merged);
        let partners = pipeline.shaders.iter().filter(|shader| shader.is_partner);
        for partner in partners.filter(|partner| !(merges && partner.stage == Stage::Vertex)) {
            sections.retain(|it| it.stage.is_none_or(|row| STAGES[row].0 != partner.stage));
        }
        sections.sort_by_key(|section| section.stage);
    }
    sections.iter().fold(preamble, |text, section| text + &section.text)
}

fn split(printed: &str) -> (String, Vec<Section>) {
    let mut preamble = String::new();
    let mut sections: Vec<Section> = Vec::new();
    let mut lines = printed.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        if let Some(mut new) = start(line.trim_end(), lines.peek().map_or("", |it| it.trim_end())) {
            let continues_ir = matches!(new.kind, Kind::Ir | Kind::Disassembly);
            if let Some(ir) = sections.pop_if(|last| continues_ir && last.kind == Kind::Ir) {
                new.text = ir.text;
            }
            sections.push(new);
        }
        sections.last_mut().map_or(&mut preamble, |section| &mut section.text).push_str(line);
    }
    (preamble, sections)
}

fn start(line: &str, next: &str) -> Option<Section> {
    let last_title = line.rsplit(" + ").next()?;
    let titled = || STAGES.iter().position(|(.., title)| last_title.starts_with(title));
    let (kind, stage) = match (line.strip_prefix("shader: MESA_SHADER_"), next) {
        (Some(name), _) => (Kind::Nir, STAGES.iter().position(|row| row.1 == name)),
        (_, "disasm:") => (Kind::Disassembly, titled()),
        (_, "*** SHADER STATS ***") => (Kind::Statistics, titled()),
        _ if line.starts_with("After ") && line.ends_with(':') => (Kind::Ir, None),
        _ => return None,
    };
    Some(Section { kind, stage, is_merged: last_title != line, text: String::new() })
}
