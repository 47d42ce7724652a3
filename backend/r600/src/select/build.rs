//! Emits tasks, copying the operands that an instruction cannot take as they are.

use smallvec::SmallVec;

use super::{Selection, Selector, Words};
use crate::Class;
use crate::isa::{Field, Format, Op, Unit, swizzle};
use crate::mir::{Alu, Lane, Operand, Order, Placing, Source, Task, Temp, Transfer, Work, admit};

pub(super) type Parts = [Option<Operand>; 4];

pub(super) fn parts(words: &[Operand]) -> Parts {
    std::array::from_fn(|nth| words.get(nth).copied())
}

pub(super) fn real(number: f32) -> Operand {
    number.to_bits().into()
}

/// A buffer, an image or a texture: its number, and the index register that is added, counted from
/// 1.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub number: u32,
    pub index: u32,
}

impl Binding {
    pub(super) fn fixed(number: u32) -> Self {
        Binding { number, index: 0 }
    }

    pub(super) fn after(self, first: u32) -> Self {
        Binding { number: self.number.saturating_add(first), ..self }
    }

    pub(super) fn apply(self, transfer: &mut Transfer) {
        (transfer.instr[Field::Resource], transfer.instr[Field::ResourceIndex]) =
            (self.number, self.index);
    }
}

