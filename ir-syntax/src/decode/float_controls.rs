//! What a shader's header asks of floating point.

use crate::ir::Shader;
use crate::ops::{AluOp, BaseType, Version};

/// Each field holds the bit sizes that it applies to, ORed together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FloatControls {
    pub preserve_denorms: u8,
    pub flush_denorms: u8,
    pub round_to_even: u8,
    pub round_to_zero: u8,
    pub preserve_signed_zero_inf_nan: u8,
}

/// Where each property starts in `float_controls_execution_mode`. Three bits in a row stand for 16,
/// 32 and 64 bits.
#[derive(Clone, Copy)]
struct Layout {
    denorms: u32,
    rounding: u32,
    special_values: &'static [u32],
}

const UNTIL_23_2: Layout = Layout { denorms: 0, rounding: 9, special_values: &[6] };
const UNTIL_24_0: Layout = Layout { denorms: 0, rounding: 15, special_values: &[6, 9, 12] };
const UNTIL_25: Layout = Layout { denorms: 9, rounding: 15, special_values: &[0, 3, 6] };
const LATEST: Layout = Layout { denorms: 0, rounding: 6, special_values: &[] };

impl Layout {
    /// The likeliest, given the releases that can have printed the dump.
    fn of(shader: &Shader, digits: &str, mode: u32) -> Layout {
        let is_before =
            |major| shader.dialect.at_most.is_some_and(|newest| newest < Version::new(major, 1));
        match () {
            _ if digits.len() == 4 && shader.dialect.at_least < Some(Version::new(24, 0)) => {
                UNTIL_23_2
            }
            _ if is_before(24) || shader.header_field("source_sha1").is_some() => UNTIL_24_0,
            _ if shader.dialect.at_most.is_some() || mode >= 1 << 12 => UNTIL_25,
            _ => LATEST,
        }
    }

    fn decode(self, mode: u32) -> FloatControls {
        let sizes = |first: u32| (mode >> first & 7) as u8 * 16;
        FloatControls {
            preserve_denorms: sizes(self.denorms),
            flush_denorms: sizes(self.denorms + 3),
            round_to_even: sizes(self.rounding),
            round_to_zero: sizes(self.rounding + 3),
            preserve_signed_zero_inf_nan: self
                .special_values
                .iter()
                .fold(0, |all, &first| all | sizes(first)),
        }
    }
}

impl FloatControls {
    /// The sizes of the floats that an instruction reads and writes, ORed together.
    pub fn sizes_in(op: AluOp, bits: u8, source_bits: u8) -> u8 {
        let size = |base, bits| if base == BaseType::Float { bits } else { 0 };
        size(op.info().output.base, bits) | size(op.info().inputs[0].ty.base, source_bits)
    }

    /// Releases from 23.1 on print the mode as a number, whose bits have moved several times.
    pub fn of(shader: &Shader) -> Self {
        let digits = shader
            .header_field("float_controls_execution_mode")
            .unwrap_or("0")
            .trim_start_matches("0x");
        let mode = u32::from_str_radix(digits, 16).unwrap_or(0);
        let likeliest = Layout::of(shader, digits, mode).decode(mode);
        // A dump can look like the releases on either side of its own, where preserving special
        // values reads as this.
        let is_contradictory = likeliest.preserve_denorms & likeliest.flush_denorms != 0;
        if is_contradictory && digits.len() > 4 { UNTIL_25.decode(mode) } else { likeliest }
    }

    pub fn flushes(self, bits: u8) -> bool {
        self.flush_denorms & bits != 0
    }

    pub fn truncates(self, bits: u8) -> bool {
        self.round_to_zero & bits != 0
    }
}

#[cfg(test)]
mod tests {
    use super::FloatControls;

    fn decode(release: &str, mode: &str) -> FloatControls {
        let header = format!(
            "shader: MESA_SHADER_COMPUTE\n{release}\nfloat_controls_execution_mode: {mode}"
        );
        FloatControls::of(&crate::parse(&format!("{header}\nimpl main {{\nblock b0:\n}}")))
    }

    #[test]
    fn each_release_has_its_own_bits() {
        let expected =
            FloatControls { preserve_denorms: 32, round_to_zero: 16, ..FloatControls::default() };
        for (release, mode) in [
            ("workgroup-size: 1, 1, 1", "0x1002"),
            ("source_sha1: {0x00000000}", "0x00040002"),
            ("subgroup_size: 0", "0x00040400"),
            ("api_subgroup_size: 64", "0x00040400"),
            ("api_subgroup_size: 64", "0x00000202"),
        ] {
            assert_eq!(decode(release, mode), expected, "{release} {mode}");
        }
    }

    #[test]
    fn bit_9_truncates_halves_only_in_the_latest_layout() {
        let none = FloatControls::default();
        let latest = decode("api_subgroup_size: 64", "0x00000200");
        assert_eq!(latest, FloatControls { round_to_zero: 16, ..none });
        let earlier = decode("subgroup_size: 0", "0x00000200");
        assert_eq!(earlier, FloatControls { preserve_denorms: 16, ..none });
    }

    #[test]
    fn preserved_special_values_are_not_taken_for_denormal_modes() {
        let expected =
            FloatControls { preserve_signed_zero_inf_nan: 32, ..FloatControls::default() };
        for release in ["source_sha1: {0x00000000}", "subgroup_size: 0", "api_subgroup_size: 64"] {
            assert_eq!(decode(release, "0x00000092"), expected, "{release}");
        }
    }
}
