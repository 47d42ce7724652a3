//! The constant indices of intrinsics, such as `base` and `access`.

use super::Versions;
use super::table::named_enum;
use super::version::versions;

impl IndexKind {
    /// The word that today's Mesa prints before the value.
    pub fn printed_name(self) -> &'static str {
        match self {
            Self::write_mask => "wrmask",
            Self::memory_semantics => "mem_semantics",
            Self::memory_modes => "mem_modes",
            Self::io_semantics => "io",
            Self::io_xfb => "xfb",
            Self::io_xfb2 => "xfb2",
            Self::resource_access_intel => "resource_intel",
            Self::cmat_signed_mask => "cmat_signed",
            Self::preamble_class => "class",
            _ => self.name(),
        }
    }

    /// The usual words for its value, as today's Mesa prints them; none if it is a number.
    ///
    /// These are suggestions, not a limit: older releases print numbers or other words.
    pub fn values(self) -> &'static [&'static str] {
        match self {
            Self::access | Self::src_access | Self::dst_access => ACCESS_FLAGS,
            Self::memory_scope | Self::execution_scope => SCOPES,
            Self::memory_semantics => {
                &["NONE", "ACQ", "REL", "AVAILABLE", "VISIBLE", "ARRIVE", "WAIT"]
            }
            Self::memory_modes => MODES,
            Self::atomic_op => ATOMIC_OPS,
            Self::reduction_op | Self::alu_op => REDUCTION_OPS,
            Self::src_type | Self::dest_type => TYPES,
            Self::image_dim => IMAGE_DIMS,
            Self::image_array => &["false", "true"],
            Self::format => FORMATS,
            Self::desc_type => DESCRIPTOR_TYPES,
            Self::interp_mode => INTERP_MODES,
            Self::preamble_class => &["image", "sampler"],
            Self::rounding_mode => &["undef", "rtne", "ru", "rd", "rtz"],
            Self::ray_query_value => RAY_QUERY_VALUES,
            Self::matrix_layout => &["row_major", "col_major"],
            Self::cmat_signed_mask => &["A", "B", "C", "Result"],
            Self::resource_access_intel => {
                &["bindless", "pushable", "sampler", "non-uniform", "sampler-embedded", "internal"]
            }
            _ => &[],
        }
    }

    /// The releases in which some intrinsic may have it.
    pub fn versions(self) -> Versions {
        let signatures = super::Intrinsic::ALL.iter().flat_map(|intrinsic| intrinsic.signatures());
        let users = signatures.filter(|info| info.indices.contains(&self));
        users.map(|info| info.versions).reduce(Versions::union).unwrap_or(versions!(..))
    }
}

macro_rules! words {
    ($($list:ident = $($word:literal)*;)*) => {
        $(const $list: &[&str] = &[$($word),*];)*
    };
}

