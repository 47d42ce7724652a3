//! What an invocation knows without reading memory.

use ir_syntax::decode::IoSemantics;
use ir_syntax::ir::{InstrKind, Stage};
use ir_syntax::ops::{Divergence, Effect, IndexKind, Intrinsic};
use smallvec::smallvec;
use world::memory::STORAGE;
use world::{Buffer, Datum, Event, Kind, Place, Position, World, lanes_of, mask, mix};

use super::memory::{GIVEN_BYTES, Space};
use super::operands::{Vector, component};
use super::{Call, Prepared, Result, Subgroup, Workgroup, invocation_at, kind};

impl Subgroup<'_> {
    pub(super) fn system_value(
        &mut self,
        call: &Call,
        workgroup: &Workgroup,
    ) -> Option<Result<()>> {
        use Intrinsic::*;
        let (id, sources, at) = (call.id, &call.sources, self.position);
        let (world, size) = (&*workgroup.world, self.dest_shape(id).bits);
        let is_made_up = world.has_graphics();
        let widen = |parts: [u32; 3]| parts.into_iter().map(u64::from).collect::<Vector>();
        Some(match call.op {
            nop | nop_amd | sleep_amd | begin_invocation_interlock | end_invocation_interlock => {
                Ok(())
            }
            r#use | unit_test_output | unit_test_amd if !is_made_up => Ok(()),
            optimization_barrier_vgpr_amd
            | optimization_barrier_sgpr_amd
            | load_vulkan_descriptor
            | deref_texture_src
            | strict_wqm_coord_amd => {
                self.define_data(id, |lane, index| Ok(sources.datum(0, lane, index)))
            }
            vulkan_resource_index => {
                let first =
                    call.index(IndexKind::desc_set) * 10_000 + call.index(IndexKind::binding) * 100;
                self.define_scalar(id, |lane| first + sources.scalar(0, lane))
            }
            vulkan_resource_reindex => {
                self.define_scalar(id, |lane| sources.scalar(0, lane) + sources.scalar(1, lane))
            }
            load_ssbo_address if !is_made_up => {
                self.define_scalar(id, |lane| STORAGE.wrapping_add(sources.scalar(1, lane)))
            }
            get_ssbo_size | get_ubo_size => self.define_scalar(id, |lane| {
                match workgroup.buffer(sources.vector(0, lane), Buffer::Storage) {
                    Space::Buffer { size, .. } => size,
                    _ => GIVEN_BYTES >> 16,
                }
            }),
            load_param => (self.parameter(call.index(IndexKind::param_idx)))
                .and_then(|argument| self.define_as(id, &argument)),
            load_scalar_arg_amd | load_scalar_arg_wg_div_amd | load_vector_arg_amd
                if !is_made_up =>
            {
                self.define(id, |lane| {
                    Ok(widen(at.argument(call.index(IndexKind::base) as u32, lane)?))
                })
            }
            load_ttmp_register_amd | load_ttmp_register_wg_div_amd => {
                let value = at.trap_register(call.index(IndexKind::base) as u16)?;
                self.define(id, |_| Ok(smallvec![value.into()]))
            }
            load_helper_invocation | is_helper_invocation => {
                let helpers = if call.op == is_helper_invocation {
                    self.helpers
                } else {
                    self.options.helpers
                };
                self.define_scalar(id, |lane| (helpers >> lane & 1).wrapping_neg())
            }
            op => {
                let known = Known { prepared: self.prepared, at, world };
                let has_operands = sources.len() > 0 || !op.info().indices.is_empty();
                let is_given = is_made_up && op.system_value().is_some() && !has_operands;
                (is_given || known.by_position(op, 0, 0, size).is_some()).then_some(())?;
                self.define_data(id, |lane, index| known.value(op, lane, index, size))
            }
        })
    }

    /// Stands in for an intrinsic whose meaning lies in a driver. What only reads is some function
    /// of its operands, and what only acts is an event.
    pub(super) fn uninterpreted(
        &mut self,
        call: &Call,
        workgroup: &mut Workgroup,
    ) -> Option<Result<()>> {
        let Call { id, op, shader, ref sources, .. } = *call;
        let InstrKind::Intrinsic(_, indices) = shader[id].kind else { return None };
        // These only describe an access, and passes change them freely.
        use IndexKind::{
            access, align_mul, align_offset, arg_upper_bound_u32_amd, range, range_base, write_mask,
        };
        let is_remark = |kind| {
            matches!(
                kind,
                access
                    | align_mul
                    | align_offset
                    | arg_upper_bound_u32_amd
                    | range
                    | range_base
                    | write_mask
            )
        };
        let is_type = |kind| matches!(kind, IndexKind::dest_type | IndexKind::src_type);
        let numbers = shader[indices].iter().filter_map(|index| {
            let kind = index.kind.filter(|&kind| !is_remark(kind) && !is_type(kind))?;
            let words = index.words.map(|words| match kind {
                IndexKind::io_semantics => IoSemantics::parse(&shader[words]).location.to_owned(),
                _ => shader[words].to_owned(),
            });
            Some(format!(" {}={}", kind.name(), words.or(index.number.map(|it| it.to_string()))?))
        });
        let name = op.name().to_owned() + &numbers.collect::<String>();
        let (at, suspect, size) = (self.position, self.suspect, self.dest_shape(id).bits);
        let is_function = op.info().can_reorder || op.info().can_eliminate && sources.len() == 0;
        if !workgroup.world.has_graphics() || op.effect() == Some(Effect::Atomic) {
            None
        } else if op.info().dest.is_none() {
            Some(self.record_event(call, &name, workgroup))
        } else {
            is_function.then(|| {
                self.define_data(id, |lane, index| {
                    let operands: Vec<_> =
                        (0..sources.len()).map(|it| sources.vector(it, lane)).collect();
                    let name = match operands[..] {
                        [] => name.clone(),
                        [&[only]] => format!("{name} ({only:#x})"),
                        _ => format!("{name} (operands {:x})", mix(&operands) as u32),
                    };
                    let invocation =
                        (op.divergence() == Divergence::Divergent).then(|| invocation_at(at, lane));
                    let place = Place::SystemValue {
                        name: name.into(),
                        component: index as u8,
                        invocation,
                    };
                    let datum = workgroup.world.read(&place, call.result_kind(index), size)?;
                    Ok(datum.undefined_if(suspect >> lane & 1 == 1))
                })
            })
        }
    }

    fn record_event(&mut self, call: &Call, name: &str, workgroup: &mut Workgroup) -> Result<()> {
        let (name, sources) = (world::Name::from(name), &call.sources);
        for lane in lanes_of(self.active & !self.helpers) {
            let invocation = self.invocation(lane);
            let repeat = workgroup.outputs.count(&name, invocation);
            let mut record = |operand: usize, component: usize, datum| {
                let (operand, component) = (operand as u8, component as u8);
                let event = Event::Other { name: name.clone(), repeat, operand, component };
                workgroup.world.write(&Place::Event { event, invocation }, datum)
            };
            record(sources.len(), 0, Datum::new(1, 1))?;
            for operand in 0..sources.len() {
                let is_masked = call.op.source("value") == Some(operand);
                for index in 0..sources.shape(operand).components {
                    if !is_masked || call.written(operand).any(|it| it == index) {
                        record(operand, index, sources.datum(operand, lane, index))?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// The system values of one subgroup, which agree with each other as a pipeline's do.
pub(super) struct Known<'k> {
    pub(super) prepared: &'k Prepared<'k>,
    pub(super) at: Position<'k>,
    pub(super) world: &'k dyn World,
}

impl Known<'_> {
    fn by_position(&self, op: Intrinsic, lane: usize, index: usize, size: u8) -> Option<Datum> {
        use Intrinsic::*;
        let (all, below) = (mask(self.at.grid.lanes as u8), mask(lane as u8));
        let lanes = match op {
            load_subgroup_eq_mask => 1 << lane,
            load_subgroup_lt_mask => below,
            load_subgroup_le_mask => below | 1 << lane,
            load_subgroup_gt_mask => all & !below & !(1 << lane),
            load_subgroup_ge_mask => all & !below,
            _ => {
                let is_in_patch =
                    op == load_invocation_id && self.prepared.stage == Stage::TessControl;
                let op = if is_in_patch { load_local_invocation_index } else { op };
                let parts = coordinates(op, self.at, lane)?.map(u64::from);
                return Some(Datum::new(component(&parts, index), size));
            }
        };
        Some(Datum::new(lanes.checked_shr(u32::from(size) * index as u32).unwrap_or(0), size))
    }

    pub(super) fn value(
        &self,
        op: Intrinsic,
        lane: usize,
        index: usize,
        size: u8,
    ) -> Result<Datum> {
        use Intrinsic::*;
        if let Some(datum) = self.by_position(op, lane, index, size) {
            return Ok(datum);
        }
        let other = |op, index| self.value(op, lane, index, 32);
        let derived = |from: Datum, to: Datum| to.undefined_if(from.is_undefined);
        let ty = op.system_value().map_or(Kind::Float, kind);
        let datum = match (op, index) {
            (load_vertex_id, _) => {
                let (first, rank) =
                    (other(load_first_vertex, 0)?, other(load_vertex_id_zero_base, 0)?);
                derived(first, derived(rank, Datum::new(first.bits + rank.bits, 32)))
            }
            (load_base_vertex, _) => {
                let (first, mask) = (other(load_first_vertex, 0)?, other(load_is_indexed_draw, 0)?);
                derived(first, derived(mask, Datum::new(first.bits & mask.bits, 32)))
            }
            (load_is_indexed_draw, _) => self.given(op.name(), None, 0, Kind::Boolean, 32)?,
            (load_pixel_coord, _) => {
                let quad = invocation_at(self.at, lane & !3);
                let corner = self.given("load_pixel_coord / 2", Some(quad), index, ty, 32)?;
                derived(corner, Datum::new(corner.bits % 8192 * 2 + (lane >> index & 1) as u64, 32))
            }
            (load_frag_coord | load_frag_coord_xy, 0 | 1) => {
                let pixel = other(load_pixel_coord, index)?;
                derived(pixel, Datum::real(pixel.bits as f64 + 0.5, 32))
            }
            (load_frag_coord_z, _) => other(load_frag_coord, 2)?,
            (load_frag_coord_w, _) => other(load_frag_coord, 3)?,
            (load_front_face_fsign, _) => {
                let front = other(load_front_face, 0)?;
                derived(front, Datum::real(if front.bits != 0 { 1.0 } else { -1.0 }, 32))
            }
            (load_tess_coord_xy, _) => other(load_tess_coord, index)?,
            _ => {
                let is_own = op.divergence() == Divergence::Divergent;
                let invocation = is_own.then(|| invocation_at(self.at, lane));
                return self.given(op.name(), invocation, index, ty, size);
            }
        };
        Ok(datum.resized(ty, size))
    }

    pub(super) fn given(
        &self,
        name: &str,
        invocation: Option<u32>,
        component: usize,
        kind: Kind,
        size: u8,
    ) -> Result<Datum> {
        let place =
            Place::SystemValue { name: name.into(), component: component as u8, invocation };
        Ok(self.world.read(&place, kind, size)?)
    }
}

/// The intrinsic that a variable of a system value is lowered to. Old releases print no location,
/// and then GLSL's name tells.
pub(super) fn intrinsic_for(name: &str, location: Option<&str>) -> Option<Intrinsic> {
    let name =
        location.and_then(|it| it.strip_prefix("SYSTEM_VALUE_")).or(name.strip_prefix("gl_"))?;
    let letters = |name: &str| name.replace('_', "").to_ascii_lowercase();
    let name = letters(name.trim_end_matches("ARB"));
    let name = match name.as_str() {
        "frontfacing" => "frontface",
        "sampleposition" => "samplepos",
        "verticesin" => "patchverticesin",
        "subgroupinvocationid" => "subgroupinvocation",
        "localgroupsize" => "workgroupsize",
        name => name,
    };
    let is_it =
        |op: &Intrinsic| op.name().strip_prefix("load_").is_some_and(|it| letters(it) == name);
    Intrinsic::ALL.iter().copied().filter(|op| op.system_value().is_some()).find(is_it)
}

fn coordinates(op: Intrinsic, at: Position, lane: usize) -> Option<[u32; 3]> {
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
        load_subgroup_size | load_simd_width_intel => single(grid.lanes as u32),
        load_subgroup_id => single(at.wave),
        load_num_subgroups => single(grid.wave_count()),
        _ => return None,
    })
}
