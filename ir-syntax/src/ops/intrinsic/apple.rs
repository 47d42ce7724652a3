//! Intrinsics of the drivers for Apple's GPUs, and of the geometry emulation that began there.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)*
        bindless_image_agx Divergent "" (src _) -> N [] KEEP {25.0..};
        bindless_image_store_block_agx Uniform "" (src _, src 1, src _) [image_dim image_array format access explicit_coord] KEEP {24.0..};
        block_image_store_agx Uniform ""
            (src 1, src 1, src 1) [format image_dim image_array] MOVE {23.3..24.2}
            (src 1, src 1) [format image_dim] MOVE {23.0..23.2};
        discard_agx Uniform "" (src 1) [] KEEP {23.2..};
        doorbell_agx Uniform "" (src 1) [] KEEP {24.0..};
        export_agx Uniform "" (src N) [base] KEEP {24.0..};
        fence_helper_exit_agx Uniform "" () [] KEEP {24.0..};
        fence_mem_to_tex_agx Uniform "" () [] KEEP {23.3..};
        fence_pbe_to_tex_agx Uniform "" () [] KEEP {23.3..};
        fence_pbe_to_tex_pixel_agx Uniform "" () [] KEEP {23.3..};
        global_atomic_agx Divergent "" (src 1, src 1, src 1) -> 1 [atomic_op sign_extend] KEEP {23.2..};
        global_atomic_swap_agx Divergent "" (src 1, src 1, src 1, src 1) -> 1 [atomic_op sign_extend] KEEP {23.2..};
        image_deref_store_block_agx Uniform "" (src _, src 1, src _) [image_dim image_array format access explicit_coord] KEEP {24.0..};
        image_store_block_agx Uniform "" (src 1, src 1, src _) [image_dim image_array format access range_base explicit_coord] KEEP {24.0..};
        load_active_samples_agx Divergent "" () -> 1 (16) [] PURE {24.0..};
        load_active_subgroup_count_agx Uniform "" () -> 1 [] DROP {24.0..};
        load_active_subgroup_invocation_agx Divergent "" () -> 1 [] DROP {24.0..};
        load_agx Divergent "" (src 1, src 1) -> N [access base format sign_extend] DROP {23.0..};
        load_api_sample_mask_agx Divergent "" () -> 1 (16) [] PURE {23.2..};
        load_attrib_clamp_agx Divergent "" (src 1) -> 1 (32) [] PURE {24.0..};
        load_back_face_agx ByStage "" () -> 1 (1 32) [] PURE {21.0..};
        load_clip_z_coeff_agx Divergent "" () -> 1 (32) [] PURE {24.0..};
        load_coefficients_agx Divergent ""
            (src 1) -> 3 (32) [component io_semantics interp_mode] PURE {24.0..}
            () -> 3 (32) [component io_semantics interp_mode] PURE {23.3..24.2};
        load_constant_agx FromSources "" (src 1, src 1) -> N [access base format sign_extend] PURE {23.0..};
        load_core_id_agx Uniform "" () -> 1 (32) [] PURE {24.0..};
        load_depth_never_agx Divergent "" () -> 1 (16) [] PURE {24.0..};
        load_exported_agx Divergent "" () -> N [base] DROP {24.0..};
        load_fixed_point_size_agx Divergent "" () -> 1 (32) [] PURE {24.0..};
        load_from_texture_handle_agx Divergent "" (src 2) -> 1 (64) [] PURE {24.0..};
        load_geometry_param_buffer_agx Divergent "" () -> 1 (64) [] PURE {24.0..};
        load_helper_arg_hi_agx Divergent "" () -> N [] DROP {24.0..};
        load_helper_arg_lo_agx Divergent "" () -> N [] DROP {24.0..};
        load_helper_op_id_agx Divergent "" () -> N [] DROP {24.0..};
        load_input_assembly_buffer_agx Divergent "" () -> 1 (64) [] PURE {24.0..};
        load_input_topology_agx Divergent "" () -> 1 (32) [] PURE {24.0..};
        load_is_first_fan_agx Divergent "" () -> 1 (1) [] PURE {24.0..};
        load_layer_id_written_agx Divergent "" () -> 1 (16) [] PURE {23.3..24.2};
        load_local_pixel_agx Divergent "" (src 1) -> N [base format] PURE {23.0..};
        load_poly_line_smooth_enabled Uniform "" () -> 1 (1) [] PURE {23.2..};
        load_polygon_stipple_agx Divergent "" (src 1) -> 1 (32) [] DROP {24.0..};
        load_sample_positions_agx Divergent "" () -> 1 (32) [] PURE {23.2..};
        load_sampler_handle_agx Divergent "" (src 1) -> 1 (16) [] PURE {24.0..};
        load_samples_log2_agx Uniform "" () -> 1 (16) [] PURE {24.0..};
        load_shader_part_tests_zs_agx Divergent "" () -> 1 (16) [] PURE {24.0..};
        load_stat_query_address_agx Divergent "" () -> 1 (64) [base] PURE {24.0..};
        load_sysval_agx Divergent ""
            () -> N [desc_set binding flags] PURE {24.0..}
            () -> N [desc_set binding] PURE {23.3..24.2};
        load_tess_param_buffer_agx Divergent "" () -> 1 (64) [] PURE {24.0..};
        load_tex_sprite_mask_agx Divergent "" () -> 1 (16) [] PURE {24.0..};
        load_texture_base_agx Divergent "" () -> 1 (64) [] PURE {22.3..23.2};
        load_texture_handle_agx Divergent "" (src 1) -> 2 (32) [] PURE {24.0..};
        load_ubo_base_agx Divergent "" (src 1) -> 1 (64) [] PURE {23.0..23.2};
        load_uvs_index_agx Divergent "" () -> 1 (16) [io_semantics] PURE {24.0..};
        load_vbo_base_agx Divergent "" (src 1) -> 1 (64) [] PURE {23.0..};
        load_vs_output_buffer_agx Divergent "" () -> 1 (64) [] PURE {24.0..};
        load_vs_outputs_agx Divergent "" () -> 1 (64) [] PURE {24.0..};
        quad_ballot_agx Divergent "" (src 1) -> 1 [] DROP {24.0..};
        sample_mask_agx Uniform "" (src 1, src 1) [] KEEP {23.2..};
        stack_map_agx Uniform "" (src 1, src 1) [] KEEP {24.0..};
        stack_unmap_agx Divergent "" (src 1) -> 1 (32) [] KEEP {24.0..};
        store_agx Uniform "" (src N, src 1, src 1) [access base format sign_extend] KEEP {23.0..};
        store_local_pixel_agx Uniform ""
            (src N, src 1, src _) [base write_mask format explicit_coord] MOVE {24.0..}
            (src N, src 1) [base write_mask format] MOVE {23.0..24.2};
        store_uvs_agx Uniform "" (src N, src 1) [] MOVE {24.0..};
        store_zs_agx Uniform "" (src 1, src 1, src 1) [base] KEEP {23.0..};
    } };
}

pub(super) use rows;
