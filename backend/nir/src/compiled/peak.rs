//! What holds the registers at a shader's peak, in terms of its text.

use std::ops::Range;

use ir_syntax::ir::{InstrId, InstrKind, RegisterId, Shader, ValueId};

use super::Pressure;

/// The line with the most live VGPRs, and among those the most SGPRs.
#[derive(Clone, Debug, PartialEq)]
pub struct PeakFacts {
    pub line: InstrId,
    pub pressure: Pressure,
    /// Each live register is in exactly one row, so their sizes add up to `pressure`.
    pub rows: Vec<PeakRow>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PeakRow {
    pub holder: Holder,
    /// Where the registers' contents are first written.
    pub register: Option<super::RegisterNames>,
    /// Only the components that are still needed.
    pub size: Pressure,
    /// Over how many NIR instructions the registers are held.
    pub instructions: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    Value(ValueId),
    /// The wave starts with it. The value that names it, if one does, comes later or from outside a
    /// fragment.
    Input(Option<ValueId>),
    /// A value of a later line that the compiler has moved up.
    Early(ValueId),
    /// The compiler's own, made for this line or for the shader as a whole.
    Temporary(Option<InstrId>),
    /// The registers that an R600 shader indexes.
    Arrays,
    /// A register of the dialects before 23.3.
    Register(RegisterId),
}

/// Names registers as a reader of one line would.
pub struct Viewpoint<'a> {
    shader: &'a Shader,
    line: InstrId,
    /// The lines of its function that follow it.
    later: Range<usize>,
    /// By value: whether this line, a later one or the next iteration reads it.
    is_still_read: Vec<bool>,
}

impl<'a> Viewpoint<'a> {
    pub fn new(shader: &'a Shader, line: InstrId) -> Self {
        let mut functions = shader.functions.iter().map(|function| function.instrs.range());
        let function = functions.find(|instrs| instrs.contains(&line.index())).unwrap_or_default();
        let mut is_still_read = vec![false; shader.values.len()];
        for reader in function.clone().map(|index| InstrId(index as u32)) {
            if reader >= line || shader[reader].kind == InstrKind::Phi {
                let sources = shader.srcs(reader).iter().filter_map(|src| src.value());
                let read =
                    sources.filter(|&value| reader >= line || shader[value].def > Some(reader));
                read.for_each(|value| is_still_read[value.index()] = true);
            }
        }
        Viewpoint { shader, line, later: line.index() + 1..function.end, is_still_read }
    }

    pub fn is_ahead(&self, value: ValueId) -> bool {
        self.shader[value].def.is_some_and(|def| self.later.contains(&def.index()))
    }

    /// Moves and vectors give one register several names. The best is defined by now, and is still
    /// to be read.
    pub fn offer(&self, best: &mut Option<ValueId>, value: ValueId) {
        let rank = |&value: &ValueId| {
            (self.is_ahead(value), !self.is_still_read[value.index()], self.shader[value].def)
        };
        *best = best.iter().copied().chain([value]).min_by_key(rank);
    }

    pub fn holder(
        &self,
        value: Option<ValueId>,
        is_input: bool,
        made_for: Option<InstrId>,
    ) -> Holder {
        match value {
            Some(value) if self.shader[value].def.is_some() && !self.is_ahead(value) => {
                Holder::Value(value)
            }
            Some(value) if self.is_ahead(value) && !is_input => Holder::Early(value),
            _ if is_input || value.is_some() => Holder::Input(value),
            _ => Holder::Temporary(
                made_for
                    .map(|line| if self.later.contains(&line.index()) { self.line } else { line }),
            ),
        }
    }
}
