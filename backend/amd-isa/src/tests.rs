//! Checks the encoder, the decoder and the printer against each other, against LLVM and against
//! ACO.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};

use expect_test::expect;

use super::samples::samples;
use super::*;

pub(crate) fn machine(name: &str, wave: u8) -> Machine {
    Machine { chip: Chip::by_name(name).unwrap(), wave }
}

fn machines() -> impl Iterator<Item = Machine> {
    let wave64 = [
        "gfx601", "gfx700", "gfx803", "gfx900", "gfx906", "gfx90a", "gfx942", "gfx1012", "gfx1030",
        "gfx1100", "gfx1201",
    ];
    let wave32 = ["gfx1010", "gfx1030", "gfx1100", "gfx1150", "gfx1170", "gfx1201"];
    wave64.map(|name| machine(name, 64)).into_iter().chain(wave32.map(|name| machine(name, 32)))
}

#[test]
fn decoding_undoes_encoding() {
    for machine in machines() {
        for inst in samples(machine, 2) {
            let words = inst.encode(machine);
            let (decoded, length) =
                decode(machine, &words).unwrap_or_else(|error| panic!("{inst:?}: {error}"));
            assert_eq!((&decoded, length), (&inst, words.len()), "on {}", machine.chip.name);
        }
    }
}

#[test]
fn any_words_decode_and_print_without_panic() {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut decoded = 0;
    for machine in machines() {
        for _ in 0..3000 {
            let words: Vec<u32> = (0..rng.usize(..6)).map(|_| rng.u32(..)).collect();
            if let Ok((inst, length)) = decode(machine, &words) {
                assert!(length <= words.len() && !inst.text(machine).is_empty());
                assert!(inst.reads(machine).len() + inst.writes(machine).len() < 32);
                decoded += 1;
            }
        }
    }
    assert!(decoded > 10_000);
}

#[test]
fn no_opcode_panics_with_a_second_word_that_it_cannot_have() {
    const EXTENSIONS: [u32; 4] = [0xe9, 0xea, 0xf9, 0xfa];
    for machine in machines() {
        for (high, extension) in (0..0x4000).flat_map(|high| EXTENSIONS.map(|it| (high << 17, it)))
        {
            if let Ok((_, length)) = crate::decode(machine, &[high | extension, 0x0606_0600, 0]) {
                assert!(length <= 3);
            }
        }
    }
}

