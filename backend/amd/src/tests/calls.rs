//! Calls between the shaders of a ray tracing pipeline.

use expect_test::expect;

use super::compile;

const PARAMS: &str = "(64, 64, 32x3, 32x3, 32, 32, 32, 64, 64, 64, 32 return)";

/// A callable shader that calls another, and adds to the result a value from before the call.
fn caller() -> String {
    format!(
        "shader: MESA_SHADER_CALLABLE
decl_function main {PARAMS} (exported)
impl main {{
block b0:
    64 %0 = @load_param (param_idx=8)
    32x3 %1 = @load_param (param_idx=2)
    32x3 %2 = undefined
    32 %3 = undefined
    64 %4 = undefined
    32 %5 = @load_param (param_idx=10)
    32 %6 = imul %5, %1.x
    call next (indirect %0) %0, %0, %2, %2, %3, %3, %3, %4, %4, %4, %5
    32 %7 = @load_return_param_amd (call_idx=0, param_idx=10)
    32 %8 = iadd %7, %6
    @store_param_amd (%8) (param_idx=10)
block b1:
}}
decl_function next {PARAMS} (exported)
"
    )
}

#[test]
fn what_outlives_a_call_waits_in_the_callers_frame() {
    let compiled = compile("gfx1100", &caller()).unwrap();
    assert_eq!(compiled.unsupported, []);
    let texts = compiled.instructions.iter().map(|it| format!("{}\n", it.text));
    expect![[r#"
        s_or_saveexec_b64 vcc, -1
        scratch_store_b32 off, v47, s4 offset:8
        s_mov_b64 exec, vcc
        v_writelane_b32 v47, s0, 0
        v_mul_lo_u32 v4, v7, v4
        v_writelane_b32 v47, s1, 1
        s_clause 0x1
        scratch_store_b32 off, v4, s4
        scratch_store_b32 off, v47, s4 offset:4
        s_waitcnt_vscnt null, 0x0
        v_mov_b32_e32 v0, s8
        v_mov_b32_e32 v1, s9
        s_mov_b64 s[2:3], s[8:9]
        s_add_u32 s4, s4, 12
        s_waitcnt_depctr 0x0
        s_swappc_b64 s[0:1], s[2:3]
        s_sub_u32 s4, s4, 12
        s_clause 0x1
        scratch_load_b32 v47, off, s4 offset:4
        scratch_load_b32 v0, off, s4
        s_waitcnt vmcnt(1)
        v_readlane_b32 s0, v47, 0
        v_readlane_b32 s1, v47, 1
        s_waitcnt vmcnt(0)
        v_add_nc_u32_e32 v7, v7, v0
        s_or_saveexec_b64 vcc, -1
        scratch_load_b32 v47, off, s4 offset:8
        s_waitcnt vmcnt(0)
        s_mov_b64 s[2:3], s[0:1]
        s_mov_b64 exec, vcc
        s_waitcnt_depctr 0x0
        s_setpc_b64 s[2:3]
    "#]]
    .assert_eq(&texts.filter(|it| !it.starts_with("s_delay")).collect::<String>());
    let figures = compiled.figures;
    assert!(figures.demand.vgprs < figures.room.vgprs && figures.spilled.vgprs == 1);
}

#[test]
fn a_chip_without_scratch_instructions_refuses_the_call() {
    let refusals = compile("gfx803", &caller()).unwrap().unsupported;
    assert_eq!(refusals[0].reason, "calls between shaders are supported from GFX9 on");
}
