//! Intrinsics of the driver for NVIDIA's GPUs.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)* [Some(Nvidia)] {
        al2p_nv Divergent "NVIDIA: turns a logical attribute offset into a physical one." (offset 1) -> 1 (32) [base flags] PURE {23.3..};
        ald_nv Divergent "NVIDIA: reads an attribute." (vertex 1, offset 1) -> N (32) [base range_base range flags access] DROP {23.3..};
        ast_nv Uniform "NVIDIA: writes an attribute." (value N, vertex 1, offset 1) [base range_base range flags] KEEP {23.3..};
        bar_break_nv Divergent "NVIDIA: takes threads out of a convergence barrier."
            (barrier 1, condition 1) -> 1 (32) [] KEEP {24.1..}
            (barrier 1) -> 1 (32) [] KEEP {24.0..24.0};
        bar_set_nv Divergent "NVIDIA: starts a convergence barrier for the active threads." () -> 1 (32) [] DROP {24.0..};
        bar_sync_nv Uniform "NVIDIA: waits for the threads of a convergence barrier to come together." (barrier 1, set 1) [] KEEP {24.0..};
        cmat_load_shared_nv Divergent "NVIDIA: reads matrices from shared memory, spread over the warp."
            (offset 1, uniform_offset 1) -> N [num_matrices matrix_layout base] DROP {26.2..}
            (offset 1) -> N [num_matrices matrix_layout base] DROP {25.3..26.2};
        cmat_mov_transpose_nv Divergent "NVIDIA: transposes an 8 by 8 matrix held across the warp." (value 2) -> 2 (16) [] PURE {25.3..};
        cmat_muladd_nv Divergent "NVIDIA: a matrix multiply-add on the tensor cores." (a _, b _, c _) -> N (like 2) [flags] DROP {25.1..};
        copy_fs_outputs_nv Uniform "NVIDIA: moves the fragment outputs to their fixed registers." () [] KEEP {24.1..};
        emit_vertex_nv Divergent "NVIDIA: emits a vertex and returns the next output handle." (handle 1) -> 1 [stream_id] KEEP {23.3..};
        end_primitive_nv Divergent "NVIDIA: ends a strip and returns the next output handle." (handle 1) -> 1 [stream_id] KEEP {23.3..};
        final_primitive_nv Uniform "NVIDIA: ends a geometry shader's output." (handle 1) [] KEEP {23.3..};
        fs_out_nv Uniform "NVIDIA: sets a fragment output." (value 1) [base] KEEP {24.1..};
        global_atomic_nv Divergent +Atomic(Global) +BaseBits(23) "NVIDIA: atomically applies `atomic_op` to the memory at an address, and returns the old value."
            (address 1, uniform_address 1, value N) -> N [access base atomic_op] KEEP {26.2..}
            (address 1, value 1) -> 1 [base atomic_op] KEEP {25.3..26.2};
        global_atomic_swap_nv Divergent +Atomic(Global) +BaseBits(24) "NVIDIA: atomically compares and, if equal, replaces the memory at an address, and returns the old value."
            (address 1, compare N, value N) -> N [access base atomic_op] KEEP {26.2..}
            (address 1, compare 1, value 1) -> 1 [base atomic_op] KEEP {25.3..26.2};
        imadsp_nv Divergent "NVIDIA: a multiply-add on chosen parts of its operands, on Kepler." (a 1, b 1, c 1) -> 1 (32) [flags] PURE {25.1..};
        image_deref_load_info_nv Divergent +Image(Other) +By(Deref) "NVIDIA: reads the driver's description of an image, on Kepler." (image _) -> N (32) [base] PURE {25.1..};
        ipa_nv Divergent "NVIDIA: interpolates an attribute." (inverse_w 1, offset 1) -> 1 (32) [base flags] PURE {24.0..};
        isberd_nv Divergent "NVIDIA: reads the buffer between the geometry stages."
            (offset 1) -> 1 (8 16 32) [base range_base range flags access] DROP {25.3..}
            (offset 1) -> 1 (32) [] PURE {23.3..26.0};
        isbewr_nv Uniform "NVIDIA: writes the buffer between the geometry stages." (value N, offset 1) [base range_base range flags access] KEEP {25.3..};
        ldc_nv FromResourceAccess +BaseBits(16) "NVIDIA: reads a bound constant buffer."
            (buffer 1, offset 1) -> N [base access align_mul align_offset] PURE {25.3..}
            (buffer 1, offset 1) -> N [access align_mul align_offset] PURE {24.2..26.0};
        ldcx_nv FromResourceAccess +BaseBits(16) "NVIDIA: reads a bindless constant buffer."
            (handle 1, offset 1) -> N [base access align_mul align_offset] PURE {25.3..}
            (handle 1, offset 1) -> N [access align_mul align_offset] PURE {24.2..26.0};
        ldtram_nv Divergent "NVIDIA: reads an attribute's values at the triangle's vertices." () -> 2 (32) [base flags] PURE {24.0..};
        load_barycentric_at_offset_nv Divergent +SystemValue(Float) +Suggests(Fragment) "NVIDIA: interpolation weights at an offset that is packed into one word." (offset 1) -> 2 [interp_mode] PURE {23.3..};
        load_global_nv FromSources +Load(Global) +BaseBits(24) "NVIDIA: reads memory with an immediate offset, giving 0 if the predicate is false."
            (address 1, uniform_address 1, predicate 1) -> N [base access align_mul align_offset] DROP {26.2..}
            (address 1, predicate 1) -> N [base access align_mul align_offset] DROP {25.3..26.2};
        load_scratch_nv Divergent +Load(Scratch) +BaseBits(24) "NVIDIA: reads private memory with an immediate offset."
            (offset 1, uniform_offset 1) -> N [base access align_mul align_offset] DROP {26.2..}
            (offset 1) -> N [base access align_mul align_offset] DROP {25.3..26.2};
        load_shared_lock_nv Divergent +Load(Shared) "NVIDIA: reads shared memory and tries to lock it; returns the value and whether that worked."
            (offset 1) -> 2 [base] KEEP {25.3..}
            (offset 1) -> 2 [] KEEP {25.1..26.0};
        load_shared_nv FromSources +Load(Shared) +BaseBits(24) "NVIDIA: reads shared memory with a scaled and an immediate offset."
            (offset 1, uniform_offset 1) -> N [base offset_shift_nv access align_mul align_offset] DROP {26.2..}
            (offset 1) -> N [base offset_shift_nv access align_mul align_offset] DROP {25.3..26.2};
        load_sm_count_nv Uniform +SystemValue(Uint) "NVIDIA: how many multiprocessors there are." () -> 1 (32) [] PURE {24.1..};
        load_sm_id_nv Uniform +SystemValue(Uint) "NVIDIA: which multiprocessor runs the warp." () -> 1 (32) [] PURE {24.1..};
        load_sysval_nv Declared +SystemValue(Uint) "NVIDIA: reads system register `base`."
            () -> 1 (32 64) [access base divergent] DROP {25.1..}
            () -> 1 (32 64) [access base] DROP {23.3..25.1};
        load_warp_id_nv Uniform +SystemValue(Uint) "NVIDIA: the warp's ID within its multiprocessor." () -> 1 (32) [] PURE {24.1..};
        load_warps_per_sm_nv Uniform +SystemValue(Uint) "NVIDIA: how many warps a multiprocessor can hold." () -> 1 (32) [] PURE {24.1..};
        match_any_nv Divergent "NVIDIA: a mask of the active threads that hold the same value." (value N) -> 1 [] DROP {26.2..};
        pin_cx_handle_nv Uniform "NVIDIA: holds a constant buffer handle in uniform registers through divergent code." (handle 1) [] KEEP {24.2..};
        shared_atomic_nv Divergent +Atomic(Shared) +BaseBits(24) "NVIDIA: atomically applies `atomic_op` to a place in shared memory, and returns the old value."
            (offset 1, uniform_offset 1, value N) -> N [access base atomic_op offset_shift_nv] KEEP {26.2..}
            (offset 1, value 1) -> 1 [base atomic_op offset_shift_nv] KEEP {25.3..26.2};
        shared_atomic_swap_nv Divergent +Atomic(Shared) +BaseBits(24) "NVIDIA: atomically compares and, if equal, replaces a place in shared memory, and returns the old value."
            (offset 1, compare N, value N) -> N [access base atomic_op offset_shift_nv] KEEP {26.2..}
            (offset 1, compare 1, value 1) -> 1 [base atomic_op offset_shift_nv] KEEP {25.3..26.2};
        ssa_bar_nv Uniform "NVIDIA: waits until a value has been computed." (value 1) [] KEEP {24.1..};
        store_global_nv Uniform +Store(Global) +BaseBits(24) "NVIDIA: writes memory with an immediate offset."
            (value N, address 1, uniform_address 1) [base access align_mul align_offset] KEEP {26.2..}
            (value N, address 1) [base access align_mul align_offset] KEEP {25.3..26.2};
        store_scratch_nv Uniform +Store(Scratch) +BaseBits(24) "NVIDIA: writes private memory with an immediate offset."
            (value N, offset 1, uniform_offset 1) [base align_mul align_offset] KEEP {26.2..}
            (value N, offset 1) [base align_mul align_offset] KEEP {25.3..26.2};
        store_shared_nv Uniform +Store(Shared) +BaseBits(24) "NVIDIA: writes shared memory with a scaled and an immediate offset."
            (value N, offset 1, uniform_offset 1) [base offset_shift_nv access align_mul align_offset] KEEP {26.2..}
            (value N, offset 1) [base offset_shift_nv access align_mul align_offset] KEEP {25.3..26.2};
        store_shared_unlock_nv Divergent +Store(Shared) +BaseBits(24) "NVIDIA: writes and unlocks shared memory; returns whether that worked."
            (value 1, offset 1) -> 1 [base] KEEP {25.3..}
            (value 1, offset 1) -> 1 [] KEEP {25.1..26.0};
        subfm_nv Divergent "NVIDIA: merges image coordinates into a tile bit field, on Kepler." (x 1, y 1, z 1) -> 2 (32) [flags] PURE {25.1..};
        suclamp_nv Divergent "NVIDIA: clamps an image coordinate, on Kepler." (coord 1, limits 1) -> 2 (32) [flags] PURE {25.1..};
        sueau_nv Divergent "NVIDIA: works out the upper part of a texel's address, on Kepler." (offset 1, bit_field 1, address 1) -> 1 (32) [] PURE {25.1..};
        suldga_nv Divergent "NVIDIA: reads a texel at a computed address, on Kepler." (address 2, format 1, predicate 1) -> N (32) [format access flags] DROP {25.1..};
        sustga_nv Uniform "NVIDIA: writes a texel at a computed address, on Kepler." (address 2, format 1, predicate 1, value N) [access flags] KEEP {25.1..};
        unpin_cx_handle_nv Uniform "NVIDIA: releases a pinned constant buffer handle." (handle 1) [] KEEP {24.2..};
        vild_nv Divergent +BaseBits(8) "NVIDIA: the address of a vertex's attributes."
            (vertex 1) -> 1 (32) [base] PURE {25.3..}
            (vertex 1) -> 1 (32) [] PURE {25.1..26.0};
    } } };
}

pub(super) use rows;
