//! What a memory opcode does at an address, whichever kind of memory it is for.

use world::float::{self, Rounding};
use world::mask;

use super::operations::extend;
use crate::name::{Class, Name};
use crate::{Format, Op, OperandType};

/// The part of a register that a narrow access uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Whole,
    Low,
    High,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Load,
    Store,
    /// The new contents, from the old and the two operands.
    Atomic(fn(&Update) -> u64),
    /// Cache maintenance.
    Nothing,
}

#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub(super) action: Action,
    /// The size at one address.
    pub(super) bytes: usize,
    pub(super) class: Class,
    pub(super) part: Part,
}

pub(super) struct Update {
    pub(super) old: u64,
    pub(super) data: u64,
    /// What to compare with, or for `mskor` what to set.
    pub(super) other: u64,
    pub(super) bits: u8,
    pub(super) class: Class,
}

impl Update {
    fn real(&self, bits: u64) -> f64 {
        float::decode(bits, self.bits)
    }

    fn choose(&self, real: fn(f64, f64) -> f64, integer: fn(i128, i128) -> i128) -> u64 {
        match self.class {
            Class::Float => float::encode(
                real(self.real(self.old), self.real(self.data)),
                self.bits,
                Rounding::NearestEven,
            ),
            class => {
                integer(extend(self.old, self.bits, class), extend(self.data, self.bits, class))
                    as u64
            }
        }
    }
}

impl Transfer {
    pub(super) fn of(op: Op) -> Option<Transfer> {
        let name = Name::of(op);
        let words: Vec<&str> = name.stem.split('_').filter(|&word| word != "atomic").collect();
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
        let action = match words[0] {
            _ if has(&["inv", "wb", "wbinv", "wbinvl1", "wbl2"]) => Action::Nothing,
            _ if has(&["gs"]) => return None,
            "load" | "read" | "read2" | "read2st64" => Action::Load,
            "store" | "write" | "write2" | "write2st64" => Action::Store,
            verb => Action::Atomic(atomic(verb)?),
        };
        let is_lds = op.family() == Format::Ds;
        let registers =
            op.def_types().iter().chain(op.src_types()).next().copied().and_then(OperandType::bits);
        let bits = match () {
            _ if is_lds => name.result.bits.into(),
            _ if has(&["byte", "ubyte", "sbyte"]) => 8,
            _ if has(&["short", "ushort", "sshort"]) => 16,
            _ => registers.unwrap_or(0),
        };
        let class = match () {
            _ if has(&["sbyte", "sshort", "smin", "smax"]) => Class::Signed,
            _ if has(&["fmin", "fmax", "fcmpswap"]) => Class::Float,
            _ => name.result.class,
        };
        let part =
            [("hi", Part::High), ("d16", Part::Low)].into_iter().find(|(word, _)| has(&[word]));
        Some(Transfer {
            action,
            bytes: bits as usize / 8,
            class,
            part: part.map_or(Part::Whole, |(_, part)| part),
        })
    }

    /// What a register holds after a load.
    pub(super) fn loaded(&self, value: u128, old: u32) -> u128 {
        if self.bytes >= 4 {
            return value;
        }
        let extended = extend(value as u64, self.bytes as u8 * 8, self.class) as u32;
        u128::from(match self.part {
            Part::Whole => extended,
            Part::Low => old & 0xffff_0000 | extended & 0xffff,
            Part::High => old & 0xffff | extended << 16,
        })
    }

    pub(super) fn stored(&self, registers: u128) -> u128 {
        if self.part == Part::High { registers >> 16 } else { registers }
    }

    pub(super) fn update(&self, old: u128, data: u128, other: u128) -> Update {
        let bits = self.bytes as u8 * 8;
        let [old, data, other] = [old, data, other].map(|value| value as u64 & mask(bits));
        Update { old, data, other, bits, class: self.class }
    }
}

fn atomic(verb: &str) -> Option<fn(&Update) -> u64> {
    Some(match verb {
        "swap" | "wrxchg" | "wrxchg2" | "wrxchg2st64" => |u| u.data,
        "add" | "append" => |u| u.choose(|a, b| a + b, |a, b| a + b),
        "sub" | "consume" => |u| u.old.wrapping_sub(u.data),
        "rsub" => |u| u.data.wrapping_sub(u.old),
        "min" | "smin" | "umin" | "fmin" => |u| u.choose(float::least, Ord::min),
        "max" | "smax" | "umax" | "fmax" => |u| u.choose(float::greatest, Ord::max),
        "and" => |u| u.old & u.data,
        "or" => |u| u.old | u.data,
        "xor" => |u| u.old ^ u.data,
        "mskor" => |u| u.old & !u.data | u.other,
        "inc" => |u| if u.old >= u.data { 0 } else { u.old + 1 },
        "dec" => |u| if u.old == 0 || u.old > u.data { u.data } else { u.old - 1 },
        "cmpswap" | "fcmpswap" | "cmpst" => |u| {
            let equal = if u.class == Class::Float {
                u.real(u.old) == u.real(u.other)
            } else {
                u.old == u.other
            };
            if equal { u.data } else { u.old }
        },
        _ => return None,
    })
}
