//! Specialization constants, and the lengths of arrays that may depend on them.

use anyhow::{Context, Result};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op};

use super::varyings::Scalar;
use super::{Module, Number, literal};

impl Module {
    pub(super) fn specialize(&mut self, values: &[(u32, String)]) -> Result<()> {
        for (id, text) in values {
            let Some(constant) = self.globals.iter().find(|it| self.spec_id(it) == Some(*id))
            else {
                continue;
            };
            let scalar = constant.result_type.and_then(|it| Scalar::of(self.definition(it)?));
            let bytes = encode(text, scalar).with_context(|| {
                let kind = scalar.map_or("`true` or `false`".to_owned(), |it| it.to_string());
                format!("its specialization constant {id} takes {kind}, not `{text}`")
            })?;
            self.specialized.insert(*id, bytes);
        }
        Ok(())
    }

    fn spec_id(&self, constant: &Instruction) -> Option<u32> {
        self.decorated_number(constant.result_id?, None, Decoration::SpecId)
    }

    /// None for a length that is open, or that takes more than sums and products.
    pub(super) fn length(&self, array: &Instruction) -> Option<u32> {
        const DEEPEST_EXPRESSION: u32 = 12;
        self.evaluate(self.operand(array, 1)?, DEEPEST_EXPRESSION)
    }

    fn evaluate(&self, constant: &Instruction, depth: u32) -> Option<u32> {
        if let Some(bytes) = self.spec_id(constant).and_then(|id| self.specialized.get(&id)) {
            return Some(bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | u32::from(byte)));
        }
        let side = |index| self.evaluate(self.operand(constant, index)?, depth.checked_sub(1)?);
        match constant.operands.first()? {
            Operand::LiteralSpecConstantOpInteger(Op::IAdd) => {
                Some(side(1)?.wrapping_add(side(2)?))
            }
            Operand::LiteralSpecConstantOpInteger(Op::ISub) => {
                Some(side(1)?.wrapping_sub(side(2)?))
            }
            Operand::LiteralSpecConstantOpInteger(Op::IMul) => {
                Some(side(1)?.wrapping_mul(side(2)?))
            }
            other => literal(other),
        }
    }
}

/// A constant that is no number is a Boolean, which Vulkan gives four bytes.
fn encode(text: &str, scalar: Option<Scalar>) -> Option<Vec<u8>> {
    let (value, bits) = match scalar {
        None => (["false", "true", "0", "1"].iter().position(|it| *it == text)? as u64 % 2, 32),
        Some(Scalar { number: Number::Float, bits }) => match bits {
            16 => (half::f16::from_f64(text.parse().ok()?).to_bits().into(), bits),
            32 => (text.parse::<f32>().ok()?.to_bits().into(), bits),
            _ => (text.parse::<f64>().ok()?.to_bits(), bits),
        },
        Some(Scalar { number, bits }) => {
            let hexadecimal = text.strip_prefix("0x");
            let value = hexadecimal.map_or(text.parse(), |digits| i128::from_str_radix(digits, 16));
            let range = match number == Number::Signed && hexadecimal.is_none() {
                true => -(1 << (bits - 1))..1 << (bits - 1),
                false => 0..1 << bits,
            };
            (value.ok().filter(|value| range.contains(value))? as u64, bits)
        }
    };
    Some(value.to_le_bytes()[..bits as usize / 8].to_vec())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_takes_the_type_of_its_constant() {
        let of = |number, bits| Some(Scalar { number, bits });
        assert_eq!(encode("true", None), Some(vec![1, 0, 0, 0]));
        assert_eq!(encode("2", None), None);
        assert_eq!(encode("1", of(Number::Float, 32)), Some(vec![0, 0, 0x80, 0x3f]));
        assert_eq!(encode("1", of(Number::Float, 16)), Some(vec![0, 0x3c]));
        assert_eq!(encode("-2", of(Number::Signed, 16)), Some(vec![0xfe, 0xff]));
        assert_eq!(encode("0xff", of(Number::Signed, 8)), Some(vec![0xff]));
        assert_eq!(encode("128", of(Number::Signed, 8)), None);
        assert_eq!(encode("-1", of(Number::Unsigned, 32)), None);
        assert_eq!(encode("1.5", of(Number::Unsigned, 64)), None);
    }
}
