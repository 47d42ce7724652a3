//! Intrinsics of the remaining drivers.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)*
        al2p_nv Divergent "" (src 1) -> 1 (32) [base flags] PURE {23.3..};
        ald_nv Divergent "" (src 1, src 1) -> N (32) [base range_base range flags access] DROP {23.3..};
        ast_nv Uniform "" (src N, src 1, src 1) [base range_base range flags] KEEP {23.3..};
        bar_break_nv Divergent "" (src 1, src 1) -> 1 (32) [] KEEP {24.0..};
        bar_set_nv Divergent "" () -> 1 (32) [] DROP {24.0..};
        bar_sync_nv Uniform "" (src 1, src 1) [] KEEP {24.0..};
        bindless_resource_ir3 FromSources "" (src 1) -> 1 [desc_set] PURE {..};
        brcst_active_ir3 Divergent "" (src 1, src 1) -> 1 (like 0) [cluster_size] KEEP {24.0..};
        cond_end_ir3 Uniform "" (src 1) [] KEEP {..24.2};
        copy_fs_outputs_nv Uniform "" () [] KEEP {24.0..};
        copy_global_to_uniform_ir3 Uniform "" (src 2) [base range_base range] KEEP {24.0..};
        copy_push_const_to_uniform_ir3 Uniform "" (src 1) [base range] KEEP {23.3..};
        copy_ubo_to_uniform_ir3 Uniform "" (src 1, src 1) [base range] KEEP {22.0..};
        elect_any_ir3 Divergent "" () -> 1 [] DROP {24.0..};
        emit_vertex_nv Divergent "" (src 1) -> 1 [stream_id] KEEP {23.3..};
        end_patch_ir3 Uniform "" () [] KEEP {..24.2};
        end_primitive_nv Divergent "" (src 1) -> 1 [stream_id] KEEP {23.3..};
        exclusive_scan_clusters_ir3 Divergent "" (src 1, src 1) -> 1 (like 0) [reduction_op] KEEP {24.0..};
        final_primitive_nv Uniform "" (src 1) [] KEEP {23.3..};
        fs_out_nv Uniform "" (src 1) [base] KEEP {24.0..};
        global_atomic_add_ir3 Divergent "" (src 2, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_and_ir3 Divergent "" (src 2, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_comp_swap_ir3 Divergent "" (src 2, src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_exchange_ir3 Divergent "" (src 2, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_imax_ir3 Divergent "" (src 2, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_imin_ir3 Divergent "" (src 2, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_ir3 Divergent "" (src 2, src 1) -> 1 [base atomic_op] KEEP {23.2..};
        global_atomic_or_ir3 Divergent "" (src 2, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_swap_ir3 Divergent "" (src 2, src 1, src 1) -> 1 [base atomic_op] KEEP {23.2..};
        global_atomic_umax_ir3 Divergent "" (src 2, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_umin_ir3 Divergent "" (src 2, src 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_xor_ir3 Divergent "" (src 2, src 1) -> 1 [base] KEEP {22.0..23.1};
        inclusive_scan_clusters_ir3 ByStage "" (src 1) -> 1 (like 0) [reduction_op] KEEP {24.0..};
        ipa_nv Divergent "" (src 1, src 1) -> 1 (32) [base flags] PURE {24.0..};
        is_sparse_resident_zink FromSources "" (src N) -> 1 (1) [] PURE {24.0..};
        isberd_nv Divergent "" (src 1) -> 1 (32) [] PURE {23.3..};
        ldc_nv FromResourceAccess "" (src 1, src 1) -> N [access align_mul align_offset] PURE {24.0..};
        ldcx_nv FromResourceAccess "" (src 1, src 1) -> N [access align_mul align_offset] PURE {24.0..};
        ldtram_nv Divergent "" () -> 2 (32) [base flags] PURE {24.0..};
        load_barycentric_at_offset_nv Divergent "" (src 1) -> 2 [interp_mode] PURE {23.3..};
        load_const_ir3 FromSources "" (src 1) -> N [base] PURE {24.0..};
        load_fb_layers_v3d Uniform "" () -> 1 [] PURE {..};
        load_fep_w_v3d Uniform "" () -> 1 [] PURE {24.0..};
        load_frag_coord_unscaled_ir3 Divergent "" () -> 4 (32) [] PURE {23.2..};
        load_frag_offset_ir3 FromSources "" (src 1) -> 2 (32) [range] PURE {23.2..};
        load_frag_size_ir3 FromSources "" (src 1) -> 2 (32) [range] PURE {23.2..};
        load_global_etna Divergent "" (src 1, src 1) -> N [access align_mul align_offset] DROP {24.0..};
        load_global_ir3 ByStage ""
            (src 2, src 1) -> N [access align_mul align_offset range_base range] DROP {24.0..}
            (src 2, src 1) -> N [access align_mul align_offset] DROP {..24.2};
        load_gs_header_ir3 Divergent "" () -> 1 (32) [] PURE {..};
        load_hs_patch_stride_ir3 Uniform "" () -> 1 (32) [] PURE {..};
        load_local_shared_r600 Divergent ""
            (src N) -> N [] DROP {21.0..}
            (src N) -> N [component] PURE {..21.2};
        load_persp_center_rhw_ir3 Divergent "" () -> 1 [] PURE {22.0..};
        load_primitive_location_ir3 Uniform "" () -> 1 (32) [driver_location] PURE {..};
        load_ptr_dxil Divergent "" (src 1, src 1) -> N [] KEEP {21.0..23.1};
        load_push_constant_zink Uniform "" (src 1) -> N [component] PURE {23.3..};
        load_r600_per_vertex_input Divergent "" (src _) -> N [] KEEP {25.0..};
        load_ray_tracing_stack_base_lvp Divergent "" () -> 1 (32) [] PURE {24.0..};
        load_rel_patch_id_ir3 Divergent "" () -> 1 (32) [] PURE {21.0..};
        load_scratch_dxil Divergent "" (src 1) -> N [] DROP {21.0..23.1};
        load_shader_call_data_offset_lvp Divergent "" () -> 1 (32) [] PURE {24.0..};
        load_shared_dxil Divergent "" (src 1) -> N [] DROP {21.0..23.1};
        load_shared_ir3 ByStage "" (src 1) -> N [base align_mul align_offset] DROP {..};
        load_size_ir3 Divergent "" () -> 1 [] PURE {..22.1};
        load_sm_count_nv Divergent "" () -> 1 (32) [] PURE {24.0..};
        load_sm_id_nv Divergent "" () -> 1 (32) [] PURE {24.0..};
        load_ssbo_ir3 FromResourceAccess ""
            (src 1, src 1, src 1) -> N [base access align_mul align_offset] DROP {24.0..}
            (src 1, src 1, src 1) -> N [access align_mul align_offset] DROP {..24.2};
        load_subgroup_id_shift_ir3 Uniform "" () -> 1 (32) [] PURE {21.0..};
        load_sysval_nv Divergent "" () -> 1 (32 64) [access base] DROP {23.3..};
        load_tcs_header_ir3 Divergent "" () -> 1 (32) [] PURE {..};
        load_tcs_in_param_base_r600 Divergent "" () -> 4 (32) [] PURE {..};
        load_tcs_out_param_base_r600 Divergent "" () -> 4 (32) [] PURE {..};
        load_tcs_rel_patch_id_r600 Divergent "" () -> 1 (32) [] PURE {..};
        load_tcs_tess_factor_base_r600 Divergent "" () -> 1 (32) [] PURE {..};
        load_tess_coord_r600 Divergent "" () -> 2 (32) [] PURE {21.0..23.2};
        load_tess_factor_base_ir3 Uniform "" () -> 2 (32) [] PURE {..};
        load_tess_param_base_ir3 Uniform "" () -> 2 (32) [] PURE {..};
        load_texture_size_etna Divergent "" (src 1) -> 3 [] PURE {23.3..};
        load_tlb_color_brcm Divergent "" (src 1) -> N [base component] KEEP {24.0..};
        load_tlb_color_v3d Divergent "" (src 1) -> N [base component] KEEP {..24.2};
        load_ubo_dxil Divergent "" (src 1, src 1) -> N [] PURE {21.0..23.1};
        load_vs_primitive_stride_ir3 Uniform "" () -> 1 (32) [] PURE {..};
        load_vs_vertex_stride_ir3 Uniform "" () -> 1 (32) [] PURE {..};
        load_warp_id_nv Divergent "" () -> 1 (32) [] PURE {24.0..};
        load_warps_per_sm_nv Divergent "" () -> 1 (32) [] PURE {24.0..};
        pin_cx_handle_nv Uniform "" (src 1) [] KEEP {24.0..};
        preamble_end_ir3 Uniform "" () [] KEEP {22.0..};
        preamble_start_ir3 Uniform "" () -> 1 [] PURE {22.0..};
        prefetch_sam_ir3 Uniform "" (src 1, src 1) [] MOVE {24.0..};
        prefetch_tex_ir3 Uniform "" (src 1) [] MOVE {24.0..};
        prefetch_ubo_ir3 Uniform "" (src 1) [] MOVE {24.0..};
        read_invocation_cond_ir3 ByStage "" (src N, src 1) -> N [] DROP {21.0..};
        reduce_clusters_ir3 ByStage "" (src 1) -> 1 (like 0) [reduction_op] KEEP {24.0..};
        shared_atomic_add_dxil Divergent "" (src 1, src 1) -> 1 [] KEEP {21.0..23.1};
        shared_atomic_and_dxil Divergent "" (src 1, src 1) -> 1 [] KEEP {21.0..23.1};
        shared_atomic_comp_swap_dxil Divergent "" (src 1, src 1, src 1) -> 1 [] KEEP {21.0..23.1};
        shared_atomic_exchange_dxil Divergent "" (src 1, src 1) -> 1 [] KEEP {21.0..23.1};
        shared_atomic_imax_dxil Divergent "" (src 1, src 1) -> 1 [] KEEP {21.0..23.1};
        shared_atomic_imin_dxil Divergent "" (src 1, src 1) -> 1 [] KEEP {21.0..23.1};
        shared_atomic_or_dxil Divergent "" (src 1, src 1) -> 1 [] KEEP {21.0..23.1};
        shared_atomic_umax_dxil Divergent "" (src 1, src 1) -> 1 [] KEEP {21.0..23.1};
        shared_atomic_umin_dxil Divergent "" (src 1, src 1) -> 1 [] KEEP {21.0..23.1};
        shared_atomic_xor_dxil Divergent "" (src 1, src 1) -> 1 [] KEEP {21.0..23.1};
        shuffle_down_uniform_ir3 FromSources "" (src N, src 1) -> N (like 0) [] DROP {24.0..};
        shuffle_up_uniform_ir3 FromSources "" (src N, src 1) -> N (like 0) [] DROP {24.0..};
        shuffle_xor_uniform_ir3 FromSources "" (src N, src 1) -> N (like 0) [] DROP {24.0..};
        ssa_bar_nv Uniform "" (src 1) [] KEEP {24.0..};
        ssbo_atomic_add_ir3 Divergent "" (src 1, src 1, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_and_ir3 Divergent "" (src 1, src 1, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_comp_swap_ir3 Divergent "" (src 1, src 1, src 1, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_exchange_ir3 Divergent "" (src 1, src 1, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_imax_ir3 Divergent "" (src 1, src 1, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_imin_ir3 Divergent "" (src 1, src 1, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_ir3 Divergent "" (src 1, src 1, src 1, src 1) -> 1 [access atomic_op] KEEP {23.2..};
        ssbo_atomic_or_ir3 Divergent "" (src 1, src 1, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_swap_ir3 Divergent "" (src 1, src 1, src 1, src 1, src 1) -> 1 [access atomic_op] KEEP {23.2..};
        ssbo_atomic_umax_ir3 Divergent "" (src 1, src 1, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_umin_ir3 Divergent "" (src 1, src 1, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_xor_ir3 Divergent "" (src 1, src 1, src 1, src 1) -> 1 [access] KEEP {..23.1};
        store_const_ir3 Uniform "" (src N) [base] KEEP {24.0..};
        store_global_etna Uniform "" (src N, src 1, src 1) [write_mask access align_mul align_offset] KEEP {24.0..};
        store_global_ir3 Uniform "" (src N, src 2, src 1) [access align_mul align_offset] KEEP {..};
        store_local_shared_r600 Uniform "" (src N, src 1) [write_mask] KEEP {..};
        store_scratch_dxil Uniform "" (src 1, src 1) [] KEEP {21.0..23.1};
        store_shared_dxil Uniform "" (src 1, src 1) [] KEEP {21.0..23.1};
        store_shared_ir3 Uniform "" (src N, src 1) [base align_mul align_offset] KEEP {..};
        store_shared_masked_dxil Uniform "" (src 1, src 1, src 1) [] KEEP {21.0..23.1};
        store_ssbo_ir3 Uniform ""
            (src N, src 1, src 1, src 1) [base write_mask access align_mul align_offset] KEEP {24.0..}
            (src N, src 1, src 1, src 1) [write_mask access align_mul align_offset] KEEP {..24.2};
        store_ssbo_masked_dxil Uniform "" (src 1, src 1, src 1, src 1) [] KEEP {21.0..23.1};
        store_tf_r600 Uniform "" (src N) [] KEEP {..};
        store_tlb_sample_color_v3d Uniform "" (src N, src 1) [base component src_type] KEEP {..};
        store_uniform_ir3 Uniform "" (src N) [base] KEEP {22.0..24.2};
        unpin_cx_handle_nv Uniform "" (src 1) [] KEEP {24.0..};
    } };
}

pub(super) use rows;
