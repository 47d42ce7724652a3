//! Intrinsics for atomic operations on memory and counters.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)* [None] {
        atomic_counter_add Divergent +Atomic(Counter) +Applies(Iadd) "Atomically adds an integer to an atomic counter, and returns the old value."
            (offset 1, value 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1, value 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_add_deref Divergent +Atomic(Counter) +Applies(Iadd) +By(Deref) +Lowered(atomic_counter_add) "Atomically adds an integer to an atomic counter variable, and returns the old value." (deref _, value 1) -> 1 [] KEEP {..};
        atomic_counter_and Divergent +Atomic(Counter) +Applies(Iand) "Atomically ANDs a value into an atomic counter, and returns the old value."
            (offset 1, value 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1, value 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_and_deref Divergent +Atomic(Counter) +Applies(Iand) +By(Deref) +Lowered(atomic_counter_and) "Atomically ANDs a value into an atomic counter variable, and returns the old value." (deref _, value 1) -> 1 [] KEEP {..};
        atomic_counter_comp_swap Divergent +Atomic(Counter) +Applies(Cmpxchg) "Atomically compares and, if equal, replaces an atomic counter, and returns the old value."
            (offset 1, compare 1, value 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1, compare 1, value 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_comp_swap_deref Divergent +Atomic(Counter) +Applies(Cmpxchg) +By(Deref) +Lowered(atomic_counter_comp_swap) "Atomically compares and, if equal, replaces an atomic counter variable, and returns the old value." (deref _, compare 1, value 1) -> 1 [] KEEP {..};
        atomic_counter_exchange Divergent +Atomic(Counter) +Applies(Xchg) "Atomically replaces an atomic counter, and returns the old value."
            (offset 1, value 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1, value 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_exchange_deref Divergent +Atomic(Counter) +Applies(Xchg) +By(Deref) +Lowered(atomic_counter_exchange) "Atomically replaces an atomic counter variable, and returns the old value." (deref _, value 1) -> 1 [] KEEP {..};
        atomic_counter_inc Divergent +Atomic(Counter) "Atomically increments an atomic counter, and returns the old value."
            (offset 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_inc_deref Divergent +Atomic(Counter) +By(Deref) +Lowered(atomic_counter_inc) "Atomically increments an atomic counter variable, and returns the old value." (deref _) -> 1 [] KEEP {..};
        atomic_counter_max Divergent +Atomic(Counter) +Applies(Umax) "Atomically takes the maximum with an atomic counter, and returns the old value."
            (offset 1, value 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1, value 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_max_deref Divergent +Atomic(Counter) +Applies(Umax) +By(Deref) +Lowered(atomic_counter_max) "Atomically takes the maximum with an atomic counter variable, and returns the old value." (deref _, value 1) -> 1 [] KEEP {..};
        atomic_counter_min Divergent +Atomic(Counter) +Applies(Umin) "Atomically takes the minimum with an atomic counter, and returns the old value."
            (offset 1, value 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1, value 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_min_deref Divergent +Atomic(Counter) +Applies(Umin) +By(Deref) +Lowered(atomic_counter_min) "Atomically takes the minimum with an atomic counter variable, and returns the old value." (deref _, value 1) -> 1 [] KEEP {..};
        atomic_counter_or Divergent +Atomic(Counter) +Applies(Ior) "Atomically ORs a value into an atomic counter, and returns the old value."
            (offset 1, value 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1, value 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_or_deref Divergent +Atomic(Counter) +Applies(Ior) +By(Deref) +Lowered(atomic_counter_or) "Atomically ORs a value into an atomic counter variable, and returns the old value." (deref _, value 1) -> 1 [] KEEP {..};
        atomic_counter_post_dec Divergent +Atomic(Counter) "Atomically decrements an atomic counter, and returns the old value."
            (offset 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_post_dec_deref Divergent +Atomic(Counter) +By(Deref) +Lowered(atomic_counter_post_dec) "Atomically decrements an atomic counter variable, and returns the old value." (deref _) -> 1 [] KEEP {..};
        atomic_counter_pre_dec Divergent +Atomic(Counter) "Atomically decrements an atomic counter, and returns the new value."
            (offset 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_pre_dec_deref Divergent +Atomic(Counter) +By(Deref) +Lowered(atomic_counter_pre_dec) "Atomically decrements an atomic counter variable, and returns the new value." (deref _) -> 1 [] KEEP {..};
        atomic_counter_read FromSources +Load(Counter) "Reads an atomic counter."
            (offset 1) -> 1 [base range_base] DROP {23.1..}
            (offset 1) -> 1 [base] DROP {..23.0};
        atomic_counter_read_deref FromSources +Load(Counter) +By(Deref) +Lowered(atomic_counter_read) "Reads an atomic counter variable." (deref _) -> 1 [] DROP {..};
        atomic_counter_xor Divergent +Atomic(Counter) +Applies(Ixor) "Atomically XORs a value into an atomic counter, and returns the old value."
            (offset 1, value 1) -> 1 [base range_base] KEEP {23.1..}
            (offset 1, value 1) -> 1 [base] KEEP {..23.0};
        atomic_counter_xor_deref Divergent +Atomic(Counter) +Applies(Ixor) +By(Deref) +Lowered(atomic_counter_xor) "Atomically XORs a value into an atomic counter variable, and returns the old value." (deref _, value 1) -> 1 [] KEEP {..};
        deref_atomic Divergent +Atomic(Variable) +By(Deref) "Atomically applies `atomic_op` to what a deref points to, and returns the old value."
            (deref _, value N) -> N [access atomic_op] KEEP {26.2..}
            (deref _, value 1) -> 1 [access atomic_op] KEEP {23.2..26.2};
        deref_atomic_add Divergent +Atomic(Variable) +Applies(Iadd) +Now(deref_atomic) +By(Deref) "Atomically adds an integer to what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_and Divergent +Atomic(Variable) +Applies(Iand) +Now(deref_atomic) +By(Deref) "Atomically ANDs a value into what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_comp_swap Divergent +Atomic(Variable) +Applies(Cmpxchg) +Now(deref_atomic_swap) +By(Deref) "Atomically compares and, if equal, replaces what a deref points to, and returns the old value." (deref _, compare 1, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_exchange Divergent +Atomic(Variable) +Applies(Xchg) +Now(deref_atomic) +By(Deref) "Atomically replaces what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_fadd Divergent +Atomic(Variable) +Applies(Fadd) +Now(deref_atomic) +By(Deref) "Atomically adds a float to what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_fcomp_swap Divergent +Atomic(Variable) +Applies(Fcmpxchg) +Now(deref_atomic_swap) +By(Deref) "Atomically compares as floats and, if equal, replaces what a deref points to, and returns the old value." (deref _, compare 1, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_fmax Divergent +Atomic(Variable) +Applies(Fmax) +Now(deref_atomic) +By(Deref) "Atomically takes the float maximum with what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_fmin Divergent +Atomic(Variable) +Applies(Fmin) +Now(deref_atomic) +By(Deref) "Atomically takes the float minimum with what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_imax Divergent +Atomic(Variable) +Applies(Imax) +Now(deref_atomic) +By(Deref) "Atomically takes the signed maximum with what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_imin Divergent +Atomic(Variable) +Applies(Imin) +Now(deref_atomic) +By(Deref) "Atomically takes the signed minimum with what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_or Divergent +Atomic(Variable) +Applies(Ior) +Now(deref_atomic) +By(Deref) "Atomically ORs a value into what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_swap Divergent +Atomic(Variable) +By(Deref) "Atomically compares and, if equal, replaces what a deref points to, and returns the old value."
            (deref _, compare N, value N) -> N [access atomic_op] KEEP {26.2..}
            (deref _, compare 1, value 1) -> 1 [access atomic_op] KEEP {23.2..26.2};
        deref_atomic_umax Divergent +Atomic(Variable) +Applies(Umax) +Now(deref_atomic) +By(Deref) "Atomically takes the unsigned maximum with what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_umin Divergent +Atomic(Variable) +Applies(Umin) +Now(deref_atomic) +By(Deref) "Atomically takes the unsigned minimum with what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        deref_atomic_xor Divergent +Atomic(Variable) +Applies(Ixor) +Now(deref_atomic) +By(Deref) "Atomically XORs a value into what a deref points to, and returns the old value." (deref _, value 1) -> 1 [access] KEEP {..23.1};
        global_atomic Divergent +Atomic(Global) "Atomically applies `atomic_op` to the memory at an address, and returns the old value."
            (address 1, value N) -> N [access atomic_op] KEEP {26.2..}
            (address 1, value 1) -> 1 [atomic_op] KEEP {23.2..26.2};
        global_atomic_2x32 Divergent +Atomic(Global) "Atomically applies `atomic_op` to the memory at an address given as two halves, and returns the old value."
            (address 2, value N) -> N [access atomic_op] KEEP {26.2..}
            (address 2, value 1) -> 1 [atomic_op] KEEP {23.2..26.2};
        global_atomic_add Divergent +Atomic(Global) +Applies(Iadd) +Now(global_atomic) "Atomically adds an integer to the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_add_2x32 Divergent +Atomic(Global) +Applies(Iadd) +Now(global_atomic_2x32) "Atomically adds an integer to the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_and Divergent +Atomic(Global) +Applies(Iand) +Now(global_atomic) "Atomically ANDs a value into the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_and_2x32 Divergent +Atomic(Global) +Applies(Iand) +Now(global_atomic_2x32) "Atomically ANDs a value into the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_comp_swap Divergent +Atomic(Global) +Applies(Cmpxchg) +Now(global_atomic_swap) "Atomically compares and, if equal, replaces the memory at an address, and returns the old value."
            (address 1, compare 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, compare 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_comp_swap_2x32 Divergent +Atomic(Global) +Applies(Cmpxchg) +Now(global_atomic_swap_2x32) "Atomically compares and, if equal, replaces the memory at an address given as two halves, and returns the old value." (address 2, compare 1, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_exchange Divergent +Atomic(Global) +Applies(Xchg) +Now(global_atomic) "Atomically replaces the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_exchange_2x32 Divergent +Atomic(Global) +Applies(Xchg) +Now(global_atomic_2x32) "Atomically replaces the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_fadd Divergent +Atomic(Global) +Applies(Fadd) +Now(global_atomic) "Atomically adds a float to the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_fadd_2x32 Divergent +Atomic(Global) +Applies(Fadd) +Now(global_atomic_2x32) "Atomically adds a float to the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_fcomp_swap Divergent +Atomic(Global) +Applies(Fcmpxchg) +Now(global_atomic_swap) "Atomically compares as floats and, if equal, replaces the memory at an address, and returns the old value."
            (address 1, compare 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, compare 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_fcomp_swap_2x32 Divergent +Atomic(Global) +Applies(Fcmpxchg) +Now(global_atomic_swap_2x32) "Atomically compares as floats and, if equal, replaces the memory at an address given as two halves, and returns the old value." (address 2, compare 1, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_fmax Divergent +Atomic(Global) +Applies(Fmax) +Now(global_atomic) "Atomically takes the float maximum with the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_fmax_2x32 Divergent +Atomic(Global) +Applies(Fmax) +Now(global_atomic_2x32) "Atomically takes the float maximum with the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_fmin Divergent +Atomic(Global) +Applies(Fmin) +Now(global_atomic) "Atomically takes the float minimum with the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_fmin_2x32 Divergent +Atomic(Global) +Applies(Fmin) +Now(global_atomic_2x32) "Atomically takes the float minimum with the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_imax Divergent +Atomic(Global) +Applies(Imax) +Now(global_atomic) "Atomically takes the signed maximum with the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_imax_2x32 Divergent +Atomic(Global) +Applies(Imax) +Now(global_atomic_2x32) "Atomically takes the signed maximum with the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_imin Divergent +Atomic(Global) +Applies(Imin) +Now(global_atomic) "Atomically takes the signed minimum with the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_imin_2x32 Divergent +Atomic(Global) +Applies(Imin) +Now(global_atomic_2x32) "Atomically takes the signed minimum with the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_or Divergent +Atomic(Global) +Applies(Ior) +Now(global_atomic) "Atomically ORs a value into the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_or_2x32 Divergent +Atomic(Global) +Applies(Ior) +Now(global_atomic_2x32) "Atomically ORs a value into the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_swap Divergent +Atomic(Global) "Atomically compares and, if equal, replaces the memory at an address, and returns the old value."
            (address 1, compare N, value N) -> N [access atomic_op] KEEP {26.2..}
            (address 1, compare 1, value 1) -> 1 [atomic_op] KEEP {23.2..26.2};
        global_atomic_swap_2x32 Divergent +Atomic(Global) "Atomically compares and, if equal, replaces the memory at an address given as two halves, and returns the old value."
            (address 2, compare N, value N) -> N [access atomic_op] KEEP {26.2..}
            (address 2, compare 1, value 1) -> 1 [atomic_op] KEEP {23.2..26.2};
        global_atomic_umax Divergent +Atomic(Global) +Applies(Umax) +Now(global_atomic) "Atomically takes the unsigned maximum with the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_umax_2x32 Divergent +Atomic(Global) +Applies(Umax) +Now(global_atomic_2x32) "Atomically takes the unsigned maximum with the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_umin Divergent +Atomic(Global) +Applies(Umin) +Now(global_atomic) "Atomically takes the unsigned minimum with the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_umin_2x32 Divergent +Atomic(Global) +Applies(Umin) +Now(global_atomic_2x32) "Atomically takes the unsigned minimum with the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        global_atomic_xor Divergent +Atomic(Global) +Applies(Ixor) +Now(global_atomic) "Atomically XORs a value into the memory at an address, and returns the old value."
            (address 1, value 1) -> 1 [] KEEP {22.1..23.1}
            (address 1, value 1) -> 1 [base] KEEP {..22.0};
        global_atomic_xor_2x32 Divergent +Atomic(Global) +Applies(Ixor) +Now(global_atomic_2x32) "Atomically XORs a value into the memory at an address given as two halves, and returns the old value." (address 2, value 1) -> 1 [] KEEP {22.2..23.1};
        shared_atomic Divergent +Atomic(Shared) "Atomically applies `atomic_op` to a place in shared memory, and returns the old value."
            (offset 1, value N) -> N [access base atomic_op] KEEP {26.2..}
            (offset 1, value 1) -> 1 [base atomic_op] KEEP {23.2..26.2};
        shared_atomic_add Divergent +Atomic(Shared) +Applies(Iadd) +Now(shared_atomic) "Atomically adds an integer to a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_and Divergent +Atomic(Shared) +Applies(Iand) +Now(shared_atomic) "Atomically ANDs a value into a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_comp_swap Divergent +Atomic(Shared) +Applies(Cmpxchg) +Now(shared_atomic_swap) "Atomically compares and, if equal, replaces a place in shared memory, and returns the old value." (offset 1, compare 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_exchange Divergent +Atomic(Shared) +Applies(Xchg) +Now(shared_atomic) "Atomically replaces a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_fadd Divergent +Atomic(Shared) +Applies(Fadd) +Now(shared_atomic) "Atomically adds a float to a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_fcomp_swap Divergent +Atomic(Shared) +Applies(Fcmpxchg) +Now(shared_atomic_swap) "Atomically compares as floats and, if equal, replaces a place in shared memory, and returns the old value." (offset 1, compare 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_fmax Divergent +Atomic(Shared) +Applies(Fmax) +Now(shared_atomic) "Atomically takes the float maximum with a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_fmin Divergent +Atomic(Shared) +Applies(Fmin) +Now(shared_atomic) "Atomically takes the float minimum with a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_imax Divergent +Atomic(Shared) +Applies(Imax) +Now(shared_atomic) "Atomically takes the signed maximum with a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_imin Divergent +Atomic(Shared) +Applies(Imin) +Now(shared_atomic) "Atomically takes the signed minimum with a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_or Divergent +Atomic(Shared) +Applies(Ior) +Now(shared_atomic) "Atomically ORs a value into a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_swap Divergent +Atomic(Shared) "Atomically compares and, if equal, replaces a place in shared memory, and returns the old value."
            (offset 1, compare N, value N) -> N [access base atomic_op] KEEP {26.2..}
            (offset 1, compare 1, value 1) -> 1 [base atomic_op] KEEP {23.2..26.2};
        shared_atomic_umax Divergent +Atomic(Shared) +Applies(Umax) +Now(shared_atomic) "Atomically takes the unsigned maximum with a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_umin Divergent +Atomic(Shared) +Applies(Umin) +Now(shared_atomic) "Atomically takes the unsigned minimum with a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        shared_atomic_xor Divergent +Atomic(Shared) +Applies(Ixor) +Now(shared_atomic) "Atomically XORs a value into a place in shared memory, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {..23.1};
        ssbo_atomic Divergent +Atomic(Ssbo) "Atomically applies `atomic_op` to a place in a storage buffer, and returns the old value."
            (buffer _, offset 1, value N) -> N [access atomic_op offset_shift] KEEP {26.2..}
            (buffer _, offset 1, value 1) -> 1 [access atomic_op offset_shift] KEEP {25.3..26.2}
            (buffer _, offset 1, value 1) -> 1 [access atomic_op] KEEP {23.2..26.0};
        ssbo_atomic_add Divergent +Atomic(Ssbo) +Applies(Iadd) +Now(ssbo_atomic) "Atomically adds an integer to a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_and Divergent +Atomic(Ssbo) +Applies(Iand) +Now(ssbo_atomic) "Atomically ANDs a value into a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_comp_swap Divergent +Atomic(Ssbo) +Applies(Cmpxchg) +Now(ssbo_atomic_swap) "Atomically compares and, if equal, replaces a place in a storage buffer, and returns the old value." (buffer _, offset 1, compare 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_exchange Divergent +Atomic(Ssbo) +Applies(Xchg) +Now(ssbo_atomic) "Atomically replaces a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_fadd Divergent +Atomic(Ssbo) +Applies(Fadd) +Now(ssbo_atomic) "Atomically adds a float to a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_fcomp_swap Divergent +Atomic(Ssbo) +Applies(Fcmpxchg) +Now(ssbo_atomic_swap) "Atomically compares as floats and, if equal, replaces a place in a storage buffer, and returns the old value." (buffer _, offset 1, compare 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_fmax Divergent +Atomic(Ssbo) +Applies(Fmax) +Now(ssbo_atomic) "Atomically takes the float maximum with a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_fmin Divergent +Atomic(Ssbo) +Applies(Fmin) +Now(ssbo_atomic) "Atomically takes the float minimum with a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_imax Divergent +Atomic(Ssbo) +Applies(Imax) +Now(ssbo_atomic) "Atomically takes the signed maximum with a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_imin Divergent +Atomic(Ssbo) +Applies(Imin) +Now(ssbo_atomic) "Atomically takes the signed minimum with a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_or Divergent +Atomic(Ssbo) +Applies(Ior) +Now(ssbo_atomic) "Atomically ORs a value into a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_swap Divergent +Atomic(Ssbo) "Atomically compares and, if equal, replaces a place in a storage buffer, and returns the old value."
            (buffer _, offset 1, compare N, value N) -> N [access atomic_op offset_shift] KEEP {26.2..}
            (buffer _, offset 1, compare 1, value 1) -> 1 [access atomic_op offset_shift] KEEP {25.3..26.2}
            (buffer _, offset 1, compare 1, value 1) -> 1 [access atomic_op] KEEP {23.2..26.0};
        ssbo_atomic_umax Divergent +Atomic(Ssbo) +Applies(Umax) +Now(ssbo_atomic) "Atomically takes the unsigned maximum with a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_umin Divergent +Atomic(Ssbo) +Applies(Umin) +Now(ssbo_atomic) "Atomically takes the unsigned minimum with a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        ssbo_atomic_xor Divergent +Atomic(Ssbo) +Applies(Ixor) +Now(ssbo_atomic) "Atomically XORs a value into a place in a storage buffer, and returns the old value." (buffer _, offset 1, value 1) -> 1 [access] KEEP {..23.1};
        task_payload_atomic Divergent +Atomic(TaskPayload) "Atomically applies `atomic_op` to a place in the task payload, and returns the old value."
            (offset 1, value N) -> N [access base atomic_op] KEEP {26.2..}
            (offset 1, value 1) -> 1 [base atomic_op] KEEP {23.2..26.2};
        task_payload_atomic_add Divergent +Atomic(TaskPayload) +Applies(Iadd) +Now(task_payload_atomic) "Atomically adds an integer to a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_and Divergent +Atomic(TaskPayload) +Applies(Iand) +Now(task_payload_atomic) "Atomically ANDs a value into a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_comp_swap Divergent +Atomic(TaskPayload) +Applies(Cmpxchg) +Now(task_payload_atomic_swap) "Atomically compares and, if equal, replaces a place in the task payload, and returns the old value." (offset 1, compare 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_exchange Divergent +Atomic(TaskPayload) +Applies(Xchg) +Now(task_payload_atomic) "Atomically replaces a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_fadd Divergent +Atomic(TaskPayload) +Applies(Fadd) +Now(task_payload_atomic) "Atomically adds a float to a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_fcomp_swap Divergent +Atomic(TaskPayload) +Applies(Fcmpxchg) +Now(task_payload_atomic_swap) "Atomically compares as floats and, if equal, replaces a place in the task payload, and returns the old value." (offset 1, compare 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_fmax Divergent +Atomic(TaskPayload) +Applies(Fmax) +Now(task_payload_atomic) "Atomically takes the float maximum with a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_fmin Divergent +Atomic(TaskPayload) +Applies(Fmin) +Now(task_payload_atomic) "Atomically takes the float minimum with a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_imax Divergent +Atomic(TaskPayload) +Applies(Imax) +Now(task_payload_atomic) "Atomically takes the signed maximum with a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_imin Divergent +Atomic(TaskPayload) +Applies(Imin) +Now(task_payload_atomic) "Atomically takes the signed minimum with a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_or Divergent +Atomic(TaskPayload) +Applies(Ior) +Now(task_payload_atomic) "Atomically ORs a value into a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_swap Divergent +Atomic(TaskPayload) "Atomically compares and, if equal, replaces a place in the task payload, and returns the old value."
            (offset 1, compare N, value N) -> N [access base atomic_op] KEEP {26.2..}
            (offset 1, compare 1, value 1) -> 1 [base atomic_op] KEEP {23.2..26.2};
        task_payload_atomic_umax Divergent +Atomic(TaskPayload) +Applies(Umax) +Now(task_payload_atomic) "Atomically takes the unsigned maximum with a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_umin Divergent +Atomic(TaskPayload) +Applies(Umin) +Now(task_payload_atomic) "Atomically takes the unsigned minimum with a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
        task_payload_atomic_xor Divergent +Atomic(TaskPayload) +Applies(Ixor) +Now(task_payload_atomic) "Atomically XORs a value into a place in the task payload, and returns the old value." (offset 1, value 1) -> 1 [base] KEEP {22.2..23.1};
    } } };
}

pub(super) use rows;
