//! A machine instruction with real registers.

use smallvec::SmallVec;

use super::{Arg, Fields, Format, Op, OperandType, Reg, Unused};
use crate::{Gfx, Machine};

/// Which of an opcode's encodings an instruction has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// The opcode's own format.
    Native,
    /// A VOP1, VOP2 or VOPC opcode widened to VOP3.
    Long,
    Sdwa,
    /// The opcode's own format, followed by a DPP word.
    Dpp,
    LongDpp,
    /// Either half of a VOPD pair.
    Dual,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Inst {
    pub op: Op,
    pub form: Form,
    pub defs: SmallVec<[Arg; 2]>,
    pub srcs: SmallVec<[Arg; 4]>,
    pub fields: Fields,
    /// The second half of a VOPD pair. Both halves read their sources before either writes.
    pub dual: Option<Box<Inst>>,
}

// The derived one would copy the operands one by one.
impl Clone for Inst {
    fn clone(&self) -> Inst {
        let Inst { op, form, defs, srcs, fields, dual } = self;
        Inst { form: *form, dual: dual.clone(), ..Inst::raw(*op, defs, srcs, *fields) }
    }
}

impl Inst {
    /// An instruction in its native form, taken on trust. [`Inst::new`] checks.
    pub fn raw(op: Op, defs: &[Arg], srcs: &[Arg], fields: Fields) -> Inst {
        let (defs, srcs) = (SmallVec::from_slice(defs), SmallVec::from_slice(srcs));
        Inst { op, form: Form::Native, defs, srcs, fields, dual: None }
    }

    /// A SOPP instruction.
    pub fn sopp(op: Op, imm: u16) -> Inst {
        Inst::raw(op, &[], &[], Fields::imm(imm))
    }

    /// The instruction itself, then the second half if it is a pair.
    pub fn halves(&self) -> impl Iterator<Item = &Inst> + Clone {
        std::iter::once(self).chain(self.dual.as_deref())
    }

    /// How an ALU instruction reads source `index`.
    pub fn src_type(&self, index: usize) -> OperandType {
        if self.op.is_mix() && self.fields.opsel_hi >> index & 1 != 0 {
            return OperandType::F16;
        }
        self.op.src_types().get(index).copied().unwrap_or(OperandType::Any)
    }

    /// The format that it is encoded in, leaving aside SDWA, DPP and pairing.
    pub fn format(&self, gfx: Gfx) -> Format {
        if matches!(self.form, Form::Long | Form::LongDpp) {
            Format::Vop3
        } else {
            self.op.format(gfx)
        }
    }

    pub(crate) fn literal(&self) -> Option<u32> {
        self.halves().flat_map(|half| &half.srcs).find_map(|arg| match *arg {
            Arg::Literal(bits) => Some(bits),
            _ => None,
        })
    }

    /// Whether part of the first result's old value survives in active lanes, though no source
    /// names it.
    pub fn keeps_old_value(&self, gfx: Gfx) -> bool {
        use Op::*;
        if let Some(sdwa) = self.fields.sdwa {
            return sdwa.unused == Unused::Preserve && self.op.family() != Format::Vopc;
        }
        let writes_half = self.op.def_types().first().is_some_and(|ty| ty.is_16bit());
        self.op.is_half_load()
            || (self.fields.d16 && !self.defs.is_empty() && self.fields.dmask.count_ones() % 2 == 1)
            || matches!(self.op, v_permlane16_b32 | v_permlanex16_b32 if self.fields.opsel & 2 == 0)
            || (self.fields.dpp.is_some_and(|dpp| dpp.skips_lanes())
                && self.op.family() != Format::Vopc)
            || (writes_half && self.defs[0].is_vgpr() && self.op.keeps_other_half(gfx))
    }

    /// The address of a traversal stack, or the origin and the direction of a ray that may enter
    /// an instance.
    pub fn updated_sources(&self) -> &[Arg] {
        let positions = if self.op.family() == Format::Ds { 0..1 } else { 5..7 };
        self.srcs.get(positions).filter(|_| self.op.updates_sources()).unwrap_or_default()
    }

    /// Its `defs` and the sources that it updates.
    pub fn results(&self) -> SmallVec<[Arg; 4]> {
        self.defs.iter().chain(self.updated_sources()).copied().collect()
    }

    /// Every register operand that it reads, implicit ones too.
    pub fn reads(&self, machine: Machine) -> SmallVec<[Arg; 8]> {
        let mut reads = SmallVec::new();
        for half in self.halves() {
            for &arg in &half.srcs {
                if arg.first().is_some_and(|reg| reg != Reg::NULL) {
                    reads.push(arg);
                }
            }
            if half.keeps_old_value(machine.gfx()) {
                reads.extend(half.defs.first().copied());
            }
        }
        let (op, mask) = (self.op, machine.lane_mask_dwords());
        let implicit = [
            (op.reads_scc(), Arg::reg(Reg::SCC, 1)),
            (
                op.reads_m0_on(machine.gfx()) || self.fields.gds || self.fields.row_en,
                Arg::reg(Reg::M0, 1),
            ),
            (op.reads_exec(), self.exec(machine)),
            (matches!(op, Op::s_cbranch_vccz | Op::s_cbranch_vccnz), Arg::reg(Reg::VCC, mask)),
        ];
        for (is_read, arg) in implicit {
            if is_read {
                reads.push(arg);
            }
        }
        reads
    }

    /// Every register operand that it writes, implicit ones too.
    pub fn writes(&self, machine: Machine) -> SmallVec<[Arg; 4]> {
        let mut writes = SmallVec::new();
        for half in self.halves() {
            for &arg in half.defs.iter().chain(half.updated_sources()) {
                if arg.first() != Some(Reg::NULL) {
                    writes.push(arg);
                }
            }
        }
        if self.op.writes_scc() {
            writes.push(Arg::reg(Reg::SCC, 1));
        }
        if self.op.writes_exec() && !writes.contains(&self.exec(machine)) {
            writes.push(self.exec(machine));
        }
        writes
    }

    /// Scalar opcodes name the width of `exec` that they work on; vector ones use the wave's.
    fn exec(&self, machine: Machine) -> Arg {
        let is_scalar = self.op.family() == Format::Sop1 && self.op.writes_exec();
        Arg::reg(
            Reg::EXEC,
            if is_scalar { self.defs[0].dwords() } else { machine.lane_mask_dwords() },
        )
    }
}

impl Op {
    /// Whether a vector opcode with a 16-bit result leaves the other half of the register alone.
    /// Otherwise it clears the high half.
    pub(crate) fn keeps_other_half(self, gfx: Gfx) -> bool {
        use Op::*;
        let is_among_first = || {
            matches!(self, v_mac_f16 | v_madak_f16 | v_madmk_f16)
                || (matches!(self.family(), Format::Vop3 | Format::Vop3p)
                    && !self.name().contains("legacy"))
        };
        gfx.always_keeps_other_half() || (gfx.has_op_sel() && is_among_first())
    }
}
