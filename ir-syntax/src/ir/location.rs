//! Mesa's source locations, and the instructions that each one stands for.
//!
//! Mesa prints a location where it differs from that of the instruction before. For an instruction
//! that has none it prints nothing, and it prints the next location even if that is the old one. So
//! the lines under a comment start with those that have its location, and may go on with lines that
//! have none. The text does not mark where those start, so a location is taken to end at the first
//! line of a kind that passes add with none.

use super::{Dest, Instr, InstrId, InstrKind, Shader, Span, Stage, Symbol};
use crate::ops::{AluFact, AluOp, BaseType, Effect, Fact, Intrinsic, Memory};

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
        if self.locations.is_empty() {
            return located;
        }
        let plumbing = self.plumbing();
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
            for line in self.with_location(&lines, is_repeated, &plumbing) {
                located[line.index()] = Some(location);
            }
        }
        located
    }

    /// Of the lines under one comment, those that have its location.
    fn with_location<'a>(
        &self,
        lines: &'a [InstrId],
        is_repeated: bool,
        plumbing: &[bool],
    ) -> &'a [InstrId] {
        let Some(&first) = lines.first() else { return lines };
        // A new instruction takes its location from the one beside it, and the start of a block has
        // none to give. Nor do the ends of a function, where inputs and outputs are put.
        let may_share = |&line: &InstrId| match self[line].kind {
            InstrKind::If | InstrKind::Loop => false,
            _ if line == first => true,
            _ if self[line].block != self[first].block => false,
            InstrKind::Undef => false,
            _ if self.is_same_operation(line, first) => true,
            // The copies that take a shader out of SSA form.
            InstrKind::Alu(alu) if alu.op == AluOp::mov => false,
            _ => !plumbing[line.index()],
        };
        let shared = lines.iter().take_while(|line| may_share(line)).count();
        // The last line has no location, and nothing tells how many before it.
        &lines[..if is_repeated && shared == lines.len() { 1 } else { shared }]
    }

    fn is_same_operation(&self, one: InstrId, other: InstrId) -> bool {
        match (&self[one].kind, &self[other].kind) {
            (InstrKind::Alu(one), InstrKind::Alu(other)) => one.op == other.op,
            (InstrKind::Intrinsic(one, _), InstrKind::Intrinsic(other, _)) => one == other,
            _ => false,
        }
    }

    /// For each instruction: whether it reads an input, writes an output, or does nothing but pack
    /// an output or find its address.
    fn plumbing(&self) -> Vec<bool> {
        let mut plumbing = vec![false; self.instrs.len()];
        let mut is_computed_with = vec![false; self.instrs.len()];
        // A phi can stand before its source.
        for phi in self.instrs.iter().filter(|instr| instr.kind == InstrKind::Phi) {
            self.definers(phi).for_each(|source| is_computed_with[source.index()] = true);
        }
        for (index, instr) in self.instrs.iter().enumerate().rev() {
            let only_carries = !is_computed_with[index];
            plumbing[index] = match instr.kind {
                InstrKind::Intrinsic(op, _) if self.is_input_or_output(op) => true,
                InstrKind::Intrinsic(op, _) => {
                    only_carries && op.effect().is_none() && instr.dest != Dest::None
                }
                InstrKind::Alu(alu) => {
                    let is_float = alu.op.info().output.base == BaseType::Float;
                    only_carries && !is_float && !alu.op.is(AluFact::Select)
                }
                InstrKind::Const(_) | InstrKind::Undef => only_carries,
                _ => false,
            };
            if !plumbing[index] {
                self.definers(instr).for_each(|source| is_computed_with[source.index()] = true);
            }
        }
        plumbing
    }

    fn definers(&self, instr: &Instr) -> impl Iterator<Item = InstrId> {
        self[instr.srcs].iter().filter_map(|src| self[src.value()?].def)
    }

    fn is_input_or_output(&self, op: Intrinsic) -> bool {
        // These stages have no shared memory, nor a buffer that the driver names, but for outputs.
        let passes_vertices = matches!(
            self.header.stage,
            Some(Stage::Vertex | Stage::TessControl | Stage::TessEval | Stage::Geometry)
        );
        match (op.effect(), op.memory()) {
            (_, Some(Memory::Input | Memory::Output)) => true,
            (Some(Effect::Store), Some(Memory::Shared | Memory::Buffer)) => passes_vertices,
            _ => op.is(Fact::Export),
        }
    }
}
