//! Intrinsics of AMD's drivers.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)* [Some(Amd)] {
        alloc_vertices_and_primitives_amd Uniform "AMD: reserves export space for an NGG workgroup." (vertices 1, primitives 1) [] KEEP {21.2..23.1};
        atomic_add_gen_prim_count_amd Uniform +Atomic(Special) "AMD: adds to the query that counts a stream's generated primitives." (count 1) [stream_id] KEEP {22.3..};
        atomic_add_gs_emit_prim_count_amd Uniform +Atomic(Special) "AMD: adds to the query that counts a geometry shader's primitives." (count 1) [] KEEP {22.3..};
        atomic_add_gs_invocation_count_amd Uniform +Atomic(Special) "AMD: adds to the query that counts shader invocations." (count 1) [] KEEP {23.0..23.2};
        atomic_add_shader_invocation_count_amd Uniform +Atomic(Special) "AMD: adds to the query that counts shader invocations." (count 1) [] KEEP {23.3..};
        atomic_add_xfb_prim_count_amd Uniform +Atomic(Special) "AMD: adds to the query that counts primitives written to transform feedback." (count 1) [stream_id] KEEP {22.3..};
        bindless_image_descriptor_amd FromSources +Image(Descriptor) +By(Handle) "AMD: the hardware descriptor of an image given by handle." (image _) -> N [image_dim image_array format access] PURE {22.3..};
        bindless_image_fragment_mask_load_amd FromResourceAccess +Image(FragmentMask) +Load(Image) +By(Handle) "AMD: reads the FMASK word for a texel of an image given by handle." (image _, coord 4) -> 1 (32) [image_dim image_array format access] PURE {23.0..};
        buffer_atomic_add_amd Divergent +Atomic(Buffer) +Applies(Iadd) "AMD: atomically adds to a buffer and returns the old value." (descriptor 4, value 1) -> 1 [base] KEEP {23.0..23.1};
        bvh8_intersect_ray_amd FromSources "AMD: tests a ray against one node of an eight-way acceleration structure." (descriptor 4, bvh 2, cull_mask 1, t_max 1, origin 3, direction 3, node 1) -> 16 [] PURE {25.1..};
        bvh64_intersect_ray_amd FromSources "AMD: tests a ray against one node of an acceleration structure." (descriptor 4, node 2, t_max 1, origin 3, direction 3, inverse_direction 3) -> 4 [] PURE {21.2..};
        bvh_stack_rtn_amd Divergent "AMD: pushes nodes on the traversal stack in LDS and pops the next to visit." (stack 1, last_node 1, nodes N) -> 2 [stack_size] KEEP {25.1..};
        byte_permute_amd FromSources "AMD: picks four bytes out of two words (`v_perm_b32`)." (high 1, low 1, selector 1) -> 1 (32) [] PURE {21.2..23.0};
        cmat_muladd_amd Divergent "AMD: a matrix multiply-add across the wave (WMMA)."
            (a _, b _, c N) -> N (like 2) [saturate neg_lo_amd neg_hi_amd src_base_type src_base_type2] DROP {25.1..}
            (a 16, b 16, c N) -> N (like 2) [saturate cmat_signed_mask] DROP {23.3..25.1};
        dpp16_shift_amd Divergent +CrossLane "AMD: the value `base` lanes away within a row of 16, or 0 beyond the row's end." (value N) -> N (like 0) [base] DROP {24.2..};
        dpp8_swizzle_amd FromSources +CrossLane "AMD: rearranges each group of 8 lanes. The digits of `swizzle_mask` name the lane that each reads." (value N) -> N (like 0) [swizzle_mask] DROP {26.2..};
        execute_closest_hit_amd Uniform "AMD: runs the closest-hit shader when traversal ends."
            (sbt_index 1, t_max 1, primitive_address 1, primitive 1, instance 1, geometry_and_flags 1, hit_kind 1) [] KEEP {25.3..}
            (sbt_index 1, t_max 1, primitive 1, instance 1, geometry_and_flags 1, hit_kind 1) [] KEEP {22.3..26.0};
        execute_miss_amd Uniform "AMD: runs the miss shader when traversal ends." (t_max 1) [] KEEP {22.3..};
        export_amd Uniform +Export "AMD: sends a position, parameter, primitive, colour or depth to fixed-function hardware (`exp`)."
            (value N) [target enabled_channels flags] KEEP {25.3..}
            (value N) [base write_mask flags] KEEP {23.1..26.0};
        export_dual_src_blend_amd Uniform +Export "AMD: exports both colours for dual-source blending, interleaved as gfx11 and later need."
            (first N, second N) [enabled_channels] KEEP {25.3..}
            (first N, second N) [write_mask] KEEP {23.2..26.0};
        export_primitive_amd Uniform "AMD: exports an NGG primitive's packed vertex indices." (primitive 1) [] KEEP {21.2..23.0};
        export_row_amd Uniform +Export "AMD: an `export_amd` to a given row, for mesh shaders."
            (value N, row 1) [target enabled_channels flags] KEEP {25.3..}
            (value N, row 1) [base write_mask flags] KEEP {23.3..26.0};
        export_vertex_amd Uniform "AMD: exports the outputs of an NGG vertex." () [] KEEP {21.2..23.0};
        gds_atomic_add_amd Divergent +Atomic(Special) +Applies(Iadd) "AMD: atomically adds to the global data share and returns the old value." (value 1, address 1, m0 1) -> 1 [base] KEEP {21.2..};
        global_atomic_add_amd Divergent +Atomic(Global) +Applies(Iadd) +Now(global_atomic_amd) "AMD: atomically adds an integer to the memory at an address plus an offset, and returns the old value." (address 1, value 1, offset 1) -> 1 [base] KEEP {22.1..23.1};
        global_atomic_amd Divergent +Atomic(Global) "AMD: atomically applies `atomic_op` to the memory at an address plus an offset, and returns the old value."
            (address 1, value _, offset _) -> N [access base atomic_op] KEEP {26.2..}
            (address 1, value 1, offset 1) -> 1 [base atomic_op] KEEP {23.2..26.2};
        global_atomic_and_amd Divergent +Atomic(Global) +Applies(Iand) +Now(global_atomic_amd) "AMD: atomically ANDs a value into the memory at an address plus an offset, and returns the old value." (address 1, value 1, offset 1) -> 1 [base] KEEP {22.1..23.1};
        global_atomic_comp_swap_amd Divergent +Atomic(Global) +Applies(Cmpxchg) +Now(global_atomic_swap_amd) "AMD: atomically compares and, if equal, replaces the memory at an address plus an offset, and returns the old value." (address 1, compare 1, value 1, offset 1) -> 1 [base] KEEP {22.1..23.1};
        global_atomic_exchange_amd Divergent +Atomic(Global) +Applies(Xchg) +Now(global_atomic_amd) "AMD: atomically replaces the memory at an address plus an offset, and returns the old value." (address 1, value 1, offset 1) -> 1 [base] KEEP {22.1..23.1};
        global_atomic_fadd_amd Divergent +Atomic(Global) +Applies(Fadd) +Now(global_atomic_amd) "AMD: atomically adds a float to the memory at an address plus an offset, and returns the old value." (address 1, value 1, offset 1) -> 1 [base] KEEP {22.1..23.1};
        global_atomic_fcomp_swap_amd Divergent +Atomic(Global) +Applies(Fcmpxchg) +Now(global_atomic_swap_amd) "AMD: atomically compares as floats and, if equal, replaces the memory at an address plus an offset, and returns the old value." (address 1, compare 1, value 1, offset 1) -> 1 [base] KEEP {22.1..23.1};
        global_atomic_fmax_amd Divergent +Atomic(Global) +Applies(Fmax) +Now(global_atomic_amd) "AMD: atomically takes the float maximum with the memory at an address plus an offset, and returns the old value." (address 1, value 1, offset 1) -> 1 [base] KEEP {22.1..23.1};
        global_atomic_fmin_amd Divergent +Atomic(Global) +Applies(Fmin) +Now(global_atomic_amd) "AMD: atomically takes the float minimum with the memory at an address plus an offset, and returns the old value." (address 1, value 1, offset 1) -> 1 [base] KEEP {22.1..23.1};
        global_atomic_imax_amd Divergent +Atomic(Global) +Applies(Imax) +Now(global_atomic_amd) "AMD: atomically takes the signed maximum with the memory at an address plus an offset, and returns the old value." (address 1, value 1, offset 1) -> 1 [base] KEEP {22.1..23.1};
        global_atomic_imin_amd Divergent +Atomic(Global) +Applies(Imin) +Now(global_atomic_amd) "AMD: atomically takes the signed minimum with the memory at an address plus an offset, and returns the old value." (address 1, value 1, offset 1) -> 1 [base] KEEP {22.1..23.1};
        global_atomic_or_amd Divergent +Atomic(Global) +Applies(Ior) +Now(global_atomic_amd) "AMD: atomically ORs a value into the memory at an address plus an offset, and returns the old value." (address 1, value 1, offset 1) -> 1 [base] KEEP {22.1..23.1};
        global_atomic_swap_amd Divergent +Atomic(Global) "AMD: atomically compares and, if equal, replaces the memory at an address plus an offset, and returns the old value."
            (address 1, compare _, value _, offset _) -> N [access base atomic_op] KEEP {26.2..}
            (address 1, compare 1, value 1, offset 1) -> 1 [base atomic_op] KEEP {23.2..26.2};
        global_atomic_umax_amd Divergent +Atomic(Global) +Applies(Umax) +Now(global_atomic_amd) "AMD: atomically takes the unsigned maximum with the memory at an address plus an offset, and returns the old value." (address 1, value 1, offset 1) -> 1 [base] KEEP {22.1..23.1};
        global_atomic_umin_amd Divergent +Atomic(Global) +Applies(Umin) +Now(global_atomic_amd) "AMD: atomically takes the unsigned minimum with the memory at an address plus an offset, and returns the old value." (address 1, value 1, offset 1) -> 1 [base] KEEP {22.1..23.1};
        global_atomic_xor_amd Divergent +Atomic(Global) +Applies(Ixor) +Now(global_atomic_amd) "AMD: atomically XORs a value into the memory at an address plus an offset, and returns the old value." (address 1, value 1, offset 1) -> 1 [base] KEEP {22.1..23.1};
        has_input_primitive_amd Divergent "AMD: whether this lane of a merged shader has a primitive." () -> 1 (1) [] KEEP {21.2..22.2};
        has_input_vertex_amd Divergent "AMD: whether this lane of a merged shader has a vertex." () -> 1 (1) [] KEEP {21.2..22.2};
        image_deref_descriptor_amd FromSources +Image(Descriptor) +By(Deref) +Lowered(image_descriptor_amd) "AMD: the hardware descriptor of an image variable." (image _) -> N [image_dim image_array format access] PURE {22.3..};
        image_deref_fragment_mask_load_amd FromResourceAccess +Image(FragmentMask) +Load(Image) +By(Deref) +Lowered(image_fragment_mask_load_amd) "AMD: reads the FMASK word for a texel of an image variable." (image _, coord 4) -> 1 (32) [image_dim image_array format access] PURE {23.0..};
        image_descriptor_amd FromSources +Image(Descriptor) +By(Index) "AMD: the hardware descriptor of an image given by index."
            (image 1) -> N [image_dim image_array format access range_base] PURE {23.1..}
            (image 1) -> N [image_dim image_array format access] PURE {22.3..23.0};
        image_fragment_mask_load_amd FromResourceAccess +Image(FragmentMask) +Load(Image) +By(Index) "AMD: reads the FMASK word for a texel of an image given by index."
            (image 1, coord 4) -> 1 (32) [image_dim image_array format access range_base] PURE {23.1..}
            (image 1, coord 4) -> 1 (32) [image_dim image_array format access] PURE {23.0..23.0};
        image_heap_descriptor_amd FromSources +Image(Descriptor) +By(Heap) "AMD: the hardware descriptor of an image in the descriptor heap." (image 1) -> N [image_dim image_array format access] PURE {25.3..};
        image_heap_fragment_mask_load_amd FromResourceAccess +Image(FragmentMask) +Load(Image) +By(Heap) "AMD: reads the FMASK word for a texel of an image in the descriptor heap." (image 1, coord 4) -> 1 (32) [image_dim image_array format access] PURE {25.3..};
        is_subgroup_invocation_lt_amd Divergent "AMD: whether the lane's index is below a uniform count, held in the byte at bit `base`."
            (count 1) -> 1 (1) [base] PURE {25.3..}
            (count 1) -> 1 (1) [base] DROP {24.3..26.0}
            (count 1) -> 1 (1) [] DROP {22.3..24.2};
        lane_permute_16_amd Divergent +CrossLane "AMD: rearranges each row of 16 lanes by four-bit selectors (`v_permlane16_b32`)."
            (value 1, select_low 1, select_high 1) -> 1 (like 0) [] DROP {25.3..}
            (value 1, select_low 1, select_high 1) -> 1 (32) [] DROP {21.2..26.0};
        lane_permute_x16_amd Divergent +CrossLane "AMD: reads from the neighbouring row of 16 lanes by four-bit selectors (`v_permlanex16_b32`)." (value 1, select_low 1, select_high 1) -> 1 (like 0) [] DROP {26.2..};
        load_accel_struct_amd Divergent +SystemValue(Uint) "AMD: the address of the acceleration structure being traversed." () -> 1 (64) [] PURE {22.3..};
        load_alpha_reference_amd Uniform +SystemValue(Float) +Supplied(ByDriver) "AMD: the alpha test's reference value." () -> 1 (32) [] PURE {23.1..};
        load_barycentric_optimize_amd Uniform +SystemValue(Bool) +Supplied(ByDriver) +Suggests(Fragment) "AMD: whether the wave's pixels are fully covered, so that the centre can stand in for the centroid." () -> 1 (1) [] PURE {23.2..};
        load_buffer_amd FromSources +Load(Buffer) "AMD: reads a buffer through its descriptor (MUBUF)."
            (descriptor 4, vector_offset 1, scalar_offset 1, index 1) -> N [base memory_modes access align_mul align_offset dest_type] DROP {25.3..}
            (descriptor 4, vector_offset 1, scalar_offset 1, index 1) -> N [base memory_modes access align_mul align_offset] DROP {25.1..26.0}
            (descriptor 4, vector_offset 1, scalar_offset 1, index 1) -> N [base memory_modes access] DROP {23.0..25.1}
            (descriptor 4, vector_offset 1, scalar_offset 1, index 1) -> N [base is_swizzled slc_amd memory_modes access] DROP {22.3..22.3}
            (descriptor 4, vector_offset 1, scalar_offset 1) -> N [base is_swizzled slc_amd memory_modes] DROP {21.1..22.2};
        load_call_return_address_amd Uniform +SystemValue(Uint) "AMD: where the current function returns to." () -> 1 (64) [] PURE {25.3..};
        load_clamp_vertex_color_amd Uniform +SystemValue(Bool) +Supplied(ByDriver) "AMD: whether vertex colours are clamped to [0, 1]." () -> 1 (1) [] PURE {23.0..};
        load_clip_half_line_width_amd Uniform +SystemValue(Float) +Supplied(ByDriver) "AMD: half the line width in clip space, for culling." () -> 2 (32) [] PURE {22.3..};
        load_color0_amd Divergent +SystemValue(Float) +Supplied(ByDriver) "AMD: the interpolated primary colour, `gl_Color`." () -> 4 [] PURE {25.3..};
        load_color1_amd Divergent +SystemValue(Float) +Supplied(ByDriver) "AMD: the interpolated secondary colour, `gl_SecondaryColor`." () -> 4 [] PURE {25.3..};
        load_cull_any_enabled_amd Uniform +SystemValue(Bool) +Supplied(ByDriver) "AMD: whether the shader culls primitives at all." () -> 1 (1) [] DROP {21.2..};
        load_cull_back_face_enabled_amd Uniform +SystemValue(Bool) +Supplied(ByDriver) "AMD: whether back faces are culled." () -> 1 (1) [] DROP {21.2..26.2};
        load_cull_ccw_amd Uniform +SystemValue(Bool) +Supplied(ByDriver) "AMD: whether anticlockwise triangles count as front faces." () -> 1 (1) [] DROP {21.2..26.2};
        load_cull_face_negative_determinant_enabled_amd Uniform +SystemValue(Bool) +Supplied(ByDriver) "AMD: whether triangles whose signed area is negative are culled." () -> 1 (1) [] DROP {26.2..};
        load_cull_face_positive_determinant_enabled_amd Uniform +SystemValue(Bool) +Supplied(ByDriver) "AMD: whether triangles whose signed area is positive are culled." () -> 1 (1) [] DROP {26.2..};
        load_cull_front_face_enabled_amd Uniform +SystemValue(Bool) +Supplied(ByDriver) "AMD: whether front faces are culled." () -> 1 (1) [] DROP {21.2..26.2};
        load_cull_line_viewport_xy_scale_and_offset_amd Uniform +SystemValue(Float) +Supplied(ByDriver) "AMD: the viewport transform used to cull lines." () -> 4 (32) [] PURE {24.3..};
        load_cull_mask_and_flags_amd Divergent +SystemValue(Uint) "AMD: the ray's cull mask and flags in one word." () -> 1 (32) [] PURE {23.1..};
        load_cull_small_line_precision_amd Uniform +SystemValue(Float) +Supplied(ByDriver) "AMD: the rounding margin for culling small lines." () -> 1 (32) [] PURE {24.3..};
        load_cull_small_lines_enabled_amd Uniform +SystemValue(Bool) +Supplied(ByDriver) "AMD: whether lines that touch no pixel are culled." () -> 1 (1) [] DROP {24.3..};
        load_cull_small_prim_precision_amd Uniform +SystemValue(Float) +Supplied(ByDriver) "AMD: the rounding margin for culling small primitives." () -> 1 (32) [] PURE {21.2..24.2};
        load_cull_small_primitives_enabled_amd Uniform +SystemValue(Bool) +Supplied(ByDriver) "AMD: whether primitives that touch no sample are culled." () -> 1 (1) [] DROP {21.2..24.2};
        load_cull_small_triangle_precision_amd Uniform +SystemValue(Float) +Supplied(ByDriver) "AMD: the rounding margin for culling small triangles." () -> 1 (32) [] PURE {24.3..};
        load_cull_small_triangles_enabled_amd Uniform +SystemValue(Bool) +Supplied(ByDriver) "AMD: whether triangles that touch no sample are culled." () -> 1 (1) [] DROP {24.3..};
        load_cull_triangle_viewport_xy_scale_and_offset_amd Uniform +SystemValue(Float) +Supplied(ByDriver) "AMD: the viewport transform used to cull triangles." () -> 4 (32) [] PURE {24.3..};
        load_debug_log_desc_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the descriptor of the debug log's buffer." () -> 4 (32) [] PURE {24.1..};
        load_deref_transpose_amd Divergent +Load(Variable) +By(Deref) +Transposing "AMD: reads and transposes a cooperative matrix through a deref." (deref 1) -> N (8 16) [access] DROP {26.2..};
        load_esgs_vertex_stride_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the size of a vertex in the data passed to the geometry shader." () -> 1 (32) [] PURE {23.1..};
        load_fbfetch_image_desc_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the image descriptor of the first colour buffer." () -> 8 (32) [] PURE {25.0..};
        load_fbfetch_image_fmask_desc_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the FMASK descriptor of the first colour buffer." () -> 8 (32) [] PURE {25.0..};
        load_force_vrs_rates_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the shading rates that the driver imposes." () -> 1 (32) [] PURE {22.1..};
        load_front_face_select_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) +Suggests(Fragment) "AMD: which way primitives face: 1 for front, -1 for back, 0 to ask the hardware." () -> 1 (32) [] PURE {26.2..};
        load_global_amd FromSources +Load(Global) "AMD: reads memory at `address + offset + base`, where the offset is 32 bits and unsigned." (address 1, offset 1) -> N [base access align_mul align_offset] DROP {22.1..};
        load_global_tr_amd Divergent +Load(Global) +Transposing "AMD: reads and transposes a cooperative matrix at `address + offset + base`." (address 1, offset 1) -> N (8 16) [base access align_mul align_offset] DROP {26.2..};
        load_global_transpose_amd Divergent +Load(Global) +Transposing "AMD: reads and transposes a cooperative matrix at an address." (address 1) -> N (8 16) [access align_mul align_offset] DROP {26.2..};
        load_gs_vertex_offset_amd Divergent +SystemValue(Uint) +Supplied(AtLaunch) "AMD: where a geometry shader finds the inputs of vertex `base`." () -> 1 (32) [base] PURE {21.1..};
        load_gs_wave_id_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the wave's ID in a geometry shader without NGG." () -> 1 (32) [] PURE {23.2..};
        load_hit_attrib_amd Divergent "AMD: reads word `base` of the hit attributes." () -> 1 (32) [base] KEEP {23.0..};
        load_hs_out_patch_data_offset_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: where per-patch outputs start in the tessellation control shader's memory." () -> 1 (32) [] PURE {22.2..};
        load_incoming_ray_payload_amd Divergent "AMD: reads a word of the payload that this shader received." () -> 1 (32) [base] KEEP {25.3..};
        load_initial_edgeflag_amd Divergent "AMD: the edge flag of one vertex of the primitive." (vertex 1) -> 1 [] KEEP {21.2..21.2};
        load_initial_edgeflags_amd Divergent +SystemValue(Uint) +Supplied(ByDriver) "AMD: the primitive's edge flags, placed as its export needs them." () -> 1 (32) [] KEEP {21.3..};
        load_input_vertex_amd ByStage "AMD: one channel of a fragment input at one vertex of the primitive, not interpolated." (m0 1) -> 1 (32) [ps_input_info_amd] PURE {26.2..};
        load_interpolated_input_amd Divergent +Suggests(Fragment) "AMD: interpolates one channel of a fragment input." (barycentric 2, m0 1) -> 1 (16 32) [ps_input_info_amd] PURE {26.2..};
        load_intersection_opaque_amd Divergent +SystemValue(Bool) "AMD: whether the geometry is opaque, so that no any-hit shader runs." () -> 1 (1) [] PURE {21.3..};
        load_lds_ngg_gs_out_vertex_base_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: where in LDS an NGG geometry shader keeps its emitted vertices." () -> 1 (32) [] PURE {22.3..};
        load_lds_ngg_scratch_base_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: where in LDS an NGG shader keeps its working data." () -> 1 (32) [] PURE {22.3..25.1};
        load_lshs_vertex_stride_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the size of a vertex in the data passed to the tessellation control shader." () -> 1 (32) [] PURE {22.2..};
        load_merged_wave_info_amd Uniform +SystemValue(Uint) +Supplied(AtLaunch) "AMD: a merged shader's thread counts, wave index and wave count in one word." () -> 1 (32) [] PURE {22.3..};
        load_num_vertices_per_primitive_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: how many vertices a primitive has." () -> 1 (32) [] PURE {22.3..};
        load_ordered_id_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the workgroup's turn, in primitive order." () -> 1 (32) [] PURE {22.3..};
        load_outgoing_ray_payload_amd Divergent "AMD: reads a word of the payload that this shader passes on." () -> 1 (32) [base] KEEP {25.3..};
        load_packed_passthrough_primitive_amd Divergent +SystemValue(Uint) +Supplied(AtLaunch) "AMD: the primitive as the hardware packed it, ready for export in NGG passthrough mode." () -> 1 (32) [] PURE {21.2..};
        load_pipeline_stat_query_enabled_amd Uniform +SystemValue(Bool) +Supplied(ByDriver) "AMD: whether the shader has to count pipeline statistics." () -> 1 (1) [] PURE {22.3..};
        load_polygon_stipple_buffer_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the descriptor of the polygon stipple pattern." () -> 4 (32) [] PURE {25.0..};
        load_prim_gen_query_enabled_amd Uniform +SystemValue(Bool) +Supplied(ByDriver) "AMD: whether the shader has to count generated primitives." () -> 1 (1) [] PURE {22.3..};
        load_prim_xfb_query_enabled_amd Uniform +SystemValue(Bool) +Supplied(ByDriver) "AMD: whether the shader has to count primitives written to transform feedback." () -> 1 (1) [] PURE {22.3..};
        load_provoking_vtx_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the provoking vertex mode." () -> 1 (32) [] PURE {23.2..};
        load_provoking_vtx_in_prim_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: which vertex of a primitive is the provoking one." () -> 1 (32) [] PURE {22.3..};
        load_ps_iter_mask_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the pattern of samples that one fragment invocation shades." () -> 1 (32) [] PURE {26.2..};
        load_rasterization_primitive_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the kind of primitive being rasterised." () -> 1 (32) [] PURE {23.2..};
        load_rasterization_samples_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: how many samples each pixel is rasterised with." () -> 1 (32) [] PURE {22.3..};
        load_ray_launch_size_addr_amd Uniform +SystemValue(Uint) "AMD: the address of the ray dispatch's size." () -> 1 (64) [] PURE {22.2..24.0};
        load_ray_payload_ptr_amd Divergent +SystemValue(Uint) "AMD: a pointer to a word of the ray payload." () -> 1 [base] KEEP {25.3..};
        load_resume_shader_address_amd Uniform +SystemValue(Uint) "AMD: the address of the shader that carries on after a shader call." () -> 1 (64) [call_idx] PURE {23.2..};
        load_return_param_amd Divergent "AMD: a value that a called function returned." () -> N [call_idx param_idx] KEEP {25.3..};
        load_ring_attr_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the descriptor of the ring that carries vertex attributes from gfx11 on." () -> 4 (32) [] PURE {22.3..};
        load_ring_attr_offset_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the wave's offset in the attribute ring." () -> 1 (32) [] PURE {22.3..};
        load_ring_es2gs_offset_amd Uniform +SystemValue(Uint) +Supplied(AtLaunch) "AMD: the wave's offset in the ring of geometry shader inputs." () -> 1 (32) [] PURE {21.1..};
        load_ring_esgs_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the descriptor of the ring of geometry shader inputs." () -> 4 (32) [] PURE {21.1..};
        load_ring_gs2vs_offset_amd Uniform +SystemValue(Uint) +Supplied(AtLaunch) "AMD: the wave's offset in the ring of geometry shader outputs." () -> 1 (32) [] PURE {23.0..};
        load_ring_gsvs_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the descriptor of the ring of geometry shader outputs."
            () -> 4 (32) [stream_id] PURE {23.0..}
            () -> 4 (32) [] PURE {22.3..22.3};
        load_ring_mesh_scratch_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the descriptor of the ring of mesh outputs that do not fit in LDS." () -> 4 (32) [] PURE {22.2..};
        load_ring_mesh_scratch_offset_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the workgroup's offset in the ring of mesh outputs that do not fit in LDS." () -> 1 (32) [] PURE {22.2..};
        load_ring_task_draw_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the descriptor of the ring of mesh dispatch sizes." () -> 4 (32) [] PURE {22.2..};
        load_ring_task_payload_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the descriptor of the ring of task payloads." () -> 4 (32) [] PURE {22.2..};
        load_ring_tess_factors_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the descriptor of the ring of tessellation factors." () -> 4 (32) [] PURE {21.1..};
        load_ring_tess_factors_offset_amd Uniform +SystemValue(Uint) +Supplied(AtLaunch) "AMD: the workgroup's offset in the ring of tessellation factors." () -> 1 (32) [] PURE {21.1..};
        load_ring_tess_offchip_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the descriptor of the ring of tessellation control outputs." () -> 4 (32) [] PURE {21.1..};
        load_ring_tess_offchip_offset_amd Uniform +SystemValue(Uint) +Supplied(AtLaunch) "AMD: the workgroup's offset in the ring of tessellation control outputs." () -> 1 (32) [] PURE {21.1..};
        load_rt_arg_scratch_offset_amd Divergent +SystemValue(Uint) "AMD: where in scratch memory a ray-tracing shader's incoming data is." () -> 1 (32) [] PURE {21.3..};
        load_rt_descriptors_amd Divergent +SystemValue(Uint) "AMD: a ray-tracing shader's pointer to its descriptor sets." () -> 1 (32) [] PURE {25.3..};
        load_rt_dynamic_callable_stack_base_amd Uniform +SystemValue(Uint) "AMD: where in scratch memory the stack for shader calls starts." () -> 1 (32) [] PURE {22.3..24.1};
        load_rt_dynamic_descriptors_amd Divergent +SystemValue(Uint) "AMD: a ray-tracing shader's pointer to its dynamic descriptors." () -> 1 (32) [] PURE {25.3..};
        load_rt_heap_resource_amd Divergent +SystemValue(Uint) "AMD: a ray-tracing shader's pointer to the resource heap." () -> 1 (32) [] PURE {25.3..};
        load_rt_heap_sampler_amd Divergent +SystemValue(Uint) "AMD: a ray-tracing shader's pointer to the sampler heap." () -> 1 (32) [] PURE {25.3..};
        load_rt_is_compute_queue_amd Divergent +SystemValue(Uint) "AMD: whether the rays were launched on a compute queue." () -> 1 (32) [] PURE {26.2..};
        load_rt_push_constants_amd Divergent +SystemValue(Uint) "AMD: a ray-tracing shader's pointer to its push constants." () -> 1 (32) [] PURE {25.3..};
        load_sample_positions_amd FromSources +Suggests(Fragment) "AMD: the position of a sample in its pixel." (sample 1, sample_count 1) -> 2 [] PURE {22.3..};
        load_sbt_amd FromSources +SystemValue(Uint) "AMD: the descriptor of a shader binding table."
            () -> 4 (32) [binding] PURE {21.3..22.1}
            (index _) -> N [binding base] PURE {21.2..21.2};
        load_sbt_base_amd Uniform +SystemValue(Uint) "AMD: the address of the records that describe the shader binding tables." () -> 1 (64) [] PURE {22.2..};
        load_sbt_offset_amd Divergent +SystemValue(Uint) "AMD: the ray's offset into the hit table." () -> 1 (32) [] PURE {22.3..};
        load_sbt_stride_amd Divergent +SystemValue(Uint) "AMD: the ray's stride through the hit table." () -> 1 (32) [] PURE {22.3..};
        load_scalar_arg_amd Uniform "AMD: argument number `base` of the shader, which arrives in SGPRs."
            () -> N (32) [base arg_upper_bound_u32_amd arg_num_lsb_zero] PURE {26.2..}
            () -> N (32) [base arg_upper_bound_u32_amd] PURE {22.2..26.2}
            () -> N (32) [base] PURE {22.1..22.1};
        load_scalar_arg_wg_div_amd Uniform "AMD: an SGPR argument that can differ between the waves of a workgroup." () -> N (32) [base arg_upper_bound_u32_amd arg_num_lsb_zero] PURE {26.2..};
        load_shader_query_enabled_amd Uniform +SystemValue(Bool) +Supplied(ByDriver) "AMD: whether the shader has to update queries." () -> 1 (1) [] PURE {21.2..22.2};
        load_shared2_amd FromSources +Load(Shared) "AMD: reads two separate elements of LDS at once (`ds_read2`)."
            (offset 1) -> 2 [access offset0 offset1 st64] DROP {25.3..}
            (offset 1) -> 2 [offset0 offset1 st64] DROP {22.1..26.0};
        load_smem_amd Uniform +Load(Global) "AMD: reads memory at a uniform address plus an offset, with a scalar load." (address 1, offset 1) -> N (32) [align_mul align_offset] PURE {22.1..26.0};
        load_smem_buffer_amd Uniform +Load(Buffer) "AMD: reads a buffer at a uniform offset, with a scalar load." (descriptor 4, offset 1) -> N (32) [align_mul align_offset] PURE {23.0..23.1};
        load_streamout_buffer_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the descriptor of transform feedback buffer `base`." () -> 4 (32) [base] PURE {22.3..};
        load_streamout_config_amd Uniform +SystemValue(Uint) +Supplied(AtLaunch) "AMD: the hardware's transform feedback word, which holds how many vertices may be written." () -> 1 (32) [] PURE {22.3..};
        load_streamout_offset_amd Uniform +SystemValue(Uint) +Supplied(AtLaunch) "AMD: the write offset in transform feedback buffer `base`." () -> 1 (32) [base] PURE {22.3..};
        load_streamout_write_index_amd Uniform +SystemValue(Uint) +Supplied(AtLaunch) "AMD: the index of the wave's first vertex in the transform feedback buffers." () -> 1 (32) [] PURE {22.3..};
        load_task_ring_entry_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the workgroup's entry in the task rings." () -> 1 (32) [] PURE {22.2..};
        load_tcs_num_patches_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: how many patches a tessellation control workgroup handles." () -> 1 (32) [] PURE {21.1..};
        load_tcs_primitive_mode_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: whether patches become triangles, quads or isolines." () -> 1 (32) [] PURE {24.1..};
        load_tcs_tess_levels_to_tes_amd Uniform +SystemValue(Bool) +Supplied(ByDriver) "AMD: whether the evaluation shader reads the tessellation levels." () -> 1 (1) [] PURE {24.1..};
        load_tess_rel_patch_id_amd Divergent +SystemValue(Uint) +Supplied(ByDriver) "AMD: the patch's index in its workgroup." () -> 1 (32) [] PURE {21.1..};
        load_ttmp_register_amd Uniform "AMD: trap temporary register `base`, in which gfx12 passes values such as the workgroup ID."
            () -> 1 (32) [base arg_upper_bound_u32_amd arg_num_lsb_zero] PURE {26.2..}
            () -> 1 (32) [base arg_upper_bound_u32_amd] PURE {25.3..26.2};
        load_ttmp_register_wg_div_amd Uniform "AMD: a trap temporary register that can differ between the waves of a workgroup." () -> 1 (32) [base arg_upper_bound_u32_amd arg_num_lsb_zero] PURE {26.2..};
        load_typed_buffer_amd FromSources +Load(Buffer) "AMD: reads a buffer and converts from `format` (MTBUF)." (descriptor 4, vector_offset 1, scalar_offset 1, index 1) -> N [base memory_modes access format align_mul align_offset] DROP {23.1..};
        load_use_float_frag_coord_xy_amd Uniform +SystemValue(Bool) +Supplied(ByDriver) "AMD: whether the fragment's position comes from the float inputs instead of the pixel's." () -> 1 (1) [] PURE {26.2..};
        load_use_quad_pos_amd Uniform +SystemValue(Bool) +Supplied(ByDriver) "AMD: whether the pixel's position is worked out from its place in the quad." () -> 1 (1) [] PURE {26.2..};
        load_use_sample_mask_in_amd Uniform +SystemValue(Bool) +Supplied(ByDriver) "AMD: chooses at run time where the input sample mask comes from." () -> 1 (1) [] PURE {26.2..};
        load_user_data_amd Uniform +SystemValue(Uint) +Supplied(AtLaunch) "AMD: the user SGPRs of one of the driver's own compute shaders."
            () -> 16 (32) [] PURE {26.2..}
            () -> 8 (32) [] PURE {24.1..26.2}
            () -> 4 (32) [] PURE {..24.0};
        load_vector_arg_amd Divergent "AMD: argument number `base` of the shader, which arrives in VGPRs."
            () -> N (32) [base arg_upper_bound_u32_amd arg_num_lsb_zero] PURE {26.2..}
            () -> N (32) [base arg_upper_bound_u32_amd] PURE {22.2..26.2}
            () -> N (32) [base arg_upper_bound_u32_amd flags] PURE {24.0..24.3}
            () -> N (32) [base] PURE {22.1..22.1};
        load_workgroup_num_input_primitives_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: how many primitives an NGG workgroup received." () -> 1 (32) [] PURE {21.2..};
        load_workgroup_num_input_vertices_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: how many vertices an NGG workgroup received." () -> 1 (32) [] PURE {21.2..};
        load_xfb_state_address_gfx12_amd Uniform +SystemValue(Uint) +Supplied(ByDriver) "AMD: the address of the transform feedback counters on gfx12." () -> 1 (64) [] PURE {24.2..};
        masked_swizzle_amd FromSourcesIfFetchInactive +CrossLane "AMD: the value in the lane found by applying AND, OR and XOR masks to this lane's index."
            (value N) -> N (like 0) [swizzle_mask fetch_inactive] DROP {23.3..}
            (value N) -> N (like 0) [swizzle_mask] DROP {21.0..23.2}
            (value N) -> N [swizzle_mask] DROP {..20.3};
        mbcnt_amd Divergent "AMD: how many bits of a mask are set below this lane's, plus an addend."
            (mask 1, addend 1) -> 1 (32) [] PURE {25.0..}
            (mask 1, addend 1) -> 1 (32) [] DROP {21.2..24.3}
            (mask 1) -> 1 (32) [] DROP {21.0..21.1}
            (mask 1) -> 1 [] DROP {..20.3};
        nop_amd Uniform "AMD: idles for `base + 1` cycles (`s_nop`)." () [base] KEEP {24.2..};
        optimization_barrier_sgpr_amd Uniform "AMD: a copy into SGPRs that the optimiser cannot see through." (value N) -> N [] DROP {24.1..};
        optimization_barrier_vgpr_amd FromSources "AMD: a copy into VGPRs that the optimiser cannot see through." (value N) -> N [] DROP {22.3..};
        ordered_add_loop_gfx12_amd Divergent "AMD: retries an ordered atomic add until it is this workgroup's turn." (address 1, offset 1, ordered_id 1, value 1) -> 1 (32) [] KEEP {24.2..};
        ordered_xfb_counter_add_amd Divergent "AMD: advances the transform feedback offsets in primitive order and returns the old ones." (ordered_id 1, amounts N) -> N (32) [write_mask] KEEP {22.3..24.0};
        ordered_xfb_counter_add_gfx11_amd Divergent "AMD: advances the transform feedback offsets in primitive order and returns the old ones." (ordered_id 1, amounts N) -> N (32) [write_mask] KEEP {24.1..};
        overwrite_subgroup_num_vertices_and_primitives_amd Uniform "AMD: replaces the wave's vertex and primitive counts after culling." (vertices 1, primitives 1) [] KEEP {21.2..21.2};
        overwrite_tes_arguments_amd Uniform "AMD: replaces the tessellation inputs after culling has moved vertices between lanes." (u 1, v 1, patch 1, relative_patch 1) [] KEEP {21.2..};
        overwrite_vs_arguments_amd Uniform "AMD: replaces the vertex inputs after culling has moved vertices between lanes." (vertex_id 1, instance_id 1) [] KEEP {21.2..};
        quad_swizzle_amd FromSourcesIfFetchInactive +ReadsQuad +CrossLane "AMD: rearranges the four lanes of each quad."
            (value N) -> N (like 0) [swizzle_mask fetch_inactive] DROP {23.3..}
            (value N) -> N (like 0) [swizzle_mask] DROP {21.0..23.2}
            (value N) -> N [swizzle_mask] DROP {..20.3};
        rt_return_amd Uniform "AMD: returns from a ray-tracing shader." () [] KEEP {21.3..};
        sendmsg_amd Uniform "AMD: sends message `base` to fixed-function hardware (`s_sendmsg`)." (m0 1) [base] KEEP {23.2..};
        set_next_call_pc_amd Uniform "AMD: sets each lane's next callee, and the uniform address that the wave jumps to." (target 1, next 1) [] KEEP {25.3..};
        shared_append_amd Uniform "AMD: adds the number of active lanes to a counter in LDS and returns the old value." () -> 1 (32) [base] KEEP {24.3..};
        shared_consume_amd Uniform "AMD: subtracts the number of active lanes from a counter in LDS and returns the old value." () -> 1 (32) [base] KEEP {24.3..};
        sleep_amd Uniform "AMD: sleeps for about `64 * base` cycles (`s_sleep`)." () [base] KEEP {24.2..};
        ssbo_descriptor_amd FromResourceAccess "AMD: the hardware descriptor of a storage buffer." (buffer _) -> 4 (32) [access] PURE {25.3..};
        store_buffer_amd Uniform +Store(Buffer) "AMD: writes a buffer through its descriptor (MUBUF)."
            (value N, descriptor 4, vector_offset 1, scalar_offset 1, index 1) [base write_mask memory_modes access align_mul align_offset] KEEP {25.1..}
            (value N, descriptor 4, vector_offset 1, scalar_offset 1, index 1) [base write_mask memory_modes access] KEEP {23.0..25.1}
            (value N, descriptor 4, vector_offset 1, scalar_offset 1, index 1) [base write_mask is_swizzled slc_amd memory_modes access] KEEP {22.3..22.3}
            (value N, descriptor 4, vector_offset 1, scalar_offset 1) [base write_mask is_swizzled slc_amd memory_modes] KEEP {21.1..22.2};
        store_global_amd Uniform +Store(Global) "AMD: writes memory at `address + offset + base`, where the offset is 32 bits and unsigned." (value N, address 1, offset 1) [base access align_mul align_offset write_mask] KEEP {22.1..};
        store_hit_attrib_amd Uniform +Store(Special) "AMD: writes word `base` of the hit attributes." (value 1) [base] KEEP {23.0..};
        store_incoming_ray_payload_amd Uniform +Store(Special) "AMD: writes a word of the payload that this shader received." (value 1) [base] KEEP {25.3..};
        store_outgoing_ray_payload_amd Uniform +Store(Special) "AMD: writes a word of the payload that this shader passes on." (value 1) [base] KEEP {25.3..};
        store_param_amd Uniform +Store(Special) "AMD: sets a parameter that the function returns." (value _) [param_idx] KEEP {25.3..};
        store_scalar_arg_amd Uniform +Store(Special) "AMD: sets an SGPR argument for the shader that runs next." (value N) [base] KEEP {23.2..};
        store_shared2_amd Uniform +Store(Shared) "AMD: writes two separate elements of LDS at once (`ds_write2`)."
            (value 2, offset 1) [access offset0 offset1 st64] KEEP {25.3..}
            (value 2, offset 1) [offset0 offset1 st64] KEEP {22.1..26.0};
        store_vector_arg_amd Uniform +Store(Special) "AMD: sets a VGPR argument for the shader that runs next." (value N) [base] KEEP {23.2..};
        strict_wqm_coord_amd FromSources +Suggests(Fragment) +ReadsQuad "AMD: keeps a texture coordinate valid in whole quads, for sampling under divergent control flow." (value N) -> N (32) [base] DROP {23.2..};
        unit_test_amd Uniform +UnitTest "AMD: uses a value, in a compiler test." (value N) [base] KEEP {24.1..26.0};
        unit_test_divergent_amd Divergent +UnitTest "AMD: an unknown divergent value, in a compiler test." () -> N [base] KEEP {24.1..26.0};
        unit_test_uniform_amd Uniform +UnitTest "AMD: an unknown uniform value, in a compiler test." () -> N [base] KEEP {24.1..26.0};
        write_invocation_amd Divergent +CrossLane "AMD: a value with one lane replaced (`v_writelane_b32`)."
            (value N, replacement N, lane 1) -> N (like 0) [] DROP {21.0..}
            (value N, replacement N, lane 1) -> N [] DROP {..20.3};
        xfb_counter_sub_amd Uniform "AMD: winds the transform feedback offsets back after an overflow." (amounts N) [write_mask] KEEP {23.1..24.0};
        xfb_counter_sub_gfx11_amd Uniform "AMD: winds the transform feedback offsets back after an overflow." (amounts N) [write_mask] KEEP {24.1..};
    } } };
}

pub(super) use rows;
