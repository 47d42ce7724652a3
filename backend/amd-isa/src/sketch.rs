//! A short notation for machine code in tests: `v_add_co_u32 v1 vcc = v0 5; s_nop imm:3`.

use super::program::Program;
use crate::{Arg, Chip, Dpp, Fields, Inst, Machine, Op, OperandType, Reg, Sdwa, Sel, Unused};

/// `s_endpgm` is added at the end.
pub(super) fn program(chip: &str, wave: u8, text: &str) -> Program {
    let machine = Machine { chip: Chip::by_name(chip).unwrap(), wave };
    let lines = text.split([';', '\n']).filter(|line| !line.trim().is_empty()).chain(["s_endpgm"]);
    let words = lines.flat_map(|line| instruction(line, machine).encode(machine));
    Program::decode(words.flat_map(u32::to_le_bytes).collect(), machine)
}

fn instruction(line: &str, machine: Machine) -> Inst {
    let mut words = line.split_whitespace();
    let op =
        words.next().and_then(Op::from_name).unwrap_or_else(|| panic!("no opcode in `{line}`"));
    let (mut defs, mut srcs, mut fields) = (Vec::new(), Vec::new(), Fields::default());
    for word in words {
        match word.split_once(':') {
            Some((name, value)) => set(&mut fields, name, number(value)),
            None if word == "=" => defs = std::mem::take(&mut srcs),
            None => srcs.push(operand(word, machine)),
        }
    }
    Inst::new(machine, op, &defs, &srcs, fields)
        .unwrap_or_else(|error| panic!("`{line}`: {error:?}"))
}

fn number(text: &str) -> i64 {
    text.strip_prefix("0x")
        .map_or_else(|| text.parse(), |digits| i64::from_str_radix(digits, 16))
        .unwrap()
}

/// `s4x2` is two registers from `s4`.
fn operand(word: &str, machine: Machine) -> Arg {
    let range = |file: fn(u16) -> Reg| {
        let (first, count) = word[1..].split_once('x').unwrap_or((&word[1..], "1"));
        Arg::reg(file(first.parse().unwrap()), count.parse().unwrap())
    };
    match word {
        "off" => Arg::Off,
        "m0" => Arg::reg(Reg::M0, 1),
        "exec_lo" => Arg::reg(Reg::EXEC, 1),
        "vcc" => Arg::reg(Reg::VCC, machine.lane_mask_dwords()),
        "exec" => Arg::reg(Reg::EXEC, machine.lane_mask_dwords()),
        _ if word.starts_with('v') => range(Reg::vgpr),
        _ if word.starts_with('s') => range(Reg::sgpr),
        _ => Arg::constant(number(word) as u64, OperandType::B32, machine.gfx()).unwrap(),
    }
}

fn set(fields: &mut Fields, name: &str, value: i64) {
    match name {
        "imm" => fields.imm = value as u16,
        "offset" => fields.offset = value as i32,
        "offen" => fields.offen = value != 0,
        "clamp" => fields.clamp = value != 0,
        "neg" => fields.neg = value as u8,
        "opsel" => fields.opsel = value as u8,
        "opsel_hi" => fields.opsel_hi = value as u8,
        "target" => fields.target = value as u8,
        "enable" => fields.enable = value as u8,
        "format" => fields.format = value as u8,
        "dpp" => fields.dpp = Some(Dpp::row(value as u16, false)),
        "into_byte" => {
            let dst = Sel::ALL[value as usize];
            fields.sdwa = Some(Sdwa { dst, unused: Unused::Preserve, ..Sdwa::default() });
        }
        _ => panic!("no field `{name}`"),
    }
}