words! {
    ACCESS_FLAGS = "none" "coherent" "volatile" "restrict" "readonly" "writeonly" "reorderable" "speculatable"
        "non-temporal" "non-uniform" "include-helpers" "skip-helpers" "atomic" "in-bounds" "keep-scalar" "sparse"
        "smem-amd" "is-swizzled-amd" "uses-format-amd" "fmask-lowered-amd" "cp-ge-coherent-amd"
        "fused-eu-disable-intel" "istream-pan" "estream-pan" "is-speculated";
    SCOPES = "NONE" "INVOCATION" "SUBGROUP" "SHADER_CALL" "WORKGROUP" "QUEUE_FAMILY" "DEVICE";
    MODES = "shader_in" "shader_out" "uniform" "ubo" "ssbo" "shared" "global" "image" "push_const" "constant"
        "task_payload" "shader_temp" "function_temp" "shader_call_data" "ray_hit_attrib";
    ATOMIC_OPS = "iadd" "imin" "umin" "imax" "umax" "iand" "ior" "ixor" "xchg" "fadd" "fmin" "fmax" "cmpxchg"
        "fcmpxchg" "isub" "inc_wrap" "dec_wrap" "ordered_add";
    REDUCTION_OPS = "iadd" "fadd" "imul" "fmul" "imin" "umin" "fmin" "imax" "umax" "fmax" "iand" "ior" "ixor";
    TYPES = "float16" "float32" "float64" "int8" "int16" "int32" "int64" "uint8" "uint16" "uint32" "uint64" "bool1"
        "bool32" "invalid";
    INTERP_MODES = "INTERP_MODE_NONE" "INTERP_MODE_SMOOTH" "INTERP_MODE_FLAT" "INTERP_MODE_NOPERSPECTIVE"
        "INTERP_MODE_EXPLICIT";
    IMAGE_DIMS = "1D" "2D" "3D" "Cube" "Rect" "Buf" "2D-MSAA" "Subpass" "Subpass-MSAA";
    FORMATS = "none" "r8_unorm" "r8g8b8a8_unorm" "r8g8b8a8_snorm" "r8g8b8a8_uint" "r8g8b8a8_sint" "r16_float"
        "r16g16b16a16_float" "r32_float" "r32_uint" "r32_sint" "r32g32_float" "r32g32b32a32_float"
        "r32g32b32a32_uint" "r32g32b32a32_sint" "r64_uint";
    DESCRIPTOR_TYPES = "UBO" "SSBO" "accel-struct";
    RAY_QUERY_VALUES = "intersection_type" "intersection_t" "intersection_instance_custom_index"
        "intersection_instance_id" "intersection_instance_sbt_index" "intersection_geometry_index"
        "intersection_primitive_index" "intersection_barycentrics" "intersection_front_face"
        "intersection_object_ray_direction" "intersection_object_ray_origin" "intersection_object_to_world"
        "intersection_world_to_object" "intersection_candidate_aabb_opaque" "tmin" "flags" "world_ray_direction"
        "world_ray_origin";
}

