//! Lays out control flow and clauses, works out the depth of the stack, and encodes it all.

use ir_syntax::ir::Stage;
use nir::Origin;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::allocate::Allocation;
use super::isa::{Field, Format, Instr, Op, T, sel, swizzle};
use super::mir::{Element, Flow, Source, Storage, Temp, Transfer, admit};
use super::schedule::{AluClause, Clause, Locks, Scheduled, Slot};
use super::{Chip, Class};

pub(super) struct Assembled {
    pub words: Vec<u32>,
    /// By the dword at which an instruction starts.
    pub origins: FxHashMap<usize, Origin>,
    /// In entries of four elements.
    pub stack: u32,
    pub unsupported: Vec<(Origin, String)>,
}

/// An `if` or a loop that is open, by the indices of its control-flow instructions.
enum Frame {
    If { jump: usize, otherwise: Option<usize> },
    Loop { start: usize },
}

struct Assembler<'a> {
    chip: Chip,
    storage: &'a Storage,
    allocation: &'a Allocation,
    steps: Vec<(Instr, Origin)>,
    /// The clauses, whose addresses count from their own start until the control flow is complete.
    body: Assembled,
    frames: Vec<Frame>,
    /// The breaks and continues of each open loop.
    exits: Vec<Vec<usize>>,
}

pub(super) fn assemble(
    code: &Scheduled,
    allocation: &Allocation,
    chip: Chip,
    stage: Stage,
) -> Assembled {
    let blank = || Assembled {
        words: Vec::new(),
        origins: FxHashMap::default(),
        stack: 0,
        unsupported: Vec::new(),
    };
    let mut assembler = Assembler {
        chip,
        storage: &code.storage,
        allocation,
        steps: Vec::new(),
        body: blank(),
        frames: Vec::new(),
        exits: Vec::new(),
    };
    if stage == Stage::Vertex {
        assembler.step(Instr::new(Op::CALL_FS, &[]), Origin::NONE);
    }
    // The driver gives these stages an entry even without control flow.
    assembler.body.stack =
        matches!(stage, Stage::Vertex | Stage::TessControl | Stage::TessEval).into();
    for (index, clause) in code.clauses.iter().enumerate() {
        match clause {
            Clause::Alu(clause) => assembler.alu_clause(clause),
            Clause::Fetch(op, fetches) => assembler.fetch_clause(*op, fetches),
            Clause::Control(transfer, origin) => {
                _ = assembler.step(assembler.transfer(transfer), *origin)
            }
            Clause::Flow(Flow::Else, _)
                if matches!(code.clauses.get(index + 1), Some(Clause::Flow(Flow::EndIf, _))) => {}
            Clause::Flow(flow, origin) => assembler.flow(*flow, *origin),
        }
    }
    assembler.end();
    let Assembler { steps, body, .. } = assembler;
    let start = (2 * steps.len()).next_multiple_of(4);
    let mut whole = Assembled { stack: body.stack, unsupported: body.unsupported, ..blank() };
    for (mut instr, origin) in steps {
        if instr.op.format() == Format::Clause || matches!(instr.op, Op::TEX | Op::VTX | Op::GDS) {
            instr[Field::Address] += start as u32 / 2;
        }
        whole.encode(chip.class, &instr, origin);
    }
    if !body.words.is_empty() {
        whole.words.resize(start, 0);
    }
    whole.words.extend(body.words);
    whole
        .origins
        .extend(body.origins.into_iter().map(|(address, origin)| (start + address, origin)));
    whole
}

impl Assembled {
    fn encode(&mut self, class: Class, instr: &Instr, origin: Origin) {
        self.origins.insert(self.words.len(), origin);
        if let Err(field) = instr.encode(class, &mut self.words) {
            let reason = format!(
                "{} is too large for the field {field:?} of {}",
                instr[field],
                instr.op.name()
            );
            self.unsupported.push((origin, reason));
        }
    }
}

