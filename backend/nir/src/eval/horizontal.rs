//! The opcodes that combine or produce several components.

use ir_syntax::ops::{AluFact, AluOp, BaseType};
use world::float::{self, Rounding};
use world::{mask, signed};

use super::Alu;
use super::floating::pack_halves;

impl Alu {
    pub(super) fn horizontal(self, srcs: &[&[u64]], channel: usize) -> Option<u64> {
        use AluOp::*;
        let first = srcs[0];
        let real = |index: usize| self.decode(first[index]);
        let field = |bits: u8| first[0].wrapping_shr(channel as u32 * u32::from(bits)) & mask(bits);
        let pack = |convert: &dyn Fn(u64, u8) -> u64| {
            let bits = self.dest_bits / first.len() as u8;
            first
                .iter()
                .rev()
                .fold(0, |word: u64, &part| word << bits | convert(part, bits) & mask(bits))
        };
        let normalize = |part: u64, least: f64, steps: u64| {
            let clamped = float::least(float::greatest(self.decode(part), least), 1.0);
            (clamped as f32 * steps as f32).round_ties_even() as i64 as u64
        };
        let word =
            |wide: u128| wide.wrapping_shr(channel as u32 * u32::from(self.dest_bits)) as u64;
        let from_unorm = |bits| self.encode(field(bits) as f64 / mask(bits) as f64);
        let from_snorm = |bits| {
            self.encode((signed(field(bits), bits) as f64 / mask(bits - 1) as f64).max(-1.0))
        };
        Some(match self.op {
            op if op.is(AluFact::Vector) => srcs.get(channel)?[0],
            pack_half_2x16_split | pack_half_2x16_rtz_split => {
                self.scalar(&[first[0], srcs[1][0]])?
            }
            sad_u8x4 => self.scalar(&[first[0], srcs[1][0], srcs[2][0]])?,
            mqsad_4x8 => {
                let sum = *srcs[2].get(channel)?;
                let window = (srcs[1][0] | srcs[1][1] << 32) >> (8 * channel) & mask(32);
                Alu { op: msad_4x8, ..self }.scalar(&[first[0], window, sum])?
            }
            pack_32_2x16
            | pack_32_4x8
            | pack_64_2x32
            | pack_64_4x16
            | pack_uvec2_to_uint
            | pack_uvec4_to_uint
            | pack_double_2x32_dxil => pack(&|part, _| part),
            pack_uint_2x16 => pack(&|part, _| part.min(0xffff)),
            pack_sint_2x16 => pack(&|part, _| signed(part, 32).clamp(-0x8000, 0x7fff) as u64),
            pack_unorm_2x16 | pack_unorm_4x8 => {
                pack(&|part, bits| normalize(part, 0.0, mask(bits)))
            }
            pack_snorm_2x16 | pack_snorm_4x8 => {
                pack(&|part, bits| normalize(part, -1.0, mask(bits) >> 1))
            }
            pack_half_2x16 => pack_halves(real(0), real(1), Rounding::NearestEven),
            unpack_32_2x16
            | unpack_32_4x8
            | unpack_64_2x32
            | unpack_64_4x16
            | unpack_double_2x32_dxil => field(self.dest_bits),
            unpack_unorm_2x16 => from_unorm(16),
            unpack_unorm_4x8 => from_unorm(8),
            unpack_snorm_2x16 => from_snorm(16),
            unpack_snorm_4x8 => from_snorm(8),
            unpack_half_2x16 => self.encode(self.read(field(16), 16)),
            unpack_half_2x16_flush_to_zero => {
                self.encode(float::decode(float::flush(field(16), 16), 16))
            }
            fsum2 | fsum3 | fsum4 => self.sum((0..first.len()).map(real))?,
            fdot2 | fdot3 | fdot4 | fdot5 | fdot8 | fdot16 | fdot2_replicated
            | fdot3_replicated | fdot4_replicated | fdot5_replicated | fdot8_replicated
            | fdot16_replicated => self.sum(self.products(srcs).rev())?,
            fdph | fdph_replicated => {
                self.sum(self.products(srcs).chain([self.decode(srcs[1][3])]))?
            }
            cube_amd | cube_r600 | cube_face_coord | cube_face_coord_amd | cube_face_index
            | cube_face_index_amd => {
                self.encode(self.cube(float::cube_face(real(0), real(1), real(2)), channel)?)
            }
            uadd64_32 => word(u128::from(first[0] | srcs[1][0] << 32) + u128::from(srcs[2][0])),
            umad64_32 => word(
                u128::from(first[0]) * u128::from(srcs[1][0])
                    + u128::from(srcs[2][0] | srcs[3][0] << 32),
            ),
            uadd_with_carry_out => word(u128::from(first[0]) + u128::from(srcs[1][0])),
            usub_with_borrow_out if channel == 0 => first[0].wrapping_sub(srcs[1][0]),
            usub_with_borrow_out => (first[0] < srcs[1][0]).into(),
            _ => self.narrow_dot(srcs).or_else(|| Some(self.truth(self.compare_vectors(srcs)?)))?,
        })
    }

    fn products(self, srcs: &[&[u64]]) -> impl DoubleEndedIterator<Item = f64> {
        srcs[0]
            .iter()
            .zip(srcs[1])
            .map(move |(&a, &b)| self.product(self.decode(a), self.decode(b)))
    }

    fn sum(self, terms: impl Iterator<Item = f64>) -> Option<u64> {
        terms.reduce(|sum, term| self.total(sum, term)).map(|sum| self.encode(sum))
    }

    fn cube(self, face: float::CubeFace, channel: usize) -> Option<f64> {
        match self.op {
            AluOp::cube_amd | AluOp::cube_r600 => {
                [face.t, face.s, face.major, face.index].get(channel).copied()
            }
            AluOp::cube_face_index | AluOp::cube_face_index_amd => Some(face.index),
            _ => Some(
                self.round([face.s, face.t].get(channel)? * self.round(face.major.recip())) + 0.5,
            ),
        }
    }

    /// The 120 or so opcodes like `ball_iequal3` and `b32any_fnequal4` differ only in their
    /// signatures.
    fn compare_vectors(self, srcs: &[&[u64]]) -> Option<bool> {
        let is_all = self.op.is(AluFact::AllEqual);
        if !is_all && !self.op.is(AluFact::AnyUnequal) {
            return None;
        }
        let are_floats = self.op.info().inputs[0].ty.base == BaseType::Float;
        let equal = |(&a, &b): (&u64, &u64)| {
            if are_floats { self.decode(a) == self.decode(b) } else { a == b }
        };
        Some(srcs[0].iter().zip(*srcs.get(1)?).all(equal) == is_all)
    }
}
