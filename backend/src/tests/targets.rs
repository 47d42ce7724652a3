//! What each family of targets makes of one fragment shader.

use crate::{Options, compile, passes, print_after};

const SHADER: &str = "shader: MESA_SHADER_FRAGMENT\nimpl main {\nblock b0:
32 %0 = load_const (0x00000000)
32 %1 = @load_input (%0) (base=0, dest_type=float32, io location=VARYING_SLOT_VAR1 slots=1)
32 %2 = @load_input (%0) (base=0, dest_type=float32, io location=VARYING_SLOT_VAR7 slots=1)
@use (%1)\n@use (%2)\n}";

fn options(target: &str) -> Options {
    Options { target: target.parse().unwrap(), ..Options::default() }
}

#[test]
fn every_pass_prints_and_any_other_name_is_refused() {
    let shader = ir_syntax::parse(SHADER);
    for options in ["gfx1030", "cypress"].map(options) {
        for pass in passes(options.target) {
            assert_ne!(print_after(&shader, &options, pass).unwrap(), "", "{pass}");
        }
        assert!(print_after(&shader, &options, "nir").unwrap().contains("@load_input"));
        let refusal = print_after(&shader, &options, "polish").unwrap_err().message;
        assert!(refusal.starts_with("unknown pass `polish`") && refusal.contains("are nir"));
    }
    let refusal = print_after(&shader, &options("none"), "nir").unwrap_err();
    assert_eq!(refusal.message, "the target `none` has no passes to print");
}

#[test]
fn r600_numbers_varyings_by_rank_when_no_driver_has() {
    let compiled = compile(&ir_syntax::parse(SHADER), &options("cypress"), &|| ()).unwrap();
    assert_eq!(compiled.unsupported, []);
    let numbers = compiled.assembly.split("Param").skip(1).filter_map(|rest| rest.chars().next());
    assert_eq!(Vec::from_iter(std::collections::BTreeSet::from_iter(numbers)), ['0', '1']);
}
