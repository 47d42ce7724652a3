//! Small shaders, compiled for each class and run against the interpreter.

mod arithmetic;
mod corpus;
mod emulator;
mod memory;
mod opcodes;
mod random;
mod rig;
mod stages;

use std::fmt::Write;

use expect_test::expect;
use ir_syntax::ir::Shader;
use ir_syntax::ops::AluOp;
use nir::LineStatus;

use self::rig::Rig;
use super::isa::{Field, Step, decode, sel};
use super::{Chip, Class, check};
use crate::Compiled;

const CHIPS: [&str; 5] = ["r600", "rv770", "cedar", "cypress", "cayman"];

fn compiled(shader: &Shader, chip: Chip) -> Compiled {
    super::compile(shader, chip, &|| {}).unwrap()
}

fn decoded(code: &Compiled, chip: Chip) -> Vec<Step> {
    assert_eq!(code.unsupported, []);
    let words: Vec<_> =
        code.binary.chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap())).collect();
    decode(chip.class, &words).unwrap()
}

fn steps_of(shader: &Shader, chip: Chip) -> Vec<Step> {
    decoded(&compiled(shader, chip), chip)
}

/// `%0` is zero, `%1` and `%2` are attributes, and `%999` is the position.
fn vertex_shader(body: &str) -> Shader {
    let input = |nth| {
        format!(
            "@load_input (%0) (base={nth}, component=0, dest_type=float32, io location=VERT_ATTRIB_GENERIC{nth} slots=1)"
        )
    };
    ir_syntax::parse(&format!(
        "shader: MESA_SHADER_VERTEX\ndecl_function main (0 params)\nimpl main {{\nblock b0:\n\
         32 %0 = load_const (0x00000000)\n32x4 %1 = {}\n32x4 %2 = {}\n{body}\n\
         @store_output (%999, %0) (base=0, wrmask=xyzw, component=0, src_type=float32, io location=VARYING_SLOT_POS slots=1)\n\
         block b99:\n}}\n",
        input(0),
        input(1)
    ))
}

fn on(name: &str, body: &str) -> Compiled {
    compiled(&vertex_shader(body), Chip::by_name(name).unwrap())
}

fn assert_runs(body: &str) {
    assert_runs_on(&CHIPS, body);
}

fn assert_runs_on(chips: &[&str], body: &str) {
    let shader = vertex_shader(body);
    for chip in chips.iter().map(|name| Chip::by_name(name).unwrap()) {
        let (code, mut rig) = (compiled(&shader, chip), Rig::new(&shader, chip));
        for seed in 0..3 {
            rig.seed = seed;
            let expected = rig.interpret(&shader).unwrap();
            assert_eq!(expected.values.len(), 4);
            let verdict = rig.compare(&decoded(&code, chip), &expected, false);
            verdict.unwrap_or_else(|why| panic!("{}: {why}\n{body}\n{}", chip.name, code.assembly));
        }
    }
}

const LIGHTING: &str = "32x4 %3 = @load_ubo_vec4 (%0, %0) (base=0, component=0)
    32 %4 = fdot3 %1.xyz, %3.xyz
    32 %5 = fabs %4
    32 %6 = frsq %5
    32 %7 = fneg %2.x
    32 %8 = fmul %6, %7
    32 %9 = fsat %8
    32 %10 = load_const (0x40400000)
    32 %11 = fadd %2.y, %10
    32x4 %999 = vec4 %9, %11, %0, %9";

