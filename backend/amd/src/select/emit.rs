//! Appending instructions to the current block.

use amd_isa::{Fields, Op, OperandType, Reg, Unit};
use smallvec::SmallVec;

use super::Selector;
use crate::mir::{Block, Class, File, Instr, Opcode, Operand, Place};

pub(super) type Operands = SmallVec<[Operand; 4]>;

/// A 32-bit constant.
pub(super) fn int(bits: u32) -> Operand {
    bits.into()
}

pub(super) fn float(value: f32) -> Operand {
    value.to_bits().into()
}

pub(super) fn double(value: f64) -> Operand {
    Operand::constant(value.to_bits(), 2)
}

impl Selector<'_> {
    pub(super) fn block(&mut self) -> &mut Block {
        self.program.blocks.last_mut().expect("selection starts with a block")
    }

    /// The instruction that was added last.
    pub(super) fn last(&mut self) -> &mut Instr {
        self.block().instrs.last_mut().expect("an instruction was just added")
    }

    pub(super) fn temp(&mut self, class: Class) -> Operand {
        self.program.new_temp(class).into()
    }

    pub(super) fn mask_class(&self) -> Class {
        Class::sgprs(self.machine.lane_mask_dwords())
    }

    pub(super) fn exec(&self) -> Operand {
        Operand::new(Place::Special(Reg::EXEC, self.machine.lane_mask_dwords()))
    }

    /// The lane mask with these bits, cut to the wave's size.
    pub(super) fn lanes(&self, bits: u64) -> Operand {
        Operand::constant(
            bits & u64::MAX >> (64 - self.machine.wave),
            self.machine.lane_mask_dwords(),
        )
    }

    /// The form of a scalar operation that fits a lane mask.
    pub(super) fn by_wave(&self, narrow: Op, wide: Op) -> Op {
        if self.machine.wave == 32 { narrow } else { wide }
    }

    pub(super) fn pseudo(
        &mut self,
        opcode: Opcode,
        defs: &[Operand],
        operands: &[Operand],
    ) -> &mut Instr {
        let instr =
            Instr { traits: self.traits, ..Instr::new(opcode, defs, operands, self.origin) };
        self.block().instrs.push(instr);
        self.last()
    }

    /// Adds a machine instruction with these results, and the implicit ones that its opcode has.
    /// `scc` and `m0` come last among the operands.
    pub(super) fn emit(&mut self, op: Op, defs: &[Operand], operands: &[Operand]) -> &mut Instr {
        let scc = op.writes_scc().then(|| self.temp(Class::S1).fixed(Reg::SCC));
        let (exec, reads_m0) = (self.exec(), op.reads_m0_on(self.gfx));
        let instr = self.pseudo(Opcode::Machine(op), defs, operands);
        instr.defs.extend(scc);
        if op.writes_exec() {
            instr.defs.push(exec);
        }
        if let (Some(last), true) = (instr.operands.last_mut(), op.reads_scc() || reads_m0) {
            last.reg = Some(if reads_m0 { Reg::M0 } else { Reg::SCC });
        }
        if op.is_tied() {
            instr.traits.tied = Some(op.src_types().len() as u8 - 1);
        }
        instr
    }

    /// Adds an ALU instruction, and returns its first result; for a scalar comparison that is
    /// `scc`.
    pub(super) fn op(&mut self, op: Op, operands: &[Operand]) -> Operand {
        let is_scalar = op.unit() == Unit::Salu || op.has_scalar_result();
        let file = if is_scalar { File::Sgpr } else { File::Vgpr };
        let defs: Operands = (op.def_types().iter())
            .map(|&ty| match ty {
                OperandType::Mask => self.temp(self.mask_class()),
                _ => self.temp(Class { file, dwords: ty.dwords().unwrap_or(1) }),
            })
            .collect();
        Operand::new(self.emit(op, &defs, operands).defs[0].place)
    }

    /// Returns the carry or `scc` as well.
    pub(super) fn op_with_flag(&mut self, op: Op, operands: &[Operand]) -> (Operand, Operand) {
        let result = self.op(op, operands);
        (result, Operand::new(self.last().defs[1].place))
    }

    pub(super) fn op_with(&mut self, op: Op, operands: &[Operand], fields: Fields) -> Operand {
        let result = self.op(op, operands);
        self.last().fields = fields;
        result
    }

    /// Takes the scalar opcode unless an operand is in a VGPR or the target lacks it.
    pub(super) fn either(&mut self, scalar: Op, vector: Op, operands: &[Operand]) -> Operand {
        self.op(if self.fits_scalar(scalar, operands) { scalar } else { vector }, operands)
    }

    pub(super) fn fits_scalar(&self, scalar: Op, operands: &[Operand]) -> bool {
        !any_vgpr(operands) && self.machine.has(scalar)
    }

    /// Adds an instruction that is kept for what it does, not for a result.
    pub(super) fn effect(&mut self, op: Op, operands: &[Operand]) -> &mut Instr {
        let instr = self.emit(op, &[], operands);
        instr.traits.effect = true;
        instr
    }

    pub(super) fn copy(&mut self, file: File, source: Operand) -> Operand {
        let result = self.temp(Class { file, dwords: source.dwords() });
        self.pseudo(Opcode::Copy, &[result], &[source]);
        result
    }

    /// The operand in VGPRs.
    pub(super) fn vgpr(&mut self, source: Operand) -> Operand {
        match source.place {
            Place::Undef(class) => Operand::undef(Class::vgprs(class.dwords)),
            _ if source.is_vgpr() => source,
            _ => self.copy(File::Vgpr, source),
        }
    }

    /// An operand that is the same in every lane, as a constant or in SGPRs.
    pub(super) fn uniform(&mut self, source: Operand) -> Operand {
        match source.place {
            Place::Undef(class) => Operand::undef(Class::sgprs(class.dwords)),
            _ if !source.is_vgpr() => source,
            _ => self.each_dword(source, |this, dword| {
                let result = this.op(Op::v_readfirstlane_b32, &[dword]);
                this.last().traits.as_uniform = true;
                result
            }),
        }
    }

    /// An operand that is the same in every lane, in SGPRs.
    pub(super) fn sgpr(&mut self, source: Operand) -> Operand {
        let source = self.uniform(source);
        if source.bits().is_some() { self.copy(File::Sgpr, source) } else { source }
    }

    /// Joins operands into one, which is in VGPRs if any of them is.
    pub(super) fn join(&mut self, pieces: &[Operand]) -> Operand {
        match pieces {
            [only] => *only,
            [low, high]
                if low.dwords() + high.dwords() == 2 && low.bits().and(high.bits()).is_some() =>
            {
                Operand::constant(low.bits().unwrap_or(0) | high.bits().unwrap_or(0) << 32, 2)
            }
            _ => self.join_in(if any_vgpr(pieces) { File::Vgpr } else { File::Sgpr }, pieces),
        }
    }

    pub(super) fn join_in(&mut self, file: File, pieces: &[Operand]) -> Operand {
        if let ([only], File::Vgpr) = (pieces, file) {
            return self.vgpr(*only);
        }
        let result =
            self.temp(Class { file, dwords: pieces.iter().map(|piece| piece.dwords()).sum() });
        self.pseudo(Opcode::Vector, &[result], pieces);
        result
    }

    /// Cuts an operand into dwords.
    pub(super) fn dwords(&mut self, source: Operand) -> Operands {
        let count = source.dwords();
        match source.place {
            _ if count == 1 => [source].into_iter().collect(),
            Place::Const(bits, _) => {
                [int(bits as u32), int((bits >> 32) as u32)].into_iter().collect()
            }
            Place::Undef(class) => {
                (0..count).map(|_| Operand::undef(Class { dwords: 1, ..class })).collect()
            }
            Place::Special(reg, _) => {
                (0..count).map(|n| Operand::new(Place::Special(reg.offset(n.into()), 1))).collect()
            }
            _ => {
                let file = if source.is_vgpr() { File::Vgpr } else { File::Sgpr };
                let pieces: Operands =
                    (0..count).map(|_| self.temp(Class { file, dwords: 1 })).collect();
                self.pseudo(Opcode::Split, &pieces, &[source]);
                pieces
            }
        }
    }

    pub(super) fn halves(&mut self, source: Operand) -> [Operand; 2] {
        let dwords = self.dwords(source);
        [dwords[0], dwords.get(1).copied().unwrap_or(int(0))]
    }

    pub(super) fn each_dword(
        &mut self,
        source: Operand,
        mut map: impl FnMut(&mut Self, Operand) -> Operand,
    ) -> Operand {
        let mapped: Operands =
            self.dwords(source).into_iter().map(|dword| map(self, dword)).collect();
        self.join(&mapped)
    }

    /// Looks an opcode up by a name that was put together from its parts.
    pub(super) fn named(&self, name: &str) -> super::Selected<Op> {
        let op = Op::from_name(name).filter(|&op| self.machine.has(op));
        op.ok_or_else(|| self.lacks(name))
    }

    pub(super) fn lacks(&self, opcode: &str) -> super::Refusal {
        format!("it needs {opcode}, which {} lacks", self.machine.chip.name)
    }
}

pub(super) fn any_vgpr(operands: &[Operand]) -> bool {
    operands.iter().any(|operand| operand.is_vgpr())
}
