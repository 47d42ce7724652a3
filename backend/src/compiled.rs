//! What compiling a shader yields, whatever the target.

pub(crate) mod peak;

use ir_syntax::ir::{InstrId, Stage, ValueId};

use crate::Target;
pub use peak::{Holder, PeakFacts, PeakRow};

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Compiled {
    pub target: Target,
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
    /// A file for an assembler.
    pub assembly: String,
    /// What the assembler makes of it.
    pub binary: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MachineInstr {
    /// The label that stands before it, if any.
    pub label: Option<String>,
    pub text: String,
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

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Figures {
    Gcn(GcnFigures),
    R600(R600Figures),
    /// There is no code, and a [`Pressure`] counts divergent and uniform 32-bit components.
    Components,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct R600Figures {
    pub alu_groups: u32,
    /// The slots of those groups that hold an instruction.
    pub used_slots: u32,
    pub slots_per_group: u32,
    /// Without the clause temporaries.
    pub gprs: u32,
    /// The entries of the control-flow stack.
    pub stack: u32,
    pub dwords: u32,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GcnFigures {
    /// The peak of live registers before scheduling.
    pub demand: Pressure,
    /// The registers that the hardware allocates to a wave.
    pub allocated: Pressure,
    pub spilled: Pressure,
    /// In waves of the shader's own size.
    pub waves_per_simd: u32,
    /// What has to give way for another wave. Empty when the SIMD is full.
    pub limits: Vec<Limit>,
    /// The lanes of a workgroup. Where the text does not settle them, `waves_per_simd` is an upper
    /// bound.
    pub workgroup_lanes: Option<u32>,
    /// The LDS of a workgroup. The same holds where that is not settled.
    pub lds_bytes: Option<u32>,
    /// A workgroup spreads over two compute units.
    pub is_wgp_mode: bool,
    /// Pairs of a wave count that this shader can reach and the most VGPRs that allow it, from the
    /// most waves down.
    pub occupancy_steps: Vec<(u32, u32)>,
}

/// What keeps a SIMD from holding more waves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Vgprs,
    Sgprs,
    Lds,
    /// There is room for more waves, but not for a whole workgroup, or no barrier is left for one.
    Workgroup,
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
#[non_exhaustive]
pub struct LineFacts {
    pub fate: Fate,
    /// The registers that are live while the line runs; `None` for a line that is never reached.
    pub pressure: Option<Pressure>,
    /// Whether a spill or a reload is among its instructions.
    pub spills: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Fate {
    /// It has machine instructions of its own.
    Emitted,
    /// Its work is done by the instructions of these lines.
    FoldedInto(Vec<InstrId>),
    /// An earlier line computes the same value.
    SameAs(InstrId),
    /// It takes effect without an instruction, as an argument or a phi in the right register does.
    Free,
    /// Nothing needs its result.
    #[default]
    Unused,
    /// See [`Compiled::unsupported`].
    Unsupported,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ValueFacts {
    /// Where the value is when it is defined: `v4`, `s[2:3]`, `scc`. `None` if it never is in a
    /// register.
    pub register: Option<String>,
    /// The registers that it takes.
    pub size: Pressure,
    /// The runs of lines, first and last, over which it holds them.
    pub live: Vec<(InstrId, InstrId)>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unsupported {
    /// `None` when the reason concerns the whole shader.
    pub instr: Option<InstrId>,
    pub reason: String,
}

impl Unsupported {
    pub fn new(instr: Option<InstrId>, reason: String) -> Self {
        Unsupported { instr, reason }
    }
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
