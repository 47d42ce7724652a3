//! Operations across the lanes of a subgroup.

use ir_syntax::ops::{AluOp, Fact, IndexKind, Intrinsic};
use world::float::{self, Rounding};
use world::{Datum, lanes_of, mask};

use super::operands::component;
use super::{Call, Result, Subgroup, cannot_run};
use crate::eval::Alu;

impl Subgroup<'_> {
    pub(super) fn subgroup_operation(&mut self, call: &Call) -> Option<Result<()>> {
        use Intrinsic::*;
        let Call { id, ref sources, .. } = *call;
        if let Some(derivative) = call.op.derivative() {
            return Some(self.derivative(id, derivative, |lane, at| sources.datum(0, lane, at)));
        }
        // What one lane holds, or whether it is here at all, can change every lane's answer.
        if (self.suspect & self.active | self.lost) != 0 && call.op.is(Fact::CrossLane) {
            self.suspect = self.active;
        }
        let holding = self.lanes_where(|lane| sources.scalar(0, lane) != 0);
        let is_chosen = |lane: usize| sources.scalar(2, lane) == lane as u64;
        Some(match call.op {
            ballot | ballot_relaxed => self.define_mask(id, |_| holding),
            reduce | inclusive_scan | exclusive_scan => self.combine(call),
            write_invocation_amd => {
                self.define(id, |lane| Ok(sources.vector(is_chosen(lane).into(), lane).into()))
            }
            _ if self.source_lane(call, 0).is_some() => {
                let moved = self.gather(self.dest_shape(id), |lane, index| {
                    let from = self.source_lane(call, lane);
                    let from = from.filter(|&from| from < 64 && self.active >> from & 1 == 1);
                    let is_astray =
                        sources.undefined_lanes_but(0) >> lane & 1 == 1 || self.lost != 0;
                    let datum = from.map_or(Datum::undefined(32), |it| sources.datum(0, it, index));
                    datum.undefined_if(is_astray)
                });
                self.define_as(id, &moved)
            }
            _ => {
                self.summary(call, holding, 0)?;
                let answers = self.gather(self.dest_shape(id), |lane, _| {
                    let answer = self.summary(call, holding, lane).unwrap_or(0);
                    Datum::new(answer, 64).undefined_if(self.suspect >> lane & 1 == 1)
                });
                self.define_as(id, &answers)
            }
        })
    }

    /// Spreads a lane mask over the components of the result.
    pub(super) fn define_mask(
        &mut self,
        id: ir_syntax::ir::InstrId,
        lanes: impl Fn(usize) -> u64,
    ) -> Result<()> {
        let bits = u32::from(self.dest_shape(id).bits);
        self.define_each(id, |lane, index| {
            Ok(lanes(lane).checked_shr(bits * index as u32).unwrap_or(0))
        })
    }

    /// The lane from which a shuffle of any kind reads; it need not exist.
    fn source_lane(&self, call: &Call, lane: usize) -> Option<usize> {
        use Intrinsic::*;
        let operand = call.sources.scalar(1, lane) as u32 as usize;
        let pattern = call.index(IndexKind::swizzle_mask) as usize;
        let within = |size: usize, index: usize| lane / size * size + index % size;
        Some(match call.op {
            read_first_invocation | as_uniform => self.active.trailing_zeros() as usize,
            read_invocation | shuffle => operand,
            shuffle_xor => lane ^ operand,
            shuffle_up => lane.wrapping_sub(operand),
            shuffle_down => lane + operand,
            rotate => within(self.cluster_size(call), lane + operand),
            quad_broadcast => within(4, operand),
            quad_swap_horizontal => lane ^ 1,
            quad_swap_vertical => lane ^ 2,
            quad_swap_diagonal => lane ^ 3,
            quad_swizzle_amd => within(4, pattern >> (lane % 4 * 2)),
            masked_swizzle_amd => within(32, (lane & pattern | pattern >> 5) ^ pattern >> 10),
            lane_permute_16_amd => {
                let selectors = call.sources.scalar(1 + lane / 8 % 2, lane);
                within(16, (selectors >> (lane % 8 * 4)) as usize)
            }
            dpp16_shift_amd => {
                match (lane % 16).wrapping_add(call.index(IndexKind::base) as i32 as usize) {
                    index @ ..16 => within(16, index),
                    _ => usize::MAX,
                }
            }
            _ => return None,
        })
    }

    /// The operations that answer with a truth or a count. `holding` has the lanes whose first
    /// source is true.
    fn summary(&self, call: &Call, holding: u64, lane: usize) -> Option<u64> {
        use Intrinsic::*;
        let (sources, active) = (&call.sources, self.active);
        let (shape, first) = (sources.shape(0), active.trailing_zeros() as usize);
        let words = sources.vector(0, lane).iter().zip((0..64).step_by(shape.bits.into()));
        let given = words.fold(0, |all, (word, shift)| all | word << shift)
            & mask(self.position.grid.lanes as u8);
        let (quad, below) = (0xf << (lane & !3), mask(lane as u8));
        let all_equal = |equal: &dyn Fn(u64, u64) -> bool| {
            let pairs = |lane| sources.vector(0, lane).iter().zip(sources.vector(0, first));
            lanes_of(active).all(|lane| pairs(lane).all(|(&a, &b)| equal(a, b)))
        };
        let truth = |holds: bool| u64::from(holds).wrapping_neg();
        Some(match call.op {
            elect => truth(lane == first),
            first_invocation => first as u64,
            last_invocation => active.ilog2().into(),
            vote_any => truth(holding != 0),
            vote_all => truth(holding == active),
            quad_vote_any => truth(holding & quad != 0),
            quad_vote_all => truth(holding & quad == active & quad),
            vote_ieq => truth(all_equal(&|a, b| a == b)),
            vote_feq => truth(all_equal(&|a, b| {
                float::decode(a, shape.bits) == float::decode(b, shape.bits)
            })),
            inverse_ballot => truth(given >> lane & 1 == 1),
            ballot_bitfield_extract => truth(given >> (sources.scalar(1, lane) % 64) & 1 == 1),
            ballot_bit_count_reduce => given.count_ones().into(),
            ballot_bit_count_inclusive => (given & (below << 1 | 1)).count_ones().into(),
            ballot_bit_count_exclusive => (given & below).count_ones().into(),
            mbcnt_amd => sources.scalar(1, lane).wrapping_add((given & below).count_ones().into()),
            ballot_find_lsb => lanes_of(given).next().map_or(u64::MAX, |lane| lane as u64),
            ballot_find_msb => given.checked_ilog2().map_or(u64::MAX, u64::from),
            is_subgroup_invocation_lt_amd => truth(
                (lane as u64)
                    < sources.scalar(0, lane).wrapping_shr(call.index(IndexKind::base) as u32)
                        & 0x7f,
            ),
            _ => return None,
        })
    }

    fn cluster_size(&self, call: &Call) -> usize {
        let lanes = self.position.grid.lanes;
        Some(call.index(IndexKind::cluster_size) as usize)
            .filter(|size| (1..lanes).contains(size))
            .unwrap_or(lanes)
    }

    fn combine(&mut self, call: &Call) -> Result<()> {
        let unknown = || cannot_run(call.op.name());
        let op = call.indices().reduction_op.ok_or_else(unknown)?;
        let (bits, active, size) =
            (self.dest_shape(call.id).bits, self.active, self.cluster_size(call));
        let (evaluator, identity) =
            (Alu::new(op, bits, bits), identity(op, bits).ok_or_else(unknown)?);
        // Floats may be added or multiplied in any order.
        let mut noise = self.noise.take();
        let mut round = |partial| match &mut noise {
            Some(noise) if matches!(op, AluOp::fadd | AluOp::fmul) => {
                noise.round(Datum::new(partial, bits)).bits
            }
            _ => partial,
        };
        let done = self.define_each(call.id, |lane, index| {
            let members = match call.op {
                Intrinsic::reduce => mask(size as u8) << (lane / size * size),
                Intrinsic::inclusive_scan => mask(lane as u8 + 1),
                _ => mask(lane as u8),
            };
            let mut values = lanes_of(members & active)
                .map(|lane| component(call.sources.vector(0, lane), index));
            let first = values.next().unwrap_or(identity);
            values
                .try_fold(first, |so_far, value| evaluator.scalar(&[so_far, value]).map(&mut round))
                .ok_or_else(unknown)
        });
        self.noise = noise;
        done
    }
}

fn identity(op: AluOp, bits: u8) -> Option<u64> {
    let real = |value| float::encode(value, bits, Rounding::NearestEven);
    Some(match op {
        AluOp::iadd | AluOp::ior | AluOp::ixor | AluOp::umax | AluOp::fadd => 0,
        AluOp::imul => 1,
        AluOp::iand | AluOp::umin => mask(bits),
        AluOp::imin => mask(bits - 1),
        AluOp::imax => float::sign_bit(bits),
        AluOp::fmul => real(1.0),
        AluOp::fmin => real(f64::INFINITY),
        AluOp::fmax => real(f64::NEG_INFINITY),
        _ => return None,
    })
}
