//! Hover on a constant: each component read in every way, and whether the target takes it inline.

use backend::describe::{self, Inline};
use ir_syntax::ir::ValueId;

use super::Page;

impl Page<'_> {
    pub(super) fn constant(&mut self, value: ValueId) {
        let shader = &self.placed.shader;
        let Some(components) = shader.constant(value) else { return };
        let bits = shader[value].bits;
        if !matches!(bits, 8 | 16 | 32 | 64) {
            return;
        }
        let unused = 64 - u32::from(bits);
        let rows = components.iter().take(16).map(|&raw| {
            let (unsigned, signed) = (raw << unused >> unused, (raw << unused) as i64 >> unused);
            let inline = match describe::inline_constant(self.targeting.target, unsigned, bits) {
                Some(Inline::Always) => "yes",
                Some(Inline::AsFloat) => "as a float",
                Some(Inline::Never) => "no",
                _ => "unknown",
            };
            let hex = format!("{unsigned:#0width$x}", width = 2 + usize::from(bits / 4));
            vec![
                hex,
                as_float(unsigned, bits),
                signed.to_string(),
                unsigned.to_string(),
                inline.to_owned(),
            ]
        });
        self.markdown.table(
            &[
                "Hex",
                "Float",
                "Signed",
                "Unsigned",
                &format!("Inline on {}", self.targeting.target),
            ],
            rows,
        );
    }
}

fn as_float(raw: u64, bits: u8) -> String {
    match bits {
        16 => format!("{:?}", half::f16::from_bits(raw as u16).to_f32()),
        32 => format!("{:?}", f32::from_bits(raw as u32)),
        64 => format!("{:?}", f64::from_bits(raw)),
        _ => String::new(),
    }
}
