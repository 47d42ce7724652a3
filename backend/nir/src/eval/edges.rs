//! For tests of compiled code: operands at the edges of each type, and the results that NIR allows
//! for them.

use fastrand::Rng;
use ir_syntax::ops::AluOp::{self, *};
use ir_syntax::ops::{AluFact, AluType, BaseType};
use world::float::{self, Rounding};
use world::{mask, signed};

use super::Alu;
use crate::FloatControls;

/// What follows an instruction whose every result counts.
pub const STRICT: &str = " // exact, preserve:sz,inf,nan";

/// A NaN, an infinity, a zero, a denormal, an extreme, or a number at or beside a tie of some
/// rounding.
pub fn edge_float(rng: &mut Rng, bits: u8) -> u64 {
    let encode = |value: f64| float::encode(value, bits, Rounding::NearestEven);
    let (infinity, normal) = (encode(f64::INFINITY), encode(float::smallest_normal(bits)));
    let ulp = float::decode(encode(1.0) + 1, bits) - 1.0;
    let power = |exponent: i32| float::scale(1.0, exponent);
    let odd = f64::from(2 * rng.u8(..4) + 1);
    let landmarks = [
        1.0,
        odd / 2.0,
        odd * ulp / 2.0,
        1.0 + odd * ulp.sqrt(),
        1.0 + odd * power(-11),
        1.0 + odd * power(-24),
        odd * power(-25),
        power(-14) - odd * power(-25),
        65520.0,
        power([7, 8, 15, 16, 23, 31, 32, 52, 63, 128][rng.usize(..10)]),
    ];
    let magnitude = match rng.u8(..16) {
        0 | 1 => 0,
        2 => infinity,
        3 => infinity | normal >> 1,
        4 => [1, normal - 1, rng.u64(1..normal)][rng.usize(..3)],
        5 => [normal, normal + 1, infinity - 1][rng.usize(..3)],
        6 => rng.u64(..infinity),
        7 | 8 => encode(rng.f64() * 4.0),
        _ => {
            (encode(landmarks[rng.usize(..landmarks.len())]) + [0, 1, 1, 2][rng.usize(..4)])
                .clamp(1, infinity)
                - 1
        }
    };
    magnitude | if rng.bool() { float::sign_bit(bits) } else { 0 }
}

fn can_add_up_to(alu: Alu, terms: &[f64], sum: f64) -> bool {
    if let [only] = terms {
        return only.to_bits() == sum.to_bits() || only.is_nan() && sum.is_nan();
    }
    (0..terms.len()).any(|second| {
        (0..second).any(|first| {
            let mut fewer = terms.to_vec();
            let term = fewer.remove(second);
            fewer[first] = alu.total(fewer[first], term);
            can_add_up_to(alu, &fewer, sum)
        })
    })
}

/// An opcode at one of its sizes, in a shader with these float controls.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub op: AluOp,
    /// The size of the types that the opcode leaves open.
    pub open_bits: u8,
    pub controls: FloatControls,
    /// Whether the instruction has the flags of [`STRICT`].
    pub is_strict: bool,
}

impl Case {
    /// Each opcode that can be evaluated and has up to four sources and components, at each size.
    pub fn all() -> impl Iterator<Item = Case> {
        let at_each_size = |&op: &AluOp| {
            let types = op.info().inputs.iter().map(|input| input.ty).chain([op.info().output]);
            let sizes: &[u8] = match types
                .filter(|ty| ty.bits == 0)
                .map(|ty| ty.base)
                .max_by_key(|&base| base == BaseType::Float)
            {
                None => &[32],
                Some(BaseType::Bool) => &[32],
                Some(BaseType::Float) => &[16, 32, 64],
                Some(_) if matches!(op, extract_u16 | extract_i16 | insert_u16) => &[16, 32, 64],
                Some(_) => &[8, 16, 32, 64],
            };
            sizes.iter().map(move |&open_bits| Case {
                op,
                open_bits,
                controls: FloatControls::default(),
                is_strict: true,
            })
        };
        AluOp::ALL.iter().flat_map(at_each_size).filter(|case| {
            let is_small = case.inputs().count() <= 4
                && case.inputs().chain([case.output()]).all(|(_, count)| count <= 4);
            is_small && case.result(&case.operands(&mut Rng::with_seed(0)), 0).is_some()
        })
    }

