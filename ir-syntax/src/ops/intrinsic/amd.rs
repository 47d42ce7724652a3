//! Intrinsics of AMD's drivers.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)*
        alloc_vertices_and_primitives_amd Uniform "" (src 1, src 1) [] KEEP {21.0..23.1};
        atomic_add_gen_prim_count_amd Uniform "" (src 1) [stream_id] KEEP {22.3..};
        atomic_add_gs_emit_prim_count_amd Uniform "" (src 1) [] KEEP {22.3..};
        atomic_add_gs_invocation_count_amd Uniform "" (src 1) [] KEEP {23.0..23.2};
        atomic_add_shader_invocation_count_amd Uniform "" (src 1) [] KEEP {23.3..};
        atomic_add_xfb_prim_count_amd Uniform "" (src 1) [stream_id] KEEP {22.3..};
        bindless_image_descriptor_amd FromSources "" (src _) -> N [image_dim image_array format access] PURE {22.3..};
        bindless_image_fragment_mask_load_amd FromResourceAccess "" (src _, src 4) -> 1 (32) [image_dim image_array format access] PURE {23.0..};
        buffer_atomic_add_amd Divergent "" (src 4, src 1) -> 1 [base] KEEP {23.0..23.1};
        bvh64_intersect_ray_amd FromSources "" (src 4, src 2, src 1, src 3, src 3, src 3) -> 4 [] PURE {21.0..};
        byte_permute_amd Divergent "" (src 1, src 1, src 1) -> 1 (32) [] PURE {21.0..23.0};
        cmat_muladd_amd Divergent "" (src 16, src 16, src N) -> N (like 2) [saturate cmat_signed_mask] DROP {23.3..};
        dpp16_shift_amd Divergent "" (src N) -> N (like 0) [base] DROP {24.0..};
        execute_closest_hit_amd Uniform "" (src 1, src 1, src 1, src 1, src 1, src 1) [] KEEP {22.3..};
        execute_miss_amd Uniform "" (src 1) [] KEEP {22.3..};
        export_amd Uniform "" (src N) [base write_mask flags] KEEP {23.0..};
        export_dual_src_blend_amd Uniform "" (src N, src N) [write_mask] KEEP {23.2..};
        export_primitive_amd Uniform "" (src 1) [] KEEP {21.0..23.0};
        export_row_amd Uniform "" (src N, src 1) [base write_mask flags] KEEP {23.3..};
        export_vertex_amd Uniform "" () [] KEEP {21.0..23.0};
        gds_atomic_add_amd Divergent "" (src 1, src 1, src 1) -> 1 [base] KEEP {21.0..};
        global_atomic_add_amd Divergent "" (src 1, src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_amd Divergent "" (src 1, src 1, src 1) -> 1 [base atomic_op] KEEP {23.2..};
        global_atomic_and_amd Divergent "" (src 1, src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_comp_swap_amd Divergent "" (src 1, src 1, src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_exchange_amd Divergent "" (src 1, src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_fadd_amd Divergent "" (src 1, src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_fcomp_swap_amd Divergent "" (src 1, src 1, src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_fmax_amd Divergent "" (src 1, src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_fmin_amd Divergent "" (src 1, src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_imax_amd Divergent "" (src 1, src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_imin_amd Divergent "" (src 1, src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_or_amd Divergent "" (src 1, src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_swap_amd Divergent "" (src 1, src 1, src 1, src 1) -> 1 [base atomic_op] KEEP {23.2..};
        global_atomic_umax_amd Divergent "" (src 1, src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_umin_amd Divergent "" (src 1, src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_xor_amd Divergent "" (src 1, src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        has_input_primitive_amd Divergent "" () -> 1 (1) [] KEEP {21.0..22.2};
        has_input_vertex_amd Divergent "" () -> 1 (1) [] KEEP {21.0..22.2};
        image_deref_descriptor_amd FromSources "" (src _) -> N [image_dim image_array format access] PURE {22.3..};
        image_deref_fragment_mask_load_amd FromResourceAccess "" (src _, src 4) -> 1 (32) [image_dim image_array format access] PURE {23.0..};
        image_descriptor_amd FromSources ""
            (src 1) -> N [image_dim image_array format access range_base] PURE {23.0..}
            (src 1) -> N [image_dim image_array format access] PURE {22.3..23.0};
        image_fragment_mask_load_amd FromResourceAccess "" (src 1, src 4) -> 1 (32) [image_dim image_array format access range_base] PURE {23.0..};
        is_subgroup_invocation_lt_amd Divergent ""
            (src 1) -> 1 (1) [base] DROP {24.0..}
            (src 1) -> 1 (1) [] DROP {22.3..24.2};
        lane_permute_16_amd Divergent "" (src 1, src 1, src 1) -> 1 (32) [] DROP {21.0..};
        load_accel_struct_amd Divergent "" () -> 1 (64) [] PURE {22.3..};
        load_alpha_reference_amd Uniform "" () -> 1 (32) [] PURE {23.0..};
        load_barycentric_optimize_amd Uniform "" () -> 1 (1) [] PURE {23.2..};
        load_buffer_amd FromSources ""
            (src 4, src 1, src 1, src 1) -> N [base memory_modes access] DROP {23.0..}
            (src 4, src 1, src 1, src 1) -> N [base is_swizzled slc_amd memory_modes access] DROP {22.3..23.0}
            (src 4, src 1, src 1) -> N [base is_swizzled slc_amd memory_modes] DROP {21.0..22.2};
        load_clamp_vertex_color_amd Uniform "" () -> 1 (1) [] PURE {23.0..};
        load_clip_half_line_width_amd Uniform "" () -> 2 (32) [] PURE {22.3..};
        load_cull_any_enabled_amd Uniform "" () -> 1 (1) [] DROP {21.0..};
        load_cull_back_face_enabled_amd Uniform "" () -> 1 (1) [] DROP {21.0..};
        load_cull_ccw_amd Uniform "" () -> 1 (1) [] DROP {21.0..};
        load_cull_front_face_enabled_amd Uniform "" () -> 1 (1) [] DROP {21.0..};
        load_cull_line_viewport_xy_scale_and_offset_amd Uniform "" () -> 4 (32) [] PURE {24.0..};
        load_cull_mask_and_flags_amd Divergent "" () -> 1 (32) [] PURE {23.0..};
        load_cull_small_line_precision_amd Uniform "" () -> 1 (32) [] PURE {24.0..};
        load_cull_small_lines_enabled_amd Uniform "" () -> 1 (1) [] DROP {24.0..};
        load_cull_small_prim_precision_amd Divergent "" () -> 1 (32) [] PURE {21.0..24.2};
        load_cull_small_primitives_enabled_amd Divergent "" () -> 1 (1) [] DROP {21.0..24.2};
        load_cull_small_triangle_precision_amd Uniform "" () -> 1 (32) [] PURE {24.0..};
        load_cull_small_triangles_enabled_amd Uniform "" () -> 1 (1) [] DROP {24.0..};
        load_cull_triangle_viewport_xy_scale_and_offset_amd Uniform "" () -> 4 (32) [] PURE {24.0..};
        load_debug_log_desc_amd Uniform "" () -> 4 (32) [] PURE {24.0..};
        load_esgs_vertex_stride_amd Uniform "" () -> 1 (32) [] PURE {23.0..};
        load_force_vrs_rates_amd Uniform "" () -> 1 (32) [] PURE {22.0..};
        load_global_amd FromSources "" (src 1, src 1) -> N [base access align_mul align_offset] DROP {22.0..};
        load_gs_vertex_offset_amd Divergent "" () -> 1 (32) [base] PURE {21.0..};
        load_gs_wave_id_amd Uniform "" () -> 1 (32) [] PURE {23.2..};
        load_hit_attrib_amd Divergent "" () -> 1 (32) [base] KEEP {23.0..};
        load_hs_out_patch_data_offset_amd Uniform "" () -> 1 (32) [] PURE {22.0..};
        load_initial_edgeflags_amd Divergent "" () -> 1 (32) [] KEEP {21.0..};
        load_intersection_opaque_amd Divergent "" () -> 1 (1) [] PURE {21.0..};
        load_lds_ngg_gs_out_vertex_base_amd Uniform "" () -> 1 (32) [] PURE {22.3..};
        load_lds_ngg_scratch_base_amd Uniform "" () -> 1 (32) [] PURE {22.3..};
        load_lshs_vertex_stride_amd Uniform "" () -> 1 (32) [] PURE {22.0..};
        load_merged_wave_info_amd Uniform "" () -> 1 (32) [] PURE {22.3..};
        load_num_vertices_per_primitive_amd Uniform "" () -> 1 (32) [] PURE {22.3..};
        load_ordered_id_amd Uniform "" () -> 1 (32) [] PURE {22.3..};
        load_packed_passthrough_primitive_amd Divergent "" () -> 1 (32) [] PURE {21.0..};
        load_pipeline_stat_query_enabled_amd Uniform "" () -> 1 (1) [] PURE {22.3..};
        load_prim_gen_query_enabled_amd Uniform "" () -> 1 (1) [] PURE {22.3..};
        load_prim_xfb_query_enabled_amd Uniform "" () -> 1 (1) [] PURE {22.3..};
        load_provoking_vtx_amd Uniform "" () -> 1 (32) [] PURE {23.2..};
        load_provoking_vtx_in_prim_amd Uniform "" () -> 1 (32) [] PURE {22.3..};
        load_rasterization_primitive_amd Uniform "" () -> 1 (32) [] PURE {23.2..};
        load_rasterization_samples_amd Uniform "" () -> 1 (32) [] PURE {22.3..};
        load_ray_launch_size_addr_amd Divergent "" () -> 1 (64) [] PURE {22.0..24.2};
        load_resume_shader_address_amd Uniform "" () -> 1 (64) [call_idx] PURE {23.2..};
        load_ring_attr_amd Uniform "" () -> 4 (32) [] PURE {22.3..};
        load_ring_attr_offset_amd Uniform "" () -> 1 (32) [] PURE {22.3..};
        load_ring_es2gs_offset_amd Uniform "" () -> 1 (32) [] PURE {21.0..};
        load_ring_esgs_amd Uniform "" () -> 4 (32) [] PURE {21.0..};
        load_ring_gs2vs_offset_amd Uniform "" () -> 1 (32) [] PURE {23.0..};
        load_ring_gsvs_amd Uniform ""
            () -> 4 (32) [stream_id] PURE {23.0..}
            () -> 4 (32) [] PURE {22.3..23.0};
        load_ring_mesh_scratch_amd Uniform "" () -> 4 (32) [] PURE {22.0..};
        load_ring_mesh_scratch_offset_amd Uniform "" () -> 1 (32) [] PURE {22.0..};
        load_ring_task_draw_amd Uniform "" () -> 4 (32) [] PURE {22.0..};
        load_ring_task_payload_amd Uniform "" () -> 4 (32) [] PURE {22.0..};
        load_ring_tess_factors_amd Uniform "" () -> 4 (32) [] PURE {21.0..};
        load_ring_tess_factors_offset_amd Uniform "" () -> 1 (32) [] PURE {21.0..};
        load_ring_tess_offchip_amd Uniform "" () -> 4 (32) [] PURE {21.0..};
        load_ring_tess_offchip_offset_amd Uniform "" () -> 1 (32) [] PURE {21.0..};
        load_rt_arg_scratch_offset_amd Divergent "" () -> 1 (32) [] PURE {21.0..};
        load_rt_dynamic_callable_stack_base_amd Divergent "" () -> 1 (32) [] PURE {22.3..24.2};
        load_sample_positions_amd Uniform "" (src 1, src 1) -> 2 [] PURE {22.3..};
        load_sbt_amd Divergent "" () -> 4 (32) [binding] PURE {21.0..22.1};
        load_sbt_base_amd Uniform "" () -> 1 (64) [] PURE {22.0..};
        load_sbt_offset_amd Divergent "" () -> 1 (32) [] PURE {22.3..};
        load_sbt_stride_amd Divergent "" () -> 1 (32) [] PURE {22.3..};
        load_scalar_arg_amd Uniform "" () -> N (32) [base arg_upper_bound_u32_amd] PURE {22.0..};
        load_shader_query_enabled_amd Divergent "" () -> 1 (1) [] PURE {21.0..22.2};
        load_shared2_amd FromSources "" (src 1) -> 2 [offset0 offset1 st64] DROP {22.0..};
        load_smem_amd Uniform "" (src 1, src 1) -> N (32) [align_mul align_offset] PURE {22.0..};
        load_smem_buffer_amd Divergent "" (src 4, src 1) -> N (32) [align_mul align_offset] PURE {23.0..23.1};
        load_streamout_buffer_amd Uniform "" () -> 4 (32) [base] PURE {22.3..};
        load_streamout_config_amd Uniform "" () -> 1 (32) [] PURE {22.3..};
        load_streamout_offset_amd Uniform "" () -> 1 (32) [base] PURE {22.3..};
        load_streamout_write_index_amd Uniform "" () -> 1 (32) [] PURE {22.3..};
        load_task_ring_entry_amd Uniform "" () -> 1 (32) [] PURE {22.0..};
        load_tcs_num_patches_amd Uniform "" () -> 1 (32) [] PURE {21.0..};
        load_tcs_primitive_mode_amd Uniform "" () -> 1 (32) [] PURE {24.0..};
        load_tcs_tess_levels_to_tes_amd Uniform "" () -> 1 (1) [] PURE {24.0..};
        load_tess_rel_patch_id_amd Divergent "" () -> 1 (32) [] PURE {21.0..};
        load_ttmp_register_amd Divergent "" () -> N [] KEEP {25.0..};
        load_typed_buffer_amd FromSources "" (src 4, src 1, src 1, src 1) -> N [base memory_modes access format align_mul align_offset] DROP {23.0..};
        load_user_data_amd Uniform ""
            () -> 8 (32) [] PURE {24.0..}
            () -> 4 (32) [] PURE {..24.2};
        load_vector_arg_amd Divergent ""
            () -> N (32) [base arg_upper_bound_u32_amd flags] PURE {24.0..}
            () -> N (32) [base arg_upper_bound_u32_amd] PURE {22.0..24.2};
        load_workgroup_num_input_primitives_amd Uniform "" () -> 1 (32) [] PURE {21.0..};
        load_workgroup_num_input_vertices_amd Uniform "" () -> 1 (32) [] PURE {21.0..};
        load_xfb_state_address_gfx12_amd Uniform "" () -> 1 (64) [] PURE {24.0..};
        masked_swizzle_amd FromSources ""
            (src N) -> N (like 0) [swizzle_mask fetch_inactive] DROP {23.3..}
            (src N) -> N (like 0) [swizzle_mask] DROP {21.0..23.2}
            (src N) -> N [swizzle_mask] DROP {..21.2};
        mbcnt_amd Divergent ""
            (src 1, src 1) -> 1 (32) [] DROP {21.0..}
            (src 1) -> 1 [] DROP {..21.2};
        nop_amd Uniform "" () [base] KEEP {24.0..};
        optimization_barrier_sgpr_amd Uniform "" (src N) -> N [] DROP {24.0..};
        optimization_barrier_vgpr_amd ByStage "" (src N) -> N [] DROP {22.3..};
        ordered_add_loop_gfx12_amd Divergent "" (src 1, src 1, src 1, src 1) -> 1 (32) [] KEEP {24.0..};
        ordered_xfb_counter_add_amd Divergent "" (src 1, src N) -> N (32) [write_mask] KEEP {22.3..24.2};
        ordered_xfb_counter_add_gfx11_amd Divergent "" (src 1, src N) -> N (32) [write_mask] KEEP {24.0..};
        overwrite_tes_arguments_amd Uniform "" (src 1, src 1, src 1, src 1) [] KEEP {21.0..};
        overwrite_vs_arguments_amd Uniform "" (src 1, src 1) [] KEEP {21.0..};
        quad_swizzle_amd FromSources ""
            (src N) -> N (like 0) [swizzle_mask fetch_inactive] DROP {23.3..}
            (src N) -> N (like 0) [swizzle_mask] DROP {21.0..23.2}
            (src N) -> N [swizzle_mask] DROP {..21.2};
        rt_return_amd Uniform "" () [] KEEP {21.0..};
        sendmsg_amd Uniform "" (src 1) [base] KEEP {23.2..};
        shared_append_amd ByStage "" () -> 1 (32) [base] KEEP {24.0..};
        shared_consume_amd ByStage "" () -> 1 (32) [base] KEEP {24.0..};
        sleep_amd Uniform "" () [base] KEEP {24.0..};
        store_buffer_amd Uniform ""
            (src N, src 4, src 1, src 1, src 1) [base write_mask memory_modes access] KEEP {23.0..}
            (src N, src 4, src 1, src 1, src 1) [base write_mask is_swizzled slc_amd memory_modes access] KEEP {22.3..23.0}
            (src N, src 4, src 1, src 1) [base write_mask is_swizzled slc_amd memory_modes] KEEP {21.0..22.2};
        store_global_amd Uniform "" (src N, src 1, src 1) [base access align_mul align_offset write_mask] KEEP {22.0..};
        store_hit_attrib_amd Uniform "" (src 1) [base] KEEP {23.0..};
        store_scalar_arg_amd Uniform "" (src N) [base] KEEP {23.2..};
        store_shared2_amd Uniform "" (src 2, src 1) [offset0 offset1 st64] KEEP {22.0..};
        store_vector_arg_amd Uniform "" (src N) [base] KEEP {23.2..};
        strict_wqm_coord_amd FromSources "" (src N) -> N (32) [base] DROP {23.2..};
        unit_test_amd Uniform "" (src N) [base] KEEP {24.0..};
        unit_test_divergent_amd Divergent "" () -> N [base] KEEP {24.0..};
        unit_test_uniform_amd Uniform "" () -> N [base] KEEP {24.0..};
        write_invocation_amd Divergent ""
            (src N, src N, src 1) -> N (like 0) [] DROP {21.0..}
            (src N, src N, src 1) -> N [] DROP {..21.2};
        xfb_counter_sub_amd Uniform "" (src N) [write_mask] KEEP {23.0..24.2};
        xfb_counter_sub_gfx11_amd Uniform "" (src N) [write_mask] KEEP {24.0..};
    } };
}

pub(super) use rows;
