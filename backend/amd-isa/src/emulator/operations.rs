//! What each ALU opcode computes, by the stem of its name. Scalar, vector and packed opcodes share
//! a row.

use std::f64::consts::TAU;

use world::float::{self, Rounding, greatest, least};
use world::{mask, signed};

use super::alu::Operation::{self, Compare, Integer, Real, Rounded};
use super::alu::{Lane, saturate};
use crate::Gfx;
use crate::name::{Class, Name, Type};

pub(super) fn find(stem: &str, name: &Name, gfx: Gfx) -> Option<Operation> {
    if let Some(relation) =
        ["cmp_", "cmpx_", "cmpk_"].into_iter().find_map(|prefix| stem.strip_prefix(prefix))
    {
        return comparison(relation);
    }
    match (name.source.class, name.result.class) {
        (Class::Float, Class::Float) => {
            real(stem, name.source.bits, gfx).or_else(|| conversion(stem))
        }
        (Class::Float, _) => conversion(stem),
        (_, Class::Float) => from_integer(stem),
        _ => arithmetic(stem).or_else(|| bitwise(stem)).or_else(|| on_fields(stem)),
    }
}

fn comparison(relation: &str) -> Option<Operation> {
    const BY_OUTCOMES: [&str; 16] = [
        "f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq",
        "nlt", "tru",
    ];
    match relation {
        "class" => Some(Integer(|l| l.b >> float_class(l.raw[0], l.source.bits) & 1)),
        _ => BY_OUTCOMES
            .iter()
            .position(|&known| known == relation)
            .map(|outcomes| Compare(outcomes as u8)),
    }
}

/// Two kinds of NaN, then from negative infinity up to positive.
fn float_class(raw: u64, bits: u8) -> u32 {
    let value = float::decode(raw, bits);
    let magnitude = match value.abs() {
        size if size.is_nan() => {
            let quiet_bit = match bits {
                16 => 9,
                32 => 22,
                _ => 51,
            };
            return (raw >> quiet_bit & 1) as u32;
        }
        0.0 => 0,
        size if size < float::smallest_normal(bits) => 1,
        size => 2 + u32::from(size.is_infinite()),
    };
    if value.is_sign_negative() { 5 - magnitude } else { 6 + magnitude }
}

fn arithmetic(stem: &str) -> Option<Operation> {
    Some(Integer(match stem {
        "mov" | "movk" | "sext" | "cvt" => |l| l.a,
        "cndmask" => |l| if l.flag { l.b } else { l.a },
        "cselect" | "cmov" => |l| if l.flag { l.a } else { l.b },
        "cmovk" => |l| if l.flag { l.b } else { l.a },
        "add" | "add_co" | "addk" => |l| l.a + l.b,
        "sub" | "sub_co" => |l| l.a - l.b,
        "subrev" | "subrev_co" => |l| l.b - l.a,
        "addc" | "addc_co" => |l| l.a + l.b + i128::from(l.flag),
        "subb" | "subb_co" => |l| l.a - l.b - i128::from(l.flag),
        "subbrev_co" => |l| l.b - l.a - i128::from(l.flag),
        "add3" => |l| l.a + l.b + l.c,
        "abs" => |l| l.a.abs(),
        "absdiff" => |l| ((l.a - l.b) as i32).unsigned_abs().into(),
        "mul" | "mulk" | "mul_lo" => |l| l.a.wrapping_mul(l.b),
        "mul_hi" => |l| (l.a * l.b) >> 32,
        "mad" | "mad_legacy" => |l| l.a * l.b + l.c,
        "min" => |l| l.a.min(l.b),
        "max" => |l| l.a.max(l.b),
        "min3" => |l| l.a.min(l.b).min(l.c),
        "max3" => |l| l.a.max(l.b).max(l.c),
        "minmax" => |l| l.a.min(l.b).max(l.c),
        "maxmin" => |l| l.a.max(l.b).min(l.c),
        "med3" => |l| l.c.clamp(l.a.min(l.b), l.a.max(l.b)),
        "lshl1_add" => |l| l.a * 2 + l.b,
        "lshl2_add" => |l| l.a * 4 + l.b,
        "lshl3_add" => |l| l.a * 8 + l.b,
        "lshl4_add" => |l| l.a * 16 + l.b,
        "lshl_add" => |l| (l.a << l.shift(l.b)) + l.c,
        "add_lshl" => |l| (l.a + l.b) << l.shift(l.c),
        "xad" => |l| (l.a ^ l.b) + l.c,
        _ => return None,
    }))
}