    fn sized(self, ty: AluType) -> AluType {
        AluType::new(ty.base, if ty.bits == 0 { self.open_bits } else { ty.bits })
    }

    pub fn inputs(self) -> impl Iterator<Item = (AluType, u8)> {
        self.op.info().inputs.iter().map(move |input| (self.sized(input.ty), input.size.max(1)))
    }

    pub fn output(self) -> (AluType, u8) {
        (self.sized(self.op.info().output), self.op.info().output_size.max(1))
    }

    fn source_bits(self) -> u8 {
        self.sized(self.op.info().inputs[0].ty).bits
    }

    pub fn has_floats(self) -> bool {
        self.inputs().chain([self.output()]).any(|(ty, _)| ty.base == BaseType::Float)
    }

    pub fn operands(self, rng: &mut Rng) -> Vec<Vec<u64>> {
        let has_halves = self.op.is(AluFact::UnpacksHalves);
        let mut number = |ty: AluType| match ty.base {
            BaseType::Float => edge_float(rng, ty.bits),
            BaseType::Bool => u64::from(rng.bool()).wrapping_neg(),
            _ if has_halves => edge_float(rng, 16) << 16 | edge_float(rng, 16),
            _ => {
                let (top, any) =
                    (1u64 << rng.u8(..ty.bits), signed(rng.u64(..), rng.u8(1..=ty.bits)) as u64);
                // A tie of the conversion to a float, and the number after it.
                let tie = top | top >> [11, 24, 53][rng.usize(..3)] | rng.u64(..2);
                let sign = float::sign_bit(ty.bits);
                [
                    0,
                    u64::MAX,
                    sign,
                    sign - 1,
                    rng.u64(..4),
                    rng.u64(..34),
                    rng.i64(-300..300) as u64,
                    tie,
                    any,
                    rng.u64(..),
                ][rng.usize(..10)]
            }
        };
        self.inputs()
            .map(|(ty, count)| (0..count).map(|_| number(ty) & mask(ty.bits)).collect())
            .collect()
    }

    fn result(self, srcs: &[Vec<u64>], channel: usize) -> Option<u64> {
        let srcs: Vec<&[u64]> = srcs.iter().map(Vec::as_slice).collect();
        Alu::new(self.op, self.output().0.bits, self.source_bits())
            .under(self.controls)
            .component(&srcs, channel)
    }

    /// Describes a result that NIR does not allow.
    pub fn complaint(self, srcs: &[Vec<u64>], channel: usize, actual: u64) -> Option<String> {
        let expected = self.result(srcs, channel)?;
        // Without a word in the header, denormals may be flushed. Our back ends do that at 32 bits
        // alone.
        let flush_denorms = self.controls.flush_denorms | 32 & !self.controls.preserve_denorms;
        let flushing = Case { controls: FloatControls { flush_denorms, ..self.controls }, ..self };
        let is_allowed = self.allows(srcs, channel, actual, false)
            || flush_denorms != self.controls.flush_denorms
                && flushing.allows(srcs, channel, actual, true);
        let (op, bits) = (self.op, self.open_bits);
        (!is_allowed).then(|| format!("{op} at {bits} of {srcs:x?}: {actual:#x} for {expected:#x}"))
    }

