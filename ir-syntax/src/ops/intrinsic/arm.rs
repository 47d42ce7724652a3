//! Intrinsics of the drivers for Arm's Mali.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)* [Some(Arm)] {
        atest_pan Divergent "Mali: runs the alpha test and returns the coverage that is left." (coverage 1, alpha 1) -> 1 (32) [] KEEP {25.3..};
        blend2_pan Uniform "Mali: blends into a render target from two source colours." (coverage 1, descriptor 1, color 4, second_color 4) [io_semantics src_type dest_type] KEEP {25.3..};
        blend_pan Uniform "Mali: blends a colour into a render target." (coverage 1, descriptor 1, color 4) [io_semantics src_type] KEEP {25.3..};
        blend_return_pan Uniform "Mali: returns from a blend shader." () [] KEEP {25.3..};
        cmat_muladd_pan Divergent "Mali: a 4 by 4 matrix multiply-add across the subgroup." (a 1, b 1, c 1) -> 1 (32) [src_type] DROP {26.2..};
        cube_ssel_pan Divergent "Mali: the s coordinate on a cube face, before scaling." (z 1, x 1, face 1) -> 1 (32) [] PURE {26.2..};
        cube_tsel_pan Divergent "Mali: the t coordinate on a cube face, before scaling." (y 1, z 1, face 1) -> 1 (32) [] PURE {26.2..};
        cubeface_pan Divergent "Mali: the major axis and the face for a cube map direction." (x 1, y 1, z 1) -> 2 (32) [] PURE {26.2..};
        lea_attr_pan FromSources "Mali: the address and conversion of an attribute."
            (handle 1, vertex 1, instance 1) -> 3 (32) [src_type desc_set] PURE {26.2..}
            (handle 1, vertex 1, instance 1) -> 3 (32) [src_type] PURE {25.3..26.2};
        lea_buf_pan FromSources "Mali: the address of a buffer element." (handle 1, index 1) -> 2 (32) [] PURE {25.3..};
        lea_tex_pan Divergent "Mali: the address and conversion of a texel." (coord 2, handle 1) -> 3 (32) [src_type] PURE {26.2..};
        load_attr_pan Divergent +WholeBytes "Mali: reads an attribute through its descriptor." (vertex 1, instance 1, handle 1) -> N [dest_type io_semantics] PURE {26.2..};
        load_attribute_pan FromSources +WholeBytes "Mali: reads an attribute of a given vertex and instance." (vertex 1, instance 1, offset 1) -> N [base component dest_type io_semantics] PURE {25.0..};
        load_blend_descriptor_pan Uniform +SystemValue(Uint) "Mali: the blend descriptor of render target `base`." () -> 1 (64) [base] PURE {25.3..};
        load_blend_input_pan Divergent +SystemValue(Uint) "Mali: the colour passed to a blend shader." () -> N [io_semantics dest_type] PURE {25.3..};
        load_clear_value_pan Divergent +SystemValue(Uint) "Mali: the value that a render target is cleared to." () -> N [io_semantics dest_type] PURE {25.3..};
        load_converted_output_pan FromResourceAccess "Mali: reads the tile buffer and converts from its format."
            (target 1, sample 1, conversion 1) -> N [access dest_type io_semantics] DROP {25.1..26.0}
            (sample 1) -> N [dest_type io_semantics] DROP {23.1..25.1};
        load_core_count_arm Uniform +SystemValue(Uint) "Mali: how many shader cores there are." () -> 1 (32) [] PURE {25.3..};
        load_core_max_id_arm Uniform +SystemValue(Uint) "Mali: the highest ID that a shader core has." () -> 1 (32) [] PURE {25.3..};
        load_coverage_mask_pan Divergent +SystemValue(Uint) "Mali: the fragment's coverage mask, which its tests and blends pass along." () -> 1 (32) [] DROP {23.1..23.2};
        load_cumulative_coverage_pan Divergent +SystemValue(Uint) "Mali: the fragment's coverage mask, which its tests and blends pass along." () -> 1 (32) [] PURE {25.3..};
        load_fb_render_area_pan Divergent +SystemValue(Uint) "Mali: the corners of the area being rendered." () -> 4 (16) [] PURE {25.3..};
        load_frag_coord_zw_pan Divergent +Suggests(Fragment) "Mali: the fragment's depth or `1/w` at given barycentrics." (barycentrics 2) -> 1 (32) [component] PURE {25.0..26.0};
        load_frame_arg_pan Divergent +SystemValue(Uint) "Mali: the argument stored in the framebuffer descriptor." () -> 1 (64) [] PURE {26.2..};
        load_global_cvt_pan FromSources +Load(Global) "Mali: reads memory through a format conversion." (address 1, conversion 1) -> N [dest_type access] DROP {25.3..};
        load_idvs_output_buf_index_pan Divergent +SystemValue(Uint) "Mali: the vertex's index in the output buffer." () -> 1 (32) [] PURE {25.3..};
        load_input_attachment_conv_pan FromSources "Mali: the descriptor that converts from an input attachment's format." (attachment 1) -> 1 (32) [] PURE {25.1..};
        load_input_attachment_target_pan FromSources "Mali: the render target that holds an input attachment, if any does." (attachment 1) -> 1 (32) [] PURE {25.1..};
        load_multisampled_pan Divergent +SystemValue(Uint) "Mali: whether the framebuffer is multisampled." () -> 1 (32) [] PURE {23.1..};
        load_noperspective_varyings_pan Divergent +SystemValue(Uint) "Mali: which varyings are interpolated without perspective." () -> 1 (32) [] PURE {25.0..};
        load_raster_sample_centroid_pan Divergent +SystemValue(Uint) "Mali: the coverage, the sample ID and the centroid's sample in one word." () -> 1 (32) [] PURE {26.2..};
        load_raw_output_pan Divergent "Mali: reads the tile buffer without conversion."
            (sample 1) -> N [io_semantics] PURE {22.3..}
            (sample 1) -> N [base] PURE {..22.2};
        load_raw_vertex_id_pan Divergent +SystemValue(Uint) "Mali: the vertex ID as the hardware counts it." () -> 1 (32) [] PURE {25.0..};
        load_raw_vertex_offset_pan Uniform +SystemValue(Uint) "Mali: what turns the hardware's vertex ID into the API's." () -> 1 (32) [] PURE {25.0..};
        load_readonly_output_pan FromResourceAccess "Mali: reads a target in the tile buffer that the pass does not write." (target 1, sample 1, conversion 1) -> N [access dest_type io_semantics] DROP {25.1..26.0};
        load_rt_conversion_pan Divergent +SystemValue(Uint) "Mali: the descriptor that converts to a render target's format." () -> 1 (32) [base src_type] PURE {23.1..};
        load_sample_centroid_pan Divergent +SystemValue(Uint) +Suggests(Fragment) "Mali: the sample ID and the centroid's sample, in the upper two bytes of a word." () -> 1 (32) [] PURE {26.2..};
        load_sample_positions_pan Uniform +SystemValue(Uint) +Suggests(Fragment) "Mali: the address of the table of sample positions." () -> 1 (64) [] PURE {21.1..};
        load_sampler_lod_parameters_pan Divergent "Mali: a sampler's lowest and highest level of detail, and its bias." (sampler 1) -> N [] PURE {..25.1};
        load_shader_output_pan Uniform +SystemValue(Uint) "Mali: the word that says which outputs this run of a vertex shader has to produce." () -> 1 (32) [] PURE {25.1..};
        load_tex_pan Divergent "Mali: reads a texel of an image." (coord 2, handle 1) -> N [access dest_type] DROP {26.2..};
        load_texel_buf_conv_pan FromSources "Mali: the descriptor that converts from a texel buffer's format." (handle 1) -> 1 (32) [] PURE {25.3..};
        load_texel_buf_index_address_pan FromSources "Mali: the address of an element of a texel buffer." (handle 1, index 1) -> 3 (32) [] PURE {25.3..};
        load_tile_pan Divergent "Mali: reads the tile buffer in pixel order." (pixel 1, coverage 1, conversion 1) -> N [access dest_type io_semantics] DROP {25.3..};
        load_tile_res_pan Divergent "Mali: reads the tile buffer, waiting only for the targets that it needs." (pixel 1, coverage 1, conversion 1) -> N [access dest_type io_semantics] PURE {25.3..};
        load_var_buf_flat_pan ByStage "Mali: reads a flat varying at an offset in the varying buffer." (offset 1) -> N [src_type io_semantics] PURE {25.3..};
        load_var_buf_pan Divergent "Mali: interpolates a varying at an offset in the varying buffer."
            (offset 1, barycentrics _) -> N [src_type io_semantics flags] PURE {26.2..}
            (offset 1, barycentrics 2) -> N [src_type io_semantics] PURE {25.3..26.2};
        load_var_flat_pan ByStage "Mali: reads a flat varying that is named by index." (index 1) -> N [dest_type io_semantics] PURE {25.3..};
        load_var_pan Divergent "Mali: interpolates a varying that is named by index."
            (index 1, barycentrics _) -> N [dest_type io_semantics flags] PURE {26.2..}
            (index 1, barycentrics 2) -> N [dest_type io_semantics] PURE {25.3..26.2};
        load_var_special_pan Divergent "Mali: interpolates a built-in varying, such as the point coordinate."
            (barycentrics _) -> N (32) [flags] PURE {26.2..}
            (barycentrics 2) -> N (32) [flags] PURE {25.3..26.2};
        load_warp_id_arm Uniform +SystemValue(Uint) "Mali: the warp's ID within its core." () -> 1 (32) [] PURE {25.3..};
        load_warp_max_id_arm Uniform +SystemValue(Uint) "Mali: the highest ID that a warp can have." () -> 1 (32) [] PURE {25.3..};
        store_combined_output_pan Uniform +Store(Special) "Mali: writes colour, depth and stencil together."
            (value N, offset 1, depth 1, stencil 1, second_color 4) [io_semantics component src_type dest_type] KEEP {22.3..}
            (value N, offset 1, depth 1, stencil 1, second_color 4) [base component src_type dest_type] KEEP {22.0..22.2}
            (value N, offset 1, depth 1, stencil 1) [base component src_type] KEEP {..21.3};
        store_global_cvt_pan Uniform +Store(Global) "Mali: writes memory through a format conversion." (value N, address 1, conversion 1) [src_type access] KEEP {25.3..};
        store_global_psiz_pan Uniform +Store(Global) "Mali: a store to memory that is marked as being the point size." (value N, address 1) [write_mask access] KEEP {25.3..};
        store_raw_output_pan Uniform +Store(Special) "Mali: writes the tile buffer without conversion."
            (value N) [io_semantics base] KEEP {23.1..}
            (value N) [] KEEP {..23.0};
        store_tile_pan Uniform +Store(Special) "Mali: writes the tile buffer." (value N, pixel 1, coverage 1, conversion 1) [access src_type io_semantics] KEEP {25.3..};
        texc0_pan Divergent "Mali: a general texture operation without staging registers." (s 1, t 1, descriptor 1) -> 4 (16 32) [dest_type flags] PURE {26.2..};
        texc1_pan Divergent "Mali: a general texture operation with one group of staging registers." (s 1, t 1, descriptor 1, staging _) -> 4 (16 32) [dest_type flags] PURE {26.2..};
        texc2_pan Divergent "Mali: a general texture operation with two groups of staging registers." (s 1, t 1, descriptor 1, staging _, more_staging _) -> 4 (16 32) [dest_type flags] PURE {26.2..};
        texs_2d_pan Divergent "Mali: samples a 2D texture with the short instruction." (s 1, t 1) -> 4 (16 32) [dest_type flags] PURE {26.2..};
        texs_cube_pan Divergent "Mali: samples a cube map with the short instruction." (s 1, t 1, face 1) -> 4 (16 32) [dest_type flags] PURE {26.2..};
        zs_emit_pan Divergent "Mali: writes depth and stencil and returns the coverage that is left." (coverage 1, depth 1, stencil 1) -> 1 (32) [flags] KEEP {25.3..};
    } } };
}

pub(super) use rows;
