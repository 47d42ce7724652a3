//! Which NIR instruction a piece of code answers for.

use ir_syntax::ir::InstrId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Origin(u32);

impl Origin {
    /// Code that belongs to the shader as a whole, such as its prologue.
    pub const NONE: Origin = Origin(u32::MAX);

    pub fn instr(self) -> Option<InstrId> {
        (self != Self::NONE).then_some(InstrId(self.0))
    }
}

impl From<InstrId> for Origin {
    fn from(instr: InstrId) -> Self {
        Origin(instr.0)
    }
}

impl Default for Origin {
    fn default() -> Self {
        Self::NONE
    }
}
