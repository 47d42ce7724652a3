//! Instructions and modifiers that move data between lanes or registers.

use super::operations::masked_differences;
use super::wave::{MAX_LANES, PerLane, Wave};
use crate::{Arg, Dpp, Inst, Op};

impl Wave {
    /// The first operand as DPP delivers it; `None` if the lane sits the instruction out.
    pub(super) fn through_dpp(&self, dpp: Dpp, src: Arg, exec: u64, lane: usize) -> Option<u32> {
        let (from, fetch_inactive, zero_if_missing) = match dpp {
            Dpp::Eight { lanes, fetch_inactive } => {
                (Some(lane & !7 | (lanes >> (lane % 8 * 3) & 7) as usize), fetch_inactive, true)
            }
            Dpp::Row { row_mask, bank_mask, .. }
                if row_mask >> (lane / 16) & bank_mask >> (lane / 4 % 4) & 1 == 0 =>
            {
                return None;
            }
            Dpp::Row { ctrl, bound_ctrl, fetch_inactive, .. } => {
                (row_source(ctrl.into(), lane), fetch_inactive, bound_ctrl)
            }
        };
        let from =
            from.filter(|&from| from < self.lanes() && (fetch_inactive || exec >> from & 1 == 1));
        from.map(|from| self.dword(src, 0, from)).or(zero_if_missing.then_some(0))
    }

    pub(super) fn exchange(&mut self, inst: &Inst) {
        use Op::*;
        let (dest, exec, lanes) = (inst.defs[0], self.exec(), self.lanes());
        let source = |index: usize, lane: usize| self.number(inst.srcs[index], lane);
        match inst.op {
            v_readfirstlane_b32 => {
                self.set_scalar(dest, source(0, self.active().next().unwrap_or(0)))
            }
            v_readlane_b32 => self.set_scalar(dest, source(0, source(1, 0) as usize % lanes)),
            v_writelane_b32 => self.write(dest, source(1, 0) as usize % lanes, source(0, 0).into()),
            v_swap_b32 | v_swap_b16 => self.swap(inst),
            _ => {
                let results: PerLane<Option<u128>> = std::array::from_fn(|lane| {
                    (exec >> lane & 1 == 1).then(|| self.incoming(inst, exec, lane))?
                });
                for (lane, result) in results.into_iter().enumerate() {
                    result.into_iter().for_each(|value| self.write(dest, lane, value));
                }
            }
        }
    }

    fn incoming(&self, inst: &Inst, exec: u64, lane: usize) -> Option<u128> {
        use Op::*;
        let source = |index: usize, lane: usize| self.number(inst.srcs[index], lane);
        let from_active =
            |index, from: usize| if exec >> from & 1 == 1 { source(index, from) } else { 0 };
        let span = if self.machine.gfx().has_half_wave_bpermute() { 32 } else { self.lanes() };
        let addressed = |lane: usize| {
            lane / span * span + (source(0, lane) as usize + inst.fields.offset as usize) / 4 % span
        };
        Some(u128::from(match inst.op {
            v_permlane64_b32 if self.lanes() < MAX_LANES => return None,
            v_permlane64_b32 => source(0, lane ^ 32),
            v_permlane16_b32 | v_permlanex16_b32 => {
                let row = lane & !15 ^ if inst.op == v_permlanex16_b32 { 16 } else { 0 };
                let from = row | (source(1 + lane / 8 % 2, 0) >> (lane % 8 * 4) & 15) as usize;
                let (fetch_inactive, zero_if_missing) =
                    (inst.fields.opsel & 1 != 0, inst.fields.opsel & 2 != 0);
                (fetch_inactive || exec >> from & 1 == 1)
                    .then(|| source(0, from))
                    .or(zero_if_missing.then_some(0))?
            }
            ds_swizzle_b32 => from_active(0, swizzle_source(inst.fields.offset as usize, lane)),
            ds_bpermute_b32 => from_active(1, addressed(lane)),
            ds_permute_b32 => self
                .active()
                .filter(|&from| addressed(from) == lane)
                .last()
                .map_or(0, |from| source(1, from)),
            _ => {
                let sums = self.wide(inst.srcs[2], lane);
                let sum = |index: u32| {
                    let added =
                        masked_differences(source(0, lane) >> (index * 8), source(1, lane)) as u32;
                    u128::from(((sums >> (index * 32)) as u32).wrapping_add(added)) << (index * 32)
                };
                return Some((0..4).map(sum).sum());
            }
        }))
    }

    fn swap(&mut self, inst: &Inst) {
        let field = if inst.op == Op::v_swap_b16 { 0xffff } else { u32::MAX };
        let shift = |bit: u8| if inst.fields.opsel & bit == 0 { 0 } else { 16 };
        let sides = [(inst.defs[0], shift(8)), (inst.srcs[0], shift(1))];
        for lane in self.active() {
            let values = sides.map(|(arg, shift)| self.dword(arg, 0, lane) >> shift & field);
            for ((arg, shift), value) in sides.into_iter().zip(values.into_iter().rev()) {
                self.write(
                    arg,
                    lane,
                    (self.dword(arg, 0, lane) & !(field << shift) | value << shift).into(),
                );
            }
        }
    }
}

pub(super) fn is_exchange(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        v_readfirstlane_b32
            | v_readlane_b32
            | v_writelane_b32
            | v_swap_b32
            | v_swap_b16
            | v_mqsad_u32_u8
    ) || matches!(op, v_permlane16_b32 | v_permlanex16_b32 | v_permlane64_b32)
        || matches!(op, ds_swizzle_b32 | ds_bpermute_b32 | ds_permute_b32)
}

fn row_source(control: usize, lane: usize) -> Option<usize> {
    let (row, column, amount) = (lane & !15, lane & 15, control & 15);
    match control {
        ..=0xff => Some(lane & !3 | control >> (lane % 4 * 2) & 3),
        0x101..=0x10f => (column + amount < 16).then_some(lane + amount),
        0x111..=0x11f => column.checked_sub(amount).map(|column| row | column),
        0x121..=0x12f => Some(row | ((column + 16 - amount) % 16)),
        0x130 => Some(lane + 1),
        0x134 => Some((lane + 1) % MAX_LANES),
        0x138 => lane.checked_sub(1),
        0x13c => Some((lane + MAX_LANES - 1) % MAX_LANES),
        0x140 => Some(lane ^ 15),
        0x141 => Some(lane ^ 7),
        0x142 => row.checked_sub(1),
        0x143 => (lane >= 32).then_some(31),
        0x150..=0x15f => Some(row | amount),
        0x160..=0x16f => Some(lane ^ amount),
        _ => None,
    }
}

fn swizzle_source(pattern: usize, lane: usize) -> usize {
    let (low, middle) = (pattern & 31, pattern >> 5 & 31);
    let within_half = match pattern {
        0xe000.. => usize::from((lane as u8).reverse_bits() >> 3) >> low.count_ones() | lane & low,
        0xc000.. => {
            lane & low
                | (if pattern & 0x400 == 0 { lane + middle } else { lane + 32 - middle }) & !low
        }
        0x8000.. => lane & !3 | pattern >> (lane % 4 * 2) & 3,
        _ => (lane & low | middle) ^ pattern >> 10,
    };
    lane & 32 | within_half & 31
}
