//! Intrinsics without sources: values that a wave starts with, and those that follow from them.

use amd_isa::{Op, Reg};
use ir_syntax::ir::Stage;
use ir_syntax::ops::IndexKind;
use ir_syntax::ops::Intrinsic::{self, *};
use nir::{Indices, Value};

use super::emit::{Operands, float, int};
use super::values::Part;
use super::{Selected, Selector};
use crate::abi::Input;
use crate::mir::{Class, File, Operand, Place};

/// Which of an intrinsic's values its indices choose, if it has several.
fn choice(intrinsic: Intrinsic, indices: &Indices) -> Option<u32> {
    Some(match *intrinsic.info().indices.first()? {
        IndexKind::base => indices.base as u32,
        IndexKind::interp_mode => indices.interp_mode as u32,
        kind => indices.number(kind).unwrap_or(0) as u32,
    })
}

impl Selector<'_> {
    pub(super) fn system_value(
        &mut self,
        intrinsic: Intrinsic,
        indices: &Indices,
        dest: Value,
    ) -> Selected {
        let info = self.nir[dest];
        match intrinsic {
            load_scalar_arg_amd | load_scalar_arg_wg_div_amd => {
                self.define_input(dest, Input::ScalarArg(indices.base as u32), false)
            }
            load_vector_arg_amd => {
                self.define_input(dest, Input::VectorArg(indices.base as u32), true)
            }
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
                let word = self.supplied_dword(intrinsic, indices, 0, info.divergent)?;
                let is_set = self.compare("lg", "u32", word, int(0));
                self.define(dest, is_set);
            }
            _ => {
                let read = self.survey.components_read(dest);
                let component = |n: u8| match read >> n & 1 {
                    0 => Ok(Operand::undef(Class::sgprs(info.bits.div_ceil(32))).into()),
                    _ => self.system_component(intrinsic, indices, n, dest).map(Part::from),
                };
                let parts = (0..info.components).map(component).collect::<Selected<_>>()?;
                self.define_parts(dest, parts);
            }
        }
        Ok(())
    }

    fn system_component(
        &mut self,
        intrinsic: Intrinsic,
        indices: &Indices,
        component: u8,
        dest: Value,
    ) -> Selected<Operand> {
        let info = self.nir[dest];
        let derived = match (intrinsic, component) {
            (load_tess_coord, 2) => Some(self.third_tessellation_coordinate()?),
            (load_frag_coord_zw, _) => self.derived_value(load_frag_coord, indices.component),
            _ => self.derived_value(intrinsic, component),
        };
        match derived {
            Some(dword) if info.bits == 64 => Ok(self.join(&[dword, int(0)])),
            Some(dword) => Ok(dword),
            None if info.bits == 64 => {
                let [low, high] = [0, 1].map(|half| {
                    self.supplied_dword(intrinsic, indices, 2 * component + half, info.divergent)
                });
                Ok(self.join(&[low?, high?]))
            }
            None => self.supplied_dword(intrinsic, indices, component, info.divergent),
        }
    }

    fn supplied_dword(
        &mut self,
        intrinsic: Intrinsic,
        indices: &Indices,
        dword: u8,
        by_lane: bool,
    ) -> Selected<Operand> {
        intrinsic.supply().ok_or_else(|| format!("`@{}` is not supported", intrinsic.name()))?;
        let class = if by_lane { Class::V1 } else { Class::S1 };
        Ok(match choice(intrinsic, indices) {
            Some(which) => self.input(Input::IndexedValue(intrinsic, which, dword), class),
            None => self.system_dword(intrinsic, dword, by_lane),
        })
    }

    /// The hardware gives the first two. The header counts triangles as 1.
    fn third_tessellation_coordinate(&mut self) -> Selected<Operand> {
        match self.shader.header_field("primitive_mode") {
            Some("1") => {
                let [u, v] = [0, 1].map(|axis| self.system_dword(load_tess_coord, axis, true));
                let sum = self.op(Op::v_add_f32, &[u, v]);
                Ok(self.op(Op::v_sub_f32, &[float(1.0), sum]))
            }
            Some(_) => Ok(int(0)),
            None => Ok(self.system_dword(load_tess_coord, 2, true)),
        }
    }

    pub(super) fn system_dword(
        &mut self,
        intrinsic: Intrinsic,
        component: u8,
        by_lane: bool,
    ) -> Operand {
        let replaced = self.outputs.replaced_arguments.get(&(intrinsic, component)).copied();
        replaced.unwrap_or_else(|| {
            self.input(
                Input::SystemValue(intrinsic, component),
                if by_lane { Class::V1 } else { Class::S1 },
            )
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
            load_workgroup_size => {
                size.map_or_else(|| self.system_dword(intrinsic, axis, false), int)
            }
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
            load_local_invocation_index if is_compute => {
                (0..3).rev().try_fold(int(0), |index, axis| {
                    let [size, local] =
                        self.derived_values([load_workgroup_size, load_local_invocation_id], axis)?;
                    let rows = if index == int(0) {
                        index
                    } else {
                        self.op(Op::v_mul_u32_u24, &[index, size])
                    };
                    Some(self.add(rows, local))
                })?
            }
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
                    load_subgroup_id => self.gfx.wave_index_field(),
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
            load_global_size => {
                let [groups, size] =
                    self.derived_values([load_num_workgroups, load_workgroup_size], axis)?;
                self.op(Op::s_mul_i32, &[groups, size])
            }
            load_tess_coord_xy => self.system_dword(load_tess_coord, axis, true),
            // A shader that asks runs once for each sample, at that sample's position.
            load_sample_pos | load_sample_pos_or_center => {
                let position = self.system_dword(load_frag_coord, axis, true);
                self.op(Op::v_fract_f32, &[position])
            }
            load_frag_coord_z => self.system_dword(load_frag_coord, 2, true),
            load_frag_coord_w => self.derived_value(load_frag_coord, 3)?,
            load_frag_coord_w_rcp => self.system_dword(load_frag_coord, 3, true),
            // The hardware gives the reciprocal of the last component.
            load_frag_coord if axis == 3 => {
                let w = self.system_dword(intrinsic, axis, true);
                self.op(Op::v_rcp_f32, &[w])
            }
            load_frag_coord | load_frag_coord_xy => self.system_dword(load_frag_coord, axis, true),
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
