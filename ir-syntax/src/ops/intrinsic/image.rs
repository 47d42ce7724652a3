//! Intrinsics for storage images.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)*
        bindless_image_atomic Divergent +ImageAtomic "Atomically applies `atomic_op` to a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value N) -> N [image_dim image_array format access atomic_op] KEEP {26.2..}
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access atomic_op] KEEP {23.2..26.2};
        bindless_image_atomic_add Divergent +NamedImageAtomic(Integer) "Atomically adds an integer to a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_and Divergent +NamedImageAtomic(Integer) "Atomically ANDs a value into a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_comp_swap Divergent +NamedImageAtomic(Integer) "Atomically compares and, if equal, replaces a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, compare 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, compare 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_dec_wrap Divergent "Atomically decrements, wrapping at a limit, a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_exchange Divergent +NamedImageAtomic(Exchange) "Atomically replaces a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_fadd Divergent +NamedImageAtomic(OtherFloat) "Atomically adds a float to a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_fmax Divergent +NamedImageAtomic(FloatMinMax) "Atomically takes the float maximum with a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.1..22.0};
        bindless_image_atomic_fmin Divergent +NamedImageAtomic(FloatMinMax) "Atomically takes the float minimum with a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.1..22.0};
        bindless_image_atomic_imax Divergent +NamedImageAtomic(Integer) "Atomically takes the signed maximum with a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_imin Divergent +NamedImageAtomic(Integer) "Atomically takes the signed minimum with a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_inc_wrap Divergent "Atomically increments, wrapping at a limit, a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_or Divergent +NamedImageAtomic(Integer) "Atomically ORs a value into a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_swap Divergent +ImageAtomic "Atomically compares and, if equal, replaces a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, compare N, value N) -> N [image_dim image_array format access atomic_op] KEEP {26.2..}
            (image _, coord 4, sample 1, compare 1, value 1) -> 1 [image_dim image_array format access atomic_op] KEEP {23.2..26.2};
        bindless_image_atomic_umax Divergent +NamedImageAtomic(Integer) "Atomically takes the unsigned maximum with a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_umin Divergent +NamedImageAtomic(Integer) "Atomically takes the unsigned minimum with a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_atomic_xor Divergent +NamedImageAtomic(Integer) "Atomically XORs a value into a texel of an image given by handle, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {22.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..22.0};
        bindless_image_depth_input_attachment_load Divergent "Reads the depth attachment through an image given by handle." (image _, coord 2, sample 1) -> N [image_dim image_array format access dest_type] PURE {26.2..};
        bindless_image_format Divergent "The OpenCL channel type of an image given by handle."
            (image _) -> 1 [image_dim image_array format access] PURE {22.1..}
            (image 1) -> 1 [image_dim image_array format access] PURE {..22.0};
        bindless_image_input_attachment_load FromResourceAccess "Reads a colour input attachment through an image given by handle." (image _, coord 2, sample 1, attachment 1) -> N [image_dim image_array format access dest_type base range] PURE {26.2..};
        bindless_image_levels FromSources "The number of mipmap levels of an image given by handle." (image _) -> 1 [image_dim image_array format access] PURE {24.3..};
        bindless_image_load FromResourceAccess "Reads a texel of an image given by handle."
            (image _, coord 4, sample 1, lod 1) -> N [image_dim image_array format access dest_type] DROP {22.1..}
            (image 1, coord 4, sample 1, lod 1) -> N [image_dim image_array format access dest_type] DROP {..22.0};
        bindless_image_order Divergent "The OpenCL channel order of an image given by handle."
            (image _) -> 1 [image_dim image_array format access] PURE {22.1..}
            (image 1) -> 1 [image_dim image_array format access] PURE {..22.0};
        bindless_image_samples FromSources "The number of samples in each texel of an image given by handle."
            (image _) -> 1 [image_dim image_array format access] PURE {22.1..}
            (image 1) -> 1 [image_dim image_array format access] PURE {..22.0};
        bindless_image_samples_identical FromResourceAccess "True only if all samples are known to be equal in a texel of an image given by handle." (image _, coord 4) -> 1 [image_dim image_array format access] DROP {22.3..};
        bindless_image_size FromSources "The size of an image given by handle."
            (image _, lod 1) -> N [image_dim image_array format access] PURE {22.1..}
            (image 1, lod 1) -> N [image_dim image_array format access] PURE {..22.0};
        bindless_image_sparse_load FromResourceAccess "Reads a texel of an image given by handle, with a residency code as the last component."
            (image _, coord 4, sample 1, lod 1) -> N [image_dim image_array format access dest_type] DROP {22.1..}
            (image 1, coord 4, sample 1, lod 1) -> N [image_dim image_array format access dest_type] DROP {21.0..22.0};
        bindless_image_stencil_input_attachment_load Divergent "Reads the stencil attachment through an image given by handle." (image _, coord 2, sample 1) -> N [image_dim image_array format access dest_type] PURE {26.2..};
        bindless_image_store Uniform "Writes a texel of an image given by handle."
            (image _, coord 4, sample 1, value N, lod 1) [image_dim image_array format access src_type] KEEP {22.1..}
            (image 1, coord 4, sample 1, value N, lod 1) [image_dim image_array format access src_type] KEEP {..22.0};
        bindless_image_texel_address FromResourceAccess "The address of a texel of an image given by handle." (image _, coord 4, sample 1) -> 1 [image_dim image_array format access] PURE {23.2..};
        image_atomic Divergent +ImageAtomic "Atomically applies `atomic_op` to a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value N) -> N [image_dim image_array format access range_base atomic_op] KEEP {26.2..}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base atomic_op] KEEP {23.2..26.2};
        image_atomic_add Divergent +NamedImageAtomic(Integer) "Atomically adds an integer to a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_and Divergent +NamedImageAtomic(Integer) "Atomically ANDs a value into a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_comp_swap Divergent +NamedImageAtomic(Integer) "Atomically compares and, if equal, replaces a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, compare 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, compare 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_dec_wrap Divergent "Atomically decrements, wrapping at a limit, a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_exchange Divergent +NamedImageAtomic(Exchange) "Atomically replaces a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_fadd Divergent +NamedImageAtomic(OtherFloat) "Atomically adds a float to a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_fmax Divergent +NamedImageAtomic(FloatMinMax) "Atomically takes the float maximum with a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.1..23.0};
        image_atomic_fmin Divergent +NamedImageAtomic(FloatMinMax) "Atomically takes the float minimum with a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.1..23.0};
        image_atomic_imax Divergent +NamedImageAtomic(Integer) "Atomically takes the signed maximum with a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_imin Divergent +NamedImageAtomic(Integer) "Atomically takes the signed minimum with a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_inc_wrap Divergent "Atomically increments, wrapping at a limit, a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_or Divergent +NamedImageAtomic(Integer) "Atomically ORs a value into a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_swap Divergent +ImageAtomic "Atomically compares and, if equal, replaces a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, compare N, value N) -> N [image_dim image_array format access range_base atomic_op] KEEP {26.2..}
            (image 1, coord 4, sample 1, compare 1, value 1) -> 1 [image_dim image_array format access range_base atomic_op] KEEP {23.2..26.2};
        image_atomic_umax Divergent +NamedImageAtomic(Integer) "Atomically takes the unsigned maximum with a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_umin Divergent +NamedImageAtomic(Integer) "Atomically takes the unsigned minimum with a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_atomic_xor Divergent +NamedImageAtomic(Integer) "Atomically XORs a value into a texel of an image given by index, and returns the old value."
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access range_base] KEEP {23.1..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {..23.0};
        image_depth_input_attachment_load Divergent "Reads the depth attachment through an image given by index." (image 1, coord 2, sample 1) -> N [image_dim image_array format access range_base dest_type] PURE {26.2..};
        image_deref_atomic Divergent +ImageAtomic "Atomically applies `atomic_op` to a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value N) -> N [image_dim image_array format access atomic_op] KEEP {26.2..}
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access atomic_op] KEEP {23.2..26.2};
        image_deref_atomic_add Divergent +NamedImageAtomic(Integer) "Atomically adds an integer to a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_and Divergent +NamedImageAtomic(Integer) "Atomically ANDs a value into a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_comp_swap Divergent +NamedImageAtomic(Integer) "Atomically compares and, if equal, replaces a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, compare 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, compare 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_dec_wrap Divergent "Atomically decrements, wrapping at a limit, a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_exchange Divergent +NamedImageAtomic(Exchange) "Atomically replaces a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_fadd Divergent +NamedImageAtomic(OtherFloat) "Atomically adds a float to a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_fmax Divergent +NamedImageAtomic(FloatMinMax) "Atomically takes the float maximum with a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {21.1..21.2};
        image_deref_atomic_fmin Divergent +NamedImageAtomic(FloatMinMax) "Atomically takes the float minimum with a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {21.1..21.2};
        image_deref_atomic_imax Divergent +NamedImageAtomic(Integer) "Atomically takes the signed maximum with a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_imin Divergent +NamedImageAtomic(Integer) "Atomically takes the signed minimum with a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_inc_wrap Divergent "Atomically increments, wrapping at a limit, a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_or Divergent +NamedImageAtomic(Integer) "Atomically ORs a value into a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_swap Divergent +ImageAtomic "Atomically compares and, if equal, replaces a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, compare N, value N) -> N [image_dim image_array format access atomic_op] KEEP {26.2..}
            (image _, coord 4, sample 1, compare 1, value 1) -> 1 [image_dim image_array format access atomic_op] KEEP {23.2..26.2};
        image_deref_atomic_umax Divergent +NamedImageAtomic(Integer) "Atomically takes the unsigned maximum with a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_umin Divergent +NamedImageAtomic(Integer) "Atomically takes the unsigned minimum with a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_atomic_xor Divergent +NamedImageAtomic(Integer) "Atomically XORs a value into a texel of an image variable, and returns the old value."
            (image _, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access] KEEP {21.3..23.1}
            (image 1, coord 4, sample 1, value 1) -> 1 [access] KEEP {..21.2};
        image_deref_depth_input_attachment_load Divergent "Reads the depth attachment through an image variable." (image _, coord 2, sample 1) -> N [image_dim image_array format access dest_type] PURE {26.2..};
        image_deref_format Divergent "The OpenCL channel type of an image variable."
            (image _) -> 1 [image_dim image_array format access] PURE {21.3..}
            (image 1) -> 1 [access] PURE {..21.2};
        image_deref_input_attachment_load FromResourceAccess "Reads a colour input attachment through an image variable." (image _, coord 2, sample 1, attachment 1) -> N [image_dim image_array format access dest_type base range] PURE {26.2..};
        image_deref_levels FromSources "The number of mipmap levels of an image variable." (image _) -> 1 [image_dim image_array format access] PURE {24.3..};
        image_deref_load FromResourceAccess "Reads a texel of an image variable."
            (image _, coord 4, sample 1, lod 1) -> N [image_dim image_array format access dest_type] DROP {21.3..}
            (image 1, coord 4, sample 1, lod 1) -> N [access dest_type] DROP {..21.2};
        image_deref_order Divergent "The OpenCL channel order of an image variable."
            (image _) -> 1 [image_dim image_array format access] PURE {21.3..}
            (image 1) -> 1 [access] PURE {..21.2};
        image_deref_samples FromSources "The number of samples in each texel of an image variable."
            (image _) -> 1 [image_dim image_array format access] PURE {21.3..}
            (image 1) -> 1 [access] PURE {..21.2};
        image_deref_samples_identical FromResourceAccess "True only if all samples are known to be equal in a texel of an image variable." (image _, coord 4) -> 1 [image_dim image_array format access] DROP {22.3..};
        image_deref_size FromSources "The size of an image variable."
            (image _, lod 1) -> N [image_dim image_array format access] PURE {21.3..}
            (image 1, lod 1) -> N [access] PURE {..21.2};
        image_deref_sparse_load FromResourceAccess "Reads a texel of an image variable, with a residency code as the last component."
            (image _, coord 4, sample 1, lod 1) -> N [image_dim image_array format access dest_type] DROP {21.3..}
            (image 1, coord 4, sample 1, lod 1) -> N [access dest_type] DROP {21.0..21.2};
        image_deref_stencil_input_attachment_load Divergent "Reads the stencil attachment through an image variable." (image _, coord 2, sample 1) -> N [image_dim image_array format access dest_type] PURE {26.2..};
        image_deref_store Uniform "Writes a texel of an image variable."
            (image _, coord 4, sample 1, value N, lod 1) [image_dim image_array format access src_type] KEEP {21.3..}
            (image 1, coord 4, sample 1, value N, lod 1) [access src_type] KEEP {..21.2};
        image_deref_texel_address FromResourceAccess "The address of a texel of an image variable." (image _, coord 4, sample 1) -> 1 [image_dim image_array format access] PURE {23.2..};
        image_format Divergent "The OpenCL channel type of an image given by index."
            (image 1) -> 1 [image_dim image_array format access range_base] PURE {23.1..}
            (image 1) -> 1 [image_dim image_array format access] PURE {..23.0};
        image_heap_atomic Divergent +ImageAtomic "Atomically applies `atomic_op` to a texel of an image in the descriptor heap, and returns the old value."
            (image 1, coord 4, sample 1, value N) -> N [image_dim image_array format access atomic_op] KEEP {26.2..}
            (image 1, coord 4, sample 1, value 1) -> 1 [image_dim image_array format access atomic_op] KEEP {25.3..26.2};
        image_heap_atomic_swap Divergent +ImageAtomic "Atomically compares and, if equal, replaces a texel of an image in the descriptor heap, and returns the old value."
            (image 1, coord 4, sample 1, compare N, value N) -> N [image_dim image_array format access atomic_op] KEEP {26.2..}
            (image 1, coord 4, sample 1, compare 1, value 1) -> 1 [image_dim image_array format access atomic_op] KEEP {25.3..26.2};
        image_heap_depth_input_attachment_load Divergent "Reads the depth attachment through an image in the descriptor heap." (image 1, coord 2, sample 1) -> N [image_dim image_array format access dest_type] PURE {26.2..};
        image_heap_format Divergent "The OpenCL channel type of an image in the descriptor heap." (image 1) -> 1 [image_dim image_array format access] PURE {25.3..};
        image_heap_input_attachment_load FromResourceAccess "Reads a colour input attachment through an image in the descriptor heap." (image 1, coord 2, sample 1, attachment 1) -> N [image_dim image_array format access dest_type base range] PURE {26.2..};
        image_heap_levels FromSources "The number of mipmap levels of an image in the descriptor heap." (image 1) -> 1 [image_dim image_array format access] PURE {25.3..};
        image_heap_load FromResourceAccess "Reads a texel of an image in the descriptor heap." (image 1, coord 4, sample 1, lod 1) -> N [image_dim image_array format access dest_type] DROP {25.3..};
        image_heap_order Divergent "The OpenCL channel order of an image in the descriptor heap." (image 1) -> 1 [image_dim image_array format access] PURE {25.3..};
        image_heap_samples FromSources "The number of samples in each texel of an image in the descriptor heap." (image 1) -> 1 [image_dim image_array format access] PURE {25.3..};
        image_heap_samples_identical FromResourceAccess "True only if all samples are known to be equal in a texel of an image in the descriptor heap." (image 1, coord 4) -> 1 [image_dim image_array format access] DROP {25.3..};
        image_heap_size FromSources "The size of an image in the descriptor heap." (image 1, lod 1) -> N [image_dim image_array format access] PURE {25.3..};
        image_heap_sparse_load FromResourceAccess "Reads a texel of an image in the descriptor heap, with a residency code as the last component." (image 1, coord 4, sample 1, lod 1) -> N [image_dim image_array format access dest_type] DROP {25.3..};
        image_heap_stencil_input_attachment_load Divergent "Reads the stencil attachment through an image in the descriptor heap." (image 1, coord 2, sample 1) -> N [image_dim image_array format access dest_type] PURE {26.2..};
        image_heap_store Uniform "Writes a texel of an image in the descriptor heap." (image 1, coord 4, sample 1, value N, lod 1) [image_dim image_array format access src_type] KEEP {25.3..};
        image_heap_texel_address FromResourceAccess "The address of a texel of an image in the descriptor heap." (image 1, coord 4, sample 1) -> 1 [image_dim image_array format access] PURE {25.3..};
        image_input_attachment_load FromResourceAccess "Reads a colour input attachment through an image given by index." (image 1, coord 2, sample 1, attachment 1) -> N [image_dim image_array format access range_base dest_type base range] PURE {26.2..};
        image_levels FromSources "The number of mipmap levels of an image given by index." (image 1) -> 1 [image_dim image_array format access range_base] PURE {24.3..};
        image_load FromResourceAccess "Reads a texel of an image given by index."
            (image 1, coord 4, sample 1, lod 1) -> N [image_dim image_array format access range_base dest_type] DROP {23.1..}
            (image 1, coord 4, sample 1, lod 1) -> N [image_dim image_array format access dest_type] DROP {..23.0};
        image_order Divergent "The OpenCL channel order of an image given by index."
            (image 1) -> 1 [image_dim image_array format access range_base] PURE {23.1..}
            (image 1) -> 1 [image_dim image_array format access] PURE {..23.0};
        image_samples FromSources "The number of samples in each texel of an image given by index."
            (image 1) -> 1 [image_dim image_array format access range_base] PURE {23.1..}
            (image 1) -> 1 [image_dim image_array format access] PURE {..23.0};
        image_samples_identical FromResourceAccess "True only if all samples are known to be equal in a texel of an image given by index."
            (image 1, coord 4) -> 1 [image_dim image_array format access range_base] DROP {23.1..}
            (image 1, coord 4) -> 1 [image_dim image_array format access] DROP {22.3..23.0};
        image_size FromSources "The size of an image given by index."
            (image 1, lod 1) -> N [image_dim image_array format access range_base] PURE {23.1..}
            (image 1, lod 1) -> N [image_dim image_array format access] PURE {..23.0};
        image_sparse_load FromResourceAccess "Reads a texel of an image given by index, with a residency code as the last component."
            (image 1, coord 4, sample 1, lod 1) -> N [image_dim image_array format access range_base dest_type] DROP {23.1..}
            (image 1, coord 4, sample 1, lod 1) -> N [image_dim image_array format access dest_type] DROP {21.0..23.0};
        image_stencil_input_attachment_load Divergent "Reads the stencil attachment through an image given by index." (image 1, coord 2, sample 1) -> N [image_dim image_array format access range_base dest_type] PURE {26.2..};
        image_store Uniform "Writes a texel of an image given by index."
            (image 1, coord 4, sample 1, value N, lod 1) [image_dim image_array format access range_base src_type] KEEP {23.1..}
            (image 1, coord 4, sample 1, value N, lod 1) [image_dim image_array format access src_type] KEEP {..23.0};
        image_texel_address FromResourceAccess "The address of a texel of an image given by index." (image 1, coord 4, sample 1) -> 1 [image_dim image_array format access range_base] PURE {23.2..};
        is_sparse_texels_resident FromSources "Whether a residency code says that all the texels accessed are in memory."
            (code 1) -> 1 (1 32) [] PURE {22.2..}
            (code 1) -> 1 (1) [] PURE {21.0..22.1};
        load_tile_image Divergent "Reads this fragment's value of an attachment from tile memory." (offset 1, sample 1) -> N [component dest_type io_semantics access] DROP {26.2..};
        memory_barrier_image Uniform "Orders accesses to images." () [] KEEP {..23.1};
        sparse_residency_code_and FromSources "A residency code that is resident only if both are." (a 1, b 1) -> 1 (32) [] PURE {21.0..};
    } };
}

pub(super) use rows;
