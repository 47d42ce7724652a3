//! Gives intrinsics today's spelling, and expands those that are a variant of a more basic one.

use ir_syntax::ops::Intrinsic::{self, *};
use ir_syntax::ops::{AluType, BaseType, IndexKind, Memory};

use super::expand::resize;
use super::outputs::slots_at;
use super::{
    Access, AtomicOp, Builder, Indices, InstrRef, Modes, Operation, Rewrite, Scope, Semantics, Src,
    Value, alu,
};

/// An intrinsic instruction, taken apart.
struct Call {
    instr: InstrRef,
    intrinsic: Intrinsic,
    indices: Indices,
    srcs: Vec<Value>,
    /// Of the result, if there is one.
    size: (u8, u8),
}

pub(super) fn modernize(b: &mut Builder, instr: InstrRef) -> Rewrite {
    let Some(intrinsic) = respell(b, instr) else { return Rewrite::Keep };
    let line = &b.program[instr];
    let size = line.dest.map_or((0, 0), |dest| (b.bits(dest), b.components(dest)));
    let last_varies = || line.srcs.last().is_some_and(|&offset| b.as_constant(offset).is_none());
    let stored_bits = || b.bits(line.srcs[0]);
    let expand: fn(&mut Builder, Call) -> Rewrite = match intrinsic {
        load_ubo_vec4 => ubo_in_bytes,
        ballot_bit_count_reduce
        | ballot_bit_count_inclusive
        | ballot_bit_count_exclusive
        | ballot_find_lsb
        | ballot_find_msb
            if size == (32, 1) =>
        {
            read_ballot
        }
        ballot_bitfield_extract if size.1 == 1 => read_ballot,
        load_workgroup_index | load_global_invocation_index if size == (32, 1) => flat_index,
        vulkan_resource_index | vulkan_resource_reindex | load_vulkan_descriptor => vulkan_resource,
        load_ubo | load_ssbo | ssbo_atomic | ssbo_atomic_swap | get_ssbo_size
            if is_index_vector(b, line.srcs[0]) =>
        {
            buffer_by_index
        }
        store_ssbo if is_index_vector(b, line.srcs[1]) => buffer_by_index,
        _ if intrinsic.memory() == Some(Memory::Counter) && intrinsic.naming().is_none() => {
            atomic_counter
        }
        load_input | load_interpolated_input | load_input_vertex if last_varies() => select_input,
        load_input | load_per_vertex_input | load_output | load_per_vertex_output
            if size.0 == 64 =>
        {
            load_halves
        }
        store_output | store_per_vertex_output if stored_bits() == 64 => store_halves,
        terminate_if | demote_if | vote_all | vote_any | ballot | ballot_relaxed
        | quad_vote_all | quad_vote_any
            if stored_bits() != 1 =>
        {
            narrow_condition
        }
        load_front_face
        | load_helper_invocation
        | is_helper_invocation
        | elect
        | vote_all
        | vote_any
        | quad_vote_all
        | quad_vote_any
        | vote_ieq
        | vote_feq
        | inverse_ballot
        | is_sparse_texels_resident
            if size.0 != 1 =>
        {
            widen_truth
        }
        ddx
        | ddy
        | ddx_fine
        | ddy_fine
        | ddx_coarse
        | ddy_coarse
        | read_invocation
        | read_first_invocation
        | shuffle
        | shuffle_xor
        | shuffle_up
        | shuffle_down
        | rotate
        | quad_broadcast
        | quad_swap_horizontal
        | quad_swap_vertical
        | quad_swap_diagonal
        | reduce
        | inclusive_scan
        | exclusive_scan
            if size.1 > 1 && size.1 == b.components(line.srcs[0].value) =>
        {
            by_component
        }
        _ => return Rewrite::Keep,
    };
    let Operation::Intrinsic(_, indices) = &line.op else { return Rewrite::Keep };
    let call = Call {
        instr,
        intrinsic,
        indices: (**indices).clone(),
        srcs: line.srcs.iter().map(|src| src.value).collect(),
        size,
    };
    expand(b, call)
}

/// Renames in place, and supplies zeros for the sources that later releases added.
fn respell(b: &mut Builder, instr: InstrRef) -> Option<Intrinsic> {
    let Operation::Intrinsic(intrinsic, indices) = &mut b.program[instr].op else { return None };
    let memory = match intrinsic {
        memory_barrier_shared => Some((Scope::Workgroup, Modes::SHARED)),
        memory_barrier_tcs_patch => Some((Scope::Workgroup, Modes::SHADER_OUT)),
        memory_barrier_buffer | memory_barrier_atomic_counter => {
            Some((Scope::Device, Modes::SSBO | Modes::GLOBAL))
        }
        memory_barrier_image => Some((Scope::Device, Modes::IMAGE)),
        memory_barrier => {
            Some((Scope::Device, Modes::SHARED | Modes::SSBO | Modes::GLOBAL | Modes::IMAGE))
        }
        group_memory_barrier => {
            Some((Scope::Workgroup, Modes::SHARED | Modes::SSBO | Modes::GLOBAL | Modes::IMAGE))
        }
        _ => None,
    };
    if let Some(memory) = memory {
        (indices.memory_scope, indices.memory_modes) = memory;
        indices.memory_semantics = Semantics::ACQUIRE | Semantics::RELEASE;
    }
    *intrinsic = match *intrinsic {
        _ if memory.is_some() => barrier,
        control_barrier => {
            indices.execution_scope = Scope::Workgroup;
            barrier
        }
        discard => terminate,
        discard_if => terminate_if,
        load_work_group_id_zero_base | load_workgroup_id_zero_base => load_workgroup_id,
        load_global_invocation_id_zero_base => load_global_invocation_id,
        other => other.successor().map_or(other, |new| {
            indices.atomic_op = other.atomic_op();
            new
        }),
    };
    let intrinsic = *intrinsic;
    for _ in b.program[instr].srcs.len()..intrinsic.info().sources.len() {
        let zero = b.constant(0, 32);
        b.program[instr].srcs.push(zero.into());
    }
    Some(intrinsic)
}

