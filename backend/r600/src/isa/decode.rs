//! Reads a program's words back into control flow, clauses and groups.

use super::{Field, Format, Instr, Op, T, Unit, layouts, sel};
use crate::Class;

/// A control-flow instruction, with the clause that it starts. Addresses count dwords.
pub(crate) struct Step {
    pub instr: Instr,
    pub groups: Vec<Group>,
    pub fetches: Vec<(usize, Instr)>,
}

pub(crate) struct Group {
    pub address: usize,
    /// In the order of the words, each with the slot that the hardware gives it.
    pub slots: Vec<(usize, Instr)>,
    /// Padded to an even count.
    pub literals: Vec<u32>,
}

impl Group {
    pub(crate) fn literal_address(&self) -> usize {
        self.address + 2 * self.slots.len()
    }

    pub(crate) fn end(&self) -> usize {
        self.literal_address() + self.literals.len()
    }
}

pub(crate) fn decode(class: Class, words: &[u32]) -> Result<Vec<Step>, String> {
    use Format::*;
    let reader = Reader { class, words };
    let mut steps = Vec::new();
    loop {
        let instr = reader.instr(2 * steps.len(), &[Clause, Flow, Export, Memory, Rat])?;
        let (start, count) = (2 * instr[Field::Address] as usize, instr[Field::Count] as usize + 1);
        let is_last = instr.has(Field::End) || matches!(instr.op, Op::CF_END | Op::RET);
        let mut step = Step { instr, groups: Vec::new(), fetches: Vec::new() };
        if step.instr.op.format() == Clause {
            let mut address = start;
            while address < start + 2 * count {
                let group = reader.group(address)?;
                address = group.end();
                step.groups.push(group);
            }
        } else if matches!(step.instr.op, Op::TEX | Op::VTX | Op::GDS) {
            for address in (start..).step_by(4).take(count) {
                step.fetches
                    .push((address, reader.instr(address, &[Gds, Scratch, Vertex, Texture])?));
            }
        }
        steps.push(step);
        if is_last {
            return Ok(steps);
        }
    }
}

struct Reader<'a> {
    class: Class,
    words: &'a [u32],
}

impl Reader<'_> {
    fn words(&self, address: usize, count: usize) -> Result<&[u32], String> {
        self.words
            .get(address..address + count)
            .ok_or_else(|| format!("the code ends at dword {address}"))
    }

    fn instr(&self, address: usize, formats: &[Format]) -> Result<Instr, String> {
        let words = self.words(address, formats[0].dwords())?;
        let bits = words.iter().rev().fold(0, |bits, &word| bits << 32 | u128::from(word));
        let read = |&format: &Format| {
            let layout = layouts::of(self.class, format);
            (bits & layout.marker.0 == layout.marker.1).then_some(())?;
            let op = Op::by_code(self.class, format, layouts::extract(layout.opcode, bits))?;
            let mut instr = Instr::new(op, &[]);
            layout
                .fields
                .iter()
                .for_each(|&(field, mask)| instr[field] = layouts::extract(mask, bits));
            Some(instr)
        };
        formats
            .iter()
            .find_map(read)
            .ok_or_else(|| format!("unknown instruction {words:08X?} at {address}"))
    }

    fn group(&self, address: usize) -> Result<Group, String> {
        let mut group = Group { address, slots: Vec::new(), literals: Vec::new() };
        let mut literals = 0;
        while group.slots.last().is_none_or(|(_, instr)| !instr.has(Field::Last)) {
            let instr = self.instr(group.end(), &[Format::Lds, Format::Alu3, Format::Alu2])?;
            for nth in (0..instr.op.sources()).filter(|&nth| instr[Field::SEL[nth]] == sel::LITERAL)
            {
                literals = literals.max(instr[Field::CHAN[nth]] as usize + 1);
            }
            let channel = instr[Field::DstChan] as usize;
            let slot = match instr.op.unit(self.class) {
                Unit::Transcendental => T,
                Unit::Any if group.slots.iter().any(|&(slot, _)| slot == channel) => T,
                _ => channel,
            };
            group.slots.push((slot, instr));
        }
        group.literals = self.words(group.end(), literals.next_multiple_of(2))?.to_vec();
        Ok(group)
    }
}