fn bitwise(stem: &str) -> Option<Operation> {
    Some(Integer(match stem.trim_end_matches("_saveexec").trim_end_matches("_wrexec") {
        "not" => |l| !l.a,
        "and" => |l| l.a & l.b,
        "or" => |l| l.a | l.b,
        "xor" => |l| l.a ^ l.b,
        "nand" => |l| !(l.a & l.b),
        "nor" => |l| !(l.a | l.b),
        "xnor" => |l| !(l.a ^ l.b),
        "andn1" => |l| !l.a & l.b,
        "andn2" => |l| l.a & !l.b,
        "orn1" => |l| !l.a | l.b,
        "orn2" => |l| l.a | !l.b,
        "or3" => |l| l.a | l.b | l.c,
        "xor3" => |l| l.a ^ l.b ^ l.c,
        "and_or" => |l| l.a & l.b | l.c,
        "bfi" => |l| l.a & l.b | !l.a & l.c,
        "lshl" => |l| l.a << l.shift(l.b),
        "lshr" | "ashr" => |l| l.a >> l.shift(l.b),
        "lshlrev" => |l| l.b << l.shift(l.a),
        "lshrrev" | "ashrrev" => |l| l.b >> l.shift(l.a),
        "lshl_or" => |l| l.a << l.shift(l.b) | l.c,
        "alignbit" => |l| (l.a << 32 | l.b) >> (l.c & 31),
        "alignbyte" => |l| (l.a << 32 | l.b) >> ((l.c & 3) * 8),
        "bfm" => |l| ((1 << l.shift(l.a)) - 1) << l.shift(l.b),
        "bfe" => |l| l.bit_field(l.c & 31),
        "scalar_bfe" => |l| l.bit_field(l.b >> 16 & 127),
        "brev" | "bfrev" => |l| (l.raw[0].reverse_bits() >> (64 - l.source.bits)).into(),
        "bitset0" => |l| l.b & !(1 << l.shift(l.a)),
        "bitset1" => |l| l.b | 1 << l.shift(l.a),
        "bitcmp0" => |l| !l.a >> l.shift(l.b) & 1,
        "bitcmp1" => |l| l.a >> l.shift(l.b) & 1,
        "bcnt0" => |l| (u32::from(l.source.bits) - l.a.count_ones()).into(),
        "bcnt1" | "bcnt" => |l| i128::from(l.a.count_ones()) + l.b,
        "mbcnt_lo" => |l| i128::from((l.raw[0] & mask(l.index as u8)).count_ones()) + l.b,
        "mbcnt_hi" => |l| i128::from((l.raw[0] << 32 & mask(l.index as u8)).count_ones()) + l.b,
        "ff0" => |l| lowest_bit(!l.raw[0] & mask(l.source.bits)),
        "ff1" | "ffbl" => |l| lowest_bit(l.raw[0]),
        "flbit" | "ffbh" => |l| {
            let highest = l.a.max(!l.a).checked_ilog2();
            highest.map_or(-1, |bit| (u32::from(l.source.bits) - 1 - bit).into())
        },
        "wqm" => |l| pack(l.fields(0, 4, Class::Unsigned).map(|quad| -quad.signum()), 4),
        "quadmask" => |l| pack(l.fields(0, 4, Class::Unsigned).map(i128::signum), 1),
        "bitreplicate" => |l| pack(l.fields(0, 1, Class::Signed), 2),
        _ => return None,
    }))
}

/// The opcodes that work on the bytes or halves of their operands.
fn on_fields(stem: &str) -> Option<Operation> {
    Some(Integer(match stem {
        "pack_ll" => |l| halves(l.raw[0], l.raw[1]),
        "pack_lh" => |l| halves(l.raw[0], l.raw[1] >> 16),
        "pack_hl" => |l| halves(l.raw[0] >> 16, l.raw[1]),
        "pack_hh" => |l| halves(l.raw[0] >> 16, l.raw[1] >> 16),
        "cvt_pk" => |l| pack([l.a, l.b].into_iter().map(|part| saturate(part, l.result)), 16),
        "sat_pk" => |l| pack(l.fields(0, 16, Class::Signed).map(|part| part.clamp(0, 255)), 8),
        "perm" => |l| {
            pack(
                l.fields(2, 8, Class::Unsigned).map(|which| select_byte(l.a << 32 | l.b, which)),
                8,
            )
        },
        "lerp" => |l| {
            let sums = l.pairs(8, [Class::Unsigned; 2]).zip(l.fields(2, 8, Class::Unsigned));
            pack(sums.map(|((a, b), round)| (a + b + (round & 1)) / 2), 8)
        },
        "sad" => |l| l.differences().sum::<i128>() + l.c,
        "sad_hi" => |l| (l.differences().sum::<i128>() << 16) + l.c,
        "msad" => |l| masked_differences(l.raw[0], l.raw[1]) + l.c,
        "dot2" | "dot4" | "dot4c" | "dot8" => |l| l.dot(l.source.bits, [l.source.class; 2]),
        "dot4_iu8" => |l| l.dot(8, l.signs()),
        "dot8_iu4" => |l| l.dot(4, l.signs()),
        _ => return None,
    }))
}

