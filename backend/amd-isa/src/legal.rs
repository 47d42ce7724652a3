//! Chooses an instruction's form, and refuses what the hardware cannot take.

mod memory;
mod vector;

use std::fmt;

use super::{Arg, Fields, Format, Inst, Op, OperandType, Reg, Unit};
use crate::{Gfx, Machine};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unencodable {
    pub op: Op,
    pub reason: &'static str,
}

impl fmt::Display for Unencodable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot encode {}: {}", self.op.name(), self.reason)
    }
}

type Check = Result<(), &'static str>;

fn require(holds: bool, reason: &'static str) -> Check {
    if holds { Ok(()) } else { Err(reason) }
}

impl Inst {
    /// The instruction in its shortest legal form.
    ///
    /// An instruction that keeps part of its result may name the old value as one more source, at
    /// the end; it has to be the result's register and is dropped. Sources are exchanged where that
    /// saves a word.
    pub fn new(
        machine: Machine,
        op: Op,
        defs: &[Arg],
        srcs: &[Arg],
        fields: Fields,
    ) -> Result<Inst, Unencodable> {
        let mut inst = Inst::raw(op, defs, srcs, fields);
        inst.legalize(machine).map_err(|reason| Unencodable { op, reason })?;
        Ok(inst)
    }

    fn legalize(&mut self, machine: Machine) -> Check {
        use Format::*;
        require(machine.has(self.op), "the target has no such instruction")?;
        let format = self.op.format(machine.gfx());
        self.drop_old_value(format)?;
        for &arg in self.defs.iter().chain(&self.srcs) {
            check_operand(machine, arg)?;
        }
        if let Some(dwords) = self.op.transposed_dwords(machine) {
            require(
                self.defs.iter().all(|it| it.dwords() == dwords),
                "the result has the wrong size",
            )?;
        }
        match format {
            Sop1 | Sop2 | Sopk | Sopc | Sopp => self.check_scalar(machine),
            _ if matches!(self.op.unit(), Unit::Interp) || format == Vinterp => {
                self.check_interpolation(machine.gfx())
            }
            Vop1 | Vop2 | Vopc | Vop3 | Vop3p => self.legalize_vector(machine),
            Exp => self.legalize_export(machine.gfx()),
            Mimg => {
                self.legalize_memory(machine.chip, format)?;
                // The addresses have been regrouped.
                self.srcs.iter().try_for_each(|&arg| check_operand(machine, arg))
            }
            _ => self.legalize_memory(machine.chip, format),
        }
    }

    fn drop_old_value(&mut self, format: Format) -> Check {
        let data = self.op.src_types().len();
        let expected = match format {
            Format::Mimg => return require(self.srcs.len() > 3, "it has no address"),
            Format::Mubuf | Format::Mtbuf | Format::Smem | Format::Global
                if self.op.takes_no_operands() =>
            {
                0
            }
            Format::Mubuf | Format::Mtbuf => 3 + data,
            Format::Smem | Format::Flat | Format::Global | Format::Scratch => 2 + data,
            Format::Ds => 1 + data,
            _ => data,
        };
        if self.srcs.len() == expected + 1 && self.srcs.last() == self.defs.first() {
            self.srcs.pop();
        }
        require(self.srcs.len() == expected, "wrong number of sources")
    }

    fn check_signature(&self, machine: Machine) -> Check {
        require(self.defs.len() == self.op.def_types().len(), "wrong number of results")?;
        require(self.defs.iter().all(|def| def.first().is_some()), "a result is not a register")?;
        let types = self.op.def_types().iter().chain(self.op.src_types());
        for (&arg, &ty) in self.defs.iter().chain(&self.srcs).zip(types) {
            require(arg != Arg::Off, "an operand is missing")?;
            let dwords = if ty == OperandType::Mask {
                Some(machine.lane_mask_dwords())
            } else {
                ty.dwords()
            };
            let is_sized = arg.first().is_some_and(|reg| reg != Reg::NULL && reg != Reg::SCC);
            require(
                !is_sized || dwords.is_none_or(|n| n == arg.dwords()),
                "an operand has the wrong size",
            )?;
        }
        require(
            !self.op.is_tied() || self.srcs.last() == self.defs.first(),
            "the old value is not in the result",
        )?;
        let mut literals = self.srcs.iter().filter(|arg| arg.is_literal());
        let first = literals.next();
        require(literals.all(|arg| Some(arg) == first), "two different literals")
    }

