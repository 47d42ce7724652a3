//! What a wave finds in its registers when it starts.
//!
//! A dump does not say which registers the driver chose, so the inputs that a shader uses are
//! packed from s0 and v0 upward in the order of [`Input`].

use ir_syntax::ops::Intrinsic;
/// The bytes that each binding takes in the table behind [`Input::Descriptors`].
pub(crate) use world::memory::BINDING_BYTES;

/// Where a binding's sampler is, behind its buffer or image descriptor.
pub(crate) const SAMPLER_OFFSET: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Input {
    /// The swizzled buffer descriptor for scratch memory, before gfx9.
    ScratchDescriptor,
    /// The 64-bit address of the storage buffers' bindings.
    Descriptors,
    /// The 64-bit address of the bindings of another kind of resource.
    Table(Table),
    /// `load_scalar_arg_amd` with this index.
    ScalarArg(u32),
    /// Three dwords.
    NumWorkgroups,
    WorkgroupId(u8),
    /// The wave count in bits 0-5; the wave's index in bits 6-11, from gfx10.3 on in bits 20-24.
    WaveInfo,
    /// What `m0` must hold for interpolation.
    PrimitiveMask,
    /// The wave's offset into scratch memory, before gfx9.
    ScratchOffset,
    /// `load_vector_arg_amd` with this index.
    VectorArg(u32),
    LocalId(u8),
    /// The two weights of a `load_barycentric_*`, and whether they are linear in screen space.
    Barycentric(Intrinsic, bool),
    /// Where the patch's data starts in its ring buffer.
    PatchOffset,
    /// Where the vertices of the input primitive start in LDS.
    PrimitiveOffset,
    /// A slot and first component that the vertex shader left in VGPRs for the control shader.
    Handover(u32, u8),
    /// One component of a system value that the hardware or the driver provides.
    SystemValue(Intrinsic, u8),
    /// The same, for one of several that the intrinsic's indices choose from, such as a clip plane.
    IndexedValue(Intrinsic, u32, u8),
    /// A value that a fragment of a dump uses but does not define, or the input of a compiler test.
    Outside(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Table {
    UniformBuffers,
    Textures,
    Images,
    VertexBuffers,
    /// Buffers that carry data between stages, and the stream output buffers.
    Rings,
    /// The constants themselves, as are the default block's uniforms.
    PushConstants,
}

/// How a system value that no other one yields gets into its register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Supply {
    /// The wave starts with it under any driver.
    Launch,
    /// A driver has instructions of its own to fetch or unpack it, which the code leaves out.
    Driver,
}

impl Supply {
    /// `None` for what no register can hold from the start, such as a ray's state or a pointer to a
    /// stack.
    pub fn of(intrinsic: Intrinsic) -> Option<Supply> {
        use Intrinsic::*;
        Some(match intrinsic {
            load_vertex_id_zero_base | load_instance_id | load_first_vertex | load_base_instance | load_draw_id
            | load_view_index | load_primitive_id | load_invocation_id | load_tess_coord
| load_front_face_fsign | load_pixel_coord | load_sample_mask_in
            | load_workgroup_size | load_user_data_amd | load_merged_wave_info_amd | load_gs_vertex_offset_amd
            | load_packed_passthrough_primitive_amd | load_ring_es2gs_offset_amd | load_ring_gs2vs_offset_amd
            | load_ring_tess_factors_offset_amd | load_ring_tess_offchip_offset_amd | load_streamout_config_amd
            | load_streamout_offset_amd | load_streamout_write_index_amd => Supply::Launch,

            // Packed with others, or interpolated.
            load_sample_id | load_sample_id_no_per_sample | load_layer_id | load_frag_shading_rate
            | load_fully_covered | load_point_coord | load_line_coord | load_color0 | load_color1
            | load_color0_amd | load_color1_amd | load_barycentric_coord_pixel | load_barycentric_coord_centroid
            | load_barycentric_coord_sample | load_barycentric_optimize_amd | load_gs_wave_id_amd
            | load_initial_edgeflags_amd | load_ordered_id_amd | load_ring_attr_offset_amd
            | load_tess_rel_patch_id_amd | load_workgroup_num_input_primitives_amd
            | load_workgroup_num_input_vertices_amd | load_tess_level_inner | load_tess_level_outer
            // The state of the API.
            | load_base_vertex | load_is_indexed_draw | load_num_vertices | load_patch_vertices_in | load_work_dim
            | load_tess_level_inner_default | load_tess_level_outer_default | load_user_clip_plane
            | load_line_width | load_aa_line_width | load_poly_line_smooth_enabled | load_provoking_last
            | load_viewport_offset | load_viewport_scale | load_viewport_xy_scale_and_offset
            | load_viewport_x_offset | load_viewport_y_offset | load_viewport_z_offset | load_viewport_x_scale
            | load_viewport_y_scale | load_viewport_z_scale | load_blend_const_color_rgba
            | load_blend_const_color_r_float | load_blend_const_color_g_float | load_blend_const_color_b_float
            | load_blend_const_color_a_float | load_xfb_address | load_xfb_size | load_printf_buffer_address
            | load_printf_buffer_size | load_alpha_reference_amd | load_clamp_vertex_color_amd
            | load_clip_half_line_width_amd | load_force_vrs_rates_amd | load_front_face_select_amd
            | load_num_vertices_per_primitive_amd | load_provoking_vtx_amd | load_provoking_vtx_in_prim_amd
            | load_ps_iter_mask_amd | load_rasterization_primitive_amd | load_rasterization_samples_amd
            | load_pipeline_stat_query_enabled_amd | load_prim_gen_query_enabled_amd
            | load_prim_xfb_query_enabled_amd | load_shader_query_enabled_amd | load_use_float_frag_coord_xy_amd
            | load_use_quad_pos_amd | load_use_sample_mask_in_amd | load_cull_any_enabled_amd
            | load_cull_back_face_enabled_amd | load_cull_front_face_enabled_amd | load_cull_ccw_amd
            | load_cull_face_negative_determinant_enabled_amd | load_cull_face_positive_determinant_enabled_amd
            | load_cull_line_viewport_xy_scale_and_offset_amd | load_cull_triangle_viewport_xy_scale_and_offset_amd
            | load_cull_small_line_precision_amd | load_cull_small_lines_enabled_amd
            | load_cull_small_prim_precision_amd | load_cull_small_primitives_enabled_amd
            | load_cull_small_triangle_precision_amd | load_cull_small_triangles_enabled_amd
            // The driver's buffers and layouts.
            | load_ring_attr_amd | load_ring_esgs_amd | load_ring_gsvs_amd | load_ring_tess_factors_amd
            | load_ring_tess_offchip_amd | load_ring_mesh_scratch_amd | load_ring_mesh_scratch_offset_amd
            | load_ring_task_draw_amd | load_ring_task_payload_amd | load_task_ring_entry_amd
            | load_streamout_buffer_amd | load_xfb_state_address_gfx12_amd | load_polygon_stipple_buffer_amd
            | load_fbfetch_image_desc_amd | load_fbfetch_image_fmask_desc_amd | load_debug_log_desc_amd
            | load_esgs_vertex_stride_amd | load_lshs_vertex_stride_amd | load_hs_out_patch_data_offset_amd
            | load_tcs_mem_attrib_stride | load_tcs_num_patches_amd | load_tcs_primitive_mode_amd
            | load_tcs_tess_levels_to_tes_amd | load_lds_ngg_gs_out_vertex_base_amd
            | load_lds_ngg_scratch_base_amd => Supply::Driver,
            _ => return None,
        })
    }
}