#[test]
fn the_shortest_form_is_chosen() {
    let (v, s) = (|n| Arg::reg(Reg::vgpr(n), 1), |n| Arg::reg(Reg::sgpr(n), 1));
    let plain = Fields::default();
    let cases = [
        ("gfx1030", Op::v_sub_f32, [v(1), s(2)], plain),
        ("gfx1030", Op::v_sub_f32, [v(1), v(2)], Fields { abs: 1, ..plain }),
        ("gfx1030", Op::v_lshlrev_b32, [s(1), Arg::Literal(99)], plain),
        ("gfx900", Op::v_lshlrev_b32, [v(1), Arg::Literal(99)], plain),
        ("gfx900", Op::v_and_b32, [s(1), s(2)], plain),
        ("gfx803", Op::v_add_u32, [v(1), v(2)], plain),
        ("gfx1100", Op::v_add_f16, [v(1), v(2)], Fields { opsel: 2, ..plain }),
        ("gfx1100", Op::v_add_f16, [v(1), v(200)], plain),
    ];
    let lines = cases.map(|(chip, op, srcs, fields)| {
        let machine = machine(chip, 64);
        Inst::new(machine, op, &[v(0)], &srcs, fields)
            .map_or_else(|error| error.to_string(), |inst| inst.text(machine))
    });
    expect![[r#"
        v_subrev_f32_e32 v0, s2, v1
        v_sub_f32_e64 v0, |v1|, v2
        v_lshlrev_b32_e64 v0, s1, 0x63
        cannot encode v_lshlrev_b32: this form takes no literal
        cannot encode v_and_b32: too many scalar sources
        cannot encode v_add_u32: the target has no such instruction
        v_add_f16_e32 v0.l, v1.l, v2.h
        v_add_f16_e64 v0.l, v1.l, v200.l"#]]
    .assert_eq(&lines.join("\n"));
}

#[test]
fn fields_are_broken_down() {
    let fields = fields_of(machine("gfx1030", 32), &[0x0600_04ff, 0x4049_0fdb]).unwrap();
    let lines: Vec<_> =
        fields.iter().map(|f| format!("{} {:?} {:#x}", f.name, f.bits, f.value)).collect();
    expect![[r#"
        VOP2 31..32 0x0
        op 25..31 0x3
        dst 17..25 0x0
        src1 9..17 0x2
        src0 0..9 0xff
        literal 32..64 0x40490fdb"#]]
    .assert_eq(&lines.join("\n"));
}

#[test]
fn related_opcodes() {
    assert_eq!(Op::v_cmp_nlt_f32.swapped(), Some(Op::v_cmp_ngt_f32));
    assert_eq!(Op::v_cmp_lt_f32.inverse(), Some(Op::v_cmp_nlt_f32));
    assert_eq!(Op::s_cmp_lt_u32.inverse(), Some(Op::s_cmp_ge_u32));
    assert_eq!(Op::v_cmp_class_f32.cmpx(), Some(Op::v_cmpx_class_f32));
    assert_eq!(Op::v_subb_co_u32.swapped(), Some(Op::v_subbrev_co_u32));
    assert_eq!((Op::v_lshlrev_b32.swapped(), Op::v_cmp_class_f32.swapped()), (None, None));
}

/// What LLVM makes of each line: its bytes, or its complaint.
pub(crate) fn assemble(
    machine: Machine,
    features: &str,
    lines: &[String],
) -> Vec<Result<Vec<u8>, String>> {
    let mut command = Command::new("llvm-mc-22");
    command.args(["-triple=amdgcn--", "-show-encoding", &format!("-mcpu={}", machine.chip.name)]);
    command.arg(format!("-mattr=+wavefrontsize{}{features}", machine.wave));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(lines.join("\n").as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let (stdout, stderr) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let errors: BTreeMap<usize, &str> = stderr
        .lines()
        .filter_map(|line| {
            Some((
                line.strip_prefix("<stdin>:")?.split(':').next()?.parse().ok()?,
                line.split_once("error: ")?.1,
            ))
        })
        .collect();
    let mut encodings =
        stdout.lines().filter_map(|line| line.split_once("encoding: [")?.1.strip_suffix(']'));
    let byte = |text: &str| u8::from_str_radix(&text[2..], 16).unwrap();
    let line = |number| match errors.get(&number) {
        Some(error) => Err(error.to_string()),
        None => Ok(encodings.next().unwrap().split(',').map(byte).collect()),
    };
    (1..=lines.len()).map(line).collect()
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn llvm_assembles_every_form_to_the_same_bytes() {
    let (mut checked, mut wrong) = (0, 0);
    for machine in machines().filter(|machine| !machine.gfx().is_unknown_to_llvm()) {
        let all: Vec<_> = samples(machine, 24).collect();
        for (syntax, features) in [(Syntax::Default, ""), (Syntax::True16, ",+real-true16")] {
            let insts: Vec<_> =
                all.iter().filter(|inst| inst.syntax(machine.gfx()) == syntax).collect();
            let lines: Vec<_> = insts.iter().map(|inst| inst.text(machine)).collect();
            for ((inst, line), theirs) in
                insts.iter().zip(&lines).zip(assemble(machine, features, &lines))
            {
                let ours: Vec<_> =
                    inst.encode(machine).iter().flat_map(|word| word.to_le_bytes()).collect();
                checked += 1;
                if theirs.as_ref() != Ok(&ours) {
                    wrong += 1;
                    println!("{} | {line} | {ours:02x?} | {theirs:02x?}", machine.chip.name);
                }
            }
        }
    }
    println!("{checked} instructions");
    assert_eq!(wrong, 0);
}

#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_code_decodes_and_encodes_again() {
    let (mut total, mut identical) = (0, 0);
    for shader in super::corpus::shaders() {
        let machine = shader.machine;
        for line in &shader.lines {
            let (inst, length) =
                decode(machine, &line.words).unwrap_or_else(|e| panic!("{}: {e}", line.text));
            let again = inst.encode(machine);
            assert_eq!((length, again.len()), (line.words.len(), length), "{}", line.text);
            assert_eq!(decode(machine, &again).unwrap().0, inst, "{}", line.text);
            total += 1;
            identical += usize::from(again[..] == line.words);
            let (theirs, ours) =
                (fields_of(machine, &line.words).unwrap(), fields_of(machine, &again).unwrap());
            for (field, _) in theirs.iter().zip(&ours).filter(|(theirs, ours)| theirs != ours) {
                assert!(is_unused(&inst, field.name), "{}: {} differs", line.text, field.name);
            }
        }
    }
    println!("{identical} of {total} instructions have the same bits");
    assert!(total > 0);
}

/// ACO and LLVM fill the fields of absent operands differently, and we follow LLVM.
fn is_unused(inst: &Inst, field: &str) -> bool {
    match (inst.op.family(), field) {
        (Format::Vop3p, "op_sel_hi") => inst.srcs.len() == 2,
        (Format::Mubuf, "vaddr") => inst.srcs[1] == Arg::Off,
        (Format::Scratch, "vaddr") => inst.srcs[0] == Arg::Off,
        (Format::Exp, _) => field
            .strip_prefix("src")
            .is_some_and(|n| inst.srcs[n.parse::<usize>().unwrap()] == Arg::Off),
        _ => false,
    }
}

#[test]
fn a_pair_that_shares_a_source_has_no_syntax() {
    let machine = Machine { chip: Chip::by_name("gfx1201").unwrap(), wave: 32 };
    let v = |number| Arg::reg(Reg::vgpr(number), 1);
    let negate = |to, from| {
        Inst::new(machine, Op::v_subrev_f32, &[v(to)], &[Arg::ZERO, v(from)], Fields::default())
    };
    let syntax = |from| {
        Inst::pair(machine, &negate(0, 4).unwrap(), &negate(1, from).unwrap())
            .unwrap()
            .syntax(machine.gfx())
    };
    assert!(syntax(4) == Syntax::Missing && syntax(5) == Syntax::Default);
}
