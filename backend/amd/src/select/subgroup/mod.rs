//! Votes, ballots and reading single lanes.

mod reduce;
mod sequence;
mod shuffle;

use amd_isa::{Dpp, Fields, Op};
use ir_syntax::ops::Intrinsic::{self, *};
use ir_syntax::ops::{AluOp, IndexKind};
use nir::{Indices, Instr, Value};

use super::emit::{Operands, int};
use super::values::{Held, Part};
use super::{Selected, Selector};
use crate::mir::Operand;

impl Selector<'_> {
    /// `None` for an intrinsic that is not a subgroup operation.
    pub(super) fn subgroup(
        &mut self,
        intrinsic: Intrinsic,
        indices: &Indices,
        instr: &Instr,
    ) -> Option<Selected> {
        let (dest, srcs) = (instr.dest?, &instr.srcs[..]);
        let part = match intrinsic {
            vote_any | vote_all => self.vote(self.part(srcs[0]), intrinsic == vote_all),
            vote_ieq | vote_feq => self.vote_equal(srcs[0].value, intrinsic == vote_feq),
            quad_vote_any | quad_vote_all => {
                self.quad_vote(self.part(srcs[0]), intrinsic == quad_vote_all)
            }
            ballot | ballot_relaxed => {
                let lanes = self.active_and(self.part(srcs[0]));
                self.define_ballot(dest, lanes);
                return Some(Ok(()));
            }
            load_subgroup_eq_mask
            | load_subgroup_ge_mask
            | load_subgroup_gt_mask
            | load_subgroup_le_mask
            | load_subgroup_lt_mask => {
                let lanes = self.lanes_around(intrinsic);
                self.define_ballot(dest, lanes);
                return Some(Ok(()));
            }
            inverse_ballot => {
                let lanes = self.ballot_lanes(srcs[0].value);
                Part::mask(self.uniform(lanes))
            }
            elect => {
                let first = self.first_lane();
                Part::mask(
                    self.op(self.by_wave(Op::s_lshl_b32, Op::s_lshl_b64), &[self.lanes(1), first]),
                )
            }
            first_invocation => self.first_lane().into(),
            last_invocation => {
                let from_top =
                    self.op(self.by_wave(Op::s_flbit_i32_b32, Op::s_flbit_i32_b64), &[self.exec()]);
                self.sub(int(u32::from(self.machine.wave) - 1), from_top).into()
            }
            is_subgroup_invocation_lt_amd => {
                let count = self.scalar(srcs[0]);
                Part::mask(self.first_lanes(count, indices.base as u32 % 32))
            }
            mbcnt_amd => {
                let (lanes, start) = (
                    self.ballot_lanes(srcs[0].value),
                    srcs.get(1).map_or(int(0), |&start| self.scalar(start)),
                );
                self.lanes_below(lanes, start).into()
            }
            write_invocation_amd => {
                let [old, value, lane] = [0, 1, 2].map(|n| self.scalar(srcs[n]));
                let (value, lane) = (self.uniform(value), self.sgpr(lane).fixed(amd_isa::Reg::M0));
                let mut values = self.dwords(value).into_iter();
                let write = |this: &mut Self, old: Operand| {
                    let old = this.vgpr(old);
                    this.across_lanes(
                        Op::v_writelane_b32,
                        &[values.next().unwrap_or(int(0)), lane, old],
                        Fields::default(),
                    )
                };
                self.each_dword(old, write).into()
            }
            lane_permute_16_amd => {
                let [value, low, high] = [0, 1, 2].map(|n| self.scalar(srcs[n]));
                let operands = [self.vgpr(value), self.uniform(low), self.uniform(high)];
                self.across_lanes(Op::v_permlane16_b32, &operands, Fields::default()).into()
            }
            dpp16_shift_amd
                if self.gfx.has_dpp() && (1..16).contains(&indices.base.unsigned_abs()) =>
            {
                let direction = if indices.base < 0 { Dpp::ROW_SHR } else { Dpp::ROW_SHL };
                let value = self.scalar(srcs[0]);
                let value = self.vgpr(value);
                self.each_dword(value, |this, dword| {
                    this.permute(dword, direction + indices.base.unsigned_abs() as u16)
                })
                .into()
            }
            reduce | inclusive_scan | exclusive_scan => {
                return Some(self.reduction(intrinsic, indices, srcs[0].value, dest));
            }
            _ => return self.exchange(intrinsic, indices, instr, dest),
        };
        self.define(dest, part);
        Some(Ok(()))
    }

    pub(super) fn across_lanes(&mut self, op: Op, operands: &[Operand], fields: Fields) -> Operand {
        let result = self.op_with(op, operands, fields);
        self.last().traits.cross_lane = true;
        result
    }

    fn first_lane(&mut self) -> Operand {
        self.op(self.by_wave(Op::s_ff1_i32_b32, Op::s_ff1_i32_b64), &[self.exec()])
    }

    /// `start` plus the number of lanes of a mask that come before this one.
    pub(super) fn lanes_below(&mut self, lanes: Operand, start: Operand) -> Operand {
        let halves =
            self.dwords(lanes).into_iter().zip([Op::v_mbcnt_lo_u32_b32, Op::v_mbcnt_hi_u32_b32]);
        halves.fold(start, |count, (half, op)| self.op(op, &[half, count]))
    }

    /// The mask of as many lanes as the seven bits from bit `shift` of `count` say.
    fn first_lanes(&mut self, count: Operand, shift: u32) -> Operand {
        let count = self.uniform(count);
        if let Some(count) = count.bits() {
            return self.lanes(
                u64::MAX.checked_shr(64 - (count as u32 >> shift & 0x7f).min(64)).unwrap_or(0),
            );
        }
        // As the width of a bit field whose offset, in the low six bits, is zero.
        let (count, shift) = if shift <= 10 {
            (count, shift)
        } else {
            (self.shift_right(count, int(shift), false), 0)
        };
        let field = self.shift_left(count, int(16 - shift));
        self.op(self.by_wave(Op::s_bfe_u32, Op::s_bfe_u64), &[self.lanes(u64::MAX), field])
    }

    fn lanes_around(&mut self, relation: Intrinsic) -> Operand {
        let lane = self.lanes_below(self.lanes(u64::MAX), int(0));
        let pattern = match relation {
            load_subgroup_eq_mask => 1,
            load_subgroup_ge_mask | load_subgroup_lt_mask => u64::MAX,
            _ => u64::MAX << 1,
        };
        let lanes = match self.machine.wave {
            32 => self.shift_left(self.lanes(pattern), lane),
            _ => self.shift64(AluOp::ishl, self.lanes(pattern), lane),
        };
        let is_below = matches!(relation, load_subgroup_lt_mask | load_subgroup_le_mask);
        if is_below {
            self.each_dword(lanes, |this, half| this.op(Op::v_not_b32, &[half]))
        } else {
            lanes
        }
    }

    /// Defines a ballot of any width from a lane mask.
    fn define_ballot(&mut self, dest: Value, lanes: Operand) {
        let dwords = self.class_of(dest, false).dwords;
        let mut pieces = self.dwords(lanes);
        pieces.resize(dwords.into(), int(0));
        let whole = if dwords == lanes.dwords() { lanes } else { self.join(&pieces) };
        self.define_whole(dest, whole, false);
    }

    fn ballot_lanes(&mut self, value: Value) -> Operand {
        let whole = self.whole(value);
        if whole.dwords() == self.machine.lane_mask_dwords() {
            return whole;
        }
        let mut pieces: Operands = self.dwords(whole);
        pieces.resize(self.machine.lane_mask_dwords().into(), int(0));
        self.join(&pieces)
    }

    fn vote(&mut self, condition: Part, all: bool) -> Part {
        if !condition.is_mask {
            return condition;
        }
        if !all {
            return self.flag_of(condition).into();
        }
        let any_against = self.mask_without(self.exec(), condition.operand).1;
        self.xor(any_against, int(1)).into()
    }

    fn vote_equal(&mut self, value: Value, as_float: bool) -> Part {
        let mut agreeing = self.lanes(u64::MAX);
        for part in self.widened_components(value, as_float) {
            let first = self.each_dword(part, |this, dword| this.read_lane(dword, None));
            let ty = format!("{}{}", if as_float { 'f' } else { 'u' }, 32 * part.dwords());
            let is_same = self.compare("eq", &ty, part, first);
            let is_same = self.mask_of(is_same);
            agreeing = self.mask_and(agreeing, is_same);
        }
        self.vote(Part::mask(agreeing), true)
    }

    /// Each component as a float or an unsigned integer of at least 32 bits.
    fn widened_components(&mut self, value: Value, as_float: bool) -> Operands {
        let (bits, components) = (self.nir[value].bits, self.nir[value].components);
        let widen = |component: u8| match (self.part(value.channel(component)), bits) {
            (part, 1) => self.choose(part, int(1), int(0)),
            (part, 16) if as_float => {
                let half = self.low(part, 16);
                self.resize_float(half, 16, 32, false)
            }
            (part, _) => self.extend(part, bits, false),
        };
        (0..components).map(widen).collect()
    }

    fn quad_vote(&mut self, condition: Part, all: bool) -> Part {
        let mask = self.mask_of(condition);
        let voters = if all {
            self.mask_without(self.exec(), mask).0
        } else {
            self.mask_and(mask, self.exec())
        };
        let quads = self.op(self.by_wave(Op::s_wqm_b32, Op::s_wqm_b64), &[voters]);
        Part::mask(if all { self.mask_without(self.exec(), quads).0 } else { quads })
    }

    /// The operations that give each lane the value of another.
    fn exchange(
        &mut self,
        intrinsic: Intrinsic,
        indices: &Indices,
        instr: &Instr,
        dest: Value,
    ) -> Option<Selected> {
        let argument = instr.srcs.get(1).map(|&argument| self.scalar(argument));
        let is_uniform_argument =
            instr.srcs.get(1).is_some_and(|argument| !self.nir[argument.value].divergent);
        let cluster = indices
            .number(IndexKind::cluster_size)
            .map_or(indices.cluster_size, |size| size as u32);
        let route =
            self.route(intrinsic, argument, is_uniform_argument, indices.swizzle_mask, cluster)?;
        let (source, mut parts) = (instr.srcs[0].value, Held::new());
        for component in 0..self.nir[source].components {
            let part = self.part(source.channel(component));
            let value = if part.is_mask { self.choose(part, int(1), int(0)) } else { part.operand };
            let moved = self.each_dword(value, |this, dword| {
                if dword.is_vgpr() { this.follow(route, dword) } else { dword }
            });
            parts.push(if part.is_mask {
                self.compare("lg", "u32", moved, int(0))
            } else {
                Part { operand: moved, ..part }
            });
        }
        self.define_parts(dest, parts);
        Some(Ok(()))
    }
}
