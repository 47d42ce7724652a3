//! The instructions, and what they leave out or take for granted, each with its place in the
//! document.

use backend::LineStatus;
use ir_syntax::ir::{InstrId, Span};

use super::{MachineCode, is_error};
use crate::driver_code::Provenance;
use crate::sources::{SourceLine, source_lines};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instruction<'a> {
    /// The label that stands before it.
    pub label: Option<&'a str>,
    pub text: &'a str,
    /// In the order of memory.
    pub bytes: &'a [u8],
    /// The line that it came from.
    pub origin: Option<Span>,
    /// Every line whose work it does: its own, then those that were folded into them.
    pub sources: Vec<Span>,
    /// The line of GLSL or HLSL behind `origin`.
    pub source_line: Option<SourceLine>,
    /// `None` in our own code.
    pub provenance: Option<Provenance>,
}

/// A part of the shader that has no code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unsupported<'a> {
    /// `None` when the reason concerns the whole shader.
    pub span: Option<Span>,
    pub reason: &'a str,
    /// It stands for one of [`MachineCode::errors`].
    pub is_error: bool,
}

/// Something that a line's code rests on, and that the text does not say.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assumption {
    pub span: Span,
    pub reason: String,
}

impl MachineCode {
    /// In address order, without end padding.
    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'_>> {
        let (folded, source_lines) = (self.folded_lines(), source_lines(self.shader()));
        self.compiled.instructions.iter().enumerate().map(move |(index, machine)| {
            let own = machine.origin.into_iter().chain(machine.second_origin);
            let guests = own.clone().filter_map(|host| folded.get(host.index())).flatten().copied();
            let provenance = self.provenance(index);
            let traced = provenance.iter().flat_map(|it| it.lines.iter().copied());
            let mut sources: Vec<Span> = traced.collect();
            for line in own.chain(guests).map(|line| self.span_of(line)) {
                sources.extend((!sources.contains(&line)).then_some(line));
            }
            Instruction {
                label: machine.label.as_deref(),
                text: &machine.text,
                bytes: self.binary().get(machine.bytes.clone()).unwrap_or_default(),
                origin: machine.origin.map(|line| self.span_of(line)),
                sources,
                provenance,
                source_line: self
                    .placing_line(index, &source_lines)
                    .and_then(|line| source_lines[line.index()].clone()),
            }
        })
    }

    pub fn instruction_count(&self) -> u32 {
        self.compiled.instructions.len() as u32
    }

    /// A file for an assembler.
    pub fn assembly(&self) -> &str {
        &self.compiled.assembly
    }

    /// What the assembler makes of it.
    pub fn binary(&self) -> &[u8] {
        &self.compiled.binary
    }

    pub fn unsupported(&self) -> impl Iterator<Item = Unsupported<'_>> {
        self.compiled.unsupported.iter().map(|part| Unsupported {
            span: part.instr.map(|line| self.span_of(line)),
            reason: &part.reason,
            is_error: is_error(&part.reason),
        })
    }

    /// In the order of the lines, of which one can have several.
    pub fn assumed(&self) -> impl Iterator<Item = Assumption> {
        let assumptions = self.assumptions().into_iter();
        assumptions.map(|(line, reason)| Assumption { span: self.span_of(line), reason })
    }

    /// For each line, those that were folded into it.
    fn folded_lines(&self) -> Vec<Vec<InstrId>> {
        let mut folded = vec![Vec::new(); self.compiled.lines.len()];
        for (facts, line) in self.compiled.lines.iter().zip((0..).map(InstrId)) {
            if let LineStatus::FoldedInto(hosts) = &facts.status {
                hosts.iter().for_each(|host| folded[host.index()].push(line));
            }
        }
        folded
    }
}
