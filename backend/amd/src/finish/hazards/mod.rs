//! Separates instructions that the hardware does not keep in order by itself.
//!
//! The hazards and their cures are known from ACO's `README-ISA.md` and `aco_insert_NOPs.cpp`, and
//! from LLVM's `GCNHazardRecognizer`. Each has the name that it has there.

mod export_priority;
mod gcn;
mod rdna1;
mod rdna3;

use amd_isa::{Format, Inst, Op};

use super::{Code, Placed, flow};

pub(super) fn mitigate(code: &mut Code) {
    let (machine, gfx) = (code.machine, code.machine.gfx());
    settle_before_jumps(code);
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

/// Another shader knows nothing of what ran before it, so all that could be a hazard ends here.
fn settle_before_jumps(code: &mut Code) {
    /// The most wait states that a GCN hazard takes, less the one of `s_nop 0`.
    const LONGEST_WAIT: u16 = 4;
    let pause = match code.machine.has(Op::s_waitcnt_depctr) {
        true => Inst::sopp(Op::s_waitcnt_depctr, 0),
        false => Inst::sopp(Op::s_nop, LONGEST_WAIT),
    };
    let leaves = |placed: &Placed| matches!(placed.inst.op, Op::s_swappc_b64 | Op::s_setpc_b64);
    for block in code.blocks.iter_mut().filter(|block| block.insts.iter().any(leaves)) {
        for placed in block.take() {
            block.insts.extend(leaves(&placed).then(|| Placed::new(pause.clone(), placed.origin)));
            block.insts.push(placed);
        }
    }
}

fn nop() -> Inst {
    Inst::sopp(Op::s_nop, 0)
}

fn is_permlane(op: Op) -> bool {
    matches!(op, Op::v_permlane16_b32 | Op::v_permlanex16_b32 | Op::v_permlane64_b32)
}
