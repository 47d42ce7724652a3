//! Intrinsics for storage images.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)* [None] {
        bindless_image_atomic Divergent +Image(Atomic) +Atomic(Image) +By(Handle) "Atomically applies `atomic_op` to a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value N) -> N [image_dim image_array format access atomic_op] KEEP {26.2..}
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access atomic_op] KEEP {23.2..26.2};
        bindless_image_atomic_add Divergent +Image(Atomic) +Atomic(Image) +By(Handle) +Applies(Iadd) +Now(bindless_image_atomic) "Atomically adds an integer to a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_and Divergent +Image(Atomic) +Atomic(Image) +By(Handle) +Applies(Iand) +Now(bindless_image_atomic) "Atomically ANDs a value into a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_comp_swap Divergent +Image(Atomic) +Atomic(Image) +By(Handle) +Applies(Cmpxchg) +Now(bindless_image_atomic_swap) "Atomically compares and, if equal, replaces a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, compare 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, compare 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_dec_wrap Divergent +Image(Atomic) +Atomic(Image) +By(Handle) +Applies(DecWrap) +Now(bindless_image_atomic) "Atomically decrements, wrapping at a limit, a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_exchange Divergent +Image(Atomic) +Atomic(Image) +By(Handle) +Applies(Xchg) +Now(bindless_image_atomic) "Atomically replaces a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_fadd Divergent +Image(Atomic) +Atomic(Image) +By(Handle) +Applies(Fadd) +Now(bindless_image_atomic) "Atomically adds a float to a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_fmax Divergent +Image(Atomic) +Atomic(Image) +By(Handle) +Applies(Fmax) +Now(bindless_image_atomic) "Atomically takes the float maximum with a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.1..22.0};
        bindless_image_atomic_fmin Divergent +Image(Atomic) +Atomic(Image) +By(Handle) +Applies(Fmin) +Now(bindless_image_atomic) "Atomically takes the float minimum with a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.1..22.0};
        bindless_image_atomic_imax Divergent +Image(Atomic) +Atomic(Image) +By(Handle) +Applies(Imax) +Now(bindless_image_atomic) "Atomically takes the signed maximum with a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_imin Divergent +Image(Atomic) +Atomic(Image) +By(Handle) +Applies(Imin) +Now(bindless_image_atomic) "Atomically takes the signed minimum with a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_inc_wrap Divergent +Image(Atomic) +Atomic(Image) +By(Handle) +Applies(IncWrap) +Now(bindless_image_atomic) "Atomically increments, wrapping at a limit, a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_or Divergent +Image(Atomic) +Atomic(Image) +By(Handle) +Applies(Ior) +Now(bindless_image_atomic) "Atomically ORs a value into a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_swap Divergent +Image(Atomic) +Atomic(Image) +By(Handle) "Atomically compares and, if equal, replaces a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, compare N, value N) -> N [image_dim image_array format access atomic_op] KEEP {26.2..}
            (image _, coord 4, sample 1, compare 1, value 1) -> 1 [image_dim image_array format access atomic_op] KEEP {23.2..26.2};
        bindless_image_atomic_umax Divergent +Image(Atomic) +Atomic(Image) +By(Handle) +Applies(Umax) +Now(bindless_image_atomic) "Atomically takes the unsigned maximum with a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_umin Divergent +Image(Atomic) +Atomic(Image) +By(Handle) +Applies(Umin) +Now(bindless_image_atomic) "Atomically takes the unsigned minimum with a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_xor Divergent +Image(Atomic) +Atomic(Image) +By(Handle) +Applies(Ixor) +Now(bindless_image_atomic) "Atomically XORs a value into a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_depth_input_attachment_load Divergent +Image(Other) +Load(Image) +By(Handle) "Reads the depth attachment through an image given by handle." (image _, coord 2, sample 1) -> N [image_dim image_array format access dest_type] PURE {26.2..};
        bindless_image_format Divergent +Image(Other) +By(Handle) "The OpenCL channel type of an image given by handle."
            (image _) -> 1 [image_dim image_array format access] PURE {22.1..}
            (image 1) -> 1 [image_dim image_array format access] PURE {..22.0};
        bindless_image_input_attachment_load FromResourceAccess +Image(Other) +Load(Image) +By(Handle) "Reads a colour input attachment through an image given by handle." (image _, coord 2, sample 1, attachment 1) -> N [image_dim image_array format access dest_type base range] PURE {26.2..};
        bindless_image_levels FromSources +Image(Levels) +By(Handle) "The number of mipmap levels of an image given by handle." (image _) -> 1 [image_dim image_array format access] PURE {24.3..};
        bindless_image_load FromResourceAccess +Image(Load) +Load(Image) +By(Handle) "Reads a texel of an image given by handle."
            (image _, coord 4, sample 1, lod 1) -> N [image_dim image_array format access dest_type] DROP {22.1..}
            (image 1, coord 4, sample 1, lod 1) -> N [image_dim image_array format access dest_type] DROP {..22.0};
        bindless_image_order Divergent +Image(Other) +By(Handle) "The OpenCL channel order of an image given by handle."
            (image _) -> 1 [image_dim image_array format access] PURE {22.1..}
            (image 1) -> 1 [image_dim image_array format access] PURE {..22.0};
        bindless_image_samples FromSources +Image(Samples) +By(Handle) "The number of samples in each texel of an image given by handle."
            (image _) -> 1 [image_dim image_array format access] PURE {22.1..}
            (image 1) -> 1 [image_dim image_array format access] PURE {..22.0};
        bindless_image_samples_identical FromResourceAccess +Image(SamplesIdentical) +By(Handle) "True only if all samples are known to be equal in a texel of an image given by handle." (image _, coord 4) -> 1 [image_dim image_array format access] DROP {22.3..};
        bindless_image_size FromSources +Image(Size) +By(Handle) "The size of an image given by handle."
            (image _, lod 1) -> N [image_dim image_array format access] PURE {22.1..}
            (image 1, lod 1) -> N [image_dim image_array format access] PURE {..22.0};
        bindless_image_sparse_load FromResourceAccess +Image(SparseLoad) +Load(Image) +By(Handle) "Reads a texel of an image given by handle, with a residency code as the last component."
            (image _, coord 4, sample 1, lod 1) -> N [image_dim image_array format access dest_type] DROP {22.1..}
            (image 1, coord 4, sample 1, lod 1) -> N [image_dim image_array format access dest_type] DROP {21.0..22.0};
        bindless_image_stencil_input_attachment_load Divergent +Image(Other) +Load(Image) +By(Handle) "Reads the stencil attachment through an image given by handle." (image _, coord 2, sample 1) -> N [image_dim image_array format access dest_type] PURE {26.2..};
        bindless_image_store Uniform +Image(Store) +Store(Image) +By(Handle) "Writes a texel of an image given by handle."
            (image _, coord 4, sample 1, value N, lod 1) [image_dim image_array format access src_type] KEEP {22.1..}
            (image 1, coord 4, sample 1, value N, lod 1) [image_dim image_array format access src_type] KEEP {..22.0};
        bindless_image_texel_address FromResourceAccess +Image(Other) +By(Handle) "The address of a texel of an image given by handle." (image _, coord 4, sample 1) -> 1 [image_dim image_array format access] PURE {23.2..};
        image_atomic Divergent +Image(Atomic) +Atomic(Image) +By(Index) "Atomically applies `atomic_op` to a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value N) -> N [image_dim image_array format access range_base atomic_op] KEEP {26.2..}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base atomic_op] KEEP {23.2..26.2};
        image_atomic_add Divergent +Image(Atomic) +Atomic(Image) +By(Index) +Applies(Iadd) +Now(image_atomic) "Atomically adds an integer to a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_and Divergent +Image(Atomic) +Atomic(Image) +By(Index) +Applies(Iand) +Now(image_atomic) "Atomically ANDs a value into a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_comp_swap Divergent +Image(Atomic) +Atomic(Image) +By(Index) +Applies(Cmpxchg) +Now(image_atomic_swap) "Atomically compares and, if equal, replaces a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, compare 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, compare 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_dec_wrap Divergent +Image(Atomic) +Atomic(Image) +By(Index) +Applies(DecWrap) +Now(image_atomic) "Atomically decrements, wrapping at a limit, a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_exchange Divergent +Image(Atomic) +Atomic(Image) +By(Index) +Applies(Xchg) +Now(image_atomic) "Atomically replaces a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_fadd Divergent +Image(Atomic) +Atomic(Image) +By(Index) +Applies(Fadd) +Now(image_atomic) "Atomically adds a float to a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_fmax Divergent +Image(Atomic) +Atomic(Image) +By(Index) +Applies(Fmax) +Now(image_atomic) "Atomically takes the float maximum with a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.1..23.0};
        image_atomic_fmin Divergent +Image(Atomic) +Atomic(Image) +By(Index) +Applies(Fmin) +Now(image_atomic) "Atomically takes the float minimum with a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.1..23.0};
        image_atomic_imax Divergent +Image(Atomic) +Atomic(Image) +By(Index) +Applies(Imax) +Now(image_atomic) "Atomically takes the signed maximum with a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_imin Divergent +Image(Atomic) +Atomic(Image) +By(Index) +Applies(Imin) +Now(image_atomic) "Atomically takes the signed minimum with a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_inc_wrap Divergent +Image(Atomic) +Atomic(Image) +By(Index) +Applies(IncWrap) +Now(image_atomic) "Atomically increments, wrapping at a limit, a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_or Divergent +Image(Atomic) +Atomic(Image) +By(Index) +Applies(Ior) +Now(image_atomic) "Atomically ORs a value into a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_swap Divergent +Image(Atomic) +Atomic(Image) +By(Index) "Atomically compares and, if equal, replaces a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, compare N, value N) -> N [image_dim image_array format access range_base atomic_op] KEEP {26.2..}
            (image 1, coord 4, sample 1, compare 1, value 1) -> 1 [image_dim image_array format access range_base atomic_op] KEEP {23.2..26.2};
        image_atomic_umax Divergent +Image(Atomic) +Atomic(Image) +By(Index) +Applies(Umax) +Now(image_atomic) "Atomically takes the unsigned maximum with a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_umin Divergent +Image(Atomic) +Atomic(Image) +By(Index) +Applies(Umin) +Now(image_atomic) "Atomically takes the unsigned minimum with a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_xor Divergent +Image(Atomic) +Atomic(Image) +By(Index) +Applies(Ixor) +Now(image_atomic) "Atomically XORs a value into a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_depth_input_attachment_load Divergent +Image(Other) +Load(Image) +By(Index) "Reads the depth attachment through an image given by index." (image 1, coord 2, sample 1) -> N [image_dim image_array format access range_base dest_type] PURE {26.2..};
        image_deref_atomic Divergent +Image(Atomic) +Atomic(Image) +By(Deref) +Lowered(image_atomic) "Atomically applies `atomic_op` to a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value N) -> N [image_dim image_array format access atomic_op] KEEP {26.2..}
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access atomic_op] KEEP {23.2..26.2};
        image_deref_atomic_add Divergent +Image(Atomic) +Atomic(Image) +Applies(Iadd) +Now(image_deref_atomic) +By(Deref) +Lowered(image_atomic_add) "Atomically adds an integer to a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_and Divergent +Image(Atomic) +Atomic(Image) +Applies(Iand) +Now(image_deref_atomic) +By(Deref) +Lowered(image_atomic_and) "Atomically ANDs a value into a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_comp_swap Divergent +Image(Atomic) +Atomic(Image) +Applies(Cmpxchg) +Now(image_deref_atomic_swap) +By(Deref) +Lowered(image_atomic_comp_swap) "Atomically compares and, if equal, replaces a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, compare 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, compare 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_dec_wrap Divergent +Image(Atomic) +Atomic(Image) +Applies(DecWrap) +Now(image_deref_atomic) +By(Deref) +Lowered(image_atomic_dec_wrap) "Atomically decrements, wrapping at a limit, a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_exchange Divergent +Image(Atomic) +Atomic(Image) +Applies(Xchg) +Now(image_deref_atomic) +By(Deref) +Lowered(image_atomic_exchange) "Atomically replaces a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_fadd Divergent +Image(Atomic) +Atomic(Image) +Applies(Fadd) +Now(image_deref_atomic) +By(Deref) +Lowered(image_atomic_fadd) "Atomically adds a float to a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_fmax Divergent +Image(Atomic) +Atomic(Image) +Applies(Fmax) +Now(image_deref_atomic) +By(Deref) +Lowered(image_atomic_fmax) "Atomically takes the float maximum with a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {21.1..21.2};
        image_deref_atomic_fmin Divergent +Image(Atomic) +Atomic(Image) +Applies(Fmin) +Now(image_deref_atomic) +By(Deref) +Lowered(image_atomic_fmin) "Atomically takes the float minimum with a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {21.1..21.2};
        image_deref_atomic_imax Divergent +Image(Atomic) +Atomic(Image) +Applies(Imax) +Now(image_deref_atomic) +By(Deref) +Lowered(image_atomic_imax) "Atomically takes the signed maximum with a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_imin Divergent +Image(Atomic) +Atomic(Image) +Applies(Imin) +Now(image_deref_atomic) +By(Deref) +Lowered(image_atomic_imin) "Atomically takes the signed minimum with a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_inc_wrap Divergent +Image(Atomic) +Atomic(Image) +Applies(IncWrap) +Now(image_deref_atomic) +By(Deref) +Lowered(image_atomic_inc_wrap) "Atomically increments, wrapping at a limit, a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_or Divergent +Image(Atomic) +Atomic(Image) +Applies(Ior) +Now(image_deref_atomic) +By(Deref) +Lowered(image_atomic_or) "Atomically ORs a value into a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_swap Divergent +Image(Atomic) +Atomic(Image) +By(Deref) +Lowered(image_atomic_swap) "Atomically compares and, if equal, replaces a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, compare N, value N) -> N [image_dim image_array format access atomic_op] KEEP {26.2..}
            (image _, coord 4, sample 1, compare 1, value 1) -> 1 [image_dim image_array format access atomic_op] KEEP {23.2..26.2};
        image_deref_atomic_umax Divergent +Image(Atomic) +Atomic(Image) +Applies(Umax) +Now(image_deref_atomic) +By(Deref) +Lowered(image_atomic_umax) "Atomically takes the unsigned maximum with a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_umin Divergent +Image(Atomic) +Atomic(Image) +Applies(Umin) +Now(image_deref_atomic) +By(Deref) +Lowered(image_atomic_umin) "Atomically takes the unsigned minimum with a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_xor Divergent +Image(Atomic) +Atomic(Image) +Applies(Ixor) +Now(image_deref_atomic) +By(Deref) +Lowered(image_atomic_xor) "Atomically XORs a value into a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_depth_input_attachment_load Divergent +Image(Other) +Load(Image) +By(Deref) +Lowered(image_depth_input_attachment_load) "Reads the depth attachment through an image variable." (image _, coord 2, sample 1) -> N [image_dim image_array format access dest_type] PURE {26.2..};
        image_deref_format Divergent +Image(Other) +By(Deref) +Lowered(image_format) "The OpenCL channel type of an image variable."
            (image _) -> 1 [image_dim image_array format access] PURE {21.3..}
            (image 1) -> 1 [access] PURE {..21.2};
        image_deref_input_attachment_load FromResourceAccess +Image(Other) +Load(Image) +By(Deref) +Lowered(image_input_attachment_load) "Reads a colour input attachment through an image variable." (image _, coord 2, sample 1, attachment 1) -> N [image_dim image_array format access dest_type base range] PURE {26.2..};
        image_deref_levels FromSources +Image(Levels) +By(Deref) +Lowered(image_levels) "The number of mipmap levels of an image variable." (image _) -> 1 [image_dim image_array format access] PURE {24.3..};
        image_deref_load FromResourceAccess +Image(Load) +Load(Image) +By(Deref) +Lowered(image_load) "Reads a texel of an image variable."
            (image _, coord 4, sample 1, lod 1) -> N [image_dim image_array format access dest_type] DROP {21.3..}
            (image 1, coord 4, sample 1, lod 1) -> N [access dest_type] DROP {..21.2};
        image_deref_order Divergent +Image(Other) +By(Deref) +Lowered(image_order) "The OpenCL channel order of an image variable."
            (image _) -> 1 [image_dim image_array format access] PURE {21.3..}
            (image 1) -> 1 [access] PURE {..21.2};
        image_deref_samples FromSources +Image(Samples) +By(Deref) +Lowered(image_samples) "The number of samples in each texel of an image variable."
            (image _) -> 1 [image_dim image_array format access] PURE {21.3..}
            (image 1) -> 1 [access] PURE {..21.2};
        image_deref_samples_identical FromResourceAccess +Image(SamplesIdentical) +By(Deref) +Lowered(image_samples_identical) "True only if all samples are known to be equal in a texel of an image variable." (image _, coord 4) -> 1 [image_dim image_array format access] DROP {22.3..};
        image_deref_size FromSources +Image(Size) +By(Deref) +Lowered(image_size) "The size of an image variable."
            (image _, lod 1) -> N [image_dim image_array format access] PURE {21.3..}
            (image 1, lod 1) -> N [access] PURE {..21.2};
        image_deref_sparse_load FromResourceAccess +Image(SparseLoad) +Load(Image) +By(Deref) +Lowered(image_sparse_load) "Reads a texel of an image variable, with a residency code as the last component."
            (image _, coord 4, sample 1, lod 1) -> N [image_dim image_array format access dest_type] DROP {21.3..}
            (image 1, coord 4, sample 1, lod 1) -> N [access dest_type] DROP {21.0..21.2};
        image_deref_stencil_input_attachment_load Divergent +Image(Other) +Load(Image) +By(Deref) +Lowered(image_stencil_input_attachment_load) "Reads the stencil attachment through an image variable." (image _, coord 2, sample 1) -> N [image_dim image_array format access dest_type] PURE {26.2..};
        image_deref_store Uniform +Image(Store) +Store(Image) +By(Deref) +Lowered(image_store) "Writes a texel of an image variable."
            (image _, coord 4, sample 1, value N, lod 1) [image_dim image_array format access src_type] KEEP {21.3..}
            (image 1, coord 4, sample 1, value N, lod 1) [access src_type] KEEP {..21.2};
        image_deref_texel_address FromResourceAccess +Image(Other) +By(Deref) +Lowered(image_texel_address) "The address of a texel of an image variable." (image _, coord 4, sample 1) -> 1 [image_dim image_array format access] PURE {23.2..};
        image_format Divergent +Image(Other) +By(Index) "The OpenCL channel type of an image given by index."
            (image 1) -> 1 [image_dim image_array format access range_base] PURE {23.1..}
            (image 1) -> 1 [image_dim image_array format access] PURE {..23.0};
        image_heap_atomic Divergent +Image(Atomic) +Atomic(Image) +By(Heap) "Atomically applies `atomic_op` to a texel of an image in the descriptor heap, and returns the old value."
            (image 1, coord 4, sample 1, value N) -> N [image_dim image_array format access atomic_op] KEEP {26.2..}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access atomic_op] KEEP {25.3..26.2};
        image_heap_atomic_swap Divergent +Image(Atomic) +Atomic(Image) +By(Heap) "Atomically compares and, if equal, replaces a texel of an image in the descriptor heap, and returns the old value."
            (image 1, coord 4, sample 1, compare N, value N) -> N [image_dim image_array format access atomic_op] KEEP {26.2..}
            (image 1, coord 4, sample 1, compare 1, value 1) -> 1 [image_dim image_array format access atomic_op] KEEP {25.3..26.2};
        image_heap_depth_input_attachment_load Divergent +Image(Other) +Load(Image) +By(Heap) "Reads the depth attachment through an image in the descriptor heap." (image 1, coord 2, sample 1) -> N [image_dim image_array format access dest_type] PURE {26.2..};
        image_heap_format Divergent +Image(Other) +By(Heap) "The OpenCL channel type of an image in the descriptor heap." (image 1) -> 1 [image_dim image_array format access] PURE {25.3..};
        image_heap_input_attachment_load FromResourceAccess +Image(Other) +Load(Image) +By(Heap) "Reads a colour input attachment through an image in the descriptor heap." (image 1, coord 2, sample 1, attachment 1) -> N [image_dim image_array format access dest_type base range] PURE {26.2..};
        image_heap_levels FromSources +Image(Levels) +By(Heap) "The number of mipmap levels of an image in the descriptor heap." (image 1) -> 1 [image_dim image_array format access] PURE {25.3..};
        image_heap_load FromResourceAccess +Image(Load) +Load(Image) +By(Heap) "Reads a texel of an image in the descriptor heap." (image 1, coord 4, sample 1, lod 1) -> N [image_dim image_array format access dest_type] DROP {25.3..};
        image_heap_order Divergent +Image(Other) +By(Heap) "The OpenCL channel order of an image in the descriptor heap." (image 1) -> 1 [image_dim image_array format access] PURE {25.3..};
        image_heap_samples FromSources +Image(Samples) +By(Heap) "The number of samples in each texel of an image in the descriptor heap." (image 1) -> 1 [image_dim image_array format access] PURE {25.3..};
        image_heap_samples_identical FromResourceAccess +Image(SamplesIdentical) +By(Heap) "True only if all samples are known to be equal in a texel of an image in the descriptor heap." (image 1, coord 4) -> 1 [image_dim image_array format access] DROP {25.3..};
        image_heap_size FromSources +Image(Size) +By(Heap) "The size of an image in the descriptor heap." (image 1, lod 1) -> N [image_dim image_array format access] PURE {25.3..};
        image_heap_sparse_load FromResourceAccess +Image(SparseLoad) +Load(Image) +By(Heap) "Reads a texel of an image in the descriptor heap, with a residency code as the last component." (image 1, coord 4, sample 1, lod 1) -> N [image_dim image_array format access dest_type] DROP {25.3..};
        image_heap_stencil_input_attachment_load Divergent +Image(Other) +Load(Image) +By(Heap) "Reads the stencil attachment through an image in the descriptor heap." (image 1, coord 2, sample 1) -> N [image_dim image_array format access dest_type] PURE {26.2..};
        image_heap_store Uniform +Image(Store) +Store(Image) +By(Heap) "Writes a texel of an image in the descriptor heap." (image 1, coord 4, sample 1, value N, lod 1) [image_dim image_array format access src_type] KEEP {25.3..};
        image_heap_texel_address FromResourceAccess +Image(Other) +By(Heap) "The address of a texel of an image in the descriptor heap." (image 1, coord 4, sample 1) -> 1 [image_dim image_array format access] PURE {25.3..};
        image_input_attachment_load FromResourceAccess +Image(Other) +Load(Image) +By(Index) "Reads a colour input attachment through an image given by index." (image 1, coord 2, sample 1, attachment 1) -> N [image_dim image_array format access range_base dest_type base range] PURE {26.2..};
        image_levels FromSources +Image(Levels) +By(Index) "The number of mipmap levels of an image given by index." (image 1) -> 1 [image_dim image_array format access range_base] PURE {24.3..};
        image_load FromResourceAccess +Image(Load) +Load(Image) +By(Index) "Reads a texel of an image given by index."
            (image 1, coord 4, sample 1, lod 1) -> N [image_dim image_array format access range_base dest_type] DROP {23.1..}
            (image 1, coord 4, sample 1, lod 1) -> N [image_dim image_array format access dest_type] DROP {..23.0};
        image_order Divergent +Image(Other) +By(Index) "The OpenCL channel order of an image given by index."
            (image 1) -> 1 [image_dim image_array format access range_base] PURE {23.1..}
            (image 1) -> 1 [image_dim image_array format access] PURE {..23.0};
        image_samples FromSources +Image(Samples) +By(Index) "The number of samples in each texel of an image given by index."
            (image 1) -> 1 [image_dim image_array format access range_base] PURE {23.1..}
            (image 1) -> 1 [image_dim image_array format access] PURE {..23.0};
        image_samples_identical FromResourceAccess +Image(SamplesIdentical) +By(Index) "True only if all samples are known to be equal in a texel of an image given by index."
            (image 1, coord 4) -> 1 [image_dim image_array format access range_base] DROP {23.1..}
            (image 1, coord 4) -> 1 [image_dim image_array format access] DROP {22.3..23.0};
        image_size FromSources +Image(Size) +By(Index) "The size of an image given by index."
            (image 1, lod 1) -> N [image_dim image_array format access range_base] PURE {23.1..}
            (image 1, lod 1) -> N [image_dim image_array format access] PURE {..23.0};
        image_sparse_load FromResourceAccess +Image(SparseLoad) +Load(Image) +By(Index) "Reads a texel of an image given by index, with a residency code as the last component."
            (image 1, coord 4, sample 1, lod 1) -> N [image_dim image_array format access range_base dest_type] DROP {23.1..}
            (image 1, coord 4, sample 1, lod 1) -> N [image_dim image_array format access dest_type] DROP {21.0..23.0};
        image_stencil_input_attachment_load Divergent +Image(Other) +Load(Image) +By(Index) "Reads the stencil attachment through an image given by index." (image 1, coord 2, sample 1) -> N [image_dim image_array format access range_base dest_type] PURE {26.2..};
        image_store Uniform +Image(Store) +Store(Image) +By(Index) "Writes a texel of an image given by index."
            (image 1, coord 4, sample 1, value N, lod 1) [image_dim image_array format access range_base src_type] KEEP {23.1..}
            (image 1, coord 4, sample 1, value N, lod 1) [image_dim image_array format access src_type] KEEP {..23.0};
        image_texel_address FromResourceAccess +Image(Other) +By(Index) "The address of a texel of an image given by index." (image 1, coord 4, sample 1) -> 1 [image_dim image_array format access range_base] PURE {23.2..};
        is_sparse_texels_resident FromSources "Whether a residency code says that all the texels accessed are in memory."
            (code 1) -> 1 (1 32) [] PURE {22.2..}
            (code 1) -> 1 (1) [] PURE {21.0..22.1};
        load_tile_image Divergent "Reads this fragment's value of an attachment from tile memory." (offset 1, sample 1) -> N [component dest_type io_semantics access] DROP {26.2..};
        memory_barrier_image Uniform +Barrier "Orders accesses to images." () [] KEEP {..23.1};
        sparse_residency_code_and FromSources "A residency code that is resident only if both are." (a 1, b 1) -> 1 (32) [] PURE {21.0..};
    } } };
}

pub(super) use rows;
