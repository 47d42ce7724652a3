//! Intrinsics that work across a subgroup or a quad.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)*
        as_uniform ByStage "" (src N) -> N (like 0) [] DROP {24.0..};
        ballot ByStage "" (src 1) -> N [] DROP {..};
        ballot_bit_count_exclusive Divergent "" (src 4) -> 1 [] DROP {..};
        ballot_bit_count_inclusive Divergent "" (src 4) -> 1 [] DROP {..};
        ballot_bit_count_reduce FromSources "" (src 4) -> 1 [] DROP {..};
        ballot_bitfield_extract FromSources "" (src 4, src 1) -> 1 [] DROP {..};
        ballot_find_lsb FromSources "" (src 4) -> 1 [] DROP {..};
        ballot_find_msb FromSources "" (src 4) -> 1 [] DROP {..};
        ballot_relaxed ByStage "" (src 1) -> N [] DROP {24.0..};
        elect Divergent "" () -> 1 [] DROP {..};
        exclusive_scan Divergent ""
            (src N) -> N (like 0) [reduction_op] DROP {21.0..}
            (src N) -> N [reduction_op] DROP {..21.2};
        first_invocation ByStage ""
            () -> 1 (32) [] DROP {21.0..}
            () -> 1 [] DROP {..21.2};
        inclusive_scan InclusiveScan ""
            (src N) -> N (like 0) [reduction_op] DROP {21.0..}
            (src N) -> N [reduction_op] DROP {..21.2};
        inverse_ballot Divergent "" (src N) -> 1 [] DROP {23.3..};
        last_invocation ByStage ""
            () -> 1 (32) [] DROP {21.0..}
            () -> 1 [] DROP {..21.2};
        load_num_subgroups Uniform "" () -> 1 (32) [] PURE {..};
        load_subgroup_eq_mask Divergent "" () -> N (32 64) [] PURE {..};
        load_subgroup_ge_mask Divergent "" () -> N (32 64) [] PURE {..};
        load_subgroup_gt_mask Divergent "" () -> N (32 64) [] PURE {..};
        load_subgroup_id ByStage "" () -> 1 (32) [] PURE {..};
        load_subgroup_invocation Divergent "" () -> 1 (32) [] PURE {..};
        load_subgroup_le_mask Divergent "" () -> N (32 64) [] PURE {..};
        load_subgroup_lt_mask Divergent "" () -> N (32 64) [] PURE {..};
        load_subgroup_size Uniform "" () -> 1 (32) [] PURE {..};
        quad_broadcast FromSources ""
            (src N, src 1) -> N (like 0) [] DROP {23.3..}
            (src N, src 1) -> N [] DROP {..23.2};
        quad_swap_diagonal FromSources ""
            (src N) -> N (like 0) [] DROP {23.3..}
            (src N) -> N [] DROP {..23.2};
        quad_swap_horizontal FromSources ""
            (src N) -> N (like 0) [] DROP {23.3..}
            (src N) -> N [] DROP {..23.2};
        quad_swap_vertical FromSources ""
            (src N) -> N (like 0) [] DROP {23.3..}
            (src N) -> N [] DROP {..23.2};
        quad_vote_all FromSources "" (src 1) -> 1 [] DROP {24.0..};
        quad_vote_any FromSources "" (src 1) -> 1 [] DROP {24.0..};
        read_first_invocation ByStage ""
            (src N) -> N (like 0) [] DROP {21.0..}
            (src N) -> N [] DROP {..21.2};
        read_invocation ByStage ""
            (src N, src 1) -> N (like 0) [] DROP {21.0..}
            (src N, src 1) -> N [] DROP {..21.2};
        reduce Reduction ""
            (src N) -> N (like 0) [reduction_op cluster_size] DROP {21.0..}
            (src N) -> N (like 0) [reduction_op cluster_size include_helpers] DROP {23.2..24.2}
            (src N) -> N [reduction_op cluster_size] DROP {..21.2};
        rotate FromSources ""
            (src N, src 1) -> N (like 0) [cluster_size] DROP {24.0..}
            (src N, src 1) -> N (like 0) [execution_scope cluster_size] DROP {23.0..24.2};
        shuffle FromAllSources ""
            (src N, src 1) -> N (like 0) [] DROP {21.0..}
            (src N, src 1) -> N [] DROP {..21.2};
        shuffle_down FromSources ""
            (src N, src 1) -> N (like 0) [] DROP {21.0..}
            (src N, src 1) -> N [] DROP {..21.2};
        shuffle_up FromSources ""
            (src N, src 1) -> N (like 0) [] DROP {21.0..}
            (src N, src 1) -> N [] DROP {..21.2};
        shuffle_xor FromSources ""
            (src N, src 1) -> N (like 0) [] DROP {21.0..}
            (src N, src 1) -> N [] DROP {..21.2};
        vote_all ByStage "" (src 1) -> 1 [] DROP {..};
        vote_any ByStage "" (src 1) -> 1 [] DROP {..};
        vote_feq ByStage "" (src N) -> 1 [] DROP {..};
        vote_ieq ByStage "" (src N) -> 1 [] DROP {..};
    } };
}

pub(super) use rows;