    /// `fmaak` and its kin carry their constant as a literal even if it could be inline.
    fn force_literal(&mut self) -> Check {
        if let Some(index) = self.op.literal_source() {
            let bits =
                self.srcs[index].value(self.src_type(index)).ok_or("the constant is missing")?;
            self.srcs[index] = Arg::Literal(bits as u32);
        }
        Ok(())
    }

    fn check_scalar(&mut self, machine: Machine) -> Check {
        self.force_literal()?;
        self.check_signature(machine)?;
        require(
            !self.defs.iter().chain(&self.srcs).any(|arg| arg.is_vgpr()),
            "a VGPR in a scalar instruction",
        )?;
        require(
            self.defs.iter().all(|def| def.first() <= Some(Reg::EXEC_HI)),
            "the result cannot be written",
        )?;
        if self.op == Op::s_barrier_signal {
            let names_barrier =
                matches!(self.srcs[0], Arg::Inline(..240)) || self.srcs[0].first() == Some(Reg::M0);
            return require(names_barrier, "the barrier is neither a number nor m0");
        }
        if self.op.unit() == Unit::Control && self.op.family() == Format::Sopk {
            return require(self.srcs[0].first() == Some(Reg::NULL), "the source is not null");
        }
        let needs_register = (self.op.family() == Format::Sopk
            && self.op.literal_source().is_none())
            || matches!(self.op, Op::s_movrels_b32 | Op::s_movrels_b64 | Op::s_setpc_b64);
        require(
            !needs_register || self.srcs.iter().all(|arg| arg.is_sgpr()),
            "the source is not a register",
        )
    }

    fn check_interpolation(&self, gfx: Gfx) -> Check {
        require(self.defs.len() == 1 && self.defs[0].is_vgpr(), "the result is not a VGPR")?;
        require(
            !self.op.is_tied() || self.srcs.last() == self.defs.first(),
            "the old value is not in the result",
        )?;
        require(
            self.fields.sdwa.is_none() && self.fields.dpp.is_none(),
            "it has no SDWA or DPP form",
        )?;
        let fields = &self.fields;
        let is_long = matches!(self.op.family(), Format::Vop3 | Format::Vinterp);
        require(
            fields.neg == 0 || (is_long && fields.neg >> self.srcs.len() == 0),
            "it takes no such neg",
        )?;
        require(
            fields.abs | fields.omod == 0 && (is_long || !fields.clamp),
            "it takes no such modifier",
        )?;
        require(
            fields.opsel == 0 || self.op.takes_opsel(gfx, fields.opsel),
            "it takes no such op_sel",
        )?;
        require(self.fields.attribute < 64 && self.fields.channel < 4, "no such attribute")?;
        if self.op == Op::v_interp_mov_f32 {
            return require(
                matches!(self.srcs[0], Arg::Inline(128..=130)),
                "the source is not P10, P20 or P0",
            );
        }
        require(self.srcs.iter().all(|arg| arg.is_vgpr()), "a source is not a VGPR")
    }
}

fn check_operand(machine: Machine, arg: Arg) -> Check {
    let Arg::Reg { reg, dwords } = arg else {
        return require(
            arg != Arg::INV_2PI || machine.gfx().has_inv_2pi_inline_imm(),
            "1/2π is not inline before GFX8",
        );
    };
    let end = reg.0 + u16::from(dwords);
    match reg {
        Reg::NULL => {
            require(machine.gfx().has_null_sgpr(), "there is no null register before GFX10")
        }
        Reg(256..) => {
            let is_aligned = reg.0.is_multiple_of(machine.chip.vgpr_tuple_alignment());
            require(dwords == 1 || is_aligned, "VGPRs are not aligned")?;
            require(dwords > 0 && end <= 512, "no such VGPR")
        }
        Reg::POPS_EXITING_WAVE_ID => require(
            machine.gfx().has_ordered_pixel_shading() && !machine.has(Op::s_wait_event),
            "no such register",
        ),
        Reg(128..) => require(matches!(reg, Reg::VCCZ | Reg::EXECZ | Reg::SCC), "no such register"),
        _ => {
            let alignment = u16::from(dwords).next_power_of_two().min(4);
            require(reg.0 % alignment == 0, "SGPRs are not aligned")?;
            let limit = machine.encodable_sgprs();
            require(dwords > 0 && (reg >= Reg::VCC || end <= limit), "no such SGPR")
        }
    }
}
