//! Intrinsics for variables, registers, memory and barriers.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)* [None] {
        barrier Uniform +Barrier "Makes the invocations in `execution_scope` wait for one another, and orders the given kinds of memory within `memory_scope`." () [execution_scope memory_scope memory_semantics memory_modes] KEEP {23.3..};
        control_barrier Uniform +Barrier "Waits until every invocation of the workgroup or patch has arrived." () [] KEEP {..23.1};
        copy_deref Uniform +By(Deref) "Copies a whole value, of any type, from one deref to another." (to _, from _) [dst_access src_access] KEEP {..};
        decl_reg Declared "Declares a register, which unlike a value can be written many times. The result is its handle." () -> 1 [num_components num_array_elems bit_size divergent] DROP {23.2..};
        deref_buffer_address FromResourceAccess +By(Deref) "The address of the buffer that a deref names." (deref _) -> N [access] PURE {26.2..};
        deref_buffer_array_length FromResourceAccess +By(Deref) "The length of the runtime-sized array that ends a buffer."
            (deref _) -> 1 [access] PURE {21.1..}
            (deref _) -> 1 [] PURE {..21.0};
        deref_implicit_array_length Divergent +By(Deref) "The length of an array whose size the linker works out." (deref _) -> 1 [] PURE {24.3..};
        deref_mode_is Divergent +By(Deref) "Whether a generic pointer points into one of the given kinds of memory." (deref _) -> 1 [memory_modes] PURE {..};
        deref_texture_src Divergent +By(Deref) "Stands for a texture until inlining shows whether it is bindless." (deref 1) -> 1 [] PURE {24.2..};
        enqueue_node_payloads Uniform "Sends finished payloads to their work graph node." (payloads _) [] KEEP {23.3..};
        finalize_incoming_node_payload Divergent "Marks this workgroup as done with a shared payload; true for the last to do so." (payload _) -> 1 [] KEEP {23.3..};
        get_ssbo_size FromResourceAccess "The size of a storage buffer in bytes."
            (buffer _) -> 1 [access] PURE {25.3..}
            (buffer _) -> 1 (32) [access] PURE {21.1..26.0}
            (buffer _) -> 1 (32) [] PURE {21.0..21.0}
            (buffer _) -> 1 [] PURE {..20.3};
        get_ubo_size FromSources "The size of a uniform buffer in bytes."
            (buffer _) -> 1 [access] PURE {25.3..}
            (buffer _) -> 1 [] PURE {..26.0};
        group_memory_barrier Uniform +Barrier "Orders this invocation's memory accesses as its workgroup sees them." () [] KEEP {..23.1};
        initialize_node_payloads Uniform "Allocates payloads for a node of a work graph." (payloads _, count 1, node 1) [execution_scope] KEEP {23.3..};
        load_abort_buffer_size Uniform +SystemValue(Uint) "The size of the buffer that `abort` writes to." () -> 1 (32) [] PURE {26.2..};
        load_buffer_ptr_deref FromSources +By(Deref) "A pointer to the buffer that a heap descriptor describes." (deref _) -> N [access resource_type] PURE {25.3..};
        load_constant FromSources +Load(Constant) +Aligned +WholeBytes "Reads the shader's own constant data at byte `base + offset`."
            (offset 1) -> N [base range access align_mul align_offset] PURE {25.0..}
            (offset 1) -> N [base range align_mul align_offset] PURE {..24.3};
        load_constant_base_ptr Uniform +SystemValue(Uint) "The address of the shader's constant data." () -> N (32 64) [] PURE {..};
        load_deref FromSources +Load(Variable) +By(Deref) "Reads what a deref points to." (deref _) -> N [access] DROP {..};
        load_global FromSources +Load(Global) +Aligned +WholeBytes "Reads memory at an address." (address 1) -> N [access align_mul align_offset] DROP {..};
        load_global_2x32 FromSources +Load(Global) "Reads memory at an address given as its low and high halves." (address 2) -> N [access align_mul align_offset] DROP {22.2..};
        load_global_base_ptr Divergent +SystemValue(Uint) "The address of the program's global variables." () -> N (32 64) [] PURE {22.1..};
        load_global_bounded FromSources +Load(Global) "Reads memory at an address plus an offset that is checked against a bound." (address 1, offset 1, bound 1) -> N [access align_mul align_offset] DROP {25.1..};
        load_global_constant FromSources +Load(Global) +Aligned +WholeBytes "Reads memory that does not change while the shader runs." (address 1) -> N [access align_mul align_offset] PURE {..};
        load_global_constant_bounded FromSources +Load(Global) "Reads unchanging memory at an address plus an offset that is checked against a bound." (address 1, offset 1, bound 1) -> N [access align_mul align_offset] PURE {21.1..};
        load_global_constant_offset FromSources +Load(Global) "Reads unchanging memory at an address plus an offset." (address 1, offset 1) -> N [access align_mul align_offset] PURE {21.1..};
        load_global_offset FromSources +Load(Global) "Reads memory at an address plus an offset." (address 1, offset 1) -> N [base access align_mul align_offset offset_shift range] DROP {26.2..};
        load_preamble Uniform "Reads a value that the preamble computed once for the whole draw or dispatch."
            () -> N [base preamble_class] PURE {25.1..}
            () -> N [base] PURE {22.1..25.1};
        load_printf_buffer_size Uniform +SystemValue(Uint) +Supplied(ByDriver) "The size of the buffer that `printf` writes to." () -> 1 (32) [] PURE {25.0..};
        load_push_constant Uniform +Load(PushConstant) +WholeBytes "Reads the push constants at byte `base + offset`."
            (offset 1) -> N [base access range align_mul align_offset] PURE {26.2..}
            (offset 1) -> N [base range align_mul align_offset] PURE {23.1..26.2}
            (offset 1) -> N [base range] PURE {..23.0};
        load_reg FromSources +Load(Register) "Reads a register." (register 1) -> N [base legacy_fabs legacy_fneg] DROP {23.2..};
        load_reg_indirect FromSources +Load(Register) "Reads element `base + offset` of a register array." (register 1, offset 1) -> N [base legacy_fabs legacy_fneg] DROP {23.2..};
        load_scratch Divergent +Load(Scratch) +Aligned +WholeBytes "Reads the invocation's private memory at a byte offset."
            (offset 1) -> N [access align_mul align_offset] DROP {25.3..}
            (offset 1) -> N [align_mul align_offset] DROP {..26.0};
        load_scratch_base_ptr Divergent +SystemValue(Uint) "The address of private memory: the shader's with `base=0`, the function's with `base=1`." () -> N (32 64) [base] PURE {..};
        load_shared FromSources +Load(Shared) +Aligned +WholeBytes "Reads the workgroup's shared memory at byte `base + offset`."
            (offset 1) -> N [base access align_mul align_offset] DROP {25.3..}
            (offset 1) -> N [base align_mul align_offset] DROP {..26.0};
        load_shared_base_ptr Divergent +SystemValue(Uint) "The address of the workgroup's shared memory." () -> N (32 64) [] PURE {..};
        load_ssbo FromResourceAccess +Load(Ssbo) +Aligned +WholeBytes "Reads a storage buffer at an offset, in bytes unless `offset_shift` scales it."
            (buffer _, offset 1) -> N [access align_mul align_offset offset_shift] DROP {25.3..}
            (buffer _, offset 1) -> N [access align_mul align_offset] DROP {..26.0};
        load_ssbo_address FromSources "The address of a place in a storage buffer."
            (buffer _, offset 1) -> N [access] PURE {26.2..}
            (buffer 1, offset 1) -> N [] PURE {24.3..26.2}
            (buffer 1) -> N [] PURE {..24.2};
        load_stack Divergent "Restores a value that was saved across a ray-tracing shader call." () -> N [base align_mul align_offset call_idx value_id] DROP {22.3..};
        load_task_payload FromSources +Load(TaskPayload) "Reads the data that a task shader passes to its mesh shaders."
            (offset 1) -> N [base access align_mul align_offset] DROP {25.3..}
            (offset 1) -> N [base align_mul align_offset] DROP {22.1..26.0};
        load_ubo FromResourceAccess +Load(Ubo) +Aligned +WholeBytes "Reads a uniform buffer at a byte offset." (buffer _, offset 1) -> N [access align_mul align_offset range_base range] PURE {..};
        load_ubo_vec4 FromResourceAccess +Load(Ubo) +WholeBytes "Reads a uniform buffer at `base + offset`, counted in 16-byte slots, starting from `component`."
            (buffer _, offset 1) -> N [access base component] PURE {22.0..}
            (buffer _, offset 1) -> N [access component] PURE {..21.3};
        load_uniform FromSources +Load(Uniform) +WholeBytes "Reads the default uniform block at `base + offset`, in units that the driver chooses."
            (offset 1) -> N [access base range dest_type] PURE {25.3..}
            (offset 1) -> N [base range dest_type] PURE {..26.0};
        load_vulkan_descriptor FromSources "Turns a resource reference into the descriptor or pointer that accesses use." (resource _) -> N [desc_type] PURE {..};
        memcpy_deref Uniform +By(Deref) "Copies a number of bytes from one deref to another." (to _, from _, size 1) [dst_access src_access] KEEP {..};
        memory_barrier Uniform +Barrier "Orders this invocation's accesses to all memory." () [] KEEP {..23.1};
        memory_barrier_atomic_counter Uniform +Barrier "Orders accesses to atomic counters." () [] KEEP {..23.1};
        memory_barrier_buffer Uniform +Barrier "Orders accesses to buffers." () [] KEEP {..23.1};
        memory_barrier_shared Uniform +Barrier "Orders accesses to shared memory." () [] KEEP {..23.1};
        memory_barrier_tcs_patch Uniform +Barrier "Orders accesses to the outputs of a tessellation control patch." () [] KEEP {..23.1};
        scoped_barrier Uniform +Barrier +Now(barrier) "A control and memory barrier with explicit scopes. Later named `barrier`."
            () [execution_scope memory_scope memory_semantics memory_modes] KEEP {21.0..23.2}
            () [execution_scope memory_semantics memory_modes memory_scope] KEEP {..20.3};
        store_deref Uniform +Store(Variable) +By(Deref) "Writes the components in the write mask to what a deref points to." (deref _, value N) [write_mask access] KEEP {..};
        store_global Uniform +Store(Global) +Aligned +WholeBytes "Writes memory at an address." (value N, address 1) [write_mask access align_mul align_offset] KEEP {..};
        store_global_2x32 Uniform +Store(Global) "Writes memory at an address given as its low and high halves." (value N, address 2) [write_mask access align_mul align_offset] KEEP {22.2..};
        store_global_offset Uniform +Store(Global) "Writes memory at an address plus an offset." (value N, address 1, offset 1) [base write_mask access align_mul align_offset offset_shift] KEEP {26.2..};
        store_preamble Uniform +Store(Special) "Hands a value from the preamble to the main shader."
            (value N) [base preamble_class] KEEP {25.1..}
            (value N) [base] KEEP {22.1..25.1};
        store_preamble_dynamic Uniform +Store(Special) "Hands a value from the preamble to the main shader, at a computed offset." (value N, offset 1) [preamble_class] KEEP {25.3..};
        store_reg Uniform +Store(Register) "Writes a register." (value N, register 1) [base write_mask legacy_fsat] KEEP {23.2..};
        store_reg_indirect Uniform +Store(Register) "Writes element `base + offset` of a register array." (value N, register 1, offset 1) [base write_mask legacy_fsat] KEEP {23.2..};
        store_scratch Uniform +Store(Scratch) +Aligned +WholeBytes "Writes the invocation's private memory at a byte offset." (value N, offset 1) [align_mul align_offset write_mask] KEEP {..};
        store_shared Uniform +Store(Shared) +Aligned +WholeBytes "Writes the workgroup's shared memory at byte `base + offset`."
            (value N, offset 1) [base access write_mask align_mul align_offset] KEEP {25.3..}
            (value N, offset 1) [base write_mask align_mul align_offset] KEEP {..26.0};
        store_ssbo Uniform +Store(Ssbo) +Aligned +WholeBytes "Writes a storage buffer at an offset, in bytes unless `offset_shift` scales it."
            (value N, buffer _, offset 1) [write_mask access align_mul align_offset offset_shift] KEEP {25.3..}
            (value N, buffer _, offset 1) [write_mask access align_mul align_offset] KEEP {..26.0};
        store_stack Uniform +Store(Special) "Saves a value across a ray-tracing shader call." (value N) [base align_mul align_offset write_mask call_idx value_id] KEEP {22.3..};
        store_task_payload Uniform +Store(TaskPayload) "Writes the data that a task shader passes to its mesh shaders."
            (value N, offset 1) [base access write_mask align_mul align_offset] KEEP {25.3..}
            (value N, offset 1) [base write_mask align_mul align_offset] KEEP {22.1..26.0};
        unit_test_uniform_input Uniform +UnitTest "An unknown uniform value, in a compiler test." () -> N [base] KEEP {25.3..};
        vulkan_resource_index FromSources "Refers to one array element of a Vulkan descriptor binding."
            (index 1) -> N [desc_set binding desc_type resource_type] PURE {25.3..}
            (index 1) -> N [desc_set binding desc_type] PURE {..26.0};
        vulkan_resource_reindex FromSources "Moves a resource reference along its descriptor array." (resource N, delta 1) -> N [desc_type] PURE {..};
    } } };
}

pub(super) use rows;
