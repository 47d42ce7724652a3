//! Reductions and scans. Inactive lanes take part with the operation's identity.

use amd_isa::{Arg, Dpp, Fields, Format, Gfx, Machine, Op, OperandType, Reg};
use ir_syntax::ops::AluOp::{self, *};
use ir_syntax::ops::Intrinsic;
use nir::{Indices, Value};

use super::sequence::{Sequence, whole_wave};
use super::shuffle::{as_dpp, swizzle_pattern};
use crate::mir::{Class, File, Operand};
use crate::select::emit::{Operands, int};
use crate::select::values::{Held, Part};
use crate::select::{Selected, Selector};

fn identity(op: AluOp, bits: u8) -> Option<u64> {
    let float = |value: f64| match bits {
        16 => half::f16::from_f64(value).to_bits().into(),
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    };
    let ones = u64::MAX >> (64 - bits.max(32));
    Some(match op {
        iadd | ior | ixor | umax => 0,
        imul => 1,
        iand | umin => ones,
        imin => ones >> 1,
        imax => ones ^ ones >> 1,
        fadd => float(-0.0),
        fmul => float(1.0),
        fmin => float(f64::INFINITY),
        fmax => float(f64::NEG_INFINITY),
        _ => return None,
    })
}

/// The instruction that combines two values, or for 64-bit integers their low halves.
fn combiner(op: AluOp, bits: u8, gfx: Gfx) -> Op {
    use Op::*;
    let size = usize::from(bits / 32);
    match op {
        fadd => [v_add_f16, v_add_f32, v_add_f64][size],
        fmul => [v_mul_f16, v_mul_f32, v_mul_f64][size],
        fmin => [v_min_f16, v_min_f32, v_min_f64][size],
        fmax => [v_max_f16, v_max_f32, v_max_f64][size],
        iadd if !gfx.has_add_no_carry() || bits == 64 => v_add_co_u32,
        iadd => v_add_u32,
        imul => v_mul_lo_u32,
        iand => v_and_b32,
        ior => v_or_b32,
        ixor => v_xor_b32,
        imin => [v_min_i32, v_min_i32, v_cmp_lt_i64][size],
        imax => [v_max_i32, v_max_i32, v_cmp_gt_i64][size],
        umin => [v_min_u32, v_min_u32, v_cmp_lt_u64][size],
        _ => [v_max_u32, v_max_u32, v_cmp_gt_u64][size],
    }
}

/// Writes one reduction. Its registers are named by their first whole-wave VGPR.
struct Reducer {
    code: Sequence,
    machine: Machine,
    combiner: Op,
    identity: u64,
    dwords: u8,
    /// What each lane has gathered so far.
    total: u8,
    /// What it takes in next.
    other: u8,
    /// One more dword, for a 64-bit product.
    spare: u8,
    carry: Operand,
    scalar: Operand,
}