named_enum! {
    /// A constant operand of an intrinsic, printed as `name=value` after its sources.
    IndexKind
    access: "What may be assumed about a memory access, and how it is cached.";
    align_mul: "A power of two: dividing the address by it always leaves `align_offset`.";
    align_offset: "The remainder of the address after division by `align_mul`.";
    alu_op: "The ALU opcode to apply.";
    arg_num_lsb_zero: "How many low bits of the argument are known to be zero.";
    arg_upper_bound_u32_amd: "The largest value that the argument can have, or 0 if that is unknown.";
    atomic_op: "How an atomic combines its operand with what is in memory.";
    base: "A constant part of the offset, or the number of the slot or argument that is meant.";
    binding: "The binding number within a descriptor set.";
    bit_size: "The bits in each component of a register.";
    call_idx: "Which shader call this is, so that the caller can be resumed after it.";
    cluster_size: "How many neighbouring invocations work together; 0 is the whole subgroup.";
    cmat_desc: "The element type, scope, shape and use of a cooperative matrix.";
    cmat_signed_mask ["cmat_signed"]: "Which matrices of a multiply-add hold signed integers.";
    column: "Which column of a matrix to read.";
    committed: "Whether to read the accepted intersection instead of the candidate.";
    component: "The first component accessed within the slot.";
    desc_set ["desc-set"]: "The number of a Vulkan descriptor set.";
    desc_type: "The kind of resource that a descriptor refers to.";
    dest_base_type: "The element type of the result, which may be one that ALU opcodes lack.";
    dest_type: "The type of the result.";
    divergent: "Whether a register can hold different values within a subgroup.";
    driver_location: "The slot that the driver gave to an attribute.";
    dst_access ["dst-access"]: "The access flags for the destination of a copy.";
    dst_cmat_desc: "The cooperative matrix type to convert to.";
    dst_is_reg: "Whether a parallel copy writes a register instead of its result.";
    enabled_channels: "Which components are written. With none, the instruction still has its other effects.";
    eot: "Whether the write also ends the thread.";
    execution_scope ["exec_scope"]: "Which invocations wait for one another.";
    explicit_coord: "Whether a source gives the pixel, instead of it being the fragment's own.";
    fetch_inactive: "Whether inactive lanes may be read.";
    flags: "Bits whose meaning depends on the intrinsic.";
    fmt_idx: "Which of the shader's format strings to print.";
    format: "The format of the texels or buffer elements.";
    fp_math_ctrl: "Which floating-point guarantees optimisations must keep.";
    freep: "Whether the tile's on-chip storage is released afterwards.";
    image_array: "Whether the image has layers.";
    image_dim: "The shape of the image.";
    inactive_value: "What the inactive lanes are filled with.";
    include_helpers: "Whether helper invocations take part.";
    interp_mode: "How an input is interpolated, such as with or without perspective correction.";
    io_semantics ["io"]: "What an input or output is: its location, how many slots it spans, and its qualifiers.";
    io_xfb ["xfb"]: "The transform feedback buffers and offsets that capture an output.";
    io_xfb2 ["xfb2"]: "The same as `xfb`, for the third and fourth components.";
    is_swizzled: "Whether the buffer interleaves the data of neighbouring lanes.";
    legacy_fabs: "Take the absolute value of the float that is read.";
    legacy_fneg: "Negate the float that is read.";
    legacy_fsat: "Clamp the float that is written to [0, 1].";
    matrix_layout: "Whether memory holds a matrix row by row or column by column.";
    memory_modes ["mem_modes"]: "Which kinds of memory are affected.";
    memory_scope ["mem_scope"]: "Which invocations the memory accesses are ordered for.";
    memory_semantics ["mem_semantics"]: "The ordering that a barrier gives: acquire, release, or both.";
    mutex_id_pco: "Which hardware mutex is meant.";
    mutex_op_pco: "Whether the mutex is locked or released.";
    neg_hi_amd: "For each operand, the high negation bit of the matrix instruction.";
    neg_lo_amd: "For each operand, the low negation bit of the matrix instruction.";
    num_array_elems: "The length of a register array, or 0 for a plain register.";
    num_components: "The components in each element of a register.";
    num_matrices: "How many matrices are loaded at once.";
    offset0: "Where the first of two elements is, counted in elements.";
    offset1: "Where the second of two elements is, counted in elements.";
    offset_shift: "How far the sum of the offset and `base` is shifted left to give bytes.";
    offset_shift_nv: "How far the per-invocation offset alone is shifted left to give bytes.";
    param_idx: "Which parameter to read.";
    preamble_class ["class"]: "Which kind of storage carries a value from the preamble.";
    ps_input_info_amd: "Which fragment input: the slot in bits 0-4, the channel in 5-6, the upper half in 7, the vertex in 8-9.";
    range: "The size of the region that the access stays within.";
    range_base: "The start of the region that the access stays within. It is not added to the offset.";
    ray_query_value: "Which property of a ray query to read.";
    reduction_op: "The ALU opcode that combines the invocations' values.";
    repeat_count: "How many rows a systolic multiply-add works on.";
    resource_access_intel ["resource_intel"]: "How a resource is reached, such as bindless or pushable.";
    resource_block_intel: "Which block a resource is, for turning its loads into push constants.";
    resource_type: "The kind of resource in a descriptor heap.";
    rounding_mode: "How a conversion rounds.";
    roundzero: "Whether packing rounds towards zero.";
    saturate: "Whether a result that does not fit is clamped.";
    scale: "Whether packing scales the values to the format's range.";
    sign_extend: "Whether the offset is signed when it is widened to an address.";
    slc_amd: "Sets the SLC bit, which marks data as unlikely to be used again.";
    smp_flags_pco: "The options of a texture unit operation.";
    src_access ["src-access"]: "The access flags for the source of a copy.";
    src_base_type: "The element type of the operands, which may be one that ALU opcodes lack.";
    src_base_type2: "The element type of the second operand.";
    src_cmat_desc: "The cooperative matrix type to convert from.";
    src_is_reg: "Whether a parallel copy reads a register instead of a value.";
    src_type: "The type of the value that is stored or converted.";
    st64: "Whether `offset0` and `offset1` count in steps of 64 elements.";
    stack_size: "How many bytes of stack the caller keeps across a shader call.";
    stream_id ["stream-id"]: "Which vertex stream of a geometry shader is meant.";
    swizzle_mask: "The pattern that says which lane each lane reads.";
    synchronous: "Whether the shader waits for the ray instead of being resumed later.";
    systolic_depth: "How many stages of the systolic array are used.";
    target: "Where the data goes, such as an export target.";
    ucp_id ["ucp-id"]: "Which user clip plane to read.";
    value_id: "Which value a stack slot holds across a shader call.";
    vector_payload_intel: "Whether the payload is read as the elements of a vector.";
    write_mask ["wrmask"]: "Which components of the value are written.";
}
