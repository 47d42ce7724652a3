//! Intrinsics of Intel's drivers.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)*
        bindless_image_load_raw_intel Divergent ""
            (src _, src 1) -> N [image_dim image_array format access] DROP {22.0..}
            (src 1, src 1) -> N [image_dim image_array format access] DROP {..22.1};
        bindless_image_store_raw_intel Uniform ""
            (src _, src 1, src N) [image_dim image_array format access] KEEP {22.0..}
            (src 1, src 1, src N) [image_dim image_array format access] KEEP {..22.1};
        btd_retire_intel Uniform "" () [] KEEP {21.0..};
        btd_spawn_intel Uniform "" (src 1, src 1) [] KEEP {21.0..};
        btd_stack_push_intel Uniform "" () [stack_size] KEEP {21.0..};
        dpas_intel Divergent "" (src N, src _, src N) -> N [dest_type src_type saturate systolic_depth repeat_count] DROP {24.0..};
        image_deref_load_param_intel FromSources "" (src 1) -> N [base] PURE {..};
        image_deref_load_raw_intel Divergent ""
            (src _, src 1) -> N [image_dim image_array format access] DROP {21.0..}
            (src 1, src 1) -> N [access] DROP {..21.2};
        image_deref_store_raw_intel Uniform ""
            (src _, src 1, src N) [image_dim image_array format access] KEEP {21.0..}
            (src 1, src 1, src N) [access] KEEP {..21.2};
        image_load_raw_intel FromSources ""
            (src 1, src 1) -> N [image_dim image_array format access range_base] DROP {23.0..}
            (src 1, src 1) -> N [image_dim image_array format access] DROP {..23.0};
        image_store_raw_intel Uniform ""
            (src 1, src 1, src N) [image_dim image_array format access range_base] KEEP {23.0..}
            (src 1, src 1, src N) [image_dim image_array format access] KEEP {..23.0};
        load_attribute_payload_intel Divergent "" (src _) -> N [] KEEP {25.0..};
        load_btd_dss_id_intel Divergent "" () -> 1 (32) [] PURE {21.0..22.1};
        load_btd_global_arg_addr_intel Uniform "" () -> 1 (64) [] PURE {21.0..};
        load_btd_local_arg_addr_intel Uniform "" () -> 1 (64) [] PURE {21.0..};
        load_btd_resume_sbt_addr_intel Divergent "" () -> 1 (64) [] PURE {21.0..};
        load_btd_shader_type_intel Uniform "" () -> 1 (32) [] PURE {22.0..};
        load_btd_stack_id_intel Divergent "" () -> 1 (32) [] PURE {21.0..};
        load_callable_sbt_addr_intel Divergent "" () -> 1 (64) [] PURE {21.0..};
        load_callable_sbt_stride_intel Divergent "" () -> 1 (16) [] PURE {21.0..};
        load_deref_block_intel Divergent "" (src _) -> N [access] DROP {..};
        load_desc_set_address_intel Divergent "" (src 1) -> 1 (64) [] PURE {21.0..24.2};
        load_desc_set_dynamic_index_intel Divergent "" (src 1) -> 1 (32) [] PURE {23.2..24.2};
        load_global_block_intel Divergent "" (src 1) -> N [access align_mul align_offset] DROP {..};
        load_global_const_block_intel Divergent "" (src 1, src 1) -> N (32) [base] PURE {21.0..24.2};
        load_global_constant_uniform_block_intel Uniform "" (src 1) -> N [access align_mul align_offset] PURE {23.2..};
        load_inline_data_intel Uniform "" () -> N [base] PURE {24.0..};
        load_leaf_opaque_intel Divergent "" () -> 1 (1) [] PURE {21.0..};
        load_leaf_procedural_intel Divergent "" () -> 1 (1) [] PURE {21.0..};
        load_mesh_inline_data_intel Divergent "" () -> 1 (32 64) [align_offset] PURE {22.0..24.2};
        load_push_data_intel Divergent "" (src _) -> N [] KEEP {25.0..};
        load_ray_base_mem_addr_intel Divergent "" () -> 1 (64) [] PURE {21.0..};
        load_ray_hit_sbt_addr_intel Divergent "" () -> 1 (64) [] PURE {21.0..};
        load_ray_hit_sbt_stride_intel Divergent "" () -> 1 (16) [] PURE {21.0..};
        load_ray_hw_stack_size_intel Divergent "" () -> 1 (32) [] PURE {21.0..};
        load_ray_miss_sbt_addr_intel Divergent "" () -> 1 (64) [] PURE {21.0..};
        load_ray_miss_sbt_stride_intel Divergent "" () -> 1 (16) [] PURE {21.0..};
        load_ray_num_dss_rt_stacks_intel Uniform "" () -> 1 (32) [] PURE {21.0..};
        load_ray_query_global_intel Divergent "" () -> 1 (64) [] PURE {22.0..};
        load_ray_sw_stack_size_intel Divergent "" () -> 1 (32) [] PURE {21.0..};
        load_reloc_const_intel Uniform ""
            () -> 1 (32) [param_idx base] PURE {24.0..}
            () -> 1 (32) [param_idx] PURE {..24.2};
        load_shared_block_intel Divergent "" (src 1) -> N [base align_mul align_offset] DROP {..};
        load_shared_uniform_block_intel Uniform "" (src 1) -> N [base align_mul align_offset] DROP {23.0..};
        load_simd_width_intel Divergent "" () -> 1 (32) [] PURE {..};
        load_ssbo_block_intel Divergent "" (src _, src 1) -> N [access align_mul align_offset] DROP {..};
        load_ssbo_uniform_block_intel Uniform "" (src _, src 1) -> N [access align_mul align_offset] DROP {23.0..};
        load_topology_id_intel Divergent "" () -> 1 (32) [base] PURE {22.0..};
        load_ubo_uniform_block_intel Uniform "" (src _, src 1) -> N [access align_mul align_offset range_base range] PURE {23.2..};
        load_urb_input_handle_indexed_intel Divergent "" (src _) -> N [] KEEP {25.0..};
        load_urb_vec4_intel Divergent "" (src _, src _) -> N [] KEEP {25.0..};
        resource_intel FromSources ""
            (src 1, src 1, src 1, src 1) -> 1 (32) [desc_set binding resource_access_intel resource_block_intel] PURE {24.0..}
            (src 1, src 1, src 1) -> 1 (32) [desc_set binding resource_access_intel resource_block_intel] PURE {23.2..24.2};
        store_deref_block_intel Uniform "" (src _, src N) [write_mask access] KEEP {..};
        store_global_block_intel Uniform "" (src N, src 1) [write_mask access align_mul align_offset] KEEP {..};
        store_shared_block_intel Uniform "" (src N, src 1) [base write_mask align_mul align_offset] KEEP {..};
        store_ssbo_block_intel Uniform "" (src N, src _, src 1) [write_mask access align_mul align_offset] KEEP {..};
        store_urb_vec4_intel Uniform "" (src _, src _, src _, src _) [] KEEP {25.0..};
        trace_ray_commit_intel Uniform "" () [] KEEP {21.0..22.1};
        trace_ray_continue_intel Uniform "" () [] KEEP {21.0..22.1};
        trace_ray_initial_intel Uniform "" () [] KEEP {21.0..22.1};
        trace_ray_intel Uniform "" (src 1, src 1, src 1) [synchronous] KEEP {22.0..};
    } };
}

pub(super) use rows;
