//! What instructions touch besides their temporaries, and so what may not change places with them.

use amd_isa::{Op, Reg, Unit};

use super::crossing::Obstacle;
use super::rules::reads_buffer;
use crate::mir::{Instr, Opcode, Operand, Place, Storage};

#[derive(Clone, Copy, Default)]
pub(super) struct Footprint {
    storage: Storage,
    /// Nothing passes it.
    is_wall: bool,
    is_export: bool,
    /// Scalar loads from buffers keep their order, as the driver's do.
    reads_buffer: bool,
    sees_exec: bool,
    writes_exec: bool,
    /// It names a register that is not in SSA form.
    names_register: bool,
    writes_scc: bool,
    /// `scc` holds a value on one side of it.
    needs_scc: bool,
}

impl Footprint {
    pub(super) fn of(instr: &Instr) -> Footprint {
        let all = || instr.defs.iter().chain(&instr.operands);
        let is_scc = |operand: &Operand| operand.reg == Some(Reg::SCC);
        let is_scalar = match instr.opcode {
            Opcode::Machine(op) => matches!(op.unit(), Unit::Salu | Unit::Smem) && !op.reads_exec(),
            Opcode::Sequence(_) => false,
            _ => !all().any(|operand| operand.is_vgpr()),
        };
        let is_wall = match instr.opcode {
            Opcode::Start | Opcode::Phi | Opcode::LinearPhi | Opcode::Branch(_) => true,
            Opcode::Opaque | Opcode::Call | Opcode::Return => true,
            _ => instr.traits.effect && instr.traits.storage == Storage::NONE,
        };
        let is_export = instr.op() == Some(Op::exp);
        Footprint {
            storage: instr.traits.storage,
            is_wall: is_wall && !is_export,
            is_export,
            reads_buffer: reads_buffer(instr),
            sees_exec: !is_scalar || all().any(|operand| operand.is_exec()),
            writes_exec: instr.writes_exec(),
            names_register: matches!(instr.opcode, Opcode::Sequence(_))
                || all().any(|operand| {
                    matches!(operand.place, Place::Special(..) | Place::WholeWave(..))
                        && !operand.is_exec()
                }),
            writes_scc: instr.defs.iter().any(is_scc),
            needs_scc: instr.operands.iter().any(is_scc)
                || instr.defs.iter().any(|def| is_scc(def) && !def.kill),
        }
    }

    pub(super) fn add(&mut self, other: Footprint) {
        self.storage = self.storage | other.storage;
        self.is_wall |= other.is_wall;
        self.is_export |= other.is_export;
        self.reads_buffer |= other.reads_buffer;
        self.sees_exec |= other.sees_exec;
        self.writes_exec |= other.writes_exec;
        self.names_register |= other.names_register;
        self.writes_scc |= other.writes_scc;
        self.needs_scc |= other.needs_scc;
    }

    /// What keeps `mover` on its side of the instructions that have this footprint.
    pub(super) fn stops(self, mover: Footprint) -> Option<Obstacle> {
        let both = |storage| self.storage.overlaps(storage) && mover.storage.overlaps(storage);
        let is_barrier = self.storage == Storage::ALL || mover.storage == Storage::ALL;
        let exec = (mover.writes_exec && self.sees_exec) || (self.writes_exec && mover.sees_exec);
        // Only a copy would carry `scc` past another writer.
        let scc = (mover.needs_scc && self.writes_scc) || (self.needs_scc && mover.writes_scc);
        if mover.is_wall || self.is_wall || exec {
            Some(Obstacle::Wall)
        } else if (both(Storage::GLOBAL) && !is_barrier)
            || (self.reads_buffer && mover.reads_buffer)
        {
            Some(Obstacle::Memory)
        } else {
            let registers = scc || (self.names_register && mover.names_register);
            (mover.is_export || both(self.storage) || registers).then_some(Obstacle::Order)
        }
    }
}
