//! What each ALU operation computes from its own sources, written from the manuals and not from
//! NIR's rules.

use std::f32::consts::TAU;

use world::float::{greatest, least};

use crate::Class;
use crate::isa::Op::{self, *};

fn relation<T: PartialOrd>(name: &str, a: T, b: T) -> Option<bool> {
    Some(match name {
        "E" => a == b,
        "NE" => a != b,
        "GT" => a > b,
        "GE" => a >= b,
        _ => return None,
    })
}

/// Whether the comparison holds that ends an operation's name, such as `GT_UINT`.
pub(super) fn holds(op: Op, a: u32, b: u32) -> Option<bool> {
    let rest = ["PRED_SET", "SET", "KILL", "CND"]
        .iter()
        .find_map(|family| op.name().strip_prefix(family))?;
    match rest.split_once('_').unwrap_or((rest, "")) {
        (name, "INT") => relation(name, a as i32, b as i32),
        (name, "UINT") => relation(name, a, b),
        (name, "" | "DX10") => relation(name, f32::from_bits(a), f32::from_bits(b)),
        _ => None,
    }
}

pub(super) fn compute(class: Class, op: Op, sources @ [a, b, c]: [u32; 3]) -> Option<u32> {
    let is_select = op.name().starts_with("CND");
    match holds(op, a, if is_select { 0 } else { b }) {
        Some(holds) if is_select => Some(if holds { b } else { c }),
        Some(holds) if op.yields_float() => Some(f32::from(u8::from(holds)).to_bits()),
        Some(holds) => Some(u32::from(holds).wrapping_neg()),
        None => integer(op, sources).or_else(|| float(class, op, sources).map(f32::to_bits)),
    }
}

fn float(class: Class, op: Op, sources: [u32; 3]) -> Option<f32> {
    let [x, y, z] = sources.map(f32::from_bits);
    let angle = if class == Class::R600 { f64::from(x) } else { f64::from(x) * f64::from(TAU) };
    Some(match op {
        ADD => x + y,
        MUL | DOT | DOT4 if x == 0.0 || y == 0.0 => 0.0,
        MULADD if x == 0.0 || y == 0.0 => 0.0 + z,
        MUL | MUL_IEEE | DOT | DOT_IEEE | DOT4 | DOT4_IEEE => x * y,
        MULADD | MULADD_IEEE => x * y + z,
        MAX | MAX_DX10 => greatest(x.into(), y.into()) as f32,
        MIN | MIN_DX10 => least(x.into(), y.into()) as f32,
        MAX4 => x,
        FRACT => x - x.floor(),
        TRUNC => x.trunc(),
        CEIL => x.ceil(),
        FLOOR => x.floor(),
        RNDNE => x.round_ties_even(),
        EXP_IEEE => f64::from(x).exp2() as f32,
        LOG_IEEE => f64::from(x).log2() as f32,
        LOG_CLAMPED if x == 0.0 => f32::MIN,
        LOG_CLAMPED => f64::from(x).log2() as f32,
        RECIP_IEEE => x.recip(),
        RECIPSQRT_IEEE => f64::from(x).sqrt().recip() as f32,
        SQRT_IEEE => x.sqrt(),
        SIN => angle.sin() as f32,
        COS => angle.cos() as f32,
        INT_TO_FLT => sources[0] as i32 as f32,
        UINT_TO_FLT => sources[0] as f32,
        FLT16_TO_FLT32 => half::f16::from_bits(sources[0] as u16).to_f32(),
        _ => return None,
    })
}

