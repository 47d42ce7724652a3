//! Intrinsics for compute shaders, kernels, cooperative matrices and debugging.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)* [None] {
        bindgen_return Uniform "The return value of a library function, while bindings for it are generated." (value N) [] KEEP {25.1..};
        cmat_binary_op Uniform "Applies an ALU opcode to the matching elements of two cooperative matrices."
            (result _, a _, b _) [alu_op fp_math_ctrl] KEEP {25.3..}
            (result _, a _, b _) [alu_op] KEEP {23.3..26.0};
        cmat_bitcast Uniform "Reads the bits of a cooperative matrix as another element type." (result _, matrix _) [] KEEP {23.3..};
        cmat_construct Uniform "Fills a cooperative matrix with one value." (result _, value 1) [] KEEP {23.3..};
        cmat_convert Uniform "Converts a cooperative matrix to another element type or use."
            (result _, matrix _) [saturate cmat_signed_mask fp_math_ctrl] KEEP {25.3..}
            (result _, matrix _) [saturate cmat_signed_mask] KEEP {25.1..26.0};
        cmat_copy Uniform "Copies a cooperative matrix." (result _, matrix _) [] KEEP {23.3..};
        cmat_extract Divergent "One of the invocation's own elements of a cooperative matrix." (matrix _, index 1) -> 1 [] KEEP {23.3..};
        cmat_get_coordinate Divergent "The row and column of one of the invocation's elements of a cooperative matrix." (index 1) -> 2 (32) [cmat_desc] KEEP {26.2..};
        cmat_insert Uniform "Copies a cooperative matrix with one of the invocation's elements replaced." (result _, value 1, matrix _, index 1) [] KEEP {23.3..};
        cmat_length Uniform "How many elements of a cooperative matrix each invocation holds." () -> 1 (32) [cmat_desc] KEEP {23.3..};
        cmat_load Uniform "Reads a cooperative matrix from memory." (result _, pointer _, stride 1) [matrix_layout] KEEP {23.3..};
        cmat_muladd Uniform "The matrix product of `a` and `b`, plus `c`." (result _, a _, b _, c _) [saturate cmat_signed_mask] KEEP {23.3..};
        cmat_scalar_op Uniform "Applies an ALU opcode to each element of a cooperative matrix and a scalar."
            (result _, matrix _, scalar _) [alu_op fp_math_ctrl] KEEP {25.3..}
            (result _, matrix _, scalar _) [alu_op] KEEP {23.3..26.0};
        cmat_store Uniform +Store(Special) "Writes a cooperative matrix to memory." (pointer _, matrix _, stride 1) [matrix_layout] KEEP {23.3..};
        cmat_transpose Uniform "Transposes a cooperative matrix."
            (result _, matrix _) [saturate cmat_signed_mask fp_math_ctrl] KEEP {26.2..}
            (result _, matrix _) [fp_math_ctrl] KEEP {25.3..26.2}
            (result _, matrix _) [] KEEP {25.1..26.0};
        cmat_unary_op Uniform "Applies an ALU opcode to each element of a cooperative matrix."
            (result _, matrix _) [alu_op fp_math_ctrl] KEEP {25.3..}
            (result _, matrix _) [alu_op] KEEP {23.3..26.0};
        convert_alu_types FromSources "Converts a value between two types, with a chosen rounding and optional saturation."
            (value N) -> N [src_type dest_type rounding_mode saturate fp_math_ctrl] PURE {25.3..}
            (value N) -> N [src_type dest_type rounding_mode saturate] PURE {..26.0};
        debug_break Uniform "A breakpoint for a shader debugger." () [] KEEP {25.0..};
        load_base_global_invocation_id Uniform +SystemValue(Uint) "The offset that the API adds to global invocation IDs." () -> 3 (32 64) [] PURE {..};
        load_base_work_group_id Divergent +Now(load_base_workgroup_id) +SystemValue(Uint) "The offset that the API adds to workgroup IDs." () -> 3 (32 64) [] PURE {..21.1};
        load_base_workgroup_id Uniform +SystemValue(Uint) "The offset that the API adds to workgroup IDs." () -> 3 (32 64) [] PURE {21.2..};
        load_global_invocation_id Divergent +SystemValue(Uint) "The invocation's position in the whole dispatch." () -> 3 (32 64) [] PURE {..};
        load_global_invocation_id_zero_base Divergent +SystemValue(Uint) "The invocation's position in the whole dispatch, without the API's offset." () -> 3 (32 64) [] PURE {..24.1};
        load_global_invocation_index Divergent +SystemValue(Uint) "The invocation's position in the whole dispatch, as one number." () -> 1 (32 64) [] PURE {..};
        load_global_size Divergent +SystemValue(Uint) "The size of the whole dispatch in invocations." () -> 3 (32 64) [] PURE {24.3..};
        load_kernel_input FromSources +Load(KernelInput) "Reads the arguments of an OpenCL kernel." (offset 1) -> N [base range align_mul align_offset] PURE {..};
        load_local_group_size Uniform +Now(load_workgroup_size) +SystemValue(Uint) "The size of a workgroup in invocations." () -> 3 (32) [] PURE {..21.1};
        load_local_invocation_id Divergent +SystemValue(Uint) "The invocation's position in its workgroup." () -> 3 (32) [] PURE {..};
        load_local_invocation_index Divergent +SystemValue(Uint) "The invocation's position in its workgroup, as one number." () -> 1 (32) [] PURE {..};
        load_num_work_groups Uniform +Now(load_num_workgroups) +SystemValue(Uint) "The size of the dispatch in workgroups." () -> 3 (32 64) [] PURE {..21.1};
        load_num_workgroups Uniform +SystemValue(Uint) "The size of the dispatch in workgroups."
            () -> 3 (32) [] PURE {23.3..}
            () -> 3 (32 64) [] PURE {21.2..23.2};
        load_param Declared "A parameter of the current function."
            () -> N [param_idx arg_num_lsb_zero] DROP {26.2..}
            () -> N [param_idx] DROP {..26.2};
        load_printf_base_identifier Uniform +SystemValue(Uint) "What is added to this shader's format string numbers." () -> 1 (32) [] PURE {24.2..25.1};
        load_printf_buffer_address Uniform +SystemValue(Uint) +Supplied(ByDriver) "The address of the buffer that `printf` writes to." () -> 1 (32 64) [] PURE {21.0..};
        load_sampler_lod_parameters Divergent "A sampler's lowest and highest level of detail, and its bias." (sampler 1) -> N [] PURE {25.1..};
        load_work_dim Uniform +SystemValue(Uint) +Supplied(ByDriver) "How many dimensions an OpenCL dispatch has." () -> 1 (32) [] PURE {..};
        load_work_group_id Uniform +Now(load_workgroup_id) +SystemValue(Uint) "The workgroup's position in the dispatch." () -> 3 (32 64) [] PURE {..21.1};
        load_work_group_id_zero_base Uniform +Now(load_workgroup_id_zero_base) +SystemValue(Uint) "The workgroup's position in the dispatch, without the API's offset." () -> 3 (32) [] PURE {..21.1};
        load_workgroup_id Uniform +SystemValue(Uint) "The workgroup's position in the dispatch."
            () -> 3 (32) [] PURE {23.3..}
            () -> 3 (32 64) [] PURE {21.2..23.2};
        load_workgroup_id_zero_base Uniform +SystemValue(Uint) "The workgroup's position in the dispatch, without the API's offset." () -> 3 (32) [] PURE {21.2..24.1};
        load_workgroup_index Uniform +SystemValue(Uint) "The workgroup's position in the dispatch, as one number." () -> 1 (32) [] PURE {22.1..};
        load_workgroup_size Uniform +SystemValue(Uint) +Supplied(AtLaunch) "The size of a workgroup in invocations." () -> 3 (32) [] PURE {21.2..};
        nop Uniform "Does nothing." () [] DROP {..};
        parallel_copy Divergent "One of a run of copies that all read before any writes, made when leaving SSA form." (value _, register _) -> N [src_is_reg dst_is_reg] KEEP {25.3..};
        printf Divergent "Formats and prints a struct of arguments. The result says whether that worked."
            (arguments 1) -> 1 (32) [fmt_idx] KEEP {25.1..}
            (format 1, arguments 1) -> 1 (32) [] KEEP {21.0..25.1};
        printf_abort Uniform "Stops the program with a device fault, usually after a `printf` that says why." () [] KEEP {25.0..};
        shader_clock Uniform "A 64-bit time counter as its low and high halves, kept for the subgroup or the device."
            () -> 2 (32) [memory_scope] DROP {21.0..}
            () -> 2 [memory_scope] DROP {..20.3};
        r#use = "use" Uniform "Keeps a value alive, for tests." (value N) [] KEEP {24.2..};
    } } };
}

pub(super) use rows;
