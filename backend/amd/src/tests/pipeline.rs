//! The program between passes.

use expect_test::expect;

use super::{machine, shader};
use crate::{Options, PASSES, pipeline, print_after};

const BODY: &str = "32 %0 = @load_vector_arg_amd (base=0)
32 %1 = fneg %0
32 %2 = fmul %1, %0
@store_shared (%2, %0) (base=16, wrmask=x, align_mul=4, align_offset=0)";

fn options() -> Options {
    Options { machine: machine("gfx1030", 32), force_spilling: false }
}

#[test]
fn the_list_names_the_passes_that_run() {
    let (shader, mut seen) = (ir_syntax::parse(&shader("COMPUTE", BODY)), Vec::new());
    pipeline::run(&shader, &options(), &|| (), &mut |name, _| seen.push(name.to_owned())).unwrap();
    assert_eq!(seen, PASSES);
}

#[test]
fn each_form_of_the_program_prints() {
    let shader = ir_syntax::parse(&shader("COMPUTE", BODY));
    let after = |pass| format!("{pass}:\n{}", print_after(&shader, &options(), pass).unwrap());
    expect![[r#"
        select:
        BB0: linear [] -> [], logical [] -> []
            %1:v1@v0 = Start
            %0:s1 = Copy exec_lo*1
            %2:v1 = v_xor_b32 %1:v1, 0x80000000
            %3:v1 = v_mul_f32 %2:v1, %1:v1
            ds_write_b32 %1:v1, %3:v1 offset: 16
            s_endpgm
        combine:
        BB0: linear [] -> [], logical [] -> []
            %1:v1@v0 = Start
            %3:v1 = v_mul_f32 %1:v1, %1:v1 neg: 1
            ds_write_b32 %1:v1, %3:v1 offset: 16
            s_endpgm
        allocate:
        BB0: linear [] -> [], logical [] -> []
            %1:v1@v0 = Start
            %3:v1@v1 = v_mul_f32 %1:v1@v0, %1:v1@v0 neg: 1
            ds_write_b32 %1:v1@v0, %3:v1@v1 offset: 16
            s_endpgm
        lower:
        BB0:
            v_mul_f32_e64 v1, -v0, v0
            ds_write_b32 v0, v1 offset:16
            s_endpgm
    "#]]
    .assert_eq(&["select", "combine", "allocate", "lower"].map(after).concat());
    let compiled = crate::compile(&shader, &options(), &|| ()).unwrap();
    assert_eq!(print_after(&shader, &options(), "finish"), Ok(compiled.assembly));
    assert!(print_after(&shader, &options(), "polish").is_err());
}
