//! Intrinsics for compute shaders, kernels, cooperative matrices and debugging.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)*
        cmat_binary_op Uniform "" (src _, src _, src _) [alu_op] KEEP {23.3..};
        cmat_bitcast Uniform "" (src _, src _) [] KEEP {23.3..};
        cmat_construct Uniform "" (src _, src 1) [] KEEP {23.3..};
        cmat_copy Uniform "" (src _, src _) [] KEEP {23.3..};
        cmat_extract Divergent "" (src _, src 1) -> 1 [] KEEP {23.3..};
        cmat_insert Uniform "" (src _, src 1, src _, src 1) [] KEEP {23.3..};
        cmat_length Uniform "" () -> 1 (32) [cmat_desc] KEEP {23.3..};
        cmat_load Uniform "" (src _, src _, src 1) [matrix_layout] KEEP {23.3..};
        cmat_muladd Uniform "" (src _, src _, src _, src _) [saturate cmat_signed_mask] KEEP {23.3..};
        cmat_scalar_op Uniform "" (src _, src _, src _) [alu_op] KEEP {23.3..};
        cmat_store Uniform "" (src _, src _, src 1) [matrix_layout] KEEP {23.3..};
        cmat_unary_op Uniform "" (src _, src _) [alu_op] KEEP {23.3..};
        convert_alu_types FromSources "" (src N) -> N [src_type dest_type rounding_mode saturate] PURE {..};
        launch_mesh_workgroups Uniform "" (src 3) [base range] KEEP {22.0..};
        load_base_global_invocation_id Uniform "" () -> 3 (32 64) [] PURE {..};
        load_base_work_group_id Divergent "" () -> 3 (32 64) [] PURE {..21.2};
        load_base_workgroup_id Uniform "" () -> 3 (32 64) [] PURE {21.0..};
        load_global_invocation_id Divergent "" () -> 3 (32 64) [] PURE {..};
        load_global_invocation_id_zero_base Divergent "" () -> 3 (32 64) [] PURE {..24.2};
        load_global_invocation_index Divergent "" () -> 1 (32 64) [] PURE {..};
        load_global_size Divergent "" () -> 3 (32 64) [] PURE {24.0..};
        load_kernel_input FromSources "" (src 1) -> N [base range align_mul align_offset] PURE {..};
        load_local_group_size Divergent "" () -> 3 (32) [] PURE {..21.2};
        load_local_invocation_id Divergent "" () -> 3 (32) [] PURE {..};
        load_local_invocation_index Divergent "" () -> 1 (32) [] PURE {..};
        load_num_work_groups Divergent "" () -> 3 (32 64) [] PURE {..21.2};
        load_num_workgroups Uniform ""
            () -> 3 (32) [] PURE {23.3..}
            () -> 3 (32 64) [] PURE {21.0..23.2};
        load_param Divergent "" () -> N [param_idx] DROP {..};
        load_printf_base_identifier Uniform "" () -> 1 (32) [] PURE {24.0..};
        load_printf_buffer_address Uniform "" () -> 1 (32 64) [] PURE {21.0..};
        load_work_dim Uniform "" () -> 1 (32) [] PURE {..};
        load_work_group_id Divergent "" () -> 3 (32 64) [] PURE {..21.2};
        load_work_group_id_zero_base Divergent "" () -> 3 (32) [] PURE {..21.2};
        load_workgroup_id ByStage ""
            () -> 3 (32) [] PURE {23.3..}
            () -> 3 (32 64) [] PURE {21.0..23.2};
        load_workgroup_id_zero_base Divergent "" () -> 3 (32) [] PURE {21.0..24.2};
        load_workgroup_index ByStage "" () -> 1 (32) [] PURE {22.0..};
        load_workgroup_size Uniform "" () -> 3 (32) [] PURE {21.0..};
        nop Uniform "" () [] DROP {..};
        printf Divergent "" (src 1, src 1) -> 1 (32) [] KEEP {21.0..};
        shader_clock ByStage ""
            () -> 2 (32) [memory_scope] DROP {21.0..}
            () -> 2 [memory_scope] DROP {..21.2};
        r#use = "use" Uniform "" (src N) [] KEEP {24.0..};
    } };
}

pub(super) use rows;