impl Selector<'_> {
    pub(super) fn temp(&mut self) -> Temp {
        self.program.storage.temp(None)
    }

    pub(super) fn push(&mut self, work: Work, order: Order) {
        self.block.tasks.push(Task { work, order, origin: self.origin });
    }

    pub(super) fn op(&mut self, op: Op, srcs: &[Operand]) -> Operand {
        let dest = self.temp();
        self.op_to(dest, op, srcs);
        dest.into()
    }

    pub(super) fn op_to(&mut self, dest: Temp, op: Op, srcs: &[Operand]) {
        match op.unit(self.class) {
            Unit::Several(count) => self.spread(dest, op, &vec![srcs; count]),
            _ => self.emit(Alu::single(op, Placing::Single, Some(dest), srcs), Order::Free),
        }
    }

    pub(super) fn spread(&mut self, dest: Temp, op: Op, lanes: &[&[Operand]]) {
        let mut lanes: Vec<_> =
            lanes.iter().map(|&srcs| Lane { srcs: srcs.into(), dest: None }).collect();
        lanes[0].dest = Some(dest);
        self.emit(Alu::new(op, Placing::Spread, lanes), Order::Free);
    }

    /// An operation in consecutive slots. Each lane that is wanted yields a result in the channel
    /// of its slot.
    pub(super) fn lanes(&mut self, op: Op, first: usize, lanes: &[(&[Operand], bool)]) -> Words {
        let lane = |(&(srcs, is_wanted), slot): (&(&[Operand], bool), usize)| Lane {
            srcs: srcs.into(),
            dest: is_wanted.then(|| self.program.storage.temp(Some(slot))),
        };
        let lanes: Vec<_> = lanes.iter().zip(first..).map(lane).collect();
        let results = lanes.iter().map(|lane| lane.dest.map_or(0.into(), Operand::from)).collect();
        self.emit(Alu::new(op, Placing::From(first), lanes), Order::Free);
        results
    }

    pub(super) fn emit(&mut self, alu: Alu, order: Order) {
        let alu = self.legal(alu);
        self.push(Work::Alu(alu), order);
    }

    /// Makes an operation fit a group of its own, as far as modifiers, constants and literals go.
    pub(super) fn legal(&mut self, mut alu: Alu) -> Alu {
        let (mut pairs, mut literals) = (SmallVec::<[_; 4]>::new(), SmallVec::<[_; 4]>::new());
        let (takes_neg, takes_abs) = (alu.op.reads_floats(), alu.op.format() == Format::Alu2);
        for operand in alu.lanes.iter_mut().flat_map(|lane| &mut lane.srcs) {
            if !takes_neg && !operand.is_plain() {
                *operand = self.register(*operand).into();
            } else if operand.abs && !takes_abs {
                *operand = Operand { neg: operand.neg, ..self.register(operand.absolute()).into() };
            }
            let fits = match operand.source {
                Source::Constant { buffer, word } => admit(&mut pairs, (buffer, word / 2), 2),
                source => source.literal().is_none_or(|bits| admit(&mut literals, bits, 4)),
            };
            if !fits {
                operand.source = Source::Temp(self.register(operand.source.into()));
            }
        }
        alu
    }

    pub(super) fn register(&mut self, operand: Operand) -> Temp {
        operand.plain_temp().or_else(|| self.copies.get(&operand).copied()).unwrap_or_else(|| {
            let copy = self.temp();
            self.op_to(copy, Op::MOV, &[operand]);
            self.copies.insert(operand, copy);
            copy
        })
    }

    pub(super) fn add(&mut self, operand: Operand, amount: u32) -> Operand {
        match operand.bits() {
            Some(bits) => bits.wrapping_add(amount).into(),
            None if amount == 0 => operand,
            None => self.op(Op::ADD_INT, &[operand, amount.into()]),
        }
    }

    pub(super) fn shift_right(&mut self, operand: Operand, amount: u32) -> Operand {
        operand.bits().map_or_else(
            || self.op(Op::LSHR_INT, &[operand, amount.into()]),
            |bits| (bits >> amount).into(),
        )
    }

    /// Brings operands into one register, each in the channel of its position if `in_place`.
    ///
    /// A temporary that is free to live there is not copied.
    pub(super) fn gather(&mut self, parts: Parts, in_place: bool) -> [Option<Temp>; 4] {
        let vector =
            self.home(parts, in_place).unwrap_or_else(|| self.program.storage.vector(None));
        let mut members = [None; 4];
        for (position, part) in parts.into_iter().enumerate() {
            let Some(part) = part else { continue };
            let twin = parts[..position]
                .iter()
                .position(|&other| other == Some(part))
                .filter(|_| !in_place);
            let place = in_place.then_some(position);
            let member = twin.and_then(|twin| members[twin]).or(part.plain_temp());
            let member =
                member.filter(|&temp| self.can_join(vector, temp, place)).unwrap_or_else(|| {
                    let copy = self.temp();
                    self.op_to(copy, Op::MOV, &[part]);
                    copy
                });
            self.program.storage.join(vector, member);
            let channel = &mut self.program.storage.temps[member.0].channel;
            (*channel, members[position]) = (place.or(*channel), Some(member));
        }
        members
    }

    /// A vector that holds some of the parts already, and has room for the others.
    fn home(&self, parts: Parts, in_place: bool) -> Option<usize> {
        let storage = &self.program.storage;
        let vector_of = |part: &Operand| storage.temps[part.plain_temp()?.0].vector;
        let vector = parts.iter().flatten().find_map(vector_of)?;
        let outsiders =
            parts.iter().flatten().filter(|part| vector_of(part) != Some(vector)).count();
        let home = &storage.vectors[vector];
        let has_room = outsiders == 0
            || !in_place && home.input.is_none() && home.members.len() + outsiders <= 4;
        let is_placed = |(position, part): (usize, &Option<Operand>)| {
            let temp = part.and_then(Operand::plain_temp);
            temp.is_none_or(|temp| {
                self.can_join(vector, temp, Some(position)) && !parts[..position].contains(part)
            })
        };
        (has_room && (!in_place || parts.iter().enumerate().all(is_placed))).then_some(vector)
    }

    fn can_join(&self, vector: usize, temp: Temp, place: Option<usize>) -> bool {
        let storage = &self.program.storage;
        let info = storage.temps[temp.0];
        let is_free = |channel: usize| storage.taken(vector) >> channel & 1 == 0;
        match (info.vector, info.channel) {
            (Some(other), _) if other != vector => false,
            (member, Some(channel)) => {
                place.is_none_or(|place| place == channel) && (member.is_some() || is_free(channel))
            }
            (_, None) => place.is_none_or(is_free),
        }
    }

    /// Gives a transfer a source with a swizzle, which can also select 0 and 1.0.
    pub(super) fn swizzled(&mut self, transfer: &mut Transfer, mut parts: Parts) {
        for (part, select) in parts.iter_mut().zip(Field::SRC) {
            transfer.instr[select] = match *part {
                None => swizzle::MASKED,
                Some(zero) if zero == 0.into() => swizzle::ZERO,
                Some(one) if one == real(1.0) => swizzle::ONE,
                Some(_) => continue,
            };
            *part = None;
        }
        transfer.data = self.gather(parts, false);
    }

    /// Gives a fetch a temporary for each component that is wanted.
    pub(super) fn results(
        &mut self,
        fetch: &mut Transfer,
        components: impl Iterator<Item = Option<u32>>,
    ) -> Words {
        let result = |component: Option<u32>| {
            let Some(component) = component.filter(|&component| component < 4) else {
                return 0.into();
            };
            let temp = self.temp();
            fetch.results.push((temp, component));
            temp.into()
        };
        let words = components.take(4).map(result).collect();
        if fetch.results.len() > 1 {
            let vector = self.program.storage.vector(None);
            fetch.results.iter().for_each(|&(temp, _)| self.program.storage.join(vector, temp));
        }
        words
    }

    /// Fetches the wanted components, counted from `first`.
    pub(super) fn fetch(
        &mut self,
        mut fetch: Transfer,
        first: u32,
        wanted: &[bool],
        order: Order,
    ) -> Words {
        let words = self.results(
            &mut fetch,
            wanted.iter().zip(first..).map(|(is_wanted, nth)| is_wanted.then_some(nth)),
        );
        // Storage goes through the texture cache, and Cayman has no other.
        let is_storage = fetch.instr[Field::Resource] >= super::surfaces::RETURN_BUFFERS;
        let clause = match fetch.instr.op.format() {
            Format::Gds => Op::GDS,
            Format::Vertex | Format::Scratch if self.class != Class::Cayman && !is_storage => {
                Op::VTX
            }
            _ => Op::TEX,
        };
        let order = if fetch.instr.has(Field::ResourceIndex) { Order::Kept } else { order };
        self.push(Work::Fetch(clause, vec![fetch]), order);
        words
    }

    /// A read of element `index` of a buffer. Without a data format, the buffer's own is used.
    pub(super) fn buffer_read(
        &mut self,
        buffer: Binding,
        index: Operand,
        format: &[(Field, u32)],
    ) -> Transfer {
        let mut read = Transfer::new(Op::VFETCH, format);
        read.instr[Field::ConstFields] = u32::from(!read.instr.has(Field::DataFormat));
        (read.instr[Field::Type], read.instr[Field::Mega], read.instr[Field::MegaCount]) =
            (2, 1, 16);
        read.data[0] = Some(self.register(index));
        buffer.apply(&mut read);
        read
    }

    pub(super) fn control(&mut self, transfer: Transfer) {
        self.push(Work::Control(Box::new(transfer)), Order::Kept);
    }

    /// Loads index register `nth` if the number varies.
    pub(super) fn binding(&mut self, number: Operand, nth: u32) -> Selection<Binding> {
        if let Some(number) = number.bits() {
            return (number < 32)
                .then_some(Binding::fixed(number))
                .ok_or_else(|| format!("there is no binding {number}"));
        }
        self.needs_evergreen("index registers to choose a resource with")?;
        let mut load = Alu::single(Op::MOVA_INT, Placing::From(0), None, &[number]);
        load.extra = (self.class == Class::Cayman).then_some((Field::DstGpr, 2 + nth));
        self.emit(load, Order::Kept);
        if self.class != Class::Cayman {
            let op = if nth == 0 { Op::SET_CF_IDX0 } else { Op::SET_CF_IDX1 };
            self.emit(Alu::single(op, Placing::From(0), None, &[]), Order::Attached);
        }
        Ok(Binding { number: 0, index: 1 + nth })
    }
}