impl Selector<'_> {
    pub(super) fn reduction(
        &mut self,
        kind: Intrinsic,
        indices: &Indices,
        source: Value,
        dest: Value,
    ) -> Selected {
        let (op, bits) = (
            indices.reduction_op.ok_or("the operation of the reduction is not known")?,
            self.nir[source].bits,
        );
        let identity = identity(op, bits)
            .ok_or_else(|| format!("`{}` cannot be used to reduce", op.name()))?;
        let wave = u32::from(self.machine.wave);
        let cluster = if kind == Intrinsic::reduce && indices.cluster_size != 0 {
            indices.cluster_size.min(wave)
        } else {
            wave
        };
        let mut parts = Held::new();
        for component in 0..self.nir[source].components {
            let part = self.part(source.channel(component));
            let value = match op {
                _ if bits == 1 => self.choose(part, int(1), int(0)),
                imin | imax | umin | umax => self.extend(part, bits, matches!(op, imin | imax)),
                _ => self.low(part, bits),
            };
            let is_idempotent = matches!(op, iand | ior | imin | imax | umin | umax | fmin | fmax)
                && kind != Intrinsic::exclusive_scan;
            let is_uniform = !self.nir[source].divergent;
            // No lanes times an infinity would not be zero.
            let is_sum =
                matches!(op, iadd | ixor) || (op == fadd && kind != Intrinsic::exclusive_scan);
            let result = match kind {
                _ if is_idempotent && is_uniform => value,
                _ if is_sum
                    && is_uniform
                    && cluster == wave
                    && (bits == 32 || (op != fadd && bits < 32)) =>
                {
                    self.times_lanes(kind, op, value)
                }
                Intrinsic::exclusive_scan if matches!(op, iadd | ixor) && bits <= 32 => {
                    let inclusive = self.reduce_value(
                        Intrinsic::inclusive_scan,
                        op,
                        bits,
                        identity,
                        cluster,
                        value,
                    );
                    if op == iadd { self.sub(inclusive, value) } else { self.xor(inclusive, value) }
                }
                _ => {
                    self.reduce_value(kind, op, bits, narrowed(identity, op, bits), cluster, value)
                }
            };
            parts.push(if bits == 1 { self.is_odd(result) } else { result.into() });
        }
        self.define_parts(dest, parts);
        Ok(())
    }

    /// The sum of a value that is the same in every lane.
    fn times_lanes(&mut self, kind: Intrinsic, op: AluOp, value: Operand) -> Operand {
        let active = self.copy(File::Sgpr, self.exec());
        let mut count = match kind {
            Intrinsic::reduce => {
                self.op(self.by_wave(Op::s_bcnt1_i32_b32, Op::s_bcnt1_i32_b64), &[active])
            }
            _ => self.lanes_below(active, int((kind == Intrinsic::inclusive_scan).into())),
        };
        if op == fadd {
            let count = self.either(Op::s_cvt_f32_u32, Op::v_cvt_f32_u32, &[count]);
            return self.either(Op::s_mul_f32, Op::v_mul_f32, &[count, value]);
        }
        if op == ixor {
            count = self.and(count, int(1));
        }
        if value == int(1) {
            count
        } else {
            self.either(Op::s_mul_i32, Op::v_mul_lo_u32, &[count, value])
        }
    }

    fn is_odd(&mut self, value: Operand) -> Part {
        let bit = self.and(value, int(1));
        self.compare("lg", "u32", bit, int(0))
    }

    fn reduce_value(
        &mut self,
        kind: Intrinsic,
        op: AluOp,
        bits: u8,
        identity: u64,
        cluster: u32,
        value: Operand,
    ) -> Operand {
        let (dwords, combiner) = (value.dwords(), combiner(op, bits, self.gfx));
        let is_exclusive = kind == Intrinsic::exclusive_scan;
        // With DPP an exclusive scan is an inclusive one, moved up by a lane.
        let gathers_apart = is_exclusive && !self.gfx.has_dpp();
        let registers = dwords * (2 + u8::from(gathers_apart));
        let total = self.scratch_whole_wave(registers + u8::from(op == imul && dwords == 2));
        let value = self.vgpr(value);
        let (sources, mut code) = (self.dwords(value), self.with_all_lanes());
        let needs_carry =
            combiner.def_types().contains(&OperandType::Mask) || (op == imul && dwords == 2);
        let carry = if needs_carry {
            code.writes(self.temp(self.mask_class()).fixed(Reg::VCC))
        } else {
            Operand::OFF
        };
        let scalar = code.writes(self.temp(Class::S1));
        let (machine, other, spare) = (self.machine, total + dwords, total + registers);
        let mut reducer = Reducer {
            code,
            machine,
            combiner,
            identity,
            dwords,
            total,
            other,
            spare,
            carry,
            scalar,
        };
        reducer.load(&sources);
        let mut result = if gathers_apart { other + dwords } else { total };
        match kind {
            Intrinsic::reduce => reducer.reduce(cluster),
            _ => reducer.scan(gathers_apart.then_some(result)),
        }
        if is_exclusive && !gathers_apart {
            reducer.fetch_previous_lane();
            result = other;
        }
        reducer.code.restore_exec();
        let is_uniform = kind == Intrinsic::reduce && cluster == machine.wave.into();
        let results: Operands = (0..dwords)
            .map(|_| self.temp(if is_uniform { Class::S1 } else { Class::V1 }))
            .collect();
        for (&def, register) in results.iter().zip(result..) {
            let (def, register) = (reducer.code.writes(def), whole_wave(register, 1));
            match is_uniform {
                true => reducer.code.add(Op::v_readlane_b32, &[def], &[register, int(cluster - 1)]),
                false => reducer.code.add(Op::v_mov_b32, &[def], &[register]),
            };
        }
        self.finish_sequence(reducer.code);
        self.join(&results)
    }
}

/// The identity of a narrow signed minimum or maximum, which an exclusive scan hands out.
fn narrowed(identity: u64, op: AluOp, bits: u8) -> u64 {
    if matches!(op, imin | imax) && bits < 32 {
        u64::from((identity as i32 >> (32 - bits)) as u32)
    } else {
        identity
    }
}

fn picking(ctrl: u16, picks_all: bool) -> Dpp {
    let row_mask = match ctrl {
        Dpp::ROW_BCAST15 => 0b1010,
        Dpp::ROW_BCAST31 => 0b1100,
        _ => 0b1111,
    };
    Dpp::Row { ctrl, row_mask, bank_mask: 0xf, bound_ctrl: picks_all, fetch_inactive: false }
}

