//! Intrinsics for the inputs, outputs and state of the graphics stages.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)*
        addr_mode_is Divergent "" (src _) -> 1 [memory_modes] PURE {..};
        begin_invocation_interlock Uniform "" () [] KEEP {..};
        ddx FromSources "" (src N) -> N (16 32) [] DROP {24.0..};
        ddx_coarse FromSources "" (src N) -> N (16 32) [] DROP {24.0..};
        ddx_fine FromSources "" (src N) -> N (16 32) [] DROP {24.0..};
        ddy FromSources "" (src N) -> N (16 32) [] DROP {24.0..};
        ddy_coarse FromSources "" (src N) -> N (16 32) [] DROP {24.0..};
        ddy_fine FromSources "" (src N) -> N (16 32) [] DROP {24.0..};
        demote Uniform "" () [] KEEP {..};
        demote_if Uniform "" (src 1) [] KEEP {..};
        discard Uniform "" () [] KEEP {..24.2};
        discard_if Uniform "" (src 1) [] KEEP {..24.2};
        emit_vertex Uniform "" () [stream_id] KEEP {..};
        emit_vertex_with_counter Uniform ""
            (src 1, src 1, src 1, src 1) [stream_id] KEEP {24.0..}
            (src 1, src 1) [stream_id] KEEP {..24.2};
        end_invocation_interlock Uniform "" () [] KEEP {..};
        end_primitive Uniform "" () [stream_id] KEEP {..};
        end_primitive_with_counter Uniform ""
            (src 1, src 1, src 1, src 1) [stream_id] KEEP {24.0..}
            (src 1, src 1) [stream_id] KEEP {..24.2};
        interp_deref_at_centroid Divergent "" (src 1) -> N [] PURE {..};
        interp_deref_at_offset Divergent "" (src 1, src 2) -> N [] PURE {..};
        interp_deref_at_sample Divergent "" (src 1, src 1) -> N [] PURE {..};
        interp_deref_at_vertex Divergent "" (src 1, src 1) -> N [] PURE {..};
        is_helper_invocation Divergent "" () -> 1 [] DROP {..};
        load_aa_line_width Uniform "" () -> 1 (32) [] PURE {..};
        load_barycentric_at_offset Divergent "" (src 2) -> 2 [interp_mode] PURE {..};
        load_barycentric_at_sample Divergent "" (src 1) -> 2 [interp_mode] PURE {..};
        load_barycentric_centroid Divergent "" () -> 2 [interp_mode] PURE {..};
        load_barycentric_coord_at_offset Divergent "" (src 2) -> 3 [interp_mode] PURE {23.2..};
        load_barycentric_coord_at_sample Divergent "" (src 1) -> 3 [interp_mode] PURE {23.2..};
        load_barycentric_coord_centroid Divergent "" () -> 3 [interp_mode] PURE {23.2..};
        load_barycentric_coord_pixel Divergent "" () -> 3 [interp_mode] PURE {23.2..};
        load_barycentric_coord_sample Divergent "" () -> 3 [interp_mode] PURE {23.2..};
        load_barycentric_model Divergent "" () -> 3 [interp_mode] PURE {..};
        load_barycentric_pixel Divergent "" () -> 2 [interp_mode] PURE {..};
        load_barycentric_sample Divergent "" () -> 2 [interp_mode] PURE {..};
        load_base_instance Uniform "" () -> 1 (32) [] PURE {..};
        load_base_vertex Uniform "" () -> 1 (32) [] PURE {..};
        load_blend_const_color_a_float Uniform "" () -> 1 (32) [] PURE {..};
        load_blend_const_color_aaaa8888_unorm Uniform "" () -> 1 (32) [] PURE {..};
        load_blend_const_color_b_float Uniform "" () -> 1 (32) [] PURE {..};
        load_blend_const_color_g_float Uniform "" () -> 1 (32) [] PURE {..};
        load_blend_const_color_r_float Uniform "" () -> 1 (32) [] PURE {..};
        load_blend_const_color_rgba Uniform "" () -> 4 (32) [] PURE {..};
        load_blend_const_color_rgba8888_unorm Uniform "" () -> 1 (32) [] PURE {..};
        load_coalesced_input_count Divergent "" () -> 1 (32) [] PURE {23.3..};
        load_color0 Divergent "" () -> 4 (32) [] PURE {..};
        load_color1 Divergent "" () -> 4 (32) [] PURE {..};
        load_draw_id Uniform "" () -> 1 (32) [] PURE {..};
        load_first_vertex Uniform "" () -> 1 (32) [] PURE {..};
        load_flat_mask Divergent ""
            () -> 1 (64) [] PURE {24.0..}
            () -> 1 (32) [] PURE {23.2..24.2};
        load_frag_coord Divergent "" () -> 4 (32) [] PURE {..};
        load_frag_coord_zw Divergent "" () -> 1 (32) [component] PURE {23.2..};
        load_frag_invocation_count Divergent "" () -> 1 (32) [] PURE {23.0..};
        load_frag_shading_rate ByStage "" () -> 1 (32) [] PURE {21.0..};
        load_frag_size Divergent "" () -> 2 (32) [] PURE {23.0..};
        load_front_face ByStage "" () -> 1 (1 32) [] PURE {..};
        load_fs_input_interp_deltas ByStage "" (src 1) -> 3 [base component io_semantics] PURE {..};
        load_fully_covered Divergent "" () -> 1 (1) [] PURE {23.0..};
        load_helper_invocation Divergent "" () -> 1 (1 32) [] PURE {..};
        load_input ByStage ""
            (src 1) -> N [base range component dest_type io_semantics] PURE {23.3..}
            (src 1) -> N [base component dest_type io_semantics] PURE {..23.2};
        load_input_vertex ByStage "" (src 1, src 1) -> N [base component dest_type io_semantics] PURE {..};
        load_instance_id ByStage "" () -> 1 (32) [] PURE {..};
        load_interpolated_input Divergent ""
            (src 2, src 1) -> N [base component dest_type io_semantics] PURE {21.0..}
            (src 2, src 1) -> N [base component io_semantics] PURE {..21.2};
        load_invocation_id Divergent "" () -> 1 (32) [] PURE {..};
        load_is_indexed_draw Uniform "" () -> 1 (32) [] PURE {..};
        load_layer_id ByStage "" () -> 1 (32) [] PURE {..};
        load_line_coord Divergent "" () -> 1 (32) [] PURE {..};
        load_line_width Uniform "" () -> 1 (32) [] PURE {..};
        load_mesh_view_count Divergent "" () -> 1 (32) [] PURE {22.0..};
        load_mesh_view_indices Divergent "" (src 1) -> N [base range] PURE {22.0..};
        load_num_vertices Uniform "" () -> 1 (32) [] PURE {22.0..};
        load_output ByStage ""
            (src 1) -> N [base range component dest_type io_semantics] DROP {23.3..}
            (src 1) -> N [base component dest_type io_semantics] DROP {21.0..23.2}
            (src 1) -> N [base component io_semantics] DROP {..21.2};
        load_patch_vertices_in Uniform "" () -> 1 (32) [] PURE {..};
        load_per_primitive_input ByStage "" (src 1) -> N [base component dest_type io_semantics] PURE {24.0..};
        load_per_primitive_output ByStage "" (src 1, src 1) -> N [base component dest_type io_semantics] DROP {21.0..};
        load_per_vertex_input ByStage ""
            (src 1, src 1) -> N [base range component dest_type io_semantics] PURE {23.3..}
            (src 1, src 1) -> N [base component dest_type io_semantics] PURE {21.0..23.2}
            (src 1, src 1) -> N [base component io_semantics] PURE {..21.2};
        load_per_vertex_output ByStage ""
            (src 1, src 1) -> N [base range component dest_type io_semantics] DROP {23.3..}
            (src 1, src 1) -> N [base component dest_type io_semantics] DROP {21.0..23.2}
            (src 1, src 1) -> N [base component io_semantics] DROP {..21.2};
        load_pixel_coord Divergent "" () -> 2 (16) [] PURE {23.2..};
        load_point_coord Divergent "" () -> 2 (32) [] PURE {..};
        load_point_coord_maybe_flipped Divergent "" () -> 2 (32) [] KEEP {22.0..};
        load_primitive_id ByStage "" () -> 1 (32) [] PURE {..};
        load_provoking_last Divergent "" () -> 1 (32) [] PURE {23.2..};
        load_sample_id Divergent "" () -> 1 (32) [] PURE {..};
        load_sample_id_no_per_sample Divergent "" () -> 1 (32) [] PURE {..};
        load_sample_mask Divergent "" () -> 1 (32) [] DROP {23.3..};
        load_sample_mask_in Divergent "" () -> 1 (32) [] PURE {..};
        load_sample_pos Divergent "" () -> 2 (32) [] PURE {..};
        load_sample_pos_from_id FromSources "" (src 1) -> 2 [] PURE {..};
        load_sample_pos_or_center Divergent "" () -> 2 (32) [] PURE {22.0..};
        load_shader_index Divergent "" () -> 1 (32) [] PURE {23.3..};
        load_task_ib_addr Divergent "" () -> 2 (32) [] PURE {22.0..23.0};
        load_task_ib_stride Divergent "" () -> 1 (32) [] PURE {22.0..23.0};
        load_tess_coord Divergent "" () -> 3 (32) [] PURE {..};
        load_tess_coord_xy Divergent "" () -> 2 (32) [] PURE {23.3..};
        load_tess_level_inner ByStage "" () -> 2 (32) [] PURE {..};
        load_tess_level_inner_default Uniform "" () -> 2 (32) [] PURE {..};
        load_tess_level_outer ByStage "" () -> 4 (32) [] PURE {..};
        load_tess_level_outer_default Uniform "" () -> 4 (32) [] PURE {..};
        load_texture_rect_scaling Divergent "" (src 1) -> 2 [] PURE {21.0..23.1};
        load_texture_scale Divergent "" (src 1) -> 2 [] PURE {23.2..};
        load_user_clip_plane Uniform "" () -> 4 (32) [ucp_id] PURE {..};
        load_vertex_id Divergent "" () -> 1 (32) [] PURE {..};
        load_vertex_id_zero_base Divergent "" () -> 1 (32) [] PURE {..};
        load_view_index ByStage "" () -> 1 (32) [] PURE {..};
        load_viewport_offset Uniform "" () -> 3 (32) [] PURE {..};
        load_viewport_scale Uniform "" () -> 3 (32) [] PURE {..};
        load_viewport_x_offset Uniform "" () -> 1 (32) [] PURE {21.0..};
        load_viewport_x_scale Uniform "" () -> 1 (32) [] PURE {..};
        load_viewport_xy_scale_and_offset Divergent "" () -> 4 (32) [] PURE {22.3..24.2};
        load_viewport_y_offset Uniform "" () -> 1 (32) [] PURE {21.0..};
        load_viewport_y_scale Uniform "" () -> 1 (32) [] PURE {..};
        load_viewport_z_offset Uniform "" () -> 1 (32) [] PURE {..};
        load_viewport_z_scale Uniform "" () -> 1 (32) [] PURE {..};
        load_xfb_address Uniform "" () -> 1 (32 64) [base] PURE {22.0..};
        load_xfb_index_buffer Divergent "" () -> 1 (32 64) [] PURE {23.2..};
        load_xfb_size Divergent "" () -> 1 (32) [base] PURE {23.2..};
        r600_indirect_vertex_at_index Divergent "" (src _) -> N [] KEEP {25.0..};
        set_vertex_and_primitive_count Uniform ""
            (src 1, src 1, src 1) [stream_id] KEEP {24.0..}
            (src 1, src 1) [stream_id] KEEP {..24.2};
        store_output Uniform ""
            (src N, src 1) [base range write_mask component src_type io_semantics io_xfb io_xfb2] KEEP {23.3..}
            (src N, src 1) [base write_mask component src_type io_semantics io_xfb io_xfb2] KEEP {22.0..23.2}
            (src N, src 1) [base write_mask component src_type io_semantics] KEEP {..22.1};
        store_per_primitive_output Uniform ""
            (src N, src 1, src 1) [base range write_mask component src_type io_semantics] KEEP {23.3..}
            (src N, src 1, src 1) [base write_mask component src_type io_semantics] KEEP {21.0..23.2};
        store_per_vertex_output Uniform ""
            (src N, src 1, src 1) [base range write_mask component src_type io_semantics] KEEP {23.3..}
            (src N, src 1, src 1) [base write_mask component src_type io_semantics] KEEP {21.0..23.2}
            (src N, src 1, src 1) [base write_mask component io_semantics] KEEP {..21.2};
        terminate Uniform "" () [] KEEP {..};
        terminate_if Uniform "" (src 1) [] KEEP {..};
    } };
}

pub(super) use rows;
