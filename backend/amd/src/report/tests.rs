//! Each line of a shader beside what the report says of it.

use std::fmt::Write;

use expect_test::expect;
use ir_syntax::ir::InstrId;
use nir::LineStatus;

use crate::{Compiled, Options};

const BRANCH: &str = "\
shader: MESA_SHADER_COMPUTE
workgroup_size: 64, 1, 1
decl_function main (0 params)
impl main {
    block b0:
    32 %0 = load_const (0x00000000)
    32x3 %1 = @load_local_invocation_id
    32 %2 = mov %1.x
    32x2 %3 = @load_ssbo (%0, %2) (access=none, align_mul=8, align_offset=0)
    32 %4 = fneg %3.x
    32 %5 = fmul %4, %3.y
    32 %6 = fmul %4, %3.y
    32 %7 = fsqrt %3.x
    1 %8 = flt %5, %3.y
    if %8 {
        block b1:
        32 %9 = fexp2 %3.x
    } else {
        block b2:
        32 %10 = flog2 %6
    }
    block b3:
    32 %11 = phi b1: %9, b2: %10
    @store_ssbo (%11, %0, %2) (wrmask=x, access=none, align_mul=4, align_offset=0)
    block b4:
}
";

fn compile(text: &str, force_spilling: bool) -> Compiled {
    let shader = ir_syntax::parse(text);
    assert_eq!(shader.errors, []);
    crate::compile(
        &shader,
        &Options { force_spilling, machine: crate::tests::machine("gfx1030", 64) },
        &|| (),
    )
    .unwrap()
}

#[test]
fn lines_and_values_are_accounted_for() {
    let (shader, compiled, mut table) =
        (ir_syntax::parse(BRANCH), compile(BRANCH, false), String::new());
    for (line, facts) in (0..).map(InstrId).zip(&compiled.lines) {
        let status = match &facts.status {
            LineStatus::FoldedInto(hosts) => {
                format!("into {:?}", hosts.iter().map(|host| host.0).collect::<Vec<_>>())
            }
            LineStatus::SameAs(earlier) => format!("as {}", earlier.0),
            other => format!("{other:?}"),
        };
        write!(
            table,
            "{} {}: {status}, {} VGPRs",
            line.0,
            &BRANCH[shader[line].op_span.range()],
            facts.pressure.unwrap().vgprs
        )
        .unwrap();
        if let Some(value) = shader.dest_value(line).map(|value| &compiled.values[value.index()]) {
            value.register.iter().for_each(|register| write!(table, ", in {register}").unwrap());
            value
                .live
                .iter()
                .for_each(|(first, last)| write!(table, " {}-{}", first.0, last.0).unwrap());
        }
        table.push('\n');
    }
    expect![[r#"
        0 load_const: into [3, 13], 1 VGPRs
        1 load_local_invocation_id: Free, 1 VGPRs, in v0 0-13
        2 mov: into [3, 13], 1 VGPRs, in v0 0-13
        3 load_ssbo: Emitted, 3 VGPRs, in v[2:3] 3-10
        4 fneg: into [5], 3 VGPRs
        5 fmul: Emitted, 4 VGPRs, in v1 5-9 11-11
        6 fmul: as 5, 4 VGPRs, in v1 5-9 11-11
        7 fsqrt: Unused, 4 VGPRs
        8 flt: Emitted, 4 VGPRs, in vcc 8-9
        9 if: Emitted, 3 VGPRs
        10 fexp2: Emitted, 2 VGPRs, in v2 10-10
        11 flog2: Emitted, 2 VGPRs, in v2 11-11
        12 phi: Free, 2 VGPRs, in v2 12-13
        13 store_ssbo: Emitted, 2 VGPRs
    "#]]
    .assert_eq(&table);
}

#[test]
fn spills_are_counted_and_marked_but_leave_the_demand_alone() {
    let loads = (0..8).map(|n| {
        format!(
            "32 %{} = @load_shared (%0) (base={}, align_mul=4, align_offset=0)\n",
            n + 1,
            1024 * n
        )
    });
    let stores = (0..8).map(|n| {
        format!(
            "@store_shared (%{}, %0) (base={}, wrmask=x, align_mul=4, align_offset=0)\n",
            n + 1,
            2048 * n
        )
    });
    let text = format!(
        "32 %0 = @load_local_invocation_index\n{}",
        loads.chain(stores).collect::<String>()
    );
    let [(roomy, no_marks), (tight, marks)] = [false, true].map(|force_spilling| {
        let compiled = compile(&text, force_spilling);
        (compiled.figures, compiled.lines.iter().filter(|line| line.spills).count())
    });
    assert_eq!((roomy.demand.vgprs, roomy.spilled.vgprs, no_marks), (9, 0, 0));
    // Each spilled value marks the line that defines it and the one that reloads it.
    assert_eq!((tight.demand.vgprs, tight.spilled.vgprs, marks), (9, 4, 8));
}

#[test]
fn a_descriptor_that_is_only_used_whole_has_its_registers() {
    let text = "impl main {\nblock b0:\n64 %0 = @load_scalar_arg_amd (base=0)\n32 %1 = @load_vector_arg_amd (base=1)
32 %2 = load_const (0x00000000)\n32x4 %3 = @load_global_amd (%0, %2) (base=0, access=smem-amd, align_mul=16, align_offset=0)
@store_ssbo (%1, %3, %1) (wrmask=x, access=none, align_mul=4, align_offset=0)\nblock b1:\n}\n";
    let compiled = compile(text, false);
    let descriptor = &compiled.values[3];
    let register = descriptor.register.as_deref().unwrap();
    assert!(
        compiled.assembly.contains(&format!("s_load_dwordx4 {register},")),
        "{}",
        compiled.assembly
    );
    assert_eq!((descriptor.size.sgprs, &descriptor.live[..]), (4, &[(InstrId(3), InstrId(4))][..]));
}
