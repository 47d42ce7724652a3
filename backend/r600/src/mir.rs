//! Selected code, on scalar temporaries that get a channel from scheduling and a register from
//! allocation.

use nir::Origin;
use smallvec::SmallVec;

use super::isa::{Field, Format, Instr, Op, sel};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Temp(pub usize);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TempInfo {
    pub channel: Option<usize>,
    /// An index into [`Storage::vectors`].
    pub vector: Option<usize>,
}

/// Up to four temporaries that must share a register.
#[derive(Clone, Debug, Default)]
pub(super) struct Vector {
    pub members: SmallVec<[Temp; 4]>,
    /// The register in which the hardware delivers them.
    pub input: Option<u32>,
}

/// Consecutive registers that the address register can index.
#[derive(Clone, Copy, Debug)]
pub(super) struct Array {
    pub rows: u32,
    pub channels: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Storage {
    pub temps: Vec<TempInfo>,
    pub vectors: Vec<Vector>,
    pub arrays: Vec<Array>,
}

impl Storage {
    pub(super) fn temp(&mut self, channel: Option<usize>) -> Temp {
        self.temps.push(TempInfo { channel, vector: None });
        Temp(self.temps.len() - 1)
    }

    pub(super) fn vector(&mut self, input: Option<u32>) -> usize {
        self.vectors.push(Vector { members: SmallVec::new(), input });
        self.vectors.len() - 1
    }

    /// Finds room for an array, beside an earlier one if it can. Returns the registers' index and
    /// its first channel.
    pub(super) fn array(&mut self, own: Array) -> (usize, usize) {
        let has_room = |other: &Array| other.rows >= own.rows && other.channels + own.channels <= 4;
        let index = self.arrays.iter().take(sel::CLAUSE_TEMPS as usize).position(has_room);
        let index = index.unwrap_or_else(|| {
            self.arrays.push(Array { channels: 0, ..own });
            self.arrays.len() - 1
        });
        self.arrays[index].channels += own.channels;
        (index, self.arrays[index].channels - own.channels)
    }

    pub(super) fn join(&mut self, vector: usize, temp: Temp) {
        if self.temps[temp.0].vector.replace(vector).is_none() {
            self.vectors[vector].members.push(temp);
        }
    }

    /// The channels that a vector's members have so far, as bits.
    pub(super) fn taken(&self, vector: usize) -> u8 {
        let channels =
            self.vectors[vector].members.iter().filter_map(|member| self.temps[member.0].channel);
        channels.fold(0, |mask, channel| mask | 1 << channel)
    }

    /// The channels that a temporary can still get, as bits.
    pub(super) fn open_channels(&self, temp: Temp) -> u8 {
        match self.temps[temp.0] {
            TempInfo { channel: Some(channel), .. } => 1 << channel,
            TempInfo { vector: Some(vector), .. } => 0xf & !self.taken(vector),
            _ => 0xf,
        }
    }

