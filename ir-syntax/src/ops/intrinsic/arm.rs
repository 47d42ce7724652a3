//! Intrinsics of the drivers for Arm's Mali.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)*
        load_converted_output_pan Divergent "" (src 1) -> N [dest_type io_semantics] DROP {23.0..};
        load_coverage_mask_pan Divergent "" () -> 1 (32) [] DROP {23.0..23.2};
        load_multisampled_pan Divergent "" () -> 1 (32) [] PURE {23.0..};
        load_raw_output_pan Divergent ""
            (src 1) -> N [io_semantics] PURE {22.3..}
            (src 1) -> N [base] PURE {..22.2};
        load_rt_conversion_pan Divergent "" () -> 1 (32) [base src_type] PURE {23.0..};
        load_sample_positions_pan Uniform "" () -> 1 (64) [] PURE {21.0..};
        load_sampler_lod_parameters_pan Divergent "" (src 1) -> N [] PURE {..};
        store_combined_output_pan Uniform ""
            (src N, src 1, src 1, src 1, src 4) [io_semantics component src_type dest_type] KEEP {22.3..}
            (src N, src 1, src 1, src 1, src 4) [base component src_type dest_type] KEEP {22.0..22.2}
            (src N, src 1, src 1, src 1) [base component src_type] KEEP {..22.1};
        store_raw_output_pan Uniform ""
            (src N) [io_semantics base] KEEP {23.0..}
            (src N) [] KEEP {..23.0};
    } };
}

pub(super) use rows;