impl Call {
    /// Emits the instruction as it is now, in the place of the old one.
    fn emit(self, b: &mut Builder) -> Rewrite {
        if self.size.1 == 0 {
            b.store(self.intrinsic, &self.srcs, self.indices);
            return Rewrite::Remove;
        }
        Rewrite::Replace(b.load(self.intrinsic, &self.srcs, self.indices, self.size))
    }
}

fn ubo_in_bytes(b: &mut Builder, mut call: Call) -> Rewrite {
    let within = u32::from(call.indices.component) * u32::from(call.size.0.max(8) / 8);
    let start = (call.indices.base as u32).wrapping_mul(16).wrapping_add(within);
    call.srcs[1] = alu!(b, (iadd (ishl (u2u32 {call.srcs[1]}) 4) start)).value;
    call.indices = Indices::with(|indices| {
        (indices.access, indices.range) = (call.indices.access, u32::MAX);
        (indices.align_mul, indices.align_offset) = (16, within % 16);
    });
    Call { intrinsic: load_ubo, ..call }.emit(b)
}

/// A Vulkan resource is its binding in the first component, and an offset of zero in the others.
fn vulkan_resource(b: &mut Builder, call: Call) -> Rewrite {
    /// The bindings that each descriptor set is taken to have.
    const SET_SIZE: i64 = 64;
    let number = |kind| call.indices.number(kind).unwrap_or(0);
    let first = alu!(b, (u2u32 {call.srcs[0]}));
    let index = match call.intrinsic {
        vulkan_resource_index => {
            alu!(b, (iadd first {number(IndexKind::desc_set).wrapping_mul(SET_SIZE).wrapping_add(number(IndexKind::binding))}))
        }
        vulkan_resource_reindex => alu!(b, (iadd first (u2u32 {call.srcs[1]}))),
        _ => first,
    };
    if call.size.0 != 32 {
        return b.give_up(call.instr, "a resource that is an address cannot be compiled".into());
    }
    let mut parts = vec![Src::from(b.constant(0, 32)); call.size.1.into()];
    parts[0] = index;
    Rewrite::Replace(b.vec(&parts))
}

/// Neither a binding nor a descriptor.
fn is_index_vector(b: &Builder, buffer: Src) -> bool {
    matches!(b.components(buffer.value), 2 | 3)
}

fn buffer_by_index(b: &mut Builder, mut call: Call) -> Rewrite {
    let buffer = &mut call.srcs[usize::from(call.intrinsic == store_ssbo)];
    *buffer = b.scalar(buffer.channel(0));
    call.emit(b)
}

fn atomic_counter(b: &mut Builder, call: Call) -> Rewrite {
    let start = call.indices.number(IndexKind::range_base).unwrap_or(0);
    let mut srcs = vec![
        b.constant(call.indices.base as u64, 32),
        alu!(b, (iadd (u2u32 {call.srcs[0]}) start)).value,
    ];
    srcs.extend(&call.srcs[1..]);
    let mut indices = Indices::with(|indices| indices.atomic_op = call.intrinsic.atomic_op());
    let intrinsic = match call.intrinsic {
        atomic_counter_read => {
            (indices.access, indices.align_mul) = (Access::COHERENT, 4);
            load_ssbo
        }
        atomic_counter_comp_swap => ssbo_atomic_swap,
        atomic_counter_inc | atomic_counter_pre_dec | atomic_counter_post_dec => {
            srcs.push(b.constant(
                if call.intrinsic == atomic_counter_inc { 1 } else { u64::MAX },
                call.size.0,
            ));
            indices.atomic_op = Some(AtomicOp::Iadd);
            ssbo_atomic
        }
        _ => ssbo_atomic,
    };
    let before = b.load(intrinsic, &srcs, indices, call.size);
    let is_after = call.intrinsic == atomic_counter_pre_dec && call.size.1 == 1;
    Rewrite::Replace(if is_after { alu!(b, (iadd before {-1})).value } else { before })
}