#[test]
fn modifiers_and_constants_fold_and_results_are_forwarded() {
    assert_runs(LIGHTING);
    let code = on("cypress", LIGHTING);
    expect![[r#"
        0000 CALL_FS @0
        0002 ALU 8 @8 KC0[CB0:0-16]
        0008     1 x: DOT4_IEEE __.x, R1.x, KC0[0].x
        0010     1 y: DOT4_IEEE __.y, R1.y, KC0[0].y
        0012     1 z: DOT4_IEEE __.z, R1.z, KC0[0].z
        0014     1 w: DOT4_IEEE __.w, 0, 0
        0016     1 t: ADD R0.w, R2.y, [0x40400000 3.0]
        0020     2 t: RECIPSQRT_IEEE __.y, |PV.x|
        0022     3 z: MUL_IEEE_sat R0.z, PS, -R2.x
        0004 EXPORT_DONE POS 60 R0.zw0z ES:3
        0006 EXPORT_DONE PARAM 0 R0.____ ES:3 EOP
    "#]]
    .assert_eq(&code.assembly);
    let figures = &code.figures;
    assert_eq!((figures.alu_groups, figures.gprs, figures.stack), (3, 3, 1));
    assert!(
        matches!(code.lines[5].status, LineStatus::FoldedInto(_))
            && code.lines[6].status == LineStatus::Emitted
    );
    assert_eq!(code.values[2].register.as_deref(), Some("R2.xy"));
}

#[test]
fn the_emulator_notices_a_wrong_operand() {
    let (shader, chip) = (vertex_shader(LIGHTING), Chip::by_name("cypress").unwrap());
    let (mut steps, rig) = (steps_of(&shader, chip), Rig::new(&shader, chip));
    steps[1].groups[0].slots[4].1[Field::Chan0] = 0;
    assert!(rig.compare(&steps, &rig.interpret(&shader).unwrap(), false).is_err());
}

#[test]
fn the_emulator_notices_a_wrong_address() {
    let shader = vertex_shader("32x4 %999 = mov %1\n@store_shared (%2, %0) (base=0, wrmask=x)");
    let chip = Chip::by_name("cypress").unwrap();
    let ([right, mut wrong], rig) =
        ([(); 2].map(|()| steps_of(&shader, chip)), Rig::new(&shader, chip));
    assert_eq!(rig.compare_effects(&wrong, &right), Ok(()));
    wrong[1].groups[0].slots[0].1[Field::Sel0] = sel::INLINE + 2;
    assert!(rig.compare_effects(&wrong, &right).is_err());
}

#[test]
fn cayman_repeats_a_transcendental() {
    assert_eq!(on("cayman", LIGHTING).assembly.matches("RECIPSQRT_IEEE").count(), 3);
}

#[test]
fn phis_swap_in_a_loop_with_a_branch() {
    assert_runs(
        "32 %3 = load_const (0x00000001)
        32 %4 = load_const (0x00000005)
        32 %20 = mov %1.x
        32 %21 = mov %1.y
        loop {
            block b1:
            32 %5 = phi b0: %0, b7: %9
            32 %6 = phi b0: %20, b7: %7
            32 %7 = phi b0: %21, b7: %13
            1 %8 = ige %5, %4
            if %8 {
                block b2:
                break
            } else {
                block b3:
            }
            block b4:
            32 %9 = iadd %5, %3
            1 %10 = flt %6, %2.x
            if %10 {
                block b5:
                32 %11 = fadd %6, %2.y
            } else {
                block b6:
            }
            block b7:
            32 %13 = phi b5: %11, b6: %6
        }
        block b8:
        32x4 %999 = vec4 %5, %6, %7, %2.w",
    );
}

#[test]
fn a_register_array_is_addressed_relatively() {
    let body = "32 %3 = @decl_reg (num_components=4, num_array_elems=2, bit_size=32, divergent=1)
        @store_reg (%1, %3) (base=0, wrmask=xyzw)
        @store_reg (%2, %3) (base=1, wrmask=xyzw)
        1 %4 = flt %1.x, %2.x
        32 %5 = b2i32 %4
        32x4 %6 = fmul %1, %2
        @store_reg_indirect (%6, %3, %5) (base=0, wrmask=yz)
        32x4 %999 = @load_reg_indirect (%3, %5) (base=0)";
    assert_runs(body);
    assert!(CHIPS.iter().all(|name| on(name, body).assembly.contains("+AR]")));
}

#[test]
fn narrow_arrays_share_their_registers() {
    let mut body = "1 %3 = flt %1.x, %2.x\n32 %4 = b2i32 %3\n".to_owned();
    for nth in 0..4 {
        let lines =
            "32 %1# = @decl_reg (num_components=1, num_array_elems=40, bit_size=32, divergent=1)
            32 %2# = fadd %1.x, %2.$
            @store_reg_indirect (%2#, %1#, %4) (base=0, wrmask=x)\n";
        body += &lines.replace('#', &nth.to_string()).replace('$', &"xyzw"[nth..=nth]);
    }
    (0..4).for_each(|nth| {
        writeln!(body, "32 %3{nth} = @load_reg_indirect (%1{nth}, %4) (base=0)").unwrap()
    });
    body += "32x4 %999 = vec4 %30, %31, %32, %33";
    assert_runs(&body);
    assert_eq!(on("cypress", &body).figures.gprs, 43);
}

#[test]
fn rarer_opcodes_run_as_the_interpreter_does() {
    for test in ["fequ", "fneo", "ford", "funord", "bitz", "bitnz"] {
        assert_runs(&format!(
            "32 %3 = fsqrt %1.x\n1 %4 = {test} %3, %2.x\n1 %5 = {test} %1.y, %1.y\n32 %6 = b2f32 %4\n32 %7 = b2f32 %5
            32 %8 = f2i32 %2.y\n32 %9 = ldexp %1.z, %8\n32 %10 = fcanonicalize %2.z\n32x4 %999 = vec4 %6, %7, %9, %10"
        ));
    }
}

#[test]
fn an_unfused_multiply_add_is_one_instruction() {
    assert_eq!(
        on("cypress", "32x4 %999 = fmad %1, %2, %1").assembly.matches("MULADD_IEEE").count(),
        4
    );
}

#[test]
fn the_drivers_radians_are_not_scaled_again() {
    let body = "32x2 %3 = load_const (0x40c90fdb, 0xc0490fdb)\n32 %4 = ffma %1.x, %3.x, %3.y
        32 %5 = fsin_amd %4\n32x4 %999 = vec4 %5, %5, %5, %5";
    assert!(!on("rv670", body).assembly.contains("MUL_IEEE"));
    assert!(on("rv670", &body.replace("%3.x,", "%3.y,")).assembly.contains("MUL_IEEE"));
}

#[test]
fn doubles_need_a_chip_that_has_them() {
    let body = "64 %3 = f2f64 %1.x\n64 %4 = fmul %3, %3\n32 %5 = f2f32 %4\n32x4 %999 = vec4 %5, %5, %5, %5";
    assert_eq!(on("cypress", body).assembly.matches("MUL_64").count(), 4);
    assert_eq!(on("juniper", body).lines[4].status, LineStatus::Unsupported);
}

#[test]
fn captured_outputs_are_streamed_out() {
    let body = "32x4 %999 = mov %1\n@store_output (%2, %0) (base=1, wrmask=xyzw, component=0, src_type=float32, \
        io location=VARYING_SLOT_VAR0 slots=1, xfb(components=0..1 buffer=2 offset=16), xfb2())";
    assert!(on("cypress", body).assembly.contains("MEM_STREAM0_BUF2 WRITE 4 R2.xy__"));
    assert!(on("rv770", body).assembly.contains("MEM_STREAM2 WRITE 4 R2.xy__"));
    // A later store under control flow merges with the one that is captured.
    let merged = format!(
        "{body}\n1 %3 = flt %1.x, %1.y\nif %3 {{\nblock b1:\n@store_output (%1, %0) (base=1, wrmask=w, component=0, \
        src_type=float32, io location=VARYING_SLOT_VAR0 slots=1)\n}} else {{\nblock b2:\n}}\nblock b3:"
    );
    assert_eq!(on("cypress", &merged).assembly.matches("MEM_STREAM0_BUF2 WRITE 4").count(), 1);
}

#[test]
fn the_checker_finds_broken_rules() {
    let problems = |group: usize, slot: usize, field: Field, value: u32| {
        let mut steps = steps_of(&vertex_shader(LIGHTING), Chip::by_name("cypress").unwrap());
        steps[1].groups[group].slots[slot].1[field] = value;
        check::problems(Class::Evergreen, &steps)
            .into_iter()
            .map(|problem| problem.1)
            .collect::<Vec<_>>()
    };
    assert_eq!(problems(0, 0, Field::Sel0, sel::PV), ["PV holds no result"]);
    assert_eq!(problems(0, 0, Field::Sel0, sel::KCACHE + 1), ["too many constants are read"]);
    assert_eq!(problems(1, 0, Field::Sel0, sel::KCACHE + 16), ["a constant is not locked"]);
    assert_eq!(problems(0, 0, Field::Sel0, sel::LDS_POP)[0], "an LDS group uses the t slot");
    assert_eq!(
        problems(1, 0, Field::Sel0, sel::CLAUSE_TEMPS + 3),
        ["a clause temporary is not written in this clause"]
    );
    let mut steps = steps_of(&vertex_shader(LIGHTING), Chip::by_name("cypress").unwrap());
    for (nth, (_, instr)) in steps[1].groups[0].slots.iter_mut().enumerate() {
        (instr[Field::Sel0], instr[Field::Chan0], instr[Field::BankSwizzle]) = (nth as u32, 0, 0);
    }
    assert_eq!(check::problems(Class::Evergreen, &steps)[0].1, "two registers need one read port");
    for (nth, (_, instr)) in steps[1].groups[0].slots.iter_mut().enumerate() {
        instr[Field::Sel0] = sel::PARAM + nth as u32;
    }
    assert!(check::problems(Class::Evergreen, &steps).contains(&(8, "two parameters are read")));
}

/// Lowering's rules lean on each other, and must not go round in circles on the opcodes that a
/// class lacks.
#[test]
fn every_opcode_compiles_or_is_reported() {
    for name in ["rv770", "cayman"] {
        let mut body = String::new();
        let mut numbers = 1000..;
        for (op, bits) in AluOp::ALL.iter().flat_map(|op| [16, 32, 64].map(|bits| (op, bits))) {
            let (info, result) = (op.info(), numbers.next().unwrap());
            let size = |fixed: u8, components: u8| {
                format!("{}x{}", if fixed == 0 { bits } else { fixed }, components.max(1))
            };
            let mut sources = Vec::new();
            for (input, number) in info.inputs.iter().zip(&mut numbers) {
                writeln!(body, "{} %{number} = @load_shared (%0)", size(input.ty.bits, input.size))
                    .unwrap();
                sources.push(format!("%{number}"));
            }
            writeln!(
                body,
                "{} %{result} = {op} {}",
                size(info.output.bits, info.output_size),
                sources.join(", ")
            )
            .unwrap();
            writeln!(body, "@store_shared (%{result}, %0)").unwrap();
        }
        let (shader, chip) =
            (vertex_shader(&(body + "32x4 %999 = mov %1")), Chip::by_name(name).unwrap());
        let lowered = nir::lower(&shader, &super::select::lowering(chip), &|| {}).unwrap();
        let selected = super::select::select(&shader, &lowered, chip);
        let is_reported = |op: &str| selected.unsupported.iter().any(|part| part.1.starts_with(op));
        assert!(is_reported("`frexp_sig` on 32") && !is_reported("`frsq` on 32"));
    }
}
