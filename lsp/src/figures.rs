//! What the JSON of the command line and of the server both say about compiled code.

use backend::{Compiled, Figures, MachineInstr};
use ir_syntax::ir::Stage;

/// The figures of the target's family, under the names that `compile --emit json` gives them.
pub(crate) fn named(compiled: &Compiled) -> Vec<(&'static str, u32)> {
    match &compiled.figures {
        Figures::Gcn(gcn) => vec![
            ("vgpr_demand", gcn.demand.vgprs),
            ("sgpr_demand", gcn.demand.sgprs),
            ("vgprs", gcn.allocated.vgprs),
            ("sgprs", gcn.allocated.sgprs),
            ("spilled_vgprs", gcn.spilled.vgprs),
            ("spilled_sgprs", gcn.spilled.sgprs),
            ("waves_per_simd", gcn.waves_per_simd),
        ],
        Figures::R600(r600) => vec![
            ("alu_groups", r600.alu_groups),
            ("gprs", r600.gprs),
            ("stack", r600.stack),
            ("dwords", r600.dwords),
        ],
        Figures::Components => {
            let peak = compiled.peak.as_ref().map(|peak| peak.pressure).unwrap_or_default();
            vec![("divergent_components", peak.vgprs), ("uniform_components", peak.sgprs)]
        }
        _ => Vec::new(),
    }
}

/// An instruction's encoding in hexadecimal, in the order of memory.
pub(crate) fn hex_bytes(compiled: &Compiled, instruction: &MachineInstr) -> String {
    let bytes = compiled.binary.get(instruction.bytes.clone()).unwrap_or_default();
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) fn stage_name(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "vertex",
        Stage::TessControl => "tess_ctrl",
        Stage::TessEval => "tess_eval",
        Stage::Geometry => "geometry",
        Stage::Fragment => "fragment",
        Stage::Compute => "compute",
        Stage::Task => "task",
        Stage::Mesh => "mesh",
        Stage::RayGen => "raygen",
        Stage::AnyHit => "any_hit",
        Stage::ClosestHit => "closest_hit",
        Stage::Miss => "miss",
        Stage::Intersection => "intersection",
        Stage::Callable => "callable",
        Stage::Kernel => "kernel",
        _ => "other",
    }
}