fn integer(op: Op, [a, b, c]: [u32; 3]) -> Option<u32> {
    let (x, y) = (a as i32, b as i32);
    let found = |count: u32| if count == 32 { u32::MAX } else { count };
    let (low24, width) = (|word: u32| word & 0xff_ffff, (c & 31).min(32 - (b & 31)));
    Some(match op {
        MOV | MOVA_INT => a,
        ALU_NOP
        | SET_CF_IDX0
        | SET_CF_IDX1
        | GROUP_BARRIER
        | MBCNT_32LO_ACCUM_PREV_INT
        | MBCNT_32HI_INT => 0,
        AND_INT => a & b,
        OR_INT => a | b,
        XOR_INT => a ^ b,
        NOT_INT => !a,
        ADD_INT => a.wrapping_add(b),
        SUB_INT => a.wrapping_sub(b),
        ADDC_UINT => a.overflowing_add(b).1.into(),
        SUBB_UINT => (a < b).into(),
        MAX_INT => x.max(y) as u32,
        MIN_INT => x.min(y) as u32,
        MAX_UINT => a.max(b),
        MIN_UINT => a.min(b),
        LSHL_INT => a.wrapping_shl(b),
        LSHR_INT => a.wrapping_shr(b),
        ASHR_INT => x.wrapping_shr(b) as u32,
        MULLO_INT | MULLO_UINT => a.wrapping_mul(b),
        MULHI_INT => ((i64::from(x) * i64::from(y)) >> 32) as u32,
        MULHI_UINT => ((u64::from(a) * u64::from(b)) >> 32) as u32,
        MUL_UINT24 => low24(a).wrapping_mul(low24(b)),
        MULADD_UINT24 => low24(a).wrapping_mul(low24(b)).wrapping_add(c),
        BFE_UINT | BFE_INT if width == 0 => 0,
        BFE_UINT => a << (32 - width - (b & 31)) >> (32 - width),
        BFE_INT => (x << (32 - width - (b & 31)) >> (32 - width)) as u32,
        BFI_INT => a & b | !a & c,
        BFM_INT => ((1u32 << (a & 31)) - 1).wrapping_shl(b),
        BFREV_INT => a.reverse_bits(),
        BCNT_INT => a.count_ones(),
        FFBH_UINT => found(a.leading_zeros()),
        FFBH_INT => found((x ^ x >> 31).leading_zeros()),
        FFBL_INT => found(a.trailing_zeros()),
        FLT_TO_INT => f32::from_bits(a) as i32 as u32,
        FLT_TO_UINT => f32::from_bits(a) as u32,
        FLT32_TO_FLT16 => half::f16::from_f32(f32::from_bits(a)).to_bits().into(),
        _ => return None,
    })
}

/// From the sources of each slot. Slot x receives the low word of the result, and y the high one.
pub(super) fn double(op: Op, slots: &[[u32; 3]; 5], clamps: bool) -> u64 {
    let join = |high: u32, low: u32| f64::from_bits(u64::from(high) << 32 | u64::from(low));
    let last = if matches!(op, MUL_64 | FMA_64) { 3 } else { 1 };
    let [x, y, z] = [0, 1, 2].map(|nth| join(slots[0][nth], slots[last][nth]));
    let alone = join(slots[0][0], slots[0][1]);
    let result = match op {
        ADD_64 => x + y,
        MUL_64 => x * y,
        FMA_64 => x.mul_add(y, z),
        MIN_64 => least(x, y),
        MAX_64 => greatest(x, y),
        FRACT_64 => x - x.floor(),
        RECIP_64 => alone.recip(),
        RECIPSQRT_64 => alone.sqrt().recip(),
        SQRT_64 => alone.sqrt(),
        FLT32_TO_FLT64 => f32::from_bits(slots[0][0]).into(),
        FLT64_TO_FLT32 => return (x as f32).to_bits().into(),
        _ => {
            let name = op.name().trim_start_matches("SET").trim_end_matches("_64");
            return u64::from(relation(name, x, y).unwrap()).wrapping_neg();
        }
    };
    match clamps {
        true if result.is_nan() => 0,
        true => result.clamp(0.0, 1.0).to_bits(),
        false => result.to_bits(),
    }
}

/// The face coordinates t and s, twice the major axis, and the face.
pub(super) fn cube([x, y, z]: [f32; 3]) -> [f32; 4] {
    let sign = |axis: f32| if axis < 0.0 { -1.0 } else { 1.0 };
    let face = |first: f32, axis: f32| first + f32::from(u8::from(axis < 0.0));
    if z.abs() >= x.abs() && z.abs() >= y.abs() {
        [-y, sign(z) * x, 2.0 * z, face(4.0, z)]
    } else if y.abs() >= x.abs() {
        [sign(y) * z, x, 2.0 * y, face(2.0, y)]
    } else {
        [-y, -sign(x) * z, 2.0 * x, face(0.0, x)]
    }
}
