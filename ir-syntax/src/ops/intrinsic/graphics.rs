//! Intrinsics for the inputs, outputs and state of the graphics stages.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)* [None] {
        abort Uniform "Stops the program and leaves a message for the application." (message 1) [] KEEP {26.2..};
        addr_mode_is Divergent "Whether a generic address lies in one of the given kinds of memory." (address _) -> 1 [memory_modes] PURE {..};
        alpha_to_coverage Divergent "A sample mask that covers a share of the pixel to match an alpha value." (alpha 1) -> 1 (16) [] PURE {25.1..};
        begin_invocation_interlock Uniform "Starts a section that overlapping fragments run one at a time." () [] KEEP {..};
        ddx FromSources +Suggests(Fragment) +Derivative(X, Either) +ReadsQuad "How fast a value changes along the screen's x axis."
            (value N) -> N (16 32) [fp_math_ctrl] DROP {25.3..}
            (value N) -> N (16 32) [] DROP {24.3..26.0};
        ddx_coarse FromSources +Suggests(Fragment) +Derivative(X, Coarse) +ReadsQuad "How fast a value changes along the screen's x axis, one answer for the whole quad."
            (value N) -> N (16 32) [fp_math_ctrl] DROP {25.3..}
            (value N) -> N (16 32) [] DROP {24.3..26.0};
        ddx_fine FromSources +Suggests(Fragment) +Derivative(X, Fine) +ReadsQuad "How fast a value changes along the screen's x axis, within this pixel's row of the quad."
            (value N) -> N (16 32) [fp_math_ctrl] DROP {25.3..}
            (value N) -> N (16 32) [] DROP {24.3..26.0};
        ddy FromSources +Suggests(Fragment) +Derivative(Y, Either) +ReadsQuad "How fast a value changes along the screen's y axis."
            (value N) -> N (16 32) [fp_math_ctrl] DROP {25.3..}
            (value N) -> N (16 32) [] DROP {24.3..26.0};
        ddy_coarse FromSources +Suggests(Fragment) +Derivative(Y, Coarse) +ReadsQuad "How fast a value changes along the screen's y axis, one answer for the whole quad."
            (value N) -> N (16 32) [fp_math_ctrl] DROP {25.3..}
            (value N) -> N (16 32) [] DROP {24.3..26.0};
        ddy_fine FromSources +Suggests(Fragment) +Derivative(Y, Fine) +ReadsQuad "How fast a value changes along the screen's y axis, within this pixel's column of the quad."
            (value N) -> N (16 32) [fp_math_ctrl] DROP {25.3..}
            (value N) -> N (16 32) [] DROP {24.3..26.0};
        demote Uniform +Suggests(Fragment) "Makes the fragment a helper: it writes nothing more, but runs on for derivatives." () [] KEEP {..};
        demote_if Uniform +Suggests(Fragment) "Makes the fragment a helper if a condition holds." (condition 1) [] KEEP {..};
        demote_samples Uniform +Suggests(Fragment) "Removes some samples from the fragment's coverage." (mask 1) [] KEEP {25.1..};
        discard Uniform +Suggests(Fragment) "Throws the fragment away. The driver chooses between `demote` and `terminate`." () [] KEEP {..24.1};
        discard_if Uniform +Suggests(Fragment) "Throws the fragment away if a condition holds." (condition 1) [] KEEP {..24.1};
        emit_vertex Uniform +Suggests(Geometry) "Emits a geometry shader's current outputs as a vertex." () [stream_id] KEEP {..};
        emit_vertex_with_counter Uniform +Suggests(Geometry) "An `emit_vertex` that is told how much has been emitted so far."
            (vertices 1, strip_vertices 1) [stream_id] KEEP {..}
            (vertices 1, strip_vertices 1, primitives 1, decomposed_primitives 1) [stream_id] KEEP {24.0..25.1};
        end_invocation_interlock Uniform "Ends a section that overlapping fragments run one at a time." () [] KEEP {..};
        end_primitive Uniform "Ends a geometry shader's current strip." () [stream_id] KEEP {..};
        end_primitive_with_counter Uniform "An `end_primitive` that is told how much has been emitted so far."
            (vertices 1, strip_vertices 1) [stream_id] KEEP {..}
            (vertices 1, strip_vertices 1, primitives 1, decomposed_primitives 1) [stream_id] KEEP {24.0..25.1};
        interp_deref_at_centroid Divergent +Load(Variable) +By(Deref) +Suggests(Fragment) "Interpolates an input variable inside the covered part of the pixel." (deref 1) -> N [] PURE {..};
        interp_deref_at_offset Divergent +Load(Variable) +By(Deref) +Suggests(Fragment) "Interpolates an input variable at an offset from the pixel's centre." (deref 1, offset 2) -> N [] PURE {..};
        interp_deref_at_sample Divergent +Load(Variable) +By(Deref) +Suggests(Fragment) "Interpolates an input variable at a sample." (deref 1, sample 1) -> N [] PURE {..};
        interp_deref_at_vertex Divergent +Load(Variable) +By(Deref) +Suggests(Fragment) "An input variable as one vertex of the primitive wrote it." (deref 1, vertex 1) -> N [] PURE {..};
        is_helper_invocation Divergent "Whether the invocation is a helper now, counting any `demote` so far." () -> 1 [] DROP {..};
        is_null_descriptor Divergent "Whether a descriptor has nothing bound to it." (resource _) -> 1 (1) [] PURE {25.3..};
        launch_mesh_workgroups Uniform "Ends a task shader and launches a grid of mesh workgroups." (counts 3) [base range] KEEP {22.2..};
        launch_mesh_workgroups_with_payload_deref Uniform +By(Deref) "Ends a task shader and launches a grid of mesh workgroups with a payload variable." (counts 3, payload _) [] KEEP {22.3..};
        load_aa_line_width Uniform +SystemValue(Float) +Supplied(ByDriver) "The width that an antialiased line is rasterised with." () -> 1 (32) [] PURE {..};
        load_abort_buffer_address Uniform +SystemValue(Uint) "The address of the buffer that `abort` writes to." () -> 1 (32 64) [] PURE {26.2..};
        load_barycentric_at_offset Divergent +SystemValue(Float) +Suggests(Fragment) +ReadsQuad +Barycentrics "The two weights that interpolate inputs at an offset from the pixel's centre." (offset 2) -> 2 [interp_mode] PURE {..};
        load_barycentric_at_sample Divergent +SystemValue(Float) +Suggests(Fragment) +ReadsQuad +Barycentrics "The two weights that interpolate inputs at a given sample." (sample 1) -> 2 [interp_mode] PURE {..};
        load_barycentric_centroid Divergent +SystemValue(Float) +Suggests(Fragment) +Barycentrics "The two weights that interpolate inputs at a point in the covered part of the pixel." () -> 2 [interp_mode] PURE {..};
        load_barycentric_coord_at_offset Divergent +SystemValue(Float) +Suggests(Fragment) "The weights of all three vertices at an offset from the pixel's centre." (offset 2) -> 3 [interp_mode] PURE {23.2..};
        load_barycentric_coord_at_sample Divergent +SystemValue(Float) +Suggests(Fragment) "The weights of all three vertices at a given sample." (sample 1) -> 3 [interp_mode] PURE {23.2..};
        load_barycentric_coord_centroid Divergent +SystemValue(Float) +Supplied(ByDriver) +Suggests(Fragment) "The weights of all three vertices at a point in the covered part of the pixel." () -> 3 [interp_mode] PURE {23.2..};
        load_barycentric_coord_pixel Divergent +SystemValue(Float) +Supplied(ByDriver) +Suggests(Fragment) "The weights of all three vertices at the pixel's centre." () -> 3 [interp_mode] PURE {23.2..};
        load_barycentric_coord_sample Divergent +SystemValue(Float) +Supplied(ByDriver) +Suggests(Fragment) "The weights of all three vertices at the sample being shaded." () -> 3 [interp_mode] PURE {23.2..};
        load_barycentric_model Divergent +SystemValue(Float) +Suggests(Fragment) "The values `1/w`, `i/w` and `j/w` at the pixel's centre, for interpolating in the shader." () -> 3 [interp_mode] PURE {..};
        load_barycentric_pixel Divergent +SystemValue(Float) +Suggests(Fragment) +Barycentrics "The two weights that interpolate inputs at the pixel's centre." () -> 2 [interp_mode] PURE {..};
        load_barycentric_sample Divergent +SystemValue(Float) +Suggests(Fragment) +Barycentrics "The two weights that interpolate inputs at the sample being shaded." () -> 2 [interp_mode] PURE {..};
        load_base_instance Uniform +SystemValue(Uint) +Supplied(AtLaunch) "The draw's first instance." () -> 1 (32) [] PURE {..};
        load_base_vertex Uniform +SystemValue(Uint) +Supplied(ByDriver) "What an indexed draw adds to each index; 0 for other draws." () -> 1 (32) [] PURE {..};
        load_blend_const_color_a_float Uniform +SystemValue(Float) +Supplied(ByDriver) "The alpha channel of the blend constant." () -> 1 (32) [] PURE {..};
        load_blend_const_color_aaaa8888_unorm Uniform +SystemValue(Uint) "The alpha of the blend constant, repeated in four bytes." () -> 1 (32) [] PURE {..};
        load_blend_const_color_b_float Uniform +SystemValue(Float) +Supplied(ByDriver) "The blue channel of the blend constant." () -> 1 (32) [] PURE {..};
        load_blend_const_color_g_float Uniform +SystemValue(Float) +Supplied(ByDriver) "The green channel of the blend constant." () -> 1 (32) [] PURE {..};
        load_blend_const_color_r_float Uniform +SystemValue(Float) +Supplied(ByDriver) "The red channel of the blend constant." () -> 1 (32) [] PURE {..};
        load_blend_const_color_rgba Uniform +SystemValue(Float) +Supplied(ByDriver) "The blend constant as four floats." () -> 4 (32) [] PURE {..};
        load_blend_const_color_rgba8888_unorm Uniform +SystemValue(Uint) "The blend constant packed into four bytes." () -> 1 (32) [] PURE {..};
        load_clip_z_coeff Uniform +SystemValue(Float) "How far z is blended towards w to fit the clip range: 0 for [0, 1], 0.5 for [-1, 1]." () -> 1 (32) [] PURE {26.2..};
        load_coalesced_input_count Divergent +SystemValue(Uint) "How many payloads were merged into this work graph launch." () -> 1 (32) [] PURE {23.3..};
        load_color0 Divergent +SystemValue(Float) +Supplied(ByDriver) "The interpolated primary colour, `gl_Color`." () -> 4 (32) [] PURE {..26.0};
        load_color1 Divergent +SystemValue(Float) +Supplied(ByDriver) "The interpolated secondary colour, `gl_SecondaryColor`." () -> 4 (32) [] PURE {..26.0};
        load_core_id Uniform +SystemValue(Uint) "Which GPU core is running the invocation." () -> 1 (32) [] PURE {25.3..};
        load_depth_input_attachment_coord Divergent +SystemValue(Uint) "The position and layer at which this fragment reads the depth attachment." () -> 3 (32) [] PURE {26.2..};
        load_draw_id Uniform +SystemValue(Uint) +Supplied(AtLaunch) "Which draw of a multi-draw this is." () -> 1 (32) [] PURE {..};
        load_first_vertex Uniform +SystemValue(Uint) +Supplied(AtLaunch) "What an indexed draw adds to each index, or the first vertex of any other draw." () -> 1 (32) [] PURE {..};
        load_flat_mask Divergent +SystemValue(Uint) "A bit for each varying that the fragment shader reads flat."
            () -> 1 (64) [] PURE {24.0..}
            () -> 1 (32) [] PURE {23.2..23.3};
        load_frag_coord Divergent +SystemValue(Float) +Suggests(Fragment) "The fragment's window position, depth and `1/w`." () -> 4 (32) [] PURE {..};
        load_frag_coord_w Divergent +SystemValue(Float) +Suggests(Fragment) "The last component of the fragment's position, `1/w`." () -> 1 (32) [] PURE {25.1..};
        load_frag_coord_w_rcp Divergent +SystemValue(Float) +Suggests(Fragment) "The reciprocal of the last component of the fragment's position." () -> 1 (32) [] PURE {25.3..};
        load_frag_coord_xy Divergent +SystemValue(Float) +Suggests(Fragment) "The fragment's window position, as floats." () -> 2 (32) [] PURE {26.2..};
        load_frag_coord_z Divergent +SystemValue(Float) +Suggests(Fragment) "The fragment's depth." () -> 1 (32) [] PURE {25.1..};
        load_frag_coord_zw Divergent +SystemValue(Float) +Suggests(Fragment) "The fragment's depth or `1/w`, as `component` says." () -> 1 (32) [component] PURE {23.2..25.1};
        load_frag_invocation_count Divergent +SystemValue(Uint) +Suggests(Fragment) "The most invocations that a fragment can have under a density map." () -> 1 (32) [] PURE {23.1..};
        load_frag_shading_rate ByStage +SystemValue(Uint) +Supplied(ByDriver) +Suggests(Fragment) "How many pixels the fragment covers in each direction, as flags." () -> 1 (32) [] PURE {21.0..};
        load_frag_size Divergent +SystemValue(Uint) +Suggests(Fragment) "The fragment's size in pixels under a density map." () -> 2 (32) [] PURE {23.1..};
        load_front_face ByStage +SystemValue(Bool) +Suggests(Fragment) "Whether the primitive faces the viewer." () -> 1 (1 32) [] PURE {..};
        load_front_face_fsign ByStage +SystemValue(Float) +Supplied(AtLaunch) +Suggests(Fragment) "1.0 if the primitive faces the viewer, otherwise -1.0." () -> 1 (32) [] PURE {25.0..};
        load_fs_input_interp_deltas ByStage "An input's value at one vertex and its differences to the other two." (offset 1) -> 3 [base component io_semantics] PURE {..};
        load_fully_covered Divergent +SystemValue(Bool) +Supplied(ByDriver) "Whether the primitive covers the whole fragment." () -> 1 (1) [] PURE {23.1..};
        load_heap_descriptor FromSources "Reads a descriptor from a descriptor heap." (offset 1) -> N [resource_type] PURE {25.3..};
        load_helper_invocation Divergent +SystemValue(Bool) +Suggests(Fragment) "Whether the invocation started as a helper, which runs only for derivatives."
            () -> 1 (1 32) [] DROP {25.0..}
            () -> 1 (1 32) [] PURE {..24.3};
        load_input ByStage +Load(Input) +WholeBytes "Reads an input without interpolation: a vertex attribute, a patch input or a flat varying."
            (offset 1) -> N [base range component dest_type io_semantics] PURE {23.3..}
            (offset 1) -> N [base component dest_type io_semantics] PURE {..23.2};
        load_input_attachment_coord Divergent "The position and layer at which this fragment reads an input attachment."
            (attachment 1) -> 3 (32) [base] PURE {26.2..}
            (attachment 1) -> 3 (32) [] PURE {25.1..26.2};
        load_input_vertex ByStage +Load(Input) "Reads a fragment input as one vertex of the primitive wrote it." (vertex 1, offset 1) -> N [base component dest_type io_semantics] PURE {..};
        load_instance_id Divergent +SystemValue(Uint) +Supplied(AtLaunch) +Suggests(Vertex) "The instance's number, not counting the draw's first instance." () -> 1 (32) [] PURE {..};
        load_interpolated_input Divergent +Load(Input) +Suggests(Fragment) +WholeBytes "Interpolates a fragment input with the given barycentric weights."
            (barycentrics 2, offset 1) -> N [base component dest_type io_semantics] PURE {21.1..}
            (barycentrics 2, offset 1) -> N [base component io_semantics] PURE {..21.0};
        load_invocation_id Divergent +SystemValue(Uint) +Supplied(AtLaunch) "Which geometry shader instance or output control point this is." () -> 1 (32) [] PURE {..};
        load_is_indexed_draw Uniform +SystemValue(Uint) +Supplied(ByDriver) "All bits set for an indexed draw, otherwise 0." () -> 1 (32) [] PURE {..};
        load_layer_id ByStage +SystemValue(Uint) +Supplied(ByDriver) "The framebuffer layer being drawn to." () -> 1 (32) [] PURE {..};
        load_line_coord Divergent +SystemValue(Float) +Supplied(ByDriver) "The fragment's position across a smooth line." () -> 1 (32) [] PURE {..};
        load_line_width Uniform +SystemValue(Float) +Supplied(ByDriver) "The line width set through the API." () -> 1 (32) [] PURE {..};
        load_mesh_view_count Divergent +SystemValue(Uint) "How many views a mesh shader draws." () -> 1 (32) [] PURE {22.0..};
        load_mesh_view_indices Divergent "The indices of the views that a mesh shader draws." (offset 1) -> N [base range] PURE {22.0..};
        load_num_vertices Uniform +SystemValue(Uint) +Supplied(ByDriver) "How many vertices the draw has." () -> 1 (32) [] PURE {22.2..};
        load_output ByStage +Load(Output) +WholeBytes "Reads an output back. In a fragment shader this reads the framebuffer."
            (offset 1) -> N [base range component dest_type io_semantics] DROP {23.3..}
            (offset 1) -> N [base component dest_type io_semantics] DROP {21.1..23.2}
            (offset 1) -> N [base component io_semantics] DROP {..21.0};
        load_patch_vertices_in Uniform +SystemValue(Uint) +Supplied(ByDriver) "How many vertices the input patch has." () -> 1 (32) [] PURE {..};
        load_per_primitive_input ByStage +Load(Input) +WholeBytes "Reads a fragment input that a mesh shader wrote for the whole primitive." (offset 1) -> N [base component dest_type io_semantics] PURE {24.3..};
        load_per_primitive_output FromSources +Load(Output) +WholeBytes "Reads back an output of one mesh primitive." (primitive 1, offset 1) -> N [base component dest_type io_semantics] DROP {21.3..};
        load_per_vertex_input ByStage +Load(Input) +WholeBytes "Reads an input of one vertex of the patch or primitive."
            (vertex 1, offset 1) -> N [base range component dest_type io_semantics] PURE {23.3..}
            (vertex 1, offset 1) -> N [base component dest_type io_semantics] PURE {21.1..23.2}
            (vertex 1, offset 1) -> N [base component io_semantics] PURE {..21.0};
        load_per_vertex_output ByStage +Load(Output) +WholeBytes "Reads back an output of one vertex."
            (vertex 1, offset 1) -> N [base range component dest_type io_semantics] DROP {23.3..}
            (vertex 1, offset 1) -> N [base component dest_type io_semantics] DROP {21.1..23.2}
            (vertex 1, offset 1) -> N [base component io_semantics] DROP {..21.0};
        load_per_view_output ByStage +Load(Output) +WholeBytes "Reads back an output of one view." (view 1, offset 1) -> N [base range component dest_type io_semantics] DROP {25.0..};
        load_pixel_coord Divergent +SystemValue(Uint) +Supplied(AtLaunch) "The fragment's pixel, as 16-bit integers." () -> 2 (16) [] PURE {23.2..};
        load_pixel_local Divergent "Reads pixel local storage." (offset 1) -> N [base range component dest_type format io_semantics] DROP {25.3..};
        load_point_coord Divergent +SystemValue(Float) +Supplied(ByDriver) "The fragment's position within a point, from 0 to 1." () -> 2 (32) [] PURE {..};
        load_point_coord_maybe_flipped Divergent "The fragment's position within a point, whichever way up the hardware gives it."
            (barycentrics 2) -> 2 (32) [] KEEP {25.0..}
            () -> 2 (32) [] KEEP {22.2..24.3};
        load_poly_line_smooth_enabled Uniform +SystemValue(Bool) +Supplied(ByDriver) "Emulated geometry: whether lines or polygons are being smoothed." () -> 1 (1) [] PURE {23.2..};
        load_primitive_id ByStage +SystemValue(Uint) +Supplied(AtLaunch) "The number of the primitive or patch." () -> 1 (32) [] PURE {..};
        load_provoking_last Divergent +SystemValue(Uint) +Supplied(ByDriver) "Whether flat inputs come from a primitive's last vertex." () -> 1 (32) [] PURE {23.2..};
        load_rasterization_stream Uniform +SystemValue(Uint) "Which vertex stream is rasterised." () -> 1 (32) [] PURE {25.1..};
        load_raw_vertex_id Divergent +SystemValue(Uint) "The vertex ID as the hardware counts it." () -> 1 (32) [] PURE {26.2..};
        load_raw_vertex_offset Divergent +SystemValue(Uint) "What turns the hardware's vertex ID into the API's." () -> 1 (32) [] PURE {26.2..};
        load_resource_heap_data FromSources "Reads plain data from the resource heap." (offset 1) -> N [align_mul align_offset] PURE {25.3..};
        load_sample_id Divergent +SystemValue(Uint) +Supplied(ByDriver) +Suggests(Fragment) "Which sample is being shaded. Using it makes the shader run for each sample." () -> 1 (32) [] PURE {..};
        load_sample_id_no_per_sample Divergent +SystemValue(Uint) +Supplied(ByDriver) +Suggests(Fragment) "Which sample is being shaded, without making the shader run for each sample." () -> 1 (32) [] PURE {..26.0};
        load_sample_mask Divergent +SystemValue(Uint) +Suggests(Fragment) "The fragment's coverage as it stands now, after any discards and mask writes." () -> 1 (32) [] DROP {23.3..};
        load_sample_mask_in Divergent +SystemValue(Uint) +Supplied(AtLaunch) +Suggests(Fragment) "The samples that the fragment covered when the shader started." () -> 1 (32) [] PURE {..};
        load_sample_pos Divergent +SystemValue(Float) +Suggests(Fragment) "The sample's position in its pixel. Using it makes the shader run for each sample." () -> 2 (32) [] PURE {..};
        load_sample_pos_from_id FromSources +Suggests(Fragment) "The position of a given sample in its pixel." (sample 1) -> 2 [] PURE {..};
        load_sample_pos_or_center Divergent +SystemValue(Float) +Suggests(Fragment) "The sample's position in its pixel, or the centre if the shader runs once a pixel." () -> 2 (32) [] PURE {22.0..};
        load_shader_index Divergent +SystemValue(Uint) "Which shader of a work graph's node array is running." () -> 1 (32) [] PURE {23.3..};
        load_stencil_input_attachment_coord Divergent +SystemValue(Uint) "The position and layer at which this fragment reads the stencil attachment." () -> 3 (32) [] PURE {26.2..};
        load_task_ib_addr Uniform +SystemValue(Uint) "The address of the indirect buffer of a task shader's draw." () -> 2 (32) [] PURE {22.2..23.0};
        load_task_ib_stride Uniform +SystemValue(Uint) "The stride of the indirect buffer of a task shader's draw." () -> 1 (32) [] PURE {22.2..23.0};
        load_tcs_mem_attrib_stride Uniform +SystemValue(Uint) +Supplied(ByDriver) "The distance in memory between two tessellation control outputs, in units of 256 bytes." () -> 1 (32) [] PURE {25.1..};
        load_tess_coord Divergent +SystemValue(Float) +Supplied(AtLaunch) +Suggests(TessEval) "The vertex's position in the tessellated patch." () -> 3 (32) [] PURE {..};
        load_tess_coord_xy Divergent +SystemValue(Float) +Suggests(TessEval) "The first two components of the vertex's position in the tessellated patch." () -> 2 (32) [] PURE {23.3..};
        load_tess_level_inner ByStage +SystemValue(Float) +Supplied(ByDriver) "The patch's inner tessellation levels." () -> 2 (32) [] PURE {..};
        load_tess_level_inner_default Uniform +SystemValue(Float) +Supplied(ByDriver) "The inner tessellation levels that apply without a control shader." () -> 2 (32) [] PURE {..};
        load_tess_level_outer ByStage +SystemValue(Float) +Supplied(ByDriver) "The patch's outer tessellation levels." () -> 4 (32) [] PURE {..};
        load_tess_level_outer_default Uniform +SystemValue(Float) +Supplied(ByDriver) "The outer tessellation levels that apply without a control shader." () -> 4 (32) [] PURE {..};
        load_texture_rect_scaling Divergent "The reciprocal of a texture's size, which normalises texel coordinates." (sampler 1) -> 2 [] PURE {21.1..23.1};
        load_texture_scale FromSources "The reciprocal of a texture's size, which normalises texel coordinates." (sampler 1) -> 2 [] PURE {23.2..};
        load_user_clip_plane Uniform +SystemValue(Float) +Supplied(ByDriver) "The equation of a user clip plane." () -> 4 (32) [ucp_id] PURE {..};
        load_vertex_id Divergent +SystemValue(Uint) +Suggests(Vertex) "The vertex's index, including the draw's base or first vertex." () -> 1 (32) [] PURE {..};
        load_vertex_id_zero_base Divergent +SystemValue(Uint) +Supplied(AtLaunch) +Suggests(Vertex) "The vertex's index, without the draw's base or first vertex." () -> 1 (32) [] PURE {..};
        load_view_index ByStage +SystemValue(Uint) +Supplied(AtLaunch) "Which view of a multiview pass is being drawn." () -> 1 (32) [] PURE {..};
        load_viewport_offset Uniform +SystemValue(Float) +Supplied(ByDriver) "What the viewport transform adds." () -> 3 (32) [] PURE {..};
        load_viewport_scale Uniform +SystemValue(Float) +Supplied(ByDriver) "What the viewport transform multiplies by." () -> 3 (32) [] PURE {..};
        load_viewport_x_offset Uniform +SystemValue(Float) +Supplied(ByDriver) "What the viewport transform adds to x." () -> 1 (32) [] PURE {21.2..};
        load_viewport_x_scale Uniform +SystemValue(Float) +Supplied(ByDriver) "What the viewport transform multiplies x by." () -> 1 (32) [] PURE {..};
        load_viewport_xy_scale_and_offset Uniform +SystemValue(Float) +Supplied(ByDriver) "The viewport transform's scale and offset in x and y." () -> 4 (32) [] PURE {22.3..24.2};
        load_viewport_y_offset Uniform +SystemValue(Float) +Supplied(ByDriver) "What the viewport transform adds to y." () -> 1 (32) [] PURE {21.2..};
        load_viewport_y_scale Uniform +SystemValue(Float) +Supplied(ByDriver) "What the viewport transform multiplies y by." () -> 1 (32) [] PURE {..};
        load_viewport_z_offset Uniform +SystemValue(Float) +Supplied(ByDriver) "What the viewport transform adds to z." () -> 1 (32) [] PURE {..};
        load_viewport_z_scale Uniform +SystemValue(Float) +Supplied(ByDriver) "What the viewport transform multiplies z by." () -> 1 (32) [] PURE {..};
        load_xfb_address Uniform +SystemValue(Uint) +Supplied(ByDriver) "The address of a transform feedback buffer." () -> 1 (32 64) [base] PURE {22.2..};
        load_xfb_index_buffer Divergent +SystemValue(Uint) "The address of the index buffer, for transform feedback done in a shader." () -> 1 (32 64) [] PURE {23.2..};
        load_xfb_size Divergent +SystemValue(Uint) +Supplied(ByDriver) "The size of a transform feedback buffer." () -> 1 (32) [base] PURE {23.2..};
        r600_indirect_vertex_at_index Divergent +Of(R600) "R600: locates the inputs of a vertex that is chosen at run time." (vertex 1) -> 1 [] PURE {25.1..};
        set_vertex_and_primitive_count Uniform "Says how many vertices and primitives a geometry or mesh shader produces."
            (vertices 1, primitives 1, decomposed_primitives 1) [stream_id] KEEP {24.0..}
            (vertices 1, primitives 1) [stream_id] KEEP {..23.3};
        store_output Uniform +Store(Output) +WholeBytes +TypedStore "Writes an output."
            (value N, offset 1) [base range write_mask component src_type io_semantics io_xfb] KEEP {25.3..}
            (value N, offset 1) [base range write_mask component src_type io_semantics io_xfb io_xfb2] KEEP {23.3..26.0}
            (value N, offset 1) [base write_mask component src_type io_semantics io_xfb io_xfb2] KEEP {22.1..23.2}
            (value N, offset 1) [base write_mask component src_type io_semantics] KEEP {..22.0};
        store_per_primitive_output Uniform +Store(Output) "Writes an output of one mesh primitive."
            (value N, primitive 1, offset 1) [base range write_mask component src_type io_semantics] KEEP {23.3..}
            (value N, primitive 1, offset 1) [base write_mask component src_type io_semantics] KEEP {21.3..23.2};
        store_per_vertex_output Uniform +Store(Output) +Suggests(TessControl) +WholeBytes +TypedStore "Writes an output of one vertex of a patch or mesh."
            (value N, vertex 1, offset 1) [base range write_mask component src_type io_semantics] KEEP {23.3..}
            (value N, vertex 1, offset 1) [base write_mask component src_type io_semantics] KEEP {21.1..23.2}
            (value N, vertex 1, offset 1) [base write_mask component io_semantics] KEEP {..21.0};
        store_per_view_output Uniform +Store(Output) +WholeBytes +TypedStore "Writes an output for one view." (value N, view 1, offset 1) [base range write_mask component src_type io_semantics] KEEP {25.0..};
        store_pixel_local Uniform +Store(Special) "Writes pixel local storage." (value N, offset 1) [base range write_mask component format src_type io_semantics] KEEP {25.3..};
        terminate Uniform +Suggests(Fragment) "Throws the fragment away and stops running it." () [] KEEP {..};
        terminate_if Uniform +Suggests(Fragment) "Throws the fragment away and stops running it if a condition holds." (condition 1) [] KEEP {..};
        unit_test_assert_eq Uniform +UnitTest "States that two values are equal, in a compiler test." (a N, b N) [] KEEP {25.3..};
        unit_test_divergent_input Divergent +UnitTest "An unknown divergent value, in a compiler test." () -> N [base] KEEP {25.3..};
        unit_test_output Uniform +UnitTest "Uses a value, in a compiler test." (value N) [base] KEEP {25.3..};
    } } };
}

pub(super) use rows;
