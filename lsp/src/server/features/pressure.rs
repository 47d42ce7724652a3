//! The `nir-analyzer/pressure` request. docs/pressure.md describes its JSON.

use analysis::{Occupancy, Peak};
use backend::{Holder, Limit};
use serde_json::{Value, json};

use super::shader::ShaderParams;
use crate::server::view::{Answer, View};

pub(in crate::server) fn pressure(view: &View, params: &ShaderParams) -> Answer<Value> {
    params.answer(view, |code| {
        let chart = code.pressure();
        let lines = chart.lines.iter().map(|at| {
            json!({ "line": view.line(at.span.start), "vgprs": at.vgprs, "sgprs": at.sgprs, "spills": at.spills })
        });
        let steps = chart.occupancy_steps.iter().map(|(waves, vgprs)| json!({ "waves": waves, "maxVgprs": vgprs }));
        json!({
            "lines": lines.collect::<Value>(),
            "peak": chart.peak.as_ref().map(|top| peak(view, top)),
            "occupancy": chart.occupancy.as_ref().map(occupancy),
            "occupancySteps": steps.collect::<Value>(),
            "nextWave": chart.next_wave.as_ref().map(|next| json!({ "waves": next.waves, "vgprsToFree": next.shed_vgprs })),
        })
    })
}

fn peak(view: &View, peak: &Peak) -> Value {
    let live = peak.live.iter().map(|value| {
        let kind = match value.holder {
            Holder::Value(_) | Holder::Early(_) | Holder::Register(_) => "value",
            Holder::Input(_) => "input",
            Holder::Temporary(_) => "temporary",
            Holder::Arrays => "array",
        };
        json!({
            "name": value.name,
            "kind": kind,
            "range": view.range(value.span),
            "register": value.register,
            "vgprs": value.vgprs,
            "sgprs": value.sgprs,
            "length": value.instructions,
        })
    });
    json!({ "line": view.line(peak.span.start), "vgprs": peak.vgprs, "sgprs": peak.sgprs, "live": live.collect::<Value>() })
}

fn occupancy(occupancy: &Occupancy) -> Value {
    let limits = occupancy.limits.iter().map(|limit| match limit {
        Limit::Vgprs => "vgprs",
        Limit::Sgprs => "sgprs",
        Limit::Lds => "lds",
        Limit::Workgroup => "workgroup",
    });
    json!({
        "waves": occupancy.waves,
        "isUpperBound": occupancy.is_upper_bound,
        "limitedBy": limits.collect::<Value>(),
        "explanation": occupancy.explanation,
    })
}
