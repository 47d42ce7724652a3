use expect_test::expect;

use super::*;

fn shader(declarations: &str, body: &str) -> String {
    format!(
        "shader: MESA_SHADER_FRAGMENT\n{declarations}decl_function main () (entrypoint)\n\
         impl main {{\nblock b0:\n{body}block b99:\n}}\n"
    )
}

fn exported(text: &str) -> Export {
    File::new(text).unwrap().export(0, None, None).unwrap()
}

/// Between the header and the validation.
fn body(text: &str) -> String {
    let code = exported(text).code;
    let (_, body) = code.split_once("MESA_SHADER_FRAGMENT;\n").unwrap();
    let body = body.split("nir_validate_shader").next().unwrap();
    body.replace(&format!("\n{INDENT}"), "\n").trim().to_owned()
}

#[test]
fn control_flow_and_phis() {
    let text = shader(
        "",
        "\
32 %0 = load_const (0x00000000)
1 %1 = @load_front_face
loop {
    block b1:
    32 %2 = phi b0: %0, b5: %5, b7: %2
    if %1 {
        block b2:
        break
    } else {
        block b3:
    }
    block b4:
    32 %5 = iadd.nuw %2, %2
    if %1  // flatten {
        block b5:
        continue
    } else {
        block b6:
    }
    block b7:
}
block b8:
if %1 {
    block b9:
    32 %6 = undefined
} else {
    block b10:
}
block b11:
32 %7 = phi b10: %2, b9: %6
",
    );
    expect![[r#"
           nir_def *v0 = nir_imm_int(b, 0);
           nir_def *v1 = nir_load_front_face(b, 1);
           nir_loop *loop2 = nir_push_loop(b);
           /* Assumed: this loop has an empty `continue` construct, without which today's Mesa
            * allows no `continue`. */
           nir_loop_add_continue_construct(loop2);
           nir_block *b0 = nir_cf_node_as_block(nir_cf_node_prev(&loop2->cf_node));
              nir_phi_instr *phi2 = create_phi(1, 32);
              nir_def *v2 = &phi2->def;
              nir_push_if(b, v1);
                 nir_jump(b, nir_jump_break);
              nir_pop_if(b, NULL);
              nir_def *v5 = nir_iadd(b, v2, v2);
              nir_def_as_alu(v5)->no_unsigned_wrap = true;
              nir_push_if(b, v1)->control = nir_selection_control_flatten;
                 nir_jump(b, nir_jump_continue);
                 nir_block *b5 = nir_cursor_current_block(b->cursor);
              nir_pop_if(b, NULL);
              nir_block *b7 = nir_cursor_current_block(b->cursor);
           nir_pop_loop(b, loop2);
           nir_push_if(b, v1);
              nir_def *v6 = undef(1, 32);
           nir_pop_if(b, NULL);
           nir_if_phi(b, v6, v2);

           nir_phi_instr *next_phi2 = create_phi(1, 32);
           finish_phi(next_phi2, {{b5, v5}, {b7, v2}});
           finish_phi(phi2, {{b0, v0}, {nir_loop_first_continue_block(loop2), &next_phi2->def}});"#]].assert_eq(&body(&text));
}

#[test]
fn variables_derefs_and_textures() {
    let declarations = "\
decl_var uniform INTERP_MODE_NONE none isampler2DArray[2] maps (3, 0, 1)
decl_var shader_in INTERP_MODE_FLAT none mediump vec3 at (VARYING_SLOT_VAR1.yzw, 2, 0)
decl_var ssbo INTERP_MODE_NONE restrict writeonly Data data (~0, 0, 4)
";
    let text = shader(
        declarations,
        "\
32 %0 = load_const (0x00000001)
32 %1 = deref_var &maps (uniform isampler2DArray[2])
32 %2 = deref_array &(*%1)[1] (uniform isampler2DArray)
32 %3 = deref_var &at (shader_in vec3)
32x3 %4 = @load_deref (%3) (access=none)
32x4 %5 = (int32)tg4 %2 (texture_deref), %2 (sampler_deref), %4 (coord), 2 (gather_component)
32x2 %6 = imax %5.wx, %5.yy
32 %7 = deref_var &data (ssbo Data)
32 %8 = deref_struct &%7->most (ssbo ivec2)
@store_deref (%8, %6) (wrmask=xy, access=coherent|writeonly)
",
    );
    expect![[r#"
           /* Assumed: `Data` has only the members that the shader uses, in that order and
            * without offsets. */
           const glsl_struct_field fields3[] = {{glsl_vector_type(GLSL_TYPE_INT, 2), "most"}};
           UNUSED const glsl_type *type3_Data = glsl_struct_type(fields3, 1, "Data", false);

           nir_variable *var0_maps = nir_variable_create(b->shader, nir_var_uniform, glsl_array_type(glsl_sampler_type(GLSL_SAMPLER_DIM_2D, false, true, GLSL_TYPE_INT), 2, 0), "maps");
           var0_maps->data.location = 3;
           var0_maps->data.binding = 1;
           nir_variable *var1_at = nir_variable_create(b->shader, nir_var_shader_in, glsl_vector_type(GLSL_TYPE_FLOAT, 3), "at");
           var1_at->data.location = VARYING_SLOT_VAR1;
           var1_at->data.location_frac = 1;
           var1_at->data.driver_location = 2;
           var1_at->data.interpolation = INTERP_MODE_FLAT;
           var1_at->data.precision = GLSL_PRECISION_MEDIUM;
           nir_variable *var2_data = nir_variable_create(b->shader, nir_var_mem_ssbo, type3_Data, "data");
           var2_data->data.location = -1;
           var2_data->data.binding = 4;
           var2_data->data.access = (gl_access_qualifier)(ACCESS_RESTRICT | ACCESS_NON_READABLE);
           var2_data->interface_type = glsl_without_array(var2_data->type);

           nir_def *v0 = nir_imm_int(b, 1);
           nir_deref_instr *deref1 = nir_build_deref_var(b, var0_maps);
           nir_deref_instr *deref2 = nir_build_deref_array(b, deref1, v0);
           nir_deref_instr *deref3 = nir_build_deref_var(b, var1_at);
           nir_def *v4 = nir_build_load_deref(b, 3, 32, &deref3->def);
           nir_tex_instr *tex5 = texture(nir_texop_tg4, GLSL_SAMPLER_DIM_2D, nir_type_int32, 4, 32, {{nir_tex_src_texture_deref, &deref2->def}, {nir_tex_src_sampler_deref, &deref2->def}, {nir_tex_src_coord, v4}});
           tex5->is_array = true;
           tex5->component = 2;
           nir_def *v5 = &tex5->def;
           nir_def *v6 = alu(nir_op_imax, 2, 32, {{v5, {3, 0}}, {v5, {1, 1}}});
           nir_deref_instr *deref7 = nir_build_deref_var(b, var2_data);
           nir_deref_instr *deref8 = nir_build_deref_struct(b, deref7, 0);
           nir_build_store_deref(b, &deref8->def, v6);
           nir_intrinsic_set_write_mask(last(), 0x3);
           nir_intrinsic_set_access(last(), (gl_access_qualifier)(ACCESS_COHERENT | ACCESS_NON_READABLE));"#]].assert_eq(&body(&text));
    assert_eq!(exported(&text).assumed.len(), 1);
}

#[test]
fn indices_and_float_controls() {
    let text = shader("", "\
32 %0 = load_const (0x00000000)
32 %1 = @load_input (%0) (base=0, range=1, component=2, dest_type=float32, io location=VARYING_SLOT_VAR0 slots=1 mediump)
32 %2 = load_const (0xbfc00000)
1 %3 = flt! %1, %2
32 %4 = fmul %1, %2 // exact, preserve:nan
32 %5 = f2f32 %4
32 %6 = fadd %1, %1 // no-contract
@barrier (execution_scope=NONE, memory_scope=DEVICE, mem_semantics=ACQ|REL, mem_modes=ssbo|image)
");
    expect![[r#"
           nir_def *v0 = nir_imm_int(b, 0);
           nir_def *v1 = nir_load_input(b, 1, 32, v0);
           nir_intrinsic_set_range(last(), 1);
           nir_intrinsic_set_component(last(), 2);
           nir_intrinsic_set_dest_type(last(), nir_type_float32);
           {
              nir_io_semantics semantics = io(VARYING_SLOT_VAR0, 1);
              semantics.medium_precision = 1;
              nir_intrinsic_set_io_semantics(last(), semantics);
           }
           nir_def *v2 = nir_imm_float(b, -1.5f);
           nir_def *v3 = nir_flt(b, v1, v2);
           nir_def_as_alu(v3)->fp_math_ctrl = nir_fp_preserve_inf | nir_fp_preserve_nan;
           nir_def *v4 = nir_fmul(b, v1, v2);
           nir_def_as_alu(v4)->fp_math_ctrl = nir_fp_exact | nir_fp_preserve_nan;
           alu(nir_op_f2f32, 1, 32, {{v4, {0}}});
           nir_def *v6 = nir_fadd(b, v1, v1);
           nir_def_as_alu(v6)->fp_math_ctrl = nir_fp_no_contract | nir_fp_no_transform;
           nir_barrier(b);
           nir_intrinsic_set_memory_scope(last(), SCOPE_DEVICE);
           nir_intrinsic_set_memory_semantics(last(), (nir_memory_semantics)(NIR_MEMORY_ACQUIRE | NIR_MEMORY_RELEASE));
           nir_intrinsic_set_memory_modes(last(), (nir_variable_mode)(nir_var_mem_ssbo | nir_var_image));"#]].assert_eq(&body(&text));
}

#[test]
fn what_an_older_dump_leaves_open_about_a_variable() {
    let payload = shader("decl_var shader_call_data INTERP_MODE_NONE none vec4 payload\n", "");
    for (stage, mode) in [("RAYGEN", "call_data_out,"), ("MISS", "call_data_in,")] {
        assert!(exported(&payload.replace("FRAGMENT", stage)).code.contains(mode), "{stage}");
    }
    let printed = "name: a\nstage: 4\nsource_blake3: {0x1, 0x2, 0x3, 0x4, 0x5, 0x6, 0x7, 0x8}\n";
    let undeclared = exported(&shader(printed, "32 %0 = deref_var &uv (shader_in vec2)\n"));
    assert!(
        undeclared.code.contains("var0_uv = nir_variable_create(b->shader, nir_var_shader_in,")
    );
    assert!(undeclared.assumed[0].1.contains("`uv` has no location"));
}

#[test]
fn a_narrowing_is_unsigned_as_todays_mesa_requires() {
    let text = shader(
        "",
        "32x2 %0 = undefined\n16x2 %1 = i2i16 %0\n8 %2 = i2i8 %0.y\n64x2 %3 = i2i64 %0\n",
    );
    expect![[r#"
        nir_def *v0 = undef(2, 32);
        nir_u2u16(b, v0);
        alu(nir_op_u2u8, 1, 8, {{v0, {1}}});
        nir_i2i64(b, v0);"#]]
    .assert_eq(&body(&text));
}

#[test]
fn names_stay_text() {
    let name = "*/ \"; exit(1); ??/ \u{202e}é1\\";
    let declarations =
        format!("name: {name}\ndecl_var uniform INTERP_MODE_NONE none S*/{{}} x\"); (0, 0, 0)\n");
    let text = shader(&declarations, "");
    let code = File::new(&text).unwrap().export(0, None, Some("*/ evil(); \\")).unwrap().code;
    expect![[r#"
        (nir_exit_1_1_test, exported)
        {
           b->shader->info.stage = MESA_SHADER_FRAGMENT;
           b->shader->info.name = "*/ \"; exit(1); \?\?/ \342\200\256\303\2511\\";

           /* Assumed: `S* /{}` has one `uint`, as the shader reads none of its members. */
           const glsl_struct_field fields0[] = {{glsl_uint_type(), "unknown"}};
           UNUSED const glsl_type *type0_S = glsl_struct_type(fields0, 1, "S*/{}", false);

           nir_variable_create(b->shader, nir_var_uniform, type0_S, "x\");");

           nir_validate_shader(b->shader, "before the pass");

           /* Run * / evil(); _ here, and check what it leaves. */
        }
    "#]]
    .assert_eq(code.split_once("TEST_F").unwrap().1);
}

#[test]
fn what_cannot_be_expressed_is_refused_on_its_line() {
    let reasons = |text: &str| match File::new(text).unwrap().export(0, None, None) {
        Err(NoExport::Inexpressible(parts)) => Vec::from_iter(
            parts.iter().map(|(span, reason)| format!("{}: {reason}", &text[span.range()])),
        ),
        other => panic!("{other:?}"),
    };
    let novel = shader("", "32 %0 = @load_novelty\n32 %1 = fddx %0\n32 %2 = fabs %0\n");
    expect![[r#"
        [
            "32 %0 = @load_novelty: `load_novelty` is not known",
            "32 %1 = fddx %0: today's Mesa no longer has `fddx`",
        ]
    "#]]
    .assert_debug_eq(&reasons(&novel));
    assert_eq!(reasons("32 %1 = fabs %0\n"), ["32 %1 = fabs %0: `%0` is not defined here"]);
    for (line, reason) in [
        (
            "32 %1 = @load_input (%0) (io location=VARYING_SLOT_VAR0 slots=1 novel)",
            "`novel` is not known",
        ),
        (
            "32x4 %1 = (float32)tex %0 (coord), 0 (texture), 0 (sampler), very novel, 1D",
            "`very novel` is not supported",
        ),
    ] {
        let text = shader("", &format!("32 %0 = load_const (0x0)\n{line}\n"));
        assert_eq!(reasons(&text), [format!("{line}: {reason}")]);
    }
    let old = "impl main {\nblock block_0:\nvec1 32 ssa_0 = undefined\nvec1 32 ssa_1 = fabs -ssa_0\nblock block_1:\n}\n";
    assert!(reasons(old)[0].contains("`rewrite modernize`"));
    let invalid = shader("", "32 %1 = fabs %0\n");
    assert!(matches!(
        File::new(&invalid).unwrap().export(0, None, None),
        Err(NoExport::Invalid(_))
    ));
}

#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_shaders_of_recent_releases_are_exported() {
    let (mut tried, mut refused) = (0, Vec::new());
    for (path, text) in crate::corpus::logs(3) {
        let (file, place) = (File::new(&text).unwrap(), path.display().to_string());
        let outcome = file.export(file.shader_count().saturating_sub(1), None, None);
        if place.contains("/26.") {
            tried += 1;
            refused.extend(outcome.err().map(|it| format!("{place}: {:.200}", format!("{it:?}"))));
        }
    }
    assert!(tried > 0 && refused.len() * 20 <= tried, "of {tried}: {refused:#?}");
}
