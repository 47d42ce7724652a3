//! The `nir-analyzer/pressure` request.

use analysis::Peak;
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
            "occupancySteps": steps.collect::<Value>(),
            "nextWave": chart.next_wave.as_ref().map(|next| json!({ "waves": next.waves, "vgprsToFree": next.shed_vgprs })),
        })
    })
}

fn peak(view: &View, peak: &Peak) -> Value {
    let live = peak.live.iter().map(|value| {
        json!({
            "name": value.name,
            "range": view.range(value.span),
            "register": value.register,
            "vgprs": value.vgprs,
            "sgprs": value.sgprs,
            "length": value.lines,
        })
    });
    json!({ "line": view.line(peak.span.start), "vgprs": peak.vgprs, "sgprs": peak.sgprs, "live": live.collect::<Value>() })
}
