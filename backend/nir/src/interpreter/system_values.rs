//! What a compute invocation knows without reading memory.

use ir_syntax::ops::{IndexKind, Intrinsic};
use smallvec::smallvec;
use world::memory::STORAGE;
use world::{Position, mask};

use super::memory::Space;
use super::operands::Vector;
use super::{Call, Result, Subgroup, Workgroup};

impl Subgroup<'_> {
    pub(super) fn system_value(
        &mut self,
        call: &Call,
        workgroup: &Workgroup,
    ) -> Option<Result<()>> {
        use Intrinsic::*;
        let (id, sources, at) = (call.id, &call.sources, self.position);
        let all = mask(at.grid.lanes as u8);
        let widen = |parts: [u32; 3]| parts.into_iter().map(u64::from).collect::<Vector>();
        Some(match call.op {
            nop | nop_amd | sleep_amd | begin_invocation_interlock | end_invocation_interlock => {
                Ok(())
            }
            r#use | unit_test_output | unit_test_amd => Ok(()),
            optimization_barrier_vgpr_amd
            | optimization_barrier_sgpr_amd
            | load_vulkan_descriptor
            | deref_texture_src
            | strict_wqm_coord_amd => self.define(id, |lane| Ok(sources.vector(0, lane).into())),
            vulkan_resource_index | vulkan_resource_reindex => self.define(id, |_| Ok(smallvec![])),
            load_ssbo_address => {
                self.define_scalar(id, |lane| STORAGE.wrapping_add(sources.scalar(1, lane)))
            }
            get_ssbo_size | get_ubo_size => {
                self.define_scalar(id, |lane| match workgroup.buffer(sources.vector(0, lane)) {
                    Space::Buffer { size, .. } => size,
                    _ => 0,
                })
            }
            load_param => (self.parameter(call.index(IndexKind::param_idx)))
                .and_then(|argument| self.define(id, |lane| Ok(argument[lane].clone()))),
            load_scalar_arg_amd | load_scalar_arg_wg_div_amd | load_vector_arg_amd => self
                .define(id, |lane| {
                    Ok(widen(at.argument(call.index(IndexKind::base) as u32, lane)?))
                }),
            load_ttmp_register_amd | load_ttmp_register_wg_div_amd => {
                let value = at.trap_register(call.index(IndexKind::base) as u16)?;
                self.define_scalar(id, |_| value.into())
            }
            load_subgroup_eq_mask => self.define_mask(id, |lane| 1 << lane),
            load_subgroup_lt_mask => self.define_mask(id, |lane| mask(lane as u8)),
            load_subgroup_le_mask => self.define_mask(id, |lane| mask(lane as u8 + 1)),
            load_subgroup_gt_mask => self.define_mask(id, |lane| all & !mask(lane as u8 + 1)),
            load_subgroup_ge_mask => self.define_mask(id, |lane| all & !mask(lane as u8)),
            op => {
                coordinates(op, at, 0)?;
                self.define(id, |lane| Ok(widen(coordinates(op, at, lane).unwrap_or_default())))
            }
        })
    }
}

pub(super) fn coordinates(op: Intrinsic, at: Position, lane: usize) -> Option<[u32; 3]> {
    use Intrinsic::*;
    let (grid, [x, y, z]) = (at.grid, at.local_id(lane));
    let [width, height, depth] = grid.workgroup_size;
    let (global_x, global_width) =
        (at.workgroup.wrapping_mul(width).wrapping_add(x), grid.groups.wrapping_mul(width));
    let single = |value| [value, 0, 0];
    Some(match op {
        load_local_invocation_id => [x, y, z],
        load_local_invocation_index => single(at.local_index(lane)),
        load_workgroup_id
        | load_workgroup_id_zero_base
        | load_work_group_id
        | load_work_group_id_zero_base
        | load_workgroup_index => single(at.workgroup),
        load_base_workgroup_id | load_base_work_group_id | load_base_global_invocation_id => [0; 3],
        load_num_workgroups | load_num_work_groups => [grid.groups, 1, 1],
        load_workgroup_size | load_local_group_size => grid.workgroup_size,
        load_global_invocation_id | load_global_invocation_id_zero_base => [global_x, y, z],
        load_global_invocation_index => {
            single((z * height + y).wrapping_mul(global_width).wrapping_add(global_x))
        }
        load_global_size => [global_width, height, depth],
        load_subgroup_invocation => single(lane as u32),
        load_subgroup_size => single(grid.lanes as u32),
        load_subgroup_id => single(at.wave),
        load_num_subgroups => single(grid.wave_count()),
        _ => return None,
    })
}
