//! What each spelling means.

use crate::support::{SAMPLES, modern};
use expect_test::expect;
use ir_syntax::ir::{InstrId, InstrKind, Shape, Stage};
use ir_syntax::ops::{IndexKind, SamplerDim};
use ir_syntax::parse;

#[test]
fn old_dumps_mean_the_same_in_todays_spelling() {
    expect![[r#"
        64 %0 = load_const (0x0000000000000010 = 0.000000 = 16)
        32x2 %1 = load_const (0x3f800000, 0xffffffff) = (1.000000, -nan) = (+1065353216, -1) = (1065353216, 4294967295)
        32 %2 = @load_local_invocation_index
        1 %3 = ieq %2, %1 (0x3f800000, 0xffffffff).y
        r0 = fmul! %1 (1.000000, -nan).x, %1 (1.000000, -nan).x
        @store_shared (%1 (0x3f800000, 0xffffffff), %2) (base=0, wrmask=xy, align_mul=4, align_offset=0)
    "#]].assert_eq(&modern(SAMPLES[0]));
    expect![[r#"
        32 %0 = load_const (0x00000000 = 0.000000)
        32x2 %1 = @load_input (%0 (0x0)) (base=1, component=2, dest_type=float32, io location=VARYING_SLOT_VAR0 slots=1)
        r0.xy = fadd.sat %1, -abs(%1.yx)
        1 %2 = flt r0.x, %0 (0.000000)
        if %2 {
        r1[1 + %0] = mov r0.y
        32x4 %3 = (float32)tg4 %1 (coord), 1 (gather_component), { (-1, 0), (0, 1), (2, 0), (0, -3) } (offsets), 0 (texture), 0 (sampler)
        @store_output (%3, %0 (0x0)) (base=0, wrmask=xyzw, component=0, src_type=float32, io location=FRAG_RESULT_DATA0 slots=1, xfb(), xfb2())
    "#]].assert_eq(&modern(SAMPLES[1]));
}

#[test]
fn headers() {
    let [old, _, new] = SAMPLES.map(|text| parse(text).header);
    assert_eq!(
        (old.workgroup_size, old.shared_size, old.subgroup_size),
        (Some([8, 8, 1]), 64, None)
    );
    assert_eq!(
        (new.workgroup_size, new.shared_size, new.subgroup_size),
        (Some([64, 2, 1]), 256, Some(32))
    );
    let kernel = parse(
        "shader: MESA_SHADER_KERNEL\nworkgroup_size: 0, 0, 0 (variable)\nnew thing: 7\nsubgroup_size: 1\n",
    );
    assert_eq!((kernel.header.stage, kernel.header.workgroup_size), (Some(Stage::Kernel), None));
    assert_eq!((kernel.header_field("new thing"), kernel.header.subgroup_size), (Some("7"), None));
}

#[test]
fn releases_are_bounded_by_evidence() {
    let bounds = |text: &str| {
        let dialect = parse(text).dialect;
        [dialect.at_least, dialect.at_most]
            .map(|bound| bound.map_or(String::new(), |at| at.to_string()))
            .join("..")
    };
    assert_eq!(SAMPLES.map(bounds), ["..22.1", "23.0..23.1", "25.1.."]);
    assert_eq!(bounds("32 %1 = fadd.sat %0, -%0"), "23.2..");
    assert_eq!(bounds("32 %1 = mov r0"), "23.2..23.2");
    assert_eq!(bounds("32 %1 = @load_deref (%0) (access=none)"), "23.3..");
    assert_eq!(bounds("32 %1 = @load_vertex_id"), "24.0..");
}

#[test]
fn variables_and_their_types() {
    let text = "decl_var centroid shader_in INTERP_MODE_FLAT none lowp ivec2 packed:a,b#1 (VARYING_SLOT_VAR3.zw, 4, 0) compact
        decl_var image INTERP_MODE_NONE writeonly r32_uint uimage2DMSArray target (0, 1, 2)
        decl_var ubo INTERP_MODE_NONE none mat2x3x16a0BRM[3][2]#4 bones (~0, 0, 0)
        decl_var ssbo INTERP_MODE_NONE restrict Particles  (~0, 0, 5)
        decl_var  INTERP_MODE_NONE none coopmat<float16_t, SCOPE_SUBGROUP, 16, 16, A> tile
        decl_var constant INTERP_MODE_NONE none float16_t[2] two names = { { 1.000000 }, { -2.000000 } }
        decl_var resource_heap INTERP_MODE_NONE none brand-new uint zero = null";
    let shader = parse(text);
    assert_eq!(shader.errors, []);
    let describe = |variable: &ir_syntax::ir::Variable| {
        let [name, mode, ty] =
            [variable.name, variable.mode, shader[variable.ty].name].map(|symbol| &shader[symbol]);
        let location = variable
            .location
            .map(|location| (&shader[location], variable.first_component, variable.binding));
        format!("{name:?} {mode} {ty} {location:?} {:x?}\n", variable.initializer)
    };
    expect![[r#"
        "packed:a,b#1" shader_in ivec2 Some(("VARYING_SLOT_VAR3", 2, Some(0))) None
        "target" image uimage2DMSArray Some(("0", 0, Some(2))) None
        "bones" ubo mat2x3x16a0BRM[3][2] Some(("~0", 0, Some(0))) None
        "" ssbo Particles Some(("~0", 0, Some(5))) None
        "tile" shader_temp coopmat<float16_t, SCOPE_SUBGROUP, 16, 16, A> None None
        "two names" constant float16_t[2] None Some([3c00, c000])
        "zero" resource_heap uint None Some([])
    "#]]
    .assert_eq(&shader.variables.iter().map(describe).collect::<String>());

    let shape = |variable: usize| shader[shader.variables[variable].ty].shape;
    assert_eq!(
        shape(1),
        Shape::Resource { dim: Some(SamplerDim::Ms), arrayed: true, shadow: false }
    );
    let Shape::Array { element, length: 3 } = shape(2) else { panic!("{:?}", shape(2)) };
    let Shape::Array { element, length: 2 } = shader[element].shape else {
        panic!("{:?}", shader[element])
    };
    assert!(matches!(shader[element].shape, Shape::Numeric { rows: 3, columns: 2, .. }));
}

#[test]
fn calls_copies_derefs_and_gotos() {
    let text = "decl_function scale (32x4 colour, 64 return) (inline)
        struct Light {
           vec4 colour;
        }
        impl main {
            con block b0:  // preds:
            // 0x1c4 shader.frag:3:9
            64 %0 = deref_cast (Light *)%9 (shared|global Light)  (ptr_stride=16, align_mul=4, align_offset=0)
            64 %1 = deref_ptr_as_array &(*%0)[-1] (global Light)  (in bounds)  // &(*(Light *)%9)[-1]
            64 %2 = deref_struct &%1->colour (global highp vec4[2])  // &x.colour
            64 %3 = deref_array &(*%2)[*] (global vec4)
            call scale (indirect %9) colour %8, %3
            cmat_call_reduce add %1, %2
            32 %4 = %8; 32 %5 = *%7; *%6 = %8
            goto b2 if %7 (true) else b1
            block b1:
            halt (pass_flags: 0x3)
            block b2:
            goto b1
        }";
    expect![[r#"
        64 %0 = deref_cast (Light *)%9 (shared|global Light)  (ptr_stride=16, align_mul=4, align_offset=0)
        64 %1 = deref_ptr_as_array &(*%0)[-1] (global Light)
        64 %2 = deref_struct &%1->colour (global vec4[2])
        64 %3 = deref_array &(*%2)[*] (global vec4)
        call scale %8, %3, %9
        cmat_call_reduce add %1, %2
        32 %4 = %8
        32 %5 = %7
        *%6 = %8
        goto b2 if %7 else b1
        halt
        goto b1
    "#]]
    .assert_eq(&modern(text));
    assert_eq!(parse(text).functions[0].params, [(4, 32), (1, 64)]);
}

#[test]
fn a_debug_name_is_not_a_swizzle() {
    let text = "32x16 %0.n = undefined
        32x2 %1.x = mov %0.n.ab
        32x2 %2.in.uv = fadd %1.x, %1.x.yx
        32 %3 = fadd %2.in.uv.y, %50.face
        32 %4 = fadd %51.k (1.000000), %52.normal.z
        32 %5 = phi b0: %6.x
        32 %6.x = mov %53.h";
    expect![[r#"
        32x16 %0 = undefined
        32x2 %1 = mov %0.ab
        32x2 %2 = fadd %1, %1.yx
        32 %3 = fadd %2.y, %50
        32 %4 = fadd %51, %52.z
        32 %5 = phi b0: %6
        32 %6 = mov %53.h
    "#]]
    .assert_eq(&modern(text));
}

#[test]
fn constants_as_people_write_them() {
    let text = "32x4 %0 = load_const (1.5, -1, 42, 0x10)
        16x2 %1=load_const(-2.0,-2)
        64 %2 = load_const (1e100)
        1x2 %3 = load_const (true, false)";
    let expected = [0x3fc0_0000, 0xffff_ffff, 42, 16, 0xc000, 0xfffe, 1e100f64.to_bits(), 1, 0];
    assert_eq!(parse(text).constants, expected);
}

#[test]
fn index_values() {
    let number = |line: &str, kind| {
        parse(line).intrinsic_index(InstrId(0), kind).and_then(|index| index.number)
    };
    let mask = |line| number(line, IndexKind::write_mask);
    assert_eq!(mask("@store_shared (%0, %1) (base=0, wrmask=xz)"), Some(5));
    assert_eq!(mask("intrinsic store_shared (ssa_0, ssa_1) (base=0, wrmask=xyz /*15*/)"), Some(15));
    assert_eq!(
        mask("intrinsic store_shared (ssa_0, ssa_1) (0, 7, 4, 0) /* base=0 */ /* wrmask=xy */"),
        Some(7)
    );
    let lanes = |line| number(line, IndexKind::swizzle_mask);
    assert_eq!(lanes("32 %1 = @quad_swizzle_amd (%0) (swizzle_mask=1032)"), Some(0b10_11_00_01));
    assert_eq!(
        lanes("32 %1 = @masked_swizzle_amd (%0) (swizzle_mask=((id & 31) | 0) ^ 2)"),
        Some(31 | 2 << 10)
    );
    assert_eq!(number("32 %1 = @load_shared (%0) (base=-16)", IndexKind::base), Some(-16));
}

#[test]
fn what_a_later_release_may_add() {
    let text = "32 %1 = fadd.rtz %0, %0 (new note: 1) // exact copy of the above
        32 %2 = fnew %1.x, %0
        32 %3 = @load_shared (%2) (base=4, colour=green|blue, sparkle, shape(a=1, b=2))
        32 %4 = @load_new (%3) (base=1)
        32 %5 = @ddx (%4) (exact, preserve:sz,inf)
        32x4 %6 = (float32)tex %5 (coord), %4 (new_source), 2 (sampler_2), texture 2 non-uniform, External-2D-Y2Y
        32x4 %7 = (float32)txnew %6 (coord)";
    expect![[r#"
        32 %1 = fadd %0, %0
        32 %2 = fnew %1.x, %0
        32 %3 = @load_shared (%2) (base=4, colour=green|blue, sparkle, shape(a=1, b=2))
        32 %4 = @load_new (%3) (base=1)
        32 %5 = @ddx (%4) (exact, preserve:sz,inf)
        32x4 %6 = (float32)tex %5 (coord), %4 (new_source)
        32x4 %7 = (float32)txnew %6 (coord)
    "#]]
    .assert_eq(&modern(text));
    let unknown = parse(text)
        .instrs
        .iter()
        .filter(|instr| matches!(instr.kind, InstrKind::Unknown { .. }))
        .count();
    assert_eq!(unknown, 3);
}

#[test]
fn names_resolve_within_a_function() {
    let text = "impl a {\n32 %4000000000 = phi b0: %7\n32 %7 = mov %4000000000\n16 %7 = mov %7\n}\nimpl b {\n32 %0 = mov %7\n}";
    let shader = parse(text);
    let used = |instr| shader[shader.srcs(InstrId(instr))[0].value().unwrap()].def;
    assert_eq!(
        [0, 1, 2, 3].map(used),
        [Some(InstrId(1)), Some(InstrId(0)), Some(InstrId(1)), None]
    );
    assert_eq!(
        shader[shader.dest_value(InstrId(2)).unwrap()].redefines,
        shader.dest_value(InstrId(1))
    );
}

#[test]
fn eight_digits_of_a_swizzle_are_lanes() {
    let shader = ir_syntax::parse("32 %1 = @dpp8_swizzle_amd (%0) (swizzle_mask=10325476)\n");
    assert_eq!(shader.indices[0].number, Some(0o67452301));
}
