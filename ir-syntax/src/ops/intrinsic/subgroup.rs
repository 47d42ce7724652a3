//! Intrinsics that work across a subgroup or a quad.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)* [None] {
        as_uniform Uniform "Promises that a value is uniform, so that it can live in a scalar register." (value N) -> N (like 0) [] DROP {24.1..};
        ballot Uniform +CrossLane "A mask with a bit set for each active invocation whose condition is true." (condition 1) -> N [] DROP {..};
        ballot_bit_count_exclusive Divergent +CrossLane "How many bits of a ballot are set below this invocation's."
            (mask 4) -> 1 (32) [] PURE {25.3..}
            (mask 4) -> 1 [] PURE {25.0..26.0}
            (mask 4) -> 1 [] DROP {..24.3};
        ballot_bit_count_inclusive Divergent +CrossLane "How many bits of a ballot are set up to and including this invocation's."
            (mask 4) -> 1 (32) [] PURE {25.3..}
            (mask 4) -> 1 [] PURE {25.0..26.0}
            (mask 4) -> 1 [] DROP {..24.3};
        ballot_bit_count_reduce FromSources +CrossLane "How many bits of a ballot are set."
            (mask 4) -> 1 (32) [] PURE {25.3..}
            (mask 4) -> 1 [] PURE {25.0..26.0}
            (mask 4) -> 1 [] DROP {..24.3};
        ballot_bitfield_extract FromSources +CrossLane "One bit of a ballot."
            (mask 4, index 1) -> 1 (1) [] PURE {25.3..}
            (mask 4, index 1) -> 1 [] PURE {25.0..26.0}
            (mask 4, index 1) -> 1 [] DROP {..24.3};
        ballot_find_lsb FromSources +CrossLane "The lowest invocation that is set in a ballot."
            (mask 4) -> 1 (32) [] PURE {25.3..}
            (mask 4) -> 1 [] PURE {25.0..26.0}
            (mask 4) -> 1 [] DROP {..24.3};
        ballot_find_msb FromSources +CrossLane "The highest invocation that is set in a ballot."
            (mask 4) -> 1 (32) [] PURE {25.3..}
            (mask 4) -> 1 [] PURE {25.0..26.0}
            (mask 4) -> 1 [] DROP {..24.3};
        ballot_relaxed Uniform +CrossLane "A `ballot` whose bits for inactive invocations are undefined." (condition 1) -> N [] DROP {24.1..};
        elect Divergent "True only in the lowest active invocation of the subgroup." () -> 1 [] DROP {..};
        exclusive_scan Divergent +CrossLane "Combines a value over the active invocations below this one."
            (value N) -> N (like 0) [reduction_op] DROP {21.0..}
            (value N) -> N [reduction_op] DROP {..20.3};
        first_invocation Uniform "The index of the lowest active invocation."
            () -> 1 (32) [] DROP {21.0..}
            () -> 1 [] DROP {..20.3};
        inclusive_scan InclusiveScan +CrossLane "Combines a value over the active invocations up to and including this one."
            (value N) -> N (like 0) [reduction_op] DROP {21.0..}
            (value N) -> N [reduction_op] DROP {..20.3};
        inverse_ballot Divergent +CrossLane "This invocation's bit of a uniform mask."
            (mask N) -> 1 (1) [] PURE {25.3..}
            (mask N) -> 1 [] DROP {23.3..26.0};
        last_invocation Uniform "The index of the highest active invocation."
            () -> 1 (32) [] DROP {21.0..}
            () -> 1 [] DROP {..20.3};
        load_num_subgroups Uniform +SystemValue(Uint) "How many subgroups the workgroup has." () -> 1 (32) [] PURE {..};
        load_subgroup_eq_mask Divergent +SystemValue(Uint) "A mask of only this invocation's lane." () -> N (32 64) [] PURE {..};
        load_subgroup_ge_mask Divergent +SystemValue(Uint) "A mask of this lane and those above it." () -> N (32 64) [] PURE {..};
        load_subgroup_gt_mask Divergent +SystemValue(Uint) "A mask of the lanes above this one." () -> N (32 64) [] PURE {..};
        load_subgroup_id Uniform +SystemValue(Uint) "The subgroup's index in its workgroup." () -> 1 (32) [] PURE {..};
        load_subgroup_invocation Divergent +SystemValue(Uint) "The invocation's index in its subgroup: its lane." () -> 1 (32) [] PURE {..};
        load_subgroup_le_mask Divergent +SystemValue(Uint) "A mask of this lane and those below it." () -> N (32 64) [] PURE {..};
        load_subgroup_lt_mask Divergent +SystemValue(Uint) "A mask of the lanes below this one." () -> N (32 64) [] PURE {..};
        load_subgroup_size Uniform +SystemValue(Uint) "How many lanes a subgroup has." () -> 1 (32) [] PURE {..};
        quad_broadcast FromSources +ReadsQuad "The value in one lane of this invocation's quad."
            (value N, lane 1) -> N (like 0) [] DROP {23.3..}
            (value N, lane 1) -> N [] DROP {..23.2};
        quad_swap_diagonal FromSources +ReadsQuad "The value in the opposite corner of the quad."
            (value N) -> N (like 0) [] DROP {23.3..}
            (value N) -> N [] DROP {..23.2};
        quad_swap_horizontal FromSources +ReadsQuad "The value in the other column of the quad."
            (value N) -> N (like 0) [] DROP {23.3..}
            (value N) -> N [] DROP {..23.2};
        quad_swap_vertical FromSources +ReadsQuad "The value in the other row of the quad."
            (value N) -> N (like 0) [] DROP {23.3..}
            (value N) -> N [] DROP {..23.2};
        quad_vote_all FromSources +ReadsQuad +CrossLane "Whether a condition holds throughout the quad." (condition 1) -> 1 [] DROP {24.0..};
        quad_vote_any FromSources +ReadsQuad +CrossLane "Whether a condition holds anywhere in the quad." (condition 1) -> 1 [] DROP {24.0..};
        read_first_invocation Uniform +CrossLane "The value in the lowest active invocation."
            (value N) -> N (like 0) [] DROP {21.0..}
            (value N) -> N [] DROP {..20.3};
        read_invocation Uniform +CrossLane "The value in one lane, which all invocations agree on."
            (value N, lane 1) -> N (like 0) [] DROP {21.0..}
            (value N, lane 1) -> N [] DROP {..20.3};
        reduce Reduction +CrossLane "Combines a value over the active invocations of the subgroup, or of each cluster."
            (value N) -> N (like 0) [reduction_op cluster_size] DROP {21.0..}
            (value N) -> N (like 0) [reduction_op cluster_size include_helpers] DROP {23.2..23.3}
            (value N) -> N [reduction_op cluster_size] DROP {..20.3};
        rotate FromSources +CrossLane "The value `delta` lanes higher, wrapping round within the subgroup or cluster."
            (value N, delta 1) -> N (like 0) [cluster_size] DROP {24.1..}
            (value N, delta 1) -> N (like 0) [execution_scope cluster_size] DROP {23.1..24.0};
        shuffle FromAllSources +CrossLane "The value in a lane that each invocation chooses for itself."
            (value N, lane 1) -> N (like 0) [] DROP {21.0..}
            (value N, lane 1) -> N [] DROP {..20.3};
        shuffle_down FromSources +CrossLane "The value `delta` lanes higher."
            (value N, delta 1) -> N (like 0) [] DROP {21.0..}
            (value N, delta 1) -> N [] DROP {..20.3};
        shuffle_up FromSources +CrossLane "The value `delta` lanes lower."
            (value N, delta 1) -> N (like 0) [] DROP {21.0..}
            (value N, delta 1) -> N [] DROP {..20.3};
        shuffle_xor FromSources +CrossLane "The value in the lane whose index is this one's XOR a mask."
            (value N, mask 1) -> N (like 0) [] DROP {21.0..}
            (value N, mask 1) -> N [] DROP {..20.3};
        vote_all Uniform +CrossLane "Whether a condition holds in every active invocation." (condition 1) -> 1 [] DROP {..};
        vote_any Uniform +CrossLane "Whether a condition holds in some active invocation." (condition 1) -> 1 [] DROP {..};
        vote_feq Uniform +CrossLane "Whether a float compares equal across the active invocations." (value N) -> 1 [] DROP {..};
        vote_ieq Uniform +CrossLane "Whether an integer is the same in all active invocations." (value N) -> 1 [] DROP {..};
    } } };
}

pub(super) use rows;
