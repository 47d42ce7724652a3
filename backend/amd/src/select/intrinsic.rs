//! Hands each intrinsic to the module that knows it.

use amd_isa::{Fields, Op};
use ir_syntax::ops::Driver;
use ir_syntax::ops::Intrinsic::{self, *};
use nir::{Indices, Instr, Scope};

use super::emit::{Operands, int};
use super::{Selected, Selector};
use crate::abi::{Input, Table};
use crate::mir::{Class, Operand, Storage};

impl Selector<'_> {
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        indices: &Indices,
        instr: &Instr,
    ) -> Selected {
        let fewest = intrinsic.signatures().iter().map(|signature| signature.sources.len()).min();
        if Some(instr.srcs.len()) < fewest {
            return Err(format!("`@{}` lacks a source", intrinsic.name()));
        }
        let families = [
            Self::memory,
            Self::stage_interface,
            Self::image,
            Self::subgroup,
            Self::ray,
            Self::linkage,
            Self::control,
        ];
        if let Some(result) =
            families.into_iter().find_map(|family| family(self, intrinsic, indices, instr))
        {
            return result;
        }
        let name = intrinsic.name();
        match instr.dest {
            _ if intrinsic.driver().is_some_and(|driver| driver != Driver::Amd) => {
                Err(format!("`@{name}` is for another kind of GPU"))
            }
            Some(dest) if instr.srcs.is_empty() => self.system_value(intrinsic, indices, dest),
            _ => Err(format!("`@{name}` is not supported")),
        }
    }

    fn control(
        &mut self,
        intrinsic: Intrinsic,
        indices: &Indices,
        instr: &Instr,
    ) -> Option<Selected> {
        let first = instr.srcs.first().map(|&src| self.part(src));
        match intrinsic {
            barrier => self.barrier(indices),
            demote | demote_if => self.discard(first, true),
            terminate | terminate_if => self.discard(first, false),
            sendmsg_amd => self.send_message(indices.base as u16, first?.operand),
            sleep_amd => self.effect(Op::s_sleep, &[]).fields.imm = indices.base as u16,
            nop_amd => self.effect(Op::s_nop, &[]).fields.imm = indices.base as u16,
            begin_invocation_interlock => return Some(self.begin_interlock()),
            end_invocation_interlock => return Some(self.end_interlock()),
            nop => {}
            unit_test_uniform_input
            | unit_test_divergent_input
            | unit_test_uniform_amd
            | unit_test_divergent_amd => self.outside_value(instr.dest?),
            cmat_muladd_amd => {
                return Some(self.multiply_matrices(indices, &instr.srcs, instr.dest?));
            }
            optimization_barrier_vgpr_amd => {
                let source = self.whole(instr.srcs[0].value);
                let result = self.vgpr(source);
                self.define_whole(instr.dest?, result, false);
            }
            optimization_barrier_sgpr_amd => {
                let result = self.whole_in_sgprs(instr.srcs[0].value);
                self.define_whole(instr.dest?, result, false);
            }
            // What the next part of the shader starts with stays in its registers.
            store_scalar_arg_amd | store_vector_arg_amd => self.opaque(instr),
            byte_permute_amd => {
                let sources: Operands = instr.srcs.iter().map(|&src| self.scalar(src)).collect();
                let result = self.op(Op::v_perm_b32, &sources);
                self.define(instr.dest?, result);
            }
            ssbo_descriptor_amd => {
                let descriptor =
                    self.descriptor(instr.srcs[0].value, Input::Table(Table::StorageBuffers), 0, 4);
                self.define_whole(instr.dest?, descriptor, false);
            }
            // A residency code is zero when every texel was there.
            is_sparse_texels_resident => {
                let code = self.extend(first?, self.nir[instr.srcs[0].value].bits.min(32), false);
                let code = self.dwords(code)[0];
                let is_resident = self.compare("eq", "u32", code, int(0));
                self.define(instr.dest?, is_resident);
            }
            sparse_residency_code_and if self.nir[instr.dest?].bits <= 32 => {
                let [a, b] = [0, 1].map(|n| self.scalar(instr.srcs[n]));
                let misses = self.or(a, b);
                self.define(instr.dest?, misses);
            }
            shader_clock => {
                let time = self.clock(indices.memory_scope > Scope::Subgroup);
                self.define_whole(instr.dest?, time, false);
            }
            get_ssbo_size => {
                let descriptor =
                    self.descriptor(instr.srcs[0].value, Input::Table(Table::StorageBuffers), 0, 4);
                let size = self.dwords(descriptor)[2];
                self.define(instr.dest?, size);
            }
            _ => return None,
        }
        Some(Ok(()))
    }

    pub(super) fn send_message(&mut self, message: u16, payload: Operand) {
        let payload = self.sgpr(payload);
        let send = self.effect(Op::s_sendmsg, &[payload]);
        (send.fields.imm, send.traits.storage) = (message, Storage::ALL);
    }

    fn clock(&mut self, is_device_wide: bool) -> Operand {
        // AMD's manuals: MSG_RTN_GET_REALTIME, and the hardware registers SHADER_CYCLES and its
        // upper half.
        const GET_REALTIME: u16 = 0x83;
        const CYCLES: u16 = 29;
        const CYCLES_HIGH: u16 = 30;
        let field = |register: u16, bits: u16| register | (bits - 1) << 11;
        match is_device_wide {
            true if self.machine.has(Op::s_sendmsg_rtn_b64) => {
                self.read_time(Op::s_sendmsg_rtn_b64, GET_REALTIME)
            }
            true if self.machine.has(Op::s_memrealtime) => self.read_time(Op::s_memrealtime, 0),
            false if self.gfx.has_shader_cycles_hi_lo_registers() => {
                let [before, low, high] = [CYCLES_HIGH, CYCLES, CYCLES_HIGH]
                    .map(|register| self.read_time(Op::s_getreg_b32, field(register, 32)));
                // If the low half wrapped between the reads, the moment when it did is as good as
                // any.
                let is_steady = self.compare("eq", "u32", before, high);
                let low = self.choose(is_steady, low, int(0));
                self.join(&[low, high])
            }
            false if self.gfx.has_shader_cycles_register() => {
                let cycles = self.read_time(Op::s_getreg_b32, field(CYCLES, 20));
                self.join(&[cycles, int(0)])
            }
            _ => self.read_time(Op::s_memtime, 0),
        }
    }

    fn read_time(&mut self, op: Op, which: u16) -> Operand {
        let time = self.temp(if op == Op::s_getreg_b32 { Class::S1 } else { Class::S2 });
        let read = self.emit(op, &[time], &[]);
        (read.fields, read.traits.effect, read.traits.storage) =
            (Fields::imm(which), true, Storage::ALL);
        time
    }
}
