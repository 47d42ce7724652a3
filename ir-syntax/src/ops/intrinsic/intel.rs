//! Intrinsics of Intel's drivers.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)* [Some(Intel)] {
        bindless_image_load_raw_intel Divergent +Image(Other) +Load(Image) +By(Handle) "Intel: reads an image given by handle at a byte offset, without conversion."
            (image _, offset 1) -> N [image_dim image_array format access] DROP {22.1..}
            (image 1, offset 1) -> N [image_dim image_array format access] DROP {..22.0};
        bindless_image_store_raw_intel Uniform +Image(Other) +Store(Image) +By(Handle) "Intel: writes an image given by handle at a byte offset, without conversion."
            (image _, offset 1, value N) [image_dim image_array format access] KEEP {22.1..}
            (image 1, offset 1, value N) [image_dim image_array format access] KEEP {..22.0};
        btd_resume_intel Uniform "Intel: marks where a ray-tracing shader carries on after a call." () [base range] KEEP {21.0..21.1};
        btd_retire_intel Uniform "Intel: ends a ray-tracing thread and frees its stack ID." () [] KEEP {21.0..};
        btd_spawn_intel Uniform "Intel: launches a ray-tracing shader through the bindless thread dispatcher." (globals 1, record 1) [] KEEP {21.0..};
        btd_stack_push_intel Uniform "Intel: reserves ray-tracing stack space across a call."
            () [stack_size] KEEP {21.2..}
            () [range] KEEP {21.0..21.1};
        convert_cmat_intel Divergent "Intel: converts the invocation's slice of a cooperative matrix." (value _) -> N [dst_cmat_desc src_cmat_desc] DROP {25.1..};
        dpas_intel Divergent "Intel: a matrix multiply-add on the systolic array."
            (accumulator N, b _, a _) -> N [dest_base_type src_base_type saturate systolic_depth repeat_count] DROP {25.1..}
            (accumulator N, b _, a N) -> N [dest_type src_type saturate systolic_depth repeat_count] DROP {24.2..25.1}
            (accumulator N, b N, a N) -> N [dest_type src_type saturate systolic_depth repeat_count] DROP {24.1..24.1}
            (accumulator N, b N, a N) -> N [dest_type src_type saturate cmat_signed_mask systolic_depth repeat_count] DROP {24.0..24.0};
        gather_lanes_intel Divergent "Intel: gives each lane its own component of a subgroup-wide vector." (low _, high _) -> 1 (like 0) [] PURE {26.2..};
        image_deref_load_param_intel FromSources +Image(Other) +By(Deref) "Intel: one of the parameters that describe an image's layout." (image 1) -> N [base] PURE {..};
        image_deref_load_raw_intel Divergent +Image(Other) +Load(Image) +By(Deref) +Lowered(image_load_raw_intel) "Intel: reads an image variable at a byte offset, without conversion."
            (image _, offset 1) -> N [image_dim image_array format access] DROP {21.3..}
            (image 1, offset 1) -> N [access] DROP {..21.2};
        image_deref_store_raw_intel Uniform +Image(Other) +Store(Image) +By(Deref) +Lowered(image_store_raw_intel) "Intel: writes an image variable at a byte offset, without conversion."
            (image _, offset 1, value N) [image_dim image_array format access] KEEP {21.3..}
            (image 1, offset 1, value N) [access] KEEP {..21.2};
        image_heap_load_param_intel FromSources +Image(Other) +By(Heap) "Intel: one of the parameters that describe an image's layout." (image 1) -> N [base] PURE {25.3..};
        image_heap_load_raw_intel Divergent +Image(Other) +Load(Image) +By(Heap) "Intel: reads an image in the descriptor heap at a byte offset, without conversion." (image 1, offset 1) -> N [image_dim image_array format access] DROP {25.3..};
        image_heap_store_raw_intel Uniform +Image(Other) +Store(Image) +By(Heap) "Intel: writes an image in the descriptor heap at a byte offset, without conversion." (image 1, offset 1, value N) [image_dim image_array format access] KEEP {25.3..};
        image_load_raw_intel FromSources +Image(Other) +Load(Image) +By(Index) "Intel: reads an image given by index at a byte offset, without conversion."
            (image 1, offset 1) -> N [image_dim image_array format access range_base] DROP {23.1..}
            (image 1, offset 1) -> N [image_dim image_array format access] DROP {..23.0};
        image_store_raw_intel Uniform +Image(Other) +Store(Image) +By(Index) "Intel: writes an image given by index at a byte offset, without conversion."
            (image 1, offset 1, value N) [image_dim image_array format access range_base] KEEP {23.1..}
            (image 1, offset 1, value N) [image_dim image_array format access] KEEP {..23.0};
        load_attribute_payload_intel FromSources "Intel: reads the attribute data delivered with the thread."
            (offset 1) -> N [vector_payload_intel] PURE {26.2..}
            (offset 1) -> N [] PURE {25.3..26.2};
        load_btd_dss_id_intel Divergent +SystemValue(Uint) "Intel: which dual subslice runs the thread." () -> 1 (32) [] PURE {21.0..22.0};
        load_btd_global_arg_addr_intel Uniform +SystemValue(Uint) "Intel: the address of the ray dispatch's global arguments." () -> 1 (64) [] PURE {21.0..};
        load_btd_local_arg_addr_intel Uniform +SystemValue(Uint) "Intel: the address of the shader record's arguments." () -> 1 (64) [] PURE {21.0..};
        load_btd_resume_sbt_addr_intel Divergent +SystemValue(Uint) "Intel: the address of the table of resume shaders." () -> 1 (64) [] PURE {21.0..};
        load_btd_shader_type_intel Uniform +SystemValue(Uint) "Intel: which kind of ray-tracing shader was dispatched." () -> 1 (32) [] PURE {22.1..};
        load_btd_stack_id_intel Divergent +SystemValue(Uint) "Intel: the ID of the invocation's ray-tracing stack." () -> 1 (32) [] PURE {21.0..};
        load_callable_sbt_addr_intel Divergent +SystemValue(Uint) "Intel: the address of the table of callable shaders." () -> 1 (64) [] PURE {21.0..};
        load_callable_sbt_stride_intel Divergent +SystemValue(Uint) "Intel: the stride of the table of callable shaders." () -> 1 (16) [] PURE {21.0..};
        load_coverage_mask_intel Divergent +SystemValue(Uint) "Intel: the coverage mask as the hardware delivers it." () -> 1 (32) [] PURE {26.2..};
        load_deref_block_intel Divergent +Load(Variable) +By(Deref) "Intel: reads a contiguous block through a deref, spread over the subgroup." (deref _) -> N [access] DROP {..};
        load_desc_set_address_intel FromSources "Intel: the address of a descriptor set." (set 1) -> 1 (64) [] PURE {21.1..24.2};
        load_desc_set_dynamic_index_intel FromSources "Intel: where a descriptor set's dynamic offsets start." (set 1) -> 1 (32) [] PURE {23.2..24.2};
        load_frag_shading_rate_intel Divergent +SystemValue(Uint) +Suggests(Fragment) "Intel: the coarse pixel size as the hardware delivers it." () -> 2 (32) [] PURE {26.2..};
        load_fs_config_intel Uniform +SystemValue(Uint) "Intel: the fragment state that is known only at draw time, as flags." () -> 1 (32) [] PURE {25.3..};
        load_fs_msaa_intel Uniform +SystemValue(Uint) "Intel: the fragment state that is known only at draw time, as flags." () -> 1 (32) [] PURE {25.1..26.0};
        load_fs_start_intel Uniform +SystemValue(Uint) "Intel: the screen position from which the primitive's plane equations are measured." () -> 2 (32) [] PURE {25.3..};
        load_fs_z_c0_intel Uniform +SystemValue(Float) "Intel: the constant term of the primitive's depth plane." () -> 1 (32) [] PURE {25.3..};
        load_fs_z_c_intel Uniform +SystemValue(Float) "Intel: the slopes of the primitive's depth plane." () -> 2 (32) [] PURE {25.3..};
        load_global_block_intel Divergent +Load(Global) "Intel: reads a contiguous block of memory, spread over the subgroup." (address 1) -> N [access align_mul align_offset] DROP {..};
        load_global_const_block_intel Uniform +Load(Global) "Intel: reads unchanging memory once for the whole subgroup, if a predicate holds."
            (address 1, predicate 1) -> N (32) [base] PURE {21.1..24.2}
            (address 1) -> N (32) [base] PURE {21.0..21.0};
        load_global_constant_uniform_block_intel Uniform +Load(Global) "Intel: reads unchanging memory once for the whole subgroup."
            (address 1) -> N [access align_mul align_offset base] PURE {25.3..}
            (address 1) -> N [access align_mul align_offset] PURE {23.2..26.0};
        load_global_intel FromSources +Load(Global) "Intel: reads memory at `base + address`." (address 1) -> N [base access align_mul align_offset] DROP {26.2..};
        load_indirect_address_intel Uniform +SystemValue(Uint) "Intel: the address of the dispatch's indirect data." () -> 1 (32) [] PURE {25.3..};
        load_inline_data_intel FromSources "Intel: reads the data that the dispatch command delivers in a register."
            (offset 1) -> N [base range] PURE {25.3..}
            () -> N [base] PURE {24.3..26.0};
        load_leaf_opaque_intel Divergent +SystemValue(Bool) "Intel: whether the geometry that was hit is opaque." () -> 1 (1) [] PURE {21.0..};
        load_leaf_procedural_intel Divergent +SystemValue(Bool) "Intel: whether the geometry that was hit is procedural." () -> 1 (1) [] PURE {21.0..};
        load_local_invocation_index_intel Divergent +SystemValue(Uint) "Intel: the invocation's index as delivered to a task or mesh shader." () -> 1 (32) [] PURE {25.3..};
        load_max_polygon_intel Uniform +SystemValue(Uint) "Intel: the most polygons that one fragment thread shades." () -> 1 (32) [] PURE {25.1..};
        load_mesh_inline_data_intel Uniform +SystemValue(Uint) "Intel: reads the data that the dispatch command delivers in a register." () -> 1 (32 64) [align_offset] PURE {22.0..24.2};
        load_msaa_rate_intel Divergent +SystemValue(Uint) "Intel: the sample rate as the hardware delivers it." () -> 1 (32) [] PURE {26.2..};
        load_per_primitive_remap_intel Uniform +SystemValue(Uint) "Intel: the offset of the table that locates per-primitive inputs." () -> 1 (32) [] PURE {25.1..};
        load_pixel_coord_intel Divergent +SystemValue(Uint) "Intel: the pixel's x and y, packed into one word." () -> 1 (32) [] PURE {25.3..};
        load_push_data_intel FromResourceAccess "Intel: reads the data pushed into the thread's registers." (offset 1) -> N [base range access] PURE {25.3..};
        load_ray_base_mem_addr_intel Uniform +SystemValue(Uint) "Intel: the address of the ray-tracing stacks." () -> 1 (64) [] PURE {21.0..};
        load_ray_hit_sbt_addr_intel Divergent +SystemValue(Uint) "Intel: the address of the table of hit groups." () -> 1 (64) [] PURE {21.0..};
        load_ray_hit_sbt_stride_intel Divergent +SystemValue(Uint) "Intel: the stride of the table of hit groups." () -> 1 (16) [] PURE {21.0..};
        load_ray_hw_stack_size_intel Uniform +SystemValue(Uint) "Intel: the size of the part of a ray's stack that the hardware uses." () -> 1 (32) [] PURE {21.0..};
        load_ray_miss_sbt_addr_intel Divergent +SystemValue(Uint) "Intel: the address of the table of miss shaders." () -> 1 (64) [] PURE {21.0..};
        load_ray_miss_sbt_stride_intel Divergent +SystemValue(Uint) "Intel: the stride of the table of miss shaders." () -> 1 (16) [] PURE {21.0..};
        load_ray_num_dss_rt_stacks_intel Uniform +SystemValue(Uint) "Intel: how many ray-tracing stacks a dual subslice has." () -> 1 (32) [] PURE {21.0..};
        load_ray_query_global_intel Uniform +SystemValue(Uint) "Intel: the address of the global state for ray queries." () -> 1 (64) [] PURE {22.1..};
        load_ray_sw_stack_size_intel Divergent +SystemValue(Uint) "Intel: the size of the part of a ray's stack that shaders use." () -> 1 (32) [] PURE {21.0..};
        load_reloc_const_intel Uniform +SystemValue(Uint) "Intel: a constant that is patched in when the shader is uploaded."
            () -> 1 (32) [param_idx base] PURE {24.2..}
            () -> 1 (32) [param_idx] PURE {..24.1};
        load_sample_pos_intel Divergent +SystemValue(Float) +Suggests(Fragment) "Intel: the sample's position as the hardware delivers it." () -> 1 (16) [] PURE {26.2..};
        load_sample_positions_intel Divergent +SystemValue(Uint) +Suggests(Fragment) "Intel: all the sample positions, packed." () -> 2 (64) [] PURE {26.2..};
        load_scratch_intel Divergent +Load(Scratch) "Intel: reads scratch memory at an offset into the subgroup's area." (offset 1) -> N [access] DROP {25.3..};
        load_shader_indirect_data_intel FromSources "Intel: reads the dispatch's indirect data." (offset 1) -> N [base range align_mul align_offset] KEEP {25.3..};
        load_shared_block_intel Divergent +Load(Shared) "Intel: reads a contiguous block of shared memory, spread over the subgroup." (offset 1) -> N [base align_mul align_offset] DROP {..};
        load_shared_uniform_block_intel Uniform +Load(Shared) "Intel: reads shared memory once for the whole subgroup."
            (offset 1) -> N [base access align_mul align_offset] DROP {25.3..}
            (offset 1) -> N [base align_mul align_offset] DROP {23.1..26.0};
        load_simd_width_intel Uniform +SystemValue(Uint) "Intel: the SIMD width that the shader is compiled for." () -> 1 (32) [] PURE {..};
        load_ssbo_block_intel Divergent +Load(Ssbo) "Intel: reads a contiguous block of a storage buffer, spread over the subgroup." (buffer _, offset 1) -> N [access align_mul align_offset] DROP {..};
        load_ssbo_intel FromResourceAccess +Load(Ssbo) "Intel: reads a storage buffer at `base + offset`." (buffer _, offset 1) -> N [access base align_mul align_offset] DROP {25.1..};
        load_ssbo_uniform_block_intel Uniform +Load(Ssbo) "Intel: reads a storage buffer once for the whole subgroup."
            (buffer _, offset 1) -> N [access align_mul align_offset base] DROP {25.1..}
            (buffer _, offset 1) -> N [access align_mul align_offset] DROP {23.1..25.1};
        load_tess_config_intel Uniform +SystemValue(Uint) "Intel: the tessellation state that is known only at draw time." () -> 1 (32) [] PURE {25.3..};
        load_topology_id_intel Divergent +SystemValue(Uint) "Intel: where on the GPU the thread is running."
            () -> 1 (32) [] PURE {26.2..}
            () -> 1 (32) [base] PURE {22.1..26.2};
        load_ubo_uniform_block_intel Uniform +Load(Ubo) "Intel: reads a uniform buffer once for the whole subgroup."
            (buffer _, offset 1) -> N [access align_mul align_offset base range] PURE {25.1..}
            (buffer _, offset 1) -> N [access align_mul align_offset range_base range] PURE {23.2..25.1};
        load_urb_input_handle_indexed_intel Divergent "Intel: the URB handle of one input vertex." (vertex 1) -> N [] PURE {25.3..};
        load_urb_input_handle_intel ByStage +SystemValue(Uint) "Intel: the URB handle of the shader's inputs." () -> 1 (32) [] PURE {25.3..};
        load_urb_lsc_intel FromSources "Intel: reads the URB at a byte address, on Xe2 and later." (address 1) -> N [base access memory_modes] DROP {25.3..};
        load_urb_output_handle_intel Divergent +SystemValue(Uint) "Intel: the URB handle of the shader's outputs." () -> 1 (32) [] PURE {25.3..};
        load_urb_vec4_intel FromSources "Intel: reads the URB at an offset in 16-byte slots." (handle 1, offset 1) -> N [base access memory_modes] DROP {25.3..};
        plane_eqn_bary1_intel Divergent "Intel: the plane equation of the first barycentric weight." () -> 3 (32) [interp_mode] PURE {26.2..};
        plane_eqn_bary2_intel Divergent "Intel: the plane equation of the second barycentric weight." () -> 3 (32) [interp_mode] PURE {26.2..};
        plane_eqn_origin_intel Divergent "Intel: the screen position from which the plane equations are measured." () -> 2 (32) [interp_mode] PURE {26.2..};
        plane_eqn_rhw_intel Divergent "Intel: the plane equation of `1/w`." () -> 3 (32) [interp_mode] PURE {26.2..};
        read_attribute_payload_intel FromSources "Intel: reads the attribute data delivered with the thread." (offset 1) -> 1 (32) [] PURE {25.1..26.0};
        read_handle_intel Divergent "Intel: reads some lanes of a subgroup-wide value as a vector." (handle 1) -> N (like 0) [base] PURE {26.2..};
        resource_intel FromSources "Intel: a surface handle that keeps its parts visible, so that loads can become push constants."
            (set_offset 1, surface _, array_index 1, bindless_base 1) -> N [desc_set binding resource_access_intel resource_block_intel] PURE {26.2..}
            (set_offset 1, surface 1, array_index 1, bindless_base 1) -> 1 (32) [desc_set binding resource_access_intel resource_block_intel] PURE {24.1..26.2}
            (set_offset 1, surface 1, array_index 1) -> 1 (32) [desc_set binding resource_access_intel resource_block_intel] PURE {23.2..24.0};
        select_active_intel Divergent "Intel: a subgroup-wide copy of a value, with a constant in the inactive lanes." (value 1) -> 1 (like 0) [inactive_value] DROP {26.2..};
        shuffle_down_intel FromSources +CrossLane "Intel: the value `delta` lanes higher, taken from a second value past the last lane." (current N, next N, delta 1) -> N (like 0) [] DROP {25.3..};
        shuffle_intel FromAllSources +CrossLane "Intel: a shuffle whose lane is given as an offset in bytes." (value 1, byte_offset 1) -> N (like 0) [] DROP {25.3..};
        shuffle_up_intel FromSources +CrossLane "Intel: the value `delta` lanes lower, taken from a second value below lane 0." (previous N, current N, delta 1) -> N (like 0) [] DROP {25.3..};
        store_deref_block_intel Uniform +Store(Variable) +By(Deref) "Intel: writes the subgroup's values as a contiguous block through a deref."
            (deref _, value N) [access] KEEP {25.3..}
            (deref _, value N) [write_mask access] KEEP {..26.0};
        store_global_block_intel Uniform +Store(Global) "Intel: writes the subgroup's values as a contiguous block of memory."
            (value N, address 1) [access align_mul align_offset] KEEP {25.3..}
            (value N, address 1) [write_mask access align_mul align_offset] KEEP {..26.0};
        store_global_intel Uniform +Store(Global) "Intel: writes memory at `base + address`." (value N, address 1) [base write_mask access align_mul align_offset] KEEP {26.2..};
        store_per_primitive_payload_intel Uniform +Store(Special) "Intel: fills in the thread's per-primitive data." (value _) [base component] KEEP {25.1..};
        store_render_target_intel Uniform +Store(Special) "Intel: writes a render target."
            (surface 1, color 4, second_color 4, alpha 1, sample_mask 1, depth 1, stencil 1) [target] KEEP {26.2..}
            (color 4, second_color 4, alpha 1, sample_mask 1, depth 1, stencil 1) [target] KEEP {26.2..26.3}
            (payload _, descriptor 2, predicate 1) [eot] KEEP {25.3..26.2};
        store_scratch_intel Uniform +Store(Scratch) "Intel: writes scratch memory at an offset into the subgroup's area." (value N, offset 1) [] KEEP {25.3..};
        store_shared_block_intel Uniform +Store(Shared) "Intel: writes the subgroup's values as a contiguous block of shared memory."
            (value N, offset 1) [base align_mul align_offset] KEEP {25.3..}
            (value N, offset 1) [base write_mask align_mul align_offset] KEEP {..26.0};
        store_ssbo_block_intel Uniform +Store(Ssbo) "Intel: writes the subgroup's values as a contiguous block of a storage buffer."
            (value N, buffer _, offset 1) [access align_mul align_offset] KEEP {25.3..}
            (value N, buffer _, offset 1) [write_mask access align_mul align_offset] KEEP {..26.0};
        store_ssbo_intel Uniform +Store(Ssbo) "Intel: writes a storage buffer at `base + offset`."
            (value N, buffer _, offset 1) [access base align_mul align_offset] KEEP {25.3..}
            (value N, buffer _, offset 1) [write_mask access base align_mul align_offset] KEEP {25.1..26.0};
        store_urb_lsc_intel Uniform +Store(Special) "Intel: writes the URB at a byte address, on Xe2 and later."
            (value N, address 1) [base access] KEEP {26.2..}
            (value N, address 1) [base] KEEP {25.3..26.2};
        store_urb_vec4_intel Uniform +Store(Special) "Intel: writes the URB at an offset in 16-byte slots." (value N, handle 1, offset 1, mask 1) [base] KEEP {25.3..};
        subgroup_barrier_index_intel Divergent +Barrier "Intel: reads and advances a subgroup's counter, for barriers under divergent control flow." () -> 1 (32) [base] KEEP {26.2..};
        test_fs_config_intel Divergent "Intel: tests one flag of the draw-time fragment state." () -> 1 [base] PURE {26.2..};
        trace_ray_commit_intel Uniform "Intel: accepts a hit and carries on with traversal." () [] KEEP {21.0..22.0};
        trace_ray_continue_intel Uniform "Intel: carries on with traversal without accepting the hit." () [] KEEP {21.0..22.0};
        trace_ray_initial_intel Uniform "Intel: starts the traversal of a ray." () [] KEEP {21.0..22.0};
        trace_ray_intel Uniform "Intel: hands a ray to the traversal unit."
            (globals 1, payload 1) -> 1 (16 32) [synchronous] KEEP {26.2..}
            (globals 1, payload 1) [synchronous] KEEP {26.2..26.3}
            (globals 1, level 1, control 1) [synchronous] KEEP {22.1..26.2};
    } } };
}

pub(super) use rows;
