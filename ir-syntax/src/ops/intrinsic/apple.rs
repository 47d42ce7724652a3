//! Intrinsics of the drivers for Apple's GPUs, and of the geometry emulation that began there.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)* [Some(Apple)] {
        bindless_image_agx FromSources "Apple: makes a texture handle from an offset into a heap." (offset 1) -> 1 (32) [desc_set] PURE {25.1..};
        bindless_image_fence_kk Uniform +Image(Other) +By(Handle) "Metal: lets later reads see earlier writes to an image given by handle." (image _) [image_dim image_array format access] KEEP {26.2..};
        bindless_image_store_block_agx Uniform +Image(Other) +Store(Image) +By(Handle) "Apple: copies a block of tile memory to an image given by handle." (image _, offset 1, coord _) [image_dim image_array format access explicit_coord] KEEP {24.3..};
        bindless_sampler_agx FromSources "Apple: makes a sampler handle from a descriptor offset and a heap index." (offset 1, index 1) -> 1 (16) [desc_set] PURE {25.3..};
        block_image_store_agx Uniform +Store(Special) "Apple: copies a block of tile memory to an image."
            (image 1, offset 1, layer 1) [format image_dim image_array] MOVE {23.3..24.2}
            (image 1, offset 1) [format image_dim] MOVE {23.0..23.2};
        discard_agx Uniform +Suggests(Fragment) "Apple: discards some of the fragment's samples." (mask 1) [] KEEP {23.2..25.1};
        doorbell_agx Uniform "Apple: signals the firmware from the helper program." (value 1) [] KEEP {24.0..};
        emit_primitive_poly Uniform +Of(Portable) "Emulated geometry: emits a list of points or a strip." (index_offset 1, first_vertex 1, vertex_count 1, xfb_primitives 1) [stream_id] KEEP {25.1..};
        export_agx Uniform "Apple: leaves a value in registers for the next part of the shader." (value N) [base] KEEP {24.1..};
        fence_helper_exit_agx Uniform "Apple: the fence with which the helper program ends." () [] KEEP {24.1..};
        fence_mem_to_tex_agx Uniform "Apple: lets texture reads see earlier memory writes." () [] KEEP {23.3..};
        fence_pbe_to_tex_agx Uniform "Apple: lets texture reads see earlier image writes." () [] KEEP {23.3..};
        fence_pbe_to_tex_pixel_agx Uniform "Apple: lets texture reads see earlier image writes to the same pixel." () [] KEEP {23.3..};
        global_atomic_agx Divergent +Atomic(Global) "Apple: atomically applies `atomic_op` to the memory at an address plus an offset, and returns the old value."
            (address 1, offset 1, value N) -> N [access atomic_op sign_extend] KEEP {26.2..}
            (address 1, offset 1, value 1) -> 1 [atomic_op sign_extend] KEEP {23.2..26.2};
        global_atomic_swap_agx Divergent +Atomic(Global) "Apple: atomically compares and, if equal, replaces the memory at an address plus an offset, and returns the old value."
            (address 1, offset _, compare _, value _) -> N [access atomic_op sign_extend] KEEP {26.2..}
            (address 1, offset 1, compare 1, value 1) -> 1 [atomic_op sign_extend] KEEP {23.2..26.2};
        image_deref_fence_kk Uniform +Image(Other) +By(Deref) +Lowered(image_fence_kk) "Metal: lets later reads see earlier writes to an image variable." (image _) [image_dim image_array format access] KEEP {26.2..};
        image_deref_store_block_agx Uniform +Image(Other) +Store(Image) +By(Deref) +Lowered(image_store_block_agx) "Apple: copies a block of tile memory to an image variable." (image _, offset 1, coord _) [image_dim image_array format access explicit_coord] KEEP {24.3..};
        image_fence_kk Uniform +Image(Other) +By(Index) "Metal: lets later reads see earlier writes to an image given by index." (image 1) [image_dim image_array format access range_base] KEEP {26.2..};
        image_heap_fence_kk Uniform +Image(Other) +By(Heap) "Metal: lets later reads see earlier writes to an image in the descriptor heap." (image 1) [image_dim image_array format access] KEEP {26.2..};
        image_heap_store_block_agx Uniform +Image(Other) +Store(Image) +By(Heap) "Apple: copies a block of tile memory to an image in the descriptor heap." (image 1, offset 1, coord _) [image_dim image_array format access explicit_coord] KEEP {25.3..};
        image_store_block_agx Uniform +Image(Other) +Store(Image) +By(Index) "Apple: copies a block of tile memory to an image given by index." (image 1, offset 1, coord _) [image_dim image_array format access range_base explicit_coord] KEEP {24.3..};
        load_active_samples_agx Divergent +SystemValue(Uint) "Apple: the samples being shaded." () -> 1 (16) [] PURE {24.1..};
        load_active_subgroup_count_agx Uniform +SystemValue(Uint) "Apple: how many invocations of the subgroup are active." () -> 1 [] DROP {24.3..};
        load_active_subgroup_invocation_agx Divergent +SystemValue(Uint) "Apple: how many active invocations are below this one."
            () -> 1 [] DROP {24.2..}
            () -> 1 (32) [] PURE {24.1..24.1};
        load_agx Divergent "Apple: reads and converts memory at an address plus a scaled index." (address 1, index 1) -> N [access base format sign_extend] DROP {23.0..};
        load_amplification_id_kk ByStage +SystemValue(Uint) "Metal: which amplified copy of the vertex this is." () -> 1 (32) [] PURE {25.3..};
        load_api_sample_mask_agx Divergent +SystemValue(Uint) "Apple: the sample mask set through the API." () -> 1 (16) [] PURE {23.2..};
        load_attrib_clamp_agx FromSources "Apple: the highest index at which a vertex attribute may be read." (attribute 1) -> 1 (32) [] PURE {24.1..};
        load_back_face_agx ByStage +SystemValue(Bool) "Apple: whether the primitive faces away from the viewer." () -> 1 (1 32) [] PURE {21.2..};
        load_buffer_ptr_kk FromSources +SystemValue(Uint) "Metal: a pointer to an argument buffer." () -> N [binding] PURE {25.3..};
        load_clip_z_coeff_agx Divergent +SystemValue(Float) "Apple: how far z is blended towards w to fit the clip range: 0 for [0, 1], 0.5 for [-1, 1]." () -> 1 (32) [] PURE {24.1..};
        load_coefficients_agx Divergent "Apple: the plane equation of a fragment input."
            (offset 1) -> 3 (32) [component io_semantics interp_mode] PURE {24.1..}
            () -> 3 (32) [component io_semantics interp_mode] PURE {23.3..24.0};
        load_constant_agx FromSources "Apple: reads and converts unchanging memory at an address plus a scaled index." (address 1, index 1) -> N [access base format sign_extend] PURE {23.0..};
        load_core_id_agx Uniform +SystemValue(Uint) "Apple: which GPU core is running the invocation." () -> 1 (32) [] PURE {24.1..26.0};
        load_depth_never_agx Divergent +SystemValue(Uint) "Apple: whether the depth test always fails." () -> 1 (16) [] PURE {24.2..};
        load_depth_texture_kk FromSources "Metal: loads a Metal depth texture object." (address 1) -> N [image_dim image_array] DROP {25.3..};
        load_descriptor_set_agx Uniform +SystemValue(Uint) "Apple: the address of a descriptor set." () -> 1 (64) [desc_set] PURE {25.3..};
        load_exported_agx Divergent +SystemValue(Uint) "Apple: a value that the previous part of the shader left in registers." () -> N [base] DROP {24.1..};
        load_fixed_point_size_agx Divergent +SystemValue(Uint) "Apple: the point size set through the API, or 0 if the shader's applies." () -> 1 (32) [] PURE {24.0..};
        load_from_texture_handle_agx FromSources "Apple: the address of the descriptor behind a texture handle."
            (handle 1) -> 1 (64) [] PURE {25.1..}
            (handle 2) -> 1 (64) [] PURE {24.0..25.1};
        load_geometry_param_buffer_agx Divergent +SystemValue(Uint) "Apple: the address of the geometry shader's parameters." () -> 1 (64) [] PURE {24.0..25.1};
        load_geometry_param_buffer_poly Divergent +SystemValue(Uint) +Of(Portable) "Emulated geometry: the address of the geometry shader's parameters." () -> 1 (64) [] PURE {25.1..};
        load_helper_arg_hi_agx Divergent +SystemValue(Uint) "Apple: the high half of the helper program's argument." () -> N [] DROP {24.1..};
        load_helper_arg_lo_agx Divergent +SystemValue(Uint) "Apple: the low half of the helper program's argument." () -> N [] DROP {24.1..};
        load_helper_op_id_agx Divergent +SystemValue(Uint) "Apple: what the helper program is asked to do." () -> N [] DROP {24.1..};
        load_index_size_poly Divergent +SystemValue(Uint) +Of(Portable) "Emulated geometry: the size of an index in bytes, or 0 if the draw has none." () -> 1 (32) [] PURE {25.3..};
        load_input_assembly_buffer_agx Divergent +SystemValue(Uint) "Apple: the address of the input assembly state." () -> 1 (64) [] PURE {24.0..25.1};
        load_input_assembly_buffer_poly Divergent +SystemValue(Uint) +Of(Portable) "Emulated geometry: the address of the input assembly state." () -> 1 (64) [] PURE {25.1..26.0};
        load_input_topology_agx Divergent +SystemValue(Uint) "Apple: the kind of primitive that enters the geometry shader." () -> 1 (32) [] PURE {24.1..25.1};
        load_input_topology_poly Divergent +SystemValue(Uint) +Of(Portable) "Emulated geometry: the kind of primitive that enters the geometry shader." () -> 1 (32) [] PURE {25.1..};
        load_is_depth_clamp_emulated_kk Divergent +SystemValue(Bool) "Metal: whether the shader has to clamp depth itself." () -> 1 (1) [] PURE {26.2..};
        load_is_first_fan_agx Divergent +SystemValue(Bool) "Apple: whether the draw is a triangle fan whose first vertex provokes." () -> 1 (1) [] PURE {24.2..};
        load_is_viewport_z_transform_emulated_kk Divergent +SystemValue(Bool) "Metal: whether the shader has to apply the viewport's depth range itself." () -> 1 (1) [] PURE {26.2..};
        load_layer_id_written_agx Divergent +SystemValue(Uint) "Apple: whether an earlier stage writes the layer." () -> 1 (16) [] PURE {23.3..24.0};
        load_local_pixel_agx Divergent "Apple: reads and converts a sample in tile memory." (sample_mask 1) -> N [base format] PURE {23.0..};
        load_per_draw_ptr_kk Divergent +SystemValue(Uint) "Metal: a pointer to the draw's own data." () -> N [] PURE {26.2..};
        load_polygon_stipple_agx Divergent "Apple: a row of the polygon stipple pattern."
            (row 1) -> 1 (32) [] PURE {25.1..}
            (row 1) -> 1 (32) [] DROP {24.1..25.1};
        load_ro_sink_address_poly Divergent +SystemValue(Uint) +Of(Portable) "Emulated geometry: an address that always reads as zero." () -> 1 (64) [] PURE {25.3..};
        load_root_agx Uniform +SystemValue(Uint) "Apple: the address of the root descriptor." () -> 1 (64) [] PURE {25.1..};
        load_sample_positions_agx Divergent +SystemValue(Uint) +Suggests(Fragment) "Apple: the sample positions, packed into one word." () -> 1 (32) [] PURE {23.2..};
        load_sampler_handle_agx Divergent "Apple: the bindless handle of a sampler." (index 1) -> 1 (16) [] PURE {24.0..};
        load_sampler_handle_kk FromSources "Metal: the bindless handle of a sampler." (index 1) -> 1 (16) [] PURE {25.3..};
        load_samples_log2_agx Uniform +SystemValue(Uint) "Apple: the base-2 logarithm of the sample count." () -> 1 (16) [] PURE {24.1..};
        load_shader_part_tests_zs_agx Divergent +SystemValue(Uint) "Apple: whether this part of the shader has to trigger the depth and stencil tests." () -> 1 (16) [] PURE {24.1..};
        load_stat_query_address_agx Divergent +SystemValue(Uint) "Apple: the address of pipeline statistic `base`." () -> 1 (64) [base] PURE {24.1..26.0};
        load_stat_query_address_poly Divergent +SystemValue(Uint) +Of(Portable) "Emulated geometry: the address of pipeline statistic `base`." () -> 1 (64) [base] PURE {25.3..};
        load_sysval_agx Divergent +SystemValue(Uint) "Apple: reads one of the driver's tables of system values."
            () -> N [desc_set binding flags] PURE {24.0..}
            () -> N [desc_set binding] PURE {23.3..23.3};
        load_tess_param_buffer_agx Divergent +SystemValue(Uint) "Apple: the address of the tessellation parameters." () -> 1 (64) [] PURE {24.1..25.1};
        load_tess_param_buffer_poly Divergent +SystemValue(Uint) +Of(Portable) "Emulated geometry: the address of the tessellation parameters." () -> 1 (64) [] PURE {25.1..};
        load_tex_sprite_mask_agx Divergent +SystemValue(Uint) "Apple: which texture coordinates a point sprite replaces." () -> 1 (16) [] PURE {24.0..};
        load_texture_base_agx Divergent +SystemValue(Uint) "Apple: the address of the texture descriptors." () -> 1 (64) [] PURE {22.3..23.2};
        load_texture_handle_agx FromSources "Apple: the bindless handle of a bound texture."
            (index 1) -> 1 (32) [] PURE {25.1..}
            (index 1) -> 2 (32) [] PURE {24.0..25.1};
        load_texture_handle_kk FromSources "Metal: loads a Metal texture object." (address 1) -> N [dest_type image_dim image_array access flags] DROP {25.3..};
        load_ubo_base_agx Divergent "Apple: the address of a uniform buffer." (buffer 1) -> 1 (64) [] PURE {23.0..23.2};
        load_uvs_index_agx Divergent +SystemValue(Uint) "Apple: where a varying goes in the vertex store." () -> 1 (16) [io_semantics] PURE {24.1..};
        load_vbo_base_agx FromSources "Apple: the address of a vertex attribute's data." (attribute 1) -> 1 (64) [] PURE {23.0..};
        load_vbo_stride_agx Divergent "Apple: the stride of a vertex attribute's data." (attribute 1) -> 1 (32) [] PURE {25.3..};
        load_vertex_id_in_primitive_agx Divergent +SystemValue(Uint) "Apple: which vertex of its primitive this is." () -> 1 (32) [] PURE {24.0..24.0};
        load_vertex_param_buffer_poly Divergent +SystemValue(Uint) +Of(Portable) "Emulated geometry: the address of the vertex stage's parameters." () -> 1 (64) [] PURE {25.3..};
        load_viewport_z_range_kk Divergent "Metal: the depth range of a viewport." (viewport 1) -> N [] PURE {26.2..};
        load_vs_output_buffer_agx Divergent +SystemValue(Uint) "Apple: the address of the buffer of vertex outputs." () -> 1 (64) [] PURE {24.1..25.1};
        load_vs_output_buffer_poly Divergent +SystemValue(Uint) +Of(Portable) "Emulated geometry: the address of the buffer of vertex outputs." () -> 1 (64) [] PURE {25.1..26.0};
        load_vs_output_buffer_ptr_agx Divergent +SystemValue(Uint) "Apple: the address of a pointer to the buffer of vertex outputs." () -> 1 (64) [] PURE {24.1..24.1};
        load_vs_outputs_agx Divergent +SystemValue(Uint) "Apple: a mask of the outputs that the previous stage writes." () -> 1 (64) [] PURE {24.1..25.1};
        load_vs_outputs_poly Divergent +SystemValue(Uint) +Of(Portable) "Emulated geometry: a mask of the outputs that the previous stage writes." () -> 1 (64) [] PURE {25.1..};
        quad_ballot_agx Divergent +ReadsQuad +CrossLane "Apple: a ballot within the quad." (condition 1) -> 1 [] DROP {24.2..};
        ro_to_rw_poly Divergent +Of(Portable) "Emulated geometry: swaps the read-only sink address for one that may be written." (address 1) -> 1 (64) [] PURE {25.3..};
        sample_mask_agx Uniform "Apple: keeps or kills some samples and triggers their depth and stencil tests." (tested 1, live 1) [] KEEP {23.2..};
        select_vertex_poly Uniform +Of(Portable) "Emulated geometry: chooses which output vertex the following stores write." (vertex 1) [stream_id] KEEP {25.1..};
        stack_map_agx Uniform "Apple: maps a block of stack memory, in the helper program." (index 1, address 1) [] KEEP {24.0..};
        stack_unmap_agx Divergent "Apple: unmaps a block of stack memory and returns its address, in the helper program." (index 1) -> 1 (32) [] KEEP {24.0..};
        store_agx Uniform +Store(Special) "Apple: converts and writes memory at an address plus a scaled index." (value N, address 1, index 1) [access base format sign_extend] KEEP {23.0..};
        store_clip_distance_kk Uniform +Store(Special) "Metal: writes a clip distance." (value N) [base] KEEP {25.3..};
        store_local_pixel_agx Uniform +Store(Special) "Apple: converts and writes samples in tile memory."
            (value N, sample_mask 1, coord _) [base write_mask format explicit_coord] MOVE {24.3..}
            (value N, sample_mask 1) [base write_mask format] MOVE {23.0..24.2};
        store_uvs_agx Uniform +Store(Special) "Apple: writes a vertex output to the vertex store." (value N, index 1) [] MOVE {24.1..};
        store_zs_agx Uniform +Store(Special) "Apple: writes depth, stencil or both for some samples." (sample_mask 1, depth 1, stencil 1) [base] KEEP {23.0..};
    } } };
}

pub(super) use rows;
