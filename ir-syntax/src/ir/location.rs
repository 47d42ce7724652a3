//! Mesa's source locations, and the instructions that each one stands for.
//!
//! Mesa prints a location where it differs from that of the instruction before. For an instruction
//! that has none it prints nothing, and it prints the next location even if that is the old one. So
//! the lines under a comment start with those that have its location, and may go on with lines that
//! have none. The text does not mark where those start.

use super::{InstrId, InstrKind, Shader, Span, Symbol};

/// A comment such as `// 0xcb4 lights.frag:11:0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    pub span: Span,
    /// Where the instruction is in the SPIR-V module, in bytes.
    pub spirv_offset: u32,
    /// The file and the line, from 1. `None` if the module has no debug information.
    pub source: Option<(Symbol, u32)>,
}

impl Shader {
    /// For each instruction, by [`InstrId::index`], the location that it has.
    pub fn instr_locations(&self) -> Vec<Option<&Location>> {
        let mut located = vec![None; self.instrs.len()];
        let first_behind = |offset: u32| self.instrs.partition_point(|it| it.span.start < offset);
        let mut elisions: Vec<_> =
            self.functions.iter().flat_map(|it| &it.elisions).map(|it| it.start).collect();
        elisions.sort_unstable();
        for (index, location) in self.locations.iter().enumerate() {
            let next = self.locations.get(index + 1);
            let elision = elisions.get(elisions.partition_point(|&at| at < location.span.end));
            let end = next.map(|next| next.span.start).into_iter().chain(elision.copied()).min();
            let lines = first_behind(location.span.end)..first_behind(end.unwrap_or(u32::MAX));
            let is_repeated = next.is_some_and(|next| next.spirv_offset == location.spirv_offset);
            let lines: Vec<_> = lines.map(|line| InstrId(line as u32)).collect();
            for line in self.with_location(&lines, is_repeated) {
                located[line.index()] = Some(location);
            }
        }
        located
    }

    /// Of the lines under one comment, those that have its location.
    fn with_location<'a>(&self, lines: &'a [InstrId], is_repeated: bool) -> &'a [InstrId] {
        let Some(&first) = lines.first() else { return lines };
        // An `if` or a `loop` never has a location, and what a pass adds at the start of a block or
        // as an undefined value has no neighbour to take one from.
        let may_share = |&line: &InstrId| match self[line].kind {
            InstrKind::If | InstrKind::Loop => false,
            InstrKind::Undef => line == first,
            _ => self[line].block == self[first].block,
        };
        let shared = lines.iter().take_while(|line| may_share(line)).count();
        &lines[..if is_repeated && shared == lines.len() { 1 } else { shared }]
    }
}
