//! Integers and masks of any width.

/// The lowest `bits` bits.
pub fn mask(bits: u8) -> u64 {
    1u64.checked_shl(bits.into()).unwrap_or(0).wrapping_sub(1)
}

/// The lowest `bits` bits of `value` as a two's complement number.
pub fn signed(value: u64, bits: u8) -> i64 {
    match bits {
        0 => 0,
        64.. => value as i64,
        _ => (value << (64 - bits)) as i64 >> (64 - bits),
    }
}

/// The lanes of a mask, from the lowest.
pub fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}
