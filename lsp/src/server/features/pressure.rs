//! The `nir-analyzer/pressure` request. docs/pressure.md describes its JSON.

use analysis::Holder;
use serde::Serialize;

use super::shader::{Compiled, ShaderParams};
use super::sources;
use crate::json;
use crate::server::rpc::lsp;
use crate::server::view::{Answer, View};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::server) struct Chart {
    #[serde(flatten)]
    compiled: Compiled,
    lines: Vec<Line>,
    peak: Option<Peak>,
    source_peak: Option<sources::Peak>,
    occupancy: Option<Occupancy>,
    occupancy_steps: Vec<OccupancyStep>,
    next_wave: Option<NextWave>,
}

#[derive(Serialize)]
struct Line {
    line: u32,
    vgprs: u32,
    sgprs: u32,
    spills: bool,
}

#[derive(Serialize)]
struct Peak {
    line: u32,
    vgprs: u32,
    sgprs: u32,
    live: Vec<LiveValue>,
}

#[derive(Serialize)]
struct LiveValue {
    name: String,
    kind: &'static str,
    range: lsp::Range,
    register: Option<String>,
    vgprs: u32,
    sgprs: u32,
    length: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Occupancy {
    waves: u32,
    is_upper_bound: bool,
    limited_by: Vec<&'static str>,
    explanation: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct OccupancyStep {
    waves: u32,
    max_vgprs: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct NextWave {
    waves: u32,
    vgprs_to_free: u32,
    values: Vec<IdleValue>,
    lines_left: usize,
}

#[derive(Serialize)]
struct IdleValue {
    name: String,
    range: lsp::Range,
    vgprs: u32,
}

pub(in crate::server) fn chart(view: &View, params: &ShaderParams) -> Answer<Chart> {
    let Some(code) = params.compile(view)? else { return Ok(None) };
    let chart = code.pressure();
    let lines = chart.lines.iter().map(|at| Line {
        line: view.line(at.span.start),
        vgprs: at.vgprs,
        sgprs: at.sgprs,
        spills: at.spills,
    });
    let step = |(waves, max_vgprs)| OccupancyStep { waves, max_vgprs };
    Ok(Some(Chart {
        compiled: Compiled::new(view, &code),
        lines: lines.collect(),
        peak: chart.peak.map(|top| peak(view, top)),
        source_peak: sources::peak(view, &code),
        occupancy: chart.occupancy.map(occupancy),
        occupancy_steps: chart.occupancy_steps.into_iter().map(step).collect(),
        next_wave: chart.next_wave.map(|next| next_wave(view, next)),
    }))
}

fn next_wave(view: &View, next: analysis::NextWave) -> NextWave {
    let value = |analysis::IdleValue { name, span, vgprs, .. }| IdleValue {
        name,
        range: view.range(span),
        vgprs,
    };
    NextWave {
        waves: next.waves,
        vgprs_to_free: next.shed_vgprs,
        values: next.values.into_iter().map(value).collect(),
        lines_left: next.lines_left,
    }
}

fn peak(view: &View, peak: analysis::Peak) -> Peak {
    let live = peak.live.into_iter().map(|value| LiveValue {
        name: value.name,
        kind: match value.holder {
            Holder::Value(_) | Holder::Early(_) | Holder::Register(_) => "value",
            Holder::Input(_) => "input",
            Holder::Temporary(_) => "temporary",
            Holder::Arrays => "array",
        },
        range: view.range(value.span),
        register: value.register,
        vgprs: value.vgprs,
        sgprs: value.sgprs,
        length: value.instructions,
    });
    let line = view.line(peak.span.start);
    Peak { line, vgprs: peak.vgprs, sgprs: peak.sgprs, live: live.collect() }
}

fn occupancy(occupancy: analysis::Occupancy) -> Occupancy {
    Occupancy {
        waves: occupancy.waves,
        is_upper_bound: occupancy.is_upper_bound,
        limited_by: json::limit_names(&occupancy.limits),
        explanation: occupancy.explanation,
    }
}
