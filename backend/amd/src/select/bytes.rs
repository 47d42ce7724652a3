//! Data as a string of bytes that is spread over registers: cutting it up and packing it together.

use amd_isa::Op;
use nir::Value;
use smallvec::SmallVec;

use super::Selector;
use super::emit::{Operands, int};
use super::values::Part;
use crate::mir::{Class, Operand};

/// Consecutive bytes of one dword.
#[derive(Clone, Copy, Debug)]
struct Run {
    dword: Operand,
    first: u8,
    count: u8,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Bytes(SmallVec<[Run; 4]>);

impl Bytes {
    pub(super) fn len(&self) -> u32 {
        self.0.iter().map(|run| u32::from(run.count)).sum()
    }

    /// Appends `count` bytes of a part that is at most one dword.
    pub(super) fn push(&mut self, part: Part, count: u8) {
        let run = Run { dword: part.operand, first: part.byte, count };
        match self.0.last_mut() {
            Some(last) if last.dword == run.dword && last.first + last.count == run.first => {
                last.count += count
            }
            _ => self.0.push(run),
        }
    }

    pub(super) fn append(&mut self, other: Bytes) {
        self.0.extend(other.0);
    }

    fn slice(&self, start: u32, count: u32) -> SmallVec<[Run; 4]> {
        let mut at = 0;
        let overlap = |run: &Run| {
            let (from, to) = (start.max(at), (start + count).min(at + u32::from(run.count)));
            let first = run.first + from.saturating_sub(at).min(4) as u8;
            at += u32::from(run.count);
            (from < to).then(|| Run { first, count: (to - from) as u8, ..*run })
        };
        self.0.iter().filter_map(overlap).collect()
    }
}

fn low_bits(bits: u32) -> u32 {
    u32::MAX >> (32 - bits)
}

impl Selector<'_> {
    /// The first `count` bytes of an operand.
    pub(super) fn bytes_in(&mut self, operand: Operand, count: u32) -> Bytes {
        let sizes = (0..count).step_by(4).map(|at| (count - at).min(4) as u8);
        Bytes(
            self.dwords(operand)
                .into_iter()
                .zip(sizes)
                .map(|(dword, count)| Run { dword, first: 0, count })
                .collect(),
        )
    }

    pub(super) fn push_part(&mut self, bytes: &mut Bytes, part: Part, bits: u8) {
        match bits {
            64 => bytes.append(self.bytes_in(part.operand, 8)),
            _ => bytes.push(part, bits.div_ceil(8)),
        }
    }

    pub(super) fn bytes_of(&mut self, value: Value) -> Bytes {
        let mut bytes = Bytes::default();
        for component in 0..self.nir[value].components {
            self.push_part(&mut bytes, self.component(value, component), self.nir[value].bits);
        }
        bytes
    }

    /// Up to eight bytes as one component.
    pub(super) fn gather(&mut self, bytes: &Bytes, start: u32, count: u32) -> Part {
        if count > 4 {
            let halves = self.pack_dwords(bytes, start, count);
            return self.join(&halves).into();
        }
        match bytes.slice(start, count)[..] {
            [run]
                if run.dword.bits().is_none()
                    && u32::from(run.first) % count.next_power_of_two() == 0 =>
            {
                Part { byte: run.first, ..run.dword.into() }
            }
            ref runs => self.pack(runs).into(),
        }
    }

    pub(super) fn pack_dwords(&mut self, bytes: &Bytes, start: u32, count: u32) -> Operands {
        (0..count)
            .step_by(4)
            .map(|at| self.pack(&bytes.slice(start + at, (count - at).min(4))))
            .collect()
    }

    /// The low `bits` bits of a part, extended to 32.
    pub(super) fn extend(&mut self, part: Part, bits: u8, signed: bool) -> Operand {
        self.bit_field(part.operand, 8 * u32::from(part.byte), bits.into(), signed)
    }

