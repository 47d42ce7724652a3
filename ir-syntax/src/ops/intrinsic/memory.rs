//! Intrinsics for variables, registers, memory and barriers.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)*
        atomic_counter_add Divergent ""
            (src 1, src 1) -> 1 [base range_base] KEEP {23.0..}
            (src 1, src 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_add_deref Divergent "" (src _, src 1) -> 1 [] KEEP {..};
        atomic_counter_and Divergent ""
            (src 1, src 1) -> 1 [base range_base] KEEP {23.0..}
            (src 1, src 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_and_deref Divergent "" (src _, src 1) -> 1 [] KEEP {..};
        atomic_counter_comp_swap Divergent ""
            (src 1, src 1, src 1) -> 1 [base range_base] KEEP {23.0..}
            (src 1, src 1, src 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_comp_swap_deref Divergent "" (src _, src 1, src 1) -> 1 [] KEEP {..};
        atomic_counter_exchange Divergent ""
            (src 1, src 1) -> 1 [base range_base] KEEP {23.0..}
            (src 1, src 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_exchange_deref Divergent "" (src _, src 1) -> 1 [] KEEP {..};
        atomic_counter_inc Divergent ""
            (src 1) -> 1 [base range_base] KEEP {23.0..}
            (src 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_inc_deref Divergent "" (src _) -> 1 [] KEEP {..};
        atomic_counter_max Divergent ""
            (src 1, src 1) -> 1 [base range_base] KEEP {23.0..}
            (src 1, src 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_max_deref Divergent "" (src _, src 1) -> 1 [] KEEP {..};
        atomic_counter_min Divergent ""
            (src 1, src 1) -> 1 [base range_base] KEEP {23.0..}
            (src 1, src 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_min_deref Divergent "" (src _, src 1) -> 1 [] KEEP {..};
        atomic_counter_or Divergent ""
            (src 1, src 1) -> 1 [base range_base] KEEP {23.0..}
            (src 1, src 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_or_deref Divergent "" (src _, src 1) -> 1 [] KEEP {..};
        atomic_counter_post_dec Divergent ""
            (src 1) -> 1 [base range_base] KEEP {23.0..}
            (src 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_post_dec_deref Divergent "" (src _) -> 1 [] KEEP {..};
        atomic_counter_pre_dec Divergent ""
            (src 1) -> 1 [base range_base] KEEP {23.0..}
            (src 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_pre_dec_deref Divergent "" (src _) -> 1 [] KEEP {..};
        atomic_counter_read FromSources ""
            (src 1) -> 1 [base range_base] DROP {23.0..}
            (src 1) -> 1 [base] DROP {..23.0};
        atomic_counter_read_deref FromSources "" (src _) -> 1 [] DROP {..};
        atomic_counter_xor Divergent ""
            (src 1, src 1) -> 1 [base range_base] KEEP {23.0..}
            (src 1, src 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_xor_deref Divergent "" (src _, src 1) -> 1 [] KEEP {..};
        barrier Uniform "" () [execution_scope memory_scope memory_semantics memory_modes] KEEP {23.3..};
        control_barrier Uniform "" () [] KEEP {..23.1};
        copy_deref Uniform "" (src _, src _) [dst_access src_access] KEEP {..};
        decl_reg ByStage "" () -> 1 [num_components num_array_elems bit_size divergent] DROP {23.2..};
        deref_atomic Divergent "" (src _, src 1) -> 1 [access atomic_op] KEEP {23.2..};
        deref_atomic_add Divergent "" (src _, src 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_and Divergent "" (src _, src 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_comp_swap Divergent "" (src _, src 1, src 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_exchange Divergent "" (src _, src 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_fadd Divergent "" (src _, src 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_fcomp_swap Divergent "" (src _, src 1, src 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_fmax Divergent "" (src _, src 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_fmin Divergent "" (src _, src 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_imax Divergent "" (src _, src 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_imin Divergent "" (src _, src 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_or Divergent "" (src _, src 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_swap Divergent "" (src _, src 1, src 1) -> 1 [access atomic_op] KEEP {23.2..};
        deref_atomic_umax Divergent "" (src _, src 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_umin Divergent "" (src _, src 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_xor Divergent "" (src _, src 1) -> 1 [access] KEEP {..23.1};
        deref_buffer_array_length FromResourceAccess ""
            (src _) -> 1 [access] PURE {21.0..}
            (src _) -> 1 [] PURE {..21.2};
        deref_implicit_array_length Divergent "" (src _) -> 1 [] PURE {24.0..};
        deref_mode_is Divergent "" (src _) -> 1 [memory_modes] PURE {..};
        deref_texture_src Divergent "" (src 1) -> 1 [] PURE {24.0..};
        enqueue_node_payloads Uniform "" (src _) [] KEEP {23.3..};
        finalize_incoming_node_payload Divergent "" (src _) -> 1 [] KEEP {23.3..};
        get_ssbo_size FromResourceAccess ""
            (src _) -> 1 (32) [access] PURE {21.0..}
            (src _) -> 1 [] PURE {..21.2};
        get_ubo_size FromSources "" (src _) -> 1 [] PURE {..};
        global_atomic Divergent "" (src 1, src 1) -> 1 [atomic_op] KEEP {23.2..};
        global_atomic_2x32 Divergent "" (src 2, src 1) -> 1 [atomic_op] KEEP {23.2..};
        global_atomic_add Divergent ""
            (src 1, src 1) -> 1 [] KEEP {22.0..23.1}
            (src 1, src 1) -> 1 [base] KEEP {..22.1};
        global_atomic_add_2x32 Divergent "" (src 2, src 1) -> 1 [] KEEP {22.0..23.1};
        global_atomic_and Divergent ""
            (src 1, src 1) -> 1 [] KEEP {22.0..23.1}
            (src 1, src 1) -> 1 [base] KEEP {..22.1};
        global_atomic_and_2x32 Divergent "" (src 2, src 1) -> 1 [] KEEP {22.0..23.1};
        global_atomic_comp_swap Divergent ""
            (src 1, src 1, src 1) -> 1 [] KEEP {22.0..23.1}
            (src 1, src 1, src 1) -> 1 [base] KEEP {..22.1};
        global_atomic_comp_swap_2x32 Divergent "" (src 2, src 1, src 1) -> 1 [] KEEP {22.0..23.1};
        global_atomic_exchange Divergent ""
            (src 1, src 1) -> 1 [] KEEP {22.0..23.1}
            (src 1, src 1) -> 1 [base] KEEP {..22.1};
        global_atomic_exchange_2x32 Divergent "" (src 2, src 1) -> 1 [] KEEP {22.0..23.1};
        global_atomic_fadd Divergent ""
            (src 1, src 1) -> 1 [] KEEP {22.0..23.1}
            (src 1, src 1) -> 1 [base] KEEP {..22.1};
        global_atomic_fadd_2x32 Divergent "" (src 2, src 1) -> 1 [] KEEP {22.0..23.1};
        global_atomic_fcomp_swap Divergent ""
            (src 1, src 1, src 1) -> 1 [] KEEP {22.0..23.1}
            (src 1, src 1, src 1) -> 1 [base] KEEP {..22.1};
        global_atomic_fcomp_swap_2x32 Divergent "" (src 2, src 1, src 1) -> 1 [] KEEP {22.0..23.1};
        global_atomic_fmax Divergent ""
            (src 1, src 1) -> 1 [] KEEP {22.0..23.1}
            (src 1, src 1) -> 1 [base] KEEP {..22.1};
        global_atomic_fmax_2x32 Divergent "" (src 2, src 1) -> 1 [] KEEP {22.0..23.1};
        global_atomic_fmin Divergent ""
            (src 1, src 1) -> 1 [] KEEP {22.0..23.1}
            (src 1, src 1) -> 1 [base] KEEP {..22.1};
        global_atomic_fmin_2x32 Divergent "" (src 2, src 1) -> 1 [] KEEP {22.0..23.1};
        global_atomic_imax Divergent ""
            (src 1, src 1) -> 1 [] KEEP {22.0..23.1}
            (src 1, src 1) -> 1 [base] KEEP {..22.1};
        global_atomic_imax_2x32 Divergent "" (src 2, src 1) -> 1 [] KEEP {22.0..23.1};
        global_atomic_imin Divergent ""
            (src 1, src 1) -> 1 [] KEEP {22.0..23.1}
            (src 1, src 1) -> 1 [base] KEEP {..22.1};
        global_atomic_imin_2x32 Divergent "" (src 2, src 1) -> 1 [] KEEP {22.0..23.1};
        global_atomic_or Divergent ""
            (src 1, src 1) -> 1 [] KEEP {22.0..23.1}
            (src 1, src 1) -> 1 [base] KEEP {..22.1};
        global_atomic_or_2x32 Divergent "" (src 2, src 1) -> 1 [] KEEP {22.0..23.1};
        global_atomic_swap Divergent "" (src 1, src 1, src 1) -> 1 [atomic_op] KEEP {23.2..};
        global_atomic_swap_2x32 Divergent "" (src 2, src 1, src 1) -> 1 [atomic_op] KEEP {23.2..};
        global_atomic_umax Divergent ""
            (src 1, src 1) -> 1 [] KEEP {22.0..23.1}
            (src 1, src 1) -> 1 [base] KEEP {..22.1};
        global_atomic_umax_2x32 Divergent "" (src 2, src 1) -> 1 [] KEEP {22.0..23.1};
        global_atomic_umin Divergent ""
            (src 1, src 1) -> 1 [] KEEP {22.0..23.1}
            (src 1, src 1) -> 1 [base] KEEP {..22.1};
        global_atomic_umin_2x32 Divergent "" (src 2, src 1) -> 1 [] KEEP {22.0..23.1};
        global_atomic_xor Divergent ""
            (src 1, src 1) -> 1 [] KEEP {22.0..23.1}
            (src 1, src 1) -> 1 [base] KEEP {..22.1};
        global_atomic_xor_2x32 Divergent "" (src 2, src 1) -> 1 [] KEEP {22.0..23.1};
        group_memory_barrier Uniform "" () [] KEEP {..23.1};
        initialize_node_payloads Uniform "" (src _, src 1, src 1) [execution_scope] KEEP {23.3..};
        launch_mesh_workgroups_with_payload_deref Uniform "" (src 3, src _) [] KEEP {22.3..};
        load_constant FromSources "" (src 1) -> N [base range align_mul align_offset] PURE {..};
        load_constant_base_ptr Uniform "" () -> N (32 64) [] PURE {..};
        load_deref ByStage "" (src _) -> N [access] DROP {..};
        load_global ByStage "" (src 1) -> N [access align_mul align_offset] DROP {..};
        load_global_2x32 ByStage "" (src 2) -> N [access align_mul align_offset] DROP {22.0..};
        load_global_base_ptr Divergent "" () -> N (32 64) [] PURE {22.0..};
        load_global_constant FromSources "" (src 1) -> N [access align_mul align_offset] PURE {..};
        load_global_constant_bounded FromSources "" (src 1, src 1, src 1) -> N [access align_mul align_offset] PURE {21.0..};
        load_global_constant_offset FromSources "" (src 1, src 1) -> N [access align_mul align_offset] PURE {21.0..};
        load_preamble Uniform "" () -> N [base] PURE {22.0..};
        load_push_constant Uniform ""
            (src 1) -> N [base range align_mul align_offset] PURE {23.0..}
            (src 1) -> N [base range] PURE {..23.0};
        load_reg FromSources "" (src 1) -> N [base legacy_fabs legacy_fneg] DROP {23.2..};
        load_reg_indirect FromSources "" (src 1, src 1) -> N [base legacy_fabs legacy_fneg] DROP {23.2..};
        load_scratch Divergent "" (src 1) -> N [align_mul align_offset] DROP {..};
        load_scratch_base_ptr Divergent "" () -> N (32 64) [base] PURE {..};
        load_shared ByStage "" (src 1) -> N [base align_mul align_offset] DROP {..};
        load_shared_base_ptr Divergent "" () -> N (32 64) [] PURE {..};
        load_ssbo FromResourceAccess "" (src _, src 1) -> N [access align_mul align_offset] DROP {..};
        load_ssbo_address FromSources ""
            (src 1, src 1) -> N [] PURE {24.0..}
            (src 1) -> N [] PURE {..24.2};
        load_stack Divergent "" () -> N [base align_mul align_offset call_idx value_id] DROP {22.3..};
        load_task_payload FromSources "" (src 1) -> N [base align_mul align_offset] DROP {22.0..};
        load_ubo FromResourceAccess "" (src _, src 1) -> N [access align_mul align_offset range_base range] PURE {..};
        load_ubo_vec4 FromResourceAccess ""
            (src _, src 1) -> N [access base component] PURE {22.0..}
            (src _, src 1) -> N [access component] PURE {..22.1};
        load_uniform FromSources "" (src 1) -> N [base range dest_type] PURE {..};
        load_vulkan_descriptor FromSources "" (src _) -> N [desc_type] PURE {..};
        memcpy_deref Uniform "" (src _, src _, src 1) [dst_access src_access] KEEP {..};
        memory_barrier Uniform "" () [] KEEP {..23.1};
        memory_barrier_atomic_counter Uniform "" () [] KEEP {..23.1};
        memory_barrier_buffer Uniform "" () [] KEEP {..23.1};
        memory_barrier_shared Uniform "" () [] KEEP {..23.1};
        memory_barrier_tcs_patch Uniform "" () [] KEEP {..23.1};
        scoped_barrier Uniform ""
            () [execution_scope memory_scope memory_semantics memory_modes] KEEP {21.0..23.2}
            () [execution_scope memory_semantics memory_modes memory_scope] KEEP {..21.2};
        shared_atomic Divergent "" (src 1, src 1) -> 1 [base atomic_op] KEEP {23.2..};
        shared_atomic_add Divergent "" (src 1, src 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_and Divergent "" (src 1, src 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_comp_swap Divergent "" (src 1, src 1, src 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_exchange Divergent "" (src 1, src 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_fadd Divergent "" (src 1, src 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_fcomp_swap Divergent "" (src 1, src 1, src 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_fmax Divergent "" (src 1, src 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_fmin Divergent "" (src 1, src 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_imax Divergent "" (src 1, src 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_imin Divergent "" (src 1, src 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_or Divergent "" (src 1, src 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_swap Divergent "" (src 1, src 1, src 1) -> 1 [base atomic_op] KEEP {23.2..};
        shared_atomic_umax Divergent "" (src 1, src 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_umin Divergent "" (src 1, src 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_xor Divergent "" (src 1, src 1) -> 1 [base] KEEP {..23.1};
        ssbo_atomic Divergent "" (src _, src 1, src 1) -> 1 [access atomic_op] KEEP {23.2..};
        ssbo_atomic_add Divergent "" (src _, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_and Divergent "" (src _, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_comp_swap Divergent "" (src _, src 1, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_exchange Divergent "" (src _, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_fadd Divergent "" (src _, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_fcomp_swap Divergent "" (src _, src 1, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_fmax Divergent "" (src _, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_fmin Divergent "" (src _, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_imax Divergent "" (src _, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_imin Divergent "" (src _, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_or Divergent "" (src _, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_swap Divergent "" (src _, src 1, src 1, src 1) -> 1 [access atomic_op] KEEP {23.2..};
        ssbo_atomic_umax Divergent "" (src _, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_umin Divergent "" (src _, src 1, src 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_xor Divergent "" (src _, src 1, src 1) -> 1 [access] KEEP {..23.1};
        store_deref Uniform "" (src _, src N) [write_mask access] KEEP {..};
        store_global Uniform "" (src N, src 1) [write_mask access align_mul align_offset] KEEP {..};
        store_global_2x32 Uniform "" (src N, src 2) [write_mask access align_mul align_offset] KEEP {22.0..};
        store_preamble Uniform "" (src N) [base] KEEP {22.0..};
        store_reg Uniform "" (src N, src 1) [base write_mask legacy_fsat] KEEP {23.2..};
        store_reg_indirect Uniform "" (src N, src 1, src 1) [base write_mask legacy_fsat] KEEP {23.2..};
        store_scratch Uniform "" (src N, src 1) [align_mul align_offset write_mask] KEEP {..};
        store_shared Uniform "" (src N, src 1) [base write_mask align_mul align_offset] KEEP {..};
        store_ssbo Uniform "" (src N, src _, src 1) [write_mask access align_mul align_offset] KEEP {..};
        store_stack Uniform "" (src N) [base align_mul align_offset write_mask call_idx value_id] KEEP {22.3..};
        store_task_payload Uniform "" (src N, src 1) [base write_mask align_mul align_offset] KEEP {22.0..};
        task_payload_atomic Divergent "" (src 1, src 1) -> 1 [base atomic_op] KEEP {23.2..};
        task_payload_atomic_add Divergent "" (src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        task_payload_atomic_and Divergent "" (src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        task_payload_atomic_comp_swap Divergent "" (src 1, src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        task_payload_atomic_exchange Divergent "" (src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        task_payload_atomic_fadd Divergent "" (src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        task_payload_atomic_fcomp_swap Divergent "" (src 1, src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        task_payload_atomic_fmax Divergent "" (src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        task_payload_atomic_fmin Divergent "" (src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        task_payload_atomic_imax Divergent "" (src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        task_payload_atomic_imin Divergent "" (src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        task_payload_atomic_or Divergent "" (src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        task_payload_atomic_swap Divergent "" (src 1, src 1, src 1) -> 1 [base atomic_op] KEEP {23.2..};
        task_payload_atomic_umax Divergent "" (src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        task_payload_atomic_umin Divergent "" (src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        task_payload_atomic_xor Divergent "" (src 1, src 1) -> 1 [base] KEEP {22.0..23.1};
        vulkan_resource_index FromSources "" (src 1) -> N [desc_set binding desc_type] PURE {..};
        vulkan_resource_reindex FromSources "" (src N, src 1) -> N [desc_type] PURE {..};
    } };
}

pub(super) use rows;
