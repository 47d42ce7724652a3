//! Accesses as terms. A load is a function of its address, a dword at a time, however the compiler
//! has grouped the dwords and whichever unit reads them.

use amd_isa::{Arg, Format, Inst, OperandType, Sel, Unit};
use smallvec::SmallVec;

use super::{Lifter, opcodes};
use crate::terms::{Field, Label, Number, TermId};

#[derive(Clone, Copy, Hash)]
enum Space {
    Buffer,
    Global,
    Scratch,
    Shared,
}

/// Where an instruction's first byte is, leaving out its constant offset.
struct Address {
    space: Space,
    /// The descriptor and the index, where there are any.
    resource: SmallVec<[TermId; 3]>,
    base: TermId,
}

impl Lifter<'_> {
    pub(super) fn load(&mut self, inst: &Inst, part: Option<Field>) {
        let (address, dest) = (self.address(inst), inst.defs[0]);
        for (reg, offset) in dest.regs().zip(offsets(inst, dest.dwords())) {
            let operands = self.at(&address, offset);
            let loaded = self.terms.make(Label::function(address.space), &operands);
            self.yields(loaded);
            let (term, sel) = match part {
                None => (loaded, Sel::Dword),
                Some(part) if !inst.op.is_half_load() => {
                    (self.terms.field(loaded, part), Sel::Dword)
                }
                Some(part) => (loaded, if part.offset == 0 { Sel::Word0 } else { Sel::Word1 }),
            };
            self.insert(reg, sel, sel != Sel::Dword, term);
        }
    }

    pub(super) fn store(&mut self, inst: &Inst, part: Option<Field>) {
        let address = self.address(inst);
        let data = &inst.srcs[inst.srcs.len().saturating_sub(inst.op.src_types().len())..];
        let values: Vec<_> =
            data.iter().flat_map(|&it| self.dwords(it, OperandType::B32)).collect();
        for (&value, offset) in values.iter().zip(offsets(inst, values.len() as u8)) {
            let mut operands = self.at(&address, offset);
            operands.push(part.map_or(value, |part| self.terms.half(value, part.offset > 0)));
            let stored = self.terms.make(Label::function(("store", address.space)), &operands);
            self.yields(stored);
        }
    }

    /// Images, formats, atomics, attributes and exports.
    pub(super) fn access(&mut self, inst: &Inst) {
        let (fields, format) = (&inst.fields, inst.op.family());
        let mut operands = SmallVec::<[TermId; 3]>::new();
        let mut rest = &inst.srcs[..];
        let has_address = matches!(inst.op.unit(), Unit::Vmem | Unit::Flat | Unit::Lds);
        if has_address && format != Format::Mimg {
            let address = self.address(inst);
            operands = self.at(&address, fields.offset as u32);
            rest = &rest[rest.len().saturating_sub(inst.op.src_types().len())..];
        }
        for &arg in rest {
            // The first dword of a descriptor is enough to tell it from others.
            let count = if arg.is_sgpr() { 1 } else { usize::MAX };
            operands.extend(self.dwords(arg, OperandType::B32).into_iter().take(count));
        }
        let name = opcodes::name(inst.op).stem.trim_end_matches(['x', 'y', 'z', 'w']);
        let key = (name, fields.target, fields.attribute, fields.channel, fields.high);
        let Some(dest) = inst.defs.first() else {
            let effect = self.terms.make(Label::function(key), &operands);
            return self.yields(effect);
        };
        let channels = (0..u8::MAX).filter(|&it| it >= 4 || fields.dmask >> it & 1 == 1);
        let updated = inst.updated_sources().iter().flat_map(|source| source.regs());
        for (reg, channel) in dest.regs().chain(updated).zip(channels) {
            let term = self.terms.make(Label::function((key, channel)), &operands);
            self.yields(term);
            self.write(reg, term);
        }
    }

    /// Only the low dword of a pointer counts.
    fn address(&mut self, inst: &Inst) -> Address {
        let (fields, srcs) = (&inst.fields, &inst.srcs);
        let mut resource = SmallVec::new();
        let arg = |index: usize| srcs.get(index).copied().unwrap_or_default();
        let first = |this: &mut Self, arg| this.dword(arg, OperandType::B32, 0);
        let (space, summands) = match inst.op.family() {
            Format::Smem if inst.op.base_dwords() == 4 => {
                resource.push(first(self, arg(0)));
                (Space::Buffer, [arg(1), Arg::Off])
            }
            Format::Mubuf | Format::Mtbuf if fields.addr64 => (Space::Global, [arg(0), arg(1)]),
            Format::Mubuf | Format::Mtbuf => {
                resource.push(first(self, arg(0)));
                resource.extend(fields.idxen.then(|| first(self, arg(1))));
                let offset = arg(1).regs().last().filter(|_| fields.offen);
                (Space::Buffer, [offset.map_or(Arg::Off, |reg| Arg::reg(reg, 1)), arg(2)])
            }
            Format::Ds => (Space::Shared, [arg(0), Arg::Off]),
            Format::Scratch => (Space::Scratch, [arg(0), arg(1)]),
            _ => (Space::Global, [arg(0), arg(1)]),
        };
        let [a, b] = summands.map(|arg| first(self, arg));
        Address { space, resource, base: self.terms.add(Number::Integer, a, b) }
    }

    fn at(&mut self, address: &Address, offset: u32) -> SmallVec<[TermId; 3]> {
        let offset = self.terms.constant(offset);
        let mut operands = address.resource.clone();
        operands.push(self.terms.add(Number::Integer, address.base, offset));
        operands
    }
}

/// The offset of each dword that an instruction moves.
fn offsets(inst: &Inst, dwords: u8) -> impl Iterator<Item = u32> + use<> {
    let (fields, is_pair) = (inst.fields, inst.op.has_two_offsets());
    let per_element = u32::from(if is_pair { dwords / 2 } else { dwords }).max(1);
    let stride = if opcodes::name(inst.op).stem.ends_with("st64") { 64 } else { 1 };
    let scale = if is_pair { 4 * per_element * stride } else { 1 };
    (0..dwords.into()).map(move |dword: u32| {
        let start = if dword < per_element { fields.offset as u32 } else { fields.offset1.into() };
        start.wrapping_mul(scale).wrapping_add(dword % per_element * 4)
    })
}
