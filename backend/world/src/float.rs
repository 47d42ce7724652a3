//! IEEE 754 arithmetic at 16, 32 and 64 bits, in each rounding mode. An `f64` holds any of them
//! exactly.

use half::f16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    NearestEven,
    Up,
    Down,
    TowardZero,
}

pub fn decode(bits: u64, size: u8) -> f64 {
    match size {
        16 => f16::from_bits(bits as u16).to_f64(),
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

pub fn encode(value: f64, size: u8, rounding: Rounding) -> u64 {
    match (size, rounding) {
        (32, Rounding::NearestEven) => (value as f32).to_bits().into(),
        (32, _) => (quantize(value, 32, rounding) as f32).to_bits().into(),
        // `half` would round twice.
        (16, _) => f16::from_f64(quantize(value, 16, rounding)).to_bits().into(),
        _ => value.to_bits(),
    }
}

pub fn smallest_normal(size: u8) -> f64 {
    match size {
        16 => f16::MIN_POSITIVE.to_f64(),
        32 => f32::MIN_POSITIVE.into(),
        _ => f64::MIN_POSITIVE,
    }
}

pub fn sign_bit(size: u8) -> u64 {
    1 << (size.clamp(1, 64) - 1)
}

/// Turns a denormal into the zero of its sign.
pub fn flush(bits: u64, size: u8) -> u64 {
    if decode(bits, size).abs() < smallest_normal(size) { bits & sign_bit(size) } else { bits }
}

/// Rounds to a value that a float of 16 or 32 bits holds.
fn quantize(value: f64, size: u8, rounding: Rounding) -> f64 {
    if !value.is_finite() {
        return value;
    }
    let (fraction_bits, largest) =
        if size == 16 { (10, f16::MAX.to_f64()) } else { (23, f32::MAX.into()) };
    let (_, exponent) = split(value.abs().max(smallest_normal(size)));
    let unit = scale(1.0, exponent - 1 - fraction_bits);
    let units = value / unit;
    let (rounded, may_overflow) = match rounding {
        Rounding::NearestEven => (units.round_ties_even(), true),
        Rounding::Up => (units.ceil(), value > 0.0),
        Rounding::Down => (units.floor(), value < 0.0),
        Rounding::TowardZero => (units.trunc(), false),
    };
    match rounded * unit {
        result if result.abs() <= largest => result,
        _ if may_overflow => f64::INFINITY.copysign(value),
        _ => largest.copysign(value),
    }
}

/// Rounds the real number `nearest + error`, where `nearest` is the closest `f64` to it. Only the
/// error's sign counts.
fn encode_inexact(nearest: f64, error: f64, size: u8, rounding: Rounding) -> u64 {
    if error == 0.0 || error.is_nan() {
        return encode(nearest, size, rounding);
    }
    let beyond = if error > 0.0 { nearest.next_up() } else { nearest.next_down() };
    let take_beyond = match rounding {
        // Rounding to odd first makes the second rounding right.
        _ if size < 64 => nearest.to_bits() & 1 == 0,
        Rounding::NearestEven => false,
        Rounding::Up => error > 0.0,
        Rounding::Down => error < 0.0,
        Rounding::TowardZero => beyond.abs() < nearest.abs(),
    };
    encode(if take_beyond { beyond } else { nearest }, size, rounding)
}

fn sum_and_error(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let (larger, smaller) = if a.abs() >= b.abs() { (a, b) } else { (b, a) };
    // An overflow leaves an infinite error of the other sign, and an infinite term a NaN.
    (sum, smaller - (sum - larger))
}

pub fn add(a: f64, b: f64, size: u8, rounding: Rounding) -> u64 {
    let (sum, error) = sum_and_error(a, b);
    let sum = if sum == 0.0 && rounding == Rounding::Down { -(-a - b) } else { sum };
    encode_inexact(sum, error, size, rounding)
}

pub fn multiply(a: f64, b: f64, size: u8, rounding: Rounding) -> u64 {
    // Without the exponents, the error cannot underflow.
    let ((x, first), (y, second)) = (split(a), split(b));
    let error = if size == 64 { x.mul_add(y, -scale(a * b, -first - second)) } else { 0.0 };
    encode_inexact(a * b, error, size, rounding)
}

pub fn divide(a: f64, b: f64, size: u8, rounding: Rounding) -> u64 {
    let ((x, first), (y, second)) = (split(a), split(b));
    let error = scale(a / b, second - first).mul_add(-y, x) * y;
    encode_inexact(a / b, error, size, rounding)
}

/// `a * b + c`, rounded once.
pub fn fused(a: f64, b: f64, c: f64, size: u8, rounding: Rounding) -> u64 {
    if size < 64 {
        return add(a * b, c, size, rounding);
    }
    let nearest = a.mul_add(b, c);
    let error = match () {
        _ if ![a, b, c].iter().all(|term| term.is_finite()) || a == 0.0 || b == 0.0 => 0.0,
        _ if nearest.is_infinite() => -nearest,
        _ => {
            // The product is brought near 1. An addend far from it keeps only its sign and that it
            // is far.
            let ((x, first), (y, second)) = (split(a), split(b));
            let near = |value: f64| {
                let (significand, exponent) = split(value);
                scale(significand, (exponent - first - second).clamp(-200, 200))
            };
            let (sum, sum_error) = sum_and_error(x * y, near(c));
            (sum - near(nearest)) + (sum_error + x.mul_add(y, -(x * y)))
        }
    };
    encode_inexact(nearest, error, size, rounding)
}

pub fn from_integer(value: i128, size: u8, rounding: Rounding) -> u64 {
    let nearest = value as f64;
    encode_inexact(nearest, (value - nearest as i128) as f64, size, rounding)
}

/// `value` times two to the power of `exponent`.
pub fn scale(value: f64, exponent: i32) -> f64 {
    let power = |exponent: i32| f64::from_bits(((exponent + 1023) as u64) << 52);
    if (-1022..=1023).contains(&exponent) {
        return value * power(exponent);
    }
    // Only the last of the two steps can round.
    let (significand, own) = split(value);
    let total = own.saturating_add(exponent).clamp(-2000, 2000);
    significand * power(total / 2) * power(total - total / 2)
}

/// The same as a float of `size`.
pub fn encode_scaled(value: f64, exponent: i32, size: u8, rounding: Rounding) -> u64 {
    let (significand, own) = split(value);
    let total = own.saturating_add(exponent).clamp(-2000, 2000);
    match size {
        64 => {
            multiply(scale(significand, total / 2), scale(1.0, total - total / 2), size, rounding)
        }
        _ => encode(scale(significand, total.clamp(-200, 200)), size, rounding),
    }
}

/// A significand from 0.5 up to 1 and its exponent. Zeros, infinities and NaNs stay, with exponent
/// 0.
pub fn split(value: f64) -> (f64, i32) {
    const EXPONENT: u64 = 0x7ff << 52;
    if value == 0.0 || !value.is_finite() {
        return (value, 0);
    }
    let (normal, bias) =
        if value.is_normal() { (value, 1022) } else { (value * (1u64 << 60) as f64, 1082) };
    let bits = normal.to_bits();
    (f64::from_bits(bits & !EXPONENT | 1022 << 52), ((bits & EXPONENT) >> 52) as i32 - bias)
}

/// The lesser number: a NaN loses, and -0 is less than +0.
pub fn least(a: f64, b: f64) -> f64 {
    if a.is_nan() || (!b.is_nan() && b.total_cmp(&a).is_lt()) { b } else { a }
}

pub fn greatest(a: f64, b: f64) -> f64 {
    -least(-a, -b)
}

/// Clamps to 0..=1; a NaN gives 0.
pub fn saturate(value: f64) -> f64 {
    least(greatest(value, 0.0), 1.0)
}

/// The cube map face that a direction points at.
pub struct CubeFace {
    pub s: f64,
    pub t: f64,
    /// Twice the coordinate along the face's axis.
    pub major: f64,
    pub index: f64,
}

pub fn cube_face(x: f64, y: f64, z: f64) -> CubeFace {
    let flip = |value: f64, axis: f64| if axis < 0.0 { -value } else { value };
    let (s, t, axis, first) = if z.abs() >= x.abs() && z.abs() >= y.abs() {
        (flip(x, z), -y, z, 4)
    } else if y.abs() >= x.abs() {
        (x, flip(z, y), y, 2)
    } else {
        (flip(-z, x), -y, x, 0)
    };
    CubeFace { s, t, major: 2.0 * axis, index: f64::from(first + u8::from(axis < 0.0)) }
}