/// The slot of an attribute is part of the instruction that reads it.
fn select_input(b: &mut Builder, mut call: Call) -> Rewrite {
    let last = call.srcs.len() - 1;
    let offset = std::mem::replace(&mut call.srcs[last], b.constant(0, 32));
    let mut result = None;
    for (condition, indices) in slots_at(b, &call.indices, offset) {
        let value = b.load(call.intrinsic, &call.srcs, indices, call.size);
        result = Some(b.choose(condition, value, result));
    }
    result.map_or(Rewrite::Keep, Rewrite::Replace)
}

/// The indices for the two channels of a 64-bit component.
fn halves_of(indices: &Indices, component: u8) -> Indices {
    let (mut indices, channel) =
        (indices.clone(), u32::from(indices.component) + 2 * u32::from(component));
    indices.location = indices.location.wrapping_add(channel / 4);
    indices.base = indices.base.wrapping_add(channel as i32 / 4);
    (indices.component, indices.write_mask) = (channel as u8 % 4, 0b11);
    let words = AluType::from_name("uint32");
    (indices.src_type, indices.dest_type) = (words, words);
    indices
}

fn load_halves(b: &mut Builder, call: Call) -> Rewrite {
    let load = |component| {
        let pair = b.load(call.intrinsic, &call.srcs, halves_of(&call.indices, component), (32, 2));
        alu!(b, (pack_64_2x32_split {pair.channel(0)} {pair.channel(1)}))
    };
    let parts: Vec<_> = (0..call.size.1).map(load).collect();
    b.replace_by_parts(call.instr, &parts)
}

fn store_halves(b: &mut Builder, mut call: Call) -> Rewrite {
    let value = call.srcs[0];
    for component in
        (0..b.components(value)).filter(|component| call.indices.write_mask >> component & 1 != 0)
    {
        call.srcs[0] = alu!(b, (unpack_64_2x32 {value.channel(component)})).value;
        b.store(call.intrinsic, &call.srcs, halves_of(&call.indices, component));
    }
    Rewrite::Remove
}

fn read_ballot(b: &mut Builder, call: Call) -> Rewrite {
    let words = call.srcs[0];
    let lanes = match (b.bits(words), b.components(words)) {
        (32, 2..) => alu!(b, (pack_64_2x32_split {words.channel(0)} {words.channel(1)})),
        _ => alu!(b, (u2u64 words)),
    };
    let mut system_value =
        |intrinsic| Src::from(b.load(intrinsic, &[], Indices::default(), (32, 1)));
    let (lane, size) = (system_value(load_subgroup_invocation), system_value(load_subgroup_size));
    let ones = b.constant(u64::MAX, 64);
    let counted = match call.intrinsic {
        ballot_bit_count_exclusive => alu!(b, (inot (ishl ones lane))),
        ballot_bit_count_inclusive => alu!(b, (ushr ones (isub 63 lane))),
        _ => alu!(b, (ushr ones (ineg size))),
    };
    let result = match call.intrinsic {
        ballot_bitfield_extract => {
            let bit = alu!(b, (u2u1 (ushr lanes (u2u32 {call.srcs[1]}))));
            resize(b, bit, BaseType::Int, call.size.0)
        }
        ballot_find_lsb => alu!(b, (find_lsb (iand lanes counted))),
        ballot_find_msb => alu!(b, (ufind_msb (iand lanes counted))),
        _ => alu!(b, (bit_count (iand lanes counted))),
    };
    Rewrite::Replace(result.value)
}

fn flat_index(b: &mut Builder, call: Call) -> Rewrite {
    let mut vector = |intrinsic| {
        let value = b.load(intrinsic, &[], Indices::default(), (32, 3));
        [0, 1, 2].map(|axis| value.channel(axis))
    };
    let [mut width, mut height, _] = vector(load_num_workgroups);
    let is_global = call.intrinsic == load_global_invocation_index;
    let [x, y, z] = vector(if is_global { load_global_invocation_id } else { load_workgroup_id });
    if is_global {
        let size = vector(load_workgroup_size);
        (width, height) = (alu!(b, (imul width {size[0]})), alu!(b, (imul height {size[1]})));
    }
    Rewrite::Replace(alu!(b, (iadd (imul (iadd (imul z height) y) width) x)).value)
}

fn narrow_condition(b: &mut Builder, mut call: Call) -> Rewrite {
    call.srcs[0] = alu!(b, (ine {call.srcs[0]} 0)).value;
    call.emit(b)
}

fn widen_truth(b: &mut Builder, call: Call) -> Rewrite {
    let truth = b.load(call.intrinsic, &call.srcs, call.indices, (1, call.size.1));
    let parts: Vec<_> = b
        .channels(truth)
        .into_iter()
        .map(|bit| resize(b, bit, BaseType::Int, call.size.0))
        .collect();
    Rewrite::Replace(b.vec(&parts))
}

fn by_component(b: &mut Builder, mut call: Call) -> Rewrite {
    let mut parts = Vec::new();
    for part in b.channels(call.srcs[0]) {
        call.srcs[0] = b.scalar(part);
        parts.push(
            b.load(call.intrinsic, &call.srcs, call.indices.clone(), (call.size.0, 1)).into(),
        );
    }
    b.replace_by_parts(call.instr, &parts)
}
