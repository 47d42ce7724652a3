//! Runs one lane of a shader from its decoded words.

use std::collections::BTreeMap;

use super::arithmetic;
use super::memory::{Memory, Space};
use super::rig::{Rig, Sampling};
use crate::Class;
use crate::isa::{Field, Format, Group, Instr, Op, Step, T, sel, swizzle};

/// NIR leaves the result undefined, so there is nothing to compare.
pub(super) const OUT_OF_RANGE: &str = "an index is beyond every array";
pub(super) const ENDLESS: &str = "the shader does not end";
const MAX_STEPS: usize = 200_000;
/// What a register holds before it is written, and a clause temporary after its clause.
const JUNK: u32 = 0x4b1d_f00d;

/// By the type of export, its number and the channel. `None` after a kill.
pub(super) type Exports = Option<BTreeMap<(u32, u32, usize), u32>>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lane {
    Active,
    Skipping,
    Broken,
    Continued,
}

struct Machine<'a> {
    class: Class,
    rig: &'a Rig,
    gprs: [[u32; 4]; 128],
    /// `PV` and `PS`.
    previous: [u32; 5],
    /// The address register and the two index registers.
    address: u32,
    indices: [u32; 2],
    gradients: [[u32; 4]; 2],
    lane: Lane,
    stack: Vec<Lane>,
    exports: Exports,
    memory: Memory,
}

/// With `is_alone` false, no `JUMP` or `ELSE` skips anything, as if other lanes went the other way.
pub(super) fn emulate(
    class: Class,
    steps: &[Step],
    rig: &Rig,
    is_alone: bool,
) -> Result<(Exports, Memory), String> {
    let mut machine = Machine {
        class,
        rig,
        gprs: [[JUNK; 4]; 128],
        previous: [JUNK; 5],
        address: 0,
        indices: [0; 2],
        gradients: [[0; 4]; 2],
        lane: Lane::Active,
        stack: Vec::new(),
        exports: Some(BTreeMap::new()),
        memory: Memory::default(),
    };
    rig.fill_registers(class, &mut machine.gprs);
    let mut next = 0;
    for _ in 0..MAX_STEPS {
        match steps.get(next) {
            Some(step) if machine.exports.is_some() => {
                let jumps = machine.step(step, steps, is_alone)?;
                next = if jumps { step.instr[Field::Address] as usize } else { next + 1 };
            }
            None if !machine.stack.is_empty() => {
                return Err("the stack is not empty at the end".into());
            }
            _ => return Ok((machine.exports, machine.memory)),
        }
    }
    Err(ENDLESS.into())
}

