//! Every intrinsic of the tables either compiles or is reported on its line.

use ir_syntax::ops::{BitSizes, Components, IndexKind, Intrinsic, IntrinsicInfo};

use super::{compile, shader};

/// A use of the intrinsic on sources that are all divergent or all uniform, whose result is stored.
fn use_of(intrinsic: Intrinsic, signature: &IntrinsicInfo, width: u8, source: &str) -> String {
    let count = |components| if let Components::Fixed(count) = components { count } else { width };
    let ty = |bits: u8, count: u8| if count == 1 { bits.to_string() } else { format!("{bits}x{count}") };
    let mut text = String::from("32 %90 = @load_vector_arg_amd (base=90)\n");
    for (position, operand) in signature.sources.iter().enumerate() {
        text += &format!("{} %{position} = @{source} (base={position})\n", ty(32, count(operand.components)));
    }
    let sources: Vec<_> = (0..signature.sources.len()).map(|position| format!("%{position}")).collect();
    let index = |kind: &IndexKind| match kind {
        IndexKind::atomic_op if intrinsic.name().contains("swap") => Some("atomic_op=cmpxchg"),
        IndexKind::atomic_op => Some("atomic_op=iadd"),
        IndexKind::reduction_op => Some("reduction_op=umin"),
        IndexKind::image_dim => Some("image_dim=2D"),
        _ => None,
    };
    let indices: Vec<_> = signature.indices.iter().filter_map(index).collect();
    let call = format!("@{} ({}) ({})", intrinsic.name(), sources.join(", "), indices.join(", "));
    let Some(dest) = &signature.dest else { return text + &call };
    let bits = match dest.bit_sizes {
        BitSizes::Mask(mask) if mask & 32 == 0 => 1 << mask.trailing_zeros(),
        _ => 32,
    };
    let as_number = if bits == 1 { "b2i32" } else { "u2u32" };
    let swizzle =
        ["", ".x", ".a"][usize::from(count(dest.components) > 1) + usize::from(count(dest.components) > 4)];
    format!(
        "{text}{} %91 = {call}\n32 %92 = {as_number} %91{swizzle}\n@store_shared (%92, %90) (base=0, wrmask=x)",
        ty(bits, count(dest.components))
    )
}

#[test]
fn no_intrinsic_fails_its_shader() {
    const SETTINGS: [(&str, &str, u8, &str); 4] = [
        ("gfx1030", "FRAGMENT", 1, "load_vector_arg_amd"),
        ("gfx601", "VERTEX", 4, "load_vector_arg_amd"),
        ("gfx1201", "COMPUTE", 2, "load_scalar_arg_amd"),
        ("gfx900", "TESS_CTRL", 3, "load_scalar_arg_amd"),
    ];
    let mut failures = Vec::new();
    for &intrinsic in Intrinsic::ALL {
        for signature in intrinsic.signatures() {
            for (target, stage, width, source) in SETTINGS {
                let text = shader(stage, &use_of(intrinsic, signature, width, source));
                let outcome = std::panic::catch_unwind(|| {
                    compile(target, &text).map(drop).map_err(|error| error.message)
                });
                failures.extend(
                    outcome
                        .unwrap_or(Err("panic".into()))
                        .err()
                        .map(|why| format!("{} on {target}: {why}", intrinsic.name())),
                );
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn another_vendors_intrinsic_is_reported_and_the_rest_compiles() {
    let body = "32 %0 = load_const (0x00000000)\n32 %1 = @load_const_ir3 (%0) (base=0)\n32 %2 = frcp %1\n@store_shared (%2, %0) (base=0, wrmask=x)";
    let compiled = compile("gfx1030", &shader("COMPUTE", body)).unwrap();
    let lines: Vec<_> = compiled.unsupported.iter().map(|line| line.instr.unwrap().0).collect();
    assert_eq!(lines, [1]);
    assert!(compiled.assembly.contains("v_rcp_f32"), "{}", compiled.assembly);
}
