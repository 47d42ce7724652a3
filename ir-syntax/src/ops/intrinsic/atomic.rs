//! Intrinsics for atomic operations on memory and counters.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)*
        atomic_counter_add Divergent "Atomically adds an integer to an atomic counter, and returns the old value."
            (offset 1, value 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1, value 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_add_deref Divergent "Atomically adds an integer to an atomic counter variable, and returns the old value." (deref _, value 1) -> 1 [] KEEP {..};
        atomic_counter_and Divergent "Atomically ANDs a value into an atomic counter, and returns the old value."
            (offset 1, value 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1, value 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_and_deref Divergent "Atomically ANDs a value into an atomic counter variable, and returns the old value." (deref _, value 1) -> 1 [] KEEP {..};
        atomic_counter_comp_swap Divergent "Atomically compares and, if equal, replaces an atomic counter, and returns the old value."
            (offset 1, compare 1, value 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1, compare 1, value 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_comp_swap_deref Divergent "Atomically compares and, if equal, replaces an atomic counter variable, and returns the old value." (deref _, compare 1, value 1) -> 1 [] KEEP {..};
        atomic_counter_exchange Divergent "Atomically replaces an atomic counter, and returns the old value."
            (offset 1, value 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1, value 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_exchange_deref Divergent "Atomically replaces an atomic counter variable, and returns the old value." (deref _, value 1) -> 1 [] KEEP {..};
        atomic_counter_inc Divergent "Atomically increments an atomic counter, and returns the old value."
            (offset 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_inc_deref Divergent "Atomically increments an atomic counter variable, and returns the old value." (deref _) -> 1 [] KEEP {..};
        atomic_counter_max Divergent "Atomically takes the maximum with an atomic counter, and returns the old value."
            (offset 1, value 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1, value 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_max_deref Divergent "Atomically takes the maximum with an atomic counter variable, and returns the old value." (deref _, value 1) -> 1 [] KEEP {..};
        atomic_counter_min Divergent "Atomically takes the minimum with an atomic counter, and returns the old value."
            (offset 1, value 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1, value 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_min_deref Divergent "Atomically takes the minimum with an atomic counter variable, and returns the old value." (deref _, value 1) -> 1 [] KEEP {..};
        atomic_counter_or Divergent "Atomically ORs a value into an atomic counter, and returns the old value."
            (offset 1, value 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1, value 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_or_deref Divergent "Atomically ORs a value into an atomic counter variable, and returns the old value." (deref _, value 1) -> 1 [] KEEP {..};
        atomic_counter_post_dec Divergent "Atomically decrements an atomic counter, and returns the old value."
            (offset 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_post_dec_deref Divergent "Atomically decrements an atomic counter variable, and returns the old value." (deref _) -> 1 [] KEEP {..};
        atomic_counter_pre_dec Divergent "Atomically decrements an atomic counter, and returns the new value."
            (offset 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_pre_dec_deref Divergent "Atomically decrements an atomic counter variable, and returns the new value." (deref _) -> 1 [] KEEP {..};
        atomic_counter_read FromSources "Reads an atomic counter."
            (offset 1) -> 1 [base range_base] DROP {23.1..}
            (offset 1) -> 1 [base] DROP {..23.0};
        atomic_counter_read_deref FromSources "Reads an atomic counter variable." (deref _) -> 1 [] DROP {..};
        atomic_counter_xor Divergent "Atomically XORs a value into an atomic counter, and returns the old value."
            (offset 1, value 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1, value 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_xor_deref Divergent "Atomically XORs a value into an atomic counter variable, and returns the old value." (deref _, value 1) -> 1 [] KEEP {..};
        deref_atomic Divergent "Atomically applies `atomic_op` to what a deref points to, and returns the old value."
            (deref _, value N) -> N [access atomic_op] KEEP {26.2..}
            (deref _, value 1) -> 1 [access atomic_op] KEEP {23.2..26.2};
        deref_atomic_add Divergent "Atomically adds an integer to what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_and Divergent "Atomically ANDs a value into what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_comp_swap Divergent "Atomically compares and, if equal, replaces what a deref points to, and returns the old value." (deref _, compare 1, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_exchange Divergent "Atomically replaces what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_fadd Divergent "Atomically adds a float to what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_fcomp_swap Divergent "Atomically compares as floats and, if equal, replaces what a deref points to, and returns the old value." (deref _, compare 1, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_fmax Divergent "Atomically takes the float maximum with what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_fmin Divergent "Atomically takes the float minimum with what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_imax Divergent "Atomically takes the signed maximum with what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_imin Divergent "Atomically takes the signed minimum with what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_or Divergent "Atomically ORs a value into what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_swap Divergent "Atomically compares and, if equal, replaces what a deref points to, and returns the old value."
            (deref _, compare N, value N) -> N [access atomic_op] KEEP {26.2..}
            (deref _, compare 1, value 1) -> 1 [access atomic_op] KEEP {23.2..26.2};
        deref_atomic_umax Divergent "Atomically takes the unsigned maximum with what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_umin Divergent "Atomically takes the unsigned minimum with what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_xor Divergent "Atomically XORs a value into what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        global_atomic Divergent "Atomically applies `atomic_op` to the memory at an address, and returns the old value."
            (address 1, value N) -> N [access atomic_op] KEEP {26.2..}
            (address 1, value 1) -> 1 [atomic_op] KEEP {23.2..26.2};
        global_atomic_2x32 Divergent "Atomically applies `atomic_op` to the memory at an address given as two halves, and returns the old value."
            (address 2, value N) -> N [access atomic_op] KEEP {26.2..}
            (address 2, value 1) -> 1 [atomic_op] KEEP {23.2..26.2};
        global_atomic_add Divergent "Atomically adds an integer to the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_add_2x32 Divergent "Atomically adds an integer to the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_and Divergent "Atomically ANDs a value into the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_and_2x32 Divergent "Atomically ANDs a value into the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_comp_swap Divergent "Atomically compares and, if equal, replaces the memory at an address, and returns the old value."
            (address 1, compare 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, compare 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_comp_swap_2x32 Divergent "Atomically compares and, if equal, replaces the memory at an address given as two halves, and returns the old value." (address 2, compare 1, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_exchange Divergent "Atomically replaces the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_exchange_2x32 Divergent "Atomically replaces the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_fadd Divergent "Atomically adds a float to the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_fadd_2x32 Divergent "Atomically adds a float to the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_fcomp_swap Divergent "Atomically compares as floats and, if equal, replaces the memory at an address, and returns the old value."
            (address 1, compare 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, compare 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_fcomp_swap_2x32 Divergent "Atomically compares as floats and, if equal, replaces the memory at an address given as two halves, and returns the old value." (address 2, compare 1, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_fmax Divergent "Atomically takes the float maximum with the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_fmax_2x32 Divergent "Atomically takes the float maximum with the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_fmin Divergent "Atomically takes the float minimum with the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_fmin_2x32 Divergent "Atomically takes the float minimum with the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_imax Divergent "Atomically takes the signed maximum with the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_imax_2x32 Divergent "Atomically takes the signed maximum with the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_imin Divergent "Atomically takes the signed minimum with the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_imin_2x32 Divergent "Atomically takes the signed minimum with the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_or Divergent "Atomically ORs a value into the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_or_2x32 Divergent "Atomically ORs a value into the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_swap Divergent "Atomically compares and, if equal, replaces the memory at an address, and returns the old value."
            (address 1, compare N, value N) -> N [access atomic_op] KEEP {26.2..}
            (address 1, compare 1, value 1) -> 1 [atomic_op] KEEP {23.2..26.2};
        global_atomic_swap_2x32 Divergent "Atomically compares and, if equal, replaces the memory at an address given as two halves, and returns the old value."
            (address 2, compare N, value N) -> N [access atomic_op] KEEP {26.2..}
            (address 2, compare 1, value 1) -> 1 [atomic_op] KEEP {23.2..26.2};
        global_atomic_umax Divergent "Atomically takes the unsigned maximum with the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_umax_2x32 Divergent "Atomically takes the unsigned maximum with the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_umin Divergent "Atomically takes the unsigned minimum with the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_umin_2x32 Divergent "Atomically takes the unsigned minimum with the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_xor Divergent "Atomically XORs a value into the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_xor_2x32 Divergent "Atomically XORs a value into the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        shared_atomic Divergent "Atomically applies `atomic_op` to a place in shared memory, and returns the old value."
            (offset 1, value N) -> N [access base atomic_op] KEEP {26.2..}
            (offset 1, value 1) -> 1 [base atomic_op] KEEP {23.2..26.2};
        shared_atomic_add Divergent "Atomically adds an integer to a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_and Divergent "Atomically ANDs a value into a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_comp_swap Divergent "Atomically compares and, if equal, replaces a place in shared memory, and returns the old value." (offset 1, compare 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_exchange Divergent "Atomically replaces a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_fadd Divergent "Atomically adds a float to a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_fcomp_swap Divergent "Atomically compares as floats and, if equal, replaces a place in shared memory, and returns the old value." (offset 1, compare 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_fmax Divergent "Atomically takes the float maximum with a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_fmin Divergent "Atomically takes the float minimum with a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_imax Divergent "Atomically takes the signed maximum with a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_imin Divergent "Atomically takes the signed minimum with a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_or Divergent "Atomically ORs a value into a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_swap Divergent "Atomically compares and, if equal, replaces a place in shared memory, and returns the old value."
            (offset 1, compare N, value N) -> N [access base atomic_op] KEEP {26.2..}
            (offset 1, compare 1, value 1) -> 1 [base atomic_op] KEEP {23.2..26.2};
        shared_atomic_umax Divergent "Atomically takes the unsigned maximum with a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_umin Divergent "Atomically takes the unsigned minimum with a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_xor Divergent "Atomically XORs a value into a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        ssbo_atomic Divergent "Atomically applies `atomic_op` to a place in a storage buffer, and returns the old value."
            (buffer _, offset 1, value N) -> N [access atomic_op offset_shift] KEEP {26.2..}
            (buffer _, offset 1, value 1) -> 1 [access atomic_op offset_shift] KEEP {25.3..26.2}
            (buffer _, offset 1, value 1) -> 1 [access atomic_op] KEEP {23.2..26.0};
        ssbo_atomic_add Divergent "Atomically adds an integer to a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_and Divergent "Atomically ANDs a value into a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_comp_swap Divergent "Atomically compares and, if equal, replaces a place in a storage buffer, and returns the old value." (buffer _, offset 1, compare 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_exchange Divergent "Atomically replaces a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_fadd Divergent "Atomically adds a float to a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_fcomp_swap Divergent "Atomically compares as floats and, if equal, replaces a place in a storage buffer, and returns the old value." (buffer _, offset 1, compare 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_fmax Divergent "Atomically takes the float maximum with a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_fmin Divergent "Atomically takes the float minimum with a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_imax Divergent "Atomically takes the signed maximum with a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_imin Divergent "Atomically takes the signed minimum with a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_or Divergent "Atomically ORs a value into a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_swap Divergent "Atomically compares and, if equal, replaces a place in a storage buffer, and returns the old value."
            (buffer _, offset 1, compare N, value N) -> N [access atomic_op offset_shift] KEEP {26.2..}
            (buffer _, offset 1, compare 1, value 1) -> 1 [access atomic_op offset_shift] KEEP {25.3..26.2}
            (buffer _, offset 1, compare 1, value 1) -> 1 [access atomic_op] KEEP {23.2..26.0};
        ssbo_atomic_umax Divergent "Atomically takes the unsigned maximum with a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_umin Divergent "Atomically takes the unsigned minimum with a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_xor Divergent "Atomically XORs a value into a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        task_payload_atomic Divergent "Atomically applies `atomic_op` to a place in the task payload, and returns the old value."
            (offset 1, value N) -> N [access base atomic_op] KEEP {26.2..}
            (offset 1, value 1) -> 1 [base atomic_op] KEEP {23.2..26.2};
        task_payload_atomic_add Divergent "Atomically adds an integer to a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_and Divergent "Atomically ANDs a value into a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_comp_swap Divergent "Atomically compares and, if equal, replaces a place in the task payload, and returns the old value." (offset 1, compare 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_exchange Divergent "Atomically replaces a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_fadd Divergent "Atomically adds a float to a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_fcomp_swap Divergent "Atomically compares as floats and, if equal, replaces a place in the task payload, and returns the old value." (offset 1, compare 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_fmax Divergent "Atomically takes the float maximum with a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_fmin Divergent "Atomically takes the float minimum with a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_imax Divergent "Atomically takes the signed maximum with a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_imin Divergent "Atomically takes the signed minimum with a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_or Divergent "Atomically ORs a value into a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_swap Divergent "Atomically compares and, if equal, replaces a place in the task payload, and returns the old value."
            (offset 1, compare N, value N) -> N [access base atomic_op] KEEP {26.2..}
            (offset 1, compare 1, value 1) -> 1 [base atomic_op] KEEP {23.2..26.2};
        task_payload_atomic_umax Divergent "Atomically takes the unsigned maximum with a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_umin Divergent "Atomically takes the unsigned minimum with a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_xor Divergent "Atomically XORs a value into a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
    } };
}

pub(super) use rows;
