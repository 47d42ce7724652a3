//! How the hardware's `MODE` register meets what a shader's header asks of floating point.

use nir::FloatControls;

/// The hardware has one mode for 16 and 64 bits.
const HALF_AND_DOUBLE: u8 = 16 | 64;

pub trait FloatMode {
    /// Whether 16-bit results are rounded toward zero.
    fn truncates_halves(self) -> bool;

    /// The sizes whose demands lose, because the other size that shares their mode asks the
    /// opposite.
    fn overruled_sizes(self) -> u8;

    /// The register that a wave starts with. Like the drivers, it flushes 32-bit denormals unless
    /// asked not to.
    fn hardware_mode(self) -> u32;
}

impl FloatMode for FloatControls {
    fn truncates_halves(self) -> bool {
        self.truncates(HALF_AND_DOUBLE)
    }

    fn overruled_sizes(self) -> u8 {
        let rounding = if self.truncates_halves() { self.round_to_even } else { 0 };
        let denormals = if self.flushes(HALF_AND_DOUBLE) { self.preserve_denorms } else { 0 };
        (rounding | denormals) & HALF_AND_DOUBLE
    }

    fn hardware_mode(self) -> u32 {
        let fields = [
            self.truncates(32),
            self.truncates_halves(),
            self.preserve_denorms & 32 != 0,
            !self.flushes(HALF_AND_DOUBLE),
        ];
        fields.into_iter().rev().fold(0, |mode, is_set| mode << 2 | if is_set { 3 } else { 0 })
    }
}