impl Reducer {
    /// Whether DPP reaches from one row of 16 lanes into the next.
    fn crosses_rows(&self) -> bool {
        self.machine.gfx().has_dpp_broadcasts()
    }

    /// Gives each row the last lanes of the rows before it.
    fn combine_rows(&mut self) {
        self.combine_by_dpp(Dpp::ROW_BCAST15, false);
        self.combine_by_dpp(Dpp::ROW_BCAST31, false);
    }

    /// Fills `other` with the total of the lane before, or in the first lane with the identity.
    fn fetch_previous_lane(&mut self) {
        if !self.crosses_rows() {
            self.code.set_exec(self.lanes(u64::MAX));
        }
        self.fill_with_identity(self.other);
        let ctrl = if self.crosses_rows() { Dpp::WAVE_SHR1 } else { Dpp::ROW_SHR + 1 };
        self.fetch(
            Op::v_mov_b32,
            &[],
            Fields { dpp: Some(picking(ctrl, false)), ..Fields::default() },
        );
        let end = if self.crosses_rows() { 0 } else { u32::from(self.machine.wave) };
        for lane in (16..end).step_by(16) {
            for dword in 0..self.dwords {
                let [total, other] =
                    [self.total, self.other].map(|first| whole_wave(first + dword, 1));
                self.code.add(Op::v_readlane_b32, &[self.scalar], &[total, int(lane - 1)]);
                self.code.add(Op::v_writelane_b32, &[other], &[self.scalar, int(lane), other]);
            }
        }
    }

    fn lanes(&self, bits: u64) -> Operand {
        Operand::constant(
            bits & u64::MAX >> (64 - self.machine.wave),
            self.machine.lane_mask_dwords(),
        )
    }

    fn identity_dword(&self, dword: u8) -> Operand {
        int((self.identity >> (32 * dword)) as u32)
    }

    fn fill_with_identity(&mut self, first: u8) {
        for dword in 0..self.dwords {
            let identity = self.identity_dword(dword);
            self.code.add(Op::v_mov_b32, &[whole_wave(first + dword, 1)], &[identity]);
        }
    }

    fn load(&mut self, sources: &[Operand]) {
        let is_inline = |dword| {
            self.identity_dword(dword)
                .bits()
                .and_then(|bits| Arg::inline(bits, OperandType::B32, self.machine.gfx()))
                .is_some()
        };
        let takes_constant =
            self.machine.gfx().has_vop3_literal() || (0..self.dwords).all(is_inline);
        if !takes_constant {
            self.fill_with_identity(self.total);
        }
        for (&source, dword) in sources.iter().zip(0..) {
            let (source, total) = (self.code.reads(source), whole_wave(self.total + dword, 1));
            let operands = [
                if takes_constant { self.identity_dword(dword) } else { total },
                source,
                self.code.saved,
            ];
            self.code.add(Op::v_cndmask_b32, &[total], &operands);
        }
    }

    /// One instruction on one dword, with `first` as its first source.
    fn combine_dword(&mut self, op: Op, into: Operand, first: Operand) -> &mut Fields {
        let defs = [into, self.carry];
        let operands = [first, into, self.carry];
        self.code.add(op, &defs[..op.def_types().len()], &operands[..op.src_types().len()])
    }

    /// `into = other op into`.
    fn combine(&mut self, into: u8) {
        let ([low, high], [other_low, other_high]) = (
            [into, into + 1].map(|n| whole_wave(n, 1)),
            [self.other, self.other + 1].map(|n| whole_wave(n, 1)),
        );
        let (op, pair, other_pair) =
            (self.combiner, whole_wave(into, 2), whole_wave(self.other, 2));
        match op {
            _ if self.dwords == 1 => _ = self.combine_dword(op, low, other_low),
            _ if op.def_types() == [OperandType::F64] => {
                _ = self.combine_dword(op, pair, other_pair)
            }
            _ if op.family() == Format::Vopc => {
                self.code.add(op, &[self.carry], &[other_pair, pair]);
                for (own, other) in [(low, other_low), (high, other_high)] {
                    self.code.add(Op::v_cndmask_b32, &[own], &[own, other, self.carry]);
                }
            }
            Op::v_mul_lo_u32 => {
                let spare = whole_wave(self.spare, 1);
                self.combine_dword(op, high, other_low);
                for (partial, factor) in [(op, other_high), (Op::v_mul_hi_u32, other_low)] {
                    self.code.add(partial, &[spare], &[low, factor]);
                    self.combine_dword(Op::v_add_co_u32, high, spare);
                }
                self.combine_dword(op, low, other_low);
            }
            _ => {
                self.combine_dword(op, low, other_low);
                self.combine_dword(
                    if op == Op::v_add_co_u32 { Op::v_addc_co_u32 } else { op },
                    high,
                    other_high,
                );
            }
        }
    }