    pub(super) fn channel(&self, temp: Temp) -> usize {
        self.temps[temp.0].channel.unwrap_or(0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Element {
    pub array: usize,
    pub row: u32,
    pub channel: usize,
    pub is_relative: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Temp(Temp),
    Bits(u32),
    Constant {
        buffer: u32,
        word: u32,
    },
    /// A source number and a channel, such as those of a parameter.
    Special(u32, usize),
    Element(Element),
    /// The result of this slot in the group before.
    Previous(usize),
}

impl Source {
    /// The bits of a number that has no source number of its own.
    pub(super) fn literal(self) -> Option<u32> {
        match self {
            Source::Bits(bits) if !sel::INLINE_VALUES.contains(&bits) => Some(bits),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Operand {
    pub source: Source,
    pub neg: bool,
    pub abs: bool,
}

const SIGN: u32 = 1 << 31;

impl Operand {
    pub(super) fn is_plain(self) -> bool {
        !self.neg && !self.abs
    }

    /// The temporary that is read, whatever the modifiers.
    pub(super) fn temp(self) -> Option<Temp> {
        if let Source::Temp(temp) = self.source { Some(temp) } else { None }
    }

    pub(super) fn plain_temp(self) -> Option<Temp> {
        self.temp().filter(|_| self.is_plain())
    }

    pub(super) fn bits(self) -> Option<u32> {
        if let Source::Bits(bits) = self.source { Some(bits) } else { None }
    }

    pub(super) fn negated(self) -> Operand {
        self.bits().map_or(Operand { neg: !self.neg, ..self }, |bits| (bits ^ SIGN).into())
    }

    pub(super) fn absolute(self) -> Operand {
        self.bits().map_or(Operand { neg: false, abs: true, ..self }, |bits| (bits & !SIGN).into())
    }
}

impl From<Source> for Operand {
    fn from(source: Source) -> Self {
        Operand { source, neg: false, abs: false }
    }
}

impl From<Temp> for Operand {
    fn from(temp: Temp) -> Self {
        Source::Temp(temp).into()
    }
}

impl From<u32> for Operand {
    fn from(bits: u32) -> Self {
        Source::Bits(bits).into()
    }
}

/// What one slot of an operation reads and writes.
#[derive(Clone, Debug)]
pub(super) struct Lane {
    pub srcs: SmallVec<[Operand; 3]>,
    pub dest: Option<Temp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Placing {
    /// One lane, in any slot that has the unit.
    Single,
    /// Lanes from x on that all yield the first one's result, which the slot of its channel writes.
    Spread,
    /// Lanes in consecutive slots from this one on.
    From(usize),
}

#[derive(Clone, Debug)]
pub(super) struct Alu {
    pub op: Op,
    pub lanes: Vec<Lane>,
    pub placing: Placing,
    pub clamp: bool,
    /// The result goes here and not to a temporary.
    pub element: Option<Element>,
    /// A field that only this operation needs.
    pub extra: Option<(Field, u32)>,
}

impl Alu {
    pub(super) fn new(op: Op, placing: Placing, lanes: Vec<Lane>) -> Self {
        Alu { op, lanes, placing, clamp: false, element: None, extra: None }
    }

    pub(super) fn single(op: Op, placing: Placing, dest: Option<Temp>, srcs: &[Operand]) -> Self {
        Alu::new(op, placing, vec![Lane { srcs: srcs.into(), dest }])
    }

    /// Counting the lanes before this one takes an operation for each half of the wave.
    pub(super) fn op_of_lane(&self, lane: usize) -> Op {
        if self.op == Op::MBCNT_32LO_ACCUM_PREV_INT && lane == 1 {
            Op::MBCNT_32HI_INT
        } else {
            self.op
        }
    }

    /// Whether it works on the local data share, or takes a result from its queue.
    pub(super) fn uses_lds(&self) -> bool {
        self.op.format() == Format::Lds
            || self
                .operands()
                .any(|operand| matches!(operand.source, Source::Special(sel::LDS_POP, _)))
    }

    pub(super) fn reads_array(&self) -> bool {
        self.operands().any(|operand| matches!(operand.source, Source::Element(_)))
    }

    pub(super) fn operands(&self) -> impl Iterator<Item = Operand> {
        self.lanes.iter().flat_map(|lane| lane.srcs.iter().copied())
    }
}

/// A fetch, an export or a write to memory: an instruction on whole registers, which are yet to be
/// filled in.
#[derive(Clone, Debug)]
pub(super) struct Transfer {
    pub instr: Instr,
    /// The members of one vector, which the source swizzle selects where there is one.
    pub data: [Option<Temp>; 4],
    pub index: [Option<Temp>; 4],
    /// Each temporary with the component that it receives.
    pub results: SmallVec<[(Temp, u32); 4]>,
}

impl Transfer {
    pub(super) fn new(op: Op, fields: &[(Field, u32)]) -> Self {
        Transfer {
            instr: Instr::new(op, fields),
            data: [None; 4],
            index: [None; 4],
            results: SmallVec::new(),
        }
    }

    pub(super) fn reads(&self) -> impl Iterator<Item = Temp> {
        self.data.into_iter().chain(self.index).flatten()
    }

    pub(super) fn writes(&self) -> impl Iterator<Item = Temp> {
        self.results.iter().map(|result| result.0)
    }
}

#[derive(Clone, Debug)]
pub(super) enum Work {
    Alu(Alu),
    /// Fetches that stay together, in a clause that this operation starts.
    Fetch(Op, Vec<Transfer>),
    Control(Box<Transfer>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    /// Only its operands hold it in place.
    Free,
    /// It keeps its place among the others that are not free.
    Kept,
    /// Also, it must be in the same ALU clause as the one before it.
    Attached,
}

#[derive(Clone, Debug)]
pub(super) struct Task {
    pub work: Work,
    pub order: Order,
    pub origin: Origin,
}

pub(super) type Temps = SmallVec<[Temp; 8]>;

impl Task {
    pub(super) fn alu(&self) -> Option<&Alu> {
        if let Work::Alu(alu) = &self.work { Some(alu) } else { None }
    }

    pub(super) fn reads(&self) -> Temps {
        match &self.work {
            Work::Alu(alu) => alu.operands().filter_map(Operand::temp).collect(),
            Work::Fetch(_, fetches) => fetches.iter().flat_map(Transfer::reads).collect(),
            Work::Control(transfer) => transfer.reads().collect(),
        }
    }

    pub(super) fn writes(&self) -> Temps {
        match &self.work {
            Work::Alu(alu) => alu.lanes.iter().filter_map(|lane| lane.dest).collect(),
            Work::Fetch(_, fetches) => fetches.iter().flat_map(Transfer::writes).collect(),
            Work::Control(transfer) => transfer.writes().collect(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flow {
    /// The block before it ends with the predicate.
    If,
    Else,
    EndIf,
    Loop,
    EndLoop,
    Break,
    Continue,
}

#[derive(Clone, Debug)]
pub(super) struct Block {
    pub tasks: Vec<Task>,
    pub then: Option<(Flow, Origin)>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Program {
    pub blocks: Vec<Block>,
    pub storage: Storage,
    /// The registers that the hardware fills before the shader starts, whether or not it reads
    /// them.
    pub input_registers: u32,
}

impl Program {
    /// How often each temporary is read.
    pub(super) fn read_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.storage.temps.len()];
        self.blocks
            .iter()
            .flat_map(|block| &block.tasks)
            .flat_map(Task::reads)
            .for_each(|temp| counts[temp.0] += 1);
        counts
    }
}

/// Adds to a small set, and says whether the item is in it afterwards.
pub(super) fn admit<T: PartialEq>(set: &mut SmallVec<[T; 4]>, item: T, limit: usize) -> bool {
    let is_known = set.contains(&item);
    let fits = is_known || set.len() < limit;
    if fits && !is_known {
        set.push(item);
    }
    fits
}
