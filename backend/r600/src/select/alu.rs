//! Arithmetic, comparisons and selects on 32 bits and fewer.

use std::f32::consts::{PI, TAU};

use ir_syntax::ir::AluFlags;
use ir_syntax::ops::AluOp::{self, *};
use ir_syntax::ops::{Intrinsic, Memory};
use nir::{AluShape, FloatControls, Lowering, Operation, Src, Value};
use smallvec::smallvec;

use super::build::real;
use super::{Selection, Selector, Test, Words, doubles};
use crate::isa::{Format, Op, Relation, Role};
use crate::mir::{Operand, Work};
use crate::{Chip, Class};

pub fn lowering(chip: Chip) -> Lowering {
    let takes: fn(&Lowering, AluShape) -> bool = match chip.class {
        _ if chip.has_doubles() => {
            |_, shape| takes(Class::Evergreen, shape) || doubles::takes(shape)
        }
        Class::R600 | Class::R700 => |_, shape| takes(Class::R700, shape),
        _ => |_, shape| takes(Class::Evergreen, shape),
    };
    Lowering {
        calls: false,
        takes,
        keeps: |intrinsic| {
            intrinsic == Intrinsic::load_ubo_vec4 || intrinsic.memory() == Some(Memory::Counter)
        },
        float16: false,
        packed_16bit: false,
        dot_products: false,
        texture_coordinates: true,
        largest_selected_array: 128,
        largest_selected_table: u32::MAX,
        // The driver sends longer ones to scratch memory.
        longest_register_array: 64,
    }
}

/// The operation that does all the work, and the order in which it takes the sources.
fn direct(op: AluOp) -> Option<(Op, &'static [usize])> {
    let (one, two, three): (&[usize], &[usize], &[usize]) = (&[0], &[0, 1], &[0, 1, 2]);
    Some(match op {
        fadd => (Op::ADD, two),
        fmul => (Op::MUL_IEEE, two),
        fmulz => (Op::MUL, two),
        ffma | ffma_weak | fmad => (Op::MULADD_IEEE, three),
        ffmaz | fmadz => (Op::MULADD, three),
        fmin => (Op::MIN_DX10, two),
        fmax => (Op::MAX_DX10, two),
        ffract => (Op::FRACT, one),
        ftrunc => (Op::TRUNC, one),
        fceil => (Op::CEIL, one),
        ffloor => (Op::FLOOR, one),
        fround_even => (Op::RNDNE, one),
        frcp => (Op::RECIP_IEEE, one),
        frsq => (Op::RECIPSQRT_IEEE, one),
        fsqrt => (Op::SQRT_IEEE, one),
        fexp2 => (Op::EXP_IEEE, one),
        flog2 => (Op::LOG_IEEE, one),
        seq => (Op::SETE, two),
        sne => (Op::SETNE, two),
        sge => (Op::SETGE, two),
        slt => (Op::SETGT, &[1, 0]),
        fcsel => (Op::CNDE, &[0, 2, 1]),
        fcsel_gt => (Op::CNDGT, three),
        fcsel_ge => (Op::CNDGE, three),
        i32csel_gt => (Op::CNDGT_INT, three),
        i32csel_ge => (Op::CNDGE_INT, three),
        i2f32 => (Op::INT_TO_FLT, one),
        u2f32 => (Op::UINT_TO_FLT, one),
        iadd => (Op::ADD_INT, two),
        isub => (Op::SUB_INT, two),
        imul => (Op::MULLO_INT, two),
        imul_high => (Op::MULHI_INT, two),
        umul_high => (Op::MULHI_UINT, two),
        umul24 | umul24_relaxed => (Op::MUL_UINT24, two),
        umad24 | umad24_relaxed => (Op::MULADD_UINT24, three),
        uadd_carry => (Op::ADDC_UINT, two),
        usub_borrow => (Op::SUBB_UINT, two),
        imin => (Op::MIN_INT, two),
        imax => (Op::MAX_INT, two),
        umin => (Op::MIN_UINT, two),
        umax => (Op::MAX_UINT, two),
        iand => (Op::AND_INT, two),
        ior => (Op::OR_INT, two),
        ixor => (Op::XOR_INT, two),
        inot => (Op::NOT_INT, one),
        ishl => (Op::LSHL_INT, two),
        ishr => (Op::ASHR_INT, two),
        ushr => (Op::LSHR_INT, two),
        ubfe => (Op::BFE_UINT, three),
        ibfe => (Op::BFE_INT, three),
        bfm => (Op::BFM_INT, two),
        bitfield_select => (Op::BFI_INT, three),
        bitfield_reverse => (Op::BFREV_INT, one),
        bit_count => (Op::BCNT_INT, one),
        find_lsb => (Op::FFBL_INT, one),
        ufind_msb_rev => (Op::FFBH_UINT, one),
        ifind_msb_rev => (Op::FFBH_INT, one),
        unpack_half_2x16_split_x => (Op::FLT16_TO_FLT32, one),
        _ => return None,
    })
}

