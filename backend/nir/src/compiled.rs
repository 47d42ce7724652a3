//! What compiling a shader yields, whatever the target.

pub mod peak;

use ir_syntax::ir::{InstrId, Stage, ValueId};
use smallstr::SmallString;
use smallvec::SmallVec;

use crate::{Instr, Program};

pub use peak::{Holder, PeakFacts, PeakRow};

// What each line has is kept in place: allocating it took a sixth of a compilation.
pub type InstructionText = SmallString<[u8; 40]>;
pub type RegisterNames = SmallString<[u8; 16]>;
/// Runs of lines, each as its first and its last.
pub type LineRuns = SmallVec<[(InstrId, InstrId); 2]>;

#[derive(Clone, Debug, PartialEq)]
pub struct Compiled<Figures> {
    pub wave: u8,
    /// From the header, or guessed from the operations when there is none.
    pub stage: Stage,
    /// In address order, without end padding. On R600 each clause follows the instruction that
    /// starts it.
    pub instructions: Vec<MachineInstr>,
    pub figures: Figures,
    /// One for each instruction of the shader, by [`InstrId::index`].
    pub lines: Vec<LineFacts>,
    /// One for each value of the shader, by [`ValueId::index`].
    pub values: Vec<ValueFacts>,
    /// `None` when no line is reached.
    pub peak: Option<PeakFacts>,
    pub unsupported: Vec<Unsupported>,
    /// What the code of a line takes for granted, in the order of the lines. A line can have
    /// several entries.
    pub assumed: Vec<(InstrId, String)>,
    /// A file for an assembler.
    pub assembly: String,
    /// What the assembler makes of it.
    pub binary: Vec<u8>,
}

impl<Figures> Compiled<Figures> {
    pub fn map_figures<New>(self, map: impl FnOnce(Figures) -> New) -> Compiled<New> {
        let Compiled {
            wave,
            stage,
            instructions,
            figures,
            lines,
            values,
            peak,
            unsupported,
            assumed,
            assembly,
            binary,
        } = self;
        let figures = map(figures);
        Compiled {
            wave,
            stage,
            instructions,
            figures,
            lines,
            values,
            peak,
            unsupported,
            assumed,
            assembly,
            binary,
        }
    }
}

/// For [`Compiled::assumed`]: what lowering took for granted, and what a back end does for each
/// instruction.
pub fn assumed(
    program: &Program,
    of_instr: impl Fn(&Instr) -> Option<String>,
) -> Vec<(InstrId, String)> {
    let by_lowering = program.assumed.iter().map(|it| (it.origin, it.reason.clone()));
    let by_back_end = program.instrs.iter().filter_map(|it| Some((it.origin, of_instr(it)?)));
    let mut found: Vec<_> = (by_lowering.chain(by_back_end))
        .filter_map(|(origin, reason)| Some((origin.instr()?, reason)))
        .collect();
    found.sort();
    found.dedup();
    found
}

#[derive(Clone, Debug, PartialEq)]
pub struct MachineInstr {
    /// The label that stands before it, if any.
    pub label: Option<String>,
    pub text: InstructionText,
    /// Where its encoding is in [`Compiled::binary`].
    pub bytes: std::ops::Range<usize>,
    pub origin: Option<InstrId>,
    /// The line behind the other half of a dual-issue instruction.
    pub second_origin: Option<InstrId>,
    /// An estimate of the cycles that it takes to issue.
    pub cycles: u32,
    /// On R600, the index of the control-flow instruction that starts its clause.
    pub clause: Option<u32>,
    /// On R600, the number of its ALU group, counted from 1.
    pub group: Option<u32>,
}

/// A count of registers. R600 has vector registers only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pressure {
    pub vgprs: u32,
    pub sgprs: u32,
}

impl std::iter::Sum for Pressure {
    fn sum<I: Iterator<Item = Pressure>>(parts: I) -> Pressure {
        parts.fold(Pressure::default(), |sum, part| Pressure {
            vgprs: sum.vgprs + part.vgprs,
            sgprs: sum.sgprs + part.sgprs,
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LineFacts {
    pub status: LineStatus,
    /// The registers that are live while the line runs; `None` for a line that is never reached.
    pub pressure: Option<Pressure>,
    /// Whether a spill or a reload is among its instructions.
    pub spills: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum LineStatus {
    /// It has machine instructions of its own.
    Emitted,
    /// Its work is done by the instructions of these lines.
    FoldedInto(SmallVec<[InstrId; 4]>),
    /// An earlier line computes the same value.
    SameAs(InstrId),
    /// It takes effect without an instruction, as an argument or a phi in the right register does.
    Free,
    /// Nothing needs its result.
    #[default]
    Unused,
    /// See [`Compiled::unsupported`].
    Unsupported,
    /// It should have instructions in the driver's code, but none was traced to it.
    Untraced,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ValueFacts {
    /// Where the value is when it is defined: `v4`, `s[2:3]`, `scc`. `None` if it never is in a
    /// register.
    pub register: Option<RegisterNames>,
    /// The registers that it takes.
    pub size: Pressure,
    /// Where it holds them.
    pub live: LineRuns,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unsupported {
    /// `None` when the reason concerns the whole shader.
    pub instr: Option<InstrId>,
    pub reason: String,
}

/// Why a value can differ between the lanes of a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Divergent {
    /// Its own operation gives each lane its own result.
    Inherently,
    /// It is computed from this divergent value.
    Source(ValueId),
    /// Lanes reach it by different paths, because of this `if` or this jump.
    Branch(InstrId),
    /// It may not be, but depends on a value from outside the fragment or on a line that we cannot
    /// judge.
    Assumed,
}
