//! The registers of one wave.

use world::{lanes_of, mask};

use super::alu::Mode;
use super::counters::Counters;
use super::export::Pixels;
use crate::{Arg, Machine, OperandType, Reg};

pub(super) const MAX_LANES: usize = 64;

pub(super) type PerLane<T> = [T; MAX_LANES];

pub(super) struct Wave {
    pub(super) machine: Machine,
    /// The index of the next step.
    pub(super) next: usize,
    pub(super) mode: Mode,
    pub(super) counters: Counters,
    /// This wave's part of scratch memory, as addresses.
    pub(super) scratch: std::ops::Range<u64>,
    /// From here on, both halves of the wave see the same 32 lanes of a register.
    pub(super) first_shared_vgpr: Reg,
    /// The lanes that started, without helpers.
    pub(super) launched: u64,
    /// Counted through all workgroups.
    pub(super) first_invocation: u32,
    pub(super) pixels: Pixels,
    pub(super) messages_sent: u32,
    sgprs: [u32; 256],
    vgprs: Vec<PerLane<u32>>,
}

/// What memory and registers hold before they are written. Anything but zero will do.
pub(super) fn garbage(index: usize) -> u32 {
    (index as u32).wrapping_add(1).wrapping_mul(0x9e37_79b9).rotate_left(13)
}

impl Wave {
    pub(super) fn new(
        machine: Machine,
        exec: u64,
        mode: Mode,
        scratch: std::ops::Range<u64>,
    ) -> Wave {
        let vgprs = (4..260)
            .map(|reg| std::array::from_fn(|lane| garbage(reg * MAX_LANES + lane)))
            .collect();
        let (counters, sgprs) = (Counters::default(), std::array::from_fn(garbage));
        let mut wave = Wave {
            machine,
            next: 0,
            mode,
            counters,
            scratch,
            first_shared_vgpr: Reg(u16::MAX),
            launched: exec,
            first_invocation: 0,
            pixels: Pixels::default(),
            messages_sent: 0,
            sgprs,
            vgprs,
        };
        wave.set_scalar(Arg::reg(Reg::EXEC, 2), exec);
        wave
    }

    pub(super) fn lanes(&self) -> usize {
        self.machine.wave.into()
    }

    pub(super) fn invocation(&self, lane: usize) -> u32 {
        self.first_invocation.wrapping_add(lane as u32)
    }

    /// `exec` or `vcc`, as far as the wave's lanes go.
    pub(super) fn lane_mask(&self, reg: Reg) -> u64 {
        self.read(Arg::reg(reg, 2), OperandType::Mask, 0) & mask(self.machine.wave)
    }

    pub(super) fn exec(&self) -> u64 {
        self.lane_mask(Reg::EXEC)
    }

    pub(super) fn active(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        lanes_of(self.exec())
    }

    pub(super) fn scc(&self) -> bool {
        self.word(Reg::SCC, 0) != 0
    }

    pub(super) fn set_scc(&mut self, value: bool) {
        self.set_word(Reg::SCC, 0, value.into());
    }

    fn column(&self, reg: Reg, lane: usize) -> usize {
        if reg < self.first_shared_vgpr { lane } else { lane % 32 }
    }

    /// One register. A scalar register is the same in every lane.
    pub(super) fn word(&self, reg: Reg, lane: usize) -> u32 {
        let column = self.column(reg, lane);
        match reg {
            Reg(256..) => self.vgprs.get(usize::from(reg.0 - 256)).map_or(0, |lanes| lanes[column]),
            Reg::NULL => 0,
            Reg::VCCZ => (self.lane_mask(Reg::VCC) == 0).into(),
            Reg::EXECZ => (self.exec() == 0).into(),
            Reg::SCC => self.sgprs[usize::from(reg.0)] & 1,
            _ => self.sgprs[usize::from(reg.0)],
        }
    }

    pub(super) fn set_word(&mut self, reg: Reg, lane: usize, value: u32) {
        let column = self.column(reg, lane);
        match reg.0.checked_sub(256) {
            Some(index) => self
                .vgprs
                .get_mut(usize::from(index))
                .into_iter()
                .for_each(|lanes| lanes[column] = value),
            None => self.sgprs[usize::from(reg.0)] = value,
        }
    }

    /// Register number `index` of an operand.
    pub(super) fn dword(&self, arg: Arg, index: usize, lane: usize) -> u32 {
        arg.regs().nth(index).map_or(0, |reg| self.word(reg, lane))
    }

    /// Up to 64 bits of an operand. A 16-bit operand keeps its high half, for `opsel` and SDWA to
    /// choose from.
    pub(super) fn read(&self, arg: Arg, ty: OperandType, lane: usize) -> u64 {
        match (arg, ty) {
            (Arg::Reg { reg: Reg::NULL, .. }, _) => 0,
            (Arg::Reg { reg, dwords: 1 }, _) => self.word(reg, lane).into(),
            (Arg::Reg { reg, .. }, _) => {
                u64::from(self.word(reg, lane)) | u64::from(self.word(reg.offset(1), lane)) << 32
            }
            (_, OperandType::F16) => arg.value(OperandType::PkF16).unwrap_or(0),
            (_, OperandType::B16) => arg.value(OperandType::PkB16).unwrap_or(0),
            _ => arg.value(ty).unwrap_or(0),
        }
    }

    /// An address or an offset, of one register or two.
    pub(super) fn number(&self, arg: Arg, lane: usize) -> u64 {
        self.read(arg, OperandType::B32, lane)
    }

    pub(super) fn write(&mut self, arg: Arg, lane: usize, value: u128) {
        for (reg, shift) in arg.regs().zip((0..128).step_by(32)) {
            self.set_word(reg, lane, (value >> shift) as u32);
        }
    }

    pub(super) fn set_scalar(&mut self, arg: Arg, value: u64) {
        self.write(arg, 0, value.into());
    }

    /// Every word of some operands.
    pub(super) fn words<'a>(&self, args: impl Iterator<Item = &'a Arg>, lane: usize) -> Vec<u32> {
        let words = args.flat_map(|&arg| {
            let constant = arg.value(OperandType::B32).map(|bits| bits as u32);
            arg.regs().map(move |reg| self.word(reg, lane)).chain(constant)
        });
        words.collect()
    }

    /// Up to four registers.
    pub(super) fn wide(&self, arg: Arg, lane: usize) -> u128 {
        arg.regs()
            .zip((0..128).step_by(32))
            .map(|(reg, shift)| u128::from(self.word(reg, lane)) << shift)
            .sum()
    }
}
