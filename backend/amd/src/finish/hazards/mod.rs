//! Separates instructions that the hardware does not keep in order by itself.
//!
//! The hazards and their cures are known from ACO's `README-ISA.md` and `aco_insert_NOPs.cpp`, and
//! from LLVM's `GCNHazardRecognizer`. Each has the name that it has there.

mod export_priority;
mod gcn;
mod rdna1;
mod rdna3;

use amd_isa::{Format, Inst, Op};

use super::{Code, flow};

pub(super) fn mitigate(code: &mut Code) {
    let (machine, gfx) = (code.machine, code.machine.gfx());
    if gfx.has_manual_wait_states() {
        flow::run(code, &gcn::Hazards { machine });
    }
    if gfx.has_rdna1_hazards() {
        flow::run(code, &rdna1::Hazards { machine });
    }
    if gfx.has_rdna3_hazards() {
        let has_lds_direct_loads = code.insts().any(|inst| inst.op.family() == Format::Ldsdir);
        flow::run(code, &rdna3::Hazards { machine, has_lds_direct_loads });
    }
    if gfx.has_required_export_priority() && code.insts().any(|inst| inst.op == Op::exp) {
        export_priority::yield_after_exports(code);
    }
}

fn nop() -> Inst {
    Inst::sopp(Op::s_nop, 0)
}

fn is_permlane(op: Op) -> bool {
    matches!(op, Op::v_permlane16_b32 | Op::v_permlanex16_b32 | Op::v_permlane64_b32)
}
