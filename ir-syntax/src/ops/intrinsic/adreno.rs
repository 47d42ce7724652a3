//! Intrinsics of the drivers for Qualcomm's Adreno.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)* [Some(Qualcomm)] {
        bindless_resource_ir3 FromSources "Adreno: names a descriptor by its set and its index in the set."
            (index 1) -> 1 [desc_set access] PURE {26.2..}
            (index 1) -> 1 [desc_set] PURE {..26.2};
        brcst_active_ir3 Divergent "Adreno: one step of a clustered scan, which broadcasts from an active lane." (fallback 1, value 1) -> 1 (like 0) [cluster_size] KEEP {24.1..};
        cond_end_ir3 Uniform "Adreno: ends a tessellation control invocation, as a condition decides." (condition 1) [] KEEP {..24.0};
        copy_global_to_uniform_ir3 Uniform "Adreno: copies memory to the constant file."
            (address 1) [access base range_base range] KEEP {26.2..}
            (address 1) [base range_base range] KEEP {25.1..26.2}
            (address 2) [base range_base range] KEEP {24.1..25.1};
        copy_push_const_to_uniform_ir3 Uniform "Adreno: copies push constants to the constant file." (offset 1) [base range] KEEP {23.3..};
        copy_ubo_to_uniform_ir3 Uniform "Adreno: copies part of a uniform buffer to the constant file."
            (buffer 1, offset 1) [access base range] KEEP {26.2..}
            (buffer 1, offset 1) [base range] KEEP {22.1..26.2};
        elect_any_ir3 Divergent "Adreno: true in exactly one invocation, whichever is cheapest." () -> 1 [] DROP {24.2..};
        end_patch_ir3 Uniform "Adreno: marks the end of a tessellation control shader's patch." () [] KEEP {..24.0};
        exclusive_scan_clusters_ir3 Divergent +CrossLane "Adreno: finishes an exclusive scan across clusters." (inclusive 1, exclusive 1) -> 1 (like 0) [reduction_op] KEEP {24.1..};
        global_atomic_add_ir3 Divergent +Atomic(Global) +Applies(Iadd) +Now(global_atomic_ir3) "Adreno: atomically adds an integer to the memory at an address, and returns the old value." (address 2, value 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_and_ir3 Divergent +Atomic(Global) +Applies(Iand) +Now(global_atomic_ir3) "Adreno: atomically ANDs a value into the memory at an address, and returns the old value." (address 2, value 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_comp_swap_ir3 Divergent +Atomic(Global) +Applies(Cmpxchg) +Now(global_atomic_swap_ir3) "Adreno: atomically compares and, if equal, replaces the memory at an address, and returns the old value." (address 2, compare 1, value 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_exchange_ir3 Divergent +Atomic(Global) +Applies(Xchg) +Now(global_atomic_ir3) "Adreno: atomically replaces the memory at an address, and returns the old value." (address 2, value 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_imax_ir3 Divergent +Atomic(Global) +Applies(Imax) +Now(global_atomic_ir3) "Adreno: atomically takes the signed maximum with the memory at an address, and returns the old value." (address 2, value 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_imin_ir3 Divergent +Atomic(Global) +Applies(Imin) +Now(global_atomic_ir3) "Adreno: atomically takes the signed minimum with the memory at an address, and returns the old value." (address 2, value 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_ir3 Divergent +Atomic(Global) "Adreno: atomically applies `atomic_op` to the memory at an address, and returns the old value." (address 2, value 1) -> 1 [base atomic_op] KEEP {23.2..25.1};
        global_atomic_or_ir3 Divergent +Atomic(Global) +Applies(Ior) +Now(global_atomic_ir3) "Adreno: atomically ORs a value into the memory at an address, and returns the old value." (address 2, value 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_swap_ir3 Divergent +Atomic(Global) "Adreno: atomically compares and, if equal, replaces the memory at an address, and returns the old value." (address 2, compare 1, value 1) -> 1 [base atomic_op] KEEP {23.2..25.1};
        global_atomic_umax_ir3 Divergent +Atomic(Global) +Applies(Umax) +Now(global_atomic_ir3) "Adreno: atomically takes the unsigned maximum with the memory at an address, and returns the old value." (address 2, value 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_umin_ir3 Divergent +Atomic(Global) +Applies(Umin) +Now(global_atomic_ir3) "Adreno: atomically takes the unsigned minimum with the memory at an address, and returns the old value." (address 2, value 1) -> 1 [base] KEEP {22.0..23.1};
        global_atomic_xor_ir3 Divergent +Atomic(Global) +Applies(Ixor) +Now(global_atomic_ir3) "Adreno: atomically XORs a value into the memory at an address, and returns the old value." (address 2, value 1) -> 1 [base] KEEP {22.0..23.1};
        inclusive_scan_clusters_ir3 InclusiveScan +CrossLane "Adreno: finishes an inclusive scan across clusters." (value 1) -> 1 (like 0) [reduction_op] KEEP {24.1..};
        load_alpha_to_coverage_enable_ir3 Uniform +SystemValue(Uint) "Adreno: whether alpha to coverage is on." () -> 1 (32) [] PURE {25.3..};
        load_const_ir3 FromSources "Adreno: reads the constant file." (offset 1) -> N [base] PURE {24.3..};
        load_draw_id_offset_ir3 Uniform +SystemValue(Uint) "Adreno: what is added to the draw's number." () -> 1 (32) [] PURE {26.2..};
        load_frag_coord_gmem_ir3 Divergent +SystemValue(Float) +Suggests(Fragment) "Adreno: the fragment's position in tile memory." () -> 4 (32) [] PURE {25.3..};
        load_frag_coord_unscaled_ir3 Divergent +SystemValue(Float) +Suggests(Fragment) "Adreno: the fragment's position before a density map's scaling." () -> 4 (32) [] PURE {23.2..};
        load_frag_offset_ir3 FromSources +Suggests(Fragment) "Adreno: a view's offset of fragment positions under a density map." (view 1) -> 2 (32) [range] PURE {23.2..};
        load_frag_size_ir3 FromSources +Suggests(Fragment) "Adreno: a view's fragment size under a density map." (view 1) -> 2 (32) [range] PURE {23.2..};
        load_global_ir3 FromSources +Load(Global) "Adreno: reads memory at an address plus an offset."
            (address 1, offset 1) -> N [access align_mul align_offset range_base range] DROP {25.1..}
            (address 2, offset 1) -> N [access align_mul align_offset range_base range] DROP {24.1..25.1}
            (address 2, offset 1) -> N [access align_mul align_offset] DROP {..24.0};
        load_gmem_frag_offset_ir3 FromSources "Adreno: a view's offset of fragment positions in tile memory." (view 1) -> 2 (32) [range] PURE {25.3..};
        load_gmem_frag_scale_ir3 FromSources "Adreno: a view's scale of fragment positions in tile memory." (view 1) -> 2 (32) [range] PURE {25.3..};
        load_gs_header_ir3 Divergent +SystemValue(Uint) "Adreno: the packed IDs that a geometry shader starts with." () -> 1 (32) [] PURE {..};
        load_hs_patch_stride_ir3 Uniform +SystemValue(Uint) "Adreno: the size of a patch's tessellation control outputs." () -> 1 (32) [] PURE {..};
        load_persp_center_rhw_ir3 Divergent +SystemValue(Float) "Adreno: the reciprocal of w at the pixel's centre, for interpolating at an offset." () -> 1 [] PURE {22.2..};
        load_primitive_location_ir3 Uniform +SystemValue(Uint) "Adreno: where the previous stage put a varying." () -> 1 (32) [driver_location] PURE {..};
        load_rel_patch_id_ir3 Divergent +SystemValue(Uint) "Adreno: the patch's index in its batch." () -> 1 (32) [] PURE {21.3..};
        load_shared_ir3 FromSources +Load(Shared) "Adreno: reads the memory that links the geometry stages." (offset 1) -> N [base align_mul align_offset] DROP {..};
        load_size_ir3 Divergent +SystemValue(Uint) "Adreno: the reciprocal of w at the pixel's centre, for interpolating at an offset." () -> 1 [] PURE {..22.1};
        load_ssbo_ir3 FromResourceAccess +Load(Ssbo) "Adreno: reads a storage buffer, given the offset in both bytes and elements."
            (buffer 1, byte_offset 1, offset 1) -> N [base access align_mul align_offset offset_shift] DROP {25.3..}
            (buffer 1, byte_offset 1, offset 1) -> N [base access align_mul align_offset] DROP {24.2..26.0}
            (buffer 1, byte_offset 1, offset 1) -> N [access align_mul align_offset] DROP {..24.1};
        load_subgroup_id_shift_ir3 Uniform +SystemValue(Uint) "Adreno: the shift that turns a local invocation index into a subgroup ID." () -> 1 (32) [] PURE {21.2..};
        load_tcs_header_ir3 Divergent +SystemValue(Uint) "Adreno: the packed IDs that a tessellation control shader starts with." () -> 1 (32) [] PURE {..};
        load_tess_factor_base_ir3 Uniform +SystemValue(Uint) "Adreno: the address of the tessellation factors." () -> 2 (32) [] PURE {..};
        load_tess_param_base_ir3 Uniform +SystemValue(Uint) "Adreno: the address of the tessellation control outputs." () -> 2 (32) [] PURE {..};
        load_uav_ir3 FromResourceAccess "Adreno: reads a buffer by record number and offset in the record." (buffer 1, position 2) -> N [access align_mul align_offset] DROP {25.0..};
        load_vs_primitive_stride_ir3 Uniform +SystemValue(Uint) "Adreno: the size of a primitive in the vertex shader's outputs." () -> 1 (32) [] PURE {..};
        load_vs_vertex_stride_ir3 Uniform +SystemValue(Uint) "Adreno: the size of a vertex in the vertex shader's outputs." () -> 1 (32) [] PURE {..};
        preamble_end_ir3 Uniform "Adreno: marks the end of the preamble." () [] KEEP {22.1..};
        preamble_start_ir3 Uniform "Adreno: true in the wave that has to run the preamble." () -> 1 [] PURE {22.1..};
        prefetch_sam_ir3 Uniform "Adreno: warms the cache with a texture's and a sampler's descriptors."
            (texture 1, sampler 1) [access] MOVE {26.2..}
            (texture 1, sampler 1) [] MOVE {24.2..26.2};
        prefetch_tex_ir3 Uniform "Adreno: warms the cache with a texture's descriptor."
            (texture 1) [access] MOVE {26.2..}
            (texture 1) [] MOVE {24.2..26.2};
        prefetch_ubo_ir3 Uniform "Adreno: warms the cache with a uniform buffer's descriptor."
            (buffer 1) [access] MOVE {26.2..}
            (buffer 1) [] MOVE {24.2..26.2};
        ray_intersection_ir3 FromSources "Adreno: tests a ray against one node of an acceleration structure." (bvh 2, node 1, ray 8, flags 1) -> 5 [] PURE {25.0..};
        read_getlast_ir3 Uniform "Adreno: the value in the last active lane of the first active group of eight." (value N) -> N (like 0) [] DROP {25.0..};
        read_invocation_cond_ir3 Uniform +CrossLane "Adreno: the value in the one lane whose condition is true." (value N, condition 1) -> N [] DROP {21.2..};
        reduce_clusters_ir3 Uniform +CrossLane "Adreno: finishes a reduction across clusters." (value 1) -> 1 (like 0) [reduction_op] KEEP {24.1..};
        resbase_ir3 Divergent "Adreno: the base address in a descriptor." (resource 1) -> 2 [] PURE {26.2..};
        shuffle_down_uniform_ir3 FromSources +CrossLane "Adreno: a `shuffle_down` by a uniform distance." (value N, delta 1) -> N (like 0) [] DROP {24.3..};
        shuffle_up_uniform_ir3 FromSources +CrossLane "Adreno: a `shuffle_up` by a uniform distance." (value N, delta 1) -> N (like 0) [] DROP {24.3..};
        shuffle_xor_uniform_ir3 FromSources +CrossLane "Adreno: a `shuffle_xor` with a uniform mask." (value N, mask 1) -> N (like 0) [] DROP {24.3..};
        ssbo_atomic_add_ir3 Divergent +Atomic(Ssbo) +Applies(Iadd) +Now(ssbo_atomic_ir3) "Adreno: atomically adds an integer to a place in a storage buffer, and returns the old value." (buffer 1, byte_offset 1, value 1, offset 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_and_ir3 Divergent +Atomic(Ssbo) +Applies(Iand) +Now(ssbo_atomic_ir3) "Adreno: atomically ANDs a value into a place in a storage buffer, and returns the old value." (buffer 1, byte_offset 1, value 1, offset 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_comp_swap_ir3 Divergent +Atomic(Ssbo) +Applies(Cmpxchg) +Now(ssbo_atomic_swap_ir3) "Adreno: atomically compares and, if equal, replaces a place in a storage buffer, and returns the old value." (buffer 1, byte_offset 1, compare 1, value 1, offset 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_exchange_ir3 Divergent +Atomic(Ssbo) +Applies(Xchg) +Now(ssbo_atomic_ir3) "Adreno: atomically replaces a place in a storage buffer, and returns the old value." (buffer 1, byte_offset 1, value 1, offset 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_imax_ir3 Divergent +Atomic(Ssbo) +Applies(Imax) +Now(ssbo_atomic_ir3) "Adreno: atomically takes the signed maximum with a place in a storage buffer, and returns the old value." (buffer 1, byte_offset 1, value 1, offset 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_imin_ir3 Divergent +Atomic(Ssbo) +Applies(Imin) +Now(ssbo_atomic_ir3) "Adreno: atomically takes the signed minimum with a place in a storage buffer, and returns the old value." (buffer 1, byte_offset 1, value 1, offset 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_ir3 Divergent +Atomic(Ssbo) "Adreno: atomically applies `atomic_op` to a place in a storage buffer, and returns the old value."
            (buffer 1, byte_offset 1, value 1, offset 1) -> 1 [access atomic_op offset_shift] KEEP {25.3..}
            (buffer 1, byte_offset 1, value 1, offset 1) -> 1 [access atomic_op] KEEP {23.2..26.0};
        ssbo_atomic_or_ir3 Divergent +Atomic(Ssbo) +Applies(Ior) +Now(ssbo_atomic_ir3) "Adreno: atomically ORs a value into a place in a storage buffer, and returns the old value." (buffer 1, byte_offset 1, value 1, offset 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_swap_ir3 Divergent +Atomic(Ssbo) "Adreno: atomically compares and, if equal, replaces a place in a storage buffer, and returns the old value."
            (buffer 1, byte_offset 1, compare 1, value 1, offset 1) -> 1 [access atomic_op offset_shift] KEEP {25.3..}
            (buffer 1, byte_offset 1, compare 1, value 1, offset 1) -> 1 [access atomic_op] KEEP {23.2..26.0};
        ssbo_atomic_umax_ir3 Divergent +Atomic(Ssbo) +Applies(Umax) +Now(ssbo_atomic_ir3) "Adreno: atomically takes the unsigned maximum with a place in a storage buffer, and returns the old value." (buffer 1, byte_offset 1, value 1, offset 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_umin_ir3 Divergent +Atomic(Ssbo) +Applies(Umin) +Now(ssbo_atomic_ir3) "Adreno: atomically takes the unsigned minimum with a place in a storage buffer, and returns the old value." (buffer 1, byte_offset 1, value 1, offset 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_xor_ir3 Divergent +Atomic(Ssbo) +Applies(Ixor) +Now(ssbo_atomic_ir3) "Adreno: atomically XORs a value into a place in a storage buffer, and returns the old value." (buffer 1, byte_offset 1, value 1, offset 1) -> 1 [access] KEEP {..23.1};
        store_const_ir3 Uniform +Store(Special) "Adreno: writes the constant file, from the preamble." (value N) [base] KEEP {24.3..};
        store_global_ir3 Uniform +Store(Global) "Adreno: writes memory at an address plus an offset."
            (value N, address 1, offset 1) [access align_mul align_offset] KEEP {25.1..}
            (value N, address 2, offset 1) [access align_mul align_offset] KEEP {..25.1};
        store_shared_ir3 Uniform +Store(Shared) "Adreno: writes the memory that links the geometry stages." (value N, offset 1) [base align_mul align_offset] KEEP {..};
        store_ssbo_ir3 Uniform +Store(Ssbo) "Adreno: writes a storage buffer, given the offset in both bytes and elements."
            (value N, buffer 1, byte_offset 1, offset 1) [base write_mask access align_mul align_offset offset_shift] KEEP {25.3..}
            (value N, buffer 1, byte_offset 1, offset 1) [base write_mask access align_mul align_offset] KEEP {24.2..26.0}
            (value N, buffer 1, byte_offset 1, offset 1) [write_mask access align_mul align_offset] KEEP {..24.1};
        store_uniform_ir3 Uniform +Store(Special) "Adreno: writes the constant file, from the preamble." (value N) [base] KEEP {22.1..24.2};
    } } };
}

pub(super) use rows;
