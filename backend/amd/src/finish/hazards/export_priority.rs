//! RequiredExportPriority: on GFX11.5 a wave that exports has to run at raised priority, and to
//! drop it for a moment after each run of exports. The sequence is the one that LLVM and ACO emit.

use amd_isa::{Inst, Op};

use super::nop;
use crate::finish::counters::wait_on;
use crate::finish::{Code, Placed};

const LOWEST: u16 = 0;
const RAISED: u16 = 2;

pub(super) fn yield_after_exports(code: &mut Code) {
    let priority = |level| Inst::sopp(Op::s_setprio, level);
    for block in &mut code.blocks {
        let mut old = block.take().into_iter().peekable();
        while let Some(mut placed) = old.next() {
            let (op, origin, next) =
                (placed.inst.op, placed.origin, old.peek().map(|next| next.inst.op));
            if op == Op::s_setprio {
                placed.inst.fields.imm = placed.inst.fields.imm.max(RAISED);
            }
            block.insts.push(placed);
            if op == Op::exp && next != Some(Op::exp) {
                let goes_on = next != Some(Op::s_endpgm);
                let pause = [priority(LOWEST)]
                    .into_iter()
                    .chain(goes_on.then(|| wait_on(Op::s_waitcnt_expcnt, 0)));
                let pause = pause.chain([nop(), nop()]).chain(goes_on.then(|| priority(RAISED)));
                block.insts.extend(pause.map(|inst| Placed::new(inst, origin)));
            }
        }
    }
    let start = &mut code.blocks[0].insts;
    if start.first().is_none_or(|first| first.inst.op != Op::s_setprio) {
        start.insert(0, Placed::new(priority(RAISED), Default::default()));
    }
}