    /// Fills `other` from `total`, a dword at a time.
    fn fetch(&mut self, op: Op, arguments: &[Operand], fields: Fields) {
        for dword in 0..self.dwords {
            let operands: Operands = [whole_wave(self.total + dword, 1)]
                .into_iter()
                .chain(arguments.iter().copied())
                .collect();
            *self.code.add(op, &[whole_wave(self.other + dword, 1)], &operands) = fields;
        }
    }

    /// Takes in the lane that a DPP control picks; a lane for which it picks none keeps its total.
    fn combine_by_dpp(&mut self, ctrl: u16, picks_all: bool) {
        let dpp = Some(picking(ctrl, picks_all));
        if self.dwords == 1 && self.combiner.format(self.machine.gfx()) == Format::Vop2 {
            let total = whole_wave(self.total, 1);
            self.combine_dword(self.combiner, total, total).dpp = dpp;
            return;
        }
        if !picks_all {
            self.fill_with_identity(self.other);
        }
        self.fetch(Op::v_mov_b32, &[], Fields { dpp, ..Fields::default() });
        self.combine(self.total);
    }

    fn fetch_swizzled(&mut self, pattern: u16) {
        let last_of_other_row = pattern == swizzle_pattern(0, 15, 0);
        if self.machine.has(Op::v_permlanex16_b32)
            && (last_of_other_row || pattern == swizzle_pattern(31, 0, 31))
        {
            self.fetch(Op::v_permlanex16_b32, &[int(u32::MAX); 2], Fields::default());
        } else {
            self.fetch(
                Op::ds_swizzle_b32,
                &[],
                Fields { offset: pattern.into(), ..Fields::default() },
            );
        }
    }

    /// Gives the total of the wave's first half to `targets`.
    fn combine_first_half(&mut self, targets: &[u8]) {
        for dword in 0..self.dwords {
            self.code.add(
                Op::v_readlane_b32,
                &[self.scalar],
                &[whole_wave(self.total + dword, 1), int(31)],
            );
            if let (1, &[only]) = (self.dwords, targets) {
                self.combine_dword(self.combiner, whole_wave(only, 1), self.scalar);
                return;
            }
            self.code.add(Op::v_mov_b32, &[whole_wave(self.other + dword, 1)], &[self.scalar]);
        }
        targets.iter().for_each(|&target| self.combine(target));
    }

    /// Each step mirrors a group of twice the size, whose halves already agree within themselves.
    fn reduce(&mut self, cluster: u32) {
        for size in [2, 4, 8, 16, 32].into_iter().take_while(|&size| u32::from(size) <= cluster) {
            if size == 32 && cluster == 64 && self.crosses_rows() {
                return self.combine_rows();
            }
            let pattern = swizzle_pattern(31, 0, size - 1);
            if let Some(ctrl) = as_dpp(self.machine, pattern) {
                self.combine_by_dpp(ctrl, true);
            } else {
                self.fetch_swizzled(pattern);
                self.combine(self.total);
            }
        }
        if cluster == 64 {
            self.combine_first_half(&[self.total]);
        }
    }

    /// In each step the upper half of a group takes in the last lane of its lower half.
    fn scan(&mut self, exclusive: Option<u8>) {
        let targets: Vec<u8> = exclusive.into_iter().chain([self.total]).collect();
        exclusive.into_iter().for_each(|first| self.fill_with_identity(first));
        let shifts_rows = self.machine.gfx().has_dpp();
        for half in [1u16, 2, 4, 8, 16] {
            if shifts_rows && half < 16 {
                self.combine_by_dpp(Dpp::ROW_SHR + half, false);
                continue;
            }
            if self.crosses_rows() {
                return self.combine_rows();
            }
            if half > 1 && !shifts_rows {
                self.code.set_exec(self.lanes(u64::MAX));
            }
            self.fetch_swizzled(swizzle_pattern(!(2 * half - 1), half - 1, 0));
            self.code.set_exec(self.lanes(
                (0..64).filter(|lane| lane & half != 0).fold(0, |lanes, lane| lanes | 1 << lane),
            ));
            targets.iter().for_each(|&target| self.combine(target));
        }
        if self.machine.wave == 64 {
            self.code.add(
                Op::s_bfm_b64,
                &[Operand::new(crate::mir::Place::Special(Reg::EXEC, 2))],
                &[int(32), int(32)],
            );
            self.combine_first_half(&targets);
        }
    }
}
