//! Barriers: waiting for earlier accesses, meeting the other waves, and dropping stale cache lines.

use amd_isa::Op;
use ir_syntax::ir::Stage;
use nir::{Indices, Modes, Scope, Semantics};

use super::DEVICE_SCOPE;
use crate::mir::{Opcode, Operand, Storage};
use crate::select::Selector;
use crate::select::emit::int;

impl Selector<'_> {
    pub(in crate::select) fn barrier(&mut self, indices: &Indices) {
        let is_compute =
            matches!(self.nir.stage, Stage::Compute | Stage::Kernel | Stage::Task | Stage::Mesh);
        let is_one_wave = match self.nir.stage {
            Stage::Fragment => true,
            _ => is_compute && self.program.workgroup_size <= self.machine.wave.into(),
        };
        // A wave sees its own accesses in order.
        let spans_waves =
            |scope: Scope| scope > Scope::Workgroup || (scope == Scope::Workgroup && !is_one_wave);
        let modes = indices.memory_modes;
        let shares =
            !is_one_wave && modes.has(Modes::SHARED | Modes::SHADER_OUT | Modes::SHADER_IN);
        let is_global = modes.has(
            Modes::SSBO | Modes::GLOBAL | Modes::IMAGE | Modes::SHADER_OUT | Modes::TASK_PAYLOAD,
        );
        let mut waits = Storage::NONE;
        if spans_waves(indices.memory_scope) {
            waits = [(shares, Storage::SHARED), (is_global, Storage::GLOBAL)]
                .into_iter()
                .filter(|kind| kind.0)
                .fold(waits, |all, kind| all | kind.1);
        }
        let within_workgroup = indices.memory_scope <= Scope::Workgroup;
        // Each die of gfx942 has a second cache of its own.
        let releases = !within_workgroup && indices.memory_semantics.has(Semantics::RELEASE);
        if releases && is_global && self.machine.has(Op::buffer_wbl2) {
            self.ordered(Op::buffer_wbl2, &[]).fields.cache.dlc = true;
        }
        let fence = &mut self.pseudo(Opcode::Fence(waits), &[], &[]).traits;
        (fence.storage, fence.within_workgroup) = (Storage::ALL, within_workgroup);
        if spans_waves(indices.execution_scope) {
            if self.machine.has(Op::s_barrier_signal) {
                self.ordered(Op::s_barrier_signal, &[int(u32::MAX)]);
                self.ordered(Op::s_barrier_wait, &[]).fields.imm = u16::MAX;
            } else {
                self.ordered(Op::s_barrier, &[]);
            }
        }
        // The waves of a workgroup share their first cache.
        if !within_workgroup && is_global && indices.memory_semantics.has(Semantics::ACQUIRE) {
            self.invalidate_caches();
        }
    }

    fn ordered(&mut self, op: Op, operands: &[Operand]) -> &mut crate::mir::Instr {
        let instr = self.effect(op, operands);
        instr.traits.storage = Storage::ALL;
        instr
    }

    fn invalidate_caches(&mut self) {
        if self.machine.has(Op::global_inv) {
            self.ordered(Op::global_inv, &[]).fields.cache.scope = DEVICE_SCOPE;
        } else if self.machine.has(Op::buffer_gl0_inv) {
            self.ordered(Op::buffer_gl1_inv, &[]);
            self.ordered(Op::buffer_gl0_inv, &[]);
        } else if self.machine.has(Op::buffer_inv) {
            self.ordered(Op::buffer_inv, &[]).fields.cache.dlc = true;
        } else {
            self.ordered(Op::buffer_wbinvl1, &[]);
        }
    }
}
