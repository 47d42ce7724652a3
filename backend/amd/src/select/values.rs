//! Where each NIR value is, and the two ways to hold a boolean.

use amd_isa::Op;
use nir::{Src, Value};
use smallvec::SmallVec;

use super::Selector;
use super::bytes::Bytes;
use super::emit::{Operands, int};
use crate::mir::{Class, File, Opcode, Operand, Temp};

/// One component of a value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub(super) operand: Operand,
    /// Where an 8 or 16-bit component starts in the operand.
    pub(super) byte: u8,
    /// A boolean is a lane mask, whose inactive lanes are undefined. Otherwise it is 0 or 1 for the
    /// whole wave.
    pub(super) is_mask: bool,
}

pub(super) type Held = SmallVec<[Part; 1]>;

impl From<Operand> for Part {
    fn from(operand: Operand) -> Self {
        Part { operand, byte: 0, is_mask: false }
    }
}

impl Part {
    pub(super) fn mask(operand: Operand) -> Part {
        Part { is_mask: true, ..operand.into() }
    }
}

fn dwords_of(bits: u8) -> u8 {
    bits.div_ceil(32).max(1)
}

impl Selector<'_> {
    /// The class that holds all components of a value, packed as in memory.
    pub(super) fn class_of(&self, value: Value, by_lane: bool) -> Class {
        let info = self.nir[value];
        let dwords = (u32::from(info.bits) * u32::from(info.components)).div_ceil(32).max(1) as u8;
        match (info.bits, by_lane) {
            (1, true) => self.mask_class(),
            (_, true) => Class::vgprs(dwords),
            (_, false) => Class::sgprs(dwords),
        }
    }

    pub(super) fn define_parts(&mut self, dest: Value, parts: Held) {
        if let Some(source) = self.nir[dest].source {
            let whole = self.just_split_into(&parts);
            self.program.homes.extend(whole.map(|whole| (source, whole)));
            self.program
                .homes
                .extend(parts.iter().filter_map(|part| Some((source, part.operand.temp()?))));
        }
        self.held[dest.index()] = parts;
    }

    /// The vector that the last instruction cut into exactly these parts. It may be all that is
    /// left of them.
    fn just_split_into(&mut self, parts: &Held) -> Option<Temp> {
        let split = self.block().instrs.last().filter(|last| last.opcode == Opcode::Split)?;
        let is_part = |def: &Operand| parts.iter().any(|part| part.operand == *def);
        split.defs.iter().all(is_part).then(|| split.operands[0].temp())?
    }

    /// Defines a value of one component.
    pub(super) fn define(&mut self, dest: Value, part: impl Into<Part>) {
        self.define_parts(dest, Held::from_buf([part.into()]));
    }

    /// Defines a value from an operand of [`Self::class_of`].
    pub(super) fn define_whole(&mut self, dest: Value, whole: Operand, by_lane: bool) {
        let info = self.nir[dest];
        if info.bits == 1 {
            let part = Part { is_mask: by_lane, ..whole.into() };
            self.define_parts(dest, (0..info.components).map(|_| part).collect());
        } else if info.components == 1 && whole.dwords() == dwords_of(info.bits) {
            self.define(dest, whole);
        } else {
            let bytes = self.bytes_in(whole, 4 * u32::from(whole.dwords()));
            self.define_bytes(dest, &bytes);
        }
    }

    pub(super) fn define_bytes(&mut self, dest: Value, bytes: &Bytes) {
        let info = self.nir[dest];
        let size = u32::from(info.bits / 8).max(1);
        let parts = (0..u32::from(info.components))
            .map(|component| self.gather(bytes, component * size, size))
            .collect();
        self.define_parts(dest, parts);
    }

    pub(super) fn define_constant(&mut self, dest: Value, components: &[u64]) {
        let dwords = dwords_of(self.nir[dest].bits);
        self.define_parts(
            dest,
            components.iter().map(|&bits| Operand::constant(bits, dwords).into()).collect(),
        );
    }

    pub(super) fn define_undefined(&mut self, dest: Value) {
        self.held[dest.index()].clear();
    }

    pub(super) fn component(&self, value: Value, component: u8) -> Part {
        let undefined = || Operand::undef(Class::sgprs(dwords_of(self.nir[value].bits))).into();
        self.held[value.index()].get(usize::from(component)).copied().unwrap_or_else(undefined)
    }

    /// The component that a scalar operation reads. Undefined data reads as zero.
    pub(super) fn part(&self, src: Src) -> Part {
        let part = self.component(src.value, src.component());
        if part.operand.is_undef() {
            Operand::constant(0, part.operand.dwords()).into()
        } else {
            part
        }
    }

    /// That component in the low bits of an operand.
    pub(super) fn scalar(&mut self, src: Src) -> Operand {
        let part = self.part(src);
        self.low(part, self.nir[src.value].bits)
    }

    pub(super) fn low(&mut self, part: Part, bits: u8) -> Operand {
        if part.byte == 0 { part.operand } else { self.extend(part, bits, false) }
    }

    /// Every component in the low bits of its own operand; those that are undefined stay so.
    pub(super) fn components(&mut self, value: Value) -> Operands {
        let info = self.nir[value];
        (0..info.components)
            .map(|component| self.low(self.component(value, component), info.bits))
            .collect()
    }

    /// All components in one operand, packed as in memory.
    pub(super) fn whole(&mut self, value: Value) -> Operand {
        let pieces = match self.nir[value] {
            info if info.bits >= 32 || info.components == 1 => self.components(value),
            _ => {
                let bytes = self.bytes_of(value);
                self.pack_dwords(&bytes, 0, bytes.len())
            }
        };
        self.join(&pieces)
    }

    /// A value that is the same in every lane, such as a descriptor, in SGPRs.
    pub(super) fn whole_in_sgprs(&mut self, value: Value) -> Operand {
        let pieces: Operands =
            self.components(value).into_iter().map(|piece| self.uniform(piece)).collect();
        match pieces[..] {
            [only] => self.sgpr(only),
            _ => self.join_in(File::Sgpr, &pieces),
        }
    }

    pub(super) fn constant_of(&self, src: Src) -> Option<u64> {
        self.component(src.value, src.component()).operand.bits()
    }

    /// A boolean as a lane mask or a constant.
    pub(super) fn mask_of(&mut self, part: Part) -> Operand {
        match part.operand.bits() {
            _ if part.operand.is_undef() => Operand::undef(self.mask_class()),
            _ if part.is_mask => part.operand,
            Some(bit) => self.lanes(if bit == 0 { 0 } else { u64::MAX }),
            None => {
                let select = self.by_wave(Op::s_cselect_b32, Op::s_cselect_b64);
                self.op(select, &[self.lanes(u64::MAX), self.lanes(0), part.operand])
            }
        }
    }

    /// A boolean that is the same in every lane, as 0 or 1.
    pub(super) fn flag_of(&mut self, part: Part) -> Operand {
        match part.operand.bits() {
            _ if part.operand.is_undef() => Operand::undef(Class::S1),
            _ if !part.is_mask => part.operand,
            Some(bits) => int((bits != 0).into()),
            None => {
                self.op_with_flag(
                    self.by_wave(Op::s_and_b32, Op::s_and_b64),
                    &[part.operand, self.exec()],
                )
                .1
            }
        }
    }

    /// The active lanes in which a boolean holds.
    pub(super) fn active_and(&mut self, part: Part) -> Operand {
        let mask = self.mask_of(part);
        self.mask_and(mask, self.exec())
    }

    pub(super) fn mask_and(&mut self, a: Operand, b: Operand) -> Operand {
        let all = self.lanes(u64::MAX);
        match (a, b) {
            _ if a.bits() == Some(0) || b.bits() == Some(0) => self.lanes(0),
            (full, other) | (other, full) if full == all && other.is_exec() => {
                self.copy(File::Sgpr, other)
            }
            (full, other) | (other, full) if full == all => other,
            _ => self.op(self.by_wave(Op::s_and_b32, Op::s_and_b64), &[a, b]),
        }
    }

    pub(super) fn mask_or(&mut self, a: Operand, b: Operand) -> Operand {
        self.op(self.by_wave(Op::s_or_b32, Op::s_or_b64), &[a, b])
    }

    /// `a & !b`, and whether any lane is left.
    pub(super) fn mask_without(&mut self, a: Operand, b: Operand) -> (Operand, Operand) {
        self.op_with_flag(self.by_wave(Op::s_andn2_b32, Op::s_andn2_b64), &[a, b])
    }
}
