//! What a shader's header asks of floating point.

use ir_syntax::ir::Shader;

/// `float_controls_execution_mode`, in which each property has a bit for 16, 32 and 64 bits.
#[derive(Clone, Copy, Default)]
pub(super) struct FloatControls(u32);

const KEEP_DENORMALS: u32 = 0;
const FLUSH_DENORMALS: u32 = 3;
const ROUND_TOWARD_ZERO: u32 = 18;

impl FloatControls {
    pub(super) fn of(shader: &Shader) -> Self {
        let digits =
            shader.header_field("float_controls_execution_mode").and_then(|text| text.strip_prefix("0x"));
        FloatControls(digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).unwrap_or(0))
    }

    fn has(self, property: u32, bits: u8) -> bool {
        bits >= 16 && self.0 >> (property + bits.ilog2() - 4) & 1 == 1
    }

    pub(super) fn flushes(self, bits: u8) -> bool {
        self.has(FLUSH_DENORMALS, bits)
    }

    pub(super) fn truncates(self, bits: u8) -> bool {
        self.has(ROUND_TOWARD_ZERO, bits)
    }

    /// The `MODE` register that a wave starts with. Like the drivers, it flushes 32-bit denormals unless asked not to.
    pub(super) fn hardware_mode(self) -> u32 {
        let fields = [
            self.truncates(32),
            self.truncates(16) || self.truncates(64),
            self.has(KEEP_DENORMALS, 32),
            !self.flushes(16) && !self.flushes(64),
        ];
        fields.into_iter().rev().fold(0, |mode, is_set| mode << 2 | if is_set { 3 } else { 0 })
    }
}
