//! gfx908, gfx90a and gfx942.

use expect_test::expect;

use super::{OPERANDS, compile, lines_with, shader};

#[test]
fn they_run_no_graphics_stage() {
    for chip in ["gfx908", "gfx90a", "gfx942"] {
        let error = compile(chip, &shader("FRAGMENT", "")).unwrap_err();
        assert_eq!(error.message, format!("{chip} runs only compute shaders"));
    }
}

#[test]
fn a_pair_of_vgprs_starts_at_an_even_one_from_gfx90a() {
    let lines = "32 %3 = @load_vector_arg_amd (base=1)
        32x2 %4 = @load_vector_arg_amd (base=2)
        @store_shared (%4, %3) (base=0, wrmask=xy, align_mul=8, align_offset=0)
        @store_shared (%1, %2) (base=16, wrmask=xyzw, align_mul=16, align_offset=0)";
    let stores = ["gfx908", "gfx90a"].map(|chip| lines_with(chip, lines, "ds_write_b64").concat());
    assert_eq!(stores, ["ds_write_b64 v4, v[5:6]", "ds_write_b64 v4, v[6:7]"]);
}

#[test]
fn gfx942_has_scopes_for_its_caches() {
    let lines = "64 %3 = pack_64_2x32_split %1.x, %1.y
        32 %4 = @load_global (%3) (access=coherent, align_mul=4, align_offset=0)
        @barrier (execution_scope=NONE, memory_scope=DEVICE, mem_semantics=ACQ|REL, mem_modes=global)
        @store_global (%4, %3) (wrmask=x, access=none, align_mul=4, align_offset=0)";
    let code = compile("gfx942", &shader("COMPUTE", &format!("{OPERANDS}\n{lines}"))).unwrap();
    let texts = code.instructions.iter().map(|it| format!("{}\n", it.text));
    expect![[r#"
        global_load_dword v2, v[0:1], off sc0 sc1
        buffer_wbl2 sc1
        s_waitcnt vmcnt(0)
        buffer_inv sc1
        global_store_dword v[0:1], v2, off
        s_endpgm
    "#]]
    .assert_eq(&texts.collect::<String>());
}