fn comparison(op: AluOp, x: Operand, y: Operand) -> Option<Test> {
    Some(match op {
        feq | feq32 => (Op::SETE_DX10, x, y),
        fneu | fneu32 => (Op::SETNE_DX10, x, y),
        flt | flt32 => (Op::SETGT_DX10, y, x),
        fge | fge32 => (Op::SETGE_DX10, x, y),
        ieq | ieq32 => (Op::SETE_INT, x, y),
        ine | ine32 => (Op::SETNE_INT, x, y),
        ilt | ilt32 => (Op::SETGT_INT, y, x),
        ige | ige32 => (Op::SETGE_INT, x, y),
        ult | ult32 => (Op::SETGT_UINT, y, x),
        uge | uge32 => (Op::SETGE_UINT, x, y),
        _ => return None,
    })
}

/// `None` where a NaN would make both false.
fn opposite((op, x, y): Test) -> Option<Test> {
    Some(match op {
        Op::SETE_DX10 => (Op::SETNE_DX10, x, y),
        Op::SETNE_DX10 => (Op::SETE_DX10, x, y),
        Op::SETE_INT => (Op::SETNE_INT, x, y),
        Op::SETNE_INT => (Op::SETE_INT, x, y),
        Op::SETGT_INT => (Op::SETGE_INT, y, x),
        Op::SETGE_INT => (Op::SETGT_INT, y, x),
        Op::SETGT_UINT => (Op::SETGE_UINT, y, x),
        Op::SETGE_UINT => (Op::SETGT_UINT, y, x),
        _ => return None,
    })
}

fn takes(class: Class, AluShape { op, bits, source_bits, .. }: AluShape) -> bool {
    let is_new = class >= Class::Evergreen;
    match op {
        bcsel | b32csel | b2i8 | b2i16 | b2i32 | b2f32 | b2b1 | b2b32 | iand | ior | ixor
        | inot => true,
        pack_64_2x32_split | unpack_64_2x32_split_x | unpack_64_2x32_split_y => true,
        unpack_32_2x16_split_x | unpack_32_2x16_split_y | pack_32_2x16_split => true,
        ieq | ine if source_bits == 1 => true,
        u2u8 | u2u16 | u2u32 | u2u64 | i2i8 | i2i16 | i2i32 | i2i64 => source_bits > 1,
        iadd | isub | imul if bits > 1 && bits < 32 => true,
        f2f32 => source_bits == 16 && is_new,
        f2f16 | f2f16_rtz => source_bits == 32 && is_new,
        _ if source_bits != 32 || !matches!(bits, 1 | 32) => false,
        fneg | fabs | fsat | fsub | fsign | ineg | iabs | isign | f2i32 | f2u32 | fdot2 | fdot3
        | fdot4 | fdph => true,
        fsin | fcos | fsin_amd | fcos_amd | fsin_normalized_2_pi | fcos_normalized_2_pi
        | cube_amd => true,
        uadd_sat | usub_sat | fltu | fgeu | fequ | fneo | ford | funord | bitz | bitnz => true,
        fcanonicalize | ldexp => true,
        ufind_msb | ifind_msb | pack_half_2x16_split | unpack_half_2x16_split_y => is_new,
        _ => {
            direct(op).is_some_and(|(op, _)| op.exists(class))
                || comparison(op, 0.into(), 0.into()).is_some()
        }
    }
}