fn real(stem: &str, bits: u8, gfx: Gfx) -> Option<Operation> {
    Some(match stem {
        "add" => Rounded(|l| l.add(l.x, l.y)),
        "sub" => Rounded(|l| l.add(l.x, -l.y)),
        "subrev" => Rounded(|l| l.add(l.y, -l.x)),
        "mul" => Rounded(Lane::multiply),
        "mul_legacy" => Rounded(|l| if l.has_zero() { 0 } else { l.multiply() }),
        // At 32 bits, "legacy" means that zero times anything is zero. At 16 it is only the older
        // encoding.
        "mad_legacy" | "mac_legacy" if bits == 32 => {
            Rounded(|l| if l.has_zero() { l.add(0.0, l.z) } else { l.mad() })
        }
        "fma_legacy" | "fmac_legacy" if bits == 32 => {
            Rounded(|l| if l.has_zero() { l.add(0.0, l.z) } else { l.fma() })
        }
        "mad" | "mac" | "madak" | "madmk" | "mad_legacy" => Rounded(Lane::mad),
        "fma" | "fmac" | "fmaak" | "fmamk" | "fma_legacy" | "fma_mix" => Rounded(Lane::fma),
        "fma_mixlo" | "fma_mixhi" => {
            Real(|l| float::decode(float::fused(l.x, l.y, l.z, 32, l.mode.rounding(32)), 32))
        }
        "mad_mix" => Real(|l| (l.x as f32 * l.y as f32 + l.z as f32).into()),
        "dot2" | "dot2c" => Real(|l| l.half_products(|half| float::decode(half, 16))),
        "dot2_bf16" => Real(|l| l.half_products(|half| float::decode(half << 16, 32))),
        "cvt" => Real(|l| l.x),
        "cvt_ubyte0" => Real(|l| l.byte(0)),
        "cvt_ubyte1" => Real(|l| l.byte(1)),
        "cvt_ubyte2" => Real(|l| l.byte(2)),
        "cvt_ubyte3" => Real(|l| l.byte(3)),
        "min" => Real(|l| least(l.x, l.y)),
        "max" => Real(|l| greatest(l.x, l.y)),
        "min_legacy" => Real(|l| if l.x < l.y { l.x } else { l.y }),
        "max_legacy" => Real(|l| if l.x >= l.y { l.x } else { l.y }),
        "min3" => Real(|l| least(least(l.x, l.y), l.z)),
        "max3" => Real(|l| greatest(greatest(l.x, l.y), l.z)),
        "minmax" => Real(|l| greatest(least(l.x, l.y), l.z)),
        "maxmin" => Real(|l| least(greatest(l.x, l.y), l.z)),
        "med3" => Real(|l| match least(l.x, l.y) {
            lower if l.has_nan() => least(lower, l.z),
            lower => greatest(lower, least(greatest(l.x, l.y), l.z)),
        }),
        "minimum" => Real(|l| l.unless_nan(least(l.x, l.y))),
        "maximum" => Real(|l| l.unless_nan(greatest(l.x, l.y))),
        "minimum3" => Real(|l| l.unless_nan(least(least(l.x, l.y), l.z))),
        "maximum3" => Real(|l| l.unless_nan(greatest(greatest(l.x, l.y), l.z))),
        "minimummaximum" => Real(|l| l.unless_nan(greatest(least(l.x, l.y), l.z))),
        "maximumminimum" => Real(|l| l.unless_nan(least(greatest(l.x, l.y), l.z))),
        "ceil" => Real(|l| l.x.ceil()),
        "floor" => Real(|l| l.x.floor()),
        "trunc" => Real(|l| l.x.trunc()),
        "rndne" => Real(|l| l.x.round_ties_even()),
        "fract" => Rounded(|l| match l.add(l.x, -l.x.floor()) {
            one if float::decode(one, l.result.bits) == 1.0 => one - 1,
            fraction => fraction,
        }),
        "frexp_mant" => Real(|l| float::split(l.x).0),
        "ldexp" => Rounded(|l| float::encode_scaled(l.x, l.b as i32, l.result.bits, l.rounding)),
        "cubeid" => Real(|l| float::cube_face(l.x, l.y, l.z).index),
        "cubema" => Real(|l| float::cube_face(l.x, l.y, l.z).major),
        "cubesc" => Real(|l| float::cube_face(l.x, l.y, l.z).s),
        "cubetc" => Real(|l| float::cube_face(l.x, l.y, l.z).t),
        "div_fixup" | "div_fixup_legacy" => Real(|l| match l.z / l.y {
            quotient if quotient.is_normal() => l.x.copysign(quotient),
            special => special,
        }),
        _ => return transcendental(stem, gfx).map(Real),
    })
}

