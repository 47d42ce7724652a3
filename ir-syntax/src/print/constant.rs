//! The spellings of a constant.

use crate::ir::Dialect;

/// What follows `load_const`: the bits, and then each other reading that tells the reader
/// something.
pub fn constant(dialect: Dialect, components: &[u64], bits: u8) -> String {
    if bits <= 1 && components.iter().all(|&value| value <= 1) {
        return format!("({})", list(components, |value| (value != 0).to_string()));
    }
    let digits = usize::from(bits / 4);
    let mut readings = vec![list(components, |value| format!("0x{value:0digits$x}"))];
    if matches!(bits, 16 | 32 | 64) {
        readings.push(list(components, |value| float(value, bits)));
    }
    if !dialect.vec_types && components.iter().any(|&value| signed(value, bits) < 0) {
        readings.push(list(components, |value| format!("{:+}", signed(value, bits))));
    }
    if !dialect.vec_types && components.iter().any(|&value| value >= 10) {
        readings.push(list(components, |value| value.to_string()));
    }
    format!("({})", readings.join(if components.len() > 1 { ") = (" } else { " = " }))
}

/// The one reading that follows an operand's name.
pub(super) fn inline(components: &[u64], bits: u8, is_float: bool) -> String {
    let reading = list(components, |value| match bits {
        1 => (value != 0).to_string(),
        16 | 32 | 64 if is_float => float(value, bits),
        _ => format!("{value:#x}"),
    });
    format!(" ({reading})")
}

fn list(components: &[u64], spell: impl Fn(u64) -> String) -> String {
    components.iter().map(|&value| spell(value)).collect::<Vec<_>>().join(", ")
}

fn signed(value: u64, bits: u8) -> i64 {
    let unused = 64 - u32::from(bits.clamp(1, 64));
    (value << unused) as i64 >> unused
}

/// As C's `%f`, or from a million on as its `%e`.
fn float(value: u64, bits: u8) -> String {
    let number = match bits {
        16 => half::f16::from_bits(value as u16).to_f64(),
        32 => f32::from_bits(value as u32).into(),
        _ => f64::from_bits(value),
    };
    if number.is_nan() {
        return if signed(value, bits) < 0 { "-nan" } else { "nan" }.to_owned();
    }
    match format!("{number:.6e}").split_once('e') {
        Some((mantissa, exponent)) if number.abs() >= 1e6 => format!("{mantissa}e+{exponent:0>2}"),
        _ => format!("{number:.6}"),
    }
}
