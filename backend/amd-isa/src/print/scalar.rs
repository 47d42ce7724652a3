//! The text of scalar ALU and program control instructions.

use super::Printer;
use crate::{Depctr, Format, Gfx, Op, Unit, Waitcnt};

impl Printer<'_> {
    pub(super) fn scalar(&mut self) {
        let (inst, op, imm) = (self.inst, self.inst.op, self.inst.fields.imm);
        let hardware_register =
            format!("hwreg({}, {}, {})", imm & 63, imm >> 6 & 31, (imm >> 11) + 1);
        let is_setreg = matches!(op, Op::s_setreg_b32 | Op::s_setreg_imm32_b32);
        if is_setreg {
            self.operand(&hardware_register);
        }
        for &def in &inst.defs {
            self.arg(def);
        }
        for index in 0..inst.srcs.len() - usize::from(op.is_tied()) {
            self.operand(&self.source_text(index));
        }
        if op == Op::s_getreg_b32 {
            self.operand(&hardware_register);
        } else if op.is_sendmsg_rtn() {
            self.operand(&message(self.gfx, imm));
        } else if op.family() == Format::Sopk && !is_setreg {
            self.operand(&format!("{imm:#x}"));
        }
    }

    pub(super) fn control(&mut self) {
        use Op::*;
        let (op, imm) = (self.inst.op, self.inst.fields.imm);
        let text = match op {
            s_endpgm | s_barrier | s_icache_inv | s_code_end | s_wait_idle if imm == 0 => return,
            s_waitcnt => counters(self.gfx, imm),
            s_waitcnt_depctr => dependencies(self.gfx, imm),
            s_delay_alu => delay(imm),
            s_sendmsg | s_sendmsghalt => Some(message(self.gfx, imm)),
            s_nop | s_setprio | s_sleep | s_trap | s_denorm_mode | s_barrier_wait => {
                Some((imm as i16).to_string())
            }
            _ if op.unit() == Unit::Branch => Some((imm as i16).to_string()),
            _ => None,
        };
        self.operand(&text.unwrap_or_else(|| format!("{imm:#x}")));
    }
}

/// Like the two below, `None` where names would not give back the same bits.
fn counters(gfx: Gfx, imm: u16) -> Option<String> {
    let (counts, limits) = (Waitcnt::unpack(gfx, imm), Waitcnt::limits(gfx));
    let all = [
        ("vmcnt", counts.vm, limits.vm),
        ("expcnt", counts.exp, limits.exp),
        ("lgkmcnt", counts.lgkm, limits.lgkm),
    ];
    let waits: Vec<_> = all
        .iter()
        .filter(|(_, n, limit)| n < limit)
        .map(|(name, n, _)| format!("{name}({n})"))
        .collect();
    (counts.pack(gfx) == imm && !waits.is_empty()).then(|| waits.join(" "))
}

fn dependencies(gfx: Gfx, imm: u16) -> Option<String> {
    let waits: Vec<_> =
        Depctr::ALL.iter().filter_map(|counter| Some((counter, counter.get(imm)?))).collect();
    let again =
        waits.iter().fold(Depctr::none(gfx), |imm, (counter, count)| counter.lower(imm, *count));
    let names: Vec<_> =
        waits.iter().map(|(counter, count)| format!("depctr_{}({count})", counter.name)).collect();
    (again == imm && !names.is_empty()).then(|| names.join(" "))
}

fn delay(imm: u16) -> Option<String> {
    let dependency = |id: u16| match id {
        1..=4 => Some(format!("VALU_DEP_{id}")),
        5..=7 => Some(format!("TRANS32_DEP_{}", id - 4)),
        8 => Some("FMA_ACCUM_CYCLE_1".into()),
        9..=11 => Some(format!("SALU_CYCLE_{}", id - 8)),
        _ => None,
    };
    let mut text = format!("instid0({})", dependency(imm & 15)?);
    match imm >> 4 & 7 {
        0 => {}
        1 => text += " | instskip(NEXT)",
        skip @ 2..=5 => text += &format!(" | instskip(SKIP_{})", skip - 1),
        _ => return None,
    }
    if imm >> 7 != 0 {
        text += &format!(" | instid1({})", dependency(imm >> 7)?);
    }
    Some(text)
}

fn message(gfx: Gfx, imm: u16) -> String {
    let operation = ["NOP", "CUT", "EMIT", "EMIT_CUT"][usize::from(imm >> 4 & 3)];
    let is_new = gfx >= Gfx::Gfx11;
    match imm {
        3 if is_new => "sendmsg(MSG_DEALLOC_VGPRS)".into(),
        3 => "sendmsg(MSG_GS_DONE, GS_OP_NOP)".into(),
        9 if gfx >= Gfx::Gfx9 => "sendmsg(MSG_GS_ALLOC_REQ)".into(),
        0x83 if is_new => "sendmsg(MSG_RTN_GET_REALTIME)".into(),
        _ if !is_new && imm & !0x330 == 2 && imm & 0x30 != 0 => {
            format!("sendmsg(MSG_GS, GS_OP_{operation}, {})", imm >> 8)
        }
        _ => format!("{imm:#x}"),
    }
}
