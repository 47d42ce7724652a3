//! What the JSON of the command line and of the server have in common.

use std::collections::BTreeMap;

use analysis::{Limit, MachineCode, Span, Stage, Statistic};
use anyhow::Result;
use serde::Serialize;

/// One record, with its fields as they are declared.
pub(crate) fn line(record: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(record)? + "\n")
}

/// One record, with its fields in the order of their names.
pub(crate) fn sorted_line(record: &impl Serialize) -> Result<String> {
    line(&serde_json::to_value(record)?)
}

/// What is said about a line's code, or without a line about the whole shader's.
#[derive(Serialize)]
struct Remark {
    line: Option<u32>,
    reason: String,
}

/// What the code leaves out, and what it takes for granted.
#[derive(Serialize)]
pub(crate) struct Caveats {
    unsupported: Vec<Remark>,
    assumed: Vec<Remark>,
}

impl Caveats {
    pub(crate) fn of(code: &MachineCode, line: impl Fn(Span) -> u32) -> Self {
        let remark = |span: Option<Span>, reason| Remark { line: span.map(&line), reason };
        Caveats {
            unsupported: code.unsupported().map(|it| remark(it.span, it.reason.into())).collect(),
            assumed: code.assumed().map(|it| remark(Some(it.span), it.reason)).collect(),
        }
    }
}

pub(crate) fn by_name(figures: &[(Statistic, u32)]) -> BTreeMap<&'static str, u32> {
    figures.iter().map(|&(statistic, figure)| (statistic.name(), figure)).collect()
}

pub(crate) fn maker_name(code: &MachineCode) -> &'static str {
    if code.is_drivers() { "driver" } else { "ours" }
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) fn limit_names(limits: &[Limit]) -> Vec<&'static str> {
    let name = |limit: &Limit| match limit {
        Limit::Vgprs => "vgprs",
        Limit::Sgprs => "sgprs",
        Limit::Lds => "lds",
        Limit::Workgroup => "workgroup",
    };
    limits.iter().map(name).collect()
}

pub(crate) fn stage_name(stage: Stage) -> &'static str {
    STAGES.iter().find(|row| row.0 == stage).map_or("other", |row| row.1)
}

pub(crate) const STAGES: [(Stage, &str); 15] = [
    (Stage::Vertex, "vertex"),
    (Stage::TessControl, "tess_ctrl"),
    (Stage::TessEval, "tess_eval"),
    (Stage::Geometry, "geometry"),
    (Stage::Fragment, "fragment"),
    (Stage::Compute, "compute"),
    (Stage::Task, "task"),
    (Stage::Mesh, "mesh"),
    (Stage::RayGen, "raygen"),
    (Stage::AnyHit, "any_hit"),
    (Stage::ClosestHit, "closest_hit"),
    (Stage::Miss, "miss"),
    (Stage::Intersection, "intersection"),
    (Stage::Callable, "callable"),
    (Stage::Kernel, "kernel"),
];
