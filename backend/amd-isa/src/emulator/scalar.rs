//! The scalar ALU.

use world::mask;

use super::Products;
use super::alu::{Alu, Mode};
use super::wave::Wave;
use crate::name::{Class, Name};
use crate::{Arg, Fields, Format, Inst, Op, OperandType, Reg};

/// What an opcode leaves in `scc`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scc {
    Unchanged,
    /// The carry, the overflow or the outcome of a comparison.
    Flag,
    NonZero,
    /// `min` and `max` say whether they chose the first operand.
    ChoseFirst,
}

impl Scc {
    pub(super) fn of(op: Op) -> Scc {
        let Name { stem, source, .. } = Name::of(op);
        let starts = |stems: &[&str]| stems.iter().any(|known| stem.starts_with(known));
        match stem.as_str() {
            _ if stem.starts_with("cmp") => Scc::Flag,
            _ if source.class == Class::Float => Scc::Unchanged,
            "add" | "sub" if source.bits == 64 => Scc::Unchanged,
            _ if starts(&["add", "sub"]) || stem.ends_with("_add") => Scc::Flag,
            "min" | "max" => Scc::ChoseFirst,
            _ if starts(&[
                "abs", "and", "or", "xor", "nand", "nor", "xnor", "not", "lsh", "ashr",
            ]) =>
            {
                Scc::NonZero
            }
            _ if starts(&["bfe", "bcnt", "bitcmp", "wqm", "quadmask"]) => Scc::NonZero,
            _ => Scc::Unchanged,
        }
    }
}

const MODE_REGISTER: u16 = 1;

impl Wave {
    pub(super) fn scalar_alu(
        &mut self,
        inst: &Inst,
        alu: &Alu,
        scc: Scc,
        products: Option<&Products>,
    ) {
        let mut raw = [0; 3];
        for (index, (operand, &src)) in raw.iter_mut().zip(&inst.srcs).enumerate() {
            *operand = self.read(src, inst.src_type(index), 0);
        }
        let name = inst.op.name();
        let exec = name.contains("exec").then(|| Arg::reg(Reg::EXEC, alu.dest_bits / 32));
        if inst.op.family() == Format::Sopk {
            let constant = if name.ends_with("u32") {
                inst.fields.imm.into()
            } else {
                inst.fields.imm as i16 as u64
            };
            raw[inst.srcs.len().min(1)] = constant;
        } else if let Some(exec) = exec {
            raw[1] = self.read(exec, OperandType::Mask, 0);
        }
        let (result, flag) = alu.apply(raw, self.scc(), 0, self.mode, &Fields::default(), products);
        if let Some(&dest) = inst.defs.first() {
            self.set_scalar(dest, if name.contains("saveexec") { raw[1] } else { result });
        }
        if let Some(exec) = exec {
            self.set_scalar(exec, result);
        }
        let wins_ties = name.starts_with("s_max") && self.machine.gfx().s_max_sets_scc_on_tie();
        match scc {
            Scc::Unchanged => {}
            Scc::Flag => self.set_scc(flag),
            Scc::NonZero => self.set_scc(result != 0),
            Scc::ChoseFirst => self.set_scc(result == raw[0] && (wins_ties || raw[0] != raw[1])),
        }
    }

    /// `s_setreg` and `s_getreg`. Of the hardware's registers only the mode has any effect here.
    pub(super) fn hardware_register(&mut self, inst: &Inst) {
        let selector = inst.fields.imm;
        let (is_mode, shift) = (selector & 63 == MODE_REGISTER, selector >> 6 & 31);
        let field = if is_mode { (mask((selector >> 11) as u8 + 1) << shift) as u32 } else { 0 };
        match inst.defs.first() {
            Some(&dest) => self.set_scalar(dest, ((self.mode.0 & field) >> shift).into()),
            None => self.set_mode(field, (self.number(inst.srcs[0], 0) as u32) << shift),
        }
    }

    pub(super) fn set_mode(&mut self, field: u32, value: u32) {
        self.mode = Mode(self.mode.0 & !field | value & field);
    }

    /// `movrels` and `movreld` of either unit, which add `m0` to a register's number.
    pub(super) fn relative_move(&mut self, inst: &Inst) {
        let moved = |arg: Arg| match arg {
            Arg::Reg { reg, dwords } => {
                let index = u32::from(reg.index()).wrapping_add(self.word(Reg::M0, 0)) % 256;
                Arg::reg(Reg(reg.0 - reg.index() + index as u16), dwords)
            }
            constant => constant,
        };
        let (to, from) = (inst.defs[0], inst.srcs[0]);
        let (to, from) =
            if inst.op.name().contains("movreld") { (moved(to), from) } else { (to, moved(from)) };
        let lanes = if inst.op.name().starts_with('v') { self.exec() } else { 1 };
        for lane in world::lanes_of(lanes) {
            self.write(to, lane, self.read(from, inst.src_type(0), lane).into());
        }
    }
}
