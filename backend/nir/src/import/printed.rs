//! The constants that a fragment does not define, but prints beside their uses: `%7 (0xff0)`.

use ir_syntax::ir::{InstrId, Shader, ValueId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use world::float::{self, Rounding};
use world::mask;

use super::{Importer, Size};

#[derive(Clone, Copy)]
enum Number {
    Bits(u64),
    Truth(bool),
    /// Mesa prints six decimals.
    Rounded(f64),
}

pub(super) struct Printed(SmallVec<[Number; 2]>);

/// The first spelling counts, and any behind an `=` repeats it.
fn number(text: &str) -> Option<Number> {
    let text = text.split('=').next()?.trim();
    Some(match text.strip_prefix("0x") {
        Some(digits) => Number::Bits(u64::from_str_radix(digits.trim(), 16).ok()?),
        None => (text.parse().map(Number::Truth).ok())
            .or_else(|| text.parse().map(|whole: i128| Number::Bits(whole as u64)).ok())
            .or_else(|| text.parse().map(Number::Rounded).ok())?,
    })
}

/// Of a value's spellings, an exact one wins.
pub(super) fn constants(shader: &Shader) -> FxHashMap<ValueId, Printed> {
    let mut found: FxHashMap<ValueId, Printed> = FxHashMap::default();
    for (value, text) in &shader.inline_constants {
        if let Some(numbers) = text.split(',').take(16).map(number).collect()
            && found.get(value).is_none_or(Printed::is_rounded)
        {
            found.insert(*value, Printed(numbers));
        }
    }
    found
}

impl Printed {
    fn is_rounded(&self) -> bool {
        self.0.iter().any(|number| matches!(number, Number::Rounded(_)))
    }

    /// The bits are 0 if the spelling does not tell them.
    pub(super) fn size(&self) -> Size {
        let bits = |number: &Number| match *number {
            Number::Truth(_) => 1,
            Number::Bits(bits)
                if u32::try_from(bits).is_err() && i32::try_from(bits as i64).is_err() =>
            {
                64
            }
            _ => 0,
        };
        (self.0.iter().map(bits).max().unwrap_or(0), self.0.len() as u8)
    }

    /// `None` if the uses ask for a size that the numbers do not have.
    pub(super) fn encode(&self, (bits, components): Size) -> Option<SmallVec<[u64; 2]>> {
        let encode = |number: &Number| match *number {
            Number::Bits(number) => Some(number & mask(bits)),
            Number::Truth(is_true) => Some(if is_true { mask(bits) } else { 0 }),
            Number::Rounded(real) => {
                (bits >= 16).then(|| float::encode(real, bits, Rounding::NearestEven))
            }
        };
        (self.0.len() == components.into()).then(|| self.0.iter().map(encode).collect())?
    }
}

impl Importer<'_> {
    pub(super) fn note_rounded_constants(&mut self, id: InstrId) {
        for value in self.shader.srcs(id).iter().filter_map(|src| src.value()) {
            if self.outside.constant(value).is_some_and(Printed::is_rounded) {
                self.b.guess(
                    "the text has only six decimals of a constant: taken to be exact".into(),
                );
            }
        }
    }
}
