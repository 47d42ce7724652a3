//! Parallel copies as sequences of moves and swaps. None of them changes `scc` unless it is a
//! destination.
//!
//! The ways to make a constant without a literal are among those of ACO's `copy_constant_sgpr`.

use amd_isa::{Arg, Fields, Gfx, Op, OperandType, Reg};
use nir::Error;

use super::Lowering;
use crate::mir::{Instr, Operand, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    Reg(Reg),
    Bits(u32),
}

/// The copy of one dword.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    to: Reg,
    from: Source,
}

impl Lowering<'_> {
    /// Copies the dwords of the operands, in order, to those of the results.
    pub(super) fn parallel_copy(&mut self, instr: &Instr) -> Result<(), Error> {
        let mut moves = std::mem::take(&mut self.moves);
        let dwords = |operand: &Operand| {
            let (operand, first) = (*operand, self.register(*operand));
            (0..operand.dwords()).map(move |dword| match operand.place {
                Place::Undef(_) => None,
                Place::Const(bits, _) if operand.reg.is_none() => {
                    Some(Source::Bits(bits.checked_shr(32 * u32::from(dword)).unwrap_or(0) as u32))
                }
                _ => first.map(|first| Source::Reg(first.offset(dword.into()))),
            })
        };
        for pair in instr.defs.iter().flat_map(dwords).zip(instr.operands.iter().flat_map(dwords)) {
            if let (Some(Source::Reg(to)), Some(from)) = pair {
                moves.extend((from != Source::Reg(to)).then_some(Move { to, from }));
            }
        }
        // VGPRs go first: they may read SGPRs, and are written under the old `exec`.
        moves.sort_unstable_by_key(|next| (!next.to.is_vgpr(), next.to));
        let (vector, scalar) = {
            let split = moves.partition_point(|next| next.to.is_vgpr());
            moves.split_at_mut(split)
        };
        self.sequence_moves(vector)?;
        self.sequence_moves(scalar)?;
        moves.clear();
        self.moves = moves;
        Ok(())
    }

    /// `moves` are sorted by destination.
    fn sequence_moves(&mut self, moves: &mut [Move]) -> Result<(), Error> {
        if moves.is_empty() {
            return Ok(());
        }
        let writer = |moves: &[Move], from: Source| match from {
            Source::Reg(reg) => moves.binary_search_by_key(&reg, |next| next.to).ok(),
            Source::Bits(_) => None,
        };
        // How many moves still read each destination; `None` once it is written.
        let mut readers: Vec<Option<u16>> = vec![Some(0); moves.len()];
        for index in moves.iter().filter_map(|next| writer(moves, next.from)) {
            readers[index] = readers[index].map(|count| count + 1);
        }
        let mut ready: Vec<usize> = (0..moves.len()).rev().collect();
        let mut unchecked = 0..moves.len();
        loop {
            while let Some(index) = ready.pop() {
                if readers[index] != Some(0) {
                    continue;
                }
                let is_ready = |other: usize| readers.get(other) == Some(&Some(0));
                let pair = [index, index.wrapping_sub(1)]
                    .into_iter()
                    .filter(|&low| is_ready(low) && is_ready(low + 1));
                let wide = pair
                    .filter_map(|low| Some((low, self.wide_move(moves[low], moves[low + 1])?)))
                    .next();
                let done = match wide {
                    Some((low, (op, srcs))) => {
                        self.emit(op, &[Arg::reg(moves[low].to, 2)], &srcs).map(|()| low..low + 2)
                    }
                    None => self.narrow_move(moves[index]).map(|()| index..index + 1),
                };
                for index in done? {
                    readers[index] = None;
                    if let Some(next) = writer(moves, moves[index].from) {
                        readers[next] = readers[next].map(|count| count.saturating_sub(1));
                        ready.push(next);
                    }
                }
            }
            // Only cycles are left.
            let Some(start) = unchecked.find(|&index| readers[index].is_some()) else {
                return Ok(());
            };
            let cycle: Vec<usize> = std::iter::successors(Some(start), |&index| {
                writer(moves, moves[index].from).filter(|&next| next != start)
            })
            .collect();
            if moves[start].to.is_vgpr() {
                for pair in cycle.windows(2) {
                    self.swap(moves[pair[0]].to, moves[pair[1]].to)?;
                }
                cycle.iter().for_each(|&index| readers[index] = None);
            } else {
                self.narrow_move(Move { to: self.spare_sgpr, from: Source::Reg(moves[start].to) })?;
                moves[cycle[cycle.len() - 1]].from = Source::Reg(self.spare_sgpr);
                readers[start] = Some(0);
                ready.push(start);
            }
        }
    }

    fn swap(&mut self, a: Reg, b: Reg) -> Result<(), Error> {
        let (a, b) = (Arg::reg(a, 1), Arg::reg(b, 1));
        if self.machine.has(Op::v_swap_b32) {
            return self.emit(Op::v_swap_b32, &[a, b], &[b, a]);
        }
        [a, b, a].into_iter().try_for_each(|def| self.emit(Op::v_xor_b32, &[def], &[a, b]))
    }

    /// One instruction for two neighbouring moves, if there is one.
    fn wide_move(&self, low: Move, high: Move) -> Option<(Op, Vec<Arg>)> {
        let (gfx, is_vector) = (self.machine.gfx(), low.to.is_vgpr());
        let is_pair = |low: Reg, high: Reg| {
            high == low.offset(1)
                && (low.is_vgpr() || (low.0.is_multiple_of(2) && low != Reg::M0 && low < Reg::VCCZ))
        };
        if !is_pair(low.to, high.to) || (is_vector && !gfx.has_fast_vgpr_pair_copy()) {
            return None;
        }
        let source = match (low.from, high.from) {
            (Source::Reg(low), Source::Reg(high)) if is_pair(low, high) => Arg::reg(low, 2),
            (Source::Bits(low), Source::Bits(high)) => {
                let bits = u64::from(high) << 32 | u64::from(low);
                match Arg::inline(bits, OperandType::B64, gfx) {
                    None if !is_vector => return wide_constant(bits, gfx),
                    inline => inline?,
                }
            }
            _ => return None,
        };
        Some(if is_vector {
            (Op::v_lshrrev_b64, vec![Arg::ZERO, source])
        } else {
            (Op::s_mov_b64, vec![source])
        })
    }

    fn narrow_move(&mut self, Move { to, from }: Move) -> Result<(), Error> {
        let (def, gfx) = ([Arg::reg(to, 1)], self.machine.gfx());
        let inline = |bits: u32| Arg::inline(bits.into(), OperandType::B32, gfx);
        let (source, literal) = match from {
            Source::Reg(reg) => (Arg::reg(reg, 1), None),
            Source::Bits(bits) => {
                inline(bits).map_or((Arg::Literal(bits), Some(bits)), |inline| (inline, None))
            }
        };
        let reversed = literal.and_then(|bits| inline(bits.reverse_bits()));
        if to == Reg::SCC {
            return self.emit(Op::s_cmp_lg_i32, &[], &[source, Arg::ZERO]);
        }
        if to.is_vgpr() {
            return self.emit(
                reversed.map_or(Op::v_mov_b32, |_| Op::v_bfrev_b32),
                &def,
                &[reversed.unwrap_or(source)],
            );
        }
        match (literal, reversed, literal.and_then(|bits| bit_run(bits.into()))) {
            (Some(bits), ..) if i16::try_from(bits as i32).is_ok() => {
                self.emit_with(Op::s_movk_i32, &def, &[], Fields::imm(bits as u16))
            }
            (_, Some(reversed), _) => self.emit(Op::s_brev_b32, &def, &[reversed]),
            (.., Some(run)) => self.emit(Op::s_bfm_b32, &def, &run),
            _ => self.emit(Op::s_mov_b32, &def, &[source]),
        }
    }
}

fn wide_constant(bits: u64, gfx: Gfx) -> Option<(Op, Vec<Arg>)> {
    let by_run = bit_run(bits).map(|run| (Op::s_bfm_b64, run.to_vec()));
    let reversed = || {
        Arg::inline(bits.reverse_bits(), OperandType::B64, gfx)
            .map(|source| (Op::s_brev_b64, vec![source]))
    };
    by_run
        .or_else(reversed)
        .or_else(|| (bits < 1 << 31).then(|| (Op::s_mov_b64, vec![Arg::Literal(bits as u32)])))
}

/// The length and the start of the set bits, if they are in one run.
fn bit_run(bits: u64) -> Option<[Arg; 2]> {
    let (length, start) = (bits.count_ones(), bits.trailing_zeros());
    (bits.checked_shr(start)?.trailing_ones() == length)
        .then(|| [length, start].map(|number| Arg::small(number as u8)))
}