    fn allows(self, srcs: &[Vec<u64>], channel: usize, actual: u64, may_flush: bool) -> bool {
        let (ty, expected) =
            (self.output().0, self.result(srcs, channel).expect("it was evaluated before"));
        let reals = self.inputs().zip(srcs).filter(|((ty, _), _)| ty.base == BaseType::Float);
        let read = |bits, size| {
            float::decode(
                if self.controls.flushes(size) { float::flush(bits, size) } else { bits },
                size,
            )
        };
        let reals: Vec<f64> = reals
            .flat_map(|((ty, _), parts)| parts.iter().map(move |&part| read(part, ty.bits)))
            .collect();
        let (wanted, found) = (float::decode(expected, ty.bits), float::decode(actual, ty.bits));
        let is_float = ty.base == BaseType::Float;
        if !self.is_strict
            && (reals.iter().any(|real| !real.is_finite()) || is_float && !wanted.is_finite())
        {
            return self.op != fsign || !found.is_nan();
        }
        if actual == expected || self.is_undefined(srcs, &reals) {
            return true;
        }
        if !is_float {
            return self.other_packings(&reals).contains(&actual);
        }
        // Where denormals are flushed, zero is the step below the smallest normal number.
        let least = float::encode(float::smallest_normal(ty.bits), ty.bits, Rounding::NearestEven);
        let rank = |bits: u64| {
            (bits & mask(ty.bits - 1)).max(if self.controls.flushes(ty.bits) {
                least - 1
            } else {
                0
            })
        };
        let is_comparable = (actual ^ expected) & float::sign_bit(ty.bits) == 0
            && !wanted.is_nan()
            && !found.is_nan();
        let steps = if is_comparable { rank(actual).abs_diff(rank(expected)) } else { u64::MAX };
        let error = (wanted - found).abs();
        let coarse = if ty.bits == 16 { 1.0 / 128.0 } else { 1.0 / 2048.0 };
        match self.op {
            _ if wanted.is_nan() && found.is_nan() => true,
            _ if error == 0.0 && !self.is_strict => true,
            // Mesa's own lowerings of these are no closer. The bounds are Vulkan's.
            fdiv | unpack_unorm_2x16 | unpack_unorm_4x8 | unpack_snorm_2x16 | unpack_snorm_4x8 => {
                steps <= 3
            }
            frcp | frsq | fsqrt | fexp2 | flog2 => steps <= 2,
            fsin | fcos | fsin_mdg | fcos_mdg | fsin_agx | fsin_amd | fcos_amd | fsin_r600
            | fcos_r600 | fsin_normalized_2_pi | fcos_normalized_2_pi | ftanh | cube_face_coord
            | cube_face_coord_amd => error <= coarse,
            fpow => steps as f64 <= 3.0 + 4.0 * (reals[0].log2() * reals[1]).abs(),
            // Drivers take the hardware's fraction, which stays below 1.
            ffract => wanted == 1.0 && actual + 1 == expected,
            // Mesa's definition, its lowering and the hardware each add the terms in an order of
            // their own.
            fdot3 | fdot4 | fdot3_replicated | fdot4_replicated | fdph | fdph_replicated => {
                let alu = Alu::new(self.op, ty.bits, ty.bits).under(self.controls);
                let (left, right) = reals.split_at(srcs[0].len());
                let terms = right
                    .iter()
                    .enumerate()
                    .map(|(nth, &y)| alu.product(*left.get(nth).unwrap_or(&1.0), y));
                can_add_up_to(alu, &terms.collect::<Vec<_>>(), found)
            }
            // The condition may be flushed while what it chooses is only copied.
            fcsel | fcsel_gt | fcsel_ge if may_flush => float::flush(actual, ty.bits) == expected,
            ffma_weak => Case { op: fmad, ..self }.allows(srcs, channel, actual, may_flush),
            _ => false,
        }
    }