/// These are correctly rounded here, which is closer than the hardware comes.
fn transcendental(stem: &str, gfx: Gfx) -> Option<fn(&Lane) -> f64> {
    const REDUCED_TRIG_RANGE: f64 = 256.0;
    Some(match stem {
        "rcp" | "rcp_iflag" => |l| l.x.recip(),
        "rsq" => |l| l.x.sqrt().recip(),
        "sqrt" => |l| l.x.sqrt(),
        "exp" | "exp_legacy" => |l| l.x.exp2(),
        "log" | "log_legacy" => |l| l.x.log2(),
        "rcp_clamp" => |l| l.finite(l.x.recip()),
        "rsq_clamp" => |l| l.finite(l.x.sqrt().recip()),
        "log_clamp" => |l| l.finite(l.x.log2()),
        "rcp_legacy" => |l| if l.x == 0.0 { l.x } else { l.x.recip() },
        "rsq_legacy" => |l| if l.x == 0.0 { l.x } else { l.x.sqrt().recip() },
        "sin" if gfx.has_trig_reduced_range() => {
            |l| if l.x.abs() > REDUCED_TRIG_RANGE { 0.0 } else { l.angle().sin() }
        }
        "cos" if gfx.has_trig_reduced_range() => {
            |l| if l.x.abs() > REDUCED_TRIG_RANGE { 1.0 } else { l.angle().cos() }
        }
        "sin" => |l| l.angle().sin(),
        "cos" => |l| l.angle().cos(),
        _ => return None,
    })
}

/// From floats to integers, and to packed halves.
fn conversion(stem: &str) -> Option<Operation> {
    Some(match stem {
        "cvt" => Integer(|l| saturate(l.x as i128, l.result)),
        "cvt_flr" => Integer(|l| saturate(l.x.floor() as i128, l.result)),
        "cvt_rpi" => Integer(|l| saturate((l.x + 0.5).floor() as i128, l.result)),
        "cvt_hi" => Real(|l| float::decode(l.raw[0] >> 16, 16)),
        "cvt_norm" => Integer(|l| l.normalize(l.x)),
        "cvt_pknorm" => Integer(|l| pack([l.x, l.y].into_iter().map(|part| l.normalize(part)), 16)),
        "cvt_pk" => Integer(|l| match l.result.bits {
            8 => {
                l.c & !(0xff << ((l.b & 3) * 8))
                    | saturate(l.x.round_ties_even() as i128, l.result) << ((l.b & 3) * 8)
            }
            _ => pack([l.x, l.y].into_iter().map(|part| saturate(part as i128, l.result)), 16),
        }),
        "cvt_pkrtz" | "cvt_pk_rtz" => Integer(|l| l.pack_floats(Rounding::TowardZero)),
        // It flushes denormals as the mode says, but leaves a NaN as it is: ACO copies integers
        // with it.
        "pack" => Integer(|l| {
            let half = |raw: u64, real: f64| if real == 0.0 { raw & 0x8000 } else { raw };
            halves(half(l.raw[0], l.x), half(l.raw[1], l.y))
        }),
        "frexp_exp" => Integer(|l| float::split(l.x).1.into()),
        _ => return None,
    })
}

fn from_integer(stem: &str) -> Option<Operation> {
    match stem {
        "cvt" => Some(Real(|l| l.a as f64)),
        "cvt_off" => Some(Real(|l| l.a as f64 / 16.0)),
        _ => None,
    }
}

impl Lane {
    fn shift(&self, amount: i128) -> u32 {
        let size = if self.result.bits == 64 { 64 } else { self.source.bits };
        amount as u32 % u32::from(size)
    }

    fn bit_field(&self, width: i128) -> i128 {
        extend((self.a >> self.shift(self.b)) as u64, width as u8, self.source.class)
    }

    fn byte(&self, index: usize) -> f64 {
        self.raw[0].to_le_bytes()[index].into()
    }

