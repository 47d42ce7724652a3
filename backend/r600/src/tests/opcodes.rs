//! Each opcode alone on operands at the edges, against what NIR allows.

use std::fmt::Write;

use ir_syntax::ops::AluOp;
use nir::eval::edges::{Case, STRICT};

use super::emulator::emulate;
use super::rig::Rig;
use super::{CHIPS, compiled, decoded, on, vertex_shader};
use crate::Chip;
use crate::isa::export;

/// Takes the sources from the eight words of the attributes, and puts the result's words in the
/// position.
fn body(case: Case) -> Option<String> {
    let mut words = (0..8).map(|nth| format!("%{}.{}", 1 + nth / 4, &"xyzw"[nth % 4..][..1]));
    let (mut body, mut srcs) = (String::new(), Vec::new());
    for (nth, (ty, count)) in case.inputs().enumerate() {
        let bits = ty.bits;
        for part in 0..count {
            let value = match bits {
                1 => format!("ine {}, %0", words.next()?),
                32 => format!("mov {}", words.next()?),
                64 => format!("pack_64_2x32_split {}, {}", words.next()?, words.next()?),
                _ => format!("u2u{bits} {}", words.next()?),
            };
            writeln!(body, "{bits} %1{nth}{part} = {value}").unwrap();
        }
        let parts: Vec<_> = (0..count).map(|part| format!("%1{nth}{part}")).collect();
        let gather = if count == 1 { "mov".to_owned() } else { format!("vec{count}") };
        writeln!(body, "{bits}x{count} %2{nth} = {gather} {}", parts.join(", ")).unwrap();
        srcs.push(format!("%2{nth}"));
    }
    let ((ty, count), flags) = (case.output(), if case.is_strict { STRICT } else { "" });
    if ty.bits == 64 && count > 2 {
        return None;
    }
    writeln!(body, "{}x{count} %30 = {} {}{flags}", ty.bits, case.op, srcs.join(", ")).unwrap();
    for nth in 0..4 {
        let (op, channel) = match ty.bits {
            1 => ("b2i32", nth),
            64 => (["unpack_64_2x32_split_x", "unpack_64_2x32_split_y"][nth % 2], nth / 2),
            _ => ("u2u32", nth),
        };
        writeln!(body, "32 %4{nth} = {op} %30.{}", &"xyzw"[channel % usize::from(count)..][..1])
            .unwrap();
    }
    Some(body.replace("x1 ", " ") + "32x4 %999 = vec4 %40, %41, %42, %43")
}

/// The first wrong result. `None` if the opcode does not fit the shader or is reported as
/// unsupported.
fn complaint(case: Case, chip: Chip) -> Option<Option<String>> {
    let shader = vertex_shader(&body(case)?);
    let code = Some(compiled(&shader, chip)).filter(|code| code.unsupported.is_empty())?;
    let (steps, mut rig, mut rng) =
        (decoded(&code, chip), Rig::new(&shader, chip), fastrand::Rng::with_seed(case.op as u64));
    // Where no other multiply-add shows a release that tells them apart, these need not be fused.
    let judged = match case.op {
        AluOp::ffma if case.open_bits < 64 => Case { op: AluOp::ffma_weak, ..case },
        AluOp::ffmaz => Case { op: AluOp::fmadz, ..case },
        _ => case,
    };
    Some((0..100).find_map(|_| {
        let srcs = case.operands(&mut rng);
        let mut words = Vec::new();
        for ((ty, _), parts) in case.inputs().zip(&srcs) {
            words.extend(parts.iter().flat_map(|&part| {
                [part as u32, (part >> 32) as u32].into_iter().take(ty.bits.div_ceil(32).into())
            }));
        }
        words.resize(8, 0);
        rig.given_inputs = words.as_chunks().0.to_vec();
        let exports = emulate(chip.class, &steps, &rig, true).unwrap().0.unwrap();
        let word = |channel: usize| u64::from(exports[&(export::POSITION, 60, channel)]);
        let (ty, count) = case.output();
        (0..count.into()).find_map(|channel| {
            let result = if ty.bits == 64 {
                word(2 * channel) | word(2 * channel + 1) << 32
            } else {
                word(channel)
            };
            judged.complaint(&srcs, channel, result)
        })
    }))
}

#[test]
fn opcodes_give_what_nir_allows() {
    let (mut wrong, mut run) = (Vec::new(), 0);
    for (nth, case) in Case::all().enumerate() {
        let others = case.has_floats().then_some((CHIPS[nth % CHIPS.len()], false));
        for (name, is_strict) in others.into_iter().chain([(["cypress", "cayman"][nth % 2], true)])
        {
            let found = complaint(Case { is_strict, ..case }, Chip::by_name(name).unwrap());
            run += usize::from(found.is_some());
            wrong.extend(
                found
                    .flatten()
                    .map(|complaint| format!("{complaint} ({name}, strict {is_strict})")),
            );
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(run > 500, "only {run} ran");
}

#[test]
fn what_would_be_less_precise_than_asked_is_reported() {
    let reasons = |lines: &str| {
        let code = on("cypress", &format!("{lines}\n32x4 %999 = vec4 %9, %9, %9, %9"));
        code.unsupported.into_iter().map(|part| part.reason).collect::<Vec<_>>()
    };
    assert_eq!(
        reasons("64 %3 = f2f64 %1.x\n64 %4 = fsin %3\n32 %9 = f2f32 %4"),
        ["`fsin` on 64-bit sources is not supported"]
    );
    assert_eq!(
        reasons("32 %3 = fmad %1.x, %1.y, %1.z\n32 %9 = ffma %3, %3, %3 // exact"),
        ["an exact `ffma` is not supported: the product would be rounded"]
    );
}
