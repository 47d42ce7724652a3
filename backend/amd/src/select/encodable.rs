//! Checks that the code of a line can be encoded, and takes it back if not.
//!
//! NIR allows operands of sizes that no instruction takes, such as a 64-bit offset. Rather than
//! each rule looking for them, what the rules emit is held against the instruction set.

use amd_isa::{Arg, Format, Inst, Machine, Op, OperandType, Reg, Unit};
use nir::Value;
use smallvec::SmallVec;

use super::values::Part;
use super::{Selected, Selector};
use crate::mir::{Instr, Opcode, Operand, Place};

/// A block, and an index among its instructions.
#[derive(Clone, Copy)]
pub(super) struct Position(usize, usize);

type Check = Result<(), &'static str>;

fn require(holds: bool, reason: &'static str) -> Check {
    if holds { Ok(()) } else { Err(reason) }
}

impl Selector<'_> {
    /// Where the next instruction will be.
    pub(super) fn position(&mut self) -> Position {
        Position(self.program.blocks.len() - 1, self.block().instrs.len())
    }

    pub(super) fn check_encodable(&self, Position(block, index): Position) -> Selected {
        let instrs = self.program.blocks[block..].iter().flat_map(|block| &block.instrs);
        instrs.skip(index).try_for_each(|instr| self.check_instr(instr))
    }

    /// Later lines and phis rely on each component having the registers that its size says.
    pub(super) fn check_result(&self, dest: Value) -> Selected {
        let bits = self.nir[dest].bits;
        let fits = |part: &Part| match part.operand.place {
            Place::Undef(_) | Place::WholeWave(..) => true,
            _ if bits == 1 && part.operand.is_vgpr() => false,
            _ if part.is_mask => bits == 1,
            _ => part.operand.dwords() == bits.div_ceil(32),
        };
        match self.held[dest.index()].iter().all(fits) {
            true => Ok(()),
            false => Err(format!("with these operands the hardware has no {bits}-bit result")),
        }
    }

    /// Leaves no machine code from a position on. Blocks and temporaries stay, since the state of
    /// selection may name them; dead code removal takes those that nothing reads.
    pub(super) fn roll_back(&mut self, Position(block, index): Position) {
        let instrs = self.program.blocks[block..].iter_mut().flat_map(|block| &mut block.instrs);
        for instr in instrs.skip(index) {
            if !instr.is_phi() && !matches!(instr.opcode, Opcode::Branch(_)) {
                let defs: Vec<Operand> = instr.defined_temps().map(Operand::from).collect();
                *instr = Instr::new(Opcode::Opaque, &defs, &[], instr.origin);
            }
        }
    }

    fn check_instr(&self, instr: &Instr) -> Selected {
        match instr.opcode {
            Opcode::Machine(op) if !self.machine.has(op) => Err(self.lacks(op.name())),
            Opcode::Machine(op) => check_operands(self.machine, op, instr)
                .map_err(|reason| format!("cannot encode {}: {reason}", op.name())),
            Opcode::Sequence(index) => {
                let mut body = self.program.sequences[index as usize].iter();
                body.try_for_each(|inner| self.check_instr(&inner.within(instr)))
            }
            Opcode::Copy if sizes(&instr.defs).ne(sizes(&instr.operands)) => {
                Err("an operand has the wrong size".into())
            }
            _ => Ok(()),
        }
    }
}

fn sizes(operands: &[Operand]) -> impl Iterator<Item = u8> {
    operands.iter().map(|operand| operand.dwords())
}

