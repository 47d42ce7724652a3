//! Intrinsics for ray tracing.

macro_rules! rows {
    ($($earlier:tt)*) => { gather! { $($earlier)* [None] {
        accept_ray_intersection Uniform "Leaves an any-hit shader and keeps the hit." () [] KEEP {21.0..};
        execute_callable Uniform "Calls a callable shader." (sbt_index 1, payload _) [] KEEP {..};
        ignore_ray_intersection Uniform "Leaves an any-hit shader and rejects the hit." () [] KEEP {..};
        load_cull_mask Divergent +SystemValue(Uint) "The mask that decides which instances the ray can hit." () -> 1 (32) [] PURE {22.2..};
        load_ray_flags Divergent +SystemValue(Uint) "The flags that the ray was traced with." () -> 1 (32) [] PURE {..};
        load_ray_geometry_index Divergent +SystemValue(Uint) "Which geometry of the instance was hit." () -> 1 (32) [] PURE {..};
        load_ray_hit_kind Divergent +SystemValue(Uint) "The kind of hit: a triangle's side, or what the intersection shader reported." () -> 1 (32) [] PURE {..};
        load_ray_instance_custom_index Divergent +SystemValue(Uint) "The application's number for the instance that was hit." () -> 1 (32) [] PURE {..};
        load_ray_launch_id Divergent +SystemValue(Uint) "The invocation's position in the ray dispatch." () -> 3 (32) [] PURE {..};
        load_ray_launch_size Uniform +SystemValue(Uint) "The size of the ray dispatch." () -> 3 (32) [] PURE {..};
        load_ray_object_direction Divergent +SystemValue(Float) "The ray's direction in object space." () -> 3 (32) [] PURE {..};
        load_ray_object_origin Divergent +SystemValue(Float) "The ray's origin in object space." () -> 3 (32) [] PURE {..};
        load_ray_object_to_world Divergent +SystemValue(Float) "A column of the instance's object-to-world matrix." () -> 3 (32) [column] PURE {..};
        load_ray_t_max Divergent +SystemValue(Float) "The far end of the ray, which is the distance of the current hit if there is one." () -> 1 (32) [] PURE {..};
        load_ray_t_min Divergent +SystemValue(Float) "The near end of the ray." () -> 1 (32) [] PURE {..};
        load_ray_triangle_vertex_positions Divergent +SystemValue(Float) "The position of one vertex of the triangle that was hit." () -> 3 (32) [column] PURE {23.2..};
        load_ray_world_direction Divergent +SystemValue(Float) "The ray's direction in world space." () -> 3 (32) [] PURE {..};
        load_ray_world_origin Divergent +SystemValue(Float) "The ray's origin in world space." () -> 3 (32) [] PURE {..};
        load_ray_world_to_object Divergent +SystemValue(Float) "A column of the instance's world-to-object matrix." () -> 3 (32) [column] PURE {..};
        load_shader_record_ptr ByStage +SystemValue(Uint) "The address of this shader's data in the shader binding table." () -> 1 (64) [] PURE {..};
        report_ray_intersection Divergent "Reports a hit from an intersection shader; true if it was accepted." (t 1, hit_kind 1) -> 1 [] KEEP {..};
        rq_confirm_intersection Uniform "Accepts a ray query's candidate triangle." (query _) [] KEEP {22.0..};
        rq_generate_intersection Uniform "Accepts a hit on a ray query's candidate box." (query _, t 1) [] KEEP {22.0..};
        rq_initialize Uniform "Starts a ray query."
            (query _, accel_struct _, flags 1, cull_mask 1, origin 3, t_min 1, direction 3, t_max 1) [access] KEEP {26.2..}
            (query _, accel_struct _, flags 1, cull_mask 1, origin 3, t_min 1, direction 3, t_max 1) [] KEEP {22.0..26.2};
        rq_load Divergent "Reads a property of a ray query."
            (query _) -> N [ray_query_value committed column] KEEP {23.2..}
            (query _, committed 1) -> N [ray_query_value column] KEEP {23.0..23.1}
            (query _, committed 1) -> N [base column] KEEP {22.0..22.3};
        rq_proceed Divergent "Advances a ray query; true if there is a candidate to look at." (query _) -> 1 [] KEEP {22.0..};
        rq_terminate Uniform "Ends a ray query early." (query _) [] KEEP {22.0..};
        rt_execute_callable Uniform "An `execute_callable` at which the shader has been split, to be resumed afterwards." (sbt_index 1, payload _) [call_idx stack_size] KEEP {21.2..};
        rt_resume Uniform "Marks where a shader carries on after a shader call." () [call_idx stack_size] KEEP {21.2..};
        rt_trace_ray Uniform "A `trace_ray` at which the shader has been split, to be resumed afterwards." (accel_struct _, flags 1, cull_mask 1, sbt_offset 1, sbt_stride 1, miss_index 1, origin 3, t_min 1, direction 3, t_max 1, payload _) [call_idx stack_size] KEEP {21.2..};
        terminate_ray Uniform "Leaves an any-hit shader, keeps the hit and looks for no more." () [] KEEP {..};
        trace_ray Uniform "Traces a ray and runs the hit or miss shaders for it." (accel_struct _, flags 1, cull_mask 1, sbt_offset 1, sbt_stride 1, miss_index 1, origin 3, t_min 1, direction 3, t_max 1, payload _) [] KEEP {..};
    } } };
}

pub(super) use rows;