impl Assembler<'_> {
    fn step(&mut self, mut instr: Instr, origin: Origin) -> usize {
        instr[Field::Barrier] = 1;
        self.steps.push((instr, origin));
        self.steps.len() - 1
    }

    fn aim(&mut self, from: usize, to: usize) {
        self.steps[from].0[Field::Address] = to as u32;
    }

    fn flow(&mut self, flow: Flow, origin: Origin) {
        let add = |this: &mut Self, op: Op| this.step(Instr::new(op, &[]), origin);
        match flow {
            Flow::If => {
                self.push(origin);
                let jump = add(self, Op::JUMP);
                self.frames.push(Frame::If { jump, otherwise: None });
            }
            Flow::Else => {
                let index = add(self, Op::ELSE);
                if let Some(Frame::If { otherwise, .. }) = self.frames.last_mut() {
                    *otherwise = Some(index);
                }
            }
            Flow::Loop => {
                self.exits.push(Vec::new());
                self.note_depth(self.frames.len() + 1);
                let start = add(self, Op::LOOP_START_DX10);
                self.frames.push(Frame::Loop { start });
            }
            Flow::Break | Flow::Continue => {
                let exit =
                    add(self, if flow == Flow::Break { Op::LOOP_BREAK } else { Op::LOOP_CONTINUE });
                self.exits.last_mut().into_iter().for_each(|exits| exits.push(exit));
            }
            Flow::EndIf | Flow::EndLoop => match self.frames.pop() {
                Some(Frame::If { jump, otherwise }) => self.end_if(jump, otherwise, origin),
                Some(Frame::Loop { start }) => {
                    let end = add(self, Op::LOOP_END);
                    self.aim(start, end + 1);
                    self.aim(end, start + 1);
                    self.exits.pop().into_iter().flatten().for_each(|exit| self.aim(exit, end));
                }
                None => {}
            },
        }
    }

    /// Records the stack that this many open frames need, and returns it in elements.
    fn note_depth(&mut self, frames: usize) -> u32 {
        let (loops, pushes) = (self.exits.len() as u32, (frames - self.exits.len()) as u32);
        let reserved = match self.chip.class {
            Class::Cayman => 2,
            _ if pushes == 0 => 0,
            Class::Evergreen => 1,
            _ => 2,
        };
        let elements = loops * self.chip.stack_row() + pushes + reserved;
        self.body.stack = self.body.stack.max(elements.div_ceil(4));
        elements
    }

    /// Saves the active lanes before the last clause, which ends with a predicate.
    fn push(&mut self, origin: Origin) {
        let elements = self.note_depth(self.frames.len() + 1);
        let Some((mut clause, clause_origin)) = self.steps.pop() else { return };
        if self.chip.needs_separate_push(self.exits.len() as u32, elements) {
            self.step(
                Instr::new(Op::PUSH, &[(Field::Address, self.steps.len() as u32 + 1)]),
                origin,
            );
        } else {
            clause.op = Op::ALU_PUSH_BEFORE;
        }
        self.step(clause, clause_origin);
    }

    fn end_if(&mut self, jump: usize, otherwise: Option<usize>, origin: Origin) {
        match self.steps.last_mut() {
            Some((last, _)) if last.op == Op::ALU => last.op = Op::ALU_POP_AFTER,
            _ => {
                let fields = [(Field::PopCount, 1), (Field::Address, self.steps.len() as u32 + 1)];
                self.step(Instr::new(Op::POP, &fields), origin);
            }
        }
        // Whichever skips the last branch also skips its pop, and so pops itself.
        let skipper = otherwise.unwrap_or(jump);
        self.aim(jump, skipper);
        self.aim(skipper, self.steps.len());
        self.steps[skipper].0[Field::PopCount] = 1;
    }

    fn end(&mut self) {
        match self.steps.last_mut() {
            _ if self.chip.class == Class::Cayman => {
                _ = self.step(Instr::new(Op::CF_END, &[]), Origin::NONE)
            }
            Some((last, _)) if last.op == Op::EXPORT_DONE => last[Field::End] = 1,
            _ => _ = self.step(Instr::new(Op::NOP, &[(Field::End, 1)]), Origin::NONE),
        }
    }

    fn register(&self, temp: Temp) -> Option<u32> {
        self.allocation.registers[temp.0]
    }

    fn transfer(&self, transfer: &Transfer) -> Instr {
        let mut instr = transfer.instr.clone();
        let shared = |temps: [Option<Temp>; 4]| {
            temps.into_iter().find_map(|temp| self.register(temp?)).unwrap_or(0)
        };
        (instr[Field::SrcGpr], instr[Field::IndexGpr]) =
            (shared(transfer.data), shared(transfer.index));
        for (temp, select) in transfer.data.into_iter().zip(Field::SRC) {
            temp.into_iter().for_each(|temp| instr[select] = self.storage.channel(temp) as u32);
        }
        Field::DST.into_iter().for_each(|select| instr[select] = swizzle::MASKED);
        for &(temp, component) in &transfer.results {
            if let Some(gpr) = self.register(temp) {
                (instr[Field::DstGpr], instr[Field::DST[self.storage.channel(temp)]]) =
                    (gpr, component);
            }
        }
        // A read by a control-flow instruction has one register for both directions.
        if instr.op.format() == Format::Memory && !transfer.results.is_empty() {
            instr[Field::SrcGpr] = instr[Field::DstGpr];
        }
        instr
    }

    fn fetch_clause(&mut self, op: Op, fetches: &[(Transfer, Origin)]) {
        let start = self.body.words.len().next_multiple_of(4);
        self.body.words.resize(start, 0);
        let fields = [
            (Field::Address, start as u32 / 2),
            (Field::Count, fetches.len() as u32 - 1),
            (Field::ValidPixels, fetches[0].0.instr[Field::ValidPixels]),
        ];
        self.step(Instr::new(op, &fields), Origin::NONE);
        for (fetch, origin) in fetches {
            self.body.encode(self.chip.class, &self.transfer(fetch), *origin);
        }
    }

    fn alu_clause(&mut self, clause: &AluClause) {
        let start = self.body.words.len() as u32 / 2;
        for group in &clause.groups {
            let mut literals = SmallVec::new();
            for (nth, slot) in group.iter().enumerate() {
                let mut instr = self.slot(slot, &clause.locks, &mut literals);
                instr[Field::Last] = u32::from(nth + 1 == group.len());
                self.body.encode(self.chip.class, &instr, slot.origin);
            }
            literals.resize(literals.len().next_multiple_of(2), 0);
            self.body.words.extend(literals);
        }
        let count = self.body.words.len() as u32 / 2 - start;
        let mut instr = Instr::new(Op::ALU, &[(Field::Address, start), (Field::Count, count - 1)]);
        for (lock, [bank, lines, line]) in clause.locks.iter().zip(Field::KCACHE) {
            (instr[bank], instr[lines], instr[line]) =
                (lock.buffer, lock.last - lock.first + 1, lock.first);
        }
        self.step(instr, Origin::NONE);
    }

    fn row(&self, element: Element) -> u32 {
        (self.allocation.arrays[element.array] + element.row).min(sel::CLAUSE_TEMPS - 1)
    }

    fn slot(&self, slot: &Slot, locks: &Locks, literals: &mut SmallVec<[u32; 4]>) -> Instr {
        let (alu, lane) = (&slot.alu, &slot.alu.lanes[0]);
        let fields = [
            (Field::DstChan, slot.channel as u32),
            (Field::BankSwizzle, slot.swizzle),
            (Field::Clamp, alu.clamp.into()),
        ];
        let mut instr = Instr::new(alu.op, &fields);
        if let Some(gpr) =
            alu.element.map(|element| self.row(element)).or_else(|| self.register(lane.dest?))
        {
            (instr[Field::DstGpr], instr[Field::Write]) = (gpr, 1);
            instr[Field::DstRel] = alu.element.is_some_and(|element| element.is_relative).into();
        }
        alu.extra.into_iter().for_each(|(field, value)| instr[field] = value);
        for (nth, operand) in lane.srcs.iter().enumerate() {
            let (number, channel) = self.source(operand.source, locks, literals);
            (instr[Field::SEL[nth]], instr[Field::CHAN[nth]]) = (number, channel as u32);
            instr[Field::REL[nth]] =
                matches!(operand.source, Source::Element(element) if element.is_relative).into();
            instr[Field::NEG[nth]] = operand.neg.into();
            Field::ABS.get(nth).into_iter().for_each(|&abs| instr[abs] = operand.abs.into());
        }
        instr
    }

    fn source(
        &self,
        source: Source,
        locks: &Locks,
        literals: &mut SmallVec<[u32; 4]>,
    ) -> (u32, usize) {
        match source {
            Source::Temp(temp) => (self.register(temp).unwrap_or(0), self.storage.channel(temp)),
            Source::Element(element) => (self.row(element), element.channel),
            Source::Special(number, channel) => (number, channel),
            Source::Previous(T) => (sel::PS, 0),
            Source::Previous(slot) => (sel::PV, slot),
            Source::Bits(bits) => {
                match sel::INLINE_VALUES.iter().position(|&inline| inline == bits) {
                    Some(nth) => (sel::INLINE + nth as u32, 0),
                    None => {
                        admit(literals, bits, 4);
                        (
                            sel::LITERAL,
                            literals.iter().position(|&other| other == bits).unwrap_or(0),
                        )
                    }
                }
            }
            Source::Constant { buffer, word } => {
                let holder = locks.iter().position(|lock| {
                    lock.buffer == buffer && (lock.first..=lock.last).contains(&(word / 64))
                });
                let set = holder.expect("scheduling locks every constant that a clause reads");
                (
                    sel::KCACHE + 32 * set as u32 + word / 4 - 16 * locks[set].first,
                    word as usize % 4,
                )
            }
        }
    }
}