fn check_operands(machine: Machine, op: Op, instr: &Instr) -> Check {
    let masks = if instr.traits.masked { 2 } else { 0 };
    let operands = &instr.operands[..instr.operands.len() - masks];
    for operand in operands.iter().filter(|operand| operand.reg.is_some()) {
        let is_scalar_dword = !operand.is_vgpr() && operand.dwords() == 1;
        let is_special = matches!(operand.reg, Some(Reg::M0 | Reg::SCC));
        require(is_scalar_dword || !is_special, "an operand does not fit m0 or scc")?;
    }
    match op.unit() {
        Unit::Smem | Unit::Lds | Unit::Vmem | Unit::Flat => {
            check_memory(machine, op, instr, operands)
        }
        Unit::Export => require(
            operands.iter().all(|value| value.dwords() <= 1),
            "an operand has the wrong size",
        ),
        _ => check_alu(machine, op, &instr.defs, operands),
    }
}

/// Legalising later moves constants and SGPRs to where the instruction can read them. It changes no
/// size, and moves nothing out of a VGPR.
fn check_alu(machine: Machine, op: Op, defs: &[Operand], operands: &[Operand]) -> Check {
    require(operands.len() >= op.src_types().len(), "an operand is missing")?;
    let results = defs.iter().zip(op.def_types());
    for (operand, &ty) in results.chain(operands.iter().zip(op.src_types())) {
        let is_mask = ty == OperandType::Mask;
        let dwords = if is_mask { Some(machine.lane_mask_dwords()) } else { ty.dwords() };
        let is_sized = is_mask || operand.bits().is_none();
        require(
            !is_sized || dwords.is_none_or(|dwords| dwords == operand.dwords()),
            "an operand has the wrong size",
        )?;
        let is_scalar = is_mask || matches!(op.unit(), Unit::Salu | Unit::Control);
        require(!is_scalar || !operand.is_vgpr(), "a scalar operand differs between lanes")?;
    }
    let is_lane_access = matches!(
        op,
        Op::v_readlane_b32 | Op::v_readfirstlane_b32 | Op::v_permlane16_b32 | Op::v_permlanex16_b32
    );
    require(
        !(is_lane_access || op.family() == Format::Vinterp) || operands[0].is_vgpr(),
        "a source is not a VGPR",
    )
}

/// No later pass changes the shape of a memory instruction, so the encoder is asked, with the
/// first registers standing in for the temporaries.
fn check_memory(machine: Machine, op: Op, instr: &Instr, operands: &[Operand]) -> Check {
    let mut next_vgpr = 0u16;
    let mut stand_in = |operand: &Operand| match operand.place {
        Place::Off => Ok(Arg::Off),
        Place::Const(bits, _) => {
            Arg::constant(bits, OperandType::B32, machine.gfx()).ok_or("a constant does not fit")
        }
        _ if operand.is_vgpr() => {
            if operand.dwords() > 1 {
                next_vgpr = next_vgpr.next_multiple_of(machine.chip.vgpr_tuple_alignment());
            }
            let first = Reg::vgpr(next_vgpr);
            next_vgpr += u16::from(operand.dwords());
            Ok(Arg::reg(first, operand.dwords()))
        }
        _ => Ok(Arg::reg(Reg::sgpr(0), operand.dwords())),
    };
    let shown = operands.iter().filter(|operand| operand.reg != Some(Reg::M0));
    let srcs = shown.map(&mut stand_in).collect::<Result<SmallVec<[Arg; 8]>, _>>()?;
    let mut result = instr.defs.get(usize::from(op.updates_sources())).map(stand_in).transpose()?;
    if let Some(Arg::Reg { reg, dwords }) = &mut result {
        let tied = instr.traits.tied.filter(|_| !op.updates_sources());
        if let Some(tied) = tied.map(|position| srcs[usize::from(position)]) {
            require(tied.dwords() == *dwords, "the result has the wrong size")?;
            *reg = tied.first().unwrap_or(*reg);
        }
        // A compare-and-swap takes more registers than it returns.
        if op.is_atomic() {
            *dwords = op.def_types()[0].dwords().unwrap_or(*dwords);
        }
    }
    let inst = Inst::new(machine, op, result.as_slice(), &srcs, instr.fields);
    inst.map(drop).map_err(|refusal| refusal.reason)
}
