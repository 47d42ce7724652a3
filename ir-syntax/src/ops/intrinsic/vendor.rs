//! Intrinsics of the remaining drivers.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)* [None] {
        alphatst_pco Divergent +Of(Imagination) "PowerVR: a comparison chosen at run time, giving 1.0 or 0.0." (value 1, reference 1, comparison 1) -> 1 (32) [] PURE {25.3..};
        dma_flush_pco Divergent +Of(Imagination) "PowerVR: flushes the memory accesses at an address." (address 2) -> 1 (32) [] KEEP {26.2..};
        dma_ld_pco Divergent +Of(Imagination) "PowerVR: reads memory." (address 2) -> N (32) [] DROP {25.3..};
        dma_ld_shregs_pco Uniform +Of(Imagination) "PowerVR: copies memory to shared registers." (address 2, length 1, register 1) [] KEEP {25.3..};
        dma_st_pco Uniform +Of(Imagination) "PowerVR: writes memory." (address_and_value N) [flags] KEEP {25.3..};
        dma_st_shregs_pco Uniform +Of(Imagination) "PowerVR: copies shared registers to memory." (address 2, length 1, register 1) [flags] KEEP {25.3..};
        dma_st_tiled_pco Uniform +Of(Imagination) "PowerVR: writes the valid samples of a tile buffer in memory." (address_and_value 3, mask 1) [] KEEP {25.3..};
        dummy_load_store_pco Uniform +Store(Special) +Of(Imagination) "PowerVR: rewrites a pixel output with its own value." () [base] KEEP {25.3..};
        emitpix_pco Uniform +Of(Imagination) "PowerVR: sends a finished tile to the pixel back end." (state 1, more_state 1) [freep] KEEP {25.3..};
        flush_tile_buffer_pco Uniform +Of(Imagination) "PowerVR: flushes writes to a tile buffer in memory." (address_low 1, address_high 1) [base range] KEEP {25.3..};
        frag_store_pco Uniform +Store(Special) +Of(Imagination) "PowerVR: writes a pixel output register." (value 1) [base] KEEP {25.3..};
        global_atomic_pco Divergent +Atomic(Global) +Of(Imagination) "PowerVR: atomically applies `atomic_op` to the memory at an address, and returns the old value."
            (address_and_operands 3) -> N (32) [access atomic_op] KEEP {26.2..}
            (address_and_operands 3) -> 1 (32) [atomic_op] KEEP {25.3..26.2};
        global_atomic_swap_pco Divergent +Atomic(Global) +Of(Imagination) "PowerVR: atomically compares and, if equal, replaces the memory at an address, and returns the old value."
            (address_and_operands 4) -> N (32) [access atomic_op] KEEP {26.2..}
            (address_and_operands 4) -> 1 (32) [atomic_op] KEEP {25.3..26.2};
        is_sparse_resident_zink FromSources +Of(Portable) "Zink: whether the result of a sparse access was in memory." (texel N) -> 1 (1) [] PURE {24.1..};
        isp_feedback_pco Uniform +Of(Imagination) "PowerVR: reports a discard or a new depth to the visibility hardware." (discard 1, depth 1) [] KEEP {25.3..};
        load_cluster_num_pco Divergent +SystemValue(Uint) +Of(Imagination) "PowerVR: which cluster runs the invocation." () -> 1 (32) [] PURE {26.2..};
        load_coeff_pco Divergent +Of(Imagination) "PowerVR: reads the coefficient registers." (offset 1) -> N (32) [] KEEP {25.3..};
        load_const_buf_base_addr_lvp Uniform +Of(Portable) "Lavapipe: the address of a constant buffer." (buffer 1) -> 1 (64) [] PURE {25.1..};
        load_face_ccw_pco Divergent +SystemValue(Uint) +Of(Imagination) "PowerVR: whether the primitive winds anticlockwise." () -> 1 (32) [] PURE {25.3..};
        load_fb_layers_v3d Uniform +SystemValue(Uint) +Of(Broadcom) "Broadcom: how many layers the framebuffer has." () -> 1 [] PURE {..};
        load_fep_w_v3d Uniform +SystemValue(Float) +Of(Broadcom) "Broadcom: the w that a fragment shader starts with." () -> 1 [] PURE {24.0..};
        load_front_face_op_pco Divergent +SystemValue(Uint) +Suggests(Fragment) +Of(Imagination) "PowerVR: how winding turns into facing." () -> 1 (32) [] PURE {25.3..};
        load_fs_coeffs_pco Divergent +SystemValue(Uint) +Of(Imagination) "PowerVR: the plane equation of a fragment input." () -> 3 (32) [component io_semantics] PURE {25.3..};
        load_fs_meta_pco Divergent +SystemValue(Uint) +Of(Imagination) "PowerVR: the fragment state that is known only at draw time." () -> 1 (32) [] PURE {25.3..};
        load_global_etna Divergent +Load(Global) +Of(Vivante) "Vivante: reads memory at a 32-bit address plus an offset." (address 1, offset 1) -> N [access align_mul align_offset] DROP {24.2..};
        load_instance_num_pco Divergent +SystemValue(Uint) +Of(Imagination) "PowerVR: the invocation's number in its slot." () -> 1 (32) [] PURE {25.3..};
        load_local_shared_r600 Divergent +Load(Shared) +Of(R600) "R600: reads LDS, with an address for each component."
            (addresses N) -> N [] DROP {21.1..}
            (addresses N) -> N [component] PURE {..21.0};
        load_packed_sample_location_pco Divergent +Of(Imagination) "PowerVR: a word of the packed sample positions." (word 1) -> 1 (32) [] PURE {25.3..};
        load_primitive_id_modulo_r600 Divergent +SystemValue(Uint) +Of(R600) "R600: the constants that bring the hardware's primitive ID back into range." () -> 2 (32) [] PURE {26.2..};
        load_primitive_id_raw_r600 Divergent +SystemValue(Uint) +Of(R600) "R600: the primitive ID as the hardware counts it." () -> 1 (32) [] PURE {26.2..};
        load_ptr_dxil Divergent +Of(Portable) "DXIL: reads an element of a constant array." (deref 1, offset 1) -> N [] KEEP {21.0..23.1};
        load_push_constant_zink Uniform +Load(PushConstant) +Of(Portable) "Zink: reads a field of the driver's push constants." (field 1) -> N [component] PURE {23.3..};
        load_r600_indirect_per_vertex_input Divergent +Of(R600) "R600: reads an input of a vertex that is chosen at run time." (vertex 1, offset 1) -> N [base range component dest_type io_semantics] PURE {25.1..26.0};
        load_r600_per_vertex_input Divergent +Of(R600) "R600: reads an input of a vertex that is chosen at run time." (position 1) -> N [base range component dest_type io_semantics] PURE {25.3..};
        load_ray_tracing_stack_base_lvp Divergent +SystemValue(Uint) +Of(Portable) "Lavapipe: where the ray-tracing stack starts." () -> 1 (32) [] PURE {24.1..};
        load_savmsk_vm_pco Divergent +SystemValue(Uint) +Of(Imagination) "PowerVR: the mask of valid samples." () -> 1 (32) [] PURE {25.3..};
        load_scratch_dxil Divergent +Load(Scratch) +Of(Portable) "DXIL: reads words of private memory." (index 1) -> N [] DROP {21.0..23.1};
        load_shader_call_data_offset_lvp Divergent +SystemValue(Uint) +Of(Portable) "Lavapipe: where a ray-tracing shader's incoming data is." () -> 1 (32) [] PURE {24.1..};
        load_shared_dxil Divergent +Load(Shared) +Of(Portable) "DXIL: reads words of shared memory." (index 1) -> N [] DROP {21.0..23.1};
        load_shared_reg_alloc_size_pco Divergent +SystemValue(Uint) +Of(Imagination) "PowerVR: how many shared registers are allocated." () -> 1 (32) [] KEEP {25.3..};
        load_slot_num_pco Divergent +SystemValue(Uint) +Of(Imagination) "PowerVR: which slot runs the invocation." () -> 1 (32) [] PURE {26.2..};
        load_smp_meta_pco Divergent +Of(Imagination) "PowerVR: the driver's extra data about a sampler." (element 1) -> N (32) [desc_set binding component] PURE {25.3..};
        load_smp_state_pco Divergent +Of(Imagination) "PowerVR: a sampler's hardware state words." (element 1) -> N (32) [desc_set binding component flags] PURE {25.3..};
        load_tcs_in_param_base_r600 Divergent +SystemValue(Uint) +Of(R600) "R600: the layout of the tessellation control inputs in LDS." () -> 4 (32) [] PURE {..};
        load_tcs_out_param_base_r600 Divergent +SystemValue(Uint) +Of(R600) "R600: the layout of the tessellation control outputs in LDS." () -> 4 (32) [] PURE {..};
        load_tcs_rel_patch_id_r600 Divergent +SystemValue(Uint) +Of(R600) "R600: the patch's index in its workgroup." () -> 1 (32) [] PURE {..};
        load_tcs_tess_factor_base_r600 Divergent +SystemValue(Uint) +Of(R600) "R600: where the tessellation factors go." () -> 1 (32) [] PURE {..};
        load_tess_coord_r600 Divergent +SystemValue(Float) +Of(R600) "R600: the first two components of the vertex's position in the tessellated patch." () -> 2 (32) [] PURE {21.1..23.2};
        load_tex_meta_pco Divergent +Of(Imagination) "PowerVR: the driver's extra data about a texture." (element 1) -> N (32) [desc_set binding component] PURE {25.3..};
        load_tex_state_pco Divergent +Of(Imagination) "PowerVR: a texture's hardware state words." (element 1) -> N (32) [desc_set binding component] PURE {25.3..};
        load_texture_size_etna Divergent +Of(Vivante) "Vivante: the size of a texture, from the driver's uniforms." (sampler 1) -> 3 [] PURE {23.3..};
        load_tile_coord_pco Divergent +SystemValue(Uint) +Of(Imagination) "PowerVR: the position of the current tile." () -> N (32) [component] PURE {25.3..};
        load_tiled_offset_pco Divergent +SystemValue(Uint) +Of(Imagination) "PowerVR: the pixel's offset in a tile buffer in memory." () -> 1 (32) [component flags] KEEP {25.3..};
        load_tlb_color_brcm Divergent +Of(Broadcom) "Broadcom: reads a sample's colour from the tile buffer." (target 1) -> N [base component] KEEP {24.2..};
        load_tlb_color_v3d Divergent +Of(Broadcom) "Broadcom: reads a sample's colour from the tile buffer." (target 1) -> N [base component] KEEP {..24.1};
        load_ubo_dxil Divergent +Load(Ubo) +Of(Portable) "DXIL: reads a 16-byte row of a constant buffer."
            (buffer 1, row 1) -> N [] PURE {21.3..23.1}
            (buffer 1, row 1) -> N [] DROP {21.0..21.2};
        load_vtxin_pco Divergent +Of(Imagination) "PowerVR: reads the vertex input registers." (offset 1) -> N (32) [] KEEP {25.3..};
        mutex_pco Uniform +Of(Imagination) "PowerVR: locks or releases a hardware mutex." () [mutex_id_pco mutex_op_pco] KEEP {25.3..};
        pack_pco Divergent +Of(Imagination) "PowerVR: packs components into a word of `format`." (value N) -> 1 (32) [format] PURE {25.3..};
        pck_prog_pco Divergent +Of(Imagination) "PowerVR: packs to a format that is chosen at run time." (value N, format 1) -> N (32) [scale roundzero] PURE {25.3..};
        shared_atomic_add_dxil Divergent +Atomic(Shared) +Applies(Iadd) +Of(Portable) "DXIL: atomically adds an integer to a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [] KEEP {21.0..23.1};
        shared_atomic_and_dxil Divergent +Atomic(Shared) +Applies(Iand) +Of(Portable) "DXIL: atomically ANDs a value into a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [] KEEP {21.0..23.1};
        shared_atomic_comp_swap_dxil Divergent +Atomic(Shared) +Applies(Cmpxchg) +Of(Portable) "DXIL: atomically compares and, if equal, replaces a place in shared memory, and returns the old value." (offset 1, compare 1, value 1) -> 1 [] KEEP {21.0..23.1};
        shared_atomic_exchange_dxil Divergent +Atomic(Shared) +Applies(Xchg) +Of(Portable) "DXIL: atomically replaces a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [] KEEP {21.0..23.1};
        shared_atomic_imax_dxil Divergent +Atomic(Shared) +Applies(Imax) +Of(Portable) "DXIL: atomically takes the signed maximum with a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [] KEEP {21.0..23.1};
        shared_atomic_imin_dxil Divergent +Atomic(Shared) +Applies(Imin) +Of(Portable) "DXIL: atomically takes the signed minimum with a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [] KEEP {21.0..23.1};
        shared_atomic_or_dxil Divergent +Atomic(Shared) +Applies(Ior) +Of(Portable) "DXIL: atomically ORs a value into a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [] KEEP {21.0..23.1};
        shared_atomic_umax_dxil Divergent +Atomic(Shared) +Applies(Umax) +Of(Portable) "DXIL: atomically takes the unsigned maximum with a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [] KEEP {21.0..23.1};
        shared_atomic_umin_dxil Divergent +Atomic(Shared) +Applies(Umin) +Of(Portable) "DXIL: atomically takes the unsigned minimum with a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [] KEEP {21.0..23.1};
        shared_atomic_xor_dxil Divergent +Atomic(Shared) +Applies(Ixor) +Of(Portable) "DXIL: atomically XORs a value into a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [] KEEP {21.0..23.1};
        smp_coeffs_pco Divergent +Of(Imagination) "PowerVR: the weights that filtering would use."
            (data 16, texture 4, sampler 4) -> 16 (32) [smp_flags_pco range access] KEEP {26.2..}
            (data 16, texture 4, sampler 4) -> 16 (32) [smp_flags_pco range] KEEP {25.3..26.2};
        smp_pco Divergent +Of(Imagination) "PowerVR: samples a texture."
            (data 16, texture 4, sampler 4) -> N (32) [smp_flags_pco range access] KEEP {26.2..}
            (data 16, texture 4, sampler 4) -> N (32) [smp_flags_pco range] KEEP {25.3..26.2};
        smp_raw_pco Divergent +Of(Imagination) "PowerVR: the texels that filtering would use."
            (data 16, texture 4, sampler 4) -> 16 (32) [smp_flags_pco range enabled_channels access] KEEP {26.2..}
            (data 16, texture 4, sampler 4) -> 16 (32) [smp_flags_pco range] KEEP {25.3..26.2};
        smp_write_pco Uniform +Of(Imagination) "PowerVR: writes a texel through the texture unit."
            (data 16, texture 4, sampler 4) [smp_flags_pco range access] KEEP {26.2..}
            (data 16, texture 4, sampler 4) [smp_flags_pco range] KEEP {25.3..26.2};
        store_global_etna Uniform +Store(Global) +Of(Vivante) "Vivante: writes memory at a 32-bit address plus an offset." (value N, address 1, offset 1) [write_mask access align_mul align_offset] KEEP {24.2..};
        store_local_shared_r600 Uniform +Store(Shared) +Of(R600) "R600: writes LDS." (value N, address 1) [write_mask] KEEP {..};
        store_scratch_dxil Uniform +Store(Scratch) +Of(Portable) "DXIL: writes a word of private memory." (value 1, index 1) [] KEEP {21.0..23.1};
        store_shared_dxil Uniform +Store(Shared) +Of(Portable) "DXIL: writes a word of shared memory." (value 1, index 1) [] KEEP {21.0..23.1};
        store_shared_masked_dxil Uniform +Store(Shared) +Of(Portable) "DXIL: writes some bits of a word of shared memory." (value 1, mask 1, index 1) [] KEEP {21.0..23.1};
        store_ssbo_masked_dxil Uniform +Store(Ssbo) +Of(Portable) "DXIL: writes some bits of a word of a storage buffer." (value 1, mask 1, buffer 1, offset 1) [] KEEP {21.0..23.1};
        store_tf_r600 Uniform +Store(Special) +Of(R600) "R600: writes tessellation factors, given as pairs of address and factor." (value N) [] KEEP {..};
        store_tlb_sample_color_v3d Uniform +Store(Special) +Of(Broadcom) "Broadcom: writes a sample's colour to the tile buffer." (value N, target 1) [base component src_type] KEEP {..};
        unpack_pco Divergent +Of(Imagination) "PowerVR: unpacks a word of `format`." (value 1) -> N (32) [format] PURE {25.3..};
        uvsw_write_pco Uniform +Of(Imagination) "PowerVR: writes a vertex output." (offset 1, value N) [] KEEP {25.3..};
        wop_pco Uniform +Of(Imagination) "PowerVR: waits for pending pixel output." () [] KEEP {25.3..};
    } } };
}

pub(super) use rows;
