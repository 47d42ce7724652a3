//! What each opcode means to the tracer, by the stem of its name. Scalar, vector and packed opcodes
//! share a row.

use std::sync::LazyLock;

use amd_isa::name::{Class, Name};
use amd_isa::{Inst, Op, Unit};

use crate::terms::Field;

/// `a OP b`, where any of the three may be inverted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Logic {
    pub(super) gate: Gate,
    /// `a`, `b` and the result.
    pub(super) inverts: [bool; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gate {
    First,
    And,
    Or,
    Xor,
}

impl Logic {
    pub(crate) const FIRST: Logic = Logic { gate: Gate::First, inverts: [false; 3] };

    pub(crate) fn apply(self, a: bool, b: bool) -> bool {
        let (a, b) = (a ^ self.inverts[0], b ^ self.inverts[1]);
        self.inverts[2]
            ^ match self.gate {
                Gate::First => a,
                Gate::And => a & b,
                Gate::Or => a | b,
                Gate::Xor => a ^ b,
            }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Copy,
    Swap,
    Logic(Logic),
    /// Any other work of an ALU.
    Arithmetic,
    /// With the part of a register that it fills, if that is less than a dword. The offset is that
    /// in the register.
    Load(Option<Field>),
    Store(Option<Field>),
    /// Any other access to memory, an attribute or an export.
    Access,
    Branch,
    /// A barrier, a message or a cache control.
    Signal,
    /// It delays or groups the instructions behind it.
    Wait,
    /// It sets up or ends the wave.
    Frame,
}

struct Row {
    name: Name,
    meaning: Meaning,
}

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let row = |op| {
        let name = Name::of(op);
        Row { meaning: classify(op, &name), name }
    };
    Op::all().map(row).collect()
});

pub(crate) fn meaning(op: Op) -> Meaning {
    ROWS[op as usize].meaning
}

pub(super) fn name(op: Op) -> &'static Name {
    &ROWS[op as usize].name
}

/// Whether one half of an instruction does more than copy, wait or steer the wave.
pub fn does_work(inst: &Inst) -> bool {
    use Meaning::*;
    let steers = matches!(meaning(inst.op), Copy | Swap | Branch | Wait | Frame)
        || matches!(inst.op, Op::s_wqm_b32 | Op::s_wqm_b64);
    inst.fields.dpp.is_some() || !steers
}

/// Whether its result is the old `exec`.
pub(crate) fn saves_exec(op: Op) -> bool {
    op.writes_exec() && name(op).stem.ends_with("saveexec")
}

fn classify(op: Op, name: &Name) -> Meaning {
    let stem = name.stem.as_str();
    match op.unit() {
        Unit::Salu | Unit::Valu => match stem {
            "mov" | "movk" => Meaning::Copy,
            "swap" => Meaning::Swap,
            "nop" => Meaning::Wait,
            "barrier_signal" => Meaning::Signal,
            "setreg" | "setreg_imm32" => Meaning::Frame,
            _ => logic(stem).map_or(Meaning::Arithmetic, Meaning::Logic),
        },
        Unit::Branch => Meaning::Branch,
        Unit::Control => match stem {
            "nop" | "delay_alu" | "clause" | "round_mode" | "denorm_mode" => Meaning::Wait,
            _ if stem.starts_with("wait") => Meaning::Wait,
            "endpgm" | "code_end" | "setprio" | "inst_prefetch" => Meaning::Frame,
            _ => Meaning::Signal,
        },
        _ if op.def_types().is_empty() && op.src_types().is_empty() && op != Op::exp => {
            Meaning::Signal
        }
        _ => transfer(op, name).unwrap_or(Meaning::Access),
    }
}

fn logic(stem: &str) -> Option<Logic> {
    let (gate, inverts) = match stem.trim_end_matches("_saveexec").trim_end_matches("_wrexec") {
        "not" => (Gate::First, 0b100),
        "and" => (Gate::And, 0),
        "andn1" => (Gate::And, 0b001),
        "andn2" => (Gate::And, 0b010),
        "nand" => (Gate::And, 0b100),
        "or" => (Gate::Or, 0),
        "orn1" => (Gate::Or, 0b001),
        "orn2" => (Gate::Or, 0b010),
        "nor" => (Gate::Or, 0b100),
        "xor" => (Gate::Xor, 0),
        "xnor" => (Gate::Xor, 0b100),
        _ => return None,
    };
    Some(Logic { gate, inverts: [0, 1, 2].map(|bit| inverts >> bit & 1 == 1) })
}

/// A load or a store of bytes as they are.
fn transfer(op: Op, name: &Name) -> Option<Meaning> {
    let mut words = name.stem.split('_');
    let is_load = match words.next()? {
        "load" | "read" | "read2" | "read2st64" => true,
        "store" | "write" | "write2" | "write2st64" => false,
        _ => return None,
    };
    let (bits, is_signed) = match words.next() {
        Some("addtid") => return None,
        _ if op.unit() == Unit::Lds => (name.result.bits, name.result.class == Class::Signed),
        Some("byte" | "ubyte") => (8, false),
        Some("sbyte") => (8, true),
        Some("short" | "ushort") => (16, false),
        Some("sshort") => (16, true),
        Some(size) if size.starts_with("dword") => (32, false),
        _ => return None,
    };
    let offset = if name.stem.ends_with("_hi") { 16 } else { 0 };
    let part = (bits < 32).then_some(Field { offset, bits, is_signed });
    Some(if is_load { Meaning::Load(part) } else { Meaning::Store(part) })
}