    /// Whether NIR gives poison, or the languages above it give no bound for the error.
    fn is_undefined(self, srcs: &[Vec<u64>], reals: &[f64]) -> bool {
        let (bits, source_bits) = (self.output().0.bits, u64::from(self.source_bits()));
        let [a, b, c, d] = [0, 1, 2, 3].map(|nth| srcs.get(nth).map_or(0, |src| src[0]));
        let [x, y] = [0, 1].map(|nth| reals.get(nth).copied().unwrap_or(0.0));
        let range = float::scale(1.0, bits.into());
        let has_no_inverse = |divisor: f64| {
            let normal = float::smallest_normal(bits);
            bits < 64 && divisor.is_normal() && !(normal..=1.0 / normal).contains(&divisor.abs())
        };
        match self.op {
            f2i1 | f2i8 | f2i16 | f2i32 | f2i64 | f2imp | f2i32_rtne => {
                !(-range / 2.0..range / 2.0).contains(&x)
            }
            f2u1 | f2u8 | f2u16 | f2u32 | f2u64 | f2ump | f2u32_rtne => !(0.0..range).contains(&x),
            udiv | umod | idiv | irem | imod => b == 0,
            udiv_aligned_4 => a % 4 != 0,
            extract_u8 | extract_i8 | insert_u8 => b >= source_bits / 8,
            extract_u16 | extract_i16 | insert_u16 => b >= source_bits / 16,
            ubitfield_extract | ibitfield_extract => c != 0 && b + c > source_bits,
            bitfield_insert => d != 0 && c + d > source_bits,
            extr_agx => d >= 32,
            imadshl_agx | imsubshl_agx => d > 4,
            imul24_relaxed => [a, b].iter().any(|&factor| signed(factor, 24) != signed(factor, 32)),
            umul24_relaxed | umad24_relaxed => (a | b) >> 24 != 0,
            // Their definitions look at bit 31 whatever the size.
            ufind_msb_rev | ifind_msb_rev => source_bits != 32,
            fdiv => has_no_inverse(y),
            fpow => !(x > 0.0 && x.is_finite() && y.is_finite()),
            fsin | fcos | fsin_mdg | fcos_mdg | fsin_agx | fsin_amd | fcos_amd | fsin_r600
            | fcos_r600 | fsin_normalized_2_pi | fcos_normalized_2_pi => {
                x.is_finite() && x.abs() > std::f64::consts::PI
            }
            cube_amd | cube_r600 | cube_face_index | cube_face_index_amd => {
                reals.iter().any(|real| real.is_nan())
            }
            cube_face_coord | cube_face_coord_amd => {
                reals.iter().any(|real| real.is_nan() || has_no_inverse(2.0 * real))
            }
            // A quotient that is a step off moves these by the whole divisor, so only an exact one
            // defines them.
            fmod | frem => float::split(y.abs()).0 != 0.5 || has_no_inverse(y),
            // Unless they are exact, their steps may be fused or put in another order.
            flrp | fdot2 | fdot3 | fdot4 | fdot2_replicated | fdot3_replicated
            | fdot4_replicated | fdph | fdph_replicated => !self.is_strict,
            _ => false,
        }
    }

    /// The words that a packing may give besides that of its definition.
    fn other_packings(self, reals: &[f64]) -> Vec<u64> {
        let both =
            |part: &dyn Fn(f64) -> u64| part(reals[0]) & 0xffff | (part(reals[1]) & 0xffff) << 16;
        // The hardware does not round the product before it rounds to an integer.
        let single = |real: f64| {
            float::decode(Alu::new(f2f32, 32, 64).under(self.controls).encode(real), 32)
        };
        let normalized = |least: f64, steps: f64| {
            both(&|real| (single(real).max(least).min(1.0) * steps).round_ties_even() as i64 as u64)
        };
        // A half may be flushed where the header has halves flushed.
        let halves = |rounding| {
            let half = |real: f64| match float::encode(real, 16, rounding) {
                half if self.controls.flushes(16) => float::flush(half, 16),
                half => half,
            };
            vec![both(&half)]
        };
        match self.op {
            pack_unorm_2x16 => vec![normalized(0.0, 65535.0)],
            pack_snorm_2x16 => vec![normalized(-1.0, 32767.0)],
            pack_half_2x16 | pack_half_2x16_split => halves(Rounding::NearestEven),
            pack_half_2x16_rtz_split => halves(Rounding::TowardZero),
            _ => Vec::new(),
        }
    }
}