    fn fields(&self, operand: usize, bits: u8, class: Class) -> impl Iterator<Item = i128> + use<> {
        split(self.raw[operand], self.source.bits.max(32), bits, class)
    }

    fn pairs(&self, bits: u8, [left, right]: [Class; 2]) -> impl Iterator<Item = (i128, i128)> {
        self.fields(0, bits, left).zip(self.fields(1, bits, right))
    }

    fn differences(&self) -> impl Iterator<Item = i128> {
        self.pairs(self.source.bits, [Class::Unsigned; 2]).map(|(a, b)| (a - b).abs())
    }

    fn dot(&self, bits: u8, classes: [Class; 2]) -> i128 {
        self.pairs(bits, classes).map(|(a, b)| a * b).sum::<i128>() + self.c
    }

    fn signs(&self) -> [Class; 2] {
        [1, 2].map(|bit| if self.neg & bit == 0 { Class::Unsigned } else { Class::Signed })
    }

    fn add(&self, a: f64, b: f64) -> u64 {
        float::add(a, b, self.result.bits, self.rounding)
    }

    fn multiply(&self) -> u64 {
        float::multiply(self.x, self.y, self.result.bits, self.rounding)
    }

    fn mad(&self) -> u64 {
        self.add(
            float::decode(float::flush(self.multiply(), self.result.bits), self.result.bits),
            self.z,
        )
    }

    fn fma(&self) -> u64 {
        float::fused(self.x, self.y, self.z, self.result.bits, self.rounding)
    }

    fn half_products(&self, decode: fn(u64) -> f64) -> f64 {
        self.pairs(16, [Class::Unsigned; 2])
            .map(|(a, b)| decode(a as u64) * decode(b as u64))
            .sum::<f64>()
            + self.z
    }

    fn has_zero(&self) -> bool {
        self.x == 0.0 || self.y == 0.0
    }

    fn has_nan(&self) -> bool {
        self.x.is_nan() || self.y.is_nan() || self.z.is_nan()
    }

    fn unless_nan(&self, value: f64) -> f64 {
        if self.has_nan() { f64::NAN } else { value }
    }

    fn finite(&self, value: f64) -> f64 {
        let largest = if self.result.bits == 32 { f32::MAX.into() } else { f64::MAX };
        value.clamp(-largest, largest)
    }

    fn angle(&self) -> f64 {
        self.x.fract() * TAU
    }

    fn normalize(&self, value: f64) -> i128 {
        normalize(value, self.result)
    }

    fn pack_floats(&self, rounding: Rounding) -> i128 {
        let [low, high] = [self.x, self.y].map(|part| match float::encode(part, 16, rounding) {
            half if self.mode.writes_denormals(16) => half,
            half => float::flush(half, 16),
        });
        halves(low, high)
    }
}

/// A float as a normalized integer of the type.
pub(super) fn normalize(value: f64, ty: Type) -> i128 {
    let steps = saturate(i128::MAX, ty);
    saturate((value.clamp(-1.0, 1.0) * steps as f64).round_ties_even() as i128, ty)
}

pub(super) fn extend(value: u64, bits: u8, class: Class) -> i128 {
    if class == Class::Signed { signed(value, bits).into() } else { (value & mask(bits)).into() }
}

fn split(word: u64, size: u8, bits: u8, class: Class) -> impl Iterator<Item = i128> {
    (0..size).step_by(bits.into()).map(move |shift| extend(word >> shift, bits, class))
}

fn pack(parts: impl Iterator<Item = i128>, bits: u8) -> i128 {
    parts
        .zip((0..64).step_by(bits.into()))
        .map(|(part, shift)| (part & i128::from(mask(bits))) << shift)
        .sum()
}

fn halves(low: u64, high: u64) -> i128 {
    pack([low, high].into_iter().map(i128::from), 16)
}

fn lowest_bit(value: u64) -> i128 {
    if value == 0 { -1 } else { value.trailing_zeros().into() }
}

/// Beyond the eight bytes come the sign bits of the four halves, then zero, then all ones.
fn select_byte(bytes: i128, selector: i128) -> i128 {
    match selector {
        ..8 => bytes >> (selector * 8),
        8..12 => -(bytes >> ((selector - 8) * 16 + 15) & 1),
        12 => 0,
        _ => -1,
    }
}

/// The sum of the differences between bytes, leaving out those where the reference is zero.
pub(super) fn masked_differences(bytes: u64, reference: u64) -> i128 {
    let pairs = split(bytes, 32, 8, Class::Unsigned).zip(split(reference, 32, 8, Class::Unsigned));
    pairs.filter(|&(_, reference)| reference != 0).map(|(a, b)| (a - b).abs()).sum()
}
