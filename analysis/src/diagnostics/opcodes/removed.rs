//! Operations that Mesa removed or renamed before the oldest release that the tables describe.

use ir_syntax::ir::UnknownClass;

/// The last release that had them, and their names.
const OPCODES: &[(&str, &str)] = &[
    ("11.1", "ball2 ball3 ball4 bany2 bany3 bany4 fall2 fall3 fall4 fany2 fany3 fany4"),
    (
        "17.0",
        "d2b d2f d2i d2u f2d f2i f2u i2d i2f u2d u2f pack_double_2x32 pack_double_2x32_split unpack_double_2x32
        unpack_double_2x32_split_x unpack_double_2x32_split_y",
    ),
    ("18.1", "f2f16_undef"),
    ("18.3", "b2f b2i f2b i2b"),
    ("19.1", "fand fmov fnot for fxor imov"),
    (
        "20.0",
        "fnoise1_1 fnoise1_2 fnoise1_3 fnoise1_4 fnoise2_1 fnoise2_2 fnoise2_3 fnoise2_4 fnoise3_1 fnoise3_2
        fnoise3_3 fnoise3_4 fnoise4_1 fnoise4_2 fnoise4_3 fnoise4_4",
    ),
    (
        "20.2",
        "fdot_replicated2 fdot_replicated3 fdot_replicated4 fdot_replicated8 fdot_replicated16 fne fne8 fne16
        fne32 fmax3 fmed3 fmin3 imax3 imed3 imin3 umax3 umed3 umin3 u2ump",
    ),
];

const INTRINSICS: &[(&str, &str)] = &[
    (
        "11.1",
        "load_input_indirect load_output_indirect load_per_vertex_input_indirect load_per_vertex_output_indirect
        load_ssbo_indirect load_ubo_indirect load_uniform_indirect store_output_indirect
        store_per_vertex_output_indirect store_ssbo_indirect",
    ),
    ("17.1", "load_channel_num"),
    ("18.0", "vote_eq"),
    (
        "18.1",
        "load_var store_var copy_var interp_var_at_centroid interp_var_at_offset interp_var_at_sample
        atomic_counter_add_var atomic_counter_and_var atomic_counter_comp_swap_var atomic_counter_dec
        atomic_counter_dec_var atomic_counter_exchange_var atomic_counter_inc_var atomic_counter_max_var
        atomic_counter_min_var atomic_counter_or_var atomic_counter_read_var atomic_counter_xor_var
        image_var_atomic_add image_var_atomic_and image_var_atomic_comp_swap image_var_atomic_exchange
        image_var_atomic_max image_var_atomic_min image_var_atomic_or image_var_atomic_xor image_var_load
        image_var_samples image_var_size image_var_store var_atomic_add var_atomic_and var_atomic_comp_swap
        var_atomic_exchange var_atomic_imax var_atomic_imin var_atomic_or var_atomic_umax var_atomic_umin
        var_atomic_xor",
    ),
    (
        "19.2",
        "bindless_image_atomic_max bindless_image_atomic_min image_atomic_max image_atomic_min
        image_deref_atomic_max image_deref_atomic_min",
    ),
    ("20.1", "load_output_u8_as_fp16_pan scoped_memory_barrier store_zs_output_pan"),
    ("20.2", "get_buffer_size load_alpha_ref_float load_ubo_ir3 load_ubo_r600 set_vertex_count"),
];

pub(super) fn last_release(name: &str, class: UnknownClass) -> Option<&'static str> {
    let table = if class == UnknownClass::Intrinsic { INTRINSICS } else { OPCODES };
    let has_name = |names: &str| names.split_ascii_whitespace().any(|known| known == name);
    table.iter().find(|(_, names)| has_name(names)).map(|&(release, _)| release)
}
