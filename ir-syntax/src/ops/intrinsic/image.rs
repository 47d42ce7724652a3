//! Intrinsics for storage images.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)*
        bindless_image_atomic Divergent "" (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access atomic_op] KEEP {23.2..};
        bindless_image_atomic_add Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {22.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..22.1};
        bindless_image_atomic_and Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {22.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..22.1};
        bindless_image_atomic_comp_swap Divergent ""
            (src _, src 4, src 1, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {22.0..23.1}
            (src 1, src 4, src 1, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..22.1};
        bindless_image_atomic_dec_wrap Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {22.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..22.1};
        bindless_image_atomic_exchange Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {22.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..22.1};
        bindless_image_atomic_fadd Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {22.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..22.1};
        bindless_image_atomic_fmax Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {22.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {21.0..22.1};
        bindless_image_atomic_fmin Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {22.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {21.0..22.1};
        bindless_image_atomic_imax Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {22.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..22.1};
        bindless_image_atomic_imin Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {22.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..22.1};
        bindless_image_atomic_inc_wrap Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {22.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..22.1};
        bindless_image_atomic_or Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {22.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..22.1};
        bindless_image_atomic_swap Divergent "" (src _, src 4, src 1, src 1, src 1) -> 1 [image_dim image_array format access atomic_op] KEEP {23.2..};
        bindless_image_atomic_umax Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {22.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..22.1};
        bindless_image_atomic_umin Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {22.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..22.1};
        bindless_image_atomic_xor Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {22.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..22.1};
        bindless_image_format Divergent ""
            (src _) -> 1 [image_dim image_array format access] PURE {22.0..}
            (src 1) -> 1 [image_dim image_array format access] PURE {..22.1};
        bindless_image_levels FromSources "" (src _) -> 1 [image_dim image_array format access] PURE {24.0..};
        bindless_image_load FromResourceAccess ""
            (src _, src 4, src 1, src 1) -> N [image_dim image_array format access dest_type] DROP {22.0..}
            (src 1, src 4, src 1, src 1) -> N [image_dim image_array format access dest_type] DROP {..22.1};
        bindless_image_order Divergent ""
            (src _) -> 1 [image_dim image_array format access] PURE {22.0..}
            (src 1) -> 1 [image_dim image_array format access] PURE {..22.1};
        bindless_image_samples FromSources ""
            (src _) -> 1 [image_dim image_array format access] PURE {22.0..}
            (src 1) -> 1 [image_dim image_array format access] PURE {..22.1};
        bindless_image_samples_identical FromResourceAccess "" (src _, src 4) -> 1 [image_dim image_array format access] DROP {22.3..};
        bindless_image_size FromSources ""
            (src _, src 1) -> N [image_dim image_array format access] PURE {22.0..}
            (src 1, src 1) -> N [image_dim image_array format access] PURE {..22.1};
        bindless_image_sparse_load FromResourceAccess ""
            (src _, src 4, src 1, src 1) -> N [image_dim image_array format access dest_type] DROP {22.0..}
            (src 1, src 4, src 1, src 1) -> N [image_dim image_array format access dest_type] DROP {21.0..22.1};
        bindless_image_store Uniform ""
            (src _, src 4, src 1, src N, src 1) [image_dim image_array format access src_type] KEEP {22.0..}
            (src 1, src 4, src 1, src N, src 1) [image_dim image_array format access src_type] KEEP {..22.1};
        bindless_image_texel_address FromResourceAccess "" (src _, src 4, src 1) -> 1 [image_dim image_array format access] PURE {23.2..};
        image_atomic Divergent "" (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access range_base atomic_op] KEEP {23.2..};
        image_atomic_add Divergent ""
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access range_base] KEEP {23.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_and Divergent ""
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access range_base] KEEP {23.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_comp_swap Divergent ""
            (src 1, src 4, src 1, src 1, src 1) -> 1 [image_dim image_array format access range_base] KEEP {23.0..23.1}
            (src 1, src 4, src 1, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_dec_wrap Divergent ""
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access range_base] KEEP {23.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_exchange Divergent ""
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access range_base] KEEP {23.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_fadd Divergent ""
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access range_base] KEEP {23.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_fmax Divergent ""
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access range_base] KEEP {23.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {21.0..23.0};
        image_atomic_fmin Divergent ""
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access range_base] KEEP {23.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {21.0..23.0};
        image_atomic_imax Divergent ""
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access range_base] KEEP {23.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_imin Divergent ""
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access range_base] KEEP {23.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_inc_wrap Divergent ""
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access range_base] KEEP {23.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_or Divergent ""
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access range_base] KEEP {23.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_swap Divergent "" (src 1, src 4, src 1, src 1, src 1) -> 1 [image_dim image_array format access range_base atomic_op] KEEP {23.2..};
        image_atomic_umax Divergent ""
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access range_base] KEEP {23.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_umin Divergent ""
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access range_base] KEEP {23.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_xor Divergent ""
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access range_base] KEEP {23.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_deref_atomic Divergent "" (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access atomic_op] KEEP {23.2..};
        image_deref_atomic_add Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {21.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_and Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {21.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_comp_swap Divergent ""
            (src _, src 4, src 1, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {21.0..23.1}
            (src 1, src 4, src 1, src 1, src 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_dec_wrap Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {21.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_exchange Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {21.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_fadd Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {21.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_fmax Divergent "" (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {21.0..23.1};
        image_deref_atomic_fmin Divergent "" (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {21.0..23.1};
        image_deref_atomic_imax Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {21.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_imin Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {21.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_inc_wrap Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {21.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_or Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {21.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_swap Divergent "" (src _, src 4, src 1, src 1, src 1) -> 1 [image_dim image_array format access atomic_op] KEEP {23.2..};
        image_deref_atomic_umax Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {21.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_umin Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {21.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_xor Divergent ""
            (src _, src 4, src 1, src 1) -> 1 [image_dim image_array format access] KEEP {21.0..23.1}
            (src 1, src 4, src 1, src 1) -> 1 [access] KEEP {..21.2};
        image_deref_format Divergent ""
            (src _) -> 1 [image_dim image_array format access] PURE {21.0..}
            (src 1) -> 1 [access] PURE {..21.2};
        image_deref_levels FromSources "" (src _) -> 1 [image_dim image_array format access] PURE {24.0..};
        image_deref_load FromResourceAccess ""
            (src _, src 4, src 1, src 1) -> N [image_dim image_array format access dest_type] DROP {21.0..}
            (src 1, src 4, src 1, src 1) -> N [access dest_type] DROP {..21.2};
        image_deref_order Divergent ""
            (src _) -> 1 [image_dim image_array format access] PURE {21.0..}
            (src 1) -> 1 [access] PURE {..21.2};
        image_deref_samples FromSources ""
            (src _) -> 1 [image_dim image_array format access] PURE {21.0..}
            (src 1) -> 1 [access] PURE {..21.2};
        image_deref_samples_identical FromResourceAccess "" (src _, src 4) -> 1 [image_dim image_array format access] DROP {22.3..};
        image_deref_size FromSources ""
            (src _, src 1) -> N [image_dim image_array format access] PURE {21.0..}
            (src 1, src 1) -> N [access] PURE {..21.2};
        image_deref_sparse_load FromResourceAccess "" (src _, src 4, src 1, src 1) -> N [image_dim image_array format access dest_type] DROP {21.0..};
        image_deref_store Uniform ""
            (src _, src 4, src 1, src N, src 1) [image_dim image_array format access src_type] KEEP {21.0..}
            (src 1, src 4, src 1, src N, src 1) [access src_type] KEEP {..21.2};
        image_deref_texel_address FromResourceAccess "" (src _, src 4, src 1) -> 1 [image_dim image_array format access] PURE {23.2..};
        image_format Divergent ""
            (src 1) -> 1 [image_dim image_array format access range_base] PURE {23.0..}
            (src 1) -> 1 [image_dim image_array format access] PURE {..23.0};
        image_levels FromSources "" (src 1) -> 1 [image_dim image_array format access range_base] PURE {24.0..};
        image_load FromResourceAccess ""
            (src 1, src 4, src 1, src 1) -> N [image_dim image_array format access range_base dest_type] DROP {23.0..}
            (src 1, src 4, src 1, src 1) -> N [image_dim image_array format access dest_type] DROP {..23.0};
        image_order Divergent ""
            (src 1) -> 1 [image_dim image_array format access range_base] PURE {23.0..}
            (src 1) -> 1 [image_dim image_array format access] PURE {..23.0};
        image_samples FromSources ""
            (src 1) -> 1 [image_dim image_array format access range_base] PURE {23.0..}
            (src 1) -> 1 [image_dim image_array format access] PURE {..23.0};
        image_samples_identical FromResourceAccess ""
            (src 1, src 4) -> 1 [image_dim image_array format access range_base] DROP {23.0..}
            (src 1, src 4) -> 1 [image_dim image_array format access] DROP {22.3..23.0};
        image_size FromSources ""
            (src 1, src 1) -> N [image_dim image_array format access range_base] PURE {23.0..}
            (src 1, src 1) -> N [image_dim image_array format access] PURE {..23.0};
        image_sparse_load FromResourceAccess ""
            (src 1, src 4, src 1, src 1) -> N [image_dim image_array format access range_base dest_type] DROP {23.0..}
            (src 1, src 4, src 1, src 1) -> N [image_dim image_array format access dest_type] DROP {21.0..23.0};
        image_store Uniform ""
            (src 1, src 4, src 1, src N, src 1) [image_dim image_array format access range_base src_type] KEEP {23.0..}
            (src 1, src 4, src 1, src N, src 1) [image_dim image_array format access src_type] KEEP {..23.0};
        image_texel_address FromResourceAccess "" (src 1, src 4, src 1) -> 1 [image_dim image_array format access range_base] PURE {23.2..};
        is_sparse_texels_resident FromSources ""
            (src 1) -> 1 (1 32) [] PURE {22.0..}
            (src 1) -> 1 (1) [] PURE {21.0..22.1};
        memory_barrier_image Uniform "" () [] KEEP {..23.1};
        sparse_residency_code_and FromSources "" (src 1, src 1) -> 1 (32) [] PURE {21.0..};
    } };
}

pub(super) use rows;
