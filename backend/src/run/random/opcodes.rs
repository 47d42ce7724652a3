//! Each opcode alone on operands at the edges, compiled and emulated, against what NIR allows.

use std::fmt::Write;

use nir::FloatControls;
use nir::eval::edges::{Case, STRICT};

use super::super::{Dispatch, emulate};
use super::{CHIPS, FLOAT_MODES};
use crate::Options;

/// Each invocation has a row for each source and one for the result.
const ROW: usize = 32;
const ROWS: usize = 5;
const LANES: usize = 64;
/// With uniform operands, each invocation is a workgroup.
const GROUPS: usize = 16;

fn text(case: Case, mode: u32, is_uniform: bool) -> String {
    let mut body = String::new();
    let mut srcs = Vec::new();
    for (nth, (ty, count)) in case.inputs().enumerate() {
        let (bits, stored, offset) = (ty.bits, ty.bits.max(8), nth * ROW);
        writeln!(body, "32 %1{nth} = load_const ({offset:#010x})\n32 %2{nth} = iadd %2, %1{nth}")
            .unwrap();
        writeln!(
            body,
            "{stored}x{count} %3{nth} = @load_ssbo (%3, %2{nth}) (align_mul=32, align_offset=0)"
        )
        .unwrap();
        if bits == 1 {
            writeln!(body, "1x{count} %4{nth} = u2u1 %3{nth}").unwrap();
        }
        srcs.push(format!("%{}{nth}", if bits == 1 { 4 } else { 3 }));
    }
    let (ty, count) = case.output();
    let (lanes, index) =
        if is_uniform { (1, "mov %4.x") } else { (LANES, "@load_local_invocation_index") };
    format!(
        "shader: MESA_SHADER_COMPUTE\nworkgroup_size: {lanes}, 1, 1\nfloat_controls_execution_mode: {mode:#010x}
        impl main {{\nblock b0:\n32x3 %4 = @load_workgroup_id\n32 %0 = {index}
        32 %1 = load_const ({:#010x})\n32 %2 = imul %0, %1\n32 %3 = load_const (0x00000000)\n{body}
        {}x{count} %50 = {} {}{}
        {}x{count} %51 = {} %50\n32 %52 = load_const ({:#010x})\n32 %53 = iadd %2, %52
        @store_ssbo (%51, %3, %53) (wrmask={}, align_mul=32, align_offset=0)\n}}",
        ROWS * ROW,
        ty.bits,
        case.op,
        srcs.join(", "),
        if case.is_strict { STRICT } else { "" },
        ty.bits.max(8),
        if ty.bits == 1 { "b2i8" } else { "mov" },
        (ROWS - 1) * ROW,
        &"xyzw"[..count.into()],
    )
    .replace("x1 ", " ")
}

/// The first wrong result. `Err` if the opcode is reported as unsupported.
fn complaint(
    case: Case,
    chip: &str,
    mode: u32,
    is_uniform: bool,
    seed: u64,
) -> Result<Option<String>, ()> {
    let shader = ir_syntax::parse(&text(case, mode, is_uniform));
    assert_eq!(shader.errors, [], "{case:?}");
    let case = Case { controls: FloatControls::of(&shader), ..case };
    let mut rng = fastrand::Rng::with_seed(seed);
    let operands: Vec<_> =
        (0..if is_uniform { GROUPS } else { LANES }).map(|_| case.operands(&mut rng)).collect();
    let mut buffer = vec![0; operands.len() * ROWS * ROW];
    for (srcs, rows) in operands.iter().zip(buffer.chunks_mut(ROWS * ROW)) {
        for (((ty, _), parts), row) in case.inputs().zip(srcs).zip(rows.chunks_mut(ROW)) {
            for (part, place) in parts.iter().zip(row.chunks_mut(ty.bits.div_ceil(8).into())) {
                place.copy_from_slice(&part.to_le_bytes()[..place.len()]);
            }
        }
    }
    let options = Options { target: chip.parse().unwrap(), ..Options::default() };
    match emulate(
        &shader,
        &Dispatch::new(options, if is_uniform { GROUPS as u32 } else { 1 }),
        &mut buffer,
    ) {
        Err(error) if error.message.contains("is not supported") => return Err(()),
        Err(error) if error.message.ends_with(&format!("which {chip} lacks")) => return Err(()),
        Err(error) => {
            return Ok(Some(format!("{} at {}: {}", case.op, case.open_bits, error.message)));
        }
        Ok(()) => {}
    }
    let (ty, count) = case.output();
    Ok(operands.iter().zip(buffer.chunks(ROWS * ROW)).find_map(|(srcs, rows)| {
        let mut results = rows[(ROWS - 1) * ROW..]
            .chunks(ty.bits.div_ceil(8).into())
            .take(count.into())
            .enumerate();
        results.find_map(|(channel, bytes)| {
            case.complaint(
                srcs,
                channel,
                bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte)),
            )
        })
    }))
}

/// Each round gives each opcode other operands, chips, flags, units and float modes.
fn compare(rounds: std::ops::Range<usize>) {
    let (mut wrong, mut run, mut unsupported) = (Vec::new(), 0, 0);
    let only = std::env::var("NIR_OPCODES").unwrap_or_default();
    for (nth, case) in Case::all()
        .enumerate()
        .filter(|(_, case)| only.is_empty() || only.split(',').any(|name| name == case.op.name()))
    {
        let per_round = if case.has_floats() { 3 } else { 1 };
        let first = (rounds.start * per_round..rounds.end * per_round).find_map(|turn| {
            let seed = (turn << 16 | nth) as u64;
            let mut rng = fastrand::Rng::with_seed(seed);
            let (chip, mode) =
                (CHIPS[rng.usize(..CHIPS.len())], FLOAT_MODES[(turn + nth) % FLOAT_MODES.len()]);
            let (is_strict, is_uniform) = (rng.u8(..4) > 0, rng.u8(..4) == 0);
            let found = complaint(Case { is_strict, ..case }, chip, mode, is_uniform, seed);
            *if found.is_ok() { &mut run } else { &mut unsupported } += 1;
            Some(format!(
                "{} ({chip}, mode {mode:#x}, strict {is_strict}, uniform {is_uniform})",
                found.ok()??
            ))
        });
        wrong.extend(first);
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(run > 5 * unsupported, "{unsupported} were unsupported and {run} ran");
}

#[test]
fn opcodes_give_what_nir_allows() {
    compare(0..1);
}

/// `NIR_OPCODES=fsign,f2f16` tries only those.
#[test]
#[ignore = "takes minutes"]
fn opcodes_give_what_nir_allows_on_many_operands() {
    compare(1..10);
}