    pub(super) fn bit_field(
        &mut self,
        source: Operand,
        offset: u32,
        width: u32,
        signed: bool,
    ) -> Operand {
        if width >= 32 || source.is_undef() {
            return source;
        }
        if let Some(bits) = source.bits() {
            let top = (bits as u32) << (32 - offset - width);
            return int(if signed {
                (top as i32 >> (32 - width)) as u32
            } else {
                top >> (32 - width)
            });
        }
        match (offset, width, signed, source.is_vgpr()) {
            _ if offset + width == 32 => self.shift_right(source, int(offset), signed),
            (0, _, false, _) => self.and(source, int(low_bits(width))),
            (0, 8, true, false) => self.op(Op::s_sext_i32_i8, &[source]),
            (0, 16, true, false) => self.op(Op::s_sext_i32_i16, &[source]),
            (.., false) => self.op(
                if signed { Op::s_bfe_i32 } else { Op::s_bfe_u32 },
                &[source, int(width << 16 | offset)],
            ),
            _ => self.op(
                if signed { Op::v_bfe_i32 } else { Op::v_bfe_u32 },
                &[source, int(offset), int(width)],
            ),
        }
    }

    /// One dword that starts with the runs; what follows them is undefined.
    fn pack(&mut self, runs: &[Run]) -> Operand {
        let undefined = Run { dword: Operand::undef(Class::S1), first: 0, count: 0 };
        let packed = match runs {
            [a, b, c, d] => {
                let (low, high) = (self.concatenate(*a, *b), self.concatenate(*c, *d));
                self.concatenate(low, high)
            }
            _ => runs.iter().fold(undefined, |low, high| self.concatenate(low, *high)),
        };
        self.shift_right(packed.dword, int(8 * u32::from(packed.first)), false)
    }

    fn concatenate(&mut self, low: Run, high: Run) -> Run {
        let count = low.count + high.count;
        let is_continued = low.dword == high.dword && low.first + low.count == high.first;
        if low.count == 0 {
            return high;
        }
        if is_continued || (high.dword.is_undef() && low.first + count <= 4) {
            return Run { count, ..low };
        }
        if low.dword.is_undef() && high.first >= low.count {
            return Run { first: high.first - low.count, count, ..high };
        }
        let [low, high] = [low, high]
            .map(|run| if run.dword.is_undef() { Run { dword: int(0), ..run } } else { run });
        Run { dword: self.merge(low, high), first: 0, count }
    }

    fn merge(&mut self, low: Run, high: Run) -> Operand {
        let both = [low.dword, high.dword];
        let constants = both.iter().filter(|dword| dword.bits().is_some()).count();
        let are_halves = (low.count, high.count, low.first % 2, high.first % 2) == (2, 2, 0, 0);
        let scalar = [
            [Op::s_pack_ll_b32_b16, Op::s_pack_lh_b32_b16],
            [Op::s_pack_hl_b32_b16, Op::s_pack_hh_b32_b16],
        ][usize::from(low.first / 2)][usize::from(high.first / 2)];
        if constants < 2 && are_halves && self.fits_scalar(scalar, &both) {
            return self.op(scalar, &both);
        }
        if super::emit::any_vgpr(&both) && self.machine.has(Op::v_perm_b32) && constants == 0 {
            let from_low = (0..low.count).map(|n| low.first + n);
            let chosen =
                from_low.chain((0..high.count).map(|n| 4 + high.first + n)).chain([0xc; 4]);
            let selector = chosen
                .zip(0..4)
                .fold(0, |selector, (byte, n)| selector | u32::from(byte) << (8 * n));
            return self.op(Op::v_perm_b32, &[high.dword, low.dword, int(selector)]);
        }
        let width = 8 * u32::from(low.count);
        let bottom = self.bit_field(low.dword, 8 * u32::from(low.first), width, false);
        let top = self.shift_right(high.dword, int(8 * u32::from(high.first)), false);
        let top = self.shift_left(top, int(width));
        self.or(bottom, top)
    }
}
