//! Separates instructions that the hardware does not keep in order by itself.

mod gcn;
mod rdna1;
mod rdna3;

use amd_isa::{Depctr, Format, Gfx, Inst, Op, Reg, Unit};

use super::counters::wait_on;
use super::{Code, Placed, flow};

pub(super) fn mitigate(code: &mut Code) {
    let machine = code.machine;
    match machine.gfx() {
        Gfx::Gfx6 | Gfx::Gfx7 | Gfx::Gfx8 | Gfx::Gfx9 => flow::run(code, &gcn::Hazards { machine }),
        Gfx::Gfx10 => flow::run(code, &rdna1::Hazards { machine }),
        Gfx::Gfx10_3 => {}
        Gfx::Gfx11 | Gfx::Gfx11_5 | Gfx::Gfx12 => {
            let loads_attributes = code.insts().any(|inst| inst.op.family() == Format::Ldsdir);
            flow::run(code, &rdna3::Hazards { machine, loads_attributes });
        }
    }
    if machine.gfx() == Gfx::Gfx11_5 && code.insts().any(|inst| inst.op == Op::exp) {
        yield_after_exports(code);
    }
}

/// GFX11.5 needs a wave that exports to run at raised priority, and to drop it for a moment after
/// its exports.
fn yield_after_exports(code: &mut Code) {
    let priority = |level| Inst::sopp(Op::s_setprio, level);
    for block in &mut code.blocks {
        let mut old = block.take().into_iter().peekable();
        while let Some(mut placed) = old.next() {
            let (op, origin, next) =
                (placed.inst.op, placed.origin, old.peek().map(|next| next.inst.op));
            if op == Op::s_setprio {
                placed.inst.fields.imm = placed.inst.fields.imm.max(2);
            }
            block.insts.push(placed);
            if op == Op::exp && next != Some(Op::exp) {
                let goes_on = next != Some(Op::s_endpgm);
                let pause = [priority(0)]
                    .into_iter()
                    .chain(goes_on.then(|| wait_on(Op::s_waitcnt_expcnt, 0)));
                let pause = pause.chain([nop(), nop()]).chain(goes_on.then(|| priority(2)));
                block.insts.extend(pause.map(|inst| Placed::new(inst, origin)));
            }
        }
    }
    let start = &mut code.blocks[0].insts;
    if start.first().is_none_or(|first| first.inst.op != Op::s_setprio) {
        start.insert(0, Placed::new(priority(2), Default::default()));
    }
}

fn nop() -> Inst {
    Inst::sopp(Op::s_nop, 0)
}

fn is_permlane(op: Op) -> bool {
    matches!(op, Op::v_permlane16_b32 | Op::v_permlanex16_b32 | Op::v_permlane64_b32)
}

pub(super) fn is_vcc(reg: Reg) -> bool {
    matches!(reg, Reg::VCC | Reg::VCC_HI)
}

pub(super) fn is_exec(reg: Reg) -> bool {
    matches!(reg, Reg::EXEC | Reg::EXEC_HI)
}

/// The ALU writes that are certain to be over when an instruction issues on GFX11 and later.
#[derive(Clone, Copy, Default)]
pub(super) struct Settled {
    /// Every write of the vector ALU.
    pub(super) vector: bool,
    pub(super) vector_to_sgpr: bool,
    pub(super) vector_to_vcc: bool,
    pub(super) vector_to_exec: bool,
    /// Includes `vcc` and `scc`.
    pub(super) scalar_to_sgpr: bool,
    pub(super) scalar_to_exec: bool,
}

impl Settled {
    pub(super) fn before(inst: &Inst) -> Settled {
        let (op, unit) = (inst.op, inst.op.unit());
        if op == Op::s_waitcnt_depctr {
            let drains = |counter: Depctr| counter.get(inst.fields.imm) == Some(0);
            return Settled {
                vector: drains(Depctr::VA_VDST),
                vector_to_sgpr: drains(Depctr::VA_SDST),
                vector_to_vcc: drains(Depctr::VA_VCC),
                scalar_to_sgpr: drains(Depctr::SA_SDST),
                ..Settled::default()
            };
        }
        let names = |test: fn(Reg) -> bool| {
            unit == Unit::Salu
                && inst.defs.iter().chain(&inst.srcs).any(|arg| arg.first().is_some_and(test))
        };
        let takes_sgprs = matches!(unit, Unit::Smem | Unit::Vmem | Unit::Flat);
        let takes_vgprs = matches!(unit, Unit::Vmem | Unit::Flat | Unit::Lds | Unit::Export);
        let takes_exec =
            takes_vgprs || matches!(unit, Unit::Interp | Unit::Branch) || op == Op::s_sendmsg;
        let tests_vcc = matches!(op, Op::s_cbranch_vccz | Op::s_cbranch_vccnz);
        let writes_sgpr = unit == Unit::Valu && inst.defs.iter().any(|def| def.is_sgpr());
        Settled {
            vector: takes_vgprs || (unit == Unit::Interp && inst.fields.wait == 0),
            vector_to_sgpr: takes_sgprs || names(|reg| reg < Reg::VCC),
            vector_to_vcc: takes_sgprs || tests_vcc || names(is_vcc),
            vector_to_exec: takes_exec
                || names(is_exec)
                || op == Op::v_readfirstlane_b32
                || (unit == Unit::Salu && op.writes_exec()),
            scalar_to_sgpr: takes_sgprs
                || tests_vcc
                || writes_sgpr
                || (unit == Unit::Branch && op.reads_scc()),
            scalar_to_exec: takes_exec || unit == Unit::Valu,
        }
    }
}