impl Machine<'_> {
    fn pop(&mut self, count: u32) -> Result<(), String> {
        for _ in 0..count {
            let saved = self.stack.pop().ok_or("the stack is empty")?;
            if matches!(self.lane, Lane::Active | Lane::Skipping) {
                self.lane = saved;
            }
        }
        Ok(())
    }

    /// Says whether control goes to the instruction's address.
    fn step(&mut self, step: &Step, steps: &[Step], is_alone: bool) -> Result<bool, String> {
        let (instr, is_active) = (&step.instr, self.lane == Lane::Active);
        if matches!(instr.op, Op::PUSH | Op::ALU_PUSH_BEFORE) {
            self.stack.push(self.lane);
        }
        if is_active {
            step.groups.iter().try_for_each(|group| self.group(instr, group))?;
            step.fetches.iter().try_for_each(|(_, fetch)| self.fetch(fetch))?;
            self.gprs[sel::CLAUSE_TEMPS as usize..].fill([JUNK; 4]);
        }
        match instr.op {
            Op::ALU_POP_AFTER => self.pop(1)?,
            Op::ALU_POP2_AFTER => self.pop(2)?,
            Op::POP => self.pop(instr[Field::PopCount])?,
            Op::JUMP | Op::ELSE => {
                self.lane = match self.lane {
                    Lane::Active if instr.op == Op::ELSE => Lane::Skipping,
                    Lane::Skipping if instr.op == Op::ELSE => {
                        *self.stack.last().ok_or("ELSE has no IF")?
                    }
                    lane => lane,
                };
                let jumps = is_alone && self.lane != Lane::Active;
                return self.pop(if jumps { instr[Field::PopCount] } else { 0 }).map(|()| jumps);
            }
            Op::LOOP_START_DX10 => return Ok(!is_active),
            Op::LOOP_END => {
                return Ok(std::mem::replace(&mut self.lane, Lane::Active) != Lane::Broken);
            }
            Op::LOOP_BREAK | Op::LOOP_CONTINUE if is_active => {
                let target = steps
                    .get(instr[Field::Address] as usize)
                    .filter(|end| end.instr.op == Op::LOOP_END);
                target.ok_or("a jump out of a loop does not name its end")?;
                self.lane = if instr.op == Op::LOOP_BREAK { Lane::Broken } else { Lane::Continued };
            }
            Op::EXPORT | Op::EXPORT_DONE if is_active => self.export(instr),
            Op::EMIT_VERTEX | Op::CUT_VERTEX if is_active => self.memory.signal(instr),
            op if is_active && matches!(op.format(), Format::Memory | Format::Rat) => {
                self.write(instr)
            }
            _ => {}
        }
        Ok(false)
    }

    fn resource(&self, instr: &Instr) -> u32 {
        let index =
            instr[Field::ResourceIndex].checked_sub(1).map_or(0, |nth| self.indices[nth as usize]);
        instr[Field::Resource].wrapping_add(index)
    }

    fn write(&mut self, instr: &Instr) {
        let (target, index) = (self.resource(instr), self.gprs[instr[Field::IndexGpr] as usize][0]);
        let data = &mut self.gprs[instr[Field::SrcGpr] as usize];
        match instr.op {
            Op::MEM_RAT => self.memory.surface(self.class, instr, target, index, *data),
            _ => self.memory.transfer(self.class, instr, index, data),
        }
    }

    fn export(&mut self, instr: &Instr) {
        for nth in 0..=instr[Field::Burst] {
            for (channel, select) in Field::SRC.into_iter().enumerate() {
                let word =
                    selected(self.gprs[(instr[Field::SrcGpr] + nth) as usize], instr[select]);
                if let (Some(exports), Some(word)) = (&mut self.exports, word) {
                    exports
                        .insert((instr[Field::Type], instr[Field::ArrayBase] + nth, channel), word);
                }
            }
        }
    }

    fn register(&self, gpr: u32, is_relative: bool) -> usize {
        gpr.wrapping_add(if is_relative { self.address } else { 0 }) as usize % self.gprs.len()
    }

    fn source(&mut self, clause: &Instr, group: &Group, instr: &Instr, nth: usize) -> u32 {
        let (number, channel) = (instr[Field::SEL[nth]], instr[Field::CHAN[nth]] as usize);
        let word = match number {
            _ if nth >= instr.op.sources() => return 0,
            ..sel::KCACHE => self.gprs[self.register(number, instr.has(Field::REL[nth]))][channel],
            sel::KCACHE..sel::KCACHE_END => {
                let [bank, _, line] = Field::KCACHE[(number - sel::KCACHE) as usize / 32];
                self.rig
                    .constant(clause[bank], 4 * (16 * clause[line] + number % 32) + channel as u32)
            }
            sel::INLINE..sel::LITERAL => sel::INLINE_VALUES[(number - sel::INLINE) as usize],
            sel::LITERAL => group.literals[channel],
            sel::LDS_POP => self.memory.queue.pop_front().unwrap_or(JUNK),
            sel::PV => self.previous[channel],
            sel::PS => self.previous[T],
            sel::PARAM.. => self.rig.varying((number - sel::PARAM) as usize, channel),
            _ => JUNK,
        };
        let is_absolute = Field::ABS.get(nth).is_some_and(|&abs| instr.has(abs));
        word & !(u32::from(is_absolute) << 31) ^ instr[Field::NEG[nth]] << 31
    }

    fn group(&mut self, clause: &Instr, group: &Group) -> Result<(), String> {
        let (mut sources, mut own) = ([[0; 3]; 5], [0; 6]);
        for (slot, instr) in group.slots.iter().rev() {
            let is_relative =
                instr.has(Field::DstRel) || Field::REL.iter().any(|&field| instr.has(field));
            if is_relative && self.address >= self.rig.longest_array {
                return Err(OUT_OF_RANGE.into());
            }
            sources[*slot] = [0, 1, 2].map(|nth| self.source(clause, group, instr, nth));
            own[*slot] = match instr.op {
                op if op == Op::CUBE || op.is_double() => 0,
                op if op.format() == Format::Lds => {
                    self.memory.local(instr, sources[*slot]);
                    JUNK
                }
                Op::INTERP_LOAD_P0 => sources[*slot][0],
                op if op.interpolates() => sources[*slot][1],
                op => arithmetic::compute(self.class, op, sources[*slot])
                    .ok_or_else(|| format!("{op:?} is not emulated"))?,
            };
            if matches!(instr.op, Op::DOT | Op::DOT_IEEE) {
                own[*slot] = (f32::from_bits(own[*slot]) + f32::from_bits(own[slot + 1])).to_bits();
            }
        }
        let vector = || own[..4].iter().rev().map(|&word| f32::from_bits(word));
        self.previous = [JUNK; 5];
        for (slot, instr) in &group.slots {
            let word = match instr.op {
                Op::DOT4 | Op::DOT4_IEEE => vector().sum::<f32>().to_bits(),
                Op::MAX4 => vector().fold(f32::NAN, f32::max).to_bits(),
                Op::CUBE => {
                    arithmetic::cube([2, 3, 0].map(|slot| f32::from_bits(sources[slot][0])))[*slot]
                        .to_bits()
                }
                op if op.is_double() => {
                    let result = arithmetic::double(op, &sources, instr.has(Field::Clamp));
                    self.retire(*slot, instr, (result >> (32 * (slot % 2))) as u32);
                    continue;
                }
                _ => own[*slot],
            };
            self.retire(*slot, instr, modified(instr, word));
        }
        Ok(())
    }

    fn retire(&mut self, slot: usize, instr: &Instr, word: u32) {
        self.previous[slot] = word;
        match instr.op {
            Op::MOVA_INT if self.class == Class::Cayman && instr[Field::DstGpr] >= 2 => {
                self.indices[instr[Field::DstGpr] as usize % 2] = word;
            }
            Op::MOVA_INT => self.address = word,
            Op::SET_CF_IDX0 => self.indices[0] = self.address,
            Op::SET_CF_IDX1 => self.indices[1] = self.address,
            op if op.is_kill() && word != 0 => self.exports = None,
            op if op.is_predicate() && instr.has(Field::UpdateMask) && word == 0 => {
                self.lane = Lane::Skipping
            }
            _ if instr.writes() => {
                let gpr = self.register(instr[Field::DstGpr], instr.has(Field::DstRel));
                self.gprs[gpr][instr[Field::DstChan] as usize] = word;
            }
            _ => {}
        }
    }

    fn fetch(&mut self, instr: &Instr) -> Result<(), String> {
        let address = Field::SRC.map(|select| {
            selected(self.gprs[instr[Field::SrcGpr] as usize], instr[select]).unwrap_or(0)
        });
        let resource = self.resource(instr);
        let result = match instr.op {
            Op::SET_GRADIENTS_H | Op::SET_GRADIENTS_V => {
                self.gradients[usize::from(instr.op == Op::SET_GRADIENTS_V)] = address;
                return Ok(());
            }
            Op::GET_GRADIENTS_H | Op::GET_GRADIENTS_V => [0; 4],
            Op::GET_BUFFER_RESINFO => [256; 4],
            Op::READ_SCRATCH => {
                let row =
                    (address[0] * instr[Field::Indexed]).wrapping_add(instr[Field::ArrayBase]);
                [0, 1, 2, 3].map(|nth| self.memory.read(Space::Scratch, row << 2 | nth))
            }
            op if op.format() == Format::Gds => [self.memory.global(op, resource, address); 4],
            Op::VFETCH if (160..168).contains(&instr[Field::Resource]) => [self.memory.returned; 4],
            Op::VFETCH => self.rig.buffer(resource, address[0], instr[Field::Offset]),
            op if op.format() == Format::Texture => {
                let offsets = Field::OFFSETS.map(|field| (instr[field] as i32) << 27 >> 28);
                let gradients =
                    if op.name().ends_with("_G") { self.gradients } else { [[0; 4]; 2] };
                self.rig.sample(&Sampling { op, resource, address, offsets, gradients })
            }
            op => return Err(format!("{op:?} is not emulated")),
        };
        for (channel, select) in Field::DST.into_iter().enumerate() {
            let word = &mut self.gprs[instr[Field::DstGpr] as usize][channel];
            *word = selected(result, instr[select]).unwrap_or(*word);
        }
        Ok(())
    }
}

fn selected(words: [u32; 4], select: u32) -> Option<u32> {
    match select {
        swizzle::ZERO => Some(0),
        swizzle::ONE => Some(1f32.to_bits()),
        _ => words.get(select as usize).copied(),
    }
}

fn modified(instr: &Instr, word: u32) -> u32 {
    let scaled = f32::from_bits(word) * [1.0, 2.0, 4.0, 0.5][instr[Field::Scale] as usize];
    match (instr.has(Field::Clamp), instr.has(Field::Scale)) {
        (true, _) if scaled.is_nan() => 0,
        (true, _) => scaled.clamp(0.0, 1.0).to_bits(),
        (_, true) => scaled.to_bits(),
        _ => word,
    }
}
