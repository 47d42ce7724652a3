//! What one lane leaves in memory. The model only has to tell different accesses apart, so an
//! atomic operation mixes its operands into the old value, and a surface is addressed by its first
//! coordinate.

use std::collections::{BTreeMap, VecDeque};

use crate::Class;
use crate::isa::{Field, Instr, Op, RAT_OPS, RAT_RETURNS};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Space {
    Local,
    Global,
    Factors,
    Scratch,
    Surface(u32),
    /// The ring of a stream, by its operation.
    Ring(&'static str),
    /// The emitted vertices and cuts, in their order.
    Signals,
}

#[derive(Default)]
pub(super) struct Memory {
    pub words: BTreeMap<(Space, u32), u32>,
    /// Results of the local data share that are yet to be taken.
    pub queue: VecDeque<u32>,
    /// What the last access to a surface has handed back.
    pub returned: u32,
}

impl Memory {
    /// What was never written is a small number that depends on the address.
    pub(super) fn read(&self, space: Space, address: u32) -> u32 {
        self.words.get(&(space, address)).copied().unwrap_or(address / 4 % 7)
    }

    /// Returns the old value.
    fn access(&mut self, space: Space, address: u32, name: &str, [first, second]: [u32; 2]) -> u32 {
        let old = self.read(space, address);
        let operation = name.trim_end_matches("_RET");
        let new = match operation {
            "READ" | "NOP" => return old,
            "WRITE" | "STORE_TYPED" | "XCHG" => first,
            _ => {
                let second = if operation.starts_with("CMP") { second } else { 0 };
                let numbers = operation.bytes().map(u32::from).chain([first, second]);
                numbers.fold(old, |mixed, number| mixed.wrapping_mul(31).wrapping_add(number)) % 251
            }
        };
        self.words.insert((space, address), new);
        old
    }

    pub(super) fn local(&mut self, instr: &Instr, [address, first, second]: [u32; 3]) {
        if instr.op == Op::LDS_WRITE_REL {
            self.words.insert((Space::Local, address), first);
            self.words
                .insert((Space::Local, address.wrapping_add(4 * instr[Field::LdsOffset])), second);
            return;
        }
        let name = &instr.op.name()["LDS_".len()..];
        let old = self.access(Space::Local, address, name, [first, second]);
        self.queue.extend(name.ends_with("_RET").then_some(old));
    }

    pub(super) fn global(
        &mut self,
        op: Op,
        counter: u32,
        [address, first, second, _]: [u32; 4],
    ) -> u32 {
        match op.name().strip_prefix("GDS_") {
            Some(name) => self.access(
                Space::Global,
                address.wrapping_add(counter << 2),
                name,
                [first, second],
            ),
            None => self.access(Space::Factors, address, "WRITE", [first, 0]),
        }
    }

    pub(super) fn surface(
        &mut self,
        class: Class,
        instr: &Instr,
        target: u32,
        index: u32,
        data: [u32; 4],
    ) {
        let name = RAT_OPS[(instr[Field::RatOp] % RAT_RETURNS) as usize];
        let expected = data[if class == Class::Cayman { 2 } else { 3 }];
        self.returned = self.access(Space::Surface(target), index, name, [data[0], expected]);
    }

    /// A write to a ring or to scratch memory, or the first class's read from scratch memory.
    pub(super) fn transfer(
        &mut self,
        class: Class,
        instr: &Instr,
        index: u32,
        data: &mut [u32; 4],
    ) {
        let (index, base) = (index * (instr[Field::Type] & 1), instr[Field::ArrayBase]);
        let (space, start) = match instr.op {
            Op::MEM_SCRATCH => (Space::Scratch, index.wrapping_add(base) << 2),
            ring => (Space::Ring(ring.name()), (index << 2).wrapping_add(base)),
        };
        for (word, nth) in
            data.iter_mut().zip(0..).filter(|(_, nth)| instr[Field::Mask] >> nth & 1 != 0)
        {
            if class == Class::R600 && instr[Field::Type] >= 2 {
                *word = self.read(space, start.wrapping_add(nth));
            } else {
                self.words.insert((space, start.wrapping_add(nth)), *word);
            }
        }
    }

    pub(super) fn signal(&mut self, instr: &Instr) {
        self.access(Space::Signals, 0, instr.op.name(), [instr[Field::Count], 0]);
    }
}
