//! The `name: value` lines that open a dump, and what else a log says about its shader.

use super::{Parser, Passage, evidence};
use crate::ir::{HeaderField, MesaError, Stage};
use crate::scan::{Cursor, is_log_level, is_word_byte};

impl Parser<'_> {
    pub(super) fn stage(&mut self, line: Cursor) {
        self.abandon_function();
        self.is_past_dump = false;
        if self.shader.header.span.is_some() {
            return;
        }
        self.passage = Passage::Header;
        self.shader.header.span = Some(line.rest_span());
        self.header_field(line);
        let name = line.rest().split_once("MESA_SHADER_").map_or("", |(_, name)| name);
        self.shader.header.stage = stage_named(Cursor::new(name, 0, &[]).word());
    }

    /// Whether the line is a field.
    pub(super) fn header_field(&mut self, line: Cursor) -> bool {
        let Some((name, mut value)) = split_field(line) else { return false };
        let field = HeaderField {
            name: self.intern(name),
            value: self.intern(value.rest().trim_ascii()),
            span: line.rest_span(),
        };
        if let Some(evidence) = evidence::of_header_field(name) {
            self.witness(evidence);
        }
        let header = &mut self.shader.header;
        header.fields.push(field);
        match name {
            "workgroup_size" | "workgroup-size" | "local-size" => {
                header.workgroup_size = workgroup_size(value)
            }
            "shared_size" | "shared-size" | "shared" => {
                header.shared_size = header.shared_size.max(value.unsigned().unwrap_or(0));
            }
            "scratch" => header.scratch_size = value.unsigned().unwrap_or(0),
            _ => {}
        }
        true
    }

    /// Takes a field that only NIR has, where the `shader:` line is cut off.
    pub(super) fn lone_header_field(&mut self, line: Cursor) -> bool {
        let is_known = |name| {
            evidence::of_header_field(name).is_some() && name != "internal" || name == "shared_size"
        };
        let is_field = self.shader.functions.is_empty()
            && split_field(line).is_some_and(|(name, _)| is_known(name));
        if is_field {
            self.passage = Passage::Header;
        }
        is_field && self.header_field(line)
    }

    pub(super) fn settle_header(&mut self) {
        let number = |name| self.shader.header_field(name)?.parse::<u32>().ok();
        let fixed =
            number("min_subgroup_size").filter(|&least| Some(least) == number("max_subgroup_size"));
        // Below 4, `subgroup_size` names a policy instead of a size.
        let required = number("subgroup_size").filter(|&size| size >= 4);
        self.shader.header.subgroup_size =
            fixed.or(required).or(number("api_subgroup_size")).filter(|&size| size > 0);
    }

    pub(super) fn mesa_error(&mut self, mut line: Cursor) {
        let span = line.rest_span();
        line.eat("error");
        line.eat(":");
        let assertion = line.rest().trim_ascii().to_owned();
        self.shader.mesa_errors.push(MesaError { assertion, span, subject: self.subject });
    }

    /// Takes a row such as `[000032] 0001454f 000001f6`; false for any other line.
    pub(super) fn constant_data_row(&mut self, mut line: Cursor) -> bool {
        if !(line.eat("[") && line.unsigned().is_some() && line.eat("]")) {
            return false;
        }
        while let Ok(word) = u32::from_str_radix(line.word(), 16) {
            self.shader.constant_data.extend(word.to_le_bytes());
        }
        true
    }
}

/// Where an `error:` starts that Mesa's validator appended to the line, as recent releases do.
pub(super) fn verdict(line: &Cursor) -> Option<usize> {
    let may_have_one =
        line.rest().trim_ascii_end().ends_with(')') && line.find("nir_validate.c").is_some();
    may_have_one.then(|| line.find("error: ")).flatten()
}

fn split_field(mut line: Cursor<'_>) -> Option<(&str, Cursor<'_>)> {
    let name = line.take(|byte| is_word_byte(byte) || byte == b' ' || byte == b'-');
    (name.starts_with(|first: char| first.is_ascii_lowercase())
        && !is_log_level(name)
        && line.eat(":"))
    .then_some((name, line))
}

/// `None` for a size that is marked `(variable)`.
fn workgroup_size(mut value: Cursor) -> Option<[u32; 3]> {
    let mut size = [value.unsigned()?, 1, 1];
    for extent in &mut size[1..] {
        if value.eat(",") {
            *extent = value.unsigned()?;
        }
    }
    (!value.eat("(variable")).then_some(size)
}

fn stage_named(name: &str) -> Option<Stage> {
    Some(match name {
        "VERTEX" => Stage::Vertex,
        "TESS_CTRL" => Stage::TessControl,
        "TESS_EVAL" => Stage::TessEval,
        "GEOMETRY" => Stage::Geometry,
        "FRAGMENT" => Stage::Fragment,
        "COMPUTE" => Stage::Compute,
        "TASK" => Stage::Task,
        "MESH" => Stage::Mesh,
        "RAYGEN" => Stage::RayGen,
        "ANY_HIT" => Stage::AnyHit,
        "CLOSEST_HIT" => Stage::ClosestHit,
        "MISS" => Stage::Miss,
        "INTERSECTION" => Stage::Intersection,
        "CALLABLE" => Stage::Callable,
        "KERNEL" => Stage::Kernel,
        _ => return None,
    })
}
