//! Hands each intrinsic to the module that knows it, and reads system values.

use ir_syntax::ir::Stage;
use ir_syntax::ops::Intrinsic::{self, *};

use super::emit::{Operands, float, int};
use super::values::Part;
use super::{Selected, Selector};
use crate::amd::abi::Input;
use crate::amd::isa::{Fields, Op, Reg};
use crate::amd::mir::{Class, File, Operand, Place, Storage};
use crate::amd::target::Gfx;
use crate::nir::{Indices, Instr, Scope, Value};

/// The words by which other vendors' intrinsics are known.
const VENDORS: [&str; 22] = [
    "agx", "intel", "ir3", "nv", "pan", "v3d", "vc4", "r600", "dxil", "zink", "lvp", "pco", "poly", "mali",
    "etna", "kk", "brw", "img", "arm", "qcom", "lima", "tlb",
];

impl Selector<'_> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, indices: &Indices, instr: &Instr) -> Selected {
        let fewest = intrinsic.signatures().iter().map(|signature| signature.sources.len()).min();
        if Some(instr.srcs.len()) < fewest {
            return Err(format!("`@{}` lacks a source", intrinsic.name()));
        }
        let families = [Self::memory, Self::stage_interface, Self::image, Self::subgroup, Self::control];
        if let Some(result) = families.into_iter().find_map(|family| family(self, intrinsic, indices, instr))
        {
            return result;
        }
        let name = intrinsic.name();
        match instr.dest {
            _ if name.split('_').any(|word| VENDORS.contains(&word)) => {
                Err(format!("`@{name}` is for another kind of GPU"))
            }
            Some(dest) if instr.srcs.is_empty() && name.starts_with("load_") => {
                self.system_value(intrinsic, indices, dest);
                Ok(())
            }
            _ => Err(format!("`@{name}` is not supported")),
        }
    }

    fn control(&mut self, intrinsic: Intrinsic, indices: &Indices, instr: &Instr) -> Option<Selected> {
        let first = instr.srcs.first().map(|&src| self.part(src));
        match intrinsic {
            barrier => self.barrier(indices),
            demote | demote_if => self.discard(first, true),
            terminate | terminate_if => self.discard(first, false),
            sendmsg_amd => self.send_message(indices.base as u16, first?.operand),
            sleep_amd => self.effect(Op::s_sleep, &[]).fields.imm = indices.base as u16,
            nop_amd => self.effect(Op::s_nop, &[]).fields.imm = indices.base as u16,
            nop => {}
            cmat_muladd_amd => return Some(self.multiply_matrices(indices, &instr.srcs, instr.dest?)),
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
                let descriptor = self.descriptor(instr.srcs[0].value, Input::Descriptors, 0, 4);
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
                let descriptor = self.descriptor(instr.srcs[0].value, Input::Descriptors, 0, 4);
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
        const GET_REALTIME: u16 = 0x83;
        const CYCLES: u16 = 29;
        const CYCLES_HIGH: u16 = 30;
        let field = |register: u16, bits: u16| register | (bits - 1) << 11;
        match (is_device_wide, self.gfx) {
            (true, Gfx::Gfx11 | Gfx::Gfx11_5 | Gfx::Gfx12) => {
                self.read_time(Op::s_sendmsg_rtn_b64, GET_REALTIME)
            }
            (true, gfx) if gfx >= Gfx::Gfx8 => self.read_time(Op::s_memrealtime, 0),
            (false, Gfx::Gfx12) => {
                let [before, low, high] = [CYCLES_HIGH, CYCLES, CYCLES_HIGH]
                    .map(|register| self.read_time(Op::s_getreg_b32, field(register, 32)));
                // If the low half wrapped between the reads, the moment when it did is as good as any.
                let is_steady = self.compare("eq", "u32", before, high);
                let low = self.choose(is_steady, low, int(0));
                self.join(&[low, high])
            }
            (false, gfx) if gfx >= Gfx::Gfx10_3 => {
                let cycles = self.read_time(Op::s_getreg_b32, field(CYCLES, 20));
                self.join(&[cycles, int(0)])
            }
            _ => self.read_time(Op::s_memtime, 0),
        }
    }

    fn read_time(&mut self, op: Op, which: u16) -> Operand {
        let time = self.temp(if op == Op::s_getreg_b32 { Class::S1 } else { Class::S2 });
        let read = self.emit(op, &[time], &[]);
        (read.fields, read.traits.effect, read.traits.storage) = (Fields::imm(which), true, Storage::ALL);
        time
    }

    fn system_value(&mut self, intrinsic: Intrinsic, indices: &Indices, dest: Value) {
        let info = self.nir[dest];
        match intrinsic {
            load_scalar_arg_amd | load_scalar_arg_wg_div_amd => {
                self.define_input(dest, Input::ScalarArg(indices.base as u32), false)
            }
            load_vector_arg_amd => self.define_input(dest, Input::VectorArg(indices.base as u32), true),
            load_ttmp_register_amd | load_ttmp_register_wg_div_amd => {
                let value = self.copy(
                    File::Sgpr,
                    Operand::new(Place::Special(Reg::TTMP0.offset(indices.base as u16 & 15), 1)),
                );
                self.define(dest, value);
            }
            load_front_face => {
                let side = self.input(Input::SystemValue(load_front_face_fsign, 0), Class::V1);
                let is_front = self.compare("gt", "f32", side, float(0.0));
                self.define(dest, is_front);
            }
            _ if info.bits == 1 => {
                let word = self.system_dword(intrinsic, 0, info.divergent);
                let is_set = self.compare("lg", "u32", word, int(0));
                self.define(dest, is_set);
            }
            _ => {
                let read = self.survey.components_read(dest);
                let component = |n: u8| match read >> n & 1 {
                    0 => Part::from(Operand::undef(Class::sgprs(info.bits.div_ceil(32)))),
                    _ => self.system_component(intrinsic, n, dest).into(),
                };
                let parts = (0..info.components).map(component).collect();
                self.define_parts(dest, parts);
            }
        }
    }

    fn system_component(&mut self, intrinsic: Intrinsic, component: u8, dest: Value) -> Operand {
        let info = self.nir[dest];
        match self.derived_value(intrinsic, component) {
            Some(dword) if info.bits == 64 => self.join(&[dword, int(0)]),
            Some(dword) => dword,
            None if info.bits == 64 => {
                let halves =
                    [0, 1].map(|half| self.system_dword(intrinsic, 2 * component + half, info.divergent));
                self.join(&halves)
            }
            None => self.system_dword(intrinsic, component, info.divergent),
        }
    }

    pub(super) fn system_dword(&mut self, intrinsic: Intrinsic, component: u8, by_lane: bool) -> Operand {
        let replaced = self.outputs.replaced_arguments.get(&(intrinsic, component)).copied();
        replaced.unwrap_or_else(|| {
            self.input(Input::SystemValue(intrinsic, component), if by_lane { Class::V1 } else { Class::S1 })
        })
    }

    /// A system value that has an input of its own or follows from others.
    pub(super) fn derived_value(&mut self, intrinsic: Intrinsic, axis: u8) -> Option<Operand> {
        let size = self.nir.workgroup_size.and_then(|size| size.get(usize::from(axis)).copied());
        let is_compute = matches!(self.nir.stage, Stage::Compute | Stage::Kernel | Stage::Task);
        Some(match intrinsic {
            load_workgroup_id => self.input(Input::WorkgroupId(axis), Class::S1),
            load_base_workgroup_id | load_base_global_invocation_id => int(0),
            load_local_invocation_id if size == Some(1) => int(0),
            load_local_invocation_id => self.input(Input::LocalId(axis), Class::V1),
            load_workgroup_size => size.map_or_else(|| self.system_dword(intrinsic, axis, false), int),
            load_num_workgroups => {
                let counts = self.input(Input::NumWorkgroups, Class::sgprs(3));
                *self.dwords(counts).get(usize::from(axis))?
            }
            load_global_invocation_id => {
                let [group, size, local] = self.derived_values(
                    [load_workgroup_id, load_workgroup_size, load_local_invocation_id],
                    axis,
                )?;
                let first = self.op(Op::s_mul_i32, &[group, size]);
                self.add(first, local)
            }
            load_local_invocation_index if is_compute => (0..3).rev().try_fold(int(0), |index, axis| {
                let [size, local] =
                    self.derived_values([load_workgroup_size, load_local_invocation_id], axis)?;
                let rows = if index == int(0) { index } else { self.op(Op::v_mul_u32_u24, &[index, size]) };
                Some(self.add(rows, local))
            })?,
            load_local_invocation_index => {
                let wave = self.derived_value(load_subgroup_id, 0)?;
                let first = self.scale(wave, self.machine.wave.into());
                self.lanes_below(self.lanes(u64::MAX), first)
            }
            load_subgroup_invocation => self.lanes_below(self.lanes(u64::MAX), int(0)),
            load_subgroup_size => int(self.machine.wave.into()),
            load_subgroup_id | load_num_subgroups => {
                let (offset, width) = match intrinsic {
                    load_subgroup_id if !is_compute => (24, 4),
                    load_subgroup_id if self.gfx >= Gfx::Gfx10_3 => (20, 5),
                    load_subgroup_id => (6, 6),
                    _ if !is_compute => (28, 4),
                    _ => (0, 6),
                };
                let info = self.input(Input::WaveInfo, Class::S1);
                self.bit_field(info, offset, width, false)
            }
            load_vertex_id => {
                let (index, first) = (
                    self.system_dword(load_vertex_id_zero_base, 0, true),
                    self.system_dword(load_first_vertex, 0, false),
                );
                self.add(index, first)
            }
            // The hardware gives the reciprocal of w, and two of the three tessellation coordinates.
            load_frag_coord if axis == 3 => {
                let w = self.system_dword(intrinsic, axis, true);
                self.op(Op::v_rcp_f32, &[w])
            }
            _ => return None,
        })
    }

    fn derived_values<const N: usize>(
        &mut self,
        intrinsics: [Intrinsic; N],
        axis: u8,
    ) -> Option<[Operand; N]> {
        let values: Option<Operands> =
            intrinsics.into_iter().map(|intrinsic| self.derived_value(intrinsic, axis)).collect();
        values?[..].try_into().ok()
    }
}
