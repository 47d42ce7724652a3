//! Recognises spills and reloads, and makes them copies to and from locations of their own.

use amd_isa::{Arg, Format, Inst, Op, OperandType, Reg};
use rustc_hash::FxHashMap;

use super::Flow;
use super::access::{Access, Accesses, Location, WHOLE};
use super::ssa::Value;
use crate::lift::opcodes::{self, Meaning};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    /// Holds an SGPR.
    Lane(Reg, u8),
    /// Holds a VGPR, at this address in the lane's scratch memory.
    Scratch(u32),
}

/// `ADD_TID_ENABLE`, in a descriptor's last dword: each lane has its own bytes.
const PER_LANE_BUFFER: u32 = 1 << 23;

impl Flow {
    /// A VGPR holds spilled SGPRs if nothing but single lanes of it is ever touched.
    pub(super) fn find_lane_spills(&mut self) {
        let (mut is_ordinary, mut is_written) = ([false; Reg::COUNT], [false; Reg::COUNT]);
        for (step, accesses) in self.program.steps.iter().zip(&self.accesses) {
            let slot = lane_slot(&step.inst);
            for access in accesses.reads.iter().chain(&accesses.writes) {
                is_ordinary[access.location] |= slot.is_none();
                is_written[access.location] |= step.inst.op == Op::v_writelane_b32;
            }
        }
        let mut slots = FxHashMap::default();
        for step in 0..self.accesses.len() {
            let inst = &self.program.steps[step].inst;
            let holds_spills =
                |reg: Reg| is_written[reg.0 as usize] && !is_ordinary[reg.0 as usize];
            let Some((vgpr, lane)) = lane_slot(inst).filter(|&(vgpr, _)| holds_spills(vgpr)) else {
                continue;
            };
            let is_store = inst.op == Op::v_writelane_b32;
            let data = if is_store { inst.srcs[0] } else { inst.defs[0] };
            if let Some(sgpr) = data.first() {
                let slot = self.location_of(Slot::Lane(vgpr, lane), &mut slots);
                self.accesses[step] = copies(is_store, [(sgpr, slot)]);
            }
        }
    }

    /// Spills lie at fixed addresses behind the shader's own `scratch_bytes`. The scalar registers
    /// must have their values by now.
    pub(super) fn find_scratch_spills(&mut self, scratch_bytes: u32) {
        let mut slots = FxHashMap::default();
        for step in 0..self.accesses.len() {
            let inst = &self.program.steps[step].inst;
            let (is_store, data) = match opcodes::meaning(inst.op) {
                Meaning::Store(None) => (true, inst.srcs.last()),
                Meaning::Load(None) => (false, inst.defs.first()),
                _ => continue,
            };
            let address = self.scratch_address(step).filter(|&address| address >= scratch_bytes);
            let (Some(&data), Some(address)) = (data, address) else { continue };
            let pairs: Vec<_> = (data.regs().zip((0..).step_by(4)))
                .map(|(reg, offset)| (reg, Slot::Scratch(address.wrapping_add(offset))))
                .map(|(reg, slot)| (reg, self.location_of(slot, &mut slots)))
                .collect();
            let mut spill = copies(is_store, pairs);
            let scalar = self.accesses[step].reads.iter().filter(|it| !self.is_vector(it.location));
            spill.reads.extend(scalar.copied());
            self.accesses[step] = spill;
        }
    }

    fn location_of(&mut self, slot: Slot, known: &mut FxHashMap<Slot, Location>) -> Location {
        *known.entry(slot).or_insert_with(|| {
            self.slots.push(slot);
            Reg::COUNT + self.slots.len() - 1
        })
    }

    fn scratch_address(&self, step: usize) -> Option<u32> {
        let inst = &self.program.steps[step].inst;
        let base = match (inst.op.family(), &inst.srcs[..]) {
            (Format::Scratch, [Arg::Off, Arg::Off, ..]) => 0,
            (Format::Scratch, [Arg::Off, base, ..]) => self.constant(step, *base)?,
            (Format::Mubuf, [descriptor, Arg::Off, ..]) => {
                let flags = self.constant(step, Arg::reg(descriptor.regs().last()?, 1))?;
                (flags & PER_LANE_BUFFER != 0).then_some(0)?
            }
            _ => return None,
        };
        Some(base.wrapping_add_signed(inst.fields.offset))
    }

    /// What a scalar operand of `step` holds, if moves put a constant there.
    fn constant(&self, mut step: usize, mut arg: Arg) -> Option<u32> {
        const MAX_MOVES: usize = 16;
        for _ in 0..MAX_MOVES {
            let Some(reg) = arg.regs().next() else {
                return Some(arg.value(OperandType::B32).unwrap_or(0) as u32);
            };
            let Value::Written { step: writer } = self.values[self.read(step, reg).index()] else {
                return None;
            };
            let inst = &self.program.steps[writer].inst;
            let number = |index: usize| Some(inst.srcs[index].value(OperandType::B32)? as u32);
            match inst.op {
                Op::s_movk_i32 => return Some(inst.fields.imm as i16 as u32),
                Op::s_brev_b32 => return Some(number(0)?.reverse_bits()),
                Op::s_bfm_b32 => {
                    return Some(((1u32 << (number(0)? & 31)) - 1) << (number(1)? & 31));
                }
                Op::s_mov_b32 => (step, arg) = (writer, inst.srcs[0]),
                _ => return None,
            }
        }
        None
    }
}

fn lane_slot(inst: &Inst) -> Option<(Reg, u8)> {
    let vgpr = match inst.op {
        Op::v_writelane_b32 => inst.defs[0],
        Op::v_readlane_b32 => inst.srcs[0],
        _ => return None,
    };
    Some((vgpr.first().filter(|reg| reg.is_vgpr())?, inst.srcs[1].value(OperandType::B32)? as u8))
}

fn copies(is_store: bool, pairs: impl IntoIterator<Item = (Reg, Location)>) -> Accesses {
    let mut accesses = Accesses { is_spill: true, ..Accesses::default() };
    for (reg, slot) in pairs {
        let (reg, slot) = (Access::whole(reg), Access::new(slot, WHOLE));
        accesses.reads.push(if is_store { reg } else { slot });
        accesses.writes.push(if is_store { slot } else { reg });
    }
    accesses
}
