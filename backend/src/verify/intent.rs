//! What a pass is meant to do to a shader's results.

/// What lies between two forms of a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    /// Nothing is known but the two texts, so every difference counts.
    Edit,
    /// A pass after which the dump is the same but for its numbering.
    Nothing,
    /// A pass that only removes or moves instructions.
    Tidies,
    /// A pass that keeps the results, and the places of inputs and outputs.
    Rewrites,
    /// A pass that keeps the results, and may give inputs and outputs other places.
    Moves,
    /// A pass that builds the state of the API or the ways of a chip into the shader, or one that
    /// we do not know.
    Adapts,
}

const TIDYING: &[&str] = &[
    "copy_prop",
    "opt_copy_prop",
    "opt_dce",
    "opt_cse",
    "opt_constant_folding",
    "opt_move",
    "opt_sink",
    "opt_dead_write_vars",
    "opt_access",
    "remove_dead_variables",
    "remove_dead_derefs",
    "divergence_analysis",
    "schedule",
];

const REWRITING: &[&str] = &[
    "convert_from_ssa",
    "convert_to_lcssa",
    "inline_functions",
    "move_vec_src_uses_to_dest",
    "propagate_invariant",
    "remove_non_entrypoints",
    "repair_ssa",
    "shrink_vec_array_vars",
    "split_array_vars",
    "split_struct_vars",
    "split_var_copies",
    "trivialize_registers",
    "legacy_trivialize",
    "lower_64bit_phis",
    "lower_alu",
    "lower_alu_to_scalar",
    "lower_alu_vec8_16_srcs",
    "lower_alu_width",
    "lower_all_phis_to_scalar",
    "lower_array_deref_of_vec",
    "lower_bit_size",
    "lower_bool_to_bitsize",
    "lower_bool_to_int32",
    "lower_continue_constructs",
    "lower_discard_if",
    "lower_flrp",
    "lower_frexp",
    "lower_global_vars_to_local",
    "lower_idiv",
    "lower_indirect_derefs",
    "lower_indirect_derefs_to_if_else_trees",
    "lower_int64",
    "lower_load_const_to_scalar",
    "lower_locals_to_regs",
    "lower_mem_access_bit_sizes",
    "lower_pack",
    "lower_phis_to_scalar",
    "lower_reg_intrinsics_to_ssa",
    "lower_regs_to_ssa",
    "lower_returns",
    "lower_to_source_mods",
    "lower_undef_to_zero",
    "lower_var_copies",
    "lower_variable_initializers",
    "lower_vars_to_scratch",
    "lower_vars_to_ssa",
    "lower_vec_to_movs",
    "lower_vec_to_regs",
    "lower_wrmasks",
];

const MOVING: &[&str] = &[
    "compact_varyings",
    "io_add_const_offset_to_base",
    "lower_atomics_to_ssbo",
    "lower_clip_cull_distance_arrays",
    "lower_compute_system_values",
    "lower_explicit_io",
    "lower_frag_coord_to_pixel_coord",
    "lower_io",
    "lower_io_arrays_to_elements",
    "lower_io_arrays_to_elements_no_indirects",
    "lower_io_to_scalar",
    "lower_io_to_scalar_early",
    "lower_io_to_temporaries",
    "lower_io_to_vector",
    "lower_io_vars_to_temporaries",
    "lower_mediump_io",
    "lower_samplers",
    "lower_system_values",
    "lower_ubo_vec4",
    "lower_uniforms_to_ubo",
    "lower_vars_to_explicit_types",
    "opt_16bit_tex_image",
    "opt_vectorize_io",
    "recompute_io_bases",
    "remove_unused_io_vars",
    "remove_unused_varyings",
    "split_64bit_vec3_and_vec4",
];

/// These are named as optimisations, but move code into another shader or rely on the API's state.
const ADAPTING: &[&str] = &["opt_varyings", "opt_preamble", "opt_fragdepth", "opt_clip_cull_const"];

/// The passes of OpenGL's linker that give resources their numbers.
const BINDING: &[&str] = &["lower_atomics", "lower_buffers", "lower_images", "lower_samplers"];

impl Intent {
    /// By the name that a log prints.
    pub fn of_pass(name: &str) -> Self {
        let is_among = |prefix, names: &[&str]| {
            name.strip_prefix(prefix).is_some_and(|rest: &str| names.contains(&rest))
        };
        let has_word = |word| name.split('_').any(|it| it == word);
        match () {
            _ if is_among("nir_", TIDYING) => Intent::Tidies,
            _ if is_among("nir_", REWRITING) => Intent::Rewrites,
            _ if is_among("nir_", MOVING) || is_among("gl_nir_", BINDING) => Intent::Moves,
            _ if is_among("nir_", ADAPTING) || has_word("link") => Intent::Adapts,
            _ if has_word("opt") || has_word("algebraic") => Intent::Rewrites,
            _ => Intent::Adapts,
        }
    }
}
