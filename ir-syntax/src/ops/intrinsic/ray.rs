//! Intrinsics for ray tracing.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)*
        accept_ray_intersection Uniform "" () [] KEEP {21.0..};
        execute_callable Uniform "" (src 1, src _) [] KEEP {..};
        ignore_ray_intersection Uniform "" () [] KEEP {..};
        load_cull_mask Divergent "" () -> 1 (32) [] PURE {22.0..};
        load_ray_flags Divergent "" () -> 1 (32) [] PURE {..};
        load_ray_geometry_index Divergent "" () -> 1 (32) [] PURE {..};
        load_ray_hit_kind Divergent "" () -> 1 (32) [] PURE {..};
        load_ray_instance_custom_index Divergent "" () -> 1 (32) [] PURE {..};
        load_ray_launch_id Divergent "" () -> 3 (32) [] PURE {..};
        load_ray_launch_size Uniform "" () -> 3 (32) [] PURE {..};
        load_ray_object_direction Divergent "" () -> 3 (32) [] PURE {..};
        load_ray_object_origin Divergent "" () -> 3 (32) [] PURE {..};
        load_ray_object_to_world Divergent "" () -> 3 (32) [column] PURE {..};
        load_ray_t_max Divergent "" () -> 1 (32) [] PURE {..};
        load_ray_t_min Divergent "" () -> 1 (32) [] PURE {..};
        load_ray_triangle_vertex_positions Divergent "" () -> 3 (32) [column] PURE {23.2..};
        load_ray_world_direction Divergent "" () -> 3 (32) [] PURE {..};
        load_ray_world_origin Divergent "" () -> 3 (32) [] PURE {..};
        load_ray_world_to_object Divergent "" () -> 3 (32) [column] PURE {..};
        load_shader_record_ptr ByStage "" () -> 1 (64) [] PURE {..};
        report_ray_intersection Divergent "" (src 1, src 1) -> 1 [] KEEP {..};
        rq_confirm_intersection Uniform "" (src _) [] KEEP {22.0..};
        rq_generate_intersection Uniform "" (src _, src 1) [] KEEP {22.0..};
        rq_initialize Uniform "" (src _, src _, src 1, src 1, src 3, src 1, src 3, src 1) [] KEEP {22.0..};
        rq_load Divergent ""
            (src _) -> N [ray_query_value committed column] KEEP {23.2..}
            (src _, src 1) -> N [ray_query_value column] KEEP {23.0..23.1}
            (src _, src 1) -> N [base column] KEEP {22.0..23.0};
        rq_proceed Divergent "" (src _) -> 1 [] KEEP {22.0..};
        rq_terminate Uniform "" (src _) [] KEEP {22.0..};
        rt_execute_callable Uniform "" (src 1, src _) [call_idx stack_size] KEEP {21.0..};
        rt_resume Uniform "" () [call_idx stack_size] KEEP {21.0..};
        rt_trace_ray Uniform "" (src _, src 1, src 1, src 1, src 1, src 1, src 3, src 1, src 3, src 1, src _) [call_idx stack_size] KEEP {21.0..};
        terminate_ray Uniform "" () [] KEEP {..};
        trace_ray Uniform "" (src _, src 1, src 1, src 1, src 1, src 1, src 3, src 1, src 3, src 1, src _) [] KEEP {..};
    } };
}

pub(super) use rows;