impl Selector<'_> {
    pub(super) fn alu(&mut self, op: AluOp, srcs: &[Src], dest: Value) -> Selection {
        let (bits, source_bits) = (self.nir[dest].bits, self.nir[srcs[0].value].bits);
        let Operation::Alu(_, flags) = self.nir.def(dest).op else {
            unreachable!("an ALU instruction defines it")
        };
        self.check_float_demands(op, flags, FloatControls::sizes_in(op, bits, source_bits))?;
        let keeps_zero = flags.preserve_signed_zero
            || self.nir.float_controls.preserve_signed_zero_inf_nan & 32 != 0;
        let words: Vec<Words> = srcs.iter().map(|&src| self.component(src, 0)).collect();
        let [x, y, z] = [0, 1, 2].map(|nth| words.get(nth).map_or(0.into(), |words| words[0]));
        let channels = 0..usize::from(self.nir[dest].components);
        let before = self.block.tasks.len();
        let result = match op {
            mov => {
                return Ok(channels.flat_map(|channel| self.component(srcs[0], channel)).collect());
            }
            vec2 | vec3 | vec4 | vec5 | vec8 | vec16 | pack_64_2x32_split => {
                return Ok(words.concat().into());
            }
            cube_amd => return Ok(self.cube(srcs[0], dest)),
            bcsel | b32csel => {
                return Ok(words[1]
                    .iter()
                    .zip(&words[2])
                    .map(|(&yes, &no)| self.choose(x, yes, no))
                    .collect());
            }
            u2u8 | u2u16 | u2u32 | u2u64 => {
                return Ok(self.resize(&words[0], source_bits, bits, false));
            }
            i2i8 | i2i16 | i2i32 | i2i64 => {
                return Ok(self.resize(&words[0], source_bits, bits, true));
            }
            iand | ior | ixor | inot if bits == 64 => {
                let last = &words[words.len() - 1];
                return (0..2).map(|nth| self.scalar(op, [words[0][nth], last[nth], z])).collect();
            }
            unpack_64_2x32_split_x => x,
            unpack_64_2x32_split_y => words[0][1],
            _ if bits == 64 || source_bits == 64 => return self.double(op, &words),
            fsin_amd | fcos_amd if self.class == Class::R600 && self.is_in_radians(srcs[0]) => {
                self.op(if op == fsin_amd { Op::SIN } else { Op::COS }, &[x])
            }
            fsign => {
                let is_positive = self.op(Op::SETGT, &[x, 0.into()]);
                let sign = self.op(Op::CNDGT, &[x.negated(), real(-1.0), is_positive]);
                if keeps_zero { self.op(Op::CNDE, &[x, x, sign]) } else { sign }
            }
            fsat if keeps_zero => {
                // The sum turns -0 into +0, which clamping alone need not do.
                let sum = self.op(Op::ADD, &[x, 0.into()]);
                self.clamp(self.block.tasks.len() - 1);
                sum
            }
            fsat => self.saturate(srcs[0].value, x),
            fdot2 | fdot3 | fdot4 | fdph => self.dot(op, srcs, keeps_zero),
            _ => self.scalar(op, [x, y, z])?,
        };
        let last = self.block.tasks[before..].last().and_then(|task| task.alu());
        if last.is_some_and(|alu| {
            alu.op.yields_float() && alu.lanes[0].dest.map(Operand::from) == Some(result)
        }) {
            self.clampable.insert(dest, self.block.tasks.len() - 1);
        }
        Ok(smallvec![result])
    }

    /// Refuses what would be rounded in another way than the shader asks.
    fn check_float_demands(&self, op: AluOp, flags: AluFlags, sizes: u8) -> Selection<()> {
        let controls = self.nir.float_controls;
        if sizes
            & (controls.round_to_zero
                | controls.preserve_denorms & 32
                | controls.flush_denorms & !32)
            != 0
        {
            return Err("the header's rounding or denormal mode is not supported".into());
        }
        // `ffma` has had to be fused since the other multiply-adds came.
        let is_other =
            |instr: &nir::Instr| matches!(instr.op, Operation::Alu(fmad | fmadz | ffma_weak, _));
        if matches!(op, ffma | ffmaz)
            && flags.exact
            && sizes == 32
            && self.nir.instrs.iter().any(is_other)
        {
            return Err(format!("an exact `{op}` is not supported: the product would be rounded"));
        }
        Ok(())
    }

    fn scalar(&mut self, op: AluOp, srcs @ [x, y, _]: [Operand; 3]) -> Selection<Operand> {
        let zero = Operand::from(0);
        if let Some(test) = comparison(op, x, y) {
            return Ok(self.compare(test));
        }
        if op == inot && self.test_of(x).is_some() {
            return Ok(self.compare((Op::SETE_INT, x, zero)));
        }
        if let Some((machine, order)) = direct(op) {
            return Ok(self.op(machine, &order.iter().map(|&nth| srcs[nth]).collect::<Words>()));
        }
        Ok(match op {
            fneg => x.negated(),
            fabs => x.absolute(),
            fsub => self.op(Op::ADD, &[x, y.negated()]),
            fltu => self.then(Op::SETGE_DX10, &[x, y], Op::NOT_INT, &[]),
            fgeu => self.then(Op::SETGT_DX10, &[y, x], Op::NOT_INT, &[]),
            fneo | fequ => {
                let below = self.op(Op::SETGT_DX10, &[y, x]);
                let differ = self.then(Op::SETGT_DX10, &[x, y], Op::OR_INT, &[below]);
                if op == fneo { differ } else { self.op(Op::NOT_INT, &[differ]) }
            }
            ford | funord => {
                let (test, join) = if op == ford {
                    (Op::SETE_DX10, Op::AND_INT)
                } else {
                    (Op::SETNE_DX10, Op::OR_INT)
                };
                let first = self.op(test, &[x, x]);
                self.then(test, &[y, y], join, &[first])
            }
            bitz | bitnz => {
                let bit = self.then(Op::LSHR_INT, &[x, y], Op::AND_INT, &[1.into()]);
                self.compare((if op == bitz { Op::SETE_INT } else { Op::SETNE_INT }, bit, zero))
            }
            fcanonicalize => self.op(Op::MUL_IEEE, &[x, real(1.0)]),
            ldexp => self.scale(x, y),
            b2b32 | unpack_32_2x16_split_x => x,
            unpack_32_2x16_split_y => self.shift_right(x, 16),
            pack_32_2x16_split => {
                let high = self.op(Op::LSHL_INT, &[y, 16.into()]);
                self.then(Op::AND_INT, &[x, 0xffff.into()], Op::OR_INT, &[high])
            }
            b2b1 => self.compare((Op::SETNE_INT, x, zero)),
            b2f32 => self.op(Op::AND_INT, &[x, real(1.0)]),
            b2i8 | b2i16 | b2i32 => self.op(Op::AND_INT, &[x, 1.into()]),
            ineg => self.op(Op::SUB_INT, &[zero, x]),
            iabs => self.then(Op::SUB_INT, &[zero, x], Op::MAX_INT, &[x]),
            isign => self.then(Op::MAX_INT, &[x, u32::MAX.into()], Op::MIN_INT, &[1.into()]),
            usub_sat => self.then(Op::MAX_UINT, &[x, y], Op::SUB_INT, &[y]),
            uadd_sat => {
                let room = self.then(Op::NOT_INT, &[y], Op::MIN_UINT, &[x]);
                self.op(Op::ADD_INT, &[room, y])
            }
            f2i32 if self.class != Class::Evergreen => self.op(Op::FLT_TO_INT, &[x]),
            f2u32 if self.class == Class::Cayman => self.op(Op::FLT_TO_UINT, &[x]),
            // These conversions round by the current mode.
            f2i32 => self.then(Op::TRUNC, &[x], Op::FLT_TO_INT, &[]),
            f2u32 => self.then(Op::TRUNC, &[x], Op::FLT_TO_UINT, &[]),
            f2f32 => self.op(Op::FLT16_TO_FLT32, &[x]),
            f2f16 => self.op(Op::FLT32_TO_FLT16, &[x]),
            f2f16_rtz => {
                // True is -1, which steps back from a half that lies beyond the float.
                let half = self.op(Op::FLT32_TO_FLT16, &[x]);
                let back = self.op(Op::FLT16_TO_FLT32, &[half]);
                self.then(Op::SETGT_DX10, &[back.absolute(), x.absolute()], Op::ADD_INT, &[half])
            }
            unpack_half_2x16_split_y => {
                self.then(Op::LSHR_INT, &[x, 16.into()], Op::FLT16_TO_FLT32, &[])
            }
            pack_half_2x16_split => {
                let high = self.then(Op::FLT32_TO_FLT16, &[y], Op::LSHL_INT, &[16.into()]);
                self.then(Op::FLT32_TO_FLT16, &[x], Op::OR_INT, &[high])
            }
            ufind_msb | ifind_msb => {
                let from_top =
                    self.op(if op == ufind_msb { Op::FFBH_UINT } else { Op::FFBH_INT }, &[x]);
                let from_bottom = self.op(Op::SUB_INT, &[31.into(), from_top]);
                self.op(Op::CNDGE_INT, &[from_top, from_bottom, from_top])
            }
            fsin | fcos => {
                let turns =
                    self.then(Op::MULADD_IEEE, &[x, real(1.0 / TAU), real(0.5)], Op::FRACT, &[]);
                let turns = self.op(Op::ADD, &[turns, real(-0.5)]);
                self.sinusoid(if op == fsin { Op::SIN } else { Op::COS }, turns)
            }
            fsin_amd | fsin_normalized_2_pi => self.sinusoid(Op::SIN, x),
            fcos_amd | fcos_normalized_2_pi => self.sinusoid(Op::COS, x),
            _ => return Err(format!("`{op}` is not supported")),
        })
    }

    /// Two operations, the result of the first being the first source of the second.
    pub(super) fn then(
        &mut self,
        first: Op,
        srcs: &[Operand],
        second: Op,
        others: &[Operand],
    ) -> Operand {
        let result = self.op(first, srcs);
        self.op(second, &[&[result], others].concat())
    }

    /// Multiplies by three powers of two, as it takes that many to get from the largest float to
    /// zero.
    fn scale(&mut self, mut number: Operand, mut exponent: Operand) -> Operand {
        for _ in 0..3 {
            let step = self.then(
                Op::MAX_INT,
                &[exponent, (-126i32 as u32).into()],
                Op::MIN_INT,
                &[127.into()],
            );
            let power = self.then(Op::ADD_INT, &[step, 127.into()], Op::LSHL_INT, &[23.into()]);
            number = self.op(Op::MUL_IEEE, &[number, power]);
            exponent = self.op(Op::SUB_INT, &[exponent, step]);
        }
        number
    }

    /// For the first class, the driver gives `fsin_amd` and `fcos_amd` `turns * 2π - π` in place of
    /// turns.
    fn is_in_radians(&self, angle: Src) -> bool {
        let def = self.nir.def(angle.value);
        let is = |nth: usize, number: f32| self.component(def.srcs[nth], 0)[0] == real(number);
        matches!(def.op, Operation::Alu(ffma | fmad, _)) && is(1, TAU) && is(2, -PI)
    }

    fn sinusoid(&mut self, op: Op, turns: Operand) -> Operand {
        if self.class == Class::R600 {
            self.then(Op::MUL_IEEE, &[turns, real(TAU)], op, &[])
        } else {
            self.op(op, &[turns])
        }
    }

    fn resize(&mut self, words: &[Operand], from: u8, to: u8, is_signed: bool) -> Words {
        if from == 64 {
            return words[..if to == 64 { 2 } else { 1 }].into();
        }
        let spare = Operand::from(32u32.saturating_sub(from.into()));
        let low = match words[0] {
            low if from >= to.min(32) => low,
            low if is_signed => self.then(Op::LSHL_INT, &[low, spare], Op::ASHR_INT, &[spare]),
            low => self.op(Op::AND_INT, &[low, ((1 << from) - 1).into()]),
        };
        match to {
            64 if is_signed => smallvec![low, self.op(Op::ASHR_INT, &[low, 31.into()])],
            64 => smallvec![low, 0.into()],
            _ => smallvec![low],
        }
    }

    fn saturate(&mut self, source: Value, operand: Operand) -> Operand {
        let producer =
            self.clampable.get(&source).copied().filter(|_| self.uses[source.index()].0 == 1);
        let result = if producer.is_some() { operand } else { self.op(Op::MOV, &[operand]) };
        self.clamp(producer.unwrap_or(self.block.tasks.len() - 1));
        result
    }

    pub(super) fn clamp(&mut self, task: usize) {
        if let Work::Alu(alu) = &mut self.block.tasks[task].work {
            alu.clamp = true;
        }
    }

    fn dot(&mut self, op: AluOp, srcs: &[Src], keeps_zero: bool) -> Operand {
        let size = usize::from(op.info().inputs[0].size);
        let factors = |channel: usize| match channel {
            _ if channel < size => [0, 1].map(|nth| self.component(srcs[nth], channel)[0]),
            _ if op == fdph => [real(1.0), self.component(srcs[1], channel)[0]],
            _ if keeps_zero => [real(-0.0), 0.into()],
            _ => [0.into(); 2],
        };
        self.sum_of_products([0, 1, 2, 3].map(factors))
    }

    pub(super) fn sum_of_products(&mut self, factors: [[Operand; 2]; 4]) -> Operand {
        let dest = self.temp();
        self.spread(dest, Op::DOT4_IEEE, &factors.each_ref().map(|lane| &lane[..]));
        dest.into()
    }

    fn cube(&mut self, direction: Src, dest: Value) -> Words {
        let [x, y, z] = [0, 1, 2].map(|channel| self.component(direction, channel)[0]);
        let (srcs, wanted) = ([[z, y], [z, x], [x, z], [y, z]], self.wanted(dest));
        self.lanes(Op::CUBE, 0, &srcs.iter().map(|srcs| &srcs[..]).zip(wanted).collect::<Vec<_>>())
    }

    fn test_of(&self, operand: Operand) -> Option<Test> {
        self.tests.get(&operand.plain_temp()?).copied()
    }

    pub(super) fn compare(&mut self, mut test: Test) -> Operand {
        if let (op @ (Op::SETE_INT | Op::SETNE_INT), x, y) = test
            && y == 0.into()
            && let Some(inner) = self.test_of(x)
        {
            if op == Op::SETNE_INT {
                return x;
            }
            test = opposite(inner).unwrap_or(test);
        }
        let dest = self.temp();
        self.op_to(dest, test.0, &[test.1, test.2]);
        self.tests.insert(dest, test);
        dest.into()
    }

    /// The operation of a family, such as the kills, that makes the comparison behind a condition
    /// itself.
    pub(super) fn fused_test(
        &self,
        family: fn(Relation) -> Role,
        condition: Operand,
    ) -> (Op, [Operand; 2]) {
        let (op, x, y) = self.test_of(condition).unwrap_or((Op::SETNE_INT, condition, 0.into()));
        let Some(Role::Sets(relation)) = op.role() else { unreachable!("a test is a comparison") };
        let fused = Op::with_role(Format::Alu2, family(relation));
        (fused.expect("each family has every comparison"), [x, y])
    }

    pub(super) fn choose(&mut self, condition: Operand, yes: Operand, no: Operand) -> Operand {
        let (op, x, y) = self.test_of(condition).unwrap_or((Op::SETNE_INT, condition, 0.into()));
        match (op, x.bits(), y.bits()) {
            (Op::SETE_INT, _, Some(0)) => self.op(Op::CNDE_INT, &[x, yes, no]),
            (Op::SETNE_INT, _, Some(0)) => self.op(Op::CNDE_INT, &[x, no, yes]),
            (Op::SETGT_INT, _, Some(0)) => self.op(Op::CNDGT_INT, &[x, yes, no]),
            (Op::SETGE_INT, _, Some(0)) => self.op(Op::CNDGE_INT, &[x, yes, no]),
            (Op::SETGT_INT, Some(0), _) => self.op(Op::CNDGE_INT, &[y, no, yes]),
            (Op::SETGE_INT, Some(0), _) => self.op(Op::CNDGT_INT, &[y, no, yes]),
            _ => self.op(Op::CNDE_INT, &[condition, no, yes]),
        }
    }
}
